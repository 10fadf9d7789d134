"""One look for every plot in the series."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

# Okabe and Ito's palette, which survives colour blindness.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"]


def new_plot(title: str, x: str, y: str, size: tuple[float, float] = (7.0, 3.8)) -> Axes:
    """Labelled axes on white, so that they read in a dark theme too."""
    _, ax = plt.subplots(figsize=size, facecolor="white", layout="constrained")
    ax.set_prop_cycle(color=COLOURS)
    ax.set(xlabel=x, ylabel=y)
    ax.set_title(title, loc="left", fontsize=11, fontweight="bold", wrap=True, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def plot_intervals(
    title: str,
    x: str,
    y: str,
    intervals: Mapping[str, Sequence[float]],
    line: float = 0,
    line_label: str = "",
) -> None:
    """A row for each (mean, low, high), from the top down, and a vertical line to compare with."""
    ax = new_plot(title, x, y, (7.5, 1.6 + 0.35 * len(intervals)))
    means, lows, highs = np.array(list(intervals.values())).T
    lengths = np.abs([means - lows, highs - means])  # rounding can put an end just past its mean
    ax.errorbar(means, list(intervals), xerr=lengths, fmt="o", capsize=4)
    ax.axvline(line, color="black", linestyle=":", label=line_label)
    ax.set_ylim(len(intervals) - 0.5, -0.5)
    if line_label:
        ax.legend(loc="upper right")
    plt.show()
