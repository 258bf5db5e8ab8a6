"""What the owner has taught: how to treat every entry that looks a certain way, whenever it is written."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Final

from memory_hygiene.analysis.item import Item
from memory_hygiene.state.ledger import Lesson

KEEP: Final = "keep"
HISTORY: Final = "history"


def folded(text: str) -> str:
    """Case, line breaks and Markdown's emphasis make no difference."""
    return " ".join(text.casefold().replace("**", "").replace("`", "").split())


def is_like(text: str, glob: str) -> bool:
    """A bracket may be meant as itself, as in "[auto]*", or as a choice, as in "order [0-9]*"."""
    glob = " ".join(glob.casefold().replace("`", "").split())
    text = folded(text)
    literal = glob.replace("[", "[[]")
    opens_with_tag = glob.startswith("[") and "-" not in glob.partition("]")[0]
    return fnmatchcase(text, literal) or (not opens_with_tag and fnmatchcase(text, glob))


def apply_lessons(items: Iterable[Item], lessons: Sequence[Lesson]) -> None:
    """The newest lesson that fits decides. The rules on wording then pass the entry over; those on safety never do."""
    for item in items if lessons else ():
        if item.may_edit_wording and not item.suspect:
            item.lesson = next((one for one in reversed(lessons) if is_like(item.text, one["like"])), None)
            item.may_edit_wording = item.lesson is None
