"""Where each student stands: what `feedback`, `export` and `report` all start from.

Marks, comments and dates may have changed since grading, so the gradebook's penalties and the
feedback pages are first brought up to date. No student's code is run.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from nbgrader.api import Student

from ..checking.results import Result
from ..declare import Chapter
from ..errors import UsageError
from .chapter_assignment import ChapterAssignment
from .class_grading import ClassGrader
from .collecting.attempts import History
from .collecting.platforms import CANVAS, PLAIN
from .collecting.unsettled import unsettled
from .course import Course
from .grade_command import open_assignment
from .gradebook import Cell, Entry, sum_of
from .layout import Layout
from .receipts import TIMESTAMP


class Progress(StrEnum):
    COMPLETE = "complete"
    NOT_SUBMITTED = "not submitted"
    NOT_GRADED = "not graded"
    NOT_MARKED = "not marked"
    NEEDS_REVIEW = "marks need review"
    UNPLACED = "upload not placed"
    TIME_UNKNOWN = "time unknown"


@dataclass
class Standing:
    """A score that is not known is None, never 0. Only a complete `score` is fit to upload.

    Attributes:
        exercises: The points from all that needs no marker. `written` is the rest.
        results: A chapter's verdicts, where `epipole grade` gave them. One with no points does
            not count.
        tests: The score of each cell that needs no marker, once all have one.
        by_nbgrader: Whether stock nbgrader graded it last.
        problems: Why an instructor should look at the submission.
    """

    student: str
    status: Progress
    name: str = ""
    exercises: float | None = None
    written: float | None = None
    late_penalty: float | None = None
    score: float | None = None
    results: list[Result] = field(default_factory=list)
    tests: dict[Cell, float] = field(default_factory=dict)
    by_nbgrader: bool = False
    problems: list[str] = field(default_factory=list)


@dataclass
class Standings:
    """Everyone who is in the gradebook or has submitted, in the order of their ids.

    Attributes:
        chapter: With this course's points; None for an ordinary nbgrader assignment.
        tests: The points of each cell that needs no marker.
        unplaced: What needs attention, and belongs to no student.
    """

    layout: Layout
    name: str
    chapter: Chapter | None
    points: float
    tests: dict[Cell, float]
    students: list[Standing]
    unplaced: list[str] = field(default_factory=list)
    notebooks: list[str] = field(default_factory=list)


def standings(course: Course, name: str) -> Standings:
    layout = Layout(course)
    with layout.writing() as gradebook:
        assignment = open_assignment(layout, gradebook, name)
        grader = ClassGrader(layout, gradebook, assignment)
        submitted = layout.students(name)
        if not grader.scores.has_submissions():
            raise UsageError(f"Nothing is graded yet. Run `epipole grade {name}` first.")
        found = {each.id: Standing(each.id, Progress.NOT_SUBMITTED) for each in gradebook.students}
        for summary, entry in grader.settle(submitted):
            standing = Standing(summary.student, Progress.NOT_GRADED, problems=summary.problems)
            found[summary.student] = standing
            if entry:
                _fill_in(standing, entry, grader)
            if entry and not entry.timestamp and grader.lateness.has_penalties:
                _require_time(standing, layout, name)
        for student in grader.scores.entries(found.keys() - set(submitted)):
            if not layout.folder("submitted", name, student).exists():
                found[student].problems.append("Work was graded, but is no longer in submitted/.")
        for student in gradebook.students:
            found[student.id].name = _full_name(student)
        unplaced = grader.lateness.unknown_students(found)
        for subject, messages in unsettled(course, name).items():
            if subject in found:
                _add_unsettled(found[subject], messages, name)
            else:
                unplaced += [f"{subject}: {message}" for message in messages]
        return Standings(
            layout,
            name,
            assignment.chapter if isinstance(assignment, ChapterAssignment) else None,
            gradebook.find_assignment(name).max_score,
            grader.scores.tests,
            [found[student] for student in sorted(found)],
            unplaced,
            sorted(grader.scores.notebooks.values()),
        )


def _fill_in(standing: Standing, entry: Entry, grader: ClassGrader) -> None:
    marks, tests = entry.counted, grader.scores.tests
    standing.results = grader.results(standing.student)
    standing.exercises = sum_of(mark for cell, mark in marks.items() if cell in tests)
    standing.written = sum_of(mark for cell, mark in marks.items() if cell not in tests)
    standing.late_penalty = entry.penalty
    standing.by_nbgrader = standing.student in grader.by_nbgrader
    if standing.exercises is None:
        return
    standing.tests = {cell: mark.score or 0 for cell, mark in marks.items() if cell in tests}
    if standing.written is None:
        standing.status = Progress.NOT_MARKED
        return
    points = grader.scores.points
    too_high = [
        f"The mark for {cell[1]} is over its {points[cell]:g} points."
        for cell, mark in marks.items()
        if (mark.manual_score or 0) > points[cell]
    ]
    standing.score, standing.problems = entry.score, standing.problems + too_high
    needs_review = too_high or any(mark.needs_manual_grade for mark in marks.values())
    standing.status = Progress.NEEDS_REVIEW if needs_review else Progress.COMPLETE


def _require_time(standing: Standing, layout: Layout, name: str) -> None:
    """Work that may have been late is not given its whole score for want of a time."""
    history = History(layout.course.attempts(name) / standing.student)
    advice = f"Write the time in its {TIMESTAMP}, as in 2027-02-02 09:30 UTC."
    if history.attempts and history.latest.late:
        problem = f"It is late, but has no time. {advice}"
    elif (layout.folder("submitted", name, standing.student) / TIMESTAMP).exists():
        problem = advice
    elif history.attempts and (platform := history.latest.platform) not in (CANVAS, PLAIN):
        problem = f"Its time on {platform} is not recorded. Collect again, and see what is listed."
    else:
        return
    standing.problems.append(problem)
    if standing.status == Progress.COMPLETE:
        standing.status, standing.score = Progress.TIME_UNKNOWN, None


def _add_unsettled(standing: Standing, messages: list[str], name: str) -> None:
    standing.problems += [message[:1].upper() + message[1:] for message in messages]
    if standing.status == Progress.NOT_SUBMITTED:
        standing.status = Progress.NOT_GRADED
    elif standing.status == Progress.COMPLETE:  # but perhaps not of their latest work
        standing.status, standing.score = Progress.UNPLACED, None
        standing.problems.append(f"To accept the graded one, delete private/{name}/unsettled.json.")


def _full_name(student: Student) -> str:
    return " ".join(filter(None, [student.first_name, student.last_name]))
