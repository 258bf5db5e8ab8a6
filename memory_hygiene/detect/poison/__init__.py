"""Finds instructions planted in memory, and text hidden from the owner."""

from memory_hygiene.detect.poison.routing import routes_tool
from memory_hygiene.detect.poison.threats import Threat, scan

__all__ = ["Threat", "routes_tool", "scan"]
