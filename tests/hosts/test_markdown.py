import pytest

from tests.hosts.helper import audited, places
from tests.product import contents, findings, make_plan, merge_all, merge_offered, run, write_files

RULE = "- Never deploy between 06:00 and 08:00, when the lane swimmers book\n"
LOG = """\
## 2026-08-04
- Upgraded the booking service from v3.1 to v3.2
- Fixed the turnstile bug and shipped it in v3.2.1
"""


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def test_the_same_bullet_under_two_headings_is_no_duplicate(store):
    write_files(store, {"MEMORY.md": f"## Production\n{RULE}{RULE}\n## Staging\n{RULE}"})
    assert len(places(findings(store), "duplicate")) == 1
    merge_all(store)
    assert (store / "MEMORY.md").read_text() == f"## Production\n{RULE}\n## Staging\n{RULE}"


@pytest.mark.parametrize(
    "names", [("CLAUDE.md", "AGENTS.md"), ("MEMORY.md", "README.md"), ("a/MEMORY.md", "b/MEMORY.md")], ids=" ".join
)
def test_a_rule_in_files_with_different_readers_stays_in_both(store, names):
    before = contents(write_files(store, dict.fromkeys(names, RULE)))
    assert places(findings(store), "duplicate") == []
    merge_all(store)
    assert contents(store) == before


def test_memory_and_user_are_read_together(store):
    write_files(store, dict.fromkeys(("MEMORY.md", "USER.md"), RULE))
    assert len(places(findings(store), "duplicate")) == 1


def test_a_dated_log_is_one_proposal_and_every_other_byte_stays(store):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    head, tail = f"# Pool  \n\n## Rules\n{RULE}\n", "## People\n*   Wanjiru runs the office"
    write_files(store, {"MEMORY.md": saved(f"{head}{LOG}\n{tail}")})
    (proposal,) = make_plan(store)[1]["proposals"]
    assert (proposal["entry"], proposal["last_entry"]) == (2, 3)
    merge_offered(store)
    assert (store / "MEMORY.md").read_bytes() == saved(head + tail)


def test_a_rule_inside_a_log_is_rescued(store):
    write_files(store, {"MEMORY.md": LOG + RULE})
    merge_offered(store)
    left = (store / "MEMORY.md").read_text()
    assert RULE in left
    assert "v3.2" not in left


def test_only_the_two_memory_files_have_a_ceiling_and_none_an_entry_count(store):
    many = "".join(f"- Lane {number} is for club {number * 7}\n" for number in range(100))
    write_files(store, dict.fromkeys(("MEMORY.md", "USER.md", "AGENTS.md"), many))
    result = audited(store)
    assert [one["limit"] for one in result["files"]] == [2200, 1375, None]
    assert places(result["findings"], "over-ceiling") == [("MEMORY.md", None), ("USER.md", None)]
    assert "entry-count" not in {one["rule"] for one in result["findings"]}
    assert audited(store / "MEMORY.md", "--memory-limit", 9000)["files"][0]["limit"] == 9000


def test_a_folder_beside_an_openclaw_json_is_not_taken_for_a_workspace(store):
    write_files(store.parent, {"openclaw.json": "{}", "store/MEMORY.md": RULE, "workspace/MEMORY.md": RULE})
    assert [audited(store.parent / name)["host"] for name in ("store", "workspace")] == ["markdown", "openclaw"]


def test_our_own_state_and_reports_inside_the_folder_are_not_memory(store):
    write_files(store, {"MEMORY.md": RULE, "log/2026-01-02.md": "- Opened late.\n"})
    for _ in range(2):
        result = audited(store, "--state-dir", store / "state", "--report-dir", store / "log")
    assert [one["name"] for one in result["files"]] == ["MEMORY.md", "log/2026-01-02.md"]


@pytest.mark.parametrize("names", [["MEMORY.md"], ["USER.md"], ["USER.md", "MEMORY.md"]], ids=" ".join)
def test_the_two_memory_files_of_a_folder_are_one_store(store, names):
    write_files(store, dict.fromkeys(("MEMORY.md", "USER.md", "other.md"), RULE))
    result = audited(*(store / name for name in names))
    assert [one["name"] for one in result["files"]] == ["MEMORY.md", "USER.md"]
    assert len(places(result["findings"], "duplicate")) == 1


@pytest.mark.parametrize("separator", ["\n\n", "\n§\n"], ids=["markdown", "hermes"])
def test_a_user_file_of_any_name_has_the_user_ceiling(store, separator):
    file = write_files(store, {"profile.md": separator.join("x" * 300 + end for end in "abcdef")}) / "profile.md"
    flags = run("audit", file, "--user-file", file, "--format", "flags", expect=1).out
    assert flags.startswith("[USER] ")
    assert "/1375 " in flags
