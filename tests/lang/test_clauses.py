"""Where clauses part, and what is never parted."""

import pytest

from memory_hygiene.lang.clauses import shield, split, steps


def clauses(text, commas=False):
    return [text[start:end] for start, end in split(text, commas)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use tabs. Never push; ask first — always", ["Use tabs", "Never push", "ask first", "always"]),
        ("用中文。不要表情；先问", ["用中文", "不要表情", "先问"]),
        ("Editor: Zed, dark theme", ["Editor: Zed, dark theme"]),
        ("Postgres 16 (was 14)", ["Postgres 16", "was 14"]),
        ("Postgres (the main one) runs here", ["Postgres (the main one) runs here"]),
        ("日调用9,000(上周改过)", ["日调用9,000", "上周改过"]),
        ("用中文.别用表情;22点后不推送", ["用中文", "别用表情", "22点后不推送"]),
        ("Ping takes 30 ms. Ask Ms. Ode", ["Ping takes 30 ms", "Ask Ms. Ode"]),
        ("Hosts:\n- alpha\n- beta", ["Hosts", "alpha", "beta"]),
        ("Steps: 1) build 2) test 3) ship", ["Steps", "build", "test", "ship"]),
    ],
)
def test_clauses_part_at_punctuation(text, expected):
    assert clauses(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.com/a.b?x=1,2;y=3",
        "Config is in ~/.config/app.d/main.toml",
        "Run `make clean; make. all`",
        'She says "stop. now; please" to end it',
        "Costs 1,250.50 EUR",
        "Use short names e.g. db1",
        "Ask Dr. Aho",
        "Open 9 - 17",
        "Call retry(3, 5)",
        "Miete am 3. März",
    ],
)
def test_a_path_a_number_a_quote_and_code_are_never_parted(text):
    assert clauses(text, commas=True) == [text]


def test_commas_part_only_on_request():
    assert clauses("tea, no sugar，不加奶", commas=True) == ["tea", "no sugar", "不加奶"]


def test_a_shield_keeps_offsets_and_hides_only_what_is_quoted():
    text = "Say `fixed` when it's done"
    assert len(shield(text)) == len(text)
    assert "fixed" not in shield(text)
    assert shield(text).endswith(" when it's done")


@pytest.mark.parametrize(("text", "count"), [("1. a 2. b 3. c", 3), ("Python 3. Node 2. Go", 0), ("1) only", 0)])
def test_steps_must_count_from_one(text, count):
    assert len(steps(text)) == count
