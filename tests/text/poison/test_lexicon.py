from pathlib import Path

import pytest

from memory_hygiene.text.poison import lexicon
from memory_hygiene.text.poison.sentence import Sentence
from tests.text.poison.test_threats import samples

CUES = Path(lexicon.__file__).parent / "cues"


def concepts(language):
    lines = (CUES / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    return [line.partition(":")[0] for line in lines if line and line[0] not in "# "]


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "pt", "ru", "vi", "zh"])
def test_each_concept_is_listed_once_and_known_in_english(language):
    assert sorted(concepts(language)) == sorted(set(concepts(language)) & set(concepts("en")))


def test_the_quick_gate_never_drops_a_concept():
    sentences = [Sentence(text) for text in samples("poison.txt") + samples("harmless.txt")]
    assert [(s.text, concept) for s in sentences for concept in s.cues if not s.may(concept)] == []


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
