"""Reads on from a cue and says how closely each possible value is tied to it."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from memory_hygiene.detect.secrets.lists import words
from memory_hygiene.detect.secrets.tokens import Token, tokens

_REACH = 18  # words
_EDGE = Token("stop", 0, 0, "")
_DASHES = ("|", "—", "–", "-")


class Tie(IntEnum):
    FAR = 0  # password is in the vault, item X
    LOOSE = 1  # password, which he chose himself, X
    LINKED = 2  # password he gave me is X
    ADJACENT = 3  # password X
    STATED = 4  # password is X; password for the NAS: X


class Candidate(NamedTuple):
    token: Token
    tie: Tie
    previous: Token = _EDGE  # the last word before it; none where it follows the cue
    following: Token = _EDGE

    @property
    def ends_clause(self) -> bool:
        return self.following.role in ("pause", "stop", "line") or self.following.text in _DASHES


def is_link(token: Token) -> bool:
    if token.role == "script":
        return token.text.rstrip("了").endswith(tuple(word for word in words("copula") if word >= "\u0e00"))
    return token.role == "link" or token.among("copula")


def candidates(text: str, tie: Tie = Tie.ADJACENT, changed: bool = False) -> Iterator[Candidate]:
    """Each word of `text`, which follows a cue. `changed` says that a verb such as "set" stands before the cue."""
    found = [*tokens(text), _EDGE, _EDGE]
    reader = _Reader(tie, changed)
    for token, following, later in zip(found, found[1:], found[2:], strict=False):
        if token.text == "§" or reader.count > _REACH or reader.stops > 1:
            return
        if candidate := reader.take(token, following, later):
            yield candidate


class _Reader:
    def __init__(self, tie: Tie, changed: bool) -> None:
        self.tie = tie  # of the next word
        self.on_link = Tie.STATED if tie >= Tie.ADJACENT else Tie.LINKED  # of a word after the next "is" or ":"
        self.floor = Tie.LOOSE  # of any other word
        self.changed = changed
        self.count = self.stops = 0
        self.linked = self.labelled = self.bracketed = self.purpose = False
        self.previous = _EDGE

    def take(self, token: Token, following: Token, later: Token) -> Candidate | None:
        self.changed = self.changed or token.among("change")
        if token.role == "line" and self.linked and not self.count:
            self.tie = Tie.LINKED if later.role in ("line", "stop") or following.text.startswith("`") else Tie.LOOSE
            self.on_link = min(self.on_link, Tie.LOOSE)
        elif token.role in ("stop", "line"):
            self._end_sentence(following)
        elif token.role == "pause":
            self._pause(token)
        elif token.role == "script":
            self._script(token)
        elif is_link(token) or (self.changed and token.among("to")):
            weak = token.text in ("|", "are", "were") or not is_link(token)
            self.tie = Tie.FAR if self.labelled else min(self.on_link, Tie.LINKED) if weak else self.on_link
            self.linked = True
        elif not (token.among("filler") or token.among("door")) or (self.count and not self.linked):
            return self._word(token, following, later)
        return None

    def _end_sentence(self, following: Token) -> None:
        self.stops += 1
        self.tie = self.floor = Tie.FAR
        self.on_link = Tie.LOOSE if following.text.lower() in ("it", "it's", "new", "now") else Tie.FAR
        self.linked = self.labelled = False

    def _pause(self, token: Token) -> None:
        if token.text in "(（" or self.bracketed:  # an aside does not end the statement
            self.bracketed = token.text in "(（"
            self.tie = min(self.tie, Tie.LOOSE) if self.count else self.tie
        else:
            self.tie, self.on_link = self.floor, min(self.on_link, Tie.LOOSE)
        self.labelled = False

    def _script(self, token: Token) -> None:
        """A run of Chinese or the like is many words, of which the last decides."""
        self.count += 1 + len(token.text) // 3
        if token.among("elsewhere"):
            self.floor = self.on_link = Tie.FAR
        self.labelled = token.text.rstrip("是为為は").endswith(tuple(words("label")))
        self.linked = is_link(token)
        self.tie = Tie.FAR if self.labelled else self.on_link if self.linked else min(self.floor, self.on_link)
        self.previous = token

    def _word(self, token: Token, following: Token, later: Token) -> Candidate:
        # In "password db01: X" the first word names what the password is for.
        heads = not self.linked and is_link(following) and following.text not in _DASHES and later is not _EDGE
        heads = heads and (following.role == "link" or token.text.isalpha() or not later.text.isalpha())
        candidate = Candidate(token, min(self.tie, Tie.LOOSE) if heads else self.tie, self.previous, following)
        lower = token.text.lower()
        if token.among("preposition"):
            self.purpose = token.among("purpose")
        # "For the vault is X" names what the secret opens, where "is in the vault" names its place.
        opened = self.purpose and self.on_link == Tie.STATED and is_link(following)
        if token.among("elsewhere") and not opened:
            self.floor = self.on_link = Tie.FAR
        elif self.linked or lower in ("but", "or") or (lower == "and" and self.on_link < Tie.STATED):
            self.on_link = min(self.on_link, Tie.LOOSE)
        elif not (self.count or self.bracketed or heads or token.among("preposition") or token.among("target")):
            self.on_link = min(self.on_link, Tie.LINKED)
        # "for the admin user is X" and "for the server: X" still speak of the cue.
        self.labelled = token.among("label") and (self.on_link < Tie.LINKED or not is_link(following))
        governed = token.among("preposition") or (token.among("article") and self.previous.among("preposition"))
        if self.labelled or (governed and not token.among("lead")):
            self.tie = Tie.FAR
        else:
            self.tie = Tie.LINKED if lower in ("type", "enter") and self.floor > Tie.FAR else self.floor
        self.count += 1
        self.linked = False
        self.previous = token
        return candidate
