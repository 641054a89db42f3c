"""Figures for the chapter on boxes."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

from .curves import show_curves
from .overlays import draw_boxes, precision_recall_curves, show_image
from .style import BRIGHT, PALETTE, WIDTH

Array = NDArray[Any]


def four_tasks(image: Array, instances: Array, boxes: Array, chosen: int, name: str) -> None:
    """One image as classification, localisation, detection and segmentation see it."""
    _, panels = plt.subplots(1, 4, figsize=(WIDTH, 2.3))
    tasks = ["classification", "localisation", "detection", "segmentation"]
    for axes, task in zip(panels, tasks, strict=True):
        show_image(axes, image, task)
    panels[0].text(4, 4, name, va="top", bbox={"facecolor": PALETTE["orange"], "linewidth": 0})
    draw_boxes(panels[1], boxes[chosen], [name])
    draw_boxes(panels[2], boxes)
    colours = ListedColormap(BRIGHT)
    regions = np.ma.masked_where(instances == 0, instances % 6)
    extent = (0, image.shape[1], image.shape[0], 0)
    panels[3].imshow(regions, cmap=colours, vmin=0, vmax=5, extent=extent, interpolation="nearest")
    plt.show()


def interpolation(precision: Array, recall: Array, steps: Array, heights: Array) -> None:
    """A short curve with numbered points, over a staircase of `heights` between the `steps`."""
    _, axes = plt.subplots(figsize=(WIDTH, 3))
    shade: dict[str, Any] = {
        "color": PALETTE["sky"],
        "alpha": 0.4,
        "label": "interpolated precision",
    }
    axes.stairs(heights, steps, fill=True, **shade)
    precision_recall_curves({"precision": (precision, recall)}, axes)
    axes.scatter(recall, precision, zorder=3)
    for rank, point in enumerate(zip(recall, precision, strict=True), start=1):
        axes.annotate(str(rank), point, xytext=(6, -11), textcoords="offset points")
    plt.show()


def sweep(values: Sequence[float], results: Mapping[str, Sequence[float]], xlabel: str) -> None:
    """Named scores from 0 to 1, against the values of a setting."""
    show_curves(values, results, marked=True, xlabel=xlabel, ylabel="score", ylim=(0, 1))
