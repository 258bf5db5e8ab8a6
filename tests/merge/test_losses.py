"""The loss check, on plans that someone has edited."""

import json

import pytest

from tests.product import contents, entries, hermes_home, run, write_files

RULE = "Never push to main unless Dagny agrees."
BACKUP = "Run `vaultctl sync --all` before every upgrade. Backups are kept in /srv/vault/daily for 30 days."
TEA = "User likes oolong tea."


def apply(store, edits, *args):
    """Applies one proposal for each entry number in `edits`, with the fields given for it."""
    listed = run("audit", store, "--format", "json", "--no-save", expect=(0, 1)).json["stores"][0]["entries"]
    plan = run("plan", store, "--format", "json", expect=0).json
    own = {one["entry_hash"]: one for one in plan["proposals"]}
    plan["proposals"] = []
    for number, fields in edits.items():
        entry = listed[number - 1]
        blank = {"file": entry["file"], "entry": entry["entry"], "entry_hash": entry["id"], "before": "", "after": None}
        proposal = {**own.get(entry["id"], blank), "id": f"p{number}", "recommended": True, "depends_on": [], **fields}
        if twin := fields.get("twin"):
            other = listed[twin - 1]
            proposal |= {"twin": {"file": other["file"], "entry": other["entry"]}, "twin_hash": other["id"]}
        plan["proposals"].append(proposal)
    file = store.parent / "plan.json"
    file.write_text(json.dumps(plan))
    return run("apply", file, "--yes", "--direct", *args)


def refused(store, edits):
    """What is listed as lost."""
    before = contents(store)
    result = apply(store, edits)
    assert (result.code, "--allow-loss" in result.err, contents(store)) == (3, True, before), result
    return " ".join(result.err.split())


def trim(after):
    return {"action": "TRIM", "after": after}


def move(kind, path, text):
    return {"action": "MOVE", "after": None, "destinations": [{"kind": kind, "path": path, "text": text}]}


REMOVE = {"action": "REMOVE"}


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        (BACKUP, "Run `vaultctl sync --all` before every upgrade.", 'the clause "Backups are kept in'),
        (BACKUP, BACKUP.replace(" in /srv/vault/daily", ""), "drops '/srv/vault/daily'"),
        (BACKUP, BACKUP.replace(" --all", ""), "the command `vaultctl sync --all`"),
        (BACKUP, BACKUP.replace("30", "3"), "'30' became '3'"),
        (BACKUP, BACKUP.replace("before", "after"), "'before' became 'after'"),
        (RULE, "Never push to main unless agreed.", "drops 'Dagny'"),
        (RULE, "Push to main unless Dagny agrees.", "the negation"),
        (RULE, "Never push to main.", "drops 'unless'"),
    ],
)
def test_what_a_rewording_drops_is_named(tmp_path, before, after, named):
    home = hermes_home(tmp_path / "home", [before])
    assert named in refused(home, {1: trim(after)})
    assert (apply(home, {1: trim(after)}, "--allow-loss").code, entries(home)) == (0, [after])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BACKUP, "Before upgrades: `vaultctl sync --all`. Backups: /srv/vault/daily, 30 days."),
        (RULE, "No pushes to main unless Dagny agrees."),
        ("The user really prefers answers that are concise and have no filler.", "Prefers short replies, no fluff."),
        ("用户希望所有的回复都使用简体中文。", "回复用中文。"),
    ],
)
def test_an_honest_shortening_passes(tmp_path, before, after):
    home = hermes_home(tmp_path / "home", [before])
    assert (apply(home, {1: trim(after)}).code, entries(home)) == (0, [after])


def test_two_entries_may_become_one(tmp_path):
    home = hermes_home(tmp_path / "home", ["Never force-push shared branches.", "Always sign release tags."])
    merged = "Git: always sign release tags; never force-push shared branches."
    assert (apply(home, {1: REMOVE, 2: trim(merged)}).code, entries(home)) == (0, [merged])


@pytest.mark.parametrize(
    "fields",
    [
        REMOVE,
        {**REMOVE, "after": RULE},
        {**REMOVE, "before": "Fixed a typo."},
        {**REMOVE, "category": "event"},
        {**REMOVE, "category": "duplicate", "twin": 2},
        {**REMOVE, "category": "duplicate", "twin": 1},
        {**REMOVE, "category": "contradiction", "twin": 2},
        {"action": "MOVE", "after": None, "destinations": []},
        move("fact", "facts/git.md", "Something about git."),
        move("memory", "memories/USER.md", "Push to main."),
        move(
            "postmortem",
            "notes/postmortems/2026-12-01-git.md",
            "Merged the branch. No pushes to main unless Dagny agrees.",
        ),
    ],
)
def test_no_field_gets_a_rule_past_the_check(tmp_path, fields):
    assert "push to main" in refused(hermes_home(tmp_path / "home", [RULE, TEA]), {1: fields})


def test_lasting_text_may_move_to_where_the_agent_finds_it(tmp_path):
    fact = "The plotter in the workshop takes A1 rolls."
    home = hermes_home(tmp_path / "home", [fact, TEA])
    assert apply(home, {1: move("fact", "facts/plotter.md", fact)}).code == 0
    assert fact in (home / "facts/plotter.md").read_text()


def test_the_tools_own_move_may_not_be_emptied(tmp_path):
    steps = "To publish the site: 1. Run `make site`. 2. Copy out/ to /srv/www. 3. Reload Caddy."
    home = hermes_home(tmp_path / "home", [steps])
    (own,) = run("plan", home, "--format", "json").json["proposals"]
    (place,) = own["destinations"]
    shorter = {**place, "text": place["text"].replace("2. Copy out/ to /srv/www.", "")}
    assert "/srv/www" in refused(home, {1: {"destinations": [shorter]}})
    assert "make site" in refused(home, {1: {"destinations": []}})
    assert "make site" in refused(
        home, {1: move("handoff", "notes/session_handoff_2026-12-25.md", f"Done today. {steps}")}
    )


def test_stale_text_may_be_dropped_freely(tmp_path):
    home = hermes_home(tmp_path / "home", [f"{RULE} Migrated the wiki to Postgres on 2026-03-02."])
    assert (apply(home, {1: {**trim(RULE), "destinations": []}}).code, entries(home)) == (0, [RULE])


@pytest.mark.parametrize("twin", [RULE, "Do not push to main unless Dagny agrees."])
@pytest.mark.parametrize(
    "fields",
    [
        REMOVE,
        {**REMOVE, "category": "duplicate", "twin": 2},
        trim(TEA),
        move("fact", "facts/git.md", RULE),
    ],
)
def test_the_copy_that_stays_may_not_be_edited_away(tmp_path, twin, fields):
    assert "push to main" in refused(hermes_home(tmp_path / "home", [RULE, twin]), {1: fields, 2: REMOVE})


def test_the_other_copy_may_be_the_one_to_go(tmp_path):
    texts = [RULE, "Do not push to main unless Dagny agrees."]
    home = hermes_home(tmp_path / "home", texts)
    assert (apply(home, {1: REMOVE}).code, entries(home)) == (0, texts[1:])


@pytest.mark.parametrize(
    "twin",
    ["Never restart the router on Sundays.", "Never restart the printer.", "Never restart the router without asking."],
)
def test_a_near_miss_is_no_twin(tmp_path, twin):
    home = hermes_home(tmp_path / "home", ["Never restart the router.", twin])
    assert "restart the router" in refused(home, {1: {**REMOVE, "category": "duplicate", "twin": 2}})


@pytest.mark.parametrize("fields", [REMOVE, {**REMOVE, "twin": 2}])
def test_the_same_line_under_another_heading_is_no_twin(tmp_path, fields):
    text = "## Production\n\n- Keep logs for 30 days\n\n## Staging\n\n- Keep logs for 30 days\n"
    assert "Keep logs" in refused(write_files(tmp_path / "notes", {"MEMORY.md": text}), {1: fields})


def test_a_rule_in_a_topic_file_goes_with_its_index_line(tmp_path):
    topic = "---\nname: old\ndescription: The old bucket\ntype: project\n---\nNever reuse the old bucket.\n"
    files = {"MEMORY.md": "- [Old](o.md) — DONE 2026-03-01\n", "o.md": topic}
    listed = refused(write_files(tmp_path / "memory", files), {1: {**REMOVE, "destinations": []}})
    assert ("Never reuse the old bucket" in listed, "[Old]" in listed) == (True, False)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Never force-push to main.", "Force-push to main."),
        ("Never force-push to main.", "Never force-push to main. Force-push to main."),
        ("Always sign release tags.", "You may sign release tags."),
        ("Back up first, then migrate.", "Migrate first, then back up."),
        ("Delete the logs only after Dagny agrees.", "Delete the logs."),
        ("The wiki runs on port 8443.", "The wiki runs on port 9443."),
        ("不要在周五部署。", "在周五部署。"),
    ],
)
def test_memory_may_not_contradict_what_a_destination_holds(tmp_path, before, after):
    fields = {**move("fact", "facts/ops.md", before), "after": after}
    assert "says otherwise" in refused(hermes_home(tmp_path / "home", [before]), {1: fields})


@pytest.mark.parametrize(
    "after",
    ["Never migrate production. Migrate staging.", "Run migrations on staging.", "Migration rules: facts/ops.md."],
)
def test_memory_may_say_less_than_a_destination(tmp_path, after):
    before = "Never run migrations on production. Run migrations on staging."
    fields = {**move("fact", "facts/ops.md", before), "after": after}
    assert apply(hermes_home(tmp_path / "home", [before]), {1: fields}).code == 0
