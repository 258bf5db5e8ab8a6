"""Hermes Agent: two files of entries parted by § lines, under a home with skills and cron jobs."""
