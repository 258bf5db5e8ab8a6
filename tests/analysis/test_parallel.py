import os
import sys

import pytest

from memory_hygiene.analysis import parallel
from tests.product import ROOT, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="work is shared on Linux alone")


@pytest.fixture
def three_processes(monkeypatch):
    monkeypatch.setattr(parallel, "_processes", lambda count: 3)


@pytest.mark.parametrize("count", [0, 1, 4, 2000])
def test_results_come_in_order_from_several_processes(three_processes, count):
    results = list(parallel.each(lambda value: (value, os.getpid()), range(count)))
    assert [value for value, _ in results] == list(range(count))
    assert (len({pid for _, pid in results}) > 1) == (count > 1)


def test_the_share_of_a_process_that_dies_is_done_here(three_processes):
    parent = os.getpid()
    results = parallel.each(lambda value: value if os.getpid() == parent else os._exit(1), range(9))
    assert list(results) == list(range(9))


def test_an_error_in_any_share_is_raised_here(three_processes):
    with pytest.raises(ZeroDivisionError):
        list(parallel.each(lambda value: 1 / (value - 8), range(9)))


def test_another_process_holds_none_of_our_files(three_processes, tmp_path):
    with (tmp_path / "lock").open("w") as lock:
        held = list(parallel.each(lambda _: os.path.exists(f"/proc/self/fd/{lock.fileno()}"), range(3)))
    assert held == [True, False, False]


@pytest.mark.parametrize(
    "command",
    [("plan", "hermes"), ("audit", "--no-save", "hermes", "markdown", "export/poisoned.json", "claude-code/memory")],
)
def test_shared_out_work_prints_the_same(request, monkeypatch, command):
    monkeypatch.chdir(ROOT / "examples")
    alone = run(*command, "--format", "json")
    request.getfixturevalue("three_processes")
    assert alone.json
    assert run(*command, "--format", "json") == alone
