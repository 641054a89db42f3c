"""The notebook that markers open: each exercise with the submitted code, and the answers.

It is built from the released notebook, so none of the student's demonstration cells is ever run.
"""

import copy
import re
from collections.abc import Sequence

from nbformat import NotebookNode, from_dict

from ..answers import PLACEHOLDER, SETUP_CELL, Answer
from ..checking import html_report
from ..checking.results import Result
from ..checking.rules import uses
from ..declare import Chapter, Exercise
from ..sources import Sources, definition_text
from .submitted import Written

_MAX_SHOWN = 30  # definitions, for one exercise
# Differs from the placeholder, so nbgrader asks a marker and does not record 0.
_LOOK = "This answer was not found. Look in the student's folder under `submitted`."
_NOT_FOUND, _CODE_NOT_FOUND = Answer(f"*{_LOOK}*", cell=f"*{_LOOK}*"), f"# {_LOOK}"


def marking_notebook(
    released: NotebookNode, chapter: Chapter, sources: Sources, written: Written
) -> NotebookNode:
    exercises = {exercise.name: exercise for exercise in chapter.exercises}
    questions = {question.cell for question in chapter.questions}
    cells = [_markdown(f"# {chapter.title}", "title")]
    for cell in copy.deepcopy([cell for cell in released.cells if "nbgrader" in cell.metadata]):
        name = cell.metadata.nbgrader.get("grade_id")
        if name in exercises:
            code = _submitted_code(chapter, exercises[name], sources)
            cells.append(_markdown(code, f"code-{name}"))
        elif cell.metadata.nbgrader.get("solution") and cell.cell_type == "code":
            cell.source = written.answers[name].cell if name in written.answers else _CODE_NOT_FOUND
        elif cell.metadata.nbgrader.get("solution"):
            answer = written.answers.get(name, _NOT_FOUND)
            # Only our own questions mark where the cells that a student added beneath them end.
            cell.source = inert(answer.text if name in questions else answer.cell) or PLACEHOLDER
            if answer.attachments:
                cell.attachments = answer.attachments
        cells.append(cell)
    return NotebookNode(released, cells=cells)


def _markdown(source: str, name: str) -> NotebookNode:
    """Not through nbformat's makers, as validating each cell takes longer than grading it."""
    return from_dict({"cell_type": "markdown", "id": name, "metadata": {}, "source": source})


def added_code_cells(notebook: NotebookNode, chapter: Chapter) -> list[NotebookNode]:
    """The nbgrader code cells that an instructor added to the chapter."""
    ours = {SETUP_CELL, *(exercise.name for exercise in chapter.exercises)}
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code" and "nbgrader" in cell.metadata
        if cell.metadata.nbgrader.get("grade_id") not in ours
    ]


def add_results(notebook: NotebookNode, results: Sequence[Result]) -> None:
    """Give the grade cells the outputs that running them would."""
    by_name = {result.id.partition(".")[2]: result for result in results}
    for cell in notebook.cells:
        if result := by_name.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            report = {"output_type": "display_data", "data": html_report.mime_bundle(result)}
            score = {"output_type": "execute_result", "execution_count": 1}
            score |= {"data": {"text/plain": repr(float(result.score))}}
            cell.outputs = from_dict([output | {"metadata": {}} for output in (report, score)])
            cell.execution_count = 1


def _submitted_code(chapter: Chapter, exercise: Exercise, sources: Sources) -> str:
    """The exercise and its helpers, or the whole module if it cannot be picked out."""
    ids = {each.id for each in chapter.exercises} | set(exercise.needs)
    used = uses(sources, exercise.module, exercise.name, ids)
    helpers = [use.definition for use in used if use.definition and use.exercise not in ids]
    wanted = [*dict.fromkeys([(exercise.module, exercise.name), *helpers])][:_MAX_SHOWN]
    texts = [definition_text(sources.get(module, ""), name) for module, name in wanted]
    code = "\n\n\n".join(filter(None, texts)) or sources.get(exercise.module, "")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"


def inert(markdown: str) -> str:
    """Break HTML tags and links with a space, since the formgrader would obey them.

    Escaping `<` would do too, but would spoil maths.
    """
    text = re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)
    text = re.sub(r"\](?=\((?!attachment:[\w.-]+\))|:)", "] ", text)
    return text.replace(r"\href", r"\ href")
