"""Loops over classes and objects, strided slices, and union-find."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .convnets import Size, pair

Array = NDArray[Any]

BACKGROUND, INTERIOR, BORDER = 0, 1, 2


def neighbours(array: Array) -> Array:
    padded = np.pad(array, 1, mode="edge")
    return np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])


def mean_iou(
    truth: Array, predicted: Array, n_classes: int, ignore: int = -1
) -> tuple[float, Array]:
    counted = truth != ignore
    ious = np.full(n_classes, np.nan)
    for k in range(n_classes):
        true, said = (truth == k) & counted, (predicted == k) & counted
        if (true | said).any():
            ious[k] = (true & said).sum() / (true | said).sum()
    return float(np.nanmean(ious)), ious


def conv_transpose(x: Array, weight: Array, stride: Size = 1, padding: Size = 0) -> Array:
    (sy, sx), (py, px) = pair(stride), pair(padding)
    n, _, h, w = x.shape
    _, f, kh, kw = weight.shape
    out = np.zeros((n, f, (h - 1) * sy + kh, (w - 1) * sx + kw))
    for u, v in np.ndindex(kh, kw):
        share = np.einsum("nchw,cf->nfhw", x, weight[:, :, u, v])
        out[:, :, u : u + h * sy : sy, v : v + w * sx : sx] += share
    return out[:, :, py : out.shape[2] - py, px : out.shape[3] - px]


def label_components(mask: Array) -> Array:
    leader = {}

    def find(p):
        while leader[p] != p:
            leader[p] = leader[leader[p]]
            p = leader[p]
        return p

    for i, j in np.argwhere(mask).tolist():
        leader[i, j] = i, j
        for other in [(i - 1, j), (i, j - 1)]:
            if other in leader:
                leader[find(other)] = find((i, j))
    labels, numbers = np.zeros(mask.shape, np.int32), {}
    for p in leader:
        labels[p] = numbers.setdefault(find(p), len(numbers) + 1)
    return labels


def panoptic_quality(truth: Array, predicted: Array) -> tuple[float, float]:
    true, said = np.unique(truth[truth > 0]), np.unique(predicted[predicted > 0])
    if len(true) + len(said) == 0:
        return 1, 1
    ious = []
    for t in true:
        for p in np.unique(predicted[(truth == t) & (predicted > 0)]):
            iou = np.sum((truth == t) & (predicted == p)) / np.sum((truth == t) | (predicted == p))
            if iou > 0.5:
                ious.append(iou)
    count = (len(true) + len(said)) / 2
    return sum(ious) / count, len(ious) / count


def border_classes(instances: Array, width: int = 1) -> Array:
    low = high = instances
    for _ in range(width):
        low = np.minimum(low, neighbours(low).min(axis=0))
        high = np.maximum(high, neighbours(high).max(axis=0))
    return np.select([instances == 0, low == high], [BACKGROUND, INTERIOR], BORDER)


def grow_seeds(seeds: Array, mask: Array) -> Array:
    grown = np.pad(seeds, 1).ravel()
    is_open = np.pad(mask & (seeds == 0), 1).ravel()
    stride = seeds.shape[1] + 2
    front = np.flatnonzero(grown)
    while len(front):
        targets = (front[:, None] + [-stride, stride, -1, 1]).ravel()
        offers, free = np.repeat(grown[front], 4), is_open[targets]
        np.maximum.at(grown, targets[free], offers[free])
        front = np.unique(targets[free])
        is_open[front] = False
    return grown.reshape(-1, stride)[1:-1, 1:-1]
