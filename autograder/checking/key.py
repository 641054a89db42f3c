"""An exercise's answer key: its inputs, and what the reference and each mistake make of them."""

import hmac
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from ..declare import Exercise
from ..errors import CannotGrade
from ..judges import Inputs
from ..materials import Materials
from ..sources import Sources
from ..stubs import apply_mistake
from . import plain
from .library import Library
from .outcome import Outcome, guarded, run_case
from .preloading import declared_imports, import_ahead

PUBLIC = "public"  # the secret from which public cases are drawn

KnownMistakes = dict[str, list[Outcome]]  # a mistake's hint to its outcome on each case


@dataclass(frozen=True)
class Key:
    """`mistakes` is a function because only a failed check needs them.

    `judged` keeps the cases that each mistake passes, which are the same for every student.
    """

    inputs: list[Inputs]
    expected: list[Any]
    mistakes: Callable[[], KnownMistakes]
    hidden: bool = False
    judged: dict[str, list[bool]] = field(default_factory=dict, init=False, compare=False)

    def to_bytes(self) -> bytes:
        """Values and hints, and no code. Inputs are recorded as NumPy's draws may change."""
        mistakes = {hint: list(map(vars, outcomes)) for hint, outcomes in self.mistakes().items()}
        return plain.encode((self.inputs, self.expected, mistakes))

    @classmethod
    def from_bytes(cls, recorded: bytes) -> "Key":
        inputs, expected, mistakes = plain.decode(recorded)
        known = {hint: [Outcome(**each) for each in rows] for hint, rows in mistakes.items()}
        return cls(inputs, expected, lambda: known)


def draw_inputs(exercise: Exercise, secret: str = PUBLIC) -> list[Inputs]:
    def rng_for(case: str) -> np.random.Generator:
        digest = hmac.digest(secret.encode(), f"{exercise.id}/{case}".encode(), "sha256")
        return np.random.default_rng(int.from_bytes(digest))

    return [case.draw(rng_for(case.name)) for case in exercise.cases]


def make_key(materials: Materials, exercise: Exercise, secret: str = PUBLIC) -> Key:
    import_ahead(declared_imports(exercise))
    inputs = draw_inputs(exercise, secret)
    references = materials.references
    outcomes = run_trusted(references, exercise, inputs)
    for case, outcome in zip(exercise.cases, outcomes, strict=True):
        if not outcome.returned:
            raise CannotGrade(
                f'The reference of {exercise.id} fails on the case "{case.name}" '
                f"({outcome.error}: {outcome.message})."
            )

    @cache
    def mistakes() -> KnownMistakes:
        known = {}
        for mistake in materials.mistakes(exercise.chapter, exercise.name):
            wrong = {exercise.module: apply_mistake(references[exercise.module], mistake)}
            known[mistake.hint] = run_trusted(references | wrong, exercise, inputs)
        return known

    return Key(inputs, [outcome.value for outcome in outcomes], mistakes, secret != PUBLIC)


def run_trusted(sources: Sources, exercise: Exercise, inputs: list[Inputs]) -> list[Outcome]:
    """Run the course's own code in this process."""
    library = Library(sources, "<reference>", package="_reference")
    with library, warnings.catch_warnings(action="ignore"):
        calls = [
            partial(run_case, library, exercise, plain.encode(each), case.max_lines is not None)
            for case, each in zip(exercise.cases, inputs, strict=True)
        ]
        return [guarded(library, call) for call in calls]
