"""Figures for the chapter on corners."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from .curves import draw_curves
from .keypoints import show_image
from .labels import legend_above, log_ticks
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def windows(image: Array, places: Mapping[str, tuple[int, int]], radius: int) -> None:
    """An image with named square windows marked, and each window enlarged beside it."""
    ratios = [1.7] + [1] * len(places)
    _, (whole, *panels) = plt.subplots(1, len(ratios), figsize=(WIDTH, 2.9), width_ratios=ratios)
    show_image(whole, image)
    side = 2 * radius + 1
    for axes, (name, (x, y)) in zip(panels, places.items(), strict=True):
        left, top = x - radius, y - radius
        whole.add_patch(Rectangle((left, top), side, side, fill=False, color=PALETTE["orange"]))
        label = {"facecolor": PALETTE["orange"], "linewidth": 0, "pad": 1}
        whole.text(left, top - 6, name[0], bbox=label, va="bottom")
        show_image(axes, image[top : top + side, left : left + side], name)
    plt.show()


def surfaces(errors: Mapping[str, Array]) -> None:
    """Named square maps of an error against the shift, on one scale."""
    _, grid = plt.subplots(1, len(errors), figsize=(WIDTH, 2.7), sharey=True)
    highest = max(error.max() for error in errors.values())
    for axes, (name, error) in zip(grid, errors.items(), strict=True):
        reach = len(error) / 2
        extent = (-reach, reach, reach, -reach)
        shown = axes.imshow(error, cmap="viridis", norm=PowerNorm(0.5, 0, highest), extent=extent)
        axes.set(title=name, xlabel="$u$ (pixels)")
        axes.locator_params(integer=True, nbins=6)
    grid[0].set_ylabel("$v$ (pixels)")
    plt.colorbar(shown, ax=grid, label="$E(u, v)$", shrink=0.8)
    plt.show()


def response_map(image: Array, response: Array) -> None:
    """An image beside a signed response. The fourth root makes weak values visible."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.6))
    show_image(left, image, "image")
    root = np.sign(response) * np.abs(response) ** 0.25
    shown = right.imshow(root, cmap="RdBu_r", vmin=-np.abs(root).max(), vmax=np.abs(root).max())
    right.set(xticks=[], yticks=[], frame_on=False, title="Harris response")
    plt.colorbar(shown, label="fourth root of $R$, with its sign", shrink=0.85)
    plt.show()


def point_sets(panels: Mapping[str, tuple[Array, Array]]) -> None:
    """Named pairs of an image and its (N, 2) points, side by side."""
    aspect = max(image.shape[0] / image.shape[1] for image, _ in panels.values())
    _, grid = plt.subplots(1, len(panels), figsize=(WIDTH, WIDTH / len(panels) * aspect + 0.3))
    for axes, (name, (image, points_xy)) in zip(grid, panels.items(), strict=True):
        show_image(axes, image, name)
        axes.scatter(*points_xy.T, s=13, c=PALETTE["orange"], edgecolors="black", linewidths=0.5)
    plt.show()


def invariance(
    angles: Sequence[float],
    turned: Mapping[str, Sequence[float]],
    zooms: Sequence[float],
    zoomed: Mapping[str, Sequence[float]],
    measure: str,
) -> None:
    """Named shares, from 0 to 1, against the angle and against the zoom."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3), sharey=True)
    for axes, x, curves in [(left, angles, turned), (right, zooms, zoomed)]:
        percent = {name: 100 * np.array(shares) for name, shares in curves.items()}
        draw_curves(axes, x, percent, marked=True)
    left.set(xlabel="rotation (degrees)", ylabel=f"{measure} (%)", ylim=(-3, 103), xticks=angles)
    right.set_xlabel("zoom")
    log_ticks(right, zooms)
    if len(zoomed) > 1:
        legend_above(right)
    plt.show()
