"""Following `from baselines...` and `from notebooks...` imports to the definitions they name.

A notebook is one file, and a sandbox cannot read the lab. So a lab's files are never imported:
the definitions that are needed are gathered as source, and share one scope.
"""

import ast
import re
import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from grader.errors import GraderError, SourceError
from grader.labs.content import Content
from grader.names import first_line
from grader.runtime.fetching import DataError
from grader.runtime.probing import Scope
from grader.runtime.scopes import names_in

SUPPLIED = ("checkpoint", "dataset", "colab_versions")
DEFINES = (ast.FunctionDef, ast.ClassDef)
MARKUP = re.compile(r"^ *(### (BEGIN|END) SOLUTION|# TODO.*(\n *#(?!##).*)*)\n?", re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    """A top-level import, constant, function or class."""

    name: str
    source: str
    uses: frozenset[str]
    path: Path
    line: int
    module: str = ""  # for an import of a lab's own code, the module that defines it

    @property
    def is_import(self) -> bool:
        return self.source.startswith(("import ", "from "))

    @property
    def is_solution(self) -> bool:
        return "### BEGIN SOLUTION" in self.source

    @property
    def clean(self) -> str:
        """Without the marks that make it an exercise."""
        return MARKUP.sub("", self.source).rstrip()


def own_module(node: ast.stmt) -> str:
    module = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
    return module if module.startswith(("baselines.", "notebooks.")) else ""


def parse(source: str, path: Path, start: int = 1) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise SourceError(path, start - 1 + (error.lineno or 1), error.msg) from None


def definitions(path: Path) -> dict[str, Definition]:
    return _definitions(path, path.read_text(encoding="utf-8-sig"))


@cache
def _definitions(path: Path, text: str) -> dict[str, Definition]:
    lines, found = text.split("\n"), dict[str, Definition]()
    for node in parse(text, path).body:
        start, end = first_line(node), node.end_lineno or node.lineno
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                head = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
                name = alias.asname or alias.name.split(".")[0]
                source = f"{head}import {ast.unparse(alias)}"
                if own_module(node) and alias.asname:
                    raise SourceError(path, start, f"import {alias.name} under its own name")
                if name not in SUPPLIED:
                    found[name] = Definition(
                        name, source, frozenset(), path, start, own_module(node)
                    )
        elif isinstance(node, DEFINES) or is_constant(node, lines):
            end += "".join(lines[end : end + 1]).strip() == "### END SOLUTION"
            source = "\n".join(lines[start - 1 : end])
            binds, uses = names_in(source)
            for name in [node.name] if isinstance(node, DEFINES) else sorted(binds):
                if name in found:
                    raise SourceError(
                        path, start, f"{name} is defined on line {found[name].line} too"
                    )
                found[name] = Definition(name, source, uses, path, start)
    return found


def is_constant(node: ast.stmt, lines: list[str]) -> bool:
    """Any assignment in a module; in a notebook, only one in a setup cell."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    marker = next((line for line in reversed(lines[: node.lineno]) if line.startswith("# %%")), "")
    return not marker or 'role="setup"' in marker


def resolve(content: Content, definition: Definition) -> Definition:
    while definition.module:
        path = content.find(definition.module.replace(".", "/") + ".py")
        if path is None or definition.name not in definitions(path):
            problem = f"{definition.module} has no function, class or constant {definition.name}"
            raise SourceError(definition.path, definition.line, problem)
        definition = definitions(path)[definition.name]
    return definition


def link(
    content: Content, path: Path, names: Iterable[str], without: Collection[str] = ()
) -> list[Definition]:
    """The definitions of `names`, as the file at `path` sees them, and all that they use."""
    seen: dict[str, Definition] = {}
    ordered: list[Definition] = []
    defined_in, resolved = cache(definitions), cache(partial(resolve, content))

    def visit(file: Path, name: str) -> None:
        if name in without or name not in defined_in(file):
            return
        definition = resolved(defined_in(file)[name])
        if (other := seen.get(name)) is None:
            seen[name] = definition
            for used in sorted(definition.uses):
                visit(definition.path, used)
            ordered.append(definition)
        elif other.source != definition.source:
            problem = f"{name} shares a scope with another {name} ({other.path}:{other.line})"
            raise SourceError(definition.path, definition.line, f"{problem}: rename one")

    for name in names:
        visit(path, name)
    return sorted(ordered, key=lambda definition: not definition.is_import)


def joined(linked: Iterable[Definition]) -> str:
    """Definitions as the text of one cell."""
    linked = list(linked)
    imports = sorted({d.source for d in linked if d.is_import}, key=lambda s: (s[0] == "f", s))
    others = dict.fromkeys(d.clean for d in linked if not d.is_import)
    return "\n\n\n".join(filter(None, ["\n".join(imports), *others]))


def run(linked: Iterable[Definition], scope: Scope) -> Scope:
    for definition in linked:
        with blamed_on(definition.path):
            padded = "\n" * (definition.line - 1) + definition.source
            exec(compile(padded, definition.path, "exec"), scope)
    return scope


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Report an exception in a lab's own code by file and line."""
    try:
        yield
    except (GraderError, DataError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        labs = [f for f in frames if {"baselines", "source"} & set(Path(f.filename).parts[-3:-1])]
        file, line = (labs[-1].filename, labs[-1].lineno or 1) if labs else (str(path), 1)
        raise SourceError(file, line, f"{type(error).__name__}: {error}") from None
