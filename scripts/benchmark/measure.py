"""Times whole processes of memory-hygiene beside detect-secrets, on the same files, turn and turn about."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from corpus import DELIMITER, FINISHED, Writer, write_home, write_project

SMALL = 14  # entries
MIXED = 0.3  # the share of entries that are not in English
HOMES = 1000
TOOLS = Path(sys.executable).parent


class Timing(NamedTuple):
    seconds: float
    megabytes: float


Job = Callable[[], Timing]


class Bench:
    def __init__(self, folder: Path, runs: int) -> None:
        self.folder, self.runs, self.writer = folder, runs, Writer(seed=0)
        self.environment = {**os.environ, "HOME": str(folder), "MEMORY_HYGIENE_STATE_DIR": str(folder / "state")}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode

    def time(self, program: str, *arguments: str, stdin: str = "") -> Timing:
        (self.folder / "stdin").write_text(stdin)
        with (self.folder / "stdin").open() as given, (self.folder / "output").open("w") as output:
            started = time.perf_counter()
            command = [str(TOOLS / program), *arguments]
            streams = {"stdin": given, "stdout": output, "stderr": output}
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams)
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"{' '.join(command)} failed:\n{(self.folder / 'output').read_text()}")
        return Timing(time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))

    def ours(self, *arguments: str) -> Timing:
        return self.time("memory-hygiene", *arguments)

    def peer(self, store: str) -> Job:
        files = [str(path.relative_to(self.folder)) for path in (self.folder / store).rglob("*.md")]
        return lambda: self.time("detect-secrets", "scan", "--no-verify", *files)

    def first_audit(self, *arguments: str) -> Timing:
        shutil.rmtree(self.folder / "state", ignore_errors=True)
        return self.ours("audit", *arguments)

    def night(self, store: str, file: str, joint: str) -> Timing:
        """An audit after the agent has added one entry."""
        path = self.folder / store / file
        path.write_text(path.read_text("utf-8").rstrip() + joint + self.writer.entries(1)[0], "utf-8")
        return self.ours("audit", store)

    def plan(self, store: str) -> Timing:
        return self.ours("plan", store, "--out", "plan.json")

    def apply(self, store: str) -> Timing:
        """The recommended changes, which are then undone."""
        self.plan(store)
        timing = self.ours("apply", "plan.json", "--yes")
        self.ours("undo", store, "--yes")
        return timing

    def row(self, case: str, ours: Job, against: str, other: Job, goal: float, times: int = 1) -> None:
        pairs = [(ours(), other()) for _ in range(self.runs * times)]
        seconds, others = (statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1))
        cost = f"{seconds:.2f} s, {max(pair[0].megabytes for pair in pairs):.0f} MB"
        print(f"| {case} | {cost} | {against}, {others:.2f} s | {seconds / others:.2f} | {goal:g} |", flush=True)

    def beside_peer(self, case: str, store: str, ours: Job, goal: float, times: int = 1) -> None:
        self.row(case, ours, "detect-secrets", self.peer(store), goal, times)


def project(bench: Bench) -> None:
    store = "project/memory"
    write_project(bench.folder / store, topics=59, seed=1)
    bench.first_audit(store)
    night = "Claude Code store of 60 files: a night with one new line"
    bench.beside_peer(night, store, lambda: bench.night(store, "MEMORY.md", "\n- "), 0.4)
    bench.beside_peer("The same: `plan`", store, lambda: bench.plan(store), 0.6)
    bench.beside_peer("The same: `apply`", store, lambda: bench.apply(store), 0.8)


def small(bench: Bench) -> None:
    for store, foreign, goal in (("English", 0.0, 1.0), ("mixed languages", MIXED, 1.2)):
        write_home(bench.folder / store, SMALL, foreign, seed=2)
        bench.first_audit(store)
        case = f"Home of {SMALL} entries in {store}"
        bench.beside_peer(f"{case}, unchanged", store, partial(bench.ours, "audit", store), goal, times=3)
        night = partial(bench.night, store, "memories/MEMORY.md", DELIMITER)
        bench.beside_peer("The same, with one new entry", store, night, goal, times=3)


def guard(bench: Bench) -> None:
    store = ".hermes"
    write_home(bench.folder / store, SMALL, 0.0, seed=2)
    bench.environment["HERMES_HOME"] = str(bench.folder / store)
    entries = (bench.folder / store / "memories/MEMORY.md").read_text("utf-8").split(DELIMITER)
    bench.ours("pin", entries[0], store)

    def call(**operation: str) -> Timing:
        request = {"tool_name": "memory", "tool_input": {**operation, "content": bench.writer.entries(1)[0]}}
        return bench.time("memory-hygiene", "guard", "hermes", stdin=json.dumps(request))

    bench.beside_peer(f"The guard on a home of {SMALL} entries: an add", store, partial(call, action="add"), 0.5, 5)
    bench.beside_peer("The same: a replace", store, partial(call, action="replace", old_text=entries[1]), 0.5, 5)


def large(bench: Bench) -> None:
    homes = [f"homes/{number}" for number in range(HOMES)]
    sizes = {"large": 10_000, "huge": 100_000, **dict.fromkeys(homes, SMALL)}
    with Pool(1) as apart:  # a child's peak memory starts from its parent's, so this process stays small
        jobs = [(bench.folder / home, size, MIXED, seed) for seed, (home, size) in enumerate(sizes.items())]
        apart.starmap(write_home, jobs)
    first = partial(bench.first_audit, "large")
    bench.beside_peer("10,000 entries in mixed languages, first audit", "large", first, 0.8)
    bench.row("100,000 entries, first audit", lambda: bench.first_audit("huge"), "10,000 entries", first, 15)
    many = f"{HOMES:,} small homes, `--no-save`"
    bench.row(many, lambda: bench.first_audit(*homes, "--no-save"), "10,000 entries", first, 2 * HOMES * SMALL / 10_000)


def growth(bench: Bench) -> None:
    for store, size in (("few", 200), ("many", 2000)):
        write_home(bench.folder / store, size, MIXED, seed=3)
    for store, size in (("short", 100), ("long", 1000)):
        write_home(bench.folder / store, size, MIXED, seed=4)
        path = bench.folder / store / "memories/MEMORY.md"
        joined = path.read_text("utf-8").replace(DELIMITER, " ")
        path.write_text(bench.writer.fill(FINISHED) + DELIMITER + joined, "utf-8")
    for name, step in (("plan", bench.plan), ("apply", bench.apply)):
        for case, more, less in (("as many entries", "many", "few"), ("as long an entry", "long", "short")):
            bench.row(f"`{name}`, ten times {case}", partial(step, more), "a tenth", partial(step, less), 15)


CASES = {case.__name__: case for case in (project, small, guard, large, growth)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="runs of each case; three times as many of a small one")
    given = parser.parse_args()
    if unknown := set(given.cases) - CASES.keys():
        parser.error(f"no such case: {', '.join(unknown)}")
    print("| Case | memory-hygiene | Against | Ratio | Goal |\n|---|---|---|--:|--:|")
    for name in given.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            CASES[name](Bench(Path(folder), given.runs))


if __name__ == "__main__":
    main()
