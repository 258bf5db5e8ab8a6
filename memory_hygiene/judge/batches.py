"""Which entries share a call. A batch is a tuple of their positions."""

from collections.abc import Sequence

Batch = tuple[int, ...]

SMALL = (20, 10_000)  # entries and characters that even a local model takes in one call
WHOLE = (200, 24_000)  # for a question that needs to see a whole store at once


def in_order(sizes: Sequence[int], limits: tuple[int, int]) -> list[Batch]:
    batches: list[list[int]] = []
    total = 0
    for position, size in enumerate(sizes):
        if not batches or len(batches[-1]) >= limits[0] or total + size > limits[1]:
            batches.append([])
            total = 0
        batches[-1].append(position)
        total += size
    return [tuple(batch) for batch in batches]


def halves(batch: Batch) -> list[Batch]:
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]] if middle else []
