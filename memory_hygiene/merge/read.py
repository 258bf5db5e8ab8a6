"""Read: the live files, beside what the last report said about them."""

from collections import defaultdict
from dataclasses import dataclass

from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Finding, Ref
from memory_hygiene.night.audit import examine
from memory_hygiene.rules.support import is_declined
from memory_hygiene.stores.base import EditableHost


@dataclass(frozen=True, slots=True)
class MergeInput:
    context: StoreContext
    host: EditableHost
    study: Study
    findings: list[Finding]
    dropped: int  # flags of the last report that no longer hold
    by_entry: dict[Ref, list[Finding]]
    problems: list[str]  # what a judge left unjudged

    def flags(self, item: Item) -> list[Finding]:
        return self.by_entry.get(item.ref, [])

    def raised(self, item: Item, rule: str) -> bool:
        """False too where the settings or an earlier KEEP have silenced the rule."""
        return any(finding.rule == rule for finding in self.flags(item))


def read_input(context: StoreContext) -> MergeInput:
    host, store = context.editable, context.load()
    if store.problems:
        raise UnreadableError(store.problems[0])
    # A judge behind an API also screens each entry, as in an audit. A program takes far longer over a call.
    audit = examine(context, store, judged=not (context.run.judge or "").startswith(("agent", "command:")))
    for problem in audit.problems:
        context.run.tell(problem)
    by_entry = defaultdict(list)
    for finding in audit.findings:
        if finding.entry and not is_declined(audit.study, finding):
            by_entry[Ref(finding.file, finding.entry)].append(finding)
    return MergeInput(context, host, audit.study, audit.findings, audit.resolved, dict(by_entry), audit.problems)
