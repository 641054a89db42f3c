"""An ordinary nbgrader assignment, whose notebooks are run whole."""

import json
import warnings
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import find_all_files, is_grade, is_solution

from .. import files
from ..answers import MAX_NOTEBOOK_MB
from ..errors import CannotGrade
from ..files import Files
from .assignment import Assignment, Submission
from .feedback.page import FeedbackPage
from .gradebook import Entry
from .jobs import Done, Plan
from .layout import Layout
from .marking_notebook import inert
from .notebooks.settings import cell_runner, require_this_python, runner_version

if TYPE_CHECKING:
    from .notebooks.preprocessing import Preprocessors

MAX_FILES, MAX_MB, MAX_NAME_BYTES, MAX_CELLS = 2000, 200, 200, 2000


class NotebookAssignment(Assignment):
    def __init__(self, layout: Layout, gradebook: Gradebook, name: str) -> None:
        self.name, self._layout, self._gradebook = name, layout, gradebook
        notebooks = gradebook.find_assignment(name).notebooks
        self._pages = {each.name: FeedbackPage(each) for each in notebooks}
        self._kernels = {json.loads(each.kernelspec or "{}").get("name", "") for each in notebooks}
        self._cells = {each.name: {c.name for c in each.source_cells} for each in notebooks}
        self._answers = {each.name: {c.name for c in each.solution_cells} for each in notebooks}
        tests = [(cell.checksum, cell.source) for each in notebooks for cell in each.source_cells]
        self._own_text = {source for _, source in tests} | {
            cell.source
            for path in layout.folder("source", name).glob("*.ipynb")
            for cell in nbformat.read(path, 4).cells
        }
        self._runner = cell_runner(layout, name, self._own_text)
        self.version = runner_version(self._runner) + files.digest({"": repr(tests).encode()})

    @cached_property
    def _preprocessors(self) -> "Preprocessors":
        from .notebooks.preprocessing import Preprocessors  # slow, and a rerun may not need it

        return Preprocessors(self._layout, self._gradebook, self.name)

    def plan(self, confined: bool) -> Plan:
        for kernel in self._kernels:
            require_this_python(kernel)
        return Plan(None, self._runner, confined, self._layout.private_folders)

    def inputs(self, folder: Path) -> list[Path]:
        paths = map(Path, find_all_files(str(folder), self._layout.directory.ignore))
        return [path for path in paths if path.is_file() and not path.is_symlink()]

    def prepare(self, student: str, folder: Path) -> Submission:
        submission = Submission(student)
        try:
            own = submission.job.files = self._read_files(folder)
        except (CannotGrade, OSError) as problem:
            return Submission(student, problems=[str(problem)])
        submission.kept = own | self._runner.supplied
        for name in self._cells:
            try:
                notebook = self._restored(self._find(name, own), name, submission)
            except CannotGrade as problem:
                submission.problems.append(f"{name}.ipynb {problem}")
                continue
            submission.notebooks[name] = notebook
            submission.run_cells(name, [cell for cell in notebook.cells if _is_run(cell)])
        return submission

    def _read_files(self, folder: Path) -> Files:
        paths = self.inputs(folder)
        if len(paths) > MAX_FILES or sum(path.stat().st_size for path in paths) > MAX_MB * 2**20:
            raise CannotGrade(f"The submission holds over {MAX_FILES} files or {MAX_MB} MB.")
        if any(len(path.name.encode(errors="replace")) > MAX_NAME_BYTES for path in paths):
            raise CannotGrade(f"The name of a submitted file is over {MAX_NAME_BYTES} bytes.")
        taken = {*self._runner.supplied, *(f"{name}.ipynb" for name in self._cells)}
        folders = {str(parent) for name in taken for parent in PurePosixPath(name).parents}
        relative = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in paths}
        return {
            str(name): path.read_bytes()
            for name, path in relative.items()
            if str(name) not in folders and taken.isdisjoint(map(str, name.parents))
        }

    def _find(self, name: str, own: Files) -> bytes:
        """The notebook of that name, or else the only other one that has its cells."""
        if f"{name}.ipynb" in own:
            return own[f"{name}.ipynb"]
        renamed = [
            content
            for path, content in own.items()
            if path.endswith(".ipynb") and path.removesuffix(".ipynb") not in self._cells
            if has_cells(content, self._cells[name])
        ]
        if len(renamed) != 1:
            raise CannotGrade("is missing.")
        return renamed[0]

    def _restored(self, content: bytes, name: str, submission: Submission) -> NotebookNode:
        if len(content) > MAX_NOTEBOOK_MB * 2**20:
            raise CannotGrade(f"is over {MAX_NOTEBOOK_MB} MB.")
        preprocessors = self._preprocessors
        try:
            with warnings.catch_warnings(action="ignore"):  # of cells with no id, or the same id
                notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
                if len(notebook.cells) > MAX_CELLS:
                    raise ValueError(f"it has over {MAX_CELLS} cells")
                notebook = preprocessors.before_running(notebook, name, submission.student)
            names = {c.metadata.nbgrader.get("grade_id") for c in notebook.cells if is_solution(c)}
            if not all(isinstance(cell.source, str) for cell in notebook.cells):
                raise ValueError("a cell has no text")
        except Exception as error:  # of any kind: the file is a student's
            reason = str(error).partition("\n")[0][:200]
            raise CannotGrade(f"is not a readable nbgrader notebook: {reason}") from None
        for lost in sorted(self._answers[name] - names):
            submission.problems.append(f"{name}.ipynb has lost the answer cell {lost}.")
        return notebook

    def complete(self, submission: Submission, done: Done) -> None:
        for name, notebook in submission.notebooks.items():
            notebook = self._preprocessors.after_running(notebook, name, submission.student)
            for cell in notebook.cells:
                if cell.cell_type != "code" and cell.source not in self._own_text:
                    cell.source = inert(cell.source)
            submission.notebooks[name] = notebook

    def feedback(self, submission: Submission, done: Done, entry: Entry) -> dict[str, str]:
        return {name: page.render(submission, done, entry) for name, page in self._pages.items()}


def has_cells(notebook: bytes, names: Collection[str]) -> bool:
    """Whether a file, whatever it is called, names all of these nbgrader cells."""
    quoted = [json.dumps(name, ensure_ascii=False).encode() for name in names]
    return bool(names) and all(name in notebook for name in quoted)


def _is_run(cell: NotebookNode) -> bool:
    """Jupyter skips a tagged cell, and nbgrader gives full marks to a test that never ran."""
    skipped = "skip-execution" in str(cell.metadata.get("tags")) and not is_grade(cell)
    return cell.cell_type == "code" and not skipped
