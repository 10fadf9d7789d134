# ---
# jupyter:
#   lab:
#     title: Instructions and preferences
#     slug: instructions_and_preferences
#     data: [reviews, smollm]
# ---

# %% [markdown]
# # Lab 12: Instructions and preferences
#
# A pretrained language model continues a text. Two more stages of training turn it into an assistant:
# it learns from examples of good responses, and then from *preferences* between responses. You will
# build both stages. A classifier like Lab 1's will be the judge. Does the model improve, or does it only learn
# to please the judge?
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | 1. A chat template | `chat_text` | 7 |
# | | 2. The loss on the response | `response_loss` | 12 |
# | | Fine-tuning, with and without a bug | | 6 |
# | | Written question 1 | a few sentences | 4 |
# | | 3. Best-of-n | `best_of_n` | 10 |
# | | 4. Learning from preferences | `bradley_terry_loss` | 8 |
# | | **Total in class** | | **50** |
# | **After class** | 5. The distance from the reference | `kl_from_reference` | 11 |
# | | 6. Direct preference optimization | `dpo_loss` | 11 |
# | | The comparison | | 9 |
# | | Written question 2 | a few sentences | 7 |
# | | The end of the course | | 2 |
# | | **Total after class** | | **40** |
# | **Optional** | Stretch: the best possible policy | `optimal_policy` | 12 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. No function changes its arguments. You may use any function of PyTorch or
# NumPy. All logs are natural logs, so the unit of a loss is the **nat**. (With logs to base 2, it is the bit.)
#
# The lab downloads [{{smollm.title}}](https://huggingface.co/{{smollm.model}}), which is
# {{smollm.megabytes}} MB. It is by {{smollm.credit}}, and its licence is {{smollm.licence}}. Your answers are
# checked and graded without the model. Its text can be false, biased or offensive. A CPU is enough. The code uses a GPU
# if there is one, but it has not been tested on one.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("chat_text")` (or any other name) in a new cell.

# %% role="setup"
import math
import time
from copy import deepcopy

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import Tensor

from baselines.plots import new_plot, plot_intervals
from baselines.pretrained import load_smollm
from baselines.topics import load_topics
from baselines.training import TrainingRun
from grader.authoring import checkpoint

SEED = 0  # of every sample and every batch

# %% [markdown]
# Setup has imported `math`, `np`, `torch`, `Tensor`, and `F` for `torch.nn.functional`.
#
# # Part A: instructions
#
# ## Exercise 1: A chat template (7 minutes)
#
# A conversation is a list of messages. Each has a **role**: `system` for general instructions, `user`
# for the person, and `assistant` for the model. But a language model reads one sequence of tokens. A
# **chat template** is the rule that turns the list into that sequence. This model was trained on:
#
# ```text
# <|im_start|>system
# Be brief.<|im_end|>
# <|im_start|>user
# What is a bigram?<|im_end|>
# <|im_start|>assistant
# Two tokens in a row.<|im_end|>
# ```
#
# Each of the two markers is one **special token**. `<|im_end|>` is the model's **end token**: when it
# writes that token, its turn is over. To get a response, stop the text after the line
# `<|im_start|>assistant`. That line is called the **generation prompt**.
#
# **Predict first.** You give the model a question with no template. Then you use the template, but leave
# out the generation prompt. What will it write each time?

# %% [markdown] role="hints"
# 1. There are three parts: perhaps a system message, then every message, and perhaps the generation
#    prompt. Every part ends with a newline.
# 2. Look at the first message's role. If a system message is needed, make a *new* list that starts with
#    it. Loop over the messages, and add each one's text to a string. Then test the last argument.
# 3. One message is `f"<|im_start|>{role}\n{content}<|im_end|>\n"`. `[first] + messages` is a new list,
#    but `messages.insert` changes the caller's.

# %% role="answer"
from .solutions import chat_text

# %% [markdown] role="note"
# Each family of models has its own template, so in practice call `tokenizer.apply_chat_template`. Ask what
# happens if a user types `<|im_end|>`: the tokenizer makes it the special token, so the user can end their
# own turn and write a system message. A real application must remove or escape it.


# %% folded="Load the model, and ask one question in three ways"
def greedy_continuation(text: str) -> str:
    batch = smollm_tokenizer(text, return_tensors="pt").to(smollm_model.device)
    ids = smollm_model.generate(**batch, do_sample=False, max_new_tokens=14)
    return str(smollm_tokenizer.decode(ids[0, batch.input_ids.shape[1] :]))


smollm_model, smollm_tokenizer = load_smollm()
one_question = [{"role": "user", "content": "What is the capital of Kenya?"}]  # try your own
three_ways = {
    "no template": one_question[0]["content"],
    "no generation prompt": chat_text(one_question, "Be brief.", False),
    "the whole template": chat_text(one_question, "Be brief.", True),
}
print(*(f"{way:>21}: {greedy_continuation(t)!r}" for way, t in three_ways.items()), sep="\n")
library_text = smollm_tokenizer.apply_chat_template(
    [{"role": "system", "content": "Be brief."}, *one_question],
    tokenize=False,
    add_generation_prompt=True,
)
print("The library makes the same text:", library_text == three_ways["the whole template"])

# %% [markdown] role="reveal"
# With no template, the model writes the end token at once. To the model, your question looks like a message that is
# about to end. With no generation prompt, it first writes that line itself, so the markers become part of your
# result. Only the whole template gives just the answer. A chat model is still a model of the next token.

# %% [markdown]
# ## Exercise 2: The loss on the response (12 minutes)
#
# **Supervised fine-tuning** (SFT) trains a pretrained model on prompts $x$ with good responses $y$. When
# the prompts are instructions, it is also called **instruction tuning**. The loss is the usual
# cross-entropy of the next token, but only for the tokens of the response. The model reads the prompt,
# and is not trained to write it. If the responses of a batch have $N$ tokens in all:
#
# $$L = -\frac{1}{N} \sum_{(x,\,y)} \; \sum_{t} \log p(y_t \mid x, y_{<t})$$
#
# The rows of a batch are padded to one width. Here is a row with a prompt of 3 tokens, and a length of 6:
#
# | position | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 |
# |---|---|---|---|---|---|---|---|---|
# | token | prompt | prompt | prompt | Very | soft | end token | padding | padding |
# | in the response? | | | | yes | yes | yes | | |
#
# As in Lab 8, the logits at one position predict the token at the *next* position. You may loop over the
# rows. A loop over the tokens is also right, but it makes training slow.
#
# **Predict first.** In that row, which three positions' logits will get a gradient?

# %% [markdown] role="hints"
# 1. No logits predict the first token, and the last logits predict nothing. After you drop those two,
#    which position's token does column 0 hold?
# 2. Line up the logits with the tokens that they predict. Compare each such token's position with its
#    row's two lengths, to make a boolean mask. Use the mask to select logits and tokens, and take one
#    cross-entropy. A loop that collects a slice from each row also works.
# 3. `logits[:, :-1]` predicts `ids[:, 1:]`, whose positions are `torch.arange(1, width)`. Compare those with
#    `lengths[:, None]`. `F.cross_entropy` takes logits of shape (tokens, vocab_size).

# %% role="answer" points=2
from .solutions import response_loss

# %% [markdown] role="note"
# Libraries mark the ignored tokens with the label -100, and a `transformers` model shifts its `labels`
# itself. A student who has used that API may not shift here. One who mixes the two shifts twice.

# %% folded="Plot: the tokens that your loss uses"
from .provided.policy import prompt_text


def plot_trained_tokens(request: str, reply: str) -> list[float]:
    """Return the prompt's share of the predicted tokens, and of their total loss."""
    prompt = smollm_tokenizer.encode(prompt_text(request))
    ids = torch.tensor([prompt + smollm_tokenizer.encode(f"{reply}<|im_end|>")])
    logits = smollm_model(ids.to(smollm_model.device)).logits.cpu().requires_grad_()
    response_loss(logits, ids, torch.tensor([len(prompt)]), torch.tensor([ids.shape[1]])).backward()
    used = logits.grad[0, :-1].any(dim=1).numpy()
    losses = F.cross_entropy(logits[0, :-1].detach(), ids[0, 1:], reduction="none").numpy()
    ax = new_plot("Your loss leaves out the prompt", "predicted token", "loss in nats", (9, 3.8))
    ax.bar(np.flatnonzero(used), losses[used], label="in your loss")
    ax.bar(np.flatnonzero(~used), losses[~used], hatch="//", label="left out")
    labels = [repr(smollm_tokenizer.decode([i]))[1:-1] for i in ids[0, 1:]]
    ax.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    ax.legend()
    plt.show()
    return [float(1 - used.mean()), float(losses[~used].sum() / losses.sum())]


checkpoint.record(prompt_shares=plot_trained_tokens("Describe this shirt.", "It is very soft."))

# %% [markdown] role="reveal"
# The logits at positions 2, 3 and 4 get a gradient. The logits at the prompt's last token predict the response's first token.
#
# In this real example, the prompt has {{prompt_shares[0]:.0%}} of the predicted tokens, and
# {{prompt_shares[1]:.0%}} of their loss. If you scored every token, most of the loss would be about text
# that the model never has to write.
# The last bar is the end token, which is part of the response.

# %% [markdown]
# ## Fine-tuning, with and without a bug (6 minutes)
#
# The documents come from the data set *{{reviews.title}}*, and each has a class. The task is to write a
# sentence about a given class. The prompts are **synthetic**: a program puts the name of a class into a few
# wordings, such as "Write about ___." Each example response is the start of a real training document
# of that class. The next cell prints some. The test prompts, which come later, have other wordings. The model has had general
# instruction tuning already, and now it will learn this style.
#
# Three shortcuts make this fast enough for a CPU:
#
# - Only the **top** of the model is trained: its last feed-forward network and two norms. The **body**
#   below it is frozen. So the body reads each response once, and its output is kept.
# - The model may write only about 3,000 tokens that are common in these documents.
# - A response is cut off after 24 tokens.
#
# After this training, the model writes at a temperature of 0.7, as in Lab 4.

# %% folded="Prepare the examples (the model's code is in this cell)"
from .provided.policy import Body, Policy
from .provided.task import best_keywords, prompts_of, short_passages

train_prompts, test_prompts = prompts_of("train"), prompts_of("test")
example_prompts = [prompt for prompt in train_prompts for _ in range(16)]
example_texts = short_passages(example_prompts, np.random.default_rng(SEED))
needed_texts = example_texts + [best_keywords(p.label) for p in test_prompts]  # for Exercise 5
frozen_body = Body(smollm_model, smollm_tokenizer, load_topics().train.texts[:2000], needed_texts)
sft_examples = frozen_body.read(example_prompts, example_texts)
original_top = Policy(smollm_model, frozen_body.vocabulary)
print(*(f"{r.prompt.text:32}{r.text}" for r in sft_examples[::32]), sep="\n")

# %% [markdown]
# Many tokenizers have no token for padding, so people pad with the end token. This model's tokenizer
# also pads with its end token.
# The next cell makes two training runs, which both use your loss. They differ in one line. The first finds
# each row's length by counting the tokens that are not padding. The second is told the true length.
# If you stop the training, run its cell again: it goes on from the same step.
#
# **Predict first.** The first way is very common in real code. What will be wrong with its model?

# %%
from torch.nn.utils.rnn import pad_sequence

from .provided.policy import END_TOKEN, NEWLINE_TOKEN, Response, padded_logits


def new_sft_run(count_the_tokens: bool) -> TrainingRun:
    policy = deepcopy(original_top).requires_grad_(True)

    def loss(step: int) -> Tensor:
        rows = np.random.default_rng([SEED, step]).choice(len(sft_examples), 16, replace=False)
        batch = [sft_examples[row] for row in rows]
        # The body has read each prompt already, so only its last token is needed here.
        sequences = [F.pad(response.tokens, (1, 0), value=NEWLINE_TOKEN) for response in batch]
        ids = pad_sequence(sequences, batch_first=True, padding_value=END_TOKEN)
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        if count_the_tokens:
            lengths = (ids != END_TOKEN).sum(dim=1)
        logits = F.pad(padded_logits(policy, batch), (0, 0, 0, 1))  # as wide as the IDs
        return response_loss(logits, ids, torch.ones_like(lengths), lengths)

    return TrainingRun(policy, [torch.optim.AdamW(policy.parameters(), lr=0.003)], loss, steps=60)


sft_runs = {"counted lengths": new_sft_run(True), "true lengths": new_sft_run(False)}


# %% folded="Train both models, and sample from them"
def ready_to_write(run: TrainingRun) -> Policy:
    """A frozen copy of the trained model. From here on, its logits are divided by 0.7."""
    policy: Policy = deepcopy(run.finish()).requires_grad_(False)
    policy.temperature = 0.7
    return policy


def end_probability(policy: Policy) -> float:
    """The mean probability of the end token, at the places where the examples end."""
    logits = policy(torch.stack([example.states[-1] for example in sft_examples]))
    return float((logits * policy.temperature).softmax(dim=-1)[:, END_TOKEN].mean())


def show_stopping(name: str, policy: Policy) -> float:
    samples = frozen_body.sample(policy, train_prompts, each=2, seed=SEED)
    stopped = float(np.mean([response.stopped for response in samples]))
    print(f"With {name}, the last training loss is {np.mean(sft_runs[name].losses[-10:]):.1f},")
    print(f"and {stopped:.0%} of the responses stop before the limit.")
    print(*(f"    {r.prompt.text:28}{r.text!r}" for r in samples[::8]), sep="\n")
    return stopped


sft_policies = {name: ready_to_write(run) for name, run in sft_runs.items()}
reference_policy = sft_policies["true lengths"]
end_probabilities = [end_probability(p) for p in (original_top, *sft_policies.values())]
checkpoint.record(
    stop_shares=[show_stopping(name, policy) for name, policy in sft_policies.items()],
    end_probabilities=end_probabilities,
)
print("\nThe probability of the end token, where an example ends:")
print(
    "{:.0%} before training, {:.0%} with counted lengths, {:.0%} with true lengths".format(
        *end_probabilities
    )
)

# %% [markdown] role="reveal"
# The first model almost never stops. The count treats the real end token as padding, so it is never a target. Where
# an example ends, the end token had a probability of about {{end_probabilities[0]:.0%}} before training. With the
# bug, that *falls* to about {{end_probabilities[1]:.0%}}. With the true lengths, it rises to about
# {{end_probabilities[2]:.0%}}, and nearly every response stops.
#
# There was no error message, and both training losses look normal. The rest of the lab uses the second
# model. It is called the **reference model**.

# %% [markdown]
# **Written question 1 (4 minutes).** Look at the three probabilities that the code above printed. Explain
# the one for counted lengths: why did training move it in that direction, and not leave it the same? Would a validation loss from the same code reveal
# the bug? Describe one check that would.

# %% [markdown] role="written" name="never_stops"
# With the bug, the end token is never a target. The softmax shares a total of 1 among the tokens. Each step moves probability towards the target, and
# away from the other tokens. The end token is always one of the others, even after a full stop in the middle
# of an example. So its logit is pushed down and never up. A validation loss from the same code leaves out
# the same tokens, so it cannot show the problem. One check is to generate some responses, and count how many
# stop before the limit. Another is to decode the tokens that the loss uses in one batch, and see whether each
# row has an end token.

# %% [markdown]
# # Part B: preferences
#
# ## Exercise 3: Best-of-n (10 minutes)
#
# SFT copies its examples, both the good ones and the poor ones. To do better, you need a judge. A
# **reward** $r(x, y)$ is a number that says how good the response $y$ is for the prompt $x$.
#
# We want responses that are clearly about the class in the prompt. So our reward comes from Lab 1's
# kind of classifier: TF-IDF and logistic regression. It is the logit of that class. A model that is trained
# or judged by a reward is called a **policy**, and is written $\pi$.
#
# The simplest way to use a reward needs no training. **Best-of-n** draws $n$ responses from the
# reference model, and keeps the one with the highest reward:
#
# $$y^* = \arg\max_{y \in \{y_1, \dots, y_n\}} r(x, y)$$
#
# Sampling is slow, so the lab draws 32 responses to each test prompt, once. Your function cuts them into
# groups of $n$, and each group gives one result.
#
# **Predict first.** Going from 1 sample to 2 raises the mean reward. Will going from 16 to 32 raise it
# by more, by the same amount, or by less?

# %% [markdown] role="hints"
# 1. Work the docstring's example by hand. The best of the second group is at place 0 of that group. Why is
#    the result 2?
# 2. Keep only the columns that fill whole groups (that may be all of them). Reshape, so that each group has its own place on a new axis. Find
#    the position of the maximum in each group. Then add the column at which each group starts.
# 3. The new shape is `(prompts, groups, n)`. `argmax` takes the first of equal values, and the groups start
#    at `n * np.arange(groups)`.

# %% role="answer" points=2
from .solutions import best_of_n

# %% folded="Draw 32 responses to each test prompt"
from .provided.judging import rewards_of

reference_samples = frozen_body.sample(reference_policy, test_prompts, each=32, seed=SEED + 1)
reference_rewards = rewards_of(reference_samples).reshape(len(test_prompts), -1)


# %% folded="Plot: the reward of best-of-n"
def winners_of(n: int) -> list[Response]:
    columns = np.asarray(best_of_n(reference_rewards, n), dtype=int)
    return [reference_samples[32 * row + c] for row, found in enumerate(columns) for c in found]


def plot_best_of_n(sizes: list[int]) -> list[float]:
    means = [float(rewards_of(winners_of(n)).mean()) for n in sizes]
    ax = new_plot("More samples give a higher reward", "n", "mean reward", (7, 3))
    ax.plot(means, "o-")
    ax.set_xticks(range(len(sizes)), list(map(str, sizes)))
    plt.show()
    return means


def show_responses(name: str, responses: list[Response]) -> None:
    """The first response for each class, with its reward."""
    shown = list({r.prompt.label: r for r in reversed(responses)}.values())[::-1]
    print(name)
    for response, reward in zip(shown, rewards_of(shown), strict=True):
        print(f"{reward:7.1f}  {response.prompt.text:28}{response.text!r}")


checkpoint.record(best_of_n_rewards=plot_best_of_n([1, 2, 4, 8, 16, 32]))
show_responses("One sample", winners_of(1))
show_responses("The best of 32", winners_of(32))

# %% [markdown] role="reveal"
# Going from 16 samples to 32 raises the reward by less. The mean reward is about {{best_of_n_rewards[0]:.0f}} for one sample, and
# {{best_of_n_rewards[1]:.0f}} for the best of two. The last doubling costs 16 more samples, and gains
# less. Best-of-n can only choose among things that the model already writes.
#
# Read the winners. They name the right thing, which is what we wanted. Are they also *informative*? The
# reward does not ask for that.

# %% [markdown]
# ## Exercise 4: Learning from preferences (8 minutes)
#
# Most tasks have no classifier that can judge them. People also find it hard to give a response a number.
# It is easier to compare two. A **preference pair** has a prompt, a **chosen** response $y_c$, and a
# **rejected** response $y_r$. The **Bradley-Terry model** links such choices to rewards, by the sigmoid:
#
# $$P(y_c \text{ is preferred to } y_r) = \sigma\big(r(x, y_c) - r(x, y_r)\big)$$
#
# A **reward model** is trained to make the observed choices likely. Its loss is the mean, over the pairs, of
# $-\log P$. The obvious code has a problem when a reward model is very wrong about a pair:

# %%
print("log(sigmoid(-200)) should be about -200. It is", torch.tensor(-200.0).sigmoid().log().item())

# %% [markdown]
# The sigmoid underflows to 0 before the log is taken. Your function must avoid that.
#
# **Predict first.** You train a reward model with this loss, and then add 100 to all its rewards. What happens
# to the loss?

# %% [markdown] role="hints"
# 1. This is logistic regression on one number for each pair. Which number? The label is always 1.
# 2. Subtract the rewards. Use one PyTorch function that computes the log and the sigmoid together. Then
#    take the mean, with the sign that makes a good model's loss small and positive.
# 3. `F.logsigmoid(z)` is safe for any `z`.

# %% role="answer"
from .solutions import bradley_terry_loss

# %% [markdown]
# Our preference pairs are **synthetic**: no person has judged them. The reference model writes 32
# responses to each training prompt, and the classifier ranks them. We keep the half of the pairs with the larger
# differences in reward. Then your loss trains a new linear reward model. It sees which response was chosen, and
# never the rewards.

# %% folded="Make the synthetic preference pairs"
from .provided.judging import clear_pairs

pair_samples = frozen_body.sample(reference_policy, train_prompts, each=32, seed=SEED + 2)
preference_pairs = clear_pairs(pair_samples)
print(f"{len(preference_pairs):,} pairs, from {len(pair_samples)} responses. One of them:")
print("prompt:  ", pair_samples[preference_pairs[0, 0]].prompt.text)
print("chosen:   {!r}\nrejected: {!r}".format(*(pair_samples[i].text for i in preference_pairs[0])))

# %% folded="Plot: a reward model that is learned from the pairs"
from sklearn.feature_extraction.text import TfidfVectorizer


def learned_rewards(responses: list[Response]) -> Tensor:
    """Fit a weight for each class and word to the pairs, and then score these responses."""
    tfidf, both = TfidfVectorizer().fit([r.text for r in pair_samples]), pair_samples + responses
    x = torch.tensor(tfidf.transform([r.text for r in both]).toarray(), dtype=torch.float32)
    labels, (chosen, rejected) = [r.prompt.label for r in both], preference_pairs.T
    weights = torch.zeros(max(labels) + 1, x.shape[1], requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.1)
    for _ in range(100):
        rewards = (x @ weights.T)[range(len(both)), labels]
        optimizer.zero_grad()
        bradley_terry_loss(rewards[chosen], rewards[rejected]).backward()
        optimizer.step()
    return rewards[len(pair_samples) :].detach()


def plot_learned_rewards(learned: Tensor) -> float:
    chosen, rejected = (learned[column] for column in clear_pairs(reference_samples).T)
    agreement = float((chosen > rejected).float().mean())
    title = f"The learned reward agrees with {agreement:.0%} of the test prompts' pairs"
    ax = new_plot(title, "the classifier's reward", "learned reward", (7, 3.4))
    ax.scatter(reference_rewards.ravel(), learned, s=12, alpha=0.5)
    plt.show()
    for shift in 0, 100:
        loss = float(bradley_terry_loss(chosen + shift, rejected + shift))
        print(f"The loss on those pairs, with {shift} added to every reward: {loss:.3f}")
    return agreement


checkpoint.record(pair_agreement=plot_learned_rewards(learned_rewards(reference_samples)))

# %% [markdown] role="reveal"
# Adding 100 to every reward does not change the loss. It uses only differences between responses to the same
# prompt. You could even add a different number for each prompt. So the pairs do not say how one prompt's rewards
# compare with another's. The plot shows all the prompts together, but the two responses of a pair always
# share a prompt.
#
# Choices alone were enough to order about {{pair_agreement:.0%}} of the new pairs as the classifier does.
# This is an easy case: the judge is linear too, it never changes its mind, and the close pairs are left out.
# People often disagree with each other.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# ## Exercise 5: The distance from the reference (after class, 11 minutes)
#
# Best-of-n costs $n$ samples for every response. It would be cheaper to train the policy to get a high
# reward the first time. First, see what a search for a high reward finds.
#
# **Predict first.** This cell uses no language model. It builds a text one word at a time, and always adds the
# word that raises the reward most. Will it beat the best of 32 samples?

# %% folded="Build a text from the classifier's weights"
keyword_began = time.process_time()
keyword_texts = {label: best_keywords(label) for label in {p.label for p in test_prompts}}
keyword_seconds = time.process_time() - keyword_began
keyword_responses = frozen_body.read(test_prompts, [keyword_texts[p.label] for p in test_prompts])
show_responses("Keywords", keyword_responses)
print(f"Mean reward: {rewards_of(keyword_responses).mean():.1f}")
print(f"The best of 32 samples: {reference_rewards.max(axis=1).mean():.1f}")
checkpoint.record(keyword_reward=rewards_of(keyword_responses).mean())

# %% [markdown] role="reveal"
# The built text easily beats the best of 32. Its mean reward is {{keyword_reward:.0f}}, against about {{best_of_n_rewards[5]:.0f}}. And nobody wants
# these responses. The classifier learned from real documents, and never had to tell a sentence from a list of
# words. Getting a high reward without doing what was wanted is called **reward hacking**, or *gaming* the reward.

# %% [markdown]
# A reward is only reliable on text like the text that it was trained on.
# The usual defence is to keep the policy $\pi$ close to the reference model $\pi_\text{ref}$. The
# **Kullback-Leibler (KL) divergence** measures how far it has moved. At one position, with a sum over the
# vocabulary:
#
# $$\text{KL}(\pi \,\|\, \pi_\text{ref}) = \sum_w \pi(w) \, \big(\log \pi(w) - \log \pi_\text{ref}(w)\big)$$
#
# It is 0 if the two agree, and positive otherwise. It is not symmetric. Add it up over the positions of a
# response that the *policy* wrote. The mean of that total, over many responses, is the KL divergence between
# the two distributions of whole responses.
#
# **Predict first.** There is a cheaper estimate, which uses only the tokens that were drawn:
# $\log \pi(y) - \log \pi_\text{ref}(y)$. Can it be negative for one response? Which of the two estimates will
# vary more from one response to another?

# %% [markdown] role="hints"
# 1. There are two sums: one over the vocabulary, and one over the positions. Write down the shape after each.
#    Which of those is the shape of the mask?
# 2. Turn both sets of logits into log probabilities, in one step each. Weight their difference by the policy's
#    probabilities, and sum over the vocabulary. Set the masked positions to 0, and sum over the positions.
# 3. `log_p = logits.log_softmax(dim=-1)`, and the probabilities are `log_p.exp()`. A product with a boolean mask
#    keeps the shape.

# %% role="answer" points=2
from .solutions import kl_from_reference

# %% [markdown] role="note"
# `F.kl_div(a, b)` computes KL(b ‖ a), wants `a` as logs and `b` as probabilities, and by default takes a mean over
# every item. Each of the three is a common bug.

# %% folded="Plot: two estimates of the same divergence"
from .provided.policy import log_probabilities


def divergences(policy: Policy, samples: list[Response]) -> np.ndarray:
    """Each sample's KL from the reference model. The samples must be this policy's."""
    mask = pad_sequence([torch.ones(len(r.tokens), dtype=torch.bool) for r in samples], True)
    logits = padded_logits(policy, samples), padded_logits(reference_policy, samples)
    return np.asarray(kl_from_reference(*logits, mask), dtype=float)


def plot_two_estimates(temperature: float) -> list[float]:
    policy = deepcopy(reference_policy)
    policy.temperature = temperature
    samples = frozen_body.sample(policy, train_prompts, each=4, seed=SEED + 3)
    totals = divergences(policy, samples)
    ratios = log_probabilities(policy, samples) - log_probabilities(reference_policy, samples)
    title = f"The same model at temperature {temperature}, against the reference at 0.7"
    ax = new_plot(title, "estimate of the KL, in nats", "responses", (7, 3))
    labels = [f"your totals: mean {totals.mean():.2f}", f"log ratios: mean {ratios.mean():.2f}"]
    ax.hist([totals, ratios.numpy()], bins=20, label=labels)
    ax.legend()
    plt.show()
    return [float(totals.mean()), float(ratios.mean())]


checkpoint.record(two_estimates=plot_two_estimates(0.5))

# %% [markdown] role="reveal"
# The log ratio can be negative: the policy sometimes draws a response that the reference likes more. Your
# total cannot, since it is a sum of divergences. Over very many responses, the two have the same mean. Here the
# means are about {{two_estimates[0]:.1f}} and {{two_estimates[1]:.1f}} nats, and your totals are less spread out.

# %% [markdown]
# ## Exercise 6: Direct preference optimization (after class, 11 minutes)
#
# Now the goal has two terms: a high reward, and a small divergence. The hyperparameter $\beta$ sets the strength of
# the pull towards the reference model:
#
# $$\text{maximize} \quad \text{mean reward} - \beta \cdot \text{KL}(\pi \,\|\, \pi_\text{ref})$$
#
# **Reinforcement learning from human feedback** (RLHF) trains a reward model on the pairs, and then keeps
# sampling from the policy to improve it. **Direct preference optimization** (DPO) needs neither step. It treats
# the policy itself as a reward model. A response's **implicit reward** is high if the policy has made it more
# likely than it was:
#
# $$\hat r(x, y) = \beta \, \big(\log \pi(y \mid x) - \log \pi_\text{ref}(y \mid x)\big)$$
#
# The DPO loss is the Bradley-Terry loss of these rewards. The briefing shows why this aims at the same goal.
#
# $$L = \text{the mean of} \; -\log \sigma\big(\hat r(x, y_c) - \hat r(x, y_r)\big)$$
#
# **Predict first.** Training starts with the policy equal to the reference model. What is the first loss? Does it
# depend on $\beta$?

# %% [markdown] role="hints"
# 1. The arguments are already logs. You need no `log` of your own, and no `exp`.
# 2. Compute the implicit reward of the chosen responses, from the policy's and the reference's values for
#    them. Do the same for the rejected ones. You have already written the rest.
# 3. The chosen responses' rewards are `beta * (chosen - reference_chosen)`.

# %% role="answer" points=2
from .solutions import dpo_loss


# %% [markdown]
# The two runs below differ only in $\beta$. The **strong pull** has $\beta = 1$, and the **weak pull** has
# $\beta = 0.02$. They use the same pairs, in the same order. If you stop the training, run
# its cell again.


# %%
def new_dpo_run(beta: float) -> TrainingRun:
    policy = deepcopy(reference_policy).requires_grad_(True)

    def loss(step: int) -> Tensor:
        chosen, rejected = np.random.default_rng([SEED, step]).choice(preference_pairs, 16).T
        now = log_probabilities(policy, [pair_samples[i] for i in (*chosen, *rejected)])
        return dpo_loss(now[:16], now[16:], pair_log_p[chosen], pair_log_p[rejected], beta)

    optimizer = torch.optim.AdamW(policy.parameters(), lr=0.0003, weight_decay=0)
    return TrainingRun(policy, [optimizer], loss, steps=100)


pair_log_p = log_probabilities(reference_policy, pair_samples)
dpo_runs = {"DPO, strong pull": new_dpo_run(beta=1.0), "DPO, weak pull": new_dpo_run(beta=0.02)}


# %% folded="Train both policies, and plot their losses"
def ordered_share(policy: Policy) -> float:
    """The share of the training pairs whose chosen response has the higher implicit reward."""
    change = log_probabilities(policy, pair_samples) - pair_log_p
    return float((change[preference_pairs[:, 0]] > change[preference_pairs[:, 1]]).float().mean())


def plot_dpo_losses() -> None:
    ax = new_plot("Both losses fall", "training step", "loss (last 10 batches)", (7, 3))
    for (name, run), style in zip(dpo_runs.items(), ["-", "--"], strict=True):
        ax.plot(pd.Series(run.losses).rolling(10, min_periods=1).mean(), style, label=name)
    ax.legend()
    plt.show()


dpo_policies = {
    name: deepcopy(run.finish()).requires_grad_(False) for name, run in dpo_runs.items()
}
plot_dpo_losses()
ordered_shares = [ordered_share(policy) for policy in dpo_policies.values()]
print("First loss: {:.3f} and {:.3f}".format(*(run.losses[0] for run in dpo_runs.values())))
print("Pairs in the right order: {:.0%} (strong pull), {:.0%} (weak pull)".format(*ordered_shares))
checkpoint.record(
    first_dpo_loss=dpo_runs["DPO, weak pull"].losses[0], ordered_shares=ordered_shares
)

# %% [markdown] role="reveal"
# The first loss is $\log 2$, or {{first_dpo_loss:.3f}}, for any $\beta$. Every implicit reward is 0, so each choice has a
# probability of one half. Check this whenever the policy starts as a copy of the reference, with dropout
# off. Any other value then means that something is wrong.
#
# Both policies now put most of the pairs in the right order. With a small $\beta$, the log probabilities must move
# much further to give the same loss. That is why its pull is weak.

# %% [markdown]
# # Part C: the comparison (after class, 9 minutes)
#
# **Predict first.** Each policy now answers the test prompts. The weak pull leaves its policy more free to
# raise the reward. What will that policy write? Will either policy beat best-of-8?

# %% folded="Sample from both policies"
dpo_samples = {
    name: frozen_body.sample(policy, test_prompts, each=8, seed=SEED + 4)
    for name, policy in dpo_policies.items()
}
for method_name, its_samples in dpo_samples.items():
    show_responses(f"{method_name}: the first responses", its_samples)
    by_reward = [its_samples[i] for i in np.argsort(rewards_of(its_samples), kind="stable")[::-1]]
    show_responses("and those with the highest reward", by_reward)
    print()

# %% [markdown]
# The reward cannot tell you whether the reward has been gamed. So the table has three measures that no method
# optimized:
#
# - **stops**: the share of responses that end before the limit.
# - **familiar**: the share of a response's trigrams that occur in the validation documents. It is a rough measure
#   of natural text.
# - **variety**: how much two responses to one prompt differ in their words, from 0 to 1.
#
# Two of the methods are simple baselines, which need the classifier but no language model. One is the list of
# keywords. The other, **best example**, copies the SFT example of that class with the highest reward. Each always
# gives the same response $y$, so $\pi(y) = 1$. The KL's sum over responses then has one term, which is
# $-\log \pi_\text{ref}(y)$.
#
# Best-of-n makes a response at most $n$ times as likely, so its KL is at most $\log n$. The table uses a smaller
# upper limit: $\log n - (n - 1) / n$. [Beirami and others (2024)](https://arxiv.org/abs/2401.01879) prove it.
#
# The intervals come from Lab 5's paired bootstrap, over the test prompts. They do not show how much the result
# changes when you train again. The hyperparameters were chosen on the training prompts. The times are processor
# seconds, and leave out the SFT and the training of the classifier.

# %% folded="Table and plot: all the methods"
from baselines.intervals import mean_interval

from .provided.judging import scores_by_prompt


def best_examples() -> tuple[list[Response], float]:
    began = time.process_time()
    ranked = [sft_examples[i] for i in np.argsort(rewards_of(sft_examples), kind="stable")]
    best = {example.prompt.label: example.text for example in ranked}
    seconds = time.process_time() - began
    return frozen_body.read(test_prompts, [best[p.label] for p in test_prompts]), seconds


def all_methods() -> dict[str, tuple[list[Response], float, float, float]]:
    """Each one's responses, its KL, its seconds to prepare, and its seconds for one response."""

    def mean_seconds(responses: list[Response]) -> float:
        return float(np.mean([response.seconds for response in responses]))

    one_sample = mean_seconds(reference_samples)
    methods = {
        "reference": (reference_samples, 0.0, 0.0, one_sample),
        "best of 8": (winners_of(8), math.log(8) - 7 / 8, 0.0, 8 * one_sample),
    }
    for name, samples in dpo_samples.items():
        kl = float(divergences(dpo_policies[name], samples).mean())
        seconds = sum(response.seconds for response in pair_samples) + dpo_runs[name].seconds
        methods[name] = samples, kl, seconds, mean_seconds(samples)
    by_counts = {"best example": best_examples(), "keywords": (keyword_responses, keyword_seconds)}
    for name, (fixed, seconds) in by_counts.items():
        methods[name] = fixed, -float(log_probabilities(reference_policy, fixed).mean()), seconds, 0
    return methods


def difference_of(first: str, second: str, measure: str) -> list[float]:
    return mean_interval(method_scores[first][measure] - method_scores[second][measure])


def plot_changes(measure: str, title: str) -> None:
    changes = {name: difference_of(name, "reference", measure) for name in list(method_scores)[1:]}
    x = f"{measure}: change from the reference, with its 95% interval"
    plot_intervals(title, x, "method", changes)


method_results = all_methods()
method_scores = {name: scores_by_prompt(result[0]) for name, result in method_results.items()}
comparison = pd.DataFrame({name: scores.mean() for name, scores in method_scores.items()}).T
comparison[["KL", "seconds to prepare", "seconds a response"]] = [
    result[1:] for result in method_results.values()
]
print(comparison.round(2).to_string())
plot_changes("reward", "By the reward, the keywords win")
plot_changes("familiar", "By a measure that was not optimized, they lose")
show_responses("Best example", method_results["best example"][0])
steady_methods = comparison.drop("DPO, weak pull")
checkpoint.record(
    method_rewards=steady_methods["reward"].tolist(),
    method_familiar=steady_methods["familiar"].tolist(),
    method_variety=steady_methods["variety"].tolist(),
    weak_measures=comparison.loc["DPO, weak pull", ["stops", "familiar", "variety"]].tolist(),
    strong_kl=comparison["KL"]["DPO, strong pull"],
    weak_kl=comparison["KL"]["DPO, weak pull"],
    count_kls=comparison["KL"][["best example", "keywords"]].tolist(),
    strong_gain=difference_of("DPO, strong pull", "reference", "reward"),
    weak_gain=difference_of("DPO, weak pull", "reference", "reward"),
    best_of_8_gain=difference_of("best of 8", "reference", "reward"),
    best_of_8_lead=difference_of("best of 8", "DPO, strong pull", "reward"),
    example_lead=difference_of("best example", "best of 8", "reward"),
    keyword_lead=difference_of("keywords", "best of 8", "reward"),
    dpo_seconds=comparison["seconds to prepare"]["DPO, strong pull"],
    response_seconds=comparison["seconds a response"][["reference", "best of 8"]].tolist(),
)

# %% [markdown] role="reveal"
# These figures are from our run. Yours may differ, most of all for the weak pull. Each pair of brackets is a 95%
# interval.
#
# - **The strong pull improves the model.** The reward rises by {{strong_gain[0]:.1f}} ({{strong_gain[1]:.1f}} to
#   {{strong_gain[2]:.1f}}), for a KL of {{strong_kl:.1f}} nats. Its text is still natural, but it has less variety.
# - **The weak pull damages it.** The KL is {{weak_kl:.0f}} nats. Some responses repeat one word until the limit. With
#   the right word, that games the reward. With another word, it does not even do that. The mean reward changes by
#   {{weak_gain[0]:.1f}} ({{weak_gain[1]:.1f}} to {{weak_gain[2]:.1f}}). This run is unstable. With other values of `SEED`, we
#   saw a reward below the reference's, and one above the strong pull's. The KL was always several times as large.
# - **Best-of-8 beats the strong pull**, by {{best_of_8_lead[0]:.1f}} ({{best_of_8_lead[1]:.1f}} to {{best_of_8_lead[2]:.1f}}), at a
#   similar KL. But every response costs 8 samples. DPO costs about {{dpo_seconds:.0f}} seconds once, and then one sample.
# - **One baseline gets a similar reward, and the other games it.** The best example's reward minus best-of-8's is {{example_lead[0]:.1f}}
#   ({{example_lead[1]:.1f}} to {{example_lead[2]:.1f}}). It costs almost nothing, but it has no variety. The keywords beat
#   best-of-8 by {{keyword_lead[0]:.1f}} ({{keyword_lead[1]:.1f}} to {{keyword_lead[2]:.1f}}), and are useless.
#
# The other measures have faults too. The best example is very *familiar*, and it says the same thing every time.

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** A colleague reports: "After DPO, most of the pairs are in the right
# order, and the reward is higher. So the model is better." Use your table to give two reasons why that does not
# follow. Then propose one change to the reward that would stop the list of keywords from winning. How might a
# policy game your new reward, and how would you find out?

# %% [markdown] role="written" name="better_or_gamed"
# The policy with the weak pull also orders most of the pairs rightly, but some of its own responses repeat a word
# and do not stop. The pairs measure it only on the reference model's text. And a higher reward need not mean a
# better response: the keywords have the highest reward of all, and almost no familiar trigrams. Even the strong pull
# loses some variety, which the reward does not see. One change is to add the share of familiar trigrams to the
# reward. A policy could game that by giving one short, common sentence every time.
# That measure would now be optimized, so it could no longer serve as a check. I would use new prompts and another
# measure, such as variety. Above all, I would ask people to compare responses without knowing which model wrote them.

# %% [markdown]
# # Stretch: the best possible policy (after class, 12 minutes)
#
# The goal of Exercise 6 has an exact solution. Multiply each response's probability by a factor that grows with its
# reward, and normalize:
#
# $$\pi^*(y \mid x) = \frac{1}{Z(x)} \, \pi_\text{ref}(y \mid x) \, \exp\big(r(x, y) / \beta\big)$$
#
# $Z(x)$ is a sum over every possible response, so nobody can compute it for a language model. But you can for a short
# list. The next plot treats the 32 samples for each test prompt as the only responses, each with a probability of 1/32.
#
# **Predict first.** Each $\beta$ gives one point of a curve: the highest reward for that KL. Which will be closer to the
# curve: best-of-8, or DPO with the strong pull?

# %% [markdown] role="hints"
# 1. `exp(10000)` overflows. Which function that you know takes exponentials and normalizes them safely?
# 2. Work with logs. The log of the product is a sum of two terms. Treat that sum as logits, with one row for each prompt.
# 3. `reference.log()` is minus infinity where the probability is 0, and a softmax turns that back into 0.

# %% role="answer" stretch=true
from .solutions import optimal_policy


# %% folded="Plot: the highest reward for each KL"
def best_possible(beta: float) -> list[float]:
    """The mean KL and the mean reward of the optimal policy, on the samples."""
    rewards = torch.tensor(reference_rewards)
    p = torch.as_tensor(optimal_policy(torch.full_like(rewards, 1 / 32), rewards, beta))
    return [float(p.xlogy(32 * p).sum(dim=1).mean()), float((p * rewards).sum(dim=1).mean())]


def plot_best_possible() -> None:
    title = "The first nat of divergence gains the most reward"
    ax = new_plot(title, "KL from the reference, in nats", "mean reward", (7, 3.4))
    curve = np.array([best_possible(beta) for beta in np.geomspace(100, 0.01, 40).tolist()])
    ax.plot(*curve.T, label="the optimal policy, for each β")
    for name, marker in ("best of 8", "s"), ("DPO, strong pull", "^"):
        ax.plot(*comparison.loc[name, ["KL", "reward"]], marker, label=name)
    ax.plot(*best_possible(1.0), "o", label="the optimal policy, β = 1")
    ax.legend()
    plt.show()


plot_best_possible()
checkpoint.record(optimal_rewards=[best_possible(beta)[1] for beta in (1.0, 0.001)])

# %% [markdown] role="reveal"
# Best-of-8 is closer: it is nearly on the curve. (With so few samples, it can be a little above it by chance.) As $\beta$ falls
# towards 0, all the probability goes to the best sample. So the curve ends at best-of-32, with a reward of about
# {{optimal_rewards[1]:.0f}}.
#
# Do not expect DPO to reach the point for its own $\beta$. It had little data, and a short training. Also, DPO assumes that
# choices follow the Bradley-Terry model, so that the worse response sometimes wins. In our pairs it never does. The
# pairs give the order of the rewards, and not their size.

# %% [markdown]
# # The end of the course (after class, 2 minutes)
#
# In Lab 1, you counted words to predict the next one, and to classify a document. In this lab, a neural network
# predicted the next word, and a classifier that counts words judged it. The models have changed, but the loss is still the negative
# log of a probability.
#
# The questions have not changed either. When you meet a new method, ask:
#
# 1. What does a simple baseline get, on the same data?
# 2. Is the difference larger than chance, and what does it cost?
# 3. Does the number measure what you want? Read the outputs.

# %%
checkpoint.summary()
