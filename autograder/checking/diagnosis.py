"""Recognise a mistake by the values that it gives: a known one by name, any other by signature."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from ..declare import Case, Exercise
from ..judges import Mismatch, parts, same_form, same_values
from . import plain
from .key import Key, KnownMistakes
from .outcome import Outcome

_RTOL, _ATOL = 1e-4, 1e-7
_MAX_PARTS, _MAX_ELEMENTS = 100, 20_000  # that a signature reads of a value, and of each part


def name_mistake(
    exercise: Exercise,
    outcomes: list[Outcome],
    passes: list[bool],
    known: KnownMistakes,
    known_passes: dict[str, list[bool]],
) -> str | None:
    """The hint of the mistake that best explains the failed cases, if any does.

    Code with two bugs may match on a few cases only, and one equal wrong value is enough. An
    equal exception says little: every case must agree, and one must pass or all messages match.
    """
    best, best_agreement = None, 0
    for hint, theirs in known.items():
        their_passes = known_passes[hint]
        if any(ours and not others for ours, others in zip(passes, their_passes, strict=True)):
            continue
        rows = zip(exercise.cases, outcomes, theirs, strict=True)
        agrees = [
            passed == they_passed and (passed or _alike(exercise, *row))
            for passed, they_passed, row in zip(passes, their_passes, rows, strict=True)
        ]
        same_wrong_value = any(
            agree and not passed and outcome.returned
            for agree, passed, outcome in zip(agrees, passes, outcomes, strict=True)
        )
        same_messages = [each.message for each in outcomes] == [each.message for each in theirs]
        explained = same_wrong_value or (all(agrees) and (any(passes) or same_messages))
        if explained and not all(their_passes) and sum(agrees) > best_agreement:
            best, best_agreement = hint, sum(agrees)
    return best


def _alike(exercise: Exercise, case: Case, ours: Outcome, theirs: Outcome) -> bool:
    if not (ours.returned and theirs.returned):
        return (ours.error, ours.stopped) == (theirs.error, theirs.stopped)
    limit = case.max_lines or 0
    if ours.changed != theirs.changed or (ours.lines > limit) != (theirs.lines > limit):
        return False
    try:
        with np.errstate(all="ignore"):
            actual, wrong = exercise.fingerprint(ours.value), exercise.fingerprint(theirs.value)
            same_form(actual, wrong)
            for label, got, wanted in parts(actual, wrong):
                same_values(got, wanted, label, rtol=_RTOL, atol=_ATOL)
    except Exception:  # a Mismatch, or a value too malformed to have a fingerprint
        return False
    return True


def signature(
    exercise: Exercise, key: Key, outcomes: list[Outcome], mismatches: list[Mismatch | None]
) -> str:
    """A short hash of how the failed cases went wrong.

    Their inputs are hashed too, so nobody without the key can test a guess at a value.
    """
    hashed = hashlib.sha256()
    rows = zip(key.inputs, key.expected, outcomes, mismatches, strict=False)
    for inputs, expected, outcome, mismatch in rows:
        if mismatch is None:
            continue
        message = re.sub(r"0x[0-9a-fA-F]+", "", outcome.message)  # addresses differ by run
        faults = _faults(exercise, outcome.value, expected) if outcome.returned else []
        hashed.update(plain.encode((inputs, mismatch.summary, outcome.error, message, faults)))
    return hashed.hexdigest()[:12]


def _faults(exercise: Exercise, value: Any, expected: Any) -> list[str]:
    with np.errstate(all="ignore"):
        with suppress(Exception):  # a value too malformed to have a fingerprint stays as it is
            same_form(value, expected)
            value, expected = exercise.fingerprint(value), exercise.fingerprint(expected)
        wanted = chain(_leaves(expected), repeat(None))
        return [*map(_fault, islice(_leaves(value), _MAX_PARTS), wanted)]


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [value[name] for name in sorted(value)]
    if isinstance(value, tuple | list):
        yield from chain.from_iterable(map(_leaves, value))
    else:
        yield value


def _fault(got: Any, wanted: Any) -> str:
    """Weighted sums of the error. Were each element rounded, noise would tip one of them."""
    numeric = np.ndarray | np.generic | int | float
    if not isinstance(got, numeric):
        return got[:200] if isinstance(got, str) else type(got).__name__
    got = np.asarray(got)
    if not isinstance(wanted, numeric) or np.shape(wanted) != got.shape:
        wanted = np.zeros(got.shape, dtype=bool)
    step = got.size // _MAX_ELEMENTS + 1
    ours, right = (np.ravel(each)[::step].real.astype(float) for each in (got, wanted))
    error = np.where(np.isclose(ours, right, _RTOL, _ATOL, equal_nan=True), 0, ours - right)
    is_finite = np.isfinite(error)
    error[~is_finite] = 0
    # Irrational weights keep a sum from cancelling, or from falling on a tie in rounding.
    weights = np.modf(np.arange(1, error.size + 1) * np.pi)[0] + 1
    sums = error @ weights, abs(error) @ (1 / weights), ~is_finite @ weights
    return f"{got.shape} {[f'{each:.3e}' for each in sums]}"
