"""Judges one unit by its own words. The first test that has an opinion decides."""

from datetime import date

from memory_hygiene.text.cues import DATE, NUMBER, THING, VERSION
from memory_hygiene.text.reading.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, STATED, SURE, Dated, Unit, Verdict

_STANDING = frozenset({"rule", "lesson", "preference"})
_GENERAL = frozenset({"habit", "condition"})
_NARRATIVE = frozenset({"happened", "changed", "tried"})
_UNTENSED = frozenset({"act", "change"})  # verbs of languages that mark the past with a particle
_TIMED = frozenset({"deadline", "occasion"})
_PASSING = frozenset({"progress", "now", "today", "recent", "finished", "state", "tally", "plan", "metric", "former"})
_FAR = 150  # days after which a date with no year may as well be next year's


def _passed(unit: Unit, *roles: str) -> Dated | None:
    """A date that has passed, in one of these roles, where the unit names none that is still ahead."""
    if not all(one.passed for one in unit.dates):
        return None
    return next((one for one in unit.dates if one.role in roles and (one.when.certain or one.role != "bare")), None)


def _narrated(unit: Unit) -> bool:
    """Whether the unit places what it tells at one time in the past."""
    timely = any(
        one.role in ("on", "bare") and (one.passed or not one.when.has_year or one.when.day) for one in unit.dates
    )
    return timely or "recent" in unit.found or "today" in unit.found or "weekday" in unit.found


def _tense(unit: Unit) -> str:
    if unit.has(_UNTENSED) and ("perfect" in unit.found or "recent" in unit.found or _passed(unit, "on", "bare")):
        return "past"
    if unit.verb.tense == "participle" and "stative" not in unit.verb.kinds and _narrated(unit):
        return "past"
    return unit.verb.tense


def _expired(unit: Unit, tense: str, today: date) -> Verdict | None:
    if not unit.dates or tense == "past" or "habit" in unit.found or "life" in unit.found:
        return None
    ended = _passed(unit, "until")
    if ended and "limit" not in unit.found and ended.when.first.year != ended.when.last.year - 1:
        # "before" and "by" also sort things: "orders before 2024 are in the archive".
        ended = (
            ended
            if unit.has(_TIMED) or "wish" in unit.found or "plan" in unit.found or ended.lead in unit.words("till")
            else None
        )
    due = ended or (_passed(unit, "on", "bare") if unit.has(_TIMED) or "plan" in unit.found else None)
    if not due:
        return None
    doubtful = not due.when.has_year and ((today - due.when.last).days > _FAR or not due.when.certain)
    if not ended and (unit.has(_STANDING) or tense == "command" or "condition" in unit.found):
        return None
    return Verdict(
        "expired", LIKELY if doubtful else SURE, (*unit.words("deadline", "occasion"), *filter(None, [due.lead]))
    )


def _standing(unit: Unit, tense: str) -> Verdict | None:
    found = unit.found
    if "life" in found and not ("today" in found or "progress" in found):
        return Verdict("fact", FIRM, unit.words("life"))
    if "preference" in found:
        return Verdict("preference", FIRM, unit.words("preference"))
    story = tense == "past" and "told" not in found
    if "rule" in found or "lesson" in found:
        # "never arrived" and "broke the naming rule on Monday" are stories.
        if story and (("frequency" in found and len(unit.words("rule", "lesson")) == 1) or _narrated(unit)):
            return Verdict("event", LIKELY if _narrated(unit) else HINT, (unit.verb.word,))
        if "today" in found and "told" not in found and "frequency" not in found:
            return Verdict("passing", LIKELY, unit.words("today"))
        return Verdict("rule", FIRM, unit.words("rule", "lesson"))
    if "told" in found and not ("today" in found and "plan" in found) and "progress" not in found:
        return Verdict("fact", STATED, unit.words("told"))
    if unit.opens_with("condition") and not (story and _narrated(unit)):
        return Verdict("rule", FIRM, unit.words("condition"))
    if tense == "command":
        if "today" in found or "progress" in found:
            return Verdict("passing", LIKELY if unit.has(_GENERAL) else SURE, unit.words("today", "progress"))
        return Verdict("rule", FIRM, (unit.verb.word,))
    if unit.has(_GENERAL) and not story and not ("today" in found or "so-far" in found):
        return Verdict("preference" if "wish" in found else "fact", STATED, unit.words("habit", "condition"))
    return None


def _progression(unit: Unit, tense: str) -> Verdict | None:
    """One version after another, or what something used to be."""
    words = [word if word in ("→", "->") else kinds for kinds, word in unit.hits]
    numbered = [index for index, kinds in enumerate(words) if VERSION in kinds or NUMBER in kinds]
    stepped = any(words[index + 1] in ("→", "->") for index in numbered if index + 2 in numbered[:8])
    if stepped and (VERSION in unit.found or "changed" in unit.found) and tense != "present":
        return Verdict("version", SURE, ("→",))
    if tense == "past" and VERSION in unit.found:
        return Verdict("version", SURE, (unit.verb.word, unit.found[VERSION]))
    if "former" in unit.found and tense != "present" and (tense == "past" or unit.opens_with("former")):
        return Verdict(
            "version", SURE if unit.joint != "stop" and "user" not in unit.found else LIKELY, unit.words("former")
        )
    return None


def _event(unit: Unit) -> Verdict:
    verb, found = unit.verb, unit.found
    kinds = verb.kinds if verb.tense in ("past", "participle") else frozenset()
    evidence = (*filter(None, [verb.word]), *unit.words("perfect", "act", "change", "recent", "today"))
    if _narrated(unit):
        return Verdict("event", SURE, evidence)
    if "happened" in kinds or "act" in found or "finished" in kinds:
        return Verdict("event", SURE, evidence)
    if not _NARRATIVE.isdisjoint(kinds) or "change" in found:
        return Verdict("event", LIKELY, evidence)
    return Verdict("event", LIKELY if verb.opens and "stative" not in kinds else HINT, evidence)


def _counted(unit: Unit) -> str:
    """The word that makes a number a tally: "3 left", "14 of 20 done"."""
    if NUMBER not in unit.found or "tally" not in unit.found:
        return ""
    last = -9
    for index, (kinds, word) in enumerate(unit.hits):
        if NUMBER in kinds:
            last = index
            if (
                index
                and "tally" in unit.hits[index - 1][0]
                and ("/" in word or "%" in word or "leading" in unit.hits[index - 1][0])
            ):
                return unit.hits[index - 1][1]
        elif "tally" in kinds and index - last <= 4:
            following = unit.hits[index + 1][0] if index + 1 < len(unit.hits) else frozenset({"end"})
            if following or index - last == 1:
                return word
    return ""


def _status(unit: Unit, tense: str) -> Verdict | None:
    found, verb = unit.found, unit.verb
    if "progress" in found:
        general = tense == "present" and "be" not in verb.kinds and not verb.opens and "now" not in found
        return Verdict("status", LIKELY if general else SURE, unit.words("progress"))
    if "today" in found:
        return Verdict("passing", SURE, unit.words("today"))
    now = "now" in found or _passed(unit, "as-of") is not None
    if tally := _counted(unit):
        return Verdict("status", SURE if now or tense != "present" or "be" in verb.kinds else HINT, (tally,))
    if tense == "progressive" and "pursuit" not in verb.kinds:
        lean = (SURE if now else LIKELY) if "doing" in verb.kinds else (LIKELY if now else HINT)
        return Verdict("status", lean, (*unit.words("now"), verb.word))
    said = verb.predicate if tense == "present" else unit.hits[-1]
    if "finished" in said[0] or (unit.opens_with("finished") and not tense):
        last = said is unit.hits[-1] or now or tense != "present"
        return Verdict("status", SURE if last else HINT, unit.words("finished"))
    if "state" in said[0] and (now or tense != "present"):
        return Verdict("status", SURE if now else HINT, (*unit.words("now"), said[1]))
    if NUMBER in found and "metric" in found and (now or tense != "present"):
        return Verdict("status", SURE if now else HINT, unit.words("now", "metric"))
    if "plan" in found and (tense != "present" or "wish" in verb.kinds):
        return Verdict("status", LIKELY if unit.opens_with("plan") or "weekday" in found else HINT, unit.words("plan"))
    if now and not tense and "now" in found:
        return Verdict("status", HINT, unit.words("now"))
    return None


def judge(unit: Unit, today: date) -> Verdict:
    if not unit.hits:
        return unit.verdict
    tense = _tense(unit)
    verdict = _expired(unit, tense, today) or _standing(unit, tense)
    if not verdict and (VERSION in unit.found or NUMBER in unit.found or "former" in unit.found):
        verdict = _progression(unit, tense)
    if not verdict and tense == "past":
        verdict = _event(unit)
    ahead = DATE in unit.found and any(not one.passed and one.when.certain for one in unit.dates)
    if not verdict and ahead:
        verdict = Verdict("fact", STATED)
    if not verdict and (unit.has(_PASSING) or tense == "progressive"):
        verdict = _status(unit, tense)
    if verdict:
        return verdict
    if "wish" in unit.found:
        return Verdict("preference", STATED, unit.words("wish"))
    if tense == "present" or "stative" in unit.verb.kinds:
        return Verdict("fact", STATED, (unit.verb.word,))
    if tense == "participle" or "recent" in unit.found or _passed(unit, "on", "bare"):
        return Verdict("event", HINT, (*filter(None, [unit.verb.word]), *unit.words("recent")))
    return Verdict("fact", ANCHORED if THING in unit.found else SILENT)
