"""Chapter 21: YOLO, SSD and set prediction."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng, as_tensor
from autograder.judges import close, require, same_form

Array = NDArray[Any]


def tensors(**arrays: Array) -> Inputs:
    return {name: as_tensor(array) for name, array in arrays.items()}


def random_boxes(rng: Rng, *shape: int, spread: float = 20, longest: float = 25) -> Array:
    corners = rng.uniform(0, spread, (*shape, 2))
    return np.concatenate([corners, corners + rng.uniform(4, longest, (*shape, 2))], axis=-1)


def with_gradients(*names: str) -> Callable[..., dict[str, Any]]:
    """A probe for a result, and for the gradients of its first arguments, which `names` name."""

    def probe(function: Any, *arguments: Any) -> dict[str, Any]:
        import torch

        function(*arguments)  # on the originals, so that a change in place is noticed
        leaves = [each.detach().clone().requires_grad_() for each in arguments[: len(names)]]
        result = function(*(leaf.clone() for leaf in leaves), *arguments[len(names) :])
        if isinstance(result, torch.Tensor) and result.requires_grad:
            result.sum().backward()
        gradients = [torch.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves]
        labels = [f"the gradient with respect to `{name}`" for name in names]
        return {"the result": result, **dict(zip(labels, gradients, strict=True))}

    return probe


def scene(rng: Rng, count: int, image_shape: tuple[int, int], grid_shape: Any) -> Inputs:
    size = np.flip(image_shape)
    centres = rng.uniform(0.05, 0.95, (count, 2)) * size
    halves = rng.uniform(0.2, 1, (count, 2)) * np.minimum(centres, size - centres)
    return {
        "boxes": np.hstack([centres - halves, centres + halves]),
        "labels": rng.permutation(count),
        "image_shape": image_shape,
        "grid_shape": grid_shape,
    }


def on_lines(rng: Rng) -> Inputs:
    """Centres on a cell's corner, on a cell's side, and on the image's far edges."""
    centres = np.array([[16.0, 8], [48, 20], [64, 3], [5, 32]])
    halves = rng.integers(1, 12, (4, 2)) / 4 * [[1, 1], [1, 1], [0, 1], [1, 0]]
    boxes = np.hstack([centres - halves, centres + halves])
    return scene(rng, 4, (32, 64), (4, 4)) | {"boxes": boxes}


def equal_areas(rng: Rng) -> Inputs:
    """In each of 16 cells, in any order: two small boxes, and two larger ones of one area."""
    a, b = rng.permutation(np.arange(12, 24))[:2] / 4
    halves = np.array([[1, 2], [a, b], [b, a], [2, 1]])
    centres = 16 * np.indices((4, 4)).reshape(2, -1).T + [8, 9]
    boxes = np.hstack([-halves, halves]) + np.tile(centres, 2)[:, None]
    return scene(rng, 64, (64, 64), (4, 4)) | {"boxes": rng.permutation(boxes.reshape(-1, 4))}


def grid(rng: Rng, shape: tuple[int, int, int], image_shape: tuple[int, int]) -> Inputs:
    return {
        "cell_boxes": rng.uniform(0.05, 0.95, (*shape, 4)),
        "confidences": rng.random(shape),
        "probabilities": rng.dirichlet(np.ones(3), shape[:2]),
        "image_shape": image_shape,
    }


def yolo_batch(rng: Rng, shape: tuple[int, ...], full: float = 0.4, tied: bool = False) -> Inputs:
    occupied = rng.random(shape[:3]) < full
    occupied[0, 0, :2], occupied[0, -1, -1] = full > 0, False
    labels = np.where(occupied, rng.integers(3, size=shape[:3]), -1)
    labels[0, 0, 0] = 0 if full else -1
    return tensors(
        cell_boxes=rng.random((*shape, 4)),
        confidences=rng.random(shape),
        probabilities=rng.dirichlet(np.ones(3), shape[:3]),
        ious=np.zeros(shape) if tied else rng.random(shape),
        true_boxes=rng.random((*shape[:3], 4)) * occupied[..., None],
        true_labels=labels,
    )


def pyramid(rng: Rng, shapes: Any, strides: Any, ratios: Any) -> Inputs:
    return {
        "map_shapes": shapes,
        "strides": strides,
        "smallest": rng.uniform(6, 14),
        "largest": rng.uniform(30, 60),
        "ratios": ratios,
    }


def pairs(rng: Rng, n: int, m: int) -> Inputs:
    return {
        "defaults": random_boxes(rng, n, spread=14),
        "true_boxes": random_boxes(rng, m, spread=14),
    }


def rivals(rng: Rng) -> Inputs:
    """Three groups, in each of which two true boxes prefer one default, the later more strongly."""
    places = np.array([[0.0], [100], [200]]) * [1, 0, 1, 0]
    defaults = places[:, None] + [[0, 0, 10, 10], [7, 0, 17, 10], [0, 30, 9, 39]]
    true = places[:, None] + [[2, 0, 11, 10], [0, 0, 10, 10]] + rng.uniform(-0.2, 0.2, (3, 2, 4))
    return {"defaults": rng.permutation(defaults.reshape(-1, 4)), "true_boxes": true.reshape(-1, 4)}


def exact(rng: Rng) -> Inputs:
    """An IoU of exactly one half; a box nested in two defaults; and two that overlap nothing."""
    defaults = [[0, 0, 8, 8], [0, 0, 8, 4], [0, 0, 8, 3], [20, 0, 28, 8], [22, 0, 30, 8]]
    defaults += [[40 + 9 * index, 0, 48 + 9 * index, 8] for index in range(9)]
    true = [[0, 0, 8, 8], [24, 2, 26, 4], [0, 50, 4, 54], [42, 2, 42, 6]]
    return {"defaults": 1.0 * rng.permutation(defaults), "true_boxes": 1.0 * rng.permutation(true)}


def twins(rng: Rng) -> Inputs:
    """Three groups, in each of which two true boxes overlap each of three defaults equally."""
    places = np.array([[0.0], [20], [40]])[:, None] * [1, 0, 1, 0]
    defaults = places + np.array([[0, 0, 8, 8], [0, 1, 8, 7], [0, -1, 8, 9]])
    true = places + np.array([[0, 0, 8, 6], [0, 2, 8, 8]])
    return {
        "defaults": rng.permutation(defaults.reshape(-1, 4)),
        "true_boxes": rng.permutation(true.reshape(-1, 4)),
    }


def mining(rng: Rng, counts: list[int], boxes: int = 30, levels: int = 0) -> Inputs:
    """Images with so many positives each. The positives have the greatest losses."""
    positive = np.array([rng.permutation(boxes) < count for count in counts])
    shape = positive.shape
    losses = rng.integers(levels, size=shape) * 1.0 if levels else rng.exponential(size=shape)
    return tensors(losses=losses + 9 * positive, positive=positive)


def ssd_batch(rng: Rng, counts: list[int], classes: int = 3, scale: float = 2) -> Inputs:
    positive = np.array([rng.permutation(20) < count for count in counts])
    return tensors(
        logits=rng.normal(0, scale, (*positive.shape, classes + 1)),
        offsets=rng.normal(size=(*positive.shape, 4)),
        labels=np.where(positive, rng.integers(classes, size=positive.shape), classes),
        targets=rng.normal(size=(*positive.shape, 4)),
    )


def answers(rng: Rng, shape: tuple[int, ...], scale: float = 2) -> Inputs:
    targets = rng.permutation(np.prod(shape)).reshape(shape) % 2 == 0
    logits = rng.choice([-1, 1], shape) * rng.uniform(0.05, 1, shape) * scale
    return tensors(logits=logits, targets=targets)


def apart(rng: Rng) -> Inputs:
    """Boxes that are apart in x, in y, and in both."""
    shifts = np.tile([[60, 0], [0, -60], [-60, 60], [60, 60]], 2)
    return tensors(a=random_boxes(rng, 4), b=random_boxes(rng, 4) + shifts)


def nested(rng: Rng) -> Inputs:
    outer = random_boxes(rng, 5)
    return tensors(a=outer, b=outer + rng.uniform(0.2, 1.8, (5, 4)) * [1, 1, -1, -1])


def small_boxes(rng: Rng) -> Inputs:
    a, b = random_boxes(rng, 2, 8, spread=6) / 30
    return tensors(a=a, b=b)


def no_area(rng: Rng) -> Inputs:
    flat = random_boxes(rng, 4)
    flat[:2, 2], flat[2:, 3] = flat[:2, 0], flat[2:, 1]
    return tensors(a=random_boxes(rng, 4), b=flat)


def judge_giou(actual: Any, expected: Any, inputs: Inputs) -> None:
    """A side of length 0 is a kink, at which correct solutions may choose different gradients."""
    same_form(actual, expected)
    b = np.asarray(inputs["b"])
    keys = ["the result"] if (b[..., :2] == b[..., 2:]).any() else list(expected)
    close(atol=1e-4)({k: actual[k] for k in keys}, {k: expected[k] for k in keys}, inputs)


def contested(rng: Rng, m: int, n: int) -> Inputs:
    """Costs under which all rows like the same columns, so that the chains are long."""
    rows, columns = rng.permutation(m) + 1.0, rng.permutation(n) + 1.0
    return {"cost": np.outer(rows, columns) + rng.uniform(0, 3 * n, (m, n))}


def second_thoughts(rng: Rng) -> Inputs:
    """Three copies of a small problem, in which a later row must undo an earlier row's move."""
    small = np.array([[8, 2, 6, 8], [4, 3, 2, 4], [8, 1, 8, 5], [8, 0, 9, 1]])
    cost = 90 + np.kron(np.eye(3), small - 90) + rng.uniform(0, 0.2, (12, 12))
    return {"cost": cost[:, rng.permutation(12)]}


def rising_prices(rng: Rng) -> Inputs:
    """A problem in which one column's price must rise more than once."""
    cost = np.array(
        [[0, 5, 9, 4, 5], [9, 0, 3, 7, 6], [3, 5, 9, 8, 9], [0, 6, 9, 9, 6], [3, 0, 2, 7, 7]]
    )
    cost = 90 + np.kron(np.eye(2), cost - 90) + rng.uniform(0, 0.1, (10, 10))
    return {"cost": cost[:, rng.permutation(10)]}


def tied_costs(rng: Rng) -> Inputs:
    return {"cost": np.round(contested(rng, 9, 10)["cost"] / 12)}


def judge_assignment(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected)
    cost, columns = inputs["cost"], np.asarray(actual)
    inside = ((columns >= 0) & (columns < cost.shape[1])).all()
    require(inside, "a row's column is not one of the matrix's")
    require(len(np.unique(columns)) == len(columns), "two rows have the same column")
    total, least = (cost[np.arange(len(cost)), each].sum() for each in (columns, expected))
    detail = f"It costs {total:.6g}, and the cheapest costs {least:.6g}."
    require(total <= least + 1e-7, "the assignment is valid, but not the cheapest", detail)


def crowd(rng: Rng, objects: int, predictions: int, spread: float = 20) -> Inputs:
    return tensors(
        boxes=random_boxes(rng, predictions, spread=spread),
        scores=rng.random((predictions, 4)),
        true_boxes=random_boxes(rng, objects, spread=spread),
        true_labels=rng.integers(4, size=objects),
    )


def run_matching(match_set: Any, boxes: Any, scores: Any, *others: Any) -> Any:
    return match_set(boxes.clone().requires_grad_(), scores.clone().requires_grad_(), *others)


EXERCISES = [
    Exercise(
        "yolo_targets",
        points=3,
        judge=close("cell_boxes", "cell_labels"),
        cases=[
            Case("a square grid", lambda rng: scene(rng, 3, (70, 70), (7, 7))),
            Case("cells that are not square", lambda rng: scene(rng, 4, (50, 99), (6, 5))),
            Case("several objects in a cell", lambda rng: scene(rng, 24, (40, 60), (2, 3))),
            Case("equal areas in a cell", equal_areas),
            Case("centres on lines and edges", on_lines),
            Case("no objects", lambda rng: scene(rng, 0, (32, 48), (2, 3)), edge=True),
        ],
    ),
    Exercise(
        "yolo_decode",
        points=3,
        judge=close("boxes", "scores"),
        cases=[
            Case("one box in each cell", lambda rng: grid(rng, (3, 3, 1), (48, 48))),
            Case("two boxes in each cell", lambda rng: grid(rng, (2, 4, 2), (32, 64))),
            Case("cells that are not square", lambda rng: grid(rng, (4, 2, 3), (30, 71))),
            Case("no loop over cells", lambda rng: grid(rng, (15, 20, 2), (60, 80)), max_lines=150),
        ],
    ),
    Exercise(
        "yolo_loss",
        points=4,
        torch=True,
        probe=with_gradients("cell_boxes", "confidences", "probabilities"),
        judge=close(atol=1e-6),
        cases=[
            Case("one box in each cell", lambda rng: yolo_batch(rng, (1, 2, 3, 1))),
            Case("a batch, with two boxes in each cell", lambda rng: yolo_batch(rng, (3, 2, 3, 2))),
            Case(
                "other weights",
                lambda rng: (
                    yolo_batch(rng, (2, 3, 2, 3)) | {"box_weight": 2.0, "empty_weight": 0.1}
                ),
            ),
            Case("all IoUs are 0", lambda rng: yolo_batch(rng, (2, 2, 3, 2), tied=True)),
            Case("no objects", lambda rng: yolo_batch(rng, (2, 2, 3, 2), full=0)),
            Case("no loop over cells", lambda rng: yolo_batch(rng, (1, 14, 16, 2)), max_lines=300),
        ],
    ),
    Exercise(
        "default_boxes",
        points=2,
        needs=("rcnn.make_anchors",),
        cases=[
            Case("two square maps", lambda rng: pyramid(rng, [(2, 2), (1, 1)], [8, 16], [1])),
            Case(
                "three maps that are not square",
                lambda rng: pyramid(rng, [(3, 5), (2, 3), (1, 2)], [8, 16, 32], [0.4, 1, 2]),
            ),
            Case(
                "other strides, and no ratio of 1",
                lambda rng: pyramid(
                    rng, [(3, 2), (2, 1), (1, 1), (1, 1)], [5, 9, 20, 30], [3, 0.5]
                ),
            ),
            Case(
                "no loop over cells",
                lambda rng: pyramid(rng, [(20, 24), (10, 12)], [4, 8], [2]),
                max_lines=400,
            ),
        ],
    ),
    Exercise(
        "ssd_match",
        points=3,
        needs=("boxes.box_iou", "rcnn.match_boxes"),
        cases=[
            Case("overlapping boxes", lambda rng: pairs(rng, 60, 4)),
            Case("another threshold", lambda rng: pairs(rng, 40, 3) | {"threshold": 0.25}),
            Case("two objects that want one default box", rivals),
            Case("ties, nested boxes and boxes that overlap nothing", exact),
            Case("objects that overlap a default box equally", twins),
            Case("more objects than default boxes", lambda rng: pairs(rng, 7, 12)),
            Case("no loop over default boxes", lambda rng: pairs(rng, 1500, 3), max_lines=500),
            Case("no objects", lambda rng: pairs(rng, 5, 0), edge=True),
        ],
    ),
    Exercise(
        "hard_negatives",
        points=3,
        torch=True,
        cases=[
            Case("one image", lambda rng: mining(rng, [3])),
            Case("each image has its own quota", lambda rng: mining(rng, [1, 4, 0])),
            Case(
                "another ratio, and a least number",
                lambda rng: mining(rng, [0, 1, 5]) | {"ratio": 2, "at_least": 4},
            ),
            Case("too few negatives", lambda rng: mining(rng, [12, 2])),
            Case(
                "equal losses, some of them 0", lambda rng: mining(rng, [2, 6, 7, 7, 7], levels=3)
            ),
            Case("no loop over boxes", lambda rng: mining(rng, [9, 5], 1000), max_lines=300),
        ],
    ),
    Exercise(
        "ssd_loss",
        points=3,
        torch=True,
        needs=("single_shot.hard_negatives",),
        probe=with_gradients("logits", "offsets"),
        judge=close(atol=1e-6),
        cases=[
            Case("one image", lambda rng: ssd_batch(rng, [3])),
            Case("a batch, with an empty image", lambda rng: ssd_batch(rng, [1, 4, 0])),
            Case(
                "one class, and other quotas",
                lambda rng: ssd_batch(rng, [5, 1], classes=1) | {"ratio": 1, "at_least": 2},
            ),
            Case(
                "negatives only", lambda rng: ssd_batch(rng, [0, 0]) | {"ratio": 3, "at_least": 2}
            ),
            Case("very large logits", lambda rng: ssd_batch(rng, [3, 2], scale=600)),
            Case("nothing to count", lambda rng: ssd_batch(rng, [0]), edge=True),
        ],
    ),
    Exercise(
        "focal_loss",
        points=2,
        torch=True,
        probe=with_gradients("logits"),
        judge=close(atol=1e-6),
        cases=[
            Case("the usual settings", lambda rng: answers(rng, (3, 4))),
            Case(
                "other settings", lambda rng: answers(rng, (2, 3, 2)) | {"alpha": 0.6, "gamma": 3.5}
            ),
            Case("no focusing", lambda rng: answers(rng, (8,)) | {"alpha": 0.1, "gamma": 0.0}),
            Case("very large logits", lambda rng: answers(rng, (40,), scale=1000)),
        ],
    ),
    Exercise(
        "generalized_iou",
        points=3,
        torch=True,
        probe=with_gradients("a", "b"),
        judge=judge_giou,
        cases=[
            Case(
                "boxes that mostly overlap",
                lambda rng: tensors(
                    a=random_boxes(rng, 8, spread=6), b=random_boxes(rng, 8, spread=6)
                ),
            ),
            Case("boxes that lie apart", apart),
            Case("nested boxes", nested),
            Case(
                "one box against a grid of them",
                lambda rng: tensors(a=random_boxes(rng), b=random_boxes(rng, 2, 3)),
            ),
            Case("sides shorter than 1", small_boxes),
            Case("boxes with no area", no_area),
            Case(
                "every box with every box, and no loop",
                lambda rng: tensors(a=random_boxes(rng, 15, 1), b=random_boxes(rng, 20)),
                max_lines=200,
            ),
            Case(
                "no boxes",
                lambda rng: tensors(a=random_boxes(rng, 0, 1), b=random_boxes(rng, 3)),
                edge=True,
            ),
        ],
    ),
    Exercise(
        "hungarian",
        points=5,
        forbid=("scipy",),
        judge=judge_assignment,
        cases=[
            Case("a square matrix", lambda rng: contested(rng, 7, 7)),
            Case("more columns than rows", lambda rng: contested(rng, 6, 11)),
            Case("negative costs", lambda rng: {"cost": rng.normal(-2, 3, (10, 11))}),
            Case("moves that must be undone", second_thoughts),
            Case("a column that is wanted again and again", rising_prices),
            Case("equal costs", tied_costs),
            Case("twenty rows", lambda rng: contested(rng, 20, 23)),
            Case("one row", lambda rng: contested(rng, 1, 5), edge=True),
            Case("no rows", lambda rng: contested(rng, 0, 3), edge=True),
        ],
    ),
    Exercise(
        "match_set",
        points=2,
        torch=True,
        needs=("single_shot.generalized_iou", "single_shot.hungarian"),
        probe=run_matching,
        cases=[
            Case("many predictions", lambda rng: crowd(rng, 6, 30)),
            Case("as many objects as predictions", lambda rng: crowd(rng, 10, 10)),
            Case("another weight", lambda rng: crowd(rng, 9, 30) | {"box_weight": 6.0}),
            Case("boxes that lie far apart", lambda rng: crowd(rng, 9, 30, spread=150)),
            Case("no objects", lambda rng: crowd(rng, 0, 5), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "flock",
        3,
        r"The original YOLO cuts a $448 \times 448$ image into $7 \times 7$ cells, with two boxes "
        r"in each. A flock of 30 birds, each about 12 pixels across, fills a square of "
        r"$128 \times 128$ pixels. At most how many of them can `yolo_targets` keep, if the square "
        r"is aligned with the cells, and if it is not? Would ten boxes in each cell help, with our "
        r"targets and loss? Explain which features of SSD would let it do better.",
    ),
    Question(
        "easy-negatives",
        3,
        r"An image has 10 positive boxes, each given probability 0.5 of being an object, and "
        r"100,000 negatives, each given probability 0.01. Find each group's total loss under plain "
        r"cross-entropy, and under the focal loss with $\gamma = 2$ (leave out $\alpha$). Which "
        r"negatives would hard-negative mining use instead? Now suppose that some real objects "
        r"were never labelled. Why does that harm both remedies more than it harms cross-entropy?",
    ),
    Question(
        "no-suppression",
        3,
        r"Two neighbouring outputs predict almost the same box for one object, with scores 0.6 and "
        r"0.5. Which way does a training step push each score in SSD, and which way in the set "
        r"detector? What would go wrong if the cost in `match_set` left out the scores? Describe a "
        r"scene in which a detector that needs non-maximum suppression must make an error, though "
        r"its network is perfect.",
    ),
]

CHAPTER = Chapter("single_shot", 21, "Single-shot detectors", EXERCISES, QUESTIONS)
