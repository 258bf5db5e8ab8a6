"""Judges one unit by its own words. The first test that has an opinion decides."""

from datetime import date

from memory_hygiene.text.cues import NOTHING, NUMBER, THING, VERSION
from memory_hygiene.text.reading.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, STATED, SURE, Dated, Unit, Verdict
from memory_hygiene.text.reading.status import SIGNS, status

_STANDING = frozenset({"rule", "lesson", "preference"})
_GENERAL = frozenset({"habit", "condition"})
_UNTENSED = frozenset({"act", "change"})  # verbs of languages that mark the past with a particle
_TIMED = frozenset({"deadline", "occasion", "plan"})
_TOLD = frozenset({"happened", "handled"})
_NUMBERED = frozenset({NUMBER, VERSION})
_PROGRESSION = frozenset({VERSION, "mapping", "former"})
_FAR = 150  # days after which a date with no year may as well be next year's


def _passed(unit: Unit, *roles: str) -> Dated | None:
    """A date that has passed, in one of these roles, where the unit names none that is still ahead."""
    if not unit.dates or not all(one.passed for one in unit.dates):
        return None
    return next((one for one in unit.dates if one.role in roles and (one.when.certain or one.role != "bare")), None)


def _narrated(unit: Unit) -> bool:
    """Whether the unit places what it tells at one time."""
    found = unit.found
    if (
        "recent" in found
        or "today" in found
        or ("weekday" in found and "habit" not in found and unit.verb.tense == "past")
    ):
        return True
    return any(
        one.role in ("on", "bare")
        and (one.begun or not one.when.has_year)
        and (one.when.certain or (unit.verb.tense == "past" and one.role == "on"))
        for one in unit.dates
    )


def _tense(unit: Unit) -> str:
    tense = unit.verb.tense
    if unit.has(_UNTENSED) and ("perfect" in unit.found or "recent" in unit.found or _passed(unit, "on", "bare")):
        return tense if "deadline" in unit.found else "past"
    if tense == "command" and unit.has(_TOLD) and (dated := _passed(unit, "on")) and dated.when.day:
        return "past"  # "run 3 on 9 May loaded 80 rows"
    if tense == "participle" and "habit" not in unit.found and "deadline" not in unit.found and _narrated(unit):
        return tense if "stative" in unit.verb.kinds and not any(one.when.day for one in unit.dates) else "past"
    return tense


def _expired(unit: Unit, tense: str, today: date) -> Verdict | None:
    found = unit.found
    if tense == "past" or "life" in found or "pinned" in found:
        return None
    ended = _passed(unit, "until")
    # "before" and "by" also sort things: "orders before 2024 are in the archive".
    if ended and not (ended.lead in unit.words("till") or unit.has(_TIMED) or "wish" in found or ended.when.day):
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
        if _narrated(unit) and "frequency" not in found:
            return Verdict("event", LIKELY, (unit.verb.word,))
        if "frequency" in found and "happened" in unit.verb.kinds:
            return Verdict("event", HINT, (unit.verb.word,))
    if "today" in found and "told" not in found and "frequency" not in found and not story:
        return Verdict("passing", LIKELY, unit.words("today"))
    return Verdict("rule", FIRM, unit.words("rule", "lesson"))


def _standing(unit: Unit, tense: str) -> Verdict | None:
    found = unit.found
    if "life" in found and not ("today" in found or "progress" in found):
        return Verdict("fact", FIRM, unit.words("life"))
    if "preference" in found:
        return Verdict("preference", FIRM, unit.words("preference"))
    story = tense == "past" and "told" not in found
    if "rule" in found or "lesson" in found:
        return _ruled(unit, story)
    if "told" in found and not ("today" in found and "plan" in found) and "progress" not in found:
        return Verdict("fact", STATED, unit.words("told"))
    if "condition" in found and unit.opens_with("condition") and not (story and _narrated(unit)):
        return Verdict("rule", FIRM, unit.words("condition"))
    if tense == "command":
        if "today" in found or "so-far" in found:
            return Verdict("passing", LIKELY, unit.words("today", "so-far"))
        return Verdict("rule", FIRM, (unit.verb.word,))
    if "onset" in unit.verb.kinds and unit.dates and not unit.verb.opens:
        return Verdict("fact", STATED, (unit.verb.word,))  # "the lease began on 3 May": the date is the fact
    told = story and (_narrated(unit) or unit.verb.finite or "reacted" in found or VERSION in found)
    passing = "so-far" in found or ("today" in found and "habit" not in found)
    if unit.has(_GENERAL) and not told and not passing:
        return Verdict("preference" if "wish" in found else "fact", STATED, unit.words("habit", "condition"))
    return None


def _progression(unit: Unit, tense: str) -> Verdict | None:
    """One version after another, or what something used to be."""
    kinds = [kinds for kinds, _ in unit.hits]
    stepped = any(
        "mapping" in arrow and not _NUMBERED.isdisjoint(before) and not _NUMBERED.isdisjoint(after)
        for before, arrow, after in zip(kinds, kinds[1:], kinds[2:], strict=False)
    )
    if stepped and (VERSION in unit.found or tense in ("past", "participle")) and tense != "present":
        return Verdict("version", SURE, unit.words("mapping"))
    if (tense == "past" and VERSION in unit.found and "adopted" not in unit.verb.kinds) or (
        tense == "past" and VERSION in kinds[0]
    ):
        return Verdict("version", SURE, (unit.verb.word, unit.found[VERSION]))
    if "former" in unit.found and tense != "present" and (tense == "past" or unit.opens_with("former")):
        alone = unit.joint in ("stop", "line") or "user" in unit.found
        return Verdict("version", LIKELY if alone else SURE, unit.words("former"))
    if "mapping" in unit.found and not _narrated(unit) and "finished" not in kinds[-1] and "so-far" not in unit.found:
        return Verdict("fact", STATED)  # "login fails → clear the cookies"
    return None


def leads_somewhere(unit: Unit) -> bool:
    """Whether a change names a path, an address or what took the old thing's place."""
    switched = "target" in unit.found and "made" not in unit.found and "changed" not in unit.verb.kinds
    return switched or THING in unit.found


def _event(unit: Unit) -> Verdict:
    verb, found = unit.verb, unit.found
    kinds = verb.kinds if verb.tense in ("past", "participle") else NOTHING
    evidence = (*filter(None, [verb.word if kinds else ""]), *unit.words("perfect", "act", "change", "recent", "today"))
    narrated = _narrated(unit)
    result = "adopted" in kinds or "stative" in kinds or ("change" in found and "act" not in found)
    if "reacted" in found:
        return Verdict("event", LIKELY, evidence, "reaction")
    if (result and (not narrated or leads_somewhere(unit))) or ("changed" in kinds and _ends_at_thing(unit)):
        return Verdict("event", LIKELY if verb.finite or narrated else HINT, evidence, "result")
    if narrated or "finished" in kinds or "act" in found:
        return Verdict("event", SURE, evidence)
    if "changed" in kinds:
        plain = "target" not in found and (verb.opens or verb.finite)
        return Verdict("event", SURE, evidence) if plain else Verdict("event", LIKELY, evidence, "result")
    if "happened" in kinds or ("handled" in kinds and verb.finite):
        return Verdict("event", SURE, evidence)
    return Verdict("event", LIKELY if kinds - {"was", "former"} and (verb.opens or verb.finite) else HINT, evidence)


def _ends_at_thing(unit: Unit) -> bool:
    """Whether a change names the address or path that it led to."""
    return any(
        "target" in lead and THING in kinds for (lead, _), (kinds, _) in zip(unit.hits, unit.hits[1:], strict=False)
    )


def _plain(unit: Unit, tense: str) -> Verdict:
    if "wish" in unit.found:
        return Verdict("preference", STATED, unit.words("wish"))
    if tense == "present" or "stative" in unit.verb.kinds:
        return Verdict("fact", STATED, (unit.verb.word,))
    if dated := _passed(unit, "on", "bare"):
        return Verdict("event", LIKELY if dated.when.day and dated.when.has_year else HINT, (), "result")
    if "scratch" in unit.found:
        return Verdict("passing", HINT, unit.words("scratch"))
    if THING in unit.found:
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
        verdict = _event(unit)
    if not verdict and unit.has(SIGNS):
        verdict = status(unit, tense, any(one.role == "as-of" for one in unit.dates))
    return verdict or _plain(unit, tense)
