"""Regions described afresh after every merge, claims made in turn, and ridge by least squares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import box_iou, nms_per_class
from .svm import fit_linear

Array = NDArray[Any]
Regions = tuple[Array, Array, Array]  # sizes, boxes and histograms
Detections = tuple[Array, Array, Array]  # boxes, scores and labels

BACKGROUND, IGNORED = -1, -2  # what `match_boxes` gives a candidate that has no true box
MAX_LOG_SCALE = 4.0  # `decode_boxes` stretches a side by at most exp(4), which is about 55


def touching_pairs(segments: Array) -> Array:
    count = segments.max() + 1
    touch = np.zeros((count, count), dtype=bool)
    touch[segments[:, :-1], segments[:, 1:]] = True
    touch[segments[:-1], segments[1:]] = True
    return np.argwhere(np.triu(touch | touch.T, 1))


def describe_regions(image: Array, segments: Array, bins: int = 8) -> Regions:
    sizes, boxes, histograms = [], [], []
    edges = np.ceil(np.arange(bins + 1) * 256 / bins) - 0.5
    for region in np.unique(segments):
        rows, columns = np.nonzero(segments == region)
        sizes.append(len(rows))
        boxes.append([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
        counts = np.concatenate([np.histogram(v, edges)[0] for v in image[rows, columns].T])
        histograms.append(counts / counts.sum())
    return np.array(sizes), np.array(boxes, dtype=float), np.array(histograms)


def region_similarity(
    regions: Regions, pairs: Array, image_size: int, weights: Sequence[float] = (1, 1, 1)
) -> Array:
    sizes, boxes, histograms = regions
    both = sizes[pairs].sum(axis=1)
    extent = boxes[pairs][:, :, 2:].max(axis=1) - boxes[pairs][:, :, :2].min(axis=1)
    colour = histograms[pairs].min(axis=1).sum(axis=1)
    size = 1 - both / image_size
    fill = 1 - (extent.prod(axis=1) - both) / image_size
    return np.stack([colour, size, fill], axis=1) @ np.array(weights, dtype=float)


def selective_search(
    image: Array, segments: Array, bins: int = 8, weights: Sequence[float] = (1, 1, 1)
) -> Array:
    current = segments.copy()
    seen = list(describe_regions(image, current, bins)[1])
    while current.max() > 0:
        pairs = touching_pairs(current)[::-1]
        regions = describe_regions(image, current, bins)
        a, b = pairs[region_similarity(regions, pairs, current.size, weights).argmax()]
        current[current == b] = a
        current[current > b] -= 1
        two = regions[1][[a, b]]
        seen.append(np.r_[two[:, :2].min(axis=0), two[:, 2:].max(axis=0)])
    return np.array(seen)


def region_proposals(image: Array, segments: Array, min_size: float = 6) -> Array:
    boxes = np.unique(selective_search(image, segments), axis=0)
    return boxes[(boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= min_size]


def match_boxes(
    candidates: Array, true_boxes: Array, low: float, high: float, force_best: bool = False
) -> Array:
    result = np.full(len(candidates), BACKGROUND)
    if len(candidates) == 0 or len(true_boxes) == 0:
        return result
    iou = box_iou(candidates, true_boxes)
    best = iou.max(axis=1)
    result[best >= low] = IGNORED
    result = np.where(best >= high, iou.argmax(axis=1), result)
    if force_best:
        held = np.zeros(len(candidates))
        for m, column in enumerate(iou.T):
            claim = (column == column.max()) & (column > held)
            result[claim], held[claim] = m, column[claim]
    return result


def encode_boxes(boxes: Array, references: Array) -> Array:
    size, unit = boxes[:, 2:] - boxes[:, :2], references[:, 2:] - references[:, :2]
    move = (boxes - references).reshape(-1, 2, 2).mean(axis=1)
    return np.hstack([move / unit, np.log(size) - np.log(unit)])


def decode_boxes(offsets: Array, references: Array) -> Array:
    unit = np.tile(references[:, 2:] - references[:, :2], 2)
    growth = np.expm1(offsets[:, 2:].clip(max=MAX_LOG_SCALE)) / 2
    return references + unit * np.hstack([offsets[:, :2] - growth, offsets[:, :2] + growth])


def fit_box_regressor(
    features: Array, proposals: Array, true_boxes: Array, strength: float
) -> tuple[Array, Array]:
    n, d = features.shape
    design = np.c_[features, np.ones(n)]
    penalty = np.sqrt(n * strength) * np.eye(d, d + 1)
    targets = np.vstack([encode_boxes(true_boxes, proposals), np.zeros((d, 4))])
    solution = np.linalg.lstsq(np.vstack([design, penalty]), targets, rcond=None)[0]
    return solution[:-1], solution[-1]


def fit_svm(positives: Array, negatives: Array, strength: float) -> tuple[Array, float]:
    X = np.vstack([positives, negatives], dtype=float)
    t = np.repeat([1.0, -1.0], [len(positives), len(negatives)])
    mean, spread = X.mean(axis=0), X.std()  # so that one learning rate suits any features
    w, b, _ = fit_linear((X - mean) / spread, t, strength, learning_rate=1.0, steps=200)
    return w / spread, b - mean @ w / spread


def make_anchors(
    map_shape: Sequence[int], stride: float, sizes: Sequence[float], ratios: Sequence[float]
) -> Array:
    anchors = np.zeros((*map_shape, len(sizes), len(ratios), 4))
    y, x = (np.indices(map_shape) + 0.5) * stride
    for i, size in enumerate(sizes):
        for j, ratio in enumerate(ratios):
            w, h = size / ratio**0.5, size * ratio**0.5
            anchors[:, :, i, j] = np.dstack([x - w / 2, y - h / 2, x + w / 2, y + h / 2])
    return anchors.reshape(-1, 4)


def clip_boxes(boxes: Array, image_shape: Sequence[int]) -> Array:
    height, width = image_shape[:2]
    return np.clip(boxes, 0, [width, height, width, height])


def select_proposals(
    anchors: Array,
    offsets: Array,
    scores: Array,
    image_shape: Sequence[int],
    before: int = 100,
    after: int = 20,
    threshold: float = 0.7,
    min_size: float = 4,
) -> Array:
    boxes = clip_boxes(decode_boxes(offsets, anchors), image_shape)
    x1, y1, x2, y2 = boxes.T
    merit = np.where(np.minimum(x2 - x1, y2 - y1) < min_size, -np.inf, scores)
    kept = []
    for n in np.lexsort((np.arange(len(merit)), -merit))[:before]:
        if len(kept) == after or merit[n] == -np.inf:
            break
        if (box_iou(boxes[[n]], boxes[kept]) <= threshold).all():
            kept.append(n)
    return boxes[kept]


def sample_matches(matches: Array, count: int, fraction: float, rng: np.random.Generator) -> Array:
    matched = rng.permutation(np.flatnonzero(matches >= 0))[: int(fraction * count)]
    background = rng.permutation(np.flatnonzero(matches == BACKGROUND))
    return np.concatenate([matched, background[: count - len(matched)]])


def training_targets(
    candidates: Array, matches: Array, true_boxes: Array, true_labels: Array, num_classes: int
) -> tuple[Array, Array]:
    matched = matches >= 0
    labels, offsets = np.full(len(matches), num_classes), np.zeros((len(matches), 4))
    labels[matched] = true_labels[matches[matched]]
    offsets[matched] = encode_boxes(true_boxes[matches[matched]], candidates[matched])
    return labels, offsets


def final_detections(
    proposals: Array, scores: Array, offsets: Array, image_shape: Sequence[int], least: float
) -> Detections:
    rows, labels = np.nonzero(scores > least)
    boxes = clip_boxes(decode_boxes(offsets[rows, labels], proposals[rows]), image_shape)
    kept = nms_per_class(boxes, scores[rows, labels], labels, 0.3)
    return boxes[kept], scores[rows, labels][kept], labels[kept]
