"""`epipole demo`: an instructor's week, on a sample class."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import UsageError
from . import sample_class
from .collecting.command import collect
from .course import Course
from .export import export
from .feedback.command import return_feedback
from .grade_command import grade
from .layout import Layout
from .release_command import release
from .report.command import write_report
from .sandbox.forks import why_not_confinable
from .standings import standings

CHAPTER = "normalization"


def demo(folder: Path) -> int:
    marker = folder / "private" / "demo"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise UsageError(f"{folder} is in use. Name a new folder: `epipole demo DIR`.")
    course = Course.create(folder)
    marker.touch()
    layout, download = Layout(course), course.private / "sample-download"
    layout.create()

    _announce("release")
    release(course, [CHAPTER], update=True)
    materials = course.materials(CHAPTER)
    samples = sample_class.sample_code(materials, materials.chapter(CHAPTER))
    archive = layout.folder("release", CHAPTER).with_suffix(".zip")
    for student, sources in samples.items():
        sample_class.hand_in(archive, sources, sample_class.SAMPLE_ANSWER, download / student)

    _announce("collect", download)
    collect(course, CHAPTER, download, roster=None, timezone=None)
    _announce("grade")
    # The samples are our own, so they may run unconfined where there is no sandbox.
    status = grade(course, CHAPTER, confined=not why_not_confinable())

    unmarked, *others = samples
    _give_sample_marks(layout, others)
    print(f"\nThe written answers now have sample marks, but for {unmarked}'s: try marking those.")
    marked, grades = standings(course, CHAPTER), course.private / CHAPTER / "grades.csv"
    _announce("feedback")
    return_feedback(marked)
    _announce("export", "-o", grades)
    export(marked, grades)
    print("\nThe samples are made from the references, so the report will find them alike.")
    _announce("report")
    return write_report(marked, None) or status


def _announce(command: str, *arguments: object) -> None:
    print("\n$ epipole", command, CHAPTER, *arguments)


def _give_sample_marks(layout: Layout, students: Iterable[str]) -> None:
    questions = layout.course.chapter(CHAPTER).counted.questions
    with layout.writing() as gradebook:
        for place, student in enumerate(students):
            for question in questions:
                mark = gradebook.find_grade(question.cell, CHAPTER, CHAPTER, student)
                if mark.manual_score is None:
                    mark.manual_score = max(0, question.points - place % 3)
                    mark.needs_manual_grade = False
        gradebook.db.commit()
