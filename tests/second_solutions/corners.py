"""Corners by shifted copies and masks, with ties and pairs in another order."""

import numpy as np

from .filtering import bilinear_sample, gaussian_blur, gradients


def structure_tensor(image, sigma):
    gx, gy = gradients(image)
    M = gaussian_blur(np.dstack([gx * gx, gx * gy, gy * gy]), sigma)
    return M[..., 0], M[..., 1], M[..., 2]


def tensor_eigenvalues(xx, xy, yy):
    gap = np.abs(xx - yy + 2j * xy)
    return (xx + yy + gap) / 2, (xx + yy - gap) / 2


def harris_response(image, sigma=1.5, k=0.05):
    larger, smaller = tensor_eigenvalues(*structure_tensor(image, sigma))
    return larger * smaller - k * (larger + smaller) ** 2


def find_peaks(response, radius, threshold, margin=0):
    H, W = response.shape
    padded = np.pad(response, radius, constant_values=-np.inf)
    peak = response > threshold
    for i, j in np.ndindex(2 * radius + 1, 2 * radius + 1):
        peak &= response >= padded[i : i + H, j : j + W]
    y, x = np.nonzero(peak)
    inside = (x >= margin) & (x < W - margin) & (y >= margin) & (y < H - margin)
    x, y = x[inside], y[inside]
    return np.column_stack([x, y])[np.argsort(response[y, x])[::-1]]


def refine_peaks(response, peaks_xy):
    x, y = peaks_xy.T
    fall_before = response[y, x] - np.array([response[y, x - 1], response[y - 1, x]])
    fall_after = response[y, x] - np.array([response[y, x + 1], response[y + 1, x]])
    total = fall_before + fall_after
    return peaks_xy + ((fall_before - fall_after) / (2 * np.where(total == 0, 1, total))).T


def detect_corners(image, count, sigma=1.5, margin=8):
    response = harris_response(image, sigma)
    return refine_peaks(response, find_peaks(response, 3, 0.0, margin)[:count])


def spread_out(points_xy, strengths, count):
    z = points_xy @ [1, 1j]
    stronger = strengths[:, None] > strengths
    radii = np.abs(z[:, None] - z).min(axis=0, where=stronger, initial=np.inf)
    return np.argsort(radii)[::-1][:count]


def patch_descriptors(image, points_xy, size=8, spacing=2.0):
    ticks = np.linspace(-0.5, 0.5, size) * spacing * (size - 1)
    places = (points_xy @ [1, 1j])[:, None] + np.add.outer(1j * ticks, ticks).ravel()
    samples = bilinear_sample(image, places.real, places.imag)
    samples = samples @ (np.eye(size**2) - 1 / size**2)
    length = size * samples.std(axis=1, keepdims=True)
    return samples / np.where(length < 1e-8, np.inf, length)


def mutual_matches(a, b):
    if len(a) == 0 or len(b) == 0:
        return np.zeros((0, 2), int)
    d = ((a[:, None] - b) ** 2).sum(axis=2)
    return np.argwhere((d == d.min(axis=0)) & (d == d.min(axis=1, keepdims=True)))[::-1]


def repeatability(first_xy, second_xy, transform, tolerance):
    carried = (transform @ np.vstack([first_xy.T, np.ones(len(first_xy))])).T
    pairs = mutual_matches(carried, second_xy)
    found = sum(np.hypot(*(carried[i] - second_xy[j])) <= tolerance for i, j in pairs)
    return found / max(min(len(first_xy), len(second_xy)), 1)
