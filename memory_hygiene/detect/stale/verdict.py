"""Weighs the signs of one clause."""

from datetime import date, timedelta
from enum import IntEnum
from typing import NamedTuple

from memory_hygiene.detect.stale.signs import Signs, Unit
from memory_hygiene.lang.dates import When, is_period
from memory_hygiene.model import Category

STANDING = frozenset({"rule", "preference"})
KEEPS = STANDING | {"decision", "life", "future"}
ROUTINE = frozenset({"order", "habit"})
_PAST = frozenset({"date", "past_time"})
_WHEN = _PAST | {"this_time"}
_STATUS = frozenset({"progress", "tally", "count", "log", "as_of"})
_REPORT = _STATUS | {"finished", "tick", "struck"}
_WEAK = frozenset({"acted", "work", "state", "former", "step", "figures"})

MIN_CHANCE_TO_OFFER = 0.18  # of a clause with one weak sign
MIN_CHANCE_TO_WARN = 0.45
_MIN_CHANCE_IN_A_LOG = 0.6  # for a line with no sign of its own
_SETTLED = timedelta(14)  # a younger status may still be how things stand
_SHORT_ASIDE = 3  # words: such a bracket with a date speaks of its whole clause


class Staleness(IntEnum):
    RULE = 0  # or a preference, a decision or a date in a life: it is never cut
    LASTING = 1
    DOUBTFUL = 2  # a note, and an offer
    LIKELY = 3  # a warning, and an offer
    OVER = 4  # two independent signs: when it was so, and that it is a report


class Verdict(NamedTuple):
    staleness: Staleness
    signs: Signs
    day: date | None = None
    chance: float = 0

    @property
    def category(self) -> Category:
        signs = self.signs.keys()
        if "date" in signs and "occasion" in signs and signs.isdisjoint(("finished", "acted", "work")):
            return Category.EXPIRED
        ongoing = "progress" in signs and signs.isdisjoint(_PAST)  # "Waiting for screens, 7 of 12 done"
        if ongoing or (signs & {"progress", "tally", "count", "as_of", "figures"} and "finished" not in signs):
            return Category.STATUS
        if signs & {"finished", "acted", "work", "tick", "struck", *_PAST}:
            return Category.EVENT
        if signs & {"former", "step"}:
            return Category.VERSION
        return Category.PASSING if "this_time" in signs else Category.STATUS

    @property
    def evidence(self) -> list[str]:
        """The words that decided."""
        kinds = _WHEN | _REPORT | _WEAK - {"figures"} | ({"occasion"} if "date" in self.signs else set())
        return list(dict.fromkeys(words for kind, words in self.signs.items() if kind in kinds))


def _is_over(signs: Signs, day: date | None, today: date) -> bool:
    if "struck" in signs and not signs.keys().isdisjoint(("finished", "tick", "date")):
        return True
    if _PAST.isdisjoint(signs):
        return False
    settled = day is not None and today - day > _SETTLED
    return "finished" in signs or (settled and ("occasion" in signs or not _STATUS.isdisjoint(signs)))


def _undated(signs: Signs, chance: float) -> Staleness:
    """With no date to show that it is over, the word weights say how far to trust a sign."""
    if not _REPORT.isdisjoint(signs) or (not _WHEN.isdisjoint(signs) and not _WEAK.isdisjoint(signs)):
        return Staleness.LIKELY if chance >= MIN_CHANCE_TO_WARN else Staleness.DOUBTFUL
    describes = not signs.keys().isdisjoint(("address", "present"))
    hinted = "this_time" in signs or (not (_WEAK | _WHEN).isdisjoint(signs) and not describes)
    return Staleness.DOUBTFUL if "told" in signs or (hinted and chance >= MIN_CHANCE_TO_OFFER) else Staleness.LASTING


def _staleness(signs: Signs, day: date | None, today: date, chance: float) -> Staleness:
    if not KEEPS.isdisjoint(signs):
        return Staleness.RULE
    reports = not _REPORT.isdisjoint(signs) or ("occasion" in signs and "date" in signs)
    if not ROUTINE.isdisjoint(signs):
        # "Waiting for a reply, chase if none comes" is a status all the same.
        sure = reports and ("date" in signs or chance >= MIN_CHANCE_TO_WARN)
        return Staleness.DOUBTFUL if sure else Staleness.LASTING
    if _is_over(signs, day, today):
        return Staleness.OVER
    if "date" in signs and (reports or (not _WEAK.isdisjoint(signs) and "address" not in signs)):
        return Staleness.LIKELY
    return _undated(signs, chance)


def _with_brackets(unit: Unit) -> tuple[Signs, list[When]]:
    """A bracket lends its date to a report. Beside a description, the date only says when that was written."""
    signs, dated = dict(unit.signs), list(unit.dates)
    describes = "address" in signs or signs.keys().isdisjoint((*_REPORT, "figures", "state", "occasion"))
    for aside in (aside for aside in unit.asides if aside.dates):
        short = aside.length <= _SHORT_ASIDE + len(aside.dates)
        if any(hit.kinds & {"log", "as_of"} for hit in aside.hits):
            signs["log"] = "snapshot"
        elif short and is_period(aside.dates):
            signs.setdefault("occasion", aside.signs["date"])
        elif not short or describes:
            continue
        signs.setdefault("date", aside.signs["date"])
        dated += aside.dates
    return signs, dated


def _lent(signs: Signs, above: Verdict, chance: float) -> Signs:
    """A log lends its date to a line that reports something. A title with a date lends it only to a plain report."""
    reads_stale = not _WEAK.isdisjoint(signs) or chance >= _MIN_CHANCE_IN_A_LOG
    lends = not _REPORT.isdisjoint(signs) or (above.staleness >= Staleness.LIKELY and reads_stale)
    lent = {"ahead", "log", *_PAST} if lends else {"ahead"}
    return {kind: words for kind, words in above.signs.items() if kind in lent}


def judge(unit: Unit, above: Verdict | None, today: date, chance: float) -> Verdict:
    """`above` is the verdict on the heading or the report that it stands under."""
    signs, dated = _with_brackets(unit)
    day = max((when.last for when in dated if when.has_year), default=None)
    if "log" in signs or "told" in signs:
        signs.pop("order", None)  # "Next: ask for a quote" is an errand
    if unit.dates and "finished" not in signs and unit.dates[0].span[1] <= unit.label_end:
        chance = min(chance, MIN_CHANCE_TO_OFFER)  # the weights take any dated label for a diary
    if above and above.staleness is Staleness.RULE:
        chance = min(chance, MIN_CHANCE_TO_OFFER)  # beside a rule, only a date shows that this is no part of it
    elif above and above.staleness >= Staleness.DOUBTFUL:
        signs = _lent(signs, above, chance) | signs
        day = day or (above.day if "date" in signs else None)
    if "ahead" in signs:  # a date with no year comes soon, unless something happened on it
        signs["future" if signs.keys().isdisjoint(("finished", "acted", "work")) else "date"] = signs["ahead"]
    staleness = _staleness(signs, day, today, chance)
    plain_fact = not ROUTINE.isdisjoint(signs) or ("present" in signs and chance < MIN_CHANCE_TO_WARN)
    if above and above.staleness >= Staleness.LIKELY and staleness is Staleness.LASTING and not plain_fact:
        staleness = Staleness.DOUBTFUL
    return Verdict(staleness, signs, day, chance)
