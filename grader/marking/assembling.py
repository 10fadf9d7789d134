"""Lab -> Exam."""

import pickle
import re
from dataclasses import replace

from threadpoolctl import threadpool_limits

from grader.answers.release import Release, is_machinery
from grader.answers.statements import statements_of
from grader.build.notebooks import VERSIONS, Build, Json
from grader.build.reusing import visible_checks
from grader.build.setup_cell import loaders_in, support_of
from grader.labs.challenges import loaded
from grader.labs.content import NOTEBOOK, Content
from grader.labs.exercises import stubbed
from grader.labs.freezing import confirm_baselines, freeze
from grader.labs.lab import Lab
from grader.labs.linking import joined, link
from grader.labs.measuring import keep_current
from grader.labs.modules import blamed_on
from grader.labs.reading import read_lab
from grader.labs.skipping import NOTICE
from grader.labs.suite import Suite
from grader.marking.exam import Exam, HiddenSplit, Task, exam_key, installed, without_answer
from grader.marking.preloading import Preload
from grader.runtime.binding import method, owner
from grader.runtime.fetching import DataSet
from grader.runtime.probes import Probe
from grader.runtime.probing import arguments
from grader.runtime.scopes import module_of


def assemble_exam(content: Content, name: str, seed: str) -> Exam:
    keep_current(lab := read_lab(content, name))
    (suite := Suite(lab)).modules()  # a limit holds for the libraries that are loaded
    with threadpool_limits(1):  # probes are small, and idle threads spin
        return exam_of(suite, seed)


def exam_of(suite: Suite, seed: str) -> Exam:
    lab, secrets = suite.lab, freeze(suite, seed)
    content, name = lab.content, lab.name
    build = Build(lab, frozen=visible_checks(suite, secrets))

    made: dict[str, bytes] = {}  # several exercises may share their real data

    def pickled(name: str, probe: Probe) -> bytes:
        if probe.inputs not in made:
            with blamed_on(lab.exercise(name).file):
                values = arguments(probe, suite.scope(name))
            try:
                made[probe.inputs] = pickle.dumps(values)
            except pickle.PicklingError:  # a lambda: the sandbox builds these from their source
                made[probe.inputs] = b""
        return made[probe.inputs]

    secrets = [replace(check, real=confirm_baselines(suite, check)) for check in secrets]
    tasks = {
        visible.name: Task(
            visible,
            secret,
            calls=tuple(
                (without_answer(p), pickled(secret.name, p)) for p in secret.probes + secret.real
            ),
            vias=joined(suite.inlined([c.via for c in suite.cases(secret.name, seed) if c.via])),
            reference=reference_source(lab, visible.name),
            hidden_split=hidden_split(suite, visible.name),
        )
        for visible, secret in zip(build.checks, secrets, strict=True)
    }
    datasets = datasets_of(build)
    return Exam(
        key=exam_key(content, name, seed),
        lab=name,
        title=lab.title,
        stem=lab.stem,
        points=lab.points,
        tasks=tasks,
        release=release_of(build),
        datasets=datasets,
        libraries=tuple(content.colab_libraries()),
        strays={
            module_of(library): f"{library} is {installed(library)} here, and {version} in Colab"
            for library, version in content.colab_libraries().items()
            if installed(library) != version
        },
        megabytes=lab.megabytes,
        preload=preload_of(build, datasets),
    )


def reference_source(lab: Lab, name: str) -> str:
    """Never a value; and of a class, only this method and those that it builds on."""
    if lab.exercise(name).form:
        return ""
    so_far = lab.functions[: lab.functions.index(name) + 1]
    solved, top = [method(n) for n in so_far if owner(n) == owner(name)], owner(name)
    return joined(
        replace(d, source=stubbed(d.source, solved)) if method(name) and d.name == top else d
        for d in lab.link([top])
    )


def hidden_split(suite: Suite, name: str) -> HiddenSplit | None:
    if not (rules := suite.challenge_rules(name)):
        return None
    args, labels = loaded(suite, name, rules.hidden)
    return HiddenSplit(pickle.dumps(args), labels, joined(suite.inlined([rules.metric])))


def datasets_of(build: Build) -> dict[str, DataSet]:
    """Without a model or a large file that only provided cells open: no mark waits for it."""
    lab, suite = build.lab, build.suite
    functions = [function for name in lab.functions for function in suite.for_notebook(name)]
    opened = lab.datasets_named([*suite.inlined(functions), *lab.link(lab.cell_names)])
    return {name: data for name, data in lab.handed_out.items() if name in opened or not data.large}


def preload_of(build: Build, datasets: dict[str, DataSet]) -> Preload:
    lab = build.lab
    loaders = loaders_in(lab, support_of(build.suite, build.provided))
    loaders = [d for d in loaders if lab.datasets_named([d]).keys() <= datasets.keys()]
    source = joined(link(lab.content, [(d.path, d.name) for d in loaders]))
    modules = sorted(m for m in lab.imports if m.partition(".")[0] in lab.extras)
    modules += ["torch._dynamo"] * bool(modules)  # which the first optimiser would wait for
    return Preload(tuple(modules), source, tuple(d.name for d in loaders))


def release_of(build: Build) -> Release:
    lab = build.lab
    workshop, graded = (build.notebook(version)["cells"] for version in VERSIONS[:2])
    ids = [cell["id"] for cell in graded]
    code = [s for c in graded if c["cell_type"] == "code" for s in statements_of(c["source"])]
    stubs = {
        owner(e.name): statements_of(build.provided.with_imports(e.stub))[-1] for e in lab.exercises
    }
    return Release(
        lab=lab.name,
        functions={name: graded_functions(lab.content, name) for name in lab.content.labs()}
        | {lab.name: tuple(lab.functions)},
        stubs=stubs,
        provided=tuple(
            replace(s, provided=True)
            for s in code
            if s.fingerprint and not (is_machinery(s) or s.binds & stubs.keys())
        ),
        setup_code={
            name: statements_of(joined(lab.link([name], without=lab.cell_names)))
            for name in build.provided.exported
        },
        questions={q: graded[ids.index(q[:64]) - 1]["source"].strip() for q in lab.questions},
        lines=lines_of([workshop, graded], lab.questions)
        | dict.fromkeys(map(NOTICE.format, lab.functions), ""),
        values=frozenset(exercise.name for exercise in lab.exercises if exercise.form),
    )


def lines_of(notebooks: list[list[Json]], questions: list[str]) -> dict[str, str | None]:
    """A question goes with the cell above its answer's, and with the model answer below."""
    lines: dict[str, str | None] = {}
    for cells in notebooks:
        near = {
            i + step: name
            for i, cell in enumerate(cells)
            if (name := cell["metadata"].get("nbgrader", {}).get("grade_id")) in questions
            for step in ((-1, 0, 1) if cells is notebooks[0] else (-1, 0))
        }
        for i, cell in enumerate(cells):
            question = near.get(i, "") if cell["cell_type"] == "markdown" else None
            for line in filter(None, map(str.strip, cell["source"].split("\n"))):
                telling = len(line) > 8 and lines.get(line, question) == question
                lines[line] = question if telling else None
    return lines


def graded_functions(content: Content, name: str) -> tuple[str, ...]:
    """Without reading the lab in full, so that a fault in another lab does not stop this one."""
    text = (content.folder(name) / NOTEBOOK).read_text(encoding="utf-8-sig")
    first_name = r"^(?:def |class |from \S+ import )?(\w+)(?:\(|:| =|$)"
    return tuple(re.findall(rf'(?ms)^# ?%%[^\n]*role="answer".*?{first_name}', text))
