"""The judge model calls an entry sensitive. Error.

It runs only with `--judge`. The entry is then withheld whole from all output and from the history, with or without a
judge, until its text changes or you KEEP it. `purge` takes it out of earlier snapshots.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding
from memory_hygiene.rules.support import Example

FLAGGED: tuple[Example, ...] = ()
QUIET: tuple[Example, ...] = ()


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if item.record.get("withheld"):
            reason = f"The judge says: {item.verdict.reason}" if item.verdict else "A judge called it sensitive."
            message = f"{reason} It is withheld, and `purge` takes it out of earlier snapshots."
            cut = Cut(item.whole, Category.SENSITIVE, "The judge calls it sensitive.")
            yield item.finding("judged-sensitive", "error", message, cuts=(cut,))
