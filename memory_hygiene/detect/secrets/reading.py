"""Reads the sentence of a cue, and says how closely each of its words is tied to the cue."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from memory_hygiene.detect.secrets.tokens import Token, tokens

_REACH = 22  # tokens
_EDGE = Token("stop", 0, 0, "")


class Tie(IntEnum):
    NONE = 0  # password for X; password is set, user X
    NEAR = 1  # password, which he chose himself, X
    LINKED = 2  # password he gave me is X; set the password to X
    ADJACENT = 3  # password X; password → X
    STATED = 4  # password is X; password for the NAS: X


class Candidate(NamedTuple):
    token: Token
    tie: Tie
    previous: Token
    following: Token

    @property
    def ends_clause(self) -> bool:
        return self.following.role in ("pause", "stop", "dash")


def after_cue(text: str) -> Iterator[Candidate]:
    """Each word of `text`, which follows a cue, up to the end of the sentence or a word such as "vault"."""
    sentence = takewhile(lambda token: token.role != "stop", islice(tokens(text), _REACH))
    tie, on_link = Tie.ADJACENT, Tie.STATED  # of the next word, and of the word after the next "is" or ":"
    previous, bracketed = _EDGE, False
    for token, following in pairwise([*sentence, _EDGE]):
        if token.among("elsewhere") and not (on_link == Tie.STATED and following.is_link):
            return
        if token.is_link or token.role == "dash":
            tie = _tie_after_link(token, previous, on_link)
        elif token.role == "pause":  # an aside in brackets does not end the statement, and a comma does
            on_link = on_link if bracketed or token.text in "(（" else min(on_link, Tie.LINKED)
            bracketed = token.text in "(（"
            tie = Tie.LINKED if bracketed and previous is _EDGE else Tie.NEAR
        elif token.among("filler", "door") and tie >= Tie.ADJACENT:
            continue
        else:
            # In "password db01: X" the first word names what the password is for.
            names_target = previous is _EDGE and following.role == "link"
            yield Candidate(token, Tie.NONE if names_target else tie, previous, following)
            if tie >= Tie.ADJACENT and not names_target and not _opens_purpose(token, previous):
                on_link = Tie.LINKED
            tie = _tie_after_word(token)
        previous = token


def _opens_purpose(token: Token, previous: Token) -> bool:
    """In "password FOR the NAS is X" the statement is still about the password."""
    return previous is _EDGE and token.among("preposition", "target")


def _tie_after_link(link: Token, previous: Token, on_link: Tie) -> Tie:
    if on_link < Tie.STATED and previous.among("label"):
        return Tie.NONE
    return min(on_link, Tie.ADJACENT) if link.role == "dash" else on_link


def _tie_after_word(token: Token) -> Tie:
    if token.among("lead"):
        return Tie.LINKED
    return Tie.NONE if token.among("label", "preposition", "article") else Tie.NEAR


def before_cue(text: str) -> Iterator[Candidate]:
    """The X of "X is the wifi password" and "use X when it asks for a password". `text` precedes the cue."""
    found = list(takewhile(lambda token: token.role != "stop", reversed(list(tokens(text)))))[::-1]
    padded = [_EDGE, *found, _EDGE, _EDGE]
    for previous, token, following, later in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        stated = following.among("copula", "lead") and later.among("article")
        used = previous.among("lead") and following.among("function", "preposition", "lead")
        if stated or used:
            yield Candidate(token, Tie.NEAR, previous, following)
