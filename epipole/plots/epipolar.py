"""Figures for the chapter on epipolar geometry."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from . import space
from .keypoints import outline_picture, show_image
from .style import BRIGHT, PALETTE, WIDTH

Array = NDArray[Any]


def epipolar_plane() -> None:
    """Two cameras that look at one point, with the plane through all three."""
    (panel,) = space.panels([(38, -90)], y_down=True, height=7.0)
    point, depth = np.array([0.3, -0.7, 3.6]), 1.1
    K = np.array([[1.0, 0, 1.25], [0, 1, 0.6], [0, 0, 1]])
    centres = np.array([[-2.5, 0, 0], [2.5, 0, 0]])
    others = centres[0] + np.outer([0.62, 0.8, 1.2], point - centres[0])
    for index, (centre, side) in enumerate(zip(centres, [1, -1], strict=True)):
        right, ahead = np.array([0.6, 0, -0.8 * side]), np.array([0.8 * side, 0, 0.6])
        R = np.array([right, [0, 1, 0], ahead])
        panel.camera((K, R, -R @ centre), (1.2, 2.5), depth, "grey")
        rays = np.array([point, centres[1 - index]]) - centre
        pixel, epipole = centre + depth * rays / (rays @ ahead)[:, None]
        panel.line([pixel, epipole], PALETTE["red"], linewidth=2.5)
        panel.line([centre, point], PALETTE["blue"])
        panel.points([centre, pixel, epipole], "black", 22)
        shifts = [-0.15 - 0.25 * side, 0, -0.1], [-0.12 - 0.2 * side, 0, 0.15], [0, 0, -0.4]
        for place, shift, name in zip([centre, pixel, epipole], shifts, "cpe", strict=True):
            panel.text(place + shift, rf"$\mathbf{{{name}}}_{index + 1}$")
    for other in others:
        panel.line([centres[1], other], PALETTE["sky"], linestyle=":")
    panel.line([point, others[-1]], PALETTE["blue"])
    panel.line(centres, "black", linestyle="--")
    panel.points(others, PALETTE["sky"], 18)
    panel.points(point, PALETTE["blue"], 40)
    panel.text(point - [0.35, 0.1, 0], r"$\mathbf{X}$")
    panel.axes.set_axis_off()
    space.show(panel)


def _lines(axes: Axes, lines: Array, xy: Array, epipole: Array | None = None) -> None:
    for (a, b, c), (x, y), colour in zip(lines, xy, cycle(BRIGHT)):
        foot = -c * np.array([a, b])
        ends = foot + np.outer([-2000, 2000], [-b, a])
        axes.plot(*ends.T, color=colour, linewidth=1)
        axes.scatter(x, y, s=28, color=colour, edgecolors="white", linewidths=0.8, zorder=3)
    if epipole is not None and epipole[2]:
        x, y = epipole[:2] / epipole[2]
        axes.scatter(x, y, s=70, marker="X", color="black", edgecolors="white", zorder=4)


def pencils(views: Mapping[str, tuple[Array, Array, Array]]) -> None:
    """Images of 640 × 480, each with unit lines (N, 3), pixels (N, 2) and an epipole (3,)."""
    size = (WIDTH, 0.75 * WIDTH / len(views) + 0.6)
    _, panels = plt.subplots(1, len(views), figsize=size, sharey=True)
    for axes, (title, view) in zip(panels, views.items(), strict=True):
        _lines(axes, *view)
        outline_picture(axes, title)
    plt.show()


def lines_on(
    images: Sequence[Array],
    lines: Sequence[Array],
    xy: Sequence[Array],
    titles: Sequence[str],
    epipoles: Sequence[Array | None] = (None, None),
) -> None:
    """Two photographs, each with unit lines (N, 3), pixels (N, 2) and perhaps an epipole."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.3))
    for axes, image, title, *view in zip(panels, images, titles, lines, xy, epipoles, strict=True):
        show_image(axes, image, title)
        _lines(axes, *view)
    plt.show()


def _heading(axes: Axes, R: Array, t: Array, length: float, colour: str, name: str) -> None:
    """A camera from above, as a wedge that opens in the direction in which it looks."""
    wedge = length * np.array([[-0.5, 0, 1], [0, 0, 0], [0.5, 0, 1]])
    x, _, z = np.linalg.solve(R, (wedge - t).T)
    axes.plot(x, z, color=colour, linewidth=1.4, label=name, zorder=3)


def candidates(results: Sequence[tuple[Array, Array, Array]]) -> None:
    """Poses (R, t), each with the points that it gives, from above."""
    _, panels = plt.subplots(1, len(results), figsize=(WIDTH, 3.4), sharex=True, sharey=True)
    for index, (axes, (R, t, points)) in enumerate(zip(panels, results, strict=True)):
        axes.scatter(points[:, 0], points[:, 2], s=5, color="black", linewidths=0)
        _heading(axes, np.eye(3), np.zeros(3), 0.7, PALETTE["blue"], "first camera")
        _heading(axes, R, t, 0.7, PALETTE["red"], "second camera")
        axes.set(title=f"candidate {index}", xlabel="x", aspect="equal", xlim=(-2.5, 2.5))
    panels[0].set(ylabel="z", ylim=(-4, 4))
    legend = panels[0].get_legend_handles_labels()
    plt.gcf().legend(*legend, loc="outside lower center", ncols=2)
    plt.show()


def plan(image: Array, xy: Array, points: Array, R: Array, t: Array, unit: str) -> None:
    """A photograph with its points coloured by depth, beside the same points from above."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 4.0), width_ratios=[3, 2])
    show_image(left, image, "the first view")
    depth = points[:, 2]
    style: dict[str, Any] = {"c": depth, "cmap": "viridis", "linewidths": 0.3}
    left.scatter(*xy.T, s=16, edgecolors="white", **style)
    dots = right.scatter(points[:, 0], depth, s=9, **style)
    _heading(right, np.eye(3), np.zeros(3), 0.07 * depth.max(), PALETTE["blue"], "first camera")
    _heading(right, R, t, 0.07 * depth.max(), PALETTE["red"], "second camera")
    right.set(title="from above", xlabel=f"x ({unit})", ylabel=f"z ({unit})")
    right.set_aspect("equal", adjustable="datalim")
    figure.legend(loc="outside lower right", ncols=2)
    figure.colorbar(dots, label=f"depth ({unit})")
    plt.show()


def rows(pairs: Mapping[str, tuple[Array, Array]], heights: Sequence[float]) -> None:
    """Pairs of grey images side by side, with lines across both at the given heights."""
    _, panels = plt.subplots(len(pairs), figsize=(6.5, 2.7 * len(pairs)))
    for axes, (title, pair) in zip(panels, pairs.items(), strict=True):
        show_image(axes, np.hstack(pair), title)
        for height in heights:
            axes.axhline(height, color=PALETTE["orange"], linewidth=0.8)
    plt.show()
