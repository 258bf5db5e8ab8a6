import json

import pytest

from tests.stores.markdown.helper import PLAIN, carry_out, edits_of, store_of


def instructed(source, *changes):
    store, edits = store_of(source), edits_of(changes)
    output = PLAIN.agent_edits(store, edits)
    assert carry_out(store, output) == PLAIN.render(store, edits)
    return output


def steps(source, *changes):
    return [tuple(step.values())[1:] for step in json.loads(instructed(source, *changes))["edits"]]


@pytest.mark.parametrize(
    ("source", "change", "expected"),
    [
        ("- keep it dry today\n- b\n", (1, "keep it dry"), ("replace", " today", "")),
        ("- a\n- b\n- c\n", (2, None), ("replace", "- b\n", "")),
        ("- red tea\n- green tea\n", (2, "green milk"), ("replace", "green tea", "green milk")),
        ("## A\n- x\n## B\n- x\n- y\n", (1, "z"), ("replace", "x\n##", "z\n##")),
        ("- one two\r\n", (None, "c"), ("replace", "two\r\n", "two\r\n- c\r\n")),
        (None, (None, "a"), ("create", "- a\n")),
        ("\ufeff", (None, "a"), ("write", "\ufeff- a\n")),
    ],
)
def test_a_step_holds_only_what_makes_it_unique(source, change, expected):
    assert steps(source, change) == [expected]


def test_an_unchanged_file_has_no_step():
    assert steps("- a\n", (1, "a")) == []


def test_a_file_of_identical_lines_can_be_edited():
    assert len(steps("- same\n" * 400, (200, "other"), (300, None))) <= 2


def test_a_secret_next_to_an_edit_is_not_used_as_its_anchor():
    secret = "".join(["Zq8", "vK2", "mT7", "xw4"])
    source = f"- same\n- NAS password: {secret}\n- same\n- {'longer' * 5}\n"
    assert steps(source, (3, "new")) == [("replace", f"same\n- {'longer' * 5}", f"new\n- {'longer' * 5}")]


def test_control_characters_are_escaped_and_other_scripts_are_not():
    output = instructed("- a\n", (1, "茶 \x1b[2J \x9b \u202e."))
    assert "茶" in output
    assert output.replace("\n", "").isprintable()
