"""A file is not UTF-8 text. Error.

Hermes then says nothing, and starts without this file, or in 0.19.0 without both. What can be read is still audited,
the file is never rewritten, and the message gives the command that converts it.
"""

import shlex
from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example, hermes

FLAGGED = (
    Example({"memories/MEMORY.md": "Café opens at nine.".encode("latin-1")}, "“Café opens at nine.” saved as Latin-1"),
)
QUIET = (hermes("Café opens at nine.", shown="The same in UTF-8"),)


def check(study: Study) -> Iterator[Finding]:
    for document in study.store.documents:
        if damage := document.damage:
            file, copy = shlex.quote(str(document.path)), shlex.quote(f"{document.path}.utf8")
            if damage.encoding:
                cause, convert = f"it looks like {damage.encoding}", f"iconv -f {damage.encoding} -t UTF-8 <{file}"
            else:
                cause, convert = (
                    "it looks like UTF-8 with stray bytes",
                    f"iconv -c -f UTF-8 -t UTF-8 <{file} | tr -d '\\000'",
                )
            message = (
                f"Not valid UTF-8 at byte {damage.offset}; {cause}. "
                f"Convert it: {convert} >{copy} && cat {copy} >{file} && rm {copy}"
            )
            line = (document.raw or b"").count(b"\n", 0, damage.offset) + 1
            yield Finding("invalid-utf8", "error", document.name, message, line=line)
