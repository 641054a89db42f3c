"""The instructor's commands. Each returns its exit status.

They import what they need as they run, since grading must start quickly.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import UsageError
from ..materials import installed
from . import grade_command, sample_class
from .course import Course
from .layout import Layout
from .sandbox.forks import why_not_confinable

if TYPE_CHECKING:
    from .standings import Standings

DEMO_CHAPTER = "normalization"


def init(folder: Path) -> int:
    course = _create(folder)
    print(f"{course.root} is a course folder. Keep private/ to yourself, and back it up.")
    print(f"Next: go there and run `epipole release {installed().chapters()[0].id}`.")
    return 0


def _create(folder: Path) -> Course:
    course = Course.create(folder)
    layout = Layout(course)
    for step in ("source", "release", "submitted", "autograded", "feedback"):
        layout.folder(step, ".").mkdir(parents=True, exist_ok=True)
    layout.gradebook().close()
    return course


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
    marker = folder / "private" / "demo"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise UsageError(f"{folder} is in use. Name a new folder: `epipole demo DIR`.")
    course = _create(folder)
    marker.touch()
    from .release_command import release

    release(course, [DEMO_CHAPTER], update=True)

    layout, materials = Layout(course), course.materials(DEMO_CHAPTER)
    archive = layout.folder("release", DEMO_CHAPTER).with_suffix(".zip")
    samples = sample_class.sample_code(materials, materials.chapter(DEMO_CHAPTER))
    for student, (kind, sources) in samples.items():
        answer = None if kind == "empty" else sample_class.SAMPLE_ANSWER
        destination = layout.folder("submitted", DEMO_CHAPTER, student)
        sample_class.hand_in(archive, sources, answer, destination)
    kinds = ", ".join(f"{student} ({kind})" for student, (kind, _) in samples.items())
    print(f"\nGrading a sample class: {kinds}.\n")
    # The samples are our own, so they may run unconfined where there is no sandbox.
    return grade_command.grade(course, DEMO_CHAPTER, confined=not why_not_confinable())
