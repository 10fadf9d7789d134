"""What some commands cost, with every process that they start. It needs an idle machine."""

import contextlib
import csv
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.classes import download
from benchmarks.synthetic import build_of
from grader.runtime.fetching import cache_folder

Command = Sequence[object]
Marks = dict[tuple[str, str], float]  # by student and function
BIN = Path(sys.executable).parent
CACHE = "own-cache"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: int  # at the peak, summed over processes; a page that several share counts once

    def __str__(self) -> str:
        return f"{self.wall:.1f} s wall, {self.cpu:.1f} s CPU, {self.megabytes} MB"


def busy() -> float:
    """The whole machine's, since a sandbox's children are not counted to their grandparent."""
    times = psutil.cpu_times()
    return times.user + times.system


def metered(
    commands: Sequence[Command], folder: Path, at_once: int = 1, **environment: str
) -> Cost:
    """Status 1 is allowed: it means that something in the class needs a person."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | environment

    def run(command: Command) -> None:
        words = list(map(str, command))
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode > 1 or re.search("(?m)^(Traceback|error: )", done.stderr):
            raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")

    start, cpu, own, peak = time.monotonic(), busy(), time.process_time(), 0
    with ThreadPoolExecutor(at_once) as pool:
        runs = [pool.submit(run, command) for command in commands]
        looks = 0
        while not all(r.done() for r in runs):
            time.sleep(0.02)
            # Reading every process's pages slows them, so look less often as the run goes on.
            if (looks := looks + 1) % (20 if looks < 500 else 200) == 5:
                with contextlib.suppress(psutil.Error):
                    family = psutil.Process().children(recursive=True)
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
    wall = time.monotonic() - start
    for finished in runs:
        finished.result()
    return Cost(wall, busy() - cpu - (time.process_time() - own), peak >> 20)


def ours(course: Path, *arguments: str) -> Cost:
    """`grader`, with a cache of its own that starts with the labs' data and nothing else."""
    if not (cache := course / CACHE).exists():
        cache.mkdir(parents=True)
        for path in cache_folder().glob("*"):
            if path.name != "grader":
                (cache / path.name).symlink_to(path)
    return metered([["grader", *arguments]], course, TEXT_AS_DATA_CACHE=str(cache))


def run_each(course: Path, commands: Sequence[str]) -> dict[str, Cost]:
    """By the command's name. Of two with one name, it is the first."""
    costs: dict[str, Cost] = {}
    for command in map(str.split, commands):
        print(f"  {' '.join(command)}: {(cost := ours(course, *command))}", flush=True)
        costs.setdefault(command[0], cost)
    return costs


def fetch_data(lab: str) -> None:
    for data in build_of(lab).lab.datasets.values():
        data.path()


def first_run(course: Path, lab: str, size: int) -> Cost:
    fetch_data(lab)
    ours(course, "init", ".")
    download(course, lab, size)
    return ours(course, "grade", lab, "class.zip")


def our_marks(course: Path, lab: str) -> Marks:
    ours(course, "export", lab, "--out", "marks.csv")
    with (course / "marks.csv").open(encoding="utf-8-sig") as file:
        functions = build_of(lab).lab.functions
        return {(r["student"], f): float(r[f]) for r in csv.DictReader(file) for f in functions}
