from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import box_iou, nms
from .filtering import resize
from .images import to_grey

Array = NDArray[Any]
Stump = tuple[int, float, int]

KINDS = ((2, 1), (1, 2), (3, 1), (1, 3), (2, 2))

CELL_WEIGHTS = {
    (2, 1): np.array([[1, -1]]),
    (1, 2): np.array([[1], [-1]]),
    (3, 1): np.array([[1, -2, 1]]),
    (1, 3): np.array([[1], [-2], [1]]),
    (2, 2): np.array([[1, -1], [-1, 1]]),
}


def integral_image(image: Array) -> Array:
    height, width = image.shape
    above, left = np.tri(height + 1, height, -1), np.tri(width + 1, width, -1)
    return above @ image @ left.T


def rectangle_sums(integral: Array, windows_xy: Array, boxes: Array) -> Array:
    x = windows_xy[:, 0, None, None] + boxes[:, ::2]
    y = windows_xy[:, 1, None, None] + boxes[:, 1::2]
    corners = integral[y[..., :, None], x[..., None, :]]
    return np.einsum("nmij,i,j->nm", corners, [-1, 1], [-1, 1])


def list_features(height: int, width: int, step: int = 1) -> Array:

    found = [
        (x, y, w, h, across, down)
        for y in range(0, height, step)
        for x in range(0, width, step)
        for across, down in KINDS[::-1]
        for h in range(step, (height - y) // down + 1, step)
        for w in range(step, (width - x) // across + 1, step)
    ]
    return np.array(found, dtype=np.int32).reshape(-1, 6)


def haar_values(integral: Array, windows_xy: Array, features: Array) -> Array:
    x, y, w, h, across, down = features.T
    out = np.zeros((len(windows_xy), len(features)))
    for j, i in np.ndindex(3, 3):
        has = (i < across) & (j < down)
        weight = (-1) ** (i + j) * np.where(across * down == 3, 1 + (i + j == 1), 1)
        cells = np.stack([x + i * w, y + j * h, x + i * w + w, y + j * h + h], axis=1)
        out[:, has] += weight[has] * rectangle_sums(integral, windows_xy, cells[has])
    return out


def window_contrast(
    integral: Array, squares: Array, windows_xy: Array, size: int, floor: float = 0.02
) -> Array:
    def means(table):
        strips = table[size:] - table[:-size]
        return (strips[:, size:] - strips[:, :-size]) / size**2

    deviation = np.sqrt(np.abs(means(squares) - means(integral) ** 2))
    return deviation[windows_xy[:, 1], windows_xy[:, 0]].clip(min=floor)


def pyramid(photograph: Array, size: int, first: float = 2.0, ratio: float = 1.2) -> list[Array]:
    level = to_grey(photograph) if photograph.ndim == 3 else photograph / 255
    levels, shape = [], np.array(level.shape) / first
    while shape.min() >= size:
        level = resize(level, (round(shape[0]), round(shape[1])))
        levels.append(level)
        shape /= ratio
    return levels


def predict_stump(X: Array, stump: Stump) -> Array:
    column, threshold, polarity = stump
    return np.where(X[:, column] > threshold, polarity, -polarity)


def sort_features(X: Array) -> tuple[Array, Array]:
    rows = np.ascontiguousarray(X.T)
    order = rows.argsort(axis=1)
    return np.take_along_axis(rows, order, axis=1), order


def fit_stump(values: Array, order: Array, y: Array, weights: Array) -> Stump:
    signed = (weights * y)[order]
    edge = signed.sum(axis=1, keepdims=True) - 2 * signed.cumsum(axis=1)[:, :-1]
    merit = np.where(np.diff(values) > 0, np.abs(edge), -1)
    f, k = divmod(merit.size - 1 - merit.ravel()[::-1].argmax(), merit.shape[1])
    return f, values[f, k : k + 2].mean(), 1 if edge[f, k] > 0 else -1


def reweight(weights: Array, y: Array, votes: Array) -> tuple[float, Array]:
    error = min(max(weights @ (y != votes), 1e-10), 1 - 1e-10)
    new = weights / np.where(y == votes, 1 - error, error)
    return float(np.arctanh(1 - 2 * error)), new / new.sum()


def adaboost(X: Array, y: Array, weights: Array, rounds: int) -> tuple[list[Stump], Array]:
    ranked, stumps, alphas = sort_features(X), [], np.zeros(rounds)
    margins = np.zeros(len(y))
    for t in range(rounds):
        share = weights * np.exp(margins.min() - margins)  # each sample's exponential loss
        share /= share.sum()
        stumps.append(fit_stump(*ranked, y, share))
        votes = predict_stump(X, stumps[-1])
        alphas[t] = reweight(share, y, votes)[0]
        margins += alphas[t] * y * votes
    return stumps, alphas


def boosted_score(X: Array, stumps: Sequence[Stump], alphas: Array) -> Array:
    return alphas @ np.array([predict_stump(X, stump) for stump in stumps])


def run_cascade(
    windows_xy: Array, stages: Sequence[Callable[[Array], Array]]
) -> tuple[Array, Array]:
    passed, scores = np.zeros(len(windows_xy), dtype=int), np.zeros(len(windows_xy))
    for s, stage in enumerate(stages):
        alive = passed == s
        if alive.any():
            margin = stage(windows_xy[alive])
            scores[alive] += np.maximum(margin, 0)
            passed[alive] += margin >= 0
    return passed, scores


def group_detections(
    boxes: Array, scores: Array, overlap: float = 0.3, min_support: int = 3
) -> tuple[Array, Array]:
    merged, support = [], []
    for leader in nms(boxes, scores, overlap):
        near = box_iou(boxes[[leader]], boxes)[0] > overlap
        if near.sum() >= min_support:
            merged.append(boxes[near].mean(axis=0))
            support.append(near.sum())
    return np.array(merged).reshape(-1, 4), np.array(support, dtype=int)
