"""Mistakes in the chapter on nearest neighbours."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "pairwise_distances",
        "returning squared distances. They rank neighbours alike, but they are not distances.",
        {"np.sqrt(squared, out=squared)": "squared"},
    ),
    Mistake(
        "pairwise_distances",
        "taking the root of a negative number. For equal rows, the three terms cancel only up to "
        "rounding, and may leave a little less than zero.",
        {"np.maximum(squared, 0, out=squared)": "pass"},
    ),
    Mistake(
        "pairwise_distances",
        "computing in uint8, where products and sums wrap around at 256.",
        {
            "np.asarray(A, dtype=float), np.asarray(B, dtype=float)": "A, B",
            "-2 * A @ B.T": "-1.0 * (2 * A @ B.T)",
            'np.einsum("nd,nd->n", A, A)': "(A**2).sum(axis=1)",
            'np.einsum("md,md->m", B, B)': "(B**2).sum(axis=1)",
        },
    ),
    Mistake(
        "pairwise_distances",
        "losing the factor of 2. The square of a difference has two equal cross terms.",
        {"-2 * A": "-A"},
    ),
    Mistake(
        "pairwise_distances",
        "broadcasting every difference at once. Expand the square, and a matrix product does the "
        "sum over features without storing its terms.",
        {"np.sqrt(squared, out=squared)": "np.linalg.norm(A[:, None] - B, axis=2)"},
    ),
    Mistake(
        "pairwise_distances",
        "computing in float32. The three terms nearly cancel, and its seven digits leave too few.",
        {
            "np.asarray(A, dtype=float), np.asarray(B, dtype=float)": "A * np.float32(1), B * "
            "np.float32(1)"
        },
    ),
    Mistake(
        "k_nearest",
        "taking the largest distances. The nearest neighbours have the smallest.",
        {"np.argsort(candidates,": "np.argsort(-distances,"},
    ),
    Mistake(
        "k_nearest",
        "using a sort that is not stable. NumPy's default may put equal values in any order.",
        {'candidates, axis=1, kind="stable"': "distances, axis=1"},
    ),
    Mistake(
        "k_nearest",
        "finding the k nearest but not ordering them by distance. The vote relies on that order.",
        {"[:, :k].copy()": "[:, :k][:, ::-1]"},
    ),
    Mistake(
        "k_nearest",
        "returning the distances themselves. To look up labels, we need to know their columns.",
        {"np.argsort(": "np.sort("},
    ),
    Mistake(
        "vote",
        "giving a tie to the smallest label. It goes to the tied class with the nearest neighbour.",
        {"labels[rows, support.argmax(axis=1)]": "counts.argmax(axis=1)"},
    ),
    Mistake(
        "vote",
        "giving a tie to the nearest neighbour of all, even when its class is not among the tied.",
        {
            "support.argmax(axis=1)]": "support.argmax(axis=1)"
            " * ((counts == counts.max(axis=1, keepdims=True)).sum(axis=1) == 1)]"
        },
    ),
    Mistake(
        "vote",
        "returning the winning neighbour's position in the row, in place of its label.",
        {"labels[rows, support.argmax(axis=1)]": "support.argmax(axis=1)"},
    ),
    Mistake(
        "vote",
        "taking the median label. Labels are names, and their order means nothing.",
        {"labels[rows, support.argmax(axis=1)]": "np.median(labels, axis=1).astype(int)"},
    ),
    Mistake(
        "vote",
        "giving a tie to the class that completes its votes first. Only each class's nearest "
        "neighbour counts.",
        {
            "counts[rows[:, None], labels]": "np.tril(labels[:, :, None] == labels[:, "
            "None]).sum(axis=2)"
        },
    ),
    Mistake(
        "classify",
        "voting on the neighbours' indices. Look up their labels first.",
        {"y_train[nearest]": "nearest"},
    ),
    Mistake(
        "classify",
        "dropping the last batch when it is not full.",
        {"range(0, len(X), batch_size)": "range(0, len(X) - batch_size + 1, batch_size)"},
    ),
    Mistake(
        "classify",
        "holding something for every pair of a query and a sample. Compute a batch at a time, "
        "and keep only its predictions: a slice of a sort keeps the whole sort in memory.",
        {
            "predictions = []": "predictions, kept = [], []",
            "k_nearest(": "k_nearest(distances := ",
            "predictions.append(": "kept.append(distances)\n        predictions.append(",
        },
    ),
    Mistake(
        "classify",
        "copying the label of the single nearest neighbour, whatever k is. A vote among the "
        "indices has that effect too, since they all differ.",
        {"vote(y_train[nearest])": "y_train[nearest[:, 0]]"},
    ),
    Mistake(
        "classify",
        "making batches larger than `batch_size`. It is the number of queries in a batch, and "
        "not the number of batches.",
        {"predictions = []": "predictions, batch_size = [], -(-len(X) // batch_size)"},
    ),
    Mistake(
        "classify",
        "finding the distances of all the queries at once, or of more than `batch_size` of them.",
        {"predictions = []": "predictions, batch_size = [], len(X)"},
    ),
    Mistake(
        "classify",
        "rounding the number of batches down, which makes each larger than `batch_size`.",
        {
            "predictions = []": "predictions, batch_size = [], "
            "-(-len(X) // max(len(X) // batch_size, 1))"
        },
    ),
    Mistake(
        "weighted_vote",
        "weighting by the distance, so that the farthest neighbour counts most.",
        {"1 / np.where(exact, 1, distances)": "distances"},
    ),
    Mistake(
        "weighted_vote",
        "dividing by a distance of zero. A row with an exact match needs a rule of its own.",
        {"np.where(exact.any(axis=1, keepdims=True), exact, inverse)": "1 / distances"},
    ),
    Mistake(
        "weighted_vote",
        "adding a small constant to the distances, or treating small ones as 0. What is small "
        "depends on the unit.",
        {"np.where(exact.any(axis=1, keepdims=True), exact, inverse)": "1 / (distances + 1e-12)"},
    ),
    Mistake(
        "weighted_vote",
        "letting one query's exact match change the rule for every query. Decide row by row.",
        {"exact.any(axis=1, keepdims=True)": "exact.any()"},
    ),
    Mistake(
        "weighted_vote",
        "returning the total weights. Shares sum to 1 in each row.",
        {" / totals.sum(axis=1, keepdims=True)": ""},
    ),
    Mistake(
        "weighted_vote",
        "giving an exact match the weight 1 beside the others. It takes the whole vote.",
        {"np.where(exact.any(axis=1, keepdims=True), exact, inverse)": "inverse"},
    ),
    Mistake(
        "weighted_vote",
        "adding the weights through an index array, which keeps only one weight for a class that "
        "appears several times in a row.",
        {
            "(weights[:, :, None] * is_class).sum(axis=1)": "np.zeros((len(labels), n_classes))\n"
            "    totals[np.arange(len(labels))[:, None], labels] += weights"
        },
    ),
    Mistake(
        "holdout_split",
        "not shuffling, or shuffling alike in every call. Data often comes in some order, and "
        "its first samples are not typical.",
        {"rng.permutation(np.flatnonzero(y == label))": "np.flatnonzero(y == label)"},
    ),
    Mistake(
        "holdout_split",
        "drawing from all the samples at once, which leaves each class's share to chance.",
        {"np.unique(y)": "[0]", "np.flatnonzero(y == label)": "len(y)"},
    ),
    Mistake(
        "holdout_split",
        "repeating some samples and losing others. Draw without replacement, from every class, "
        "and return indices into `y` rather than positions within a class.",
        {
            "rng.permutation(np.flatnonzero(y == label))": "rng.choice("
            "np.flatnonzero(y == label), (y == label).sum())"
        },
    ),
    Mistake(
        "holdout_split",
        "rounding the number of validation samples down, and not to the nearest whole number.",
        {"round(": "int("},
    ),
    Mistake(
        "holdout_split",
        "exchanging the two sets. The fraction is the validation set's, and that set comes second.",
        {"fraction * len": "(1 - fraction) * len"},
    ),
    Mistake(
        "holdout_split",
        "drawing from another generator than the one given, so that no seed can repeat the split.",
        {"rng.permutation": "np.random.default_rng().permutation"},
    ),
    Mistake(
        "holdout_split",
        "slicing from the end by a count of 0, which gives the whole class and not none of it.",
        {"members[:count]": "members[-count:]", "members[count:]": "members[:-count]"},
    ),
    Mistake(
        "holdout_split",
        "rounding every half up. Python takes a half to the even number, so 2.5 becomes 2.",
        {"round(": "int(0.5 + "},
    ),
    Mistake(
        "make_folds",
        "not shuffling, so that the order of the data decides which samples share a fold.",
        {"rng.permutation(len(y))": "np.arange(len(y))"},
    ),
    Mistake(
        "make_folds",
        "not dealing each class round all the folds. They are of even size, but not of even "
        "make-up.",
        {'shuffled[np.argsort(y[shuffled], kind="stable")]': "shuffled"},
    ),
    Mistake(
        "make_folds",
        "starting every class at the first fold, so that the early folds get all the remainders.",
        {"np.arange(len(y)) %": "(np.arange(len(y)) - np.searchsorted(y[deck], y[deck])) %"},
    ),
    Mistake(
        "make_folds",
        "drawing each sample's fold independently. The folds are then even only on average.",
        {"np.arange(len(y)) % n_folds": "rng.integers(n_folds, size=len(y))"},
    ),
    Mistake(
        "make_folds",
        "losing track of which sample got which fold. The folds are dealt in the order of the "
        "deck, and must be handed back in the order of `y`.",
        {"folds[deck] = np.arange(len(y)) % n_folds": "folds = deck % n_folds"},
    ),
    Mistake(
        "cross_validate",
        "leaving the fold in the training set, where each of its samples finds itself.",
        {"X[~held], y[~held]": "X, y"},
    ),
    Mistake(
        "cross_validate",
        "training on one fold and validating on all the others. It is the other way round.",
        {"folds == fold": "folds != fold", ", max(ks))": ", min(max(ks), len(X_train)))"},
    ),
    Mistake(
        "cross_validate",
        "looking up the neighbours among all the labels. Their indices count training rows only.",
        {"y_train[k_nearest": "y[k_nearest"},
    ),
    Mistake(
        "cross_validate",
        "letting the largest number of neighbours vote for every k.",
        {"labels[:, :k]": "labels"},
    ),
    Mistake(
        "cross_validate",
        "counting the right answers. An accuracy is their fraction of the fold.",
        {"np.mean(": "np.sum("},
    ),
    Mistake(
        "cross_validate",
        "taking the last k for the largest. They may come in any order.",
        {", max(ks))": ", ks[-1])"},
    ),
    Mistake(
        "confusion_matrix",
        "exchanging rows and columns. A row is a true class, and a column is a prediction.",
        {"reshape(n_classes, n_classes)": "reshape(n_classes, n_classes).T"},
    ),
    Mistake(
        "confusion_matrix",
        "adding 1 through an index array, which counts a repeated position only once.",
        {"counts.reshape": "np.minimum(counts, 1).reshape"},
    ),
    Mistake(
        "confusion_matrix",
        "sizing the matrix by the labels that occur. It has a row and a column for every class.",
        {"cells = ": "n_classes = int(max(y_true.max(), y_predicted.max())) + 1\n    cells = "},
    ),
    Mistake(
        "confusion_matrix",
        "computing positions in uint8, which wraps around when there are more than 16 classes.",
        {".astype(int)": ""},
    ),
    Mistake(
        "confusion_matrix",
        "keeping the counts in the dtype of the labels. In uint8 they wrap around at 256.",
        {"counts.reshape": "counts.astype(y_true.dtype).reshape"},
    ),
    Mistake(
        "nearness_ratio",
        "letting the diagonal count. A 0 there wins the minimum, and an infinity swamps the mean.",
        {"np.fill_diagonal(distances, np.inf)": "np.fill_diagonal(distances, 0)"},
    ),
    Mistake(
        "nearness_ratio",
        "counting a sample's zero distance to itself in its mean. There are N − 1 others.",
        {"(len(X) - 1)": "len(X)"},
    ),
    Mistake(
        "nearness_ratio",
        "leaving out every distance of zero. A sample's copy in another row is a true neighbour.",
        {"np.fill_diagonal(distances, np.inf)": "distances[distances < 1e-5] = np.inf"},
    ),
    Mistake(
        "nearness_ratio",
        "dividing by the mean of all the distances. Each sample has a mean of its own.",
        {"/ mean": "/ mean.mean()"},
    ),
]
