import copy
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import NO_BIAS, SQUARE, layer_holding
from ..solutions import merge_lora

PARTS = "the type of the result", "the new weight", "the new bias", "`base` after the call"


def merged_layer(answer: Any, weight: Tensor, bias: Any, A: Tensor, B: Tensor, scale: float) -> Any:
    """What the new layer holds, and whether the base layer is as it was."""

    def values(layer: nn.Linear) -> list[Any]:
        return [None if p is None else p.tolist() for p in (layer.weight, layer.bias)]

    base = copy.deepcopy(layer_holding(weight, bias)).requires_grad_(False)
    before = values(base)
    merged = answer(base, nn.Parameter(A), nn.Parameter(B), scale)
    if not isinstance(merged, nn.Linear):
        return type(merged).__name__, None, None, None
    new_weight, new_bias = values(merged)
    other = "None" if new_bias is None else "other numbers"
    state = "unchanged" if values(base) == before else "changed"
    return (
        "nn.Linear",
        new_weight,
        "that of base" if new_bias == before[1] else other,
        "returned as the new layer" if merged is base else state,
    )


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def random(inputs, outputs, rank, scale=1.5, edge="", has_bias=True, size=1) -> Case:
        # Sums and products of these quarters are exact in float32, on every machine.
        shapes = (outputs, inputs), (outputs,), (rank, inputs), (outputs, rank)
        weight, bias, A, B = (
            torch.tensor(rng.choice([-1, 1], shape) * rng.integers(1, 9, shape) / 4).float()
            for shape in shapes
        )
        story = (
            f"For nn.Linear({inputs}, {outputs}, bias={has_bias}), rank {rank} and scale = {scale}"
        )
        given = size * weight, bias if has_bias else None, A, B, scale
        return case(story, *given, via=merged_layer, parts=PARTS, edge=edge, rtol=1e-5, atol=1e-5)

    weight, bias, A, B = [[1.0, 0, 2], [0, 3, 0]], [0.5, -2], [[1, -1, 0.5]], [[2.0], [-1]]
    story = f"For a base with {weight=} and {bias=}, A = {A}, B = {B} and scale = 4"
    tensors = map(torch.tensor, (weight, bias, A, B))
    yield case(story, *tensors, 4.0, via=merged_layer, parts=PARTS, rtol=1e-5, atol=1e-5)
    yield random(4, 3, 2, scale=2.0)
    yield random(3, 5, 2, scale=0.5)
    yield random(3, 3, 3, scale=0.25, edge=SQUARE)
    yield random(4, 4, 2, scale=8.0, edge=SQUARE)
    yield random(3, 2, 2, edge=NO_BIAS, has_bias=False)
    yield random(1, 3, 1, edge=SIZE_ONE)
    yield random(3, 1, 2, edge=SIZE_ONE)
    yield random(3, 2, 1, scale=0.0, edge="`scale` is 0. The result is still a new layer.")
    yield random(3, 2, 2, scale=2**-8, edge="`scale` is very small, but it is not 0.")
    yield random(3, 2, 2, edge="the weight is far larger than the update.", size=1024)


def with_weight(base, weight):
    return layer_holding(weight.detach(), base.bias)


@right
def fills_a_new_layer(base, A, B, scale):
    merged = nn.Linear(base.in_features, base.out_features, bias=base.bias is not None)
    with torch.no_grad():
        merged.weight.copy_(base.weight + scale * (B @ A))
        if base.bias is not None:
            merged.bias.copy_(base.bias)
    return merged


@right
def shares_the_bias(base, A, B, scale):
    merged = nn.Linear(base.in_features, base.out_features)
    merged.weight, merged.bias = (
        nn.Parameter(torch.addmm(base.weight, B, A, alpha=scale)),
        base.bias,
    )
    return merged


@right
def loads_a_state_dict(base, A, B, scale):
    merged = copy.deepcopy(base)
    weight = base.weight + scale * torch.einsum("or,ri->oi", B, A)
    merged.load_state_dict(base.state_dict() | {"weight": weight})
    return merged


@right
def adds_one_rank_at_a_time(base, A, B, scale):
    merged = copy.deepcopy(base)
    for column, row in zip(B.data.T, A.data):
        merged.weight.data += scale * torch.outer(column, row)
    return merged


@mistake
def changes_the_base(base, A, B, scale):
    """The new weight is right, but you write it into `base`, and return that same layer. An
    assignment such as `merged = base` does not make a copy."""
    base.weight.data += scale * B @ A
    return base


@mistake
def has_no_scale(base, A, B, scale):
    """`scale` is unused. It multiplies the update, as it does in `forward`."""
    return merge_lora(base, A, B, 1)


@mistake
def divides_by_the_scale(base, A, B, scale):
    """You divide the update by `scale`. Multiply by it."""
    return merge_lora(base, A, B, 1 / scale)


@mistake
def divides_by_the_rank_again(base, A, B, scale):
    """You divide by the rank a second time. `scale` is already alpha / rank."""
    return merge_lora(base, A, B, scale / len(A))


@mistake
def scales_twice(base, A, B, scale):
    """`scale` is applied twice. Apply it once, to the product."""
    return merge_lora(base, A, B, scale**2)


@mistake
def scales_the_sum(base, A, B, scale):
    """You scale the base layer's weight too. Scale only the update."""
    return with_weight(base, scale * (base.weight + B @ A))


@mistake
def subtracts_the_update(base, A, B, scale):
    """You subtract the update. Add it."""
    return merge_lora(base, A, B, -scale)


@mistake
def has_only_the_update(base, A, B, scale):
    """The new weight is only the update. Add the base layer's weight."""
    return with_weight(base, scale * B @ A)


@mistake
def has_no_update(base, A, B, scale):
    """The new weight is the old one. Is the sum stored in the new layer? `+` and `.add` return a
    new tensor, and change nothing."""
    return copy.deepcopy(base)


@mistake
def multiplies_by_the_update(base, A, B, scale):
    """You multiply the weight by the update. Add them."""
    return with_weight(base, base.weight * scale * (B @ A))


@mistake
def multiplies_in_the_other_order(base, A, B, scale):
    """The sizes in your product do not fit. Check the order of A and B, and any transpose. The
    product must have the shape of the weight: (outputs, inputs)."""
    return with_weight(base, base.weight + scale * A @ B)


@mistake
def transposes_the_update(base, A, B, scale):
    """You add or copy a tensor of another shape. Check the sizes of the new layer: `nn.Linear`
    takes (inputs, outputs), but stores its weight as (outputs, inputs). Check the update too: it
    needs no transpose."""
    return with_weight(base, base.weight + scale * (B @ A).T)


@mistake
def stores_the_transpose(base, A, B, scale):
    """The new weight is transposed. `nn.Linear` stores it as (outputs, inputs)."""
    return with_weight(base, (base.weight + scale * B @ A).T)


@mistake
def multiplies_item_by_item(base, A, B, scale):
    """Two sizes do not fit when the rank is above 1. Do you use `*` between A and B? It multiplies
    item by item, and you need a matrix product."""
    return with_weight(base, base.weight + scale * B * A)


@mistake
def leaves_a_new_bias(base, A, B, scale):
    """The weight is right, but the bias is not that of `base`. Copy that bias as it is: LoRA does
    not change or scale it, and a new `nn.Linear` starts with a random one."""
    merged = nn.Linear(base.in_features, base.out_features, bias=base.bias is not None)
    merged.weight.data = base.weight + scale * B @ A
    return merged


@mistake
def never_copies_a_bias(base, A, B, scale):
    """The new layer always has a bias of its own. It needs that of `base`, or none if `base` has
    none."""
    merged = nn.Linear(base.in_features, base.out_features)
    merged.weight.data = base.weight + scale * B @ A
    return merged


@mistake
def drops_the_bias(base, A, B, scale):
    """The new layer has no bias. It needs that of `base`."""
    return layer_holding((base.weight + scale * B @ A).detach(), None)


@mistake
def always_has_a_bias(base, A, B, scale):
    """`base` has no bias here, but your layer has one. `nn.Linear` makes one unless you tell it
    not to."""
    bias = torch.ones(len(B)) if base.bias is None else base.bias
    return layer_holding((base.weight + scale * B @ A).detach(), bias)


@mistake
def copies_a_missing_bias(base, A, B, scale):
    """You use the bias of a layer that has none. Test whether `base.bias` is None first."""
    return layer_holding((base.weight + scale * B @ A).detach(), base.bias.clone())


@mistake
def tests_the_bias_as_a_truth_value(base, A, B, scale):
    """You use the bias itself as True or False. Test whether it is None."""
    nn.Linear(base.in_features, base.out_features, bias=base.bias)
    return merge_lora(base, A, B, scale)


@mistake
def starts_from_a_random_weight(base, A, B, scale):
    """Your result is random. A new `nn.Linear` starts with a random weight. Replace that weight,
    and do not add to it. The new one must include `base.weight`."""
    return merge_lora(nn.Linear(base.in_features, base.out_features), A, B, scale)


@mistake
def assigns_a_plain_tensor(base, A, B, scale):
    """A layer's weight and bias must each be an `nn.Parameter`. Wrap your tensor in one, or copy
    its values into the parameter that is there."""
    merged = copy.deepcopy(base)
    merged.weight = base.weight + scale * B @ A
    return merged


@mistake
def writes_while_autograd_records(base, A, B, scale):
    """Autograd does not let you write into a parameter while it records. Do that inside
    `torch.no_grad()`."""
    merged = nn.Linear(base.in_features, base.out_features)
    merged.weight.copy_(base.weight + scale * B @ A)
    return merged


@mistake
def returns_the_matrix(base, A, B, scale):
    """This is a tensor. Return a layer that has it as its weight."""
    return base.weight + scale * B @ A


@mistake
def adds_while_autograd_records(base, A, B, scale):
    """A and B require gradients, so `+=` makes the weight a part of their graph. A parameter cannot
    be that. Add inside `torch.no_grad()`."""
    merged = copy.deepcopy(base)
    merged.weight += scale * B @ A
    return merged


@mistake
def returns_nothing(base, A, B, scale):
    """Your function returns None. Return the new layer."""


@mistake
def makes_a_shallow_copy(base, A, B, scale):
    """The new weight is right, but `base` has changed too. `copy.copy`, `.data`, `.detach()` and
    `nn.Parameter(...)` all share the old numbers, and `+=` writes into them. The new layer needs
    its own."""
    merged = copy.copy(base)
    merged.weight = nn.Parameter((base.weight + scale * B @ A).detach())
    return merged


@mistake
def changes_the_base_and_not_the_copy(base, A, B, scale):
    """You add the update to `base`, and the layer that you return has the old weight. Add it to the
    new layer."""
    merged = copy.deepcopy(base)
    base.weight.data += scale * B @ A
    return merged


@mistake
def returns_the_parameter(base, A, B, scale):
    """This is a parameter. Return a layer that has it as its weight."""
    return merge_lora(base, A, B, scale).weight


@mistake
def scales_the_base(base, A, B, scale):
    """You scale the base layer's weight. It is the update that is scaled."""
    return with_weight(base, scale * base.weight + B @ A)
