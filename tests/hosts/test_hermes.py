"""Hermes releases, and files that were not written by its memory tool."""

import re

import pytest

from tests.product import contents, entries, findings, hermes_home, make_plan, merge_all, run, write_files

BERTHS = [
    f"Berth {n} takes boats of up to {n + 6} metres, and has water and shore power at its head." for n in range(30)
]
SOURCE, NOTE = "hermes-agent/hermes_cli/__init__.py", ".update_check"


def bullets(texts):
    return "".join(f"- {text}\n" for text in texts)


def loading(home):
    return [one for one in findings(home) if one["group"] == "loading"]


def repair(home, *flags, expect=0):
    file, plan = make_plan(home)
    (proposal,) = [one for one in plan["proposals"] if one["category"] == "repair"]
    assert proposal["recommended"]
    run("apply", file, "--approve", proposal["id"], *flags, expect=expect)


@pytest.mark.parametrize("memory", ["Use knots.\n\n§\n\nReply in Dutch.", "Poll the gauge with curl $API_URL/tide."])
@pytest.mark.parametrize(
    "files, severity, hedged",
    [
        ({}, "warning", True),
        ({NOTE: '{"ts": 1, "ver": "0.19.0"}'}, "warning", False),
        ({NOTE: '{"ts": 1, "ver": "0.19.0"}', SOURCE: '__version__ = "0.21.3"\n'}, "note", True),
    ],
)
def test_what_later_releases_accept_is_told_by_the_version(tmp_path, memory, files, severity, hedged):
    (finding,) = loading(hermes_home(tmp_path, [memory], files=files))
    assert (finding["severity"], "0.19.0" in finding["message"]) == (severity, hedged)


def test_what_every_release_hides_stays_a_warning(tmp_path):
    home = hermes_home(
        tmp_path, ["Poll the gauge with curl -u $GAUGE_TOKEN."], files={SOURCE: '__version__ = "0.21.3"'}
    )
    assert [one["severity"] for one in loading(home)] == ["warning"]


def test_markdown_is_split_at_its_sections_and_undo_joins_it(tmp_path):
    code = "```sh\n# not a heading\n\ntide --today\n```"
    text = f"# Harbour\n\n## Never\n- Moor at the fuel dock.\n- Run the pump dry.\n\n## Tides\n{code}\n\n## Berths\n"
    home = hermes_home(tmp_path / "home", [text + bullets(BERTHS)])
    before = contents(home)
    repair(home, "--via-agent", expect=3)
    repair(home)
    never, tides, *berths = entries(home)
    assert (never, tides) == ("Harbour:\nNever:\n- Moor at the fuel dock.\n- Run the pump dry.", f"Tides:\n{code}")
    assert all(one.startswith("Berths:\n") and len(one) <= 2200 for one in berths)
    assert [line for one in berths for line in one.split("\n")[1:]] == BERTHS and loading(home) == []
    run("undo", home, "--yes", expect=0)
    assert contents(home) == before


def test_bullets_become_entries_but_a_list_stays_with_its_lead_in(tmp_path):
    steps = f"At dusk:\n{bullets(['Lock the gate.', 'Light the buoy.'])}"
    home = hermes_home(tmp_path / "home", [f"{bullets(BERTHS[:6])}\n{steps}"])
    repair(home)
    assert entries(home) == [*BERTHS[:6], steps.strip()]


def test_a_split_that_would_take_the_file_further_over_is_not_offered(tmp_path):
    home = hermes_home(tmp_path / "home", ["\n\n".join(BERTHS)])
    assert "Shorten it" in loading(home)[0]["message"]
    assert all(one["category"] != "repair" for one in make_plan(home)[1]["proposals"])


@pytest.mark.parametrize("form", ["{n}|{line}", "     {n}|     {n}|{line}"])
def test_pasted_line_numbers_are_taken_out(tmp_path, form):
    lines = ["Use knots.", "§", "Reply in Dutch.", "§", "Berth 4 is for visitors."]
    pasted = "\n".join(form.format(n=n, line=line) for n, line in enumerate(lines, 1))
    home = hermes_home(tmp_path / "home", [pasted, "The office opens at eight."])
    repair(home)
    assert entries(home) == [*lines[::2], "The office opens at eight."]


@pytest.mark.parametrize("entry", ["22|ssh\n80|http\n443|https", f"The berths:\n{bullets(BERTHS[:8])}", "1|Use knots."])
def test_one_entry_of_several_lines_is_no_fault(tmp_path, entry):
    assert loading(hermes_home(tmp_path, [entry])) == []


@pytest.mark.parametrize("config", ["memory: 3000", "memory:\n  memory_enabled: 'false'", "- memory"])
def test_a_setting_of_the_wrong_type_is_reported(tmp_path, config):
    result = run("audit", write_files(hermes_home(tmp_path, ["Use knots."]), {"config.yaml": config}), expect=2)
    assert "config.yaml" in re.sub(r"\s", "", result.out + result.err)


def test_running_chats_are_named_after_a_secret_and_not_after_an_event(tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    assert "/new" in merge_all(hermes_home(tmp_path / "a", [f"The harbour's token is {token}"])).out
    assert "/new" not in merge_all(hermes_home(tmp_path / "b", ["Fixed the pump on 2026-03-02.", "Use knots."])).out
