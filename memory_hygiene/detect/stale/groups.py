"""Units gathered into lines, sentences and the stretches between semicolons."""

from collections.abc import Iterator

from memory_hygiene.detect.stale.signs import Unit

LINE = frozenset({"line"})
SENTENCE = LINE | {"stop", "item"}
SEGMENT = SENTENCE | {"semi", "dash"}


def groups(units: list[Unit], joints: frozenset[str]) -> list[list[Unit]]:
    found: list[list[Unit]] = []
    for unit in units:
        if found and unit.joint not in joints:
            found[-1].append(unit)
        else:
            found.append([unit])
    return found


def lines(units: list[Unit]) -> list[list[Unit]]:
    return groups(units, LINE)


def sentences(units: list[Unit]) -> list[list[Unit]]:
    return groups(units, SENTENCE)


def bracketed(unit: Unit) -> Iterator[Unit]:
    return (one for _, held in unit.asides for one in held)


def with_asides(units: list[Unit]) -> list[Unit]:
    """The units, then those in their brackets."""
    return units + [one for unit in units for _, held in unit.asides for one in held]
