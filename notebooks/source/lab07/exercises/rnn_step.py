from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import drawn, exact
from ..solutions import rnn_step

SIZES = "batch, dims and hidden are all different. Check which size each axis has."
LARGE = "the sum is very large. `exp` overflows, and a clamp changes it. Use `torch.tanh` alone."


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    W_x, W_h, b = [[0.5, -1.0], [0.25, 0.75]], [[0.5, 1.0], [-0.25, 0.0]], [0.1, -0.3]
    for x, h, edge in [
        ([[1.0, 0.5], [0.0, 1.0]], [[0.5, -0.25], [0.2, 0.4]], ""),
        ([[-1.0, 0.5], [2.0, 1.0]], [[-0.5, 0.75], [0.0, -0.6]], ""),
        ([[1.0, -1.0]], [[0.3, -0.2]], SIZE_ONE),
        ([[1.0, -1.0]], [[0.0, 0.0]], "the old state is 0. The equation is the same for it."),
        ([[3.0, -1.0]], [[2.0, -5.0]], "x and h have values beyond ±1. Do not clamp them."),
        ([[4000.0, -1000.0]], [[0.5, 0.5]], LARGE),
    ]:
        story = f"For x = {x}, h = {h}, W_x = {W_x}, W_h = {W_h} and b = {b}"
        yield case(story, *map(exact, (x, h, W_x, W_h, b)), edge=edge, rtol=1e-4, atol=1e-6)
    for batch, dims, hidden in (2, 4, 3), (3, 1, 2), (3, 2, 1):
        shapes = (batch, dims), (batch, hidden), (hidden, dims), (hidden, hidden), (hidden,)
        story = f"For random values with batch = {batch}, dims = {dims} and hidden = {hidden}"
        tensors = [drawn(rng, *shape) for shape in shapes]
        edge = SIZE_ONE if 1 in (dims, hidden) else SIZES
        yield case(story, *tensors, edge=edge, rtol=1e-4, atol=1e-6)


@right
def joins_the_inputs(x, h, W_x, W_h, b):
    return F.linear(torch.cat([x, h], 1), torch.cat([W_x, W_h], 1), b).tanh()


@right
def uses_einsum(x, h, W_x, W_h, b):
    return F.tanh(torch.einsum("bd,jd->bj", x, W_x) + torch.einsum("bk,jk->bj", h, W_h) + b)


@right
def one_sequence_at_a_time(x, h, W_x, W_h, b):
    return torch.stack([(W_x @ u + W_h @ v + b).tanh() for u, v in zip(x, h)])


@mistake
def state_weights_not_transposed(x, h, W_x, W_h, b):
    """You use the columns of W_h as the units' weights. It is square, so no shape warns you: its
    rows are the units, as in W_x."""
    return rnn_step(x, h, W_x, W_h.T, b)


@mistake
def neither_is_transposed(x, h, W_x, W_h, b):
    """You use the columns of both matrices as the units' weights. A unit's weights are a row."""
    return rnn_step(x, h, W_x.T, W_h.T, b)


@mistake
def weights_on_the_left(x, h, W_x, W_h, b):
    """`W @ x` suits one column vector. Here x and h have a row for each sequence of the batch."""
    return torch.tanh(W_x @ x + W_h @ h + b)


@mistake
def has_no_activation(x, h, W_x, W_h, b):
    """This is the sum before the activation function. Apply tanh to it."""
    return x @ W_x.T + h @ W_h.T + b


@mistake
def uses_a_sigmoid(x, h, W_x, W_h, b):
    """Your activation function is the sigmoid, from 0 to 1. This network uses tanh, from −1 to 1."""
    return torch.sigmoid(x @ W_x.T + h @ W_h.T + b)


@mistake
def uses_a_relu(x, h, W_x, W_h, b):
    """Your activation function is Lab 6's ReLU. This network uses tanh."""
    return torch.relu(x @ W_x.T + h @ W_h.T + b)


@mistake
def bias_after_the_tanh(x, h, W_x, W_h, b):
    """b is added after the tanh. Check the brackets."""
    return rnn_step(x, h, W_x, W_h, 0) + b


@mistake
def has_no_bias(x, h, W_x, W_h, b):
    """b has no effect on your result."""
    return rnn_step(x, h, W_x, W_h, 0)


@mistake
def bias_twice(x, h, W_x, W_h, b):
    """b is added twice, once with each product."""
    return rnn_step(x, h, W_x, W_h, 2 * b)


@mistake
def ignores_the_old_state(x, h, W_x, W_h, b):
    """The old state has no effect on your result, so the network remembers nothing."""
    return torch.tanh(x @ W_x.T + b)


@mistake
def detaches_the_old_state(x, h, W_x, W_h, b):
    """The values are right, but no gradient reaches h. Training needs it to go back in time."""
    return rnn_step(x, h.detach(), W_x, W_h, b)


@mistake
def tanh_from_exponentials(x, h, W_x, W_h, b):
    """A large input gives NaN, because `exp` overflows. `torch.tanh` has no such problem."""
    a = x @ W_x.T + h @ W_h.T + b
    return (a.exp() - (-a).exp()) / (a.exp() + (-a).exp())


@mistake
def input_weights_not_transposed(x, h, W_x, W_h, b):
    """You use the columns of W_x as the units' weights. A unit's weights are a row."""
    return rnn_step(x, h, W_x.T, W_h, b)


@mistake
def uses_numpy(x, h, W_x, W_h, b):
    """A NumPy function cannot take a tensor that needs a gradient. Use PyTorch's own tanh, and do
    not detach."""
    return np.tanh(x @ W_x.T + h @ W_h.T + b)


@mistake
def tanh_on_each_product(x, h, W_x, W_h, b):
    """You apply tanh to each product, and then add. Add everything first, and apply tanh once."""
    return (x @ W_x.T + b).tanh() + (h @ W_h.T).tanh()


@mistake
def tanh_on_the_input_only(x, h, W_x, W_h, b):
    """The product with h is added after the tanh. Check the brackets."""
    return (x @ W_x.T).tanh() + h @ W_h.T + b


@mistake
def adds_the_old_state(x, h, W_x, W_h, b):
    """You add the old state to the result. The new state replaces it."""
    return h + rnn_step(x, h, W_x, W_h, b)


@mistake
def state_has_no_weights(x, h, W_x, W_h, b):
    """W_h has no effect on your result. The old state goes through it."""
    return torch.tanh(x @ W_x.T + h + b)


@mistake
def swaps_the_matrices(x, h, W_x, W_h, b):
    """The two matrices have changed places. W_x multiplies x, and W_h multiplies h."""
    return rnn_step(x, h, W_h, W_x, b)


@mistake
def subtracts_the_bias(x, h, W_x, W_h, b):
    """You subtract b. Add it."""
    return rnn_step(x, h, W_x, W_h, -b)


@mistake
def tanh_twice_on_the_state(x, h, W_x, W_h, b):
    """You apply tanh to the old state. Use h as it is."""
    return rnn_step(x, h.tanh(), W_x, W_h, b)


@mistake
def uses_a_hard_tanh(x, h, W_x, W_h, b):
    """You clamp the sum between −1 and 1. Use tanh, which is smooth."""
    return F.hardtanh(x @ W_x.T + h @ W_h.T + b)


@mistake
def uses_the_diagonal(x, h, W_x, W_h, b):
    """You use only the diagonal of W_h. Each new unit reads every old unit: use a matrix
    product."""
    return torch.tanh(x @ W_x.T + h * W_h.diag() + b)


@mistake
def bias_for_each_row(x, h, W_x, W_h, b):
    """You add one bias to each sequence. Each unit, or column, has its own: b needs no new axis."""
    return rnn_step(x, h, W_x, W_h, b[:, None])


@mistake
def multiplies_the_products(x, h, W_x, W_h, b):
    """You multiply the two matrix products. Add them."""
    return torch.tanh((x @ W_x.T) * (h @ W_h.T) + b)
