"""Files as people save them, and places as people arrange them."""

import os
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.guarantees.scene import EVENT, FACT, HANDOFF, NAME, POSTMORTEM, RULE, STATUS, TASTE, TOKEN, Scene
from tests.product import COMMAND, DELIMITER, TODAY, findings, merge_all, run
from tests.state.helper import NOBODY, as_root

ENTRIES = (EVENT, RULE, f"{STATUS}\nAsk Zoë.", RULE, FACT)
CLEAN = DELIMITER.join(ENTRIES)
# What each form adds to the findings of the clean file.
FORMS = {
    "crlf": (CLEAN.replace("\n", "\r\n"), set()),
    "cr": (CLEAN.replace("\n", "\r"), set()),
    "final newline": (f"{CLEAN}\n", set()),
    "bom": (f"\ufeff{CLEAN}", {"malformed", "host-blocked"}),
    "blank lines": (CLEAN.replace("§", "\n§\n"), {"malformed"}),
    "space after": (CLEAN.replace("§", "§ "), {"malformed"}),
    "tab before": (CLEAN.replace("§", "\t§"), {"malformed"}),
    "leading": (f"§\n{CLEAN}", {"malformed"}),
    "trailing": (f"{CLEAN}\n§\n", {"malformed"}),
    "doubled": (CLEAN.replace("§", "§\n§"), {"malformed"}),
}
CHINESE = "用户喜欢简短的回答，不要使用表情符号。部署之前必须先运行全部测试。"
DAMAGED = {
    "latin-1": ("Zoë drinks café au lait.", "latin-1", "CP1252"),
    "gbk": (CHINESE, "gbk", "GB18030"),
    "utf-16": (CHINESE, "utf-16", "UTF-16"),
    "utf-16-le": (TASTE, "utf-16-le", "UTF-16LE"),
    "utf-16-be": (TASTE, "utf-16-be", "UTF-16BE"),
}


def found(scene):
    return {(one["rule"], one["severity"], one["entry"]) for one in findings(scene.root, "--no-save")}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_file_changes_no_finding(tmp_path, form):
    scene = Scene(tmp_path, memory=ENTRIES)
    clean, (text, added) = found(scene), FORMS[form]
    scene.memory.write_bytes(text.encode())
    assert found(scene) >= clean
    assert {rule for rule, *_ in found(scene) - clean} == added
    repairs = [one["id"] for one in scene.proposed()["proposals"] if one["category"] == "repair"]
    assert len(repairs) == bool(added)
    if repairs:
        scene.run("apply", "--approve", *repairs, expect=0)
        assert scene.memory.read_bytes() == CLEAN.encode()
        scene.undo()
        assert scene.memory.read_bytes() == text.encode()


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_are_kept(scene, end):
    files = [scene.memory, scene.root / HANDOFF]
    for path in files:
        path.write_bytes(path.read_bytes().replace(b"\n", end.encode()))
    before = scene.plan_everything().tree()
    scene.apply()
    for path in files:
        assert end.encode() in path.read_bytes()
        assert not set(path.read_bytes().replace(end.encode(), b"")) & set(b"\r\n")
    scene.undo()
    assert scene.tree() == before


def check_damaged(scene, raw, offset, encoding, text):
    scene.memory.write_bytes(raw)
    audit = findings(scene.root)
    (message,) = (one["message"] for one in audit if one["rule"] == "invalid-utf8")
    assert f"at byte {offset};" in message
    assert f"looks like {encoding}" in message
    assert any(one["rule"] == "secret" for one in audit)
    merge_all(scene.root)
    assert EVENT not in scene.user.read_text()
    scene.write_plan(scene.change(RULE, "TRIM", f"{RULE} Ever."))
    assert "UTF-8" in scene.refused()
    assert scene.memory.read_bytes() == raw
    subprocess.run(message.partition("Convert it: ")[2], shell=True, check=True)
    assert scene.memory.read_text("utf-8") == text


@pytest.mark.parametrize("name", DAMAGED)
def test_another_encoding_is_audited_and_never_rewritten(tmp_path, name):
    entry, codec, encoding = DAMAGED[name]
    text = DELIMITER.join((RULE, entry, EVENT, f"The deploy token is {TOKEN}"))
    offset = {"utf-16": 0, "utf-16-le": 1, "utf-16-be": 0}.get(name, len(RULE) + 1)
    check_damaged(Scene(tmp_path / "it's here", user=(NAME, EVENT)), text.encode(codec), offset, encoding, text)


@pytest.mark.parametrize("byte", [b"\xff", b"\0"])
def test_one_bad_byte(tmp_path, byte):
    head, tail = f"{RULE}{DELIMITER}Ada likes", f" tea.{DELIMITER}The deploy token is {TOKEN}"
    raw = head.encode() + byte + tail.encode()
    check_damaged(Scene(tmp_path, user=(NAME, EVENT)), raw, len(head.encode()), "UTF-8 with stray", head + tail)


def test_an_empty_file_and_no_user_file(tmp_path):
    scene = Scene(tmp_path, memory=())
    scene.user.unlink()
    assert scene.rules() <= {"tiny-skill"}
    scene.memory.write_text(TASTE)
    before = scene.tree()
    scene.write_plan(scene.move(TASTE, "memory", "USER.md"))
    scene.apply()
    assert (scene.memory.read_bytes(), scene.user.read_text()) == (b"", TASTE)
    scene.undo()
    assert scene.tree() == before


def test_an_entry_inside_another_and_identical_entries(scene):
    scene.agent_adds(f"{EVENT} Ada was glad.")
    scene.agent_adds(STATUS)
    before, texts = scene.tree(), scene.texts()
    scene.write_plan(scene.move(EVENT, "postmortem", POSTMORTEM), scene.change(STATUS, "REMOVE"))
    scene.apply()
    texts.pop(texts.index(f"{EVENT} Ada was glad.") + 1)
    assert scene.texts() == [text for text in texts if text != EVENT]
    scene.undo()
    assert scene.tree() == before


def test_quotes_and_spaces_in_the_path(tmp_path):
    scene = Scene(tmp_path / """Ada's "new" $HOME [1] é""").plan_everything()
    before = scene.tree()
    output = scene.apply().out
    assert "failed" not in output
    command = output.partition("To reverse it: memory-hygiene ")[2].partition("\n")[0]
    subprocess.run(["sh", "-c", f'"$@" {command} --yes', "sh", *COMMAND], check=True, capture_output=True)
    assert scene.tree() == before


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_something_else_in_the_files_place(scene, make):
    scene.plan_everything()
    scene.memory.unlink()
    make(scene.memory)
    for command in ("audit", "plan"):
        assert "MEMORY.md is not a regular file" in scene.run(command, expect=2).err
    assert "not a regular file" in scene.refused(expect=2)


def test_the_c_locale(tmp_path):
    event = f"{EVENT} {CHINESE}"
    scene = Scene(tmp_path / "zoë", memory=(RULE, event))
    scene.write_plan(scene.move(event, "postmortem", "notes/部署.md"))
    before, environment = scene.tree(), {**os.environ, "LC_ALL": "C", "LANG": "C"}

    def call(*command):
        arguments = [*COMMAND, *command, *scene.options, "--now", TODAY]
        return subprocess.run(arguments, env=environment, check=True, capture_output=True).stdout.decode()

    assert "部署" in call("apply", scene.plan, "--yes")
    assert CHINESE in (scene.root / "notes/部署.md").read_text("utf-8")
    call("undo", scene.root, "--yes")
    assert scene.tree() == before


@pytest.fixture(params=["same", "another"])
def elsewhere(request, tmp_path):
    """A folder on the same file system, or on another."""
    if request.param == "another" and not os.access("/dev/shm", os.W_OK):
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm" if request.param == "another" else tmp_path) as folder:
        yield Path(folder)


def test_a_symlink_stays_one(scene, elsewhere):
    target = elsewhere / "kept-here.md"
    target.write_bytes(original := scene.memory.read_bytes())
    target.chmod(0o640)
    scene.memory.unlink()
    scene.memory.symlink_to(target)
    before = scene.plan_everything().tree()
    # OpenClaw does not load a link, so there the pointer to a moved fact fails its retrieval test.
    scene.apply(expect=int(scene.host == "openclaw"))
    assert scene.memory.readlink() == target
    assert EVENT not in target.read_text("utf-8")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert os.listdir(elsewhere) == [target.name]
    scene.undo()
    assert (scene.tree(), target.read_bytes()) == (before, original)


def test_each_name_of_a_home_is_one_store(hermes):
    link = hermes.base / "link"
    link.symlink_to(hermes.root)
    for path in (link, link / "memories", hermes.memory, hermes.user):
        assert run("audit", path, "--format", "json").json["stores"][0]["path"] == str(hermes.root)


@as_root
def test_root_leaves_nothing_that_the_agents_user_cannot_open(scene):
    scene.plan_everything().state.mkdir()
    for path in (scene.root, *scene.root.rglob("*"), scene.state):
        os.chown(path, NOBODY, NOBODY)
    before, umask = scene.tree(), os.umask(0o077)
    try:
        for step in (scene.rules, scene.apply, scene.undo):
            step()
            made = (*scene.root.rglob("*"), *scene.state.rglob("*"))
            assert [path for path in made if path.stat().st_uid != NOBODY or not path.stat().st_mode & 0o400] == []
    finally:
        os.umask(umask)
    assert scene.tree() == before


@as_root
def test_another_user_leaves_no_lock_that_would_shut_the_agent_out(hermes, monkeypatch):
    hermes.plan_everything().rules()
    monkeypatch.setattr("memory_hygiene.stores.hermes.lock.os.geteuid", lambda: NOBODY)
    assert "belongs to another user" in hermes.refused()
    assert not list(hermes.root.rglob("*.lock"))
