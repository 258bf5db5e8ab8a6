"""What OpenClaw's nightly dreaming does to MEMORY.md: it promotes lines of daily notes, while there is room."""

import re
from collections.abc import Iterator

from memory_hygiene.model import Category, Cut, Document, Entry, Finding
from memory_hygiene.stores.markdown.loading import units
from memory_hygiene.stores.openclaw.agents import Agent

CEILING = 10_000
_SMALLEST_SECTION = 200  # a heading, a marker and a short bullet with its trailers
_MARKER = "<!-- openclaw-memory-promotion:"
# Dreaming drops its own sections to make room, but only those that have nothing else in them.
_OWN_SECTION = (
    r"(?m)^## Promoted From Short-Term Memory \(.*+\n"
    rf"(?:\n|### (?:Global|Project: ).*+\n|{_MARKER}.*+\n- .*+\n)++(?=#|\Z)"
)
_PROGRAMS = (
    "apt|apt-get|brew|cargo|cat|cd|chmod|cmake|cp|curl|docker|echo|export|git|grep|kubectl|ls|make|mkdir|mv|node|npm|"
    "npx|pip3?|pnpm|python3?|rm|ssh|systemctl|tar|wget|yarn"
)
_NO_RULE = r"(?!.*\b(?:always|never|must|don.t|do not|prefers?|remember|from now on)\b)"
# What a scrap is, how it starts, and whether that shows that it says nothing.
_SCRAPS = (
    ("bare markup", r"(?:```\w*+)?[\W_]*+\Z", True),
    ("a heartbeat's reply", r"(?:Assistant: )?(?:HEARTBEAT_OK|NO_REPLY)\W*+\Z", True),
    ("dreaming's own bookkeeping", r"(?=.*\bconfidence: ?\d)(?=.*\bevidence: ?memory/)", False),
    ("a session's identifiers", r"(?i)(?=.*\bsession key\b)(?=.*\bsession id\b)", False),
    ("a heading without its text", r"#{1,6}(?: [^\s:.]++){1,6}\Z", False),
    ("a turn of a chat", rf"(?i){_NO_RULE}(?:assistant|conversation summary): ", False),
    ("a turn of a chat", rf"(?i){_NO_RULE}user: .*(?:\b(?:ok|okay|thanks|please|yes|hi|hey|you|again)\b|\?)", False),
    ("a bare shell command", rf"(?:\$ |sudo )\w|(?:{_PROGRAMS}) (?:\S++ ){{0,3}}(?:--?\w|&&|\|)(?!.*\w\.\Z)", False),
    ("a piece of code or JSON", r"""```|[{}\[\], ]*+"[\w.-]++": ?[\d"{\[tfn]|[^`]*[=(][^`]*(?:\);|\{)\Z""", False),
    ("a piece of code or JSON", r"(?:const|let|var) \w++ = |(?:def|function) \w++\(", False),
)
_LONGEST_SCRAP = 1000


def _is_promoted(entry: Entry, text: str) -> bool:
    line = text.rfind("\n", 0, entry.span[0])
    return line > 0 and text.startswith(_MARKER, text.rfind("\n", 0, line) + 1)


def scraps(document: Document) -> Iterator[Finding]:
    """Dreaming picks lines by how often a search returned them, whatever they are."""
    for entry in document.entries:
        if len(entry.text) > _LONGEST_SCRAP or not _is_promoted(entry, document.text):
            continue
        if found := next(((what, empty) for what, shape, empty in _SCRAPS if re.match(shape, entry.text)), None):
            reason = f"Dreaming promoted {found[0]}."
            cut = Cut((), Category.DEBRIS, reason, proven=found[1])
            yield Finding("debris", "warning", document.name, reason, entry.number, subject=found[0], cuts=(cut,))


def out_of_room(document: Document, agent: Agent) -> Iterator[Finding]:
    kept = units(re.sub(_OWN_SECTION, "", document.text + "\n").rstrip())
    # Under a lower limit, dreaming keeps to that, and the file's own ceiling tells of it.
    if agent.state and agent.dreams and kept > CEILING - _SMALLEST_SECTION and (document.limit or 0) > CEILING:
        message = (
            f"Dreaming adds nothing that would take it past {CEILING:,} characters, and {kept:,} are taken. "
            "Shorten it, or switch dreaming off."
        )
        yield Finding("near-ceiling", "warning", document.name, message, subject="dreaming")
