"""Lab 2's measurements."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from baselines.corpus import load_corpus
from baselines.sentences import (
    all_ngrams,
    as_model,
    bigram_chain,
    colour_perplexity,
    commonest_tokens,
    compare_splits,
    compare_vocabularies,
    copied_share,
    count_all,
    fixed_draws,
    followers_of,
    forced_share,
    perplexity_on,
    split_sentences,
    total_probability,
    write_sentences,
)
from grader.authoring import Figure
from notebooks.source.lab02.lab import (
    YES_NO,
    Followers,
    Sentences,
    choose_vocabulary,
    count_word_pairs,
    generate_sentence,
    log_prob_of_sentence,
    padded_ngrams,
    pick_by_interval,
    pooled_perplexity,
    probability_by_length,
    replace_unknown,
    rows_to_probabilities,
)

# Each checkpoint's step on the real data: what prepares it, and what it measures.


@cache
def sentence_splits() -> list[Sentences]:
    return [split_sentences(text) for text in load_corpus()]


def training_sentences() -> tuple[Sentences]:
    return (sentence_splits()[0],)


def some_sentences() -> tuple[Sentences]:
    return (sentence_splits()[0][:2000],)


def distinct_trigrams(padded_ngrams_: Any, sentences: Sentences) -> int:
    return len({tuple(gram) for sentence in sentences for gram in padded_ngrams_(sentence, 3)})


def sentences_and_labels() -> tuple[Sentences, list[str]]:
    [sentences] = some_sentences()
    return sentences, commonest_tokens(sentences, 10)


def pairs_counted(count_word_pairs_: Any, sentences: Sentences, labels: list[str]) -> int:
    return int(np.asarray(count_word_pairs_(sentences, labels)).sum())


def small_matrix() -> tuple[np.ndarray]:
    return (np.asarray(count_word_pairs(*sentences_and_labels())),)


def mean_largest(rows_to_probabilities_: Any, counts: np.ndarray) -> float:
    return float(np.asarray(rows_to_probabilities_(counts)).max(axis=1).mean())


def sentences_and_counts() -> tuple[Sentences, tuple[Any, Any]]:
    [sentences] = some_sentences()
    return sentences, count_all(sentences, 2)


def mean_log_prob(log_prob_of_sentence_: Any, sentences: Sentences, counts: Any) -> float:
    return float(np.mean([log_prob_of_sentence_(s, 2, as_model(counts)) for s in sentences]))


def some_followers() -> tuple[Followers]:
    return (followers_of(sentences_and_counts()[1][0]),)


def different_openings(pick_by_interval_: Any, followers: Followers) -> int:
    return len({pick_by_interval_(followers["<s>",], u) for u in fixed_draws(1, 200)[0]})


def words_written(generate_sentence_: Any, followers: Followers) -> int:
    return sum(len(generate_sentence_(followers, 2, draws)) for draws in fixed_draws(30, 40))


def some_scores() -> tuple[list[float], list[int]]:
    sentences, counts = sentences_and_counts()
    log_probs = [float(log_prob_of_sentence(s, 2, as_model(counts))) for s in sentences]
    return log_probs, [len(sentence) + 1 for sentence in sentences]


def pooled(pooled_perplexity_: Any, log_probs: list[float], predictions: list[int]) -> float:
    return float(pooled_perplexity_(log_probs, predictions))


def fewer_sentences() -> tuple[Sentences]:
    """Few enough for an answer that calls list.count for each word."""
    return (sentence_splits()[0][:300],)


def letters_kept(choose_vocabulary_: Any, sentences: Sentences) -> int:
    return sum(map(len, choose_vocabulary_(sentences, 2, 300)))


def validation_and_known() -> tuple[Sentences, set[str]]:
    train, val, _ = sentence_splits()
    return val, {word for sentence in train for word in sentence}


def unks_made(replace_unknown_: Any, sentences: Sentences, known: set[str]) -> int:
    return sum(list(replace_unknown_(sentence, known)).count("<unk>") for sentence in sentences)


def small_chain() -> tuple[np.ndarray]:
    return (bigram_chain(*some_sentences(), 50),)


def within_twenty(probability_by_length_: Any, matrix: np.ndarray) -> float:
    return float(np.sum(probability_by_length_(matrix, 20)))


def text_figure(name: str, label: str, value: Any, tolerance: float = 0, **settings: Any) -> Figure:
    return Figure(name, label, value, "shakespeare", settings, tolerance)


def measure() -> Iterator[Figure]:
    yield from measure_toys()
    yield from measure_models()
    yield from measure_vocabularies()
    yield from measure_checkpoints()


def measure_toys() -> Iterator[Figure]:
    totals = [total_probability(all_ngrams(YES_NO, 2), n, ["</s>"]) for n in range(1, 11)]
    yield Figure("ended", "yes/no sentences of up to 10 words", sum(totals), tolerance=1e-6)
    score = partial(colour_perplexity, "red red red red blue")
    models = [1 / 3] * 3, [0.8, 0.1, 0.1]
    scores = [score(dict(zip(["red", "green", "blue"], p, strict=True))) for p in models]
    yield Figure("colours", "red red red red blue: two models", scores, tolerance=1e-4)


def measure_models() -> Iterator[Figure]:
    train, val, test = sentence_splits()
    yield text_figure("sentences", "sentences in each split", [len(train), len(val), len(test)])
    counts = {n: count_all(train, n) for n in range(1, 5)}
    grams, contexts = counts[2]
    yield text_figure("filled", "share of bigrams seen", len(grams) / len(contexts) ** 2, 1e-8)
    bigram = as_model(counts[2])
    running = np.cumprod([bigram(w, (h,)) for h, w in all_ngrams(train[:100], 2)])
    yield text_figure("underflow", "tokens before the product is 0", np.count_nonzero(running), 1)
    scores = [log_prob_of_sentence(sentence, 2, bigram) for sentence in train]
    yield text_figure("lowest", "lowest log probability", min(scores), 1e-2, n=2)

    followers = {n: followers_of(counts[n][0]) for n in counts}
    forced = [forced_share(followers[n]) for n in counts]
    yield text_figure("forced", "one continuation, n = 1 to 4", forced, 1e-6)
    copied = [copied_share(write_sentences(followers[n], n), train) for n in counts]
    yield text_figure("copied", "samples copied, n = 1 to 4", copied, 1e-6)
    own = [perplexity_on(train[::10], n, as_model(counts[n])) for n in counts]
    yield text_figure("on_training", "training perplexity, n = 1 to 4", own, 0.01, k=0)


def measure_vocabularies() -> Iterator[Figure]:
    train, val, _ = splits = sentence_splits()
    seen = validation_and_known()[1]
    share = np.mean([not seen.issuperset(sentence) for sentence in val])
    yield text_figure("with_new_word", "validation sentences with a new word", share, 1e-6)
    table = compare_vocabularies(splits)
    yield text_figure("sizes", "vocabulary sizes", table["words"])
    yield text_figure("flattered", "their test perplexity", table["perplexity"], 0.01, n=2)
    yield text_figure("named", "the same, naming the word", table["naming the word"], 0.1, n=2)
    scores = compare_splits(train + val)["perplexity"]
    yield text_figure("by_split", "contiguous, random split", scores, 0.01, n=2, k=0.01)
    lengths = probability_by_length(bigram_chain(train, 100), 400)
    means = [np.arange(401) @ lengths, np.mean([len(sentence) for sentence in train])]
    yield text_figure("mean_length", "mean length: model, text", means, 1e-3, max_size=100)


def measure_checkpoints() -> Iterator[Figure]:
    def step(name: str, label: str, via: Any, answer: Any, inputs: Any) -> Figure:
        value = via(answer, *inputs())
        return text_figure(name, label, value, 1e-3 if isinstance(value, float) else 0)

    yield step(
        "trigrams", "distinct trigrams", distinct_trigrams, padded_ngrams, training_sentences
    )
    yield step(
        "pairs", "pairs of common tokens", pairs_counted, count_word_pairs, sentences_and_labels
    )
    yield step(
        "largest", "mean largest of a row", mean_largest, rows_to_probabilities, small_matrix
    )
    yield step(
        "mean_log",
        "mean log probability",
        mean_log_prob,
        log_prob_of_sentence,
        sentences_and_counts,
    )
    yield step(
        "openings", "first words in 200 draws", different_openings, pick_by_interval, some_followers
    )
    yield step("written", "words in 30 samples", words_written, generate_sentence, some_followers)
    yield step("pooled", "perplexity, 2,000 sentences", pooled, pooled_perplexity, some_scores)
    yield step("letters", "letters in 300 words", letters_kept, choose_vocabulary, fewer_sentences)
    yield step("unks", "new words in validation", unks_made, replace_unknown, validation_and_known)
    yield step("short", "P(at most 20 words)", within_twenty, probability_by_length, small_chain)
