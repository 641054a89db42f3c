import numpy as np

from .filtering import bilinear_sample, gaussian_blur
from .knn import pairwise_distances


def scale_space(image, sigma=1.6, intervals=3, blur=0.5, min_size=16):
    if min(image.shape) < min_size:
        return [], []
    octave = np.empty((intervals + 3, *image.shape))
    for s in range(len(octave)):
        total = sigma * 2 ** (s / intervals)
        image = octave[s] = gaussian_blur(image, ((total - blur) * (total + blur)) ** 0.5)
        blur = total
    # Halving leaves a blur of exactly sigma, so the next octave starts with a blur by 0.
    gaussians, dogs = scale_space(octave[-3, ::2, ::2], sigma, intervals, sigma, min_size)
    return [octave, *gaussians], [np.diff(octave, axis=0), *dogs]


def find_extrema(dog, threshold):
    blocks = np.lib.stride_tricks.sliding_window_view(dog, (3, 3, 3))
    where = np.argwhere(np.abs(dog[1:-1, 1:-1, 1:-1]) > threshold)
    near = blocks[tuple(where.T)].reshape(-1, 27)
    centre, others = near[:, 13], np.delete(near, 13, axis=1)
    keep = (centre > others.max(axis=1)) | (centre < others.min(axis=1))
    return (where[keep] + 1)[::-1]


def derivatives(dog, index):
    blocks = np.lib.stride_tricks.sliding_window_view(dog, (3, 3, 3))[tuple(index.T - 1)]
    taps = np.array([[0, 1, 0], [-0.5, 0, 0.5], [1, -2, 1]])
    table = np.einsum("kabc,ia,jb,lc->kijl", blocks, taps, taps, taps)
    unit = np.eye(3, dtype=int)
    orders = unit[:, None] + unit
    return table[:, *unit], table[:, orders[..., 0], orders[..., 1], orders[..., 2]]


def refine_extrema(dog, index, max_fits=5):
    found = {}
    for p in index[::-1]:
        for _ in range(max_fits):
            (g,), (H,) = derivatives(dog, p[None])
            if abs(np.linalg.det(H)) <= 1e-18:
                break
            offset = -np.linalg.inv(H) @ g
            if np.abs(offset).max() <= 0.6:
                found[tuple(p)] = p + offset, dog[tuple(p)] + g @ offset / 2, H
                break
            p = p + np.round(offset)
            if (p < 1).any() or (p > np.array(dog.shape) - 2).any():
                break
            p = p.astype(int)
    shapes = [(-1, 3), (-1,), (-1, 3, 3)]
    return tuple(np.reshape([r[i] for r in found.values()], s) for i, s in enumerate(shapes))


def is_stable(values, hessians, contrast, edge_ratio=10):
    a, b, c = hessians[:, 1, 1], hessians[:, 1, 2], hessians[:, 2, 2]
    mean, radius = np.abs(a + c) / 2, np.hypot((a - c) / 2, b)
    return (np.abs(values) >= contrast) & (mean + radius < edge_ratio * (mean - radius))


def patch_gradients(image, keypoints, size, spacing):
    x, y, sigma, angle = keypoints.T[:, :, None, None]
    t = np.arange(size + 2) - (size + 1) / 2
    z = x + 1j * y + spacing * sigma * np.exp(1j * angle) * (t + 1j * t[:, None])
    patches = bilinear_sample(image, z.real, z.imag)
    dv, du = np.gradient(patches, axis=(1, 2))
    g = (du + 1j * dv)[:, 1:-1, 1:-1]
    return np.abs(g), np.where(np.angle(g) < 0, np.angle(g) + 2 * np.pi, np.angle(g))


def gaussian_window(size, spread):
    offsets = np.arange(size) - (size - 1) / 2
    return np.exp(-(offsets**2 + offsets[:, None] ** 2) / (2 * spread**2))


def orientation_histograms(magnitudes, angles, spread, bins=36):
    centres = 2 * np.pi * np.arange(bins) / bins
    nearest = np.eye(bins)[np.cos(angles[..., None] - centres).argmax(axis=-1)]
    window = gaussian_window(magnitudes.shape[1], spread)
    counts = np.einsum("kij,ij,kijb->kb", magnitudes, window, nearest)
    step = (np.eye(bins) + np.roll(np.eye(bins), 1, axis=0)) / 2
    return counts @ step @ step.T @ step @ step.T


def dominant_orientations(histograms, peak_ratio=0.8):
    owners, angles = [], []
    for k, row in enumerate(histograms.tolist()):
        floor = peak_ratio * max(row)
        for i in reversed(range(len(row))):
            a, b, c = row[i - 1], row[i], row[(i + 1) % len(row)]
            if b > a and b >= c and b >= floor:
                owners.insert(0, k)
                angles.insert(0, (i + (a - c) / (2 * (a - 2 * b + c))) / len(row) % 1)
    return np.array(owners, dtype=int), 2 * np.pi * np.array(angles)


def cell_histograms(magnitudes, angles, cells=4, bins=8):
    count, size, _ = magnitudes.shape
    patch, row, col = np.indices(magnitudes.shape)
    places = np.array([(row + 0.5) * cells / size + 0.5, (col + 0.5) * cells / size + 0.5])
    below, beyond = np.divmod([*places, angles * bins / (2 * np.pi)], 1)
    votes = magnitudes * gaussian_window(size, size / 2)
    framed = np.zeros((count, cells + 2, cells + 2, bins))
    for corner in np.ndindex(2, 2, 2):
        up = np.reshape(corner, (3, 1, 1, 1))
        i, j, b = below.astype(int) + up
        shares = np.where(up, beyond, 1 - beyond).prod(axis=0)
        np.add.at(framed, (patch, i, j, b % bins), votes * shares)
    return framed[:, 1:-1, 1:-1].reshape(count, cells * cells * bins)


def normalize_descriptors(raw, cap=0.2):
    capped = np.minimum(raw, cap * np.linalg.norm(raw, axis=1, keepdims=True))
    length = np.linalg.norm(capped, axis=1, keepdims=True)
    return capped / np.where(length > 0, length, 1)


def match_descriptors(first, second, ratio=0.8):
    if len(second) < 2 or len(first) == 0:
        return np.empty((0, 2), dtype=int)
    distances = pairwise_distances(first, second)
    runner_up = np.partition(distances, 1, axis=1)[:, 1:2]
    return np.argwhere(distances < ratio * runner_up)[::-1]
