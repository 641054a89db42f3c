"""Chapter 24: stereo."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close

Array = NDArray[Any]

WINDOWS = ("stereo.window_sums", "viola_jones.integral_image")


def rig(rng: Rng, disparity: Array) -> Inputs:
    focal_length, baseline = rng.uniform(300, 900), rng.uniform(0.05, 0.5)
    return {"disparity": disparity, "focal_length": focal_length, "baseline": baseline}


def with_offset(rng: Rng) -> Inputs:
    disparity = rng.permutation(np.r_[0, -3, rng.uniform(-9, 9, 10)]).reshape(3, 4)
    return rig(rng, disparity) | {"offset": 20.5}


def degenerate(rng: Rng, offset: float) -> Inputs:
    shifts = np.r_[0, 0, -2, -0.5, np.nan, np.inf, -np.inf, 1, rng.uniform(1, 40, 4)]
    return rig(rng, rng.permutation(shifts).reshape(3, 4) - offset) | {"offset": offset}


def pair(rng: Rng, height: int, width: int, levels: int, size: int) -> Inputs:
    """Two noisy views of a textured wall, whose disparity is 2."""
    wall = rng.uniform(0.1, 0.9, (height, width + 2))
    left, right = (
        view + rng.uniform(-0.1, 0.1, view.shape) for view in (wall[:, :-2], wall[:, 2:])
    )
    return {"left": left, "right": right, "levels": levels, "size": size}


def byte_pair(rng: Rng) -> Inputs:
    inputs = pair(rng, 6, 9, 3, 3)
    inputs["left"][2, 4], inputs["right"][2, 3] = 1, 0
    return inputs | {side: (255 * inputs[side]).astype(np.uint8) for side in ("left", "right")}


def dim_right(rng: Rng) -> Inputs:
    inputs = pair(rng, 9, 8, 4, 5)
    return inputs | {"right": 0.3 * inputs["right"] + 0.5}


def blank_patches(rng: Rng) -> Inputs:
    inputs = pair(rng, 8, 12, 3, 3)
    inputs["left"][:5, :7], inputs["right"][2:, 3:9] = rng.random(2)
    return inputs


def single_precision(rng: Rng) -> Inputs:
    """The patches are bright, so that a square's rounding error is large beside epsilon."""
    inputs = pair(rng, 8, 12, 3, 3)
    inputs["left"][:4], inputs["right"][:4] = rng.uniform(0.7, 1, 2)
    inputs["left"][4:, :6], inputs["right"][4:, :6] = rng.uniform(0.7, 1, 2)
    return inputs | {side: inputs[side].astype(np.float32) for side in ("left", "right")}


def volume(rng: Rng, levels: int, height: int, width: int, cut: bool = False) -> Inputs:
    """Random costs; with `cut`, they are infinite where the match is outside the right image."""
    costs = rng.uniform(1, 5, (levels, height, width))
    outside = np.arange(levels)[:, None, None] > np.arange(width)
    return {"costs": np.where(outside & cut, np.inf, costs)}


def valleys(rng: Rng) -> Inputs:
    """Every winner is away from the ends of the range."""
    costs = volume(rng, 7, 3, 5)["costs"]
    costs[[0, -1]] += 5
    return {"costs": costs}


def whole_costs(rng: Rng) -> Inputs:
    costs = rng.integers(1, 4, (6, 5, 7)).astype(float)
    costs[:, 0, 0] = 2
    return {"costs": costs}


def holes_in_costs(rng: Rng) -> Inputs:
    costs = volume(rng, 5, 6, 8, cut=True)["costs"]
    costs[2, :3] = np.inf
    return {"costs": costs}


def two_maps(rng: Rng, height: int, width: int, jitter: float = 0.0) -> Inputs:
    """Whole disparities, or ones within `jitter` of whole, and so never near a half."""
    maps = rng.integers(1, 5, (2, height, width))
    from_left, from_right = maps + rng.uniform(-jitter, jitter, maps.shape) if jitter else maps
    return {"from_left": from_left, "from_right": from_right}


def near_wall(rng: Rng) -> Inputs:
    """The maps agree everywhere, so only the edge of the image can make a pixel invalid."""
    rows = rng.integers(2, 7, (8, 1))
    from_left, from_right = rows + rng.uniform(-0.3, 0.3, (2, 8, 10))
    return {"from_left": from_left, "from_right": from_right}


def patchy(rng: Rng, height: int, width: int, margin: int = 0) -> Inputs:
    """Holes in every row, of which the outermost valid pixels are `margin` from its ends."""
    valid = rng.random((height, width)) < 0.35
    valid[:, :margin] = valid[:, width - margin :] = False
    valid[:, [margin, width - margin - 1]] = True
    return {"disparity": rng.uniform(1, 30, (height, width)), "valid": valid}


def odd_values(rng: Rng) -> Inputs:
    inputs = patchy(rng, 5, 11, 1)
    inputs["disparity"][:, 1] = 0
    inputs["disparity"][0] -= 40
    inputs["disparity"][~inputs["valid"]] = np.nan
    return inputs


def lost_row(rng: Rng) -> Inputs:
    inputs = patchy(rng, 4, 7)
    none, one = rng.permutation(4)[:2]
    inputs["valid"][[none, one]] = False
    inputs["valid"][one, rng.integers(7)] = True
    return inputs


def penalised(rng: Rng, levels: int, height: int, width: int, cut: bool = False) -> Inputs:
    penalties = {"p1": rng.uniform(0.2, 0.5), "p2": rng.uniform(1.3, 1.9)}
    return volume(rng, levels, height, width, cut) | penalties


EXERCISES = [
    Exercise(
        "depth_from_disparity",
        points=2,
        cases=[
            Case("ordinary disparities", lambda rng: rig(rng, rng.uniform(0.2, 60, (3, 5)))),
            Case("integers", lambda rng: rig(rng, rng.integers(1, 60, (4, 2)))),
            Case("an offset", with_offset),
            Case("zero, negative and unknown", lambda rng: degenerate(rng, 0.0)),
            Case("an offset that cancels the disparity", lambda rng: degenerate(rng, -6.0)),
            Case("no loop", lambda rng: rig(rng, rng.uniform(1, 60, (30, 40))), max_lines=300),
        ],
    ),
    Exercise(
        "window_sums",
        points=2,
        needs=("viola_jones.integral_image",),
        forbid=("scipy", "numpy.lib.stride_tricks"),
        cases=[
            Case("3 × 3", lambda rng: {"image": rng.random((5, 8)), "size": 3}),
            Case("5 × 5", lambda rng: {"image": rng.normal(size=(9, 6)), "size": 5}),
            Case("larger than the image", lambda rng: {"image": rng.random((3, 4)), "size": 9}),
            Case("no loop", lambda rng: {"image": rng.random((60, 70)), "size": 61}, max_lines=100),
            Case("one pixel wide", lambda rng: {"image": rng.random((3, 4)), "size": 1}, edge=True),
        ],
    ),
    Exercise(
        "ssd_costs",
        points=3,
        needs=WINDOWS,
        cases=[
            Case("3 × 3 windows", lambda rng: pair(rng, 6, 9, 4, 3)),
            Case("single pixels", lambda rng: pair(rng, 3, 7, 4, 1)),
            Case("as many disparities as columns", lambda rng: pair(rng, 8, 5, 5, 5)),
            Case("uint8", byte_pair),
            Case("no loop over pixels", lambda rng: pair(rng, 30, 40, 3, 5), max_lines=1000),
        ],
    ),
    Exercise(
        "ncc_costs",
        points=4,
        judge=close(atol=1e-6),
        needs=WINDOWS,
        cases=[
            Case("3 × 3 windows", lambda rng: pair(rng, 6, 9, 4, 3)),
            Case("a right image of low contrast", dim_right),
            Case("flat windows", blank_patches),
            Case("flat windows in float32", single_precision),
            Case("11 × 11 windows", lambda rng: pair(rng, 5, 16, 3, 11)),
            Case("a large epsilon", lambda rng: pair(rng, 5, 8, 3, 3) | {"epsilon": 0.02}),
            Case("no loop over pixels", lambda rng: pair(rng, 40, 50, 3, 5), max_lines=3000),
            Case("single pixels are flat", lambda rng: pair(rng, 3, 7, 3, 1), edge=True),
        ],
    ),
    Exercise(
        "subpixel_disparity",
        points=3,
        cases=[
            Case("winners inside the range", valleys),
            Case("winners at its ends", lambda rng: volume(rng, 3, 6, 7)),
            Case("infinite neighbours", holes_in_costs),
            Case("equal costs", whole_costs),
            Case("tiny costs", lambda rng: {"costs": 1e-9 * valleys(rng)["costs"]}),
            Case("no loop", lambda rng: volume(rng, 5, 30, 40), max_lines=600),
            Case("one disparity", lambda rng: volume(rng, 1, 2, 3), edge=True),
        ],
    ),
    Exercise(
        "right_view_costs",
        points=2,
        cases=[
            Case("a wide image", lambda rng: volume(rng, 3, 2, 7, cut=True)),
            Case("as many disparities as columns", lambda rng: volume(rng, 4, 6, 4, cut=True)),
            Case("finite costs throughout", lambda rng: volume(rng, 4, 3, 6)),
            Case("no loop over pixels", lambda rng: volume(rng, 3, 30, 40, True), max_lines=600),
        ],
    ),
    Exercise(
        "left_right_check",
        points=3,
        cases=[
            Case("whole disparities", lambda rng: two_maps(rng, 6, 12)),
            Case("fractions of a pixel", lambda rng: two_maps(rng, 7, 14, 0.4)),
            Case("a tight tolerance", lambda rng: two_maps(rng, 9, 14, 0.4) | {"tolerance": 0.3}),
            Case("matches outside the right image", near_wall),
            Case("no loop", lambda rng: two_maps(rng, 30, 40, 0.4), max_lines=600),
        ],
    ),
    Exercise(
        "fill_from_background",
        points=3,
        cases=[
            Case("holes between valid pixels", lambda rng: patchy(rng, 4, 12)),
            Case("holes at the ends of a row", lambda rng: patchy(rng, 4, 12, 2)),
            Case("NaN in the holes, and valid values of 0 or less", odd_values),
            Case("a row with no valid pixel, and a row with one", lost_row),
            Case("no loop over pixels", lambda rng: patchy(rng, 60, 70), max_lines=2500),
        ],
    ),
    Exercise(
        "path_costs",
        points=4,
        cases=[
            Case("two rows", lambda rng: penalised(rng, 5, 2, 6)),
            Case("many rows", lambda rng: penalised(rng, 6, 9, 4)),
            Case("infinite costs", lambda rng: penalised(rng, 4, 5, 6, cut=True)),
            Case("one disparity", lambda rng: penalised(rng, 1, 4, 3), edge=True),
            Case("one row", lambda rng: penalised(rng, 3, 1, 4), edge=True),
            Case("a loop over rows only", lambda rng: penalised(rng, 50, 4, 52), max_lines=140),
        ],
    ),
    Exercise(
        "semi_global",
        points=3,
        needs=("stereo.path_costs",),
        cases=[
            Case("a wide image", lambda rng: penalised(rng, 5, 4, 7)),
            Case("a square image", lambda rng: penalised(rng, 4, 5, 5)),
            Case("infinite costs", lambda rng: penalised(rng, 4, 7, 6, cut=True)),
            Case("no loop over pixels", lambda rng: penalised(rng, 3, 30, 36), max_lines=4000),
        ],
    ),
]

QUESTIONS = [
    Question(
        "design-a-rig",
        3,
        "A delivery robot has cameras with a focal length of 800 pixels, 10 cm apart. Its matcher "
        "tries the disparities 0 to 64, and is accurate to a quarter of a pixel. What is the "
        "nearest depth that it can measure, and roughly what is its error in depth at 2 m and at "
        "20 m? A colleague proposes to move the cameras 40 cm apart. Say what that gains, and name "
        "two things that it costs.",
    ),
    Question(
        "railings",
        3,
        "A rig with a horizontal baseline looks at three things that each fill much of the view: "
        "a plain white wall, a blind of horizontal slats, and a fence of identical vertical "
        "railings that are 12 pixels apart in the image. Describe the cost of one window as a "
        "function of the disparity for each. Can we rely on the left-right check to reject the "
        "wrong matches on the fence? Where could semi-global matching find the information that "
        "the window lacks?",
    ),
    Question(
        "penalties",
        3,
        "What does semi-global matching return if $P_1 = P_2 = 0$, and what does it tend towards "
        "if both are enormous? Explain why two penalties serve better than one, with a floor and "
        "the edge of a table as your examples. A colleague replaces the NCC costs by the SSD of "
        "`uint8` images, keeps our penalties, and finds that semi-global matching now changes "
        "almost nothing. Why?",
    ),
]

CHAPTER = Chapter("stereo", 24, "Stereo", EXERCISES, QUESTIONS)
