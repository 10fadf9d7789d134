"""What several of Lab 8's exercises share."""

import zlib
from typing import Any

import torch
from torch import Tensor

from baselines.tensors import exact, in_either_precision
from grader.authoring import Code

BATCH = "the batch has several sequences. Keep them apart in every reshape and sum."
MASK = "there is a mask. Pass it on as it is."
OTHER_MASK = "the mask is not causal. Use the mask that you are given, and no other."
FACTOR = "the parameters"


def lower_triangle(length: int) -> Code:
    return Code(f"torch.arange({length})[:, None] >= torch.arange({length})")


def with_fixed_parameters(module: Any, *args: Any, scale: Tensor | None = None) -> Any:
    """The module's result, with parameters that depend only on their names and shapes.

    All of them are multiplied by `scale`, so its gradient depends on each of theirs.
    """

    def call(scale: Tensor, *args: Any) -> Any:
        parameters = {}
        for name, old in module.named_parameters():
            angles = torch.arange(old.numel()) ** 2 % 1009 + zlib.crc32(name.encode()) % 997
            spread = 1.5 / old.shape[-1] ** 0.5 if old.ndim == 2 else 1
            parameters[name] = scale * spread * angles.to(scale.dtype).sin().reshape(old.shape)
        return torch.func.functional_call(module, parameters, args)

    return in_either_precision(call, exact(1.0) if scale is None else scale, *args)
