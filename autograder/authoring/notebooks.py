"""Complete a chapter's notebook: exercise boxes, questions, numbers and nbgrader's metadata.

Authors write three kinds of marker, and running this again changes nothing:

- a code cell that is just `check("chapter.exercise")`, which gets its box;
- a Markdown cell that is just `QUESTION name`, which becomes the question and its answer cell;
- a Markdown cell that starts `**Figure.**`, a caption, which gets its number.
"""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..answers import AFTER_ANSWER, PLACEHOLDER, SETUP_CELL
from ..declare import Chapter, Exercise, Question
from ..sources import Sources, definitions

SETUP = "%load_ext autograder\nfrom autograder import check"
CAPTION = re.compile(r"^\*\*Figure[ \d.]*\*\*")
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def complete_notebook(notebook: NotebookNode, chapter: Chapter, sources: Sources) -> NotebookNode:
    figures = itertools.count(1)
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        grading = cell.metadata.get("nbgrader", {})
        if grading.get("grade_id", "").startswith("box-"):
            continue
        text = cell.source.strip()
        if grading.get("solution"):
            text = "QUESTION " + grading["grade_id"].removeprefix("question-")
        if match := re.fullmatch(rf'check\("{chapter.id}\.(\w+)"\)', text):
            cells += exercise_cells(chapter, chapter.exercise(match[1]), sources)
        elif match := re.fullmatch(r"QUESTION (\S+)", text):
            cells += _question_cells(chapter, {q.name: q for q in chapter.questions}[match[1]])
        elif text == SETUP:
            cells.append(_graded(new_code_cell(SETUP), SETUP_CELL))
        else:
            if CAPTION.match(text):
                text = CAPTION.sub(f"**Figure {chapter.number}.{next(figures)}.**", text)
            new_cell = new_code_cell if cell.cell_type == "code" else new_markdown_cell
            kept = {key: cell.metadata[key] for key in ("alt", "tags") if key in cell.metadata}
            if "hide-input" in kept.get("tags", []):
                kept["jupyter"] = {"source_hidden": True}
            if cells and cells[-1].metadata.get("nbgrader", {}).get("solution"):
                kept[AFTER_ANSWER] = True
            cells.append(new_cell(text, id=cell.id, metadata=kept))
    return new_notebook(cells=cells, metadata=_METADATA)


def exercise_cells(
    chapter: Chapter, exercise: Exercise, sources: Sources
) -> Iterator[NotebookNode]:
    number = [each.name for each in chapter.exercises].index(exercise.name) + 1
    docstring = ast.get_docstring(definitions(sources[exercise.module])[exercise.name]) or ""
    summary = " ".join(docstring.partition("\n\n")[0].split())
    task = f"Complete `{exercise.name}` in `lib/{exercise.module}.py`, save, and run the next cell."
    if exercise.needs:
        task += " It can build on " + ", ".join(f"`{need}`" for need in exercise.needs) + "."
    title = f"Exercise {chapter.number}.{number}: `{exercise.name}`"
    yield _box(exercise.name, "info", title, exercise.points, f"{summary}\n\n{task}")
    cell = new_code_cell(f'check("{exercise.id}")')
    yield _graded(cell, exercise.name, grade=True, points=exercise.points)


def _question_cells(chapter: Chapter, question: Question) -> Iterator[NotebookNode]:
    title = f"Question {chapter.number}.{list(chapter.questions).index(question) + 1}"
    yield _box(question.cell, "warning", title, question.points, question.text.strip())
    cell = new_markdown_cell(PLACEHOLDER)
    yield _graded(cell, question.cell, grade=True, solution=True, points=question.points)


def worth(points: float) -> str:
    return f"({points:g} point{'' if points == 1 else 's'})" if points else "(does not count)"


def _box(name: str, colour: str, title: str, points: float, body: str) -> NotebookNode:
    # Bootstrap's classes, which stock JupyterLab styles. The book reads the box back with BOX.
    text = f'<div class="alert alert-{colour}">\n\n**{title}** {worth(points)}\n\n{body}\n\n</div>'
    return _graded(new_markdown_cell(text), f"box-{name}")


BOX = re.compile(
    r"<div.*?>\n\n\*\*(?P<title>.*?)\*\*(?P<worth>.*?)\n\n(?P<body>.*)\n\n</div>", re.S
)


def _graded(cell: NotebookNode, name: str, **grading: Any) -> NotebookNode:
    locked = not grading.get("solution")
    defaults = {"schema_version": 3, "grade": False, "solution": False, "task": False}
    cell.id = name
    cell.metadata["nbgrader"] = defaults | {"grade_id": name, "locked": locked} | grading
    cell.metadata |= {"deletable": False} | ({"editable": False} if locked else {})
    return cell
