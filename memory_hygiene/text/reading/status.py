"""Signs that a clause reports how something stands at one moment: progress, a state or a count."""

from itertools import pairwise

from memory_hygiene.text.cues import NOTHING, NUMBER, THING
from memory_hygiene.text.reading.signs import HINT, LIKELY, SURE, Unit, Verdict

SIGNS = frozenset(
    {"progress", "now", "today", "finished", "state", "plan", "working", "doing", "engaged", "ing", NUMBER}
)
_NOT_A_SUBJECT = frozenset({"preposition", "command", "means", "article"})
_NEAR = 4  # words between a number and what it tallies
_MANY = 30


def _tally(unit: Unit) -> str:
    """The word that makes a number a tally: "3 left", "14 of 20 done"."""
    last = -_NEAR - 1
    for index, (kinds, word) in enumerate(unit.hits):
        if NUMBER in kinds:
            last = index
            before = unit.hits[index - 1] if index else (NOTHING, "")
            if "leading" in before[0] or ("tally" in before[0] and ("/" in word or "%" in word)):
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


def _counts(unit: Unit, tense: str, now: bool) -> Verdict | None:
    if "tally" in unit.found or "leading" in unit.found:
        if tally := _tally(unit):
            return Verdict("status", SURE if now or tense != "present" or "be" in unit.verb.kinds else HINT, (tally,))
    if tense != "present" and (count := _inventory(unit)):
        return Verdict("status", SURE if (count > 100 and count % 10) or now else HINT, (str(count),))
    if now and ("metric" in unit.found or not tense) and THING not in unit.found:
        return Verdict("status", SURE if "metric" in unit.found else LIKELY, unit.words("now", "as-of", "metric"))
    if "metric" in unit.found and not tense:
        return Verdict("status", HINT, unit.words("metric"))
    return None


def _activity(unit: Unit, now: bool) -> Verdict | None:
    verb = unit.verb
    evidence = (*unit.words("now"), verb.word)
    if "doing" in verb.kinds:
        return Verdict("status", SURE if verb.finite or len(unit.hits) > 1 else HINT, evidence)
    if "engaged" in verb.kinds:
        return Verdict("status", SURE if now else LIKELY if verb.finite or " " in verb.word else HINT, evidence)
    if "pursuit" in verb.kinds or not verb.finite:
        return None
    return Verdict("status", LIKELY if now else HINT, evidence)


def _state(unit: Unit, tense: str, now: bool) -> Verdict | None:
    said = unit.verb.predicate if "be" in unit.verb.kinds else unit.hits[-1]
    ends = said is unit.hits[-1]
    named = len(unit.hits) < 2 or _NOT_A_SUBJECT.isdisjoint(unit.hits[-2][0])
    if "finished" in said[0] and (now or (ends and named)) and (tense != "present" or "be" in unit.verb.kinds):
        return Verdict("status", SURE, (said[1],))
    if unit.opens_with("finished") and tense != "present":
        return Verdict(
            "status",
            SURE if unit.opens_with("log") and "command" not in unit.hits[0][0] and len(unit.hits) > 1 else HINT,
            unit.words("finished"),
        )
    if "state" in said[0] and (now or not tense):
        return Verdict("status", SURE if now or (ends and unit.shouts) else HINT, (*unit.words("now"), said[1]))
    if "working" in unit.found and "result" in unit.found:
        told = any("result" in one[0] and "working" in other[0] for one, other in pairwise(unit.hits))
        plain = "working" in said[0] or (told and THING not in unit.found and NUMBER not in unit.found)
        return Verdict("status", SURE if plain else HINT, unit.words("result", "working"))
    return None


def status(unit: Unit, tense: str, as_of: bool) -> Verdict | None:
    found, verb = unit.found, unit.verb
    if "progress" in found or "yet" in unit.hits[-1][0]:
        # "drafts awaiting review live in the inbox" says where things go, not how they stand.
        general = tense == "present" and verb.kinds.isdisjoint(("be", "have", "wish", "progress")) and not verb.opens
        plain = "now" in found or "yet" in found or "so-far" in found or not general
        return Verdict("status", SURE if plain else HINT, unit.words("progress", "yet"))
    if "today" in found:
        return Verdict("passing", SURE, unit.words("today"))
    now = "now" in found or as_of
    counted = _counts(unit, tense, now) if NUMBER in found else None
    stands = _activity(unit, now) if tense == "progressive" else _state(unit, tense, now)
    if verdict := max(filter(None, (counted, stands)), key=lambda one: one.lean, default=None):
        return verdict
    if "plan" in found and (tense != "present" or "wish" in verb.kinds):
        return Verdict("status", LIKELY if "weekday" in found or unit.opens_with("plan") else HINT, unit.words("plan"))
    return Verdict("status", HINT, unit.words("now")) if "now" in found and not tense else None
