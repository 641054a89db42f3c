"""Chapter 22: a class for every pixel, and a number for every object."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng, as_tensor
from autograder.judges import close, require, same_form

Array = NDArray[Any]


def class_maps(rng: Rng, shape: tuple[int, ...], used: list[int], n_classes: int) -> Inputs:
    """Classes of unequal size, and a prediction that is right more often than not."""
    shares = 0.5 ** np.arange(len(used))
    truth = rng.choice(used, shape, p=shares / shares.sum())
    predicted = np.where(rng.random(shape) < 0.6, truth, rng.choice(used, shape))
    return {"truth": truth, "predicted": predicted, "n_classes": n_classes}


def one_sided_classes(rng: Rng) -> Inputs:
    inputs = class_maps(rng, (14, 19), [0, 1], 4)
    inputs["predicted"][0, 0], inputs["truth"][1, :4] = 2, 3
    return inputs


def unlabelled(rng: Rng, ignore: int, dtype: Any) -> Inputs:
    """Class 3 is predicted only on ignored pixels, so it has no IoU."""
    inputs = class_maps(rng, (15, 18), [0, 1, 2], 4)
    truth, predicted = inputs["truth"].astype(dtype), inputs["predicted"].astype(dtype)
    truth[rng.random(truth.shape) < 0.25] = ignore
    truth[0, :3], predicted[0, :3] = ignore, 3
    return inputs | {"truth": truth, "predicted": predicted, "ignore": ignore}


def as_bytes(inputs: Inputs) -> Inputs:
    return inputs | {name: inputs[name].astype(np.uint8) for name in ["truth", "predicted"]}


def classifier(rng: Rng, shape: tuple[int, int, int], spare: int, bias: bool = True) -> Inputs:
    channels, height, width = shape
    x = rng.normal(size=(2, channels, height + spare, width + 2 * spare))
    return {
        "weight": rng.normal(size=(4, channels * height * width)),
        "bias": rng.normal(size=4) if bias else None,
        "shape": shape,
        "x": as_tensor(x.astype(np.float32)),
    }


def run_conversion(
    dense_to_conv: Any, weight: Array, bias: Array | None, shape: Any, x: Any
) -> dict[str, Any]:
    import torch

    torch.manual_seed(0)
    dense = torch.nn.Linear(weight.shape[1], len(weight), bias=bias is not None)
    state = {"weight": weight} if bias is None else {"weight": weight, "bias": bias}
    dense.load_state_dict({name: torch.tensor(values) for name, values in state.items()})
    conv = dense_to_conv(dense, shape)
    if not isinstance(conv, torch.nn.Conv2d):
        return {}
    before = conv(x).detach()
    with torch.no_grad():
        for parameter in dense.parameters():
            parameter.add_(1)
    return {
        "the layer's output": before,
        "the number of trainable parameters": sum(
            each.numel() for each in conv.parameters() if each.requires_grad
        ),
        "the layer's output after `dense` has changed": conv(x).detach(),
    }


def judge_conversion(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, dict) and bool(actual), "the result is not an `nn.Conv2d`")
    close(rtol=1e-4, atol=1e-4)(actual, expected, inputs)


def stamps(rng: Rng, shape: Any, kernels: Any, stride: Any, padding: Any = 0) -> Inputs:
    x, weight = rng.normal(size=shape), rng.normal(size=(shape[1], *kernels))
    return {"x": x, "weight": weight, "stride": stride, "padding": padding}


def unet(rng: Rng, shape: tuple[int, ...], widths: tuple[int, ...]) -> Inputs:
    return {
        "in_channels": shape[1],
        "widths": widths,
        "num_classes": int(rng.integers(2, 5)),
        "x": as_tensor(rng.normal(size=shape).astype(np.float32)),
        "values": rng.normal(0, 0.5, 211),
    }


def run_unet(
    UNet: Any, in_channels: int, widths: Any, num_classes: int, x: Any, values: Array
) -> dict[str, Any]:
    """Fills each weight according to its name, so that the order of creation does not matter."""
    import torch

    model = UNet(in_channels, widths, num_classes)
    if not isinstance(model, torch.nn.Module):
        return {}
    weights = dict(sorted(model.named_parameters()))
    with torch.no_grad():
        for name, weight in weights.items():
            entries = np.resize(np.roll(values, sum(name.encode())), tuple(weight.shape))
            is_batch_norm = weight.ndim == 1 and name.startswith(("down", "merge"))
            weight.copy_(torch.tensor(0.5 + entries**2 if is_batch_norm else entries))
    x = x.clone().requires_grad_()
    logits = model(x.clone())
    if isinstance(logits, torch.Tensor) and logits.requires_grad:
        logits.square().mean().backward()
    return {
        "the shapes of the weights": {name: np.array(each.shape) for name, each in weights.items()},
        "the output": logits,
        "the number of weights with no gradient": sum(w.grad is None for w in weights.values()),
        "the gradient with respect to `x`": torch.zeros_like(x) if x.grad is None else x.grad,
    }


def judge_unet(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(isinstance(actual, dict) and bool(actual), "the result is not an `nn.Module`")
    close(rtol=2e-3, atol=2e-3)(actual, expected, inputs)


def pixel_logits(rng: Rng, n: int, used: int = 3, smooth: float = 1.0, shift: float = 0) -> Inputs:
    target = rng.choice(used, (n, 4, 5), p=[0.7, 0.2, 0.1] if used == 3 else None)
    target[0, 0, :used] = np.arange(used)
    logits = rng.normal(shift, 2, (n, 3, 4, 5))
    return {"logits": as_tensor(logits), "target": as_tensor(target), "smooth": smooth}


def with_gradient(loss: Any, logits: Any, *others: Any) -> dict[str, Any]:
    import torch

    leaf = logits.clone().requires_grad_()
    value = loss(leaf.clone(), *others)
    loss(logits, *others)  # on the original too, so that a change in place is noticed
    if isinstance(value, torch.Tensor) and value.requires_grad:
        value.sum().backward()
    gradient = torch.zeros_like(leaf) if leaf.grad is None else leaf.grad
    return {"the loss": value, "the loss's gradient": gradient}


def speckle(rng: Rng, shape: tuple[int, int], density: float) -> Inputs:
    return {"mask": rng.random(shape) < density}


def snake(rng: Rng, height: int, width: int) -> Inputs:
    """One path that runs up and down the image, beside some stray pixels."""
    mask = np.zeros((height, width + 5), bool)
    mask[:, :width:2] = mask[0, 3 : width - 1 : 4] = mask[-1, 1 : width - 1 : 4] = True
    mask[:, -4:] = rng.random((height, 4)) < 0.4
    return {"mask": mask}


def specks(rng: Rng) -> Inputs:
    """Some 350 pixels, of which no two share a side."""
    return {"mask": (np.indices((26, 30)).sum(axis=0) % 2 == 0) & (rng.random((26, 30)) < 0.9)}


def discs(rng: Rng, shape: tuple[int, int] = (22, 30), count: int = 9) -> Array:
    """Numbered discs that touch, hide one another and leave the image."""
    y, x = np.indices(shape)
    instances = np.zeros(shape, np.int64)
    for number in rng.permutation(count) + 1:
        row, col = rng.uniform(0, shape)
        instances[np.hypot(y - row, x - col) < rng.uniform(3.5, 6.5)] = number
    return instances


def objects(rng: Rng, spacing: int = 1) -> Inputs:
    """Blocks of which one is missed, two are merged and the rest shifted; and a false one."""
    truth, predicted = np.zeros((2, 24, 45), np.int64)
    names = spacing * (rng.permutation(9) + 1)
    for index in range(8):
        row, col = 12 * (index // 4), 11 * (index % 4)
        height, width = rng.integers(7, 11, 2)
        truth[row : row + height, col : col + width] = spacing * (index + 1)
        if index:
            shift = 5 if index == 7 else 1
            cols = slice(col + shift, col + shift + rng.integers(7, 11))
            predicted[row + 1 : row + height + 1, cols] = names[2 if index == 1 else index]
    predicted[-1, :3] = names[8]
    return {"truth": truth, "predicted": predicted}


def half_covered(rng: Rng) -> Inputs:
    inputs = objects(rng)
    truth, predicted = (np.pad(each, [(0, 1), (0, 0)]) for each in inputs.values())
    truth[-1, :8], predicted[-1, :4] = 9, 10
    return {"truth": truth, "predicted": predicted}


def single_pixels(rng: Rng) -> Inputs:
    truth, predicted = (np.pad(each, [(0, 1), (0, 0)]) for each in objects(rng).values())
    truth[-1, 0], predicted[-1, 0] = 9, 10
    return {"truth": truth, "predicted": predicted}


def packed(rng: Rng) -> Inputs:
    """The true objects leave no background, and the largest, which is missed, fills the gaps."""
    inputs = objects(rng)
    truth, predicted = (np.pad(each, [(0, 12), (0, 0)]) for each in inputs.values())
    return {"truth": np.where(truth == 0, 9, truth), "predicted": predicted}


def swapped(inputs: Inputs) -> Inputs:
    return {"truth": inputs["predicted"], "predicted": inputs["truth"]}


def tiles(rng: Rng) -> Inputs:
    """Some 200 square objects, with gaps among them."""
    numbers = rng.permutation(240).reshape(12, 20) * (rng.random((12, 20)) < 0.85)
    return {"instances": np.kron(numbers, np.ones((3, 3), np.int64))}


def sown(rng: Rng, mask: Array, count: int) -> Inputs:
    seeds = np.zeros(mask.shape, np.int64)
    seeds.flat[rng.choice(np.flatnonzero(mask), count, replace=False)] = rng.permutation(count) + 1
    return {"seeds": seeds, "mask": mask}


def long_way(rng: Rng) -> Inputs:
    """A seed at one end of a path of over 100 steps, and numbers that do not fit in a byte."""
    mask = snake(rng, 14, 15)["mask"]
    seeds = np.zeros(mask.shape, np.int64)
    mask[:, -1] = True
    seeds[0, 0], seeds[rng.choice(14, 3, replace=False), -1] = 300, rng.integers(301, 999, 3)
    return {"seeds": seeds, "mask": mask}


def rivals(rng: Rng) -> Inputs:
    """In every other row, two seeds with one pixel exactly half-way between them."""
    seeds, mask = np.zeros((11, 9), np.int64), np.zeros((11, 9), bool)
    mask[::2] = True
    seeds[::2, [1, 7]] = rng.permutation(12).reshape(6, 2) + 1
    return {"seeds": seeds, "mask": mask}


def judge_components(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Tells wrong regions from right regions in the wrong order."""
    same_form(actual, expected)
    pairs = np.unique(np.stack([np.ravel(actual), np.ravel(expected)]), axis=1).shape[1]
    same_regions = pairs == len(np.unique(actual)) == len(np.unique(expected))
    summary = "the regions are right, but they are not numbered as the docstring asks"
    require(not same_regions or np.array_equal(actual, expected), summary)
    close()(actual, expected, inputs)


EXERCISES = [
    Exercise(
        "mean_iou",
        points=3,
        judge=close("mean", "ious"),
        needs=("knn.confusion_matrix",),
        cases=[
            Case("one image", lambda rng: class_maps(rng, (16, 21), [0, 1, 2], 3)),
            Case("several images", lambda rng: class_maps(rng, (3, 8, 11), [0, 1, 2, 3], 4)),
            Case("classes that never occur", lambda rng: class_maps(rng, (14, 19), [0, 2], 4)),
            Case("classes in one array only", one_sided_classes),
            Case("ignored pixels", lambda rng: unlabelled(rng, -1, np.int64)),
            Case("another value to ignore", lambda rng: unlabelled(rng, 255, np.uint8)),
            Case(
                "a class to ignore",
                lambda rng: class_maps(rng, (14, 19), [0, 1, 2], 3) | {"ignore": 1},
            ),
            Case(
                "many classes in uint8",
                lambda rng: as_bytes(class_maps(rng, (14, 19), [20, 0, 17], 21)),
            ),
        ],
    ),
    Exercise(
        "dense_to_conv",
        points=2,
        torch=True,
        probe=run_conversion,
        judge=judge_conversion,
        cases=[
            Case("a map of the original size", lambda rng: classifier(rng, (2, 3, 3), 0)),
            Case("a larger map", lambda rng: classifier(rng, (3, 2, 2), 2)),
            Case("a window that is not square", lambda rng: classifier(rng, (2, 3, 4), 1)),
            Case("no bias", lambda rng: classifier(rng, (2, 2, 3), 1, bias=False)),
        ],
    ),
    Exercise(
        "conv_transpose",
        points=3,
        needs=("convnets.col2im",),
        forbid=("torch", "scipy"),
        cases=[
            Case("copies side by side", lambda rng: stamps(rng, (2, 2, 3, 4), (2, 2, 2), 2)),
            Case("copies that overlap", lambda rng: stamps(rng, (1, 3, 4, 3), (2, 3, 3), 2)),
            Case("padding", lambda rng: stamps(rng, (2, 2, 3, 4), (3, 4, 4), 2, 1)),
            Case("gaps between copies", lambda rng: stamps(rng, (1, 1, 3, 2), (1, 2, 2), 3)),
            Case(
                "different in each direction",
                lambda rng: stamps(rng, (2, 2, 3, 4), (3, 2, 5), (1, 3), (0, 2)),
            ),
            Case(
                "no loop over positions",
                lambda rng: stamps(rng, (1, 1, 30, 35), (1, 2, 2), 1),
                max_lines=500,
            ),
        ],
    ),
    Exercise(
        "UNet",
        points=5,
        torch=True,
        probe=run_unet,
        judge=judge_unet,
        cases=[
            Case("two levels", lambda rng: unet(rng, (2, 1, 6, 8), (3, 6))),
            Case("three levels", lambda rng: unet(rng, (2, 3, 8, 12), (3, 4, 5))),
            Case("odd sides", lambda rng: unet(rng, (2, 1, 11, 14), (3, 4, 4))),
            Case("one level", lambda rng: unet(rng, (2, 2, 5, 6), (4,))),
        ],
    ),
    Exercise(
        "dice_loss",
        points=3,
        torch=True,
        probe=with_gradient,
        judge=close(atol=1e-6),
        cases=[
            Case("one image, no smoothing", lambda rng: pixel_logits(rng, 1, smooth=0.0)),
            Case("a batch", lambda rng: pixel_logits(rng, 3)),
            Case("more smoothing", lambda rng: pixel_logits(rng, 2, smooth=7.0)),
            Case("the last class does not occur", lambda rng: pixel_logits(rng, 2, used=2)),
            Case("large logits", lambda rng: pixel_logits(rng, 2, shift=900)),
        ],
    ),
    Exercise(
        "label_components",
        points=4,
        forbid=("scipy",),
        judge=judge_components,
        pictures=True,
        cases=[
            Case("blobs", lambda rng: {"mask": discs(rng, (26, 60), 8) > 0}),
            Case("pixels that touch at corners", lambda rng: speckle(rng, (9, 13), 0.4)),
            Case("branching regions", lambda rng: speckle(rng, (14, 17), 0.6)),
            Case("a long winding region", lambda rng: snake(rng, 12, 15)),
            Case("a large region", lambda rng: speckle(rng, (48, 56), 0.93)),
            Case("hundreds of regions", specks),
            Case("an empty mask", lambda rng: speckle(rng, (3, 4), 0), edge=True),
            Case("a full mask", lambda rng: speckle(rng, (1, 5), 1), edge=True),
        ],
    ),
    Exercise(
        "panoptic_quality",
        points=4,
        judge=close("quality", "f1"),
        needs=("knn.confusion_matrix",),
        cases=[
            Case("matched, missed, merged and false objects", objects),
            Case("skipped numbers, in uint8", lambda rng: as_bytes(objects(rng, spacing=23))),
            Case("an IoU of exactly one half", half_covered),
            Case("an object of one pixel", single_pixels),
            Case("no true background", packed),
            Case("no predicted background", lambda rng: swapped(packed(rng))),
            Case(
                "nothing predicted",
                lambda rng: {"truth": discs(rng), "predicted": discs(rng, count=0)},
                edge=True,
            ),
            Case(
                "nothing to find",
                lambda rng: {"truth": discs(rng, count=0), "predicted": discs(rng)},
                edge=True,
            ),
            Case(
                "no objects at all",
                lambda rng: {"truth": discs(rng, count=0), "predicted": discs(rng, count=0)},
                edge=True,
            ),
        ],
    ),
    Exercise(
        "border_classes",
        points=2,
        pictures=True,
        cases=[
            Case("objects that touch", lambda rng: {"instances": discs(rng)}),
            Case("a border of two pixels", lambda rng: {"instances": discs(rng), "width": 2}),
            Case("a border of three pixels", lambda rng: {"instances": discs(rng), "width": 3}),
            Case("no loop over pixels or objects", tiles, max_lines=150),
            Case("no objects", lambda rng: {"instances": discs(rng, count=0)}, edge=True),
        ],
    ),
    Exercise(
        "grow_seeds",
        points=3,
        pictures=True,
        cases=[
            Case("open ground", lambda rng: sown(rng, np.ones((12, 17), bool), 5)),
            Case("walls and islands", lambda rng: sown(rng, rng.random((14, 19)) < 0.65, 7)),
            Case("seeds that arrive together", rivals),
            Case("a long way round", lambda rng: sown(rng, snake(rng, 9, 11)["mask"], 6)),
            Case("a very long path, and large numbers", long_way),
            Case(
                "no loop over pixels",
                lambda rng: sown(rng, np.ones((50, 60), bool), 200),
                max_lines=1500,
            ),
            Case("no seeds", lambda rng: sown(rng, np.ones((3, 4), bool), 0), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "rare-class",
        3,
        r"A lesion covers 1% of a scan. Model A calls every pixel healthy. Model B marks the whole "
        r"lesion, and twice as many healthy pixels besides. Give each model's pixel accuracy, its "
        r"IoU for the lesion and its mean IoU over the two classes. Which does each score prefer? "
        r"Why would a mean cross-entropy be slower than the Dice loss to move a network away from "
        r"model A?",
    ),
    Question(
        "unique-match",
        3,
        r"`panoptic_quality` needs neither scores nor a greedy search. Prove that a true object "
        r"cannot have an IoU above 0.5 with two predicted objects. Show by an example that this "
        r"fails if an IoU of exactly 0.5 is accepted. Which step of your proof fails for the boxes "
        r"of a detector?",
    ),
    Question(
        "thin-objects",
        3,
        r"A colleague wants to use our three classes, with a border of width 2, to separate "
        r"bacteria that are 4 pixels wide and 30 long, and that sometimes lie across one another. "
        r"What will the training targets look like, and what will `grow_seeds` return even if the "
        r"network is perfect? Suggest a remedy. Which difficulty remains whatever the width, and "
        r"what kind of method avoids it?",
    ),
]

CHAPTER = Chapter("segmentation", 22, "Segmentation", EXERCISES, QUESTIONS)
