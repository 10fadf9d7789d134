import math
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
    waves,
)
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import lower_triangle
from ..solutions import dot_product_attention

PARTS = ["output", "weights"]
MASKED = "there is a mask. Masked keys need a weight of 0, and the others must still sum to 1."
LOW = "the scores are very low. The score that you give a masked key must be far lower still."
BATCHED = "there are batch axes. Count axes from the end, and do not assume how many there are."
EXTREME = (
    "the scores are far from 0. `exp` overflows or underflows on them, and a clamp changes the "
    "weights. Use PyTorch's softmax on the scores as they are."
)
HIGH = (
    "a masked key has by far the highest score. Replace that score by minus infinity, before the "
    "softmax and before you take any maximum."
)
ZERO = "a key that may be used has a score of 0. Only the mask says which keys to leave out."
ANY_MASK = "the mask is not causal, and not square. Use it as it is: a row for each query."
BATCHED_MASK = "there is a mask and a batch. The mask lines up with the last two axes."
DTYPE = "the tensors are float32. Keep their dtype, and do not convert them."


def attention_with_gradients(attention: Any, given: Any, mask: Any, part: int) -> Any:
    return in_either_precision(attention, given["q"], given["k"], given["v"], mask)[part]


def last_query(attention: Any, *args: Any) -> list[Any]:
    output, weights = in_either_precision(attention, *args)
    return [output[-1, -1, -3:], weights[-1, -1, -3:]]


def attention_dtypes(attention: Any, *args: Any) -> list[str]:
    return [str(part.dtype) for part in attention(*args)]


def small(q, k, v, mask=None, edge=""):
    story = f"For q = {q}, k = {k}, v = {v}" + f" and mask = {mask}" * bool(mask)
    masks = [torch.tensor(mask)] if mask else []
    return whole(story, exact(q), exact(k), exact(v), *masks, edge=edge)


def whole(story, *args, edge=""):
    return case(story, *args, via=in_either_precision, parts=PARTS, edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    q, k, v = [[1, 0, 2], [0, 2, -1]], [[2, 1, 0], [1, 1, 3]], [[10], [20]]
    yield small(q, k, v)
    yield small([[1, 2], [0, -1]], [[1, 1], [0, 1], [-1, 2]], [[1, 0, 2], [0, 4, 1], [3, 3, 0]])
    shapes = [(2, 5), (3, 5), (3, 4)]
    story = "For q, k and v of shapes {}, {} and {}".format(*shapes)
    yield whole(story, *(drawn(rng, *shape) for shape in shapes))
    yield small(q, k, v, [[True, False], [True, True]], edge=MASKED)
    mask = [[True, False, True], [False, True, True]]
    yield small([[1, 2], [2, 1]], [[1, 0], [0, 1], [1, 2]], [[1], [2], [4]], mask, ANY_MASK)
    yield small([[1, -1]], [[2, 1]], [[3, 4]], edge=SIZE_ONE)
    yield small([[1]], [[0], [1], [2]], [[1], [2], [4]], [[True, True, False]], ZERO)
    yield small([[100]], [[10], [9.99]], [[1], [2]], edge=EXTREME)
    yield small([[100]], [[-10], [-9.99]], [[1], [2]], edge=EXTREME)
    yield small([[100], [-100]], [[10], [9.99]], [[1], [2]], edge=EXTREME)
    tensors = [exact([[[100]], [[-100]]]), exact([[[10], [9.99]]] * 2), exact([[[1], [2]]] * 2)]
    yield whole("For one sequence with high scores, and one with low", *tensors, edge=EXTREME)
    for keys, edge in [
        ([[0.02], [0.01], [10]], HIGH),
        ([[-10], [-9.99], [-10]], LOW),
        ([[-10], [-9.99], [10]], HIGH),
    ]:
        yield small([[100]], keys, [[1], [2], [4]], [[True, True, False]], edge)
    for batch, queries, keys in [((2,), 3, 4), ((1,), 2, 3), ((2, 3), 1, 4)]:
        shapes = [(*batch, queries, 5), (*batch, keys, 5), (*batch, keys, 2)]
        story = "For q, k and v of shapes {}, {} and {}".format(*shapes)
        yield whole(story, *(drawn(rng, *shape) for shape in shapes), edge=BATCHED)
    shapes = [(2, 2, 4), (2, 3, 4), (2, 3, 1)]
    tensors = [drawn(rng, *shape) for shape in shapes]
    story = "For q, k and v of shapes {}, {} and {}, with a mask".format(*shapes)
    yield whole(story, *tensors, torch.tensor(mask), edge=BATCHED_MASK)
    for part, name in enumerate(PARTS):
        given = named(dict(zip("qkv", tensors, strict=True))), torch.tensor(mask), part
        said = f"{story}: the {name}, with gradients"
        yield case(said, *given, via=attention_with_gradients, edge=GRADIENTS, **TOLERANCE)
    yield case(
        "For 40 positions and a size of 64: the end of the last query's rows",
        *(waves(2, 40, 64, phase=phase) for phase in (0, 1, 2)),
        lower_triangle(40),
        via=last_query,
        parts=PARTS,
        edge="long",
        **TOLERANCE,
    )
    story, ones = "For float32 tensors, the dtypes", [torch.ones(2, 2)] * 3
    yield case(story, *ones, via=attention_dtypes, parts=PARTS, edge=DTYPE)


def products(q, k):
    return q @ k.mT


def scaled(q, k):
    return q @ k.mT / q.shape[-1] ** 0.5


def masked(scores, mask, fill=-math.inf):
    return scores if mask is None else scores.masked_fill(~mask, fill)


def from_scores(scores, v, mask):
    weights = masked(scores, mask).softmax(-1)
    return weights @ v, weights


@right
def uses_einsum(q, k, v, mask=None):
    scores = torch.einsum("...qd,...kd->...qk", q * k.size(-1) ** -0.5, k)
    weights = F.softmax(scores if mask is None else torch.where(mask, scores, -1e9), dim=-1)
    return [torch.einsum("...qk,...kd->...qd", weights, v), weights]


@right
def uses_pytorchs_own(q, k, v, mask=None):
    identity = torch.eye(k.shape[-2]).expand(*k.shape[:-1], -1)
    return tuple(F.scaled_dot_product_attention(q, k, values, mask) for values in (v, identity))


@right
def one_query_at_a_time(q, k, v, mask=None):
    weights = torch.zeros(*q.shape[:-1], k.shape[-2])
    for i in range(q.shape[-2]):
        scores = (q[..., i, None, :] * k).sum(-1) / math.sqrt(k.shape[-1])
        if mask is not None:
            scores[..., ~mask[i]] = float("-inf")
        powers = (scores - scores.max(-1, keepdim=True).values).exp()
        weights[..., i, :] = powers / powers.sum(-1, keepdim=True)
    return weights @ v, weights


@mistake
def does_not_scale(q, k, v, mask=None):
    """Your weights are too uneven: the scores are the plain dot products. What are they divided
    by in the equation?"""
    return from_scores(products(q, k), v, mask)


@mistake
def divides_by_the_size(q, k, v, mask=None):
    """Your weights are too even: you divide the scores by the size of a query. Look for the
    square root in the equation."""
    return from_scores(products(q, k) / q.shape[-1], v, mask)


@mistake
def multiplies_by_the_root(q, k, v, mask=None):
    """You multiply the scores by the square root. The scaling should make them smaller."""
    return from_scores(products(q, k) * q.shape[-1] ** 0.5, v, mask)


@mistake
def scales_by_the_number_of_positions(q, k, v, mask=None):
    """You scale by the number of keys. d is the number of items in one key: which axis is that?"""
    return from_scores(products(q, k) / k.shape[-2] ** 0.5, v, mask)


@mistake
def scales_by_the_size_of_a_value(q, k, v, mask=None):
    """You scale by the size of a value. The dot products are between queries and keys, so use
    their size."""
    return from_scores(products(q, k) / v.shape[-1] ** 0.5, v, mask)


@mistake
def softmax_over_the_queries(q, k, v, mask=None):
    """Your columns sum to 1, and your rows do not. Each query shares its weight among the keys:
    check the softmax's `dim`."""
    weights = masked(scaled(q, k), mask).softmax(-2)
    return weights @ v, weights


@mistake
def softmax_over_axis_one(q, k, v, mask=None):
    """This is right without batch axes. With them, axis 1 is no longer the keys. Count the
    softmax's `dim` from the end."""
    weights = masked(scaled(q, k), mask).softmax(1)
    return weights @ v, weights


@mistake
def transposes_every_axis(q, k, v, mask=None):
    """This is right without batch axes. `.T` reverses all the axes of a tensor. Swap only the
    last two."""
    return from_scores(q @ k.permute(*reversed(range(k.ndim))) / q.shape[-1] ** 0.5, v, mask)


@mistake
def inverts_the_mask(q, k, v, mask=None):
    """You remove the keys where the mask is True. Here True means that the key may be used."""
    return dot_product_attention(q, k, v, None if mask is None else ~mask)


@mistake
def ignores_the_mask(q, k, v, mask=None):
    """The mask has no effect. If you call `masked_fill`, note that it returns a new tensor."""
    return dot_product_attention(q, k, v)


@mistake
def masks_after_the_softmax(q, k, v, mask=None):
    """The masked weights are 0, but their rows no longer sum to 1. Apply the mask to the scores,
    before the softmax."""
    weights = masked(scaled(q, k).softmax(-1), mask, 0)
    return weights @ v, weights


@mistake
def masks_with_zero(q, k, v, mask=None):
    """You set a masked score to 0, or to a number near 0 such as -1e-9. But exp(0) is 1, so that
    key still has weight. Which score gives a weight of 0?"""
    return from_scores(masked(scaled(q, k), mask, 0), v, None)


@mistake
def adds_the_booleans(q, k, v, mask=None):
    """You add the mask to the scores. It is boolean, so that only adds 1 or 0. A masked key must
    get a weight of 0."""
    return from_scores(scaled(q, k) + (0 if mask is None else mask), v, None)


@mistake
def tests_the_mask_for_truth(q, k, v, mask=None):
    """`if mask:` asks whether a whole tensor is true. Ask whether the mask `is not None`."""
    return dot_product_attention(q, k, v, mask if mask else None)


@mistake
def exponentiates_large_scores(q, k, v, mask=None):
    """exp overflows for a high score, and underflows for a low one. Use PyTorch's softmax, or
    subtract each row's maximum first."""
    powers = masked(scaled(q, k), mask).exp()
    weights = powers / powers.sum(-1, keepdim=True)
    return weights @ v, weights


@mistake
def has_no_softmax(q, k, v, mask=None):
    """Your weights are the scores themselves. What turns a row of scores into weights that sum
    to 1?"""
    scores = masked(scaled(q, k), mask)
    return scores @ v, scores


@mistake
def returns_the_scores(q, k, v, mask=None):
    """The output is right, but your second result is from before the softmax. Return the
    weights."""
    return dot_product_attention(q, k, v, mask)[0], masked(scaled(q, k), mask)


@mistake
def returns_only_the_output(q, k, v, mask=None):
    """This is the output alone. Return the weights too, so that you can plot them."""
    return dot_product_attention(q, k, v, mask)[0]


@mistake
def returns_them_backwards(q, k, v, mask=None):
    """Both tensors are right, in the wrong order. The output comes first."""
    return dot_product_attention(q, k, v, mask)[::-1]


@mistake
def always_uses_the_mask(q, k, v, mask=None):
    """`mask` may be None. Use it only when there is one."""
    return from_scores(scaled(q, k).masked_fill(~mask, -math.inf), v, None)


@mistake
def multiplies_the_mask_by_infinity(q, k, v, mask=None):
    """Your masked rows are NaN. 0 × infinity gives that, and so does a score of plus infinity.
    Replace the masked scores by minus infinity, and leave the others."""
    return from_scores(scaled(q, k) + (0 if mask is None else ~mask * -math.inf), v, None)


@mistake
def indexes_the_first_axes_by_the_mask(q, k, v, mask=None):
    """`scores[~mask]` matches the mask with the first two axes. With a batch, it belongs to the
    last two. `masked_fill` lines it up with those."""
    scores = scaled(q, k)
    if mask is not None:
        scores[~mask] = -math.inf
    return from_scores(scores, v, None)


@mistake
def assumes_one_batch_axis(q, k, v, mask=None):
    """You number the axes from the start, but there may be any number of batch axes, or none.
    Count from the end: -1 is the last axis."""
    return from_scores(q @ k.transpose(1, 2) / q.shape[-1] ** 0.5, v, mask)


@mistake
def takes_a_tensors_root_of_a_number(q, k, v, mask=None):
    """`torch.sqrt` takes only a tensor, and a size is a Python number. Use `math.sqrt`."""
    return from_scores(products(q, k) / torch.sqrt(q.shape[-1]), v, mask)


@mistake
def multiplies_item_by_item(q, k, v, mask=None):
    """`*` multiplies the weights and the values item by item. A weighted sum over the keys is a
    matrix product."""
    weights = dot_product_attention(q, k, v, mask)[1]
    return weights * v, weights


@mistake
def masks_and_renormalizes(q, k, v, mask=None):
    """You mask after the softmax, and then divide by the new sum. If a masked key has a very high
    score, the other weights underflow, and that sum is 0. Mask the scores, before the softmax."""
    weights = masked(scaled(q, k).softmax(-1), mask, 0)
    weights = weights / weights.sum(-1, keepdim=True)
    return weights @ v, weights


@mistake
def scales_after_the_softmax(q, k, v, mask=None):
    """You divide by the square root after the softmax, so the rows do not sum to 1. Scale the
    scores."""
    return [part / q.shape[-1] ** 0.5 for part in from_scores(products(q, k), v, mask)]


@mistake
def uses_a_log_softmax(q, k, v, mask=None):
    """Your weights are logs. Use the softmax, and not the log softmax."""
    weights = masked(scaled(q, k), mask).log_softmax(-1)
    return weights @ v, weights


@mistake
def uses_a_sigmoid(q, k, v, mask=None):
    """You apply a sigmoid to each score, so the rows do not sum to 1. Use the softmax."""
    weights = masked(scaled(q, k), mask).sigmoid()
    return weights @ v, weights


@mistake
def averages_the_keys(q, k, v, mask=None):
    """The weights are right, but you multiply them by the keys. Multiply them by the values."""
    return dot_product_attention(q, k, k, mask)


@mistake
def detaches_the_weights(q, k, v, mask=None):
    """The values are right, but no gradient flows from the weights that you return. Do not detach
    them."""
    output, weights = dot_product_attention(q, k, v, mask)
    return output, weights.detach()


@mistake
def transposes_the_mask(q, k, v, mask=None):
    """You transpose the mask. It already has a row for each query, like the scores."""
    return dot_product_attention(q, k, v, None if mask is None else mask.T)


@mistake
def subtracts_one_maximum(q, k, v, mask=None):
    """You subtract one maximum from several rows. A row whose scores are all far below it then
    underflows to 0 / 0. Subtract each row's own maximum, or use PyTorch's softmax."""
    scores = masked(scaled(q, k), mask)
    powers = (scores - scores.max()).exp()
    weights = powers / powers.sum(-1, keepdim=True)
    return weights @ v, weights
