"""Models of sentences: the code that Lab 2's provided cells show."""

import math
import re
from collections import Counter
from itertools import compress, pairwise, product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from notebooks.source.lab01.solutions import prob, tokenize

from .solutions import (
    Followers,
    Model,
    Sentences,
    choose_vocabulary,
    count_word_pairs,
    generate_sentence,
    log_prob_of_sentence,
    padded_ngrams,
    pooled_perplexity,
    replace_unknown,
    rows_to_probabilities,
)


def split_sentences(text: str) -> Sentences:
    """Cut at each . ? ! or blank line, and drop the mark. It is simple: "Dr. Who" is cut too."""
    return [tokens for piece in re.split(r"[.?!]|\n\s*\n", text) if (tokens := tokenize(piece))]


def total_probability(pairs: list[Any], length: int, ending: list[str]) -> float:
    """Add up the bigram probabilities of every sentence of `length` words, then `ending`."""
    counts, contexts = Counter(pairs), Counter(before for before, _ in pairs)
    paths = (["<s>", *words, *ending] for words in product(["yes", "no"], repeat=length))
    return sum(math.prod(counts[a, b] / contexts[a] for a, b in pairwise(p)) for p in paths)


def all_ngrams(sentences: Sentences, n: int) -> list[tuple[str, ...]]:
    """The n-grams of all the sentences. None of them crosses from one sentence to the next."""
    return [tuple(gram) for sentence in sentences for gram in padded_ngrams(sentence, n)]


def commonest_tokens(sentences: Sentences, how_many: int) -> list[str]:
    """The labels for a small matrix: the most frequent tokens, between <s> and </s>."""
    top = pd.Series([w for sentence in sentences for w in sentence]).value_counts(sort=False)
    return ["<s>", *top.nlargest(how_many).index, "</s>"]


def count_all(sentences: Sentences, n: int) -> tuple[Any, Any]:
    """Two Counters, as in Lab 1: the n-grams, and their contexts."""
    grams = all_ngrams(sentences, n)
    return Counter(grams), Counter(gram[:-1] for gram in grams)


def as_model(counts: tuple[Any, Any], k: float = 0, vocab_size: int = 0) -> Model:
    """A function that gives P(word | context), by Lab 1's add-k. With k = 0, nothing is added."""

    def model(word: Any, context: Any) -> float:
        context = tuple(context)
        return prob(word, context, counts, k, vocab_size) if k or counts[1][context] else 0.0

    return model


def followers_of(grams: Counter[tuple[str, ...]]) -> Followers:
    """For each context, the tokens that followed it, with their counts."""
    followers: Followers = {}
    for gram, count in grams.items():
        followers.setdefault(gram[:-1], {})[gram[-1]] = count
    return followers


def forced_share(followers: Followers) -> float:
    """The share of the contexts after which only one token was ever seen."""
    return sum(len(options) == 1 for options in followers.values()) / len(followers)


def fixed_draws(rows: int, columns: int) -> Any:
    """Random numbers from 0 to 1. RandomState draws the same ones in every version of NumPy."""
    return np.random.RandomState(0).random((rows, columns)).tolist()


def write_sentences(followers: Followers, n: int) -> Sentences:
    """Sentences of at most 60 words. Unigrams get fewer, because each draw is slow."""
    how_many = 100 if n > 1 else 8
    return [list(generate_sentence(followers, n, draws)) for draws in fixed_draws(how_many, 60)]


def copied_share(written: Sentences, sentences: Sentences) -> float:
    """Of the written sentences of five words or more, the share that are in the training text."""
    seen, long = set(map(tuple, sentences)), [tuple(s) for s in written if len(s) >= 5]
    return sum(sentence in seen for sentence in long) / max(len(long), 1)


def colour_perplexity(text: str, colours: dict[str, float]) -> float:
    """This toy language has no </s>, so there is one prediction for each word."""
    log_prob = np.log([colours[word] for word in text.split()]).sum()
    return float(pooled_perplexity([float(log_prob)], [len(text.split())]))


def perplexity_on(sentences: Sentences, n: int, model: Model) -> float:
    """A sentence makes one prediction for each word and one for </s>, but none for <s>."""
    log_probs = [log_prob_of_sentence(sentence, n, model) for sentence in sentences]
    return float(pooled_perplexity(log_probs, [len(sentence) + 1 for sentence in sentences]))


def outside(sentences: Sentences, known: set[str]) -> list[str]:
    """Every occurrence of an out-of-vocabulary (OOV) word."""
    return [word for sentence in sentences for word in sentence if word not in known]


def with_unk(sentences: Sentences, known: set[str]) -> Sentences:
    return [list(replace_unknown(sentence, known)) for sentence in sentences]


def try_vocabulary(known: set[str], splits: list[Sentences]) -> dict[str, float]:
    """Train a bigram model with this vocabulary, choose k on validation, and score it on test."""
    train, val, test = (with_unk(split, known) for split in splits)
    counts, size = count_all(train, 2), len(known) + 2  # <unk> and </s> are predicted too
    k = min([0.001, 0.01, 0.1, 1], key=lambda k: perplexity_on(val, 2, as_model(counts, k, size)))
    score = perplexity_on(test, 2, as_model(counts, k, size))
    share = len(outside(splits[2], known)) / sum(len(sentence) + 1 for sentence in test)
    # Divide P(<unk>) equally: a part for each training word it replaces, and one for all others.
    hidden = len(set(outside(splits[0], known))) + 1
    row = {"words": len(known), "k": k, "OOV %": 100 * share, "perplexity": score}
    return row | {"exact-word perplexity": score * hidden**share}


def compare_vocabularies(splits: list[Sentences]) -> pd.DataFrame:
    """A row for each way to choose the vocabulary, largest first."""
    train, rules = splits[0], {"fixed list": set(ENGLISH_STOP_WORDS)}
    rules |= {f"min_count {c}": set(choose_vocabulary(train, c, 10**9)) for c in (2, 5)}
    rules |= {f"max_size {m}": set(choose_vocabulary(train, 1, m)) for m in (1000, 100, 10, 0)}
    rows = {rule: try_vocabulary(known, splits) for rule, known in rules.items()}
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.sort_values("words", ascending=False, kind="stable")


def cross_validate(sentences: Sentences, folds: np.ndarray) -> pd.DataFrame:
    """A row for each token. Its model and its vocabulary come from the other folds alone."""
    rows = {}
    for fold in set(folds):
        train = list(compress(sentences, folds != fold))
        known = set(choose_vocabulary(train, 2, 10**9))
        model = as_model(count_all(with_unk(train, known), 2), 0.01, len(known) + 2)
        for i in np.flatnonzero(folds == fold):
            bigrams = all_ngrams(with_unk([sentences[i]], known), 2)
            rows[i] = [(w == "<unk>", math.log(model(w, (h,)))) for h, w in bigrams]
    return pd.DataFrame([row for i in sorted(rows) for row in rows[i]], columns=["oov", "log_prob"])


def compare_splits(sentences: Sentences) -> pd.DataFrame:
    """Five-fold cross-validation, with contiguous folds and with random folds."""

    def perplexity(tokens: pd.DataFrame) -> float:
        return float(pooled_perplexity([float(tokens["log_prob"].sum())], [len(tokens)]))

    words = pd.Series([word for sentence in sentences for word in [*sentence, "</s>"]])
    fifths = np.arange(len(sentences)) * 5 // len(sentences)
    contiguous = cross_validate(sentences, fifths)
    shuffled = cross_validate(sentences, np.random.RandomState(0).permutation(fifths))
    known_in_both, columns = ~(contiguous["oov"] | shuffled["oov"]), {}
    for name, tokens in {"contiguous": contiguous, "random": shuffled}.items():
        missed = Counter(words[tokens["oov"]]).most_common(3)
        columns[name] = {
            "perplexity": perplexity(tokens),
            "OOV %": 100 * tokens["oov"].mean(),
            "on shared tokens": perplexity(tokens[known_in_both]),
            "most frequent OOV words": ", ".join(f"{word} ×{count}" for word, count in missed),
        }
    return pd.DataFrame.from_dict(columns, orient="index")


def bigram_chain(sentences: Sentences, size: int) -> np.ndarray:
    """A bigram model over `size` words and <unk>, with <s> first and </s> last."""
    known = set(choose_vocabulary(sentences, 1, size))
    labels = ["<s>", *sorted(known), "<unk>", "</s>"]
    counts = np.asarray(count_word_pairs(with_unk(sentences, known), labels))
    return np.asarray(rows_to_probabilities(counts))
