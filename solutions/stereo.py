"""Depth from a rectified pair of images, by block matching and semi-global matching."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cameras import back_project
from .viola_jones import integral_image

Array = NDArray[Any]


def depth_from_disparity(
    disparity: Array, focal_length: float, baseline: float, offset: float = 0.0
) -> Array:
    """The depth of each pixel, in the unit of the baseline. Use no Python loop over pixels.

    The shift that is owed to depth is `disparity + offset`. Where it is 0, the point is
    infinitely far, and the depth is `inf`. Where it is negative, NaN or infinite, nothing is
    known, and the depth is NaN.

    Args:
        disparity: (H, W) floats or integers, in pixels. It must not be changed.
        focal_length: In pixels.
        baseline: The distance between the cameras.
        offset: The right camera's principal point's x minus the left's, in pixels.

    Returns:
        (H, W) floats.

    Example:
        >>> depth_from_disparity(np.array([[25.0, 5, 0, -1, np.inf]]), 500.0, 0.1)
        array([[ 2., 10., inf, nan, nan]])
    """
    ### BEGIN SOLUTION
    shift = disparity + float(offset)
    depth = np.full(shift.shape, np.inf)
    np.divide(baseline * focal_length, shift, out=depth, where=shift != 0)
    depth[~np.isfinite(shift) | (shift < 0)] = np.nan
    return depth
    ### END SOLUTION


def window_sums(image: Array, size: int) -> Array:
    """The sum of the square window centred on each pixel, at a cost that ignores its size.

    Beyond its border, the image repeats its nearest pixel. Build on `integral_image`. Use
    nothing from `scipy` or `numpy.lib.stride_tricks`, and no Python loop.

    Args:
        image: (H, W) floats.
        size: The window's side: odd, and perhaps larger than the image.

    Returns:
        (H, W) floats.

    Example:
        >>> window_sums(np.array([[1.0, 2, 3], [4, 5, 6]]), 3)
        array([[21., 27., 33.],
               [30., 36., 42.]])
    """
    ### BEGIN SOLUTION
    table = integral_image(np.pad(image, size // 2, mode="edge"))
    strips = table[size:] - table[:-size]
    return strips[:, size:] - strips[:, :-size]
    ### END SOLUTION


def shift_right(image: Array, d: int) -> Array:
    """The (H, W) image moved d ≥ 0 pixels to the right, with its first column filling the gap."""
    return np.pad(image, ((0, 0), (d, 0)), mode="edge")[:, : image.shape[1]]


def ssd_costs(left: Array, right: Array, levels: int, size: int) -> Array:
    """The sum of squared differences, for each disparity at each pixel of the left image.

    Layer d compares `left` with `shift_right(right, d)`, in windows that treat the border of
    those two images as `window_sums` does. Where x < d the match would lie outside the right
    image, and the cost is `inf`. A loop over disparities is fine, but use none over pixels.

    Args:
        left: (H, W) floats or uint8. Bytes keep their scale, 0 to 255.
        right: (H, W), of the same dtype.
        levels: D, from 1 to W. The disparities are 0 to D − 1.
        size: The window's side, which is odd.

    Returns:
        (D, H, W) floats. Storing them as float32 is precise enough, and halves the memory.

    Example:
        >>> left, right = np.array([[1.0, 1, 5, 2]]), np.array([[1.0, 5, 2, 2]])
        >>> ssd_costs(left, right, 2, 1)[:, 0].tolist()
        [[0.0, 16.0, 9.0, 0.0], [inf, 0.0, 0.0, 0.0]]
    """
    ### BEGIN SOLUTION
    left, right = left.astype(float), right.astype(float)
    costs = np.empty((levels, *left.shape), np.float32)
    for d in range(levels):
        squares = left - shift_right(right, d)
        squares **= 2
        layer = window_sums(squares, size)
        layer[:, :d] = np.inf
        costs[d] = layer
    return costs
    ### END SOLUTION


def ncc_costs(left: Array, right: Array, levels: int, size: int, epsilon: float = 1e-6) -> Array:
    """One minus the normalised cross-correlation, for each disparity at each left pixel.

    The windows, and the `inf` where x < d, are those of `ssd_costs`. The correlation of two
    windows is their covariance over √((variance₁ + epsilon) (variance₂ + epsilon)), where all
    three divide by the number of pixels. So a flat window costs 1. A loop over disparities is
    fine, but use none over pixels.

    Args:
        left: (H, W) floats from 0 to 1, which may be float32.
        right: (H, W) floats, likewise.
        levels: D, from 1 to W.
        size: The window's side, which is odd.
        epsilon: Above 0.

    Returns:
        (D, H, W) floats: from 0 to 2, or `inf`. You may store them as float32, but compute in
        float64, since a variance is a small difference of large numbers.

    Example:
        >>> left = np.array([[0.1, 0.5, 0.3]])
        >>> ncc_costs(left, 1 - left, 1, 3).round(2).tolist()
        [[[2.0, 2.0, 2.0]]]
    """

    ### BEGIN SOLUTION
    def mean(image: Array) -> Array:
        return window_sums(image, size) / size**2

    def mean_and_spread(image: Array) -> tuple[Array, Array]:
        average = mean(image)
        return average, np.sqrt(mean(image**2) - average**2 + epsilon)

    left, right = left.astype(float), right.astype(float)
    left_mean, left_spread = mean_and_spread(left)
    unmoved = mean_and_spread(right)
    rim = np.s_[:, -(size // 2 + 1) :]
    costs = np.empty((levels, *left.shape), np.float32)
    for d in range(levels):
        moved = shift_right(right, d)
        # A window's mean and spread move with it. Only those at the new right border change.
        moved_mean, moved_spread = (shift_right(each, d) for each in unmoved)
        moved_mean[rim], moved_spread[rim] = (a[rim] for a in mean_and_spread(moved[:, -size:]))
        covariance = mean(left * moved) - left_mean * moved_mean
        costs[d] = 1 - covariance / (left_spread * moved_spread)
        costs[d, :, :d] = np.inf
    return costs
    ### END SOLUTION


def subpixel_disparity(costs: Array) -> Array:
    """The disparity of least cost at each pixel, refined to a fraction of a pixel.

    The winner is the whole disparity of least cost; of equals, the smallest. Move it to the
    lowest point of the parabola through its cost and those of its two neighbours. A winner that
    is 0 or D − 1, or either of whose neighbours costs `inf`, stays whole. A loop over rows or
    over disparities is fine, but use none over pixels.

    Args:
        costs: (D, H, W) floats, with D at least 1. Some may be `inf`, but none at disparity 0.

    Returns:
        (H, W) floats.

    Example:
        >>> subpixel_disparity(np.array([9.0, 7, 1, 3]).reshape(4, 1, 1))
        array([[2.25]])
    """
    ### BEGIN SOLUTION
    # The same as costs.argmin(axis=0), which would first make a transposed copy of the volume.
    winner = np.array([row.argmin(axis=0) for row in costs.swapaxes(0, 1)])
    last = len(costs) - 1
    rows, cols = np.indices(winner.shape)
    before, at, after = (costs[np.clip(winner + k, 0, last), rows, cols] for k in (-1, 0, 1))
    fit = (winner > 0) & (winner < last) & np.isfinite(before + after)
    fall, rise = before[fit] - at[fit], after[fit] - at[fit]
    refined = winner.astype(float)
    refined[fit] += (fall - rise) / (2 * (fall + rise))
    return refined
    ### END SOLUTION


def right_view_costs(costs: Array) -> Array:
    """The same costs, filed under the pixels of the right image.

    Entry [d, y, x] of the result is the cost of matching `right[y, x]` at disparity d. It is
    `inf` where that match would lie outside the left image. A loop over disparities is fine,
    but use none over pixels.

    Args:
        costs: (D, H, W) floats for the left image, with D at most W. They must not be changed.

    Returns:
        (D, H, W) floats.

    Example:
        >>> right_view_costs(np.array([[[0.0, 16, 9]], [[np.inf, 1, 2]]]))[:, 0]
        array([[ 0., 16.,  9.],
               [ 1.,  2., inf]])
    """
    ### BEGIN SOLUTION
    width = costs.shape[2]
    refiled = np.full_like(costs, np.inf)
    for d in range(len(costs)):
        refiled[d, :, : width - d] = costs[d, :, d:]
    return refiled
    ### END SOLUTION


def left_right_check(from_left: Array, from_right: Array, tolerance: float = 1.0) -> Array:
    """Which pixels of the left image are chosen back by the pixel that they chose.

    The left pixel at x, with disparity d, chose the right pixel in its row whose column is
    x − d, rounded to the nearest whole number (a half may go either way). It is valid if that
    column is inside the image, and the disparity there differs from d by at most `tolerance`.
    Use no Python loop over pixels.

    Args:
        from_left: (H, W) the left image's disparities, 0 or more: finite floats, or signed
            integers as from `argmin`.
        from_right: (H, W) the right image's, likewise 0 or more.
        tolerance: In pixels.

    Returns:
        (H, W) booleans.

    Example:
        >>> left_right_check(np.array([[2.0, 0, 2, 2]]), np.array([[2.0, 2, 0, 0]]))
        array([[False, False,  True,  True]])
    """
    ### BEGIN SOLUTION
    rows, cols = np.indices(from_left.shape)
    chosen = np.rint(cols - from_left).astype(int)
    reply = from_right[rows, np.maximum(chosen, 0)]
    return (chosen >= 0) & (np.abs(from_left - reply) <= tolerance)
    ### END SOLUTION


def fill_from_background(disparity: Array, valid: Array) -> Array:
    """Give each invalid pixel the smaller disparity of its nearest valid pixel on either side.

    Look along its own row only. If just one side has a valid pixel, take that one; a row with
    none becomes 0. Valid pixels keep their values. A loop over rows or over columns is fine, but
    use none over pixels.

    Args:
        disparity: (H, W) floats, which must not be changed. Invalid pixels may hold anything,
            even NaN; valid ones are finite, of either sign.
        valid: (H, W) booleans.

    Returns:
        (H, W) floats.

    Example:
        >>> disparity = np.array([[0.0, 3, 9, 1, 8, 2]])
        >>> fill_from_background(disparity, np.array([[0, 1, 0, 0, 1, 0]], dtype=bool))
        array([[3., 3., 3., 3., 8., 8.]])
    """
    ### BEGIN SOLUTION
    known = np.where(valid, disparity, np.inf)
    rows, cols = np.indices(known.shape)

    def carry_rightwards(values: Array) -> Array:
        latest = np.maximum.accumulate(np.where(np.isfinite(values), cols, 0), axis=1)
        return values[rows, latest]

    filled = np.minimum(carry_rightwards(known), carry_rightwards(known[:, ::-1])[:, ::-1])
    return np.where(np.isfinite(filled), filled, 0.0)
    ### END SOLUTION


def path_costs(costs: Array, p1: float, p2: float) -> Array:
    """The cost of the best path down each column of the image to each pixel and disparity.

    The top row keeps its costs. In each later row, add to a cost the cheapest way to arrive from
    the row above: at no penalty from the same disparity, at `p1` from one that differs by 1, or
    at `p2` from any. Then subtract the least path cost of the pixel above. Disparities do not
    wrap round. A loop over rows is needed, but use none over columns or disparities.

    Args:
        costs: (D, H, W) floats, which must not be changed. Some may be `inf`, but none at
            disparity 0.
        p1: 0 or more.
        p2: At least `p1`.

    Returns:
        (D, H, W) floats.

    Example:
        >>> costs = np.array([[1.0, 3], [5, 4], [9, 2]])[:, :, None]
        >>> path_costs(costs, 1.0, 3.0)[:, :, 0]
        array([[1., 3.],
               [5., 5.],
               [9., 5.]])
    """
    ### BEGIN SOLUTION
    paths = costs.copy()
    for y in range(1, costs.shape[1]):
        above = paths[:, y - 1] - paths[:, y - 1].min(axis=0)
        arrival = np.minimum(above, p2)  # the best of the row above now costs 0
        stepped = above + p1
        arrival[1:] = np.minimum(arrival[1:], stepped[:-1])
        arrival[:-1] = np.minimum(arrival[:-1], stepped[1:])
        paths[:, y] += arrival
    return paths
    ### END SOLUTION


def semi_global(costs: Array, p1: float, p2: float) -> Array:
    """The sum of the `path_costs` in four directions: down, up, rightwards and leftwards.

    Use no Python loop over pixels.

    Args:
        costs: (D, H, W) floats, as for `path_costs`. They must not be changed.
        p1: 0 or more.
        p2: At least `p1`.

    Returns:
        (D, H, W) floats.

    Example:
        >>> costs = np.array([[1.0, 3], [5, 4], [9, 2]])[:, :, None]
        >>> semi_global(costs, 1.0, 3.0)[:, :, 0]
        array([[ 5., 12.],
               [21., 17.],
               [36., 11.]])
    """

    ### BEGIN SOLUTION
    def down_and_up(volume: Array) -> Array:
        total = path_costs(volume, p1, p2)
        total += path_costs(volume[:, ::-1], p1, p2)[:, ::-1]
        return total

    summed = down_and_up(costs)
    summed += down_and_up(costs.swapaxes(1, 2)).swapaxes(1, 2)
    return summed
    ### END SOLUTION


def checked_disparity(costs: Array) -> tuple[Array, Array]:
    """From (D, H, W) costs, the left image's (H, W) `disparity`, and where it is `valid`."""
    disparity = subpixel_disparity(costs)
    from_right = subpixel_disparity(right_view_costs(costs))
    return disparity, left_right_check(disparity, from_right)


def match_pair(
    left: Array, right: Array, levels: int, size: int = 5, p1: float = 0.2, p2: float = 1.0
) -> tuple[Array, Array]:
    """The whole matcher, made of your functions: NCC, semi-global matching and the check.

    Args:
        left: (H, W) floats from 0 to 1, rectified so that `left[y, x]` shows what
            `right[y, x - d]` does, for some disparity d from 0 to `levels` − 1.
        right: (H, W) floats from 0 to 1.
        levels: The number of disparities to try.
        size: As for `ncc_costs`.
        p1: As for `semi_global`.
        p2: As for `semi_global`.

    Returns:
        `disparity` (H, W) floats, and `valid` (H, W) booleans: where it passed the check.
    """
    return checked_disparity(semi_global(ncc_costs(left, right, levels, size), p1, p2))


def point_cloud(depth: Array, K: Array) -> tuple[Array, Array]:
    """The points that a depth map shows, in its camera's frame. This one is given.

    Args:
        depth: (H, W) floats. Pixels whose depth is not finite are left out.
        K: (3, 3) intrinsic matrix.

    Returns:
        `points` (N, 3) floats, and `xy` (N, 2) integers: the pixel of each.
    """
    seen = np.isfinite(depth)
    xy = np.argwhere(seen)[:, ::-1]
    return back_project(xy, depth[seen], K, np.eye(3), np.zeros(3)), xy
