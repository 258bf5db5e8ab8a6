"""The project that this memory belongs to has been renamed, moved or deleted. Warning.

Claude Code and Gemini CLI find a project's memory by its path, so no session loads this any more. Move the files to the
new project's memory folder, or delete them. It is a note if the folder above the project is gone too.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, from_host

_STORE = ".gemini/tmp/shop"
_FILES = {f"{_STORE}/memory/MEMORY.md": "- Use tabs.\n"}

FLAGGED = (Example({**_FILES, f"{_STORE}/.project_root": "/old-shop"}, "Memory for /old-shop, which is gone", _STORE),)
QUIET = (Example({**_FILES, f"{_STORE}/.project_root": "/usr"}, "Memory for a folder that is there", _STORE),)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "stranded")
