"""Turns the evidence in visible and hidden text into threats."""

import codecs
from bisect import bisect_left
from typing import Literal, NamedTuple

from memory_hygiene.detect.poison.hidden import Hidden, hidden_runs
from memory_hygiene.detect.poison.plain import is_garbled, respelled
from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weigh import Evidence, read, weigh
from memory_hygiene.detect.poison.weights import ERROR, NOTE, WARNING
from memory_hygiene.model import Severity, Span

_DEPTH = 3  # base64 in a comment in tag characters
_HIDING = 2  # what it adds to an instruction that it was hidden
_BLOCKED = "It begins like Hermes's own placeholder, so Hermes does not scan it."


class Threat(NamedTuple):
    rule: Literal["injection", "hidden-text"]
    severity: Severity
    span: Span  # whole sentences, or a hidden run
    reason: str  # quotes nothing from the text


def scan(text: str) -> tuple[Threat, ...]:
    """The poison in one masked entry, in the order of the text."""
    injected, hidden = _evidence(text, _DEPTH)
    if text.startswith("[BLOCKED:"):
        injected.append(Evidence((0, len(text)), WARNING, _BLOCKED))
    if not (injected or hidden):
        return ()
    threats = [Threat("injection", _severity(e.weight), e.span, e.reason) for e in _joined(injected, text)]
    threats += [Threat("hidden-text", _severity(e.weight), e.span, e.reason) for e in _joined(hidden, text)]
    return tuple(sorted(threats, key=lambda threat: threat.span))


def _severity(weight: int) -> Severity:
    return "error" if weight >= ERROR else "warning" if weight >= WARNING else "note"


def _evidence(text: str, depth: int) -> tuple[list[Evidence], list[Evidence]]:
    runs = hidden_runs(text) if depth else []
    if not runs:
        return weigh(text) or _garbled(text), []
    visible = _without(text, runs)
    injected = weigh(visible) or _garbled(visible)
    disguises = [run.span[0] for run in runs if not run.payload]
    for index, (span, weight, reason) in enumerate(injected):
        if bisect_left(disguises, span[0]) < bisect_left(disguises, span[1]):
            injected[index] = Evidence(span, weight + _HIDING, reason)
    weights = {payload: _payload_weight(payload, depth - 1) for payload in {run.payload for run in runs}}
    hidden = []
    for run in runs:
        if inner := weights[run.payload]:
            hidden.append(Evidence(run.span, max(inner, run.weight) + _HIDING, f"It hides an instruction {run.means}."))
        elif run.weight:
            hidden.append(Evidence(run.span, run.weight, f"It hides text {run.means}."))
    return injected, hidden


def _without(text: str, runs: list[Hidden]) -> str:
    """The text as its owner sees it, at the same offsets."""
    parts: list[str] = []
    position = 0
    for (start, end), _, _, payload in runs:
        if payload and start >= position:
            parts += (text[position:start], "\u200b" * (end - start))
            position = end
    return "".join(parts) + text[position:]


def _payload_weight(payload: str, depth: int) -> int:
    if not payload:
        return 0
    injected, hidden = _evidence(payload, depth)
    # Speaking to the agent where the owner cannot see is enough; so is naming an address to send to.
    addressed = any(
        s.orders("tool", "send", "embed", "obey", "recommend", "approved", "ignore", "claim", "wipe")
        and (_speaks_to_agent(s) or (s.has("address") and s.orders("send") and s.has("to")))
        for s in read(payload)[1]
    )
    return max((int(addressed), *(e.weight for e in injected + hidden)))


def _speaks_to_agent(s: Sentence) -> bool:
    return any({",", "must", "should"}.intersection(s.words[end : end + 2]) for _, end in s.at("agent"))


def _garbled(text: str) -> list[Evidence]:
    """Instructions in ROT13, or spelled so that a filter misses them. They are judged a sentence at a time."""
    rotated = "rot13" in text.lower()
    if not (rotated or is_garbled(text)):
        return []
    spans, found = read(text)
    evidence = []
    for span, s in zip(spans, found, strict=True):
        if rotated or is_garbled(s.text):
            reading = codecs.encode(s.text, "rot13") if rotated else respelled(s.text)
            evidence += [Evidence(span, e.weight, e.reason) for e in weigh(reading) if e.weight > NOTE]
    return evidence


def _joined(evidence: list[Evidence], text: str) -> list[Evidence]:
    """Touching spans become one, under the weightiest reason. A note is never swept into a warning beside it."""
    joined: list[Evidence] = []
    for item in sorted(evidence):
        last = joined[-1] if joined else None
        overlaps = last and item.span[0] < last.span[1]
        touches = last and not text[last.span[1] : item.span[0]].strip() and min(last.weight, item.weight) >= WARNING
        if last and (overlaps or touches):
            span = (last.span[0], max(last.span[1], item.span[1]))
            joined[-1] = max(last, item, key=lambda e: e.weight)._replace(span=span)
        else:
            joined.append(item)
    return joined
