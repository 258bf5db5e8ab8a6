"""Turns findings into proposals."""
