"""The count-based classifier to beat, and a plot of bars."""

import time
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from baselines.plots import new_plot
from baselines.topics import load_topics


def first_rows(labels: np.ndarray, count: int) -> np.ndarray:
    """The first `count` documents of the shuffled training set, with at least one of each class."""
    firsts = np.unique(labels, return_index=True)[1]
    others = np.setdiff1d(np.arange(len(labels)), firsts)[: max(count - len(firsts), 0)]
    return np.sort(np.append(firsts, others))


def tfidf_predictions(rows: np.ndarray, texts: list[str]) -> tuple[np.ndarray, float]:
    """From logistic regression on these training documents, and its processor seconds.

    The validation set chooses C.
    """
    began, topics, vectorizer = time.process_time(), load_topics(), TfidfVectorizer()
    x = vectorizer.fit_transform([topics.train.texts[row] for row in rows])
    val_x, labels = vectorizer.transform(topics.val.texts), topics.train.labels[rows]
    models = [LogisticRegression(C=C, solver="newton-cg").fit(x, labels) for C in (1, 10, 1000)]
    best = max(models, key=lambda model: model.score(val_x, topics.val.labels))
    return best.predict(vectorizer.transform(texts)), time.process_time() - began


def plot_bars(title: str, x: str, y: str, values: Mapping[str, float]) -> None:
    ax = new_plot(title, x, y, (7, 1.3 + 0.4 * len(values)))
    ax.bar_label(ax.barh(list(values), list(values.values())), fmt="%.2f", padding=3)
    ax.margins(x=0.1)
    ax.invert_yaxis()
    plt.show()
