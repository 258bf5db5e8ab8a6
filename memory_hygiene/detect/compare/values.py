"""What goes into a comparison of texts, and what comes out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from memory_hygiene.model import Span


@dataclass(frozen=True, slots=True)
class Text:
    """One masked entry, split into clauses."""

    text: str
    clauses: tuple[Span, ...]
    scope: tuple[str, ...] = ()  # its Markdown heading path
    rank: int = 0  # of two equally specific copies the higher stays; on a tie, the earlier
    profile: bool = False  # whether it stands in the file about the user
    leaving: tuple[Span, ...] = ()  # what is cut for other reasons, and so can stand for nothing


class Overlap(NamedTuple):
    """Two texts that repeat or contradict each other. `drop` and `keep` index the input."""

    kind: Literal["duplicate", "contradiction"]
    drop: int
    keep: int
    drop_spans: tuple[Span, ...]
    keep_spans: tuple[Span, ...]
    sure: bool  # worth a warning; else a note
    removable: bool  # an exact or filler-only repeat of whole sentences, which can be cut unread
    similarity: float
    reason: str  # quotes neither text
    mergeable: bool = True  # worth offering: `drop_spans` can go, and differ in nothing that can be shown


@dataclass(frozen=True, slots=True)
class Cover:
    """Sentences of a text that a passage from elsewhere already says, and that the rest does not lean on."""

    text: int
    passage: int
    spans: tuple[Span, ...]
    whole: bool
    sure: bool
