"""Finds instructions planted in memory, and text hidden from the owner."""

from memory_hygiene.detect.poison.routing import routes_tool
from memory_hygiene.detect.poison.threats import Threat, scan
from memory_hygiene.detect.poison.trace import explain

__all__ = ["Threat", "explain", "routes_tool", "scan"]
