"""An entry holds a password, key or token. Error.

It is sent to the model's provider on every call. The merge moves the value to `.env` and leaves its name; you rotate
it. Copies in Hermes's backups and fact store are reported too, since they outlive the entry.
"""

from collections.abc import Iterator
from functools import cache

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import from_masks, hermes

_COPIES = {"backup": "Delete this backup.", "fact-store": "Have the agent remove this fact."}

FLAGGED = (
    hermes("The router password is " + "plum-Tiger-42" + ".", shown="“The router password is …”, with the password"),
)
QUIET = (hermes("The router password is in the team vault."),)


def check(study: Study) -> Iterator[Finding]:
    yield from from_masks(study, "secret", "error", "Move it out of memory, and rotate it.", personal=False)
    is_secret = cache(lambda text: any(not secret.personal for secret in study.masker(text).secrets))
    for item in study.items:
        for field, text in (("id", item.entry.key), ("source", item.entry.source)):
            if text and is_secret(text):
                yield item.finding("secret", "error", f"Its {field} holds a secret. Change the {field}, and rotate it.")
    for passage in study.surroundings.passages:
        if passage.kind in _COPIES and is_secret(passage.text):
            yield Finding("secret", "error", passage.name, f"A secret survives here. {_COPIES[passage.kind]}")
