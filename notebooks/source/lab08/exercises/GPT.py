from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import GRADIENTS, SIZE_ONE, TOLERANCE, exact, named
from grader.authoring import Case, case, mistake, probes, right

from ..inputs import BATCH, FACTOR, with_fixed_parameters
from ..solutions import GPT, causal_mask

EQUIVALENT = {
    "forward": {
        "positions = torch.arange(ids.shape[1], device=None)": "the probes are on the CPU",
        "positions = torch.arange(ids.shape[1])": "the probes are on the CPU",
        "mask = causal_mask(ids.shape[1]).to(None)": "the probes are on the CPU",
    }
}
FULL = "the sequence fills the context window. Every position has a row of its own."
REPEATS = "a token occurs twice, and one ID is 0. There is no padding: every token counts."


def gpt_logits(cls: Any, sizes: list[int], ids: Any, scale: Any = None) -> Any:
    return with_fixed_parameters(cls(*sizes), ids, scale=scale)


def gpt_with_gradients(cls: Any, sizes: list[int], ids: Any, given: Any) -> Any:
    return gpt_logits(cls, sizes, ids, given[FACTOR])


@probes(of="forward")
def cases(rng: Rng) -> Iterator[Case]:
    for sizes, ids, edge in [
        ([5, 7, 8, 2, 3], [[2, 4]], ""),
        ([5, 7, 6, 3, 2], [[3, 1, 4, 2]], ""),
        ([5, 7, 6, 3, 2], [[1, 0, 1, 2]], REPEATS),
        ([5, 7, 6, 3, 2], rng.integers(5, size=(2, 4)).tolist(), BATCH),
        ([5, 3, 4, 1, 2], [[2, 4, 1]], FULL),
        ([4, 2, 3, 1, 1], [[3]], SIZE_ONE),
    ]:
        story = f"For GPT{tuple(sizes)} with fixed parameters, and ids = {ids}"
        yield case(story, sizes, torch.tensor(ids), via=gpt_logits, edge=edge, **TOLERANCE)
    story = "For GPT(3, 5, 4, 1, 2) and ids = [[2, 0, 1]], with gradients"
    given = [3, 5, 4, 1, 2], torch.tensor([[2, 0, 1]]), named({FACTOR: exact(1.0)})
    yield case(story, *given, via=gpt_with_gradients, edge=GRADIENTS, **TOLERANCE)


def embedded(self, ids):
    return self.token_embedding(ids) + self.position_embedding.weight[: ids.shape[1]]


def through(blocks, x):
    for block in blocks:
        x = block(x, causal_mask(x.shape[1]))
    return x


def logits_of(self, x):
    return F.linear(self.final_norm(x), self.token_embedding.weight)


@right(of="forward")
def uses_einsum(self, ids):
    x = self.final_norm(through(self.blocks, embedded(self, ids)))
    return torch.einsum("btd,vd->btv", x, self.token_embedding.weight)


@right(of="forward")
def one_sequence_at_a_time(self, ids):
    return torch.cat([logits_of(self, through(self.blocks, embedded(self, r[None]))) for r in ids])


@mistake(of="forward")
def has_no_positions(self, ids):
    """`self.position_embedding` is unused. Add it to the tokens' embeddings."""
    return logits_of(self, through(self.blocks, self.token_embedding(ids)))


@mistake(of="forward")
def looks_up_positions_by_id(self, ids):
    """You look up the position embeddings by token ID. Look them up by `positions`."""
    x = self.token_embedding(ids) + self.position_embedding(ids)
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def does_not_pass_the_mask(self, ids):
    """The blocks get no mask, so each position can read the token that it has to predict."""
    x = embedded(self, ids)
    for block in self.blocks:
        x = block(x)
    return logits_of(self, x)


@mistake(of="forward")
def uses_the_first_block(self, ids):
    """Only the first block is applied. Is `return` inside your loop?"""
    return logits_of(self, through(self.blocks[:1], embedded(self, ids)))


@mistake(of="forward")
def uses_the_last_block(self, ids):
    """Only the last block has an effect. Each block's input is the output of the one before."""
    return logits_of(self, through(self.blocks[-1:], embedded(self, ids)))


@mistake(of="forward")
def adds_another_residual(self, ids):
    """You add each block's output to x. A block has already added x to its output."""
    x = embedded(self, ids)
    for block in self.blocks:
        x = x + through([block], x)
    return logits_of(self, x)


@mistake(of="forward")
def has_no_final_norm(self, ids):
    """`self.final_norm` is unused. It comes between the last block and the logits."""
    return through(self.blocks, embedded(self, ids)) @ self.token_embedding.weight.T


@mistake(of="forward")
def returns_the_vectors(self, ids):
    """Your last axis has `dims` items, and it needs one for each token of the vocabulary. The last
    step, from vectors to logits, is missing."""
    return self.final_norm(through(self.blocks, embedded(self, ids)))


@mistake(of="forward")
def does_not_transpose(self, ids):
    """The embedding matrix has a row for each token, so its shape is (vocab_size, dims). The
    product needs it the other way round."""
    return self.final_norm(through(self.blocks, embedded(self, ids))) @ self.token_embedding.weight


@mistake(of="forward")
def returns_probabilities(self, ids):
    """These are probabilities. Return the logits: the loss applies the softmax itself."""
    return GPT.forward(self, ids).softmax(-1)


@mistake(of="forward")
def returns_the_last_position(self, ids):
    """These are the logits of the last position only. Training learns from every position."""
    return GPT.forward(self, ids)[:, -1]


@mistake(of="forward")
def detaches_the_output_layer(self, ids):
    """The logits are right, but no gradient reaches the embeddings through the last product. Use
    `.weight` itself, without `.data` or `.detach()`."""
    x = self.final_norm(through(self.blocks, embedded(self, ids)))
    return x @ self.token_embedding.weight.detach().T


@mistake(of="forward")
def calls_the_list(self, ids):
    """`self.blocks` is a list of layers, and cannot be called. Loop over it."""
    return logits_of(self, self.blocks(embedded(self, ids)))


@mistake(of="forward")
def unpacks_a_block(self, ids):
    """You take a block's result apart, which splits the batch. A block returns one tensor, and not
    a pair."""
    x = embedded(self, ids)
    for block in self.blocks:
        x, _ = block(x, causal_mask(ids.shape[1]))
    return logits_of(self, x)


@mistake(of="forward")
def uses_the_layer_as_a_matrix(self, ids):
    """`self.token_embedding` is a layer. Its matrix is its `.weight`."""
    return self.final_norm(through(self.blocks, embedded(self, ids))) @ self.token_embedding.T


@mistake(of="forward")
def looks_up_vectors(self, ids):
    """You call an embedding layer on vectors, but it only looks up IDs. For the logits, multiply
    by its matrix."""
    return self.token_embedding(self.final_norm(through(self.blocks, embedded(self, ids))))


@mistake(of="forward")
def scales_the_tokens(self, ids):
    """You multiply the tokens' embeddings by the square root of `dims`, as the first transformer
    did. GPT-2 adds them as they are."""
    tokens = self.token_embedding(ids)
    x = embedded(self, ids) + tokens * (tokens.shape[-1] ** 0.5 - 1)
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def scales_both_embeddings(self, ids):
    """You multiply the embeddings by the square root of `dims`. GPT-2 uses them as they are."""
    x = embedded(self, ids) * self.token_embedding.embedding_dim**0.5
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def scales_the_logits(self, ids):
    """You divide the logits by the square root of `dims`. A logit is the plain dot product."""
    return GPT.forward(self, ids) / self.token_embedding.embedding_dim**0.5


@mistake(of="forward")
def returns_log_probabilities(self, ids):
    """These are log probabilities. Return the logits: the loss applies the log softmax itself."""
    return GPT.forward(self, ids).log_softmax(-1)


@mistake(of="forward")
def counts_positions_from_one(self, ids):
    """Your positions start at 1. The first position is 0."""
    x = self.token_embedding(ids) + self.position_embedding(torch.arange(ids.shape[1]) + 1)
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def uses_the_last_positions(self, ids):
    """You use the last rows of the position embeddings. The first token has position 0."""
    x = self.token_embedding(ids) + self.position_embedding.weight[-ids.shape[1] :]
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def multiplies_the_embeddings(self, ids):
    """You multiply the two embeddings. Add them."""
    x = self.token_embedding(ids) * self.position_embedding.weight[: ids.shape[1]]
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def reverses_the_blocks(self, ids):
    """You apply the blocks from last to first. Apply them in order."""
    return logits_of(self, through(self.blocks[::-1], embedded(self, ids)))


@mistake(of="forward")
def skips_the_last_block(self, ids):
    """The last block is never applied. Loop over all of `self.blocks`."""
    return logits_of(self, through(self.blocks[:-1], embedded(self, ids)))


@mistake(of="forward")
def uses_no_block(self, ids):
    """The blocks have no effect. Keep each block's result, and give it to the next."""
    return logits_of(self, embedded(self, ids))


@mistake(of="forward")
def normalizes_after_every_block(self, ids):
    """`self.final_norm` is inside your loop. Apply it once, after the last block."""
    x = embedded(self, ids)
    for block in self.blocks:
        x = self.final_norm(through([block], x))
    return x @ self.token_embedding.weight.T


@mistake(of="forward")
def normalizes_before_the_blocks(self, ids):
    """You apply `self.final_norm` before the blocks. It comes after them."""
    x = through(self.blocks, self.final_norm(embedded(self, ids)))
    return x @ self.token_embedding.weight.T


@mistake(of="forward")
def transposes_the_mask(self, ids):
    """Each position sees the later ones, and not the earlier ones. Pass on `mask` as it is."""
    x = embedded(self, ids)
    for block in self.blocks:
        x = block(x, causal_mask(ids.shape[1]).T)
    return logits_of(self, x)


@mistake(of="forward")
def inverts_the_mask(self, ids):
    """You invert the mask, so the last position has no key, and gives NaN. Pass on `mask` as it
    is."""
    x = embedded(self, ids)
    for block in self.blocks:
        x = block(x, ~causal_mask(ids.shape[1]))
    return logits_of(self, x)


@mistake(of="forward")
def repeats_the_first_block(self, ids):
    """You apply the first block again and again. Each block has its own parameters."""
    return logits_of(self, through([self.blocks[0]] * len(self.blocks), embedded(self, ids)))


@mistake(of="forward")
def makes_a_new_norm(self, ids):
    """Your last layer norm has no trained parameters. Use `self.final_norm`."""
    x = through(self.blocks, embedded(self, ids))
    return F.layer_norm(x, x.shape[-1:]) @ self.token_embedding.weight.T


@mistake(of="forward")
def adds_every_position(self, ids):
    """You add the whole table of position embeddings. A sequence may be shorter: look up only
    `positions`."""
    x = self.token_embedding(ids) + self.position_embedding.weight
    return logits_of(self, through(self.blocks, x))


@mistake(of="forward")
def looks_up_positions_among_the_tokens(self, ids):
    """You look up `positions` in the table of tokens. They have their own table."""
    x = self.token_embedding(ids) + self.token_embedding(torch.arange(ids.shape[1]))
    return logits_of(self, through(self.blocks, x))
