"""Filters by sliding windows, edges by flood fill, and pyramids by recursion."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def correlate2d(image, kernel, border="zero"):
    mode = {"zero": "constant", "edge": "edge", "mirror": "reflect"}[border]
    r, s = kernel.shape[0] // 2, kernel.shape[1] // 2
    padded = np.pad(image.astype(float), ((r, r), (s, s)), mode=mode)
    return np.einsum("yxij,ij->yx", sliding_window_view(padded, kernel.shape), kernel)


def convolve2d(image, kernel):
    (H, W), (h, w) = image.shape, kernel.shape
    size = (H + h - 1, W + w - 1)
    full = np.fft.irfft2(np.fft.rfft2(image, size) * np.fft.rfft2(kernel, size), size)
    return full[h // 2 : h // 2 + H, w // 2 : w // 2 + W]


def gaussian_kernel(sigma):
    if sigma == 0:
        return np.array([1.0])
    r = math.ceil(4 * sigma)
    values = [math.exp(-0.5 * (j / sigma) ** 2) for j in range(-r, r + 1)]
    return np.array(values) / sum(values)


def gaussian_blur(image, sigma):
    if image.ndim == 3:
        return np.dstack([gaussian_blur(image[..., c], sigma) for c in range(image.shape[2])])
    g = gaussian_kernel(sigma)
    return correlate2d(correlate2d(image, g[None], "edge"), g[:, None], "edge")


def gradients(image):
    dy, dx = np.gradient(np.pad(image.astype(float), 1, mode="edge"))
    gx = (dx[:-2] + 2 * dx[1:-1] + dx[2:])[:, 1:-1] / 4
    gy = (dy[:, :-2] + 2 * dy[:, 1:-1] + dy[:, 2:])[1:-1] / 4
    return gx, gy


def bilinear_sample(image, x, y):
    if image.ndim == 3:
        return np.stack([bilinear_sample(plane, x, y) for plane in image.transpose(2, 0, 1)], -1)
    image = image.astype(float)
    x, y = np.clip(x, 0, image.shape[1] - 1), np.clip(y, 0, image.shape[0] - 1)
    x0, x1 = np.floor(x).astype(int), np.ceil(x).astype(int)
    y0, y1 = np.floor(y).astype(int), np.ceil(y).astype(int)
    left = image[y0, x0] + (y - y0) * (image[y1, x0] - image[y0, x0])
    right = image[y0, x1] + (y - y0) * (image[y1, x1] - image[y0, x1])
    return left + (x - x0) * (right - left)


def thin_edges(gx, gy):
    m = np.sqrt(gx**2 + gy**2)
    y, x = np.nonzero(m[1:-1, 1:-1] > 0)
    y, x = y + 1, x + 1
    angle = np.arctan2(gy[y, x], gx[y, x])
    dx, dy = np.cos(angle), np.sin(angle)
    ahead, behind = bilinear_sample(m, x + dx, y + dy), bilinear_sample(m, x - dx, y - dy)
    result = np.zeros(m.shape)
    result[y, x] = m[y, x] * (m[y, x] >= np.maximum(ahead, behind))
    return result


def hysteresis(strength, low, high):
    kept = strength >= high
    todo = list(zip(*np.nonzero(kept), strict=True))
    while todo:
        y, x = todo.pop()
        for i in range(max(y - 1, 0), min(y + 2, kept.shape[0])):
            for j in range(max(x - 1, 0), min(x + 2, kept.shape[1])):
                if strength[i, j] >= low and not kept[i, j]:
                    kept[i, j] = True
                    todo.append((i, j))
    return kept


def canny(image, sigma, low, high):
    return hysteresis(thin_edges(*gradients(gaussian_blur(image, sigma))), low, high)


def gaussian_pyramid(image, levels, sigma=1.0):
    if levels == 1:
        return [image]
    return [image, *gaussian_pyramid(gaussian_blur(image, sigma)[::2, ::2], levels - 1, sigma)]


def upsample(image, shape):
    y, x = np.indices(shape[:2])
    return bilinear_sample(image, x / 2, y / 2)


def laplacian_pyramid(image, levels):
    if levels == 1:
        return [image.copy()]
    half = gaussian_blur(image, 1.0)[::2, ::2]
    return [image - upsample(half, image.shape), *laplacian_pyramid(half, levels - 1)]


def pyramid_blend(a, b, mask, levels):
    # Everything is linear, so b plus the masked bands of a - b is the same picture.
    weights = gaussian_pyramid(mask if a.ndim == 2 else mask[..., None], levels)
    bands = laplacian_pyramid(a - b, levels)
    total = weights.pop() * bands.pop()
    while bands:
        total = upsample(total, bands[-1].shape) + weights.pop() * bands.pop()
    return b + total


def resize(image, shape):
    steps = np.divide(image.shape[:2], shape)
    image = gaussian_blur(image, max(steps.max() - 1, 0) / 2)
    for old, new in zip(image.shape[:2], shape, strict=True):
        centres = np.linspace(-0.5, old - 0.5, 2 * new + 1)[1::2].clip(0, old - 1)
        tents = np.maximum(1 - np.abs(centres[:, None] - np.arange(old)), 0)
        image = np.tensordot(tents, image, 1).swapaxes(0, 1)
    return image
