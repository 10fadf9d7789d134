from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import (
    GRADIENTS,
    SIZE_ONE,
    TOLERANCE,
    drawn,
    exact,
    in_either_precision,
    named,
)
from grader.authoring import Case, case, mistake, probes, right

TINY = "the variance is tiny, so eps matters. Check its value, and where you add it."
AXES = "x has another number of axes. Count `dim` from the end."


def normalized(cls: Any, *tensors: Any, eps: float = 1e-5) -> Any:
    def call(x: Any, weight: Any, bias: Any) -> Any:
        layer = cls(len(weight))
        layer.eps = eps
        return torch.func.functional_call(layer, {"weight": weight, "bias": bias}, (x,))

    return in_either_precision(call, *tensors)


def with_large_eps(cls: Any, *tensors: Any) -> Any:
    return normalized(cls, *tensors, eps=0.5)


def norm_with_gradients(cls: Any, given: Any) -> Any:
    return normalized(cls, given["x"], given["the weight"], given["the bias"])


@probes(of="forward")
def cases(rng: Rng) -> Iterator[Case]:
    weight, bias = [2, 3, -1], [0.5, 0, 1]
    for x, edge in [
        ([[1, 2, 6], [0, -4, 1]], ""),
        ([[1, 2, 6], [0, -4, 1], [3, 9, 3]], ""),
        ([[1, 2, 6]], SIZE_ONE),
        ([[0.001, 0.002, 0.006]], TINY),
        ([[0.004, -0.002, 0], [5, 5, 5]], TINY),
        ([4, 0, -1], AXES),
        ([[1000, 2000, 6000], [0, -4000, 1000]], "huge"),
    ]:
        story = f"For x = {x}, weight = {weight} and bias = {bias}"
        tensors = [exact(x), exact(weight), exact(bias)]
        yield case(story, *tensors, via=normalized, edge=edge, **TOLERANCE)
    for shape in (2, 3, 4), (2, 1, 3, 5):
        tensors = [drawn(rng, *s) for s in (shape, shape[-1:], shape[-1:])]
        yield case(f"For x of shape {shape}", *tensors, via=normalized, edge=AXES, **TOLERANCE)
    tensors = [drawn(rng, 2, 4), drawn(rng, 4), drawn(rng, 4)]
    edge = "`self.eps` has another value. Use the attribute, and not a number."
    yield case("For self.eps = 0.5", *tensors, via=with_large_eps, edge=edge, **TOLERANCE)
    given = named(dict(zip(["x", "the weight", "the bias"], tensors, strict=True)))
    story = "For x of shape (2, 4), with gradients"
    yield case(story, given, via=norm_with_gradients, edge=GRADIENTS, **TOLERANCE)


def standard(self, x, dim=-1, correction=0):
    variance, mean = torch.var_mean(x, dim, correction=correction, keepdim=True)
    return (x - mean) / (variance + self.eps).sqrt()


def centre(x):
    return x - x.mean(-1, keepdim=True)


def variance_of(x):
    return x.var(-1, correction=0, keepdim=True)


@right(of="forward")
def uses_pytorchs_own(self, x):
    return F.layer_norm(x, x.shape[-1:], self.weight, self.bias, self.eps)


@right(of="forward")
def one_vector_at_a_time(self, x):
    rows = x.float().reshape(-1, x.shape[-1])
    rows = [(row - row.mean()) * torch.rsqrt(row.var(unbiased=False) + self.eps) for row in rows]
    return torch.addcmul(self.bias, self.weight, torch.stack(rows)).view_as(x)


@mistake(of="forward")
def divides_by_one_fewer(self, x):
    """Your variance divides by dims - 1. That is the default of `var` and `std` in PyTorch,
    unlike NumPy."""
    return standard(self, x, correction=1) * self.weight + self.bias


@mistake(of="forward")
def normalizes_across_the_batch(self, x):
    """You normalize each column, across the rows. That is batch normalization. Each vector needs
    its own mean and variance: use the last axis."""
    return standard(self, x, 0) * self.weight + self.bias


@mistake(of="forward")
def normalizes_axis_one(self, x):
    """This is right only when x has two axes. Count `dim` from the end."""
    return standard(self, x, 1) * self.weight + self.bias


@mistake(of="forward")
def normalizes_the_whole_tensor(self, x):
    """You take one mean and one variance for the whole tensor. Each vector has its own."""
    return standard(self, x, None) * self.weight + self.bias


@mistake(of="forward")
def drops_the_axis(self, x):
    """The means have lost their last axis, so they line up with the columns. Look up `keepdim`."""
    return (x - x.mean(-1)) / (x.var(-1, correction=0) + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def has_no_square_root(self, x):
    """You divide by the variance. Divide by the standard deviation."""
    return centre(x) / (variance_of(x) + self.eps) * self.weight + self.bias


@mistake(of="forward")
def adds_eps_after_the_root(self, x):
    """You add eps to the standard deviation. Add it to the variance, before the square root. It
    matters when the variance is tiny."""
    return centre(x) / (variance_of(x).sqrt() + self.eps) * self.weight + self.bias


@mistake(of="forward")
def has_no_eps(self, x):
    """`self.eps` is unused. A vector whose items are all equal then gives 0 / 0."""
    return centre(x) / variance_of(x).sqrt() * self.weight + self.bias


@mistake(of="forward")
def does_not_centre(self, x):
    """You divide by the standard deviation, but you do not subtract the mean."""
    return x / (variance_of(x) + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def has_no_parameters(self, x):
    """The vectors are normalized, but `self.weight` and `self.bias` are unused."""
    return standard(self, x)


@mistake(of="forward")
def has_no_bias(self, x):
    """The vectors are normalized and scaled, but `self.bias` is unused."""
    return standard(self, x) * self.weight


@mistake(of="forward")
def shifts_before_it_scales(self, x):
    """You add the bias and then multiply by the weight. Multiply first."""
    return (standard(self, x) + self.bias) * self.weight


@mistake(of="forward")
def is_rms_norm(self, x):
    """You never subtract the mean. That is RMS normalization. Layer norm centres each vector
    first."""
    return x / (x.square().mean(-1, keepdim=True) + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def variance_is_not_centred(self, x):
    """Your variance is the mean of the squares of x. Square the differences from the mean."""
    squares = x.square().mean(-1, keepdim=True)
    return centre(x) / (squares + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def sums_the_squares(self, x):
    """You use the sum of the squared differences. The variance is their mean."""
    return centre(x) / (variance_of(x) * x.shape[-1] + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def takes_two_roots(self, x):
    """You take the square root of the standard deviation. Take it of the variance."""
    return centre(x) / (variance_of(x).sqrt() + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def has_no_weight(self, x):
    """The vectors are normalized and shifted, but `self.weight` is unused."""
    return standard(self, x) + self.bias


@mistake(of="forward")
def adds_one_to_the_weight(self, x):
    """You multiply by 1 + `self.weight`. The weight already starts at 1."""
    return standard(self, x) * (1 + self.weight) + self.bias


@mistake(of="forward")
def swaps_the_parameters(self, x):
    """The two parameters have changed places. Multiply by the weight, and add the bias."""
    return standard(self, x) * self.bias + self.weight


@mistake(of="forward")
def uses_absolute_differences(self, x):
    """You use the mean of the absolute differences. The variance is the mean of their squares."""
    spread = centre(x).abs().mean(-1, keepdim=True)
    return centre(x) / (spread**2 + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def multiplies_by_the_root(self, x):
    """You multiply by the standard deviation. Divide by it. If you use `rsqrt`, that is already 1
    over the root."""
    return centre(x) * (variance_of(x) + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def divides_only_the_mean(self, x):
    """Only the mean is divided by the standard deviation. Put parentheses around x minus the mean."""
    mean = x.mean(-1, keepdim=True)
    return (x - mean / (variance_of(x) + self.eps).sqrt()) * self.weight + self.bias


@mistake(of="forward")
def has_one_variance(self, x):
    """Each vector has its own mean, but they all share one variance. Give the variance a `dim` too."""
    return centre(x) / (centre(x).square().mean() + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def has_the_whole_tensors_variance(self, x):
    """You take the variance of the whole tensor. Each vector has its own: give it a `dim`."""
    return centre(x) / (x.var(correction=0) + self.eps).sqrt() * self.weight + self.bias


@mistake(of="forward")
def has_one_mean(self, x):
    """You subtract the mean of the whole tensor. Each vector has its own: give it a `dim`."""
    return (x - x.mean()) / (variance_of(x) + self.eps).sqrt() * self.weight + self.bias
