"""Figures for the chapter "Images as data"."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from .keypoints import show_image
from .style import PALETTE, WIDTH

Array = NDArray[Any]
CHANNELS = ("red", "green", "blue")


def pixel_values(photo: Array, row: int, col: int, size: int = 8) -> None:
    """A uint8 photograph, the square whose top left pixel is (row, col), and its red values."""
    _, (whole, enlarged, numbers) = plt.subplots(
        1, 3, figsize=(WIDTH, 2.9), width_ratios=[1.3, 0.8, 1.2]
    )
    whole.imshow(photo)
    whole.add_patch(Rectangle((col - 0.5, row - 0.5), size, size, fill=False, color="white"))
    whole.set(title="photograph", xlabel="column", ylabel="row")
    patch = photo[row : row + size, col : col + size]
    extent = (col - 0.5, col + size - 0.5, row + size - 0.5, row - 0.5)
    panels = [(enlarged, patch, "the square"), (numbers, patch[..., 0], "its red values")]
    for axes, shown, title in panels:
        axes.imshow(shown, extent=extent, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
        axes.set(title=title, xlabel="column")
        axes.set(xticks=[col, col + size - 1], yticks=[row, row + size - 1])
    for (down, across), value in np.ndenumerate(patch[..., 0]):
        ink = "black" if value > 120 else "white"
        numbers.text(col + across, row + down, value, color=ink, size=8, ha="center", va="center")
    plt.show()


def video_matrix(video: Array, X: Array, row: int) -> None:
    """Three frames, and the columns of their data matrix that come from one row of the frame."""
    count, _, width, channels = video.shape
    first, last = row * width * channels, (row + 1) * width * channels
    times = [count // 10, count // 3, 3 * count // 5]
    layout: Any = [[f"frame {time}", "matrix"] for time in times]
    figure, panels = plt.subplot_mosaic(layout, figsize=(WIDTH, 4.2), width_ratios=[1, 3])
    matrix = panels["matrix"]
    extent = (first - 0.5, last - 0.5, count - 0.5, -0.5)
    shown = matrix.imshow(X[:, first:last], extent=extent, aspect="auto", vmin=0, vmax=255)
    matrix.set(xlabel="feature (column of X)", ylabel="frame (row of X)")
    figure.colorbar(shown, label="value")
    for time in times:
        frame = panels[f"frame {time}"]
        show_image(frame, video[time], f"frame {time}")
        frame.axhline(row, color=PALETTE["sky"], linewidth=1.2)
        matrix.axhline(time, color=PALETTE["sky"], linewidth=1.2)
    plt.show()


def video_statistics(mean: Array, std: Array) -> None:
    """The (H, W, 3) mean frame, on the scale of bytes, and the deviation of its green channel."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 2.9))
    show_image(left, mean / 255, "mean")
    shown = right.imshow(std[..., 1], cmap="viridis", vmin=0)
    right.set(title="standard deviation, green channel", xticks=[], yticks=[], frame_on=False)
    figure.colorbar(shown, label="levels", shrink=0.9)
    plt.show()


def scatter_row(clouds: Sequence[Array], correlations: Sequence[float]) -> None:
    """Sets of (N, 2) points side by side, each under its correlation."""
    _, grid = plt.subplots(1, len(clouds), figsize=(WIDTH, 2.0), sharex=True, sharey=True)
    for axes, points, correlation in zip(grid, clouds, correlations, strict=True):
        axes.scatter(*points.T, s=4, linewidths=0)
        axes.set(title=f"correlation {correlation:z.2f}", xlabel="feature 1", aspect="equal")
    grid[0].set_ylabel("feature 2")
    plt.show()


def correlation_maps(R: Array, shape: tuple[int, int], pixels: Sequence[tuple[int, int]]) -> None:
    """The rows of a correlation matrix that belong to some (row, col) pixels, as images."""
    figure, grid = plt.subplots(1, len(pixels), figsize=(WIDTH, 2.7), sharey=True)
    for axes, (row, col) in zip(grid, pixels, strict=True):
        shown = axes.imshow(R[row * shape[1] + col].reshape(shape), cmap="RdBu_r", vmin=-1, vmax=1)
        axes.plot(col, row, "+", color="white", markersize=8)
        axes.set(title=f"with pixel ({row}, {col})", xlabel="column")
    grid[0].set_ylabel("row")
    figure.colorbar(shown, ax=grid, label="correlation", shrink=0.85)
    plt.show()


def histograms(pictures: Mapping[str, Array], counts: Sequence[Array]) -> None:
    """Titled uint8 grey images, each above its histogram."""
    _, (top, bottom) = plt.subplots(
        2, len(pictures), figsize=(WIDTH, 2 + 5 / len(pictures)), height_ratios=[3, 2]
    )
    for above, below, title, bars in zip(top, bottom, pictures, counts, strict=True):
        show_image(above, pictures[title], title)
        below.stairs(100 * bars / bars.sum(), np.linspace(0, 256, len(bars) + 1), fill=True)
        below.set(xlabel="grey level", xticks=[0, 64, 128, 192, 255])
    tallest = max(axes.get_ylim()[1] for axes in bottom)
    for axes in bottom:
        axes.set_ylim(0, tallest)
    bottom[0].set_ylabel("pixels in the bin (%)")
    plt.show()


def colour_cloud(X: Array, R: Array, points: int = 6000) -> None:
    """Some of the (N, 3) pixels in the colour cube, and seen along each of its edges."""
    sample = np.random.default_rng(0).permutation(X)[:points]
    dots: dict[str, Any] = {"c": sample / 255, "s": 3, "linewidths": 0}
    diagonal: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.8}
    ends, ticks = (0, 255), [0, 128, 255]
    figure = plt.figure(figsize=(WIDTH, 5.4))
    grid = figure.add_gridspec(3, 2, width_ratios=[3, 1])
    cube: Any = figure.add_subplot(grid[:, 0], projection="3d")
    cube.scatter(*sample.T, depthshade=False, **dots)
    cube.plot(ends, ends, ends, **diagonal)
    cube.set(xlabel="red", ylabel="green", zlabel="blue", xlim=ends, ylim=ends, zlim=ends)
    cube.set(xticks=ticks, yticks=ticks[1:], zticks=ticks[1:])
    cube.zaxis.labelpad = 12
    cube.view_init(elev=18, azim=-60)
    cube.set_box_aspect((1, 1, 1), zoom=0.9)
    for place, (d, e) in enumerate([(0, 1), (1, 2), (0, 2)]):
        axes = figure.add_subplot(grid[place, 1])
        axes.scatter(sample[:, d], sample[:, e], **dots)
        axes.plot(ends, ends, **diagonal)
        axes.set(xlabel=CHANNELS[d], ylabel=CHANNELS[e], xticks=ticks, yticks=ticks)
        axes.set(title=f"correlation {R[d, e]:.2f}", xlim=ends, ylim=ends, aspect="equal")
    plt.show()
