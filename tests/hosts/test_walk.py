"""`merge` in a terminal, with a judge or with several agents."""

from tests.cli.test_walk import Walk
from tests.hosts.test_judged_plan import RULE, TIGHT, WORDY
from tests.product import entries, hermes_home
from tests.servers.judge import edit

PLACES = (("kettle", "attic"), ("ladder", "shed"), ("fuse box", "hall"))


def test_a_models_wording_is_shown_as_its_own_and_applied_on_approval(tmp_path, model, judge):
    model.edits = [edit(1, "shorten", text=TIGHT)]
    home = hermes_home(tmp_path / "home", [WORDY, RULE])
    walk = Walk(home, *judge, "--memory-limit", "150")
    assert all(words in walk.screen for words in ("openai:small", TIGHT))
    walk.press("ay")
    assert (walk.code, entries(home)) == (0, [TIGHT, RULE])


def test_checked_wordings_share_one_screen_and_one_key(tmp_path, model, judge):
    wordy = [f"Please note that the {part} is really just in the {place}." for part, place in PLACES]
    tight = [f"The {part} is in the {place}." for part, place in PLACES]
    model.edits = [edit(number, "shorten", text=text) for number, text in enumerate(tight, 1)]
    home = hermes_home(tmp_path / "home", wordy)
    walk = Walk(home, *judge, "--memory-limit", "170", "--target", "10")
    assert "Shorten 3 entries in MEMORY.md, with the same meaning" in walk.screen
    assert walk.screen.count("[-Please note that") == 3
    walk.press("2say")
    assert entries(home) == [tight[0], wordy[1], tight[2]]


def test_the_owner_picks_the_value_that_is_true_for_all_agents(tmp_path):
    homes = [
        hermes_home(tmp_path / name, [], [f"No calls before {hour}."])
        for name, hour in (("a", "09:00"), ("b", "10:30"))
    ]
    walk = Walk(*homes)
    assert "[2] No calls before 09:00." in walk.screen
    walk.press("2y")
    assert [entries(home, "USER.md") for home in homes] == [["No calls before 09:00."]] * 2
