"""Judges one unit by its own words. The first test that has an opinion decides."""

from datetime import date

from memory_hygiene.detect.stale.cues import CLOCK, DATE, NUMBER, THING, VERSION
from memory_hygiene.detect.stale.events import event, is_about_work, is_narrated, is_reported
from memory_hygiene.detect.stale.grammar import is_plural
from memory_hygiene.detect.stale.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, STATED, SURE, Dated, Unit, Verdict
from memory_hygiene.detect.stale.status import SIGNS, status

_STANDING = frozenset({"rule", "lesson", "preference"})
_GENERAL = frozenset({"habit", "condition"})
_UNTENSED = frozenset({"act", "change"})  # verbs of languages that mark the past with a particle
_TIMED = frozenset({"deadline", "occasion", "plan"})
_TOLD = frozenset({"happened", "handled"})
_PARTICIPLES = _TOLD | {"changed", "adopted", "stative", "past"}
_NUMBERED = frozenset({NUMBER, VERSION})
_PROGRESSION = frozenset({VERSION, "changed", "mapping", "former"})
_REPORTS = frozenset({"today", "progress", "now", "plan"})
_REPORTED = frozenset({"today", "recent", "so-far", "yet", "trouble"})
_FAR = 150  # days after which a date with no year may as well be next year's


def _passed(unit: Unit, *roles: str) -> Dated | None:
    """A date that has passed, in one of these roles, where the unit names none that is still ahead."""
    if not unit.dates or not all(one.passed for one in unit.dates):
        return None
    return next((one for one in unit.dates if one.role in roles and (one.when.certain or one.role != "bare")), None)


def _opens_with_date(unit: Unit) -> bool:
    """Before a verb, even a 9/12 that could be a fraction is a date."""
    return bool(_passed(unit, "on", "bare")) or (bool(unit.dates) and DATE in unit.hits[0][0] and unit.dates[0].passed)


def _tense(unit: Unit) -> str:
    tense = unit.verb.tense
    if unit.has(_UNTENSED) and ("perfect" in unit.found or "recent" in unit.found or _opens_with_date(unit)):
        return tense if "deadline" in unit.found or "attribute" in unit.found else "past"
    if tense == "command" and unit.has(_TOLD) and (dated := _passed(unit, "on")) and dated.when.day:
        return "past"  # "run 3 on 9 May loaded 80 rows"
    if tense == "participle" and "habit" not in unit.found and "deadline" not in unit.found and is_narrated(unit):
        return tense if "stative" in unit.verb.kinds and not any(one.when.day for one in unit.dates) else "past"
    return "past" if tense == "participle" and is_reported(unit) else tense


def _cuts_off(unit: Unit, ended: Dated) -> bool:
    """Whether a date says which things are meant, and not by when: "never use records created before 1 March"."""
    trios = zip(unit.hits, unit.hits[1:], unit.hits[2:], strict=False)
    return any(
        word == ended.lead and "sorting" in kinds and not _PARTICIPLES.isdisjoint(verb[0]) and is_plural(noun)
        for noun, verb, (kinds, word) in trios
    )


def _expired(unit: Unit, tense: str, today: date) -> Verdict | None:
    found = unit.found
    if tense == "past" or "life" in found or "pinned" in found:
        return None
    ended = _passed(unit, "until")
    # "before" and "by" also sort things: "orders before 2024 are in the archive".
    if ended and not (ended.lead in unit.words("till") or unit.has(_TIMED) or "wish" in found or ended.when.day):
        return None
    if ended and _cuts_off(unit, ended):
        return None
    due = ended or _passed(unit, "on", "bare")
    if not due or ("habit" in found and not (ended and ended.when.has_year)):
        return None
    if not ended and (unit.has(_STANDING) or "condition" in found or not (unit.has(_TIMED) or due.when.ranged)):
        return None
    when = due.when
    doubtful = not when.has_year and ((today - when.last).days > _FAR or not when.certain)
    sorts = "sorting" in found and ended is not None and not unit.has(_TIMED) and tense == "present"
    vague = not ended and "deadline" not in found and (tense == "command" or not (when.day or when.ranged))
    if sorts or (vague and tense in ("present", "command")):
        return None
    evidence = (*unit.words("deadline", "occasion"), *filter(None, [due.lead]))
    return Verdict("expired", LIKELY if doubtful or vague else SURE, evidence)


def _ruled(unit: Unit, story: bool) -> Verdict:
    found = unit.found
    # "never arrived" and "broke the naming rule on Monday" are stories.
    if story and "lesson" not in found:
        if is_narrated(unit) and "frequency" not in found:
            return Verdict("event", LIKELY, (unit.verb.word,))
        if "frequency" in found and "happened" in unit.verb.kinds:
            return Verdict("event", HINT, (unit.verb.word,))
    if "today" in found and "told" not in found and "frequency" not in found and not story:
        foretold = found.get("rule") == "should" and "ending" in found
        return Verdict("passing", SURE if foretold else LIKELY, unit.words("today"))
    return Verdict("rule", FIRM, unit.words("rule", "lesson"))


def _forbids(unit: Unit, tense: str) -> bool:
    """Whether a unit is a prohibition with no verb: "No deploys without a review", "no calls before 9"."""
    if tense == "past" or not unit.opens_with("ban") or unit.dates or unit.has(_REPORTED):
        return False
    return any("limiting" in kinds for kinds, _ in unit.hits[2:-1]) or unit.has(_GENERAL)


def _standing(unit: Unit, tense: str) -> Verdict | None:
    found = unit.found
    if "life" in found and not ("today" in found or "progress" in found):
        return Verdict("fact", FIRM, unit.words("life"))
    if "preference" in found:
        return Verdict("preference", FIRM, unit.words("preference"))
    story = tense == "past" and "told" not in found
    if "rule" in found or "lesson" in found:
        return _ruled(unit, story)
    if _forbids(unit, tense):
        return Verdict("rule", FIRM, unit.words("ban", "limiting"))
    if "told" in found and not ("today" in found and "plan" in found) and "progress" not in found:
        return Verdict("fact", STATED, unit.words("told"))
    if (
        "condition" in found
        and unit.opens_with("condition")
        and ("supposing" in found or not (story and is_narrated(unit)))
    ):
        return Verdict("rule", FIRM, unit.words("condition"))
    if unit.opens_with("consequence") and tense != "past" and not unit.has(_REPORTS):
        return Verdict("rule", FIRM, unit.words("consequence"))
    if tense == "command":
        if "today" in found or "so-far" in found:
            return Verdict("passing", LIKELY, unit.words("today", "so-far"))
        return Verdict("rule", FIRM, (unit.verb.word,))
    if "onset" in unit.verb.kinds and unit.dates and not unit.verb.opens:
        return Verdict("fact", STATED, (unit.verb.word,))  # "the lease began on 3 May": the date is the fact
    finite = unit.verb.finite and "asking" not in found
    told = story and (is_narrated(unit) or finite or "reacted" in found or VERSION in found)
    passing = "so-far" in found or ("today" in found and "habit" not in found)
    if unit.has(_GENERAL) and not told and not (passing and "supposing" not in found):
        return Verdict("preference" if "wish" in found else "fact", STATED, unit.words("habit", "condition"))
    return None


def _progression(unit: Unit, tense: str) -> Verdict | None:
    """One version after another, or what something used to be."""
    kinds = [kinds for kinds, _ in unit.hits]
    stepped = any(
        ("mapping" in arrow or ("target" in arrow and "changed" in unit.verb.kinds))
        and not _NUMBERED.isdisjoint(before)
        and not _NUMBERED.isdisjoint(after)
        for before, arrow, after in zip(kinds, kinds[1:], kinds[2:], strict=False)
    )
    if stepped and (VERSION in unit.found or tense in ("past", "participle")) and tense != "present":
        return Verdict("version", SURE, unit.words("changed", "mapping"))
    if tense == "past" and (VERSION in kinds[0] or (VERSION in unit.found and "changed" in unit.verb.kinds)):
        return Verdict("version", SURE, (unit.verb.word, unit.found[VERSION]))
    if "former" in unit.found and tense != "present" and (tense == "past" or unit.opens_with("former")):
        alone = unit.joint in ("stop", "line") and not is_about_work(unit)
        if (alone and not any(map(str.isdigit, unit.found["former"]))) or unit.found.keys() & {"user", "biography"}:
            return Verdict("version", LIKELY, unit.words("former"), "life")
        return Verdict("version", SURE, unit.words("former"))
    if "defining" in unit.found and not unit.dates and tense != "past" and "so-far" not in unit.found:
        return Verdict("fact", STATED)  # "red = overdue"
    if "mapping" in unit.found and not is_narrated(unit) and "finished" not in kinds[-1] and "so-far" not in unit.found:
        return Verdict("fact", STATED)  # "login fails → clear the cookies"
    return None


def _plain(unit: Unit, tense: str) -> Verdict:
    if "wish" in unit.found:
        return Verdict("preference", STATED, unit.words("wish"))
    if "scratch" in unit.found and tense == "participle" and "work" in unit.hits[0][0] and not is_plural(unit.hits[0]):
        return Verdict("passing", SURE, unit.words("scratch"))
    if tense == "participle" and "handled" in unit.verb.kinds and unit.verb.at + 1 == len(unit.hits) > 1:
        return Verdict(
            "event",
            LIKELY if len(unit.hits) > 2 and not unit.hits[-2][0] and not is_plural(unit.hits[-2]) else HINT,
            (unit.verb.word,),
        )
    if tense == "present" or "stative" in unit.verb.kinds:
        return Verdict("fact", STATED, (unit.verb.word,))
    is_value = unit.joint == "colon" and len(unit.hits) == 1 and not unit.label
    if not is_value and (dated := _passed(unit, "on", "bare")):
        return Verdict("event", LIKELY if dated.when.day and dated.when.has_year else HINT, (), "result")
    if "scratch" in unit.found:
        return Verdict("passing", HINT, unit.words("scratch"))
    if THING in unit.found or CLOCK in unit.found:
        return Verdict("fact", ANCHORED)
    if tense == "participle" or "recent" in unit.found or "perfect" in unit.found:
        return Verdict("event", HINT, (*filter(None, [unit.verb.word]), *unit.words("recent", "perfect")))
    return Verdict("fact", SILENT)


def judge(unit: Unit, today: date) -> Verdict:
    if not unit.found:
        return unit.verdict
    tense = _tense(unit)
    verdict = (_expired(unit, tense, today) if unit.dates else None) or _standing(unit, tense)
    if not verdict and unit.has(_PROGRESSION):
        verdict = _progression(unit, tense)
    if (
        not verdict
        and unit.looks_ahead
        and (tense != "past" or "deadline" in unit.found or any(one.when.has_year for one in unit.dates))
    ):
        verdict = Verdict("fact", STATED)
    if not verdict and tense == "past" and ("progress" not in unit.found or "reacted" in unit.found):
        verdict = event(unit, today)
    if not verdict and unit.has(SIGNS) and "attribute" not in unit.found:
        verdict = status(unit, tense, any(one.role == "as-of" for one in unit.dates))
    return verdict or _plain(unit, tense)
