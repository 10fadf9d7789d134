"""Our grader beside nbgrader and Otter, on one file and on a class.

python -m benchmarks.grading [LAB]... [--students N] [--stock N] [--best N]
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.classes import students
from benchmarks.meter import Marks, fetch_data, first_run, our_marks, ours
from benchmarks.synthetic import save, solved
from grader.runtime.binding import owner

LAB = "lab01"  # the only one that stock nbgrader and Otter are given
BEST, OTTER, STOCK = "nbgrader at its best", "Otter at its best", "stock nbgrader"
REPEATS = 3  # for one file


def against_peers(folder: Path, lab: str, options: argparse.Namespace) -> dict[str, float]:
    """How many times as fast as each peer we are."""
    size, place = options.students, folder / "peer"
    cost = first_run(course := folder / "ours", lab, size)
    print(f"{lab}: grader grade, {size} students, nothing cached: {cost}", flush=True)
    marks, work = our_marks(course, lab), dict(students(lab, size))
    rivals: dict[str, tuple[int, Callable[[peers.Class], peers.Run]]] = {
        BEST: (options.best, partial(peers.nbgrader, place, lab, best_case=True))
    }
    if lab == LAB:
        rivals[OTTER] = options.best, partial(peers.otter, place, lab)
        rivals[STOCK] = options.stock, partial(peers.nbgrader, place, lab, best_case=False)
    disputed, speeds = set[tuple[str, str]](), {}
    for name, (count, peer) in rivals.items():
        run = peer(sample := dict(list(work.items())[:count]))
        compared = [key for key in marks if key[0] in sample]
        disputed |= (differ := {key for key in compared if run.marks[key] != marks[key]})
        speeds[name] = run.seconds_for(size) / cost.wall
        print(
            f"  {name}, {len(sample)} students: {run.cost}; {run.seconds_for(size):.0f} s for "
            f"{size}, so {speeds[name]:.1f}x; {len(compared) - len(differ)} of {len(compared)} "
            f"marks are ours, and {sum(run.marks[key] > marks[key] for key in differ)} are higher",
            flush=True,
        )
    if disputed:
        settle(place, lab, disputed, work, marks)
    return speeds


def settle(
    place: Path, lab: str, disputed: set[tuple[str, str]], work: peers.Class, marks: Marks
) -> None:
    """A peer fails an answer for a fault in what it calls. Among the solutions, it must agree."""
    alone = {}
    for id, function in disputed:
        [answer] = [cell["source"] for cell in work[id]["cells"] if cell["id"] == owner(function)]
        alone[f"{id}_{function}"] = solved(lab, "graded", **{function: answer})
    given = peers.nbgrader(place, lab, alone, best_case=True).marks
    if left := sorted((id, f) for id, f in disputed if given[f"{id}_{f}", f] != marks[id, f]):
        raise SystemExit(f"The marks disagree, even with the solutions around them: {left}")
    print(f"  With the solutions around each, nbgrader gives our mark to the other {len(disputed)}")


def one_file(folder: Path) -> float:
    """How many times as fast a lab's first `check` is as nbgrader cut down: a ratio of medians."""
    fetch_data(LAB)
    work = {"s": solved(LAB)}
    check = "check", LAB, str(save(folder / "s.ipynb", work["s"]))
    times = [
        (
            ours(folder / str(turn), *check).wall,
            ours(folder / str(turn), *check).wall,
            peers.nbgrader(folder / "peer", LAB, work, best_case=True).cost.wall,
        )
        for turn in range(REPEATS)
    ]
    first, again, theirs = map(statistics.median, zip(*times, strict=True))
    print(f"One file: grader check {first:.1f} s, then {again:.1f} s; {BEST} {theirs:.1f} s")
    return float(theirs / first)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--stock", type=int, default=6, help="how many stock nbgrader grades")
    parser.add_argument("--best", type=int, default=10, help="how many a peer grades at its best")
    return parser


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("labs", nargs="*", default=[LAB])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        one_file(Path(folder))
        for lab in options.labs:
            against_peers(Path(folder, lab), lab, options)


if __name__ == "__main__":
    main()
