import math
from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, TOLERANCE, drawn, exact, in_either_precision, waves
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import as_text
from ..solutions import kl_from_reference

MASKED = "some positions are False in the mask. They add nothing to their row's total."
GAPS = "the mask has gaps. Use it position by position, and not as a length."
NO_TRUE = "one row of the mask has no True. Its total is 0, and it keeps its place in the result."
SQUARE = "the batch, the width and the vocabulary have one size. Check which axis each one is."
SHIFTED = "the two sets of logits differ by a constant, so their softmaxes are equal."
EXTREME = (
    "one probability is so small that it underflows to 0. Its log is still an ordinary number, but "
    "not if it is taken from that 0. A clamp or a small constant changes it too."
)
LARGE = (
    "the logits are far from 0, but close to each other. An `exp` of one overflows or underflows."
)


def rows(logits, reference, mask, edge=""):
    story = f"For mask = {[[bool(x) for x in row] for row in mask]}"
    story += f", logits = {as_text(logits)} and reference_logits = {as_text(reference)}"
    if isinstance(logits, list):
        logits, reference = exact(logits), exact(reference)
    tensors = logits, reference, torch.tensor(mask, dtype=torch.bool)
    return case(story, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)


def wavy(size, mask, edge=""):
    shape = len(mask), len(mask[0]), size
    return rows(waves(*shape), waves(*shape, phase=2), mask, edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    yield rows([[[2, 0, 1], [0, 3, 0]]], [[[0, 0, 1], [1, 1, -1]]], [[1, 1]])
    yield wavy(4, [[1, 1, 1], [1, 1, 1]])
    logits, reference = [[[2, 0], [0, 3], [1, 0]]], [[[0, 1], [1, 1], [-2, 2]]]
    yield rows(logits, reference, [[1, 1, 0]], MASKED)
    yield rows(logits, reference, [[1, 0, 1]], GAPS)
    yield wavy(5, [[1, 1, 0], [1, 0, 0]], MASKED)
    yield wavy(3, [[0, 1, 0, 1], [1, 0, 0, 1]], GAPS)
    yield wavy(4, [[1, 1], [0, 0], [1, 0]], NO_TRUE)
    yield rows([[[1, 0]]], [[[0, 2]]], [[1]], SIZE_ONE)
    yield wavy(3, [[1], [1]], SIZE_ONE)
    yield wavy(3, [[1, 1, 0], [1, 0, 0], [0, 1, 1]], SQUARE)
    yield rows([[[1, 2, 0]]], [[[6, 7, 5]]], [[1]], SHIFTED)
    yield rows([[[0, 1, -1000]]], [[[1, 0, 0]]], [[1]], EXTREME)
    yield rows([[[0, 1, 0]]], [[[1, 0, -1000]]], [[1]], EXTREME)
    yield rows([[[1000, 999]]], [[[-1000, -998]]], [[1]], LARGE)
    mask = rng.permuted([[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 1, 1]], axis=1).tolist()
    yield rows(drawn(rng, 3, 4, 5), drawn(rng, 3, 4, 5), mask, GAPS)
    tensors = waves(2, 40, 300), waves(2, 40, 300, phase=1), torch.ones(2, 40, dtype=torch.bool)
    story = "For 40 positions and a vocabulary of 300"
    yield case(story, *tensors, via=in_either_precision, edge="long", **TOLERANCE)


def logs(logits, reference_logits):
    return logits.log_softmax(-1), reference_logits.log_softmax(-1)


def terms(logits, reference_logits):
    log_p, log_q = logs(logits, reference_logits)
    return log_p.exp() * (log_p - log_q)


def total(by_token, mask):
    return by_token.sum(-1).masked_fill(~mask, 0).sum(-1)


@right
def uses_kl_div(logits, reference_logits, mask):
    log_p, log_q = logs(logits, reference_logits)
    return total(F.kl_div(log_q, log_p, reduction="none", log_target=True), mask)


@right
def is_cross_entropy_minus_entropy(logits, reference_logits, mask):
    p = logits.softmax(-1)
    return total(torch.xlogy(p, p) - p * reference_logits.log_softmax(-1), mask)


@right
def uses_einsum(logits, reference_logits, mask):
    log_p, log_q = logs(logits, reference_logits)
    return torch.einsum("btv,btv,bt->b", logits.softmax(-1), log_p - log_q, mask.float())


@right
def loops_over_the_rows(logits, reference_logits, mask):
    return [terms(p[m], q[m]).sum().item() for p, q, m in zip(logits, reference_logits, mask)]


@right
def makes_masked_positions_equal(logits, reference_logits, mask):
    return terms(torch.where(mask[..., None], logits, reference_logits), reference_logits).sum(
        (1, 2)
    )


@mistake
def reverses_the_divergence(logits, reference_logits, mask):
    """This is KL(reference ‖ policy). The weights must be the policy's probabilities. Note that
    `F.kl_div(a, b)` takes its weights from `b`."""
    return kl_from_reference(reference_logits, logits, mask)


@mistake
def reverses_the_difference(logits, reference_logits, mask):
    """Your results have the wrong sign: a divergence is never negative. Check the order of the two
    logs, and any minus."""
    return -kl_from_reference(logits, reference_logits, mask)


@mistake
def weights_by_the_reference(logits, reference_logits, mask):
    """You weight the differences by the reference's probabilities. Use the policy's."""
    return -kl_from_reference(reference_logits, logits, mask)


@mistake
def has_no_weights(logits, reference_logits, mask):
    """You add up the differences of the logs with no weights. Multiply each by the policy's
    probability."""
    return total(torch.sub(*logs(logits, reference_logits)), mask)


@mistake
def weights_by_the_logs(logits, reference_logits, mask):
    """Your weights are log probabilities. They should be the probabilities."""
    log_p, log_q = logs(logits, reference_logits)
    return total(log_p * (log_p - log_q), mask)


@mistake
def subtracts_the_logits(logits, reference_logits, mask):
    """You subtract the logits themselves. They are not log probabilities until they are normalized."""
    return total(logits.softmax(-1) * (logits - reference_logits), mask)


@mistake
def does_not_normalize_the_reference(logits, reference_logits, mask):
    """You use the reference's logits as log probabilities. They need a log softmax too."""
    return total(logits.softmax(-1) * (logits.log_softmax(-1) - reference_logits), mask)


@mistake
def subtracts_the_probabilities(logits, reference_logits, mask):
    """You subtract the probabilities. The difference is between their logs."""
    return total(logits.softmax(-1) * (logits.softmax(-1) - reference_logits.softmax(-1)), mask)


@mistake
def gives_kl_div_probabilities(logits, reference_logits, mask):
    """You use the reference's probabilities where their logs are needed. The first argument of
    `F.kl_div` must be logs."""
    return total(F.kl_div(reference_logits.softmax(-1), logits.softmax(-1), reduction="none"), mask)


@mistake
def is_the_cross_entropy(logits, reference_logits, mask):
    """This is the cross-entropy. The divergence also has a term with the policy's own log."""
    return total(-logits.softmax(-1) * reference_logits.log_softmax(-1), mask)


@mistake
def normalizes_over_the_positions(logits, reference_logits, mask):
    """Your softmax is over the positions. It should be over the vocabulary, which is the last axis."""
    return total(terms(logits.mT, reference_logits.mT).mT, mask)


@mistake
def averages_over_the_vocabulary(logits, reference_logits, mask):
    """You take a mean over the vocabulary. The probabilities are already the weights, so take the sum."""
    return kl_from_reference(logits, reference_logits, mask) / logits.shape[-1]


@mistake
def averages_over_the_response(logits, reference_logits, mask):
    """You divide by the number of positions that count. Return each row's total."""
    return kl_from_reference(logits, reference_logits, mask) / mask.sum(-1).clamp(min=1)


@mistake
def averages_over_the_width(logits, reference_logits, mask):
    """You take a mean over the positions. Return each row's total."""
    return kl_from_reference(logits, reference_logits, mask) / mask.shape[1]


@mistake
def adds_up_the_batch(logits, reference_logits, mask):
    """This is one total for the whole batch. Return one for each row."""
    return kl_from_reference(logits, reference_logits, mask).sum()


@mistake
def averages_the_batch(logits, reference_logits, mask):
    """This is the mean over the batch. Return one total for each row."""
    return kl_from_reference(logits, reference_logits, mask).mean()


@mistake
def keeps_the_positions(logits, reference_logits, mask):
    """This is one divergence for each position. Add them up within each row."""
    return terms(logits, reference_logits).sum(-1) * mask


@mistake
def ignores_the_mask(logits, reference_logits, mask):
    """The mask has no effect. Positions where it is False must add nothing. Note that `masked_fill`
    returns a new tensor."""
    return terms(logits, reference_logits).sum((1, 2))


@mistake
def inverts_the_mask(logits, reference_logits, mask):
    """You add up the positions where the mask is False. True means that a position counts."""
    return kl_from_reference(logits, reference_logits, ~mask)


@mistake
def takes_the_mask_for_a_length(logits, reference_logits, mask):
    """You use the first positions of each row, as many as the mask has True. The mask may have
    gaps, so use it position by position."""
    first = torch.arange(mask.shape[1]) < mask.sum(1, keepdim=True)
    return kl_from_reference(logits, reference_logits, first)


@mistake
def shifts_the_logits(logits, reference_logits, mask):
    """You drop the last position, as for a next-token loss. These logits and the mask are already
    lined up."""
    return kl_from_reference(logits[:, :-1], reference_logits[:, :-1], mask[:, 1:])


@mistake
def masks_the_vocabulary_axis(logits, reference_logits, mask):
    """The mask has no axis for the vocabulary, so it does not line up. Sum over the vocabulary first."""
    return (terms(logits, reference_logits) * mask).sum((1, 2))


@mistake
def takes_the_log_of_a_softmax(logits, reference_logits, mask):
    """A probability underflows to 0, and its log is infinite. Get the logs from the logits in one step."""
    p, q = logits.softmax(-1), reference_logits.softmax(-1)
    return total(p * (p.log() - q.log()), mask)


@mistake
def divides_by_a_probability_of_zero(logits, reference_logits, mask):
    """The reference's probability underflows to 0, so your result is infinite. `torch.distributions` does
    that too. Work with its log softmax, which stays finite."""
    p, q = logits.softmax(-1), reference_logits.softmax(-1)
    return total(p.xlogy(p) - p.xlogy(q), mask)


@mistake
def adds_a_small_constant(logits, reference_logits, mask):
    """A small constant or a clamp limits your logs, so a large divergence comes out too small. Get the
    logs from the logits in one step."""
    p, q = logits.softmax(-1), reference_logits.softmax(-1)
    return total(p * ((p + 1e-10).log() - (q + 1e-10).log()), mask)


@mistake
def uses_base_two(logits, reference_logits, mask):
    """Your result is in bits. Use natural logs."""
    return kl_from_reference(logits, reference_logits, mask) / math.log(2)


@mistake
def stops_at_the_first_gap(logits, reference_logits, mask):
    """You stop at the first False of each row. Later positions may be True again."""
    return kl_from_reference(logits, reference_logits, mask.cumprod(1).bool())


@mistake
def masks_only_the_policy(logits, reference_logits, mask):
    """You set the policy's logits to 0 where the mask is False. That is a uniform distribution,
    which still differs from the reference. Apply the mask to the divergences."""
    return terms(logits * mask[..., None], reference_logits).sum((1, 2))


@mistake
def uses_the_first_rows_mask(logits, reference_logits, mask):
    """You use the first row's mask for the whole batch. Each row has its own."""
    return kl_from_reference(logits, reference_logits, mask[:1])


@mistake
def selects_by_the_mask(logits, reference_logits, mask):
    """This is one flat list of the positions that count. Indexing by a mask loses the rows. Keep
    them, and give each row's total."""
    return terms(logits, reference_logits).sum(-1)[mask]


@mistake
def adds_up_the_wrong_axis(logits, reference_logits, mask):
    """You give one total for each position, over the batch. Give one for each row, over its
    positions."""
    return (terms(logits, reference_logits).sum(-1) * mask).sum(0)


@mistake
def skips_an_empty_row(logits, reference_logits, mask):
    """You leave out a row that has no True. It keeps its place, with a total of 0."""
    return kl_from_reference(logits, reference_logits, mask)[mask.any(1)]


@mistake
def applies_the_softmax_twice(logits, reference_logits, mask):
    """You take a softmax of probabilities. Both the probabilities and their logs come straight from
    the logits."""
    return kl_from_reference(logits.softmax(-1), reference_logits.softmax(-1), mask)


@mistake
def weights_by_the_logits(logits, reference_logits, mask):
    """Your weights are the logits themselves. They should be the policy's probabilities."""
    return total(logits * torch.sub(*logs(logits, reference_logits)), mask)


@mistake
def takes_absolute_terms(logits, reference_logits, mask):
    """You make every term positive. One token's term may be negative: only the sum over the
    vocabulary never is."""
    return total(terms(logits, reference_logits).abs(), mask)


@mistake
def clamps_the_terms(logits, reference_logits, mask):
    """You drop the negative terms. One token's term may be negative: only the sum over the
    vocabulary never is."""
    return total(terms(logits, reference_logits).clamp(min=0), mask)


@mistake
def takes_the_log_of_a_log(logits, reference_logits, mask):
    """Your result is NaN, even for ordinary logits. Look for the log of a negative number, such as
    a logit or a log probability. `F.kl_div` takes the log of its second argument, unless
    `log_target=True`."""
    log_p, log_q = logs(logits, reference_logits)
    return total(log_p.exp() * (log_p.log() - log_q), mask)
