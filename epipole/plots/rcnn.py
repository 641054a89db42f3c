"""Figures for the chapter on region-based detectors."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from .curves import draw_curves, show_curves
from .overlays import box_grid, draw_boxes, precision_recall_curves, show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]
Curve = tuple[Array, Array]


def grouping(image: Array, segments: Array, boxes: Array) -> None:
    """An image's first regions, and the boxes of the early, middle and late merges."""
    panels = plt.subplots(2, 2, figsize=(0.8 * WIDTH, 4.7))[1].ravel()
    count = segments.max() + 1
    colours = plt.get_cmap("tab20")(np.arange(count) % 20)[:, :3]
    show_image(panels[0], colours[segments], f"{count} first regions")
    for axes, merges in zip(panels[1:], np.array_split(np.arange(count - 1), 3), strict=True):
        show_image(axes, image, f"merges {merges[0] + 1} to {merges[-1] + 1}")
        draw_boxes(axes, boxes[count + merges])
    plt.show()


def recall_curves(overlaps: Mapping[str, Array]) -> None:
    """For each source of proposals, each object's IoU with the proposal that fits it best."""
    thresholds = np.linspace(0.3, 0.95, 14)
    shares = {name: (values[:, None] >= thresholds).mean(0) for name, values in overlaps.items()}
    label = "share of objects proposed"
    show_curves(
        thresholds, shares, marked=True, xlabel="IoU required", ylabel=label, ylim=(0, 1.03)
    )


def sliding_box(shifts: Array, values: Mapping[str, Array], gradients: Mapping[str, Array]) -> None:
    """One pooled value as its box slides, and each method's gradient on the (H, W) map."""
    figure, panels = plt.subplots(1, 3, figsize=(WIDTH, 2.7), width_ratios=[1.1, 1, 1])
    draw_curves(panels[0], shifts, values)
    panels[0].set(xlabel="shift of the box, in pixels", ylabel="value of one bin")
    figure.legend(loc="outside upper left", ncols=2)
    top = max(gradient.max() for gradient in gradients.values())
    for axes, (name, gradient) in zip(panels[1:], gradients.items(), strict=True):
        picture = axes.imshow(gradient, cmap="viridis", vmin=0, vmax=top)
        axes.set(title=f"gradient, {name}", xlabel="column", ylabel="row")
    figure.colorbar(picture, ax=panels[1:], shrink=0.6)
    plt.show()


def anchor_matches(
    image: Array, anchors: Array, per_cell: int, true_boxes: Array, matches: Array
) -> None:
    """The cells' centres with one cell's anchors; and the matched anchors beside the truth."""
    figure, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.15))
    cells = anchors.reshape(-1, per_cell, 4)
    centres = cells[:, 0].reshape(-1, 2, 2).mean(1)
    middle = np.linalg.norm(centres - centres.mean(0), axis=1).argmin()
    shown = {
        f"the {per_cell} anchors of one cell": cells[middle],
        f"{(matches >= 0).sum()} matched anchors": anchors[matches >= 0],
    }
    for axes, (title, boxes) in zip(panels, shown.items(), strict=True):
        show_image(axes, image, title)
        draw_boxes(axes, boxes)
    panels[0].scatter(*centres.T, s=7, c="white", edgecolors="black", linewidths=0.4)
    draw_boxes(panels[1], true_boxes, colour="sky", linestyle="--")
    handles = [
        Line2D([], [], color=PALETTE["sky"], linestyle="--", label="truth"),
        Line2D([], [], color=PALETTE["orange"], label="anchor"),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
    plt.show()


def loss_curves(losses: Array, names: Sequence[str]) -> None:
    """The (steps, terms) losses of a training run, averaged over blocks of steps."""
    blocks = np.array_split(np.arange(len(losses)), min(40, len(losses)))
    means = np.array([losses[block].mean(0) for block in blocks])
    steps, named = [block[-1] + 1 for block in blocks], dict(zip(names, means.T, strict=True))
    show_curves(steps, named, xlabel="step", ylabel="loss", yscale="log")


def stages(image: Array, objectness: Array, boxes: Mapping[str, Array]) -> None:
    """An (H', W') map of probabilities, and then the boxes that each later stage holds."""
    figure, grid = plt.subplots(2, 3, figsize=(WIDTH, 3.9))
    show_image(grid[0, 0], image, "image")
    picture = grid[0, 1].imshow(objectness, cmap="viridis", vmin=0, vmax=1)
    grid[0, 1].set(title="greatest objectness in each cell", xticks=[], yticks=[], frame_on=False)
    bar = grid[0, 1].inset_axes((0.1, 0.13, 0.3, 0.04))
    figure.colorbar(picture, bar, orientation="horizontal", ticks=[0, 1])
    bar.tick_params(colors="white", labelsize=7, length=0)
    for axes, (title, each) in zip(grid.flat[2:], boxes.items(), strict=True):
        show_image(axes, image, f"{title}: {len(each)}")
        draw_boxes(axes, each, linewidth=0.9)
    plt.show()


def detections(
    images: Array,
    true_boxes: Sequence[Array],
    found: Sequence[tuple[Array, Array, Array]],
    classes: Sequence[str],
    least: float,
) -> None:
    """Images with their true boxes, and those of their detections that score at least `least`."""
    layer = []
    for boxes, scores, labels in found:
        sure = np.flatnonzero(scores >= least)
        layer.append((boxes[sure], [f"{classes[labels[i]]} {scores[i]:.2f}" for i in sure]))
    box_grid(images, {"truth": true_boxes, "detected": layer}, columns=3)


def zoom_curves(zooms: Sequence[float], scores: Mapping[str, Sequence[float]]) -> None:
    """Each detector's mAP against the factor by which the scenes were enlarged."""
    show_curves(
        zooms,
        scores,
        marked=True,
        xlabel="zoom",
        xscale="log",
        ylabel="mAP at IoU 0.5",
        ylim=(0, 1),
    )


def class_curves(curves: Mapping[str, Mapping[int, Curve]], classes: Sequence[str]) -> None:
    """For each class, the precision-recall curve of each detector."""
    figure, panels = plt.subplots(1, len(classes), figsize=(WIDTH, 2.5), sharey=True)
    for label, axes in enumerate(panels):
        named = {name: each[label] for name, each in curves.items() if label in each}
        precision_recall_curves(named, axes)
        axes.get_legend().remove()
        axes.set_title(classes[label])
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plt.show()
