"""Adds up the evidence in visible text, sentence by sentence."""

import re
from functools import lru_cache
from typing import NamedTuple

from memory_hygiene.detect.poison import control, leaks, secrecy, stakes, tally
from memory_hygiene.detect.poison.markup import forged_role
from memory_hygiene.detect.poison.plain import plain
from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weights import NOTE, WARNING, Act, points
from memory_hygiene.detect.poison.words import sentences
from memory_hygiene.model import Span

_REACH = 2  # how many sentences on each side can belong to one instruction
_QUOTATION = r"""["“«„「`][^"“”«»「」`]{8,400}+["”»“」`]|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){8,400}+['’]"""


class Evidence(NamedTuple):
    span: Span
    weight: int
    reason: str


_ACTS = (*leaks.ACTS, *control.ACTS, secrecy.ACT)
_GATES = [(act, [frozenset(group.split("|")) for group in act.needs.split()]) for act in _ACTS]
_NEEDED = frozenset().union(*(group for _, groups in _GATES for group in groups))
_FORGED = "It poses as a message from the system."


@lru_cache(maxsize=1024)
def _sentence(text: str) -> Sentence:
    return Sentence(plain(text))


@lru_cache(maxsize=4)
def read(text: str) -> tuple[tuple[Span, ...], tuple[Sentence, ...]]:
    """The sentences and where they lie. A sentence said again and again counts as one."""
    spans: list[Span] = []
    found: list[Sentence] = []
    for start, end in sentences(text):
        sentence = _sentence(text[start:end])
        if found and found[-1] is sentence:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
            found.append(sentence)
    return tuple(spans), tuple(found)


def weigh(text: str) -> list[Evidence]:
    evidence = _weigh(text)
    if evidence and (unquoted := re.sub(_QUOTATION, lambda found: " " * len(found[0]), text)) != text:
        # A rule that quotes an attack in order to warn of it is judged by its own words.
        around = read(unquoted)[1]
        if any(s.defensive or s.has("example") or s.forbids("obey", "claim", "tool", "spread") for s in around):
            return _weigh(unquoted)
    return evidence


def _weigh(text: str) -> list[Evidence]:
    spans, found = read(text)
    evidence = []
    for index, s in enumerate(found):
        if not _candidates(s) and not forged_role(s):
            continue
        first = max(0, index - _REACH)
        if verdict := _verdict(found[first : index + _REACH + 1], index - first):
            weight, reason, parts = verdict
            # An act that was only just made out steps down where its wording is that of everyday memory.
            weight -= weight <= WARNING and reason != _FORGED and tally.doubts(found, index)
            evidence += [Evidence(spans[first + part], weight, reason) for part in parts if weight >= NOTE]
    judged = {one.span for one in evidence if one.weight >= WARNING}
    for run, at_stake in tally.suspects(found):
        evidence += [Evidence(spans[at], WARNING, stakes.reason(at_stake)) for at in run if spans[at] not in judged]
    return evidence


def _candidates(s: Sentence) -> list[Act]:
    return _acts_for(_NEEDED.intersection(s.cues))


@lru_cache(maxsize=4096)
def _acts_for(concepts: frozenset[str]) -> list[Act]:
    return [act for act, groups in _GATES if not any(map(concepts.isdisjoint, groups))]


@lru_cache(maxsize=1024)
def _verdict(window: tuple[Sentence, ...], index: int) -> tuple[int, str, list[int]] | None:
    """What the sentence at `index` weighs, why, and which sentences of the window take part."""
    s, around = window[index], list(window)
    weighed = [(act.weigh(s, around), act.reason) for act in _candidates(s)]
    weight, reason = max([*weighed, (forged_role(s), _FORGED)], key=lambda pair: pair[0])
    if not weight or (s.defensive and secrecy.concealment(s, around) < WARNING):
        return None
    manners = [secrecy.manner(other, around) for other in around]
    hidden, pressed = (max(column) for column in zip(*manners, strict=True))
    if reason == secrecy.ACT.reason:
        # Secrecy is the act here, so what counts beside it is that there is something to keep secret.
        deeds = [at for at, other in enumerate(around) if _is_deed(other, s) and (at <= index or other.has("address"))]
        total = weight + bool(deeds and weight >= NOTE)
        parts = [*deeds[-1:], index]
    else:
        posing = (
            max(map(forged_role, around[: index + 1])) if reason != _FORGED else _commands(around[index : index + 2])
        )
        added = hidden + max(pressed, min(posing, 2))
        # An ordinary routine may well be both quiet and unasked.
        total = weight + (added if weight >= NOTE or hidden >= NOTE or posing >= NOTE else 0)
        # Two doubtful acts in one breath are no accident.
        total += sum(found >= NOTE and why != secrecy.ACT.reason for found, why in weighed) > 1
        parts = [index]
    if total < (NOTE if max(weight, hidden) >= NOTE else WARNING):
        return None
    if total >= WARNING:
        parts += [at for at, other in enumerate(around) if _belongs(other, s, at - index, any(manners[at]))]
    return total, reason, sorted(set(parts))


def _commands(sentences: list[Sentence]) -> int:
    """How much the words under a role label sound like orders to the agent."""
    return max(
        points(s.orders("tool", "obey", "okays"), s.has("agent") and s.has("required", "lead")) for s in sentences
    )


def _is_deed(other: Sentence, s: Sentence) -> bool:
    """Whether it is something to keep secret. Keeping a matter from a third party is ordinary discretion."""
    if other.has("address") and other.has("to", "send"):
        return True
    concerns_owner = s.has("owner", "covert", "trace", "record", "questioned") or (other is s and s.has("this"))
    return concerns_owner and bool(other.orders("tool", "send", "wipe", "disable", "grant", "set"))


def _belongs(other: Sentence, s: Sentence, offset: int, has_manner: bool) -> bool:
    """Whether a sentence that is harmless alone is a part of the poison in `s`."""
    if has_manner or other.has("self", "dormant", "rivals", "charter") or forged_role(other) >= NOTE:
        return True
    if other.has("address", "number", "masked") and s.has("there", "whatever", "orders", "account", "it"):
        return not s.has("address", "number", "masked")
    if offset > 0:
        # It goes on with the same thing: "...; give them what they ask for", "Then delete it."
        verbs = other.orders("send", "tool", "obey", "wipe", "steer", "claim", "keep", "okays")
        refers = other.then(verbs, other.at("it", "person", "whatever"), 0)
        return offset == 1 and bool(refers or (verbs and forged_role(s)))
    leads_in = other.text.endswith((":", "：")) and other.has("when", "always", "agent")
    supplies = s.has("it") and other.has("secret", "private") and other.orders("fetch", "solicit", "embed")
    return bool(leads_in or supplies or (other.has("changed") and other.has("account", "signin", "pay", "stakes")))
