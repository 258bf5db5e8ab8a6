"""Times whole processes of memory-hygiene beside detect-secrets, on the same files, turn and turn about."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from corpus import write_home

SMALL = 14
HOMES = 1000
TOOLS = Path(sys.executable).parent


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def _time(command: list[str], folder: Path) -> Timing:
    environment = {**os.environ, "MEMORY_HYGIENE_STATE_DIR": str(folder / "state")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command[0]} failed")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def _median(timings: list[Timing]) -> Timing:
    return Timing(statistics.median(one.seconds for one in timings), max(one.megabytes for one in timings))


def _audit(folder: Path, *arguments: str, fresh: bool = True) -> Timing:
    if fresh:
        shutil.rmtree(folder / "state", ignore_errors=True)
    return _time([str(TOOLS / "memory-hygiene"), "audit", *arguments], folder)


def _beside_peer(folder: Path, home: str, runs: int, fresh: bool) -> tuple[Timing, Timing]:
    peer = [str(TOOLS / "detect-secrets"), "scan", "--no-verify"]
    peer += [f"{home}/memories/{name}" for name in ("MEMORY.md", "USER.md")]
    pairs = [(_audit(folder, home, fresh=fresh), _time(peer, folder)) for _ in range(runs)]
    return _median([ours for ours, _ in pairs]), _median([theirs for _, theirs in pairs])


def _row(case: str, ours: Timing, against: str, seconds: float, goal: float) -> None:
    ratio = f"{ours.seconds / seconds:.2f} (goal {goal:g})"
    print(
        f"| {case} | {ours.seconds:.2f} s, {ours.megabytes:.0f} MB | {against}, {seconds:.2f} s | {ratio} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs of each case; five times as many of the small one")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        folder, homes = Path(name), [f"homes/{number}" for number in range(HOMES)]
        sizes = {"small": SMALL, "large": 10_000, "huge": 100_000, **dict.fromkeys(homes, SMALL)}
        with Pool(1) as apart:  # a child's peak memory starts from its parent's, so this process stays small
            apart.starmap(write_home, [(folder / home, size, seed) for seed, (home, size) in enumerate(sizes.items())])

        print("| Case | memory-hygiene | Against | Ratio |\n|---|---|---|---|")
        _beside_peer(folder, "small", 1, fresh=True)  # the first night, which also warms both tools' files
        small, peer = _beside_peer(folder, "small", 5 * runs, fresh=False)
        _row(f"An unchanged home of {SMALL} entries", small, "detect-secrets", peer.seconds, 1)
        large, peer = _beside_peer(folder, "large", runs, fresh=True)
        _row("10,000 entries, first audit", large, "detect-secrets", peer.seconds, 1)
        huge = _median([_audit(folder, "huge") for _ in range(runs)])
        _row("100,000 entries, first audit", huge, "10,000 entries", large.seconds, 15)
        many = _median([_audit(folder, *homes, "--no-save") for _ in range(runs)])
        pace = large.seconds * HOMES * SMALL / 10_000
        _row(f"{HOMES:,} small homes, `--no-save`", many, "as many entries at the pace of 10,000", pace, 2)


if __name__ == "__main__":
    main()
