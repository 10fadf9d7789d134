"""Training and evaluating Lab 5's classifiers."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from tqdm import tqdm

from baselines.classifiers import (
    Linear,
    chosen_f1,
    class_scores,
    library_model,
    small_samples,
    softmax_f1,
    tfidf_splits,
)
from baselines.plots import new_plot, plot_intervals
from baselines.topics import Topics
from notebooks.source.lab01.solutions import tokenize

from ..solutions import (
    calibration_error,
    cross_entropy,
    fit_naive_bayes,
    softmax_rows,
    weight_gradients,
)
from .search import gain_interval


def print_top_words(weights: np.ndarray, words: np.ndarray, classes: list[str]) -> None:
    for name, row in zip(classes, weights, strict=True):
        print(f"{name:>12}:  {'  '.join(words[np.argsort(-row, kind='stable')[:7]])}")


def confidences(z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each document: the probability of the predicted class, and whether it is correct."""
    return np.max(softmax_rows(z), axis=1), z.argmax(axis=1) == labels


def quality_of(z: np.ndarray, labels: np.ndarray) -> list[float]:
    """The accuracy, the mean confidence and the cross-entropy."""
    confidence, correct = confidences(z, labels)
    return [correct.mean(), confidence.mean(), cross_entropy(z, labels)]


def calibration_of(z: np.ndarray, labels: np.ndarray) -> list[float]:
    """The accuracy, the ECE with ten bins and the cross-entropy."""
    confidence, correct = confidences(z, labels)
    return [correct.mean(), calibration_error(confidence, correct, 10), cross_entropy(z, labels)]


def plot_reliability(logits: dict[str, np.ndarray], labels: np.ndarray) -> None:
    title = "Naive Bayes has a mean confidence of {1:.0%}, and an accuracy of {0:.0%}"
    title = title.format(*quality_of(logits["naive Bayes"], labels))
    ax = new_plot(title, "confidence (ten bins with equal numbers of documents)", "accuracy")
    for (name, z), style in zip(logits.items(), ["o-", "s-"], strict=True):
        confidence, correct = confidences(z, labels)
        bins = calibration_curve(correct, confidence.clip(0, 1), n_bins=10, strategy="quantile")
        ax.plot(bins[1], bins[0], style, label=name)
    ax.plot([0.4, 1], [0.4, 1], ":", color="black", label="calibrated")
    ax.legend()
    plt.show()


def loss_breakdown(z: np.ndarray, labels: np.ndarray) -> tuple[list[float], np.ndarray]:
    """The cross-entropy of a uniform guess and of `z`; and each document's own, worst first."""
    each = [cross_entropy(z[i : i + 1], labels[i : i + 1]) for i in range(len(z))]
    return [cross_entropy(0 * z, labels), cross_entropy(z, labels)], np.sort(each)[::-1]


def objective(x: csr_matrix, labels: np.ndarray, model: Linear, l2: float) -> float:
    """J: the cross-entropy, plus the L2 penalty."""
    return float(cross_entropy(class_scores(x, model), labels) + l2 / 2 * np.sum(model[0] ** 2))


def gradient_check(
    x: csr_matrix, labels: np.ndarray, words: np.ndarray, classes: list[str]
) -> dict[str, list[float]]:
    """For one weight of each class in a random model: its gradient, and its finite difference."""
    W, b = np.random.default_rng(0).normal(size=(len(classes), len(words))), np.zeros(len(classes))
    dW, slopes = np.asarray(weight_gradients(x, labels, W, b, 0.001)[0]), {}
    for j, name in enumerate(classes):
        w, h = abs(dW[j]).argmax(), np.zeros_like(W)
        h[j, w] = 1e-4
        up, down = (objective(x, labels, (moved, b), 0.001) for moved in (W + h, W - h))
        slopes[f"W[{name}, {words[w]!r}]"] = [dW[j, w], (up - down) / 2e-4]
    return slopes


def descend(
    x: csr_matrix, labels: np.ndarray, l2: float, momentum: float, steps: int, rate: float = 4
) -> Iterator[Linear]:
    """Gradient descent from zero, with the learning rate `rate`. Yield (W, b) after each step."""
    W, b = np.zeros((labels.max() + 1, x.shape[1])), np.zeros(labels.max() + 1)
    step_W, step_b = np.zeros_like(W), np.zeros_like(b)
    for _ in range(steps):
        dW, db = map(np.asarray, weight_gradients(x, labels, W, b, l2))
        step_W, step_b = momentum * step_W - rate * dW, momentum * step_b - rate * db
        W, b = W + step_W, b + step_b
        yield W, b


def training_run(
    x: csr_matrix, labels: np.ndarray, l2: float, momentum: float
) -> tuple[Linear, list[float]]:
    """The model after 400 epochs, and J after every fifth epoch."""
    curve, models = [], descend(x, labels, l2, momentum, 400)
    for epoch, model in enumerate(tqdm(models, f"momentum {momentum}", 400), 1):
        if epoch % 5 == 0:
            curve.append(objective(x, labels, model, l2))
    return model, curve


def with_less_data(
    parts: int, counts: list[csr_matrix], weighted: list[csr_matrix], topics: Topics
) -> list[float]:
    """The number of training documents, and each model's test macro-F1: means over the samples."""
    labels, size, runs = topics.train.labels, len(topics.classes), []
    for rows in small_samples(labels, parts):
        bayes = [fit_naive_bayes(counts[0][rows], labels[rows], size, a) for a in (0.01, 0.1, 1)]
        runs.append(
            [len(rows), chosen_f1(bayes, counts, topics), softmax_f1(rows, weighted, topics)]
        )
    return list(np.mean(runs, axis=0))


def plot_learning_curves(curves: np.ndarray) -> None:
    """Each row of `curves` is a result of `with_less_data`."""
    names, sizes = ["naive Bayes", "logistic regression"], curves[:, 0]
    first, last = (names[row[1:].argmax()] for row in curves[[0, -1]])
    title = f"With {sizes[0]:.0f} documents {first} is better; with {sizes[-1]:,.0f}, {last}"
    ax = new_plot(title, "labelled training documents (log scale)", "test macro-F1")
    for name, scores, style in zip(names, curves.T[1:], ["o-", "s-"], strict=True):
        ax.semilogx(sizes, scores, style, label=name)
    ax.legend()
    plt.show()


def right_with(topics: Topics, **options: Any) -> dict[str, np.ndarray]:
    """Which validation documents each model gets right, with these CountVectorizer options."""
    vectorizer = CountVectorizer(tokenizer=tokenize, token_pattern=None, min_df=2, **options)
    counts = [vectorizer.fit_transform(topics.train.texts), vectorizer.transform(topics.val.texts)]
    weighted, labels = tfidf_splits(counts), topics.train.labels
    # The library's naive Bayes: an answer that makes all the bigrams dense would need gigabytes.
    bayes = MultinomialNB(alpha=1).fit(counts[0], labels)
    logits = class_scores(weighted[1], library_model(weighted[0], labels, C=1))
    return {
        "naive Bayes": bayes.predict(counts[1]) == topics.val.labels,
        "logistic regression": logits.argmax(axis=1) == topics.val.labels,
    }


def feature_options() -> dict[str, dict[str, Any]]:
    return {
        "words": {},
        "no stop words": {"stop_words": sorted(ENGLISH_STOP_WORDS)},
        "bigrams too": {"ngram_range": (1, 2)},
    }


def feature_gains(right: dict[str, dict[str, np.ndarray]]) -> dict[str, list[float]]:
    """What each change to the features gains over plain words, for each model."""
    return {
        f"{model}, {change}": gain_interval(right[change][model], right["words"][model])
        for change in list(right)[1:]
        for model in right[change]
    }


def plot_gains(gains: dict[str, list[float]]) -> None:
    wins = sum(low > 0 for _, low, _ in gains.values())
    losses = sum(high < 0 for _, _, high in gains.values())
    plot_intervals(
        f"Significant gains: {wins}. Significant losses: {losses}",
        "gain in accuracy (% of validation documents, with 95% interval)",
        "change to the features",
        {name: [100 * share for share in gain] for name, gain in gains.items()},
    )


def best_temperature(z: np.ndarray, labels: np.ndarray) -> float:
    """The T, in steps of 0.1, for which z / T has the lowest cross-entropy."""
    return min((t / 10 for t in range(2, 151)), key=lambda T: cross_entropy(z / T, labels))
