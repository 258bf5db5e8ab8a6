"""What a reading says beyond its cuts: reasons, headings, procedures, and that no text can break it."""

import random
import re

import pytest

from memory_hygiene.detect.stale import final_cuts, is_log_heading, read
from memory_hygiene.detect.stale.values import Cut
from memory_hygiene.lang.trim import cut, excerpt
from tests.detect.stale.samples import ENTRIES, TODAY, letters, trimmed

LASTING = [line for line in ENTRIES.values() if not re.search("[⟦⟨]", line)]


@pytest.mark.parametrize(
    "frame", ["Fixed the login bug yesterday. {}.", "{}. Fixed the login bug yesterday.", "{}; 3 of 7 tests passing."]
)
def test_a_stale_neighbour_takes_no_lasting_text_with_it(frame):
    lost = [text for text in LASTING if letters(text) not in letters(trimmed(frame.format(text.rstrip(".。"))))]
    assert lost == []


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Fixed the retry bug and shipped it in v2.4.1.", "event"),
        ("Upgraded from v1.2 to v1.3.", "version"),
        ("Use uv. Settings updated 2026-05-09.", "stamp"),
        ("Waiting on the vendor.", "status"),
        ("She is at the dentist today.", "passing"),
        ("The report is due 2026-10-01.", "expired"),
        ("_(Add your notes here.)_", "debris"),
    ],
)
def test_a_cut_is_named_for_its_evidence(text, category):
    assert [one.category for one in read(text, TODAY).cuts] == [category]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Settings updated 2026-05-09: queue=12, gain=3.", "Settings: queue=12, gain=3."),
        ("Node 4 is ACTIVE as of 2026-07-19. 24 GB, Warsaw.", "Node 4. 24 GB, Warsaw."),
        ("Fixed the cart bug on 2026-03-03, see [PR](https://e.example/2).", ""),
        ("The export drops empty rows. Fixed yesterday.", "The export drops empty rows. Fixed yesterday."),
        (
            "Validate first; on 2026-06-02 it rejected 318 trips, which were corrected by hand.",
            "Validate first.",
        ),
    ],
)
def test_what_stays_keeps_its_subject_and_its_truth(text, left):
    assert trimmed(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "On 2026-03-04 we migrated the billing service to Postgres. Never run VACUUM FULL on it.",
        "Mail goes through mx1. Fixed the queue runner yesterday. Lesson: never restart it at noon.",
        "2026-03-04 修复了同步脚本的问题，以后不要在白天运行它。",
        "2026-03-04 починили скрипт sync.py. Больше не запускай его днём.",
    ],
)
def test_an_event_that_a_rule_points_back_to_is_only_offered(text):
    assert [one.sure for one in read(text, TODAY).cuts if one.category != "stamp"] == [False]


def test_a_date_that_sorts_things_does_not_expire():
    assert read("Never use records created before 2026-03-01.", TODAY).cuts == ()
    assert read("Send the records before 2026-03-01.", TODAY).cuts[0].category == "expired"


def test_a_trim_that_would_lay_more_text_open_is_only_offered():
    text = "Rule: fixed the login bug."
    label = Cut((0, 5), "stamp", True, "")
    assert final_cuts(text, (label,), TODAY) == (label._replace(sure=False),)


@pytest.mark.parametrize(
    "heading", ["2026-08-04", "Session 2026-09-14", "Move - COMPLETE ✅", "Next steps", "当前状态"]
)
def test_a_log_heading_takes_plain_lines_and_leaves_rules(heading):
    assert is_log_heading(heading, TODAY)
    assert [one.sure for one in read("New floor for hive 6", TODAY, (heading,)).cuts] == [True]
    assert read("Always note the queen's colour", TODAY, (heading,)).cuts == ()


@pytest.mark.parametrize("heading", ["Lessons (2026-03-02)", "Servers", "Current project", "Trip 2027-05-01"])
def test_other_headings_are_no_logs(heading):
    assert not is_log_heading(heading, TODAY)


def test_a_procedure_takes_its_title_and_its_numbers():
    steps = "To renew the certificates: 1. Run certbot. 2. Copy the chain to the share. 3. Restart each kiosk."
    text = f"Kiosks run Debian. {steps}"
    (mark,) = read(text, TODAY).marks
    assert (mark.rule, mark.warning) == ("procedure", True)
    assert (cut(text, [mark.span]), excerpt(text, [mark.span])) == ("Kiosks run Debian.", steps)


def test_numbered_rules_are_no_procedure():
    text = "House rules: 1. Ask before deleting a file. 2. Reply in Dutch to everyone. 3. Keep each answer short."
    assert read(text, TODAY).marks == ()


@pytest.mark.parametrize(
    ("text", "about", "subject"),
    [
        ("The billing server runs at 192.0.2.7.", "world", "billing server"),
        ("User prefers tea.", "user", None),
        ("Mailer: never restart it.", None, "Mailer"),
    ],
)
def test_an_entry_knows_what_it_is_about(text, about, subject):
    reading = read(text, TODAY)
    assert (reading.about, reading.subject) == (about, subject)


def test_any_jumble_of_words_and_marks_is_read_with_true_spans():
    words = " ".join(ENTRIES.values()).split()
    marks = [*':;.,()[]`"_|：，。✅İ\n\ue000\ue002', "\n- ", " — ", "**", " 2026-05-02 ", " 1) ", " 2) ", " v1.2.3 "]
    chance = random.Random(1)
    for _ in range(3000):
        pieces = (chance.choice(marks if chance.random() < 0.35 else words) for _ in range(chance.randint(0, 12)))
        text = chance.choice(("", " ")).join(pieces).strip()
        reading = read(text, TODAY, chance.choice(((), ("Next steps",))))
        assert all(text[slice(*clause.span)] == clause.text for clause in reading.clauses)
        assert all(0 <= one.span[0] < one.span[1] <= len(text) for one in reading.cuts)
        left = iter(letters(text))
        assert all(char in left for char in letters(trimmed(text))), "a trim adds no word"
