"""Compares texts: what repeats, what contradicts, what is said elsewhere and what is no longer said."""

from collections.abc import Sequence

from memory_hygiene.text.overlap.values import Cover, Overlap, Text

__all__ = ["Cover", "Overlap", "Text", "best_match", "closest", "find_covered", "find_overlaps", "missing", "says"]


def _fold(text: str) -> str:
    return " ".join(text.casefold().split()).strip(".;, ")


def find_overlaps(texts: Sequence[Text]) -> list[Overlap]:
    first: dict[tuple[str, tuple[str, ...]], int] = {}
    found = []
    for n, text in sorted(enumerate(texts), key=lambda pair: -pair[1].rank):
        keep = first.setdefault((_fold(text.text), text.scope), n)
        if keep != n and "[SECRET-" not in text.text:
            found.append(Overlap("duplicate", n, keep, text.clauses, texts[keep].clauses, True, True, 1, "same words"))
    return found


def closest(text: str, others: Sequence[str]) -> tuple[int, float] | None:
    words = set(_fold(text).split())
    scores = [len(words & set(_fold(other).split())) / (len(words) or 1) for other in others]
    return (scores.index(max(scores)), max(scores)) if scores and max(scores) >= 0.5 else None


def find_covered(texts: Sequence[Text], passages: Sequence[str]) -> list[Cover]:
    folded = [_fold(passage) for passage in passages]
    return [
        Cover(n, m, text.clauses, True, True)
        for n, text in enumerate(texts)
        for m, passage in enumerate(folded)
        if _fold(text.text) in passage
    ]


def says(text: str, clause: str) -> bool:
    return _fold(clause) in _fold(text)


def missing(clauses: Sequence[str], texts: Sequence[str]) -> list[int]:
    return [n for n, clause in enumerate(clauses) if closest(clause, texts) is None]


def best_match(text: str, candidates: Sequence[str]) -> int | None:
    twin = closest(text, candidates)
    return twin[0] if twin else None
