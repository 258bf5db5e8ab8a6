"""Another of your stores gives another value for the same thing. Warning.

It takes an audit of several stores. Offline, the two must be worded alike but for a number, a place, a time zone, a
language, a choice between two things, or a "not"; a judge finds other wordings too. Projects are not set against each
other. `merge`, given all the stores or no path, asks which is true and updates the others. KEEP says that they are
meant to differ.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding
from memory_hygiene.rules.support import Example
from memory_hygiene.text.inert import one_line


def _two_homes(one: str, other: str) -> Example:
    files = {"a/memories/MEMORY.md": one, "b/memories/MEMORY.md": other}
    return Example(files, f"“{one}”, and in another store “{other}”", "a", others=("b",))


FLAGGED = (_two_homes("No meetings before 10:00.", "No meetings before 11:00."),)
QUIET = (_two_homes("No meetings before 10:00.", "No deliveries before 11:00."),)


def check(study: Study) -> Iterator[Finding]:
    for found in study.disagreements:
        message = " ".join(f"{one.place} says “{one_line(one.clause, 120)}”." for one in found.rivals)
        yield study.by_id[found.item_id].finding(
            "disagrees", "warning", study.masker(message).text, spans=(found.span,), subject=found.topic
        )
