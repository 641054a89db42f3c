"""A student's feedback: one page that needs no other file, and shows no hidden input or test."""

from collections.abc import Sequence

from nbformat import NotebookNode

from ...checking.html_report import templates
from ...checking.results import Result, total
from ...checking.verdict import exception_label
from ...declare import Chapter
from ..assignment import Submission
from ..gradebook import Entry
from ..notebooks.running import STOPPED


def feedback_page(
    submission: Submission,
    name: str,
    entry: Entry,
    chapter: Chapter | None = None,
    results: Sequence[Result] = (),
) -> str:
    """The page of one notebook. Graded cells that are not the chapter's are listed by name."""
    marks = {cell: mark for (notebook, cell), mark in entry.marks.items() if notebook == name}
    declared = (
        [e.name for e in chapter.exercises] + [q.cell for q in chapter.questions] if chapter else []
    )
    cells = submission.notebooks[name].cells if name in submission.notebooks else []
    others = [
        (grading.grade_id, grading.get("points"), _fault(cell))
        for cell in cells
        if (grading := cell.metadata.get("nbgrader"))
        and ((name, grading.get("grade_id")) in entry.remarks or grading.get("grade_id") in marks)
        and grading.grade_id not in declared
    ]
    return templates.get_template("feedback.html").render(
        title=chapter.title if chapter else name,
        chapter=chapter,
        student=submission.student,
        results=results,
        problems=submission.problems,
        score=total(results),
        marks=marks,
        others=others,
        comments={
            cell: each.text for (notebook, cell), each in entry.remarks.items() if notebook == name
        },
        penalty=entry.penalties.get(name),
    )


def _fault(cell: NotebookNode) -> str:
    """The kind of error alone, as its text could quote a hidden test."""
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            if output.ename == STOPPED:
                return "It crashed, or passed a limit of time or memory."
            return f"It raised {exception_label(output.ename)}."
    return ""
