# ---
# jupyter:
#   lab:
#     title: Attention and the transformer
#     slug: attention_and_the_transformer
#     data: [shakespeare]
# ---

# %% [markdown]
# # Lab 8: Attention and the transformer
#
# In class, you will build the parts of a **transformer**, the network inside today's large language
# models. After class, you will join them into a GPT, and train it. Then you will put the parameters of
# a real pretrained model into your own code, and run it.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | 1. Attention | `dot_product_attention` | 12 |
# | | 2. The causal mask | `causal_mask` | 5 |
# | | Written question 1 | a few sentences | 4 |
# | | 3. Several heads | `MultiHeadAttention.forward` | 13 |
# | | 4. Layer normalization | `LayerNorm.forward` | 7 |
# | | 5. A transformer block | `TransformerBlock.forward` | 6 |
# | | **Total in class** | | **50** |
# | **After class** | 6. A GPT | `GPT.forward` | 10 |
# | | Training your GPT | | 6 |
# | | A pretrained model in your code | | 14 |
# | | Written question 2 | a few sentences | 7 |
# | | The scoreboard | | 3 |
# | | **Total after class** | | **40** |
# | **Optional** | Stretch: heads that copy | `induction_scores` | 15 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. No function changes its arguments, and gradients must flow through your
# layers. Training calls Exercises 1 to 6 thousands of times, so do not loop over positions or over the batch.
# Write each part yourself: do not call PyTorch's attention, its layer norm or its transformer layers in
# an answer. You may use its other functions, such as `softmax` and `einsum`. The checkpoints do not
# enforce this rule. They test what your code does, and not how it is written.
#
# A CPU is enough. The code uses a GPU if there is one, but it has not been tested on one. The work
# after class downloads a model of {{distilgpt2.megabytes}} MB. You can pass every checkpoint without it.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("causal_mask")` (or any other name) in a new cell.

# %% role="setup"
import math
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from baselines.characters import (
    character_probabilities,
    load_characters,
    parameter_count,
    window_probabilities,
)
from baselines.corpus import load_corpus
from baselines.measures import perplexity_of
from baselines.plots import new_plot
from baselines.pretrained import open_pretrained
from baselines.training import TrainingRun, best_device, random_batch_loss
from grader.authoring import checkpoint

from .provided.plots import plot_attention_maps, plot_lines
from .provided.pretrained import pretrained_folder

# %% [markdown]
# Setup has imported `math`, `np`, `torch`, `nn`, `Tensor`, and `F` for `torch.nn.functional`.
#
# # Part A: attention
#
# ## Exercise 1: Attention (12 minutes)
#
# Lab 7's LSTM had to fit everything that it had read into one vector. **Attention** keeps a vector for
# every position, and looks up the ones that it needs. It works like a dictionary with inexact matches:
#
# 1. Compare a **query** with every **key**, by a dot product. These are the **scores**.
# 2. Turn the scores into **attention weights**, with a softmax.
# 3. Each key has a **value**. Return the mean of the values, with those weights.
#
# **Predict first.** There are 16 random keys. If their weights were equal, each would be 1/16. What
# happens to the largest weight as the vectors get more dimensions: does it fall,
# stay the same, or rise?


# %% folded="Plot: the softmax of plain dot products"
def random_tensor(*shape: int, seed: int = 0) -> Tensor:
    """Numbers with a mean of 0 and a variance of 1."""
    return torch.tensor(np.random.default_rng(seed).normal(size=shape), dtype=torch.float32)


def mean_largest_weight(weights: Tensor) -> float:
    return weights.max(dim=-1).values.mean().item()


key_sizes = [1, 4, 16, 64, 256, 1024]
random_pairs = [(random_tensor(200, d), random_tensor(16, d, seed=1)) for d in key_sizes]
unscaled_peaks = [mean_largest_weight((q @ k.T).softmax(dim=-1)) for q, k in random_pairs]
plot_lines(
    "The largest weight, as the vectors get more dimensions",
    "size of a query and a key",
    "largest weight (mean)",
    key_sizes,
    {"plain dot products": unscaled_peaks},
)
checkpoint.record(unscaled_peak=unscaled_peaks[-1])

# %% [markdown] role="reveal"
# It rises. With the most dimensions, one key gets {{unscaled_peak:.0%}} of the weight, by chance alone.

# %% [markdown]
# A dot product of size $d$ is a sum of $d$ terms, so these scores have a standard deviation of
# $\sqrt{d}$. Scores that are far apart make the softmax nearly one-hot. A
# softmax that is nearly one-hot has a tiny gradient, so it learns slowly. **Scaled dot-product
# attention** divides the scores by $\sqrt{d}$. With a row of $Q$ for each query, and a row of $K$ and
# of $V$ for each key:
#
# $$\text{weights} = \text{softmax}\left(\frac{Q K^\top}{\sqrt{d}}\right), \qquad
# \text{output} = \text{weights} \; V$$
#
# Attention weights are computed from the input: they are not parameters, like a layer's `weight`.
# The softmax is applied to each row. Your function also takes a **mask**, which says which keys each
# query may use. The other keys get a weight of 0, and the row still sums to 1.

# %% [markdown] role="hints"
# 1. Write down the shape of the scores first. `@` multiplies the last two axes of two tensors, and
#    treats any others as a batch. So count axes from the end.
# 2. Swap the last two axes of the keys, and multiply. Scale by the size of a key. If there is a mask,
#    give each masked key a score of minus infinity. Take the softmax over the keys, and multiply
#    by the values.
# 3. `k.transpose(-2, -1)` swaps the axes. `scores.masked_fill(~mask, -math.inf)` returns the masked
#    scores, and `dim=-1` is the keys.

# %% role="answer" points=2
from .solutions import dot_product_attention


# %% [markdown] role="note"
# Libraries disagree about masks. True means "may be used" in `F.scaled_dot_product_attention`, as here,
# and "is masked" in `nn.MultiheadAttention`. A row with no True gives NaN in the reference, which is
# why the contract excludes it. It happens in practice when a batch is padded on the left.

# %% [markdown]
# This cell repeats the experiment with your function, and then uses it as a dictionary. The keys are
# one-hot vectors for the characters of the training text. Each value is the character that came next.


# %% folded="Plot: scaled attention, and attention as a dictionary"
def compare_with_bigrams() -> None:
    alphabet, ids = load_characters().alphabet, load_characters().train[:50_000]
    one_hot, common = F.one_hot(ids, len(alphabet)).float(), int(ids.bincount().argsort()[-3])
    query = 1000 * torch.eye(len(alphabet))[[common]]  # so large that only a match gets weight
    attended = dot_product_attention(query, one_hot[:-1], one_hot[1:])[0][0]
    followers = ids[1:][ids[:-1] == common]
    print(f"After {alphabet[common]!r}:   by attention   by counting")
    for i in attended.topk(4).indices:
        print(f"{alphabet[i]!r:>9} {attended[i]:15.3f} {(followers == i).float().mean():13.3f}")


scaled_peaks = [mean_largest_weight(dot_product_attention(q, k, k)[1]) for q, k in random_pairs]
plot_lines(
    "With scaling, the size of the vectors hardly matters",
    "size of a query and a key",
    "largest weight (mean)",
    key_sizes,
    {"plain dot products": unscaled_peaks, "your attention": scaled_peaks},
)
compare_with_bigrams()
checkpoint.record(scaled_peak=scaled_peaks[-1])

# %% [markdown] role="reveal"
# With scaling, the largest weight is about {{scaled_peak:.0%}}, even with the most dimensions. Training
# can still make it larger where that helps.
#
# The two columns of the table are the same. When only exact matches get weight, attention is Lab 1's
# bigram model, with no smoothing. A transformer *learns* its queries and keys, so it decides for itself
# what counts as a match.

# %% [markdown]
# ## Exercise 2: The causal mask (5 minutes)
#
# In **self-attention**, the queries, keys and values all come from one sequence. So every position is
# computed at the same time, with no loop. But a language model uses its output at position $i$ to
# predict the token at position $i + 1$. A **causal mask** limits each position to what it may know.
#
# **Predict first.** This cell changes the input at position 5 of 8, and uses no mask. Which positions'
# outputs will change? Which *should* change, in a language model?


# %% folded="Plot: change one position, with no mask"
def effect_of_position_5(mask: Tensor | None) -> list[float]:
    x = 0.5 * random_tensor(8, 16)
    edited = torch.cat([x[:5], -x[5:6], x[6:]])
    before, after = (dot_product_attention(t, t, t, mask)[0] for t in (x, edited))
    return list((after - before).norm(dim=-1).tolist())


plot_lines(
    "With no mask, position 5 changes the earlier outputs too",
    "position",
    "size of the change in the output",
    range(8),
    {"no mask": effect_of_position_5(None)},
)

# %% [markdown] role="hints"
# 1. Draw the table for a length of 3. Position 0 has read one token. Which one?
# 2. A position may use itself and all the earlier positions. Make a square of True values, and keep one
#    triangle of it, with the diagonal. Or compare the row numbers with the column numbers.
# 3. `.tril()` keeps the lower triangle, and `torch.ones` takes `dtype=torch.bool`.

# %% role="answer"
from .solutions import causal_mask

# %% folded="Plot: change one position, with your mask"
plot_lines(
    "With your mask, no change reaches an earlier position",
    "position",
    "size of the change in the output",
    range(8),
    {"no mask": effect_of_position_5(None), "your mask": effect_of_position_5(causal_mask(8))},
)

# %% [markdown] role="reveal"
# With no mask, every output changes. With your mask, positions 0 to 4 do not change at all. You can test
# any language model in this way: change a token, and check that no earlier prediction moves.

# %% [markdown]
# **Written question 1 (4 minutes).** A classmate leaves out the mask, both in training and in
# evaluation. What happens to their training loss, to their validation perplexity, and to the text that
# their model generates? Explain each. Why did Lab 7's LSTM need no mask?

# %% [markdown] role="written" name="without_the_mask"
# The model can learn to attend to the next position, and copy the token that it should predict. So the
# training loss falls close to 0. Validation perplexity falls close to 1 too, because the same copying
# works on any text. A held-out set does not reveal this bug. In generation the next token does not exist
# yet, so there is nothing to copy, and the text is poor. Only the last position of each training window
# had to make a real prediction. The LSTM needs no mask because it reads one token at a time: its state
# at position $i$ is computed before it reads position $i + 1$.

# %% [markdown]
# ## Exercise 3: Several heads (13 minutes)
#
# One query has one row of weights. Suppose that it needs both the previous token and the subject of the
# sentence. It can give each half of the weight, but then it gets a mean of the two values.
# **Multi-head attention** runs several smaller attentions, called **heads**, side by side. Each has its
# own attention weights, and its own columns of the result. A position's vector has `dims` numbers, and
# each head gets `head_size` of them.
#
# | step | shape after it |
# |---|---|
# | Make queries, keys and values from `x`, each with its own linear layer. | (batch, length, dims) |
# | Split the columns of each into heads. | (batch, length, heads, head_size) |
# | Attend within each head, over the positions. | for you to work out |
# | Join the heads again, and apply the output layer. | (batch, length, dims) |
#
# One call of `dot_product_attention` can do all the heads, if they are on a batch axis. Take care:
# `reshape` keeps the numbers in the same order, and `transpose` swaps two axes. They can give the same
# shape with different contents, as the next cell shows.

# %%
print("Three positions, with two columns:", torch.arange(6).reshape(3, 2).tolist())
print("After reshape(2, 3):              ", torch.arange(6).reshape(3, 2).reshape(2, 3).tolist())
print("After transpose(0, 1):            ", torch.arange(6).reshape(3, 2).transpose(0, 1).tolist())

# %% [markdown]
# **Predict first.** You go from 1 head to 3, with the same `dims`. How many times as many parameters
# will the layer have?

# %% [markdown] role="hints"
# 1. `dot_product_attention` wants the positions on the axis before the last. Where are they after you
#    split the columns?
# 2. For each of the three linear layers: apply it, split its last axis in two, and swap the heads with
#    the positions. Attend, with the mask. Then undo the swap and the split, in that order, and apply the
#    output layer.
# 3. `self.query(x).reshape(batch, length, self.heads, self.head_size).transpose(1, 2)`. On the way
#    back, transpose first, and reshape second.

# %% role="answer" points=2
from .solutions import MultiHeadAttention


# %% [markdown] role="note"
# Reshaping straight to (batch, heads, length, head_size) runs without an error. It also moves later
# positions into earlier rows, so the causal mask no longer hides the future.


# %% folded="Plot: three untrained heads, and a comparison with PyTorch's layer"
def difference_from_pytorch(layer: MultiHeadAttention, x: Tensor) -> float:
    """The largest difference from nn.MultiheadAttention, with the same parameters."""
    theirs = nn.MultiheadAttention(x.shape[-1], layer.heads, batch_first=True)
    inputs = layer.query, layer.key, layer.value
    theirs.in_proj_weight.data = torch.cat([linear.weight.data for linear in inputs])
    theirs.in_proj_bias.data = torch.cat([linear.bias.data for linear in inputs])
    theirs.out_proj.load_state_dict(layer.output.state_dict())
    mask = causal_mask(x.shape[1])  # in that layer, True means masked
    return float((layer(x, mask)[0] - theirs(x, x, x, attn_mask=~mask)[0]).abs().max().item())


def show_untrained_heads(text: str) -> None:
    torch.manual_seed(0)
    layer, x = MultiHeadAttention(48, 3), 2 * random_tensor(256, 48)[list(text.encode())][None]
    weights = layer(x, causal_mask(x.shape[1]))[1][0]
    maps = {f"head {head}": weights[head] for head in range(3)}
    plot_attention_maps(
        "Each head has its own attention weights, and none looks ahead", maps, list(text)
    )
    print(f"Largest difference from PyTorch's layer: {difference_from_pytorch(layer, x):.0e}")
    for heads in 1, 3:
        print(
            f"Parameters with heads = {heads}: {parameter_count(MultiHeadAttention(48, heads)):,}"
        )


show_untrained_heads("to be or not")

# %% [markdown] role="reveal"
# The same number. The heads divide the columns between them, so each is smaller when there are more of them.
#
# Each picture is an **attention map**. A row shows where one query looks, and sums to 1. The empty
# triangle is your mask. These heads are untrained, so their patterns mean nothing yet.

# %% [markdown]
# # Part B: the transformer
#
# ## Exercise 4: Layer normalization (7 minutes)
#
# The scaling of Exercise 1 assumes that the inputs have a variance near 1. In a deep network they may
# not: each layer adds to the vectors, and training changes their size.
#
# **Predict first.** You multiply the input of an attention layer by 10. Do its attention weights
# become more even, less even, or stay the same?


# %% folded="Plot: attention on larger and larger inputs"
def peaks_by_scale(prepare: nn.Module, scales: list[float]) -> list[float]:
    torch.manual_seed(0)
    layer, x = MultiHeadAttention(64, 4), random_tensor(8, 16, 64)
    return [mean_largest_weight(layer(prepare(scale * x))[1]) for scale in scales]


input_scales = [1.0, 2.0, 5.0, 10.0, 20.0]
unnormalized_peaks = peaks_by_scale(nn.Identity(), input_scales)
plot_lines(
    "Large inputs make the weights nearly one-hot again",
    "the input is multiplied by",
    "largest weight (mean)",
    input_scales,
    {"no normalization": unnormalized_peaks},
)

# %% [markdown]
# **Layer normalization**, or layer norm, gives each position's vector a mean of 0 and a variance of 1.
# Then it multiplies by a learned vector $\gamma$, and adds another, $\beta$. If $\mu$ and $\sigma^2$ are
# the mean and the variance of the items of one vector $x$:
#
# $$\text{LayerNorm}(x) = \frac{x - \mu}{\sqrt{\sigma^2 + \epsilon}} \cdot \gamma + \beta$$
#
# The product is item by item. The tiny number $\epsilon$ prevents a division by 0.

# %% [markdown] role="hints"
# 1. There is one mean and one variance for each vector. Keep them in a shape that lines up with `x`.
# 2. Subtract the mean over the last axis. The mean of the squares of the result is the variance. Divide
#    as in the equation, and then apply the two parameters.
# 3. `x.mean(dim=-1, keepdim=True)`. If you use `x.var`, give it `correction=0`.

# %% role="answer"
from .solutions import LayerNorm


# %% [markdown] role="note"
# `torch.var` divides by dims - 1 unless it is told otherwise. A model trains well with that mistake, so
# it often goes unnoticed until someone loads parameters that were trained without it.

# %% folded="Plot: the same inputs, after your layer norm"
plot_lines(
    "After layer norm, the size of the input does not matter",
    "the input is multiplied by",
    "largest weight (mean)",
    input_scales,
    {
        "no normalization": unnormalized_peaks,
        "your layer norm": peaks_by_scale(LayerNorm(64), input_scales),
    },
)

# %% [markdown] role="reveal"
# The queries and the keys each grow about 10 times, so the scores grow about 100 times, and the weights
# become nearly one-hot. Layer norm removes the factor, so your line is flat. It uses only one position's
# own vector, so it cannot reveal a later token.

# %% [markdown]
# ## Exercise 5: A transformer block (6 minutes)
#
# One layer of attention makes one lookup. To build on what it finds, you need several layers.
#
# **Predict first.** Each layer replaces every position's vector by a weighted mean over the positions.
# What will happen to the differences between positions after a few untrained layers?


# %% folded="Plot: a stack of attention layers"
def spread_by_depth(layers: list[nn.Module]) -> list[float]:
    """1 minus the mean cosine similarity of two positions: for the input, and after each layer."""
    vectors = [random_tensor(1, 32, 64)]
    for layer in layers:
        result = layer(vectors[-1])
        vectors.append(result if isinstance(result, Tensor) else result[0])
    return [(F.pdist(F.normalize(x[0], dim=-1)).square().mean() / 2).item() for x in vectors]


torch.manual_seed(0)
stacked_spread = spread_by_depth(
    [nn.Sequential(LayerNorm(64), MultiHeadAttention(64, 4)) for _ in range(6)]
)
plot_lines(
    "After two layers, all the positions have nearly the same vector",
    "number of layers",
    "1 − cosine similarity",
    range(7),
    {"layer norm and attention": stacked_spread},
)

# %% [markdown]
# The fix is a **residual connection**: *add* a layer's output to its input, and do not replace the
# input. A **transformer block** has two such **sublayers**:
#
# $$y = x + \text{Attention}(\text{LayerNorm}_1(x)), \qquad
# \text{output} = y + \text{FeedForward}(\text{LayerNorm}_2(y))$$
#
# Attention moves information between positions. The **feed-forward network** then works on each
# position alone. It is a hidden layer and an output layer, as in Lab 6. Its activation function is the
# GELU, a smooth form of the ReLU.

# %% [markdown] role="hints"
# 1. Each equation is one or two lines. What does `self.attention` return?
# 2. Normalize x, attend with the mask, and add only the output to the x that was not normalized. Then do
#    the same to that sum, with the other norm and the feed-forward network.
# 3. `attended, _ = self.attention(self.norm1(x), mask)`. Write `x = x + ...`, and not `x += ...`.

# %% role="answer"
from .solutions import TransformerBlock

# %% folded="Plot: a stack of your blocks"
torch.manual_seed(0)
block_spread = spread_by_depth([TransformerBlock(64, 4) for _ in range(6)])
plot_lines(
    "With residual connections, the positions stay different",
    "number of layers",
    "1 − cosine similarity",
    range(7),
    {"layer norm and attention": stacked_spread, "your blocks": block_spread},
)
checkpoint.record(spreads=[stacked_spread[-1], block_spread[-1]])

# %% [markdown] role="reveal"
# A mean of means soon makes every position the same, and then every position gives the same prediction.
# After six layers, the difference is {{spreads[0]:.1f}} without residual connections, and about
# {{spreads[1]:.1f}} with your blocks. The sum also gives the gradient a direct path back to the first
# layer, as the LSTM's cell state gave it a path back through time.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# ## Exercise 6: A GPT (after class, 10 minutes)
#
# **Predict first.** This cell gives a block the same words in two orders, with the same last word. Will
# its output at the last position be different?


# %%
def last_output(sentence: str) -> list[float]:
    """The first few numbers of an untrained block's output, at the last word."""
    torch.manual_seed(0)
    ids = [["dog", "bites", "man", "again"].index(word) for word in sentence.split()]
    output = TransformerBlock(16, 2)(random_tensor(4, 16)[ids][None], causal_mask(len(ids)))
    return [round(number, 3) for number in output[0, -1, :4].tolist()]


print("dog bites man again:", last_output("dog bites man again"))
print("man bites dog again:", last_output("man bites dog again"))

# %% [markdown]
# A weighted mean has no order, so one block sees the earlier words as a bag of words. The fix is a
# **position embedding**: a learned vector for each position, which is added to the token's embedding.
# With $E$ for the tokens' embeddings and $P$ for the positions', a **GPT** computes:
#
# $$x_i = E_{w_i} + P_i, \qquad h = \text{LayerNorm}(\text{Blocks}(x)), \qquad \text{logits} = h \, E^\top$$
#
# The output layer has no matrix of its own. It uses $E$ again, which is called **weight tying**. $P$ has
# a fixed number of rows, so the model can read only that many tokens: its **context window**.

# %% [markdown] role="hints"
# 1. Follow the shapes: (batch, length), then (batch, length, dims) through all the blocks, and then
#    (batch, length, vocab_size). `positions` and `mask` are made for you.
# 2. Look up both embeddings, and add them. Give each block the result of the one before, and the mask.
#    Normalize. Then take the dot product with every token's embedding. There is no softmax.
# 3. `for block in self.blocks: x = block(x, mask)`. The last step multiplies by
#    `self.token_embedding.weight.T`.

# %% role="answer" points=2
from .solutions import GPT


# %% [markdown]
# ## Training your GPT (after class, 6 minutes)
#
# This small GPT predicts the characters of *{{shakespeare.title}}*. It is trained like Lab 7's LSTM,
# with AdamW and gradient clipping. The learning rate rises from near 0 over the first training steps,
# which is called **warm-up**, and then decays to 0. The hyperparameters were chosen on the validation set.
#
# The first cell makes a new model. The second trains it, which takes about a minute. If you stop it, run
# the second cell again: it goes on from the same training step.
#
# **Predict first.** Lab 7's LSTM beat modified Kneser-Ney on the test set. Will your transformer beat
# both of them, one, or neither?


# %%
def new_gpt_run(seed: int = 0) -> TrainingRun:
    torch.manual_seed(seed)
    model = GPT(len(load_characters().alphabet), context=32, dims=96, heads=4, layers=2)
    model.to(best_device())
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.006, betas=(0.9, 0.99), weight_decay=0.1)
    loss = partial(random_batch_loss, model, batch=32, length=32)
    return TrainingRun(model, [optimizer], loss, steps=1500)


def gpt_perplexity(model: GPT, split: str) -> float:
    return perplexity_of(character_probabilities(model, split, length=32, context=16))


gpt_run = new_gpt_run()
print(f"{parameter_count(gpt_run.model):,} parameters, on the device {best_device()}")

# %%
small_gpt = gpt_run.finish(lambda: gpt_perplexity(gpt_run.model, "val"))

# %% folded="Plot: training, the test perplexity, and a sample"
from .provided.sequences import continuation


def plot_training(run: TrainingRun) -> None:
    title = f"Validation perplexity reaches {run.scores[run.steps]:.2f}"
    ax = new_plot(title, "training step", "perplexity", (7, 3.2))
    recent = np.exp(np.convolve(run.losses, np.ones(100) / 100, "valid"))
    ax.plot(range(100, run.steps + 1), recent, label="training (last 100 batches)")
    ax.plot(list(run.scores), list(run.scores.values()), "o--", label="validation")
    ax.legend()
    plt.show()


def character_sample(model: GPT) -> str:
    text = load_characters()
    ids = continuation(model, text.val[:8].tolist(), 250, temperature=0.8)
    return "".join(text.alphabet[i] for i in ids[8:])


plot_training(gpt_run)
small_gpt_perplexity = gpt_perplexity(small_gpt, "test")
print(f"Test perplexity: {small_gpt_perplexity:.2f}\n\n{character_sample(small_gpt)}")
checkpoint.record(
    transformer_val=gpt_run.scores[gpt_run.steps],
    transformer_perplexity=small_gpt_perplexity,
    transformer_size=parameter_count(small_gpt),
    transformer_seconds=round(gpt_run.seconds, 1),
)

# %% [markdown] role="reveal"
# It loses to both, with a test perplexity of about {{transformer_perplexity:.1f}}. (Your figure may differ
# a little, since training magnifies small differences in rounding.)
#
# The other two models are built to use the most recent characters. A transformer starts with no such
# preference: it has to learn even which position is the previous one. This one is also small, and its
# training is short. Your code is not the problem, as the next part shows.

# %% [markdown]
# # Part C: a pretrained model in your code (after class, 14 minutes)
#
# **Pretraining** means training a model once on a very large corpus, so that others can use it.
# [{{distilgpt2.title}}](https://huggingface.co/{{distilgpt2.model}}) was made by Hugging Face, and its
# licence is {{distilgpt2.licence}}. It was pretrained on many gigabytes of web pages, where it also
# learned to imitate OpenAI's larger GPT-2. Its tokens are subwords, from Lab 4's byte-pair encoding.
#
# It has the architecture that you have just written, with 6 blocks, 12 heads and 768 dimensions. So its
# parameters should work in your `GPT`. They need only new names, and a transpose.
#
# **Predict first.** Your code and the `transformers` library get the same parameters and the same text.
# How far apart will their logits be: about 1, about 0.1, or less than 0.001?

# %%
from typing import Any

from .provided.pretrained import copy_of


def load_distilgpt2() -> tuple[GPT, Any, float]:
    """Your GPT with its parameters, its tokenizer, and the largest difference in a logit."""
    library_model, tokenizer = open_pretrained(pretrained_folder(), "AutoModelForCausalLM")
    model = copy_of(library_model.cpu())
    ids = torch.tensor([tokenizer.encode(load_corpus().val[:500], verbose=False)[:128]])
    with torch.no_grad():
        gap = (model(ids) - library_model(ids).logits).abs().max().item()
    return model.to(best_device()), tokenizer, gap


pretrained_gpt, gpt2_tokenizer, logit_gap = load_distilgpt2()
print(f"Your GPT now has {parameter_count(pretrained_gpt):,} parameters.")
print(f"Largest difference from the library's logits: {logit_gap:.5f}")
checkpoint.record(logit_gap=logit_gap, pretrained_size=parameter_count(pretrained_gpt))

# %% [markdown] role="reveal"
# Less than 0.001, over millions of logits. The difference is only rounding: the two programs add the
# same numbers in different orders. Your six answers are a complete GPT-2.

# %% [markdown]
# Now let your code write. The model learned from the web, so its text can be false, biased or offensive.

# %%
gpt2_prompt = "The best way to learn a new language is"  # try your own
gpt2_prompt_ids = gpt2_tokenizer.encode(gpt2_prompt or "\n")
print(gpt2_tokenizer.decode(continuation(pretrained_gpt, gpt2_prompt_ids, 20, temperature=0.7)))

# %% [markdown]
# ## What the heads do
#
# **Predict first.** "Then Gremio met Tranio, and Grem" stops in the middle of a name. The tokens of
# "Gremio" are "G", "rem" and "io". Which earlier token should the last one attend to, to predict the next?

# %% folded="Plot: three of the 72 heads"
from .provided.pretrained import attention_maps


def show_pretrained_heads(text: str, heads: list[tuple[int, int]]) -> None:
    ids = torch.tensor(gpt2_tokenizer.encode(text))
    weights, tokens = attention_maps(pretrained_gpt, ids), [gpt2_tokenizer.decode([i]) for i in ids]
    maps = {f"block {block}, head {head}": weights[block, head] for block, head in heads}
    plot_attention_maps("Trained heads do different jobs", maps, tokens)
    best = continuation(pretrained_gpt, ids.tolist(), 1, temperature=0.001)[-1:]
    print(f"The most likely next token is {gpt2_tokenizer.decode(best)!r}")


name_sentence, chosen_heads = "Then Gremio met Tranio, and Grem", [(2, 11), (3, 10), (3, 4)]
show_pretrained_heads(name_sentence, chosen_heads)


# %% only="instructor" folded="The scores for the briefing's live demo"
def head_scores(ids: Tensor, block: int, head: int) -> list[list[float]]:
    layer, inputs = pretrained_gpt.blocks[block].attention, []
    hook = layer.register_forward_pre_hook(lambda _, args: inputs.append(args[0][0]))
    attention_maps(pretrained_gpt, ids)
    hook.remove()
    q, k = (linear(inputs[0]).chunk(layer.heads, -1)[head] for linear in (layer.query, layer.key))
    return list((q @ k.T / math.sqrt(layer.head_size)).double().round(decimals=2).tolist())


name_ids = torch.tensor(gpt2_tokenizer.encode(name_sentence))
checkpoint.record(
    map_tokens=[gpt2_tokenizer.decode([i]).strip() for i in name_ids],
    map_scores=[head_scores(name_ids, *head) for head in chosen_heads],
)

# %% [markdown] role="reveal"
# It should attend to the "io" that followed "rem" the first time, and the middle head does. It is an
# **induction head**: it looks for an earlier copy of the current token, and attends to the token after
# that. The left head attends to the previous token. The right head mostly attends to the first token,
# and so does the middle one when it finds no copy. A row must sum to 1, even when there is nothing to find.
#
# We chose these three because they are easy to read. Many of the others are not. A map shows where a head
# looks. It does not show how much the prediction depends on that head.

# %% [markdown]
# ## The same test characters
#
# The model's tokens are subwords, so its perplexity for each token cannot be compared with yours. As in
# Lab 4, add up the loss over the whole text, and divide by the number of *characters*. This cell takes a
# minute or two on a CPU.
#
# **Predict first.** This model has had no training on your training set. Will it beat the models that
# have?

# %%
from tqdm import tqdm


def subword_probabilities(text: str, before: str) -> tuple[Tensor, np.ndarray]:
    """The text's tokens, and the probability of each, from windows of 1,024 tokens."""
    ids, earlier = (torch.tensor(gpt2_tokenizer.encode(t, verbose=False)) for t in (text, before))
    context = min(64, len(earlier))
    bar = tqdm(desc="windows", total=math.ceil(len(ids) / (1025 - context)), mininterval=1)

    def count_window(*_: Any) -> None:
        bar.update()

    with bar, pretrained_gpt.register_forward_hook(count_window):
        return ids, window_probabilities(pretrained_gpt, ids, earlier, 1024, context, size=1)


test_subwords, test_subword_p = subword_probabilities(load_corpus().test, load_corpus().val)
pretrained_result = math.exp(-np.log(test_subword_p).sum() / len(load_corpus().test))
print(f"Test perplexity for each subword:   {perplexity_of(test_subword_p):.1f}")
print(f"Test perplexity for each character: {pretrained_result:.2f}")
checkpoint.record(pretrained_perplexity=pretrained_result)

# %% [markdown] role="reveal"
# It beats them all, with {{pretrained_perplexity:.2f}}. The same code gave about
# {{transformer_perplexity:.1f}} when you trained it yourself. So the architecture alone does not explain
# the result.

# %% [markdown]
# ## Has it seen the test set?
#
# Shakespeare's plays are on the web. If a test set was in a model's training data, the test has
# **contamination**, and the score may be too good. One sign is a long passage that the model has
# memorized. This cell finds the longest run of tokens that each get a probability above 0.5. It also tries a
# sentence that is on a great many web pages, to show what such a run looks like.

# %% folded="The longest runs that the model predicts"
from .provided.sequences import longest_confident_run, next_token_probabilities


def show_longest_run(name: str, ids: Tensor, probabilities: np.ndarray) -> int:
    run = longest_confident_run(probabilities)
    text = gpt2_tokenizer.decode(ids[run])
    print(f"{name}: {len(run)} tokens in a row, out of {len(ids):,}\n    {text!r}")
    return len(run)


licence_ids = torch.tensor(
    gpt2_tokenizer.encode(
        "This program is free software; you can redistribute it and/or modify it under the terms "
        "of the GNU General Public License as published by the Free Software Foundation; either "
        "version 2 of the License, or (at your option) any later version."
    )
)
licence_p = next_token_probabilities(pretrained_gpt, licence_ids)
checkpoint.record(
    longest_runs=[
        show_longest_run("A software licence", licence_ids[1:], licence_p),
        show_longest_run("The test set", test_subwords, test_subword_p),
    ]
)

# %% [markdown] role="reveal"
# The model has memorized part of the licence: it predicts {{longest_runs[0]}} tokens in a row. In the far
# longer test set, its longest run is only {{longest_runs[1]}} tokens. It is a speaker's name, which the
# model can copy from its context. So this check finds no memorized passage. That is weak evidence: a model
# can gain from a text that it has read and cannot repeat.

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** Someone reads your results and says: "DistilGPT2 beats
# the LSTM, so transformers are better than LSTMs." Give two reasons why this lab does not show that.
# Describe an experiment that would test the claim. How would you choose a test set that is free of
# contamination?

# %% [markdown] role="written" name="architecture_or_data"
# The two models differ in much more than their architecture. DistilGPT2 has hundreds of times as many
# parameters, far more training text and computation, a longer context, and subword tokens. The test plays
# may also be in its training data: finding no memorized passage does not rule that out. When both were
# trained on the same text in this course, the LSTM won, though it was also larger. A fair experiment
# trains both on the same corpus with the same tokenizer and the same budget, tunes each on the validation
# set, and uses several seeds. It should be repeated at several sizes, since the winner may change with
# the size. For a clean test set, use text that was written after the model's training data was collected,
# or that has never been published.

# %% [markdown]
# # Stretch: heads that copy (after class, 15 minutes)
#
# Reading 72 attention maps is slow, so measure them. Suppose that the token at position $i$ has occurred
# before. Call the position just *after* each earlier copy a **target** of $i$. In the sequence
# `A B C A`, the last position has one target: the position of `B`. A head's **induction score** is the
# weight that it gives to the targets, as a mean over the positions that have any.
#
# **Predict first.** The model reads 30 random tokens, and then the same 30 again. No training text had
# this sequence. How well will it predict the second copy?

# %% [markdown] role="hints"
# 1. The targets depend only on `ids`, so they are the same for every head. Loops are fast enough here.
# 2. For each position, list its targets. If there are none, go on to the next position. Otherwise, add up
#    each head's weights from that row, in those columns. At the end, take the mean of those sums.
# 3. `[j for j in range(1, i + 1) if ids[j - 1] == ids[i]]` lists the targets, and
#    `weights[:, i, targets].sum(dim=-1)` gives a sum for each head.

# %% role="answer" stretch=true
from .solutions import induction_scores


# %% folded="Plot: the induction score of every head"
def plot_induction_scores(ids: Tensor) -> float:
    blocks = attention_maps(pretrained_gpt, ids)
    scores = np.array([np.asarray(induction_scores(weights, ids)) for weights in blocks])
    title = (
        f"{(scores > 0.5).sum()} of the {scores.size} heads give most of their weight to the target"
    )
    ax = new_plot(title, "head", "block", (7, 3.4))
    plt.colorbar(ax.imshow(scores, cmap="Blues", vmin=0, vmax=1), label="induction score")
    ax.set_xticks(range(scores.shape[1]))
    plt.show()
    return float(scores.max())


repeated_ids = torch.tensor([1000 + 7919 * i**2 % 19_001 for i in range(1, 31)] * 2)
repeated_losses = -np.log(next_token_probabilities(pretrained_gpt, repeated_ids))
copy_losses = [float(repeated_losses[:29].mean()), float(repeated_losses[30:].mean())]
checkpoint.record(best_induction=plot_induction_scores(repeated_ids), copy_losses=copy_losses)
print("Mean loss in nats: {:.1f} on the first copy, {:.1f} on the second".format(*copy_losses))

# %% [markdown] role="reveal"
# Very well. The mean loss falls from {{copy_losses[0]:.1f}} nats to {{copy_losses[1]:.1f}}, although no
# parameter has changed. The model has used its context as you used the training text in Exercise 1: it
# looks up what followed this token before. The best head has a score of {{best_induction:.2f}}.
#
# The first block has no such head. To find a target, a head needs keys that say which token came *before*
# each position. An earlier block has to put that information there.

# %% [markdown]
# # The scoreboard (after class, 3 minutes)
#
# Here are the course's language models on the same test characters, with the figures of the reference solutions.
#
# {{scoreboard}}
#
# The last two rows are the same code. On one small corpus and in about a minute, a transformer is not the
# best choice. The pretrained one has the best score here, but it differs from the others in many ways.

# %%
checkpoint.summary()
