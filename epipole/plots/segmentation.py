"""Figures for the chapter on segmentation."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from .style import BRIGHT, PALETTE, WIDTH

Array = NDArray[Any]

_ERRORS = {"found": "0.75", "false": PALETTE["orange"], "missed": PALETTE["blue"]}
_WHITE = 0.45  # most nuclei are dim, so this intensity is shown as white


def micrograph(image: Array) -> Array:
    """An (H, W) image in [0, 1] as RGB, brightened so that dim nuclei can be seen."""
    return np.clip(image / _WHITE, 0, 1)[..., None].repeat(3, axis=-1)


def instances(labels: Array) -> Array:
    """Numbered objects as RGB. Colours recur, but two objects that touch get different ones."""
    colours = np.array([to_rgb(colour) for colour in BRIGHT])
    across = np.stack([labels[:, 1:].ravel(), labels[:, :-1].ravel()])
    pairs = np.hstack([across, np.stack([labels[1:].ravel(), labels[:-1].ravel()])])
    pairs = np.sort(pairs[:, (pairs[0] != pairs[1]) & pairs.all(axis=0)], axis=0)
    choice = np.arange(labels.max() + 1) % len(colours)
    for number in np.unique(pairs[1]):
        free = np.setdiff1d(range(len(colours)), choice[pairs[0, pairs[1] == number]])
        if len(free) and choice[number] not in free:
            choice[number] = free[number % len(free)]
    return np.where(labels[..., None] > 0, colours[choice[labels]], 0)


def classes(labels: Array) -> Array:
    """Background in black, interior in blue and border in orange."""
    return np.array([to_rgb(PALETTE[name]) for name in ["black", "blue", "orange"]])[labels]


def panels(pictures: Mapping[str, Array], columns: int | None = None) -> None:
    """Titled pictures of one size, on shared axes."""
    _draw(pictures, columns or len(pictures))
    plt.show()


def errors(image: Array, truth: Array, masks: Mapping[str, Array]) -> None:
    """A wide image, and beneath it each mask's right, false and missed pixels."""
    found, false, missed = (to_rgb(colour) for colour in _ERRORS.values())
    table = np.array([(0, 0, 0), false, missed, found])
    pictures = {name: table[2 * truth + mask] for name, mask in masks.items()}
    figure = _draw({"image": micrograph(image), **pictures}, columns=1)
    handles = [Patch(color=colour, label=name) for name, colour in _ERRORS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    plt.show()


def brightness(image: Array, mask: Array, threshold: float) -> None:
    """Histograms of the pixels inside and outside a mask."""
    _, axes = plt.subplots(figsize=(0.75 * WIDTH, 2.7))
    bins = list((np.arange(130) + 0.5) / 255)
    for name, chosen, line in [("background", ~mask, "-"), ("nucleus", mask, "--")]:
        axes.hist(image[chosen], bins, histtype="step", log=True, label=name, ls=line, lw=1.5)
    axes.axvline(threshold, color="black", lw=1, label="best threshold")
    axes.set(xlabel="brightness after smoothing", ylabel="pixels", xlim=(0, 0.5))
    axes.legend()
    plt.show()


def upsamplings(maps: Mapping[str, Array]) -> None:
    """Small (H, W) maps, on one scale of colours."""
    figure, row = plt.subplots(1, len(maps), figsize=(WIDTH, 2.3))
    top = max(values.max() for values in maps.values())
    for axes, (title, values) in zip(row, maps.items(), strict=True):
        picture = axes.imshow(values, cmap="viridis", vmin=0, vmax=top)
        ends = [0, len(values) - 1]
        axes.set(title=title, xlabel="column", xticks=ends, yticks=ends)
    row[0].set_ylabel("row")
    figure.colorbar(picture, ax=row, label="value", shrink=0.7)
    plt.show()


def unet_diagram(widths: Sequence[int]) -> None:
    """The maps of a U-Net, and the layers between them, under their attribute names."""
    _, axes = plt.subplots(figsize=(WIDTH, 3.2))
    last = len(widths) - 1

    def block(x: float, level: int, text: str, colour: str) -> None:
        corner = (x - 0.62, -level - 0.26)
        axes.add_patch(Rectangle(corner, 1.24, 0.52, fc=(colour, 0.2), ec=colour))
        axes.text(x, -level, text, ha="center", va="center", fontsize=8.5)

    def arrow(start: tuple[float, float], end: tuple[float, float], line: str = "-") -> None:
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "ls": line})

    for level, width in enumerate(widths):
        left, right = 1.1 * (level - last), 1.1 * (last - level)
        size = f"{width} × H × W" if level == 0 else f"{width} × H/{2**level} × W/{2**level}"
        block(left, level, f"down[{level}]\n{size}", PALETTE["blue"])
        if level < last:
            block(right, level, f"merge[{level}]\n{size}", PALETTE["green"])
            arrow((left + 0.62, -level), (right - 0.62, -level), "--")
            arrow((left, -level - 0.26), (left + 0.7, -level - 0.74))
            arrow((right - 0.7, -level - 0.74), (right, -level - 0.26))
            axes.text(0, 0.06 - level, "skip", ha="center")
            axes.text(left + 0.2, -level - 0.6, "pool", ha="right")
            axes.text(right - 0.2, -level - 0.6, f"up[{level}]")
    edge = 1.1 * last
    arrow((-edge, 0.6), (-edge, 0.26))
    arrow((edge, 0.26), (edge, 0.6))
    axes.text(-edge, 0.65, "image, C × H × W", ha="center")
    axes.text(edge, 0.65, "logits, K × H × W", ha="center")
    axes.text(edge + 0.08, 0.38, "head")
    axes.set(xlim=(-edge - 0.8, edge + 0.8), ylim=(-last - 0.35, 0.85))
    axes.set_axis_off()
    plt.show()


def _draw(pictures: Mapping[str, Array], columns: int) -> Any:
    rows = -(-len(pictures) // columns)
    height, width = next(iter(pictures.values())).shape[:2]
    size = (WIDTH, rows * ((WIDTH - 0.7) / columns * height / width + 0.3) + 0.55)
    figure, grid = plt.subplots(
        rows, columns, figsize=size, sharex=True, sharey=True, squeeze=False
    )
    for axes, (title, picture) in zip(grid.flat, pictures.items(), strict=True):
        axes.imshow(picture, vmin=0, vmax=1, interpolation="nearest")
        axes.set(title=title, xlabel="column", ylabel="row")
        axes.label_outer()
    return figure
