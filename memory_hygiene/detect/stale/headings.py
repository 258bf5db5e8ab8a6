"""What a heading, a lead-in or the title of an index line says of the text under it."""

from datetime import date
from functools import lru_cache

from memory_hygiene.detect.stale.signs import Scan
from memory_hygiene.detect.stale.verdict import KEEPS, Staleness, Verdict
from memory_hygiene.lang.words import Shape

_MAX_CHARS = 200
_SHELTERS = KEEPS | {"habit"}
_MARGIN = 6  # characters of bullets and emoji that may stand before the date of a diary


@lru_cache(maxsize=1024)
def _opinion(heading: str, today: date) -> Verdict | None:
    scan = Scan(heading[:_MAX_CHARS], today)
    if not scan.units:
        return None
    units = [*scan.units, *(aside for unit in scan.units for aside in unit.asides)]
    signs = {kind: words for unit in units for kind, words in unit.signs.items()}
    if not _SHELTERS.isdisjoint(signs):
        return Verdict(Staleness.RULE, {})
    dates = [when for unit in units for when in unit.dates]
    for unit in units:
        said = [at for at, word in enumerate(unit.words) if word.shape is Shape.WORD]
        for hit in unit.hits:
            # "Deploy status" is a log, and "Status codes" is not.
            last = bool(said) and hit.after > said[-1]
            if hit.kinds & {"log", "progress", "finished"} and (last or (dates and "log" in hit.kinds)):
                signs["log"] = scan.text[slice(*hit.span)]
    if dates and not any(char.isalnum() for char in scan.text[: dates[0].span[0]][:_MARGIN]):
        signs.setdefault("log", signs["date"])
    day = max((when.last for when in dates), default=None)
    if "log" in signs:
        return Verdict(Staleness.OVER if day else Staleness.LIKELY, signs, day)
    # A date in brackets says when the section was written, and not that it is a diary.
    return Verdict(Staleness.DOUBTFUL, signs, day) if any(unit.dates for unit in scan.units) else None


def verdict_above(headings: tuple[str, ...], today: date) -> Verdict | None:
    """The innermost heading with an opinion gives it. An undated log takes the date of one further out."""
    opinions = [opinion for heading in reversed(headings) if (opinion := _opinion(heading, today))]
    if len(opinions) > 1 and opinions[0].staleness is Staleness.LIKELY and opinions[1].day:
        return opinions[1]._replace(staleness=Staleness.OVER, signs=opinions[1].signs | opinions[0].signs)
    return opinions[0] if opinions else None


def is_log_heading(heading: str, today: date) -> bool:
    """Whether a heading opens a diary, a session's notes, finished work or a status."""
    opinion = _opinion(heading, today)
    return opinion is not None and opinion.staleness >= Staleness.LIKELY
