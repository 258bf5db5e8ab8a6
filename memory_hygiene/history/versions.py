"""Picks two versions of memory to compare."""

from collections.abc import Mapping

from memory_hygiene.context import StoreContext
from memory_hygiene.errors import UsageError
from memory_hygiene.text.inert import one_line

_LISTED = "`memory-hygiene log` lists them."
_SHORTEST_ID = 4


def compared(
    context: StoreContext, merge_id: str | None, commit_id: str | None, live: bool
) -> tuple[str, Mapping[str, str], Mapping[str, str]]:
    """A title, and the masked files before and after. By default the last merge; without one, the live changes."""
    if bool(merge_id) + bool(commit_id) + live > 1:
        raise UsageError("--merge, --commit and --live exclude each other", "Give one of them.")
    commits = [] if live else context.history.log()
    if commit_id:
        found = [one for one in commits if len(commit_id) >= _SHORTEST_ID and one.id.startswith(commit_id)]
    else:
        found = [one for one in commits if one.merge and one.kind != "before" and merge_id in (None, one.merge)]
    study = context.study(context.load(), context.ledger())

    def masked(files: Mapping[str, str]) -> dict[str, str]:
        """The history may have taken a value before anything marked it as a secret."""
        return {name: study.masker(text).text for name, text in files.items()}

    if found:
        parents = commits[commits.index(found[0]) + 1 :]
        before = context.history.files_at(parents[0].id) if parents else {}
        return found[0].subject, masked(before), masked(context.history.files_at(found[0].id))
    if wanted := merge_id or commit_id:
        raise UsageError(f"the history has no finished merge or commit {one_line(wanted, 40)}", _LISTED)
    return "Since the last commit", masked(context.history.latest()), masked(study.snapshot)
