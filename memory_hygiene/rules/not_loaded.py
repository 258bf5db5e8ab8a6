"""OpenClaw leaves a whole memory file out of the prompt. Error.

Its trust record has marked the file untrusted, or the file is a link or is over 2 MiB. OpenClaw does not say so. The
message gives the way out. It is a warning where the settings ask for it, with `contextInjection: "never"`.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

_WORKSPACE = {"workspace/MEMORY.md": "- Use tabs.\n", "workspace/SOUL.md": "Be brief.\n"}
_NEVER = '{agents: {defaults: {contextInjection: "never"}}}'

FLAGGED = (Example({**_WORKSPACE, "openclaw.json": _NEVER}, "A workspace whose files are never injected"),)
QUIET = (Example({**_WORKSPACE, "openclaw.json": "{}"}, "The same with the default settings"),)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "not-loaded")
