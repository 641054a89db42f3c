"""A second solution: log-domain weights, gains by `solve`, and a comb counted by rounding."""

import numpy as np


def bayes_step(belief, transition, likelihood):
    predicted = sum(b * row for b, row in zip(belief, transition, strict=True))
    if not np.any((predicted > 0) & (likelihood > 0)):
        return predicted
    product = predicted * (likelihood / likelihood.max())
    return product / product.sum()


def constant_velocity(dims, dt, acceleration):
    F, G = np.eye(2 * dims), np.zeros((2 * dims, dims))
    for axis in range(dims):
        F[axis, dims + axis] = dt
        G[axis, axis] = dt**2 / 2
        G[dims + axis, axis] = dt
    return F, acceleration**2 * G @ G.T


def kalman_predict(x, P, F, Q):
    return F.dot(x), np.einsum("ij,jk,lk->il", F, P, F) + Q


def kalman_update(x, P, z, H, R):
    S = H @ P @ H.T + R
    K = np.linalg.solve(S, H @ P).T
    after = P - K @ S @ K.T
    return x + K @ (z - H @ x), (after + after.T) / 2


def innovation_distances(x, P, Z, H, R):
    root = np.linalg.cholesky(H @ P @ H.T + R)
    white = np.linalg.solve(root, (Z - H @ x).T)
    return (white**2).sum(axis=0)


def kalman_filter(x, P, Z, F, Q, H, R, gate=np.inf):
    means, covariances = np.zeros((len(Z), len(x))), np.zeros((len(Z), len(x), len(x)))
    for t, z in enumerate(Z):
        x, P = F @ x, F @ P @ F.T + Q
        news, precision = z - H @ x, np.linalg.inv(H @ P @ H.T + R)
        if np.isfinite(news).all() and news @ precision @ news <= gate:
            gain = P @ H.T @ precision
            x, P = x + gain @ news, P - gain @ H @ P
        means[t], covariances[t] = x, P
    return means, covariances


def propagate(particles, F, Q, rng):
    values, vectors = np.linalg.eigh(Q)
    root = vectors * np.sqrt(values.clip(0))
    return (F @ particles.T + root @ rng.standard_normal(particles.T.shape)).T


def reweight(weights, log_likelihoods):
    alive = (weights > 0) & (log_likelihoods > -np.inf)
    if not alive.any():
        return weights
    logs = np.log(weights[alive]) + log_likelihoods[alive]
    result = np.zeros(len(weights))
    result[alive] = np.exp(logs - np.logaddexp.reduce(logs))
    return result


def particle_summary(particles, weights):
    mean = np.average(particles, axis=0, weights=weights)
    away = particles - mean
    return mean, np.einsum("n,ni,nj->ij", weights, away, away), 1 / weights.dot(weights)


def systematic_resample(weights, rng):
    ends = np.cumsum(weights)
    teeth = np.floor(ends / ends[-1] * len(weights) + rng.uniform()).astype(int)
    return np.repeat(np.arange(len(weights)), np.diff(teeth, prepend=0))[::-1]


def particle_step(particles, weights, log_likelihood, F, Q, rng, threshold=0.5):
    count = len(weights)
    if 1 / np.sum(weights**2) < threshold * count:
        particles = particles[rng.permutation(systematic_resample(weights, rng))]
        weights = np.ones(count) / count
    moved = propagate(particles, F, Q, rng)
    return moved, reweight(weights, log_likelihood(moved))
