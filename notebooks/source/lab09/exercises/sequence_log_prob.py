from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, TOLERANCE, drawn, exact, in_either_precision, waves
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import sequence_log_prob

STARTS_LATE = "the token at position 1 is not scored. Only those where `scored` is True count."
STOPS_EARLY = "a token that is not scored comes after the scored ones. It adds nothing."
ROWS = "the batch has several rows. Each has its own tokens, its own pattern and its own total."
GAPS = "the scored tokens are not all together. Use `scored` at every position."
NONE = "a row has no scored token. Its total is 0, and it keeps its place in the result."
ZERO_ID = "a scored token has the ID 0. Only `scored` says which tokens count."
EXTREME = (
    "the logits are far from 0. `exp` of one can overflow, and a probability can underflow to 0. "
    "Its log is still an ordinary number, so stay in log space."
)


def totals_case(story, logits, ids, scored, edge=""):
    tensors = torch.tensor(ids), torch.tensor(scored, dtype=torch.bool)
    return case(story, logits, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)


def small_totals(logits, ids, scored, edge=""):
    story = f"For logits = {[logits]}, ids = {[ids]} and scored = {[list(map(bool, scored))]}"
    return totals_case(story, exact([logits]), [ids], [scored], edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    logits = [[0, 1, 3], [2, 0, 1], [1, 5, 0], [0, 2, 2]]
    yield small_totals(logits, [2, 1, 2, 1], [0, 1, 1, 1])
    yield small_totals([[1, 0, 2, 4], [0, 3, 1, 1], [2, 2, 0, 1]], [1, 3, 2], [0, 1, 1])
    yield small_totals(logits, [2, 1, 2, 1], [0, 0, 1, 1], STARTS_LATE)
    yield small_totals(logits, [2, 1, 2, 1], [0, 1, 1, 0], STOPS_EARLY)
    yield small_totals(logits, [2, 1, 2, 1], [0, 1, 0, 1], GAPS)
    yield small_totals(logits, [2, 0, 1, 0], [0, 1, 1, 1], ZERO_ID)
    yield small_totals([[1, 2], [3, 0]], [0, 1], [0, 1], SIZE_ONE)
    for size, scored, edge in [
        (5, [[0, 1, 1, 1], [0, 1, 1, 1]], ROWS),
        (5, [[0, 1, 1, 0], [0, 0, 0, 1]], ROWS),
        (3, [[0, 1, 1], [0, 0, 1], [0, 1, 0]], ROWS),
        (4, [[0, 1], [0, 1]], SIZE_ONE),
        (4, [[0, 0, 0], [0, 1, 1]], NONE),
        (6, [[0, *rng.integers(2, size=6).tolist()] for _ in range(3)], GAPS),
    ]:
        shape = len(scored), len(scored[0])
        ids = rng.integers(1, size, size=shape).tolist()
        story = f"For random logits, ids = {ids} and scored = {scored} (1 is True)"
        yield totals_case(story, drawn(rng, *shape, size), ids, scored, edge)
    yield small_totals([[1000, 999], [-999, -1000], [0, 1]], [0, 1, 1], [0, 1, 1], EXTREME)
    yield small_totals([[1000, -1000], [0, 1], [0, 2]], [0, 1, 1], [0, 1, 1], EXTREME)
    yield small_totals([[1000, -1000], [0, 1], [0, 2]], [0, 1, 1], [0, 0, 1], EXTREME)
    ids, scored = [[i % 29 + 1 for i in range(260)]], [[0] + [1] * 259]
    yield totals_case("For 260 tokens", waves(1, 260, 30), ids, scored, "long")


def picked(values, ids):
    return values.gather(-1, ids[..., None])[..., 0]


def each_token(logits, ids):
    return picked(logits[:, :-1].log_softmax(-1), ids[:, 1:])


@right
def loops_over_tokens(logits, ids, scored):
    totals = torch.zeros(len(ids))
    for b, t in scored.nonzero().tolist():
        totals[b] += logits[b, t - 1, ids[b, t]] - logits[b, t - 1].logsumexp(0)
    return totals


@right
def uses_cross_entropy(logits, ids, scored):
    targets = ids.masked_fill(~scored, -100)[:, 1:]
    return -F.cross_entropy(logits[:, :-1].mT, targets, reduction="none").sum(1)


@right
def uses_one_hot(logits, ids, scored):
    chosen = F.one_hot(ids, logits.shape[-1]).float() * scored[..., None]
    return torch.einsum("btv,btv->b", logits.roll(1, 1).log_softmax(2), chosen)


@right
def returns_a_list(logits, ids, scored):
    return [
        row[keep[1:]].sum().item()
        for row, keep in zip(each_token(logits, ids), scored, strict=True)
    ]


@mistake
def does_not_shift(logits, ids, scored):
    """You score each token with the logits at its own position. Those predict the token after it.
    Which position predicts the token at t?"""
    return (picked(logits.log_softmax(-1), ids) * scored).sum(1)


@mistake
def shifts_the_wrong_way(logits, ids, scored):
    """You pair each token with the logits of a later position. A token is predicted by the
    position before it."""
    return (picked(logits[:, 1:].log_softmax(-1), ids[:, :-1]) * scored[:, 1:]).sum(1)


@mistake
def drops_the_last_of_everything(logits, ids, scored):
    """You cut the same end from the logits and the IDs, so each token still meets its own
    position's logits. One of them loses its first position, and the other its last."""
    return (picked(logits[:, :-1].log_softmax(-1), ids[:, :-1]) * scored[:, 1:]).sum(1)


@mistake
def shifts_twice(logits, ids, scored):
    """You pair each token with the logits from two positions before it. Shift only once."""
    return (picked(logits[:, :-2].log_softmax(-1), ids[:, 2:]) * scored[:, 2:]).sum(1)


@mistake
def does_not_shift_the_mask(logits, ids, scored):
    """Your tokens are lined up with their logits, but `scored` is one position off. It belongs
    with the IDs, and not with the logits."""
    return (each_token(logits, ids) * scored[:, :-1]).sum(1)


@mistake
def scores_every_token(logits, ids, scored):
    """You add up every token after the first. Only those where `scored` is True count. If you
    use `masked_fill`, note that it returns a new tensor."""
    return each_token(logits, ids).sum(1)


@mistake
def inverts_the_mask(logits, ids, scored):
    """No scored token reaches your total. True means that a token counts. If you use a loop, check
    that it runs, and that it stores its total."""
    return (each_token(logits, ids) * ~scored[:, 1:]).sum(1)


@mistake
def takes_the_mean(logits, ids, scored):
    """This is the mean over the scored tokens. A product of probabilities is a sum of logs."""
    return sequence_log_prob(logits, ids, scored) / scored.sum(1).clamp(min=1)


@mistake
def takes_the_mean_over_the_length(logits, ids, scored):
    """This is a mean over the positions. A product of probabilities is a sum of logs."""
    return (each_token(logits, ids) * scored[:, 1:]).mean(1)


@mistake
def returns_the_loss(logits, ids, scored):
    """The sign is wrong. A cross-entropy is minus a log probability."""
    return -sequence_log_prob(logits, ids, scored)


@mistake
def adds_the_logits(logits, ids, scored):
    """You add up the logits themselves. Turn each position's logits into log probabilities first."""
    return (picked(logits[:, :-1], ids[:, 1:]) * scored[:, 1:]).sum(1)


@mistake
def adds_the_probabilities(logits, ids, scored):
    """You add up probabilities. Add up their logs."""
    return (each_token(logits, ids).exp() * scored[:, 1:]).sum(1)


@mistake
def returns_the_probability(logits, ids, scored):
    """This is the probability. Return its log."""
    return sequence_log_prob(logits, ids, scored).exp()


@mistake
def normalizes_over_the_positions(logits, ids, scored):
    """Your softmax runs over the positions. Which axis is the vocabulary?"""
    return (picked(logits[:, :-1].log_softmax(1), ids[:, 1:]) * scored[:, 1:]).sum(1)


@mistake
def normalizes_over_all_the_positions(logits, ids, scored):
    """Your softmax runs along the sequence. Which axis is the vocabulary?"""
    return (picked(logits.log_softmax(1)[:, :-1], ids[:, 1:]) * scored[:, 1:]).sum(1)


@mistake
def scores_the_best_token(logits, ids, scored):
    """You score the most likely token at each position. Score the token that is in `ids`."""
    return (logits[:, :-1].log_softmax(-1).amax(-1) * scored[:, 1:]).sum(1)


@mistake
def adds_the_whole_batch(logits, ids, scored):
    """This is one total for the whole batch. Return one for each row."""
    return sequence_log_prob(logits, ids, scored).sum()


@mistake
def returns_each_token(logits, ids, scored):
    """You return the table of each token's own log probability. Add up each row."""
    return each_token(logits, ids) * scored[:, 1:]


@mistake
def keeps_an_axis(logits, ids, scored):
    """The totals are right, but they have an extra axis of size 1. The shape is (batch,)."""
    return sequence_log_prob(logits, ids, scored)[:, None]


@mistake
def takes_the_log_of_a_softmax(logits, ids, scored):
    """A very small probability underflows to 0, and its log is minus infinity. Get the log
    probabilities in one step."""
    return (picked(logits[:, :-1].softmax(-1).log(), ids[:, 1:]) * scored[:, 1:]).sum(1)


@mistake
def uses_the_first_rows_pattern(logits, ids, scored):
    """You use the first row of `scored` for every row. Each row has its own."""
    return (each_token(logits, ids) * scored[0, 1:]).sum(1)


@mistake
def uses_base_two(logits, ids, scored):
    """Your logs have base 2. Use natural logs."""
    return sequence_log_prob(logits, ids, scored) / torch.tensor(2.0).double().log()


@mistake
def leaves_out_the_last_token(logits, ids, scored):
    """You leave out the last token. The position before it predicts it, so it can be scored."""
    return sequence_log_prob(logits[:, :-1], ids[:, :-1], scored[:, :-1])


@mistake
def normalizes_twice(logits, ids, scored):
    """You apply a softmax, and then a function that applies another. Normalize the logits once."""
    return sequence_log_prob(logits.softmax(-1), ids, scored)


@mistake
def squeezes_every_axis(logits, ids, scored):
    """`.squeeze()` with no `dim` drops every axis of size 1, and here a row has only one
    prediction. Drop only the last axis."""
    found = logits[:, :-1].log_softmax(-1).gather(-1, ids[:, 1:, None]).squeeze()
    return (found * scored[:, 1:]).sum(-1)


@mistake
def drops_the_last_token_and_does_not_shift(logits, ids, scored):
    """You score each token but the last with the logits at its own position. A token is predicted
    by the position before it."""
    return (picked(logits[:, :-1].log_softmax(-1), ids[:, :-1]) * scored[:, :-1]).sum(1)


@mistake
def drops_the_first_token_and_does_not_shift_the_mask(logits, ids, scored):
    """Your logits and IDs are at the same positions, and `scored` is one position off. Shift the
    logits, and keep `scored` with the IDs."""
    return (picked(logits[:, 1:].log_softmax(-1), ids[:, 1:]) * scored[:, :-1]).sum(1)


@mistake
def adds_over_the_batch(logits, ids, scored):
    """You return a number for each position. Add along each row, and not over the batch."""
    return (each_token(logits, ids) * scored[:, 1:]).sum(0)


def from_the_first(scored):
    return scored.cumsum(1) > 0


@mistake
def scores_to_the_end(logits, ids, scored):
    """You count every token from the first True to the end of the row. A False can come after a
    True, and that token does not count."""
    return sequence_log_prob(logits, ids, from_the_first(scored))


@mistake
def fills_the_gaps(logits, ids, scored):
    """You count every token from the first True to the last. A False between them does not count."""
    span = from_the_first(scored) & from_the_first(scored.flip(1)).flip(1)
    return sequence_log_prob(logits, ids, span)


@mistake
def scores_the_last_tokens(logits, ids, scored):
    """You score the right number of tokens, but take them from the end of the row. They can be
    anywhere."""
    return sequence_log_prob(logits, ids, scored.sort(1).values)


@mistake
def scores_only_the_last_token(logits, ids, scored):
    """Your total is only the last scored token's term. Add up all of them: in a loop, check `=`
    against `+=`, and the indentation."""
    return sequence_log_prob(logits, ids, scored & (scored.flip(1).cumsum(1).flip(1) == 1))


@mistake
def masks_the_logits(logits, ids, scored):
    """You set the logits to 0 where a token is not scored. After the softmax, that token still
    adds a term. Apply `scored` to the log probabilities."""
    return each_token(logits * scored.roll(-1, 1)[..., None], ids).sum(1)


@mistake
def ignores_the_id_zero(logits, ids, scored):
    """You leave out a token whose ID is 0. That is an ordinary ID. Only `scored` says what counts."""
    return sequence_log_prob(logits, ids, scored & (ids != 0))


@mistake
def takes_the_log_of_zero(logits, ids, scored):
    """A token that is not scored makes your total minus infinity. It should add 0 to a sum of
    logs, which is a factor of 1 in a product of probabilities."""
    return (each_token(logits, ids).exp() * scored[:, 1:]).log().sum(1)
