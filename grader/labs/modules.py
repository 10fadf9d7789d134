"""Importing a lab's modules from a Content's folders.

Python keeps one module of each name, but a course, its editions and the package may each have
their own. So every lab imports afresh, with its own data sets behind `grader.authoring.dataset`.
"""

import ast
import builtins
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from grader.errors import GraderError, SourceError
from grader.labs.content import NOTEBOOK, Content
from grader.labs.definitions import PACKAGES, definitions, is_own, parse
from grader.runtime.fetching import DataError
from grader.runtime.probes import Scope


class PassiveCheckpoint:
    """`checkpoint`, where a lab runs as plain Python with its solutions: it only keeps figures."""

    def __init__(self) -> None:
        self.figures: dict[str, Any] = {}

    def record(self, **figures: Any) -> None:
        self.figures |= figures

    def summary(self, problems: Sequence[str] = ()) -> None:
        pass

    def unfinished(self, names: Sequence[str]) -> list[str]:
        return []


class Importer:
    def __init__(self, content: Content, supplied: Mapping[str, Any]) -> None:
        self.content, self.supplied = content, supplied
        self.modules: dict[Path, ModuleType] = {}

    def load(self, path: Path) -> Scope:
        """A module's globals. Of a notebook source, only the definitions are run."""
        if path not in self.modules:
            self.modules[path] = module = self.empty(path)
            if path.name != NOTEBOOK:
                execute(path.read_text(encoding="utf-8-sig"), path, vars(module))
            else:
                parts = {(d.line, d.source) for d in definitions(path).values()}
                for line, source in sorted(parts):
                    execute("\n" * (line - 1) + source, path, vars(module))
        return vars(self.modules[path])

    def run(self, notebook: Path, *, partly: bool = False) -> DataError | None:
        """Every cell of a notebook source, in order.

        With `partly`, it passes over what needs a download that fails, and returns that failure.
        """
        scope, failure = vars(self.empty(notebook)), None
        for node in parse(notebook.read_text(encoding="utf-8-sig"), notebook).body:
            with blamed_on(notebook):
                try:
                    exec(compile(ast.Module([node], []), notebook, "exec"), scope)
                except (DataError, NameError) as error:
                    failure = failure or (error if isinstance(error, DataError) else None)
                    if not (partly and failure):
                        raise
        return failure

    def empty(self, path: Path) -> ModuleType:
        module = ModuleType(f"{path.parent.name}.{path.stem}")
        extra = {"__import__": self.import_, "display": print}
        vars(module).update(self.supplied, __file__=str(path), __builtins__=vars(builtins) | extra)
        return module

    def import_(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        if is_own(module := "." * level + name):
            if (path := self.content.module(module, Path(scope["__file__"]))) is None:
                raise ModuleNotFoundError(f"there is no module {module}")
            self.load(path)
            return self.modules[path]
        found = __import__(name, scope, None, names or (), level)
        if name == "grader.authoring" and names:
            return SimpleNamespace(**vars(found) | dict(self.supplied))
        return found


def execute(source: str, path: Path, scope: Scope) -> None:
    with blamed_on(path):
        exec(compiled(source, path), scope)


@cache
def compiled(source: str, path: Path) -> CodeType:
    try:
        return compile(source, path, "exec")
    except SyntaxError as error:
        raise SourceError(path, error.lineno or 1, error.msg) from None


@contextmanager
def blamed_on(path: Path, line: int = 1) -> Iterator[None]:
    """Report an exception in a lab's own code by file and line."""
    try:
        yield
    except (GraderError, DataError):
        raise
    except Exception as error:
        frames = [
            (frame.f_code.co_filename, number)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_builtins is not vars(builtins)
            and set(PACKAGES) & set(Path(frame.f_code.co_filename).parts)
        ]
        file, line = frames[-1] if frames else (str(path), line)
        raise SourceError(file, line, f"{type(error).__name__}: {error}") from None
