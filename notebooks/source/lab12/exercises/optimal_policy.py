from collections.abc import Iterator

import torch

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, TOLERANCE, exact
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import optimal_policy

IMPOSSIBLE = (
    "a response with a probability of 0 has by far the highest reward. It must keep 0, and the others "
    "must still sum to 1."
)
ZERO = "one response has a probability of 0. It must keep 0, and the others must still sum to 1."
EXTREME = (
    "rewards / beta is far from 0. At this size, an `exp` on its own overflows or underflows, and a "
    "clamp changes the result."
)
ROWS = "the rows have very different rewards. No row's result may depend on another row."


def table(reference, rewards, beta, edge=""):
    story = f"For reference = {reference}, rewards = {rewards} and beta = {beta}"
    return case(story, exact(reference), exact(rewards), beta, edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    yield table([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]], [[0, 1, 2], [1, -1, 0.5]], 2.0)
    yield table([[0.75, 0.25], [0.4, 0.6]], [[1, 2], [0.5, -1]], 0.5)
    reference = (rng.multinomial(16, [0.25] * 4, size=3) + 1) / 20
    yield table(reference.tolist(), rng.normal(size=(3, 4)).round(1).tolist(), 0.8)
    yield table([[0.2, 0.8]], [[3, 1]], 1.0, SIZE_ONE)
    yield table([[1], [1]], [[3], [-2]], 1.0, SIZE_ONE)
    yield table([[0.6, 0, 0.4]], [[1, 2, 3]], 1.0, ZERO)
    yield table([[0.25, 0.75]], [[2500, 2499.75]], 0.25, EXTREME)
    yield table([[0.25, 0.75]], [[-2500, -2499.75]], 0.25, EXTREME)
    yield table([[0.5, 0.5], [0.25, 0.75]], [[1000, 999], [-1000, -1001]], 1.0, ROWS)
    yield table([[0.6, 0, 0.4]], [[-2500, 2500, -2499.75]], 0.25, IMPOSSIBLE)
    yield table([[1, 1e-20]], [[0, 46]], 1.0, "tiny")


def normalized(weights):
    return weights / weights.sum(-1, keepdim=True)


@right
def subtracts_logsumexp(reference, rewards, beta):
    logits = torch.log(reference) + rewards / beta
    return torch.exp(logits - logits.logsumexp(1, keepdim=True))


@right
def masks_and_subtracts_the_maximum(reference, rewards, beta):
    scaled = (rewards / beta).masked_fill(reference == 0, -torch.inf)
    return normalized(reference * (scaled - scaled.amax(1, keepdim=True)).exp())


@right
def loops_over_the_prompts(reference, rewards, beta):
    return [(p.log() + r / beta).softmax(0).tolist() for p, r in zip(reference, rewards)]


@right
def divides_last(reference, rewards, beta):
    return ((beta * reference.log() + rewards) / beta).log_softmax(1).exp().numpy()


@mistake
def ignores_the_reference(reference, rewards, beta):
    """This is a softmax of the rewards alone. Each response also keeps its factor from `reference`."""
    return (rewards / beta).softmax(-1)


@mistake
def takes_no_log(reference, rewards, beta):
    """You use `reference` as if it held logs or logits. It holds probabilities: inside a softmax,
    you need their logs."""
    return (reference + rewards / beta).softmax(-1)


@mistake
def multiplies_inside_the_softmax(reference, rewards, beta):
    """You multiply by the probabilities inside the exponential. They multiply its result."""
    return (reference * rewards / beta).softmax(-1)


@mistake
def multiplies_by_beta(reference, rewards, beta):
    """You multiply the rewards by `beta`. A large β should keep the policy near the reference."""
    return optimal_policy(reference, rewards, 1 / beta)


@mistake
def ignores_beta(reference, rewards, beta):
    """`beta` has no effect. Divide the rewards by it inside the exponential: outside, it cancels
    when you normalize."""
    return optimal_policy(reference, rewards, 1)


@mistake
def divides_both_by_beta(reference, rewards, beta):
    """You also divide the log probabilities by `beta`. Divide only the rewards."""
    return ((reference.log() + rewards) / beta).softmax(-1)


@mistake
def prefers_low_rewards(reference, rewards, beta):
    """You move probability towards the low rewards. Check the sign."""
    return optimal_policy(reference, -rewards, beta)


@mistake
def does_not_normalize(reference, rewards, beta):
    """Your rows do not sum to 1. You have not divided by Z."""
    return reference * (rewards / beta).exp()


@mistake
def normalizes_too_early(reference, rewards, beta):
    """You normalize before you multiply by `reference`, so your rows do not sum to 1."""
    return reference * (rewards / beta).softmax(-1)


@mistake
def normalizes_the_columns(reference, rewards, beta):
    """Your columns sum to 1. Each row is one prompt's distribution."""
    return (reference.log() + rewards / beta).softmax(0)


@mistake
def normalizes_the_whole_table(reference, rewards, beta):
    """Your whole table sums to 1. Each prompt has its own Z."""
    return (reference.log() + rewards / beta).flatten().softmax(0).reshape(rewards.shape)


@mistake
def returns_logs(reference, rewards, beta):
    """These are log probabilities. Return the probabilities."""
    return optimal_policy(reference, rewards, beta).log()


@mistake
def overflows(reference, rewards, beta):
    """`exp` overflows or underflows when rewards / beta is far from 0. Add logs, and let a softmax
    normalize them."""
    return normalized(reference * (rewards / beta).exp())


@mistake
def takes_the_maximum_too_early(reference, rewards, beta):
    """You get NaN when the highest reward belongs to a response with a probability of 0. If the
    rewards are scaled by that highest one, all the other weights underflow, which gives 0/0. Bring
    in `reference` before any softmax or maximum."""
    return normalized(reference * (rewards / beta).softmax(-1))


@mistake
def adds_a_small_constant(reference, rewards, beta):
    """A response with a probability of 0 wins when its reward is high. Look for a clamp, a small
    constant, or a finite number in place of log 0. None is needed: the log of 0 is minus infinity,
    which a softmax turns back into 0."""
    return ((reference + 1e-12).log() + rewards / beta).softmax(-1)


@mistake
def clamps_the_reference(reference, rewards, beta):
    """A response with a probability of 0 wins when its reward is high. Look for a clamp, a small
    constant, or a finite number in place of log 0. None is needed: the log of 0 is minus infinity,
    which a softmax turns back into 0."""
    return (reference.clamp(min=1e-30).log() + rewards / beta).softmax(-1)


@mistake
def removes_the_impossible_last(reference, rewards, beta):
    """Your row is all 0 when the highest reward belongs to a response with a probability of 0. That
    response takes all the weight, and is then removed. Remove it before you normalize."""
    return (reference.clamp(min=1e-30).log() + rewards / beta).softmax(-1) * (reference > 0)


@mistake
def subtracts_one_maximum(reference, rewards, beta):
    """A row whose rewards are far below another row's becomes NaN. If you subtract a maximum, use
    each row's own."""
    logits = reference.log() + rewards / beta
    return normalized((logits - logits.max()).exp())


@mistake
def clamps_the_exponent(reference, rewards, beta):
    """Rewards that are far from 0 have no effect on your result. A clamp makes them all equal. Only
    their differences matter, so shift them, or let a softmax do it."""
    return normalized(reference * (rewards / beta).clamp(-50, 50).exp())


@mistake
def multiplies_the_logs(reference, rewards, beta):
    """You multiply the log probabilities by the scaled rewards. The log of a product is a sum."""
    return (reference.log() * rewards / beta).softmax(-1)


@mistake
def has_no_exponential(reference, rewards, beta):
    """You weight each probability by its reward. The factor is the exponential of reward / beta."""
    return normalized(reference * rewards / beta)


@mistake
def has_no_keepdim(reference, rewards, beta):
    """Each row's total, or its log, is lined up with the columns. Keep the axis that you sum over,
    so that it lines up with the rows."""
    logits = reference.log() + rewards / beta
    return (logits - logits.logsumexp(1)).exp()
