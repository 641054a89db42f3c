"""Figures for the chapter on cameras."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from . import space
from .keypoints import outline_picture, show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]

_GAP = [np.nan] * 3


def cube(side: float = 1, steps: int = 1) -> Array:
    """(N, 3) points along the edges of a cube that has a corner at the origin.

    Each edge is cut into `steps` pieces, and is followed by a row of NaN, which lifts the pen.
    """
    corners = np.array(list(np.ndindex(2, 2, 2)))
    edges = [(a, b) for a in corners for b in corners if np.all(a <= b) and (b - a).sum() == 1]
    return side * np.vstack([[*np.linspace(a, b, steps + 1), _GAP] for a, b in edges])


def house() -> Array:
    """(N, 3) points along the edges of a house that stands on Z = 0, with rows of NaN between."""
    roof: Any = [
        [0, 0, 1],
        [0.5, 0, 1.5],
        [1, 0, 1],
        _GAP,
        [0, 1, 1],
        [0.5, 1, 1.5],
        [1, 1, 1],
        _GAP,
    ]
    ridge: Any = [[0.5, 0, 1.5], [0.5, 1, 1.5], _GAP]
    door: Any = [[0.2, 0, 0], [0.2, 0, 0.6], [0.45, 0, 0.6], [0.45, 0, 0]]
    return (np.vstack([cube(), roof, ridge, door]) - [0.5, 0.5, 0]) * [2, 3, 1.6]


def _photographs(images: Sequence[Array], titles: Sequence[str]) -> list[Axes]:
    size = (WIDTH, 0.75 * WIDTH / len(images) + 0.3)
    _, panels = plt.subplots(1, len(images), figsize=size)
    for axes, image, title in zip(panels, images, titles, strict=True):
        show_image(axes, image, title)
    return list(panels)


def pinhole() -> None:
    """The similar triangles of the pinhole camera, seen from above."""
    _, axes = plt.subplots(figsize=(6.5, 2.6))
    axes.plot([0, 5], [0, 2], color=PALETTE["orange"])
    axes.plot([0, 5.6], [0, 0], ":", color="black")
    axes.plot([2, 2], [-0.5, 1.7], color="grey")
    for z, x, name, colour in [(2.0, 0.8, "$f X / Z$", "blue"), (5.0, 2.0, "$X$", "red")]:
        axes.plot([z, z], [0, x], color=PALETTE[colour], linewidth=3, marker="o", markevery=[1])
        axes.text(z + 0.1, x / 2 - 0.05, name, color=PALETTE[colour])
    axes.scatter(0, 0, color="black", zorder=3)
    for z, x, name in [(0, 0.2, "centre"), (2, 1.8, "image plane"), (3.6, -0.3, "optical axis")]:
        axes.text(z, x, name, ha="center")
    axes.set(xlabel="depth", ylabel="distance from the axis", yticks=[], xlim=(-0.5, 5.7))
    axes.set(ylim=(-0.5, 2.2), xticks=[0, 2, 5], xticklabels=["0", "$f$", "$Z$"])
    plt.show()


def turned(shapes: Mapping[str, Array], original: Array) -> None:
    """Wire models after a motion, each over a faint copy of the original."""
    panels = space.panels([(20, -55)] * len(shapes), list(shapes), height=5.2)
    for panel, shape in zip(panels, shapes.values(), strict=True):
        panel.line(original, "silver")
        panel.line(shape, PALETTE["purple"], linewidth=1.4)
        panel.frame(np.eye(3), np.zeros(3), 3, "XYZ")
        panel.axes.set_axis_off()
    space.show(*panels)


def pictures(drawings: Mapping[str, Array]) -> None:
    """(N, 2) pixels, joined by lines, in images of 640 × 480."""
    size = (WIDTH, 0.75 * WIDTH / len(drawings) + 0.6)
    _, panels = plt.subplots(1, len(drawings), figsize=size, sharey=True)
    for axes, (title, xy) in zip(panels, drawings.items(), strict=True):
        axes.plot(*xy.T, linewidth=1.2)
        outline_picture(axes, title)
    plt.show()


def overlays(
    images: Sequence[Array], drawings: Sequence[Array], titles: Sequence[str], dots: bool = False
) -> None:
    """Photographs, with (N, 2) pixels drawn on each, as lines or as dots with the first ringed."""
    for axes, xy in zip(_photographs(images, titles), drawings, strict=True):
        if dots:
            axes.scatter(xy[:, 0], xy[:, 1], s=7, color=PALETTE["orange"], linewidths=0)
            axes.plot(*xy[0], "o", ms=8.5, mfc="none", mec=PALETTE["sky"], mew=2)
        else:
            axes.plot(*xy.T, color=PALETTE["orange"], linewidth=2)
    plt.show()


def cubes(
    images: Sequence[Array], edges: Sequence[Array], lids: Sequence[Array], titles: Sequence[str]
) -> None:
    """Photographs, each with the (N, 2) pixels of a cube's edges and the (4, 2) of its top."""
    for axes, xy, lid in zip(_photographs(images, titles), edges, lids, strict=True):
        axes.plot(*xy.T, color=PALETTE["orange"], linewidth=1.8)
        axes.fill(*lid.T, color=PALETTE["sky"], alpha=0.8, zorder=3)
    plt.show()


def residuals(corners: Array, predictions: Mapping[str, Array], zoom: float) -> None:
    """An arrow from each corner towards its prediction, `zoom` times as long as the error."""
    _, panels = plt.subplots(1, len(predictions), figsize=(WIDTH, 3.5), sharey=True)
    xy = corners.reshape(-1, 2)
    for axes, (title, predicted) in zip(panels, predictions.items(), strict=True):
        arrows = zoom * (predicted.reshape(-1, 2) - xy)
        style = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.003}
        axes.quiver(*xy.T, *arrows.T, color=PALETTE["blue"], **style)
        outline_picture(axes, title)
    plt.show()


def focal_lengths(estimates: Mapping[float, Sequence[float]], truth: float) -> None:
    """The focal lengths found in repeated calibrations, for each tilt. NaN is a refusal."""
    _, axes = plt.subplots(figsize=(WIDTH, 2.9))
    axes.axhline(truth, color="black", linestyle=":", label="true focal length")
    labels = []
    for index, (tilt, values) in enumerate(estimates.items()):
        axes.scatter(
            index + np.linspace(-0.2, 0.2, len(values)), values, s=10, color=PALETTE["blue"]
        )
        labels.append(f"{tilt:g}°\n{np.isnan(values).sum()} refused")
    axes.set(xticks=range(len(labels)), xticklabels=labels, yscale="log")
    axes.set(xlabel="tilt of the board", ylabel="estimated $f_x$ (pixels)")
    axes.legend()
    plt.show()
