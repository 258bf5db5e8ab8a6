"""Recognises a secret that no cue points at, by a salted digest in the ledger."""

import re
from collections.abc import Collection, Iterable, Sequence

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.detect.secrets.known import is_distinctive
from memory_hygiene.detect.secrets.shapes import Grade, grade
from memory_hygiene.state.ledger import Purged


def record_of(value: str, salt: str) -> Purged:
    return Purged(length=len(value), salt=salt, digest=digest(salt, value))


def _recognised(texts: Iterable[str], records: Sequence[Purged]) -> set[str]:
    """The recorded values that stand in these texts."""
    if not records:
        return set()
    whole, digests = "\n".join(texts), {record["digest"] for record in records}
    return {
        value
        for length, salt in {(record["length"], record["salt"]) for record in records}
        for value in set(re.findall(rf"(?s)(?<![A-Za-z0-9])(?=(\S.{{{length - 1}}}))", whole))
        if digest(salt, value) in digests
    }


class Remembered:
    """The values that the owner purged, and the strong ones that stand in more than one place.

    The place that called such a value a password may be the first to go. Its record lasts only while memory holds the
    value itself, so it gives nothing more away.
    """

    def __init__(self, records: list[Purged], store: str) -> None:
        self._records, self._salt = records, digest("store", store)
        self._purged = [record for record in records if record["salt"] != self._salt]
        self._repeated = [record for record in records if record["salt"] == self._salt]

    def purged_in(self, texts: Sequence[str]) -> set[str]:
        return _recognised(texts, self._purged)

    def repeated_in(self, texts: Sequence[str]) -> set[str]:
        # Only values of one word are recorded, so each distinct word is read once.
        found = _recognised(set(" ".join(texts).split()), self._repeated) if self._repeated else set()
        # An earlier release may have recorded a name, a path or a price.
        return {value for value in found if is_distinctive(value) and grade(value) > Grade.NONE}

    def keep(self, values: Collection[str], forget_others: bool) -> None:
        """Bring the ledger's list up to date, in memory."""
        records = [record_of(value, self._salt) for value in values if len(value.split()) == 1]
        by_digest = {record["digest"]: record for record in records + ([] if forget_others else self._repeated)}
        self._records[:] = self._purged + [by_digest[key] for key in sorted(by_digest)]
