"""Put a course's points and own exercises into the notebook in `source/`. Its text is kept."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..answers import AFTER_ANSWER
from ..authoring.notebooks import exercise_cells, worth
from ..declare import Chapter
from ..errors import UsageError
from ..sources import Sources

_OWN = "own_exercise"  # in the metadata of the cells that are made anew at each release
_WORTH = re.compile(r"(?<=\*\* )\((?:[\d.]+ points?|does not count)\)")


def shaped_notebook(path: Path, chapter: Chapter, references: Sources) -> NotebookNode:
    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError):
        raise UsageError(f"{path} is damaged. Undo your edit, or delete it.") from None
    kept, points = [c for c in notebook.cells if _OWN not in c.metadata], chapter.cell_points
    notebook.cells = kept + _own_cells(chapter, references)
    for cell in notebook.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        if name in points:
            cell.metadata.nbgrader.points = points[name]
        elif (boxed := name.removeprefix("box-")) in points:
            cell.source = _WORTH.sub(worth(points[boxed]), cell.source, count=1)
    return notebook


def _own_cells(chapter: Chapter, references: Sources) -> list[NotebookNode]:
    own = [exercise for exercise in chapter.exercises if exercise.extra]
    cells = [new_markdown_cell("## From your instructor", id="own-exercises")] if own else []
    cells += [cell for exercise in own for cell in exercise_cells(chapter, exercise, references)]
    for cell in cells:
        cell.metadata[_OWN] = True
    if own:
        cells[0].metadata[AFTER_ANSWER] = True
    return cells
