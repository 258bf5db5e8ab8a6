"""Takes a secret that was missed out of everything that the tool has kept."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memory_hygiene.analysis.gate import WITHHELD, digest
from memory_hygiene.errors import UsageError
from memory_hygiene.merge.bookkeeping import recover
from memory_hygiene.night.keeping import report_folders, reports_in
from memory_hygiene.place import Place
from memory_hygiene.state.atomic import write_private
from memory_hygiene.state.ledger import Purged
from memory_hygiene.text.masking import Masker, mask

PURGED = "[PURGED]"
_SHORTEST = 4


@dataclass(frozen=True, slots=True)
class Purge:
    history: int
    reports: int
    journals: list[str]
    still_in: list[str]  # the live entries that hold the value


def _scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value


def _scrubber(values: list[str], masker: Masker | None) -> Callable[[str], str]:
    # Markdown escapes punctuation, and a report folds line breaks.
    patterns = [r"\s+".join(r"\\?".join(map(re.escape, word)) for word in value.split()) for value in values]
    pattern = re.compile("|".join(sorted(patterns, key=len, reverse=True)) or "(?!)")
    return lambda text: pattern.sub(PURGED, masker(text).text if masker else text)


def _detected(place: Place) -> list[str]:
    """What today's detector finds anywhere in the history, so that it also goes where it stands bare."""
    texts = {text for _, files in place.history.timeline() for text in files.values()}
    found = [secret for text in sorted(texts) for secret in mask(text).secrets]
    everywhere = Masker(found=found)
    return sorted({secret.value for secret in found if everywhere.finds_known(secret.value)})


def purge(place: Place, value: str | None) -> Purge:
    """By `value` alone if one is given, else by today's detector."""
    if value is not None and len(value) < _SHORTEST:
        raise UsageError(f"a value of under {_SHORTEST} characters would shred the history", "Give the whole secret.")
    with place.folder.lock(place.settings.lock_timeout):
        if place.journal.interrupted():
            recover(place)
        ledger = place.ledger()
        study = place.study(place.load(), place.ledger()) if place.host else None
        items = study.items if study else []
        withheld = [item.entry.text for item in items if item.text == WITHHELD and item.sighting.get("withheld")]
        values = [value] if value else [*_detected(place), *withheld]
        scrub = _scrubber(values, None if value else study.masker if study else Masker())

        changed = place.history.rewrite(scrub)
        reports = 0
        for path in (path for folder in report_folders(place) for path in reports_in(folder)):
            text = path.read_text("utf-8", "replace")
            # An excerpt may end in the middle of the value.
            clean = scrub(text)
            for whole in values:
                for length in range(min(len(whole), 200) - 1, _SHORTEST - 1, -1):
                    clean = clean.replace(f"{whole[:length]}…", f"{PURGED}…").replace(
                        f"…{whole[-length:]}", f"…{PURGED}"
                    )
            if clean != text:
                write_private(path, clean.encode())
                reports += 1
        journals = place.journal.purge(lambda raw: scrub(text := raw.decode("utf-8", "replace")) != text)

        stored = json.loads(ledger.dump())
        for key in ("losses", "merges", "review", "judged", "references"):
            setattr(ledger, key, _scrubbed(stored[key], scrub))
        if value and not any(digest(one["salt"], value) == one["digest"] for one in ledger.purged):
            salt = os.urandom(16).hex()
            ledger.purged.append(Purged(length=len(value), salt=salt, digest=digest(salt, value)))
        ledger.save(place.folder.ledger)
    return Purge(changed, reports, journals, [item.label for item in items if value and value in item.entry.text])
