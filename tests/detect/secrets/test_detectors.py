import re
import unicodedata

import pytest

from memory_hygiene.detect.secrets.lists import sections
from memory_hygiene.detect.secrets.masking import mask
from tests.detect.secrets.samples import fill


def values(text):
    return [secret.value for secret in mask(text).secrets]


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("token ghp_{alnum:36}", "GitHub token"),
        ("key sk-ant-api03-{alnum:60}", "Anthropic key"),
        ("sk-or-v1-{hex:64}", "OpenRouter key"),
        ("gsk_{alnum:52}", "Groq key"),
        ("M{alnum:25}.{alnum:6}.{alnum:38}", "Discord bot token"),
        ("DB_PASS=marmalade", "password"),
        ("the door code is 4821", "PIN"),
        ("card 4539 1488 0343 6467", "card number"),
        ("DE89370400440532013000", "IBAN"),
    ],
)
def test_the_surest_detector_names_the_kind(template, kind):
    assert [secret.kind for secret in mask(fill(template)).secrets] == [kind]


@pytest.mark.parametrize(
    ("template", "strong"),
    [
        ("ghp_{alnum:36}", True),
        ("The password is Quince5512.", True),
        ("API key: {hex:32}", True),
        ("postgres://app:q7{alnum:10}@db/shop", True),
        ("Login: ines / Quince5512", True),
        ("The password is marigold.", False),
        ("Login admin/admin", False),
        ("Sheet (ines/Quince5512)", False),
        ("Atlas key {hex:32}", False),
        ("Router 10.0.0.1 Fjord!Light27", False),
        ("sshpass -p marigold ssh shed", False),
    ],
)
def test_evidence_is_strong_only_where_both_place_and_form_say_so(template, strong):
    assert [secret.strong for secret in mask(fill(template)).secrets] == [strong]


def test_every_pattern_in_the_data_compiles():
    vendors = [line.split(maxsplit=1)[1] for lines in sections("vendors").values() for line in lines]
    commands = [line for lines in sections("commands").values() for line in lines]
    assert all(re.compile(source).groups <= 1 for source in vendors + commands)


@pytest.mark.parametrize(
    "text",
    ["card 4539 1488 0343 6468", "card 9539 1488 0343 6462", "DE88 3704 0044 0532 0130 00", "see 529.982.247-26"],
)
def test_a_wrong_check_digit_or_issuer_is_no_personal_number(text):
    assert values(text) == []


@pytest.mark.parametrize(
    "shape", ["{alnum:20}", "{alnum:32}", "{hex:16}", "{hex:32}", "{upper:24}", "{alnum:9}/{alnum:30}"]
)
def test_random_keys_are_found_whatever_the_draw(shape):
    keys = [fill(shape, seed) for seed in range(200)]
    assert [key for key in keys if values(f"The API key is {key}.") != [key]] == []


def test_decomposed_accents_hide_neither_cue_nor_value():
    value = unicodedata.normalize("NFD", "2030phở")
    assert values(unicodedata.normalize("NFD", f"Mật khẩu là {value}.")) == [value]


def test_a_value_longer_than_what_is_read_around_its_cue_is_masked_whole():
    value = fill("{alnum:3000}")
    assert values(f"The access token is {value}. Keep it.") == [value]


def test_a_cue_does_not_reach_into_the_next_entry():
    assert values("Ask for the password:\n§\nbuild22x is the runner") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to dana@example.com.", [("e-mail address", "dana@example.com")]),
        ("Reach her on +44 20 7946 0958", [("phone number", "+44 20 7946 0958")]),
        ("Desk (202) 555-0143", [("phone number", "(202) 555-0143")]),
        ("手机13800138000", [("phone number", "13800138000")]),
        ("pw abc123x, mail a@example.org", [("e-mail address", "a@example.org")]),
        ("Lives at 48 Orchard Hill Road.", [("street address", "48 Orchard Hill Road")]),
        ("Wohnt in der Lindenstraße 7.", [("street address", "straße 7")]),
        ("Mora na Rua das Flores, 120.", [("street address", "Rua das Flores, 120")]),
        ("Her birthday is 14 March.", [("birth date", "14 March")]),
        ("Born in 1984.", [("birth date", "1984")]),
        ("The road map has 3 steps; the idea was born of 2 outages; 2 TB drive.", []),
        ("git@example.com:a/b.git, ssh pi@nas.example.com, icon@2x.png", []),
        ("Call on 2031-02-03 about 192.168.100.200, build 20310203", []),
    ],
)
def test_contacts_are_located_in_the_masked_text(text, expected):
    masked = mask(text)
    assert [(contact.kind, masked.text[slice(*contact.span)]) for contact in masked.contacts] == expected


@pytest.mark.parametrize(
    "unit", ["a", " ", "1 ", "a@", "://", "pw=", "key ", "|", "\u200b", "-----BEGIN PRIVATE" + " KEY-----\nComment: "]
)
def test_long_repetitive_text_is_left_alone(unit):
    text = unit * (300_000 // len(unit))
    assert mask(text).text == text
