"""Finds the dates and version tags that only say when a lasting clause was written down."""

import re

from memory_hygiene.detect.stale.cues import THING, VERSION
from memory_hygiene.detect.stale.cuts import REASONS, STAMP_WORDS
from memory_hygiene.detect.stale.groups import sentences, with_asides
from memory_hygiene.detect.stale.signs import FIRM, LIKELY, SURE, Dated, Scan, Unit
from memory_hygiene.detect.stale.values import Cut
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_DATE_IS_FACT = frozenset({"life", "deadline", "pinned"})
_DATED_THING = _DATE_IS_FACT | {"occasion", "habit"}
_NO_REMARK = _DATE_IS_FACT | {"habit", THING}
_TAG_REASON = "A version number changes with the next upgrade, and the tool or skill itself tells it."
_BUILD = r"(?:,? (?:build|commit) [\da-f]{7,40}\b)?"
_TAG_END = r"(?![\w+/-]|\.\w| or | and )"
_TAG = rf"(?:(?<= )at )?(?<=[\w:\ue000] )v\d++\.\d++\.\d++{_TAG_END}{_BUILD}"
_SKILL_TAG = rf"(?<=[\w\ue000] )v\d++\.\d++(?:\.\d++)?{_TAG_END}"
_BOUNDS = frozenset({"bound", "rule", "lesson", "trouble", "condition", "preference", "cause"})
_SHORT = 6  # words


def _is_behind(one: Dated) -> bool:
    return one.begun and (one.when.certain or one.role != "bare") and one.role not in ("until", "pinned")


def _announced(unit: Unit) -> bool:
    return "stamp" in unit.found or "as-of" in unit.found


def _is_precise(one: Dated) -> bool:
    return bool(one.when.day) or one.when.first.month == one.when.last.month


def _is_stamp(unit: Unit) -> bool:
    """Whether a unit is a date and words such as "confirmed", and nothing else."""
    if not unit.dates or unit.asides or any(STAMP_WORDS.isdisjoint(kinds) for kinds, _ in unit.hits):
        return False
    one = unit.dates[0]
    return _is_behind(one) or (_announced(unit) and not one.when.has_year and one.role != "since")


def _cut(span: Span, sure: bool, one: Dated) -> Cut:
    return Cut(span, "stamp", sure, REASONS["stamp"] + ".", one.when.day)


def _follows_telling(scan: Scan, unit: Unit, at: int) -> bool:
    """Whether a date stands straight after "said". In "said the lease began on 3 May" it is the fact."""
    before = scan.text[max(unit.start, at - 40) : at].lower().split()[-2:]
    told = unit.found.get("told") or unit.found.get("stamp", "")
    return bool(told) and (not before or told.split()[-1] in before or before[-1].endswith(told))


def _with_lead(scan: Scan, unit: Unit, one: Dated) -> Span | None:
    """A date together with the word that gives it its role, before or after it."""
    start, end = one.when.span
    if not one.lead:
        return start, end
    word = re.escape(one.lead)
    if lead := pattern(rf"(?i){word} ?(?:the )?\Z").search(scan.text, max(unit.start, start - 24), start):
        return lead.start(), end
    trail = pattern(rf" ?{word}").match(scan.text, end)
    return (start, trail.end()) if trail else None


def _tag(scan: Scan, unit: Unit, one: Dated, span: Span) -> Span | None:
    """A date together with its "added" or "updated": in square brackets, or at the end of a label."""
    start, end = span
    word = unit.found.get("stamp", "")
    tag = pattern(r"\[([^\W\d]{0,20}+) ?\Z").search(scan.text, max(unit.start, start - 24), start)
    if tag and scan.text.startswith("]", end) and tag[1].lower() in ("", word) and not unit.has(_DATE_IS_FACT):
        return tag.start(), end + 1
    if not (word and unit.label and end == unit.end) or one.role == "since" or unit.has(_DATED_THING):
        return None
    before = scan.text[unit.start : start].rstrip()
    return (unit.start + len(before) - len(word), end) if before.lower().endswith(f" {word}") else None


def _only_says_when(scan: Scan, unit: Unit, one: Dated, start: int) -> bool:
    """Whether a date opens a clause, follows "said", or is the day of a change whose result stays."""
    opens = start <= unit.start + 2 and bool(one.when.day) and (one.when.has_year or one.role == "on")
    if opens and not unit.has(_DATE_IS_FACT):
        return True
    if one.role == "since" or not _is_precise(one):
        return False
    if unit.verdict.carries in ("result", "reaction") and unit.verb.tense and one.when.day and len(unit.dates) == 1:
        return True
    own = "deadline" not in unit.found and ("onset" not in unit.found or unit.verb.opens)
    return own and _follows_telling(scan, unit, start)


def _inline(scan: Scan, unit: Unit) -> list[Cut]:
    """Stamps among the words of a clause: "as of May", "decided on 3 May to"."""
    found = []
    for one in unit.dates if "life" not in unit.found else ():
        span = _with_lead(scan, unit, one) if _is_behind(one) else None
        if not span:
            continue
        if tag := _tag(scan, unit, one, span):
            found.append(_cut(tag, True, one))
        elif one.role == "as-of" or _only_says_when(scan, unit, one, span[0]):
            found.append(_cut(span, True, one))
        elif one.role == "since" and one.when.day:
            found.append(_cut(span, False, one))
    return found


def _is_remark(unit: Unit) -> bool:
    """Whether a bracket is a few words around a date: "(per Dana, 3 May)", "(set on the NAS 2026-07-03)"."""
    one = unit.dates[0]
    if not _is_behind(one) or one.role == "since" or len(unit.hits) > _SHORT or unit.has(_NO_REMARK):
        return False
    return (bool(one.when.day) and unit.lean > FIRM) or (_announced(unit) and "rule" not in unit.found)


def _is_plainly_a_stamp(host: Unit, unit: Unit) -> bool:
    """Whether a date in brackets says when its clause was written. In "Marathon (April 12)" it may be the point."""
    one = unit.dates[0]
    precise = bool(one.when.day) or (_is_precise(one) and one.role != "since")
    stamped = (
        host.label or host.lean == FIRM or host.verb.tense in ("past", "participle")
    ) and "habit" not in host.found
    return _announced(unit) or (precise and (one.when.has_year or stamped))


def _bracketed(scan: Scan, host: Unit, span: Span, held: list[Unit]) -> list[Cut]:
    found = []
    for unit in held:
        if not unit.dates:
            continue
        if (_is_stamp(unit) or _is_remark(unit)) and (_announced(unit) or not host.has(_DATE_IS_FACT)):
            sure = _is_plainly_a_stamp(host, unit)
            if all(other is unit or (_announced(other) and len(other.hits) < 4) for other in held):
                return [_cut(span, sure, unit.dates[0])]
            found.append(_cut((unit.start, unit.end), sure, unit.dates[0]))
        elif unit.lean < SURE:
            found += _inline(scan, unit)
    return found


def _standing_alone(scan: Scan, unit: Unit, before: Unit | None) -> list[Cut]:
    """A unit that is only a stamp, unless it is the value of the label before it."""
    one = unit.dates[0]
    if unit.label and ("rule" in unit.found or "lesson" in unit.found):
        return [_cut(one.when.span, True, one)] if one.role == "bare" else []
    if before and before.label and unit.joint == "colon" and not _announced(unit):
        stamps = before.hits and all("stamp" in kinds for kinds, _ in before.hits)
        return [_cut((before.start, unit.end), True, one)] if stamps else []
    hangs = before is not None and unit.joint in ("comma", "dash") and bool(before.has(_DATED_THING) or before.dates)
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
            found += _inline(scan, unit)
        for span, held in unit.asides:
            found += _bracketed(scan, unit, span, held)
    return found


def _is_bound(unit: Unit, near: list[Unit]) -> bool:
    """Whether a unit or its neighbours require a version, or say what goes wrong in one."""
    said = unit.verb.tense == "present" or any(other.verb.tense == "command" for other in near)
    return said or "pinned" in unit.found or any(other.has(_BOUNDS) for other in with_asides(near))


def find_version_tags(scan: Scan) -> list[Cut]:
    """The "v1.3.0" after the name of a tool or a skill, where nothing depends on its being that version."""
    found = []
    for sentence in sentences(scan.units) if VERSION in scan.kinds else ():
        tag = _SKILL_TAG if any("skill" in unit.found for unit in sentence) else _TAG
        for index, unit in enumerate(sentence):
            near = [unit] if unit.label else sentence[max(0, index - 1) : index + 2]
            if VERSION in unit.found and unit.lean < SURE and not _is_bound(unit, near):
                tags = pattern(tag).finditer(scan.plain, unit.start, unit.end + 2)
                found += [Cut(match.span(), "version", True, _TAG_REASON) for match in tags]
    return found
