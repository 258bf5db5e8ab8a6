"""What a template or an import left behind."""

from collections.abc import Iterator

from memory_hygiene.detect.stale.signs import Scan
from memory_hygiene.detect.stale.values import Stretch
from memory_hygiene.lang.cues import Hit, cue_list
from memory_hygiene.lang.words import Shape, Word, words
from memory_hygiene.model import Category
from memory_hygiene.text.patterns import pattern

_ITALIC = r"([*_])[^*_].*\1\.?"  # a template's prompt, or a footer
_MAX_LINE = 300  # characters


def _is_all(kind: str, said: list[Word], hits: list[Hit]) -> bool:
    return bool(said) and any(kind in h.kinds and h.span == (said[0].start, said[-1].end) for h in hits)


def _judge(scan: Scan, line: str) -> tuple[str, bool] | None:
    """Why a line is debris, and whether that is proven."""
    line = pattern(r"\]\([^()]*\)").sub("]", line)
    tokens = words(line)
    hits = cue_list("stale", scan.languages).find(tokens)
    said = [word for word in tokens if word.shape not in (Shape.MARK, Shape.SIGN)]
    colon = next((word.start for word in tokens if word.key in (":", "：")), 0)
    label = [word for word in said if word.end <= colon]
    is_field = _is_all("field", label, hits)
    value = said[len(label) :] if is_field else said
    kinds = frozenset[str]().union(*(hit.kinds for hit in hits))
    ends = [edge for hit in hits if "template" in hit.kinds for edge in hit.span]
    if ends and (ends[0], ends[-1]) == (value[0].start, value[-1].end):
        return "It is the text of the host's template.", len(ends) > 2 or is_field
    if line != scan.text.strip() and not value:
        return None  # a label, with its value on the next lines
    if not value or _is_all("placeholder", value, hits):
        return "It is a form that nobody filled in.", is_field or not said
    if _is_all("placeholder", said[len(label) :], hits) and len(said) > 2:
        return "Its value was never filled in.", False
    opens = next((hit for hit in hits if hit.span[0] == value[0].start), None)
    if opens and opens.kinds & {"boilerplate", "template"} and kinds.isdisjoint(("rule", "preference")):
        bare = all(word.shape is Shape.NUMBER for word in value if word.start >= opens.span[1])
        return "It speaks only of the file itself.", bare or bool(
            pattern(_ITALIC).fullmatch(line[colon + 1 :].strip() if is_field else line)
        )
    return None


def find_debris(scan: Scan) -> Iterator[Stretch]:
    cued = any(not {"field", "placeholder", "boilerplate", "template"}.isdisjoint(unit.signs) for unit in scan.units)
    for line in pattern(r"\S(?:[^\n]*\S)?").finditer(scan.text) if cued or not scan.units or "(" in scan.text else ():
        if len(line[0]) <= _MAX_LINE and (found := _judge(scan, line[0])):
            yield Stretch(line.span(), Category.DEBRIS, found[0], True, found[1])
