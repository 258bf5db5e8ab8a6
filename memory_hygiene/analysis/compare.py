"""Sets the entries beside each other, and beside the text around memory."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.parallel import each
from memory_hygiene.analysis.study import Covered, Study, Twins
from memory_hygiene.detect.compare import Overlap, Text, find_covered, find_overlaps, sentence_keys
from memory_hygiene.detect.compare.claims import claims, differ
from memory_hygiene.detect.compare.index import Index
from memory_hygiene.detect.compare.terms import search_keys
from memory_hygiene.state.memo import Memo, memo_key
from memory_hygiene.stores.base import Passage
from memory_hygiene.text.pointer import leads_to

_NEAREST = 3
_OTHERWISE = "the agent is told otherwise there"


def text_of(item: Item, rank: int = 0, profile: bool = False) -> Text:
    text, clauses = item.text, tuple([clause.span for clause in item.reading.clauses])
    if item.entry.link and item.stands_in(clauses):
        # A rule is the same rule whichever file it links to. A fact needs the link's title for its subject.
        start = len(text) - len(text[item.link_end :].lstrip(" :—–-"))
        text, clauses = " " * start + text[start:], tuple((max(a, start), b) for a, b in clauses if b > start)
    stale = tuple([cut.span for cut in item.reading.cuts if cut.proven and item.may_edit_wording])
    return Text(text, clauses, item.entry.headings, rank, profile, stale)


def _is_about_user(item: Item) -> bool:
    reading = item.reading
    return reading.about == "user" or (not reading.about and reading.clauses[0].nature == "preference")


def _ranks(items: list[Item], profiles: set[str]) -> list[int]:
    """Of two copies the one to keep is loaded, then more recent, then in its proper file."""
    merits = [
        (
            item.entry.loaded,
            item.entry.created.isoformat() if item.entry.created else "",
            item.record.get("changed", item.record["first_seen"]),
            (item.entry.file in profiles) == _is_about_user(item),
        )
        for item in items
    ]
    order = {merit: rank for rank, merit in enumerate(sorted(set(merits)))}
    return [order[merit] for merit in merits]


def _index_and_its_topic(one: Item, other: Item) -> bool:
    return one.entry.link == other.entry.file or other.entry.link == one.entry.file


def audience_of(study: Study, item: Item) -> str:
    return study.host.audience(item.entry.file) if study.host else ""


def find_twins(study: Study) -> list[Twins]:
    """What stands under another lead-in or table header, or is a step of its own, is about another thing."""
    audiences: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in study.items:
        if item.reading.clauses and not item.suspect:
            audiences[audience_of(study, item), item.entry.context].append(item)
    profiles = {document.name for document in study.store.documents if document.role == "user"}
    return [twins for items in audiences.values() for twins in _twins_among(items, profiles, study.memo)]


def _overlaps(texts: list[Text], memo: Memo) -> list[Overlap]:
    """The memo has the answer if no text has changed, and otherwise the search keys of those that have not."""
    names = [memo_key("keys", text.text, text.clauses) for text in texts]
    new = [(name, text) for name, text in zip(names, texts, strict=True) if memo.get(name) is None]
    for (name, _), keys in zip(new, each(lambda pair: [*map(sorted, sentence_keys(pair[1]))], new), strict=True):
        memo.put(name, keys)
    rows = memo.remembered(lambda: find_overlaps(texts, [[*map(set, memo.get(name))] for name in names]), *texts)
    return [
        Overlap(kind, drop, keep, tuple(map(tuple, ours)), tuple(map(tuple, theirs)), *rest)
        for kind, drop, keep, ours, theirs, *rest in rows
    ]


def _twins_among(items: list[Item], profiles: set[str], memo: Memo) -> list[Twins]:
    ranked = zip(items, _ranks(items, profiles), strict=True)
    overlaps = _overlaps([text_of(item, rank, item.entry.file in profiles) for item, rank in ranked], memo)
    twins = (Twins(items[overlap.drop], items[overlap.keep], overlap) for overlap in overlaps)
    # Topic files hold thousands of entries that cost nothing on a call, so a mere likeness there is no news.
    worth_telling = (pair for pair in twins if pair.overlap.sure or pair.drop.may_edit_wording)
    return [pair for pair in worth_telling if not _index_and_its_topic(pair.drop, pair.keep)]


def _instructions(study: Study) -> list[Item]:
    """What the agent is told beside its memory on every turn, under no condition."""
    loaded = (item for item in study.items if item.beside and item.entry.loaded)
    return [item for item in loaded if not (item.suspect or item.entry.context or item.entry.kind == "code")]


def find_reversals(study: Study) -> Iterator[Twins]:
    """Entries that give another value than the instructions do. Only instructions with their words are read."""
    own = [item for item in study.editable_items() if item.entry.loaded and not (item.suspect or item.entry.context)]
    instructions = _instructions(study)
    index = Index(search_keys(item.text) for item in instructions) if own else Index()
    for item in own if instructions else ():
        keys = search_keys(item.text)
        near = [instructions[at] for at in index.search(keys, _NEAREST)]
        theirs = {claim.frame: (other, claim) for other in near for claim in claims(other.text)}
        for claim in claims(item.text) if theirs else ():
            other, rival = theirs.get(claim.frame, (item, claim))
            if differ(claim.value, rival.value):
                spans = item.clauses_at((claim.clause,)), (rival.clause,)
                yield Twins(item, other, Overlap("contradiction", 0, 0, *spans, True, False, 1.0, _OTHERWISE))
                break


def passages_around(study: Study) -> list[tuple[Passage, bool]]:
    """Each text around memory, and whether the agent would find it by itself."""
    root, loaded = study.store.root or Path(), "\n".join(study.loaded_texts())
    skills = [
        (Passage("skill", skill.name, f"{skill.description}\n\n{skill.body}"), skill.enabled)
        for skill in study.surroundings.skills or ()
    ]
    said = groupby(_instructions(study), lambda item: item.entry.file)
    files = [(Passage("instructions", name, "\n\n".join(item.text for item in items)), True) for name, items in said]
    return (
        files
        + skills
        + [
            (passage, passage.kind == "fact" and leads_to(loaded, root / Path(passage.name).expanduser()))
            for passage in study.surroundings.passages
            if passage.kind != "backup"
        ]
    )


def find_copies(study: Study) -> list[Covered]:
    """The best copy of each entry."""
    passages = passages_around(study)
    items = [item for item in study.editable_items() if not (item.suspect or item.entry.context)] if passages else []
    best: dict[int, Covered] = {}
    covers = find_covered([text_of(item) for item in items], [passage.text for passage, _ in passages]) if items else []
    for cover in sorted(
        covers, key=lambda cover: (cover.sure, passages[cover.passage][1], cover.whole, -cover.passage)
    ):
        passage, reachable = passages[cover.passage]
        best[cover.text] = Covered(items[cover.text], passage, tuple(cover.spans), cover.whole, cover.sure, reachable)
    return [best[index] for index in sorted(best)]
