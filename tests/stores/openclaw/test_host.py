import pytest

from memory_hygiene.config import Settings
from memory_hygiene.model import Edit
from memory_hygiene.stores.openclaw.host import OpenClawHost
from tests.stores.markdown.helper import discovered, load, write

HOST = OpenClawHost()
SETTINGS = """// JSON5
{agents: {
  defaults: {bootstrapMaxChars: 9000, workspace: '~/main',},
  entries: {main: {}, ops: {workspace: '~/ops', bootstrapMaxChars: 3000}, scout: {bootstrapTotalMaxChars: 5000}},
}}"""


def lines(count):
    """Each is 100 units long with its line end."""
    return "".join(f"- {number:03} {'x' * 93}\n" for number in range(1, count + 1))


def limits(store):
    return [document.limit for document in store.documents]


def test_both_files_are_documents_even_when_absent(tmp_path):
    store = load(HOST, tmp_path, {"MEMORY.md": "🦉 <!-- c -->\r\nb \n\n", "SOUL.md": "a", "memory/2026-01-02.md": "b"})
    assert [(one.name, one.role, one.size, one.limit, one.raw is None) for one in store.documents] == [
        ("MEMORY.md", "memory", 16, 20_000, False),
        ("USER.md", "user", 0, 4000, True),
    ]
    assert HOST.render(store, [Edit("USER.md", None, "new")]) == {"USER.md": b"- new\n"}


@pytest.mark.parametrize(
    ("folder", "settings", "expected"),
    [
        ("main", {}, [9000, 4000]),
        ("ops", {}, [3000, 3000]),
        ("main/scout", {}, [4000, 4000]),
        ("elsewhere", {}, [20_000, 4000]),
        ("ops", {"memory_limit": 500, "user_limit": 300}, [500, 300]),
        ("elsewhere", {"user_limit": 9000}, [20_000, 4000]),
    ],
)
def test_limits(user_home, folder, settings, expected):
    write(user_home, {".openclaw/openclaw.json": SETTINGS})
    assert limits(load(HOST, user_home / folder, {"AGENTS.md": "a" * 1000}, **settings)) == expected


@pytest.mark.parametrize(
    ("agents", "limit"),
    [
        ("{defaults: {bootstrapMaxChars: 7000.9}}", 7000),
        ("{list: [{id: 'main', bootstrapMaxChars: 6000}]}", 6000),
        ("{defaults: {bootstrapMaxChars: Infinity, bootstrapTotalMaxChars: true}, entries: {a: 1, b: null}}", 20_000),
        ("{defaults: {bootstrapMaxChars: 'nine', workspace: 3}, list: [[]]}", 20_000),
    ],
)
def test_the_settings_beside_a_copied_workspace_count(tmp_path, agents, limit):
    write(tmp_path, {"openclaw.json": f"{{agents: {agents}}}"})
    assert limits(load(HOST, tmp_path / "workspace", {"MEMORY.md": ""}))[0] == limit


@pytest.mark.parametrize("broken", ["{token: 'hunter", "[" * 5000], ids=["cut", "deep"])
def test_broken_settings_make_the_audit_incomplete_only_for_their_own_workspace(user_home, broken):
    write(user_home, {".openclaw/openclaw.json": broken})
    (problem,) = load(HOST, user_home / ".openclaw/workspace", {"MEMORY.md": ""}).problems
    assert "not valid JSON5" in problem
    assert "hunter" not in problem
    assert load(HOST, user_home / "other", {"MEMORY.md": ""}).problems == ()


def test_a_file_at_its_limit_loads_whole(tmp_path):
    assert list(HOST.findings(load(HOST, tmp_path, {"USER.md": lines(40).rstrip() + "x\n\n"}))) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_cut_off_names_the_middle(tmp_path, newline):
    store = load(HOST, tmp_path, {"USER.md": lines(60).replace("\n", newline)})
    (finding,) = HOST.findings(store)
    first = 30 if newline == "\n" else 29
    lost = list(range(first, 52))
    assert (finding.rule, finding.severity, finding.file, finding.line) == ("cut-off", "error", "USER.md", first)
    assert f"drops the middle, so the agent never sees lines {first} to 51: entries {first} to 51" in finding.message
    assert [ref.entry for ref in finding.related] == lost
    assert [entry.number for entry in store.document("USER.md").entries if not entry.loaded] == lost
    assert "fixed" in HOST.limit_setting(store.document("USER.md"))


@pytest.mark.parametrize(("limit", "count", "advice"), [(500, 10, "memory_limit"), (90_000, 800, "bootstrapMaxChars")])
def test_the_owners_own_ceiling_cuts_nothing_off(tmp_path, limit, count, advice):
    store = load(HOST, tmp_path, {"MEMORY.md": lines(count)}, memory_limit=limit)
    assert list(HOST.findings(store)) == []
    assert advice in HOST.limit_setting(store.documents[0])


def test_other_workspace_files_can_crowd_memory_out(tmp_path):
    files = dict.fromkeys(["AGENTS.md", "SOUL.md", "IDENTITY.md"], "a" * 30_000)
    store = load(HOST, tmp_path, files | {"MEMORY.md": lines(2)})
    (finding,) = HOST.findings(store)
    assert "after the other workspace files and drops all of it" in finding.message
    assert [ref.entry for ref in finding.related] == [1, 2]
    assert "bootstrapTotalMaxChars" in HOST.limit_setting(store.documents[0])


def test_a_personal_user_file_that_does_not_fit_is_left_out_whole(tmp_path):
    store = load(HOST, tmp_path, {"users/kim/USER.md": lines(41), "users/lee/USER.md": lines(2)})
    assert [(one.file, one.line, len(one.related)) for one in HOST.findings(store)] == [("users/kim/USER.md", 1, 41)]


def test_a_memory_file_outside_the_workspace_is_flagged(tmp_path):
    write(tmp_path, {"kept.md": "- a", "workspace/SOUL.md": "b"})
    (tmp_path / "workspace/MEMORY.md").symlink_to("../kept.md")
    assert [finding.rule for finding in HOST.findings(load(HOST, tmp_path / "workspace", {}))] == ["not-loaded"]


def test_surroundings_are_skills_facts_and_the_last_daily_notes(tmp_path):
    files = {f"memory/2026-01-0{day}.md": "note" for day in range(1, 10)}
    files |= {"memory/2026-01-09-call.md": "a", "memory/other.md": "b", "facts/nas.md": "c"}
    files["skills/feed/SKILL.md"] = "---\nname: feed\ndescription: Feed the bees\n---\nSyrup."
    around = HOST.surroundings(load(HOST, tmp_path, files), Settings())
    assert [(skill.name, skill.local) for skill in around.skills] == [("feed", True)]
    days = ["03", "04", "05", "06", "07", "08", "09-call", "09"]
    assert [(passage.kind, passage.name) for passage in around.passages] == [
        ("fact", "facts/nas.md"),
        *(("handoff", f"memory/2026-01-{day}.md") for day in days),
    ]


@pytest.mark.parametrize(
    ("variables", "extra"),
    [
        ({}, []),
        ({"OPENCLAW_PROFILE": "work"}, []),
        ({"OPENCLAW_STATE_DIR": "~/state"}, ["state/workspace"]),
        ({"OPENCLAW_WORKSPACE_DIR": "~/named"}, ["named"]),
        ({"OPENCLAW_CONFIG_PATH": "~/own.json"}, ["named"]),
    ],
)
def test_discover(user_home, monkeypatch, variables, extra):
    always = ["main", "ops", "main/scout", ".openclaw-work/workspace", ".openclaw-work/workspace-two"]
    write(user_home, {f"{folder}/MEMORY.md": "- a" for folder in [*always, "state/workspace", "named"]})
    write(user_home, {".openclaw/openclaw.json": SETTINGS, "own.json": "{agents: {defaults: {workspace: '~/named'}}}"})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert sorted(discovered(HOST)) == sorted(user_home.resolve() / folder for folder in always + extra)
    assert [HOST.detect(path) for path in discovered(HOST)] == discovered(HOST)
