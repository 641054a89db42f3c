"""A student's feedback: one page that needs no other file, and shows no hidden input or test."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from nbformat import NotebookNode
from nbgrader.api import Notebook

from ...checking.html_report import templates
from ...checking.results import Result
from ...checking.verdict import exception_label
from ...declare import Chapter
from ..assignment import Submission
from ..book_links import Section
from ..gradebook import Entry
from ..jobs import Done
from ..notebooks.running import STOPPED

_UNFINISHED = "The grader could not finish with this submission."


@dataclass
class _Row:
    """One cell. `points` is None if it has none of its own, and `score` if it is not known yet."""

    label: str
    points: float | None
    score: float | None
    comment: str | None
    section: Section | None
    result: Result | None
    fault: str
    changed_from: float | None


class FeedbackPage:
    """What the pages of one notebook share, worked out once for the class."""

    def __init__(
        self,
        notebook: Notebook,
        chapter: Chapter | None = None,
        sections: Mapping[str, Section] | None = None,
    ) -> None:
        self._name, self._chapter, self._sections = notebook.name, chapter, sections or {}
        self._points = {c.name: c.max_score for c in notebook.grade_cells + notebook.task_cells}
        self._exercises: dict[str, str] = {}
        self._questions: dict[str, str] = {}
        if chapter:
            self._exercises = {
                exercise.name: f"Exercise {chapter.number}.{number}: `{exercise.name}`"
                for number, exercise in enumerate(chapter.exercises, 1)
            }
            self._questions = {
                question.cell: f"Question {chapter.number}.{number}"
                for number, question in enumerate(chapter.questions, 1)
            }

    def render(self, submission: Submission, done: Done, entry: Entry) -> str:
        name, declared = self._name, self._exercises | self._questions
        marks = {cell: mark for cell, mark in entry.counted.items() if cell[0] == name}
        own = replace(entry, marks=marks, penalties={name: entry.penalties.get(name)})
        results = {result.id.partition(".")[2]: result for result in done.results}
        cells = submission.notebooks[name].cells if name in submission.notebooks else []
        faults = {
            cell.metadata.nbgrader.get("grade_id"): _fault(cell)
            for cell in cells
            if cell.metadata.get("nbgrader")
        }

        def rows(labels: Mapping[str, str]) -> list[_Row]:
            found = []
            for cell, label in labels.items():
                mark, remark = marks.get((name, cell)), entry.remarks.get((name, cell))
                if (name, cell) in entry.dropped or not (mark or remark):
                    continue
                is_changed = mark and mark.score != mark.auto_score
                row = _Row(
                    label,
                    self._points.get(cell),
                    mark.score if mark else None,
                    remark.text if remark else None,
                    self._sections.get(cell),
                    results.get(cell),
                    faults.get(cell, ""),
                    mark.auto_score if mark and is_changed else None,
                )
                found += [row] if mark or row.comment or row.fault else []
            return found

        others = {cell: cell for cell in [*faults, *self._points] if cell not in declared}
        is_final = not any(mark.needs_manual_grade for mark in marks.values())
        return templates.get_template("feedback.html").render(
            title=self._chapter.title if self._chapter else name,
            chapter=self._chapter,
            student=submission.student,
            # A judge's error may quote a hidden case.
            problems=[_UNFINISHED if p == done.problem else p for p in submission.problems],
            score=own.score if is_final else None,
            points=sum(self._points.values()),
            penalty=own.penalty,
            handed_in=entry.timestamp,
            exercises=rows(self._exercises),
            questions=rows(self._questions),
            others=rows(others),
            dropped=[label for cell, label in declared.items() if (name, cell) in entry.dropped],
        )


def _fault(cell: NotebookNode) -> str:
    """The kind of error alone, as its text could quote a hidden test."""
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            if output.ename == STOPPED:
                return "It crashed, or passed a limit of time or memory."
            return f"It raised {exception_label(output.ename)}."
    return ""
