"""Lab -> Exam."""

import pickle
import re
from functools import cache

from grader.answers.statements import statements_of
from grader.answers.work import Release, fingerprints
from grader.build.notebooks import VERSIONS, Build
from grader.labs.content import Content
from grader.labs.lab import Lab
from grader.labs.linking import blamed_on, definitions, joined
from grader.labs.measuring import keep_current
from grader.labs.reading import read_lab
from grader.marking.exam import Exam, Given, Task, exam_key
from grader.runtime.probing import Probe, arguments


def set_exam(content: Content, name: str, seed: str) -> Exam:
    build = Build(read_lab(content, name))
    lab, bench = build.lab, build.bench
    keep_current(lab)

    @cache
    def pickled(inputs: str) -> bytes:
        with blamed_on(bench.checks_path):
            values = arguments(Probe("", inputs), bench.kit)
            try:
                return pickle.dumps(values)
            except pickle.PicklingError:
                return b""  # a lambda among them: the sandbox builds these from their source

    for check in build.checks:
        bench.confirm_baselines(check)
    tasks = {
        visible.name: Task(
            visible,
            secret,
            inputs=tuple(pickled(probe.inputs) for probe in secret.probes + secret.real),
            kit=joined(bench.support([secret], inputs=False)),
            reference=joined(lab.link([visible.name])),
        )
        for visible, secret in zip(build.checks, bench.freeze(seed), strict=True)
    }
    return Exam(
        key=exam_key(content, name, seed),
        lab=name,
        title=lab.title,
        stem=lab.stem,
        points=lab.points,
        tasks=tasks,
        release=release_of(build),
        given=given_by(lab),
        variables=frozenset(build.provided.made_in) - build.provided.defined,
        megabytes=lab.megabytes,
    )


def given_by(lab: Lab) -> dict[str, Given]:
    return {
        d.name: Given(
            d.clean, d.uses, frozenset().union(*(s.modules for s in statements_of(d.clean)))
        )
        for d in lab.link(definitions(lab.source), without=lab.functions)
    }


def release_of(build: Build) -> Release:
    lab = build.lab
    handed_out = [cell for version in VERSIONS[:2] for cell in build.notebook(version)["cells"]]
    texts = [cell["source"].strip() for cell in handed_out]
    ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in handed_out]
    return Release(
        lab=lab.name,
        functions={name: graded_functions(lab.content, name) for name in lab.content.labs()}
        | {lab.name: tuple(lab.functions)},
        fingerprints=fingerprints(c["source"] for c in handed_out if c["cell_type"] == "code"),
        questions={name: texts[ids.index(name) - 1] for name in lab.questions},
        prose=frozenset(c["source"].strip() for c in handed_out if c["cell_type"] == "markdown"),
    )


def graded_functions(content: Content, name: str) -> tuple[str, ...]:
    """Without reading the lab in full, so that a fault in another lab does not stop this one."""
    text = (content.folder(name) / "lab.py").read_text(encoding="utf-8-sig")
    return tuple(re.findall(r'(?ms)^# %%[^\n]*role="answer".*?^def (\w+)', text))
