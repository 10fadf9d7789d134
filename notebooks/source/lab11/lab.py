# ---
# jupyter:
#   lab:
#     title: Retrieval and grounded answers
#     slug: retrieval_and_grounded_answers
#     data: [passages, minilm]
# ---

# %% [markdown]
# # Lab 11: Retrieval and grounded answers
#
# Lab 5's search engine finds a passage only if it has the words of the query. In class, you will build
# one that compares vectors from a pretrained model, and test it on the same questions. After class, you
# will give the passages that it finds to a language model, and measure whether its answers improve.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup, and the baseline | | 3 |
# | | 1. One vector for a text | `mean_pool` | 9 |
# | | 2. Dense search | `dense_search` | 10 |
# | | Where does it lose? Written question 1 | a few sentences | 8 |
# | | 3. The contrastive loss | `contrastive_loss` | 11 |
# | | 4. Hybrid search | `fuse_scores` | 9 |
# | | **Total in class** | | **50** |
# | **After class** | 5. Reranking | `rerank` | 12 |
# | | 6. Packing a context | `pack_context` | 10 |
# | | Do the answers improve? | | 9 |
# | | Written question 2 | a few sentences | 7 |
# | | The scoreboard | | 2 |
# | | **Total after class** | | **40** |
# | **Optional** | Stretch: fusing ranks | `reciprocal_rank_fusion` | 10 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. No function changes its arguments. Exercises 1 to 4 will run on thousands of
# texts, so use operations on whole tensors or arrays there, and do not loop over the passages.
#
# A CPU is enough. The code uses a GPU if there is one, but it has not been tested on one. The lab
# downloads a model of {{minilm.megabytes}} MB in class, and two more after class ({{reranker.megabytes}} MB and
# {{flan_t5.megabytes}} MB). No checkpoint and no mark needs them.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("mean_pool")` (or any other name) in a new cell.

# %% role="setup"
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from tqdm import tqdm

from baselines.intervals import mean_interval
from baselines.passages import load_passages
from baselines.plots import plot_intervals
from baselines.pretrained import load_minilm
from grader.authoring import checkpoint

from .provided.measures import (
    best_passages,
    ndcg_gain,
    ndcg_of,
    print_gain,
    quality_of,
    ranks_in,
    relevant_ranks,
)
from .provided.models import CachedModel, load_reader, load_reranker
from .provided.plots import plot_curves, show_quality, show_table
from .provided.questions import load_yes_or_no, split_questions
from .provided.sparse import SearchRun, shared_word_shares, sparse_search

# %% [markdown]
# Setup has imported `np`, `torch`, `Tensor`, and `F` for `torch.nn.functional`.
#
# # Part A: dense search
#
# **Retrieval** is another name for search: finding the passages that are relevant to a query. The data are
# Lab 5's *{{passages.title}}*, from {{passages.credit}}, with the licence {{passages.licence}}.
# People typed these questions into a search engine, and each has one Wikipedia passage that answers it.
# The baseline is Lab 5's BM25.
#
# The measures are Lab 5's too. Both are means over the questions, and 1 is perfect. **MRR** gives a question
# 1 / rank of its relevant passage. **nDCG@10** gives it 1 at rank 1, less at each later rank, and 0 after rank 10.
#
# There is no validation set. So we take {{question_counts[1]:,}} of the {{question_counts[0]:,}} questions
# at random, and use only those to train or to tune. The others are **held out**.

# %%
all_passages, all_questions = load_passages().texts, load_passages().questions
relevant_passage = np.array(load_passages().answers)  # an index into all_passages, by question
tuning_ids, held_out_ids, sample_ids = split_questions()

bm25_run = sparse_search("BM25", all_questions, all_passages)
bm25_ranks = relevant_ranks(bm25_run.scores, relevant_passage)
print(f"{len(all_questions):,} questions and {len(all_passages):,} passages")
show_quality({"BM25": bm25_ranks})
checkpoint.record(
    question_counts=[len(all_questions), len(tuning_ids), len(held_out_ids), len(sample_ids)],
    passage_count=len(all_passages),
    bm25_quality=quality_of(bm25_ranks),
    bm25_seconds=bm25_run.seconds,
)

# %% only="instructor" folded="The scoreboard's times for Lab 5's other engines"
checkpoint.record(
    raw_seconds=sparse_search("raw counts", all_questions, all_passages).seconds,
    tfidf_seconds=sparse_search("TF-IDF", all_questions, all_passages).seconds,
)

# %% [markdown]
# ## Exercise 1: One vector for a text (9 minutes)
#
# An **encoder** is a transformer with no causal mask. It gives a vector $h_t$ for each token. For search you
# need one vector for the whole text: its **text embedding**. **Mean pooling** takes the mean of the tokens'
# vectors.
#
# The texts of a batch must have the same length, so short ones are filled up with **padding**. The encoder
# gives a vector for each padding position too.
#
# **Predict first.** This cell takes a plain mean over the positions. It does so for one invented text of two
# tokens, with more and more padding. Will the embedding stay the same?

# %%
for padding_count in 0, 2, 18:
    toy_vectors = torch.tensor([[4.0, 0.0], [2.0, 2.0]] + [[0.0, 5.0]] * padding_count)
    print(f"With {padding_count:2} positions of padding:", toy_vectors.mean(dim=0))

# %% [markdown] role="reveal"
# No. With a plain mean, a text's embedding depends on the length of the longest text in its batch. Nothing
# crashes, so this bug is easy to miss.

# %% [markdown]
# The tokenizer gives you a **padding mask** $m$, which is 1 for a real token and 0 for padding. With it, the
# embedding is:
#
# $$e = \frac{\sum_t m_t \, h_t}{\sum_t m_t}$$

# %% [markdown] role="hints"
# 1. The mask has two axes, and the vectors have three. Which axis is missing? Which one do you sum over?
# 2. Give the mask a last axis of size 1, and multiply the vectors by it. Sum over the positions. Divide each
#    text's sum by that text's own number of real tokens.
# 3. With `real = mask[:, :, None]`, the divisor `real.sum(dim=1)` has the shape (batch, 1).

# %% role="answer" points=2
from .solutions import mean_pool


# %% [markdown] role="note"
# The library's `pooler_output` is not this embedding. It is the first token's vector after one more layer,
# and this model was trained with mean pooling. The attention mask keeps padding out of the real tokens'
# vectors, but it does not make the padding's own vectors zero.

# %% [markdown]
# The encoder is [{{minilm.title}}](https://huggingface.co/{{minilm.model}}), or MiniLM for short
# ({{minilm.credit}}; licence {{minilm.licence}}). It has 6 blocks and 384 dimensions. It was trained on
# texts of at most 128 tokens, so we give it only the first 128 tokens of a passage.


# %%
def pooled(model: Any, batch: Any) -> Tensor:
    return mean_pool(model(**batch).last_hidden_state.cpu(), batch.attention_mask.cpu())


def show_effect_of_padding(encoder: CachedModel, text: str) -> None:
    """The cosine similarity of a text's embedding with padding, and its embedding with none."""
    rows = {}
    for length in 16, 64, 128:
        batch = encoder.tokenizer(
            text, padding="max_length", max_length=length, return_tensors="pt"
        )
        hidden = encoder.model(**batch.to(encoder.model.device)).last_hidden_state.cpu()
        both = torch.cat([hidden.mean(dim=1), mean_pool(hidden, batch.attention_mask.cpu())])
        rows[f"padded to {length}"] = F.cosine_similarity(both, torch.tensor(encoder([text])))
    print(f"Cosine similarity with the embedding of {text!r} with no padding:")
    show_table({name: row.tolist() for name, row in rows.items()}, ["plain mean", "your mean_pool"])


embed = CachedModel(*load_minilm(), pooled, limit=128)
show_effect_of_padding(embed, "is a tomato a fruit")

# %% [markdown] role="reveal"
# A plain mean changes with the padding, for the invented text and for the real one. Your embedding does not.

# %% [markdown]
# Now embed every passage and every question. This takes one to three minutes on a CPU, so read Exercise 2
# while you wait. If you stop the cell, run it again: it keeps the work that it has done.

# %%
passage_vectors = torch.tensor(embed(all_passages, "passages"))
question_vectors = torch.tensor(embed(all_questions, "questions"))
print("Passages:", tuple(passage_vectors.shape), " Questions:", tuple(question_vectors.shape))

# %% [markdown]
# ## Exercise 2: Dense search (10 minutes)
#
# BM25 is a **sparse** method: its vectors have an item for each word, and most are 0. **Dense search** ranks
# the passages by how similar their embeddings are to the query's. The passages are embedded once, before any
# query arrives. That step is called **indexing**, and the stored vectors are the **search index**. (In the
# docstrings and hints, an *index* is just a position, such as a row's number.)
#
# **Predict first.** The simplest measure of similarity is the dot product. If you rank by it, will the
# passages that come first have larger norms than the others, smaller ones, or the same?

# %%
dot_scores = (question_vectors @ passage_vectors.T).numpy()
dot_ranks = relevant_ranks(dot_scores, relevant_passage)
passage_norms = passage_vectors.norm(dim=1).numpy()
mean_norms = [passage_norms.mean(), passage_norms[dot_scores.argmax(axis=1)].mean()]
print(
    "Mean norm: {:.2f} for all the passages, {:.2f} for those that come first".format(*mean_norms)
)
show_quality({"BM25": bm25_ranks, "dot product": dot_ranks})
checkpoint.record(mean_norms=mean_norms, dot_quality=quality_of(dot_ranks))

# %% [markdown] role="reveal"
# Larger ones: {{mean_norms[1]:.1f}} on average, against {{mean_norms[0]:.1f}} for all the passages. A large norm multiplies a passage's
# score for *every* query. The nDCG@10 is {{dot_quality[2]:.3f}}, which is about the same as BM25's
# {{bm25_quality[2]:.3f}}.

# %% [markdown]
# This model was trained to compare directions, so use Lab 6's cosine similarity:
#
# $$\cos(q, p) = \frac{q}{\lVert q \rVert} \cdot \frac{p}{\lVert p \rVert}$$
#
# **Predict first.** BM25 has an nDCG@10 of {{bm25_quality[2]:.3f}}. With the cosine, will dense search have about
# 0.7, 0.8 or 0.9?

# %% [markdown] role="hints"
# 1. If every row has a norm of 1, one matrix product gives all the cosines. What shape should it have?
# 2. Divide each query and each passage by its own norm. Multiply, to get a row for each query. Keep the
#    largest scores of each row with their columns, but never ask for more than a row has.
# 3. `F.normalize(x)` scales the rows of a matrix. `.topk(n)` returns the n largest of each row, in order, and
#    their indices.

# %% role="answer" points=2
from .solutions import dense_search


# %% [markdown] role="note"
# Leaving the query's norm in does not change its ranking. It does change the scores, which matters as soon as
# they meet a threshold or a softmax. Large systems use an approximate index, and do not score every passage.


# %% folded="Your dense search on every question"
def score_every_passage(queries: Tensor, passages: Tensor) -> np.ndarray:
    """From your dense_search: a row for each query, and a column for each passage."""
    scores, indices = (np.asarray(part) for part in dense_search(queries, passages, len(passages)))
    table = np.empty(scores.shape)
    np.put_along_axis(table, indices.astype(int), scores, axis=1)
    return table


def timed_dense_search() -> SearchRun:
    began, batches = time.process_time(), tqdm(question_vectors.split(100), "searching")
    scores = np.concatenate([score_every_passage(batch, passage_vectors) for batch in batches])
    searching = embed.seconds_for(all_questions) + time.process_time() - began
    return SearchRun(scores, [embed.seconds_for(all_passages), searching])


dense_run = timed_dense_search()
dense_ranks = relevant_ranks(dense_run.scores, relevant_passage)
dense_gain = ndcg_gain(dense_ranks, bm25_ranks)
show_quality({"BM25": bm25_ranks, "dot product": dot_ranks, "your dense search": dense_ranks})
print_gain("nDCG@10 of dense search, minus that of BM25", dense_gain)
print("Processor seconds:")
show_table({"BM25": bm25_run.seconds, "dense": dense_run.seconds}, ["to index", "to search"])
checkpoint.record(
    dense_quality=quality_of(dense_ranks), dense_gain=dense_gain, dense_seconds=dense_run.seconds
)

# %% [markdown] role="reveal"
# About 0.9. With the cosine, the same vectors give {{dense_quality[2]:.3f}}, which is {{dense_gain[0]:.3f}} above
# BM25. Other questions would give a slightly different gain. Its **95% confidence interval**, from a paired
# bootstrap, is from {{dense_gain[1]:.3f}} to {{dense_gain[2]:.3f}}. A gain is called **significant** if its
# interval does not include 0, so this one is. The cost is in the table of seconds: dense search takes many times
# as long.

# %% [markdown]
# **This test gives MiniLM an advantage.** Its training data include *Natural Questions*: Google queries, each paired with
# text from Wikipedia. BoolQ was collected in a similar way, so the model has seen this kind of question, and it
# may have seen some of these passages. On another kind of text, measure again.
#
# ## Where does it lose? (8 minutes, with the written question)
#
# A mean can hide a weakness. This cell groups the questions by how many of their words are in the relevant
# passage. It also tries a synthetic task. There are 100 records such as "Order 48100 has been sent", and the
# query is "order 48100". Then some unrelated text is added to the end of each record.
#
# **Predict first.** Where will BM25 do as well as dense search, or better?


# %% folded="Plot: nDCG@10 by shared words, and a search for order numbers"
def groups_by_shared_words() -> dict[str, np.ndarray]:
    shares = shared_word_shares(all_questions, [all_passages[i] for i in relevant_passage])
    groups = np.digitize(shares, [0.4, 0.6, 0.8], right=True)
    names = ["up to 40%", "40% to 60%", "60% to 80%", "over 80%"]
    return {name: groups == group for group, name in enumerate(names)}


def order_number_ranks(other_words: int) -> list[np.ndarray]:
    """BM25's ranks and dense search's, when each record also has the start of a real passage."""
    records = [
        " ".join([f"Order {48_100 + i} has been sent.", *text.split()[:other_words]])
        for i, text in enumerate(all_passages[:100])
    ]
    queries = [f"order {48_100 + i}" for i in range(100)]
    dense = score_every_passage(torch.tensor(embed(queries)), torch.tensor(embed(records)))
    sparse = sparse_search("BM25", queries, records).scores
    return [relevant_ranks(scores, np.arange(100)) for scores in (sparse, dense)]


overlap_groups = groups_by_shared_words()
overlap_ndcg = {
    engine: [ndcg_of(ranks[group]).mean() for group in overlap_groups.values()]
    for engine, ranks in {"BM25": bm25_ranks, "dense search": dense_ranks}.items()
}
plot_curves(
    "The two engines, by the share of words in common",
    "share of the question's words that are in the relevant passage",
    "nDCG@10",
    list(overlap_groups),
    overlap_ndcg,
)
for overlap, members in overlap_groups.items():
    print_gain(f"Dense minus BM25, {overlap}", ndcg_gain(dense_ranks[members], bm25_ranks[members]))
order_ranks = {f"with {words} other words": order_number_ranks(words) for words in (0, 10, 50)}
orders_first = {name: np.mean(np.equal(ranks, 1), axis=1) for name, ranks in order_ranks.items()}
print("\nSynthetic order numbers: the share of queries that put the right record first")
show_table(orders_first, ["BM25", "dense search"])
checkpoint.record(
    overlap_ndcg=list(overlap_ndcg.values()), orders_first=list(orders_first.values())
)


# %% folded="Real questions that one engine misses"
def print_misses(loser: str, run: SearchRun, ranks: np.ndarray, missed: np.ndarray) -> None:
    print(f"\n━━ {loser} misses these, and the other engine puts the relevant passage first")
    for i in np.flatnonzero(missed)[:3]:
        print(f"\n“{all_questions[i]}”")
        print(f"  rank 1: {all_passages[run.scores[i].argmax()][:150]}…")
        print(f"  relevant, at rank {ranks[i]}: {all_passages[relevant_passage[i]][:400]}…")


dense_wins = [(dense_ranks < bm25_ranks).mean(), (dense_ranks > bm25_ranks).mean()]
print("Dense search is better on {:.0%} of the questions, and worse on {:.0%}.".format(*dense_wins))
print_misses("BM25", bm25_run, bm25_ranks, (bm25_ranks > 100) & (dense_ranks == 1))
print_misses("Dense search", dense_run, dense_ranks, (dense_ranks > 10) & (bm25_ranks == 1))
checkpoint.record(dense_wins=dense_wins)

# %% [markdown] role="reveal"
# Where few words are shared, dense search is far better: {{overlap_ndcg[1][0]:.2f}} against
# {{overlap_ndcg[0][0]:.2f}}. Where nearly all are shared, the two are about equal. Dense search gives the worse
# rank on {{dense_wins[1]:.0%}} of the questions.
#
# It does tell the order numbers apart, if the records differ in nothing else. But with only 10 other words, it
# puts the right record first for {{orders_first[1][1]:.0%}} of the queries. One vector has to represent the whole
# text, and the other words change it far more than the number does. BM25 finds every record, because each
# number is a rare word.

# %% [markdown]
# **Written question 1.** Take one question that BM25 misses, and one that dense search misses. Quote their words
# to explain each miss. A shop wants to replace BM25 by this model, because of your nDCG@10. What would you
# test first, and why?

# %% [markdown] role="written" name="where_each_loses"
# BM25 misses "are dachshunds and weiner dogs the same thing": the passage has "dachshund", "wiener" and "dog",
# which are different tokens. Dense search misses "is there really a porpoise spit in australia". It returns a
# passage about the animal, but Porpoise Spit is a town in a film. The relevant passage is mostly about the film,
# and one mean over its tokens gives little weight to one name. The shop should test on its own queries and
# products. Our questions are like MiniLM's training data, and a shop's queries may not be. They often hold
# brand names and product codes, which must match exactly, as the order numbers did.

# %% [markdown]
# # Part B: training and combining
#
# ## Exercise 3: The contrastive loss (11 minutes)
#
# How does a model learn to put a question near its passage? Training all of MiniLM would be slow, so you will
# train one linear layer on top of it. The layer shrinks each embedding from 384 numbers to 32, which makes the
# search index 12 times smaller. It starts with random parameters.
#
# **Predict first.** A simple loss is minus the cosine similarity of each question with its relevant passage.
# Training with it makes each pair more similar. Will it make search better or worse?


# %% folded="Training the layer with that loss"
def shrink_with(loss: Callable[[Tensor, Tensor], Tensor], steps: int = 150) -> list[float]:
    """Train on the tuning questions. Return, for the held-out ones, the mean cosine similarity
    with the relevant passage, the same with all the passages, and nDCG@10."""
    rng = np.random.default_rng(0)
    weight = torch.tensor(rng.normal(size=(32, 384)) / 384**0.5).float().requires_grad_()
    bias = torch.zeros(32, requires_grad=True)
    layer = partial(F.linear, weight=weight, bias=bias)
    optimizer = torch.optim.Adam([weight, bias], 0.01)
    # One question for each passage, so that no passage is in a batch twice.
    usable = tuning_ids[np.unique(relevant_passage[tuning_ids], return_index=True)[1]]
    for _ in range(steps):
        batch = rng.choice(usable, 128, replace=False)
        queries, positives = question_vectors[batch], passage_vectors[relevant_passage[batch]]
        optimizer.zero_grad()
        loss(layer(queries), layer(positives)).backward()
        optimizer.step()
    with torch.no_grad():
        scores = score_every_passage(layer(question_vectors[held_out_ids]), layer(passage_vectors))
    relevant = relevant_passage[held_out_ids]
    ndcg = ndcg_of(relevant_ranks(scores, relevant)).mean()
    return [scores[np.arange(len(scores)), relevant].mean(), scores.mean(), ndcg]


def pull_together(queries: Tensor, passages: Tensor) -> Tensor:
    return -F.cosine_similarity(queries, passages).mean()


shrunk_columns = ["cosine with the relevant passage", "cosine with any passage", "nDCG@10"]
first_tries = {"untrained": shrink_with(pull_together, 0), "pull only": shrink_with(pull_together)}
show_table(first_tries, shrunk_columns)

# %% [markdown] role="reveal"
# Worse. That loss only pulls each pair together. It raises the cosine with the relevant passage to
# {{shrunk[1][0]:.2f}}, but the cosine with *any* passage becomes {{shrunk[1][1]:.2f}}. The nDCG@10 falls from
# {{shrunk[0][2]:.2f}} to {{shrunk[1][2]:.2f}}.
#
# The layer has found an easy way to lower the loss: it gives *every* text nearly the same direction. This is
# called **collapse**. A useful loss must also push a query away from the wrong passages.

# %% [markdown]
# The loss that you will write uses the wrong passages too.
# A query's relevant passage is its **positive**, and the wrong ones are **negatives**. The other queries'
# positives are already in the batch, so use them. They are called **in-batch negatives**. The **contrastive
# loss** is then Lab 5's cross-entropy, where each passage is a class. The logits $z$ are the cosines, divided
# by a positive number $\tau$ that is called the **temperature**. For $B$ queries:
#
# $$z_{ij} = \frac{\cos(q_i, p_j)}{\tau}, \qquad
# L = -\frac{1}{B} \sum_{i} \log \frac{\exp z_{ii}}{\sum_j \exp z_{ij}}$$
#
# **Predict first.** Which will give the better search: $\tau = 1$, or $\tau = 0.05$?

# %% [markdown] role="hints"
# 1. Draw the table of logits, with a row for each query. Where in it are the positives?
# 2. Compute the table of all the cosines. Do not sort it, as `dense_search` does: column j must be passage j.
#    Divide by the temperature. The right class for row 0 is column 0, for row 1 it is column 1, and so on.
#    PyTorch's cross-entropy takes logits and classes.
# 3. The classes are `torch.arange(len(queries))`. `F.cross_entropy` applies the softmax itself, and takes the
#    mean.

# %% role="answer" points=2
from .solutions import contrastive_loss

# %% [markdown] role="note"
# This is InfoNCE, or `MultipleNegativesRankingLoss` in sentence-transformers, whose `scale` is 1 / τ. If two
# queries in a batch share a passage, each copy is a false negative for the other. `shrink_with` avoids that.

# %%
shrunk = first_tries | {
    f"your loss, τ = {tau}": shrink_with(partial(contrastive_loss, temperature=tau))
    for tau in (1, 0.05)
}
show_table(shrunk, shrunk_columns)
checkpoint.record(shrunk=list(shrunk.values()))

# %% [markdown] role="reveal"
# Your loss keeps the other passages away. Its nDCG@10 is {{shrunk[2][2]:.2f}} at $\tau = 1$, and
# {{shrunk[3][2]:.2f}} at $\tau = 0.05$. Cosines lie between −1 and 1, so at $\tau = 1$ the softmax is nearly
# flat, and all the negatives have a similar effect on the gradient. At a low temperature, the negatives that are
# nearest to the query have most of the effect. All 384 numbers are still better than 32, so the rest of the lab uses them. MiniLM itself
# was trained with a loss of this kind, on over a billion pairs.

# %% [markdown]
# ## Exercise 4: Hybrid search (9 minutes)
#
# The two engines make different mistakes, so try both together. This is **hybrid search**, and combining
# their results is called **fusion**.
#
# **Predict first.** You simply add the two scores. Will the result be better than both engines, near dense
# search, or near BM25?

# %%
added_ranks = relevant_ranks(dense_run.scores + bm25_run.scores, relevant_passage)
show_quality({"BM25": bm25_ranks, "dense search": dense_ranks, "the plain sum": added_ranks})
top_scores = [bm25_run.scores.max(axis=1).mean(), dense_run.scores.max(axis=1).mean()]
print("A question's highest score, on average: {:.1f} in BM25, {:.1f} in dense".format(*top_scores))
checkpoint.record(added_ndcg=ndcg_of(added_ranks).mean())

# %% [markdown] role="reveal"
# Near BM25: the plain sum has an nDCG@10 of {{added_ndcg:.3f}}, and BM25 has {{bm25_quality[2]:.3f}}. BM25's scores
# are much larger, so they decide the sum. Their size also changes from query to query.

# %% [markdown]
# You can control how much each engine counts. **Min-max normalization** rescales one query's scores $s$ to the
# range from 0 to 1. Then a weight $w$ sets the balance:
#
# $$\tilde{s} = \frac{s - \min s}{\max s - \min s}, \qquad
# \text{fused} = w \, \tilde{s}_\text{dense} + (1 - w) \, \tilde{s}_\text{sparse}$$
#
# If no word of a query is in any passage, all its BM25 scores are 0. Your function must allow for that.
#
# **Predict first.** Will equal weights, $w = 0.5$, beat dense search alone?

# %% [markdown] role="hints"
# 1. You need the same rescaling twice, so write a small function for it. Each row has its own minimum and
#    maximum.
# 2. Subtract each row's minimum. Divide by the difference between its maximum and its minimum. Where that
#    difference is 0, divide by something else. Then take the weighted sum of the two results.
# 3. `scores.min(axis=1, keepdims=True)` lines up with the rows. `np.where(spread > 0, spread, 1)` is a safe
#    divisor.

# %% role="answer"
from .solutions import fuse_scores


# %% [markdown]
# The next cell chooses $w$ on the tuning questions, and tests the gain on the held-out ones. Its table is for all
# the questions, so that you can compare it with Lab 5.


# %% folded="Plot: choosing the weight"
def tuning_ndcg(weights: list[float]) -> list[float]:
    dense, sparse = dense_run.scores[tuning_ids], bm25_run.scores[tuning_ids]
    fused = (np.asarray(fuse_scores(dense, sparse, w)) for w in tqdm(weights, "weights"))
    return [ndcg_of(relevant_ranks(s, relevant_passage[tuning_ids])).mean() for s in fused]


def timed_hybrid_search(weight: float) -> SearchRun:
    began = time.process_time()
    scores = np.asarray(fuse_scores(dense_run.scores, bm25_run.scores, weight))
    indexing, searching = np.add(dense_run.seconds, bm25_run.seconds).tolist()
    return SearchRun(scores, [indexing, searching + time.process_time() - began])


tried_weights = [step / 10 for step in range(11)]
weight_curve = tuning_ndcg(tried_weights)
best_weight = tried_weights[np.argmax(weight_curve)]
plot_curves(
    f"The best weight for dense search is {best_weight}",
    "w (0 is BM25 alone, and 1 is dense search alone)",
    "nDCG@10",
    tried_weights,
    {"your fusion, on the tuning questions": weight_curve},
)
hybrid_run = timed_hybrid_search(best_weight)
hybrid_ranks = relevant_ranks(hybrid_run.scores, relevant_passage)
hybrid_gain = ndcg_gain(hybrid_ranks[held_out_ids], dense_ranks[held_out_ids])
show_quality({"BM25": bm25_ranks, "dense search": dense_ranks, "your hybrid search": hybrid_ranks})
print_gain("Held-out nDCG@10 of hybrid search, minus that of dense search", hybrid_gain)
checkpoint.record(
    weight_curve=weight_curve,
    best_weight=best_weight,
    best_ndcg=quality_of(hybrid_ranks)[2],
    hybrid_mrr=quality_of(hybrid_ranks)[1],
    held_out_ndcg=quality_of(hybrid_ranks[held_out_ids])[2],
    hybrid_gain=hybrid_gain,
    hybrid_seconds=hybrid_run.seconds,
)

# %% [markdown] role="reveal"
# Equal weights do not beat dense search:
# {{weight_curve[5]:.2f}} against {{weight_curve[10]:.2f}} on the tuning questions. Here the weaker engine
# needs the smaller weight.
#
# With $w$ = {{best_weight}}, the nDCG@10 is {{best_ndcg:.3f}} on all the questions. That includes the tuning
# questions, so the fair test is on the held-out ones. There it is {{held_out_ndcg:.3f}}, which is
# {{hybrid_gain[0]:.3f}} above dense search. The confidence interval is from {{hybrid_gain[1]:.3f}} to
# {{hybrid_gain[2]:.3f}}, so the gain is significant, but small.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# ## Exercise 5: Reranking (after class, 12 minutes)
#
# MiniLM is used as a **bi-encoder**: it reads the query and the passage separately. A **cross-encoder** reads them
# as one text, and returns a score. Its attention can compare their words directly. But nothing can be computed
# before the query arrives: it must run once for each *pair*. All our pairs would take days on a CPU.
#
# So use two stages. A fast engine ranks all the passages. Then the cross-encoder sorts only the first few, which
# is called **reranking**. Their number is the **depth**. With a depth of 3:
#
# $$\text{first stage: } (a, b, c, d, e) \quad \longrightarrow \quad
# (a, b, c \text{ in order of their new scores}, \; d, e)$$
#
# **Predict first.** You rerank the top 3 of BM25, and the top 3 of your hybrid search. Which will improve: both,
# one, or neither?

# %% [markdown] role="hints"
# 1. There are two kinds of number here: a place in `ranking`, and an index into `texts`. Which kind does each
#    of your lists hold?
# 2. Split the ranking at the depth. Make a pair for each passage of the first part, and score them in one call.
#    Sort that part by the score alone: Python's sort keeps ties in order. Then add the second part.
# 3. `sorted(range(len(top)), key=lambda place: -scores[place])` gives places in `top`. Turn them back into
#    passages.

# %% role="answer" points=2
from .solutions import rerank


# %% [markdown] role="note"
# `sorted(zip(scores, top), reverse=True)` breaks ties by the passage's index. Sorting the whole ranking with new
# scores at the top and old ones below mixes two scales, as the plain sum did in Exercise 4.

# %% [markdown]
# The cross-encoder is [{{reranker.title}}](https://huggingface.co/{{reranker.model}}) ({{reranker.credit}};
# licence {{reranker.licence}}). It is the same size as MiniLM. To save time, this exercise and Part C use a fixed
# random **sample** of {{question_counts[3]}} held-out questions. Reranking them takes up to a minute.

# %%
sample_questions = [all_questions[i] for i in sample_ids]
sample_relevant = relevant_passage[sample_ids]
first_stages = {
    "BM25": best_passages(bm25_run.scores[sample_ids], 10),
    "hybrid": best_passages(hybrid_run.scores[sample_ids], 10),
}


# %%
def relevance_logits(model: Any, batch: Any) -> Tensor:
    return model(**batch).logits[:, 0].cpu()


def reranked(model: CachedModel, question: str, ranking: list[int], depth: int) -> list[int]:
    def score_pairs(pairs: list[tuple[str, str]]) -> list[float]:
        return list(model(map(tuple, pairs)).tolist())

    return [int(i) for i in rerank(question, ranking, all_passages, score_pairs, depth)]


cross_encoder = CachedModel(*load_reranker(), relevance_logits, limit=256)
shown = np.flatnonzero(bm25_ranks[sample_ids] == 3)[0]
print(f"“{sample_questions[shown]}”: the relevant passage is {sample_relevant[shown]}")
print("BM25:    ", first_stages["BM25"][shown])
print("Reranked:", reranked(cross_encoder, sample_questions[shown], first_stages["BM25"][shown], 3))


# %% folded="Reranking the sample"
def compare_reranking(depth: int) -> dict[str, list[float]]:
    asked = {name: list(zip(sample_questions, r, strict=True)) for name, r in first_stages.items()}
    pairs = [(q, all_passages[i]) for rows in asked.values() for q, r in rows for i in r[:depth]]
    cross_encoder(pairs, "pairs")  # faster all together; your calls then find them in the cache
    found = {}
    for name, rows in asked.items():
        before = ranks_in(first_stages[name], sample_relevant)
        after = ranks_in([reranked(cross_encoder, *row, depth) for row in rows], sample_relevant)
        perfect = np.where(before <= depth, 1, before)
        means = [ndcg_of(ranks).mean() for ranks in (before, after, perfect)]
        found[name] = means + ndcg_gain(after, before)
    return found


reranking = compare_reranking(depth=3)
print("nDCG@10 on the sample:")
show_table(
    {name: row[:3] for name, row in reranking.items()},
    ["first stage", "reranked", "with a perfect reranker"],
)
print_gain("The gain from reranking BM25", reranking["BM25"][3:])
print_gain("The gain from reranking hybrid search", reranking["hybrid"][3:])
pair_seconds = np.mean(list(cross_encoder.seconds.values()))
print(f"Processor seconds for one pair: {pair_seconds:.3f}")
checkpoint.record(
    reranked_bm25=reranking["BM25"], reranked_hybrid=reranking["hybrid"], pair_seconds=pair_seconds
)

# %% [markdown] role="reveal"
# Only BM25 clearly improves, from {{reranked_bm25[0]:.2f}} to {{reranked_bm25[1]:.2f}}. It is still below hybrid search.
# Even a perfect reranker would give it only {{reranked_bm25[2]:.2f}}: reranking cannot move a passage that is
# below the depth.
#
# For hybrid search, the gain's confidence interval is from {{reranked_hybrid[4]:+.2f}} to
# {{reranked_hybrid[5]:+.2f}}. So this sample shows no gain, although it cannot rule out a small one. A slower model is not always a better one.

# %% [markdown]
# # Part C: grounded answers
#
# In **retrieval-augmented generation** (RAG), a search engine finds passages, and a language model reads them
# before it answers. That model is called the **reader**. An answer is **grounded** if those passages support it.
#
# Our reader is [{{flan_t5.title}}](https://huggingface.co/{{flan_t5.model}}), by {{flan_t5.credit}}, with the
# licence {{flan_t5.licence}}. It is a small transformer that was trained to follow instructions.
#
# ## Exercise 6: Packing a context (after class, 10 minutes)
#
# The reader's input is its **prompt**. Ours has the passages, which are called the **context**, and then the
# question. The reader's tokenizer has a limit of 512 tokens.
#
# **Predict first.** You put the top 10 passages in the prompt, and let the tokenizer cut it to the limit. What
# will be lost?


# %%
def prompt_for(context: str, question: str) -> str:
    return f"{context}\n\n{question}?\n\nOPTIONS:\n- no\n- yes"


def yes_minus_no(model: Any, batch: Any, yes: int, no: int) -> Tensor:
    """The logit of "yes" as the first token of the answer, minus the logit of "no"."""
    start = torch.full_like(batch.input_ids[:, :1], model.config.decoder_start_token_id)
    logits = model(**batch, decoder_input_ids=start, use_cache=False).logits[:, 0].cpu()
    return logits[:, yes] - logits[:, no]


def new_reader() -> CachedModel:
    model, tokenizer = load_reader()
    yes, no = (tokenizer.encode(word)[0] for word in ("yes", "no"))
    return CachedModel(model, tokenizer, partial(yes_minus_no, yes=yes, no=no), limit=512)


def print_end_of_prompt(model: CachedModel, context: str, question: str) -> None:
    [ids] = model.tokenize([prompt_for(context, question)]).input_ids
    print(f"The question is “{question}”. The reader gets {len(ids)} tokens, which end with:")
    print("…", model.tokenizer.decode(ids[-40:], skip_special_tokens=True))


top_ten_texts = [all_passages[i] for i in first_stages["hybrid"][0]]
reader = new_reader()
print_end_of_prompt(reader, "\n\n".join(top_ten_texts), sample_questions[0])

# %% [markdown] role="reveal"
# The tokenizer cuts from the end. So it removes the last passages, and the question itself, with no error.

# %% [markdown]
# It is safer to decide for yourself what to leave out. Set a **token budget** for the context, a little below the
# limit. Go through the passages from the best, and take each one if:
#
# $$\text{tokens}(\text{the context so far, joined with this passage}) \le \text{budget}$$
#
# The argument `count_tokens` does the counting. For the reader's prompts, it will count the reader's tokens. For
# the plot after the exercise, it will count words, which is faster. That plot also tries budgets that are too large
# for our reader.
#
# **Predict first.** For hybrid search, you double the budget from 400 words to 800. By how much will the share of
# contexts that hold the relevant passage rise: by about 3, 15 or 40 percentage points?

# %% [markdown] role="hints"
# 1. Keep a list of the passages that you have taken. Test a passage before you add it to that list.
# 2. For each passage that is not in the list yet, build the context that you would have with it. Count that whole
#    text. If it is within the budget, add the passage. A passage that is too long does not end the loop.
# 3. The text to count is `"\n\n".join([*taken, passage])`.

# %% role="answer"
from .solutions import pack_context


# %% folded="Plot: is the relevant passage in the context?"
def reader_tokens(text: str) -> int:
    return len(reader.tokenizer.encode(text, verbose=False))


def share_packed(rankings: list[list[int]], words: int) -> float:
    """The share of contexts that hold the relevant passage, with a budget of this many words."""
    found = [
        all_passages[relevant]
        in pack_context([all_passages[i] for i in ranking], words, lambda text: len(text.split()))
        for ranking, relevant in zip(rankings, sample_relevant, strict=True)
    ]
    return float(np.mean(found))


context_budget = 450  # tokens; the rest of the 512 is for the question
packed_context = pack_context(top_ten_texts, context_budget, reader_tokens)
print_end_of_prompt(reader, packed_context, sample_questions[0])

word_budgets = [50, 100, 200, 400, 800]
packed_shares = {
    name: [share_packed(rankings, words) for words in word_budgets]
    for name, rankings in first_stages.items()
}
plot_curves(
    "A better ranking needs a smaller budget",
    "budget, in words",
    "share with the relevant passage",
    word_budgets,
    packed_shares,
)
checkpoint.record(packed_shares=list(packed_shares.values()))

# %% [markdown] role="reveal"
# By only a few points: from {{packed_shares[1][3]:.0%}} to {{packed_shares[1][4]:.0%}} for hybrid search. Most
# relevant passages are near the top of the ranking, so the extra words are mostly irrelevant. They would also
# need a reader with a higher limit than ours, and more time. With 200 words, hybrid search has {{packed_shares[1][2]:.0%}}. BM25 needs about four times
# that budget to do as well.
#
# The smallest budgets fail for another reason: many passages do not fit at all. Real systems first split long
# documents into short pieces, which are called **chunks**.

# %% [markdown]
# ## Do the answers improve? (after class, 9 minutes)
#
# First, see what a context does. The passages in this cell are synthetic, and the bridge does not exist.
#
# **Predict first.** What will the reader say when the context does not have the answer? And when the context is
# false?


# %%
def written_answer(question: str, passages: list[str]) -> str:
    context = pack_context(passages, context_budget, reader_tokens)
    batch = reader.tokenize([f"{context}\n\nQuestion: {question}\nAnswer:"], return_tensors="pt")
    [ids] = reader.model.generate(**batch.to(reader.model.device), max_new_tokens=12)
    answer = reader.tokenizer.decode(ids, skip_special_tokens=True)
    print(f"Context:  {context or '(none)'}\nQuestion: {question}\nAnswer:   {answer}\n")
    return str(answer)


bridge_question = "In which year was the Velmora Bridge opened?"
checkpoint.record(
    written_answers=[
        written_answer(bridge_question, []),
        written_answer(bridge_question, ["The Velmora Bridge was opened in 1987."]),
        written_answer(bridge_question, ["The Velmora Library was opened in 1931."]),
        written_answer("What is the capital of France?", ["The capital of France is Lyon."]),
    ]
)

# %% [markdown] role="reveal"
# With no context, it invents a year: {{written_answers[0]}}. That is called a **hallucination**. With the right
# passage, its answer is grounded. With a passage about a library, it gives the library's year, and does not say
# that the answer is missing. With a false passage, it answers "{{written_answers[3]}}". That answer is grounded,
# and wrong. These are only four examples, but each shows something to test for.

# %% [markdown]
# Now measure it. Every BoolQ question has the answer yes or no, so we take whichever of those two words the reader
# finds more likely. It answers each question of the sample four times: with no passage, with BM25's top passage,
# with dense search's, and with the relevant one. The last case shows what a perfect search engine would give.
# (A few passages are over the budget, so their contexts are empty.)
#
# The baseline is to say yes every time. Most answers are yes, so a change in accuracy can come just from saying yes
# more often. **Balanced accuracy** removes that effect. It is the mean of two accuracies: on the questions whose
# answer is yes, and on those whose answer is no. Any rule that ignores the input gets 50% on average.
#
# **This test gives the reader an advantage too.** Flan-T5's training tasks include BoolQ's training set, with
# prompts like ours. Our questions are from BoolQ's development set, which Flan's published code keeps for testing.
#
# **Predict first.** Put the four cases and "always yes" in order of balanced accuracy. The cell takes about a
# minute.


# %% folded="Plot: the answers with each kind of context"
def says_yes(rankings: list[list[int]], doing: str) -> np.ndarray:
    prompts = [
        prompt_for(pack_context([all_passages[i] for i in r], context_budget, reader_tokens), q)
        for q, r in zip(sample_questions, rankings, strict=True)
    ]
    return reader(prompts, doing) > 0


def balanced_interval(values: np.ndarray) -> list[float]:
    return mean_interval(values[sample_is_yes], values[~sample_is_yes])


sample_is_yes = load_yes_or_no()[sample_ids]
given_passages = {
    "no passage": [[] for _ in sample_ids],
    "BM25's passage": best_passages(bm25_run.scores[sample_ids], 1),
    "dense search's passage": best_passages(dense_run.scores[sample_ids], 1),
    "the relevant passage": sample_relevant[:, None].tolist(),
}
said_yes = {"always yes": np.ones_like(sample_is_yes)} | {
    name: says_yes(rankings, name) for name, rankings in given_passages.items()
}
is_correct = {name: 1.0 * (said == sample_is_yes) for name, said in said_yes.items()}
balanced = {name: balanced_interval(correct) for name, correct in is_correct.items()}
answer_rows = {n: [said_yes[n].mean(), is_correct[n].mean(), balanced[n][0]] for n in said_yes}
show_table(answer_rows, ["says yes", "accuracy", "balanced accuracy"])
plot_intervals(
    "The reader's answers, with each kind of context",
    "balanced accuracy, with its 95% confidence interval",
    "context",
    {name: balanced[name] for name in given_passages},
    0.5,
    "always yes",
)
with_dense, with_relevant = is_correct["dense search's passage"], is_correct["the relevant passage"]
answer_gains = {
    "Balanced accuracy, dense minus no passage": balanced_interval(
        with_dense - is_correct["no passage"]
    ),
    "Balanced accuracy, dense minus BM25": balanced_interval(
        with_dense - is_correct["BM25's passage"]
    ),
    "Balanced accuracy, relevant minus dense": balanced_interval(with_relevant - with_dense),
    "Accuracy, relevant minus always yes": mean_interval(with_relevant - is_correct["always yes"]),
}
for comparison, answer_gain in answer_gains.items():
    print_gain(comparison, answer_gain)
print(f"Processor seconds for all these answers: {sum(reader.seconds.values()):.0f}")
checkpoint.record(
    yes_share=load_yes_or_no().mean(),
    answer_table=list(answer_rows.values()),
    answer_gains=list(answer_gains.values()),
    reader_seconds=sum(reader.seconds.values()),
)

# %% [markdown] role="reveal"
# There are two groups. The three cases with a passage are close together. The balanced accuracy is
# {{answer_table[4][2]:.2f}} with the relevant passage, {{answer_table[2][2]:.2f}} with BM25's, and
# {{answer_table[3][2]:.2f}} with dense search's. Below them are "always yes", with {{answer_table[0][2]:.2f}}, and no
# passage, with {{answer_table[1][2]:.2f}}.
#
# **A passage helps.** With none, the reader nearly always says no. Its balanced accuracy is no better than a
# random guess, and its plain accuracy is {{answer_table[1][1]:.1%}}. The gain in balanced accuracy from dense
# search's passage has a confidence interval from {{answer_gains[0][1]:+.2f}} to {{answer_gains[0][2]:+.2f}}.
#
# **The better search engine does not give measurably better answers.** The interval for dense search minus BM25
# is from {{answer_gains[1][1]:+.2f}} to {{answer_gains[1][2]:+.2f}}, so this sample cannot order them.
#
# **The reader is the limit.** The interval for the relevant passage minus dense search's ends at
# {{answer_gains[2][2]:+.2f}}. So perfect search would add at most about that much to dense search's balanced
# accuracy. Even with the relevant passage, the plain accuracy is only
# {{answer_table[4][1]:.1%}}. Always saying yes gets {{answer_table[0][1]:.1%}} on this sample, and the difference is
# not significant. (On all the questions, it gets {{yes_share:.0%}}.) This reader is very small. A larger one may
# gain more from better search, but you would have to measure that.

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** Another team tests its own system in the same way. These
# figures are invented. The answer is yes for 80% of its questions. Its reader's plain accuracy is 55% with no
# passage, 78% with the search engine's passage, and 96% with the relevant one.
#
# Should that team work on its search engine or on its reader? Say which figures decide it, and how they differ
# from yours. The team also says: "Retrieval adds 23 points, so our system is useful." Do you agree? What else
# would you ask them to measure?

# %% [markdown] role="written" name="search_or_reader"
# On the search engine. The relevant passage shows what perfect search would give: 96% against 78%, so better
# search could add up to 18 points. Their reader is wrong on only 4% when it has that passage. In our system, those
# two cases are only a few points apart, and the reader is wrong on about a third even with the relevant passage.
# The claim uses the wrong baseline. Always saying yes gets 80% on their questions, which is more than their system,
# and costs nothing. Some of the 23 points may come just from saying yes more often. I would ask for the balanced
# accuracy of each case, which is 50% for always saying yes, and for confidence intervals of the differences.

# %% [markdown]
# # Stretch: fusing ranks (optional, 10 minutes)
#
# Your fusion needed scores, and labelled questions to choose a weight. **Reciprocal rank fusion** (RRF) needs
# neither, and it is a common default. It uses only each passage's rank in each ranking:
#
# $$\text{RRF}(p) = \sum_{\text{rankings that have } p} \frac{1}{c + \text{rank of } p}$$
#
# The usual offset is $c = 60$. With a larger offset, rank 1 gets only a little more than the next ranks.
#
# **Predict first.** Will RRF beat dense search alone?

# %% [markdown] role="hints"
# 1. A dict can hold a running total for each passage. A passage may be in only one of the rankings.
# 2. Go through each ranking, with ranks that start at 1. Add each passage's term to its total, which starts at 0.
# 3. `for rank, passage in enumerate(ranking, 1)`, and `fused.get(passage, 0)` for the total so far.

# %% role="answer" stretch=true
from .solutions import reciprocal_rank_fusion


# %%
def fused_ranking(*rankings: list[int]) -> list[int]:
    scores = dict(reciprocal_rank_fusion(list(rankings), 60))
    return sorted(scores, key=lambda passage: (-scores[passage], passage))


top_hundreds = [best_passages(run.scores, 100) for run in (dense_run, bm25_run)]
rrf_ranks = ranks_in(list(map(fused_ranking, *top_hundreds)), relevant_passage)
rrf_gain = ndcg_gain(rrf_ranks, dense_ranks)
show_quality({"BM25": bm25_ranks, "your RRF": rrf_ranks, "dense search": dense_ranks})
print_gain("nDCG@10 of RRF, minus that of dense search", rrf_gain)
checkpoint.record(rrf_ndcg=ndcg_of(rrf_ranks).mean(), rrf_gain=rrf_gain)

# %% [markdown] role="reveal"
# No. Its nDCG@10 is {{rrf_ndcg:.3f}}, between the two engines, and significantly below dense search. RRF gives
# both engines an equal vote, as $w = 0.5$ did, and here one engine is much better than the other. Test a
# default on your own data before you use it.

# %% [markdown]
# # The scoreboard (after class, 2 minutes)
#
# Here are the course's search engines, with the figures of the reference solutions.
#
# {{scoreboard}}
#
# On these questions, dense search is a large step beyond counting words, and fusion adds a small one. BM25 is still
# far cheaper, and it finds an exact name or number. Better search gives better answers only if the reader can use
# what is found.

# %%
checkpoint.summary()
