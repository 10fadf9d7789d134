# ---
# jupyter:
#   lab:
#     title: Classifiers and search from scratch
#     slug: classifiers_and_search
#     data: [reviews, passages]
# ---

# %% [markdown]
# # Lab 5: Classifiers and search from scratch
#
# In Lab 1, scikit-learn trained two classifiers for you. In class you will build both yourself, match
# scikit-learn's results, and test whether you can trust their probabilities. After class you will
# test whether one model is really better than the other, and build a search engine.
#
# | when | step | you write | minutes |
# |---|---|---|--:|
# | **In class** | Setup, and the data | | 3 |
# | | 1. Naive Bayes | `fit_naive_bayes` | 10 |
# | | 2. From logits to probabilities | `softmax_rows` | 5 |
# | | 3. The cross-entropy loss | `cross_entropy` | 7 |
# | | 4. Gradient descent | `score_gradient`, `weight_gradients` | 17 |
# | | Calibration, and written question 1 | a few sentences | 8 |
# | | **Total in class** | | **50** |
# | **After class** | Learning curves | | 3 |
# | | 5. Is the difference real? | `paired_bootstrap` | 11 |
# | | 6. An inverted index | `build_index` | 9 |
# | | 7. Evaluating a ranking | `ndcg_at_k` | 10 |
# | | Written question 2 | a few sentences | 5 |
# | | **Total after class** | | **38** |
# | Optional | Stretch: temperature scaling | `calibration_error` | 10 |
#
# Run the cells in order, put your code in place of `raise NotImplementedError()`, and write down a
# guess at each **Predict first**. Logs are natural logs, and no function changes its arguments.

# %% [markdown] only="workshop"
# **Stuck?** Open the hints one at a time. The solution is folded under each checkpoint. To move on
# without finishing, run `use_reference("fit_naive_bayes")` (or any other name) in a new cell.

# %% role="setup"
import math
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.sparse import csr_matrix
from tqdm import tqdm

from baselines.classifiers import Linear
from baselines.passages import Passages, load_passages
from baselines.plots import new_plot, plot_intervals
from baselines.topics import Topics, load_topics
from grader.authoring import checkpoint
from notebooks.source.lab01.provided import bag_of_words
from notebooks.source.lab01.solutions import tokenize

from .provided.experiments import product_numbers
from .solutions import Index, Postings

# %% [markdown]
# Setup has imported `math`, `Counter`, `np` and `csr_matrix`, and Lab 1's `tokenize`.
#
# # Part A: two classifiers
#
# The corpus is Lab 1's: *{{reviews.title}}*. {{reviews.about}}

# %%
topics = load_topics()
column_words, split_counts = bag_of_words(topics)
train_counts, val_counts, test_counts = split_counts
train_y, val_y, test_y = topics.train.labels, topics.val.labels, topics.test.labels
print(f"{len(train_y):,} training documents × {len(column_words):,} words")
print("The classes:", ", ".join(topics.classes))

# %% [markdown]
# ## Exercise 1: Naive Bayes (10 minutes)
#
# **Naive Bayes** joins the documents of each class $j$, and fits a smoothed unigram model to them.
# Let $c(j, w)$ be the count of word $w$ in those documents, and $V$ the size of the vocabulary. The
# word probabilities and the **prior** $P(j)$ are:
#
# $$P(w \mid j) = \frac{c(j, w) + \alpha}{\sum_v c(j, v) + \alpha V}, \qquad
# P(j) = \frac{\text{documents of class } j}{\text{all documents}}$$
#
# Say that a new document contains each word $x_w$ times. It goes to the class with the largest
# $P(j) \prod_w P(w \mid j)^{x_w}$. Take the log, and the product becomes a weighted sum of the
# counts. So naive Bayes is a **linear model**. Its parameters are the weights $W$ and the biases $b$,
# and it gives each class a **logit** $z_j$:
#
# $$z_j = \underbrace{\log P(j)}_{b_j} + \sum_w x_w \underbrace{\log P(w \mid j)}_{W_{jw}}$$
#
# In the code, the type `Linear` is the pair of arrays `(W, b)`. `counts[labels == j]` picks the
# rows of one class. Remember that a sparse matrix's sums stay 2-D until you write
# `np.asarray(m.sum(axis=...)).ravel()`.
#
# **Predict first.** Will the words with the largest weights in a class's row of $W$ tell you which
# class it is?

# %% [markdown] role="hints"
# 1. `W` has a row for each class. Before you take logs, each row must add up to 1.
# 2. For each class, add up its documents' rows to get one row of word counts. Smooth that row, and
#    then turn it into probabilities. For the prior, count the documents of each class. Take the logs
#    last.
# 3. Row `j` is `np.asarray(counts[labels == j].sum(axis=0)).ravel() + alpha`. Stack the rows with
#    `np.array`, and divide by their `.sum(axis=1, keepdims=True)`. `np.bincount(labels)` counts the
#    documents of each class.

# %% role="answer"
from .solutions import fit_naive_bayes


# %% [markdown] role="note"
# A likely mistake is to divide by the class's number of documents, not its number of tokens. Ask
# what `np.exp(W).sum(axis=1)` should be, and why: each row is Lab 1's add-k model with n = 1.

# %%
from sklearn.naive_bayes import MultinomialNB

from .provided.classifiers import print_top_words
from baselines.classifiers import class_scores

bayes_model = fit_naive_bayes(train_counts, train_y, len(topics.classes), 1)
bayes_model = np.asarray(bayes_model[0]), np.asarray(bayes_model[1])
val_logits = class_scores(val_counts, bayes_model)
sklearn_bayes = MultinomialNB(alpha=1).fit(train_counts, train_y)
logit_gap = abs(val_logits - sklearn_bayes.predict_joint_log_proba(val_counts)).max()
print(f"Largest difference from scikit-learn's logits: {logit_gap:.0e}")

print("\nLargest weights")
print_top_words(bayes_model[0], column_words, topics.classes)
print("\nLargest weights, after subtracting each word's mean over the classes")
print_top_words(bayes_model[0] - bayes_model[0].mean(axis=0), column_words, topics.classes)

# %% [markdown] role="reveal"
# No. In every class, the full stop and "the" have the largest weights. A word that adds the same
# amount to every logit changes nothing. Only the **differences** between classes matter, and the
# second list shows those. The next exercise uses this fact.

# %% [markdown]
# ## Exercise 2: From logits to probabilities (5 minutes)
#
# The **softmax** turns a document's logits into probabilities. For naive Bayes it is exactly Bayes'
# rule: undo the logs, and divide by the total.
#
# $$p_j = \frac{e^{z_j}}{\sum_i e^{z_i}}$$
#
# Try the equation as it is written, on one long document: ten of ours, joined together.

# %%
long_logits = class_scores(csr_matrix(val_counts[:10].sum(axis=0)), bayes_model)[0]
with np.errstate(invalid="ignore"):
    print("logits:       ", long_logits.round(1))
    print("exp of them:  ", np.exp(long_logits))
    print("probabilities:", np.exp(long_logits) / np.exp(long_logits).sum())

# %% [markdown]
# In a 64-bit float, $e^{z}$ **underflows** to 0 below about $z = -745$. It **overflows** to infinity
# above about $z = 709$. But you can subtract the same number $m$ from all of a document's logits:
# $e^{-m}$ cancels from the numerator and the denominator. Choose $m$ so that the largest logit
# becomes 0. The result is a **numerically stable** softmax.
#
# **Predict first.** Naive Bayes has two equally likely classes, and gives one of them a probability
# of {{doubled[0]:.0%}} for a document. You repeat the text inside that one document, so every
# word's count doubles. This adds no new information. What is the probability now?

# %% [markdown] role="hints"
# 1. Each row is a separate document, with its own $m$ and its own total.
# 2. First shift each row, so that its largest logit is 0. Then apply the equation. Take care with
#    shapes: an array with one value for each row must be a column to line up with the rows.
# 3. Start from `np.exp(z - z.max(axis=1, keepdims=True))`.

# %% role="answer"
from .solutions import softmax_rows


# %%
copy_numbers = pd.Index(range(1, 6), name="copies")
copy_logits = np.outer(copy_numbers, [2.0, 0.0])  # each copy adds 2 to the difference
copy_probabilities = np.asarray(softmax_rows(copy_logits))[:, 0]
display(pd.DataFrame({"probability": copy_probabilities.round(4)}, copy_numbers).T)
print("The long document:", np.round(softmax_rows(long_logits[None]), 3)[0])
checkpoint.record(doubled=copy_probabilities[:2])

# %% [markdown] role="reveal"
# Doubling the counts doubles the difference between the logits, so {{doubled[0]:.0%}} becomes
# {{doubled[1]:.0%}}. Naive Bayes assumes that tokens are **conditionally independent**, given the
# class. It counts every token as new evidence, even a token that only repeats another.

# %% [markdown]
# ## Exercise 3: The cross-entropy loss (7 minutes)
#
# Accuracy is the same whether a wrong prediction had a probability of 51% or of 99.99%.
# **Cross-entropy** is not. It is the mean negative log-likelihood of the true class $y$, so it is the
# log of a perplexity:
#
# $$L = -\frac{1}{N} \sum_{\text{documents}} \log p_y, \qquad
# \log p_y = z_y - \log \sum_i e^{z_i}$$
#
# The last term is called the **log-sum-exp**. Why use the second equation, when you already have a
# softmax? Look at the log of a softmax.

# %%
with np.errstate(divide="ignore"):
    print("The log of the softmax of [0, -800]:", np.log(softmax_rows(np.array([[0.0, -800.0]]))))

# %% [markdown]
# The true value is −800, but the probability underflowed to 0 first. One such document would make
# the whole mean infinite. So compute $\log p_y$ from the logits. Its sum can overflow or underflow
# too, and the shift of Exercise 2 solves that again. To pick one item from each row, index with two
# arrays: `z[[0, 1], [2, 0]]` gives `z[0, 2]` and `z[1, 0]`.
#
# **Predict first.** Sort the validation documents by their loss under naive Bayes. What share of
# the total comes from the worst 5% of them: about 10%, 30% or 70%?

# %% [markdown] role="hints"
# 1. Do not compute the probability of the true class. Shifting a row does not change $\log p_y$, as
#    long as both of its terms use the shifted logits.
# 2. Shift each row as before. Then you need two numbers for each row: its log-sum-exp, and its logit
#    for the true class. Together they give that row's loss.
# 3. `shifted[np.arange(len(z)), labels]` picks one item from each row.

# %% role="answer"
from .solutions import cross_entropy


# %% [markdown] role="note"
# Students may add 1e-12 inside the log. That limits each loss to 27.6, so it understates the worst
# errors. PyTorch's `cross_entropy` also takes logits, and not probabilities.

# %% folded="Plot: where the loss comes from"
from .provided.classifiers import loss_breakdown

val_losses, sorted_losses = loss_breakdown(val_logits, val_y)
print("Validation cross-entropy: a uniform guess {:.3f}, naive Bayes {:.3f}".format(*val_losses))
worst_share = sorted_losses[: len(val_y) // 20].sum() / sorted_losses.sum()
ax = new_plot(
    f"The worst 5% of the documents make {worst_share:.0%} of the loss",
    "documents, worst first (%)",
    "share of the total loss (%)",
)
running_loss = np.cumsum([0, *sorted_losses])
ax.plot(np.linspace(0, 100, len(running_loss)), 100 * running_loss / running_loss[-1])
ax.plot(5, 100 * worst_share, "o")
plt.show()
checkpoint.record(losses=val_losses, worst=worst_share)

# %% [markdown] role="reveal"
# The worst 5% make {{worst:.0%}} of the loss. The mean loss is {{losses[1]:.2f}}, well below the
# {{losses[0]:.2f}} of a uniform guess, and most documents have a loss near 0. Most of the total
# comes from a few predictions that are both confident and wrong. Naive Bayes was not trained to
# avoid those: it only counted. The next model chooses its weights *to make this loss small*.

# %% [markdown]
# ## Exercise 4: Gradient descent (17 minutes)
#
# **Logistic regression** (with more than two classes, also called softmax regression) has the same
# form as naive Bayes, $z = xW^\top + b$. To train it you need the **gradient** of the loss: its
# partial derivative for each parameter. The gradient points in the direction in which the loss rises
# fastest, so training moves the other way.
#
# Start with the logits. One document's loss is $\log \sum_i e^{z_i} - z_y$. Its derivative for $z_j$
# is $p_j$, minus 1 if $j$ is the true class. So the gradient is **prediction minus target**, divided
# by $N$ because $L$ is a mean:
#
# $$G_{dj} = \frac{\partial L}{\partial z_{dj}} = \frac{p_{dj} - t_{dj}}{N}$$
#
# Here $d$ is a document. Its target $t_d$ is a **one-hot** vector: 1 for the true class, and 0 for
# the others.
#
# **Predict first.** What does each row of $G$ add up to?

# %% [markdown] role="hints"
# 1. A one-hot target has a single 1, so subtracting it changes only one item in each row.
# 2. You already have a function for the probabilities. In Exercise 3 you *read* each row's item for
#    its true class. You can *change* those items in the same way. Divide last.
# 3. `errors[np.arange(len(z)), labels] -= 1`

# %% role="answer"
from .solutions import score_gradient


# %% [markdown]
# Now the weights. With thousands of words, the model can overfit: it can classify each training
# document by some rare word in it. **L2 regularization** adds a penalty for large weights. Its
# strength is the hyperparameter $\lambda$ (`l2` in the code). The **objective** to minimise is:
#
# $$J = L + \frac{\lambda}{2} \sum_{j, w} W_{jw}^2$$
#
# Raising the weight $W_{jw}$ by 1 raises the logit $z_{dj}$ by $x_{dw}$. Raising the bias $b_j$ by 1
# raises it by 1. The chain rule of calculus adds these effects over the documents:
#
# $$\frac{\partial J}{\partial W_{jw}} = \sum_d G_{dj} \, x_{dw} + \lambda W_{jw}, \qquad
# \frac{\partial J}{\partial b_j} = \sum_d G_{dj}$$
#
# This function will run hundreds of times, so avoid `.toarray()` and loops over documents. One
# matrix product gives the first sum for all the weights. Write products with `@`, which works on a
# sparse `x` and gives an ordinary array. (`np.dot` does not work on a sparse matrix.)

# %% [markdown] role="hints"
# 1. Go forward to the logits, then backward to the weights. Write down each array's shape.
# 2. Compute the logits, and get $G$ from your last function. $G$ is (documents, classes) and `x` is
#    (documents, words). Which product of the two sums over the documents, and has the shape of `W`?
#    $G$ is already divided by $N$.
# 3. `G = score_gradient(x @ W.T + b, labels)`. The first sum is `G.T @ x`, and the gradient for `b`
#    is `G.sum(axis=0)`.

# %% role="answer"
from .solutions import weight_gradients


# %% [markdown] role="note"
# Watch for dividing by N twice. Training does not reveal it: the loss still falls, but slowly. The
# gradient check below does. Lab 6 uses `score_gradient` again.

# %% [markdown]
# A wrong gradient can still lower the loss. So do a **gradient check** by **finite differences**:
# move one weight up and down by a tiny $h$, and measure the slope as
# $(J(W + h) - J(W - h)) \,/\, 2h$. The features are Lab 1's TF-IDF.

# %%
from .provided.classifiers import gradient_check, objective
from baselines.classifiers import tfidf_splits

split_tfidf = tfidf_splits(split_counts)
train_x, test_x = split_tfidf[0], split_tfidf[2]
checked_slopes = gradient_check(train_x, train_y, column_words, topics.classes)
display(pd.DataFrame(checked_slopes, ["your gradient", "finite difference"]).T.map("{:.8f}".format))

first_row_of_G = np.asarray(score_gradient(np.array([[2.0, 1.0, -1.0]]), np.array([1])))[0]
print("G for the logits [2, 1, -1] and the label 1:", first_row_of_G.round(3))
print(f"Its sum: {abs(first_row_of_G.sum()):.6f}")

# %% [markdown]
# Now train. Each step of **gradient descent** subtracts the gradient times a **learning rate**, here
# 4. The documents that give one gradient are a **batch**, and one pass over the training set is an
# **epoch**. Our batch is the whole training set, so each step is one epoch. With **momentum**, each
# step also adds most of the previous step.
#
# We set $\lambda = 1 / (CN)$ with $C = 1$, which is scikit-learn's default. A larger $C$ gives a
# smaller $\lambda$, so it means less regularization. If the progress bar predicts minutes, stop the
# cell and look for a loop or a `.toarray()` in your functions.

# %%
from .provided.classifiers import descend, training_run
from baselines.classifiers import library_model

default_l2 = 1 / len(train_y)
plain_model, plain_curve = training_run(train_x, train_y, default_l2, momentum=0)
logistic_model, momentum_curve = training_run(train_x, train_y, default_l2, momentum=0.95)

sklearn_model = library_model(train_x, train_y, C=1, tol=1e-8)
lowest_J = objective(train_x, train_y, sklearn_model, default_l2)
your_p = np.asarray(softmax_rows(class_scores(test_x, logistic_model)))
sklearn_p = np.asarray(softmax_rows(class_scores(test_x, sklearn_model)))
print(f"J: yours {momentum_curve[-1]:.5f}, scikit-learn's {lowest_J:.5f}")
print(f"The same class for {np.mean(your_p.argmax(1) == sklearn_p.argmax(1)):.2%} of the test set")
print(f"Largest difference in a probability: {abs(your_p - sklearn_p).max():.0e}")

ax = new_plot(
    f"Without momentum, J is still {plain_curve[-1] - lowest_J:.2f} above its minimum",
    "epoch",
    "objective J",
)
ax.plot(range(5, 401, 5), plain_curve, "--", label="no momentum")
ax.plot(range(5, 401, 5), momentum_curve, label="momentum 0.95")
ax.axhline(lowest_J, color="black", linestyle=":", label="scikit-learn's minimum")
ax.legend()
plt.show()
checkpoint.record(descent=[plain_curve[-1], momentum_curve[-1], lowest_J])

# %% only="instructor" folded="Experiment: other learning rates, and which weights are slow"
from .provided.experiments import progress_by_frequency, with_rate

checkpoint.record(
    other_rates=[with_rate(train_x, train_y, default_l2, rate) for rate in (8, 16)],
    progress=progress_by_frequency(train_x, plain_model, logistic_model),
)

# %% [markdown] role="reveal"
# Each row of $G$ adds up to 0, because the prediction and the target both add up to 1.
#
# With momentum, $J$ reaches {{descent[1]:.4f}}, and scikit-learn reaches {{descent[2]:.4f}}. $J$ is
# **convex**: every local minimum is a global one. So the two methods find the same probabilities.
#
# Without momentum, $J$ is still {{descent[0]:.4f}}. The weights of rare words are the slowest: they
# have reached {{progress[0]:.0%}} of their final size, against {{progress[1]:.0%}} for common words.
# A larger learning rate helps only up to a limit. A rate of 8 gives {{other_rates[0]:.2f}}, but at 16
# the steps are too long, and $J$ ends at {{other_rates[1]:.2f}}.

# %% [markdown]
# ## Calibration, and written question 1 (8 minutes)
#
# A model's **confidence** is the probability of the class that it predicts. The model is
# **calibrated** if 80% of the predictions that it makes with 80% confidence are correct, and so on for
# other values. A **reliability diagram** sorts the predictions into bins by confidence, and plots the
# accuracy of each bin.
#
# **Predict first.** Will each model lie below the diagonal (**overconfident**) or above it
# (**underconfident**)?

# %% folded="Plot: a reliability diagram"
from .provided.classifiers import confidences, plot_reliability, quality_of

test_logits = {
    "naive Bayes": class_scores(test_counts, bayes_model),
    "logistic regression": class_scores(test_x, logistic_model),
}
test_quality = {model: quality_of(z, test_y) for model, z in test_logits.items()}
display(pd.DataFrame(test_quality, ["accuracy", "mean confidence", "cross-entropy"]).T.round(3))
plot_reliability(test_logits, test_y)
checkpoint.record(bayes=test_quality["naive Bayes"], softmax=test_quality["logistic regression"])

# %% only="instructor" folded="Experiment: independent tokens, and weaker regularization"
from .provided.experiments import shuffled_within_classes

shuffled_logits = class_scores(shuffled_within_classes(test_counts, test_y), bayes_model)
weak_logits = class_scores(test_x, library_model(train_x, train_y, C=10))
checkpoint.record(
    shuffled=quality_of(shuffled_logits, test_y)[:2], weak_l2=quality_of(weak_logits, test_y)[:2]
)

# %% [markdown] role="reveal"
# Naive Bayes is overconfident: its mean confidence is {{bayes[1]:.1%}}, and its accuracy is
# {{bayes[0]:.1%}}. One cause is its independence assumption. If we shuffle the tokens among the test
# documents of each class, they become independent, and the gap is smaller: {{shuffled[1]:.1%}} and
# {{shuffled[0]:.1%}}.
#
# Logistic regression is underconfident here ({{softmax[1]:.1%}} and {{softmax[0]:.1%}}), because the
# default regularization keeps its weights small. With less regularization ($C = 10$), the gap
# nearly closes: {{weak_l2[1]:.1%}} and {{weak_l2[0]:.1%}}. Even at $C = 1$, its cross-entropy is
# {{softmax[2]:.2f}}, against {{bayes[2]:.2f}} for naive Bayes.

# %% [markdown]
# **Written question 1.** You will label a document automatically when the model's confidence is at
# least 95%, and send the rest to a person. Use the reliability diagram to say what would go wrong with
# each model. Then explain how naive Bayes can have such poor probabilities, and still choose the
# correct class so often.

# %% [markdown] role="written" name="trusting_confidence"
# Naive Bayes passes the threshold on most documents, but its predictions near 95% confidence are
# correct far less often than that, so many errors are never checked. Logistic regression makes few
# errors above the threshold, but it is underconfident, so the person gets many documents that it had
# correct. For both, the threshold should be set on validation data. Choosing a class needs only the
# *order* of the logits. Counting dependent words as independent makes the differences between the
# logits too large. That spoils the probabilities, but the largest logit often stays the largest.

# %% [markdown]
# **This is the end of the work in class.** When you return in a new session, run the cells above
# again first.
#
# ## Learning curves (after class, 3 minutes)
#
# A **learning curve** plots a model's test score against the size of its training set. At each size,
# $\alpha$ and $C$ are chosen on the validation set.
#
# **Predict first.** Which model is better when it has only about twenty training documents?

# %% folded="Plot: learning curves (scikit-learn trains the logistic regression, to save time)"
from .provided.classifiers import plot_learning_curves, with_less_data

learning_curves = np.array(
    [
        with_less_data(parts, split_counts, split_tfidf, topics)
        for parts in tqdm([512, 128, 32, 8, 1], "training sizes")
    ]
)
plot_learning_curves(learning_curves)
checkpoint.record(curve=learning_curves)

# %% only="instructor" folded="Experiment: the smallest training sets, with balanced classes"
from .provided.experiments import balanced_f1

checkpoint.record(balanced=balanced_f1(512, split_tfidf, topics))

# %% [markdown] role="reveal"
# With {{curve[0][0]:.0f}} documents, naive Bayes is better: {{curve[0][1]:.2f}} against
# {{curve[0][2]:.2f}}. With {{curve[1][0]:.0f}} it is worse, {{curve[1][1]:.2f}} against
# {{curve[1][2]:.2f}}, and it is worse at each larger size.
#
# Do not make a rule from that one point. The classes have unequal sizes, and if logistic regression
# gives each class equal weight in its loss, its first score rises to {{balanced:.2f}}. Also, only the
# training labels are few here. Every size uses the vocabulary and idf of the whole training set, and
# the whole validation set.

# %% [markdown]
# ## Exercise 5: Is the difference real? (after class, 11 minutes)
#
# One model is more accurate, on one test set. Would it be better on another? You have no other, so
# the **bootstrap** simulates some. Draw $N$ documents from your $N$, **with replacement**: this is
# one **resample**. Two systems get the scores $a_i$ and $b_i$ for document $i$, such as 1 if
# correct and 0 if wrong. For the drawn positions $i_1, \dots, i_N$, their difference is:
#
# $$\delta = \frac{1}{N} \sum_{t=1}^{N} (a_{i_t} - b_{i_t})$$
#
# The bootstrap is **paired**: both systems use the same resample, so a document that both get wrong
# adds nothing to $\delta$. The middle 95% of many such $\delta$ is a 95% **confidence interval** for
# the difference. If it excludes 0, the difference is **statistically significant**. If it includes 0,
# you have not shown that either system is better.
#
# Each gain in accuracy below is a share of all the documents: from 80% to 82% is a gain of 2% of
# the documents.
#
# The method has two limits. It assumes that the documents are independent, and documents about the
# same thing are not. And it measures only the effect of another test set, not of another training
# set.
#
# **Predict first.** Two common pieces of advice are to remove **stop words** (the, of, and…) and to
# add **bigrams** as features. Which of them will give a statistically significant gain?

# %% [markdown] role="hints"
# 1. Draw *positions*, not scores, and use the same positions for `a` and for `b`.
# 2. For one resample, draw as many positions as there are items. Any position may be drawn more than
#    once. Compare the two systems' mean scores at those positions. Repeat with new positions, and
#    keep every result.
# 3. One resample is `(a - b)[rng.integers(len(a), size=len(a))].mean()`.

# %% role="answer"
from .solutions import paired_bootstrap


# %% [markdown] role="note"
# Ask what should be resampled when documents come in groups. The answer is whole groups, here
# products. An experiment below does that, and students see its result.

# %% [markdown]
# First, your two models on the test set. Then the two pieces of advice. Those are choices that you
# might make, so they are compared on the validation set. (scikit-learn trains the six models.)

# %%
from .provided.classifiers import feature_gains, feature_options, plot_gains, right_with
from .provided.search import gain_interval

test_correct = {model: z.argmax(axis=1) == test_y for model, z in test_logits.items()}
test_gain = gain_interval(test_correct["logistic regression"], test_correct["naive Bayes"])
print("Test accuracy of logistic regression, minus that of naive Bayes:")
print("{:+.1%} of the documents (95% confidence interval {:+.1%} to {:+.1%})".format(*test_gain))

val_correct = {
    features: right_with(topics, **options)
    for features, options in tqdm(feature_options().items(), "features")
}
val_gains = feature_gains(val_correct)
plot_gains(val_gains)

is_stop_word = np.isin(column_words, feature_options()["no stop words"]["stop_words"])
print("The stop words with the largest weights in your logistic regression")
print_top_words(logistic_model[0][:, is_stop_word], column_words[is_stop_word], topics.classes)
checkpoint.record(gain=test_gain, feature_gains=list(val_gains.values()))

# %% only="instructor" folded="Experiment: resampling products, and keeping some stop words"
from .provided.experiments import accuracy_keeping, interval_by_group

checkpoint.record(
    by_product=interval_by_group(
        test_correct["logistic regression"],
        test_correct["naive Bayes"],
        product_numbers(topics.test.texts),
    ),
    stop_words_kept=[
        val_correct["words"]["logistic regression"].mean(),
        val_correct["no stop words"]["logistic regression"].mean(),
        accuracy_keeping("top", topics),
        accuracy_keeping("top it this they them these", topics),
    ],
)

# %% [markdown] role="reveal"
# Logistic regression is significantly more accurate: by {{gain[0]:.1%}} of the documents, with a
# confidence interval from {{gain[1]:.1%}} to {{gain[2]:.1%}}. But reviews of one product are not
# independent, so that interval is too narrow. Resampling whole products gives {{by_product[0]:.1%}} to
# {{by_product[1]:.1%}}. That is about twice as wide, and it still excludes 0.
#
# Neither piece of advice gives a significant gain. Bigrams change the accuracy by
# {{feature_gains[2][0]:+.1%}} of the documents for naive Bayes and {{feature_gains[3][0]:+.1%}} for
# logistic regression. Both intervals include 0, although the first one nearly excludes it.
#
# Removing stop words **lowers** the accuracy of both models. Logistic regression falls from
# {{stop_words_kept[0]:.1%}} to {{stop_words_kept[1]:.1%}}. scikit-learn's list includes "top", which
# here is the name of a class. Keeping that word recovers about half of the loss
# ({{stop_words_kept[2]:.1%}}). Pronouns matter too: a dress is "it" or "this", and trousers are
# "they", "them" or "these". Keeping these five pronouns, as well as "top", gives
# {{stop_words_kept[3]:.1%}}. Test such advice on your own data before you follow it.

# %% [markdown]
# # Part B: a search engine
#
# The corpus is *{{passages.title}}*. {{passages.about}} There are {{collection[1]:,}} questions, and
# you must find each one's passage among {{collection[0]:,}}.
#
# ## Exercise 6: An inverted index (after class, 9 minutes)
#
# A search engine ranks documents by a score, which is a sum over the words of the **query**:
#
# $$\text{score}(d) = \sum_{w \,\in\, \text{query}} \text{weight}(w, d), \qquad
# \text{weight}(w, d) = 0 \text{ if } d \text{ does not contain } w$$
#
# So there is no need to read every document for every query. An **inverted index**, like the index at
# the back of a book, lists for each word the documents that contain it. Each entry is a
# **posting**: a document's number, and the word's count there. In the code, the type `Index` is a
# dict from each word to a dict of its postings.
#
# **Predict first.** Without an index, each question must read all {{work[0]:,.0f}} tokens. How many
# postings does a question need, on average: about 100, 10,000 or 100,000?

# %% [markdown] role="hints"
# 1. Go through the documents once. Each word needs its own dict, made when you first see the word.
# 2. Take the documents in order, and keep track of their numbers. Count the words of one document.
#    Then add one posting to the dict of each of those words.
# 3. Loop over `enumerate(documents)`, and then over `Counter(tokens).items()`. Inside both:
#    `index.setdefault(word, {})[number] = count`.

# %% role="answer"
from .solutions import build_index


# %% [markdown]
# The provided code turns your `Index` into `Postings`. That type is a dict from each word to two
# arrays: its documents' numbers, and its weight in each. Here are three ways to choose the weights.
# **Raw counts** use $c$, the word's count in the document. **TF-IDF** ranks by the cosine of the
# angle between Lab 1's vectors for the query and the document. (Dividing by the query's length
# would not change the order. We leave it out, so a score can exceed 1.) **BM25** gives more weight
# to rare words, less to each further repeat, and less to long documents. If $\text{df}(w)$ of the
# $N$ documents contain $w$, its weight is:
#
# $$\text{weight}(w, d) = \log\frac{N + 1}{\text{df}(w) + 0.5} \cdot
# \frac{c \, (k_1 + 1)}{c + k_1 \left(1 - b + b \, \frac{\text{length}(d)}{\text{mean length}}\right)}$$
#
# The first factor is the idf of Lab 1's stretch exercise, written more briefly. With a larger $k_1$,
# a repeat adds more. With a larger $b$ (not a bias here), a long document loses more. We use the usual
# $k_1 = 1.2$ and $b = 0.75$ with no tuning, so all the questions can be test data.

# %%
from .provided.search import print_results, search, search_engines, work_saved

search_corpus = load_passages()
passage_tokens = [tokenize(text) for text in search_corpus.texts]
passage_index = build_index(passage_tokens)
engine_postings = search_engines(passage_index, passage_tokens)
search_work = work_saved(passage_index, passage_tokens, search_corpus.questions)
print(f"{len(passage_index):,} words. On average, a question reads {search_work[1]:,.0f} postings.")
checkpoint.record(collection=[len(passage_tokens), len(search_corpus.questions)], work=search_work)

# %%
my_query = "is a tomato a fruit or a vegetable"  # try your own

print("Postings:", {word: len(passage_index.get(word, ())) for word in tokenize(my_query)})
print_results(my_query, engine_postings, search_corpus)

# %% only="instructor" folded="Experiment: the postings that belong to stop words"
from .provided.experiments import share_of_stop_words

checkpoint.record(stop_postings=share_of_stop_words(passage_index, search_corpus.questions))

# %% [markdown] role="reveal"
# About {{work[1]:,.0f}} postings, in place of {{work[0]:,.0f}} tokens. Stop words such as "is" and "a"
# have {{stop_postings:.0%}} of those postings: this is Zipf's law again. For the tomato query, those
# words also decide the ranking by raw counts. TF-IDF and BM25 both put a passage about tomatoes first.
# One query cannot show which of the two is better.

# %% [markdown]
# ## Exercise 7: Evaluating a ranking (after class, 10 minutes)
#
# A result is **relevant** if it answers the query. People read results from the top, so a relevant
# result is worth less at a lower position. If a query's first relevant result has rank $r$, its
# reciprocal rank is $1 / r$. The mean over the queries is the **mean reciprocal rank** (MRR).
#
# **Discounted cumulative gain** (DCG) allows several relevant results, some better than others. The
# result at rank $r$ has a **gain** $g_r$, which is divided by the log of $r + 1$. The normalised form,
# **nDCG**, divides by the DCG of the **ideal ranking** (the best possible order), so that 1 is perfect:
#
# $$\text{DCG@}k = \sum_{r=1}^{k} \frac{g_r}{\log(r + 1)}, \qquad
# \text{nDCG@}k = \frac{\text{DCG@}k \text{ of this ranking}}{\text{DCG@}k \text{ of the ideal ranking}}$$
#
# The log is usually written in base 2, but the base cancels.
#
# **Predict first.** BM25 knows nothing about the meanings of words. For what share of the questions
# will it put the relevant passage first, out of {{collection[0]:,}}: about 15%, 40% or 65%?

# %% [markdown] role="hints"
# 1. You need the same sum twice, so write a small function for it. Ranks start at 1.
# 2. The ideal ranking has *all* the gains, from high to low. Keep its first `k` only after sorting.
#    Before you divide, handle the case in which its DCG is 0.
# 3. The sum is `sum(g / math.log(r + 1) for r, g in enumerate(order[:k], 1))`.

# %% role="answer"
from .solutions import ndcg_at_k


# %% [markdown] role="note"
# If you cut to k before sorting, a system can score 1 although its best results are below rank k.
# Some libraries use 2^g − 1 as the gain. For gains of 0 and 1, as here, the two agree.

# %%
from .provided.search import answer_ranks, print_misses, search_quality

engine_ranks = {
    engine: answer_ranks(postings, search_corpus)
    for engine, postings in tqdm(engine_postings.items(), "engines")
}
engine_quality = {engine: search_quality(ranks) for engine, ranks in engine_ranks.items()}
display(pd.DataFrame(engine_quality, ["relevant passage first", "MRR", "nDCG@10"]).T.round(3))

print("Three questions whose passage is not in BM25's top 100:")
print_misses(engine_ranks["BM25"], engine_postings["BM25"], search_corpus)
checkpoint.record(
    raw_search=engine_quality["raw counts"],
    tfidf_search=engine_quality["TF-IDF"],
    bm25_search=engine_quality["BM25"],
    bm25_mrr=engine_quality["BM25"][1],
)

# %% [markdown]
# Your bootstrap works on any score that each item gets. Is BM25 significantly better than TF-IDF?

# %%
bm25_gain = gain_interval(1 / engine_ranks["BM25"], 1 / engine_ranks["TF-IDF"])
print("MRR of BM25, minus that of TF-IDF:")
print("{:+.3f} (95% confidence interval {:+.3f} to {:+.3f})".format(*bm25_gain))
checkpoint.record(bm25_gain=bm25_gain)

# %% [markdown] role="reveal"
# BM25 puts the relevant passage first for {{bm25_search[0]:.0%}} of the questions, with an MRR of
# {{bm25_search[1]:.3f}} and an nDCG@10 of {{bm25_search[2]:.3f}}. Raw counts have an MRR of
# {{raw_search[1]:.3f}}, and TF-IDF {{tfidf_search[1]:.3f}}. So the largest gain is from raw counts to
# TF-IDF. BM25 gains a further {{bm25_gain[0]:.3f}}, and the confidence interval is far from 0. BM25
# needs no training, and it is still a standard baseline for new search methods.

# %% [markdown]
# ## Written question 2 (after class, 5 minutes)
#
# Take one of the three missed questions. Quote its words to say why BM25 missed the passage. What
# could another $k_1$ or $b$ change, and what could it not change? Then give one reason why these
# scores might *understate* how useful the engine is, and one why they might *overstate* it.

# %% [markdown] role="written" name="missed_passages"
# A good answer quotes an important word of the question. It shows that the passage has another form
# of that word, a synonym or a pronoun, or does not name the subject. $k_1$ and $b$ change the weights
# of the words that do match, so they can move the passage up: a larger $b$ helps a short passage. They
# cannot add a missing match. The scores understate because only one passage counts as relevant,
# although others may answer the question too. They overstate because the corpus is small, and every
# question has an answer in it.

# %% [markdown]
# # Stretch: temperature scaling (optional, 10 minutes)
#
# The **expected calibration error** (ECE) summarises a reliability diagram in one number. Sort the
# predictions into bins of equal width by confidence. Then take the mean of the bins' gaps, with each
# bin weighted by its size $n_B$:
#
# $$\text{ECE} = \sum_{\text{bins } B} \frac{n_B}{N} \,
# \bigl|\, \text{accuracy in } B - \text{mean confidence in } B \,\bigr|$$
#
# Then try **temperature scaling**: divide all of naive Bayes's logits by one temperature $T$, which is
# chosen on the validation set.
#
# **Predict first.** What will that do to its accuracy?

# %% [markdown] role="hints"
# 1. Work on one bin at a time, and skip the empty ones. Where does a confidence of exactly 1 go?
# 2. For each bin, select the predictions above its lower edge, up to and including its upper edge.
#    Compare their accuracy with their mean confidence. Weight the size of that gap by the bin's share
#    of all the predictions.
# 3. With `inside` as the mask, add `abs(right[inside].sum() - confidence[inside].sum())`. Divide by
#    $N$ at the end.

# %% role="answer" stretch=true
from .solutions import calibration_error


# %%
from .provided.classifiers import best_temperature, calibration_of

val_temperature = best_temperature(val_logits, val_y)
scaled_logits = {
    "naive Bayes": test_logits["naive Bayes"],
    f"naive Bayes, T = {val_temperature}": test_logits["naive Bayes"] / val_temperature,
    "logistic regression": test_logits["logistic regression"],
}
calibration_table = pd.DataFrame(
    {model: calibration_of(z, test_y) for model, z in scaled_logits.items()},
    ["accuracy", "ECE", "cross-entropy"],
)
display(calibration_table.T.round(3))
checkpoint.record(temperature=val_temperature, ece=calibration_table.loc["ECE"])

# %% [markdown] role="reveal"
# Nothing: dividing by $T$ keeps the logits in the same order. But at $T$ = {{temperature}} the ECE
# falls from {{ece[0]:.3f}} to {{ece[1]:.3f}}. That is below the ECE of logistic regression
# ({{ece[2]:.3f}}), which we did not scale. A better calibrated model is not always a better
# classifier: logistic regression still has the higher accuracy and the lower cross-entropy.

# %% [markdown]
# # Your results
#
# Both classifiers and the search engine do one thing: they add up a weight for each word. The
# weights came from counting, from gradient descent, or from a formula. None of the three knows that
# two words can have the same meaning, and none uses word order. Lab 6 starts there.

# %%
checkpoint.summary()
