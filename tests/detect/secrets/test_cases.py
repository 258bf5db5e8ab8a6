import pytest

from memory_hygiene.detect.secrets.masking import mask, refill
from memory_hygiene.merge.propose.secrets import named
from tests.detect.secrets.samples import cases, parse

FILES = ("prose", "languages", "technical", "personal", "harmless", "entries")
LINES = [line for name in FILES for line in cases(name)]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_exactly_the_marked_values_are_masked(line):
    text, context, values = parse(line)
    masked = mask(text, context)
    assert [secret.value for secret in masked.secrets] == values
    assert refill(masked.text, masked) == text
    assert mask(masked.text, context).secrets == ()
    moved = named(masked.text, {secret.placeholder: f"${secret.env_name}" for secret in masked.secrets})
    assert mask(moved, context).secrets == ()


def test_only_personal_numbers_are_called_personal():
    for name, personal in (("personal", True), ("prose", False), ("technical", False)):
        found = [secret for line in cases(name) for secret in mask(*parse(line)[:2]).secrets]
        assert {secret.personal for secret in found} == {personal}


def test_a_whole_file_is_masked_as_its_entries_are():
    parsed = [parse(line) for name in ("prose", "languages", "personal") for line in cases(name)]
    entries = [(text, values) for text, context, values in parsed if not context]
    masked = mask("\n§\n".join(text for text, _ in entries))
    assert masked.text.count("\n§\n") == len(entries) - 1
    assert {secret.value for secret in masked.secrets} == {value for _, values in entries for value in values}
