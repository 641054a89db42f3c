"""What the class grader needs of an assignment, be it a chapter or an nbgrader notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from ..files import Files
from .gradebook import Cell, Entry
from .jobs import Done, Job, Plan


@dataclass
class Submission:
    """One student's work, ready to run.

    Attributes:
        notebooks: What markers will open, by name. Only cells that ran are scored.
        to_run: The cells of each notebook that `job` runs.
        kept: The other files that go to `autograded/`.
        problems: Why an instructor should look at it.
    """

    student: str
    job: Job = field(default_factory=Job)
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    to_run: dict[str, list[NotebookNode]] = field(default_factory=dict)
    kept: Files = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def run_cells(self, notebook: str, cells: list[NotebookNode]) -> None:
        if cells:
            self.to_run[notebook] = cells
            self.job.cells[notebook] = [cell.source for cell in cells]


class Assignment(ABC):
    """Attributes:
    version: Changes when anything changes, on the instructor's side, that could change a score.
    dropped: The cells that do not count.
    """

    name: str
    version: str
    dropped: Sequence[Cell] = ()

    @abstractmethod
    def plan(self, confined: bool) -> Plan: ...

    @abstractmethod
    def inputs(self, folder: Path) -> list[Path]:
        """The files of a submitted folder that `prepare` may read."""

    @abstractmethod
    def prepare(self, student: str, folder: Path) -> Submission: ...

    @abstractmethod
    def complete(self, submission: Submission, done: Done) -> None:
        """Finish the notebooks, whose cells have their outputs by now."""

    @abstractmethod
    def feedback(self, submission: Submission, done: Done, entry: Entry) -> dict[str, str]:
        """A page for each notebook, by the notebook's name."""
