"""Our grader beside nbgrader and Otter, on one file and on a class.

python -m benchmarks.grading [one | class]... [--students N] [--stock N] [--best N]
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.classes import students
from benchmarks.meter import Cost, Marks, first_run, our_marks, ours
from benchmarks.synthetic import save, solved

LAB = "lab01"


def against_peers(folder: Path, options: argparse.Namespace) -> None:
    size, place = options.students, folder / "peer"
    cost = first_run(course := folder / "ours", LAB, size)
    print(f"grader grade, {size} students, nothing cached: {cost}", flush=True)
    marks, work = our_marks(course, LAB), dict(students(LAB, size))
    rivals: dict[str, tuple[int | None, Callable[[peers.Class], tuple[Cost, Marks]]]] = {
        "nbgrader at its best": (options.best, partial(peers.nbgrader, place, LAB, best_case=True)),
        "Otter at its best": (options.best, partial(peers.otter, place, LAB)),
        "stock nbgrader": (options.stock, partial(peers.nbgrader, place, LAB, best_case=False)),
    }
    disputed = set[tuple[str, str]]()
    for name, (count, peer) in rivals.items():
        sample = dict(list(work.items())[:count])
        theirs, given = peer(sample)
        compared = [key for key in marks if key[0] in sample]
        differ = {key for key in compared if given[key] != marks[key]}
        disputed |= differ
        print(
            f"{name}, {len(sample)} students: {theirs}; "
            f"we are {theirs.wall * size / len(sample) / cost.wall:.1f}x as fast; "
            f"{len(compared) - len(differ)} of {len(compared)} marks are ours, "
            f"and {sum(given[key] > marks[key] for key in differ)} are higher",
            flush=True,
        )
    if disputed:
        settle(place, disputed, work, marks)


def settle(place: Path, disputed: set[tuple[str, str]], work: peers.Class, marks: Marks) -> None:
    """A peer fails an answer for a fault in what it calls. Among the solutions, it must agree."""
    alone = {}
    for id, function in disputed:
        [answer] = [cell["source"] for cell in work[id]["cells"] if cell["id"] == function]
        alone[f"{id}_{function}"] = solved(LAB, "graded", **{function: answer})
    _, given = peers.nbgrader(place, LAB, alone, best_case=True)
    if left := sorted((id, f) for id, f in disputed if given[f"{id}_{f}", f] != marks[id, f]):
        raise SystemExit(f"The marks disagree, even with the solutions around them: {left}")
    print(f"With the solutions around each, nbgrader gives our mark to the other {len(disputed)}.")


def one_file(folder: Path, _: argparse.Namespace) -> None:
    work = {"s": solved(LAB)}
    save(folder / "s.ipynb", work["s"])
    for state in ("first use", "again"):
        print(f"grader check, one file, {state}: {ours(folder, 'check', LAB, 's.ipynb')}")
    for best in (False, True):
        cost, _marks = peers.nbgrader(folder / "peer", LAB, work, best_case=best)
        print(f"nbgrader, that file{', cut down' * best}: {cost}")
    print(f"Otter, that file, cut down: {peers.otter(folder / 'peer', LAB, work)[0]}")
    print(f"grader --help: {min(ours(folder, '--help').wall for _ in range(5)):.2f} s", flush=True)


def main() -> None:
    parts = {"one": one_file, "class": against_peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--stock", type=int, help="how many of them stock nbgrader grades")
    parser.add_argument("--best", type=int, help="how many of them each peer grades at its best")
    options = parser.parse_args()
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](Path(folder), options)


if __name__ == "__main__":
    main()
