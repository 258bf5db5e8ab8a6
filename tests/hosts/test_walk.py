"""`merge --judge` in a terminal."""

from tests.cli.test_walk import Walk
from tests.hosts.test_judged_plan import RULE, TIGHT, WORDY
from tests.product import entries, hermes_home
from tests.servers.judge import edit


def test_a_models_wording_is_shown_as_its_own_and_applied_on_approval(tmp_path, model, judge):
    model.edits = [edit(1, "shorten", text=TIGHT)]
    home = hermes_home(tmp_path / "home", [WORDY, RULE])
    walk = Walk(home, *judge, "--memory-limit", "150")
    assert all(words in walk.screen for words in ("openai:small", TIGHT))
    walk.press("ay")
    assert (walk.code, entries(home)) == (0, [TIGHT, RULE])
