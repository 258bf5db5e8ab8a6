"""An entry about the user is in MEMORY.md, or one about the world is in USER.md. Note.

Both files are loaded, so nothing is lost; moving it helps when one of them is full.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Document, Finding
from memory_hygiene.rules.support import hermes

FLAGGED = (
    hermes(
        "The user prefers short answers and dislikes emoji.",
        shown="“The user prefers short answers and dislikes emoji.” in MEMORY.md",
    ),
)
QUIET = (hermes(user="The user prefers short answers and dislikes emoji.", shown="The same in USER.md"),)


def _move(study: Study, item: Item, proper: Document) -> tuple[Cut, ...]:
    if proper.damage or (proper.limit and proper.size + len(item.text) + 3 > proper.limit):
        return ()
    reason = f"It belongs in {proper.name}."
    if proper.role == "user" and study.host and study.host.user_file_is_shared:
        reason += " Others in a shared chat can see that file."
    return (Cut(item.whole, Category.MISFILED, reason, route="memory"),)


def check(study: Study) -> Iterator[Finding]:
    for item in study.editable_items() if study.host else ():
        if proper := study.proper_file(item):
            about = "the user" if proper.role == "user" else "the environment"
            message = f"It is about {about}, so it belongs in {proper.name}."
            yield item.finding("wrong-file", "note", message, cuts=_move(study, item, proper))
