import contextlib
import math
import operator
from collections.abc import Iterator
from typing import Any

import torch

from baselines.draws import Rng
from baselines.tensors import exact
from grader.authoring import Case, Code, case, mistake, probes, right

from ..solutions import constrained_token

TOO_SOON = "the end token has the highest logit, but the text is not complete yet."
MUST_END = "the text is complete, and only the end token is allowed."
MAY_GO_ON = "the text is complete, and it can also go on. The logits decide."
EMPTY = "a token's text is empty. It would add nothing, so decoding might never end."
END_TEXT = "the end token has an unusual text. Only its ID and `is_complete` decide about it."
SAME_TEXT = "two tokens have the same text. Each has its own ID and its own logit."
SPACES = "a token has a space or a capital. These count like any other character."
LOW = "the allowed tokens have very low logits. A token that is not allowed must lose to them all."
RARE = "the vocabulary is large, and the allowed tokens are near the end of the ranking."


def token_for_strings(choose: Any, logits: Any, text: str, *args: Any) -> Any:
    """The grammar is a list of all its valid strings."""
    vocabulary, end_id, valid = args
    rules = lambda s: any(whole.startswith(s) for whole in valid), lambda s: s in valid
    token = choose(logits, text, vocabulary, end_id, *rules)
    with contextlib.suppress(TypeError, IndexError):
        return f"ID {operator.index(token)} ({vocabulary[token]})"
    return None if token is None else f"{token}, which is not an ID"


def choice_case(text, logit_of, valid, edge="", end="<end>"):
    vocabulary, logits = list(logit_of), list(logit_of.values())
    return listed_case(text, vocabulary, logits, vocabulary.index(end), valid, edge)


def listed_case(text, vocabulary, logits, end_id, valid, edge):
    story = (
        f"For text = {text!r}, vocabulary = {vocabulary}, logits = {logits} and "
        f"end_id = {end_id}, when the valid strings are {valid}"
    )
    given = exact(logits), text, vocabulary, end_id, valid
    return case(story, *given, via=token_for_strings, edge=edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    words = ["cart", "cast", "dog"]
    yield choice_case(
        "c", {"ar": 2, "d": 6, "x": 7, "art": 1, "<end>": 0.5, "as": 4, "ast": 3}, words
    )
    yield choice_case("", {"<end>": 1, "c": 2, "og": 6, "dog": 3, "do": 4, "dot": 5}, words)
    yield choice_case("ca", {"rt": 5, "r": 3, "ca": 7, "rts": 6, "s": 1, "<end>": 2}, words)
    yield choice_case("d", {"a": 1, "o": 2, "og": 3, "<end>": 0.5}, words)
    yield choice_case("do", {"t": 3, "<end>": 5, "g": 1}, words, TOO_SOON)
    yield choice_case("", {"t": 3, "d": 1, "<end>": 5}, words, TOO_SOON)
    yield choice_case("dog", {"s": 5, "c": 3, "<end>": 1}, words, MUST_END)
    yield choice_case("dog", {"<end>": 1, "s": 5}, words, MUST_END)
    yield choice_case("1", {"x": 6, "<end>": 2, "2": 4}, ["1", "12"], MAY_GO_ON)
    yield choice_case("1", {"x": 6, "2": 2, "<end>": 4}, ["1", "12"], MAY_GO_ON)
    yield choice_case("do", {"<end>": 0.5, "": 5, "g": 1}, words, EMPTY)
    yield choice_case("dog", {"g": 3, "": 1}, words, END_TEXT, end="")
    yield choice_case(
        "do",
        {"g": 1, "<end>": 0.5},
        words,
        "the best token has the ID 0. Python takes 0 for False.",
    )
    yield choice_case("a", {"<": 1, "<end>": 5, "x": 3}, ["a<end>"], END_TEXT)
    yield choice_case("do", {"<end>": 0.5, " g": 5, "G": 4, "g": 1}, words, SPACES)
    yield choice_case("a,", {"<end>": 0.5, "b": 5, " ": 2, " b": 1}, ["a, b"], SPACES)
    yield choice_case("a, ", {"<end>": 0.5, " b": 5, "b": 1}, ["a, b"], SPACES)
    yield choice_case("c", {"x": -1, "ar": -5, "as": -3, "<end>": -2}, words, "negative")
    yield choice_case("c", {"x": 9, "ar": -1000, "as": -999, "<end>": 2}, words, LOW)
    yield choice_case("c", {"x": 9, "ar": -1000, "<end>": 2}, words, LOW)
    yield choice_case("dog", {"": 5, "<end>": 1}, words, EMPTY)
    yield listed_case("d", ["<end>", "o", "og", "o", "o"], [0.5, 1, 3, 4, 2], 0, words, SAME_TEXT)
    yield listed_case("dog", ["", "", "g"], [5, 1, 3], 1, words, SAME_TEXT)
    for text in "c", "ca", "d":
        tokens = rng.permutation(["<end>", "a", "ar", "as", "s", "rt", "o", "og", "c"]).tolist()
        yield choice_case(text, dict(zip(tokens, (rng.permutation(9) + 1).tolist())), words)
    story = "For 3,000 tokens, of which only two of the least likely are allowed"
    logits, tokens = Code("-torch.arange(3000) / 100"), Code("[f'{i}.' for i in range(3000)]")
    given = logits, "a", tokens, 1, ["a2990.", "a2999."]
    yield case(story, *given, via=token_for_strings, edge=RARE)


def allowed_tokens(text, vocabulary, end_id, is_prefix, is_complete):
    allowed = [bool(piece) and is_prefix(text + piece) for piece in vocabulary]
    allowed[end_id] = is_complete(text)
    return torch.tensor(allowed)


def best_allowed(logits, allowed):
    return int(logits.masked_fill(~allowed, -math.inf).argmax())


@right
def masks_the_logits(logits, *rules):
    return best_allowed(logits, allowed_tokens(*rules))


@right
def returns_a_tensor(logits, *rules):
    return torch.where(allowed_tokens(*rules), logits, -1e9).softmax(0).argmax()


@right
def takes_the_maximum_of_a_list(logits, *rules):
    return max(allowed_tokens(*rules).nonzero()[:, 0].tolist(), key=lambda i: logits[i])


@right
def removes_the_best_until_one_fits(logits, *rules):
    left, allowed = logits.numpy().copy(), allowed_tokens(*rules)
    while not allowed[left.argmax()]:
        left[left.argmax()] = -math.inf
    return left.argmax()


@mistake
def ignores_the_rules(logits, *rules):
    """You return the token with the highest logit, allowed or not. If you mask the logits, note
    that `masked_fill` returns a new tensor."""
    return logits.argmax().item()


@mistake
def tests_the_token_alone(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You ask whether the token alone is a prefix. Ask about the text so far, with the token added."""

    def starts(s):
        return is_prefix(s[len(text) :])

    return best_allowed(logits, allowed_tokens(text, vocabulary, end_id, starts, is_complete))


@mistake
def wants_a_complete_string(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You allow only tokens that complete the string. A token need only keep it a prefix."""
    return best_allowed(logits, allowed_tokens(text, vocabulary, end_id, is_complete, is_complete))


@mistake
def tests_only_the_first_character(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You test only a token's first character. All of its text is added."""
    firsts = [piece[:1] for piece in vocabulary]
    return best_allowed(logits, allowed_tokens(text, firsts, end_id, is_prefix, is_complete))


@mistake
def takes_the_first_allowed(logits, *rules):
    """You return the allowed token with the lowest ID. Compare the logits of all the allowed ones."""
    return int(allowed_tokens(*rules).int().argmax())


@mistake
def takes_the_lowest_logit(logits, *rules):
    """You return the allowed token with the lowest logit. A sort goes upwards unless you tell it
    otherwise."""
    return constrained_token(-logits, *rules)


@mistake
def returns_a_place_among_the_allowed(logits, *rules):
    """You return the token's place among the allowed tokens. Return its ID in the vocabulary."""
    return int(logits[allowed_tokens(*rules)].argmax())


@mistake
def returns_the_rank(logits, *rules):
    """You return the token's place in the sorted order. Return its ID in the vocabulary."""
    return int((logits > logits[constrained_token(logits, *rules)]).sum())


@mistake
def returns_the_text(logits, text, vocabulary, *rules):
    """This is the token's text. Return its ID."""
    return vocabulary[constrained_token(logits, text, vocabulary, *rules)]


@mistake
def always_allows_the_end(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You allow the end token before the text is complete, so the result would not parse."""
    return constrained_token(logits, text, vocabulary, end_id, is_prefix, lambda s: True)


@mistake
def never_allows_the_end(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You do not allow the end token after a complete text. It has a rule of its own."""
    return best_allowed(
        logits, allowed_tokens(text, vocabulary, end_id, is_prefix, lambda s: False)
    )


@mistake
def ends_as_soon_as_it_can(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You end as soon as the text is complete. A longer string may be valid too, so the end token
    competes with the others."""
    rules = text, vocabulary, end_id, is_prefix, is_complete
    return end_id if is_complete(text) else constrained_token(logits, *rules)


@mistake
def ends_only_when_it_must(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You end only when no other token is allowed. After a complete text, the end token competes
    with the others."""
    allowed = allowed_tokens(text, vocabulary, end_id, is_prefix, lambda s: False)
    return best_allowed(logits, allowed) if allowed.any() else end_id


@mistake
def allows_empty_tokens(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You allow a token with no text. It leaves the text as it was, so decoding might never end."""
    allowed = [is_prefix(text + piece) for piece in vocabulary]
    allowed[end_id] = is_complete(text)
    return best_allowed(logits, torch.tensor(allowed))


@mistake
def uses_the_end_tokens_text(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """When the text is not complete, you treat the end token like any other. Its own text must
    not be used."""

    def may_end(s):
        return is_complete(s) or is_prefix(s + vocabulary[end_id])

    return constrained_token(logits, text, vocabulary, end_id, is_prefix, may_end)


@mistake
def strips_the_tokens(logits, text, vocabulary, *rules):
    """You remove the spaces around a token. They are part of what it adds to the text."""
    return best_allowed(
        logits, allowed_tokens(text, [piece.strip() for piece in vocabulary], *rules)
    )


@mistake
def masks_with_zero(logits, *rules):
    """A token that is not allowed gets 0, or your best value starts at 0. That beats an allowed
    token with a negative logit."""
    return int((logits * allowed_tokens(*rules)).argmax())


@mistake
def masks_the_probabilities(logits, *rules):
    """A token that is not allowed beats an allowed one with a very low logit. Either that one's
    probability underflows to 0, or the value that you mask with, or start from, is not low enough."""
    return int((logits.softmax(0) * allowed_tokens(*rules)).argmax())


@mistake
def changes_the_logits(logits, *rules):
    """You write into the caller's logits. Work on a copy."""
    logits[~allowed_tokens(*rules)] = -math.inf
    return int(logits.argmax())


@mistake
def tests_the_text_alone(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You allow every ordinary token. Ask whether the text is a prefix with the token added."""
    return constrained_token(logits, text, vocabulary, end_id, lambda s: True, is_complete)


@mistake
def refuses_to_complete(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You refuse a token that completes the string. A complete string is a prefix too."""

    def goes_on(s):
        return is_prefix(s) and not is_complete(s)

    return best_allowed(logits, allowed_tokens(text, vocabulary, end_id, goes_on, is_complete))


@mistake
def takes_the_last_allowed(logits, *rules):
    """You return the allowed token with the highest ID. Compare their logits. In a loop, keep the
    best logit so far up to date, as well as its ID."""
    return int(allowed_tokens(*rules).nonzero()[-1])


@mistake
def returns_the_logit(logits, *rules):
    """This is the right token's logit. Return its ID."""
    return logits[constrained_token(logits, *rules)].item()


@mistake
def masks_the_allowed_tokens(logits, *rules):
    """You return the best token that is not allowed. Check your test: `masked_fill` fills where its
    mask is True."""
    return best_allowed(logits, ~allowed_tokens(*rules))


@mistake
def puts_the_token_first(logits, text, vocabulary, end_id, is_prefix, is_complete):
    """You put the token's text before `text`. It goes after it."""

    def starts(s):
        return is_prefix(s[len(text) :] + text)

    return best_allowed(logits, allowed_tokens(text, vocabulary, end_id, starts, is_complete))


@mistake
def refuses_a_space(logits, text, vocabulary, *rules):
    """You take a token that is only a space for an empty one. A space is a character."""
    pieces = [piece if piece.strip() else "" for piece in vocabulary]
    return best_allowed(logits, allowed_tokens(text, pieces, *rules))
