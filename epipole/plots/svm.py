"""Figures for the chapter on support vector machines."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from numpy.typing import NDArray

from .labels import legend_above
from .style import PALETTE, WIDTH

Array = NDArray[Any]
Scorer = Callable[[Array], Array]

_CLASSES = [(-1, PALETTE["blue"], "o"), (1, PALETTE["red"], "^")]
_PLANE = {"xlabel": "first principal component", "aspect": "equal"}
_SECOND = "second principal component"


def _samples(axes: Axes, Z: Array, t: Array, names: Sequence[str], size: float) -> None:
    for (sign, colour, marker), name in zip(_CLASSES, names, strict=True):
        x, y = Z[t == sign].T
        axes.scatter(x, y, s=size, color=colour, marker=marker, linewidths=0, label=name, zorder=3)


def candidates(
    Z: Array,
    t: Array,
    images: Array,
    lines: Mapping[str, tuple[Array, float]],
    names: Sequence[str],
) -> None:
    """Samples in the plane, some with their pictures, and lines given as (w, b)."""
    _, axes = plt.subplots(figsize=(WIDTH, 5.0))
    _samples(axes, Z, t, names, 40)
    for point, sign, image in zip(Z, t, images, strict=True):
        place = point + np.array([0.85 * sign, 0])
        if np.abs(Z - place).max(axis=1).min() > 0.75:
            picture = OffsetImage(image, zoom=0.8, cmap="gray")
            axes.add_artist(AnnotationBbox(picture, tuple(place), frameon=False))
    for (name, (w, b)), style in zip(lines.items(), [":", "-", "--"], strict=True):
        foot = -b * w / (w @ w)
        ahead = foot + np.array([-w[1], w[0]])
        axes.axline(tuple(foot), tuple(ahead), color="black", linestyle=style, label=f"line {name}")
    axes.margins(0.12)
    axes.set(**_PLANE, ylabel=_SECOND)
    legend_above(axes)
    plt.show()


def hinge() -> None:
    """The hinge loss and the count of errors, against the signed score."""
    _, axes = plt.subplots(figsize=(WIDTH, 2.7))
    axes.axvspan(0, 1, color="0.92")
    axes.plot([-2, 1, 3], [3, 0, 0], linewidth=2, label="hinge loss")
    axes.plot([-2, 0, 0, 3], [1, 1, 0, 0], "--", linewidth=2, label="count of errors")
    for x, text in [(-0.7, "wrong side"), (0.5, "inside the margin"), (1.7, "beyond the margin")]:
        axes.text(x, 2.8, text, ha="center")
    axes.set(xlabel="signed score, $m = t\\,f(\\mathbf{x})$", ylabel="loss", xlim=(-2, 3))
    axes.legend(loc="center right")
    plt.show()


def boundaries(
    Z: Array,
    t: Array,
    scorers: Mapping[str, Scorer],
    names: Sequence[str],
    support: Sequence[Array] = (),
) -> None:
    """For each function that scores points: its boundary, its margin and its support vectors."""
    low, high = Z.min(axis=0) - 1, Z.max(axis=0) + 1
    x, y = np.meshgrid(*np.linspace(low, high, 140).T)
    height = 1.05 + min(3.0, 7.2 / len(scorers) * (high - low)[1] / (high - low)[0])
    _, grid = plt.subplots(1, len(scorers), figsize=(WIDTH, height), sharey=True, squeeze=False)
    panels = grid[0]
    for axes, (title, scorer) in zip(panels, scorers.items(), strict=True):
        scores = scorer(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
        tints = [colour for _, colour, _ in _CLASSES]
        axes.contourf(x, y, scores, [-1e9, 0, 1e9], colors=tints, alpha=0.1)
        axes.contour(
            x,
            y,
            scores,
            [-1, 0, 1],
            colors="black",
            linestyles=["--", "-", "--"],
            linewidths=[0.6, 1.3, 0.6],
        )
        _samples(axes, Z, t, names, 30 / len(scorers) + 2)
        axes.set(**_PLANE, title=title)
    for axes, used in zip(panels, support, strict=False):
        ring = {"facecolors": "none", "edgecolors": "black", "linewidths": 0.7}
        axes.scatter(*Z[used].T, s=60, label="support vector", zorder=4, **ring)
    panels[0].set(ylabel="second component")
    legend_above(panels[0])
    plt.show()


def template(losses: Array, weights: Array) -> None:
    """The loss at each step, and the weights as an image."""
    figure, (curve, picture) = plt.subplots(1, 2, figsize=(WIDTH, 3.0), width_ratios=[1.6, 1])
    curve.plot(losses, linewidth=1)
    curve.set(xlabel="step", ylabel="loss", ylim=(0, None))
    limit = np.abs(weights).max()
    shown = picture.imshow(weights, cmap="RdBu_r", vmin=-limit, vmax=limit)
    picture.set(xlabel="column", ylabel="row")
    figure.colorbar(shown, label="weight")
    plt.show()


def closing_gap(tolerances: Sequence[float], values: Array, descent: float) -> None:
    """The primal and dual objectives against the solver's tolerance, and one other primal."""
    _, axes = plt.subplots(figsize=(WIDTH, 3.0))
    axes.plot(tolerances, values[:, 0], "o-", label="primal objective, $P$")
    axes.plot(tolerances, values[:, 1], "s-", label="dual objective, $Q$")
    axes.axhline(descent, color="black", linestyle=":", label="$P$ from subgradient descent")
    axes.set(xscale="log", xlabel="tolerance (tighter to the right)", ylabel="objective")
    axes.invert_xaxis()
    axes.legend()
    plt.show()


def search(accuracy: Array, gammas: Sequence[float], prices: Sequence[float]) -> None:
    """Validation accuracy, with a row for each C and a column for each gamma."""
    _, axes = plt.subplots(figsize=(0.75 * WIDTH, 2.8))
    axes.imshow(accuracy, cmap="cividis", aspect="auto", origin="lower")
    middle = (accuracy.min() + accuracy.max()) / 2
    for (row, column), value in np.ndenumerate(accuracy):
        colour = "black" if value > middle else "white"
        weight = "bold" if value == accuracy.max() else "normal"
        axes.text(
            column, row, f"{value:.1%}", ha="center", va="center", color=colour, weight=weight
        )
    axes.set_xticks(range(len(gammas)), [f"{gamma:g}" for gamma in gammas])
    axes.set_yticks(range(len(prices)), [f"{price:g}" for price in prices])
    axes.set(xlabel=r"$\gamma$", ylabel="$C$", title="validation accuracy")
    plt.show()
