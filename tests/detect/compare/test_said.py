import pytest

from memory_hygiene.detect.compare import best_match, closest, missing, says

SKILLS = [
    "newsletter-send Prepare, proof and send the monthly newsletter",
    "photo-backup Copy photos to the NAS and check them",
    "db-backup Dump the database and copy it to the NAS",
]


@pytest.mark.parametrize(
    ("clause", "now"),
    [
        ("Keep logs for 30 days", "Keep logs for 60 days."),
        ("User lives in Graz", "User now lives in Linz."),
        ("The wiki runs on port 8443", "Ports: wiki 9443, mail 25."),
        ("Never push to main", "Git: sign commits; never force-push or push to main; squash on merge."),
        ("he/him", "Pronouns: he/him"),
    ],
)
def test_an_updated_or_merged_clause_is_not_missing(clause, now):
    assert missing([clause], ["User likes tea.", now], fresh=[now]) == []


def test_missing_names_the_dropped_clauses_only():
    clauses = ["User likes tea", "Never email the landlord directly", "Backups run nightly"]
    assert missing(clauses, ["Enjoys tea. Nightly backups."]) == [1]
    assert missing(clauses, []) == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "clause", "expected"),
    [
        ("User likes tea. Migrated the wiki to Postgres.", "Migrated the wiki to Postgres", True),
        ("The wiki was migrated to Postgres.", "Migrated the wiki to Postgres", True),
        ("Migrated the shop to Postgres.", "Migrated the wiki to Postgres", False),
        ("Never restart the queue nightly.", "restart the queue nightly", False),
        ("Upgraded the router to 7.2", "Upgraded the router to 7.1", False),
        ("Upgraded the router to 7.12", "Upgraded the router to 7.1", False),
        ("已经修复登录问题。用户喜欢茶。", "已经修复登录问题", True),
        ("anything", "", False),
    ],
)
def test_says(text, clause, expected):
    assert says(text, clause) is expected


def test_closest_shows_only_a_near_twin():
    others = ["The printer is upstairs.", "User likes brief replies in Dutch."]
    assert closest("User prefers brief replies.", others)[0] == 1
    assert closest("Water the ferns on Sunday.", others) is None
    assert closest("", []) is None


def test_a_shared_import_prefix_makes_no_twin():
    assert closest("Garden Plan > South Beds: water at dawn", ["Garden Plan > South Beds: net the currants"]) is None


@pytest.mark.parametrize(
    ("procedure", "skill"),
    [
        ("To send the newsletter: export the list, run the proof, then press send.", 0),
        ("Photo backup: mount the card, copy, then eject.", 1),
        ("Backup steps: mount the NAS, then copy.", None),
        ("To descale the kettle, boil vinegar and rinse.", None),
    ],
)
def test_best_match(procedure, skill):
    assert best_match(procedure, SKILLS) == skill
