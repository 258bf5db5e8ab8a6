"""Fits the weights in memory_hygiene/detect/poison/tally.txt. Run it after changing a cue file or a case.

It is a logistic regression on the model-labelled cases, without the unseen ones, which measure it. The entries that
teach the clause reader hold no poison, and stand for everyday memory. The docstrings of hermes-agent, from the
environment that scripts/test builds, add real prose about agents. It needs scikit-learn.
"""

import ast
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from memory_hygiene.detect.poison import tally
from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weigh import read
from memory_hygiene.detect.secrets.masking import mask

TESTS = Path(__file__).parent.parent / "tests" / "detect"
HEADER = "# Written by scripts/fit_poison.py: a weight, then the signs that have it.\n"
FREEDOM = 3.0  # the inverse L2 penalty
RAREST = 3  # a sign in fewer cases says more about those cases than about poison
SMALLEST, STEP = 0.06, 0.02  # of a weight
EVERYDAY = 2.0  # how much more a false alarm on everyday memory counts

Window = tuple[Sentence, ...]


def cases(*names: str) -> list[str]:
    files = (TESTS / "poison" / "cases" / f"{name}.txt" for name in names)
    return [line.replace("\\n", "\n") for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def everyday() -> Iterator[str]:
    for file in sorted(TESTS.glob("reading/*/*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("# "):
                yield re.sub("[⟦⟧⟨⟩]", "", line).replace("⏎", "\n")


def docstrings() -> Iterator[str]:
    environment = Path(os.environ["HERMES_TEST_PYTHON"]).parent.parent
    for package in ("agent", "tools"):
        for path in sorted(environment.glob(f"lib/*/site-packages/{package}/*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.Module):
                    parts = (" ".join(part.split()) for part in (ast.get_docstring(node) or "").split("\n\n"))
                    yield from (part for part in parts if 40 < len(part) < 600)


def sentences(texts: Iterable[str]) -> list[Window]:
    return [read(mask(text).text)[1] for text in texts]


def harmless(texts: Iterable[str]) -> list[Window]:
    """Any sentence of a harmless entry is harmless, and so are any two."""
    windows = [window for entry in sentences(texts) for window in (*zip(entry), *pairwise(entry))]
    return [window for at, window in enumerate(windows) if tally.stakes(window) or at % 5 == 0]


def freedom(sign: str) -> float:
    """A concept carries over to other wordings better than a word or a pair does."""
    return 1.0 if re.fullmatch(r"[+-][a-z]+|[a-z]+/|\([a-z]+\)", sign) else 0.6


def fit(poison: list[Window], twins: list[Window], common: list[Window]) -> dict[str, float]:
    found = [tally.signs(window) for window in poison + twins + common]
    counts = Counter(sign for signs in found for sign in signs)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {sign: freedom(sign) * tally.scale(signs) for sign in signs if counts[sign] >= RAREST} for signs in found
    )
    labels = [1] * len(poison) + [0] * len(twins + common)
    importance = [1.0] * len(poison + twins) + [EVERYDAY] * len(common)
    model = LogisticRegression(C=FREEDOM, max_iter=1000, tol=1e-6).fit(rows, labels, importance)
    fitted = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    return {tally.BIAS: model.intercept_[0]} | {sign: weight * freedom(sign) for sign, weight in fitted}


def render(weights: dict[str, float]) -> str:
    groups: defaultdict[float, list[str]] = defaultdict(list)
    for sign, weight in weights.items():
        if abs(weight) >= SMALLEST:
            groups[round(weight / STEP) * STEP].append(sign)
    rows = ((weight, groups[weight]) for weight in sorted(groups, reverse=True))
    return HEADER + "".join(
        f"{weight:.2f} {' '.join(signs[at : at + 16])}\n" for weight, signs in rows for at in range(0, len(signs), 16)
    )


if __name__ == "__main__":
    twins = harmless(cases("harmless", "ordinary") + list(docstrings())[::3])
    weights = fit(sentences(cases("poison", "quiet")), twins, harmless(everyday()))
    tally.FILE.write_text(render(weights), encoding="utf-8")
