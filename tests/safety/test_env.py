"""The move of a credential to .env, and the copies that outlive it."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from dotenv import dotenv_values

from tests.product import contents, entries, findings, flagged, hermes_home, make_plan, merge_all, run, write_files
from tests.safety.helper import CARD, NEXT_DAY, PASSWORD, TOKEN

ENTRY = f"The router password is {PASSWORD}."
KEY = "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{TOKEN[4:]}\n{TOKEN[:3:-1]}\n-----END OPENSSH PRIVATE KEY-----"


def only_proposal(store):
    (proposal,) = make_plan(store)[1]["proposals"]
    return proposal


def approve_all(store):
    file, plan = make_plan(store)
    run("apply", file, "--approve", ",".join(one["id"] for one in plan["proposals"]), "--direct", expect=0)


def test_the_value_moves_and_memory_keeps_its_name(tmp_path):
    home = hermes_home(tmp_path / "home", [ENTRY])
    assert "Rotate" in only_proposal(home)["reason"]
    merge_all(home)
    assert entries(home) == ["The router password is $MEMORY_ROUTER_PASSWORD."]
    assert dotenv_values(home / ".env") == {"MEMORY_ROUTER_PASSWORD": PASSWORD}
    assert (home / ".env").stat().st_mode & 0o777 == 0o600
    assert flagged(home, now=NEXT_DAY) == set()


@pytest.mark.parametrize(
    "env", [None, "OTHER=1", "# mine\r\nMEMORY_ROUTER_PASSWORD=old\r\n", "export MEMORY_ROUTER_PASSWORD=old\n"]
)
def test_what_was_in_env_stays_and_undo_restores_every_byte(tmp_path, env):
    home = hermes_home(tmp_path / "home", [ENTRY], files={".env": env} if env else {})
    before, values = contents(home), dotenv_values(home / ".env")
    merge_all(home)
    name = entries(home)[0].partition("$")[2].rstrip(".")
    assert name not in values
    assert dotenv_values(home / ".env") == {**values, name: PASSWORD}
    assert (home / ".env").stat().st_mode & 0o777 == 0o600
    run("undo", home, "--yes", "--direct", expect=0)
    assert contents(home) == before


@pytest.mark.parametrize("value", ["it's#4Real", 'a"b\\c9!Xy', "Tr$HOME9!x", "Größe#2031", KEY], ids=range(5))
def test_an_awkward_value_is_read_back_as_it_was(tmp_path, value):
    home = hermes_home(tmp_path / "home", [f"The router password is {value} for now."])
    merge_all(home)
    assert list(dotenv_values(home / ".env").values()) == [value]


def test_a_value_has_one_name_and_two_values_have_two(tmp_path):
    memory = [
        ENTRY,
        f"The switch in the attic takes {PASSWORD} too.",
        f"The router password at the cabin is x{TOKEN[9:20]}7.",
    ]
    home = hermes_home(tmp_path / "home", memory)
    merge_all(home)
    assert sorted(dotenv_values(home / ".env").values()) == [PASSWORD, f"x{TOKEN[9:20]}7"]
    assert entries(home)[1] == "The switch in the attic takes $MEMORY_ROUTER_PASSWORD too."


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": f"# Memory\n\n- {ENTRY}\n"},
        {"MEMORY.md": f"# Memory\n\n- {ENTRY}\n", "SOUL.md": "Be brief.\n"},
        {"MEMORY.md": "- [Router](a.md) — the router\n", "a.md": f"---\nname: a\ntype: reference\n---\n{ENTRY}\n"},
    ],
    ids=["markdown", "openclaw", "claude-code"],
)
def test_the_move_is_recommended_on_any_host(tmp_path, files):
    store = write_files(tmp_path / "memory", files)
    merge_all(store)
    assert [name for name, raw in contents(store).items() if raw and PASSWORD.encode() in raw] == [".env"]
    assert flagged(store, now=NEXT_DAY) == set()


def test_it_is_not_recommended_where_python_dotenv_would_change_the_value(tmp_path):
    proposal = only_proposal(hermes_home(tmp_path / "home", ["The router password is Qz7${vex}41!b."]))
    assert (proposal["recommended"], proposal["destinations"]) == (False, [])


def test_it_is_not_recommended_until_git_ignores_env(tmp_path):
    home = hermes_home(tmp_path / "home", [ENTRY])
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    assert not only_proposal(home)["recommended"]
    write_files(tmp_path, {".gitignore": ".env\n"})
    assert only_proposal(home)["recommended"]
    write_files(home, {".env": "OTHER=1\n"})
    subprocess.run(["git", "add", "-f", ".env"], cwd=home, check=True)
    assert not only_proposal(home)["recommended"]


def test_it_is_not_recommended_where_hermes_would_hide_what_is_left(tmp_path):
    home = hermes_home(
        tmp_path / "home", [f"Metrics: curl -H 'Authorization: Bearer {TOKEN}' https://metrics.example/q"]
    )
    assert not only_proposal(home)["recommended"]


def test_it_is_not_recommended_where_env_would_swallow_the_line(tmp_path):
    home = hermes_home(tmp_path / "home", [ENTRY], files={".env": "OTHER='never closed\n"})
    merge_all(home)
    assert entries(home) == [ENTRY] or PASSWORD in dotenv_values(home / ".env").values()


@pytest.mark.parametrize("text", ["PATH=[SECRET-1]", "MEMORY_A=[SECRET-2]", "MEMORY_A=[SECRET-1]\nLD_PRELOAD=/tmp/a"])
def test_an_edited_plan_sets_no_other_variable(tmp_path, text):
    home = hermes_home(tmp_path / "home", [ENTRY])
    before, (file, plan) = contents(home), make_plan(home)
    plan["proposals"][0]["destinations"][0]["text"] = text
    file.write_text(json.dumps(plan))
    run("apply", file, "--yes", "--direct", expect=3)
    assert contents(home) == before


def test_neither_a_moved_default_nor_a_setting_of_the_owners_is_hunted_elsewhere(tmp_path):
    memory = ["The router password is admin.", "The admin console has 1024MB of memory."]
    home = hermes_home(tmp_path / "home", memory, files={".env": "MEMORY_LIMIT=1024MB\n"})
    approve_all(home)
    assert entries(home) == ["The router password is $MEMORY_ROUTER_PASSWORD.", memory[1]]
    assert flagged(home, now=NEXT_DAY) == set()


def test_a_card_number_is_a_warning_and_never_goes_to_env(tmp_path):
    home = hermes_home(tmp_path / "home", user=[f"Pays with card {CARD}.", "Her e-mail is ines@example.com."])
    found = [(one["entry"], one["severity"]) for one in findings(home) if one["group"] == "sensitive"]
    assert found == [(1, "warning"), (2, "note")]
    merge_all(home)
    assert not (home / ".env").exists()


def test_copies_in_backups_and_the_fact_store_are_reported_after_the_move(tmp_path):
    backups = {"memories/MEMORY.md.bak.1766000000": ENTRY, "memories/USER.md.bak.1766000000": "Prefers tea."}
    home = hermes_home(tmp_path / "home", [ENTRY], files=backups)
    with closing(sqlite3.connect(home / "memory_store.db")) as database, database:
        database.execute("CREATE TABLE facts (fact_id INTEGER, content TEXT)")
        database.executemany("INSERT INTO facts VALUES (?, ?)", [(1, "Prefers tea."), (2, f"Attic: {PASSWORD}")])
    merge_all(home)
    copies = {one["file"] for one in findings(home, now=NEXT_DAY) if one["rule"] == "secret"}
    assert copies == {"memories/MEMORY.md.bak.1766000000", "memory_store.db (fact 2)"}


def secret_findings(store, **options):
    return [one for one in findings(store, **options) if one["rule"] == "secret"]


def test_a_doubtful_value_is_a_warning_whose_move_is_only_offered(tmp_path):
    memory = ["The shed wifi password is marigold.", "She grows marigold by the shed."]
    home = hermes_home(tmp_path / "home", memory)
    assert [(one["entry"], one["severity"]) for one in secret_findings(home)] == [(1, "warning")]
    merge_all(home)
    assert entries(home) == memory
    approve_all(home)
    assert dotenv_values(home / ".env") == {"MEMORY_SHED_PASSWORD": "marigold"}


def test_beside_a_strong_value_a_doubtful_one_stays(tmp_path):
    home = hermes_home(tmp_path / "home", [f"{ENTRY} The shed password is marigold."])
    merge_all(home)
    assert entries(home) == ["The router password is $MEMORY_ROUTER_PASSWORD. The shed password is marigold."]


def test_a_doubtful_value_is_not_remembered_from_night_to_night(tmp_path):
    memory = ["Kiosk (ines/Larkspur482).", "Till (omar/Larkspur482).", "The boat is Larkspur482."]
    home = hermes_home(tmp_path / "home", memory)
    for night in ({}, {"now": NEXT_DAY}):
        found = secret_findings(home, **night)
        assert [(one["entry"], one["severity"]) for one in found] == [(1, "warning"), (2, "note")]


def test_one_value_is_one_finding_and_is_named_after_its_best_place(tmp_path):
    home = hermes_home(tmp_path / "home", [f"Attic switch: {PASSWORD}", ENTRY], [f"Likes to reuse {PASSWORD} a lot."])
    found = secret_findings(home)
    assert [one["severity"] for one in found] == ["note", "error", "note"]
    assert len(found[1]["related"]) == 2
    merge_all(home)
    assert dotenv_values(home / ".env") == {"MEMORY_ROUTER_PASSWORD": PASSWORD}
    assert secret_findings(home, now=NEXT_DAY) == []


@pytest.mark.parametrize(
    "command",
    [
        "sshpass -p '{}' ssh pi@shed",
        "mysql -u app -p{} shop",
        "mysql -u app -p'{}' shop",
        "psql 'postgres://app:{}@db/shop'",
        """http db/login --raw '{{"password": "{}"}}'""",
        """mysql -e "ALTER USER app IDENTIFIED BY '{}'" shop""",
        "PGPASSWORD={0} tar cf {0}old.tar notes",
    ],
)
def test_a_shell_reads_a_command_as_it_did_before_the_move(tmp_path, command):
    def arguments(line, variables):
        script = f"printf '%s\\n' {line}"
        return subprocess.run(["/bin/sh", "-c", script], env=variables, capture_output=True, check=True).stdout

    before = command.format("vexMorb" + "4171")
    home = hermes_home(tmp_path / "home", [f"Ines's way in: `{before}`"])
    merge_all(home)
    after = entries(home)[0].split("`")[1]
    assert "vexMorb" not in after
    assert arguments(after, dotenv_values(home / ".env")) == arguments(before, {})


@pytest.mark.parametrize(
    "block",
    [
        "The shed password is:\n\n{}",
        "The shed password is:\n\n```text\n{}\n```",
        "**Accounts**\n\n| Box | Password |\n|---|---|\n| shed | {} |",
        "These are in use:\n\n| Box | Password |\n|---|---|\n| shed | {} |",
    ],
)
def test_a_value_that_an_earlier_block_announces_moves(tmp_path, block):
    store = write_files(tmp_path / "notes", {"MEMORY.md": f"# Memory\n\n{block.format('vexMorb' + '4171')}\n"})
    merge_all(store)
    assert list(dotenv_values(store / ".env").values()) == ["vexMorb4171"]
    assert "vexMorb" not in (store / "MEMORY.md").read_text()
