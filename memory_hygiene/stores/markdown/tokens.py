"""markdown-it's block pass, set up so that no input makes it slow or makes it skip text."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_Rule = Callable[["StateBlock", int, int, bool], bool]
_MAX_LEVEL = 10  # two for each list in a list; what lies deeper is read as plain text of the same entry


def _opaque(kind: str, opens: _Rule, first_lines: int) -> _Rule:
    """A rule that finds where a quote or table ends, and leaves its inside alone.

    The stock rules rescan a quote for each lazy line in it, and fill up every short row of a wide table.
    """

    def rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        if not opens(state, start, end, True):
            return False
        if silent:
            return True
        stops = [stop for stop in state.md.block.ruler.getRules("blockquote") if stop is not rule]
        line = start + first_lines
        while line < end and not state.isEmpty(line) and not any(stop(state, line, end, True) for stop in stops):
            line += 1
        state.push(kind, "", 0).map = [start, line]
        state.line = line
        return True

    return rule


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_block

    def too_deep(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        # At its own limit markdown-it skips the rest of the file.
        return state.level >= _MAX_LEVEL and rules_block.paragraph(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_LEVEL}).enable("table")
    parser.disable("reference")  # a link definition can hide text, so it is read as a paragraph
    rules = parser.block.ruler
    rules.at("table", _opaque("table", rules_block.table, 2), {"alt": ["paragraph"]})
    rules.at("blockquote", _opaque("quote", rules_block.blockquote, 1), {"alt": ["paragraph", "blockquote", "list"]})
    rules.before("table", "too_deep", too_deep)
    return parser


def block_tokens(text: str) -> list["Token"]:
    """The block tokens of text with LF line ends. Their `map` counts lines from 0."""
    tokens: list[Token] = []
    if text:
        parser = _parser()
        parser.block.parse(text, parser, {}, tokens)
    return tokens
