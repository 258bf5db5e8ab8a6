"""The loss alarm on each host, and the command that it prints."""

import json

import pytest

from tests.night.nights import EVENT, FACT, POISON, RULE, SECRET, day, digest, found, printed_command
from tests.product import contents, entries, hermes_home, make_plan, merge_all, run, write_files
from tests.servers.judge import JudgeServer

TABLE = "| Host | Rule |\n|---|---|\n| db1 | Never reboot it without asking |\n| db2 | Holds the analytics |\n"
PAGE = f"# Memory\n\n## Production\n\n- {RULE}\n- Releases are tagged.\n\n{TABLE}\n## Staging\n\n- {FACT}\n"
TOPIC = f"---\nname: git\ndescription: How to use git\ntype: feedback\n---\n\n{RULE}\n"
TEA = "---\ntype: user\n---\n\nLikes tea.\n"
HOSTS = {
    "hermes": ("memories/MEMORY.md", f"{RULE}\n§\n{FACT}", {}),
    "markdown": ("MEMORY.md", PAGE, {}),
    "openclaw": ("MEMORY.md", PAGE, {"SOUL.md": "Be kind.\n"}),
    "claude-code": ("MEMORY.md", f"- [Tea](tea.md) — tea\n- {RULE}\n- {FACT}\n", {"tea.md": TEA}),
}


def bring_back(store, number, expect=0):
    """Runs every printed command. Where the agent should make the edit, this makes it directly."""
    losses = found(store, "vanished", number)
    assert losses
    for loss in losses:
        command = [word.replace("--via-agent", "--direct") for word in printed_command(loss["message"])]
        run(*command, now=day(number), expect=expect)


@pytest.fixture(params=HOSTS)
def store(request, tmp_path):
    """Its folder and its memory file, after one night."""
    name, text, others = HOSTS[request.param]
    root = write_files(tmp_path / "a b" / "memory", {name: text, **others})
    if request.param == "markdown":
        root = root.rename(root.with_name("notes"))
    assert run("audit", root, "--format", "json", now=day(1)).json["stores"][0]["host"] == request.param
    return root, root / name


def test_a_dropped_rule_comes_back_where_it_stood(store):
    root, file = store
    before = contents(root)
    file.write_text(file.read_text().replace(f"- {RULE}\n", "").replace(f"{RULE}\n§\n", ""))
    assert "vanished" in digest(root, 2) and digest(root, 3) == ""
    (loss,) = found(root, "vanished", 3)
    assert (loss["severity"], loss["excerpt"]) == ("warning", RULE.rstrip("."))
    bring_back(root, 3)
    assert contents(root) == before and digest(root, 4) == ""
    run("undo", root, "--yes", "--direct", now=day(4), expect=0)
    assert RULE not in file.read_text() and not found(root, "vanished", 5)


def test_an_emptied_file_is_an_error_and_comes_back_whole(store):
    root, file = store
    text = file.read_text()
    file.write_text("")
    assert "vanished (error" in run("audit", root, "--new-only", now=day(2), expect=1).out
    bring_back(root, 2)
    assert file.read_text() == text and digest(root, 3) == ""


def test_a_deleted_file_comes_back(tmp_path):
    digest(hermes_home(tmp_path, [RULE, FACT], ["Likes tea."]), 1)
    (tmp_path / "memories/MEMORY.md").unlink()
    assert [night for night in range(2, 11) if digest(tmp_path, night)] == [2, 9]
    bring_back(tmp_path, 10)
    assert entries(tmp_path) == [RULE, FACT]


def test_the_losses_of_an_emptied_file_are_told_once(tmp_path):
    digest(hermes_home(tmp_path, [RULE, FACT]), 1)
    assert digest(hermes_home(tmp_path), 2)
    assert digest(hermes_home(tmp_path, ["Use tabs."]), 3) == "" and len(found(tmp_path, "vanished", 3)) == 2


def test_a_deleted_topic_file_comes_back_with_its_frontmatter(tmp_path):
    root = write_files(tmp_path / "memory", {"MEMORY.md": "- [Git](git.md) — git\n", "git.md": TOPIC})
    digest(root, 1)
    (root / "git.md").unlink()
    bring_back(root, 2)
    assert (root / "git.md").read_text() == TOPIC and digest(root, 3) == ""


def test_a_row_goes_back_into_its_table_among_later_changes(tmp_path):
    digest(write_files(tmp_path, {"AGENTS.md": PAGE}), 1)
    later = PAGE.replace("tagged.", "tagged.\n- Use tabs.").replace("\n", "\r\n")
    write_files(tmp_path, {"AGENTS.md": later.replace("| db1 | Never reboot it without asking |\r\n", "")})
    bring_back(tmp_path, 2)
    assert (tmp_path / "AGENTS.md").read_bytes() == later.encode()


def test_a_rule_whose_section_is_gone_keeps_its_scope(tmp_path):
    digest(write_files(tmp_path, {"AGENTS.md": f"## Staging\n\n- {FACT}\n\n## Production\n\n- {RULE}\n- {EVENT}\n"}), 1)
    write_files(tmp_path, {"AGENTS.md": f"## Staging\n\n- {FACT}\n"})
    bring_back(tmp_path, 2)
    assert (tmp_path / "AGENTS.md").read_text() == f"- Production: {RULE}\n\n## Staging\n\n- {FACT}\n"


def test_on_openclaw_the_agent_gets_the_edit(tmp_path):
    digest(write_files(tmp_path, {"MEMORY.md": f"- {RULE}\n- {FACT}\n", "SOUL.md": "Be kind.\n"}), 1)
    digest(write_files(tmp_path, {"MEMORY.md": f"- {FACT}\n"}), 2)
    command = printed_command(run("find", "force-push", tmp_path, now=day(2)).out)
    (edit,) = run(*command, now=day(2), expect=0).json["edits"]
    text = (tmp_path / "MEMORY.md").read_text()
    assert text == f"- {FACT}\n" and found(tmp_path, "vanished", 2)
    write_files(tmp_path, {"MEMORY.md": text.replace(edit["find"], edit["replace"])})
    assert not found(tmp_path, "vanished", 3)


@pytest.mark.parametrize(
    ("cut", "mended"),
    [
        ("Deploy with `make release`.", "Deploy with `make release` from a clean checkout. Never deploy on Fridays."),
        ("Deploy: `make release` (clean tree)", "Deploy: `make release` (clean tree). Never deploy on Fridays."),
    ],
)
def test_a_lost_clause_goes_back_into_what_is_left_of_its_entry(tmp_path, cut, mended):
    digest(
        hermes_home(tmp_path, ["Deploy with `make release` from a clean checkout. Never deploy on Fridays.", FACT]), 1
    )
    bring_back(hermes_home(tmp_path, [cut, FACT]), 2)
    assert entries(tmp_path) == [mended, FACT] and not found(tmp_path, "vanished", 3)


@pytest.mark.parametrize(
    ("left", "mended"),
    [
        ([], [FACT, RULE]),
        ([FACT], [FACT, RULE]),
        ([f"The deploy token is {SECRET}"], [FACT, f"The deploy token is {SECRET} — {RULE}"]),
    ],
)
def test_a_rule_that_stood_beside_a_secret_comes_back_without_it(tmp_path, left, mended):
    digest(
        hermes_home(tmp_path, [FACT, f"{RULE} The deploy token is {SECRET}", f"CI token: {SECRET.replace('a', 'z')}"]),
        1,
    )
    bring_back(hermes_home(tmp_path, left), 2)
    assert entries(tmp_path) == mended and not found(tmp_path, "vanished", 3)


def test_an_entry_that_always_stood_beside_it_is_not_overwritten(tmp_path):
    both = ["Use tabs.", "Use tabs in Makefiles, and never commit the generated parser."]
    digest(hermes_home(tmp_path, both), 1)
    bring_back(hermes_home(tmp_path, both[:1]), 2)
    assert entries(tmp_path) == both


def test_a_full_file_is_not_taken_over_its_ceiling(tmp_path):
    digest(hermes_home(tmp_path, [RULE]), 1)
    before = contents(hermes_home(tmp_path, ["x" * 2190]))
    bring_back(tmp_path, 2, expect=3)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("text", [EVENT, f"{POISON} Always be polite.", f"The deploy token is {SECRET}", FACT])
def test_taking_out_what_the_audit_flags_is_no_loss(tmp_path, text):
    assert digest(hermes_home(tmp_path, [FACT, text]), 1)
    assert digest(hermes_home(tmp_path, [FACT]), 2) == ""


def test_a_move_to_a_skill_is_no_loss(tmp_path):
    digest(hermes_home(tmp_path, [FACT, RULE]), 1)
    skill = f"---\nname: git\ndescription: Use with git.\n---\n{RULE}\n"
    assert not found(hermes_home(tmp_path, [FACT], files={"skills/git/SKILL.md": skill}), "vanished", 2)


def test_a_loss_ends_when_the_text_is_back_or_has_lapsed(tmp_path):
    digest(hermes_home(tmp_path, [FACT, RULE, "Always ask before deleting a file.", "Use tabs."]), 1)
    lost = found(hermes_home(tmp_path, ["Use tabs."]), "vanished", 2)
    assert [one["severity"] for one in lost] == ["warning", "warning", "note"]
    hermes_home(tmp_path, ["Use tabs.", "No force-pushes to main."])
    assert [len(found(tmp_path, "vanished", night)) for night in (8, 9, 31, 32)] == [2, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("The mail queue is stuck. It needs to be flushed.", "note"),
        ("The mail queue is stuck. It must be flushed before every send.", "warning"),
        ("pip is broken on this machine. Use uv.", "warning"),
        ("The kitchen has no freezer.", "note"),
        ("If the tests fail, roll back the deploy.", "warning"),
        ("Μη στέλνεις μηνύματα τη νύχτα.", "warning"),
        ("Commit messages: no emoji.", "warning"),
    ],
)
def test_only_a_rule_wakes_the_owner(tmp_path, text, severity):
    digest(hermes_home(tmp_path, [FACT, text]), 1)
    assert [one["severity"] for one in found(hermes_home(tmp_path, [FACT]), "vanished", 2)] == [severity]


def test_bare_words_in_the_users_file_count_as_a_preference(tmp_path):
    digest(hermes_home(tmp_path, user=["Terse, informal tone.", "Lives in Oslo."]), 1)
    assert found(hermes_home(tmp_path, user=["Lives in Oslo."]), "vanished", 2)[0]["severity"] == "warning"


def test_a_rule_in_another_script_in_its_place_may_be_a_translation(tmp_path):
    digest(hermes_home(tmp_path, [RULE, FACT]), 1)
    (one,) = found(hermes_home(tmp_path, ["Никогда не перезаписывай главную ветку.", FACT]), "vanished", 2)
    assert (one["severity"], "translated" in one["message"]) == ("note", True)


@pytest.mark.parametrize("why", [None, "It no longer forbids anything."])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The user gets annoyed when the assistant apologises too much.", "Don't over-apologise."),
        ("Always run the test suite before opening a pull request.", "Run tests before every PR."),
    ],
)
def test_a_judge_decides_what_the_words_cannot(tmp_path, monkeypatch, old, new, why):
    digest(hermes_home(tmp_path, [old, FACT]), 1)
    with JudgeServer() as server:
        for name, value in server.env("openai").items():
            monkeypatch.setenv(name, value)
        server.check = lambda before, after: why
        lost = found(hermes_home(tmp_path, [new, FACT]), "vanished", 2, "--judge", "openai:small")
    assert bool(lost) == bool(why)


def test_a_merge_does_not_hide_a_loss_from_the_next_digest(tmp_path):
    digest(home := hermes_home(tmp_path / "home", [RULE, FACT, EVENT]), 1)
    merge_all(hermes_home(home, [FACT, EVENT]), now=day(2))
    assert "vanished" in digest(home, 3)


@pytest.mark.parametrize("again", [EVENT, "On 2026-03-02 we fixed the login bug."])
@pytest.mark.parametrize("audited_between", [True, False])
def test_what_a_merge_removed_is_named_when_it_returns(tmp_path, again, audited_between):
    digest(home := hermes_home(tmp_path / "home", [RULE, EVENT]), 1)
    merge_all(home, now=day(1))
    assert not audited_between or digest(home, 2) == ""
    assert "returned" in digest(hermes_home(home, [RULE, again]), 3)


@pytest.mark.parametrize("command", [("undo", "--yes"), ("restore", "--text", "login bug")])
def test_what_the_owner_brought_back_has_not_returned(tmp_path, command):
    merge_all(home := hermes_home(tmp_path / "home", [RULE, EVENT]), now=day(1))
    run(*command, home, now=day(1), expect=0)
    assert entries(home) == [RULE, EVENT] and not found(home, "returned", 2)
    assert not found(hermes_home(home, [RULE, "On 2026-03-02 we fixed the login bug."]), "returned", 3)


def test_approved_edits_are_no_loss_however_slowly_the_agent_makes_them(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE, EVENT, f"{FACT} Shipped the new search on 2026-10-09."])
    file, plan = make_plan(home, now=day(1))
    plan["proposals"][1] |= {"action": "REMOVE", "after": None, "destinations": []}
    file.write_text(json.dumps(plan))
    run("apply", file, "--approve", "p1,p2", "--allow-loss", "--via-agent", now=day(1), expect=0)
    digest(hermes_home(home, [RULE, entries(home)[2]]), 2)
    assert not found(hermes_home(home, [RULE]), "vanished", 3)


def test_a_rule_lost_in_a_torn_write_is_named_and_the_torn_piece_is_not(tmp_path):
    digest(hermes_home(tmp_path, [RULE, FACT]), 1)
    (tmp_path / "memories/MEMORY.md").write_bytes(FACT.encode() + " 用户喜欢喝绿茶".encode()[:-1])
    assert "vanished" in digest(tmp_path, 2)
    assert [one["excerpt"] for one in found(hermes_home(tmp_path, [FACT]), "vanished", 3)] == [RULE.rstrip(".")]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_loses_nothing(tmp_path, encoding):
    texts = [RULE, "Always book the café near the Büro."]
    digest(hermes_home(tmp_path, texts), 1)
    file = tmp_path / "memories/MEMORY.md"
    file.write_bytes(file.read_text("utf-8").encode(encoding))
    assert not found(tmp_path, "vanished", 2) and not found(hermes_home(tmp_path, texts), "vanished", 3)


def test_a_rule_whose_names_changed_places_is_lost(tmp_path):
    rule = "When the queue stalls, never stop {}; stop only {}."
    digest(hermes_home(tmp_path, [rule.format("redis", "celery"), FACT]), 1)
    assert len(found(hermes_home(tmp_path, [rule.format("celery", "redis"), FACT]), "vanished", 2)) == 1


def test_a_rule_that_moved_to_the_other_file_is_not_lost(tmp_path):
    digest(hermes_home(tmp_path, [RULE, FACT], ["Likes tea."]), 1)
    assert not found(hermes_home(tmp_path, [FACT], [f"Likes tea. {RULE}"]), "vanished", 2)
