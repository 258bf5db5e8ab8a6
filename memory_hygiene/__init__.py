"""Keeps AI agents' memory files small, true and safe. The names here are the Python API."""

from typing import TYPE_CHECKING

from memory_hygiene.errors import HygieneError, RefusedError, UnreadableError, UsageError

if TYPE_CHECKING:
    from memory_hygiene.api import AuditResult, FileSize, MergeResult, StoreResult, apply, audit, plan
    from memory_hygiene.model import Questions, Ref
    from memory_hygiene.public import Destination, Finding, Plan, Proposal

__version__ = "0.1.0"
__all__ = [
    "AuditResult", "Destination", "FileSize", "Finding", "HygieneError", "MergeResult", "Plan", "Proposal",
    "Questions", "Ref", "RefusedError", "StoreResult", "UnreadableError", "UsageError", "apply", "audit", "plan",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Loaded on first use, so that `--help` and `--version` do not wait for the whole tool."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from memory_hygiene import api, public

    return getattr(api, name, None) or getattr(public, name)
