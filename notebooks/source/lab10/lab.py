# ---
# jupyter:
#   lab:
#     title: Pretraining and fine-tuning
#     slug: pretraining_and_fine_tuning
#     data: [reviews, minilm]
# ---

# %% [markdown]
# # Lab 10: Pretraining and fine-tuning
#
# Text is cheap, but labels are expensive: someone has to read each document. A pretrained model has
# already learned from a great deal of text. How many labels does that save?
#
# In class, you will write the task that pretrains such a model. Then you will write two small layers
# that turn it into a classifier. After class, you will train them, and compare the result with TF-IDF.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | 1. Padding a batch | `pad_batch` | 7 |
# | | 2. Masking tokens | `mask_tokens` | 10 |
# | | 3. The masked loss | `masked_loss` | 8 |
# | | Written question 1 | a few sentences | 4 |
# | | 4. A classification head | `ClassificationHead.forward` | 6 |
# | | 5. A LoRA layer | `LoRALinear.__init__` and `forward` | 12 |
# | | **Total in class** | | **50** |
# | **After class** | What is pretraining worth? | | 10 |
# | | Fine-tuning with your layer | | 8 |
# | | 6. Merging | `merge_lora` | 8 |
# | | Written question 2 | a few sentences | 7 |
# | | The scoreboard | | 2 |
# | | **Total after class** | | **35** |
# | **Optional** | Stretch: how much rank is needed? | `low_rank_factors` | 12 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. Your functions must not change their arguments, unless the docstring says
# so. You may use any function of PyTorch, but not the libraries `transformers` and `peft`.
#
# A CPU is enough. The code uses a GPU if there is one, but it has not been tested on one. The lab
# downloads two models, of {{minilm.megabytes}} MB and {{distilbert.megabytes}} MB. The **checkpoint**
# under each exercise is a cell that tests your code. You can pass every checkpoint without the
# models.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("pad_batch")` (or any other name) in a new cell.

# %% role="setup"
import copy
import math
import time
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from tqdm import tqdm

from baselines.characters import parameter_count
from baselines.classifiers import parameters_of, small_samples
from baselines.intervals import mean_interval
from baselines.plots import new_plot, plot_intervals
from baselines.pretrained import load_minilm
from baselines.topics import load_topics
from baselines.training import TrainingRun
from grader.authoring import checkpoint
from notebooks.source.lab05.provided.experiments import product_numbers

from .provided.comparing import first_rows, plot_bars, tfidf_predictions
from .provided.masking import OTHER_TEXTS, load_distilbert

# %% [markdown]
# Setup has imported `copy`, `math`, `np`, `torch`, `nn`, `Tensor`, and `F` for `torch.nn.functional`.
#
# The task is Lab 1's: to classify *{{reviews.title}}*. {{reviews.about}}
#
# # Part A: pretraining an encoder
#
# Lab 8's GPT could not look ahead. A classifier may read the whole text, so this lab uses an
# **encoder**: a transformer with no causal mask. It returns a vector for each position, which depends
# on the tokens on both sides. The best-known encoder is **BERT**. Its tokenizer starts each text with
# the special token `[CLS]`, and ends it with `[SEP]`.
#
# Our encoder is [{{minilm.title}}](https://huggingface.co/{{minilm.model}}), or **MiniLM** for short
# ({{minilm.credit}}; licence {{minilm.licence}}). It has 6 blocks and 384 dimensions.
#
# ## Exercise 1: Padding a batch (7 minutes)
#
# Texts have different lengths, but the rows of a tensor must have one length. So you add **padding** to
# the shorter texts: copies of a special token. A **padding mask** says which positions are real. For
# text $b$, which has $n_b$ tokens:
#
# $$\text{mask}_{b,i} = (i < n_b)$$
#
# The encoder gives this mask to its attention, as you gave it the causal mask in Lab 8.
#
# **Predict first.** A short text is in a batch with a long one. You pad it, but you forget to give the
# mask to the model. Do you get an error, the same vectors, or different vectors?

# %% [markdown] role="hints"
# 1. Both results depend on two numbers for each row: its own length, and the longest length.
# 2. Find the longest length. For each sequence, make a new list with the missing number of pad IDs at
#    its end. Make its row of the mask from its length, and not from its IDs. Turn both lists of rows
#    into tensors.
# 3. `sequence + [pad_id] * (longest - len(sequence))` is a row of `ids`. `torch.tensor` chooses the
#    right dtype for a list of integers, and for a list of True and False.

# %% role="answer"
from .solutions import pad_batch

# %% [markdown] role="note"
# `ids != pad_id` works with this tokenizer. It fails for models that use their end-of-text token as
# padding, as GPT-2 often does: the real end of the text is then masked too.

# %% [markdown]
# This cell downloads MiniLM. It compares a text's `[CLS]` vector in a batch with its vector alone. It
# also measures how much of a batch is padding. The training set is already in a shuffled order.

# %% folded="MiniLM on a padded batch"
from .provided.caching import batches_by_length, encoder_output


def token_ids(texts: list[str]) -> list[list[int]]:
    """A text with more than 160 tokens loses its end."""
    return list(tokenizer(texts, truncation=True, max_length=160)["input_ids"])


def similarity_to_alone(short: str, long: str) -> list[float]:
    """The cosine similarity of the short text's vectors: without the mask, and with it."""
    sequences = token_ids([short, long])
    ids = pad_batch(sequences, tokenizer.pad_token_id)[0]
    print(*tokenizer.convert_ids_to_tokens(ids[0, :12].tolist()), "...\n")
    alone = encoder_output(encoder, sequences[:1])[0, 0]
    unmasked = encoder(input_ids=ids.to(encoder.device), attention_mask=None).last_hidden_state
    vectors = unmasked[0, 0].cpu(), encoder_output(encoder, sequences)[0, 0]
    return [F.cosine_similarity(alone, vector, dim=0).item() for vector in vectors]


def padding_share(sequences: list[list[int]], batches: Any) -> float:
    masks = [pad_batch([sequences[row] for row in rows], 0)[1] for rows in batches]
    return 1 - sum(int(mask.sum()) for mask in masks) / sum(mask.numel() for mask in masks)


topics = load_topics()
encoder, tokenizer = load_minilm()
train_ids = token_ids(topics.train.texts)
padded_similarity = similarity_to_alone("These jeans are too long.", "I love it. " * 20)
print("Cosine similarity to the vector of the text alone")
print("    without the mask: {:.3f}\n    with your mask:   {:.3f}".format(*padded_similarity))
some_ids = train_ids[:1600]
unsorted_batches = torch.arange(len(some_ids)).split(16)  # load_topics has shuffled the texts
padding_shares = [
    padding_share(some_ids, batches)
    for batches in (unsorted_batches, batches_by_length(some_ids, 16))
]
print("Share of the positions that are padding, in batches of 16")
print("    in random order:  {:.1%}\n    sorted by length: {:.1%}".format(*padding_shares))
checkpoint.record(padded_similarity=padded_similarity, padding_shares=padding_shares)

# %% [markdown] role="reveal"
# You get different vectors, and no error. Without the mask, the real tokens attend to the padding, and
# the similarity falls to {{padded_similarity[0]:.2f}}. A text's prediction would then depend on the other
# texts in its batch. With your mask, the vector does not change.
#
# Padding still takes time to compute. In random batches it fills {{padding_shares[0]:.0%}} of the
# positions. So the rest of this lab puts texts of similar length together.

# %% [markdown]
# ## Exercise 2: Masking tokens (10 minutes)
#
# An encoder sees the next token, so predicting that token would teach it nothing. **Masked language
# modelling** hides some tokens, and asks the model for them. The text supplies its own labels.
#
# Two words have a new meaning here. To *mask* a token is to hide it, which has nothing to do with the
# padding mask. And in Part A, a *label* is the token to predict, and not the class of a document.
#
# BERT chooses 15% of the tokens. It replaces most of those by the special token `[MASK]`. But `[MASK]`
# never occurs when the model is used later. So some chosen tokens become a random token, and some stay as
# they are. The model cannot be sure which positions will be scored.
#
# Each position gets a **draw** $u$, a random number between 0 and 1. With a rate of $p$:
#
# | draw | input | label |
# |---|---|---|
# | $u < 0.8\,p$ | `[MASK]` | the original token |
# | $0.8\,p < u < 0.9\,p$ | a random token | the original token |
# | $0.9\,p < u < p$ | the original token | the original token |
# | $p < u$ | the original token | −100 |
#
# In PyTorch, the label −100 means "do not score this position". Special tokens are never chosen. The
# random numbers are arguments of your function, so that its results can be repeated.
#
# **Predict first.** Use the table: of 1,000 ordinary tokens, about how many become `[MASK]`, and how
# many have a label? Then guess: will a random token from the vocabulary usually fit its sentence, or
# will it be easy to notice?

# %% [markdown] role="hints"
# 1. First make one boolean tensor that says which positions are chosen. Both results use it. On
#    tensors, write `&` and `~` in place of `and` and `not`, and put each comparison in brackets.
# 2. A position is chosen if its draw is small enough and its ID is not special. The labels are the IDs
#    there, and -100 elsewhere. For the inputs, start from the IDs, and replace two groups of chosen
#    positions. Do not write into `ids`.
# 3. `torch.isin(ids, torch.tensor(special_ids))` finds the special tokens. `torch.where(condition, a, b)`
#    makes a new tensor, with `a` where the condition is True and `b` elsewhere.

# %% role="answer" points=2
from .solutions import mask_tokens

# %% [markdown] role="note"
# Libraries often make a second and a third draw: 80% of the chosen tokens, and then *half* of the rest.
# Writing 10% for that half is a common bug. One draw with three limits gives the same distribution.

# %% folded="Your masking, on real documents"
from .provided.masking import around, masked_batch


def show_masking(sequences: list[list[int]]) -> list[float]:
    ids = pad_batch(sequences, tokenizer.pad_token_id)[0]
    inputs, labels = masked_batch(sequences, tokenizer)
    chosen, hidden = labels != -100, inputs == tokenizer.mask_token_id
    kinds = {
        "chosen, and [MASK]": chosen & hidden,
        "chosen, and random": chosen & ~hidden & (inputs != ids),
        "chosen, and unchanged": chosen & (inputs == ids),
    }
    ordinary = int((~torch.isin(ids, torch.tensor(tokenizer.all_special_ids))).sum())
    for name, where in kinds.items():
        print(f"Of 1,000 tokens, {1000 * where.sum() / ordinary:.0f} are {name}:")
        for row, i in where.nonzero()[-2:].tolist():
            label = tokenizer.convert_ids_to_tokens(int(labels[row, i]))
            print(f"    {around(inputs[row], i, tokenizer)}    (label: {label})")
    return [int(where.sum()) / ordinary for where in kinds.values()]


checkpoint.record(masked_shares=show_masking(train_ids[:1000]))

# %% [markdown] role="reveal"
# About 120 become `[MASK]`, and about 150 have a label. So the model learns from only 15% of the
# positions of a batch. Lab 8's GPT learned from every position. In return, each prediction here can use
# the tokens on both sides.
#
# A random token is usually easy to notice. Every token of the vocabulary is equally likely to be
# drawn, and most of them are rare. (A token that starts with `##` continues a word.)

# %% [markdown]
# ## Exercise 3: The masked loss (8 minutes)
#
# For pretraining, a last layer turns each position's vector into logits $z$, with one for each token of
# the vocabulary. Let $M$ be the set of chosen positions in the whole batch, and $y_i$ the label of
# position $i$. The loss is the mean cross-entropy, over $M$ only:
#
# $$L = -\frac{1}{|M|} \sum_{i \in M} \log \text{softmax}(z_i)_{y_i}$$
#
# A batch of short texts may have no chosen position at all. Its loss must then be 0, and not NaN.
#
# **Predict first.** A pretrained encoder fills in the `[MASK]` tokens of some validation documents. So
# does a bigram model, which uses the token on each side of the gap. Only the bigram model was trained on
# our training set. Which has the lower loss? And on ten synthetic sentences about other topics?

# %% [markdown] role="hints"
# 1. There is no shift: a position predicts its own label. What should the sum be divided by?
# 2. Pick out the logits and the labels of the chosen positions. That gives a row of logits for each.
#    Add up their cross-entropies. Divide by their number, but never by 0.
# 3. With `chosen = labels != -100`, `logits[chosen]` has the shape (count, vocab_size).
#    `F.cross_entropy` takes `reduction="sum"`, and `.clamp(min=1)` turns a count of 0 into 1.

# %% role="answer" points=2
from .solutions import masked_loss

# %% [markdown] role="note"
# `F.cross_entropy` ignores the label -100 by default, but its mean is NaN when every label is ignored.
# A mean of the rows' means is another common bug: it makes the loss depend on how texts are batched.

# %% [markdown]
# MiniLM was published without a layer that predicts tokens. So this cell downloads a second encoder,
# [{{distilbert.title}}](https://huggingface.co/{{distilbert.model}}), which has the same vocabulary.
# It was pretrained on books and Wikipedia. Its guesses can be biased or offensive. No later cell
# needs it.
#
# DistilBERT is a **distilled** model: a small one that was trained to imitate a larger one. Credit:
# {{distilbert.credit}}. Licence: {{distilbert.licence}}.

# %% folded="Plot: filling the gaps, with counts and with DistilBERT"
from .provided.masking import NeighbourCounts


def gap_losses(texts: list[str], examples: int) -> tuple[np.ndarray, np.ndarray]:
    """A row for each text: unigram, bigram, DistilBERT, and DistilBERT on the tokens that it sees.

    Also the processor seconds of the bigram model, and of DistilBERT.
    """
    sequences, rows, seconds = token_ids(texts), list[list[float]](), np.zeros(2)
    words = tokenizer.convert_ids_to_tokens
    for text, inputs, labels in zip(sequences, *masked_batch(sequences, tokenizer), strict=True):
        inputs, labels = inputs[: len(text)], labels[: len(text)]
        gaps = ((inputs == tokenizer.mask_token_id) & (labels != -100)).nonzero()[:, 0]
        if len(gaps) == 0:
            continue
        began = time.process_time()
        counted, middle = neighbour_counts.logits(inputs, gaps), time.process_time()
        logits = distilbert(input_ids=inputs[None].to(distilbert.device)).logits.cpu()
        seconds += np.diff([began, middle, time.process_time()])
        unigram = torch.tensor(neighbour_counts.unigram).log().expand_as(counted)
        guesses = [z[None].float().contiguous() for z in (unigram, counted, logits[0, gaps])]
        rows.append([float(masked_loss(z, labels[None, gaps])) for z in guesses])
        visible = torch.where(labels == -100, inputs, -100)
        visible[[0, -1]] = -100  # [CLS] and [SEP]
        rows[-1].append(float(masked_loss(logits, visible[None])))
        if len(rows) <= examples:
            i = int(gaps[-1])
            print(f"{around(inputs, i, tokenizer)}    (label: {words(int(labels[i]))})")
            print("    bigram:    ", *words(counted[-1].topk(4).indices.tolist()))
            print("    DistilBERT:", *words(logits[0, i].topk(4).indices.tolist()))
    return np.array(rows), seconds


distilbert, neighbour_counts = load_distilbert()[0], NeighbourCounts(train_ids, len(tokenizer))
text_losses, gap_seconds = gap_losses(topics.val.texts[:40], examples=2)
other_losses = gap_losses(OTHER_TEXTS, examples=2)[0].mean(axis=0)[1:3]
mean_losses = text_losses.mean(axis=0).tolist()
gap_difference = mean_interval(text_losses[:, 2] - text_losses[:, 1])
plot_bars(
    f"The bigram model's loss is {mean_losses[1]:.1f}, and DistilBERT's is {mean_losses[2]:.1f}",
    "loss at [MASK] in nats (mean over the documents)",
    "model",
    dict(zip(["unigram", "bigram, both sides", "DistilBERT"], mean_losses[:3], strict=True)),
)
print(
    "DistilBERT minus bigram: {:.2f} nats (95% interval: {:.2f} to {:.2f})".format(*gap_difference)
)
print("Processor seconds: {:.1f} for the bigram model, {:.1f} for DistilBERT".format(*gap_seconds))
print(f"DistilBERT's loss on the tokens that were not chosen: {mean_losses[3]:.2f}")
print("On ten sentences about other topics: bigram {:.2f}, DistilBERT {:.2f}".format(*other_losses))
checkpoint.record(gap_losses=mean_losses, gap_difference=gap_difference, other_losses=other_losses)

# %% [markdown] role="reveal"
# The bigram model has the lower loss on these documents: it has {{gap_losses[1]:.1f}} nats, and
# DistilBERT has {{gap_losses[2]:.1f}}. But DistilBERT's loss minus the bigram model's has a 95%
# interval of {{gap_difference[1]:.2f}} to {{gap_difference[2]:.2f}}. That includes 0, so this sample
# does not show that either is better.
#
# On other topics the counts fail: their loss is {{other_losses[0]:.1f}}, and DistilBERT's is
# {{other_losses[1]:.1f}}. This is Lab 4's domain shift. The counts fit one kind of text. The pretrained model
# does fairly well on many kinds, with no more training.
#
# On the tokens that were not chosen, DistilBERT's loss is only {{gap_losses[3]:.2f}}. The next question is
# about that.

# %% [markdown]
# **Written question 1 (4 minutes).** A classmate masks the inputs as you do, but gives *every* position a
# label, even the padding. Their loss is much lower than yours. Is their model better? Explain why the loss
# is lower. Why can Lab 8's GPT be scored at every position?

# %% [markdown] role="written" name="scoring_every_position"
# The lower loss does not show a better model. At 85% of the real positions the answer is in the input, so
# the model only has to copy it. The padding is easier still. These easy positions have a loss near 0, and
# there are many of them, so they pull the mean down. The mean then also depends on how much padding a
# batch has. To compare the two models, score both on the same chosen positions. A GPT can be scored
# everywhere because each label is the *next* token, and its causal mask hides that token. No position can
# copy its answer.

# %% [markdown]
# # Part B: from an encoder to a classifier
#
# MiniLM first learned to imitate a larger encoder, which was pretrained with masking. Then it was trained
# on a billion pairs of related texts, to give each pair similar vectors. In this lab, "pretraining" means
# all of that. None of it was our classification task. From here on, a *label* is again the class of a
# document.
#
# ## Exercise 4: A classification head (6 minutes)
#
# The encoder gives a vector $h_i$ for each position, and you need one prediction for the whole text. `[CLS]`
# is at position 0, and it can attend to every token. So a **classification head** reads only its vector:
#
# $$z = W_c \, \text{dropout}(h_0) + b_c$$
#
# **Dropout** is a form of regularization. In training mode, it sets a random 10% of the items to 0, and
# scales up the others. After `model.eval()`, it does nothing.
#
# The simplest way to train this is to **freeze** the encoder: its parameters do not change. Then $h_0$ is
# a fixed vector of features, and the head is Lab 5's logistic regression. So the cell after this
# exercise lets scikit-learn fit the parameters, and copies them into your head.
#
# **Predict first.** You have only about 20 labels. Put these in order of accuracy: TF-IDF, your head on frozen
# MiniLM, and your head on the same network with random parameters.

# %% [markdown] role="hints"
# 1. `hidden` has three axes, and the result has two. Which axis must go?
# 2. Keep every text and every dimension, but only the first position. Give that to the two layers, in
#    order. There is no softmax: the loss applies it.
# 3. `hidden[:, 0]` has the shape (batch, dims).

# %% role="answer"
from .solutions import ClassificationHead

# %% [markdown] role="note"
# The library's `pooler_output` is not this vector: it has passed through one more layer. MiniLM was trained
# for the mean of its tokens' vectors, which is Lab 11's first exercise. For this task, [CLS] does as well.

# %% folded="Plot: three classifiers, from about 20 labels"
from .provided.classifier import fitted_head, is_right


def with_random_parameters(model: Any) -> Any:
    """A copy of the network, as it would be before any training."""
    model, rng = copy.deepcopy(model), np.random.default_rng(0)
    for name, parameter in model.named_parameters():
        if parameter.ndim == 2:
            parameter.copy_(0.02 * torch.tensor(rng.standard_normal(parameter.shape, np.float32)))
        else:
            parameter.fill_(float(name.endswith("LayerNorm.weight")))
    return model


def cls_vectors(model: Any, sequences: list[list[int]]) -> Tensor:
    """The output at the first position of each text: (texts, 1, dims)."""
    vectors = torch.empty(len(sequences), 1, model.config.hidden_size)
    for rows in tqdm(batches_by_length(sequences, 8), "batches", mininterval=1):
        vectors[rows] = encoder_output(model, [sequences[row] for row in rows])[:, :1]
    return vectors


def right_from_few_labels(rows: np.ndarray, count: int) -> dict[str, np.ndarray]:
    """How often each of the first `count` test documents is right, over five parts of `rows`."""
    texts, labels = topics.test.texts[:count], topics.test.labels[:count]
    known = topics.train.labels[rows]
    samples = small_samples(known, 5)
    right = {"TF-IDF": [tfidf_predictions(rows[s], texts)[0] == labels for s in samples]}
    for name, model in ("random network", with_random_parameters(encoder)), ("MiniLM", encoder):
        vectors = cls_vectors(model, [train_ids[row] for row in rows] + token_ids(texts))
        heads = [fitted_head(vectors[s], known[s]) for s in samples]
        right[name] = [is_right(head(vectors[len(rows) :]), labels) for head in heads]
    return {name: np.mean(runs, axis=0) for name, runs in right.items()}


few_right = right_from_few_labels(first_rows(topics.train.labels, 100), 200)
few_accuracy = {name: float(right.mean()) for name, right in few_right.items()}
few_gain = mean_interval(few_right["MiniLM"] - few_right["TF-IDF"])
plot_bars(
    f"With few labels, the best features are from {max(few_accuracy, key=few_accuracy.__getitem__)}",
    f"accuracy on {len(few_right['MiniLM'])} test documents (mean over five sets of labels)",
    "features",
    few_accuracy,
)
print("MiniLM's gain over TF-IDF: {:.2f} (95% interval: {:.2f} to {:.2f})".format(*few_gain))
checkpoint.record(few_accuracy=list(few_accuracy.values()), few_gain=few_gain)

# %% [markdown] role="reveal"
# MiniLM is first, with an accuracy of {{few_accuracy[2]:.2f}}. TF-IDF has {{few_accuracy[0]:.2f}}. The
# random network is last, with {{few_accuracy[1]:.2f}}. It has the same architecture and the same size as
# MiniLM, so the difference between those two comes from pretraining. This sample is small. After class you
# will use the whole test set.

# %% [markdown]
# ## Exercise 5: A LoRA layer (12 minutes)
#
# Frozen features were not made for your task. **Fine-tuning** goes on training the encoder itself, on your
# labels. If every parameter changes, you need gradients for them all, and a whole new model for each task.
#
# **LoRA**, or low-rank adaptation, freezes a linear layer's $W$ and $b$, and learns an **update** to $W$.
# The update is the product of two thin matrices. For one input vector $x$:
#
# $$y = W x + b + \frac{\alpha}{r} \, B A \, x$$
#
# $A$ turns the inputs into only $r$ numbers, and $B$ turns those into the outputs. The small number $r$ is
# the **rank**. The hyperparameter $\alpha$ sets the scale of the update. With 384 inputs, 384 outputs and
# $r = 8$, you train $2 \times 384 \times 8$ numbers. That is about 4% of the number in $W$.
#
# In the equation, $x$ is a column. In your code, the vectors lie along the last axis of `x`, as they
# do for `nn.Linear`.
#
# **Predict first.** Training should start from the pretrained layer, so $BA$ should start at 0. The
# exercise gives you one way to do that. Suppose instead that $A$ and $B$ *both* start at 0. Which of
# them will training change: $A$, $B$, both or neither? And if both start with random numbers, will
# the layer still learn?

# %% [markdown] role="hints"
# 1. Each parameter has its own `requires_grad`, and only an `nn.Parameter` is trained. In `forward`, the
#    vectors are the *rows* of x, so the equation is transposed.
# 2. In `__init__`, turn off the gradients of the base layer's parameters. Draw normal numbers for A, scale
#    them, and only then wrap them in `nn.Parameter`. In `forward`, multiply x by the transpose of A, and then
#    by the transpose of B. Scale that, and add the base layer's output.
# 3. `base.requires_grad_(False)` freezes a layer. `torch.randn(rank, base.in_features)` has a standard
#    deviation of 1. `x @ self.A.T` has the shape (..., rank).

# %% role="answer" points={"__init__": 1, "forward": 2}
from .solutions import LoRALinear


# %% [markdown] role="note"
# `base.requires_grad = False` runs without an error, and freezes nothing. Calling the base layer inside
# `torch.no_grad()` is worse: the outputs are right, but any LoRA layer below it gets a wrong gradient.

# %% [markdown]
# This cell trains your layer on a synthetic task. The right answers come from the frozen layer, plus an
# update of rank 2. It tries three ways to start.


# %% folded="Plot: three ways to start A and B"
def losses_from_start(a_factor: float, b_spread: float) -> list[float]:
    """Your A is multiplied by `a_factor`, and noise with this spread is added to your B."""
    rng = np.random.default_rng(0)
    x, W, A, B, noise = (
        torch.tensor(rng.normal(size=shape), dtype=torch.float32)
        for shape in [(64, 16), (16, 16), (2, 16), (16, 2), (16, 4)]
    )
    torch.manual_seed(0)
    base, losses = nn.Linear(16, 16, bias=False), []
    base.weight.data = W
    layer, targets = LoRALinear(base, 4, 4), x @ (W + 0.05 * B @ A).T
    layer.A.data, layer.B.data = a_factor * layer.A.data, layer.B.data + b_spread * noise
    optimizer = torch.optim.Adam([layer.A, layer.B], lr=0.01)
    for _ in range(100):
        optimizer.zero_grad()
        loss = F.mse_loss(layer(x), targets)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def plot_starts() -> None:
    zeros = losses_from_start(0, 0)
    title = (
        f"If both start at 0, the loss is {zeros[0]:.3f} at first and {zeros[-1]:.3f} at the end"
    )
    ax = new_plot(title, "training step", "mean squared error")
    ax.plot(zeros, ":", label="both 0")
    ax.plot(losses_from_start(1, 0.25), "--", label="both random")
    ax.plot(losses_from_start(1, 0), "-", label="yours: A random, B = 0")
    ax.set_ylim(bottom=0)
    ax.legend()
    plt.show()


plot_starts()

# %% [markdown] role="reveal"
# Neither changes, so nothing is learned. The gradient of $A$ has $B$ as a factor, and the gradient of
# $B$ has $A$. If both are 0, both gradients are 0, at every step.
#
# If both are random, the layer learns, but it starts with a higher loss: the random update has damaged
# the pretrained layer. Your layer starts exactly at the pretrained one. Its first gradient moves $B$, and
# after that $A$ has a gradient too.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# # Part C: what is pretraining worth? (after class, 10 minutes)
#
# From here on, MiniLM gets at most 2,000 labels. You will fine-tune only its top block. The five blocks
# below it stay frozen, so they give the same output for a document in every epoch. It is enough to compute
# that output once, and keep it in a **cache**.
#
# The second cell below fills the cache, for the labelled documents and the whole test set. It is the slow
# step of this lab, and takes about two minutes on a CPU. If you stop it, run that cell again: it goes on
# from the same batch.

# %% folded="The documents to cache"
from .provided.caching import StateCache

labelled_rows = first_rows(topics.train.labels, 2000)
train_labels = topics.train.labels[labelled_rows]
state_cache = StateCache(
    encoder, [train_ids[row] for row in labelled_rows] + token_ids(topics.test.texts)
)
print(f"{len(labelled_rows):,} labelled documents, and {len(topics.test.texts):,} test documents")

# %%
cached_states = state_cache.finish()
train_states, test_states = cached_states[: len(train_labels)], cached_states[len(train_labels) :]
print(f"The cache holds {sum(state.nbytes for state in cached_states) / 1e6:.0f} MB.")

# %% [markdown]
# First keep the top block frozen too. The next cell fits logistic regression to more and more labels,
# with scikit-learn, and copies its parameters into your head. It also fits one to TF-IDF features.
# This is a **learning curve**, as in Lab 5. A point with few labels is a mean over several samples of
# them. TF-IDF uses scikit-learn's own tokenizer here. It also has an advantage: the validation set
# chooses its $C$ at each size.
#
# **Predict first.** TF-IDF also gets the whole training set. About how many labels does frozen MiniLM need
# to reach the same accuracy: half as many, a fifth, or fewer than a tenth?

# %% folded="Plot: accuracy by the number of labels"
from .provided.classifier import TopBlock, outputs_of


def curve_point(parts: int) -> list[float]:
    """The number of labels, and the test accuracy of TF-IDF and of frozen MiniLM."""
    runs = []
    for rows in small_samples(train_labels, parts):
        counted = tfidf_predictions(labelled_rows[rows], topics.test.texts)[0] == topics.test.labels
        logits = fitted_head(train_vectors[rows], train_labels[rows])(test_vectors)
        runs.append([len(rows), counted.mean(), is_right(logits, topics.test.labels).mean()])
    return list(np.mean(runs, axis=0).tolist())


def plot_label_curves(curve: np.ndarray, target: float) -> float:
    """Return the number of labels at which frozen MiniLM reaches the target."""
    sizes, counted, frozen = curve.T
    needed = float(np.exp(np.interp(target, np.maximum.accumulate(frozen), np.log(sizes))))
    total = len(topics.train.labels)
    title = f"With about {round(needed, -1):,.0f} labels, MiniLM matches TF-IDF with {total:,}"
    if not frozen[0] < target <= frozen.max():
        title = "Frozen MiniLM and TF-IDF, by the number of labels"
    ax = new_plot(title, "labelled documents (log scale)", "test accuracy")
    ax.semilogx([*sizes, total], [*counted, target], "o--", label="TF-IDF")
    ax.semilogx(sizes, frozen, "s-", label="frozen MiniLM")
    ax.axhline(target, color="black", linestyle=":", label="TF-IDF with every label")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="lower right")
    plt.show()
    return round(needed, -1)


frozen_began = time.process_time()
train_vectors, test_vectors = (
    outputs_of(TopBlock(encoder), s) for s in (train_states, test_states)
)
frozen_head = fitted_head(train_vectors, train_labels)
frozen_right = is_right(frozen_head(test_vectors), topics.test.labels)
frozen_seconds = state_cache.seconds + time.process_time() - frozen_began
every_row = np.arange(len(topics.train.labels))
tfidf_classes, tfidf_seconds = tfidf_predictions(every_row, topics.test.texts)
tfidf_right = tfidf_classes == topics.test.labels
label_curve = np.array([curve_point(parts) for parts in tqdm([100, 20, 8, 4, 1], "sizes")])
checkpoint.record(
    labels_to_match=plot_label_curves(label_curve, tfidf_right.mean()),
    curve_labels=label_curve[:, 0],
    curve_accuracy=label_curve[:, 1:],
    labels_used=[len(train_labels), len(every_row)],
    tfidf_accuracy=tfidf_right.mean(),
    frozen_accuracy=frozen_right.mean(),
)

# %% [markdown] role="reveal"
# Fewer than a tenth. TF-IDF reaches {{tfidf_accuracy:.3f}} with {{labels_used[1]:,}} labels, and frozen MiniLM
# matches that with roughly {{labels_to_match:.0f}}. The curves are nearly flat there, so a small change in
# accuracy moves this number a long way. Read it as "a few hundred".
#
# The gap is largest when labels are few. With about 100, MiniLM has an accuracy of
# {{curve_accuracy[1][1]:.2f}}, and TF-IDF has {{curve_accuracy[1][0]:.2f}}. TF-IDF knows nothing
# about a word until it occurs in a labelled document.

# %% [markdown]
# ## Fine-tuning with your layer (after class, 8 minutes)
#
# The first cell puts your `LoRALinear`, with rank 8, in place of the top block's query and value layers. The
# head starts as the one that the code above fitted to all the cached training documents. Since
# $B = 0$, the whole model starts as the frozen classifier. The second cell trains $A$, $B$ and the head
# for three epochs, with AdamW. You can stop it, and run it again to go on.
#
# The hyperparameters are fixed, so these cells do not use the validation set. But we did check them
# on that set when we wrote the lab. On a new task, you would need validation labels for that too.
#
# **Predict first.** By how many points of accuracy will fine-tuning beat the frozen model: about 1, about 5,
# or about 10? (A point is 0.01.)

# %% folded="A new model to fine-tune"
from .provided.tuning import fine_tuning_run, trainable_parameters, with_lora

lora_run = fine_tuning_run(
    with_lora(encoder, frozen_head, rank=8), train_states, train_labels, epochs=3, rate=0.002
)
trained_count = sum(parameter.numel() for parameter in trainable_parameters(lora_run.model))
print(f"You train {trained_count:,} parameters. MiniLM has {parameter_count(encoder):,}.")
checkpoint.record(parameter_counts=[trained_count, parameter_count(encoder)])

# %%
tuned_model = lora_run.finish()


# %% folded="Plot: the fine-tuned model against the others"
def plot_gains(right: np.ndarray, others: dict[str, np.ndarray]) -> list[list[float]]:
    gains = {name: mean_interval(1.0 * right - other) for name, other in others.items()}
    plot_intervals(
        f"Your fine-tuned model has a test accuracy of {right.mean():.3f}",
        "its gain in points of accuracy, with the 95% confidence interval",
        "compared with",
        {name: [100 * share for share in gain] for name, gain in gains.items()},
    )
    return list(gains.values())


testing_began = time.process_time()
tuned_logits = outputs_of(tuned_model, test_states)
tuned_seconds = frozen_seconds + lora_run.seconds + time.process_time() - testing_began
tuned_right = is_right(tuned_logits, topics.test.labels)
same_classes, same_seconds = tfidf_predictions(labelled_rows, topics.test.texts)
rivals = {
    "TF-IDF, same labels": same_classes == topics.test.labels,
    "TF-IDF, every label": tfidf_right,
    "frozen MiniLM": frozen_right,
}
tuned_gains = plot_gains(tuned_right, rivals)
model_seconds = [same_seconds, tfidf_seconds, frozen_seconds, tuned_seconds]
print(f"{'':22}accuracy   processor seconds")
for (rival, right), seconds in zip(
    (rivals | {"MiniLM with LoRA": tuned_right}).items(), model_seconds, strict=True
):
    print(f"{rival:22}{right.mean():8.3f}{seconds:20.1f}")
checkpoint.record(
    finetuned_accuracy=tuned_right.mean(),
    tuned_gains=tuned_gains,
    same_labels_accuracy=rivals["TF-IDF, same labels"].mean(),
    model_seconds=np.round(model_seconds, 1),
)

# %% only="instructor" folded="Intervals that resample products, and the costs for the scoreboard"
from notebooks.source.lab05.provided.experiments import interval_by_group

from .provided.experiments import counting_costs

test_products = product_numbers(topics.test.texts)
checkpoint.record(
    gains_by_product=[interval_by_group(tuned_right, r, test_products) for r in rivals.values()],
    counting_costs=counting_costs(),
)

# %% [markdown] role="reveal"
# By about 1 point: from {{frozen_accuracy:.3f}} to about {{finetuned_accuracy:.2f}}. In our run, the 95%
# interval of that gain is {{tuned_gains[2][1]:.3f}} to {{tuned_gains[2][2]:.3f}}. Its lower end is close to 0.
# Your figures may differ a little, since $A$ and the dropout are random, and your interval may include 0.
#
# The gain over TF-IDF is clearer, even when TF-IDF has every label. That interval is
# {{tuned_gains[1][1]:.3f}} to {{tuned_gains[1][2]:.3f}}. (Reviews of one product are alike. If you resample
# whole products, it widens to {{gains_by_product[1][0]:.3f}} to {{gains_by_product[1][1]:.3f}}.)
#
# With the same labels, most of the gain over TF-IDF comes from pretraining, and fine-tuning adds a little.
# The price is time. Most of it goes to the frozen blocks, and every new document has to pass through them too.

# %% [markdown]
# ## Exercise 6: Merging (after class, 8 minutes)
#
# Your layer makes two extra matrix products at every call. After training, $A$ and $B$ no longer change,
# so you can **merge** the update into the weight:
#
# $$W' = W + \frac{\alpha}{r} \, B A$$
#
# Keep the original $W$. Then one copy of the pretrained model can serve many tasks, each with its own small
# $A$ and $B$.
#
# **Predict first.** The cell after this exercise puts your merged layers into the library's own
# MiniLM. It does the same arithmetic in another order, and a computer rounds at every step. Will that
# change some logit by more than 0.001? And how large is a file with only the parameters that you
# trained: about 5 kB, 50 kB or 500 kB?

# %% [markdown] role="hints"
# 1. $BA$ has the same shape as `base.weight`. The harder part is to leave `base` as it is: `merged = base`
#    does not make a copy.
# 2. Make a deep copy of the layer, which brings its bias too. Add the scaled product to the copy's weight.
#    Do that while autograd is not recording.
# 3. `copy.deepcopy(base)` makes the copy. Change `merged.weight` inside `with torch.no_grad():`.

# %% role="answer"
from .solutions import merge_lora


# %% [markdown] role="note"
# Merging in place is what libraries usually do, to save memory. If the LoRA layer is then still called, or
# is merged a second time, the update is applied twice, with no error.


# %% folded="Your merged layers, in the library's model"
def merged_encoder() -> Any:
    model = copy.deepcopy(encoder)
    for name in "query", "value":
        layer = getattr(tuned_model[0].attention, name)
        merged = merge_lora(layer.base, layer.A, layer.B, layer.scale).to(model.device)
        setattr(model.encoder.layer[-1].attention.self, name, merged)
    return model


def merged_logits(texts: list[str]) -> Tensor:
    """From the text, through all six blocks, with no cache and no LoRA layer."""
    with torch.no_grad():
        hidden = encoder_output(final_encoder, token_ids(texts))
        return tuned_model[1](hidden.to(encoder.device)).cpu()


final_encoder = merged_encoder()
merge_gap = (merged_logits(topics.test.texts[:16]) - tuned_logits[:16]).abs().max().item()
print(f"More parameters than before: {parameter_count(final_encoder) - parameter_count(encoder)}")
print(f"Largest difference in a logit: {merge_gap:.6f}")
print(f"To store this task: {4 * trained_count / 1000:.0f} kB, for A, B and the head")
checkpoint.record(merge_gap=merge_gap, task_kilobytes=4 * trained_count / 1000)

# %% [markdown] role="reveal"
# No: the logits differ by less than 0.001. The merged model is an ordinary MiniLM, with the same
# number of parameters and the same cost. To share your work, you need to send only
# {{task_kilobytes:.0f}} kB to someone who has the pretrained model.

# %% [markdown]
# Try your classifier on a text of your own. What does it do with a text that belongs to no class?

# %%
own_text = "It kept me warm on a cold walk, and the hood is big."  # try your own
own_probabilities = merged_logits([own_text])[0].softmax(dim=-1).tolist()
for class_name, probability in zip(topics.classes, own_probabilities, strict=True):
    print(f"{class_name:>12}  {probability:.2f}")

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** A hospital wants to sort its doctors' notes into four
# classes. A colleague reads your learning curve and says: "Now we know how many labels we need with
# MiniLM. We can read it from this plot." Give two reasons why that may not hold for them. Describe a
# cheap experiment that would tell them how many labels they need, and whether fine-tuning is worth
# its cost.

# %% [markdown] role="written" name="worth_in_labels"
# The result is for one task, one model and one target accuracy. Doctors' notes have terms and abbreviations
# that may be rare in MiniLM's pretraining text, so its features may be less useful there. Their classes may
# depend on details, such as a negation or a dose, and not on the topic. A rare class needs many more labelled
# notes before it has enough examples. Our reviews are also public, so they may have been in the pretraining
# text. And the hospital needs labels to *measure* accuracy, which our curve does not count. They could label
# about 1,000 notes, and hold out half, with no patient in both halves. Then they draw learning curves for
# TF-IDF and for frozen features, with several samples at each size, and see whether the curves still rise.
# They should keep LoRA only if a paired bootstrap on held-out notes shows a gain that is worth the time.

# %% [markdown]
# # Stretch: how much rank is needed? (after class, 12 minutes)
#
# You trained updates of rank 8. Do they use all 8 directions? Lab 6's SVD writes any matrix as
# $U \, \text{diag}(s) \, V^\top$, with the singular values $s$ in falling order. The closest matrix of rank
# $k$ keeps only the first $k$ of them:
#
# $$\sum_{j=1}^{k} s_j \, u_j v_j^\top$$
#
# Here $u_j$ and $v_j$ are columns of $U$ and $V$. Write this sum as a product $BA$, and you have a smaller
# LoRA update.
#
# **Predict first.** You cut both of your updates from rank 8 to rank 1, with no more training. Will the
# accuracy be nearer to that of rank 8, or to that with no update at all?

# %% [markdown] role="hints"
# 1. Compare the shapes of $U$ and $V^\top$ with those that B and A must have.
# 2. Take the SVD. B comes from the first columns of $U$, and A from the first rows of $V^\top$. Multiply
#    one of the two by the singular values, so that each direction gets its own.
# 3. `U, S, Vh = torch.linalg.svd(update)`, where `Vh` is already $V^\top$. `U[:, :rank] * S[:rank]` scales
#    each column.

# %% role="answer" stretch=true
from .solutions import low_rank_factors


# %% folded="Plot: the test accuracy, with each update cut to a lower rank"
def logits_at_rank(rank: int) -> Tensor:
    model = copy.deepcopy(tuned_model)
    for layer in model[0].attention.query, model[0].attention.value:
        update = (layer.B @ layer.A).detach().cpu()
        factors = low_rank_factors(update, rank) if rank else (0 * update[:1], 0 * update[:, :1])
        layer.A.data, layer.B.data = (torch.as_tensor(f).to(layer.A) for f in factors)
    return outputs_of(model, test_states)


rank_logits = [logits_at_rank(rank) for rank in tqdm([0, 1, 2], "ranks")] + [tuned_logits]
rank_accuracy = [float(is_right(logits, topics.test.labels).mean()) for logits in rank_logits]
rank_ax = new_plot(
    "At rank 1 the accuracy is {1:.3f}, and at rank 8 it is {3:.3f}".format(*rank_accuracy),
    "rank of each update (0: no update, and the fine-tuned head)",
    "test accuracy",
    (7, 3),
)
rank_ax.plot(["0", "1", "2", "8"], rank_accuracy, "o-")
plt.show()
checkpoint.record(rank_accuracy=rank_accuracy)

# %% [markdown] role="reveal"
# In our run it is nearer to rank 8. The accuracy is {{rank_accuracy[0]:.3f}} with no update,
# {{rank_accuracy[1]:.3f}} at rank 1, and {{rank_accuracy[3]:.3f}} at rank 8. These differences are small, and
# yours will differ a little. This suggests that one direction in each layer does much of the work.
# But the whole gain is only about 1 point, so one run cannot show that. Another task may need a
# higher rank. To choose one, use the validation set, and not this plot.

# %% [markdown]
# # The scoreboard (after class, 2 minutes)
#
# Here are the course's classifiers on the same test documents, with the figures of the reference solutions.
#
# {{scoreboard}}
#
# Pretraining lets you pay with computation in place of labels. Which is cheaper depends on your task.

# %%
checkpoint.summary()
