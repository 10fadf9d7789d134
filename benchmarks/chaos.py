"""Whether a failing machine can give a wrong mark.

python -m benchmarks.chaos [--students N] [--rounds N]

A synthetic class is graded in peace, and then again while the grader's own processes are killed
at random, its caches are damaged and the machine is loaded. A mark may be withheld, never changed.
"""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.meter import BIN, CACHE, first_run
from grader.marking.workers import cores

LAB = "lab01"
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
Marks = dict[tuple[str, str], float | None]  # by student and function


def graded(course: Path, rng: random.Random | None = None) -> tuple[Marks, int]:
    """The marks, and how many of the run's processes were killed."""
    command = [str(BIN / "grader"), "grade", LAB, "--json"]  # with no path, nobody is skipped
    environment, kills = os.environ | {"TEXT_AS_DATA_CACHE": str(course / CACHE)}, 0
    with tempfile.TemporaryFile() as printed:
        run = psutil.Popen(
            command, cwd=course, env=environment, stdout=printed, stderr=subprocess.DEVNULL
        )
        while run.poll() is None:
            time.sleep(rng.expovariate(1) if rng else 0.1)
            with contextlib.suppress(psutil.Error, IndexError):
                if rng:
                    rng.choice(run.children(recursive=True)).send_signal(rng.choice(SIGNALS))
                    kills += 1
        printed.seek(0)
        entries = json.loads(printed.read() or '{"submissions": []}')["submissions"]
    answers = ((e["student"], *pair) for e in entries for pair in e["answers"].items())
    return {(student, name): answer["score"] for student, name, answer in answers}, kills


def damage(path: Path, rng: random.Random) -> None:
    data = bytearray(path.read_bytes())
    at = rng.randrange(len(data))
    data[at : at + 4096] = bytes(len(data[at : at + 4096]))
    path.write_bytes(data if rng.random() < 0.7 else data[:at])


def trial(course: Path, students: int, rounds: int) -> Counter[str]:
    first_run(course, LAB, students)
    (right, _), rng, tally = graded(course), random.Random(0), Counter[str]()
    for _ in range(rounds):
        for path in [*course.glob(f"{CACHE}/grader/*.pickle"), *course.glob(f".cache/{LAB}/*")]:
            damage(path, rng)
        with contextlib.ExitStack() as stack:
            for _ in range(2 * cores()):
                hog = subprocess.Popen([sys.executable, "-c", "for _ in range(10**11): pass"])
                stack.callback(stack.enter_context(hog).kill)
            marks, kills = graded(course, rng)
        tally["processes killed"] += kills
        for key, mark in right.items():
            given = marks.get(key)
            tally["withheld" if given is None else "right" if given == mark else "WRONG"] += 1
        tally["WRONG in a calm run afterwards"] += graded(course)[0] != right
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally = trial(Path(folder), options.students, options.rounds)
    print(*(f"{count:5} {what}" for what, count in tally.items()), sep="\n")
    if not tally["processes killed"]:
        sys.exit("No process was killed, so this run shows nothing.")
    sys.exit(any(count for what, count in tally.items() if what.startswith("WRONG")))


if __name__ == "__main__":
    main()
