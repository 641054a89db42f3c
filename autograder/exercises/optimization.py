"""Chapter 8: training deep networks."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import Judge, close, parts, require, same_form, same_values
from autograder.samples import features, generator

Array = NDArray[Any]
Params = dict[str, Array]
Draw = Callable[[Rng], Inputs]

# Each statistical test below fails a correct solution less than once in 10^8, and no exercise
# makes more than 50 of them.
SIGMAS = 7


def network(rng: Rng, sizes: Sequence[int], normalized: bool = False) -> Params:
    params = {}
    for layer, shape in enumerate(pairwise(sizes), 1):
        params[f"W{layer}"] = rng.normal(0, 0.7, shape)
        if normalized and layer < len(sizes) - 1:
            params[f"gamma{layer}"] = rng.uniform(0.5, 2, shape[1])
            params[f"beta{layer}"] = rng.normal(0, 0.5, shape[1])
        else:
            params[f"b{layer}"] = rng.normal(0, 0.5, shape[1])
    return params


def labelled(rng: Rng, sizes: Sequence[int]) -> Inputs:
    return {"X": rng.normal(size=(7, sizes[0])), "y": rng.permutation(np.arange(7) % sizes[-1])}


def problem(sizes: Sequence[int], kind: str) -> Draw:
    return lambda rng: {"params": network(rng, sizes), **labelled(rng, sizes), "kind": kind}


def summarised(summary: Callable[[Array, Any], Any]) -> Callable[..., Any]:
    """A probe for a random function that returns named arrays, too many numbers to record."""

    def probe(function: Callable[..., Any], *arguments: Any) -> Any:
        again = function(*deepcopy(arguments))
        drawn = function(*arguments)
        if not isinstance(drawn, dict) or not drawn:
            return drawn
        if not all(isinstance(each, np.ndarray) and each.size for each in drawn.values()):
            return {"arrays": None}
        with np.errstate(all="ignore"):
            arrays = {name: summary(drawn[name], (name, arguments[0])) for name in sorted(drawn)}
        values = np.concatenate([each[each != 0] for each in drawn.values()])
        return {
            "arrays": arrays,
            "repeatable": all(np.array_equal(drawn[name], again[name]) for name in drawn),
            "distinct": len(np.unique(values)) >= 0.9 * len(values),  # float32 has some ties
        }

    return probe


def require_random(actual: Any, expected: Any) -> None:
    is_named = isinstance(actual, dict) and isinstance(actual.get("arrays"), dict)
    require(is_named, "the result is not a dictionary of NumPy arrays")
    names = f"Expected {list(expected['arrays'])}, got {list(actual['arrays'])}."
    require(actual["arrays"].keys() == expected["arrays"].keys(), "the names are wrong", names)
    for name, wanted in expected["arrays"].items():
        got = actual["arrays"][name]
        shape = got.get("shape") if isinstance(got, dict) else None
        shapes = f"Expected {wanted['shape']}, got {shape}."
        require(str(shape) == str(wanted["shape"]), f"`{name}` has the wrong shape", shapes)
    same_form(actual, expected)
    require(actual["repeatable"], "the same state of `rng` gives different values")
    require(actual["distinct"], "the same random values are used more than once")


def moments(array: Array, _: Any) -> dict[str, Any]:
    size = float(np.sqrt(np.mean(array.astype(float) ** 2)))
    return {
        "shape": array.shape,
        "floats": array.dtype.kind == "f",
        "mean": float(array.mean()),
        "size": size,
        "within": float(np.mean(np.abs(array) < size)),
    }


def judge_network(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Compares with the reference's own sample, so the variance of a difference is doubled."""
    require_random(actual, expected)
    for name, got in actual["arrays"].items():
        require(got["floats"], f"`{name}` does not hold floats")
        if name.startswith("b"):
            require(got["size"] == 0, f"`{name}` is not zero")
            continue
        size, error = expected["arrays"][name]["size"], SIGMAS / np.sqrt(np.prod(got["shape"]))
        mean = f"It is {got['mean']:.3g}."
        require(abs(got["mean"]) <= error * got["size"], f"the mean of `{name}` is not 0", mean)
        sizes = f"Its standard deviation is {got['size']:.3g}, and should be about {size:.2g}."
        require(abs(got["size"] / size - 1) < error, f"`{name}` has the wrong variance", sizes)
        within = f"{got['within']:.0%} of it is within one standard deviation, and 68% should be."
        require(abs(got["within"] - 0.6827) < error / 2, f"`{name}` is not normal", within)


def network_traits(value: Any) -> Any:
    """The first layer's nearest plausible variance, which the cases keep 25% or more apart.

    Other faults are told apart too, so that they do not pass for a wrong variance.
    """
    W, b = value["arrays"]["W1"], value["arrays"]["b1"]
    d_in, d_out = W["shape"]
    plausible = np.outer([1, 2], [1 / d_in, 1 / d_out, 1 / (d_in + d_out)]).ravel()
    plausible = np.concatenate([[1], plausible, plausible**2])
    if W["mean"] > W["size"] / 2:
        return "positive"
    if b["size"] > 0:
        return "biased"
    if abs(W["within"] - 0.6827) > 0.05:
        return "not normal"
    nearest = int(np.abs(np.log(plausible / W["size"] ** 2)).argmin())
    return [nearest, list(value["arrays"]), value["repeatable"], value["distinct"]]


def new_network(scheme: str, *widths: int) -> Draw:
    def draw(rng: Rng) -> Inputs:
        unit = int(rng.integers(90, 160))
        sizes = [unit * width for width in widths] + [int(rng.integers(100, 200))]
        return {"sizes": sizes, "scheme": scheme, "rng": generator(rng)}

    return draw


def arrays(rng: Rng, scale: float = 1) -> Params:
    return {"W": scale * rng.normal(size=(3, 4)), "b": scale * rng.normal(size=4)}


def to_clip(low: float, high: float) -> Draw:
    """The limit lies between these multiples of the gradient's length."""

    def draw(rng: Rng) -> Inputs:
        grads = arrays(rng) | {"c": rng.uniform(2, 3, (2, 1, 2))}
        length = np.hypot.reduce([np.linalg.norm(each) for each in grads.values()])
        return {"grads": grads, "max_norm": float(length * rng.uniform(low, high))}

    return draw


def squares(rng: Rng) -> Params:
    return {name: value**2 + 0.1 for name, value in arrays(rng).items()}


def step(state: Callable[[Rng], Any] = lambda rng: None, scale: float = 1, **options: Any) -> Draw:
    """The gradients come in another order than the parameters, as backpropagation leaves them."""

    def draw(rng: Rng) -> Inputs:
        grads = dict(reversed(arrays(rng, scale).items()))
        grads["W"][rng.integers(3)] = 0
        return {
            "params": arrays(rng),
            "grads": grads,
            "state": state(rng),
            "learning_rate": rng.uniform(0.05, 0.5),
            **options,
        }

    return draw


def judge_step(*memory: str) -> Judge:
    """Says which dictionary a wrong array is in. A wrong state comes first, being the cause."""

    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        same_form(actual, expected, ("params", "state"))
        got, wanted = (
            [*(state if len(memory) > 1 else [state]), params]
            for params, state in (actual, expected)
        )
        for what, ours, theirs in zip([*memory, "parameters"], got, wanted, strict=True):
            for name, *values in parts(ours, theirs, label=""):
                place = f"`{name}` in the new {what}" if name else f"the new {what}"
                same_values(values[0], values[1], place)

    return judge


def after(steps: int) -> Callable[[Rng], Any]:
    return lambda rng: (arrays(rng), squares(rng), steps)


def run(steps: int, **options: Any) -> Draw:
    return lambda rng: {"steps": steps, "peak": rng.uniform(0.1, 2), **options}


def statistics(rng: Rng, d: int) -> tuple[Array, Array]:
    return rng.normal(size=d), rng.uniform(0.5, 3, d)


def columns(rng: Rng, n: int, flat: bool) -> Array:
    Z = features(rng, n)
    if flat:
        Z[:, 1], Z[:, 2] = 3, Z[:, 2] / 1000
    return Z


def to_normalize(n: int, training: bool, flat: bool = False, **options: float) -> Draw:
    return lambda rng: {
        "Z": columns(rng, n, flat),
        "gamma": rng.uniform(0.5, 3, 4),
        "beta": rng.normal(size=4),
        "running": statistics(rng, 4),
        "training": training,
        **options,
    }


def normalized_gradient(n: int, flat: bool = False, **options: float) -> Draw:
    return lambda rng: {
        "grad_out": rng.normal(size=(n, 4)),
        "Z": columns(rng, n, flat),
        "gamma": rng.uniform(0.5, 3, 4) * [1, -1, 1, not flat],
        **options,
    }


def normalized_network(rng: Rng, sizes: Sequence[int]) -> Inputs:
    running = [statistics(rng, width) for width in sizes[1:-1]]
    return {"params": network(rng, sizes, normalized=True), "running": running}


def normalized_batch(sizes: Sequence[int], kind: str, training: bool, n: int = 6) -> Draw:
    return lambda rng: {
        **normalized_network(rng, sizes),
        "X": rng.normal(size=(n, sizes[0])),
        "kind": kind,
        "training": training,
    }


def normalized_problem(sizes: Sequence[int], kind: str) -> Draw:
    return lambda rng: {**normalized_network(rng, sizes), **labelled(rng, sizes), "kind": kind}


def search(*names: str) -> Draw:
    def draw(rng: Rng) -> Inputs:
        ranges = {name: (10 ** rng.uniform(-6, -4), 10 ** rng.uniform(-2, -1)) for name in names}
        return {"ranges": ranges, "count": int(rng.integers(2500, 4000)), "rng": generator(rng)}

    return draw


def positions(values: Array, context: Any) -> dict[str, Any]:
    """Where the values lie on their range's logarithmic scale, from 0 to 1."""
    name, ranges = context
    low, high = ranges.get(name, (1, 2))
    place = np.log(np.maximum(values.ravel(), 1e-300) / low) / np.log(high / low)
    return {
        "shape": values.shape,
        "inside": bool(place.min() > -1e-6 and place.max() < 1 + 1e-6),
        "gap": float(np.abs(np.sort(place) - np.linspace(0, 1, place.size)).max()),
        "first": np.resize(place, 400),
    }


def search_traits(value: Any) -> dict[str, bool]:
    """The gap's upper bound is Dvoretzky, Kiefer and Wolfowitz's: 2 exp(−2 × 2500 × 0.07²).

    That is under 10^-10, as is Kolmogorov's chance of a gap below 0.2 / √count.
    """
    each = list(value["arrays"].values())
    correlations = np.corrcoef([drawn["first"] for drawn in each]) - np.eye(len(each))
    inside = all(drawn["inside"] for drawn in each)
    regular = any(drawn["gap"] < 0.18 / np.sqrt(np.prod(drawn["shape"])) for drawn in each)
    return {
        "inside": inside,
        "even": all(drawn["gap"] < 0.071 for drawn in each),
        "regular": regular,
        "repeatable": value["repeatable"],
        "independent": regular or bool(np.abs(correlations).max() < SIGMAS / np.sqrt(400)),
    }


def judge_search(actual: Any, expected: Any, inputs: Inputs) -> None:
    require_random(actual, expected)
    traits = search_traits(actual)
    require(traits["inside"], "some values lie outside their range")
    require(traits["even"], "the logarithms are not spread evenly over their range")
    require(not traits["regular"], "the values are too evenly spaced to be independent draws")
    require(traits["independent"], "the hyperparameters are not independent of one another")


NETWORK = ("networks.activate", "networks.softmax", "networks.activate_backward")

EXERCISES = [
    Exercise(
        "layer_scales",
        points=3,
        judge=close("sums", "errors", atol=1e-14),
        needs=(
            *NETWORK,
            "networks.forward",
            "networks.cross_entropy",
            "networks.dense_backward",
        ),
        cases=[
            Case("one hidden layer", problem([4, 5, 3], "relu")),
            Case("layers of different widths", problem([2, 6, 4, 3], "tanh")),
            Case("eleven sigmoid layers", problem([3] * 12, "sigmoid")),
            Case("no hidden layer", problem([4, 3], "relu")),
        ],
    ),
    Exercise(
        "initialize",
        points=3,
        probe=summarised(moments),
        judge=judge_network,
        fingerprint=network_traits,
        cases=[
            Case("he", new_network("he", 1, 4)),
            Case("xavier", new_network("xavier", 1, 4)),
            Case("gaussian", new_network("gaussian", 1, 4)),
            Case("he, with layers of one shape", new_network("he", 4, 1, 1, 1, 1)),
        ],
    ),
    Exercise(
        "clip_gradients",
        points=2,
        cases=[
            Case("far too long", to_clip(0.05, 0.2)),
            Case("a little too long", to_clip(0.9, 0.99)),
            Case("short enough", to_clip(1.1, 1.3), edge=True),
            Case("all zero", lambda rng: {"grads": arrays(rng, 0), "max_norm": 1.0}, edge=True),
        ],
    ),
    Exercise(
        "momentum_step",
        points=2,
        judge=judge_step("state"),
        cases=[
            Case("a later step", step(arrays)),
            Case("the first step", step()),
            Case("another decay", step(arrays, beta1=0.6)),
            Case("no momentum", step(arrays, beta1=0.0)),
        ],
    ),
    Exercise(
        "rmsprop_step",
        points=2,
        judge=judge_step("state"),
        cases=[
            Case("a later step", step(squares)),
            Case("the first step", step()),
            Case("other settings", step(squares, beta2=0.8, eps=0.1)),
            Case("tiny gradients", step(scale=1e-5)),
        ],
    ),
    Exercise(
        "adam_step",
        points=4,
        judge=judge_step("m", "v", "t"),
        cases=[
            Case("the fourth step", step(after(3))),
            Case("the first step", step()),
            Case("a much later step", step(after(500))),
            Case("other settings", step(after(2), beta1=0.6, beta2=0.8, eps=0.1)),
            Case("tiny gradients", step(scale=1e-5)),
        ],
    ),
    Exercise(
        "schedule",
        points=2,
        cases=[
            Case("cosine", run(10)),
            Case("cosine after a warm-up", run(13, shape="cosine", warmup=4)),
            Case("steps", run(11, shape="step")),
            Case("steps exactly on the boundaries", run(19, shape="step", warmup=3)),
            Case("constant after a warm-up", run(6, shape="constant", warmup=5)),
            Case("a warm-up of one step", run(5, shape="cosine", warmup=1)),
        ],
    ),
    Exercise(
        "batch_norm",
        points=4,
        judge=close("Y", "running"),
        cases=[
            Case("training", to_normalize(7, True)),
            Case("evaluation", to_normalize(7, False)),
            Case("evaluating one sample", to_normalize(1, False)),
            Case("a square batch, other settings", to_normalize(4, True, momentum=0.3, eps=0.1)),
            Case("constant and nearly constant columns", to_normalize(8, True, flat=True)),
        ],
    ),
    Exercise(
        "batch_norm_backward",
        points=4,
        judge=close("grad_Z", "grad_gamma", "grad_beta"),
        cases=[
            Case("a batch", normalized_gradient(7)),
            Case("a square batch, a large eps", normalized_gradient(4, eps=0.5)),
            Case("a constant column, a scale of 0", normalized_gradient(8, flat=True)),
            Case("many samples", normalized_gradient(400), max_lines=150),
        ],
    ),
    Exercise(
        "normalized_forward",
        points=3,
        judge=close("logits", "cache", "running"),
        needs=("networks.activate", "optimization.batch_norm"),
        cases=[
            Case("training", normalized_batch([2, 5, 4, 3], "relu", True)),
            Case("evaluation", normalized_batch([2, 5, 4, 3], "tanh", False)),
            Case("evaluating one sample", normalized_batch([4, 5, 3], "sigmoid", False, 1)),
            Case("eleven layers of one width", normalized_batch([3] * 12, "tanh", True)),
            Case("no hidden layer", normalized_batch([4, 3], "relu", True)),
        ],
    ),
    Exercise(
        "normalized_gradients",
        points=4,
        judge=close("loss", "grads", "running"),
        needs=(
            *NETWORK,
            "networks.cross_entropy",
            "networks.dense_backward",
            "optimization.batch_norm",
            "optimization.batch_norm_backward",
            "optimization.normalized_forward",
        ),
        cases=[
            Case("one hidden layer", normalized_problem([4, 5, 3], "relu")),
            Case("layers of different widths", normalized_problem([2, 5, 4, 3], "sigmoid")),
            Case("eleven layers of one width", normalized_problem([3] * 12, "tanh")),
            Case("no hidden layer", normalized_problem([4, 3], "relu")),
        ],
    ),
    Exercise(
        "random_trials",
        points=2,
        probe=summarised(positions),
        judge=judge_search,
        fingerprint=search_traits,
        cases=[
            Case("two hyperparameters", search("learning_rate", "l2")),
            Case("one hyperparameter", search("learning_rate")),
            Case("three hyperparameters", search("learning_rate", "l2", "eps")),
        ],
    ),
]

QUESTIONS = [
    Question(
        "leaky-gain",
        3,
        r"Derive the variance of the weights that keeps the mean square of the weighted sums "
        r"constant in a network of leaky ReLUs with slope $\alpha$ below zero, and check your "
        r"answer at $\alpha = 0$ and $\alpha = 1$. Then explain why simply making the weights "
        r"larger cannot give a deep sigmoid network the same well-behaved start.",
    ),
    Question(
        "rescaled-loss",
        3,
        r"A colleague replaces the mean over a batch of 64 by the sum. What happens to the steps "
        r"of SGD with momentum, and to those of Adam, taking $\varepsilon$ as 0? Next, they leave "
        r"out both of Adam's bias corrections. With $\beta_1 = 0.9$ and $\beta_2 = 0.999$, is the "
        r"first step too long or too short, and by what factor?",
    ),
    Question(
        "scale-invariance",
        3,
        r"A layer's weights $W$ feed a batch normalisation in training mode, with "
        r"$\varepsilon = 0$. "
        r"Replace $W$ by $cW$, for some $c > 0$. What happens to the loss, and to the gradient of "
        r"those weights? By what factor does one SGD step's *relative* change to the weights "
        r"differ? Use this to explain why the batch-normalised network above was not equally good "
        r"at every initial scale.",
    ),
]

CHAPTER = Chapter("optimization", 8, "Training deep networks", EXERCISES, QUESTIONS)
