"""Figures for the chapter on single-shot detectors."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import NDArray

from .curves import show_curves
from .overlays import draw_boxes, precision_recall_curves, show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def yolo_grid(images: Array, boxes: Sequence[Array], cell_labels: Sequence[Array]) -> None:
    """Images under a grid, with their boxes, the boxes' centres and the occupied cells."""
    _, row = plt.subplots(1, len(images), figsize=(WIDTH, 2.3), sharey=True)
    for axes, image, true, labels in zip(row, images, boxes, cell_labels, strict=True):
        side = image.shape[0] // len(labels)
        _ruled(axes, image, side)
        for i, j in np.argwhere(labels >= 0):
            axes.add_patch(Rectangle((j * side, i * side), side, side, fill=False, ec="w", lw=2.5))
        draw_boxes(axes, true)
        axes.scatter(*(true[:, :2] + true[:, 2:]).T / 2, c=PALETTE["orange"], ec="black", zorder=3)
        axes.label_outer()
    plt.show()


def default_boxes(image: Array, cells: Mapping[int, Array]) -> None:
    """For each stride, the image under that grid, with the default boxes of one cell."""
    _, row = plt.subplots(1, len(cells), figsize=(WIDTH, 2.5), sharey=True)
    for axes, (stride, boxes) in zip(row, cells.items(), strict=True):
        _ruled(axes, image, stride)
        draw_boxes(axes, boxes)
        axes.set_title(f"stride {stride}")
        axes.label_outer()
    plt.show()


def focal_curves(
    probabilities: Array, losses: Mapping[str, Array], shares: Mapping[str, Array]
) -> None:
    """Losses against the probability of the right answer; and the running sum of sorted losses."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.0))
    for (name, values), line in zip(losses.items(), ["-", "--", ":"], strict=True):
        left.plot(probabilities, values, line, label=name)
        ranked = np.sort(shares[name], axis=None)[::-1]
        fractions = np.arange(1, len(ranked) + 1) / len(ranked)
        right.semilogx(fractions, ranked.cumsum() / ranked.sum(), line)
    left.set(xlabel="probability of the right answer", ylabel="loss")
    right.set(xlabel="fraction of the negatives, hardest first", ylabel="share of their loss")
    left.legend()
    plt.show()


def overlap_curves(shifts: Array, curves: Mapping[str, Array]) -> None:
    """Measures of overlap, as one box slides past another."""
    show_curves(shifts, curves, xlabel="shift in x, in pixels", ylabel="overlap")


def comparison(
    points: Mapping[str, tuple[float, float]], curves: Mapping[str, tuple[Array, Array]]
) -> None:
    """Each detector's (milliseconds, mAP), beside its (precision, recall) curve."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.5))
    precision_recall_curves(curves, right)
    for (name, point), marker, line in zip(points.items(), "os^Dv*", right.lines, strict=False):
        left.plot(*point, marker, color=line.get_color(), ms=8, label=name)
    left.set(xscale="log", xlabel="milliseconds for an image", ylabel="mAP at IoU 0.5")
    left.set_ylim(0, 1.03)
    left.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    left.xaxis.set_major_formatter("{x:g}")
    left.xaxis.set_minor_formatter(NullFormatter())
    left.legend(loc="lower left", ncols=2)
    plt.show()


def _ruled(axes: Axes, image: Array, side: int) -> None:
    height, width = image.shape[:2]
    show_image(axes, image)
    axes.vlines(range(side, width, side), 0, height, color="white", lw=0.5, alpha=0.7)
    axes.hlines(range(side, height, side), 0, width, color="white", lw=0.5, alpha=0.7)
    axes.set(xlabel="x", ylabel="y", xticks=range(0, width, 32), yticks=range(0, height + 1, 32))
