"""The two types that the detectors share with model.py. The guard runs them, and has no time to build its classes."""

from typing import Literal

Span = tuple[int, int]
Severity = Literal["error", "warning", "note"]
