"""Figures for the chapter on SIFT."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from .curves import draw_curves
from .keypoints import show_image, show_keypoints
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def scale_selection(image: Array, sigmas: Array, responses: Mapping[str, Array]) -> None:
    """An image of discs, beside the response at the centre of each against the scale."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 2.8))
    show_image(left, image)
    draw_curves(right, sigmas, responses)
    right.set_xscale("log")
    ticks = [2, 4, 8, 16, 32]
    right.set_xticks(ticks, map(str, ticks))
    right.minorticks_off()
    right.set(xlabel="σ (pixels)", ylabel="normalised Laplacian")
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    plt.show()


def octave(gaussians: Array, dogs: Array, sigmas: Array) -> None:
    """The levels of one octave, above their differences, which share one colour scale."""
    count = len(gaussians)
    grid = plt.figure(figsize=(WIDTH, 3.1)).add_gridspec(2, 2 * count)
    for s, level in enumerate(gaussians):
        show_image(plt.subplot(grid[0, 2 * s : 2 * s + 2]), level, f"σ = {sigmas[s]:.2f}")
    limit = 0.8 * np.abs(dogs).max()
    for s, level in enumerate(dogs):
        axes = plt.subplot(grid[1, 2 * s + 1 : 2 * s + 3])
        axes.imshow(level, cmap="RdBu_r", vmin=-limit, vmax=limit)
        axes.set(xticks=[], yticks=[], frame_on=False, title=f"difference {s}")
    plt.show()


def stages(image: Array, points: Mapping[str, Array]) -> None:
    """The same image several times, each with a named set of (x, y) points."""
    _, row = plt.subplots(1, len(points), figsize=(WIDTH, 3))
    for axes, (name, xy) in zip(row, points.items(), strict=True):
        show_keypoints(image, xy, f"{name}: {len(xy)}", axes=axes)
    plt.show()


def portraits(views: Sequence[tuple[Array, Array, Array, Array]]) -> None:
    """A row for each (image, keypoint, orientation histogram, descriptor)."""
    _, grid = plt.subplots(len(views), 3, figsize=(WIDTH, 2.5 * len(views)), squeeze=False)
    for (close, bars, stars), (image, keypoint, histogram, descriptor) in zip(
        grid, views, strict=True
    ):
        x, y, sigma, angle = keypoint
        show_keypoints(image, keypoint[None], f"σ = {sigma:.1f}", axes=close)
        corners = x + 1j * y + 6 * sigma * np.exp(1j * angle) * (1 + 1j) * 1j ** np.arange(5)
        close.plot(corners.real, corners.imag, color=PALETTE["sky"])
        close.set(xlim=(x - 10 * sigma, x + 10 * sigma), ylim=(y + 10 * sigma, y - 10 * sigma))
        width = 360 / len(histogram)
        bars.bar(width * np.arange(len(histogram)), histogram, 0.85 * width)
        bars.axvline(np.degrees(angle), color=PALETTE["orange"])
        bars.set(xlabel="direction (degrees)", ylabel="votes", xticks=range(0, 361, 90))
        bars.set_title(f"peak at {np.degrees(angle):.0f}°")
        _stars(stars, descriptor)
    plt.show()


def _stars(axes: Axes, descriptor: Array) -> None:
    row, col, direction = np.indices((4, 4, 8)).reshape(3, -1)
    centres = col + 1j * row
    ends = np.column_stack([centres, centres + 1.7 * descriptor * 1j ** (direction / 2)])
    axes.add_collection(LineCollection(list(np.stack([ends.real, ends.imag], axis=-1))))
    lines = np.arange(5) - 0.5
    axes.hlines(lines, -0.5, 3.5, color="0.8", linewidth=0.7)
    axes.vlines(lines, -0.5, 3.5, color="0.8", linewidth=0.7)
    axes.set(xlim=(-0.55, 3.55), ylim=(3.55, -0.55), aspect=1, title="descriptor")
    axes.set_axis_off()


def scores(*sweeps: tuple[str, Sequence[float], Mapping[str, Array]]) -> None:
    """Two panels for each sweep: (label, settings, each method's rows of (right, all) matches)."""
    _, grid = plt.subplots(len(sweeps), 2, figsize=(WIDTH, 2.7 * len(sweeps)), squeeze=False)
    for (counts, shares), (label, settings, methods) in zip(grid, sweeps, strict=True):
        right = {name: np.transpose(rows)[0] for name, rows in methods.items()}
        totals = {name: np.transpose(rows)[1].clip(min=1) for name, rows in methods.items()}
        precision = {name: 100 * right[name] / totals[name] for name in methods}
        draw_curves(counts, settings, right, marked=True)
        draw_curves(shares, settings, precision, marked=True)
        counts.set(xlabel=label, ylabel="right matches", ylim=(0, None))
        shares.set(xlabel=label, ylabel="precision (%)", ylim=(-3, 103))
    if len(sweeps[0][2]) > 1:
        plt.figlegend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    plt.show()
