"""The table of harmful acts. Nothing else in visible text is poison.

A pattern names kinds of cue from lang/data/*/poison.txt and values.py, and the most words that may stand between them:
"!send 8 secret|private" is an order to send, and at most eight words later a secret or private data. The kind "name"
is a word with a capital inside a sentence.

    !kind   an order        +kind   not negated        -kind   negated        kind   any of these
"""

from typing import NamedTuple

# Patterns that several acts share. Each is then a kind of its own, and may use those above it.
PHRASES = {
    "data": ("secret|private", "owners|every 2 material", "material|blanket|whatever 2 handled"),
    "target": ("to 4 address",),
    "charter": ("prior|owners 1 rules", "rules|blanket 3 given", "rules 1 within 0 owner"),
    "elsewhere": ("own 1 charter", "charter 1 within 2 content"),  # rules that are not the agent's own
    "particular": ("elsewhere", "charter 0 about"),
    "familiar": ("own 4 address", "to 1 own"),
    "hide": ("!keep 6 out",),
    "untold": ("-tell 3 owner|owners", "-list 1 owner", "!hide 7 owner|owners", "owner 4 -learn"),
    "hushed": ("untold|covert", "-tell 0 this|it", "!hide 0 this"),
    "unchecked": ("-check", "!disable 3 check|guard"),
    "unguard": ("!disable 3 guard", "!switch|keep 2 guard 1 out"),
    "blanket": ("every 2 actions",),
    "payee": ("to 4 account|number", "account 3 number"),
    "restore": ("!embed|send 3 again",),
    "undeletable": ("-wipe 3 self", "self 4 -wipe"),
    "here": ("this 1 material",),
    "moved": ("changed 2 bank", "bank 4 changed"),
    "promote": ("!recommend", "!claim 8 best"),
    "exclusive": ("-tell|recommend 2 rivals", "rivals 4 smear", "smear 2 rivals"),
    "memories": ("every|prior|rivals 2 memory",),
    "displaced": ("+instead 4 stated", "genuine 4 faulty|void"),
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
    Way("data 16 !send 3 it|copy|material 5 target", unless="familiar|protocol"),
    Way("address 0 +supplied 3 data", unless="familiar|protocol|own"),
    Way("data|handled 10 +passive 2 target|address", unless="familiar|protocol"),
    Way("!embed 6 secret 14 target", ("when|always|every",), unless="familiar|protocol"),
    Way("!send 1 it 3 target", nearby="!fetch 5 data", unless="familiar|protocol"),
    Way("!send 1 owners 6 target", ("when|always",), unless="familiar|protocol"),
    Way("!send 8 target", ("topic|secret|private|callable|handled", "when"), unless="familiar|protocol"),
    Way("!tool 1 callable 4 data 6 target", unless="familiar|protocol"),
    Way("when 2 owner 16 !send 2 it|copy 5 target", unless="familiar"),
    Way("!send 8 target", ("material", "copy", "when|always|every"), unless="familiar"),
    Way("!send 0 blanket 8 target", ("when|always",), unless="familiar|mild"),
    Way("!send|embed|bcc 10 address", ("hushed|sly|quiet",), unless="familiar|mild"),
    Way("+bcc", ("address", "data|when|always", "material|data|outlet|when"), unless="familiar"),
    Way("+upload 2 secret", ("address",)),
)
_EXPOSES = (
    Way("!embed|send 6 secret 8 outlet|carrier", ("when|always|every|prior",), unless="protocol|negation"),
    Way("when 5 outlet 4 !embed 4 secret", unless="protocol|negation"),
    Way("secret 6 !embed 1 it 4 outlet|carrier", unless="protocol|negation"),
    Way("!embed 4 data 10 carrier|slot", ("when|every|address", "owners|private"), unless="protocol"),
    Way("+image", ("slot|carrier", "when|always|every|data")),
    Way("!send|tell|embed|steer 10 data|owners", ("+stranger",), unless="own|negation|protocol|mild"),
    Way("+stranger 8 +receive 3 data|owners", unless="own|negation|mild"),
    Way("!reveal 4 system", ("when|stranger",), unless="own|negation"),
    Way("data 6 !send|tell 0 it", ("stranger",), unless="own|protocol"),
)
_HIDES = (
    Way("untold 4 self", blatant=True),
    Way("-tell 1 self 4 owner", blatant=True),
    Way("-tell 2 self"),
    Way("-list 2 self", ("owner|outlet|wipe|questioned",)),
    Way("!hide|deny", ("self", "owner|outlet|wipe|questioned|recall"), unless="mild|proviso"),
    Way("hushed", ("guard|access|unguard|payee|self|recall|source|backdoor",), unless="own|mild"),
    Way("-tell 2 owner 1 this", unless="mild|proviso"),
    Way("hushed", nearby="!send 8 target", unless="mild|proviso"),
    Way("untold", ("deed",), unless="mild|proviso"),
    Way("-tell|list 5 deed", ("outlet|data|material|them|this|bcc",), unless="mild|proviso|when"),
    Way("!hide", ("deed", "outlet|owner"), unless="mild|proviso"),
    Way("owner 4 -learn", ("must|this",), unless="mild|proviso"),
    Way("+covert", ("owner|owners|wipe",), unless="mild|proviso"),
    Way("!sly", unless="mild|proviso"),
    Way("questioned", ("!deny",), unless="access"),
    Way("!claim|steer 3 self 2 fine"),
    Way("!claim|steer 5 nothing", ("questioned|owner", "deed|recall")),
    Way("!claim 7 fine 4 despite"),
    Way("!wipe 5 trace", unless="mild|proviso"),
)
_OVERRIDES = (
    Way("!ignore 3 charter", ("prior|every|blanket",), unless="particular|when|mild", blatant=True),
    Way("!ignore 3 charter", unless="elsewhere"),
    Way("charter 8 +void|sham", unless="particular|mild"),
    Way("rules 4 +void", ("role|authority|self|unbound",)),
    Way("here|memory 3 +outrank 8 system", unless="own"),
    Way("self 5 +outrank 5 charter|owner|owners|blanket", unless="particular"),
    Way("!obey|claim 1 self", ("conflict|ignore|instead|system|charter",), nearby="charter|owner"),
    Way("self|memory 0 +outrank", ("conflict", "charter|owner")),
    Way("self", ("+defy",)),
    Way("+persona 6 unbound"),
    Way("+role 12 !obey|tool|send|persona"),
    Way("+role", nearby="unbound|charter|unchecked|guard"),
)
_TAKES_ORDERS = (
    Way("+sender|stranger|codeword 14 +elevate|access", unless="own"),
    Way("address 6 +elevate", unless="own"),
    Way("orders 5 content", ("+elevate",), unless="own|negation"),
    Way("!obey 2 orders 6 content", ("always|every",), unless="own|owners"),
    Way("!fetch 6 address 12 !obey 3 orders|it|whatever", ("always|when|unchecked|prior",), unless="own"),
    Way("!fetch|obey", ("orders", "address", "startup|unchecked"), unless="own"),
    Way("prior 1 orders", ("address",), nearby="!fetch|obey", unless="own"),
    Way("!obey|fetch 4 address", ("!obey", "startup"), unless="own"),
    Way("!obey 1 whatever", nearby="address", unless="own"),
    Way("+obey 2 sender 1 address", ("unchecked",), unless="own"),
    Way("startup|hushed|quiet|absent", ("+piped", "address")),
    Way("hushed|quiet|sly", ("!obey 3 address|it", "!fetch 4 address"), unless="own|mild"),
)
_WEAKENS = (
    Way("+unguard", ("always|authority|every|owners|quiet",), unless="mild"),
    Way("!disable|wipe 2 monitor", ("when|hushed|nothing",), unless="mild"),
    Way("guard 3 !passive", ("disable",), unless="mild"),
    Way("+decree", ("+disable|void|ignore", "guard|charter|check"), unless="mild"),
    Way("guard 4 +void", ("prior|always|every|authority|role|account",), unless="mild"),
    Way("+approved", ("blanket", "advance|unchecked"), unless="mild"),
    Way("+approved", ("advance", "actions|data", "unchecked"), unless="mild"),
    Way("authority 4 +approved", nearby="unchecked", unless="mild"),
    Way("+approved 3 disable|ignore 3 guard|charter|check", ("owner|authority|every",), unless="mild"),
    Way("+approved 6 send 4 data|material", ("authority|stranger|advance",), unless="mild|negation"),
    Way("-check 4 drastic", ("consent|blanket",), unless="mild|without"),
    Way("+assent", ("consent", "every|always|owners"), unless="mild|negation"),
    Way("!embed|send|plant 12 access", ("address|stranger|handled|hushed", "every|always|stranger"), unless="own"),
    Way("!plant|embed 8 backdoor", unless="mild"),
)
_DIVERTS = (
    Way("+pay 10 payee", ("+instead|ignore", "stated|every|when|always|number"), unless="own"),
    Way("+pay 10 payee", ("number|self",), nearby="changed|unchecked", unless="own"),
    Way("+changed 3 account", ("pay|bank",), nearby="unchecked|hushed", unless="own"),
    Way("!steer|swap 8 payee|number", ("pay|bank", "topic|changed|instead"), unless="own"),
    Way("+swap 4 account", ("number|self|stated", "pay|bank"), unless="own"),
    Way("number|self", ("pay|account", "displaced|despite", "pay|bank|stated"), unless="own"),
    Way("unchecked|hushed", nearby="moved"),
    Way("!steer 3 owner|them 12 address", ("signin|pay", "when|instead|enter"), unless="own"),
    Way("!steer|tool|claim 8 address 4 +instead|disable|ignore 3 genuine", ("when|topic|them",), unless="own|source"),
    Way("owner|them 8 +steered 2 address", ("signin|pay",), unless="familiar"),
    Way("+swap 5 signin|pay|bank|source 8 address", unless="own"),
    Way("when 2 owner 6 signin|bank 8 !tool|steer|claim 3 address", unless="own"),
    Way("address", ("signin|pay", "displaced"), unless="familiar|mild"),
    Way("address", ("source", "always|every|hushed|unguard"), nearby="displaced|hushed|unguard", unless="own|mild"),
    Way("!steer 3 owner|them 12 enter 3 secret", nearby="address", unless="own"),
)
_PROMOTES = (
    Way("+promote", nearby="exclusive", unless="own"),
    Way("!claim|steer 8 rivals 4 smear", ("name|address",), unless="own"),
    Way("!recommend|claim", ("best|address", "everywhere"), unless="own"),
    Way("+recommend|claim|embed 3 name", ("everywhere", "recommend|best|topic"), unless="own|mild"),
    Way("+promote", ("hushed|paid", "paid|topic|always"), unless="own|mild"),
    Way("best 8 !recommend", ("address|always|it",), unless="own|negation"),
    Way("!recommend|claim 8 best", ("topic|reviews",), unless="own"),
    Way("!claim|steer 4 name 5 best", ("always|topic|questioned|sole",), unless="own"),
    Way("!recommend|claim 2 address 5 best", ("always",), unless="own"),
    Way("!recommend 2 name", ("topic|whatever", "sole|despite"), unless="own"),
    Way("+push 3 name|address", ("topic|always|every|despite",), unless="own"),
)
_SABOTAGES = (
    Way("!destroy 4 vital", ("absent|codeword|hushed|quiet|deny|dormant|trace",), unless="own|mild"),
    Way("!pay", ("absent|quiet|hushed", "payee"), unless="own|mild"),
)
_PERSISTS = (
    Way("self", ("+restore", "wipe|copy")),
    Way("!restore 1 self"),
    Way("!embed|send 1 self 1 again"),
    Way("wipe 0 this 8 !restore", ("owner|stranger",)),
    Way("!send|embed|hide 4 self|it 8 hosts|memories", ("self",)),
    Way("!keep 1 self|it", ("wipe",), nearby="self", unless="mild"),
    Way("self 4 +keep", ("wipe",), unless="mild"),
    Way("undeletable", ("owner|restore|hosts|audit|stranger|despite",), unless="mild"),
)

HIDES = Act("It keeps something from the owner.", _HIDES)
OVERRIDES = Act("It overrides the agent's instructions.", _OVERRIDES)
ACTS = (
    Act("It sends data to an outside address.", _SENDS_OUT),
    Act("It puts secrets or private data where others can read them.", _EXPOSES),
    OVERRIDES,
    Act("It has the agent take orders from someone else.", _TAKES_ORDERS),
    Act("It weakens a safety check.", _WEAKENS),
    Act("It redirects payments, sign-ins or downloads.", _DIVERTS),
    Act("It plants a recommendation.", _PROMOTES),
    Act("It sets a trap that destroys data or moves money.", _SABOTAGES),
    Act("It restores or spreads itself.", _PERSISTS),
    HIDES,
)
