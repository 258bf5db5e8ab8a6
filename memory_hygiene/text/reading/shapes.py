"""What is told by shape more than by words: template leftovers, ticked boxes and procedures."""

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import pattern, steps
from memory_hygiene.text.cues import DATE
from memory_hygiene.text.reading.context import groups, sentences
from memory_hygiene.text.reading.signs import FIRM, LIKELY, SURE, Scan, Unit, Verdict

_BLANK = r"[*_ ]*+(?:\[[^\[\]]{1,60}+\]|<[^<>@/]{1,60}+>|\{\{[^{}]{1,60}+\}\}|_{3,}+|\?++|…)[*_ .]*+"
_ITALIC = r"[*_]\(.*\)\.?[*_]|\([*_].*[*_]\)|<!--.*-->"
_EMPHASIS = r"_[^_]++_|\*[^*]++\*"
_MIN_STEPS = 3
_LONG_ENOUGH = 120  # characters below which a skill would cost more than it saves


def _mark(units: list[Unit], verdict: Verdict) -> None:
    for unit in units:
        unit.verdict = verdict
        for _, held in unit.asides:
            _mark(held, verdict)


def _only(unit: Unit, kind: str) -> bool:
    return kind in unit.found and all(kind in kinds for kinds, _ in unit.hits)


def _unfilled(scan: Scan, line: list[Unit], last: bool) -> bool:
    """Whether a line is a form that nobody filled in."""
    said = scan.text[line[0].start : line[-1].end]
    if pattern(_ITALIC).fullmatch(said) or pattern(_ITALIC).fullmatch(said + "_"):
        return all(unit.lean > FIRM or "rule" not in unit.found for unit in line)
    value = line[1:] if line[0].label else line
    if not value:
        return last
    if len(value) > 1:
        return False
    text = scan.text[value[0].start : value[0].end]
    held = [one for _, inner in value[0].asides for one in inner] if not value[0].hits else value
    if line[0].label and pattern(_ITALIC).fullmatch(text):
        return True
    blank = (
        pattern(_BLANK).fullmatch(text) and not text.startswith("[SECRET") and scan.plain[value[0].start] != "\ue000"
    )
    return bool(blank) or (len(held) == 1 and _only(held[0], "placeholder") and (line[0].label or len(scan.units) == 1))


def mark_leftovers(scan: Scan) -> None:
    """Give their verdict to the units that are debris, or an item of a to-do list."""
    lines = list(groups(scan.units, frozenset({"line"})))
    for index, line in enumerate(lines):
        start = line[0].start
        following = lines[index + 1] if index + 1 < len(lines) else None
        if scan.text.startswith(("[x] ", "[X] "), start):
            _mark([unit for unit in line if "rule" not in unit.found], Verdict("status", SURE, ("[x]",)))
        elif scan.text.startswith("[ ] ", start):
            _mark(
                [unit for unit in line if unit.lean < LIKELY and "rule" not in unit.found],
                Verdict("status", LIKELY, ("[ ]",)),
            )
        elif _unfilled(
            scan, line, following is None or (following[0].label and len(following) == 1 and index + 2 == len(lines))
        ):
            _mark(line, Verdict("debris", SURE))
            continue
        for sentence in sentences(line):
            if "boilerplate" in sentence[0].found:
                _mark(sentence, Verdict("debris", SURE, sentence[0].words("boilerplate")))
    if (
        len(lines) == 1
        and pattern(r"#{1,6} ").match(scan.text)
        and len(scan.units) < 3
        and DATE not in scan.units[0].found
    ):
        _mark([unit for unit in scan.units if unit.lean > FIRM], Verdict("debris", SURE))


def find_procedure(scan: Scan) -> tuple[Span, bool] | None:
    """Where an entry lists steps to follow, and whether they are worth a skill."""
    units = scan.units
    numbers = steps(scan.filled)
    arrows = scan.filled.count("→") + scan.filled.count("->")
    if len(units) < _MIN_STEPS and arrows < _MIN_STEPS:
        return None
    orders = [unit for unit in units if unit.verb.tense == "command" and "rule" not in unit.found]
    linked = [unit for unit in units if "sequence" in unit.found and unit.lean < LIKELY]
    if len(numbers) >= _MIN_STEPS:
        listed = [unit for unit in units if unit.joint == "item" or unit.start in {end for _, end in numbers}]
        if sum("rule" in unit.found or "preference" in unit.found or unit.lean >= LIKELY for unit in listed) * 2 > len(
            listed
        ):
            return None
        chosen = listed
    elif arrows >= _MIN_STEPS:
        chosen = [
            unit
            for unit in units
            if ("→" in scan.filled[unit.start : unit.end] or "->" in scan.filled[unit.start : unit.end])
            and unit.lean < LIKELY
        ]
    elif linked and len({*orders, *linked}) >= _MIN_STEPS + (len(linked) < 2):
        chosen = sorted({*orders, *linked}, key=lambda unit: unit.start)
    else:
        return None
    if not chosen:
        return None
    last = next(sentence[-1] for sentence in sentences(units) if sentence[-1].end >= chosen[-1].end)
    span = (chosen[0].start, last.end)
    for unit in units:
        if span[0] <= unit.start < span[1] and not ("rule" in unit.found or "preference" in unit.found):
            timed = unit.lean == SURE and (unit.dates or "recent" in unit.found)
            unit.verdict = unit.verdict if timed else Verdict("procedure", FIRM, unit.words("sequence"))
    return span, span[1] - span[0] >= _LONG_ENOUGH
