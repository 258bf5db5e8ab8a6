"""`apply`, `undo` and `recover`, stopped at each change to the disk. tests/state does the same to the journal alone."""

import errno
import os
import signal

import pytest

from tests.faults import FAULTS, Fault
from tests.guarantees.scene import EVENT, HOSTS, MEMORY, MERGE, RULE, TOKEN, Scene

WRITES = ("write", "fsync", "replace")
RENAMES = ("replace",)
# The hosts share the code that writes, so one of them meets every fault and the others those at which a file changes.
SWEEPS = [
    *(("hermes", kind, WRITES) for kind in ("kill", "full", "denied-once")),
    *((host, kind, RENAMES) for host in HOSTS[1:] for kind in ("kill", "denied")),
]
sweeps = pytest.mark.parametrize(("host", "kind", "calls"), SWEEPS, ids=[f"{host}-{kind}" for host, kind, _ in SWEEPS])
NEWS = "The office has a new kettle."


def attempt(fault, scene, *command):
    """The command's result, or None if it was killed."""
    results = []
    fault.run(lambda: results.append(scene.run(*command)))
    return results[0] if results else None


def crash(scene, files):
    """Lose the disk when this many of a merge's files are in place."""
    scene.run("audit", expect=(0, 1))
    ours = 3  # the ledger, and the journal twice
    result = attempt(Fault(errno.EIO, True, RENAMES, ours + files), scene, "apply", "--yes", "--direct")
    assert result.code == 2
    assert "memory-hygiene recover" in result.err


def check_verdict(scene, result, before, after):
    """The exit status must tell the truth about the files."""
    if result and result.code == 2:
        assert "memory-hygiene recover" in result.err
    elif result:
        assert scene.tree() == {0: after, 3: before}[result.code], result
    assert not result or TOKEN not in result.out + result.err


def recovered(scene, before, after, kinds):
    """Whether the batch stands after `recover`. `kinds` are then the commits that it must have made, once each."""
    scene.run("recover", expect=0)
    context, now = scene.context(), scene.tree()
    assert now in (before, after)
    assert not list(scene.state.rglob(".mh-*"))
    assert not context.journal.interrupted()
    id = f"{MERGE[:-1]}{2 if 'undo' in kinds else 1}"
    commits = [commit for commit in context.history.log() if commit.merge == id]
    assert [commit.kind for commit in reversed(commits)] == (kinds if now == after else [])
    assert not any(commit.id.startswith("queued-") for commit in commits)
    assert bool(context.ledger().merge(id)) == bool(context.journal.get(id)) == (now == after)
    return now == after


def copies(scene):
    files = [value[-1].decode() for value in scene.tree().values() if value[-1]]
    return [sum(content.count(text) for content in files) for text in (NEWS, *MEMORY[:-1], TOKEN)]


def both_states(scene):
    """The files before and after the plan, and what puts everything back to before."""
    before, reset = scene.tree(), scene.save()
    scene.apply()
    after = scene.tree()
    reset()
    return before, after, reset


@pytest.mark.slow
@sweeps
def test_apply_ends_wholly_before_or_wholly_after(tmp_path, host, kind, calls):
    scene = Scene(tmp_path, host).plan_everything()
    before, after, reset = both_states(scene)
    ends = set()
    for fault in FAULTS[kind].everywhere(calls):
        reset()
        check_verdict(scene, attempt(fault, scene, "apply", "--yes", "--direct"), before, after)
        ends.add(recovered(scene, before, after, ["before", "merge"]))
    assert ends == {False, True}


@pytest.mark.slow
@sweeps
def test_undo_ends_wholly_before_or_wholly_after(tmp_path, host, kind, calls):
    scene = Scene(tmp_path, host).plan_everything()
    original = scene.tree()
    scene.apply()
    merged, reset = scene.tree(), scene.save()
    ends = set()
    for fault in FAULTS[kind].everywhere(calls):
        reset()
        check_verdict(scene, attempt(fault, scene, "undo", "--yes"), merged, original)
        ends.add(undone := recovered(scene, merged, original, ["before", "undo"]))
        assert scene.context().ledger().merge(MERGE)["state"] == ("undone" if undone else "done")
    assert ends == {False, True}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["kill", "full", "denied"])
def test_recovery_can_itself_be_stopped(hermes, kind):
    before, after, _ = both_states(hermes.plan_everything())
    crash(hermes, files=6)
    reset = hermes.save()
    for fault in FAULTS[kind].everywhere(WRITES):
        reset()
        result = attempt(fault, hermes, "recover")
        assert not result or result.code in (0, 2)
        recovered(hermes, before, after, ["before", "merge"])


@pytest.mark.slow
def test_what_the_agent_writes_before_recovery_survives(scene):
    before, _, reset = both_states(scene.plan_everything())
    for fault in FAULTS["kill"].everywhere(RENAMES):
        reset()
        attempt(fault, scene, "apply", "--yes", "--direct")
        scene.agent_adds(NEWS)
        assert 0 not in copies(scene)  # not even before recovery is a text in no file
        scene.run("recover", expect=0)
        assert set(copies(scene)) == {1}
        assert NEWS in scene.texts()
        if EVENT not in scene.texts():
            scene.undo()
        assert scene.tree().keys() == before.keys()
        assert {RULE, EVENT, NEWS} <= set(scene.texts())


def test_recovery_rolls_back_if_the_agent_changed_an_entry_of_the_merge(scene):
    scene.plan_everything()
    reset = scene.save()
    scene.agent_replaces("7 of 12", "9 of 12")
    expected = scene.tree()
    reset()
    crash(scene, files=2)
    scene.agent_replaces("7 of 12", "9 of 12")
    assert "rolled back" in scene.run("recover", expect=0).out
    assert scene.tree() == expected


def test_audit_reports_an_interrupted_merge_and_repairs_nothing(scene):
    crash(scene.plan_everything(), files=2)
    half = scene.tree()
    assert "interrupted-merge" in scene.rules()
    scene.run("plan", expect=0)
    assert scene.tree() == half
    assert "finished" in scene.run("recover", expect=0).out
    assert not scene.rules() & {"interrupted-merge", "vanished", "returned"}


def test_undo_and_apply_recover_first(hermes):
    before, after, _ = both_states(hermes.plan_everything())
    crash(hermes, files=2)
    reset = hermes.save()
    assert "was finished" in hermes.undo().err
    assert hermes.tree() == before
    reset()
    assert "applied already" in hermes.apply(expect=3).err
    assert hermes.tree() == after


def test_ctrl_c_between_two_files_rolls_back(hermes, monkeypatch):
    before, rename = hermes.plan_everything().tree(), os.replace

    def interrupted(source, target):
        rename(source, target)
        if target == hermes.user:
            patch.setattr(os, "replace", rename)
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", interrupted)
        hermes.apply(expect=130)
    assert hermes.tree() == before
    hermes.apply()
