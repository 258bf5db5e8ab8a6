"""The loss alarm against what agents really do when they compact."""

from pathlib import Path

import pytest

from tests.night.nights import day, found
from tests.product import hermes_home, run


def cases():
    for block in Path(__file__).with_name("rewordings.txt").read_text("utf-8").split("\n\n")[1:]:
        verdict, *lines = block.strip().split("\n")
        before, after = ([line[2:] for line in lines if line[0] == side] for side in "<>")
        marks = [pytest.mark.xfail(reason="needs the meaning of words")] * verdict.endswith("(hard)")
        lost = verdict.split()[1] if verdict.startswith("lost") else None
        yield pytest.param(before, after, lost, marks=marks, id=f"{verdict}: {before[0][:30]}")


@pytest.mark.parametrize(("before", "after", "lost"), list(cases()))
def test_it_speaks_only_of_what_was_dropped(tmp_path, before, after, lost):
    run("audit", hermes_home(tmp_path, before), now=day(1))
    excerpts = [one["excerpt"] for one in found(hermes_home(tmp_path, after), "vanished", 2, "--no-save")]
    assert lost in " ".join(excerpts) if lost else not excerpts
