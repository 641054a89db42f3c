"""Chapter 11: residual networks, transfer learning, and what a network responds to."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng, as_tensor
from autograder.judges import Judge, close, parts, require
from autograder.samples import picture_bytes

CLASSES = 6  # of the small model


def dense_block(rng: Rng, n: int, d: int, m: int, size: float = 1.0) -> Inputs:
    return {
        "grad_out": rng.normal(size=(n, d)),
        "X": rng.normal(size=(n, d)),
        "W1": rng.normal(size=(d, m)),
        "W2": size * rng.normal(size=(m, d)),
    }


def unit_at_zero(rng: Rng) -> Inputs:
    inputs = dense_block(rng, 4, 3, 5)
    inputs["W1"][:, rng.integers(5)] = 0
    return inputs


def batch(rng: Rng, shape: tuple[int, ...], **settings: Any) -> Inputs:
    """Images, and a seed from which the probe makes the weights of whatever model it runs."""
    return {"x": as_tensor(rng.normal(size=shape)), "seed": int(rng.integers(2**31)), **settings}


def with_weights(module: Any, seed: int) -> Any:
    """The module in float64, with every tensor drawn from the seed and the tensor's name."""
    import torch

    for name, tensor in module.double().state_dict().items():
        rng = np.random.default_rng([seed, *name.encode()])
        if tensor.ndim > 1:
            values = rng.normal(0, tensor[0].numel() ** -0.5, tensor.shape)
        elif name.endswith(("weight", "running_var")):
            values = rng.uniform(0.7, 1.4, tensor.shape)
        else:
            values = rng.normal(0, 0.2, tensor.shape)
        tensor.copy_(torch.as_tensor(values))
    return module


def small_model(seed: int, channels: int = 3, last_stage: str = "layer2") -> Any:
    """A classifier that is none of the exercises. With tanh, no unit is dead and none ties."""
    from torch import nn

    def layers(c_in: int, c_out: int, stride: int) -> OrderedDict[str, Any]:
        conv = nn.Conv2d(c_in, c_out, 3, stride, padding=1, bias=False)
        return OrderedDict(conv1=conv, bn1=nn.BatchNorm2d(c_out), tanh=nn.Tanh())

    children = OrderedDict(
        layers(channels, 4, 1),
        layer1=nn.Sequential(layers(4, 5, 1)),
        **{last_stage: nn.Sequential(layers(5, 7, 2))},
        pool=nn.AdaptiveAvgPool2d(1),
        flatten=nn.Flatten(),
        fc=nn.Linear(7, CLASSES),
    )
    return with_weights(nn.Sequential(children), seed)


def network(rng: Rng, shape: tuple[int, ...], *arguments: int, examine: str = "output") -> Inputs:
    return batch(rng, shape, arguments=arguments, examine=examine)


def run_network(build: Any, x: Any, seed: int, arguments: Sequence[int], examine: str) -> Any:
    """The names and shapes of the module's tensors, its output, and perhaps a gradient."""
    module = with_weights(build(*arguments), seed).train(examine == "training")
    seen = {"tensors": {name: str(tuple(t.shape)) for name, t in module.state_dict().items()}}
    x = x.detach().requires_grad_(examine == "gradient")
    seen["the output"] = output = module(x)
    if examine == "gradient":
        (output**2).sum().backward()
        seen["the input's gradient"] = x.grad
    return seen


def judge_network(actual: Any, expected: Any, inputs: Inputs) -> None:
    fits = isinstance(actual, dict) and isinstance(actual.get("tensors"), dict)
    require(fits, "it is not a module")
    got, wanted = actual["tensors"], expected["tensors"]
    for name in wanted:
        require(name in got, "its `state_dict` lacks a tensor", f"There is no `{name}`.")
        shapes = f"`{name}` should be {wanted[name]}, and is {got[name]}."
        require(str(got[name]) == wanted[name], "a layer has the wrong shape", shapes)
    for name in got:
        require(name in wanted, "its `state_dict` has a tensor too many", f"It is `{name}`.")
    close()(actual, expected, inputs)


def photograph(rng: Rng, height: int, width: int, size: int, **statistics: Any) -> Inputs:
    return {"image": picture_bytes(rng, height, width), "size": size, **statistics}


def array_statistics(rng: Rng) -> Inputs:
    return photograph(rng, 12, 12, 4, mean=rng.uniform(0.3, 0.6, 3), std=rng.uniform(0.2, 0.4, 3))


def judge_input(actual: Any, expected: Any, inputs: Inputs) -> None:
    close(rtol=1e-4, atol=1e-4)(actual, expected, inputs)
    detail = f"Expected float32, got {actual.dtype}."
    require(actual.dtype == np.float32, "the result has the wrong dtype", detail)


def observations(*names: str) -> Judge:
    """For a probe's dictionary, in which a key with a truth value is a statement that must hold."""

    def judge(actual: Any, expected: Any, inputs: Inputs) -> None:
        require(isinstance(actual, dict) and actual.keys() == expected.keys(), "it is incomplete")
        for key, wanted in expected.items():
            if wanted is True:
                require(actual[key] is True, f"it should be true, and is not, that {key}")
                continue
            for label, got, right in parts(actual[key], wanted, names, key):
                close()({label: got}, {label: right}, inputs)

    return judge


def run_top_classes(top_classes: Any, x: Any, seed: int, k: int, training: bool) -> Any:
    model = small_model(seed).train(training)
    recorded = []
    model.fc.register_forward_hook(lambda _, __, logits: recorded.append(logits.requires_grad))
    result = top_classes(model, x, k)
    seen = {"the result": result}
    if training:
        seen["the model ends in evaluation mode"] = not model.training
    else:
        seen["no graph is recorded"] = not any(recorded)
    return seen


def adaptation(rng: Rng, num_classes: int, *trainable: str, kind: str = "ordinary") -> Inputs:
    return batch(rng, (2, 3, 4, 4), num_classes=num_classes, trainable=trainable, kind=kind)


def run_adapt(
    adapt: Any, x: Any, seed: int, num_classes: int, trainable: Sequence[str], kind: str
) -> Any:
    def snapshot(module: Any) -> list[Any]:
        return [(t.tolist(), t.requires_grad) for t in module.state_dict(keep_vars=True).values()]

    model = small_model(seed, last_stage="layer10" if kind == "with a layer10" else "layer2")
    model.requires_grad_(kind != "frozen")
    before = snapshot(model)
    new = adapt(model, num_classes, trainable)
    memory = [{t.data_ptr() for t in each.state_dict().values()} for each in (model, new)]
    learning = sorted(name for name, p in new.named_parameters() if p.requires_grad)
    seen = {
        "the original model is unchanged": snapshot(model) == before,
        "the copy shares no tensor with the original": memory[0].isdisjoint(memory[1]),
        "the shape of `fc.weight`": str(tuple(new.fc.weight.shape)),
        "`fc` has new weights": new.fc.weight.tolist() != model.fc.weight.tolist(),
        "`fc` has the old layer's dtype": new.fc.weight.dtype == x.dtype,
        "the list of parameters that require gradients": ", ".join(learning),
        "the output of the copy's body": new.eval()[:-1](x),
    }
    if kind == "on another device":
        moved = adapt(small_model(seed).to("meta"), num_classes, trainable)
        seen["`fc` is on the old layer's device"] = moved.fc.weight.is_meta
    return seen


def freezing(rng: Rng, *frozen: str, training: bool = False) -> Inputs:
    return batch(rng, (3, 3, 4, 4), frozen=frozen, training=training)


def run_train_mode(
    train_mode: Any, x: Any, seed: int, frozen: Sequence[str], training: bool
) -> Any:
    from torch import nn

    model = small_model(seed).append(nn.Dropout()).train(training)
    for name, parameter in model.named_parameters():
        parameter.requires_grad_(not name.startswith(tuple(frozen)))
    before = [parameter.requires_grad for parameter in model.parameters()]
    train_mode(model)
    after = [parameter.requires_grad for parameter in model.parameters()]
    resting = [name or "the model" for name, each in model.named_modules() if not each.training]
    model(x)
    return {
        "the list of modules in evaluation mode": ", ".join(resting),
        "the same parameters require gradients": after == before,
        "the last running mean after one batch": model.layer2.bn1.running_mean,
    }


def explanation(rng: Rng, shape: tuple[int, ...], examine: str = "result", **more: Any) -> Inputs:
    classes = as_tensor(rng.permutation(CLASSES)[: shape[0]])
    return batch(rng, shape, classes=classes, examine=examine, **more)


def observe(call: Callable[[Any], Any], x: Any, seed: int, examine: str) -> dict[str, Any]:
    """What `call` returns for the small model, and perhaps the traces that it leaves."""
    model = small_model(seed, x.shape[1]).eval().requires_grad_(examine != "frozen")
    if examine == "blind":
        model.conv1.weight.data[:, 0] = 0
    if examine != "traces":
        return {"the result": call(model)}
    for parameter in model.parameters():
        parameter.grad = parameter.new_ones(parameter.shape)
    result = call(model)
    grads = [parameter.grad for parameter in model.parameters()]
    hooks = [each._forward_hooks or each._backward_hooks for each in model.modules()]
    return {
        "the result": result,
        "the result requires no gradient": not getattr(result, "requires_grad", False),
        "`x` still requires no gradient": not x.requires_grad,
        "every parameter's `.grad` is as it was": all(
            grad is not None and bool((grad == 1).all()) for grad in grads
        ),
        "no hook stays on the model": not any(hooks),
    }


def run_saliency(saliency: Any, x: Any, seed: int, classes: Any, examine: str) -> Any:
    return observe(lambda model: saliency(model, x, classes), x, seed, examine)


def run_grad_cam(grad_cam: Any, x: Any, seed: int, classes: Any, examine: str, layer: str) -> Any:
    return observe(
        lambda model: grad_cam(model, getattr(model, layer), x, classes), x, seed, examine
    )


def attack(
    rng: Rng, epsilon: float, step: float, steps: int, margin: float = 0.3, examine: str = "result"
) -> Inputs:
    """Pixels that lie at least `margin` inside [0, 1]."""
    targets = as_tensor(rng.permutation(CLASSES)[:2])
    settings = {"epsilon": epsilon, "step": step, "steps": steps}
    inputs = batch(rng, (2, 3, 5, 6), targets=targets, examine=examine, **settings)
    return inputs | {"x": as_tensor(rng.uniform(margin, 1 - margin, (2, 3, 5, 6)))}


def run_fool(fool: Any, x: Any, seed: int, targets: Any, examine: str, *settings: float) -> Any:
    return observe(lambda model: fool(model, x, targets, *settings), x, seed, examine)


EXERCISES = [
    Exercise(
        "residual_backward",
        points=2,
        judge=close("grad_X", "grad_W1", "grad_W2"),
        cases=[
            Case("a wide hidden layer", lambda rng: dense_block(rng, 5, 3, 7)),
            Case("square matrices", lambda rng: dense_block(rng, 4, 4, 4)),
            Case("a branch that adds nothing", lambda rng: dense_block(rng, 5, 4, 3, size=0)),
            Case("a unit at exactly 0", unit_at_zero),
        ],
    ),
    Exercise(
        "BasicBlock",
        points=4,
        torch=True,
        probe=run_network,
        judge=judge_network,
        cases=[
            Case("the identity shortcut", lambda rng: network(rng, (2, 3, 4, 5), 3, 3)),
            Case("more channels, stride 2", lambda rng: network(rng, (2, 3, 6, 7), 3, 5, 2)),
            Case("only the channels change", lambda rng: network(rng, (1, 4, 4, 5), 4, 2, 1)),
            Case("only the size changes", lambda rng: network(rng, (1, 3, 7, 6), 3, 3, 2)),
            Case(
                "in training", lambda rng: network(rng, (3, 2, 5, 4), 2, 4, 2, examine="training")
            ),
            Case(
                "gradients take both paths",
                lambda rng: network(rng, (2, 3, 4, 4), 3, 3, 1, examine="gradient"),
            ),
        ],
    ),
    Exercise(
        "make_stage",
        points=2,
        torch=True,
        probe=run_network,
        judge=judge_network,
        needs=("resnets.BasicBlock",),
        cases=[
            Case("two blocks, stride 2", lambda rng: network(rng, (2, 3, 8, 7), 3, 5, 2, 2)),
            Case("nothing changes shape", lambda rng: network(rng, (2, 4, 4, 5), 4, 4, 2, 1)),
            Case("four blocks", lambda rng: network(rng, (2, 2, 6, 6), 2, 4, 4, 2)),
            Case("one block", lambda rng: network(rng, (2, 3, 5, 6), 3, 4, 1, 2)),
        ],
    ),
    Exercise(
        "ResNet18",
        points=4,
        torch=True,
        probe=run_network,
        judge=judge_network,
        needs=("resnets.BasicBlock", "resnets.make_stage"),
        cases=[
            Case("a square image", lambda rng: network(rng, (1, 3, 40, 40), 5, 4)),
            Case("a long, thin image", lambda rng: network(rng, (1, 3, 19, 75), 7, 3)),
            Case("small images", lambda rng: network(rng, (2, 3, 16, 16), 2, 5)),
            Case("in training", lambda rng: network(rng, (4, 3, 12, 36), 3, 4, examine="training")),
        ],
    ),
    Exercise(
        "preprocess",
        points=3,
        torch=True,
        judge=judge_input,
        fingerprint=lambda value: np.asarray(value) + 10,  # hides rounding near 0
        cases=[
            Case("a square photograph", lambda rng: photograph(rng, 18, 18, 6)),
            Case("landscape", lambda rng: photograph(rng, 16, 27, 7)),
            Case("portrait", lambda rng: photograph(rng, 25, 14, 8)),
            Case("a square with an odd side", lambda rng: photograph(rng, 13, 22, 6)),
            Case(
                "enlarging, with other statistics",
                lambda rng: photograph(rng, 6, 8, 10, mean=0.5, std=(0.2, 0.3, 0.4)),
            ),
            Case("grey", lambda rng: {"image": picture_bytes(rng)[..., 0], "size": 6}),
            Case("statistics in float64 arrays", array_statistics),
        ],
    ),
    Exercise(
        "top_classes",
        points=2,
        torch=True,
        probe=run_top_classes,
        judge=observations("probabilities", "classes"),
        cases=[
            Case("the best three", lambda rng: batch(rng, (4, 3, 4, 5), k=3, training=False)),
            Case("the best one", lambda rng: batch(rng, (1, 3, 4, 5), k=1, training=False)),
            Case(
                "all the classes, of a model in training mode",
                lambda rng: batch(rng, (3, 3, 4, 5), k=CLASSES, training=True),
            ),
        ],
    ),
    Exercise(
        "adapt",
        points=3,
        torch=True,
        probe=run_adapt,
        judge=observations(),
        cases=[
            Case("only the new layer learns", lambda rng: adaptation(rng, 2)),
            Case("the last stage learns too", lambda rng: adaptation(rng, 3, "layer2")),
            Case("names that recur inside stages", lambda rng: adaptation(rng, 4, "conv1", "bn1")),
            Case(
                "a model that was frozen", lambda rng: adaptation(rng, 2, "layer1", kind="frozen")
            ),
            Case("as many classes as before", lambda rng: adaptation(rng, CLASSES)),
            Case(
                "one name begins another",
                lambda rng: adaptation(rng, 3, "layer1", kind="with a layer10"),
            ),
            Case(
                "a model on another device",
                lambda rng: adaptation(rng, 2, kind="on another device"),
            ),
        ],
    ),
    Exercise(
        "train_mode",
        points=2,
        torch=True,
        probe=run_train_mode,
        judge=observations(),
        cases=[
            Case("a frozen stem", lambda rng: freezing(rng, "conv1", "bn1")),
            Case("a frozen stage", lambda rng: freezing(rng, "layer1", training=True)),
            Case("nothing frozen", freezing),
            Case("only a batch norm's bias learns", lambda rng: freezing(rng, "bn1.weight")),
        ],
    ),
    Exercise(
        "saliency",
        points=3,
        torch=True,
        probe=run_saliency,
        judge=observations(),
        cases=[
            Case("one image", lambda rng: explanation(rng, (1, 3, 5, 6))),
            Case("a class for each image", lambda rng: explanation(rng, (3, 3, 6, 5))),
            Case(
                "grey images, a frozen model", lambda rng: explanation(rng, (2, 1, 5, 5), "frozen")
            ),
            Case("it leaves no trace", lambda rng: explanation(rng, (2, 3, 4, 5), "traces")),
        ],
    ),
    Exercise(
        "grad_cam",
        points=4,
        torch=True,
        probe=run_grad_cam,
        judge=observations(),
        cases=[
            Case("the last layer", lambda rng: explanation(rng, (3, 3, 9, 12), layer="layer2")),
            Case("an earlier layer", lambda rng: explanation(rng, (3, 3, 6, 7), layer="layer1")),
            Case("one image", lambda rng: explanation(rng, (1, 3, 10, 9), layer="conv1")),
            Case(
                "a frozen model",
                lambda rng: explanation(rng, (3, 3, 7, 6), "frozen", layer="layer1"),
            ),
            Case(
                "it leaves no trace",
                lambda rng: explanation(rng, (3, 3, 6, 6), "traces", layer="layer1"),
            ),
        ],
    ),
    Exercise(
        "fool",
        points=3,
        torch=True,
        probe=run_fool,
        judge=observations(),
        cases=[
            Case("one step", lambda rng: attack(rng, 0.1, 0.05, 1)),
            Case("several steps", lambda rng: attack(rng, 0.3, 0.07, 4)),
            Case("steps that would pass epsilon", lambda rng: attack(rng, 0.1, 0.04, 5)),
            Case("nearly black or white", lambda rng: attack(rng, 0.25, 0.1, 3, margin=0)),
            Case(
                "a channel that the model ignores",
                lambda rng: attack(rng, 0.1, 0.03, 1, examine="blind"),
            ),
            Case("it leaves no trace", lambda rng: attack(rng, 0.1, 0.03, 2, examine="traces")),
        ],
    ),
]

QUESTIONS = [
    Question(
        "zero-start",
        3,
        r"A common trick starts every block as the identity, by setting the scale $\gamma$ of "
        r"`bn2` to 0 (its shift $\beta$ starts at 0 anyway). Take a block with an identity "
        r"shortcut, whose input comes from a ReLU. Show that it then returns its input. Which of "
        r"the block's parameters receive a non-zero gradient in the first step, and why does the "
        r"block not stay as it is for ever? What would happen if you did the same to every pair "
        r"of layers in a plain network?",
    ),
    Question(
        "frozen-statistics",
        3,
        "A colleague trains only a new `fc` on top of a published ResNet. They set "
        "`requires_grad` to False on all other parameters, and call `model.train()` as usual. "
        "Their data has two classes, and each of their batches holds images of one class only. "
        "Afterwards, they put the old `fc` back and find that the ImageNet accuracy has fallen, "
        "although no parameter of the body has changed. Explain why. What do their batches do to "
        "the features that the new `fc` is trained on, and why does that not happen with your "
        "`train_mode`?",
    ),
    Question(
        "cam-and-logit",
        3,
        r"In ResNet-18 the logit of class $c$ is $s_c = b_c + \sum_m w_{cm} \bar{A}_m$, where "
        r"$\bar{A}_m$ is the mean of channel $m$ of `layer4` over its $h \times w$ positions, and "
        r"$w_{cm}$ and $b_c$ are the parameters of `fc`. Find Grad-CAM's weights $\alpha_m$ for "
        r"that layer. What is the sum of the map over all positions, before the ReLU? Give one "
        r"reason why a bright cell in the map does not prove that the pixels under that cell "
        r"caused the decision, and describe an experiment that would test whether they did.",
    ),
]

CHAPTER = Chapter("resnets", 11, "Residual networks", EXERCISES, QUESTIONS)
