"""Frames, cameras and point clouds in three dimensions."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from .style import PALETTE

Array = NDArray[Any]
Camera = tuple[Array, Array, Array]
"""K, R and t, where the pose takes the world to the camera's frame."""

AXIS_COLOURS = (PALETTE["red"], PALETTE["green"], PALETTE["blue"])


class Space:
    """One panel in three dimensions. Draw on it, and then call `show`.

    Args:
        axes: Matplotlib's 3D axes.
        y_down: Whether the world is a camera's frame, with y down and z ahead. Otherwise Z is up.
    """

    def __init__(self, axes: Any, y_down: bool) -> None:
        self.axes = axes
        self._y_down = y_down
        self._order = [0, 2, 1] if y_down else [0, 1, 2]
        self._drawn: list[Array] = []

    def _place(self, points: ArrayLike) -> Array:
        placed = np.reshape(points, (-1, 3))[:, self._order]
        self._drawn.append(placed)
        return placed.T

    def line(self, points: ArrayLike, colour: str = "black", **style: Any) -> None:
        """Join (N, 3) points. A row of NaN lifts the pen."""
        self.axes.plot(*self._place(points), color=colour, **({"linewidth": 1} | style))

    def points(self, points: ArrayLike, colours: Any = PALETTE["blue"], size: float = 6) -> None:
        """Mark (N, 3) points, in one colour or in (N, 3) colours as floats or uint8."""
        if isinstance(colours, np.ndarray) and colours.dtype == np.uint8:
            colours = colours / 255
        self.axes.scatter(
            *self._place(points), c=colours, s=size, linewidths=0, depthshade=False, clip_on=False
        )

    def text(self, point: ArrayLike, text: str, colour: str = "black") -> None:
        """Write beside a point."""
        self.axes.text(*self._place(point)[:, 0], text, color=colour, zorder=10)

    def frame(self, R: Array, t: Array, size: float = 1, names: Sequence[str] = "xyz") -> None:
        """The three axes of the frame into which the pose (R, t) takes the world."""
        origin, *tips = _to_world(np.column_stack([R, t]), size * np.eye(4, 3, k=-1))
        for index, tip in enumerate(tips):
            self.line([origin, tip], AXIS_COLOURS[index], linewidth=2)
            if names:
                beyond = self._place(tip + 0.17 * (tip - origin))[:, 0]
                self.axes.text(
                    *beyond, names[index], c=AXIS_COLOURS[index], ha="center", va="center"
                )

    def camera(
        self,
        camera: Camera,
        shape: Sequence[float],
        depth: float = 1,
        colour: str = "black",
        name: str = "",
    ) -> None:
        """The frustum of a camera whose image has the given shape, cut off at `depth`."""
        K, R, t = camera
        height, width = shape[:2]
        outline = np.array([[0, 0, 1], [width, 0, 1], [width, height, 1], [0, height, 1], [0] * 3])
        vertices = _to_world(K @ np.c_[R, t], depth * outline)
        self.line(vertices[[0, 1, 2, 3, 0, 4, 1, 2, 4, 3]], colour, linewidth=0.9)
        if name:
            top = vertices[np.argmin(vertices[:, 1] if self._y_down else -vertices[:, 2])]
            self.axes.text(*top[self._order], f"{name}\n", color=colour, ha="center", zorder=10)

    def fit(self) -> None:
        """Enclose all that was drawn, with one scale on the three axes."""
        drawn = np.vstack(self._drawn)
        low, high = np.nanmin(drawn, axis=0), np.nanmax(drawn, axis=0)
        sides = 1.05 * np.maximum(high - low, 0.25 * (high - low).max() or 1)
        x, y, z = ((low + high)[:, None] + sides[:, None] * [-1, 1]) / 2
        self.axes.set(xlim=x, ylim=y, zlim=z[::-1] if self._y_down else z)
        self.axes.set_box_aspect(sides, zoom=0.88)
        for axis, side in zip("xyz", sides / sides.max(), strict=True):
            getattr(self.axes, f"{axis}axis").set_major_locator(
                MaxNLocator(2 + round(3 * side), steps=[1, 2, 5])
            )


def panels(
    views: Sequence[tuple[float, float]] = ((22, -60),),
    titles: Sequence[str] = (),
    *,
    y_down: bool = False,
    unit: str = "",
    height: float = 4.0,
) -> list[Space]:
    """A new figure with a row of panels.

    Args:
        views: Each panel's (elevation, azimuth), in degrees. With `y_down`, (0, -90) looks along
            z from behind the camera, and (90, -90) looks from above.
        titles: Titles of the first panels.
        y_down: As for `Space`.
        unit: The unit of length, for the axes' labels.
        height: The side of each square panel, in inches. `show` trims what stays blank.
    """
    figure = plt.figure(figsize=((height + 1) * len(views), height), layout="none")
    labels = [f"{name} ({unit})" if unit else name for name in ("xzy" if y_down else "XYZ")]
    spaces = []
    for index, (elevation, azimuth) in enumerate(views):
        axes: Any = figure.add_axes((index / len(views), 0, 1 / len(views), 1), projection="3d")
        axes.view_init(elevation, azimuth)
        axes.set(xlabel=labels[0], ylabel=labels[1], zlabel=labels[2])
        axes.set_title(titles[index] if index < len(titles) else "", y=0.88)
        axes.tick_params(labelsize=8, pad=0)
        for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
            axis.set_pane_color((1, 1, 1, 0))
            axis.labelpad = 0
        axes.grid(False)
        spaces.append(Space(axes, y_down))
    return spaces


def show(*spaces: Space) -> None:
    """Finish the panels of a figure, and show it without their blank margins.

    Matplotlib gives a 3D panel a square, of which a long or flat scene fills little.
    """
    from IPython import display

    for space in spaces:
        space.fit()
    figure = spaces[0].axes.figure
    plt.close(figure)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    parts = np.array_split(_trimmed(pixels, axis=0), len(spaces), axis=1)
    picture, file = np.hstack([_trimmed(part, axis=1) for part in parts]), io.BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    display.display(display.Image(file.getvalue()))


def _trimmed(pixels: Array, axis: int, margin: int = 14) -> Array:
    """An RGB picture, with only a `margin` of white at each end of an axis."""
    inked = np.flatnonzero((pixels < 255).any(axis=(1 - axis, 2)))
    kept = range(max(inked[0] - margin, 0), min(inked[-1] + margin, pixels.shape[axis]))
    return pixels.take(kept, axis)


def point_cloud(
    points: Array,
    colours: Any = PALETTE["blue"],
    *,
    views: Sequence[tuple[float, float]] = ((15, -115), (40, -60)),
    cameras: Mapping[str, Camera] | None = None,
    shape: Sequence[int] = (480, 640),
    unit: str = "",
    size: float = 2,
) -> None:
    """Points in a camera's frame (x right, y down, z ahead), from several directions.

    Args:
        points: (N, 3). Rows that are not finite are left out.
        colours: One colour, or (N, 3) as floats or uint8.
        views: As for `panels`.
        cameras: Frusta to draw, by name.
        shape: The shape of those cameras' images.
        unit: The unit of length, for the axes' labels.
        size: The area of a marker.
    """
    finite = np.isfinite(points).all(axis=1)
    points, colours = points[finite], colours if isinstance(colours, str) else colours[finite]
    spaces = panels(views, y_down=True, unit=unit, height=4.4)
    for space in spaces:
        space.points(points, colours, size)
        for name, camera in (cameras or {}).items():
            space.camera(camera, shape, 0.12 * np.median(points[:, 2]), PALETTE["red"], name)
    show(*spaces)


def _to_world(affine: Array, images: Array) -> Array:
    """The (N, 3) points that a (3, 4) matrix takes to the given (N, 3) vectors."""
    return np.linalg.solve(affine[:, :3], (images - affine[:, 3]).T).T
