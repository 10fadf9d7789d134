import math
from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import TOLERANCE, exact, in_either_precision, waves
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import cached_attention

PARTS = ["output", "keys", "values"]
SEVERAL = (
    "there are several new tokens. New token i is at column old + i, and may not look past it."
)
NO_CACHE = "the cache is empty, so old is 0. This is Lab 8's causal attention."
PADDING = "some tokens are padding. No real token may use their keys, and they stay in the cache."
NEW_PADDING = "a new token is padding. The mask covers the new keys as well as the old ones."
ROWS = (
    "the batch has several rows, and each has its own padding. The mask's two axes are the batch "
    "and the keys."
)
EXTREME = (
    "the scores are far from 0. `exp` of one can overflow or underflow, and a hidden key must "
    "have no weight, however low the other scores are."
)
HEADS = "there are several heads. Each must give what it would give alone, with the same scale."
DTYPE = "the tensors are float32. Keep their dtype, and do not convert them."


def after_a_cache(attention: Any, q: Any, keys: Any, values: Any, mask: Any) -> Any:
    """The last keys and values are the new ones. The output at padding is set to 0."""
    old = keys.shape[2] - q.shape[2]
    tensors = q, keys[:, :, old:], values[:, :, old:], keys[:, :, :old], values[:, :, :old], mask
    result = in_either_precision(attention, *tensors)
    if not isinstance(result, tuple | list) or getattr(result[0], "shape", None) != q.shape:
        return result
    return torch.as_tensor(result[0]).masked_fill(~mask[:, None, old:, None], 0), *result[1:]


def ends_after_a_cache(attention: Any, *args: Any) -> list[Any]:
    return [part[0, 0, [0, -1], -2:] for part in after_a_cache(attention, *args)]


def dtypes_after_a_cache(attention: Any, *args: Any) -> list[str]:
    return [str(part.dtype) for part in after_a_cache(attention, *args)]


def cache_case(story, q, keys, values, mask, edge="", via=after_a_cache):
    mask = torch.tensor(mask, dtype=torch.bool)
    return case(story, q, keys, values, mask, via=via, parts=PARTS, edge=edge, **TOLERANCE)


def one_head(q, keys, values, mask, edge=""):
    old = len(keys) - len(q)
    story = (
        f"For one head with q = {q}, k = {keys[old:]}, v = {values[old:]}, old_k = {keys[:old]}, "
        f"old_v = {values[:old]} and mask = {list(map(bool, mask))}"
    )
    return cache_case(story, *(exact([[x]]) for x in (q, keys, values)), [mask], edge)


def whole_numbers(rng, *shape):
    return exact(rng.integers(-2, 3, size=shape).tolist())


@probes
def cases(rng: Rng) -> Iterator[Case]:
    keys, values = [[1, 0], [0, 2], [1, 1]], [[10, 0], [0, 20], [4, 4]]
    yield one_head([[2, 1]], [[1, 0], [0, 2], [2, 1]], values, [1, 1, 1])
    wide = [[1, 2, 0], [2, 0, 0], [0, 1, 2]], [[1, 2, 3], [0, 1, 4], [7, 5, 0]]
    yield one_head([[1, 0, -1]], *wide, [1, 1, 1])
    yield one_head([[1, 2], [2, -1]], keys, values, [1, 1, 1], SEVERAL)
    yield one_head(
        [[1, 2], [2, -1]], [[2, 0], [0, 1], *keys], [[3, 1], [2, 6], *values], [1] * 5, SEVERAL
    )
    yield one_head([[0, 1], [1, 2], [2, -1]], keys, values, [1, 1, 1], NO_CACHE)
    yield one_head([[1, 2]], [[1, 1]], [[3, 4]], [1], NO_CACHE)
    yield one_head([[1, 2]], keys, values, [0, 1, 1], PADDING)
    yield one_head([[1, 2]], keys, values, [1, 0, 1], PADDING)
    yield one_head([[1, 2], [2, -1]], keys, values, [1, 0, 1], NEW_PADDING)
    yield one_head([[0, 1], [1, 2], [2, -1]], keys, values, [0, 1, 1], NEW_PADDING)
    for heads, new, mask, edge in [
        (2, 1, [[1, 1, 1]], HEADS),
        (1, 1, [[1, 1, 1], [0, 1, 1]], ROWS),
        (2, 2, [[1, 0, 1, 1], [0, 1, 1, 1]], ROWS),
        (3, 3, [[1, 1, 1, 1], [0, 0, 1, 1]], ROWS),
    ]:
        sizes = [(len(mask), heads, length, 2) for length in (new, len(mask[0]), len(mask[0]))]
        story = f"For random q of shape {sizes[0]}, and mask = {mask} (1 is True)"
        yield cache_case(story, *(whole_numbers(rng, *size) for size in sizes), mask, edge)
    yield one_head([[100]], [[10], [9.99]], [[1], [2]], [1, 1], EXTREME)
    yield one_head([[100]], [[10], [-10], [-9.99]], [[4], [1], [2]], [0, 1, 1], EXTREME)
    tensors = waves(1, 1, 20, 64), waves(1, 1, 300, 64, phase=1), waves(1, 1, 300, 64, phase=2)
    story = "For 280 old tokens, 20 new and a size of 64: the ends of the first and last rows"
    yield cache_case(story, *tensors, [[1] * 300], "long", ends_after_a_cache)
    ones = [torch.ones(1, 1, length, 2) for length in (1, 2, 2)]
    yield cache_case(
        "For float32 tensors, the dtypes", *ones, [[1, 1]], DTYPE, dtypes_after_a_cache
    )


def extended(k, v, old_k, old_v):
    return torch.cat([old_k, k], 2), torch.cat([old_v, v], 2)


def triangle(q, mask, shift=0):
    new, total = q.shape[2], mask.shape[1]
    return torch.ones(new, total, dtype=torch.bool).tril(total - new + shift)


def usable(q, mask, shift=0):
    return triangle(q, mask, shift) & mask[:, None, None]


def attending(q, keys, values, allowed, fill=-math.inf):
    scores = q @ keys.mT / q.shape[-1] ** 0.5
    return scores.masked_fill(~allowed, fill).softmax(-1) @ values, keys, values


@right
def gives_nan_at_padding(q, k, v, old_k, old_v, mask):
    return attending(q, *extended(k, v, old_k, old_v), usable(q, mask))


@right
def uses_einsum_and_a_low_score(q, k, v, old_k, old_v, mask):
    keys, values = extended(k, v, old_k, old_v)
    columns = torch.arange(keys.shape[2])
    later = columns > columns[old_k.shape[2] :, None]
    scores = torch.einsum("bhqd,bhkd->bhqk", q, keys) / math.sqrt(q.shape[3])
    scores = scores - 1e9 * (later | ~mask.view(len(q), 1, 1, -1))
    return [torch.einsum("bhqk,bhkd->bhqd", scores.softmax(3), values), keys, values]


@right
def one_token_at_a_time(q, k, v, old_k, old_v, mask):
    keys, values = extended(k, v, old_k, old_v)
    output, old = torch.zeros(q.shape), old_k.shape[2]
    for b, i in mask[:, old:].nonzero().tolist():
        used = [j for j in range(old + i + 1) if mask[b, j]]
        tensors = q[b, :, i : i + 1], keys[b][:, used], values[b][:, used]
        output[b, :, i] = F.scaled_dot_product_attention(*tensors)[:, 0]
    return output, keys, values


@right
def slices_a_square_mask(q, k, v, old_k, old_v, mask):
    keys, values = extended(k, v, old_k, old_v)
    eye = torch.eye(mask.shape[1], dtype=torch.bool)
    square = (eye.cumsum(0).bool() & mask[:, None]) | eye
    allowed = square[:, None, -q.shape[2] :]
    return F.scaled_dot_product_attention(q, keys, values, allowed), keys, values


@mistake
def starts_the_triangle_at_the_top_left(q, k, v, old_k, old_v, mask):
    """Your first new token sees only the first key, as if there were no cache. `is_causal=True`
    and a plain `.tril()` both do that. At which column is the first new token?"""
    allowed = usable(q, mask, -old_k.shape[2])
    return attending(q, *extended(k, v, old_k, old_v), allowed)


@mistake
def has_no_causal_mask(q, k, v, old_k, old_v, mask):
    """This is right for one new token. With several, each of yours also sees the later ones."""
    return attending(q, *extended(k, v, old_k, old_v), mask[:, None, None])


@mistake
def hides_the_token_itself(q, k, v, old_k, old_v, mask):
    """A new token does not see its own key. Attend over the extended cache, up to and including
    the token's own column."""
    return attending(q, *extended(k, v, old_k, old_v), usable(q, mask, -1))


@mistake
def sees_the_next_token(q, k, v, old_k, old_v, mask):
    """Each new token also sees the one after it. Your triangle is one column too wide."""
    return attending(q, *extended(k, v, old_k, old_v), usable(q, mask, 1))


@mistake
def offsets_by_the_new_tokens(q, k, v, old_k, old_v, mask):
    """You move the triangle by the number of new tokens. How many columns come before the first
    new token?"""
    allowed = usable(q, mask, q.shape[2] - old_k.shape[2])
    return attending(q, *extended(k, v, old_k, old_v), allowed)


@mistake
def ignores_the_padding(q, k, v, old_k, old_v, mask):
    """Your tokens attend to the padding. A key must be both not later and real."""
    return attending(q, *extended(k, v, old_k, old_v), triangle(q, mask))


@mistake
def masks_only_the_old_padding(q, k, v, old_k, old_v, mask):
    """You hide the padding in the cache, but not the padding among the new tokens."""
    mask = mask | (torch.arange(mask.shape[1]) >= old_k.shape[2])
    return cached_attention(q, k, v, old_k, old_v, mask)


@mistake
def inverts_the_mask(q, k, v, old_k, old_v, mask):
    """Your output is NaN, even with no padding. Either you hide every key, or you multiply
    infinity by 0. In `mask`, True means that a key may be used, but `masked_fill` fills where
    its mask is True."""
    return attending(q, *extended(k, v, old_k, old_v), usable(q, ~mask))


@mistake
def gives_pytorch_the_hidden_keys(q, k, v, old_k, old_v, mask):
    """Your output is 0, as it is when a query may use no key. In `mask`, and in
    `F.scaled_dot_product_attention`, True means that a key may be used."""
    keys, values = extended(k, v, old_k, old_v)
    return F.scaled_dot_product_attention(q, keys, values, ~usable(q, mask)), keys, values


@mistake
def adds_the_mask_to_the_scores(q, k, v, old_k, old_v, mask):
    """Your mask of ones and zeros is added to the scores, so a hidden key still has weight.
    `F.scaled_dot_product_attention` does that with a mask of floats. Make it boolean."""
    keys, values = extended(k, v, old_k, old_v)
    added = usable(q, mask).to(q.dtype)
    return F.scaled_dot_product_attention(q, keys, values, added), keys, values


@mistake
def lines_up_the_mask_with_the_heads(q, k, v, old_k, old_v, mask):
    """This is right for one row. With several, your mask's batch axis meets the heads' axis. The
    scores have four axes: give the mask four too."""
    return attending(q, *extended(k, v, old_k, old_v), triangle(q, mask) & mask[:, None])


@mistake
def lines_up_the_mask_with_the_queries(q, k, v, old_k, old_v, mask):
    """This is right for one row. With several, your mask's batch axis meets the queries' axis. The
    scores have four axes: give the mask four too."""
    return attending(q, *extended(k, v, old_k, old_v), triangle(q, mask) & mask)


@mistake
def uses_the_first_rows_mask(q, k, v, old_k, old_v, mask):
    """You use the first row's padding for the whole batch. Each row has its own."""
    return cached_attention(q, k, v, old_k, old_v, mask[:1])


@mistake
def puts_the_new_tokens_first(q, k, v, old_k, old_v, mask):
    """You put the new keys and values before the old ones. The cache is in the order of the text."""
    return attending(q, *extended(old_k, old_v, k, v), usable(q, mask))


@mistake
def returns_only_the_new_keys(q, k, v, old_k, old_v, mask):
    """The output is right, but your cache has only the new tokens. The next call needs them all."""
    return cached_attention(q, k, v, old_k, old_v, mask)[0], k, v


@mistake
def returns_the_old_cache(q, k, v, old_k, old_v, mask):
    """The output is right, but you return the old cache. Return it with the new tokens added."""
    return cached_attention(q, k, v, old_k, old_v, mask)[0], old_k, old_v


@mistake
def attends_only_to_the_new_tokens(q, k, v, old_k, old_v, mask):
    """You extend the cache, but your queries use only the new keys. They may use the old ones too."""
    output = attending(q, k, v, usable(q, mask[:, old_k.shape[2] :]))[0]
    return output, *extended(k, v, old_k, old_v)


@mistake
def does_not_scale(q, k, v, old_k, old_v, mask):
    """Your scores are the plain dot products. Scale them, as in Lab 8."""
    return cached_attention(q * q.shape[-1] ** 0.5, k, v, old_k, old_v, mask)


@mistake
def scales_twice(q, k, v, old_k, old_v, mask):
    """Your scores are divided by the size, and not by its square root. Note that
    `F.scaled_dot_product_attention` already scales them."""
    return cached_attention(q / q.shape[-1] ** 0.5, k, v, old_k, old_v, mask)


@mistake
def masks_with_zero(q, k, v, old_k, old_v, mask):
    """A hidden key gets a score of 0, so it still has weight. Which score gives a weight of 0?"""
    return attending(q, *extended(k, v, old_k, old_v), usable(q, mask), 0)


@mistake
def masks_after_the_softmax(q, k, v, old_k, old_v, mask):
    """You hide keys after the softmax, so the other weights no longer sum to 1. Mask the scores."""
    keys, values = extended(k, v, old_k, old_v)
    weights = (q @ keys.mT / q.shape[-1] ** 0.5).softmax(-1) * usable(q, mask)
    return weights @ values, keys, values


@mistake
def returns_only_the_output(q, k, v, old_k, old_v, mask):
    """This is the output alone. Return the extended keys and values too."""
    return cached_attention(q, k, v, old_k, old_v, mask)[0]


@mistake
def swaps_keys_and_values(q, k, v, old_k, old_v, mask):
    """You return the values before the keys."""
    output, keys, values = cached_attention(q, k, v, old_k, old_v, mask)
    return output, values, keys


@mistake
def uses_no_mask(q, k, v, old_k, old_v, mask):
    """Your tokens use every key. Hide a key if it is later, and also if it is padding: either
    reason is enough. If you use `masked_fill`, note that it returns a new tensor."""
    keys, values = extended(k, v, old_k, old_v)
    return F.scaled_dot_product_attention(q, keys, values), keys, values


@mistake
def joins_along_another_axis(q, k, v, old_k, old_v, mask):
    """The tensors that you join do not fit. The old and new keys differ only in their number of
    positions: which axis is that?"""
    return attending(q, torch.cat([old_k, k], 1), torch.cat([old_v, v], 1), usable(q, mask))


@mistake
def has_a_triangle_of_floats(q, k, v, old_k, old_v, mask):
    """`&` and `|` need boolean tensors. `torch.ones` makes floats unless you give it a dtype."""
    allowed = triangle(q, mask).float() & mask[:, None, None]
    return attending(q, *extended(k, v, old_k, old_v), allowed)


@mistake
def scales_by_the_number_of_keys(q, k, v, old_k, old_v, mask):
    """You scale by the number of keys. Scale by the size of one key, which is the last axis."""
    return cached_attention(q * (q.shape[-1] / mask.shape[1]) ** 0.5, k, v, old_k, old_v, mask)


@mistake
def softmax_over_the_queries(q, k, v, old_k, old_v, mask):
    """Your softmax is not over the keys, so a query's weights do not sum to 1. Check its `dim`."""
    keys, values = extended(k, v, old_k, old_v)
    scores = (q @ keys.mT / q.shape[-1] ** 0.5).masked_fill(~usable(q, mask), -math.inf)
    return scores.softmax(2) @ values, keys, values


@mistake
def keeps_the_upper_triangle(q, k, v, old_k, old_v, mask):
    """Each of your tokens sees itself and the later ones. Which triangle is the past?"""
    return attending(q, *extended(k, v, old_k, old_v), ~triangle(q, mask, -1) & mask[:, None, None])


@mistake
def changes_the_padding_in_the_cache(q, k, v, old_k, old_v, mask):
    """You set the padding's keys and values to 0. Return them unchanged, and hide them only in the
    scores."""
    keys, values = (x * mask[:, None, :, None] for x in extended(k, v, old_k, old_v))
    return attending(q, keys, values, usable(q, mask))


@mistake
def scales_by_the_models_width(q, k, v, old_k, old_v, mask):
    """Your scale includes the number of heads. Scale by the size of one head's key, which is the
    last axis."""
    return cached_attention(q / q.shape[1] ** 0.5, k, v, old_k, old_v, mask)


@mistake
def multiplies_by_the_scale(q, k, v, old_k, old_v, mask):
    """Your scores are multiplied by the square root of the size. Divide by it. The argument `scale`
    of `F.scaled_dot_product_attention` is a factor."""
    return cached_attention(q * q.shape[-1], k, v, old_k, old_v, mask)


@mistake
def gives_pytorch_a_mask_of_three_axes(q, k, v, old_k, old_v, mask):
    """This is right for one row. With several, your mask does not fit the scores. They have the
    axes (batch, heads, queries, keys): give the mask the same four."""
    keys, values = extended(k, v, old_k, old_v)
    allowed = triangle(q, mask) & mask[:, None]
    return F.scaled_dot_product_attention(q, keys, values, allowed), keys, values


@mistake
def hides_with_too_high_a_score(q, k, v, old_k, old_v, mask):
    """A hidden key still has weight when the real scores are very low. The score that you give it
    is not low enough."""
    return attending(q, *extended(k, v, old_k, old_v), usable(q, mask), -1000)


@mistake
def is_causal_only_without_a_cache(q, k, v, old_k, old_v, mask):
    """When there are old tokens, your new tokens see the later new ones. Several new tokens need a
    causal mask, with or without a cache."""
    allowed = mask[:, None, None] if old_k.shape[2] else usable(q, mask)
    return attending(q, *extended(k, v, old_k, old_v), allowed)


@mistake
def has_no_softmax(q, k, v, old_k, old_v, mask):
    """You multiply the values by the scores themselves. Turn the scores into weights first."""
    keys, values = extended(k, v, old_k, old_v)
    return (q @ keys.mT / q.shape[-1] ** 0.5 * usable(q, mask)) @ values, keys, values


@mistake
def averages_the_keys(q, k, v, old_k, old_v, mask):
    """Your output is a weighted mean of the keys. The weights apply to the values."""
    keys, values = extended(k, v, old_k, old_v)
    return attending(q, keys, keys, usable(q, mask))[0], keys, values
