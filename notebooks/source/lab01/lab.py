# ---
# jupyter:
#   lab:
#     title: Text as data
#     slug: text_as_data
#     data: [shakespeare, reviews]
# ---

# %% [markdown]
# # Lab 1: Text as data
#
# How much can you do with counts alone? In class you will build a language model and evaluate it.
# After class you will generate text with it, and build a text classifier. Each is a few lines long,
# and you will measure where each one fails.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | 1. Tokens | `tokenize`, `build_vocab` | 13 |
# | | 2. Counts to probabilities | `ngram_counts`, `prob` | 16 |
# | | 3. Perplexity | `perplexity` | 13 |
# | | Written question 1 | two or three sentences | 5 |
# | | *total in class* | | *50* |
# | **After class** | 4. Sampling | `sample` | 8 |
# | | 5. TF-IDF | `idf_weights`, `tfidf` | 18 |
# | | 6. Evaluating a classifier | `prf_from_confusion` | 12 |
# | | Written question 2 | a line for each of five errors | 7 |
# | | *total after class* | | *45* |
# | | Stretch (optional): a search engine | `bm25_scores` | 15 more |
#
# **How it works.** Run the cells in order with Shift+Enter. In each `# TODO` cell, put your code in
# place of `raise NotImplementedError()`: the docstring says exactly what is wanted. The checkpoint
# below it tests your code and tells you what to fix. When you see **Predict first**, write down a
# guess before you run the next cell.
#
# Three rules hold everywhere. Logs are natural logs. No function changes its arguments. No function
# rounds its result.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint, and running
# it changes nothing. To continue without finishing, run `use_reference("tokenize")` (or any other
# name) in a new cell. The reference earns no marks, and you can come back later.

# %% role="setup"
import math
import re
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.sparse import csr_matrix

from baselines.corpus import load_corpus
from baselines.plots import new_plot
from baselines.topics import Topics, load_topics
from grader.authoring import checkpoint

from .solutions import Counts

# %% [markdown]
# Setup has imported `re`, `math`, `Counter`, `np` and `csr_matrix` for you, and `Counts` is its name
# for a pair of Counters. If the runtime restarts, choose **Runtime > Run before** (in JupyterLab, **Run > Run
# All Above Selected Cell**).
#
# # Part A: a language model
#
# A **corpus** is a collection of text. Yours is *{{shakespeare.title}}*. {{shakespeare.about}} It
# is split in three. You count on the **training set**. You compare models on the **validation set**,
# also called the **dev set**. You report the final result on the **test set**.
#
# ## Exercise 1: Tokens (13 minutes)
#
# Before you can count words, you have to decide what a word is. Start with the simplest way: split
# at the spaces, and see what happens to one word.

# %%
corpus = load_corpus()
print(corpus.train[:250], "…\n")

pieces = Counter(corpus.train.split())
forms_of_you = [p for p, _ in pieces.most_common() if p.lower().strip(".,;:!?") == "you"]
print("Splitting at spaces counts each of these as a different word:")
print("   ".join(f"{piece} ×{pieces[piece]}" for piece in forms_of_you))

# %% [markdown]
# The count of one word is divided among all of those. A **tokenizer** cuts text into **tokens**.
# Yours will lower the case and make each punctuation mark a token, so that these become one word.
#
# A **regular expression** is a pattern that describes text, and `re.findall(pattern, text)` returns
# every match. In a pattern, `[a-c1]+` is a run of the characters a, b, c and 1. `\S` is one
# character that is not white space. `A|B` tries `A` first, and `B` only where `A` fails.
#
# **Predict first.** Each *different* word is called a **word type**. What share of the word types in
# the corpus occurs only once: about 5%, 20% or 45%?

# %% [markdown] role="hints"
# 1. There are two kinds of token. Describe the ones that you want to *find*, not where to split.
# 2. Lower the case first. Then search with one pattern that has two alternatives: the longest run of
#    the allowed characters, or else a single character that is not white space. Their order matters.
# 3. `re.findall(r"[...]+|\S", text.lower())`, with the letters, the digits and the apostrophe
#    between the brackets.

# %% role="answer"
from .solutions import tokenize


# %% [markdown] role="note"
# Expect \w, which also matches the underscore and accented letters, but not the apostrophe. It is a
# good moment to ask what this tokenizer does to French, or to "U.S.A.".

# %% [markdown]
# Models work on numbers, so a **vocabulary** gives each token an ID. A token that is not in it is
# **out-of-vocabulary (OOV)**. Two IDs are reserved: `<unk>` ("unknown") replaces every OOV token,
# and `<s>` marks the start of the text.

# %% [markdown] role="hints"
# 1. There are three steps: count the tokens, keep and sort those that are frequent enough, then
#    number them.
# 2. A Counter does the counting, but it leaves ties in the order of the text. So sort the tokens
#    yourself, with a key of two parts: the count first, then the token. Python compares tuples item
#    by item, and a minus sign reverses a number's order. Number the tokens last.
# 3. Sort with `key=lambda t: (-counts[t], t)`, put the two special tokens in front, and `enumerate`.

# %% role="answer"
from .solutions import build_vocab


# %% [markdown]
# Now use both. How much new text becomes OOV if you leave out the rare words? And how do the counts
# fall from the most frequent word to the rarest? `encode` is provided: it turns tokens into IDs.

# %%
from .provided import coverage, encode

train_tokens, val_tokens, test_tokens = (list(tokenize(text)) for text in corpus)
vocabs = {min_count: build_vocab(train_tokens, min_count) for min_count in (1, 2, 5, 20)}
val_coverage = {min_count: coverage(val_tokens, vocabs[min_count]) for min_count in vocabs}
for vocab_cutoff in vocabs:
    print(
        f"min_count {vocab_cutoff:>2}: {len(vocabs[vocab_cutoff]):>6,} entries cover "
        f"{val_coverage[vocab_cutoff]:.1%} of the validation tokens. The rest are OOV."
    )

word_vocab = vocabs[2]
train_words, val_words, test_words = (
    encode(tokens, word_vocab) for tokens in (train_tokens, val_tokens, test_tokens)
)
checkpoint.record(
    other_tokens=[len(val_tokens), len(test_tokens)], coverage=[val_coverage[1], val_coverage[2]]
)

# %% folded="Plot: each word's count against its rank"
from .provided import word_frequencies


def plot_zipf(ranked: list[tuple[str, int]]) -> None:
    frequency = np.array([count for _, count in ranked])
    rank = np.arange(1, len(ranked) + 1)
    once, top_ten = int((frequency == 1).sum()), frequency[:10].sum() / frequency.sum()
    title = f"Ten words are {top_ten:.0%} of the text; {once / len(ranked):.0%} of types occur once"
    ax = new_plot(title, "rank of the word type (log scale)", "count (log scale)")
    ax.loglog(rank, frequency, ".", markersize=4, label="word types")
    height = np.average(rank * frequency, weights=1 / rank)
    ax.loglog(rank, height / rank, "--", label="slope −1: Zipf's law")
    for r in (r for r in (1, 10, 100, 1000) if r <= len(ranked)):
        word, count = ranked[r - 1]
        ax.annotate(word, (r, count), xytext=(3, 7), textcoords="offset points")
    ax.legend()
    plt.show()
    checkpoint.record(words=[len(ranked), once], top_three=frequency[:3], top_ten=top_ten)


ranked = word_frequencies(train_tokens)
plot_zipf(ranked)

# %% [markdown] role="reveal"
# Of {{words[0]:,}} word types, {{words[1]:,}} occur exactly once. The points lie near a line of
# slope −1: a word's count is roughly proportional to 1 / rank. This is **Zipf's law**. It is not
# exact: the curve is flatter than the line at the top, and steeper at the bottom.
#
# So you lose little by dropping rare words. The vocabulary shrinks from {{full_vocabulary:,}} entries
# to {{vocabulary:,}}, and coverage only falls from {{coverage[0]:.1%}} to {{coverage[1]:.1%}}. But
# even when you keep every word, new text has OOV words.

# %% [markdown]
# ## Exercise 2: Counts to probabilities (16 minutes)
#
# A **language model** gives a probability to the next token. An **n-gram model** looks only at the
# $n-1$ tokens before it, called the **context** $h$. Its **maximum likelihood estimate** is how
# often $w$ followed $h$ in training, as a fraction:
#
# $$P(w \mid h) = \frac{c(h, w)}{c(h)}$$
#
# These probabilities are the model's **parameters**: the numbers that it learns from the training
# set. You need two tables for them, $c(h, w)$ and $c(h)$. The first token has nothing before it, so
# pad the front with $n-1$ start tokens. Then every token is predicted exactly once:
#
# | text: `5 6 5`, with n = 2 and start token `1` | first token | second | third |
# |---|---|---|---|
# | n-gram | `(1, 5)` | `(5, 6)` | `(6, 5)` |
# | its context | `(1,)` | `(5,)` | `(6,)` |
#
# The last `5` is not counted as a context, because nothing follows it.
#
# **Predict first.** You count every **bigram** (two tokens in a row) in {{train_tokens:,}} tokens,
# with the rarest words replaced by `<unk>`. In new text from the same corpus, what share of the
# bigrams will be unseen: about 1%, 5% or 20%?

# %% [markdown] role="hints"
# 1. Move a window of width `n` along the padded list, one step at a time. How many positions does it
#    have?
# 2. Build the padded list as a *new* list. There is one window for each item of `ids`. Turn each
#    window into a tuple, since a list cannot be a key. Its context is all of it but the last item.
# 3. With `padded = [bos] * (n - 1) + ids`, window `i` is `tuple(padded[i : i + n])`. Add 1 to
#    `grams[window]`, and 1 to `contexts[window[:-1]]`.

# %% role="answer"
from .solutions import ngram_counts


# %% [markdown] role="note"
# A likely mistake is to count the contexts separately, as (n-1)-grams, which adds one for the end of
# the text. Ask whether the probabilities after that last context still sum to 1.

# %% [markdown]
# With $n = 2$, those counts are a complete bigram model. Try it on the validation set.

# %%
from .provided import fit, zero_share

word_models = {n: fit(train_words, n, word_vocab["<s>"]) for n in (1, 2, 3)}
val_zero_share = zero_share(val_words, train_words, word_models[2])
print(f"{val_zero_share:.2%} of the validation tokens get probability 0. The first few:")

word_of = {i: token for token, i in word_vocab.items()}
val_bigrams = dict.fromkeys(zip(val_words, val_words[1:], strict=False))
for unseen_bigram in [pair for pair in val_bigrams if word_models[2][0][pair] == 0][:5]:
    print(f"  never saw {word_of[unseen_bigram[1]]!r} after {word_of[unseen_bigram[0]]!r}")
checkpoint.record(zeros=val_zero_share, bigrams=len(word_models[2][0]))

# %% [markdown]
# The model says that ordinary phrases are impossible. And the probability of a text is a product, so
# a single zero makes the whole text impossible.
#
# The simplest fix is **add-k smoothing**: add $k$ to the count of each of the $V$ tokens in the
# vocabulary, after every context.
#
# $$P(w \mid h) = \frac{c(h, w) + k}{c(h) + kV}$$
#
# You choose $k$ and $n$; the model does not learn them. Such a number is a **hyperparameter**.

# %% [markdown] role="hints"
# 1. You need two counts. Which Counter holds each one, and under what key?
# 2. Take the two Counters out of `counts`. The n-gram's key is one flat tuple: the context, then the
#    word. A Counter gives 0 for a key that it has not seen, so unseen n-grams and contexts need no
#    special case.
# 3. The key is `context + (w,)`, with the comma. Put brackets around the numerator and around the
#    denominator.

# %% role="answer"
from .solutions import prob


# %% [markdown]
# After any context, the probabilities of all the possible next words must sum to 1. Check that. Then
# see how much of that **probability mass** smoothing moves to the unseen words.


# %%
def next_word_probs(word: str, k: float) -> np.ndarray:
    """The probability of each word in the vocabulary, after `word`."""
    context, size = (word_vocab[word],), len(word_vocab)
    return np.array([prob(w, context, word_models[2], k, size) for w in range(size)])


def next_word_counts(word: str) -> np.ndarray:
    """How often each word in the vocabulary followed `word` in training."""
    return np.array([word_models[2][0][word_vocab[word], w] for w in range(len(word_vocab))])


def show_unseen_mass(word: str) -> None:
    counts = next_word_counts(word)
    print(f"After {word!r} (seen {counts.sum()} times):")
    for k in (0.0001, 0.01, 1):
        p = next_word_probs(word, k)
        print(f"  k = {k:<6}  sum {p.sum():.6f}  unseen words get {p[counts == 0].sum():.1%}")


slider_words = [word_of[len(word_vocab) // step] for step in (12, 150, 2)]
for slider_word in slider_words:
    show_unseen_mass(slider_word)


# %% folded="Slider: what k does to the next word"
from ipywidgets import SelectionSlider

from baselines.sliders import show_sliders


def plot_next_word(word: str, k: float) -> None:
    p, counts = next_word_probs(word, k), next_word_counts(word)
    seen = [w for w in np.argsort(-counts, kind="stable") if counts[w]]
    unseen = p[counts == 0]
    title = f"At k = {k}, words never seen after “{word}” get {unseen.sum():.0%}"
    ax = new_plot(title, "probability", "next word")
    ax.barh([f"“{word_of[w]}”" for w in seen[:6]], p[seen[:6]])
    ax.barh(f"{len(seen[6:])} other seen words", p[seen[6:]].sum(), color="#56B4E9")
    ax.barh(f"{len(unseen):,} unseen words", unseen.sum(), color="#E69F00", hatch="//")
    ax.set_xlim(0, 1)
    ax.invert_yaxis()
    plt.show()


print("If you see no slider, run this cell again. The cell above gives the main figures as text.")
k_slider = SelectionSlider(
    options=[0.0001, 0.001, 0.01, 0.1, 1], value=0.01, continuous_update=False
)
show_sliders(plot_next_word, word=slider_words, k=k_slider)

# %% [markdown] role="reveal"
# Without smoothing, {{zeros:.1%}} of the validation tokens had probability 0, even with every rare
# word already replaced by `<unk>`. The training set holds {{bigrams:,}} different bigrams, out of
# {{vocabulary:,}} × {{vocabulary:,}} possible ones. This is **sparsity**.
#
# Add-k removes the zeros, but it takes probability mass from the seen words. Each unseen word gets
# very little, but there are thousands of them. At $k = 1$ you add {{vocabulary:,}} to the count of a
# context that may have been seen a few dozen times. The rarer the context, the less its real counts
# matter. So you have to tune $k$, and for that you need a score.

# %% [markdown]
# ## Exercise 3: Perplexity (13 minutes)
#
# A good model gives a high probability to **held-out** text: text that it was not trained on. So why
# not multiply the probabilities of its tokens?

# %%
for factor_count in (10, 100, 300, 400):
    print(f"{factor_count:>3} tokens, each with probability 0.1: {0.1**factor_count:.0e}")

# %% [markdown]
# After a few hundred tokens the product is too small for a float, and becomes 0. This is
# **underflow**. So add the logs instead. Their sum is the **log-likelihood** of the text. Divide it
# by the number of tokens, $N$, so that the score does not grow with the length:
#
# $$\text{perplexity} = \exp\Big(-\frac{1}{N}\sum_{i=1}^{N} \log P(w_i \mid h_i)\Big)$$
#
# A **perplexity** of 12 means that the model is as unsure as if it chose among 12 equally likely
# tokens at each step. Lower is better. The value inside the `exp` is the **cross-entropy**, and its
# unit is the **nat**.
#
# **Predict first.** You will model the text as characters, and again as words. As $n$ grows from 1,
# does perplexity keep falling? Is the answer the same for both?

# %% [markdown] role="hints"
# 1. Each item of `ids` is predicted once, from the `n - 1` IDs just before it. For the first few,
#    some of those come from `history`.
# 2. Join the history and the IDs in a new list, and work out on paper where each ID's context starts
#    in it. Get each probability from `prob`, and add up the logs. Turn the total into a perplexity
#    only after the loop. Check your plan for n = 1, where every context is empty.
# 3. With `text = history + ids`, the context of `ids[i]` is `tuple(text[i : i + n - 1])`. That is
#    right for n = 1 too, where `text[-(n - 1):]` would give you the whole list.

# %% role="answer" points=2
from .solutions import perplexity


# %% [markdown] role="note"
# Watch for context[-(n - 1):], which is the whole list when n is 1. Before the grid search, ask the
# class to vote on the prediction: does a larger n always win?

# %% [markdown]
# Test a new metric on cases that you can compute by hand. A model with no counts is **uniform**: it
# finds every token equally likely, so its perplexity should be exactly $V$. And this small model
# should prefer a sentence that it has seen to one with an unseen bigram.


# %%
from .provided import history_for


def toy_perplexity(sentence: str) -> float:
    """Under a bigram model of nine tokens, with k = 0.5."""
    vocab = {"the": 0, "cat": 1, "sat": 2, "dog": 3, "ran": 4}
    seen = [vocab[t] for t in "the cat sat the dog sat the cat ran".split()]
    ids = [vocab[t] for t in sentence.split()]
    return perplexity(ids, history_for(seen, 2, bos=5), 2, fit(seen, 2, bos=5), 0.5, 5)


print(f"no counts, V = 50: {perplexity([3, 1, 4], [0], 2, (Counter(), Counter()), 1, 50):.2f}")
print("trained on 'the cat sat the dog sat the cat ran':")
toy_perplexities = {s: toy_perplexity(s) for s in ("the cat sat", "the dog ran")}
print(*(f"  {s!r}: {value:.2f}" for s, value in toy_perplexities.items()), sep="\n")
checkpoint.record(toy=list(toy_perplexities.values()))

# %% [markdown]
# Now use the corpus, as characters. A **grid search** tries every pair of hyperparameters: here, five
# values of $n$ and five of $k$, compared on the validation set. Only the best pair, and three fixed
# models for comparison, are scored on the test set. This takes a few seconds.

# %%
from baselines.corpus import character_ids

alphabet, (train_chars, val_chars, test_chars) = character_ids(corpus)
V = len(alphabet)  # unlike <s> among the words, the start token is outside V: its ID is V
char_models = {n: fit(train_chars, n, bos=V) for n in range(1, 6)}
print(f"V = {V}. Different n-grams, for n = 1 to 5:", [len(char_models[n][0]) for n in char_models])

# %%
from .provided import held_out, sweep


def score_on_test(n: int, k: float) -> float:
    score = held_out(test_chars, val_chars, n, char_models[n], k, len(alphabet))
    print(f"test, n = {n}, k = {k}: perplexity {score:.4f} ({math.log(score):.4f} nats)")
    return score


grid = sweep(char_models, val_chars, train_chars, len(alphabet))
best_n, best_k = grid.stack().idxmin()
print("Validation perplexity on characters:")
display(grid.round(2))

char_scores = [score_on_test(n, k) for n, k in [(1, 0.1), (2, 0.1), (3, 0.1), (best_n, best_k)]]
checkpoint.record(alphabet=len(alphabet), best_setting=[best_n, best_k], char_best=char_scores[3])
checkpoint.record(char_unigram=char_scores[0], char_trigram=char_scores[2])
checkpoint.record(char_nats=np.log(char_scores[1:]))


# %% folded="Plot: perplexity against n, for each k"
def plot_grid_search(grid: pd.DataFrame) -> None:
    title = f"Best on validation: n = {best_n}, k = {best_k}; k matters most at large n"
    ax = new_plot(title, "n", "validation perplexity (log scale)")
    for k, marker in zip(grid.columns, "osD^v", strict=True):
        ax.semilogy(grid.index, grid[k], marker=marker, label=f"k = {k:g}")
    ticks = np.unique(np.geomspace(grid.min().min(), grid.max().max(), 6).round())
    ax.set_xticks(grid.index)
    ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.minorticks_off()
    ax.legend()
    plt.show()


plot_grid_search(grid)

# %% [markdown]
# Now the same search on words. The second table has the test results, and the percentage of the test
# set's n-grams that are not in the training set. Your word models use `<unk>`, so their column is
# the one "with `<unk>`".

# %%
from baselines.measures import unseen_share

word_grid = sweep(word_models, val_words, train_words, len(word_vocab))
print("Validation perplexity on words:")
display(word_grid.round().astype(int))

word_scores = {
    n: held_out(test_words, val_words, n, word_models[n], 0.01, len(word_vocab)) for n in (1, 2, 3)
}
unseen_by_unit = pd.DataFrame(
    {
        unit: {n: unseen_share(train, test, n) for n in range(1, 6)}  # type: ignore[arg-type]
        for unit, train, test in [
            ("words", train_tokens, test_tokens),
            ("words with <unk>", train_words, test_words),
            ("characters", corpus.train, corpus.test),
        ]
    }
)
by_order = (100 * unseen_by_unit).add_prefix("% unseen: ").rename_axis("n")
by_order.insert(0, "word perplexity, k = 0.01", word_scores)
print(by_order.round(1).to_string(na_rep=""))
checkpoint.record(
    word_perplexity=list(word_scores.values()),
    word_best_k=word_grid.idxmin(axis=1).loc[2:],
    unseen=unseen_by_unit["words"],
    unseen_with_unk=unseen_by_unit["words with <unk>"],
    unseen_chars=unseen_by_unit["characters"],
)

# %% [markdown] role="reveal"
# On characters, context helps. On the test set, a uniform model scores {{alphabet}}, and a unigram
# model ($n = 1$) scores {{char_unigram:.1f}}. One character of context brings that to
# {{char_bigram:.2f}}, and the best model ($n$ = {{best_setting[0]}}, $k$ = {{best_setting[1]}})
# reaches {{char_best:.2f}}. But the last step gains little, and with a large $k$ it makes the model
# worse: the lines spread apart as $n$ grows.
#
# On words, validation chooses $k$ = {{word_best_k[0]}} for bigrams and $k$ = {{word_best_k[1]}} for
# trigrams. One word of context helps a little ({{word_perplexity[0]:,.0f}} to
# {{word_perplexity[1]:,.0f}}). Two words make it far worse than no context at all:
# {{word_perplexity[2]:,.0f}}. No $k$ in the grid fixes that.
#
# You cannot compare the character figures with the word figures. One is a perplexity per character,
# and the other is a perplexity per word.

# %% [markdown]
# **Written question 1 (5 minutes).** A word trigram model has more context than a bigram model. Why
# is its perplexity worse, when going from 2 to 3 *helps* on characters? Use figures from the table
# above, and say what add-k predicts after a context that it has never seen. Two or three sentences
# are enough: double-click the next cell to write.

# %% [markdown] role="written" name="why_trigrams_lose"
# {{unseen_with_unk[2]:.0%}} of the test set's word trigrams never occur in training
# ({{unseen[2]:.0%}} without `<unk>`), so most predictions come from $k$ and not from counts. After an
# unseen context add-k gives every word $1/V$: it does not use the bigram, or even the fact that some
# words are common. There are only {{alphabet}} characters, so just {{unseen_chars[2]:.1%}} of their
# trigrams are unseen, and the longer context has real counts.

# %% [markdown]
# **The in-class part ends here.** To see your marks so far, run the last cell of the notebook.
#
# ## Exercise 4: Sampling (after class, 8 minutes)
#
# A model that predicts can also generate text: choose a next token, add it to the text, and repeat.
# The simplest rule is to take the most probable token each time, which is called **greedy decoding**.


# %%
def write_greedily(length: int) -> str:
    ids, size = train_chars[:2], len(alphabet)
    for _ in range(length):
        context = tuple(ids[-2:])
        ids.append(max(range(size), key=lambda w: prob(w, context, char_models[3], 0.01, size)))
    return "".join(alphabet[w] for w in ids)


print(repr(write_greedily(80)))

# %% [markdown]
# Once a context repeats, everything after it repeats too. The fix is to **sample**: draw each token
# at random, $w \sim P(w \mid h)$, so that a token with probability 0.2 is drawn one time in five. The
# loop is written for you; one line is missing.
#
# **Predict first.** The 5-gram model had the best perplexity at a small $k$. What will its text look
# like at $k = 1$? And at a $k$ close to 0?

# %% [markdown] role="hints"
# 1. You have a probability for each ID. You need one ID, drawn with those probabilities, by `rng`.
# 2. A Generator has a method that chooses one item with given probabilities: read
#    `help(np.random.Generator.choice)` in a new cell. Call it on the `rng` that you were given, so
#    that the same seed gives the same text. Then add the result to the list.
# 3. `rng.choice(how_many_ids, p=...)` returns one ID. Append it to `text`.

# %% role="answer"
from .solutions import sample


# %%
def write(n: int, k: float, length: int = 160) -> str:
    size = len(alphabet)
    history = history_for(train_chars[:20], n, bos=size)
    ids = sample(history, length, n, char_models[n], k, size, np.random.default_rng(1))
    return "".join(alphabet[w] for w in ids)


print(*(f"━━ n = {n}, k = 0.001\n{write(n, 0.001)}\n" for n in char_models), sep="\n")

# %% [markdown]
# Now keep $n$ at 5 and change $k$. Each sample has 1,000 characters, and you see the first 200. Above
# it is the share of its 5-grams that also occur in the training set.


# %%
def show_copying(k: float) -> None:
    text = write(5, k, length=1000)
    copied = np.mean([text[i : i + 5] in corpus.train for i in range(0, len(text) - 4, 5)])
    print(f"━━ n = 5, k = {k}: {copied:.0%} of its 5-grams are in the training set\n{text[:200]}\n")


for sampling_k in (1, 0.01, 1e-9):
    show_copying(sampling_k)

# %% [markdown] role="reveal"
# With each extra character of context, the text looks more like the corpus: first its letter
# frequencies, then its syllables, then its words and layout. It still has no meaning. This model
# cannot use anything more than four characters back.
#
# With a large $k$, the model soon draws a character that it has never seen after that context. The
# next context is then usually unseen too, so every character is equally likely, and the model
# rarely returns to a seen context. This happens even with the $k$ that has the best perplexity:
# perplexity is measured on real contexts, but a sample's contexts hold the model's own errors.
#
# With $k$ near 0 there is no noise, but every 5-gram is copied from the training set. Lab 3 has
# better smoothing, which uses a shorter context when the long one is unseen.

# %% [markdown]
# # Part B: a classifier
#
# Now the task is to read a document and say which class it belongs to. The data is
# *{{reviews.title}}*. {{reviews.about}}
#
# ## Exercise 5: TF-IDF (after class, 18 minutes)
#
# Ignore word order, and describe each document by how often each word occurs in it: a **bag of
# words**. That makes a matrix with a row for each document and a column for each word. Each column
# is a **feature**. Nearly all of the matrix is zeros, so it is stored as a SciPy **sparse** (CSR)
# matrix, which keeps only the other values.

# %%
topics = load_topics()
print(dict(zip(topics.classes, np.bincount(topics.train.labels).tolist(), strict=True)))
print(f"\nOne document, of class {topics.classes[topics.train.labels[1]]}:")
print(topics.train.texts[1])

# %%
from .provided import bag_of_words


def top_features(values: np.ndarray, how_many: int = 6) -> list[str]:
    """The words with the largest values, given one value for each column."""
    return list(feature_names[np.argsort(-values, kind="stable")[:how_many]])


feature_names, (train_counts, val_counts, test_counts) = bag_of_words(topics)
rows = train_counts.shape[0]
nonzero_share = train_counts.nnz / math.prod(train_counts.shape)
print(f"{rows:,} documents × {len(feature_names):,} words; {nonzero_share:.1%} is not zero")
print("That document's largest counts:", top_features(train_counts[1].toarray()[0]))
checkpoint.record(
    documents=[rows, val_counts.shape[0], test_counts.shape[0]], features=len(feature_names)
)

# %% [markdown]
# The largest counts belong to tokens that are in most documents, so they say little about this one.
# **Inverse document frequency (idf)** gives them less weight. There are $N$ documents, and the
# **document frequency** $\text{df}(w)$ is how many of them contain the word $w$:
#
# $$\text{idf}(w) = \log\frac{1 + N}{1 + \text{df}(w)} + 1$$
#
# **Predict first.** One word is in every document. Another is in two documents out of thousands. Is
# the second one's idf about 10, 100 or 1,000 times the first one's?
#
# A sparse matrix `m` is not quite an array. This is all that you need:
#
# | you want | write | note |
# |---|---|---|
# | an ordinary 2-D array | `m.toarray()` | the simplest way, and fine in this lab |
# | sums as a 1-D array | `np.asarray(m.sum(axis=...)).ravel()` | `m.sum(axis=...)` alone stays 2-D |
# | to multiply element by element | `m.multiply(x)` | `m * x` is a *matrix* product |

# %% [markdown] role="hints"
# 1. A document that uses a word five times adds 1 to its df, not 5.
# 2. First mark which counts are above zero. Add up those marks over the documents, to get a 1-D array
#    with one df for each word. $N$ is the number of rows. NumPy can then apply the equation to the
#    whole array at once.
# 3. `df = np.asarray((counts > 0).sum(axis=0)).ravel()`, and then the equation.

# %% role="answer"
from .solutions import idf_weights


# %% [markdown]
# **TF-IDF** multiplies each count (the **term frequency**) by its word's idf. Then it divides each
# document's row by the row's Euclidean length. After this **L2 normalization**, a long document and
# a short one both have length 1:
#
# $$x_{dw} = c_{dw} \cdot \text{idf}(w), \qquad
# \hat{x}_{dw} = \frac{x_{dw}}{\sqrt{\sum_{v} x_{dv}^2}}$$

# %% [markdown] role="hints"
# 1. Multiply by idf first, and measure the length of each row second. What happens to a row of
#    zeros?
# 2. Convert to a dense array, and multiply each column by its idf. Find each row's length. Keep the
#    lengths as a column, of shape (documents, 1), so that NumPy divides the rows by them. Deal with
#    any length of 0 before you divide.
# 3. `lengths = np.linalg.norm(weighted, axis=1, keepdims=True)`, then `lengths[lengths == 0] = 1`,
#    then divide.

# %% role="answer"
from .solutions import tfidf


# %% [markdown] role="note"
# The difficulty here is the sparse matrix, not the idea: let students use dense arrays. Ask why idf
# is an argument, and not computed inside: the test documents must be weighted by the training idf.

# %%
from sklearn.feature_extraction.text import TfidfTransformer

from .provided import weigh

train_idf = np.asarray(idf_weights(train_counts))
train_x, val_x, test_x = (weigh(m, train_idf) for m in (train_counts, val_counts, test_counts))

tfidf_gap = abs(train_x - TfidfTransformer().fit_transform(train_counts)).max()
print(f"Largest difference from scikit-learn's TfidfTransformer: {tfidf_gap:.0e}")
print(f"idf runs from {train_idf.min():.2f} to {train_idf.max():.2f}")
print("That document's largest counts:", top_features(train_counts[1].toarray()[0]))
print("That document's largest TF-IDF:", top_features(train_x[1].toarray()[0]))
checkpoint.record(idf_range=[train_idf.min(), train_idf.max()])

# %% [markdown]
# Two classic models can learn from a bag of words. **Naive Bayes** uses the raw counts, and is Part A again: an add-1 unigram
# model for each class. It multiplies the document's probability under each one by that class's share
# of the training set, and picks the largest. It models the text itself, so it is **generative**.
#
# **Logistic regression** models only the class given the text, so it is **discriminative**. Its
# parameters are a weight for each word and class, $W$, and a bias for each class, $b$. They give
# each class a score called a **logit**, and the **softmax** turns the logits into probabilities:
#
# $$z = W\hat{x} + b, \qquad P(\text{class } j) = \frac{e^{z_j}}{\sum_i e^{z_i}}$$
#
# With thousands of weights, a model can fit the training set well and new text badly. That is
# **overfitting**. **Regularization** limits it, here with a penalty on large weights. The smaller
# the hyperparameter $C$, the stronger the penalty. You choose $C$ on the validation set by
# *macro-F1*, a score from 0 to 1 that you will build in the next exercise.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from .provided import tune


def weights_and_biases(model: LogisticRegression) -> tuple[np.ndarray, np.ndarray]:
    """W and b. With two classes, scikit-learn fixes the first class's at 0 and leaves them out."""
    W, b = model.coef_, model.intercept_
    return (np.vstack([0 * W, W]), np.append(0, b)) if len(W) == 1 else (W, b)


def softmax_by_hand(model: LogisticRegression, x: np.ndarray) -> np.ndarray:
    W, b = weights_and_biases(model)
    logits = W @ x + b
    return np.asarray(np.exp(logits) / np.exp(logits).sum())


bayes_model = MultinomialNB(alpha=1).fit(train_counts, topics.train.labels)
models_by_C, f1_by_C = tune(train_x, val_x, topics)
best_C = max(models_by_C, key=f1_by_C["validation"].get)
logistic = models_by_C[best_C]
print(f"Macro-F1 (validation chooses C = {best_C:g}):")
display(f1_by_C.round(3))

print("softmax by hand:", softmax_by_hand(logistic, test_x[0].toarray()[0]).round(4).tolist())
print("predict_proba:  ", logistic.predict_proba(test_x[0])[0].round(4).tolist())
checkpoint.record(best_C=best_C, train_f1=f1_by_C["training"], val_f1=f1_by_C["validation"])

# %% [markdown] role="reveal"
# Because of the log, idf only runs from {{idf_range[0]:.1f}} to {{idf_range[1]:.1f}}: a factor of
# about ten. So a very common token that is used many times can still outweigh a rare word, and the
# full stop is still in this document's top six. But the other common tokens have gone, with no list
# of **stop words**. idf favours what is rare, which is not always what the document is about.
#
# Validation chose $C$ = {{best_C:g}}, with a macro-F1 of {{val_f1[1]:.3f}}. With the smallest $C$ the
# regularization is too strong, and the model scores only {{train_f1[0]:.3f}} even on the training
# set: it **underfits**. With the largest $C$ it scores {{train_f1[3]:.3f}} on the training set but
# {{val_f1[3]:.3f}} on validation: it overfits.

# %% [markdown]
# ## Exercise 6: Evaluating a classifier (after class, 12 minutes)
#
# The **majority-class baseline** does not read the document. It always predicts the largest class.

# %%
majority_class = np.bincount(topics.train.labels).argmax()
majority_accuracy = np.mean(topics.test.labels == majority_class)
print(f"Always predict {topics.classes[majority_class]!r}: accuracy {majority_accuracy:.1%}")

# %% [markdown]
# Accuracy rewards it for the size of one class, and hides that it finds none of the others. To see
# each class, use the **confusion matrix**: `cm[i, j]` counts the documents whose true class is `i`
# and whose predicted class is `j`. Take one class at a time:
#
# - a **true positive (TP)** is in the class, and is predicted to be in it;
# - a **false positive (FP)** is not in the class, but is predicted to be in it;
# - a **false negative (FN)** is in the class, but is predicted to be in another.
#
# $$\text{precision} = \frac{\text{TP}}{\text{TP} + \text{FP}}, \qquad
# \text{recall} = \frac{\text{TP}}{\text{TP} + \text{FN}}, \qquad
# F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}$$
#
# **Macro-F1** is the plain mean of the classes' $F_1$, so a small class counts as much as a big one.
#
# **Predict first.** Which class will logistic regression find hardest? Will that class's precision be
# lower, or its recall?

# %% [markdown] role="hints"
# 1. The true positives are on the diagonal. Is TP + FP the total of a row, or of a column?
# 2. Take the diagonal, the column totals and the row totals, each as a 1-D array. You then divide
#    three times, and any of the three can be 0/0. Write one small helper that divides and gives 0
#    there.
# 3. `np.diag(cm)` is TP. `np.divide(a, b, out=np.zeros(len(a)), where=b > 0)` divides where it can,
#    and leaves 0 elsewhere.

# %% role="answer"
from .solutions import prf_from_confusion


# %%
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from .provided import accuracy_and_macro_f1

truth, guess = topics.test.labels, logistic.predict(test_x)
cm = confusion_matrix(truth, guess)
test_scores = {
    "majority": accuracy_and_macro_f1(confusion_matrix(truth, np.full(len(truth), majority_class))),
    "naive_bayes": accuracy_and_macro_f1(confusion_matrix(truth, bayes_model.predict(test_counts))),
    "logistic": accuracy_and_macro_f1(cm),
}
display(pd.DataFrame(test_scores, index=["accuracy", "macro-F1"]).T.round(3))

mine = np.array(prf_from_confusion(cm))
prf_gap = abs(mine - precision_recall_fscore_support(truth, guess, zero_division=0)[:3]).max()
print(f"Logistic regression by class (largest difference from scikit-learn: {prf_gap:.0e})")
display(pd.DataFrame(mine.T, topics.classes, ["precision", "recall", "F1"]).round(3))
checkpoint.record(**test_scores, hardest=topics.classes[mine[2].argmin()])


# %% folded="Plot: the confusion matrix"
def plot_confusion(cm: np.ndarray, names: list[str]) -> None:
    shares = cm / cm.sum(axis=1, keepdims=True)
    true, predicted = np.unravel_index((shares - np.eye(len(cm))).argmax(), cm.shape)
    title = f"{shares[true, predicted]:.0%} of {names[true]} are predicted as {names[predicted]}"
    ax = new_plot(title, "predicted class", "true class (shaded by share of the row)", (5.5, 4.2))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    ax.set_xticks(range(len(cm)), names)
    ax.set_yticks(range(len(cm)), names)
    for (i, j), count in np.ndenumerate(cm):
        colour = "w" if shares[i, j] > 0.55 else "k"
        ax.text(j, i, str(count), ha="center", va="center", color=colour)
    plt.show()


plot_confusion(confusion_matrix(topics.test.labels, logistic.predict(test_x)), topics.classes)

# %% [markdown]
# A score tells you how often a model is wrong, but not why. For that, do an **error analysis**: read
# its largest weights, and read the documents on which it was confident and wrong.

# %%
import textwrap


def show_top_weights(model: LogisticRegression) -> None:
    for name, weights in zip(topics.classes, weights_and_biases(model)[0], strict=True):
        print(f"{name:>10}: {', '.join(top_features(weights, 8))}")


def show_confident_errors(model: LogisticRegression) -> None:
    texts, labels = topics.test
    predicted, confidence = model.predict(test_x), model.predict_proba(test_x).max(axis=1)
    errors = [i for i in np.argsort(-confidence, kind="stable") if predicted[i] != labels[i]]
    for number, i in enumerate(errors[:5], 1):
        said, label = topics.classes[predicted[i]], topics.classes[labels[i]]
        print(f"\n{number}. Labelled {label}; the model predicts {said} ({confidence[i]:.1%})")
        print(textwrap.fill(texts[i], 100, initial_indent="   ", subsequent_indent="   "))


show_top_weights(logistic)
show_confident_errors(logistic)

# %% [markdown] role="reveal"
# The majority-class baseline has an accuracy of {{majority[0]:.3f}}, but a macro-F1 of only
# {{majority[1]:.3f}}. Naive Bayes reaches {{naive_bayes[0]:.3f}} and {{naive_bayes[1]:.3f}}, and
# logistic regression {{logistic[0]:.3f}} and {{logistic[1]:.3f}}.
#
# The hardest class is {{hardest}}, the smallest. Its recall is lower than its precision: when the
# words are unclear, the model predicts a larger class, which makes false negatives. Macro-F1 gives
# this small class equal weight, so it is below accuracy. Most of the top weights are for words that
# you would have chosen yourself, but the model learned them from the labels alone.

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** Sort the five errors above into three kinds:
#
# - **ambiguous label**: a careful reader could give either class, or the text does not say;
# - **wrong label**: the model's answer fits the text better than the label does;
# - **limit of the model**: a reader would get it right, but a bag of words cannot.
#
# Give the kind of each, with a few quoted words as evidence. Which kind would a better model fix?

# %% [markdown] role="written" name="sorting_errors"
# Any sorting that quotes its evidence is a good one. If the text names one class throughout and the
# label is another, the label is wrong, or follows a rule that the text does not show. If the item
# could belong to either class, it is ambiguous. If the word that decided the prediction is about
# something *else* (what the item goes with, or what it is not), that is a limit of the model: it sees
# the word, and not the words around it. A better model can fix that last kind. The other two limit
# the score of any model that reads only the text.

# %% [markdown]
# # Stretch: a search engine (after class, 15 minutes)
#
# If you rank documents by how often they contain the query's words, the first results are long
# documents that repeat a common word. **BM25**, a standard ranking function in search engines, makes
# three changes. Rare words get more weight (idf). Each repeat of a word adds less than the one before
# (**saturation**, set by $k_1$). Long documents get lower scores (**length normalization**, set by
# $b$). With $c$ the count of the word $w$ in document $d$:
#
# $$\text{score}(d) = \sum_{w \in \text{query}} \text{idf}(w) \,
# \frac{c \, (k_1 + 1)}{c + k_1 \left(1 - b + b \, \frac{\text{length}(d)}{\text{mean length}}\right)},
# \qquad \text{idf}(w) = \log\left(\frac{N - \text{df}(w) + 0.5}{\text{df}(w) + 0.5} + 1\right)$$
#
# This idf is the one that the Lucene search library uses. It differs from the one in Exercise 5: for a
# word in every document, it is nearly 0.
#
# **Predict first.** In a document of average length, with $k_1 = 1.5$, a word that occurs once adds
# 1 × idf. What does it add if it occurs 100 times?

# %% [markdown] role="hints"
# 1. Work on one query word at a time, but on all the documents at once.
# 2. Start from an array of zeros, and compute the length term once. For each distinct word, take
#    its column as a 1-D array. That gives you both its df and its part of every score.
# 3. `for w in set(query_ids):`, then `c = counts[:, w].toarray().ravel()` and `df = (c > 0).sum()`.

# %% role="answer" stretch=true
from .solutions import bm25_scores


# %%
def show_best(method: str, scores: np.ndarray, query_ids: list[int]) -> None:
    print(f"━━ ranked by {method}")
    for i in (i for i in np.argsort(-scores, kind="stable")[:3] if scores[i] > 0):
        found = [f"{feature_names[j]} ×{c}" for j in query_ids if (c := train_counts[i, j])]
        start = " ".join(topics.train.texts[i].split())[:60]
        print(f"{scores[i]:6.1f}  {start}…  [{', '.join(found)}]")


search_query = topics.query  # try your own, in quotes

column_of = {word: j for j, word in enumerate(feature_names)}
query_ids = [column_of[t] for t in dict.fromkeys(tokenize(search_query)) if t in column_of]
doc_lengths = np.array([max(len(tokenize(text)), 1) for text in topics.train.texts])
rankings = {
    "raw counts": np.asarray(train_counts[:, query_ids].sum(axis=1)).ravel(),
    "BM25": np.asarray(bm25_scores(query_ids, train_counts, doc_lengths)),
}
print(f"Query: {search_query!r}. Its words in the vocabulary: {list(feature_names[query_ids])}")
for ranking_name in rankings if query_ids else ():
    show_best(ranking_name, rankings[ranking_name], query_ids)

# %% [markdown] role="reveal"
# A hundred occurrences add just under 2.5 × idf, because the fraction stays below $k_1 + 1$. So
# repeating one word has a limited effect, and the best results contain several of the query's rare
# words. With raw counts, the query's most common word decides the ranking. Neither method knows that
# two different words can mean the same thing; Lab 6 returns to that.

# %% [markdown]
# # Your results
#
# You have turned text into counts, and counts into probabilities, samples, classes and search
# results. One problem caused the zeros, the bad trigram model and the noisy samples: **sparsity**.
# Most words and n-grams are rare, so new text contains some that you have not counted.

# %%
checkpoint.summary()
