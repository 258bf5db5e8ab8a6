"""Results that are dear to work out again. Losing them loses no decision, so a damaged cache counts as empty."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path

from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.folder import StateFolder
from memory_hygiene.state.shape import check_shape

JudgeAnswer = list[dict[str, object]]  # its rows, which the judge checks again before it uses them
Vouchers = dict[str, dict[str, str]]  # see merge/edits/vouching.py


@dataclass(slots=True)
class Cache:
    tokens: dict[str, int] = field(default_factory=dict)  # exact counts, by a hash of the masked text
    judged: dict[str, JudgeAnswer] = field(default_factory=dict)  # by a hash of the model and the question
    vouched: Vouchers = field(default_factory=dict)

    @classmethod
    def load(cls, folder: StateFolder) -> "Cache":
        for path in (folder.cache, folder.ledger):  # release 0.1.0 kept both fields in the ledger
            with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
                stored = json.loads(path.read_bytes())
                known = {one.name: stored[one.name] for one in fields(cls) if one.name in stored}
                check_shape(known, cls)
                return cls(**known)
        return cls()

    def save(self, path: Path) -> None:
        # Not escaped, so that a search of the state folder for a word finds it here too.
        values = {"tokens": self.tokens, "judged": self.judged, "vouched": self.vouched}
        text = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        write_private(path, text.encode("utf-8", "surrogatepass"), durable=False)
