"""Signs that a clause reports how something stands at one moment: progress, an activity or a state."""

from itertools import pairwise, takewhile

from memory_hygiene.detect.stale.counts import counted
from memory_hygiene.detect.stale.cues import NUMBER, THING, VERSION
from memory_hygiene.detect.stale.events import is_about_work
from memory_hygiene.detect.stale.grammar import is_plural
from memory_hygiene.detect.stale.signs import HINT, LIKELY, STATED, SURE, Unit, Verdict

_STATES = frozenset({"progress", "undone", "finished", "state", "working", "tick", "fine", "well"})
SIGNS = _STATES | {"now", "today", "plan", "doing", "engaged", "ing", "transfer", NUMBER}
_NOT_A_SUBJECT = frozenset({"preposition", "command", "means", "article"})
_ONE_OFF = frozenset({"occasion", "episode", "deadline", "user"})
_SET_UP = frozenset({"adopted", "stative", "handled", "happened", "past"})
_GENERAL = frozenset({"habit", "condition", "mapping"})


def _activity(unit: Unit, now: bool) -> Verdict | None:
    verb = unit.verb
    evidence = (*unit.words("now"), verb.word)
    if "doing" in verb.kinds:
        return Verdict("status", SURE if verb.finite or len(unit.hits) > 1 else HINT, evidence)
    if "engaged" in verb.kinds:
        if now or ("episode" in unit.found and "article" in unit.found and not unit.label):
            return Verdict("status", SURE, evidence)
        lean = LIKELY if verb.finite or " " in verb.word else HINT
        return Verdict("status", lean, evidence, "" if is_about_work(unit) else "life")
    if "pursuit" in verb.kinds or not verb.finite:
        return None
    return Verdict("status", LIKELY if now else HINT, evidence, "" if is_about_work(unit) else "life")


def _state(unit: Unit, tense: str, now: bool) -> Verdict | None:
    said = unit.verb.predicate if "be" in unit.verb.kinds else unit.hits[-1]
    ends = said is unit.hits[-1]
    named = len(unit.hits) < 2 or _NOT_A_SUBJECT.isdisjoint(unit.hits[-2][0])
    if "settled" in said[0] and not now and not is_about_work(unit) and len(unit.hits) > 1:
        return Verdict("status", HINT, (said[1],), "result")  # "seating fixed"
    over = now or (ends and named) or (tense == "present" and "episode" in unit.found and "means" not in unit.found)
    if "finished" in said[0] and over and (tense != "present" or "be" in unit.verb.kinds):
        return Verdict("status", SURE, (said[1],))
    if unit.opens_with("finished") and tense != "present" and "means" not in unit.found:
        logged = unit.opens_with("log") and "command" not in unit.hits[0][0] and len(unit.hits) > 1
        return Verdict("status", SURE if logged else HINT, unit.words("finished"))
    if "state" in said[0] and (now or not tense):
        return Verdict("status", SURE if now or (ends and unit.shouts) else HINT, (*unit.words("now"), said[1]))
    joined = len(unit.hits) > 2 and "conjunction" in unit.hits[-2][0]
    if joined and "working" in said[0] and not _SET_UP.isdisjoint(unit.hits[-3][0]):
        return Verdict("status", SURE, (said[1],))  # "installed and working"
    if unit.found.get("result") in ("now", "again", "finally") and "well" in unit.hits[-1][0]:
        return Verdict("status", SURE, unit.words("result", "well"))
    if "working" in unit.found and "result" in unit.found:
        told = any("result" in one[0] and "working" in other[0] for one, other in pairwise(unit.hits))
        plain = "working" in said[0] or (told and THING not in unit.found and NUMBER not in unit.found)
        return Verdict("status", SURE if plain else HINT, unit.words("result", "working"))
    return None


def _is_general(unit: Unit, tense: str) -> bool:
    """Whether a word of time or progress is only what a lasting statement is about: "the brief lists today"."""
    verb = unit.verb
    if "stative" in verb.predicate[0]:
        return True
    return tense == "present" and verb.kinds.isdisjoint(("be", "have", "wish", "progress")) and not verb.opens


def _names_a_kind(unit: Unit) -> bool:
    """Whether a word of progress sorts things: "WIP commits are fine", "orders awaiting payment expire"."""
    hits = unit.hits
    if (is_plural(hits[0]) and "base" in unit.found) or "present" in hits[0][0]:
        return True
    return len(hits) > 2 and "progress" in hits[0][0] and is_plural(hits[1]) and unit.verb.tense == "present"


def _is_ticked(unit: Unit) -> bool:
    """Whether a tick marks a clause, where "answer with ✅" only names it."""
    hits = unit.hits
    ends = "tick" in hits[-1][0] and (len(hits) == 1 or _NOT_A_SUBJECT.isdisjoint(hits[-2][0]))
    return ends or ("tick" in hits[0][0] and _NOT_A_SUBJECT.isdisjoint(hits[1][0]) and "present" not in hits[1][0])


def _is_running(unit: Unit) -> Verdict | None:
    """A verbless report on a machine or a job: "Redis ok", "archive uploading to S3"."""
    hits = unit.hits
    tested = "episode" in unit.found
    if len(hits) > 1 and "fine" in hits[-1][0] and "negation" not in unit.found and (tested or "world" in unit.found):
        sure = tested or ("health" in hits[-1][0] and "world" in hits[-2][0])  # "Docker ok" may be a permission
        return Verdict("status", SURE if sure else LIKELY, (hits[-1][1],))
    for (before, _), (kinds, word), (after, _) in zip(hits, hits[1:], hits[2:], strict=False):
        if "transfer" in kinds and "target" in after and before <= {"work", "world"}:
            return Verdict("status", SURE, (word,))
    return None


def _is_awaited(unit: Unit) -> bool:
    """Whether every sign of a state comes after a word such as "once": "merge once CI is green"."""
    before = takewhile(lambda hit: "awaited" not in hit[0], unit.hits)
    return "today" not in unit.found and all(SIGNS.isdisjoint(kinds) for kinds, _ in before)


def status(unit: Unit, tense: str, as_of: bool) -> Verdict | None:
    found, verb = unit.found, unit.verb
    if "awaited" in found and _is_awaited(unit):
        return None
    if "progress" in found or "yet" in unit.hits[-1][0]:
        general = _is_general(unit, tense) or _names_a_kind(unit) or unit.found.get("routine") == "before"
        plain = "now" in found or "yet" in found or "so-far" in found or not (general or VERSION in found)
        return Verdict("status", SURE, unit.words("progress", "yet")) if plain else Verdict("fact", STATED)
    if "tick" in found and _is_ticked(unit):
        return Verdict("status", SURE, unit.words("tick"))
    if "today" in found:
        once = unit.has(_ONE_OFF) or unit.opens_with("today")
        return Verdict("passing", HINT if _is_general(unit, tense) and not once else SURE, unit.words("today"))
    if "undone" in found and (is_about_work(unit) or "handled" in found or "finished" in found):
        return Verdict("status", SURE, unit.words("undone"))
    now = "now" in found or as_of
    figure = counted(unit, tense, now) if NUMBER in found else None
    stands = _activity(unit, now) if tense == "progressive" else _state(unit, tense, now)
    running = _is_running(unit) if not tense and not unit.label and not unit.has(_GENERAL) else None
    if verdict := max(filter(None, (figure, stands, running)), key=lambda one: one.lean, default=None):
        return verdict
    if "plan" in found and (tense != "present" or "wish" in verb.kinds):
        if "weekday" in found or (unit.opens_with("plan") and is_about_work(unit)):
            return Verdict("status", LIKELY, unit.words("plan"))
        return Verdict("status", LIKELY if unit.opens_with("plan") else HINT, unit.words("plan"), "life")
    if "now" not in found or tense:
        return None
    lingers = "result" in found and not unit.opens_with("now") and ("world" in found or is_about_work(unit))
    return Verdict("status", LIKELY if lingers else HINT, unit.words("now"), "" if lingers else "life")
