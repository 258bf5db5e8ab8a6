"""A skill, cron prompt, fact file, stored fact or handoff note says the same. Warning.

Memory can drop a fact or a procedure that the agent would find there. A standing rule stays, because only memory is
loaded on every turn. The fact store mirrors every add, so an exact copy there is a note, as is one in the
daily notes that OpenClaw promotes memory from.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import hermes, skill

_NAMES = {"skill": "skill", "cron": "cron job", "fact": "file", "fact-store": "fact store", "handoff": "note"}
_FACT = "The nightly backup goes to the bucket cold-store in the Frankfurt region."

FLAGGED = (hermes(_FACT, beside=skill("backups", f"# Backups\n\n{_FACT}"), shown=f"“{_FACT}”, which a skill says too"),)
QUIET = (
    hermes(
        _FACT,
        beside=skill("backups", "Backups are checked each Monday."),
        shown="The same beside a skill that says something else",
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for covered in study.covered:
        item, passage = covered.item, covered.passage
        mirror = passage.kind == "fact-store" and passage.text.strip() == item.entry.text
        # Some hosts fill memory by copying from their daily notes.
        mirror |= passage.kind == "handoff" and study.host is not None and bool(study.host.daily_notes)
        could_go = covered.reachable and not item.stands_in(covered.spans)
        loud = covered.sure and not mirror and (covered.whole or could_go)
        message = f"{'Said' if covered.whole else 'Said in part'} by the {_NAMES[passage.kind]} {passage.name} too."
        yield item.finding("covered-elsewhere", "warning" if loud else "note", message, spans=covered.spans)
