import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.state.threeway import ConflictError, rebase
from memory_hygiene.state.units import split
from tests.state.helper import SEPARATOR, entries

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
separators = st.sampled_from(["\n", SEPARATOR])
# For each unit: who edits it and how, and who adds a new one after it.
scripts = st.lists(
    st.tuples(
        st.sampled_from(["keep", "keep", "we cut", "we edit", "they cut", "they edit"]),
        st.sampled_from(["", "", "we", "they"]),
    ),
    max_size=8,
)
pieces = st.sampled_from([b"a", b"b b b", b"# h", b"---", b"\n", b"\n", b"\r\n", b" ", b"\xff", SEPARATOR.encode()])
files = st.none() | st.lists(pieces, max_size=12).map(b"".join)


def version(script, *writers):
    units = ["title"]
    for number, (action, adder) in enumerate(script):
        writer, _, how = action.partition(" ")
        if writer not in writers:
            units.append(f"unit {number}")
        elif how == "edit":
            units.append(f"{writer} changed {number}")
        if adder in writers:
            units.append(f"{adder} added {number}")
    return units


def written(units, separator, end):
    return (separator.join(units) + "\n" * (separator == "\n")).replace("\n", end).encode()


@seeded
@given(scripts, separators, st.sampled_from(["\n", "\r\n"]))
def test_edits_of_different_units_both_survive_and_ours_can_be_taken_out_again(script, separator, end):
    base, ours, theirs = (written(version(script, *who), separator, end) for who in ((), ("we",), ("they",)))
    merged = rebase(base, ours, theirs, separator)
    units = split(merged, separator)
    assert sorted(units) == sorted(version(script, "we", "they"))
    assert merged == written(units, separator, end)
    for side in (version(script, "we"), version(script, "they")):
        assert [unit for unit in units if unit in side] == [unit for unit in side if unit in units]
    assert sorted(split(rebase(ours, base, merged, separator), separator)) == sorted(version(script, "they"))


@seeded
@given(scripts, separators)
def test_undo_after_an_append_is_the_old_file_with_the_append(script, separator):
    before, after = version(script), version(script, "we")
    versions = (written(units, separator, "\n") for units in (after, before, [*after, "new"]))
    assert rebase(*versions, separator) == written([*before, "new"], separator, "\n")


@seeded
@given(scripts, scripts, separators, st.sampled_from([["ours"], []]))
def test_two_edits_of_one_unit_always_conflict(first, second, separator, replacement):
    def file(middle, *who):
        tail = [f"later {unit}" for unit in version(second, *who)]
        return written([*version(first, *who), *middle, *tail], separator, "\n")

    versions = file(["shared"]), file(replacement, "we"), file(["theirs"], "they")
    with pytest.raises(ConflictError):
        rebase(*versions, separator)
    assert {"theirs", *replacement} <= set(split(rebase(*versions, separator, force=True), separator))


@seeded
@given(files, files, files, separators)
def test_whatever_the_bytes_a_forced_edit_loses_no_new_text(base, wanted, live, separator):
    merged = rebase(base, wanted, live, separator, force=True)
    old, ours, theirs, result = (set(split(raw, separator)) for raw in (base, wanted, live, merged))
    assert {unit for unit in (ours | theirs) - old if unit.strip()} <= result
    assert result <= ours | theirs
    assert rebase(base, wanted, base, separator) == rebase(base, wanted, wanted, separator) == wanted


@pytest.mark.parametrize(
    ("base", "wanted", "live", "merged"),
    [
        (b"a\nb\n", b"a", b"a\nb\nc\n", b"a\nc\n"),
        (b"a\nb\n", b"a", b"z\na\nb\n", b"z\na"),
        (b"a", b"a\nb\n", b"a\nc", b"a\nb\nc"),
        (b"a\nb\n", b"a\nx\nb\n", b"a\r\nb\r\nc\n", b"a\r\nx\r\nb\r\nc\n"),
        (b"a\nb\n", b"b\n", b"\xef\xbb\xbfa\nb\nc\n", b"\xef\xbb\xbfb\nc\n"),
        (b"a\nb\nc\n", b"A\nb\nc\n", b"b\nc\na\n", b"b\nc\nA\n"),
        (b"a\nx\n", b"a\n", b"a\nx\nx\n", b"a\nx\n"),
        (b"a\n", b"a\nx\n", b"z\na\nx\n", b"z\na\nx\n"),
        (b"a\nx\n", b"a\n", b"z\na\n", b"z\na\n"),
        (b"# T\n\nx\n", None, b"# T\n\nx\ny\n", b"# T\n\ny\n"),
        (b"# T\n\nx\n", None, b"# T\r\n\r\nx\r\n\r\n", None),
        (b"t\n~~~\nx\n~~~\n", b"t\n", b"T\n~~~\nx\n~~~\nand\n~~~\ny\n~~~\n", b"T\nand\n~~~\ny\n~~~\n"),
        (b"a\nx\ny\nx\ny\nb\n", b"a\nx\ny\nb\n", b"A\nx\ny\nx\ny\nB\n", b"A\nx\ny\nB\n"),
        (b"A=1\n", None, b"A=1\nB=2\n", b"B=2\n"),
        (b"# T\n\nx\n", None, b"# New title\n\nx\n", b"# New title\n\n"),
    ],
)
def test_lines(base, wanted, live, merged):
    assert rebase(base, wanted, live, "\n") == merged


@pytest.mark.parametrize(
    ("base", "wanted", "live", "merged"),
    [
        (entries("a ", "b", "a", ""), entries("a"), entries("a", "b", "c"), entries("a", "c")),
        (entries("a", "b"), entries("a", "b", "a"), entries("a", "b", "c"), entries("a", "b", "c")),
        (entries("a", "b"), entries("a"), entries("b", "a", "c", "b"), entries("a", "c")),
        (entries("a"), entries("a", "two\nlines"), entries("two", "a"), entries("two", "a", "two\nlines")),
        (None, entries("a"), entries("b"), entries("a", "b")),
        (entries("a"), None, entries("a", "b"), entries("b")),
        (b"a", "a\r\n§\r\nb".encode(), b"c", "c\r\n§\r\nb".encode()),
        (b"", entries("a"), None, entries("a")),
        (entries("a"), b"", entries("a") + b"\n", b""),
    ],
)
def test_entries(base, wanted, live, merged):
    assert rebase(base, wanted, live, SEPARATOR) == merged


@pytest.mark.parametrize("unit", [b"x", b" ", b"\n", b"x\n", b"x\n\n", b"# x\n", SEPARATOR.encode()])
@pytest.mark.parametrize("separator", ["\n", SEPARATOR])
def test_large_repetitive_files(unit, separator):
    middle, gap = unit * (50_000 // len(unit)), separator.encode()
    base, wanted, live = (gap.join((top, middle, end)) for top, end in ((b"a", b"z"), (b"A", b"z"), (b"a", b"Z")))
    merged = split(rebase(base, wanted, live, separator), separator)
    assert (merged[0], merged[-1]) == ("A", "Z")


def test_thousands_of_scattered_edits():
    lines = [f"line {number}" for number in range(20_000)]
    base, wanted, live, merged = (
        written(units, "\n", "\n") for units in (lines, lines[::2], ["new", *lines], ["new", *lines[::2]])
    )
    assert rebase(base, wanted, live, "\n") == merged
