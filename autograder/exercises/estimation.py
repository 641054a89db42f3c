"""Chapter 27: Kalman and particle filters."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import close, require, same_form, surprise
from autograder.samples import generator

Array = NDArray[Any]

# A statistic may be SIGMAS standard errors from its expectation, and a frequency as surprising as
# 6 of them. A correct solution then fails less than once in a million checks.
COPIES, CALLS, SIGMAS, SURPRISE = 500, 300, 7, 20

FAULTS = {
    "malformed": "the result changes its form from one call to the next",
    "not repeatable": "two generators in the same state give different results",
    "ignores rng": "a second call with the same generator repeats the first one's draws",
    "transposed": "the particles are moved by the transpose of `F`",
    "mean": "on average, the particles do not move as `F` says",
    "no noise": "the particles get no noise",
    "shared": "all the particles get the same noise",
    "squared": "the noise has the covariance `Q @ Q`",
    "uncorrelated": "the noise has the right variances, but not the right correlations",
    "covariance": "the covariance of the noise is not `Q`",
    "not Gaussian": "the noise is not Gaussian",
    "range": "an index is negative, or not below N",
    "uneven": "a particle's number of copies is one or more away from N times its weight",
    "jittered": "the teeth of the comb are not evenly spaced",
    "shuffled": "the weights are not laid end to end in their given order",
    "fixed": "every call chooses the same particles",
    "biased": "over many calls, the particles are not copied in proportion to their weights",
    "not moved": "a particle is not where the motion model could have taken any of the old ones",
    "twins": "copies of one particle are still identical after the step",
    "not resampled": "it did not resample, although the effective sample size was too low",
    "resampled": "it resampled or reordered, although the effective sample size was high enough",
    "not reset": "the weights still hold the old ones, although the particles were resampled",
    "forgotten": "the weights are the likelihoods alone, although nothing was resampled",
    "too early": "the weights come from the particles' old positions",
    "weights": "the weights do not fit the returned particles",
}

KALMAN = (
    "estimation.kalman_predict",
    "estimation.kalman_update",
    "estimation.innovation_distances",
)
PARTICLE = (
    "estimation.propagate",
    "estimation.reweight",
    "estimation.particle_summary",
    "estimation.systematic_resample",
)


def covariance(rng: Rng, d: int, rank: int | None = None) -> Array:
    """Strongly correlated, with variances well above 1. It is singular if `rank` is below d."""
    factor = rng.normal(size=(d, rank or d)) + 2 * rng.choice([-1, 1], (d, 1))
    return factor @ factor.T + (0 if rank else 0.5 * np.eye(d))


def transition(rng: Rng, d: int) -> Array:
    """Far from symmetric."""
    return 0.9 * np.eye(d) + np.triu(rng.uniform(0.3, 0.6, (d, d)), 1) + rng.normal(0, 0.03, (d, d))


def shares(rng: Rng, n: int, power: float = 1, zeros: int = 0) -> Array:
    """Weights that sum to 1. A higher power makes them less even."""
    weights = rng.permutation(np.r_[np.zeros(zeros), rng.uniform(0.2, 1, n - zeros) ** power])
    return weights / weights.sum()


def chain(rng: Rng, k: int, scale: float = 1) -> Inputs:
    return {
        "belief": shares(rng, k, 2),
        "transition": np.array([shares(rng, k, 3) for _ in range(k)]),
        "likelihood": scale * rng.uniform(0.05, 1, k),
    }


def impossible(rng: Rng) -> Inputs:
    """No state leads to the last one, which alone could give the measurement."""
    moves = np.array([np.r_[shares(rng, 3, 2), 0] for _ in range(4)])
    return chain(rng, 4) | {"transition": moves, "likelihood": np.array([0, 0, 0, 0.7])}


def motion(rng: Rng, dims: int, dt: float) -> Inputs:
    return {"dims": dims, "dt": dt, "acceleration": rng.uniform(1.5, 4)}


def belief(rng: Rng, d: int, rank: int | None = None) -> Inputs:
    return {"x": rng.normal(0, 5, d), "P": covariance(rng, d, rank)}


def to_predict(rng: Rng, d: int) -> Inputs:
    return belief(rng, d) | {"F": transition(rng, d), "Q": covariance(rng, d)}


def sensor(rng: Rng, d: int, m: int) -> Inputs:
    return {"H": rng.normal(size=(m, d)), "R": covariance(rng, m)}


def to_update(rng: Rng, d: int, m: int, rank: int | None = None) -> Inputs:
    return belief(rng, d, rank) | {"z": rng.normal(0, 5, m)} | sensor(rng, d, m)


def precise(rng: Rng) -> Inputs:
    inputs = to_update(rng, 3, 2)
    return inputs | {"P": 1e-8 * inputs["P"], "R": 1e-8 * inputs["R"]}


def candidates(rng: Rng, n: int, d: int, m: int) -> Inputs:
    return belief(rng, d) | {"Z": rng.normal(0, 8, (n, m))} | sensor(rng, d, m)


def sequence(rng: Rng, t: int, d: int, m: int) -> Inputs:
    model = {"F": transition(rng, d), "Q": covariance(rng, d)} | sensor(rng, d, m)
    return belief(rng, d) | {"Z": rng.normal(0, 8, (t, m))} | model


def with_gaps(rng: Rng, columns: slice) -> Inputs:
    inputs = sequence(rng, 7, 3, 2)
    inputs["Z"][[0, 3, 4], columns] = np.nan
    return inputs


def with_outlier(rng: Rng) -> Inputs:
    inputs = sequence(rng, 6, 3, 2)
    inputs["Z"][rng.integers(1, 5)] += 1e4
    return inputs


def whole_pixels(rng: Rng) -> Inputs:
    inputs = sequence(rng, 5, 3, 2)
    inputs["Z"][rng.integers(1, 4)] = 0
    return inputs | {"Z": inputs["Z"].astype(int)}


def near_gate(rng: Rng, squared_distance: float) -> Inputs:
    """One measurement of a fast point. The innovation's variance is 4, so the sums are exact."""
    x = np.array([rng.integers(-999, 999), rng.integers(20, 99)], float)
    Z = np.array([[x.sum() + 2 * np.sqrt(squared_distance)]])
    model = {"F": np.array([[1.0, 1], [0, 1]]), "Q": np.eye(2), "H": np.eye(1, 2), "R": np.eye(1)}
    return {"x": x, "P": np.eye(2), "Z": Z} | model | {"gate": 9.0}


def randomness_fault(draw: Callable[[Rng], Any], rng: Rng) -> str:
    twin = deepcopy(rng)
    return "" if np.array_equal(draw(rng), draw(twin)) else "not repeatable"


def cloud(rng: Rng, n: int, Q: Array) -> Inputs:
    particles = rng.normal(0, 300, (n, len(Q)))
    return {"particles": particles, "F": transition(rng, len(Q)), "Q": Q, "rng": generator(rng)}


def noise_fault(noise: Array, Q: Array) -> str:
    """What is wrong with (N, D) draws that should be Gaussian, of mean 0 and covariance Q."""

    def fits(wanted: Array) -> bool:
        variances = np.diag(wanted)
        error = np.sqrt((np.outer(variances, variances) + wanted**2) / len(noise))
        return bool((np.abs(noise.T @ noise / len(noise) - wanted) <= SIGMAS * error + 1e-4).all())

    variances, directions = np.linalg.eigh(Q)
    along, noisy = noise @ directions, variances > 1e-9
    if noisy.any() and np.ptp(noise, axis=0).max() < 1e-6:
        return "no noise" if np.abs(noise).max() < 1e-6 else "shared"
    if not fits(Q):
        guesses = {"squared": Q @ Q, "uncorrelated": np.diag(np.diag(Q))}
        return next((name for name in guesses if fits(guesses[name])), "covariance")
    unit = along[:, noisy] / np.sqrt(variances[noisy])
    if (np.abs(unit.mean(axis=0)) > SIGMAS / np.sqrt(len(noise))).any():
        return "mean"
    # The tolerance in the directions without noise admits a tiny diagonal added for Cholesky.
    if (np.abs(unit.std(axis=0) - 1) > 0.1).any() or (along[:, ~noisy].std(axis=0) > 0.01).any():
        return "covariance"
    return "not Gaussian" if (np.mean(unit**4, axis=0) < 2.2 * unit.var(axis=0) ** 2).any() else ""


def many_moves(
    function: Callable[..., Any], particles: Array, F: Array, Q: Array, rng: Rng
) -> tuple[Any, str]:
    """The result, and what is wrong with the result for many copies of the particles."""
    result = function(particles, F, Q, rng)
    copies = np.tile(particles, (COPIES, 1))
    try:
        moved = np.array(function(copies.copy(), F, Q, rng), float).reshape(copies.shape)
        again = np.array(function(copies.copy(), F, Q, rng), float).reshape(copies.shape)
    except (TypeError, ValueError):
        return result, "malformed"
    means = moved.reshape(COPIES, *particles.shape).mean(axis=0)
    reach = SIGMAS * np.sqrt(np.diag(Q)) + 0.01
    if not (np.abs(means - particles @ F.T) <= reach).all():
        return result, "transposed" if (np.abs(means - particles @ F) <= reach).all() else "mean"
    fault = noise_fault(moved - copies @ F.T, Q)
    if Q.any() and not fault:
        fault = randomness_fault(lambda each: function(particles, F, Q, each), rng)
        fault = fault or ("ignores rng" if np.array_equal(moved, again) else "")
    return result, fault


def require_no_fault(actual: Any, expected: Any, names: tuple[str, ...] = ()) -> None:
    """Judge the form of a probe's (result, fault), and the fault."""
    require(isinstance(actual, tuple) and len(actual) == 2, "the result could not be read")
    same_form(actual[0], expected[0], names)
    require(not str(actual[1]), FAULTS.get(str(actual[1]), FAULTS["malformed"]))


def is_propagated(actual: Any, expected: Any, inputs: Inputs) -> None:
    require_no_fault(actual, expected)
    reach = 2 * SIGMAS * np.sqrt(np.diag(inputs["Q"])) + 0.05
    require((np.abs(actual[0] - expected[0]) <= reach).all(), FAULTS["mean"])


def evidence(rng: Rng, n: int, offset: float = 0, zeros: int = 0) -> Inputs:
    return {"weights": shares(rng, n, 2, zeros), "log_likelihoods": rng.normal(offset, 1.5, n)}


def best_has_no_weight(rng: Rng) -> Inputs:
    inputs = evidence(rng, 8, zeros=2)
    inputs["log_likelihoods"][inputs["weights"] == 0] += 2000
    return inputs


def best_has_little_weight(rng: Rng) -> Inputs:
    """Two weights of about 1e-40, whose likelihoods make up for them."""
    inputs = evidence(rng, 8, zeros=2)
    light = inputs["weights"] == 0
    inputs["weights"][light] = rng.uniform(1e-41, 1e-40, 2)
    inputs["log_likelihoods"][light] += np.log(1e40)
    return inputs


def ruled_out(rng: Rng, count: int) -> Inputs:
    """The `count` heaviest of eight particles cannot have given the measurement."""
    inputs = evidence(rng, 8, zeros=2)
    inputs["log_likelihoods"][np.argsort(-inputs["weights"])[:count]] = -np.inf
    return inputs


def weighted(rng: Rng, n: int, d: int, zeros: int = 0) -> Inputs:
    particles = rng.normal(size=(n, d)) @ covariance(rng, d) + rng.uniform(5, 20, d)
    return {"particles": particles, "weights": shares(rng, n, 3, zeros)}


def to_resample(rng: Rng, n: int, power: float, zeros: int = 0) -> Inputs:
    return {"weights": shares(rng, n, power, zeros), "rng": generator(rng)}


def copies_fault(indices: Array, weights: Array) -> str:
    """What is wrong with (calls, N) indices, each row of which should be a systematic sample."""
    n = len(weights)
    if indices.min() < 0 or indices.max() >= n:
        return "range"
    counts = np.array([np.bincount(row, minlength=n) for row in indices])
    excess = counts - n * weights
    if np.abs(excess).max() > 1 - 1e-9:
        return "jittered" if np.abs(excess.cumsum(axis=1)).max() < 1 else "uneven"
    if np.abs(excess.cumsum(axis=1)).max() > 1 + 1e-9:
        return "shuffled"
    if len(indices) < CALLS:
        return ""
    whole, fraction = np.divmod(n * weights, 1)
    if surprise((counts > whole).mean(axis=0), fraction, CALLS) > SURPRISE:
        return "fixed" if (counts == counts[0]).all() else "biased"
    return ""


def many_samples(function: Callable[..., Any], weights: Array, rng: Rng) -> tuple[Any, str]:
    """The first result, and what is wrong with many."""
    calls = CALLS if len(weights) < 100 else 2
    draws = [function(weights, rng) for _ in range(calls)]
    try:
        fault = copies_fault(np.array(draws, int).reshape(calls, len(weights)), weights)
    except (TypeError, ValueError):
        return draws[0], "malformed"
    repeats = min(calls, 20)
    return draws[0], fault or randomness_fault(
        lambda each: [function(weights, each) for _ in range(repeats)], rng
    )


def is_resampled(actual: Any, expected: Any, inputs: Inputs) -> None:
    require_no_fault(actual, expected)
    fault = copies_fault(actual[0][None].astype(int), inputs["weights"])
    require(not fault, FAULTS.get(fault, ""))


def to_step(rng: Rng, weights: Array, threshold: float | None = None) -> Inputs:
    """Particles so far apart, for their noise, that each result's ancestor can be recognised."""
    n = len(weights)
    particles = np.column_stack([10 * rng.permutation(n), rng.uniform(20, 25, n)])
    particles[:, 0] += rng.uniform(-1000, 1000)
    F = transition(rng, 2)
    return {
        "particles": particles,
        "weights": weights,
        "target": F @ particles[0],
        "F": F,
        "Q": 1e-4 * covariance(rng, 2),
        "rng": generator(rng),
    } | ({} if threshold is None else {"threshold": threshold})


def effective_share(rng: Rng, heavy: int) -> Array:
    """32 weights, whose effective sample size is within 1 of `heavy`."""
    weights = rng.permutation(np.r_[rng.uniform(0.8, 1.2, heavy), np.full(32 - heavy, 1e-3)])
    return weights / weights.sum()


def far_target(rng: Rng) -> Inputs:
    inputs = to_step(rng, effective_share(rng, 18))
    return inputs | {"target": inputs["target"] + [0, 5000]}


def no_target(rng: Rng) -> Inputs:
    """Every log-likelihood is −inf, so the weights stay as the resampling left them."""
    return to_step(rng, effective_share(rng, 14)) | {"target": np.array([np.inf, 0])}


def closeness(states: Array, target: Array) -> Array:
    return -0.5 * np.sum((states - target) ** 2, axis=1) / 100**2


def step_fault(moved: Array, new_weights: Array, inputs: Inputs) -> str:
    particles, weights, n = inputs["particles"], inputs["weights"], len(moved)
    distances = np.linalg.norm(moved[:, None] - particles @ inputs["F"].T, axis=2)
    ancestors, noise = distances.argmin(axis=1), distances.min(axis=1)
    due = 1 / (weights @ weights) < inputs.get("threshold", 0.5) * n
    if not noise.max() < 1:
        return "not moved"
    if noise.max() < 1e-9:
        return "no noise"
    if len(np.unique(moved, axis=0)) < n:
        return "twins"
    if np.array_equal(ancestors, np.arange(n)) == due:
        return "not resampled" if due else "resampled"
    if due and (fault := copies_fault(ancestors[None], weights)):
        return fault if fault == "shuffled" else "uneven"
    prior = np.ones(n) if due else weights
    logs = [closeness(states, inputs["target"]) for states in (moved, particles[ancestors])]
    now, before = (
        np.exp(each - each.max()) if each.max() > -np.inf else np.ones(n) for each in logs
    )
    guesses = [
        ("", prior * now),
        ("not reset", weights * now),
        ("not reset", weights[ancestors] * now),
        ("forgotten", now),
        ("too early", prior * before),
    ]
    fitting = (name for name, w in guesses if np.allclose(new_weights * w.sum(), w, atol=1e-12))
    return next(fitting, "weights")


def one_step(
    function: Callable[..., Any],
    particles: Array,
    weights: Array,
    target: Array,
    F: Array,
    Q: Array,
    rng: Rng,
    *threshold: float,
) -> tuple[Any, str]:
    """The result, for a likelihood that peaks at `target`, and what is wrong with it."""
    inputs: Inputs = {"particles": particles.copy(), "weights": weights.copy()}
    inputs |= {"target": target, "F": F} | dict(zip(["threshold"], threshold, strict=False))

    def step(each: Rng) -> Any:
        return function(particles, weights, lambda s: closeness(s, target), F, Q, each, *threshold)

    result = step(rng)
    try:
        fault = step_fault(np.array(result[0], float), np.array(result[1], float), inputs)
    except (TypeError, ValueError, LookupError):
        return result, "malformed"
    return result, fault or randomness_fault(lambda each: step(each)[0], rng)


def is_stepped(actual: Any, expected: Any, inputs: Inputs) -> None:
    require_no_fault(actual, expected, ("particles", "weights"))
    fault = step_fault(actual[0][0], actual[0][1], inputs)
    require(not fault, FAULTS.get(fault, ""))


EXERCISES = [
    Exercise(
        "bayes_step",
        points=2,
        cases=[
            Case("three states", lambda rng: chain(rng, 3)),
            Case("many states", lambda rng: chain(rng, 12, 40)),
            Case("tiny likelihoods", lambda rng: chain(rng, 5, 1e-40)),
            Case("an impossible measurement", impossible),
        ],
    ),
    Exercise(
        "constant_velocity",
        points=2,
        judge=close("F", "Q"),
        cases=[
            Case("on a line", lambda rng: motion(rng, 1, 1.0)),
            Case(
                "in the plane, with short steps", lambda rng: motion(rng, 2, rng.uniform(0.2, 0.7))
            ),
            Case("in space, with long steps", lambda rng: motion(rng, 3, rng.uniform(2.5, 4))),
        ],
    ),
    Exercise(
        "kalman_predict",
        points=2,
        judge=close("x", "P"),
        cases=[
            Case("two numbers in the state", lambda rng: to_predict(rng, 2)),
            Case("five numbers", lambda rng: to_predict(rng, 5)),
            Case("one number", lambda rng: to_predict(rng, 1)),
            Case("no process noise", lambda rng: to_predict(rng, 3) | {"Q": np.zeros((3, 3))}),
        ],
    ),
    Exercise(
        "kalman_update",
        points=4,
        judge=close("x", "P", atol=1e-6),
        cases=[
            Case("one measurement of two numbers", lambda rng: to_update(rng, 2, 1)),
            Case("two measurements of four numbers", lambda rng: to_update(rng, 4, 2)),
            Case("as many measurements as numbers", lambda rng: to_update(rng, 3, 3)),
            Case("more measurements than numbers", lambda rng: to_update(rng, 2, 4)),
            Case("a singular covariance", lambda rng: to_update(rng, 3, 2, rank=1)),
            Case("tiny covariances", precise),
        ],
    ),
    Exercise(
        "innovation_distances",
        points=2,
        cases=[
            Case("five candidates", lambda rng: candidates(rng, 5, 4, 2)),
            Case("as many candidates as columns", lambda rng: candidates(rng, 3, 3, 3)),
            Case("one candidate", lambda rng: candidates(rng, 1, 2, 1)),
            Case("no loop", lambda rng: candidates(rng, 500, 4, 2), max_lines=100),
            Case("no candidates", lambda rng: candidates(rng, 0, 4, 2), edge=True),
        ],
    ),
    Exercise(
        "kalman_filter",
        points=3,
        judge=close("means", "covariances", atol=1e-6),
        needs=KALMAN,
        cases=[
            Case("every measurement present", lambda rng: sequence(rng, 6, 4, 2)),
            Case("missing measurements", lambda rng: with_gaps(rng, slice(None))),
            Case("a NaN in one column only", lambda rng: with_gaps(rng, slice(1, 2))),
            Case("integer measurements, one of them at the origin", whole_pixels),
            Case("an outlier and a gate", lambda rng: with_outlier(rng) | {"gate": 500.0}),
            Case("an outlier and no gate", with_outlier),
            Case("just outside the gate", lambda rng: near_gate(rng, 12.25)),
            Case("exactly on the gate", lambda rng: near_gate(rng, 9)),
        ],
    ),
    Exercise(
        "propagate",
        points=2,
        probe=many_moves,
        judge=is_propagated,
        fingerprint=lambda value: value[1],
        cases=[
            Case("correlated noise", lambda rng: cloud(rng, 8, covariance(rng, 3))),
            Case("singular noise", lambda rng: cloud(rng, 8, covariance(rng, 4, rank=2))),
            Case("no noise", lambda rng: cloud(rng, 2, np.zeros((2, 2)))),
            Case("no loop", lambda rng: cloud(rng, 8, covariance(rng, 2)), max_lines=300),
        ],
    ),
    Exercise(
        "reweight",
        points=3,
        cases=[
            Case("ordinary likelihoods", lambda rng: evidence(rng, 6)),
            Case("likelihoods that round to 0", lambda rng: evidence(rng, 6, -3000)),
            Case("likelihoods that overflow", lambda rng: evidence(rng, 6, 3000)),
            Case("the likeliest particles have no weight", best_has_no_weight),
            Case("the likeliest particles have tiny weights", best_has_little_weight),
            Case("some particles are ruled out", lambda rng: ruled_out(rng, 2)),
            Case("no loop", lambda rng: evidence(rng, 500), max_lines=100),
            Case("all with any weight are ruled out", lambda rng: ruled_out(rng, 6), edge=True),
        ],
    ),
    Exercise(
        "particle_summary",
        points=2,
        judge=close("mean", "covariance", "effective"),
        forbid=("numpy.cov",),
        cases=[
            Case("in the plane", lambda rng: weighted(rng, 9, 2)),
            Case("on a line", lambda rng: weighted(rng, 6, 1)),
            Case("as many particles as columns", lambda rng: weighted(rng, 4, 4)),
            Case("some weights are 0", lambda rng: weighted(rng, 10, 3, zeros=4)),
            Case("no loop", lambda rng: weighted(rng, 500, 4), max_lines=100),
        ],
    ),
    Exercise(
        "systematic_resample",
        points=3,
        probe=many_samples,
        judge=is_resampled,
        fingerprint=lambda value: value[1],
        cases=[
            Case("uneven weights", lambda rng: to_resample(rng, 16, 4)),
            Case("some weights are 0", lambda rng: to_resample(rng, 20, 1, zeros=8)),
            Case("no loop", lambda rng: to_resample(rng, 1000, 3), max_lines=300),
        ],
    ),
    Exercise(
        "particle_step",
        points=4,
        probe=one_step,
        judge=is_stepped,
        fingerprint=lambda value: value[1],
        needs=PARTICLE,
        cases=[
            Case("fairly even weights", lambda rng: to_step(rng, effective_share(rng, 18))),
            Case("uneven weights", lambda rng: to_step(rng, effective_share(rng, 14))),
            Case("a high threshold", lambda rng: to_step(rng, effective_share(rng, 22), 0.8)),
            Case("likelihoods that round to 0", far_target),
            Case("resampled, and then all ruled out", no_target),
            Case("a threshold of 0", lambda rng: to_step(rng, effective_share(rng, 3), 0.0)),
            Case(
                "exactly at the threshold",
                lambda rng: to_step(rng, rng.permutation(np.repeat([0, 1 / 16], 16))),
            ),
        ],
    ),
]

QUESTIONS = [
    Question(
        "steady-state",
        3,
        "A point wanders on a line, with $F = H = 1$, $Q = 1$ and $R = 2$. Suppose that the "
        "variance after an update is $P = 1$. Work through one prediction and one update, and give "
        "the gain and the new variance. What does the filter then amount to, as a weighted average "
        "of past measurements? A colleague raises an alarm whenever $P$ grows large, to learn when "
        "the filter (which has no gate) has lost its object. Why will the alarm never ring, and "
        "what should they watch instead?",
    ),
    Question(
        "impoverishment",
        3,
        "A colleague uses 1,000 particles to find a lamp post that does not move, and so sets "
        "$F = I$ and $Q = 0$. The particles start evenly spread over a 1,000 by 1,000 image, each "
        "measurement has an error of about 5 pixels, and the filter resamples at every step. After "
        "100 steps the effective sample size is 1,000 and the covariance is 0. Explain both "
        "numbers. Roughly how far is the estimate from the truth, and how far would a Kalman "
        "filter's be? Suggest a remedy.",
    ),
    Question(
        "fork",
        3,
        "A cyclist rides north under some trees, where the road forks to the north-east and the "
        "north-west, and stays hidden for two seconds. Describe the true belief just before she "
        "reappears, and the beliefs of a constant-velocity Kalman filter and of a particle filter "
        "whose particles keep to the roads. What is wrong with reporting the particles' weighted "
        "mean, and what would you report? Why, then, not use particles for everything, such as the "
        "30 joint angles of the cyclist's body?",
    ),
]

CHAPTER = Chapter("estimation", 27, "Kalman and particle filters", EXERCISES, QUESTIONS)
