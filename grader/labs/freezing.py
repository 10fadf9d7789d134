"""Running a lab's probes on its reference and its mistakes, to get checks that need neither."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from grader.authoring import Probes, Variant
from grader.errors import SourceError
from grader.labs.lab import Exercise, Lab
from grader.labs.linking import Definition, blamed_on, definitions
from grader.labs.recording import Recorder
from grader.runtime.judging import Check, judge
from grader.runtime.matching import Mistake, passes
from grader.runtime.probing import Answer, Outcome, Probe, Scope, Watched, arguments, observe_all
from grader.runtime.values import form, plain, rounded

VISIBLE_SEED = "visible"
OUTCOMES_KEPT = 4  # for each mistake: enough to tell it from the others


@dataclass(frozen=True)
class Bench:
    """A lab's checks.py and mistakes.py, loaded beside its reference solutions."""

    lab: Lab

    @property
    def checks_path(self) -> Path:
        return self.file("checks.py")

    def file(self, name: str) -> Path:
        if not (path := self.lab.folder / name).exists():
            raise SourceError(self.lab.source, 1, f"the lab needs a {name} beside it")
        return path

    @cached_property
    def kit(self) -> Scope:
        return self.lab.load(self.checks_path)

    @cached_property
    def references(self) -> Scope:
        return self.lab.load(self.lab.source, self.lab.functions)

    @cached_property
    def others(self) -> Scope:
        return self.lab.load(self.file("mistakes.py"))

    @cached_property
    def variants(self) -> list[Variant]:
        path = self.file("mistakes.py")
        found = [value for value in self.others.values() if isinstance(value, Variant)]
        for variant in found:
            line = definitions(path)[variant.name].line
            if variant.of not in self.lab.functions:
                raise SourceError(path, line, f"the lab has no function {variant.of!r}")
            if not variant.right and not variant.diagnosis:
                raise SourceError(path, line, "a mistake needs a docstring: its diagnosis")
        return found

    def probes_of(self, name: str) -> Probes:
        every = [probes for probes in self.kit.values() if isinstance(probes, Probes)]
        for stray in (probes for probes in every if probes.of not in self.lab.functions):
            line = stray.cases.__code__.co_firstlineno
            raise SourceError(self.checks_path, line, f"the lab has no function {stray.of!r}")
        found = [probes for probes in every if probes.of == name]
        if len(found) != 1:
            raise SourceError(self.checks_path, 1, f'there must be one @probes(of="{name}")')
        return found[0]

    def fault(self, name: str, problem: str) -> SourceError:
        line = self.probes_of(name).cases.__code__.co_firstlineno
        return SourceError(self.checks_path, line, problem)

    def cases(self, name: str, seeds: list[str]) -> list[Probe]:
        """The probes for each seed in turn, each once. They do not give the seed away."""
        probes, unique = self.probes_of(name), dict[tuple[str, str], Probe]()
        for seed in seeds:
            digest = hashlib.sha256(f"{seed}/{name}".encode()).digest()
            with blamed_on(self.checks_path):
                for probe in probes.cases(np.random.default_rng(list(digest))):
                    parts = probe.parts or ([] if probe.via else list(probes.parts))
                    # Tallies are slow to make, and repeating one shows as much as repeating all.
                    twice = not (probe.random and any(p.random for p in unique.values()))
                    probe = replace(probe, parts=parts, twice=twice)
                    unique.setdefault((probe.inputs, probe.via), probe)
        return list(unique.values())

    def observe(self, name: str, answer: Answer, probes: list[Probe]) -> list[Outcome]:
        with blamed_on(self.checks_path):
            return observe_all(answer, probes, self.kit, self.probes_of(name).seconds)

    def freeze(self, *secret_seeds: str) -> list[Check]:
        """Mistakes are for the notebook's own probes, on which the audit shows each to fail."""
        return [
            self.check(exercise, [VISIBLE_SEED, *secret_seeds]) for exercise in self.lab.exercises
        ]

    def check(self, exercise: Exercise, seeds: list[str]) -> Check:
        name, cases = exercise.name, self.cases(exercise.name, seeds)
        visible, earlier = len(seeds) == 1, self.lab.exercises[: self.lab.functions.index(name)]
        recorder = Recorder(earlier if visible else ())
        with recorder.listening(self.references, room=20_000):
            probes = self.with_expected(name, [probe for probe in cases if not probe.figure])
        real = [self.with_baseline(name, probe) for probe in cases if probe.figure]
        calls = [n for n in self.lab.functions_used([name]) if n != name]
        needs = self.lab.functions_used(map(inputs_name, real), self.checks_path)
        if late := [n for n in calls + needs if n not in [e.name for e in earlier]]:
            raise self.fault(
                name, f"{name} and its real data cannot use {late[0]}: it is not earlier"
            )
        if used := self.lab.functions_used([probe.via for probe in cases], self.checks_path):
            raise self.fault(name, f"a `via` calls only the answer it is given, not {used[0]}")
        variants = [variant for variant in self.variants if variant.of == name and visible]
        mistakes = [self.behaviour(variant, probes) for variant in variants if not variant.right]
        with recorder.listening(self.others, room=5_000):
            for variant in sorted(variants, key=lambda v: not v.right) if calls else ():
                once = [replace(p, twice=False) for p in probes if not p.random]
                self.observe(name, variant.function, once if recorder.room > 0 else [])
        return Check(
            name=name,
            parameters=list(exercise.parameters),
            probes=probes,
            real=real,
            mistakes=[mistake for mistake in mistakes if mistake.fails],
            calls=calls,
            real_needs=needs,
            seconds=self.probes_of(name).seconds,
            growth=self.lab.growth,
            recordings=recorder.recordings,
        )

    def with_expected(self, name: str, cases: list[Probe]) -> list[Probe]:
        probes = []
        if not cases:
            raise self.fault(name, f"{name} needs at least one case(...)")
        reference = Watched(self.references[name])
        for probe in cases:
            [outcome] = self.observe(name, reference, [probe])
            expected = rounded(probe.expected if probe.random else outcome.value)
            given = form(plain(reference.result)) if probe.via else ""
            probes.append(replace(probe, expected=expected, form=given))
            if not passes(probes[-1], outcome):
                why = judge(Check(name, [], probes[-1:]), [outcome]).message
                raise self.fault(name, f"the reference {name} fails its own probe.\n{why}")
        return probes

    def with_baseline(self, name: str, probe: Probe) -> Probe:
        baseline = self.lab.content.baselines(self.lab.name).get(probe.figure)
        if baseline is None:
            advice = f"measure it, then run `grader baselines {self.lab.name} --write`"
            raise self.fault(name, f"there is no baseline {probe.figure!r}: {advice}")
        return replace(probe, expected=baseline["value"], atol=baseline["tolerance"])

    def confirm_baselines(self, check: Check) -> None:
        """A baseline that the reference does not reproduce would fail every right answer."""
        for probe in check.real:
            with blamed_on(self.checks_path):
                ready = arguments(probe, self.kit)
            [outcome] = observe_all(self.references[check.name], [probe], self.kit, 600, ready)
            if not passes(probe, outcome):
                got, lab = outcome.detail or outcome.value, self.lab.name
                problem = f"the reference gives {got} for {probe.figure}, not {probe.expected}"
                raise self.fault(check.name, f"{problem}. Run `grader baselines {lab} --write`.")

    def behaviour(self, variant: Variant, probes: list[Probe]) -> Mistake:
        outcomes = self.observe(variant.of, variant.function, probes)
        if outcomes[-1].error == "Overran":
            raise self.fault(variant.of, f"the mistake {variant.name} does not finish")
        for typo in (o for o in outcomes if re.match("NameError|AttributeError: module", o.detail)):
            line = variant.function.__code__.co_firstlineno
            raise SourceError(
                self.file("mistakes.py"), line, f"{variant.name} has a typo: {typo.detail}"
            )
        if any(outcome.unsteady for outcome in outcomes):
            return Mistake(variant.name, variant.diagnosis, [0], [Outcome(unsteady=True)])
        fails = [i for i, outcome in enumerate(outcomes) if not passes(probes[i], outcome)]
        kept = [
            Outcome(rounded(outcomes[i].value), outcomes[i].error, changed=outcomes[i].changed)
            for i in fails[:OUTCOMES_KEPT]
        ]
        return Mistake(variant.name, variant.diagnosis, fails, kept)

    def support(self, checks: list[Check], *, inputs: bool) -> list[Definition]:
        """The code that probes run besides the answer: each `via`, and what prepares real data."""
        names = [probe.via for check in checks for probe in check.probes + check.real]
        names += [inputs_name(probe) for check in checks for probe in check.real if inputs]
        return self.lab.link(names, self.checks_path, without=self.lab.functions)


def inputs_name(probe: Probe) -> str:
    return probe.inputs.strip("*()")
