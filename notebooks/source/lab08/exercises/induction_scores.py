from collections.abc import Iterator

import torch

from baselines.draws import Rng
from baselines.tensors import TOLERANCE, exact, in_either_precision
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import induction_scores

SEVERAL = "a position has several targets. Add up their weights, and count the position once."
ITSELF = "a token comes twice in a row, so the second position is its own target: j may equal i."
ZERO_ID = "one ID is 0. It is an ordinary token, so 0 cannot stand for padding."
ZERO_WEIGHT = (
    "a position gives its target a weight of 0. It has a target, so it counts in the mean."
)
UNMASKED = "the weights have no causal mask. A later position is never a target: j <= i."


def causal_weights(rng, heads, length):
    """In hundredths, and each row sums to 1."""
    rows = [
        [[*rng.multinomial(100, rng.dirichlet([3] * i)), *[0] * (length - i)] for _ in range(heads)]
        for i in range(1, length + 1)
    ]
    return exact(rows).transpose(0, 1) / 100


@probes
def cases(rng: Rng) -> Iterator[Case]:
    one = [[[1, 0, 0], [0.4, 0.6, 0], [0.1, 0.7, 0.2]]]
    story = f"For ids = [5, 8, 5] and weights = {one}"
    yield case(story, exact(one), torch.tensor([5, 8, 5]), via=in_either_precision, **TOLERANCE)
    for heads, ids, edge in [
        (2, [1, 2, 3, 1, 2], ""),
        (3, [7, 2, 4, 2, 7, 5], ""),
        (2, [1, 2, 1, 3, 1], SEVERAL),
        (3, [3, 3], ITSELF),
        (2, [0, 2, 0, 3, 2], ZERO_ID),
        (2, rng.integers(3, size=7).tolist(), SEVERAL),
    ]:
        story, weights = f"For ids = {ids} and {heads} heads", causal_weights(rng, heads, len(ids))
        tensors = weights, torch.tensor(ids)
        yield case(story, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)
    for rows, edge in [
        ([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.4, 0, 0.6, 0], [0.1, 0.2, 0.3, 0.4]], ZERO_WEIGHT),
        ([[0.1, 0.2, 0.3, 0.4]] * 4, UNMASKED),
    ]:
        story = f"For ids = [1, 2, 1, 2] and weights = {[rows]}"
        tensors = exact([rows]), torch.tensor([1, 2, 1, 2])
        yield case(story, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)


def targets_of(ids):
    return [[j for j in range(1, i + 1) if ids[j - 1] == ids[i]] for i in range(len(ids))]


def sums_over(weights, targets):
    return torch.stack([weights[:, i, js].sum(-1) for i, js in enumerate(targets) if js], dim=1)


@right
def loops_over_the_positions(weights, ids):
    return sums_over(weights, targets_of(ids.tolist())).mean(1)


@right
def builds_a_mask_of_targets(weights, ids):
    targets = (ids[:, None] == ids.roll(1)).tril()
    targets[:, 0] = False
    return torch.einsum("hij,ij->hi", weights, targets.float())[:, targets.any(1)].mean(-1)


@mistake
def targets_the_earlier_copy(weights, ids):
    """You add the weights on the earlier copies of the token. A target is the position after such a
    copy."""
    return sums_over(weights, [[j - 1 for j in js] for js in targets_of(ids)]).mean(1)


@mistake
def averages_over_every_position(weights, ids):
    """You divide by the length. Positions with no target are left out of the mean. A position is
    not an earlier copy of itself."""
    return sums_over(weights, targets_of(ids)).sum(1) / len(ids)


@mistake
def averages_over_the_targets(weights, ids):
    """You divide by the number of targets. A position may have several: divide by the number of
    positions that have any."""
    return sums_over(weights, targets_of(ids)).sum(1) / sum(map(len, targets_of(ids)))


@mistake
def takes_no_mean(weights, ids):
    """This is the total over the positions. The score is their mean."""
    return sums_over(weights, targets_of(ids)).sum(1)


@mistake
def uses_one_target(weights, ids):
    """You use only the latest target of each position. Add up the weights of all its targets."""
    return sums_over(weights, [js[-1:] for js in targets_of(ids)]).mean(1)


@mistake
def uses_the_first_target(weights, ids):
    """You use only the first target of each position. Add up the weights of all its targets."""
    return sums_over(weights, [js[:1] for js in targets_of(ids)]).mean(1)


@mistake
def leaves_out_the_position_itself(weights, ids):
    """When a token comes twice in a row, the second position is its own target: j may equal i."""
    targets = [[j for j in js if j < i] for i, js in enumerate(targets_of(ids))]
    return sums_over(weights, targets).mean(1)


@mistake
def wraps_round(weights, ids):
    """For j = 0, `ids[j - 1]` is the last ID. Position 0 is never a target."""
    targets = [[j for j in range(i + 1) if ids[j - 1] == ids[i]] for i in range(len(ids))]
    return sums_over(weights, targets).mean(1)


@mistake
def averages_the_heads(weights, ids):
    """This is one score for all the heads. Return one for each."""
    return induction_scores(weights, ids).mean()


@mistake
def averages_within_a_position(weights, ids):
    """You take the mean of a position's weights on its targets. Add them up."""
    means = [weights[:, i, js].mean(-1) for i, js in enumerate(targets_of(ids)) if js]
    return torch.stack(means).mean(0)


@mistake
def swaps_rows_and_columns(weights, ids):
    """You read the weight that a target gives to the position. Row i holds the weights that
    position i gives."""
    return induction_scores(weights.mT, ids)


@mistake
def allows_later_targets(weights, ids):
    """You count targets after position i. A target has j <= i."""
    n = len(ids)
    targets = [[j for j in range(1, n) if ids[j - 1] == ids[i]] for i in range(n)]
    return sums_over(weights, targets).mean(1)


@mistake
def takes_the_largest_sum(weights, ids):
    """You take the largest of the sums. The score is their mean."""
    return sums_over(weights, targets_of(ids)).amax(1)


@mistake
def divides_by_all_but_one(weights, ids):
    """You divide by the length minus 1. Count only the positions that have a target."""
    return sums_over(weights, targets_of(ids)).sum(1) / (len(ids) - 1)
