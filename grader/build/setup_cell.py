"""The folded cell that makes a notebook stand alone: runtime, probes and frozen values."""

import ast
import json
import re
import textwrap
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from itertools import chain
from typing import Any

from grader.build.provided import Provided, without_own_imports
from grader.build.secrecy import require_secrecy
from grader.labs.content import PACKAGE
from grader.labs.definitions import Definition, imported
from grader.labs.figures import declared
from grader.labs.lab import Lab
from grader.labs.linking import joined
from grader.labs.suite import Suite
from grader.runtime.judging import Check
from grader.runtime.scopes import imports_in, module_of
from grader.runtime.workspace import SETUP

RUNTIME = """
    values faults probes comparing frames tensors binding probing recordings matching symptoms
    edges verdicts scoring judging fetching views scopes history closing workspace examiner
    checkpoint
""".split()
TITLE = "#@title Setup: run this cell first (you do not need to read it)"
FIRST_OPTIMIZER = """

# The first optimizer imports more of PyTorch. Do that here: an import that is stopped stays broken.
torch.optim.SGD([torch.zeros(1)])"""

TEMPLATE = '''\
{title}
# It holds the checkpoints and the data loaders of {lab}, and installs nothing.
# To fold it again: in Colab, double-click its title. In JupyterLab, click the blue bar on its left.
def _require(**packages):
    def stopped(shell, kind, *_, **__):
        cell = shell.history_manager.input_hist_raw[-1]
        if kind is KeyboardInterrupt and ("checkpoint.ready(" in cell or "def _require(" in cell):
            print("\\nYou stopped this cell before its end. Run it again before you go on.")
        else:
            shell.showtraceback()

    if "get_ipython" in globals():
        get_ipython().set_custom_exc((KeyboardInterrupt,), stopped)

    class Missing(Exception):
        def _render_traceback_(self):
            return [str(self)]

    for module, package in packages.items():
        try:
            __import__(module)
        except Exception as error:
            advice = f"run %pip install {{package}} in a new cell, then restart"
            raise Missing(f"✗ {{package}} does not load ({{error}}): {{advice}}") from None


_require({libraries})

{own}


def _runtime():
{runtime}

    return locals()


def _probes():
{support}

    return locals()
{references}

# The inputs of each checkpoint, the right results, and the results that known mistakes give.
_frozen = r"""
{frozen}
"""


def _start(notebook):
    import json
    import types

    def apart(function, **scope):
        """Run a function in a scope of its own, where your variables cannot disturb it."""
        scope.update(__name__="__main__", __builtins__=__builtins__)
        scope.update(types.FunctionType(function.__code__, scope)())
        return scope

    frozen, runtime = json.loads(_frozen), apart(_runtime)
    data = {{name: runtime["DataSet"](**entry) for name, entry in frozen["data"].items()}}
    support = apart(_probes, dataset=data.__getitem__, colab_versions=frozen["colab"])
    return runtime["{checkpoint}"](frozen, support, notebook)


checkpoint = _start(globals())
{exports}
checkpoint.done()
print("Ready.")'''


def setup_cell(
    suite: Suite,
    checks: list[Check],
    provided: Provided,
    points: dict[str, float],
    *,
    workshop: bool,
) -> str:
    lab = suite.lab
    cell = next(cell for cell in lab.cells if cell.role == "setup")
    exported = provided.exported
    support = support_of(suite, provided)
    require_secrecy(lab, provided, support)
    exports = [f'{name} = checkpoint.support["{name}"]' for name in exported]
    references = ""
    if workshop:
        solutions = joined(exercise.solution for exercise in lab.exercises)
        references = f"\n\ndef _references():\n{indent(solutions)}\n\n    return locals()\n"
        exports += [
            "checkpoint.references = _references()",
            "use_reference = checkpoint.use_reference",
            "del _references",
        ]
    # The closing table has no row for what a student's notebook never measures.
    unmeasured = figures_of_skipped(lab) | provided.instructors_figures
    frozen = {
        "data": {name: lean(replace(data, local="")) for name, data in lab.handed_out.items()},
        "colab": lab.content.colab_versions(),
        "extras": lab.extras,
        "loaders": [loader.name for loader in loaders_in(lab, support)],
        "points": points,
        "cells": lean(provided.plan),
        "headlines": [name for name, figure in declared(lab).items() if figure.headline],
        "made_with": provided.made_with,
        "baselines": {
            name: {key: figure[key] for key in ("label", "value", "tolerance")}
            for name, figure in lab.content.baselines(lab.name).items()
            if name not in unmeasured and figure["value"] is not None
        },
        "checks": lean(checks),
    }
    own = without_own_imports(cell.text)
    modules = imports_in(ast.parse(f"import numpy\n{own}\n{joined(support)}").body)
    roots = {module.partition(".")[0] for module in modules}
    packages = [
        name for name in lab.content.colab_versions() if module_of(name) in roots
    ] + lab.extras
    return TEMPLATE.format(
        libraries=", ".join(f'{module_of(name)}="{name}"' for name in packages),
        title=TITLE,
        lab=lab.name,
        own=own + FIRST_OPTIMIZER * trains(provided, support),
        runtime=indent(runtime_source(*RUNTIME, *["workshop"] * workshop)),
        support=indent(joined(support)),
        references=references,
        frozen=as_json(frozen),
        checkpoint="WorkshopCheckpoint" if workshop else "Checkpoint",
        exports="\n".join(exports),
    )


def frozen_in(cell: str) -> Any:
    return json.loads(cell.partition('\n_frozen = r"""\n')[2].partition('\n"""\n')[0])


def support_of(suite: Suite, provided: Provided) -> list[Definition]:
    """What the checkpoints run besides the answers, and what the setup cell imports."""
    lab = suite.lab
    functions = [function for name in lab.functions for function in suite.for_notebook(name)]
    return suite.inlined(functions, *((lab.source, name) for name in provided.exported))


def trains(provided: Provided, support: list[Definition]) -> bool:
    """Whether the setup cell imports `torch`, and provided code uses one of its optimizers."""
    sources = [*provided.cells.values(), *(definition.source for definition in support)]
    return "torch" in provided.plan[SETUP].imports and any("optim." in text for text in sources)


def loaders_in(lab: Lab, support: list[Definition]) -> list[Definition]:
    """The functions that take no arguments, and open only models or large files."""
    return [
        d
        for d in support
        if re.search(rf"(?m)^def {d.name}\(\)", d.source)
        if (named := lab.datasets_named([d])) and all(data.large for data in named.values())
    ]


def figures_of_skipped(lab: Lab) -> set[str]:
    suite = Suite(replace(lab, exercises=lab.exercises + lab.skipped))
    return {case.probe.figure for exercise in lab.skipped for case in suite.cases(exercise.name)}


def indent(source: str) -> str:
    return textwrap.indent(source.replace("\n\n\n", "\n\n"), "    ")


def runtime_source(*modules: str) -> str:
    """The runtime's modules as one: their imports first, and each docstring as a heading."""
    imports, sections = zip(*map(imports_and_section, modules), strict=True)
    return "\n\n".join([joined(chain(*imports)), *sections])


@cache
def imports_and_section(module: str) -> tuple[list[Definition], str]:
    path = PACKAGE / "runtime" / f"{module}.py"
    text = path.read_text(encoding="utf-8")
    tree = ast.parse(text)
    head = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    body = "\n".join(text.split("\n")[head[-1].end_lineno :]).strip()
    imports = [d for node in head for d in imported(node, path) if "grader." not in d.source]
    return imports, f"# {ast.get_docstring(tree)}\n\n{body}"


def lean(value: Any) -> Any:
    """Dataclasses as dicts, without the fields that have their default."""
    if isinstance(value, list):
        return [lean(item) for item in value]
    if not is_dataclass(value):
        return value
    defaults = {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(value)
    }
    return {key: lean(item) for key, item in vars(value).items() if item != defaults[key]}


def as_json(frozen: dict[str, Any]) -> str:
    """JSON with a line for each probe, mistake and baseline."""
    text = json.dumps(frozen, ensure_ascii=False)
    keys = "|".join([*frozen, "recordings"])
    starts = (
        rf'\{{"story": |\{{"heading": |\{{"name": |"\w+": \{{"(?:label|title)": |"(?:{keys})": '
    )
    text = re.sub(rf"(?<!\\)({starts})", r"\n\1", text)
    return text.replace(" \n", "\n")
