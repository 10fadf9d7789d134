from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import (
    GRADIENTS,
    SIZE_ONE,
    TOLERANCE,
    exact,
    in_either_precision,
    named,
    waves,
)
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import SMALL_NORM, SQUARE, digits, tensor_case
from ..solutions import contrastive_loss, dense_search

EXTRA = "there are more passages than queries. The extra rows are negatives for every query."
COLD = "the temperature is very low, so the logits are far from 0. The loss must still be exact."
COPIES = "two passages are equal. Each still counts: a query's positive is only its own row."
NEGATIVE = "some cosines are negative. Use them as they are."


def loss_with_gradients(loss: Any, given: Any, temperature: float) -> Any:
    return in_either_precision(loss, given["queries"], given["passages"], temperature)


def small(queries, passages, temperature, edge=""):
    story = f"For queries = {queries}, passages = {passages} and temperature = {temperature}"
    return tensor_case(story, exact(queries), exact(passages), temperature, edge=edge)


def random(rng, batch, extra, dims, temperature, edge=""):
    return small(digits(rng, batch, dims), digits(rng, batch + extra, dims), temperature, edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    # The positives are at different ranks, so that wrong choices of a column give different losses.
    queries, passages = [[1, 1], [1, 4], [5, 1]], [[4, 1], [1, 6], [2, 3]]
    yield small(queries, passages, 0.5)
    yield small(queries, [*passages, [3, 2]], 0.5, EXTRA)
    yield random(rng, 3, 0, 4, 0.2)
    yield random(rng, 5, 0, 3, 0.1)
    yield small(queries, passages, 1.0, "setting")
    yield small(queries, passages, 4.0, "setting")
    yield random(rng, 3, 0, 3, 0.25, SQUARE)
    yield small([[1, 2], [3, -1]], [[-1, -1], [-2, 1]], 0.5, NEGATIVE)
    yield random(rng, 2, 4, 3, 0.2, EXTRA)
    yield small([[2, 1]], [[1, 1], [1, 0], [0, 1]], 0.5, SIZE_ONE)
    yield small([[2, 1]], [[1, 1]], 0.5, "a query has no negatives, so its loss is 0.")
    yield small(queries, [[4, 1], [4, 1], [2, 3]], 0.5, COPIES)
    yield small([[0.01, 0.02], [3, 1]], [[2, 1], [0.01, 0.03]], 0.5, SMALL_NORM)
    yield small([[1, 0], [0, 1]], [[-3, 4], [4, 3]], 0.01, COLD)
    yield small([[1, 0], [0, 1]], [[-3, 4], [4, 3]], 0.001, COLD)
    queries, passages = digits(rng, 2, 3), digits(rng, 4, 3)
    given = named({"queries": exact(queries), "passages": exact(passages)})
    story = f"For queries = {queries}, passages = {passages} and temperature = 0.5, with gradients"
    yield case(story, given, 0.5, via=loss_with_gradients, edge=GRADIENTS, **TOLERANCE)
    many = waves(140, 8), waves(150, 8, phase=1)
    yield tensor_case("For 140 queries and 150 passages", *many, 0.05, edge="long")


def unit(x):
    return x / x.norm(dim=-1, keepdim=True)


def cosines(queries, passages):
    return unit(queries) @ unit(passages).T


def loss_of(logits, **options):
    return F.cross_entropy(logits, torch.arange(len(logits)), **options)


@right
def with_logsumexp(queries, passages, temperature):
    logits = F.cosine_similarity(queries[:, None], passages[None], dim=2) / temperature
    return (logits.logsumexp(1) - logits.diagonal()).mean()


@right
def one_query_at_a_time(queries, passages, temperature):
    total = 0
    for i, query in enumerate(queries):
        logits = passages @ query / (passages.norm(dim=1) + 1e-9) / (query.norm() + 1e-9)
        total = total - (logits / temperature).log_softmax(0)[i]
    return total / len(queries)


@right
def with_one_hot_targets(queries, passages, temperature):
    logits = cosines(queries.float(), passages.float()) * (1 / temperature)
    return torch.nn.CrossEntropyLoss()(logits, torch.eye(*logits.shape))


@right
def subtracts_the_maximum(queries, passages, temperature):
    logits = cosines(queries, passages) / temperature
    logits = logits - logits.max(1, keepdim=True).values.detach()
    return (logits.exp().sum(1).log() - logits.diag()).mean()


@mistake
def uses_dot_products(queries, passages, temperature):
    """Your logits come from plain dot products. Divide each vector by its norm first, and use the
    result: `F.normalize` returns a new tensor."""
    return loss_of(queries @ passages.T / temperature)


@mistake
def keeps_the_norms_of_the_queries(queries, passages, temperature):
    """You normalize the passages, but not the queries. In a softmax, a query's norm matters."""
    return loss_of(queries @ unit(passages).T / temperature)


@mistake
def keeps_the_norms_of_the_passages(queries, passages, temperature):
    """You normalize the queries, but not the passages. A cosine divides by both norms."""
    return loss_of(unit(queries) @ passages.T / temperature)


@mistake
def normalizes_the_columns(queries, passages, temperature):
    """You normalize along axis 0, across different texts. Each row needs a norm of 1."""
    return loss_of(F.normalize(queries, dim=0) @ F.normalize(passages, dim=0).T / temperature)


@mistake
def uses_one_norm_for_the_matrix(queries, passages, temperature):
    """`.norm()` with no `dim` gives one number for the whole matrix. Each row has its own norm."""
    return loss_of(queries @ passages.T / queries.norm() / passages.norm() / temperature)


@mistake
def multiplies_by_the_temperature(queries, passages, temperature):
    """You multiply by the temperature. A low temperature should make the logits larger."""
    return loss_of(cosines(queries, passages) * temperature)


@mistake
def ignores_the_temperature(queries, passages, temperature):
    """The temperature has no effect on your loss. Either you do not use it, or it cancels. It must
    divide the cosines: after you normalize, and before `exp` or the softmax."""
    return loss_of(cosines(queries, passages))


@mistake
def fixes_the_temperature(queries, passages, temperature):
    """You always use a temperature of 0.05. Use the argument."""
    return contrastive_loss(queries, passages, 0.05)


@mistake
def divides_the_loss(queries, passages, temperature):
    """You divide the loss by the temperature. Divide the cosines, before the softmax."""
    return loss_of(cosines(queries, passages)) / temperature


@mistake
def divides_twice(queries, passages, temperature):
    """Your logits are divided by the temperature twice. Do it once, on the cosines."""
    return contrastive_loss(queries, passages, temperature**2)


@mistake
def sums_the_losses(queries, passages, temperature):
    """This is the sum over the queries. The docstring asks for the mean."""
    return loss_of(cosines(queries, passages) / temperature, reduction="sum")


@mistake
def returns_each_loss(queries, passages, temperature):
    """You return a loss for each query. Return their mean."""
    return loss_of(cosines(queries, passages) / temperature, reduction="none")


@mistake
def divides_by_the_number_of_passages(queries, passages, temperature):
    """You divide the sum by the number of passages. There is one loss for each query."""
    return contrastive_loss(queries, passages, temperature) * len(queries) / len(passages)


@mistake
def averages_over_every_pair(queries, passages, temperature):
    """You divide by the number of passages too, as in a mean over every pair. Only the positives
    have a loss, so divide by the number of queries alone."""
    return contrastive_loss(queries, passages, temperature) / len(passages)


@mistake
def loses_the_sign(queries, passages, temperature):
    """Your loss has the wrong sign. It is minus the mean log probability, and `F.cross_entropy`
    already includes that minus."""
    return -contrastive_loss(queries, passages, temperature)


@mistake
def applies_the_softmax_twice(queries, passages, temperature):
    """You give probabilities to a function that takes logits. `F.cross_entropy` applies the
    softmax itself."""
    return loss_of((cosines(queries, passages) / temperature).softmax(1))


@mistake
def has_no_log(queries, passages, temperature):
    """This is minus the mean probability of the positives. The loss uses their logs, and `nll_loss`
    does not take the log for you."""
    return -(cosines(queries, passages) / temperature).softmax(1).diagonal().mean()


@mistake
def takes_the_log_of_the_mean(queries, passages, temperature):
    """You take the mean of the probabilities, and then the log. Take the logs first."""
    return -(cosines(queries, passages) / temperature).softmax(1).diagonal().mean().log()


@mistake
def has_no_softmax(queries, passages, temperature):
    """Your loss uses only the positives' logits, so the negatives have no effect. The softmax is
    missing, or its denominator is. `nll_loss` does not apply one."""
    return -(cosines(queries, passages) / temperature).diagonal().mean()


@mistake
def softmax_over_the_queries(queries, passages, temperature):
    """Each passage chooses among the queries in your loss. Each query should choose among the
    passages: check the softmax's axis, and the order of the product."""
    return -(cosines(queries, passages) / temperature).log_softmax(0).diagonal().mean()


@mistake
def goes_in_both_directions(queries, passages, temperature):
    """You take the mean of two losses, one along the rows and one along the columns. Here only the
    queries choose."""
    logits = cosines(queries, passages) / temperature
    return (loss_of(logits) + loss_of(logits[:, : len(queries)].T)) / 2


@mistake
def always_chooses_the_first(queries, passages, temperature):
    """You take passage 0 as the positive of every query. Each query has its own."""
    return -(cosines(queries, passages) / temperature).log_softmax(1)[:, 0].mean()


@mistake
def takes_the_best_as_the_positive(queries, passages, temperature):
    """You take each query's most similar passage as its positive, as `argmax` or the first column
    of a sorted table does. The positive is given by its row, even when another passage is more
    similar."""
    return -(cosines(queries, passages) / temperature).log_softmax(1).amax(1).mean()


@mistake
def leaves_the_positive_out_of_the_sum(queries, passages, temperature):
    """Your denominator has only the negatives. A softmax sums over the positive too."""
    logits = cosines(queries, passages) / temperature
    negatives = logits.masked_fill(torch.eye(*logits.shape).bool(), -torch.inf)
    return (negatives.logsumexp(1) - logits.diagonal()).mean()


@mistake
def one_softmax_for_the_batch(queries, passages, temperature):
    """Your denominator sums over every pair in the batch. Each query sums over its own row."""
    logits = cosines(queries, passages) / temperature
    return logits.logsumexp((0, 1)) - logits.diagonal().mean()


@mistake
def uses_a_sigmoid(queries, passages, temperature):
    """You treat each pair as a separate yes or no. The passages must compete, in one softmax."""
    logits = cosines(queries, passages) / temperature
    return F.binary_cross_entropy_with_logits(logits, torch.eye(*logits.shape).to(logits))


@mistake
def drops_the_extra_negatives(queries, passages, temperature):
    """The extra passages have no effect on your loss. They are negatives for every query."""
    return contrastive_loss(queries, passages[: len(queries)], temperature)


@mistake
def has_a_class_for_each_passage(queries, passages, temperature):
    """The number of labels is not the number of rows of logits. There is one row, and one label,
    for each query. Check both, and the order of your product."""
    return F.cross_entropy(cosines(queries, passages) / temperature, torch.arange(len(passages)))


@mistake
def takes_the_log_of_a_softmax(queries, passages, temperature):
    """`exp` overflows, or a probability underflows to 0, so your loss is infinite. Stay in log
    space, as `log_softmax` and `F.cross_entropy` do."""
    return -(cosines(queries, passages) / temperature).softmax(1).diagonal().log().mean()


@mistake
def adds_a_constant_in_the_log(queries, passages, temperature):
    """A constant inside the log, or a clamp, limits the loss of a very unlikely positive. Stay in
    log space, and you need neither."""
    return -((cosines(queries, passages) / temperature).softmax(1).diagonal() + 1e-9).log().mean()


@mistake
def detaches_the_passages(queries, passages, temperature):
    """The loss is right, but no gradient reaches the passages. `.detach()`, `.data` and
    `torch.no_grad()` all cut the graph."""
    return contrastive_loss(queries, passages.detach(), temperature)


@mistake
def detaches_the_norms(queries, passages, temperature):
    """The loss is right, but its gradient treats the norms as constants. Keep them in the graph."""
    q, p = (x / x.norm(dim=1, keepdim=True).detach() for x in (queries, passages))
    return loss_of(q @ p.T / temperature)


@mistake
def returns_a_float(queries, passages, temperature):
    """The value is right, but it has no gradient. `.item()`, `float`, NumPy, `.detach()` and
    `torch.tensor(...)` all cut the graph."""
    return contrastive_loss(queries, passages, temperature).item()


@mistake
def normalizes_in_place(queries, passages, temperature):
    """You change the caller's vectors, as `/=` or `.div_` does. Make new tensors."""
    queries /= queries.norm(dim=1, keepdim=True)
    passages /= passages.norm(dim=1, keepdim=True)
    return loss_of(queries @ passages.T / temperature)


@mistake
def treats_every_passage_as_a_positive(queries, passages, temperature):
    """You take the mean of all the log probabilities. Only each query's positive counts."""
    return -(cosines(queries, passages) / temperature).log_softmax(1).mean()


@mistake
def gives_the_classes_as_floats(queries, passages, temperature):
    """The classes for `F.cross_entropy` must be integers."""
    classes = torch.arange(len(queries)).float()
    return F.cross_entropy(cosines(queries, passages) / temperature, classes)


@mistake
def sorts_the_columns(queries, passages, temperature):
    """Each row of your logits is sorted by score, as `dense_search` and `topk` return it. So column
    i is no longer passage i. Use the table of cosines with no sorting."""
    return loss_of(dense_search(queries, passages, len(passages))[0] / temperature)


@mistake
def divides_by_sums(queries, passages, temperature):
    """You divide each vector by the sum of its absolute values, and a cosine needs the usual norm.
    In `F.normalize` and `.norm`, a 1 with no name is `p`, and not `dim`."""
    return loss_of(F.normalize(queries, p=1) @ F.normalize(passages, p=1).T / temperature)


@mistake
def divides_by_squared_norms(queries, passages, temperature):
    """You divide by the sum of the squares. A norm is the square root of that sum."""
    q, p = (x / x.square().sum(1, keepdim=True) for x in (queries, passages))
    return loss_of(q @ p.T / temperature)


@mistake
def normalizes_the_scores(queries, passages, temperature):
    """You normalize the rows of the dot products. Normalize the vectors, before the product."""
    return loss_of(F.normalize(queries @ passages.T) / temperature)


@mistake
def takes_exp_first(queries, passages, temperature):
    """You apply `exp` to the logits before a function that applies it too. Give it the logits."""
    return loss_of((cosines(queries, passages) / temperature).exp())


@mistake
def divides_after_the_softmax(queries, passages, temperature):
    """You divide the probabilities by the temperature. Divide the cosines, before the softmax."""
    return -(cosines(queries, passages).softmax(1) / temperature).diagonal().log().mean()


@mistake
def uses_distances(queries, passages, temperature):
    """Your logits are lowest for the most similar passages. Use the cosines, and not their
    negatives or 1 minus them."""
    return loss_of(-cosines(queries, passages) / temperature)


@mistake
def uses_bits(queries, passages, temperature):
    """Your logs have base 2. The loss uses the natural log."""
    return contrastive_loss(queries, passages, temperature) / exact(2).log()


@mistake
def compares_the_queries_with_themselves(queries, passages, temperature):
    """You compare the queries with each other. The columns must be the passages."""
    return contrastive_loss(queries, queries, temperature)


@mistake
def compares_row_with_row(queries, passages, temperature):
    """You compare query i only with passage i, as `F.cosine_similarity` does on two matrices. Every
    query must meet every passage."""
    logits = F.cosine_similarity(queries, passages) / temperature
    return F.cross_entropy(logits, torch.arange(len(queries)).to(logits))


@mistake
def detaches_the_queries(queries, passages, temperature):
    """The loss is right, but no gradient reaches the queries. `.detach()`, `.data` and
    `torch.no_grad()` all cut the graph."""
    return contrastive_loss(queries.detach(), passages, temperature)


@mistake
def query_norms_line_up_with_the_columns(queries, passages, temperature):
    """The queries' norms have one axis, so they line up with the columns of your table. Each must
    divide one row: look at `keepdim`."""
    return loss_of(queries @ unit(passages).T / queries.norm(dim=1) / temperature)


@mistake
def keeps_only_the_last_loss(queries, passages, temperature):
    """Only the last query's loss is in your sum. In a loop, check `=` against `+=`, and the
    indentation."""
    losses = loss_of(cosines(queries, passages) / temperature, reduction="none")
    return losses[-1] / len(queries)


@mistake
def divides_by_the_batch_size_again(queries, passages, temperature):
    """You divide a mean by the number of queries again. `F.cross_entropy` already takes the
    mean."""
    return contrastive_loss(queries, passages, temperature) / len(queries)
