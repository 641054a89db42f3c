"""A second solution: binary morphology, SciPy's assignment, and scores kept in dictionaries."""

import copy
import itertools
from collections import Counter, defaultdict

import numpy as np
from scipy import ndimage
from scipy.linalg import block_diag
from scipy.optimize import linear_sum_assignment

from .boxes import box_iou
from .estimation import constant_velocity, kalman_predict, kalman_update
from .single_shot import hungarian


def fit_background(frames, floor=4.0):
    def middle(values):
        ranked = np.sort(values, axis=0)
        return (ranked[(len(values) - 1) // 2] + ranked[len(values) // 2]) / 2

    values = frames.astype(np.float32)
    median = middle(values)
    return median, (1.4826 * middle(abs(values - median))).clip(floor)


def foreground_mask(frame, median, spread, threshold=4.0):
    mask = np.zeros(frame.shape[:2], bool)
    for channel in range(frame.shape[2]):
        change = frame[..., channel].astype(float) - median[..., channel]
        change -= np.median(change[::4, ::4])
        mask |= abs(change) / spread[..., channel] > threshold
    return mask


def clean_mask(mask, speck=1, gap=2):
    small, large = np.ones((2 * speck + 1,) * 2), np.ones((2 * gap + 1,) * 2)
    mask = ndimage.binary_dilation(ndimage.binary_erosion(mask, small, border_value=1), small)
    return ndimage.binary_erosion(ndimage.binary_dilation(mask, large), large, border_value=1)


def mask_boxes(mask, min_area=1):
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    boxes = []
    for label in range(count, 0, -1):
        ys, xs = np.nonzero(labels == label)
        if len(xs) >= min_area:
            boxes.append([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])
    return np.array(boxes, float).reshape(-1, 4)


def best_pairs(gains):
    if gains.shape[0] > gains.shape[1]:
        return hungarian(-gains.T), np.arange(gains.shape[1])
    return np.arange(gains.shape[0]), hungarian(-gains)


def associate(iou, min_iou):
    allowed = iou >= min_iou
    result = np.full(len(iou), -1)
    for row, col in zip(*linear_sum_assignment(np.where(allowed, 1 - iou, 1e6)), strict=True):
        if allowed[row, col]:
            result[row] = col
    return result


def box_model(acceleration, growth, noise):
    F, Q = constant_velocity(2, 1, acceleration)
    H = np.kron([[1, 0, -0.5], [1, 0, 0.5]], np.eye(2))
    return block_diag(F, 1, 1), block_diag(Q, growth**2, growth**2), H, noise**2 * np.eye(4)


def start_track(identity, box, model, speed=5.0):
    _, _, H, R = model
    back = np.linalg.pinv(H)
    P = back @ R @ back.T + np.diag([0, 0, speed**2, speed**2, 0, 0])
    return {"id": identity, "x": back @ box, "P": P, "hits": 1, "misses": 0}


def advance_tracks(tracks, detections, model, min_iou):
    F, Q, H, R = model
    tracks = copy.deepcopy(list(tracks))
    for track in tracks:
        track["x"], track["P"] = kalman_predict(track["x"], track["P"], F, Q)
        track["misses"] += 1
    boxes = np.reshape([H @ track["x"] for track in tracks], (-1, 4))
    owners = associate(box_iou(detections, boxes), min_iou)
    for box, owner in zip(detections, owners, strict=True):
        if owner >= 0:
            track = tracks[owner]
            track["x"], track["P"] = kalman_update(track["x"], track["P"], box, H, R)
            track["hits"] += 1
            track["misses"] = 0
    return tracks, detections[owners < 0]


def track_objects(detections, model, min_iou=0.3, min_hits=3, patience=15, coast=5):
    live, frames, numbers = {}, [], itertools.count()
    for found in detections:
        advanced, unclaimed = advance_tracks(list(live.values()), found, model, min_iou)
        for track in advanced:
            live[track["id"]] = track
            if track["misses"] > patience or (track["misses"] and track["hits"] < min_hits):
                del live[track["id"]]
        for box, number in zip(unclaimed, numbers, strict=False):
            live[number] = start_track(number, box, model)
        ids = [
            n for n in sorted(live) if live[n]["hits"] >= min_hits and live[n]["misses"] <= coast
        ]
        states = np.array([live[n]["x"] for n in ids]).reshape(-1, 6)
        frames.append((np.array(ids, np.int32), states @ model[2].T))
    return frames


def match_with_memory(iou, previous, min_iou):
    result = np.full(len(iou), -1)
    for row, col in enumerate(previous):
        if col >= 0 and iou[row, col] >= min_iou and col not in result:
            result[row] = col
    rows = np.flatnonzero(result < 0)
    cols = np.setdiff1d(np.arange(iou.shape[1]), result)
    for row, col in zip(rows, associate(iou[np.ix_(rows, cols)], min_iou), strict=True):
        if col >= 0:
            result[row] = cols[col]
    return result


def mota(truth, tracks, min_iou=0.5):
    history = defaultdict(list)  # each object's tracks, in the order of its pairings
    for (objects, true), (ids, found) in zip(truth, tracks, strict=True):
        previous = np.full(len(objects), -1)
        for row, each in enumerate(objects):
            if history[each] and history[each][-1] in ids:
                previous[row] = list(ids).index(history[each][-1])
        for row, col in enumerate(match_with_memory(box_iou(true, found), previous, min_iou)):
            if col >= 0:
                history[objects[row]].append(ids[col])
    total, reported = (sum(len(ids) for ids, _ in frames) for frames in (truth, tracks))
    pairs = sum(map(len, history.values()))
    switches = sum(np.count_nonzero(np.diff(each)) for each in history.values())
    misses, false = total - pairs, reported - pairs
    return (pairs - false - switches) / total, misses, false, switches


def idf1(truth, tracks, min_iou=0.5):
    agree, total = Counter(), 0
    for (objects, true), (ids, found) in zip(truth, tracks, strict=True):
        total += len(objects) + len(ids)
        for row, col in np.argwhere(box_iou(true, found) >= min_iou):
            agree[objects[row], ids[col]] += 1
    if not agree:
        return 0
    rows, cols = {o for o, _ in agree}, {t for _, t in agree}
    table = np.array([[agree[o, t] for t in cols] for o in rows])
    return 2 * table[linear_sum_assignment(table, maximize=True)].sum() / total
