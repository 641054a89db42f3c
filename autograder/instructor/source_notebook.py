"""Put a course's points into the chapter's notebook in `source/`, and change nothing else there."""

import re
from pathlib import Path

import nbformat

from .. import files
from ..authoring.notebooks import worth
from ..declare import Chapter
from ..errors import UsageError

_WORTH = re.compile(r"(?<=\*\* )\((?:[\d.]+ points?|does not count)\)")


def shape_notebook(path: Path, chapter: Chapter) -> None:
    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError):
        raise UsageError(f"{path} is damaged. Undo your edit, or delete it.") from None
    before, points = nbformat.writes(notebook), chapter.cell_points
    for cell in notebook.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        if name in points:
            cell.metadata.nbgrader.points = points[name]
        elif (boxed := name.removeprefix("box-")) in points:
            cell.source = _WORTH.sub(worth(points[boxed]), cell.source, count=1)
    if (after := nbformat.writes(notebook)) != before:
        files.write(path, after)
