# ---
# jupyter:
#   lab:
#     title: Recurrent networks
#     slug: recurrent_networks
#     data: [shakespeare]
# ---

# %% [markdown]
# # Lab 7: Recurrent networks
#
# Lab 6's network saw six characters of context, and lost to Kneser-Ney. In class, you will build a
# network that has no fixed limit on its context: an **LSTM**. Then you will train it in PyTorch. Can
# it beat the best counting model, after about a minute of training? After class, you will write the parts of
# training that were provided.
#
# | when | part | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup, and tensors | | 4 |
# | | 1. The loss, and autograd | `sequence_loss` | 7 |
# | | 2. One recurrent step | `rnn_step` | 5 |
# | | 3. Unrolling | `unroll` | 8 |
# | | 4. The LSTM cell | `LSTMCell` | 13 |
# | | Training, and the test | | 7 |
# | | Written question 1 | a few sentences | 5 |
# | | **Total in class** | | **49** |
# | **After class** | The trained gates | | 4 |
# | | 5. Batches that carry a state | `make_batches`, `batch_loss` | 20 |
# | | 6. Gradient clipping | `clip_gradients` | 10 |
# | | The scoreboard, and written question 2 | a few sentences | 8 |
# | | **Total after class** | | **42** |
# | **Optional** | Stretch: AdamW | `adamw_step` | 12 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. Logs are natural logs, and no function changes its arguments. Write each
# part yourself: do not call PyTorch's recurrent layers, its clipping or its optimizers in an answer.
# The checkpoints do not enforce this rule. They test what your code does, and not how it is written.
#
# A CPU is enough. Training uses a GPU if there is one, but this lab has not been tested on one.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("unroll")` (or any other name) in a new cell.

# %% role="setup"
import math
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from IPython.display import display
from torch import Tensor, nn

from baselines.characters import device_of, load_characters, parameter_count
from baselines.measures import perplexity_of
from baselines.mixtures import best_mixing_weight, mixed_probabilities
from baselines.plots import COLOURS, new_plot
from baselines.training import TrainingRun, best_device
from grader.authoring import checkpoint
from notebooks.source.lab03.provided.models import kneser_ney_probabilities
from notebooks.source.lab03.provided.ngrams import load_ids
from notebooks.source.lab06.provided.network import new_network
from notebooks.source.lab06.solutions import backpropagate

from .provided.experiments import (
    Step,
    Update,
    fixed_random,
    random_embeddings,
    random_lstm,
    random_weights,
    rnn_with,
)
from .provided.model import continue_text, lstm_probabilities, stream_loss
from .solutions import State

# %% [markdown]
# Setup has imported `math`, `np`, `torch`, `Tensor`, `nn`, and `torch.nn.functional` as `F`.
#
# # Part A: PyTorch
#
# A **tensor** is PyTorch's array. Indexing, `@`, `.T`, `.shape`, `.reshape` and broadcasting work as
# in NumPy. An axis is called `dim`. The main difference is **autograd**: PyTorch records each
# operation on a tensor that has `requires_grad=True`. The record is the **computation graph**.
# `backward()` runs backpropagation on that graph, and puts the gradient in `.grad`.

# %%
example_tensor = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
(example_tensor**2).sum().backward()
print("The gradient of the sum of squares is twice the tensor:", example_tensor.grad)

# %% [markdown]
# ## Exercise 1: The loss, and autograd (7 minutes)
#
# With autograd, you write only the forward pass and the loss. The models of this lab read a batch of
# sequences, and predict the next symbol at *every* position. So their logits $z$ have three axes:
# batch, time and symbols. With $y_{bt}$ for the symbol that really came next, the loss is
#
# $$L = -\frac{1}{B \, T} \sum_{b=1}^{B} \sum_{t=1}^{T} \log \text{softmax}(z_{bt})_{y_{bt}}$$
#
# You may use `F.cross_entropy(logits, labels)`. It takes logits of shape (N, symbols) and labels of
# shape (N,). Training calls your function thousands of times, so use no loop over positions.
#
# **Predict first.** You compute a loss and call `backward()`. Then you do both again, on the same
# batch. What does `.grad` hold now: the same gradient, twice the gradient, or zeros?

# %% [markdown] role="hints"
# 1. The loss does not depend on which sequence a position belongs to. So a batch of sequences is
#    just one longer list of predictions.
# 2. Join the batch and time axes into one, in the logits and in the targets. Then let PyTorch find the
#    cross-entropy. It applies the softmax, the log and the mean itself.
# 3. `logits.reshape(-1, logits.shape[2])` has one row for each position. `targets.reshape(-1)` is in
#    the same order.

# %% role="answer"
from .solutions import sequence_loss


# %% [markdown] role="note"
# `F.cross_entropy` accepts three axes, but takes axis 1 for the classes. If time and symbols have the
# same size, that mistake raises no error. A softmax before it raises none either.

# %% [markdown]
# Here is Lab 6's network in PyTorch, with your loss. Does autograd agree with the gradients that you
# worked out by hand in that lab?


# %%
def lab6_logits(contexts: Tensor, net: dict[str, Tensor]) -> Tensor:
    x = net["E"][contexts].flatten(2)  # (batch, time, 6) -> (batch, time, 6 * dims)
    return torch.relu(x @ net["W1"].T + net["b1"]) @ net["W2"].T + net["b2"]


def compare_with_lab6(ids: Tensor, symbols: int) -> pd.DataFrame:
    """The norm of each parameter's gradient, on 64 characters."""
    arrays, windows = new_network(symbols, hidden=32), ids[:70].unfold(0, 7, 1)
    by_hand = backpropagate(windows[:, :6].numpy(), windows[:, 6].numpy(), arrays)
    norms = {"Lab 6, by hand": {name: np.linalg.norm(by_hand[name]) for name in arrays}}
    net = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
    for column in "after one backward()", "after two":
        sequence_loss(lab6_logits(windows[None, :, :6], net), windows[None, :, 6]).backward()
        norms[column] = {name: tensor.grad.norm().item() for name, tensor in net.items()}
    return pd.DataFrame(norms, dtype=float).rename_axis("norm of the gradient for")


char_corpus = load_characters()
display(compare_with_lab6(char_corpus.train, len(char_corpus.alphabet)).round(5))

# %% [markdown] role="reveal"
# The first `backward()` gives the gradients of Lab 6, and you wrote no backward pass. After the second,
# `.grad` holds twice the gradient: `backward()` *adds* to it. So a training loop must clear the
# gradients before every `backward()`, with `zero_grad()`.

# %% [markdown]
# # Part B: from an RNN to an LSTM
#
# ## Exercise 2: One recurrent step (5 minutes)
#
# A **recurrent neural network** (RNN) reads one symbol at a time. It keeps a vector $h$, the **hidden
# state**, as a summary of all that it has read. At each position, or **time step**, it makes a new state from the old one and
# from $x$, the embedding of the new symbol. For one sequence, unit $j$ of the new state is
#
# $$h'_j = \tanh\big(x \cdot (\text{row } j \text{ of } W_x) + h \cdot (\text{row } j \text{ of } W_h) + b_j\big)$$
#
# The function tanh keeps each number between −1 and 1. Every time step uses the same $W_x$, $W_h$ and $b$,
# so a longer context needs no more parameters. Your function takes a batch: `x` and `h` have a row
# for each sequence.
#
# **Predict first.** An untrained RNN reads two texts that differ only in their first character. So its
# two states differ. After 30 more characters, how much of that difference is left: about half, about
# a hundredth, or less than a thousandth?

# %% [markdown] role="hints"
# 1. This is Lab 6's hidden layer, with two inputs and another activation function.
# 2. Each matrix product must give a row for each sequence, and a column for each unit. The shapes tell
#    you what to transpose for `W_x`. `W_h` is square, but it needs the same treatment. Add the two
#    products and the bias, and apply tanh last.
# 3. `x @ W_x.T` is the first product, and `torch.tanh` works item by item.

# %% role="answer"
from .solutions import rnn_step


# %% folded="Plot: how long the state remembers the first character"
def state_differences(ids: Tensor) -> np.ndarray:
    """The distance between the states for two texts, as a share of the first distance."""
    texts = torch.stack([ids, ids])
    texts[1, 0] = (texts[0, 0] + 1) % len(char_corpus.alphabet)
    weights, h, distances = [w.double() for w in random_weights(64)], torch.zeros(2, 64), []
    for x in random_embeddings(texts).double().unbind(dim=1):
        h = rnn_step(x, h.double(), *weights)
        distances.append((h[0] - h[1]).norm().item())
    return np.array(distances) / distances[0]


difference_left = state_differences(char_corpus.val[:31])
ax = new_plot(
    f"After 30 characters, {difference_left[30]:.0e} of the difference is left",
    "characters read since the one that differs",
    "share left (log scale)",
    (7, 3.2),
)
ax.semilogy(difference_left, "o-", markersize=3)
plt.show()
checkpoint.record(log_difference=np.log10(difference_left[30]))

# %% [markdown] role="reveal"
# Less than a thousandth: about $10^{ {{log_difference:.0f}} }$. The plot is nearly a straight line on a log
# scale, so each time step keeps about the same share. The RNN has no fixed limit on its context. But with
# these weights, it forgets quickly. Training can change the weights. But Exercise 3 shows why it is
# hard for training to teach this RNN to remember.

# %% [markdown]
# ## Exercise 3: Unrolling (8 minutes)
#
# To read a sequence, call the function `step` once for each time step. Give each call
# the state from the call before. This is called **unrolling**:
#
# $$\text{state}_t = \text{step}(x_t, \text{state}_{t-1})$$
#
# The result is like a deep network with a layer for each time step. Backpropagation on it is called
# **backpropagation through time**, and autograd does it for you. To learn from a character that came
# 50 time steps earlier, the gradient must go back through 50 time steps.
#
# Your function must also work for the next exercise, whose state has two tensors. So a state is always
# a tuple, and $h$ is its first item. The type hints call it a `State`, and such a function a `Step`.
#
# **Predict first.** You measure the gradient that goes back 50 time steps. Then you make $W_h$ three times
# as large, so that the network forgets less. Will that gradient be too small, about right, or too large?

# %% [markdown] role="hints"
# 1. Time is axis 1 of `xs`. A plain `for x in xs` would loop over the batch.
# 2. Start an empty list. For each time step, give its inputs and the current state to `step`, and
#    let its result be the current state. Add that state's first item to the list. At the end, join the
#    list along a new axis, in the place where time belongs.
# 3. `state = step(xs[:, t], state)` in the loop, and `torch.stack(outputs, dim=1)` after it.

# %% role="answer"
from .solutions import unroll


# %% folded="Plot: the gradient through an RNN"
from .provided.experiments import gradient_by_distance


def plot_gradients(curves: dict[str, np.ndarray], title: str) -> list[float]:
    """Returns the log, in base 10, of each curve's last value."""
    ax = new_plot(title, "time steps back", "relative size of the gradient (log scale)")
    for (name, curve), style in zip(curves.items(), ["-", "--", "-.", ":"], strict=False):
        ax.semilogy(curve, style, label=name)
    ax.axhline(1, color="grey", linewidth=0.5)
    ax.legend()
    plt.show()
    return [math.log10(curve[-1]) for curve in curves.values()]


rnn_gradients = {
    f"RNN, $W_h$ × {scale}": gradient_by_distance(rnn_with(random_weights(64, scale)), parts=1)
    for scale in (1, 2, 3)
}
rnn_reach = plot_gradients(rnn_gradients, "The gradient shrinks or grows exponentially")
checkpoint.record(rnn_reach=rnn_reach)

# %% [markdown] role="reveal"
# Too large. With the first weights, 50 time steps multiply the gradient by about $10^{ {{rnn_reach[0]:.0f}} }$.
# This is a **vanishing gradient**: a distant character has almost no effect on learning. With three
# times the weights, the factor is about $10^{ {{rnn_reach[2]:.0f}} }$. This is an **exploding gradient**.
#
# Each time step back multiplies the gradient by $W_h$, and by the slope of tanh. A scale between 1 and 2
# would keep it steady. But training changes $W_h$, so it need not stay there.
#
# So training can hardly teach this RNN to remember. To learn that a distant character matters, it needs
# the gradient from that character, and that gradient has vanished.

# %% [markdown]
# ## Exercise 4: The LSTM cell (13 minutes)
#
# The **long short-term memory** (LSTM) adds a second vector, the **cell state** $c$. The old $c$ reaches
# the new $c$ without passing through a matrix or a tanh. Three **gates** control it. A gate is a vector
# of numbers between 0 and 1, made by the sigmoid $\sigma$.
#
# One linear layer reads $x$, and another reads the old $h$. Add their outputs, and cut the sum into four
# equal blocks of columns:
#
# | block | name | activation function | what it decides |
# |---|---|---|---|
# | first | input gate $i$ | $\sigma$ | how much to write |
# | second | forget gate $f$ | $\sigma$ | how much of the old $c$ to *keep* |
# | third | candidate $g$ | tanh | what to write |
# | fourth | output gate $o$ | $\sigma$ | how much of $c$ to show |
#
# After those activation functions, and with $\odot$ for multiplying item by item:
#
# $$c' = f \odot c + i \odot g, \qquad h' = o \odot \tanh(c')$$
#
# Write it as an `nn.Module`, PyTorch's class for a layer or a model. `__init__` makes the layers, and
# `forward` uses them. `nn.Linear(inputs, outputs)` makes a layer with random weights and a bias, and
# `layer(x)` applies it. When you assign a layer to an attribute of `self`, PyTorch finds its parameters.
#
# **Predict first.** With random weights and a bias of 0, the forget gate is about 0.5. Will this LSTM's
# gradient survive 50 time steps? What if the forget gate's bias is 3, so that the gate is about 0.95?

# %% [markdown] role="hints"
# 1. `__init__` needs only the two layers. In `forward`, write down the shape of their sum first.
# 2. A linear layer has a keyword that turns off its bias. In `forward`, unpack the state. Apply each
#    layer to its own input, and add. Cut the columns into four, and give each block its activation
#    function. Compute the new c first, because the new h needs it.
# 3. `nn.Linear(hidden, 4 * hidden, bias=False)` is the second layer. `i, f, g, o = total.chunk(4, dim=1)`
#    cuts the sum, and `torch.sigmoid` makes a gate.

# %% role="answer" points={"__init__": 1, "forward": 2}
from .solutions import LSTMCell


# %% [markdown] role="note"
# Any order of the four blocks would train equally well. The order matters when weights are copied from
# another implementation, as they are below. This is PyTorch's order.

# %% folded="Plot: the gradient through an LSTM"
lstm_gradients = {"RNN": rnn_gradients["RNN, $W_h$ × 1"]} | {
    f"LSTM, forget bias {bias}": gradient_by_distance(random_lstm(bias), parts=2)
    for bias in (0, 1, 3)
}
lstm_reach = plot_gradients(lstm_gradients, "A forget gate near 1 keeps the gradient")
checkpoint.record(lstm_reach=lstm_reach[1:])

# %% [markdown] role="reveal"
# With a bias of 0, it vanishes almost as fast as the RNN's: to about $10^{ {{lstm_reach[0]:.0f}} }$. With a
# bias of 3, it keeps nearly its whole size. Along the cell state, each time step back multiplies the gradient
# only by $f$. So gates do not guarantee a long memory. They let the network *choose* one, for each unit
# and at each character.

# %% [markdown]
# # Part C: training (7 minutes)
#
# The language model has an embedding layer, an LSTM and an output layer. Before the output layer,
# `nn.LayerNorm` rescales each $h$, which makes training faster here. (You will build it in Lab 8.)
#
# The model uses `nn.LSTM`, which does the work of your `LSTMCell` and your `unroll` in optimized code.
# First, check that they compute the same thing.

# %%
from .provided.model import CharacterLSTM, cell_like


def gap_from_pytorch(model: CharacterLSTM, ids: Tensor) -> float:
    with torch.no_grad():
        xs, zeros = model.embedding(ids), torch.zeros(len(ids), model.lstm.hidden_size)
        yours, _ = unroll(cell_like(model.lstm), xs, (zeros, zeros))
        return float((yours - model.lstm(xs)[0]).abs().max())


untrained_lstm = CharacterLSTM(len(char_corpus.alphabet))
pytorch_gap = gap_from_pytorch(untrained_lstm, char_corpus.val[:400].reshape(4, 100))
print(f"The model has {parameter_count(untrained_lstm):,} parameters.")
print(f"Largest difference between your LSTM and PyTorch's, over 100 time steps: {pytorch_gap:.0e}")
checkpoint.record(lstm_size=parameter_count(untrained_lstm), pytorch_gap=pytorch_gap)

# %% [markdown]
# Only rounding separates them. Now score the model to beat: Lab 3's modified Kneser-Ney, on 7-grams.

# %%
print("Counting…")
kneser_ney_val, kneser_ney_test = kneser_ney_probabilities(7)
print(f"Kneser-Ney's validation perplexity: {perplexity_of(kneser_ney_val):.2f}")
checkpoint.record(val_counts=perplexity_of(kneser_ney_val))

# %% [markdown]
# A **training step** updates the parameters once. It does this:
#
# ```python
# model.zero_grad()                                  # clear the old gradients
# loss = sequence_loss(model(inputs), targets)       # the forward pass on a batch
# loss.backward()                                    # autograd
# nn.utils.clip_grad_norm_(model.parameters(), 1.0)  # limit their size: Exercise 6
# optimizer.step()                                   # AdamW changes the parameters: the stretch
# ```
#
# The hyperparameters were chosen on the validation set, and the learning rate decays to 0. The next cell makes a new, untrained run, and
# the cell after it trains. You can stop that one, and run it again to continue from the same training step.
# It takes a minute or a few, depending on the computer. While you wait, start written question 1, below.
#
# **Predict first.** Lab 6's network lost to Kneser-Ney. Will the LSTM win? If it does, will mixing the
# two still help?

# %%
from .provided.model import new_lstm_run

lstm_run = new_lstm_run(steps=2700)
print(f"Ready to train for {lstm_run.steps:,} steps on the device: {device_of(lstm_run.model)}")

# %%
trained_lstm = lstm_run.finish(lambda: perplexity_of(lstm_probabilities(lstm_run.model, "val")), 8)
checkpoint.record(lstm_seconds=round(lstm_run.seconds, 1))

# %% folded="Plot: the learning curve"
lstm_score, kneser_ney_score = lstm_run.scores[lstm_run.steps], perplexity_of(kneser_ney_val)
ax = new_plot(
    f"On validation the LSTM reaches {lstm_score:.2f}; Kneser-Ney has {kneser_ney_score:.2f}",
    "training step",
    "perplexity",
)
ax.plot(list(lstm_run.scores), list(lstm_run.scores.values()), "o-", label="LSTM, validation")
recent_losses = [np.mean(lstm_run.losses[:step][-100:]) for step in lstm_run.scores]
ax.plot(list(lstm_run.scores), np.exp(recent_losses), "s--", label="LSTM, last 100 batches")
ax.axhline(kneser_ney_score, color="black", linestyle=":", label="Kneser-Ney, validation")
ax.legend()
plt.show()
checkpoint.record(val_lstm=lstm_score)

# %% [markdown]
# The model does better on its training text than on new text, so it is a little overconfident. Lab 5's
# temperature scaling helps: divide the logits by a number above 1. Choose that temperature, and then the
# mixture's weight, on the validation set. Then use the test set, once.

# %%
tempered_val = {T: lstm_probabilities(trained_lstm, "val", T) for T in (1.0, 1.05, 1.1, 1.15)}
lstm_temperature = min(tempered_val, key=lambda T: perplexity_of(tempered_val[T]))
lstm_weight = best_mixing_weight(tempered_val[lstm_temperature], kneser_ney_val)
lstm_test = lstm_probabilities(trained_lstm, "test", lstm_temperature)
test_results = {
    "Kneser-Ney": perplexity_of(kneser_ney_test),
    "LSTM": perplexity_of(lstm_test),
    "mixture": perplexity_of(mixed_probabilities(lstm_test, kneser_ney_test, lstm_weight)),
}
print(
    f"The temperature is {lstm_temperature}. The mixture gives the LSTM a weight of {lstm_weight}."
)
display(pd.DataFrame({"test perplexity": test_results}).round(2))
checkpoint.record(
    lstm_temperature=lstm_temperature,
    lstm_weight=lstm_weight,
    counts_perplexity=test_results["Kneser-Ney"],
    lstm_perplexity=test_results["LSTM"],
    mixed_perplexity=test_results["mixture"],
)

# %% [markdown] role="reveal"
# It wins: about **{{lstm_perplexity:.2f}}** on the test set, against {{counts_perplexity:.2f}}. It is the
# first single model of the course to beat Kneser-Ney. It passes Kneser-Ney only near the end of
# the run, when the learning rate is low.
#
# Mixing still helps, and gives about **{{mixed_perplexity:.2f}}**. The two models still make different
# errors. Your figures may differ a little from these, since training magnifies differences in rounding.

# %%
print(continue_text(trained_lstm, "ROMEO:\n", length=400, seed=0))  # try your own start

# %% [markdown]
# **Written question 1 (5 minutes).** Use the two plots of gradients. Why does the RNN's gradient vanish
# or explode, and why does a forget gate near 1 prevent the vanishing? Then suppose that every forget
# gate were fixed at exactly 1. What would go wrong on a text of a million characters?

# %% [markdown] role="written" name="why_gates"
# In the RNN, each time step back multiplies the gradient by $W_h$ and by the slope of tanh. Fifty similar
# factors give an exponential: it vanishes if they are below 1, and explodes if they are above. Along the
# LSTM's cell state the factor is only $f$, so with $f$ near 1 the product stays near 1. With $f$ fixed at
# 1, a unit could not erase its value in one time step. It could only add to it. Old information, such as an
# earlier speaker's name, would stay. The cell state could also grow without limit, and then
# $\tanh(c)$ would stay at −1 or 1, and show nothing new.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# # Part D: inside the training run
#
# ## The trained gates (after class, 4 minutes)
#
# This cell puts the trained weights into your `LSTMCell`, and reads some validation text. Each row of
# the plot is one unit's forget gate.
#
# **Predict first.** A forget gate near 1 keeps the gradient. Has training moved most of them near 1?


# %% folded="Plot: the forget gates over time"
def forget_gates(model: CharacterLSTM, ids: Tensor) -> np.ndarray:
    """A row for each unit, in order of its mean, and a column for each character."""
    cell, zeros = cell_like(model.lstm), torch.zeros(1, model.lstm.hidden_size)
    with torch.no_grad():
        xs = model.embedding.weight.cpu()[ids[None]]
        before = torch.cat([zeros, unroll(cell, xs, (zeros, zeros))[0][0, :-1]])
        blocks = cell.from_input(xs[0]) + cell.from_hidden(before)
    gates = blocks.chunk(4, dim=1)[1].sigmoid().T
    return np.asarray(gates[gates.mean(dim=1).argsort(descending=True)].numpy())


def plot_forget_gates(gates: np.ndarray, ids: Tensor) -> None:
    title = "The forget gates differ between units, and change with the text"
    ax = new_plot(title, "character (¶ is a new line)", "unit, in order of mean gate", (9, 4.2))
    image = ax.imshow(gates, aspect="auto", cmap="cividis", vmin=0, vmax=1, interpolation="nearest")
    labels = [char_corpus.alphabet[i].replace("\n", "¶") for i in ids]
    ax.set_xticks(range(len(ids)), labels, family="monospace", fontsize=9)
    plt.colorbar(image, label="forget gate: the share that is kept")
    plt.show()


trained_gates = forget_gates(trained_lstm, char_corpus.val[:2000])
plot_forget_gates(trained_gates[:, -70:], char_corpus.val[1930:2000])
gate_shares = [float(np.mean(trained_gates < 0.1)), float(np.mean(trained_gates > 0.9))]
print(
    "Of all the gate values, {:.0%} are below 0.1, and {:.0%} are above 0.9.".format(*gate_shares)
)
checkpoint.record(gate_shares=gate_shares)

# %% [markdown] role="reveal"
# No. Only about {{gate_shares[1]:.0%}} of the values are above 0.9, and about {{gate_shares[0]:.0%}} are
# below 0.1. A few units, at the top of the plot, keep most of their value. Most keep less than
# half of it at an average time step. That suits the task: the nearest characters say the most about the next one.

# %% [markdown]
# ## Exercise 5: Batches that carry a state (after class, 20 minutes)
#
# Unrolling a million characters would give one update for each epoch, and a very large graph. So
# training cuts the text into short pieces. Each piece starts from the state in which the piece before
# it ended, but the gradient stops at the cut. This is **truncated backpropagation through time**.
#
# A batch holds several pieces. So first cut the text into `batch_size` long **streams**, one for each
# row. Each batch takes the next `length` characters of every stream. For the text `abcdefghijklmn`,
# with `batch_size` 2 and `length` 3, the streams are `abcdef` and `ghijkl`:
#
# | | inputs of batch 0 | targets | inputs of batch 1 | targets |
# |---|---|---|---|---|
# | row 0 | `abc` | `bcd` | `def` | `efg` |
# | row 1 | `ghi` | `hij` | `jkl` | `klm` |
#
# The last character, `n`, is not used. In your function, `steps` is the number of batches: here, 2.

# %% [markdown] role="hints"
# 1. First find the inputs. For the targets, do the same, but start one character later.
# 2. The last ID cannot be an input. Count how many whole batches the others fill, and drop the spare
#    IDs. Arrange the rest by stream, then by batch, then by position. Finally, swap two axes so that the
#    axis of size `steps` comes first.
# 3. `ids[:used].reshape(batch_size, steps, length).transpose(0, 1)`

# %% role="answer"
from .solutions import make_batches


# %% [markdown]
# Now pass the state from one batch to the next. This cell does it in the obvious way, and fails.


# %%
def train_without_detaching(model: CharacterLSTM, ids: Tensor) -> None:
    optimizer, state = torch.optim.SGD(model.parameters(), lr=0.1), None
    for step, (inputs, targets) in enumerate(zip(*make_batches(ids, 2, 20), strict=True)):
        print(f"Batch {step}:", ["".join(char_corpus.alphabet[i] for i in row) for row in inputs])
        model.zero_grad()
        logits, state = model.read(inputs, state)
        try:
            sequence_loss(logits, targets).backward()
        except RuntimeError as error:
            print("PyTorch refuses:", str(error).split(" (")[0])
            return
        optimizer.step()


train_without_detaching(CharacterLSTM(len(char_corpus.alphabet)), char_corpus.train[:1000])

# %% [markdown]
# The state still belongs to the graph of batch 0. So the second `backward()` tries to go back into that
# graph, which PyTorch has already freed. `tensor.detach()` returns a tensor with the same values and no
# graph. Write `batch_loss`, which gives one batch's loss, and makes that cut. Its argument `read` runs the
# model, as `model.read` does above. You may call your `sequence_loss`.
#
# **Predict first.** A simpler fix is to start every piece from a state of zeros. You score the trained
# model on the validation set in that way, with pieces of 16 characters. Will it still beat Kneser-Ney?

# %% [markdown] role="hints"
# 1. The loss needs its graph, and the new state must lose its graph.
# 2. Read the inputs from the state that you were given. Find the loss from the logits and the targets.
#    The new state is a tuple, which cannot be detached as a whole: detach each of its tensors.
# 3. `logits, (h, c) = read(inputs, state)`, and the state to return is `(h.detach(), c.detach())`.

# %% role="answer"
from .solutions import batch_loss


# %% [markdown] role="note"
# PyTorch's message suggests `retain_graph=True`. That is the wrong fix here: each training step would go back
# through all the earlier batches, whose weights the optimizer has changed since.


# %% folded="Plot: carrying the state, or starting from zeros"
def perplexity_in_pieces(model: CharacterLSTM, length: int, carry: bool) -> float:
    """On the validation text, cut so that every length scores the same characters."""
    ids = char_corpus.val.to(device_of(model))
    ids = ids[: (len(ids) - 1) // 1024 * 1024 + 1]
    zeros = torch.zeros(1, 16, model.lstm.hidden_size, device=ids.device)
    state, losses = (zeros, zeros), []
    with torch.no_grad():
        for inputs, targets in zip(*make_batches(ids, 16, length), strict=True):
            batch = inputs.to(ids.device), targets.to(ids.device)
            loss, state = batch_loss(model.read, *batch, tuple(state) if carry else (zeros, zeros))
            losses.append(loss.item())
    return math.exp(np.mean(losses))


piece_lengths = [8, 16, 32, 64]
from_zeros = [perplexity_in_pieces(trained_lstm, length, False) for length in piece_lengths]
carried_state = [perplexity_in_pieces(trained_lstm, length, True) for length in piece_lengths]
ax = new_plot(
    "With the state carried, the length of a piece makes no difference",
    "characters in a piece",
    "validation perplexity",
)
ax.plot(piece_lengths, from_zeros, "s--", color=COLOURS[1], label="each piece starts from zeros")
ax.plot(piece_lengths, carried_state, "o-", color=COLOURS[0], label="the state is carried")
ax.axhline(perplexity_of(kneser_ney_val), color="black", linestyle=":", label="Kneser-Ney")
ax.set_xticks(piece_lengths)
ax.legend()
plt.show()
checkpoint.record(from_zeros=from_zeros[1], carried_state=carried_state[1])

# %% [markdown] role="reveal"
# No. On validation, and from zeros, pieces of 16 give about {{from_zeros:.1f}}, and Kneser-Ney has {{val_counts:.1f}}. The
# first characters of each piece have almost no context. Also, this model almost never saw a state of
# zeros in training. With the state carried, every length gives the same result, about
# {{carried_state:.1f}}. The cut stops the gradient, but not the information in the state.

# %% [markdown]
# ## Exercise 6: Gradient clipping (after class, 10 minutes)
#
# Gates help with vanishing gradients, but a gradient can still explode. One very large gradient makes
# one very large update, which can undo all the training before it. **Gradient clipping** limits the update.
# Treat the gradients of all the parameters as one long vector $g$, with norm $\lVert g \rVert$. If that
# is above a limit $\tau$, make it shorter:
#
# $$g' = g \cdot \frac{\tau}{\lVert g \rVert} \quad \text{if } \lVert g \rVert > \tau, \qquad
# g' = g \quad \text{otherwise}$$
#
# Every number is multiplied by the same factor, so the direction of the update does not change.
#
# **Predict first.** You train a small RNN by plain SGD, with a high learning rate. A usual gradient has a
# norm near 0.5. Without clipping, how large will the largest be: about 1, about 10, or above 100?

# %% [markdown] role="hints"
# 1. There is one norm for the whole list, and not one for each tensor.
# 2. Add up the squares of all the numbers in all the tensors, and take the square root. Choose one
#    factor: 1 if that norm is small enough, which includes a norm of 0. Build a new list with it.
# 3. `norm = math.sqrt(sum(g.square().sum() for g in gradients))`

# %% role="answer"
from .solutions import clip_gradients


# %% folded="Plot: training with clipping, and without"
from .provided.experiments import train_small_rnn


def train_by_sgd(ids: Tensor, max_norm: float | None) -> tuple[list[float], list[float]]:
    """The loss at each training step, and the norm of each gradient before any clipping."""
    norms = []

    def update(parameters: list[Tensor], gradients: list[Tensor]) -> list[Tensor]:
        norms.append(torch.cat([g.flatten() for g in gradients]).double().norm().item())
        gradients = clip_gradients(gradients, max_norm) if max_norm else gradients
        return [p - 4 * g for p, g in zip(parameters, gradients, strict=True)]

    return train_small_rnn(update, ids), norms


unclipped_losses, unclipped_norms = train_by_sgd(char_corpus.train, max_norm=None)
clipped_losses, clipped_norms = train_by_sgd(char_corpus.train, max_norm=0.5)
ax = new_plot("Clipping keeps training stable", "training step", "loss on the batch (nats)")
ax.plot(unclipped_losses, "--", color=COLOURS[1], label="no clipping")
ax.plot(clipped_losses, color=COLOURS[0], label="clipped at 0.5")
ax.set_ylim(0, 15)
ax.legend()
plt.show()
print(f"Largest norm in the run with no clipping: {max(unclipped_norms):,.0f}")
print(f"Largest norm in the clipped run, measured before clipping: {max(clipped_norms):.1f}")
checkpoint.record(exploded=max(unclipped_norms) > 100, clipped_loss=np.mean(clipped_losses[-20:]))

# %% [markdown] role="reveal"
# Above 100. A large update moves $W_h$ to where the gradient explodes, and that causes a larger update. The
# loss rises above its first value. With clipping, the same learning rate reaches a loss of about
# {{clipped_loss:.1f}}. A lower learning rate would also be stable here. Clipping lets you keep a high
# one, because no update can be larger than the limit allows.

# %% [markdown]
# # Stretch: AdamW (after class, 12 minutes)
#
# Your LSTM was trained by **AdamW**, with constants that were tuned for it. Like Lab 6's Adam, it keeps two running means for each parameter
# $w$: one of its gradient $g$, and one of the square. With PyTorch's default constants:
#
# $$m' = 0.9 \, m + 0.1 \, g, \qquad v' = 0.999 \, v + 0.001 \, g^2$$
#
# Both start at 0, so at first they are too small. **Bias correction** repairs that, at training step $t$:
#
# $$\hat{m} = \frac{m'}{1 - 0.9^t}, \qquad \hat{v} = \frac{v'}{1 - 0.999^t}$$
#
# **Weight decay** is regularization: it shrinks each parameter a little at every training step. With a learning
# rate $\eta$ and a weight decay $\lambda$:
#
# $$w' = w - \eta \, \lambda \, w - \eta \, \frac{\hat{m}}{\sqrt{\hat{v}} + 10^{-8}}$$
#
# **Predict first.** On the first training step, with no weight decay, one parameter has a gradient of 0.001 and
# another of 1,000. How many times as far does the second one move?

# %% [markdown] role="hints"
# 1. Every operation is item by item, so the equations work on whole tensors.
# 2. Compute the two new means. Put their corrected values in two more variables, since you must return
#    the uncorrected ones. Then subtract two terms from the old w: its decay, and the update.
# 3. `m_hat = m / (1 - 0.9**t)`, and the update is `rate * m_hat / (v_hat.sqrt() + 1e-8)`.

# %% role="answer" stretch=true
from .solutions import adamw_step


# %%
def adamw_update(rate: float, decay: float) -> Update:
    """An update that keeps (m, v, t) for each parameter."""
    kept: dict[int, tuple[Tensor, Tensor, int]] = {}

    def update(parameters: list[Tensor], gradients: list[Tensor]) -> list[Tensor]:
        moved = []
        for i, (w, g) in enumerate(zip(parameters, gradients, strict=True)):
            m, v, t = kept.get(i, (0 * w, 0 * w, 0))
            w, m, v = adamw_step(w, g, m, v, t + 1, rate, decay)
            kept[i] = m, v, t + 1
            moved.append(w)
        return moved

    return update


first_moves = adamw_update(0.01, 0)([torch.zeros(2)], [torch.tensor([0.001, 1000.0])])[0]
print("With a learning rate of 0.01, the two parameters move by", first_moves)
adamw_losses = train_small_rnn(adamw_update(0.02, 0.1), char_corpus.train)
ax = new_plot(
    "AdamW trains the same RNN with no clipping", "training step", "loss on the batch (nats)"
)
ax.plot(clipped_losses, "--", color=COLOURS[1], label="SGD, clipped")
ax.plot(adamw_losses, color=COLOURS[0], label="your AdamW, not clipped")
ax.legend()
plt.show()
checkpoint.record(adamw_loss=np.mean(adamw_losses[-20:]))

# %% [markdown] role="reveal"
# They move the same distance: the learning rate. On the first step $\hat{m} = g$ and $\hat{v} = g^2$, so
# only the sign of the gradient is left. Later steps also divide by the gradient's recent size, so one
# learning rate suits parameters whose gradients are very different. On the small RNN, AdamW reaches a
# loss of about {{adamw_loss:.1f}}.

# %% only="instructor"
from .provided.counting import counting_costs

stored_counts, counting_seconds = counting_costs()
display(pd.DataFrame({"stored counts": stored_counts, "seconds": counting_seconds}))
checkpoint.record(stored_counts=stored_counts, counting_seconds=counting_seconds)

# %% [markdown]
# # The scoreboard (after class, 8 minutes)
#
# Here are the character models of the course so far, on *{{shakespeare.title}}*.
#
# {{scoreboard}}
#
# **Written question 2.** A colleague reads this table, and says: "The LSTM wins, so counting is no longer
# useful." Use the table to give one argument for that view, and two against it. Then name one thing
# that the table does not measure, and that could change your choice for a phone's keyboard.

# %% [markdown] role="written" name="is_counting_obsolete"
# For: the LSTM has a lower perplexity than the best counting model, and stores fewer numbers. Against:
# it needs many times as long to train, and the mixture with Kneser-Ney is better than the LSTM alone, so
# the counts still add something. The table does not measure the time or energy for each prediction, how
# easily a model learns a user's new words, or the keystrokes that it saves (Lab 4). It also shows only
# one small corpus. Any one of these, with a reason, is a good answer.

# %%
checkpoint.summary()
