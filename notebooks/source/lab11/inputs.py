"""What several of Lab 11's exercises share."""

from typing import Any

from baselines.draws import Rng
from baselines.tensors import TOLERANCE, in_either_precision
from grader.authoring import Case, case

SMALL_NORM = "a vector has a small norm. A cosine depends only on the directions."
SQUARE = "several axes have the same size, so a wrong axis would give no error."


def tensor_case(story: str, *args: Any, **options: Any) -> Case:
    return case(story, *args, via=in_either_precision, **TOLERANCE | options)


def digits(rng: Rng, *shape: int) -> Any:
    """Nested lists of numbers from 1 to 9, which are short enough to show in a message."""
    return rng.integers(1, 10, shape).tolist()
