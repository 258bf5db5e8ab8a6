"""JSON exports of memory stores. They can be audited, not edited."""
