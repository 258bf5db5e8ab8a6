"""The script that Hermes runs, and the local times at which it must."""

import shlex
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from memory_hygiene.schedule.job import Job

HEAD = """\
#!/bin/sh
# The nightly memory audit. `memory-hygiene schedule install` rewrites this file.
# Hermes sends what it prints to chat, and garbles that after any exit status but 0.
"""
_ONCE = """\
# Hermes keeps local time, so it calls at both the summer and the winter hour. In this zone a day starts at 00:30 UTC.
day=$(TZ=UTC+0:30 date +%Y-%m-%d)
stamp={stamp}
[ "$(cat "$stamp" 2>/dev/null)" = "$day" ] && exit 0
trap '{{ echo "$day" >"$stamp"; }} 2>/dev/null' EXIT
"""
_RUN = """\
unset PYTHONHOME PYTHONPATH
digest=$({command} 2>/dev/null)
status=$?
if [ -n "$digest" ]; then
    printf '%s\\n' "$digest"
elif [ "$status" -ne 0 ]; then
    echo "memory-hygiene: the nightly audit did not run (exit $status). Run memory-hygiene audit to see why."
fi
exit 0
"""


def cron_expression(zone: tzinfo | None, today: datetime) -> str:
    """Covers each local time that 00:30 UTC has in the next two years. No zone means the machine's."""
    start = today.astimezone(UTC).replace(hour=0, minute=30)
    times = [(start + timedelta(days)).astimezone(zone) for days in range(732)]
    minutes, hours = sorted({time.minute for time in times}), sorted({time.hour for time in times})
    return f"{','.join(map(str, minutes))} {','.join(map(str, hours))} * * *"


def script_text(job: Job, stamp: Path | None) -> str:
    """`stamp` remembers the last run, for a schedule that fires more than once a day."""
    once = _ONCE.format(stamp=shlex.quote(str(stamp))) if stamp else ""
    return HEAD + once + _RUN.format(command=job.never_failing().shell())
