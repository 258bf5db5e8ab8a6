"""Reads on from a cue and says how closely each possible value is tied to it."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from memory_hygiene.text.secrets.lists import words
from memory_hygiene.text.secrets.tokens import Token, tokens

_REACH = 18  # words
_END = Token("stop", 0, 0, "")


class Tie(IntEnum):
    FAR = 0  # password is in the vault, item X
    LOOSE = 1  # password, which he chose himself, X
    LINKED = 2  # password he gave me is X
    ADJACENT = 3  # password X
    STATED = 4  # password is X; password for the NAS: X


class Candidate(NamedTuple):
    token: Token
    tie: Tie
    following: Token
    bridged: bool  # words stand between it and the cue

    @property
    def ends_clause(self) -> bool:
        return self.following.role in ("pause", "stop", "line") or self.following.text in ("|", "—", "–", "-")


def is_link(token: Token) -> bool:
    if token.role == "script":
        return token.text.rstrip("了").endswith(tuple(word for word in words("copula") if word >= "\u0e00"))
    return token.role == "link" or token.among("copula")


def candidates(text: str, tie: Tie = Tie.ADJACENT, changed: bool = False) -> Iterator[Candidate]:
    """Each word of `text`, which follows a cue. `changed` says that a verb such as "set" stands before the cue."""
    found = [*tokens(text), _END]
    on_link = Tie.STATED if tie >= Tie.ADJACENT else Tie.LINKED  # what the next "is" or ":" would give
    floor = Tie.LOOSE
    count = stops = 0
    linked = labelled = bracketed = False
    for index, token in enumerate(found[:-1]):
        following = found[index + 1]
        changed = changed or token.among("change")
        if token.text == "§" or count > _REACH or stops > 1:
            return
        if token.role == "line" and not count and (linked or following.text == ":"):
            tie = Tie.LINKED  # the value may have a line of its own
        elif token.role in ("stop", "line"):
            stops += 1
            tie = floor = Tie.FAR
            on_link = Tie.LOOSE if following.text.lower() in ("it", "it's", "new", "now") else Tie.FAR
            linked = labelled = False
        elif token.role == "pause":
            if token.text in "(（" or bracketed:
                bracketed = token.text in "(（"
                tie = min(tie, Tie.LOOSE) if count else tie
            else:
                tie, on_link, labelled = floor, min(on_link, Tie.LOOSE), False
        elif token.role == "script":
            count += 1 + len(token.text) // 3
            if token.among("elsewhere"):
                floor = on_link = Tie.FAR
            labelled = token.text.rstrip("是为為は").endswith(tuple(words("label")))
            linked = is_link(token)
            tie = Tie.FAR if labelled else on_link if linked else min(floor, on_link)
        elif is_link(token) or (changed and token.among("to")):
            tie = (
                Tie.FAR if labelled else min(on_link, Tie.LINKED) if token.text == "|" or token.among("to") else on_link
            )
            linked = True
        elif not (token.among("filler") or token.among("door")) or not (linked or not count):
            # In "password db01: X" the first word names what the password is for.
            heads = not linked and is_link(following) and following.text not in ("|", "-", "—", "–")
            yield Candidate(
                token, min(tie, Tie.LOOSE) if heads and index + 3 < len(found) else tie, following, count > 0
            )
            if token.among("elsewhere"):
                floor = on_link = Tie.FAR
            elif linked or token.text.lower() in ("and", "but", "or"):
                on_link = min(on_link, Tie.LOOSE)
            elif not count and not bracketed and not token.among("preposition") and not heads:
                on_link = min(on_link, Tie.LINKED)
            # "for the admin user is X" and "for the server: X" still speak of the cue.
            labelled = token.among("label") and (
                on_link < Tie.LINKED or not is_link(following) or tie == Tie.LOOSE == on_link
            )
            named = labelled or (token.among("preposition") and not token.among("lead"))
            tie = Tie.FAR if named else floor
            if token.among("lead") and not stops and floor > Tie.FAR and token.text.lower() in ("type", "enter"):
                tie = Tie.LINKED
            count += 1
            linked = False
