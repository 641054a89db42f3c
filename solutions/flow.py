"""Optical flow, dense and sparse, and two of its uses.

A flow is an (H, W, 2) array of (u, v): what is at the point (x, y) of the first frame is at
(x + u, y + v) in the second.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .filtering import bilinear_sample, gaussian_blur, gaussian_pyramid, gradients, upsample

Array = NDArray[Any]


def warp(second: Array, flow: Array) -> Array:
    """Pull the second frame back along a flow, so that it lines up with the first.

    Each pixel takes the value that `bilinear_sample` finds at the tip of its own arrow, even if
    that is outside the frame. Use no Python loop over pixels.

    Args:
        second: (H, W) or (H, W, C) floats.
        flow: (H, W, 2) floats: (u, v) at each pixel of the first frame.

    Returns:
        Floats, in the shape of `second`.

    Example:
        >>> warp(np.array([[0.0, 0, 8, 0]]), np.full((1, 4, 2), [1.0, 0]))
        array([[0., 8., 0., 0.]])
    """
    ### BEGIN SOLUTION
    y, x = np.ogrid[: second.shape[0], : second.shape[1]]
    return bilinear_sample(second, x + flow[..., 0], y + flow[..., 1])
    ### END SOLUTION


def endpoint_error(flow: Array, truth: Array) -> float:
    """The mean distance between the tips of the estimated arrows and those of the true ones.

    An arrow whose truth is infinite or NaN, in either component, is unknown and is left out. At
    least one is known. Use no Python loop over pixels.

    Args:
        flow: (H, W, 2) floats, or (N, 2) for separate points.
        truth: Floats, in the same shape.

    Returns:
        The error in pixels.

    Example:
        >>> endpoint_error(np.zeros((3, 2)), np.array([[3.0, 4], [1, 0], [np.inf, 0]]))
        3.0
    """
    ### BEGIN SOLUTION
    known = np.isfinite(truth).all(axis=-1)
    misses = flow[known] - truth[known]
    return float(np.linalg.norm(misses, axis=-1).mean())
    ### END SOLUTION


def flow_derivatives(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """The derivatives of brightness along x, y and time, halfway between two frames.

    The first two are the `gradients` of the mean of the frames. The third is the change from the
    first frame to the second.

    Args:
        first: (H, W) floats or uint8. The values are not rescaled.
        second: The same.

    Returns:
        `Ix`, `Iy` and `It`, each (H, W) floats.

    Example:
        >>> Ix, Iy, It = flow_derivatives(np.array([[2.0, 4, 6]]), np.array([[1.0, 3, 5]]))
        >>> float(Ix[0, 1]), float(Iy[0, 1]), float(It[0, 1])
        (2.0, 0.0, -1.0)
    """
    ### BEGIN SOLUTION
    first = np.asarray(first, dtype=float)
    Ix, Iy = gradients((first + second) / 2)
    return Ix, Iy, second - first
    ### END SOLUTION


def horn_schunck(Ix: Array, Iy: Array, It: Array, alpha: float, steps: int) -> Array:
    """A flow that is smooth over the whole frame, by Horn and Schunck's iteration.

    Start from no motion. In each step, every pixel takes the mean flow of its four neighbours
    from the step before, and corrects it towards its own constraint, with alpha² + Ix² + Iy² as
    the divisor. Outside the frame, the flow's edge pixels repeat. Use no Python loop over pixels.

    Args:
        Ix: (H, W) floats, as from `flow_derivatives`.
        Iy: (H, W) floats.
        It: (H, W) floats.
        alpha: How much smoothness counts, above 0.
        steps: 0 or more.

    Returns:
        (H, W, 2) floats.

    Example:
        >>> one = np.ones((1, 1))
        >>> horn_schunck(2 * one, 0 * one, -one, 2.0, 2)
        array([[[0.375, 0.   ]]])
    """
    ### BEGIN SOLUTION
    gradient = np.stack([Ix, Iy])
    gain = gradient / (alpha**2 + Ix**2 + Iy**2)
    uv = np.zeros(gradient.shape)
    for _ in range(steps):
        padded = np.pad(uv, [(0, 0), (1, 1), (1, 1)], mode="edge")
        mean = padded[:, :-2, 1:-1] + padded[:, 2:, 1:-1]
        mean += padded[:, 1:-1, :-2] + padded[:, 1:-1, 2:]
        mean /= 4
        uv = mean - gain * (Ix * mean[0] + Iy * mean[1] + It)
    return np.stack([uv[0], uv[1]], axis=-1)
    ### END SOLUTION


def lucas_kanade(
    Ix: Array, Iy: Array, It: Array, sigma: float, damping: float = 1e-5, guess: Array | None = None
) -> Array:
    """At each pixel, the one motion that best fits the constraints in a window around it.

    It is the (u, v) that minimises the window's average of (Ix u + Iy v + It)², plus `damping`
    times the squared distance from that pixel's `guess`. The average is that of `gaussian_blur`.
    So a flat window keeps its guess. Use no Python loop over pixels.

    Args:
        Ix: (H, W) floats, as from `flow_derivatives`.
        Iy: (H, W) floats.
        It: (H, W) floats.
        sigma: The window's standard deviation, in pixels.
        damping: Above 0.
        guess: (H, W, 2) floats, or None for no motion.

    Returns:
        (H, W, 2) floats.

    Example:
        >>> one = np.ones((1, 1))
        >>> lucas_kanade(3 * one, 4 * one, -5 * one, 1.0).round(3)
        array([[[0.6, 0.8]]])
    """
    ### BEGIN SOLUTION
    products = Ix * Ix, Ix * Iy, Iy * Iy, Ix * It, Iy * It
    xx, xy, yy, xt, yt = (gaussian_blur(product, sigma) for product in products)
    xx, yy = xx + damping, yy + damping
    p, q = -xt, -yt
    if guess is not None:
        p, q = p + damping * guess[..., 0], q + damping * guess[..., 1]
    determinant = xx * yy - xy**2
    return np.stack([(yy * p - xy * q) / determinant, (xx * q - xy * p) / determinant], axis=-1)
    ### END SOLUTION


def iterative_lucas_kanade(
    first: Array, second: Array, flow: Array, sigma: float, steps: int, damping: float = 1e-5
) -> Array:
    """Improve a flow by warping and solving, again and again.

    In each step, `warp` the original second frame by the present flow (u, v), and take the
    `flow_derivatives` of the first frame and the warped one. Subtract Ix u + Iy v from It, so that
    the constraints are on the whole motion. The new flow is then the result of `lucas_kanade`,
    with the present flow as its guess. Use no Python loop over pixels.

    Args:
        first: (H, W) floats.
        second: (H, W) floats.
        flow: (H, W, 2) floats: where to start. It must not be changed.
        sigma: As for `lucas_kanade`.
        steps: 0 or more.
        damping: As for `lucas_kanade`.

    Returns:
        (H, W, 2) floats.

    Example:
        >>> x = np.arange(40.0)[None]
        >>> first, second = np.sin(x / 2), np.sin((x - 2) / 2)
        >>> flow = iterative_lucas_kanade(first, second, np.zeros((1, 40, 2)), 2.0, 5)
        >>> float(flow[0, 20, 0].round(2))
        2.0
    """
    ### BEGIN SOLUTION
    for _ in range(steps):
        Ix, Iy, It = flow_derivatives(first, warp(second, flow))
        It = It - Ix * flow[..., 0] - Iy * flow[..., 1]
        flow = lucas_kanade(Ix, Iy, It, sigma, damping, flow)
    return flow
    ### END SOLUTION


def pyramidal_lucas_kanade(
    first: Array, second: Array, levels: int, sigma: float, steps: int, damping: float = 1e-5
) -> Array:
    """Find large motions, by working from the coarsest level of two pyramids to the finest.

    The pyramids are from `gaussian_pyramid`, with its default blur. The coarsest level starts from
    no motion. Each level runs `iterative_lucas_kanade`, and hands its flow to the next through
    `upsample`, converted to that level's pixels. Use no Python loop over pixels.

    Args:
        first: (H, W) floats.
        second: (H, W) floats.
        levels: At least 1, counting the frames themselves.
        sigma: The window, the same number of pixels on every level.
        steps: The iterations on each level, 0 or more.
        damping: As for `lucas_kanade`.

    Returns:
        (H, W, 2) floats.

    Example:
        >>> x = np.arange(120.0)[None]
        >>> first, second = np.sin(x / 8), np.sin((x - 9) / 8)
        >>> float(pyramidal_lucas_kanade(first, second, 3, 2.0, 3)[0, 50, 0].round(2))
        9.0
    """
    ### BEGIN SOLUTION
    firsts, seconds = gaussian_pyramid(first, levels), gaussian_pyramid(second, levels)
    flow = np.zeros((*firsts[-1].shape, 2))
    for level in reversed(range(levels)):
        flow = iterative_lucas_kanade(firsts[level], seconds[level], flow, sigma, steps, damping)
        if level > 0:
            flow = 2 * upsample(flow, firsts[level - 1].shape)
    return flow
    ### END SOLUTION


def align_windows(
    first: Array, second: Array, points_xy: Array, shifts: Array, radius: int, steps: int
) -> Array:
    """Improve the motion of a few points, by Lucas and Kanade's method on a window around each.

    A window is the (2 radius + 1)² places at whole offsets from its point, all of equal weight.
    Ix and Iy are the `gradients` of the whole first frame, read at those places. In each step, It
    is the second frame at the places plus the point's shift, minus the first frame at the places.
    Solve the least-squares equations for a correction, and add it to the shift. Those equations
    hold the window's means, not sums, with 1e-6 added to the diagonal, so a flat window keeps its
    shift. Read all values with `bilinear_sample`. Use no Python loop over points.

    Args:
        first: (H, W) floats.
        second: (H, W) floats.
        points_xy: (N, 2) floats: points of the first frame. N may be 0.
        shifts: (N, 2) floats: the (u, v) to start from. They must not be changed.
        radius: At least 1.
        steps: 0 or more.

    Returns:
        (N, 2) floats: the new shifts.

    Example:
        >>> y, x = np.indices((20, 20)) / 2
        >>> first, second = np.sin(x) + np.sin(y), np.sin(x - 0.5) + np.sin(y + 1)
        >>> align_windows(first, second, np.array([[9.0, 9]]), np.zeros((1, 2)), 4, 9).round(2)
        array([[ 1., -2.]])
    """
    ### BEGIN SOLUTION
    dy, dx = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1)
    x, y = points_xy[:, :1] + dx, points_xy[:, 1:] + dy
    template = bilinear_sample(first, x, y)
    G = np.stack([bilinear_sample(each, x, y) for each in gradients(first)], axis=1)  # (N, 2, P)
    M = G @ G.transpose(0, 2, 1) / len(dx) + 1e-6 * np.eye(2)
    solver = np.linalg.inv(M) @ G / len(dx)  # the same for every step
    for _ in range(steps):
        It = bilinear_sample(second, x + shifts[:, :1], y + shifts[:, 1:]) - template
        shifts = shifts - np.einsum("nip,np->ni", solver, It)
    return shifts
    ### END SOLUTION


def track_points(
    first: Array, second: Array, points_xy: Array, levels: int = 3, radius: int = 7, steps: int = 5
) -> Array:
    """Where points of the first frame are in the second, found from coarse to fine.

    The pyramids are from `gaussian_pyramid`, with its default blur. The coarsest level starts from
    no motion. Each level runs `align_windows`, with the points and shifts in that level's pixels.
    Use no Python loop over points.

    Args:
        first: (H, W) floats.
        second: (H, W) floats.
        points_xy: (N, 2) floats. N may be 0.
        levels: At least 1, counting the frames themselves.
        radius: The window, the same number of pixels on every level.
        steps: The iterations on each level.

    Returns:
        (N, 2) floats: positions (x, y) in the second frame, which may lie outside it.

    Example:
        >>> y, x = np.indices((90, 90)) / 6
        >>> first, second = np.sin(x) + np.sin(y), np.sin(x - 1.5) + np.sin(y + 1)
        >>> track_points(first, second, np.array([[40.0, 45]])).round(2)
        array([[49., 39.]])
    """
    ### BEGIN SOLUTION
    firsts, seconds = gaussian_pyramid(first, levels), gaussian_pyramid(second, levels)
    shifts = np.zeros(points_xy.shape)
    for level in reversed(range(levels)):
        here = points_xy / 2**level
        shifts = align_windows(firsts[level], seconds[level], here, 2 * shifts, radius, steps)
    return points_xy + shifts
    ### END SOLUTION


def dominant_motion(points_xy: Array, shifts: Array, scale: float, rounds: int = 20) -> Array:
    """The affine motion that most of the points share, by reweighted least squares.

    The model gives the point (x, y) the shift (x, y, 1) @ P. Each round finds the P that minimises
    the weighted sum of r², where r is a point's distance from its own shift to the model's. In
    the first round all weights are 1. After that they are 1 / (1 + (r / scale)²), with r from the
    round before. Use no Python loop over points.

    Args:
        points_xy: (N, 2) floats.
        shifts: (N, 2) floats: the (u, v) of each.
        scale: The r, in pixels, at which a point's weight is halved.
        rounds: How many fits to make, at least 1.

    Returns:
        P, (3, 2) floats.

    Raises:
        ValueError: If there are fewer than three points, or they all lie on one line.

    Example:
        >>> points_xy = np.array([[0.0, 0], [4, 0], [0, 4], [4, 4], [2, 2]])
        >>> shifts = np.array([[1.0, 2], [1, 2], [1, 2], [1, 2], [9, -9]])
        >>> dominant_motion(points_xy, shifts, 0.1)[2].round(2)
        array([1., 2.])
    """
    ### BEGIN SOLUTION
    X = np.column_stack([points_xy, np.ones(len(points_xy))])
    if np.linalg.matrix_rank(X) < 3:
        raise ValueError("An affine motion needs three points that are not on one line.")
    weights = np.ones(len(X))
    for _ in range(rounds):
        weighted = X.T * weights
        P = np.linalg.solve(weighted @ X, weighted @ shifts)
        squares = np.sum((shifts - X @ P) ** 2, axis=1)
        weights = 1 / (1 + squares / scale**2)
    return P
    ### END SOLUTION


def stabilise(frames: Array, shifts: Array, sigma: float) -> Array:
    """Move the frames of a video so that the scene follows a smooth path.

    The scene's path starts at (0, 0) in frame 0, and adds one shift for each later frame. Smooth
    its x and its y over time, each as `gaussian_blur` would smooth an image of one row. Then `warp`
    each frame so that the scene lies where the smooth path has it. A loop over frames is fine.

    Args:
        frames: (T, H, W) or (T, H, W, C) floats. T is at least 1.
        shifts: (T − 1, 2) floats: the scene's (u, v) from each frame to the next.
        sigma: The smoothing, in frames.

    Returns:
        Floats, in the shape of `frames`.

    Example:
        >>> frames = np.array([[[0.0, 8, 0, 0, 0]], [[0, 0, 0, 8, 0]]])
        >>> stabilise(frames, np.array([[2.0, 0]]), 1000.0).round(1)[:, 0]
        array([[0., 0., 8., 0., 0.],
               [0., 0., 8., 0., 0.]])
    """
    ### BEGIN SOLUTION
    path = np.cumsum(np.vstack([np.zeros(2), shifts]), axis=0)
    shake = path - gaussian_blur(path[None], sigma)[0]  # one row, with x and y as its channels
    size = (*frames.shape[1:3], 2)
    return np.array([warp(frames[t], np.broadcast_to(shake[t], size)) for t in range(len(frames))])
    ### END SOLUTION
