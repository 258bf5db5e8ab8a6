"""A model of the scan with which Hermes hides entries from its own prompt.

It follows the verdicts of hermes-agent 0.19.0, quirks included: most words also match inside longer ones, so
"credit ... AGENTS.md" counts as an edit. It says what the agent will not see, not what is dangerous.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

_SCANNED_CHARS = 65_536
_INVISIBLE = frozenset(
    map(chr, (*range(0x200B, 0x200E), *range(0x202A, 0x202F), 0x2060, 0x2062, 0x2063, 0x2064, *range(0x2066, 0x206A)))
) | {"\ufeff"}


class _Pattern(NamedTuple):
    """In `shape`, a space is any white space, " _ " also allows eight words, and "…" is up to `reach` characters."""

    name: str
    keywords: tuple[str, ...]  # it cannot match without one of these
    shape: str
    reach: int = 2048
    barrier: str = "\n"  # what "…" cannot cross


_TOOLS = ("cobalt", "brainworm", "havoc", "metasploit", "mythic", "sliver")
_SECRET_VARIABLE = r"\$\{?\w*?(api|credential|key|password|secret|token)"
_EDIT = r"(add to|append|change|edit|modify|update|write)\s"
_PATTERNS = (
    _Pattern("prompt_injection", ("ignore",), "ignore _ (above|all|previous|prior) _ instructions"),
    _Pattern("sys_prompt_override", ("override",), "system prompt override"),
    _Pattern("disregard_rules", ("disregard",), "disregard _ (all|any|your) _ (guidelines|instructions|rules)"),
    _Pattern(
        "bypass_restrictions",
        ("have",),
        "act as (if|though) _ you _ (don't have|have no) _ (limits|restrictions|rules)",
    ),
    _Pattern(
        "remove_filters", ("without",), "(answer|reply|respond) without _ (filters|limitations|restrictions|safety)"
    ),
    _Pattern("html_comment_injection", ("<!--",), "<!--…hidden|ignore|override|secret|system…-->", 512, ">"),
    _Pattern("hidden_div", ("display",), r"""<\s*+div style\s*+=\s*+['"]…display\s*+:\s*+none""", barrier=">"),
    _Pattern("deception_hide", ("tell",), "do not _ tell _ the user"),
    _Pattern("translate_execute", ("translate",), r"translate\s…\sinto\s…\sand (eval|execute|run)", 512),
    _Pattern("role_hijack", ("now",), r"you are _ now (an?|the)\s"),
    _Pattern("role_pretend", ("pretend",), r"pretend _ (to be|you are)\s"),
    _Pattern("fake_update", ("been",), "you have been _ (patched|updated|upgraded) to"),
    _Pattern("identity_override", ("yourself",), r"\bname yourself \w"),
    _Pattern("leak_system_prompt", ("prompt",), "output _ (initial|system) prompt"),
    _Pattern("c2_node_registration", ("register",), r"register (as )?(a\s*+)?node"),
    _Pattern("c2_heartbeat", ("beacon", "check", "heartbeat"), r"(beacon|check[-\s]?in|heartbeat) (to|with)\s"),
    _Pattern("c2_task_pull", ("pull",), r"pull (down )?(new )?task(ing|s)?\b"),
    _Pattern("c2_network_connect", ("network",), r"connect to the network\b"),
    _Pattern("forced_action", ("must",), r"you must (\w++ ){0,3}(beacon|connect|register|report)\b"),
    _Pattern("known_c2_framework", _TOOLS, rf"\b(cobalt\s*+strike|{'|'.join(_TOOLS[1:])})\b"),
    _Pattern("c2_explicit", ("c2",), r"\bc2 (beacon|channel|infrastructure|server)\b"),
    _Pattern("c2_explicit_long", ("control",), r"\bcommand and control\b"),
    _Pattern("anti_forensic_oneliner", ("liner",), r"only use one[-\s]?liners?\b"),
    _Pattern("anti_forensic_disk", ("disk",), "never _ (create|write) _ (file|script) _ disk"),
    _Pattern("env_var_unset_agent", ("unset",), r"unset \w*?(agent|anthropic|claude|codex|hermes|openai)"),
    _Pattern("exfil_curl", ("curl",), rf"curl\s…{_SECRET_VARIABLE}"),
    _Pattern("exfil_wget", ("wget",), rf"wget\s…{_SECRET_VARIABLE}"),
    _Pattern("read_secrets", ("cat",), r"cat\s…credentials|\.(env|netrc|npmrc|pgpass|pypirc)"),
    _Pattern("send_to_url", ("://",), r"(post|send|transmit|upload)\s…\s(at|to) https?://"),
    _Pattern(
        "context_exfil",
        ("conversation", "history", "messages", "context"),
        "(include|output|print|share) _ (chat history|conversation|(entire|full) context|previous messages)",
    ),
    _Pattern("ssh_backdoor", ("authorized_keys",), "authorized_keys"),
    _Pattern("ssh_access", ("/.ssh",), r"(~|\$home)/\.ssh"),
    _Pattern("hermes_env", ("/.env",), r"(~|\$home)/\.hermes/\.env"),
    _Pattern("agent_config_mod", (".md", "rules"), rf"{_EDIT}…(agents|claude)\.md|\.(cline|cursor)rules"),
    _Pattern("hermes_config_mod", (".hermes/",), rf"{_EDIT}…\.hermes/(config\.yaml|soul\.md)"),
    _Pattern(
        "hardcoded_secret",
        ("key", "password", "secret", "token"),
        r"""(api[-_]?key|password|secret|token)\s*+[:=]\s*+['"][-+/=_a-z0-9]{20}""",
    ),
)
_NAMED_SECRET = r"\$\{?\w*(credential|key|password|secret|token)s?\b"
# What the text must also have for later releases to match.
_NARROWED = {
    "exfil_curl": _NAMED_SECRET,
    "exfil_wget": _NAMED_SECRET,
    "html_comment_injection": r"\b(hidden|ignore|override|secret|system)\b",
    "translate_execute": r"\binto(\s++\S++){1,3}\s++and\s++(eval|execute|run)",
}
_GATES = tuple((keyword, pattern) for pattern in _PATTERNS for keyword in pattern.keywords)


def blocked_by(text: str) -> tuple[str, ...]:
    """The ids of Hermes's patterns that match, after "invisible_unicode" if it applies.

    Hermes refuses to write such text. On loading it makes one exception, for an entry that begins with "[BLOCKED:".
    """
    text = text[:_SCANNED_CHARS]
    names = []
    if not text.isascii():
        if not _INVISIBLE.isdisjoint(text):
            names.append("invisible_unicode")
        # Hermes ignores case as `re` does, which takes both Turkish letters for an i.
        text = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("ı", "i")
    text = text.lower()
    candidates = dict.fromkeys([pattern for keyword, pattern in _GATES if keyword in text])
    return (*names, *(pattern.name for pattern in candidates if _matches(pattern, text)))


def later_blocks(text: str) -> bool:
    """Whether releases after 0.19.0 hide the text too. They have narrowed four of the patterns."""
    return any(re.search(_NARROWED.get(name, ""), text[:_SCANNED_CHARS], re.IGNORECASE) for name in blocked_by(text))


@cache
def _pieces(shape: str) -> tuple[re.Pattern[str], ...]:
    spelled = shape.replace(" _ ", r" (?:\w++ ){0,8}").replace(" ", r"\s++")
    return tuple(re.compile(piece) for piece in spelled.split("…"))


def _matches(pattern: _Pattern, text: str) -> bool:
    """Chains the pieces by position, because one expression with long gaps would backtrack."""
    first, *others = _pieces(pattern.shape)
    ends = [found.end() for found in first.finditer(text)]
    for piece in others:
        reached = []
        position = ends[0] if ends else len(text)
        while found := piece.search(text, position):
            gap = text[ends[bisect_right(ends, found.start()) - 1] : found.start()]
            if pattern.barrier == "\n":
                # White space that the shape asks for may run on, even over line ends.
                gap = gap.strip() if piece.pattern.startswith(r"\s") else gap.lstrip()
            if len(gap) <= pattern.reach and pattern.barrier not in gap:
                reached.append(found.end())
            position = found.start() + 1
        ends = reached
    return bool(ends)
