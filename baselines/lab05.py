"""Lab 5's classifiers, and its measurements. The notebook's cells show these same functions."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB

from baselines.lab01 import bag_of_words, of_topics, some_documents
from baselines.lab05_search import gain_interval, measure_search
from baselines.topics import Topics, load_topics
from grader.authoring import Figure
from notebooks.source.lab01.lab import tokenize
from notebooks.source.lab05.lab import (
    Linear,
    calibration_error,
    cross_entropy,
    fit_naive_bayes,
    score_gradient,
    softmax_rows,
    weight_gradients,
)


def class_scores(x: csr_matrix, model: Linear) -> np.ndarray:
    """z, with a row for each document and a column for each class."""
    W, b = map(np.asarray, model)
    return np.asarray(x @ W.T + b)


def sureness(z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each document: the probability of the model's answer, and whether that is right."""
    return np.max(softmax_rows(z), axis=1), z.argmax(axis=1) == labels


def loss_breakdown(z: np.ndarray, labels: np.ndarray) -> tuple[list[float], np.ndarray]:
    """The cross-entropy of an even guess and of `z`; and each document's own, worst first."""
    each = [cross_entropy(z[i : i + 1], labels[i : i + 1]) for i in range(len(z))]
    return [cross_entropy(0 * z, labels), cross_entropy(z, labels)], np.sort(each)[::-1]


def tfidf_splits(counts: list[csr_matrix]) -> list[csr_matrix]:
    """Lab 1's TF-IDF for each split, with the idf of the first."""
    weighting = TfidfTransformer().fit(counts[0])
    return [weighting.transform(matrix) for matrix in counts]


def objective(x: csr_matrix, labels: np.ndarray, model: Linear, l2: float) -> float:
    """J: the cross-entropy, plus the penalty on large weights."""
    return float(cross_entropy(class_scores(x, model), labels) + l2 / 2 * np.sum(model[0] ** 2))


def descend(
    x: csr_matrix, labels: np.ndarray, l2: float, momentum: float, steps: int, rate: float = 4
) -> Iterator[Linear]:
    """Start from zero, and yield (W, b) after each step downhill."""
    W, b = np.zeros((labels.max() + 1, x.shape[1])), np.zeros(labels.max() + 1)
    step_W, step_b = np.zeros_like(W), np.zeros_like(b)
    for _ in range(steps):
        dW, db = map(np.asarray, weight_gradients(x, labels, W, b, l2))
        step_W, step_b = momentum * step_W - rate * dW, momentum * step_b - rate * db
        W, b = W + step_W, b + step_b
        yield W, b


def library_model(x: csr_matrix, labels: np.ndarray, C: float, tol: float = 1e-5) -> Linear:
    """scikit-learn's minimum of J, for l2 = 1 / (C N)."""
    two = labels.max() == 1  # it then fits one row: the difference between our two
    fitted = LogisticRegression(C=C * (1 + two), solver="newton-cg", tol=tol).fit(x, labels)
    W, b = fitted.coef_, fitted.intercept_
    return (np.vstack([-W, W]) / 2, np.append(-b, b) / 2) if two else (W, b)


def small_samples(labels: np.ndarray, parts: int) -> list[np.ndarray]:
    """Up to five sets of rows, each with one part in `parts` of every class."""
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    runs = range(min(parts, 5))
    return [np.concatenate([np.roll(rows, -run)[::parts] for rows in members]) for run in runs]


def chosen_f1(models: list[Linear], splits: list[csr_matrix], topics: Topics) -> float:
    """The test macro-F1 of the model that does best on validation."""

    def macro_f1(model: Linear, x: csr_matrix, labels: np.ndarray) -> float:
        return float(f1_score(labels, class_scores(x, model).argmax(axis=1), average="macro"))

    best = max(models, key=lambda model: macro_f1(model, splits[1], topics.val.labels))
    return macro_f1(best, splits[2], topics.test.labels)


def softmax_f1(rows: np.ndarray, splits: list[csr_matrix], topics: Topics) -> float:
    """Softmax regression, trained on these rows alone, with C chosen on validation."""
    x, labels = splits[0][rows], topics.train.labels[rows]
    return chosen_f1([library_model(x, labels, C) for C in (1, 100, 10_000)], splits, topics)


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


def right_with(topics: Topics, **options: Any) -> dict[str, np.ndarray]:
    """Which validation documents each model gets right, with these CountVectorizer options."""
    vectorizer = CountVectorizer(tokenizer=tokenize, token_pattern=None, min_df=2, **options)
    counts = [vectorizer.fit_transform(topics.train.texts), vectorizer.transform(topics.val.texts)]
    weighted, labels = tfidf_splits(counts), topics.train.labels
    # The library's naive Bayes: an answer that makes all the bigrams dense would need gigabytes.
    bayes = MultinomialNB(alpha=1).fit(counts[0], labels)
    softmax = class_scores(weighted[1], library_model(weighted[0], labels, C=1))
    return {
        "naive Bayes": bayes.predict(counts[1]) == topics.val.labels,
        "softmax regression": softmax.argmax(axis=1) == topics.val.labels,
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


def best_temperature(z: np.ndarray, labels: np.ndarray) -> float:
    """The T, in steps of 0.1, for which z / T has the lowest cross-entropy."""
    return min((t / 10 for t in range(2, 151)), key=lambda T: cross_entropy(z / T, labels))


# Each checkpoint's step on the real data: what prepares it, and what it measures.


def labelled_documents() -> tuple[csr_matrix, np.ndarray]:
    """500 documents, with their classes numbered so that each number is in use."""
    [counts] = some_documents()
    return counts, np.unique(load_topics().train.labels[:500], return_inverse=True)[1]


@cache
def held_out_scores() -> tuple[np.ndarray, np.ndarray]:
    """500 documents' scores, from a library model that has seen half of them, and their labels."""
    counts, labels = labelled_documents()
    model = MultinomialNB(fit_prior=False).partial_fit(counts[::2], labels[::2], np.unique(labels))
    return model.predict_joint_log_proba(counts), labels


def mean_true_score(fit_naive_bayes_: Any, counts: csr_matrix, labels: np.ndarray) -> float:
    z = class_scores(counts, fit_naive_bayes_(counts, labels, int(labels.max()) + 1, 1.0))
    return float(z[np.arange(len(z)), labels].mean())


def mean_confidence(softmax_rows_: Any, z: np.ndarray, _: np.ndarray) -> float:
    return float(np.max(softmax_rows_(z), axis=1).mean())


def loss_of(cross_entropy_: Any, z: np.ndarray, labels: np.ndarray) -> float:
    return float(cross_entropy_(z, labels))


def total_error(score_gradient_: Any, z: np.ndarray, labels: np.ndarray) -> float:
    return float(np.abs(score_gradient_(z, labels)).sum())


def gradient_length(weight_gradients_: Any, counts: csr_matrix, labels: np.ndarray) -> float:
    size, words = int(labels.max()) + 1, counts.shape[1]
    W = np.sin(np.arange(size * words)).reshape(size, words) / 10
    dW, db = weight_gradients_(counts, labels, W, np.arange(size) / size, 0.1)
    return float(np.linalg.norm(np.append(np.asarray(dW), np.asarray(db))))


def two_systems() -> tuple[np.ndarray, np.ndarray]:
    z, labels = held_out_scores()
    return 1.0 * (z.argmax(axis=1) == labels), 1.0 * (labels == np.bincount(labels).argmax())


def standard_error(paired_bootstrap_: Any, a: np.ndarray, b: np.ndarray) -> float:
    return float(np.std(paired_bootstrap_(a, b, 500, np.random.default_rng(0))))


def stated_and_right() -> tuple[np.ndarray, np.ndarray]:
    confidence, right = sureness(*held_out_scores())
    return np.minimum(confidence, 1), right


def ten_bin_error(calibration_error_: Any, confidence: np.ndarray, right: np.ndarray) -> float:
    return float(calibration_error_(confidence, right, 10))


def measure() -> Iterator[Figure]:
    yield from measure_checkpoints()
    yield from measure_models()
    yield from measure_search()


def measure_checkpoints() -> Iterator[Figure]:
    documents, scored = labelled_documents(), held_out_scores()
    for name, label, value in [
        ("true_score", "true class's score", mean_true_score(fit_naive_bayes, *documents)),
        ("confidence", "mean confidence", mean_confidence(softmax_rows, *scored)),
        ("small_loss", "cross-entropy", loss_of(cross_entropy, *scored)),
        ("total_error", "size of dL/dz", total_error(score_gradient, *scored)),
        ("gradient_length", "length of gradient", gradient_length(weight_gradients, *documents)),
        ("small_ece", "calibration error", ten_bin_error(calibration_error, *stated_and_right())),
    ]:
        yield of_topics(name, f"{label}, 500 documents", value, 1e-4)
    # 500 resamples estimate this within 3.2% of itself, so a quarter is eight times that.
    a, b = two_systems()
    exact = np.std(a - b) / np.sqrt(len(a))
    yield of_topics("standard_error", "standard error, 500 documents", exact, round(exact / 4, 4))


def measure_models() -> Iterator[Figure]:
    topics = load_topics()
    train, val, test = (split.labels for split in (topics.train, topics.val, topics.test))
    _, counts = bag_of_words(topics)
    bayes = fit_naive_bayes(counts[0], train, len(topics.classes), 1)
    val_z, bayes_z = (class_scores(matrix, bayes) for matrix in counts[1:])
    toy = [softmax_rows(np.array([[lead, 0.0]]))[0, 0] for lead in (2, 4)]
    yield Figure("doubled", "a lead of 2, and of 4", toy, tolerance=1e-6)
    losses, each = loss_breakdown(val_z, val)
    yield of_topics("losses", "cross-entropy: even guess, naive Bayes", losses, 1e-5)
    worst = each[: len(each) // 20].sum() / each.sum()
    yield of_topics("worst", "share of it from the worst 5%", worst, 1e-5)

    weighted, l2, ends = tfidf_splits(counts), 1 / len(train), []
    for momentum in 0, 0.95:
        for model in descend(weighted[0], train, l2, momentum, 400):  # noqa: B007
            pass
        ends.append(objective(weighted[0], train, model, l2))
    ends.append(objective(weighted[0], train, library_model(weighted[0], train, 1, 1e-8), l2))
    yield of_topics("descent", "J: plain, momentum, scikit-learn", ends, 1e-4, C=1, steps=400)

    softmax_z, right = class_scores(weighted[2], model), {}
    for name, z in ("bayes", bayes_z), ("softmax", softmax_z):
        confidence, right[name] = sureness(z, test)
        value = [right[name].mean(), confidence.mean(), cross_entropy(z, test)]
        yield of_topics(name, f"{name}: accuracy, confidence, loss", value, 1e-3)
    curve = [with_less_data(parts, counts, weighted, topics) for parts in (512, 128, 32, 8, 1)]
    yield of_topics("curve", "documents, macro-F1 of each model", curve, 0.01)

    # Another way to draw moves the end of an interval by about a sixtieth of its width.
    gain = gain_interval(right["softmax"], right["bayes"])
    yield of_topics("gain", "gain in accuracy, 95% interval", gain, 0.004, resamples=2000)
    tried = {name: right_with(topics, **options) for name, options in feature_options().items()}
    gains = list(feature_gains(tried).values())
    yield of_topics("feature_gains", "gains from stop words, bigrams", gains, 0.005, C=1, alpha=1)

    T = best_temperature(val_z, val)
    errors = [calibration_error(*sureness(z, test), 10) for z in (bayes_z, bayes_z / T, softmax_z)]
    yield of_topics("temperature", "best temperature on validation", T, 1e-6)
    yield of_topics("ece", "calibration error: Bayes, scaled, softmax", errors, 2e-3, bins=10)
