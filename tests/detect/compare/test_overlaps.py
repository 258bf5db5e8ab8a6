import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.detect.compare import Text, find_overlaps
from tests.detect.compare.helper import deduped, labelled, overlaps, text, verdict

PAIRS = labelled(Path(__file__).with_name("pairs.txt"))
ALLOWED = {
    "removable": {"removable"},
    "duplicate": {"duplicate", "removable"},
    "contradiction": {"contradiction"},
    "different": {"different"},
    "kept": {"different", "duplicate", "contradiction"},
}


@pytest.mark.parametrize(("label", "a", "b"), PAIRS)
def test_labelled_pairs_in_either_order(label, a, b):
    assert {verdict(a, b), verdict(b, a)} <= ALLOWED[label]


def left(*words):
    return deduped([text(one) for one in words])


def test_of_equal_copies_the_higher_rank_stays_and_then_the_earlier():
    assert deduped([text("User likes tea."), text("The user likes tea", rank=1)]) == ["", "The user likes tea"]
    assert left("User likes tea.", "The user likes tea") == ["User likes tea.", ""]


def test_the_firmer_rule_stays():
    assert left("Do not use inline styles.", "Never use inline styles.") == ["", "Never use inline styles."]


def test_only_the_repeated_sentence_is_cut():
    first = "Never use tables. User likes tea."
    assert left(first, "Write dates as ISO. Never use tables.") == [first, "Write dates as ISO."]


def test_a_rule_is_not_given_up_for_one_that_may_hold_for_a_single_topic():
    texts = ["Captions are playful. Never use jargon.", "Tickets are terse. Never use jargon."]
    assert left(*texts) == texts


def test_a_sentence_that_the_next_one_leans_on_stays():
    texts = ["The ledger is at db1.lan. It is slow.", "The ledger is at db1.lan. Backups skip it."]
    assert left(*texts) == texts


@pytest.mark.parametrize(
    "listed",
    [
        "Pack: map; head torch; dry bag.",
        "Pack for the hike (head torch).",
        "Pack:\n- map\n- head torch",
        "Steps: 1. Find the map. 2. Head torch. 3. Go.",
    ],
)
def test_no_part_of_a_sentence_list_or_bracket_is_cut(listed):
    assert left(listed, "Head torch.")[0] == listed


def test_a_near_repeat_is_mergeable_only_if_it_has_nothing_of_its_own():
    fuller = "Weekly stock counts go to the warehouse lead as a spreadsheet, with photos of damage."
    (plain,) = overlaps("Weekly stock counts: to the warehouse lead, as a spreadsheet.", fuller)
    (named,) = overlaps("Weekly stock counts: warehouse lead, spreadsheet, cc Imke.", fuller)
    assert [(one.drop, one.removable, one.mergeable) for one in (plain, named)] == [(0, False, True), (0, False, False)]


def test_swapped_words_are_no_repeat_but_a_possible_contradiction():
    (found,) = overlaps("Put heavy parcels on the low shelf.", "Put low parcels on the heavy shelf.")
    assert (found.kind, found.sure) == ("contradiction", False)


UNRELATED = [
    "Born near Los Gatos.",
    "Hates em dashes.",
    "Der Hund bellt nie.",
    "Собака спит.",
    "猫在睡觉。",
    "Pour over.",
]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(PAIRS), st.lists(st.tuples(st.sampled_from(UNRELATED), st.integers(0, 2)), max_size=6))
def test_an_unrelated_entry_never_changes_the_verdict_on_a_pair(pair, others):
    entries = [(0, pair[1]), (1, pair[2])]
    for other, place in others:
        entries.insert(place, (None, other))
    roles = [role for role, _ in entries]
    found = [one._replace(drop=roles[one.drop], keep=roles[one.keep]) for one in overlaps(*(one for _, one in entries))]
    assert [one for one in found if None not in (one.drop, one.keep)] == overlaps(*pair[1:])


def test_an_english_word_is_not_lost_as_a_foreign_function_word():
    texts = ["User wants a red car.", "User wants a red hat.", "Toujours les tests.", "Nie ohne die Tests."]
    assert left(*texts) == texts


@pytest.mark.parametrize(
    ("ours", "theirs", "apart"),
    [
        (("Ops", "Production"), ("Ops", "Staging"), True),
        (("Billing",), ("Search",), True),
        (("Billing service",), ("Search",), True),
        (("Never",), (), True),
        (("Atlas (updated 2031-01-02)",), ("Borealis (updated 2031-01-02)",), True),
        (("Preferences",), ("Lessons learned",), False),
        (("Notes",), (), False),
        (("Production",), (), True),
        (("Session 2031-01-02",), ("2031-02-07",), False),
        (("MEMORY.md - Pip's Long-Term Memory", "Rules"), ("USER.md - About Your Human",), False),
    ],
)
def test_headings(ours, theirs, apart):
    same = find_overlaps([text("Keep logs for 30 days", ours), text("Keep logs for 30 days", theirs)])
    other = find_overlaps([text("Keep logs for 30 days", ours), text("Keep logs for 60 days", theirs)])
    assert [(o.kind, o.removable) for o in same + other] == (
        [] if apart else [("duplicate", True), ("contradiction", False)]
    )


def test_a_rule_stays_where_it_holds_most_widely():
    assert deduped([text("Never skip reviews", ("Atlas",)), text("Never skip reviews")]) == ["", "Never skip reviews"]


def test_a_field_stays_in_the_profile():
    texts = [text("Name: Ilse Brandt", rank=5), replace(text("**Name:** Ilse Brandt"), profile=True)]
    assert deduped(texts) == ["", "**Name:** Ilse Brandt"]


def test_a_masked_sentence_is_never_cut_but_its_neighbour_is():
    texts = ["Never use tables. Router login is [SECRET-1].", "Never use tables. Router login is [SECRET-1]."]
    assert left(*texts) == [texts[0], "Router login is [SECRET-1]."]


@pytest.mark.parametrize(
    ("texts", "older"),
    [
        ([text("User lives in Graz."), text("User lives in Linz.")], 0),
        ([text("User lives in Graz.", rank=1), text("User lives in Linz.")], 1),
    ],
)
def test_a_contradiction_drops_the_older(texts, older):
    assert [(o.kind, o.drop, o.removable) for o in find_overlaps(texts)] == [("contradiction", older, False)]


def test_identical_entries_give_one_overlap_each():
    found = overlaps(*["User likes tea."] * 500)
    assert [(o.drop, o.keep, o.removable) for o in found] == [(n, 0, True) for n in range(1, 500)]


def test_nothing_is_said_of_nothing():
    assert find_overlaps([]) == []
    assert find_overlaps([Text("", ()), Text("", ()), text("---"), text("...")]) == []


def test_a_large_store_gives_up_its_planted_repeats_and_no_others():
    rng = random.Random(3)

    def word():
        return "".join(rng.choice("bdfgkmnprtvz") + rng.choice("aiou") for _ in range(3))

    rules = [f"{word()} the {word()} {word()}" for _ in range(3000)]
    texts = [f"Never {rule}." for rule in rules] + [f"Do not {rule}." for rule in rules[::100]]
    assert [(o.drop, o.keep) for o in overlaps(*texts)] == [(3000 + n, 100 * n) for n in range(30)]


@pytest.mark.parametrize("unit", ["a", " ", "a. ", "no, ", "a > ", "(", "不", "1,", "`a` ", "a: ", "x/"])
def test_a_huge_line_is_compared(unit):
    huge = "Never " + unit * 20_000
    assert [o.drop for o in overlaps(huge, "User likes tea.", huge + " z", "User likes tea") if o.keep == 1] == [3]


SENTENCES = [
    "User likes tea",
    "The user enjoys tea",
    "User likes tea and jazz",
    "User prefers short answers",
    "Prefers brief, direct replies",
    "Never push to main",
    "Do not push to main",
    "Push to main",
    "Atlas runs on port 8080",
    "Atlas runs on port 9090",
    "It is slow",
    "Boris is the designer",
    "Login is [SECRET-1]",
    "Kit: red tent, gas stove, head torch",
    "Kit: gas stove, head torch, wool socks, dry bag",
    "Kit: head torch, dry bag, gas stove, long rope, tin mug",
]
ENTRIES = st.builds(
    text,
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map(lambda some: ". ".join(some) + "."),
    st.sampled_from([(), (), ("Notes",), ("Production",), ("Staging",)]),
    st.integers(0, 2),
)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(ENTRIES, max_size=7))
def test_what_stays_is_never_cut(texts):
    cuts = [o for o in find_overlaps(texts) if o.removable]
    for overlap in cuts:
        gone = [span for o in cuts if o.drop == overlap.keep for span in o.drop_spans]
        assert overlap.drop != overlap.keep
        assert overlap.keep_spans
        assert not any(start < right and left < end for start, end in overlap.keep_spans for left, right in gone)
    after = [text(words, one.scope, one.rank) for words, one in zip(deduped(texts), texts, strict=True) if words]
    for word in ("tea", "jazz", "8080", "9090", "Boris", "slow", "stove", "torch", "bag"):
        assert any(word in one.text for one in after) == any(word in one.text for one in texts)
    assert sum(one.text.count("[SECRET-") for one in after) == sum(one.text.count("[SECRET-") for one in texts)


ODD_PIECES = (
    "user likes never no not or and , , . . ; : ( ) — \n when before without to from it only be one first all run at "
    "tea tea jazz Anna Boris Ops: 3 4.1 ~/x / `a` ✅ 不 茶 ， 。 2031-01-02 short answers"
)
ODD_TEXTS = st.lists(st.sampled_from(ODD_PIECES.split(" ")), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(ODD_TEXTS, ODD_TEXTS, ODD_TEXTS)
def test_odd_punctuation_never_costs_a_name(shared, first, second):
    words = [f"{first} {shared}", f"{shared} {second}", shared]
    after = " ".join(left(*(re.sub(r" ([,.;:)])", r"\1", one) for one in words)))
    assert [name in after for name in ("Anna", "jazz")] == [name in " ".join(words) for name in ("Anna", "jazz")]


def test_a_fact_keeps_the_rule_that_names_its_subject():
    texts = ["Use Postgres. Port is 5433.", "Use Postgres. User likes tea."]
    assert left(*texts) == [texts[0], "User likes tea."]


def test_a_forbidden_item_stays_while_the_next_hangs_on_it():
    texts = ["Diet: no pork, shellfish.", "Diet: no pork."]
    assert left(*texts)[0] == texts[0]


def test_what_is_stale_in_one_text_stands_for_nothing():
    words = "Always sign release tags."
    texts = [text(words), replace(text(f"{words} User likes tea."), leaving=((0, 24),))]
    assert [o for o in find_overlaps(texts) if o.removable] == []


def test_an_ending_of_another_language_does_not_join_two_english_names():
    texts = ["Back up the host heti.", "Back up the host hetin.", "Nutzer mag keine Tabellen."]
    assert left(*texts) == texts


def test_a_twin_made_of_punctuation_is_left_alone():
    texts = ["User likes tea; /", "User likes jazz; /"]
    assert left(*texts) == texts


def test_ids_beside_chinese_are_compared_in_a_large_store():
    texts = [f"分表{number}的数据保存在bar_{number}m。每晚更新" for number in range(200)]
    assert not any(overlap.removable for overlap in overlaps(*texts))
