"""Figures for the chapter on panoramas."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from .curves import show_curves
from .keypoints import show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def family(transforms: Mapping[str, Array], apply: Callable[[Array, Array], Array]) -> None:
    """A square grid before and after each transform. `apply(H, xy)` moves the points."""
    ticks = np.linspace(0, 1, 5)
    lines = np.array([[[t, 0], [t, 1]] for t in ticks] + [[[0, t], [1, t]] for t in ticks])
    _, row = plt.subplots(1, len(transforms), figsize=(WIDTH, 2.1), sharey=True)
    for axes, (name, H) in zip(row, transforms.items(), strict=True):
        axes.plot(*lines.T, color="0.8", linewidth=0.8)
        moved = apply(H, lines.reshape(-1, 2)).reshape(lines.shape)
        axes.plot(*moved.T, color=PALETTE["blue"], linewidth=1.1)
        axes.set(title=name, xlabel="x", xlim=(-0.1, 2.1), ylim=(2.1, -0.1), aspect=1)
        axes.set(xticks=[0, 1, 2], yticks=[0, 1, 2])
    row[0].set_ylabel("y")
    plt.show()


def line_fits(x: Array, y: Array, fits: Mapping[str, Array], threshold: float) -> None:
    """A panel for each line (slope, intercept), with the band of points that agree with it."""
    _, row = plt.subplots(1, len(fits), figsize=(WIDTH, 2.7), sharey=True)
    ends = np.array([x.min(), x.max()])
    for axes, (name, line) in zip(row, fits.items(), strict=True):
        near = np.abs(np.polyval(line, x) - y) < threshold
        heights = np.polyval(line, ends)
        axes.fill_between(ends, heights - threshold, heights + threshold, alpha=0.15, linewidth=0)
        axes.plot(ends, heights, color="black", linewidth=1)
        axes.scatter(x[near], y[near], s=10, color=PALETTE["blue"])
        axes.scatter(x[~near], y[~near], s=12, color=PALETTE["red"], marker="x", linewidths=0.8)
        axes.set(title=f"{name}: {near.sum()} agree", xlabel="x", ylim=(y.min() - 1, y.max() + 1))
    row[0].set_ylabel("y")
    plt.show()


def sample_counts(fractions: Array, counts: Mapping[int, Sequence[int]]) -> None:
    """The samples needed against the fraction of inliers, for each size of sample."""
    named = {f"samples of {size}": values for size, values in counts.items()}
    show_curves(100 * fractions, named, xlabel="inliers (%)", ylabel="samples needed", yscale="log")


def overlay(first: Array, second: Array, covered: Array) -> Array:
    """Two colour images as one: grey where they agree, and orange or blue where they do not."""
    a, b = first.mean(axis=2), second.mean(axis=2)
    return np.where(covered[..., None], np.dstack([a, (a + b) / 2, b]), 1)


def wide(images: Sequence[Array], titles: Sequence[str] = ()) -> None:
    """Wide images of one shape, one above the other."""
    height, width = images[0].shape[:2]
    size = (WIDTH, len(images) * (min(WIDTH * height / width, 4) + 0.3))
    _, column = plt.subplots(len(images), figsize=size, squeeze=False)
    for axes, image, title in zip(column.flat, images, titles or [""] * len(images), strict=True):
        show_image(axes, image, title)
    plt.show()
