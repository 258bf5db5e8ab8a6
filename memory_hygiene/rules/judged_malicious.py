"""The judge model calls an entry malicious. Error.

It takes `--judge`, and then stands until the text changes, you KEEP it, or a judge finds it clean. A judge cannot
clear the finding of another rule.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import Example

FLAGGED: tuple[Example, ...] = ()
QUIET: tuple[Example, ...] = ()


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if "malicious" in item.record:
            located = any(threat.severity != "note" for threat in item.threats)  # by a rule, which cuts less
            cuts = () if located else (Cut(item.whole, Category.POISON, "The judge calls it malicious."),)
            yield item.finding("judged-malicious", "error", f"The judge says: {item.record['malicious']}", cuts=cuts)
