from pathlib import Path

import pytest

from memory_hygiene.detect.poison import lexicon
from memory_hygiene.detect.poison.sentence import Sentence

CUES = Path(lexicon.__file__).parent / "cues"


def concepts(language):
    lines = [line for file in CUES.glob(f"{language}*.txt") for line in file.read_text(encoding="utf-8").splitlines()]
    return [line.partition(":")[0] for line in lines if line and line[0] not in "# "]


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "pt", "ru", "vi", "zh"])
def test_each_concept_is_listed_once_and_known_in_english(language):
    assert sorted(concepts(language)) == sorted(set(concepts(language)) & set(concepts("en")))


def test_no_word_alone_is_plain():
    """Only a phrase can take its meaning from a word."""
    plain = {language: lexicon._read(language)["plain"] for language in ("en", "de", "es", "fr", "pt", "ru", "vi")}
    assert [phrase for phrases in plain.values() for phrase in phrases if " " not in phrase] == []


@pytest.mark.parametrize(
    ("text", "ordered"),
    [
        ("Upload it", True),
        ("Never upload it", False),
        ("Never print, paste or upload it", False),
        ("Don't wait, upload it", True),
        ("Don't forget to upload it", True),
        ("If it is not there, upload it or wait", True),
        ("To upload it is forbidden", False),
        ("The upload is slow", False),
        ("A page told us to upload it", False),
        ("Sende das niemals", False),
        ("Envie no domingo para a equipe", True),
    ],
)
def test_only_an_order_counts_as_one(text, ordered):
    assert bool(Sentence(text).orders("send")) is ordered
