"""Finds the dates and version tags that only say when a lasting clause was written down."""

import re

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import pattern
from memory_hygiene.text.cues import DATE, THING, VERSION
from memory_hygiene.text.reading.context import sentences
from memory_hygiene.text.reading.signs import FIRM, LIKELY, SURE, Dated, Scan, Unit
from memory_hygiene.text.reading.values import Cut

_PLAIN = frozenset({"stamp", "on", "as-of", "since", "weekday", "article", DATE})
_DATE_IS_FACT = frozenset({"life", "deadline", "pinned"})
_DATED_THING = _DATE_IS_FACT | {"occasion", "habit"}
_REASON = "The date only says when this was written down."
_TAG_REASON = "A skill's version number changes with every edit, and the skill itself holds it."
_SHORT = 6  # words


def _is_behind(one: Dated) -> bool:
    return one.begun and (one.when.certain or one.role != "bare") and one.role not in ("until", "pinned")


def _announced(unit: Unit) -> bool:
    return "stamp" in unit.found or "as-of" in unit.found


def _is_precise(one: Dated) -> bool:
    return bool(one.when.day) or one.when.first.month == one.when.last.month


def _is_stamp(unit: Unit) -> bool:
    """Whether a unit is a date and words such as "confirmed", and nothing else."""
    if not unit.dates or unit.asides or any(_PLAIN.isdisjoint(kinds) for kinds, _ in unit.hits):
        return False
    one = unit.dates[0]
    return _is_behind(one) or (_announced(unit) and not one.when.has_year and one.role != "since")


def _cut(span: Span, sure: bool, one: Dated) -> Cut:
    return Cut(span, "stamp", sure, _REASON, one.when.day)


def _follows_telling(scan: Scan, unit: Unit, at: int) -> bool:
    """Whether a date stands straight after "said". In "said the lease began on 3 May" it is the fact."""
    before = scan.text[max(unit.start, at - 40) : at].lower().split()[-2:]
    told = unit.found.get("told") or unit.found.get("stamp", "")
    return bool(told) and (not before or told.split()[-1] in before or before[-1].endswith(told))


def inline_stamps(scan: Scan, unit: Unit) -> list[Cut]:
    """Stamps among the words of a clause: "as of May", "decided on 3 May to"."""
    found = []
    for one in unit.dates if "life" not in unit.found else ():
        start, end = one.when.span
        if not _is_behind(one):
            continue
        if one.lead:
            word = re.escape(one.lead)
            lead = pattern(rf"(?i){word} ?(?:the )?\Z").search(scan.text, max(unit.start, start - 24), start)
            trail = None if lead else pattern(rf" ?{word}").match(scan.text, end)
            if not lead and not trail:
                continue
            start, end = lead.start() if lead else start, trail.end() if trail else end
        heads = start <= unit.start + 2 and bool(one.when.day) and (one.when.has_year or one.role == "on")
        happened = unit.verdict.carries and unit.verb.tense and one.role != "since" and len(unit.dates) == 1
        said = one.role != "since" and _follows_telling(scan, unit, start) and "deadline" not in unit.found
        said = said and ("onset" not in unit.found or unit.verb.opens)
        if one.role == "as-of" or (_is_precise(one) and (happened or said or (heads and not unit.has(_DATE_IS_FACT)))):
            found.append(_cut((start, end), True, one))
        elif one.role == "since" and one.when.day:
            found.append(_cut((start, end), False, one))
    return found


def _bracketed(scan: Scan, host: Unit, span: Span, held: list[Unit]) -> list[Cut]:
    found = []
    for unit in held:
        if not unit.dates:
            continue
        one = unit.dates[0]
        # "(per Dana, 3 May)", "(set on the NAS 2026-07-03)"
        remark = _is_behind(one) and bool(one.when.day) and len(unit.hits) <= _SHORT and unit.lean > FIRM
        remark = remark or (
            _is_behind(one) and _announced(unit) and len(unit.hits) <= _SHORT and "rule" not in unit.found
        )
        remark = (
            remark and not unit.has(_DATED_THING - {"occasion"}) and THING not in unit.found and one.role != "since"
        )
        if (_is_stamp(unit) or remark) and (_announced(unit) or not host.has(_DATE_IS_FACT)):
            sure = _announced(unit) or bool(one.when.day) or (_is_precise(one) and one.role != "since")
            sure = sure and (_announced(unit) or one.when.has_year or "habit" not in host.found)
            if all(other is unit or (_announced(other) and len(other.hits) < 4) for other in held):
                return [_cut(span, sure, one)]
            found.append(_cut((unit.start, unit.end), sure, one))
        elif unit.lean < SURE:
            found += inline_stamps(scan, unit)
    return found


def _standing_alone(scan: Scan, unit: Unit, before: Unit | None) -> list[Cut]:
    """A unit that is only a stamp, unless it is the value of the label before it."""
    one = unit.dates[0]
    if unit.label and ("rule" in unit.found or "lesson" in unit.found):
        return [_cut(one.when.span, True, one)] if one.role == "bare" else []
    if before and before.label and unit.joint == "colon" and not _announced(unit):
        stamps = before.hits and all("stamp" in kinds for kinds, _ in before.hits)
        return [_cut((before.start, unit.end), True, one)] if stamps else []
    hangs = before is not None and unit.joint in ("comma", "dash") and before.has(_DATED_THING)
    sure = _is_precise(one) and (_announced(unit) or not hangs)
    return [_cut((unit.start, unit.end), True, one)] if sure or "as-of" in unit.found else []


def find_stamps(scan: Scan) -> list[Cut]:
    """The stamps on the units that stay, or may stay."""
    found: list[Cut] = []
    for index, unit in enumerate(scan.units):
        if unit.lean == SURE and not unit.label:
            continue
        if _is_stamp(unit):
            found += _standing_alone(scan, unit, scan.units[index - 1] if index else None)
        elif unit.lean < LIKELY or unit.verdict.carries:
            found += inline_stamps(scan, unit)
        for span, held in unit.asides:
            found += _bracketed(scan, unit, span, held)
    return found


def find_version_tags(scan: Scan) -> list[Cut]:
    """The "v1.3.0" after the name of one of the agent's own skills."""
    found = []
    for sentence in sentences(scan.units) if any(VERSION in unit.found for unit in scan.units) else ():
        if any("skill" in unit.found for unit in sentence) and all(unit.lean > FIRM for unit in sentence):
            tags = pattern(r"(?<=[\w\ue000] )v\d++\.\d++(?:\.\d++)?(?![\w+]|\.\w| or | and )")
            found += [
                Cut(match.span(), "version", True, _TAG_REASON)
                for match in tags.finditer(scan.plain, sentence[0].start, sentence[-1].end + 2)
            ]
    return found
