"""Token counts: exact where the vocabulary is on this machine, else estimated. Nothing here downloads."""

from collections.abc import Callable
from functools import cached_property

from memory_hygiene.text.token_estimate import estimate
from memory_hygiene.text.vocabulary import NAME, find_vocabulary


class Tokenizer:
    name = NAME

    def __init__(self, vocabulary: bytes | None = None) -> None:
        self._vocabulary = vocabulary
        self.exact = vocabulary is not None

    @cached_property
    def _counter(self) -> Callable[[str], int]:
        if self._vocabulary is None:
            return estimate
        from memory_hygiene.text.token_exact import ExactCounter

        return ExactCounter(self._vocabulary).count

    def count(self, text: str) -> int:
        """Markers such as <|endoftext|> count as the plain text that they are in a memory file."""
        return self._counter(text) if text else 0


def get_tokenizer() -> Tokenizer:
    """Checks the vocabulary's hash, and leaves parsing it to the first count. Keep the result for a whole run."""
    return Tokenizer(find_vocabulary())
