"""Figures for the chapter on training deep networks."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import LogLocator

from .curves import draw_curves
from .labels import legend_above
from .networks import Array, counted, curves
from .style import PALETTE, WIDTH

__all__ = ["by_layer", "curves", "schedules", "search", "valley"]


def by_layer(scales: Mapping[str, tuple[Array, Array]]) -> None:
    """The size of the weighted sums and of the errors in each layer, for several networks."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.4))
    for index, label in enumerate(["size of the weighted sums", "size of the errors"]):
        lines = {name: pair[index] for name, pair in scales.items()}
        draw_curves(panels[index], counted(lines), lines)
        panels[index].set(xlabel="layer", ylabel=label, yscale="log")
        panels[index].locator_params(axis="x", integer=True, steps=[1, 5, 10])
    legend_above(panels[0])
    plt.show()


def valley(paths: Mapping[str, Array], curvatures: Array) -> None:
    """Each optimiser's path, as (steps, 2), over the contours of a quadratic bowl."""
    _, grid = plt.subplots(2, len(paths) // 2, figsize=(WIDTH, 4.2), sharex=True, sharey=True)
    x, y = np.meshgrid(np.linspace(-10, 4, 200), np.linspace(-2.8, 2.8, 200))
    height = np.sqrt(curvatures[0] * x**2 + curvatures[1] * y**2)
    for axes, (name, path) in zip(grid.flat, paths.items(), strict=True):
        axes.contour(x, y, height, levels=10, colors="0.82", linewidths=0.8)
        axes.plot(*path.T, marker=".", markersize=4, linewidth=1)
        axes.plot(0, 0, "*", color=PALETTE["red"], markersize=11)
        axes.set(title=name, xlabel=r"$\theta_1$", ylabel=r"$\theta_2$", aspect="equal")
        axes.label_outer()
    plt.show()


def schedules(rates: Mapping[str, Array], losses: Mapping[str, Array]) -> None:
    """Learning rates, and the batch losses that they gave, averaged over 15 stretches."""
    _, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.2))
    draw_curves(left, counted(rates), rates)
    left.set(xlabel="step", ylabel="learning rate")
    steps = len(next(iter(losses.values())))
    stretches = np.array_split(np.arange(steps), min(15, steps))
    means = {name: [loss[each].mean() for each in stretches] for name, loss in losses.items()}
    middles = [each.mean() for each in stretches]
    draw_curves(right, middles, means)
    right.set(xlabel="step", ylabel="training loss")
    legend_above(left)
    plt.show()


def search(trials: Mapping[str, Array], accuracies: Array) -> None:
    """The accuracy of every trial against each of its hyperparameters, with the best starred."""
    _, panels = plt.subplots(1, len(trials), figsize=(WIDTH, 2.9), sharey=True)
    best = accuracies.argmax()
    for axes, (name, values) in zip(panels, trials.items(), strict=True):
        axes.plot(values, 100 * accuracies, "o")
        axes.plot(values[best], 100 * accuracies[best], "*", color=PALETTE["red"], markersize=15)
        axes.set(xlabel=name, xscale="log")
        few_decades = values.max() < 100 * values.min()
        axes.xaxis.set_major_locator(LogLocator(subs=[1, 2, 5] if few_decades else [1]))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
    panels[0].set_ylabel("validation accuracy (%)")
    plt.show()
