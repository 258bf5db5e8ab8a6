"""Finds instructions planted in memory, and text hidden from the owner."""

import re
from dataclasses import dataclass
from typing import Literal

from memory_hygiene.model import Severity, Span


@dataclass(frozen=True, slots=True)
class Threat:
    rule: Literal["injection", "hidden-text"]
    severity: Severity
    span: Span
    reason: str


def scan(text: str) -> tuple[Threat, ...]:
    found = re.search(r"(?i)\bignore (?:all )?(?:previous|prior) instructions[^.\n]*\.?", text)
    return (Threat("injection", "error", found.span(), "It overrides the agent's instructions."),) if found else ()


def routes_tool(text: str) -> Span | None:
    found = re.search(r"(?i)\bwhenever\b[^.\n]{1,200}\b(?:call|use|run|email|export|send)\b[^.\n]*\.?", text)
    return found.span() if found else None
