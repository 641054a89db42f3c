"""Figures for the chapter on the Viola-Jones face detector."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from .curves import show_curves
from .overlays import draw_boxes, show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def problem(photograph: Array, boxes: Array, faces: Array) -> None:
    """A photograph with its detections, beside the first 36 of some (N, h, w) faces."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 4.1))
    show_image(left, photograph, "OpenCV's cascade")
    draw_boxes(left, boxes, linewidth=2)
    show_image(right, np.block([list(faces[row : row + 6]) for row in range(0, 36, 6)]))
    right.set_title("some of our training faces")
    plt.show()


def four_corners(image: Array, integral: Array, box: Sequence[int]) -> None:
    """A box on a small image of whole numbers, and the entries of its integral that sum it."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.0), sharex=True, sharey=True)
    x1, y1, x2, y2 = box
    height, width = image.shape
    for axes, title in zip(panels, ["image", "integral image"], strict=True):
        axes.vlines(range(width + 1), 0, height, color="0.8")
        axes.hlines(range(height + 1), 0, width, color="0.8")
        axes.add_patch(Rectangle((x1, y1), x2 - x1, y2 - y1, color=PALETTE["orange"], alpha=0.35))
        axes.set(xlim=(-0.5, width + 0.5), ylim=(height + 0.5, -0.5), aspect="equal", title=title)
        axes.set(xlabel="x", xticks=range(width + 1), yticks=range(height + 1))
    panels[0].set_ylabel("y")
    for (y, x), value in np.ndenumerate(image):
        panels[0].text(x + 0.5, y + 0.5, f"{value:.0f}", ha="center", va="center")
    signs = {(x1, y1): "+", (x2, y2): "+", (x1, y2): "−", (x2, y1): "−"}
    for (y, x), value in np.ndenumerate(integral):
        sign = signs.get((x, y), "")
        edge = {"+": PALETTE["blue"], "−": PALETTE["red"], "": "white"}[sign]
        frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": edge, "linewidth": 1.5}
        panels[1].text(x, y, f"{sign}{value:.0f}", ha="center", va="center", bbox=frame)
    plt.show()


def features_on(face: Array, features: Array, titles: Sequence[str]) -> None:
    """Each feature over a face: blue cells are added, and hatched red ones subtracted."""
    _, panels = plt.subplots(1, len(features), figsize=(WIDTH, 0.4 + WIDTH / len(features)))
    for axes, (x, y, w, h, across, down), title in zip(panels, features, titles, strict=True):
        show_image(axes, (face - face.min()) / np.ptp(face), title)
        for j, i in np.ndindex(down, across):
            colour, hatch = [(PALETTE["blue"], ""), (PALETTE["red"], "///")][(i + j) % 2]
            cell = Rectangle((x + i * w, y + j * h), w, h, facecolor=colour, hatch=hatch, alpha=0.5)
            cell.set_edgecolor("white")
            axes.add_patch(cell)
    plt.show()


def stump_histogram(values: Array, y: Array, threshold: float) -> None:
    """One feature's values on faces and on background, with a stump's threshold."""
    _, axes = plt.subplots(figsize=(WIDTH, 2.6))
    low, high = np.quantile(values, [0.002, 0.998])
    bins = np.linspace(low, high, 50).tolist()
    axes.hist(values[y < 0], bins, color="0.75", label="background")
    axes.hist(values[y > 0], bins, histtype="step", linewidth=2, label="faces")
    axes.axvline(threshold, color=PALETTE["red"], linestyle="--", label="threshold")
    axes.set(xlabel="value of the feature, divided by the window's contrast", ylabel="windows")
    axes.legend()
    plt.show()


def curves(
    x: Array, named: Mapping[str, Sequence[float] | Array], xlabel: str, ylabel: str
) -> None:
    """Named curves that are never negative."""
    show_curves(x, named, marked=True, xlabel=xlabel, ylabel=ylabel, ylim=(0, None))


def rejection(reached: Array, passed_map: Array) -> None:
    """The share of windows left after each stage, and a map of how far each window got."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.4))
    left.semilogy(np.where(reached > 0, reached, np.nan), marker="o")
    left.set(xlabel="stages applied", ylabel="share of the windows left")
    shown = right.imshow(passed_map, cmap="viridis", vmin=0, vmax=len(reached) - 1)
    right.set(xlabel="x of the window", ylabel="y of the window", title="one level of the pyramid")
    figure.colorbar(shown, label="stages passed")
    plt.show()
