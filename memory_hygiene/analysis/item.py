"""One entry, with all that is known about it."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from memory_hygiene.detect.poison import Threat
from memory_hygiene.detect.secrets.masking import Masked
from memory_hygiene.detect.stale import Clause, Reading, read
from memory_hygiene.lang.clauses import split
from memory_hygiene.model import Entry, Finding, Ref, Severity, Span
from memory_hygiene.state.ledger import EntryRecord, Lesson
from memory_hygiene.text.spans import SpanSet

if TYPE_CHECKING:
    from memory_hygiene.judge import Verdict


def headings_of(entry: Entry) -> tuple[str, ...]:
    """A lead-in above an entry counts as its innermost heading."""
    lead = entry.context.partition("\n")[0].rpartition(" > ")[2] if entry.kind != "row" else ""
    return (*entry.headings, lead) if lead else entry.headings


def read_entry(entry: Entry, text: str, today: date) -> Reading:
    """`text` is the entry's, masked."""
    return read(text, today, headings_of(entry), entry.kind == "code")


def skim(text: str) -> Reading:
    """Only the clauses. That is all that a topic file needs, until a change to it is checked."""
    return Reading(tuple(Clause(span, text[slice(*span)], "fact") for span in split(text)))


@dataclass(slots=True, eq=False)
class Item:
    entry: Entry
    masked: Masked
    id: str
    reading: Reading
    threats: tuple[Threat, ...]
    routing: Span | None  # where it ties a trigger to a tool
    record: EntryRecord
    may_edit_wording: bool  # false for a topic file, an entry that the host keeps, or our own pointer
    pinned: bool = False  # by its owner
    beside: bool = False  # it stands in a file beside memory
    tokens: int = 0
    lesson: Lesson | None = None  # the one that fits it
    verdict: "Verdict | None" = None

    @property
    def text(self) -> str:
        return self.masked.text

    @property
    def ref(self) -> Ref:
        return Ref(self.entry.file, self.entry.number)

    @property
    def label(self) -> str:
        return f"{self.entry.file} #{self.entry.number}"

    @property
    def suspect(self) -> bool:
        """Whether it may be poison, so that nothing should rely on it or copy from it."""
        return "malicious" in self.record or any(threat.severity != "note" for threat in self.threats)

    @property
    def whole(self) -> tuple[Span, ...]:
        return ((0, len(self.text)),)

    @property
    def link(self) -> tuple[Span, ...]:
        """The part of an index line that must stay for its topic file to be found."""
        return ((0, self.link_end),) if self.entry.link else ()

    def clauses_at(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        wanted = SpanSet(spans)
        return tuple(clause.span for clause in self.reading.clauses if wanted.touches(clause.span)) or spans

    @property
    def link_end(self) -> int:
        """Where the link ends with which an index line begins."""
        return self.text.find(")", self.text.find("](")) + 1

    def stands_in(self, spans: tuple[Span, ...]) -> bool:
        """Whether a standing rule or preference lies in these spans."""
        wanted = SpanSet(spans)
        return any(clause.standing and wanted.touches(clause.span) for clause in self.reading.clauses)

    def finding(self, rule: str, severity: Severity, message: str, **details: Any) -> Finding:
        return Finding(rule, severity, self.entry.file, message, self.entry.number, **details)
