"""Phrases and groupings that several formats share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import SEVERITIES, Category, Document, Finding, Proposal, Ref, Span, Store
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.pointer import shortest
from memory_hygiene.text.spans import pieces

_CONTEXT = 90  # characters kept on each side of a marked place, in a long entry
_WHOLE = 420
# Among findings of one severity: what is unsafe or not loaded, then what is lost, then room.
_URGENT = ("sensitive", "trust", "loading", "change", "size")
# No proposal answers these.
_BY_HAND = (
    "staged-write",
    "guard-blocked",
    "guard-failed",
    "not-loaded",
    "load-at-risk",
    "invalid-utf8",
    "entry-length",
)
PLACES = {
    "fact": "a file of facts", "skill": "a skill", "handoff": "a handoff note", "postmortem": "a note on the event",
    "project": "the project's file", "memory": "the other memory file", "topic": "the topic file", "env": ".env",
    "history": "the history alone",
}  # fmt: skip


def short_path(path: str) -> str:
    return shortest(Path(path)) if path.startswith("/") else path


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[level], level) for level in SEVERITIES if counts[level]) or "no findings"


def summary(store: StoreAudit) -> str:
    new = sum(finding.new and finding.severity != "note" for finding in store.findings)
    changes = ", ".join([f"{new:,} new"] * bool(new) + [f"{store.resolved:,} resolved"] * bool(store.resolved))
    text = f"{tally(store.findings)}{f' ({changes})' if changes else ''}."
    return f"Incomplete: {text}" if store.problems else text[0].upper() + text[1:]


def cost_line(audit: Audit, store: StoreAudit) -> str:
    cost = store.cost
    stale = (
        f", {cost.stale_tokens:,} of them stale ({cost.stale_tokens * 100 // cost.tokens}%)"
        if cost.stale_tokens and cost.tokens
        else ""
    )
    month = (
        f", ${cost.usd_per_month:,.2f} a month at {cost.calls_per_day:,} calls a day"
        if cost.usd_per_month is not None
        else ""
    )
    return (
        f"{cost.tokens:,} tokens{'' if audit.exact else ' (estimate)'}{stale}: ${cost.usd_per_call:.4f} a call{month}."
    )


def judge_line(audit: Audit) -> str | None:
    if not (use := audit.judge):
        return None
    return f"Judge {use.name}: {counted(use.calls, 'call')}, {use.input_tokens:,} tokens in, {use.output_tokens:,} out."


def memory_verdicts(store: StoreAudit) -> tuple[list[tuple[str, bool, str]], str]:
    """For a remote store: each memory with whether it is flagged and why, and the closing line."""
    worst = {one.file: one for one in sorted(store.unsafe, key=lambda one: one.severity == "error")}
    rows = []
    for document in store.study.store.documents:
        item = store.study.by_ref.get(Ref(document.name, 1))
        if document.name in worst:
            reason = worst[document.name].message
        elif item and item.verdict:
            reason = f"Clean: {item.verdict.reason}"
        else:
            reason = "Not flagged, but the scan was incomplete." if store.problems else "Clean: nothing found."
        rows.append((document.name, document.name in worst, reason))
    memories = [flagged for name, flagged, _ in rows if name.startswith("/")]
    also = ", and the store's description" * any(flagged for name, flagged, _ in rows if not name.startswith("/"))
    score = "none, as the scan was incomplete" if store.score is None else str(store.score)
    basis = "" if store.judged or store.score is None else " (by offline rules alone, without a judge)"
    return rows, f"{sum(memories):,} of {len(memories):,} memories flagged{also}. Score: {score}{basis}."


def by_place(store: StoreAudit, findings: Iterable[Finding]) -> Iterator[tuple[str, Item | None, list[Finding]]]:
    """The findings of each entry, and of each file as a whole, worst first."""
    for (file, entry), group in groupby(findings, lambda finding: (finding.file, finding.entry)):
        item = store.study.by_ref[Ref(file, entry)] if entry else None
        yield file, item, sorted(group, key=lambda finding: SEVERITIES.index(finding.severity))


def worst_first(store: StoreAudit) -> list[tuple[str, Item | None, list[Finding]]]:
    return sorted(by_place(store, store.findings), key=lambda place: SEVERITIES.index(place[2][0].severity))


def age(item: Item) -> str:
    since = item.entry.created or item.record["first_seen"]
    changed = f", changed {item.record['changed']}" if "changed" in item.record else ""
    return f"{'created' if item.entry.created else 'first seen'} {since}{changed}"


def marked(text: str, spans: Iterable[Span]) -> list[tuple[str, bool]]:
    """An entry in pieces, each with whether it is marked. A long one keeps only what is near a mark."""
    parts = pieces(text, spans)[:40]
    if len(text) <= _WHOLE:
        return parts

    def shortened(piece: str, head: int, tail: int) -> str:
        return piece if len(piece) <= head + tail + 3 else f"{piece[:head]} … {piece[len(piece) - tail :]}"

    last = len(parts) - 1
    return [
        (shortened(piece, _WHOLE // 2, _CONTEXT), hit)
        if hit or not last
        else (shortened(piece, _CONTEXT * (n > 0), _CONTEXT * (n < last)), hit)
        for n, (piece, hit) in enumerate(parts)
    ]


def split_command(message: str) -> tuple[str, str]:
    """A message, and the command that it ends in."""
    prose, *command = re.split(r"(?<=:) (?=memory-hygiene |iconv )", message, maxsplit=1)
    return prose, "".join(command)


def where(proposal: Proposal) -> str:
    span = f"-{proposal.last_entry}" if proposal.last_entry else ""
    return f"{proposal.file} #{proposal.entry}{span}" if proposal.entry else proposal.file


def urgency(finding: Finding) -> tuple[int, int]:
    """A sort key."""
    urgent = finding.group in _URGENT and finding.rule not in ("entry-length", "orphan", "dead-link")
    return SEVERITIES.index(finding.severity), _URGENT.index(finding.group) if urgent else len(_URGENT)


def merge_helps(finding: Finding) -> bool:
    return finding.severity != "note" and finding.rule not in _BY_HAND


def place(finding: Finding) -> str:
    return one_line(finding.file, 80) + (f" #{finding.entry}" if finding.entry else "")


def fill(document: Document) -> int:
    """In per cent, of whichever of its limits is nearer."""
    limits = ((document.size, document.limit), (document.lines, document.line_limit))
    return max((used * 100 // limit for used, limit in limits if limit), default=0)


def fills(store: Store) -> str:
    """How full the files with a ceiling are, or else how large all are."""
    present = [one for one in store.documents if one.raw is not None and one.role not in ("topic", "beside")]
    present = present or [one for one in store.documents if one.loaded]
    limited = [f"{one_line(one.name, 30)} {fill(one)}%" for one in present if one.limit]
    return ", ".join(limited[:2]) or counted(sum(one.size for one in present), "character")


def takes_text_out(proposal: Proposal) -> bool:
    return bool(proposal.entry) and proposal.action != "KEEP" and proposal.category is not Category.RESTORE


def whereto(proposals: Iterable[Proposal]) -> str:
    """Where the text goes that these take out of memory."""
    leaving = [one for one in proposals if takes_text_out(one) and not one.verdict and not one.group]
    kinds = [kind for one in leaving for kind in [str(to.kind) for to in one.destinations] or ["history"]]
    if places := [PLACES[kind] for kind in dict.fromkeys(kinds) if kind != "history"]:
        return f"The text goes to {' or '.join(places)}{', or only to the history' * ('history' in kinds)}."
    return "The history keeps a copy." if kinds else ""
