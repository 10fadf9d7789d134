"""Calling an answer on a probe's inputs, and noting what happened."""

import contextlib
import os
import re
import signal
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from grader.runtime.values import Plain, clip, difference, plain

Answer = Callable[..., Any]
Scope = dict[str, Any]


@dataclass(frozen=True)
class Probe:
    story: str  # the inputs, in the lab's terms
    inputs: str  # the arguments, as Python source
    via: str = ""  # a function that is given the answer and the arguments; else a plain call
    expected: Plain = None
    rtol: float = 1e-5
    atol: float = 1e-9
    random: bool = False  # rows of tallies come back; `expected` holds their probabilities
    twice: bool = True  # whether a second call must give the same result
    parts: list[str] = field(default_factory=list)  # what to call each item of the result
    figure: str = ""  # the baseline that a probe on the real data reproduces


@dataclass(frozen=True)
class Outcome:
    value: Plain = None
    error: str = ""  # the type of the exception, if the call did not return
    detail: str = ""  # its message, and the student's lines that led to it
    missing: str = ""  # the variable or module that was not found
    changed: list[int] = field(default_factory=list)  # the arguments that the call changed
    unsteady: bool = False  # a second call, with the same inputs, gave another value


class Overran(BaseException):
    """An answer has used up its processor time."""


STOPPED = ("Overran", "KeyboardInterrupt")


def arguments(probe: Probe, scope: Scope) -> list[Any]:
    names = {"np": np, "Counter": Counter, "csr_matrix": csr_matrix}
    return list(eval(f"[{probe.inputs}]", names | scope))


def observe(answer: Answer, probe: Probe, make: Callable[[], list[Any]], kit: Scope) -> Outcome:
    """Run one probe. `make` gives fresh arguments; `kit` holds the probe's `via`."""

    def call(args: list[Any]) -> Plain:
        return plain(kit[probe.via](answer, *args) if probe.via else answer(*args))

    args = make()
    try:
        if probe.figure:
            return Outcome(call(args))
        before, value = plain(args), call(args)
        changed = [i for i, after in enumerate(plain(args)) if difference(before[i], after)]
        if probe.twice and not changed and difference(value, call(make()), probe.rtol, probe.atol):
            return Outcome(unsteady=True)
        return Outcome(value, changed=changed)
    except BaseException as error:
        return failure(error, kit)


def failure(error: BaseException, kit: Scope) -> Outcome:
    """An exception, with the lines of the student's notebook that led to it and no others."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "checkpoint" in frame.f_globals and frame.f_globals is not kit
    ]
    steps = traceback.StackSummary.extract(iter(frames[-3:]))
    lines = dict.fromkeys(f"  in {step.name}, line {step.lineno}: {step.line}" for step in steps)
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    text = clip(re.sub(r" at 0x\w+", "", str(error)))
    outcome = Outcome(error=name, detail="\n".join([f"{name}: {text}".strip(": "), *lines]))
    if isinstance(error, NameError | ImportError):
        return replace(outcome, missing=str(error.name or ""))
    return outcome


@contextlib.contextmanager
def supervised(seconds: float) -> Iterator[None]:
    """Discard what is printed and, where the system has a timer, stop a runaway answer."""

    def stop(*_: object) -> None:
        raise Overran

    with Path(os.devnull).open("w", encoding="utf-8") as sink, contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sink))
        stack.enter_context(contextlib.redirect_stderr(sink))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, stop))
            stack.callback(signal.setitimer, signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)
        yield


def observe_all(
    answer: Answer, probes: list[Probe], kit: Scope, seconds: float, ready: list[Any] | None = None
) -> list[Outcome]:
    """Run probes in this process, until one has to be stopped.

    Arguments from the real data are passed in `ready`, so that no answer is charged for them.
    """
    outcomes: list[Outcome] = []
    try:
        with supervised(seconds):
            for probe in probes:
                make = ready.copy if ready else partial(arguments, probe, kit)
                outcomes.append(observe(answer, probe, make, kit))
                if outcomes[-1].error in STOPPED:
                    break
    except (Overran, KeyboardInterrupt) as error:
        outcomes.append(Outcome(error=type(error).__name__))
    return outcomes[: len(probes)]
