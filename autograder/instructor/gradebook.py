"""One assignment's rows in nbgrader's gradebook, read and written a batch at a time.

`Gradebook`'s own methods commit several times for each student, and scan whole tables. This goes
through the same models. It never writes a manual score, extra credit or a manual comment.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import insert, select, update

from ..declare import Chapter
from ..errors import UsageError
from .lateness import Lateness

Cell = tuple[str, str]  # a notebook's name, and a cell's
Change = tuple[Any, dict[str, Any]]  # a model, and new values for one of its rows


def require_chapter(gradebook: Gradebook, chapter: Chapter) -> None:
    """Scores are out of the declared points, so the gradebook's must be the same."""
    try:
        notebook = gradebook.find_notebook(chapter.id, chapter.id)
    except MissingEntry:
        raise UsageError(
            f"The gradebook has no {chapter.id}. Run `epipole release {chapter.id}`."
        ) from None
    points = {cell.name: cell.max_score for cell in notebook.grade_cells}
    for cell, worth in chapter.cell_points.items():
        if points.get(cell) != worth:
            raise UsageError(
                f"{chapter.id}.{cell} is worth {worth:g} points, but was not released so. "
                f"Run `epipole release {chapter.id}` first."
            )
    for cell in sorted(points.keys() - chapter.cell_points.keys()):
        if any(each.name == f"box-{cell}" for each in notebook.source_cells):
            raise UsageError(
                f"{chapter.id}.{cell} was released, but is no longer declared. Put it back, and "
                "give it 0 points to drop it."
            )


def dropped_cells(chapter: Chapter) -> list[Cell]:
    return [(chapter.id, cell) for cell, points in chapter.cell_points.items() if not points]


@dataclass
class Mark:
    id: str
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: bool

    @property
    def score(self) -> float | None:
        given = self.auto_score if self.manual_score is None else self.manual_score
        return None if given is None else given + (self.extra_credit or 0)


def sum_of(marks: Iterable[Mark], less: float = 0) -> float | None:
    """None while any of the marks has no score."""
    scores = [mark.score for mark in marks]
    return None if None in scores else round(sum(filter(None, scores)) - less, 2)


@dataclass
class Remark:
    id: str
    auto_comment: str | None
    manual_comment: str | None

    @property
    def text(self) -> str | None:
        return self.auto_comment if self.manual_comment is None else self.manual_comment


@dataclass
class Entry:
    """All that the gradebook holds of one student's submission.

    Attributes:
        dropped: Cells that do not count. Their marks are kept, in case they count again.
    """

    id: str
    timestamp: datetime | None
    extension: timedelta | None
    notebook_ids: dict[str, str] = field(default_factory=dict)
    penalties: dict[str, float | None] = field(default_factory=dict)
    marks: dict[Cell, Mark] = field(default_factory=dict)
    remarks: dict[Cell, Remark] = field(default_factory=dict)
    dropped: Sequence[Cell] = ()

    @property
    def counted(self) -> dict[Cell, Mark]:
        return {cell: mark for cell, mark in self.marks.items() if cell not in self.dropped}

    @property
    def penalty(self) -> float:
        return sum(filter(None, self.penalties.values()))

    @property
    def score(self) -> float | None:
        """The grade, once everything is graded and marked."""
        return sum_of(self.counted.values(), less=self.penalty)


@dataclass
class Scored:
    """What grading found. A cell that is not in `scores` has none.

    Attributes:
        unanswered: Answer cells that are as they were released.
        changed: Answer cells that differ from those last graded.
    """

    timestamp: datetime | None
    scores: dict[Cell, float | None] = field(default_factory=dict)
    unanswered: set[Cell] = field(default_factory=set)
    changed: set[Cell] = field(default_factory=set)


class Scores:
    def __init__(
        self, gradebook: Gradebook, name: str, lateness: Lateness, dropped: Sequence[Cell]
    ) -> None:
        self._db, self._lateness, self._dropped = gradebook.db, lateness, dropped
        assignment = gradebook.find_assignment(name)
        self._id = assignment.id
        self.notebooks = {notebook.id: notebook.name for notebook in assignment.notebooks}
        self._graded: dict[str, Cell] = {}
        self._commented: dict[str, Cell] = {}
        self.points: dict[Cell, float] = {}
        self.tests: dict[Cell, float] = {}  # the points of each cell that needs no marker
        for notebook in assignment.notebooks:
            for cell in notebook.grade_cells + notebook.task_cells:
                self._graded[cell.id] = notebook.name, cell.name
                self.points[notebook.name, cell.name] = cell.max_score
            for cell in notebook.solution_cells + notebook.task_cells:
                self._commented[cell.id] = notebook.name, cell.name
            manual = {cell.name for cell in notebook.solution_cells}
            points = {c.name: c.max_score for c in notebook.grade_cells if c.cell_type == "code"}
            for cell in notebook.source_cells:
                if (
                    cell.name in points.keys() - manual
                    and (notebook.name, cell.name) not in dropped
                ):
                    self.tests[notebook.name, cell.name] = points[cell.name]

    def has_submissions(self) -> bool:
        query = select(SubmittedAssignment.id).where(SubmittedAssignment.assignment_id == self._id)
        return self._db.execute(query.limit(1)).first() is not None

    def entries(self, students: Collection[str]) -> dict[str, Entry]:
        """Every query names both columns of a unique key, so none scans a table."""
        submission, notebook = SubmittedAssignment, SubmittedNotebook
        found = self._db.execute(
            select(submission.student_id, submission.id, submission.timestamp, submission.extension)
            .where(submission.assignment_id == self._id, submission.student_id.in_(students))
        )  # fmt: skip
        entries = {row[0]: Entry(row[1], row[2], row[3], dropped=self._dropped) for row in found}
        by_id, by_notebook = {entry.id: entry for entry in entries.values()}, {}
        for row, owner, source, penalty in self._db.execute(
            select(notebook.id, notebook.assignment_id, notebook.notebook_id)
            .add_columns(notebook.late_submission_penalty)
            .where(notebook.notebook_id.in_(self.notebooks), notebook.assignment_id.in_(by_id))
            .order_by(notebook.notebook_id)
        ):
            entry, name = by_id[owner], self.notebooks[source]
            by_notebook[row], entry.notebook_ids[name], entry.penalties[name] = entry, row, penalty
        for row, cell, *columns in self._cell_rows(Grade, Mark, self._graded, by_notebook):
            by_notebook[row].marks[self._graded[cell]] = Mark(*columns)
        for row, cell, *columns in self._cell_rows(Comment, Remark, self._commented, by_notebook):
            by_notebook[row].remarks[self._commented[cell]] = Remark(*columns)
        return entries

    def _cell_rows(self, model: Any, kind: Any, cells: Iterable[str], rows: Iterable[str]) -> Any:
        columns = [getattr(model, name) for name in kind.__annotations__]
        return self._db.execute(
            select(model.notebook_id, model.cell_id, *columns)
            .where(model.cell_id.in_(list(cells)), model.notebook_id.in_(list(rows)))
            .order_by(model.cell_id)
        )

    def record(self, batch: Mapping[str, Scored]) -> dict[str, Entry]:
        """Write the batch in one transaction, and give the entries as they now stand."""
        self._add_missing(batch)
        entries = self.entries(list(batch))
        self._commit(
            change
            for student, entry in entries.items()
            for changes in (self._changes(entry, batch[student]), self._penalties(student, entry))
            for change in changes
        )
        return entries

    def update_penalties(self, entries: Mapping[str, Entry]) -> None:
        self._commit(each for item in entries.items() for each in self._penalties(*item))

    def _commit(self, changes: Iterable[Change]) -> None:
        by_model: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        for model, row in changes:
            by_model[model].append(row)
        for model, rows in by_model.items():
            self._db.execute(update(model), rows)
        self._db.commit()

    def _add_missing(self, students: Collection[str]) -> None:
        known = set(self._db.scalars(select(Student.id).where(Student.id.in_(list(students)))))
        self._insert(Student, [{"id": student} for student in students if student not in known])
        new = set(students) - self.entries(list(students)).keys()
        submissions = self._insert(
            SubmittedAssignment,
            [{"id": new_uuid(), "assignment_id": self._id, "student_id": each} for each in new],
        )
        notebooks = self._insert(
            SubmittedNotebook,
            [
                {"id": new_uuid(), "assignment_id": submission["id"], "notebook_id": source}
                for submission in submissions
                for source in self.notebooks
            ],
        )
        for model, cells in ((Grade, self._graded), (Comment, self._commented)):
            rows = [
                {"notebook_id": notebook["id"], "cell_id": cell}
                for notebook in notebooks
                for cell, (name, _) in cells.items()
                if name == self.notebooks[notebook["notebook_id"]]
            ]
            self._insert(model, rows)

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> Sequence[dict[str, Any]]:
        if rows:
            self._db.execute(insert(model.__table__), rows)
        return rows

    def _changes(self, entry: Entry, scored: Scored) -> Iterable[Change]:
        """Bring the entry up to date, and yield the same change for each row."""

        def change(model: Any, row: Any, **values: Any) -> list[Change]:
            differs = any(getattr(row, name) != value for name, value in values.items())
            vars(row).update(values)
            return [(model, {"id": row.id, **values})] * differs

        yield from change(SubmittedAssignment, entry, timestamp=scored.timestamp)
        for cell, mark in entry.marks.items():
            score = scored.scores.get(cell)
            if cell in self._dropped:
                score, needs_marker = 0, False
            elif mark.manual_score is None:
                needs_marker = score is None
            else:  # a mark that was given to other work needs another look
                is_new = score != mark.auto_score or cell in scored.changed
                needs_marker = mark.needs_manual_grade or is_new
            yield from change(Grade, mark, auto_score=score, needs_manual_grade=needs_marker)
        for cell, remark in entry.remarks.items():
            comment = "No response." if cell in scored.unanswered else None
            yield from change(Comment, remark, auto_comment=comment)

    def _penalties(self, student: str, entry: Entry) -> Iterable[Change]:
        delay = self._lateness.delay(student, entry.timestamp, entry.extension)
        for name, row in entry.notebook_ids.items():
            score = sum(mark.score or 0 for cell, mark in entry.counted.items() if cell[0] == name)
            if (penalty := self._lateness.penalty(student, score, delay)) != entry.penalties[name]:
                entry.penalties[name] = penalty
                yield SubmittedNotebook, {"id": row, "late_submission_penalty": penalty}
