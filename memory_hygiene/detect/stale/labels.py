"""What a label or a heading says of the words under it: "Status:" frames them as stale, "Rule:" guards them."""

from itertools import pairwise

from memory_hygiene.detect.stale.cues import DATE, NUMBER, THING
from memory_hygiene.detect.stale.events import is_about_work
from memory_hygiene.detect.stale.groups import SENTENCE, bracketed, groups
from memory_hygiene.detect.stale.signs import FIRM, HINT, LIKELY, NOTHING_SAID, SILENT, STATED, SURE, Unit, Verdict

GENERAL = frozenset({"habit", "condition", "told", "wish", "mapping"})
_AROUND_LABEL = frozenset({"log", "filler", "article", "preposition", "as-of", "on", "now", "weekday", DATE, NUMBER})
_MIN_VALUES = 3


def log_frame(unit: Unit) -> Verdict | None:
    """What a label or heading such as "Status" or "Next steps" says of the text under it."""
    if "focus" in unit.found and len(unit.hits) <= 1 + unit.opens_with("now"):
        return Verdict("status", LIKELY, unit.words("focus"))
    if "log" not in unit.found or (unit.lean == FIRM and unit.verb.tense != "command"):
        return None
    others = any(_AROUND_LABEL.isdisjoint(kinds) for kinds, _ in unit.hits)
    if others and ("tail" not in unit.hits[-1][0] or unit.has(GENERAL)):
        return None
    # "Order status: new, paid, sent" is no report, so a longer label only tips the balance.
    lean = LIKELY if others and "agenda" not in unit.found else SURE
    return Verdict("passing" if "agenda" in unit.found else "status", lean, unit.words("log"))


def is_dated_label(unit: Unit) -> bool:
    """Whether a label carries a date that has come, by itself or alone in its brackets."""
    if not unit.label or "life" in unit.found:
        return False
    dated = (unit, *(one for one in bracketed(unit) if len(one.hits) == 1))
    return any(one.begun and one.role != "pinned" for holder in dated for one in holder.dates)


def names_finished(unit: Unit) -> bool:
    """Whether a label names a thing and calls it done, so that what follows describes the thing."""
    return unit.label and len(unit.hits) > 1 and "finished" in unit.hits[-1][0] and not unit.dates


def _under(unit: Unit, frame: Verdict) -> None:
    """A list of things to do takes its orders too; any other frame takes what states no rule or routine."""
    if unit.lean >= HINT:
        unit.confirm()
    elif unit.looks_ahead or (unit.has(GENERAL) and not (frame.nature == "passing" and unit.joint == "colon")):
        return
    elif unit.lean == FIRM:
        ordered = unit.verb.tense == "command" and unit.verdict.evidence == (unit.verb.word,)
        if ordered and frame.nature == "passing" and "condition" not in unit.found:
            unit.verdict = frame
    elif frame.lean == SURE:
        # Under a date, "the API allows 100 calls" is something learned that day.
        stated = unit.lean == STATED and "be" not in unit.verb.kinds and "result" not in unit.found
        unit.verdict = frame._replace(lean=LIKELY, carries="result") if stated and frame.nature == "event" else frame
    elif unit.joint == "colon" and unit.verb.tense == "progressive" and "article" in unit.found:
        unit.verdict = frame._replace(lean=SURE)  # "Current project: painting the hall"
    elif unit.joint in ("colon", "comma") and unit.lean == SILENT:
        unit.verdict = frame._replace(carries="topic")


def _says_where(unit: Unit) -> bool:
    """Whether a unit says where such things are kept: "Todo: kept in ~/todo.txt"."""
    return unit.joint == "colon" and unit.opens_with("stative") and THING in unit.found


def _guard_of(unit: Unit) -> Verdict | None:
    """The verdict of a label that shelters what it announces: a rule, a lesson or the name of a format."""
    if unit.lean == FIRM and unit.verb.tense != "command":
        return unit.verdict
    named = [kinds for kinds, _ in unit.hits[-2:] if "settled" not in kinds]
    if named and not named[-1].isdisjoint(("form", "habit")) and not unit.is_timed:
        return Verdict("fact", STATED, unit.words("form", "habit"))
    return None


def _names_topic(unit: Unit) -> bool:
    """Whether a label only looks like an order or a report: "Deploy:", "Price fixed:"."""
    if unit.is_timed or not unit.hits:
        return False
    if unit.verb.opens and not unit.hits[0][0].isdisjoint(("user", "person")):
        return True  # "User sent the brand colours:"
    if "settled" in unit.hits[-1][0] and len(unit.hits) > 1:
        return not is_about_work(unit)
    return len(unit.hits) < 3 and not names_finished(unit) and not (unit.lean == SURE and "episode" in unit.found)


def _is_guarded(unit: Unit, guard: Verdict, segment: list[Unit]) -> bool:
    """A story with a time may leave from under a rule, unless it is all that the rule's label announces."""
    if guard.lean == STATED:
        told = unit.verb.tense == "past" and (unit.verb.finite or unit.is_timed)
        return (
            not unit.dates and not (told and is_about_work(unit)) and not (unit.lean == SURE and NUMBER in unit.found)
        )
    if not unit.is_timed:
        return True
    return guard.nature == "rule" and unit.joint == "colon" and all(o.lean > STATED or o.label for o in segment[:8])


def under_labels(
    segment: list[Unit], frame: Verdict | None, guard: Verdict | None
) -> tuple[Verdict | None, Verdict | None]:
    """Apply the label in force, a log's `frame` or a rule's `guard`, and give the two that are in force afterwards."""
    for index, unit in enumerate(segment):
        if unit.verdict.nature == "debris":
            continue
        if (unit.label or unit.dates) and (own := log_frame(unit)):
            frame = own
            unit.verdict = own if own.lean == SURE else NOTHING_SAID
        elif unit.label and (own := _guard_of(unit)):
            frame, guard = None, own
            unit.verdict = own if unit.lean >= HINT else unit.verdict
        elif unit.label and (unit.lean == FIRM or unit.lean >= HINT) and _names_topic(unit):
            unit.verdict = NOTHING_SAID
        elif frame and _says_where(unit):
            frame, segment[index - 1].verdict = None, NOTHING_SAID
        elif frame:
            _under(unit, frame)
        elif guard and unit.lean >= SILENT and _is_guarded(unit, guard, segment):
            unit.verdict = guard
    return frame, guard


def lists_values(sentence: list[Unit]) -> bool:
    """Whether a label has single words under it: "Order status: new, packed, shipped"."""
    head, *values = sentence
    if not head.label or head.is_timed or "agenda" in head.found:
        return False
    if len(values) >= _MIN_VALUES:
        return all(len(unit.hits) == 1 and unit.joint in ("colon", "comma") and not unit.label for unit in values)
    return len(values) == 1 and "tail" in head.found and sum(word == "、" for _, word in values[0].hits) > 1


def mark_health(sentence: list[Unit]) -> None:
    """A pair such as "Gateway: up" is a report. "Classes: online" is not, so it takes a machine or two pairs."""
    pairs = [
        (label, value)
        for label, value in pairwise(sentence)
        if label.label and len(value.hits) == 1 and "health" in value.found
    ]
    for label, value in pairs:
        if len(pairs) > 1 or "world" in label.found or "work" in label.found:
            label.verdict = value.verdict = Verdict("status", SURE, value.words("health"))


def rescue_or_take(sentence: list[Unit], frame: Verdict) -> None:
    """In a log, a sentence goes, but for a rule in it with all that leads up to the rule or hangs on it."""
    for segment in groups(sentence, SENTENCE | {"semi"}):
        voiceless = [unit for unit in segment if FIRM < unit.lean < HINT and not unit.has(GENERAL)]
        for unit in segment:
            if not FIRM < unit.lean < HINT:
                _under(unit, frame)
        if all(unit.lean > FIRM and "told" not in unit.found for unit in segment):
            for unit in voiceless:
                _under(unit, frame)
            for before, unit in pairwise(segment):
                if before.lean == SURE and unit.joint == "comma" and unit.lean == LIKELY:
                    unit.confirm()
