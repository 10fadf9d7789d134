"""From the outcomes of a function's probes to a verdict that a student can act on."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from grader.runtime.matching import Mistake, is_tally, passes, recognise, surprise
from grader.runtime.probing import STOPPED, Outcome, Probe
from grader.runtime.symptoms import NOT_REPEATABLE, constant_error, symptom
from grader.runtime.values import SET, clip, difference, kind, show


@dataclass(frozen=True)
class Check:
    """Everything needed to judge one function, and nothing that solves it."""

    name: str
    parameters: list[str]
    probes: list[Probe]  # smallest first
    real: list[Probe] = field(default_factory=list)  # run once the others have passed
    mistakes: list[Mistake] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)  # earlier answers that this one builds on
    real_needs: list[str] = field(default_factory=list)  # those that prepare its real data
    seconds: float = 5  # of processor time: for all the small probes, and for each real one
    stretch: bool = False
    growth: int = 1  # how many times larger a course's own data are than the limit was set for

    def limit(self, probe: Probe) -> float:
        return self.seconds * (self.growth if probe.figure else 1)


def thaw(frozen: dict[str, Any]) -> Check:
    probes = {key: [Probe(**p) for p in frozen.get(key, [])] for key in ("probes", "real")}
    mistakes = [
        Mistake(**m | {"outcomes": [Outcome(**o) for o in m["outcomes"]]})
        for m in frozen.get("mistakes", [])
    ]
    return Check(**{**frozen, **probes, "mistakes": mistakes})


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    NOT_ATTEMPTED = "not_attempted"
    USED_REFERENCE = "used_reference"
    UNDECIDED = "undecided"  # it failed, but perhaps through no fault of its own


@dataclass(frozen=True)
class Verdict:
    status: Status
    evidence: str = ""  # the smallest failing input, what was expected and what came back
    diagnosis: str = ""
    mistake: str | None = None
    call: str = ""  # the failing call, to paste into a cell
    too_slow: bool = False  # right on small inputs, but over a limit on the real data

    @property
    def share(self) -> float:
        """Of the function's points."""
        return 1.0 if self.status == "passed" else 0.5 * self.too_slow

    @property
    def message(self) -> str:
        return "\n".join(filter(None, [self.evidence, self.diagnosis]))


def judge(check: Check, outcomes: list[Outcome]) -> Verdict:
    """`outcomes` follow the order of the small probes, then of the real ones."""
    probes = check.probes + check.real
    fails = [i for i, outcome in enumerate(outcomes) if not passes(probes[i], outcome)]
    if not fails:
        return Verdict(Status.PASSED)
    if any(outcome.unsteady for outcome in outcomes):
        named = [m for m in check.mistakes if m.outcomes[0].unsteady]
        name, diagnosis = (named[0].name, named[0].diagnosis) if named else NOT_REPEATABLE
        return Verdict(Status.WRONG, "Two identical calls gave different results.", diagnosis, name)

    probe, outcome = probes[fails[0]], outcomes[fails[0]]
    if outcome.error == "NotImplementedError":
        return Verdict(Status.NOT_ATTEMPTED, "It still reaches `raise NotImplementedError()`.")
    call = "" if probe.via else f"{check.name}({probe.inputs})"
    if outcome.error in STOPPED or (probe.figure and outcome.error == "MemoryError"):
        return replace(stopped(check, probe, outcome), call=call)
    if known := recognise(check.mistakes, probes, outcomes, fails):
        mistake, diagnosis = known.name or None, known.diagnosis
    else:
        mistake, diagnosis = symptom(probe, outcome)
        if mistake is None and not outcome.error:
            mistake, diagnosis = constant_error(probes, outcomes) or (None, "")
    evidence = f"{probe.story}:\n{outcome.detail or contrast(check, probe, outcome)}"
    return Verdict(
        Status.CRASHED if outcome.error else Status.WRONG, evidence, diagnosis, mistake, call
    )


def stopped(check: Check, probe: Probe, outcome: Outcome) -> Verdict:
    what = {
        "Overran": f"still running after {check.limit(probe):g} s of processor time",
        "KeyboardInterrupt": "still running when you interrupted it",
        "MemoryError": "ran out of memory",
    }[outcome.error]
    diagnosis = (
        "It is right on small inputs but too costly on the real data, which earns half marks. "
        "Look for work in a loop that could be done once, or a list that is searched or copied."
        if probe.figure
        else "This input is small, so look for a loop that never ends."
    )
    evidence = "\n".join([f"{probe.story}:", f"{what}.", *outcome.detail.splitlines()[1:]])
    return Verdict(Status.TIMEOUT, evidence, diagnosis, too_slow=bool(probe.figure))


def contrast(check: Check, probe: Probe, outcome: Outcome) -> str:
    """What was expected and what came back, narrowed to the part that differs."""
    expected, got, where = probe.expected, outcome.value, ""
    if outcome.changed:
        names = (
            [] if probe.via else [n for i, n in enumerate(check.parameters) if i in outcome.changed]
        )
        return f"the call changed {' and '.join(f'`{n}`' for n in names) or 'an argument'}."
    if probe.random and is_tally(got, expected):
        row = max(range(len(got)), key=lambda i: surprise(got[i], expected[i]))
        shares = [round(count / max(sum(got[row]), 1), 2) for count in got[row]]
        wanted = [round(p, 2) for p in expected[row]]
        where = f"{probe.parts[row]}, " if probe.parts else ""
        return f"{where}expected shares near {wanted}, got {shares} in {sum(got[row])} draws."
    if kind(expected) == kind(got) == "a set" and isinstance(got[SET], list):
        want, have = ({show(item) for item in value[SET]} for value in (expected, got))
        sides = {"your set lacks": want - have, "it should not hold": have - want}
        said = [clip(f"{text} {', '.join(sorted(xs))}") for text, xs in sides.items() if xs]
        return "\n".join(said) or "your set is not the one expected."
    found = difference(expected, got, probe.rtol, probe.atol)
    assert found is not None
    path = list(found.path)
    if probe.parts and path and isinstance(part := path.pop(0), int):
        expected, got, where = expected[part], got[part], f"in {probe.parts[part]}, "
    if path and max(len(show(expected)), len(show(got))) > 90:
        where += "at " + "".join(f"[{step}]" for step in path) + ", "
        expected, got = found.expected, found.got
    digits = 4 if show(expected) != show(got) else 9
    left, right = clip(show(expected, digits)), clip(show(got, digits))
    if len(where + left + right) < 60:
        return f"{where}expected {left}, got {right}."
    return f"{where.strip()}\nexpected {left}\n     got {right}".strip()
