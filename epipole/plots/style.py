"""The look that all figures share."""

import matplotlib as mpl
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = {
    "blue": "#0072B2",
    "red": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#000000",
}
BRIGHT = [colour for name, colour in PALETTE.items() if name != "black"]  # these show on a picture
DASHES = ["-", "--", "-.", ":"]
WIDTH = 8.0  # inches: a figure this wide fills the book's column at its own type size


def use_style() -> None:
    """Give every later figure the course's colours, size and layout."""
    mpl.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=list(PALETTE.values())),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 10,
            "figure.constrained_layout.use": True,
            "figure.dpi": 110,
            "figure.figsize": (WIDTH, 3.2),
            "font.size": 9.5,
            "image.cmap": "gray",
            "legend.frameon": False,
        }
    )
