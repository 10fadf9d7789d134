from collections.abc import Iterator
from typing import Any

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
    named,
)
from grader.authoring import Case, case, mistake, probes, right

TRAINING = (
    "the head is in training mode, so dropout is on. It acts on the [CLS] vector, before the "
    "linear layer."
)
ZEROS = "a [CLS] vector is all zeros. It is still the one to use."


def head_logits(cls: Any, *tensors: Any, dropout: float = 0) -> Any:
    def call(hidden: Any, weight: Any, bias: Any) -> Any:
        head = cls(weight.shape[1], len(weight)).train(dropout > 0)
        head.dropout.p = dropout or head.dropout.p
        parameters = {"linear.weight": weight, "linear.bias": bias}
        return torch.func.functional_call(head, parameters, (hidden,))

    return in_either_precision(call, *tensors)


def logits_in_training(cls: Any, *tensors: Any) -> Any:
    """The different values that the logit takes, for 2,000 copies of one text."""
    hidden, weight, bias = tensors
    logits = head_logits(cls, hidden.repeat(2000, 1, 1), weight, bias, dropout=0.5)
    if logits.shape != (2000, 1):
        return f"logits of shape {tuple(logits.shape)}"
    return sorted({round(logit, 4) for logit in logits.flatten().tolist()})


def head_with_gradients(cls: Any, given: Any) -> Any:
    return head_logits(cls, given["hidden"], given["the weight"], given["the bias"])


@probes(of="forward", seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    weight, bias = [[1, 0], [0, 2], [1, -1]], [0.5, 0, -1]
    for hidden, edge in [
        ([[[1, -2], [3, 4], [8, 1]], [[-3, 0.5], [2, 2], [0, 7]]], ""),
        ([[[0, 0], [3, 4]], [[2, 1], [0, 0]]], ZEROS),
        (
            [[[1000, -2000], [3, 4]], [[20, 10], [5, 1]]],
            "the vectors hold large numbers. The head uses them as they are.",
        ),
    ]:
        story = f"For hidden = {hidden}, weight = {weight} and bias = {bias}, in evaluation mode"
        yield case(
            story, *map(exact, (hidden, weight, bias)), via=head_logits, edge=edge, **TOLERANCE
        )
    for shape, classes, edge in [
        ((3, 4, 5), 2, ""),
        ((3, 3, 3), 3, ""),
        ((4, 2, 3), 5, ""),
        ((1, 3, 4), 2, SIZE_ONE),
        ((2, 1, 4), 3, SIZE_ONE),
        ((2, 3, 1), 2, SIZE_ONE),
        ((2, 3, 4), 1, SIZE_ONE),
    ]:
        tensors = drawn(rng, *shape), drawn(rng, classes, shape[2]), drawn(rng, classes)
        story = f"For hidden of shape {shape} and classes = {classes}, in evaluation mode"
        yield case(story, *tensors, via=head_logits, edge=edge, **TOLERANCE)
    story = (
        "For the values that a logit can take in training mode, with self.dropout.p = 0.5, "
        "a [CLS] vector [1, 1], weight = [[1, 2]] and bias = [0.25]"
    )
    tensors = exact([[[1, 1], [5, 7]]]), exact([[1, 2]]), exact([0.25])
    yield case(story, *tensors, via=logits_in_training, edge=TRAINING, **TOLERANCE)
    shapes = {"hidden": (2, 3, 2), "the weight": (3, 2), "the bias": (3,)}
    given = named({name: drawn(rng, *shape) for name, shape in shapes.items()})
    story = "For hidden of shape (2, 3, 2), with gradients"
    yield case(story, given, via=head_with_gradients, edge=GRADIENTS, **TOLERANCE)


@right(of="forward")
def picks_the_position_last(self, hidden):
    return self.linear(self.dropout(hidden))[:, 0, :]


@right(of="forward")
def one_text_at_a_time(self, hidden):
    return torch.stack([self.linear(self.dropout(text[0])) for text in hidden])


@right(of="forward")
def uses_the_functions(self, hidden):
    first = F.dropout(hidden.select(1, 0), self.dropout.p, self.training)
    return F.linear(first, self.linear.weight, self.linear.bias)


@right(of="forward")
def uses_einsum(self, hidden):
    first = self.dropout(hidden[:, :1]).squeeze(1)
    return torch.einsum("bd,cd->bc", first, self.linear.weight) + self.linear.bias


@mistake(of="forward")
def uses_the_last_position(self, hidden):
    """You use the last position, which is often padding. [CLS] is at the first."""
    return self.linear(self.dropout(hidden[:, -1]))


@mistake(of="forward")
def uses_the_second_position(self, hidden):
    """You use the second position. The first has the index 0."""
    return self.linear(self.dropout(hidden[:, 1]))


@mistake(of="forward")
def uses_the_first_text(self, hidden):
    """You take every position of the first text. Take the first position of every text."""
    return self.linear(self.dropout(hidden[0]))


@mistake(of="forward")
def uses_one_vector(self, hidden):
    """These are the logits of the first text only. Keep the batch axis."""
    return self.linear(self.dropout(hidden[0, 0]))


@mistake(of="forward")
def uses_the_first_dimension(self, hidden):
    """The linear layer gets vectors of the wrong size. It needs the last axis of `hidden`, whole,
    and not joined to another. Index the axis of the positions, which is the middle one."""
    return self.linear(self.dropout(hidden[:, :, 0]))


@mistake(of="forward")
def averages_the_positions(self, hidden):
    """You take the mean over the positions, with any padding. Use only the [CLS] vector."""
    return self.linear(self.dropout(hidden.mean(1)))


@mistake(of="forward")
def sums_the_positions(self, hidden):
    """You add up all the positions. Use only the [CLS] vector."""
    return self.linear(self.dropout(hidden.sum(1)))


@mistake(of="forward")
def takes_the_maximum(self, hidden):
    """You take the maximum over the positions. Use only the [CLS] vector."""
    return self.linear(self.dropout(hidden.amax(1)))


@mistake(of="forward")
def keeps_every_position(self, hidden):
    """You return logits for every position. A text needs one row, from its [CLS] vector."""
    return self.linear(self.dropout(hidden))


@mistake(of="forward")
def keeps_the_axis(self, hidden):
    """Your result still has an axis for the positions, of size 1. A slice or a list of indices
    keeps an axis, and a single index removes it."""
    return self.linear(self.dropout(hidden[:, :1]))


@mistake(of="forward")
def squeezes_every_axis(self, hidden):
    """`.squeeze()` with no `dim` drops every axis of size 1, even a batch of one text."""
    return self.linear(self.dropout(hidden[:, :1])).squeeze()


@mistake(of="forward")
def has_no_linear_layer(self, hidden):
    """This is the [CLS] vector itself. `self.linear` turns it into logits: return what that
    gives."""
    return self.dropout(hidden[:, 0])


@mistake(of="forward")
def has_no_bias(self, hidden):
    """The linear layer's bias is missing. Calling the layer applies both of its parameters."""
    return self.dropout(hidden[:, 0]) @ self.linear.weight.T


@mistake(of="forward")
def has_no_dropout(self, hidden):
    """Dropout has no effect in training mode. Apply `self.dropout`, use what it returns, and do not
    change the mode in `forward`."""
    return self.linear(hidden[:, 0])


@mistake(of="forward")
def drops_the_logits(self, hidden):
    """You apply dropout to the logits. Apply it before the linear layer."""
    return self.dropout(self.linear(hidden[:, 0]))


@mistake(of="forward")
def drops_twice(self, hidden):
    """You apply dropout twice. Apply it once."""
    return self.linear(self.dropout(self.dropout(hidden)[:, 0]))


@mistake(of="forward")
def has_a_fixed_dropout_rate(self, hidden):
    """Your dropout has a rate of its own. Use `self.dropout`."""
    return self.linear(F.dropout(hidden[:, 0], 0.1, self.training))


@mistake(of="forward")
def always_drops(self, hidden):
    """Your result is random in evaluation mode. `F.dropout` and a new `nn.Dropout` do not know the
    mode, and a new `nn.Linear` has new random weights. Use the two layers that `__init__` made."""
    return self.linear(F.dropout(hidden[:, 0]))


@mistake(of="forward")
def returns_probabilities(self, hidden):
    """These are probabilities. Return the logits: the loss applies the softmax itself."""
    return self.linear(self.dropout(hidden[:, 0])).softmax(-1)


@mistake(of="forward")
def returns_log_probabilities(self, hidden):
    """These are log probabilities. Return the logits: the loss applies the log softmax itself."""
    return self.linear(self.dropout(hidden[:, 0])).log_softmax(-1)


@mistake(of="forward")
def returns_the_classes(self, hidden):
    """These are the predicted classes. Return the logits."""
    return self.linear(self.dropout(hidden[:, 0])).argmax(-1)


@mistake(of="forward")
def adds_a_tanh(self, hidden):
    """You apply a tanh to the vector. This head has no activation function."""
    return self.linear(self.dropout(hidden[:, 0].tanh()))


@mistake(of="forward")
def adds_a_relu(self, hidden):
    """You apply a ReLU to the vector. This head has no activation function."""
    return self.linear(self.dropout(hidden[:, 0].relu()))


@mistake(of="forward")
def detaches_the_encoder(self, hidden):
    """The logits are right, but no gradient reaches `hidden`, so the encoder could not be
    fine-tuned. `.detach()`, `.data`, `no_grad` and `torch.tensor(...)` all stop a gradient."""
    return self.linear(self.dropout(hidden[:, 0].detach()))


@mistake(of="forward")
def adds_a_sigmoid(self, hidden):
    """You apply a sigmoid to the logits. Return them as they are."""
    return self.linear(self.dropout(hidden[:, 0])).sigmoid()


@mistake(of="forward")
def adds_a_relu_at_the_end(self, hidden):
    """You apply a ReLU to the logits. They may be negative: return them as they are."""
    return self.linear(self.dropout(hidden[:, 0])).relu()


@mistake(of="forward")
def normalizes_the_vector(self, hidden):
    """You scale the vector to length 1. Use it as it is."""
    return self.linear(self.dropout(F.normalize(hidden[:, 0], dim=-1)))


@mistake(of="forward")
def squeezes_the_vector(self, hidden):
    """An axis of size 1 is lost before the linear layer. `.squeeze()` with no `dim` drops every
    such axis, even a batch of one text."""
    return self.linear(self.dropout(hidden[:, :1].squeeze()))


@mistake(of="forward")
def drops_before_and_after(self, hidden):
    """You apply dropout to the logits as well. Apply it only before the linear layer."""
    return self.dropout(self.linear(self.dropout(hidden[:, 0])))


@mistake(of="forward")
def adds_the_bias_twice(self, hidden):
    """The bias is added twice. `self.linear` has added it already."""
    return self.linear(self.dropout(hidden[:, 0])) + self.linear.bias


@mistake(of="forward")
def joins_the_positions(self, hidden):
    """The linear layer gets vectors of the wrong size. Do you join the positions, with `flatten` or
    `reshape`? It needs the vector of one position."""
    return self.linear(self.dropout(hidden.flatten(1)))
