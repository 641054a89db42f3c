"""The one function that grades a submission, on this machine or on a Dask worker."""

import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

from .. import files
from ..checking.results import Result
from ..checking.spawned import Spawned
from ..checking.worker import Code, Launch
from ..errors import CannotGrade
from ..files import Files
from .grading import Grader
from .notebooks.outputs import Output
from .notebooks.running import CellRunner
from .sandbox.forks import Sandbox


@dataclass(frozen=True)
class Plan:
    """What is the same for the whole class. Like a `Job`, it needs no file to be read.

    Attributes:
        hidden: Folders to keep from submissions, should a worker's machine have them.
    """

    grader: Grader | None
    runner: CellRunner
    confined: bool
    hidden: list[Path]
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class Job:
    """One student's modules, the code cells of each notebook, and the files beside them."""

    code: Code | None = None
    cells: dict[str, list[str]] = field(default_factory=dict)
    files: Files = field(default_factory=dict)

    def digest(self, version: str) -> str:
        sources = self.code.sources if self.code else {}
        settings = {"/version": version.encode(), "/cells": repr(self.cells).encode()}
        return files.digest(settings | self.files | files.as_files("/code", sources))


@dataclass
class Done:
    """The verdicts, and each cell's outputs. A `problem` means that some are missing."""

    results: list[Result] = field(default_factory=list)
    outputs: dict[str, list[list[Output]]] = field(default_factory=dict)
    problem: str = ""

    def as_record(self) -> dict[str, Any]:
        return vars(self) | {"results": list(map(asdict, self.results))}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Done":
        results = [Result.from_dict(each) for each in record["results"]]
        return cls(results, record["outputs"], record.get("problem", ""))


_sandboxes: dict[tuple[str, int], Sandbox] = {}  # warm between jobs: one a plan and thread


def grade_job(plan: Plan, job: Job) -> Done:
    launch: Launch = Spawned
    if plan.confined:
        owner = plan.id, threading.get_ident()
        if owner not in _sandboxes:
            _sandboxes[owner] = (plan.grader.sandbox if plan.grader else Sandbox)(plan.hidden)
        launch = _sandboxes[owner].launch
    done = Done()
    try:
        if plan.grader and job.code:
            results = plan.grader.grade(job.code, launch)
            if any(result.status == "failed" for result in results):
                plan.grader.require_fair(launch)
            done.results = results
        for notebook, cells in job.cells.items():
            done.outputs[notebook] = plan.runner.run(cells, job.files, launch)
    except (CannotGrade, OSError) as problem:
        done.problem = str(problem)
    return done


def close_sandboxes(plan_id: str) -> None:
    for owner in [owner for owner in list(_sandboxes) if owner[0] == plan_id]:
        _sandboxes.pop(owner).close()
