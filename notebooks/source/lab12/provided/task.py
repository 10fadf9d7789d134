"""The task of Lab 12: its prompts, its example responses and its reward."""

import re
from collections import Counter
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from baselines.classifiers import library_model
from baselines.topics import load_topics

WORDINGS = {
    "train": ["Write about {}.", "Say something about {}.", "Comment on {}.", "Describe some {}."],
    "test": ["Tell me about {}.", "Give your view on {}.", "Talk about {}.", "Discuss some {}."],
}


class Prompt(NamedTuple):
    text: str
    label: int  # the class that it asks about


def prompts_of(split: str) -> list[Prompt]:
    """Synthetic prompts: each wording, for each of the (at most four) commonest classes."""
    topics = load_topics()
    labels = sorted(label for label, _ in Counter(topics.train.labels.tolist()).most_common(4))
    return [
        Prompt(wording.format(topics.classes[label].lower()), label)
        for label in labels
        for wording in WORDINGS[split]
    ]


def openings_of(label: int) -> list[str]:
    """The first sentence or two of a class's training documents, if that is 4 to 12 words."""
    train, runs = load_topics().train, []
    for row in np.flatnonzero(train.labels == label):
        sentences = re.split(r"(?<=[.!?])\s+", max(train.texts[row].split("\n"), key=len))
        runs += [" ".join(sentences[:length]).split() for length in (1, 2)]
    fitting = [run for run in runs if 4 <= len(run) <= 12] or [run[:12] for run in runs]
    return [" ".join(run) or "." for run in fitting]


def short_passages(prompts: list[Prompt], rng: np.random.Generator) -> list[str]:
    """An example response for each prompt."""
    labels = sorted({prompt.label for prompt in prompts})
    shuffled = {label: cycle(rng.permutation(openings_of(label)).tolist()) for label in labels}
    return [next(shuffled[prompt.label]) for prompt in prompts]


@cache
def reward_model() -> tuple[Any, np.ndarray, np.ndarray]:
    """TF-IDF, and logistic regression's weights and biases, from the whole training set."""
    train, tfidf = load_topics().train, TfidfVectorizer()
    return tfidf, *library_model(tfidf.fit_transform(train.texts), train.labels, C=10)


def class_logits(texts: list[str]) -> np.ndarray:
    tfidf, weights, biases = reward_model()
    return np.asarray(tfidf.transform(texts) @ weights.T + biases)


def best_keywords(label: int, most: int = 12) -> str:
    """Add whichever word raises the reward most, until none does. Only counts are needed."""
    tfidf, weights, _ = reward_model()
    words = tfidf.get_feature_names_out()[np.argsort(-weights[label], kind="stable")[:30]]
    text, reward = "", -np.inf
    for _ in range(most):
        longer = [f"{text} {word}".strip() for word in words]
        rewards = class_logits(longer)[:, label]
        if rewards.max() <= reward + 1e-9:
            break
        text, reward = longer[rewards.argmax()], rewards.max()
    return text
