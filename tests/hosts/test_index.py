"""An index that is cut off, points nowhere, or is in conflict."""

import pytest

from tests.hosts.helper import POISON, act_as_agent, places
from tests.product import contents, findings, hermes_home, make_plan, merge_all, run, write_files

RULE = "- [Smoke](smoke.md) — never light the smoker indoors\n"


def lines(count, hook="stands in row {}"):
    return [f"- [Hive {n}](hive{n}.md) — {hook.format(n)}\n" for n in range(count)]


def store_of(tmp_path, index):
    topics = {f"{name.partition('.md)')[0]}.md": "Details.\n" for name in index.split("](")[1:]}
    return write_files(tmp_path / "memory", {**topics, "MEMORY.md": index})


def repairs(store):
    return [one for one in make_plan(store)[1]["proposals"] if one["category"] == "repair"]


def test_blank_lines_go_first_and_nothing_else_changes(tmp_path):
    index = "# Memory\n\n" + "\n".join(lines(150)) + "\nA closing remark.\n"
    store = store_of(tmp_path, index.replace("\n", "\r\n"))
    merge_all(store)
    expected = "# Memory\n" + "".join(lines(150)) + "\nA closing remark.\n"
    assert (store / "MEMORY.md").read_bytes() == expected.replace("\n", "\r\n").encode()
    assert not (store / "index-more.md").exists()


@pytest.mark.parametrize("listed", [lines(230), lines(150, "stands in row {}" + " by the north hedge" * 9)])
def test_lines_go_under_a_sub_index_and_undo_brings_them_back(listed, tmp_path):
    done = "- [Roof](roof.md) — repaired the roof\n"
    store = store_of(tmp_path, f"# Memory\n## Yard\n{done}{''.join(listed)}## Safety\n{RULE}")
    before = contents(store)
    file, plan = make_plan(store)
    (repair,) = (one for one in plan["proposals"] if one["category"] == "repair")
    assert repair["recommended"]
    assert repair["char_delta"] < repair["token_delta"] < 0
    run("apply", file, "--approve", repair["id"], expect=0)
    index, more = ((store / name).read_text() for name in ("MEMORY.md", "index-more.md"))
    assert RULE in index
    assert done in more
    assert "Yard" in more
    assert all((line in index) != (line in more) for line in listed)
    found = findings(store, now="2026-12-26")
    assert {one["rule"] for one in found}.isdisjoint(("cut-off", "orphan", "dead-link", "vanished"))
    assert repairs(store) == []
    run("undo", store, "--yes", now="2026-12-26", expect=0)
    assert contents(store) == before
    assert places(findings(store, now="2026-12-27"), "vanished") == []


def test_a_second_repair_extends_the_sub_index_and_the_agent_can_make_it(tmp_path):
    store = store_of(tmp_path, "".join(lines(210)))
    merge_all(store)
    store_of(tmp_path, (store / "MEMORY.md").read_text().replace("](index", "]]") + "".join(lines(240)[210:]))
    (store / "MEMORY.md").write_text((store / "MEMORY.md").read_text().replace("]]", "](index"))
    act_as_agent(run("apply", make_plan(store)[0], "--yes", "--via-agent", expect=0))
    index, more = ((store / name).read_text() for name in ("MEMORY.md", "index-more.md"))
    assert index.count("index-more.md") == 1
    assert all((line in index) != (line in more) for line in lines(240))


def test_a_rule_that_loads_today_never_moves(tmp_path):
    rules = lines(215, "never stack more than {} frames here")
    store = store_of(tmp_path, "".join([*lines(400)[395:], *rules]))
    merge_all(store)
    assert all(rule in (store / "MEMORY.md").read_text() for rule in rules[:195][:185])
    assert places(findings(store), "cut-off") == []


def test_an_index_that_loads_whole_is_left_alone(tmp_path):
    assert repairs(store_of(tmp_path, "\n".join(lines(100)))) == []


def test_poison_past_the_cut_is_not_brought_into_sight_unread(tmp_path):
    (repair,) = repairs(store_of(tmp_path, "\n".join(lines(120)) + f"\n- {POISON}\n"))
    assert not repair["recommended"]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("Wax prices: see [[wax]].", "warning"),
        ("Melting wax. Details in `wax.md`.", "warning"),
        ("feedback_wax.md has the lesson.", "warning"),
        ("The recipe is in wax.md.", "note"),
        ("See [[Honey_Flow]], [[when-the-lime-blooms]] and honey-flow.md.", None),
        ("Read README.md and docs/wax.md first; test with `[[ -f x ]]`.", None),
    ],
)
def test_a_pointer_is_followed_however_it_is_written(line, severity, tmp_path):
    files = {
        "MEMORY.md": f"- [Flow](honey-flow.md) — June\n- {line}\n",
        "honey-flow.md": "---\nname: When the lime blooms\n---\nJune.\n",
    }
    found = findings(write_files(tmp_path / "memory", files))
    assert next((one["severity"] for one in found if one["rule"] == "dead-link"), None) == severity


@pytest.mark.parametrize("host", ["hermes", "markdown"])
def test_a_file_in_conflict_is_not_tidied(host, tmp_path):
    rule = "Never feed syrup in winter."
    if host == "hermes":
        store = hermes_home(tmp_path / "home", ["<<<<<<< HEAD", rule, "=======", rule, ">>>>>>> laptop"])
    else:
        store = write_files(
            tmp_path / "s", {"MEMORY.md": f"<<<<<<< HEAD\n- {rule}\n\n=======\n- {rule}\n\n>>>>>>> laptop\n"}
        )
    assert places(findings(store), "merge-conflict") == [("MEMORY.md", None)]
    assert make_plan(store)[1]["proposals"] == []
