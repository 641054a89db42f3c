"""Exercises that an instructor adds to a released chapter. Students get `lib/CHAPTER_extra.py`.

private/CHAPTER/own/solutions.py   the references
private/CHAPTER/own/checks.py      EXERCISES, which students receive
private/CHAPTER/own/mistakes.py    MISTAKES, if there are any
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..checking.key import make_key, run_trusted
from ..checking.outcome import Outcome
from ..checking.verdict import check_exercise
from ..checking.worker import Code
from ..declare import Chapter, Exercise, Inputs, Mistake, load_chapter
from ..errors import UsageError
from ..materials import Materials, read_declared
from ..sources import Sources, read_sources
from ..stubs import make_stubs

_EXTENSION = """

from autograder.declare import extended

CHAPTER = extended(CHAPTER, {source!r})
"""


@dataclass(frozen=True)
class WithOwnExercises(Materials):
    """A course's copy of one chapter, and the folder `own` beside it."""

    own: Path

    def chapter(self, chapter: str) -> Chapter:
        ours, checks = super().chapter(chapter), self.own / "checks.py"
        added = read_declared(checks, "EXERCISES")
        if not (isinstance(added, Sequence) and all(isinstance(e, Exercise) for e in added)):
            raise UsageError(f"{checks} must set EXERCISES to a list of `Exercise`s.")
        source = read_sources(self.own)["checks"]
        whole = load_chapter(ours.source + _EXTENSION.format(source=source))
        if len(whole.cell_points) < len(ours.cell_points) + len(added):
            raise UsageError(f"{checks} uses a name twice, or one that {chapter} has. Rename it.")
        return whole

    @cached_property
    def references(self) -> Sources:
        own = read_sources(self.own).get("solutions", "")
        return read_sources(self.root / "solutions") | {f"{self.own.parent.name}_extra": own}

    def mistakes(self, chapter: str, exercise: str) -> list[Mistake]:
        path = self.own / "mistakes.py"
        own = read_declared(path, "MISTAKES") if path.exists() else []
        return super().mistakes(chapter, exercise) + [m for m in own if m.exercise == exercise]

    def require_sound(self, chapter: Chapter) -> None:
        """Refuse what would fail every student, unless it does not count."""
        stubs = make_stubs(self.references)
        for exercise in [each for each in chapter.counted.exercises if each.extra]:
            self._require_passable(chapter, exercise, stubs)

    def _require_passable(self, chapter: Chapter, exercise: Exercise, stubs: Sources) -> None:
        def run(_: Chapter, __: Exercise, code: Code, inputs: Sequence[Inputs]) -> list[Outcome]:
            return run_trusted(code.sources, exercise, list(inputs))

        if all(case.edge for case in exercise.cases):
            raise ValueError(f"{exercise.name} needs a case that is not an edge case.")
        key = make_key(self, exercise)
        solved = check_exercise(chapter, exercise, key, Code(self.references, "lib"), run)
        for failure in solved.failures:
            raise ValueError(f"the reference of {exercise.name} fails, as {failure.summary}.")
        unsolved = Code(self.references | {exercise.module: stubs[exercise.module]}, "lib")
        if check_exercise(chapter, exercise, key, unsolved, run).score:
            raise ValueError(f"the stub of {exercise.name} earns points.")
