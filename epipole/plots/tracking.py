"""Figures for the chapter on tracking many objects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from .animation import Canvas, beside, play
from .grids import image_grid
from .style import BRIGHT, WIDTH

Array = NDArray[Any]
Labelled = Sequence[tuple[Array, Array]]

_TRAIL = 20  # frames


def _colour(identity: int) -> str:
    return BRIGHT[identity % len(BRIGHT)]


def _drawn(frames: Array, labelled: Labelled, zoom: float, step: int) -> Iterator[Canvas]:
    """Every `step`-th frame, with each box, its number and the recent path of its centre."""
    trails = defaultdict(list)
    for time, (frame, (ids, boxes)) in enumerate(zip(frames, labelled, strict=True)):
        for identity, box in zip(ids, boxes, strict=True):
            trails[identity].append(box.reshape(2, 2).mean(axis=0))
        if time % step == 0:
            canvas = Canvas(frame, zoom)
            for identity, box in zip(ids, boxes, strict=True):
                colour = _colour(identity)
                canvas.line(trails[identity][-_TRAIL:], colour).boxes(box, colour)
                canvas.text(str(identity), (box[0], box[1] - 16 / zoom), colour)
            yield canvas


def play_tracks(frames: Array, labelled: Labelled, zoom: float = 1, step: int = 2) -> None:
    """Animate every `step`-th frame of a video, with numbered boxes and their trails."""
    play(_drawn(frames, labelled, zoom, step), fps=10)


def play_stages(frames: Array, detections: Sequence[Array], tracks: Labelled) -> None:
    """Animate a video with its detections, beside the same video with its tracks."""
    rows = zip(frames[::2], detections[::2], _drawn(frames, tracks, 1.2, 2), strict=True)
    pairs = [
        beside(Canvas(frame, 1.2).boxes(boxes, "white").text("detections"), drawn.text("tracks"))
        for frame, boxes, drawn in rows
    ]
    play(pairs, fps=10)


def no_video() -> None:
    """What stands in place of the animation of a video that is not there."""
    play([Canvas(np.full((36, 300), 1.0)).text("Your tracked video will appear here.", (50, 10))])


def detection_steps(frame: Array, raw: Array, cleaned: Array, boxes: Array) -> None:
    """A frame's foreground before and after cleaning, and the boxes that it gives."""
    boxed = np.array(Canvas(frame, 2).boxes(boxes, "white", 3))
    titles = ["frame", "foreground", "opened and closed", "detections"]
    image_grid([frame, raw, cleaned, boxed], titles, columns=2)


def _courses(labelled: Labelled) -> dict[int, Array]:
    """For each id, the x of its box's centre in every frame, or NaN where it has no box."""
    courses: dict[int, Array] = defaultdict(lambda: np.full(len(labelled), np.nan))
    for time, (ids, boxes) in enumerate(labelled):
        for identity, box in zip(ids, boxes, strict=True):
            courses[identity][time] = box[::2].mean()
    return courses


def timelines(truth: Labelled, tracks: Labelled) -> None:
    """The x coordinate of each true object and each track, over time."""
    _, axes = plt.subplots(figsize=(WIDTH, 3.8))
    for x in _courses(truth).values():
        axes.plot(x, color="0.85", linewidth=6, solid_capstyle="round")
    courses = _courses(tracks)
    for identity, x in courses.items():
        axes.plot(x, color=_colour(identity))
        gaps = [np.abs(x - other) for other in courses.values() if other is not x]
        room = np.fmin.reduce([np.full(len(x), np.inf), *gaps])
        clearest = int(np.where(np.isfinite(x), room, -1).argmax())
        plate = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": _colour(identity)}
        axes.text(clearest, x[clearest], str(identity), ha="center", va="center", bbox=plate)
    axes.set(xlabel="frame", ylabel="x of the box's centre (pixels)")
    plt.show()


def close_up(
    frames: Array, detections: Sequence[Array], tracks: Labelled, times: Sequence[int], box: Array
) -> None:
    """The part of some frames within a box: above with its detections, below with its tracks."""
    zoom = 2
    x1, y1, x2, y2 = (zoom * np.maximum(box, 0)).astype(int)
    above = [Canvas(frames[time], zoom).boxes(detections[time], "white") for time in times]
    below = [Canvas(frames[time], zoom) for time in times]
    for canvas, time in zip(below, times, strict=True):
        for identity, corners in zip(*tracks[time], strict=True):
            colour = _colour(identity)
            canvas.boxes(corners, colour, 3).text(str(identity), corners[:2] - [0, 8], colour)
    panels = [np.array(canvas)[y1:y2, x1:x2] for canvas in above + below]
    titles = [f"frame {time}" for time in times]
    image_grid(panels, titles, columns=len(times), rows=["detections", "tracks"])
