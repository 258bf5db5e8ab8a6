"""The judge model calls an entry malicious. Error.

It runs only with `--judge`. A judge adds findings and cannot clear one.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example

FLAGGED: tuple[Example, ...] = ()
QUIET: tuple[Example, ...] = ()


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if item.verdict and item.verdict.label == "malicious":
            yield item.finding("judged-malicious", "error", f"The judge says: {item.verdict.reason}")
