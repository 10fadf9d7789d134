"""Lab 11's plots and tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from baselines.plots import new_plot

from .measures import quality_of


def plot_curves(
    title: str, x: str, y: str, ticks: Sequence[Any], curves: Mapping[str, Sequence[float]]
) -> None:
    """A line for each name, over evenly spaced ticks."""
    ax = new_plot(title, x, y, (7, 3.2))
    for (name, values), style in zip(curves.items(), ["o--", "s-", "^:"], strict=False):
        ax.plot(values, style, label=name)
    ax.set_xticks(range(len(ticks)), list(map(str, ticks)))
    ax.legend()
    plt.show()


def show_table(rows: Mapping[str, Sequence[float]], columns: list[str]) -> None:
    display(pd.DataFrame(list(rows.values()), list(rows), columns).round(3))


def show_quality(ranks: Mapping[str, np.ndarray]) -> None:
    rows = {engine: quality_of(found) for engine, found in ranks.items()}
    show_table(rows, ["relevant passage first", "MRR", "nDCG@10"])
