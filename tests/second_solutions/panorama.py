import math

import numpy as np
from scipy.ndimage import distance_transform_edt

from .filtering import bilinear_sample


def transform_points(H, xy):
    mapped = np.insert(xy, 2, 1, axis=1) @ H.T
    with np.errstate(divide="ignore", invalid="ignore"):
        result = mapped[:, :2] / mapped[:, 2:]
    result[mapped[:, 2] == 0] = np.inf
    return result


def fit_affine(src_xy, dst_xy):
    src_mean, dst_mean = src_xy.mean(axis=0), dst_xy.mean(axis=0)
    a, b = src_xy - src_mean, dst_xy - dst_mean
    linear = np.linalg.solve(a.T @ a, a.T @ b).T
    H = np.eye(3)
    H[:2, :2], H[:2, 2] = linear, dst_mean - linear @ src_mean
    return H


def normalize_points(xy):
    z = xy @ [1, 1j]
    radius = np.abs(z - z.mean()).mean()
    unit = 1 if radius < 1e-9 else radius / math.sqrt(2)
    T = np.linalg.inv([[unit, 0, z.mean().real], [0, unit, z.mean().imag], [0, 0, 1]])
    return transform_points(T, xy), T


def fit_homography(src_xy, dst_xy):
    (a, T), (b, U) = normalize_points(src_xy), normalize_points(dst_xy)
    p = np.column_stack([a, np.ones(len(a))])
    A = np.block([[0 * p, -p, b[:, 1:] * p], [p, 0 * p, -b[:, :1] * p]])
    h = np.linalg.eigh(A.T @ A)[1][:, 0]
    return -3 * np.linalg.solve(U, h.reshape(3, 3) @ T)


def ransac_iterations(inlier_fraction, sample_size, confidence, cap):
    clean = inlier_fraction**sample_size
    if clean == 1:
        return 1
    low, high = 1, cap
    while low < high:
        middle = (low + high) // 2
        if middle * math.log1p(-clean) <= math.log1p(-confidence):
            high = middle
        else:
            low = middle + 1
    return low


def ransac(
    src, dst, fit, error, sample_size, threshold, rng, max_iterations=2000, confidence=0.999
):
    def attempt(chosen):
        model = fit(src[chosen], dst[chosen])
        return model, error(model, src, dst) < threshold

    def settle(chosen, refits):
        model, inliers = attempt(np.flatnonzero(chosen))
        if refits == 1 or inliers.sum() < sample_size or not (inliers ^ chosen).any():
            return model, inliers
        return settle(inliers, refits - 1)

    if len(src) < sample_size:
        raise ValueError("Too few pairs.")
    found, most = {}, 0
    for done, keys in enumerate(rng.random((max_iterations, len(src))), 1):
        _, inliers = attempt(keys.argsort()[:sample_size])
        found[inliers.sum()] = inliers
        most = max(found)
        if (1 - (most / len(src)) ** sample_size) ** done <= 1 - confidence:
            break
    if most < sample_size:
        raise ValueError("No consensus.")
    return settle(found[most], 20)


def chain_homographies(steps, reference):
    from_first = [np.eye(3)]
    for step in steps:
        from_first.append(step @ from_first[-1])
    return -2 * from_first[reference] @ np.linalg.inv(from_first)


def find_canvas(shapes, homographies):
    xs, ys = [], []
    for (h, w), H in zip(shapes, homographies, strict=True):
        u, v, third = H @ [[0, w - 1, 0, w - 1], [0, 0, h - 1, h - 1], [1, 1, 1, 1]]
        if third.min() <= 0 <= third.max():
            raise ValueError("Part of an image is at infinity.")
        xs.extend(u / third)
        ys.extend(v / third)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    shape = math.ceil(max(ys)) - top + 1, math.ceil(max(xs)) - left + 1
    return np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]]), shape


def warp(image, H, shape):
    h, w = image.shape[:2]
    adjugate = np.cross(H[[1, 2, 0]], H[[2, 0, 1]]).T
    grid = np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), axis=-1)
    x, y = transform_points(adjugate, grid.reshape(-1, 2)).T.reshape(2, *shape)
    covered = (x >= 0) & (x <= w - 1) & (y >= 0) & (y <= h - 1)
    warped = bilinear_sample(image, np.where(covered, x, 0), np.where(covered, y, 0))
    warped[~covered] = 0
    return warped, covered


def feather(layers, masks):
    weights = np.array([distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1] for mask in masks])
    weights /= np.maximum(weights.sum(axis=0), 1)
    return np.einsum("vhw,vhw...->hw...", weights, np.array(layers))
