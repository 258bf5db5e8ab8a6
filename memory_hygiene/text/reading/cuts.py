"""Turns verdicts into cuts, and holds back a cut that the text left behind depends on."""

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import pattern
from memory_hygiene.text.reading.context import groups
from memory_hygiene.text.reading.signs import FIRM, LIKELY, SURE, Scan, Unit
from memory_hygiene.text.reading.values import LASTING, Category, Cut

REASONS: dict[str, str] = {
    "event": "This tells of a one-off event",
    "status": "This is the state of some work at one moment",
    "passing": "This matters for a few days only",
    "expired": "Its date has passed",
    "version": "This tells what something used to be",
    "debris": "This is left over from a template or an import",
}
_DEPENDED_ON = "but what follows may depend on it"
_LINE = frozenset({"line"})


def _cut(run: list[Unit], span: Span, doubt: str = "") -> Cut:
    telling = max(
        (unit for unit in run if unit.verdict.nature not in LASTING), key=lambda unit: (unit.lean, not unit.label)
    )
    category: Category = telling.verdict.nature  # type: ignore[assignment]
    evidence = ", ".join(f'"{word}"' for word in telling.verdict.evidence[:3] if word.isprintable())
    reason = REASONS[category] + (f" ({evidence})" if evidence else "") + (f", {doubt}." if doubt else ".")
    held = [one for unit in run for _, inner in unit.asides for one in inner]
    day = next((one.when.day for unit in (*run, *held) for one in unit.dates if one.when.day), None)
    return Cut(span, category, telling.lean == SURE and not doubt, reason, day)


def _leans_on(scan: Scan, run: list[Unit], kept: Unit, first: bool) -> bool:
    """Whether the unit after a run needs it for its subject, or to say what "it" is."""
    if not kept.hits or run[0].verdict.nature == "debris":
        return False
    if kept.opens_with("anaphor") and first:
        return True
    pointing = kept.lean == FIRM and any("pointer" in kinds for kinds, _ in kept.hits[:4])
    if pointing and first:
        return True
    if "person" in kept.hits[0][0]:
        return bool(pattern(r" [A-ZА-Я][a-zа-я]").search(scan.filled, run[0].start, run[-1].end)) and first
    subjectless = kept.verb.opens and kept.verb.tense == "present" and "filler" not in kept.hits[0][0]
    has_subject = not run[0].verb.opens and bool(run[0].verb.tense)
    return first and has_subject and (subjectless or "preference" in kept.hits[0][0])


def _holds_rule(unit: Unit) -> bool:
    return any(one.lean == FIRM for _, held in unit.asides for one in held)


def _absorb_labels(line: list[Unit], has_children: bool) -> None:
    """A label goes when all that it announces goes, and stays while any of it stays."""
    rest: Unit | None = None  # of the units after the label, the one that leans least
    sentence: Unit | None = None
    for index in range(len(line) - 1, -1, -1):
        unit = line[index]
        least = rest if index == 0 else sentence
        if unit.label and least and least.lean >= LIKELY and not (has_children and index == 0):
            unit.verdict = unit.verdict if unit.lean >= least.lean else least.verdict
        elif unit.label and least and least.lean < LIKELY <= unit.lean and "log" not in unit.found:
            unit.verdict = unit.verdict._replace(lean=min(unit.lean, LIKELY))
        rest = min(filter(None, (rest, unit)), key=lambda one: one.lean)
        sentence = (
            None if unit.joint in ("stop", "item") else min(filter(None, (sentence, unit)), key=lambda one: one.lean)
        )


def _runs(units: list[Unit]) -> list[tuple[int, int]]:
    """Stretches of units that are alike stale, as index ranges."""
    found: list[tuple[int, int]] = []
    for index, unit in enumerate(units):
        if unit.lean < LIKELY:
            continue
        before = units[index - 1]
        alike = unit.joint not in ("stop", "item") or unit.verdict.nature == before.verdict.nature
        if found and found[-1][1] == index and unit.lean == before.lean and alike:
            found[-1] = (found[-1][0], index + 1)
        else:
            found.append((index, index + 1))
    return found


def _line_cuts(scan: Scan, line: list[Unit], bracket: Span | None = None, supports: bool = False) -> list[Cut]:
    cuts = []
    kept = [index for index, unit in enumerate(line) if unit.lean < SURE and not unit.label]
    for start, end in _runs(line):
        run = line[start:end]
        following = next((line[index] for index in range(end, len(line)) if line[index].lean < SURE), None)
        first = not kept or kept[0] >= start
        depended = following is not None and not bracket and _leans_on(scan, run, following, first)
        doubt = _DEPENDED_ON if depended or (supports and not kept) else ""
        doubt = "but it holds a rule in brackets" if any(map(_holds_rule, run)) else doubt
        cuts.append(_cut(run, bracket if bracket and len(run) == len(line) else (run[0].start, run[-1].end), doubt))
    for unit in line:
        for span, held in unit.asides if unit.lean < LIKELY else ():
            cuts += _line_cuts(scan, held, span)
    return cuts


def find_cuts(scan: Scan) -> list[Cut]:
    lines = list(groups(scan.units, _LINE))
    cuts = []
    for index, line in enumerate(lines):
        below = lines[index + 1] if index + 1 < len(lines) else None
        nested = below is not None and index == 0 and scan.text[line[-1].end : below[0].start].strip(" \t\n:.") != ""
        supports = nested and any(unit.lean < SURE for unit in scan.units[len(line) :])
        _absorb_labels(line, supports)
        cuts += _line_cuts(scan, line, supports=supports and "log" not in line[0].found)
    return cuts
