from pathlib import Path

from memory_hygiene.detect.compare import Text, find_overlaps
from memory_hygiene.lang.clauses import split
from memory_hygiene.lang.trim import cut


def text(words, scope=(), rank=0):
    return Text(words, tuple(split(words)), scope, rank)


def overlaps(*words):
    return find_overlaps([text(one) for one in words])


def deduped(texts):
    """What is left of each text when every removable span is cut."""
    found = find_overlaps(texts)
    return [
        cut(one.text, [span for o in found if o.removable and o.drop == at for span in o.drop_spans])
        for at, one in enumerate(texts)
    ]


def verdict(a, b):
    """The strongest thing said of two texts."""
    found = [o for o in overlaps(a, b) if o.sure]
    if any(o.kind == "contradiction" for o in found):
        return "contradiction"
    return "removable" if any(o.removable for o in found) else "duplicate" if found else "different"


def labelled(path):
    """The model-labelled pairs in a file: `[label]` lines, each followed by `left || right` lines."""
    rows, label = [], ""
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            rows.append((label, *line.replace("\\n", "\n").split(" || ")))
    return rows
