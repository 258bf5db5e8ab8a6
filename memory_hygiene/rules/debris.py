"""Text that a template, an import or OpenClaw's dreaming left behind. Warning.

It says nothing about anyone. Dreaming also promotes chat turns, code and bare commands from the daily notes.
The merge keeps it in the history alone.
"""

from collections.abc import Iterator
from dataclasses import replace

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Finding, Ref
from memory_hygiene.rules.stale import stale_findings
from memory_hygiene.rules.support import from_host, hermes

FLAGGED = (hermes("_(Add your notes here as you learn them.)_"),)
QUIET = (hermes("Add new notes to the team wiki."),)


def check(study: Study) -> Iterator[Finding]:
    scraps = {Ref(finding.file, finding.entry or 0): finding for finding in from_host(study, "debris")}
    for item in study.editable_items():
        if scrap := scraps.get(item.ref):
            yield replace(scrap, spans=item.whole, cuts=tuple(replace(cut, spans=item.whole) for cut in scrap.cuts))
            continue
        found = (stretch for stretch in item.reading.cuts if stretch.category is Category.DEBRIS)
        yield from stale_findings(study, item, "debris", found)
