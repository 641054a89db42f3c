"""Chapter 15: SIFT."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import Judge, close, require, same_form, same_values
from autograder.samples import picture

Array = NDArray[Any]

TURN = 2 * np.pi
BLUR = ("filtering.gaussian_blur", "filtering.gaussian_kernel", "filtering.correlate2d")


def in_order(value: Any) -> Any:
    """An array with its rows sorted, or a tuple of arrays that are sorted together."""
    if isinstance(value, np.ndarray):
        return in_order((value,))[0]
    keys = np.column_stack([each for each in value if each.ndim < 3])
    order = np.lexsort(keys.T[::-1])
    return tuple(each[order] for each in value)


def as_sets(things: str, *names: str) -> Judge:
    """The judge for results whose rows may come in any order."""

    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        wanted = expected[0] if names else expected
        got = actual[0] if names and isinstance(actual, tuple | list) and actual else actual
        if isinstance(got, np.ndarray) and got.ndim and got.shape[1:] == wanted.shape[1:]:
            fault = f"it finds too {'many' if len(got) > len(wanted) else 'few'} {things}"
            require(len(got) == len(wanted), fault, f"Expected {len(wanted)}, got {len(got)}.")
        same_form(actual, expected, names)
        close(*names, atol=1e-7)(in_order(actual), in_order(expected), inputs)

    return judge


def grey(rng: Rng, height: int, width: int) -> Array:
    return picture(rng, height, width)[..., 0]


def other_settings(rng: Rng) -> Inputs:
    settings = {"sigma": rng.uniform(1, 1.4), "intervals": 2, "blur": rng.uniform(0.6, 0.9)}
    return {"image": grey(rng, 25, 14), **settings, "min_size": 4}


def at_the_limit(rng: Rng) -> Inputs:
    return other_settings(rng) | {"image": grey(rng, 9, 12), "intervals": 4, "min_size": 5}


def noise(rng: Rng, shape: tuple[int, int, int], threshold: float) -> Inputs:
    return {"dog": rng.normal(size=shape), "threshold": threshold}


def whole_numbers(rng: Rng) -> Inputs:
    """Spikes of 2 and 3, some of them in equal pairs, with a threshold of exactly 2."""
    dog = np.zeros((4, 11, 19))
    sites = [(1, row, col) for row in (1, 5, 9) for col in (1, 6, 11, 16)]
    for kind, (level, row, col) in enumerate(rng.permutation(sites)):
        dog[level, row, col] = (2 if kind < 2 else 3) * (-1) ** kind
        if kind >= 6:
            step = [(0, 0, 1), (1, 0, 0), (1, 0, 1)][kind % 3]
            dog[level + step[0], row, col + step[2]] = dog[level, row, col]
    return {"dog": dog, "threshold": 2.0}


def far_from_zero(rng: Rng) -> Inputs:
    return {"dog": rng.normal(np.repeat([9, -9], 14), 1, (5, 10, 28)), "threshold": 0.5}


def samples_of(rng: Rng, dog: Array, count: int) -> Inputs:
    return {"dog": dog, "index": rng.integers(1, np.array(dog.shape) - 1, (count, 3))}


def rough(rng: Rng, count: int) -> Inputs:
    return samples_of(rng, rng.normal(size=(5, 7, 9)), count)


def hills(rng: Rng, away: int = 0, height: float = 0.1) -> Inputs:
    """Tilted hills and hollows in a row, with a candidate `away` columns from each."""
    places = np.array([[2, 4, 5], [3, 5, 15], [1, 3, 25], [3, 7, 35]])
    grid = np.moveaxis(np.indices((5, 9, 42)), 0, -1)
    dog = np.zeros((5, 9, 42))
    for number, place in enumerate(places):
        shape = (np.eye(3) + rng.uniform(-0.15, 0.15, (3, 3))) / 3.5
        offsets = (grid - place - rng.uniform(-0.3, 0.3, 3)) @ shape
        dog += (-1) ** number * height * np.exp(-(offsets**2).sum(axis=-1))
    return {"dog": dog, "index": places + np.array([0, 0, away])}


def twice(rng: Rng) -> Inputs:
    inputs = hills(rng)
    return inputs | {"index": np.concatenate([inputs["index"], inputs["index"] - [0, 0, 1]])}


def wandering(rng: Rng, max_fits: int) -> Inputs:
    from scipy.ndimage import gaussian_filter

    dog = gaussian_filter(rng.normal(size=(6, 24, 33)), 1.2)
    return samples_of(rng, dog, 200) | {"max_fits": max_fits}


def partly_flat(rng: Rng) -> Inputs:
    inputs = hills(rng)
    inputs["dog"][:, :, 10:20] = 0.25
    inputs["dog"][:, :, 30:] *= 1e-6
    return inputs


def stacked(rng: Rng) -> Inputs:
    """Two peaks in one row and column, at different levels."""
    level, row, col = np.indices((6, 4, 5))
    dog = np.array([0, 3, 1, 0, 4, 2])[level] - (row - 2) ** 2 - (col - 1) ** 2
    return {"dog": dog + rng.uniform(0, 0.1, dog.shape), "index": np.array([[1, 2, 1], [4, 2, 1]])}


def just_settled(rng: Rng) -> Inputs:
    """An offset of exactly 0.6 along one axis. These values leave no rounding in the fit."""
    top = 0.6 - 0.5
    dog = np.zeros((3, 3, 3))
    dog[1, 1] = rng.permutation([-1, 2 * top])[[0, 0, 1]]
    dog[1, 1, 1] = top
    dog[::2, 1, 1] = dog[1, ::2, 1] = top - 0.5
    return {"dog": dog.transpose(rng.permutation(3)), "index": np.array([[1, 1, 1]])}


def curved(rng: Rng, count: int, saddles: bool = False) -> Inputs:
    """Hessians whose curvatures in the image are turned, and differ by factors of up to 30."""
    cos, sin = np.cos(angles := rng.uniform(0, TURN, count)), np.sin(angles)
    axes = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    curvatures = np.column_stack([np.ones(count), 30 ** rng.random(count)])
    curvatures *= rng.choice([-1e-3, 1e-3], (count, 2 if saddles else 1))
    hessians = rng.normal(0, 1e-3, (count, 3, 3))
    hessians[:, 1:, 1:] = axes * curvatures[:, None] @ axes.transpose(0, 2, 1)
    hessians = (hessians + hessians.transpose(0, 2, 1)) / 2
    return {"values": rng.normal(0, 0.05, count), "hessians": hessians, "contrast": 0.02}


def on_the_limits(rng: Rng) -> Inputs:
    rows = [(0.25, 1, 2), (-0.25, 2, 2), (1, 1, 4), (1, -4, -1), (1, 0, 2), (1, 0, 0), (1, 3, 1)]
    table = rng.permutation(rows * 5)
    hessians = np.array([np.diag([1, a, b]) for _, a, b in table])
    return {"values": table[:, 0], "hessians": hessians, "contrast": 0.25, "edge_ratio": 4}


def framed(
    rng: Rng, count: int, size: int, spacing: float, margin: int = 9, turn: float = TURN
) -> Inputs:
    low, high = [margin, margin, 1.2, 0], [33 - margin, 23 - margin, 2, turn]
    keypoints = rng.uniform(low, high, (count, 4))
    return {"image": grey(rng, 24, 34), "keypoints": keypoints, "size": size, "spacing": spacing}


def same_angles(actual: Array, expected: Array) -> None:
    require(((actual >= 0) & (actual <= TURN + 1e-9)).all(), "`angles` is not within 0 to 2π")
    agrees = np.abs(np.exp(1j * actual) - np.exp(1j * expected)) < 1e-5
    same_values(actual, np.where(agrees, actual, expected), "`angles`")


def same_gradients(actual: Any, expected: Any, inputs: Inputs) -> None:
    """0 and 2π are one angle, and a gradient of length 0 may have any."""
    same_form(actual, expected, ("magnitudes", "angles"))
    same_values(actual[0], expected[0], "`magnitudes`")
    same_angles(np.where(expected[0] > 1e-8, actual[1], expected[1]), expected[1])


def patches(rng: Rng, count: int, size: int, low: float = 0) -> Inputs:
    shape = (count, size, size)
    return {"magnitudes": rng.uniform(0.1, 2, shape), "angles": rng.uniform(low, TURN, shape)}


def whole_turns(rng: Rng) -> Inputs:
    return patches(rng, 2, 4) | {"angles": rng.choice([0, TURN, TURN - 0.05], (2, 4, 4))}


def peaked(rng: Rng, bins: list[int]) -> Inputs:
    histograms = rng.uniform(0, 1, (len(bins), 36))
    histograms[np.arange(len(bins)), bins] = rng.uniform(2, 9, len(bins))
    return {"histograms": histograms}


def round_the_end(rng: Rng) -> Inputs:
    inputs = peaked(rng, [0, 35, 0])
    inputs["histograms"][0, -1] = inputs["histograms"][1, 0] = inputs["histograms"][2, 1] = 1.9
    return inputs


def bumpy(rng: Rng, bins: int) -> Inputs:
    return {"histograms": rng.random((5, bins)) * 30.0 ** -np.arange(5)[:, None]}


def level_tops(rng: Rng) -> Inputs:
    rows = [[1, 8, 8, 2, 0, 4, 1, 0], [3] * 8, [0] * 8, [0, 3, 1, 8, 2, 0, 4, 3]]
    histograms = np.array([np.roll(row, rng.integers(8)) for row in rng.permutation(rows)], float)
    return {"histograms": histograms, "peak_ratio": 0.5}


def spiky(rng: Rng, count: int, length: int, scale: float = 1) -> Inputs:
    return {"raw": scale * rng.exponential(1, (count, length)) ** 2}


def with_zeros(rng: Rng) -> Inputs:
    return {"raw": spiky(rng, 4, 40)["raw"] * np.array([[1], [0], [1], [1]])}


def look_alikes(rng: Rng, n: int, m: int, d: int) -> Inputs:
    """Each of `first` lies between two of `second`, so that ratios of every size occur."""
    second = rng.normal(size=(m, d))
    a, b = second[rng.integers(m, size=(2, n))]
    first = a + rng.uniform(0.2, 0.5, (n, 1)) * (b - a) + rng.normal(0, 0.05, (n, d))
    return {"first": first, "second": second}


def exact_ratios(rng: Rng) -> Inputs:
    """Whole numbers on a line. One row of `second` occurs twice."""
    second = rng.permutation([0.0, 6, 12, 18, 18])[:, None]
    return {"first": rng.permutation(20)[:, None] * 1.0, "second": second, "ratio": 0.5}


EXERCISES = [
    Exercise(
        "scale_space",
        points=4,
        judge=close("gaussians", "dogs"),
        needs=BLUR,
        cases=[
            Case("one octave", lambda rng: {"image": grey(rng, 17, 20)}),
            Case("other settings, and several octaves", other_settings),
            Case("a last octave of exactly the least size", at_the_limit),
            Case("too small", lambda rng: {"image": grey(rng, 9, 30)}, edge=True),
        ],
    ),
    Exercise(
        "find_extrema",
        points=3,
        judge=as_sets("extrema"),
        fingerprint=in_order,
        cases=[
            Case("maxima and minima", lambda rng: noise(rng, (5, 10, 15), 0.0)),
            Case("a threshold", lambda rng: noise(rng, (4, 21, 14), 2.1)),
            Case("minima above zero, and maxima below", far_from_zero),
            Case("equal neighbours, and values at the threshold", whole_numbers),
            Case("no loop over samples", lambda rng: noise(rng, (4, 30, 40), 1.0), max_lines=800),
            Case("none", lambda rng: noise(rng, (3, 5, 4), 50.0), edge=True),
        ],
    ),
    Exercise(
        "derivatives",
        points=3,
        judge=close("gradients", "hessians"),
        cases=[
            Case("one sample", lambda rng: rough(rng, 1)),
            Case("three samples", lambda rng: rough(rng, 3)),
            Case("no loop over samples", lambda rng: rough(rng, 500), max_lines=400),
            Case("no samples", lambda rng: rough(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "refine_extrema",
        points=4,
        judge=as_sets("extrema", "positions", "values", "hessians"),
        fingerprint=in_order,
        needs=("sift.derivatives",),
        cases=[
            Case("at the nearest sample", hills),
            Case("faint, and one sample away", lambda rng: hills(rng, 1, 1e-3)),
            Case("two candidates for each extremum", twice),
            Case("candidates that wander", lambda rng: wandering(rng, 5)),
            Case("two fits only", lambda rng: wandering(rng, 2)),
            Case("a flat region, and one that is almost flat", partly_flat),
            Case("one place at two levels", stacked),
            Case("an offset of exactly 0.6", just_settled, edge=True),
            Case("no candidates", lambda rng: rough(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "is_stable",
        points=2,
        forbid=[
            f"{package}.linalg.{name}"
            for package in ("numpy", "scipy")
            for name in ("eigvalsh", "eigvals", "eigh", "eig")
        ],
        cases=[
            Case("blobs and edges", lambda rng: curved(rng, 60)),
            Case("saddles", lambda rng: curved(rng, 60, saddles=True)),
            Case("exactly on the limits, and curvatures of 0", on_the_limits),
            Case("no loop", lambda rng: curved(rng, 300) | {"edge_ratio": 2.5}, max_lines=100),
            Case("no extrema", lambda rng: curved(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "patch_gradients",
        points=4,
        judge=same_gradients,
        needs=("filtering.bilinear_sample",),
        cases=[
            Case("an angle of 0", lambda rng: framed(rng, 2, 3, 1.0, turn=0)),
            Case("turned", lambda rng: framed(rng, 3, 5, 0.5)),
            Case("an even size", lambda rng: framed(rng, 4, 4, 0.75)),
            Case("over the border", lambda rng: framed(rng, 5, 6, 2.0, margin=0)),
            Case("no loop", lambda rng: framed(rng, 200, 2, 0.6), max_lines=180),
            Case("no keypoints", lambda rng: framed(rng, 0, 3, 1.0), edge=True),
        ],
    ),
    Exercise(
        "orientation_histograms",
        points=3,
        cases=[
            Case("one patch", lambda rng: patches(rng, 1, 5) | {"spread": 1.5}),
            Case("several, in 10 bins", lambda rng: patches(rng, 3, 6) | {"spread": 3, "bins": 10}),
            Case("angles at the end of the circle", lambda rng: whole_turns(rng) | {"spread": 2}),
            Case(
                "no loop",
                lambda rng: patches(rng, 400, 3) | {"spread": 0.8, "bins": 6},
                max_lines=300,
            ),
            Case("no patches", lambda rng: patches(rng, 0, 3) | {"spread": 1.0}, edge=True),
        ],
    ),
    Exercise(
        "dominant_orientations",
        points=3,
        judge=as_sets("peaks", "owners", "angles"),
        fingerprint=in_order,
        cases=[
            Case("one peak each", lambda rng: peaked(rng, [5, 20, 31])),
            Case("several peaks", lambda rng: bumpy(rng, 36)),
            Case("peaks in the first and last bins", round_the_end),
            Case("12 bins and a low ratio", lambda rng: bumpy(rng, 12) | {"peak_ratio": 0.3}),
            Case("equal bins, and a peak exactly at the ratio", level_tops),
            Case("no histograms", lambda rng: {"histograms": np.zeros((0, 36))}, edge=True),
        ],
    ),
    Exercise(
        "cell_histograms",
        points=4,
        cases=[
            Case("one cell", lambda rng: patches(rng, 2, 3) | {"cells": 1, "bins": 4}),
            Case("16 by 16 gradients", lambda rng: patches(rng, 2, 16)),
            Case(
                "cells that split the grid unevenly", lambda rng: patches(rng, 3, 7) | {"cells": 3}
            ),
            Case("angles at the end of the circle", whole_turns),
            Case(
                "no loop over patches",
                lambda rng: patches(rng, 500, 2) | {"cells": 2, "bins": 3},
                max_lines=480,
            ),
            Case("no patches", lambda rng: patches(rng, 0, 8), edge=True),
        ],
    ),
    Exercise(
        "normalize_descriptors",
        points=2,
        cases=[
            Case("128 values", lambda rng: spiky(rng, 3, 128)),
            Case("another cap", lambda rng: spiky(rng, 6, 6, 40) | {"cap": 0.45}),
            Case("very faint", lambda rng: spiky(rng, 3, 40, 1e-40)),
            Case("a row of zeros", with_zeros),
            Case("no rows", lambda rng: spiky(rng, 0, 128), edge=True),
        ],
    ),
    Exercise(
        "match_descriptors",
        points=3,
        judge=as_sets("matches"),
        fingerprint=in_order,
        needs=("knn.pairwise_distances",),
        cases=[
            Case("the usual ratio", lambda rng: look_alikes(rng, 60, 25, 16)),
            Case("two to choose from", lambda rng: look_alikes(rng, 40, 2, 5) | {"ratio": 0.6}),
            Case("exactly at the ratio, and equally near", exact_ratios),
            Case("no loop", lambda rng: look_alikes(rng, 200, 220, 8), max_lines=150),
            Case("none passes", lambda rng: look_alikes(rng, 5, 7, 8) | {"ratio": 1e-4}, edge=True),
            Case("one to choose from", lambda rng: look_alikes(rng, 4, 1, 3), edge=True),
            Case("nothing to match", lambda rng: look_alikes(rng, 0, 5, 3), edge=True),
            Case(
                "nothing to choose from",
                lambda rng: {"first": rng.random((3, 4)), "second": np.zeros((0, 4))},
                edge=True,
            ),
        ],
    ),
]

QUESTIONS = [
    Question(
        "blur-budget",
        3,
        "An octave has $\\sigma_0 = 1.6$ and $S = 2$. Give the total blur of each of its Gaussian "
        "levels, and say which one starts the next octave. A colleague makes each level by "
        "blurring the one before with the *difference* of their totals. What total does their "
        "level 2 really have? Say what this does to the keypoints of a photograph that is "
        "taken again from twice as far away.",
    ),
    Question(
        "negative",
        3,
        "A photograph $I$ is replaced first by $0.5 I + 0.2$, and then by its negative, $1 - I$. "
        "For each, say what happens to the set of keypoints, to their angles, and to their "
        "descriptors. Will the changed photograph match the original? Suggest a change to SIFT "
        "that would help with the negative, and say what it costs.",
    ),
    Question(
        "windows",
        3,
        "You match two photographs of an office block with a hundred identical windows. The "
        "ratio test leaves almost no matches on the windows, although their descriptors are "
        "very close to their true partners. Why? A colleague raises the ratio to 1. Predict "
        "what happens to the number of right matches and to the precision on the windows. "
        "What information, which no descriptor holds, could tell the windows apart?",
    ),
]

CHAPTER = Chapter("sift", 15, "SIFT", EXERCISES, QUESTIONS)
