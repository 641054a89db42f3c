"""Due dates, extensions and penalties: the course file's, and nbgrader's where it has none."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from nbgrader.api import Gradebook
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from .. import files
from ..errors import UsageError
from ..stored import dump_record, read_record
from .course import Course
from .course_file import NAME


class Lateness:
    """Making one puts the course file's due date in the gradebook, where nbgrader looks for it."""

    def __init__(self, course: Course, gradebook: Gradebook, name: str, config: Config) -> None:
        self._terms, self._config = course.settings.terms(name), config
        self._zone = course.settings.timezone or UTC
        self.due = _apply_due_date(course, gradebook, name)
        if self._terms.extensions and not self.due:
            raise UsageError(f"{NAME} gives extensions for {name}, which has no due date.")
        for student in self._terms.extensions:
            if self.due and self._deadline(self.due, student) < self.due:
                raise UsageError(f"{NAME} extends {name} for {student} to before it is due.")

    def __repr__(self) -> str:
        return f"{self.due} {self._terms.late} {self._terms.extensions} {self._zone}"

    @property
    def has_penalties(self) -> bool:
        nbgraders = self._config.LateSubmissionPlugin or self._config.AssignLatePenalties
        return bool(self.due and (self._terms.late or nbgraders))

    def unknown_students(self, students: Collection[str]) -> list[str]:
        """A misspelt id would leave its owner with a penalty."""
        return [
            f'{NAME} gives an extension to "{each}", which is no student\'s id.'
            for each in self._terms.extensions
            if each not in students
        ]

    def delay(self, student: str, time: datetime | None, granted: timedelta | None) -> timedelta:
        """How late the work is. `granted` is an extension from nbgrader; the longer one counts."""
        if not (self.due and time):
            return timedelta()
        deadline = max(self._deadline(self.due, student), self.due + (granted or timedelta()))
        return max(time.replace(microsecond=0) - deadline, timedelta())

    def penalty(self, student: str, score: float, delay: timedelta) -> float | None:
        if not delay:
            return None
        if self._terms.late:
            penalty = self._terms.late.penalty(score, delay)
        else:
            penalty = self._plugin.late_submission_penalty(student, score, delay.total_seconds())
        return None if penalty is None else float(min(max(penalty, 0), score))

    def _deadline(self, due: datetime, student: str) -> datetime:
        if not (extension := self._terms.extensions.get(student)):
            return due
        if isinstance(extension, datetime):
            return extension
        local = due.replace(tzinfo=UTC).astimezone(self._zone)  # the clocks may change in between
        return (local + extension).astimezone(UTC).replace(tzinfo=None)

    @cached_property
    def _plugin(self) -> Any:
        default = "nbgrader.plugins.LateSubmissionPlugin"
        plugin = self._config.AssignLatePenalties.get("plugin_class", default)
        return (import_item(plugin) if isinstance(plugin, str) else plugin)(config=self._config)


def _apply_due_date(course: Course, gradebook: Gradebook, name: str) -> datetime | None:
    """A date that leaves the file leaves the gradebook, but one that was set in nbgrader stays."""
    assignment, record = gradebook.find_assignment(name), course.private / name / "due.json"
    stated, applied = course.settings.terms(name).due, read_record(record).get("due")
    if stated and applied != str(stated):
        files.write(record, dump_record(due=str(stated)))
    if stated != assignment.duedate and (stated or applied == str(assignment.duedate)):
        assignment.duedate = stated
        gradebook.db.commit()
    if not stated:
        record.unlink(missing_ok=True)
    return assignment.duedate
