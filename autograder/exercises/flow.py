"""Chapter 26: optical flow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close
from autograder.probes import MUST_RAISE, or_refusal, refusing
from autograder.samples import picture

Array = NDArray[Any]

SAMPLE = "filtering.bilinear_sample"
GRADIENTS = "filtering.gradients"
PYRAMID = "filtering.gaussian_pyramid"
CORRELATE = "filtering.correlate2d"
BLUR = ("filtering.gaussian_blur", "filtering.gaussian_kernel", CORRELATE)
ONE_STEP = ("flow.warp", "flow.flow_derivatives", "flow.lucas_kanade", SAMPLE, GRADIENTS, *BLUR)

# In pixels. Ways of solving a nearly singular system differ by more than the usual tolerance.
same_motion = close(atol=1e-6)


def waves(rng: Rng, height: int = 12, width: int = 17, motion: float = 0.6) -> Inputs:
    """A smooth texture, before and after a shift of about `motion` pixels along each axis."""
    y, x = np.mgrid[:height, :width]
    u, v = motion * rng.uniform(0.6, 1.2, 2) * [1, -1]
    angles = np.arange(6) + rng.uniform(0, 0.5, 6)
    kx, ky = rng.uniform(0.25, 0.8, 6) * [np.cos(angles), np.sin(angles)]
    phases = x[..., None] * kx + y[..., None] * ky + rng.uniform(0, 7, 6)
    first, second = (0.5 + 0.5 * np.sin(phases - lag).mean(axis=2) for lag in (0, u * kx + v * ky))
    return {"first": first, "second": second}


def to_warp(rng: Rng, image: Array, reach: float) -> Inputs:
    return {"second": image, "flow": rng.uniform(-reach, reach, (*image.shape[:2], 2))}


def to_score(rng: Rng, shape: tuple[int, ...], unknown: float | None = None) -> Inputs:
    flow, truth = rng.normal(0, 2, (2, *shape, 2))
    if unknown is not None:
        arrows = truth.reshape(-1, 2)
        arrows[::4, 0] = arrows[1::5, 1] = unknown
    return {"flow": flow, "truth": truth}


def byte_frames(rng: Rng) -> Inputs:
    first, second = rng.integers(0, 256, (2, 6, 9), dtype=np.uint8)
    return {"first": first, "second": second}


def constraints(rng: Rng, height: int = 7, width: int = 10) -> Inputs:
    Ix, Iy, noise = rng.normal(0, 0.1, (3, height, width))
    return {"Ix": Ix, "Iy": Iy + 0.5 * Ix, "It": 0.4 * noise - rng.uniform(0.5, 1) * Ix + 0.3 * Iy}


def half_flat(rng: Rng) -> Inputs:
    return {name: each * (np.arange(16) < 6) for name, each in constraints(rng, 6, 16).items()}


def straight_edge(rng: Rng) -> Inputs:
    """All the gradients are parallel, so only the damping makes the equations solvable."""
    Ix = rng.normal(0, 0.1, (7, 10))
    return {"Ix": Ix, "Iy": rng.uniform(0.5, 2) * Ix, "It": rng.uniform(0.5, 1) * Ix}


def relaxed(rng: Rng, inputs: Inputs, steps: int) -> Inputs:
    return inputs | {"alpha": rng.uniform(0.1, 0.3), "steps": steps}


def windowed(rng: Rng, inputs: Inputs) -> Inputs:
    return inputs | {"sigma": rng.uniform(0.7, 1.0)}


def guessed(rng: Rng) -> Inputs:
    return windowed(rng, half_flat(rng)) | {"damping": 0.003, "guess": rng.normal(size=(6, 16, 2))}


def to_iterate(rng: Rng, steps: int, start: float = 0) -> Inputs:
    flow = start * rng.uniform(0.5, 1, (12, 17, 2)) * [1, -1]
    return waves(rng, motion=1.2) | {"flow": flow, "sigma": rng.uniform(1.5, 2), "steps": steps}


def to_descend(rng: Rng, height: int, width: int, levels: int, steps: int) -> Inputs:
    settings = {"levels": levels, "sigma": rng.uniform(1.5, 2), "steps": steps}
    return waves(rng, height, width, 2) | settings


def to_follow(rng: Rng, count: int, motion: float, inset: float = 6) -> Inputs:
    points_xy = rng.uniform(inset, [32 - inset, 24 - inset], (count, 2))
    return waves(rng, 25, 33, motion) | {"points_xy": points_xy}


def to_align(rng: Rng, count: int, radius: int, steps: int, inset: float = 6) -> Inputs:
    settings = {"shifts": rng.uniform(-0.5, 0.5, (count, 2)), "radius": radius, "steps": steps}
    return to_follow(rng, count, 1, inset) | settings


def flat_windows(rng: Rng) -> Inputs:
    inputs = to_align(rng, 6, 2, 2)
    inputs["first"][:, :16] = inputs["second"][:, :16] = 0.5
    inputs["points_xy"][:, 0] = np.tile([6, 25], 3) + rng.random(6)
    return inputs


def tracked(inputs: Inputs, levels: int, radius: int, steps: int) -> Inputs:
    return inputs | {"levels": levels, "radius": radius, "steps": steps}


def leaving(rng: Rng) -> Inputs:
    """Points on the right and the top borders, which the motion carries out of the frame."""
    inputs = to_follow(rng, 6, 2)
    inputs["points_xy"][:3, 0] = 32
    inputs["points_xy"][3:, 1] = 0
    return tracked(inputs, 2, 4, 2)


def movers(rng: Rng, count: int, strays: int) -> Inputs:
    points_xy = rng.uniform(0, [60, 40], (count, 2))
    shifts = points_xy @ rng.normal(0, 0.03, (2, 2)) + rng.normal(0, 2, 2)
    shifts += rng.normal(0, 0.2, shifts.shape)
    shifts[:strays] += rng.uniform(3, 6, 2)
    return {"points_xy": points_xy, "shifts": shifts, "scale": rng.uniform(0.3, 0.6)}


def triangle(rng: Rng) -> Inputs:
    points_xy = rng.uniform(0, 9, (3, 2)) + 30 * np.eye(3, 2)
    return movers(rng, 3, 0) | {"points_xy": points_xy}


def on_a_line(rng: Rng) -> Inputs:
    """Exactly on a line, but rounding hides that from a solver, which would raise by itself."""
    while True:
        steps = rng.choice(30, 9, replace=False)
        points_xy = np.outer(steps, rng.integers(1, 8, 2)) + rng.integers(1, 9, 2)
        X = np.c_[points_xy, np.ones(9)]
        if np.linalg.det(X.T @ X) != 0:
            return movers(rng, 9, 0) | {"points_xy": X[:, :2].copy(), "rounds": 1}


def two_camps(rng: Rng) -> Inputs:
    """Two equal groups, `scale` to either side of the first fit, between which it moves slowly."""
    inputs = movers(rng, 12, 0)
    sides = np.repeat([[1, 0], [-1, 0]], 12, axis=0) + rng.normal(0, 0.05, (24, 2))
    shifts = np.tile(inputs["shifts"][0], (24, 1)) + inputs["scale"] * sides
    return inputs | {"points_xy": np.tile(inputs["points_xy"], (2, 1)), "shifts": shifts}


def shaky(rng: Rng, count: int, *channels: int) -> Inputs:
    shifts = rng.normal([0.5, -0.2], 1, (count - 1, 2))
    frames = rng.random((count, 6, 9, *channels))
    return {"frames": frames, "shifts": shifts, "sigma": rng.uniform(1.2, 2.5)}


EXERCISES = [
    Exercise(
        "warp",
        points=2,
        needs=(SAMPLE,),
        pictures=True,
        cases=[
            Case("small motions", lambda rng: to_warp(rng, waves(rng)["second"], 1)),
            Case("arrows that leave the frame", lambda rng: to_warp(rng, rng.random((8, 5)), 5)),
            Case("a colour frame", lambda rng: to_warp(rng, picture(rng, 7, 10), 2)),
            Case("no loop", lambda rng: to_warp(rng, rng.random((20, 30)), 2), max_lines=200),
        ],
    ),
    Exercise(
        "endpoint_error",
        points=1,
        cases=[
            Case("a dense flow", lambda rng: to_score(rng, (5, 7))),
            Case("separate points", lambda rng: to_score(rng, (9,))),
            Case("infinite truth", lambda rng: to_score(rng, (6, 4), -np.inf)),
            Case("NaN in the truth", lambda rng: to_score(rng, (15,), np.nan)),
            Case("no loop", lambda rng: to_score(rng, (20, 30)), max_lines=100),
        ],
    ),
    Exercise(
        "flow_derivatives",
        points=1,
        judge=close("Ix", "Iy", "It"),
        needs=(GRADIENTS, CORRELATE),
        pictures=True,
        cases=[
            Case("a small motion", waves),
            Case("a tall frame", lambda rng: waves(rng, 11, 6, 2)),
            Case("uint8", byte_frames),
        ],
    ),
    Exercise(
        "horn_schunck",
        points=3,
        needs=(CORRELATE,),
        cases=[
            Case("one step", lambda rng: relaxed(rng, constraints(rng), 1)),
            Case("many steps", lambda rng: relaxed(rng, constraints(rng, 9, 6), 12)),
            Case("a flat region", lambda rng: relaxed(rng, half_flat(rng), 6)),
            Case("no loop", lambda rng: relaxed(rng, constraints(rng, 30, 36), 2), max_lines=800),
            Case("no steps", lambda rng: relaxed(rng, constraints(rng), 0), edge=True),
        ],
    ),
    Exercise(
        "lucas_kanade",
        points=4,
        judge=same_motion,
        needs=BLUR,
        cases=[
            Case("a textured frame", lambda rng: windowed(rng, constraints(rng))),
            Case("flat windows", lambda rng: windowed(rng, half_flat(rng))),
            Case("a straight edge", lambda rng: windowed(rng, straight_edge(rng))),
            Case("a guess, and more damping", guessed),
            Case("no loop", lambda rng: windowed(rng, constraints(rng, 44, 50)), max_lines=2100),
        ],
    ),
    Exercise(
        "iterative_lucas_kanade",
        points=3,
        judge=same_motion,
        needs=ONE_STEP,
        cases=[
            Case("three steps from rest", lambda rng: to_iterate(rng, 3)),
            Case("one step from a rough flow", lambda rng: to_iterate(rng, 1, 1.0)),
            Case("more damping", lambda rng: to_iterate(rng, 2, 0.5) | {"damping": 0.002}),
            Case("no steps", lambda rng: to_iterate(rng, 0, 1.0), edge=True),
        ],
    ),
    Exercise(
        "pyramidal_lucas_kanade",
        points=3,
        judge=same_motion,
        needs=("flow.iterative_lucas_kanade", PYRAMID, *ONE_STEP),
        cases=[
            Case("two levels", lambda rng: to_descend(rng, 16, 20, 2, 2)),
            Case("three levels of odd size", lambda rng: to_descend(rng, 21, 17, 3, 1)),
            Case("more damping", lambda rng: to_descend(rng, 12, 15, 2, 1) | {"damping": 0.002}),
            Case("one level", lambda rng: to_descend(rng, 9, 12, 1, 2)),
            Case("no steps", lambda rng: to_descend(rng, 9, 12, 2, 0), edge=True),
        ],
    ),
    Exercise(
        "align_windows",
        points=4,
        judge=same_motion,
        needs=(SAMPLE, GRADIENTS, CORRELATE),
        cases=[
            Case("one step", lambda rng: to_align(rng, 5, 3, 1)),
            Case("several steps", lambda rng: to_align(rng, 4, 4, 3)),
            Case("points near the border", lambda rng: to_align(rng, 8, 5, 2, inset=0)),
            Case("flat windows", flat_windows),
            Case("no loop over points", lambda rng: to_align(rng, 900, 1, 1), max_lines=800),
            Case("no points", lambda rng: to_align(rng, 0, 2, 2), edge=True),
            Case("no steps", lambda rng: to_align(rng, 3, 2, 0), edge=True),
        ],
    ),
    Exercise(
        "track_points",
        points=2,
        judge=same_motion,
        needs=("flow.align_windows", PYRAMID, SAMPLE, GRADIENTS, *BLUR),
        cases=[
            Case("two levels", lambda rng: tracked(to_follow(rng, 5, 3), 2, 3, 2)),
            Case("three levels", lambda rng: tracked(to_follow(rng, 6, 3), 3, 4, 1)),
            Case("one level", lambda rng: tracked(to_follow(rng, 4, 1), 1, 2, 2)),
            Case("points that leave the frame", leaving),
            Case("no points", lambda rng: tracked(to_follow(rng, 0, 1), 2, 3, 1), edge=True),
        ],
    ),
    Exercise(
        "dominant_motion",
        points=3,
        probe=or_refusal,
        judge=refusing(same_motion),
        cases=[
            Case("a quarter move otherwise", lambda rng: movers(rng, 40, 10)),
            Case("a slow fit, with the default of 20 rounds", two_camps),
            Case("one round", lambda rng: movers(rng, 12, 3) | {"rounds": 1}),
            Case("three rounds", lambda rng: movers(rng, 20, 6) | {"rounds": 3}),
            Case("no loop", lambda rng: movers(rng, 400, 50) | {"rounds": 2}, max_lines=200),
            Case("three points are enough", triangle),
            Case("points on a line", lambda rng: on_a_line(rng) | MUST_RAISE, edge=True),
            Case("two points", lambda rng: movers(rng, 2, 0) | MUST_RAISE, edge=True),
        ],
    ),
    Exercise(
        "stabilise",
        points=3,
        needs=("flow.warp", SAMPLE, *BLUR),
        cases=[
            Case("seven frames", lambda rng: shaky(rng, 7)),
            Case("colour frames", lambda rng: shaky(rng, 4, 3)),
            Case("three frames", lambda rng: shaky(rng, 3)),
            Case("one frame", lambda rng: shaky(rng, 1), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "aperture",
        3,
        "Every pixel of a window has the gradient (3, 4), and the scene moves by (2, 1). Find "
        "$I_t$, and the flow that `lucas_kanade` reports with very little damping and no guess. "
        "Would a wider window, or more iterations, give the true motion if the whole frame is like "
        "this? Now suppose that the window lies on one side of a large, plain square whose corners "
        "are in view. Explain how Horn and Schunck's method can get the motion right there.",
    ),
    Question(
        "levels",
        3,
        "Suppose that iterative Lucas–Kanade can correct an error of up to 2 pixels on any level. "
        "A car crosses the frame at 50 pixels a frame. How many levels do you need? A ball 8 "
        "pixels wide crosses a still, textured background at the same speed. Predict the flow that "
        "you will find on the ball, and explain why more levels do not help. Suggest something "
        "that would.",
    ),
    Question(
        "bus",
        3,
        "You stabilise a street video with the dominant motion of tracked corners. A bus covered "
        "in advertisements drives past, and for a second it holds most of the corners. What does "
        "the stabilised video do, and why does the robust fit not prevent it? In another video you "
        "walk past a fence, with hills behind it. Why can no choice of shifts steady both, and "
        "what will motion segmentation report there?",
    ),
]

CHAPTER = Chapter("flow", 26, "Optical flow", EXERCISES, QUESTIONS)
