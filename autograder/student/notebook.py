"""What a notebook calls: `check`, `case` and `%load_ext autograder`."""

import atexit
import os
import sys
from collections.abc import Iterable
from typing import Any

from ..checking import html_report, plain, text_report
from ..checking.results import Result, total
from ..checking.worker import Worker
from ..errors import UsageError, unknown
from .debugging import run_here
from .live_library import LiveLibrary
from .unfinished import UnfinishedNotices
from .workspace import Workspace

# Set for the kernel by the course's nbgrader configuration, never by a notebook.
GRADING_COURSE, GRADING_SUBMISSION = "EPIPOLE_COURSE", "EPIPOLE_SUBMISSION"

_worker = Worker()
atexit.register(_worker.close)


def check(name: str, *, debug: bool = False) -> float:
    """Check an exercise, such as "pca.whiten", or a whole chapter, and show the report.

    Args:
        name: The exercise or chapter.
        debug: Run in this process, so that `breakpoint()` stops and `%debug` sees exceptions.
            Rules against loops are not checked.

    Returns:
        The points earned, which is what nbgrader reads.
    """
    results: Iterable[Result]
    if GRADING_COURSE in os.environ:
        from ..instructor.grading import grade_in_kernel

        course, submission = os.environ[GRADING_COURSE], os.environ[GRADING_SUBMISSION]
        results = [grade_in_kernel(course, submission, name, _worker)]
    else:
        workspace = Workspace.here()
        selection = workspace.select(name)
        if not debug:
            workspace.warm_up(selection, _worker)
        results = workspace.check(selection, run_here if debug else _worker.run)
    return total([_show(result) for result in results])


def case(exercise: str, name: str) -> Any:
    """The inputs of a public case: the one argument, or a tuple of them in order."""
    workspace = Workspace.here()
    (_, chosen), *others = workspace.select(exercise)
    if others:
        raise UsageError(f'"{exercise}" is a chapter. Name an exercise, such as "{chosen.id}".')
    names = [each.name for each in chosen.cases]
    if name not in names:
        raise unknown("case", name, names)
    inputs = workspace.key(chosen).inputs[names.index(name)]
    arguments = tuple(plain.decode(plain.encode(inputs), tensors=True).values())
    return arguments[0] if len(arguments) == 1 else arguments


def load_ipython_extension(shell: Any) -> None:
    """Make `lib` the workspace's folder, and follow its edits."""
    _worker.start()  # so that the first check finds it ready
    if GRADING_COURSE in os.environ:
        return
    library = LiveLibrary(Workspace.here(), shell.user_ns)
    library.refresh()
    shell.events.register("pre_run_cell", library.refresh)
    shell.events.register("post_run_cell", lambda _: _worker.start({"torch"} & sys.modules.keys()))
    UnfinishedNotices(shell).install()


def _show(result: Result) -> Result:
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        ipython.display.display(html_report.mime_bundle(result), raw=True)
    else:
        print(text_report.report(result))
        print(f"  ran {result.folder}")
    return result
