"""Figures for the chapter on residual networks."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .labels import legend_above
from .style import PALETTE, WIDTH

Array = NDArray[Any]

_LOOKS = {"plain": (PALETTE["red"], "--"), "residual": (PALETTE["blue"], "-")}


def plain_and_residual(
    panels: Mapping[str, Mapping[str, Sequence[float]]],
    xlabel: str,
    ylabel: str,
    *,
    log: bool = False,
    window: int = 1,
) -> None:
    """Curves named "plain" and "residual" in each titled panel, averaged over `window` points."""
    _, grid = plt.subplots(1, len(panels), figsize=(WIDTH, 3.1), sharey=True)
    for axes, (title, curves) in zip(grid, panels.items(), strict=True):
        for name, values in curves.items():
            count = min(window, len(values))
            smooth = np.convolve(values, np.ones(count) / count, mode="valid")
            colour, style = _LOOKS[name]
            steps = np.arange(len(smooth)) + count - 1
            axes.plot(steps, smooth, color=colour, linestyle=style, label=name)
        axes.set(title=title, xlabel=xlabel, yscale="log" if log else "linear")
        axes.grid(axis="y", alpha=0.25)
    grid[0].set(ylabel=ylabel)
    grid[0].legend()
    plt.show()


def block_diagram() -> None:
    """The two kinds of basic block, with the shapes of an example."""
    _, (upper, lower) = plt.subplots(2, 1, figsize=(WIDTH, 3.7))
    _block(upper, "The shape is kept", "64 × 56 × 56", "3 × 3", "")
    projection = "downsample\n1 × 1, stride 2; batch norm"
    _block(lower, "The shape changes", "128 × 28 × 28", "3 × 3, stride 2", projection)
    plt.show()


def _block(axes: Axes, title: str, shape: str, first: str, projection: str) -> None:
    def box(x: float, y: float, text: str, colour: str, style: str = "round,pad=0.4") -> None:
        frame = {"boxstyle": style, "facecolor": "white", "edgecolor": colour, "linewidth": 1.3}
        axes.text(x, y, text, ha="center", va="center", bbox=frame, fontsize=9)

    def arrow(start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
        line = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.3}
        axes.annotate("", end, start, arrowprops=line, zorder=1)

    black, blue = PALETTE["black"], PALETTE["blue"]
    arrow((1.15, 0), (9.75, 0), black)
    axes.text(1.05, 0, "input\n64 × 56 × 56", ha="right", va="center", fontsize=9)
    axes.text(9.85, 0, f"output\n{shape}", va="center", fontsize=9)
    layers = {
        2.6: f"conv1\n{first}",
        4: "bn1",
        4.95: "ReLU",
        6: "conv2\n3 × 3",
        7: "bn2",
        8.9: "ReLU",
    }
    for x, text in layers.items():
        box(x, 0, text, black)
    axes.plot([1.4, 1.4, 7.9, 7.9], [0, 1, 1, 0.5], color=blue, linewidth=1.3)
    arrow((7.9, 0.6), (7.9, 0.2), blue)
    box(7.9, 0, "+", blue, "circle,pad=0.25")
    if projection:
        box(4.65, 1, projection, blue)
    else:
        axes.text(4.65, 1.08, "the input, unchanged", ha="center", color=blue, fontsize=9)
    axes.set(xlim=(-0.4, 11.4), ylim=(-0.55, 1.4))
    axes.set_title(title, loc="left")
    axes.axis("off")


def predictions(
    images: Sequence[Array], probabilities: Array, classes: Array, names: Sequence[str]
) -> None:
    """Square images, four to a row, each above bars for its most probable classes."""
    rows = -(-len(images) // 4)
    _, grid = plt.subplots(2 * rows, 4, figsize=(WIDTH, 3 * rows), height_ratios=[3, 1] * rows)
    for axes in grid.flat:
        axes.axis("off")
    for index, (image, values, labels) in enumerate(
        zip(images, probabilities, classes, strict=True)
    ):
        row, column = divmod(index, 4)
        grid[2 * row, column].imshow(np.clip(image, 0, 1))
        bars = grid[2 * row + 1, column]
        bars.barh(range(len(values)), values, color=PALETTE["sky"])
        for place, (value, label) in enumerate(zip(values, labels, strict=True)):
            bars.text(0.02, place, names[label], va="center", fontsize=9)
            bars.text(0.98, place, f"{value:.0%}", ha="right", va="center", fontsize=9)
        bars.set(xlim=(0, 1), ylim=(len(values) - 0.5, -0.5))
    plt.show()


def accuracies(results: Mapping[str, Mapping[str, float]]) -> None:
    """A pair of bars for each way of training: its accuracy on each of two named sets."""
    _, axes = plt.subplots(figsize=(WIDTH, 3.1))
    places = np.arange(len(results))
    looks = [(-0.19, PALETTE["sky"], ""), (0.19, PALETTE["orange"], "//")]
    for name, (shift, colour, hatch) in zip(next(iter(results.values())), looks, strict=True):
        values = [100 * result[name] for result in results.values()]
        bars = axes.bar(places + shift, values, 0.36, color=colour, hatch=hatch, label=name)
        axes.bar_label(bars, fmt="%.0f", padding=2)
    axes.axhline(50, color=PALETTE["black"], linestyle=":", label="chance")
    axes.set_xticks(places, list(results))
    axes.set(xlabel="starting weights, and what learns", ylabel="accuracy (%)", ylim=(0, 105))
    legend_above(axes)
    plt.show()


def evidence(images: Sequence[Array], maps: Sequence[Array], titles: Sequence[str]) -> None:
    """Coarse maps, each enlarged over its image and scaled to its own maximum, two to a column."""
    columns = len(images) // 2
    aspects = [image.shape[1] / image.shape[0] for image in images[::2]]
    size = (WIDTH, 2 * 0.87 * WIDTH / sum(aspects) + 0.6)
    figure, grid = plt.subplots(2, columns, figsize=size, width_ratios=aspects, squeeze=False)
    for axes, image, values, title in zip(grid.T.flat, images, maps, titles, strict=True):
        extent = (0, image.shape[1], image.shape[0], 0)
        axes.imshow(image.mean(axis=2), vmin=0, vmax=1, extent=extent)
        shown = axes.imshow(
            values / (values.max() or 1),
            cmap="inferno",
            vmin=0,
            vmax=1,
            alpha=0.55,
            extent=extent,
            interpolation="bilinear",
        )
        axes.set_title(title)
        axes.axis("off")
    figure.colorbar(shown, ax=grid, shrink=0.7, label="evidence, relative to the map's maximum")
    plt.show()
