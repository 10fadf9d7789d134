"""Lab 11's answers. A student's stub is each one without its solution."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor


def mean_pool(hidden: Tensor, mask: Tensor) -> Tensor:
    """Return a tensor with a row for each text: the mean of the vectors of its real tokens.

    hidden   (batch, length, dims)   a vector for each position
    mask     (batch, length)         integers: 1 for a real token, and 0 for padding
    result   (batch, dims)

    Each text has at least one real token. Padding may be at any position, and its vectors may
    hold any finite numbers. Do not scale the result to norm 1. Gradients must flow to `hidden`.

    >>> mean_pool(torch.tensor([[[1.0, 2.0], [3.0, 6.0], [9.0, 9.0]]]), torch.tensor([[1, 1, 0]]))
    tensor([[2., 4.]])
    """
    # TODO: add up the real tokens' vectors, and divide by their number.
    ### BEGIN SOLUTION
    real = mask[:, :, None]
    return (hidden * real).sum(dim=1) / real.sum(dim=1)
    ### END SOLUTION


def dense_search(queries: Tensor, passages: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Return (scores, indices) of each query's k most similar passages, the best first.

    queries    (number of queries, dims)     scores    (number of queries, k)
    passages   (number of passages, dims)    indices   (number of queries, k)

    A score is a cosine similarity, and an index is a row of `passages`. k >= 1. If k is more
    than the number of passages, return all of them. Passages with equal scores may come in
    any order. Vectors may have any norm from 0.01 up. (You may add 1e-9 to a norm.)

    >>> dense_search(torch.tensor([[2.0, 0.0]]), torch.tensor([[0.0, 1], [3, 4], [1, 0]]), 2)
    (tensor([[1.0000, 0.6000]]), tensor([[2, 1]]))
    """
    # TODO: the cosine similarity of every query with every passage, and then the top k.
    ### BEGIN SOLUTION
    queries, passages = F.normalize(queries), F.normalize(passages)  # each row
    scores, indices = (queries @ passages.T).topk(min(k, len(passages)))
    return scores, indices
    ### END SOLUTION


def contrastive_loss(queries: Tensor, passages: Tensor, temperature: float) -> Tensor:
    """Return the mean loss over the queries, as a tensor with one number and no axes.

    `queries` has shape (batch, dims). `passages` has shape (batch + extra, dims), with
    extra >= 0. Row i of `passages` is the positive of query i. All its other rows are negatives
    for that query, including the extra rows at the end.

    A logit is a cosine similarity divided by `temperature`, which may be as low as 0.001.
    A query's loss is the cross-entropy of choosing its positive from all the passages.
    Vectors may have any norm from 0.01 up. (You may add 1e-9 to a norm.)
    Gradients must flow to `queries` and to `passages`.

    >>> queries, passages = torch.tensor([[2.0, 0.0]]), torch.tensor([[3.0, 4.0], [0.0, 1.0]])
    >>> contrastive_loss(queries, passages, temperature=0.5)  # the logits are 1.2 and 0
    tensor(0.2633)
    """
    # TODO: the logits, the right column for each row, and the cross-entropy.
    ### BEGIN SOLUTION
    similarities = F.normalize(queries) @ F.normalize(passages).T
    return F.cross_entropy(similarities / temperature, torch.arange(len(queries)))
    ### END SOLUTION


def fuse_scores(dense: np.ndarray, sparse: np.ndarray, weight: float) -> np.ndarray:
    """Return `weight` times the rescaled `dense`, plus (1 - weight) times the rescaled `sparse`.

    Both are NumPy arrays of floats, with a row for each query and a column for each passage.
    The result has the same shape. 0 <= weight <= 1. Rescale each row of each array by itself,
    so that its lowest score becomes 0 and its highest becomes 1. If a row's scores are all
    equal, they all become 0. Otherwise, its highest and lowest differ by at least 0.01.
    (You may add 1e-9 to a denominator.)

    >>> fuse_scores(np.array([[0.2, 0.6, 0.2]]), np.array([[30.0, 10.0, 20.0]]), 0.75)
    array([[0.25 , 0.75 , 0.125]])
    """

    # TODO: rescale the rows of both arrays, and take the weighted sum.
    ### BEGIN SOLUTION
    def rescaled(scores: np.ndarray) -> np.ndarray:
        above_lowest = scores - scores.min(axis=1, keepdims=True)
        spread = above_lowest.max(axis=1, keepdims=True)
        return above_lowest / np.where(spread > 0, spread, 1)

    return weight * rescaled(dense) + (1 - weight) * rescaled(sparse)
    ### END SOLUTION


def rerank(
    query: str,
    ranking: list[int],
    texts: list[str],
    score_pairs: Callable[[list[tuple[str, str]]], list[float]],
    depth: int,
) -> list[int]:
    """Return a new list with all the items of `ranking`, and its first `depth` in a new order.

    `ranking` holds one or more different indices into `texts`, the best first.
    `score_pairs` takes a list of (query, text) pairs, and returns a list with a score for each.
    It is slow, so score only the first `depth` passages, and each of them only once.

    Sort those passages from the highest score to the lowest. Equal scores keep their order
    from `ranking`. The other passages follow, in their old order. depth >= 1, and it may be
    more than the length of `ranking`.

    >>> longer_is_better = lambda pairs: [len(text) for query, text in pairs]
    >>> rerank("q", [2, 0, 1], ["bb", "ccc", "a"], longer_is_better, depth=2)
    [0, 2, 1]
    """
    # TODO: score the top of the ranking, sort it, and add the rest.
    ### BEGIN SOLUTION
    top = ranking[:depth]
    scores = score_pairs([(query, texts[i]) for i in top])
    order = sorted(range(len(top)), key=lambda place: -scores[place])
    return [top[place] for place in order] + ranking[depth:]
    ### END SOLUTION


def pack_context(passages: list[str], budget: int, count_tokens: Callable[[str], int]) -> str:
    r"""Return the passages that fit, in their order, with "\n\n" between each two.

    Go through `passages` in order, from the best. Take a passage if the whole context, with
    that passage added, has count_tokens(context) <= budget. Otherwise skip it, and go on to the
    next. Also skip a passage that is equal to one that you have taken. Never cut or change a
    passage. No passage is empty. If you take none, return "".

    Count the joined text: its count need not be the sum of the counts of its parts.

    >>> pack_context(["red", "yellow", "red", "tan"], budget=9, count_tokens=len)
    'red\n\ntan'
    """
    # TODO: try each passage in turn, and keep those that fit.
    ### BEGIN SOLUTION
    taken: list[str] = []
    for passage in passages:
        if passage not in taken and count_tokens("\n\n".join([*taken, passage])) <= budget:
            taken.append(passage)
    return "\n\n".join(taken)
    ### END SOLUTION


def reciprocal_rank_fusion(rankings: list[list[int]], offset: float) -> dict[int, float]:
    """Return a dict from each passage that is in any of the rankings to its fused score.

    There is at least one ranking. Each lists different passages, the best first. Rankings may
    differ in length, and may be empty. A passage gets 1 / (offset + rank) from each ranking
    that has it, and nothing from the others. Ranks start at 1. offset >= 0, and it need not be a
    whole number. The order of the keys does not matter.

    >>> reciprocal_rank_fusion([[7, 4], [4]], offset=0)
    {7: 1.0, 4: 1.5}
    """
    # TODO: add up what each ranking gives to each passage.
    ### BEGIN SOLUTION
    fused: dict[int, float] = {}
    for ranking in rankings:
        for rank, passage in enumerate(ranking, 1):
            fused[passage] = fused.get(passage, 0) + 1 / (offset + rank)
    return fused
    ### END SOLUTION
