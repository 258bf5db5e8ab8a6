"""Lets each unit's neighbours, label and heading weigh on its verdict."""

from memory_hygiene.detect.stale import labels, stories
from memory_hygiene.detect.stale.cues import NUMBER, THING
from memory_hygiene.detect.stale.events import is_about_work
from memory_hygiene.detect.stale.groups import SEGMENT, groups, lines, sentences
from memory_hygiene.detect.stale.signs import ANCHORED, FIRM, HINT, LIKELY, NOTHING_SAID, STATED, SURE, Unit, Verdict

_LISTED = Verdict("fact", STATED)


def _shelter(segment: list[Unit]) -> None:
    """What hangs on a rule or a fact by a comma or colon is part of it, unless it says when."""
    host: Unit | None = None
    for unit in segment:
        if host and unit.lean >= HINT and not unit.is_timed and unit.verdict.nature != "debris":
            bare = len(unit.hits) < 2 or (unit.verb.tense == "past" and not unit.verb.finite)
            if host.lean == FIRM and host.verdict.nature == "rule":
                unit.verdict = host.verdict
            elif host.lean == ANCHORED:
                describes = bare and unit.verb.opens and unit.joint == "comma" and not is_about_work(unit)
                unit.verdict = NOTHING_SAID if describes and len(unit.hits) > 2 else unit.verdict
            elif unit.lean < SURE or (unit.joint == "comma" and bare):
                unit.verdict = NOTHING_SAID
        if unit.lean <= ANCHORED and (not host or unit.lean < host.lean):
            host = unit


def _under_date(sentence: list[Unit]) -> None:
    """After a date that heads a sentence, a weak sign is enough."""
    dated = False
    for unit in sentence:
        dated = dated and unit.joint != "semi"
        settled = unit.verdict.carries == "result" and not is_about_work(unit) and "changed" not in unit.verb.kinds
        if dated and unit.lean >= HINT and not settled and not stories.may_last(unit):
            unit.confirm()
        heads = unit is sentence[0] and len(unit.hits) < 3 and bool(unit.dates) and unit.lean >= HINT
        dated = dated or heads or labels.is_dated_label(unit)


def _weigh_sentence(sentence: list[Unit]) -> None:
    _under_date(sentence)
    frame = guard = None
    for segment in groups(sentence, SEGMENT):
        if labels.lists_values(segment):
            for unit in segment:
                unit.verdict = unit.verdict if unit.lean < HINT else _LISTED
            continue
        if guard and guard.lean == STATED and segment[0].joint == "semi":
            guard = None
        frame, guard = labels.under_labels(segment, frame, guard)
        if len(segment) > 1 and not frame:
            _shelter(segment)
        if segment[-1].lean == FIRM or (frame and frame.nature == "status" and segment[0].joint == "semi"):
            frame = None
    stories.follow(sentence)
    labels.mark_health(sentence)


def _is_count(unit: Unit) -> bool:
    if unit.verdict.nature != "status" or NUMBER not in unit.found:
        return False
    return "now" in unit.found or unit.verdict.evidence == (unit.hits[0][1].replace(",", ""),)


def _weigh_aside(host: Unit, one: Unit) -> None:
    """Brackets are where a lasting clause keeps its history, so a weak sign counts for more there."""
    if host.lean >= LIKELY and one.lean > FIRM:
        one.verdict = host.verdict
    elif one.lean < HINT or one.verdict.nature == "debris":
        return
    elif one.is_timed and one.lean >= LIKELY and THING not in one.found and "deadline" not in host.found:
        one.confirm()
    elif len(one.hits) < 2 and one.verdict.nature == "event" and not one.is_timed and "finished" not in one.found:
        one.verdict = NOTHING_SAID
    elif "changed" in one.verb.kinds or one.opens_with("changed") or one.opens_with("obsolete") or _is_count(one):
        one.confirm()


def _weigh_asides(unit: Unit) -> None:
    for _, held in unit.asides:
        for sentence in sentences(held):
            _weigh_sentence(sentence)
        for one in held:
            _weigh_aside(unit, one)


def _weigh_line(line: list[Unit], frame: Verdict | None) -> None:
    for sentence in sentences(line):
        if len(sentence) > 1 or sentence[0].label:
            _weigh_sentence(sentence)
        if frame:
            labels.rescue_or_take(sentence, frame)
    if any(unit.lean >= HINT for unit in line):
        stories.carry_on(line)
    for unit in line:
        _weigh_asides(unit)


def weigh(text: str, units: list[Unit], heading: Verdict | None) -> None:
    """Settle every verdict. `heading` is the frame that the entry's section puts round it."""
    parent: tuple[int, Verdict] | None = None
    for line in lines(units):
        first, last = line[0], line[-1]
        indent = first.start - text.rfind("\n", 0, first.start)
        parent = parent if parent and indent > parent[0] else None
        if heading and len(line) == len(first.hits) == 1 and text.startswith("**", first.start):
            first.verdict = NOTHING_SAID if first.verb.tense == "command" else first.verdict  # a title, not an order
        _weigh_line(line, parent[1] if parent else heading)
        if not parent and all(unit.lean == SURE for unit in line):
            parent = (indent, last.verdict)
        elif last.label and last.lean == FIRM and last.verb.tense != "command":
            heading = None  # "Lessons:" in a log shelters the lines under it
