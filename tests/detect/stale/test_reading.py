"""What one entry's reading says: what may leave, why, and what the entry is about."""

import random
from datetime import date

import pytest

from memory_hygiene.detect.stale import is_log_heading, read
from memory_hygiene.lang.trim import cut, excerpt
from tests.product import run

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Fixed the retry bug and shipped it in v2.4.1.", "event"),
        ("Always use uv (confirmed 2026-05-09).", "stamp"),
        ("Waiting on the vendor.", "status"),
        ("Waiting on the vendor, 3 of 8 shelves done.", "status"),
        ("She is at the dentist today.", "passing"),
        ("The report is due 2026-10-01.", "expired"),
        ("_(Add your notes here.)_", "debris"),
        ("昨天修复了同步脚本。", "event"),
        ("Gestern den Fehler im Export behoben.", "event"),
        ("어제 결제 오류 수정 완료", "event"),
    ],
)
def test_a_cut_is_named_for_its_evidence(text, category):
    assert [one.category for one in read(text, TODAY).cuts] == [category]


@pytest.mark.parametrize("heading", ["2026-08-04", "Session 2026-09-14", "Move: complete", "Next steps", "当前状态"])
def test_a_log_heading_takes_plain_lines_and_leaves_rules(heading):
    assert is_log_heading(heading, TODAY)
    assert read("New floor for hive 6", TODAY, (heading,)).cuts
    assert read("Always note the queen's colour", TODAY, (heading,)).cuts == ()


@pytest.mark.parametrize(
    "heading", ["Lessons (2026-03-02)", "Servers", "Status codes", "Trip 2027-05-01", "Mail setup (2026-03-02)"]
)
def test_other_headings_are_no_logs(heading):
    assert not is_log_heading(heading, TODAY)


def test_a_date_with_no_year_that_comes_soon_is_past_only_if_something_happened_on_it():
    assert read("| 02-14 | Dinner with the choir |", TODAY).cuts == ()
    assert [one.proven for one in read("| 02-14 | Repaired the choir's website |", TODAY).cuts] == [True]


def test_a_procedure_takes_its_title_and_its_numbers():
    steps = "To renew the certificates: 1. Run certbot. 2. Copy the chain to the share. 3. Restart each kiosk."
    text = f"Kiosks run Debian. {steps}"
    (found,) = read(text, TODAY).cuts
    assert (found.category, found.likely) == ("procedure", True)
    assert (cut(text, [found.span]), excerpt(text, [found.span])) == ("Kiosks run Debian.", steps)


@pytest.mark.parametrize(
    ("text", "about"),
    [("The billing server runs at 192.0.2.7.", "world"), ("User prefers tea.", "user"), ("Never restart it.", None)],
)
def test_an_entry_knows_what_it_is_about(text, about):
    assert read(text, TODAY).about == about


def test_no_text_breaks_a_reading():
    pieces = [
        *"()[]*_`:;.,—|#\n（）。：",
        " ",
        " ",
        "fixed",
        "never",
        "2026-03-02",
        "03/04",
        "1.",
        "2.",
        "3.",
        "完成",
        "~~",
    ]
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 16))).strip() or "x"
        reading = read(text, TODAY)
        spans = [one.span for one in (*reading.cuts, *reading.clauses)]
        assert all(0 <= start < end <= len(text) for start, end in spans), text
        assert len(cut(text, [one.span for one in reading.cuts])) <= len(text) + 2, text


def test_explain_shows_each_step_and_no_secret():
    value = "plum-" + "Tiger-42"
    shown = run("explain", "--text", f"The router password is {value}. Fixed the cart bug on 2026-03-03.", expect=0).out
    assert all(step in shown for step in ("[SECRET-1]", "finished “Fixed”", "two independent signs", "No poison"))
    assert value not in shown
    assert "a rule or a text" in run("explain", "status", "--text", "x", expect=2).err
