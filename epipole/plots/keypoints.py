"""Keypoints on an image, and matches between two."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from .grids import place_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def show_image(axes: Axes, image: Array, title: str = "", left: float = 0) -> None:
    """Draw an image for points, which count from the centre of the pixel at x = `left`."""
    place_image(axes, image, title, left - 0.5, -0.5)


def outline_picture(axes: Axes, title: str) -> None:
    """Make the axes an empty picture of 640 × 480 pixels, in a row of such pictures."""
    axes.set(xlim=(0, 640), ylim=(480, 0), aspect="equal", title=title)
    axes.set(xlabel="x (pixels)", ylabel="y (pixels)")
    axes.spines[:].set_visible(True)
    axes.label_outer()


def show_keypoints(
    image: Array, keypoints: Array, title: str = "", *, axes: Axes | None = None
) -> None:
    """Draw keypoints on an image.

    Args:
        image: (H, W) or (H, W, 3).
        keypoints: Rows of (x, y), drawn as dots; of (x, y, sigma), as circles of radius √2 sigma;
            or of (x, y, sigma, angle), as circles with a radius in that direction.
        title: The panel's title.
        axes: Where to draw. By default, a new figure is made and shown.
    """
    panel = axes or plt.subplots(figsize=(6, 6 * image.shape[0] / image.shape[1] + 0.3))[1]
    show_image(panel, image, title)
    xy, colour = keypoints[:, :2], PALETTE["orange"]
    if keypoints.shape[1] == 2:
        panel.scatter(xy[:, 0], xy[:, 1], s=11, color=colour, edgecolors="black", linewidths=0.4)
    else:
        shadow = [withStroke(linewidth=1.9, foreground="black", alpha=0.5)]
        radii = np.sqrt(2) * keypoints[:, 2]
        circles = EllipseCollection(
            2 * radii, 2 * radii, 0, units="xy", offsets=xy, offset_transform=panel.transData
        )
        circles.set(facecolor="none", edgecolor=colour, linewidth=0.9, path_effects=shadow)
        panel.add_collection(circles)
        if keypoints.shape[1] == 4:
            turn = keypoints[:, 3]
            tips = xy + radii[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
            spokes = list(np.stack([xy, tips], axis=1))
            panel.add_collection(
                LineCollection(spokes, colors=colour, linewidths=0.9, path_effects=shadow)
            )
    if axes is None:
        plt.show()


def show_matches(
    first: Array,
    second: Array,
    first_xy: Array,
    second_xy: Array,
    good: Array | None = None,
    title: str = "",
    *,
    labels: tuple[str, str] = ("right", "wrong"),
    most: int = 80,
    axes: Axes | None = None,
) -> None:
    """Draw two images side by side, with a line for each match.

    Args:
        first: The left image, grey or colour.
        second: The right image, of any size.
        first_xy: (K, 2) points in the first.
        second_xy: (K, 2): their partners.
        good: (K,) booleans. Good matches are solid and blue, and the others dashed and red.
        title: The panel's title.
        labels: What the legend calls the two kinds. It counts all the matches, drawn or not.
        most: How many matches to draw, chosen at random with a fixed seed.
        axes: Where to draw. By default, a new figure is made and shown.
    """
    left = 1.02 * first.shape[1]
    height, width = max(len(first), len(second)), left + second.shape[1]
    panel = axes or plt.subplots(figsize=(WIDTH, min(WIDTH * height / width, 4) + 0.6))[1]
    show_image(panel, first)
    show_image(panel, second, title, left)
    for picture in panel.images[-2:]:
        picture.set_alpha(0.5)  # faded, so that the lines stand out
    panel.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    lines = np.stack([first_xy, np.add(second_xy, [left, 0])], axis=1)
    drawn = np.random.default_rng(0).permutation(len(lines)) < most
    is_good = np.ones(len(lines), dtype=bool) if good is None else good
    kinds = zip([is_good, ~is_good], labels, ["blue", "red"], ["-", "--"], strict=True)
    for kind, label, colour, dashes in kinds:
        chosen = lines[kind & drawn]
        strokes = LineCollection(list(chosen), colors=PALETTE[colour], linewidths=0.9)
        strokes.set(linestyle=dashes, label=f"{label} ({kind.sum()})")
        panel.add_collection(strokes)
        panel.scatter(chosen[..., 0], chosen[..., 1], s=7, color=PALETTE[colour], linewidths=0)
    if good is not None:
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    if axes is None:
        plt.show()
