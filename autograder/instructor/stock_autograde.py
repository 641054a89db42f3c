"""What makes stock `nbgrader autograde` grade as we do."""

import copy
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties, Execute, NbGraderPreprocessor
from nbgrader.utils import setenv
from traitlets.config import Config

from ..declare import Chapter
from ..student.notebook import GRADING_COURSE, GRADING_SUBMISSION
from .course import Course
from .gradebook import Scores, dropped_cells, require_chapter
from .lateness import Lateness
from .layout import Layout
from .marking_notebook import added_code_cells, marking_notebook
from .submitted import read_code, read_written

Resources = dict[str, Any]


def configure_autograde(config: Config, course: Course) -> None:
    autograde = config.Autograde

    def current(setting: str) -> Any:
        value = autograde.get(setting)
        return value if isinstance(value, list | dict) else getattr(Autograde, setting).default()

    # Else nbgrader would put our stubs in the place of the student's modules.
    autograde.exclude_overwriting = current("exclude_overwriting") | {
        chapter: [
            str(Path("lib", f"{module}.py")) for module in course.materials(chapter).references
        ]
        for chapter in course.released()
    }
    others = [step for step in current("sanitize_preprocessors") if step is not RebuildNotebook]
    autograde.sanitize_preprocessors = [RebuildNotebook, *others]
    autograde.autograde_preprocessors = [
        {Execute: ExecuteChecks, AssignLatePenalties: ApplyLatePolicy}.get(step, step)
        for step in current("autograde_preprocessors")
    ]


def _ours(step: NbGraderPreprocessor, resources: Resources) -> tuple[Layout, Chapter, Path] | None:
    """The layout, chapter and submitted folder; None for the instructor's other assignments."""
    course = Course(Path(step.config.CourseDirectory.root))
    chapter, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
    if chapter not in course.released() or resources["nbgrader"]["notebook"] != chapter:
        return None
    layout = Layout(course, step.config)
    return (
        layout,
        course.chapter(chapter),
        layout.folder("submitted", chapter, student),
    )


def _with_cells(notebook: NotebookNode, cells: list[NotebookNode]) -> NotebookNode:
    """A notebook of the very same cells, so that running it fills in the whole one's outputs."""
    part = copy.copy(notebook)
    part.cells = cells
    return part


class RebuildNotebook(NbGraderPreprocessor):
    """Puts the marking notebook, which has no demonstration cells, in the student's one's place."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        if not (ours := _ours(self, resources)):
            return nb, resources
        layout, chapter, folder = ours
        with layout.gradebook() as gradebook:
            require_chapter(gradebook, chapter)
        released = nbformat.read(layout.folder("release", chapter.id) / f"{chapter.id}.ipynb", 4)
        sources = read_code(folder, chapter).sources
        return marking_notebook(
            released, chapter, sources, read_written(folder, chapter)
        ), resources


class ExecuteChecks(Execute):
    """Runs the grade cells on the hidden cases."""

    timeout: int | None

    def preprocess(
        self, nb: NotebookNode, resources: Resources, km: Any = None
    ) -> tuple[NotebookNode, Resources]:
        if not (ours := _ours(self, resources)):
            return super().preprocess(nb, resources)
        layout, chapter, folder = ours
        added = added_code_cells(nb, chapter)
        if added:  # in a kernel of their own, where a student's cell cannot touch the checks
            super().preprocess(_with_cells(nb, added), resources)
        checks = _with_cells(nb, [cell for cell in nb.cells if cell not in added])
        timeout, self.timeout = self.timeout, None  # each check has limits of its own
        grading = {GRADING_COURSE: str(layout.course.root), GRADING_SUBMISSION: str(folder)}
        # The kernel judges, so it starts where no submitted file can be imported by accident.
        try:
            with (
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
                setenv(**grading),
            ):
                super().preprocess(checks, resources | {"metadata": {"path": empty}})
        finally:
            self.timeout = timeout
        for cell in checks.cells:
            for output in cell.get("outputs", []):
                if output.output_type == "error" and output.ename == "CannotGrade":
                    raise RuntimeError(output.evalue)  # nbgrader would record our fault as 0
        return nb, resources


class ApplyLatePolicy(NbGraderPreprocessor):
    """Takes the place of nbgrader's step, which knows nothing of the course file."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, where = Course(Path(self.config.CourseDirectory.root)), resources["nbgrader"]
        name = where["assignment"]
        dropped = dropped_cells(course.chapter(name)) if name in course.released() else []
        with Gradebook(where["db_url"]) as gradebook:
            scores = Scores(
                gradebook, name, Lateness(course, gradebook, name, self.config), dropped
            )
            scores.update_penalties(scores.entries([where["student"]]))
        return nb, resources
