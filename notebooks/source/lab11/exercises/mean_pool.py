from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, exact, waves
from grader.authoring import Case, Code, mistake, probes, right

from ..inputs import SQUARE, digits, tensor_case
from ..solutions import mean_pool

ANYWHERE = "the padding is not at the end. The mask says which positions are real."
ZERO = "a real token's vector has zeros. Only the mask says which positions are real."
LARGE = "the padding holds large numbers. They must have no weight at all."
EQUAL = "several positions have the same vector. Each one counts if its mask is 1."
ONE_TOKEN = "a text has only one real token. Its embedding is that token's vector."


def small(hidden, mask, edge="", **options):
    story = f"For hidden = {hidden} and mask = {mask}"
    return tensor_case(story, exact(hidden), torch.tensor(mask), edge=edge, **options)


def random(rng, mask, dims, edge="", gradient=False):
    hidden = digits(rng, len(mask), len(mask[0]), dims)
    story = f"For hidden = {hidden} and mask = {mask}" + ", with gradients" * gradient
    return tensor_case(story, exact(hidden, gradient), torch.tensor(mask), edge=edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    two = [[[1, 2], [4, 7], [9, 8]], [[5, -1], [2, -3], [1, -7]]]
    yield small(two, [[1, 1, 0], [1, 1, 1]])
    yield random(rng, [[1, 1, 1, 1, 0], [1, 1, 0, 0, 0], [1, 1, 1, 0, 0]], 2)
    yield random(rng, [[1, 1, 1, 1], [1, 1, 1, 0]], 3)
    yield small(two, [[1, 1, 1], [1, 1, 1]], "there is no padding at all.")
    yield random(rng, [[1, 1, 0], [1, 1, 1], [1, 1, 0]], 3, SQUARE)
    yield small(two, [[1, 0, 0], [1, 1, 0]], ONE_TOKEN)
    yield small(two, [[0, 1, 1], [1, 1, 1]], ANYWHERE)
    yield small(two, [[1, 1, 1], [1, 0, 1]], ANYWHERE)
    yield small(two[:1], [[1, 1, 0]], SIZE_ONE)
    yield small([[[1], [4], [9]], [[2], [3], [5]]], [[1, 1, 0], [1, 1, 1]], SIZE_ONE)
    yield small([[[1, 2]], [[3, 5]]], [[1], [1]], SIZE_ONE)
    yield small([[[0, 0], [4, 0], [1, 5], [9, 9]]], [[1, 1, 1, 0]], ZERO)
    yield small([[[1, 2], [1, 2], [5, 3], [1, 2]]], [[1, 1, 1, 0]], EQUAL)
    yield small([[[1, 2], [4, 7], [1e6, -1e6]]], [[1, 1, 0]], LARGE)
    yield small([[[1e-6, 2e-6], [4e-6, 7e-6], [9, 8]]], [[1, 1, 0]], "tiny", atol=1e-11)
    yield random(rng, [[1, 1, 0, 0], [1, 1, 1, 0]], 3, GRADIENTS, gradient=True)
    mask = Code("(torch.arange(600) < torch.tensor([[590], [300]])).long()")
    yield tensor_case("For texts of 590 and 300 real tokens", waves(2, 600, 3), mask, edge="long")


def total(hidden, mask):
    return (hidden * mask[..., None]).sum(1)


def count(mask):
    return mask.sum(1, keepdim=True)


@right
def as_on_the_model_card(hidden, mask):
    expanded = mask.unsqueeze(-1).expand(hidden.size()).float()
    return torch.sum(hidden * expanded, 1) / torch.clamp(expanded.sum(1), min=1e-9)


@right
def one_text_at_a_time(hidden, mask):
    return torch.stack([h[m.bool()].mean(0) for h, m in zip(hidden, mask)])


@right
def with_a_matrix_product(hidden, mask):
    return torch.bmm((mask.float() / count(mask)).unsqueeze(1), hidden).squeeze(1)


@right
def with_einsum_and_a_tiny_constant(hidden, mask):
    return torch.einsum("btd,bt->bd", hidden, mask.to(hidden.dtype)) / (count(mask) + 1e-8)


@right
def ignoring_nans(hidden, mask):
    return hidden.masked_fill(mask[..., None] == 0, torch.nan).nanmean(1)


@mistake
def ignores_the_mask(hidden, mask):
    """This is the plain mean over all the positions. The padding must be left out of the sum, and
    out of the count. If you do mask, check that you use the result."""
    return hidden.mean(1)


@mistake
def divides_by_the_padded_length(hidden, mask):
    """You leave the padding out of the sum, but you divide by the padded length, as `.mean` does.
    How many real tokens does each text have?"""
    return total(hidden, mask) / mask.shape[1]


@mistake
def sums_the_padding(hidden, mask):
    """Your count is right, but your sum includes the padding's vectors. They are not zero."""
    return hidden.sum(1) / count(mask)


@mistake
def does_not_divide(hidden, mask):
    """This is the sum of the real tokens' vectors. What makes it a mean?"""
    return total(hidden, mask)


@mistake
def counts_the_whole_batch(hidden, mask):
    """You divide by the number of real tokens in the whole batch. Each text has its own count."""
    return total(hidden, mask) / mask.sum()


@mistake
def counts_every_dimension(hidden, mask):
    """Your result is too small by a factor of `dims`. Count each real token once, and not once
    for each of its numbers."""
    return mean_pool(hidden, mask) / hidden.shape[-1]


@mistake
def counts_line_up_with_the_columns(hidden, mask):
    """Your counts have the shape (batch,), so they line up with the last axis, which is dims.
    Each count must divide one row."""
    return total(hidden, mask) / mask.sum(1)


@mistake
def mask_has_no_last_axis(hidden, mask):
    """The mask has two axes, so it lines up with (length, dims). It needs a third axis to line up
    with (batch, length)."""
    return (hidden * mask).sum(1) / count(mask)


@mistake
def inverts_the_mask(hidden, mask):
    """You take the mean of the padding. In this mask, 1 is a real token."""
    return mean_pool(hidden, 1 - mask)


@mistake
def takes_the_first_token(hidden, mask):
    """This is the vector at the first position. Mean pooling uses every real token."""
    return hidden[:, 0]


@mistake
def takes_the_maximum(hidden, mask):
    """This is the largest value in each dimension. The docstring asks for the mean."""
    return hidden.masked_fill(mask[..., None] == 0, -torch.inf).amax(1)


@mistake
def normalizes(hidden, mask):
    """Your vectors have a norm of 1. Return the mean as it is: the search will scale it."""
    return F.normalize(mean_pool(hidden, mask), dim=-1)


@mistake
def assumes_padding_at_the_end(hidden, mask):
    """You take the first positions of each text, as many as it has real tokens. Padding may come
    before a real token too."""
    return torch.stack([h[: m.sum()].mean(0) for h, m in zip(hidden, mask)])


@mistake
def stops_at_the_first_padding(hidden, mask):
    """You stop at the first 0 in the mask. Real tokens may come after it."""
    return mean_pool(hidden, mask.cumprod(1))


@mistake
def indexes_by_the_integers(hidden, mask):
    """You index with the mask's integers, which picks positions 0 and 1 again and again. Only a
    boolean tensor selects the positions where it is True."""
    return torch.stack([h[m].mean(0) for h, m in zip(hidden, mask)])


@mistake
def pools_the_batch_together(hidden, mask):
    """You return one vector for the whole batch. Each text needs its own."""
    return hidden[mask.bool()].mean(0)


@mistake
def sums_over_the_dimensions(hidden, mask):
    """You sum over the last axis, which is dims. The mean is over the positions."""
    return (hidden * mask[..., None]).sum(-1) / count(mask)


@mistake
def sums_over_the_batch(hidden, mask):
    """You sum over axis 0, which mixes different texts. The mean is over the positions."""
    return (hidden * mask[..., None]).sum(0) / mask[..., None].sum(0)


@mistake
def keeps_the_axis_of_positions(hidden, mask):
    """The numbers are right, but the axis of the positions is still there, with a size of 1."""
    return mean_pool(hidden, mask)[:, None]


@mistake
def squeezes_every_axis(hidden, mask):
    """An axis of size 1 is missing from your result. `.squeeze()` with no `dim` drops them all."""
    return mean_pool(hidden, mask).squeeze()


@mistake
def counts_nonzero_values(hidden, mask):
    """You count the numbers that are not 0. A real token's vector can hold a 0: count the mask."""
    return total(hidden, mask) / (hidden * mask[..., None] != 0).sum(1)


@mistake
def counts_nonzero_vectors(hidden, mask):
    """You take a vector of zeros for padding. Only the mask says which tokens are real."""
    return mean_pool(hidden, mask * hidden.any(-1))


@mistake
def adds_one_to_the_count(hidden, mask):
    """You divide by one more than the number of real tokens. That number is never 0."""
    return total(hidden, mask) / (count(mask) + 1)


@mistake
def leaves_out_the_first_token(hidden, mask):
    """You leave out the first position. Every position whose mask is 1 counts."""
    return mean_pool(hidden[:, 1:], mask[:, 1:])


@mistake
def uses_the_first_texts_count(hidden, mask):
    """You divide every text by the first text's number of tokens. Each has its own."""
    return total(hidden, mask) / mask[0].sum()


@mistake
def uses_the_first_texts_mask(hidden, mask):
    """You use the first row of the mask for every text. Each text has its own row."""
    return mean_pool(hidden, mask[:1].expand_as(mask))


@mistake
def zeroes_the_argument(hidden, mask):
    """You change `hidden` itself, as `*=` or `hidden[...] = 0` does. Make a new tensor."""
    hidden *= mask[..., None]
    return hidden.sum(1) / count(mask)


@mistake
def detaches(hidden, mask):
    """The values are right, but no gradient reaches `hidden`. `.detach()`, NumPy and
    `torch.tensor(...)` all cut the graph."""
    return mean_pool(hidden, mask).detach()


@mistake
def divides_twice(hidden, mask):
    """You divide by the padded length as well as by the count, as when you take `.mean` and then
    divide. Start from the sum."""
    return mean_pool(hidden, mask) / mask.shape[1]


@mistake
def sums_only_the_padding(hidden, mask):
    """You add up the padding, and not the real tokens. In this mask, 1 is a real token."""
    return total(hidden, 1 - mask) / count(mask)


@mistake
def multiplies_matrices_of_two_types(hidden, mask):
    """A matrix product needs two tensors of one dtype, and the mask holds integers."""
    return torch.einsum("btd,bt->bd", hidden, mask) / count(mask)


@mistake
def takes_the_mask_for_booleans(hidden, mask):
    """`masked_fill` needs a boolean mask, and this one holds integers. Compare it with 0 or 1."""
    return hidden.masked_fill(1 - mask[..., None], 0).sum(1) / count(mask)


@mistake
def rounds_down(hidden, mask):
    """Your means are rounded down to whole numbers, as by `//`. Keep the fractions."""
    return mean_pool(hidden, mask).floor()


@mistake
def divides_by_the_batch_size(hidden, mask):
    """You divide by the number of texts. Divide by each text's number of real tokens."""
    return total(hidden, mask) / len(mask)


@mistake
def divides_by_dims(hidden, mask):
    """You divide by the size of a vector. Divide by each text's number of real tokens."""
    return total(hidden, mask) / hidden.shape[-1]


@mistake
def counts_the_padding(hidden, mask):
    """You divide by the number of padding positions. In this mask, 1 is a real token."""
    return total(hidden, mask) / count(1 - mask)


@mistake
def counts_positive_values(hidden, mask):
    """You count only the positive numbers. A real token's vector can hold any number: count the
    mask."""
    return total(hidden, mask) / (hidden * mask[..., None] > 0).sum(1)


@mistake
def normalizes_each_token(hidden, mask):
    """You scale each token's vector to a norm of 1 before the mean. Use the vectors as they are."""
    return mean_pool(F.normalize(hidden, dim=-1), mask)


@mistake
def gives_where_integers(hidden, mask):
    """`torch.where` needs a boolean condition, and this mask holds integers. Compare it with 0 or
    1."""
    return torch.where(mask[..., None], hidden, 0).sum(1) / count(mask)


@mistake
def divides_by_the_largest_count(hidden, mask):
    """You divide every text by the longest text's number of tokens. Each has its own."""
    return total(hidden, mask) / mask.sum(1).max()
