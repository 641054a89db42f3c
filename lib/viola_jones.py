"""The Viola-Jones face detector: integral images, Haar features, AdaBoost and the cascade."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import box_iou, nms
from .filtering import resize
from .images import to_grey

Array = NDArray[Any]
Stump = tuple[int, float, int]
"""(column, threshold, polarity). See `predict_stump`."""

KINDS = ((2, 1), (1, 2), (3, 1), (1, 3), (2, 2))
"""The five kinds of Haar feature, each as (cells across, cells down)."""

CELL_WEIGHTS = {
    (2, 1): np.array([[1, -1]]),
    (1, 2): np.array([[1], [-1]]),
    (3, 1): np.array([[1, -2, 1]]),
    (1, 3): np.array([[1], [-2], [1]]),
    (2, 2): np.array([[1, -1], [-1, 1]]),
}
"""For each kind, the weight of each cell, laid out as the cells are in the image."""


def integral_image(image: Array) -> Array:
    """The table whose entry [y, x] is the sum of the pixels above row y and left of column x.

    Use no Python loop.

    Args:
        image: (H, W) floats or uint8.

    Returns:
        (H + 1, W + 1) floats, summed in float64 whatever the image's dtype. The first row and
        the first column are 0.

    Example:
        >>> integral_image(np.array([[1, 2, 3], [4, 5, 6]], dtype=np.uint8))
        array([[ 0.,  0.,  0.,  0.],
               [ 0.,  1.,  3.,  6.],
               [ 0.,  5., 12., 21.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.integral_image is not written yet")


def rectangle_sums(integral: Array, windows_xy: Array, boxes: Array) -> Array:
    """The sum of the pixels in each box of each window. Use no Python loop over either.

    A box is measured from its window's top left corner. In the window at (0, 0), the box
    (x1, y1, x2, y2) covers `image[y1:y2, x1:x2]`. Every box lies within the image.

    Args:
        integral: (H + 1, W + 1), from `integral_image`.
        windows_xy: (N, 2) integers: the top left corner of each window. N may be 0.
        boxes: (M, 4) integers, as (x1, y1, x2, y2). M may be 0, and so may a box's area.

    Returns:
        (N, M) floats.

    Example:
        >>> integral = integral_image(np.array([[1.0, 2, 3], [4, 5, 6]]))
        >>> rectangle_sums(integral, np.array([[0, 0], [1, 0]]), np.array([[0, 1, 2, 2]]))
        array([[ 9.],
               [11.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.rectangle_sums is not written yet")


def list_features(height: int, width: int, step: int = 1) -> Array:
    """Every Haar feature that fits inside a window, once each and in any order. Loops are fine.

    A feature is a row (x, y, w, h, across, down): a grid of `across` by `down` cells, each w
    pixels wide and h high, whose top left corner is at (x, y). (across, down) is one of `KINDS`.

    Args:
        height: The window's, in pixels.
        width: The window's, in pixels.
        step: x and y are among 0, step, 2 step, …, and w and h among step, 2 step, …

    Returns:
        (F, 6) integers; (0, 6) if nothing fits.

    Example:
        >>> sorted(list_features(1, 3).tolist())
        [[0, 0, 1, 1, 2, 1], [0, 0, 1, 1, 3, 1], [1, 0, 1, 1, 2, 1]]
    """

    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.list_features is not written yet")


def haar_values(integral: Array, windows_xy: Array, features: Array) -> Array:
    """The value of each feature in each window: the sums of its cells, weighted and added.

    The weights are in `CELL_WEIGHTS`. A loop over the five kinds and over their cells is fine,
    but use none over windows or features.

    Args:
        integral: (H + 1, W + 1), from `integral_image`.
        windows_xy: (N, 2) integers: the top left corner of each window. N may be 0.
        features: (F, 6) integers, as from `list_features`, of any kinds and in any order.

    Returns:
        (N, F) floats, with the columns in the order of `features`.

    Example:
        >>> integral = integral_image(np.array([[1.0, 2, 3], [4, 5, 9]]))
        >>> features = np.array([[0, 0, 3, 1, 1, 2], [0, 0, 1, 2, 3, 1]])
        >>> haar_values(integral, np.array([[0, 0]]), features)
        array([[-12.,   3.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.haar_values is not written yet")


def window_contrast(
    integral: Array, squares: Array, windows_xy: Array, size: int, floor: float = 0.02
) -> Array:
    """The standard deviation of the pixels in each square window, or `floor` if that is larger.

    The variance divides by the number of pixels. Rounding can make it slightly negative in a
    flat window, which must still give `floor`. Use no Python loop over windows.

    Args:
        integral: (H + 1, W + 1): the integral image of the image.
        squares: (H + 1, W + 1): the integral image of its squared pixels.
        windows_xy: (N, 2) integers: the top left corner of each window. N may be 0.
        size: The side of a window, in pixels.
        floor: Above 0.

    Returns:
        (N,) floats.

    Example:
        >>> image = np.array([[1.0, 5, 5], [1, 5, 5]])
        >>> tables = integral_image(image), integral_image(image**2)
        >>> window_contrast(*tables, np.array([[0, 0], [1, 0]]), 2)
        array([2.  , 0.02])
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.window_contrast is not written yet")


def pyramid(photograph: Array, size: int, first: float = 2.0, ratio: float = 1.2) -> list[Array]:
    """Ever smaller grey copies of a photograph, for as long as a window fits. This one is given.

    Args:
        photograph: (H, W) or (H, W, 3) uint8.
        size: The side of a window, in pixels.
        first: How many times smaller than the photograph the first copy is.
        ratio: How many times smaller each later copy is than the one before: above 1.

    Returns:
        Grey images, as floats from 0 to 1.
    """
    level = to_grey(photograph) if photograph.ndim == 3 else photograph / 255
    levels, shape = [], np.array(level.shape) / first
    while shape.min() >= size:
        level = resize(level, (round(shape[0]), round(shape[1])))
        levels.append(level)
        shape /= ratio
    return levels


def predict_stump(X: Array, stump: Stump) -> Array:
    """(N,) votes on the rows of `X`: the polarity above the threshold, else its opposite."""
    column, threshold, polarity = stump
    return np.where(X[:, column] > threshold, polarity, -polarity)


def sort_features(X: Array) -> tuple[Array, Array]:
    """Sort each column of an (N, F) data matrix, for `fit_stump`.

    Returns:
        `values` and `order`, both (F, N), so with a row for each feature. `values[f]` ascends,
        and `values[f, k]` belongs to the sample `order[f, k]`.
    """
    rows = np.ascontiguousarray(X.T)
    order = rows.argsort(axis=1)
    return np.take_along_axis(rows, order, axis=1), order


def fit_stump(values: Array, order: Array, y: Array, weights: Array) -> Stump:
    """The stump for which the samples that it gets wrong have the least total weight.

    A threshold lies halfway between two neighbouring values of its feature that are different,
    so every stump splits the samples. At least one feature is not constant. Of equally good
    stumps, return any. Use no Python loop over samples or features.

    Args:
        values: (F, N) floats, from `sort_features`.
        order: (F, N) integers, from `sort_features`.
        y: (N,) labels, −1 or +1, in the samples' original order.
        weights: (N,) floats above 0 that sum to 1, in the same order.

    Returns:
        `column`, an integer; `threshold`; and `polarity`, the integer −1 or +1 that the stump
        predicts above the threshold.

    Example:
        >>> X, y = np.array([[1.0], [2], [3], [4], [5]]), np.array([1, 1, -1, -1, 1])
        >>> fit_stump(*sort_features(X), y, np.full(5, 0.2))
        (0, 2.5, -1)
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.fit_stump is not written yet")


def reweight(weights: Array, y: Array, votes: Array) -> tuple[float, Array]:
    """One round's bookkeeping in AdaBoost: the say of a stump, and the samples' next weights.

    Clip the weighted error ε to [1e-10, 1 − 1e-10], so that a perfect stump has a finite say.

    Args:
        weights: (N,) floats that sum to 1, which must not be changed.
        y: (N,) labels, −1 or +1.
        votes: (N,) the stump's predictions, −1 or +1.

    Returns:
        `alpha`, which is ½ log((1 − ε) / ε), and the new `weights` (N,), which sum to 1.

    Example:
        >>> y, votes = np.array([1, 1, -1, -1, 1]), np.array([1, 1, -1, -1, -1])
        >>> alpha, weights = reweight(np.full(5, 0.2), y, votes)
        >>> round(alpha, 3), weights
        (0.693, array([0.125, 0.125, 0.125, 0.125, 0.5  ]))
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.reweight is not written yet")


def adaboost(X: Array, y: Array, weights: Array, rounds: int) -> tuple[list[Stump], Array]:
    """Boost stumps: in each round, `fit_stump` and then `reweight`.

    Run every round, even once all the samples are classified correctly. A feature may be chosen
    again. Use no Python loop over samples or features.

    Args:
        X: (N, F) floats. At least one feature is not constant.
        y: (N,) labels, −1 or +1.
        weights: (N,) starting weights above 0, with any sum. They must not be changed.
        rounds: T, at least 1.

    Returns:
        `stumps`, a list of T, and their `alphas`, a (T,) array, in the order of the rounds.

    Example:
        >>> X, y = np.array([[1.0], [2], [3], [4], [5]]), np.array([1, 1, -1, -1, 1])
        >>> stumps, alphas = adaboost(X, y, np.ones(5), 2)
        >>> stumps, alphas.round(3)
        ([(0, 2.5, -1), (0, 4.5, 1)], array([0.693, 0.549]))
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.adaboost is not written yet")


def boosted_score(X: Array, stumps: Sequence[Stump], alphas: Array) -> Array:
    """(N,) scores: the stumps' votes on the rows of `X`, each times its alpha, added up."""
    return alphas @ np.array([predict_stump(X, stump) for stump in stumps])


def run_cascade(
    windows_xy: Array, stages: Sequence[Callable[[Array], Array]]
) -> tuple[Array, Array]:
    """Send windows through the stages in turn, dropping each at the first stage that it fails.

    A stage is a function from (M, 2) windows to their (M,) margins, and a window passes if its
    margin is 0 or more. Call each stage once, on just the windows that passed all the earlier
    ones, and call none once no window is left. Use no Python loop over windows.

    Args:
        windows_xy: (N, 2) integers. N may be 0.
        stages: S functions. S may be 0.

    Returns:
        `passed` (N,) integers: how many stages each window passed, so S for a detection. And
        `scores` (N,) floats: the sum of its margins in the stages that it passed.

    Example:
        >>> stages = [lambda xy: xy[:, 0] - 1.0, lambda xy: 4.0 - xy[:, 1]]
        >>> run_cascade(np.array([[0, 0], [3, 9], [1, 1]]), stages)
        (array([0, 1, 2]), array([0., 2., 3.]))
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.run_cascade is not written yet")


def group_detections(
    boxes: Array, scores: Array, overlap: float = 0.3, min_support: int = 3
) -> tuple[Array, Array]:
    """Turn each cluster of accepted windows into one box, and drop the lonely ones.

    The leaders are the boxes that `nms` keeps at the threshold `overlap`. A leader's supporters
    are all the boxes, itself included, whose IoU with it is above `overlap`; a box may support
    several leaders. A leader with at least `min_support` supporters gives one detection: the
    plain mean of their coordinates.

    Args:
        boxes: (N, 4) floats, as (x1, y1, x2, y2), with areas above 0. N may be 0.
        scores: (N,) floats, all different.
        overlap: From 0 to below 1.
        min_support: At least 1.

    Returns:
        `merged` (K, 4) floats and `support` (K,) integers, the numbers of supporters, both in
        descending order of the leaders' scores. K may be 0.

    Example:
        >>> boxes = np.array([[0.0, 0, 10, 10], [2, 0, 12, 10], [50, 50, 60, 60]])
        >>> group_detections(boxes, np.array([1.0, 2, 3]), min_support=2)
        (array([[ 1.,  0., 11., 10.]]), array([2]))
    """
    # YOUR CODE HERE
    raise NotImplementedError("viola_jones.group_detections is not written yet")
