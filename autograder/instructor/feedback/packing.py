"""Name a student's pages so that their platform's bulk upload gives them to that student."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ... import files
from ...files import Files
from ..collecting.attempts import History
from ..collecting.platforms import BRIGHTSPACE, CANVAS, MOODLE

_RENAME = b"<!-- This is your feedback. Rename it to feedback.html, and open it. -->\n"


@dataclass(frozen=True)
class Route:
    """One way back to students. `pack` gives nothing if it lacks the name that it needs."""

    name: str
    advice: str
    pack: Callable[[History, Files], Files]


def _canvas(history: History, pages: Files) -> Files:
    """Canvas reads the ids of the user and of one of their files, and gives ours that file's name.

    So ours is of the same kind, where a page can be put in one.
    """
    sent = (history.folder / str(history.latest.number) / "upload").glob("*/*")
    kinds = {
        path.suffix.lower(): path.parent.name
        for path in sorted(sent, key=lambda path: (len(path.parent.name), path))
    }
    if not kinds:
        return {}
    if ".zip" in kinds:
        serial, suffix, content = kinds[".zip"], ".zip", _zipped(pages)
    elif ".ipynb" in kinds:
        serial, suffix, content = kinds[".ipynb"], ".ipynb", _as_notebook(pages)
    else:
        serial, suffix = max(kinds.values(), key=int), ".html"
        content = _RENAME + b"".join(pages.values())
    return {f"student_{history.latest.sender}_{serial}_feedback{suffix}": content}


def _zipped(pages: Files) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        files.write_zip(path := Path(scratch, "pages.zip"), pages)
        return path.read_bytes()


def _as_notebook(pages: Files) -> bytes:
    """Less each page's head, whose styles would otherwise apply to all of JupyterLab."""
    bodies = [
        page.decode().partition("<body>")[2].partition("</body>")[0] for page in pages.values()
    ]
    outputs = [new_output("display_data", {"text/html": body}) for body in bodies]
    cell = new_code_cell("# This is your feedback, and not your own notebook.", outputs=outputs)
    return nbformat.writes(new_notebook(cells=[cell])).encode()


def _moodle(history: History, pages: Files) -> Files:
    """Moodle takes what follows the first underscore for the participant's number."""
    label = re.sub(r"[\W_]+", "-", history.folder.name)
    return _within(f"{label}_{history.latest.sender}_assignsubmission_file_", pages)


def _brightspace(history: History, pages: Files) -> Files:
    return _within(history.latest.folder, pages) if history.latest.folder else {}


def _within(folder: str, pages: Files) -> Files:
    return {f"{folder}/{name}": page for name, page in pages.items()}


BULK = {
    route.name: route
    for route in (
        Route(CANVAS, "On the assignment's page, choose Re-Upload Submissions.", _canvas),
        Route(
            MOODLE,
            'Among the submissions, choose "Upload multiple feedback files in a zip". '
            'The assignment needs "Feedback files" switched on.',
            _moodle,
        ),
        Route(
            BRIGHTSPACE,
            "Among the submissions, choose Add Feedback Files, and then publish the feedback.",
            _brightspace,
        ),
    )
}
BY_STUDENT = Route(
    "by student",
    "It has a folder for each student. Attach each page to that student's grade, or send it to "
    "them. Do not hand out the whole zip.",
    lambda history, pages: _within(history.folder.name, pages),
)
