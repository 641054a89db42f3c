"""Checks for the chapter on epipolar geometry."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import Judge, Mismatch, close, require, same_form, same_values
from autograder.probes import MUST_RAISE, or_refusal, refusing
from autograder.samples import cayley

Array = NDArray[Any]

# From coordinates of about 1 to pixels. Matrices are compared in the former, where all entries
# are of one size.
PIXELS = np.array([[300.0, 0, 320], [0, 300, 240], [0, 0, 1]])
SIDEWAYS, FORWARDS = (-1, 0.2, 0.3), (0.2, -0.1, -1)
ROWS = np.array([[0.0, 0, 0], [0, 0, 1], [0, -1, 0]])
RADIAL = np.array([[0.0, -1, 32], [1, 0, -64], [-32, 64, 0]])  # both epipoles are at (64, 32)


def unsigned(value: Array) -> Array:
    """One choice from ±value."""
    return value * np.sign(np.ravel(value) @ np.cos(np.arange(np.size(value)) ** 2))


def unscaled(value: Array) -> Array:
    """One choice from all multiples of a value."""
    return unsigned(value) / (np.linalg.norm(value) or 1)


def plain_f(F: Any) -> Any:
    return F if isinstance(F, bool) else unscaled(PIXELS.T @ F @ PIXELS)


def plain_homographies(pair: Any) -> Any:
    if isinstance(pair, bool):
        return pair
    return [unscaled(np.linalg.solve(PIXELS, H @ PIXELS)) for H in pair]


def is_fundamental(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected)
    if "xy1" in inputs and np.ptp(inputs["xy1"][:, 1]) == 0:  # collinear, so anything will do
        return
    if not np.allclose(plain_f(actual), plain_f(expected), atol=1e-6):
        detail = "Here, both are scaled to have norm 1."
        summary = "the matrix is wrong, whatever its scale"
        raise Mismatch(summary, detail, unscaled(expected), unscaled(actual))


def rows_unsigned(rows: Any) -> Array:
    return np.array([unsigned(row) for row in rows])


def either_sign(*names: str, by_row: bool = True) -> Judge:
    """Each row, or the whole matrix, may be negated."""

    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        same_form(actual, expected, names)
        got, wanted = np.array(actual), np.array(expected)
        signs = np.where(np.sum(got * wanted, 1 if by_row else None, keepdims=True) < 0, -1, 1)
        same_values(signs * got, wanted, "the result, with either sign,", atol=1e-7)

    return judge


def plain_poses(value: Any) -> Array:
    """One row for each pose, in an order that depends only on the poses."""
    rows = np.hstack([np.reshape(value[0], (4, 9)), value[1]])
    return rows[np.argsort(rows @ np.cos(np.arange(12) ** 2))]


def are_candidates(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("rotations", "translations"))
    proper = np.allclose(np.linalg.det(actual[0]), 1)
    require(proper, "a rotation does not have determinant +1")
    require(np.allclose(np.linalg.norm(actual[1], axis=1), 1), "a translation is not of length 1")
    gaps = np.abs(plain_poses(actual)[:, None] - plain_poses(expected)).max(axis=2)
    found = int(np.sum(gaps.min(axis=0) < 1e-6))
    require(found == 4, "these are not the four poses of `E`", f"{found} of them are there.")


def mirrors(value: Any) -> Any:
    """The poses; or one word for mirrors, whose places depend on the signs of an SVD."""
    return "mirrors" if np.any(np.linalg.det(value[0]) < 0) else plain_poses(value)


def are_rectifying(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("H1", "H2"))
    pairs = zip(plain_homographies(actual), plain_homographies(expected), strict=True)
    for index, (got, wanted) in enumerate(pairs):
        if not np.allclose(got, wanted, atol=1e-6):
            shown = unscaled(expected[index]), unscaled(actual[index])
            detail = "Here, both are scaled to have norm 1."
            raise Mismatch(f"`H{index + 1}` is wrong, whatever its scale", detail, *shown)


def unit(v: Array) -> Array:
    return v / np.sqrt(v @ v)


def intrinsics(rng: Rng, focal: float) -> Array:
    K = np.diag([*(focal * rng.uniform(0.9, 1.1, 2)), 1])
    K[:2, 2] = rng.uniform([290, 210], [350, 270])
    return K


def rig(rng: Rng, heading: Any = SIDEWAYS, turn: float = 0.1, length: float = 1) -> Inputs:
    return {
        "K1": intrinsics(rng, 450),
        "K2": intrinsics(rng, 650),
        "R": cayley(turn * unit(rng.normal(size=3))),
        "t": length * unit(heading + rng.uniform(-0.1, 0.1, 3)),
    }


def cloud(rng: Rng, n: int) -> Array:
    return rng.uniform([-2, -1.5, 3], [2, 1.5, 8], (n, 3))


def photographs(rng: Rng, views: Inputs, points: Array, noise: float = 0) -> Inputs:
    rays = views["K1"] @ points.T, views["K2"] @ (np.inner(views["R"], points).T + views["t"]).T
    xy1, xy2 = ((each[:2] / each[2]).T + rng.normal(0, noise, (len(points), 2)) for each in rays)
    return {"xy1": xy1, "xy2": xy2}


def matches(rng: Rng, n: int, noise: float = 0, heading: Any = SIDEWAYS) -> Inputs:
    return photographs(rng, rig(rng, heading), cloud(rng, n), noise)


def whole(inputs: Inputs) -> Inputs:
    return inputs | {name: inputs[name].astype(int) for name in inputs if name.startswith("xy")}


def in_rows(rng: Rng) -> Inputs:
    xy1 = rng.uniform(0, 480, (12, 2))
    return {"xy1": xy1, "xy2": xy1 - rng.uniform(5, 60, (12, 1)) * [1, 0]}


def collinear(rng: Rng) -> Inputs:
    return {name: xy * [1, 0] + [0, 100] for name, xy in in_rows(rng).items()}


def rank_two(rng: Rng, scale: float = 1) -> Inputs:
    """Any matrix of rank 2 is the fundamental matrix of some pair of cameras."""
    left, right = (np.linalg.solve(PIXELS.T, rng.normal(size=(3, 2))) for _ in range(2))
    return {"F": scale * left @ right.T}


def epipole_at_infinity(rng: Rng) -> Inputs:
    F = rank_two(rng)["F"]
    F[:, 1] = rng.uniform(0.3, 0.8) * F[:, 0]
    return {"F": F}


def to_draw(rng: Rng, n: int, scale: float = 1) -> Inputs:
    return rank_two(rng, scale) | {"xy1": rng.uniform(0, 480, (n, 2))}


def to_measure(rng: Rng, n: int, scale: float = 1) -> Inputs:
    return to_draw(rng, n, scale) | {"xy2": rng.uniform(0, 480, (n, 2))}


def at_epipoles(inputs: Inputs) -> Inputs:
    for name in inputs.keys() - {"F"}:
        inputs[name][1] = 64, 32
    return inputs | {"F": RADIAL}


def at_infinity(inputs: Inputs) -> Inputs:
    """Every line is vertical, except that a pixel with x = 64 has the line (0, 0, 512)."""
    F = np.array([[1.0, 0, -64], [0, 0, 0], [-64, 0, 4608]])
    return at_epipoles(inputs) | {"F": F}


def to_upgrade(rng: Rng, scale: float, second: float) -> Inputs:
    """F, such that the matrix between the intrinsics has the singular values (1, `second`, 0)."""
    K1, K2 = intrinsics(rng, 450), intrinsics(rng, 650)
    left, right = (np.linalg.solve(K.T, cayley(rng.normal(size=3))[:, :2]) for K in (K2, K1))
    return {"F": scale * left * [1, second] @ right.T, "K1": K1, "K2": K2}


def essential(views: Inputs, scale: float = 1) -> Inputs:
    return {"E": scale * np.cross(views["t"], views["R"], axis=0)}


def several(function: Callable[..., Any], *matrices: Array) -> list[Any]:
    """An SVD's signs are arbitrary, so one matrix alone can hide a missing correction."""
    return [function(E) for E in matrices]


def each_are_candidates(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, list) and len(actual) == len(expected), "the result is unreadable")
    for got, wanted in zip(actual, expected, strict=True):
        are_candidates(got, wanted, inputs)


def first_flaw(results: Any) -> Any:
    prints = [mirrors(each) for each in results]
    return "mirrors" if any(isinstance(each, str) for each in prints) else prints


def essentials(rng: Rng, turn: float, scale: float) -> Inputs:
    drawn = (essential(rig(rng, rng.normal(size=3), turn), scale)["E"] for _ in range(8))
    return {f"E{index}": E for index, E in enumerate(drawn)}


def to_triangulate(
    rng: Rng, n: int, noise: float = 0, behind: int = 0, far: int = 0, size: float = 1
) -> Inputs:
    """Two cameras, of which neither is at the world's origin."""
    views, points = rig(rng), size * cloud(rng, n)
    points[:behind] *= -1
    xy = photographs(rng, views, points, noise)
    xy["xy2"][:far] = photographs(rng, views | {"t": np.zeros(3)}, points[:far])["xy2"]
    world = np.eye(4)
    world[:3] = np.c_[cayley(rng.normal(size=3)), rng.uniform(-1, 1, 3)]
    second = np.c_[views["R"], views["t"]]
    return {"P1": views["K1"] @ world[:3], "P2": views["K2"] @ second @ world} | xy


def are_points(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Rounding matters more where the rays are nearly parallel."""
    distant = np.any(np.isfinite(expected) & (np.abs(expected) > 1e6))
    close(rtol=1e-2 if distant else 1e-5, atol=1e-7)(actual, expected, inputs)


def observed(rng: Rng, views: Inputs, points: Array, scale: float = 1) -> Inputs:
    known = essential(views, scale) | {"K1": views["K1"], "K2": views["K2"]}
    return known | photographs(rng, views, points)


def to_recover(rng: Rng, heading: Any, scale: float, strays: Any = (), n: int = 9) -> Inputs:
    """The strays come first. They satisfy E, but are not in front of both cameras."""
    views = rig(rng, heading)
    points = np.vstack([np.reshape(strays, (-1, 3)), cloud(rng, n)])
    return observed(rng, views, points, scale)


def from_the_side(rng: Rng) -> Inputs:
    """The second camera looks across the scene from the right. The first point is behind it."""
    R = cayley(np.array([0, 1, 0]) + rng.uniform(-0.05, 0.05, 3))
    views = rig(rng) | {"R": R, "t": -R @ [5.5, 0, 5.5]}
    points = np.vstack([[9, 0.5, 6], cloud(rng, 9)])
    return observed(rng, views, points)


def far_away(rng: Rng) -> Inputs:
    """The first four points are at infinity.

    R's last row is positive, so that a row of inf has the depth +inf in both cameras.
    """
    views = rig(rng) | {"R": cayley(rng.uniform(0.03, 0.07, 3) * [1, -1, 1])}
    points = np.vstack([1e14 * cloud(rng, 4), cloud(rng, 9)])
    return observed(rng, views, points)


def along_an_axis(rng: Rng, t: Any) -> Inputs:
    """Noisy matches on a spiral, at very different distances from the middle of the picture."""
    start = {"R": np.eye(3), "t": np.array(t, dtype=float)}
    views = rig(rng, turn=0.01) | {"t": unit(t + 0.05 * unit(np.cross(t, rng.normal(size=3))))}
    rays = np.geomspace(0.2, 1.5, 30) * np.exp(2.4j * np.arange(30))
    points = np.c_[rays.real, rays.imag, np.ones(30)] * rng.uniform(2, 5, (30, 1))
    return views | start | photographs(rng, views, points, 3)


def to_refine(rng: Rng, heading: Any, turn: float) -> Inputs:
    views = rig(rng, heading, turn)
    start = {
        "R": cayley(0.01 * unit(rng.normal(size=3))) @ views["R"],
        "t": unit(views["t"] + 0.06 * unit(np.cross(views["t"], rng.normal(size=3)))),
    }
    return views | start | photographs(rng, views, cloud(rng, 40), 0.3)


def to_rectify(rng: Rng, heading: Any = SIDEWAYS, turn: float = 0.1, length: float = 1) -> Inputs:
    return rig(rng, heading, turn, length) | {"K": intrinsics(rng, 550)}


def straight_ahead(rng: Rng, length: float) -> Inputs:
    """The sine is 7e-10, which is just below the limit."""
    inputs = to_rectify(rng)
    return inputs | {"t": length * inputs["R"] @ [7e-10, 0, 1]} | MUST_RAISE


def nearly_ahead(rng: Rng) -> Inputs:
    """The sine is about 1e-6."""
    inputs = to_rectify(rng)
    return inputs | {"t": -1e-4 * inputs["R"] @ [*rng.uniform(5e-7, 1e-6, 2), 1]}


POSE = ("epipolar.pose_candidates", "epipolar.triangulate", "cameras.projection_matrix")

EXERCISES = [
    Exercise(
        "fundamental_from_pose",
        points=2,
        judge=is_fundamental,
        fingerprint=plain_f,
        cases=[
            Case("a step sideways", rig),
            Case("a step forwards", lambda rng: rig(rng, FORWARDS, 0.3, 4)),
            Case("no rotation", lambda rng: rig(rng, turn=0)),
            Case("no translation", lambda rng: rig(rng, length=0), edge=True),
        ],
    ),
    Exercise(
        "epipolar_lines",
        points=2,
        judge=either_sign(),
        fingerprint=rows_unsigned,
        cases=[
            Case("a few pixels", lambda rng: to_draw(rng, 5)),
            Case("a tiny scale, and integer pixels", lambda rng: whole(to_draw(rng, 3, -1e-12))),
            Case("one pixel is the epipole", lambda rng: at_epipoles(to_draw(rng, 4))),
            Case("a and b are 0, but c is not", lambda rng: at_infinity(to_draw(rng, 4))),
            Case("no loop", lambda rng: to_draw(rng, 500), max_lines=100),
            Case("no pixels", lambda rng: to_draw(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "epipoles",
        points=2,
        judge=either_sign("e1", "e2"),
        fingerprint=rows_unsigned,
        cases=[
            Case("two finite epipoles", rank_two),
            Case("a large scale", lambda rng: rank_two(rng, -1e4)),
            Case("one at infinity", epipole_at_infinity),
            Case("a rectified pair", lambda rng: {"F": ROWS}, edge=True),
        ],
    ),
    Exercise(
        "eight_point",
        points=4,
        probe=or_refusal,
        judge=refusing(is_fundamental),
        fingerprint=plain_f,
        needs=("panorama.normalize_points",),
        cases=[
            Case("exact matches", lambda rng: matches(rng, 15)),
            Case("noisy matches", lambda rng: matches(rng, 30, 2)),
            Case("exactly eight", lambda rng: matches(rng, 8, 0.5)),
            Case("integer pixels", lambda rng: whole(matches(rng, 20, 0, FORWARDS))),
            Case("no loop", lambda rng: matches(rng, 400, 1), max_lines=200),
            Case("a rectified pair", in_rows, edge=True),
            Case("collinear points", collinear, edge=True),
            Case("seven matches", lambda rng: matches(rng, 7) | MUST_RAISE, edge=True),
        ],
    ),
    Exercise(
        "sampson_distance",
        points=3,
        cases=[
            Case("a few matches", lambda rng: to_measure(rng, 12)),
            Case("a tiny scale, integer pixels", lambda rng: whole(to_measure(rng, 3, -1e-12))),
            Case("both pixels are epipoles", lambda rng: at_epipoles(to_measure(rng, 4))),
            Case("a residual with no gradient", lambda rng: at_infinity(to_measure(rng, 4))),
            Case("no loop", lambda rng: to_measure(rng, 500), max_lines=100),
            Case("no matches", lambda rng: to_measure(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "essential_from_fundamental",
        points=2,
        judge=either_sign(by_row=False),
        fingerprint=unsigned,
        cases=[
            Case("an exact matrix", lambda rng: to_upgrade(rng, 1, 1)),
            Case("another scale", lambda rng: to_upgrade(rng, -40, 1)),
            Case("a noisy matrix", lambda rng: to_upgrade(rng, 3, 0.8)),
        ],
    ),
    Exercise(
        "pose_candidates",
        points=3,
        probe=several,
        judge=each_are_candidates,
        fingerprint=first_flaw,
        cases=[
            Case("small turns", lambda rng: essentials(rng, 0.1, 1)),
            Case("large turns, and another scale", lambda rng: essentials(rng, 1.5, -7)),
            Case("no turn", lambda rng: essentials(rng, 0, 0.1)),
        ],
    ),
    Exercise(
        "triangulate",
        points=4,
        judge=are_points,
        cases=[
            Case("exact matches", lambda rng: to_triangulate(rng, 6)),
            Case("noisy matches", lambda rng: to_triangulate(rng, 4, 2)),
            Case("one match, integer pixels", lambda rng: whole(to_triangulate(rng, 1))),
            Case("points behind the cameras", lambda rng: to_triangulate(rng, 5, behind=2)),
            Case("very distant points", lambda rng: to_triangulate(rng, 3, size=5e7)),
            Case("parallel rays", lambda rng: to_triangulate(rng, 5, far=2)),
            Case("no loop", lambda rng: to_triangulate(rng, 300), max_lines=100),
            Case("no matches", lambda rng: to_triangulate(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "recover_pose",
        points=3,
        judge=close("R", "t", "in_front", atol=1e-7),
        needs=POSE,
        cases=[
            Case("a step to the right", lambda rng: to_recover(rng, SIDEWAYS, 1)),
            Case("a step to the left, one match", lambda rng: to_recover(rng, (1, 0, 0), -2, n=1)),
            Case("points behind both", lambda rng: to_recover(rng, (0, 1, 0), 3, -cloud(rng, 3))),
            Case(
                "a point that the second camera has passed",
                lambda rng: to_recover(rng, FORWARDS, -1, [0.2, 0.3, 0.5]),
            ),
            Case(
                "a point that only the second camera has ahead",
                lambda rng: to_recover(rng, (0, 0, 1), 1, [0.2, 0.3, -0.5]),
            ),
            Case("a quarter turn between the cameras", from_the_side),
            Case("points at infinity", far_away),
        ],
    ),
    Exercise(
        "refine_pose",
        points=3,
        judge=close("R", "t", rtol=0, atol=1.1e-3),
        needs=(
            "epipolar.fundamental_from_pose",
            "epipolar.sampson_distance",
            "cameras.rotation_from_vector",
        ),
        preload=("scipy.optimize",),
        cases=[
            Case("a step sideways", lambda rng: to_refine(rng, SIDEWAYS, 0.1)),
            Case("a step forwards", lambda rng: to_refine(rng, FORWARDS, 0.05)),
            Case("a step upwards, with a turn", lambda rng: to_refine(rng, (0, 1, 0), 0.15)),
            Case("noisy, starting along x", lambda rng: along_an_axis(rng, (-1, 0, 0))),
            Case("noisy, starting along z", lambda rng: along_an_axis(rng, (0, 0, -1))),
        ],
    ),
    Exercise(
        "rectify",
        points=3,
        probe=or_refusal,
        judge=refusing(are_rectifying),
        fingerprint=plain_homographies,
        cases=[
            Case("side by side", to_rectify),
            Case("no rotation, a short baseline", lambda rng: to_rectify(rng, SIDEWAYS, 0, 0.06)),
            Case("the second is on the left", lambda rng: to_rectify(rng, (1, 0.3, 0), 0.2, 5)),
            Case("a tiny step, nearly straight ahead", nearly_ahead),
            Case("a step straight ahead", lambda rng: straight_ahead(rng, -2), edge=True),
            Case("no baseline", lambda rng: straight_ahead(rng, 0), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "wrong-inliers",
        3,
        "A camera moves to the right, without turning, past a row of identical windows. The "
        "matcher pairs a corner of one window with the same corner of the next. Will RANSAC with "
        "the Sampson distance reject this match? Say what triangulation makes of it, both when "
        "the mistake increases the disparity and when it makes the disparity negative. Why is a "
        "wrong match more likely to survive here than in the panorama, and what would expose it?",
    ),
    Question(
        "scale",
        3,
        "A film crew builds a model of a street at one-twentieth of its size, and moves the camera "
        "one-twentieth as far. Show from the projection equations that the two photographs are "
        "those of the real street, and say what happens to $E$. Name two measurements, either of "
        "which would let you give your point cloud in metres. You then reconstruct views 1 and 2, "
        "and separately views 2 and 3. Why do the clouds not fit together, even after a rigid "
        "motion, and how would you mend that?",
    ),
    Question(
        "tripod",
        3,
        "A photographer turns the camera about its centre between two pictures, so that all true "
        "matches satisfy $\\mathbf{p}_2 \\sim H \\mathbf{p}_1$. Show "
        "that $F = [\\mathbf{v}]_\\times "
        "H$ fits every match, whatever the vector $\\mathbf{v}$. What will RANSAC report, and what "
        "will the point cloud be worth? Suggest a test that a program could run on the matches "
        "before trusting its result, and name another situation that would trip the same test.",
    ),
]

CHAPTER = Chapter("epipolar", 25, "Epipolar geometry", EXERCISES, QUESTIONS)
