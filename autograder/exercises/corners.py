"""Chapter 14: corners."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, same_values
from autograder.samples import picture

Array = NDArray[Any]

FILTERS = (
    "filtering.gradients",
    "filtering.gaussian_blur",
    "filtering.gaussian_kernel",
    "filtering.correlate2d",
)
DISTANCES = ("knn.pairwise_distances",)


def blocks(rng: Rng, height: int = 12, width: int = 17) -> Array:
    """Squares of random brightness. They are bright enough for a response well above rounding."""
    squares = np.kron(rng.uniform(0, 10, (height, width)), np.ones((4, 4)))
    return squares[:height, :width] + rng.normal(0, 0.2, (height, width))


def windowed(rng: Rng, image: Array) -> Inputs:
    return {"image": image, "sigma": rng.uniform(0.6, 0.9)}


def ramp(rng: Rng) -> Array:
    y, x = np.indices((13, 9))
    return rng.uniform(1, 2) * x - rng.uniform(1, 2) * y


def tensors(rng: Rng, shape: tuple[int, ...], lowest: float = 0.1) -> Inputs:
    xx, yy = rng.uniform(lowest, 4, (2, *shape))
    return {"xx": xx, "xy": rng.uniform(-1, 1, shape) * np.sqrt(np.abs(xx * yy)), "yy": yy}


def faint_tensors(rng: Rng) -> Inputs:
    return {name: 1e-6 * entries for name, entries in tensors(rng, (20,)).items()}


def nearly_round(rng: Rng) -> Inputs:
    xx = rng.uniform(1, 4, 300)
    return {"xx": xx, "xy": np.zeros(300), "yy": xx + rng.uniform(-1e-10, 1e-9, 300).clip(0)}


def to_search(rng: Rng, radius: int, threshold: float, height: int = 16, width: int = 23) -> Inputs:
    return {"response": rng.normal(size=(height, width)), "radius": radius, "threshold": threshold}


def faint_search(rng: Rng) -> Inputs:
    inputs = to_search(rng, 2, 0.0)
    return inputs | {"response": 1e-12 * inputs["response"]}


def below_zero(rng: Rng) -> Inputs:
    response = rng.uniform(-5, -2, (9, 12))
    response[0, rng.integers(12)] = -1
    return {"response": response, "radius": 1, "threshold": -4.0}


def terraces(rng: Rng) -> Inputs:
    """Whole numbers, with equal neighbours and with summits that only equal the threshold."""
    response = rng.choice([0.0, 1, 2, 3], (14, 19), p=[0.6, 0.25, 0.08, 0.07])
    response[:3, :4] = 1
    response[-1, -2:] = 3
    return {"response": response, "radius": 1, "threshold": 1.0}


def with_margin(rng: Rng) -> Inputs:
    """The strongest value is in the margin, and hides a summit just inside it."""
    inputs: Inputs = to_search(rng, 1, 0.3) | {"margin": 2}
    row = rng.integers(3, 9)
    inputs["response"][row, 1:3] = 9, 8
    inputs["response"][[2, -3, -2], [8, 12, 16]] = 7, 6, 5
    return inputs


def in_order(rows: Array) -> Array:
    return np.array(sorted(rows.tolist()), rows.dtype).reshape(rows.shape)


def are_peaks(actual: Any, expected: Any, inputs: Inputs) -> None:
    """The same set of points, with equal peaks in any order."""
    same_form(actual, expected)
    missing = sorted(set(map(tuple, expected.tolist())) - set(map(tuple, actual.tolist())))
    require(not missing, "the points are not the peaks", f"These (x, y) are missing: {missing[:5]}")
    values = inputs["response"][actual[:, 1], actual[:, 0]]
    require((np.diff(values) <= 0).all(), "the peaks are not in order, strongest first")


def summits(rng: Rng, count: int, flat: bool = False) -> Inputs:
    response = rng.random((9, 3 * count + 3))
    x, y = rng.permutation(count) * 3 + 1, rng.integers(1, 8, count)
    response[y, x] = rng.integers(5, 12, count) / 4
    if flat:
        for step in (-1, 1):
            response[y[::2], x[::2] + step] = response[y[::2], x[::2]]
            response[y[::3] + step, x[::3]] = response[y[::3], x[::3]]
    return {"response": response, "peaks_xy": np.column_stack([x, y])}


def faint_summits(rng: Rng) -> Inputs:
    inputs = summits(rng, 5)
    return inputs | {"response": 1e-12 * inputs["response"]}


def twin_summits(rng: Rng) -> Inputs:
    """Each peak equals just one of its neighbours, so the summit is halfway between them."""
    inputs = summits(rng, 6)
    response, (x, y) = inputs["response"], inputs["peaks_xy"].T
    response[y[:3], x[:3] + 1] = response[y[:3], x[:3]]
    response[y[3:] - 1, x[3:]] = response[y[3:], x[3:]]
    return inputs


def crowd(rng: Rng, n: int, count: int, tied: bool = False) -> Inputs:
    strengths = rng.integers(1, 6, n) / 4 if tied else rng.random(n)
    return {"points_xy": rng.uniform(0, [90, 60], (n, 2)), "strengths": strengths, "count": count}


def scattered(rng: Rng) -> Inputs:
    """Points far apart, some in the same place, with strengths of either sign."""
    points_xy = rng.uniform(0, [9000, 6000], (16, 2))
    points_xy[:4] = points_xy[4:8]
    return {"points_xy": points_xy, "strengths": rng.normal(size=16), "count": 12}


def is_spread(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Accept any points whose radii are those of the reference's choice."""
    same_form(actual, expected)
    places, strengths = inputs["points_xy"] @ [1, 1j], inputs["strengths"]
    require(((actual >= 0) & (actual < len(places))).all(), "an index is out of range")
    require(len(set(actual.tolist())) == len(actual), "a point is chosen twice")
    got, wanted = (
        [min(abs(places[strengths > strengths[i]] - places[i]), default=np.inf) for i in chosen]
        for chosen in (actual, expected)
    )
    same_values(np.array(got), np.array(wanted), "the list of the chosen points' radii")


def to_describe(rng: Rng, count: int, beyond: float = -8) -> Inputs:
    points_xy = rng.uniform(-beyond, [29 + beyond, 21 + beyond], (count, 2))
    return {"image": picture(rng, 22, 30)[..., 0], "points_xy": points_xy}


def grid(inputs: Inputs, size: int, spacing: float) -> Inputs:
    return inputs | {"size": size, "spacing": spacing}


def half_flat(rng: Rng) -> Inputs:
    inputs = to_describe(rng, 6)
    inputs["image"][:, :15] = rng.uniform(0.2, 0.8) + rng.normal(0, 1e-10, (22, 15))
    inputs["image"][:, 15:] *= 1e-3
    inputs["points_xy"][:, 0] += np.tile([5, 22], 3) - inputs["points_xy"][:, 0].round()
    return grid(inputs, 4, 1.5)


def barely_not_flat(rng: Rng) -> Inputs:
    """Four samples of ±5e-9, so that every way of finding their length gives exactly 1e-8."""
    image = np.pad(rng.permutation([5e-9, 5e-9, -5e-9, -5e-9]).reshape(2, 2), 1)
    return grid({"image": image, "points_xy": np.array([[1.5, 1.5]])}, 2, 1.0)


def are_descriptors(actual: Any, expected: Any, inputs: Inputs) -> None:
    close()(actual, expected, inputs)
    flat = ~expected.any(axis=1)
    advice = "Without `out`, the entries that NumPy's `where` argument skips are left unset."
    require(not actual[flat].any(), "a flat patch's descriptor is near 0, but not 0", advice)


def two_sets(rng: Rng, n: int, m: int, d: int) -> Inputs:
    return {"a": rng.normal(size=(n, d)), "b": rng.normal(size=(m, d))}


def are_matches(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected)
    same_values(in_order(actual), in_order(expected), "the sorted list of pairs")


def two_views(
    rng: Rng, extra: int, tolerance: float, zoom: float = 1, twins: bool = False
) -> Inputs:
    """Points far apart, each found again well within the tolerance or well outside it.

    The second view has `extra` more points, or fewer. With `twins`, the first has close pairs.
    """
    n = rng.integers(50, 90)
    cells = np.column_stack(np.divmod(rng.permutation(144), 12)) + rng.uniform(0, 0.3, (144, 2))
    places = 20 * tolerance * (cells @ [1, 1j])
    misses = rng.choice([0.1, 0.9, 1.1, 3], 144) * tolerance * np.exp(7j * rng.random(144))
    turn, move = zoom * np.exp(1j * rng.uniform(0.4, 1.2)), complex(*rng.uniform(20, 60, 2))
    first, second = (places[:n] - move) / turn, rng.permutation((places + misses)[: n + extra])
    second[:5] -= 9000  # strays, which leave points of both views with no partner
    if twins:
        first = np.append(first, first[:20] + 0.03 * tolerance / zoom)
    return {
        "first_xy": np.column_stack([first.real, first.imag]),
        "second_xy": np.column_stack([second.real, second.imag]),
        "transform": np.array(
            [[turn.real, -turn.imag, move.real], [turn.imag, turn.real, move.imag]]
        ),
        "tolerance": tolerance,
    }


def chains(rng: Rng) -> Inputs:
    """Fours of points in a row, from alternate views, of which only the closest two are mutual."""
    n, right = rng.integers(50, 90), np.array([1, 0])
    starts = np.column_stack([20.0 * np.arange(n), rng.uniform(0, 9, n)])
    first = np.vstack([starts - 0.9 * right, starts + 0.6 * right])
    second = np.vstack([starts, starts + 0.9 * right])
    second[: rng.integers(5, 40), 1] += 500  # strays, so that the share differs between draws
    second[n : n + rng.integers(5, 40), 1] += 900
    return {"first_xy": first, "second_xy": second, "transform": np.eye(2, 3), "tolerance": 1.2}


def a_tolerance_apart(rng: Rng) -> Inputs:
    """Whole numbers, so that every way of finding the distances is exact."""
    n = rng.integers(50, 90)
    first = np.column_stack([20.0 * np.arange(n), rng.integers(0, 9, n)])
    second = first + np.outer(rng.integers(1, 4, n), [1, 0])
    return {"first_xy": first, "second_xy": second, "transform": np.eye(2, 3), "tolerance": 2.0}


EXERCISES = [
    Exercise(
        "structure_tensor",
        points=2,
        judge=close("xx", "xy", "yy"),
        needs=FILTERS,
        pictures=True,
        cases=[
            Case("squares", lambda rng: windowed(rng, blocks(rng))),
            Case("a slanting ramp", lambda rng: windowed(rng, ramp(rng))),
            Case("a wide window", lambda rng: {"image": blocks(rng), "sigma": 2.5}),
            Case("no loop", lambda rng: windowed(rng, blocks(rng, 40, 50)), max_lines=1800),
        ],
    ),
    Exercise(
        "tensor_eigenvalues",
        points=2,
        judge=close("larger", "smaller"),
        forbid=tuple(
            f"{package}.linalg.{routine}"
            for package in ("numpy", "scipy")
            for routine in ("eigvalsh", "eigh", "eigvals", "eig", "svd", "svdvals")
        ),
        cases=[
            Case("an image of tensors", lambda rng: tensors(rng, (4, 6))),
            Case("entries of either sign", lambda rng: tensors(rng, (20,), -4)),
            Case("tiny entries, as in the sky", faint_tensors),
            Case("no loop", lambda rng: tensors(rng, (20, 30)), max_lines=100),
            Case("nearly equal eigenvalues", nearly_round, edge=True),
        ],
    ),
    Exercise(
        "harris_response",
        points=2,
        needs=("corners.structure_tensor", *FILTERS),
        pictures=True,
        cases=[
            Case("squares", lambda rng: {"image": blocks(rng)}),
            Case("another window and k", lambda rng: windowed(rng, blocks(rng)) | {"k": 0.12}),
            Case("k is 0", lambda rng: windowed(rng, blocks(rng)) | {"k": 0.0}),
            Case("a slanting ramp", lambda rng: windowed(rng, ramp(rng))),
            Case("no loop", lambda rng: windowed(rng, blocks(rng, 40, 50)), max_lines=1800),
        ],
    ),
    Exercise(
        "find_peaks",
        points=3,
        judge=are_peaks,
        fingerprint=in_order,
        cases=[
            Case("a radius of 1", lambda rng: to_search(rng, 1, 1.0)),
            Case("a radius of 3", lambda rng: to_search(rng, 3, 0.0, 25, 18)),
            Case("a negative response", below_zero),
            Case("a very faint response", faint_search),
            Case("equal values", terraces),
            Case("a margin", with_margin),
            Case("no loop", lambda rng: to_search(rng, 2, 2.0, 30, 40), max_lines=600),
            Case("no peaks", lambda rng: to_search(rng, 1, 99.0), edge=True),
        ],
    ),
    Exercise(
        "refine_peaks",
        points=2,
        cases=[
            Case("five peaks", lambda rng: summits(rng, 5)),
            Case("flat tops", lambda rng: summits(rng, 6, flat=True)),
            Case("one equal neighbour", twin_summits),
            Case("a very faint response", faint_summits),
            Case("no loop over peaks", lambda rng: summits(rng, 150), max_lines=100),
            Case("no peaks", lambda rng: summits(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "spread_out",
        points=3,
        judge=is_spread,
        needs=DISTANCES,
        cases=[
            Case("ten of forty", lambda rng: crowd(rng, 40, 10)),
            Case("equal strengths", lambda rng: crowd(rng, 30, 18, tied=True)),
            Case("shared places, and negative strengths", scattered),
            Case("fewer points than wanted", lambda rng: crowd(rng, 12, 20)),
            Case("no loop over points", lambda rng: crowd(rng, 200, 8), max_lines=150),
            Case("one point", lambda rng: crowd(rng, 1, 3), edge=True),
        ],
    ),
    Exercise(
        "patch_descriptors",
        points=3,
        judge=are_descriptors,
        needs=("filtering.bilinear_sample",),
        cases=[
            Case("the usual grid", lambda rng: to_describe(rng, 4)),
            Case("an odd size", lambda rng: grid(to_describe(rng, 5), 3, 2.7)),
            Case("points near the border", lambda rng: grid(to_describe(rng, 9, 0), 5, 3.0)),
            Case("flat and faint patches", half_flat),
            Case("no loop", lambda rng: grid(to_describe(rng, 300), 2, 4.0), max_lines=200),
            Case("a length of exactly 1e-8", barely_not_flat, edge=True),
            Case("no points", lambda rng: to_describe(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "mutual_matches",
        points=2,
        judge=are_matches,
        fingerprint=in_order,
        needs=DISTANCES,
        cases=[
            Case("more in the first", lambda rng: two_sets(rng, 25, 14, 4)),
            Case("more in the second", lambda rng: two_sets(rng, 12, 30, 2)),
            Case("no loop over rows", lambda rng: two_sets(rng, 200, 200, 3), max_lines=150),
            Case("the first is empty", lambda rng: two_sets(rng, 0, 5, 3), edge=True),
            Case("the second is empty", lambda rng: two_sets(rng, 5, 0, 3), edge=True),
        ],
    ),
    Exercise(
        "repeatability",
        points=3,
        needs=("corners.mutual_matches", *DISTANCES),
        cases=[
            Case("a turn, and more points", lambda rng: two_views(rng, 17, 2.5)),
            Case("a zoom, and fewer points", lambda rng: two_views(rng, -13, 0.6, zoom=1.7)),
            Case("two points near one", lambda rng: two_views(rng, 31, 1.5, twins=True)),
            Case("near, but not mutual", chains),
            Case("exactly the tolerance apart", a_tolerance_apart),
            Case(
                "no points in the first view",
                lambda rng: two_views(rng, 0, 1.5) | {"first_xy": np.zeros((0, 2))},
                edge=True,
            ),
            Case(
                "no points in the second view",
                lambda rng: two_views(rng, 0, 1.5) | {"second_xy": np.zeros((0, 2))},
                edge=True,
            ),
        ],
    ),
]

QUESTIONS = [
    Question(
        "window",
        3,
        "A student leaves out the window, and computes the Harris response from each pixel's own "
        "products of gradients. Show what they get, and say how many corners they find. Another "
        "keeps the window but sets $k = 0.3$. What do they find, and why? Last, what goes wrong "
        "if the window is made very wide?",
    ),
    Question(
        "lighting",
        3,
        "A cloud passes, and every brightness $I$ becomes $0.5 I + 0.1$. What happens to the "
        "Harris response? Compare a detector that keeps the peaks above a fixed threshold with one "
        "that keeps the 300 strongest. What happens to the patch descriptors? Describe a change of "
        "lighting that these descriptors do not survive.",
    ),
    Question(
        "cheat",
        3,
        "A rival detector ignores the image, and returns every pixel whose row and column are both "
        "even. Estimate its repeatability under a small shift, with a tolerance of 1.5 pixels, and "
        "say what a fair comparison must therefore hold fixed. Next, an honest detector has a "
        "repeatability of 100% on two photographs of a chessboard, yet most of its matches are "
        "wrong. Explain how that can be, and what might help.",
    ),
]

CHAPTER = Chapter("corners", 14, "Corners", EXERCISES, QUESTIONS)
