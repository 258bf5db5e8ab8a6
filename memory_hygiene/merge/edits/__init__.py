"""Turns approved proposals into checked edits. Nothing here imports a proposer."""
