"""An entry spells out steps. Warning.

Steps are needed only when the task comes up, which is what a skill is for. The merge offers to extend a matching local
skill or to make a new one. For a host without skills it is a note.
"""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Category, Cut, Finding, Severity
from memory_hygiene.rules.support import hermes
from memory_hygiene.stores.markdown.folders import is_instructions

FLAGGED = (hermes("To release the app: 1) bump the number, 2) build the wheel, 3) upload it, 4) tag the commit."),)
QUIET = (hermes("Release only from the main branch."),)


def check(study: Study) -> Iterator[Finding]:
    # Without skills there is no better place for steps, and in an instruction file they stand on purpose.
    has_skills = bool(study.host and study.host.skills_folder)
    for item in study.editable_items():
        for steps in (stretch for stretch in item.reading.cuts if stretch.category is Category.PROCEDURE):
            cut = Cut((steps.span,), steps.category, steps.reason, route="skill" if has_skills else "fact")
            offered = steps.likely and not item.entry.link and not is_instructions(item.entry.file)
            level: Severity = "warning" if offered and has_skills else "note"
            yield item.finding("procedure", level, steps.reason, spans=cut.spans, cuts=(cut,) if offered else ())
