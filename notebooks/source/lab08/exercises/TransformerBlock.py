from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, drawn, exact, named
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import BATCH, FACTOR, MASK, OTHER_MASK, lower_triangle, with_fixed_parameters
from ..solutions import TransformerBlock


def through_block(cls: Any, heads: int, x: Any, mask: Any, scale: Any = None) -> Any:
    masks = [] if mask is None else [mask]
    return with_fixed_parameters(cls(x.shape[-1], heads), x, *masks, scale=scale)


def block_with_gradients(cls: Any, heads: int, given: Any) -> Any:
    return through_block(cls, heads, given["x"], None, given[FACTOR])


@probes(of="forward")
def cases(rng: Rng) -> Iterator[Case]:
    not_causal = torch.tensor([[True, True, False], [False, True, True], [True, False, False]])
    for heads, x, mask, edge in [
        (1, exact([[[1, 0, 2], [0, 3, -1]]]), None, ""),
        (2, drawn(rng, 1, 4, 6), None, ""),
        (2, drawn(rng, 1, 4, 6), lower_triangle(4), MASK),
        (2, drawn(rng, 1, 3, 8), not_causal, OTHER_MASK),
        (3, drawn(rng, 2, 4, 6), lower_triangle(4), BATCH),
        (1, drawn(rng, 2, 1, 4), None, SIZE_ONE),
    ]:
        story = f"For heads = {heads}, fixed parameters, x of shape {tuple(x.shape)}"
        story += " and no mask" if mask is None else " and a mask"
        yield case(story, heads, x, mask, via=through_block, edge=edge, **TOLERANCE)
    story, given = "For heads = 2, with gradients", {"x": drawn(rng, 1, 4, 6), FACTOR: exact(1.0)}
    yield case(story, 2, named(given), via=block_with_gradients, edge=GRADIENTS, **TOLERANCE)


def first(self, x, mask):
    return self.attention(self.norm1(x), mask)[0]


def second(self, x):
    return self.feed_forward(self.norm2(x))


@right(of="forward")
def loops_over_the_sublayers(self, x, mask=None):
    attend = lambda h: self.attention.forward(h, mask=mask)[0]  # noqa: E731
    for norm, sublayer in (self.norm1, attend), (self.norm2, self.feed_forward):
        x = torch.add(sublayer(norm(x)), x)
    return x


@right(of="forward")
def writes_out_the_feed_forward(self, x, mask=None):
    update, (up, _, down) = first(self, x, mask), self.feed_forward
    return x + update + down(F.gelu(up(self.norm2(x + update)), approximate="tanh"))


@mistake(of="forward")
def has_no_residuals(self, x, mask=None):
    """Each sublayer's output replaces x. It should be added to x."""
    return second(self, first(self, x, mask))


@mistake(of="forward")
def has_no_first_residual(self, x, mask=None):
    """The attention's output replaces x. That sublayer needs a residual connection too."""
    x = first(self, x, mask)
    return x + second(self, x)


@mistake(of="forward")
def has_no_second_residual(self, x, mask=None):
    """The feed-forward network's output replaces x. That sublayer needs a residual connection
    too."""
    return second(self, x + first(self, x, mask))


@mistake(of="forward")
def normalizes_after_adding(self, x, mask=None):
    """You normalize after each addition, as the first transformer did. GPT-2 normalizes only what
    goes into a sublayer."""
    x = self.norm1(x + self.attention(x, mask)[0])
    return self.norm2(x + self.feed_forward(x))


@mistake(of="forward")
def adds_to_the_normalized_input(self, x, mask=None):
    """You add each sublayer's output to the normalized vectors. The residual connection carries x
    as it was before the layer norm."""
    x = self.norm1(x) + first(self, x, mask)
    return self.norm2(x) + second(self, x)


@mistake(of="forward")
def normalizes_the_outputs(self, x, mask=None):
    """You normalize what comes out of each sublayer. Normalize what goes in."""
    x = x + self.norm1(self.attention(x, mask)[0])
    return x + self.norm2(self.feed_forward(x))


@mistake(of="forward")
def adds_to_the_first_input(self, x, mask=None):
    """The second residual connection adds the block's input. It should add the result of the
    first sublayer's addition."""
    return x + second(self, x + first(self, x, mask))


@mistake(of="forward")
def runs_them_side_by_side(self, x, mask=None):
    """The feed-forward network reads the block's input. It should read x after the attention's
    output has been added."""
    return x + first(self, x, mask) + second(self, x)


@mistake(of="forward")
def uses_one_norm_twice(self, x, mask=None):
    """Both sublayers use `self.norm1`. Each has a layer norm of its own, with its own
    parameters."""
    x = x + first(self, x, mask)
    return x + self.feed_forward(self.norm1(x))


@mistake(of="forward")
def has_no_norms(self, x, mask=None):
    """The residual connections are right, but the layer norms are unused."""
    x = x + self.attention(x, mask)[0]
    return x + self.feed_forward(x)


@mistake(of="forward")
def does_not_pass_the_mask(self, x, mask=None):
    """The mask has no effect. Pass it on to `self.attention`."""
    return TransformerBlock.forward(self, x)


@mistake(of="forward")
def adds_the_pair(self, x, mask=None):
    """`self.attention` returns two tensors. Add only its output to x."""
    x = x + self.attention(self.norm1(x), mask)
    return x + second(self, x)


@mistake(of="forward")
def adds_in_place(self, x, mask=None):
    """`x += ...` changes the caller's tensor, which backpropagation may still need. Make a new
    tensor."""
    x += first(self, x, mask)
    return x + second(self, x)


@mistake(of="forward")
def returns_the_weights_too(self, x, mask=None):
    """You return the attention weights too. A block returns one tensor, which the next block
    takes."""
    return TransformerBlock.forward(self, x, mask), self.attention(self.norm1(x), mask)[1]


@mistake(of="forward")
def uses_the_exact_gelu(self, x, mask=None):
    """You use the exact GELU, and `self.feed_forward` has GPT-2's tanh approximation. Call
    `self.feed_forward` itself."""
    up, _, down = self.feed_forward
    x = x + first(self, x, mask)
    return x + down(F.gelu(up(self.norm2(x))))


@mistake(of="forward")
def uses_a_relu(self, x, mask=None):
    """You use a ReLU in the feed-forward network. Call `self.feed_forward` itself."""
    up, _, down = self.feed_forward
    x = x + first(self, x, mask)
    return x + down(F.relu(up(self.norm2(x))))


@mistake(of="forward")
def swaps_the_norms(self, x, mask=None):
    """The layer norms have changed places. `self.norm1` belongs to the attention."""
    x = x + self.attention(self.norm2(x), mask)[0]
    return x + self.feed_forward(self.norm1(x))


@mistake(of="forward")
def swaps_the_sublayers(self, x, mask=None):
    """The feed-forward network runs first. The attention comes before it."""
    x = x + second(self, x)
    return x + first(self, x, mask)


@mistake(of="forward")
def has_no_second_norm(self, x, mask=None):
    """`self.norm2` is unused. It normalizes the input of the feed-forward network."""
    x = x + first(self, x, mask)
    return x + self.feed_forward(x)


@mistake(of="forward")
def has_no_first_norm(self, x, mask=None):
    """`self.norm1` is unused. It normalizes the input of the attention."""
    x = x + self.attention(x, mask)[0]
    return x + second(self, x)


@mistake(of="forward")
def has_no_feed_forward(self, x, mask=None):
    """This is the result of the first sublayer. The feed-forward network has no effect."""
    return x + first(self, x, mask)


@mistake(of="forward")
def second_reads_the_update(self, x, mask=None):
    """The feed-forward network reads the attention's output alone. It should read the sum of that
    and x."""
    update = first(self, x, mask)
    return x + update + second(self, update)


@mistake(of="forward")
def is_causal_by_default(self, x, mask=None):
    """With no mask, you apply a causal one. `None` means that every key may be used."""
    causal = torch.ones(x.shape[1], x.shape[1]).tril().bool()
    return TransformerBlock.forward(self, x, causal if mask is None else mask)


@mistake(of="forward")
def makes_its_own_mask(self, x, mask=None):
    """You always apply a causal mask. Use the `mask` argument, which may be None."""
    return TransformerBlock.forward(self, x, torch.ones(x.shape[1], x.shape[1]).tril().bool())


@mistake(of="forward")
def first_residual_is_normalized(self, x, mask=None):
    """The first residual connection carries the normalized x. It should carry x as it was."""
    x = self.norm1(x) + first(self, x, mask)
    return x + second(self, x)


@mistake(of="forward")
def second_residual_is_normalized(self, x, mask=None):
    """The second residual connection carries the result of `self.norm2`. It should carry the sum as
    it was."""
    x = x + first(self, x, mask)
    return self.norm2(x) + second(self, x)


@mistake(of="forward")
def normalizes_the_result(self, x, mask=None):
    """You normalize the result too. A layer norm goes only on the input of a sublayer."""
    return self.norm2(TransformerBlock.forward(self, x, mask))
