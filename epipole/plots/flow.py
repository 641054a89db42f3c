"""Figures for the chapter on optical flow."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .animation import Canvas, beside, play
from .curves import show_curves
from .keypoints import show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def colours(flow: Array, fastest: float) -> Array:
    """A flow as an RGB image: white for no motion, hue for direction, and grey where unknown.

    Left and right are blue and orange, and up and down differ in lightness as well as in hue, so
    that opposite motions stay distinct under colour blindness.
    """
    known = np.isfinite(flow).all(axis=-1, keepdims=True)
    arrows = np.where(known, flow, 0) @ np.array([1, 1j]) / fastest
    compass = [(0.9, 0.4, 0), (0.45, 0.05, 0.4), (0, 0.4, 0.8), (0.55, 0.85, 0.35)]
    turns = np.angle(arrows) / (np.pi / 2)
    hue = np.stack([np.interp(turns, range(4), each, period=4) for each in np.transpose(compass)])
    tinted = 1 - np.minimum(np.abs(arrows), 1) * (1 - hue)
    return np.where(known, np.moveaxis(tinted, 0, -1), 0.6)


def _key(axes: Axes, fastest: float) -> None:
    steps = np.linspace(-fastest, fastest, 65)
    wheel = colours(np.stack(np.meshgrid(steps, steps), axis=-1), fastest)
    axes.imshow(wheel, extent=(-fastest, fastest, fastest, -fastest))
    ticks = [-fastest, 0, fastest]
    axes.set(xticks=ticks, yticks=ticks, xlabel="$u$ (pixels)")
    axes.set_ylabel("$v$", rotation=0, va="center")
    axes.tick_params(labelsize=8)


def fields(panels: Mapping[str, Array], fastest: float, columns: int | None = None) -> None:
    """Named images and flows in a grid, with a key to the flows' colours."""
    columns = columns or len(panels)
    rows = -(-len(panels) // columns)
    height, width = next(iter(panels.values())).shape[:2]
    figure = plt.figure(figsize=(WIDTH, rows * (6.6 / columns * height / width + 0.35)))
    layout = figure.add_gridspec(rows, columns + 1, width_ratios=[1] * columns + [0.11 * columns])
    for index, (name, panel) in enumerate(panels.items()):
        axes = figure.add_subplot(layout[divmod(index, columns)])
        show_image(axes, colours(panel, fastest) if panel.shape[2:] == (2,) else panel, name)
    _key(figure.add_subplot(layout[:, -1]), fastest)
    plt.show()


def aperture(count: int = 24) -> None:
    """A striped card that slides to and fro, through a round hole and in full view."""
    y, x = np.indices((180, 240)) - np.array([90, 120])[:, None, None]
    hole = np.hypot(x, y) < 36
    frames = []
    for shift in 30 * np.sin(2 * np.pi * np.arange(count) / count):
        stripes = 0.5 + 0.4 * np.tanh(3 * np.sin((x - shift + y) / 7))
        card = np.where((np.abs(x - shift) < 75) & (np.abs(y) < 60), stripes, 1)
        frames.append(beside(np.where(hole, card, 0.35), np.where(hole, card, 0.2 + 0.7 * card)))
    play(frames)


def constraint_lines(windows: Mapping[str, Array], truth: Array) -> None:
    """For each named (N, 3) array of rows (a, b, c), the lines a u + b v + c = 0."""
    _, grid = plt.subplots(1, len(windows), figsize=(6.4, 3.2), sharey=True)
    for axes, (name, rows) in zip(grid, windows.items(), strict=True):
        for a, b, c in rows:
            x, y = -c * np.array([a, b]) / (a * a + b * b)
            along = np.array([-9, 9]) / np.hypot(a, b)
            axes.plot(x - b * along, y + a * along, color=PALETTE["blue"], alpha=0.5, linewidth=0.8)
        axes.plot(*truth, "X", color=PALETTE["red"], markersize=9, label="true motion")
        axes.set(title=name, xlabel="$u$ (pixels)", xlim=(-2, 2), ylim=(2, -2), aspect=1)
    grid[0].set_ylabel("$v$ (pixels)")
    grid[0].legend(loc="upper left")
    plt.show()


def error_curves(speeds: Sequence[float], errors: Mapping[str, Sequence[float]]) -> None:
    """Each named method's error against the size of the motion."""
    xlabel, ylabel = "the disc's motion (pixels)", "median error (pixels)"
    show_curves(
        speeds, errors, marked=True, xlabel=xlabel, ylabel=ylabel, xscale="log", yscale="log"
    )


def trails(frames: Array, tracks: Array, length: int = 12) -> None:
    """Animate (T, N, 2) tracks over their frames. A lost point is NaN."""
    canvases = [Canvas(frame, zoom=1.5) for frame in frames]
    for t, canvas in enumerate(canvases):
        for track in tracks[max(t - length, 0) : t + 1].transpose(1, 0, 2):
            if np.isfinite(track[-1]).all():
                canvas.line(track, "sky", 1).points(track[-1], "orange", 2.5)
    play(canvases, fps=15)


def before_and_after(shaky: Array, steady: Array) -> None:
    """Animate a video beside its stabilised copy."""
    pairs = zip(shaky, steady, strict=True)
    play(
        (beside(Canvas(a, 1.3).text("before"), Canvas(b, 1.3).text("after")) for a, b in pairs), 15
    )


def paths(curves: Mapping[str, Array]) -> None:
    """Named (T, 2) paths, as x and y against time."""
    _, grid = plt.subplots(1, 2, figsize=(WIDTH, 2.5))
    for axis, axes in enumerate(grid):
        for (name, path), style in zip(curves.items(), ["-", ".", "--"], strict=False):
            axes.plot(path[:, axis], style, label=name)
        axes.set(xlabel="frame", ylabel=f"${'xy'[axis]}$ (pixels)")
    grid[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()
