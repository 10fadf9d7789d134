import math
from collections.abc import Iterator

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
    waves,
)
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import as_text
from ..solutions import response_loss

PADDED = "the row has padding. Positions from `lengths[b]` on are not in the response."
UNEVEN = "the rows have different lengths. Use each row's own, and take one mean over all tokens."
END_IS_PAD = (
    "the response's last token has the same ID as the padding. Find the response from the two "
    "lengths, and never from the IDs."
)
ANY_ID = "the response has the IDs 0, 1 and 2. No ID stands for padding."
SQUARE = "the batch, the width and the vocabulary have one size. Check which axis each one is."
EXTREME = (
    "the logits are far from 0. At this size, an `exp` or a softmax on its own overflows or "
    "underflows, and a clamp or a small constant changes the loss."
)
CERTAIN = "one token has a loss of exactly 0. It still counts in the mean."


def batch(logits, ids, prompt_lengths, lengths, edge=""):
    story = f"For ids = {ids}, prompt_lengths = {prompt_lengths} and lengths = {lengths}"
    story += f", with logits = {as_text(logits)}"
    logits = exact(logits) if isinstance(logits, list) else logits
    tensors = map(torch.tensor, (ids, prompt_lengths, lengths))
    return case(story, logits, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    logits = [[[1, 0, 2], [0, 3, 1], [2, 0, 0.5], [1, 4, 0]]]
    yield batch(logits, [[1, 0, 2, 1]], [2], [4])
    yield batch(waves(2, 6, 7), [[3, 5, 4, 6, 3, 1], [6, 3, 1, 4, 5, 2]], [3, 3], [6, 6])
    yield batch(waves(1, 6, 7, phase=1), [[3, 4, 5, 6, 0, 0]], [2], [4], PADDED)
    ids = [[3, 4, 5, 6, 3, 4], [5, 6, 4, 0, 0, 0], [4, 3, 6, 5, 3, 0]]
    yield batch(waves(3, 6, 7, phase=2), ids, [1, 2, 3], [6, 3, 5], UNEVEN)
    for pad in 0, 2:
        ids = [[3, 1, 4, pad, pad, pad], [1, pad, 3, 4, pad, pad]]
        yield batch(waves(2, 6, 5, phase=pad), ids, [1, 3], [4, 5], END_IS_PAD)
    yield batch(waves(1, 7, 4), [[3, 0, 1, 2, 0, 3, 1]], [1], [5], ANY_ID)
    yield batch([[[1, 2], [3, 0]]], [[1, 0]], [1], [2], SIZE_ONE)
    yield batch(waves(3, 3, 3), [[0, 1, 2], [2, 0, 1], [1, 2, 2]], [1, 2, 1], [3, 3, 2], SQUARE)
    yield batch([[[1000, -1000], [999, 1000], [0, 0]]], [[0, 1, 0]], [1], [3], EXTREME)
    yield batch([[[-1000, -999], [1000, -1000], [0, 0]]], [[0, 1, 1]], [1], [2], EXTREME)
    yield batch([[[0, 100], [1, 2], [0, 0]]], [[0, 1, 0]], [1], [3], CERTAIN)
    for gradient in False, True:
        starts = rng.integers(1, 3, size=2)
        ids, ends = rng.integers(3, size=(2, 5)), starts + rng.permutation([1, 3])
        tensors = drawn(rng, 2, 5, 3, gradient=gradient), ids.tolist()
        yield batch(*tensors, starts.tolist(), ends.tolist(), GRADIENTS * gradient)
    ids = rng.integers(300, size=(1, 40)).tolist()
    yield batch(waves(1, 40, 300), ids, [4], [38], "long")


def token_losses(logits, ids):
    """Column t is the loss of the token at position t + 1."""
    return F.cross_entropy(logits[:, :-1].mT, ids[:, 1:], reduction="none")


def between(ids, starts, ends):
    """A mask for the columns of `token_losses`."""
    positions = torch.arange(1, ids.shape[1])
    return (starts[:, None] <= positions) & (positions < ends[:, None])


def kept_losses(logits, ids, starts, ends):
    return token_losses(logits, ids)[between(ids, starts, ends)]


def row_totals(logits, ids, starts, ends):
    return (token_losses(logits, ids) * between(ids, starts, ends)).sum(1)


def picked(values, ids, starts, ends):
    return values[:, :-1].gather(2, ids[:, 1:, None])[..., 0][between(ids, starts, ends)]


@right
def ignores_a_label(logits, ids, prompt_lengths, lengths):
    labels = ids.clone()
    for row, (start, end) in enumerate(zip(prompt_lengths, lengths)):
        labels[row, :start] = labels[row, end:] = -100
    return F.cross_entropy(logits[:, :-1].flatten(0, 1), labels[:, 1:].flatten())


@right
def loops_over_the_tokens(logits, ids, prompt_lengths, lengths):
    total, count = torch.zeros(()), 0
    for b in range(len(ids)):
        for t in range(prompt_lengths[b], lengths[b]):
            total = total + logits[b, t - 1].logsumexp(0) - logits[b, t - 1, ids[b, t]]
            count += 1
    return total / count


@right
def joins_slices(logits, ids, prompt_lengths, lengths):
    spans = list(enumerate(zip(prompt_lengths.tolist(), lengths.tolist())))
    rows = torch.cat([logits[b, start - 1 : end - 1] for b, (start, end) in spans])
    return F.cross_entropy(
        rows.float(), torch.cat([ids[b, start:end] for b, (start, end) in spans])
    )


@right
def uses_one_hot_rows(logits, ids, prompt_lengths, lengths):
    mask, targets = between(ids, prompt_lengths, lengths), F.one_hot(ids[:, 1:], logits.shape[2])
    log_p = logits[:, :-1].log_softmax(-1)
    return -torch.einsum("btv,btv,bt->", log_p, targets.float(), mask.float()) / mask.sum()


@mistake
def does_not_shift(logits, ids, prompt_lengths, lengths):
    """You score each token with the logits at its own position. Those logits have already seen it.
    Which position predicts it?"""
    return response_loss(logits.roll(-1, 1), ids, prompt_lengths, lengths)


@mistake
def shifts_twice(logits, ids, prompt_lengths, lengths):
    """You score each token with the logits from two positions before it. Shift only once."""
    return response_loss(logits.roll(1, 1), ids, prompt_lengths, lengths)


@mistake
def shifts_the_wrong_way(logits, ids, prompt_lengths, lengths):
    """You shift the wrong way: your logits come after the token that they score. They should come
    just before it."""
    mask = between(ids, prompt_lengths, lengths)
    return F.cross_entropy(logits[:, 1:][mask], ids[:, :-1][mask])


@mistake
def does_not_shift_the_mask(logits, ids, prompt_lengths, lengths):
    """The tokens that you score are one position late. You lose the response's first token, and in
    a row with padding you take in one padding token. The lengths describe the positions of the
    tokens, and not of the logits."""
    return kept_losses(logits, ids, prompt_lengths + 1, lengths + 1).mean()


@mistake
def shifts_the_mask_twice(logits, ids, prompt_lengths, lengths):
    """The tokens that you score are one position early. You take in the prompt's last token, and
    lose the response's last token."""
    return kept_losses(logits, ids, prompt_lengths - 1, lengths - 1).mean()


@mistake
def loses_the_first_token(logits, ids, prompt_lengths, lengths):
    """You leave out the first token of each response. It is at position `prompt_lengths[b]`, and the
    prompt's last logits predict it."""
    return kept_losses(logits, ids, prompt_lengths + 1, lengths).mean()


@mistake
def loses_the_last_token(logits, ids, prompt_lengths, lengths):
    """You leave out the last token of each response. In training, that is the end token, so the
    model would not learn to stop."""
    return kept_losses(logits, ids, prompt_lengths, lengths - 1).mean()


@mistake
def keeps_the_prompts_last_token(logits, ids, prompt_lengths, lengths):
    """You also score the last token of the prompt. The response starts at position
    `prompt_lengths[b]`."""
    return kept_losses(logits, ids, prompt_lengths - 1, lengths).mean()


@mistake
def keeps_one_padding_token(logits, ids, prompt_lengths, lengths):
    """You also score the first padding token. Position `lengths[b]` is past the response."""
    return kept_losses(logits, ids, prompt_lengths, lengths + 1).mean()


@mistake
def keeps_the_prompt(logits, ids, prompt_lengths, lengths):
    """Your mean includes the tokens of the prompt. Use `prompt_lengths` to leave them out."""
    return kept_losses(logits, ids, 0 * lengths, lengths).mean()


@mistake
def keeps_the_padding(logits, ids, prompt_lengths, lengths):
    """Your mean includes the padding. `lengths` says where each response ends: it counts the prompt
    too."""
    return kept_losses(logits, ids, prompt_lengths, lengths + ids.shape[1]).mean()


@mistake
def adds_the_two_lengths(logits, ids, prompt_lengths, lengths):
    """Your response runs on into the padding. `lengths` already counts the prompt, so do not add
    `prompt_lengths` to it."""
    return kept_losses(logits, ids, prompt_lengths, lengths + prompt_lengths).mean()


@mistake
def keeps_everything(logits, ids, prompt_lengths, lengths):
    """Your mean is over every position, with the prompt and any padding. If you have a mask, check
    that `&` joins its two tests, and that you use it before any mean. `F.cross_entropy` takes a
    mean itself, unless you give it `reduction="none"`."""
    return token_losses(logits, ids).mean()


@mistake
def inverts_the_mask(logits, ids, prompt_lengths, lengths):
    """You score the prompt and any padding, and leave out the response. Your selection is
    inverted."""
    return token_losses(logits, ids)[~between(ids, prompt_lengths, lengths)].mean()


@mistake
def takes_zero_for_padding(logits, ids, prompt_lengths, lengths):
    """You leave out every token whose ID is 0. Any ID can be in a response: use only the lengths."""
    return token_losses(logits, ids)[
        between(ids, prompt_lengths, lengths) & (ids[:, 1:] != 0)
    ].mean()


@mistake
def takes_the_last_id_for_padding(logits, ids, prompt_lengths, lengths):
    """You find the padding by its ID, so you lose tokens of the response that have the same ID. Use
    only the lengths."""
    mask = between(ids, prompt_lengths, lengths) & (ids[:, 1:] != ids[:, -1:])
    return token_losses(logits, ids)[mask].mean()


@mistake
def takes_a_mean_of_means(logits, ids, prompt_lengths, lengths):
    """You take each row's mean, and then the mean of those. A token in a short response then has
    more weight. Take one mean over all the tokens."""
    return (row_totals(logits, ids, prompt_lengths, lengths) / (lengths - prompt_lengths)).mean()


@mistake
def takes_the_sum(logits, ids, prompt_lengths, lengths):
    """This is the total loss of the response tokens. Divide by their number."""
    return kept_losses(logits, ids, prompt_lengths, lengths).sum()


@mistake
def divides_by_the_batch(logits, ids, prompt_lengths, lengths):
    """You divide the total by the number of rows. Divide by the number of response tokens."""
    return row_totals(logits, ids, prompt_lengths, lengths).mean()


@mistake
def divides_by_every_position(logits, ids, prompt_lengths, lengths):
    """Your total is right, but you divide it by the number of all the predicted positions. A mean
    still counts losses that were set to 0. Divide by the number of response tokens."""
    return (token_losses(logits, ids) * between(ids, prompt_lengths, lengths)).mean()


@mistake
def divides_by_the_whole_batch(logits, ids, prompt_lengths, lengths):
    """You divide by the number of all the IDs. Count only the response tokens."""
    return kept_losses(logits, ids, prompt_lengths, lengths).sum() / ids.numel()


@mistake
def divides_by_the_lengths(logits, ids, prompt_lengths, lengths):
    """You divide by the total of `lengths`, which counts the prompts too. Count only the response
    tokens."""
    return kept_losses(logits, ids, prompt_lengths, lengths).sum() / lengths.sum()


@mistake
def counts_the_losses_above_zero(logits, ids, prompt_lengths, lengths):
    """You count the tokens whose loss is not 0. A response token can have a loss of 0: count from the
    mask."""
    losses = kept_losses(logits, ids, prompt_lengths, lengths)
    return losses.sum() / (losses > 0).sum()


@mistake
def uses_the_first_rows_lengths(logits, ids, prompt_lengths, lengths):
    """You use one row's lengths for the whole batch. Each row has its own."""
    starts, ends = (t[:1].expand(len(ids)) for t in (prompt_lengths, lengths))
    return response_loss(logits, ids, starts, ends)


@mistake
def returns_each_rows_loss(logits, ids, prompt_lengths, lengths):
    """This is one loss for each row. Return one mean over all the response tokens."""
    return row_totals(logits, ids, prompt_lengths, lengths) / (lengths - prompt_lengths)


@mistake
def applies_the_softmax_twice(logits, ids, prompt_lengths, lengths):
    """You give probabilities to the cross-entropy. It takes logits, and applies the softmax itself."""
    return response_loss(logits.softmax(-1), ids, prompt_lengths, lengths)


@mistake
def has_no_softmax(logits, ids, prompt_lengths, lengths):
    """You use the logits as if they were log probabilities, as `F.nll_loss` does. They need a log
    softmax first."""
    return -picked(logits, ids, prompt_lengths, lengths).mean()


@mistake
def normalizes_over_the_positions(logits, ids, prompt_lengths, lengths):
    """Your softmax is over the positions. It should be over the vocabulary, which is the last axis."""
    log_p = F.pad(logits[:, :-1].log_softmax(1), (0, 0, 0, 1))
    return -picked(log_p, ids, prompt_lengths, lengths).mean()


@mistake
def has_no_minus(logits, ids, prompt_lengths, lengths):
    """This is the mean log probability. The loss is its negative."""
    return -response_loss(logits, ids, prompt_lengths, lengths)


@mistake
def takes_the_log_of_a_softmax(logits, ids, prompt_lengths, lengths):
    """Your loss is infinite when the logits are far apart. A tiny probability underflows to 0, or
    an `exp` overflows. Take the log and the softmax in one step."""
    return -picked(logits.softmax(-1), ids, prompt_lengths, lengths).log().mean()


@mistake
def puts_the_vocabulary_last(logits, ids, prompt_lengths, lengths):
    """`F.cross_entropy` takes axis 1 for the classes. Give it logits of shape (tokens, vocab_size)."""
    labels = ids[:, 1:].masked_fill(~between(ids, prompt_lengths, lengths), -100)
    return F.cross_entropy(logits[:, :-1], labels)


@mistake
def changes_the_ids(logits, ids, prompt_lengths, lengths):
    """You write into `ids`, or into a slice of it. The caller still needs them: make your labels from
    a `.clone()`."""
    ids[:, 1:][~between(ids, prompt_lengths, lengths)] = -100
    return F.cross_entropy(logits[:, :-1].mT, ids[:, 1:])


@mistake
def returns_a_number(logits, ids, prompt_lengths, lengths):
    """The value is right, but no gradient flows from it. Keep it a tensor all the way: no
    `.item()`, `.detach()`, `torch.no_grad()` or `torch.tensor(...)`."""
    return response_loss(logits, ids, prompt_lengths, lengths).item()


@mistake
def views_a_slice(logits, ids, prompt_lengths, lengths):
    """A slice of a batch is not contiguous in memory, so `view` cannot flatten it. `reshape` can."""
    losses = F.cross_entropy(
        logits[:, :-1].view(-1, logits.shape[2]), ids[:, 1:].flatten(), reduction="none"
    )
    return losses[between(ids, prompt_lengths, lengths).flatten()].mean()


@mistake
def normalizes_over_the_positions_first(logits, ids, prompt_lengths, lengths):
    """Your softmax is over the positions. It should be over the vocabulary, which is the last
    axis."""
    return -picked(logits.log_softmax(1), ids, prompt_lengths, lengths).mean()


@mistake
def has_no_log(logits, ids, prompt_lengths, lengths):
    """This is minus the mean probability. The loss uses the log of each probability."""
    return -picked(logits.softmax(-1), ids, prompt_lengths, lengths).mean()


@mistake
def takes_the_log_of_the_mean(logits, ids, prompt_lengths, lengths):
    """You take the mean of the probabilities, and then the log. Take each token's log first."""
    return -picked(logits.softmax(-1), ids, prompt_lengths, lengths).mean().log()


@mistake
def uses_base_two(logits, ids, prompt_lengths, lengths):
    """Your loss is in bits. Use natural logs."""
    return response_loss(logits, ids, prompt_lengths, lengths) / math.log(2)


@mistake
def returns_the_perplexity(logits, ids, prompt_lengths, lengths):
    """This is the perplexity. The loss is its log."""
    return response_loss(logits, ids, prompt_lengths, lengths).exp()


@mistake
def takes_no_mean(logits, ids, prompt_lengths, lengths):
    """This is one loss for each response token. Return their mean."""
    return kept_losses(logits, ids, prompt_lengths, lengths)


@mistake
def adds_up_the_rows_means(logits, ids, prompt_lengths, lengths):
    """You add up the means of the rows. Take one mean over all the response tokens."""
    return (row_totals(logits, ids, prompt_lengths, lengths) / (lengths - prompt_lengths)).sum()


@mistake
def uses_only_the_first_row(logits, ids, prompt_lengths, lengths):
    """This is the loss of the first row alone. Is your `return` inside the loop, or is an index
    always 0?"""
    return response_loss(logits[:1], ids[:1], prompt_lengths[:1], lengths[:1])


@mistake
def uses_only_the_last_row(logits, ids, prompt_lengths, lengths):
    """This is the loss of the last row alone. Collect every row's losses before you take the
    mean."""
    return response_loss(logits[-1:], ids[-1:], prompt_lengths[-1:], lengths[-1:])


@mistake
def counts_one_more(logits, ids, prompt_lengths, lengths):
    """Your total is right, but you count one token too many in each row. Position `lengths[b]` is
    past the response."""
    return (
        kept_losses(logits, ids, prompt_lengths, lengths).sum()
        / (lengths - prompt_lengths + 1).sum()
    )


@mistake
def labels_the_rest_zero(logits, ids, prompt_lengths, lengths):
    """You replace the other tokens by ID 0, and then score them. 0 is an ordinary ID. Leave those
    positions out, or use the label that `F.cross_entropy` ignores."""
    return F.cross_entropy(logits[:, :-1].mT, ids[:, 1:] * between(ids, prompt_lengths, lengths))


@mistake
def zeroes_the_other_logits(logits, ids, prompt_lengths, lengths):
    """You set the other positions' logits to 0. That is a uniform distribution, which still has a
    loss. Leave those positions out."""
    mask = between(ids, prompt_lengths, lengths)
    return F.cross_entropy((logits[:, :-1] * mask[..., None]).mT, ids[:, 1:])


@mistake
def reshapes_to_swap_axes(logits, ids, prompt_lengths, lengths):
    """Your logits are mixed up between positions and tokens. `reshape` keeps the order of the
    numbers, so it cannot swap two axes. `transpose` can."""
    mixed = logits[:, :-1].reshape(len(ids), logits.shape[2], -1)
    losses = F.cross_entropy(mixed, ids[:, 1:], reduction="none")
    return losses[between(ids, prompt_lengths, lengths)].mean()


@mistake
def writes_its_own_softmax(logits, ids, prompt_lengths, lengths):
    """Your loss is NaN when the logits are far from 0. An `exp` on its own overflows or underflows.
    Take the log and the softmax in one step."""
    p = logits.exp() / logits.exp().sum(-1, keepdim=True)
    return -picked(p, ids, prompt_lengths, lengths).log().mean()
