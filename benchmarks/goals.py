"""Each goal for speed, beside what this machine reaches.

python -m benchmarks.goals [--students N] [--stock N] [--best N] [--large N]
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from benchmarks import grading, scale, term
from benchmarks.grading import BEST, LAB, OTTER, STOCK
from grader.labs.content import Content

Figures = TypeVar("Figures")
Row = tuple[str, str, str, bool]  # what is measured, the figure, the goal, and whether it is met
REPORT_SECONDS, GROWTH, MEGABYTES = 7.7, 11, 2048


def in_a_folder(measure: Callable[..., Figures], *args: Any) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        return measure(Path(folder), *args)


def faster(what: str, times: float, goal: int) -> Row:
    return what, f"{times:.{int(times < 20)}f}x", f"{goal}x", times >= goal


def main() -> None:
    parser = grading.parser_for(__doc__)
    parser.add_argument("--large", type=int, default=3000, help="the size of a large class")
    options = parser.parse_args()
    size, many, few = options.students, options.large, options.large // 10

    first_check = in_a_folder(grading.one_file)
    speeds = {lab: in_a_folder(grading.against_peers, lab, options) for lab in Content().labs()}
    first, classes, terms = speeds.pop(LAB), {}, {}
    for students in few, many:
        print(f"{students} students, in one lab and then in a term", flush=True)
        classes[students] = in_a_folder(scale.class_of, students)
        terms[students] = in_a_folder(term.term_of, students)

    large = classes[many]
    report, again = large["report"].wall, large["grade"].wall / large["again"].wall
    rows = [
        faster(f"{size} Lab 1 submissions, against stock nbgrader", first[STOCK], 100),
        faster("the same, against a peer's best case", min(first[BEST], first[OTTER]), 15),
        *(
            faster(f"Lab {int(lab[3:])}, against a peer's best case", times[BEST], 10)
            for lab, times in speeds.items()
        ),
        faster("the first `check` of Lab 1, against nbgrader cut down", first_check, 3),
        faster(f"{many:,} again with one changed, against grading them all", again, 100),
        (
            f"`report` for {many:,}",
            f"{report:.1f} s",
            f"{REPORT_SECONDS} s",
            report <= REPORT_SECONDS,
        ),
    ]
    for command, costs in {
        "status": terms,
        "export": terms,
        "mark": classes,
        "viva": classes,
    }.items():
        cost = costs[many][command]
        growth = cost.wall / costs[few][command].wall
        what = "the term's " * (command == "export") + f"`{command}`, {many:,} against {few:,}"
        met = growth <= GROWTH and cost.megabytes < MEGABYTES
        rows.append((what, f"{growth:.1f}x, {cost.megabytes:,} MB", f"{GROWTH}x, 2 GB", met))
    print("\n| | measured | goal | |\n|---|---|---|---|")
    for what, figure, goal, met in rows:
        print(f"| {what} | {figure} | {goal} | {'met' if met else 'missed'} |")


if __name__ == "__main__":
    main()
