"""Has the last word on each unit, from the grammar's verdict and the chance that the weights give."""

from itertools import groupby, pairwise

from memory_hygiene.detect.stale.cues import NUMBER, THING, VERSION
from memory_hygiene.detect.stale.events import is_about_work
from memory_hygiene.detect.stale.groups import SEGMENT, groups, with_asides
from memory_hygiene.detect.stale.scoring import score, telling_words
from memory_hygiene.detect.stale.signs import FIRM, HINT, LIKELY, SILENT, SURE, Scan, Unit, Verdict
from memory_hygiene.detect.stale.stories import cites
from memory_hygiene.detect.stale.values import Nature

# Chances from which a cut is recommended.
CUT = 0.94  # on the weights' word alone
CERTAIN = 0.98  # against a sign that the text lasts
ALONG = 0.86  # for the rest of a story that is cut
# Where the grammar is sure too, the bar is lower by how seldom it misreads that kind of text.
FOREIGN, AGREED, TECHNICAL, PLAIN = 0.85, 0.7, 0.5, 0.25
# Chances from which a cut is offered with a warning: where the grammar sees a sign, nothing, or a lasting fact.
WARN, WARN_SILENT, WARN_STATED = 0.4, 0.65, 0.7
# What a unit's own words must score, so that it is never cut for its neighbours alone.
OWN_IN_STORY, OWN, OWN_STATED = -3.0, -1.0, 0.5

_STANDS = frozenset({"rule", "preference", "lesson", "life", "condition", "ban"})
_GENERAL = frozenset({"condition", "habit"})
_NUMBERED = frozenset({NUMBER, THING, VERSION})
_ITEM = 4  # words; so few that they need not speak for themselves

_Leans = dict[Unit, int]


def _speaks(unit: Unit, least: float = OWN) -> bool:
    """Whether the weights may have a unit cut at all."""
    if unit.lean == SURE:
        return unit.score >= least or len(unit.hits) <= _ITEM
    names_a_product = unit.lean == LIKELY and "made" in unit.verb.kinds  # "built a price tracker"
    held = unit.lean == FIRM or unit.looks_ahead or names_a_product or "condition" in unit.found
    return not held and unit.score >= (OWN_STATED if unit.lean < SILENT else least)


def _is_logged(unit: Unit) -> bool:
    """Whether a unit is worded as a line of a work log: "fixed the retry bug"."""
    return unit.verb.tense == "past" and unit.verb.opens and is_about_work(unit)


def _bar(scan: Scan, unit: Unit) -> float:
    """The chance from which the grammar's sure verdict stands."""
    nature = unit.verdict.nature
    if unit.has(_GENERAL) and not unit.is_timed and not _is_logged(unit):
        return CERTAIN
    yearly = nature == "expired" and (unit.verb.tense == "present" and "be" not in unit.verb.kinds)
    if yearly or (nature == "version" and "was" in unit.found and not unit.has(_NUMBERED)):
        return CUT  # "the tax year ends 5 April", "was a dentist"
    if len(scan.languages) > 1:
        return AGREED if unit.is_timed else FOREIGN
    if nature == "passing":
        return PLAIN
    return TECHNICAL if is_about_work(unit) or "world" in unit.found or THING in unit.found else AGREED


def _is_upheld(scan: Scan, unit: Unit, plain: bool) -> bool:
    """`plain`: the unit is in brackets, or beside a full date."""
    if not plain:
        return unit.chance >= _bar(scan, unit) and _speaks(unit)
    return _is_logged(unit) or unit.chance >= PLAIN


def _lean(scan: Scan, unit: Unit, plain: bool) -> int:
    lean = unit.lean
    if lean == SURE:
        return SURE if _is_upheld(scan, unit, plain) else LIKELY
    if unit.chance < WARN or lean < min(unit.own.lean, SILENT):
        return lean  # the second is under a label or a rule that shelters it: "Columns: todo, doing, done"
    if lean == FIRM:
        # A bare order may be an errand, or a noun that was taken for a verb. It is offered at most.
        return LIKELY if unit.chance >= CUT and unit.verdict.nature == "rule" and not unit.has(_STANDS) else FIRM
    if unit.chance >= (CERTAIN if lean < SILENT else CUT) and _speaks(unit):
        return SURE
    return LIKELY if lean > SILENT or unit.chance >= (WARN_STATED if lean < SILENT else WARN_SILENT) else lean


def _goes_along(unit: Unit) -> bool:
    likely = unit.chance >= (TECHNICAL if unit.lean == SURE else ALONG)
    return likely and _speaks(unit, OWN_IN_STORY if unit.chance >= CUT else OWN)


def _together(story: list[Unit], leans: _Leans) -> None:
    """Doubtful words after a sure cut would be left without their start. They go along, or the cut is only offered."""
    doubtful = [unit for unit in story if leans[unit] < SURE and not unit.label]
    sure = [unit for unit in story if leans[unit] == SURE and not unit.label]
    if not doubtful or not sure:
        return
    if all(unit.own.lean < LIKELY and unit.score < 0 for unit in sure) and not story[0].label:
        leans.update(dict.fromkeys(story, LIKELY))  # they were sure only as the tail of what is now in doubt
    elif all(map(_goes_along, doubtful)):
        leans.update(dict.fromkeys(story, SURE))
    elif hanging := [unit for unit in doubtful if unit.verb.opens or not unit.verb.tense]:
        leans.update({unit: LIKELY for unit in story if unit.start < hanging[-1].start})


def _leans(scan: Scan, sentence: list[Unit], framed: bool, in_brackets: bool) -> _Leans:
    plain = in_brackets or any(one.when.day and one.when.has_year for unit in sentence for one in unit.dates)
    leans = {}
    for unit in sentence:
        if unit.lean == SURE and (framed or unit.verdict.nature == "debris"):
            unit.chance = unit.score = 1.0
        leans[unit] = _lean(scan, unit, plain)
    for before, unit in pairwise(sentence):
        if leans[before] >= LIKELY and cites(unit):
            leans[unit], unit.chance = leans[before], before.chance  # "see PR 12" means nothing without its story
    if len(sentence) > 1 and SURE in leans.values() and not framed:
        for segment in groups(sentence, SEGMENT):
            for stale, story in groupby(segment, lambda unit: leans[unit] >= LIKELY and unit.chance >= PLAIN):
                if stale:
                    _together(list(story), leans)
    return leans


def _nature(unit: Unit) -> Nature:
    if unit.lean >= HINT:
        return unit.verdict.nature
    return "event" if unit.verb.tense in ("past", "participle") else "status"


def _settle(scan: Scan, leans: _Leans, framed: bool) -> None:
    for unit, lean in leans.items():
        if lean != unit.lean:
            evidence = unit.verdict.evidence if unit.lean >= LIKELY else ()
            unit.verdict = Verdict(_nature(unit), lean, evidence or telling_words(scan, unit), unit.verdict.carries)
        for _, held in unit.asides:
            _settle(scan, _leans(scan, held, framed, True), framed)
            for one in held if lean >= LIKELY else ():
                one.verdict = unit.verdict if one.lean > FIRM else one.verdict


def decide(scan: Scan, framed: bool, sheltered: bool) -> None:
    """The weights see no heading. Under a log's (`framed`) they spare nothing; under "Lessons" they add nothing."""
    for sentence in score(scan):
        for unit in with_asides(sentence) if sheltered else ():
            unit.chance = unit.chance if unit.lean == SURE else 0.0
        _settle(scan, _leans(scan, sentence, framed, False), framed)
