"""Chapter 18: HOG and deformable parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, same_values
from autograder.probes import frugal, with_memory
from autograder.samples import picture

Array = NDArray[Any]

WINDOWS = ("hog.score_windows", "hog.window_boxes")


def grey_bytes(rng: Rng) -> Inputs:
    return {"image": rng.integers(0, 256, (7, 10), dtype=np.uint8)}


def stripes(rng: Rng) -> Inputs:
    """Gradients that point exactly left or right, and a stretch with none."""
    row = np.append(rng.random(9), np.full(4, 0.5))
    return {"image": np.tile(row, (5, 1))}


def nearly_level(rng: Rng) -> Inputs:
    """In every other column, the vertical differences are as small as rounding errors."""
    image = rng.random((7, 12))
    image[:, 1::2] *= 1e-20
    return {"image": image}


def same_gradients(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("magnitude", "angle"))
    same_values(actual[0], expected[0], "`magnitude`")
    inside = (actual[1] >= 0) & (actual[1] < 180)
    require(inside.all(), "`angle` is not always at least 0 and below 180")
    # An angle just below 180 is as good as 0.
    wraps = np.abs(actual[1] - expected[1]) > 180 - 1e-4
    same_values(np.where(wraps, expected[1], actual[1]), expected[1], "`angle`", atol=1e-4)


def field(rng: Rng, height: int, width: int, **options: int) -> Inputs:
    shape = (height, width)
    return {"magnitude": rng.random(shape), "angle": rng.uniform(0, 180, shape), **options}


def on_borders(rng: Rng) -> Inputs:
    return field(rng, 8, 12, cell=4, bins=4) | {"angle": 45.0 * rng.integers(4, size=(8, 12))}


def last_angle(rng: Rng) -> Inputs:
    """The largest float below 180, which a division by the width of 19 bins rounds up to 19."""
    inputs = field(rng, 4, 6, cell=2, bins=19)
    inputs["angle"][::2, ::2] = np.nextafter(180, 0)
    return inputs


def one_direction(rng: Rng) -> Inputs:
    return field(rng, 16, 8) | {"angle": rng.uniform(21, 39, (16, 8))}


def cells(rng: Rng, rows: int, cols: int, bins: int = 9, **options: float) -> Inputs:
    """Peaked histograms, so that some entries are clipped."""
    return {"histograms": rng.random((rows, cols, bins)) ** 4, **options}


def blank_corner(rng: Rng) -> Inputs:
    inputs = cells(rng, 4, 3)
    inputs["histograms"][:2, :2] = 0
    return inputs


def sliding(rng: Rng, size: tuple[int, int], shape: tuple[int, int], depth: int = 4) -> Inputs:
    return {"features": rng.random((*size, depth)), "template": rng.normal(size=(*shape, depth))}


def placed(rng: Rng, n: int, shape: tuple[int, int], scale: float, **options: float) -> Inputs:
    return {"places": rng.integers(20, size=(n, 2)), "shape": shape, "scale": scale, **options}


def levels(rng: Rng, sizes: list[tuple[int, int]]) -> Inputs:
    """A pyramid, and a classifier whose scores have a mean near 0 and a spread near 1."""
    pyramid = [(rng.normal(size=(*size, 2)), 1.2 * 0.79**k) for k, size in enumerate(sizes)]
    template = rng.normal(size=(2, 3, 2))
    bias = rng.uniform(0.2, 0.4)
    return {"pyramid": pyramid, "template": template / np.linalg.norm(template), "bias": bias}


THREE = [(9, 12), (7, 9), (5, 7)]


def whole_scores(rng: Rng) -> Inputs:
    pyramid = [(rng.integers(3, size=(7, 9, 1)).astype(float), 0.5)]
    return {"pyramid": pyramid, "template": np.ones((1, 2, 1)), "bias": -1.0, "threshold": 1.0}


def mining(rng: Rng, objects: int, count: int, **options: float) -> Inputs:
    corners = rng.uniform(0, 45, (objects, 2))
    true_boxes = np.hstack([corners, corners + rng.uniform((26, 18), (36, 28), (objects, 2))])
    return levels(rng, THREE) | {"true_boxes": true_boxes, "count": count, **options}


def all_hard(rng: Rng) -> Inputs:
    return {
        "pyramid": [(rng.random((30, 35, 1)), 1.0)],
        "template": np.ones((1, 1, 1)),
        "bias": 0.0,
        "true_boxes": np.zeros((0, 4)),
        "count": 1040,
    }


def on_the_limits(rng: Rng) -> Inputs:
    """Three confident windows have an IoU of exactly 0.5, and a distant one scores exactly −1."""
    scores = np.append(2 + rng.random(3), rng.permutation([-1, *rng.uniform(-0.9, 2, 6)]))
    return {
        "pyramid": [(scores.reshape(1, -1, 1) - 1, 1.0)],
        "template": np.ones((1, 1, 1)),
        "bias": 1.0,
        "true_boxes": np.array([[0.0, 0, 32, 16]]),
        "count": 20,
        "margin": 0,
        "max_iou": 0.5,
    }


def line(rng: Rng, n: int, cost: float, spread: float = 3) -> Inputs:
    return {"scores": rng.normal(0, spread, n), "cost": cost}


def tower(rng: Rng, at: int) -> Inputs:
    """One score is so high that its parabola buries many."""
    inputs = line(rng, 14, 0.7)
    inputs["scores"][at] += 90
    return inputs


def terrain(rng: Rng, rows: int, cols: int, costs: tuple[float, float]) -> Inputs:
    return {"scores": rng.normal(0, 3, (rows, cols)), "costs": costs}


def far_summit(rng: Rng) -> Inputs:
    inputs = terrain(rng, 4, 18, (0.3, 0.1))
    inputs["scores"][rng.integers(4), -1] += 60
    return inputs


def model(rng: Rng, rows: int, cols: int, parts: int) -> Inputs:
    anchors = np.column_stack([rng.integers(2, size=parts), rng.integers(2, 4, parts)])
    side = 2 * max(rows, cols) + 2
    return {
        "root_scores": rng.normal(size=(rows, cols)),
        "part_scores": [rng.normal(0, 2, (side + p, side + 1)) for p in range(parts)],
        "anchors": anchors,
        "costs": rng.uniform((0.1, 0.6), (0.4, 1.5), (parts, 2)),
    }


EXERCISES = [
    Exercise(
        "oriented_gradients",
        points=3,
        judge=same_gradients,
        cases=[
            Case("a grey image", lambda rng: {"image": picture(rng, 8, 11)[..., 0]}),
            Case("a colour image", lambda rng: {"image": picture(rng, 10, 7)}),
            Case("one column of two channels", lambda rng: {"image": rng.random((30, 1, 2))}),
            Case("uint8", grey_bytes),
            Case("level gradients, and none", stripes),
            Case("gradients that are all but level", nearly_level),
            Case("no loop", lambda rng: {"image": rng.random((20, 30, 5))}, max_lines=150),
        ],
    ),
    Exercise(
        "cell_histograms",
        points=3,
        cases=[
            Case("two rows of three cells", lambda rng: field(rng, 16, 24)),
            Case("pixels left over", lambda rng: field(rng, 17, 13, cell=5, bins=6)),
            Case("angles on the borders of bins", on_borders),
            Case("an angle just below 180 is in the last bin", last_angle),
            Case("bins that stay empty", one_direction),
            Case("seven bins", lambda rng: field(rng, 9, 12, cell=3, bins=7)),
            Case("no loop over cells", lambda rng: field(rng, 40, 50, cell=2), max_lines=200),
        ],
    ),
    Exercise(
        "normalize_blocks",
        points=3,
        cases=[
            Case("blocks of four cells", lambda rng: cells(rng, 3, 5)),
            Case(
                "larger blocks, a higher clip", lambda rng: cells(rng, 5, 4, 2, block=3, clip=0.4)
            ),
            Case("a large eps", lambda rng: cells(rng, 2, 3, 4, block=2, clip=0.3, eps=0.5)),
            Case("a block with no gradient", blank_corner),
            Case("no loop over blocks", lambda rng: cells(rng, 16, 21, 2), max_lines=150),
        ],
    ),
    Exercise(
        "score_windows",
        points=2,
        cases=[
            Case("a wide template", lambda rng: sliding(rng, (6, 9), (2, 3))),
            Case("a tall template", lambda rng: sliding(rng, (8, 5), (4, 1), 1)),
            Case("an exact fit", lambda rng: sliding(rng, (3, 4), (3, 4))),
            Case("no loop over windows", lambda rng: sliding(rng, (24, 30), (2, 3)), max_lines=150),
            Case("too tall to fit", lambda rng: sliding(rng, (2, 7), (5, 3)), edge=True),
            Case("too wide to fit", lambda rng: sliding(rng, (6, 2), (3, 5)), edge=True),
        ],
    ),
    Exercise(
        "window_boxes",
        points=2,
        cases=[
            Case("the original size", lambda rng: placed(rng, 5, (3, 6), 1.0)),
            Case("a shrunken image", lambda rng: placed(rng, 3, (5, 2), 0.7)),
            Case("a margin", lambda rng: placed(rng, 6, (4, 7), 1.3, margin=6)),
            Case("small cells", lambda rng: placed(rng, 2, (6, 4), 0.6, margin=2.5, cell=4)),
            Case("no windows", lambda rng: placed(rng, 0, (5, 5), 0.5), edge=True),
        ],
    ),
    Exercise(
        "scan",
        points=3,
        judge=close("boxes", "scores", "places"),
        needs=WINDOWS,
        cases=[
            Case("three levels", lambda rng: levels(rng, THREE) | {"threshold": 0.8}),
            Case("a margin", lambda rng: levels(rng, THREE) | {"threshold": -0.3, "margin": 5}),
            Case(
                "a level too small for the template",
                lambda rng: levels(rng, [(8, 7), (1, 6), (6, 5)]) | {"threshold": 0.0},
            ),
            Case("scores equal to the threshold", whole_scores),
            Case(
                "no loop over windows",
                lambda rng: levels(rng, [(30, 40)]) | {"threshold": 0.0},
                max_lines=400,
            ),
            Case("nothing found", lambda rng: levels(rng, THREE) | {"threshold": 50.0}, edge=True),
        ],
    ),
    Exercise(
        "hard_negatives",
        points=3,
        needs=("hog.scan", *WINDOWS, "boxes.box_iou"),
        cases=[
            Case("the worst thirty", lambda rng: mining(rng, 3, 30)),
            Case("fewer than were asked for", lambda rng: mining(rng, 2, 500)),
            Case(
                "a margin and a strict IoU", lambda rng: mining(rng, 3, 40, margin=4, max_iou=0.1)
            ),
            Case("an image with no objects", lambda rng: mining(rng, 0, 7)),
            Case("over a thousand are wanted", all_hard),
            Case("a score and IoUs exactly on their limits", on_the_limits),
            Case("nothing is hard", lambda rng: mining(rng, 2, 5) | {"bias": -50.0}, edge=True),
        ],
    ),
    Exercise(
        "upper_envelope",
        points=4,
        judge=close("peaks", "borders"),
        cases=[
            Case("a dozen parabolas", lambda rng: line(rng, 12, 1.0)),
            Case("wide parabolas", lambda rng: line(rng, 30, 0.15)),
            Case("narrow parabolas", lambda rng: line(rng, 8, 40.0)),
            Case("one buries many before it", lambda rng: tower(rng, 10)),
            Case("a takeover beyond the end", lambda rng: tower(rng, 3) | {"cost": 0.2}),
            Case("no loop over pairs", lambda rng: line(rng, 300, 2.0), max_lines=15_000),
            Case("one parabola", lambda rng: line(rng, 1, 0.5), edge=True),
        ],
    ),
    Exercise(
        "distance_transform",
        points=4,
        probe=with_memory(700_000),
        judge=frugal(close("values", "sources"), "an array over pairs of places"),
        needs=("hog.upper_envelope",),
        cases=[
            Case("equal costs", lambda rng: terrain(rng, 5, 8, (0.6, 0.6))),
            Case("unequal costs", lambda rng: terrain(rng, 9, 6, (0.2, 1.7))),
            Case("a summit far away", far_summit),
            Case("one row", lambda rng: terrain(rng, 1, 12, (0.5, 0.8))),
            Case("one column", lambda rng: terrain(rng, 11, 1, (0.4, 2.0))),
            Case(
                "long rows, and no work on pairs of places",
                lambda rng: terrain(rng, 2, 350, (1, 2)),
                max_lines=150_000,
            ),
        ],
    ),
    Exercise(
        "score_parts",
        points=3,
        judge=close("scores", "placements"),
        needs=("hog.distance_transform", "hog.upper_envelope"),
        cases=[
            Case("one part", lambda rng: model(rng, 3, 4, 1)),
            Case("three parts", lambda rng: model(rng, 4, 2, 3)),
            Case("a single place for the root", lambda rng: model(rng, 1, 1, 2)),
        ],
    ),
]

QUESTIONS = [
    Question(
        "invariances",
        3,
        "Say what happens to a window's HOG vector, and at which step, when (a) every pixel value "
        "$v$ becomes $0.5v + 0.2$; (b) $v$ becomes $1 - v$; (c) the picture is turned by 90°. "
        "For (b), name one task in which this behaviour helps and one in which it does harm.",
    ),
    Question(
        "mining",
        3,
        "An SVM has been trained on some of the negatives. A scan of all the training images then "
        "finds no background window that scores above −1, apart from those already in the training "
        "set. Show that training on every background window would give the same classifier. Why "
        "would a threshold of 0 not be enough for this argument? Finally, suppose that a tenth of "
        "the objects were never labelled. Why does that harm mining far more than it harms a "
        "random choice of negatives?",
    ),
    Question(
        "springs",
        3,
        "What does a part model become when its deformation costs tend to infinity, and when they "
        "tend to 0? Which errors would you expect at each extreme? With $P$ parts and $L$ places "
        "for the root and for each part, compare the work of trying every configuration with that "
        "of the distance transforms. Which property of the score makes the saving possible, and "
        "what wrong configuration does that same property allow?",
    ),
]

CHAPTER = Chapter("hog", 18, "HOG and deformable parts", EXERCISES, QUESTIONS)
