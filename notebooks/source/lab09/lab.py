# ---
# jupyter:
#   lab:
#     title: Decoding and prompting
#     slug: decoding_and_prompting
#     data: [reviews, smollm]
# ---

# %% [markdown]
# # Lab 9: Decoding and prompting
#
# A language model only predicts the next token. In class, you will write the code that runs one
# efficiently, and turn it into a classifier with no training. Then you will ask how many labelled texts
# TF-IDF needs to do as well. After class, you will search for the best reply, and make the model use a
# calculator.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | 1. The probability of a sequence | `sequence_log_prob` | 9 |
# | | 2. Padding a batch | `left_pad` | 7 |
# | | 3. The key-value cache | `cached_attention` | 12 |
# | | 4. Scoring labels | `label_probabilities` | 10 |
# | | The prompt against TF-IDF | | 5 |
# | | Written question 1 | a few sentences | 4 |
# | | **Total in class** | | **50** |
# | **After class** | Is the prompt calibrated? | | 5 |
# | | 5. Beam search | `beam_search` | 15 |
# | | 6. Constrained decoding | `constrained_token` | 12 |
# | | A loop that uses the tool | | 4 |
# | | Written question 2 | a few sentences | 6 |
# | | The comparison | | 3 |
# | | **Total after class** | | **45** |
# | **Optional** | Stretch: speculative decoding | `accept_draft` | 10 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. No function changes its arguments. Write each part yourself: do not call the
# `transformers` library in an answer.
#
# A CPU is enough. The code uses a GPU if there is one, but it has not been tested on one. After
# Exercise 1, the lab downloads a model of {{smollm.megabytes}} MB. No checkpoint needs it. If the download
# fails, use the results under **What happened** for the written questions.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("left_pad")` (or any other name) in a new cell.

# %% role="setup"
import math
import re
import time
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from IPython.display import display
from torch import Tensor

from baselines.plots import new_plot
from baselines.pretrained import load_smollm
from baselines.progress import with_progress
from baselines.topics import load_topics
from grader.authoring import checkpoint

# %% [markdown]
# Setup has imported `math`, `np`, `torch`, `Tensor`, and `F` for `torch.nn.functional`.
#
# The model is [{{smollm.title}}](https://huggingface.co/{{smollm.model}}), from {{smollm.credit}}. Its
# licence is {{smollm.licence}}. It is a transformer like Lab 8's. After pretraining, it was trained further
# to reply in a chat. It is very small for a chat model, and its text can be false, biased or offensive.
#
# # Part A: running a model
#
# ## Exercise 1: The probability of a sequence (9 minutes)
#
# A **prompt** is the text that you give a model to continue. To compare two possible continuations, you
# need the probability of each. By the chain rule, for a prompt $x$ and a continuation $y_1, \dots, y_m$:
#
# $$\log P(y \mid x) = \sum_{t=1}^{m} \log P(y_t \mid x, y_1, \dots, y_{t-1})$$
#
# One forward pass over $x$ and $y$ together gives all these terms. Take care with the positions: the
# logits at one position predict the token at the *next* position. The prompt's own tokens are not scored.
#
# **Predict first.** The prompt is *The capital of France is*. Put these continuations in order of
# probability: *Paris.*, *London.*, and *Paris, a large city on the river Seine.*

# %% [markdown] role="hints"
# 1. Write out three tokens, with the logits under each. Which logits predict the second token? Which
#    logits predict nothing that you have?
# 2. Turn the logits into log probabilities, over the vocabulary. Drop the last position of those, and the
#    first position of `ids` and `scored`. Pick out each token's own log probability. Add up the scored ones
#    in each row.
# 3. `log_probs.gather(-1, ids[:, 1:, None])` picks them out, and leaves a last axis of size 1. Use
#    `log_softmax`, and not the log of a softmax.

# %% role="answer" points=2
from .solutions import sequence_log_prob

# %% [markdown] role="note"
# The library's models shift the labels themselves when they compute a loss. A student who has seen that
# may not shift here, and one who has done this exercise may later shift twice.

# %% [markdown]
# This cell downloads the model, and scores the continuations with your function.


# %%
def continuation_score(prompt: str, continuation: str) -> tuple[int, float]:
    """The continuation's number of tokens, and its log probability."""
    before, after = tokenizer.encode(prompt), tokenizer.encode(continuation)
    ids = torch.tensor([before + after])
    scored = torch.tensor([[False] * len(before) + [True] * len(after)])
    logits = smollm(ids.to(smollm.device)).logits.cpu()
    return len(after), float(sequence_log_prob(logits, ids, scored)[0])


smollm, tokenizer = load_smollm()
endings = [" Paris.", " London.", " Paris, a large city on the river Seine.", "Paris."]
ending_table = pd.DataFrame(
    [continuation_score("The capital of France is", ending) for ending in endings],
    index=[repr(ending) for ending in endings],
    columns=["tokens", "log probability"],
)
display(ending_table.round(1))
checkpoint.record(ending_scores=ending_table["log probability"].tolist())

# %% [markdown] role="reveal"
# The short true answer wins, with {{ending_scores[0]:.1f}}. But the false one ({{ending_scores[1]:.1f}})
# beats the long true one ({{ending_scores[2]:.1f}}). Every token adds a negative number to the total. A log
# probability measures how likely those exact tokens are. It does not measure truth.
#
# The last row has no space before *Paris*, and it falls to {{ending_scores[3]:.1f}}. A space belongs to the
# token after it, so the model sees different tokens.

# %% [markdown]
# ## Exercise 2: Padding a batch (7 minutes)
#
# A model is faster for each text when it reads a batch. But a batch is a rectangle, and prompts have
# different lengths. **Padding** fills the short rows with a token that means nothing. To generate, you
# take each row's next token from the logits in the last column.
#
# **Predict first.** This cell puts the padding on the right. For which prompts will the next token be
# the same as when the prompt is alone?


# %% folded="Three prompts, padded on the right"
def last_logits(ids: Any, **inputs: Any) -> Tensor:
    """The library's forward pass, for the last column."""
    inputs = {name: tensor.to(smollm.device) for name, tensor in inputs.items()}
    return smollm(torch.as_tensor(ids).to(smollm.device), logits_to_keep=1, **inputs).logits[:, -1]


def best_tokens(logits: Tensor) -> list[str]:
    return [repr(tokenizer.decode([token])) for token in logits.argmax(dim=-1).tolist()]


short_prompts = ["One, two,", "The opposite of hot is", "Monday, Tuesday, Wednesday, Thursday,"]
short_ids = [tokenizer.encode(prompt) for prompt in short_prompts]
right_padded = tokenizer(short_prompts, padding=True, padding_side="right").input_ids
next_tokens = {
    "alone": best_tokens(torch.cat([last_logits([ids]) for ids in short_ids])),
    "padded on the right": best_tokens(last_logits(right_padded)),
}
display(pd.DataFrame(next_tokens, index=short_prompts))

# %% [markdown] role="reveal"
# Only for the longest. In the other rows, the model predicts what comes after the padding.

# %% [markdown]
# To generate, pad on the *left*. The model can take two more inputs. A **padding mask** says which tokens
# are real, so that attention can ignore the others. The **positions** count only the real tokens. For a row with $p$
# columns of padding, and $j \ge p$:
#
# $$\text{position of column } j = j - p$$
#
# Lab 8's GPT adds an embedding for each position. This model has **rotary positions** instead: it rotates each
# query and key, so that their score depends on the distance between the two tokens.
#
# **Predict first.** You pad on the left, and give the mask, but you forget the positions. The model then
# uses the column numbers. Will its logits change?

# %% [markdown] role="hints"
# 1. Plain Python lists are enough. How much padding does each row need?
# 2. Find the longest length. For each sequence, build three lists: its padding, and then its real part.
#    Use the lengths to decide what is padding, and not the IDs. Make the tensors at the end.
# 3. `[pad_id] * padding + tokens` is a row of IDs. `torch.tensor` gives lists of ints and lists of
#    bools the right dtypes.

# %% role="answer"
from .solutions import left_pad

# %% [markdown]
# This cell compares your batch with each prompt alone. It then puts the same few words before every row,
# so that the padding is in the middle. You will need that when many prompts share one **opening**:
# the text that they all start with.


# %% folded="Table: the largest change in a logit"
def padding_errors(opening: list[int]) -> list[float]:
    alone = torch.cat([last_logits([opening + ids]) for ids in short_ids])
    ids, mask, positions = left_pad(short_ids, tokenizer.pad_token_id)
    first_ids = torch.tensor([opening] * len(ids), dtype=torch.long)
    ids, mask = torch.cat([first_ids, ids], dim=1), F.pad(mask, (len(opening), 0), value=True)
    columns = torch.arange(ids.shape[1]).repeat(len(ids), 1)
    positions = torch.cat([columns[:, : len(opening)], positions + len(opening)], dim=1)
    results = [
        last_logits(ids, attention_mask=torch.ones_like(mask), position_ids=columns),
        last_logits(ids, attention_mask=mask, position_ids=columns),
        last_logits(ids, attention_mask=mask, position_ids=positions),
    ]
    return [(logits - alone).abs().max().item() for logits in results]


padding_table = pd.DataFrame(
    {
        "padding at the start": padding_errors([]),
        "padding in the middle": padding_errors(tokenizer.encode("Finish this line:\n")),
    },
    index=["only your IDs", "with your mask", "with your mask and positions"],
)
display(padding_table.round(3))
checkpoint.record(padding_changes=padding_table.T.to_numpy().tolist())

# %% [markdown] role="reveal"
# Without the mask, a logit changes by as much as {{padding_changes[0][0]:.1f}}. No error warns you.
#
# With the padding at the start, the positions make no difference to *this* model. The padding moves
# all the tokens equally, so the distances stay the same. (The logits of Lab 8's GPT would change.)
# Padding in the middle does change the distances. With the mask but not the positions, a logit then changes
# by {{padding_changes[1][1]:.1f}}. With all three of your tensors, only rounding is left.

# %% [markdown]
# ## Exercise 3: The key-value cache (12 minutes)
#
# To generate a text, you predict a token, add it to the input, and run the model again.
#
# **Predict first.** How does the time for one new token change as the text before it gets longer?


# %% folded="Plot: the time for one new token"
def seconds_for(step: Callable[[int], Tensor], length: int) -> float:
    began = time.perf_counter()
    step(length).cpu()
    return time.perf_counter() - began


def plot_step_times(title: str, times: dict[str, list[float]]) -> None:
    ax = new_plot(title, "tokens so far", "seconds for one new token", (7, 3))
    for (name, seconds), style in zip(times.items(), ["o--", "s-"], strict=False):
        ax.plot(text_lengths, seconds, style, label=name)
    ax.set_ylim(bottom=0)
    ax.legend()
    plt.show()


text_lengths = [8, 64, 128, 256]
long_ids = tokenizer.encode("The quick brown fox jumps over the lazy dog. " * 30)
uncached_times = [seconds_for(lambda n: last_logits([long_ids[:n]]), n) for n in text_lengths]
plot_step_times("The time for one new token, with no cache", {"no cache": uncached_times})

# %% [markdown] role="reveal"
# It grows about in proportion to the length, since every step reads the whole text again.

# %% [markdown]
# That method reads the whole text at every step, and there is a cheaper one. With a causal mask, a new
# token cannot change anything at an earlier position. And all that it needs from those positions is their
# keys and values. A **key-value cache** keeps them, in every block. Only the new tokens go through the model:
#
# $$K = \begin{bmatrix} K_\text{old} \\ K_\text{new} \end{bmatrix}, \qquad
# V = \begin{bmatrix} V_\text{old} \\ V_\text{new} \end{bmatrix}, \qquad
# \text{output} = \text{softmax}\left(\frac{Q_\text{new} K^\top}{\sqrt{d}} + M\right) V$$
#
# Here $d$ is the size of one head's key, which the code calls `size`. The mask $M$ is 0 where a query may use a
# key. It is $-\infty$ where the key is padding, or comes later than the query.
#
# There may be several new tokens, as when the model reads a prompt. So the mask must still be causal. It is
# no longer square: it has a row for each new token, and a column for each token, old or new.

# %% [markdown] role="hints"
# 1. Draw the causal mask for 3 old tokens and 2 new ones. In which column is the first new token's own key?
# 2. Join the old and new keys along the positions' axis, and the values too. Make a boolean triangle that
#    starts after the old columns. Give `mask` axes of size 1 for the heads and the queries. A key may be
#    used if both allow it. Then attend. `is_causal=True` does not give the triangle that you need.
# 3. `torch.ones(new, old + new, dtype=torch.bool).tril(old) & mask[:, None, None, :]` is the `attn_mask`
#    for `F.scaled_dot_product_attention`.

# %% role="answer" points=2
from .solutions import cached_attention

# %% [markdown] role="note"
# `is_causal=True` lines up its triangle with the top left corner, so one new token sees only the first
# key. Leaving out the causal mask is right for one new token, and wrong for a prompt.

# %% [markdown]
# The function `read_tokens` below is the model's forward pass, with your `left_pad` and your
# `cached_attention` inside it. The rest of the lab runs on it. This cell compares it with the library's
# forward pass over the whole text.

# %% folded="The model's forward pass, and a plot: with your cache"
from .provided.network import read_tokens


def cached_step_results() -> tuple[list[float], float]:
    """The time for one new token at each length, and the largest difference in a logit."""
    cache, done, times = None, 0, []
    for length in text_lengths:
        _, cache = read_tokens(smollm, [long_ids[done : length - 1]], cache)
        began = time.perf_counter()
        logits, cache = read_tokens(smollm, [long_ids[length - 1 : length]], cache)
        times.append(time.perf_counter() - began)
        done = length
    return times, (logits[:, -1] - last_logits([long_ids[:done]]).cpu()).abs().max().item()


cached_times, cache_gap = cached_step_results()
plot_step_times(
    "With your cache, each new token costs about the same",
    {"no cache": uncached_times, "your cache": cached_times},
)
print(f"Largest difference from the library's logits: {cache_gap:.5f}")
checkpoint.record(cache_gap=cache_gap)

# %% [markdown] role="reveal"
# The logits are the same, except for rounding. A cache is not an approximation. The time still grows a
# little, since the new token attends to every old one. The price is memory: the cache grows with every
# token, in every row of the batch.

# %% [markdown]
# Now let your code reply. A chat model expects special tokens around each turn of the conversation. The
# function `chat_text` adds them, and Lab 12 explains them. This is greedy decoding, from Lab 4.

# %%
from .provided.generating import chat_text, generate

chat_prompt = chat_text(("user", "Why is the sky blue?"), reply=True)  # try your own
print(chat_prompt + tokenizer.decode(generate(smollm, [tokenizer.encode(chat_prompt)], 24)[0]))

# %% [markdown]
# # Part B: a prompt as a classifier
#
# ## Exercise 4: Scoring labels (10 minutes)
#
# Lab 1 trained a classifier on *{{reviews.title}}*. {{reviews.about}}
#
# A language model can do that task with no training. Here a **label** is the name of a class, and a
# **labelled text** is a text whose class you know. Write the text, and then *Topic:*. Score each label as the
# continuation, with Exercise 1. A softmax over those scores gives a probability for each label.
#
# A **zero-shot** prompt has no examples. A **few-shot** prompt starts with some solved examples. This cell
# makes four prompts, and prints the labels and one prompt. To save time, every text is cut to its first
# 40 words. Your cache lets the model read the examples only once, for all the texts.

# %% folded="Four prompts"
from .provided.prompting import PromptScorer, first_words, one_of_each_class


def examples_text(rows: list[int]) -> str:
    return "".join(f"Text: {train.texts[i]}\nTopic: {names[train.labels[i]]}\n\n" for i in rows)


names = [name.lower() for name in load_topics().classes]
train = first_words(load_topics().train)
val, test = first_words(load_topics().val, 64), first_words(load_topics().test, 240)
example_rows = {
    "zero-shot": [],
    "few-shot": one_of_each_class(train.labels),
    "few-shot, reversed": one_of_each_class(train.labels)[::-1],
    "few-shot, other examples": one_of_each_class(train.labels, which=1),
}
scorers = {
    name: PromptScorer(smollm, tokenizer, examples_text(rows), names)
    for name, rows in example_rows.items()
}
print("The labels:", ", ".join(names), end="\n\n")
print(f"{examples_text(example_rows['few-shot'])}Text: {val.texts[0]}\nTopic:")

# %% [markdown]
# The next cell tries the prompts on a sample of the validation set. With four labels it takes about a minute,
# and with more it takes longer. If you stop it, run it again: it goes on from the same batch.
#
# **Predict first.** The few-shot prompt shows each class once. Will the model choose each label about as
# often as it is the true one?


# %% folded="Table: how often each label is chosen"
def label_counts(labels: Any) -> list[int]:
    return list(np.bincount(labels, minlength=len(names)).tolist())


val_scores = {name: scorer.scores(val.texts, name) for name, scorer in scorers.items()}
chosen_counts = {name: label_counts(scores.argmax(dim=1)) for name, scores in val_scores.items()}
display(pd.DataFrame({"the true labels": label_counts(val.labels), **chosen_counts}, names).T)
checkpoint.record(
    sample_sizes=[len(val.texts), len(test.texts)], chosen_counts=list(chosen_counts.values())
)

# %% [markdown] role="reveal"
# No. The few-shot prompt chooses *tops* for {{chosen_counts[1][3]}} of the {{sample_sizes[0]}} texts.
# That is also the label of its last example. With the same examples in reverse order, *bottoms* comes last. The
# number of texts that get that label rises from {{chosen_counts[1][0]}} to {{chosen_counts[2][0]}}. The texts have not changed, so this preference
# comes from the prompt. Examples are not its only source: the zero-shot prompt has none, and it chooses *tops*
# for {{chosen_counts[0][3]}} texts.

# %% [markdown]
# A prompt's **label bias** is how much it prefers each label, whatever the text is. You can estimate it
# with no labelled texts. Take the mean probability $b_c$ of each label $c$, over some unlabelled texts. Then
# divide by it, and normalize again:
#
# $$q(c \mid x) = \frac{p(c \mid x) / b_c}{\sum_{c'} p(c' \mid x) / b_{c'}}$$
#
# Now a label wins if this text makes it more probable *than it usually is*. The estimate uses no true
# labels, so it may come from the same texts that you correct. The next table does that, on the validation sample.
#
# **Predict first.** Will this correction help all four prompts?

# %% [markdown] role="hints"
# 1. The bias is one number for each label. Over which axis is the softmax, and over which is the mean?
# 2. Make probabilities from `unlabelled`, and then take their mean over the texts. Make probabilities from
#    `scores`, and divide. Then divide each row by its sum. Do not use a softmax for that last step.
# 3. `unlabelled.softmax(dim=1).mean(dim=0)` is the bias. Sum the rows with `keepdim=True`.

# %% role="answer"
from .solutions import label_probabilities

# %% folded="Table: validation accuracy, before and after your correction"
from baselines.intervals import mean_interval

from .provided.comparing import confidence_and_right, interval_text


def both_probabilities(scores: Tensor, unlabelled: Tensor) -> dict[str, np.ndarray]:
    corrected = np.asarray(label_probabilities(scores, unlabelled))
    return {"uncorrected": scores.softmax(dim=1).numpy(), "corrected": corrected}


def validation_accuracies(scores: Tensor) -> list[list[float]]:
    """Before, after, and the gain: each with its 95% confidence interval."""
    both = both_probabilities(scores, scores).values()
    before, after = (confidence_and_right(p, val.labels)[1] for p in both)
    return [mean_interval(values) for values in (before, after, after - before)]


val_results = {name: validation_accuracies(scores) for name, scores in val_scores.items()}
val_table = {name: list(map(interval_text, results)) for name, results in val_results.items()}
display(pd.DataFrame(val_table, ["uncorrected", "corrected", "gain"]).T)
best_prompt = max(val_results, key=lambda name: val_results[name][1][0])
print("The best prompt, after the correction:", best_prompt)
checkpoint.record(
    val_uncorrected=[results[0][0] for results in val_results.values()],
    val_corrected=[results[1][0] for results in val_results.values()],
)

# %% [markdown] role="reveal"
# Not on this sample. The few-shot prompt rises from {{val_uncorrected[1]:.2f}} to {{val_corrected[1]:.2f}}. Its scores
# did depend on the text, but the bias hid that. The zero-shot prompt goes from {{val_uncorrected[0]:.2f}} to
# {{val_corrected[0]:.2f}}. Its favourite label is also the most common class. The correction cannot tell a
# bias from a class that really is common, so it removes both.
#
# The three few-shot prompts look equally reasonable, but they get {{val_corrected[1]:.2f}},
# {{val_corrected[2]:.2f}} and {{val_corrected[3]:.2f}}. The brackets are 95% confidence intervals, from Lab
# 5's bootstrap. With so few texts they are wide, and the winner may have been lucky.

# %% [markdown]
# ## The prompt against TF-IDF (5 minutes)
#
# Now take the best prompt to the test set, with the bias that you estimated on the validation texts. The
# model is slow, so use a fixed sample of {{sample_sizes[1]}} test texts. This takes about as long as the
# validation sample did, and you can stop it and go on, as before.
#
# The baseline is TF-IDF with logistic regression, as in Lab 1. It gets the very same test texts, cut to the
# same 40 words. Its loss gives each class the same total weight. We chose that weighting on the validation set.
#
# **Predict first.** A few-shot prompt holds one labelled text for each class. How many labelled texts does
# TF-IDF need to match the best prompt: about 10, 100, 1,000, or more than the training set has?

# %%
test_scores = scorers[best_prompt].scores(test.texts, "test texts")
test_probabilities = both_probabilities(test_scores, val_scores[best_prompt])
prompt_right = {
    name: confidence_and_right(p, test.labels)[1] for name, p in test_probabilities.items()
}
checkpoint.record(
    uncorrected_accuracy=mean_interval(prompt_right["uncorrected"]),
    prompt_accuracy=mean_interval(prompt_right["corrected"]),
)

# %% folded="Plot: TF-IDF with more and more labelled texts"
from .provided.comparing import labels_to_match, plot_learning_curve, tfidf_results

label_budgets = [len(names) * 2**i for i in range(9) if len(names) * 2**i < len(train.texts)]
tfidf_runs = {
    size: tfidf_results(train, test, size)
    for size in with_progress([*label_budgets, len(train.texts)], "training TF-IDF")
}
tfidf_curve = {size: right for size, (right, _) in tfidf_runs.items()}
matching_labels = labels_to_match(tfidf_curve, prompt_right["corrected"])
plot_learning_curve(tfidf_curve, prompt_right["corrected"], matching_labels[0])
print("The prompt's accuracy:", interval_text(mean_interval(prompt_right["corrected"])))
print("Labelled texts that TF-IDF needs:", interval_text(matching_labels, ",.0f"))
checkpoint.record(
    matching_labels=matching_labels,
    training_size=len(train.texts),
    tfidf_accuracies=[right.mean() for right in tfidf_curve.values()],
    tfidf_gain=mean_interval(tfidf_curve[len(train.texts)] - prompt_right["corrected"]),
)

# %% [markdown] role="reveal"
# About {{matching_labels[0]:.0f}} labelled texts, with a 95% confidence interval from {{matching_labels[1]:.0f}}
# to {{matching_labels[2]:.0f}}. Each point between the two ends of the curve is a mean over ten random training
# sets. With very few labelled texts, the prompt is far ahead. With all {{training_size:,}}, TF-IDF is ahead by
# {{tfidf_gain[0]:.2f}} ({{tfidf_gain[1]:.2f}} to {{tfidf_gain[2]:.2f}}). This is one very small model: the
# result says nothing about larger ones.
#
# The prompt has a test accuracy of {{prompt_accuracy[0]:.2f}}, although it had {{val_corrected[1]:.2f}} on
# validation. That sample was small, and we chose the prompt *because* it did well there. (While we wrote this
# lab, we also tried about ten other prompts on the validation set.) The winner's validation score is usually
# too high, so report the test score.

# %% [markdown]
# **Written question 1 (4 minutes).** A report says: "With only one labelled text for each class, a prompt
# matches a classifier that needs many more." Which other labelled texts did your prompt depend on? How would
# you make the comparison fairer? Which method would you choose for a million texts a day, and why?

# %% [markdown] role="written" name="the_cost_of_a_prompt"
# We chose the best of four prompts, and chose to use the correction, by accuracy on labelled validation
# texts. Those texts are part of the prompt's cost. Without them, we might have used a much worse prompt.
# A fairer comparison gives both methods the same number of labelled texts, for training and for all choices
# together. It also reports the mean over several sets of examples and orders, as we did for TF-IDF's
# training sets, and not only the best. For a million texts a day, TF-IDF is the better choice. Labelling
# some hundreds of texts is a small cost that is paid once, and each prediction is then far cheaper. A
# prompt is useful when there are no labelled texts yet, or when the classes often change.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# ## Is the prompt calibrated? (after class, 5 minutes)
#
# A classifier's confidence is the probability of the label that it chooses. As in Lab 5, it is
# **calibrated** if 80% of the predictions that it makes with 80% confidence are right, and so on.
#
# **Predict first.** Is the prompt too confident, or not confident enough? Answer for before the correction,
# and for after it.

# %% folded="Plot: a reliability diagram"
from .provided.comparing import plot_prompt_reliability


def calibration_row(p: np.ndarray) -> list[list[float]]:
    confidence, right = confidence_and_right(p, test.labels)
    return [mean_interval(values) for values in (confidence, right, confidence - right)]


plot_prompt_reliability(test_probabilities, test.labels)
calibration = {name: calibration_row(p) for name, p in test_probabilities.items()}
calibration_table = {name: list(map(interval_text, row)) for name, row in calibration.items()}
display(pd.DataFrame(calibration_table, ["mean confidence", "accuracy", "difference"]).T)
checkpoint.record(
    confidences=[row[0][0] for row in calibration.values()],
    uncorrected_excess=calibration["uncorrected"][2],
    corrected_excess=calibration["corrected"][2],
)

# %% [markdown] role="reveal"
# Before the correction it is far too confident. Its mean confidence is {{confidences[0]:.2f}}, and its accuracy
# is {{uncorrected_accuracy[0]:.2f}}. Much of that confidence is the label bias, and not evidence from the text.
#
# After the correction, confidence minus accuracy is {{corrected_excess[0]:.2f}} ({{corrected_excess[1]:.2f}} to
# {{corrected_excess[2]:.2f}}), so the means agree. That is not enough: a classifier can be too confident in one
# bin, and not confident enough in another. In the diagram, the corrected bins are near the line, though
# not all on it. The correction does not guarantee
# calibration. Check it for each new prompt, and that needs labelled texts.

# %% [markdown]
# # Part C: choosing the tokens
#
# ## Exercise 5: Beam search (after class, 15 minutes)
#
# Greedy decoding takes the most probable token at each step.
#
# **Predict first.** Does that give the most probable *sequence*? This cell compares the greedy reply with
# one that we wrote.

# %%
from .provided.generating import next_token_function

capital_prompt = chat_text(("user", "What is the capital of Australia?"), reply=True)
greedy_ids = generate(smollm, [tokenizer.encode(capital_prompt)], 14)[0]
for reply in tokenizer.decode(greedy_ids), "The capital of Australia is Canberra.<|im_end|>":
    print(f"{continuation_score(capital_prompt, reply)[1]:6.2f}  {reply!r}")

# %% [markdown] role="reveal"
# It does not. Greedy decoding compares only the next tokens, and not what must follow each of them. Here its
# choice led to a longer reply, and every token lowers the score. That reply is not even finished: to finish it
# would lower its score again.

# %% [markdown]
# To be sure of the most probable sequence, you could try them all. But there are far too many: each
# further token multiplies their number by the size of the vocabulary.
#
# **Beam search** keeps a few of the best sequences so
# far, which are called the **beam**. Their number is the **width**. At each step it extends them all, and
# keeps the best again:
#
# $$\text{score}(y_1, \dots, y_t) = \text{score}(y_1, \dots, y_{t-1}) + \log P(y_t \mid x, y_1, \dots, y_{t-1})$$
#
# **Predict first.** A width of 1 is greedy decoding. Will a width of 2 find our reply? Will a width of 4?

# %% [markdown] role="hints"
# 1. Keep the beam as a list of (tokens, score). Can more than `width` extensions of one sequence ever be in
#    the new beam?
# 2. In each step, start an empty list of candidates. Add each finished sequence as it is. For each other
#    sequence, add its best `width` extensions, each as a new list with its total score. Sort the candidates,
#    and keep the best. Remember that the first sequence has no last token.
# 3. `log_probs.argsort(descending=True)[:width].tolist()` gives the tokens to try, and
#    `(tokens + [token], score + log_probs[token].item())` is a candidate.

# %% role="answer" points=2
from .solutions import beam_search


# %% [markdown] role="note"
# Libraries usually move finished sequences to a separate list, and divide scores by a power of the length.
# Here they stay in the beam, so that one rule covers every step.


# %% folded="Table: the best reply at each width"
def best_replies(prompt: str, widths: list[int]) -> pd.DataFrame:
    next_log_probs, rows = next_token_function(smollm, tokenizer.encode(prompt)), {}
    for width in widths:
        tokens, score = beam_search(next_log_probs, width, 14, tokenizer.eos_token_id)[0]
        rows[width] = float(score), len(tokens), tokenizer.decode(list(map(int, tokens)))
    table = pd.DataFrame(list(rows.values()), list(rows), ["score", "tokens", "reply"])
    return table.rename_axis("width")


beam_table = best_replies(capital_prompt, [1, 2, 4])
print(beam_table.round(2).to_string())
checkpoint.record(
    beam_scores=beam_table["score"].tolist(), beam_lengths=beam_table["tokens"].tolist()
)

# %% [markdown] role="reveal"
# A width of 2 is not enough, but 4 is. The score rises from {{beam_scores[0]:.2f}} to {{beam_scores[2]:.2f}}, with a reply of
# {{beam_lengths[2]}} tokens. Greedy decoding was still writing when it reached the limit
# of {{beam_lengths[0]}}. A finished sequence keeps its score, while every other sequence loses some at each step.
# So beam search favours short replies.
#
# Here the short reply is a good one. But "most probable" does not always mean "best". Beam search is common
# where there is one right output, as in translation. For open conversation, Lab 4's sampling is more usual.

# %% [markdown]
# ## Exercise 6: Constrained decoding (after class, 12 minutes)
#
# A small model is poor at arithmetic, and a calculator is perfect at it. So let the model write a **tool
# call**, such as `add(12, 7)`. Your program **parses** the call, which means that it checks the form and takes
# out the parts. Then it computes the result. Never give a model's text to Python's `eval`: that text could
# be any code.
#
# This cell has the parser, and some synthetic questions. It tries three prompts. The first asks for the answer
# with no tool. The second describes the tools, and the third also has three examples.
#
# **Predict first.** The instructions say "Reply with one tool call, and nothing else." What share of the
# replies will parse?

# %% folded="The calculator, and the model's attempts to call it"
from .provided.calculator import is_call, is_call_prefix, run_call
from .provided.generating import most_likely
from .provided.questions import arithmetic_questions


def replies_to(opening: str, choose: Any = most_likely, steps: int = 14) -> tuple[list[str], float]:
    """The reply to each question, and the processor seconds."""
    began, shared = time.process_time(), read_tokens(smollm, [tokenizer.encode(opening)])[1]
    prompts = [tokenizer.encode(chat_text(("user", text), reply=True)) for text in questions]
    replies = generate(smollm, prompts, steps, choose, shared)
    return tokenizer.batch_decode(replies, skip_special_tokens=True), time.process_time() - began


def right_results(calls: list[str]) -> np.ndarray:
    return 1.0 * (np.array([run_call(call) for call in calls]) == list(questions.values()))


questions = arithmetic_questions()
tool_examples = {
    "What is 12 plus 7?": "add(12, 7)",
    "What is 30 times 4?": "multiply(30, 4)",
    "What is 85 minus 21?": "subtract(85, 21)",
}
tool_list = "You have three tools: add(a, b), subtract(a, b) and multiply(a, b)."
instructions = chat_text(("system", f"{tool_list} Reply with one tool call, and nothing else."))
with_examples, no_tool = instructions, chat_text(("system", "Reply with only the number."))
for asked, call in tool_examples.items():
    with_examples += chat_text(("user", asked), ("assistant", call))
    no_tool += chat_text(("user", asked), ("assistant", str(run_call(call))))

direct_numbers = [re.findall("[0-9]+", reply) for reply in replies_to(no_tool, steps=18)[0]]
direct_right = sum(
    str(answer) in found for answer, found in zip(questions.values(), direct_numbers, strict=True)
)
print(f"With no tool, {direct_right} of {len(questions)} replies hold the right answer.")
free_runs = {"instructions": replies_to(instructions), "examples": replies_to(with_examples)}
for name, (replies, _) in free_runs.items():
    print(f"\nWith {name}, {sum(map(is_call, replies))} of {len(questions)} replies parse.")
    for asked, reply in list(zip(questions, replies, strict=True))[::7]:
        print(f"    {asked}\n        {reply!r}")
checkpoint.record(
    question_count=len(questions),
    direct_right=direct_right,
    free_parsed=[sum(map(is_call, replies)) for replies, _ in free_runs.values()],
)

# %% [markdown] role="reveal"
# With the instructions alone, {{free_parsed[0]}} of the {{question_count}} replies parse. The model starts to
# explain, and does not call a tool. With examples, {{free_parsed[1]}} parse. A program needs every reply to parse.

# %% [markdown]
# You choose the tokens, so you can refuse the wrong ones. A **grammar** is a set of rules for which strings
# are valid. A **prefix** is a start of a valid string. **Constrained decoding** allows a token $w$ only if the
# text so far, $s$, is still a prefix with that token added:
#
# $$\text{next token} = \arg\max_{w \,:\, s + w \text{ is a prefix}} \text{logit}(w)$$
#
# The end token is allowed only when the text is complete. In this grammar, a number has at most six digits.
#
# **Predict first.** With your function, what share of the calls will parse? What share will give the right
# answer?

# %% [markdown] role="hints"
# 1. There are two kinds of token: the end token, and all the others. Write the test for one token first.
# 2. Go through the IDs from the highest logit to the lowest, and return the first that is allowed. That is
#    much faster than testing the whole vocabulary. Test for the end token by its ID, before you look at
#    any text.
# 3. `logits.argsort(descending=True).tolist()` gives the order. An ordinary token needs
#    `vocabulary[token] != ""`, and `is_prefix(text + vocabulary[token])`.

# %% role="answer" points=2
from .solutions import constrained_token

# %% [markdown]
# This cell adds a baseline with no language model. It finds the most similar of the three examples by TF-IDF, and
# takes that example's tool. It copies the question's two numbers, in order.

# %% folded="Table: tool calls, with and without your constraint"
from sklearn.feature_extraction.text import TfidfVectorizer


def call_token(logits: Tensor, so_far: list[int]) -> int:
    text, end_id = "".join(token_texts[token] for token in so_far), tokenizer.eos_token_id
    return constrained_token(logits, text, token_texts, end_id, is_call_prefix, is_call)


def calls_by_counting() -> tuple[list[str], float]:
    began, vectorizer = time.process_time(), TfidfVectorizer(token_pattern="[a-z]+")
    examples = vectorizer.fit_transform(list(tool_examples))
    nearest = (vectorizer.transform(list(questions)) @ examples.T).toarray().round(6).argmax(axis=1)
    tools = [list(tool_examples.values())[i].partition("(")[0] for i in nearest]
    numbers = [", ".join(re.findall("[0-9]+", text)) for text in questions]
    return list(map("{}({})".format, tools, numbers)), time.process_time() - began


token_texts = tokenizer.batch_decode([[i] for i in range(len(tokenizer))], skip_special_tokens=True)
call_steps = len("subtract(123456, 123456)") + 1  # enough for the longest call, and the end token
tool_runs = {
    **free_runs,
    "instructions, constrained": replies_to(instructions, call_token, call_steps),
    "examples, constrained": replies_to(with_examples, call_token, call_steps),
    "TF-IDF and copying": calls_by_counting(),
}
tool_right = {name: right_results(calls) for name, (calls, _) in tool_runs.items()}
tool_gains = {n: mean_interval(r - tool_right["TF-IDF and copying"]) for n, r in tool_right.items()}
tool_table = pd.DataFrame(
    {
        "calls that parse": {n: sum(map(is_call, calls)) for n, (calls, _) in tool_runs.items()},
        "right answers": {name: int(right.sum()) for name, right in tool_right.items()},
        "gain in accuracy over TF-IDF": {n: interval_text(gain) for n, gain in tool_gains.items()},
        "processor seconds": {name: round(run[1], 3) for name, run in tool_runs.items()},
    }
)
display(tool_table)
print("Some constrained calls that are wrong:")
for row in np.flatnonzero(tool_right["examples, constrained"] == 0)[::3]:
    print(f"    {list(questions)[row]}\n        {tool_runs['examples, constrained'][0][row]}")
checkpoint.record(
    constrained_parsed=tool_table["calls that parse"].tolist()[2:4],
    right_calls=tool_table["right answers"].tolist(),
    tool_gain=tool_gains["examples, constrained"],
)

# %% [markdown] role="reveal"
# Every constrained call parses, with either prompt. A reply can end only when it is valid. And this grammar
# has a longest string, so every reply does end.
#
# But only {{right_calls[2]}} of the {{question_count}} are right
# with the instructions alone, and {{right_calls[3]}} with the examples. The grammar controls the form. The model
# still chooses the tool and the numbers.
#
# The tool does help: with no tool, {{direct_right}} of the replies held the right answer. The TF-IDF
# baseline gets {{right_calls[4]}}. The best prompt's gain in accuracy over it is {{tool_gain[0]:.2f}}, but the interval
# runs from {{tool_gain[1]:.2f}} to {{tool_gain[2]:.2f}}. That includes 0: with so few questions, you cannot tell
# whether the prompt is really better.

# %% [markdown]
# ## A loop that uses the tool (after class, 4 minutes)
#
# The model cannot run anything. A loop around it does that. The loop asks the model for a call, runs the call,
# and adds the result to the conversation. The model can then use that result in its next call.
#
# **Predict first.** Two requests below use "the result" of the one before. Will the model copy the right
# number? And what will it do with the last request, which needs no calculator?


# %%
def converse(requests: list[str]) -> list[int | None]:
    conversation, results = with_examples, []
    for request in requests:
        prompt = conversation + chat_text(("user", request), reply=True)
        call_ids = generate(smollm, [tokenizer.encode(prompt)], call_steps, call_token)[0]
        call = tokenizer.decode(call_ids, skip_special_tokens=True)
        result = run_call(call)
        conversation += chat_text(("user", request), ("assistant", call), ("tool", str(result)))
        print(f"user:  {request}\nmodel: {call}\ntool:  {result}\n")
        results.append(result)
    return results


user_requests = [  # try your own
    "What is 364 times 529?",
    "Multiply the result by 3.",
    "Subtract 1000 from the result.",
    "Who wrote Hamlet?",
]
checkpoint.record(loop_results=converse(user_requests)[:3])

# %% [markdown] role="reveal"
# It copies the right number both times, and reaches {{loop_results[2]:,}}. Do not rely on that: the table above
# shows how often this model is wrong. Try some requests of your own.
#
# The last request also gets a call, which parses and means nothing. The grammar allows nothing else. A real
# system also lets the model reply in words, and it limits the number of calls.

# %% [markdown]
# **Written question 2 (after class, 6 minutes).** A shop wants a model to read customers' messages, and to
# call `refund(order, amount)`. Its developer says: "Decoding is constrained, so the calls are always valid,
# and we can run them at once." What does the constraint guarantee, and what does it not? Use this lab's results.
# Suggest one change to the grammar, and one check outside the model.

# %% [markdown] role="written" name="valid_is_not_right"
# The constraint guarantees only the form: each call parses. It does not guarantee the right tool, the right
# numbers, or that any call should be made. In this lab every constrained call parsed, but many were wrong,
# and a question about a play also got a call. The constraint can even hide a failure, since a reply that did
# not parse was at least easy to notice. A customer can also write a message that tells the model which amount
# to refund. The grammar should have a way to make no call, or to ask a person. It could also allow only this
# customer's order numbers. Outside the model, the program should check that the order belongs to the
# customer, and that the amount is no more than was paid. A person should approve large refunds.

# %% [markdown]
# # Stretch: speculative decoding (after class, 10 minutes)
#
# This exercise is optional. If you skip it, go on to **The comparison**, below.
#
# A forward pass over a few new tokens takes little more time than a pass over one. **Speculative decoding**
# uses that. A cheap model guesses the next few tokens: this is the **draft**. The main model reads the whole
# draft in one pass, and gives its own choice $g_i$ at each place. If the first $n$ draft tokens agree with
# those choices, and the next does not, then the pass has produced $n + 1$ tokens:
#
# $$g_0, g_1, \dots, g_n$$
#
# The main model here is SmolLM2, and the cheap one is an n-gram lookup.
# It finds where the last two tokens occurred before, and copies
# what came next.
#
# **Predict first.** One prompt asks the model to correct a sentence, and the other asks for a story. Which
# will need fewer passes? Will the drafts change the text?

# %% [markdown] role="hints"
# 1. Row 0 is the model's choice for the place of `draft[0]`. When can you trust row 1?
# 2. Find each row's best token. Count how many draft tokens agree with them, from the start, until one does
#    not or the draft ends. Return that many of the model's choices, and one more.
# 3. `choices = logits.argmax(dim=1).tolist()`, and at the end `choices[: kept + 1]`.

# %% role="answer" stretch=true
from .solutions import accept_draft

# %% folded="The tokens from each forward pass"
from .provided.drafting import generate_with_drafts


def passes_needed(request: str, steps: int = 22) -> tuple[int, bool]:
    prompt = tokenizer.encode(chat_text(("user", request), reply=True))
    began, passes = time.perf_counter(), generate_with_drafts(smollm, prompt, steps)
    middle, greedy = time.perf_counter(), generate(smollm, [prompt], steps)[0]
    same = [token for tokens in passes for token in tokens][: len(greedy)] == greedy
    print(f"{request}\n    {'|'.join(tokenizer.batch_decode(passes))}")
    print(f"    With drafts: {len(passes)} passes, {middle - began:.1f} s.", end=" ")
    print(
        f"Without: {len(greedy)} passes, {time.perf_counter() - middle:.1f} s. The same text: {same}"
    )
    return len(passes), same


misspelt = "The libary opens at nine in the morning and closes at six in the evening, except on public holidays."
draft_results = [
    passes_needed(f"Correct the spelling: {misspelt}"),
    passes_needed("Write a story about a cat."),
]
checkpoint.record(
    draft_passes=[passes for passes, _ in draft_results],
    same_as_greedy=sum(same for _, same in draft_results),
)

# %% [markdown] role="reveal"
# The correction needs {{draft_passes[0]}} passes, and the story needs {{draft_passes[1]}}, for the same number of
# tokens. A draft that copies helps only when the reply copies. The text is the same as without drafts, since
# every token is still the main model's own choice. That includes its errors: it did not correct *libary*.

# %% [markdown]
# # The comparison (after class, 3 minutes)
#
# Here are the classifiers of this lab, on the same test texts. The brackets are 95% confidence intervals.
# The gains are paired. The seconds are processor time on your machine: for the prompt, to score these texts,
# and for TF-IDF, to train and then score them.


# %% folded="Table: the prompt against TF-IDF"
def comparison_row(right: np.ndarray, seconds: float) -> dict[str, str]:
    gain = mean_interval(right - prompt_right["corrected"])
    return {
        "test accuracy": interval_text(mean_interval(right)),
        "gain over the corrected prompt": interval_text(gain, "+.2f"),
        "seconds": f"{seconds:.2f}",
    }


best_scorer = scorers[best_prompt]
prompt_seconds = best_scorer.seconds * len(test.texts) / len(best_scorer.known)
commonest_right = 1.0 * (test.labels == np.bincount(train.labels).argmax())
comparison = {"always the most common class": comparison_row(commonest_right, 0)}
for name, right in prompt_right.items():
    comparison[f"the prompt, {name}"] = comparison_row(right, prompt_seconds)
for size in [*label_budgets[::2], len(train.texts)]:
    comparison[f"TF-IDF, {size:,} labelled texts"] = comparison_row(*tfidf_runs[size])
display(pd.DataFrame(comparison).T)
checkpoint.record(
    commonest_accuracy=commonest_right.mean(),
    classifier_seconds=[round(prompt_seconds, 1), round(tfidf_runs[len(train.texts)][1], 1)],
)

# %% [markdown] role="reveal"
# Without your correction, the prompt ({{uncorrected_accuracy[0]:.2f}}) is close to always choosing the most common
# class ({{commonest_accuracy:.2f}}). With it, the prompt is worth about {{matching_labels[0]:.0f}} labelled texts. With the
# whole training set, TF-IDF is both more accurate and much faster. In Lab 10, a pretrained model is also
# trained on labelled texts.

# %%
checkpoint.summary()
