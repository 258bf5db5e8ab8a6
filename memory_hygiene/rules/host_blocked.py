"""Hermes hides an entry from its own prompt. Warning.

Its threat scan also matches harmless notes. Such an entry takes room and tells the agent nothing. Reword it.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_host, hermes

FLAGGED = (hermes("The deploy key lives in ~/.ssh on the laptop."),)
QUIET = (hermes("The deploy key lives in the usual SSH folder on the laptop."),)


def check(study: Study) -> Iterator[Finding]:
    return from_host(study, "host-blocked")
