"""A lab's exercise files, imported beside its reference solutions."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from grader.errors import SourceError
from grader.labs.content import PACKAGE
from grader.labs.declarations import Case, CaseGenerator, ChallengeRules, Variant
from grader.labs.definitions import Definition, definitions
from grader.labs.lab import Lab
from grader.labs.linking import NameInFile, link
from grader.labs.modules import Importer, blamed_on
from grader.labs.quiz import value_cases
from grader.runtime.binding import bind, method, owner, to_probe
from grader.runtime.probes import Function, Outcome, Probe, Scope
from grader.runtime.probing import observe_all

VISIBLE_SEED = "visible"
Declared = TypeVar("Declared", CaseGenerator, Variant)


def place_of(function: Function) -> tuple[Path, int]:
    code = getattr(function, "__wrapped__", function).__code__
    return Path(code.co_filename), code.co_firstlineno


def name_in_file(function: Function) -> NameInFile:
    path, line = place_of(function)
    if function.__qualname__ not in definitions(path):
        problem = "a probe's `via` and `inputs` are functions at the top level of a file"
        raise SourceError(path, line, problem)
    return path, function.__name__


def functions_in(cases: Iterable[Case]) -> list[Function]:
    """What they run besides the answer."""
    return [function for case in cases for function in (case.via, case.inputs) if function]


@dataclass(frozen=True)
class Suite:
    lab: Lab
    # For each exercise, the functions that its probes have named so far.
    named: dict[str, Scope] = field(default_factory=dict)

    @cached_property
    def importer(self) -> Importer:
        return self.lab.importer()

    def modules(self) -> list[Path]:
        """Import the solutions and the exercises' files. Returns every file that this loads."""
        for exercise in self.lab.exercises:
            self.importer.load(exercise.solution.path)
            self.module(exercise.name)
        return list(self.importer.modules)

    @cached_property
    def digest(self) -> str:
        """Of all that the checks are made from: the code that is imported, and the data."""
        files = [*Suite(self.lab).modules(), *(PACKAGE / "runtime").glob("*.py")]
        texts = sorted(path.read_text(encoding="utf-8-sig") for path in files)
        data = sorted((name, data.digest) for name, data in self.lab.datasets.items())
        return hashlib.sha256(repr((self.lab.functions, texts, data)).encode()).hexdigest()[:16]

    def reference(self, name: str) -> Function:
        """As a probe is given it."""
        exercise = self.lab.exercise(name)
        found = to_probe(self.importer.load(exercise.solution.path), name, bool(exercise.form))
        if found is None:
            raise SourceError(self.lab.source, exercise.line, f"{name} cannot be None")
        return found

    def in_place_of(self, name: str, function: Function) -> Function:
        """Another implementation, as a probe is given it: a method needs its class around it."""
        if not method(name):
            return function
        parent: Any = self.reference(name)
        scope = {owner(name): type(owner(name), (parent,), {})}
        bind(scope, name, function)
        return scope[owner(name)]

    def answer_of(self, variant: Variant) -> Function:
        return self.in_place_of(variant.of, variant.function)

    def module(self, name: str) -> Scope:
        """The exercise's own file. A value needs none."""
        exercise = self.lab.exercise(name)
        if not (exercise.file.exists() or exercise.form):
            file = exercise.file.relative_to(self.lab.folder).as_posix()
            raise SourceError(self.lab.source, exercise.line, f"{name} needs its probes, in {file}")
        return self.importer.load(exercise.file) if exercise.file.exists() else {}

    def declared(self, name: str, kind: type[Declared]) -> list[Declared]:
        every = (*self.lab.exercises, *self.lab.skipped)
        names = list(dict.fromkeys(e.name for e in every if owner(e.name) == owner(name)))
        meant = {key: n for n in names for key in (n, method(n)) if key}
        meant |= {"": name} if names == [name] else {}
        found = [value for value in self.module(name).values() if isinstance(value, kind)]
        for stray in (value for value in found if value.of not in meant):
            problem = f"this file is for {', '.join(names)}, and not for {stray.of!r}"
            problem = problem if stray.of else f'say which method it is for: of="{method(name)}"'
            raise SourceError(*place_of(stray.function), problem)
        return [replace(value, of=name) for value in found if meant[value.of] == name]

    def variants(self, name: str) -> list[Variant]:
        found = self.declared(name, Variant)
        for mute in (variant for variant in found if not (variant.right or variant.diagnosis)):
            problem = "a mistake needs a docstring: its diagnosis"
            raise SourceError(*place_of(mute.function), problem)
        return found

    def generator(self, name: str) -> CaseGenerator:
        exercise, found = self.lab.exercise(name), self.declared(name, CaseGenerator)
        if (form := exercise.form) and not found:
            return CaseGenerator(name, lambda _: value_cases(form, self.reference(name)()))
        if len(found) != 1:
            raise SourceError(exercise.file, 1, f"{name} needs one function marked @probes")
        return found[0]

    def fault(self, name: str, problem: str) -> SourceError:
        if self.lab.exercise(name).form:
            return SourceError(self.lab.source, self.lab.exercise(name).line, problem)
        return SourceError(*place_of(self.generator(name).function), problem)

    def yielded(self, name: str, seed: str) -> list[Case | ChallengeRules]:
        """They do not give the seed away."""
        exercise, digest = self.lab.exercise(name), hashlib.sha256(f"{seed}/{name}".encode())
        with blamed_on(*(self.lab.source, exercise.line) if exercise.form else (exercise.file, 1)):
            return list(self.generator(name).function(np.random.default_rng(list(digest.digest()))))

    def challenge_rules(self, name: str) -> ChallengeRules | None:
        return next(
            (c for c in self.yielded(name, VISIBLE_SEED) if isinstance(c, ChallengeRules)), None
        )

    def cases(self, name: str, *secret_seeds: str) -> list[Case]:
        """Each once: the notebook's, then the hidden ones, then those of the secret seeds."""
        generator, unique = self.generator(name), dict[tuple[str, str], Case]()
        for seed in (VISIBLE_SEED, *secret_seeds):
            cases = [case for case in self.yielded(name, seed) if isinstance(case, Case)]
            for case in sorted(cases, key=lambda case: case.probe.hidden):
                probe = case.probe
                if method(name) and not probe.via:
                    raise self.fault(
                        name, "a method's case needs a `via`, which is given the class"
                    )
                parts = probe.parts or ([] if probe.via else list(generator.parts))
                # Tallies are slow to make, and repeating one shows as much as repeating all.
                twice = not (probe.random and any(c.probe.random for c in unique.values()))
                probe = replace(probe, parts=parts, twice=twice, new_result=generator.new_result)
                unique.setdefault((probe.inputs, probe.via), replace(case, probe=probe))
        cases = list(unique.values())
        self.named.setdefault(name, {}).update({f.__name__: f for f in functions_in(cases)})
        return cases

    def for_notebook(self, name: str) -> list[Function]:
        """What a checkpoint runs besides the answer."""
        rules = self.challenge_rules(name)
        return functions_in(self.cases(name)) + ([rules.public, rules.metric] if rules else [])

    def scope(self, name: str) -> Scope:
        if name not in self.named:
            self.cases(name)
        return self.named[name]

    def inlined(self, functions: list[Function], *others: NameInFile) -> list[Definition]:
        """Their source, without that of the answers."""
        wanted = [*map(name_in_file, functions), *others]
        return link(self.lab.content, wanted, without=self.lab.cell_names)

    def observe(self, name: str, answer: Function, probes: list[Probe]) -> list[Outcome]:
        with blamed_on(self.lab.exercise(name).file):
            return observe_all(answer, probes, self.scope(name), self.generator(name).seconds)
