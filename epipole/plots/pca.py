"""Figures for the chapter on principal components."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from numpy.typing import NDArray

from .curves import draw_curves
from .labels import log_ticks
from .style import PALETTE, WIDTH

Array = NDArray[Any]


def variance_by_direction(X: Array, degrees: Array, variances: Array) -> None:
    """Points in the plane with their widest and narrowest directions, and variance by angle."""
    _, (plane, curve) = plt.subplots(1, 2, figsize=(WIDTH, 3.3), width_ratios=[1, 1.1])
    curve.plot(degrees, variances, color=PALETTE["black"])
    for index, name, colour, style in [
        (variances.argmax(), "most variance", PALETTE["blue"], "-"),
        (variances.argmin(), "least variance", PALETTE["red"], "--"),
    ]:
        slope = np.tan(np.radians(degrees[index]))
        plane.axline(X.mean(axis=0), slope=slope, color=colour, linestyle=style)
        curve.axvline(degrees[index], color=colour, linestyle=style, label=name)
    plane.scatter(*X.T, color=PALETTE["black"], zorder=3)
    for number, point in enumerate(X, 1):
        label = rf"$\mathbf{{x}}_{number}$"
        plane.annotate(label, point, xytext=(9, -4), textcoords="offset points")
    plane.margins(0.15)
    plane.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
    curve.set(
        xlabel="angle of the direction (degrees)",
        ylabel="variance along the direction",
        xticks=range(0, 181, 45),
        ylim=(0, None),
    )
    curve.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    plt.show()


def correlations(matrices: Mapping[str, Array]) -> None:
    """Correlation matrices side by side, each under the name of what it correlates."""
    figure, panels = plt.subplots(1, len(matrices), figsize=(WIDTH, 3.4))
    for axes, (name, matrix) in zip(panels, matrices.items(), strict=True):
        extent = (0.5, len(matrix) + 0.5, len(matrix) + 0.5, 0.5)
        shown = axes.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1, extent=extent)
        axes.set(xlabel=name, ylabel=name)
    figure.colorbar(shown, ax=panels, label="correlation")
    plt.show()


def code_map(Z: Array, images: Array) -> None:
    """Every sample as a dot at its first two coordinates, and a spread of them as pictures."""
    _, axes = plt.subplots(figsize=(WIDTH, 5.4))
    points = Z[:, :2]
    axes.scatter(points[:, 0], points[:, 1], s=3, color=PALETTE["sky"], linewidths=0)
    spacing = np.ptp(points, axis=0) / [17, 11]
    shown: list[Array] = []
    for point, image in zip(points, images, strict=True):
        if all((np.abs(point - other) > spacing).any() for other in shown):
            shown.append(point)
            picture = OffsetImage(image, zoom=0.8, cmap="gray")
            axes.add_artist(AnnotationBbox(picture, tuple(point), frameon=False))
    axes.set(xlabel="first coordinate, $z_1$", ylabel="second coordinate, $z_2$")
    plt.show()


def spectrum(variances: Array, explained: Array, chosen: Mapping[float, int]) -> None:
    """The variance of each component, and the explained fraction with the k for some fractions."""
    _, (each, together) = plt.subplots(1, 2)
    counts = np.arange(1, len(variances) + 1)
    each.semilogy(counts, variances)
    each.set(xlabel="component, $j$", ylabel=r"variance, $\lambda_j$")
    together.semilogx(counts, explained)
    for fraction, k in chosen.items():
        point = (k, explained[k - 1])
        together.plot(*point, "o", color=PALETTE["red"])
        together.annotate(f"{fraction:.0%}", point, xytext=(3, -13), textcoords="offset points")
    together.set(xlabel="components kept, $k$", ylabel="fraction explained", ylim=(0, 1.05))
    plt.show()


def accuracy_by_k(ks: Sequence[int], curves: Mapping[str, Sequence[float]], pixels: float) -> None:
    """Accuracy against the number of components, beside the accuracy on raw pixels."""
    _, axes = plt.subplots()
    axes.axhline(pixels, color=PALETTE["black"], linestyle=":", label="all the pixels")
    draw_curves(axes, ks, curves, marked=True)
    log_ticks(axes, ks)
    axes.set(xlabel="components kept, $k$", ylabel="validation accuracy")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(loc="lower center")
    plt.show()


def classes_along_components(X: Array, y: Array, Z: Array) -> None:
    """Two classes in the plane, and their histograms along each component."""
    _, (plane, *panels) = plt.subplots(1, 3, figsize=(WIDTH, 2.8))
    for label, marker, hatch in [(0, "o", ""), (1, "^", "///")]:
        name = f"class {label}"
        first, second = X[y == label].T
        plane.scatter(first, second, s=6, marker=marker, linewidths=0, label=name)
        for axes, codes in zip(panels, Z.T, strict=True):
            bins = np.histogram_bin_edges(codes, 24).tolist()
            axes.hist(codes[y == label], bins, alpha=0.6, histtype="stepfilled", hatch=hatch)
    plane.set(xlabel="feature 1", ylabel="feature 2")
    plane.axis("equal")
    plane.legend(markerscale=2.5, loc="upper left", handletextpad=0, borderaxespad=0)
    for j, (axes, codes) in enumerate(zip(panels, Z.T, strict=True), 1):
        share = codes.var() / Z.var(axis=0).sum()
        axes.set(xlabel=f"$z_{j}$", ylabel="samples", title=f"{share:.0%} of the variance")
    plt.show()


def clouds(versions: Mapping[str, Array], colour_by: Array) -> None:
    """Versions of one cloud of points, on one scale. A point has the same colour in each."""
    _, panels = plt.subplots(1, len(versions), figsize=(WIDTH, 2.4), sharex=True, sharey=True)
    reach = 1.05 * max(np.abs(points).max() for points in versions.values())
    for axes, (name, points) in zip(panels, versions.items(), strict=True):
        axes.scatter(*points.T, c=colour_by, s=5, linewidths=0, cmap="viridis")
        axes.set(title=name, xlabel="column 1", aspect="equal")
    panels[0].set(ylabel="column 2", xlim=(-reach, reach), ylim=(-reach, reach))
    plt.show()
