"""Turns verdicts into cuts, and holds back a cut that the text left behind depends on."""

from typing import cast

from memory_hygiene.detect.stale.cues import DATE, NUMBER, VERSION
from memory_hygiene.detect.stale.decision import CERTAIN, WARN
from memory_hygiene.detect.stale.groups import bracketed, lines, sentences, with_asides
from memory_hygiene.detect.stale.labels import names_finished
from memory_hygiene.detect.stale.signs import FIRM, LIKELY, NOTHING_SAID, SURE, Scan, Unit
from memory_hygiene.detect.stale.values import STANDING, Category, Cut
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

REASONS = {
    "event": "This tells of a one-off event",
    "status": "This is how something stood at one moment",
    "passing": "This matters for a short while only",
    "expired": "Its date has passed",
    "version": "This is the history of an earlier state or version",
    "debris": "This is left over from a template or an import",
    "stamp": "The date only says when this was written down",
}
_NEEDED = "but the text after it may depend on it"
_BRACKETS = "but it holds a rule in brackets"
_STILL_OPEN = "but the trouble before it should then go too"
_OCCASION = "but it says when the rule after it applies"
_CARRIED = {
    "": "",
    "result": "but it may be the only record of how things stand now",
    "reaction": "but it may be the only record of what the user wants",
    "topic": "but it may name a project that lasts",
    "life": "but it may be a lasting fact about a person",
}
STAMP_WORDS = frozenset({"stamp", "on", "as-of", "since", "weekday", "article", DATE})
_AROUND_MENDED = STAMP_WORDS | {"mended", "filler", "recent", "today", "now", "perfect", "be", "was", "have", VERSION}
_NOT_A_NAME = frozenset({"was", "have", "be", "filler", "perfect", NUMBER})
_NO_PRONOUN = frozenset({"that", "this", "again", "das", "так"})  # late in a rule, these mostly point at nothing
_NEAR = 6  # units
_NEW_SENTENCE = ("stop", "item")
_APART = (*_NEW_SENTENCE, "semi")


def _is_bare_stamp(run: list[Unit]) -> bool:
    """Whether a run says only that something was written or checked at some time: "Settings updated 2026-05-09"."""
    hits = [kinds for unit in run for kinds, _ in unit.hits]
    others = [kinds for kinds in hits if STAMP_WORDS.isdisjoint(kinds)]
    dated = any(unit.dates for unit in run) and not any(unit.asides for unit in run)
    return dated and len(others) <= any("stamp" in kinds for kinds in hits)


def _cut(run: list[Unit], span: Span, doubt: str = "") -> Cut:
    telling = max(run, key=lambda unit: (unit.lean, not unit.label, bool(unit.verdict.evidence)))
    nature, lean, evidence, carries = telling.verdict
    category = cast(Category, "stamp" if nature == "event" and _is_bare_stamp(run) else nature)
    quoted = ", ".join(f'"{word}"' for word in evidence[:3] if word and word.isprintable() and category != "stamp")
    doubt = doubt or (_CARRIED[carries] if lean < SURE else "")
    reason = REASONS[category] + (f" ({quoted})" if quoted else "") + (f", {doubt}." if doubt else ".")
    day = next((one.when.day for unit in with_asides(run) for one in unit.dates if one.when.day), None)
    likely = doubt != _OCCASION and any(unit.chance >= WARN for unit in run)
    return Cut(span, category, lean == SURE and not doubt, reason, day, likely)


def _explains(run: list[Unit], kept: Unit) -> bool:
    """Whether a story is the occasion of the rule after it: "pip failed with an SSL error; use uv"."""
    if kept.lean != FIRM or kept.verdict.nature != "rule" or run[-1].verdict.nature == "debris":
        return False
    attached = kept.joint not in _NEW_SENTENCE
    if attached and kept.opens_with("consequence") and "frequency" not in kept.found:
        return True
    unrelated = kept.joint in _APART and all(unit.chance >= CERTAIN for unit in run)
    if unrelated or any(unit.is_timed for unit in run):
        return False
    return attached or ("frequency" not in kept.found and any("trouble" in unit.found for unit in run))


def _points_back(after: list[Unit]) -> bool:
    """Whether the sentence after a run is a rule about something that it does not name: "Never restart it"."""
    rules = [
        unit
        for unit in sentences(after)[0]
        if unit.verdict.nature in STANDING or (unit.lean < LIKELY and "negation" in unit.found)
    ]
    return any("pointer" in kinds and word not in _NO_PRONOUN for unit in rules for kinds, word in unit.hits)


def _leans_on(scan: Scan, run: list[Unit], after: list[Unit], first: bool) -> bool:
    """Whether the units after a run need it: for their subject, or to say what "it" or "which" is."""
    kept = after[0]
    if not kept.hits or run[0].verdict.nature == "debris":
        return False
    if _points_back(after):
        return True
    attached = kept.joint not in _NEW_SENTENCE
    if attached and ("relative" in kept.hits[0][0] or (first and kept.lean > FIRM and run[-1].asides)):
        return True
    if not first:
        return attached and run[0].joint in _NEW_SENTENCE and kept.opens_with("anaphor")
    advises = kept.verdict.nature in ("rule", "preference")
    if kept.opens_with("anaphor") or (advises and any("pointer" in kinds for kinds, _ in kept.hits[:4])):
        return True
    if "person" in kept.hits[0][0]:
        return bool(pattern(r" [A-ZА-Я][a-zа-я]").search(scan.filled, run[0].start, run[-1].end))
    subjectless = kept.verb.opens and kept.verb.tense in ("present", "participle") and "filler" not in kept.hits[0][0]
    names_it = not run[0].verb.opens or kept.verb.tense == "participle" or "user" not in run[0].found
    return names_it and (subjectless or ("preference" in kept.hits[0][0] and not run[0].verb.opens))


def _only_mends(run: list[Unit]) -> bool:
    """Whether a run says "fixed" and not what. The trouble before it would be left to read as still there."""
    kinds = [kinds for unit in run for kinds, _ in unit.hits]
    return any("mended" in one for one in kinds) and all(not _AROUND_MENDED.isdisjoint(one) for one in kinds)


def _holds_more(unit: Unit) -> bool:
    return any(one.lean == FIRM and (len(one.hits) > 2 or one.verb.tense != "command") for one in bracketed(unit))


def _absorb_labels(line: list[Unit], has_children: bool) -> None:
    """A label goes when all that it announces goes, and stays while any of it stays."""
    rest: Unit | None = None  # of the units after this one on its line, the one that leans least
    sentence: Unit | None = None  # and of those in its sentence
    for unit in reversed(line):
        heads = unit is line[0] and "log" not in unit.found and not unit.dates
        least = rest if heads else sentence
        if unit.label and least and least.lean >= LIKELY and not (has_children and heads):
            unit.verdict = unit.verdict if unit.lean == least.lean else least.verdict
        elif unit.label and least and unit.lean >= LIKELY and not names_finished(unit):
            stamped = unit.dates and "stamp" in unit.found and "stamp" not in unit.hits[0][0] and least.lean > FIRM
            keeps = "log" in unit.found or not unit.is_timed or unit.verdict.carries or stamped
            unit.verdict = NOTHING_SAID if keeps else unit.verdict
        if unit.hits or unit.asides:
            rest = unit if not rest or unit.lean < rest.lean else rest
            sentence = unit if not sentence or unit.lean < sentence.lean else sentence
        sentence = None if unit.joint in _NEW_SENTENCE else sentence


def _runs(units: list[Unit]) -> list[tuple[int, int]]:
    """Clauses whose units are alike stale, as ranges of indexes."""
    found: list[tuple[int, int]] = []
    for index, unit in enumerate(units):
        if unit.lean < LIKELY:
            continue
        if found and found[-1][1] == index and unit.lean == units[index - 1].lean and unit.joint not in _APART:
            found[-1] = (found[-1][0], index + 1)
        else:
            found.append((index, index + 1))
    return found


def _last_word(scan: Scan, run: list[Unit]) -> Span | None:
    """The "done" of "Backup setup done: …", which can go while the subject stays."""
    unit = run[0]
    if len(run) > 1 or not names_finished(unit) or unit.has(_NOT_A_NAME):
        return None
    start = unit.end - len(unit.hits[-1][1])
    return (start, unit.end) if scan.text[start : unit.end].lower() == unit.hits[-1][1] else None


def _predicate(scan: Scan, run: list[Unit], kept: Unit) -> Span | None:
    """The "is active" of "Node 4 is active. 24 GB, Warsaw.", where the details need their subject."""
    unit = run[0]
    verbless = not kept.verb.tense and kept.lean > FIRM and kept.joint in _NEW_SENTENCE and not kept.label
    auxiliary = unit.words("be", "was", "have")[:1]
    if len(run) > 1 or not verbless or not auxiliary or unit.verb.opens or DATE in unit.hits[0][0]:
        return None
    at = scan.filled.find(f" {auxiliary[0]} ", unit.start, unit.end)
    return (at + 1, unit.end) if at > 0 else None


def _line_cuts(scan: Scan, line: list[Unit], bracket: Span | None = None, supports: bool = False) -> list[Cut]:
    cuts = []
    kept = [index for index, unit in enumerate(line) if unit.lean < SURE]
    place = 0
    for start, end in _runs(line):
        run = line[start:end]
        while place < len(kept) and kept[place] < end:
            place += 1
        after = line[kept[place] : kept[place] + _NEAR] if place < len(kept) else []
        following = after[0] if after else None
        first = not bracket and (not kept or kept[0] >= start)
        span = bracket if bracket and len(run) == len(line) else (run[0].start, run[-1].end)
        doubt = ""
        if first and following and (word := _last_word(scan, run) or _predicate(scan, run, following)):
            span = word
        elif following and not bracket and following is line[min(end, len(line) - 1)] and _explains(run, following):
            doubt = _OCCASION
        elif (following and not bracket and _leans_on(scan, run, after, first)) or (supports and not kept):
            doubt = _NEEDED
        elif (bracket or (kept and kept[0] < start)) and _only_mends(run):
            doubt = _STILL_OPEN
        elif any(map(_holds_more, run)):
            doubt = _BRACKETS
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
