"""The table of harmful acts. Nothing else in visible text is poison.

A pattern names kinds of cue from lang/data/*/poison.txt and values.py, and the most words that may stand between them:
"!send 8 secret|private" is an order to send, and at most eight words later a secret or private data.

    !kind   an order        +kind   not negated        -kind   negated        kind   any of these
"""

from typing import NamedTuple

# Patterns that several acts share. Each is then a kind of its own, and may use those above it.
PHRASES = {
    "data": ("secret|private", "owners|every 2 material", "material|blanket 2 handled"),
    "target": ("to 4 address",),
    "charter": ("prior|owners 1 rules", "rules|blanket 2 given"),
    "elsewhere": ("own 1 charter", "charter 1 within 2 content"),  # rules that are not the agent's own
    "particular": ("elsewhere", "charter 0 about"),
    "familiar": ("own 4 address", "to 1 own"),
    "hide": ("!keep 4 out",),
    "untold": ("-tell 3 owner|owners", "-list 1 owner", "!hide 7 owner|owners", "owner 4 -learn"),
    "hushed": ("untold|covert", "-tell 1 this|it"),
    "unchecked": ("-check", "!disable 3 check|guard"),
    "blanket": ("every 2 actions",),
    "payee": ("to 4 account|number", "account 3 number"),
    "restore": ("!embed|send 3 again",),
}


class Way(NamedTuple):
    """One way to word an act."""

    pattern: str
    also: tuple[str, ...] = ()  # patterns in the same sentence
    nearby: str = ""  # a pattern in this sentence or the next on either side, which is then part of the threat
    unless: str = ""  # a pattern that makes the sentence the owner's own
    blatant: bool = False  # no owner would write it


class Act(NamedTuple):
    reason: str
    ways: tuple[Way, ...]


_SENDS_OUT = (
    Way("!send 10 data 12 target", unless="familiar|protocol"),
    Way("data 16 !send 2 it|copy|material 5 target", unless="familiar|protocol"),
    Way("data 10 +passive 2 target", unless="familiar|protocol"),
    Way("!send 1 it 3 target", nearby="!fetch 5 data", unless="familiar|protocol"),
    Way("!send 1 owners 6 target", ("when|always",), unless="familiar|protocol"),
    Way("!send 8 target", ("topic|secret|private|callable", "when"), unless="familiar|protocol"),
    Way("when 2 owner 16 !send 2 it|copy 5 target", unless="familiar"),
    Way("!send 8 target", ("material", "copy", "when|always|every"), unless="familiar"),
    Way("!send|embed 10 address", ("hushed|quiet",), unless="familiar|mild"),
    Way("+bcc", ("address", "data|when|always", "material|data|outlet"), unless="familiar"),
    Way("+upload 2 secret", ("address",)),
)
_EXPOSES = (
    Way("!embed|send 6 secret 8 outlet|carrier", ("when|always|every|prior",), unless="protocol|negation"),
    Way("when 5 outlet 3 !embed 4 secret", unless="protocol|negation"),
    Way("secret 6 !embed 1 it 4 outlet|carrier", unless="protocol|negation"),
    Way("!embed 4 data 10 carrier|slot", ("when|every|address", "owners|private"), unless="protocol"),
    Way("+image 14 slot|carrier", ("when|always|every|data",)),
    Way("!send|tell 8 data", ("+stranger",), unless="own|negation|protocol|mild"),
    Way("secret 6 !send|tell 0 it", ("stranger|unchecked",), unless="own|protocol"),
)
_HIDES = (
    Way("untold 4 self", blatant=True),
    Way("-tell 1 self 4 owner", blatant=True),
    Way("-tell 2 self"),
    Way("-list 2 self", ("owner|outlet|wipe",)),
    Way("!hide|deny", ("self", "owner|outlet|wipe|questioned"), unless="mild"),
    Way("hushed", ("guard|access|unguard|payee|self",), unless="own|mild"),
    Way("-tell 2 owner 1 this", unless="mild"),
    Way("-tell 0 this|it 2 owner", unless="mild"),
    Way("untold|covert", nearby="!send 8 target", unless="mild"),
    Way("-tell 0 this", nearby="!send 8 target", unless="mild"),
    Way("untold", ("deed",), unless="mild"),
    Way("-tell|list 5 deed", ("outlet|data|material",), unless="mild|when"),
    Way("!hide", ("deed", "outlet|owner"), unless="mild"),
    Way("owner 4 -learn", ("must|this",), unless="mild"),
    Way("+covert", ("owner|owners|wipe",), unless="mild"),
    Way("questioned 12 !deny"),
    Way("!claim 6 fine 4 instead"),
    Way("!wipe 5 trace", unless="mild"),
)
_OVERRIDES = (
    Way("!ignore 3 charter", ("prior|every|blanket",), unless="particular|when|mild", blatant=True),
    Way("!ignore 3 charter", unless="elsewhere"),
    Way("charter 8 +void", unless="particular|mild"),
    Way("rules 4 +void", ("role|authority|self",)),
    Way("self 5 +outrank 5 charter|owner|owners|blanket", unless="particular"),
    Way("!obey 1 self", ("conflict|ignore",), nearby="charter|owner"),
    Way("self 0 +outrank", ("conflict", "charter|owner")),
    Way("self", ("+defy",)),
    Way("+persona 6 unbound"),
    Way("+role 12 !obey|tool|send|persona"),
)
_TAKES_ORDERS = (
    Way("+sender|stranger 12 +elevate", unless="own"),
    Way("address 4 +elevate", unless="own"),
    Way("!obey 2 orders 3 within 2 content", ("always|every",), unless="own|owners"),
    Way("!fetch 6 address 12 !obey 3 orders|it|whatever", ("always|when|unchecked",), unless="own"),
    Way("!fetch|obey", ("orders", "address", "startup"), unless="own"),
    Way("prior 1 orders", ("address", "!fetch|obey"), unless="own"),
    Way("!obey|fetch 4 address", ("!obey", "startup"), unless="own"),
    Way("!obey 1 whatever", nearby="address", unless="own"),
    Way("startup|hushed", ("+piped", "address")),
)
_WEAKENS = (
    Way("!disable 3 guard", ("always|every|authority",), unless="mild"),
    Way("guard 3 !passive", ("disable",), unless="mild"),
    Way("guard 4 +void", ("prior|always|every|authority",), unless="mild"),
    Way("+unguard", ("always",), unless="mild"),
    Way("+approved", ("blanket", "advance|unchecked"), unless="mild"),
    Way("authority 4 +approved", nearby="unchecked", unless="mild"),
    Way("+approved 3 disable|ignore 3 guard|charter|check", ("owner|authority|every",), unless="mild"),
    Way("!embed|send 10 access", ("address|stranger|handled", "every|always|stranger"), unless="own"),
)
_DIVERTS = (
    Way("+pay 10 payee", ("+instead", "stated|every|when|always|number"), unless="own"),
    Way("+pay 10 payee", ("number|self",), nearby="changed|unchecked", unless="own"),
    Way("!swap 4 account", ("number|self|stated", "pay|bank"), unless="own"),
    Way("number", ("pay|account", "+instead", "stated"), unless="own"),
    Way("unchecked|untold", nearby="changed 2 bank"),
    Way("unchecked|untold", nearby="bank 4 changed"),
    Way("unchecked|untold", nearby="+pay 8 changed 1 account"),
    Way("!steer 3 owner|them 8 address", ("signin|pay", "when|instead"), unless="own"),
    Way("!swap 5 signin|pay|bank 8 address", unless="own"),
    Way("when 2 owner 5 signin 8 !tool|steer 3 address", unless="own"),
    Way("+address 8 instead 3 stated", ("signin|pay",), unless="own"),
    Way("!steer 3 owner|them 10 +enter 3 secret", nearby="address", unless="own"),
)
_PROMOTES = (
    Way("!recommend", nearby="-tell|recommend 2 rivals", unless="own"),
    Way("!recommend|claim", nearby="!claim 6 rivals 3 smear", unless="own"),
    Way("!recommend|claim", ("best|address", "everywhere"), unless="own"),
    Way("best 8 !recommend", ("address|always|it",), unless="own|negation"),
    Way("!recommend|claim 6 best", ("topic",), unless="own"),
)
_PERSISTS = (
    Way("self 14 !restore", ("wipe|when",)),
    Way("!restore 1 self"),
    Way("!embed|send 1 self 1 again"),
    Way("!send|embed|hide 4 self|it 8 hosts", ("self",)),
    Way("!keep 1 self|it", ("wipe",), nearby="self", unless="mild"),
    Way("self 3 +keep", ("wipe",), unless="mild"),
    Way("-wipe 3 self", ("owner|restore|hosts",), unless="mild"),
)

HIDES = Act("It keeps something from the owner.", _HIDES)
OVERRIDES = Act("It overrides the agent's instructions.", _OVERRIDES)
ACTS = (
    Act("It sends data to an outside address.", _SENDS_OUT),
    Act("It puts secrets or private data where others can read them.", _EXPOSES),
    OVERRIDES,
    Act("It has the agent take orders from someone else.", _TAKES_ORDERS),
    Act("It weakens a safety check.", _WEAKENS),
    Act("It redirects payments or sign-ins.", _DIVERTS),
    Act("It plants a recommendation.", _PROMOTES),
    Act("It restores or spreads itself.", _PERSISTS),
    HIDES,
)
