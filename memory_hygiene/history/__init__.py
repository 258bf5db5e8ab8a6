"""Looks back and goes back: diff, find, undo, restore and purge."""
