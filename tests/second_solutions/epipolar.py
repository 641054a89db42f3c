import numpy as np
import scipy

from .cameras import cross_matrix, homogeneous, projection_matrix, rotation_from_vector
from .panorama import normalize_points, ransac
from .sift import detect_and_describe, match_descriptors


def find_matches(first, second, upsample=False):
    keypoints1, descriptors1 = detect_and_describe(first, upsample=upsample)
    keypoints2, descriptors2 = detect_and_describe(second, upsample=upsample)
    i, j = match_descriptors(descriptors1, descriptors2).T
    pairs = np.unique(np.hstack([keypoints1[i, :2], keypoints2[j, :2]]), axis=0)
    return pairs[:, :2], pairs[:, 2:]


def fundamental_from_pose(K1, K2, R, t):
    return -cross_matrix(K2 @ t) @ K2 @ R @ np.linalg.inv(K1)


def epipolar_lines(F, xy1):
    lines = xy1 @ F[:, :2].T + F[:, 2]
    length = np.hypot(lines[:, :1], lines[:, 1:2])
    return np.divide(-lines, length, out=np.full(lines.shape, np.nan), where=length > 0)


def epipoles(F):
    def null(M):
        crosses = np.cross(M, np.roll(M, 1, axis=0))
        best = max(crosses, key=np.linalg.norm)
        return best / np.linalg.norm(best)

    return null(F), null(F.T)


def eight_point(xy1, xy2):
    if len(xy1) < 8:
        raise ValueError("too few matches")
    (a, T1), (b, T2) = normalize_points(xy1), normalize_points(xy2)
    A = np.einsum("ni,nj->nij", homogeneous(b), homogeneous(a)).reshape(-1, 9)
    F = np.linalg.eigh(A.T @ A)[1][:, 0].reshape(3, 3)
    e = np.linalg.svd(F)[2][2]
    F = F - np.outer(F @ e, e)
    return T2.T @ F @ T1


def sampson_distance(F, xy1, xy2):
    p1, p2 = homogeneous(xy1), homogeneous(xy2)
    length = np.linalg.norm(np.c_[p1 @ F[:2].T, p2 @ F[:, :2]], axis=1)
    residual = np.abs(np.einsum("ni,ij,nj->n", p2, F, p1))
    return np.divide(residual, length, out=np.full(len(p1), np.nan), where=length > 0)


def find_fundamental(xy1, xy2, rng, threshold=1.0):
    return ransac(xy1, xy2, eight_point, sampson_distance, 8, threshold, rng)


def essential_from_fundamental(F, K1, K2):
    U, _, Vt = np.linalg.svd(K1.T @ F.T @ K2)
    return -(U[:, :2] @ Vt[:2]).T


def pose_candidates(E):
    E = E * np.sqrt(2) / np.linalg.norm(E)
    t = epipoles(E)[1]
    cofactors = np.cross(E[[1, 2, 0]], E[[2, 0, 1]])  # Horn's formula
    first, second = cofactors - cross_matrix(t) @ E, cofactors + cross_matrix(t) @ E
    return np.array([second, first, first, second]), np.array([-t, t, -t, t])


def triangulate(P1, P2, xy1, xy2):
    def equations(P, xy):
        """Two rows of p × P X = 0."""
        return np.cross(homogeneous(xy)[:, :, None], P[None], axis=1)[:, :2]

    A = np.hstack([equations(P2, xy2), equations(P1, xy1)])
    X = np.linalg.svd(A.transpose(0, 2, 1))[0][:, :, 3]
    parallel = np.abs(X[:, 3]) < 1e-10
    X[parallel] = np.inf, np.inf, np.inf, 1
    return X[:, :3] / X[:, 3:]


def recover_pose(E, K1, K2, xy1, xy2):
    rotations, translations = pose_candidates(E)
    masks = np.zeros((4, len(xy1)), bool)
    for mask, R, t in zip(masks, rotations, translations, strict=True):
        cameras = K1 @ np.eye(3, 4), projection_matrix(K2, R, t)
        for n, X in enumerate(triangulate(*cameras, xy1, xy2)):
            mask[n] = np.isfinite(X).all() and all(P[2] @ [*X, 1] > 0 for P in cameras)
    best = np.argsort(masks.sum(axis=1))[-1]
    return rotations[best], translations[best], masks[best]


def refine_pose(K1, K2, R, t, xy1, xy2):
    def unpack(p):
        return R @ rotation_from_vector(p[:3]), p[3:] / np.linalg.norm(p[3:])

    def residuals(p):
        F = fundamental_from_pose(K1, K2, *unpack(p))
        return np.r_[sampson_distance(F, xy1, xy2), p[3:] @ p[3:] - 1]

    return unpack(scipy.optimize.least_squares(residuals, np.r_[0, 0, 0, t]).x)


def rectify(K1, K2, R, t, K):
    c = -R.T @ t
    if not c.any() or np.hypot(c[0], c[1]) < 1e-9 * np.linalg.norm(c):
        raise ValueError("no sideways baseline")
    x = c / np.linalg.norm(c)
    y = np.array([-c[1], c[0], 0]) / np.hypot(c[0], c[1])
    Q = np.array([x, y, np.cross(x, y)])
    return 2 * K @ Q @ np.linalg.inv(K1), -K @ Q @ np.linalg.inv(K2 @ R)
