#!/bin/sh
# The nightly memory audit. `memory-hygiene schedule install` rewrites this file.
# Hermes sends what it prints to chat, and garbles that after any exit status but 0.
unset PYTHONHOME PYTHONPATH
digest=$(HOME=/home/me PATH=/usr/bin:/bin PYTHONSAFEPATH=1 /opt/memory-hygiene/.venv/bin/python -m memory_hygiene audit --new-only --state-dir /home/me/.local/state/memory-hygiene --fail-on never 2>/dev/null)
status=$?
if [ -n "$digest" ]; then
    printf '%s\n' "$digest"
elif [ "$status" -ne 0 ]; then
    echo "memory-hygiene: the nightly audit did not run (exit $status). Run memory-hygiene audit to see why."
fi
exit 0

# Change the paths, copy this to ~/.hermes/scripts/, and register it. The time is in Hermes's zone.
#   hermes cron create '30 0 * * *' --name memory-hygiene --script memory-hygiene.sh --no-agent --deliver=all
