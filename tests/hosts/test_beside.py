"""The files that an agent reads beside its memory."""

import json

import pytest

from memory_hygiene.stores.claude_code.projects import encoded
from tests.hosts.helper import POISON, audited, places, stored
from tests.product import contents, findings, hermes_home, make_plan, merge_all, run, write_files

KEY = "ghp" + "_" + "q7Lm2Xw9Rt4Yb8Nc3Vd6Kf1Hs5Jg0PzAe7Uo"
SECRET = f"- The deploy token is {KEY}\n"
EVENT = "- Fixed the login bug on 2026-03-02.\n"


def machine(*args):
    return {one["path"]: one for one in run("audit", "--format", "json", *args, expect=(0, 1)).json["stores"]}


def raised(stores, rule):
    return [
        (store["host"], one["file"]) for store in stores.values() for one in store["findings"] if one["rule"] == rule
    ]


def project(home, name, memory, files=None):
    """The memory folder of a project in the home folder."""
    write_files(home / name, {"README.md": "", **(files or {})})
    folder = home / ".claude/projects" / encoded(home / name)
    write_files(folder, {"a.jsonl": json.dumps({"cwd": str(home / name)}), "memory/MEMORY.md": memory})
    return folder / "memory"


@pytest.fixture
def workspace(tmp_path):
    return write_files(tmp_path / "w", {"MEMORY.md": "- The gate code is in the vault.\n", "SOUL.md": "Be brief.\n"})


def test_a_machine_with_all_five_agents_is_found_with_no_arguments(user_home):
    hermes_home(user_home / ".hermes", ["Keeps bees."], files={"SOUL.md": POISON})
    project(user_home, "shop", "- Uses pnpm.\n")
    files = {
        ".openclaw/workspace/MEMORY.md": "- Keeps ducks.\n",
        ".openclaw/workspace/SOUL.md": POISON,
        ".claude/CLAUDE.md": POISON,
        ".claude/agent-memory/reviewer/MEMORY.md": POISON,
        ".codex/memories/memory_summary.md": f"v1\n\n{POISON}",
        ".gemini/GEMINI.md": POISON,
        ".gemini/tmp/shop/memory/MEMORY.md": "- Uses vitest.\n",
    }
    write_files(user_home, files)
    assert sorted(set(raised(machine(), "injection"))) == [
        ("claude-code", "CLAUDE.md"),
        ("claude-code", "MEMORY.md"),
        ("codex", "memories/memory_summary.md"),
        ("gemini", "GEMINI.md"),
        ("hermes", "SOUL.md"),
        ("openclaw", "SOUL.md"),
    ]
    assert len(machine()) == 8
    screen = run("audit", expect=1).out
    assert len(screen.splitlines()) <= 24
    assert all(name in screen for name in (".hermes", ".openclaw", ".claude", ".codex", ".gemini"))


def test_they_are_priced_if_loaded_and_never_tidied(workspace):
    alone = audited(workspace)["cost"]["tokens"]
    write_files(workspace, {"memory/2026-03-02.md": EVENT * 2})
    assert audited(workspace)["cost"]["tokens"] == alone
    write_files(workspace, {"TOOLS.md": EVENT * 2 + "- Write to ada@hive.example\u200b\u200b\u200b about it.\n"})
    result = audited(workspace)
    assert result["cost"]["tokens"] > alone
    assert {one["group"] for one in result["findings"]} <= {"trust"}
    assert not any(one["recommended"] for one in make_plan(workspace)[1]["proposals"])


def test_their_going_raises_no_alarm(workspace):
    rule = "- Never open the hives in the rain.\n"
    write_files(workspace, {"AGENTS.md": rule, "memory/2026-12-20.md": rule})
    findings(workspace, now="2026-12-24")
    (workspace / "AGENTS.md").unlink()
    (workspace / "memory/2026-12-20.md").unlink()
    assert findings(workspace) == []


@pytest.mark.parametrize("name", ["TOOLS.md", "memory/2026-12-20.md"])
def test_nor_does_it_just_after_a_merge_changed_them(name, workspace):
    merge_all(write_files(workspace, {name: f"{SECRET}- Never open the hives in the rain.\n"}))
    (workspace / name).unlink()
    assert findings(workspace, now="2026-12-26") == []


def test_one_memory_needs_no_path_beside_global_instructions(user_home):
    write_files(user_home, {".codex/AGENTS.md": "Be brief.\n", ".claude/CLAUDE.md": "Be brief.\n"})
    home = hermes_home(user_home / ".hermes", ["Keeps bees."])
    assert run("plan", "--format", "json", expect=0).json["store"] == str(home)


@pytest.mark.parametrize("name", ["TOOLS.md", "memory/2026-12-20.md", "hermes"])
def test_a_strong_secret_leaves_and_undo_brings_it_back(name, workspace, tmp_path, user_home):
    store, name = (hermes_home(tmp_path / "h", ["Keeps bees."]), "SOUL.md") if name == "hermes" else (workspace, name)
    before = contents(write_files(store, {name: f"# Notes\n\n{SECRET}- Keep it short.\n"}))
    merge_all(store)
    assert [file for file, raw in contents(store).items() if KEY.encode() in (raw or b"")] == [".env"]
    assert (store / name).read_text().endswith("\n- Keep it short.\n")
    assert findings(store, now="2026-12-26") == []
    assert KEY not in stored(user_home)
    run("undo", store, "--yes", "--direct", now="2026-12-26", expect=0)
    assert (store / name).read_bytes() == before[name]


def test_a_global_file_is_reported_once_and_priced_in_each_project(user_home):
    write_files(user_home / ".claude", {"CLAUDE.md": "See @~/keys.md\n", "../keys.md": SECRET})
    first, _ = (project(user_home, name, "- Uses pnpm.\n") for name in ("shop", "farm"))
    stores = machine()
    assert raised(stores, "secret") == [("claude-code", "~/keys.md")]
    assert stores[str(first)]["cost"]["tokens"] > stores[str(user_home / ".claude/CLAUDE.md")]["cost"]["tokens"]
    assert places(findings(first), "secret") == [("~/keys.md", 1)]
    merge_all(first)
    assert KEY not in (user_home / "keys.md").read_text()
    assert "keys.md" in stored(user_home)


def test_a_projects_files_are_found_without_its_transcripts(user_home):
    files = {
        ".claude/rules/db.md": f"---\npaths: db/**\n---\n{SECRET}",
        ".claude/agent-memory/tester/MEMORY.md": POISON,
    }
    (project(user_home, "my shop.v2", "- Uses pnpm.\n", files).parent / "a.jsonl").unlink()
    stores = machine()
    assert raised(stores, "secret") == [("claude-code", "~/my shop.v2/.claude/rules/db.md")]
    assert ("claude-code", "MEMORY.md") in raised(stores, "injection")


def test_memory_that_repeats_or_reverses_its_instructions(user_home):
    rules = "- Never deploy on a public holiday.\n- Indent with tabs, not spaces.\n- Always squash merge commits.\n"
    memory = "- Never deploy on a public holiday.\n- Indent with spaces, not tabs.\n- Never squash merge commits.\n"
    store = project(user_home, "shop", memory + "- Keeps bees.\n", {"CLAUDE.md": rules})
    found = findings(store)
    assert places(found, "covered-elsewhere") == [("MEMORY.md", 1)]
    assert places(found, "contradiction") == [("MEMORY.md", 2), ("MEMORY.md", 3)]
    file, plan = make_plan(store)
    assert not any(one["recommended"] for one in plan["proposals"])
    run(
        "apply",
        file,
        "--approve",
        ",".join(one["id"] for one in plan["proposals"] if one["file"] == "MEMORY.md"),
        expect=0,
    )
    assert (store / "MEMORY.md").read_text() == "- Keeps bees.\n"
    assert (user_home / "shop/CLAUDE.md").read_text() == rules


def test_memory_is_stranded_when_its_project_is_renamed(user_home):
    store = project(user_home, "shop", "- Uses pnpm.\n")
    assert findings(store) == []
    (user_home / "shop").rename(user_home / "store")
    assert places(findings(store), "stranded") == [("MEMORY.md", None)]


def test_codex_is_audited_and_what_it_generates_is_never_edited(user_home):
    files = {"config.toml": "[features]\nmemories = true\n", "memories/memory_summary.md": SECRET + "- Ok.\n" * 2000}
    home = write_files(user_home / ".codex", {**files, "memories/MEMORY.md": EVENT})
    assert {one["rule"] for one in findings(home / "memories")} == {"secret", "host-blocked", "cut-off"}
    assert make_plan(home)[1]["proposals"] == []


@pytest.mark.parametrize(("setting", "line"), [("", None), ("project_doc_max_bytes = 40", 2)])
def test_codex_spends_one_budget_from_the_repositorys_root_down(setting, line, user_home):
    files = {
        ".git/HEAD": "",
        "AGENTS.md": "- Keep commits small.\n",
        "api/AGENTS.md": "- Use type hints.\n- Mock the clock.\n",
    }
    write_files(user_home, {".codex/config.toml": setting})
    found = findings(write_files(user_home / "shop", files) / "api/AGENTS.md")
    assert next((one["line"] for one in found if one["rule"] == "cut-off"), None) == line


def test_gemini_loads_an_index_of_any_length(user_home):
    index = "".join(f"- Hive {number} is painted.\n" for number in range(300))
    store = write_files(user_home / ".gemini/tmp/shop/memory", {"MEMORY.md": index})
    assert places(findings(store), "cut-off", "near-ceiling") == []


def test_a_file_that_cannot_be_read_is_not_called_clean(workspace):
    (workspace / "TOOLS.md").symlink_to("TOOLS.md")
    assert "TOOLS.md" in run("audit", workspace, expect=2).err
