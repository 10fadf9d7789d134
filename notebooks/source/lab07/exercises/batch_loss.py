from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, named
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import drawn, exact
from ..solutions import batch_loss, sequence_loss

PARTS = ["the loss", "the new state", "the test of whether h and c still have a graph"]


def with_tiny_model(
    batch_loss_: Any, inputs: Tensor, targets: Tensor, h: Tensor, c: Tensor, model: Any
) -> Any:
    table = model["the parameters"]

    def read(ids: Tensor, state: tuple[Tensor, Tensor]) -> Any:
        logits = table[ids].cumsum(dim=1) + (state[0] - state[1] / 2)[:, None]
        return logits, (logits[:, -1].tanh(), state[1] + logits[:, -1])

    result = batch_loss_(read, inputs, targets, (h, c))
    if table.grad is not None:
        return "a call of backward()"
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result
    parts = result[1] if isinstance(result[1], tuple | list) else [result[1]]
    return [*result, [getattr(part, "grad_fn", None) is not None for part in parts]]


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    options = {"via": with_tiny_model, "parts": PARTS, "rtol": 1e-4, "atol": 1e-6}
    inputs, targets, h, c = [[0, 1, 1]], [[1, 1, 0]], [[0.5, -0.25]], [[1.0, 0.2]]
    story = f"For a tiny model, inputs = {inputs}, targets = {targets} and the state {h, c}"
    state = exact(h, False), exact(c, False)
    model = named({"the parameters": exact([[0.3, -0.6], [0.1, 0.7]])})
    yield case(story, torch.tensor(inputs), torch.tensor(targets), *state, model, **options)
    for batch, time, symbols in (2, 4, 3), (3, 2, 4), (3, 1, 2):
        ids = torch.tensor(rng.integers(symbols, size=(2, batch, time)))
        state = [drawn(rng, batch, symbols, gradient=False) for _ in "hc"]
        story = f"For a tiny model, with batch = {batch}, time = {time} and {symbols} symbols"
        model = named({"the parameters": drawn(rng, symbols, symbols)})
        yield case(story, *ids, *state, model, edge=SIZE_ONE * (time == 1), **options)


@right
def detaches_in_a_loop(read, inputs, targets, state):
    logits, state = read(inputs, [part.detach() for part in state])
    return F.cross_entropy(logits.transpose(1, 2), targets), [s.detach().clone() for s in state]


@right
def copies_without_gradients(read, inputs, targets, state):
    logits, (h, c) = read(inputs, state)
    with torch.no_grad():
        state = h.clone(), c.data
    return sequence_loss(logits, targets), state


@mistake
def never_detaches(read, inputs, targets, state):
    """The state that you return is still in the graph, so the next `backward()` would go into this
    batch again. Detach the new state. `detach()` returns a new tensor, and `clone()` does not
    detach."""
    logits, state = read(inputs, state)
    return sequence_loss(logits, targets), state


@mistake
def detaches_only_h(read, inputs, targets, state):
    """h is detached, but c still leads back into this batch's graph."""
    logits, (h, c) = read(inputs, state)
    return sequence_loss(logits, targets), (h.detach(), c)


@mistake
def detaches_the_tuple(read, inputs, targets, state):
    """A tuple is not a tensor, and has none of its methods. `read` returns a pair, and the state in
    it is a pair too. Detach h and c one at a time."""
    logits, state = read(inputs, state)
    return sequence_loss(logits, targets), state.detach()


@mistake
def returns_the_old_state(read, inputs, targets, state):
    """You return the state that you were given. The next batch starts where this one ended."""
    return batch_loss(read, inputs, targets, state)[0], state


@mistake
def resets_the_state(read, inputs, targets, state):
    """You return a state of zeros, so the model forgets the text. Keep the values, and drop only
    their graph."""
    return batch_loss(read, inputs, targets, state)[0], tuple(map(torch.zeros_like, state))


@mistake
def starts_from_zeros(read, inputs, targets, state):
    """The batch is read from a state of zeros. Give `read` the state that you were given."""
    return batch_loss(read, inputs, targets, tuple(map(torch.zeros_like, state)))


@mistake
def detaches_the_loss(read, inputs, targets, state):
    """The values are right, but no gradient flows from the loss. Only the state leaves the graph."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss.item(), state


@mistake
def scores_the_inputs(read, inputs, targets, state):
    """The loss compares the logits with the inputs. Compare them with the targets."""
    return batch_loss(read, inputs, inputs, state)


@mistake
def returns_only_the_loss(read, inputs, targets, state):
    """This is the loss alone. Return the new state too."""
    return batch_loss(read, inputs, targets, state)[0]


@mistake
def returns_c_first(read, inputs, targets, state):
    """h and c have changed places in the state that you return."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss, state[::-1]


@mistake
def calls_backward(read, inputs, targets, state):
    """You call `backward()`, which uses up the graph. Leave that to the training loop."""
    loss, state = batch_loss(read, inputs, targets, state)
    loss.backward()
    return loss, state


@mistake
def detaches_only_c(read, inputs, targets, state):
    """c is detached, but h still leads back into this batch's graph."""
    logits, (h, c) = read(inputs, state)
    return sequence_loss(logits, targets), (h, c.detach())


@mistake
def sums_the_positions(read, inputs, targets, state):
    """Your loss is the sum over the positions. Take their mean."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss * targets.numel(), state


@mistake
def divides_by_the_time_again(read, inputs, targets, state):
    """You divide the loss by the number of time steps. It is a mean already."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss / targets.shape[1], state


@mistake
def scores_only_the_last_time_step(read, inputs, targets, state):
    """Only the last time step is scored. Every position has a target."""
    logits, (h, c) = read(inputs, state)
    return sequence_loss(logits[:, -1:], targets[:, -1:]), (h.detach(), c.detach())


@mistake
def shifts_the_targets_again(read, inputs, targets, state):
    """Each prediction is compared with the next position's target. The targets are shifted
    already."""
    logits, (h, c) = read(inputs, state)
    return sequence_loss(logits[:, :-1], targets[:, 1:]), (h.detach(), c.detach())


@mistake
def softmax_twice(read, inputs, targets, state):
    """The softmax is applied twice. Give the loss function the logits."""
    logits, (h, c) = read(inputs, state)
    return sequence_loss(logits.softmax(-1), targets), (h.detach(), c.detach())


@mistake
def reads_the_targets(read, inputs, targets, state):
    """The model reads the targets. Give `read` the inputs."""
    return batch_loss(read, targets, targets, state)


@mistake
def returns_h_twice(read, inputs, targets, state):
    """The state that you return holds h twice. Its second tensor is c."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss, (state[0], state[0])


@mistake
def returns_h_alone(read, inputs, targets, state):
    """The state that you return is h alone. Return the pair (h, c)."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss, state[0]


@mistake
def returns_three_items(read, inputs, targets, state):
    """You return three items. Return two: the loss, and the pair (h, c)."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss, *state


@mistake
def returns_the_perplexity(read, inputs, targets, state):
    """This is the perplexity. Return the loss itself, with no `exp`."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss.exp(), state


@mistake
def divides_by_the_batch_again(read, inputs, targets, state):
    """You divide the loss by the batch size. It is a mean already."""
    loss, state = batch_loss(read, inputs, targets, state)
    return loss / len(inputs), state


@mistake
def returns_the_old_c(read, inputs, targets, state):
    """h is right, but you return the c that you were given. Return the new one."""
    loss, new = batch_loss(read, inputs, targets, state)
    return loss, (new[0], state[1])


@mistake
def ignores_id_zero(read, inputs, targets, state):
    """Positions whose target is 0 are left out. There is no padding here: 0 is an ordinary ID."""
    logits, (h, c) = read(inputs, state)
    return F.cross_entropy(logits.mT, targets, ignore_index=0), (h.detach(), c.detach())


@mistake
def returns_a_generator(read, inputs, targets, state):
    """Your state is a generator: parentheses around a `for` do not make a tuple. Return (h,
    c)."""
    logits, state = read(inputs, state)
    return sequence_loss(logits, targets), (part.detach() for part in state)
