"""Reads one entry: what each clause is, what to flag, and what may be cut."""

from memory_hygiene.detect.stale.entry import final_cuts, read
from memory_hygiene.detect.stale.headings import is_log_heading
from memory_hygiene.detect.stale.values import Clause, Cut, Mark, Reading

__all__ = ["Clause", "Cut", "Mark", "Reading", "final_cuts", "is_log_heading", "read"]
