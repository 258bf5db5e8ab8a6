"""Chooses which lines of an index that is cut off may go under a sub-index."""

import re
from contextlib import suppress

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.errors import RefusedError
from memory_hygiene.model import Category, Cut, Document, Edit
from memory_hygiene.text.spans import touches

_GUIDANCE = re.compile(r"""(?m)^[ \t]*+type: *+["']?(?:feedback|user)\b""")
_FRONTMATTER_CHARS = 1000


def _can_move(item: Item) -> bool:
    """Not what needs the text around it, and nothing that must not be copied."""
    unsafe = item.suspect or item.masked.secrets or has_placeholder(" ".join(item.entry.headings))
    return item.may_edit_wording and not (item.entry.context or item.pinned or unsafe)


def _need(item: Item, topics: dict[str, Document]) -> tuple[bool, ...]:
    """Finished work first, then facts, then what the agent filed as guidance. Of each, what it cannot see today."""
    topic = topics.get(item.entry.link or "")
    guidance = topic is not None and bool(_GUIDANCE.search(topic.text[:_FRONTMATTER_CHARS]))
    lasting = any(clause.lasting and not touches(clause.span, item.link) for clause in item.reading.clauses)
    finished = not lasting and bool(item.reading.cuts)
    return guidance, not finished, item.entry.loaded, item.reading.questions.prevents_mistake


def _repair(study: Study, index: Document, spare: list[Item]) -> Cut:
    """Raises RefusedError if the index would not fit even so."""
    assert study.host
    numbers = tuple(item.entry.number for item in spare)
    rendered = study.host.render(study.store, [Edit(index.name, None, None, numbers)])
    after = study.host.parse(index, rendered.pop(index.name))
    texts = {entry.text for entry in after.entries}
    steps = ["take out its blank lines"] * (after.text.count("\n\n") < index.text.count("\n\n"))
    for name in rendered:
        moved = sum(entry.text not in texts for entry in index.entries)
        steps.append(f"list {moved:,} lines in {name}, which it links (finished work first, then facts)")
    reason = f"Make the index load whole, at {after.lines} lines: {', and '.join(steps)}. No text is lost."
    # What lies past the cut today would come into the agent's sight.
    if any(item.suspect and not item.entry.loaded and item.entry.file == index.name for item in study.items):
        return Cut((), Category.REPAIR, f"{reason} Settle the possible poison past the cut first.", spare=numbers)
    return Cut((), Category.REPAIR, reason, proven=True, spare=numbers)


def index_repair(study: Study, index: Document) -> Cut | None:
    """A rule moves only if it is out of sight already, and there is no other way."""
    topics = {document.name: document for document in study.store.documents}
    relied_on = {twins.keep for twins in study.twins if twins.overlap.removable}
    items = [item for item in study.items if item.entry.file == index.name and item not in relied_on]
    items = sorted((item for item in items if _can_move(item)), key=lambda item: _need(item, topics))
    facts = [item for item in items if not item.stands_in(item.whole)]
    unseen_rules = [item for item in reversed(items) if item.stands_in(item.whole) and not item.entry.loaded]
    for spare in (facts, facts + unseen_rules):
        with suppress(RefusedError):
            return _repair(study, index, spare)
    return None
