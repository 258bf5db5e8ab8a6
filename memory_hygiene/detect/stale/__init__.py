"""Reads one entry: which of its clauses last, and what may leave.

signs.py finds the evidence, verdict.py weighs it for each clause, and cuts.py decides what leaves together.
"""

from memory_hygiene.detect.stale.entry import read
from memory_hygiene.detect.stale.headings import is_log_heading
from memory_hygiene.detect.stale.values import Clause, Reading, Stretch

__all__ = ["Clause", "Reading", "Stretch", "is_log_heading", "read"]
