"""Trying right answers, mistakes and mutants against the checks that a notebook holds."""

import time
from dataclasses import dataclass, field

from grader.audit.mutants import mutants
from grader.labs.freezing import Bench
from grader.labs.lab import Exercise, Lab
from grader.labs.linking import blamed_on
from grader.runtime.judging import Check, judge
from grader.runtime.matching import passes
from grader.runtime.probing import Answer, arguments, observe_all, supervised
from grader.runtime.verdicts import Status, Verdict

MUTANT_SECONDS = 1  # one that needs longer for a single small probe is looping
OTHER_SEEDS = ("audit 1", "audit 2", "audit 3")


@dataclass
class Tally:
    good: int = 0
    total: int = 0


@dataclass
class Finding:
    """The audit of one function."""

    name: str
    limit: float
    right: Tally = field(default_factory=Tally)
    mistakes: Tally = field(default_factory=Tally)
    mutants: Tally = field(default_factory=Tally)
    equivalent: int = 0
    slowest: float = 0  # the most processor time that a right answer took for one step
    problems: list[str] = field(default_factory=list)

    def count(self, tally: Tally, problem: str) -> None:
        tally.total += 1
        tally.good += not problem
        self.problems += [problem] if problem else []


def audit(lab: Lab) -> list[Finding]:
    bench = Bench(lab)
    path = bench.file("mistakes.py")
    equivalent = lab.load(path, ["EQUIVALENT"]).get("EQUIVALENT", {})
    findings = []
    for exercise, check, wider in zip(
        lab.exercises, bench.freeze(), bench.freeze(*OTHER_SEEDS), strict=True
    ):
        bench.confirm_baselines(check)
        finding = Finding(check.name, check.seconds)
        try_right_answers(bench, check, wider, finding)
        try_mistakes(bench, check, finding)
        try_mutants(bench, exercise, check, equivalent.get(check.name, {}), finding)
        findings.append(finding)
    return findings


def try_right_answers(bench: Bench, check: Check, wider: Check, finding: Finding) -> None:
    answers = {"the reference": bench.references[check.name]}
    answers |= {v.name: v.function for v in bench.variants if v.of == check.name and v.right}
    for name, answer in answers.items():
        verdict = judge(wider, bench.observe(check.name, answer, wider.probes))
        if verdict.status == Status.PASSED:
            verdict = timed(bench, check, answer, finding)
        finding.count(
            finding.right,
            f"{name} is refused: {verdict.message}" * (verdict.status != Status.PASSED),
        )


def timed(bench: Bench, check: Check, answer: Answer, finding: Finding) -> Verdict:
    with blamed_on(bench.checks_path):
        real = [([probe], arguments(probe, bench.kit)) for probe in check.real]
    outcomes = []
    for probes, ready in [(check.probes, []), *real]:
        start = time.process_time()
        outcomes += observe_all(answer, probes, bench.kit, check.limit(probes[0]), ready)
        finding.slowest = max(finding.slowest, time.process_time() - start)
    return judge(check, outcomes)


def try_mistakes(bench: Bench, check: Check, finding: Finding) -> None:
    for variant in bench.variants:
        if variant.of == check.name and not variant.right:
            verdict = judge(check, bench.observe(check.name, variant.function, check.probes))
            problem = "" if verdict.mistake == variant.name else f"is taken for {verdict.mistake}"
            problem = "passes" if verdict.status == Status.PASSED else problem
            finding.count(finding.mistakes, problem and f"the mistake {variant.name} {problem}")


def try_mutants(
    bench: Bench, exercise: Exercise, check: Check, equivalent: dict[str, str], finding: Finding
) -> None:
    survivors = set()
    for mutant in mutants(exercise.solution.clean):
        if not survives(bench, check, mutant.source):
            finding.count(finding.mutants, "")
        elif equivalent.get(mutant.line):
            finding.equivalent += 1
            survivors.add(mutant.line)
        else:
            finding.count(
                finding.mutants,
                f"a mutant passes (add a case, or list it in EQUIVALENT): {mutant.line}",
            )
    finding.problems += [
        f"no passing mutant is: {line}" for line in equivalent if line not in survivors
    ]


def survives(bench: Bench, check: Check, source: str) -> bool:
    scope = dict(bench.references)
    try:
        with supervised(MUTANT_SECONDS):
            exec(source, scope)
    except Exception:
        return False
    return all(
        passes(probe, observe_all(scope[check.name], [probe], bench.kit, MUTANT_SECONDS)[0])
        for probe in check.probes
    )
