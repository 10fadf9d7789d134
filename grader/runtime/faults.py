"""Failures that need not be the answer's own, and so cost it no mark."""

import re
import sys
import traceback
from enum import StrEnum
from types import FrameType

# What Colab's Python has in the modules that answers use, and Python 3.11 lacks.
NEWER = re.compile(
    r"(attribute|import name) '(batched|sumprod|fma|binomialvariate|kde|kde_random|override)'"
    r"|'int' object has no attribute 'is_integer'|'copy' has no attribute 'replace'"
    r"|str\.replace\(\) takes no keyword"
)


class Fault(StrEnum):
    NONE = ""
    OUTSIDE = "outside"  # a file, a library, the network or the machine
    MACHINE = "machine"  # the grader's, which killed it or could not run it
    PYTHON = "python"  # the grader's, which cannot read what Colab's can
    PROBE = "probe"  # the probe's own code, perhaps because of what the answer gave it


class Unrecorded(BaseException):
    """A stand-in was asked for a result that it does not hold."""


def is_importing(frame: FrameType) -> bool:
    code = frame.f_code
    return code.co_name == "<module>" and code.co_filename == frame.f_globals.get("__file__")


def is_outside(error: BaseException) -> bool:
    """Whether it comes from what the code runs on, even if a library has wrapped it in another."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return (
        any(isinstance(cause, OSError | EOFError | Unrecorded) for cause in causes)
        or type(error) is LookupError  # as nltk raises for data that is not installed
        or (isinstance(error, ModuleNotFoundError) and "." not in str(error.name))
        or any(map(is_importing, frames))
        or (isinstance(error, ImportError) and ".so" in str(error))
        or (isinstance(error, SyntaxError) and "'await'" in str(error))  # only a kernel allows it
        or (isinstance(error, RuntimeError) and "start new thread" in str(error))
        or (sys.version_info < (3, 13) and bool(NEWER.search(str(error))))
    )
