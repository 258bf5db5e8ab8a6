"""Fits lang/data/*/weights.txt to the marked entries in stale/. It needs the `fit` extra.

Run it after changing those entries, the tokenizer, the splitter or detect/stale/model.py. A test says when.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from memory_hygiene.detect.stale.model import features, language_of_clause
from memory_hygiene.detect.stale.signs import Scan
from memory_hygiene.lang.languages import DATA

Case = tuple[list[str], bool]  # the features of a clause, and whether it is stale

MARKED = Path(__file__).parent / "stale"
_MIN_CASES = 300  # for a language to get weights
_MIN_USES = 3  # of a feature
_MIN_WEIGHT = 0.15
_STALE_SHARE = 0.5  # of a clause's characters


def _clauses(line: str) -> Iterator[tuple[str, Case]]:
    text, marks = "", ""
    for piece in re.split("(⟦.*?⟧|⟨.*?⟩)", line.replace("⏎", "\n"), flags=re.DOTALL):
        text += piece.strip("⟦⟧⟨⟩")
        marks += {"⟦": "s", "⟨": "?"}.get(piece[:1], " ") * len(piece.strip("⟦⟧⟨⟩"))
    scan = Scan(text, date(2026, 12, 25))
    for unit in (one for clause in scan.units for one in (clause, *clause.asides)):
        own = "".join(marks[word.start : word.end] for word in unit.words)
        if own and "?" not in own:
            language = language_of_clause(text[unit.start : unit.end], scan.languages)
            yield language.code, (sorted(set(features(unit.words))), own.count("s") > _STALE_SHARE * len(own))


def cases() -> dict[str, list[Case]]:
    """By language."""
    found = defaultdict(list)
    for file in sorted(MARKED.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines()[1:]:
            for code, case in _clauses(line):
                found[code].append(case)
    return {code: some for code, some in found.items() if len(some) >= _MIN_CASES}


def heading(some: list[Case]) -> str:
    """The first line of a weights file, which ties it to what it was fitted on."""
    digest = hashlib.sha256(repr(some).encode()).hexdigest()[:16]
    return f"# Written by training/fit_stale.py from cases {digest}. A weight, and the features that have it."


def _fit(some: list[Case]) -> dict[str, float]:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    counter = CountVectorizer(analyzer=list, min_df=_MIN_USES)
    table = counter.fit_transform(listed for listed, _ in some)
    fitted = LogisticRegression(C=0.7, fit_intercept=False, max_iter=1000).fit(table, [stale for _, stale in some])
    return dict(zip(counter.get_feature_names_out(), fitted.coef_[0], strict=True))


def main() -> None:
    for code, some in cases().items():
        rows = defaultdict(list)
        for feature, weight in _fit(some).items():
            if abs(weight) >= _MIN_WEIGHT:
                rows[round(weight, 1)].append(feature)
        lines = [f"{weight:+.1f}\t" + "\t".join(listed) for weight, listed in sorted(rows.items(), reverse=True)]
        (DATA / code / "weights.txt").write_text("\n".join([heading(some), *lines, ""]), encoding="utf-8")
        print(f"{code}: {len(some):,} clauses, {sum(map(len, rows.values())):,} weights")


if __name__ == "__main__":
    main()
