"""The skills, cron jobs and paths that a text names."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memory_hygiene.model import Span


class Reference(NamedTuple):
    kind: Literal["skill", "cron job", "path"]
    name: str
    span: Span

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.name}"


# Top-level folders, so that /api/v1 and /start are not taken for files.
_ROOTS = "home|Users|root|opt|srv|etc|var|usr|mnt|media|tmp|data|Volumes|workspace|private|nix"
_PATH = rf"(?<![\w/:.~$}}-])(?:~|/(?:{_ROOTS}))(?:/[\w.@+-]++)++(?!/?[*<{{$\[?%])"
_NAME = r"[a-z0-9][a-z0-9._-]{0,62}[a-z0-9]"
_SLUG = r"[a-z0-9]{1,30}(?:[-_][a-z0-9]{1,30}){1,7}"
# A bare word beside "skill" is mostly prose, so a name must be quoted or look like a slug.
_SKILL = (
    rf"\b[Ss]kill(?:_view)?[:( ] ?(?:name=)?(?:[`'\"]({_NAME})[`'\"]|({_SLUG})(?![\w/]))"
    rf"|`({_NAME})` skill\b|\b(?:[Ss]ee|[Uu]se|[Ll]oad|[Rr]un|via|in) (?:the )?({_SLUG}) skill\b"
)
_JOB = r"(?i)\b(?:cron|job)[^\n.;]{0,50}?(?<![\w-])([0-9a-f]{12})(?![\w-])"


def references(text: str) -> Iterator[Reference]:
    if "/" in text:
        for match in re.finditer(_PATH, text):
            path = match[0].rstrip(".")
            yield Reference("path", path, (match.start(), match.start() + len(path)))
    if "kill" in text:
        for match in re.finditer(_SKILL, text):
            yield Reference("skill", match[match.lastindex or 0], match.span(match.lastindex or 0))
    if "ron" in text or "ob" in text:
        for match in re.finditer(_JOB, text):
            yield Reference("cron job", match[1], match.span(1))
