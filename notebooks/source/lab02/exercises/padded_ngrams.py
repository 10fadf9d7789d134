import itertools
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from baselines.draws import Rng
from grader.authoring import Case, case, mistake, on_real_data, probes, right

from ..inputs import random_text, sentence_splits, windows
from ..solutions import Sentences, padded_ngrams


def training_sentences() -> tuple[Sentences]:
    return (
        [list(map(sys.intern, sentence)) for sentence in sentence_splits()[0]],
    )  # quick to send


def distinct_trigrams(padded_ngrams_: Any, sentences: Sentences) -> int:
    return len({tuple(gram) for sentence in sentences for gram in padded_ngrams_(sentence, 3)})


def number_of_trigrams(padded_ngrams_: Any, length: int) -> int:
    return len(padded_ngrams_(["ho"] * length, 3))


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def padding(text: str, n: int, edge: str = "") -> Case:
        return case(f"For the sentence {text.split()}, with n = {n}", text.split(), n, edge=edge)

    yield padding("no way", 2)
    yield padding("to be or not", 2)
    yield padding(
        "to be or",
        3,
        "n is 3. Check the number of `<s>` and of `</s>`, the width of each window, and where the "
        "last window starts.",
    )
    yield padding(
        "no way",
        1,
        "n is 1: there is no `<s>`, but still one `</s>`, and each n-gram is a tuple. Check any "
        "special case, and any slice that ends at `-0`.",
    )
    yield padding(
        "ho ho ho",
        2,
        "a word is repeated. A set or a dict keeps one copy, and `.index` finds only the first.",
    )
    yield padding(
        "go",
        2,
        "the sentence has only one word. It is padded like any other, with no special case.",
    )
    yield padding(
        "go",
        4,
        "n is 4, and the sentence is shorter than n. It still gets n - 1 `<s>`. Look for a test "
        "of its length, or a limit on n.",
    )
    yield padding("Go on", 2, "a word has a capital letter. Keep each token exactly as it is.")
    for n in (2, 1, 3):
        yield padding(
            "", n, "the sentence is empty. It is padded like any other, and has one n-gram."
        )
    yield padding(
        "3 , -", 2, "the tokens are digits and punctuation. Do not filter or change any token."
    )
    yield padding("no way", 7, "n is 7. Look for a limit on n, or on the number of `<s>`.")
    for n in (2, 2, 3, 5):
        yield padding(random_text(rng, 4, size=5), n)
    story = "The number of trigrams of a sentence of 2,000 words"
    yield case(
        story,
        2000,
        via=number_of_trigrams,
        edge="the sentence is long. Look for a fixed limit or slice, or for recursion.",
    )
    story = "Different trigrams in the training sentences"
    yield on_real_data(story, "trigrams", training_sentences, distinct_trigrams)


@right
def zips_shifted_copies(sentence, n):
    return windows([*["<s>"] * (n - 1), *sentence, "</s>"], n)


@right
def rolls_a_deque(sentence, n):
    window, grams = deque(["<s>"] * n, maxlen=n), []
    for token in itertools.chain(sentence, ["</s>"]):
        window.append(token)
        grams.append(tuple(window))
    return grams


@mistake
def no_end_marker(sentence, n):
    """No n-gram ends in `</s>`. Is the end token there, and does your last window reach it?"""
    return windows(["<s>"] * (n - 1) + sentence, n)


@mistake
def no_start_markers(sentence, n):
    """Your n-grams have no `<s>`, so the first word is never predicted. What is its context?"""
    return windows(sentence + ["</s>"], n)


@mistake
def no_padding(sentence, n):
    """Your n-grams have no `<s>` and no `</s>`. Do you take them from the padded list?"""
    return windows(sentence, n)


@mistake
def pads_both_ends_alike(sentence, n):
    """The number of end tokens changes with n. A sentence stops exactly once, whatever n is."""
    return windows(["<s>"] * (n - 1) + sentence + ["</s>"] * (n - 1), n)


@mistake
def always_one_start_marker(sentence, n):
    """The number of start tokens is right for n = 2, but not for this n. How many tokens of context
    does the first word need?"""
    return windows(["<s>"] + sentence + ["</s>"], n)


@mistake
def n_start_markers(sentence, n):
    """Your first n-gram is all start tokens. `<s>` is only ever context: the first n-gram should
    end in the first word."""
    return windows(["<s>"] * n + sentence + ["</s>"], n)


@mistake
def windows_run_off_the_end(sentence, n):
    """Your last n-grams are too short. A slice past the end of a list raises no error: where should
    the window stop?"""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return [tuple(padded[i : i + n]) for i in range(len(padded))]


@mistake
def drops_repeated_ngrams(sentence, n):
    """An n-gram that occurs twice must be listed twice, or the counts will be too low."""
    return list(dict.fromkeys(padded_ngrams(sentence, n)))


@mistake
def multiplies_the_string(sentence, n):
    """Your start tokens are joined into one string. Repeat the list, not the string inside it."""
    return windows(["<s>" * (n - 1)] + sentence + ["</s>"], n)


@mistake
def backslash_in_the_marker(sentence, n):
    """Your end token has a backslash. It is written `</s>`, with a forward slash."""
    return windows(["<s>"] * (n - 1) + sentence + ["<\\s>"], n)


@mistake
def nothing_for_an_empty_sentence(sentence, n):
    """An empty sentence still makes one prediction: that it stops. It needs no special case."""
    return padded_ngrams(sentence, n) if sentence else []


@mistake
def joins_each_ngram(sentence, n):
    """Each n-gram has become one string. Keep its tokens apart, in a tuple."""
    return [" ".join(gram) for gram in padded_ngrams(sentence, n)]


@mistake
def returns_the_padded_sentence(sentence, n):
    """The padding is right. Now cut the padded list into its n-grams."""
    return ["<s>"] * (n - 1) + sentence + ["</s>"]


@mistake
def stops_where_bigrams_would(sentence, n):
    """Your number of windows is right for bigrams only. Where must a window of width n start, if it
    is to end on `</s>`?"""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return [tuple(padded[i : i + n]) for i in range(len(padded) - 1)]


@mistake
def measures_the_unpadded_sentence(sentence, n):
    """Your windows stop too early. Does your range use the length from before the padding?"""
    return padded_ngrams(sentence, n)[: max(len(sentence) - n + 1, 0)]


@mistake
def always_cuts_pairs(sentence, n):
    """Your windows always hold two tokens. `n` sets their width as well as the padding."""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return windows(padded, 2)


@mistake
def windows_too_narrow(sentence, n):
    """Each of your n-grams has n - 1 tokens. A slice does not include its end index."""
    return [gram[:-1] for gram in padded_ngrams(sentence, n)]


@mistake
def windows_too_wide(sentence, n):
    """Your windows are n + 1 tokens wide. An n-gram has n tokens, including the word that is
    predicted."""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return [tuple(padded[i : i + n + 1]) for i in range(len(sentence) + 1)]


@mistake
def window_ends_at_n(sentence, n):
    """Only your first window is complete. The second number of a slice is its end, not its width:
    it must move too."""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return [tuple(padded[i:n]) for i in range(len(sentence) + 1)]


@mistake
def windows_do_not_overlap(sentence, n):
    """Your windows do not overlap. Move the window by one token each time, not by n."""
    return padded_ngrams(sentence, n)[::n]


@mistake
def end_marker_without_a_slash(sentence, n):
    """Your sentence ends with `<s>`. The end token is `</s>`, with a slash."""
    return windows(["<s>"] * (n - 1) + sentence + ["<s>"], n)


@mistake
def n_end_markers(sentence, n):
    """You add more than one `</s>`. A sentence stops exactly once, whatever n is."""
    return windows(["<s>"] * (n - 1) + sentence + ["</s>"] * n, n)


@mistake
def n_markers_at_each_end(sentence, n):
    """You add n tokens at each end. The docstring asks for n - 1 `<s>` and only one `</s>`."""
    return windows(["<s>"] * n + sentence + ["</s>"] * n, n)


@mistake
def slices_the_unpadded_sentence(sentence, n):
    """Your windows have no `<s>` or `</s>`, and the last ones are too short. Do you slice the
    padded list?"""
    return [tuple(sentence[i : i + n]) for i in range(len(sentence) + 1)]


@mistake
def starts_at_the_first_word(sentence, n):
    """Your first window has no `<s>`, and your last is too short. Is your index the start of the
    window, or its end?"""
    padded = ["<s>"] * (n - 1) + sentence + ["</s>"]
    return [tuple(padded[i : i + n]) for i in range(n - 1, len(padded))]
