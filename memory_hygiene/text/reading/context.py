"""Lets each unit's neighbours, label and heading weigh on its verdict."""

from collections.abc import Iterator
from itertools import pairwise

from memory_hygiene.text.cues import DATE, NUMBER, THING
from memory_hygiene.text.reading.signs import ANCHORED, FIRM, HINT, LIKELY, SILENT, STATED, SURE, Unit, Verdict
from memory_hygiene.text.reading.verdict import leads_somewhere

_LINE = frozenset({"line"})
_SENTENCE = _LINE | {"stop", "item"}
_SEGMENT = _SENTENCE | {"semi", "dash"}
_AROUND_LABEL = frozenset({"log", "filler", "article", "preposition", "as-of", "on", "now", "weekday", DATE, NUMBER})
_GENERAL = frozenset({"habit", "condition", "told", "wish", "mapping"})
_NOTHING_SAID = Verdict("fact", SILENT)


def _groups(units: list[Unit], joints: frozenset[str]) -> Iterator[list[Unit]]:
    start = 0
    for index in range(1, len(units) + 1):
        if index == len(units) or units[index].joint in joints:
            yield units[start:index]
            start = index


def lines(units: list[Unit]) -> Iterator[list[Unit]]:
    return _groups(units, _LINE)


def sentences(units: list[Unit]) -> Iterator[list[Unit]]:
    return _groups(units, _SENTENCE)


def is_timed(unit: Unit) -> bool:
    """Whether the unit itself says when, which is what lets it leave from the middle of a rule."""
    dated = any(one.when.certain and one.role != "pinned" for one in unit.dates)
    return dated or "recent" in unit.found or "today" in unit.found or "so-far" in unit.found


def log_frame(unit: Unit) -> Verdict | None:
    """What a label or heading such as "Status" or "Next steps" says of the text under it."""
    if "log" not in unit.found or (unit.lean == FIRM and unit.verb.tense != "command"):
        return None
    others = any(_AROUND_LABEL.isdisjoint(kinds) for kinds, _ in unit.hits)
    if others and ("tail" not in unit.hits[-1][0] or unit.has(_GENERAL)):
        return None
    # "Order status: new, paid, sent" is no report, so a longer label only tips the balance.
    lean = LIKELY if others and "agenda" not in unit.found else SURE
    return Verdict("passing" if "agenda" in unit.found else "status", lean, unit.words("log"))


def _confirm(unit: Unit) -> None:
    unit.verdict = unit.verdict._replace(lean=SURE, carries="")


def _under(unit: Unit, frame: Verdict) -> None:
    """A list of things to do takes its orders too; any other frame takes what states no rule or routine."""
    if unit.lean >= HINT:
        _confirm(unit)
    elif unit.looks_ahead or unit.has(_GENERAL):
        return
    elif unit.lean == FIRM:
        ordered = unit.verb.tense == "command" and unit.verdict.evidence == (unit.verb.word,)
        unit.verdict = frame if ordered and frame.nature == "passing" else unit.verdict
    elif frame.lean == SURE:
        # Under a date, "the API allows 100 calls" is something learned that day.
        learned = (
            frame.nature == "event"
            and unit.lean == STATED
            and "be" not in unit.verb.kinds
            and "result" not in unit.found
        )
        unit.verdict = frame._replace(lean=LIKELY, carries="result") if learned else frame


def _shelter(segment: list[Unit]) -> None:
    """What hangs on a rule or a fact by a comma or colon is part of it, unless it says when."""
    host: Unit | None = None
    for unit in segment:
        if host and unit.lean >= HINT and not is_timed(unit) and unit.verdict.nature != "debris":
            listed = unit.joint == "comma" and (
                len(unit.hits) < 2 or (unit.verb.tense == "past" and not unit.verb.finite)
            )
            if host.lean == FIRM and host.verdict.nature == "rule":
                unit.verdict = host.verdict
            elif unit.lean < SURE or listed:
                unit.verdict = _NOTHING_SAID
        if unit.lean <= STATED and (not host or unit.lean == FIRM):
            host = unit


def _lists_values(sentence: list[Unit]) -> bool:
    """Whether a label has single words under it: "Order status: new, packed, shipped"."""
    values = sentence[1:]
    if not sentence[0].label or is_timed(sentence[0]) or "agenda" in sentence[0].found:
        return False
    worded = len(values) > 2 and all(len(unit.hits) == 1 and unit.joint in ("colon", "comma") for unit in values)
    return worded or (
        len(values) == 1 and "tail" in sentence[0].found and sum(word == "、" for _, word in values[0].hits) > 1
    )


def _lead_in(segment: list[Unit]) -> None:
    """A time before a comma belongs to the stale words after it."""
    for unit, following in zip(segment[-2::-1], segment[::-1], strict=False):
        if following.lean >= LIKELY and following.joint == "comma" and HINT <= unit.lean < following.lean:
            unit.verdict = unit.verdict._replace(lean=following.lean)


def _follow(sentence: list[Unit]) -> None:
    """The rest of a stale sentence goes with it, until something in it speaks for itself."""
    story: Verdict | None = None
    leading = True
    for unit in sentence:
        if story and not unit.label and not story.carries:
            # A list that began with lasting things goes on being one after a stale item.
            close = unit.joint == "colon" or (leading and unit.joint in ("comma", "dash"))
            close = close and (NUMBER not in unit.found or sentence[0].lean >= HINT)
            dependent = unit.opens_with("relative") or (story.nature in ("expired", "passing") and close)
            if unit.lean >= HINT and not unit.verdict.carries:
                unit.verdict = unit.verdict._replace(lean=max(unit.lean, story.lean))
            elif (unit.lean == SILENT and close) or (
                dependent and unit.lean > FIRM and not unit.has(_GENERAL) and not unit.looks_ahead
            ):
                unit.verdict = story
        story = unit.verdict if unit.lean >= LIKELY and not _names_finished(unit) else None
        leading = (leading or unit.joint != "comma") and (story is not None or unit.label or unit.lean == HINT)


def _dated_label(unit: Unit) -> bool:
    return unit.label and any(one.begun and one.role != "pinned" for one in unit.dates) and "life" not in unit.found


def _under_labels(
    segment: list[Unit], frame: Verdict | None, guard: Verdict | None
) -> tuple[Verdict | None, Verdict | None]:
    """Apply the label in force, a log's `frame` or a rule's `guard`, and give the two that are in force afterwards."""
    for unit in segment:
        if unit.verdict.nature == "debris":
            continue
        if (unit.label or unit.dates) and (own := log_frame(unit)):
            frame = own
            unit.verdict = own if own.lean == SURE else _NOTHING_SAID
        elif unit.label and unit.lean == FIRM and unit.verb.tense != "command":
            frame, guard = None, unit.verdict
        elif unit.label and (unit.lean == FIRM or unit.lean >= HINT) and len(unit.hits) < 3 and not is_timed(unit):
            unit.verdict = unit.verdict if _names_finished(unit) else _NOTHING_SAID  # "Deploy:" names a topic
        elif frame:
            _under(unit, frame)
        elif (
            guard
            and unit.lean >= SILENT
            and (
                not is_timed(unit)
                or (
                    all(one.lean > STATED or one.label for one in segment[:8])
                    and guard.nature == "rule"
                    and unit.joint == "colon"
                )
            )
        ):
            unit.verdict = guard
    return frame, guard


def _names_finished(unit: Unit) -> bool:
    return unit.label and len(unit.hits) > 1 and "finished" in unit.hits[-1][0] and not unit.dates


def _weigh_sentence(sentence: list[Unit]) -> None:
    if _lists_values(sentence):
        for unit in sentence:
            unit.verdict = unit.verdict if unit.lean < HINT else _NOTHING_SAID
        return
    frame = guard = None
    head = sentence[0]
    for unit in sentence[1:] if _dated_label(head) or (len(head.hits) < 3 and head.dates and head.lean >= HINT) else ():
        if unit.lean >= HINT and not (unit.verdict.carries and leads_somewhere(unit)):
            _confirm(unit)
    for segment in _groups(sentence, _SEGMENT):
        frame, guard = _under_labels(segment, frame, guard)
        if len(segment) > 1 and not frame:
            _shelter(segment)
            _lead_in(segment)
        if segment[-1].lean == FIRM or (frame and frame.nature == "status" and segment[0].joint == "semi"):
            frame = None
    _follow(sentence)


def _corroborate(line: list[Unit]) -> None:
    """A weak sign counts beside a sure one: in its sentence, or in the next if the verb is plainly past."""
    if all(unit.lean < SURE for unit in line):
        return
    for before, unit in pairwise(line):
        near = (
            unit.joint not in _SENTENCE or unit.verb.tense in ("past", "progressive") or unit.verdict.nature != "event"
        )
        doubted = unit.verdict.carries and leads_somewhere(unit)
        if before.lean == SURE and unit.lean >= HINT and near and not doubted and not unit.label and _is_weak(unit):
            _confirm(unit)
    for unit, after in zip(line[-2::-1], line[::-1], strict=False):
        near = after.joint not in _SENTENCE or (unit.verb.finite and unit.verb.tense in ("past", "progressive"))
        told = unit.lean == LIKELY or (unit.lean == HINT and (unit.verb.tense == "past" or after.joint == "comma"))
        if (
            after.lean == SURE
            and told
            and near
            and not (unit.verdict.carries and leads_somewhere(unit))
            and _is_weak(unit)
        ):
            _confirm(unit)


def _is_weak(unit: Unit) -> bool:
    """Whether a unit lacks only evidence. An order for today, or a deadline of some year, is in doubt for good."""
    ordered = unit.verb.tense == "command" or "rule" in unit.found
    return not ordered and unit.verdict.nature != "expired" and THING not in unit.found


def _weigh_asides(unit: Unit) -> None:
    for _, held in unit.asides:
        for sentence in sentences(held):
            _weigh_sentence(sentence)
        _corroborate(held)
        for one in held:
            if unit.lean >= LIKELY and one.lean > FIRM:
                one.verdict = unit.verdict
            elif one.lean < HINT or one.verdict.nature == "debris":
                continue
            elif is_timed(one) and one.lean >= LIKELY and THING not in one.found and "deadline" not in unit.found:
                _confirm(one)
            elif (
                len(one.hits) < 2
                and one.verdict.nature == "event"
                and not is_timed(one)
                and "finished" not in one.found
            ):
                one.verdict = _NOTHING_SAID
            elif "changed" in one.verb.kinds or (
                one.verdict.nature == "status"
                and NUMBER in one.hits[0][0]
                and one.verdict.evidence == (one.hits[0][1],)
            ):
                _confirm(one)


def _restated(unit: Unit, units: list[Unit]) -> bool:
    """Whether what an event led to, or the taste that it showed, is said again in text that lasts."""
    if unit.verdict.carries == "reaction":
        return any(
            other.lean == FIRM and other.start > unit.start and other.verdict.nature == "rule" for other in units
        )
    targets = [index for index, (kinds, _) in enumerate(unit.hits) if "target" in kinds]
    named = [word for kinds, word in unit.hits[targets[-1] + 1 :] if not kinds - {"world"}] if targets else []
    return bool(named) and any(other.lean < HINT and any(word == named[0] for _, word in other.hits) for other in units)


def _keep_introduction(line: list[Unit]) -> None:
    """ "Built a price tracker" says what the lasting words after it are about."""
    first = next(
        (
            unit
            for unit in line
            if not unit.label and not all("stamp" in kinds or DATE in kinds for kinds, _ in unit.hits)
        ),
        None,
    )
    if first and first.lean == SURE and "made" in first.verb.kinds:
        if any(unit.lean <= ANCHORED and unit.verdict.nature == "fact" for unit in line if unit.start > first.start):
            first.verdict = first.verdict._replace(lean=LIKELY, carries="result")


def weigh(text: str, units: list[Unit], heading: Verdict | None) -> None:
    """Settle every verdict. `heading` is the frame that the entry's section puts round it."""
    parent: tuple[int, Verdict] | None = None
    for line in lines(units):
        indent = line[0].start - text.rfind("\n", 0, line[0].start)
        parent = parent if parent and indent > parent[0] else None
        frame = parent[1] if parent else heading
        for sentence in sentences(line):
            if len(sentence) > 1 or sentence[0].label:
                _weigh_sentence(sentence)
            if frame:
                _rescue_or_take(sentence, frame)
        for index, unit in enumerate(line):
            if unit.verdict.carries and _restated(unit, line[max(0, index - 8) : index + 8]):
                _confirm(unit)
        _corroborate(line)
        _keep_introduction(line)
        for unit in line:
            _weigh_asides(unit)
        if not parent and all(unit.lean == SURE for unit in line):
            parent = (indent, line[-1].verdict)
        elif line[-1].label and line[-1].lean == FIRM and line[-1].verb.tense != "command":
            heading = None  # "Lessons:" in a log shelters the lines under it


def _rescue_or_take(sentence: list[Unit], frame: Verdict) -> None:
    """In a log, a sentence goes, but for a rule in it with all that leads up to the rule or hangs on it."""
    for segment in _groups(sentence, _SENTENCE | {"semi"}):
        voiceless = [unit for unit in segment if FIRM < unit.lean < HINT and not unit.has(_GENERAL)]
        for unit in segment:
            if not FIRM < unit.lean < HINT:
                _under(unit, frame)
        if all(unit.lean > FIRM and "told" not in unit.found for unit in segment):
            for unit in voiceless:
                _under(unit, frame)
