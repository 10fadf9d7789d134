"""`python -m benchmarks.breakdown [LAB]...`: where a submission's processor time goes."""

import gc
import json
import pickle
import sys
import time
from datetime import datetime
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.classes import students
from benchmarks.meter import busy
from benchmarks.synthetic import build_of
from grader.intake.submissions import Submission
from grader.intake.uploads import Upload
from grader.labs.content import Content
from grader.marking.exam import Exam, load_exam
from grader.marking.grading import WorkerOptions, grade
from grader.runtime.probing import arguments, observe

SEED, STUDENTS = "a benchmark", 30


def solutions_alone(exam: Exam) -> dict[str, float]:
    """The seconds that each takes on its probes in this process, once it is warm."""
    suite, seconds = build_of(exam.lab).suite, {}
    for name, task in [*exam.tasks.items()] * 2:
        suite.cases(name, SEED)
        scope, start = suite.scope(name), time.process_time()
        for probe, given in task.calls:
            make = partial(pickle.loads, given) if given else partial(arguments, probe, scope)
            observe(suite.reference(name), probe, make, scope)
        seconds[name] = time.process_time() - start
    return seconds


def profile(lab: str) -> None:
    exam = load_exam(Content(), lab, SEED)
    first, *rest = (
        Submission(id, (Upload((f"{lab}.ipynb",), datetime.now(), json.dumps(work).encode),))
        for id, work in students(lab, 1 + STUDENTS)
    )
    gc.freeze()
    with threadpool_limits(1):
        alone = solutions_alone(exam)
    list(grade(exam, [first], WorkerOptions()))  # which starts the sandbox
    before = busy(), time.process_time()
    list(grade(exam, rest, WorkerOptions()))
    whole, own = (busy() - before[0]) / STUDENTS, (time.process_time() - before[1]) / STUDENTS
    slowest = ", ".join(
        f"{name} {1000 * s:.0f}" for name, s in sorted(alone.items(), key=lambda p: -p[1])[:3]
    )
    print(
        f"{lab}: {1000 * whole:.0f} ms a submission, {1000 * own:.0f} of them in the grader's own "
        f"process. The solutions alone take {1000 * sum(alone.values()):.0f} ({slowest})."
    )


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as in the command
    for lab in sys.argv[1:] or ["lab01"]:
        profile(lab)
