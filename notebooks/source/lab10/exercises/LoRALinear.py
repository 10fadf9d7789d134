import math
from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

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

from ..inputs import NO_BIAS, SQUARE, layer_holding

START = "the first values are compared. The docstring gives those of A, and those of B."
KEPT = "the base layer's values and the scale are compared. Both must keep their values."
AXES = "x has more than two axes. Its last axis holds the inputs, and the result keeps the others."
PARAMETERS = "base.weight", "base.bias", "self.A", "self.B", "the number of other parameters"
ZERO_B = "B is all zeros, as it is at the first step. Its gradient must still be computed."


def lora_parameters(cls: Any, inputs: int, outputs: int, rank: int, bias: bool) -> tuple[Any, ...]:
    def in_words(value: Any) -> str:
        if isinstance(value, nn.Parameter):
            return f"{tuple(value.shape)}, {'trainable' if value.requires_grad else 'frozen'}"
        return "nothing" if value is None else f"a {type(value).__name__}, not an nn.Parameter"

    layer = cls(nn.Linear(inputs, outputs, bias), rank, 6.0)
    held = layer.base.weight, layer.base.bias, getattr(layer, "A", None), getattr(layer, "B", None)
    others = dict(layer.named_parameters()).keys() - {"base.weight", "base.bias", "A", "B"}
    return *map(in_words, held), len(others)


def lora_start(cls: Any, inputs: int, outputs: int, rank: int) -> tuple[str, str]:
    """The first values of A and B, in words."""
    spreads = {
        "1 / sqrt(inputs)": inputs**-0.5,
        "1 / sqrt(3 * inputs)": (3 * inputs) ** -0.5,
        "1 / inputs": 1 / inputs,
        "sqrt(inputs)": inputs**0.5,
        "1 / sqrt(outputs)": outputs**-0.5,
        "1 / sqrt(rank)": rank**-0.5,
        "1": 1,
    }

    def in_words(values: Tensor) -> str:
        if len({tuple(row) for row in values.tolist()}) == 1:
            return "not random" if values.any() else "zeros"
        if values.mean().abs() > 0.2 * values.std():
            return "random, with a mean that is not 0"
        near = [name for name, std in spreads.items() if abs(values.std() / std - 1) < 0.08]
        return f"random, with a standard deviation of {near[0] if near else 'another size'}"

    layer = cls(nn.Linear(inputs, outputs), rank, 3.0)
    return in_words(layer.A.detach()), "not zeros" if layer.B.any() else "zeros"


def lora_keeps(cls: Any, weight: Tensor, bias: Tensor, rank: int, alpha: float) -> tuple[Any, ...]:
    layer = cls(layer_holding(weight.clone(), bias.clone()), rank, alpha)
    return layer.base.weight.tolist(), layer.base.bias.tolist(), layer.scale


@probes(of="__init__", seconds=10)
def init_cases(rng: Rng) -> Iterator[Case]:
    def parameters(inputs: int, outputs: int, rank: int, bias: bool = True, edge: str = "") -> Case:
        story = f"For the parameters, with nn.Linear({inputs}, {outputs}, {bias=}) and rank {rank}"
        return case(
            story, inputs, outputs, rank, bias, via=lora_parameters, parts=PARAMETERS, edge=edge
        )

    yield parameters(5, 3, 2)
    yield parameters(4, 7, 3)
    yield parameters(*(rng.permutation(4)[:2] + 9).tolist(), 8)
    yield parameters(5, 3, 2, bias=False, edge=NO_BIAS)
    yield parameters(3, 1, 1, edge=SIZE_ONE)
    yield parameters(2, 3, 4, edge="the rank is larger than the layer. Use it as it is.")
    for inputs, outputs, rank in (900, 100, 16), (4000, 500, 4):
        story = f"For the first values, with nn.Linear({inputs}, {outputs}) and rank {rank}"
        yield case(
            story, inputs, outputs, rank, via=lora_start, parts=("self.A", "self.B"), edge=START
        )
    story = (
        "For a base layer with weight [[1, 2, 3], [4, 5, 6]] and bias [7, 8], rank 2 and alpha 3"
    )
    given = torch.tensor([[1.0, 2, 3], [4, 5, 6]]), torch.tensor([7.0, 8]), 2, 3
    yield case(
        story, *given, via=lora_keeps, parts=("base.weight", "base.bias", "self.scale"), edge=KEPT
    )


def started(layer, base, rank, alpha, A=None, B=None):
    """As the reference does it, but with these first values."""
    nn.Module.__init__(layer)
    layer.base, layer.scale = base.requires_grad_(False), alpha / rank
    usual = torch.randn(rank, base.in_features) / base.in_features**0.5
    layer.A = nn.Parameter(usual if A is None else A)
    layer.B = nn.Parameter(torch.zeros(base.out_features, rank) if B is None else B)


@right(of="__init__")
def freezes_in_a_loop(self, base, rank, alpha):
    nn.Module.__init__(self)
    self.base, self.scale, self.rank = base, alpha / rank, rank
    for parameter in self.parameters():
        parameter.requires_grad = False
    outputs, inputs = base.weight.shape
    self.B = nn.Parameter(base.weight.new_zeros(outputs, rank))
    self.A = nn.Parameter(base.weight.new_empty(rank, inputs))
    nn.init.normal_(self.A, std=inputs**-0.5)


@right(of="__init__")
def draws_uniformly(self, base, rank, alpha):
    limit = math.sqrt(3 / base.in_features)
    started(self, base, rank, alpha, A=torch.empty(rank, base.in_features).uniform_(-limit, limit))


@right(of="__init__")
def uses_torch_normal(self, base, rank, alpha):
    A = torch.normal(0, 1 / math.sqrt(base.in_features), (rank, base.in_features))
    started(self, base, rank, alpha, A=A)


@right(of="__init__")
def borrows_from_linear_layers(self, base, rank, alpha):
    A = nn.init.kaiming_normal_(nn.Linear(base.in_features, rank).weight, nonlinearity="linear")
    started(self, base, rank, alpha, A, nn.init.zeros_(nn.Linear(rank, base.out_features).weight))


@mistake(of="__init__")
def does_not_freeze(self, base, rank, alpha):
    """The base layer is not frozen. Each of its parameters needs `requires_grad` to be False.
    Setting that attribute on the layer does nothing, and neither do `.eval()`, `.detach()` and a
    misspelt name."""
    started(self, base, rank, alpha)
    base.requires_grad_(True)


@mistake(of="__init__")
def freezes_only_the_weight(self, base, rank, alpha):
    """The base layer's weight is frozen, but its bias is still trainable."""
    started(self, base, rank, alpha)
    base.requires_grad_(True).weight.requires_grad = False


@mistake(of="__init__")
def freezes_a_missing_bias(self, base, rank, alpha):
    """You use the bias of a layer that has none. Freeze whatever parameters the layer has."""
    started(self, base, rank, alpha)
    base.bias.requires_grad = False


@mistake(of="__init__")
def freezes_everything(self, base, rank, alpha):
    """A and B are frozen too, so nothing can learn. Freeze only the parameters of `base`."""
    started(self, base, rank, alpha)
    self.requires_grad_(False)


@mistake(of="__init__")
def freezes_a(self, base, rank, alpha):
    """A is frozen. Both A and B must be trainable."""
    started(self, base, rank, alpha)
    self.A.requires_grad = False


@mistake(of="__init__")
def has_plain_tensors(self, base, rank, alpha):
    """A and B are plain tensors, so no optimizer would find them. Each must be an `nn.Parameter`.
    Wrap it last: arithmetic on a parameter gives a plain tensor."""
    started(self, base, rank, alpha)
    del self.A, self.B
    self.A, self.B = torch.randn(rank, base.in_features), torch.zeros(base.out_features, rank)


@mistake(of="__init__")
def scales_the_parameter(self, base, rank, alpha):
    """A is a plain tensor, and must be an `nn.Parameter`. Wrap it last: arithmetic on a parameter
    gives a plain tensor."""
    started(self, base, rank, alpha)
    del self.A
    self.A = nn.Parameter(torch.randn(rank, base.in_features)) / base.in_features**0.5


@mistake(of="__init__")
def makes_linear_layers(self, base, rank, alpha):
    """A and B are layers. Here each is one matrix, as an `nn.Parameter`."""
    started(self, base, rank, alpha)
    del self.A, self.B
    self.A = nn.Linear(base.in_features, rank, bias=False)
    self.B = nn.Linear(rank, base.out_features, bias=False)


@mistake(of="__init__")
def transposes_both(self, base, rank, alpha):
    """A and B are transposed. Like the weight of `nn.Linear`, each has a row for each of its
    outputs."""
    A, B = torch.randn(base.in_features, rank), torch.zeros(rank, base.out_features)
    started(self, base, rank, alpha, A / base.in_features**0.5, B)


@mistake(of="__init__")
def transposes_b(self, base, rank, alpha):
    """B is transposed. It needs a row for each output."""
    started(self, base, rank, alpha, B=torch.zeros(rank, base.out_features))


@mistake(of="__init__")
def swaps_the_sizes(self, base, rank, alpha):
    """The numbers of inputs and outputs have changed places. `base.weight` has the shape
    (outputs, inputs)."""
    A, B = torch.randn(rank, base.out_features), torch.zeros(base.in_features, rank)
    started(self, base, rank, alpha, A / base.out_features**0.5, B)


@mistake(of="__init__")
def assumes_a_square_layer(self, base, rank, alpha):
    """B has a row for each input. It needs one for each output."""
    started(self, base, rank, alpha, B=torch.zeros(base.in_features, rank))


@mistake(of="__init__")
def both_start_at_zero(self, base, rank, alpha):
    """A and B both start at 0. Then both gradients are 0, and neither can ever change."""
    started(self, base, rank, alpha, A=torch.zeros(rank, base.in_features))


@mistake(of="__init__")
def both_start_at_random(self, base, rank, alpha):
    """B does not start at 0, so the layer differs from the pretrained one before any training. Even
    small random numbers do that, and so can `torch.empty`."""
    started(self, base, rank, alpha, B=torch.randn(base.out_features, rank))


@mistake(of="__init__")
def swaps_the_starts(self, base, rank, alpha):
    """A starts at 0, and B does not. The docstring has them the other way round."""
    A, B = torch.zeros(rank, base.in_features), torch.randn(base.out_features, rank)
    started(self, base, rank, alpha, A, B)


@mistake(of="__init__")
def does_not_scale_a(self, base, rank, alpha):
    """A has a standard deviation of 1, which is what `torch.randn` gives. Scale it down, and keep
    the result."""
    started(self, base, rank, alpha, A=torch.randn(rank, base.in_features))


@mistake(of="__init__")
def has_no_square_root(self, base, rank, alpha):
    """A has a standard deviation of 1 / inputs. That should be its variance. Is a square root
    missing, or do you scale twice?"""
    started(self, base, rank, alpha, A=torch.randn(rank, base.in_features) / base.in_features)


@mistake(of="__init__")
def multiplies_by_the_root(self, base, rank, alpha):
    """A has a standard deviation of sqrt(inputs). It should be 1 over that: check a `*`, a `/` or
    the sign of a power."""
    started(self, base, rank, alpha, A=torch.randn(rank, base.in_features) * base.in_features**0.5)


@mistake(of="__init__")
def scales_by_the_rank(self, base, rank, alpha):
    """You scale A by the rank. Its standard deviation depends on the number of inputs."""
    started(self, base, rank, alpha, A=torch.randn(rank, base.in_features) / rank**0.5)


@mistake(of="__init__")
def scales_by_the_outputs(self, base, rank, alpha):
    """You scale A by the number of outputs. Use the number of inputs. `base.weight` has the shape
    (outputs, inputs)."""
    started(self, base, rank, alpha, A=torch.randn(rank, base.in_features) / base.out_features**0.5)


@mistake(of="__init__")
def has_another_spread(self, base, rank, alpha):
    """A is random, but its standard deviation is not 1 / sqrt(inputs). A fixed number, another
    factor, or a function of `nn.init` with its own rule can cause that. So can `** 1 / 2`, which is
    not a square root."""
    started(self, base, rank, alpha, A=0.005 * torch.randn(rank, base.in_features))


@mistake(of="__init__")
def uses_the_uniform_default(self, base, rank, alpha):
    """A's standard deviation is too small, by a factor of sqrt(3). That happens when 1 / sqrt(inputs)
    is the limit of a uniform distribution, as it is in a new `nn.Linear`."""
    started(self, base, rank, alpha, A=nn.Linear(base.in_features, rank).weight)


@mistake(of="__init__")
def uses_rand(self, base, rank, alpha):
    """A's mean is not 0. `torch.rand` and `.uniform_()` draw between 0 and 1, and `torch.randn`
    around 0. The first argument of `.normal_` is the mean, and not the standard deviation."""
    started(self, base, rank, alpha, A=torch.rand(rank, base.in_features) / base.in_features**0.5)


@mistake(of="__init__")
def fills_a_with_one_number(self, base, rank, alpha):
    """All the rows of A are the same. Draw each item at random."""
    started(self, base, rank, alpha, A=torch.ones(rank, base.in_features) / base.in_features**0.5)


def lora_output(cls: Any, alpha: float, *tensors: Any) -> Any:
    def call(x: Any, A: Any, B: Any, weight: Any, bias: Any) -> Any:
        layer = cls(layer_holding(weight, bias), len(A), alpha)
        return torch.func.functional_call(layer, {"A": A, "B": B}, (x,))

    return in_either_precision(call, *tensors)


def lora_with_gradients(cls: Any, given: Any, weight: Tensor, bias: Tensor) -> Any:
    return lora_output(cls, 3, given["x"], given["A"], given["B"], weight, bias)


@probes(of="forward", seconds=10)
def forward_cases(rng: Rng) -> Iterator[Case]:
    def random(axes, inputs, outputs, rank, alpha=5, edge="", has_bias=True, size=1) -> Case:
        shapes = (*axes, inputs), (rank, inputs), (outputs, rank), (outputs, inputs), (outputs,)
        x, A, B, weight, bias = (drawn(rng, *shape) for shape in shapes)
        story = (
            f"For x of shape {tuple(x.shape)}, nn.Linear({inputs}, {outputs}, bias={has_bias}), "
            f"rank {rank} and alpha {alpha}"
        )
        given = size * x, A, B, weight, bias if has_bias else None
        tolerance = {"rtol": 1e-4, "atol": 2e-5 * size}
        return case(story, alpha, *given, via=lora_output, edge=edge, **tolerance)

    x, A, B = [[1, 2, 0], [0, -1, 3]], [[1, -1, 0.5]], [[2], [-1]]
    weight, bias = [[1, 0, 2], [0, 3, 0]], [0.5, -2]
    story = f"For x = {x}, A = {A}, B = {B}, scale = 3, and a base with {weight=} and {bias=}"
    yield case(story, 3, *map(exact, (x, A, B, weight, bias)), via=lora_output, **TOLERANCE)
    yield random([3], 4, 5, 2)
    yield random([2], 5, 4, 3, alpha=2)
    yield random([3], 3, 3, 3, edge=SQUARE)
    yield random([2], 4, 4, 2, edge=SQUARE)
    yield random([2, 3], 4, 5, 2, edge=AXES)
    yield random(
        [], 4, 3, 2, edge="x is a single vector. It has only one axis, as does the result."
    )
    yield random([2, 1, 2], 3, 2, 2, edge=AXES)
    yield random([1, 1], 3, 1, 2, edge=SIZE_ONE)
    yield random([2], 3, 4, 2, edge=NO_BIAS, has_bias=False)
    yield random([2], 3, 4, 2, alpha=0, edge="alpha is 0, so `self.scale` is 0 too.")
    yield random([2], 3, 4, 2, edge="x holds numbers in the thousands.", size=1000)
    for factor, edge in (1, GRADIENTS), (0, ZERO_B):
        given = named(
            {"x": drawn(rng, 2, 3), "A": drawn(rng, 2, 3), "B": factor * drawn(rng, 4, 2)}
        )
        story = f"For x of shape (2, 3){'' if factor else ' and B = 0'}, with gradients"
        base = drawn(rng, 4, 3), drawn(rng, 4)
        yield case(story, given, *base, via=lora_with_gradients, edge=edge, **TOLERANCE)


def update_of(self, x):
    return F.linear(F.linear(x, self.A), self.B)


@right(of="forward")
def uses_f_linear(self, x):
    return self.base(x) + update_of(self, x) * self.scale


@right(of="forward")
def makes_the_whole_matrix(self, x):
    return F.linear(x, self.base.weight.detach() + self.scale * self.B @ self.A, self.base.bias)


@right(of="forward")
def uses_einsum(self, x):
    output = self.base(x)
    output += self.scale * torch.einsum("or,ri,...i->...o", self.B, self.A, x)
    return output


@right(of="forward")
def one_vector_at_a_time(self, x):
    rows = [self.base(v) + self.scale * self.B @ (self.A @ v) for v in x.reshape(-1, x.shape[-1])]
    return torch.stack(rows).reshape(*x.shape[:-1], -1)


@mistake(of="forward")
def has_no_scale(self, x):
    """`self.scale` is unused. It multiplies the update."""
    return self.base(x) + update_of(self, x)


@mistake(of="forward")
def scales_the_sum(self, x):
    """You scale the base layer's output too. Scale only the update."""
    return self.scale * (self.base(x) + update_of(self, x))


@mistake(of="forward")
def scales_the_base(self, x):
    """You scale the base layer's output. It is the update that is scaled."""
    return self.scale * self.base(x) + update_of(self, x)


@mistake(of="forward")
def divides_by_the_scale(self, x):
    """You divide by `self.scale`. Multiply by it."""
    return self.base(x) + update_of(self, x) / self.scale


@mistake(of="forward")
def scales_twice(self, x):
    """`self.scale` is applied twice. Apply it once."""
    return self.base(x) + self.scale**2 * update_of(self, x)


@mistake(of="forward")
def divides_by_the_rank_again(self, x):
    """You divide by the rank a second time. `self.scale` is already alpha / rank."""
    return self.base(x) + self.scale / len(self.A) * update_of(self, x)


@mistake(of="forward")
def scales_by_alpha(self, x):
    """Your update is too large by a factor of the rank, as if it were multiplied by alpha.
    `self.scale` is alpha / rank, and needs no other factor."""
    return self.base(x) + self.scale * len(self.A) * update_of(self, x)


@mistake(of="forward")
def has_no_base(self, x):
    """This is only the update. Add the output of the pretrained layer."""
    return self.scale * update_of(self, x)


@mistake(of="forward")
def has_no_update(self, x):
    """This is only the base layer's output. Add the update, and return the sum. Compute it at each
    call: a product that was stored in `__init__` stays 0."""
    return self.base(x)


@mistake(of="forward")
def loses_the_bias(self, x):
    """The base layer's bias is missing. Calling the layer applies both of its parameters."""
    return x @ self.base.weight.T + self.scale * update_of(self, x)


@mistake(of="forward")
def adds_the_bias_twice(self, x):
    """The bias is added twice. `self.base(x)` has added it already."""
    return self.base(x) + F.linear(x, self.scale * self.B @ self.A, self.base.bias)


@mistake(of="forward")
def adds_a_missing_bias(self, x):
    """You add the bias yourself, and this layer has none. Calling `self.base` works either way."""
    return x @ self.base.weight.T + self.base.bias + self.scale * update_of(self, x)


@mistake(of="forward")
def subtracts_the_update(self, x):
    """You subtract the update. Add it."""
    return self.base(x) - self.scale * update_of(self, x)


@mistake(of="forward")
def adds_a_relu(self, x):
    """There is a ReLU between A and B. The update is linear, so that it can be merged later."""
    return self.base(x) + self.scale * F.linear(F.linear(x, self.A).relu(), self.B)


@mistake(of="forward")
def does_not_transpose(self, x):
    """The sizes in one of your products or sums do not fit. The vectors are the rows of x. A acts
    on them first, then B, and each matrix has a row for each of its OUTPUTS."""
    return self.base(x) + self.scale * (x @ (self.B @ self.A))


@mistake(of="forward")
def transposes_x(self, x):
    """Your code works only when x has at most two axes. `.t()` is for matrices. Leave x as it is,
    on the left, and transpose the parameters."""
    return self.base(x) + self.scale * (self.B @ self.A @ x.t()).t()


@mistake(of="forward")
def hides_the_base_from_autograd(self, x):
    """The output is right, but no gradient reaches x through the base layer. Earlier layers need
    it. A frozen layer needs no `no_grad` and no `.detach()`."""
    return self.base(x).detach() + self.scale * update_of(self, x)


@mistake(of="forward")
def detaches_the_factors(self, x):
    """The output is right, but no gradient reaches A and B, so they cannot learn. Look for `.data`,
    `.detach()`, `no_grad`, or a new `nn.Parameter` made from them."""
    return self.base(x) + self.scale * x @ (self.B @ self.A).detach().T


@mistake(of="forward")
def adds_into_the_weight(self, x):
    """You add the update into the base layer's weight, so it is added again at every call. Leave
    the weight as it is."""
    self.base.weight.data += self.scale * self.B @ self.A
    return self.base(x)


@mistake(of="forward")
def has_a_fixed_scale(self, x):
    """You always multiply the update by 2. Use `self.scale`."""
    return self.base(x) + 2 * update_of(self, x)


@mistake(of="forward")
def multiplies_without_transposes(self, x):
    """The sizes in one of your products do not fit. The vectors are the rows of x. A is (rank,
    inputs) and acts first. B is (outputs, rank). Which axis of each must meet the last axis of its
    input?"""
    return self.base(x) + self.scale * (x @ self.A @ self.B)


@mistake(of="forward")
def treats_x_as_a_column(self, x):
    """The sizes in one of your products do not fit. Is x on the right, as in the equation? That
    works only for one vector, or for columns. Here the vectors are the rows of x, so x belongs on
    the left."""
    return self.base(x) + self.scale * (self.B @ self.A @ x)


@mistake(of="__init__")
def keeps_a_and_b_elsewhere(self, base, rank, alpha):
    """The layer has no `self.A` and no `self.B`. Assign both to `self`, with exactly those
    names."""
    started(self, base, rank, alpha)
    del self.A, self.B


@mistake(of="__init__")
def uses_other_names(self, base, rank, alpha):
    """The layer has parameters with other names. They must be called `self.A` and `self.B`."""
    started(self, base, rank, alpha)
    self.a, self.b = self.A, self.B
    del self.A, self.B


@mistake(of="__init__")
def b_is_a_plain_tensor(self, base, rank, alpha):
    """B is a plain tensor, so no optimizer would find it. It must be an `nn.Parameter`, like A."""
    started(self, base, rank, alpha)
    del self.B
    self.B = torch.zeros(base.out_features, rank)


@mistake(of="__init__")
def transposes_a(self, base, rank, alpha):
    """A is transposed. It needs a column for each input."""
    started(self, base, rank, alpha, A=torch.randn(base.in_features, rank) / base.in_features**0.5)


@mistake(of="__init__")
def swaps_the_shapes(self, base, rank, alpha):
    """A has the shape of B, and B has that of A. A acts first, so it has a column for each
    input."""
    A, B = torch.randn(base.out_features, rank), torch.zeros(rank, base.in_features)
    started(self, base, rank, alpha, A / base.in_features**0.5, B)


@mistake(of="forward")
def reverses_the_axes_of_x(self, x):
    """Your product does not fit when x has more than two axes. Do you transpose x? `x.T` reverses
    ALL its axes, and does not only swap two. Leave x as it is, on the left, and transpose the
    parameters."""
    axes = list(range(x.ndim))[::-1]
    return self.base(x) + self.scale * (self.B @ self.A @ x.permute(axes)).permute(axes)


@mistake(of="forward")
def swaps_two_axes_of_x(self, x):
    """Your code needs x to have at least two axes, and x may be a single vector. Leave x as it is,
    on the left, and transpose the parameters."""
    return self.base(x) + self.scale * (self.B @ self.A @ x.mT).mT


@mistake(of="forward")
def uses_mm(self, x):
    """You use a product that takes only matrices, such as `torch.mm`. x may have any number of
    axes, and `@` allows that."""
    return self.base(x) + self.scale * torch.mm(x, (self.B @ self.A).T)


@mistake(of="forward")
def detaches_x_in_the_update(self, x):
    """The output is right, but no gradient reaches x through the update. Both terms need x itself,
    with no `.detach()` or `.data`."""
    return self.base(x) + self.scale * update_of(self, x.detach())


@mistake(of="forward")
def scales_the_bias_too(self, x):
    """The bias is multiplied by `self.scale`. Only the update is scaled."""
    return F.linear(x, self.base.weight) + self.scale * F.linear(x, self.B @ self.A, self.base.bias)


@mistake(of="forward")
def applies_b_first(self, x):
    """The sizes in one of your products do not fit. Check their order, and each transpose. With x
    on the left, A comes next, and B comes last."""
    return self.base(x) + self.scale * (x @ self.B.T @ self.A.T)


@mistake(of="forward")
def transposes_only_one(self, x):
    """The sizes in one of your products do not fit. A is (rank, inputs) and B is (outputs, rank).
    With x on the left, both need a transpose."""
    return self.base(x) + self.scale * (x @ self.A.T @ self.B)
