from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE
from grader.authoring import Case, Code, case, mistake, on_real_data, probes, right
from notebooks.source.lab03.provided.ngrams import load_ids

from ..inputs import drawn, exact
from ..solutions import sequence_loss

CLOSE = {"rtol": 1e-4, "atol": 1e-6}
UNLIKELY = (
    "a target's probability is so small that it underflows to 0. A lower limit or an epsilon then"
    " changes its log. Use `log_softmax` or `F.cross_entropy`, with no clamp."
)
LARGE = (
    "the logits are large. `exp` overflows on them, and a clamp changes the loss. Use "
    "`log_softmax` or `F.cross_entropy` on the logits as they are."
)
SLICES = "the tensors are slices of larger ones. `.view` can fail on those, and `.reshape` cannot."


def unigram_batch() -> tuple[np.ndarray, np.ndarray]:
    text = load_ids("characters")
    logits = np.log(np.bincount(text.train, minlength=len(text.names)) + 1)
    return np.tile(logits, (8, 32, 1)), np.reshape(text.val[:256], (8, 32))


def loss_of_arrays(sequence_loss_: Any, logits: np.ndarray, targets: np.ndarray) -> float:
    return float(sequence_loss_(torch.tensor(logits).float(), torch.tensor(targets)))


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def small(logits: Any, targets: Any, edge: str = "") -> Case:
        story = f"For logits = {logits} and targets = {targets}"
        return case(story, exact(logits), torch.tensor(targets), edge=edge, **CLOSE)

    def random(*shape: int, edge: str = "") -> Case:
        story, targets = (
            f"For random logits of shape {shape}",
            rng.integers(shape[2], size=shape[:2]),
        )
        return case(story, drawn(rng, *shape), torch.tensor(targets), edge=edge, **CLOSE)

    yield small([[[2.0, 0.0], [0.5, 1.5]], [[0.0, 3.0], [1.0, -0.5]]], [[0, 0], [1, 0]])
    yield random(2, 3, 4)
    yield random(4, 2, 3)
    yield small([[[1.0, 0.0, -1.0], [0.5, 2.0, 0.0], [0.0, 0.5, 3.0]]], [[2, 1, 0]], SIZE_ONE)
    yield random(3, 1, 2, edge=SIZE_ONE)
    yield small([[[0.5, -1.0]]], [[1]], SIZE_ONE)
    yield small([[[0.0, -1000.0], [0.5, 1.0]]], [[1, 0]], UNLIKELY)
    yield small([[[1000.0, 998.0], [999.0, 1000.0]]], [[1, 0]], LARGE)
    yield case(
        "For logits and targets that are slices of larger tensors",
        Code("torch.arange(18.0).double().reshape(2, 3, 3).cos()[:, :2]"),
        Code("torch.tensor([[0, 1, 2], [2, 2, 0]])[:, 1:]"),
        edge=SLICES,
        **CLOSE,
    )
    story = "A unigram model's loss on 8 × 32 characters"
    yield on_real_data(story, "unigram_loss", unigram_batch, loss_of_arrays)


def picked(values, targets):
    return values.gather(2, targets[:, :, None])


@right
def puts_the_symbols_second(logits, targets):
    return torch.nn.CrossEntropyLoss()(logits.permute(0, 2, 1), targets)


@right
def uses_one_hot_vectors(logits, targets):
    one_hot = F.one_hot(targets, logits.shape[2]).to(logits.dtype)
    return -torch.einsum("bts,bts->", logits.log_softmax(-1), one_hot) / targets.numel()


@right
def one_position_at_a_time(logits, targets):
    pairs = [pair for row in zip(logits, targets) for pair in zip(*row)]
    return sum(z.logsumexp(0) - z[target] for z, target in pairs) / len(pairs)


@mistake
def softmax_twice(logits, targets):
    """The softmax is applied twice. `F.cross_entropy` applies it itself, so give it the logits."""
    return sequence_loss(logits.softmax(-1), targets)


@mistake
def time_is_taken_for_the_symbols(logits, targets):
    """`F.cross_entropy` expects the symbols on axis 1, and here that axis is time. Give it one row
    of logits for each position."""
    return F.cross_entropy(logits, targets)


@mistake
def softmax_over_time(logits, targets):
    """Your probabilities add up to 1 over time. They should add up to 1 over the symbols: check
    `dim`."""
    return -picked(logits.log_softmax(1), targets).mean()


@mistake
def sums_the_positions(logits, targets):
    """This is the sum over the positions. Take their mean."""
    return sequence_loss(logits, targets) * targets.numel()


@mistake
def divides_by_the_batch_only(logits, targets):
    """You divide by the number of sequences. There are batch × time positions."""
    return sequence_loss(logits, targets) * targets.shape[1]


@mistake
def scores_only_the_last_time(logits, targets):
    """Only the last time step is scored. Every position has a prediction and a target."""
    return sequence_loss(logits[:, -1:], targets[:, -1:])


@mistake
def shifts_the_targets_again(logits, targets):
    """Each prediction is compared with the next position's target. The targets are shifted already."""
    return sequence_loss(logits[:, :-1], targets[:, 1:])


@mistake
def has_no_softmax(logits, targets):
    """You treat the logits as log probabilities. They need a log softmax first, and `F.nll_loss`
    does not apply one."""
    return -picked(logits, targets).mean()


@mistake
def loses_the_minus(logits, targets):
    """This is the mean log probability. The loss has the opposite sign."""
    return -sequence_loss(logits, targets)


@mistake
def returns_a_python_number(logits, targets):
    """The value is right, but no gradient flows back from it. `.item()`, `float(...)` and
    `torch.tensor(...)` leave the graph behind. Return the tensor that you computed."""
    return sequence_loss(logits, targets).item()


@mistake
def log_after_softmax(logits, targets):
    """Small logits are right, but large ones give infinity: a probability underflows to 0 before
    its log is taken. `log_softmax` and `F.cross_entropy` avoid that."""
    return -picked(logits.softmax(-1), targets).log().mean()


@mistake
def views_a_slice(logits, targets):
    """`.view` cannot change the shape of this slice, because its items are not next to each other
    in memory. `.reshape` can."""
    return F.cross_entropy(logits.view(-1, logits.shape[2]), targets.view(-1))


@mistake
def flattens_only_the_logits(logits, targets):
    """The logits have a row for each position, but the targets still have two axes. Flatten them too."""
    return F.cross_entropy(logits.flatten(0, 1), targets)


@mistake
def reshapes_in_place_of_transposing(logits, targets):
    """You move the symbols to axis 1 with `reshape`, which mixes up the numbers. It does not swap
    axes. Join the batch and time axes instead."""
    return F.cross_entropy(logits.reshape(len(logits), logits.shape[2], -1), targets)


@mistake
def ignores_id_zero(logits, targets):
    """Positions whose target is 0 are left out. There is no padding here: 0 is an ordinary ID."""
    return F.cross_entropy(logits.transpose(1, 2), targets, ignore_index=0)


@mistake
def divides_by_the_time_only(logits, targets):
    """You divide by the number of time steps. There are batch × time positions."""
    return sequence_loss(logits, targets) * len(targets)


@mistake
def averages_over_the_symbols(logits, targets):
    """You divide by the number of symbols too. Take the mean over the positions only."""
    return sequence_loss(logits, targets) / logits.shape[2]


@mistake
def takes_no_mean(logits, targets):
    """This is a loss for each position. Return their mean."""
    return F.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")


@mistake
def flattens_in_two_orders(logits, targets):
    """The logits and the targets are flattened in different orders. If you swap batch and time in
    one, swap them in both."""
    return sequence_loss(logits.transpose(0, 1), targets)


@mistake
def smooths_the_labels(logits, targets):
    """You use label smoothing. This loss gives all the weight to the target."""
    return F.cross_entropy(logits.transpose(1, 2), targets, label_smoothing=0.1)


@mistake
def takes_no_log(logits, targets):
    """You average the probabilities of the targets. Average their logs."""
    return -picked(logits.softmax(-1), targets).mean()


@mistake
def softmax_over_the_batch(logits, targets):
    """Your probabilities add up to 1 over the batch. They should add up to 1 over the symbols:
    check `dim`."""
    return -picked(logits.log_softmax(0), targets).mean()


@mistake
def returns_the_perplexity(logits, targets):
    """This is the perplexity. Return the loss itself, with no `exp`."""
    return sequence_loss(logits, targets).exp()


@mistake
def averages_each_sequence(logits, targets):
    """This is a loss for each sequence. Take the mean over the batch too."""
    return -picked(logits.log_softmax(-1), targets).mean((1, 2))
