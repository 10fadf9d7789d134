from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, drawn, exact
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import masked_loss

NONE_CHOSEN = "no position is chosen. The loss is then 0."
EMPTY_ROW = "one row has no chosen position, but the batch has some."
ALL_CHOSEN = "every position is chosen, so there is no -100."
ZERO = "a label is 0. That is an ordinary token, and its position is chosen."
LARGE = (
    "the logits are far from 0. On such logits `exp` can overflow or underflow, and an epsilon or a "
    "clamp can change the loss. `log_softmax` and `F.cross_entropy` need neither."
)
CERTAIN = "one chosen position has a loss of exactly 0. It still counts in the mean."


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def small(logits: Any, labels: Any, edge: str = "") -> Case:
        story = f"For logits = {logits} and labels = {labels}"
        return case(story, exact(logits), torch.tensor(labels), edge=edge, **TOLERANCE)

    def random(labels: Any, size: int, edge: str = "", gradient: bool = False) -> Case:
        logits = drawn(rng, *np.shape(labels), size, gradient=gradient)
        story = f"For random logits of shape {tuple(logits.shape)}, and labels = {labels}"
        return case(story, logits, torch.tensor(labels), edge=edge, **TOLERANCE)

    two_rows = [[[2, 0, 1], [0.5, 1.5, -1]], [[0, 3, 1], [1, -0.5, 0]]]
    yield small(two_rows, [[-100, 1], [2, 1]])
    yield random([[3, -100, 1, 4], [-100, -100, 2, -100]], 5)
    yield random([[1, -100, -100], [2, 2, -100], [-100, 1, 1]], 3)
    yield random([[-100, 2], [3, 1], [2, -100], [-100, 3]], 4)
    yield small(two_rows, [[0, -100], [2, 0]], ZERO)
    yield small(two_rows, [[-100, -100], [2, 1]], EMPTY_ROW)
    yield small(two_rows, [[2, 1], [1, 2]], ALL_CHOSEN)
    yield small(
        two_rows,
        [[-100, -100], [-100, 1]],
        "only one position is chosen, and it is the last of the batch.",
    )
    yield small(two_rows, [[-100, -100], [-100, -100]], NONE_CHOSEN)
    yield random([[1, -100, 2]], 4, SIZE_ONE)
    yield random([[1], [-100], [2]], 4, SIZE_ONE)
    yield small([[[0.5, -1]]], [[1]], SIZE_ONE)
    yield small([[[0, -1000], [0.5, 1], [3, 1]]], [[1, 1, -100]], LARGE)
    yield small([[[1000, 998], [999, 1000], [1000, -1000]]], [[1, 1, -100]], LARGE)
    yield small([[[0, 60], [0.5, 1], [3, 1]]], [[1, 1, -100]], CERTAIN)
    yield random([[100, 103, -100, 101]], 104, "the labels are larger. Only -100 is left out.")
    yield random([[2, -100, 1], [-100, 1, -100]], 3, GRADIENTS, gradient=True)


def each_loss(logits, labels):
    return F.cross_entropy(logits.transpose(1, 2), labels, reduction="none")


def count_of(labels):
    return max(int((labels != -100).sum()), 1)


def mean_of_picked(values, labels):
    picked = values.gather(2, labels.clamp(min=0)[..., None])[..., 0]
    return picked[labels != -100].sum() / count_of(labels)


@right
def uses_ignore_index(logits, labels):
    if (labels == -100).all():
        return torch.tensor(0.0)
    return F.cross_entropy(logits.view(-1, logits.shape[-1]), labels.view(-1), ignore_index=-100)


@right
def gathers_the_log_probabilities(logits, labels):
    return -mean_of_picked(logits.log_softmax(-1), labels)


@right
def one_position_at_a_time(logits, labels):
    pairs = [(z, y) for row in zip(logits, labels) for z, y in zip(*row) if y >= 0]
    return sum(z.logsumexp(0) - z[y] for z, y in pairs) / len(pairs) if pairs else 0.0


@right
def replaces_the_nan(logits, labels):
    return torch.nn.CrossEntropyLoss()(logits.float().permute(0, 2, 1), labels).nan_to_num()


@right
def adds_a_tiny_number_to_the_count(logits, labels):
    return each_loss(logits, labels).sum() / ((labels != -100).sum() + 1e-9)


@mistake
def divides_zero_by_zero(logits, labels):
    """With no chosen position, your mean is 0 / 0, which is NaN. One such batch would ruin a sum of
    losses. Return 0 for it. If you test for that case, check the test: NaN is not equal even to
    itself."""
    return F.cross_entropy(logits.transpose(1, 2), labels)


@mistake
def divides_by_every_position(logits, labels):
    """You divide by the number of all the positions, as `.mean()`, `.numel()` or the length of a
    whole mask does. Divide by the number that are chosen."""
    return each_loss(logits, labels).mean()


@mistake
def takes_the_sum(logits, labels):
    """This is the sum over the chosen positions. Take their mean."""
    return each_loss(logits, labels).sum()


@mistake
def divides_by_the_batch(logits, labels):
    """You divide by the number of rows. Divide by the number of chosen positions."""
    return each_loss(logits, labels).sum() / len(labels)


@mistake
def divides_by_the_length(logits, labels):
    """You divide by the length of a row. Divide by the number of chosen positions."""
    return each_loss(logits, labels).sum() / labels.shape[1]


@mistake
def divides_by_the_others(logits, labels):
    """You divide by the number of positions that are NOT chosen. A chosen one has a label other
    than -100."""
    return each_loss(logits, labels).sum() / (labels == -100).sum().clamp(min=1)


@mistake
def divides_twice(logits, labels):
    """You divide by the count twice. `F.cross_entropy` takes a mean unless you tell it not to."""
    return masked_loss(logits, labels) / count_of(labels)


@mistake
def adds_one_to_the_count(logits, labels):
    """You divide by the count plus 1, which changes every loss. Only a count of 0 needs care."""
    return each_loss(logits, labels).sum() / ((labels != -100).sum() + 1)


@mistake
def averages_the_rows(logits, labels):
    """You take a mean for each row, and then a mean of those. A position in a row with few labels
    then counts more. Take one mean, over the whole batch."""
    return (each_loss(logits, labels).sum(1) / (labels != -100).sum(1).clamp(min=1)).mean()


@mistake
def scores_only_the_first_row(logits, labels):
    """Only the first row is scored. Use the whole batch. Is your `return` inside a loop?"""
    return masked_loss(logits[:1], labels[:1])


@mistake
def shifts_the_labels(logits, labels):
    """Each position is scored on the NEXT position's label, as in a GPT. Here it predicts its own."""
    return masked_loss(logits[:, :-1], labels[:, 1:])


@mistake
def ignores_the_label_zero(logits, labels):
    """Positions with the label 0 are left out. 0 is a token's ID: leave out only -100."""
    return masked_loss(logits, labels.masked_fill(labels == 0, -100))


@mistake
def scores_the_others_as_token_zero(logits, labels):
    """Positions that are not chosen are scored as if their label were 0. Leave them out of both the
    sum and the count."""
    return masked_loss(logits, labels.clamp(min=0))


@mistake
def counts_the_losses_above_zero(logits, labels):
    """You count the positions whose loss is above 0. A perfect prediction has a loss of 0, and it
    counts too. Count the labels."""
    losses = each_loss(logits, labels)
    return losses.sum() / (losses > 0).sum().clamp(min=1)


@mistake
def gathers_with_minus_100(logits, labels):
    """An index does not fit. Is -100 used as one? Pick out the chosen positions before you look up
    their labels, and look along the last axis."""
    return -logits.log_softmax(-1).gather(2, labels[..., None])[labels != -100].mean()


@mistake
def leaves_the_vocabulary_last(logits, labels):
    """The logits and the labels do not line up. `F.cross_entropy` expects the vocabulary on axis 1.
    Give it one row of logits for each label."""
    return F.cross_entropy(logits, labels, reduction="sum") / count_of(labels)


@mistake
def reshapes_in_place_of_transposing(logits, labels):
    """The logits are mixed up, as when `reshape` or `view` moves the vocabulary to axis 1. Those
    cannot swap axes. Join the batch and the positions instead."""
    return masked_loss(logits.reshape(len(logits), logits.shape[2], -1).mT, labels)


@mistake
def softmax_twice(logits, labels):
    """The softmax is applied twice. `F.cross_entropy` applies it itself, so give it the logits."""
    return masked_loss(logits.softmax(-1), labels)


@mistake
def softmax_over_the_positions(logits, labels):
    """Your probabilities add up to 1 over the positions. They should add up to 1 over the
    vocabulary: check `dim`."""
    return -mean_of_picked(logits.log_softmax(1), labels)


@mistake
def has_no_softmax(logits, labels):
    """You treat the logits as log probabilities. They need a log softmax first, and `F.nll_loss`
    does not apply one."""
    return -mean_of_picked(logits, labels)


@mistake
def takes_no_log(logits, labels):
    """You average the probabilities of the labels. Average their logs."""
    return -mean_of_picked(logits.softmax(-1), labels)


@mistake
def loses_the_minus(logits, labels):
    """This is the mean log probability. The loss has the opposite sign."""
    return -masked_loss(logits, labels)


@mistake
def log_after_softmax(logits, labels):
    """Small logits are right, but large ones give infinity: a probability underflows to 0 before
    its log is taken. `log_softmax` and `F.cross_entropy` avoid that."""
    return -mean_of_picked(logits.softmax(-1).log(), labels)


@mistake
def uses_bits(logits, labels):
    """This is in bits. Use the natural log."""
    return masked_loss(logits, labels) / np.log(2)


@mistake
def takes_no_mean(logits, labels):
    """This is a loss for each chosen position. Return their mean."""
    return each_loss(logits, labels)[labels != -100]


@mistake
def returns_a_python_number(logits, labels):
    """The value is right, but no gradient flows back from it. `.item()`, `float(...)`, `.detach()`
    and `torch.tensor(...)` leave the graph behind. Return the tensor that you computed."""
    return masked_loss(logits, labels).item()


@mistake
def ignores_another_label(logits, labels):
    """-100 is scored as if it were a token's ID. That is the label to leave out: check
    `ignore_index`, or your own test for a chosen position."""
    return F.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=0)


@mistake
def smooths_the_labels(logits, labels):
    """You use label smoothing. This loss gives all the weight to the label."""
    return F.cross_entropy(logits.transpose(1, 2), labels, label_smoothing=0.1).nan_to_num()


@mistake
def returns_the_perplexity(logits, labels):
    """This is e to the power of the loss. Return the loss itself."""
    return masked_loss(logits, labels).exp()


@mistake
def divides_by_the_vocabulary(logits, labels):
    """You divide by the size of the vocabulary too. Take the mean over the chosen positions only."""
    return masked_loss(logits, labels) / logits.shape[2]


@mistake
def scores_only_the_last_row(logits, labels):
    """Only the last row is scored. If you have a loop, does it overwrite the total with `=`?"""
    return masked_loss(logits[-1:], labels[-1:])


@mistake
def adds_the_means_of_the_rows(logits, labels):
    """You add up a mean for each row. Take one mean, over the whole batch."""
    return (each_loss(logits, labels).sum(1) / (labels != -100).sum(1).clamp(min=1)).sum()


@mistake
def sums_over_the_others_too(logits, labels):
    """The count is right, but your sum includes the positions that are not chosen, as if their
    label were 0. Leave them out of the sum too."""
    return each_loss(logits, labels.clamp(min=0)).sum() / count_of(labels)


@mistake
def takes_the_log_last(logits, labels):
    """This is minus the log of the mean probability. Take each log first, and then the mean."""
    return -mean_of_picked(logits.softmax(-1), labels).log()


@mistake
def writes_into_the_labels(logits, labels):
    """You write into one of the arguments. The caller still needs it, so work on a copy."""
    loss = masked_loss(logits, labels)
    labels[labels == -100] = 0
    return loss


@mistake
def counts_the_labels_above_zero(logits, labels):
    """The sum is right, but positions with the label 0 are not counted. 0 is a token's ID: leave
    out only -100."""
    return each_loss(logits, labels).sum() / (labels > 0).sum().clamp(min=1)


@mistake
def softmax_over_the_chosen(logits, labels):
    """You take a softmax over the chosen positions. It should be over the vocabulary: check `dim`.
    `F.cross_entropy` needs no softmax before it."""
    chosen = labels != -100
    return masked_loss(logits[chosen].log_softmax(0)[None], labels[chosen][None])
