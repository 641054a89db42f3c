"""Grade one submission on the hidden cases. The command, pytest and nbgrader all come here."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from ..checking.key import Key
from ..checking.library import StandIns
from ..checking.results import Result
from ..checking.spawned import Spawned
from ..checking.verdict import check_exercise
from ..checking.worker import Code, Launch, Worker
from ..declare import Chapter, load_chapter
from ..errors import CannotGrade, UsageError
from ..sources import Sources, slow_imports
from ..stubs import exercise_ids, make_stubs
from .course import Course
from .hidden_keys import hidden_keys
from .sandbox.forks import Sandbox
from .submitted import declared_chapter, read_code

FORGIVEN = (
    "This was scored with our versions of the earlier exercises standing in for yours, "
    "so that a fault there costs points only once."
)
DROPPED = "It does not count in this course."
_FOLDER = "the submitted lib/"


@dataclass
class Grader:
    """A released chapter with its hidden cases. It holds no path, so it can be sent anywhere."""

    declaration: str
    keys: dict[str, bytes]
    references: Sources
    points: dict[str, float]
    _opened: dict[str, Key] = field(default_factory=dict, repr=False)
    _stand_ins: dict[str, StandIns] = field(default_factory=dict, repr=False)
    _unfair: str | None = None

    @classmethod
    def of(cls, course: Course, name: str) -> "Grader":
        chapter, references = course.chapter(name), course.materials(name).references
        return cls(chapter.source, hidden_keys(course, name), references, chapter.cell_points)

    @cached_property
    def chapter(self) -> Chapter:
        return load_chapter(self.declaration).worth(self.points)

    def grade(self, code: Code, launch: Launch) -> list[Result]:
        """Each exercise's verdict. One process runs at a time."""
        names = [exercise.name for exercise in self.chapter.exercises]

        with Worker(launch=launch) as worker:
            first = {name: self.attempt(name, code, worker) for name in names}
        return [self.forgive(name, code, result, launch) for name, result in first.items()]

    def require_fair(self, launch: Launch) -> None:
        """Before anyone loses a point here, see that the references lose none."""
        if self._unfair is None:
            results = self.grade(Code(self.references, "lib"), launch)
            faults = [f"{each.id}: {each.failures[0].summary}" for each in results if each.failures]
            self._unfair = faults[0] if faults else ""
        if self._unfair:
            raise CannotGrade(
                f"The references themselves fail on this machine ({self._unfair}). Is a library "
                "missing, or installed where the sandbox cannot read it?"
            )

    def attempt(self, name: str, code: Code, worker: Worker) -> Result:
        exercise = self.chapter.exercise(name)
        if not exercise.points:  # not run, as it may have been dropped for a faulty check
            return Result(exercise.id, "not started", 0.0, 0, 0, 0, _FOLDER, "", notes=[DROPPED])
        if name not in self._opened:
            self._opened[name] = replace(Key.from_bytes(self.keys[name]), hidden=True)
        result = check_exercise(self.chapter, exercise, self._opened[name], code, worker.run)
        return replace(result, folder=_FOLDER)

    def forgive(self, name: str, code: Code, first: Result, launch: Launch) -> Result:
        """The better of a failure and a second attempt with the earlier references."""
        if first.status != "failed" or not self._earlier(name).ids:
            return first
        with Worker(launch=launch) as fresh:
            second = self.attempt(name, replace(code, stand_ins=[self._earlier(name)]), fresh)
        if second.score > first.score:
            second.notes.append(FORGIVEN)
        # On a tie, the second speaks of this exercise's own fault.
        return second if second.score >= first.score else first

    def sandbox(self, hidden: Collection[Path]) -> Sandbox:
        """One that has loaded all that is slow and public: the declaration, and the libraries."""
        libraries = slow_imports(self.references)
        libraries |= {name for exercise in self.chapter.exercises for name in exercise.preload}
        return Sandbox(hidden, self.declaration, sorted(libraries))

    def _earlier(self, name: str) -> StandIns:
        """The references of all that comes before, and of nothing else.

        That is more than `needs`, as a student may build on an exercise that we did not.
        """
        if name not in self._stand_ins:
            own = [exercise.id for exercise in self.chapter.exercises]
            withheld = own[own.index(self.chapter.exercise(name).id) :]
            earlier = [each for each in exercise_ids(self.references) if each not in withheld]
            self._stand_ins[name] = StandIns(make_stubs(self.references, keep=earlier), earlier)
        return self._stand_ins[name]


_grader_of = cache(Grader.of)


def grade_in_kernel(course: str, submission: str, exercise: str, worker: Worker) -> Result:
    """What a grade cell does under `nbgrader autograde`."""
    chapter, _, name = exercise.partition(".")
    grader = _grader_of(Course(Path(course)), chapter)
    code = read_code(Path(submission), grader.chapter)
    return grader.forgive(name, code, grader.attempt(name, code, worker), Spawned)


def open_submission(course: Course, folder: Path) -> tuple[Grader, Code]:
    """The grader and code for `pytest --submission`."""
    if not (folder / "lib").is_dir():
        raise UsageError(f"{folder} has no lib/. Give a folder such as submitted/STUDENT/CHAPTER.")
    notebooks = [path.stem for path in folder.glob("*.ipynb") if path.stem in course.released()]
    if folder.name in course.released():
        chapter = folder.name
    elif named := declared_chapter(folder) or (len(notebooks) == 1 and notebooks[0]):
        chapter = str(named)
    else:
        raise UsageError(f"Which chapter is {folder}? Name the folder after a released one.")
    grader = Grader.of(course, chapter)
    return grader, read_code(folder, grader.chapter)
