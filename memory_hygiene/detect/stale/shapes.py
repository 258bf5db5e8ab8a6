"""What is told by shape more than by words: template leftovers and ticked boxes."""

from memory_hygiene.detect.stale.cues import NUMBER, THING
from memory_hygiene.detect.stale.groups import lines, sentences, with_asides
from memory_hygiene.detect.stale.signs import FIRM, LIKELY, SURE, Scan, Unit, Verdict
from memory_hygiene.lang.clauses import HIDDEN
from memory_hygiene.text.patterns import pattern

_BLANK = r"[*_ ]*+(?:\[[^\[\]]{1,60}+\]|<[^<>@/]{1,60}+>|\{\{[^{}]{1,60}+\}\}|_{3,}+|-{3,}+|…)[*_ .]*+"
_ASIDE = r"[*_][(（].*[)）]\.?[*_]|\([*_].*[*_]\)|<!--.*-->"
_ITALIC = r"_[^_]++_|\*[^*]++\*"
_ADVICE = frozenset({"reader", "knowing", "advice"})
_OWN_WORDS = frozenset({"rule", "preference", THING, NUMBER})
_TEMPLATE_WORDS = frozenset({"boilerplate", "placeholder", "knowing"})
# A leftover that has none of those words shows by one of these.
_MARKUP = r"[*_<\[{#~…:：-](?:(?<=[*<\[{#…])|(?<![^\W_]_)(?<=_)|(?<=~)~|(?<=-)--|(?<=[:：])\s*+(?:\n|\Z))"
_DEBRIS = Verdict("debris", SURE)


def _mark(units: list[Unit], verdict: Verdict) -> None:
    for unit in units:
        unit.verdict = verdict
        for _, held in unit.asides:
            _mark(held, verdict)


def _only(unit: Unit, kind: str) -> bool:
    return kind in unit.found and all(kind in kinds for kinds, _ in unit.hits)


def _is_prompt(scan: Scan, units: list[Unit]) -> bool:
    """Whether some units are a template's words to whoever fills it in."""
    said = scan.text[units[0].start : units[-1].end + 2].partition("\n")[0].rstrip()
    every = with_asides(units)
    kinds = {kind for unit in every for kind in unit.found}
    if kinds >= _ADVICE and kinds.isdisjoint((THING, NUMBER, "preference", "frequency", "user")):
        return True
    if said[0] not in "*_(<":
        return False
    if pattern(_ASIDE).fullmatch(said):
        return kinds.isdisjoint(("frequency", "preference", THING)) and (
            "rule" not in kinds or units[0].joint == "line"
        )
    asks = "?" in said or not kinds.isdisjoint(("boilerplate", "placeholder", "reader", "meta"))
    return asks and kinds.isdisjoint(_OWN_WORDS) and bool(pattern(_ITALIC).fullmatch(said))


def _is_unfilled(scan: Scan, line: list[Unit], announces: bool) -> bool:
    """Whether a line is a form that nobody filled in. `announces`: a label on it may head what follows."""
    value = line[1:] if line[0].label else line
    if not value:
        return not announces and _only(line[0], "field")
    if _is_prompt(scan, line) or (value is not line and _is_prompt(scan, value)):
        return True
    if len(value) > 1:
        return False
    if pattern(_BLANK).fullmatch(scan.plain, value[0].start, value[0].end):
        # "Branch names: <type>-<ticket>" is a format, so an unknown label needs a word such as "your".
        prompts = value[0].found.keys() & {"placeholder", "reader", "boilerplate", "field"}
        return HIDDEN not in scan.plain[value[0].start : value[0].end] and (
            value is line or not value[0].hits or _only(line[0], "field") or bool(prompts)
        )
    held = value if value[0].hits else with_asides(value)[1:]
    if len(held) != 1 or not _only(held[0], "placeholder"):
        return False
    return _only(line[0], "field") or "blank" in held[0].found or len(scan.units) == 1


def mark_leftovers(scan: Scan) -> None:
    """Give their verdict to the units that are debris, or an item of a to-do list."""
    if _TEMPLATE_WORDS.isdisjoint(scan.kinds) and not pattern(_MARKUP).search(scan.text):
        return
    rows = lines(scan.units)
    for index, line in enumerate(rows):
        start = line[0].start
        below = rows[index + 1][0] if index + 1 < len(rows) else None
        if scan.text.startswith(("[x] ", "[X] ", "~~"), start):
            _mark([unit for unit in line if "rule" not in unit.found], Verdict("status", SURE, ("done",)))
        elif scan.text.startswith("[ ] ", start):
            waiting = [unit for unit in line if unit.lean < LIKELY and "rule" not in unit.found]
            _mark([unit for unit in waiting if not unit.looks_ahead], Verdict("passing", LIKELY, ("[ ]",)))
        elif _is_unfilled(scan, line, below is not None and not _only(below, "field")):
            _mark(line, _DEBRIS)
            continue
        for sentence in sentences(line):
            if "boilerplate" in sentence[0].found and not any(unit.has(_OWN_WORDS - {NUMBER}) for unit in sentence):
                _mark(sentence, _DEBRIS._replace(evidence=sentence[0].words("boilerplate")))
    if len(rows) == 1 and pattern(r"#{1,6} ").match(scan.text) and len(scan.units) < 3:
        titles = all(unit.lean > FIRM and not unit.verb.tense and not unit.label for unit in scan.units)
        _mark(scan.units if titles else [], _DEBRIS)
