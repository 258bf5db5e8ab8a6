"""An index points to a topic file that is not there, by a link, a [[name]] or a bare file name. Warning.

The agent follows the pointer and finds nothing. Remove it, or bring the file back. A bare name that may be one of the
project's own files is a note.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.study import Study
from memory_hygiene.lang.clauses import leading_link
from memory_hygiene.model import Category, Cut, Finding, Ref
from memory_hygiene.rules.support import Example, from_host

FLAGGED = (
    Example({"memory/MEMORY.md": "- [Style](style.md) — tabs\n"}, "A link to style.md, and no such file", "memory"),
)
QUIET = (
    Example(
        {"memory/MEMORY.md": "- [Style](style.md) — tabs\n", "memory/style.md": "Use tabs.\n"},
        "The same with the file",
        "memory",
    ),
)


def check(study: Study) -> Iterator[Finding]:
    for finding in from_host(study, "dead-link"):
        item = study.by_ref[Ref(finding.file, finding.entry or 0)]
        # Where the pointer is only part of a line, the rest may still be true.
        cuts = (Cut(item.whole, Category.DRIFT, finding.message),) if leading_link(item.text)[1] else ()
        yield replace(finding, cuts=cuts)
