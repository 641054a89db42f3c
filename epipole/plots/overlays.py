"""Boxes drawn over images, and precision-recall curves.

A box is ``(x1, y1, x2, y2)`` in continuous coordinates: the whole image is ``(0, 0, W, H)``.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from .grids import place_image
from .style import DASHES, PALETTE, WIDTH

Array = NDArray[Any]
Layer = ArrayLike | tuple[ArrayLike, Sequence[str]]

_LAYER_STYLES: list[tuple[str, Any]] = [
    ("sky", "--"),
    ("orange", "-"),
    ("purple", ":"),
    ("green", "-."),
    ("red", "-"),
]


def show_image(axes: Axes, image: Array, title: str = "") -> None:
    """Draw an image for boxes, so that it fills ``(0, 0, W, H)``."""
    place_image(axes, image, title, 0, 0)


def draw_boxes(
    axes: Axes,
    boxes: ArrayLike,
    texts: Sequence[str] = (),
    *,
    colour: str = "orange",
    linestyle: str = "-",
    linewidth: float = 1.3,
) -> None:
    """Outline ``(N, 4)`` boxes, with a text at the top left of the first ones.

    A text moves to another corner if it would leave the picture or cover another text.
    `colour` is a name in the palette, or any Matplotlib colour.
    """
    rows = np.asarray(boxes, dtype=float).reshape(-1, 4)
    colour = PALETTE.get(colour, colour)
    outlines = PolyCollection(
        list(rows[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]),
        facecolors="none",
        edgecolors=colour,
        linestyles=linestyle,
        linewidths=linewidth,
        path_effects=[withStroke(linewidth=linewidth + 1, foreground="black", alpha=0.5)],
    )
    axes.add_collection(outlines, autolim=False)
    for box, text in zip(rows, texts, strict=False):
        _label(axes, box, text, colour)


def _label(axes: Axes, box: Array, text: str, colour: str) -> None:
    axes.apply_aspect()  # so that the text can be measured against the picture
    limits = np.sort([axes.get_xlim(), axes.get_ylim()]).T
    (left, top), (right, bottom) = box.reshape(2, 2).clip(*limits)
    taken = [other.get_window_extent() for other in axes.texts]
    plate = {"facecolor": colour, "edgecolor": "none", "pad": 0.8, "alpha": 0.9}
    label = axes.text(left, top, text, fontsize=7, va="bottom", bbox=plate, clip_on=True)
    if label.get_window_extent().y1 > axes.bbox.y1:
        label.set(va="top")
    if label.get_window_extent().x1 > axes.bbox.x1:
        label.set(x=right, ha="right")
    if label.get_window_extent().count_overlaps(taken):
        label.set(y=bottom, va="bottom")


def box_grid(
    images: Sequence[Array] | Array,
    layers: Mapping[str, Sequence[Layer] | Array],
    titles: Sequence[str] = (),
    *,
    columns: int | None = None,
) -> None:
    """Show images in a grid, under named layers of boxes, with a legend if there are several.

    Args:
        images: ``(H, W)`` or ``(H, W, 3)`` arrays, row by row.
        layers: For each name, one entry for each image: its ``(N, 4)`` boxes, or a tuple of the
            boxes and their texts. Of several layers the first is dashed, so put the truth first.
        titles: Titles of the first images.
        columns: Images in a row; by default, all of them.
    """
    columns = columns or len(images)
    rows = math.ceil(len(images) / columns)
    aspect = max(image.shape[0] / image.shape[1] for image in images)
    side = min(WIDTH / columns, 5.5 / aspect)
    margins = 0.25 * math.ceil(len(titles) / columns) + 0.3 * (len(layers) > 1)
    size = (side * columns, side * aspect * rows + margins)
    figure, grid = plt.subplots(rows, columns, figsize=size, squeeze=False)
    for axes in grid.flat[len(images) :]:
        axes.set_axis_off()
    for index, image in enumerate(images):
        show_image(grid.flat[index], image, titles[index] if index < len(titles) else "")
    handles = []
    for number, (name, layer) in enumerate(layers.items(), start=len(layers) == 1):
        colour, linestyle = _LAYER_STYLES[number % len(_LAYER_STYLES)]
        for axes, entry in zip(grid.flat, layer, strict=False):
            boxes, texts = entry if isinstance(entry, tuple) and len(entry) == 2 else (entry, ())
            width = 2.2 if linestyle == ":" else 1.3  # thin dots vanish on a picture
            draw_boxes(axes, boxes, texts, colour=colour, linestyle=linestyle, linewidth=width)
        handles.append(Line2D([], [], color=PALETTE[colour], linestyle=linestyle, label=name))
    if len(layers) > 1:
        figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    plt.show()


def precision_recall_curves(
    curves: Mapping[str, tuple[Array, Array]], axes: Axes | None = None
) -> None:
    """Plot named pairs of ``(precision, recall)``, in a figure of their own or on `axes`."""
    panel = axes or plt.subplots(figsize=(WIDTH, 3.4))[1]
    for index, (name, (precision, recall)) in enumerate(curves.items()):
        panel.plot(recall, precision, DASHES[index % len(DASHES)], label=name)
    panel.set(xlabel="recall", ylabel="precision", xlim=(0, 1.01), ylim=(0, 1.03))
    if axes is None:
        panel.legend(loc="center left", bbox_to_anchor=(1.01, 0.5))
        plt.show()
    else:
        panel.legend(loc="best")
