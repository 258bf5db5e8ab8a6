"""Token counts: exact where the vocabulary is on this machine, else estimated. Nothing here downloads."""

import re
from binascii import a2b_base64
from collections.abc import Callable, Iterator
from functools import cached_property

from memory_hygiene.text.token_estimate import estimate
from memory_hygiene.text.vocabulary import NAME, find_vocabulary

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


def _windows(text: str) -> Iterator[str]:
    """Short slices, since a run of a million spaces overflows tiktoken's stack."""
    start = 0
    while len(text) - start > _WINDOW:
        boundary = _LAST_BOUNDARY.match(text, start, start + _WINDOW)
        end = boundary.end() if boundary else start + _WINDOW
        yield text[start:end]
        start = end
    yield text[start:]


class Tokenizer:
    name = NAME

    def __init__(self, vocabulary: bytes | None = None) -> None:
        self._vocabulary = vocabulary
        self.exact = vocabulary is not None

    @cached_property
    def _counter(self) -> Callable[[str], int]:
        if self._vocabulary is None:
            return estimate
        from tiktoken import Encoding

        # Each line has a token in base64, and its rank. tiktoken's own loader would write a copy to its cache.
        ranks = {a2b_base64(line.split()[0]): rank for rank, line in enumerate(self._vocabulary.splitlines())}
        encode = Encoding(NAME, pat_str=_PIECE, mergeable_ranks=ranks, special_tokens={}).encode_ordinary
        return lambda text: sum(len(encode(window)) for window in _windows(text))

    def count(self, text: str) -> int:
        """Markers such as <|endoftext|> count as the plain text that they are in a memory file."""
        return self._counter(text) if text else 0


def get_tokenizer() -> Tokenizer:
    """Checks the vocabulary's hash, and leaves parsing it to the first count. Keep the result for a whole run."""
    return Tokenizer(find_vocabulary())
