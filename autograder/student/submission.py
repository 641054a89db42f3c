"""Pack a chapter for upload."""

from pathlib import Path

from .. import files
from ..answers import Answer, read_answers
from ..declare import Chapter
from ..errors import CannotGrade
from ..sources import read_sources, with_imports
from ..stored import SUBMISSION_RECORD, dump_record
from .workspace import Workspace


def pack(workspace: Workspace, chapter: Chapter) -> Path:
    """Write the zip: the notebook, the chapter's modules and those that they import."""
    release = workspace.releases().get(chapter.id)
    checks = release.manifest["checks"] if release else None
    packed = files.as_files("lib", with_imports(read_sources(workspace.lib), chapter.modules))
    packed[SUBMISSION_RECORD] = dump_record(chapter=chapter.id, checks=checks)
    if (notebook := workspace.notebook(chapter.id)).is_file():
        packed[notebook.name] = notebook.read_bytes()
    path = workspace.root / f"{chapter.id}-submission.zip"
    files.write_zip(path, packed)
    return path


def written_gaps(workspace: Workspace, chapter: Chapter) -> list[str]:
    """What a marker would find missing."""
    if not chapter.counted.questions:
        return []
    notebook = workspace.notebook(chapter.id)
    try:
        answers = read_answers(notebook)
    except CannotGrade as problem:
        return [f"{problem} Your written answers belong in it."]
    return [
        f"Question {chapter.number}.{number} has no answer in the saved {notebook.name}."
        for number, question in enumerate(chapter.questions, 1)
        if question.points and not answers.get(question.cell, Answer()).text
    ]
