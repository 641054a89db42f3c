"""Chapter 2: putting features and images on a common scale."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng, as_tensor
from autograder.judges import Judge, close, require
from autograder.samples import features, picture_bytes

Array = NDArray[Any]

SCALES = [1e-9, 1e-3, 1, 1e5]


def statistics(*names: str) -> Judge:
    """The usual absolute tolerance would accept anything for a feature on a tiny scale."""
    return close(*names, atol=1e-15)


def byte_features(rng: Rng) -> Array:
    return picture_bytes(rng, 6, 7).reshape(-1, 3)


def constant_feature(rng: Rng) -> Inputs:
    """A small whole number, so that every way of finding its spread gives exactly 0."""
    X = features(rng, 16)
    X[:, rng.integers(4)] = rng.integers(2, 9)
    return {"X": X}


def has_rounded_spread(values: Array) -> bool:
    """Whether equal values get a std above 0, both as a vector and as a column of a matrix."""
    return bool(values.std() > 0 and np.column_stack([values, values]).std(axis=0).all())


def inexact_constant(rng: Rng) -> Inputs:
    constant = np.zeros(30)
    while not has_rounded_spread(constant):
        constant[:] = rng.integers(1, 100) / 100
    X = features(rng, 30)
    X[:, rng.integers(4)] = constant
    return {"X": X}


def one_sample_differs(rng: Rng) -> Inputs:
    """Never a sample near either end, so that comparing those does not find it."""
    X = features(rng, 16)
    X[np.arange(16) != rng.integers(2, 14), rng.integers(4)] = 0
    return {"X": X}


def tiny_and_huge(rng: Rng) -> Inputs:
    """Bounded, so that every measure of the first feature's spread is below 1e-8."""
    X = features(rng)
    return {"X": X / np.abs(X).max(axis=0) * rng.uniform(2, 4, 4) * SCALES}


def floats_and_whether_bytes(fitted: Any) -> Any:
    """Returning bytes is one mistake, whichever of the two statistics holds them."""
    return np.array(fitted, dtype=float), any(each.dtype == np.uint8 for each in fitted)


def mostly_zero(rng: Rng, non_zero: int) -> Inputs:
    X = features(rng, 17)
    X[rng.permutation(17)[non_zero:], rng.integers(4)] = 0
    return {"X": X}


def outliers(rng: Rng) -> Inputs:
    X = features(rng, 15)
    X[rng.integers(15, size=4), range(4)] *= 1000
    return {"X": X}


def both_signs(rng: Rng) -> Inputs:
    """The value furthest from 0 is negative in some features and positive in the others."""
    X = rng.uniform(-1, 1, (12, 4))
    X[rng.integers(12, size=4), range(4)] = rng.permutation([-3, -2, 2, 3])
    return {"X": X * rng.uniform(1, 9, 4)}


def signed_bytes(rng: Rng) -> Inputs:
    X = rng.integers(-100, 100, (10, 3), dtype=np.int8)
    X[rng.integers(10), rng.integers(3)] = -128
    return {"X": X}


def with_scaler(rng: Rng, X: Array, unit: Any = 1.0) -> Inputs:
    d = X.shape[1]
    return {
        "X": X * unit if X.dtype.kind == "f" else X,
        "centre": rng.uniform(2, 9, d) * unit,
        "scale": rng.uniform(1.5, 4, d) * unit,
    }


def with_range(rng: Rng, X: Array, inside: bool = True, **target: Any) -> Inputs:
    """A fitted range that holds all of X, or that X overshoots at both ends."""
    margins = rng.uniform(0.1, 0.3, (2, X.shape[1])) * np.ptp(X, axis=0) * (1 if inside else -1)
    low, high = X.min(axis=0) - margins[0], X.max(axis=0) + margins[1]
    return {"X": X, "low": low, "span": high - low, **target}


def split(rng: Rng, train: int, validation: int, shift: float = 0, shuffle: bool = True) -> Inputs:
    is_train = np.arange(train + validation) < train
    if shuffle:
        is_train = rng.permutation(is_train)
    return {"X": features(rng, len(is_train)) + shift * ~is_train[:, None], "is_train": is_train}


def with_mean_and_range(scale_split: Callable[..., Any], X: Array, is_train: Array) -> Any:
    """A scaler that is none of the exercises, so that the split is judged alone."""

    def fit(X: Array) -> tuple[Array, Array]:
        return X.mean(axis=0), np.ptp(X, axis=0)

    return scale_split(X, is_train, fit)


def collection(rng: Rng, n: int = 5, height: int = 4, width: int = 6, channels: int = 3) -> Array:
    return np.stack([picture_bytes(rng, height, width)[..., :channels] for _ in range(n)])


def border(rng: Rng, level: int = 0) -> Inputs:
    margins = [(0, 0), (1, 1), (1, 1), (0, 0)]
    images = np.pad(collection(rng, 10, 3, 4), margins, constant_values=level)
    return {"images": images, "per": "position"}


def grey_border(rng: Rng) -> Inputs:
    levels = [level for level in range(256) if has_rounded_spread(np.full(10, level / 255))]
    return border(rng, rng.choice(levels))


def speck(rng: Rng) -> Inputs:
    inputs = border(rng)
    inputs["images"][rng.integers(2, 8), 0, rng.integers(6)] = rng.integers(20, 256, 3)
    return inputs


def mean_and_std(rng: Rng, shape: int | tuple[int, ...], form: Any = np.asarray) -> Inputs:
    return {"mean": form(rng.uniform(0.3, 0.6, shape)), "std": form(rng.uniform(0.1, 0.3, shape))}


def as_tuple(values: Array) -> tuple[float, ...]:
    return tuple(values.tolist())


def layer(
    rng: Rng, shape: tuple[int, ...], examine: str = "output", form: Any = as_tuple
) -> Inputs:
    x = as_tensor(rng.random(shape, dtype=np.float32))
    return {**mean_and_std(rng, shape[1], form), "x": x, "examine": examine}


def run_layer(Normalize: Any, mean: Any, std: Any, x: Any, examine: str) -> dict[str, Any]:
    """The layer's output, and what the case examines besides."""
    import torch

    module = Normalize(mean, std)
    if examine == "gradient":
        x = x.clone().requires_grad_()
    output = module.train(examine != "evaluation")(x)
    seen = {"the output": output}
    if examine == "buffers":
        seen["parameters"] = len(list(module.parameters()))
        seen["saved buffers"] = bool(dict(module.named_buffers()).keys() & module.state_dict())
        blank = Normalize((0.0,) * len(mean), (1.0,) * len(std))
        blank.load_state_dict(module.state_dict())
        seen["the output after `load_state_dict`"] = blank(x)
    if examine == "gradient":
        if isinstance(output, torch.Tensor) and output.requires_grad:
            (output**2).sum().backward()
        seen["the input's gradient"] = x.grad
    return seen


def judge_layer(actual: Any, expected: Any, inputs: Inputs) -> None:
    agree = close(rtol=1e-4, atol=1e-4)
    require(isinstance(actual, dict) and actual.keys() == expected.keys(), "it is not a layer")
    output = actual["the output"]
    agree(output, expected["the output"], inputs)
    require(output.dtype == np.float32, "the output is not float32", f"It is {output.dtype}.")
    if inputs["examine"] == "buffers":
        require(np.array_equal(actual["parameters"], 0), "the layer has parameters")
        require(actual["saved buffers"] is True, "the layer's `state_dict` holds no buffer")
    if inputs["examine"] == "gradient":
        require(actual["the input's gradient"] is not None, "no gradient reaches the input")
    agree(actual, expected, inputs)


SEVERAL = Case("several features", lambda rng: {"X": features(rng)})
SQUARE = Case("as many samples as features", lambda rng: {"X": features(rng, 5, 5)})
BYTES = Case("uint8", lambda rng: {"X": byte_features(rng)})
CONSTANT = Case("a constant feature", constant_feature)
TINY = Case("tiny and huge scales", tiny_and_huge)
ONE_SAMPLE = Case("one sample", lambda rng: {"X": features(rng, 1)}, edge=True)

EXERCISES = [
    Exercise(
        "fit_zscore",
        points=3,
        judge=statistics("mean", "std"),
        cases=[
            SEVERAL,
            SQUARE,
            BYTES,
            CONSTANT,
            TINY,
            ONE_SAMPLE,
            Case("a constant whose mean is rounded", inexact_constant),
            Case("a feature that differs in one sample", one_sample_differs),
        ],
    ),
    Exercise(
        "apply_scaler",
        points=1,
        cases=[
            Case("new data", lambda rng: with_scaler(rng, features(rng))),
            Case("one sample", lambda rng: with_scaler(rng, features(rng, 1))),
            Case("uint8", lambda rng: with_scaler(rng, byte_features(rng))),
            Case("tiny and huge scales", lambda rng: with_scaler(rng, features(rng), SCALES)),
        ],
    ),
    Exercise(
        "scale_split",
        points=3,
        probe=with_mean_and_range,
        judge=close("train", "validation"),
        needs=("normalization.apply_scaler",),
        cases=[
            Case("a shuffled split", lambda rng: split(rng, 14, 10)),
            Case("training samples first", lambda rng: split(rng, 8, 8, shuffle=False)),
            Case("validation data that has drifted", lambda rng: split(rng, 12, 6, shift=20)),
            Case("one validation sample", lambda rng: split(rng, 9, 1)),
        ],
    ),
    Exercise(
        "fit_minmax",
        points=2,
        judge=statistics("low", "span"),
        fingerprint=floats_and_whether_bytes,
        cases=[SEVERAL, SQUARE, BYTES, CONSTANT, TINY, ONE_SAMPLE],
    ),
    Exercise(
        "apply_minmax",
        points=2,
        needs=("normalization.apply_scaler",),
        cases=[
            Case("to [0, 1]", lambda rng: with_range(rng, features(rng))),
            Case("to [-1, 1]", lambda rng: with_range(rng, features(rng), a=-1.0, b=1.0)),
            Case(
                "a range for each feature",
                lambda rng: with_range(
                    rng, features(rng, 4, 4), a=rng.uniform(-3, -1, 4), b=rng.uniform(2, 9, 4)
                ),
            ),
            Case("uint8", lambda rng: with_range(rng, byte_features(rng), a=16.0, b=235.0)),
            Case("beyond the fitted range", lambda rng: with_range(rng, features(rng), False)),
        ],
    ),
    Exercise(
        "fit_maxabs",
        points=2,
        judge=statistics("centre", "peak"),
        cases=[
            Case("positive features", lambda rng: {"X": np.abs(features(rng))}),
            Case("both signs", both_signs),
            Case("int8", signed_bytes),
            Case("a feature that is always 0", lambda rng: mostly_zero(rng, 0)),
            CONSTANT,
            TINY,
        ],
    ),
    Exercise(
        "fit_robust",
        points=3,
        judge=statistics("median", "iqr"),
        cases=[
            SEVERAL,
            Case("outliers", outliers),
            Case("other quantiles", lambda rng: {"X": features(rng, 14), "q": (0.1, 0.8)}),
            BYTES,
            CONSTANT,
            Case("a feature that is mostly 0", lambda rng: mostly_zero(rng, 3)),
            TINY,
        ],
    ),
    Exercise(
        "fit_images",
        points=3,
        judge=close("mean", "std", rtol=1e-4, atol=1e-6),
        needs=("normalization.fit_zscore",),
        cases=[
            Case("per channel", lambda rng: {"images": collection(rng), "per": "channel"}),
            Case("per position", lambda rng: {"images": collection(rng), "per": "position"}),
            Case(
                "every axis of length 3",
                lambda rng: {"images": collection(rng, 3, 3, 3), "per": "channel"},
            ),
            Case(
                "one channel",
                lambda rng: {"images": collection(rng, channels=1), "per": "channel"},
            ),
            Case("a border that is always black", border),
            Case("a border that is always the same grey", grey_border),
            Case("a speck in one image", speck),
        ],
    ),
    Exercise(
        "normalize_images",
        points=3,
        judge=close(rtol=1e-4, atol=1e-5),  # float32 is a natural choice here
        cases=[
            Case(
                "per channel",
                lambda rng: {"images": collection(rng, 2), **mean_and_std(rng, 3, as_tuple)},
            ),
            Case(
                "per position",
                lambda rng: {"images": collection(rng, 2), **mean_and_std(rng, (4, 6, 3))},
            ),
            Case(
                "every axis of length 3",
                lambda rng: {"images": collection(rng, 3, 3, 3), **mean_and_std(rng, 3)},
            ),
            Case(
                "one channel, plain numbers",
                lambda rng: {"images": collection(rng, 2, channels=1), "mean": 0.5, "std": 0.25},
            ),
            Case("dark images, to [0, 1] only", lambda rng: {"images": collection(rng, 2) // 8}),
        ],
    ),
    Exercise(
        "Normalize",
        points=3,
        torch=True,
        probe=run_layer,
        judge=judge_layer,
        cases=[
            Case("a batch of colour images", lambda rng: layer(rng, (2, 3, 4, 5))),
            Case("as wide as it has channels", lambda rng: layer(rng, (2, 4, 4, 4))),
            Case(
                "one grey image, in evaluation", lambda rng: layer(rng, (1, 1, 4, 5), "evaluation")
            ),
            Case("float64 statistics", lambda rng: layer(rng, (2, 3, 4, 3), form=np.asarray)),
            Case("the statistics are buffers", lambda rng: layer(rng, (2, 3, 4, 3), "buffers")),
            Case("gradients reach the input", lambda rng: layer(rng, (2, 3, 4, 3), "gradient")),
        ],
    ),
]

QUESTIONS = [
    Question(
        "rare-pixel",
        3,
        r"A pixel is 0 in all of $N$ training images but one, where it has the value $v > 0$. "
        r"Derive that pixel's z-score in that one image, in terms of $N$ and $v$. What does the "
        r"same pixel score in a test image where its value is $100\,v$, and would min-max scaling "
        r"for each position have protected you? Propose a change to the scale that keeps a "
        r"separate value for each position and yet bounds every score.",
    ),
    Question(
        "folding",
        3,
        r"A model z-scores its input, $z_d = (x_d - \mu_d) / \sigma_d$, and then computes "
        r"$\mathbf{w}^\top \mathbf{z} + b$. Find $\mathbf{w}'$ and $b'$ such that "
        r"$\mathbf{w}'^\top \mathbf{x} + b'$ gives the same number from the raw input. A colleague "
        r"concludes that normalising can only ever save a linear model time: train for long "
        r"enough, and both versions end as the same classifier. Is that true when the loss "
        r"includes a penalty $\frac{\lambda}{2} \lVert \mathbf{w} \rVert^2$ on the weights? Say "
        r"which raw features the penalty treats most harshly, and why.",
    ),
    Question(
        "harmless-leak",
        3,
        "Fitting the z-score before the split hardly changed the measured accuracy above. Explain "
        "why, in terms of what the two sets of statistics estimate. Then describe a data set and "
        "a scaler from this chapter for which the same mistake would change the scaled values "
        "greatly, and say what would be wrong with the reported accuracy. Last, a colleague "
        "puts batch normalisation first in a network, trains it on $[0, 1]$ images, and says that "
        "it will now cope with bytes too. Will it?",
    ),
]

CHAPTER = Chapter("normalization", 2, "Normalisation", EXERCISES, QUESTIONS)
