"""The instructor's commands. Each returns its exit status.

They import what they need as they run, since grading must start quickly.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..materials import installed
from . import grade_command
from .course import Course
from .layout import Layout

if TYPE_CHECKING:
    from .standings import Standings


def init(folder: Path) -> int:
    course = Course.create(folder)
    Layout(course).create()
    print(f"{course.root} is a course folder. Keep private/ to yourself, and back it up.")
    print("Its settings are in course.toml.")
    print(f"Next: go there and run `epipole release {installed().chapters()[0].id}`.")
    return 0


def release(names: list[str], **options: Any) -> int:
    from .release_command import release

    return release(Course.here(), names, **options)


def collect(name: str, **options: Any) -> int:
    from .collecting import command

    return command.collect(Course.here(or_nbgraders=True), name, **options)


def grade(name: str, **options: Any) -> int:
    return grade_command.grade(Course.here(or_nbgraders=True), name, **options)


def _standings(name: str) -> "Standings":
    from .standings import standings

    return standings(Course.here(or_nbgraders=True), name)


def feedback(name: str) -> int:
    from .feedback.command import return_feedback

    return return_feedback(_standings(name))


def export(name: str, **options: Any) -> int:
    from .export import export

    return export(_standings(name), **options)


def report(name: str, output: Path | None) -> int:
    from .report.command import write_report

    return write_report(_standings(name), output)


def demo(folder: Path) -> int:
    from .demo import demo

    return demo(folder)
