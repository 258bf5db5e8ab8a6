"""Working out the changes that take a batch back, given the files as they are now."""

import os
from collections.abc import Sequence
from dataclasses import replace

from memory_hygiene.errors import RefusedError
from memory_hygiene.state import units
from memory_hygiene.state.atomic import Access
from memory_hygiene.state.changes import Change, Step
from memory_hygiene.state.steps import refusing
from memory_hygiene.state.threeway import ConflictError, rebase
from memory_hygiene.stores.files import read_bytes


def invert(step: Step, force: bool = False, later: Sequence[Step] = ()) -> Change:
    """The change that undoes one step. `later` are the steps that other batches made in that file since."""
    change = step.change
    with refusing(change.path):
        live = read_bytes(change.path)
        added = {unit for one in later for unit in units.gained(one.change.before, one.change.after, change.separator)}
        restored = rebase(change.after, change.before, live, change.separator, force, added)
        access = step.old if live is None else None
        # With a later secret in it, a file that was made private has to stay so.
        if live is not None and live == change.after and step.old != step.new and Access.of(change.path) == step.new:
            access = step.old
        # A file that was created behind a symlink goes, and the symlink, which was there before, stays.
        behind_link = restored is None and not change.link and os.path.realpath(change.path) == str(step.target)
        return Change(
            step.target if behind_link and change.path.is_symlink() else change.path,
            live,
            restored,
            change.memory,
            change.separator,
            access=access,
            folders=step.folders,
            link=step.link if live is None and _link_holds(step) else None,
            in_order=True,
        )


def _link_holds(step: Step) -> bool:
    """Whether a deleted symlink would lead to the same text again. If not, the text comes back as a file."""
    return bool(step.link) and read_bytes(step.target.parent / str(step.link)) == step.change.before


def _is_husk(change: Change, creation: Step) -> bool:
    """Whether only the title is left of a file whose creation was undone while later text still needed it."""
    created, left = (units.split(raw, units.LINES) for raw in (creation.change.after, change.after))
    body = left[units.frontmatter_length(left) :]
    bare = all(level or not line.strip() for line, level in zip(body, units.heading_levels(body), strict=True))
    return bare and set(units.solid(left)) < set(created)


def _undo(step: Step, earlier: Sequence[Step], later: Sequence[Step]) -> Change:
    path = step.change.path
    try:
        change = invert(step, later=[one for one in later if one.target == step.target])
        redirected = os.path.realpath(path) != str(step.target) and change.before is not None
        if redirected and not change.memory and change.before != step.change.after:
            raise ConflictError  # it is now a symlink to some other file, which no plan was checked against
    except ConflictError:
        cause = f"text that the merge wrote in {path} has changed since"
        raise RefusedError(cause, "Undo the later change first, or bring back single entries with restore.") from None
    # Batches that are undone out of order leave the last of them to clear up for the first.
    folders = [folder for one in later if one.change.after is None for folder in one.folders]
    if change.before != step.change.after and not change.memory:
        for one in earlier:
            if one.target == step.target and one.change.before is None and _is_husk(change, one):
                change = replace(change, after=None)
                folders += one.folders
    if change.after is not None:
        return change
    return replace(change, folders=(*change.folders, *(one for one in folders if one.path in step.target.parents)))


def reverse(steps: Sequence[Step], earlier: Sequence[Step], later: Sequence[Step]) -> list[Change]:
    """Last step first. That passes through the batch's own states, in each of which all text is somewhere."""
    changes = (_undo(step, earlier, later) for step in reversed(steps))
    return [change for change in changes if change.before != change.after or (change.access and change.after)]
