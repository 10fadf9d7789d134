from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, drawn, exact, named, waves
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import BATCH, FACTOR, MASK, OTHER_MASK, lower_triangle, with_fixed_parameters
from ..solutions import MultiHeadAttention, dot_product_attention

PARTS = ["output", "weights"]
BATCHED_MASK = "there is a mask and a batch. One mask serves every sequence and every head."


def self_attention(cls: Any, heads: int, x: Any, *mask: Any) -> Any:
    return with_fixed_parameters(cls(x.shape[-1], heads), x, *mask)


def heads_with_gradients(cls: Any, heads: int, given: Any, part: int) -> Any:
    x = given["x"]
    return with_fixed_parameters(cls(x.shape[-1], heads), x, scale=given[FACTOR])[part]


def end_of_last_head(cls: Any, heads: int, x: Any, mask: Any) -> list[Any]:
    output, weights = self_attention(cls, heads, x, mask)
    return [output[-1, -1, -3:], weights.flatten()[-3:]]


@probes(of="forward")
def cases(rng: Rng) -> Iterator[Case]:
    not_causal = torch.tensor([[True, True, False], [False, True, True], [True, False, False]])
    for heads, x, mask, edge in [
        (2, drawn(rng, 1, 4, 6), [], ""),
        (4, drawn(rng, 1, 3, 8), [], ""),
        (2, drawn(rng, 1, 4, 6), [lower_triangle(4)], MASK),
        (2, drawn(rng, 1, 3, 8), [not_causal], OTHER_MASK),
        (3, drawn(rng, 2, 4, 15), [], BATCH),
        (3, drawn(rng, 2, 4, 6), [lower_triangle(4)], BATCHED_MASK),
        (1, drawn(rng, 2, 3, 4), [], SIZE_ONE),
        (3, drawn(rng, 2, 1, 3), [], SIZE_ONE),
    ]:
        story = f"For heads = {heads}, fixed parameters, x of shape {tuple(x.shape)}"
        story += " and a mask" if mask else " and no mask"
        yield case(story, heads, x, *mask, via=self_attention, parts=PARTS, edge=edge, **TOLERANCE)
    given = named({"x": drawn(rng, 1, 3, 4), FACTOR: exact(1.0)})
    for part, name in enumerate(PARTS):
        story = f"For heads = 2: the {name}, with gradients"
        yield case(story, 2, given, part, via=heads_with_gradients, edge=GRADIENTS, **TOLERANCE)
    story = "For heads = 4 and x of shape (3, 7, 20): the last three numbers"
    large = 4, waves(3, 7, 20), lower_triangle(7)
    yield case(story, *large, via=end_of_last_head, parts=PARTS, **TOLERANCE)


def split(self, x):
    return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)


def join(attended):
    return attended.transpose(1, 2).flatten(2)


def projected(self, x, split=split):
    return [split(self, layer(x)) for layer in (self.query, self.key, self.value)]


def attended_to(self, q, k, v, mask):
    attended, weights = dot_product_attention(q, k, v, mask)
    return self.output(join(attended)), weights


@right(of="forward")
def one_head_at_a_time(self, x, mask=None):
    pieces = [layer(x).chunk(self.heads, dim=-1) for layer in (self.query, self.key, self.value)]
    outputs, weights = zip(*(dot_product_attention(q, k, v, mask) for q, k, v in zip(*pieces)))
    return self.output(torch.cat(outputs, dim=-1)), torch.stack(weights, dim=1)


@right(of="forward")
def uses_einsum(self, x, mask=None):
    q, k, v = (f(x).view(*x.shape[:2], self.heads, -1) for f in (self.query, self.key, self.value))
    scores = torch.einsum("bihd,bjhd->bhij", q, k) / self.head_size**0.5
    weights = F.softmax(scores if mask is None else scores.where(mask, -torch.inf), -1)
    return self.output(torch.einsum("bhij,bjhd->bihd", weights, v).reshape(x.shape)), weights


@right(of="forward")
def fills_a_float32_tensor(self, x, mask=None):
    q, k, v = self.query(x), self.key(x), self.value(x)
    joined, weights = torch.zeros(x.shape), torch.zeros(len(x), self.heads, *[x.shape[1]] * 2)
    for head in range(self.heads):
        own = ..., slice(head * self.head_size, (head + 1) * self.head_size)
        joined[own], weights[:, head] = dot_product_attention(q[own], k[own], v[own], mask=mask)
    return self.output(joined), weights


@mistake(of="forward")
def splits_without_a_transpose(self, x, mask=None):
    """You reshape straight to (batch, heads, length, head_size). That mixes the numbers of
    different positions. Split the last axis first, and then swap two axes."""
    q, k, v = projected(self, x, lambda s, t: t.reshape(len(t), s.heads, -1, s.head_size))
    return attended_to(self, q, k, v, mask)


@mistake(of="forward")
def joins_without_a_transpose(self, x, mask=None):
    """The weights are right, but the heads are joined wrongly. Swap the axes of the heads and the
    positions back before you reshape."""
    attended, weights = dot_product_attention(*projected(self, x), mask)
    return self.output(attended.reshape(x.shape)), weights


@mistake(of="forward")
def never_transposes(self, x, mask=None):
    """You reshape straight to (batch, heads, length, head_size), and straight back. `reshape` keeps
    the order of the numbers, so it mixes positions. Each direction needs a transpose too."""
    q, k, v = projected(self, x, lambda s, t: t.reshape(len(t), s.heads, -1, s.head_size))
    attended, weights = dot_product_attention(q, k, v, mask)
    return self.output(attended.reshape(x.shape)), weights


@mistake(of="forward")
def attends_across_the_heads(self, x, mask=None):
    """Your heads attend to each other, within one position. `dot_product_attention` takes the
    positions on the axis before the last: move the heads in front of them."""
    q, k, v = projected(self, x, lambda s, t: t.unflatten(-1, (s.heads, -1)))
    attended, weights = dot_product_attention(q, k, v, mask)
    return self.output(attended.reshape(x.shape)), weights


@mistake(of="forward")
def interleaves_the_heads(self, x, mask=None):
    """Your heads take alternate columns. Each should take a run of neighbouring columns: check the
    order of the two new axes when you split."""
    q, k, v = projected(self, x, lambda s, t: t.unflatten(-1, (-1, s.heads)).permute(0, 3, 1, 2))
    attended, weights = dot_product_attention(q, k, v, mask)
    return self.output(attended.permute(0, 2, 3, 1).flatten(2)), weights


@mistake(of="forward")
def views_after_a_transpose(self, x, mask=None):
    """`view` cannot join axes that a transpose has swapped. `reshape` can."""
    attended, weights = dot_product_attention(*projected(self, x), mask)
    return self.output(attended.transpose(1, 2).view(x.shape)), weights


@mistake(of="forward")
def has_no_output_layer(self, x, mask=None):
    """The weights are right, and the heads are joined. One of the four linear layers is unused."""
    attended, weights = dot_product_attention(*projected(self, x), mask)
    return join(attended), weights


@mistake(of="forward")
def does_not_pass_the_mask(self, x, mask=None):
    """The mask has no effect. Pass it on to `dot_product_attention`."""
    return MultiHeadAttention.forward(self, x)


@mistake(of="forward")
def makes_its_own_mask(self, x, mask=None):
    """You always apply a causal mask. Use the `mask` argument, which may be None."""
    return MultiHeadAttention.forward(self, x, torch.ones(x.shape[1], x.shape[1]).tril().bool())


@mistake(of="forward")
def has_one_head(self, x, mask=None):
    """You attend once, with all the columns. Split the queries, keys and values into heads
    first."""
    attended, weights = dot_product_attention(self.query(x), self.key(x), self.value(x), mask)
    return self.output(attended), weights


@mistake(of="forward")
def does_not_project(self, x, mask=None):
    """You use x itself as the queries, keys and values. Each comes from a linear layer of its
    own."""
    return attended_to(self, *[split(self, x)] * 3, mask)


@mistake(of="forward")
def swaps_queries_and_keys(self, x, mask=None):
    """The queries and the keys have changed places. Check the order of the arguments."""
    q, k, v = projected(self, x)
    return attended_to(self, k, q, v, mask)


@mistake(of="forward")
def scales_by_dims(self, x, mask=None):
    """You scale the scores by the square root of `dims`. A head's dot products have only
    `head_size` terms."""
    q, k, v = projected(self, x)
    return attended_to(self, q / self.heads**0.5, k, v, mask)


@mistake(of="forward")
def averages_the_weights(self, x, mask=None):
    """You return the mean of the heads' weights. Keep an axis for the heads."""
    output, weights = MultiHeadAttention.forward(self, x, mask)
    return output, weights.mean(1)


@mistake(of="forward")
def returns_only_the_output(self, x, mask=None):
    """This is the output alone. Return the weights too, so that you can plot them."""
    return MultiHeadAttention.forward(self, x, mask)[0]


@mistake(of="forward")
def uses_one_layer_three_times(self, x, mask=None):
    """The keys and the values come from `self.query` too. Each has a linear layer of its own."""
    return attended_to(self, *[split(self, self.query(x))] * 3, mask)


@mistake(of="forward")
def does_not_unpack(self, x, mask=None):
    """You use a pair as if it were a tensor. `dot_product_attention` returns two tensors."""
    result = dot_product_attention(*projected(self, x), mask)
    return self.output(join(result)), result


@mistake(of="forward")
def scales_twice(self, x, mask=None):
    """The scores are scaled twice. `dot_product_attention` already divides by the square root of
    `head_size`."""
    q, k, v = projected(self, x)
    return attended_to(self, q / self.head_size**0.5, k, v, mask)


@mistake(of="forward")
def scales_again_by_dims(self, x, mask=None):
    """You also divide by the square root of `dims`. `dot_product_attention` does all the
    scaling."""
    q, k, v = projected(self, x)
    return attended_to(self, q / x.shape[-1] ** 0.5, k, v, mask)


@mistake(of="forward")
def does_not_scale(self, x, mask=None):
    """The scores are not scaled. `dot_product_attention` does that for you."""
    q, k, v = projected(self, x)
    return attended_to(self, q * self.head_size**0.5, k, v, mask)


@mistake(of="forward")
def is_causal_by_default(self, x, mask=None):
    """With no mask, you apply a causal one. `None` means that every key may be used."""
    causal = torch.ones(x.shape[1], x.shape[1]).tril().bool()
    return MultiHeadAttention.forward(self, x, causal if mask is None else mask)


@mistake(of="forward")
def inverts_the_mask(self, x, mask=None):
    """You invert the mask. Pass it on as it is: True means that the key may be used."""
    return MultiHeadAttention.forward(self, x, None if mask is None else ~mask)


@mistake(of="forward")
def swaps_keys_and_values(self, x, mask=None):
    """The keys and the values have changed places. Check the order of the arguments."""
    q, k, v = projected(self, x)
    return attended_to(self, q, v, k, mask)


@mistake(of="forward")
def values_are_the_keys(self, x, mask=None):
    """The weights are right, but the values come from `self.key`. Use `self.value`."""
    q, k, _v = projected(self, x)
    return attended_to(self, q, k, k, mask)


@mistake(of="forward")
def keys_are_the_queries(self, x, mask=None):
    """The keys come from `self.query`. Use `self.key`."""
    q, _k, v = projected(self, x)
    return attended_to(self, q, q, v, mask)


@mistake(of="forward")
def adds_a_residual(self, x, mask=None):
    """You add x to the output. The residual connection belongs to the block, in Exercise 5."""
    output, weights = MultiHeadAttention.forward(self, x, mask)
    return x + output, weights


@mistake(of="forward")
def joins_the_heads_interleaved(self, x, mask=None):
    """The weights are right, but the joined heads take alternate columns. Keep each head's columns
    together."""
    attended, weights = dot_product_attention(*projected(self, x), mask)
    return self.output(attended.permute(0, 2, 3, 1).flatten(2)), weights


@mistake(of="forward")
def detaches_the_weights(self, x, mask=None):
    """The values are right, but no gradient flows from the attention weights that you return. Do
    not detach them."""
    output, weights = MultiHeadAttention.forward(self, x, mask)
    return output, weights.detach()


@mistake(of="forward")
def applies_a_relu(self, x, mask=None):
    """You apply a ReLU to the output. This layer has no activation function."""
    output, weights = MultiHeadAttention.forward(self, x, mask)
    return output.relu(), weights


@mistake(of="forward")
def does_not_project_the_values(self, x, mask=None):
    """The weights are right, but the values are x itself. They come from `self.value`."""
    q, k, _ = projected(self, x)
    return attended_to(self, q, k, split(self, x), mask)


@mistake(of="forward")
def heads_before_the_batch(self, x, mask=None):
    """Your weights have the heads on axis 0. The batch comes first."""
    output, weights = MultiHeadAttention.forward(self, x, mask)
    return output, weights.transpose(0, 1)


@mistake(of="forward")
def interleaves_only_the_split(self, x, mask=None):
    """Your heads take alternate columns. When you split the last axis, `heads` comes before
    `head_size`."""
    q, k, v = projected(self, x, lambda s, t: t.unflatten(-1, (-1, s.heads)).permute(0, 3, 1, 2))
    return attended_to(self, q, k, v, mask)
