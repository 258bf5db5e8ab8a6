"""What the rules about stale text share: where a stretch goes, and how loud its finding is."""

from collections.abc import Iterable, Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.stale import Stretch
from memory_hygiene.model import Category, Cut, DestinationKind, Finding, Severity
from memory_hygiene.stores.markdown.folders import is_instructions

HISTORY = (Category.EVENT, Category.VERSION)
REPORTS = (*HISTORY, Category.STATUS, Category.PASSING)
_ROUTES: dict[Category, DestinationKind] = {
    Category.EVENT: "postmortem",
    Category.STATUS: "handoff",
    Category.PASSING: "handoff",
    Category.EXPIRED: "handoff",
}


def _cut(study: Study, item: Item, stretch: Stretch) -> Cut:
    route = _ROUTES.get(stretch.category)
    if study.topic_of(item) and (route or stretch.category is Category.VERSION):
        route = "topic"  # an index line's detail belongs in its own topic file
    return Cut((stretch.span,), stretch.category, stretch.reason, stretch.proven, route, stretch.day)


def stale_findings(study: Study, item: Item, rule: str, stretches: Iterable[Stretch]) -> Iterator[Finding]:
    """At most one warning and one note. People write instruction files, and without a date those are seldom stale."""
    orders = is_instructions(item.entry.file)
    levels: dict[Severity, list[Stretch]] = {"warning": [], "note": []}
    for stretch in stretches:
        if stretch.likely or not orders:
            levels["warning" if stretch.likely and (stretch.day or not orders) else "note"].append(stretch)
    for level, some in levels.items():
        if some:
            cuts = tuple(_cut(study, item, one) for one in some)
            yield item.finding(rule, level, some[0].reason, spans=tuple(one.span for one in some), cuts=cuts)
