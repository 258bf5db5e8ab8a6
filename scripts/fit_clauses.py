"""Fits the weights in memory_hygiene/text/cues/weights. Run it after changing a cue, the grammar or a marked entry.

Two logistic regressions on model-labelled entries: one on each unit's own features, and one on the scores that the
first gives to the units around it. It needs scikit-learn, and prints what cross-validation by user measures.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from memory_hygiene.detect.stale import final_cuts, read
from memory_hygiene.detect.stale.cues import fitted
from memory_hygiene.detect.stale.entry import parse
from memory_hygiene.detect.stale.features import Feature, features, shapes
from memory_hygiene.detect.stale.neighbours import in_doubt, within
from memory_hygiene.detect.stale.scoring import LIMIT, chance, scorer
from memory_hygiene.detect.stale.signs import Scan, Unit

MARKED = Path(__file__).parent.parent / "tests" / "detect" / "stale"
TODAY = date(2026, 12, 25)
HEADER = "# Written by scripts/fit_clauses.py from model-labelled entries. Above zero speaks for stale.\n"
LASTING, STALE, DEBATABLE = range(3)
FOLDS = 5
USERS = 3  # a feature of fewer users says more about them than about stale text
FREEDOM, CONTEXT_FREEDOM = 0.15, 0.5  # inverse L2 penalties
SMALLEST, STEP = 0.05, 0.02  # of a weight
TRUST = {"written": 0.5, "packed": 0.5, "tested": 1.0}  # each written entry is in the table twice
PACK = 3  # entries
TESTED_USER = 25  # lines
WIDTH = 110

Weights = dict[Feature, float]
Curves = dict[str, fitted.Curve]


class Entry(NamedTuple):
    user: str
    kind: str  # one of TRUST
    scan: Scan
    marks: list[int]  # of each character

    @property
    def fold(self) -> int:
        return zlib.crc32(self.user.encode()) % FOLDS


def entry_of(user: str, kind: str, marked: str) -> Entry:
    text, marks, mark = "", [], LASTING
    for piece in re.split("([⟦⟧⟨⟩])", marked.replace("⏎", "\n")):
        if piece in ("⟦", "⟨", "⟧", "⟩"):
            mark = {"⟦": STALE, "⟨": DEBATABLE}.get(piece, LASTING)
        else:
            text += piece
            marks += [mark] * len(piece)
    scan = Scan(text, TODAY)
    parse(scan, None)
    return Entry(user, kind, scan, marks)


def packed(lines: list[str]) -> Iterator[str]:
    """Entries run together, as in a full file. Alone, they would teach that stale text always comes last."""
    for start in range(0, len(lines), PACK):
        pack = lines[start : start + PACK]
        if start % (4 * PACK) == 0:
            yield "; ".join(re.sub(r"[.。]([⟧⟩]?)$", r"\1", line) for line in pack)
        else:
            yield " ".join(line if line.rstrip("⟧⟩")[-1] in ".。!?" else line + "." for line in pack)


def entries() -> Iterator[Entry]:
    for file in sorted(MARKED.glob("training/*.txt")):
        for number, user in enumerate(file.read_text(encoding="utf-8").partition("\n")[2].split("\n\n")):
            lines = user.strip().splitlines()
            yield from (entry_of(f"{file.stem} {number}", "written", line) for line in lines)
            yield from (entry_of(f"{file.stem} {number}", "packed", line) for line in packed(lines))
    for file in sorted(MARKED.glob("entries/*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()[1:]):
            yield entry_of(f"{file.name} {number // TESTED_USER}", "tested", line)


def letters_of(entry: Entry, unit: Unit) -> list[int]:
    """Where a unit's own letters and digits are, without those in its brackets."""
    held = {at for span, _ in unit.asides for at in range(*span)}
    return [at for at in range(unit.start, unit.end) if entry.scan.text[at].isalnum() and at not in held]


def label_of(entry: Entry, unit: Unit) -> int:
    marks = [entry.marks[at] for at in letters_of(entry, unit)]
    if marks.count(STALE) > 0.7 * len(marks):
        return STALE
    return LASTING if marks.count(LASTING) > 0.5 * len(marks) else DEBATABLE


class Table:
    """One row for each unit."""

    def __init__(self, marked: list[Entry]) -> None:
        self.entries = marked
        self.units = [(entry, unit) for entry in marked for unit, _ in shapes(entry.scan.units)]
        self.labels = np.array([label_of(entry, unit) for entry, unit in self.units])
        self.folds = np.array([entry.fold for entry, _ in self.units])
        self.weights = np.array([TRUST[entry.kind] for entry, _ in self.units])
        rows = [Counter(map(" ".join, features(*one))) for entry in marked for one in shapes(entry.scan.units)]
        users = defaultdict(set)
        self.languages = defaultdict(set)
        for (entry, _), row in zip(self.units, rows, strict=True):
            for feature in row:
                users[feature].add(entry.user)
                self.languages[feature].update(entry.scan.languages[1:] or ("en",))
        vectorizer = DictVectorizer()
        self.features = vectorizer.fit_transform([{f: n for f, n in r.items() if len(users[f]) >= USERS} for r in rows])
        self.names = vectorizer.feature_names_

    def without(self, fold: int | None) -> np.ndarray:
        return (self.folds != fold) & (self.labels != DEBATABLE)


def fit_features(table: Table, fold: int | None) -> np.ndarray:
    """A feature that is much commoner on one side is penalised less, which suits rare words."""
    rows = table.without(fold)
    found, labels = table.features[rows], table.labels[rows]
    stale, lasting = (np.asarray((found[labels == one] > 0).sum(0)).ravel() + 1 for one in (STALE, LASTING))
    scale = np.abs(np.log(stale / stale.sum() * lasting.sum() / lasting)) + 0.2
    model = LogisticRegression(C=FREEDOM, fit_intercept=False, tol=1e-6, max_iter=2000)
    weights = model.fit(found @ sparse.diags(scale), labels, table.weights[rows]).coef_[0] * scale
    return np.where(np.abs(weights) < SMALLEST, 0, np.round(weights / STEP) * STEP)


def context_rows(table: Table, scores: np.ndarray) -> list[Counter[str]]:
    """The row of a unit that is not in doubt is empty, and so has no say."""
    rows: dict[Unit, Counter[str]] = {}
    for (_, unit), score in zip(table.units, scores.clip(-LIMIT, LIMIT).tolist(), strict=True):
        unit.score, rows[unit] = score, Counter()
    for sentence, where, around in (one for entry in table.entries for one in in_doubt(entry.scan.units)):
        for unit, context, in_brackets in within(sentence, where):
            for name, score in context if in_brackets else context + around:
                rows[unit].update({f"0{name}": 1, f"1{name}": score, f"2{name}": chance(score)})
    return list(rows.values())


def fit_context(table: Table, scores: np.ndarray) -> dict[int | None, Curves]:
    """`scores` come from weights that were not fitted on their unit, as they will in use."""
    vectorizer = DictVectorizer(sparse=False)
    found = vectorizer.fit_transform(context_rows(table, scores))
    curves: dict[int | None, Curves] = {}
    for fold in (*range(FOLDS), None):
        rows = table.without(fold)
        model = LogisticRegression(C=CONTEXT_FREEDOM, fit_intercept=False, solver="newton-cholesky")
        model.fit(found[rows], table.labels[rows], table.weights[rows])
        of = dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
        curves[fold] = {key[1:]: (of[key], of["1" + key[1:]], of["2" + key[1:]]) for key in of if key[0] == "0"}
    return curves


def fit(table: Table) -> dict[int | None, tuple[Weights, Curves]]:
    """The weights without each fold, and under None those from all the entries."""
    fits = {fold: fit_features(table, fold) for fold in (*range(FOLDS), None)}
    unseen = np.choose(table.folds, [table.features @ fits[fold] for fold in range(FOLDS)])
    curves = fit_context(table, unseen)
    return {
        fold: (
            {tuple(name.split()): w for name, w in zip(table.names, weights.tolist(), strict=True) if w},
            curves[fold],
        )
        for fold, weights in fits.items()
    }


def outcomes(entry: Entry) -> Iterator[tuple[str, bool]]:
    text = entry.scan.text
    reading = read(text, TODAY)
    gone = {at for cut in final_cuts(text, reading.cuts, TODAY) if cut.sure for at in range(*cut.span)}
    for unit, _ in shapes(entry.scan.units):
        label, letters = label_of(entry, unit), letters_of(entry, unit)
        if label != DEBATABLE and not unit.label and len(unit.hits) > 1:
            cut = 2 * len(gone.intersection(letters)) > len(letters)
            yield ("stale clauses cleared", cut) if label == STALE else ("lasting clauses kept", not cut)
    flagged = any(mark.warning and mark.rule != "procedure" for mark in reading.marks)
    if STALE in entry.marks:
        yield "stale entries flagged", flagged
    if flagged and (STALE in entry.marks or DEBATABLE not in entry.marks):
        yield "flags deserved", STALE in entry.marks


def measure(marked: list[Entry], fits: dict[int | None, tuple[Weights, Curves]]) -> None:
    """Not on the entries of the tests: the grammar was written to pass them."""
    results = defaultdict(list)
    for fold in range(FOLDS):
        weights, curves = fits[fold]
        scorer.cache_clear()
        with patch.multiple(fitted, feature_weights=lambda _, w=weights: w, context_weights=lambda c=curves: c):
            for entry in marked:
                for name, met in outcomes(entry) if entry.fold == fold and entry.kind == "written" else ():
                    results[name].append(met)
    for name, met in sorted(results.items()):
        print(f"{name:24}{sum(met):6}/{len(met):<6}{sum(met) / len(met):7.2%}")


def lines_of(weights: dict[str, float]) -> Iterator[str]:
    line, last = "", None
    for feature, weight in sorted(weights.items(), key=lambda pair: (-pair[1], pair[0])):
        if weight != last or len(line) + len(feature) > WIDTH:
            yield line
            line, last = f"{weight:+.2f}", weight
        line += fitted.BETWEEN + feature
    yield line


def write(table: Table, weights: Weights, curves: Curves) -> None:
    """English is loaded for every entry, so its file also has the features that are no language's words."""
    files: dict[str, dict[str, float]] = defaultdict(dict)
    for feature, weight in weights.items():
        seen = table.languages[" ".join(feature)]
        for code in ("en",) if "en" in seen else seen:
            files[code][" ".join(feature)] = weight
    texts = {code: "# A weight, then the features that have it." + "\n".join(lines_of(files[code])) for code in files}
    texts["context"] = "# A constant, the factors of a score and of its probability, and whose score it is." + "".join(
        "\n" + fitted.BETWEEN.join([*(f"{one:+.3f}" for one in curve), name]) for name, curve in curves.items()
    )
    for name, text in texts.items():
        (fitted.WEIGHTS / f"{name}.txt").write_text(HEADER + text + "\n", encoding="utf-8")


def main() -> None:
    table = Table(list(entries()))
    fits = fit(table)
    write(table, *fits[None])
    measure(table.entries, fits)


if __name__ == "__main__":
    main()
