"""The tokenizer, the choice of language, and the cue format."""

import pytest

from memory_hygiene.lang import cues
from memory_hygiene.lang.languages import all_languages, languages_of, stem
from memory_hygiene.lang.words import Shape, words


def codes(text):
    return [language.code for language in languages_of(text)]


@pytest.mark.parametrize(
    ("token", "shape"),
    [
        *((word, Shape.WORD) for word in ("don't", "re-run", "größe", "שלום", "密")),
        *((number, Shape.NUMBER) for number in ("5433", "$1,250.50", "10:30", "80%", "16GB", "2026-03-02")),
        *((value, Shape.VALUE) for value in ("~/.config/a.toml", "--force", "db1", "ana@example.com", "v2.1")),
        *((value, Shape.VALUE) for value in ("https://example.com/a?b=1", "MAX_ROWS", "[SECRET-1]", "#412", ".env")),
        *((sign, Shape.SIGN) for sign in ("→", "->", "✅", "=")),
    ],
)
def test_a_token_stays_whole(token, shape):
    assert [(word.text, word.shape) for word in words(f"**{token}**.")] == [(token, shape), (".", Shape.MARK)]


def test_scripts_without_spaces_and_elisions_are_parted():
    assert [word.key for word in words("用Redis缓存 l'outil")] == ["用", "redis", "缓", "存", "l'", "outil"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lives in Los Angeles.", ["en"]),
        ("Dislikes the em dash.", ["en"]),
        ("Hosting (EU) pour tests.", ["en"]),
        ("Nunca publicar sem revisar o texto.", ["en", "pt"]),
        ("Der Nutzer will keine Emojis.", ["en", "de"]),
        ("用户 prefers короткие replies", ["en", "ru", "zh"]),
    ],
)
def test_an_entry_is_in_english_and_whatever_else_it_shows(text, expected):
    assert codes(text) == expected


def test_a_word_is_stemmed_by_its_own_language_alone():
    mixed = languages_of("Не менять router и routes")
    assert stem("router", mixed) != stem("routes", mixed)
    assert stem("серверы", mixed) == stem("сервер", mixed)


@pytest.fixture
def found(tmp_path, monkeypatch):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/sample.txt").write_text(
        "# A comment.\n[time]\nlast week|month, # days ago, 昨天\n[plain]\nlast week rule\n"
        "[done]\n^done, ok$, ~deploy, reconfig*, *ified\n[ready] o|a\nlist\n",
        encoding="utf-8",
    )
    monkeypatch.setattr(cues, "DATA", tmp_path)
    sample = cues.CueList("sample", all_languages()[:1])
    return lambda text: [(text[slice(*hit.span)], *hit.kinds) for hit in sample.find(words(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Last month and 3 days ago", [("Last month", "time"), ("3 days ago", "time")]),
        ("the last week rule", [("last week rule", "plain")]),
        ("at last, week two", []),
        ("Done when done", [("Done", "done")]),
        ("ok to go; tests ok.", [("ok", "done")]),
        ("deploying, reconfigured, verified", [("deploying", "done"), ("reconfigured", "done"), ("verified", "done")]),
        ("lista list", [("lista", "ready")]),
        ("他昨天来", [("昨天", "time")]),
    ],
)
def test_cues_are_found_as_their_file_writes_them(found, text, expected):
    assert found(text) == expected
