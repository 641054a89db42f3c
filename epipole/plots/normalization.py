"""Figures for the chapter on normalisation."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from numpy.typing import NDArray

from .labels import legend_above
from .style import PALETTE, WIDTH

Array = NDArray[Any]

_MARKERS = "os^"


def neighbours(X: Array, y: Array, query: Array, chosen: Mapping[str, Array]) -> None:
    """Wines by proline and flavanoids, with one panel for each set of `chosen` rows."""
    _, panels = plt.subplots(1, len(chosen), figsize=(WIDTH, 3.3), sharex=True, sharey=True)
    for axes, (title, rows) in zip(panels, chosen.items(), strict=True):
        is_chosen = np.isin(np.arange(len(X)), rows)
        for label, (marker, colour) in enumerate(zip(_MARKERS, PALETTE.values(), strict=False)):
            style: dict[str, Any] = {"marker": marker, "color": colour}
            axes.scatter(*X[y == label].T, s=12, alpha=0.25, linewidths=0, **style)
            near = X[is_chosen & (y == label)]
            axes.scatter(*near.T, s=22, linewidths=0, label=f"cultivar {label}", **style)
        axes.scatter(*query, marker="*", s=130, c="black", edgecolors="white", label="new wine")
        axes.set(title=title, xlabel="proline, as recorded")
    panels[0].set_ylabel("flavanoids")
    legend_above(panels[0])
    plt.show()


def descent(paths: Sequence[Array], curvatures: Sequence[Array]) -> None:
    """(steps, 2) paths on the contours of bowls with two curvatures each."""
    _, panels = plt.subplots(1, len(paths), figsize=(WIDTH, 2.7), sharey=True)
    first, second = np.meshgrid(np.linspace(-5, 5, 200), np.linspace(-2.6, 2.6, 200))
    for axes, path, curvature in zip(panels, paths, curvatures, strict=True):
        height = np.sqrt(curvature[0] * first**2 + curvature[1] * second**2)
        axes.contour(first, second, height, levels=np.arange(1, 12), colors="0.8", linewidths=0.8)
        axes.plot(*path.T, "o-", markersize=3.5, color=PALETTE["red"])
        axes.plot(0, 0, "k+", markersize=11)
        title = rf"$\kappa$ = {curvature.max() / curvature.min():g}"
        axes.set(title=title, xlabel="error in weight 1", aspect="equal")
    panels[0].set_ylabel("error in weight 2")
    plt.show()


def scaled_values(panels: Mapping[str, Mapping[str, Array]]) -> None:
    """One feature's values as a row of ticks for each scaler, in titled panels."""
    _, grid = plt.subplots(1, len(panels), figsize=(WIDTH, 2.5), sharex=True, sharey=True)
    for axes, (title, rows) in zip(grid, panels.items(), strict=True):
        axes.axvline(0, color="0.85", linewidth=1, zorder=0)
        axes.eventplot(list(rows.values()), linelengths=0.55, linewidths=0.8, alpha=0.6)
        axes.set_yticks(range(len(rows)), list(rows))
        axes.set(title=title, xlabel="scaled value", ylim=(len(rows) - 0.5, -0.5))
    plt.show()


def rare_pixel(std: Array, image: Array, scores: Array) -> None:
    """A grey std image on a log scale, a test image, and its z-scores. Each is (H, W)."""
    figure, panels = plt.subplots(1, 3, figsize=(WIDTH, 2.5), sharey=True)
    drawn = {
        "std image": panels[0].imshow(std, cmap="viridis", norm=LogNorm()),
        "a test image": panels[1].imshow(image, vmin=0, vmax=255),
        "its z-scores": panels[2].imshow(scores, cmap="viridis"),
    }
    row, col = np.unravel_index(scores.argmax(), scores.shape)
    for axes, (title, picture) in zip(panels, drawn.items(), strict=True):
        figure.colorbar(picture, ax=axes, shrink=0.85)
        axes.scatter(col, row, s=190, fc="none", ec=PALETTE["red"], lw=1.6, clip_on=False, zorder=3)
        axes.set(title=title, xlabel="column")
    panels[0].set_ylabel("row")
    plt.show()


def rate_sweeps(rates: Array, panels: Mapping[str, Mapping[str, Sequence[float]]]) -> None:
    """Two-class training losses against the learning rate. Those above 0.8 are drawn at 0.8."""
    _, grid = plt.subplots(1, len(panels), figsize=(WIDTH, 3.3), sharey=True)
    for axes, (title, curves) in zip(grid, panels.items(), strict=True):
        for marker, (label, losses) in zip(_MARKERS, curves.items(), strict=True):
            axes.semilogx(rates, np.fmin(losses, 0.8), marker=marker, fillstyle="none", label=label)
        axes.axhline(np.log(2), color="0.5", linestyle=":", label="guessing")
        axes.set(title=title, xlabel="learning rate")
    ticks = [0.2, 0.4, 0.6, 0.8]
    grid[0].set_yticks(ticks, [*map(str, ticks[:-1]), "≥ 0.8"])
    grid[0].set_ylabel("training loss")
    legend_above(grid[0])
    plt.show()


def scaler_results(results: Mapping[str, Array]) -> None:
    """For each scaler, (splits, 3): two classifiers' accuracies and an iteration count."""
    _, panels = plt.subplots(1, 3, figsize=(WIDTH, 2.7), sharey=True)
    for column, axes in enumerate(panels):
        _dots(axes, {name: values[:, column] for name, values in results.items()})
    panels[0].set(title="nearest neighbours", xlabel="validation accuracy")
    panels[1].set(title="logistic regression", xlabel="validation accuracy")
    panels[1].sharex(panels[0])
    panels[2].set(title="logistic regression", xlabel="iterations to converge", xscale="log")
    plt.show()


def accuracies(results: Mapping[str, Sequence[float]]) -> None:
    """The accuracy of each named procedure on every split."""
    _, axes = plt.subplots(figsize=(WIDTH, 2.9))
    _dots(axes, results)
    axes.set(xlabel="validation accuracy", xlim=(0.1, 1.02))
    plt.show()


def _dots(axes: Axes, rows: Mapping[str, Any]) -> None:
    """A row of dots for each name, fanned out so that equal values show, and a bar at the mean."""
    for height, values in enumerate(rows.values()):
        heights = height + np.linspace(-0.2, 0.2, len(values))
        axes.scatter(values, heights, s=12, alpha=0.6, linewidths=0, color=PALETTE["blue"])
        axes.vlines(np.mean(values), height - 0.35, height + 0.35, color="black")
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set_ylim(len(rows) - 0.5, -0.5)
