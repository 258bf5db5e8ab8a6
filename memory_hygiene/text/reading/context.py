"""Lets each unit's neighbours, label and heading weigh on its verdict."""

from collections.abc import Iterator

from memory_hygiene.text.cues import DATE, NUMBER
from memory_hygiene.text.reading.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, STATED, SURE, Unit, Verdict

_SENTENCE = frozenset({"line", "stop", "item"})
_SEGMENT = _SENTENCE | {"semi", "dash"}
_AROUND_LABEL = frozenset({"log", "filler", "article", "preposition", "as-of", "on", "now", "weekday", DATE, NUMBER})


def groups(units: list[Unit], joints: frozenset[str]) -> Iterator[list[Unit]]:
    """Runs of units, parted at these joints."""
    start = 0
    for index in range(1, len(units) + 1):
        if index == len(units) or units[index].joint in joints:
            yield units[start:index]
            start = index


def sentences(units: list[Unit]) -> Iterator[list[Unit]]:
    return groups(units, _SENTENCE)


def segments(units: list[Unit]) -> Iterator[list[Unit]]:
    return groups(units, _SEGMENT)


def is_timed(unit: Unit) -> bool:
    """Whether the unit itself says when, which is what lets it leave from the middle of a rule."""
    dated = any(one.when.certain and one.role != "pinned" for one in unit.dates)
    return dated or "recent" in unit.found or "today" in unit.found or "so-far" in unit.found


def log_frame(unit: Unit) -> Verdict | None:
    """What a label or heading such as "Status" or "Next steps" says of the text under it."""
    if "log" not in unit.found or (unit.lean == FIRM and unit.verb.tense != "command"):
        return None
    others = [word for kinds, word in unit.hits if _AROUND_LABEL.isdisjoint(kinds)]
    ends = "log" in unit.hits[-1][0] and "tail" in unit.hits[-1][0]
    dated = any(one.passed for one in unit.dates) or any(DATE in one.found for _, held in unit.asides for one in held)
    if others and not ends and not dated:
        return None
    return Verdict("status", SURE, unit.words("log"))


def _under(unit: Unit, frame: Verdict) -> None:
    """A frame that is sure takes everything but a rule; any other takes what has no voice of its own."""
    commanded = unit.lean == FIRM and unit.verb.tense == "command" and "rule" not in unit.found
    ahead = any(not one.passed and one.when.certain for one in unit.dates)
    general = "habit" in unit.found or "condition" in unit.found or "told" in unit.found or ahead
    if unit.lean >= HINT:
        unit.verdict = unit.verdict._replace(lean=SURE)
    elif unit.lean >= ANCHORED or (frame.lean == SURE and (unit.lean == STATED or commanded) and not general):
        unit.verdict = frame._replace(lean=SURE)


def _shelter(segment: list[Unit]) -> None:
    """What hangs on a rule or a condition by a comma or colon is part of it."""
    firm = [index for index, unit in enumerate(segment) if unit.lean == FIRM]
    general = next((index for index, unit in enumerate(segment) if unit.lean <= STATED), None)
    for index, unit in enumerate(segment):
        if unit.lean < HINT or is_timed(unit) or unit.verdict.nature == "debris":
            continue
        if firm and index > firm[0]:
            unit.verdict = segment[firm[0]].verdict
        elif general is not None and index > general and (len(unit.hits) < 3 or unit.lean < SURE):
            unit.verdict = Verdict("fact", SILENT)


def _follow(sentence: list[Unit]) -> None:
    """The rest of a stale sentence goes with it, until something in it speaks for itself."""
    story: Verdict | None = None
    for unit in sentence:
        if story and not unit.label:
            close = unit.joint in ("comma", "colon")
            dependent = unit.opens_with("relative") and unit.lean == STATED
            lapsed = (
                story.nature in ("expired", "passing")
                and unit.lean == STATED
                and unit.joint != "semi"
                and "habit" not in unit.found
            )
            if unit.lean >= HINT:
                unit.verdict = unit.verdict._replace(lean=max(unit.lean, story.lean))
            elif unit.lean == SILENT or (close and unit.lean == ANCHORED) or dependent or lapsed:
                unit.verdict = story
        story = unit.verdict if unit.lean >= LIKELY else None


def _lead_in(segment: list[Unit]) -> None:
    """A time, or a bare subject, before a comma belongs to the stale words after it."""
    for index in range(len(segment) - 2, -1, -1):
        unit, following = segment[index], segment[index + 1]
        if following.lean >= LIKELY and following.joint == "comma":
            if HINT <= unit.lean < following.lean:
                unit.verdict = unit.verdict._replace(lean=following.lean)
            elif (
                unit.lean == SILENT and all(kinds for kinds, _ in unit.hits) and index == 0 and NUMBER not in unit.found
            ):
                unit.verdict = following.verdict


def _weigh_sentence(sentence: list[Unit]) -> None:
    frame: Verdict | None = None
    guard: Verdict | None = None
    for segment in segments(sentence):
        for unit in segment:
            if unit.label and (own := log_frame(unit)):
                frame = unit.verdict = own
            elif unit.label and unit.lean == FIRM and unit.verb.tense != "command":
                frame, guard = None, unit.verdict
            elif unit.label and unit.lean == FIRM and len(unit.hits) < 3:
                unit.verdict = Verdict("fact", SILENT)  # "Deploy:" names a topic
            elif frame:
                _under(unit, frame)
            elif guard and unit.lean >= SILENT and not is_timed(unit):
                unit.verdict = guard
        if len(segment) > 1:
            _shelter(segment)
            _lead_in(segment)
        if frame and any(unit.lean == FIRM for unit in segment):
            frame = None
    _follow(sentence)


def _corroborate(line: list[Unit]) -> None:
    """Weak signs count beside a sure one, and a line with nothing lasting in it goes whole."""
    if not any(unit.lean == SURE for unit in line):
        return
    sure = next(unit for unit in line if unit.lean == SURE)
    opens = next((unit for unit in line if not unit.label), sure).lean >= HINT
    whole = opens and all(unit.lean >= SILENT or unit.label for unit in line)
    for order in (line, line[::-1]):
        beside = False
        for unit in order:
            if unit.lean == LIKELY or (unit.lean == HINT and (beside or whole)):
                unit.verdict = unit.verdict._replace(lean=SURE)
            elif whole and unit.lean == SILENT and not unit.label:
                unit.verdict = sure.verdict
            beside = unit.lean == SURE


def _weigh_asides(unit: Unit) -> None:
    for _, held in unit.asides:
        for sentence in sentences(held):
            _weigh_sentence(sentence)
        for one in held:
            if unit.lean >= LIKELY and one.lean > FIRM:
                one.verdict = unit.verdict
            elif (
                one.lean >= HINT
                and len(one.hits) < 3
                and unit.lean <= STATED
                and not is_timed(one)
                and one.verdict.nature == "event"
            ):
                one.verdict = Verdict("fact", SILENT)


def _indent(text: str, unit: Unit) -> int:
    return unit.start - text.rfind("\n", 0, unit.start) - 1


def weigh(text: str, units: list[Unit], heading: Verdict | None) -> None:
    """Settle every verdict. `heading` is the frame that the entry's section puts round it."""
    parent: tuple[int, Verdict] | None = None
    for line in groups(units, frozenset({"line"})):
        indent = _indent(text, line[0])
        parent = parent if parent and indent > parent[0] else None
        frame = parent[1] if parent else heading
        for sentence in sentences(line):
            if len(sentence) > 1 or sentence[0].label:
                _weigh_sentence(sentence)
            for segment in segments(sentence) if frame else ():
                for unit in segment:
                    if unit.lean == FIRM and unit.verb.tense != "command":
                        break
                    _under(unit, frame)
        _corroborate(line)
        for unit in line:
            _weigh_asides(unit)
        if not parent and all(unit.lean == SURE for unit in line):
            parent = (indent, line[-1].verdict._replace(lean=SURE if line[-1].label else LIKELY))
