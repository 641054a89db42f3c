"""Figures for the chapter on nearest neighbours."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

from .curves import show_curves
from .labels import legend_above, log_ticks
from .style import PALETTE, WIDTH

Array = NDArray[Any]

_COLOURS = list(PALETTE.values())
_MARKERS = "os^D"


def regions(
    X: Array, y: Array, names: Sequence[str], grid: Array, maps: Mapping[str, Array]
) -> None:
    """Labelled points over the class that is predicted at each point of an (H, W, 2) grid."""
    _, panels = plt.subplots(1, len(maps), figsize=(WIDTH, 3.3), sharex=True, sharey=True)
    shades = ListedColormap(_COLOURS[: len(names)])
    extent = (grid[0, 0, 0], grid[0, -1, 0], grid[0, 0, 1], grid[-1, 0, 1])
    for axes, (title, predicted) in zip(panels, maps.items(), strict=True):
        axes.imshow(
            predicted.reshape(grid.shape[:2]),
            cmap=shades,
            vmin=0,
            vmax=len(names) - 1,
            alpha=0.25,
            origin="lower",
            extent=extent,
            aspect="auto",
            interpolation="nearest",
        )
        for label, name in enumerate(names):
            axes.scatter(*X[y == label].T, s=11, marker=_MARKERS[label], linewidths=0, label=name)
        axes.set(title=title, xlabel="first principal component")
    panels[0].set_ylabel("second principal component")
    legend_above(panels[0], markerscale=1.8)
    plt.show()


def accuracy_curves(x: Sequence[int], curves: Mapping[str, Sequence[float]], xlabel: str) -> None:
    """Named accuracies against a setting, on a logarithmic axis."""
    percent = {name: 100 * np.array(accuracies) for name, accuracies in curves.items()}
    show_curves(x, percent, marked=True, xscale="log", xlabel=xlabel, ylabel="accuracy (%)")


def fold_accuracies(ks: Sequence[int], accuracies: Array) -> None:
    """Each fold's accuracy against k, with their mean."""
    _, axes = plt.subplots()
    lines = axes.plot(ks, 100 * accuracies, color=PALETTE["sky"], linewidth=0.9, marker=".")
    lines[0].set_label("one fold")
    axes.plot(ks, 100 * accuracies.mean(axis=1), color="black", marker="o", label="mean")
    axes.set(xlabel="number of neighbours, $k$", ylabel="accuracy (%)")
    log_ticks(axes, ks)
    axes.legend()
    plt.show()


def confusion(counts: Array, names: Sequence[str]) -> None:
    """A confusion matrix, with every count above zero written in its cell."""
    _, axes = plt.subplots(figsize=(6.2, 5.4))
    shades = np.sqrt(counts / counts.max())  # the root keeps small counts visible
    axes.imshow(shades, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts).tolist():
        colour = "white" if shades[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted class", ylabel="true class")
    plt.show()


def nearness(dimensions: Sequence[int], uniform: Array, others: Mapping[str, Array]) -> None:
    """Nearness ratios of uniform points by dimension, and of other data at the last dimension."""
    _, axes = plt.subplots()
    low, middle, high = np.percentile(uniform, [10, 50, 90], axis=1)
    axes.fill_between(dimensions, low, high, alpha=0.2, linewidth=0)
    axes.plot(dimensions, middle, marker="o", label="uniform in a cube")
    for index, (name, ratios) in enumerate(others.items(), 1):
        low, middle, high = np.percentile(ratios, [10, 50, 90])
        spread = [[middle - low], [high - middle]]
        axes.errorbar(dimensions[-1], middle, spread, fmt=_MARKERS[index], capsize=3, label=name)
    axes.set(xlabel="number of features, $D$", ylabel="nearness ratio", ylim=(0, 1))
    log_ticks(axes, dimensions)
    axes.legend(loc="upper left")
    plt.show()
