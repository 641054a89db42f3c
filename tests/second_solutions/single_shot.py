"""Loops over objects, and the Hungarian algorithm in plain lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import box_iou, nms_per_class
from .rcnn import BACKGROUND, Detections, clip_boxes

Array = NDArray[Any]


def yolo_targets(
    boxes: Array, labels: Array, image_shape: Sequence[int], grid_shape: Sequence[int]
) -> tuple[Array, Array]:
    rows, cols = grid_shape
    height, width = image_shape
    cells, names = np.zeros((rows, cols, 4)), np.full((rows, cols), BACKGROUND)
    largest = {}
    for (x1, y1, x2, y2), label in zip(boxes, labels, strict=True):
        x, y = (x1 + x2) / 2 / (width / cols), (y1 + y2) / 2 / (height / rows)
        i, j = min(int(y), rows - 1), min(int(x), cols - 1)
        area = (x2 - x1) * (y2 - y1)
        if area > largest.get((i, j), -1):
            largest[i, j], names[i, j] = area, label
            cells[i, j] = x - j, y - i, ((x2 - x1) / width) ** 0.5, ((y2 - y1) / height) ** 0.5
    return cells, names


def yolo_decode(
    cell_boxes: Array, confidences: Array, probabilities: Array, image_shape: Sequence[int]
) -> tuple[Array, Array]:
    rows, cols, count = confidences.shape
    i, j, _ = np.unravel_index(np.arange(confidences.size), confidences.shape)
    tx, ty, tw, th = cell_boxes.reshape(-1, 4).T
    height, width = image_shape
    x, y = (j + tx) / cols * width, (i + ty) / rows * height
    w, h = tw**2 * width / 2, th**2 * height / 2
    scores = confidences.reshape(rows * cols * count, 1) * probabilities[i, j]
    return np.column_stack([x - w, y - h, x + w, y + h]), scores


def default_boxes(
    map_shapes: Sequence[Sequence[int]],
    strides: Sequence[float],
    smallest: float,
    largest: float,
    ratios: Sequence[float],
) -> Array:
    sizes = np.linspace(smallest, largest, len(strides))
    following = np.append(sizes[1:], 2 * sizes[-1] - sizes[-2])
    found = []
    for shape, stride, size, larger in zip(map_shapes, strides, sizes, following, strict=True):
        sides = [(size / ratio**0.5, size * ratio**0.5) for ratio in ratios]
        halves = np.array([*sides, [(size * larger) ** 0.5] * 2]) / 2
        centres = (np.argwhere(np.ones(shape))[:, None, ::-1] + 0.5) * stride
        found.append(np.dstack([centres - halves, centres + halves]).reshape(-1, 4))
    return np.vstack(found)


def ssd_match(defaults: Array, true_boxes: Array, threshold: float = 0.5) -> Array:
    result = np.full(len(defaults), BACKGROUND)
    if len(true_boxes) == 0:
        return result
    iou = box_iou(defaults, true_boxes)
    waiting = list(range(len(true_boxes)))
    while waiting:
        free = np.where(result[:, None] < 0, iou, 0)
        offers = [(-free[:, m].max(), free[:, m].argmax(), m) for m in waiting]
        value, n, m = min(offers)
        if value >= 0:
            break
        result[n] = m
        waiting.remove(m)
    joins = (result < 0) & (iou.max(axis=1) >= threshold)
    return np.where(joins, iou.argmax(axis=1), result)


def hungarian(cost: Array) -> Array:
    rows, cols = cost.shape
    price, owner = [0.0] * cols, [None] * cols
    held = np.full(rows, -1)
    for new in range(rows):
        distance = [cost[new, n] + price[n] for n in range(cols)]
        taker, unvisited, visited = [new] * cols, list(range(cols))[::-1], []
        while owner[j := min(unvisited, key=distance.__getitem__)] is not None:
            unvisited.remove(j)
            visited.append(j)
            i = owner[j]
            for n in unvisited:
                further = distance[j] + cost[i, n] + price[n] - cost[i, j] - price[j]
                if further < distance[n]:
                    distance[n], taker[n] = further, i
        for n in visited:
            price[n] += distance[j] - distance[n]
        while j >= 0:
            i = owner[j] = taker[j]
            held[i], j = j, held[i]
    return held


def select_detections(
    boxes: Array, scores: Array, image_shape: Sequence[int], most: int = 100, overlap: float = 0.3
) -> Detections:
    rows, labels = np.nonzero(scores > 0.05)
    best = np.argsort(-scores[rows, labels], kind="stable")[:most]
    rows, labels = rows[best], labels[best]
    boxes, scores = clip_boxes(boxes[rows], image_shape), scores[rows, labels]
    kept = nms_per_class(boxes, scores, labels, overlap) if overlap < 1 else slice(None)
    return boxes[kept], scores[kept], labels[kept]
