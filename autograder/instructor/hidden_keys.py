"""A chapter's hidden answer keys. They are made once, so a class is graded without references."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import files
from ..checking.key import make_key
from ..errors import CannotGrade, UsageError
from .course import Course


@contextmanager
def running_checks(course: Course, name: str) -> Iterator[None]:
    """Instructors edit the cases, references and mistakes, so a fault there is theirs to mend."""
    try:
        yield
    except (UsageError, OSError):
        raise
    except Exception as error:  # of any kind
        reason = error if isinstance(error, CannotGrade | ValueError) else repr(error)
        raise UsageError(
            f"A case, reference or mistake in {course.private / name} does not work: {reason}"
        ) from None


def hidden_keys(course: Course, name: str) -> dict[str, bytes]:
    """The key of each exercise that counts: the stored one, or else a new one."""
    materials, stored = course.materials(name), files.read_all(_folder(course, name))
    with running_checks(course, name):
        return {
            exercise.name: stored.get(exercise.name)
            or make_key(materials, exercise, course.secret).to_bytes()
            for exercise in course.chapter(name).counted.exercises
        }


def store_hidden_keys(course: Course, name: str, keys: dict[str, bytes]) -> None:
    """Store the keys of today's checks and secret, and drop any others. Hold the course's lock."""
    folder = _folder(course, name)
    files.write_all(
        folder, {key: data for key, data in keys.items() if not (folder / key).exists()}
    )
    for outdated in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)


def _folder(course: Course, name: str) -> Path:
    return course.private / name / "keys" / course.grading_version(name)
