"""`epipole grade`: find the assignment, grade the class, and say what happened."""

import json
import sys
from collections.abc import Iterable

from nbgrader.api import Gradebook, Student
from sqlalchemy import select
from tqdm import tqdm

from ..checking.results import Status
from ..checking.text_report import MARKS, printable
from ..errors import UsageError
from .assignment import Assignment
from .chapter_assignment import ChapterAssignment
from .class_grading import ClassGrader
from .course import Course
from .jobs import Plan
from .layout import Layout
from .ledger import Summary
from .notebook_assignment import NotebookAssignment
from .pools import DaskPool, LocalPool, Pool, require_sandbox
from .sandbox.forks import why_not_confinable


def grade(
    course: Course,
    name: str,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    confined: bool = True,
    as_json: bool = False,
) -> int:
    if jobs and scheduler:
        raise UsageError(
            "`--jobs` is for this machine. A cluster runs a submission on each thread."
        )
    if confined and not scheduler:
        require_sandbox(why_not_confinable())

    def open_pool(plan: Plan) -> Pool:
        return DaskPool(plan, scheduler) if scheduler else LocalPool(plan, jobs)

    layout = Layout(course)
    with layout.writing() as gradebook:
        assignment = open_assignment(layout, gradebook, name)
        if not (students := layout.students(name)):
            raise UsageError(f"There are no submissions. Run `epipole collect {name} ARCHIVE`.")
        grader = ClassGrader(layout, gradebook, assignment, confined)
        graded = grader.run(students, open_pool, force)
        summaries = sorted(_with_progress(graded, len(students)), key=lambda each: each.student)
        strangers = grader.lateness.unknown_students(set(gradebook.db.scalars(select(Student.id))))
    if as_json:
        print(json.dumps([_row(each, grader.tests) for each in summaries], indent=2))
    else:
        _print_table(summaries, grader.tests)
        _print_next_steps(layout, name)
    for problem in strangers:
        print(f"Needs attention: {problem}", file=sys.stderr)
    return int(bool(strangers) or any(summary.problems for summary in summaries))


def open_assignment(layout: Layout, gradebook: Gradebook, name: str) -> Assignment:
    if layout.is_chapter(gradebook, name):
        return ChapterAssignment(layout, gradebook, name)
    return NotebookAssignment(layout, gradebook, name)


def _with_progress(summaries: Iterable[Summary], total: int) -> Iterable[Summary]:
    return tqdm(
        summaries, "Grading", total, leave=False, unit=" students", disable=not sys.stderr.isatty()
    )


def _row(summary: Summary, tests: dict[str, float]) -> dict[str, object]:
    return {
        "student": summary.student,
        "status": "needs attention" if summary.problems else "graded",
        "score": summary.score,
        "points": sum(tests.values()),
        "exercises": summary.exercises,
        "problems": summary.problems,
    }


def _status(summary: Summary, test: str, points: float) -> Status:
    if test in summary.unstarted:
        return "not started"
    return "passed" if summary.exercises[test] == points else "failed"


def _print_table(summaries: list[Summary], tests: dict[str, float]) -> None:
    for each in summaries:
        shown = "not graded" if each.score is None else f"{each.score:g}/{sum(tests.values()):g}"
        marks = "".join(MARKS[_status(each, test, tests[test])] for test in each.exercises)
        lines = [f"{each.student:<20} {shown:>10}  {marks}"]
        lines += [f"  needs attention: {problem}" for problem in each.problems]
        print(printable("\n".join(lines)))
    troubled = sum(bool(each.problems) for each in summaries)
    print(f"\n{len(summaries) - troubled} graded, {troubled} for your attention.")


def _print_next_steps(layout: Layout, name: str) -> None:
    course = layout.course
    pages = layout.folder("feedback", name, "STUDENT")
    print(f"Gradebook: {layout.directory.db_url.removeprefix('sqlite:///')}")
    print(f"Feedback:  {pages / f'{name}.html' if name in course.released() else pages}")
    print(f"Marking:   run `jupyter lab` in {course.root}, then Nbgrader > Formgrader.")
    if name in course.released():
        print(f"           The mark scheme is {course.mark_scheme(name)}")
    print(
        f"Next:      `epipole feedback {name}`, `epipole export {name}`, `epipole report {name}`."
    )
