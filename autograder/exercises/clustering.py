"""Chapter 5: clustering."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, same_values, surprise
from autograder.samples import features, picture

Array = NDArray[Any]

# By Chernoff's bound, a frequency over n draws has n × KL(frequency ‖ probability) above SURPRISE
# with probability below 2 exp(−20), or about 6 sigma. The exercise compares fewer than 200
# frequencies, so a correct solution fails less than once in a million.
DRAWS, SURPRISE = 400, 20

FAULTS = {
    "malformed": "the result changes its form from one call to the next",
    "not samples": "a centre is not one of the samples",
    "first": "over many calls, the first centre is not spread evenly over the samples",
    "second repeats": "the second centre sometimes equals the first",
    "third repeats": "the third centre sometimes equals an earlier one",
    "always farthest": "a later centre is always the farthest sample",
    "too near": "over many calls, far samples are chosen too seldom",
    "too far": "over many calls, far samples are chosen too often",
    "wrong odds": "over many calls, the samples are not chosen with the right probabilities",
    "not repeatable": "two generators in the same state give different results",
}

DISTANCES = ("knn.pairwise_distances",)
LLOYD = (
    "clustering.assign",
    "clustering.update_centres",
    "clustering.reseed_empty",
    *DISTANCES,
)


def problem(rng: Rng, n: int, d: int, k: int) -> Inputs:
    """Samples with no clear clusters, so that k-means takes several steps from these centres."""
    X = features(rng, n, d)
    return {"X": X, "centres": X[:k] + rng.normal(0, 0.1, (k, d))}


def byte_problem(rng: Rng) -> Inputs:
    X = rng.integers(0, 256, (40, 3), dtype=np.uint8)
    return {"X": X, "centres": X[:3] + rng.uniform(-1, 1, (3, 3))}


def halfway(rng: Rng) -> Inputs:
    """Whole numbers, with samples exactly between two centres."""
    centres = rng.permutation(np.array([[0.0, 0], [8, 0], [0, 8], [8, 8]]))
    X = np.concatenate([rng.integers(0, 9, (20, 2)), [[4, 1], [7, 4], [4, 4]]])
    offset = rng.integers(-9, 9, 2)
    return {"X": (rng.permutation(X) + offset).astype(float), "centres": centres + offset}


def grouped(rng: Rng, inputs: Inputs, empty: tuple[int, ...] = ()) -> Inputs:
    """Adds labels, at random, that use every cluster except `empty`."""
    X, centres = inputs.values()
    used = np.setdiff1d(np.arange(len(centres)), empty)
    return {"X": X, "labels": rng.permutation(np.resize(used, len(X))), "centres": centres}


def lone_black(rng: Rng) -> Inputs:
    """Clusters 0 and 1 have one sample each. That of cluster 0, and its index, are both 0."""
    inputs = grouped(rng, problem(rng, 12, 3, 4), (0, 1))
    inputs["X"][0], inputs["labels"][:2] = 0, (0, 1)
    return inputs


def stranded(rng: Rng) -> Inputs:
    inputs = problem(rng, 50, 2, 4)
    inputs["centres"][rng.integers(4)] += 200
    return inputs


def trade(rng: Rng) -> Inputs:
    """The first step moves one sample each way, so labels change and sizes do not."""
    left = np.array([[-1.0, -10]] * 3 + [[-1, 10]])
    X = np.vstack([left, -left]) + rng.uniform(-0.4, 0.4, (8, 2))
    return {"X": X, "centres": np.array([[-1.0, 0], [1, 0]])}


def straggler(rng: Rng) -> Inputs:
    """One sample is the nearest to its centre before the update, and the farthest after it."""
    X = rng.permutation(np.append(rng.uniform(8, 12, 15), rng.uniform(0, 1)))[:, None]
    return {"X": X, "centres": rng.permutation([[-1.0], [200.0]]), "max_steps": 1}


def creeping(rng: Rng) -> Inputs:
    """Centres that spread from one end of a tiny line, in many steps that any tolerance hides."""
    X = 1e-11 * (np.arange(40) + rng.uniform(-0.3, 0.3, 40))[:, None]
    return {"X": rng.permutation(X), "centres": rng.permutation(X[:3])}


def is_reseeded(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Accept any sample that is as far from its centre as the reference's choice."""
    same_form(actual, expected)
    X, labels, centres = inputs.values()
    errors = np.square(X - centres[labels]).sum(axis=1)
    accepted = expected.copy()
    empty = np.setdiff1d(np.arange(len(centres)), labels)
    unused = np.ones(len(X), dtype=bool)
    for cluster in empty:
        error = errors[np.all(expected[cluster] == X, axis=1)].max()
        fits = unused & np.isclose(errors, error) & np.isclose(X, actual[cluster]).all(axis=1)
        if fits.any():
            accepted[cluster], unused[fits.argmax()] = actual[cluster], False
    same_values(actual, accepted, "the result")


def sites(rng: Rng, places: list[list[int]], counts: list[int], k: int, dtype: type) -> Inputs:
    """Many copies of a few samples, so that a few hundred draws measure every probability."""
    spread = np.array(places) * rng.integers(20, 31)
    X = np.repeat(rng.permutation(spread, axis=1) + rng.integers(0, 60, 2), counts, axis=0)
    seed = rng.integers(2**63)
    return {"X": rng.permutation(X).astype(dtype), "k": k, "rng": np.random.default_rng(seed)}


def seeding_fault(draws: Array, X: Array) -> str:
    """The first property of k-means++ that the draws, (n, k, D), lack, if any."""
    places, counts = np.unique(X.astype(float), axis=0, return_counts=True)
    matches = np.isclose(draws[:, :, None], places).all(axis=3)
    if not matches.any(axis=2).all():
        return "not samples"
    picks = matches.argmax(axis=2)
    if surprise(matches[:, 0].mean(axis=0), counts / len(X), len(draws)) > SURPRISE:
        return "first"
    gaps = np.square(places[:, None] - places).sum(axis=2)
    for step, ordinal in zip(range(1, picks.shape[1]), ["second", "third"], strict=False):
        if (picks[:, :step] == picks[:, [step]]).any():
            return f"{ordinal} repeats"
        for earlier in np.unique(picks[:, :step], axis=0):
            following = matches[(picks[:, :step] == earlier).all(axis=1), step]
            gap, observed = gaps[earlier].min(axis=0), following.mean(axis=0)
            odds = counts * gap / (counts @ gap)
            if surprise(observed, odds, len(following)) <= SURPRISE:
                continue
            if step > 1:
                return "wrong odds"
            if observed[gap.argmax()] == 1:
                return "always farthest"
            return "too near" if observed @ gap < odds @ gap else "too far"
    return ""


def many_seedings(function: Callable[..., Any], X: Array, k: int, rng: Rng) -> tuple[Any, str]:
    """The first result, and the name of what is wrong with many of them."""
    samples = X.copy()
    twin = deepcopy(rng)
    again = [function(X, k, twin) for _ in range(20)]
    draws = [function(X, k, rng) for _ in range(DRAWS)]
    try:
        stacked = np.array(draws, dtype=float).reshape(DRAWS, k, X.shape[1])
        same = np.array_equal(again, draws[: len(again)])
    except (TypeError, ValueError):
        return draws[0], "malformed"
    return draws[0], seeding_fault(stacked, samples) or ("" if same else "not repeatable")


def is_seeding(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, tuple) and len(actual) == 2, "the result could not be read")
    same_form(actual[0], expected[0])
    found = str(actual[1]) or seeding_fault(actual[0][None], inputs["X"])
    summary = FAULTS.get(found, FAULTS["malformed"])
    require(not found, summary, f"Your function was called {DRAWS} times.")


def to_quantize(rng: Rng, height: int, width: int, channels: int, k: int) -> Inputs:
    """Noisy copies of k colours that are far apart, so that no pixel is near a tie."""
    colours = np.column_stack([rng.permutation(np.linspace(30, 225, k)) for _ in range(channels)])
    regions = rng.permutation(np.arange(height * width) % k).reshape(height, width)
    image = colours[regions] + rng.uniform(-7, 7, (height, width, channels))
    start = colours + rng.uniform(-4, 4, colours.shape)
    return {"image": image.astype(np.uint8), "start": start}


def poor_start(rng: Rng) -> Inputs:
    """Three shades and two centres. The middle shade changes cluster after the first step."""
    shades = rng.permutation(np.repeat([30, 150, 180], 24)) + rng.integers(-5, 6, 72)
    start = np.array([[140.0], [190.0]]) + rng.uniform(-2, 2, (2, 1))
    return {"image": shades.reshape(8, 9, 1).astype(np.uint8), "start": start}


def between_colours(rng: Rng) -> Inputs:
    """The last pixel is nearer to the second centre, but to the first once both are rounded."""
    dark = [[-10] * 3] * 3 + [[-11] * 3] * 2
    light = [[13, 13, 13], [13, 13, 13], [13, 13, 14], [12, 12, 13], [0, 0, 0]]
    middle = rng.integers(30, 225, 3)
    image = rng.permutation(middle + np.array(dark + light)).reshape(2, 5, 3)
    return {"image": image.astype(np.uint8), "start": middle + np.array([[-12.0], [10.0]])}


def is_quantized(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Accept either rounding of a half."""
    same_form(actual, expected, ("indices", "palette"))
    same_values(actual[0], expected[0], "`indices`")
    means = np.array(
        [inputs["image"][expected[0] == j].mean(axis=0) for j in np.unique(expected[0])]
    )
    accepted = np.where(np.abs(actual[1] - means) <= 0.5 + 1e-6, actual[1], expected[1])
    same_values(actual[1], accepted, "`palette`")


def to_describe(rng: Rng, height: int, width: int, grey: bool = False) -> Inputs:
    image = picture(rng, height, width)
    return {"image": image[..., 0] if grey else image, "spatial_weight": rng.uniform(0.2, 0.8)}


def many_channels(rng: Rng) -> Inputs:
    return to_describe(rng, 3, 4) | {"image": rng.random((3, 4, 6))}


def hills(rng: Rng, m: int, n: int, d: int, unit: float = 1) -> Inputs:
    """Points and samples from three overlapping hills, with a bandwidth that is not near 1."""
    drawn = rng.uniform(-2, 2, (3, d))[rng.integers(3, size=m + n)] + rng.normal(0, 0.5, (m + n, d))
    bandwidth = rng.uniform(0.4, 0.7)
    return {"points": unit * drawn[:m], "X": unit * drawn[m:], "bandwidth": unit * bandwidth}


def at_samples(rng: Rng) -> Inputs:
    inputs = hills(rng, 0, 15, 2)
    return inputs | {"points": inputs["X"].copy()}


def distant(rng: Rng) -> Inputs:
    inputs = hills(rng, 6, 20, 2)
    inputs["points"][::2] += rng.choice([-60, 60], (3, 2))
    return inputs


def stopping(inputs: Inputs, tolerance: float, max_steps: int) -> Inputs:
    return inputs | {"tolerance": tolerance, "max_steps": max_steps}


def exact_step(rng: Rng) -> Inputs:
    """From so far away, only the sample at 0 has any weight, so the first step is exactly 256."""
    X = rng.permutation(np.append(0, rng.uniform(1.5, 3, 4)))[:, None]
    return stopping({"points": np.array([[-256.0]]), "X": X, "bandwidth": 2.0}, 128.0, 500)


def summits(rng: Rng, k: int, d: int = 2) -> Inputs:
    places = rng.normal(size=(k, d)) + 10 * np.arange(k)[:, None]
    points = rng.permutation(np.repeat(places, 5, axis=0)) + rng.normal(0, 0.01, (5 * k, d))
    return {"points": points, "density": rng.uniform(0.1, 1, 5 * k), "radius": 0.5}


def ridge(rng: Rng, radius: float) -> Inputs:
    """A chain in which each point is within the radius of its two neighbours only."""
    along = rng.permutation(30) * 0.7 + rng.uniform(-0.05, 0.05, 30)
    points = radius * along[:, None] * [0.6, 0.8] + rng.normal(size=2)
    return {"points": points, "density": rng.uniform(0.1, 1, 30), "radius": radius}


def equally_dense(rng: Rng) -> Inputs:
    return summits(rng, 12) | {"density": rng.integers(1, 3, 60) / 4}


def a_radius_apart(rng: Rng) -> Inputs:
    """Whole numbers, so that every way of finding the distances is exact."""
    points = 2.0 * rng.permutation(8)[:, None] + rng.integers(-9, 9)
    return {"points": points, "density": rng.uniform(0.1, 1, 8), "radius": 2.0}


CORNERS = [[0, 0], [1, 0], [0, 4], [5, 3]]

EXERCISES = [
    Exercise(
        "assign",
        points=2,
        judge=close("labels", "inertia"),
        needs=DISTANCES,
        cases=[
            Case("three centres", lambda rng: problem(rng, 20, 2, 3)),
            Case("one centre", lambda rng: problem(rng, 8, 4, 1)),
            Case("equally near centres", halfway),
            Case("uint8", byte_problem),
            Case("no loop over samples", lambda rng: problem(rng, 500, 3, 4), max_lines=200),
        ],
    ),
    Exercise(
        "update_centres",
        points=3,
        cases=[
            Case("three clusters", lambda rng: grouped(rng, problem(rng, 20, 2, 3))),
            Case("an empty cluster", lambda rng: grouped(rng, problem(rng, 14, 3, 4), (1,))),
            Case("the last is empty", lambda rng: grouped(rng, problem(rng, 9, 1, 3), (2,))),
            Case("clusters of one pixel, which may be black", lone_black),
            Case("uint8", lambda rng: grouped(rng, byte_problem(rng))),
            Case(
                "no loop over samples",
                lambda rng: grouped(rng, problem(rng, 500, 3, 4)),
                max_lines=200,
            ),
        ],
    ),
    Exercise(
        "reseed_empty",
        points=2,
        judge=is_reseeded,
        cases=[
            Case("one empty cluster", lambda rng: grouped(rng, problem(rng, 20, 2, 4), (1,))),
            Case("several", lambda rng: grouped(rng, problem(rng, 40, 3, 8), (0, 2, 3, 5))),
            Case("the last is empty", lambda rng: grouped(rng, problem(rng, 15, 2, 3), (2,))),
            Case("uint8", lambda rng: grouped(rng, byte_problem(rng), (0,))),
            Case("none is empty", lambda rng: grouped(rng, problem(rng, 12, 2, 3)), edge=True),
        ],
    ),
    Exercise(
        "kmeans",
        points=4,
        judge=close("centres", "labels", "inertia"),
        needs=LLOYD,
        forbid=("scipy.cluster",),
        cases=[
            Case("until it settles", lambda rng: problem(rng, 80, 2, 4)),
            Case("two steps only", lambda rng: problem(rng, 300, 3, 7) | {"max_steps": 2}),
            Case("a centre far from every sample", stranded),
            Case("update first, then reseed", straggler),
            Case("two clusters trade samples", trade),
            Case("tiny moves that still change labels", creeping),
            Case("uint8", byte_problem),
            Case(
                "stops early",
                lambda rng: problem(rng, 30, 2, 3) | {"max_steps": 500},
                max_lines=4000,
            ),
            Case("no steps", lambda rng: problem(rng, 20, 2, 3) | {"max_steps": 0}, edge=True),
        ],
    ),
    Exercise(
        "kmeans_plus_plus",
        points=4,
        probe=many_seedings,
        judge=is_seeding,
        fingerprint=lambda value: value[1],
        needs=DISTANCES,
        cases=[
            Case("three centres", lambda rng: sites(rng, CORNERS, [40, 20, 2, 1], 3, float)),
            Case(
                "uint8", lambda rng: sites(rng, [[0, 0], [1, 0], [6, 0]], [90, 25, 1], 2, np.uint8)
            ),
            Case("one centre", lambda rng: sites(rng, CORNERS, [1, 1, 1, 1], 1, float), edge=True),
        ],
    ),
    Exercise(
        "quantize",
        points=2,
        judge=is_quantized,
        needs=("clustering.kmeans", *LLOYD),
        cases=[
            Case("four colours", lambda rng: to_quantize(rng, 9, 13, 3, 4)),
            Case("a square image", lambda rng: to_quantize(rng, 10, 10, 3, 6)),
            Case("four channels", lambda rng: to_quantize(rng, 12, 7, 4, 3)),
            Case("one channel, from a poor start", poor_start),
            Case("a pixel almost halfway between two centres", between_colours),
        ],
    ),
    Exercise(
        "pixel_features",
        points=2,
        cases=[
            Case("a wide image", lambda rng: to_describe(rng, 4, 7)),
            Case("a tall image", lambda rng: to_describe(rng, 6, 3)),
            Case("a grey image", lambda rng: to_describe(rng, 5, 5, grey=True)),
            Case("more channels than rows or columns", many_channels),
            Case("no loop over pixels", lambda rng: to_describe(rng, 18, 24), max_lines=100),
        ],
    ),
    Exercise(
        "kernel_density",
        points=2,
        needs=DISTANCES,
        cases=[
            Case("one feature", lambda rng: hills(rng, 6, 15, 1)),
            Case("three features", lambda rng: hills(rng, 7, 20, 3)),
            Case("at the samples themselves", at_samples),
            Case("no loop", lambda rng: hills(rng, 200, 200, 2), max_lines=150),
        ],
    ),
    Exercise(
        "mean_shift_step",
        points=3,
        needs=DISTANCES,
        cases=[
            Case("a few points", lambda rng: hills(rng, 5, 20, 3)),
            Case("from the samples themselves", at_samples),
            Case("one point, one feature", lambda rng: hills(rng, 1, 30, 1, unit=10)),
            Case("points far from every sample", distant),
            Case("no loop", lambda rng: hills(rng, 200, 200, 2), max_lines=150),
        ],
    ),
    Exercise(
        "climb",
        points=3,
        needs=("clustering.mean_shift_step", *DISTANCES),
        cases=[
            Case("to the top", lambda rng: stopping(hills(rng, 8, 30, 2), 1e-6, 500)),
            Case("from the samples themselves", at_samples),
            Case("two steps only", lambda rng: stopping(hills(rng, 8, 30, 3), 1e-6, 2)),
            Case("a loose tolerance", lambda rng: stopping(hills(rng, 20, 30, 2, 50), 0.1, 500)),
            Case("a step of exactly the tolerance", exact_step),
            Case(
                "no loop over points",
                lambda rng: stopping(hills(rng, 600, 20, 2), 1e-3, 5),
                max_lines=500,
            ),
        ],
    ),
    Exercise(
        "merge_modes",
        points=3,
        judge=close("modes", "labels"),
        needs=DISTANCES,
        cases=[
            Case("four summits", lambda rng: summits(rng, 4)),
            Case("one summit", lambda rng: summits(rng, 1, 3)),
            Case("points strung along a ridge", lambda rng: ridge(rng, 0.2)),
            Case("a large radius", lambda rng: ridge(rng, 6.0)),
            Case("equal densities", equally_dense),
            Case("points exactly a radius apart", a_radius_apart),
        ],
    ),
]

QUESTIONS = [
    Question(
        "outlier",
        3,
        "A data set on a line has 1,000 samples at 0, 1,000 samples at 10, and one faulty reading "
        "at 50. We want two centres, and the first has been drawn at 0. What is the probability "
        "that k-means++ puts the second on the faulty reading? A colleague proposes always taking "
        "the farthest sample instead. Follow Lloyd's algorithm from both starts, (0, 10) and "
        "(0, 50), and compare their final inertias roughly. How would your comparison change if "
        "the faulty reading were 1,000, and what does that say about the inertia?",
    ),
    Question(
        "choosing-k",
        3,
        "In Chapter 4, we chose $k$ by validation. A colleague wants to "
        "choose the number of clusters in the same way: fit the centres on half of the pixels, "
        "measure the inertia on the other half, and keep the $K$ for which it is lowest. What will "
        "they find, and why does validation not protect them here? Suggest a sound way to choose "
        "$K$ for a palette that must be sent over a slow link, and another for clusters that will "
        "serve as features for a classifier.",
    ),
    Question(
        "red-berry",
        3,
        "A photograph shows a meadow in a wide, smooth range of greens, and one bright red berry "
        "that covers a ten-thousandth of the pixels. You cluster the colours by k-means with "
        "$K = 4$, keeping the best of many starts, and by mean-shift, climbing from every pixel "
        "with a bandwidth that is a little below the spread of the greens. Predict what each "
        "method does with the meadow and with the berry, and explain it from what each one "
        "optimises. What might go wrong if mean-shift is given only 1,000 of the pixels?",
    ),
]

CHAPTER = Chapter("clustering", 5, "Clustering", EXERCISES, QUESTIONS)
