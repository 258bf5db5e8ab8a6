"""A clause reports progress, a count or finished work. A warning where two signs agree, else a note.

It was true on one day and misleads on the next. The merge offers to move it to a handoff note or a postmortem.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.history_word import history_words
from memory_hygiene.rules.stale import HISTORY, REPORTS, stale_findings
from memory_hygiene.rules.support import hermes
from memory_hygiene.text.spans import touches

FLAGGED = (hermes("Currently working on the importer; 14 of 20 tests are passing."),)
QUIET = (hermes("Never deploy while an import is running."),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        reports = [stretch for stretch in item.reading.cuts if stretch.category in REPORTS]
        # An event with a date or a history word goes by that rule's name.
        keywords = [*item.reading.dates, *history_words(item.text, study.settings.history_words)] if reports else []
        own = (one for one in reports if one.category not in HISTORY or not touches(one.span, keywords))
        yield from stale_findings(study, item, "status", own)
