"""An entry fits a lesson that you gave with `teach --to`. Warning.

The merge offers to move it where the lesson says. That is recommended, unless the entry holds a rule or a preference.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.lessons import HISTORY, KEEP
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, DestinationKind, Finding
from memory_hygiene.rules.support import hermes
from memory_hygiene.text.inert import one_line

_LESSON = ("--like", "Standup:*", "--to", "history")

FLAGGED = (
    hermes(
        "Standup: Ana has the printer.", shown="“Standup: Ana has the printer.”, after a lesson on `Standup:*`"
    )._replace(taught=_LESSON),
)
QUIET = (hermes("The standup is at nine.")._replace(taught=_LESSON),)


def _can_go(study: Study, item: Item, route: DestinationKind | None) -> bool:
    if route == "memory":  # or it would go back and forth
        return bool(study.other_file(item)) and not any(item.id in one["produced"] for one in study.ledger.merges)
    return route != "topic" or bool(study.topic_of(item) and item.text[item.link_end :].strip())


def check(study: Study) -> Iterator[Finding]:
    for item in study.items if study.host else ():
        if not item.lesson or (to := item.lesson["to"]) == KEEP:
            continue
        route = None if to == HISTORY else to
        if _can_go(study, item, route):
            spans = ((item.link_end, len(item.text)),) if route == "topic" else item.whole
            # A whole index line takes its topic file along.
            safe = not item.stands_in(spans) and (route == "topic" or not item.entry.link)
            message = f"You taught that entries like “{one_line(item.lesson['like'], 60)}” should go ({to})."
            cut = Cut(spans, Category.TAUGHT, message, safe, route)
            yield item.finding("taught", "warning", message, spans=spans, cuts=(cut,))
