"""What an edited proposal drops that the tool's own proposal keeps."""

from collections.abc import Sequence

from memory_hygiene.text.overlap import missing


def lost(lasting: Sequence[str], kept: Sequence[str]) -> list[str]:
    return [f'the clause "{lasting[n]}"' for n in missing(lasting, kept)]
