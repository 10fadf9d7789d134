import heapq
import math
import zlib
from collections.abc import Iterator
from typing import Any

import torch

from baselines.draws import Rng
from baselines.tensors import TOLERANCE
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import beam_search

FINISHED = "a sequence finishes early. It stays a candidate, with its score, and is not extended."
REPLACED = "a finished sequence is in the beam, and then better candidates take its place."
ALL_FINISHED = "every sequence in the beam finishes before the last step. Return that beam."
WIDE = (
    "`width` is above the size of the vocabulary. One sequence has fewer than `width` extensions, "
    "but the beam can still grow to `width` sequences."
)
END_IS_ZERO = "`end_id` is 0, and is not the last ID. Python takes 0 for False."


def search_a_table(search: Any, table: dict[tuple[int, ...], list[float]], *args: int) -> Any:
    def next_log_probs(tokens: Any) -> Any:
        row = table.get(tuple(map(int, tokens)), table[()])
        return torch.tensor(row, dtype=torch.float64).log()

    return search(next_log_probs, *args)


def search_a_toy_model(search: Any, seed: int, size: int, *args: int) -> Any:
    """Its probabilities depend on the seed, and on all the tokens so far."""

    def next_log_probs(tokens: Any) -> Any:
        code = zlib.crc32(str([seed, *map(int, tokens)]).encode()) % 100_003
        logits = [2 * math.sin(code * (i + 1) ** 1.5) for i in range(size)]
        return torch.tensor(logits, dtype=torch.float64).log_softmax(0)

    return search(next_log_probs, *args)


def table_case(table, width, steps, end_id, edge=""):
    story = (
        f"For width = {width}, steps = {steps} and end_id = {end_id}, where `next_log_probs` gives "
        f"the logs of these probabilities: {table}"
    )
    return case(story, table, width, steps, end_id, via=search_a_table, edge=edge, **TOLERANCE)


def toy_case(seed, size, width, steps, end_id, edge=""):
    story = (
        f"For a toy model of {size} tokens, width = {width}, steps = {steps} and end_id = {end_id}"
    )
    return case(
        story, seed, size, width, steps, end_id, via=search_a_toy_model, edge=edge, **TOLERANCE
    )


@probes
def cases(rng: Rng) -> Iterator[Case]:
    trap = {(): [0.5, 0.4, 0.1], (0,): [0.35, 0.45, 0.2], (1,): [0.9, 0.06, 0.04]}
    yield table_case(trap, 2, 2, 2)
    one_parent = {(): [0.15, 0.8, 0.05], (0,): [0.7, 0.2, 0.1], (1,): [0.55, 0.4, 0.05]}
    yield table_case(one_parent, 2, 2, 2)
    yield table_case(trap, 1, 2, 2)
    yield table_case(trap, 2, 1, 2)
    early = {(): [0.6, 0.1, 0.3], (0,): [0.25, 0.7, 0.05]}
    yield table_case(early, 2, 2, 2, FINISHED)
    best_ends = {(): [0.3, 0.1, 0.6], (0,): [0.25, 0.7, 0.05], (0, 1): [0.8, 0.15, 0.05]}
    yield table_case(best_ends, 2, 3, 2, FINISHED)
    replaced = {(): [0.8, 0.05, 0.15], (0,): [0.5, 0.45, 0.05]}
    replaced |= {(0, 0): [0.36, 0.33, 0.31], (0, 1): [0.38, 0.32, 0.3]}
    yield table_case(replaced, 2, 2, 2, REPLACED)
    yield table_case(replaced, 2, 3, 2, REPLACED)
    yield table_case({(): [0.6, 0.1, 0.3], (0,): [0.1, 0.2, 0.7]}, 2, 4, 2, ALL_FINISHED)
    yield table_case({(): [0.3, 0.6, 0.1], (1,): [0.2, 0.1, 0.7]}, 2, 2, 0, END_IS_ZERO)
    yield table_case({(): [0.3, 0.7], (0,): [0.6, 0.4]}, 4, 2, 1, WIDE)
    yield table_case({(): [0.8, 0.2], (0,): [0.6, 0.4], (0, 0): [0.7, 0.3]}, 3, 3, 1, WIDE)
    for size, width, steps in (5, 3, 4), (6, 4, 3), (4, 2, 5):
        yield toy_case(int(rng.integers(10**6)), size, width, steps, int(rng.integers(size)))
    yield toy_case(1, 20, 12, 1, 7, "setting")
    yield toy_case(2, 300, 2, 25, 299, "long")


def is_done(tokens, end_id):
    return tokens[-1:] == [end_id]


def best_of(candidates, width):
    return sorted(candidates, key=lambda pair: -pair[1])[:width]


def children(next_log_probs, tokens, score):
    return [(tokens + [t], score + p) for t, p in enumerate(next_log_probs(tokens).tolist())]


def candidates_of(next_log_probs, beam, end_id):
    done = [pair for pair in beam if is_done(pair[0], end_id)]
    return done + [c for pair in beam if pair not in done for c in children(next_log_probs, *pair)]


def searching(step, steps, start=None):
    beam = start or [([], 0.0)]
    for _ in range(steps):
        beam = step(beam)
    return beam


@right
def tries_every_token(next_log_probs, width, steps, end_id):
    return searching(
        lambda beam: best_of(candidates_of(next_log_probs, beam, end_id), width), steps
    )


@right
def uses_a_heap_and_stops_early(next_log_probs, width, steps, end_id):
    beam = [([], 0)]
    while steps and not all(is_done(tokens, end_id) for tokens, _ in beam):
        beam = heapq.nlargest(width, candidates_of(next_log_probs, beam, end_id), lambda c: c[1])
        steps -= 1
    return [[tuple(tokens), score] for tokens, score in beam]


@right
def keeps_tensors(next_log_probs, width, steps, end_id):
    beam = [([], torch.tensor(0.0))]
    for _ in range(steps):
        found = [pair for pair in beam if end_id in pair[0]]
        for tokens, score in (pair for pair in beam if end_id not in pair[0]):
            totals = next_log_probs(tokens) + score
            found += [(tokens + [t], s) for s, t in zip(*totals.topk(min(width, len(totals))))]
        beam = best_of(found, width)
    return beam


@right
def is_recursive(next_log_probs, width, steps, end_id):
    def beam_after(step):
        before = beam_after(step - 1) if step > 1 else [([], 0.0)]
        return best_of(candidates_of(next_log_probs, before, end_id), width)

    return beam_after(steps)


@mistake
def extends_each_sequence_greedily(next_log_probs, width, steps, end_id):
    """Each of your sequences gets only its best next token. Several of the new beam may come from
    the same sequence."""

    def step(beam):
        return best_of(
            [best_of(candidates_of(next_log_probs, [p], end_id), 1)[0] for p in beam], width
        )

    return searching(step, steps - 1, beam_search(next_log_probs, width, 1, end_id))


@mistake
def is_greedy(next_log_probs, width, steps, end_id):
    """You follow only the best token, which is greedy decoding. Keep `width` sequences."""
    return beam_search(next_log_probs, 1, steps, end_id)


@mistake
def forgets_the_score_so_far(next_log_probs, width, steps, end_id):
    """A candidate's score is only its last token's. Add the score of the sequence that it extends."""

    def step(beam):
        beam = [(tokens, score * is_done(tokens, end_id)) for tokens, score in beam]
        return best_of(candidates_of(next_log_probs, beam, end_id), width)

    return searching(step, steps)


@mistake
def keeps_the_worst(next_log_probs, width, steps, end_id):
    """You keep the lowest scores. A log probability is negative, and the best is the highest."""

    def step(beam):
        return best_of(candidates_of(next_log_probs, beam, end_id), None)[::-1][:width]

    return searching(step, steps)


@mistake
def keeps_the_worst_of_the_best(next_log_probs, width, steps, end_id):
    """You extend with the best tokens, but then keep the lowest totals. Check the direction of
    your sort."""

    def step(beam):
        found = [
            c for p in beam for c in best_of(candidates_of(next_log_probs, [p], end_id), width)
        ]
        return best_of(found, None)[::-1][:width]

    return searching(step, steps)


@mistake
def extends_finished_sequences(next_log_probs, width, steps, end_id):
    """You add tokens after the end token. A finished sequence stays as it is."""
    return beam_search(next_log_probs, width, steps, -1)


@mistake
def drops_finished_sequences(next_log_probs, width, steps, end_id):
    """A finished sequence leaves your beam at the next step. It is still a candidate."""

    def step(beam):
        live = [pair for pair in beam if not is_done(pair[0], end_id)]
        return best_of(candidates_of(next_log_probs, live, end_id), width) or beam

    return searching(step, steps)


@mistake
def sets_finished_sequences_aside(next_log_probs, width, steps, end_id):
    """You keep finished sequences outside the beam, so one can return after better candidates have
    replaced it. Here it competes for a place at every step."""
    beam, finished = [([], 0.0)], []
    for _ in range(steps):
        beam = best_of(candidates_of(next_log_probs, beam, end_id), width)
        finished += [pair for pair in beam if is_done(pair[0], end_id)]
        beam = [pair for pair in beam if pair not in finished]
    return best_of(beam + finished, width)


@mistake
def stops_when_the_best_is_finished(next_log_probs, width, steps, end_id):
    """You stop when the best sequence is finished. The others in the beam go on."""

    def step(beam):
        stop = is_done(beam[0][0], end_id)
        return beam if stop else best_of(candidates_of(next_log_probs, beam, end_id), width)

    return searching(step, steps)


@mistake
def stops_when_any_is_finished(next_log_probs, width, steps, end_id):
    """You stop at the first finished sequence. The others in the beam go on, and may beat it."""

    def step(beam):
        stop = any(is_done(tokens, end_id) for tokens, _ in beam)
        return beam if stop else best_of(candidates_of(next_log_probs, beam, end_id), width)

    return searching(step, steps)


@mistake
def starts_with_copies(next_log_probs, width, steps, end_id):
    """Your beam holds copies of one sequence. Start with one empty sequence, and not `width`."""
    beam = [([], 0.0)] * width
    return searching(
        lambda b: best_of(candidates_of(next_log_probs, b, end_id), width), steps, beam
    )


@mistake
def takes_one_step_too_many(next_log_probs, width, steps, end_id):
    """Your sequences are one token too long. The first token is one of the `steps`."""
    return beam_search(next_log_probs, width, steps + 1, end_id)


@mistake
def takes_one_step_too_few(next_log_probs, width, steps, end_id):
    """Your sequences are one token too short. Each of the `steps` adds a token."""
    return beam_search(next_log_probs, width, steps - 1, end_id)


@mistake
def prunes_only_at_the_end(next_log_probs, width, steps, end_id):
    """Your beam grows beyond `width` during the search. Keep only the best after every step."""

    def step(beam):
        found = [
            c for p in beam for c in best_of(candidates_of(next_log_probs, [p], end_id), width)
        ]
        return best_of(found, 50)  # a limit, so that the long case ends

    return searching(step, steps)[:width]


@mistake
def divides_by_the_length(next_log_probs, width, steps, end_id):
    """Your scores are means over the tokens. Return the sums, with no length correction."""
    return [(t, s / len(t)) for t, s in beam_search(next_log_probs, width, steps, end_id)]


@mistake
def ranks_by_the_mean(next_log_probs, width, steps, end_id):
    """You rank the candidates by their mean for each token. Rank them by the sum."""

    def step(beam):
        found = candidates_of(next_log_probs, beam, end_id)
        return sorted(found, key=lambda pair: -pair[1] / len(pair[0]))[:width]

    return searching(step, steps)


@mistake
def returns_probabilities(next_log_probs, width, steps, end_id):
    """Your scores are probabilities. Return sums of log probabilities."""
    return [(t, math.exp(s)) for t, s in beam_search(next_log_probs, width, steps, end_id)]


@mistake
def removes_the_end_token(next_log_probs, width, steps, end_id):
    """You remove the end token from a finished sequence. It stays in the list."""
    beam = beam_search(next_log_probs, width, steps, end_id)
    return [([t for t in tokens if t != end_id], score) for tokens, score in beam]


@mistake
def returns_only_the_best(next_log_probs, width, steps, end_id):
    """This is the best pair alone. Return the whole beam, as a list of pairs."""
    return beam_search(next_log_probs, width, steps, end_id)[0]


@mistake
def puts_the_score_first(next_log_probs, width, steps, end_id):
    """Each of your pairs has its score first. The order is (tokens, score)."""
    return [pair[::-1] for pair in beam_search(next_log_probs, width, steps, end_id)]


@mistake
def returns_the_best_last(next_log_probs, width, steps, end_id):
    """The beam is right, but backwards. The highest score comes first."""
    return beam_search(next_log_probs, width, steps, end_id)[::-1]


@mistake
def passes_only_the_last_token(next_log_probs, width, steps, end_id):
    """You give `next_log_probs` only the last token. It needs all the tokens generated so far."""
    return beam_search(lambda tokens: next_log_probs(tokens[-1:]), width, steps, end_id)


@mistake
def takes_more_tokens_than_there_are(next_log_probs, width, steps, end_id):
    """`topk` fails when `width` is above the size of the vocabulary. Take as many as there are, but
    keep the beam's own width."""
    next_log_probs([]).topk(width)
    return beam_search(next_log_probs, width, steps, end_id)


@mistake
def reads_the_end_of_an_empty_list(next_log_probs, width, steps, end_id):
    """An index is out of range. The first sequence is empty, so it has no last token. And the
    first beam has only one sequence, whatever the width."""
    return [tokens[-1] for tokens in [[]]]


def searching_with(next_log_probs, width, steps, end_id, extend, keep=best_of):
    """`extend(tokens, score, best)` gives a sequence's candidates, from its best next tokens."""

    def step(beam):
        found = []
        for tokens, score in beam:
            best = best_of(list(enumerate(next_log_probs(tokens).tolist())), width)
            found += [(tokens, score)] if is_done(tokens, end_id) else extend(tokens, score, best)
        return keep(found, width)

    return searching(step, steps)


def extensions(tokens, score, best):
    return [(tokens + [token], score + p) for token, p in best]


@mistake
def appends_to_a_shared_list(next_log_probs, width, steps, end_id):
    """Your candidates share one list, so each gets the others' tokens too. `append` and `+=` change
    a list: make a new one for each candidate."""

    def extend(tokens, score, best):
        tokens += [token for token, _ in best]
        return [(tokens, score + p) for _, p in best]

    return searching_with(next_log_probs, width, min(steps, 3), end_id, extend)


@mistake
def adds_to_a_shared_score(next_log_probs, width, steps, end_id):
    """A candidate's score includes the tokens of the candidates before it. Do not change the
    sequence's own score while you extend it."""

    def extend(tokens, score, best):
        return [(tokens + [token], score := score + p) for token, p in best]

    return searching_with(next_log_probs, width, steps, end_id, extend)


@mistake
def multiplies_the_logs(next_log_probs, width, steps, end_id):
    """Your scores stay at 0. Check that you add each token's log probability, and do not multiply."""

    def extend(tokens, score, best):
        return [(tokens + [token], score * p) for token, p in best]

    return searching_with(next_log_probs, width, steps, end_id, extend)


@mistake
def keeps_unfinished_sequences(next_log_probs, width, steps, end_id):
    """An unfinished sequence stays in your candidates, and beats its own extensions. Only a
    finished one stays. Start a new list in each step."""

    def extend(tokens, score, best):
        return [(tokens, score)] * bool(tokens) + extensions(tokens, score, best)

    return searching_with(next_log_probs, width, steps, end_id, extend)


@mistake
def sorts_by_the_tokens(next_log_probs, width, steps, end_id):
    """You sort the pairs by their tokens. Give the sort a `key` that picks the score."""
    given = next_log_probs, width, steps, end_id, extensions
    return searching_with(*given, lambda found, width: sorted(found, reverse=True)[:width])


@mistake
def does_not_sort(next_log_probs, width, steps, end_id):
    """You keep the first candidates, and not the best. Sort them all by score, before you cut the
    list. `sorted` returns a new list."""
    given = next_log_probs, width, steps, end_id, extensions
    return searching_with(*given, lambda found, width: found[:width])


@mistake
def never_prunes(next_log_probs, width, steps, end_id):
    """Your beam has more than `width` sequences. Keep only the best after every step."""
    given = next_log_probs, width, min(steps, 3), end_id, extensions
    return searching_with(*given, lambda found, _: best_of(found, None))


@mistake
def narrows_the_beam_to_the_vocabulary(next_log_probs, width, steps, end_id):
    """Your beam never holds more sequences than the vocabulary has tokens. That limit is for one
    sequence's extensions. The beam itself keeps up to `width`."""
    return beam_search(next_log_probs, min(width, len(next_log_probs([]))), steps, end_id)


@mistake
def returns_a_beam_of_one(next_log_probs, width, steps, end_id):
    """You return only the best sequence of the last beam. Return all of them."""
    return beam_search(next_log_probs, width, steps, end_id)[:1]


@mistake
def returns_only_the_tokens(next_log_probs, width, steps, end_id):
    """The sequences are right, but their scores are missing. Return pairs of (tokens, score)."""
    return [tokens for tokens, _ in beam_search(next_log_probs, width, steps, end_id)]


@mistake
def returns_costs(next_log_probs, width, steps, end_id):
    """Your scores have the wrong sign. A sum of log probabilities is negative."""
    return [(t, -s) for t, s in beam_search(next_log_probs, width, steps, end_id)]


@mistake
def returns_only_finished_sequences(next_log_probs, width, steps, end_id):
    """Your result has no unfinished sequence. The last beam may hold both kinds: return it all."""
    beam = beam_search(next_log_probs, width, steps, end_id)
    return [pair for pair in beam if is_done(pair[0], end_id)]


@mistake
def adds_the_probabilities(next_log_probs, width, steps, end_id):
    """You add up probabilities. `next_log_probs` gives logs, and a score is the sum of those."""
    return beam_search(lambda tokens: next_log_probs(tokens).exp(), width, steps, end_id)


@mistake
def repeats_finished_sequences(next_log_probs, width, steps, end_id):
    """A finished sequence is in your beam more than once. Make it a candidate once in each step,
    and not once for each token."""

    def step(beam):
        done = [pair for pair in beam if is_done(pair[0], end_id)]
        return best_of(done * (width - 1) + candidates_of(next_log_probs, beam, end_id), width)

    return searching(step, steps)
