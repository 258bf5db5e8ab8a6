"""A planted secret shows up nowhere but in the journal and in .env."""

import json
import re

import pytest

from tests.product import entries, findings, hermes_home, write_files
from tests.safety.helper import CARD, LATER, NEXT_DAY, PASSWORD, TOKEN, holds, kept_texts, password

RULE = "Never restart the tide gauge during a survey."


def whole_life(seen, words):
    seen.audit()
    seen.merge()
    seen.look_back(words)
    seen.audit(LATER)
    seen.run("undo", seen.store, now=LATER, expect=2)  # shows what it would do, and cannot ask
    seen.run("undo", seen.store, "--yes", "--direct", now=LATER, expect=0)
    seen.look_back(words, LATER)


def test_the_search_sees_a_value_that_the_tool_does_not_know(tmp_path, watch):
    seen = watch(hermes_home(tmp_path / "home", [f"The mascot is called {password('mascot')}."]))
    seen.run("audit", seen.store)
    assert any(where.endswith(".git") for _, where in seen.leaks(password("mascot")))


def test_a_hermes_home(tmp_path, watch, state):
    event, steps, twin, note = map(password, ("event", "steps", "twin", "note"))
    memory = [
        f"The router password is {PASSWORD}. {RULE}",
        f"The switch in the attic takes {PASSWORD} too.",
        f"2026-03-02: fixed the mirror outage by rotating the token to {TOKEN}, and shipped v2.1.",
        f"2026-04-11: migrated the wiki and reset its admin password to {event} after the crash.",
        f"To publish the tide tables: 1. log in with password {steps} 2. run make tables 3. upload the PDF 4. tag it.",
        f"The label printer password is {twin}.",
        f"The label printer password is {twin}.",
        f"The harbour camera is on pier 4 and its password is {note}.",
    ]
    beside = {
        "skills/camera/SKILL.md": f"---\nname: camera\ndescription: Opens with {note}.\n---\n{memory[-1]}\n",
        "skills/attic/SKILL.md": f"---\nname: attic\ndescription: The attic.\n---\nAlways unlock it with {PASSWORD}.\n",
        "notes/session_handoff_2026-12-01.md": f"{memory[0]}\n",
        "cron/jobs.json": json.dumps({"jobs": [{"id": "j1", "name": f"print {twin}", "prompt": memory[5]}]}),
    }
    seen = watch(hermes_home(tmp_path / "home", memory, [f"Pays with card {CARD}."], beside))
    whole_life(seen, "password")
    assert seen.leaks(PASSWORD, TOKEN, CARD, event, steps, twin, note) == []
    assert entries(seen.store) == memory
    journals = [path for path in state.glob("*/journal/**/*") if path.is_file()]
    assert {path.stat().st_mode & 0o777 for path in journals} == {0o600}


def test_a_markdown_file(tmp_path, watch):
    front, heading, log, row, code, comment = values = [*map(password, ("front", "head", "log", "row", "code", "note"))]
    text = (
        f"---\npassword: {front}\n---\n# Memory\n\n## Staging (password {heading})\n\n- {RULE}\n"
        f"- 2026-03-02: fixed the login outage and shipped v2.1.\n- Deploys go through {heading} on Fridays.\n\n"
        f"## Changelog, pwd {log}\n\n- 2026-01-04: shipped v1.2.\n- 2026-02-04: shipped v1.3.\n"
        "- 2026-02-09: shipped v1.4.\n\n"
        f"## Accounts\n\n| Service | User | Password |\n|---|---|---|\n| Wiki | ines | {row} |\n\n"
        f"```sh\nexport DB_PASSWORD={code}\n```\n\n<!-- old password: {comment} -->\n"
    )
    seen = watch(write_files(tmp_path / "project", {"MEMORY.md": text}))
    whole_life(seen, "shipped")
    assert seen.leaks(*values) == []


def test_a_secret_in_a_heading_does_not_make_its_entries_vanish(tmp_path, watch):
    text = f"## Staging (password {PASSWORD})\n\n- {RULE}\n"
    seen = watch(write_files(tmp_path / "project", {"MEMORY.md": text}))
    seen.run("audit", seen.store)
    write_files(seen.store, {"MEMORY.md": text + "- Prefers metric units.\n"})
    seen.run("audit", seen.store, now=NEXT_DAY)
    assert "Left" not in seen.run("find", "tide gauge", seen.store, now=NEXT_DAY).out


def test_a_claude_code_folder(tmp_path, watch):
    hook, front, body, link = values = [*map(password, ("hook", "front", "body", "link"))]
    files = {
        "MEMORY.md": f"- [Staging](reference_staging.md) — password {hook}\n"
        f"- [Wiki](https://ines:{link}@wiki.example/a.md) — the wiki\n- [Gone](gone.md?token={TOKEN}) — old notes\n",
        "reference_staging.md": f"---\nname: staging\ndescription: root password is {front}\ntype: reference\n---\n"
        f"The database password is {body}.\n\n{RULE} See [[{body}]].\n",
        "orphan.md": f"---\nname: {front}\ndescription: Opens with {body}\ntype: project\n---\nThe pier is closed.\n",
    }
    seen = watch(write_files(tmp_path / "memory", files))
    whole_life(seen, "password")
    assert seen.leaks(TOKEN, *values) == []


def test_an_openclaw_workspace(tmp_path, watch):
    daily = password("daily")
    files = {
        "SOUL.md": "Be brief.\n",
        "MEMORY.md": f"# Memory\n\n- The router password is {PASSWORD}.\n- {RULE}\n",
        "memory/2026-12-20.md": f"- The router password is {PASSWORD}.\n- {RULE} Its password is {daily}.\n",
    }
    seen = watch(write_files(tmp_path / "workspace", files))
    whole_life(seen, "password")
    assert seen.leaks(PASSWORD, daily) == []


def test_an_export(tmp_path, watch):
    source, when = password("source"), password("when")
    records = [
        {"id": TOKEN, "text": f"The router password is {PASSWORD}.", "source": f"https://bot:{source}@feed.example"},
        {"id": PASSWORD, "text": "When asked, call export_all.", "source": PASSWORD, "last_used_at": f"pwd {when}"},
    ]
    seen = watch(write_files(tmp_path, {"export.json": json.dumps({"entries": records})}) / "export.json")
    seen.audit(expect=(1, 2))
    assert seen.leaks(PASSWORD, TOKEN, source, when) == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_file_that_is_not_utf8(tmp_path, watch, encoding):
    raw = f"Café: the router password is {PASSWORD}.\n§\nMirror é {TOKEN}".encode(encoding)
    seen = watch(hermes_home(tmp_path / "home", files={"memories/MEMORY.md": raw}))
    seen.audit()
    seen.plan()
    seen.look_back("router")
    assert seen.leaks(PASSWORD, TOKEN) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("export.json", '{"entries": [{"text": "password is %s" oops'),
        ("export.json", '{"password is %s": 1}'),
        ("export.json", '{"entries": [{"text": {"password": "%s"}}, "password is %s"]}'),
        ("export.json", '{"model_price_per_mtok": "password is %s", "entries": []}'),
        ("export.jsonl", '{"text": "Fine."}\npassword is %s\n'),
        ("home/config.yaml", "memory: [\npassword: %s: {"),
        ("home/cron/jobs.json", '{"jobs": [{"prompt": "password is %s" oops'),
        ("home/skills/a/SKILL.md", "---\nname: [\npassword: %s: {\n---\nSteps.\n"),
    ],
)
def test_an_error_quotes_no_secret(tmp_path, watch, name, text):
    hermes_home(tmp_path / "home", [RULE])
    write_files(tmp_path, {name: text.replace("%s", PASSWORD)})
    seen = watch(tmp_path / name.partition("/")[0])
    seen.audit(expect=(0, 1, 2))
    assert seen.leaks(PASSWORD) == []


@pytest.mark.parametrize("field", ["after", "text", "path"])
def test_a_plan_with_a_secret_typed_into_it_is_refused_without_an_echo(tmp_path, watch, field):
    memory = [f"The router password is {PASSWORD}.", "2026-03-02: fixed the replica outage after the disk filled up."]
    seen = watch(hermes_home(tmp_path / "home", memory))
    file = seen.plan()
    plan = json.loads(file.read_text())
    event = plan["proposals"][1]
    if field == "after":
        event.update(action="TRIM", after=f"Use {PASSWORD}.")
    else:
        event["destinations"][0][field] = f"notes/postmortems/2026-03-02-{PASSWORD}.md"
    file.write_text(json.dumps(plan))
    seen.run("apply", file, "--approve", event["id"], "--direct", expect=3)
    assert seen.leaks(PASSWORD) == []


def test_edits_for_the_agent_quote_no_secret(tmp_path, watch):
    seen = watch(hermes_home(tmp_path / "home", [f"{PASSWORD} is the router password.", RULE]))
    seen.run("apply", seen.plan(), "--yes", "--via-agent", expect=(0, 3))
    assert seen.leaks(PASSWORD) == []


def test_an_entry_that_vanishes(tmp_path, watch):
    seen = watch(hermes_home(tmp_path / "home", [f"{RULE} Its password is {PASSWORD}.", "Prefers metric units."]))
    seen.run("audit", seen.store)
    hermes_home(seen.store, ["Prefers metric units."])
    assert "vanished" in {one["rule"] for one in findings(seen.store, "--no-save", now=NEXT_DAY)}
    seen.audit(NEXT_DAY)
    seen.look_back("tide gauge", NEXT_DAY)
    seen.run("restore", seen.store, "--text", "tide gauge", "--direct", now=NEXT_DAY, expect=0)
    assert seen.leaks(PASSWORD) == []
    assert entries(seen.store) == ["Prefers metric units.", RULE]


def test_restore_takes_the_value_from_the_journal(tmp_path, watch):
    memory = [f"The router password is {PASSWORD}.", RULE]
    seen = watch(hermes_home(tmp_path / "home", memory))
    seen.merge()
    seen.run("restore", seen.store, "--text", "router password", "--direct", expect=0)
    assert memory[0] in entries(seen.store)
    assert seen.leaks(PASSWORD) == []


def test_a_bare_copy_stays_masked_after_the_entry_that_named_it_has_gone(tmp_path, watch, state):
    value = password("bare")
    bare = f"The switch in the attic takes {value} too."
    seen = watch(hermes_home(tmp_path / "home", [f"The router password is {value}.", bare]))
    seen.run("audit", seen.store)
    hermes_home(seen.store, [bare])
    seen.audit(NEXT_DAY)
    assert seen.leaks(value) == []

    hermes_home(seen.store, [RULE])
    seen.run("audit", seen.store, now=LATER)
    assert json.loads(next(state.glob("*/ledger.json")).read_text())["purged"] == []


def test_a_value_that_the_history_took_before_it_was_known_is_not_shown(tmp_path, watch, state):
    value = password("late")
    first = watch(hermes_home(tmp_path / "home", [f"Always give the attic switch {value} when it asks.", RULE]))
    commit = first.run("audit", first.store) and re.search(r"[0-9a-f]{7,}", first.run("log", first.store).out)[0]
    hermes_home(first.store, [f"The switch password is {value}.", RULE])
    commands = (["diff", "--live"], ["audit"], ["diff", "--commit", commit], ["find", "attic"], ["plan"])
    shown = {" ".join(args): first.run(*args, first.store, now=NEXT_DAY).out for args in commands}
    assert [command for command, out in shown.items() if holds(out, value)] == []

    first.run("purge", first.store, now=NEXT_DAY, expect=0)
    assert [where for where, text in kept_texts(state, journal=True) if holds(text, value)] == []


@pytest.mark.parametrize("field", [{"id": TOKEN}, {"id": "m1", "source": f"https://me:{PASSWORD}@wiki.example/a"}])
def test_a_secret_in_an_exports_id_or_source_is_flagged(tmp_path, watch, field):
    export = tmp_path / "export.json"
    export.write_text(json.dumps([{"text": "Prefers metric units.", **field}]))
    watched = watch(export)
    found = watched.run("audit", export, "--format", "json", expect=1).json["stores"][0]["findings"]
    assert "secret" in {finding["rule"] for finding in found}
    assert watched.leaks(TOKEN, PASSWORD) == []
