from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, named
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import drawn, exact

EQUIVALENT = {
    "__init__": {
        "self.from_hidden = nn.Linear(hidden, 4 * hidden, bias=None)": "None also means no bias"
    }
}
NAMES = (
    "the names and the biases are compared too. Use the docstring's two names, give only "
    "`from_input` a bias, and make no other parameters."
)
UNITS = (
    "there are several units. Each block is `hidden` neighbouring columns, and the gates multiply"
    " item by item."
)
BATCH = "the batch has several rows. Cut the columns, and keep the rows apart."
LARGE_C = "the old c is very large. The cell state has no limit: do not clamp it."
LARGE_SUM = (
    "the layers' outputs are very large. `exp` overflows on them, and a clamp changes the gates. "
    "Use `torch.sigmoid` and `torch.tanh` on the blocks as they are."
)
GRADIENTS = "the gradients are compared too. Do not detach any tensor, or use `.data`."


def parameter_shapes(cls: Any, dims: int, hidden: int) -> dict[str, list[int]]:
    return {name: list(p.shape) for name, p in cls(dims, hidden).named_parameters()}


def matrix_shapes(cls: Any, dims: int, hidden: int) -> list[list[int]]:
    return sorted(shape for shape in parameter_shapes(cls, dims, hidden).values() if len(shape) > 1)


@probes(of="__init__", seconds=10)
def init_cases(rng: Rng) -> Iterator[Case]:
    for dims, hidden in (2, 3), (7, 5):
        story = f"For the shapes of the weight matrices of LSTMCell({dims}, {hidden})"
        yield case(story, dims, hidden, via=matrix_shapes)
    for dims, hidden in (2, 3), (5, 1), (3, 3), rng.integers(6, 12, 2).tolist():
        story = f"For the shapes of the parameters of LSTMCell({dims}, {hidden})"
        yield case(story, dims, hidden, via=parameter_shapes, edge=NAMES)


def give_layers(cell, from_input, from_hidden):
    nn.Module.__init__(cell)
    cell.from_input, cell.from_hidden = from_input, from_hidden


@right(of="__init__")
def keeps_its_sizes(self, dims, hidden):
    nn.Module.__init__(self)
    self.dims, self.hidden = dims, hidden
    self.from_hidden = nn.Linear(in_features=hidden, out_features=hidden * 4, bias=False)
    self.from_input = nn.Linear(in_features=dims, out_features=hidden * 4, bias=True)


@right(of="__init__")
def sets_its_own_first_weights(self, dims, hidden):
    give_layers(self, nn.Linear(dims, 4 * hidden), nn.Linear(hidden, 4 * hidden, False))
    nn.init.orthogonal_(self.from_hidden.weight)
    nn.init.ones_(self.from_input.bias[hidden : 2 * hidden])


@mistake(of="__init__")
def has_one_block(self, dims, hidden):
    """Your layers have `hidden` outputs. They need that many for each of i, f, g and o."""
    give_layers(self, nn.Linear(dims, hidden), nn.Linear(hidden, hidden, False))


@mistake(of="__init__")
def has_three_blocks(self, dims, hidden):
    """Your layers have outputs for the three gates. The candidate g needs a block too."""
    give_layers(self, nn.Linear(dims, 3 * hidden), nn.Linear(hidden, 3 * hidden, False))


@mistake(of="__init__")
def outputs_before_inputs(self, dims, hidden):
    """The sizes have changed places. `nn.Linear` takes the number of inputs first."""
    give_layers(self, nn.Linear(4 * hidden, dims), nn.Linear(4 * hidden, hidden, False))


@mistake(of="__init__")
def has_two_biases(self, dims, hidden):
    """`from_hidden` has a bias. `nn.Linear` makes one unless you tell it not to."""
    give_layers(self, nn.Linear(dims, 4 * hidden), nn.Linear(hidden, 4 * hidden))


@mistake(of="__init__")
def has_no_bias(self, dims, hidden):
    """Neither layer has a bias. `from_input` needs one."""
    give_layers(self, nn.Linear(dims, 4 * hidden, False), nn.Linear(hidden, 4 * hidden, False))


@mistake(of="__init__")
def bias_on_the_other_layer(self, dims, hidden):
    """The bias is on `from_hidden`. The docstring puts it on `from_input`."""
    give_layers(self, nn.Linear(dims, 4 * hidden, False), nn.Linear(hidden, 4 * hidden))


@mistake(of="__init__")
def both_read_the_input(self, dims, hidden):
    """`from_hidden` takes `dims` inputs. It reads h: how long is that?"""
    give_layers(self, nn.Linear(dims, 4 * hidden), nn.Linear(dims, 4 * hidden, False))


@mistake(of="__init__")
def keeps_no_layer(self, dims, hidden):
    """The module has no parameters. Assign each layer itself to an attribute of `self`. A comma at
    the end of a line makes a tuple."""
    nn.Module.__init__(self)


def with_weights(
    cls: Any, x: Tensor, h: Tensor, c: Tensor, W_x: Tensor, W_h: Tensor, b: Tensor
) -> Any:
    weights = {"from_input.weight": W_x, "from_input.bias": b, "from_hidden.weight": W_h}
    return torch.func.functional_call(cls(x.shape[1], h.shape[1]), weights, (x, (h, c)))


def cell_with_gradients(cls: Any, given: Any) -> Any:
    names = "x", "the old h", "the old c", "the weights for x", "the weights for h", "the bias"
    return with_weights(cls, *(given[name] for name in names))


@probes(of="forward", seconds=10)
def forward_cases(rng: Rng) -> Iterator[Case]:
    options = {"parts": ["h", "c"], "rtol": 1e-4, "atol": 1e-6}

    def one_unit(blocks: list[float], c: float, edge: str = "") -> Case:
        # The input, the old h and the bias each give a part of the blocks.
        W_x, W_h, b = [[a - 0.75] for a in blocks], [[1.0]] * 4, [0.25] * 4
        story = f"For one unit with old c = {c}, where the layers add up to {blocks}"
        tensors = [exact(values, False) for values in ([[1.0]], [[0.5]], [[c]], W_x, W_h, b)]
        return case(story, *tensors, via=with_weights, edge=edge, **options)

    def random(batch: int, dims: int, hidden: int) -> list[Tensor]:
        shapes = [(batch, dims), (batch, hidden), (batch, hidden)]
        shapes += [(4 * hidden, dims), (4 * hidden, hidden), (4 * hidden,)]
        return [drawn(rng, *shape, gradient=False) for shape in shapes]

    yield one_unit([0.5, 2.0, -1.0, 1.5], 0.8)
    yield one_unit([-1.0, 0.25, 2.0, -0.5], -0.6)
    for *sizes, edge in (1, 3, 2, UNITS), (3, 2, 5, BATCH), (4, 1, 2, SIZE_ONE):
        story = "For random values with batch = {}, dims = {} and hidden = {}".format(*sizes)
        yield case(story, *random(*sizes), via=with_weights, edge=edge, **options)
    for c in 1e6, -1e6:
        yield one_unit([0.5, 2.0, -1.0, 1.5], c, LARGE_C)
    yield one_unit([1000.0, -1000.0, -1000.0, 1000.0], 0.8, LARGE_SUM)
    names = "x", "the old h", "the old c", "the weights for x", "the weights for h", "the bias"
    given = named(dict(zip(names, random(3, 1, 2), strict=True)))
    story = "For random values, with gradients"
    yield case(story, given, via=cell_with_gradients, edge=GRADIENTS, **options)


def blocks_of(cell, x, state):
    return (cell.from_input(x) + cell.from_hidden(state[0])).chunk(4, 1)


def gates_of(cell, x, state):
    i, f, g, o = blocks_of(cell, x, state)
    return i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()


def updated(c, i, f, g, o):
    c = f * c + i * g
    return o * c.tanh(), c


@right(of="forward")
def slices_the_columns(self, x, state):
    n = state[0].shape[-1]
    a = F.linear(x, self.from_input.weight, self.from_input.bias)
    a = a + torch.einsum("bk,jk->bj", state[0], self.from_hidden.weight)
    s = F.sigmoid(a)
    return list(updated(state[1], s[:, :n], s[:, n : 2 * n], a[:, 2 * n : 3 * n].tanh(), s[:, -n:]))


@right(of="forward")
def gives_the_blocks_an_axis(self, x, state):
    a = (self.from_hidden(state[0]) + self.from_input(x)).view(len(x), 4, -1)
    return updated(
        state[1], a[:, 0].sigmoid(), a[:, 1].sigmoid(), a[:, 2].tanh(), a[:, 3].sigmoid()
    )


@mistake(of="forward")
def forget_gate_first(self, x, state):
    """The input and forget gates have changed places. The order of the blocks is i, f, g, o."""
    f, i, g, o = gates_of(self, x, state)
    return updated(state[1], i, f, g, o)


@mistake(of="forward")
def candidate_last(self, x, state):
    """You read the blocks as i, f, o, g, as some books do. Here the order is i, f, g, o."""
    i, f, o, g = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="forward")
def sigmoid_on_the_candidate(self, x, state):
    """The candidate g has a sigmoid, so it can never lower c. It is not a gate: it needs tanh."""
    return updated(state[1], *map(torch.sigmoid, blocks_of(self, x, state)))


@mistake(of="forward")
def candidate_without_tanh(self, x, state):
    """The candidate g has no activation function. It needs tanh."""
    i, f, g, o = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g, o.sigmoid())


@mistake(of="forward")
def no_activations(self, x, state):
    """You use the four blocks as they are. Each gate needs a sigmoid, and the candidate needs tanh."""
    return updated(state[1], *blocks_of(self, x, state))


@mistake(of="forward")
def h_from_the_old_c(self, x, state):
    """c is right, but h is made from the old c. Use the new one."""
    i, f, g, o = gates_of(self, x, state)
    return o * state[1].tanh(), f * state[1] + i * g


@mistake(of="forward")
def h_without_tanh(self, x, state):
    """c is right, but h is not kept between −1 and 1. Apply tanh to c before the output gate."""
    i, f, g, o = gates_of(self, x, state)
    c = f * state[1] + i * g
    return o * c, c


@mistake(of="forward")
def keeps_tanh_of_c(self, x, state):
    """h is right, but the c that you return has been through tanh. Only h uses that tanh."""
    h, c = updated(state[1], *gates_of(self, x, state))
    return h, c.tanh()


@mistake(of="forward")
def returns_the_old_c(self, x, state):
    """h is right, but you return the c that you were given. Return the new one."""
    return updated(state[1], *gates_of(self, x, state))[0], state[1]


@mistake(of="forward")
def forget_gate_inverted(self, x, state):
    """You multiply the old c by 1 − f. In spite of its name, f is the share that is kept."""
    i, f, g, o = gates_of(self, x, state)
    return updated(state[1], i, 1 - f, g, o)


@mistake(of="forward")
def forget_gate_on_h(self, x, state):
    """The forget gate multiplies the old h. It should multiply the old c."""
    return updated(state[0], *gates_of(self, x, state))


@mistake(of="forward")
def returns_c_first(self, x, state):
    """Both tensors are right, in reverse. The order is (h, c)."""
    return updated(state[1], *gates_of(self, x, state))[::-1]


@mistake(of="forward")
def unpacks_c_first(self, x, state):
    """You use the old c as h, and the old h as c. `state` is (h, c)."""
    return updated(state[0], *gates_of(self, x, state[::-1]))


@mistake(of="forward")
def interleaves_the_blocks(self, x, state):
    """One unit is right, but with more you take every fourth column. The first `hidden` columns
    all belong to i."""
    a = self.from_input(x) + self.from_hidden(state[0])
    i, f, g, o = a.view(len(x), -1, 4).unbind(2)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="forward")
def cuts_into_too_few(self, x, state):
    """You do not get four blocks. `chunk` takes the number of pieces, and `split` takes their size.
    Both cut along axis 0, the batch, unless you give `dim`."""
    i, f, g, o = (self.from_input(x) + self.from_hidden(state[0])).chunk(4)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="forward")
def returns_h_alone(self, x, state):
    """This is h alone. The next step needs c too: return both."""
    return updated(state[1], *gates_of(self, x, state))[0]


@mistake(of="forward")
def splits_into_fours(self, x, state):
    """You do not get four blocks. `split` takes the size of each piece, and `chunk` takes their
    number. Both cut along axis 0, the batch, unless you give `dim`."""
    i, f, g, o = (self.from_input(x) + self.from_hidden(state[0])).split(4, 1)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="__init__")
def loses_the_input_layer(self, dims, hidden):
    """`self.from_input` is not a layer. Look for a missing `self.`, or for a comma at the end of
    the line, which makes a tuple."""
    give_layers(self, None, nn.Linear(hidden, 4 * hidden, False))


@mistake(of="__init__")
def loses_the_hidden_layer(self, dims, hidden):
    """`self.from_hidden` is not a layer. Look for a missing `self.`, or for a comma at the end of
    the line, which makes a tuple."""
    give_layers(self, nn.Linear(dims, 4 * hidden), None)


@mistake(of="__init__")
def both_read_the_state(self, dims, hidden):
    """`from_input` takes `hidden` inputs. It reads x: how many columns has that?"""
    give_layers(self, nn.Linear(hidden, 4 * hidden), nn.Linear(hidden, 4 * hidden, False))


@mistake(of="__init__")
def reads_the_joined_inputs(self, dims, hidden):
    """`from_input` takes dims + hidden inputs. Here x and h are not joined: each has its own
    layer."""
    give_layers(self, nn.Linear(dims + hidden, 4 * hidden), nn.Linear(hidden, 4 * hidden, False))


@mistake(of="__init__")
def outputs_follow_dims(self, dims, hidden):
    """`from_input` has 4 * dims outputs. Each block has `hidden` columns, in both layers."""
    give_layers(self, nn.Linear(dims, 4 * dims), nn.Linear(hidden, 4 * hidden, False))


@mistake(of="forward")
def adds_a_forget_bias(self, x, state):
    """You add 1 to the forget gate's block, as TensorFlow does. Here the layer holds the only
    bias."""
    i, f, g, o = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), (f + 1).sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="forward")
def candidate_second(self, x, state):
    """You read the blocks as i, g, f, o, as TensorFlow 1 does. Here the order is i, f, g, o."""
    i, g, f, o = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid())


@mistake(of="forward")
def couples_the_gates(self, x, state):
    """You use 1 − f as the input gate. The input gate has its own block."""
    _i, f, g, o = gates_of(self, x, state)
    return updated(state[1], 1 - f, f, g, o)


@mistake(of="forward")
def has_no_input_gate(self, x, state):
    """The input gate has no effect. It multiplies the candidate g."""
    _i, f, g, o = gates_of(self, x, state)
    return updated(state[1], 1, f, g, o)


@mistake(of="forward")
def has_no_forget_gate(self, x, state):
    """The forget gate has no effect. It multiplies the old c."""
    i, _f, g, o = gates_of(self, x, state)
    return updated(state[1], i, 1, g, o)


@mistake(of="forward")
def has_no_output_gate(self, x, state):
    """c is right, but the output gate has no effect on h."""
    i, f, g, _o = gates_of(self, x, state)
    return updated(state[1], i, f, g, 1)


@mistake(of="forward")
def output_gate_without_sigmoid(self, x, state):
    """c is right, but the output gate has no sigmoid."""
    i, f, g, o = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.tanh(), o)


@mistake(of="forward")
def tanh_after_the_output_gate(self, x, state):
    """c is right, but in h the output gate is inside the tanh. Apply tanh to c alone."""
    i, f, g, o = gates_of(self, x, state)
    c = f * state[1] + i * g
    return (o * c).tanh(), c


@mistake(of="forward")
def sigmoid_on_c(self, x, state):
    """c is right, but h uses the sigmoid of c. Use tanh."""
    i, f, g, o = gates_of(self, x, state)
    c = f * state[1] + i * g
    return o * c.sigmoid(), c


@mistake(of="forward")
def ignores_the_old_h(self, x, state):
    """The old h has no effect. Add the outputs of both layers."""
    return updated(state[1], *gates_of(self, x, (0 * state[0],)))


@mistake(of="forward")
def hidden_layer_reads_c(self, x, state):
    """`from_hidden` reads the old c. It should read the old h."""
    return updated(state[1], *gates_of(self, x, state[::-1]))


@mistake(of="forward")
def tanh_on_the_old_c(self, x, state):
    """The old c goes through tanh. The forget gate multiplies it as it is."""
    return updated(state[1].tanh(), *gates_of(self, x, state))


@mistake(of="forward")
def uses_a_hard_sigmoid(self, x, state):
    """Your gates use the hard sigmoid. Use `torch.sigmoid`."""
    i, f, g, o = blocks_of(self, x, state)
    return updated(state[1], F.hardsigmoid(i), F.hardsigmoid(f), g.tanh(), F.hardsigmoid(o))


@mistake(of="forward")
def relu_on_the_candidate(self, x, state):
    """The candidate g has a ReLU. It needs tanh."""
    i, f, g, o = blocks_of(self, x, state)
    return updated(state[1], i.sigmoid(), f.sigmoid(), g.relu(), o.sigmoid())


@mistake(of="forward")
def tanh_on_the_gates(self, x, state):
    """Your gates use tanh, so they can be negative. A gate needs a sigmoid."""
    return updated(state[1], *map(torch.tanh, blocks_of(self, x, state)))


@mistake(of="forward")
def squashes_the_candidate_twice(self, x, state):
    """The candidate g goes through a sigmoid and then tanh, so it is never negative. Only the three
    gates take the sigmoid."""
    i, f, g, o = (block.sigmoid() for block in blocks_of(self, x, state))
    return updated(state[1], i, f, g.tanh(), o)
