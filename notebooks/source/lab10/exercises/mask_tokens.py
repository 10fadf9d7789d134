from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import mask_tokens

EQUIVALENT = {
    line: "no draw is exactly at a limit"
    for line in [
        "chosen = (draws <= rate) & ~torch.isin(ids, torch.tensor(special_ids))",
        "inputs = torch.where(chosen & (draws <= 0.9 * rate), random_ids, ids)",
        "inputs = torch.where(chosen & (draws <= 0.8 * rate), mask_id, inputs)",
    ]
}
SPECIAL = (
    "special tokens have small draws. No ID in `special_ids` is chosen, wherever it stands: its "
    "input stays, and its label is -100."
)
ORDINARY = "`special_ids` holds other IDs. Only those are special, and 0 is ordinary."
NEAR = "the draws are just below and just above each of the three limits."
ODD_RANDOM = "a random ID is special, or is the token itself. Use it as it is, and keep the label."
OWN_MASK = "`ids` holds `mask_id` already. Only the draws and `special_ids` decide what is chosen."
REPEATS = "one ID stands at several positions. Each position has its own draw."
BATCH = "the batch has several rows. Each position has its own draw and its own random ID."
DTYPES = "the dtypes are compared. Both results must be tensors with the dtype of `ids`."


def masked_dtypes(answer: Any, *args: Any) -> list[str]:
    return [str(getattr(part, "dtype", type(part).__name__)) for part in answer(*args)]


@probes(parts=("inputs", "labels"), seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def small(ids, draws, special=(1, 0, 2), rate=0.5, mask_id=99, random=None, **options) -> Case:
        random = random or (20 + np.arange(np.size(ids)).reshape(np.shape(ids))).tolist()
        story = (
            f"For ids = {ids}, draws = {draws}, random_ids = {random}, "
            f"special_ids = {list(special)}, mask_id = {mask_id} and rate = {rate}"
        )
        tensors = map(torch.tensor, (ids, draws, random))
        return case(story, *tensors, list(special), mask_id, rate, **options)

    framed, spread = [[1, 5, 6, 7, 8, 9, 2]], [[0.6, 0.85, 0.43, 0.1, 0.47, 0.35, 0.95]]
    yield small(framed, spread)
    yield small([[1, 9, 4, 3, 8, 6, 2]], [[0.7, 0.42, 0.3, 0.55, 0.44, 0.49, 0.8]])
    yield small(framed, [[0.9, 0.05, 0.13, 0.14, 0.3, 0.1, 0.9]], rate=0.15, edge="setting")
    yield small(framed, spread, mask_id=103, edge="setting")
    yield small([[1, 5, 6, 2, 0, 0]], [[0.1, 0.2, 0.7, 0.43, 0.47, 0.3]], edge=SPECIAL)
    yield small([[1, 5, 2, 6, 0, 2]], [[0.42, 0.2, 0.1, 0.47, 0.43, 0.48]], edge=SPECIAL)
    yield small([[0, 7, 1, 4, 2]], [[0.1, 0.2, 0.43, 0.3, 0.47]], special=[7, 4], edge=ORDINARY)
    yield small(
        [[101, 0, 102]],
        [[0.1, 0.2, 0.43]],
        special=[],
        edge="`special_ids` is empty, so any position may be chosen.",
    )
    near = [[0.1195, 0.1205, 0.1345, 0.1355, 0.1495, 0.1505]]
    yield small([[3, 4, 5, 6, 7, 8]], near, rate=0.15, edge=NEAR)
    yield small([[3, 4, 5, 6]], [[0.79, 0.81, 0.91, 0.999]], rate=1.0, edge="setting")
    yield small([[3, 4]], [[0.001, 0.4]], rate=0.0, edge="`rate` is 0, so no position is chosen.")
    yield small([[3, 4]], [[0.0, 0.7]], edge="a draw is exactly 0. It is below every limit.")
    yield small([[5, 5, 5, 5]], [[0.7, 0.43, 0.1, 0.47]], edge=REPEATS)
    yield small([[5, 6, 7, 8]], [[0.42] * 4], random=[[0, 6, 99, 2]], edge=ODD_RANDOM)
    yield small([[99, 99, 5]], [[0.7, 0.43, 0.1]], edge=OWN_MASK)
    yield small([[1, 5, 6], [7, 8, 0]], [[0.2, 0.43, 0.1], [0.42, 0.47, 0.3]], edge=BATCH)
    yield small([[3, 4], [5, 6]], [[0.6, 0.9], [0.43, 0.1]], edge=BATCH)
    yield small([[3], [4], [1]], [[0.1], [0.43], [0.2]], edge=SIZE_ONE)
    yield small([[3]], [[0.1]], edge=SIZE_ONE)
    yield small(framed, spread, via=masked_dtypes, edge=DTYPES)
    draws = (rng.permutation(30) / 30 + 0.01).round(3).reshape(3, 10).tolist()
    yield small(rng.integers(12, size=(3, 10)).tolist(), draws, rate=0.8)


def is_special(ids, special_ids):
    return torch.isin(ids, torch.tensor(special_ids))


def with_limits(ids, draws, random_ids, special_ids, mask_id, rate, masked, random):
    chosen = (draws < rate) & ~is_special(ids, special_ids)
    inputs = torch.where(draws < masked, mask_id, torch.where(draws < random, random_ids, ids))
    return torch.where(chosen, inputs, ids), torch.where(chosen, ids, -100)


@right
def one_position_at_a_time(ids, draws, random_ids, special_ids, mask_id, rate):
    inputs, labels = ids.clone(), torch.full_like(ids, -100)
    for at in np.ndindex(ids.shape):
        if draws[at] < rate and ids[at].item() not in special_ids:
            labels[at] = ids[at]
            if draws[at] < 0.9 * rate:
                inputs[at] = mask_id if draws[at] < 0.8 * rate else random_ids[at]
    return inputs, labels


@right
def assigns_through_masks(ids, draws, random_ids, special_ids, mask_id, rate):
    chosen = draws < rate
    for special in special_ids:
        chosen &= ids != special
    inputs, swapped = ids.clone(), chosen & (draws >= 0.8 * rate) & (draws < 0.9 * rate)
    inputs[chosen & (draws < 0.8 * rate)] = mask_id
    inputs[swapped] = random_ids[swapped]
    return [inputs, ids.masked_fill(~chosen, -100)]


@right
def gives_special_tokens_a_large_draw(ids, draws, random_ids, special_ids, mask_id, rate):
    share = draws.masked_fill(is_special(ids, special_ids), 2) / rate
    inputs = torch.where(share < 0.9, random_ids, ids).masked_fill(share < 0.8, mask_id)
    return inputs, torch.where(share < 1, ids, -100)


@right
def selects_with_numpy(ids, draws, random_ids, special_ids, mask_id, rate):
    x, u = ids.numpy(), draws.numpy()
    kept = np.isin(x, special_ids) | (u > rate)
    inputs = np.select([kept, u < 0.8 * rate, u < 0.9 * rate], [x, mask_id, random_ids.numpy()], x)
    return torch.tensor(inputs), torch.tensor(np.where(kept, -100, x))


@mistake
def masks_every_chosen_token(ids, draws, random_ids, special_ids, mask_id, rate):
    """Every chosen token becomes `mask_id`. Only those below 0.8 * rate should. Check that limit,
    and that no later step overwrites the other inputs."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, rate, rate)


@mistake
def limits_are_not_scaled(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your limits for the inputs act like 0.8 and 0.9. They must be those shares of `rate`."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, 0.8, 0.9)


@mistake
def random_overwrites_the_mask(ids, draws, random_ids, special_ids, mask_id, rate):
    """No input is `mask_id`: random IDs stand there instead. A draw below the first limit is also
    below the second. So check the order of your steps, any `if` that should be `elif`, and the
    lower limit of the random range."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, 0, 0.9 * rate)


@mistake
def has_no_random_tokens(ids, draws, random_ids, special_ids, mask_id, rate):
    """No input comes from `random_ids`. The draws between the first two limits should use them. If
    you have that step, check its condition, and that a later step does not start again from
    `ids`."""
    return mask_tokens(ids, draws, ids, special_ids, mask_id, rate)


@mistake
def keeps_no_chosen_token(ids, draws, random_ids, special_ids, mask_id, rate):
    """Every chosen token is replaced. Above the second limit, the input stays as it is."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, 0.8 * rate, rate)


@mistake
def masks_up_to_the_second_limit(ids, draws, random_ids, special_ids, mask_id, rate):
    """`mask_id` stands where the random IDs should. Check the first limit, and which value you
    write between the first two."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, 0.9 * rate, 0)


@mistake
def swaps_random_and_unchanged(ids, draws, random_ids, special_ids, mask_id, rate):
    """The last two ranges have changed places. The random IDs come before the unchanged ones."""
    inputs, labels = with_limits(ids, draws, ids, special_ids, mask_id, rate, 0.8 * rate, 0)
    return torch.where((labels != -100) & (draws > 0.9 * rate), random_ids, inputs), labels


@mistake
def takes_random_ids_in_turn(ids, draws, random_ids, special_ids, mask_id, rate):
    """You take the random IDs from the start of `random_ids`. Each position has its own."""
    inputs, labels = mask_tokens(ids, draws, torch.full_like(ids, -1), special_ids, mask_id, rate)
    return inputs.masked_scatter(inputs == -1, random_ids), labels


@mistake
def draws_its_own_numbers(ids, draws, random_ids, special_ids, mask_id, rate):
    """You make random numbers of your own. Use only `draws` and `random_ids`."""
    return mask_tokens(ids, draws, torch.randint_like(ids, 10**6), special_ids, mask_id, rate)


@mistake
def chooses_the_large_draws(ids, draws, random_ids, special_ids, mask_id, rate):
    """You choose the positions whose draw is above `rate`. Choose those below it."""
    return ids, torch.where((draws > rate) & ~is_special(ids, special_ids), ids, -100)


@mistake
def chooses_special_tokens(ids, draws, random_ids, special_ids, mask_id, rate):
    """Special tokens, such as the padding, are chosen too. Leave out every ID in `special_ids`. If
    you have such a test, check that it looks at `ids`. `x in a_set` is never True for a tensor, and
    `~True` is -2."""
    return mask_tokens(ids, draws, random_ids, [], mask_id, rate)


@mistake
def chooses_only_special_tokens(ids, draws, random_ids, special_ids, mask_id, rate):
    """No ordinary token is chosen, and special ones are. Is your test for `special_ids` the wrong
    way round?"""
    ordinary = [i for i in ids.flatten().tolist() if i not in special_ids]
    return mask_tokens(ids, draws, random_ids, ordinary, mask_id, rate)


@mistake
def changes_special_inputs(ids, draws, random_ids, special_ids, mask_id, rate):
    """The labels are right, but special tokens are replaced in the inputs. Only a chosen position
    may change."""
    labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[1]
    return mask_tokens(ids, draws, random_ids, [], mask_id, rate)[0], labels


@mistake
def gives_special_tokens_random_ids(ids, draws, random_ids, special_ids, mask_id, rate):
    """A special token can still become a random ID. Only a chosen position may change."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return torch.where((draws > 0.8 * rate) & (draws < 0.9 * rate), random_ids, inputs), labels


@mistake
def labels_special_tokens(ids, draws, random_ids, special_ids, mask_id, rate):
    """The inputs are right, but special tokens have labels. They are never chosen."""
    inputs = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[0]
    return inputs, torch.where(draws < rate, ids, -100)


@mistake
def protects_only_the_first_special_id(ids, draws, random_ids, special_ids, mask_id, rate):
    """Only the first ID of `special_ids` is left out. Leave out all of them. Does a loop end too
    early?"""
    return mask_tokens(ids, draws, random_ids, special_ids[:1], mask_id, rate)


@mistake
def protects_only_the_last_special_id(ids, draws, random_ids, special_ids, mask_id, rate):
    """Only the last ID of `special_ids` is left out. Leave out all of them. If you have a loop,
    does it overwrite its earlier work?"""
    return mask_tokens(ids, draws, random_ids, special_ids[-1:], mask_id, rate)


@mistake
def protects_the_two_ends(ids, draws, random_ids, special_ids, mask_id, rate):
    """You leave out the first and the last position. Look at the IDs, and not at the positions."""
    draws = draws.clone()
    draws[:, [0, -1]] = 2
    return mask_tokens(ids, draws, random_ids, [], mask_id, rate)


@mistake
def labels_every_position(ids, draws, random_ids, special_ids, mask_id, rate):
    """Every position has a label. Those that are not chosen need -100."""
    return mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[0], ids.clone()


@mistake
def labels_only_the_mask(ids, draws, random_ids, special_ids, mask_id, rate):
    """Only the positions with `mask_id` have labels. Every chosen position needs one, whatever its
    input is."""
    inputs = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[0]
    return inputs, torch.where(inputs == mask_id, ids, -100)


@mistake
def labels_only_what_changed(ids, draws, random_ids, special_ids, mask_id, rate):
    """A chosen token that stays as it is has no label. It needs one too."""
    inputs = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[0]
    return inputs, torch.where(inputs != ids, ids, -100)


@mistake
def labels_come_from_the_inputs(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your labels are the tokens after they are replaced. A label is the original token, so take it
    from a tensor that you have not written into."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, torch.where(labels == -100, -100, inputs)


@mistake
def labels_the_other_positions(ids, draws, random_ids, special_ids, mask_id, rate):
    """The chosen positions have -100, and the others have labels. It is the other way round."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, torch.where(labels == -100, ids, -100)


@mistake
def ignores_with_zero(ids, draws, random_ids, special_ids, mask_id, rate):
    """The positions that are not chosen have the label 0, which is a token's ID. They need -100."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, labels.clamp(min=0)


@mistake
def ignores_with_minus_one(ids, draws, random_ids, special_ids, mask_id, rate):
    """The positions that are not chosen have the label -1. They need -100."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, labels.clamp(min=-1)


@mistake
def has_a_fixed_rate(ids, draws, random_ids, special_ids, mask_id, rate):
    """You always choose with a rate of 0.15. Use `rate`."""
    return mask_tokens(ids, draws, random_ids, special_ids, mask_id, 0.15)


@mistake
def has_fixed_limits(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your first two limits are right only for a rate of 0.15. Compute them from `rate`."""
    return with_limits(ids, draws, random_ids, special_ids, mask_id, rate, 0.12, 0.135)


@mistake
def has_a_fixed_mask_id(ids, draws, random_ids, special_ids, mask_id, rate):
    """You always write the ID 103. Use `mask_id`."""
    return mask_tokens(ids, draws, random_ids, special_ids, 103, rate)


@mistake
def writes_into_the_ids(ids, draws, random_ids, special_ids, mask_id, rate):
    """You write into `ids`, so the original text is lost. An assignment, `.detach()`, `.view()` and
    `.numpy()` do not make a copy."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return ids.copy_(inputs), labels


@mistake
def swaps_the_results(ids, draws, random_ids, special_ids, mask_id, rate):
    """The labels come first. Return the inputs first."""
    return mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[::-1]


@mistake
def labels_are_floats(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your labels are floats. They need the dtype of `ids`. `torch.ones`, `torch.zeros` and
    anything made like `draws` hold floats."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, labels.float()


@mistake
def uses_pythons_logic(ids, draws, random_ids, special_ids, mask_id, rate):
    """`and`, `not`, `in`, `if` and `a < x < b` need one truth value, and a tensor has many. Use `&`,
    `~` and `torch.isin`, which work item by item."""
    return (draws < rate) and ids not in special_ids


@mistake
def gives_isin_a_list(ids, draws, random_ids, special_ids, mask_id, rate):
    """`torch.isin` does not take a list. Make a tensor from `special_ids`."""
    return torch.isin(ids, special_ids)


@mistake
def has_berts_special_ids(ids, draws, random_ids, special_ids, mask_id, rate):
    """You leave out the ID 0, but not the other IDs of `special_ids`. Use the whole of that list,
    and no numbers of your own."""
    return mask_tokens(ids, draws, random_ids, [0, 101, 102], mask_id, rate)


@mistake
def shares_one_copy(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your inputs hold -100, and they equal your labels. Are the two one tensor, as in `inputs =
    labels = ...`? Each needs its own copy."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    both = torch.where(labels == -100, -100, inputs)
    return both, both


@mistake
def ignores_in_the_inputs(ids, draws, random_ids, special_ids, mask_id, rate):
    """Your inputs hold -100 at the positions that are not chosen. Only the labels should: the
    inputs keep their tokens there."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return torch.where(labels == -100, -100, inputs), labels


@mistake
def leaves_the_inputs(ids, draws, random_ids, special_ids, mask_id, rate):
    """The labels are right, but no input is replaced. Is each step's result kept? `masked_fill` and
    `torch.where` return a new tensor, and `x[a][b] = ...` can write into a copy."""
    return ids.clone(), mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[1]


@mistake
def loses_the_mask_step(ids, draws, random_ids, special_ids, mask_id, rate):
    """The random IDs are right, but no input is `mask_id`. Is that step missing, or does a later
    step start again from `ids`?"""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return torch.where(draws < 0.8 * rate, ids, inputs), labels


@mistake
def random_has_no_upper_limit(ids, draws, random_ids, special_ids, mask_id, rate):
    """Tokens that are not chosen become random IDs too. The random range ends at 0.9 * rate."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    swapped = (draws > 0.8 * rate) & ~is_special(ids, special_ids)
    return torch.where(swapped, random_ids, inputs), labels


@mistake
def gives_special_tokens_the_mask(ids, draws, random_ids, special_ids, mask_id, rate):
    """A special token can still become `mask_id`. Only a chosen position may change."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return torch.where(draws < 0.8 * rate, mask_id, inputs), labels


@mistake
def writes_into_the_draws(ids, draws, random_ids, special_ids, mask_id, rate):
    """You write into one of the arguments. Work on a copy, even for `draws`."""
    draws[is_special(ids, special_ids)] = 2
    return mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)


@mistake
def labels_nothing(ids, draws, random_ids, special_ids, mask_id, rate):
    """Every label is -100. A chosen position needs its original token. Is that step missing, or is
    its result not kept?"""
    return mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)[0], torch.full_like(
        ids, -100
    )


@mistake
def forgets_the_brackets(ids, draws, random_ids, special_ids, mask_id, rate):
    """`&` or `|` is applied to floats. They act before `<` and `>`, so put each comparison in
    brackets."""
    return draws < rate & ~is_special(ids, special_ids)


@mistake
def needs_only_one_condition(ids, draws, random_ids, special_ids, mask_id, rate):
    """A position is chosen if its draw is small OR its token is ordinary. It needs both."""
    chosen = (draws < rate) | ~is_special(ids, special_ids)
    inputs = mask_tokens(ids, draws, random_ids, [], mask_id, rate)[0]
    return inputs, torch.where(chosen, ids, -100)


@mistake
def ignores_with_plus_100(ids, draws, random_ids, special_ids, mask_id, rate):
    """The positions that are not chosen have the label 100. They need -100."""
    inputs, labels = mask_tokens(ids, draws, random_ids, special_ids, mask_id, rate)
    return inputs, labels.abs()
