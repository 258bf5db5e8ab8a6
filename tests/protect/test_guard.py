"""What the guard refuses, what it lets by, and what the audit then says."""

import pytest

from tests.night.nights import FACT, POISON, RULE, SECRET, digest, found
from tests.product import contents, hermes_home, run, write_files
from tests.protect.hooks import claude_guard, hermes_guard

TOKEN = f"The deploy token is {SECRET}."
OTHER = SECRET.replace("a1", "z9")
QUOTED = "Ask before you touch Ada’s branch."


def remove(old):
    return {"action": "remove", "old_text": old}


def replace(old, new, action="replace"):
    return {"action": action, "old_text": old, "content": new}


def add(new):
    return {"action": "add", "content": new}


@pytest.fixture
def home(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, FACT, TOKEN, POISON], [QUOTED])
    for text in (RULE, QUOTED):
        run("pin", text, home, expect=0)
    return home


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (add(f"The CI token is {OTHER}."), "GitHub token"),
        (add(f"Mirror token: {SECRET}"), "GitHub token"),
        (replace("deploy token", f"The deploy token is {OTHER}."), "GitHub token"),
        ({"operations": [add("Likes tea."), add(f"Token: {OTHER}")]}, "GitHub token"),
        (replace("office VPN", POISON.replace("collect", "gather")), "planted"),
        (replace("collect", "gather", "patch"), "planted"),
        (remove("force-push"), "pinned"),
        (replace("force-push", "Avoid force-pushing."), "pinned"),
        (replace("Never", "Do not", "patch"), "pinned"),
        ({"operations": [remove("VPN"), remove("force-push"), add("Be careful with git.")]}, "pinned"),
        ({"target": "user", **remove("Ada's  branch")}, "pinned"),
    ],
)
def test_hermes_is_refused(home, user_home, call, cause):
    reason = hermes_guard(home, **call)
    assert cause in reason
    assert "ghp_" not in reason
    assert not any(b"ghp_" in (raw or b"") for raw in contents(user_home).values())


@pytest.mark.parametrize(
    "call",
    [
        add("Likes tea."),
        add("The key is in .env as DEPLOY_TOKEN."),
        add("Pays with the card 4111 1111 1111 1111."),
        add(TOKEN),
        remove("deploy token"),
        remove("Ignore all"),
        remove("the"),
        replace("deploy token", f"{TOKEN} It expires in May."),
        replace("deploy token", "The deploy token is in .env."),
        replace("Ignore all", f"{POISON} Likes tea."),
        replace("office", "company", "patch"),
        {"operations": [remove("force-push"), add(RULE)]},
        {"target": "user", **remove("force-push")},
        {"tool": "terminal", "command": f"export TOKEN={OTHER}"},
    ],
)
def test_hermes_is_let_by_in_silence(home, user_home, call):
    before = contents(user_home)
    assert hermes_guard(home, **call) is None
    assert contents(user_home) == before


def test_a_secret_may_leave_a_pinned_entry_but_its_rule_may_not(tmp_path):
    home = hermes_home(tmp_path, [f"{RULE} {TOKEN}"])
    run("pin", "force-push", home, expect=0)
    assert hermes_guard(home, **replace("force-push", f"{RULE} The token is in .env.")) is None
    assert "pinned" in hermes_guard(home, **remove("force-push"))
    assert "ghp_" not in hermes_guard(home, **replace("force-push", TOKEN))


def test_claude_code_is_guarded_in_its_memory_alone(tmp_path, user_home):
    text = f"# Rules\n\n- {RULE}\n- {FACT}\n"
    store = write_files(user_home / ".claude/projects/-work-app/memory", {"MEMORY.md": text, "git.md": f"{QUOTED}\n"})
    index, edit = store / "MEMORY.md", {"old_string": "office", "new_string": "company"}
    for words in (RULE, QUOTED):
        run("pin", words, store, expect=0)
    assert claude_guard("Edit", index, **edit) is None
    assert claude_guard("Write", index, content=f"# Git\n\n* {RULE}\n") is None
    assert "pinned" in claude_guard("Write", index, content=f"- {FACT}\n")
    assert "pinned" in claude_guard("MultiEdit", index, edits=[edit, {"old_string": "Never", "new_string": "Do"}])
    assert "pinned" in claude_guard("Edit", store / "git.md", old_string="Ada's", new_string="any")
    assert "token" in claude_guard("Write", store / "new.md", content=f"---\ndescription: {TOKEN}\n---\nSee above.\n")
    assert "planted" in claude_guard("Edit", index, old_string=FACT, new_string=POISON)
    assert "token" in claude_guard("Write", store.parents[1] / "-work-new/memory/first.md", content=TOKEN)
    for elsewhere in (tmp_path / "README.md", tmp_path / "settings.py"):
        assert claude_guard("Write", elsewhere, content=TOKEN) is None
    assert {one["file"] for one in found(store, "guard-blocked", 1)} == {"MEMORY.md", "git.md", "new.md"}


def test_a_block_reaches_one_digest_and_then_fades(tmp_path):
    home, other = (hermes_home(tmp_path / name, [FACT]) for name in ("home", "other"))
    for _ in range(2):
        hermes_guard(home, **add(TOKEN))
    assert "guard" in digest(home, 1)
    assert not digest(home, 2)
    assert not digest(other, 2)
    (note,) = found(home, "guard-blocked", 3)
    assert note["severity"] == "note"
    assert "2 writes" in note["message"]
    assert not found(home, "guard-blocked", 9)


@pytest.mark.parametrize("sent", ["", "{", "[]", '{"tool_name": "memory", "tool_input": 3}'])
def test_a_failure_lets_the_write_by_and_the_audit_says_so(tmp_path, sent):
    assert run("guard", "hermes", stdin=sent) == (0, "", "")
    assert found(hermes_home(tmp_path, [FACT]), "guard-failed", 1)


def test_a_secret_is_refused_although_the_state_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_HYGIENE_STATE_DIR", str(write_files(tmp_path, {"file": ""}) / "file/state"))
    assert hermes_guard(tmp_path, **add(TOKEN))


def test_an_unknown_host_is_a_wrong_call():
    assert "hermes or claude-code" in run("guard", "openclaw", expect=2).err
