"""Chapter 4: nearest neighbours."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, surprise
from autograder.probes import frugal, with_memory
from autograder.samples import features, generator

Array = NDArray[Any]

ROOT_OF_ROUNDING = 1e-4  # the expanded square is out by up to 1e-11, and its root by far more
MEMORY = 2_000_000  # bytes: the memory cases take under a quarter of it, or else over twice it

# By Chernoff's bound, a frequency over DRAWS draws has DRAWS × KL(frequency ‖ probability) above
# SURPRISE with probability below 2 exp(−25), or about 7 sigma. An exercise compares fewer than
# 10,000 frequencies, so a correct solution fails less than three times in ten million.
DRAWS, SURPRISE = 200, 25

FAULTS = {
    "malformed": "the result changes its form from one call to the next",
    "not a partition": "the two sets do not hold every index exactly once",
    "shares vary": "a class's share of the validation set changes from one call to the next",
    "too few": "a class has too few samples in the validation set",
    "too many": "a class has too many samples in the validation set",
    "out of range": "a fold's number is not from 0 to F − 1",
    "sizes": "the sizes of two folds differ by more than 1",
    "make-up": "two folds differ by more than 1 in their count of a class",
    "sizes and make-up": "the folds are even neither in size nor in make-up",
    "not random": "over many calls, some choices of samples are far more common than others",
    "not repeatable": "two generators in the same state give different results",
}


def two_sets(rng: Rng, n: int, m: int, d: int) -> Inputs:
    samples = features(rng, n + m, d)
    return {"A": samples[:n], "B": samples[n:]}


def equal_rows(rng: Rng) -> Inputs:
    A = features(rng, 40, 9)
    return {"A": A, "B": rng.permutation(A)[:36]}


def byte_rows(rng: Rng) -> Inputs:
    samples = rng.integers(0, 256, (9, 12), dtype=np.uint8)
    return {"A": samples[:4], "B": samples[4:]}


def single_rows(rng: Rng) -> Inputs:
    """Close rows that are far from the origin, so that the expanded square needs float64."""
    samples = rng.normal(500, 1, (9, 6)).astype(np.float32)
    return {"A": samples[:4], "B": samples[4:]}


def without_rounding(value: Any) -> Any:
    """Rounding errors differ with the order of a sum, so only their kind marks a mistake."""
    distances = value[0]
    if distances.dtype == np.float32:
        return "float32"
    return "NaN" if np.isnan(distances).any() else value


def ranking(rng: Rng, n: int, m: int, k: int) -> Inputs:
    return {"distances": rng.uniform(0.1, 9, (n, m)), "k": k}


def equal_distances(rng: Rng) -> Inputs:
    return {"distances": rng.integers(1, 7, (6, 80)).astype(float), "k": 20}


def ballots(rng: Rng, counts: list[int], n: int = 30, n_classes: int = 6) -> Inputs:
    """In each row, random classes get these numbers of votes, in a random order."""
    rows = [np.repeat(rng.permutation(n_classes)[: len(counts)], counts) for _ in range(n)]
    return {"labels": rng.permuted(np.array(rows), axis=1)}


def outvoted_nearest(rng: Rng) -> Inputs:
    tied = ballots(rng, [2, 2], n_classes=5)["labels"]
    return {"labels": rng.permutation(6)[np.column_stack([np.full(len(tied), 5), tied])]}


def labelled(rng: Rng, n: int, d: int, n_classes: int = 4) -> tuple[Array, Array]:
    """Classes that overlap, so that the number of neighbours matters."""
    y = rng.integers(n_classes, size=n)
    return rng.normal(size=(n, d)) + 0.6 * rng.normal(size=(n_classes, d))[y], y


def queries(rng: Rng, m: int, n: int, k: int, batch_size: int) -> Inputs:
    X, y = labelled(rng, m + n, 3)
    return {"X_train": X[:m], "y_train": y[:m], "X": X[m:], "k": k, "batch_size": batch_size}


def byte_queries(rng: Rng) -> Inputs:
    X = rng.integers(0, 256, (60, 16), dtype=np.uint8)
    y_train = rng.integers(4, size=30)
    return {"X_train": X[:30], "y_train": y_train, "X": X[30:], "k": 3, "batch_size": 10}


def watching_batches(
    classify: Any, X_train: Array, y_train: Array, X: Array, k: int, batch_size: int
) -> tuple[Any, bool]:
    """`with_memory`, which finds only a large excess, and a watch on `pairwise_distances`."""
    namespace: Any = getattr(classify, "__globals__", {})
    original, largest = namespace.get("pairwise_distances"), 0

    def watched(*arguments: Any, **named: Any) -> Any:
        nonlocal largest
        distances = original(*arguments, **named)
        largest = max(largest, np.size(distances))
        return distances

    namespace["pairwise_distances"] = watched
    try:
        result, too_much = with_memory(MEMORY)(classify, X_train, y_train, X, k, batch_size)
    finally:
        namespace["pairwise_distances"] = original
    return result, too_much or largest > batch_size * len(X_train)


def weighed(rng: Rng, n: int = 8, k: int = 5, unit: float = 1, unused: int = 0) -> Inputs:
    distances = np.sort(rng.uniform(0.2, 5, (n, k))) * unit
    return {"labels": rng.integers(4, size=(n, k)), "distances": distances, "n_classes": 4 + unused}


def exact_matches(rng: Rng) -> Inputs:
    inputs = weighed(rng, 12)
    inputs["distances"][::2, 0] = 0
    inputs["distances"][::4, 1] = 0
    inputs["distances"][::3] = inputs["distances"][::3, ::-1].copy()
    return inputs


def classes(rng: Rng, counts: list[int], step: int, shuffle: bool = True) -> Array:
    """Labels with these counts, plus a few times `step`, which keeps every remainder."""
    sizes = np.array(counts) + step * rng.integers(3, size=len(counts))
    y = np.repeat(np.arange(len(counts)), rng.permutation(sizes * (np.array(counts) > 0)))
    return rng.permutation(y) if shuffle else y


def to_split(rng: Rng, counts: list[int], fraction: float, shuffle: bool = True) -> Inputs:
    """A fraction in fifths never gives a count that ends in a half."""
    y = classes(rng, counts, 5, shuffle)
    return {"y": y, "fraction": fraction, "rng": generator(rng)}


def rare_class(rng: Rng) -> Inputs:
    """A class of two, whose share of the validation set rounds to none."""
    inputs = to_split(rng, [10, 15, 20], 0.2)
    return inputs | {"y": rng.permutation(np.append(inputs["y"], [3, 3]))}


def halves(rng: Rng) -> Inputs:
    """Odd counts. Some of their halves round down to an even number, and some round up."""
    return {"y": classes(rng, [1, 3, 3, 5, 7], 4), "fraction": 0.5, "rng": generator(rng)}


def to_fold(rng: Rng, counts: list[int], n_folds: int, shuffle: bool = True) -> Inputs:
    y = classes(rng, counts, n_folds, shuffle)
    return {"y": y, "n_folds": n_folds, "rng": generator(rng)}


def split_fault(draws: list[Any], y: Array, fraction: float) -> str:
    """The first property of a stratified hold-out that the draws lack, if any."""
    held = np.zeros((len(draws), len(y)))
    for row, (train, validation) in zip(held, draws, strict=True):
        if not np.array_equal(np.sort(np.concatenate([train, validation])), np.arange(len(y))):
            return "not a partition"
        row[validation] = 1
    sizes = np.bincount(y)
    counts, wanted = held @ np.eye(len(sizes))[y], np.rint(fraction * sizes)
    if (counts != counts[0]).any():
        return "shares vary"
    if (counts[0] != wanted).any():
        return "too many" if (counts[0] > wanted).any() else "too few"
    alone = wanted[y] / sizes[y]
    classmate = (wanted[y] - 1) / np.maximum(sizes[y] - 1, 1)
    together = alone[:, None] * np.where(y[:, None] == y, classmate, alone)
    np.fill_diagonal(together, alone)
    return (
        "not random"
        if len(draws) > 1 and surprise(held.T @ held / DRAWS, together, DRAWS) > SURPRISE
        else ""
    )


def fold_fault(draws: list[Any], y: Array, n_folds: int) -> str:
    """The first property of stratified folds that the draws lack, if any."""
    folds = np.array(draws)
    if folds.min() < 0 or folds.max() >= n_folds:
        return "out of range"
    counts = np.eye(y.max() + 1)[y].T @ np.eye(n_folds)[folds]  # (draws, classes, folds)
    spreads = {"sizes": np.ptp(counts.sum(axis=1), axis=1), "make-up": np.ptp(counts, axis=2)}
    if uneven := [name for name, spread in spreads.items() if spread.max() > 1]:
        return " and ".join(uneven)
    sizes = np.bincount(y)
    sharing = (counts[0] * (counts[0] - 1)).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)
    first, second = np.nonzero(np.triu(y[:, None] == y, 1))
    together = (folds[:, first] == folds[:, second]).mean(axis=0)
    return (
        "not random"
        if len(draws) > 1 and surprise(together, sharing[y[first]], DRAWS) > SURPRISE
        else ""
    )


def random_exercise(
    name: str, fault: Callable[..., str], parts: tuple[str, ...], cases: list[Case]
) -> Exercise:
    """An exercise `name(y, setting, rng)`, judged by the properties of many draws."""

    def probe(function: Callable[..., Any], y: Array, setting: Any, rng: Rng) -> tuple[Any, str]:
        labels = y.copy()
        again = function(y, setting, deepcopy(rng))
        draws = [function(y, setting, rng) for _ in range(DRAWS)]
        try:
            same = all(map(np.array_equal, again, draws[0]))
            return draws[0], fault(draws, labels, setting) or ("" if same else "not repeatable")
        except (TypeError, ValueError, IndexError):
            return draws[0], "malformed"

    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        require(isinstance(actual, tuple) and len(actual) == 2, "the result could not be read")
        first, found = actual
        if found in ("", "malformed"):
            same_form(first, expected[0], parts)
            y, setting, _ = inputs.values()
            found = fault([first], y, setting) or found
        summary = FAULTS.get(str(found), FAULTS["malformed"])
        require(not str(found), summary, f"Your function was called {DRAWS} times.")

    return Exercise(name, 3, cases, judge, probe, fingerprint=lambda value: value[1])


def folded(rng: Rng, sizes: list[int], ks: list[int]) -> Inputs:
    X, y = labelled(rng, sum(sizes), 3)
    folds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return {"X": X, "y": y, "folds": folds, "ks": ks}


def predictions(rng: Rng, n: int, n_classes: int, unused: int = 0, dtype: type = int) -> Inputs:
    y_true, guesses = rng.integers(n_classes, size=(2, n)).astype(dtype)
    y_predicted = np.where(rng.random(n) < 0.5, y_true, guesses)
    return {"y_true": y_true, "y_predicted": y_predicted, "n_classes": n_classes + unused}


def copies(rng: Rng) -> Inputs:
    """Whole numbers, so that a copy's distance is exactly 0."""
    X = np.rint(10 * features(rng, 8))
    return {"X": rng.permutation(np.concatenate([X, X[:3]]))}


EXERCISES = [
    Exercise(
        "pairwise_distances",
        points=4,
        probe=with_memory(MEMORY),
        judge=frugal(close(atol=ROOT_OF_ROUNDING), "an N × M × D array"),
        fingerprint=without_rounding,
        forbid=("scipy.spatial",),
        cases=[
            Case("two sets of samples", lambda rng: two_sets(rng, 5, 7, 3)),
            Case("as many samples as features", lambda rng: two_sets(rng, 4, 4, 4)),
            Case("one query", lambda rng: two_sets(rng, 1, 6, 2)),
            Case("equal rows", equal_rows),
            Case("uint8", byte_rows),
            Case("float32", single_rows),
            Case("no loop, no N × M × D", lambda rng: two_sets(rng, 80, 90, 80), max_lines=100),
        ],
    ),
    Exercise(
        "k_nearest",
        points=2,
        fingerprint=np.sort,  # so that the right neighbours in any wrong order look alike
        cases=[
            Case("a few neighbours", lambda rng: ranking(rng, 6, 30, 5)),
            Case("one neighbour", lambda rng: ranking(rng, 12, 9, 1)),
            Case("every sample", lambda rng: ranking(rng, 4, 7, 7)),
            Case("equal distances", equal_distances),
            Case("no loop over rows", lambda rng: ranking(rng, 300, 12, 3), max_lines=100),
        ],
    ),
    Exercise(
        "vote",
        points=3,
        cases=[
            Case("a clear winner", lambda rng: ballots(rng, [3, 2, 1, 1])),
            Case("one neighbour", lambda rng: ballots(rng, [1])),
            Case("many classes", lambda rng: ballots(rng, [3, 2, 1], n_classes=40)),
            Case("two classes tie", lambda rng: ballots(rng, [2, 2])),
            Case("the nearest is not among the tied", outvoted_nearest),
            Case("no loop over rows", lambda rng: ballots(rng, [2, 2, 1], 400), max_lines=300),
        ],
    ),
    Exercise(
        "classify",
        points=3,
        probe=watching_batches,
        judge=frugal(close(), "more than one batch of distances"),
        needs=("knn.pairwise_distances", "knn.k_nearest", "knn.vote"),
        cases=[
            Case("one batch", lambda rng: queries(rng, 40, 30, 5, 30)),
            Case("a short last batch", lambda rng: queries(rng, 40, 37, 4, 10)),
            Case("fewer queries than a batch", lambda rng: queries(rng, 25, 20, 1, 256)),
            Case("uint8", byte_queries),
            Case("very small batches", lambda rng: queries(rng, 1700, 300, 1, 2)),
            Case("a batch at a time", lambda rng: queries(rng, 300, 1800, 3, 50), max_lines=10_000),
        ],
    ),
    Exercise(
        "weighted_vote",
        points=3,
        cases=[
            Case("a few neighbours", weighed),
            Case("classes with no vote", lambda rng: weighed(rng, k=3, unused=2)),
            Case("exact matches", exact_matches),
            Case("tiny distances", lambda rng: weighed(rng, unit=1e-30)),
            Case("no loop over rows", lambda rng: weighed(rng, 400), max_lines=300),
        ],
    ),
    random_exercise(
        "holdout_split",
        split_fault,
        ("train", "validation"),
        [
            Case("three classes", lambda rng: to_split(rng, [5, 10, 10], 0.4)),
            Case("sorted by class", lambda rng: to_split(rng, [5, 5, 10, 15], 0.2, shuffle=False)),
            Case("counts that need rounding", lambda rng: to_split(rng, [6, 9, 13], 0.2)),
            Case("counts that end in a half", halves),
            Case("a class too small to give any", rare_class),
            Case("a class with no samples", lambda rng: to_split(rng, [0, 5, 7, 11], 0.4)),
        ],
    ),
    random_exercise(
        "make_folds",
        fold_fault,
        (),
        [
            Case("classes that divide evenly", lambda rng: to_fold(rng, [6, 9, 12], 3)),
            Case("sorted by class", lambda rng: to_fold(rng, [4, 8, 8, 12], 4, shuffle=False)),
            Case("every class has a remainder", lambda rng: to_fold(rng, [5, 6, 9, 10], 4)),
            Case("small classes", lambda rng: to_fold(rng, [1, 2, 3, 11], 5)),
        ],
    ),
    Exercise(
        "cross_validate",
        points=4,
        needs=("knn.pairwise_distances", "knn.k_nearest", "knn.vote", "knn.classify"),
        cases=[
            Case("three folds", lambda rng: folded(rng, [30, 30, 30], [1, 3, 5, 9])),
            Case("folds of different sizes", lambda rng: folded(rng, [19, 31, 23, 27], [1, 4])),
            Case("ks in any order", lambda rng: folded(rng, [25, 25, 25], [7, 1, 4])),
            Case("leave one out", lambda rng: folded(rng, [1] * 24, [1, 5])),
        ],
    ),
    Exercise(
        "confusion_matrix",
        points=2,
        cases=[
            Case("four classes", lambda rng: predictions(rng, 50, 4)),
            Case("classes that never appear", lambda rng: predictions(rng, 30, 3, unused=2)),
            Case("uint8 labels", lambda rng: predictions(rng, 200, 20, dtype=np.uint8)),
            Case("counts above 255", lambda rng: predictions(rng, 1500, 2, dtype=np.uint8)),
            Case("no loop over samples", lambda rng: predictions(rng, 2000, 3), max_lines=200),
        ],
    ),
    Exercise(
        "nearness_ratio",
        points=2,
        judge=close(atol=ROOT_OF_ROUNDING),
        needs=("knn.pairwise_distances",),
        cases=[
            Case("a few samples", lambda rng: {"X": features(rng, 7, 2)}),
            Case("many features", lambda rng: {"X": rng.random((10, 200))}),
            Case("repeated samples", copies),
            Case("no loop over samples", lambda rng: {"X": features(rng, 200)}, max_lines=150),
        ],
    ),
]

QUESTIONS = [
    Question(
        "video-frames",
        3,
        "A team films 50 animals, of five species, for ten seconds each at 30 frames a second. "
        "They deal all the frames into five folds with `make_folds`, and cross-validation "
        "chooses $k = 1$ with an accuracy of 99.8%. On films of other animals of the same "
        "species, the classifier scores 55%. Explain the gap, and why the procedure favoured "
        "$k = 1$. How should the folds have been made?",
    ),
    Question(
        "rare-class",
        3,
        "A training set has 990 photographs of sound parts and 10 of cracked ones, and new parts "
        "come in the same proportions. Show that with $k = 21$ the plain vote can never answer "
        '"cracked", however well the classes are separated. Give the accuracy and the confusion '
        "matrix that you expect on 1,000 new parts. What would you measure to choose $k$ here, "
        "and why?",
    ),
    Question(
        "same-distances",
        3,
        "Each of these changes is made to every image, in the training set and among the queries: "
        "(a) the pixels are rearranged by one fixed permutation; (b) each image is enlarged to "
        r"$56 \times 56$ by repeating every pixel in a $2 \times 2$ block; (c) the image is "
        r"framed to $56 \times 56$ with pixels of fresh random noise. Say, with a reason, what "
        "each does to the predictions. What does (a) reveal about the classifier, and what do "
        "(b) and (c) together reveal about the curse of dimensionality?",
    ),
]

CHAPTER = Chapter("knn", 4, "Nearest neighbours", EXERCISES, QUESTIONS)
