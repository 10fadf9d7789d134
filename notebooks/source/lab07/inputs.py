"""What several of Lab 7's probes share. Float64 results are the same on every machine."""

from typing import Any

import torch
from torch import Tensor

from baselines.draws import Rng


def exact(values: Any, gradient: bool = True) -> Tensor:
    return torch.tensor(values, dtype=torch.float64, requires_grad=gradient)


def drawn(rng: Rng, *shape: int, gradient: bool = True) -> Tensor:
    return exact(rng.uniform(-1, 1, shape).round(2).tolist(), gradient)
