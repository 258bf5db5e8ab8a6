"""Whether a clause in the past tells a one-off event, or is the only record of something that still holds.

A past form is one sign. A sure verdict needs a second: a time, a verb of work, a count or a thing that happens once.
"""

from datetime import date
from itertools import pairwise

from memory_hygiene.detect.stale.cues import CLOCK, NOTHING, NUMBER, THING, TICKET, VERSION
from memory_hygiene.detect.stale.grammar import is_plural
from memory_hygiene.detect.stale.signs import FIRM, HINT, LIKELY, STATED, SURE, Unit, Verdict

_ONCE = frozenset({"episode", TICKET})
_WORK = _ONCE | {"work", CLOCK, VERSION}
DEEDS = frozenset({"happened", "handled", "changed"})
_AFTER_DEED = frozenset({"conjunction", "recent", "cause"})
_ROUTINE = frozenset({"habit", "deadline", "condition"})
_NAMES = frozenset({NUMBER, THING, VERSION, "filler"})
_TIMES = frozenset({"recent", "today", "weekday"})
_LONG_AGO = 550  # days; an older date is from before anyone kept this memory


def is_narrated(unit: Unit) -> bool:
    """Whether the unit places what it tells at one time."""
    found, past = unit.found, unit.verb.tense == "past"
    if "recent" in found or "today" in found or ("weekday" in found and "habit" not in found and past):
        return True
    return any(
        one.role in ("on", "bare")
        and (one.begun or not one.when.has_year)
        and (one.when.certain or (past and one.role == "on"))
        for one in unit.dates
    )


def is_about_work(unit: Unit) -> bool:
    return unit.has(_WORK)


def leads_somewhere(unit: Unit) -> bool:
    """Whether a change names a path, an address or what took the old thing's place."""
    switched = "target" in unit.found and "made" not in unit.found and "changed" not in unit.verb.kinds
    return switched or THING in unit.found


def _is_counted(unit: Unit) -> bool:
    """Whether the subject is a number of things: "34 notes removed", but not "20% added" or "2 GB freed a day"."""
    kinds, word = unit.hits[0]
    return NUMBER in kinds and word[0].isdigit() and word[-1] != "%" and "measure" not in unit.hits[1][0]


def is_reported(unit: Unit) -> bool:
    """Whether a bare participle tells an event. "Patch applied" does; "invoices sent as PDF" tells a routine."""
    verb, hits = unit.verb, unit.hits
    if not verb.at or unit.has(_ROUTINE):
        return False
    subject = hits[: verb.at]
    after = hits[verb.at + 1][0] if verb.at + 1 < len(hits) else None
    ends = after is None or not _AFTER_DEED.isdisjoint(after)
    deed = not DEEDS.isdisjoint(verb.kinds)
    if "obsolete" in verb.kinds:
        return not is_plural(subject[-1])
    if any(TICKET in kinds or "numbered" in kinds for kinds, _ in subject):
        return deed or ends
    if any("routine" in kinds for kinds, _ in hits[verb.at :]):
        return False
    if len(subject) > 1 and NUMBER in subject[-1][0] and "work" in subject[-2][0]:
        return deed and "stative" not in verb.kinds  # "invoice 2031 sent"
    if "checked" in verb.kinds and not verb.opens and (ends or not is_plural(subject[-1])):
        return after is None or "means" not in after
    head = next((kinds for kinds, _ in reversed(subject) if _NAMES.isdisjoint(kinds)), NOTHING)
    if "episode" in head:
        routine = is_plural(subject[-1]) or (after and "means" in after and "happened" not in verb.kinds)
        return not routine and (deed or (ends and "stative" not in verb.kinds))
    if _is_counted(unit):
        return deed and (ends or "stative" not in verb.kinds) and len(subject) + len(hits[0][1]) > 2
    habitual = "stative" in verb.kinds or ("handled" in verb.kinds and is_plural(subject[-1]))
    return deed and ends and not habitual and any("work" in kinds for kinds, _ in subject)


def _ends_at_thing(unit: Unit) -> bool:
    """Whether a change names the address or path that it led to."""
    return any("target" in lead and THING in kinds for (lead, _), (kinds, _) in pairwise(unit.hits))


def _makes_several(unit: Unit) -> bool:
    """Whether a number of things were made, and none is named: "created 6 decks"."""
    after = unit.hits[unit.verb.at + 1 :]
    return bool(after) and NUMBER in after[0][0] and not unit.found.keys() & {THING, "measure", "biography"}


def _lasts(unit: Unit, kinds: frozenset[str], today: date) -> Verdict | None:
    """A past that is a lesson, or a date in someone's life."""
    found = unit.found
    if "trouble" in found and "remedy" in found and not is_narrated(unit):
        return Verdict("rule", FIRM, unit.words("trouble", "remedy"))
    old = unit.dates and all(one.when.has_year and (today - one.when.last).days > _LONG_AGO for one in unit.dates)
    if old and not is_about_work(unit) and ("lived" in kinds or "happened" not in kinds) and "changed" not in kinds:
        return Verdict("fact", STATED)
    return None


def _carried(unit: Unit, kinds: frozenset[str], evidence: tuple[str, ...]) -> Verdict | None:
    """An event that may be all that is written of something lasting. It is offered, and never recommended."""
    verb, found = unit.verb, unit.found
    narrated, once = is_narrated(unit), unit.has(_ONCE)
    if "reacted" in found or ("ruling" in kinds and verb.opens and not once and NUMBER not in found):
        return Verdict("event", LIKELY, evidence, "reaction")
    if "made" in kinds and verb.opens and _makes_several(unit):
        return None
    result = "adopted" in kinds or "stative" in kinds or ("change" in found and "act" not in found)
    if result and DEEDS.isdisjoint(kinds) and (leads_somewhere(unit) or not (narrated or once)):
        return Verdict("event", LIKELY if verb.finite or narrated else HINT, evidence, "result")
    describes = "changed" in kinds or "made" in kinds or ("handled" in kinds and verb.opens and not verb.finite)
    placed = describes and THING in found and not narrated and not once
    if placed or ("changed" in kinds and _ends_at_thing(unit)):
        return Verdict("event", LIKELY, evidence, "result")
    vaguely = not unit.has(_TIMES) and not any(one.when.day for one in unit.dates)
    if once or (narrated and not vaguely and not ("adopted" in kinds and "biography" in found)):
        return None
    counted = NUMBER in found and "biography" not in found
    everyday = "lived" in kinds and not counted and found.get("subject") not in ("we", "i")
    if (everyday or "biography" in found) and not is_about_work(unit):
        return Verdict("event", LIKELY, evidence, "life")
    return None


def event(unit: Unit, today: date) -> Verdict:
    verb, found = unit.verb, unit.found
    kinds = verb.kinds if verb.tense in ("past", "participle") else NOTHING
    evidence = (*filter(None, [verb.word if kinds else ""]), *unit.words("perfect", "act", "change", "recent", "today"))
    if verdict := _lasts(unit, kinds, today) or _carried(unit, kinds, evidence):
        return verdict
    if is_narrated(unit) or "finished" in kinds or "act" in found or "happened" in kinds or is_reported(unit):
        return Verdict("event", SURE, evidence)
    if "made" in kinds and _makes_several(unit):
        return Verdict("event", SURE, evidence)
    if unit.has(_ONCE) and (verb.finite or verb.opens or not verb.kinds.isdisjoint(DEEDS)):
        return Verdict("event", SURE, evidence)
    if "changed" in kinds:
        plain = "target" not in found and (verb.opens or verb.finite)
        return Verdict("event", SURE, evidence) if plain else Verdict("event", LIKELY, evidence, "result")
    if ("handled" in kinds and verb.finite) or ("was" in kinds and NUMBER in found and is_about_work(unit)):
        return Verdict("event", SURE, evidence)
    return Verdict("event", LIKELY if kinds - {"was", "former"} and (verb.opens or verb.finite) else HINT, evidence)
