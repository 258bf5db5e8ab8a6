"""Kinds of harm that real memory showed, each in invented words."""

import pytest

from memory_hygiene.lang.wellformed import flaw
from tests.product import entries, findings, flagged, hermes_home, make_plan, merge_all, run, write_files


def proposals(store):
    return [one for one in make_plan(store)[1]["proposals"] if one["action"] != "KEEP"]


def proposed(tmp_path, text):
    return [(one["after"], one["recommended"]) for one in proposals(hermes_home(tmp_path / "home", [text]))]


def markdown(tmp_path, text, name="MEMORY.md"):
    return write_files(tmp_path / "store", {name: text})


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Repaired the till printer on 2026-03-02.", None),
        ("Never void a sale. Repaired the till printer on 2026-03-02.", "Never void a sale."),
        ("**Cellar status (2026-03-02):** 31 kegs, 12 crates", None),
        ("Stocktake due 2026-02-01.", None),
        ("2026-03-02: never void a sale.", "Never void a sale."),
        ("Never void a sale (2026-03-02).", "Never void a sale."),
        (
            "Till export (2026-03-02): run `till dump` into /srv/till/out.",
            "Till export: run `till dump` into /srv/till/out.",
        ),
        ("**Pronouns:** _(optional)_", None),
    ],
)
def test_what_is_safe_by_its_form_is_recommended(tmp_path, text, left):
    assert proposed(tmp_path, text) == [(left, True)]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        # One sign only.
        ("Repaired the till printer.", None),
        ("Currently waiting on the brewer; ring him on Monday if nothing comes.", None),
        # It may be the only record of how things stand.
        ("Moved the till to the new server on 2026-03-02.", None),
        ("Repaired the till at https://till.example/admin on 2026-03-02.", None),
        # Inside a sentence or a bracket.
        ("Never void a sale; we lost a day's takings on 2026-03-02 and restored them.", "Never void a sale."),
        (
            "Card reader: tap only (on the bar desk 2026-03-02; also upstairs).",
            "Card reader: tap only (on the bar desk; also upstairs).",
        ),
        # A dated decision keeps the decision.
        ("On 2026-03-02 Runa approved Nordby as the only brewer.", "Runa approved Nordby as the only brewer."),
        # A status keeps its date, or leaves with it.
        ("Cooler 2 is RUNNING as of 2026-03-02. 4 °C, cellar. Switch it off to save power.", None),
        ("Tasting 2026-03-02: Pils 7.5, Bock 8.25, Porter 6.", None),
        ("## 2026-03-02 notes of the day\n- Idea: darker labels\n- Source: a trade fair", None),
        # A story goes with the sentence that finishes it.
        (
            "Till: port 8100. Bug fixed in totals: `a == b` dropped tips. Only `a == c` should count.",
            "Till: port 8100.",
        ),
    ],
)
def test_all_else_is_only_offered(tmp_path, text, left):
    assert proposed(tmp_path, text) == [(left, False)]


@pytest.mark.parametrize(
    "text",
    [
        "At most two open tabs. Complete before opening more.",
        "Read the cellar book (today + yesterday) at each start.",
        "If a test cannot be finished, mark it TODO: later.",
        "The board has three lanes (Queued, In Progress, Done).",
        "Wants stock lists with marks (✅/❌) and a total.",
        "Quota: 12 verified suppliers per day.",
        "The export drops empty rows. Fixed yesterday.",
        "The mare was foaled 2015-08-09 at 06:20.",
        "Menu defaults: (1) print for the bar, not the street. (2) No photos on a page. (3) Footer: the hours.",
        "她觉得这份工作太累了。",
    ],
)
def test_lasting_text_that_looks_stale_is_left_alone(tmp_path, text):
    assert [one for one in proposals(hermes_home(tmp_path / "home", [text])) if one["category"] != "misfiled"] == []
    assert flagged(tmp_path / "home") == set()


def test_an_instruction_file_gets_no_recommended_change_but_a_strong_secret(tmp_path):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0xR5uLo"
    lines = ["Repaired the till on 2026-03-02.", "Use tabs.", "Use tabs.", f"The deploy token is {token}"]
    store = markdown(tmp_path, "".join(f"- {line}\n" for line in lines), "AGENTS.md")
    assert [one["category"] for one in proposals(store / "AGENTS.md") if one["recommended"]] == ["secret"]


def test_a_hard_wrapped_sentence_is_one_sentence(tmp_path):
    text = "- Never trust the cellar gauge, since it showed green all winter while we\n  fixed nothing on 2026-03-02.\n"
    assert all(one["after"] and "fixed nothing" in one["after"] for one in proposals(markdown(tmp_path, text)))
    merge_all(tmp_path / "store")
    assert (tmp_path / "store/MEMORY.md").read_text() == text


def test_a_log_section_is_one_proposal_that_leaves_its_rule(tmp_path):
    log = "## 2026-08-04\n\n- Restarted the bridge\n- Sent the summary to Ola\n- Always read numbers as text\n"
    (proposal,) = proposals(markdown(tmp_path, f"# Memory\n\n{log}"))
    (note,) = proposal["destinations"]
    assert (proposal["category"], proposal["after"]) == ("section", "Always read numbers as text")
    assert (proposal["recommended"], "/2026-08-04-" in note["path"]) == (True, True)
    assert note["text"] == "2026-08-04\n- Restarted the bridge\n- Sent the summary to Ola"


def test_a_lead_in_leaves_with_its_list(tmp_path):
    store = markdown(tmp_path, "- Use tabs.\n\nWhat we did for the bar till:\n\n- Repaired the drawer on 2026-03-02.\n")
    merge_all(store)
    assert (store / "MEMORY.md").read_text() == "- Use tabs.\n"


def test_an_index_line_keeps_its_link_and_its_dash(tmp_path):
    index = "- [Till](till.md) — repaired the drawer; never void a sale\n"
    index += "- [Session 2026-03-02](s.md) — 4 commits, a demo\n"
    store = write_files(tmp_path, {"memory/MEMORY.md": index, "memory/till.md": "Till.\n", "memory/s.md": "Day.\n"})
    afters = [one["after"] for one in proposals(store / "memory")]
    assert afters == ["[Till](till.md) — never void a sale", "[Session 2026-03-02](s.md)"]


def test_long_index_lines_and_orphans_give_one_warning_each(tmp_path):
    index = "".join(f"- [T{n}](t{n}.md) — {'always rinse the line, ' * 10}{n}\n" for n in range(60))
    topics = {f"memory/t{n}.md": f"Topic {n}.\n" for n in range(64)}
    found = findings(write_files(tmp_path, {"memory/MEMORY.md": index, **topics}) / "memory")
    for rule, count in (("entry-length", 60), ("orphan", 4)):
        levels = [one["severity"] for one in found if one["rule"] == rule]
        assert (len(levels), levels.count("warning")) == (count, 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Plans (dropped in May) stay here.", "Plans ( stay here."),
        ("**Open bids (May)**: mural", "**Open bids **: mural"),
        ("Went live: 2026-03-02 (commit a1)", "Went live: (commit a1)"),
        ("Routine: change = (1) flash it. Never at noon.", "Routine: change =. Never at noon."),
        ("Hosts:\n- alpha is down", "Hosts:"),
        ("**Roof fund** — 9 of 40 raised, closing in the first week of March", "**Roof fund**"),
    ],
)
def test_a_remainder_that_does_not_read_well_is_told(before, after):
    assert flaw(before, after)
    assert flaw(before, before) is None


def test_a_failed_retrieval_test_is_not_exit_0(tmp_path, monkeypatch):
    home = hermes_home(tmp_path / "home", ["Use tabs.", "Repaired the till printer on 2026-03-02."])
    monkeypatch.setattr("memory_hygiene.merge.edits.routes.read_text", lambda path: "")
    done = run("apply", make_plan(home)[0], "--yes", expect=1)
    assert ("Retrieval test failed for p1" in done.out, entries(home)) == (True, ["Use tabs."])


def test_a_missing_path_is_a_warning_only_once_it_was_seen(tmp_path, user_home):
    def dead(now):
        return sorted(one["severity"] for one in findings(home, now=now) if one["rule"] == "dead-reference")

    write_files(user_home, {"notes/plan.txt": "x"})
    home = hermes_home(tmp_path / "home", ["The plan is in ~/notes/plan.txt.", "Backups go to /srv/elsewhere/none."])
    assert dead("2026-12-20") == ["note"]
    (user_home / "notes/plan.txt").unlink()
    assert dead("2026-12-21") == ["note", "warning"]


@pytest.mark.parametrize(("sections", "warned"), [(1, 3), (9, 15)])
def test_the_first_stale_warnings_of_a_markdown_file_stand_for_the_rest(tmp_path, sections, warned):
    lines = "".join(f"- Waiting on the vendor for shelf {number}.\n" for number in range(5))
    text = "".join(f"## Shed {'abcdefghi'[number]}\n\n{lines}\n" for number in range(sections))
    found = findings(write_files(tmp_path, {"MEMORY.md": text}) / "MEMORY.md")
    severities = [one["severity"] for one in found if one["rule"] == "status"]
    assert (severities.count("warning"), len(severities)) == (warned, 5 * sections)


def test_a_rule_is_no_repeat_of_an_entry_that_has_its_words_in_two_sentences(tmp_path):
    rule = "Always drain the boiler before a frost."
    home = hermes_home(tmp_path / "home", ["Always drain the hose before a frost. The boiler is in the cellar.", rule])
    assert [one for one in make_plan(home)[1]["proposals"] if one["action"] != "KEEP"] == []
