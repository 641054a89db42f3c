"""Mistakes in the chapter on SIFT."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "scale_space",
        "subtracting standard deviations. Successive blurs add their variances.",
        {"np.sqrt(np.diff(totals**2))": "np.diff(totals)"},
    ),
    Mistake(
        "scale_space",
        "blurring each level by its whole total, on top of the blur that it has already.",
        {"np.sqrt(np.diff(totals**2))": "totals[1:]"},
    ),
    Mistake(
        "scale_space",
        "ignoring the blur that the image came with.",
        {"np.sqrt(sigma**2 - blur**2)": "sigma"},
    ),
    Mistake(
        "scale_space",
        "starting the next octave from the last level. Take the one whose blur has exactly "
        "doubled.",
        {"levels[intervals]": "levels[-1]"},
    ),
    Mistake(
        "scale_space",
        "subtracting the more blurred level from the less blurred. It is the other way round.",
        {"octave[1:] - octave[:-1]": "octave[:-1] - octave[1:]"},
    ),
    Mistake(
        "scale_space",
        "leaving out an octave whose shorter side is exactly the least size.",
        {">= min_size": "> min_size"},
    ),
    Mistake(
        "scale_space",
        "starting the next octave from a level whose blur has not exactly doubled. Which level "
        "that is depends on the number of intervals.",
        {"levels[intervals]": "levels[3]"},
    ),
    Mistake(
        "scale_space",
        "keeping the odd rows and columns for the next octave. Start with the first.",
        {"[::2, ::2]": "[1::2, 1::2]"},
    ),
    Mistake(
        "scale_space",
        "rounding an odd side down when halving it. Its last row or column is kept too.",
        {"[::2, ::2]": "[:-1:2, :-1:2]"},
    ),
    Mistake(
        "scale_space",
        "stopping after one octave. Go on until a side would be shorter than `min_size`.",
        {"base = levels[intervals][::2, ::2]": "break"},
    ),
    Mistake(
        "find_extrema",
        "finding only maxima. Bright blobs are minima of the difference of Gaussians.",
        {"return index": "return index[sign > 0]"},
    ),
    Mistake(
        "find_extrema",
        "applying the threshold to the signed value, which loses the negative extrema.",
        {"np.abs(inner)": "inner"},
    ),
    Mistake(
        "find_extrema",
        "comparing with only the six neighbours along the axes. The diagonal ones count too.",
        {"offset.any()": "np.abs(offset).sum() == 1"},
    ),
    Mistake(
        "find_extrema",
        "accepting a sample that only equals a neighbour. An extremum beats all 26 strictly.",
        {"T]) > 0": "T]) >= 0"},
    ),
    Mistake(
        "find_extrema",
        "giving positions within the array's interior, which are all 1 too small.",
        {"return index": "return index - 1"},
    ),
    Mistake(
        "find_extrema",
        "taking every maximum to be positive and every minimum to be negative.",
        {"return index": "return index[sign * dog[*index.T] > 0]"},
    ),
    Mistake(
        "find_extrema",
        "keeping a value that equals the threshold. It must be above it.",
        {"> threshold": ">= threshold"},
    ),
    Mistake(
        "derivatives",
        "not halving the central difference, whose two samples are two steps apart.",
        {"at(-u)) / 2": "at(-u))"},
    ),
    Mistake(
        "derivatives",
        "not dividing the mixed derivative by 4. It is a central difference of central "
        "differences.",
        {") / 4": ")"},
    ),
    Mistake(
        "derivatives",
        "filling in only one triangle of the Hessian, which is symmetric.",
        {"hessians[:, j, i] = ": "", "np.empty": "np.zeros"},
    ),
    Mistake(
        "derivatives",
        "ordering the derivatives as (x, y, level). They follow the array's axes.",
        {"np.eye(3, dtype=int)": "np.eye(3, dtype=int)[::-1]"},
    ),
    Mistake(
        "derivatives",
        "the wrong sign for the mixed derivatives. Corners whose two steps agree in sign are "
        "added.",
        {"= mixed": "= -mixed"},
    ),
    Mistake(
        "refine_extrema",
        "stepping away from the stationary point. The offset has a minus sign.",
        {"-np.linalg.solve": "np.linalg.solve"},
    ),
    Mistake(
        "refine_extrema",
        "leaving out the half in the quadratic's value. The curvature takes back half of the gain.",
        {"0.5 * ": ""},
    ),
    Mistake(
        "refine_extrema",
        "returning the sample's own value, rather than that of the quadratic at the offset.",
        {"0.5 * ": "0 * "},
    ),
    Mistake(
        "refine_extrema",
        "dropping a candidate whose offset is large, when it should move and try again.",
        {"range(max_fits)": "range(1)"},
    ),
    Mistake(
        "refine_extrema",
        "keeping both candidates that settle on one sample. Twins would defeat the ratio test.",
        {"np.unique(np.concatenate(finished), axis=0)": "np.concatenate(finished)"},
    ),
    Mistake(
        "refine_extrema",
        "solving with a singular Hessian. Such a candidate is dropped first.",
        {"> 1e-18": ">= 0"},
    ),
    Mistake(
        "refine_extrema",
        "dropping only a determinant of exactly 0. One that is almost 0 is dropped too.",
        {"> 1e-18": "> 0"},
    ),
    Mistake(
        "refine_extrema",
        "allowing one fit too many. The first fit counts as well.",
        {"range(max_fits)": "range(max_fits + 1)"},
    ),
    Mistake(
        "refine_extrema",
        "moving a candidate whose offset is exactly at the limit. That one has settled.",
        {"<= 0.6": "< 0.6"},
    ),
    Mistake(
        "is_stable",
        "keeping saddles. A negative determinant makes the quotient negative, and so below any "
        "limit.",
        {"trace**2 <": "trace**2 / determinant <", " * determinant": ""},
    ),
    Mistake(
        "is_stable",
        "testing the contrast of the signed value, which rejects every minimum below zero.",
        {"np.abs(values)": "values"},
    ),
    Mistake(
        "is_stable",
        "using the level and row axes of the Hessian. Edges lie in the plane of rows and columns.",
        {"[:, 1, 1]": "[:, 0, 0]", "[:, 1, 2]": "[:, 0, 1]", "[:, 2, 2]": "[:, 1, 1]"},
    ),
    Mistake(
        "is_stable",
        "comparing the squared trace over the determinant with the edge ratio itself.",
        {"(edge_ratio + 1) ** 2": "edge_ratio**2"},
    ),
    Mistake(
        "is_stable",
        "leaving out the mixed derivative of rows and columns, so diagonal edges pass for blobs.",
        {" - xy**2": ""},
    ),
    Mistake(
        "is_stable",
        "rejecting a value that exactly equals the contrast.",
        {">= contrast": "> contrast"},
    ),
    Mistake(
        "patch_gradients",
        "not turning the grid with the keypoint, so that the descriptor changes under rotation.",
        {"    ticks =": "    angle = 0 * angle\n    ticks ="},
    ),
    Mistake(
        "patch_gradients",
        "turning the grid the wrong way. With y downwards, a positive angle is clockwise on "
        "screen.",
        {"    ticks =": "    angle = -angle\n    ticks ="},
    ),
    Mistake(
        "patch_gradients",
        "the same spacing in pixels for every keypoint. The grid grows with sigma.",
        {"sigma * ticks, sigma * ticks[:, None]": "ticks, ticks[:, None]"},
    ),
    Mistake(
        "patch_gradients",
        "reading a keypoint as (row, col). It is (x, y).",
        {"x, y, sigma": "y, x, sigma"},
    ),
    Mistake(
        "patch_gradients",
        "leaving angles between −π and π.",
        {" % (2 * np.pi)": ""},
    ),
    Mistake(
        "patch_gradients",
        "centring the grid on one of its points. With an even size, the middle lies between "
        "points.",
        {"(size + 1) / 2": "(size + 2) // 2"},
    ),
    Mistake(
        "orientation_histograms",
        "counting gradients without weighting them by magnitude, so that noise has a full vote.",
        {"magnitudes * gaussian": "np.ones_like(magnitudes) * gaussian"},
    ),
    Mistake(
        "orientation_histograms",
        "leaving out the Gaussian window.",
        {" * gaussian_window(size, spread)": ""},
    ),
    Mistake(
        "orientation_histograms",
        "rounding down to a bin. The bins are centred on their angles, so the nearest one is "
        "wanted.",
        {"np.rint": "np.floor"},
    ),
    Mistake(
        "orientation_histograms",
        "putting angles just short of a whole turn in the last bin. They are nearest to the first.",
        {"astype(int) % bins": "astype(int).clip(0, bins - 1)"},
    ),
    Mistake(
        "orientation_histograms",
        "smoothing with zeros beyond the ends. The last bin and the first are neighbours.",
        {"np.roll(raw, shift, axis=1)": "raw @ np.eye(bins, k=shift)"},
    ),
    Mistake(
        "dominant_orientations",
        "keeping only the highest peak of each histogram.",
        {"peak_ratio * ": ""},
    ),
    Mistake(
        "dominant_orientations",
        "returning the centre of the peak's bin, without the parabola.",
        {"(peaks + shifts)": "peaks"},
    ),
    Mistake(
        "dominant_orientations",
        "shifting towards the lower neighbour. The parabola's top lies towards the higher one.",
        {"(left - right)": "(right - left)"},
    ),
    Mistake(
        "dominant_orientations",
        "comparing with the highest bin of all the histograms. Each has its own.",
        {"max(axis=1, keepdims=True)": "max(initial=0)"},
    ),
    Mistake(
        "dominant_orientations",
        "not wrapping a direction that the parabola moves below 0.",
        {" % bins": ""},
    ),
    Mistake(
        "dominant_orientations",
        "losing a peak that is shared by two equal bins. The first of them counts.",
        {">= after": "> after"},
    ),
    Mistake(
        "cell_histograms",
        "giving the whole vote to the nearest bin, rather than sharing it between two.",
        {"np.maximum(0, 1 - gap)": "(gap < 0.5)"},
    ),
    Mistake(
        "cell_histograms",
        "giving the whole vote to the nearest cell, rather than sharing it with the neighbours.",
        {"    in_bins =": "    shares = np.rint(shares)\n    in_bins ="},
    ),
    Mistake(
        "cell_histograms",
        "not wrapping the angles. Beyond the last bin's centre, the first bin gets a share.",
        {"np.minimum(gap, bins - gap)": "gap"},
    ),
    Mistake(
        "cell_histograms",
        "leaving out the Gaussian window.",
        {" * gaussian_window(size, size / 2)": ""},
    ),
    Mistake(
        "cell_histograms",
        "putting cell columns before cell rows.",
        {"histograms.reshape": "histograms.swapaxes(1, 2).reshape"},
    ),
    Mistake(
        "cell_histograms",
        "placing each grid point at its corner, half a point away from its centre.",
        {"(np.arange(size) + 0.5)": "np.arange(size)"},
    ),
    Mistake(
        "normalize_descriptors",
        "not scaling again after the cap, which shortens the vector.",
        {"unit(np.minimum(unit(raw), cap))": "np.minimum(unit(raw), cap)"},
    ),
    Mistake(
        "normalize_descriptors",
        "capping the raw values. The cap applies to a vector of length 1.",
        {"unit(raw)": "raw"},
    ),
    Mistake(
        "normalize_descriptors",
        "dividing a row of zeros by its length.",
        {"np.where(lengths > 0, lengths, 1)": "lengths"},
    ),
    Mistake(
        "normalize_descriptors",
        "guarding the division with a small number, which is not small beside a faint row.",
        {"np.where(lengths > 0, lengths, 1)": "(lengths + 1e-7)"},
    ),
    Mistake(
        "normalize_descriptors",
        "dividing by the sum of a row, rather than by its Euclidean length.",
        {"norm(rows, ": "norm(rows, 1, "},
    ),
    Mistake(
        "match_descriptors",
        "applying the ratio to squared distances, which makes the test more lenient.",
        {"(first, second)": "(first, second) ** 2"},
    ),
    Mistake(
        "match_descriptors",
        "returning every nearest neighbour, with no ratio test.",
        {"[distinct]": ""},
    ),
    Mistake(
        "match_descriptors",
        "accepting a distance that is exactly at the ratio.",
        {"best < ratio": "best <= ratio"},
    ),
    Mistake(
        "match_descriptors",
        "returning an array of shape (0,) when nothing matches. It must still have two columns.",
        {
            "return np.column_stack": "return np.array(np.column_stack",
            "[distinct]": "[distinct].tolist())",
        },
    ),
    Mistake(
        "match_descriptors",
        "matching with a lone candidate, which has no second nearest to be compared with.",
        {"len(second) < 2": "len(second) < 1"},
    ),
    Mistake(
        "match_descriptors",
        "giving each pair as (j, i). The index into the first set comes first.",
        {"np.column_stack([rows, nearest])": "np.column_stack([nearest, rows])"},
    ),
]
