"""Mistakes in the chapter on panoramas."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "transform_points",
        "not dividing by the third coordinate, which is 1 only for an affine transform.",
        {"w = mapped[2]": "w = np.ones(len(xy))"},
    ),
    Mistake(
        "transform_points",
        "multiplying rows of points by the matrix itself. For rows, it must be transposed.",
        {"    mapped = H": "    H = H.T\n    mapped = H"},
    ),
    Mistake(
        "transform_points",
        "taking a small third coordinate for 0. The matrix may have any scale.",
        {"w != 0": "np.abs(w) > 1e-12"},
    ),
    Mistake(
        "transform_points",
        "sending points with a negative third coordinate to infinity. A matrix and its negative"
        " are one transform.",
        {"w != 0": "w > 0"},
    ),
    Mistake(
        "transform_points",
        "dividing by 0, which gives infinities of either sign, or NaN.",
        {", where=w != 0": ""},
    ),
    Mistake(
        "fit_affine",
        "fitting the transform from the destination back to the source.",
        {"    design =": "    src_xy, dst_xy = dst_xy, src_xy\n    design ="},
    ),
    Mistake(
        "fit_affine",
        "transposing the linear part. The solution's columns become the rows of the transform.",
        {"solution.T": "np.column_stack([solution[:2], solution[2]])"},
    ),
    Mistake(
        "fit_affine",
        "leaving out the translation, which needs a column of ones.",
        {"np.ones(": "np.zeros("},
    ),
    Mistake(
        "fit_affine",
        "using only the first three pairs. With noise, every pair should count.",
        {"(design, dst_xy)": "(design[:3], dst_xy[:3])"},
    ),
    Mistake(
        "normalize_points",
        "making the root-mean-square distance √2, rather than the mean distance.",
        {"np.linalg.norm(xy - centre, axis=1).mean()": "np.sqrt(xy.var(axis=0).sum())"},
    ),
    Mistake(
        "normalize_points",
        "not scaling the translation. The points are moved first, so the move is scaled too.",
        {"-scale * centre": "-centre"},
    ),
    Mistake(
        "normalize_points",
        "measuring the distances from the origin, before the points are centred.",
        {"norm(xy - centre,": "norm(xy,"},
    ),
    Mistake(
        "normalize_points",
        "making the mean distance 1, rather than √2.",
        {"np.sqrt(2)": "1"},
    ),
    Mistake(
        "normalize_points",
        "dividing by a mean distance of 0 when all the points are equal.",
        {" if spread >= 1e-9 else 1.0": ""},
    ),
    Mistake(
        "fit_homography",
        "not normalising the points. With noise, the equations are then weighted very unevenly.",
        {
            "normalize_points(src_xy)": "src_xy, np.eye(3)",
            "normalize_points(dst_xy)": "dst_xy, np.eye(3)",
        },
    ),
    Mistake(
        "fit_homography",
        "returning the homography between the normalised points.",
        {"np.linalg.inv(T_dst) @ ": "", " @ T_src": ""},
    ),
    Mistake(
        "fit_homography",
        "undoing the normalisation in the wrong order. The rightmost matrix acts first, on the "
        "source.",
        {"inv(T_dst)": "inv(T_src)", "@ T_src": "@ T_dst"},
    ),
    Mistake(
        "fit_homography",
        "taking a column of the SVD's last factor. Its rows are the singular vectors.",
        {"Vt[-1]": "Vt[:, -1]", "len(p) == 4": "True"},
    ),
    Mistake(
        "fit_homography",
        "using the reduced SVD for four pairs, which gives only eight of the nine singular "
        "vectors.",
        {"len(p) == 4": "False"},
    ),
    Mistake(
        "fit_homography",
        "fitting the homography from the destination back to the source.",
        {"    src, T_src =": "    src_xy, dst_xy = dst_xy, src_xy\n    src, T_src ="},
    ),
    Mistake(
        "ransac_iterations",
        "rounding down, which falls just short of the confidence.",
        {"math.ceil": "math.floor"},
    ),
    Mistake(
        "ransac_iterations",
        "adding 1 in place of rounding up, which is too many when the quotient is a whole number.",
        {"math.ceil(min(needed, cap))": "min(int(needed) + 1, cap)"},
    ),
    Mistake(
        "ransac_iterations",
        "taking the chance of one inlier for the chance of a whole clean sample.",
        {"**sample_size": ""},
    ),
    Mistake(
        "ransac_iterations",
        "using the fraction of outliers where that of inliers belongs.",
        {"inlier_fraction**": "(1 - inlier_fraction) **"},
    ),
    Mistake(
        "ransac_iterations",
        "ignoring the cap.",
        {"min(needed, cap)": "min(needed, 2**62)"},
    ),
    Mistake(
        "ransac_iterations",
        "subtracting a tiny probability from 1, which rounds to 1 and has a logarithm of 0.",
        {"math.log1p(-clean)": "math.log(1 - clean)"},
    ),
    Mistake(
        "ransac",
        "sampling with replacement. A repeated pair leaves too few to determine a model.",
        {"replace=False": "replace=True"},
    ),
    Mistake(
        "ransac",
        "returning the best sample's model, without refitting it to all its inliers.",
        {
            "inliers = agree": "inliers, model = agree, tried",
            "range(20)": "range(0)",
            "error(fit(": "error(tried := fit(",
        },
    ),
    Mistake(
        "ransac",
        "ending the refits before the inliers have settled. New inliers give a new model again.",
        {"range(20)": "range(1)"},
    ),
    Mistake(
        "ransac",
        "refitting when too few inliers are left to determine a model.",
        {" or inliers.sum() < sample_size": ""},
    ),
    Mistake(
        "ransac",
        "comparing squared errors with a threshold that is not squared.",
        {
            "dst[sample]), src, dst) <": "dst[sample]), src, dst) ** 2 <",
            "error(model, src, dst) <": "error(model, src, dst) ** 2 <",
        },
    ),
    Mistake(
        "ransac",
        "not lowering the number of samples to what the best model so far calls for.",
        {"done < needed": "done < max_iterations"},
    ),
    Mistake(
        "ransac",
        "counting an error that equals the threshold as an inlier.",
        {
            "dst[sample]), src, dst) <": "dst[sample]), src, dst) <=",
            "error(model, src, dst) <": "error(model, src, dst) <=",
        },
    ),
    Mistake(
        "ransac",
        "drawing from a generator of your own, rather than from the one that is given.",
        {"rng.choice": "np.random.default_rng().choice"},
    ),
    Mistake(
        "chain_homographies",
        "multiplying in the wrong order. The step that acts first stands on the right.",
        {
            "chained[i + 1] @ steps[i]": "steps[i] @ chained[i + 1]",
            "chained[i] @ np.linalg.inv(steps[i])": "np.linalg.inv(steps[i]) @ chained[i]",
        },
    ),
    Mistake(
        "chain_homographies",
        "not inverting the steps for images after the reference, which must travel backwards.",
        {"np.linalg.inv(steps[i])": "steps[i]"},
    ),
    Mistake(
        "chain_homographies",
        "mapping the reference to each image, rather than each image to the reference.",
        {"return chained": "return np.linalg.inv(chained)"},
    ),
    Mistake(
        "chain_homographies",
        "taking one step only. An image that is farther away needs every step between.",
        {"chained[i + 1] @ ": "", "chained[i] @ ": ""},
    ),
    Mistake(
        "find_canvas",
        "giving the shape as (width, height).",
        {"width, height =": "height, width ="},
    ),
    Mistake(
        "find_canvas",
        "reading an image's shape as (width, height).",
        {"(h, w), H": "(w, h), H"},
    ),
    Mistake(
        "find_canvas",
        "a canvas that is one pixel short. Both the first and the last pixel are included.",
        {"high - low + 1": "high - low"},
    ),
    Mistake(
        "find_canvas",
        "shifting by the top left corner's position, rather than by its negative.",
        {"-= low": "+= low"},
    ),
    Mistake(
        "find_canvas",
        "refusing a homography whose third coordinates are all negative. Its sign is free.",
        {" or (third < 0).all()": ""},
    ),
    Mistake(
        "find_canvas",
        "missing that an image's corners lie on both sides of infinity.",
        {"(third > 0).all() or (third < 0).all()": "(third != 0).all()"},
    ),
    Mistake(
        "warp",
        "using the homography itself to find the sources. From the canvas, the way back is its "
        "inverse.",
        {"np.linalg.inv(H)": "H"},
    ),
    Mistake(
        "warp",
        "transforming (row, col). The homography acts on (x, y).",
        {"[::-1]": ""},
    ),
    Mistake(
        "warp",
        "taking the nearest pixel, rather than interpolating.",
        {"x[covered], y[covered]": "np.rint(x[covered]), np.rint(y[covered])"},
    ),
    Mistake(
        "warp",
        "letting sources run up to the width and height. The last pixel is 1 short of each.",
        {"x <= w - 1": "x < w", "y <= h - 1": "y < h"},
    ),
    Mistake(
        "warp",
        "leaving out sources that lie exactly on the last row or column.",
        {"x <= w - 1": "x < w - 1", "y <= h - 1": "y < h - 1"},
    ),
    Mistake(
        "warp",
        "taking black pixels for pixels that are not covered.",
        {"covered.reshape(shape)": "warped.reshape(*shape, -1).any(axis=2)"},
    ),
    Mistake(
        "feather",
        "giving equal weights to all layers that cover a pixel, which leaves a step at each edge.",
        {"distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]": "1.0 * mask"},
    ),
    Mistake(
        "feather",
        "not counting the pixels beyond the canvas as uncovered.",
        {"np.pad(mask, 1))[1:-1, 1:-1]": "mask)"},
    ),
    Mistake(
        "feather",
        "not dividing by the sum of the weights.",
        {" / np.where(weight_sum > 0, weight_sum, 1)": ""},
    ),
    Mistake(
        "feather",
        "dividing by 0 where no layer covers.",
        {"np.where(weight_sum > 0, weight_sum, 1)": "weight_sum"},
    ),
    Mistake(
        "feather",
        "measuring the distance to the layer from outside, rather than to its edge from inside.",
        {"np.pad(mask, 1)": "~np.pad(mask, 1)"},
    ),
]
