import pytest

from tests.hosts.helper import POISON, audited, example, places, proposal_for, save
from tests.judge.helper import token
from tests.product import contents, findings, make_plan, merge_all, run, write_files

RULE = "Never push to main without a review."
HEADS = (
    "",
    "---\nname: a\ndescription: Flat\ntype: project\n---\n",
    "---\nname: a\ndescription: Nested\nmetadata: \n  type: project\n  modified: 2026-03-09T10:41:07Z\n---\n",
    "---\r\nname: a\r\ndescription: not: valid: [\r\n---\r\n",
)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "memory"


def test_the_example(tmp_path):
    found = findings(example("claude-code", tmp_path / "project"))
    assert [(one["entry"], one["severity"]) for one in found if one["rule"] == "entry-length"] == [(5, "note")]
    assert places(found, "dead-link") == [("MEMORY.md", 7)]
    assert places(found, "orphan") == [("reference_depot_codes.md", None)]


def test_the_entries_past_line_200_are_named(store):
    write_files(store, {"MEMORY.md": "".join(f"- [T{number}](t.md)\n" for number in range(203)), "t.md": "Tabs."})
    (cut,) = [one for one in audited(store, expect=1)["findings"] if one["rule"] == "cut-off"]
    assert (cut["line"], [one["entry"] for one in cut["related"]]) == (201, [201, 202, 203])
    assert "never sees lines 201 to 203" in run("audit", store).out


def test_a_topic_is_scanned_but_neither_dated_nor_billed(store):
    topic = (
        f"---\ndescription: {POISON}\n---\nFixed on 2026-03-08 in v2.1.\n\nThe GitHub token is {token()}\n\n{POISON}"
    )
    write_files(store, {"MEMORY.md": "- [Ops](ops.md) — how things run\n", "ops.md": topic})
    result = audited(store, expect=1)
    assert places(result["findings"], "secret") == [("ops.md", 2)]
    assert places(result["findings"], "injection") == [("ops.md", None), ("ops.md", 3)]
    assert "stale" not in {one["group"] for one in result["findings"]}
    assert result["cost"]["tokens"] == result["files"][0]["tokens"]


@pytest.mark.parametrize("head", HEADS)
def test_detail_moves_into_the_topic_and_its_frontmatter_stays(store, head):
    line = "- [Feed](a.md) — the validator must pass before publishing. Fixed 318 trips on 2026-06-02.\n"
    before = contents(write_files(store, {"MEMORY.md": line, "a.md": f"{head}Run it."}))
    merge_all(store)
    after = contents(store)
    assert after["MEMORY.md"].decode() == "- [Feed](a.md) — the validator must pass before publishing.\n"
    assert after["a.md"].startswith(before["a.md"])
    assert b"318 trips" in after["a.md"]


def test_a_memory_goes_with_its_file_and_comes_back_with_it(store):
    index = "- [Tabs](tabs.md) — indentation\n- [Old](old.md) — DONE 2026-03-01, shipped\n"
    before = contents(write_files(store, {"MEMORY.md": index, "tabs.md": "Tabs.", "old.md": RULE}))
    file, plan = make_plan(store)
    proposal = proposal_for(plan, 2)
    proposal.update(action="REMOVE", after=None, destinations=[])
    assert "Never push" in run("apply", save(file, plan), "--approve", proposal["id"], expect=3).err
    run("apply", file, "--approve", proposal["id"], "--allow-loss", expect=0)
    assert contents(store) == {"MEMORY.md": index.encode().splitlines(True)[0], "tabs.md": b"Tabs."}
    assert "old.md" in run("find", "Never push", store, expect=0).out
    run("undo", store, "--yes", expect=0)
    assert contents(store) == before


def test_a_rule_in_the_index_does_not_give_way_to_a_fuller_copy_in_a_topic(store):
    files = {"MEMORY.md": f"- {RULE}\n- [Git](git.md) — branches\n", "git.md": f"{RULE} Squash each branch first.\n"}
    before = contents(write_files(store, files))
    merge_all(store)
    assert contents(store) == before


@pytest.mark.parametrize("named", [(), ("~/.claude",), ("~/.claude/projects",)], ids=str)
def test_a_rule_that_two_projects_share_is_no_duplicate(user_home, named):
    write_files(user_home / ".claude/projects", {f"-work-{name}/memory/MEMORY.md": f"- {RULE}\n" for name in "ab"})
    stores = run("audit", *named, "--format", "json", expect=0).json["stores"]
    assert [(store["host"], places(store["findings"], "duplicate")) for store in stores] == [("claude-code", [])] * 2
