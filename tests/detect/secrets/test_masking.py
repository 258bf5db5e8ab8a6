import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.detect.secrets.masking import Masker, has_placeholder, mask, mask_all, refill
from memory_hygiene.errors import RefusedError
from tests.detect.secrets.samples import fill

PIECES = [
    *("password", "pw", "key", "token", "PIN", "login", "admin", "密码", "is", "for", "the", "DB_PASS", "--password"),
    *("hunter22", "Tr0ub4dor&3", "sunflower", "4821", "a://u:p4ss@h", fill("{hex:32}"), fill("ghp_{alnum:36}")),
    *(" ", " ", " ", ": ", "=", "/", ".", ",", "(", ")", '"', "`", "**", "|", "\n", "\n§\n", "|-|", "# "),
    *("\u200b", "e\u0301", "！", "İ", "\r", "[SECRET-1]", "[SECRET-", "]"),
]


def test_placeholders_count_up_and_a_repeated_value_shares_one():
    masked = mask("NAS password: hunter22. Router pw R0uter!x9, and hunter22 again.")
    assert masked.text == "NAS password: [SECRET-1]. Router pw [SECRET-2], and [SECRET-1] again."
    assert [masked.text[slice(*secret.span)] for secret in masked.secrets] == ["[SECRET-1]", "[SECRET-2]", "[SECRET-1]"]


def test_a_number_that_stands_in_the_text_is_skipped_and_survives_refill():
    text = "[SECRET-1] is a mask. The password is hunter22."
    masked = mask(text)
    assert masked.text == "[SECRET-1] is a mask. The password is [SECRET-2]."
    assert refill(masked.text, masked) == text


def test_refill_refuses_a_placeholder_that_it_cannot_resolve():
    masked = mask("The password is hunter22.")
    assert refill("pw [SECRET-1]", masked) == "pw hunter22"
    with pytest.raises(RefusedError, match=r"\[SECRET-2\]") as refusal:
        refill("pw [SECRET-1] [SECRET-2]", masked)
    assert "hunter22" not in str(refusal.value)


def test_has_placeholder():
    assert has_placeholder("a [SECRET-12] b")
    assert not has_placeholder("a [SECRET] b")


def test_no_value_shows_in_a_repr():
    assert "hunter22" not in repr(mask("The password is hunter22."))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The Grafana password is hunter22", "MEMORY_GRAFANA_PASSWORD"),
        ("Password for Jellyfin: hunter22", "MEMORY_JELLYFIN_PASSWORD"),
        ("Пароль: hunter22", "MEMORY_PASSWORD"),
        ("Use ghp_{alnum:36} for the mirror", "MEMORY_GITHUB_TOKEN"),
        ("sunflower: the password is sunflower", "MEMORY_PASSWORD"),
    ],
)
def test_variable_names_come_from_masked_words(text, name):
    assert {secret.env_name for secret in mask(fill(text)).secrets} == {name}


@pytest.mark.parametrize("others", [0, 500])
def test_known_values_are_masked_wherever_they_stand(others):
    masker = Masker(["walrus-tusk", "4821", "ab", "", "SECRET", *(f"other-{number}-x" for number in range(others))])
    masked = masker("xwalrus-tusky, wal\u200brus-tusk, 4821, 148210, ab, cab [SECRET-9]")
    assert masked.text == "x[SECRET-1]y, [SECRET-2], [SECRET-3], 148210, [SECRET-4], cab [SECRET-9]"


def test_a_value_found_in_one_text_is_masked_in_the_others():
    results = mask_all(["Try hunter22 first.", "The password is hunter22.", "Nothing here."])
    assert [result.text for result in results] == [
        "Try [SECRET-1] first.",
        "The password is [SECRET-1].",
        "Nothing here.",
    ]
    assert results[0].secrets[0].kind == "password"


def test_a_weak_value_does_not_shred_other_texts():
    others = ["She grows a sunflower.", "The admin is away.", "It listens on 8443."]
    results = mask_all(["The password is sunflower.", "login admin/admin", "The PIN is 8443.", *others])
    assert [len(result.secrets) for result in results] == [1, 1, 1, 0, 0, 0]


def test_a_doubtful_value_stays_in_its_place_until_another_makes_it_strong():
    texts = ["Kiosk (ines/Larkspur482)", "The boat is Larkspur482."]
    assert [[one.strong for one in result.secrets] for result in mask_all(texts)] == [[False], []]
    results = mask_all([*texts, "The password is Larkspur482."])
    assert [[one.strong for one in result.secrets] for result in results] == [[True]] * 3


def test_each_text_gets_its_own_context():
    results = mask_all(["| nas | tangerine |"] * 2, ["| Host | Password |", "| Host | Colour |"])
    assert [result.text for result in results] == ["| nas | [SECRET-1] |", "| nas | tangerine |"]


def test_secrets_found_earlier_mask_later_texts():
    found = mask("card 4539148803436467, and the password is sunflower").secrets
    masked = Masker(found=found)("order 4539148803436467, one sunflower")
    assert (masked.text, masked.secrets[0].personal) == ("order [SECRET-1], one sunflower", True)


def test_many_secrets_are_each_found_again():
    values = [f"Elk{number}q{number}" for number in range(1000, 1300)]
    results = mask_all([f"password: {value}" for value in values] + [f"see x{value}" for value in values])
    assert [result.secrets[0].value for result in results] == values * 2


@settings(max_examples=1500, deadline=None, derandomize=True, database=None)
@given(st.one_of(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.text()))
def test_masking_is_reversible_final_and_keeps_delimiters(text):
    masked = mask(text)
    assert refill(masked.text, masked) == text
    assert mask(masked.text).secrets == ()
    assert masked.text.count("\n§\n") == text.count("\n§\n")
    assert all(re.fullmatch("MEMORY_[A-Z0-9_]+", secret.env_name) and secret.value for secret in masked.secrets)
