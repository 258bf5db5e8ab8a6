"""Text that a template or an import left behind. Warning.

It says nothing about anyone. The merge keeps it in the history alone.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Finding
from memory_hygiene.rules.stale import stale_findings
from memory_hygiene.rules.support import hermes

FLAGGED = (hermes("_(Add your notes here as you learn them.)_"),)
QUIET = (hermes("Add new notes to the team wiki."),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items():
        found = (stretch for stretch in item.reading.cuts if stretch.category is Category.DEBRIS)
        yield from stale_findings(study, item, "debris", found)
