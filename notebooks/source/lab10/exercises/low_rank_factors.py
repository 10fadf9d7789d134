from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from baselines.draws import Rng
from baselines.tensors import SIZE_ONE, drawn, exact
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import low_rank_factors

PARTS = "the shapes of A and B", "B @ A"
FULL = "the rank is the largest possible, so the product is the matrix itself."
LOWER = "the matrix has a lower rank than is asked for. A and B keep their shapes."


def product_of_factors(answer: Any, update: Tensor, rank: int) -> Any:
    pair = answer(update, rank)
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        return "the result is not a pair", None
    A, B = (torch.as_tensor(factor).double() for factor in pair)
    fits = (A.shape, B.shape) == ((rank, update.shape[1]), (len(update), rank))
    shapes = f"{tuple(A.shape)} and {tuple(B.shape)}"
    return shapes, B @ A if fits else None


@probes(seconds=10)
def cases(rng: Rng) -> Iterator[Case]:
    def given(update: Tensor, rank: int, edge: str = "", size: float = 1) -> Case:
        what = (
            update.tolist() if update.numel() <= 6 else f"a matrix of shape {tuple(update.shape)}"
        )
        story = f"For {what}{f' times {size:g}' * (size != 1)} and rank {rank}"
        options = {"edge": edge, "rtol": 1e-4, "atol": 1e-4 * size}
        return case(story, size * update, rank, via=product_of_factors, parts=PARTS, **options)

    def with_gaps(rows: int, columns: int) -> Tensor:
        """Its singular values are far apart, so that float32 finds the same directions."""
        count = min(rows, columns)
        U, V = (np.linalg.qr(rng.normal(size=(size, count)))[0] for size in (rows, columns))
        return exact((U * (2 * np.arange(count, 0, -1) + 1) @ V.T).round(1).tolist())

    yield given(exact([[3, 1, 0], [1, 2, -2]]), 1)
    yield given(with_gaps(5, 4), 2)
    yield given(with_gaps(4, 6), 3)
    yield given(with_gaps(4, 4), 2)
    yield given(with_gaps(4, 3), 3, FULL)
    yield given(exact([[1, 0], [0, -3]]), 1, "the item that is furthest from 0 is negative.")
    yield given(exact([[1, 2, 3], [0, 0, 0]]), 2, LOWER)
    yield given(
        exact([[0, 0], [0, 0]]), 1, "the matrix is all zeros, and so are its singular values."
    )
    yield given(drawn(rng, 1, 3), 1, SIZE_ONE)
    yield given(drawn(rng, 3, 1), 1, SIZE_ONE)
    yield given(with_gaps(3, 4), 2, "tiny", size=1e-6)
    yield given(with_gaps(3, 4), 2, "huge", size=1e6)


def svd_of(update):
    return torch.linalg.svd(update, full_matrices=False)


@right
def shares_out_the_singular_values(update, rank):
    U, S, Vh = svd_of(update)
    root = torch.diag(S[:rank].sqrt())
    return root @ Vh[:rank], U[:, :rank] @ root


@right
def projects_the_matrix(update, rank):
    B = svd_of(update.float()).U[:, :rank]
    return [B.T @ update.float(), B]


@right
def uses_eigenvectors(update, rank):
    V = torch.linalg.eigh(update.T @ update).eigenvectors[:, -rank:]
    return V.T, update @ V


@right
def uses_numpy(update, rank):
    U, S, Vh = np.linalg.svd(update.numpy())
    return S[:rank, None] * Vh[:rank], U[:, :rank]


@mistake
def swaps_the_results(update, rank):
    """B comes first. Return A first: it is the one with a column for each input."""
    return low_rank_factors(update, rank)[::-1]


@mistake
def returns_the_product(update, rank):
    """Return the two factors, as a pair (A, B), and nothing else."""
    A, B = low_rank_factors(update, rank)
    return B @ A


@mistake
def drops_the_singular_values(update, rank):
    """The singular values are unused. The product needs each of them once."""
    U, _, Vh = svd_of(update)
    return Vh[:rank], U[:, :rank]


@mistake
def uses_the_singular_values_twice(update, rank):
    """The product has the squares of the singular values. Put them in one factor, or their square
    roots in both."""
    U, S, Vh = svd_of(update)
    return S[:rank, None] * Vh[:rank], U[:, :rank] * S[:rank]


@mistake
def uses_one_square_root(update, rank):
    """The product has the square roots of the singular values. If one factor has the roots, the
    other needs them too."""
    U, S, Vh = svd_of(update)
    return Vh[:rank], U[:, :rank] * S[:rank].sqrt()


@mistake
def uses_only_the_largest_value(update, rank):
    """Every direction is scaled by the largest singular value. Each has its own."""
    U, S, Vh = svd_of(update)
    return Vh[:rank], U[:, :rank] * S[0]


@mistake
def keeps_the_smallest(update, rank):
    """You keep the smallest singular values. The SVD puts the largest first, but `eigh` and
    `argsort` put them last."""
    U, S, Vh = svd_of(update)
    return Vh[-rank:], U[:, -rank:] * S[-rank:]


@mistake
def keeps_every_direction(update, rank):
    """You keep every direction. Keep only `rank` of them: the others must be cut off, and not only
    set to 0."""
    return low_rank_factors(update, min(update.shape))


@mistake
def keeps_one_too_many(update, rank):
    """You keep one direction too many. A slice `:rank` has `rank` items."""
    return low_rank_factors(update, rank + 1)


@mistake
def transposes_a(update, rank):
    """A is transposed. It has a row for each direction. `torch.linalg.svd` gives the directions as
    the rows of its third result, and the older `torch.svd` as the columns."""
    A, B = low_rank_factors(update, rank)
    return A.T, B


@mistake
def takes_columns_of_vh(update, rank):
    """Your A has the wrong numbers. `torch.linalg.svd` has already transposed its third result, so
    the directions are its rows."""
    U, S, Vh = torch.linalg.svd(update)
    return Vh[:, :rank].T, U[:, :rank] * S[:rank]


@mistake
def takes_rows_of_u(update, rank):
    """B has the wrong shape. It needs a row for each output, and a column for each direction. The
    directions are the columns of U."""
    U, S, Vh = svd_of(update)
    return S[:rank, None] * Vh[:rank], U[:rank]


@mistake
def scales_along_the_wrong_axis(update, rank):
    """The singular values do not line up with the directions. A 1-D tensor multiplies the columns
    of a matrix, and in A the directions are rows. Check too that you keep only `rank` of the
    values."""
    U, S, Vh = svd_of(update)
    return S[:rank] * Vh[:rank], U[:, :rank]


@mistake
def centres_the_matrix(update, rank):
    """You subtract the mean of each column, as PCA does. Use the matrix as it is."""
    return low_rank_factors(update - update.mean(0), rank)


@mistake
def keeps_the_first_rows(update, rank):
    """You keep the first rows of the matrix. The best directions are mixtures of rows, which the
    SVD finds."""
    return update[:rank], torch.eye(len(update))[:, :rank]


@mistake
def takes_rows_of_v(update, rank):
    """Your A does not hold the right directions. The older `torch.svd` gives them as the COLUMNS of
    its third result, and `torch.linalg.svd` as the rows."""
    U, S, V = torch.svd(update)
    return V[:rank], U[:, :rank] * S[:rank]


@mistake
def takes_directions_from_rows_of_u(update, rank):
    """Your B has the wrong numbers. The directions are the columns of U, and not its rows."""
    U, S, Vh = torch.linalg.svd(update)
    return Vh[:rank], U[:rank].T * S[:rank]


@mistake
def divides_by_the_singular_values(update, rank):
    """You divide by the singular values. The product needs to be multiplied by them."""
    U, S, Vh = svd_of(update)
    return Vh[:rank], U[:, :rank] / S[:rank]


@mistake
def transposes_both(update, rank):
    """A and B are both transposed. A needs a row for each direction, and B a column for each."""
    return tuple(factor.T for factor in low_rank_factors(update, rank))


@mistake
def b_has_one_axis(update, rank):
    """B has only one axis. `@` with a 1-D tensor adds up the columns, and a single index drops an
    axis. B needs a column for each direction."""
    U, S, Vh = torch.linalg.svd(update)
    return Vh[:rank], U[:, :rank] @ S[:rank]


@mistake
def keeps_every_singular_value(update, rank):
    """B has too many columns. Keep only `rank` columns of U, and only `rank` singular values."""
    U, S, Vh = torch.linalg.svd(update)
    return Vh[:rank], U[:, :rank] * S


@mistake
def a_has_columns_of_vh(update, rank):
    """A has a column for each direction, and it needs a row for each. `torch.linalg.svd` gives the
    directions as the rows of its third result."""
    U, S, Vh = torch.linalg.svd(update)
    return Vh[:, :rank], U[:, :rank] * S[:rank]
