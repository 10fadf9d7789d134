# ---
# jupyter:
#   lab:
#     title: Smoothing that works
#     slug: smoothing
#     data: [shakespeare]
# ---

# %% [markdown]
# # Lab 3: Smoothing that works
#
# In Lab 1, add-k removed the zeros, but a word trigram model still did worse than a unigram model.
# You will find out why, and repair it one idea at a time until you reach Kneser-Ney. The corpus and
# the vocabulary are Lab 1's, so you can compare the perplexities.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | **In class** | 1. What Laplace changes | `reconstituted_counts` | 10 |
# | **In class** | 4. Katz backoff | `katz_backoff` | 15 |
# | **In class** | 5. Absolute discounting | `absolute_discounting` | 8 |
# | **In class** | 6. Kneser-Ney | `continuation_counts` | 9 |
# | **In class** | Written question 2 | a few sentences | 5 |
# | | **Total in class** | | **50** |
# | **After class** | 2. Interpolation and EM | `em_step` | 13 |
# | **After class** | 3. Stupid backoff | `stupid_backoff` | 10 |
# | **After class** | Written question 1 | a few sentences | 4 |
# | **After class** | Every method on the test set | | 5 |
# | **After class** | Stretch (optional): modified Kneser-Ney | `estimate_discounts`, `modified_discounting` | 20 |
# | | **Total after class** | | **52** |
#
# **How it works.** Run the cells in order with Shift+Enter. In class, skip the parts marked "after
# class": nothing in class needs them. In each `# TODO` cell, put your code in place of
# `raise NotImplementedError()`. The docstring says exactly what is wanted. The checkpoint below it
# tests your code and tells you what to fix. At **Predict first**, make a guess before you continue.
# You need nothing from your earlier notebooks. No function changes its arguments.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To continue
# without finishing, run `use_reference("katz_backoff")` (or any other name) in a new cell. The
# reference earns no marks, and you can come back later.

# %% role="setup"
import math
from collections import Counter
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from baselines.plots import new_plot
from grader.authoring import checkpoint

from .provided.experiments import RESTAURANT_WORDS, restaurant_counts, spell, three_contexts
from .provided.ngrams import (
    add_k_model,
    by_context,
    load_ids,
    predictions,
    training_counts,
    training_grams,
    training_table,
)
from .solutions import Grams, Lower, Model, Table

# %% [markdown]
# Setup has imported `math`, `Counter` and `np`, and Lab 1's code for tokenizing and counting.
# In this lab, $w$ is a word, $h$ is its context, and $h'$ is that context without its **first**
# (oldest) word. $c(h, w)$ counts how often $w$ followed $h$ in training, and $c(h)$ is the sum of
# those counts over all $w$. The vocabulary has $V$ words. A model's **order** is its $n$: 1 for
# unigrams, 2 for bigrams, and so on. The **lower-order model** is the one that uses $h'$.
#
# ## Exercise 1: What Laplace changes (10 minutes)
#
# **Laplace smoothing** is add-k with $k = 1$. That sounds like a small change. To see its real size,
# multiply the smoothed probability by $c(h)$. The result is the **reconstituted count**: the count
# that would give the same probability without smoothing.
#
# $$c^*(h, w) = \big(c(h, w) + 1\big) \, \frac{c(h)}{c(h) + V}$$
#
# Here are eight words from the Berkeley Restaurant Project, a corpus of spoken questions about where
# to eat. The counts are from Jurafsky and Martin's *Speech and Language Processing*. A row is a
# context, and a column is the next word.

# %%
restaurant_bigrams, restaurant_totals, restaurant_size = restaurant_counts()
restaurant_frame = pd.DataFrame(restaurant_bigrams, RESTAURANT_WORDS, RESTAURANT_WORDS)
display(restaurant_frame.assign(**{"c(h)": restaurant_totals}))
print(f"These are 8 of the V = {restaurant_size:,} columns, so a row adds up to less than c(h).")

# %% [markdown]
# **Predict first.** "chinese food" was seen 82 times. Is its reconstituted count about 80, about 40
# or about 8?

# %% [markdown] role="hints"
# 1. Every count in a row is multiplied by the same fraction, which depends on that row's total.
# 2. Compute one fraction for each row. NumPy broadcasts a 1-D array along the *columns* of a matrix,
#    so turn the fractions into a single column before you multiply.
# 3. With `kept = totals / (totals + vocab_size)`, multiply `counts + 1` by `kept[:, None]`.

# %% role="answer"
from .solutions import reconstituted_counts


# %% [markdown] role="note"
# The table is square, so scaling the columns in place of the rows raises no error. Ask students to
# check one cell by hand before they trust a broadcast.

# %%
laplace_bigrams = np.asarray(
    reconstituted_counts(restaurant_bigrams, restaurant_totals, restaurant_size)
)
display(pd.DataFrame(laplace_bigrams, RESTAURANT_WORDS, RESTAURANT_WORDS).round(1))

# %% folded="Plot: how much probability comes from the real counts"
largest_first = np.argsort(-restaurant_totals, kind="stable")
real_share = (laplace_bigrams / (restaurant_bigrams + 1))[largest_first, 0]
context_labels = [f"{RESTAURANT_WORDS[i]} ({restaurant_totals[i]:,})" for i in largest_first]
plot_title = "The rarer the context, the less its real counts matter"
ax = new_plot(plot_title, "share of the probability", "context (its count)")
ax.barh(context_labels, real_share, label="from real counts")
ax.barh(context_labels, 1 - real_share, left=real_share, hatch="//", label="from added counts")
ax.invert_yaxis()
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown] role="reveal"
# 82 became {{chinese_food:.1f}}. "chinese" had 158 real counts, and Laplace added 1,446. So nine
# tenths of the probability comes from the added counts. Every unseen word also gets the same part:
# "chinese to" equals "chinese chinese", although "to" is a far more frequent word.
#
# Those are the two questions of this lab. **How much** probability mass should you take from the
# seen n-grams? And **which** words should get it? A smaller $k$ only helps with the first.

# %% [markdown]
# The rest of the lab uses *{{shakespeare.title}}*, as word IDs. A **model** is a function,
# `model(w, context)`. Each one gets the same two tests. Do its probabilities sum to 1? And what is
# its perplexity on the validation set? The test set is used only at the end. Add-k is the baseline.

# %% folded="Provided: check_sums, on_validation and stack_orders"
from .provided.experiments import check_sums, on_validation
from .provided.models import stack_orders

# %%
word_vocab_size, word_table = len(load_ids("words").names), training_table("words", 3)
add_k_by_n = {n: add_k_model(training_counts("words", n), word_vocab_size, 0.01) for n in (2, 3)}
check_sums(add_k_by_n[3])
val_add_k = [on_validation(add_k_by_n[n], n) for n in add_k_by_n]
print(f"add-k, k = 0.01: bigram {val_add_k[0]:,.1f}, trigram {val_add_k[1]:,.1f}")
checkpoint.record(val_add_k=val_add_k)

# %% [markdown]
# ## Exercise 2: Interpolation and EM (after class, 13 minutes)
#
# After an unseen context, add-k gives every word the same probability, although the bigram model may
# know better. **Linear interpolation** is a **mixture**: a weighted average of the unsmoothed
# estimates of every order. The weights $\lambda_j$ sum to 1:
#
# $$P(w \mid h) = \lambda_0 \frac{1}{V} + \lambda_1 P_\text{unigram}(w) +
# \lambda_2 P_\text{bigram}(w \mid h') + \lambda_3 P_\text{trigram}(w \mid h)$$
#
# An order has no estimate after a context that it never saw. There it uses the order below.
#
# **Expectation-maximization** (EM) fits the weights by repeating two steps. Let $p_{ij}$ be the
# probability that order $j$ gives to validation token $i$.
#
# - The **E-step** computes the **responsibility** $r_{ij}$: the share of token $i$'s probability
#   that comes from order $j$. So $r_{ij} \propto \lambda_j \, p_{ij}$, and $\sum_j r_{ij} = 1$.
# - The **M-step** sets each weight to that order's mean responsibility, over all the tokens.
#
# **Predict first.** Which order will end with the largest weight? And which would, if you fitted the
# weights on the *training* set?

# %% [markdown] role="hints"
# 1. Each token's responsibilities sum to 1, however likely or unlikely the token was.
# 2. The responsibilities have the shape of `probs`, and the result has the shape of `weights`. One
#    step works along the models, and the other along the tokens. Work the docstring's example by
#    hand to see which is which.
# 3. With `weighted = probs * weights`, divide by `weighted.sum(axis=1, keepdims=True)`. Then take
#    the mean over `axis=0`.

# %% role="answer" points=2
from .solutions import em_step


# %% [markdown] role="note"
# Watch for answers that sum over the tokens first and normalize once. That lets the likeliest tokens
# choose the weights. Work the docstring's example on the board: the responsibilities are (1/4, 3/4)
# and (1, 0).

# %% folded="Provided: each order's estimate, the EM loop and the mixture"
from baselines.measures import perplexity_of

from .provided.models import each_order, interpolated_model, run_em, validation_estimates

# %%
val_estimates = validation_estimates(word_table, "words", 3)
em_weights = run_em(val_estimates)
em_scores = [perplexity_of(val_estimates @ weights) for weights in em_weights]
for em_steps in (0, 1, 2, 5, 20):
    print(f"step {em_steps:>2}: weights {em_weights[em_steps].round(3)}", end=", ")
    print(f"validation perplexity {em_scores[em_steps]:.1f}")

check_sums(interpolated_model(word_table, word_vocab_size, em_weights[-1]))
checkpoint.record(weights=em_weights[-1], val_interpolation=em_scores[-1])
checkpoint.record(trigram_zeros=np.mean(val_estimates[:, -1] == 0))

order_estimates = each_order(word_table, word_vocab_size)
train_estimates = [order_estimates(w, h) for w, h in predictions("words", "train", 3)[:5000]]
print(f"\nFitted on 5,000 training words: weights {run_em(np.array(train_estimates))[-1].round(3)}")

# %% folded="Plot: the weights as EM converges"
order_names = ["uniform", "unigram", "bigram", "trigram"]
plot_title = f"EM converges quickly: the {order_names[em_weights[-1].argmax()]} weight is largest"
ax = new_plot(plot_title, "step", "weight")
for order_name, order_weights, order_marker in zip(order_names, em_weights.T, "osD^", strict=True):
    ax.plot(order_weights, marker=order_marker, markersize=4, label=order_name)
ax.set_xticks(range(0, len(em_weights), 5))
ax.set_ylim(bottom=0)
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown] role="reveal"
# The same counts that scored {{val_add_k[1]:,.0f}} under add-k now score {{val_interpolation:.0f}}.
# Equal weights already give most of that gain. A step of EM never raises the perplexity of the text
# that it is fitted to.
#
# The bigram model gets {{weights[2]:.2f}} and the trigram model only {{weights[3]:.2f}}. The trigram
# estimate is 0 for {{trigram_zeros:.0%}} of the validation tokens. On the training set it is never 0,
# because every trigram there was counted. So EM gives it all the weight, which is overfitting. That
# is why the weights are fitted on the validation set.
#
# One weakness remains. A context seen once gets the same weights as one seen a thousand times.

# %% [markdown]
# ## Exercise 3: Stupid backoff (after class, 10 minutes)
#
# Instead of always mixing, you can **back off**: use the longest context that has been seen with
# this word. **Stupid backoff** (Brants and colleagues, 2007) multiplies by a fixed factor, 0.4, for
# each word of context that it drops:
#
# $$S(w \mid h) = \begin{cases} \dfrac{c(h, w)}{c(h)} & \text{if } c(h, w) > 0 \\[2ex]
# 0.4 \; S(w \mid h') & \text{otherwise} \end{cases}$$
#
# The counts of all the orders are in one `table`, a dict of dicts. For the text `5 6 5 7`, up to
# bigrams and without the start token, it is:
#
# ```python
# {(): {5: 2, 6: 1, 7: 1}, (5,): {6: 1, 7: 1}, (6,): {5: 1}}
# ```
#
# **Predict first.** Add up $S(w \mid h)$ over the whole vocabulary. Will you get 1, always more,
# always less, or sometimes more and sometimes less?

# %% [markdown] role="hints"
# 1. There are three cases: the word was seen after this context; it was not, and there is no context
#    left to drop; it was not, and there is.
# 2. Look up the words seen after the context, and allow for a context that is not in the table.
#    $c(h)$ is the total of their counts. In the last case the function can call itself, with the
#    oldest word dropped and the same factor.
# 3. With `seen = table.get(context, {})`: if `w in seen`, divide by `sum(seen.values())`. If
#    `not context`, give 0. Otherwise multiply `factor` by the score after `context[1:]`.

# %% role="answer"
from .solutions import stupid_backoff


# %% [markdown] role="note"
# Watch for context[:-1], which drops the nearest word. It passes every bigram case. A loop is as
# good an answer as recursion.

# %%
from .provided.models import stupid_scores

stupid_sums = check_sums(stupid_scores(word_table))
val_stupid = [on_validation(stupid_scores(word_table, factor)) for factor in (0.4, 1)]
print(f"factor 0.4: the perplexity formula gives {val_stupid[0]:.1f}")
print(f"factor 1: the perplexity formula gives {val_stupid[1]:.1f}")
checkpoint.record(stupid_sums=stupid_sums, val_stupid=val_stupid)

# %% [markdown] role="reveal"
# Both: the three sums are {{stupid_sums[0]:.2f}}, {{stupid_sums[1]:.2f}} and {{stupid_sums[2]:.2f}}.
# After a seen context, the seen words already add up to 1, and the unseen words add more. After an
# unseen context, every score is multiplied by 0.4. That is why it is written $S$: it is a **score**,
# not a probability.
#
# It was made for a corpus of two trillion tokens, millions of times larger than yours. It needs no
# fitting, and is easy to run on many machines. At that size it served a translation system nearly as
# well as Kneser-Ney, the method of Exercise 6.

# %% [markdown]
# **Written question 1 (after class, 4 minutes).** A classmate sets the factor to 1, gets the number
# in the last line above, and says that this is far better than interpolation. What is wrong with
# the claim? How could they make the number even lower, and what would make the comparison fair? Two
# or three sentences are enough: double-click the next cell to write.

# %% [markdown] role="written" name="scores_are_not_probabilities"
# Perplexity only measures prediction when the probabilities sum to 1, so that giving more to one
# word means giving less to another. With a factor of 1 the scores sum to more than 1, so
# {{val_stupid[1]:.0f}} is not a perplexity; a factor of 10, or a score of 1 for every word, would
# give an even lower number. To compare fairly, normalize each context's scores first, or judge both
# methods on a task in which only the ranking matters.

# %% [markdown]
# ## Exercise 4: Katz backoff (15 minutes)
#
# To give probability to unseen words, you must take some from the seen ones. How much?
# **Held-out estimation** measures it. Divide the training bigrams into two halves, by putting them
# alternately into the first and the second. Take those that occur $c$ times in the first half, and
# find their mean count in the other, held-out half. The **Good-Turing** estimate predicts that mean
# from the first half alone. It is $(c + 1) \, n_{c+1} / n_c$, where $n_c$ different bigrams occur
# exactly $c$ times.

# %% folded="Table: counts in one half against counts in the held-out half"
from .provided.experiments import held_out_counts

display(held_out_counts(load_ids("words").train).T.round(2))

# %% [markdown]
# Each mean is below its $c$, by an amount that hardly grows with $c$. So it is better to *subtract* a
# little from each count than to scale it down, as Laplace did. The amount is the **discount**. Katz
# (1987) computed his discounts from Good-Turing, for small counts only. You will use a simpler
# version, with the same discount $d$ for every count.
#
# If $T(h)$ different words were seen after $h$, the discounts leave some probability unused. This
# **leftover mass** is $\gamma(h) = d \, T(h) / c(h)$. **Katz backoff** gives it all to the *unseen*
# words. For those it **backs off**: it uses the lower-order model.
#
# $$P(w \mid h) = \begin{cases} \dfrac{c(h, w) - d}{c(h)} & \text{if } c(h, w) > 0 \\[2ex]
# \alpha(h) \, P(w \mid h') & \text{otherwise} \end{cases}$$
#
# You must find the **backoff weight** $\alpha(h)$. It is the number that makes the probabilities of
# all the unseen words add up to $\gamma(h)$.
#
# You write the rule for one order. `seen` holds the counts after $h$, and the function `lower` is the
# lower-order model. The provided `katz_model` applies your rule at each order above the unigram.
# Its unigram model uses Laplace smoothing.
#
# **Predict first.** Training saw a two-word context just once, and $w$ came next. Can Katz's trigram
# model give $w$ *less* there than its bigram model does?

# %% [markdown] role="hints"
# 1. There are three cases: nothing was seen after this context; `w` was; only other words were.
# 2. $\alpha(h)$ is the leftover mass, divided by the total that the lower-order model gives to the
#    unseen words. You have no list of those words. But the lower-order model sums to 1, and you can
#    ask it about each *seen* word.
# 3. `leftover = d * len(seen) / total` and `unseen = 1 - sum(lower(v) for v in seen)`. Then
#    $\alpha(h)$ is `leftover / unseen`.

# %% role="answer" points=2
from .solutions import katz_backoff


# %% [markdown] role="note"
# Watch for answers that use the leftover mass itself as the backoff weight. Ask where the probability
# goes that `lower` gives to the seen words. With one fixed d, this exercise and the next differ in a
# single idea: backoff against interpolation.

# %%
from .provided.experiments import demoted
from .provided.models import katz_model


def show_less_likely(model: Model, table: Table) -> int:
    found = demoted(model, table)
    print("\nTake the validation trigrams that end in the only word ever seen after their context.")
    print(f"For {len(found)} of them, the trigram model gives less than the bigram model does.")
    for w, h in sorted(found, key=lambda pair: model(*pair) / model(pair[0], pair[1][1:]))[:3]:
        short, full = (f"P({spell((w,))} | {spell(c)}) = {model(w, c):.2f}" for c in (h[1:], h))
        print(f"  {short}, but {full}")
    return len(found)


katz_trigram = katz_model(word_table, word_vocab_size, d=0.75)
check_sums(katz_trigram)
val_katz = on_validation(katz_trigram)
print(f"validation perplexity {val_katz:.1f}")
checkpoint.record(val_katz=val_katz, demoted=show_less_likely(katz_trigram, word_table))

# %% [markdown] role="reveal"
# The sums are 1. The trigram model's perplexity has fallen from add-k's {{val_add_k[1]:,.0f}} to
# {{val_katz:.1f}}. A weighted average of all the orders (Exercise 2, after class) scores about the
# same: {{val_interpolation:.1f}}.
#
# But yes, it can give less. For a seen word, Katz does not use the lower-order model at all. After a
# context seen once, that word gets $1 - d = 0.25$, even if the bigram model was nearly sure of it.
# This happens to {{demoted}} different trigrams of the validation set. Evidence *for* a word has
# lowered its probability.

# %% [markdown]
# ## Exercise 5: Absolute discounting (8 minutes)
#
# The repair makes the rule simpler. Keep the same leftover mass $\gamma(h)$, but share it among
# **all** the words, seen or not. This is interpolated **absolute discounting**:
#
# $$P(w \mid h) = \frac{\max\big(c(h, w) - d,\; 0\big)}{c(h)} + \gamma(h) \, P(w \mid h')$$
#
# **Interpolation** means taking a weighted average of models. Here they are two orders, and each
# context has its own weight. A frequent context with few different continuations relies on its own
# counts. A rare or varied context relies more on the lower-order model.
#
# **Predict first.** At $d = 1$, a trigram that was seen once keeps nothing of its count, and most
# trigrams were seen once. Which is worse on the validation set: $d = 1$, or $d = 0.5$?

# %% [markdown] role="hints"
# 1. Apart from an empty `seen`, there are no cases: every word gets both terms.
# 2. An unseen word has a count of 0, and the discount must not take it below 0. The leftover mass is
#    the same as in Katz. This time every word gets a part, so you need no backoff weight.
# 3. `kept = max(seen.get(w, 0) - d, 0)`. Add `d * len(seen) * lower(w)`, and divide by the total.

# %% role="answer"
from .solutions import absolute_discounting


# %% [markdown] role="note"
# Students who edit their Katz answer may keep its early return for a seen word, or its backoff
# weight. With either, the probabilities do not sum to 1.

# %%
from .provided.experiments import discount_sweep
from .provided.models import discounted_model

absolute_trigram = discounted_model(word_table, word_vocab_size, d=0.75)
check_sums(absolute_trigram)
checkpoint.record(still_demoted=show_less_likely(absolute_trigram, word_table))
val_by_d = discount_sweep(word_table, word_vocab_size)
checkpoint.record(best_d=val_by_d.idxmin(), val_absolute=[val_by_d[0.75], val_by_d.min()])

# %% folded="Plot: perplexity against the discount"
plot_title = f"The best discount on the validation set is d = {val_by_d.idxmin()}"
ax = new_plot(plot_title, "discount d", "validation perplexity, word trigrams")
ax.plot(val_by_d, marker="o")
for plot_point in val_by_d.items():
    ax.annotate(
        f"{plot_point[1]:.1f}", plot_point, (0, 12), textcoords="offset points", ha="center"
    )
ax.set_xticks(val_by_d.index)
ax.margins(0.1)
plt.show()

# %% only="instructor"
from .provided.experiments import with_trigram_discount

val_trigram_d = [with_trigram_discount(word_table, word_vocab_size, d) for d in (0.5, 1)]
print("With d = 0.5 and d = 1 for the trigrams only:", np.round(val_trigram_d, 1))
checkpoint.record(val_trigram_d=val_trigram_d)
checkpoint.record(singletons=np.mean([c == 1 for c in training_grams("words", 3).values()]))

# %% [markdown] role="reveal"
# $d = 0.5$ is worse. The plot changes $d$ at every order, but the difference comes from the trigrams.
# Changing only their discount gives {{val_trigram_d[0]:.1f}} at 0.5 and {{val_trigram_d[1]:.1f}} at 1.
# In this small corpus, {{singletons:.0%}} of the different trigrams were seen once, and a discount of
# 0.5 leaves them too much. The best $d$ in the plot is {{best_d}}, which scores {{val_absolute[1]:.1f}}.
#
# A context's only continuation now never gets less than the bigram model gives it. But at the usual
# $d = 0.75$, the perplexity is about the same as Katz's: {{val_absolute[0]:.1f}} against
# {{val_katz:.1f}}. The rest of the lab keeps 0.75, so that only one thing changes at a time. That
# answers *how much*. The next gain is in *which words*.

# %% [markdown]
# ## Exercise 6: Kneser-Ney (9 minutes)
#
# After an unseen context, your model prefers frequent words. Here is one of them.

# %%
from .provided.experiments import most_attached

usual_before, marked_id = most_attached(word_table)
marked_word, marked_count = spell((marked_id,)), word_table[()][marked_id]
print(f"{marked_word!r} occurs {marked_count} times", end=", ")
print(f"{word_table[(usual_before,)][marked_id]} of them after {spell((usual_before,))!r}.")
unigram_probs = np.array([absolute_trigram(v, ()) for v in range(word_vocab_size)])
share_below = np.mean(unigram_probs < unigram_probs[marked_id])
print(f"After an unseen context, the model ranks it above {share_below:.0%} of the vocabulary.")
checkpoint.record(attached=[spell((usual_before,)), marked_word, marked_count])

# %% [markdown]
# The word is frequent, but only after one word, and there the bigram count already predicts it. The
# unigram model matters most for bigrams that were *never* seen. So it should not estimate "how
# frequent is $w$?" but "how likely is $w$ after a new context?". Kneser and Ney (1995) use the
# **continuation count** for that: the number of *different* words that were seen just before $w$.
#
# $$c_\text{cont}(w) = \big|\{\, v : c(v, w) > 0 \,\}\big|$$
#
# The same works at any order: the continuation count of a bigram is the number of different words
# seen just before that bigram. Interpolated **Kneser-Ney** is your `absolute_discounting`, with real
# counts at the highest order and continuation counts at every lower order.
#
# **Predict first.** Take a unigram model by itself, with no context. Will continuation counts make it
# better or worse than real counts do? And the trigram model that is built on it?

# %% [markdown] role="hints"
# 1. Each key of `grams` is one different word, followed by a *suffix*. How often that n-gram occurred
#    no longer matters.
# 2. In the docstring's example, which keys explain the 2 for `(8,)`? Can two keys with the same
#    suffix start with the same ID? So what is it enough to count?
# 3. `Counter(...)` counts whatever a generator yields, and the suffix of `gram` is `gram[1:]`.

# %% role="answer"
from .solutions import continuation_counts


# %% [markdown] role="note"
# One line, and easy to get backwards: T(h) counts the different words after a context, and this counts
# the different words before a suffix. Ask for other words that are frequent after one word only.

# %%
from .provided.experiments import unigram_scores
from .provided.models import kneser_ney_model

kneser_ney_trigram = kneser_ney_model(training_grams("words", 3), 3, word_vocab_size, d=0.75)
check_sums(kneser_ney_trigram)
val_unigrams, val_kneser_ney = unigram_scores(word_vocab_size), on_validation(kneser_ney_trigram)
val_by_counts = {"unigram": val_unigrams, "trigram": [val_by_d[0.75], val_kneser_ney]}
print("\nValidation perplexity:")
display(pd.DataFrame(val_by_counts, ["real counts", "continuation counts"]).round(1))
checkpoint.record(val_unigrams=val_unigrams, val_kneser_ney=val_kneser_ney)

# %% folded="Plot: each word's continuation count against its count"
word_continuations = Counter(continuation_counts(training_grams("words", 2)))
plot_points = np.array([(c, word_continuations[(v,)]) for v, c in word_table[()].items()])
plot_title = "A frequent word may follow many different words, or just one"
ax = new_plot(plot_title, "count (log scale)", "continuation count (log scale)")
ax.loglog(*plot_points.T, ".", markersize=4, alpha=0.4)
marked_point = marked_count, word_continuations[(marked_id,)]
ax.loglog(*marked_point, "D")
ax.annotate(marked_word, marked_point, (8, 0), textcoords="offset points", parse_math=False)
plt.show()

# %% only="instructor"
from .provided.experiments import with_trigram_discount
from .provided.models import kneser_ney_levels

kneser_ney_table = by_context(kneser_ney_levels(training_grams("words", 3), 3))
val_tuned = with_trigram_discount(kneser_ney_table, word_vocab_size, val_by_d.idxmin())
print(f"Kneser-Ney with d = {val_by_d.idxmin()} for the trigrams only: {val_tuned:.1f}")
checkpoint.record(val_kneser_ney_tuned=val_tuned)

# %% [markdown] role="reveal"
# By itself the unigram model gets worse, from {{val_unigrams[0]:.0f}} to {{val_unigrams[1]:.0f}}. The
# trigram model gets better, from {{val_absolute[0]:.1f}} to {{val_kneser_ney:.1f}}, with the same
# rule and the same $d$. Under add-k, the same trigram counts scored {{val_add_k[1]:,.0f}}.
#
# The count of "{{attached[1]}}" falls from {{attached[2]}} to 1, as if it had been seen only once. The
# points just to its left are the numerals in kings' names. Each of those also follows only one word.

# %% [markdown]
# **Written question 2 (5 minutes).** Continuation counts change the unigram model's perplexity in one
# direction, and the trigram model's in the other. Explain both, using the word marked in the plot.
# Why, then, does Kneser-Ney keep real counts at the highest order?

# %% [markdown] role="written" name="why_continuation_counts"
# A unigram model that is used alone must predict every occurrence of a word, so it needs real
# frequencies. Continuation counts give too little to words that repeat after the same contexts:
# "{{attached[1]}}" is the extreme case, though very frequent tokens such as the comma lose more in
# total. In the trigram model, the longer context ("{{attached[0]}}") predicts those occurrences, and
# the unigram level matters mainly for unseen bigrams. There "{{attached[1]}}" is unlikely, and its
# probability is better given to words that follow many others. The highest order has no longer
# context to predict its frequent cases, so it keeps real counts.

# %% [markdown]
# ## Every method on the test set (after class, 5 minutes)
#
# All the choices are made, so you can now use the test set. This part needs Exercises 2 and 3 too.
# Stupid backoff's scores are rescaled to sum to 1, and $d$ is 0.75. It takes several seconds.
#
# **Predict first.** Under add-k, word trigrams were far worse than word bigrams. For which methods
# will the trigram model be better?

# %% folded="Table: test perplexity of every method"
from .provided.experiments import METHODS, comparison

test_by_method = comparison()
display(test_by_method.rename(index=METHODS).round(2))
checkpoint.record(**dict(test_by_method.iterrows()))

# %% [markdown]
# In Lab 1, a sample from a character 5-gram model often turned into noise after one unseen context.
# Sample from add-k and from Kneser-Ney. What share of each sample's characters are in real words,
# which the training corpus has too?

# %% folded="Samples: add-k against Kneser-Ney"
import random


def show_sample(name: str, model: Model, length: int = 2000) -> None:
    corpus, draw = load_ids("characters"), random.Random(1)
    ids, choices = corpus.train[:4], range(len(corpus.names))
    for _ in range(length):
        context = tuple(ids[-4:])
        ids += draw.choices(choices, [model(w, context) for w in choices])
    text = "".join(corpus.names[i] for i in ids)
    known = set("".join(corpus.names[i] for i in corpus.train).split())
    real = sum(len(piece) for piece in text.split() if piece in known) / len("".join(text.split()))
    print(f"━━ {name}: real words make up {real:.0%} of the sample\n…{text[-250:]}\n")


alphabet_size = len(load_ids("characters").names)
show_sample("add-k, k = 0.01", add_k_model(training_counts("characters", 5), alphabet_size, 0.01))
show_sample("Kneser-Ney", kneser_ney_model(training_grams("characters", 5), 5, alphabet_size))

# %% [markdown] role="reveal"
# On Lab 1's test set, word perplexity falls from {{add_k[0]:.1f}} (add-k bigrams) to
# {{kneser_ney[1]:.1f}} (Kneser-Ney trigrams). For character 5-grams, it falls from {{add_k[2]:.2f}}
# (add-k) to {{kneser_ney[2]:.2f}} (Kneser-Ney). Kneser-Ney is best in every column. But every
# method here that uses a lower-order model beats add-k, and on words that is most of the gain. The
# ranking of the other four changes from column to column.
#
# Trigrams are clearly better only under interpolation ({{interpolation[1]:.1f}} against
# {{interpolation[0]:.1f}}). Under Kneser-Ney the two are nearly equal ({{kneser_ney[1]:.1f}} against
# {{kneser_ney[0]:.1f}}), because 0.75 is too small a discount for these trigrams. With {{best_d}} for
# the trigrams alone, validation perplexity falls from {{val_kneser_ney:.1f}} to
# {{val_kneser_ney_tuned:.1f}}. The stretch gives each order its own discounts.
#
# The test set is harder than the validation set, so compare results only within one split.
#
# Kneser-Ney's sample also reaches unseen contexts. There its lower orders still give likely letters.

# %% [markdown]
# # Stretch: modified Kneser-Ney (after class, 20 minutes)
#
# In Exercise 4's held-out estimates, a count of 1 lost less than the larger counts did. Bigrams and
# trigrams may need different discounts, too. Chen and Goodman (1999) give each order **three**
# discounts: $D_1$ for counts of 1, $D_2$ for counts of 2, and $D_3$ for counts of 3 or more. They
# need no tuning. With $n_c$ the number of different n-grams whose count is exactly $c$:
#
# $$Y = \frac{n_1}{n_1 + 2 n_2}, \qquad D_c = c - (c + 1) \, Y \, \frac{n_{c+1}}{n_c}
# \quad \text{for } c = 1, 2, 3$$
#
# **Predict first.** Lab 1 stopped at character 5-grams. At $n = 6$ and $7$, will add-k get better or
# worse? Will modified Kneser-Ney?

# %% [markdown] role="hints"
# 1. You need counts of counts: how many n-grams were seen once, twice, three times and four times.
# 2. Count how often each *count* occurs. Check the four numbers before you divide by any. Then
#    compute the discounts, and check those.
# 3. With `n = Counter(grams.values())`, each discount is `c - (c + 1) * y * n[c + 1] / n[c]`.

# %% role="answer" stretch=true
from .solutions import estimate_discounts


# %% [markdown]
# The rule is Exercise 5's, but each word loses the discount $D(c)$ for its own count, and $D(0) = 0$.
# The leftover mass $\gamma(h)$ is again all the probability that the seen words lost.
#
# $$P(w \mid h) = \frac{c(h, w) - D\big(c(h, w)\big)}{c(h)} + \gamma(h) \, P(w \mid h')$$

# %% [markdown] role="hints"
# 1. Start from Exercise 5. Two things change: the discount of `w`, and the leftover mass.
# 2. Add up the discounts of all the seen words, and turn that total into a probability. For the
#    word's own discount, note that the first discount belongs to a count of 1, and that an unseen
#    word loses nothing.
# 3. A seen word keeps `seen[w] - discounts[min(seen[w], 3) - 1]`.

# %% role="answer" stretch=true
from .solutions import modified_discounting


# %% [markdown]
# Now try longer contexts on characters, and choose $n$ on the validation set. This takes several
# seconds. It stops at 7-grams, because longer ones need a lot of memory.

# %%
from .provided.experiments import longer_contexts, modified_on
from .provided.models import perplexity_on

modified_by_n = {n: modified_on("words", n) for n in (2, 3)}
check_sums(modified_by_n[3])
for word_order in modified_by_n:
    word_discounts = list(estimate_discounts(training_grams("words", word_order)))
    print(f"discounts for word {word_order}-grams: {np.round(word_discounts, 2)}")
modified_words = [perplexity_on(modified_by_n[n], "words", "test", n) for n in modified_by_n]
characters_by_n = longer_contexts()
best_character_n = characters_by_n["val"].idxmin()
checkpoint.record(modified_words=modified_words, best_n=best_character_n)
checkpoint.record(modified_characters=characters_by_n["test"].loc[5:])

# %% folded="Plot: character perplexity against n"
plot_title = f"Add-k is best at n = {characters_by_n['add_k'].idxmin()}"
plot_title += f", and modified Kneser-Ney at n = {best_character_n}"
ax = new_plot(plot_title, "n", "validation perplexity, characters")
ax.plot(characters_by_n["add_k"], marker="o", label="add-k, k = 0.01")
ax.plot(characters_by_n["val"], marker="s", label="modified Kneser-Ney")
ax.set_xticks(characters_by_n.index)
ax.legend()
plt.show()

# %% folded="Table: every method, with modified Kneser-Ney"
with_modified = test_by_method.rename(index=METHODS)
with_modified.loc["modified Kneser-Ney"] = [*modified_words, characters_by_n["test"][5]]
display(with_modified.round(2))
print(f"Modified Kneser-Ney on characters, at n = {best_character_n}", end=": ")
print(f"{characters_by_n['test'][best_character_n]:.2f}")

# %% [markdown] role="reveal"
# Add-k gets worse, as more of its contexts are rare or unseen. Modified Kneser-Ney improves up to
# $n$ = {{best_n}}, but by less at each step. After an unseen context it uses the lower-order model
# unchanged, so it loses nothing there.
#
# On Lab 1's test set, character perplexity has fallen from {{add_k[2]:.2f}} (add-k 5-grams) to
# **{{modified_characters[2]:.2f}}** ($n$ = {{best_n}}), and word perplexity from {{add_k[0]:.1f}}
# (add-k bigrams) to **{{modified_words[1]:.1f}}** (trigrams). The word trigram model is now clearly
# better than the bigram model ({{modified_words[0]:.1f}}). This is the method in toolkits such as
# KenLM, and it is the baseline in Lab 6.

# %% [markdown]
# # Where you stand
#
# You used no new data. You discounted every count, and gave the leftover mass to a lower-order model.
# You built that model from continuation counts. And for every model, you checked that its
# probabilities sum to 1.

# %%
checkpoint.summary()
