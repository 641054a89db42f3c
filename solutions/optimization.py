"""Training deep networks: initialisation, optimisers, schedules and batch normalisation."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from . import networks
from .networks import Array, Params

Statistics = tuple[Array, Array]  # a mean and a variance for each unit
AdamState = tuple[Params, Params, int]


def add_batch_norm(params: Params) -> tuple[Params, list[Statistics]]:
    """Replace each hidden layer's bias by a `gamma` of 1 and a `beta` of 0.

    Also returns each hidden layer's first running statistics: mean 0 and variance 1.
    """
    params, running = dict(params), []
    for layer in range(1, networks.depth(params)):
        width = len(params.pop(f"b{layer}"))
        params[f"gamma{layer}"], params[f"beta{layer}"] = np.ones(width), np.zeros(width)
        running.append((np.zeros(width), np.ones(width)))
    return params, running


def layer_scales(params: Params, X: Array, y: Array, kind: str) -> tuple[Array, Array]:
    """How large the weighted sums and the errors are in each layer of a network.

    The size of a matrix is the root mean square of all its entries. A layer's error is the
    gradient of the mean cross-entropy with respect to its weighted sums.

    Args:
        params: A network of L ≥ 1 layers, as for `networks.forward`.
        X: (N, D) floats.
        y: (N,) integer labels.
        kind: The activation.

    Returns:
        `sums` and `errors`, each (L,) floats, from the first layer to the last.

    Example:
        >>> params = {"W1": np.array([[3.0]]), "b1": np.zeros(1)}
        >>> params |= {"W2": np.array([[2.0, 2]]), "b2": np.zeros(2)}
        >>> layer_scales(params, np.ones((1, 1)), np.array([0]), "relu")
        (array([3., 6.]), array([0. , 0.5]))
    """
    ### BEGIN SOLUTION
    logits, cache = networks.forward(params, X, kind)
    sums = [Z for _, Z in cache]
    errors = [networks.cross_entropy(logits, y)[1]]
    for layer in range(len(sums), 1, -1):
        grad_A = errors[-1] @ params[f"W{layer}"].T
        errors.append(networks.activate_backward(grad_A, sums[layer - 2], kind))

    def sizes(matrices: list[Array]) -> Array:
        return np.array([np.sqrt(np.mean(M**2)) for M in matrices])

    return sizes(sums), sizes(errors[::-1])
    ### END SOLUTION


def initialize(sizes: Sequence[int], scheme: str, rng: np.random.Generator) -> Params:
    """A new network, with zero biases and independent normal weights of mean 0.

    The check looks at the statistics of your weights, so draw them in any order.

    Args:
        sizes: The widths, from the input to the logits.
        scheme: Sets the variance of each layer's weights: 1 for "gaussian",
            2 / (D_in + D_out) for "xavier", and 2 / D_in for "he".
        rng: The only source of randomness.

    Returns:
        "W1", "b1", ..., as floats. Each W is (D_in, D_out), and each b is (D_out,).

    Example:
        >>> params = initialize([200, 500, 10], "he", np.random.default_rng(0))
        >>> params["W1"].shape, round(float(params["W1"].std()), 2)
        ((200, 500), 0.1)
    """
    ### BEGIN SOLUTION
    params = {}
    for layer, (d_in, d_out) in enumerate(pairwise(sizes), 1):
        variance = {"gaussian": 1, "xavier": 2 / (d_in + d_out), "he": 2 / d_in}[scheme]
        params[f"W{layer}"] = rng.normal(0, np.sqrt(variance), (d_in, d_out))
        params[f"b{layer}"] = np.zeros(d_out)
    return params
    ### END SOLUTION


def clip_gradients(grads: Params, max_norm: float) -> Params:
    """Shorten a gradient that is longer than `max_norm` to that length, keeping its direction.

    The length is the Euclidean norm of all the arrays together, as if they were one vector.

    Args:
        grads: Float arrays of any shapes, by name. They may all be zero.
        max_norm: Above 0. A gradient that is no longer than this keeps its values.

    Returns:
        Arrays of the same names and shapes.

    Example:
        >>> clip_gradients({"W": np.array([[3.0]]), "b": np.array([-4.0])}, 1.0)
        {'W': array([[0.6]]), 'b': array([-0.8])}
    """
    ### BEGIN SOLUTION
    norm = np.sqrt(sum((grad**2).sum() for grad in grads.values()))
    factor = max_norm / max(norm, max_norm)
    return {name: factor * grad for name, grad in grads.items()}
    ### END SOLUTION


def momentum_step(
    params: Params, grads: Params, state: Params | None, learning_rate: float, beta1: float = 0.9
) -> tuple[Params, Params]:
    """One step of SGD with momentum: u ← β₁ u + g, and then θ ← θ − η u.

    Args:
        params: The parameters θ, by name.
        grads: Their gradients g, under the same names, perhaps in another order.
        state: The velocities u, by name. None on the first step, where they start from 0.
        learning_rate: η.
        beta1: β₁, from 0 to below 1.

    Returns:
        The new parameters and the new state. The old ones are left as they are.

    Example:
        >>> one = {"w": np.ones(1)}
        >>> momentum_step(one, one, state=one, learning_rate=0.1)
        ({'w': array([0.81])}, {'w': array([1.9])})
    """
    ### BEGIN SOLUTION
    old = state or {name: np.zeros_like(value) for name, value in params.items()}
    u = {name: beta1 * old[name] + grads[name] for name in params}
    return {name: params[name] - learning_rate * u[name] for name in params}, u
    ### END SOLUTION


def rmsprop_step(
    params: Params,
    grads: Params,
    state: Params | None,
    learning_rate: float,
    beta2: float = 0.99,
    eps: float = 1e-8,
) -> tuple[Params, Params]:
    """One step of RMSProp: v ← β₂ v + (1 − β₂) g², and then θ ← θ − η g / (√v + ε).

    Args:
        params: The parameters θ, by name.
        grads: Their gradients g, under the same names. Entries may be tiny or 0.
        state: The mean squares v, by name. None on the first step, where they start from 0.
        learning_rate: η.
        beta2: β₂, from 0 to below 1.
        eps: ε, added after the root is taken.

    Returns:
        The new parameters and the new state. The old ones are left as they are.

    Example:
        >>> rmsprop_step({"w": np.zeros(2)}, {"w": np.array([2.0, -20])}, None, 0.1, beta2=0.75)
        ({'w': array([-0.2,  0.2])}, {'w': array([  1., 100.])})
    """
    ### BEGIN SOLUTION
    old = state or {name: np.zeros_like(value) for name, value in params.items()}
    moved, v = {}, {}
    for name, g in grads.items():
        v[name] = beta2 * old[name] + (1 - beta2) * g**2
        moved[name] = params[name] - learning_rate * g / (np.sqrt(v[name]) + eps)
    return moved, v
    ### END SOLUTION


def adam_step(
    params: Params,
    grads: Params,
    state: AdamState | None,
    learning_rate: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
) -> tuple[Params, AdamState]:
    """One step of Adam, with both of its bias corrections.

    Args:
        params: The parameters, by name.
        grads: Their gradients, under the same names. Entries may be tiny or 0.
        state: (m, v, t): the moving averages of the gradients and of their squares, by name and
            uncorrected, and the number of steps taken so far. None on the first step, where
            all three start from 0.
        learning_rate: η.
        beta1: The decay of m.
        beta2: The decay of v.
        eps: Added to the root of the corrected v.

    Returns:
        The new parameters and the new state. The old ones are left as they are.

    Example:
        >>> adam_step({"w": np.ones(1)}, {"w": np.array([20.0])}, None, 0.1)
        ({'w': array([0.9])}, ({'w': array([2.])}, {'w': array([0.4])}, 1))
    """
    ### BEGIN SOLUTION
    if state is None:
        zeros = {name: np.zeros_like(value) for name, value in params.items()}
        state = zeros, zeros, 0
    old_m, old_v, taken = state
    t = taken + 1
    moved, m, v = {}, {}, {}
    for name, g in grads.items():
        m[name] = beta1 * old_m[name] + (1 - beta1) * g
        v[name] = beta2 * old_v[name] + (1 - beta2) * g**2
        m_hat = m[name] / (1 - beta1**t)
        v_hat = v[name] / (1 - beta2**t)
        moved[name] = params[name] - learning_rate * m_hat / (np.sqrt(v_hat) + eps)
    return moved, (m, v, t)
    ### END SOLUTION


def schedule(steps: int, peak: float, shape: str = "cosine", warmup: int = 0) -> Array:
    """The learning rate of every step of a run.

    The first `warmup` rates rise in equal increments from peak / warmup to `peak`. The other
    S = steps − warmup are numbered s = 0, ..., S − 1, and follow `shape`.

    Args:
        steps: The length of the run, warm-up included.
        peak: The highest rate.
        shape: "constant" stays at `peak`. "step" starts at `peak`, and is a tenth of that where
            s / S ≥ 1/2, and a hundredth where s / S ≥ 3/4. "cosine" is
            peak × (1 + cos(π s / S)) / 2.
        warmup: From 0 to steps − 1.

    Returns:
        (steps,) floats.

    Example:
        >>> schedule(5, 1.0, "cosine", warmup=2)
        array([0.5 , 1.  , 1.  , 0.75, 0.25])
    """
    ### BEGIN SOLUTION
    rise = np.arange(1, warmup + 1) / warmup
    progress = np.arange(steps - warmup) / (steps - warmup)
    fall = {
        "constant": np.ones_like(progress),
        "step": np.select([progress >= 0.75, progress >= 0.5], [0.01, 0.1], 1.0),
        "cosine": (1 + np.cos(np.pi * progress)) / 2,
    }[shape]
    return peak * np.concatenate([rise, fall])
    ### END SOLUTION


def batch_norm(
    Z: Array,
    gamma: Array,
    beta: Array,
    running: Statistics,
    training: bool,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> tuple[Array, Statistics]:
    """Standardise each column, then scale it by `gamma` and shift it by `beta`.

    In training, standardise with the batch's mean and its variance over N. Each running
    statistic moves the fraction `momentum` of the way to the batch's, where for this purpose the
    variance divides by N − 1. Otherwise, standardise with the running statistics, and return
    them unchanged.

    Args:
        Z: (N, D) floats, with N ≥ 2 in training. A column may be constant.
        gamma: (D,).
        beta: (D,).
        running: The running mean and variance, each (D,). Leave these arrays as they are.
        training: Which of the two modes to use.
        momentum: The weight of the new batch.
        eps: Added to the variance before its root is taken.

    Returns:
        `Y`, (N, D), and the pair of running statistics.

    Example:
        >>> Z, one, zero = np.array([[1.0], [5]]), np.ones(1), np.zeros(1)
        >>> batch_norm(Z, 3 * one, 10 * one, (zero, one), training=True, eps=0)
        (array([[ 7.], [13.]]), (array([0.3]), array([1.7])))
    """
    ### BEGIN SOLUTION
    mean, variance = running
    if training:
        mean, variance = Z.mean(axis=0), Z.var(axis=0)
        unbiased = variance * len(Z) / (len(Z) - 1)
        running = (
            (1 - momentum) * running[0] + momentum * mean,
            (1 - momentum) * running[1] + momentum * unbiased,
        )
    scale = gamma / np.sqrt(variance + eps)
    return (Z - mean) * scale + beta, running
    ### END SOLUTION


def batch_norm_backward(
    grad_out: Array, Z: Array, gamma: Array, eps: float = 1e-5
) -> tuple[Array, Array, Array]:
    """Carry a gradient back through `batch_norm` in training mode.

    Use no Python loop over samples.

    Args:
        grad_out: (N, D), the gradient of the loss with respect to the output.
        Z: (N, D), the forward input. A column may be constant.
        gamma: (D,). Entries may be 0.
        eps: As in the forward pass.

    Returns:
        `grad_Z`, (N, D); `grad_gamma`, (D,); and `grad_beta`, (D,).

    Example:
        >>> batch_norm_backward(np.array([[1.0], [0]]), np.array([[1.0], [5]]), np.ones(1), eps=0)
        (array([[0.], [0.]]), array([-1.]), array([1.]))
    """
    ### BEGIN SOLUTION
    centred = Z - Z.mean(axis=0)
    std = np.sqrt((centred**2).mean(axis=0) + eps)
    Z_hat = centred / std
    grad_beta = grad_out.sum(axis=0)
    grad_gamma = (grad_out * Z_hat).sum(axis=0)
    through_mean = grad_beta / len(Z)
    through_variance = Z_hat * (grad_gamma / len(Z))
    grad_Z = gamma / std * (grad_out - through_mean - through_variance)
    return grad_Z, grad_gamma, grad_beta
    ### END SOLUTION


def normalized_forward(
    params: Params, running: Sequence[Statistics], X: Array, kind: str, training: bool
) -> tuple[Array, list[tuple[Array, Array, Array]], list[Statistics]]:
    """The forward pass of a network with batch normalisation.

    Each hidden layer multiplies by its weights, applies `batch_norm` with the default momentum
    and eps, and then the activation. The last layer is a plain dense layer, with a bias.

    Args:
        params: "W1", "gamma1", "beta1", ... for the L − 1 hidden layers, if any, and "WL" and
            "bL" for the last. `add_batch_norm` makes these.
        running: The running statistics of each hidden layer, in order. Leave the list as it is.
        X: (N, D) floats.
        kind: The activation.
        training: The mode of `batch_norm`.

    Returns:
        `logits`, (N, K). `cache`, a list with a triple (A, Z, Y) for each of the L layers: its
        input, its weighted sums, and those sums after `batch_norm`; in the last layer, Z and Y
        are both the logits. `running`, a new list of the running statistics.

    Example:
        >>> params = {"W1": np.ones((1, 1)), "b1": np.zeros(1)}
        >>> params, running = add_batch_norm(params | {"W2": np.ones((1, 1)), "b2": np.ones(1)})
        >>> normalized_forward(params, running, np.array([[1.0], [5]]), "relu", True)[0].round(3)
        array([[1.], [2.]])
    """
    ### BEGIN SOLUTION
    A, cache, updated, last = X, [], [], networks.depth(params)
    for layer in range(1, last):
        Z = A @ params[f"W{layer}"]
        gamma, beta = params[f"gamma{layer}"], params[f"beta{layer}"]
        Y, statistics = batch_norm(Z, gamma, beta, running[layer - 1], training)
        cache.append((A, Z, Y))
        updated.append(statistics)
        A = networks.activate(Y, kind)
    logits = A @ params[f"W{last}"] + params[f"b{last}"]
    cache.append((A, logits, logits))
    return logits, cache, updated
    ### END SOLUTION


def normalized_gradients(
    params: Params, running: Sequence[Statistics], X: Array, y: Array, kind: str
) -> tuple[float, Params, list[Statistics]]:
    """The mean cross-entropy and its gradients for a batch-normalised network in training.

    Args:
        params: As for `normalized_forward`.
        running: Likewise.
        X: (N, D) floats, with N ≥ 2.
        y: (N,) integer labels.
        kind: The activation.

    Returns:
        `loss`, a number; the gradients, under exactly the names of `params`; and the running
        statistics after this batch.

    Example:
        >>> params = networks.random_network([2, 3, 2], 0, np.random.default_rng(0))
        >>> loss, grads, _ = normalized_gradients(
        ...     *add_batch_norm(params), np.eye(2), np.array([0, 0]), "relu"
        ... )
        >>> round(loss, 3), sorted(grads), grads["b2"]
        (0.693, ['W1', 'W2', 'b2', 'beta1', 'gamma1'], array([-0.5,  0.5]))
    """
    ### BEGIN SOLUTION
    logits, cache, updated = normalized_forward(params, running, X, kind, training=True)
    loss, grad_logits = networks.cross_entropy(logits, y)
    grads, last = {}, len(cache)
    grad_A, grads[f"W{last}"], grads[f"b{last}"] = networks.dense_backward(
        grad_logits, cache[-1][0], params[f"W{last}"]
    )
    for layer in range(last - 1, 0, -1):
        A, Z, Y = cache[layer - 1]
        grad_Y = networks.activate_backward(grad_A, Y, kind)
        grad_Z, grad_gamma, grad_beta = batch_norm_backward(grad_Y, Z, params[f"gamma{layer}"])
        grads[f"gamma{layer}"], grads[f"beta{layer}"] = grad_gamma, grad_beta
        grad_A, grads[f"W{layer}"], _ = networks.dense_backward(grad_Z, A, params[f"W{layer}"])
    return loss, grads, updated
    ### END SOLUTION


def random_trials(
    ranges: Mapping[str, tuple[float, float]], count: int, rng: np.random.Generator
) -> dict[str, Array]:
    """Draw hyperparameters for a random search, each uniformly on a logarithmic scale.

    All draws are independent. The check looks at their statistics, so draw in any order.

    Args:
        ranges: For each name, its lowest and highest value, with 0 < low < high.
        count: The number of trials.
        rng: The only source of randomness.

    Returns:
        For each name, (count,) floats within its range.

    Example:
        >>> rates = random_trials({"rate": (1e-4, 1)}, 10_000, np.random.default_rng(0))["rate"]
        >>> round(float(np.mean(rates < 1e-2)), 1)
        0.5
    """
    ### BEGIN SOLUTION
    trials = {}
    for name, (low, high) in ranges.items():
        trials[name] = np.exp(rng.uniform(np.log(low), np.log(high), count))
    return trials
    ### END SOLUTION
