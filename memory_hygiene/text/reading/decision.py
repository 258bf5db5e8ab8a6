"""Has the last word on each unit, from the grammar's verdict and the chance that the weights give."""

from itertools import groupby

from memory_hygiene.text.cues import THING
from memory_hygiene.text.reading.events import is_about_work
from memory_hygiene.text.reading.groups import SEGMENT, groups
from memory_hygiene.text.reading.scoring import score, telling_words
from memory_hygiene.text.reading.signs import FIRM, HINT, LIKELY, SILENT, SURE, Scan, Unit, Verdict
from memory_hygiene.text.reading.values import Nature

# Chances. From CUT, a cut is recommended on the weights' word alone. Where the grammar is sure too, the bar is
# lower by how seldom the grammar misreads that kind of text.
CUT, FOREIGN, AGREED, TECHNICAL, PLAIN = 0.93, 0.85, 0.7, 0.5, 0.25
ALONG = 0.8  # from which the rest of a sentence goes along with a recommended cut
WARN, WARN_STATED = 0.55, 0.8  # from which a cut is offered with a warning
# Scores. A unit's own words must weigh this much, so that it is never cut for its neighbours alone.
OWN, OWN_STATED = -1.0, 0.5
_STANDS = frozenset({"rule", "preference", "lesson", "life", "condition", "ban"})
_ITEM = 4  # words; so few that they need not speak for themselves


def _bar(scan: Scan, unit: Unit, in_brackets: bool) -> float:
    """The chance from which the grammar's sure verdict stands."""
    if in_brackets or unit.verdict.nature == "passing" or any(one.when.day and one.when.has_year for one in unit.dates):
        return PLAIN
    if len(scan.languages) > 1:
        return AGREED if unit.is_timed else FOREIGN
    return TECHNICAL if is_about_work(unit) or "world" in unit.found or THING in unit.found else AGREED


def _speaks(unit: Unit) -> bool:
    """Whether the weights may have a unit cut at all."""
    if unit.lean == SURE:
        return unit.score >= OWN or len(unit.hits) <= _ITEM
    held = unit.lean == FIRM or unit.looks_ahead or (unit.verdict.carries and "made" in unit.verb.kinds)
    return not held and unit.score >= (OWN_STATED if unit.lean < SILENT else OWN)


def _lean(scan: Scan, unit: Unit, in_brackets: bool) -> int:
    if unit.lean == SURE:
        bar = _bar(scan, unit, in_brackets)
        return SURE if unit.chance >= bar and (bar == PLAIN or _speaks(unit)) else LIKELY
    if unit.chance < WARN or unit.lean < min(unit.own.lean, SILENT):
        return unit.lean  # the second is under a label or a rule that shelters it: "Columns: todo, doing, done"
    if unit.lean == FIRM:
        # A bare order may be an errand, or a noun that was taken for a verb. It is offered at most.
        return LIKELY if unit.chance >= CUT and unit.verdict.nature == "rule" and not unit.has(_STANDS) else FIRM
    if unit.chance >= CUT and _speaks(unit):
        return SURE
    return LIKELY if unit.chance >= (WARN_STATED if unit.lean < SILENT else WARN) else unit.lean


def _together(story: list[Unit], leans: dict[Unit, int]) -> None:
    """Doubtful words after a sure cut would be left without their start. They go along, or the cut is only offered."""
    doubtful = [unit for unit in story if leans[unit] < SURE and not unit.label]
    if not doubtful or all(leans[unit] < SURE or unit.label for unit in story):
        return
    if all(_speaks(unit) and unit.chance >= (TECHNICAL if unit.lean == SURE else ALONG) for unit in doubtful):
        leans.update(dict.fromkeys(story, SURE))
    elif hanging := [unit for unit in doubtful if unit.verb.opens or not unit.verb.tense]:
        leans.update({unit: LIKELY for unit in story if unit.start < hanging[-1].start})


def _nature(unit: Unit) -> Nature:
    if unit.lean >= HINT:
        return unit.verdict.nature
    return "event" if unit.verb.tense in ("past", "participle") else "status"


def _settle(scan: Scan, units: list[Unit], framed: bool, in_brackets: bool) -> None:
    leans = {}
    for unit in units:
        if unit.verdict.nature == "debris" or (framed and unit.lean == SURE):
            unit.chance = unit.score = 1.0
        leans[unit] = _lean(scan, unit, in_brackets)
    for segment in groups(units, SEGMENT) if SURE in leans.values() and not framed else ():
        for _, story in groupby(segment, lambda unit: leans[unit] >= LIKELY and unit.chance >= PLAIN):
            _together(list(story), leans)
    for unit, lean in leans.items():
        if lean != unit.lean:
            evidence = unit.verdict.evidence if unit.lean >= LIKELY else ()
            unit.verdict = Verdict(_nature(unit), lean, evidence or telling_words(scan, unit), unit.verdict.carries)
        for _, held in unit.asides:
            _settle(scan, held, framed, True)
            for one in held if lean >= LIKELY else ():
                one.verdict = unit.verdict if one.lean > FIRM else one.verdict


def decide(scan: Scan, framed: bool) -> None:
    """`framed`: the entry stands under a log's heading, which the weights do not see."""
    for sentence in score(scan):
        _settle(scan, sentence, framed, False)
