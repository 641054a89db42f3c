"""Figures for the chapter on neural networks."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .curves import draw_curves
from .labels import legend_above
from .style import PALETTE, WIDTH

Array = NDArray[Any]
Curves = Mapping[str, ArrayLike]


def counted(lines: Curves) -> Array:
    """The numbers from 1 to the length of the lines: their steps, epochs or layers."""
    return np.arange(1, np.size(next(iter(lines.values()))) + 1)


def curves(lines: Curves, x: ArrayLike | None = None, **settings: Any) -> None:
    """One panel of named lines. `settings` are those of `Axes.set`, such as `xlabel`."""
    _, axes = plt.subplots(figsize=(0.8 * WIDTH, 3.2))
    draw_curves(axes, counted(lines) if x is None else x, lines)
    axes.set(**settings)
    legend_above(axes)
    plt.show()


def activations(z: Array, values: Mapping[str, Array], ylabel: str) -> None:
    """A function of the weighted sum for each activation, side by side."""
    _, panels = plt.subplots(1, len(values), figsize=(WIDTH, 2.2), sharey=True)
    for axes, (name, value) in zip(panels, values.items(), strict=True):
        axes.axhline(0, color="0.8", linewidth=0.8)
        axes.plot(z, value)
        axes.set(title=name, xlabel="weighted sum $z$")
    panels[0].set_ylabel(ylabel)
    panels[0].set_ylim(top=min(panels[0].get_ylim()[1], 2.2))
    plt.show()


def folding(X: Array, hidden: Array, y: Array) -> None:
    """The four points of exclusive or, before and after the hidden layer."""
    _, (before, after) = plt.subplots(1, 2, figsize=(WIDTH, 2.9), width_ratios=[2, 3])
    for axes, points in [(before, X), (after, hidden)]:
        for label, marker, colour in [(0, "o", "blue"), (1, "s", "red")]:
            chosen = points[y == label].T
            axes.scatter(*chosen, s=90, marker=marker, c=PALETTE[colour], label=f"class {label}")
        axes.set(aspect="equal", xticks=np.unique(points[:, 0]), yticks=[0, 1], ylim=(-0.4, 1.4))
        axes.set_xlim(-0.4, points[:, 0].max() + 0.4)
    after.axline((0.5, 0), slope=0.5, color="black", linestyle="--", label="output = 0.5")
    after.annotate("two points", (1, 0), xytext=(10, -4), textcoords="offset points")
    before.set(title="the inputs", xlabel="$x_1$", ylabel="$x_2$")
    after.set(title="the hidden activations", xlabel="$a_1$", ylabel="$a_2$")
    legend_above(after)
    plt.show()


def learning(histories: Mapping[str, Array]) -> None:
    """Training loss and validation accuracy, from arrays with those two columns."""
    _, (loss, accuracy) = plt.subplots(1, 2, figsize=(WIDTH, 3.3))
    losses = {name: history[:, 0] for name, history in histories.items()}
    accuracies = {name: 100 * history[:, 1] for name, history in histories.items()}
    for axes, lines in [(loss, losses), (accuracy, accuracies)]:
        draw_curves(axes, counted(lines), lines)
        axes.locator_params(axis="x", integer=True)
    loss.set(xlabel="epoch", ylabel="training loss", yscale="log")
    accuracy.set(xlabel="epoch", ylabel="validation accuracy (%)")
    legend_above(loss)
    plt.show()


def dead_units(rates: Sequence[float], results: Mapping[str, Array]) -> None:
    """Silent units and accuracy by learning rate, from (rates, runs, 2) arrays of fractions."""
    _, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.2))
    labels = ["units that are never positive (%)", "validation accuracy (%)"]
    for column, (axes, label) in enumerate(zip(panels, labels, strict=True)):
        runs = {name: 100 * values[..., column] for name, values in results.items()}
        draw_curves(axes, rates, {name: each.mean(axis=1) for name, each in runs.items()})
        for each, line, marker in zip(runs.values(), list(axes.lines), "ox", strict=True):
            axes.plot(rates, each, marker, color=line.get_color(), markersize=4, alpha=0.6)
        axes.set(xlabel=r"learning rate $\eta$", ylabel=label, ylim=(-3, 103))
    legend_above(panels[0])
    plt.show()
