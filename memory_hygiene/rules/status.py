"""An entry reports progress, a count or finished work. A warning where two signs agree, else a note.

It was true on one day and misleads on the next. The merge offers to move it to a handoff note or a postmortem.
A passing state such as "is offline", or a "tomorrow", is a warning once its entry has stood unchanged for three weeks.
"""

from collections.abc import Iterator
from datetime import date

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.stale import Stretch
from memory_hygiene.detect.stale.ageing import passing_states
from memory_hygiene.model import Category, Finding
from memory_hygiene.rules.history_word import history_words
from memory_hygiene.rules.stale import HISTORY, REPORTS, stale_findings
from memory_hygiene.rules.support import hermes
from memory_hygiene.stores.markdown.folders import is_instructions
from memory_hygiene.text.spans import SpanSet

_PASSING_DAYS = 21

FLAGGED = (hermes("Currently working on the importer; 14 of 20 tests are passing."),)
QUIET = (hermes("Never deploy while an import is running."),)


def _aged(study: Study, item: Item) -> list[Stretch]:
    """The entry's age is the second sign. People write instruction files, and mean them to last."""
    since = date.fromisoformat(item.record.get("changed", item.record["first_seen"]))
    days = (study.today - since).days
    if days < _PASSING_DAYS or item.entry.kind in ("code", "row") or is_instructions(item.entry.file):
        return []
    exempt = SpanSet(stretch.span for stretch in item.reading.cuts if stretch.likely)
    exempt.add(clause.span for clause in item.reading.clauses if clause.standing)
    day = study.today if item.reading.dates else None
    states = study.memo.remembered(lambda: [*passing_states(item.text, study.today)], "passing", day, item.text)
    return [
        Stretch(span, Category.STATUS, f"It has said “{cue}” for {days:,} days, so that may be over.", True, day=since)
        for span, cue in ((tuple(span), cue) for span, cue in states)
        if not exempt.touches(span)
    ]


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        reports = [stretch for stretch in item.reading.cuts if stretch.category in REPORTS]
        # An event with a date or a history word goes by that rule's name.
        keywords = [*item.reading.dates, *history_words(item.text, study.settings.history_words)] if reports else []
        named = SpanSet(keywords)
        own = (one for one in reports if one.category not in HISTORY or not named.touches(one.span))
        aged = _aged(study, item)
        taken = SpanSet(stretch.span for stretch in aged)
        rest = (one for one in own if one.likely or not taken.touches(one.span))
        yield from stale_findings(study, item, "status", [*rest, *aged])
