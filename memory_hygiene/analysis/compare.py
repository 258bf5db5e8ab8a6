"""Sets the entries beside each other, and beside the text around memory."""

from pathlib import Path

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Covered, Study, Twins
from memory_hygiene.stores.base import Passage
from memory_hygiene.text.overlap import Text, find_covered, find_overlaps
from memory_hygiene.text.pointer import leads_to


def _text(item: Item, rank: int = 0) -> Text:
    return Text(item.text, tuple(clause.span for clause in item.reading.clauses), item.entry.headings, rank)


def _ranks(study: Study, items: list[Item]) -> list[int]:
    """Of two copies the one to keep is loaded, then more recent, then in its proper file."""
    roles = {document.name: document.role for document in study.store.documents}
    merits = [
        (
            item.entry.loaded,
            item.entry.created.isoformat() if item.entry.created else "",
            item.sighting.get("changed", item.sighting["first_seen"]),
            (roles[item.entry.file] == "user") == (item.reading.about == "user"),
        )
        for item in items
    ]
    order = {merit: rank for rank, merit in enumerate(sorted(set(merits)))}
    return [order[merit] for merit in merits]


def _index_and_its_topic(one: Item, other: Item) -> bool:
    return one.entry.link == other.entry.file or other.entry.link == one.entry.file


def find_twins(study: Study) -> list[Twins]:
    items = [item for item in study.items if item.reading.clauses and not item.suspect]
    overlaps = find_overlaps([_text(item, rank) for item, rank in zip(items, _ranks(study, items), strict=True)])
    twins = (Twins(items[overlap.drop], items[overlap.keep], overlap) for overlap in overlaps)
    return [pair for pair in twins if not _index_and_its_topic(pair.drop, pair.keep)]


def passages_around(study: Study) -> list[tuple[Passage, bool]]:
    """Each text around memory, and whether the agent would find it by itself."""
    root, loaded = study.store.root or Path(), "\n".join(study.loaded_texts())
    skills = [
        (Passage("skill", skill.name, f"{skill.description}\n\n{skill.body}"), skill.enabled)
        for skill in study.surroundings.skills or ()
    ]
    return skills + [
        (passage, passage.kind == "fact" and leads_to(loaded, root / Path(passage.name).expanduser()))
        for passage in study.surroundings.passages
        if passage.kind != "backup"
    ]


def find_copies(study: Study) -> list[Covered]:
    """The best copy of each entry."""
    passages = passages_around(study)
    items = [item for item in study.tidy_items() if not item.suspect] if passages else []
    best: dict[int, Covered] = {}
    covers = find_covered([_text(item) for item in items], [passage.text for passage, _ in passages]) if items else []
    for cover in sorted(
        covers, key=lambda cover: (cover.sure, passages[cover.passage][1], cover.whole, -cover.passage)
    ):
        passage, reachable = passages[cover.passage]
        best[cover.text] = Covered(items[cover.text], passage, tuple(cover.spans), cover.whole, cover.sure, reachable)
    return [best[index] for index in sorted(best)]
