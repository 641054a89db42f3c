"""Chapter 6: support vector machines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.declare import Case, Chapter, Exercise, Inputs, Question, Rng
from autograder.judges import Mismatch, close, require, same_form, same_values
from autograder.probes import frugal, with_memory

Array = NDArray[Any]

ROUNDING = 1e-6  # a coefficient this share of C from a bound counts as on it
MEMORY = 1_500_000  # bytes


def signs(rng: Rng, n: int, positive: int) -> Array:
    return rng.permutation(np.where(np.arange(n) < positive, 1.0, -1.0))


def clouds(rng: Rng, n: int, d: int, apart: float = 0.7) -> tuple[Array, Array]:
    """Two classes of unequal size, away from the origin so that the bias matters."""
    t = signs(rng, n, max(1, 2 * n // 5))
    return rng.normal(size=(n, d)) + (apart * t[:, None] + 2) / np.sqrt(d), t


def any_plane(rng: Rng, n: int, d: int) -> Inputs:
    """A hyperplane with samples on its wrong side, inside its margin and beyond it."""
    w, b = rng.uniform(1.2, 2, d) * rng.choice([-1, 1], d), rng.uniform(1, 3)
    heights = np.resize([-1.5, 0.3, 2.0, 0.6, 3.0], n) * rng.uniform(0.8, 1.2, n)
    X, t = clouds(rng, n, d)
    X += np.outer(t * heights - X @ w - b, w) / (w @ w)
    return {"X": X, "t": t, "w": w, "b": b}


def separating_plane(rng: Rng, n: int, d: int) -> Inputs:
    """Every sample is well beyond the margin."""
    X, t, w, b = any_plane(rng, n, d).values()
    return {"X": X + np.outer(t * rng.uniform(3.5, 4.5), w) / (w @ w), "t": t, "w": w, "b": b}


def one_negative(rng: Rng) -> Inputs:
    X, t, w, b = separating_plane(rng, 1, 3).values()
    return {"X": X, "t": -t, "w": -w, "b": -b}


def penalised(rng: Rng, inputs: Inputs) -> Inputs:
    return inputs | {"strength": rng.uniform(0.1, 0.9)}


def at_the_corner(rng: Rng) -> Inputs:
    """Whole numbers, so that three samples have t (w·x + b) = 1 with no rounding."""
    t = signs(rng, 9, 4)
    X, w = rng.integers(-4, 5, (9, 3)).astype(float), np.array([1.0, *rng.integers(1, 4, 2)])
    b = float(rng.integers(1, 4))
    X[:, 0] += t * [1, 1, 1, 0, -1, -3, 2, 2, 4] - X @ w - b
    return penalised(rng, {"X": X, "t": t, "w": w, "b": b})


def descent(rng: Rng, d: int, strength: float, learning_rate: float, steps: int) -> Inputs:
    X, t = clouds(rng, 30, d, apart=1.2)
    return {"X": X, "t": t, "strength": strength, "learning_rate": learning_rate, "steps": steps}


def best_on_the_way(rng: Rng) -> Inputs:
    """The chapter's four points, turned at random. The loss is lowest after the eighth step. It
    then rises and falls almost as low, so that only a comparison with the lowest finds the best.
    """
    axes = np.linalg.qr(rng.normal(size=(3, 2)))[0]
    X, t = np.array([[1, 1], [0, 1], [2, 2], [4, 2]]) @ axes.T, np.array([-1.0, -1, 1, 1])
    return {"X": X, "t": t, "strength": 0.1, "learning_rate": 0.9, "steps": 11}


def gram(X: Array, gamma: float = 0) -> Array:
    """Of the Gaussian kernel, or of plain dot products if `gamma` is 0."""
    if gamma:
        return np.exp(-gamma * np.square(X[:, None] - X).sum(axis=2))
    return X @ X.T


def bounds(t: Array, C: float) -> Inputs:
    return {"lower": np.minimum(0, C * t), "upper": np.maximum(0, C * t)}


def feasible(rng: Rng, t: Array, C: float) -> Array:
    """Pairs of opposite signs: some at the price C, some free and some at 0."""
    positive, negative = np.flatnonzero(t > 0), np.flatnonzero(t < 0)
    pairs = len(positive)
    sizes = C * np.resize([1, 0.5, 0], pairs) ** rng.uniform(0.5, 2, pairs)
    beta = np.zeros(len(t))
    beta[positive], beta[negative[:pairs]] = sizes, -rng.permutation(sizes)
    return beta


def machine(rng: Rng, n: int, gamma: float = 0) -> Inputs:
    X, t = clouds(rng, n, 3)
    C = rng.uniform(0.2, 0.7)
    return {
        "G": gram(X, gamma),
        "t": t,
        "beta": feasible(rng, t, C),
        "b": rng.uniform(1, 2),
        "C": C,
    }


def untrained(rng: Rng) -> Inputs:
    return machine(rng, 10) | {"beta": np.zeros(10)}


def to_choose(rng: Rng, n: int, shift: float = 0, blocked: bool = False) -> Inputs:
    """If `blocked`, the extreme residuals belong to coefficients that cannot follow them."""
    t, C = signs(rng, n, 2 * n // 5), rng.uniform(0.5, 3)
    beta, box = feasible(rng, t, C), bounds(t, C)
    residuals = rng.uniform(-1, 1, n) + shift
    if blocked:
        residuals[rng.choice(np.flatnonzero(beta == box["upper"]))] += 3
        residuals[rng.choice(np.flatnonzero(beta == box["lower"]))] -= 3
    return {"residuals": residuals, "beta": beta} | box


def first_choice(rng: Rng) -> Inputs:
    t = signs(rng, 12, 5)
    return {"residuals": t, "beta": np.zeros(12)} | bounds(t, 1.0)


def nothing_violated(rng: Rng) -> Inputs:
    t = signs(rng, 20, 8)
    residuals = rng.uniform(-1, 1) - t * rng.uniform(0.1, 2, 20)
    return {"residuals": residuals, "beta": np.zeros(20)} | bounds(t, 1.0)


def is_worst_pair(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Accept any of several equal residuals."""
    same_form(actual, expected, ("i", "j", "violation"))
    residuals, beta, lower, upper = inputs.values()
    for name, index, wanted, movable, verb, extreme in [
        ("i", actual[0], expected[0], beta < upper, "rise", "largest"),
        ("j", actual[1], expected[1], beta > lower, "fall", "smallest"),
    ]:
        require(0 <= index < len(beta), f"`{name}` is not the index of a sample", f"It is {index}.")
        require(
            movable[index],
            f"the coefficient of `{name}` cannot {verb}",
            f"beta[{index}] is {beta[index]:.3g}, in [{lower[index]:.3g}, {upper[index]:.3g}].",
        )
        require(
            residuals[index] == residuals[wanted],
            f"`{name}` does not have the {extreme} residual of those that can {verb}",
            f"Sample {index} has {residuals[index]:.4g}, and sample {wanted} has "
            f"{residuals[wanted]:.4g}.",
        )
    same_values(actual[2], expected[2], "`violation`")


def to_step(rng: Rng, t_i: float, t_j: float, ending: str, identical: bool = False) -> Inputs:
    """A feasible state, and a pair with these signs whose step clearly ends as asked."""
    while True:
        X, t = rng.integers(-6, 7, (8, 3)) / 4, signs(rng, 8, 4)  # quarters keep G exact
        i, j = int(np.flatnonzero(t == t_i)[0]), int(np.flatnonzero(t == t_j)[-1])
        X[j] = X[i] if identical else X[j]
        sizes, beta = rng.uniform(0.1, 0.9, 4), np.zeros(8)
        beta[t > 0], beta[t < 0] = sizes, -rng.permutation(sizes)
        G, box = gram(X), bounds(t, 1.0)
        residuals = t - G @ beta
        ends = {
            "peak": (residuals[i] - residuals[j]) / (np.square(X[i] - X[j]).sum() + 1e-9),
            "upper": box["upper"][i] - beta[i],
            "lower": beta[j] - box["lower"][j],
        }
        step = ends.pop(ending)
        is_clear = 0.02 < step < 0.8 * min(ends.values())
        if is_clear and G[i, j] != 0 and (X[i] == X[j]).all() == identical:
            return {"G": G, "residuals": residuals, "beta": beta} | box | {"i": i, "j": j}


def small_samples(rng: Rng) -> Inputs:
    """Samples 32 times as small, with coefficients and bounds that keep the residuals."""
    inputs = to_step(rng, 1, -1, "peak")
    larger = {name: 1024 * inputs[name] for name in ("beta", "lower", "upper")}
    return inputs | larger | {"G": inputs["G"] / 1024}


def rounded_twins(rng: Rng) -> Inputs:
    """Identical samples, a curvature just below 0, and a long way to the bounds."""
    inputs = to_step(rng, 1, -1, "upper", identical=True)
    i, j = inputs["i"], inputs["j"]
    inputs["G"][[i, j], [j, i]] += 2.0**-49
    return inputs | {"lower": 10 * inputs["lower"], "upper": 10 * inputs["upper"]}


def problem(
    rng: Rng, C: float, gamma: float = 0, apart: float = 0.7, tol: float = 1e-3, d: int = 3
) -> Inputs:
    X, t = clouds(rng, 24, d, apart)
    return {"G": gram(X, gamma), "t": t, "C": C * rng.uniform(0.8, 1.2), "tol": tol}


def slow_problem(rng: Rng) -> Inputs:
    """Much overlap at a high price, which takes thousands of steps."""
    X, t = clouds(rng, 60, 3, apart=0.3)
    return {"G": gram(X, 0.5), "t": t, "C": 100.0, "tol": 1e-5}


def all_on_bounds(rng: Rng) -> Inputs:
    """Equal classes and a low price. A power of two, so that the bounds are reached exactly."""
    X, _ = clouds(rng, 12, 2)
    return {"G": gram(X / 4 + 1), "t": signs(rng, 12, 6), "C": 1 / 16, "tol": 1e-3}


def repeated(rng: Rng) -> Inputs:
    """Each sample occurs twice, and the first few with both signs."""
    X, t = clouds(rng, 10, 2)
    twins = np.where(np.arange(10) < 3, -t, t)
    return {"G": gram(np.vstack([X, X]), 0.5), "t": np.append(t, twins), "C": 2.0, "tol": 1e-3}


def require_optimal(G: Array, t: Array, beta: Array, b: float, C: float, tol: float) -> None:
    """Require feasibility, and either the KKT conditions or a small duality gap."""
    alpha = t * beta
    outside = np.maximum(-alpha, alpha - C)
    n = outside.argmax()
    require(
        outside[n] <= ROUNDING * C,
        "a coefficient is outside its bounds",
        f"beta[{n}] is {beta[n]:.4g}; with t = {t[n]:+.0f} it must lie between 0 and "
        f"{t[n] * C:.4g}.",
    )
    require(
        abs(beta.sum()) <= ROUNDING * max(C, 1),
        "the coefficients do not sum to 0",
        f"Their sum is {beta.sum():.3g}.",
    )
    heights = t * (G @ beta + b)
    dual = alpha.sum() - beta @ G @ beta / 2
    gap = (alpha * (heights - 1) + C * np.maximum(1 - heights, 0)).sum()
    if gap <= tol * dual:
        return
    # Each sample allows the bias a half-line, or one value. If these meet, only `b` is at fault.
    can_grow, can_shrink = alpha < (1 - ROUNDING) * C, alpha > ROUNDING * C
    residuals, slack = t - G @ beta, 1.01 * tol
    least = residuals[np.where(t > 0, can_grow, can_shrink)].max(initial=-np.inf) - slack
    most = residuals[np.where(t > 0, can_shrink, can_grow)].min(initial=np.inf) + slack
    require(
        least <= most,
        "the coefficients are feasible, but not optimal to within `tol`",
        f"The worst pair's violation is {least - most + 2 * slack:.3g}, and `tol` is {tol:g}.",
    )
    require(
        least <= b <= most,
        "the coefficients are optimal, but the bias is not",
        f"It is {b:.7g}; the KKT conditions put it between {least:.7g} and {most:.7g}.",
    )


def is_solution(actual: Any, expected: Any, inputs: Inputs) -> None:
    same_form(actual, expected, ("beta", "b"))
    G, t, C, tol = inputs.values()
    require_optimal(G, t, actual[0], float(actual[1]), C, tol)


def roughly(fitted: Any) -> Any:
    """Solvers stop at slightly different points."""
    return [np.round(np.asarray(part, dtype=float), 2) for part in fitted]


def is_quadratic(actual: Any, expected: Any, inputs: Inputs) -> None:
    """Accept the features in any order."""
    same_form(actual, expected)
    label = "the matrix of dot products between your rows"
    same_values(gram(actual), gram(expected), label, atol=1e-7)


def two_sets(rng: Rng, n: int, m: int, d: int) -> Inputs:
    A, B = rng.normal(size=(n, d)), rng.normal(size=(m, d))
    return {"A": A, "B": B, "gamma": rng.uniform(0.2, 0.6) / d}


def with_itself(rng: Rng) -> Inputs:
    inputs = two_sets(rng, 7, 7, 5)
    return inputs | {"B": inputs["A"].copy()}


def byte_images(rng: Rng) -> Inputs:
    A, B = np.split(rng.integers(0, 256, (9, 16), dtype=np.uint8), [4])
    return {"A": A, "B": B, "gamma": 1e-5}


def to_score(rng: Rng, m: int, machines: int = 0, discarded: bool = False) -> Inputs:
    """Some samples serve no machine, some one, and some two with coefficients that cancel."""
    X, X_train, gamma = two_sets(rng, m, 12, 4).values()
    beta = rng.uniform(0.2, 2, (12, machines or 1)) * signs(rng, 12, 6)[:, None]
    beta[:3] = 0
    if machines:
        beta[3:7, 1:] = 0
        beta[3:5, 1] = -beta[3:5, 0]
    if discarded:
        X_train[:3] = np.nan
    order = rng.permutation(12)
    beta, b = (beta, rng.normal(size=machines)) if machines else (beta[:, 0], rng.uniform(1, 2))
    return {"X": X, "X_train": X_train[order], "beta": beta[order], "b": b, "gamma": gamma}


def small_coefficients(rng: Rng) -> Inputs:
    inputs = to_score(rng, 5)
    return inputs | {"beta": inputs["beta"] / 5000, "b": inputs["b"] / 5000}


def classes(rng: Rng, counts: list[int], gamma: float = 0, tol: float = 1e-3) -> Inputs:
    y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    y = np.roll(y, -y.argmax())  # the first sample is of the last class
    X = rng.normal(size=(len(y), 3)) + rng.normal(size=(len(counts), 3))[y]
    return {"G": gram(X, gamma), "y": y, "C": rng.uniform(1.5, 3) if gamma else 0.4, "tol": tol}


def minding_signs(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result, and whether `box` refused the signs. As a value, that mistake can be named."""
    try:
        return {"machines": function(*arguments), "refused": False}
    except ValueError as error:
        if not str(error).startswith("t must hold only"):
            raise
        return {"machines": None, "refused": True}


def is_one_vs_rest(actual: Any, expected: Any, inputs: Inputs) -> None:
    require(
        isinstance(actual, dict) and actual.keys() == expected.keys(),
        "the result could not be read",
    )
    require(actual["refused"] is False, "the solver was given signs other than −1 and +1")
    actual, expected = actual["machines"], expected["machines"]
    same_form(actual, expected, ("beta", "b"))
    G, y, C, tol = inputs.values()
    for k, (beta, b) in enumerate(zip(actual[0].T, actual[1], strict=True)):
        try:
            require_optimal(G, 2.0 * (y == k) - 1, beta, b, C, tol)
        except Mismatch as mismatch:
            raise Mismatch(mismatch.summary, f"Machine {k}: {mismatch.detail}") from None


LOSS_CASES = [
    Case("samples on both sides", lambda rng: penalised(rng, any_plane(rng, 12, 4))),
    Case("no penalty", lambda rng: any_plane(rng, 10, 3) | {"strength": 0.0}),
    Case("as many features as samples", lambda rng: penalised(rng, any_plane(rng, 5, 5))),
    Case(
        "all beyond the margin", lambda rng: penalised(rng, separating_plane(rng, 8, 3)), edge=True
    ),
    Case("samples at the corner", at_the_corner),
    Case("no loop over samples", lambda rng: penalised(rng, any_plane(rng, 400, 3)), max_lines=100),
]

EXERCISES = [
    Exercise(
        "margin",
        points=2,
        cases=[
            Case("a separating line", lambda rng: separating_plane(rng, 10, 2)),
            Case("many features", lambda rng: separating_plane(rng, 6, 9)),
            Case("samples on the wrong side", lambda rng: any_plane(rng, 12, 3)),
            Case("one negative sample", one_negative),
        ],
    ),
    Exercise("hinge_loss", points=2, cases=LOSS_CASES),
    Exercise("hinge_gradient", points=3, judge=close("grad_w", "grad_b"), cases=LOSS_CASES),
    Exercise(
        "fit_linear",
        points=3,
        judge=close("w", "b", "losses"),
        needs=("svm.hinge_loss", "svm.hinge_gradient"),
        cases=[
            Case("small steps", lambda rng: descent(rng, 3, 0.1, 0.2, 20)),
            Case("steps that overshoot", lambda rng: descent(rng, 4, 0.5, 3.0, 12)),
            Case("the loss rises and falls again", best_on_the_way),
            Case("one step", lambda rng: descent(rng, 2, 0.1, 0.1, 1)),
            Case("the start is the best", lambda rng: descent(rng, 3, 1.0, 30.0, 3)),
        ],
    ),
    Exercise(
        "objectives",
        points=2,
        judge=close("primal", "dual"),
        cases=[
            Case("dot products", lambda rng: machine(rng, 12)),
            Case("another Gram matrix", lambda rng: machine(rng, 15, gamma=0.5)),
            Case("all the coefficients are 0", untrained, edge=True),
            Case("no loop over samples", lambda rng: machine(rng, 120), max_lines=60),
        ],
    ),
    Exercise(
        "worst_pair",
        points=2,
        judge=is_worst_pair,
        cases=[
            Case("coefficients on their bounds", lambda rng: to_choose(rng, 20, blocked=True)),
            Case("negative residuals", lambda rng: to_choose(rng, 20, shift=-3)),
            Case("positive residuals", lambda rng: to_choose(rng, 20, shift=3)),
            Case("nothing is violated", nothing_violated),
            Case("equal residuals at the start", first_choice, edge=True),
            Case("no loop over samples", lambda rng: to_choose(rng, 400), max_lines=100),
        ],
    ),
    Exercise(
        "pair_step",
        points=4,
        judge=close("residuals", "beta"),
        cases=[
            Case("the peak is inside the box", lambda rng: to_step(rng, 1, -1, "peak")),
            Case("a small curvature", small_samples),
            Case(
                "the rising coefficient meets its bound", lambda rng: to_step(rng, 1, -1, "upper")
            ),
            Case(
                "the falling coefficient meets its bound", lambda rng: to_step(rng, 1, -1, "lower")
            ),
            Case("two positive samples", lambda rng: to_step(rng, 1, 1, "lower")),
            Case("two negative samples", lambda rng: to_step(rng, -1, -1, "upper")),
            Case("identical samples", lambda rng: to_step(rng, 1, -1, "lower", identical=True)),
            Case("rounding makes the curvature negative", rounded_twins),
        ],
    ),
    Exercise(
        "solve_dual",
        points=5,
        judge=is_solution,
        fingerprint=roughly,
        needs=("svm.worst_pair", "svm.pair_step"),
        cases=[
            Case("overlapping classes", lambda rng: problem(rng, 0.5)),
            Case("separable classes", lambda rng: problem(rng, 10, apart=4, d=6)),
            Case("a Gaussian kernel", lambda rng: problem(rng, 3, gamma=0.5)),
            Case("a tight tolerance", lambda rng: problem(rng, 3, gamma=0.5, tol=1e-5)),
            Case("repeated samples", repeated),
            Case("thousands of steps", slow_problem),
            Case("every coefficient on a bound", all_on_bounds, edge=True),
        ],
    ),
    Exercise(
        "quadratic_features",
        points=2,
        judge=is_quadratic,
        fingerprint=gram,
        cases=[
            Case("two features", lambda rng: {"X": rng.normal(size=(9, 2))}),
            Case("five features", lambda rng: {"X": rng.normal(size=(25, 5))}),
            Case("one feature", lambda rng: {"X": rng.normal(size=(6, 1))}),
            Case(
                "no loop over samples", lambda rng: {"X": rng.normal(size=(300, 3))}, max_lines=200
            ),
        ],
    ),
    Exercise(
        "rbf_kernel",
        points=2,
        probe=with_memory(MEMORY),
        judge=frugal(close(), "an N × M × D array"),
        cases=[
            Case("two sets", lambda rng: two_sets(rng, 6, 9, 4)),
            Case("a set with itself", with_itself),
            Case("uint8", byte_images),
            Case("no N × M × D array", lambda rng: two_sets(rng, 40, 50, 200)),
            Case("no loop over samples", lambda rng: two_sets(rng, 70, 60, 3), max_lines=100),
        ],
    ),
    Exercise(
        "rbf_scores",
        points=2,
        needs=("svm.rbf_kernel",),
        cases=[
            Case("one machine", lambda rng: to_score(rng, 7)),
            Case("three machines", lambda rng: to_score(rng, 5, 3)),
            Case("one sample to score", lambda rng: to_score(rng, 1, 2)),
            Case("small coefficients", small_coefficients),
            Case("discarded samples", lambda rng: to_score(rng, 6, discarded=True)),
            Case("discarded samples, four machines", lambda rng: to_score(rng, 4, 4, True)),
        ],
    ),
    Exercise(
        "fit_one_vs_rest",
        points=3,
        probe=minding_signs,
        judge=is_one_vs_rest,
        fingerprint=lambda value: "refused" if value["refused"] else roughly(value["machines"]),
        needs=("svm.worst_pair", "svm.pair_step", "svm.solve_dual"),
        cases=[
            Case("three classes", lambda rng: classes(rng, [7, 7, 7], gamma=0.5)),
            Case("classes of unequal size", lambda rng: classes(rng, [9, 1, 4, 6])),
            Case("two classes", lambda rng: classes(rng, [8, 10], gamma=0.5)),
            Case("a tight tolerance", lambda rng: classes(rng, [6, 8, 7], gamma=0.5, tol=1e-5)),
        ],
    ),
]

QUESTIONS = [
    Question(
        "deleting-samples",
        3,
        "A machine trained on 1,000 samples has 60 support vectors. You delete the other 940 and "
        "train again with the same $C$. What do you get, and why? Use your answer to bound the "
        "machine's *leave-one-out* error, which is $k$-fold validation with one sample in each "
        "fold, without running it. Next month, 1,000 more samples will arrive. Is it safe to "
        "keep only the 60 until then?",
    ),
    Question(
        "wrong-units",
        3,
        r"A colleague chose $\gamma$ for pixels in $[0, 1]$, so that "
        r"$\gamma \lVert \mathbf{x} - \mathbf{z} \rVert^2$ is about 1 for two typical images. They "
        "then train and test on pixels from 0 to 255, with $C = 10$. In both sets, 30% of the "
        "images are positive. What does the Gram matrix look like? Predict the number of support "
        "vectors, the training accuracy and the test accuracy. How could they get their old "
        r"machine back by changing only $\gamma$ or $C$?",
    ),
    Question(
        "shuffled-pixels",
        3,
        "Shuffling the pixels makes the images unrecognisable to you and costs the machine "
        "nothing. A shift of three pixels hardly matters to you and costs it dearly. Explain both "
        "results from the formula of the kernel. Then propose a way to make the machine tolerate "
        "small shifts, and say what your proposal costs.",
    ),
]

CHAPTER = Chapter("svm", 6, "Support vector machines", EXERCISES, QUESTIONS)
