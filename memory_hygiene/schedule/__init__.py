"""The nightly audit, as a crontab line, a systemd timer or a Hermes job."""
