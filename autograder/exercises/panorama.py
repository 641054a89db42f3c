"""Chapter 16: panoramas."""

from collections.abc import Callable
from copy import deepcopy
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form
from autograder.probes import MUST_RAISE, or_refusal, refusing
from autograder.samples import generator, picture

Array = NDArray[Any]

# With this confidence, a correct RANSAC fails a case less than once in a million.
SURE = 1 - 1e-14
HORIZON = 0.125  # the last entry of a homography that takes part of its image to infinity

FAULTS = {
    "malformed": "the result is not a model from `fit`, with a boolean for each pair",
    "raised": "it raised ValueError, although there is a model to find",
    "wrong inliers": "`inliers` is not the pairs whose error under `model` is below the threshold",
    "not refitted": "the model comes from one sample, and was not fitted to all its inliers",
    "unsettled": "the model is not the fit to the inliers that are returned with it",
    "starved": "it calls `fit` with fewer than `sample_size` pairs",
    "endless": "it refits more than 20 times",
    "alike": "the same few samples come up again and again",
    "repeats": "a sample holds the same pair twice",
    "never drawn": "some pairs are never drawn",
    "too soon": "it stops before it has drawn enough samples",
    "too late": "it goes on drawing samples when it has enough",
    "not repeatable": "two generators in the same state give different samples",
}


def view(rng: Rng, size: float = 500) -> Array:
    """A homography that keeps an image of about this size well away from infinity."""
    spread = [[0.2, 0.2, 0.2 * size], [0.2, 0.2, 0.2 * size], [0.2 / size, 0.2 / size, 0]]
    return np.eye(3) + rng.uniform(-1, 1, (3, 3)) * spread


def translation(x: float, y: float) -> Array:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def scattered(rng: Rng, n: int) -> Array:
    return rng.uniform([100, 50], [600, 300], (n, 2))


def to_move(rng: Rng, n: int, scale: float = 1) -> Inputs:
    return {"H": scale * view(rng), "xy": scattered(rng, n)}


def on_the_horizon(rng: Rng) -> Inputs:
    H = np.vstack([rng.integers(1, 9, (2, 3)) * [[1], [-1]], [0.5, 0, -2]])
    return {"H": H, "xy": np.column_stack([np.arange(8), rng.integers(0, 50, 8)])}


def pairs(rng: Rng, n: int, noise: float = 0) -> Inputs:
    """Points, the first four near the corners of a rectangle, and another view of them."""
    src = scattered(rng, n)
    src[:4] = rng.normal([[100, 50], [600, 50], [600, 300], [100, 300]], 20)[:n]
    x, y = src.T
    u, v, w = (a * x + b * y + c for a, b, c in view(rng))
    return {"src_xy": src, "dst_xy": np.column_stack([u / w, v / w]) + rng.normal(0, noise, (n, 2))}


def as_integers(inputs: Inputs) -> Inputs:
    return {name: value.astype(int) for name, value in inputs.items()}


def last_entry_zero(rng: Rng) -> Inputs:
    src = pairs(rng, 7)["src_xy"]
    x, y = src.T
    return {"src_xy": src, "dst_xy": np.column_stack([4e4 / x, rng.uniform(50, 150) * y / x])}


def repeated(rng: Rng) -> Inputs:
    return pairs(rng, 4) | {"dst_xy": np.tile(rng.integers(0, 99, 2) * 1.0, (4, 1))}


def unit_matrices(H: Array) -> Array:
    """Each matrix, divided by its entry of largest size."""
    flat = H.reshape(-1, 9)
    return flat / np.take_along_axis(flat, np.abs(flat).argmax(axis=1)[:, None], axis=1)


def same_up_to_scale(actual: Array, expected: Array, label: str) -> None:
    """Undoing the expected transform must leave a multiple of the identity."""
    units = np.diag([500.0, 500, 1])
    left = np.linalg.solve(expected @ units, actual @ units)
    agrees = np.abs(left / left[2, 2] - np.eye(3)).max() < 1e-6
    shown = [np.array2string(unit_matrices(H)[0], precision=6) for H in (expected, actual)]
    detail = "With the largest entry scaled to 1, expected {}, got {}.".format(*shown)
    require(agrees, f"{label} is wrong, at any scale", detail)


def is_homography(actual: Any, expected: Any, inputs: Inputs) -> None:
    if len(np.unique(inputs["dst_xy"], axis=0)) < 4:
        same_form(actual, np.full((3, 3), np.nan))
        return
    same_form(actual, expected)
    same_up_to_scale(actual, expected, "the homography")


def is_chained(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected)
    for number, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        same_up_to_scale(got, wanted, f"the matrix of image {number}")


def odds(rng: Rng, fraction: float, size: int, cap: int = 10**9) -> Inputs:
    confidence = rng.uniform(0.9, 0.999)
    return {"inlier_fraction": fraction, "sample_size": size, "confidence": confidence, "cap": cap}


def fit_toy(src: Array, dst: Array) -> Array:
    """A line (slope, intercept) for pairs of numbers, or a shift for pairs of points."""
    if src.ndim == 2:
        return (dst - src).mean(axis=0)
    centred = src - src.mean()
    slope = centred @ dst / max(centred @ centred, 1e-300)
    return np.array([slope, dst.mean() - slope * src.mean()])


def error_toy(model: Array, src: Array, dst: Array) -> Array:
    if src.ndim == 2:
        return np.abs(src + model - dst).max(axis=1)
    return np.abs(model[0] * src + model[1] - dst)


def result_fault(model: Any, inliers: Any, src: Array, dst: Array, threshold: float) -> str:
    arrays = isinstance(model, np.ndarray) and isinstance(inliers, np.ndarray)
    if not arrays or (model.shape, model.dtype) != ((2,), float):
        return "malformed"
    if (inliers.shape, inliers.dtype) != ((len(src),), bool):
        return "malformed"
    if not np.array_equal(inliers, error_toy(model, src, dst) < threshold):
        return "wrong inliers"
    return (
        ""
        if inliers.any() and np.allclose(model, fit_toy(src[inliers], dst[inliers]))
        else "unsettled"
    )


def sampling_fault(samples: list[Array], shares: list[float], n: int, cap: int, sure: float) -> str:
    """What is wrong with the samples drawn, whose models explained these shares of n pairs.

    One sample too many or too few is forgiven, short of the cap.
    """
    count, size = len(samples), len(samples[0])
    sets = [frozenset(pair.tobytes() for pair in sample) for sample in samples]
    if any(len(members) < size for members in sets):
        return "repeats"
    spoilt = 1 - np.maximum.accumulate(shares) ** size
    if count < cap and spoilt[-1] ** (count + 1) > 1 - sure:
        return "too soon"
    if count > cap or (count > 2 and spoilt[-3] ** (count - 2) < 1 - sure):
        return "too late"
    if 30 <= count <= 100 and comb(n, size) > 400 and len(set(sets)) < count / 2:
        return "alike"
    due = n * (1 - size / n) ** count < 1e-7
    return "never drawn" if due and len(np.unique(np.concatenate(samples), axis=0)) < n else ""


def watched(
    function: Callable[..., Any],
    src: Array,
    dst: Array,
    size: int,
    threshold: float,
    rng: Rng,
    cap: int,
    sure: float,
    jolt: float = 0,
) -> tuple[Any, Any, str]:
    """Run RANSAC twice on a toy model, noting each call of `fit`. Gives the result and a fault.

    The first 40 refits are off by `jolt`, to one side and the other in turn.
    """

    def run(rng: Rng) -> tuple[Any, list[Array], list[float], list[int]]:
        samples, shares = [], []
        refits: list[int] = []
        left = 0  # the inliers of the latest refit, which may be as few as a sample

        def fit(some_src: Array, some_dst: Array) -> Array:
            nonlocal left
            model = fit_toy(some_src, some_dst) if len(some_src) else np.zeros(2)
            if len(some_src) == size != left:
                samples.append(some_src.copy())
                shares.append(float(np.mean(error_toy(model, src, dst) < threshold)))
            else:
                refits.append(len(some_src))
                model[0] += jolt * (-1) ** len(refits) * (len(refits) <= 40)
                left = int(np.sum(error_toy(model, src, dst) < threshold))
            return model

        result = function(src, dst, fit, error_toy, size, threshold, rng, cap, sure)
        return result, samples, shares, refits

    try:
        result, samples, shares, refits = run(deepcopy(rng))
        # A few samples could come up again by chance, so those are drawn many times.
        repeats = [run(deepcopy(rng))[1] for _ in range(8 if len(samples) < 6 else 1)]
    except ValueError:
        if len(src) < size or cap <= 5:  # the cases in which it should
            return None, None, "raised"
        raise
    if not (isinstance(result, tuple | list) and len(result) == 2 and samples):
        return None, None, "malformed"
    fault = result_fault(result[0], result[1], src, dst, threshold)
    if fault == "unsettled" and (not 0 < len(refits) < 20 or result[1].sum() < size):
        fault = "out of refits" if refits else "not refitted"
    if min(refits, default=size) < size:
        fault = "starved"
    elif len(refits) > 20:
        fault = "endless"
    # With no pair to spare, a refit cannot be told from a sample.
    if fault in ("", "out of refits") and len(src) > size:
        fault = sampling_fault(samples, shares, len(src), cap, sure) or fault
        if not all(np.array_equal(samples, repeat) for repeat in repeats):
            fault = "not repeatable"
    return result[0], result[1], fault


def is_consensus(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, tuple) and len(actual) == 3, "the result could not be read")
    model, inliers, fault = actual[0], actual[1], str(actual[2])
    if expected[2] == "raised":
        require(fault == "raised", "it should raise ValueError, as there is no model to find")
        return
    require(fault in ("", "out of refits"), FAULTS.get(fault, FAULTS["malformed"]))
    found = result_fault(model, inliers, inputs["src"], inputs["dst"], inputs["threshold"])
    require(not found or (found, fault) == ("unsettled", "out of refits"), FAULTS.get(found, ""))
    detail = f"It has {inliers.sum()} inliers, where about {expected[1].sum()} can be had."
    require(inliers.sum() >= 0.8 * expected[1].sum(), "the model is not the best supported", detail)


def task(rng: Rng, src: Array, dst: Array, size: int, threshold: float, cap: int = 300) -> Inputs:
    order = rng.permutation(len(src))
    given = {"src": src[order], "dst": dst[order], "sample_size": size, "threshold": threshold}
    return given | {"rng": generator(rng), "max_iterations": cap, "confidence": SURE}


def line(rng: Rng, n: int, wrong: int, threshold: float, noise: float = 0.25) -> Inputs:
    x = rng.uniform(0, 10, n)
    misses = rng.uniform(-noise, noise, n)
    misses[:wrong] = rng.uniform(8, 60, wrong) * rng.choice([-1, 1], wrong)
    return task(rng, x, threshold * (rng.uniform(-3, 3) * x + 5 + misses), 2, threshold)


def shifted(rng: Rng, n: int, wrong: int, size: int, cap: int = 300) -> Inputs:
    src, misses = scattered(rng, n), rng.uniform(-0.002, 0.002, (n, 2))
    misses[:wrong] += 3.0 ** np.arange(wrong)[:, None]
    return task(rng, src, src + rng.normal(0, 30, 2) + misses, size, 0.01, cap)


def blurred_consensus(rng: Rng) -> Inputs:
    src = scattered(rng, 1500)
    dst = src + rng.normal(0, 30, 2) + rng.normal(0, 1.3, src.shape)
    return task(rng, src, dst, 1, 2.0, cap=12) | {"confidence": 0.999}


def with_nan(rng: Rng) -> Inputs:
    inputs = shifted(rng, 20, 0, 2)
    inputs["dst"][::7] = np.nan
    return inputs


def at_the_threshold(rng: Rng) -> Inputs:
    src = rng.permutation(44).reshape(22, 2) * 1.0
    dst = src + rng.integers(-999, 999, 2)
    dst[:2] += [[2, 0], [-2, 0]]
    return task(rng, src, dst, 1, 2.0)


def missing_by(rng: Rng, misses: Any, size: int = 1, cap: int = 300) -> Inputs:
    """Pairs that miss one shift by these (x, y), with a threshold of 1."""
    src = scattered(rng, len(misses))
    return task(rng, src, src + rng.normal(0, 30, 2) + misses, size, 1.0, cap)


def rare(rng: Rng) -> Inputs:
    misses = 3 * np.maximum(np.arange(-9, 191), 0)[:, None] + rng.uniform(0, 0.1, (200, 2))
    return missing_by(rng, misses) | {"confidence": 0.99}


def exchange(rng: Rng) -> Inputs:
    """The first refit loses one inlier and gains another."""
    places = np.array([[0, 0], [0.8, 0.7], [0.8, -0.7], [-0.95, 0], [1.2, 0]])
    return missing_by(rng, np.repeat(places, [6, 3, 3, 1, 1], axis=0))


def jolted(rng: Rng, jolt: float) -> Inputs:
    misses = np.repeat([[0, 0], [0.6, 0], [-0.6, 0]], [12, 2, 2], axis=0)
    return missing_by(rng, misses) | {"jolt": jolt}


def down_to_a_sample(rng: Rng) -> Inputs:
    """Every other refit leaves one inlier, which is just enough to go on with."""
    return missing_by(rng, np.repeat([[0, 0], [-0.6, 0]], [12, 1], axis=0)) | {"jolt": 1.3}


def chain(rng: Rng, images: int, reference: int) -> Inputs:
    steps = [rng.uniform(0.5, 2) * view(rng) for _ in range(images - 1)]
    return {"steps": steps, "reference": reference}


def placed(rng: Rng, count: int, scale: float = 1) -> Inputs:
    shapes = [(int(rng.integers(200, 300)), int(rng.integers(350, 500))) for _ in range(count)]
    moves = [translation(*rng.uniform(-400, 400, 2)) @ view(rng) for _ in range(count)]
    return {"shapes": shapes, "homographies": np.array(moves) * scale}


def whole_shift(rng: Rng) -> Inputs:
    return placed(rng, 1) | {"homographies": translation(*rng.integers(5, 99, 2))[None]}


def diamond(rng: Rng) -> Inputs:
    """Enlarged and turned by about 45°, so that each corner decides one side of the canvas."""
    turn = np.array([[3.0, -3, 0], [3, 3, 0], [0, 0, 1]])
    inputs = placed(rng, 1)
    return inputs | {"homographies": turn @ inputs["homographies"]}


def past_infinity(rng: Rng, across: float, down: float, sign: int = 1) -> Inputs:
    """The middle image's third coordinate falls by these multiples of its value at the origin."""
    H = sign * np.array([[1.0, 0, 40], [0, 1, 30], [-across / 2048, -down / 1024, HORIZON]])
    homographies = np.array([view(rng), H, view(rng)])
    return {"shapes": [(9, 9), (129, 257), (9, 9)], "homographies": homographies} | MUST_RAISE


def to_warp(rng: Rng, H: Array, shape: tuple[int, int], colour: bool = False) -> Inputs:
    image = picture(rng, 10, 14)
    return {"image": image if colour else image[..., 0], "H": H, "shape": shape}


def black_patch(rng: Rng) -> Inputs:
    inputs = to_warp(rng, -3 * view(rng, 14), (15, 11))
    inputs["image"][2:7, 3:9] = 0
    return inputs


def layered(rng: Rng, count: int, channels: tuple[int, ...] = (), inset: int = 4) -> Inputs:
    """Overlapping discs. With a small inset, they run off the canvas."""
    y, x = np.indices((13, 19))
    centres = zip(
        np.linspace(inset + 2, 16 - inset, count), rng.uniform(5.6, 6.4, count), strict=True
    )
    masks = [np.hypot(x - cx, y - cy) < 9.5 - inset for cx, cy in centres]
    layers = [rng.uniform(0.1, 1, (13, 19, *channels)) for _ in masks]
    return {"layers": layers, "masks": masks}


def black_layer(rng: Rng) -> Inputs:
    inputs = layered(rng, 2)
    inputs["layers"][0][:, 7:] = 0
    return inputs


def empty_and_full(rng: Rng) -> Inputs:
    inputs = layered(rng, 3)
    inputs["masks"][0][:], inputs["masks"][2][:] = False, True
    inputs["layers"][1] *= 3
    return inputs


EXERCISES = [
    Exercise(
        "transform_points",
        points=2,
        cases=[
            Case("a homography", lambda rng: to_move(rng, 5)),
            Case("two points, and a tiny negative scale", lambda rng: to_move(rng, 2, -1e-14)),
            Case("integers, one of which goes to infinity", on_the_horizon),
            Case("no loop", lambda rng: to_move(rng, 300, 7), max_lines=100),
            Case("no points", lambda rng: to_move(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "fit_affine",
        points=2,
        judge=close(atol=1e-6),
        cases=[
            Case("three pairs", lambda rng: pairs(rng, 3)),
            Case("many noisy pairs", lambda rng: pairs(rng, 20, 3)),
            Case("integers", lambda rng: as_integers(pairs(rng, 6, 3))),
        ],
    ),
    Exercise(
        "normalize_points",
        points=2,
        judge=close("normalized", "T"),
        cases=[
            Case("a wide cloud", lambda rng: {"xy": scattered(rng, 12)}),
            Case("integers", lambda rng: {"xy": scattered(rng, 5).astype(int)}),
            Case("a tiny cloud", lambda rng: {"xy": 1e-7 * scattered(rng, 3)}),
            Case(
                "a mean distance of exactly 1e-9",
                lambda rng: {"xy": np.array([[1e-9, 0], [-1e-9, 0]])},
                edge=True,
            ),
            Case("all equal", lambda rng: {"xy": np.tile(scattered(rng, 1), (7, 1))}, edge=True),
        ],
    ),
    Exercise(
        "fit_homography",
        points=4,
        judge=is_homography,
        fingerprint=unit_matrices,
        needs=("panorama.normalize_points", "panorama.transform_points"),
        cases=[
            Case("eight exact pairs", lambda rng: pairs(rng, 8)),
            Case("only four pairs", lambda rng: pairs(rng, 4)),
            Case("noisy pairs", lambda rng: pairs(rng, 15, 6)),
            Case("integers", lambda rng: as_integers(pairs(rng, 6, 6))),
            Case("a last entry of 0", last_entry_zero),
            Case("repeated points", repeated, edge=True),
        ],
    ),
    Exercise(
        "ransac_iterations",
        points=2,
        cases=[
            Case("samples of four", lambda rng: odds(rng, rng.uniform(0.08, 0.2), 4)),
            Case("samples of eight", lambda rng: odds(rng, rng.uniform(0.3, 0.45), 8)),
            Case("samples of two", lambda rng: odds(rng, rng.uniform(0.01, 0.03), 2)),
            Case("more than the cap", lambda rng: odds(rng, 0.1, 4, 500), edge=True),
            Case("very few inliers", lambda rng: odds(rng, 0.001, 8, 700), edge=True),
            Case("no inliers", lambda rng: odds(rng, 0.0, 4, 900), edge=True),
            Case(
                "exactly the confidence",
                lambda rng: odds(rng, 0.5, 1) | {"confidence": 0.75},
                edge=True,
            ),
            Case("only inliers", lambda rng: odds(rng, 1.0, 4), edge=True),
        ],
    ),
    Exercise(
        "ransac",
        points=5,
        probe=watched,
        judge=is_consensus,
        fingerprint=lambda value: value[2],
        needs=("panorama.ransac_iterations",),
        cases=[
            Case("a line among outliers", lambda rng: line(rng, 40, 10, 30.0)),
            Case("large samples from few pairs", lambda rng: shifted(rng, 12, 2, 4)),
            Case("noise as wide as the threshold", blurred_consensus),
            Case("a low cap", lambda rng: shifted(rng, 20, 2, 1, cap=8)),
            Case("errors of NaN", with_nan),
            Case("errors exactly at the threshold", at_the_threshold),
            Case("one inlier in twenty", rare),
            Case("a refit that exchanges one inlier for another", exchange),
            Case("refits that never settle", lambda rng: jolted(rng, 0.7), edge=True),
            Case("a refit that loses every inlier", lambda rng: jolted(rng, 50), edge=True),
            Case("a refit that leaves just enough inliers", down_to_a_sample, edge=True),
            Case("just enough pairs", lambda rng: shifted(rng, 3, 0, 3), edge=True),
            Case("too few pairs", lambda rng: shifted(rng, 3, 0, 4), edge=True),
            Case("no agreement", lambda rng: shifted(rng, 6, 6, 2, cap=5), edge=True),
            Case(
                "one inlier, for samples of three",
                lambda rng: missing_by(rng, [[-5, 0], [0, 0], [5, 0]], 3, cap=5),
                edge=True,
            ),
        ],
    ),
    Exercise(
        "chain_homographies",
        points=2,
        judge=is_chained,
        fingerprint=unit_matrices,
        cases=[
            Case("to the middle of five", lambda rng: chain(rng, 5, 2)),
            Case("to the first", lambda rng: chain(rng, 4, 0)),
            Case("to the last", lambda rng: chain(rng, 3, 2)),
            Case("one image", lambda rng: chain(rng, 1, 0), edge=True),
        ],
    ),
    Exercise(
        "find_canvas",
        points=3,
        probe=or_refusal,
        judge=refusing(close("shift", "shape")),
        needs=("panorama.transform_points",),
        cases=[
            Case("three images", lambda rng: placed(rng, 3)),
            Case("one image, standing on a corner", diamond),
            Case("a tiny negative scale", lambda rng: placed(rng, 2, -3e-14)),
            Case("a shift by whole pixels", whole_shift),
            Case("a corner beyond infinity", lambda rng: past_infinity(rng, 1.5, -1), edge=True),
            Case("a side beyond infinity", lambda rng: past_infinity(rng, 0.25, 1.5), edge=True),
            Case("a corner at infinity", lambda rng: past_infinity(rng, 0.5, 0.5), edge=True),
            Case(
                "a corner at infinity, and a negative scale",
                lambda rng: past_infinity(rng, 0.5, 0.5, -1),
                edge=True,
            ),
        ],
    ),
    Exercise(
        "warp",
        points=3,
        judge=close("warped", "covered"),
        needs=("panorama.transform_points", "filtering.bilinear_sample"),
        forbid=("scipy.ndimage",),
        pictures=True,
        cases=[
            Case("a grey image", lambda rng: to_warp(rng, view(rng, 14), (13, 18))),
            Case("colour", lambda rng: to_warp(rng, view(rng, 14), (12, 12), colour=True)),
            Case("a shift by whole pixels", lambda rng: to_warp(rng, translation(3, 1), (13, 19))),
            Case("black pixels, and a negative scale", black_patch),
            Case(
                "sources at infinity",
                lambda rng: to_warp(rng, np.array([[1, 0, 0], [0, 1, 0], [0.25, 0, 1]]), (7, 9)),
            ),
            Case("no loop", lambda rng: to_warp(rng, view(rng, 14), (20, 25)), max_lines=200),
        ],
    ),
    Exercise(
        "feather",
        points=3,
        pictures=True,
        cases=[
            Case("two grey layers", lambda rng: layered(rng, 2)),
            Case("three in colour", lambda rng: layered(rng, 3, (3,))),
            Case("layers that reach the canvas's edge", lambda rng: layered(rng, 2, inset=1)),
            Case("black pixels inside a mask", black_layer),
            Case("an empty mask and a full one", empty_and_full),
            Case("one layer", lambda rng: layered(rng, 1), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "budget",
        3,
        "One match in five is right. How many samples does RANSAC need to find a homography with "
        "a confidence of 99%? How many for a similarity, which two pairs determine? A colleague "
        "proposes samples of eight pairs for the homography, so that each fit is less noisy. "
        "What would that cost, and how does your `ransac` get the same benefit cheaply?",
    ),
    Question(
        "consensus",
        3,
        "You run `find_homography` on 30 chance matches between two photographs of different "
        "places. Explain why it will almost always return a model, and about how many inliers "
        "that will have. Then you photograph a street twice while a large, heavily lettered bus "
        "drives through it, and the panorama has a perfect bus and a broken street. Did RANSAC "
        "fail? Propose a test or a remedy for each of the two situations.",
    ),
    Question(
        "wide",
        3,
        "A camera with a focal length of 500 pixels turns on a tripod. A point that is $\\theta$ "
        "to the side of the reference view's axis lands at $x = 500 \\tan\\theta$ on a flat "
        "canvas. How wide is the canvas for panoramas of 90°, 160° and 180°, centred on that "
        "axis? What surface would you project onto for a full circle, and what is lost? The "
        "last photograph of that circle overlaps the first, but the two do not line up. Why?",
    ),
]

CHAPTER = Chapter("panorama", 16, "Panoramas", EXERCISES, QUESTIONS)
