"""Keeps AI agents' memory files small, true and safe."""

__version__ = "0.1.0"
