"""Chapter 19: the Viola-Jones face detector."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, same_values
from autograder.samples import picture, picture_bytes

Array = NDArray[Any]

SUMS = ("viola_jones.rectangle_sums",)
TWO, THREE, FOUR = [(2, 1), (1, 2)], [(3, 1), (1, 3)], [(2, 2)]


def windows(rng: Rng, n: int) -> Inputs:
    """A table with room for 12 × 12 windows. Any with a zero border is some image's integral."""
    integral = np.pad(rng.uniform(0, 50, (20, 27)), ((1, 0), (1, 0)))
    return {"integral": integral, "windows_xy": rng.integers(0, [16, 9], (n, 2))}


def rectangles(rng: Rng, n: int, m: int) -> Inputs:
    corners = rng.integers(0, 6, (m, 2))
    return windows(rng, n) | {"boxes": np.hstack([corners, corners + rng.integers(1, 7, (m, 2))])}


def to_the_border(rng: Rng) -> Inputs:
    boxes = np.array([[0, 0, 27, 20], [0, 3, 5, 20], [4, 0, 27, 2], [26, 19, 27, 20], [3, 4, 3, 9]])
    return windows(rng, 1) | {"windows_xy": np.zeros((1, 2), int), "boxes": boxes}


def window_shape(rng: Rng, heights: tuple[int, int], widths: tuple[int, int]) -> Inputs:
    return {"height": int(rng.integers(*heights)), "width": int(rng.integers(*widths))}


def in_order(features: Any) -> Any:
    is_table = isinstance(features, np.ndarray) and features.ndim == 2 and features.size
    return features[np.lexsort(features.T[::-1])] if is_table else features


def same_features(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected)
    same_values(in_order(actual), in_order(expected), "the list of features, once sorted,")


def placed(rng: Rng, n: int, f: int, kinds: list[tuple[int, int]]) -> Inputs:
    grids = rng.permutation(np.resize(kinds, (f, 2)))
    cells = rng.permuted(np.tile([1, 2, 3], (f, 1)), axis=1)[:, :2]
    return windows(rng, n) | {"features": np.hstack([rng.integers(0, 4, (f, 2)), cells, grids])}


def plaid(rng: Rng, n: int, size: int, flat: bool = False) -> Inputs:
    """The tables of an image that is a column of numbers times a row."""
    column, row = rng.uniform(0.1, 1, 20), rng.uniform(0.1, 1, 27)
    if flat:
        column[:14], row[:18] = column[0], row[0]
    integral, squares = (
        np.outer(np.r_[0, column**power].cumsum(), np.r_[0, row**power].cumsum())
        for power in (1, 2)
    )
    windows_xy = rng.integers(0, [28 - size, 21 - size], (n, 2))
    return {"integral": integral, "squares": squares, "windows_xy": windows_xy, "size": size}


def labelled(rng: Rng, n: int, f: int, lean: float = 0.0) -> Inputs:
    """Uneven weights, and noisy features of which one rises with the label by `lean`."""
    y = rng.permutation(np.where(np.arange(n) < 0.4 * n, 1, -1))
    X = rng.normal(size=(n, f))
    X[:, rng.integers(f)] += lean * y
    weights = rng.uniform(0.1, 1, n) ** 3
    return {"X": X * rng.uniform(1, 5, f), "y": y, "weights": weights / weights.sum()}


def presorted(samples: Inputs) -> Inputs:
    """Equal values are put in the order of their labels, which invites a cut between them."""
    X, y = samples["X"].T, samples["y"]
    order = np.lexsort((np.broadcast_to(y, X.shape), X))
    return {"values": np.sort(X), "order": order, "y": y, "weights": samples["weights"]}


def repeating(rng: Rng) -> Inputs:
    samples = labelled(rng, 40, 4, 1.0)
    X = np.insert(np.rint(samples["X"] / 2), rng.integers(5), 0, axis=1)
    return presorted(samples | {"X": X + rng.integers(-999, 999, 5) / 4})


def heavy_few(rng: Rng) -> Inputs:
    """Most samples follow one rule, and the few that hold the weight follow its opposite."""
    samples = labelled(rng, 40, 3, 3.0)
    samples["y"][:10] *= -1
    samples["weights"][:10] += 1
    return presorted(samples | {"weights": samples["weights"] / samples["weights"].sum()})


def lone_positive(rng: Rng, place: int) -> Inputs:
    """Only the first or the last cut of one feature makes no error."""
    samples = labelled(rng, 15, 3)
    column = rng.integers(3)
    lone = samples["X"][:, column].argsort()[place]
    samples["X"][lone] = np.where(np.arange(3) == column, samples["X"][lone], samples["X"].mean(0))
    return presorted(samples | {"y": np.where(np.arange(15) == lone, 1, -1)})


def close_together(rng: Rng) -> Inputs:
    """A feature of tiny values separates the classes, and the others do not."""
    samples = labelled(rng, 30, 3)
    samples["X"][:, rng.integers(3)] = 1e-9 * (samples["y"] + rng.uniform(1.5, 2.5, 30))
    return presorted(samples)


def useless(rng: Rng) -> Inputs:
    """A constant feature, and one whose only cut is wrong for exactly half of the weight."""
    X = rng.integers(99) + np.array([[0.0, 1], [0, 1], [0, 4], [0, 4]])
    return presorted({"X": X, "y": np.array([1, -1, 1, -1]), "weights": np.full(4, 0.25)})


def stump_error(stump: Any, inputs: Inputs) -> float:
    column, threshold, polarity = stump
    samples = inputs["order"][column]
    wrong = (inputs["values"][column] > threshold) != (inputs["y"][samples] == polarity)
    return float(inputs["weights"][samples] @ wrong)


def is_best_stump(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("column", "threshold", "polarity"))
    column, threshold, polarity = actual
    require(0 <= column < len(inputs["values"]), "`column` is not the index of a feature")
    require(polarity in (-1, 1), "`polarity` is neither −1 nor +1")
    distinct = np.unique(inputs["values"][column])
    gaps = np.diff(distinct)
    require(
        (np.abs(distinct[:-1] + gaps / 2 - threshold) < 1e-4 * gaps).any(),
        "`threshold` is not halfway between two neighbouring, different values of its feature",
    )
    got, least = stump_error(actual, inputs), stump_error(expected, inputs)
    detail = f"Your stump's weighted error is {got:.4f}, and the least is {least:.4f}."
    require(got <= least + 1e-9, "another stump has a smaller weighted error", detail)


def one_round(rng: Rng, n: int, wrong: int) -> Inputs:
    samples = labelled(rng, n, 1)
    votes = samples["y"] * rng.permutation(np.where(np.arange(n) < wrong, -1, 1))
    return {"weights": samples["weights"], "y": samples["y"], "votes": votes}


def unnormalised(rng: Rng) -> Inputs:
    samples = labelled(rng, 40, 5, 0.5)
    return samples | {"weights": samples["weights"] * rng.uniform(20, 90), "rounds": 3}


def corner(rng: Rng) -> Inputs:
    """The positives fill one quadrant, which no stump can cut out but a few together can."""
    samples = labelled(rng, 24, 2)
    signs = np.tile([[1, 1], [1, -1], [-1, 1], [-1, -1]], (6, 1))
    X = signs * rng.uniform(1, 3, signs.shape)
    return samples | {"X": X, "y": signs.min(axis=1), "rounds": 12}


def is_boosted(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Two stumps that vote alike on every sample are equally right."""
    same_form(actual, expected, ("stumps", "alphas"))
    X = inputs["X"]
    for number, pair in enumerate(zip(actual[0], expected[0], strict=True), start=1):
        require(0 <= pair[0][0] < X.shape[1], "a stump's column is not the index of a feature")
        got, wanted = (sign * np.sign(X[:, column] - cut) for column, cut, sign in pair)
        detail = f"In round {number}, expected {pair[1]}, got {pair[0]}."
        require(np.array_equal(got, wanted), "a stump is not the best for its round", detail)
    same_values(actual[1], expected[1], "`alphas`")


def gauntlet(rng: Rng, n: int, stages: int, *, whole: bool = False, wall: bool = False) -> Inputs:
    """Windows, and the margin that each stage gives to the window at each x."""
    shape = (stages, n)
    margins = rng.integers(-1, 3, shape).astype(float) if whole else rng.normal(0.5, 1, shape)
    if wall:
        margins[1] = -1
    windows_xy = np.column_stack([rng.permutation(n), rng.integers(0, 50, n)])
    return {"windows_xy": windows_xy, "margins_by_stage_and_x": margins}


def watched(function: Callable[..., Any], windows_xy: Array, margins: Array) -> tuple[Any, Any]:
    """The result, and for each call of a stage, its index and the x of the windows that it got."""
    calls = []

    def stage(index: int, xy: Array) -> Array:
        x = np.asarray(xy)[:, 0]
        calls.append([index, *np.sort(x).tolist()])
        return margins[index, x]

    return function(windows_xy, [partial(stage, i) for i in range(len(margins))]), str(calls)


def is_lazy(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, tuple) and len(actual) == 2, "the result could not be read")
    close("passed", "scores")(actual[0], expected[0], inputs)
    require(
        isinstance(actual[1], str) and actual[1] == expected[1],
        "the result is right, but the stages were not called once each on just the survivors",
        "No stage may see a rejected window, or be called when none is left.",
    )


def crowds(rng: Rng, counts: list[int], spread: float = 2.0) -> Inputs:
    places = np.repeat(100.0 * np.arange(len(counts)), counts)[:, None] * [1, 0.5, 1, 0.5]
    boxes = places + np.array([0, 0, 30, 40]) + rng.uniform(-spread, spread, places.shape)
    return {"boxes": rng.permutation(boxes), "scores": rng.normal(size=len(boxes))}


def queue(rng: Rng) -> Inputs:
    """A row of boxes, each of which overlaps its two neighbours by an IoU of about 0.67."""
    x = 6.0 * rng.permutation(24) + rng.uniform(-0.2, 0.2, 24)
    boxes = x[:, None] * [1, 0, 1, 0] + [0, 0, 30, 20]
    return {"boxes": boxes, "scores": rng.normal(size=24), "overlap": 0.55, "min_support": 2}


def exactly_half(rng: Rng) -> Inputs:
    boxes = np.array([[0.0, 0, 8, 8], [0, 0, 8, 4], [0, 1, 8, 8]])
    boxes += np.tile(rng.integers(0, 500, 2), 2)
    return {"boxes": boxes, "scores": np.array([3.0, 2, 1]), "overlap": 0.5, "min_support": 1}


EXERCISES = [
    Exercise(
        "integral_image",
        points=2,
        judge=close(rtol=1e-10),
        cases=[
            Case("a wide image", lambda rng: {"image": picture(rng, 4, 7)[..., 0]}),
            Case("one column", lambda rng: {"image": rng.normal(size=(6, 1))}),
            Case("uint8", lambda rng: {"image": picture_bytes(rng, 30, 22)[..., 1]}),
            Case("float32", lambda rng: {"image": rng.random((20, 30), dtype=np.float32)}),
            Case("no loop", lambda rng: {"image": rng.random((60, 70))}, max_lines=40),
        ],
    ),
    Exercise(
        "rectangle_sums",
        points=3,
        cases=[
            Case("several windows and boxes", lambda rng: rectangles(rng, 3, 5)),
            Case("as many windows as boxes", lambda rng: rectangles(rng, 4, 4)),
            Case("boxes at the border, and one with no area", to_the_border),
            Case("no loop", lambda rng: rectangles(rng, 120, 100), max_lines=80),
            Case("no windows", lambda rng: rectangles(rng, 0, 3), edge=True),
            Case("no boxes", lambda rng: rectangles(rng, 3, 0), edge=True),
        ],
    ),
    Exercise(
        "list_features",
        points=2,
        judge=same_features,
        fingerprint=in_order,
        cases=[
            Case("a wide window", lambda rng: window_shape(rng, (2, 5), (6, 16))),
            Case("a tall window", lambda rng: window_shape(rng, (6, 16), (2, 5))),
            Case("a step of 3", lambda rng: window_shape(rng, (6, 18), (9, 27)) | {"step": 3}),
            Case("nothing fits", lambda rng: {"height": 3, "width": 3, "step": 2}, edge=True),
        ],
    ),
    Exercise(
        "haar_values",
        points=4,
        needs=SUMS,
        cases=[
            Case("two rectangles", lambda rng: placed(rng, 3, 4, TWO)),
            Case("three rectangles", lambda rng: placed(rng, 3, 4, THREE)),
            Case("four rectangles", lambda rng: placed(rng, 2, 3, FOUR)),
            Case("all kinds, mixed", lambda rng: placed(rng, 4, 15, TWO + THREE + FOUR)),
            Case(
                "no loop over features",
                lambda rng: placed(rng, 3, 1500, TWO + THREE + FOUR),
                max_lines=1200,
            ),
            Case("no loop over windows", lambda rng: placed(rng, 1500, 2, TWO), max_lines=1200),
            Case("no windows", lambda rng: placed(rng, 0, 4, TWO), edge=True),
        ],
    ),
    Exercise(
        "window_contrast",
        points=2,
        needs=SUMS,
        cases=[
            Case("textured windows", lambda rng: plaid(rng, 6, 5)),
            Case("some flat windows", lambda rng: plaid(rng, 80, 3, flat=True)),
            Case("a high floor", lambda rng: plaid(rng, 40, 2) | {"floor": 0.15}),
            Case("no loop", lambda rng: plaid(rng, 400, 8), max_lines=200),
            Case("no windows", lambda rng: plaid(rng, 0, 4), edge=True),
        ],
    ),
    Exercise(
        "fit_stump",
        points=4,
        judge=is_best_stump,
        cases=[
            Case("positives above", lambda rng: presorted(labelled(rng, 40, 4, 1.3))),
            Case("positives below", lambda rng: presorted(labelled(rng, 40, 4, -1.3))),
            Case("one feature", lambda rng: presorted(labelled(rng, 25, 1, 0.5))),
            Case("a few samples hold most of the weight", heavy_few),
            Case("repeated values, and a constant feature", repeating),
            Case("values that differ very little", close_together),
            Case("the first cut is best", lambda rng: lone_positive(rng, 0)),
            Case("the last cut is best", lambda rng: lone_positive(rng, -1)),
            Case("no loop", lambda rng: presorted(labelled(rng, 120, 110)), max_lines=100),
            Case("no stump is better than chance", useless, edge=True),
        ],
    ),
    Exercise(
        "reweight",
        points=2,
        judge=close("alpha", "weights"),
        cases=[
            Case("a good stump", lambda rng: one_round(rng, 12, 3)),
            Case("a stump that is worse than chance", lambda rng: one_round(rng, 20, 17)),
            Case("a perfect stump", lambda rng: one_round(rng, 8, 0), edge=True),
            Case("a stump that is always wrong", lambda rng: one_round(rng, 8, 8), edge=True),
        ],
    ),
    Exercise(
        "adaboost",
        points=3,
        judge=is_boosted,
        needs=("viola_jones.fit_stump", "viola_jones.reweight"),
        cases=[
            Case("six rounds", lambda rng: labelled(rng, 50, 4, 0.5) | {"rounds": 6}),
            Case("more rounds than features", lambda rng: labelled(rng, 40, 2) | {"rounds": 5}),
            Case("weights that do not sum to 1", unnormalised),
            Case("all correct before the last round", corner),
            Case(
                "separable at once",
                lambda rng: labelled(rng, 20, 3, 9.0) | {"rounds": 3},
                edge=True,
            ),
            Case(
                "no loop over samples",
                lambda rng: labelled(rng, 600, 6) | {"rounds": 2},
                max_lines=500,
            ),
        ],
    ),
    Exercise(
        "run_cascade",
        points=3,
        probe=watched,
        judge=is_lazy,
        cases=[
            Case("four stages", lambda rng: gauntlet(rng, 30, 4)),
            Case("margins of exactly 0", lambda rng: gauntlet(rng, 40, 3, whole=True)),
            Case("a stage that rejects everything", lambda rng: gauntlet(rng, 20, 4, wall=True)),
            Case("no loop over windows", lambda rng: gauntlet(rng, 500, 3), max_lines=200),
            Case("no windows", lambda rng: gauntlet(rng, 0, 2), edge=True),
            Case("no stages", lambda rng: gauntlet(rng, 5, 0), edge=True),
        ],
    ),
    Exercise(
        "group_detections",
        points=3,
        judge=close("merged", "support"),
        needs=("boxes.nms", "boxes.box_iou"),
        cases=[
            Case("crowds and loners", lambda rng: crowds(rng, [6, 1, 3, 2, 4])),
            Case(
                "more support",
                lambda rng: crowds(rng, [5, 4, 7]) | {"overlap": 0.4, "min_support": 5},
            ),
            Case("boxes that support two leaders", queue),
            Case("an IoU equal to the threshold", exactly_half),
            Case("only loners", lambda rng: crowds(rng, [1, 2, 1]), edge=True),
            Case("no boxes", lambda rng: crowds(rng, [0]), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "half-the-weight",
        3,
        "Show that after a round of AdaBoost with $0 < \\varepsilon < \\frac{1}{2}$, the samples "
        "that the stump got wrong hold exactly half of the weight. What does that imply about the "
        "stump that the next round chooses? Now suppose that one of our hard negatives is really "
        "a face, which nobody noticed in the photograph. What happens to its weight over many "
        "rounds, and to the stage that is being trained?",
    ),
    Question(
        "cascade-budget",
        3,
        "A cascade has three stages, of 2, 10 and 50 features. Each keeps 99% of the faces and "
        "20% of the other windows that reach it. Find the detection rate and the false-positive "
        "rate of the whole, and the mean number of features that a window with no face costs. "
        "What would that mean be with the stages in the opposite order, at the same rates? "
        "Finally, a colleague trains every stage on random negatives, and each keeps 20% of "
        "those. Why will their cascade's false-positive rate be much worse than yours?",
    ),
    Question(
        "whose-faces",
        3,
        "A camera maker wants to use this chapter's detector to focus on faces. Name two kinds of "
        "face or of scene on which you expect it to do worse than our measurements suggest, and "
        "trace each to a particular step of the method or of its training. Our validation set "
        "holds 20 faces. Why can a high detection rate on it not show that the detector serves "
        "everyone equally, and what would you measure instead?",
    ),
]

CHAPTER = Chapter("viola_jones", 19, "The Viola-Jones face detector", EXERCISES, QUESTIONS)
