"""Where each student stands: what `feedback`, `export` and `report` all start from.

Marks, comments and dates may have changed since grading, so the gradebook's penalties and the
feedback pages are first brought up to date. No student's code is run.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum

from nbgrader.api import Student

from ..checking.results import Result
from ..declare import Chapter
from ..errors import UsageError
from .chapter_assignment import ChapterAssignment
from .class_grading import ClassGrader
from .collecting.attempts import History
from .collecting.unsettled import unsettled
from .course import Course
from .grade_command import open_assignment
from .gradebook import Entry, Mark
from .layout import Layout


class Progress(StrEnum):
    COMPLETE = "complete"
    NOT_SUBMITTED = "not submitted"
    NOT_GRADED = "not graded"
    NOT_MARKED = "not marked"
    NEEDS_REVIEW = "marks need review"
    UNPLACED = "upload not placed"
    TIME_UNKNOWN = "late, time unknown"


@dataclass
class Standing:
    """A score that is not known is None, never 0. Only a complete `score` is fit to upload.

    Attributes:
        exercises: The points from all that needs no marker. `written` is the rest.
        results: A chapter's verdicts, where `epipole grade` gave them. One with no points does
            not count.
        problems: Why an instructor should look at the submission.
    """

    student: str
    status: Progress
    name: str = ""
    exercises: float | None = None
    written: float | None = None
    late_penalty: float | None = None
    score: float | None = None
    delay: timedelta = timedelta()
    results: list[Result] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass
class Standings:
    """Everyone who is in the gradebook or has submitted, in the order of their ids.

    Attributes:
        chapter: With this course's points; None for an ordinary nbgrader assignment.
        exercise_points: That part of `points` which needs no marker.
        unplaced: What needs attention, and belongs to no student.
    """

    layout: Layout
    name: str
    chapter: Chapter | None
    points: float
    exercise_points: float
    students: list[Standing]
    unplaced: list[str] = field(default_factory=list)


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
            if standing.status == Progress.COMPLETE and entry and not entry.timestamp:
                _require_time(standing, course, name, grader)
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
            sum(grader.tests.values()),
            [found[student] for student in sorted(found)],
            unplaced,
        )


def _fill_in(standing: Standing, entry: Entry, grader: ClassGrader) -> None:
    marks, tests = entry.counted, grader.scores.tests
    standing.results = grader.results(standing.student)
    standing.exercises = _sum(mark for cell, mark in marks.items() if cell in tests)
    standing.written = _sum(mark for cell, mark in marks.items() if cell not in tests)
    standing.late_penalty = entry.penalty
    standing.delay = grader.lateness.delay(standing.student, entry.timestamp, entry.extension)
    if standing.exercises is not None and standing.written is None:
        standing.status = Progress.NOT_MARKED
    elif standing.exercises is not None:
        standing.score = entry.score
        needs_review = any(mark.needs_manual_grade for mark in marks.values())
        standing.status = Progress.NEEDS_REVIEW if needs_review else Progress.COMPLETE


def _require_time(standing: Standing, course: Course, name: str, grader: ClassGrader) -> None:
    """Work that may have been late is not given its whole score for want of a time."""
    if not grader.lateness.has_penalties:
        return
    attempts = History(course.private / name / "attempts" / standing.student)
    if attempts.attempts and attempts.latest.late:
        standing.status, standing.score = Progress.TIME_UNKNOWN, None
        standing.problems.append(
            "It is late, but has no time. Write that in its timestamp.txt, as in "
            "2027-02-02 09:30 UTC."
        )


def _add_unsettled(standing: Standing, messages: list[str], name: str) -> None:
    standing.problems += [message[:1].upper() + message[1:] for message in messages]
    if standing.status == Progress.NOT_SUBMITTED:
        standing.status = Progress.NOT_GRADED
    elif standing.status == Progress.COMPLETE:  # but perhaps not of their latest work
        standing.status, standing.score = Progress.UNPLACED, None
        standing.problems.append(f"To accept the graded one, delete private/{name}/unsettled.json.")


def _sum(marks: Iterable[Mark]) -> float | None:
    scores = [mark.score for mark in marks]
    return None if None in scores else round(sum(filter(None, scores)), 2)


def _full_name(student: Student) -> str:
    return " ".join(filter(None, [student.first_name, student.last_name]))
