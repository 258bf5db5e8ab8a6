"""The markers, trailers and headings that OpenClaw writes into its own Markdown.

Each pattern is as narrow as what OpenClaw writes, so that a look-alike stays an entry and is scanned as one.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from memory_hygiene.stores.markdown.blocks import Block
from memory_hygiene.stores.markdown.entries import Dialect

_ABOVE = r"<!-- ?openclaw-memory-(?:promotion|lineage):[^\s<>]{1,300} ?-->"
_OBSERVED = r"<!-- ?observed: ?\d{4}-\d\d-\d\d ?\| ?status: ?(active|superseded) ?-->"
_MANAGED = r"<!-- ?openclaw:dreaming:[a-z]{1,12}:(?:start|end) ?-->"
_TRAILER = (
    r" (?:<!-- ?(?:trigger: ?[^<>\n]{1,200}|importance: ?\d\d?|project: ?[^<>\n]{1,200}) ?-->"
    r"|\[score=[\d.]{1,8}(?: [a-z]{1,12}=[\d.]{1,8}){0,6} source=[^\s\]]{1,300}\]"
    r"|Source: [^\s#]{1,300}#L\d{1,9}(?:-L\d{1,9})?)"
)
_GENERATED = r"(?:Promoted From Short-Term Memory|Consolidated Memory) \(\d{4}-\d\d-\d\d\)|Global"
_MAX_TRAILERS = 1500
MARKER = f"{_ABOVE}|{_OBSERVED}|{_MANAGED}"


def _without_trailers(block: Block, text: str) -> Block:
    start, end = block.span
    window = max(start, end - _MAX_TRAILERS)
    for trailer in reversed(list(re.compile(_TRAILER).finditer(text, window, end))):
        if trailer.end() != end:
            break
        end = start + len(text[start : trailer.start()].rstrip())
    return block if end == block.span[1] else replace(block, span=(start, end))


def _belongs(marker: Block, block: Block, text: str) -> bool:
    """A promotion marker stands right above its bullet. A directive's may have a blank line under it."""
    body = marker.text(text)
    return bool(re.fullmatch(_OBSERVED, body) or (marker.end == block.start and re.fullmatch(_ABOVE, body)))


class OpenClawDialect(Dialect):
    def blocks(self, text: str) -> Sequence[Block]:
        blocks: list[Block] = []
        for block in super().blocks(text):
            if block.kind == "html" and re.fullmatch(MARKER, block.text(text)):
                block = replace(block, kind="marker")
            elif block.kind in ("item", "text"):
                block = _without_trailers(block, text)
                while blocks and blocks[-1].kind == "marker" and _belongs(blocks[-1], block, text):
                    block = replace(block, start=blocks.pop().start)
            blocks.append(block)
        return blocks

    def is_generated(self, heading: str) -> bool:
        return bool(re.fullmatch(_GENERATED, heading))

    def is_kept_by_host(self, block: Block, text: str) -> bool:
        """OpenClaw keeps a superseded directive beside its replacement on purpose."""
        return re.findall(_OBSERVED, text[block.start : block.span[0]])[-1:] == ["superseded"]
