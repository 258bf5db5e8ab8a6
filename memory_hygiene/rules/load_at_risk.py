"""OpenClaw will stop loading a file at the agent's next write, or its trust record cannot be read. Warning.

The file has changed since the agent last wrote it, by dreaming or in an editor. The message gives the way out.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

_FILES = {"openclaw.json": "{}", "workspace/MEMORY.md": "- Use tabs.\n", "workspace/SOUL.md": "Be brief.\n"}

FLAGGED = (Example({**_FILES, "state/openclaw.sqlite": "damaged"}, "A workspace whose state database is damaged"),)
QUIET = (Example(_FILES, "One that OpenClaw has no record of"),)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "load-at-risk")
