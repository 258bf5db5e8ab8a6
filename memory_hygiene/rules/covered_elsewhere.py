"""An instruction file, skill, cron prompt, fact file, stored fact or handoff note says the same. Warning.

Memory can drop a fact or a procedure that the agent would find there. A standing rule stays, unless the copy is loaded
on every turn too, as CLAUDE.md is. The fact store mirrors every add, so an exact copy there is a note, as is one in the
daily notes that OpenClaw promotes memory from.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Covered, Study
from memory_hygiene.model import Category, Cut, DestinationKind, Finding, Span
from memory_hygiene.rules.support import hermes, skill
from memory_hygiene.text.spans import SpanSet, touches, union

_NAMES = {
    "skill": "skill",
    "cron": "cron job",
    "fact": "file",
    "fact-store": "fact store",
    "handoff": "note",
    "instructions": "file",
}
_FACT = "The nightly backup goes to the bucket cold-store in the Frankfurt region."

FLAGGED = (hermes(_FACT, beside=skill("backups", f"# Backups\n\n{_FACT}"), shown=f"“{_FACT}”, which a skill says too"),)
QUIET = (
    hermes(
        _FACT,
        beside=skill("backups", "Backups are checked each Monday."),
        shown="The same beside a skill that says something else",
    ),
)


def _spans(covered: Covered) -> tuple[Span, ...]:
    """A standing rule stays, unless its copy is loaded on every turn too. Steps go all together or not at all."""
    item = covered.item
    procedures = [stretch.span for stretch in item.reading.cuts if stretch.category is Category.PROCEDURE]
    found = SpanSet(covered.spans)
    said = {clause for clause in item.reading.clauses if covered.whole or found.touches(clause.span)}
    rules_go = covered.passage.kind == "instructions" and not item.entry.link
    spans = [
        one.span for one in said if (rules_go or not one.standing) and not touches(one.span, [*item.link, *procedures])
    ]
    steps = [clause for clause in item.reading.clauses if clause.nature == "procedure"]
    return tuple(union([*spans, *(procedures if 2 * sum(step in said for step in steps) > len(steps) else ())]))


def check(study: Study) -> Iterator[Finding]:
    for covered in study.covered:
        item, passage = covered.item, covered.passage
        mirror = passage.kind == "fact-store" and passage.text.strip() == item.entry.text
        # Some hosts fill memory by copying from their daily notes.
        mirror |= passage.kind == "handoff" and study.host is not None and bool(study.host.daily_notes)
        could_go = covered.reachable and not item.stands_in(covered.spans)
        loud = covered.sure and not mirror and (covered.whole or could_go)
        message = f"{'Said' if covered.whole else 'Said in part'} by the {_NAMES[passage.kind]} {passage.name} too."
        reason = message if covered.reachable else f"{message} The agent would not look there."
        # As a move, it gets the pointer that the file lacks.
        route: DestinationKind | None = "fact" if passage.kind == "fact" and not covered.reachable else None
        has_steps = passage.kind == "skill" and any(clause.nature == "procedure" for clause in item.reading.clauses)
        spans = _spans(covered) if loud or has_steps else ()
        cuts = (Cut(spans, Category.COVERED, reason, route=route),) if spans else ()
        yield item.finding("covered-elsewhere", "warning" if loud else "note", message, spans=covered.spans, cuts=cuts)
