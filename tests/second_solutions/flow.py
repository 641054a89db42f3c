"""Flow by batched linear solves, with recursion for the pyramids."""

import numpy as np

from .filtering import bilinear_sample, gaussian_blur, gaussian_pyramid, gradients, upsample


def warp(second, flow):
    tips = np.argwhere(np.ones(second.shape[:2]))[:, ::-1] + flow.reshape(-1, 2)
    return bilinear_sample(second, *tips.T).reshape(second.shape)


def endpoint_error(flow, truth):
    miss = np.hypot(*(flow - truth).T)
    return miss[np.isfinite(truth).all(axis=-1).T].mean()


def flow_derivatives(first, second):
    (ax, ay), (bx, by) = gradients(first), gradients(second)
    return (ax + bx) / 2, (ay + by) / 2, second.astype(float) - first


def horn_schunck(Ix, Iy, It, alpha, steps):
    def averaging(n):
        """Adds the neighbours on both sides, of which the outermost repeat."""
        index = np.arange(n)
        return np.eye(n)[(index - 1).clip(0)] + np.eye(n)[(index + 1).clip(max=n - 1)]

    down, across = map(averaging, Ix.shape)
    g, w = Ix + 1j * Iy, np.zeros(Ix.shape, complex)
    for _ in range(steps):
        mean = (down @ w + w @ across.T) / 4
        w = mean - g * ((g.conj() * mean).real + It) / (alpha**2 + abs(g) ** 2)
    return np.dstack([w.real, w.imag])


def lucas_kanade(Ix, Iy, It, sigma, damping=1e-5, guess=None):
    products = np.dstack([Ix * Ix, Ix * Iy, Ix * Iy, Iy * Iy])
    A = gaussian_blur(products, sigma).reshape(*Ix.shape, 2, 2) + damping * np.eye(2)
    b = -gaussian_blur(np.dstack([Ix * It, Iy * It]), sigma)
    if guess is not None:
        b = b + damping * guess
    return np.linalg.solve(A, b[..., None])[..., 0]


def iterative_lucas_kanade(first, second, flow, sigma, steps, damping=1e-5):
    if steps == 0:
        return flow.copy()
    guess = iterative_lucas_kanade(first, second, flow, sigma, steps - 1, damping)
    *slopes, change = flow_derivatives(first, warp(second, guess))
    whole = change - np.einsum("iyx,yxi->yx", slopes, guess)
    return lucas_kanade(*slopes, whole, sigma, damping=damping, guess=guess)


def pyramidal_lucas_kanade(first, second, levels, sigma, steps, damping=1e-5):
    start = np.zeros((*first.shape, 2))
    if levels > 1:
        a, b = gaussian_pyramid(first, 2)[1], gaussian_pyramid(second, 2)[1]
        coarse = pyramidal_lucas_kanade(a, b, levels - 1, sigma, steps, damping)
        start = upsample(2 * coarse, first.shape)
    return iterative_lucas_kanade(first, second, start, sigma, steps, damping)


def align_windows(first, second, points_xy, shifts, radius, steps):
    offsets = np.argwhere(np.ones((2 * radius + 1,) * 2)) - radius
    places = points_xy[:, None] + offsets

    def read(image, xy):
        return bilinear_sample(image, xy[..., 0], xy[..., 1])

    Ix, Iy = (read(each, places) for each in gradients(first))
    a, b, c = (Ix**2).mean(1) + 1e-6, (Ix * Iy).mean(1), (Iy**2).mean(1) + 1e-6
    for _ in range(steps):
        It = read(second, places + shifts[:, None]) - read(first, places)
        p, q = (Ix * It).mean(1), (Iy * It).mean(1)
        shifts = shifts + (np.array([b * q - c * p, b * p - a * q]) / (a * c - b * b)).T
    return shifts


def track_points(first, second, points_xy, levels=3, radius=7, steps=5):
    start = np.zeros(points_xy.shape)
    if levels > 1:
        a, b = gaussian_pyramid(first, 2)[1], gaussian_pyramid(second, 2)[1]
        start = 2 * track_points(a, b, points_xy / 2, levels - 1, radius, steps) - points_xy
    return points_xy + align_windows(first, second, points_xy, start, radius, steps)


def dominant_motion(points_xy, shifts, scale, rounds=20):
    X = np.column_stack([points_xy, np.ones(len(points_xy))])
    if len(X) < 3 or np.linalg.matrix_rank(X) < 3:
        raise ValueError("three points that are not on a line are needed")
    root = np.ones((len(X), 1))
    for _ in range(rounds):
        P = np.linalg.lstsq(root * X, root * shifts, rcond=None)[0]
        r = np.linalg.norm(X @ P - shifts, axis=1, keepdims=True)
        root = scale / np.hypot(scale, r)
    return P


def stabilise(frames, shifts, sigma):
    path = np.vstack([np.zeros(2), shifts]).cumsum(axis=0)
    smooth = np.column_stack([gaussian_blur(path[None, :, i], sigma)[0] for i in range(2)])
    still = np.zeros((*frames.shape[1:3], 2))
    return np.array([warp(f, still + d) for f, d in zip(frames, path - smooth, strict=True)])
