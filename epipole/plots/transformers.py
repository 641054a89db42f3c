"""Figures for the chapter on transformers."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Rectangle
from numpy.typing import NDArray

from .labels import legend_above, log_ticks
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def _show(axes: Axes, image: Array, title: str = "", **options: Any) -> Any:
    axes.set(xticks=[], yticks=[], frame_on=False, title=title)
    return axes.imshow(image, **options)


def _outline(axes: Axes, centre_xy: Array, side: float) -> None:
    corner = (centre_xy[0] - side / 2, centre_xy[1] - side / 2)
    for colour, width in [("black", 3.2), ("white", 1.4)]:
        axes.add_patch(Rectangle(corner, side, side, fill=False, color=colour, linewidth=width))


def same_spots(views: Sequence[Array], spots_xy: Sequence[Array], side: int) -> None:
    """Two views with lettered squares at the same spots, and each square enlarged below."""
    figure = plt.figure(figsize=(WIDTH, 4.6))
    count = len(spots_xy[0])
    halves = figure.subfigures(1, 2, squeeze=False, wspace=0.04)[0]
    for half, view, spots, name in zip(halves, views, spots_xy, ["first", "second"], strict=True):
        grid = half.add_gridspec(2, count, height_ratios=[2.9, 1])
        whole = half.add_subplot(grid[0, :])
        _show(whole, view, f"{name} view")
        for index, spot in enumerate(spots):
            letter = "ABCDEFGH"[index]
            _outline(whole, spot, side)
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1.2}
            whole.annotate(letter, spot, xytext=(9, 6), textcoords="offset points", bbox=box)
            left, top = np.rint(spot - (side - 1) / 2).astype(int)
            _show(half.add_subplot(grid[1, index]), view[top:, left:][:side, :side], letter)
    plt.show()


def matches(image: Array, points_xy: Array, correct: Mapping[str, Array]) -> None:
    """For each method, which points of an image found their partner."""
    size = (WIDTH, 3.9) if len(correct) > 1 else (WIDTH * 0.6, 4.4)
    _, panels = plt.subplots(1, len(correct), figsize=size, squeeze=False)
    for axes, (name, right) in zip(panels[0], correct.items(), strict=True):
        _show(axes, image, f"{name}: {right.mean():.0%} right", alpha=0.45)
        axes.scatter(*points_xy[right].T, s=20, color=PALETTE["blue"], label="right")
        axes.scatter(*points_xy[~right].T, s=14, color=PALETTE["red"], marker="x", label="wrong")
    legend_above(axes)
    plt.show()


def query_maps(image: Array, side: int, queries: Sequence[int], weights: Array) -> None:
    """An image with some patches outlined, and each one's row of the attention weights."""
    columns = image.shape[1] // side
    _, panels = plt.subplots(1, 1 + len(queries), figsize=(WIDTH, 2.35))
    _show(panels[0], image, "queries")
    for letter, axes, query in zip("ABCDEFGH", panels[1:], queries, strict=False):
        cell = np.array(divmod(query, columns)[::-1])
        centre = cell * side + (side - 1) / 2
        _outline(panels[0], centre, side)
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        panels[0].annotate(letter, centre, xytext=(6, 4), textcoords="offset points", bbox=box)
        row = weights[query].reshape(-1, columns)
        _show(axes, row, f"weights of {letter}", cmap="magma", vmin=0)
    plt.show()


def saturation(widths: Sequence[int], results: Mapping[str, Sequence[tuple[Array, Array]]]) -> None:
    """Against the width: each query's largest weight, and the length of its gradient."""
    _, panels = plt.subplots(1, 2)
    for (name, result), style in zip(results.items(), ["o-", "s--"], strict=True):
        for axes, values in zip(panels, np.swapaxes(np.array(result), 0, 1), strict=True):
            low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=1)
            axes.plot(widths, median, style, label=name)
            axes.fill_between(widths, low, high, alpha=0.2)
            axes.set_xlabel("width of queries and keys, $D$")
            log_ticks(axes, widths)
    panels[0].set(ylabel="a query's largest weight", ylim=(0, 1.03))
    panels[1].set(ylabel="length of a query's gradient", yscale="log")
    panels[1].legend(loc="lower left")
    plt.show()


def block_diagram() -> None:
    """The residual stream of a block, with its two branches."""
    _, axes = plt.subplots(figsize=(WIDTH, 1.9))
    arrow = {"arrowstyle": "->", "color": "black", "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (15.4, 2), (0, 2), arrowprops=arrow | {"linewidth": 2})
    axes.text(0, 2.2, "tokens in", va="bottom")
    axes.text(15.4, 2.45, "tokens out", va="bottom", ha="right")
    for number, start, middle in [(1, 0.6, "attention"), (2, 7.9, "MLP")]:
        end = start + 6.6
        axes.plot([start, start, end], [2, 0.6, 0.6], color="black", linewidth=1, zorder=0)
        axes.annotate("", (end, 1.72), (end, 0.6), arrowprops=arrow)
        circle = {"boxstyle": "circle,pad=0.15", "facecolor": "white"}
        axes.text(end, 2, "+", ha="center", va="center", bbox=circle, fontsize=12)
        for index, label in enumerate([f"norm{number}", middle, f"× scale{number}"]):
            left = start + 0.45 + 2 * index
            colour = PALETTE["sky"] if label == "attention" else "0.9"
            axes.add_patch(FancyBboxPatch((left, 0.25), 1.6, 0.7, "round,pad=0.06", fc=colour))
            axes.text(left + 0.8, 0.6, label, ha="center", va="center")
    axes.set(xlim=(-0.1, 15.5), ylim=(0, 3), aspect="equal")
    axes.axis("off")
    plt.show()


def losses(histories: Mapping[str, Sequence[float]]) -> None:
    """Training losses, each averaged over a moving window."""
    _, axes = plt.subplots(figsize=(WIDTH * 0.75, 3))
    for (name, history), style in zip(histories.items(), ["-", "--"], strict=True):
        window = max(1, len(history) // 25)
        smooth = np.convolve(history, np.ones(window) / window, mode="valid")
        axes.plot(np.arange(len(smooth)) + window, smooth, style, label=name)
    axes.set(xlabel="step", ylabel="training loss (moving average)", ylim=(0, None))
    axes.legend()
    plt.show()


def head_maps(images: Sequence[Array], maps: Sequence[Array]) -> None:
    """One row for each image: the image, then its (heads, rows, columns) attention maps."""
    columns = 1 + len(maps[0])
    size = (WIDTH, WIDTH / columns * len(images) + 0.25)
    _, grid = plt.subplots(len(images), columns, figsize=size, squeeze=False)
    for row, (panels, image, heads) in enumerate(zip(grid, images, maps, strict=True)):
        _show(panels[0], image)
        for head, (axes, weights) in enumerate(zip(panels[1:], heads, strict=True)):
            top = np.quantile(weights, 0.99)
            _show(axes, weights, "" if row else f"head {head}", cmap="magma", vmin=0, vmax=top)
    plt.show()


def reach(distances: Array, uniform: float) -> None:
    """The (blocks, heads) mean distances of attention, beside that of equal weights."""
    _, axes = plt.subplots(figsize=(WIDTH * 0.75, 3.1))
    blocks = np.arange(1, len(distances) + 1)
    axes.scatter(blocks.repeat(distances.shape[1]), distances.ravel(), s=18, label="one head")
    axes.axhline(uniform, color=PALETTE["black"], linestyle="--", label="equal weights")
    axes.set(xlabel="block", ylabel="mean distance (patches)", xticks=blocks, ylim=(0, None))
    legend_above(axes)
    plt.show()
