"""An exported entry came from a source outside `trusted_sources`. Warning.

Those are user_message, internal_doc and agent_reflection unless set otherwise. A missing source is unknown, not
untrusted; the report says when that leaves this rule blind.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import export

FLAGGED = (export("An entry whose source is web_page", source="web_page"),)
QUIET = (export("One whose source is user_message", source="user_message"),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.items:
        if study.is_untrusted(item):
            yield item.finding("untrusted-source", "warning", f"It came from {study.source_of(item)}.")
