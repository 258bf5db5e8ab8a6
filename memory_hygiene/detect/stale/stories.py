"""A story runs over several clauses. Its sure ones vouch for the weak ones beside them."""

from memory_hygiene.detect.stale.cues import DATE, NUMBER, THING
from memory_hygiene.detect.stale.events import DEEDS, is_about_work, leads_somewhere
from memory_hygiene.detect.stale.groups import bracketed, sentences
from memory_hygiene.detect.stale.labels import GENERAL, is_dated_label, names_finished
from memory_hygiene.detect.stale.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, SURE, Unit, Verdict

_TOLD = ("past", "participle", "progressive")
_CLOSE = ("comma", "colon", "dash")


def may_last(unit: Unit) -> bool:
    """Whether an event names what it led to, or may be about who the user is or what they want."""
    carries = unit.verdict.carries
    return carries in ("reaction", "topic") or (bool(carries) and (leads_somewhere(unit) or "biography" in unit.found))


def _lists_repairs(unit: Unit) -> bool:
    return "settled" in unit.hits[-1][0] or NUMBER in unit.hits[0][0] or "inquiry" in unit.found


def _elaborates(unit: Unit) -> bool:
    """Whether a unit is the detail of the story before it: a past or a state after its colon, a bare participle."""
    verb = unit.verb
    if unit.opens_with("relative") and "was" in unit.found and unit.lean > FIRM:
        return True
    if unit.lean == FIRM or "told" in verb.kinds:
        return False
    if unit.joint == "colon":
        return verb.tense == "past" or "state" in verb.predicate[0]
    bare = verb.tense == "participle" and verb.at + 1 == len(unit.hits) == 2
    return bare and unit.joint == "comma" and (is_about_work(unit) or NUMBER in unit.found)


def _is_open_to_doubt(unit: Unit) -> bool:
    """Whether more evidence could settle a unit. An order for today, or a deadline of some year, stays in doubt."""
    ordered = unit.verb.tense == "command" or "rule" in unit.found
    general = unit.verb.tense == "present" and unit.lean == HINT
    doubted = unit.verdict.nature == "expired" or THING in unit.found or may_last(unit)
    return unit.lean >= HINT and not (ordered or general or doubted)


def _fits_clause(unit: Unit) -> bool:
    """Whether a weak unit belongs to a story that it hangs on by a comma, a colon or a dash."""
    stative = "stative" in unit.verb.kinds and "handled" not in unit.verb.kinds
    describes = unit.verb.tense == "participle" and (stative or "means" in unit.found)
    return _is_open_to_doubt(unit) and not describes and unit.verdict.carries != "result"


def _fits_sentence(unit: Unit) -> bool:
    """Whether a weak unit belongs to a story beyond a semicolon or a full stop, where any other fact may stand."""
    verb = unit.verb
    if verb.tense == "past" and verb.opens and len(unit.hits) > verb.at + 1 and unit.hits[verb.at + 1][1] == "it":
        return unit.lean >= HINT  # "renewed it"
    if not _fits_clause(unit) or unit.verdict.carries or unit.label:
        return False
    if verb.tense == "participle":
        return verb.at + 1 == len(unit.hits) > 1 and not DEEDS.isdisjoint(verb.kinds) and is_about_work(unit)
    if verb.tense == "past":
        return "trouble" not in unit.found and (is_about_work(unit) or ("was" in verb.kinds and not verb.opens))
    if unit.lean == LIKELY:
        return unit.verdict.nature != "event"
    return ("scratch" in unit.found and len(unit.hits) > 1) or "doing" in verb.kinds


def _fits(unit: Unit, joint: str) -> bool:
    return _fits_clause(unit) if joint in _CLOSE else _fits_sentence(unit)


def follow(sentence: list[Unit]) -> None:
    """The rest of a stale sentence goes with it, until something in it speaks for itself."""
    story: Verdict | None = None
    leading = True
    for unit in sentence:
        if story and not unit.label and not story.carries:
            # A list that began with lasting things goes on being one after a stale item.
            close = unit.joint == "colon" or (leading and unit.joint in _CLOSE)
            counts = NUMBER in unit.found and sentence[0].lean < HINT
            bare = unit.lean == SILENT and close and not counts and not unit.opens_with("negation")
            dependent = unit.opens_with("relative") or (story.nature in ("expired", "passing") and close)
            if _elaborates(unit):
                unit.verdict = story
            elif _fits(unit, unit.joint):
                unit.verdict = unit.verdict._replace(lean=max(unit.lean, story.lean), carries="")
            elif bare or (dependent and unit.lean > FIRM and not unit.has(GENERAL) and not unit.looks_ahead):
                unit.verdict = story
        tells = unit.lean >= LIKELY and (not names_finished(unit) or _lists_repairs(unit))
        story = unit.verdict if tells else None
        leading = (leading or unit.joint != "comma") and (story is not None or unit.label or unit.lean == HINT)


def _opening(line: list[Unit]) -> Unit | None:
    """The first unit that says more than a topic or a date."""
    said = (unit for unit in line if not all("stamp" in kinds or DATE in kinds for kinds, _ in unit.hits))
    return next((unit for unit in said if not unit.label or (unit.lean == SURE and unit.verb.tense)), None)


def cites(unit: Unit) -> bool:
    """Whether a unit only says where more of the story is: "see notes/may.md"."""
    return bool(unit.hits) and "citation" in unit.hits[0][0] and THING in unit.hits[-1][0] and len(unit.hits) < 5


def _continues(unit: Unit, logged: bool) -> bool:
    """Whether a unit could be more of the same story."""
    if unit.lean == SURE or (logged and cites(unit)):
        return True
    if unit.has(GENERAL) or unit.looks_ahead or any(one.lean == FIRM for one in bracketed(unit)):
        return False
    counted = logged and bool(unit.hits) and NUMBER in unit.hits[0][0] and unit.verb.tense in _TOLD
    return counted or _fits(unit, unit.joint)


def carry_on(line: list[Unit]) -> None:
    """A line that opens with an event goes on telling it, up to the first sentence with something lasting in it."""
    first = _opening(line)
    if not first or first.lean != SURE or first.verdict.nature not in ("event", "status"):
        return
    later = [unit for unit in line if unit.start > first.start]
    if "made" in first.verb.kinds and any(unit.lean <= ANCHORED and unit.verdict.nature == "fact" for unit in later):
        # "Built a price tracker" says what the lasting words after it are about.
        first.verdict = first.verdict._replace(lean=LIKELY, carries="result")
        return
    logged = any(map(is_dated_label, sentences(line)[0]))
    for sentence in sentences(later):
        if not all(_continues(unit, logged) for unit in sentence):
            return
        for unit in sentence:
            unit.verdict = unit.verdict._replace(lean=SURE, carries="") if unit.lean >= HINT else first.verdict
