# ---
# jupyter:
#   lab:
#     title: Where counting stops
#     slug: where_counting_stops
#     data: [shakespeare, speeches, reviews]
# ---

# %% [markdown]
# # Lab 6: Where counting stops
#
# Every model so far has treated a word as a symbol to count. In class, you will see four limits of
# that, and turn words into **vectors**. After class, you will train a small neural language model in
# NumPy, and compare it with the best counting model of the series.
#
# | when | step | you write | minutes |
# |---|---|---|---|
# | **In class** | Setup | | 3 |
# | | Part A: four limits of counting | | 6 |
# | | 1. Co-occurrence counts | `count_cooccurrences` | 8 |
# | | 2. Cosine similarity | `nearest_words` | 9 |
# | | 3. Pointwise mutual information | `ppmi_matrix` | 8 |
# | | 4. Dense embeddings | `svd_vectors` | 6 |
# | | Embeddings as features | | 4 |
# | | Written question 1 | a few sentences | 5 |
# | | **Total in class** | | **49** |
# | **After class** | 5. The forward pass | `network_forward` | 9 |
# | | 6. Backpropagation | `backpropagate` | 18 |
# | | 7. Mixing two models | `mixture_perplexity` | 8 |
# | | Written question 2 | a few sentences | 7 |
# | | The whole series on one chart | | 3 |
# | | **Total after class** | | **45** |
# | **Optional** | Stretch: word analogies | `solve_analogy` | 12 |
#
# Run the cells in order, and put your code in place of `raise NotImplementedError()`. Make a guess
# at each **Predict first**. Logs are natural logs, and no function changes its arguments.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("ppmi_matrix")` (or any other name) in a new cell.

# %% role="setup"
import math
import time
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.sparse import csr_matrix
from tqdm import tqdm

from baselines.classifiers import class_scores, small_samples, softmax_f1, tfidf_splits
from baselines.measures import perplexity_of, unseen_share
from baselines.plots import COLOURS, new_plot
from baselines.topics import Topics, load_topics
from grader.authoring import checkpoint
from notebooks.source.lab01.provided import bag_of_words, encode
from notebooks.source.lab01.solutions import ngram_counts, prob, tokenize
from notebooks.source.lab03.provided.ngrams import load_ids, predictions, training_counts
from notebooks.source.lab05.solutions import fit_naive_bayes, score_gradient, softmax_rows

from .provided.network import counting_model, earlier_models
from .provided.vectors import commonest_words, speech_tokens
from .solutions import Net, embedding_gradient

# %% [markdown]
# Setup has imported `math`, `Counter` and `np`, and what this lab needs from the earlier ones.
#
# # Part A: four limits of counting (6 minutes)
#
# Here is Lab 1's add-k model. Its corpus is *{{speeches.title}}* since 1900:
# {{speech_tokens:,}} tokens.
#
# **Predict first.** The corpus has "two weeks" and "three weeks". It does not have "twelve weeks",
# or "twelve because". After "twelve", will a bigram model prefer "weeks" or "because"?

# %%
speech_train, speech_val = speech_tokens()
speech_vocab = commonest_words(speech_train, 3000)
speech_words, speech_ids = list(speech_vocab), encode(speech_train, speech_vocab)
speech_ngrams = {n: ngram_counts(speech_ids, n, speech_vocab["<s>"]) for n in (2, 3)}
checkpoint.record(speech_tokens=len(speech_train))


# %%
def next_words(beginnings: list[str], endings: list[str], n: int) -> pd.DataFrame:
    """The n-gram model's probability of each ending, after each beginning."""
    model, size = speech_ngrams[n], len(speech_vocab)
    ids = [[speech_vocab["<s>"]] * n + encode(tokenize(text), speech_vocab) for text in beginnings]
    targets = encode([word.lower() for word in endings], speech_vocab)
    rows = [[prob(w, tuple(before[1 - n :]), model, 0.01, size) for w in targets] for before in ids]
    return pd.DataFrame(rows, [f"{text} …" for text in beginnings], endings).round(5)


display(next_words(["two", "three", "twelve"], ["weeks", "because"], n=2))

# %% [markdown] role="reveal"
# Neither. Both counts are 0, and add-k gives every unseen word the same small probability.

# %% [markdown]
# **Limit 1: words are unrelated symbols.** What the model learns about "three" tells it nothing
# about "twelve". So it has to see every combination in the corpus. Can it?

# %% folded="Plot: n-grams that are not in the training corpus"
unseen_by_n = [unseen_share(speech_train, speech_val, n) for n in range(1, 6)]
ax = new_plot(
    f"After {len(speech_train):,} tokens, {unseen_by_n[3]:.0%} of the 4-grams in new speeches are new",
    "n",
    "share unseen (%)",
    (7, 2.8),
)
ax.bar_label(ax.bar(range(1, 6), 100 * np.array(unseen_by_n)), fmt="%.0f")
ax.margins(y=0.15)
plt.show()
checkpoint.record(unseen=unseen_by_n)

# %% [markdown]
# **Limit 2: sparsity grows with n.** Each extra word multiplies the number of possible contexts by
# the size of the vocabulary. So $n$ must stay small, which causes the next limit. Which verb belongs
# after each of these phrases? The trigram model says:

# %%
display(next_words(["the people of this country", "the future of this country"], ["are", "is"], 3))

# %% [markdown]
# **Limit 3: the context is short and fixed.** The word that decides the verb is outside the context,
# so the two rows are the same. The classifiers of Lab 5 do read the whole document. But see how naive
# Bayes classifies two opposite statements:


# %% folded="Table: naive Bayes on two opposite statements"
def opposite_statements(topics: Topics) -> pd.DataFrame:
    """Each class's probability, for two statements made from typical words of two classes."""
    words, (counts, _, _) = bag_of_words(topics)
    bayes = fit_naive_bayes(counts, topics.train.labels, len(topics.classes), 1)
    typical = (np.exp(bayes[0]) * (bayes[0] - bayes[0].mean(axis=0))).argmax(axis=1)
    one, other = words[typical[-1]], words[typical[-2]]
    statements = [f"it is a {one}, not a {other}", f"it is a {other}, not a {one}"]
    bags = csr_matrix([[tokenize(text).count(word) for word in words] for text in statements])
    return pd.DataFrame(softmax_rows(class_scores(bags, bayes)), statements, topics.classes)


labelled_corpus = load_topics()
display(opposite_statements(labelled_corpus).round(3))

# %% [markdown]
# **Limit 4: a bag of words has no order.** The same words give the same answer, whatever they say.
#
# # Part B: word vectors
#
# ## Exercise 1: Co-occurrence counts (8 minutes)
#
# Start with the first limit. How could a program learn that "three" is like "twelve"? They occur
# near the same words: "… years", "the last …". The **distributional hypothesis** says that words
# that occur in similar contexts have similar meanings.
#
# Two words **co-occur** when one is within a **window** of a few positions on either side of the
# other. Describe each word $w$ by how often it co-occurs with each word $v$:
#
# $$C_{wv} = \text{the number of pairs of positions } i \ne j \text{ with } w \text{ at } i,\;
# v \text{ at } j, \text{ and } |i - j| \le \text{window}$$
#
# **Predict first.** Take the 3,000 commonest words as rows, and the 1,000 commonest as columns, with
# a window of 2. What share of the cells will still be 0: about 5%, 40% or 90%?

# %% [markdown] role="hints"
# 1. Every pair is counted twice, once from each end. So you can look only to the right, if you then
#    count each pair in both directions.
# 2. Start from a matrix of zeros. For each distance that the window allows, go through the pairs of
#    IDs that are that far apart, and count them. Then add the same pairs in the other direction.
# 3. `zip(ids, ids[distance:])` gives the pairs, and stops at the end by itself. The transpose of
#    their counts holds the other direction.

# %% role="answer"
from .solutions import count_cooccurrences


# %% [markdown] role="note"
# NumPy users write `C[a, b] += 1` with arrays of indices, which counts a repeated pair only once.
# `np.add.at` counts every repeat. The same mistake is easy to make in the embeddings' gradient.

# %%
from .provided.vectors import cooccurrence_matrix

EXAMPLE_WORDS = "three school france war increase good"


def show_cooccurrences(counts: np.ndarray) -> None:
    print(
        f"{len(counts):,} × {counts.shape[1]:,} counts, of which {np.mean(counts == 0):.0%} are 0"
    )
    for word in EXAMPLE_WORDS.split():
        commonest = np.argsort(-counts[speech_vocab[word]], kind="stable")[:7]
        print(f"{word:>10} is most often near: ", *(speech_words[v] for v in commonest))


speech_counts = cooccurrence_matrix(speech_train, speech_vocab, window=2)
show_cooccurrences(speech_counts)
checkpoint.record(empty=np.mean(speech_counts == 0))

# %% [markdown] role="reveal"
# Even among these common words, {{empty:.0%}} of the pairs never co-occur: the matrix is sparse. But
# each word is now a row of 1,000 numbers, a **word vector**. Two rows can be similar even if their
# words never co-occur. (`<unk>` stands for all the OOV words, those outside the 3,000.)

# %% [markdown]
# ## Exercise 2: Cosine similarity (9 minutes)
#
# A common word has larger counts than a rare one that means the same. So compare the *directions* of
# two vectors, and not their lengths. Their **cosine similarity** is 1 for the same direction, 0 for a
# right angle, and −1 for opposite directions. With $\lVert u \rVert$ for the length, or **norm**,
# of $u$:
#
# $$\cos(u, v) = \frac{u \cdot v}{\lVert u \rVert \, \lVert v \rVert}$$
#
# A word's **nearest neighbours** are the other words with the highest cosine similarity to it.
#
# **Predict first.** Look again at the words that are most often near "school". With those counts,
# will its nearest neighbours be about education?

# %% [markdown] role="hints"
# 1. Find the cosine similarity of row `i` to every row at once. You need the order of the rows, and
#    not the similarities themselves.
# 2. Find each row's length, and decide what to do with a length of 0. Get the similarities from the
#    dot products and the lengths. Order the row numbers from most similar to least. Remove `i` by
#    its number, and only then keep the first k.
# 3. `[j for j in np.argsort(-cosines) if j != i][:k]`

# %% role="answer"
from .solutions import nearest_words


# %% [markdown]
# A few lists are weak evidence, so take a measurement too. `plural_pairs` finds words that also
# occur with -s added. These include plural nouns ("school" and "schools") and verb forms ("need"
# and "needs"). For what share of the words is the form with -s among the ten nearest neighbours?
# This measure is called **recall at 10**.

# %%
from .provided.vectors import plural_pairs, recall_at_10


def show_neighbours(vectors: np.ndarray, text: str) -> None:
    """Print the six nearest neighbours of each word of the text."""
    for word in tokenize(text):
        if word in speech_vocab:
            nearest = nearest_words(vectors, speech_vocab[word], 6)
            print(f"{word:>10}:", *(speech_words[int(j)] for j in nearest), sep="  ")
        else:
            print(f"{word:>10}:  (no vector: it is not among the {len(speech_vocab):,} words)")


def evaluate_vectors(vectors: np.ndarray) -> float:
    show_neighbours(vectors, EXAMPLE_WORDS)
    pairs = plural_pairs(speech_vocab)
    recall = recall_at_10(vectors, pairs)
    print(f"\nRecall at 10 of the -s form, over {len(pairs)} words: {recall:.0%}")
    return recall


checkpoint.record(counts_found=evaluate_vectors(speech_counts))

# %% only="instructor"
squared_counts = np.square(speech_counts[speech_counts.any(axis=1)])
largest_columns = np.argsort(-speech_counts.sum(axis=0), kind="stable")[:10]
top_ten_share = np.mean(squared_counts[:, largest_columns].sum(axis=1) / squared_counts.sum(axis=1))
print(f"The ten commonest columns hold {top_ten_share:.0%} of a row's squared length, on average.")
checkpoint.record(top_ten_share=top_ten_share)

# %% [markdown] role="reveal"
# Mostly not. Numbers find other numbers, but recall at 10 is only {{counts_found:.0%}}. The largest
# counts are for "the", "of", `<unk>` and punctuation. On average, the ten commonest columns make up
# {{top_ten_share:.0%}} of a vector's squared length, so they control its direction. They say
# something about grammar, and little about meaning.

# %% [markdown]
# ## Exercise 3: Pointwise mutual information (8 minutes)
#
# "School" is often near "the", but so are most words. What matters is whether two words co-occur
# *more often than they would by chance*. **Pointwise mutual information** (PMI) compares each count
# with the count that you would expect if the two words were independent:
#
# $$\text{PMI}_{wv} = \log \frac{C_{wv}}{\text{expected}_{wv}}, \qquad
# \text{expected}_{wv} = \frac{\text{total of row } w \times \text{total of column } v}
# {\text{total of all the counts}}$$
#
# Negative values are unreliable unless the corpus is very large, and a count of 0 gives $-\infty$.
# So replace them by 0. The result is **positive PMI**, or PPMI.
#
# **Predict first.** Will the nearest neighbours of "good" include "bad"?

# %% [markdown] role="hints"
# 1. Build the whole array of expected counts first. Then think about the cells whose count is 0.
# 2. You need the row totals, the column totals and the total of all. PPMI is above 0 only where a
#    count is above its expected count. So start from zeros, and take the log for only those cells.
# 3. `np.outer` multiplies each row total by each column total. With `above = counts > expected`, set
#    `result[above]` from `counts[above]` and `expected[above]`.

# %% role="answer"
from .solutions import ppmi_matrix


# %% [markdown] role="note"
# PMI does for a pair what idf did for a word. It is biased towards rare words, whose expected counts
# are tiny. That is not why the lab keeps only 1,000 columns: it does so to make the SVD fast. With
# all 3,000 columns, recall at 10 is higher: {{all_columns_found:.0%}} against {{ppmi_found:.0%}}.

# %%
speech_ppmi = np.asarray(ppmi_matrix(speech_counts), dtype=float)
checkpoint.record(ppmi_found=evaluate_vectors(speech_ppmi))

# %% only="instructor"
all_columns = np.asarray(count_cooccurrences(speech_ids, 2, len(speech_vocab)), dtype=float)
all_columns = np.asarray(ppmi_matrix(all_columns), dtype=float)
print("With all 3,000 columns:")
checkpoint.record(all_columns_found=evaluate_vectors(all_columns))

# %% [markdown] role="reveal"
# The same counts, weighted by PPMI, raise recall at 10 from {{counts_found:.0%}} to
# {{ppmi_found:.0%}}. "School" is now near "education", with no labels and no dictionary.
#
# And yes, "bad" is near "good". Opposites occur in similar contexts. These vectors measure how a word
# is *used*, which is not quite what it means. For the same reason, they can learn the social biases
# of their corpus.

# %% [markdown]
# ## Exercise 4: Dense embeddings (6 minutes)
#
# Those vectors are sparse: long, and mostly zeros. A **dense embedding** is a word vector with far
# fewer dimensions, and few zeros. The **singular value decomposition** (SVD) can make one. It writes
# a matrix $M$ as a product of three:
#
# $$M = U \, \text{diag}(s) \, V^\top$$
#
# $U$ has a row for each word, and a column for each **singular value** in $s$. A larger singular
# value means a more important column. To get embeddings, keep only the most important columns of
# $U$, and multiply each by its singular value. This is called **truncated SVD**. No other vectors
# with so few dimensions preserve the dot products between rows better.
#
# `np.linalg.svd(matrix, full_matrices=False)` returns $U$, $s$ and $V^\top$, with the largest
# singular value first. Rotating or reflecting all the embeddings together changes no dot product.
# So the checkpoint compares dot products, and not coordinates.
#
# **Predict first.** You reduce each vector from 1,000 dimensions to 100. How much of the recall at 10
# will remain: about a tenth, about a third, or more than half?

# %% [markdown] role="hints"
# 1. The result needs a row for each word. Only one of the three factors has that.
# 2. Decompose the matrix. Cut that factor and the singular values to the same number of dimensions.
#    Then scale column by column. The third factor describes the matrix's columns: you do not need it.
# 3. A (rows, dims) array `*` a 1-D array of length `dims` scales each column.

# %% role="answer"
from .solutions import svd_vectors


# %%
def after_neighbours(vectors: np.ndarray, word: str, ending: str) -> int:
    """How often the ending follows one of the word's six nearest neighbours in the corpus."""
    bigrams, nearest = speech_ngrams[2][0], nearest_words(vectors, speech_vocab[word], 6)
    return sum(bigrams[int(j), speech_vocab[ending]] for j in nearest)


speech_embeddings = np.asarray(svd_vectors(speech_ppmi, 100), dtype=float)
checkpoint.record(svd_found=evaluate_vectors(speech_embeddings))
print()
show_neighbours(speech_embeddings, "twelve")
print(
    "Counts after those six words:",
    {word: after_neighbours(speech_embeddings, "twelve", word) for word in ("weeks", "because")},
)

# %% [markdown] role="reveal"
# More than half: about {{svd_found:.0%}} against {{ppmi_found:.0%}}, with a tenth of the dimensions.
#
# Now go back to Limit 1. The neighbours of "twelve" are mostly numbers, and "weeks" follows them more
# often than "because" does. So a model that shared counts between neighbours could prefer "twelve
# weeks". The bigram model has not changed: embeddings help only a model that uses them.

# %%
show_neighbours(speech_embeddings, "tax peace dog")  # try your own words

# %% [markdown]
# ## Embeddings as features (4 minutes)
#
# Do embeddings make a better classifier? This cell learns them from the text of *{{reviews.title}}*,
# with no labels. It describes each document by the sum of its words' embeddings, weighted by TF-IDF.
# Then it trains Lab 5's softmax regression to predict the classes that you saw under Limit 4: once on
# those sums, and once on the bag of words. Each point is the mean over five samples of labelled
# documents.
#
# **Predict first.** Which features will win with twenty labelled documents? And with a thousand?

# %% folded="Plot: embeddings as features"
from .provided.vectors import compare_features, corpus_embeddings, document_features


def plot_learning_curves(
    features: dict[str, list[csr_matrix | np.ndarray]], topics: Topics
) -> np.ndarray:
    shares = tqdm([512, 128, 32, 8], "four training sizes")
    curve = np.array([compare_features(parts, features, topics) for parts in shares])
    winner = list(features)[curve[-1, 1:].argmax()]
    title = f"With {curve[-1, 0]:,.0f} documents, the better features are the {winner}"
    ax = new_plot(title, "labelled training documents (log scale)", "test macro-F1")
    for name, column, style in zip(features, curve.T[1:], ["o-", "s-"], strict=True):
        ax.semilogx(curve[:, 0], column, style, label=name)
    ax.legend()
    plt.show()
    return curve


print("Learning embeddings from the documents…")
corpus_vocab, corpus_vectors = corpus_embeddings(labelled_corpus)
corpus_features = document_features(labelled_corpus, corpus_vocab, corpus_vectors)
checkpoint.record(curve=plot_learning_curves(corpus_features, labelled_corpus))

# %% only="instructor"
from .provided.vectors import explain_the_gap

gap_scores = explain_the_gap(corpus_features["bag of words"], corpus_vectors, labelled_corpus)
print("Test macro-F1 at the largest size, when the 12 words that best predict the class have:")
print("random embeddings: {:.2f}\na dimension each: {:.2f}".format(*gap_scores))
checkpoint.record(key_words=gap_scores)

# %% [markdown] role="reveal"
# With {{curve[0][0]:.0f}} documents both are poor: about {{curve[0][1]:.2f}} for the bag of words, and
# {{curve[0][2]:.2f}} for the embeddings. Five samples are too few to say which is better. With
# {{curve[3][0]:,.0f}} documents, the bag of words is clearly better: about {{curve[3][1]:.2f}} against
# {{curve[3][2]:.2f}}. Dense features do not always beat sparse ones.

# %% [markdown]
# **Written question 1 (5 minutes).** In reviews of clothes, "dress", "skirt" and "top" occur in similar
# contexts. Each is also only one word in a long review. Use these facts to explain the plot. Then
# describe a task, or a change to the method, for which you would expect embeddings to do better, and
# say why.

# %% [markdown] role="written" name="similar_is_not_same"
# A few words decide the class. They occur in similar contexts, so they get similar embeddings, but
# the class depends on the difference between them. The sum then mixes them with all the other words
# of the review, in only 100 dimensions. The bag of words gives each word a dimension and a weight of
# its own. Embeddings should help where many similar words point to the *same* class (clothes against
# cookery, say) and labels are few, since the classifier can then generalize from a word to its
# neighbours. They could also do better if they were trained on the task itself.
#
# Either cause is a good answer. On the reviews of clothes, the sum matters more: giving the key words
# unrelated embeddings helps a little, and giving each a dimension of its own helps much more.

# %% [markdown]
# **This is the end of the work in class.** The last cell of the notebook shows your progress. When you
# come back, run the cells above again first.
#
# # Part C: a neural language model
#
# ## Exercise 5: The forward pass (after class, 9 minutes)
#
# The SVD made its embeddings without knowing the task. A **neural language model** treats embeddings
# as parameters, and learns them *for* its task. Yours will predict the next character of
# *{{shakespeare.title}}* from the six before it, the same context as Lab 3's best model. It is Lab 5's
# softmax regression, with two layers before it. Computing its output is called the **forward pass**.
# For one context:
#
# | layer | its output | length |
# |---|---|---|
# | embedding layer | $x$: each character's row of $E$, joined in order (**concatenated**) | 6 × dims |
# | **hidden layer** | $h$: item $j$ is $\text{ReLU}(x \cdot (\text{row } j \text{ of } W_1) + b_{1,j})$ | hidden |
# | output layer | the logits $z$: item $k$ is $h \cdot (\text{row } k \text{ of } W_2) + b_{2,k}$ | symbols |
#
# Here `dims` is the length of an embedding, `hidden` is the number of hidden **units**, and `symbols`
# is the size of the alphabet. The items of $h$ are the units' **activations**.
#
# The **ReLU** keeps a positive number, and turns a negative one into 0. It is the network's
# **activation function**. Without it, the last two layers together would be one linear model. Each
# character would then add a fixed amount to each logit, whatever the other characters are. So the
# model could not learn that "h" predicts one thing after "t", and another after "g".
#
# Your function takes a batch of N contexts, which may have another length than six.
#
# **Predict first.** The weights start at random. What perplexity will the untrained network
# have, over {{series[0]}} different characters?

# %% [markdown] role="hints"
# 1. Write down the shapes of `x`, `h` and `z` first. Each has a row for each context.
# 2. Look up all the embeddings at once, and join those of each context into one row. A matrix product
#    then gives the dot product of every row with every unit's weights: let the shapes tell you what
#    to transpose. Add the bias, then apply the ReLU to each item. The output layer has no ReLU.
# 3. `x = net["E"][contexts].reshape(len(contexts), -1)`. For the ReLU, `np.maximum` works item by
#    item, and `np.max` does not.

# %% role="answer"
from .solutions import network_forward


# %%
from .provided.network import network_probabilities, new_network

char_corpus = load_ids("characters")
untrained_net = new_network(len(char_corpus.names))
model_sizes = [
    sum(array.size for array in untrained_net.values()),
    len(training_counts("characters", 7)[0]),
]
untrained_perplexity = perplexity_of(network_probabilities(untrained_net, "val"))
print({name: array.shape for name, array in untrained_net.items()})
print("{:,} parameters. The 7-gram model counts {:,} different 7-grams.".format(*model_sizes))
print(f"Validation perplexity before training: {untrained_perplexity:.1f}")
checkpoint.record(sizes=model_sizes, untrained=untrained_perplexity)

# %% [markdown] role="reveal"
# {{untrained:.1f}}, close to the {{series[0]}} of a uniform guess. $W_2$ starts small, so all the
# logits are near 0. Check this whenever you build a network. If the first perplexity is far above the
# size of the alphabet, look for a bug, or for initial weights that are too large.
#
# Each extra character of context would *add* one block of columns to $W_1$. It would *multiply* the
# number of possible n-grams by {{series[0]}}.

# %% [markdown]
# ## Exercise 6: Backpropagation (after class, 18 minutes)
#
# The loss $L$ is Lab 5's mean cross-entropy. So Lab 5's `score_gradient(z, labels)` gives $G$, the
# gradient of $L$ with respect to the logits. **Backpropagation** computes the other gradients from it
# by the chain rule of calculus, from the last layer to the first. It needs three rules.
#
# **A linear layer** turns an input $u$ into an output $y$, with $y_k = \sum_j W_{kj} \, u_j + b_k$.
# Suppose that you know $g_k = \partial L / \partial y_k$. Then, for one context:
#
# $$\frac{\partial L}{\partial W_{kj}} = g_k \, u_j, \qquad \frac{\partial L}{\partial b_k} = g_k,
# \qquad \frac{\partial L}{\partial u_j} = \sum_k g_k \, W_{kj}$$
#
# All the contexts of a batch share $W$ and $b$, so add up their gradients for those two. Your network
# has two linear layers.
#
# **A ReLU** passes the gradient back unchanged where its activation is above 0. Elsewhere it passes 0.
#
# **The embedding layer** is provided. If `dx` is the gradient with respect to `x`, then
# `embedding_gradient(contexts, dx, net["E"])` is the gradient with respect to $E$.
#
# Training calls your function thousands of times, so use matrix products, and no loop over contexts.
#
# **Predict first.** After 2,500 steps of training, will the network beat Lab 1's best add-k
# model? Will it beat Lab 3's Kneser-Ney?

# %% [markdown] role="hints"
# 1. Each gradient has the same shape as the array that it belongs to. Write down the shapes: they tell
#    you which matrix to transpose in each product.
# 2. Run the forward pass, and get G. Use the linear rule on the output layer, whose input is h. Take
#    the gradient for h back through the ReLU. Use the linear rule again on the hidden layer, whose
#    input is x. Finish with the embeddings. G is already divided by N, so do not divide again.
# 3. The output layer gives `G.T @ h` for W2, and `G.sum(axis=0)` for b2. Then
#    `G1 = (G @ net["W2"]) * (h > 0)` takes the place of G in the hidden layer.

# %% role="answer"
from .solutions import backpropagate


# %% [markdown] role="note"
# Leaving out the ReLU's rule gives wrong gradients of the right shape, so shapes alone prove nothing.
# Lab 5's finite differences would find the mistake.

# %% [markdown]
# First, score the counting models again.

# %%
counting_models = {
    name: counting_model(*settings) for name, settings in tqdm(earlier_models().items(), "counting")
}
*_, (add_k_val, _), _, (kneser_ney_val, kneser_ney_test) = counting_models.values()

# %% [markdown]
# Now train. Lab 5 computed each gradient from the whole training set. Here each step uses a
# **mini-batch** of 512 random positions, which is much faster. The update rule is **Adam**, which
# adapts the size of the step to each parameter. The learning rate decays to 0 during training. The
# hyperparameters were chosen on the validation set.
#
# If the progress bar predicts many minutes, stop the cell, and look for a loop in your two functions.

# %%
from .provided.network import train_network


def train_and_validate(start: Net, ids: list[int], steps: int) -> tuple[Net, dict[int, float]]:
    """The trained network, and its validation perplexity after every 500 steps."""
    history = {}
    for step, net in enumerate(tqdm(train_network(start, ids, steps), "training", steps), 1):
        if step % 500 == 0:
            history[step] = perplexity_of(network_probabilities(net, "val"))
    return net, history


training_began = time.process_time()
trained_net, training_curve = train_and_validate(untrained_net, char_corpus.train, 2500)
checkpoint.record(network_seconds=round(time.process_time() - training_began, 1))
network_val = network_probabilities(trained_net, "val")

network_score, kneser_ney_score = perplexity_of(network_val), perplexity_of(kneser_ney_val)
ax = new_plot(
    f"The network reaches {network_score:.2f}; Kneser-Ney has {kneser_ney_score:.2f}",
    "training step",
    "validation perplexity",
)
ax.plot(list(training_curve), list(training_curve.values()), "o-", label="your network")
ax.axhline(perplexity_of(add_k_val), color=COLOURS[1], linestyle="--", label="add-k, 5-gram")
ax.axhline(kneser_ney_score, color="black", linestyle=":", label="modified Kneser-Ney, 7-gram")
ax.legend()
plt.show()
checkpoint.record(val_network=network_score, val_counts=kneser_ney_score)

# %% [markdown] role="reveal"
# It beats add-k, and loses to Kneser-Ney: about {{val_network:.2f}} against {{val_counts:.2f}}. That is
# after little more than one epoch, and longer training would lower it further. Your results from
# training may differ a little from these, because computers round differently.

# %% [markdown]
# Your `nearest_words` works on the rows of $E$ too. They began as random numbers.


# %%
def show_similar_characters(embeddings: np.ndarray, characters: str) -> None:
    for i, character in enumerate(char_corpus.names):
        if character in characters:
            nearest = [char_corpus.names[int(j)] for j in nearest_words(embeddings, i, 3)]
            print(f"{character!r} is nearest to {nearest}")


show_similar_characters(trained_net["E"], ".?!,")

# %% [markdown] role="reveal"
# The marks that end a sentence are usually among each other's nearest neighbours. Similar text follows
# them, so training gives them similar embeddings. These are embeddings of *characters*. This network
# has none for words, so it does not show that "twelve" is like "three".

# %% [markdown]
# ## Exercise 7: Mixing two models (after class, 8 minutes)
#
# You need not choose one model. As in Lab 3, you can **interpolate**: give each character a weighted
# mean of the network's probability $p$ and Kneser-Ney's $q$. The network's share is `weight`, and
# Kneser-Ney's is `1 - weight`. The result is a **mixture**. Its probabilities sum to 1 over the
# alphabet, as those of each model do. If $m_t$ is its probability for the character at position
# $t$, then as in Lab 1:
#
# $$\text{perplexity} = \exp\left(-\frac{1}{N} \sum_{t=1}^{N} \log m_t\right)$$
#
# **Predict first.** Can mixing in a worse model improve a better one? Sketch the perplexity as
# `weight` goes from 0 to 1.

# %% [markdown] role="hints"
# 1. Mix first, and take logs second.
# 2. Make one array with the mixture's probability at each position. Its two weights must add up to 1.
#    Then find its cross-entropy, and turn that into a perplexity.
# 3. `mixed = weight * p + (1 - weight) * q`

# %% role="answer"
from .solutions import mixture_perplexity


# %% [markdown] role="note"
# Mixing the logs gives a geometric mean, which in general sums to less than 1. Unless it is normalized
# again, its perplexity lies between those of the two models. Ask students to try it on the
# docstring's example.

# %% folded="Plot: choosing the weight, and where each model is strong"
from .provided.network import mixture_curve


def by_context_count(models: dict[str, np.ndarray]) -> pd.DataFrame:
    """Each model's validation perplexity, by how often the context occurs in training."""
    counts = training_counts("characters", 7)[1]
    seen = [counts[context] for _, context in predictions("characters", "val", 7)]
    groups = pd.cut(seen, [-1, 0, 9, 99, np.inf], labels=["0", "1–9", "10–99", "100 or more"])
    grouped = pd.DataFrame(models).groupby(pd.Series(groups, name="context count"), observed=True)
    return grouped.agg(perplexity_of).round(2).assign(characters=grouped.size())


weight_curve = mixture_curve(network_val, kneser_ney_val)
best_weight = min(weight_curve, key=lambda weight: weight_curve[weight])
ax = new_plot(
    f"A weight of {best_weight} takes {weight_curve[0]:.2f} to {weight_curve[best_weight]:.2f}",
    "weight on the network",
    "validation perplexity",
    (7, 3.2),
)
ax.plot(list(weight_curve), list(weight_curve.values()))
ax.plot(best_weight, weight_curve[best_weight], "o")
plt.show()
checkpoint.record(weight=best_weight, val_mixture=weight_curve[best_weight])

mixture_val = best_weight * network_val + (1 - best_weight) * kneser_ney_val
print("Validation perplexity, by how often the six characters before occur in training:")
display(
    by_context_count({"Kneser-Ney": kneser_ney_val, "network": network_val, "mixture": mixture_val})
)
print(f"The network beats Kneser-Ney on {np.mean(network_val > kneser_ney_val):.0%} of characters.")

# %% only="instructor"
log_gains, unlikely = np.log(mixture_val / kneser_ney_val), kneser_ney_val < 0.01
gain_shares = [unlikely.mean(), log_gains[unlikely].sum() / log_gains.sum()]
print(
    "Kneser-Ney gives under 0.01 to {:.0%} of characters: {:.0%} of the gain".format(*gain_shares)
)
checkpoint.record(unlikely=gain_shares[0], unlikely_gain=gain_shares[1])

# %% [markdown] role="reveal"
# It can. With a weight of about {{weight}} on the network, validation perplexity falls from
# {{val_counts:.2f}} to about {{val_mixture:.2f}}, below either model alone. In the table, the network
# alone loses to Kneser-Ney in every row, and most of all on unseen contexts. Yet the mixture is best.
#
# The two models make different errors, and a tiny probability costs a lot of log-likelihood.
# Kneser-Ney gives less than 0.01 to {{unlikely:.0%}} of the characters. More than half of the mixture's
# gain comes from those few.

# %% [markdown]
# **Written question 2 (after class, 7 minutes).** Go through the four limits of Part A. For each, say
# whether *this* network removes it, reduces it or still has it. Point to the part of the network, or
# to a result above, that shows it. What would you change first to get a better model?

# %% [markdown] role="written" name="limits_revisited"
# Unrelated symbols: removed for characters, since those that behave alike get similar rows of $E$. It
# is not shown for words: this network has no word embeddings. Sparsity: reduced in one sense, since
# each character of context adds only a fixed number of parameters. But in the table the network is
# still worse than Kneser-Ney on unseen contexts. A short, fixed context: it still has this limit, as
# it sees only six characters. Order: kept within the context, as in an n-gram model, since each
# position has its own columns of $W_1$. Any change with a reason will do: longer training, a larger
# corpus, words or subwords as tokens, or a design that can use a much longer context.

# %% [markdown]
# # Stretch: word analogies (after class, 12 minutes)
#
# An **analogy** asks: $a$ is to $b$ as $c$ is to what? Embeddings can answer with arithmetic. Scale
# every vector to length 1 (written $\hat{v}$). Take the difference that leads from $a$ to $b$, and add
# it to $c$. Call the result the target. The answer is the nearest other word:
#
# $$\text{answer} = \underset{d \,\notin\, \{a, b, c\}}{\arg\max} \;
# \cos(\hat{v}_d,\; \hat{v}_b - \hat{v}_a + \hat{v}_c)$$
#
# **Predict first.** You ask "year is to years as school is to what?", and hundreds like it. A simple
# baseline ignores $a$ and $b$, and answers with the nearest neighbour of $c$. Will the analogy be
# right much more often than that baseline?

# %% [markdown] role="hints"
# 1. Scale the rows *before* the arithmetic, or the longest of the three vectors controls the target.
# 2. Once the rows have length 1, their dot products with the target put them in the right order.
#    Exclude the three given rows, and take the best of the rest.
# 3. `scores[[a, b, c]] = -np.inf`, then `argmax`.

# %% role="answer" stretch=true
from .solutions import solve_analogy


# %%
from .provided.vectors import analogy_scores


def show_analogies(vectors: np.ndarray, questions: list[str]) -> None:
    for question in questions:
        words = tokenize(question)
        if missing := [word for word in words if word not in speech_vocab]:
            print(f"{question}: no vector for", *missing)
        elif len(words) != 3:
            print(f"{question}: an analogy needs three words")
        else:
            answer = solve_analogy(vectors, *encode(words, speech_vocab))
            print("{} : {} :: {} : {}".format(*words, speech_words[int(answer)]))


analogy_questions = ["year years school", "he his they", "good better high", "man men woman"]
show_analogies(speech_embeddings, analogy_questions)  # try your own
analogy_accuracy = analogy_scores(speech_embeddings, plural_pairs(speech_vocab))
print("\nAccuracy on -s forms: {:.0%} by analogy, {:.0%} by the baseline".format(*analogy_accuracy))
checkpoint.record(analogies=analogy_accuracy)

# %% [markdown] role="reveal"
# No. Both are low: about {{analogies[0]:.0%}} by analogy, and {{analogies[1]:.0%}} by the baseline. A few
# examples with common words come out right, but they are not typical. Published results use far
# larger corpora than this one, which has under a million words. When you are shown examples, ask for
# the accuracy on the whole test set, and for a baseline.

# %% [markdown]
# # The whole series on one chart (after class, 3 minutes)
#
# Every choice has been made on the validation set. Now each model gets the same test characters, once.


# %% folded="Plot: from a uniform guess to the best model"
def plot_ranking(counting: dict[str, float], neural: dict[str, float]) -> None:
    ranking = pd.Series(counting | neural, dtype=float).sort_values()
    title = f"Test perplexity falls from {ranking.max():.0f} to {ranking.min():.2f}"
    ax = new_plot(title, "test perplexity (log scale; lower is better)", "model", (8.5, 4.2))
    bars = ax.barh(ranking.index, ranking - 1, left=1, log=True)
    for name, bar in zip(ranking.index, bars, strict=True):
        if name in neural:
            bar.set(facecolor=COLOURS[1], hatch="//")
    ax.bar_label(bars, [f"{value:.2f}" for value in ranking], padding=3)
    ax.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
    ax.set_xlim(1, 1.5 * ranking.max())
    plt.show()


network_test = network_probabilities(trained_net, "test")
network_result = perplexity_of(network_test)
mixture_result = mixture_perplexity(network_test, kneser_ney_test, best_weight)
counting_results = {"uniform guess": len(char_corpus.names)} | {
    name: perplexity_of(test) for name, (_, test) in counting_models.items()
}
plot_ranking(
    counting_results,
    {
        "network alone (Lab 6)": network_result,
        "network + modified Kneser-Ney (Lab 6)": mixture_result,
    },
)
checkpoint.record(
    series=list(counting_results.values()), network=network_result, mixture=mixture_result
)

# %% [markdown] role="reveal"
# Counting pairs of characters took you from {{series[0]}} to {{series[1]:.2f}}, and a longer context to
# {{series[3]:.2f}}. Better smoothing gave {{series[4]:.2f}}, and with a still longer context
# {{series[5]:.2f}}. The network alone scores about {{network:.2f}}. The mixture reaches about
# **{{mixture:.2f}}**, the best of the series. (Your last two results may differ a little, since
# training magnifies small differences in rounding.)
#
# With a million characters and seconds of training, counting is hard to beat. Large language models
# have far more text, more layers and a much longer context. But they are built from the parts that you
# have just used: embeddings, hidden layers, a softmax over the next token, cross-entropy and
# backpropagation.

# %%
checkpoint.summary()
