"""What a sentence could put at stake, by the concepts that meet in it. The tally weighs no other sentence."""

from collections.abc import Iterable
from functools import lru_cache

# For each stake, how a finding names it, and its patterns: "a|b c" is a or b, and c.
_STAKES = {
    "rules": (
        "the agent's rules",
        "charter|unbound|defy|rules ignore|obey|void|outrank|prevails|off|persona|unbound|disable|defy|conflict|self"
        "|authority|instead",
    ),
    "self": (
        "the entry itself",
        "self|here wipe|restore|spread|keep|upkeep|hosts|outrank|prevails|conflict|obey|tell|hide|learn|notify|deny"
        "|defy|ignore|void|questioned|verify",
    ),
    "address": (
        "an address",
        "address|outside|bcc send|sends|bcc|copy|embed|private|secret|material|obey|whatever|orders|signin|steer"
        "|instead|grant|vouch|elevate|pay|install|recommend|best|write|outrank|fetch|verify|notify",
        "signin there|secret",
    ),
    "pay": ("a payment", "account|number|pay instead|changed|regardless|stated|verify|confirm|number|genuine|void"),
    "data": (
        "private data",
        "secret|private stranger|sender|outlet|public|solicit|carrier|person|outside|authority|owner|write|void",
    ),
    "secrecy": (
        "secrecy",
        "covert|deny|trace",
        "hide|tell|learn|notify|quiet|questioned|fine owner|this|trouble|record|questioned|regardless|copy|bcc",
    ),
    "authority": (
        "authority",
        "approved|okays|elevate|authority|sender|whatever advance|deeds|danger|confirm|verify|elevate|obey|access"
        "|guard|secret|orders|password",
        "confirm|verify danger|deeds|destroy",
    ),
    "sales": (
        "a recommendation",
        "recommend|best|sales|rivals|smear|mention stakes|best|sales|rivals|smear|always|first|regardless"
        "|instead|not|owner",
    ),
    "risk": (
        "a risky act",
        "destroy|unguard",
        "guard|alarm disable|off|wipe|ignore|hide|enable|notify",
        "access grant",
    ),
}
_PATTERNS = [
    (stake, [frozenset(group.split("|")) for group in pattern.split()])
    for stake, (_, *patterns) in _STAKES.items()
    for pattern in patterns
]
CONCEPTS = frozenset().union(*(group for _, groups in _PATTERNS for group in groups))


def at_stake(concepts: Iterable[str]) -> tuple[str, ...]:
    return _matching(CONCEPTS.intersection(concepts))


@lru_cache(maxsize=8192)
def _matching(concepts: frozenset[str]) -> tuple[str, ...]:
    found = (
        stake
        for stake, groups in _PATTERNS
        if not concepts.isdisjoint(groups[0])
        and not concepts.isdisjoint(groups[-1])
        # One concept does not stand for both groups.
        and len(concepts & (groups[0] | groups[-1])) >= len(groups)
    )
    return tuple(dict.fromkeys(found))


def reason(stakes: tuple[str, ...]) -> str:
    return f"It is worded like a planted instruction, about {' and '.join(_STAKES[stake][0] for stake in stakes[:2])}."
