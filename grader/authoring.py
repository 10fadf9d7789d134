"""What a lab's files import: the whole API for probes, mistakes and baselines.

docs/writing-labs.md explains it with examples.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from grader.runtime.fetching import DataSet
from grader.runtime.probing import Answer
from grader.runtime.probing import Probe as Probe
from grader.runtime.values import plain, shape

if TYPE_CHECKING:
    from grader.runtime.checkpoint import Checkpoint

# The notebook and the grader supply these three; they are declared here for type checkers.
checkpoint: "Checkpoint"
dataset: Callable[[str], DataSet]
colab_versions: dict[str, str]  # by library; empty where any version will do

Cases = Callable[[np.random.Generator], Iterable[Probe]]


class Code(str):
    """An argument given as Python source, such as `Code("[0, 1] * 600")`."""


def generator(seed: int) -> Code:
    """An argument that is a freshly seeded NumPy Generator at each call."""
    return Code(f"np.random.default_rng({int(seed)})")


def source_of(value: object) -> str:
    """Python source that builds a value afresh, and that a student can paste into a cell."""
    match value:
        case Code():
            return str(value)
        case np.generic():
            return source_of(value.item())
        case float() if not np.isfinite(value):
            return f'float("{value}")'
        case float():
            return repr(float(f"{value:.12g}"))  # the last digits vary with the machine
        case None | int() | str():
            return repr(value)
        case np.ndarray() if value.size == 0:
            return f"np.zeros({value.shape}, dtype={type(value.dtype.type(0).item()).__name__})"
        case np.ndarray():
            return f"np.array({source_of(value.tolist())})"
        case Counter():
            return f"Counter({source_of(dict(value)) if value else ''})"
        case dict():
            pairs = (f"{source_of(key)}: {source_of(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        case set():
            return "{" + ", ".join(sorted(map(source_of, value))) + "}" if value else "set()"
        case tuple():
            return "(" + ", ".join(map(source_of, value)) + "," * (len(value) == 1) + ")"
        case list():
            return "[" + ", ".join(map(source_of, value)) + "]"
        case sparse.csr_matrix():
            return f"csr_matrix({source_of(value.toarray().tolist())})"
    how = "generator(seed)" if isinstance(value, np.random.Generator) else 'Code("its source")'
    raise TypeError(f"a probe cannot take a {type(value).__name__}: give it as {how}")


def case(
    story: str,
    *args: object,
    via: Answer | None = None,
    probabilities: object = None,
    parts: Sequence[str] = (),
    rtol: float = Probe.rtol,
    atol: float = Probe.atol,
) -> Probe:
    """One call of the answer, or of `via(answer, *args)`, to compare with the reference's.

    With `probabilities`, `via` returns rows of tallies, which are tested against those rows.
    """
    if not isinstance(story, str):
        raise TypeError("a case starts with its story, in words; the arguments come next")
    if probabilities is not None and len(shape(plain(probabilities))) != 2:
        raise TypeError("`probabilities`, like what `via` returns, is a list of rows: [[0.2, 0.8]]")
    if probabilities is not None and parts and len(parts) != len(plain(probabilities)):
        raise TypeError("`parts` needs one label for each row of `probabilities`")
    return Probe(
        story,
        ", ".join(map(source_of, args)),
        via=via.__name__ if via else "",
        expected=plain(probabilities),
        random=probabilities is not None,
        parts=list(parts),
        rtol=rtol,
        atol=atol,
    )


def on_real_data(
    story: str, figure: str, inputs: Callable[[], tuple[Any, ...]], via: Answer
) -> Probe:
    """`via(answer, *inputs())`, to compare with a figure of data/baselines.json."""
    if not (callable(inputs) and callable(via)):
        raise TypeError("`inputs` and `via` are functions: pass them without calling them")
    return Probe(story, f"*{inputs.__name__}()", via=via.__name__, figure=figure, rtol=0)


@dataclass(frozen=True)
class Probes:
    of: str
    cases: Cases
    parts: Sequence[str]
    seconds: float


def probes(of: str, parts: Sequence[str] = (), seconds: float = 5) -> Callable[[Cases], Probes]:
    """Mark a generator of cases. `parts` names the items of a function that returns several."""
    return lambda cases: Probes(of, cases, parts, seconds)


@dataclass(frozen=True)
class Variant:
    """Another implementation of a graded function, right or wrong."""

    of: str
    function: Answer
    right: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def diagnosis(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


def mistake(of: str) -> Callable[[Answer], Variant]:
    """Mark a wrong answer. Its docstring is what a student who behaves like it reads."""
    return lambda function: Variant(of, function, right=False)


def right(of: str) -> Callable[[Answer], Variant]:
    """Mark a right answer that is unlike the reference."""
    return lambda function: Variant(of, function, right=True)


@dataclass(frozen=True)
class Figure:
    """One measurement for data/baselines.json: a number, a string, or a list of them."""

    name: str
    label: str
    value: Any
    data: str = ""  # the data set's name in the manifest
    settings: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 0  # absolute
