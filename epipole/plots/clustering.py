"""Figures for the chapter on clustering."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .style import BRIGHT, PALETTE, WIDTH

Array = NDArray[Any]

_MARKERS = "os^Dv"


def _centres(axes: Axes, centres: Array) -> None:
    x, y = centres.T
    axes.scatter(x, y, s=70, marker="X", color="black", edgecolors="white", zorder=4)


def clusters(
    X: Array,
    results: Mapping[str, tuple[Array, Array]],
    names: Sequence[str] = ("feature 1", "feature 2"),
) -> None:
    """Points in the plane, once for each named pair of centres and labels."""
    height = min(3.6, 0.6 + WIDTH / len(results))
    _, panels = plt.subplots(1, len(results), figsize=(WIDTH, height), sharex=True, sharey=True)
    for axes, (title, (centres, labels)) in zip(panels, results.items(), strict=True):
        for label in range(len(centres)):
            colour, marker = BRIGHT[label % len(BRIGHT)], _MARKERS[label % len(_MARKERS)]
            axes.scatter(*X[labels == label].T, s=8, color=colour, marker=marker, linewidths=0)
        _centres(axes, centres)
        axes.set(title=title, xlabel=names[0], aspect="equal")
        axes.locator_params(axis="x", nbins=4)
    panels[0].set_ylabel(names[1])
    plt.show()


def final_inertias(runs: Mapping[str, Sequence[float]]) -> None:
    """The final inertias of each way of starting, sorted from best to worst."""
    _, axes = plt.subplots(figsize=(WIDTH, 2.8))
    for (name, inertias), style in zip(runs.items(), ["--", "-"], strict=True):
        ranks = np.arange(1, len(inertias) + 1)
        axes.step(ranks, np.sort(inertias), style, where="mid", label=name)
    axes.set(xlabel="runs, from best to worst", ylabel="final inertia", ylim=(0, None))
    axes.legend(loc="upper left")
    plt.show()


def palettes(results: Mapping[str, tuple[Array, Array]]) -> None:
    """Quantised images, each above its palette, in which a colour's width is its share."""
    _, grid = plt.subplots(2, len(results), figsize=(WIDTH, 2.4), height_ratios=[8, 1])
    for (top, bottom), (title, (indices, palette)) in zip(grid.T, results.items(), strict=True):
        top.imshow(palette[indices])
        top.set_title(title)
        colours = palette[indices.ravel()]
        strip = colours[np.argsort(colours.sum(axis=1))]
        bottom.imshow(strip[None, ::50], aspect="auto", interpolation="nearest")
        top.set_axis_off()
        bottom.set_axis_off()
    plt.show()


def densities(values: Array, at: Array, curves: Mapping[str, Array], xlabel: str) -> None:
    """Named estimates of a density, each over a histogram of the values."""
    _, panels = plt.subplots(1, len(curves), figsize=(WIDTH, 2.6), sharey=True)
    for axes, (title, density) in zip(panels, curves.items(), strict=True):
        axes.hist(values, bins=25, density=True, color="0.85")
        axes.plot(at, density)
        axes.set(title=title, xlabel=xlabel)
    panels[0].set_ylabel("density")
    plt.show()


def climbs(X: Array, grid: Array, density: Array, paths: Array) -> None:
    """Paths, (steps, M, 2), over the samples and the contours of a density on an (H, W, 2) grid."""
    _, axes = plt.subplots(figsize=(WIDTH, 4.4))
    heights = density.reshape(grid.shape[:2])
    axes.contour(grid[..., 0], grid[..., 1], heights, levels=10, colors="0.6", linewidths=0.7)
    axes.scatter(X[:, 0], X[:, 1], s=5, color=PALETTE["sky"], linewidths=0)
    axes.plot(paths[..., 0], paths[..., 1], color=PALETTE["red"], marker=".", markersize=4)
    axes.scatter(*paths[0].T, facecolors="white", edgecolors=PALETTE["red"], zorder=3)
    _centres(axes, paths[-1])
    axes.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
    plt.show()
