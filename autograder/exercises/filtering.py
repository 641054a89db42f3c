"""Chapter 13: filtering."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close
from autograder.samples import picture, picture_bytes

Array = NDArray[Any]

CORRELATE = ("filtering.correlate2d",)
SAMPLE = ("filtering.bilinear_sample",)
BLUR = ("filtering.gaussian_blur", "filtering.gaussian_kernel", *CORRELATE)
PYRAMID = ("filtering.gaussian_pyramid", *BLUR)
SCIPY_FILTERS = ("scipy.ndimage", "scipy.signal")


def grey(rng: Rng, height: int = 9, width: int = 13) -> Array:
    return picture(rng, height, width)[..., 0]


def grey_bytes(rng: Rng) -> Array:
    return rng.integers(0, 256, (7, 10), dtype=np.uint8)


def to_filter(rng: Rng, kernel: tuple[int, int], height: int = 9, width: int = 13) -> Inputs:
    return {"image": grey(rng, height, width), "kernel": rng.normal(size=kernel)}


def whole_numbers(rng: Rng) -> Inputs:
    return {"image": grey_bytes(rng), "kernel": rng.permutation(9).reshape(3, 3) - 4}


def to_blur(rng: Rng, image: Array) -> Inputs:
    return {"image": image, "sigma": rng.uniform(0.55, 0.85)}


def to_sample(rng: Rng, image: Array, shape: tuple[int, ...], beyond: float = 0) -> Inputs:
    height, width = image.shape[:2]
    x, y = (rng.uniform(-beyond, size - 1 + beyond, shape) for size in (width, height))
    return {"image": image, "x": x, "y": y}


def on_pixels(rng: Rng) -> Inputs:
    y, x = np.divmod(rng.permutation(24), 6)
    return {"image": grey(rng, 4, 6), "x": x, "y": y}


def on_byte_pixels(rng: Rng) -> Inputs:
    return on_pixels(rng) | {"image": grey_bytes(rng)}


def slopes(rng: Rng, height: int = 9, width: int = 13) -> Inputs:
    return {"gx": rng.normal(size=(height, width)), "gy": rng.normal(size=(height, width))}


def ring(rng: Rng) -> Inputs:
    """The gradient of a soft disc, which points every way."""
    y, x = np.indices((15, 19)) - rng.uniform(6.1, 6.9, (2, 1, 1))
    slope = np.exp(-0.1 * (np.hypot(x, y) - 4) ** 2) / np.hypot(x, y)
    return {"gx": slope * x, "gy": slope * y}


def level_ridges(rng: Rng) -> Inputs:
    """Powers of 2 and horizontal gradients, so that the ties are exact however one interpolates."""
    return {"gx": rng.choice([1.0, 2, 4], (7, 14)), "gy": np.zeros((7, 14))}


def faint_slopes(rng: Rng) -> Inputs:
    return {name: 3e-4 * values for name, values in slopes(rng).items()}


def partly_flat(rng: Rng) -> Inputs:
    moving = rng.random((9, 13)) < 0.6
    return {name: moving * values for name, values in slopes(rng).items()}


def speckles(rng: Rng) -> Inputs:
    return {"strength": rng.random((14, 20)), "low": rng.uniform(0.6, 0.7), "high": 0.95}


def snake(rng: Rng) -> Inputs:
    """A long winding chain, strong at one place, beside a chain that is weak throughout.

    Its far end is more than 120 steps from that place.
    """
    strength = np.zeros((23, 18))
    strength[:19:2] = strength[1:19:4, -1] = strength[3:19:4, 0] = 2
    strength[-1, : rng.integers(3, 18)] = 2
    strength[4, rng.integers(5, 12)] = 9
    strength[20] = 2 * (rng.random(18) < 0.5)
    strength[20, 0] = 9
    return {"strength": strength + rng.uniform(0, 0.5, strength.shape), "low": 1.0, "high": 5.0}


def at_thresholds(rng: Rng) -> Inputs:
    strength = rng.choice([0.0, 1, 2], (12, 17), p=[0.6, 0.3, 0.1])
    return {"strength": strength, "low": 1.0, "high": 2.0}


def levels_of(image: Array, levels: int) -> Inputs:
    return {"image": image, "levels": levels}


def to_blend(rng: Rng, shape: tuple[int, ...], levels: int, soft: bool = False) -> Inputs:
    seam = np.arange(shape[1]) < rng.integers(2, shape[1] - 1, (shape[0], 1))
    mask = rng.random(shape[:2]) if soft else seam.astype(float)
    a, b = rng.choice([0.0, 1], (2, *shape)) * rng.uniform(0.95, 1, (2, *shape))
    return {"a": a, "b": b, "mask": mask, "levels": levels}


EXERCISES = [
    Exercise(
        "correlate2d",
        points=3,
        forbid=SCIPY_FILTERS,
        pictures=True,
        cases=[
            Case("a 3 by 3 kernel", lambda rng: to_filter(rng, (3, 3))),
            Case("a wide kernel", lambda rng: to_filter(rng, (1, 5)) | {"border": "zero"}),
            Case("the edge repeats", lambda rng: to_filter(rng, (5, 3)) | {"border": "edge"}),
            Case("a mirror", lambda rng: to_filter(rng, (3, 7)) | {"border": "mirror"}),
            Case("a kernel larger than the image", lambda rng: to_filter(rng, (7, 5), 2, 4)),
            Case("uint8, with an integer kernel", whole_numbers),
            Case("no loop over pixels", lambda rng: to_filter(rng, (3, 3), 24, 32), max_lines=300),
        ],
    ),
    Exercise(
        "convolve2d",
        points=1,
        needs=CORRELATE,
        forbid=SCIPY_FILTERS,
        pictures=True,
        cases=[
            Case("a 3 by 3 kernel", lambda rng: to_filter(rng, (3, 3))),
            Case("a tall kernel", lambda rng: to_filter(rng, (5, 3))),
            Case("a kernel larger than the image", lambda rng: to_filter(rng, (3, 7), 2, 4)),
            Case("uint8, with an integer kernel", whole_numbers),
            Case("no loop over pixels", lambda rng: to_filter(rng, (3, 3), 24, 32), max_lines=300),
        ],
    ),
    Exercise(
        "gaussian_kernel",
        points=2,
        forbid=SCIPY_FILTERS,
        cases=[
            Case("a narrow Gaussian", lambda rng: {"sigma": rng.uniform(0.51, 0.6)}),
            Case("a wide Gaussian", lambda rng: {"sigma": rng.uniform(3.15, 3.24)}),
            Case("4 sigma is a whole number", lambda rng: {"sigma": 1.5}, edge=True),
            Case("a radius of 1", lambda rng: {"sigma": rng.uniform(0.2, 0.24)}, edge=True),
            Case("sigma is 0", lambda rng: {"sigma": 0.0}, edge=True),
        ],
    ),
    Exercise(
        "gaussian_blur",
        points=2,
        needs=BLUR[1:],
        forbid=("scipy.ndimage.gaussian_filter", "scipy.ndimage.gaussian_filter1d"),
        pictures=True,
        cases=[
            Case("a grey image", lambda rng: to_blur(rng, grey(rng))),
            Case("a colour image", lambda rng: to_blur(rng, picture(rng, 11, 8))),
            Case("two channels", lambda rng: to_blur(rng, rng.normal(size=(5, 7, 2)))),
            Case("one channel", lambda rng: to_blur(rng, rng.normal(size=(6, 4, 1)))),
            Case("uint8", lambda rng: to_blur(rng, grey_bytes(rng))),
            Case("wider than the image", lambda rng: {"image": grey(rng, 1, 6), "sigma": 2.3}),
            Case("no loop over pixels", lambda rng: to_blur(rng, grey(rng, 30, 40)), max_lines=800),
            Case(
                "uint8, and sigma 0",
                lambda rng: {"image": grey_bytes(rng), "sigma": 0.0},
                edge=True,
            ),
        ],
    ),
    Exercise(
        "gradients",
        points=2,
        judge=close("gx", "gy"),
        needs=CORRELATE,
        forbid=("scipy.ndimage.sobel",),
        pictures=True,
        cases=[
            Case("a disc on a ramp", lambda rng: {"image": grey(rng)}),
            Case("a single row", lambda rng: {"image": grey(rng, 1, 8)}),
            Case("uint8", lambda rng: {"image": grey_bytes(rng)}),
            Case("no loop over pixels", lambda rng: {"image": grey(rng, 32, 24)}, max_lines=400),
        ],
    ),
    Exercise(
        "bilinear_sample",
        points=3,
        forbid=("scipy.ndimage", "scipy.interpolate"),
        cases=[
            Case("points inside", lambda rng: to_sample(rng, grey(rng), (12,))),
            Case("points outside", lambda rng: to_sample(rng, grey(rng, 6, 4), (5, 8), 3)),
            Case("every pixel, by integers", on_pixels),
            Case("a colour image", lambda rng: to_sample(rng, picture(rng, 6, 9), (4, 3))),
            Case("five channels", lambda rng: to_sample(rng, rng.random((4, 6, 5)), (2, 1, 3))),
            Case("uint8", lambda rng: to_sample(rng, grey_bytes(rng), (20,))),
            Case("uint8, by integers", on_byte_pixels),
            Case("a single row", lambda rng: to_sample(rng, grey(rng, 1, 7), (9,), 0.5)),
            Case("no loop", lambda rng: to_sample(rng, grey(rng), (500,)), max_lines=150),
            Case("no points", lambda rng: to_sample(rng, grey(rng), (0, 4)), edge=True),
        ],
    ),
    Exercise(
        "thin_edges",
        points=3,
        needs=SAMPLE,
        pictures=True,
        cases=[
            Case("the rim of a disc", ring),
            Case("gradients in all directions", slopes),
            Case("equal neighbours", level_ridges),
            Case("flat places", partly_flat),
            Case("faint gradients", faint_slopes),
            Case("no loop over pixels", lambda rng: slopes(rng, 30, 24), max_lines=300),
        ],
    ),
    Exercise(
        "hysteresis",
        points=2,
        pictures=True,
        cases=[
            Case("many short chains", speckles),
            Case("a long, winding chain", snake),
            Case("strengths equal to the thresholds", at_thresholds),
            Case("nothing is strong", lambda rng: speckles(rng) | {"high": 2.0}, edge=True),
        ],
    ),
    Exercise(
        "gaussian_pyramid",
        points=2,
        needs=BLUR,
        cases=[
            Case("three levels", lambda rng: levels_of(grey(rng, 12, 16), 3)),
            Case("odd sizes, in colour", lambda rng: levels_of(picture(rng, 11, 7), 4)),
            Case("down to one row", lambda rng: levels_of(grey(rng, 2, 11), 4)),
            Case("another sigma", lambda rng: levels_of(grey(rng), 3) | {"sigma": 0.7}),
            Case("one level", lambda rng: levels_of(grey(rng), 1), edge=True),
        ],
    ),
    Exercise(
        "laplacian_pyramid",
        points=2,
        needs=PYRAMID,
        cases=[
            Case("three levels", lambda rng: levels_of(grey(rng, 12, 16), 3)),
            Case("odd sizes", lambda rng: levels_of(grey(rng), 4)),
            Case("a colour image", lambda rng: levels_of(picture(rng, 10, 7), 2)),
            Case("one level", lambda rng: levels_of(grey(rng), 1), edge=True),
        ],
    ),
    Exercise(
        "pyramid_blend",
        points=3,
        needs=("filtering.laplacian_pyramid", *PYRAMID),
        pictures=True,
        cases=[
            Case("a ragged seam", lambda rng: to_blend(rng, (12, 16), 3)),
            Case("colour images of odd size", lambda rng: to_blend(rng, (9, 13, 3), 4)),
            Case("a soft mask", lambda rng: to_blend(rng, (10, 7), 2, soft=True)),
            Case("one level", lambda rng: to_blend(rng, (5, 8), 1, soft=True)),
        ],
    ),
    Exercise(
        "resize",
        points=2,
        needs=(*BLUR, *SAMPLE),
        forbid=("scipy.ndimage.zoom",),
        pictures=True,
        cases=[
            Case("smaller", lambda rng: {"image": grey(rng, 18, 24), "shape": (6, 8)}),
            Case("larger", lambda rng: {"image": grey(rng, 5, 7), "shape": (8, 15)}),
            Case("shorter and wider", lambda rng: {"image": picture(rng, 14, 6), "shape": (5, 9)}),
            Case("uint8", lambda rng: {"image": picture_bytes(rng, 8, 17), "shape": (7, 7)}),
            Case(
                "no loop over pixels",
                lambda rng: {"image": grey(rng), "shape": (30, 40)},
                max_lines=600,
            ),
        ],
    ),
]

QUESTIONS = [
    Question(
        "cost",
        3,
        "You must blur an image with $\\sigma = 5$. How many multiplications does a pixel cost "
        "with the full two-dimensional kernel, and how many with two passes? A colleague has "
        "already blurred the image with $\\sigma = 3$, and proposes a further blur of "
        "$\\sigma = 2$. What is wrong with that, and what should it be? Finally, could the kernel "
        "with rows (0, 1, 0), (1, −4, 1) and (0, 1, 0) be applied as one pass down the columns "
        "followed by one along the rows? Give a reason.",
    ),
    Question(
        "thresholds",
        3,
        "Along one contour, the thinned strengths are 2, 3, 9, 3, 1, 3, 3. Elsewhere, noise has "
        "left an isolated pixel of strength 4. What does hysteresis keep, with thresholds of 2 and "
        "6, and why can no single threshold do as well? You then double the $\\sigma$ of the "
        "blur and leave the thresholds alone. Say what happens to the strength of a sharp step, "
        "and so to the edges that are found.",
    ),
    Question(
        "fence",
        3,
        "In a photograph, the brightness of a fence is a cosine whose period is 5 pixels. A "
        "thumbnail is made by keeping every fourth pixel. What period do the stripes seem to have, "
        "in the thumbnail's pixels? Would blurring the thumbnail afterwards be a cure? Use the "
        "Gaussian's response to estimate how much of the fence's contrast is left if the "
        "photograph is first blurred with $\\sigma = 1.5$.",
    ),
]

CHAPTER = Chapter("filtering", 13, "Filters, edges and pyramids", EXERCISES, QUESTIONS)
