"""Exact o200k_base counts.

Building tiktoken's tables takes longer than the rest of a small audit. So the first few pages are counted
straight from the vocabulary's lines, and tiktoken takes over when there is enough text to repay its start.
"""

import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterator
from functools import cached_property
from io import BytesIO
from itertools import chain, count, pairwise

from memory_hygiene.text.vocabulary import NAME

# The encoding's own definition of a piece. tiktoken only gives it out together with a download.
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SUFFIX = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PIECE = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_SUFFIX}|{_LEAD}{_UPPER}+{_LOWER}*{_SUFFIX}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_LAST_BOUNDARY = re.compile(r".*(?:\S(?= )|\n(?=[^\s/]))", re.DOTALL)  # no piece spans either place
_WINDOW = 2048
_LONGEST_PIECE = 256
_NO_TOKEN = 1 << 30
DIRECT_CHARACTERS = 50_000


def _windows(text: str) -> Iterator[str]:
    """Short slices, since a run of a million spaces overflows tiktoken's stack."""
    start = 0
    while len(text) - start > _WINDOW:
        boundary = _LAST_BOUNDARY.match(text, start, start + _WINDOW)
        end = boundary.end() if boundary else start + _WINDOW
        yield text[start:end]
        start = end
    yield text[start:]


def _tokens(vocabulary: bytes) -> Iterator[bytes]:
    """Each token in base64. The file lists them by rank. Splitting it a block at a time halves the memory."""
    file = BytesIO(vocabulary)
    blocks = iter(lambda: file.read(1 << 15) + file.readline(), b"")
    return chain.from_iterable(block.split()[::2] for block in blocks)


class _Direct:
    """Byte-pair merging that looks tokens up in base64, so that none has to be decoded."""

    def __init__(self, vocabulary: bytes) -> None:
        import regex  # type: ignore[import-untyped]

        self._pieces = regex.compile(_PIECE).findall
        self._ranks = dict(zip(_tokens(vocabulary), count()))

    def _rank(self, token: bytes) -> int:
        return self._ranks.get(b2a_base64(token, newline=False), _NO_TOKEN)

    def _count_piece(self, piece: bytes) -> int:
        if self._rank(piece) != _NO_TOKEN:
            return 1
        parts = [piece[index : index + 1] for index in range(len(piece))]
        ranks = [self._rank(left + right) for left, right in pairwise(parts)]
        while ranks and (best := min(ranks)) != _NO_TOKEN:
            index = ranks.index(best)
            parts[index] += parts.pop(index + 1)
            del ranks[index]
            for pair in (index - 1, index):
                if 0 <= pair < len(ranks):
                    ranks[pair] = self._rank(parts[pair] + parts[pair + 1])
        return len(parts)

    def count(self, text: str) -> int | None:
        """None for text with a very long piece, which this way of merging would take quadratic time over."""
        pieces = [piece.encode() for piece in self._pieces(text)]
        return None if any(len(piece) > _LONGEST_PIECE for piece in pieces) else sum(map(self._count_piece, pieces))


class ExactCounter:
    def __init__(self, vocabulary: bytes) -> None:
        self._vocabulary = vocabulary
        self._budget = DIRECT_CHARACTERS

    @cached_property
    def _direct(self) -> _Direct:
        return _Direct(self._vocabulary)

    @cached_property
    def _encode(self) -> Callable[[str], list[int]]:
        from tiktoken import Encoding

        ranks = dict(zip(map(a2b_base64, _tokens(self._vocabulary)), count()))
        return Encoding(NAME, pat_str=_PIECE, mergeable_ranks=ranks, special_tokens={}).encode_ordinary

    def _count_window(self, text: str) -> int:
        direct = self._direct.count(text) if self._budget >= 0 else None
        return len(self._encode(text)) if direct is None else direct

    def count(self, text: str) -> int:
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._budget -= len(text)
        return sum(map(self._count_window, _windows(text)))
