"""A second set of solutions, built differently from the references."""

import numpy as np
from scipy.special import logsumexp


def penalty(params, l2=0.0, l1=0.0):
    weights = {name: value * (value.ndim > 1) for name, value in sorted(params.items())}
    flat = np.concatenate([value.ravel() for value in weights.values()])
    grads = {name: l2 * w + l1 * (w > 0) - l1 * (w < 0) for name, w in weights.items()}
    return l2 * (flat @ flat) / 2 + l1 * np.linalg.norm(flat, 1), grads


def proximal_step(W, grad_W, learning_rate, l1):
    moved = W - learning_rate * grad_W
    return moved - np.clip(moved, -learning_rate * l1, learning_rate * l1)


def dropout_forward(x, p, training, rng):
    p = p if training else 0.0
    keep = rng.binomial(1, 1 - p, x.shape) == 1
    return np.where(keep, x * (1 / (1 - p)), 0), keep


def dropout_backward(grad_out, keep, p, training):
    grad_x = grad_out.copy()
    if training:
        grad_x[~keep] = 0
        grad_x /= 1 - p
    return grad_x


def dropout_ensemble(h, W, b, p):
    if len(W) == 0:
        logits = np.broadcast_to(b, (len(h), W.shape[1]))
        return np.exp(logits - logsumexp(logits, axis=1, keepdims=True))
    dropped, kept = (
        dropout_ensemble(h[:, 1:], W[1:], b + gain * np.outer(h[:, 0], W[0]), p)
        for gain in (0, 1 / (1 - p))
    )
    return p * dropped + (1 - p) * kept


def random_flip(images, p, rng):
    flip = rng.choice([False, True], len(images), p=[1 - p, p])
    return np.where(flip, np.flip(images, 2).T, images.T).T


def random_shift(images, max_shift, rng):
    for axis in (2, 1):
        shifts = rng.integers(-max_shift, max_shift, len(images), endpoint=True)
        source = np.arange(images.shape[axis]) - shifts[:, None]
        source = np.expand_dims(source, [k for k in range(1, images.ndim) if k != axis])
        inside = source.clip(0, images.shape[axis] - 1)
        images = np.take_along_axis(images, inside, axis) * (source == inside)
    return images


def mixup(X, y, partner, share, classes):
    mixed, targets = np.empty_like(X), np.zeros((len(X), classes))
    for n, (other, own) in enumerate(zip(partner, share, strict=True)):
        mixed[n] = X[other] + own * (X[n] - X[other])
        targets[n, y[n]] += own
        targets[n, y[other]] += 1 - own
    return mixed, targets
