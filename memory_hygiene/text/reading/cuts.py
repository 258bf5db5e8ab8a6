"""Turns verdicts into cuts, and holds back a cut that the text left behind depends on."""

from memory_hygiene.model import Span
from memory_hygiene.text.clauses import pattern
from memory_hygiene.text.reading.context import is_timed, lines
from memory_hygiene.text.reading.signs import FIRM, LIKELY, SILENT, SURE, Scan, Unit, Verdict
from memory_hygiene.text.reading.values import Category, Cut

_REASONS = {
    "event": "This tells of a one-off event",
    "status": "This is how something stood at one moment",
    "passing": "This matters for a short while only",
    "expired": "Its date has passed",
    "version": "This tells what something used to be",
    "debris": "This is left over from a template or an import",
}
_NEEDED = "but the text after it may depend on it"
_NEW_SENTENCE = ("stop", "item")


def _cut(run: list[Unit], span: Span, doubt: str = "") -> Cut:
    telling = max(run, key=lambda unit: (unit.lean, not unit.label, bool(unit.verdict.evidence)))
    category: Category = telling.verdict.nature  # type: ignore[assignment]
    evidence = ", ".join(f'"{word}"' for word in telling.verdict.evidence[:3] if word and word.isprintable())
    reason = _REASONS[category] + (f" ({evidence})" if evidence else "") + (f", {doubt}." if doubt else ".")
    held = [one for unit in run for _, inner in unit.asides for one in inner]
    day = next((one.when.day for unit in (*run, *held) for one in unit.dates if one.when.day), None)
    return Cut(span, category, telling.lean == SURE and not doubt, reason, day)


def _leans_on(scan: Scan, run: list[Unit], kept: Unit, first: bool) -> bool:
    """Whether the unit after a run needs it: for its subject, its occasion, or to say what "it" is."""
    if not kept.hits or run[0].verdict.nature == "debris":
        return False
    advises = kept.lean == FIRM and kept.verdict.nature == "rule"
    symptom = any("trouble" in unit.found and not is_timed(unit) for unit in run) and not any(map(is_timed, run))
    if advises and symptom and ("frequency" not in kept.found or kept.joint not in _NEW_SENTENCE):
        return True  # "pip failed with an SSL error; use uv"
    if not first:
        return kept.joint not in _NEW_SENTENCE and run[0].joint in _NEW_SENTENCE and kept.opens_with("anaphor")
    if kept.opens_with("anaphor") or (advises and any("pointer" in kinds for kinds, _ in kept.hits[:4])):
        return True
    if "person" in kept.hits[0][0]:
        return bool(pattern(r" [A-ZА-Я][a-zа-я]").search(scan.filled, run[0].start, run[-1].end))
    subjectless = kept.verb.opens and kept.verb.tense in ("present", "participle") and "filler" not in kept.hits[0][0]
    names_it = not run[0].verb.opens or kept.verb.tense == "participle" or "user" not in run[0].found
    return names_it and (subjectless or ("preference" in kept.hits[0][0] and not run[0].verb.opens))


def _holds_more(unit: Unit) -> bool:
    held = (one for _, inner in unit.asides for one in inner)
    return any(one.lean == FIRM and (len(one.hits) > 2 or one.verb.tense != "command") for one in held)


def _absorb_labels(line: list[Unit], has_children: bool) -> None:
    """A label goes when all that it announces goes, and stays while any of it stays."""
    rest: Unit | None = None  # of the units after this one on its line, the one that leans least
    sentence: Unit | None = None  # and of those in its sentence
    for unit in reversed(line):
        heads = unit is line[0] and "log" not in unit.found and not unit.dates
        least = rest if heads else sentence
        if unit.label and least and least.lean >= LIKELY and not (has_children and heads):
            unit.verdict = unit.verdict if unit.lean == least.lean else least.verdict
        elif unit.label and least and unit.lean >= LIKELY and "finished" not in unit.hits[-1][0]:
            keeps = "log" in unit.found or not is_timed(unit) or unit.verdict.carries
            unit.verdict = Verdict("fact", SILENT) if keeps else unit.verdict
        if unit.hits or unit.asides:
            rest = unit if not rest or unit.lean < rest.lean else rest
            sentence = unit if not sentence or unit.lean < sentence.lean else sentence
        sentence = None if unit.joint in _NEW_SENTENCE else sentence


def _runs(units: list[Unit]) -> list[tuple[int, int]]:
    """Stretches of units that are alike stale, as ranges of indexes."""
    found: list[tuple[int, int]] = []
    for index, unit in enumerate(units):
        if unit.lean < LIKELY:
            continue
        before = units[index - 1]
        alike = unit.joint not in _NEW_SENTENCE or unit.verdict.nature == before.verdict.nature
        if found and found[-1][1] == index and unit.lean == before.lean and alike:
            found[-1] = (found[-1][0], index + 1)
        else:
            found.append((index, index + 1))
    return found


def _last_word(scan: Scan, run: list[Unit]) -> Span | None:
    """The "done" of "Backup setup done: …", which can go while the subject stays."""
    unit = run[0]
    if len(run) > 1 or len(unit.hits) < 2 or "finished" not in unit.hits[-1][0] or unit.dates:
        return None
    if unit.found.keys() & {"was", "have", "be", "filler", "perfect", "tally"} - (
        {"tally"} if "#" not in unit.found else set()
    ):
        return None
    start = unit.end - len(unit.hits[-1][1])
    return (start, unit.end) if scan.text[start : unit.end].lower() == unit.hits[-1][1] else None


def _line_cuts(scan: Scan, line: list[Unit], bracket: Span | None = None, supports: bool = False) -> list[Cut]:
    cuts = []
    kept = [index for index, unit in enumerate(line) if unit.lean < SURE]
    place = 0
    for start, end in _runs(line):
        run = line[start:end]
        while place < len(kept) and kept[place] < end:
            place += 1
        following = line[kept[place]] if place < len(kept) else None
        first = not bracket and (not kept or kept[0] >= start)
        span = bracket if bracket and len(run) == len(line) else (run[0].start, run[-1].end)
        doubt = ""
        if first and following and (word := _last_word(scan, run)):
            span = word
        elif (following and not bracket and _leans_on(scan, run, following, first)) or (supports and not kept):
            doubt = _NEEDED
        elif any(map(_holds_more, run)):
            doubt = "but it holds a rule in brackets"
        cuts.append(_cut(run, span, doubt))
    for unit in line:
        for span, held in unit.asides if unit.lean < LIKELY else ():
            _absorb_labels(held, False)
            cuts += _line_cuts(scan, held, span)
    return cuts


def find_cuts(scan: Scan) -> list[Cut]:
    cuts = []
    for line in lines(scan.units):
        below = scan.units[len(line) :] if line[0] is scan.units[0] else []
        nested = bool(below) and scan.text[line[-1].end : below[0].start].strip(" \t\n:：.。*") != ""
        supports = nested and any(unit.lean < SURE for unit in below)
        _absorb_labels(line, supports)
        cuts += _line_cuts(scan, line, supports=supports and "log" not in line[0].found)
    return cuts
