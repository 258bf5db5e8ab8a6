"""JSON exports of memory stores. They can be audited, not edited."""

from memory_hygiene.stores.export.host import ExportHost

__all__ = ["ExportHost"]
