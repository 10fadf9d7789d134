from collections.abc import Iterator

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, TOLERANCE, drawn, exact, in_either_precision
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import label_probabilities

SQUARE = "there are as many texts as labels, so a tensor that is on the wrong axis still fits."
LOW = "the scores are very low, so `exp` of them underflows to 0. Their softmax does not."
RARE = "one label has a tiny bias, far below any constant that you might add or clamp to."


def corrected_case(scores, unlabelled, edge=""):
    story = f"For scores = {scores} and unlabelled = {unlabelled}"
    tensors = exact(scores), exact(unlabelled)
    return case(story, *tensors, via=in_either_precision, edge=edge, **TOLERANCE)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    scores, unlabelled = [[-1, -2, -4], [-5, -3, -4]], [[-1, -4, -3], [-6, -5, -7]]
    yield corrected_case(scores, unlabelled)
    yield corrected_case([[-1, -2], [-4, -2], [-3, -3]], [[-1, -4], [-3, -3], [-2, -3], [-5, -9]])
    yield corrected_case(*((drawn(rng, n, 4) - 5).round(decimals=1).tolist() for n in (3, 5)))
    yield corrected_case([[-1, -2], [-5, -3]], [[-1, -4], [-3, -2]], SQUARE)
    yield corrected_case(scores[:1], unlabelled, SIZE_ONE)
    yield corrected_case(scores, unlabelled[:1], SIZE_ONE)
    yield corrected_case([[-999, -1000], [-2, -1]], [[-1, -2], [-3, -1], [-2, -4]], LOW)
    yield corrected_case([[-3, -1], [-1, -2]], [[-998, -1000], [-3, -2], [-1, -4]], LOW)
    yield corrected_case([[-1, -46], [-2, -49]], [[-1, -47], [-2, -50], [-1, -48]], RARE)


def rows_to_one(x):
    return x / x.sum(1, keepdim=True)


def bias_of(unlabelled):
    return unlabelled.softmax(1).mean(0)


@right
def stays_in_log_space(scores, unlabelled):
    return (scores - unlabelled.log_softmax(-1).logsumexp(0)).softmax(-1)


@right
def uses_normalize(scores, unlabelled):
    return F.normalize(F.softmax(scores, -1) / F.softmax(unlabelled, -1).sum(0, True), p=1)


@right
def one_text_at_a_time(scores, unlabelled):
    bias = sum(row.softmax(0) for row in unlabelled) / len(unlabelled)
    rows = [row.softmax(0) / bias for row in scores]
    return [(row / row.sum()).tolist() for row in rows]


@right
def uses_numpy(scores, unlabelled):
    ratios = scores.softmax(1).numpy() / bias_of(unlabelled).numpy()
    return ratios / ratios.sum(axis=1)[:, None]


@mistake
def does_not_correct(scores, unlabelled):
    """These are the probabilities before the correction. Each label needs its own bias: one
    number for a whole row cancels when you normalize."""
    return scores.softmax(1)


@mistake
def does_not_normalize_again(scores, unlabelled):
    """Your rows do not sum to 1. After you divide by the biases, scale each row."""
    return scores.softmax(1) / bias_of(unlabelled)


@mistake
def multiplies_by_the_bias(scores, unlabelled):
    """You multiply by the bias, so the model's favourite label gains even more. Divide by it."""
    return rows_to_one(scores.softmax(1) * bias_of(unlabelled))


@mistake
def normalizes_with_a_softmax(scores, unlabelled):
    """Your last step is a softmax, but the ratios are not logs. Divide each row by its sum."""
    return (scores.softmax(1) / bias_of(unlabelled)).softmax(1)


@mistake
def averages_the_scores(scores, unlabelled):
    """You take a mean of logs: of the scores, or of log probabilities. The bias is a mean of
    probabilities."""
    return (scores - unlabelled.mean(0)).softmax(1)


@mistake
def does_not_normalize_the_unlabelled(scores, unlabelled):
    """You take `exp` of the unlabelled scores, but those rows do not sum to 1. Normalize each over
    the labels, before the mean."""
    return rows_to_one(scores.softmax(1) / unlabelled.exp().mean(0))


@mistake
def divides_by_the_mean_score(scores, unlabelled):
    """You divide by the mean of the unlabelled scores. They are logs: make probabilities first."""
    return rows_to_one(scores.softmax(1) / unlabelled.mean(0))


@mistake
def takes_the_bias_from_the_scores(scores, unlabelled):
    """You estimate the bias from `scores`. Use `unlabelled`, so that one text's result does not
    depend on the others in its batch."""
    return label_probabilities(scores, scores)


@mistake
def takes_the_bias_from_both(scores, unlabelled):
    """You estimate the bias from both tensors. Use only `unlabelled`."""
    return label_probabilities(scores, torch.cat([scores, unlabelled]))


@mistake
def uses_one_unlabelled_text(scores, unlabelled):
    """You use only the first row of `unlabelled`. The bias is a mean over all of its rows."""
    return label_probabilities(scores, unlabelled[:1])


@mistake
def normalizes_the_columns(scores, unlabelled):
    """Your columns sum to 1, and your rows do not. The last sum is over each text's labels."""
    corrected = scores.softmax(1) / bias_of(unlabelled)
    return corrected / corrected.sum(0)


@mistake
def normalizes_the_whole_table(scores, unlabelled):
    """Your whole table sums to 1. Each row needs its own sum."""
    corrected = scores.softmax(1) / bias_of(unlabelled)
    return corrected / corrected.sum()


@mistake
def softmax_over_the_texts(scores, unlabelled):
    """Your softmax runs over the texts. It should share one text's probability among the labels."""
    return rows_to_one(scores.softmax(0) / unlabelled.softmax(0).mean(0))


@mistake
def loses_the_axis_of_the_sums(scores, unlabelled):
    """A tensor with one number for each text is lined up with the labels. The row sums must keep
    their axis, and the bias needs one number for each label."""
    corrected = scores.softmax(1) / bias_of(unlabelled)
    return corrected / corrected.sum(1)


@mistake
def subtracts_the_bias_from_the_scores(scores, unlabelled):
    """You subtract the bias from the scores. They are logs, and the bias is a probability."""
    return (scores - bias_of(unlabelled)).softmax(1)


@mistake
def divides_the_scores(scores, unlabelled):
    """You divide the scores by the bias, before the softmax. Divide the probabilities."""
    return (scores / bias_of(unlabelled)).softmax(1)


@mistake
def exponentiates_low_scores(scores, unlabelled):
    """`exp` of a very low score is 0, and 0 / 0 is NaN. Use PyTorch's softmax on both tensors."""
    return rows_to_one(scores.exp() / rows_to_one(unlabelled.exp()).mean(0))


@mistake
def returns_logs(scores, unlabelled):
    """These are log probabilities. Return the probabilities."""
    return label_probabilities(scores, unlabelled).log()


@mistake
def returns_the_best_label(scores, unlabelled):
    """This is each text's best label. Return the whole table of probabilities."""
    return label_probabilities(scores, unlabelled).argmax(1)


@mistake
def divides_the_logs(scores, unlabelled):
    """You use `scores` as if they were probabilities. They are logs: apply the softmax first."""
    return rows_to_one(scores / bias_of(unlabelled))


@mistake
def subtracts_the_bias(scores, unlabelled):
    """You subtract the bias from the probabilities. Divide by it."""
    return (scores.softmax(1) - bias_of(unlabelled)).softmax(1)


@mistake
def scales_the_rows_to_length_one(scores, unlabelled):
    """The squares of each row sum to 1, but the row itself does not. `F.normalize` and `norm` use
    the Euclidean length unless you give them `p`."""
    return F.normalize(scores.softmax(1) / bias_of(unlabelled), dim=1)


@mistake
def divides_by_the_rows_maximum(scores, unlabelled):
    """The largest number in each of your rows is 1. The sum of the row should be 1."""
    corrected = label_probabilities(scores, unlabelled)
    return corrected / corrected.amax(1, keepdim=True)


@mistake
def divides_by_the_rows_mean(scores, unlabelled):
    """Each of your rows has a mean of 1. It should have a sum of 1."""
    return label_probabilities(scores, unlabelled) * scores.shape[1]


@mistake
def swaps_the_arguments(scores, unlabelled):
    """You correct `unlabelled`, with a bias from `scores`. It is the other way round."""
    return label_probabilities(unlabelled, scores)


@mistake
def divides_the_bias(scores, unlabelled):
    """You divide the bias by the probabilities. Divide the probabilities by the bias."""
    return rows_to_one(bias_of(unlabelled) / scores.softmax(1))


@mistake
def softmax_of_the_scores_over_the_texts(scores, unlabelled):
    """Your softmax of `scores` runs over the texts. Both softmaxes run over the labels."""
    return rows_to_one(scores.softmax(0) / bias_of(unlabelled))


@mistake
def protects_the_bias(scores, unlabelled):
    """You add a constant to the bias, or clamp it. That hides a label whose bias is really tiny.
    The bias is never 0 here."""
    return rows_to_one(scores.softmax(1) / (bias_of(unlabelled) + 1e-8))
