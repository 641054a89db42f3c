"""Exercises as pytest items: one item an exercise."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from .checking import text_report
from .checking.results import Result, total
from .checking.spawned import Spawned
from .checking.worker import Launch, Worker
from .errors import EpipoleError
from .materials import installed
from .sources import chapter_of
from .student.workspace import Selection, Workspace

_WORKER = pytest.StashKey[Worker]()


def _worker(config: pytest.Config) -> Worker:
    if _WORKER not in config.stash:
        config.stash[_WORKER] = Worker()
        config.add_cleanup(config.stash[_WORKER].close)
    return config.stash[_WORKER]


class ExerciseItem(pytest.Item):
    def __init__(self, *, verdict: Callable[[], Result], **options: Any) -> None:
        super().__init__(**options)
        self._verdict = verdict

    def runtest(self) -> None:
        try:
            result = self._verdict()
        except EpipoleError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.user_properties += [("score", result.score), ("points", result.points)]
        if result.status != "passed":
            pytest.fail(f"{text_report.report(result)}\n  Ran {result.folder}", pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


class LibModule(pytest.File):
    def __init__(self, *, workspace: Workspace, selection: Selection, **options: Any) -> None:
        super().__init__(**options)
        self._workspace, self._selection = workspace, selection

    def setup(self) -> None:
        """Make the slow imports of the exercises that were chosen, and of no others."""
        names = {item.name for item in self.session.items if item.parent is self}
        chosen = [pair for pair in self._selection if pair[1].name in names]
        with suppress(EpipoleError):  # each item reports it
            self._workspace.warm_up(chosen, _worker(self.config), freeze=True)

    def collect(self) -> Iterator[ExerciseItem]:
        for pair in self._selection:
            verdict = partial(self._check, [pair])
            yield ExerciseItem.from_parent(self, name=pair[1].name, verdict=verdict)

    def _check(self, selection: Selection) -> Result:
        return next(self._workspace.check(selection, _worker(self.config).run))


def workspace_collectors(path: Path, parent: pytest.Collector) -> list[LibModule]:
    """The collector for a file of a workspace's `lib/`; none for any other file."""
    workspace, chapter = Workspace.around(path.parent), chapter_of(path.stem)
    if not workspace or workspace.lib != path.parent or chapter not in workspace.chapter_ids():
        return []
    selection = [pair for pair in workspace.select(chapter) if pair[1].module == path.stem]
    return [LibModule.from_parent(parent, path=path, workspace=workspace, selection=selection)]


class SubmissionPlugin:
    """Puts one submission's exercises in the place of all that pytest would collect."""

    def __init__(self, folder: Path, config: pytest.Config) -> None:
        try:
            installed()
            from .instructor.course import Course
            from .instructor.grading import open_submission
            from .instructor.pools import require_sandbox
            from .instructor.sandbox.forks import why_not_confinable

            course = Course.here()
            self._grader, self._code = open_submission(course, folder.resolve())
            self._launch: Launch = Spawned
            if not config.getoption("submission_unconfined"):
                require_sandbox(why_not_confinable(), option="--submission-unconfined")
                sandbox = self._grader.sandbox([course.root, folder.resolve()])
                config.add_cleanup(sandbox.close)
                self._launch = sandbox.launch
        except EpipoleError as error:
            raise pytest.UsageError(str(error)) from None
        self._results: list[Result] = []
        self._shown: list[Result] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.Session):
            return None
        items: list[Any] = [
            ExerciseItem.from_parent(
                collector, name=each.id, nodeid=each.id, verdict=partial(self._grade, each.name)
            )
            for each in self._grader.chapter.exercises
            if each.points  # the grader does not run what the course has dropped
        ]
        return pytest.CollectReport(collector.nodeid, "passed", None, items)

    def _grade(self, name: str) -> Result:
        self._results = self._results or self._grader.grade(self._code, self._launch)
        self._shown.append(next(each for each in self._results if each.id.endswith(f".{name}")))
        return self._shown[-1]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        points = sum(result.points for result in self._shown)
        terminalreporter.write_line(f"Score: {total(self._shown):g}/{points:g}")
