import math
from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, exact, waves
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import FAR, FAR_GRADIENTS, TIE, by_two_formulas, gradient_signs
from ..solutions import bradley_terry_loss

LARGE = "the rewards are far from 0, but close to each other. Only their difference matters."


def rewards(chosen, rejected, edge="", gradient=False):
    story = f"For chosen = {chosen} and rejected = {rejected}"
    return case(story, exact(chosen, gradient), exact(rejected, gradient), edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    yield rewards([2, 0.5], [1, 3])
    yield rewards([1, -2, 4], [-1, 0.5, 3.5])
    yield rewards(*rng.normal(0, 2, size=(2, 5)).round(1).tolist())
    yield rewards([1.5], [0.25], SIZE_ONE)
    yield rewards([3, 1], [3, 0], "the two rewards of one pair are equal. It still counts.")
    yield rewards([-500, 1], [500, 0], FAR)
    yield rewards([500, 1], [-500, 0], FAR)
    yield rewards([901, -900], [900, -902], LARGE)
    yield rewards(*rng.normal(size=(2, 3)).round(2).tolist(), GRADIENTS, gradient=True)
    yield rewards([-500, 500], [500, -500], FAR_GRADIENTS, gradient=True)
    story = "For chosen = [2] and rejected = [2], the signs of the two gradients"
    yield case(story, exact([2]), exact([2]), via=gradient_signs, edge=TIE)
    yield case("For 300 pairs", waves(300), waves(300, phase=2), edge="long", **TOLERANCE)


@right
def uses_softplus(chosen, rejected):
    return F.softplus(rejected - chosen).sum() / len(chosen)


@right
def is_logistic_regression(chosen, rejected):
    return F.binary_cross_entropy_with_logits(chosen - rejected, torch.ones(len(chosen)))


@right
def is_a_softmax_of_two(chosen, rejected):
    both = torch.stack([chosen, rejected], dim=1).float()
    return F.cross_entropy(both, torch.zeros(len(both), dtype=torch.long))


@right
def loops_with_logaddexp(chosen, rejected):
    return sum(torch.logaddexp(c, r) - c for c, r in zip(chosen, rejected)) / len(chosen)


@right
def is_made_stable_by_hand(chosen, rejected):
    gap = rejected - chosen
    return (gap.clamp(min=0) + (-gap.abs()).exp().log1p()).mean()


@right
def tests_each_sign(chosen, rejected):
    gaps = chosen - rejected
    losses = [(-g).exp().log1p() if g > 0 else g.exp().log1p() - g for g in gaps]
    return torch.stack(losses).mean()


@mistake
def swaps_the_two(chosen, rejected):
    """Your loss is small when the rejected response has the higher reward. Check the order of the
    subtraction, the sign that you give to `softplus` or `exp`, and any label."""
    return bradley_terry_loss(rejected, chosen)


@mistake
def has_no_minus(chosen, rejected):
    """This is the mean log probability, which should be large. The loss is its negative."""
    return F.logsigmoid(chosen - rejected).mean()


@mistake
def has_the_minus_inside(chosen, rejected):
    """This is the mean log probability of the wrong choice, so it is negative. Check two signs:
    that of the difference, and the minus outside the log."""
    return F.logsigmoid(rejected - chosen).mean()


@mistake
def takes_the_sum(chosen, rejected):
    """This is the total over the pairs. Take their mean."""
    return -F.logsigmoid(chosen - rejected).sum()


@mistake
def takes_no_mean(chosen, rejected):
    """This is one loss for each pair. Return their mean."""
    return -F.logsigmoid(chosen - rejected)


@mistake
def takes_the_mean_first(chosen, rejected):
    """You take the mean over the pairs before the sigmoid. Each pair needs its own loss first."""
    return -F.logsigmoid((chosen - rejected).mean())


@mistake
def takes_the_log_of_the_mean(chosen, rejected):
    """You take the mean of the probabilities, and then the log. Take each pair's log first."""
    return -(chosen - rejected).sigmoid().mean().log()


@mistake
def has_no_log(chosen, rejected):
    """This is minus the mean probability. The loss uses the log of each probability."""
    return -(chosen - rejected).sigmoid().mean()


@mistake
def is_one_minus_the_probability(chosen, rejected):
    """This is the mean probability of the wrong choice. The loss is minus the log probability of the
    right one."""
    return 1 - (chosen - rejected).sigmoid().mean()


@mistake
def has_no_sigmoid(chosen, rejected):
    """This is only the mean difference of the rewards. Turn each difference into a log probability."""
    return (rejected - chosen).mean()


@mistake
def applies_the_sigmoid_twice(chosen, rejected):
    """You apply the sigmoid twice. `F.logsigmoid`, and a loss "with logits", already include it."""
    return -F.logsigmoid((chosen - rejected).sigmoid()).mean()


@mistake
def subtracts_after_the_sigmoid(chosen, rejected):
    """You apply the sigmoid to each reward. Apply it to their difference."""
    return (F.logsigmoid(rejected) - F.logsigmoid(chosen)).mean()


@mistake
def classifies_each_response(chosen, rejected):
    """You classify each response as good or bad on its own. Only the difference of the two rewards
    should matter."""
    return -(F.logsigmoid(chosen) + F.logsigmoid(-rejected)).mean()


@mistake
def takes_the_absolute_difference(chosen, rejected):
    """You treat the higher reward as the chosen one. A pair in the wrong order must get a large loss."""
    return -F.logsigmoid((chosen - rejected).abs()).mean()


@mistake
def compares_all_with_all(chosen, rejected):
    """You compare every chosen response with every rejected one. Look for an extra axis that
    broadcasts."""
    return -F.logsigmoid(chosen[:, None] - rejected).mean()


@mistake
def uses_base_two(chosen, rejected):
    """Your loss is in bits. Use natural logs."""
    return bradley_terry_loss(chosen, rejected) / math.log(2)


@mistake
def takes_the_log_of_a_sigmoid(chosen, rejected):
    """When the rejected reward is far higher, your sigmoid underflows or your `exp` overflows, so the
    loss is infinite. Take the log and the sigmoid in one step."""
    return -(chosen - rejected).sigmoid().log().mean()


@mistake
def exponentiates_each_reward(chosen, rejected):
    """You take `exp` of each reward, which overflows. Subtract the rewards first, and then take the log
    and the sigmoid in one step."""
    return -(chosen.exp() / (chosen.exp() + rejected.exp())).log().mean()


@mistake
def adds_a_small_constant(chosen, rejected):
    """Your loss is too small for a very wrong pair. Something limits it: a small constant, a clamp,
    or `F.binary_cross_entropy`, which has its own clamp. Take the log and the sigmoid in one
    step."""
    return -((chosen - rejected).sigmoid() + 1e-8).log().mean()


@mistake
def has_no_gradient_at_a_tie(chosen, rejected):
    """Your gradient is 0 when the two rewards are equal, so training could not start. `relu`, `abs`
    and a constant for that case have no slope there. Use one of PyTorch's smooth functions."""
    gap = rejected - chosen
    return (gap.relu() + (-gap.abs()).exp().log1p()).mean()


@mistake
def detaches_the_rejected(chosen, rejected):
    """No gradient reaches `rejected`. Training must be able to lower that reward too."""
    return bradley_terry_loss(chosen, rejected.detach())


@mistake
def returns_a_number(chosen, rejected):
    """The value is right, but no gradient flows from it. Keep it a tensor all the way: no
    `.item()`, `.detach()`, `torch.no_grad()` or `torch.tensor(...)`."""
    return bradley_terry_loss(chosen, rejected).item()


@mistake
def chooses_between_two_formulas(chosen, rejected):
    """Your loss is right, but its gradient is NaN when one side is far ahead. An `exp` overflows,
    or a log is given 0, in a result that you then discard. `torch.where` computes both of its
    branches, and the gradient passes through both. Use one function that is safe for any
    difference."""
    return by_two_formulas(chosen - rejected)


@mistake
def uses_a_clamped_loss(chosen, rejected):
    """Your loss is too small for a very wrong pair. Something limits it: a small constant, a clamp,
    or `F.binary_cross_entropy`, which has its own clamp. Take the log and the sigmoid in one
    step."""
    return F.binary_cross_entropy((chosen - rejected).sigmoid(), torch.ones_like(chosen))


@mistake
def adds_the_rewards(chosen, rejected):
    """You add the two rewards. The sigmoid takes their difference."""
    return bradley_terry_loss(chosen, -rejected)


@mistake
def takes_the_sum_first(chosen, rejected):
    """You add up the pairs before the sigmoid. Each pair needs its own loss first."""
    return -F.logsigmoid((chosen - rejected).sum())


@mistake
def takes_a_softmax_over_the_pairs(chosen, rejected):
    """Your softmax is over the pairs. Each pair is a separate choice, between its own two
    responses."""
    return -(chosen - rejected).log_softmax(0).mean()


@mistake
def is_a_hinge(chosen, rejected):
    """A pair in the right order adds nothing to your loss. The Bradley-Terry loss is smooth, and is
    above 0 for such a pair too."""
    return (rejected - chosen).relu().mean()


@mistake
def uses_only_the_first_pair(chosen, rejected):
    """This is the loss of the first pair alone. Take the mean over all the pairs."""
    return bradley_terry_loss(chosen[:1], rejected[:1])


@mistake
def detaches_the_chosen(chosen, rejected):
    """No gradient reaches `chosen`. Training must be able to raise that reward."""
    return bradley_terry_loss(chosen.detach(), rejected)
