"""Figures for the chapter on convolutional networks."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from .curves import show_curves
from .labels import legend_above
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def sliding_windows(side: int, kernel: int, settings: Sequence[tuple[int, int]]) -> None:
    """A square image with a dot at each window's centre, for each (stride, padding)."""
    _, panels = plt.subplots(1, len(settings), figsize=(WIDTH, 3.0), sharey=True)
    margin = max(padding for _, padding in settings) + 0.6
    limits = (-margin, side - 1 + margin)
    for axes, (stride, padding) in zip(panels, settings, strict=True):
        indices = range(-padding, side + padding)
        for row in indices:
            for col in indices:
                inside = 0 <= row < side and 0 <= col < side
                colour = "0.85" if inside else "white"
                axes.add_patch(Rectangle((col - 0.5, row - 0.5), 1, 1, fc=colour, ec="0.65"))
        starts = np.array(indices[: 1 - kernel : stride])
        for start, name, line in zip(starts, ["blue", "red"], ["-", "--"], strict=False):
            corner = (start - 0.5, starts[0] - 0.5)
            style: dict[str, Any] = {"ec": PALETTE[name], "ls": line, "lw": 2.2, "fill": False}
            axes.add_patch(Rectangle(corner, kernel, kernel, **style))
        axes.scatter(*np.meshgrid(starts + kernel // 2, starts + kernel // 2), c="black", s=14)
        axes.set(title=f"stride {stride}, padding {padding}", xlabel="column", aspect="equal")
        axes.set(xlim=limits, ylim=limits[::-1], xticks=range(side), yticks=range(side))
        axes.set_frame_on(False)
    panels[0].set_ylabel("row")
    plt.show()


def feature_maps(photograph: Array, maps: Array, titles: Sequence[str]) -> None:
    """An (H, W, 3) photograph beside (F, H, W) maps, blue below 0 and red above."""
    _, panels = plt.subplots(1, 1 + len(maps), figsize=(WIDTH, 2.45), sharey=True)
    panels[0].imshow(photograph)
    for axes, values in zip(panels[1:], maps, strict=True):
        limit = np.quantile(np.abs(values), 0.99)
        axes.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit)
    for axes, title in zip(panels, ["photograph", *titles], strict=True):
        axes.set(title=title, xlabel="column")
    panels[0].set_ylabel("row")
    plt.show()


def fields(panels: Mapping[str, tuple[Array, int, int]]) -> None:
    """(H, W) influences, each with the first index and the side of a square to outline."""
    figure, grid = plt.subplots(1, len(panels), figsize=(WIDTH, 2.8), sharey=True)
    for axes, (title, (influence, first, side)) in zip(grid, panels.items(), strict=True):
        relative = np.ma.masked_equal(influence / influence.max(), 0)
        picture = axes.imshow(relative, cmap="viridis", vmin=0, vmax=1)
        corner = (first - 0.5, first - 0.5)
        axes.add_patch(Rectangle(corner, side, side, fill=False, ec=PALETTE["red"], lw=2))
        axes.set(title=title, xlabel="column")
    grid[0].set_ylabel("row")
    figure.colorbar(picture, ax=grid, label="relative influence", shrink=0.85)
    plt.show()


def learning_curves(histories: Mapping[str, Array]) -> None:
    """For each model, (epochs, 3): training loss, validation loss and validation accuracy."""
    _, (losses, accuracies) = plt.subplots(1, 2, figsize=(WIDTH, 3.1))
    for (name, history), colour, marker in zip(
        histories.items(), PALETTE.values(), "os^", strict=False
    ):
        epochs = np.arange(1, len(history) + 1)
        style: dict[str, Any] = {"color": colour, "marker": marker}
        losses.plot(epochs, history[:, 0], ":", mfc="white", label=f"{name}, training", **style)
        losses.plot(epochs, history[:, 1], label=f"{name}, validation", **style)
        accuracies.plot(epochs, 100 * history[:, 2], **style)
    for axes, label in [(losses, "cross-entropy"), (accuracies, "validation accuracy (%)")]:
        axes.set(xlabel="epoch", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    legend_above(losses, fontsize=8.5)
    plt.show()


def shift_curves(shifts: Sequence[int], accuracies: Mapping[str, Sequence[float]]) -> None:
    """Each model's accuracy against a sideways shift of the images."""
    percent = {name: 100 * np.array(values) for name, values in accuracies.items()}
    labels = {"xlabel": "shift to the right, in pixels", "ylabel": "accuracy (%)"}
    show_curves(shifts, percent, marked=True, xticks=shifts, ylim=(0, 100), **labels)
