from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cameras import back_project
from .viola_jones import integral_image

Array = NDArray[Any]


def depth_from_disparity(
    disparity: Array, focal_length: float, baseline: float, offset: float = 0.0
) -> Array:
    shift = disparity + float(offset)
    depth = np.full(shift.shape, np.nan)
    good = np.isfinite(shift) & (shift > 0)
    depth[good] = focal_length * baseline / shift[good]
    depth[shift == 0] = np.inf
    return depth


def window_sums(image: Array, size: int) -> Array:
    table = integral_image(np.pad(image, size // 2, mode="edge"))
    y, x = np.indices(image.shape)
    return table[y, x] + table[y + size, x + size] - table[y, x + size] - table[y + size, x]


def shift_right(image: Array, d: int) -> Array:
    return np.pad(image, ((0, 0), (d, 0)), mode="edge")[:, : image.shape[1]]


def ssd_costs(left: Array, right: Array, levels: int, size: int) -> Array:
    a, c = left.astype(float), right.astype(float)
    out = np.dstack([window_sums((a - shift_right(c, d)) ** 2, size) for d in range(levels)])
    outside = np.arange(a.shape[1])[:, None] < np.arange(levels)
    return np.where(outside, np.inf, out).transpose(2, 0, 1)


def ncc_costs(left: Array, right: Array, levels: int, size: int, epsilon: float = 1e-6) -> Array:

    left, right = np.asarray(left, float), np.asarray(right, float)

    def centred(image):
        padded = np.pad(image, size // 2, mode="edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size))
        away = windows - windows.mean(axis=(2, 3), keepdims=True)
        return away / np.sqrt(away.var(axis=(2, 3), keepdims=True) + epsilon)

    first, layers = centred(left), []
    for d in range(levels):
        layers.append(1 - (first * centred(shift_right(right, d))).mean(axis=(2, 3)))
        layers[-1][:, :d] = np.inf
    return np.array(layers)


def subpixel_disparity(costs: Array) -> Array:
    best = costs.argmin(axis=0)
    padded = np.pad(costs, ((1, 1), (0, 0), (0, 0)), constant_values=np.inf)
    lo, mid, hi = np.take_along_axis(padded, best + np.arange(3)[:, None, None], axis=0)
    ok = np.isfinite(lo) & np.isfinite(hi)
    out = best.astype(float)
    fall, rise = lo[ok] - mid[ok], hi[ok] - mid[ok]
    out[ok] += fall / (fall + rise) - 0.5
    return out


def right_view_costs(costs: Array) -> Array:
    d, y, x = np.indices(costs.shape, sparse=True)
    width = costs.shape[2]
    return np.where(x + d < width, costs[d, y, (x + d) % width], np.inf)


def left_right_check(from_left: Array, from_right: Array, tolerance: float = 1.0) -> Array:
    x = np.arange(from_left.shape[1])
    chose = np.floor(x - from_left + 0.5)[:, :, None] == x
    agree = np.abs(from_left[:, :, None] - from_right[:, None]) <= tolerance
    return (chose & agree).any(axis=2)


def fill_from_background(disparity: Array, valid: Array) -> Array:
    out = np.zeros(disparity.shape)
    for y, row in enumerate(disparity):
        good, x = np.flatnonzero(valid[y]), np.arange(len(row))
        if len(good):
            after = np.minimum(np.searchsorted(good, x), len(good) - 1)
            before = np.maximum(np.searchsorted(good, x, side="right") - 1, 0)
            out[y] = np.minimum(row[good[before]], row[good[after]])
    return out


def path_costs(costs: Array, p1: float, p2: float) -> Array:
    gap = np.abs(np.arange(len(costs))[:, None] - np.arange(len(costs)))
    penalty = np.select([gap == 0, gap == 1], [0.0, p1], p2)[:, :, None]
    rows = [costs[:, 0]]
    for y in range(1, costs.shape[1]):
        above = rows[-1] - rows[-1].min(axis=0)
        rows.append(costs[:, y] + (above + penalty).min(axis=1))
    return np.stack(rows, axis=1)


def semi_global(costs: Array, p1: float, p2: float) -> Array:

    turns = (np.rot90(costs, k, axes=(1, 2)) for k in range(4))
    return sum(np.rot90(path_costs(t, p1, p2), -k, axes=(1, 2)) for k, t in enumerate(turns))


def checked_disparity(costs: Array) -> tuple[Array, Array]:
    disparity = subpixel_disparity(costs)
    from_right = subpixel_disparity(right_view_costs(costs))
    return disparity, left_right_check(disparity, from_right)


def match_pair(
    left: Array, right: Array, levels: int, size: int = 5, p1: float = 0.2, p2: float = 1.0
) -> tuple[Array, Array]:
    return checked_disparity(semi_global(ncc_costs(left, right, levels, size), p1, p2))


def point_cloud(depth: Array, K: Array) -> tuple[Array, Array]:
    seen = np.isfinite(depth)
    xy = np.argwhere(seen)[:, ::-1]
    return back_project(xy, depth[seen], K, np.eye(3), np.zeros(3)), xy
