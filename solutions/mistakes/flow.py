"""Mistakes in the chapter on optical flow."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "warp",
        "looking against the arrows. A pixel's content has gone to the tip of its arrow.",
        {"x + flow": "x - flow", "y + flow": "y - flow"},
    ),
    Mistake(
        "warp",
        "swapping u and v. The first component moves along x, from column to column.",
        {"x + flow[..., 0], y + flow[..., 1]": "x + flow[..., 1], y + flow[..., 0]"},
    ),
    Mistake(
        "warp",
        "sampling at the flow itself. It is a displacement from the pixel's own position.",
        {"x + flow": "flow", "y + flow": "flow"},
    ),
    Mistake(
        "warp",
        "taking the row numbers for x.",
        {"y, x = np": "x, y = np"},
    ),
    Mistake(
        "endpoint_error",
        "averaging squared distances.",
        {"np.linalg.norm(misses, axis=-1)": "np.sum(misses**2, axis=-1)"},
    ),
    Mistake(
        "endpoint_error",
        "taking the root after the mean. Each arrow's distance is found first.",
        {"np.linalg.norm(misses, axis=-1).mean()": ("np.sqrt(np.sum(misses**2, axis=-1).mean())")},
    ),
    Mistake(
        "endpoint_error",
        "averaging the errors of u and v separately, which is not a distance.",
        {"np.linalg.norm(misses, axis=-1)": "np.abs(misses)"},
    ),
    Mistake(
        "endpoint_error",
        "counting unknown arrows as errors of 0. They are left out of the count too.",
        {".mean())": ".sum() / known.size)"},
    ),
    Mistake(
        "endpoint_error",
        "keeping an arrow whose truth is unknown in just one component.",
        {"np.isfinite(truth).all(axis=-1)": "np.isfinite(truth[..., 0])"},
    ),
    Mistake(
        "flow_derivatives",
        "reversing time. The change is the later frame minus the earlier.",
        {"second - first": "first - second"},
    ),
    Mistake(
        "flow_derivatives",
        "taking the gradients of the first frame alone.",
        {"(first + second) / 2": "first"},
    ),
    Mistake(
        "flow_derivatives",
        "adding the frames without halving.",
        {"(first + second) / 2": "first + second"},
    ),
    Mistake(
        "flow_derivatives",
        "adding and subtracting bytes, which wrap around.",
        {"np.asarray(first, dtype=float)": "first"},
    ),
    Mistake(
        "flow_derivatives",
        "swapping the derivatives along x and y.",
        {"return Ix, Iy,": "return Iy, Ix,"},
    ),
    Mistake(
        "horn_schunck",
        "not squaring alpha.",
        {"alpha**2": "alpha"},
    ),
    Mistake(
        "horn_schunck",
        "testing the constraint on the pixel's own old flow. It is tested on the neighbours' mean.",
        {"Ix * mean[0] + Iy * mean[1]": "Ix * uv[0] + Iy * uv[1]"},
    ),
    Mistake(
        "horn_schunck",
        "adding the correction, which moves away from the constraint.",
        {"mean - gain": "mean + gain"},
    ),
    Mistake(
        "horn_schunck",
        "padding the flow with zeros, which drags the border towards no motion.",
        {'"edge"': '"constant"'},
    ),
    Mistake(
        "horn_schunck",
        "returning (v, u).",
        {"[uv[0], uv[1]]": "[uv[1], uv[0]]"},
    ),
    Mistake(
        "horn_schunck",
        "summing the four neighbours, without dividing.",
        {"mean /= 4": "pass"},
    ),
    Mistake(
        "lucas_kanade",
        "losing the minus sign on the right-hand side, so that the flow points backwards.",
        {"-xt, -yt": "xt, yt"},
    ),
    Mistake(
        "lucas_kanade",
        "swapping u and v.",
        {"products = Ix": "Ix, Iy = Iy, Ix\n    products = Ix"},
    ),
    Mistake(
        "lucas_kanade",
        "leaving the damping off the diagonal, so that flat windows and straight edges are "
        "singular.",
        {"xx + damping, yy + damping": "xx, yy"},
    ),
    Mistake(
        "lucas_kanade",
        "ignoring the guess, so that the damping pulls towards no motion.",
        {"guess is not None": "False"},
    ),
    Mistake(
        "lucas_kanade",
        "solving for u and v separately, as if the off-diagonal entries were 0.",
        {"p, q = -xt": "xy = 0\n    p, q = -xt"},
    ),
    Mistake(
        "lucas_kanade",
        "keeping the sign of the off-diagonal entries in the inverse.",
        {"p - xy * q": "p + xy * q", "q - xy * p": "q + xy * p"},
    ),
    Mistake(
        "iterative_lucas_kanade",
        "comparing with the second frame as it is, without warping it.",
        {"warp(second, flow)": "second"},
    ),
    Mistake(
        "iterative_lucas_kanade",
        "warping the frame that was already warped. The flow is the whole motion, so it applies "
        "to the original.",
        {
            "Ix, Iy, It = flow_derivatives(first, warp(second, flow))": (
                "second = warp(second, flow)\n        Ix, Iy, It = flow_derivatives(first, second)"
            )
        },
    ),
    Mistake(
        "iterative_lucas_kanade",
        "solving for a correction and adding it. Each neighbour was warped by its own flow, so "
        "the constraints must be on the whole motion.",
        {
            "It - Ix * flow[..., 0] - Iy * flow[..., 1]": "It",
            "lucas_kanade(Ix, Iy, It, sigma, damping, flow)": (
                "flow + lucas_kanade(Ix, Iy, It, sigma, damping)"
            ),
        },
    ),
    Mistake(
        "iterative_lucas_kanade",
        "adding the result to the flow, although it is already the whole motion.",
        {"flow = lucas": "flow = flow + lucas"},
    ),
    Mistake(
        "iterative_lucas_kanade",
        "giving no guess, so that flat windows forget their flow.",
        {"damping, flow)": "damping)"},
    ),
    Mistake(
        "iterative_lucas_kanade",
        "always using the default damping.",
        {"sigma, damping,": "sigma, 1e-5,"},
    ),
    Mistake(
        "pyramidal_lucas_kanade",
        "not doubling the flow between levels. The finer level's pixels are half as large.",
        {"2 * upsample": "upsample"},
    ),
    Mistake(
        "pyramidal_lucas_kanade",
        "doubling once more after the finest level.",
        {"return flow": "return 2 * flow"},
    ),
    Mistake(
        "pyramidal_lucas_kanade",
        "starting every level from no motion, which throws away what the coarser ones found.",
        {"2 * upsample": "0 * upsample"},
    ),
    Mistake(
        "pyramidal_lucas_kanade",
        "shrinking the window with the level. It keeps its size in pixels, and so sees more.",
        {"flow, sigma, steps": "flow, sigma / 2**level, steps"},
    ),
    Mistake(
        "pyramidal_lucas_kanade",
        "always using the default damping.",
        {"steps, damping)": "steps)"},
    ),
    Mistake(
        "align_windows",
        "moving against the correction. Check the sign of It, and the minus in the equations.",
        {"shifts - np": "shifts + np"},
    ),
    Mistake(
        "align_windows",
        "replacing the shift by the correction. Corrections add up.",
        {"shifts - np": "-np"},
    ),
    Mistake(
        "align_windows",
        "reading the second frame without the shift, so that every step makes the same correction.",
        {"x + shifts[:, :1], y + shifts[:, 1:]": "x, y"},
    ),
    Mistake(
        "align_windows",
        "using the window's sums, where the 1e-6 is meant for its means.",
        {"1e-6 *": "1e-6 / len(dx) *"},
    ),
    Mistake(
        "align_windows",
        "leaving out the 1e-6, so that a flat window is singular.",
        {" + 1e-6 * np.eye(2)": ""},
    ),
    Mistake(
        "align_windows",
        "taking the gradients of the second frame.",
        {"gradients(first)": "gradients(second)"},
    ),
    Mistake(
        "track_points",
        "not doubling the shifts between levels.",
        {"2 * shifts": "shifts"},
    ),
    Mistake(
        "track_points",
        "using the full-size positions on every level.",
        {"points_xy / 2**level": "points_xy"},
    ),
    Mistake(
        "track_points",
        "returning the shifts, and not the new positions.",
        {"points_xy + shifts": "shifts"},
    ),
    Mistake(
        "track_points",
        "starting every level from no motion.",
        {"2 * shifts": "0 * shifts"},
    ),
    Mistake(
        "track_points",
        "moving points that have left the frame back onto its border.",
        {"points_xy + shifts": "np.clip(points_xy + shifts, 0, np.array(first.shape[::-1]) - 1)"},
    ),
    Mistake(
        "dominant_motion",
        "never changing the weights, which is plain least squares.",
        {"1 / (1 + squares / scale**2)": "np.ones(len(X))"},
    ),
    Mistake(
        "dominant_motion",
        "multiplying the rows by the weights, which squares them in the sum. The rows take their "
        "roots.",
        {"X.T * weights": "X.T * weights**2"},
    ),
    Mistake(
        "dominant_motion",
        "not squaring the scale.",
        {"scale**2": "scale"},
    ),
    Mistake(
        "dominant_motion",
        "multiplying each round's weights into the last. They are computed afresh.",
        {"weights = 1 / (": "weights = weights / ("},
    ),
    Mistake(
        "dominant_motion",
        "making one fit too many. The first, with equal weights, counts as a round.",
        {"range(rounds)": "range(rounds + 1)"},
    ),
    Mistake(
        "dominant_motion",
        "returning one of the many motions that fit points on a line, in place of refusing.",
        {
            "np.linalg.matrix_rank(X) < 3": "False",
            "np.linalg.solve(weighted @ X, weighted @ shifts)": (
                "np.linalg.lstsq(weighted @ X, weighted @ shifts)[0]"
            ),
        },
    ),
    Mistake(
        "dominant_motion",
        "leaving it to the solver to notice points on a line. Rounding often hides them from it.",
        {"np.linalg.matrix_rank(X) < 3": "len(X) < 3"},
    ),
    Mistake(
        "stabilise",
        "moving the frames the wrong way, which doubles the shake. A warp pulls from the arrow's "
        "tip.",
        {"shake[t]": "-shake[t]"},
    ),
    Mistake(
        "stabilise",
        "smoothing the shifts without adding them up into a path.",
        {
            "np.cumsum(np.vstack([np.zeros(2), shifts]), axis=0)": (
                "np.vstack([np.zeros(2), shifts])"
            )
        },
    ),
    Mistake(
        "stabilise",
        "removing the whole path, and with it the motion that was meant.",
        {"path - gaussian_blur(path[None], sigma)[0]": "path"},
    ),
    Mistake(
        "stabilise",
        "blurring the path as an image with two columns, which mixes its x and y.",
        {"gaussian_blur(path[None], sigma)[0]": "gaussian_blur(path, sigma)"},
    ),
    Mistake(
        "stabilise",
        "giving each frame the shift that comes after it. Frame 0 has not moved yet.",
        {"[np.zeros(2), shifts]": "[shifts, np.zeros(2)]"},
    ),
]
