"""A released chapter, with any answer and test cells that the instructor added to it."""

from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.utils import is_locked, is_solution

from .. import files
from ..errors import CannotGrade, UsageError
from ..handout import STATE
from .assignment import Assignment, Submission
from .book_links import teaching_sections
from .feedback.page import FeedbackPage
from .gradebook import Entry, dropped_cells, require_chapter
from .grading import Grader
from .hidden_keys import store_hidden_keys
from .jobs import Done, Plan
from .layout import Layout
from .marking_notebook import add_results, added_code_cells, marking_notebook
from .notebooks.running import CellRunner
from .notebooks.settings import cell_runner, runner_version
from .submitted import read_code, read_written


class ChapterAssignment(Assignment):
    def __init__(self, layout: Layout, gradebook: Gradebook, name: str) -> None:
        self.name, self._layout, course = name, layout, layout.course
        self.chapter = course.chapter(name)
        self.dropped = dropped_cells(self.chapter)
        released = layout.folder("release", name) / f"{name}.ipynb"
        if not released.exists():
            raise UsageError(f"{released} is missing. Run `epipole release {name}`.")
        require_chapter(gradebook, self.chapter)
        self._released = nbformat.read(released, 4)
        self._released.cells = [c for c in self._released.cells if "nbgrader" in c.metadata]
        sections = teaching_sections(course, name)
        self._page = FeedbackPage(gradebook.find_notebook(name, name), self.chapter, sections)
        self._runner = CellRunner()
        self._has_added_answers = any(
            is_solution(cell) and cell.metadata.nbgrader.grade_id not in self.chapter.cell_points
            for cell in self._released.cells
        )
        if added := added_code_cells(self._released, self.chapter):
            whole = {c.name: c.source for c in gradebook.find_notebook(name, name).source_cells}
            for cell in filter(is_locked, added):  # with their hidden tests
                cell.source = whole.get(cell.metadata.nbgrader.grade_id, cell.source)
            sources = [cell.source for cell in added]
            self._runner = cell_runner(layout, name, sources, not_supplied=("lib", STATE))
        self.version = course.grading_version(name) + runner_version(self._runner)
        self.version += files.digest({"cells": repr(self._released.cells).encode()})

    def plan(self, confined: bool) -> Plan:
        grader = Grader.of(self._layout.course, self.name)
        store_hidden_keys(self._layout.course, self.name, grader.keys)
        return Plan(grader, self._runner, confined, self._layout.private_folders)

    def inputs(self, folder: Path) -> list[Path]:
        return [*folder.glob("*"), *folder.glob("lib/*.py")]

    def prepare(self, student: str, folder: Path) -> Submission:
        submission = Submission(student)
        written = read_written(folder, self.chapter, self._has_added_answers)
        try:
            submission.job.code = read_code(folder, self.chapter)
        except CannotGrade as problem:
            submission.problems.append(str(problem))
        submission.problems += written.problems
        sources = submission.job.code.sources if submission.job.code else {}
        notebook = marking_notebook(self._released, self.chapter, sources, written)
        submission.notebooks[self.name] = notebook
        submission.kept = files.as_files("lib", sources)
        is_read = written.answers or not written.problems
        if sources and is_read and (added := added_code_cells(notebook, self.chapter)):
            submission.run_cells(self.name, added)
            submission.job.files = submission.kept | {"lib/__init__.py": b""}
        return submission

    def complete(self, submission: Submission, done: Done) -> None:
        add_results(submission.notebooks[self.name], done.results)

    def feedback(self, submission: Submission, done: Done, entry: Entry) -> dict[str, str]:
        return {self.name: self._page.render(submission, done, entry)}
