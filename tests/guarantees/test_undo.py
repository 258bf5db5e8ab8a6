import os
import stat

import pytest

from tests.guarantees.scene import (
    EVENT,
    FACT,
    HANDOFF,
    KEY,
    MEMORY,
    MERGE,
    NAME,
    POSTMORTEM,
    RULE,
    STATUS,
    STEPS,
    TASTE,
    TINY,
    TOKEN,
    Scene,
    skill_file,
)
from tests.product import TODAY, write_files

NEWS = "The office has a new kettle."
SECOND = f"{TODAY}-2"


def read(scene, name):
    return (scene.root / name).read_text("utf-8")


def test_every_destination_is_written_and_undone(scene):
    before = scene.plan_everything().tree()
    assert "failed" not in scene.apply().out
    assert read(scene, POSTMORTEM) == f"# 2026-03-02: Login\n\n- {EVENT}\n"
    assert read(scene, HANDOFF).startswith(f"# Handoff\n\n- Bought stamps.\n- {STATUS}\n")
    assert read(scene, "facts/printer.md") == f"# Printer\n\n- {FACT}\n"
    assert f"{scene.root}/facts/" in scene.memory.read_text("utf-8")
    assert read(scene, ".env").endswith(f"MEMORY_DEPLOY='{TOKEN}'\n")
    assert stat.S_IMODE((scene.root / ".env").stat().st_mode) == 0o600
    assert TASTE in (read(scene, "tiles.md") if scene.host == "claude-code" else scene.user.read_text("utf-8"))
    assert not (scene.root / "launch.md").exists()
    if scene.host in ("hermes", "openclaw"):
        skill = next(one for one in scene.study().surroundings.skills if one.name == "certificates")
        assert skill.description == "To renew certificates"
        assert skill.body.endswith(STEPS)
    assert not any(text in scene.memory.read_text("utf-8") for text in (EVENT, STATUS, FACT, TASTE, TOKEN))
    scene.undo()
    assert scene.tree() == before
    assert not scene.rules() & {"vanished", "returned"}


def test_only_the_journal_holds_the_secret(scene):
    scene.plan_everything().apply()
    scene.undo()
    holders = [path for path in scene.state.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    assert {(path.parent.name, stat.S_IMODE(path.stat().st_mode)) for path in holders} == {("journal", 0o600)}
    assert not any(TOKEN in text for _, files in scene.context().history.timeline() for text in files.values())


def test_a_folded_skill_comes_back_with_its_folder(hermes):
    (hermes.root / "skills/metric").chmod(0o750)
    before = hermes.tree()
    hermes.write_plan(hermes.fold())
    hermes.apply()
    assert TINY in hermes.texts()
    assert os.listdir(hermes.root / "skills") == []
    hermes.undo()
    assert hermes.tree() == before


def test_an_extended_skill_keeps_its_bytes_and_line_ends(tmp_path):
    old = skill_file("certificates", "Ask Ada first. " * 40).replace("\n", "\r\n").rstrip()
    scene = Scene(tmp_path, files={"skills/ops/certificates/SKILL.md": old})
    before = scene.tree()
    scene.write_plan(scene.move(STEPS, "skill", "skills/ops/certificates/SKILL.md"))
    scene.apply()
    added = f"\r\n\r\n## To renew certificates\r\n\r\n{STEPS}\r\n"
    assert (scene.root / "skills/ops/certificates/SKILL.md").read_bytes() == (old + added).encode()
    scene.undo()
    assert scene.tree() == before


def test_a_folder_that_the_settings_name_may_lie_outside_the_store(hermes, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    write_files(tmp_path, {"settings.toml": f'[destinations]\nproject = "{project}/docs"\n'})
    hermes.options += ["--config", tmp_path / "settings.toml"]
    hermes.write_plan(hermes.move(FACT, "project", f"{project}/docs/printer.md"))
    hermes.apply()
    assert FACT in (project / "docs/printer.md").read_text()
    assert any(f"{project}/docs/" in text for text in hermes.texts())
    hermes.undo()
    assert os.listdir(project) == []


def test_later_writes_stay(scene):
    scene.plan_everything().apply()
    scene.agent_adds(NEWS)
    scene.agent_replaces(RULE, "Never force-push.")
    with (scene.root / POSTMORTEM).open("a") as file:
        file.write("- It came back in April.\n")
    scene.undo()
    wanted = ["Never force-push.", *MEMORY[1:], NEWS]
    assert [text for text in scene.texts() if text in (*wanted, RULE)] == wanted
    assert read(scene, POSTMORTEM) == "# 2026-03-02: Login\n\n- It came back in April.\n"
    assert not (scene.root / "facts").exists()
    assert "facts/" not in scene.memory.read_text("utf-8")


def test_refuses_where_the_same_entry_has_changed(scene):
    scene.plan_everything().apply()
    scene.agent_replaces("The deploy token is", "The release token is")
    before = scene.tree()
    assert "MEMORY.md has changed since" in scene.undo(expect=3).err
    assert scene.tree() == before


@pytest.mark.parametrize("order", [(MERGE, SECOND), (SECOND, MERGE)])
def test_merges_are_undone_in_any_order(scene, order):
    later = "Fixed the logout bug on 2026-04-07 and shipped it."
    scene.agent_adds(later)
    before = scene.tree()
    for text in (EVENT, later):
        scene.write_plan(scene.move(text, "postmortem", POSTMORTEM))
        scene.apply()
    scene.undo("--merge", order[0])
    assert (EVENT in scene.texts(), later in scene.texts()) == (order[0] == MERGE, order[0] == SECOND)
    scene.undo("--merge", order[1])
    assert scene.tree() == before


def test_a_pointer_stays_while_a_later_merge_needs_it(scene):
    for text, name in ((FACT, "printer"), (TASTE, "ada")):
        scene.write_plan(scene.move(text, "fact", f"facts/{name}.md"))
        scene.apply()
    scene.undo("--merge", MERGE)
    assert FACT in scene.texts()
    assert os.listdir(scene.root / "facts") == ["ada.md"]
    assert scene.memory.read_text("utf-8").count(f"{scene.root}/facts/") == 1


def test_a_destination_stays_while_a_later_merge_needs_it(scene):
    scene.write_plan(scene.move(FACT, "fact", "facts/printer.md"))
    scene.apply()
    scene.agent_adds(FACT)
    scene.write_plan(scene.move(FACT, "fact", "facts/printer.md"))
    scene.apply()
    assert read(scene, "facts/printer.md").count(FACT) == 1
    scene.undo()
    assert FACT in read(scene, "facts/printer.md")


def test_edits_that_openclaw_made_itself_are_not_undone_from_outside_unasked(tmp_path):
    scene = Scene(tmp_path, "openclaw")
    before = scene.tree()
    scene.write_plan(scene.move(EVENT, "postmortem", POSTMORTEM))
    scene.run("apply", "--yes", "--via-agent", expect=0)
    scene.agent_replaces(f"- {EVENT}\n", "")
    assert "--direct" in scene.undo(expect=3).err
    scene.undo("--direct")
    assert scene.tree() == before


def test_what_a_judge_called_sensitive_stays_out_of_the_history(hermes):
    context, study = hermes.context(), hermes.study()
    next(item for item in study.items if item.text == FACT).record["withheld"] = True
    study.ledger.save(context.folder.ledger)
    hermes.write_plan(hermes.change(FACT, "REMOVE"))
    hermes.apply("--allow-loss")
    ledger = context.ledger()
    ledger.entries.clear()
    ledger.save(context.folder.ledger)
    hermes.undo()
    assert FACT in hermes.texts()
    assert not any(FACT in files["MEMORY.md"] for _, files in context.history.timeline())


def test_an_undone_plan_can_be_applied_again(hermes):
    hermes.plan_everything().apply()
    after = hermes.tree()
    hermes.undo()
    hermes.apply()
    assert hermes.tree() == after


def test_says_when_there_is_nothing_to_undo(hermes):
    assert "no merge to undo" in hermes.undo(expect=3).err
    hermes.plan_everything().apply()
    assert "there is no merge 7" in hermes.undo("--merge", "7", expect=2).err
    hermes.undo()
    assert "has been undone" in hermes.undo("--merge", MERGE, expect=3).err
    assert "is an undo" in hermes.undo("--merge", SECOND, expect=3).err


def test_without_yes_or_a_terminal_nothing_changes(hermes):
    hermes.plan_everything().apply()
    after = hermes.tree()
    result = hermes.run("undo", stdin="y\n", expect=2)
    assert TOKEN not in result.out
    assert hermes.tree() == after


def test_needs_no_ledger(hermes):
    before = hermes.tree()
    for text in (EVENT, STATUS):
        hermes.write_plan(hermes.move(text, "handoff", HANDOFF))
        hermes.apply()
    hermes.undo()
    hermes.context().folder.ledger.unlink()
    hermes.undo()
    assert hermes.tree() == before
    hermes.undo(expect=3)


def test_an_expired_journal_points_to_restore(hermes):
    hermes.plan_everything().apply()
    hermes.run("audit", now="2027-06-01", expect=(0, 1))
    assert "restore" in hermes.undo(expect=3).err
    assert KEY not in hermes.texts()


def test_a_file_that_is_no_longer_utf8_is_not_rewritten(tmp_path):
    scene = Scene(tmp_path, user=(NAME, EVENT))
    scene.write_plan(scene.move(EVENT, "postmortem", POSTMORTEM))
    scene.apply()
    scene.user.write_text(NAME, "utf-16")
    before = scene.tree()
    assert "UTF-8" in scene.undo(expect=3).err
    assert scene.tree() == before
