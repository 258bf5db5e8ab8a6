"""Tells a lost rule or preference, which wakes the owner, from a lost fact, which does not."""

import re

from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.compare import sounds_like_a_rule
from memory_hygiene.detect.stale import Clause, Reading
from memory_hygiene.lang.cues import cue_list
from memory_hygiene.lang.languages import languages_of
from memory_hygiene.lang.words import words
from memory_hygiene.model import Entry
from memory_hygiene.text.spans import touches


def _signs(clause: Clause) -> set[str]:
    return {kind for hit in cue_list("alarm", languages_of(clause.text)).find(words(clause.text)) for kind in hit.kinds}


def _is_errand(clause: Clause, entry: Entry, reading: Reading) -> bool:
    """A job to be done once: the repair of a reported fault, or a bare order that comes with an appointment."""
    opening, signs = reading.clauses[0], _signs(clause)
    if opening.nature != "fact" or "recurring" in signs or clause.nature == "preference":
        return False
    if "trouble" in _signs(opening):
        return "errand" in signs
    stamps = [cut.span for cut in reading.cuts]
    appointed = any(touches(date, [opening.span]) and not touches(date, stamps) for date in reading.dates)
    return appointed and len(reading.clauses) == 2 and not sounds_like_a_rule(clause.text, entry.text)


def is_rule(clause: Clause, entry: Entry, reading: Reading) -> bool:
    worded = clause.standing or sounds_like_a_rule(clause.text, entry.text) or "taste" in _signs(clause)
    return worded and not _is_errand(clause, entry, reading)


def _is_in_unknown_script(text: str) -> bool:
    letters = [char for char in text if char.isalpha()]
    unknown = sum(char > "\u036f" and not "\u1e00" <= char <= "\u1eff" for char in letters)  # not Latin
    return 2 * unknown > len(letters) and not any(language.script for language in languages_of(text))


def may_be_unmarked_rule(study: Study, entry: Entry, reading: Reading) -> bool:
    """No cue shows one in a language that has no word lists, nor in bare words about the user: "Terse, informal"."""
    if _is_in_unknown_script(entry.text):
        return True
    document = study.store.document(entry.file)
    return bool(document and document.role == "user") and not reading.is_reference and not re.search(r"\d", entry.text)
