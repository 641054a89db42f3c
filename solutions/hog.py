"""Histograms of oriented gradients, a sliding-window detector and deformable parts.

A feature map is (R, C, D): a vector of D numbers at each place (row, col) of a grid. A template
is (h, w, D). The window at a place is the h × w part of the map whose top left is that place.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import box_iou, nms
from .filtering import resize
from .svm import solve_dual

Array = NDArray[Any]
Pyramid = Sequence[tuple[Array, float]]  # (feature map, scale of the image that it describes)


def oriented_gradients(image: Array) -> tuple[Array, Array]:
    """The magnitude and the unsigned direction of the gradient at each pixel.

    gx is the pixel to the right minus the pixel to the left, and gy the pixel below minus the
    pixel above, neither halved nor smoothed. gx is 0 in the first and last columns, and gy in the
    first and last rows. In a colour image, each pixel takes the gradient of the channel in which
    its magnitude is greatest; of equal ones, any. Use no Python loop over pixels.

    Args:
        image: (H, W) or (H, W, C), floats or uint8. The values are not rescaled.

    Returns:
        `magnitude` and `angle`, each (H, W) floats. The angle is in degrees from the x axis
        towards the y axis, modulo 180: at least 0 and below 180, even after rounding. It is 0
        where the gradient is 0.

    Example:
        >>> magnitude, angle = oriented_gradients(np.array([[0.0, 0, 0], [5, 0, 2], [0, 4, 0]]))
        >>> float(magnitude[1, 1]), round(float(angle[1, 1]), 1)
        (5.0, 126.9)
    """
    ### BEGIN SOLUTION
    channels = np.atleast_3d(np.asarray(image, dtype=float))
    gx, gy = np.zeros(channels.shape), np.zeros(channels.shape)
    gx[:, 1:-1] = channels[:, 2:] - channels[:, :-2]
    gy[1:-1] = channels[2:] - channels[:-2]
    energy = gx**2 + gy**2
    if channels.shape[2] > 1:
        strongest = energy.argmax(axis=2, keepdims=True)
        gx, gy, energy = (np.take_along_axis(each, strongest, 2) for each in (gx, gy, energy))
    angle = np.degrees(np.arctan2(gy[..., 0], gx[..., 0]))
    angle += 180 * (angle < 0)  # quicker than % 180, which can also round up to 180
    angle[angle >= 180] = 0
    return np.sqrt(energy[..., 0]), angle
    ### END SOLUTION


def cell_histograms(magnitude: Array, angle: Array, cell: int = 8, bins: int = 9) -> Array:
    """A histogram of directions for each square cell of pixels.

    Cells start at the top left, and pixels left over at the bottom and right are ignored. Bin k
    holds the angles from k × 180 / bins up to, but excluding, the start of the next. Each pixel
    adds its magnitude to one bin, and the totals are divided by the number of pixels in a cell.
    Use no Python loop over pixels or cells; one over bins is fine.

    Args:
        magnitude: (H, W) floats.
        angle: (H, W) floats: degrees, at least 0 and below 180, perhaps by only a rounding error.
        cell: The side of a cell in pixels, at most H and W.
        bins: The number of bins.

    Returns:
        (H // cell, W // cell, bins) floats.

    Example:
        >>> magnitude, angle = np.array([[4.0, 2], [1, 1]]), np.array([[10.0, 50], [60, 170]])
        >>> cell_histograms(magnitude, angle, cell=2, bins=3)
        array([[[1.5 , 0.25, 0.25]]])
    """
    ### BEGIN SOLUTION
    rows, cols = magnitude.shape[0] // cell, magnitude.shape[1] // cell
    y, x = np.ogrid[: rows * cell, : cols * cell]
    used = np.s_[: y.size, : x.size]
    direction = np.minimum((angle[used] / (180 / bins)).astype(int), bins - 1)
    slot = (y // cell * cols + x // cell) * bins + direction  # an index into the flat result
    totals = np.bincount(slot.ravel(), magnitude[used].ravel(), rows * cols * bins)
    return totals.reshape(rows, cols, bins) / cell**2
    ### END SOLUTION


def normalize_blocks(
    histograms: Array, block: int = 2, clip: float = 0.2, eps: float = 1e-5
) -> Array:
    """Join the histograms of every square block of cells, and normalise each block by L2-Hys.

    Blocks overlap: one starts at every cell where it fits. Its vector v is its cells' histograms,
    one after another in reading order. Divide v by √(‖v‖² + eps²), lower every entry above `clip`
    to `clip`, and divide in the same way again. Use no Python loop over blocks.

    Args:
        histograms: (R, C, B) floats, none negative. A block may be all zeros.
        block: The side of a block in cells, at most R and C.
        clip: Above 0.
        eps: Above 0.

    Returns:
        A feature map, (R − block + 1, C − block + 1, block × block × B) floats.

    Example:
        >>> normalize_blocks(np.array([[[8.0], [4]], [[1], [0]]]), clip=0.5).round(2)
        array([[[0.74, 0.66, 0.16, 0.  ]]])
    """
    ### BEGIN SOLUTION
    rows, cols = histograms.shape[0] - block + 1, histograms.shape[1] - block + 1
    members = [histograms[i : i + rows, j : j + cols] for i, j in np.ndindex(block, block)]

    def unit(v: Array) -> Array:
        return v / np.sqrt(np.sum(v**2, axis=2, keepdims=True) + eps**2)

    return unit(np.minimum(unit(np.concatenate(members, axis=2)), clip))
    ### END SOLUTION


def hog_features(image: Array, cell: int = 8) -> Array:
    """An image's feature map, with 9 bins and blocks of 2 × 2 cells. This one is given."""
    return normalize_blocks(cell_histograms(*oriented_gradients(image), cell))


def feature_pyramid(image: Array, scales: Iterable[float]) -> Pyramid:
    """`hog_features` of the image resized by each scale, paired with that scale. This is given.

    Scales that leave the image smaller than one block are skipped.
    """
    shapes = {s: (round(image.shape[0] * s), round(image.shape[1] * s)) for s in scales}
    return [(hog_features(resize(image, size)), s) for s, size in shapes.items() if min(size) >= 16]


def fit_template(positives: Array, negatives: Array, C: float) -> tuple[Array, float]:
    """A linear SVM's weights, in the shape of one sample, and its bias. This one is given."""
    X = np.concatenate([positives, negatives]).reshape(len(positives) + len(negatives), -1)
    t = np.repeat([1.0, -1.0], [len(positives), len(negatives)])
    beta, bias = solve_dual(X @ X.T, t, C, tol=0.05)
    return (beta @ X).reshape(positives.shape[1:]), bias


def score_windows(features: Array, template: Array) -> Array:
    """The dot product of the template with every window that lies wholly inside the map.

    Use no Python loop over windows; one over the template's rows and columns is fine.

    Args:
        features: (R, C, D) floats.
        template: (h, w, D) floats. It may be too large to fit.

    Returns:
        (R − h + 1, C − w + 1) floats. Either size is 0 if it would be negative.

    Example:
        >>> score_windows(np.array([[[1.0], [2], [4], [3]]]), np.array([[[-1.0], [2]]]))
        array([[3., 6., 2.]])
    """
    ### BEGIN SOLUTION
    rows = max(features.shape[0] - template.shape[0] + 1, 0)
    cols = max(features.shape[1] - template.shape[1] + 1, 0)
    scores = np.zeros((rows, cols))
    for i, j in np.ndindex(template.shape[:2]):
        scores += features[i : i + rows, j : j + cols] @ template[i, j]
    return scores
    ### END SOLUTION


def window_boxes(
    places: Array, shape: Sequence[int], scale: float, margin: float = 0, cell: int = 8
) -> Array:
    """The box in the original image for which each window stands.

    A window of h × w blocks covers (h + 1) × (w + 1) cells of the resized image. Take `margin`
    pixels of the resized image off each of its four sides, and map what is left to the original.

    Args:
        places: (N, 2) integers: the (row, col) of each window. N may be 0.
        shape: The template's (h, w).
        scale: The size of the resized image over that of the original.
        margin: The width of the context around the object.
        cell: The side of a cell in pixels.

    Returns:
        (N, 4) floats, as (x1, y1, x2, y2), not rounded.

    Example:
        >>> window_boxes(np.array([[1, 3]]), (5, 5), 0.5, margin=8)
        array([[ 64.,  32., 128.,  96.]])
    """
    ### BEGIN SOLUTION
    top_left = cell * places + margin
    bottom_right = cell * (places + shape + 1) - margin
    return np.hstack([top_left[:, ::-1], bottom_right[:, ::-1]]) / scale
    ### END SOLUTION


def scan(
    pyramid: Pyramid, template: Array, bias: float, threshold: float, margin: float = 0
) -> tuple[Array, Array, Array]:
    """Find every window, at every level, whose score is above a threshold.

    A window's score is its value in `score_windows`, plus the bias. Cells are 8 pixels wide. List
    the windows level by level, and within a level in reading order. There may be none. Use no
    Python loop over windows.

    Args:
        pyramid: One or more pairs of a feature map and its scale. A map may be too small for
            the template.
        template: (h, w, D) floats.
        bias: The classifier's bias.
        threshold: A score equal to this is not enough.
        margin: As for `window_boxes`.

    Returns:
        `boxes` (N, 4) in the original image, `scores` (N,), and `places` (N, 3): integers
        (level, row, col), where the level is an index into `pyramid`.

    Example:
        >>> pyramid = [(np.array([[[1.0], [4]]]), 0.5)]
        >>> scan(pyramid, np.ones((1, 1, 1)), -2.0, 0.0)
        (array([[16.,  0., 48., 32.]]), array([2.]), array([[0, 0, 1]]))
    """
    ### BEGIN SOLUTION
    boxes, scores, places = [], [], []
    for level, (features, scale) in enumerate(pyramid):
        score_map = score_windows(features, template) + bias
        passes = score_map > threshold
        found = np.argwhere(passes)
        boxes.append(window_boxes(found, template.shape[:2], scale, margin))
        scores.append(score_map[passes])
        places.append(np.insert(found, 0, level, axis=1))
    return np.concatenate(boxes), np.concatenate(scores), np.concatenate(places)
    ### END SOLUTION


def detect(
    pyramid: Pyramid,
    template: Array,
    bias: float,
    threshold: float,
    margin: float = 0,
    overlap: float = 0.3,
) -> tuple[Array, Array]:
    """The boxes and scores from `scan` that survive `nms`, best first. This one is given."""
    boxes, scores, _ = scan(pyramid, template, bias, threshold, margin)
    kept = nms(boxes, scores, overlap)
    return boxes[kept], scores[kept]


def hard_negatives(
    pyramid: Pyramid,
    template: Array,
    bias: float,
    true_boxes: Array,
    count: int,
    margin: float = 0,
    max_iou: float = 0.3,
) -> Array:
    """The features of the background windows that the classifier gets most wrong.

    A window from `scan` is hard if its score is above −1, and it is background if its box has
    an IoU below `max_iou` with every true box. Return the `count` highest-scoring windows that are
    both, or all of them if there are fewer. No two scores are equal. Do not apply `nms`.

    Args:
        pyramid: As for `scan`.
        template: (h, w, D) floats.
        bias: The classifier's bias.
        true_boxes: (M, 4) boxes in the original image. M may be 0.
        count: At least 1.
        margin: As for `window_boxes`.
        max_iou: Above 0.

    Returns:
        (K, h, w, D) floats, from the highest score down. K may be 0.

    Example:
        >>> pyramid = [(np.array([[[9.0], [7], [1], [3]]]), 1.0)]
        >>> tree = np.array([[0.0, 0, 16, 16]])
        >>> hard_negatives(pyramid, np.ones((1, 1, 1)), -3.0, tree, 5).ravel()
        array([3.])
    """
    ### BEGIN SOLUTION
    boxes, scores, places = scan(pyramid, template, bias, -1, margin)
    height, width = template.shape[:2]
    order = np.argsort(-scores)
    windows: list[Array] = []
    for start in range(0, len(order), 1000):  # in batches, since the IoUs of all can be huge
        batch = order[start : start + 1000]
        is_background = (box_iou(boxes[batch], true_boxes) < max_iou).all(axis=1)
        for level, row, col in places[batch[is_background]]:
            windows.append(pyramid[level][0][row : row + height, col : col + width])
        if len(windows) >= count:
            break
    return np.array(windows[:count]).reshape(-1, *template.shape)
    ### END SOLUTION


def upper_envelope(scores: Array, cost: float) -> tuple[Array, Array]:
    """Which of the parabolas f_q(x) = scores[q] − cost (x − q)² is highest, for every real x.

    There is one parabola for each index q. Take time in proportion to N: a loop over the
    parabolas is expected, but not one over all pairs. No three parabolas meet in one point.

    Args:
        scores: (N,) finite floats, with N ≥ 1.
        cost: Above 0.

    Returns:
        `peaks` (K,), the increasing integers q whose parabola is the highest for some x, even an x
        outside the array; and `borders` (K − 1,), floats: `borders[k]` is the x at which
        `peaks[k + 1]` takes over from `peaks[k]`.

    Example:
        >>> upper_envelope(np.array([4.0, 0, 1, 7]), 1.0)
        (array([0, 3]), array([1.]))
    """
    ### BEGIN SOLUTION
    values = scores.tolist()  # in a loop, Python's own floats are quicker than NumPy's
    peaks, starts = [0], [-np.inf]
    for q in range(1, len(values)):
        while True:
            p = peaks[-1]
            crossing = (p + q) / 2 + (values[p] - values[q]) / (2 * cost * (q - p))
            if crossing > starts[-1]:
                break
            del peaks[-1], starts[-1]
        peaks.append(q)
        starts.append(crossing)
    return np.array(peaks), np.array(starts[1:])
    ### END SOLUTION


def distance_transform(scores: Array, costs: Sequence[float] | Array) -> tuple[Array, Array]:
    """For a part anchored at each place, the best score that it can reach by moving.

    The value at (r, c) is the greatest, over all places (i, j) of the map, of

        scores[i, j] − costs[0] (i − r)² − costs[1] (j − c)².

    No two places tie. Use `upper_envelope` along each row and column, and neither a loop nor an
    array over pairs of places, even those of one row.

    Args:
        scores: (R, C) finite floats. R or C may be 1.
        costs: The costs of a vertical and of a horizontal move, both above 0.

    Returns:
        `values` (R, C) floats, and `sources` (R, C, 2) integers: the best (i, j) for each place.

    Example:
        >>> values, sources = distance_transform(np.array([[0.0, 0], [1, 6]]), (2.0, 1.0))
        >>> values.tolist(), sources[0, 0].tolist()
        ([[3.0, 4.0], [5.0, 6.0]], [1, 1])
    """

    ### BEGIN SOLUTION
    def along_rows(lines: Array, cost: float) -> tuple[Array, Array]:
        x = np.arange(lines.shape[1])
        envelopes = [upper_envelope(line, cost) for line in lines]
        best = np.array([peaks[borders.searchsorted(x)] for peaks, borders in envelopes])
        return np.take_along_axis(lines, best, axis=1) - cost * (best - x) ** 2, best

    across, best_col = along_rows(scores, costs[1])
    values, best_row = (each.T for each in along_rows(across.T, costs[0]))
    return values, np.dstack([best_row, np.take_along_axis(best_col, best_row, axis=0)])
    ### END SOLUTION


def score_parts(
    root_scores: Array, part_scores: Sequence[Array], anchors: Array, costs: Array
) -> tuple[Array, Array]:
    """Score a deformable part model at every place of its root, and place its parts.

    The parts' maps have twice the root's resolution: with the root at (r, c), part p is anchored
    at (2r, 2c) + `anchors[p]` in its own map, which is always inside that map. The model's score
    is the root's, plus each part's `distance_transform` at its anchor.

    Args:
        root_scores: (R, C) floats, as from `score_windows`. They must not be changed.
        part_scores: P ≥ 1 maps of floats, one for each part, which may differ in size.
        anchors: (P, 2) integers, as (row, col), none negative.
        costs: (P, 2) floats: each part's costs, as for `distance_transform`.

    Returns:
        `scores` (R, C) floats, and `placements` (R, C, P, 2) integers: the best (row, col) of each
        part in its own map, for each place of the root.

    Example:
        >>> root, part = np.array([[1.0, 2]]), np.array([[0.0, 0, 0, 0, 5]])
        >>> scores, placements = score_parts(root, [part], np.array([[0, 1]]), np.ones((1, 2)))
        >>> scores, placements.tolist()
        (array([[1., 6.]]), [[[[0, 1]], [[0, 4]]]])
    """
    ### BEGIN SOLUTION
    row, col = np.indices(root_scores.shape)
    scores, placements = root_scores.copy(), []
    for part, (down, across), cost in zip(part_scores, anchors, costs, strict=True):
        values, sources = distance_transform(part, cost)
        anchored = (2 * row + down, 2 * col + across)
        scores += values[anchored]
        placements.append(sources[anchored])
    return scores, np.stack(placements, axis=2)
    ### END SOLUTION
