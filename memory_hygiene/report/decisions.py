"""The message of a merge's commit. It names entries and paths, and quotes no memory."""

from collections import Counter

from memory_hygiene.state.ledger import Decision, Merge
from memory_hygiene.text.inert import one_line


def _line(decision: Decision) -> str:
    entry = f" #{decision['entry']}" if decision["entry"] else ""
    target = f" to {', '.join(decision['destinations'])}" if decision["destinations"] else ""
    return one_line(f"{decision['action']} {decision['file']}{entry} ({decision['category']}){target}")


def merge_message(merge: Merge) -> str:
    if merge["kind"] == "undo":
        return f"Undo merge {merge['plan']}"
    counts = Counter(decision["action"] for decision in merge["decisions"])
    subject = (
        f"{merge['kind'].capitalize()} {merge['id']}: {', '.join(f'{n} {action}' for action, n in counts.items())}"
    )
    return "\n".join([subject, "", *map(_line, merge["decisions"])])
