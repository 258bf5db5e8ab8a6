"""How one text was judged, step by step, for `explain --text`."""

from collections.abc import Iterator
from datetime import date

from memory_hygiene.detect.stale.cuts import Judged
from memory_hygiene.detect.stale.entry import read, scan_entry
from memory_hygiene.detect.stale.verdict import Staleness

_VERDICTS = {
    Staleness.RULE: "it must stay",
    Staleness.LASTING: "nothing shows that it is stale",
    Staleness.DOUBTFUL: "it may be stale",
    Staleness.LIKELY: "it is likely stale",
    Staleness.OVER: "it is over, by two independent signs",
}


def _clause(text: str, clause: Judged, indent: str = "") -> Iterator[str]:
    verdict = clause.verdict
    signs = ", ".join(kind if kind == words else f"{kind} “{words}”" for kind, words in verdict.signs.items())
    yield f"{indent}“{text[slice(*clause.unit.span)]}”"
    yield f"{indent}  Signs: {signs or 'none'}."
    yield f"{indent}  Word weights: {verdict.chance:.0%} stale."
    yield f"{indent}  So {_VERDICTS[verdict.staleness]}."
    for aside in clause.asides:
        yield from _clause(text, aside, f"{indent}  ")


def explain(text: str, today: date) -> list[str]:
    scan, sentences, _ = scan_entry(text, today, ())
    folders = ", ".join(f"lang/data/{language.code}/stale.txt" for language in scan.languages)
    lines = [f"Cues: {folders}."]
    lines += [line for sentence in sentences for clause in sentence for line in _clause(text, clause)]
    cuts = read(text, today).cuts
    lines += [f"May leave, as {cut.category}: “{text[slice(*cut.span)]}” {cut.reason}" for cut in cuts]
    return lines if cuts else [*lines, "Nothing in it would be cut."]
