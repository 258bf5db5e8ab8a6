"""Shows what a batch would do, and what it did."""

import re
from collections import Counter

from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.analysis.study import Study
from memory_hygiene.merge.commit import Applied
from memory_hygiene.merge.edits.batch import Batch
from memory_hygiene.model import GROUP_OF
from memory_hygiene.report.changes import show_diff
from memory_hygiene.report.screen import Screen
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.pointer import shortest

_MOST_PATHS = 6


def show_fill(screen: Screen, before: Study, after: Study, done: bool = True) -> None:
    """Each file against its ceiling."""
    screen.blank()
    for document in after.store.documents:
        earlier = before.store.document(document.name)
        changed = earlier is not None and earlier.size != document.size
        if document.raw is not None and document.role != "topic" and (document.limit or changed):
            was = f"  {'was' if done else 'afterwards; now'} {earlier.size:,}" if earlier and changed else ""
            screen.gauge(one_line(document.name), document.size, document.limit, (was, "dim"))


def _without_poison(batch: Batch, files: dict[str, str]) -> dict[str, str]:
    offers = (choice.offer for choice in batch.choices)
    hidden = [offer.proposal.before[start:end] for offer in offers for start, end in offer.withheld]
    lines = sorted({line.strip() for text in hidden for line in text.split("\n")} - {""}, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, lines)) or "(?!)")
    return {name: pattern.sub(WITHHELD, text) for name, text in files.items()}


def show_batch(screen: Screen, batch: Batch, after: Study, withhold: bool = False) -> None:
    """`withhold` hides what the plan hides, since an agent may be the reader."""
    before = batch.inputs.study
    versions = [before.snapshot_against(after), after.snapshot_against(before)]
    versions = [_without_poison(batch, files) if withhold else files for files in versions]
    show_diff(screen, *versions)
    added: dict[str, list[str]] = {}
    for destination in (one for choice in batch.choices for one in choice.proposal.destinations):
        if destination.kind not in ("memory", "topic"):  # those are in the diff
            added.setdefault(destination.path, []).append(destination.text)
    for path, texts in added.items():
        screen.blank()
        screen.add((one_line(path), "bold"))
        for text in texts:
            screen.add(("+ ", "good"), text, hang=2)
    for change in batch.others:
        if change.after is None:
            screen.blank()
            screen.add((one_line(shortest(change.path)), "bold"), ("  deleted", "error"))
    show_fill(screen, before, after, done=False)


def show_applied(screen: Screen, applied: Applied) -> None:
    context = applied.batch.inputs.context
    counts = Counter(choice.proposal.action for choice in applied.batch.choices)
    tally = ", ".join(f"{count} {action}" for action, count in counts.items())
    screen.blank()
    if not applied.merge_id:
        screen.add(("No file changed.", "bold"), f" Remembered: {counts['KEEP']} KEEP." if counts["KEEP"] else "")
    elif applied.agent_edits is None:
        screen.add((f"Merge {applied.merge_id} is applied: {tally}.", "bold"))
    else:
        screen.add((f"Merge {applied.merge_id} waits for the agent: {tally}.", "bold"))
    show_fill(screen, applied.before, applied.after, applied.agent_edits is None)
    screen.blank()
    for failure in applied.failed_retrievals:
        screen.add(("Retrieval test failed for ", "error"), failure, hang=2)
    if passed := [one_line(one.path) for _, one, obstacle in applied.retrievals if not obstacle]:
        paths = [*dict.fromkeys(passed)]
        more = f" and {len(paths) - _MOST_PATHS} more" * (len(paths) > _MOST_PATHS)
        screen.add(("Retrieval test passed: ", "good"), ", ".join(paths[:_MOST_PATHS]) + more, hang=2)
    answered = {
        rule for one in applied.batch.choices if one.proposal.action != "KEEP" for rule in one.offer.proposal.rules
    }
    if "secret" in answered:
        screen.add(("Rotate each secret that was in memory: ", "warning"), "the model's provider has seen it.")
    if context.editable.advice_on_removal and any(GROUP_OF.get(rule) in ("sensitive", "trust") for rule in answered):
        screen.add((context.editable.advice_on_removal, "warning"))
    for finding in applied.before.host_findings:
        if finding.rule in ("not-loaded", "load-at-risk"):  # no merge mends these
            screen.add((f"{one_line(finding.file)}: ", "warning"), finding.message, hang=2)
    if any(one.limit and one.size > one.limit for one in applied.after.store.documents):
        screen.command(
            "Still over its ceiling. To see what else could go: ", f"memory-hygiene merge {context.arguments}"
        )
    if applied.merge_id:
        screen.command("To reverse it: ", f"memory-hygiene undo {context.arguments}")
    if applied.agent_edits is not None:
        screen.blank()
        screen.add("Memory itself is unchanged. Give the agent these edits, and the next audit closes the merge.")
        if context.editable.advice_on_edits:
            screen.add(context.editable.advice_on_edits)
        screen.blank()
