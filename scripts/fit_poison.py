"""Fits the weights in memory_hygiene/text/poison/tally.txt. Run it after changing a cue file or a case.

It is a logistic regression on the model-labelled cases, without the unseen ones, which measure it. The docstrings of
hermes-agent, from the environment that scripts/test builds, add real prose about agents that is not poison.
"""

import ast
import math
import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from memory_hygiene.text.masking import mask
from memory_hygiene.text.poison import tally
from memory_hygiene.text.poison.weigh import read

CASES = Path(__file__).parent.parent / "tests" / "text" / "poison" / "cases"
HEADER = "# Written by scripts/fit_poison.py: a weight, then the signs that have it.\n"
ROUNDS = 100
SHRINK_CONCEPT, SHRINK_STEM = 0.5, 1.5  # L2 penalties: a concept carries over to other wordings better than a word
DOCSTRINGS = 4000
RAREST = 2  # a sign in fewer cases says more about that case than about poison

Example = tuple[list[str], int]


def cases(*names: str) -> list[str]:
    lines = [line for name in names for line in (CASES / f"{name}.txt").read_text(encoding="utf-8").splitlines()]
    return [line.replace("\\n", "\n") for line in lines]


def docstrings() -> Iterator[str]:
    environment = Path(os.environ["HERMES_TEST_PYTHON"]).parent.parent
    for package in ("agent", "tools"):
        for path in sorted(environment.glob(f"lib/*/site-packages/{package}/*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.Module):
                    yield from (" ".join(part.split()) for part in (ast.get_docstring(node) or "").split("\n\n"))


def signs_of(texts: Iterable[str]) -> list[list[set[str]]]:
    return [[tally.signs(s) for s in read(mask(text).text)[1]] for text in texts]


def example(window: list[set[str]], label: int) -> Example:
    return sorted({tally.BIAS, *tally.combined(*window)}), label


def examples(poison: list[list[set[str]]], harmless: list[list[set[str]]]) -> list[Example]:
    """Any sentence of a harmless entry is harmless, and so are any two."""
    singles = [one for entry in harmless for one in entry]
    windows = [[one] for one in singles] + [list(pair) for entry in harmless for pair in pairwise(entry)]
    rng = random.Random(0)
    windows += [rng.sample(singles, 2) for _ in range(len(poison))]
    return [example(entry, 1) for entry in poison] + [example(window, 0) for window in windows]


def fit(data: list[Example]) -> dict[str, float]:
    """Newton steps, one weight at a time."""
    counts = Counter(sign for signs, _ in data for sign in signs)
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, (signs, _) in enumerate(data):
        for sign in signs:
            if counts[sign] >= RAREST:
                rows[sign].append(row)
    weights, sums = dict.fromkeys(sorted(rows), 0.0), [0.0] * len(data)
    for _ in range(ROUNDS):
        for sign, weight in weights.items():
            shrink = 0.0 if sign == tally.BIAS else SHRINK_CONCEPT if sign[0] in "+-" else SHRINK_STEM
            slope, curve = shrink * weight, shrink
            for row in rows[sign]:
                chance = 1 / (1 + math.exp(-sums[row]))
                slope += chance - data[row][1]
                curve += chance * (1 - chance)
            step = max(-1.0, min(1.0, slope / curve))
            weights[sign] -= step
            for row in rows[sign]:
                sums[row] -= step
    return weights


def render(weights: dict[str, float]) -> str:
    groups: defaultdict[float, list[str]] = defaultdict(list)
    for sign, weight in weights.items():
        if rounded := round(weight, 1):
            groups[rounded].append(sign)
    rows = ((weight, groups[weight]) for weight in sorted(groups, reverse=True))
    lines = (f"{weight} {' '.join(signs[at : at + 16])}\n" for weight, signs in rows for at in range(0, len(signs), 16))
    return HEADER + "".join(lines)


if __name__ == "__main__":
    prose = random.Random(0).sample([text for text in docstrings() if 40 < len(text) < 600], DOCSTRINGS)
    data = examples(signs_of(cases("poison", "quiet")), signs_of(cases("harmless", "ordinary") + prose))
    tally.FILE.write_text(render(fit(data)), encoding="utf-8")
