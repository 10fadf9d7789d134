"""Plain values: what an answer returned, reduced to JSON so that only the contents count."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

Plain = Any
OTHER, SET = "<other>", "<set>"  # no repr looks like these, so no dict key can
NOISE = 1e-12  # a smaller number is frozen as 0
ABSENT = {OTHER: "no such entry"}
NUMBERS = (float, int)
KINDS = {list: "a list or array", str: "a string", type(None): "None"}


def plain(value: Any, depth: int = 12) -> Plain:
    """Any number becomes an int or float, any array or sequence a list, any key its repr."""
    if value is None or type(value) in (bool, float) or (type(value) is int and abs(value) < 2**63):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if depth and type(value) in (list, tuple):  # before the tests that are slow to fail
        return [item if type(item) is float else plain(item, depth - 1) for item in value]
    if isinstance(value, Integral) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, bytes | complex | date):
        return str(value)
    if depth and hasattr(value, "detach") and not getattr(value, "is_meta", True):
        return plain(value.detach().cpu().to_dense().tolist(), depth - 1)  # a tensor
    if depth and is_dataclass(value) and not isinstance(value, type):
        return plain({f.name: getattr(value, f.name) for f in fields(value)}, depth - 1)
    if depth and hasattr(value, "toarray"):
        return plain(value.toarray(), depth - 1)
    if depth and hasattr(value, "__array__"):
        return plain(np.asarray(value).tolist(), depth - 1)
    if depth and isinstance(value, Mapping):
        items = [item for item in value.items() if not isinstance(value, Counter) or item[1]]
        return {repr(as_key(plain(k, depth - 1))): plain(v, depth - 1) for k, v in items}
    if depth and isinstance(value, Set):
        return {SET: sorted((plain(item, depth - 1) for item in value), key=repr)}
    if depth and isinstance(value, Sequence):
        return plain(list(value), depth)
    return {OTHER: f"a {type(value).__name__}"}


def tuple_depths(value: Any, depth: int = 0) -> list[int]:
    """Where `plain` has made lists of tuples, going by each container's first item."""
    if depth > 3 or not isinstance(value, list | tuple | dict | set):
        return []
    first = next(iter(value.values() if isinstance(value, dict) else value), None)
    return [depth] * isinstance(value, tuple) + tuple_depths(first, depth + 1)


def uncomparable(value: Plain) -> str:
    """The first object in it that has no contents to compare, if there is one."""
    if isinstance(value, dict) and OTHER in value:
        return str(value[OTHER])
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, map(uncomparable, items)), "")


def as_arrays(value: Any) -> Any:
    """The same contents, with each list, table or matrix as an ordinary array."""
    if isinstance(value, tuple):
        return tuple(map(as_arrays, value))
    if isinstance(value, dict):
        return {key: as_arrays(item) for key, item in value.items()}
    if hasattr(value, "toarray"):
        return value.toarray()
    if hasattr(value, "detach"):
        return value
    return np.asarray(value) if isinstance(value, list) or np.ndim(value) else value


def overlaps(result: Any, argument: Any) -> bool:
    """Whether changing one of them in place would change the other."""
    if isinstance(result, tuple):
        return any(overlaps(item, argument) for item in result)
    if isinstance(result, np.ndarray) and isinstance(argument, np.ndarray):
        return np.shares_memory(result, argument)
    return result is argument and not isinstance(result, Hashable)


def as_key(value: Plain) -> object:
    return tuple(map(as_key, value)) if isinstance(value, list) else value


def kind(value: Plain) -> str:
    if isinstance(value, dict):
        return str(value.get(OTHER, "a set" if SET in value else "a dict"))
    return KINDS.get(type(value), "a number")


def shape(value: Plain) -> tuple[int, ...]:
    return (len(value), *(shape(value[0]) if value else ())) if isinstance(value, list) else ()


def form(value: Plain) -> str:
    """Its kinds and its lengths, without its contents."""
    if not isinstance(value, list):
        return kind(value)
    return f"{len(value)} of ({', '.join(sorted(set(map(form, value))))})"


def rounded(value: Plain) -> Plain:
    """Without the last digits, which vary with the machine and would make builds differ."""
    if isinstance(value, float):
        return float(f"{value:.8g}") if not abs(value) < NOISE else 0.0
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    return [rounded(item) for item in value] if isinstance(value, list) else value


def leaves(value: Plain) -> list[Plain]:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


class Difference(NamedTuple):
    path: tuple[int | str, ...]
    expected: Plain
    got: Plain


def difference(expected: Plain, got: Plain, rtol: float = 0, atol: float = 0) -> Difference | None:
    """The first place where two plain values differ, or None."""
    pairs: Iterable[tuple[int | str, Plain, Plain]]
    if expected == got:
        return None
    if isinstance(expected, NUMBERS) and isinstance(got, NUMBERS):
        near = math.isclose(expected, got, rel_tol=rtol, abs_tol=atol)
        if near or (math.isnan(expected) and math.isnan(got)):
            return None
        return Difference((), expected, got)
    if isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        pairs = zip(range(len(got)), expected, got, strict=True)
    elif kind(expected) == kind(got) == "a dict":
        pairs = ((key, expected.get(key, ABSENT), got.get(key, ABSENT)) for key in expected | got)
    else:
        return Difference((), expected, got)
    for step, left, right in pairs:
        if found := difference(left, right, rtol, atol):
            return Difference((step, *found.path), found.expected, found.got)
    return None


def show(value: Plain, digits: int = 4, tuples: Sequence[int] = ()) -> str:
    """A plain value as a student would type it. `tuples` are depths, as from `tuple_depths`."""
    if isinstance(value, float):
        return f"{value:.1f}" if 10**digits <= 10 * abs(value) < 1e9 else f"{value:.{digits}g}"
    below = [depth - 1 for depth in tuples]
    if isinstance(value, list):
        items = ", ".join(show(item, digits, below) for item in value)
        return f"({items}{',' * (len(value) == 1)})" if 0 in tuples else f"[{items}]"
    if kind(value) == "a dict":
        return "{" + ", ".join(f"{k}: {show(v, digits, below)}" for k, v in value.items()) + "}"
    if isinstance(value, dict):
        return f"the set {show(value[SET], digits, tuples)}" if SET in value else kind(value)
    return repr(value)


def clip(text: str, width: int = 240) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
