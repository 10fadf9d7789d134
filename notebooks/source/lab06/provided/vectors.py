"""Lab 6's word vectors, and their tests."""

from typing import Any

import numpy as np
from sklearn import feature_selection, preprocessing
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances

from baselines.classifiers import small_samples, softmax_f1, tfidf_splits
from baselines.speeches import load_speeches
from baselines.topics import Topics
from notebooks.source.lab01.provided import encode
from notebooks.source.lab01.solutions import build_vocab, tokenize

from ..solutions import count_cooccurrences, nearest_words, ppmi_matrix, solve_analogy, svd_vectors


def speech_tokens() -> list[list[str]]:
    """The training and validation parts of the addresses since 1900."""
    return [tokenize(text) for text in load_speeches(1900)[:2]]


def commonest_words(tokens: list[str], size: int) -> dict[str, int]:
    """The first `size` entries of Lab 1's vocabulary."""
    return {word: i for word, i in build_vocab(tokens, 1).items() if i < size}


def cooccurrence_matrix(tokens: list[str], vocab: dict[str, int], window: int) -> np.ndarray:
    """A row for each word, and a column for each of the 1,000 commonest."""
    counts = count_cooccurrences(encode(tokens, vocab), window, len(vocab))
    return np.array(np.asarray(counts)[:, :1000], dtype=float)


def plural_pairs(vocab: dict[str, int]) -> list[tuple[int, int]]:
    """The IDs of each word and its -s form: nouns (school, schools) and verbs (need, needs)."""
    return [(i, vocab[w + "s"]) for w, i in vocab.items() if len(w) > 3 and w + "s" in vocab]


def recall_at_10(vectors: np.ndarray, pairs: list[tuple[int, int]]) -> float:
    """The share of those words whose -s form is among their ten nearest."""
    words, plurals = np.array(pairs).T
    distances = pairwise_distances(vectors[words], vectors, metric="cosine")
    closer = distances < distances[np.arange(len(pairs)), plurals, None]
    return float(np.mean(closer.sum(axis=1) <= 10))  # one of those is the word itself


def corpus_embeddings(topics: Topics) -> tuple[dict[str, int], np.ndarray]:
    """A vocabulary, and its embeddings at length 1, from the training text without its labels."""
    tokens = tokenize("\n".join(topics.train.texts))
    vocab = commonest_words(tokens, 3000)
    matrix = np.asarray(ppmi_matrix(cooccurrence_matrix(tokens, vocab, window=5)), dtype=float)
    vectors = np.asarray(svd_vectors(matrix, min(100, len(vocab) - 1)))
    return vocab, preprocessing.normalize(vectors)


def summed_embeddings(bags: list[Any], vectors: np.ndarray) -> list[Any]:
    """Each document of each split as the weighted sum of its words' embeddings, at length 1."""
    return [preprocessing.normalize(bag @ vectors) for bag in bags]


def document_features(
    topics: Topics, vocab: dict[str, int], vectors: np.ndarray
) -> dict[str, list[Any]]:
    """Each split as TF-IDF, and as summed embeddings."""
    counter = CountVectorizer(analyzer=tokenize, vocabulary=vocab)
    bags = tfidf_splits(
        [counter.transform(s.texts) for s in (topics.train, topics.val, topics.test)]
    )
    return {"bag of words": bags, "embeddings": summed_embeddings(bags, vectors)}


def compare_features(parts: int, features: dict[str, list[Any]], topics: Topics) -> list[float]:
    """The number of training documents, and the mean test macro-F1 of each kind of feature."""
    runs = [
        [len(rows), *(softmax_f1(rows, splits, topics) for splits in features.values())]
        for rows in small_samples(topics.train.labels, parts)
    ]
    return list(np.mean(runs, axis=0))


def explain_the_gap(bags: list[Any], vectors: np.ndarray, topics: Topics) -> list[float]:
    """Macro-F1 when 12 key words get random embeddings, and when they get a dimension each."""
    strength = np.nan_to_num(feature_selection.chi2(bags[0], topics.train.labels)[0])
    key_words = np.argsort(-strength, kind="stable")[:12]
    unrelated = vectors.copy()
    unrelated[key_words] = np.random.default_rng(0).normal(size=vectors[key_words].shape)
    own = np.hstack([vectors, np.arange(len(vectors))[:, None] == key_words])
    changed = {"unrelated": preprocessing.normalize(unrelated), "own": own}
    features = {name: summed_embeddings(bags, matrix) for name, matrix in changed.items()}
    return compare_features(8, features, topics)[1:]


def analogy_scores(vectors: np.ndarray, pairs: list[tuple[int, int]]) -> list[float]:
    """How often the -s form is found: by analogy with the pair before, and as the nearest word."""
    hits = [
        [solve_analogy(vectors, a, b, c) == d, nearest_words(vectors, c, 1)[0] == d]
        for (a, b), (c, d) in zip(pairs, pairs[1:], strict=False)  # noqa: RUF007
    ]
    return list(np.mean(hits, axis=0))
