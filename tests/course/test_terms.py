"""Random terms, played against a plain model of the rules."""

import re
import sqlite3
import statistics
from fractions import Fraction
from itertools import count
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.course.week import CUT_SHORT, FOUR, LAB, SIX, TEN, ZERO, blackboard, text_of

# Each file, and what it earns of double and of square.
FILES = {TEN: (1, 1), SIX: (1, 0), FOUR: (0, 1), ZERO: (0, 0), CUT_SHORT: None}
DUE = 5  # a day of February
students = st.sampled_from(["ann", "bo", "cy"])
days = st.integers(DUE - 1, DUE + 3)
attempts = st.tuples(days, st.integers(0, len(FILES) - 1))  # a day, and a file: also its minute
downloads = st.sets(st.tuples(students, attempts), min_size=1, max_size=4)
shares = st.sampled_from([Fraction(0), Fraction(1, 4), Fraction(1)])
policies = st.sampled_from(["none", "percent_per_day", "cutoff"])


class Model:
    def __init__(self):
        self.deliveries, self.extensions, self.overrides, self.typed = {}, {}, {}, {}
        self.own, self.chosen, self.policy = {"double": 6, "square": 4, "why": 0}, {}, "none"

    @property
    def points(self):
        return {name: Fraction(value) for name, value in (self.own | self.chosen).items()}

    def students(self):
        return sorted({student for files in self.deliveries.values() for student, _ in files})

    def days_late(self, student, day):
        return max(0, day - max(DUE, self.extensions.get(student, 0)))

    def counted(self, student):
        every = {a for files in self.deliveries.values() for s, a in files if s == student}
        readable = [(day, file) for day, file in every if list(FILES.values())[file]]
        on_time = [a for a in readable if not self.days_late(student, a[0])]
        return max((self.policy == "cutoff" and on_time) or readable, default=None)

    def mark(self, student):
        points, total = self.points, sum(self.points.values())
        if (student, "") in self.overrides:
            return self.overrides[student, ""] * total
        counted = self.counted(student)
        auto = dict(zip(points, list(FILES.values())[counted[1]], strict=False)) if counted else {}
        by_hand = {
            name: s for (who, name), s in (self.typed | self.overrides).items() if who == student
        }
        earned = [(auto | by_hand).get(name) for name in points if points[name]]
        if None in earned:
            return None
        raw = sum(points[name] * (auto | by_hand).get(name, 0) for name in points)
        daily = {"none": 0, "percent_per_day": Fraction(1, 10), "cutoff": 1}[self.policy]
        late = self.days_late(student, counted[0]) if counted else 0
        return max(0, raw - total * daily * late)

    def marks(self):
        exact = {student: self.mark(student) for student in self.students()}
        return {
            s: m if m is None else int(m * 100 + Fraction(1, 2)) / 100 for s, m in exact.items()
        }


class Killed(BaseException):
    pass


class Term(RuleBasedStateMachine):
    def __init__(self, week):
        super().__init__()
        self.week, self.model, self.numbers = week, Model(), count(1)
        self.told, self.said = {}, ""

    def run(self, *arguments):
        said = self.week.run(*arguments)
        assert "error" not in said.err
        self.said += said.out

    def grade(self, files):
        number = next(self.numbers)
        names = {
            blackboard(student, f"2026-02-{day:02}-12-{file:02}-00"): list(FILES)[file]
            for student, (day, file) in sorted(files)
        }
        self.said += self.week.grade(names, day=number).out
        return self.week.folder.parent / f"download{number}.zip"

    @initialize(files=downloads, policy=policies)
    def start(self, files, policy):
        self.configure(policy, {})
        self.deliver(files)

    @rule(files=downloads)
    def deliver(self, files):
        self.model.deliveries[self.grade(files)] = files

    @precondition(lambda self: len(self.model.deliveries) > 1)
    @rule(data=st.data())
    def forget(self, data):
        place = data.draw(st.integers(0, len(self.model.deliveries) - 1))
        download = list(self.model.deliveries)[place]
        self.run("forget", download, "--no-sandbox")
        del self.model.deliveries[download]

    @rule(files=downloads)
    def deliver_and_forget(self, files):
        before = self.week.export()[1], self.week.pages()
        self.run("forget", self.grade(files), "--no-sandbox")
        assert (self.week.export()[1], self.week.pages()) == before

    @rule(files=downloads, steps=st.integers(0, 12))
    def kill_a_run(self, files, steps):
        left = count(steps, -1)

        class Dying(sqlite3.Connection):
            def executemany(self, *arguments):
                if not next(left):
                    raise Killed
                return super().executemany(*arguments)

        connect = sqlite3.connect
        with mock.patch("sqlite3.connect", lambda *a, **k: connect(*a, **k, factory=Dying)):
            try:
                self.deliver(files)
            except Killed:
                return

    @rule(student=students, answer=st.sampled_from(["", "square", "why"]), share=shares | st.none())
    def override(self, student, answer, share):
        out_of = self.model.points[answer] if answer else sum(self.model.points.values())
        if (
            student in self.model.students()
            and out_of
            and (not answer or self.model.counted(student))
        ):
            mark = "--remove" if share is None else float(share * out_of)
            self.run("override", student, mark, "--answer", answer, "--reason", "x")
            self.model.overrides[student, answer] = share
            self.model.overrides = {k: v for k, v in self.model.overrides.items() if v is not None}

    @rule(student=students, share=shares)
    def mark_in_formgrader(self, student, share):
        model, key = self.model, (student, "why")
        is_new = (model.typed | model.overrides).get(key) != share
        if (
            student in model.students()
            and model.counted(student)
            and model.points["why"]
            and is_new
        ):
            self.week.type_in(student, "why", float(share * model.points["why"]))
            model.overrides.pop(key, None)
            model.typed[key] = share
            self.told.pop(student)  # it is the marker's own doing

    @rule(student=students, day=days | st.none())
    def extend(self, student, day):
        self.run("extend", student, f"2026-02-{day:02}" if day else "--remove", "--no-sandbox")
        self.model.extensions[student] = day or 0

    @rule(
        policy=policies,
        chosen=st.dictionaries(st.sampled_from(["square", "why"]), st.sampled_from([0, 2, 6.125])),
    )
    def configure(self, policy, chosen):
        self.model.policy, self.model.chosen = policy, chosen
        points = ", ".join(f"{name} = {value}" for name, value in chosen.items())
        self.week.configure(
            f'[late]\npolicy = "{policy}"\npercent_per_day = 10\n'
            f"[labs.{LAB}]\ndue = 2026-02-{DUE:02}\npoints = {{{points}}}"
        )

    @rule(points=st.sampled_from([3, 6]))
    def release_again(self, points):
        self.week.edit_lab("lab.py", f"points={self.model.own['double']}", f"points={points}")
        self.run("release")
        self.model.own["double"] = points

    @rule()
    def regrade(self):
        self.run("grade", "--no-sandbox")

    @invariant()
    def everything_agrees_and_every_move_was_listed(self):
        week, marks, facts = self.week, self.model.marks(), self.week.facts()
        said = week.export()[0].out
        if "has not been graded yet" in said:  # a change of policy has called on an older file
            self.said += said
            said, facts = week.regrade().out, week.facts()
        assert {
            r["student"]: float(r["score"]) if r["score"] else None for r in week.rows()
        } == marks
        pages = {id: re.search(r"for \w+ (No mark|[\d.]+)", p)[1] for id, p in week.pages().items()}
        assert pages == {id: "No mark" if m is None else f"{m:g}" for id, m in marks.items()}
        self.check_report(marks)
        assert week.facts() == facts
        for student, mark in self.told.items():
            assert marks.get(student) == mark or re.search(f"{student}: .* -> ", self.said + said)
        self.told, self.said = marks, ""

    def check_report(self, marks):
        self.week.run("report")
        report = text_of((self.week.folder / f"reports/{LAB}.html").read_text(encoding="utf-8"))
        assert f"of {len(marks)} graded" in report
        final = [mark for mark in marks.values() if mark is not None]
        if all(marks[s] is not None for s in marks if self.model.counted(s)) and final:
            shown = map(float, re.search(r"Median (\S+) and mean (\S+),", report).groups())
            for one, other in zip(
                shown, (statistics.median(final), statistics.mean(final)), strict=True
            ):
                assert abs(one - other) < 0.0051


@pytest.mark.parametrize("terms", [3, pytest.param(12, marks=pytest.mark.thorough)])
def test_any_term_agrees_with_the_model(week, tmp_path_factory, terms):
    run_state_machine_as_test(
        lambda: Term(week.copy(tmp_path_factory.mktemp("term"))),
        settings=settings(max_examples=terms, stateful_step_count=20),
    )
