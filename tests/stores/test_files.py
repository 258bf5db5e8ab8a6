"""Reading bytes, JSON and YAML that anyone may have written."""

import os

import pytest

from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Damage
from memory_hygiene.stores.files import decode, line_end, read_bytes
from memory_hygiene.stores.structured import parse_json, parse_yaml

RUSSIAN = "Пользователь любит короткие ответы. Перед выпуском всегда запускай все тесты."
JAPANESE = "ユーザーは短い回答を好みます。リリースの前には必ずすべてのテストを実行してください。"
KOREAN = "사용자는 짧은 답변을 좋아합니다. 배포하기 전에 항상 모든 테스트를 실행하세요."
CHINESE = "用户喜欢简短的回答，不要使用表情符号。部署之前必须先运行全部测试。"


def test_a_missing_file_is_none(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "dangling").symlink_to("nowhere")
    assert [read_bytes(tmp_path / name) for name in ("file", "no", "file/below", "dangling")] == [b"", None, None, None]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (os.mkfifo, "not a regular file"),
        (os.mkdir, "not a regular file"),
        (lambda path: path.symlink_to("/dev/zero"), "not a regular file"),
        (lambda path: path.symlink_to(path), "cannot read"),
    ],
)
def test_what_is_no_file_is_an_error(tmp_path, make, why):
    make(tmp_path / "MEMORY.md")
    with pytest.raises(UnreadableError, match=why):
        read_bytes(tmp_path / "MEMORY.md")


def test_utf8_loses_only_its_mark_and_line_ends():
    assert decode("\ufeffa\r\nb\rc\né\u2028".encode()) == ("a\nb\nc\né\u2028", None)


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        ("Zoë’s café costs 5 €.", "cp1252", "CP1252"),
        ("Größe und Übermaß", "latin-1", "CP1252"),
        (RUSSIAN, "cp1251", "CP1251"),
        (f"{JAPANESE}\n", "utf-16-be", "UTF-16BE"),
        (CHINESE, "gbk", "GB18030"),
        (JAPANESE, "cp932", "CP932"),
        (KOREAN, "cp949", "CP949"),
        ("Tea.", "utf-16", "UTF-16"),
        ("Tea.", "utf-32", "UTF-32"),
        ("Tea.", "utf-16-le", "UTF-16LE"),
        (RUSSIAN, "utf-16-be", "UTF-16BE"),
        (f"{CHINESE}\n§\n{CHINESE}", "utf-16-le", "UTF-16LE"),
    ],
    ids=lambda value: ascii(value[:10]),
)
def test_another_encoding_is_named_and_read(text, codec, name):
    decoded, damage = decode(text.encode(codec))
    assert (decoded, damage.encoding) == (text, name)


@pytest.mark.parametrize(
    ("raw", "text", "offset"),
    [
        ("Zoë".encode() + b"\xff ok", "Zoë\ufffd ok", 4),
        ("部署部".encode()[:-1], "部署\ufffd", 6),
        ("Zoë".encode() + b"\0\0\0\0", "Zoë", 4),
        ("a§".encode() + b"\0\xff", "a§\ufffd", 3),
    ],
)
def test_stray_bytes_in_utf8(raw, text, offset):
    assert decode(raw) == (text, Damage(offset, None))


def test_one_nul_does_not_make_latin_text_utf16():
    for raw in (b"Caf\xe9 au lait\0", b"Caf\xe9 au lait.\0"):
        assert decode(raw)[1].encoding == "CP1252"


@pytest.mark.parametrize(("raw", "end"), [(None, "\n"), (b"a", "\n"), (b"a\r\nb\r\nc\n", "\r\n"), (b"a\rb", "\r")])
def test_the_usual_line_end(raw, end):
    assert line_end(raw) == end


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "it is empty"),
        ('{"a": [1', "ends too early"),
        ("```json\n{}\n```", "code fence"),
        ('{\n// mine\n"a": 1}', "line 2: JSON has no comments"),
        ('{"a": 1,\n}', "comma"),
        ("[" * 101 + "]" * 101, "nested too deeply"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 100_000, "absurd number"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_bad_json_names_its_cause(text, why):
    with pytest.raises(UnreadableError, match=why):
        parse_json(text, "it")


def test_half_a_surrogate_pair_does_not_get_in():
    assert parse_json(r'["\ud83d", "\ud83d\ude00"]', "it") == ["?", "😀"]


@pytest.mark.parametrize(
    "text",
    [
        "a: [",
        "a: !!python/object/apply:os.getcwd []",
        "a: !!bool perhaps",
        "a: !!int ''",
        "a: !!timestamp soon",
        "a: 2026-13-45",
        "- " * 200 + "a",
        f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]",
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_bad_yaml_is_an_error_that_quotes_nothing(text):
    with pytest.raises(UnreadableError, match=r"^it is (not valid YAML|nested too deeply)") as error:
        parse_yaml(text, "it")
    assert text[-4:] not in str(error.value)


def test_a_few_aliases_are_fine():
    assert parse_yaml("a: &a {b: 1}\nc: *a", "it") == {"a": {"b": 1}, "c": {"b": 1}}
