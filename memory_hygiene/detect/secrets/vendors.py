"""Keys that their shape alone gives away."""

from functools import cache

from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.detect.secrets.lists import sections, words
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_SHORTEST = 15
_RUN = rf"(?a)(?<![\w.:/+=~%-])[\w.:/+=~%-]{{{_SHORTEST},}}"
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%3D))"
_RUN_BYTES = bytes(0x78 if chr(code).isalnum() or chr(code) in "_.:/+=~%-" else 0x20 for code in range(256))


@cache
def _shapes() -> list[tuple[str, str, str]]:
    """Each vendor's literal mark, its whole pattern, and its kind."""
    shapes = []
    for kind, lines in sections("vendors").items():
        for line in lines:
            marks, source = line.split(maxsplit=1)
            shapes += [(mark, source.replace("@", mark.replace(".", r"\.")), kind) for mark in marks.split(",")]
    return shapes


def find_vendor_keys(view: View) -> list[Hit]:
    if b"x" * _SHORTEST not in view.text.encode("ascii", "replace").translate(_RUN_BYTES):
        return []
    runs = [run for run in pattern(_RUN).findall(view.text) if pattern("[0-9A-Z]").search(run)]
    if not runs:
        return []
    candidates = " ".join(runs)
    hits = []
    for mark, source, kind in _shapes():
        if mark in candidates:
            for match in pattern(f"(?a){_START}{source}").finditer(view.text):
                span = match.span(match.lastindex or 0)
                if _is_real(view.text[slice(*span)].removeprefix(mark)):
                    hits.append(Hit(*span, kind))
    return hits


def _is_real(body: str) -> bool:
    """Not a sample such as `xxxx` or `your-key-here`, nor a name that happens to begin like a key."""
    if pattern("(?i)x{6}").search(body) or len(set(body)) < 6:
        return False
    if any(
        word in body.lower() if len(word) > 4 else word in pattern("[_-]").split(body.lower())
        for word in words("stand-in")
    ):
        return False
    return (
        any(
            len(part) >= 8 and not pattern(r"[a-z]+\d{0,2}|(?:[A-Z][a-z]{2,})+|[A-Z]{1,15}").fullmatch(part)
            for part in pattern("[A-Za-z0-9]+").findall(body)
        )
        or pattern(r"[a-z][A-Z]{2}|\d[A-Z]\d").search(body) is not None
    )
