"""Chapter 12: transformers."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng, as_tensor
from autograder.judges import close, require

Shape = tuple[int, ...]
Shapes = dict[str, Shape]

# What a GPU can do with a tensor from the CPU, besides `type_as` and its like.
CROSS_DEVICES = {
    "__getitem__",
    "__setitem__",
    "index_put",
    "index_put_",
    "to",
    "copy_",
    "new_tensor",
}

agree = close(atol=1e-6)  # a constant such as a square root may have passed through float32


def images(rng: Rng, shape: Shape, patch_size: int) -> Inputs:
    return {"images": rng.random(shape), "patch_size": patch_size}


def qkv(rng: Rng, leading: Shape, T: int, S: int, D: int, E: int) -> Inputs:
    shapes = {"Q": (T, D), "K": (S, D), "V": (S, E)}
    return {name: rng.normal(size=leading + shape) for name, shape in shapes.items()}


def large_scores(rng: Rng) -> Inputs:
    """Four queries lie thousands apart, each with close scores. The fifth's span thousands."""
    inputs = qkv(rng, (), 5, 5, 4, 3)
    inputs["Q"][:, 0], inputs["Q"][4, 1] = [90, -90, 30, 0, 0], 2000
    inputs["K"][:, 1] = rng.permutation(5) / 2 - 1
    inputs["K"][:, 0] = 60 + rng.normal(0, 0.02, 5)
    return inputs


def attention_cases(finish: Callable[[Rng, Inputs], Inputs]) -> list[Case]:
    def sized(leading: Shape, *sizes: int) -> Callable[[Rng], Inputs]:
        return lambda rng: finish(rng, qkv(rng, leading, *sizes))

    return [
        Case("as many queries as keys", sized((), 5, 5, 3, 3)),
        Case("every size different", sized((), 3, 5, 4, 2)),
        Case("two leading axes", sized((2, 3), 4, 5, 6, 2)),
        Case("large scores", lambda rng: finish(rng, large_scores(rng))),
        Case("many tokens, no loop", sized((), 150, 20, 4, 3), max_lines=100),
        Case("one key", sized((), 3, 1, 4, 2), edge=True),
    ]


def with_grad_out(rng: Rng, inputs: Inputs) -> Inputs:
    shape = inputs["Q"].shape[:-1] + inputs["V"].shape[-1:]
    return {"grad_out": rng.normal(size=shape), **inputs}


def norm_cases(arguments: Callable[[Rng, Any], Inputs]) -> list[Case]:
    def tokens(rng: Rng, *shape: int) -> Any:
        each = (*shape[:-1], 1)
        return rng.normal(size=shape) * rng.uniform(0.5, 3, each) + rng.normal(0, 3, each)

    def constant(rng: Rng) -> Inputs:
        X = tokens(rng, 3, 4)
        X[1] = 2.0
        return arguments(rng, X)

    return [
        Case("a matrix of tokens", lambda rng: arguments(rng, tokens(rng, 4, 6))),
        Case("a batch, every axis of length 4", lambda rng: arguments(rng, tokens(rng, 4, 4, 4))),
        Case("three leading axes", lambda rng: arguments(rng, tokens(rng, 2, 3, 4, 5))),
        Case("no leading axis", lambda rng: arguments(rng, tokens(rng, 7))),
        Case("a large eps", lambda rng: arguments(rng, tokens(rng, 3, 5)) | {"eps": 0.5}),
        Case("a constant token", constant),
    ]


def norm_forward(rng: Rng, X: Any) -> Inputs:
    D = X.shape[-1]
    return {"X": X, "gamma": rng.uniform(0.5, 2, D), "beta": rng.normal(size=D)}


def norm_backward(rng: Rng, X: Any) -> Inputs:
    return {"grad_out": rng.normal(size=X.shape), "X": X, "gamma": rng.uniform(0.5, 2, X.shape[-1])}


def layer(name: str, *shape: int) -> Shapes:
    return {f"{name}.weight": shape, f"{name}.bias": shape[:1]}


def inside(name: str, shapes: Shapes) -> Shapes:
    return {f"{name}.{key}": shape for key, shape in shapes.items()}


def attention_shapes(dim: int) -> Shapes:
    names = ["query", "key", "value", "output"]
    return {key: shape for name in names for key, shape in layer(name, dim, dim).items()}


def block_shapes(dim: int) -> Shapes:
    return {
        **layer("norm1", dim),
        **inside("attention", attention_shapes(dim)),
        **layer("norm2", dim),
        **layer("expand", 4 * dim, dim),
        **layer("contract", dim, 4 * dim),
        "scale1": (dim,),
        "scale2": (dim,),
    }


def module_case(rng: Rng, settings: Inputs, shapes: Shapes, x: Any, examine: str) -> Inputs:
    """A module's constructor arguments, its whole `state_dict` and its input, all in float64."""
    state = {name: as_tensor(rng.normal(0, 0.5, shape)) for name, shape in shapes.items()}
    return {"settings": settings, "state": state, "x": as_tensor(x), "examine": examine}


def heads_case(rng: Rng, shape: Shape, heads: int, examine: str = "", size: float = 1) -> Inputs:
    settings = {"dim": shape[-1], "heads": heads}
    x = rng.normal(0, size, shape)
    return module_case(rng, settings, attention_shapes(shape[-1]), x, examine)


def block_case(rng: Rng, shape: Shape, heads: int, examine: str = "", **more: float) -> Inputs:
    settings = {"dim": shape[-1], "heads": heads, **more}
    return module_case(rng, settings, block_shapes(shape[-1]), rng.normal(size=shape), examine)


def vit_case(
    rng: Rng, shape: Shape, patch: int, grid: int, depth: int, examine: str = ""
) -> Inputs:
    channels, dim = shape[1], 6
    settings = {"channels": channels, "patch_size": patch, "grid": grid}
    settings |= {"dim": dim, "depth": depth, "heads": 2}
    shapes = layer("embed", dim, channels, patch, patch) | layer("norm", dim)
    shapes |= {"class_token": (1, 1, dim), "positions": (1, 1 + grid * grid, dim)}
    for index in range(depth):
        shapes |= inside(f"blocks.{index}", block_shapes(dim))
    return module_case(rng, settings, shapes, rng.normal(size=shape), examine)


def gradients(out: Any, sources: dict[str, Any]) -> Inputs:
    """The gradients of a fixed function of `out`; zeros for a source that it does not reach."""
    import torch

    if getattr(out, "requires_grad", False):
        out.sin().sum().backward()
    return {
        f"the gradient of `{name}`": torch.zeros_like(each) if each.grad is None else each.grad
        for name, each in sources.items()
    }


def run_module(make: Any, settings: Inputs, state: Inputs, x: Any, examine: str) -> Inputs:
    import torch

    torch.manual_seed(0)
    module = make(**settings)
    owners: dict[int, str] = {}  # found before the conversion, which would part shared memory
    for name, each in module.named_parameters():
        owners.setdefault(each.data_ptr(), name)
    parameters = dict(module.double().named_parameters())
    shapes = {name: tuple(each.shape) for name, each in parameters.items()}
    faulty = {name for name in state if shapes.get(name) != tuple(state[name].shape)}
    faulty |= (shapes.keys() - state.keys()) | (shapes.keys() - set(owners.values()))
    if faulty:
        return {"faulty parameters": ", ".join(sorted(faulty))}
    found = {}
    if examine == "start":
        found = {f"`{name}` at first": parameters[name].clone() for name in ["scale1", "scale2"]}
    module.load_state_dict(state)
    if examine != "gradients":
        return {"the result": module(x), **found}
    x = x.clone().requires_grad_()
    result = module(x)
    out = result[0] if isinstance(result, tuple | list) else None
    return {"the result": result, **gradients(out, {"x": x, **parameters})}


def judge_module(*names: str) -> Callable[[Any, Any, Inputs], None]:
    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        require(isinstance(actual, dict), "the module could not be examined")
        faulty = textwrap.shorten(str(actual.get("faulty parameters")), 120, placeholder=" etc")
        require(
            "the result" in actual,
            "the parameters are not those that the docstring lists",
            f"Missing, extra, shared or of the wrong shape: {faulty}.",
        )
        close(*names, atol=1e-6)(actual["the result"], expected["the result"], inputs)
        agree(actual, expected, inputs)

    return judge


def with_gradients(*names: str) -> Callable[..., Inputs]:
    """A probe for the result, and for its gradients with respect to the first arguments."""

    def probe(function: Any, *arguments: Any) -> Inputs:
        sources = {
            name: each.clone().requires_grad_()
            for name, each in zip(names, arguments, strict=False)
        }
        result = function(*sources.values(), *arguments[len(names) :])
        return {"the result": result, **gradients(result, sources)}

    return probe


def result_only(value: Any) -> Any:
    return value.get("the result", value) if isinstance(value, dict) else value


def positions(rng: Rng, side: int, dim: int, rows: int, columns: int) -> Inputs:
    learned = as_tensor(rng.normal(size=(1, 1 + side * side, dim)))
    return {"positions": learned, "rows": rows, "columns": columns}


def views(rng: Rng, n: int, d: int, temperature: float, opposed: bool = False) -> Inputs:
    a = rng.normal(size=(n, d))
    b = (a + rng.normal(0, 0.7, (n, d))) * rng.uniform(0.5, 4, (n, 1))
    if opposed:  # half the partners point away, so that their probabilities underflow
        b[::2] *= -1
    return {"a": as_tensor(a), "b": as_tensor(b), "temperature": temperature}


def mixes_devices(run: Callable[[], Any]) -> bool:
    """Whether `run` combines its inputs with a tensor that it made on no particular device.

    A GPU would refuse that. Torch's "meta" device would show it too, but takes a second to load.
    """
    import torch

    mixed = []

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(
            self, func: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            name, kwargs = getattr(func, "__name__", ""), kwargs or {}
            result = func(*args, **kwargs)
            given = [each for each in leaves([*args, *kwargs.values()]) if torch.is_tensor(each)]
            strays = {hasattr(each, "is_stray") for each in given if each.ndim}
            if len(strays) > 1 and name not in CROSS_DEVICES and not name.endswith("_as"):
                mixed.append(name)
            placed = name == "to" or kwargs.get("device") is not None
            if placed or not all(hasattr(each, "is_stray") for each in given):
                # On the CPU, a move gives back the very same tensor.
                return result.clone() if hasattr(result, "is_stray") else result
            for each in filter(torch.is_tensor, leaves(result)):
                if not torch.overrides.has_torch_function([each]):  # no `with torch.device`
                    each.is_stray = True
            return result

    with Watch():
        run()
    return bool(mixed)


def leaves(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return [leaf for each in value for leaf in leaves(each)]
    return [value]


def run_loss(loss: Any, a: Any, b: Any, temperature: float, watched: bool = False) -> Inputs:
    seen = with_gradients("a", "b")(loss, a, b, temperature)
    return seen | {"mixes devices": watched and mixes_devices(lambda: loss(a, b, temperature))}


def judge_loss(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(
        not (isinstance(actual, dict) and actual.get("mixes devices") is True),
        "it makes a tensor without putting it on the device of the inputs",
        "On a GPU that is an error.",
    )
    agree(actual, expected, inputs)


EXERCISES = [
    Exercise(
        "patchify",
        points=2,
        forbid=("torch",),
        cases=[
            Case("one grey image", lambda rng: images(rng, (1, 1, 6, 6), 2)),
            Case("a batch in colour", lambda rng: images(rng, (2, 3, 6, 6), 3)),
            Case("wider than high", lambda rng: images(rng, (2, 2, 4, 10), 2)),
            Case(
                "uint8, higher than wide",
                lambda rng: {
                    "images": rng.integers(0, 256, (1, 3, 12, 8), np.uint8),
                    "patch_size": 4,
                },
            ),
            Case(
                "many patches, no loop", lambda rng: images(rng, (1, 2, 40, 50), 2), max_lines=100
            ),
            Case("one patch", lambda rng: images(rng, (2, 3, 4, 4), 4), edge=True),
        ],
    ),
    Exercise(
        "attention",
        points=3,
        forbid=("torch",),
        judge=close("out", "weights"),
        cases=attention_cases(lambda rng, inputs: inputs),
    ),
    Exercise(
        "attention_backward",
        points=4,
        forbid=("torch",),
        needs=("transformers.attention",),
        judge=close("grad_Q", "grad_K", "grad_V"),
        cases=attention_cases(with_grad_out),
    ),
    Exercise("layer_norm", points=2, forbid=("torch",), cases=norm_cases(norm_forward)),
    Exercise(
        "layer_norm_backward",
        points=3,
        forbid=("torch",),
        judge=close("grad_X", "grad_gamma", "grad_beta"),
        cases=norm_cases(norm_backward),
    ),
    Exercise(
        "MultiHeadAttention",
        points=4,
        torch=True,
        probe=run_module,
        judge=judge_module("out", "weights"),
        fingerprint=result_only,
        forbid=(
            "torch.nn.MultiheadAttention",
            "torch.nn.functional.multi_head_attention_forward",
            "torch.nn.functional.scaled_dot_product_attention",
        ),
        cases=[
            Case("two heads", lambda rng: heads_case(rng, (3, 5, 8), 2)),
            Case("one head", lambda rng: heads_case(rng, (2, 5, 4), 1)),
            Case("as many heads as tokens", lambda rng: heads_case(rng, (1, 3, 9), 3)),
            Case("large scores", lambda rng: heads_case(rng, (2, 4, 6), 2, size=40)),
            Case("gradients", lambda rng: heads_case(rng, (2, 4, 6), 2, "gradients")),
        ],
    ),
    Exercise(
        "Block",
        points=3,
        torch=True,
        probe=run_module,
        judge=judge_module("out", "weights"),
        fingerprint=result_only,
        needs=("transformers.MultiHeadAttention",),
        forbid=("torch.nn.TransformerEncoderLayer",),
        cases=[
            Case("a batch of tokens", lambda rng: block_case(rng, (3, 5, 8), 2)),
            Case("a large eps", lambda rng: block_case(rng, (2, 4, 6), 3, eps=0.5)),
            Case("the scales start as ones", lambda rng: block_case(rng, (1, 4, 4), 1, "start")),
            Case("gradients", lambda rng: block_case(rng, (2, 4, 6), 2, "gradients")),
        ],
    ),
    Exercise(
        "resize_positions",
        points=2,
        torch=True,
        probe=with_gradients("positions"),
        judge=agree,
        fingerprint=result_only,
        cases=[
            Case("a larger square", lambda rng: positions(rng, 3, 4, 5, 5)),
            Case("wider than high", lambda rng: positions(rng, 4, 3, 3, 6)),
            Case("a smaller grid", lambda rng: positions(rng, 7, 2, 4, 3)),
            Case("as many patches, in another shape", lambda rng: positions(rng, 4, 3, 8, 2)),
            Case("the same grid", lambda rng: positions(rng, 3, 4, 3, 3), edge=True),
        ],
    ),
    Exercise(
        "VisionTransformer",
        points=4,
        torch=True,
        probe=run_module,
        judge=judge_module("tokens", "weights"),
        fingerprint=result_only,
        needs=(
            "transformers.MultiHeadAttention",
            "transformers.Block",
            "transformers.resize_positions",
        ),
        cases=[
            Case("one grey image, one block", lambda rng: vit_case(rng, (1, 1, 6, 6), 2, 3, 1)),
            Case("a batch, three blocks", lambda rng: vit_case(rng, (3, 3, 6, 6), 3, 2, 3)),
            Case("larger images", lambda rng: vit_case(rng, (2, 3, 8, 8), 2, 3, 1)),
            Case("wider than high", lambda rng: vit_case(rng, (2, 2, 4, 10), 2, 3, 2)),
            Case("gradients", lambda rng: vit_case(rng, (2, 1, 6, 4), 2, 2, 1, "gradients")),
        ],
    ),
    Exercise(
        "contrastive_loss",
        points=3,
        torch=True,
        probe=run_loss,
        judge=judge_loss,
        fingerprint=result_only,
        cases=[
            Case("a batch of pairs", lambda rng: views(rng, 6, 4, 0.5)),
            Case("as many pairs as features", lambda rng: views(rng, 5, 5, 0.2)),
            Case("two pairs", lambda rng: views(rng, 2, 3, 2.0)),
            Case("a very low temperature", lambda rng: views(rng, 12, 3, 0.001, opposed=True)),
            Case("ready for a GPU", lambda rng: views(rng, 3, 4, 0.5) | {"watched": True}),
            Case("one pair", lambda rng: views(rng, 1, 4, 0.5), edge=True),
        ],
    ),
]

QUESTIONS = [
    Question(
        "idle-bias",
        3,
        r"In `MultiHeadAttention`, each of the layers `query`, `key` and `value` has a bias. Show "
        r"that one of these three biases has no effect on the output, whatever its value. Show "
        r"that a second could be removed, with no change to the output, by altering the bias of "
        r"`output`. Why does neither argument apply to the third?",
    ),
    Question(
        "resolution",
        3,
        r"Count the multiplications in the matrix products of one block, for $T$ tokens of width "
        r"$D$. For $D = 384$, at what $T$ do the products among tokens cost as much as the linear "
        r"layers, and how large is a square image with that many $14 \times 14$ patches? Ignore "
        r"the class token. If the 6 heads became 12, at the same $D$, what would happen to the "
        r"count, and to the memory that the attention weights take?",
    ),
    Question(
        "shortcut",
        3,
        r"What is the contrastive loss of an encoder that gives every view the same embedding? "
        r"Now suppose that the only augmentation is a left-right flip. Describe an encoder that "
        r"does far better than that while knowing nothing of shape, and say which augmentation "
        r"would defeat it. Finally, name a task that would be harmed by pre-training with the "
        r"augmentation that you chose, and explain why.",
    ),
]

CHAPTER = Chapter("transformers", 12, "Transformers", EXERCISES, QUESTIONS)
