"""Lab 5's search engines, as products of sparse matrices."""

import time
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer


class SearchRun(NamedTuple):
    scores: np.ndarray  # a row for each question, and a column for each passage
    seconds: list[float]  # of processor time: to index the passages, and to search


def word_counter() -> CountVectorizer:
    return CountVectorizer(token_pattern=r"[a-z0-9']+|\S", dtype=float)


def word_weights(engine: str, counts: csr_matrix, k1: float = 1.2, b: float = 0.75) -> csr_matrix:
    """What each word of a query adds to the score of each passage."""
    if engine == "raw counts":
        return counts
    if engine == "TF-IDF":
        tfidf = TfidfTransformer().fit(counts)
        return tfidf.transform(counts).multiply(tfidf.idf_).tocsr()
    c, lengths = counts.tocoo(), np.asarray(counts.sum(axis=1)).ravel()
    idf = np.log((len(lengths) + 1) / (counts.getnnz(axis=0) + 0.5))
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    weights = idf[c.col] * c.data * (k1 + 1) / (c.data + damping[c.row])
    return csr_matrix((weights, (c.row, c.col)), c.shape)


def sparse_search(engine: str, questions: list[str], texts: list[str]) -> SearchRun:
    """`engine` is "raw counts", "TF-IDF" or "BM25"."""
    began, counter = time.process_time(), word_counter()
    weights = word_weights(engine, counter.fit_transform(texts))
    indexed = time.process_time()
    scores = (counter.transform(questions).sign() @ weights.T).toarray()
    return SearchRun(scores, [indexed - began, time.process_time() - indexed])


def shared_word_shares(questions: list[str], texts: list[str]) -> np.ndarray:
    """For each question and its own text: the share of the question's different words in it."""
    words = word_counter().build_analyzer()
    pairs = [(set(words(q)), set(words(t))) for q, t in zip(questions, texts, strict=True)]
    return np.array([len(asked & found) / len(asked) for asked, found in pairs])
