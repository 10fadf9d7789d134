"""Tensors for the probes of several labs, and what those probes say of them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from baselines.draws import Rng
from grader.authoring import Code

TOLERANCE: dict[str, Any] = {"rtol": 1e-4, "atol": 2e-5}  # float32 arithmetic passes
SIZE_ONE = "an axis has size 1. `.squeeze()` with no `dim` drops every such axis."
GRADIENTS = "the gradients are compared too. Do not detach any tensor, or use `.data`."


def exact(values: Any, gradient: bool = False) -> Tensor:
    """In float64, whose results are the same on every machine."""
    return torch.tensor(values, dtype=torch.float64, requires_grad=gradient)


def drawn(rng: Rng, *shape: int, gradient: bool = False) -> Tensor:
    return exact(rng.normal(size=shape).round(1).tolist(), gradient)


def waves(*shape: int, phase: int = 0) -> Code:
    """A large tensor, as a short line of source."""
    count = f"torch.arange({torch.Size(shape).numel()})"
    return Code(f"({count} ** 2 % 1009 + {phase}).double().sin().reshape{shape}")


def in_either_precision(function: Callable[..., Any], *args: Any) -> Any:
    """An answer that makes float32 tensors of its own cannot mix them with float64 ones."""
    try:
        return function(*args)
    except RuntimeError:
        return function(*(a.float() if is_double(a) else a for a in args))


def is_double(value: Any) -> bool:
    return isinstance(value, Tensor) and value.dtype == torch.float64


def named(tensors: dict[str, Tensor]) -> Code:
    """Tensors whose gradients are compared. A message calls each one by its name."""
    items = (f"{k!r}: torch.tensor({t.tolist()}, dtype=torch.float64)" for k, t in tensors.items())
    return Code(f"torch.nn.ParameterDict({{{', '.join(items)}}})")
