"""The short hash behind ids and ledger keys. Stored state depends on its value."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:16]
