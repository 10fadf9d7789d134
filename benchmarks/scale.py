"""What each command costs: for a class of 1, 300 and 3,000, on a cluster, and with no class.

python -m benchmarks.scale [commands | cluster | SIZE]...
"""

import argparse
import contextlib
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import download
from benchmarks.meter import Cost, fetch_data, first_run, our_marks, ours, run_each
from benchmarks.synthetic import build_of
from grader.course.folder import SEED, SETTINGS

LAB = "lab01"
WITH_A_CLASS = [
    f"export {LAB} --out marks.csv",
    f"feedback {LAB}",
    f"report {LAB}",
    f"mark {LAB}",
    f"viva {LAB}",
    f"override {LAB} 1001 5 --reason synthetic",
    f"extend {LAB} 1001 2999-01-01",
    f"history {LAB} 1001",
]
WITH_NONE = [
    "init .",
    f"release {LAB}",
    f"gradescope {LAB}",
    "new toy",
    f"baselines {LAB}",
    f"audit {LAB}",
]


def class_of(course: Path, size: int) -> dict[str, Cost]:
    """By each command's name, with "again" for the second `grade`."""
    print(f"  grade, nothing cached: {(first := first_run(course, LAB, size))}", flush=True)
    download(course, LAB, size, changed=1)
    print(f"  grade again, one changed: {(again := ours(course, 'grade', LAB, 'class.zip'))}")
    with (course / SETTINGS).open("a", encoding="utf-8") as settings:
        settings.write(f"\n[labs.{LAB}.points]\n{build_of(LAB).lab.questions[0]} = 2\n")
    return {"grade": first, "again": again} | run_each(course, WITH_A_CLASS)


@contextlib.contextmanager
def loopback_cluster() -> Iterator[tuple[str, int]]:
    """Its address, and the process ID of one of its two workers."""
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address, cluster.workers[0].pid


def on_a_cluster(folder: Path) -> None:
    local = first_run(course := folder / "local", LAB, 100)
    marks, zipped = our_marks(course, LAB), str(course / "class.zip")
    print(f"  100 students, on this machine's cores: {local}")
    for name in ("two workers", "two workers, one killed"):
        ours(twin := folder / name, "init", ".")
        shutil.copy(course / SEED, twin)
        with loopback_cluster() as (address, worker):
            if name.endswith("killed"):
                threading.Timer(local.wall / 2, os.kill, [worker, signal.SIGKILL]).start()
            cost = ours(twin, "grade", LAB, zipped, "--scheduler", address)
        if our_marks(twin, LAB) != marks:
            raise SystemExit(f"The marks from {name} are not the local ones.")
        print(f"  the same marks from {name}: {cost}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["commands", "cluster", "1", "300", "3000"])
    fetch_data(LAB)
    for part in parser.parse_args().parts:
        print(part)
        with tempfile.TemporaryDirectory() as folder:
            if part == "commands":
                run_each(Path(folder), WITH_NONE)
            elif part == "cluster":
                on_a_cluster(Path(folder))
            else:
                class_of(Path(folder), int(part))


if __name__ == "__main__":
    main()
