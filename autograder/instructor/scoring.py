"""Read the scores off a submission's notebooks, by nbgrader's rules."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_solution

from .assignment import Submission
from .gradebook import Cell, Scored
from .jobs import Done
from .notebooks.outputs import kind_of

# What a cell raises when the sandbox refuses it a file, the network or shared memory.
_REFUSALS = {"PermissionError", "URLError", "ConnectionError", "gaierror"}


def add_outputs(submission: Submission, done: Done, confined: bool) -> None:
    for name, outputs in done.outputs.items():
        for count, (cell, given) in enumerate(
            zip(submission.to_run[name], outputs, strict=True), 1
        ):
            cell.outputs, cell.execution_count = nbformat.from_dict(given), count
        refusals = {each.get("ename", "") for given in outputs for each in given} & _REFUSALS
        if confined and refusals:
            submission.problems.append(
                f"A cell of {name}.ipynb raised {min(refusals)}. The sandbox has no network, and "
                "no files but the assignment's: see whether that cost points."
            )


def changed_answers(submission: Submission, previous: Path, notebooks: Iterable[str]) -> set[Cell]:
    """Those that are gone, or differ, since the notebooks in `previous` were graded."""
    changed = set()
    for name in notebooks:
        before = _answers_in_file(previous / f"{name}.ipynb")
        now = _answers(submission.notebooks[name]) if name in submission.notebooks else {}
        changed |= {(name, cell) for cell in before if before[cell] != now.get(cell)}
    return changed


def read_scores(submission: Submission, scored: Scored) -> None:
    for name, notebook in submission.notebooks.items():
        for cell in notebook.cells:
            if "grade_id" not in cell.metadata.get("nbgrader", {}):
                continue
            key = name, cell.metadata.nbgrader.grade_id
            if is_solution(cell) and cell.metadata.nbgrader.get("checksum") == compute_checksum(
                cell
            ):
                scored.unanswered.add(key)
            if is_grade(cell):
                scored.scores[key] = _score(cell, key, submission.problems)


def _score(cell: NotebookNode, key: Cell, problems: list[str]) -> float | None:
    if not is_solution(cell) and cell.get("execution_count") is None:
        return None  # nbgrader would give full marks to a test that never ran
    try:
        score = determine_grade(cell)[0]
    except ValueError:
        problems.append(f"The test {key[1]} of {key[0]}.ipynb gave more than its points.")
        return None
    kinds = list(map(kind_of, cell.get("outputs", [])))
    if score == 0 and not is_solution(cell) and "stderr" in kinds and "error" not in kinds:
        problems.append(
            f"The test {key[1]} of {key[0]}.ipynb raised nothing but wrote to stderr, perhaps a "
            "warning. It has 0, as under nbgrader."
        )
    return score


def _answers(notebook: dict[str, Any]) -> dict[str, Any]:
    return {
        grading["grade_id"]: ("".join(cell["source"]), cell.get("attachments") or {})
        for cell in notebook["cells"]
        if (grading := cell["metadata"].get("nbgrader", {})).get("solution")
        and "grade_id" in grading
    }


def _answers_in_file(path: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):  # graded for the first time
        return _answers(json.loads(path.read_bytes()))
    return {}
