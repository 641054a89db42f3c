"""Named curves, told apart by their dashes as well as by their colours."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .labels import log_ticks
from .style import DASHES, WIDTH


def draw_curves(
    axes: Axes, x: ArrayLike, named: Mapping[str, ArrayLike], *, marked: bool = False
) -> None:
    """Plot each curve against `x`, with a marker at every point if `marked`."""
    for (name, values), dashes, marker in zip(named.items(), cycle(DASHES), cycle("os^D")):
        axes.plot(x, values, dashes, marker=marker if marked else "", markersize=4.5, label=name)


def show_curves(
    x: ArrayLike, named: Mapping[str, ArrayLike], *, marked: bool = False, **settings: Any
) -> None:
    """A figure of `draw_curves`, with a legend beside it. `settings` go to `Axes.set`.

    A logarithmic x axis gets a tick at each value of `x`.
    """
    _, axes = plt.subplots(figsize=(WIDTH, 2.9))
    draw_curves(axes, x, named, marked=marked)
    axes.set(**settings)
    if axes.get_xscale() == "log":
        log_ticks(axes, np.ravel(x).tolist())
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()
