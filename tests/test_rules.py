"""Runs the examples that every rule's manual shows."""

import shutil

import pytest

from memory_hygiene.model import GROUP_OF
from memory_hygiene.report.manual import render_page
from memory_hygiene.rules import rule_named
from memory_hygiene.rules.support import EXAMPLE_DAY
from tests.product import ROOT, findings, merge_all, run, write_files
from tests.protect.hooks import hermes_guard

EARLIER = "2026-12-20"
NOTES = ("entry-count", "wrong-file", "unreviewed", "shared-rule")


def examples(kind):
    return [
        pytest.param(rule, example, id=f"{rule}-{number}")
        for rule in GROUP_OF
        for number, example in enumerate(getattr(rule_named(rule), kind))
    ]


def levels(rule, example, root):
    store = root / example.path
    if example.earlier is not None:
        write_files(root, example.earlier)
        findings(store, now=EARLIER)
        if example.merged:
            merge_all(store, now=EARLIER)
        if example.pinned:
            run("pin", example.pinned, store, now=EARLIER, expect=0)
        shutil.rmtree(root)
    write_files(root, example.files)
    if example.call:
        hermes_guard(store, **example.call)
    if example.taught:
        run("teach", store, *example.taught, expect=0)
    others = [root / other for other in example.others]
    return {one["severity"] for one in findings(store, *others, now=EXAMPLE_DAY) if one["rule"] == rule}


@pytest.mark.parametrize(("rule", "example"), examples("FLAGGED"))
def test_a_flagged_example_is_flagged(rule, example, tmp_path):
    found = levels(rule, example, tmp_path / "store")
    assert found if rule in NOTES else found - {"note"}


@pytest.mark.parametrize(("rule", "example"), examples("QUIET"))
def test_a_quiet_example_wakes_nobody(rule, example, tmp_path):
    found = levels(rule, example, tmp_path / "store")
    assert not (found if rule in NOTES else found - {"note"})


@pytest.mark.parametrize("rule", GROUP_OF)
def test_explain_gives_the_manual(rule):
    shown = run("explain", rule, expect=0).out
    assert rule_named(rule).__doc__.split("\n")[0] in shown
    assert all(example.shown in shown for example in rule_named(rule).FLAGGED)
    assert rule in run("explain", expect=0).out


def test_an_unknown_rule_is_a_wrong_call():
    assert "lists them" in run("explain", "../tidy", expect=2).err


def test_the_rules_page_is_up_to_date():
    assert (ROOT / "docs/rules.md").read_text("utf-8") == render_page(), "run scripts/write_rules.py"
