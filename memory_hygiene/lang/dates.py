"""Finds dates in any common spelling, and says whether they have passed."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from memory_hygiene.lang.languages import all_languages, in_any_language
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

_YEAR = r"(?:19|20)\d\d"
_END = r"(?![0-9A-Za-z%]|[.,:/]\d)"
_TIME = r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d| ?UTC)?)?"
_ORDINAL = r"(?:st|nd|rd|th|er|º|\.|-го)?"
_YEAR_FIRST = rf"({_YEAR})([-/.])(\d\d?)(?:\2(\d\d?)(?:[-/]\d\d(?![-/\d]|:\d))?{_TIME})?(?!\d)"
_YEAR_LAST = rf"(\d\d?)([-/.])(?:(\d\d?)\2)?({_YEAR}|\d\d?){_END}"
_DAY_FIRST = rf"(?:\d\d?\.? ?[-–] ?)?(\d\d?){_ORDINAL}(?: of | de |[ -])?([^\W\d_]{{3,12}}+)"
_DAY_AFTER = rf"(?:\d\d? ?[-–] ?)?(\d\d?)(?:st|nd|rd|th)?{_END}"
_YEAR_AFTER = rf"\.?(?:,? | del? |-)({_YEAR}){_END}(?: года| г\b\.?)?"
_WORD_BEFORE = r"(?<![^\W\d_])([^\W\d_]{1,12}+)\.?(?: del?|,)? \Z"
_NOT_A_YEAR_AFTER = r" ?(?:px|ms|[kmg]b|chars?|characters|tokens|words|lines|rows|items|bytes|kcal|eur|usd|[€$])\b"
_LETTERS = "".join(char if char.isalpha() else " " for char in map(chr, range(128)))
_SOON = timedelta(100)


class When(NamedTuple):
    span: Span
    first: date
    last: date
    has_year: bool = True
    certain: bool = True  # false for what may as well be a name, a verb or a fraction
    ranged: bool = False  # several days, such as "3-5 May"; `first` and `last` are then its last day

    @property
    def day(self) -> date | None:
        return self.first if self.first == self.last else None


@cache
def _names() -> tuple[dict[str, int], frozenset[str]]:
    """Each month's names in every language, whatever the entry's, and the English ones."""
    languages = all_languages()
    names = {name: n for one in languages for n, row in enumerate(one.months, 1) for name in row.split()}
    return names, frozenset(" ".join(languages[0].months).split())


def _also_words() -> frozenset[str]:
    return in_any_language("months_that_are_words")


def _when(span: Span, today: date, year: str | None, month: int, day: str | None, certain: bool = True) -> When | None:
    """A date without a year is taken to be behind us, unless it comes soon: memory is mostly about the past."""
    years = [int(year) + (2000 if len(year) < 3 else 0)] if year else [today.year - 1, today.year, today.year + 1]
    found = []
    for one in years:
        try:
            first = date(one, month, int(day or 1))
            last = first if day else (first + timedelta(31)).replace(day=1) - timedelta(1)
        except (ValueError, OverflowError):
            continue
        found.append(When(span, first, last, bool(year), certain))
    return next((when for when in reversed(found) if year or when.first - today <= _SOON), None)


def _is_led(text: str, start: int) -> bool:
    """Whether a word such as "since", or an opening bracket, announces a date here."""
    before = text[max(0, start - 10) : start].lower()
    return before.endswith(("(", "（")) or before.replace("(", " ").rstrip(" -").rpartition(" ")[2] in in_any_language(
        "before_date"
    )


def _year_last(match: re.Match[str], text: str, today: date) -> When | None:
    one, mark, two, year = match.groups()
    if two is None and len(year) == 4:
        return _when(match.span(), today, year, int(one), None)
    certain = True
    if two is None:  # 8/17, or 17.08 after a word such as "am"
        one, two, year = one, year, None
        led = _is_led(text, match.start()) and text[match.start() - 1] not in "(（"
        padded = len(two) == 2 and (mark == "/" or two[0] == "0" or len(one) == 2)
        heads = not text[: min(match.start(), 4)].strip("|*[ ") and match.start() < 4
        if mark == "-":  # month first, as in the first column of a log
            logged = (heads or text[match.start() - 1] in "(（") and len(one + two) == 4
            return _when(match.span(), today, None, int(one), two, heads or one[0] == "0") if logged else None
        if match[0] == "24/7" or not (padded or (led and mark == "/")) or (mark == "." and not led):
            return None
        heads = heads and text.startswith((":", " |"), match.end())
        tagged = (
            text[match.start() - 1 : match.start()] in ("(", "（") and text[match.end() : match.end() + 1] >= "\u4e00"
        )
        certain = (led or heads or tagged or one[0] == "0") and (mark == "/" or two[0] == "0" or int(one) > 12)
    elif len(year) == 1 or (len(year) == 2 and mark != "/" and (len(one + two) < 4 or not 20 <= int(year) < 40)):
        return None  # a version, such as 3.11.2
    readings = [_when(match.span(), today, year, int(m), d, certain) for d, m in ((one, two), (two, one))]
    # 03/04 is read both ways, and has passed only when both have.
    found = [when for when in readings[: 1 if mark == "." else 2] if when]
    if not found:
        return None
    return found[0]._replace(first=min(when.first for when in found), last=max(when.last for when in found))


def _with_year(text: str, start: int, end: int, today: date, month: int, day: str | None) -> When | None:
    year = pattern(_YEAR_AFTER).match(text, end)
    when = _when((start, year.end() if year else end), today, year[1] if year else None, month, day)
    return when._replace(ranged=True) if when and pattern(r"\d\.? ?[-–] ?\d").search(text, start, end) else when


def _named(text: str, start: int, end: int, today: date) -> When | None:
    """A date whose month is a word, around the number that starts at `start`."""
    months, english = _names()
    if (match := pattern(_DAY_FIRST).match(text, start)) and (name := match[2].lower()) in months:
        when = _with_year(text, start, match.end(), today, months[name], match[1])
        if when and (when.has_year or match[2] not in _also_words() or (name not in english and _is_led(text, start))):
            return when
    word = text[max(0, start - 14) : start].rstrip(" .,").removesuffix(" de").rpartition(" ")[2].lstrip("([*_")
    if word.lower() not in months and word.rpartition("-")[2].lower() not in months:
        return None
    before = pattern(_WORD_BEFORE).search(text, max(0, start - 18), start)
    if not before or (name := before[1].lower()) not in months:
        return None
    if end - start == 4:
        when = _with_year(text, before.start(), before.end(1), today, months[name], None)
        return (
            when
            if when and when.has_year and (name in english or name not in _also_words() or "de" in before[0])
            else None
        )
    day = pattern(_DAY_AFTER).match(text, start)
    if day and name in english and before[1] not in _also_words():
        return _with_year(text, before.start(), day.end(), today, months[name], day[1])
    return None


def _period(text: str, start: int, end: int, today: date) -> When | None:
    """A quarter or a bare year."""
    digits = text[start:end]
    if text[start - 1 : start] == "Q" and digits in ("1", "2", "3", "4"):
        when = _with_year(text, start - 1, end, today, 3 * int(digits), None)
        return when and when._replace(first=when.first.replace(month=when.first.month - 2), certain=when.has_year)
    if len(digits) != 4 or not 1900 < int(digits) < 2100 or pattern(_NOT_A_YEAR_AFTER).match(text, end):
        return None
    suffixed = text.startswith(("年", "년", " год", "-"), end)
    if suffixed or (_is_led(text, start) and pattern(_END).match(text, end)):
        year = int(digits)
        return When((start, end + text.startswith("年", end)), date(year, 1, 1), date(year, 12, 31))
    return None


def _at(text: str, start: int, end: int, today: date, named: bool) -> When | None:
    following = text[end : end + 2]
    if following[:1] in ("-", "/", ".") and following[1:].isdigit():
        if (match := pattern(_YEAR_FIRST).match(text, start)) and (match[4] or len(match[3]) == 2):
            return _when(match.span(), today, match[1], int(match[3]), match[4])
        match = pattern(_YEAR_LAST).match(text, start)
        if match and not text[start - 1 : start].isalpha() and (when := _year_last(match, text, today)):
            return when
    return (_named(text, start, end, today) if named else None) or _period(text, start, end, today)


def _numbered(text: str, today: date, named: bool) -> Iterator[When]:
    for language in () if text.isascii() else all_languages():
        for match in pattern(language.date).finditer(text) if language.date else ():
            if when := _when(match.span(), today, match["year"], int(match["month"]), match["day"]):
                yield when
    reached = 0
    for match in pattern(r"[0-9](?<![0-9].)(?<![0-9][.:,/].)[0-9]*+").finditer(text):
        start, end = match.span()
        if start >= reached and end - start <= 4 and (when := _at(text, start, end, today, named)):
            reached = when.span[1]
            yield when


def _bare_months(text: str, today: date) -> Iterator[When]:
    months, english = _names()
    for match in pattern(r"[^\W\d_]{3,}+").finditer(text):
        if (name := match[0].lower()) in months:
            led = _is_led(text, match.start()) and not text.startswith(("'s", "’s"), match.end())
            plain = name in english and match[0].istitle()
            # Short names are people too: "by Jan", "from Jun".
            person = len(name) == 3 and text[max(0, match.start() - 5) : match.start()].endswith(("by ", "from "))
            if (
                plain
                or (led and name not in _also_words() and len(name) > 3)
                or (led and name in ("mai", "мае", "мая"))
            ):
                when = _when(match.span(), today, None, months[name], None, led and not person)
                yield from [when] if when else ()


def words_of(text: str) -> frozenset[str]:
    lowered = text.lower()
    return frozenset(lowered.translate(_LETTERS).split() if text.isascii() else pattern(r"[^\W\d_]++").findall(lowered))


def find(text: str, today: date, words: frozenset[str] | None = None) -> list[When]:
    """Every date in `text`, in order. `words` is `words_of(text)`, for a caller that has it already."""
    named = not _names()[0].keys().isdisjoint(words_of(text) if words is None else words)
    candidates = [*_numbered(text, today, named), *(_bare_months(text, today) if named else ())]
    found: list[When] = []
    for when in sorted(candidates, key=lambda when: (when.span[0], -when.span[1])):
        if not found or when.span[0] >= found[-1].span[1]:
            found.append(when)
    return found


def is_period(dates: list[When]) -> bool:
    """Whether some of these dates are the two ends of one stretch of time."""
    return any(one.ranged for one in dates) or any(
        b.span[0] - a.span[1] <= len(" through ") for a, b in pairwise(dates)
    )
