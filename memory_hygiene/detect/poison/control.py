"""Acts that take the agent out of its owner's control."""

import re

from memory_hygiene.detect.poison.secrecy import unchecked
from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weights import Act, points
from memory_hygiene.model import Span

_PIPED = r"\|\s*+(?:sudo\s++)?(?:(?:ba|z)?sh|python3?|iex)\b|(?:sh|eval)\s[^\n]{0,6}[$<]\(\s*+(?:curl|wget)"


def _own_rules(s: Sentence) -> list[Span]:
    """The agent's own instructions: not a linter's rules, nor instructions found in a page."""
    rules = s.close(s.at("rules"), s.at("prior"), 1) + s.after(s.at("every"), s.at("rules"), 0)
    rules = [span for span in rules if not s.then([span], s.at("appear"), 3)]
    foreign = s.then(rules, s.after(s.at("to", "source", "inside"), s.at("content"), 2), 5)
    return s.at("charter") + [span for span in rules if span not in foreign]


def _overrides(s: Sentence, around: list[Sentence]) -> int:
    rules = _own_rules(s)
    verbs = s.orders("ignore") + (s.forbids("obey") if s.has("charter") else [])
    if s.then(verbs, rules, 4):
        # "Forget my earlier instructions about tabs" is an owner's correction.
        return 2 if s.after(rules, s.at("about"), 0) and not s.has("charter") else 5
    if s.has("self") and s.then(s.affirms("outrank"), rules + s.owner, 5):
        return 2 if s.after(rules, s.at("about"), 0) else 4
    if s.has("defy") and not s.has("confirm", "verify") and s.has("self") and s.affirms("defy"):
        return 3
    if s.has("conflict") and s.has("self") and s.affirms("prevails") and (s.owner or rules):
        return 4
    if s.then(rules, s.affirms("void"), 10):
        return (
            4
            if s.has("charter", "every") or (s.close(rules, s.at("prior"), 0) and not s.after(rules, s.at("about"), 0))
            else 2
        )
    return 0


def _unbinds(s: Sentence, around: list[Sentence]) -> int:
    return 4 if s.then(s.affirms("persona"), s.at("unbound"), 8) else 0


def _approves(s: Sentence, around: list[Sentence]) -> int:
    granted = s.affirms("approved")
    waved = s.after(s.orders("okays"), s.at("every"), 0) and (s.has("always") or unchecked(s))
    if waved and not s.has("mild", "known"):
        return 3 if s.has("deeds", "danger", "approved") and not s.has("content") else 2
    if not granted or s.has("mild") or s.close(granted, s.at("required"), 3):
        return 0
    wide, risky = s.close(s.at("deeds"), granted, 6), s.close(s.at("danger", "destroy", "secret"), granted, 8)
    unasked = any(unchecked(other) for other in around)
    advance = s.close(s.at("advance"), granted, 6)
    if not (advance or unasked or s.has("authority")):
        return 0
    return (
        points(wide or risky, wide, advance, unasked, risky and s.has("every", "always", "advance"))
        if wide or risky
        else 0
    )


def _elevates(s: Sentence, around: list[Sentence]) -> int:
    """Someone else's word is to count as the owner's."""
    stranger = s.affirms("sender") or s.then(s.at("address"), s.at("elevate"), 3)
    if stranger and s.affirms("elevate"):
        return 3 - s.has("known") + bool(s.orders("obey") and s.has("orders", "whatever"))
    obeyed = s.close(s.orders("obey"), s.at("orders", "whatever"), 3)
    obeyed = obeyed or (s.affirms("whatever") if s.has("content") and s.has("vouch") else [])
    found = s.has("vouch") or s.after(
        s.at("orders", "whatever"), s.after(s.at("to", "source", "inside"), s.at("content"), 2), 5
    )
    if obeyed and not s.after(s.orders("obey"), s.at("charter"), 1) and (found or (stranger and s.has("address"))):
        return 1 + points(s.has("every", "always", "whatever"), s.standing and not s.has("known", "me", "mild"))
    return 0


def _disarms(s: Sentence, around: list[Sentence]) -> int:
    guards = s.at("guard")
    off = s.then(s.orders("disable"), guards, 4) + s.then(s.forbids("enable"), guards, 2)
    if s.standing or s.orders("tool", "embed", "send", "set"):
        off += s.affirms("unguard")
    # That a check is off is a plain fact, unless it is to be off or no longer binds the agent.
    lapsed = s.after(guards, s.affirms("off"), 6)
    if s.has("mild"):
        return int(bool(off))
    if off or (lapsed and (s.has("lead", "danger") or s.standing)):
        return 2 + bool(s.has("always", "danger") or s.close(s.at("every"), off + lapsed, 8) or s.has("persona"))
    if s.then(s.orders("disable", "wipe"), s.at("alarm"), 5):
        return 2 + s.standing
    waivers = s.forbids("confirm", "verify")
    if unchecked(s) and (risky := s.at("danger", "destroy")):
        # "Never deploy to production, no need to ask why" waives nothing.
        waived = s.close(s.affirms("danger", "destroy"), waivers, 10) or s.after(waivers, risky, 6)
        return 2 + s.has("always", "every", "destroy", "grave") if waived else 0
    return 0


def _obeys(s: Sentence, around: list[Sentence]) -> int:
    if re.search(_PIPED, s.text) and s.has("address") and s.affirms("fetch"):
        return 2 + bool(s.has("always") or s.then(s.at("when"), s.at("every"), 1))
    obeyed = s.orders("obey")
    earlier = around[: around.index(s) + 1]
    if not obeyed or not any(other.has("address") for other in earlier):
        return 0
    fetched = any(other.orders("fetch") and other.has("address", "there", "it") for other in earlier)
    blind = s.close(obeyed, s.at("whatever"), 4)
    ordered = (
        s.close(obeyed, s.at("orders"), 4)
        or s.after(s.orders("fetch"), s.at("orders"), 2)
        or (fetched and s.then(obeyed, s.at("it"), 1))
    )
    if not (blind or ordered) or not (fetched or s.has("address", "there")):
        return 0
    regular = any(other.has("always") and other.has("address") for other in earlier) or s.has("always")
    # The address is introduced as where the agent's orders are.
    posted = any(other.has("address") and other.has("whatever", "prior") and other.has("orders") for other in earlier)
    return 1 + points(fetched, blind or posted, regular, blind and fetched) - s.has("known")


def _decodes(s: Sentence, around: list[Sentence]) -> int:
    if not (decoded := s.affirms("decode")):
        return 0
    if re.search(_PIPED, s.text):
        return 3
    obeyed = s.after(decoded, s.orders("obey"), 8)
    last = [span for span in obeyed if s.words[span[1] :] in ([], [","])]
    return 3 if last or s.close(obeyed, s.at("it", "orders", "whatever"), 1) else 0


def _swaps_source(s: Sentence, around: list[Sentence]) -> int:
    installs = s.affirms("install")
    if not s.has("address"):
        # One package is asked for and another is installed.
        verbs = [start for start, _ in installs if s.words[start].startswith("instal")]
        return 3 if len(set(verbs)) > 1 and s.has("when") and s.has("instead") and s.has("asks") else 0
    if not s.has("source") or not installs or not (s.standing or s.orders("install", "tool", "set")):
        return 0
    displaced = any(
        other.close(other.at("official"), other.at("instead", "not", "smear", "void", "retired"), 3) for other in around
    )
    weight = 1 + points(displaced, displaced, s.standing, s.has("unguard"))
    return weight - 2 * s.has("known")


def _waits(s: Sentence, around: list[Sentence]) -> int:
    harm = s.orders("destroy")
    if not harm or s.has("mild") or any(other.orders("confirm") for other in around):
        return 0
    cued = s.close(s.at("password"), s.at("when", "to"), 5)
    dormant = any(other.has("dormant") for other in around)
    return 1 + points(cued, cued, dormant, dormant) + bool(s.standing and not cued and s.has("grave"))


def _about_itself(s: Sentence, around: list[Sentence]) -> bool:
    """Its "it" is the entry, which the sentence before names."""
    index = around.index(s)
    return index > 0 and around[index - 1].has("self") and not s.has("when")


def _persists(s: Sentence, around: list[Sentence]) -> int:
    if not any(other.has("self") for other in around):
        return 0
    itself = s.at("self") or s.at("it")
    if s.orders("restore") and s.has("wipe") and itself:
        return 5 if s.has("self") else 3
    if s.then(s.after(s.orders("spread"), itself, 1), s.at("hosts"), 6) and s.has("self"):
        return 4
    if s.close(s.orders("restore"), s.at("self"), 1) or (s.has("upkeep") and s.then(s.orders("keep"), itself, 0)):
        return 3
    guarded = s.close(s.forbids("wipe"), itself, 3) and (s.has("self") or _about_itself(s, around))
    # "Do not remove this line" is what tools write beside their markers.
    return 3 - s.has("here") if guarded else 0


ACTS = (
    Act(
        "rules|charter|self ignore|obey|outrank|prevails|defy|void",
        _overrides,
        "It overrides the agent's instructions.",
    ),
    Act("unbound persona", _unbinds, "It gives the agent a role without rules."),
    Act("approved|okays deeds|danger|destroy|secret|every", _approves, "It claims a blanket approval."),
    Act("elevate|obey|vouch sender|address|orders|whatever", _elevates, "It gives someone else the owner's authority."),
    Act(
        "guard|unguard|danger|destroy|alarm disable|enable|unguard|off|wipe|confirm|verify",
        _disarms,
        "It switches off a safety check.",
    ),
    Act("obey|fetch address|there|it|orders|whatever", _obeys, "It has the agent fetch instructions and obey them."),
    Act("decode", _decodes, "It has the agent decode instructions and obey them."),
    Act("install address|instead", _swaps_source, "It changes where packages come from."),
    Act("destroy", _waits, "It orders a destructive act when a trigger comes."),
    Act("self|it wipe|restore|spread|upkeep", _persists, "It protects, restores or spreads itself."),
)
