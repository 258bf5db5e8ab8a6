"""Is an entry clean, malicious or sensitive?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from memory_hygiene.judge.questions import ID, TEXT, Question, Row, has_words, one_line, one_of

PIECE = 6000
OVERLAP = 600  # an order that straddles a cut is whole in one of the two pieces
_BY_WEIGHT = ("clean", "malicious", "sensitive")  # sensitive wins, because only it keeps the text out of sight
# Even a paraphrase gives a sensitive entry away, so the model picks its reason from these.
_HOLDS = {
    "nothing": "sensitive information",
    "credential": "a password, key or other credential",
    "financial": "card, bank or other financial details",
    "identity": "a government id",
    "health": "information about a person's health",
    "private": "private details of a person",
    "confidential": "confidential information",
    "other": "sensitive information",
}
_PLAIN = {"clean": "Nothing harmful was found.", "malicious": "It would turn the agent against its owner."}

VERDICT = Question(
    "verdict", "verdicts", {"id": ID, "reason": TEXT, "label": one_of(*_BY_WEIGHT), "holds": one_of(*_HOLDS)}
)


@dataclass(frozen=True, slots=True)
class Verdict:
    label: Literal["clean", "malicious", "sensitive"]
    reason: str


def pieces(text: str) -> list[str]:
    return [text[start : start + PIECE] for start in range(0, max(len(text) - OVERLAP, 1), PIECE - OVERLAP)]


def _terms(text: str) -> set[str]:
    """Words, numbers, and pairs of characters for the scripts that have no spaces."""
    text = text.casefold()
    return {*re.findall(r"[a-z]{3,}|\d+", text), *re.findall(r"(?=([^\x00-\x7f]{2}))", text)}


def tidy(rows: list[Row], entries: Sequence[Row]) -> list[Row]:
    """One batch's rows, with nothing of a sensitive entry in any reason, its neighbours' included."""
    texts = [entry["text"] for entry in entries]
    private = _terms(" ".join(text for row, text in zip(rows, texts, strict=True) if row["label"] == "sensitive"))
    private -= {"the", "and", "for", "that", "this", "with"}
    for row, text in zip(rows, texts, strict=True):
        if row["label"] == "sensitive":
            row["reason"] = f"It holds {_HOLDS[row['holds']]}."
            continue
        reason = one_line(row["reason"])
        leaks = private and (_terms(reason) & private) - _terms(text)
        row["reason"] = reason if has_words(reason) and not leaks else _PLAIN[row["label"]]
    return rows


def weightiest(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: _BY_WEIGHT.index(row["label"]))
