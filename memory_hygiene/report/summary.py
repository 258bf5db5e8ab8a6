"""The audit on about one screen: a line for each store, and then what matters most."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import Finding
from memory_hygiene.report import terminal, words
from memory_hygiene.report.screen import Screen
from memory_hygiene.text.inert import one_line

_SCREEN = 23  # lines
_LEAST_ROOM = 14  # for the findings of a single store, whose gauges take some of the screen
_MOST_STORES = 12
_MOST_FILES = 3
_MOST_ERRORS = 2  # of the places that are shown although the screen is full
_QUOTED = 150  # characters of an entry


class _Place(NamedTuple):
    store: StoreAudit
    item: Item | None
    findings: list[Finding]  # the most urgent first


def _places(store: StoreAudit) -> Iterator[_Place]:
    for _, item, findings in words.by_place(store, (one for one in store.findings if one.severity != "note")):
        for together in [findings] if item else ([one] for one in findings):
            yield _Place(store, item, sorted(together, key=words.urgency))


def _name(store: StoreAudit) -> str:
    return one_line(words.short_path(store.study.store.path))


def _store_line(screen: Screen, store: StoreAudit) -> None:
    """Where a terminal is too narrow for it, the path gives way."""
    loud = [one for one in store.findings if one.severity != "note"]
    worst = min(loud, key=words.urgency).severity if loud else "good"
    tally = "incomplete" if store.problems else words.tally(loud) if loud else "no warnings"
    fills, name = words.fills(store.study.store), _name(store)
    room = max((screen.width or 1000) - len(fills) - len(tally) - 4, 20)
    name = name if len(name) <= room else f"…{name[1 - room :]}"
    screen.add((name, "bold"), f"  {fills}  ", (tally, "error" if store.problems else worst), hang=2)


def _store_lines(screen: Screen, stores: list[StoreAudit]) -> None:
    def weight(store: StoreAudit) -> tuple[bool, tuple[int, int]]:
        return not store.problems, min(map(words.urgency, store.findings), default=(9, 9))

    listed = stores if len(stores) <= _MOST_STORES else sorted(stores, key=weight)[: _MOST_STORES - 1]
    for store in listed:
        _store_line(screen, store)
    if len(listed) < len(stores):
        screen.add((f"and {len(stores) - len(listed):,} more stores", "dim"))


def _quote(screen: Screen, item: Item, spans: list[tuple[int, int]]) -> None:
    """The entry from a little before its first mark."""
    first = min((start for start, _ in spans), default=0)
    start = max(0, min(first - _QUOTED // 4, len(item.text) - _QUOTED))
    end = start + _QUOTED
    inside = [(max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start]
    marked = words.marked(item.text[start:end].replace("\n", " "), inside)
    pieces = ((text, "marked" if hit else "") for text, hit in marked)
    screen.add("…" * bool(start), *pieces, "…" * (end < len(item.text)), indent=10)


def _show_place(screen: Screen, place: _Place, name_store: bool) -> None:
    worst = place.findings[0]
    rules = ", ".join(dict.fromkeys(one.rule for one in place.findings))
    where = f"{_name(place.store)} " * name_store + words.place(worst)
    terminal.show_finding(screen, worst, f"{where}  {rules}")
    if place.item:
        _quote(screen, place.item, [span for one in place.findings for span in one.spans])


def _most_urgent(screen: Screen, stores: list[StoreAudit], room: int) -> int:
    """Returns how many warnings and errors it left out."""
    places = sorted((one for store in stores for one in _places(store)), key=lambda one: words.urgency(one.findings[0]))
    for at, place in enumerate(places):
        trial = Screen(screen.width or 80, screen.colour, screen.program)  # a pipe ends up on a screen too
        _show_place(trial, place, len(stores) > 1)
        room -= len(trial.lines)
        if room < 0 and at >= (_MOST_ERRORS if place.findings[0].severity == "error" else 1):
            return sum(len(one.findings) for one in places[at:])
        _show_place(screen, place, len(stores) > 1)
    return 0


def _left_out(screen: Screen, stores: list[StoreAudit], unshown: int) -> None:
    notes = sum(one.severity == "note" for store in stores for one in store.findings)
    remarks = sum(len(store.remarks) for store in stores) if len(stores) > 1 else 0
    counts = ((unshown, "more finding"), (notes, "note"), (remarks, "remark"))
    if parts := [words.counted(count, noun) for count, noun in counts if count]:
        screen.add((f"With --all: {', '.join(parts)}.", "dim"))


def _next(screen: Screen, audit: Audit, arguments: str) -> None:
    if any(one.study.host and any(map(words.merge_helps, one.findings)) for one in audit.stores):
        screen.command("Next:   ", f"memory-hygiene merge{arguments}")


def render_audit(audit: Audit, screen: Screen, arguments: str = "") -> str:
    """`arguments` are what `merge` needs to reach several stores."""
    stores = audit.stores
    _store_lines(screen, stores)
    if len(stores) == 1:
        terminal.show_files(screen, audit, stores[0], _MOST_FILES)
    screen.blank()
    room = _SCREEN - len(screen.lines) - 4
    unshown = _most_urgent(screen, stores, max(room, _LEAST_ROOM) if len(stores) == 1 else room)
    screen.blank()
    _left_out(screen, stores, unshown)
    if len(stores) == 1:
        terminal.show_closing(screen, audit, stores[0])
    else:
        tokens, usd = sum(one.cost.tokens for one in stores), sum(one.cost.usd_per_call for one in stores)
        screen.add(f"{tokens:,} tokens{'' if audit.exact else ' (estimate)'} in all: ${usd:.4f} for a call to each.")
        _next(screen, audit, arguments)
    if line := words.judge_line(audit):
        screen.add(line)
    return screen.take()
