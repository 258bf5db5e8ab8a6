"""What the reading of entries comes to in a plan: drift, sections, and a second plan with nothing new."""

import re

from tests.detect.stale.samples import ENTRIES
from tests.product import entries, findings, hermes_home, make_plan, merge_all, write_files


def dead(home, now):
    return [one["severity"] for one in findings(home, now=now) if one["rule"] == "dead-reference"]


def test_a_missing_path_is_a_warning_only_once_it_was_seen(tmp_path, user_home):
    write_files(user_home, {"notes/plan.txt": "x"})
    home = hermes_home(tmp_path / "home", ["The plan is in ~/notes/plan.txt.", "Backups go to /srv/elsewhere/none."])
    assert dead(home, "2026-12-20") == ["note"]
    (user_home / "notes/plan.txt").unlink()
    assert sorted(dead(home, "2026-12-21")) == ["note", "warning"]


def test_a_log_section_is_one_proposal_that_leaves_its_rule(tmp_path):
    log = "## 2026-08-04\n\n- Restarted the bridge\n- Sent the summary to Ola\n- Always read numbers as text\n"
    store = write_files(tmp_path / "store", {"MEMORY.md": f"# Memory\n\n{log}"})
    (proposal,) = make_plan(store)[1]["proposals"]
    (note,) = proposal["destinations"]
    assert (proposal["category"], proposal["after"]) == ("section", "Always read numbers as text")
    assert "/2026-08-04-" in note["path"]
    assert note["text"] == "2026-08-04\n- Restarted the bridge\n- Sent the summary to Ola"


def test_a_bare_stamp_goes_to_the_history_alone(tmp_path):
    home = hermes_home(tmp_path / "home", ["Mailer: Postfix on mx1. Settings updated 2026-05-09."])
    (proposal,) = make_plan(home)[1]["proposals"]
    assert (proposal["after"], proposal["destinations"]) == ("Mailer: Postfix on mx1.", [])


def test_a_second_plan_recommends_no_further_trim(tmp_path):
    texts = [re.sub("[⟦⟧⟨⟩]", "", line) for name, line in ENTRIES.items() if name.startswith(("work", "states"))]
    home = hermes_home(tmp_path / "home", texts, files={"config.yaml": "memory:\n  memory_char_limit: 99999\n"})
    merge_all(home)
    assert len(entries(home)) < len(texts) / 2
    again = [one for one in make_plan(home)[1]["proposals"] if one["recommended"]]
    assert [one["before"] for one in again if one["category"] != "duplicate"] == []
