from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, named
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import drawn, exact
from ..solutions import unroll

CLOSE = {"rtol": 1e-4, "atol": 1e-6, "parts": ["the outputs", "the last state"]}
PAIR = "the state has two tensors. Pass on the whole tuple, and collect only its first item."
TRIPLE = "the state has three tensors. Pass on the whole tuple, whatever its length."
SIZES = "dims and hidden are different. Each output has the shape of h, and not of x."
LONG = "there are many time steps. Read them all, and never reset or detach the state."
GRADIENTS = "the gradients are compared too. Do not detach any tensor."


def with_halving(unroll_: Any, xs: Tensor, h: Tensor) -> Any:
    result = unroll_(lambda x, state: (state[0] / 2 + x,), xs, (h,))
    is_list = isinstance(result, tuple | list) and result and isinstance(result[0], list)
    return ("a Python list", *result[1:]) if is_list else result


def with_two_parts(unroll_: Any, xs: Tensor, h: Tensor, c: Tensor) -> Any:
    def step(x: Tensor, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        c = state[1] / 2 + state[0] * x.sum(dim=1, keepdim=True)
        return c.cos(), c

    return unroll_(step, xs, (h, c))


def with_three_parts(unroll_: Any, xs: Tensor, h: Tensor) -> Any:
    return unroll_(lambda x, s: (s[1] + x, s[2] / 2, s[0] - x), xs, (h, 2 * h, -h))


def unrolled_with_gradients(unroll_: Any, given: Any) -> Any:
    return with_two_parts(unroll_, given["xs"], given["the first h"], given["the first c"])


def long_sum(unroll_: Any, given: Any) -> Any:
    xs = torch.full((2, 300, 3), 0.5, dtype=torch.float64)
    outputs, state = unroll_(lambda x, state: (state[0] + x,), xs, (given["the first h"],))
    return torch.as_tensor(outputs)[:, -1], state


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def values(*shape: int) -> Tensor:
        return drawn(rng, *shape, gradient=False)

    xs, h = [[[1.0, 0.1], [2.0, 0.2]], [[10.0, 3.0], [30.0, 5.0]]], [[0.6, 0.2], [4.0, 8.0]]
    story = f"For a step whose new state is (h / 2 + x,), with xs = {xs} and first h = {h}"
    yield case(story, exact(xs, False), exact(h, False), via=with_halving, **CLOSE)
    for shape in (2, 3, 4), (4, 2, 3), (1, 3, 2), (3, 1, 2), (2, 3, 1):
        story = f"For a step whose new state is (h / 2 + x,), with xs of shape {shape}"
        tensors = values(*shape), values(shape[0], shape[2])
        yield case(story, *tensors, via=with_halving, edge=SIZE_ONE * (1 in shape), **CLOSE)
    for batch, time, dims, hidden, edge in (2, 4, 3, 3, PAIR), (2, 4, 5, 3, SIZES):
        story = f"For a state (h, c), and (batch, time, dims, hidden) = {batch, time, dims, hidden}"
        tensors = values(batch, time, dims), values(batch, hidden), values(batch, hidden)
        yield case(story, *tensors, via=with_two_parts, edge=edge, **CLOSE)
    story, tensors = "For a state of three tensors", (values(2, 4, 3), values(2, 3))
    yield case(story, *tensors, via=with_three_parts, edge=TRIPLE, **CLOSE)
    story = "For a state (h, c), with gradients"
    given = {"xs": values(2, 3, 2), "the first h": values(2, 2), "the first c": values(2, 2)}
    yield case(story, named(given), via=unrolled_with_gradients, edge=GRADIENTS, **CLOSE)
    story = "For a step that adds 0.5 to h, after 300 time steps"
    yield case(story, named({"the first h": values(2, 3)}), via=long_sum, edge=LONG, **CLOSE)


def states_of(step, xs, state, passed_on=lambda state: state):
    states = []
    for x in xs.unbind(1):
        states.append(step(x, state))
        state = passed_on(states[-1])
    return states


def stacked(states, item=0):
    return torch.stack([state[item] for state in states], 1)


@right
def fills_in_a_tensor(step, xs, state):
    outputs = torch.zeros(len(xs), xs.size(1), state[0].size(1))
    for t in range(xs.size(1)):
        state = step(xs[:, t, :], state)
        outputs[:, t] = state[0]
    return outputs, state


@right
def works_with_time_first(step, xs, state):
    hs = [(state := step(x, state))[0][None] for x in xs.transpose(0, 1)]
    return [torch.cat(hs).permute(1, 0, 2), list(state)]


@mistake
def restarts_at_every_time(step, xs, state):
    """Every step starts from the first state. Give each step the state that the one before made."""
    states = [step(x, state) for x in xs.unbind(1)]
    return stacked(states), states[-1]


@mistake
def stacks_time_first(step, xs, state):
    """Your outputs have time on axis 0, and the batch should come first. Check `dim` when you
    stack."""
    outputs, state = unroll(step, xs, state)
    return outputs.transpose(0, 1), state


@mistake
def reshapes_in_place_of_transposing(step, xs, state):
    """The outputs have the right shape, but the sequences are mixed up. `reshape` and `view` do not
    swap two axes."""
    outputs, state = unroll(step, xs, state)
    return outputs.transpose(0, 1).reshape(outputs.shape), state


@mistake
def loops_over_the_batch(step, xs, state):
    """Your loop goes along axis 0 of xs, which is the batch. Time is axis 1."""
    return unroll(step, xs.transpose(0, 1), state)


@mistake
def joins_without_a_time_axis(step, xs, state):
    """Your outputs have no axis for time. `torch.cat` joins along an axis that exists, and
    `torch.stack` makes a new one."""
    outputs, state = unroll(step, xs, state)
    return outputs.flatten(1), state


@mistake
def keeps_h_before_the_step(step, xs, state):
    """Each output is one step late. Keep h after the step has read its input."""
    states = states_of(step, xs, state)
    return stacked([state, *states[:-1]]), states[-1]


@mistake
def includes_the_first_state(step, xs, state):
    """There is one output too many. The state that you were given is not an output."""
    states = states_of(step, xs, state)
    return stacked([state, *states]), states[-1]


@mistake
def returns_the_first_state(step, xs, state):
    """The outputs are right, but you return the state that you were given. Return the last one."""
    return unroll(step, xs, state)[0], state


@mistake
def returns_h_for_the_state(step, xs, state):
    """The outputs are right, but the second result is h alone. Return the whole tuple."""
    outputs, state = unroll(step, xs, state)
    return outputs, state[0]


@mistake
def returns_only_the_outputs(step, xs, state):
    """This is the outputs alone. Return the last state too."""
    return unroll(step, xs, state)[0]


@mistake
def collects_the_last_item(step, xs, state):
    """With a state of two tensors, you collect the second. h is the first."""
    states = states_of(step, xs, state)
    return stacked(states, -1), states[-1]


@mistake
def starts_from_zeros(step, xs, state):
    """You start from a state of zeros. Start from the state that you are given."""
    return unroll(step, xs, tuple(map(torch.zeros_like, state)))


@mistake
def detaches_at_every_step(step, xs, state):
    """The values are right, but no gradient goes back from one step to the step before. Do not
    detach the state within a sequence."""
    states = states_of(step, xs, state, lambda state: tuple(part.detach() for part in state))
    return stacked(states), states[-1]


@mistake
def expects_two_tensors(step, xs, state):
    """You unpack the state into a fixed number of tensors. It may have one, or more. Keep it whole,
    and take h by its index."""
    h, c = state
    return unroll(step, xs, (h, c))


@mistake
def outputs_shaped_like_the_inputs(step, xs, state):
    """Your outputs have `dims` columns, like xs. They need `hidden` columns, like h."""
    outputs = torch.zeros_like(xs)
    for t, state in enumerate(states_of(step, xs, state)):
        outputs[:, t] = state[0]
    return outputs, state


@mistake
def passes_on_h_alone(step, xs, state):
    """You give `step` the tensor h in place of the state. It needs the whole tuple."""
    states = states_of(step, xs, state, lambda state: state[0])
    return stacked(states), states[-1]


@mistake
def returns_the_list(step, xs, state):
    """Your outputs are a list with a tensor for each time step. Join them into one tensor, with
    the batch on axis 0."""
    states = states_of(step, xs, state)
    return [state[0] for state in states], states[-1]


@mistake
def stacks_time_last(step, xs, state):
    """Your outputs have time on the last axis. It belongs on axis 1: check `dim` when you stack."""
    outputs, state = unroll(step, xs, state)
    return outputs.transpose(1, 2), state


@mistake
def reads_backwards(step, xs, state):
    """You read the time steps from last to first. Start at time step 0."""
    return unroll(step, xs.flip(1), state)


@mistake
def skips_the_last_input(step, xs, state):
    """The last time step is never read. Check the end of your range."""
    return unroll(step, xs[:, :-1], state)


@mistake
def skips_the_first_input(step, xs, state):
    """The first time step is never read. Start at time step 0."""
    return unroll(step, xs[:, 1:], state)


@mistake
def returns_the_last_output(step, xs, state):
    """Your outputs hold only the last h. Collect h at every time step."""
    state = unroll(step, xs, state)[1]
    return state[0], state


@mistake
def counts_the_sequences(step, xs, state):
    """Your number of time steps is `len(xs)`, which is the batch size. Time is axis 1."""
    return unroll(step, xs[:, list(range(len(xs)))], state)


@mistake
def keeps_the_time_axis(step, xs, state):
    """The inputs that you give `step` still have a time axis. They need the shape (batch, dims):
    use an index, and not a slice."""
    return unroll(step, xs[:, :, None], state)
