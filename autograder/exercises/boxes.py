"""Chapter 17: boxes, and how detectors are scored."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close

Array = NDArray[Any]

IOU = ("boxes.box_iou",)
CURVES = (*IOU, "boxes.match_detections", "boxes.precision_recall")


def scattered(rng: Rng, n: int, field: float = 30) -> Array:
    corners = rng.uniform(0, field, (n, 2))
    return np.hstack([corners, corners + rng.uniform((8, 5), (24, 16), (n, 2))])


def near(rng: Rng, boxes: Array, spread: float = 2) -> Array:
    return boxes + rng.uniform(-spread, spread, boxes.shape)


def to_localize(rng: Rng, n: int, absent: int, filler: float | None = None) -> Inputs:
    true, present = scattered(rng, n), rng.permutation(n) >= absent
    predicted = near(rng, true)
    if filler is not None:
        true[~present] = filler
    return {"predicted": predicted, "true": true, "present": present}


def pairs(rng: Rng, n: int, m: int, field: float = 12) -> Inputs:
    return {"a": scattered(rng, n, field), "b": scattered(rng, m, field)}


def nested(rng: Rng) -> Inputs:
    boxes = scattered(rng, 3)
    return {"a": boxes, "b": boxes + rng.uniform(0.5, 2, (3, 4)) * [1, 1, -1, -1]}


def diagonal(rng: Rng) -> Inputs:
    """Some pairs miss each other along both axes, and some along one."""
    boxes = scattered(rng, 1)
    return {"a": boxes, "b": near(rng, boxes + 30 * np.tile([[0, 0], [1, 1], [0, 1], [-1, 0]], 2))}


def whole_numbers(rng: Rng) -> Inputs:
    return {name: boxes.astype(int) for name, boxes in pairs(rng, 4, 5).items()}


def no_area(rng: Rng) -> Inputs:
    a, b = pairs(rng, 3, 4, 4).values()
    a[0, 2], b[1, 2:] = a[0, 0], b[1, :2]
    return {"a": a, "b": b}


def crowd(rng: Rng, threshold: float, n: int = 40) -> Inputs:
    boxes = near(rng, scattered(rng, 6)[rng.integers(6, size=n)], 2.4)
    return {"boxes": boxes, "scores": rng.normal(size=n), "threshold": threshold}


def chain(rng: Rng, threshold: float, scores: Array | None = None) -> Inputs:
    """Boxes in a row, each with an IoU of exactly 0.5 with the next and 0.2 with the one after."""
    along = rng.permutation(24)
    boxes = np.array([0.0, 0, 6, 4]) + along[:, None] * [2, 0, 2, 0] + rng.integers(9)
    scores = rng.random() - along if scores is None else scores
    return {"boxes": boxes, "scores": scores, "threshold": threshold}


def sparse(rng: Rng, n: int) -> Inputs:
    return {"boxes": scattered(rng, n, 600), "scores": rng.random(n), "threshold": 0.4}


def some_flat(rng: Rng) -> Inputs:
    inputs = crowd(rng, 0.4)
    inputs["boxes"][::4, 2] = inputs["boxes"][::4, 0]
    return inputs


def labelled(rng: Rng, inputs: Inputs, classes: tuple[int, ...] = (0, 1, 2)) -> Inputs:
    boxes, scores, threshold = inputs.values()
    labels = rng.choice(classes, len(scores))
    return {"boxes": boxes, "scores": scores, "labels": labels, "threshold": threshold}


def negative_corners(rng: Rng) -> Inputs:
    inputs = labelled(rng, crowd(rng, 0.2, 60))
    return inputs | {"boxes": inputs["boxes"] - inputs["boxes"].max() + 1}


def table(rng: Rng, n: int, m: int, threshold: float) -> Inputs:
    return {"iou": rng.random((n, m)), "scores": rng.normal(size=n), "threshold": threshold}


def one_favourite(rng: Rng) -> Inputs:
    inputs = table(rng, 12, 7, 0.4)
    inputs["iou"] *= 0.8
    inputs["iou"][:, rng.integers(7)] = rng.uniform(0.85, 1, 12)
    return inputs


def coarse(rng: Rng, values: list[float]) -> Inputs:
    return {"iou": rng.choice(values, (14, 9)), "scores": rng.random(14)}


def ranking(rng: Rng, n: int, missed: int, tied: bool = False) -> Inputs:
    hits = rng.permutation(n) < n // 2
    scores = rng.integers(4, size=n) / 4 if tied else rng.normal(size=n)
    return {"hits": hits, "scores": scores, "true_count": n // 2 + missed}


def curve(rng: Rng, found: int, total: int, first: int = 1) -> Inputs:
    """A saw-toothed curve in which the kth object turns up at a later and later rank."""
    ranks = first + np.append(0, np.cumsum(rng.integers(1, 5 + 2 * np.arange(found - 1))))
    rank = np.arange(1, ranks[-1] + 3)
    seen = (ranks <= rank[:, None]).sum(axis=1)
    return {"precision": seen / rank, "recall": seen / total}


def tenths(rng: Rng) -> Inputs:
    """Precision falls at every step, so that each level that is missed changes the mean."""
    return {"precision": np.sort(rng.random(8))[::-1].copy(), "recall": np.arange(1, 9) / 10}


def uneven_levels(rng: Rng) -> Inputs:
    return curve(rng, 12, 14) | {"levels": np.sort(rng.random(7))}


def survey(rng: Rng, counts: list[int], classes: tuple[int, ...] = (0, 1, 2)) -> Inputs:
    """Images with so many objects each, and a detector that makes every kind of error."""
    detections, truths = [], []
    for count in counts:
        boxes, labels = scattered(rng, count, 60), rng.permutation(np.resize(classes, count))
        seen = rng.integers(max(count, 1), size=2 * count)
        found = np.vstack([near(rng, boxes[seen]), scattered(rng, 2, 60)])
        named = np.append(labels[seen], rng.choice(classes, 2))
        named[::4] = rng.choice(classes, len(named[::4]))
        detections.append((found, rng.random(len(found)), named))
        truths.append((boxes, labels))
    return {"detections": detections, "truths": truths}


def gaps(rng: Rng) -> Inputs:
    """Images without detections, without objects, and without either."""
    inputs = survey(rng, [8, 0, 5, 0, 9])
    for image in (2, 3):
        inputs["detections"][image] = tuple(part[:0] for part in inputs["detections"][image])
    return inputs


def misnamed(rng: Rng) -> Inputs:
    """Class 4 is never detected, and class 7 is detected but never present."""
    inputs = survey(rng, [9, 12, 6], (1, 4, 9))
    for _, _, labels in inputs["detections"]:
        labels[labels == 4] = 7
    return inputs


def tied_scores(rng: Rng) -> Inputs:
    inputs = survey(rng, [10, 8, 12], (0, 1))
    for _, scores, _ in inputs["detections"]:
        scores[:] = np.floor(3 * scores) / 4
    return inputs


def flood(rng: Rng) -> Inputs:
    """Many confident false alarms push some of the good detections past the limit."""
    inputs = survey(rng, [18], (0,))
    boxes, scores, _ = inputs["detections"][0]
    boxes = np.vstack([boxes, scattered(rng, 85) + 200])
    scores = np.append(scores, rng.uniform(0.5, 1, 85))
    return inputs | {"detections": [(boxes, scores, np.zeros(len(scores), dtype=int))]}


def by_label(function: Callable[..., Any], *arguments: Any) -> Any:
    """The curves, under keys that are text."""
    curves = function(*arguments)
    if isinstance(curves, dict):
        return {f"class {label}": pair for label, pair in curves.items()}
    return curves


NO_CURVE = {"precision": np.zeros(0), "recall": np.zeros(0)}

EXERCISES = [
    Exercise(
        "localization_loss",
        points=2,
        judge=close("loss", "grad_predicted"),
        cases=[
            Case("an object in every image", lambda rng: to_localize(rng, 6, 0)),
            Case("some images hold nothing", lambda rng: to_localize(rng, 7, 2)),
            Case("NaN where there is no box", lambda rng: to_localize(rng, 5, 4, np.nan)),
            Case("no object at all", lambda rng: to_localize(rng, 3, 3), edge=True),
        ],
    ),
    Exercise(
        "box_iou",
        points=3,
        cases=[
            Case("overlapping boxes", lambda rng: pairs(rng, 3, 5, 4)),
            Case("one box inside another", nested),
            Case("boxes that miss each other", diagonal),
            Case("integer boxes", whole_numbers),
            Case("tiny boxes", lambda rng: {k: v / 1e12 for k, v in nested(rng).items()}),
            Case("boxes with no area", no_area),
            Case("no loop", lambda rng: pairs(rng, 80, 70), max_lines=70),
            Case("no boxes in a", lambda rng: pairs(rng, 0, 3), edge=True),
            Case("no boxes in b", lambda rng: pairs(rng, 2, 0), edge=True),
        ],
    ),
    Exercise(
        "nms",
        points=4,
        needs=IOU,
        cases=[
            Case("clusters of boxes", lambda rng: crowd(rng, 0.55, 100)),
            Case("a dropped box drops no other", lambda rng: chain(rng, 0.3)),
            Case("an IoU equal to the threshold", lambda rng: chain(rng, 0.5)),
            Case("equal scores", lambda rng: chain(rng, 0.3, rng.integers(3, size=24) / 4)),
            Case("boxes with no area", some_flat),
            Case("no loop over pairs", lambda rng: sparse(rng, 180), max_lines=12_000),
            Case("a threshold of 1 drops nothing", lambda rng: crowd(rng, 1.0, 70), edge=True),
            Case("no boxes", lambda rng: sparse(rng, 0), edge=True),
        ],
    ),
    Exercise(
        "nms_per_class",
        points=2,
        needs=("boxes.nms", *IOU),
        cases=[
            Case("three classes", lambda rng: labelled(rng, crowd(rng, 0.35))),
            Case("labels with gaps", lambda rng: labelled(rng, crowd(rng, 0.6), (2, 5, 11))),
            Case(
                "equal scores",
                lambda rng: labelled(rng, chain(rng, 0.3, rng.integers(3, size=24) / 4)),
            ),
            Case("negative coordinates", negative_corners),
            Case("no boxes", lambda rng: labelled(rng, sparse(rng, 0)), edge=True),
        ],
    ),
    Exercise(
        "match_detections",
        points=4,
        cases=[
            Case("more detections than objects", lambda rng: table(rng, 14, 6, 0.6)),
            Case("more objects than detections", lambda rng: table(rng, 9, 13, 0.85)),
            Case("the best box is already taken", one_favourite),
            Case("an IoU equal to the threshold", lambda rng: coarse(rng, [0, 0.125, 0.25, 0.5])),
            Case("equal IoUs", lambda rng: coarse(rng, [0, 0.25, 0.75])),
            Case(
                "equal scores",
                lambda rng: table(rng, 30, 12, 0.3) | {"scores": rng.integers(2, size=30) / 2},
            ),
            Case("no objects", lambda rng: table(rng, 3, 0, 0.5), edge=True),
            Case("no detections", lambda rng: table(rng, 0, 3, 0.5), edge=True),
        ],
    ),
    Exercise(
        "precision_recall",
        points=2,
        judge=close("precision", "recall"),
        cases=[
            Case("every object is found", lambda rng: ranking(rng, 20, 0)),
            Case("some objects are missed", lambda rng: ranking(rng, 18, 4)),
            Case("equal scores", lambda rng: ranking(rng, 40, 2, tied=True)),
            Case("no loop", lambda rng: ranking(rng, 400, 9), max_lines=100),
            Case("no detections", lambda rng: ranking(rng, 0, 3), edge=True),
        ],
    ),
    Exercise(
        "average_precision",
        points=3,
        cases=[
            Case("recall reaches 1", lambda rng: curve(rng, 14, 14)),
            Case("recall stops short", lambda rng: curve(rng, 12, 17)),
            Case("false alarms come first", lambda rng: curve(rng, 12, 13, first=30)),
            Case("no detections", lambda rng: NO_CURVE, edge=True),
        ],
    ),
    Exercise(
        "sampled_average_precision",
        points=3,
        cases=[
            Case("eleven levels", lambda rng: curve(rng, 23, 23)),
            Case("recall stops short", lambda rng: curve(rng, 12, 17)),
            Case("false alarms come first", lambda rng: curve(rng, 21, 23, first=30)),
            Case("recalls that are whole tenths", tenths),
            Case("other levels", lambda rng: tenths(rng) | {"levels": np.linspace(0, 1, 101)}),
            Case("unevenly spaced levels", uneven_levels),
            Case("no detections", lambda rng: NO_CURVE, edge=True),
        ],
    ),
    Exercise(
        "class_curves",
        points=4,
        probe=by_label,
        needs=CURVES,
        cases=[
            Case("three classes", lambda rng: survey(rng, [6, 9, 4])),
            Case("a strict threshold", lambda rng: survey(rng, [12, 9]) | {"threshold": 0.7}),
            Case("empty images", gaps),
            Case("classes never detected, or never present", misnamed),
            Case("equal scores", tied_scores),
        ],
    ),
    Exercise(
        "coco_map",
        points=3,
        needs=("boxes.class_curves", "boxes.sampled_average_precision", *CURVES),
        cases=[
            Case("COCO's thresholds", lambda rng: survey(rng, [20, 20], (0, 1))),
            Case("empty images", lambda rng: gaps(rng) | {"thresholds": [0.5, 0.7]}),
            Case("a class never detected", lambda rng: misnamed(rng) | {"thresholds": [0.4, 0.7]}),
            Case(
                "a limit of three",
                lambda rng: survey(rng, [12, 9, 15]) | {"thresholds": [0.65], "limit": 3},
            ),
            Case(
                "equal scores at the limit",
                lambda rng: tied_scores(rng) | {"thresholds": [0.6], "limit": 5},
            ),
            Case("over a hundred detections", lambda rng: flood(rng) | {"thresholds": [0.3, 0.6]}),
        ],
    ),
]

QUESTIONS = [
    Question(
        "small-objects",
        3,
        "A detector gets the size of every square object right, but places it 3 pixels too far "
        "to the right. Derive the IoU for an object of side $s$. What is the smallest side that "
        "counts as found at a threshold of 0.5, and at 0.9? The L2 loss of these boxes is the same "
        "for every $s$. What does that say about training with one measure and testing with the "
        "other, and how might you change the loss?",
    ),
    Question(
        "crowds",
        3,
        "Two people stand so close that their true boxes have an IoU of 0.6. A detector puts an "
        "exact box on each, with scores 0.9 and 0.8, and a duplicate on the first, with an IoU of "
        "0.55 with the first box, 0.3 with the second, and a score of 0.85. Work out the "
        "all-point AP at 0.5 after NMS with a threshold of 0.5, and after NMS with one of 0.7. "
        "Can any threshold give an AP of 1? Suggest a change to the suppression that could.",
    ),
    Question(
        "padding",
        3,
        "A team adds fifty random boxes to every image, each with a lower score than any real "
        "detection, and reports that its mAP went up a little. Explain why this can never lower "
        "the all-point AP. Another team multiplies the scores in each image by whatever makes that "
        "image's best score 1. Can that change the AP, although it changes no order within an "
        "image? What would you report, beside mAP, to a customer who will act on every detection?",
    ),
]

CHAPTER = Chapter("boxes", 17, "Boxes and mean average precision", EXERCISES, QUESTIONS)
