"""Tells a number that was read off on one day from a number that is a limit, a size or a name."""

from itertools import pairwise

from memory_hygiene.detect.stale.cues import NOTHING, NUMBER, THING
from memory_hygiene.detect.stale.signs import HINT, LIKELY, SURE, Unit, Verdict

_GROWING = frozenset({"metric", "work", "counted", "since"})
_MEASURED = frozenset({"work", "episode", "metric"})
_NEAR = 4  # words between a number and what it tallies
_MANY, _VERY_MANY = 30, 1000


def _tally(unit: Unit) -> str:
    """The word that makes a number a tally: "3 left", "14 of 20 done"."""
    last = -_NEAR - 1
    for index, (kinds, word) in enumerate(unit.hits):
        if NUMBER in kinds:
            last = index
            before = unit.hits[index - 1] if index else (NOTHING, "")
            leads = "leading" in before[0] and ("sum" not in before[0] or unit.has(_GROWING))
            if leads or ("tally" in before[0] and ("/" in word or "%" in word)):
                return before[1]
        elif "tally" in kinds and index - last <= _NEAR:
            # Not the adjective of "2 open ports", nor the state of "port 22 open".
            closes = index + 1 == len(unit.hits) or bool(unit.hits[index + 1][0])
            named = (
                last > 0
                and index - last == 1
                and unit.hits[last][1].isdigit()
                and "preposition" not in unit.hits[last - 1][0]
            )
            if closes and not named:
                return word
    return ""


def _inventory(unit: Unit) -> int:
    """The odd number of things that a clause opens with. Limits and settings are round; a head count is not."""
    hits = unit.hits[1:] if unit.hits[0][0] & {"now", "approximately"} else unit.hits
    if len(hits) < 2 or NUMBER not in hits[0][0]:
        return 0
    digits = hits[0][1].lstrip("~").replace(",", "")
    count = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
    if count < _MANY or count % (5 if count < 100 else 50) == 0 or count & (count - 1) == 0:
        return 0
    for kinds, word in hits[1:3]:
        noun = word.partition("/")[0]
        if "measure" in kinds or "be" in kinds or "present" in kinds or "mapping" in kinds:
            break
        if "counted" in kinds or (noun.isalpha() and noun.endswith("s") and len(noun) > 3):
            return count
    return 0


def _gauge(unit: Unit) -> str:
    """The figure of "week 9 of 16", "upload at 40%" or "backlog down to 18"."""
    hits = unit.hits
    for index, (kinds, word) in enumerate(hits[1:-1], 1):
        if NUMBER not in hits[index + 1][0]:
            continue
        before, figure = hits[index - 1], hits[index + 1][1]
        if word == "of" and "episode" in before[0] and before[1][-1].isdigit():
            return f"{before[1]} of {figure}"
        if "gauge" in kinds and (unit.has(_MEASURED) if figure[-1] == "%" else "metric" in unit.found):
            return f"{word} {figure}"
    return ""


def _largest(unit: Unit) -> int:
    """The largest number in a unit that counts things, where others measure them."""
    counts = (
        int(digits) * (1000 if word[-1] == "k" else 1)
        for (kinds, word), (after, _) in pairwise(unit.hits)
        if NUMBER in kinds and "measure" not in after
        if (digits := word.strip("~k").replace(",", "")).isdecimal() and len(digits) < 10
    )
    return max(counts, default=0)


def _piles_up(unit: Unit, count: int) -> bool:
    """A herd or a staff is counted once and stays much the same; files and rows do not."""
    return count % 100 > 0 if count > _VERY_MANY else count > 100 and count % 10 > 0 and unit.has(_GROWING)


def _present_figure(unit: Unit, tense: str) -> Verdict | None:
    """A number beside "now" or "as of"."""
    if THING in unit.found or (tense and "have" not in unit.verb.kinds and unit.verb.tense != "participle"):
        return None
    evidence = unit.words("now", "as-of", "metric")
    if "metric" in unit.found or _largest(unit) >= _MANY:
        return Verdict("status", SURE, evidence)
    return None if tense else Verdict("status", LIKELY, evidence, "result")


def counted(unit: Unit, tense: str, now: bool) -> Verdict | None:
    """The verdict on a unit that has a number, if the number gives one."""
    found, hits = unit.found, unit.hits
    if ("tally" in found or "leading" in found) and (tally := _tally(unit)):
        stands = tense != "present" or not unit.verb.kinds.isdisjoint(("be", "have"))
        return Verdict("status", SURE if now or stands else HINT, (tally,))
    if (tense != "present" or "be" in unit.verb.kinds) and (gauge := _gauge(unit)):
        return Verdict("status", SURE, (gauge,))
    if tense != "present" and (count := _inventory(unit)):
        return Verdict("status", SURE if now or _piles_up(unit, count) else HINT, (str(count),))
    if now and (verdict := _present_figure(unit, tense)):
        return verdict
    if "growing" in found and not tense and NUMBER in hits[0][0] and "growing" in hits[1][0]:
        return Verdict("status", SURE, unit.words("growing"))
    if "dial" in found and (not tense or "be" in unit.verb.kinds):
        return Verdict("status", LIKELY, unit.words("dial"))
    return Verdict("status", HINT, unit.words("metric")) if "metric" in found and not tense else None
