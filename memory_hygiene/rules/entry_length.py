"""An entry is longer than `max_entry_chars` (400). Warning.

Long entries mix lasting and passing facts, and an agent can only replace an entry whole. A Markdown file gets one
warning, and notes for the rest. A Claude Code index line is a note from 150 characters, and counts for the warning from
200, once the index is half full. In a code block or an instruction file it is a note.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Ref
from memory_hygiene.rules.support import from_host, hermes
from memory_hygiene.stores.markdown.folders import is_instructions
from memory_hygiene.text.spans import touches

_INDEX_LINE = 150  # characters

FLAGGED = (hermes("x" * 401, shown="An entry of 401 characters"),)
QUIET = (hermes("я" * 400, shown="An entry of 400 Cyrillic letters"),)


def _detail(study: Study, item: Item) -> tuple[Cut, ...]:
    """What lies past an index line's advised length, and is no rule. The start of its hook always stays."""
    hook = [clause for clause in item.reading.clauses if not touches(clause.span, item.link)]
    spans = tuple(clause.span for clause in hook[1:] if clause.span[1] > _INDEX_LINE and not clause.standing)
    cut = Cut(spans, Category.DETAIL, "An index line should only point to its topic.", route="topic")
    return (cut,) if spans and study.topic_of(item) else ()


def _long_entries(study: Study) -> Iterator[Finding]:
    for finding in from_host(study, "entry-length"):
        yield replace(finding, cuts=_detail(study, study.by_ref[Ref(finding.file, finding.entry or 0)]))
    limit = study.settings.max_entry_chars
    for item in study.editable_items():
        if len(item.entry.text) > limit and item.entry.kind != "index":
            message = f"It is long: {len(item.entry.text):,} characters, where {limit:,} is advised."
            harmless = item.entry.kind == "code" or is_instructions(item.entry.file)
            yield item.finding("entry-length", "note" if harmless else "warning", message)


def check(study: Study) -> Iterator[Finding]:
    findings = list(_long_entries(study))
    if not study.host or study.host.counts_entries:
        yield from findings
        return
    # In Markdown, long lines are a habit of the whole file.
    left = Counter(finding.file for finding in findings if finding.severity == "warning")
    for finding in findings:
        if finding.severity == "warning" and (count := left.pop(finding.file, 0)):
            yield replace(
                finding, message=finding.message + f" {count - 1:,} more long ones are listed as notes." * (count > 1)
            )
        else:
            yield replace(finding, severity="note")
