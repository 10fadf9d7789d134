"""In the sandbox: run a student's statements as a notebook would, then call one answer."""

import __future__

import linecache
import pickle
import random
import sys
import types
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from grader.marking.preloading import opener, use_loaded
from grader.runtime.binding import borrow, owner, to_probe
from grader.runtime.probes import Outcome, Probe, Scope
from grader.runtime.probing import arguments, failure, observe, quiet_print
from grader.sandbox.child import Channel

COLAB = ["google", "google.colab"]
COLAB += [f"google.colab.{module}" for module in ("drive", "files", "output", "userdata")]


class Inert:
    """Stands in for what only a live notebook has. Anything may be done to it, to no effect."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__") or name == "toarray":
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return 0

    def __iter__(self) -> Any:
        return iter(())

    __getitem__ = __enter__ = __call__

    def __exit__(self, *_: object) -> None:
        return None


def run(source: str, name: str, scope: Scope) -> Scope:
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compiled(source, name), scope)
    return scope


@cache
def compiled(source: str, name: str) -> types.CodeType:
    code: types.CodeType = compile(source, name, "exec", __future__.annotations.compiler_flag)
    return code


@dataclass(frozen=True)
class Replay:
    name: str
    is_value: bool
    functions: tuple[str, ...]  # the lab's functions and classes
    support: str  # the probes' own code
    setup_code: str  # the Setup cell's, which has a scope of its own there too
    lent: tuple[str, ...]  # the names that the notebook gets from it
    data: dict[str, dict[str, bytes]]  # the files of each data set
    paths: dict[str, str]  # of the large ones
    loaders: tuple[str, ...]  # the functions that open those
    replacements: dict[str, str]  # for earlier functions: the source to use, for the student's
    preload = ("scipy.sparse",)  # for the probes: the fork server imports it once

    def __call__(self, channel: Channel) -> None:
        replay = self
        while True:
            replay = replay.serve(channel)

    def serve(self, channel: Channel) -> "Replay":
        """Report when ready; then on each statement or probe, until the next replay is sent."""
        notebook = types.ModuleType("__main__")
        sys.modules["__main__"], scope = notebook, vars(notebook)
        sys.modules.update(dict.fromkeys(COLAB, Inert()))  # type: ignore[arg-type]
        scope.update(dict.fromkeys(("checkpoint", "use_reference", "get_ipython"), Inert()))
        scope.update(print=quiet_print, display=quiet_print, exit=sys.exit, quit=sys.exit)
        random.seed(0)
        np.random.seed(0)

        start = {"__name__": "__main__", "dataset": opener(self.paths, self.data)}
        support, setup_code = (
            run(self.support, "<probes>", {**start}),
            run(self.setup_code, "<setup>", start),
        )
        for each in support, setup_code:
            use_loaded(each, self.loaders)
        scope.update({name: setup_code[name] for name in self.lent})
        pinned = {
            name: run(source, "<reference>", {"__name__": "__main__", "dataset": start["dataset"]})
            for name, source in self.replacements.items()
        }
        self.pin(scope, pinned)
        channel.send({})

        while not isinstance(message := channel.receive(), Replay):
            for step, given in message:
                if isinstance(step, Probe):
                    make = (
                        partial(pickle.loads, given) if given else partial(arguments, step, support)
                    )
                    answer = to_probe(scope, self.name, self.is_value) or Inert()
                    channel.send(vars(observe(answer, step, make, support)))
                    continue
                answers = {n: scope[n] for n in self.functions if callable(scope.get(n))}
                setup_code.update(answers)
                outcome = Outcome()
                try:
                    run(given, f"statement {step}", scope)
                except BaseException as error:
                    outcome = failure(error, support)
                # `perplexity = 6.25` does not take the function away.
                scope.update({n: f for n, f in answers.items() if not callable(scope.get(n))})
                self.pin(scope, pinned)
                found = to_probe(scope, self.name, self.is_value)
                is_own = found is not None and all(
                    found is not p.get(owner(self.name)) for p in pinned.values()
                )
                channel.send(vars(outcome) | {"value": is_own})
        return message

    def pin(self, scope: Scope, pinned: dict[str, Scope]) -> None:
        """The latest goes first, since a class that is missing comes whole from it."""
        for name, references in reversed(pinned.items()):
            use_loaded(references, self.loaders)
            borrow(scope, name, references)
