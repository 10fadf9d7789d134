from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, TOLERANCE, exact, in_either_precision
from grader.authoring import Case, Code, case, mistake, probes, right

from ..inputs import SMALL_NORM, SQUARE, digits, tensor_case
from ..solutions import dense_search

PARTS = ["scores", "indices"]
NEGATIVE = "some cosines are 0 or negative. They are ranked like any others, and keep their sign."
COPIES = "two passages have the same score. Return both, each with its own index."
SAME = "a passage is equal to a query. It is that query's best match, with a score of 1."
EVERY = "k is the number of passages, so all of them are returned, in order."
BEYOND = "k is more than the number of passages. Return all of them, and nothing else."


def in_any_order(search: Any, *args: Any) -> Any:
    scores, indices = in_either_precision(search, *args)
    return scores, np.sort(np.asarray(indices), axis=-1)


def both_ends(search: Any, *args: Any) -> Any:
    return [np.asarray(part)[:, [0, 1, -1]] for part in in_either_precision(search, *args)]


def small(queries, passages, k, edge=""):
    story = f"For queries = {queries}, passages = {passages} and k = {k}"
    return tensor_case(story, exact(queries), exact(passages), k, parts=PARTS, edge=edge)


def random(rng, queries, passages, dims, k, edge=""):
    """The cosines are drawn until no two are so near that rounding could swap them."""
    while True:
        q, p = digits(rng, queries, dims), digits(rng, passages, dims)
        if -cosines(exact(q), exact(p)).sort(descending=True).values.diff().max() > 1e-3:
            return small(q, p, k, edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    queries, passages = (
        [[2, 1, 0], [0, 1, 3]],
        [[1, 2, 2], [9, 1, 8], [3, 1, 1], [1, 1, 4], [1, 7, 1]],
    )
    yield small(queries, passages, 3)
    yield random(rng, 3, 7, 4, 2)
    yield random(rng, 6, 5, 3, 4)
    yield random(rng, 4, 4, 4, 3, SQUARE)
    yield small(queries, passages, 5, EVERY)
    yield small(queries, passages, 7, BEYOND)
    yield small(queries, passages, 1, SIZE_ONE)
    yield small(queries[:1], passages, 2, SIZE_ONE)
    yield small(queries, passages[:1], 1, SIZE_ONE)
    yield small([[1, 2], [3, -1]], [[-1, -2], [2, -1], [1, 1], [-3, 1]], 3, NEGATIVE)
    yield small([[1, 2], [3, 1]], [[2, 1], [0, 1], [1, 2]], 2, SAME)
    yield small([[0.01, 0.02], [3, 1]], [[2, 1], [0.01, 0.03], [1, 0]], 2, SMALL_NORM)
    yield small([[1e5, 2e5], [3, 1]], [[2, 1], [1e6, 3e6], [1, 0]], 2, "huge")
    queries, passages = [[2, 1], [3, 1]], [[1, 1], [0, 1], [1, 1], [1, 3]]
    story = f"For queries = {queries}, passages = {passages} and k = 2, with the indices sorted"
    tied = exact(queries), exact(passages), 2
    yield case(story, *tied, via=in_any_order, parts=PARTS, edge=COPIES, **TOLERANCE)
    yield case(
        "For 1,200 passages and k = 300, the first two results and the last",
        exact([[-1, 0.1], [1, -0.1]]),
        Code("torch.view_as_real(torch.exp(1j * torch.arange(1, 1201).double() ** 0.5 / 16))"),
        300,
        via=both_ends,
        parts=PARTS,
        edge="long",
        **TOLERANCE,
    )


def cosines(queries, passages):
    return unit(queries) @ unit(passages).T


def unit(x):
    return x / x.norm(dim=-1, keepdim=True)


def top(scores, k, **options):
    return tuple(scores.topk(min(k, scores.shape[1]), **options))


@right
def sorts_everything(queries, passages, k):
    scores = F.cosine_similarity(queries[:, None], passages[None], dim=-1)
    order = scores.argsort(dim=1).flip(1)[:, :k]
    return scores.gather(1, order), order


@right
def divides_afterwards(queries, passages, k):
    norms = torch.outer(queries.norm(dim=1) + 1e-9, passages.norm(dim=1) + 1e-9)
    return torch.topk(torch.einsum("qd,pd->qp", queries, passages) / norms, min(k, len(passages)))


@right
def in_numpy(queries, passages, k):
    scores = cosines(queries.float(), passages.float()).numpy()
    order = np.argsort(-scores, axis=1)[:, :k]
    return np.take_along_axis(scores, order, 1), order


@right
def in_lists(queries, passages, k):
    rows = cosines(queries, passages).tolist()
    orders = [sorted(range(len(row)), key=row.__getitem__, reverse=True)[:k] for row in rows]
    return [[row[i] for i in order] for row, order in zip(rows, orders)], orders


@mistake
def uses_dot_products(queries, passages, k):
    """Your scores are plain dot products. Divide each vector by its norm first, and use the result:
    `F.normalize` returns a new tensor."""
    return top(queries @ passages.T, k)


@mistake
def keeps_the_norms_of_the_queries(queries, passages, k):
    """The order is right, but each score is multiplied by its query's norm. A cosine divides by
    both norms."""
    return top(queries @ unit(passages).T, k)


@mistake
def keeps_the_norms_of_the_passages(queries, passages, k):
    """Each score is multiplied by its passage's norm. A cosine divides by both norms."""
    return top(unit(queries) @ passages.T, k)


@mistake
def normalizes_the_columns(queries, passages, k):
    """You normalize along axis 0, across different texts. Each row needs a norm of 1."""
    return top(F.normalize(queries, dim=0) @ F.normalize(passages, dim=0).T, k)


@mistake
def uses_one_norm_for_the_matrix(queries, passages, k):
    """`.norm()` with no `dim` gives one number for the whole matrix. Each row has its own norm."""
    return top(queries @ passages.T / queries.norm() / passages.norm(), k)


@mistake
def divides_by_squared_norms(queries, passages, k):
    """You divide by the sum of the squares. A norm is the square root of that sum."""
    q, p = (x / x.square().sum(1, keepdim=True) for x in (queries, passages))
    return top(q @ p.T, k)


@mistake
def divides_by_sums(queries, passages, k):
    """You divide each vector by the sum of its items, or of their absolute values. A cosine needs
    the usual norm. In `F.normalize` and `.norm`, a 1 with no name is `p`, and not `dim`."""
    return top(F.normalize(queries, p=1) @ F.normalize(passages, p=1).T, k)


@mistake
def norms_line_up_with_the_columns(queries, passages, k):
    """Your norms have one axis, so they line up with the columns. Each must divide one row: look
    at `keepdim`."""
    return top((queries / queries.norm(dim=1)) @ (passages / passages.norm(dim=1)).T, k)


@mistake
def returns_the_worst(queries, passages, k):
    """These are the least similar passages. Check the direction of your sort or `topk`, and which
    end you keep."""
    return top(cosines(queries, passages), k, largest=False)


@mistake
def puts_the_best_last(queries, passages, k):
    """You have the right passages, but the best is last. It should be first."""
    return [part.flip(1) for part in dense_search(queries, passages, k)]


@mistake
def orders_by_index(queries, passages, k):
    """You have the right passages, in the order of their indices. Put them in order of score."""
    scores, indices = dense_search(queries, passages, k)
    return scores.gather(1, indices.argsort(1)), indices.sort(1).values


@mistake
def returns_them_backwards(queries, passages, k):
    """Both tensors are right, in the wrong order. The scores come first."""
    return dense_search(queries, passages, k)[::-1]


@mistake
def returns_only_the_indices(queries, passages, k):
    """These are the indices alone. Return the scores too."""
    return dense_search(queries, passages, k)[1]


@mistake
def returns_every_score(queries, passages, k):
    """The indices are right, but you return the scores of all the passages. Keep only those that
    belong to the indices."""
    return cosines(queries, passages), dense_search(queries, passages, k)[1]


@mistake
def scores_are_not_sorted(queries, passages, k):
    """The indices are right, but the scores are those of the first k passages. Each score belongs
    to the index at the same place."""
    return cosines(queries, passages)[:, :k], dense_search(queries, passages, k)[1]


@mistake
def asks_for_too_many(queries, passages, k):
    """`topk` fails if k is more than the length of a row. The docstring says what to return."""
    return cosines(queries, passages).topk(k)


@mistake
def limits_k_by_the_queries(queries, passages, k):
    """You return at most as many results as there are queries. The limit is the number of
    passages."""
    return dense_search(queries, passages, min(k, len(queries)))


@mistake
def limits_k_by_the_dimensions(queries, passages, k):
    """You return at most `dims` results. The limit is the number of passages: which axis is it?"""
    return dense_search(queries, passages, min(k, passages.shape[1]))


@mistake
def never_returns_every_passage(queries, passages, k):
    """You return at most one less than the number of passages. A large k gives all of them."""
    return dense_search(queries, passages, min(k, len(passages) - 1))


@mistake
def ignores_k(queries, passages, k):
    """You return every passage, in order. Keep only the first k of each row. If you limit k, check
    `min` against `max`."""
    return dense_search(queries, passages, len(passages))


@mistake
def ranks_the_queries(queries, passages, k):
    """You find the best queries for each passage. The result needs a row for each query."""
    return dense_search(passages, queries, k)


@mistake
def takes_the_top_of_each_column(queries, passages, k):
    """You take the top k along axis 0, across the queries. Each query ranks its own row."""
    return cosines(queries, passages).topk(min(k, len(passages)), dim=0)


@mistake
def ranks_by_the_dot_product(queries, passages, k):
    """Your scores are cosines, but you choose the passages by their dot products. Normalize before
    you take the top k."""
    indices = top(queries @ passages.T, k)[1]
    return cosines(queries, passages).gather(1, indices), indices


@mistake
def returns_distances(queries, passages, k):
    """The passages are right, but your scores are 1 minus the cosine. Return the similarity."""
    return top(1 - cosines(queries, passages), k, largest=False)


@mistake
def returns_negated_scores(queries, passages, k):
    """The passages are right, but the scores have the wrong sign. If you negate them to sort,
    negate them again."""
    return top(-cosines(queries, passages), k, largest=False)


@mistake
def uses_euclidean_distance(queries, passages, k):
    """You rank by the distance between the vectors. The docstring asks for cosine similarity."""
    return top(-torch.cdist(queries, passages), k)


@mistake
def applies_a_softmax(queries, passages, k):
    """Your scores have been through a softmax. Return the cosines themselves."""
    return top(cosines(queries, passages).softmax(1), k)


@mistake
def drops_the_sign(queries, passages, k):
    """You use the size of each cosine, without its sign. An opposite vector is the worst match."""
    return top(cosines(queries, passages).abs(), k)


@mistake
def clamps_at_zero(queries, passages, k):
    """Your negative cosines have become 0. Keep them as they are."""
    scores, indices = dense_search(queries, passages, k)
    return scores.clamp(min=0), indices


@mistake
def counts_from_one(queries, passages, k):
    """Each index is too high by 1. The first row of `passages` is 0."""
    scores, indices = dense_search(queries, passages, k)
    return scores, indices + 1


@mistake
def skips_the_best(queries, passages, k):
    """You leave out the best passage. Your results must start at rank 1."""
    return [part[:, 1:] for part in dense_search(queries, passages, k + 1)]


@mistake
def squeezes(queries, passages, k):
    """An axis of size 1 is missing. Both results always have two axes."""
    return [part.squeeze() for part in dense_search(queries, passages, k)]


@mistake
def finds_indices_by_their_scores(queries, passages, k):
    """Two equal scores get the same index. A search for a score, as with `.index`, finds the same
    passage each time. Sort the indices."""
    scores, rows = dense_search(queries, passages, k)[0], cosines(queries, passages)
    return scores, (rows[:, None] - scores[..., None]).abs().argmin(-1)


@mistake
def compares_row_with_row(queries, passages, k):
    """You compare query i only with passage i, as `F.cosine_similarity` does on two matrices.
    Every query must meet every passage."""
    return F.cosine_similarity(queries, passages).topk(min(k, len(passages)))


@mistake
def normalizes_in_place(queries, passages, k):
    """You change the caller's vectors, as `/=` or `.div_` does. Make new tensors."""
    queries /= queries.norm(dim=1, keepdim=True)
    passages /= passages.norm(dim=1, keepdim=True)
    return top(queries @ passages.T, k)


@mistake
def normalizes_the_scores(queries, passages, k):
    """You normalize the rows of the dot products. Normalize the vectors, before the product."""
    return top(F.normalize(queries @ passages.T), k)


@mistake
def normalizes_the_columns_of_the_passages(queries, passages, k):
    """You normalize the passages along the wrong axis. Each passage needs a norm of 1, so
    normalize before you transpose."""
    return top(unit(queries) @ unit(passages.T), k)


@mistake
def slices_the_rows(queries, passages, k):
    """You cut the rows, which are queries, as `[:k]` does. Keep the first k columns of every
    row."""
    return [part[:k] for part in dense_search(queries, passages, len(passages))]


@mistake
def returns_only_the_scores(queries, passages, k):
    """These are the scores alone. Return the indices too."""
    return dense_search(queries, passages, k)[0]


@mistake
def divides_by_the_sum_of_the_norms(queries, passages, k):
    """You divide by the sum of the two norms. A cosine divides by their product."""
    return top(queries @ passages.T / (queries.norm(dim=1)[:, None] + passages.norm(dim=1)), k)


@mistake
def multiplies_by_one_norm(queries, passages, k):
    """You divide by the query's norm, but multiply by the passage's. Check the brackets of your
    divisor."""
    return top(unit(queries) @ passages.T * passages.norm(dim=1), k)


@mistake
def does_not_sort(queries, passages, k):
    """You return the first k passages, as they came. Choose the k with the highest scores."""
    scores = cosines(queries, passages)[:, :k]
    return scores, torch.arange(scores.shape[1]).expand_as(scores)


@mistake
def returns_the_vectors(queries, passages, k):
    """Your second result holds the passages' vectors. It should hold their row numbers."""
    scores, indices = dense_search(queries, passages, k)
    return scores, passages[indices]


@mistake
def answers_only_the_first_query(queries, passages, k):
    """You return the results of the first query alone. Each query needs a row."""
    return [part[0] for part in dense_search(queries, passages, k)]


@mistake
def never_divides_by_less_than_one(queries, passages, k):
    """You never divide by less than 1, so a short vector stays short. Every vector needs a norm of
    1."""
    q, p = (x / x.norm(dim=1, keepdim=True).clamp(min=1) for x in (queries, passages))
    return top(q @ p.T, k)
