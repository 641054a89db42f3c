"""Turn an exercise's outcomes into a score and an explanation."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..declare import Case, Chapter, Exercise
from ..errors import CannotGrade
from ..judges import Inputs, Mismatch
from ..sources import Sources, definitions
from ..stubs import unwritten_exercise
from .diagnosis import name_mistake, signature
from .key import Key
from .outcome import Outcome
from .results import Failure, Result
from .rules import broken_rule
from .worker import Code

Run = Callable[[Chapter, Exercise, Code, Sequence[Inputs]], list[Outcome]]

_ADVICE = {
    "EOFError": "Checks have no keyboard, so `input()` cannot work.",
    "ModuleNotFoundError": "Your own modules are imported as in `from .images import covariance`.",
    "SystemExit": "Return the result; do not exit.",
}


def check_exercise(chapter: Chapter, exercise: Exercise, key: Key, code: Code, run: Run) -> Result:
    """Run and judge one exercise. Every interface, public or hidden, comes through here."""
    source = code.sources.get(exercise.module)
    definition = definitions(source or "").get(exercise.name)
    where = f"lib/{exercise.module}.py" + (f":{definition.lineno}" if definition else "")
    result = Result(
        exercise.id, "failed", 0.0, exercise.points, 0, len(exercise.cases), code.folder, where
    )
    result.pictures = exercise.pictures
    if source is None:
        return replace(result, failures=[Failure(None, f"{where} is missing")])
    if use := broken_rule(chapter, exercise, code.sources):
        failure = Failure(None, f"it uses `{use.name}`, which this exercise does not allow")
        return replace(result, failures=[_located(failure, code.sources, use.module, use.line)])

    outcomes = run(chapter, exercise, code, key.inputs)
    if all(_is_own_stub(exercise, outcome) for outcome in outcomes):
        return replace(result, status="not started")
    mismatches = _judge_all(exercise, key, outcomes)
    passes = [mismatch is None for mismatch in mismatches]
    result.passed = sum(passes)
    if any(ok and not case.edge for ok, case in zip(passes, exercise.cases, strict=False)):
        result.score = round(exercise.points * result.passed / result.cases, 2)
    elif result.passed:
        result.notes.append("Only special cases passed. They count once an ordinary one does too.")
    if result.passed == result.cases:
        return replace(result, status="passed")

    result.failures = _explain(exercise, key, code.sources, outcomes, mismatches)
    if len(outcomes) < result.cases:
        if len(outcomes) > 1:
            result.notes.append("The cases after that were not run.")
    else:
        for hint, theirs in key.mistakes().items():
            if hint not in key.judged:
                key.judged[hint] = [each is None for each in _judge_all(exercise, key, theirs)]
        result.mistake = name_mistake(exercise, outcomes, passes, key.mistakes(), key.judged)
    if key.hidden and not result.mistake:
        result.signature = signature(exercise, key, outcomes, mismatches)
    return result


def _is_own_stub(exercise: Exercise, outcome: Outcome) -> bool:
    named = unwritten_exercise(outcome.message)
    bare = not outcome.message and outcome.module == exercise.module
    return outcome.error == "NotImplementedError" and (named == exercise.id or bare)


def _judge_all(exercise: Exercise, key: Key, outcomes: list[Outcome]) -> list[Mismatch | None]:
    rows = zip(exercise.cases, key.inputs, key.expected, outcomes, strict=False)
    return [_judge(exercise, *row) for row in rows]


def _judge(
    exercise: Exercise, case: Case, inputs: Inputs, expected: object, outcome: Outcome
) -> Mismatch | None:
    if outcome.stopped:
        return Mismatch(outcome.stopped)
    if outcome.error:
        return _exception(exercise, outcome)
    try:
        with np.errstate(all="ignore"):  # nbgrader gives 0 to a cell that warns
            exercise.judge(outcome.value, expected, inputs)
    except Mismatch as mismatch:
        return mismatch
    except Exception as error:
        raise CannotGrade(
            f'The judge of {exercise.id} broke on "{case.name}": {error!r}'
        ) from error
    if changed := [name for name in inputs if name in outcome.changed]:
        advice = "The caller still needs it. Operators such as `-=` write into the array."
        return Mismatch(f"it changed its input `{changed[0]}`", advice)
    if case.max_lines is not None and outcome.lines > case.max_lines:
        detail = (
            f"Python took {outcome.lines} steps through your code, and {case.max_lines} would do."
        )
        return Mismatch("the result is right, but a Python loop does the work", detail)
    return None


def _exception(exercise: Exercise, outcome: Outcome) -> Mismatch:
    if outcome.error == "NotImplementedError" and (needed := unwritten_exercise(outcome.message)):
        if needed == exercise.id:
            return Mismatch("it reached the stub's `raise`, which should be deleted")
        return Mismatch("it calls an exercise that is not written yet", f"Finish {needed} first.")
    if outcome.error == "NotPlain":
        return Mismatch("the result is too large to check", f"The reason: {outcome.message}.")
    if (
        outcome.error == "AttributeError"
        and not outcome.module
        and exercise.name in outcome.message
    ):
        return Mismatch(f"`{exercise.name}` is missing or incomplete", outcome.message)
    detail = f"{outcome.error}: {outcome.message}"
    if advice := _ADVICE.get(outcome.error):
        detail += f". {advice}"
    return Mismatch(f"it raised {exception_label(outcome.error)}", detail)


def exception_label(name: str) -> str:
    """Only a built-in name is shown: a student's own exception could spell out a hidden input."""
    return name if hasattr(builtins, name) else "an exception"


def _explain(
    exercise: Exercise,
    key: Key,
    sources: Sources,
    outcomes: list[Outcome],
    mismatches: list[Mismatch | None],
) -> list[Failure]:
    did_not_load = len(outcomes) == 1 < len(exercise.cases) and outcomes[0].error
    failures = []
    for case, inputs, outcome, mismatch in zip(
        exercise.cases, key.inputs, outcomes, mismatches, strict=False
    ):
        if mismatch is None:
            continue
        failure = Failure(None if did_not_load else case.name, mismatch.summary)
        if not key.hidden:
            failure.detail, failure.printed = mismatch.detail, outcome.printed
            failure.expected, failure.actual = mismatch.expected, mismatch.actual
            failure.arguments = list(inputs)
        failures.append(_located(failure, sources, outcome.module, outcome.line))
    return failures


def _located(failure: Failure, sources: Sources, module: str, line: int) -> Failure:
    lines = sources.get(module, "").split("\n")
    if module not in sources or not 0 < line <= len(lines):
        return failure
    return replace(failure, where=f"lib/{module}.py:{line}", code=lines[line - 1].strip()[:200])
