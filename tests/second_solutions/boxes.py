"""Other correct solutions: plain loops, and AP by strips from the highest precision down."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Detections = Sequence[tuple[Array, Array, Array]]  # (boxes, scores, labels) for each image
Truths = Sequence[tuple[Array, Array]]  # (boxes, labels) for each image

# These are computed as pycocotools computes them, so that they have its rounding errors too.
COCO_THRESHOLDS = np.linspace(0.5, 0.95, 10)
COCO_LEVELS = np.linspace(0, 1, 101)


def localization_loss(predicted: Array, true: Array, present: Array) -> tuple[float, Array]:
    grad = np.zeros(predicted.shape)
    count = int(np.count_nonzero(present))
    loss = 0.0
    for n in np.flatnonzero(present):
        error = predicted[n] - true[n]
        loss += error @ error / 2 / count
        grad[n] = error / count
    return float(loss), grad


def box_area(boxes: Array) -> Array:
    return np.maximum(boxes[:, 2] - boxes[:, 0], 0) * np.maximum(boxes[:, 3] - boxes[:, 1], 0)


def box_iou(a: Array, b: Array) -> Array:
    a, b = a.astype(float), b.astype(float)
    width = np.minimum.outer(a[:, 2], b[:, 2]) - np.maximum.outer(a[:, 0], b[:, 0])
    height = np.minimum.outer(a[:, 3], b[:, 3]) - np.maximum.outer(a[:, 1], b[:, 1])
    common = np.where((width > 0) & (height > 0), width * height, 0)
    union = np.add.outer(box_area(a), box_area(b)) - common
    return common / np.where(union > 0, union, 1)


def nms(boxes: Array, scores: Array, threshold: float) -> Array:
    kept = []
    for n in sorted(range(len(scores)), key=lambda n: -scores[n]):
        if not (box_iou(boxes[[n]], boxes[kept]) > threshold).any():
            kept.append(n)
    return np.array(kept, dtype=int)


def nms_per_class(boxes: Array, scores: Array, labels: Array, threshold: float) -> Array:
    kept = []
    for n in sorted(range(len(scores)), key=lambda n: -scores[n]):
        rivals = [k for k in kept if labels[k] == labels[n]]
        if not (box_iou(boxes[[n]], boxes[rivals]) > threshold).any():
            kept.append(n)
    return np.array(kept, dtype=int)


def match_detections(iou: Array, scores: Array, threshold: float = 0.5) -> Array:
    matches = np.full(len(scores), -1)
    free = set(range(iou.shape[1]))
    for n in sorted(range(len(scores)), key=lambda n: -scores[n]):
        options = [(iou[n, m], m) for m in free if iou[n, m] >= threshold]
        if options:
            matches[n] = max(options)[1]
            free.remove(matches[n])
    return matches


def precision_recall(hits: Array, scores: Array, true_count: int) -> tuple[Array, Array]:
    ranked = hits[np.lexsort((np.arange(len(scores)), -scores))]
    right, wrong = np.cumsum(ranked), np.cumsum(~ranked)
    return right / (right + wrong), right / true_count


def average_precision(precision: Array, recall: Array) -> float:
    area, reached = 0.0, 0.0
    for k in np.argsort(-precision):
        if recall[k] > reached:
            area += precision[k] * (recall[k] - reached)
            reached = recall[k]
    return float(area)


def sampled_average_precision(
    precision: Array, recall: Array, levels: Array | None = None
) -> float:
    if levels is None:
        levels = np.arange(11) / 10
    heights = np.where(recall >= levels[:, None], precision, 0).max(axis=1, initial=0)
    return float(heights.mean())


def class_curves(
    detections: Detections, truths: Truths, threshold: float = 0.5
) -> dict[int, tuple[Array, Array]]:
    every = [int(label) for _, labels in truths for label in labels]
    curves = {}
    for label in sorted(set(every), reverse=True):
        hits, ranks = [], []
        for (found, scores, labels), (true, names) in zip(detections, truths, strict=True):
            own = labels == label
            iou = box_iou(found[own], true[names == label])
            hits.extend(match_detections(iou, scores[own], threshold) >= 0)
            ranks.extend(scores[own])
        curves[label] = precision_recall(np.array(hits, bool), np.array(ranks), every.count(label))
    return curves


def mean_average_precision(detections: Detections, truths: Truths, threshold: float = 0.5) -> float:
    curves = class_curves(detections, truths, threshold).values()
    if not curves:
        raise ValueError("mAP is undefined when no image has a true box.")
    return float(np.mean([average_precision(*curve) for curve in curves]))


def coco_map(
    detections: Detections,
    truths: Truths,
    thresholds: Sequence[float] | Array = COCO_THRESHOLDS,
    limit: int = 100,
) -> float:
    trimmed = []
    for found, scores, labels in detections:
        earlier = np.tri(len(scores), k=-1, dtype=bool)
        ahead = (scores > scores[:, None]) | ((scores == scores[:, None]) & earlier)
        kept = (ahead & (labels == labels[:, None])).sum(axis=1) < limit
        trimmed.append((found[kept], scores[kept], labels[kept]))
    values = []
    for threshold in thresholds:
        for curve in class_curves(trimmed, truths, threshold).values():
            values.append(sampled_average_precision(*curve, COCO_LEVELS))
    return sum(values) / len(values)
