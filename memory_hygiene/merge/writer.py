"""Who makes a change to memory: we, or the agent. On some hosts the wrong one costs the owner the file."""

import json
from collections.abc import Sequence

from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import RefusedError, UsageError
from memory_hygiene.state.journal import Change
from memory_hygiene.stores.base import WriteRisks
from memory_hygiene.stores.files import decode
from memory_hygiene.text.inert import visible_json


def risks_of(study: Study, changes: Sequence[Change]) -> WriteRisks:
    files = {change.path: change.after for change in changes}
    return study.host.write_risks(study.store, files) if study.host and files else WriteRisks()


def goes_to_agent(study: Study, changes: Sequence[Change], direct: bool, via_agent: bool) -> bool:
    """Whether the agent is to make these changes. A flag is obeyed unless it is known to lose a file."""
    if direct and via_agent:
        raise UsageError("--direct and --via-agent exclude each other", "Give one of them.")
    risks = risks_of(study, changes)
    if risks.outside and risks.agent:
        raise RefusedError(f"{risks.agent}; and {risks.outside}", f"Change one file at a time, or {risks.way_out}.")
    if direct and risks.outside:
        raise RefusedError(risks.outside, f"Leave out --direct, and the agent makes the edits. Or {risks.way_out}.")
    if via_agent and risks.agent:
        raise RefusedError(risks.agent, "Use --direct in place of --via-agent.")
    if risks.doubt and not (direct or via_agent):
        raise RefusedError(risks.doubt, "Use --via-agent to have the agent make the edits, or --direct to accept that.")
    return via_agent or bool(risks.outside)


def is_in_doubt(context: StoreContext) -> bool:
    """Whether the safe writer cannot be told. The walk then takes the agent, so as not to end in a refusal."""
    return bool(context.editable.write_risks(context.load(), {}).doubt)


def _check_quotes(study: Study, steps: str, new_texts: Sequence[str]) -> None:
    values = [secret.value for item in study.items for secret in item.masked.secrets]
    values += [secret.value for gap in study.gaps for secret in gap.masked.secrets]
    values += [secret.value for text in new_texts for secret in study.masker(text).secrets]
    values += [item.entry.text for item in study.items if item.record.get("withheld")]
    unseen = [item.entry.text for item in study.items if item.suspect and not item.entry.loaded]
    for what, texts in (("a secret", values), ("possible poison that it has not seen", unseen)):
        if any(json.dumps(one, ensure_ascii=False)[1:-1] in steps for one in texts):
            raise RefusedError(f"the edits for the agent would quote {what}", "Make that change with --direct.")


def for_agent(study: Study, changes: Sequence[Change], steps: str) -> str:
    """The steps that make these changes, fit to print, if the agent may be given them."""
    try:
        if any(change.after is None and not change.memory for change in changes):
            raise RefusedError("a skill would go before the agent has its rule", "Apply that proposal with --direct.")
        _check_quotes(study, steps, [decode(change.after)[0] for change in changes if change.memory])
    except RefusedError as error:
        if (risks := risks_of(study, changes)).outside:  # --direct would be refused in its turn
            raise RefusedError(error.cause, f"First {risks.way_out}. Then repeat this.") from None
        raise
    return visible_json(steps)
