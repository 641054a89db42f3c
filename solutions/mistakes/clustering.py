"""Mistakes in the chapter on clustering."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "assign",
        "summing plain distances. The inertia sums their squares, which is what a mean minimises.",
        {"errors**2": "np.linalg.norm(errors, axis=1)"},
    ),
    Mistake(
        "assign",
        "averaging the squared distances. The inertia is their sum.",
        {"np.sum(errors**2)": "np.sum(errors**2) / len(X)"},
    ),
    Mistake(
        "assign",
        "counting the distances to every centre. Each sample pays only for the one to its own.",
        {"errors**2": "pairwise_distances(X, centres) ** 2"},
    ),
    Mistake(
        "assign",
        "giving a tie to the last of the nearest centres. It goes to the first.",
        {"scores.argmin(axis=1)": "len(centres) - 1 - scores[:, ::-1].argmin(axis=1)"},
    ),
    Mistake(
        "assign",
        "squaring the sum of the distances. Square each one before adding them up.",
        {"np.sum(errors**2)": "np.linalg.norm(errors, axis=1).sum() ** 2"},
    ),
    Mistake(
        "update_centres",
        "taking the mean of an empty cluster, which is 0 / 0.",
        {"np.where(counts > 0, sums / np.maximum(counts, 1), centres)": "sums / counts"},
    ),
    Mistake(
        "update_centres",
        "sending an empty cluster's centre to the origin. It stays where it was.",
        {"1), centres)": "1), 0)"},
    ),
    Mistake(
        "update_centres",
        "dropping the empty clusters, which renumbers the others. There are always K centres.",
        {"1), centres)": "1), centres)[counts[:, 0] > 0]"},
    ),
    Mistake(
        "update_centres",
        "averaging over the features as well as the samples. Each feature has a mean of its own.",
        {"sums / np": "sums.mean(axis=1, keepdims=True) / np"},
    ),
    Mistake(
        "update_centres",
        "adding up uint8 samples in uint8, which wraps around at 256.",
        {"sums / np": "(sums % 256 if X.dtype == np.uint8 else sums) / np"},
    ),
    Mistake(
        "update_centres",
        "taking a cluster for empty when its samples, or their indices, are all 0. Count them.",
        {"counts > 0": "sums.any(axis=1, keepdims=True)"},
    ),
    Mistake(
        "reseed_empty",
        "choosing the samples nearest to their centres, which are already well served.",
        {"-errors": "errors"},
    ),
    Mistake(
        "reseed_empty",
        "moving every empty centre to the same sample, so that all but one stay empty.",
        {"np.argsort(-errors)[: len(empty)]": "errors.argmax()"},
    ),
    Mistake(
        "reseed_empty",
        "looking for empty clusters only up to the largest label. The last ones may be empty too.",
        {", minlength=len(centres)": ""},
    ),
    Mistake(
        "reseed_empty",
        "measuring to each sample's nearest centre. Use its own: the one that its label names.",
        {
            "np.linalg.norm(X - centres[labels], axis=1)": "pairwise_distances(X, centres)"
            ".min(axis=1)"
        },
    ),
    Mistake(
        "reseed_empty",
        "writing into the caller's centres. Work on a copy.",
        {"centres.copy()": "centres"},
    ),
    Mistake(
        "reseed_empty",
        "handing out the farthest samples in reverse. The first empty cluster gets the very "
        "farthest.",
        {"[: len(empty)]": "[: len(empty)][::-1]"},
    ),
    Mistake(
        "kmeans",
        "stopping as soon as some label is unchanged. Stop only when all of them are.",
        {"np.array_equal(labels, previous)": "(labels == previous).any()"},
    ),
    Mistake(
        "kmeans",
        "stopping when the clusters keep their sizes. Two clusters can trade samples.",
        {"(labels, previous)": "(np.bincount(labels), np.bincount(previous))"},
    ),
    Mistake(
        "kmeans",
        "never reseeding, so that a centre which loses its samples is wasted.",
        {"centres = reseed_empty(X, labels, centres)": "pass"},
    ),
    Mistake(
        "kmeans",
        "returning the labels from before the last update. They must belong to the last centres.",
        {
            "previous = labels": "previous, stale = labels, (labels, inertia)",
            "return centres, labels, inertia": "return centres, *(stale if max_steps else "
            "(labels, inertia))",
        },
    ),
    Mistake(
        "kmeans",
        "running every one of the steps allowed, even after the labels have settled.",
        {"break": "pass"},
    ),
    Mistake(
        "kmeans",
        "reseeding before the update. How badly a sample is served is measured from the new "
        "centres.",
        {
            "update_centres(X, labels, centres)": "update_centres(X, labels, reseed_empty(X, "
            "labels, centres))",
            "centres = reseed_empty(X, labels, centres)": "pass",
        },
    ),
    Mistake(
        "kmeans",
        "taking one step too many. The first assignment is not a step, and 0 steps move no centre.",
        {"range(max_steps)": "range(max_steps + 1)"},
    ),
    Mistake(
        "kmeans",
        "stopping when the centres hardly move. On a small scale, a tiny move still changes "
        "labels.",
        {
            "centres = update_centres": "old, centres = centres, update_centres",
            "np.array_equal(labels, previous)": "np.allclose(centres, old)",
        },
    ),
    Mistake(
        "kmeans_plus_plus",
        "weighting by the distance and not by its square, which favours far samples too little.",
        {"np.minimum(weights, to_newest)": "np.minimum(weights, np.sqrt(to_newest))"},
    ),
    Mistake(
        "kmeans_plus_plus",
        "always taking the farthest sample. That seeks out the outliers: draw one at random.",
        {"rng.choice(len(X), p=weights / weights.sum())": "weights.argmax()"},
    ),
    Mistake(
        "kmeans_plus_plus",
        "measuring from the newest centre only, or from all together. Only the nearest counts.",
        {"np.minimum(weights, to_newest)": "to_newest"},
    ),
    Mistake(
        "kmeans_plus_plus",
        "starting from the same sample, or from the same few. The first centre is drawn from "
        "them all.",
        {"rng.integers(len(X))": "0"},
    ),
    Mistake(
        "kmeans_plus_plus",
        "drawing from another generator than the one given, so that no seed can repeat the result.",
        {"rng.choice": "np.random.default_rng().choice"},
    ),
    Mistake(
        "kmeans_plus_plus",
        "subtracting or squaring samples in uint8, which wraps around at 256.",
        {
            "X = np.asarray(X, dtype=float)": "pass",
            'np.einsum("nd,nd->n", offsets, offsets)': "(offsets**2).sum(axis=1)",
            "return X[chosen]": "return X[chosen].astype(float)",
        },
    ),
    Mistake(
        "quantize",
        "truncating the centres, which darkens the palette. Round them before converting.",
        {"np.rint(centres)": "centres"},
    ),
    Mistake(
        "quantize",
        "leaving the indices as wide integers, which take more space than the image itself.",
        {"width).astype(np.uint8)": "width)"},
    ),
    Mistake(
        "quantize",
        "exchanging height and width when folding the labels back into an image.",
        {"reshape(height, width)": "reshape(width, height)"},
    ),
    Mistake(
        "quantize",
        "scaling the pixels to [0, 1] while the starting centres run from 0 to 255.",
        {".astype(float)": " / 255", "np.rint(centres)": "np.rint(255 * centres)"},
    ),
    Mistake(
        "quantize",
        "assigning the pixels again, to the rounded palette. The indices are the labels of "
        "k-means.",
        {"labels.reshape": "assign(pixels, np.rint(centres))[0].reshape"},
    ),
    Mistake(
        "pixel_features",
        "giving the position as (row, column). It is (x, y), and x counts columns.",
        {"y, x =": "x, y ="},
    ),
    Mistake(
        "pixel_features",
        "dividing x by the width and y by the height, which stretches any image into a square.",
        {"max(height, width)": "[width, height]"},
    ),
    Mistake(
        "pixel_features",
        "leaving the positions in pixels, where they swamp the colours.",
        {" / max(height, width)": ""},
    ),
    Mistake(
        "pixel_features",
        "listing the positions column by column, while the colours go row by row.",
        {"x.ravel(), y.ravel()": "x.T.ravel(), y.T.ravel()"},
    ),
    Mistake(
        "pixel_features",
        "dividing by the width even when the height is longer.",
        {"max(height, width)": "width"},
    ),
    Mistake(
        "pixel_features",
        "counting the number of channels as a side of the image.",
        {"max(height, width)": "max(image.shape)"},
    ),
    Mistake(
        "kernel_density",
        "putting the plain distance in the exponent. A Gaussian has the squared distance.",
        {
            "(pairwise_distances(points, X) / bandwidth) ** 2": "pairwise_distances(points, X) / "
            "bandwidth**2"
        },
    ),
    Mistake(
        "kernel_density",
        "normalising as if there were one feature. Each of the D features brings its own factor.",
        {"(X.shape[1] / 2)": "0.5"},
    ),
    Mistake(
        "kernel_density",
        "summing the bumps, so that the density integrates to N.",
        {"bumps.mean": "bumps.sum"},
    ),
    Mistake(
        "kernel_density",
        "losing the half in the exponent, which makes each bump too narrow.",
        {"-0.5 * ": "-"},
    ),
    Mistake(
        "kernel_density",
        "multiplying the exponent by the squared bandwidth in place of dividing. Check the "
        "brackets.",
        {"/ bandwidth) ** 2": "* bandwidth) ** 2"},
    ),
    Mistake(
        "mean_shift_step",
        "not normalising the weights. A weighted mean divides by their sum.",
        {
            "exponents -= exponents.max(axis=1, keepdims=True)": "pass",
            " / weights.sum(axis=1, keepdims=True)": "",
        },
    ),
    Mistake(
        "mean_shift_step",
        "letting all of a distant point's weights round to 0. Only their ratios matter.",
        {"exponents -= exponents.max(axis=1, keepdims=True)": "pass"},
    ),
    Mistake(
        "mean_shift_step",
        "returning the shift. The result is the position that the shift leads to.",
        {"weights.sum(axis=1, keepdims=True)": "weights.sum(axis=1, keepdims=True) - points"},
    ),
    Mistake(
        "mean_shift_step",
        "treating the bandwidth as a variance. It is a standard deviation.",
        {"bandwidth**2": "bandwidth"},
    ),
    Mistake(
        "mean_shift_step",
        "putting the plain distance in the exponent. A Gaussian has the squared distance.",
        {"X) ** 2": "X)"},
    ),
    Mistake(
        "mean_shift_step",
        "losing the half in the exponent, which makes the kernel too narrow.",
        {"-2 * bandwidth": "-bandwidth"},
    ),
    Mistake(
        "mean_shift_step",
        "adding a small constant to weights that have all rounded to 0, which sends a distant "
        "point to the origin. Keep their ratios instead.",
        {
            "exponents -= exponents.max(axis=1, keepdims=True)": "pass",
            "weights.sum(axis=1, keepdims=True)": "(weights.sum(axis=1, keepdims=True) + 1e-100)",
        },
    ),
    Mistake(
        "climb",
        "averaging the moving points in place of the samples. The hills must stay where they are.",
        {"points[moving], X,": "points[moving], points,"},
    ),
    Mistake(
        "climb",
        "moving every point until the slowest has settled. Each one stops by itself.",
        {
            "moving[lengths >= tolerance * bandwidth]": "moving if lengths.max() >= tolerance * "
            "bandwidth else moving[:0]"
        },
    ),
    Mistake(
        "climb",
        "comparing the step with the bare tolerance. The tolerance is measured in bandwidths.",
        {"tolerance * bandwidth": "tolerance"},
    ),
    Mistake(
        "climb",
        "moving the caller's points. When they are the samples too, that moves the hills.",
        {"points = points.copy()": "pass"},
    ),
    Mistake(
        "climb",
        "comparing the squared length of a step with a plain length.",
        {"lengths >=": "lengths**2 >="},
    ),
    Mistake(
        "climb",
        "leaving out the last, short step. A point takes it, and then stops.",
        {
            "points[moving] = shifted": "far = lengths >= tolerance * bandwidth\n"
            "        points[moving[far]] = shifted[far]"
        },
    ),
    Mistake(
        "climb",
        "stopping every point after one step. Measure a step before the old position is "
        "overwritten.",
        {"shifted - points[moving]": "shifted - shifted"},
    ),
    Mistake(
        "climb",
        "keeping positions within the moving points as if they were indices of all the points.",
        {
            "moving[lengths >= tolerance * bandwidth]": "np.flatnonzero(lengths >= tolerance * "
            "bandwidth)"
        },
    ),
    Mistake(
        "merge_modes",
        "taking the points in their given order. The densest is the best estimate of a mode.",
        {'np.argsort(-density, kind="stable")': "range(len(points))"},
    ),
    Mistake(
        "merge_modes",
        "starting from the lowest density. A sort puts the smallest first.",
        {"-density": "density"},
    ),
    Mistake(
        "merge_modes",
        "letting a later mode take points that already have a label.",
        {"near & (labels < 0)": "near"},
    ),
    Mistake(
        "merge_modes",
        "comparing a squared distance with the plain radius.",
        {"axis=1) < radius": "axis=1) ** 2 < radius"},
    ),
    Mistake(
        "merge_modes",
        "reversing an ascending sort, which puts the latest of equally dense points first.",
        {'np.argsort(-density, kind="stable")': 'np.argsort(density, kind="stable")[::-1]'},
    ),
    Mistake(
        "merge_modes",
        "using a sort that is not stable. NumPy's default may put equally dense points in any "
        "order.",
        {', kind="stable"': ""},
    ),
    Mistake(
        "merge_modes",
        "giving each point to its nearest mode. It belongs to the first mode that reaches it.",
        {
            "np.array(modes), labels": "np.array(modes), pairwise_distances(points, "
            "np.array(modes)).argmin(axis=1)"
        },
    ),
    Mistake(
        "merge_modes",
        "taking a point that is exactly `radius` away. It must be nearer than that.",
        {"< radius": "<= radius"},
    ),
]
