"""The vocabulary in which a chapter is declared.

Workspaces and course folders store declaration files, which import this module, `judges`,
`probes` and `samples`. All four are therefore a stored format: add to them, and change no meaning.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .checking.plain import as_tensor
from .judges import Inputs, Judge, close

__all__ = ["Case", "Chapter", "Exercise", "Inputs", "Mistake", "Question", "Rng", "as_tensor"]

Rng = np.random.Generator
Probe = Callable[..., Any]


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """The default probe: what the function returns."""
    return function(*arguments)


@dataclass(frozen=True)
class Case:
    """Inputs that test one idea.

    Attributes:
        name: The idea, in a few words that a student can act on.
        draw: Makes the arguments, by name and in the order of the signature.
        edge: Earns only when a main case passes. Set it wherever the inputs are fixed, or a
            trivial answer could be right.
        max_lines: How many lines of the student's Python may run. Unlike a time limit, this
            tells loops from array operations alike on every machine.
    """

    name: str
    draw: Callable[[Rng], Inputs]
    edge: bool = False
    max_lines: int | None = None


@dataclass(frozen=True)
class Exercise:
    """One function or class for the student to write.

    Attributes:
        name: Its name in the module.
        points: Spread evenly over the cases.
        cases: Main cases first: a hang or crash ends the exercise.
        judge: `judge(actual, expected, inputs)` raises `Mismatch`. Runs away from student code.
        probe: `probe(function, *inputs)` returns plain values. Runs beside student code.
        fingerprint: Reduces a value to what identifies a mistake, dropping free choices such as
            an eigenvector's sign.
        needs: Ids of the earlier exercises that the reference calls.
        forbid: What would do the exercise for the student: `numpy.cov`, a method as `.std`, or
            another exercise as `lib.pca.fit_pca`.
        torch: Whether it lives in `<chapter>_torch.py`.
        preload: Slow imports to make before the student's clock starts. An exercise that makes
            a torch optimiser needs `torch._dynamo`.
        pictures: Whether a wrong result is best shown as an image.
    """

    name: str
    points: float
    cases: Sequence[Case]
    judge: Judge = field(default_factory=close)
    probe: Probe = call
    fingerprint: Callable[[Any], Any] = lambda value: value
    needs: Sequence[str] = ()
    forbid: Sequence[str] = ()
    torch: bool = False
    pictures: bool = False
    preload: Sequence[str] = ()
    chapter: str = field(default="", repr=False)  # set by Chapter
    extra: bool = field(default=False, repr=False)  # set by `extended`

    @property
    def id(self) -> str:
        return f"{self.chapter}.{self.name}"

    @property
    def module(self) -> str:
        if self.extra:
            return f"{self.chapter}_extra"
        return f"{self.chapter}_torch" if self.torch else self.chapter


@dataclass(frozen=True)
class Question:
    """A written question, marked by a person. `text` is Markdown."""

    name: str
    points: float
    text: str

    @property
    def cell(self) -> str:
        """The name of its answer cell in nbgrader."""
        return f"question-{self.name}"


@dataclass
class Chapter:
    """A chapter's exercises and questions, in the order of its notebook."""

    id: str
    number: int
    title: str
    exercises: Sequence[Exercise]
    questions: Sequence[Question] = ()
    source: str = field(default="", repr=False)  # the declaration's text, set on loading

    def __post_init__(self) -> None:
        self.exercises = [replace(exercise, chapter=self.id) for exercise in self.exercises]

    @property
    def modules(self) -> list[str]:
        return sorted({exercise.module for exercise in self.exercises})

    @property
    def points(self) -> float:
        """The points of the exercises, without the written questions."""
        return sum(exercise.points for exercise in self.exercises)

    @property
    def cell_points(self) -> dict[str, float]:
        """The points of each exercise and question, by the name of its cell in nbgrader."""
        exercises = {exercise.name: exercise.points for exercise in self.exercises}
        return exercises | {question.cell: question.points for question in self.questions}

    @property
    def counted(self) -> "Chapter":
        """The chapter less what a course has given no points."""
        return replace(
            self,
            exercises=[exercise for exercise in self.exercises if exercise.points],
            questions=[question for question in self.questions if question.points],
        )

    def worth(self, points: Mapping[str, float]) -> "Chapter":
        """The chapter with some of its `cell_points` changed."""
        points = self.cell_points | dict(points)
        return replace(
            self,
            exercises=[replace(each, points=points[each.name]) for each in self.exercises],
            questions=[replace(each, points=points[each.cell]) for each in self.questions],
        )

    def exercise(self, name: str) -> Exercise:
        return {exercise.name: exercise for exercise in self.exercises}[name]


@dataclass(frozen=True)
class Mistake:
    """A wrong version that students write, as a small edit of the reference.

    Attributes:
        exercise: The exercise's name.
        hint: Names the misunderstanding and gives no code. Students receive it.
        edits: Old text to new. Each old text occurs once in the exercise's solution.
    """

    exercise: str
    hint: str
    edits: Mapping[str, str]


def evaluate(source: str, name: str) -> Any:
    """The value that a declaration or mistakes file gives to `name`."""
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    return namespace[name]


def load_chapter(source: str) -> Chapter:
    return replace(evaluate(source, "CHAPTER"), source=source)


def extended(chapter: Chapter, source: str) -> Chapter:
    """The chapter, then the `EXERCISES` that an instructor declares in `source`."""
    added = [replace(exercise, extra=True) for exercise in evaluate(source, "EXERCISES")]
    return replace(chapter, exercises=[*chapter.exercises, *added])
