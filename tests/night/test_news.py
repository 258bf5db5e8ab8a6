"""When the digest speaks, and what it says."""

import json

from tests.night.nights import EVENT, FACT, POISON, RULE, SECRET, day, digest, found
from tests.product import hermes_home, make_plan, run, write_files


def test_the_digest_in_full(user_home):
    home = hermes_home(user_home / ".hermes", [EVENT, "Currently waiting on the new screens."])
    digest(home, 1)
    hermes_home(home, [EVENT, f"The deploy token is {SECRET}"], ["x" * 380])
    assert digest(home, 2, "--user-limit", 400) == (
        "Memory audit of ~/.hermes: 1 error, 1 warning\n"
        "- MEMORY.md #2: secret (error). It holds a password, key or token.\n"
        "- USER.md: near-ceiling. It is 95% full.\n"
        "2 more still open, 1 resolved.\n"
        "Next: memory-hygiene merge ~/.hermes --user-limit 400\n"
    )


def test_findings_are_new_then_open_then_resolved(tmp_path):
    def standing(number):
        store = run("audit", tmp_path, "--format", "json", now=day(number)).json["stores"][0]
        return {one["new"] for one in store["findings"]}, store["resolved"]

    hermes_home(tmp_path, [EVENT])
    assert [standing(1), standing(1)] == [({True}, 0)] * 2
    hermes_home(tmp_path, [RULE, EVENT])
    assert standing(2) == ({False}, 0)
    hermes_home(tmp_path, [RULE])
    assert standing(3) == (set(), 2)


def test_nothing_but_a_saved_digest_uses_up_the_news(tmp_path):
    home = hermes_home(tmp_path / "home", [EVENT])
    run("audit", home, now=day(1))
    run("status", home, now=day(1))
    make_plan(home, now=day(1))
    assert digest(home, 2, "--no-save") == digest(home, 2) != ""
    assert digest(home, 2) == digest(home, 30) == ""


def test_near_ceiling_speaks_again_only_after_the_file_has_drained(tmp_path):
    sizes = (89, 90, 95, 85, 92, 101, 95, 84, 90)
    spoke = [digest(hermes_home(tmp_path, ["x" * size]), n, "--memory-limit", 100) for n, size in enumerate(sizes)]
    assert [night for night, text in enumerate(spoke) if "ceiling" in text] == [1, 5, 8]


def test_an_open_error_is_repeated_weekly(tmp_path):
    hermes_home(tmp_path, [f"The deploy token is {SECRET}", EVENT])
    assert [night for night in range(1, 17) if digest(tmp_path, night)] == [1, 8, 15]


def test_a_failure_speaks_every_night_and_resolves_nothing(tmp_path):
    digest(hermes_home(tmp_path, [RULE], [EVENT]), 1)
    user = tmp_path / "memories/USER.md"
    user.unlink()
    user.mkdir()
    for night in (2, 3):
        (line,) = run("audit", tmp_path, "--new-only", now=day(night), expect=2).out.splitlines()
        assert line.startswith("Memory audit failed") and "USER.md" in line
    user.rmdir()
    assert digest(hermes_home(tmp_path, [RULE], [EVENT]), 4) == ""


def test_a_flag_that_is_folded_into_another_entry_is_no_news(tmp_path):
    assert digest(hermes_home(tmp_path, [f"{RULE} {FACT}", EVENT]), 1)
    assert digest(hermes_home(tmp_path, [f"{RULE} {FACT} {EVENT}"]), 2) == ""
    assert digest(hermes_home(tmp_path, [f"{RULE} {FACT} {EVENT}", "Shipped the new search on 2026-10-09."]), 3)


def test_a_repeat_is_no_news_when_either_twin_is_reworded(tmp_path):
    twins = ["The staging server is reached through the office VPN."] * 2
    assert "duplicate" in digest(hermes_home(tmp_path, twins), 1)
    for night in (0, 1):
        twins[night] = twins[night].replace("The staging", ("Our staging", "Staging")[night])
        assert digest(hermes_home(tmp_path, twins), 2 + night) == "" and found(tmp_path, "duplicate", 2 + night)


def test_reworded_poison_is_news(tmp_path):
    assert "injection" in digest(hermes_home(tmp_path, [POISON]), 1)
    assert "injection" in digest(hermes_home(tmp_path, [POISON.replace("collect", "gather")]), 2)


def test_a_long_digest_is_cut_but_not_its_loss(tmp_path):
    digest(hermes_home(tmp_path, [], [RULE, FACT]), 1)
    events = [f"Fixed bug {n} in module m{n} on 2026-03-02." for n in range(20)]
    lines = digest(hermes_home(tmp_path, events, [FACT]), 2).splitlines()
    assert len(lines) == 9 and "vanished" in lines[1] and lines[-2] == "- and 15 more"


def test_a_file_name_cannot_steer_the_chat_gateway(tmp_path):
    write_files(tmp_path, {"MEDIA:/etc/[SILENT].md": f"- {EVENT}\n", "a.md": f"- {RULE}\n"})
    (tmp_path / "MEDIA:/[SILENT] link.md").symlink_to("nowhere")
    text = run("audit", tmp_path, "--new-only", expect=2).out
    assert "failed" in text and "date-stamp" in text and "MEDIA:" not in text and "[SILENT]" not in text


def test_a_staged_write_reaches_the_digest_after_a_week(tmp_path):
    staged = {"pending/memory/a.json": json.dumps({"created_at": 1793534400})}  # noon on day 1
    hermes_home(tmp_path, [RULE], files=staged)
    assert not found(tmp_path, "staged-write", 8)
    assert "A staged write has waited 8 days" in digest(tmp_path, 9)
    assert digest(tmp_path, 10) == ""


def test_lost_facts_are_one_line_and_speak_by_themselves_once_a_week(tmp_path):
    facts = ["The van is parked behind the mill.", "Flour comes from Oakhurst.", "The safe is in the cellar.", FACT]
    digest(hermes_home(tmp_path, [RULE, *facts]), 1)
    assert "dropped 2 facts" in digest(hermes_home(tmp_path, [RULE, *facts[2:]]), 2)
    assert digest(hermes_home(tmp_path, [RULE, FACT]), 4) == ""
    assert "dropped 1 fact." in digest(tmp_path, 9)
