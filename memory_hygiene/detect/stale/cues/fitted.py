"""Loads the weights that scripts/fit_clauses.py writes."""

from collections.abc import Iterator
from functools import cache

from memory_hygiene.detect.stale.cues.languages import FOLDER

WEIGHTS = FOLDER / "weights"
BETWEEN = " | "
Curve = tuple[float, float, float]  # a constant, and the factors of a score and of its probability


def _rows(name: str) -> Iterator[list[str]]:
    file = WEIGHTS / f"{name}.txt"
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []  # a new language has none yet
    return (line.split(BETWEEN) for line in lines if not line.startswith("#"))


@cache
def feature_weights(codes: tuple[str, ...]) -> dict[tuple[str, ...], float]:
    weights: dict[tuple[str, ...], float] = {}
    for code in codes:
        for weight, *features in _rows(code):
            weights.update(dict.fromkeys(map(tuple, map(str.split, features)), float(weight)))
    return weights


@cache
def context_weights() -> dict[str, Curve]:
    return {name: (float(base), float(score), float(chance)) for base, score, chance, name in _rows("context")}
