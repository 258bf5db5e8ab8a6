"""Finds instructions planted in memory, and text hidden from the owner."""

from memory_hygiene.text.poison.routing import routes_tool
from memory_hygiene.text.poison.threats import Threat, scan

__all__ = ["Threat", "routes_tool", "scan"]
