import json
import re
import shutil

import pytest

from memory_hygiene.text.vocabulary import TIKTOKEN_FILE
from tests.hosts.helper import audited, example
from tests.product import run

SENTENCE = "The user prefers short answers."  # six tokens in o200k_base
SHOWING = [
    *(("audit", "--format", form) for form in ("text", "markdown", "html")),
    *(("plan", "--format", form) for form in ("text", "markdown")),
]


@pytest.fixture
def exact(vocabulary, tmp_path, monkeypatch):
    shutil.copy(vocabulary, tmp_path / TIKTOKEN_FILE)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))


@pytest.fixture
def export(tmp_path):
    def write(*texts, **fields):
        (tmp_path / "export.json").write_text(json.dumps({"entries": texts, **fields}))
        return tmp_path / "export.json"

    return write


@pytest.mark.parametrize(
    ("fields", "flags", "price"),
    [({}, (), 3), ({"model_price_per_mtok": 15}, (), 15), ({"model_price_per_mtok": 15}, ("--price-per-mtok", 1), 1)],
)
def test_the_price_of_a_call_and_of_a_month(exact, export, fields, flags, price):
    cost = audited(export(SENTENCE, **fields), "--calls-per-day", 1000, *flags)["cost"]
    assert cost["tokens"] == 6
    assert cost["usd_per_call"] == pytest.approx(6 * price / 1e6)
    assert cost["usd_per_month"] == pytest.approx(6 * price / 1e6 * 1000 * 30)


def test_an_unused_entry_is_stale_whole(exact, export):
    cost = audited(export("Lives in Leeds.", {"text": SENTENCE, "last_used_at": "2026-01-01"}))["cost"]
    assert cost["stale_tokens"] == 6


def test_text_that_tiktoken_chokes_on_is_counted(exact, export):
    marker, spaces = audited(export("<|endoftext|>", "a" + " " * 1_000_000 + "b"))["entries"]
    assert marker["tokens"] == 7
    assert 7000 < spaces["tokens"] < 9000


@pytest.mark.parametrize("command", SHOWING, ids=" ".join)
def test_an_estimate_is_labelled_wherever_it_shows(command, tmp_path):
    out = run(command[0], example("markdown", tmp_path / "store"), *command[1:], expect=0).out
    text = re.sub(r"<style.*?</style>|<script.*?</script>|<[^>]*>", "", out, flags=re.DOTALL)
    counts = [line for line in text.splitlines() if re.search(r"\d tokens", line)]
    assert counts
    assert [line for line in counts if "estimate" not in line and not re.search(r"~[\d,]+ tokens", line)] == []


def test_an_exact_count_is_not_called_an_estimate(exact, tmp_path):
    store = example("markdown", tmp_path / "store")
    assert [command for command in SHOWING if "estimate" in run(command[0], store, *command[1:]).out] == []
    assert run("audit", store, "--format", "json").json["tokenizer"] == {"name": "o200k_base", "exact": True}
