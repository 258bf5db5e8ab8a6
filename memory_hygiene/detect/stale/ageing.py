"""Finds what is true for days and not for weeks. That is no fault in a new entry, so only its age tells."""

from collections.abc import Iterator
from datetime import date

from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.verdict import KEEPS, ROUTINE
from memory_hygiene.lang.clauses import leading_link
from memory_hygiene.lang.cues import cue_list
from memory_hygiene.model import Span

_LONGEST = 25  # words: a longer clause holds more than a passing state


def _cue(scan: Scan, unit: Unit) -> str | None:
    hits = cue_list("passing", scan.languages).find(unit.words)
    if unit.length > _LONGEST or any("lasting" in hit.kinds for hit in hits):
        return None
    own = next((scan.text[slice(*hit.span)] for hit in hits if "passing" in hit.kinds), None)
    return own or unit.signs.get("this_time")


def passing_states(text: str, today: date) -> Iterator[tuple[Span, str]]:
    """Each with the words that show it. A first clause takes its sentence along."""
    scan = Scan(text, today, leading_link(text)[1])
    for sentence in scan.sentences:
        lasting = [not (KEEPS | ROUTINE).isdisjoint(unit.signs) for unit in sentence]
        for at, unit in enumerate(sentence):
            if not any(lasting[: at + 1]) and (cue := _cue(scan, unit)):
                whole = not at and not any(lasting)
                yield (unit.start, sentence[-1].end if whole else unit.end), cue
                if whole:
                    break
