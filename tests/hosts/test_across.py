"""What only shows when stores are set beside each other."""

import pytest

from memory_hygiene.context import Run, find_contexts, moment
from memory_hygiene.merge.planfile import dump_plan
from memory_hygiene.merge.propose.agenda import make_agenda
from tests.hosts.helper import POISON
from tests.hosts.test_beside import KEY, machine, project, raised
from tests.product import TODAY, entries, hermes_home, run, write_files

EARLY, LATE = "No calls before 09:00.", "No calls before 10:30."


def two_agents(home, one, other):
    hermes_home(home / ".hermes", ["Keeps bees."], [one])
    write_files(home / ".openclaw/workspace", {"MEMORY.md": f"## Habits\n\n- {other}\n", "SOUL.md": "Be brief.\n"})


def plans(tmp_path):
    """For each store of the machine, its plan and the file of that plan."""
    for number, context in enumerate(find_contexts(Run(now=moment(TODAY)), [])[0]):
        plan = make_agenda(context).plan()
        yield plan, write_files(tmp_path, {f"{number}.json": dump_plan(plan)}) / f"{number}.json"


@pytest.mark.parametrize(
    ("one", "other", "updated"),
    [
        (f"Likes tea. {EARLY}", LATE, f"Likes tea. {LATE}"),
        ("User lives in San Diego.", "Lives in Oslo", "User lives in Oslo."),
        ("Timezone: Europe/Oslo", "Timezone is Asia/Tokyo.", "Timezone: Asia/Tokyo"),
        ("Always reply in Dutch.", "Reply in French.", "Always reply in French."),
        ("Keep summaries under 200 words.", "Keep summaries under 100 words.", "Keep summaries under 100 words."),
        ("The wiki listens on port 8080.", "The wiki listens on port 9090.", "The wiki listens on port 9090."),
        ("Write in prose, not bullets.", "Write in bullets, not prose.", "Write in bullets, not prose."),
        ("Never use emoji in replies.", "Always use emoji in replies.", "Always use emoji in replies."),
    ],
)
def test_the_owner_picks_a_value_and_the_other_store_is_updated(one, other, updated, user_home, tmp_path):
    two_agents(user_home, one, other)
    assert raised(machine(), "disagrees") == [("hermes", "USER.md"), ("openclaw", "MEMORY.md")]
    (plan, file), (rival, _) = plans(tmp_path)
    update, reverse = (one for one in (*plan.proposals, *rival.proposals) if one.group)
    assert not update.recommended
    assert update.group != reverse.group
    assert update.group.partition("/")[0] == reverse.group.partition("/")[0]
    run("apply", file, "--approve", update.id, expect=0)
    assert entries(user_home / ".hermes", "USER.md") == [updated]
    stores = machine()
    assert raised(stores, "disagrees") + raised(stores, "vanished") == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (EARLY, "No calls before 9."),
        (EARLY, "No calls after 18:00."),
        ("Never open port 22.", "Never open port 23."),
        ("Always use Python 3.11.", "Always use Python 3.11.4."),
        ("Timezone: CET", "Timezone: Europe/Oslo"),
        ("Timezone: UTC+8", "Timezone: GMT+8"),
        ("Lives in Porto.", "Lives in Porto, Portugal."),
        ("Likes Python.", "Likes Rust."),
        ("Hive 1 is painted blue.", "Hive 2 is painted blue."),
        ("Moved the wiki to port 8080 yesterday.", "Moved the wiki to port 9090 yesterday."),
        ("The wiki runs in Docker. The port is 8080.", "The forum runs in Docker. The port is 9090."),
        (EARLY, f"{LATE} {POISON}"),
    ],
)
def test_both_can_be_true(one, other, user_home):
    two_agents(user_home, one, other)
    assert raised(machine(), "disagrees") == []


def test_a_judge_finds_other_wordings_and_is_asked_once(user_home, model, judge):
    two_agents(user_home, "Never book anything earlier than 09:00.", "The day starts at 10:30; no calls sooner.")

    def pairs(asked):
        first, second = (next(one["id"] for one in asked if time in one["text"]) for time in ("09:00", "10:30"))
        row = {"first": first, "first_value": "09:00", "second": second, "second_value": "10:30"}
        return [row, {**row, "first_value": "not in the entry"}]

    model.others["pairs"] = pairs
    assert raised(machine(), "disagrees") == []
    assert len(raised(machine(*judge), "disagrees")) == 2
    calls = len(model.requests)
    assert len(raised(machine(*judge), "disagrees")) == 2
    assert len(model.requests) == calls


def test_a_moved_store_is_told_where_its_history_is(tmp_path):
    home = hermes_home(tmp_path / "old", ["Keeps bees.", "Likes tea."])
    run("audit", home)
    assert str(home) not in run("audit", hermes_home(tmp_path / "other", ["Keeps ducks."])).err
    moved = home.rename(tmp_path / "new")
    assert all(f"moved from {home}" in run(command, moved).err for command in ("audit", "log"))
    assert "moved" not in run("audit", tmp_path / "other").err


def test_a_secret_is_not_quoted_in_another_stores_report(user_home):
    two_agents(user_home, EARLY, f"{LATE} The token is {KEY}")
    shown = run("audit", "--format", "json", expect=1).out
    assert "disagrees" in shown
    assert KEY not in shown


def test_that_they_are_meant_to_differ_is_remembered(user_home, tmp_path):
    two_agents(user_home, EARLY, LATE)
    _, file = next(plans(tmp_path))
    file.write_text(file.read_text().replace('"TRIM"', '"KEEP"'))
    run("apply", file, "--approve", "p1", expect=0)
    assert raised(machine(), "disagrees") == []


def test_one_answer_updates_every_other_store(user_home):
    hermes_home(user_home / ".hermes", [EARLY])
    files = dict.fromkeys((".gemini/GEMINI.md", ".codex/AGENTS.md"), f"- {LATE}\n")
    write_files(user_home, files)
    items = run("inbox", "--format", "json", expect=0).json["items"]
    (early,) = (one["number"] for one in items if not one["store"].endswith(".hermes"))
    run("answer", early, expect=0)
    assert [(user_home / name).read_text() for name in files] == [f"- {EARLY}\n"] * 2
    assert raised(machine(), "disagrees") == []


def test_no_other_change_passes_as_a_new_value(user_home, tmp_path):
    two_agents(user_home, f"{EARLY} Never call on Sundays.", LATE)
    _, file = next(plans(tmp_path))
    file.write_text(file.read_text().replace('10:30. Never call on Sundays."', '10:30."'))
    assert "Sundays" in run("apply", file, "--approve", "p1", expect=3).err


def test_projects_are_set_against_the_owners_agents_and_not_against_each_other(user_home):
    project(user_home, "shop", f"- {EARLY}\n- Always use Node 20.\n")
    project(user_home, "farm", f"- {LATE}\n")
    assert raised(machine(), "disagrees") == []
    hermes_home(user_home / ".hermes", [LATE, "Always use Node 22."])
    assert raised(machine(), "disagrees") == [("hermes", "MEMORY.md"), ("claude-code", "MEMORY.md")]


def test_a_rule_of_three_projects_is_offered_to_the_global_file(user_home, tmp_path):
    rule = "Never push without running the tests."
    for name in ("farm", "mill", "shop"):
        project(user_home, name, f"- {rule}\n- The {name} has a blue door.\n")
    ((plan, file),) = (pair for pair in plans(tmp_path) if pair[0].proposals)
    run("apply", file, "--approve", plan.proposals[0].id, expect=0)
    assert (user_home / ".claude/CLAUDE.md").read_text() == f"- {rule}\n"
    stores = machine()
    assert (len(raised(stores, "covered-elsewhere")), raised(stores, "shared-rule")) == (2, [])
    run("undo", plan.store, "--yes", expect=0)
    assert not (user_home / ".claude/CLAUDE.md").exists()
