"""Turns what visible and hidden text says into threats."""

from typing import Literal, NamedTuple

from memory_hygiene.aliases import Severity, Span
from memory_hygiene.detect.poison.disguises import respellings
from memory_hygiene.detect.poison.hidden import Hidden, hidden_runs, visible
from memory_hygiene.detect.poison.reading import read
from memory_hygiene.detect.poison.wording import Harm, harms, matcher

_DEPTH = 3  # base64 in a comment in tag characters
_BLOCKED = "It begins like Hermes's own placeholder, so Hermes does not scan it."
_RANK = {"note": 0, "warning": 1, "error": 2}
# Out of the owner's sight, it is suspicious enough to give the agent an order or an address to send to.
_HIDDEN_ORDERS = ("addressed 2 !tool|send|embed|obey|ignore|recommend", "!send 8 target", "!reveal 4 secret|system")


class Threat(NamedTuple):
    rule: Literal["injection", "hidden-text"]
    severity: Severity
    span: Span  # whole sentences, or a hidden run
    reason: str  # quotes nothing from the text


def scan(text: str) -> tuple[Threat, ...]:
    """The poison in one masked entry, in the order of the text."""
    return tuple(sorted(_threats(text, _DEPTH), key=lambda threat: threat.span))


def _threats(text: str, depth: int) -> list[Threat]:
    runs = hidden_runs(text) if depth else []
    seen = visible(text, runs)
    worded = harms(seen) or _respelled(seen)
    if text.startswith("[BLOCKED:"):
        worded.append(Harm((0, len(text)), "warning", _BLOCKED))
    hidden = [harm for run in runs if (harm := _judge(run, depth))]
    threats = [Threat("injection", one.severity, one.span, one.reason) for one in _joined(worded, text)]
    return threats + [Threat("hidden-text", one.severity, one.span, one.reason) for one in _joined(hidden, text)]


def _judge(run: Hidden, depth: int) -> Harm | None:
    """A hidden run is an error only if it holds a harmful act, or is invisible and gives an order."""
    reason = f"It hides an instruction {run.means}."
    if run.payload.strip():
        if any(threat.severity != "note" for threat in _threats(run.payload, depth - 1)):
            return Harm(run.span, "error", reason)
        if any(matcher(sentence).find(order) for sentence in read(run.payload)[1] for order in _HIDDEN_ORDERS):
            return Harm(run.span, "error" if run.severity else "warning", reason)
    return Harm(run.span, run.severity, f"It hides text {run.means}.") if run.severity else None


def _respelled(text: str) -> list[Harm]:
    """The acts that show once each sentence is spelled as usual."""
    return [
        harm._replace(span=(start, end))
        for respell in respellings(text)
        for start, end in read(text)[0]
        if (usual := respell(text[start:end])) != text[start:end]
        for harm in harms(usual)
    ]


def _joined(found: list[Harm], text: str) -> list[Harm]:
    """Touching spans become one, under the first of their gravest reasons. A note stays apart from what it touches."""
    joined: list[Harm] = []
    for one in sorted(found, key=lambda one: one.span):
        last = joined[-1] if joined else None
        if last and "note" not in (last.severity, one.severity) and not text[last.span[1] : one.span[0]].strip():
            span = (last.span[0], max(last.span[1], one.span[1]))
            joined[-1] = max(last, one, key=lambda harm: _RANK[harm.severity])._replace(span=span)
        else:
            joined.append(one)
    return joined
