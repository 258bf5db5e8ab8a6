"""What an entry is about, and the three questions of the morning merge."""

from datetime import date
from functools import cache

from memory_hygiene.detect.stale.cues import NOTHING, THING
from memory_hygiene.detect.stale.signs import Scan, Unit
from memory_hygiene.detect.stale.values import STANDING, About
from memory_hygiene.lang.clauses import HIDDEN
from memory_hygiene.lang.trim import label_of
from memory_hygiene.model import Questions
from memory_hygiene.text.patterns import pattern

_PERSONAL = frozenset({"user", "preference", "life", "person", "wish"})
_ENDS_SUBJECT = frozenset(
    {"be", "was", "have", "present", "preposition", "means", "stative", "rule", "preference", "wish", THING}
)
_NOT_A_NAME = frozenset({"log", "rule", "lesson", "preference", "stamp", "filler", "anaphor", "condition", "@"})
_DESCRIBES_USER = _PERSONAL - {"user"} | {"be"}
_MAX_WORDS = 4
_answers = cache(Questions)


def about(lasting: list[Unit]) -> About | None:
    """Whether an entry describes the user or their surroundings, when all its signs agree."""
    if not lasting:
        return None
    kinds = set[str]().union(*[unit.found for unit in lasting])
    opening = lasting[0].hits[0][0] if lasting[0].hits else NOTHING
    if "world" not in kinds and THING not in kinds:
        opens_on_user = not _PERSONAL.isdisjoint(opening) and "wish" not in opening
        return "user" if opens_on_user and not _DESCRIBES_USER.isdisjoint(kinds) else None
    if "world" not in kinds or THING not in kinds or not _PERSONAL.isdisjoint(kinds):
        return None
    personal = (
        unit.verdict.nature in STANDING or (unit.verb.opens and unit.verb.tense == "present") for unit in lasting
    )
    return None if any(personal) else "world"


def subject(text: str, today: date, start: int) -> str | None:
    """The entry's label, else the words before the verb of the unit at `start`, else the first name in that unit."""
    scan = Scan(text, today)
    if not scan.units:
        return None
    first = next((unit for unit in scan.units if unit.start >= start and unit.hits), scan.units[0])
    label = label_of(scan.text)
    if label and (scan.text[0] == "[" or any(_NOT_A_NAME.isdisjoint(kinds) for kinds, _ in scan.units[0].hits)):
        return label.rpartition(" > ")[2].strip("`")
    ends = next((index for index, (kinds, _) in enumerate(first.hits) if not _ENDS_SUBJECT.isdisjoint(kinds)), 0)
    named = [word for kinds, word in first.hits[:ends] if "article" not in kinds]
    if (
        named
        and len(named) <= _MAX_WORDS
        and not first.verb.opens
        and all(_NOT_A_NAME.isdisjoint(kinds) for kinds, _ in first.hits[:ends])
    ):
        said = scan.text[first.start : min(first.end, first.start + 200)]
        start, last = said.lower().find(named[0]), said.lower().find(named[-1], max(0, said.lower().find(named[0])))
        if 0 <= start <= last:
            return said[start : last + len(named[-1])]
    name = pattern(r"(?<=[a-z,] )[A-Z][\w-]{1,30}+(?: [A-Z][\w-]{1,30}+){0,2}").search(
        scan.filled, first.start, first.end
    )
    return name[0] if name and HIDDEN not in name[0] else None


def questions(lasting: list[Unit], topic: About | None) -> Questions:
    natures = {unit.verdict.nature for unit in lasting}
    standing = not STANDING.isdisjoint(natures)
    guards = standing or "procedure" in natures or any("told" in unit.found for unit in lasting)
    return _answers(standing or topic == "user", guards, bool(lasting))
