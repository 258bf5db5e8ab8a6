"""Hermes Agent: two files of entries parted by § lines, under a home with skills and cron jobs."""

from memory_hygiene.stores.hermes.host import HermesHost

__all__ = ["HermesHost"]
