"""Anthropic's managed memory stores, read through its SDK and never written."""

from memory_hygiene.stores.anthropic.scan import DESCRIPTION, PREFIX, load_stores
from memory_hygiene.stores.anthropic.versions import writers

__all__ = ["DESCRIPTION", "PREFIX", "load_stores", "writers"]
