"""Nearest neighbours, and how to measure a classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def pairwise_distances(A: Array, B: Array) -> Array:
    """The Euclidean distance from every row of `A` to every row of `B`.

    Compute in float64, even if the inputs are float32. The distance between equal rows may be a
    little above 0 through rounding, but never NaN. Use no Python loop over samples or features,
    no array of N × M × D numbers, and nothing from `scipy.spatial`.

    Args:
        A: (N, D) floats or uint8.
        B: (M, D) floats or uint8.

    Returns:
        (N, M) floats.

    Example:
        >>> pairwise_distances(np.array([[1.0, 2]]), np.array([[4.0, 6], [1, 0], [1, 2]]))
        array([[5., 2., 0.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.pairwise_distances is not written yet")


def k_nearest(distances: Array, k: int) -> Array:
    """The columns of the k smallest distances in each row, nearest first.

    Of equal distances, the one in the earlier column counts as nearer. Use no Python loop over
    rows.

    Args:
        distances: (N, M) floats, with a row for each query and a column for each stored sample.
        k: From 1 to M.

    Returns:
        (N, k) integers.

    Example:
        >>> k_nearest(np.array([[5.0, 2, 1, 4, 2]]), 3)
        array([[2, 1, 4]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.k_nearest is not written yet")


def vote(labels: Array) -> Array:
    """The most common label in each row.

    When several classes share the most votes, the winner is whichever of them has the nearest
    neighbour. Use no Python loop over rows; one over classes or columns is fine.

    Args:
        labels: (N, k) integers from 0: the classes of each query's neighbours, nearest first.
            There may be any number of classes.

    Returns:
        (N,) integers.

    Example:
        >>> vote(np.array([[2, 1, 0, 0, 1], [2, 0, 0, 1, 0]]))
        array([1, 0])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.vote is not written yet")


def classify(X_train: Array, y_train: Array, X: Array, k: int, batch_size: int = 256) -> Array:
    """The class of each query, by the vote of its k nearest training samples.

    Ties are broken as in `k_nearest` and `vote`. To bound the memory, hold the distances of at
    most `batch_size` queries at a time: loop over batches, not over single queries, and keep
    nothing of a batch but its predictions.

    Args:
        X_train: (M, D) floats or uint8.
        y_train: (M,) integers from 0.
        X: (N, D) queries, at least one.
        k: From 1 to M.
        batch_size: At least 1. It need not divide N, and may exceed it.

    Returns:
        (N,) integers.

    Example:
        >>> X_train, y_train = np.array([[0.0], [3], [4], [9]]), np.array([0, 1, 1, 0])
        >>> classify(X_train, y_train, np.array([[1.0], [8]]), k=3)
        array([1, 1])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.classify is not written yet")


def weighted_vote(labels: Array, distances: Array, n_classes: int) -> Array:
    """Each class's share of a vote in which a neighbour's weight is 1 / distance.

    In a row where some distances are exactly 0, those neighbours share the whole vote equally.
    Any distance above 0, however small, follows the formula. Use no Python loop over rows; one
    over classes or columns is fine.

    Args:
        labels: (N, k) integers from 0 to K − 1: the classes of each query's neighbours.
        distances: (N, k) floats: the distances to those neighbours, which may come in any order.
        n_classes: K. Some classes may get no vote.

    Returns:
        (N, K) floats. Each row sums to 1.

    Example:
        >>> weighted_vote(np.array([[0, 1, 1]]), np.array([[1.0, 2, 6]]), 3)
        array([[0.6, 0.4, 0. ]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.weighted_vote is not written yet")


def holdout_split(y: Array, fraction: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Split the samples at random into a training and a validation set, class by class.

    A class of n samples gives `round(fraction * n)` of them to the validation set, with every
    choice equally likely, and the rest to the training set. That is Python's `round`, which takes
    a half to the even number. Take all randomness from `rng`. The check calls your function many
    times, and accepts any way of drawing.

    Args:
        y: (N,) integers from 0, in any order. Some classes may have few samples, or none.
        fraction: Between 0 and 1.
        rng: The source of randomness.

    Returns:
        `train` and `validation`: two arrays of indices into `y`, each in any order. Together
        they hold every index once.

    Example:
        >>> y = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1])
        >>> train, validation = holdout_split(y, 1 / 3, np.random.default_rng(0))
        >>> np.bincount(y[train]), np.bincount(y[validation])
        (array([4, 2]), array([2, 1]))
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.holdout_split is not written yet")


def make_folds(y: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """Deal the samples at random into folds of even size and even make-up.

    The sizes of any two folds differ by at most 1, and so do their counts of any one class.
    Which members of a class share a fold is left wholly to chance. Take all randomness from
    `rng`. The check calls your function many times, and accepts any way of drawing.

    Args:
        y: (N,) integers from 0, in any order. A class may have fewer samples than there are folds.
        n_folds: F, from 2 to N.
        rng: The source of randomness.

    Returns:
        (N,) integers from 0 to F − 1: the fold of each sample.

    Example:
        >>> y = np.array([0, 0, 0, 0, 1, 1, 1, 1, 1])
        >>> np.bincount(make_folds(y, 3, np.random.default_rng(0)))
        array([3, 3, 3])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.make_folds is not written yet")


def cross_validate(X: Array, y: Array, folds: Array, ks: Sequence[int]) -> Array:
    """The accuracy of the k-nearest-neighbour classifier on each fold, for each k.

    Each fold is classified from the samples of all the other folds, with ties in the vote broken
    as in `vote`. Loops over the folds and over `ks` are fine.

    Args:
        X: (N, D) floats.
        y: (N,) integers from 0.
        folds: (N,) integers from 0 to F − 1, as from `make_folds`. Their sizes may differ.
        ks: The values of k, in any order. None exceeds the size of a training set.

    Returns:
        (len(ks), F) floats: the fraction of fold f that is classified rightly with `ks[i]`
        neighbours is at [i, f].

    Example:
        >>> X, y = np.array([[0.0], [1], [4], [6]]), np.array([0, 0, 0, 1])
        >>> cross_validate(X, y, np.array([0, 1, 0, 1]), [1])
        array([[0.5, 0.5]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.cross_validate is not written yet")


def confusion_matrix(y_true: Array, y_predicted: Array, n_classes: int) -> Array:
    """Count how often each true class is given each prediction.

    A count may be too large for the dtype of the labels. Use no Python loop over samples.

    Args:
        y_true: (N,) integers from 0 to K − 1, of any integer dtype, even uint8.
        y_predicted: (N,) likewise.
        n_classes: K. Some classes may appear in neither array.

    Returns:
        (K, K) integers: [i, j] counts the samples of true class i that were predicted as j.

    Example:
        >>> confusion_matrix(np.array([0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 1, 1]), 3)
        array([[2, 1, 0],
               [0, 2, 0],
               [0, 1, 0]])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.confusion_matrix is not written yet")


def nearness_ratio(X: Array) -> Array:
    """Each sample's distance to its nearest other sample, over its mean distance to the others.

    A sample counts in neither its own minimum nor its own mean, but a copy of it in another row
    counts in both. Use no Python loop over samples.

    Args:
        X: (N, D) floats, with at least two different rows.

    Returns:
        (N,) floats from 0 to 1.

    Example:
        >>> nearness_ratio(np.array([[0.0], [1], [4]]))
        array([0.4       , 0.5       , 0.85714286])
    """
    # YOUR CODE HERE
    raise NotImplementedError("knn.nearness_ratio is not written yet")
