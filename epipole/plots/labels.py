"""Legends and ticks that many figures share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes


def legend_above(axes: Axes, **options: Any) -> None:
    """One legend for a whole figure, in a row above it, from the labels of one of its panels."""
    handles, labels = axes.get_legend_handles_labels()
    axes.figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), **options)


def log_ticks(axes: Axes, values: Sequence[float]) -> None:
    """Make the x axis logarithmic, with a tick at each of `values` and nowhere else."""
    axes.set_xscale("log")
    axes.set_xticks(values, [f"{value:g}" for value in values])
    axes.set_xticks([], minor=True)
