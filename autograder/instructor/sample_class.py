"""A made-up class for the demonstration, handed in by the route that students take."""

import random
import tempfile
import zipfile
from pathlib import Path

import nbformat

from .. import files
from ..declare import Chapter
from ..materials import Materials
from ..sources import Sources, definition_text
from ..stubs import apply_mistake, make_stubs, without_markers
from ..student import delivery, submission
from ..student.workspace import Workspace

SIZE = 20
SAMPLE_ANSWER = "This is a sample answer, here so that there is something to mark."


def sample_code(materials: Materials, chapter: Chapter) -> dict[str, Sources]:
    """Each student's modules: right, empty, crashing, and then with a few known mistakes each."""
    right = materials.references_for(chapter)
    crashing = dict(right)
    crashes = ['__import__("os").abort()', "return undefined_name"]
    for exercise, crash in zip(chapter.exercises[1::2], crashes, strict=False):
        solved = definition_text(right[exercise.module], exercise.name)
        broken = solved.replace("### BEGIN SOLUTION", crash)
        crashing[exercise.module] = crashing[exercise.module].replace(solved, broken)
    rng = random.Random(0)
    mistaken = [_with_mistakes(materials, chapter, rng) for _ in range(SIZE - 4)]
    everyone = [right, make_stubs(right), crashing, crashing, *mistaken]
    return {f"student-{number:02}": sources for number, sources in enumerate(everyone, 1)}


def _with_mistakes(materials: Materials, chapter: Chapter, rng: random.Random) -> Sources:
    """As in a real class, some mistakes are far more common than others."""
    sources = materials.references_for(chapter)
    for place, exercise in enumerate(chapter.exercises):
        if rng.random() < (0.45 if place % 3 == 0 else 0.08):
            mistake = materials.mistakes(chapter.id, exercise.name)[rng.choice([0, 0, 0, 1])]
            sources[exercise.module] = apply_mistake(sources[exercise.module], mistake)
    return sources


def hand_in(release: Path, sources: Sources, answer: str | None, destination: Path) -> None:
    """Add the release to a new workspace, do the work, submit, and unpack the upload."""
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        name, _ = delivery.add(workspace, release)
        written = {module: without_markers(source) for module, source in sources.items()}
        files.write_all(workspace.root, files.as_files("lib", written))
        notebook = nbformat.read(workspace.notebook(name), 4)
        for cell in notebook.cells:
            if answer and cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = answer
        nbformat.write(notebook, workspace.notebook(name))
        with zipfile.ZipFile(submission.pack(workspace, workspace.chapter(name))) as upload:
            upload.extractall(destination)
