"""A decision is the proposals that one answer settles. `merge` and `inbox` both ask these."""

from memory_hygiene.merge.decisions.decision import Decision
from memory_hygiene.merge.decisions.grouping import find_decisions
from memory_hygiene.merge.decisions.reading import loose_ends, read_reviews

__all__ = ["Decision", "find_decisions", "loose_ends", "read_reviews"]
