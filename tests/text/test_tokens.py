import hashlib
import inspect
import os
import shutil
import subprocess
import sys
from pydoc_data.topics import topics

import pytest
import tiktoken
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory_hygiene.text.tokens import Tokenizer, get_tokenizer
from memory_hygiene.text.vocabulary import SIZE, TIKTOKEN_FILE, URL, cache_path
from tests.product import hermes_home

SAMPLES = {
    "english": "Prefers short answers. Never restart the billing service during office hours; ask in the channel.",
    "paths": "Backups go to /srv/backup/db-01 via `restic -r sftp:nas:/vault`, port 2222, kept 14 days (2026-03-04).",
    "german": "Antworten bitte auf Deutsch und ohne Floskeln. Rechnungen werden immer am Monatsende verschickt.",
    "russian": "Пользователь предпочитает короткие ответы. Никогда не перезапускай сервер базы данных без спроса.",
    "chinese": "用户喜欢简短的回答。部署之前必须先运行全部测试，不要在周五下午发布，也不要直接修改生产数据库。",
    "japanese": "ユーザーは短い回答を好みます。本番のデータベースを変更する前に、必ず確認を取ってください。",
    "korean": "사용자는 짧은 답변을 선호합니다. 운영 데이터베이스를 변경하기 전에 반드시 확인을 받으세요.",
    "hebrew": "המשתמש מעדיף תשובות קצרות. אין להפעיל מחדש את השרת בשעות העבודה בלי לשאול קודם.",
    "arabic": "يفضل المستخدم الإجابات القصيرة. لا تقم بإعادة تشغيل الخادم أثناء ساعات العمل دون إذن.",
}


@pytest.fixture(scope="module")
def reference(vocabulary, tmp_path_factory):
    """tiktoken's own encoding, with its own pattern and loader."""
    folder = tmp_path_factory.mktemp("tiktoken")
    shutil.copy(vocabulary, folder / TIKTOKEN_FILE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(folder))
        encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))


@pytest.fixture(scope="module")
def exact(vocabulary):
    return Tokenizer(vocabulary.read_bytes())


def keep(data):
    cache_path().parent.mkdir(parents=True)
    cache_path().write_bytes(data)


def test_without_a_vocabulary_it_estimates_and_writes_nothing(user_home):
    tokenizer = get_tokenizer()
    assert (tokenizer.name, tokenizer.exact) == ("o200k_base", False)
    assert [tokenizer.count(text) for text in ("", ".", "\ud800")] == [0, 1, 1]
    assert not list(user_home.iterdir())


def test_our_copy_makes_it_exact(vocabulary):
    keep(vocabulary.read_bytes())
    tokenizer = get_tokenizer()
    cache_path().unlink()
    assert (tokenizer.exact, tokenizer.count("hello world")) == (True, 2)


def test_tiktokens_copy_stands_in_for_a_corrupt_one(vocabulary, tmp_path, monkeypatch):
    keep(vocabulary.read_bytes().replace(b"IQ== 0", b"Ig== 0", 1))
    assert not get_tokenizer().exact
    shutil.copy(vocabulary, tmp_path / hashlib.sha1(URL.encode()).hexdigest())
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    assert get_tokenizer().exact


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.write_bytes(b"x" * SIZE)])
def test_something_else_under_that_name_is_left_alone(make, tmp_path, monkeypatch):
    make(tmp_path / TIKTOKEN_FILE)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    assert not get_tokenizer().exact
    assert (tmp_path / TIKTOKEN_FILE).exists()


def test_an_unchanged_night_does_not_parse_the_vocabulary(vocabulary, tmp_path):
    keep(vocabulary.read_bytes())
    home = hermes_home(tmp_path, [f"{SAMPLES['english']} Fixed the login bug on 2026-03-02."])
    code = (
        "import sys, memory_hygiene; result = memory_hygiene.audit(sys.argv[1]);"
        "print(result.data['tokenizer']['exact'], result.stores[0].tokens, 'tiktoken' in sys.modules)"
    )
    first, second = (subprocess.check_output([sys.executable, "-c", code, home], text=True).split() for _ in range(2))
    assert (first[0], first[2], second) == ("True", "True", ["True", first[1], "False"])


def test_exact_counts_are_tiktokens(exact, reference):
    texts = [*SAMPLES.values(), "a <|endoftext|> b", "x\ud800y", "\ud83d\ude00", "ก" * 300, "IT'S we'LL  \r\n/x"]
    texts += ["\n".join(SAMPLES.values()) * 6, f"{SAMPLES['chinese']}\n" * 90, "a.\n/b  c\n\n" * 500]
    assert [exact.count(text) for text in texts] == [reference(text) for text in texts]


@settings(suppress_health_check=list(HealthCheck), deadline=None, derandomize=True, database=None)
@given(st.text(max_size=60) | st.text(" \n\r\t/'.sStTaé中1\x1c\x85\u0301", max_size=60))
def test_any_text_counts_as_in_tiktoken(exact, reference, text):
    assert exact.count(text) == reference(text)


@pytest.mark.parametrize(("unit", "tokens"), [(" ", 7813), ("a", 125_000), ("7", 333_334)])
def test_a_million_of_one_character(exact, unit, tokens):
    assert exact.count(unit * 10**6) == pytest.approx(tokens, rel=0.01)
    assert Tokenizer().count(unit * 10**6) == pytest.approx(tokens, rel=0.2)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_estimate_knows_each_script(reference, name):
    """One sentence can be far off: without the vocabulary, a common word and a rare one look alike."""
    assert Tokenizer().count(SAMPLES[name]) == pytest.approx(reference(SAMPLES[name]), rel=0.4)


@pytest.mark.parametrize("text", [topics["exceptions"], inspect.getsource(shutil)], ids=["prose", "code"])
def test_the_estimate_is_within_a_tenth_over_a_file(reference, text):
    assert Tokenizer().count(text) == pytest.approx(reference(text), rel=0.1)
