from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, exact
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import FAR, FAR_GRADIENTS, TIE, by_two_formulas, gradient_signs
from ..solutions import bradley_terry_loss, dpo_loss

LOW = "the log probabilities are very low, so the probabilities would underflow to 0."
UNTRAINED = "the policy equals the reference, so every implicit reward is 0."


def pairs(c, r, reference_c, reference_r, beta, edge="", gradient=False):
    story = (
        f"For chosen = {c}, rejected = {r}, reference_chosen = {reference_c}, "
        f"reference_rejected = {reference_r} and beta = {beta}"
    )
    tensors = exact(c, gradient), exact(r, gradient), exact(reference_c), exact(reference_r)
    return case(story, *tensors, beta, edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    yield pairs([-2, -6], [-5, -3], [-3, -4], [-4.5, -7], 0.5)
    yield pairs([-1, -8, -3], [-2, -6, -9], [-4, -7, -2.5], [-1.5, -9, -5], 2.0)
    yield pairs(*(-rng.uniform(1, 9, size=(4, 5))).round(1).tolist(), 0.1)
    yield pairs([-2], [-7], [-3], [-4], 0.25, SIZE_ONE)
    yield pairs([-2, -9], [-5, -3], [-2, -9], [-5, -3], 0.5, UNTRAINED)
    yield pairs([-20, -60], [-90, -30], [-30, -45], [-40, -35], 0.005, "setting")
    yield pairs([-990, -900], [-995, -950], [-992, -899], [-994, -953], 0.5, LOW)
    yield pairs([-1000, -2], [-1, -3], [-1, -4], [-1000, -3], 1.0, FAR)
    yield pairs([-1, -2], [-1000, -3], [-1000, -4], [-1, -3], 1.0, FAR)
    yield pairs(*(-rng.uniform(1, 9, size=(4, 3))).round(2).tolist(), 0.3, GRADIENTS, True)
    yield pairs([-1000, -1], [-1, -1000], [-1, -1000], [-1000, -1], 1.0, FAR_GRADIENTS, True)
    story = "For a policy that equals the reference, the signs of the two gradients"
    yield case(story, *map(exact, ([-2], [-3], [-2], [-3])), 0.5, via=gradient_signs, edge=TIE)


def margins(chosen, rejected, reference_chosen, reference_rejected):
    return (chosen - rejected) - (reference_chosen - reference_rejected)


def loss_of(logits):
    return -F.logsigmoid(logits).mean()


@right
def subtracts_in_another_order(chosen, rejected, reference_chosen, reference_rejected, beta):
    return loss_of(beta * margins(chosen, rejected, reference_chosen, reference_rejected))


@right
def detaches_the_reference(chosen, rejected, reference_chosen, reference_rejected, beta):
    gaps = margins(chosen, rejected, reference_chosen.detach(), reference_rejected.detach())
    return F.softplus(-beta * gaps).mean()


@right
def is_logistic_regression(chosen, rejected, reference_chosen, reference_rejected, beta):
    logits = beta * margins(chosen, rejected, reference_chosen, reference_rejected).float()
    return F.binary_cross_entropy_with_logits(logits, torch.ones_like(logits))


@right
def loops_over_the_pairs(chosen, rejected, reference_chosen, reference_rejected, beta):
    rows = zip(chosen, rejected, reference_chosen, reference_rejected)
    return torch.stack([loss_of(beta * margins(*row)) for row in rows]).mean()


@right
def groups_by_model(chosen, rejected, reference_chosen, reference_rejected, beta):
    policy, reference = chosen - rejected, reference_chosen - reference_rejected
    return bradley_terry_loss(beta * policy, beta * reference)


@mistake
def ignores_the_reference(chosen, rejected, reference_chosen, reference_rejected, beta):
    """The reference has no effect on your loss. Either you do not use it, or you subtract the same
    value from both responses, and it cancels. Each response has its own."""
    return loss_of(beta * (chosen - rejected))


@mistake
def adds_the_reference(chosen, rejected, reference_chosen, reference_rejected, beta):
    """The reference's two terms have the wrong signs, or have changed places. Subtract from each
    response the reference's value for that same response."""
    return dpo_loss(chosen, rejected, reference_rejected, reference_chosen, beta)


@mistake
def loses_a_bracket(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`reference_rejected` has the wrong sign. In the difference of the two rewards, it should be
    added. Check your brackets: a minus before them changes every sign inside."""
    return dpo_loss(chosen, rejected, reference_chosen, -reference_rejected, beta)


@mistake
def reverses_the_margin(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your loss falls when the policy favours the rejected response. Check the order of each
    subtraction and of the two rewards, and any sign or label that you give to the loss."""
    return dpo_loss(rejected, chosen, reference_rejected, reference_chosen, beta)


@mistake
def adds_the_rewards(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You add the two implicit rewards. The rejected one should be subtracted."""
    return loss_of(beta * (chosen - reference_chosen + rejected - reference_rejected))


@mistake
def ignores_the_rejected(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You use only the chosen responses. The sigmoid takes the difference of two implicit rewards."""
    return loss_of(beta * (chosen - reference_chosen))


@mistake
def ignores_the_rejected_reference(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`reference_rejected` has no effect on your loss. Each response's reward needs the reference's
    value for that response."""
    return loss_of(beta * (chosen - reference_chosen - rejected))


@mistake
def ignores_beta(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`beta` has no effect on your loss. It should multiply both implicit rewards."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, 1)


@mistake
def has_a_fixed_beta(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You use 0.1 for β. Use the argument."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, 0.1)


@mistake
def divides_by_beta(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You divide by `beta`. An implicit reward is multiplied by it."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, 1 / beta)


@mistake
def applies_beta_twice(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You multiply by `beta` twice. If it is in the rewards, their difference has it already."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta**2)


@mistake
def has_beta_outside(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You multiply the loss by `beta`. It belongs inside the sigmoid."""
    return beta * dpo_loss(chosen, rejected, reference_chosen, reference_rejected, 1)


@mistake
def scales_only_the_chosen(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`beta` multiplies only the chosen response's reward. It must multiply both: check your brackets."""
    return loss_of(beta * (chosen - reference_chosen) - (rejected - reference_rejected))


@mistake
def scales_only_the_policy(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`beta` multiplies only the policy's terms. It must multiply the reference's too: check your
    brackets."""
    return dpo_loss(beta * chosen, beta * rejected, reference_chosen, reference_rejected, 1)


@mistake
def divides_the_logs(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You divide one log probability by another. The log of a ratio is a difference of logs."""
    return loss_of(beta * (chosen / reference_chosen - rejected / reference_rejected))


@mistake
def takes_logs_again(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You take the log of the arguments' ratios. They are logs already, so only subtract them."""
    return loss_of(
        beta * ((chosen / reference_chosen).log() - (rejected / reference_rejected).log())
    )


@mistake
def takes_the_log_of_each(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your loss is NaN, even for ordinary inputs. Look for the log of a negative number. The
    arguments are logs already, and a reward or a difference of rewards can be negative too."""
    return dpo_loss(chosen.log(), rejected.log(), reference_chosen, reference_rejected, beta)


@mistake
def uses_ratios_of_probabilities(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your rewards are ratios of probabilities. They should be the logs of those ratios."""
    return loss_of(
        beta * ((chosen - reference_chosen).exp() - (rejected - reference_rejected).exp())
    )


@mistake
def leaves_log_space(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You turn the logs into probabilities, which underflow to 0 for a long response. Stay with the
    logs."""
    logs = (t.exp().log() for t in (chosen, rejected, reference_chosen, reference_rejected))
    return dpo_loss(*logs, beta)


@mistake
def takes_the_log_of_a_sigmoid(chosen, rejected, reference_chosen, reference_rejected, beta):
    """For a very wrong pair, your sigmoid underflows or your `exp` overflows, so the loss is infinite.
    Take the log and the sigmoid in one step."""
    gaps = margins(chosen, rejected, reference_chosen, reference_rejected)
    return -(beta * gaps).sigmoid().log().mean()


@mistake
def has_no_log(chosen, rejected, reference_chosen, reference_rejected, beta):
    """This is minus the mean probability. The loss uses the log of each probability."""
    return (
        -(beta * margins(chosen, rejected, reference_chosen, reference_rejected)).sigmoid().mean()
    )


@mistake
def has_no_minus(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your loss has the wrong sign. It is minus a log probability, so it is positive."""
    return -dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta)


@mistake
def takes_the_sum(chosen, rejected, reference_chosen, reference_rejected, beta):
    """This is the total over the pairs. Take their mean."""
    return len(chosen) * dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta)


@mistake
def takes_no_mean(chosen, rejected, reference_chosen, reference_rejected, beta):
    """This is one loss for each pair. Return their mean."""
    return -F.logsigmoid(beta * margins(chosen, rejected, reference_chosen, reference_rejected))


@mistake
def takes_the_mean_first(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You take the mean over the pairs before the sigmoid. Each pair needs its own loss first."""
    return loss_of(beta * margins(chosen, rejected, reference_chosen, reference_rejected).mean())


@mistake
def detaches_the_rejected(chosen, rejected, reference_chosen, reference_rejected, beta):
    """No gradient reaches `rejected`. It comes from the policy, so do not detach it."""
    return dpo_loss(chosen, rejected.detach(), reference_chosen, reference_rejected, beta)


@mistake
def returns_a_number(chosen, rejected, reference_chosen, reference_rejected, beta):
    """The value is right, but no gradient flows from it. Keep it a tensor all the way: no
    `.item()`, `.detach()`, `torch.no_grad()` or `torch.tensor(...)`."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta).item()


@mistake
def applies_the_loss_twice(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You apply the log and the sigmoid to a finished loss. `bradley_terry_loss` already has both,
    and the minus and the mean."""
    return loss_of(dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta))


@mistake
def takes_the_log_of_the_loss(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You take minus the log of a finished loss. `bradley_terry_loss` already has the log, the
    minus and the mean."""
    return -dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta).log()


@mistake
def takes_the_mean_twice(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You divide by the number of pairs twice. `bradley_terry_loss` returns a mean already."""
    return dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta) / len(chosen)


@mistake
def has_beta_inside_and_outside(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You multiply the finished loss by `beta` again. It belongs only in the rewards."""
    return beta * dpo_loss(chosen, rejected, reference_chosen, reference_rejected, beta)


@mistake
def scales_only_the_first_term(chosen, rejected, reference_chosen, reference_rejected, beta):
    """`beta` multiplies only `chosen`. It must multiply all four terms: check your brackets."""
    return dpo_loss(beta * chosen, rejected, reference_chosen, reference_rejected, 1)


@mistake
def has_the_minus_inside(chosen, rejected, reference_chosen, reference_rejected, beta):
    """This is the mean log probability of the wrong choice, so it is negative. Check two signs:
    that of the difference, and the minus outside the log."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return F.logsigmoid(-gaps).mean()


@mistake
def has_no_sigmoid(chosen, rejected, reference_chosen, reference_rejected, beta):
    """This is only the mean difference of the rewards. Turn each difference into a log
    probability."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return -gaps.mean()


@mistake
def applies_the_sigmoid_twice(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You apply the sigmoid twice. `F.logsigmoid`, and a loss "with logits", already include it."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return loss_of(gaps.sigmoid())


@mistake
def subtracts_after_the_sigmoid(chosen, rejected, reference_chosen, reference_rejected, beta):
    """You apply the sigmoid to each reward. Apply it to their difference."""
    first, second = beta * (chosen - reference_chosen), beta * (rejected - reference_rejected)
    return loss_of(first) - loss_of(second)


@mistake
def adds_a_small_constant(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your loss is too small for a very wrong pair. Something limits it: a small constant, a clamp,
    or `F.binary_cross_entropy`, which has its own clamp. Take the log and the sigmoid in one
    step."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return -(gaps.sigmoid() + 1e-8).log().mean()


@mistake
def chooses_between_two_formulas(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your loss is right, but its gradient is NaN when one side is far ahead. An `exp` overflows,
    or a log is given 0, in a result that you then discard. `torch.where` computes both of its
    branches, and the gradient passes through both. Use one function that is safe for any
    difference."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return by_two_formulas(gaps)


@mistake
def has_no_gradient_at_a_tie(chosen, rejected, reference_chosen, reference_rejected, beta):
    """Your gradient is 0 when the two rewards are equal, so training could not start. `relu`, `abs`
    and a constant for that case have no slope there. Use one of PyTorch's smooth functions."""
    gaps = beta * margins(chosen, rejected, reference_chosen, reference_rejected)
    return ((-gaps).relu() + (-gaps.abs()).exp().log1p()).mean()


@mistake
def detaches_the_chosen(chosen, rejected, reference_chosen, reference_rejected, beta):
    """No gradient reaches `chosen`. It comes from the policy, so do not detach it."""
    return dpo_loss(chosen.detach(), rejected, reference_chosen, reference_rejected, beta)
