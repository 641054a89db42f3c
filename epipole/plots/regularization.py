"""Figures for the chapter on regularisation."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .labels import legend_above, log_ticks
from .style import PALETTE, WIDTH

Array = NDArray[Any]

# Scores are (..., 2, 2): the training and then the held-out set, each as (loss, accuracy).
_SETS = [("training", PALETTE["blue"], "--", "o"), ("validation", PALETTE["red"], "-", "s")]
_MEASURES = [("cross-entropy", 1), ("accuracy (%)", 100)]


def _both_sets(panels: Sequence[Axes], x: Any, scores: Array, xlabel: str, marked: bool) -> None:
    for column, (axes, (measure, unit)) in enumerate(zip(panels, _MEASURES, strict=True)):
        for row, (name, colour, style, marker) in enumerate(_SETS):
            values = unit * scores[:, row, column]
            axes.plot(x, values, style, color=colour, marker=marker if marked else "", label=name)
        axes.set(xlabel=xlabel, ylabel=measure)
    panels[0].set_ylim(bottom=0)
    panels[0].legend()


def learning_curves(history: Array) -> None:
    """Loss and accuracy on both sets after each epoch, from (epochs, 2, 2) scores."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3))
    _both_sets(panels, np.arange(1, len(history) + 1), history, "epoch", marked=False)
    plt.show()


def sweep(scores: Mapping[float, Array], xlabel: str) -> None:
    """Final loss and accuracy on both sets, for each value of a hyperparameter."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3))
    labels = [f"{value:g}" for value in scores]
    _both_sets(panels, labels, np.array(list(scores.values())), xlabel, marked=True)
    plt.show()


def polynomial_fits(x: Array, truth: Array, fits: Mapping[int, Array]) -> None:
    """For each degree, the curves fitted to many training sets, their mean and the truth."""
    figure, panels = plt.subplots(1, len(fits), figsize=(WIDTH, 3), sharey=True)
    for axes, (degree, curves) in zip(panels, fits.items(), strict=True):
        thin = axes.plot(x, curves[:25].T, color=PALETTE["sky"], linewidth=0.7, alpha=0.7)
        mean = axes.plot(x, curves.mean(axis=0), color=PALETTE["red"], linewidth=2)
        true = axes.plot(x, truth, "--", color=PALETTE["black"])
        axes.set(title=f"degree {degree}", xlabel="input $x$", ylim=(-2.2, 2.2))
    panels[0].set_ylabel("prediction")
    names = ["fit to one training set", "mean of all the fits", "truth"]
    figure.legend([thin[0], *mean, *true], names, loc="outside upper center", ncols=3)
    plt.show()


def shrinkage(free: Array, penalised: Mapping[str, Array]) -> None:
    """The best weight under each penalty, against the best weight with none."""
    _, axes = plt.subplots(figsize=(0.6 * WIDTH, 3.2))
    axes.plot(free, free, ":", color=PALETTE["black"], label="no penalty")
    for (name, weights), style in zip(penalised.items(), ["--", "-"], strict=True):
        axes.plot(free, weights, style, linewidth=2, label=name)
    axes.set(xlabel="best weight with no penalty, $v$", ylabel="best weight with the penalty")
    axes.grid(alpha=0.25)
    axes.legend()
    plt.show()


def ensemble(sizes: Sequence[int], scores: Array, whole: Sequence[float]) -> None:
    """Validation (loss, accuracy) of ensembles of each size, and of the undropped network."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3))
    for column, (axes, (measure, unit)) in enumerate(zip(panels, _MEASURES, strict=True)):
        axes.plot(sizes, unit * scores[:, column], "o-", label="mean of thinned networks")
        axes.axhline(
            unit * whole[column], color=PALETTE["red"], linestyle="--", label="whole network"
        )
        axes.set(xlabel="thinned networks averaged", ylabel=f"validation {measure}")
        log_ticks(axes, sizes)
    panels[0].legend()
    plt.show()


def gaps(scores: Mapping[str, Array]) -> None:
    """Each method's training and validation scores, joined by a line as long as its gap."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.3), sharey=True)
    names, values = list(scores), np.array(list(scores.values()))
    for column, (axes, (measure, unit)) in enumerate(zip(panels, _MEASURES, strict=True)):
        ends = unit * values[:, :, column].T
        axes.hlines(names, ends[0], ends[1], color="0.75", linewidth=3)
        for end, (name, colour, _, marker) in zip(ends, _SETS, strict=True):
            axes.plot(end, names, marker, color=colour, label=name)
        axes.axvline(ends[1, 0], color=PALETTE["red"], linestyle=":", linewidth=1)
        axes.set_xlabel(measure)
    panels[0].invert_yaxis()
    legend_above(panels[0])
    plt.show()
