"""The `checkpoint` object of a notebook."""

import os
from dataclasses import replace
from typing import Any

from IPython.display import display

from grader.runtime.fetching import DataError
from grader.runtime.judging import Status, Verdict, judge, thaw
from grader.runtime.probing import Outcome, Scope, arguments, observe_all
from grader.runtime.values import Plain, clip, difference, plain, show
from grader.runtime.views import GOOD, LOOKS, WAITING, Card, table, verdict_card

USABLE = ("passed", "used_reference")


class Checkpoint:
    """Checks the notebook's answers, and keeps its figures for the closing table."""

    def __init__(self, frozen: dict[str, Any], kit: Scope, notebook: Scope) -> None:
        self.checks = {check["name"]: thaw(check) for check in frozen["checks"]}
        self.baselines: dict[str, dict[str, Any]] = frozen["baselines"]
        self.made_in: dict[str, str] = frozen["made_in"]
        self.kit, self.notebook = kit, notebook
        self.verdicts: dict[str, tuple[list[int], list[object], Verdict]] = {}
        self.figures: dict[str, Plain] = getattr(notebook.get("checkpoint"), "figures", {})

    def __call__(self, name: str) -> None:
        """Check one function, and say what to fix."""
        if name not in self.checks:
            self.say(Card(f"This lab's checkpoints are: {', '.join(self.checks)}.", WAITING, []))
            return
        self.verdicts.pop(name, None)
        verdict, calls = self.verdict(name), self.checks[name].calls
        first = self.remark(calls)
        if verdict.status not in (*USABLE, "not_attempted") and (
            unfinished := self.unfinished(calls)
        ):
            first = f"`{name}` builds on {unfinished}, which must pass first. Start there."
            verdict = replace(verdict, diagnosis="")  # it could be about the other's mistake
        self.say(verdict_card(name, verdict, first))
        if verdict.status != "passed" and "NBGRADER_EXECUTION" in os.environ:
            raise AssertionError(f"{name}: {verdict.status}\n{verdict.message}")

    def verdict(self, name: str) -> Verdict:
        """The verdict on the function as it is now. It is checked again whenever it has changed."""
        check = self.checks[name]
        involved = [self.notebook.get(n) for n in (name, *check.calls, *check.real_needs)]
        identities = list(map(id, involved))
        if name not in self.verdicts or self.verdicts[name][0] != identities:
            self.verdicts[name] = identities, involved, self.examine(name)
        return self.verdicts[name][2]

    def examine(self, name: str) -> Verdict:
        check, answer = self.checks[name], self.notebook.get(name)
        if not callable(answer):
            found = "is not defined" if answer is None else "has been overwritten with a value"
            return Verdict(
                Status.NOT_ATTEMPTED, f"`{name}` {found}. Run the cell with `def {name}`."
            )
        self.kit.update({n: self.notebook.get(n) for n in self.checks})
        outcomes = observe_all(answer, check.probes, self.kit, check.seconds)
        verdict = judge(check, outcomes)
        if verdict.status == "not_attempted" and (unfinished := self.unfinished(check.calls)):
            return replace(verdict, evidence=f"Finish {unfinished} first, then this one.")
        if verdict.status == "not_attempted":
            advice = "Put your code in place of that line, run its cell, then run this one again."
            return replace(verdict, diagnosis=advice)
        if verdict.status != "passed":
            return verdict
        passed = f"Right on all {len(outcomes)} test inputs."
        if unfinished := self.unfinished(check.real_needs):
            return Verdict(
                Status.PASSED, f"{passed} Its run on the real data waits for {unfinished}."
            )
        return self.on_real_data(name, outcomes, passed)

    def on_real_data(self, name: str, outcomes: list[Outcome], passed: str) -> Verdict:
        check = self.checks[name]
        for probe in check.real:
            try:
                ready = arguments(probe, self.kit)
            except DataError as error:
                return Verdict(Status.PASSED, f"{passed} It has not run on the real data. {error}")
            outcomes += observe_all(
                self.notebook[name], [probe], self.kit, check.limit(probe), ready
            )
            if (verdict := judge(check, outcomes)).status != "passed":
                return verdict
            self.figures[probe.figure] = outcomes[-1].value
            passed += (
                f" {probe.story}: {clip(show(outcomes[-1].value), 60)}, which fits the baseline."
            )
        return Verdict(Status.PASSED, passed)

    def unfinished(self, names: list[str]) -> str:
        return " and ".join(f"`{n}`" for n in names if self.verdict(n).status not in USABLE)

    def remark(self, names: list[str]) -> str:
        """Anything to say whenever these functions are used."""
        return ""

    def ready(self, *names: str) -> bool:
        """Whether a cell can run: these functions have passed, and these variables exist."""
        functions = [name for name in names if name in self.checks]
        absent = [name for name in names if name not in self.checks and name not in self.notebook]
        if unfinished := self.unfinished(functions):
            why = f"It needs {unfinished} to pass first. Come back and run it then."
        elif absent:
            why = f"It needs `{absent[0]}`, which a cell under “{self.made_in[absent[0]]}” makes. "
            why += "Run the cells from there down to this one."
        else:
            self.kit.update({n: self.notebook.get(n) for n in self.checks})
            if remark := self.remark(functions):
                self.say(Card(f"◇ {remark}", WAITING, []))
            return True
        self.say(Card("○ This cell is waiting", WAITING, [(why, False)]))
        return False

    def record(self, **figures: Any) -> None:
        """Keep figures for the closing table."""
        self.figures.update({name: plain(value) for name, value in figures.items()})

    def reproduces(self, name: str) -> bool:
        value, tolerance = self.baselines[name]["value"], self.baselines[name]["tolerance"]
        return name in self.figures and not difference(value, self.figures[name], atol=tolerance)

    def summary(self) -> None:
        """Show progress, and this notebook's figures beside the baselines."""
        progress, todo = [], 0
        for name, check in self.checks.items():
            sign, words, _ = LOOKS[status := self.verdict(name).status]
            progress.append([f"{sign} {name}" + " (stretch)" * check.stretch, words])
            todo += status != "passed" and not check.stretch
        figures = [["", "figure", "yours", "baseline"]]
        for name, baseline in self.baselines.items():
            mine = clip(show(self.figures[name]), 26) if name in self.figures else "not run"
            sign = "✓" if self.reproduces(name) else "✗" if name in self.figures else "○"
            figures.append([sign, baseline["label"], mine, clip(show(baseline["value"]), 26)])
        total = sum(not check.stretch for check in self.checks.values())
        save = (
            "Save before you download (Ctrl+S, or ⌘S), so that the file has your latest answers. "
            "In Colab, then choose File > Download > Download .ipynb."
        )
        blocks = [
            (table(progress), True),
            (table(figures) * bool(self.baselines), True),
            (save, False),
        ]
        colour = WAITING if todo else GOOD
        self.say(Card(f"{total - todo} of {total} functions passed", colour, blocks))

    def say(self, card: Card) -> None:
        display(card)
