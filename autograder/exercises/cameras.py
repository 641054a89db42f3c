"""Checks for the chapter on cameras."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form
from autograder.probes import MUST_RAISE, or_refusal, refusing
from autograder.samples import cayley

Array = NDArray[Any]


def intrinsics(rng: Rng, skew: float = 0) -> Array:
    K = np.diag([rng.uniform(450, 520), rng.uniform(560, 640), 1])
    K[0, 1:] = skew, rng.uniform(300, 340)
    K[1, 2] = rng.uniform(220, 260)
    return K


def camera(rng: Rng, skew: float = 0) -> Inputs:
    pose = {"R": cayley(rng.normal(0, 0.7, 3)), "t": rng.uniform(-3, 3, 3)}
    return {"K": intrinsics(rng, skew)} | pose


def mapping(rng: Rng, d: int, e: int, n: int = 6, affine: bool = False) -> Inputs:
    M = rng.normal(size=(e + 1, d + 1))
    M[-1] = np.eye(d + 1)[-1] if affine else [*rng.uniform(-0.1, 0.1, d), rng.uniform(2, 3)]
    return {"M": M, "points": rng.uniform(-4, 4, (n, d))}


def negated(rng: Rng) -> Inputs:
    return {"M": -1e-20 * mapping(rng, 3, 3)["M"], "points": rng.integers(-4, 5, (5, 3))}


def on_the_horizon(rng: Rng) -> Inputs:
    inputs = mapping(rng, 2, 2)
    inputs["M"][2] = 0, 1, -8
    inputs["M"][0] = -abs(inputs["M"][0])
    inputs["points"][[1, 4]] = [1, 8], [3, 8]
    return inputs


def angles(rng: Rng, *used: int) -> Inputs:
    values = rng.uniform(0.3, 1.3, 3) * rng.choice([-1, 2], 3) * used
    return dict(zip(("alpha", "beta", "gamma"), values.tolist(), strict=True))


def sight(rng: Rng, up: Array | None = None) -> Inputs:
    centre = rng.uniform(3, 6, 3) * [1, -1, 0.5]
    up = np.array([0.0, 0, 1]) if up is None else up
    return {"centre": centre, "target": rng.uniform(-1, 1, 3), "up": up}


def level(rng: Rng) -> Inputs:
    inputs = sight(rng)
    inputs["target"][2] = inputs["centre"][2]
    return inputs


def along_up(rng: Rng, steps: float) -> Inputs:
    inputs = sight(rng, rng.uniform(0.5, 1, 3))
    return inputs | {"target": inputs["centre"] + steps * inputs["up"]} | MUST_RAISE


def nearly_straight_down(rng: Rng) -> Inputs:
    """The sine is about 1e-6, and both vectors are short."""
    centre = rng.uniform(3, 6, 3)
    target = centre + 1e-4 * np.array([*rng.uniform(5e-7, 1e-6, 2), -1])
    return {"centre": centre, "target": target, "up": np.array([0, 0, 1e-4])}


def pixels(rng: Rng, n: int, whole: bool = False) -> Array:
    xy = rng.uniform([40, 20], [600, 460], (n, 2))
    return xy.astype(int) if whole else xy


def depths(rng: Rng, n: int, skew: float = 0, whole: bool = False) -> Inputs:
    return {"xy": pixels(rng, n, whole), "depth": rng.uniform(2, 9, n)} | camera(rng, skew)


def barrel(rng: Rng) -> Array:
    return rng.uniform([-0.27, 0.07], [-0.2, 0.12])


def scene(rng: Rng, n: int, skew: float = 0, behind: int = 0) -> Inputs:
    view = camera(rng, skew)
    local = rng.uniform([-2, -2, 3], [2, 2, 7], (n, 3))
    local[:behind, 2] *= -1
    return {"points": np.linalg.solve(view["R"], (rng.permutation(local) - view["t"]).T).T} | view


def beside_the_camera(rng: Rng) -> Inputs:
    points = rng.uniform(1, 3, (4, 3))
    points[2, 2] = -2
    view = {"K": intrinsics(rng, 30), "R": np.eye(3), "t": np.array([0.0, 0, 2])}
    return {"points": points} | view | {"distortion": (0.2, 0.1)}


def miniature(rng: Rng) -> Inputs:
    inputs = scene(rng, 4)
    return inputs | {name: 1e-13 * inputs[name] for name in ("points", "t")}


def bent(rng: Rng, n: int, sign: int = 1, skew: float = 0, whole: bool = False) -> Inputs:
    distortion = barrel(rng) if sign > 0 else -barrel(rng)
    return {"xy": pixels(rng, n, whole), "K": intrinsics(rng, skew), "distortion": distortion}


def poses(rng: Rng, count: int) -> Array:
    """(count, 3, 4): a plane about 3 units away, tilted in well-spread directions."""
    stack = []
    for heading in 0.6 + 1.9 * np.arange(count) + rng.uniform(-0.15, 0.15, count):
        tilt = cayley(0.28 * np.array([np.cos(heading), np.sin(heading), 0]))
        spin = cayley(np.array([0, 0, rng.uniform(-1, 1)]))
        stack.append(np.c_[tilt @ spin, rng.uniform([-0.4, -0.4, 2.6], [0.4, 0.4, 3.2])])
    return np.array(stack)


def planes(rng: Rng, count: int, parallel: int = 0, scaled: bool = False) -> Inputs:
    """Exact homographies, of which the first `parallel` have the same rotation."""
    stack = poses(rng, count)
    stack[:parallel, :, :3] = stack[0, :, :3]
    scales = rng.uniform(3e-9, 3e-8, count) * (-1) ** np.arange(count) if scaled else np.ones(count)
    return {"homographies": intrinsics(rng) @ stack[..., [0, 1, 3]] * scales[:, None, None]}


def nodding(rng: Rng) -> Inputs:
    """Two planes that both tilt about the camera's x axis give three independent equations.

    A trace of tilt about y makes a solver that overlooks this return a camera, and not raise an
    error for another reason.
    """
    stack = poses(rng, 2)
    stack[..., :3] = [cayley(np.array([tilt, 1e-13, 0])) for tilt in (0.2, 0.4)]
    K = np.diag([*rng.uniform(0.8, 1.2, 2), 1])
    return {"homographies": K @ stack[..., [0, 1, 3]]} | MUST_RAISE


def normalised(rng: Rng) -> Inputs:
    """Pixels are measured in thousands."""
    return {"homographies": planes(rng, 3)["homographies"] * [[1e-3], [1e-3], [1]]}


def impossible(rng: Rng, axis: int) -> Inputs:
    """Columns that are orthonormal under an identity with −1 at `axis`, which no camera has."""
    boost = np.array([[1.25, 0, 0.75], [0, 1, 0], [0.75, 0, 1.25]])
    stack = [cayley(np.array([0, 0, turn])) @ boost for turn in (0.2, 0.7, -0.5)]
    return {"homographies": intrinsics(rng) @ np.roll(stack, axis + 1, axis=1)} | MUST_RAISE


def plane(rng: Rng, scale: float, noise: float = 0, side: int = 1) -> Inputs:
    K = intrinsics(rng)
    columns = poses(rng, 1)[0][:, [0, 1, 3]] * [1, side, 1] + noise * rng.normal(size=(3, 3))
    return {"H": scale * K @ columns, "K": K}


def turn(rng: Rng, low: float, high: float) -> Inputs:
    direction = rng.normal(size=3)
    return {"vector": direction * rng.uniform(low, high) / np.sqrt(direction @ direction)}


def is_turn(actual: Any, expected: Any, inputs: Inputs) -> None:
    close(rtol=0, atol=1e-11)(actual, expected, inputs)


def photographs(points: Array, K: Array, distortion: Array, Rs: Array, ts: Array) -> Array:
    """(V, N, 2) pixels, worked out in the complex plane, for a camera with no skew."""
    a, b, c = np.einsum("vij,nj->ivn", Rs, points) + ts.T[..., None]
    z = (a + 1j * b) / c
    z *= np.polyval([*distortion[::-1], 1], abs(z) ** 2)
    return z[..., None].copy().view(float) * K.diagonal()[:2] + K[:2, 2]


def session(rng: Rng, count: int, distortion: Array, relief: float = 0) -> Inputs:
    """Noisy views of a pattern, and a start that is a few per cent from the truth."""
    points = np.mgrid[-1.2:1.2:5j, -1:1:4j, :1].reshape(3, -1).T
    points[:, 2] = relief * rng.uniform(-1, 1, len(points))
    K, stack = intrinsics(rng), poses(rng, count)
    corners = photographs(points, K, distortion, stack[..., :3], stack[..., 3])
    return {
        "points": points,
        "corners": corners + rng.normal(0, 0.05, corners.shape),
        "K": K * [[1.04, 0, 0.97], [0, 1.02, 1.04], [0, 0, 1]],
        "rotations": np.array([cayley(rng.normal(0, 0.01, 3)) @ each[:, :3] for each in stack]),
        "translations": stack[..., 3] * 1.03,
    }


def is_refined(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("K", "distortion", "rotations", "translations"))
    K, _, Rs, _ = actual
    fixed = K[[0, 1, 2, 2, 2], [1, 0, 0, 1, 2]]
    require(np.allclose(fixed, [0, 0, 0, 0, 1]), "`K` is not an intrinsic matrix with no skew")
    orthonormal = np.allclose(Rs @ Rs.swapaxes(1, 2), np.eye(3), atol=1e-6)
    require(orthonormal and np.all(np.linalg.det(Rs) > 0), "`rotations` are not all rotations")
    error, least = (
        np.sqrt(2 * np.mean((photographs(inputs["points"], *each) - inputs["corners"]) ** 2))
        for each in (actual, expected)
    )
    detail = f"Its root mean square is {error:.4g} pixels, and {least:.4g} can be reached."
    require(error <= 1.002 * least, "the reprojection error is not at its minimum", detail)


EXERCISES = [
    Exercise(
        "transform",
        points=2,
        cases=[
            Case("3D to 2D", lambda rng: mapping(rng, 3, 2)),
            Case("2D to 2D", lambda rng: mapping(rng, 2, 2)),
            Case("3D to 3D, affine", lambda rng: mapping(rng, 3, 3, affine=True)),
            Case("2D to 3D, one point", lambda rng: mapping(rng, 2, 3, 1)),
            Case("a tiny negative scale, and integer points", negated),
            Case("points that go to infinity", on_the_horizon),
            Case("no loop", lambda rng: mapping(rng, 3, 2, 500), max_lines=100),
            Case("no points", lambda rng: mapping(rng, 3, 2, 0), edge=True),
        ],
    ),
    Exercise(
        "rotation_xyz",
        points=2,
        forbid=("scipy.spatial",),
        cases=[
            Case("all three", lambda rng: angles(rng, 1, 1, 1)),
            Case("about X", lambda rng: angles(rng, 1, 0, 0)),
            Case("about Y", lambda rng: angles(rng, 0, 1, 0)),
            Case("about Z", lambda rng: angles(rng, 0, 0, 1)),
        ],
    ),
    Exercise(
        "look_at",
        points=3,
        probe=or_refusal,
        judge=refusing(close("R", "t")),
        cases=[
            Case("a level gaze", level),
            Case("looking down at a slant", sight),
            Case("another way up", lambda rng: sight(rng, rng.uniform(1, 3, 3))),
            Case("nearly straight down, with short vectors", nearly_straight_down),
            Case("looking against `up`", lambda rng: along_up(rng, -2.7), edge=True),
            Case("the target is the centre", lambda rng: along_up(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "projection_matrix",
        points=1,
        cases=[
            Case("a turned camera", camera),
            Case("no rotation", lambda rng: camera(rng) | {"R": np.eye(3)}),
            Case("skew", lambda rng: camera(rng, 30)),
        ],
    ),
    Exercise(
        "back_project",
        points=2,
        needs=("cameras.transform",),
        cases=[
            Case("a turned camera", lambda rng: depths(rng, 5)),
            Case("no rotation", lambda rng: depths(rng, 3) | {"R": np.eye(3)}),
            Case("skew, and integer pixels", lambda rng: depths(rng, 4, 30, whole=True)),
            Case("no loop", lambda rng: depths(rng, 500), max_lines=100),
            Case("no points", lambda rng: depths(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "project",
        points=3,
        needs=("cameras.transform",),
        cases=[
            Case("no distortion", lambda rng: scene(rng, 5)),
            Case("barrel distortion", lambda rng: scene(rng, 3) | {"distortion": barrel(rng)}),
            Case("skew", lambda rng: scene(rng, 6, 30) | {"distortion": (0.2, -0.1)}),
            Case("points behind the camera", lambda rng: scene(rng, 7, behind=3)),
            Case("a point at depth 0", beside_the_camera),
            Case("tiny depths", miniature),
            Case("no loop", lambda rng: scene(rng, 500), max_lines=100),
            Case("no points", lambda rng: scene(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "undistort_points",
        points=3,
        judge=close(rtol=0, atol=1.1e-3),
        needs=("cameras.transform",),
        cases=[
            Case("barrel distortion", lambda rng: bent(rng, 12)),
            Case("pincushion distortion", lambda rng: bent(rng, 12, -1)),
            Case("skew, and integer pixels", lambda rng: bent(rng, 8, skew=30, whole=True)),
            Case("no loop over points", lambda rng: bent(rng, 3000), max_lines=2900),
            Case("no points", lambda rng: bent(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "estimate_intrinsics",
        points=4,
        probe=or_refusal,
        judge=refusing(close(atol=1e-3)),
        cases=[
            Case("four views", lambda rng: planes(rng, 4)),
            Case("two views", lambda rng: planes(rng, 2)),
            Case("tiny scales of either sign", lambda rng: planes(rng, 3, scaled=True)),
            Case("focal lengths below 1", normalised),
            Case("the first three planes are parallel", lambda rng: planes(rng, 5, 3)),
            Case("all are parallel", lambda rng: planes(rng, 3, 3) | MUST_RAISE, edge=True),
            Case("two views, both tilted about x", nodding, edge=True),
            Case("one view", lambda rng: planes(rng, 1) | MUST_RAISE, edge=True),
            Case("no camera fits", lambda rng: impossible(rng, 2), edge=True),
            Case("only fx² is negative", lambda rng: impossible(rng, 0), edge=True),
            Case("only fy² is negative", lambda rng: impossible(rng, 1), edge=True),
        ],
    ),
    Exercise(
        "pose_from_homography",
        points=3,
        judge=close("R", "t"),
        cases=[
            Case("a small scale", lambda rng: plane(rng, 0.02)),
            Case("a negative scale", lambda rng: plane(rng, -3)),
            Case("a noisy homography", lambda rng: plane(rng, 0.4, 0.05)),
            Case("noisy and negative", lambda rng: plane(rng, -0.1, 0.05)),
            Case("seen from the side where Z is positive", lambda rng: plane(rng, 2, side=-1)),
        ],
    ),
    Exercise(
        "rotation_from_vector",
        points=2,
        judge=is_turn,
        forbid=("scipy.spatial", "scipy.linalg.expm"),
        cases=[
            Case("a modest turn", lambda rng: turn(rng, 0.3, 0.7)),
            Case("more than half a turn", lambda rng: turn(rng, 3.5, 5.5)),
            Case("a tiny turn", lambda rng: turn(rng, 1e-9, 2e-9), edge=True),
            Case("no turn", lambda rng: {"vector": np.zeros(3)}, edge=True),
        ],
    ),
    Exercise(
        "refine_calibration",
        points=5,
        judge=is_refined,
        needs=("cameras.project", "cameras.rotation_from_vector"),
        preload=("scipy.optimize",),
        cases=[
            Case("three views of a board", lambda rng: session(rng, 3, barrel(rng))),
            Case("two views, pincushion", lambda rng: session(rng, 2, -barrel(rng))),
            Case("one view of a solid pattern", lambda rng: session(rng, 1, barrel(rng), 0.6)),
        ],
    ),
]

QUESTIONS = [
    Question(
        "dolly-zoom",
        3,
        "A camera with $f = 500$ pixels films an actor who is 1.8 m tall and 3 m away. A tree 6 m "
        "tall stands 12 m behind the actor. How tall is each in the image? The operator now walks "
        "back to 12 m from the actor, and zooms in so that the actor's image keeps its size. What "
        "is the new $f$, and how tall is the tree's image? Could the second picture have been made "
        "by cropping and enlarging the first? Say what decides the perspective of a picture.",
    ),
    Question(
        "resized",
        3,
        "A camera is calibrated at 640 × 480 pixels, with $f_x = f_y = 530$, $(c_x, c_y) = "
        "(339.5, 233.5)$ and $k_1 = -0.28$. A program cuts off the leftmost 80 columns, and then "
        "halves the image by averaging blocks of 2 × 2 pixels. Give $f_x$, $c_x$, $c_y$ and $k_1$ "
        "for the result, remembering that pixel centres have whole coordinates. Separately, you "
        "learn that the board's squares were 30 mm wide, not the 25 mm that the calibration "
        "assumed. Which of its results were wrong, and by how much?",
    ),
    Question(
        "low-error",
        3,
        "A colleague calibrates a wide-angle camera from 40 photographs, in all of which a small "
        "board is near the middle of the image and nearly square-on to the camera. The "
        "reprojection error is 0.08 pixels, and they conclude that the calibration is excellent. "
        "Which parameters would you distrust, and why does the low error not vouch for them? What "
        "photographs should they take, and how could they test the result?",
    ),
]

CHAPTER = Chapter("cameras", 23, "Cameras", EXERCISES, QUESTIONS)
