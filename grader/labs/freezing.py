"""Running a lab's probes on its reference and its mistakes, to get checks that need neither."""

import re
from dataclasses import replace

from grader.errors import SourceError
from grader.labs.challenges import challenge_of
from grader.labs.content import NOTEBOOK, SOURCES
from grader.labs.declarations import Case, Variant
from grader.labs.lab import Lab
from grader.labs.modules import blamed_on
from grader.labs.recording import Recorder
from grader.labs.suite import Suite, name_in_file, place_of
from grader.runtime.binding import method, owner
from grader.runtime.judging import Check, judge
from grader.runtime.matching import Mistake, gist, passes
from grader.runtime.probes import Outcome, Probe
from grader.runtime.probing import COMPARISONS, Watched, arguments, observe_all
from grader.runtime.values import form, plain, rounded, uncomparable

OUTCOMES_KEPT = 4  # for each mistake: enough to tell it from the others


def freeze(suite: Suite, *secret_seeds: str) -> list[Check]:
    """With no secret seed, these are the notebook's checks, which have no hidden case."""
    return [check_of(suite, name, *secret_seeds) for name in suite.lab.functions]


def check_of(suite: Suite, name: str, *secret_seeds: str) -> Check:
    lab, every, secret = suite.lab, suite.cases(name, *secret_seeds), bool(secret_seeds)
    cases = [case for case in every if secret or not case.probe.hidden]
    calls, needs = dependencies(suite, name, every)
    exercise, rules = lab.exercise(name), suite.challenge_rules(name)
    # Mistakes are told by the notebook's own probes, unless it takes a hidden one to show them.
    has_mistakes = not secret or any(case.probe.hidden for case in cases)
    variants = suite.variants(name) if has_mistakes else []
    recorder = Recorder(suite, () if secret else lab.functions[: lab.functions.index(name)])
    with recorder.listening(room=20_000):
        probes = [with_expected(suite, name, c.probe) for c in cases if not c.probe.figure]
    if not (probes or rules):
        raise suite.fault(name, f"{name} needs at least one case(...) that is not hidden")
    mistakes = [behaviour(suite, v, probes) for v in variants if probes and not v.right]
    with recorder.listening(room=5_000):
        for variant in sorted(variants, key=lambda v: not v.right) if calls else ():
            once = [replace(p, twice=False) for p in probes if not p.random]
            suite.observe(name, suite.answer_of(variant), once if recorder.room > 0 else [])
    return Check(
        name=name,
        parameters=list(exercise.parameters),
        probes=probes,
        real=[with_baseline(suite, name, c.probe) for c in cases if c.probe.figure],
        mistakes=[mistake for mistake in mistakes if mistake.fails],
        calls=calls,
        real_needs=needs,
        seconds=suite.generator(name).seconds,
        growth=lab.growth,
        recordings=recorder.recordings,
        is_value=bool(exercise.form),
        hidden=len(every) - len(cases),
        challenge=challenge_of(suite, name, rules, hidden=secret) if rules else None,
    )


def dependencies(suite: Suite, name: str, cases: list[Case]) -> tuple[list[str], list[str]]:
    """The earlier answers that this one calls, and those that prepare its real data."""
    lab = suite.lab
    earlier = lab.functions[: lab.functions.index(name)]
    used = lab.functions_used([(lab.source, owner(name))])
    calls = [n for n in used if n in earlier or owner(n) != owner(name)]
    needs = lab.functions_used(name_in_file(case.inputs) for case in cases if case.inputs)
    if late := [n for n in calls + needs if n not in earlier]:
        raise suite.fault(name, f"{name} and its real data cannot use {late[0]}: it is not earlier")
    if not lab.exercise(name).form and (
        values := [n for n in calls + needs if lab.exercise(n).form]
    ):
        raise suite.fault(name, f"{name} cannot use {values[0]}: that would give the value away")
    if used := lab.functions_used(name_in_file(case.via) for case in cases if case.via):
        raise suite.fault(name, f"a `via` calls only the answer it is given, not {used[0]}")
    for inputs in (case.inputs for case in cases if case.inputs):
        if any(data.large for data in lab.datasets_named(suite.inlined([inputs])).values()):
            problem = "is sent whole to each answer. Open a model or a large file in the `via`"
            raise suite.fault(name, f"what {inputs.__name__} returns {problem}")
    return ([] if lab.exercise(name).form else calls), needs


def with_expected(suite: Suite, name: str, probe: Probe) -> Probe:
    """The probe, with what the reference does on it, and the comparison that suits that."""
    reference, scope = Watched(suite.reference(name)), suite.scope(name)
    last = Watched(scope[probe.via]) if probe.via else reference

    def observed(probe: Probe) -> Outcome:
        with blamed_on(suite.lab.exercise(name).file):
            support = scope | {probe.via: last}
            return observe_all(reference, [probe], support, suite.generator(name).seconds)[0]

    outcome = observed(probe)
    if not outcome.error:
        args = arguments(probe, scope)
        key = next(
            k for k, c in COMPARISONS.items() if c.suits(last.result, args, reference.result)
        )
        if key:
            probe = COMPARISONS[key].fitted(replace(probe, comparison=key), last.result, args)
            if (outcome := observed(probe)).unsteady:
                outcome = observed(probe := replace(probe, seeded=True))
    if what := uncomparable(outcome.value):
        advice = "Give the case a `via` that returns numbers, strings or containers of them"
        raise suite.fault(name, f"{name} gives {what}, which cannot be compared. {advice}")
    probe = replace(
        probe,
        expected=rounded(probe.expected if probe.random else outcome.value),
        form=form(plain(reference.result)) if probe.via and not method(name) else "",
        tuples=outcome.tuples,
        clue=outcome.clue,
    )
    if not passes(probe, outcome):
        why = judge(Check(name, [], [replace(probe, hidden=False)]), [outcome]).message
        raise suite.fault(name, f"the reference {name} fails its own probe.\n{why}")
    return probe


def with_baseline(suite: Suite, name: str, probe: Probe) -> Probe:
    lab = suite.lab
    if (baseline := lab.content.baselines(lab.name).get(probe.figure)) is None:
        advice = f"run `grader baselines {lab.name} --write`"
        raise suite.fault(name, f"there is no baseline {probe.figure!r}: {advice}")
    return replace(probe, expected=baseline["value"], atol=baseline["tolerance"])


def confirm_baselines(suite: Suite, check: Check) -> list[Probe]:
    """The probes on real data. A baseline that the reference misses would fail every right answer.

    `grader baselines` cannot mend a superseded lab, so there the reference's own figure counts.
    """
    name, scope, confirmed = check.name, suite.scope(check.name), []
    for probe in check.real:
        with blamed_on(suite.lab.exercise(name).file):
            ready = arguments(probe, scope)
        [outcome] = observe_all(suite.reference(name), [probe], scope, 600, ready)
        if not (passes(probe, outcome) or outcome.error) and is_superseded(suite.lab):
            probe = replace(probe, expected=outcome.value)
        if not passes(probe, outcome):
            got, lab = outcome.detail or outcome.value, suite.lab.name
            problem = f"the reference gives {got} for {probe.figure}, not {probe.expected}"
            raise suite.fault(name, f"{problem}. Run `grader baselines {lab} --write`.")
        confirmed.append(probe)
    return confirmed


def is_superseded(lab: Lab) -> bool:
    """Whether it is a course's copy of one of our labs, from an earlier version."""
    own, today = (lab.content.roots[i] / SOURCES / lab.name / NOTEBOOK for i in (0, -1))
    return lab.source != own and lab.source.read_text("utf-8-sig") != today.read_text("utf-8-sig")


def behaviour(suite: Suite, variant: Variant, probes: list[Probe]) -> Mistake:
    outcomes = suite.observe(variant.of, suite.answer_of(variant), probes)
    if outcomes[-1].error == "Overran":
        raise SourceError(*place_of(variant.function), f"{variant.name} does not finish")
    for typo in (o for o in outcomes if re.match("NameError|AttributeError: module", o.detail)):
        raise SourceError(*place_of(variant.function), f"{variant.name} has a typo: {typo.detail}")
    if any(outcome.unsteady for outcome in outcomes):
        return Mistake(variant.name, variant.diagnosis, [0], [Outcome(unsteady=True)])
    fails = [i for i, outcome in enumerate(outcomes) if not passes(probes[i], outcome)]
    kept = [
        Outcome(rounded(o.value), o.error, gist(o), changed=o.changed, shared=o.shared)
        for o in (outcomes[i] for i in fails[:OUTCOMES_KEPT])
    ]
    return Mistake(variant.name, variant.diagnosis, fails, kept)
