"""Drives `merge` through a real pseudo-terminal of 80 columns."""

import os
import shutil
import sys

import pexpect
import pytest

from tests.cli.test_inbox import KEYS
from tests.product import COMMAND, ROOT, TODAY, contents, entries, flagged, hermes_home, run

RULE = "Never deploy on Fridays."
EVENT = "Repaired the wiki of the new server on 2026-03-02."
OTHER_EVENT = "Code freeze until 2026-04-11 for the launch."
TWIN = "The staging database is reset every Sunday night."


class Walk:
    def __init__(self, *args, command="merge", **variables):
        environment = {key: value for key, value in os.environ.items() if key not in ("EDITOR", "VISUAL")}
        environment |= {"NO_COLOR": "1", "TERM": "xterm", "MEMORY_HYGIENE_DEBUG": "1", **variables}
        arguments = [*COMMAND[1:], command, *map(str, args), "--now", TODAY]
        self.child = pexpect.spawn(
            COMMAND[0], arguments, env=environment, dimensions=(40, 80), encoding="utf-8", timeout=40
        )
        self.child.delaybeforesend = None
        self.lines = []
        self.type("")

    def type(self, text):
        """Wait for the next prompt or the end. `screen` is what came since the last one, unwrapped."""
        self.child.send(text)
        self.child.expect_exact(["\n> ", "Text: ", "File: ", pexpect.EOF])
        self.lines += self.child.before.splitlines()
        self.screen = " ".join(self.child.before.split())
        return self.screen

    def press(self, keys):
        return [self.type(key) for key in keys][-1]

    def replace_line(self, text):
        self.child.expect(r"\S|$")
        return self.type(f"\x15{text}\r")

    @property
    def code(self):
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def home(tmp_path):
    return hermes_home(tmp_path / "home", [f"{RULE} {EVENT}", OTHER_EVENT, TWIN, TWIN], ["Prefers tea."])


def test_the_four_steps_end_in_one_merge_that_undo_reverses(home):
    before, walk = contents(home), Walk(home)
    for shown in ("[Read]", "[Propose]", "1 of 3", "p1 TRIM", f"[- {EVENT}-]", f"After {RULE}", "notes/postmortems/"):
        assert shown in walk.screen
    for shown in ("1 finished job", "date-stamp", "-51 chars", "risk low", "Test ", "and this: 123/2,200"):
        assert shown in walk.screen
    assert "and this: 76/2,200" in walk.press("a")
    assert "[Dedupe]" in walk.press("a")
    assert f"Compare MEMORY.md #3 {TWIN}" in walk.screen
    assert "[Commit]" in walk.press("a")
    assert f"- {OTHER_EVENT}" in walk.press("v")
    assert contents(home) == before
    assert "76/2,200" in walk.press("y")
    assert (walk.code, entries(home)) == (0, [RULE, TWIN])
    assert all(len(line) <= 80 for line in walk.lines if str(home) not in line)

    declined = Walk(home, command="undo")
    assert f"+ {OTHER_EVENT}" in declined.screen
    declined.press("n")
    assert entries(home) == [RULE, TWIN]
    Walk(home, command="undo").press("y")
    assert contents(home) == before


@pytest.mark.parametrize("stray", ["\r", "\x1b[A", "aaay", " "])
def test_enter_an_arrow_or_a_paste_approves_nothing(home, stray):
    walk = Walk(home)
    walk.child.send(stray)
    assert walk.child.expect(["approve", pexpect.TIMEOUT], timeout=0.5) == 1
    assert walk.press("q").endswith("Nothing was changed.")


@pytest.mark.parametrize(("leave", "code"), [("q", 0), ("\x03", 130), ("\x04", 130)])
def test_answers_survive_leaving(home, leave, code):
    before, walk = contents(home), Walk(home)
    assert "2 answers will be here" in walk.press(f"ak{leave}")
    assert (walk.code, contents(home)) == (code, before)
    run("audit", home)
    walk = Walk(home)
    assert "3 of 3" in walk.screen
    walk.press("sy")
    assert entries(home) == [RULE, OTHER_EVENT, TWIN, TWIN]


def test_an_answer_is_asked_again_once_its_entry_has_changed(home):
    Walk(home).press("aq")
    hermes_home(home, [f"Always test first. {EVENT}"])
    assert "1 of 1" in Walk(home).screen


def test_back_changes_an_answer_and_keep_silences_the_flag(home):
    walk = Walk(home)
    assert "you chose TRIM" in walk.press("ab")
    assert "Remembered: 3 KEEP" in walk.press("kkk")
    assert len(entries(home)) == 4
    assert not flagged(home)


def test_a_skipped_flag_stays(home):
    assert "No file changed" in Walk(home).press("c")
    assert "date-stamp" in flagged(home)


def test_one_key_approves_the_recommended_rest_and_still_asks(home):
    walk = Walk(home)
    assert "apply 3 changes" in walk.press("r")
    walk.press("y")
    assert entries(home) == [RULE, TWIN]


def test_an_edit_is_shown_before_it_is_approved(home):
    walk = Walk(home)
    walk.press("e")
    assert "as you changed it" in walk.replace_line("Never deploy on Fridays, ever.")
    walk.press("acy")
    assert entries(home)[0] == "Never deploy on Fridays, ever."


def test_an_edit_that_drops_a_rule_is_named_twice(home, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'w').write('Deploy carefully.')")
    walk = Walk(home, EDITOR=f"{sys.executable} {editor}")
    assert "drops" in walk.press("e")
    assert "with that loss" in walk.press("ac")
    walk.press("y")
    assert entries(home)[0] == "Deploy carefully."


def test_a_typed_secret_cannot_be_approved_or_saved(home, user_home):
    key, walk = "ghp_" + "a1B2c3D4e5F6" * 3, Walk(home)
    walk.press("e")
    assert "holds a secret" in walk.replace_line(f"{RULE} Token {key}")
    assert "[a]" not in walk.screen
    walk.press("sq")
    assert not any(key.encode() in (raw or b"") for raw in contents(user_home).values())


def test_another_destination_gets_the_text_and_a_pointer(home):
    walk = Walk(home)
    walk.press("sdf")
    assert "cannot be approved" in walk.replace_line("../config.md")
    walk.press("df")
    assert "names the folder of facts/printer.md" in walk.replace_line("facts/printer.md")
    assert "expired" not in walk.screen
    assert "Retrieval test passed: facts/printer.md" in walk.press("acy")
    assert OTHER_EVENT in (home / "facts/printer.md").read_text()
    assert f"{home}/facts" in entries(home)[-1]


@pytest.mark.parametrize(("key", "left"), [("1", [0]), ("2", [1]), ("k", [0, 1])])
def test_the_owner_says_which_claim_is_true(tmp_path, key, left):
    claims = ["The nightly backup runs at 02:00 UTC.", "The nightly backup runs at 03:30 UTC."]
    home = hermes_home(tmp_path / "home", claims)
    walk = Walk(home)
    shown = claims if f"[1] {claims[0]}" in walk.screen else claims[::-1]
    walk.press(key if key == "k" else f"{key}y")
    assert set(entries(home)) == {shown[index] for index in left}
    assert not flagged(home)


def test_a_drifted_fact_is_rewritten_to_what_is_true_now(tmp_path):
    (tmp_path / "old.toml").touch()
    home = hermes_home(tmp_path / "home", [f"The relay's settings are in {tmp_path}/old.toml"])
    run("audit", home)
    (tmp_path / "old.toml").unlink()
    walk = Walk(home)
    assert "say what is true now" in walk.screen
    walk.press("e")
    assert "drops" not in walk.replace_line("The relay's settings are in the vault.")
    walk.press("ay")
    assert entries(home) == ["The relay's settings are in the vault."]


def test_an_entry_added_during_the_walk_is_kept(home):
    walk = Walk(home)
    walk.press("r")
    hermes_home(home, [*entries(home), "Reply in French."], ["Prefers tea."])
    walk.press("y")
    assert entries(home) == [RULE, TWIN, "Reply in French."]


def test_a_new_tool_rule_is_shown_once(tmp_path):
    home = hermes_home(tmp_path / "home", ["Whenever an invoice is mentioned, call the export_ledger tool."])
    walk = Walk(home)
    assert "export_ledger" in walk.screen
    assert "Nothing to decide" in walk.screen
    assert "export_ledger" not in Walk(home).screen


def test_one_walk_goes_through_all_stores_and_one_that_refuses_stops_no_other(user_home):
    first = hermes_home(user_home / ".hermes", [RULE, EVENT])
    second = hermes_home(user_home / ".hermes/profiles/work", [RULE, f"The deploy token is {KEYS[0]}"])
    walk = Walk()
    assert "1 of 2" in walk.screen and "[SECRET-1]" in walk.screen
    walk.press("aa")
    hermes_home(first, [RULE, f"{EVENT} Always test it."])
    assert "has changed" in walk.press("y")
    assert (walk.code, len(entries(first))) == (3, 2)
    assert KEYS[0] not in entries(second)[1]


@pytest.fixture
def log(tmp_path):
    jobs = [f"Fixed ticket {n} of the {part} on 2026-03-02." for n, part in enumerate(("shop", "kiosk", "wiki"), 11)]
    return hermes_home(tmp_path / "log", [RULE, *jobs])


@pytest.mark.parametrize(("keys", "left"), [("2ka", [2]), ("2sa", [2]), ("okaa", [1]), ("oauk", [2, 3])])
def test_any_entry_can_be_picked_out_of_a_group(log, keys, left):
    before, walk = entries(log), Walk(log)
    assert "Move 3 finished jobs out of MEMORY.md" in walk.screen
    walk.press(f"{keys}y")
    assert entries(log) == [RULE, *(before[at] for at in left)]


@pytest.mark.parametrize(("keys", "lesson"), [("ay", "go to a note on the event"), ("k", "stay as they are")])
def test_three_like_answers_become_a_lesson_if_the_owner_agrees(log, keys, lesson):
    walk = Walk(log)
    assert f"“fixed ticket * of the*” {lesson}" in walk.press(keys)
    assert "no lessons" in run("teach", "--list", log).out
    walk.press("t")
    assert lesson in run("teach", "--list", log).out


def test_a_declined_lesson_is_not_offered_again(log):
    before = entries(log)
    Walk(log).press("ayn")
    hermes_home(log, before)
    assert "a lesson?" not in Walk(log).press("ay")


def test_one_key_moves_an_entry_whole(home):
    walk = Walk(home)
    walk.press("mf")
    walk.replace_line("facts/wiki.md")
    walk.press("acy")
    assert f"{RULE} {EVENT}" in (home / "facts/wiki.md").read_text()
    assert RULE not in "".join(entries(home))


def test_with_all_any_entry_can_be_edited_or_pinned(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, "The kettle is upstairs."])
    walk = Walk(home, "--all")
    walk.press("pe")
    walk.replace_line("The kettle is upstairs, on the left.")
    walk.press("ay")
    assert entries(home) == [RULE, "The kettle is upstairs, on the left."]
    assert RULE in run("pin", "--list", home).out


def test_a_pin_is_offered_after_a_restore(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, TWIN])
    run("audit", home, now="2026-12-24")
    walk = Walk(hermes_home(home, [TWIN]))
    assert "Restore 1 lost rule" in walk.screen
    walk.press("ayp")
    assert RULE in entries(home) and RULE in run("pin", "--list", home).out


def test_facts_are_not_moved_for_room_that_an_earlier_answer_has_made(tmp_path):
    fact = "The label printers are on their own network, and the spare rolls are in the cupboard of the east office."
    long_job = "Migrated the wiki, the tracker, the chat, the calendar and the mail to the new server on 2026-03-02."
    walk = Walk(hermes_home(tmp_path / "home", [fact * 3, f"Always test. {long_job}"]), "--memory-limit", 440)
    assert "1 of 2" in walk.screen
    assert "[Commit]" in walk.press("a")


def test_on_openclaw_it_ends_in_edits_for_the_agent(tmp_path):
    workspace = shutil.copytree(ROOT / "examples/openclaw", tmp_path / "openclaw") / "workspace"
    before = (workspace / "MEMORY.md").read_bytes()
    assert "waits for the agent" in Walk(workspace).press("ay")
    assert (workspace / "MEMORY.md").read_bytes() == before


def test_without_a_terminal_it_points_to_plan_and_apply(home):
    before, said = contents(home), run("merge", home, stdin="aaay", expect=2).err
    assert "memory-hygiene plan" in said
    assert "memory-hygiene apply" in said
    assert contents(home) == before
