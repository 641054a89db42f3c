"""Run an exercise's cases in a process that is kept between checks, and replaced when it ends."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from ..declare import Chapter, Exercise
from ..errors import CannotGrade
from ..judges import Inputs
from ..sources import Sources
from . import plain
from .library import StandIns
from .outcome import Outcome
from .process import OUR_OWN_WORK, Limits, Process, Stopped
from .spawned import Spawned

SESSION = "autograder.checking.session"

Launch = Callable[[str, Sequence[str]], Process]
"""Starts a process, given the module of its session and the modules to import beforehand."""


@dataclass(frozen=True)
class Code:
    """The code to check: its modules, their folder, and any references standing in."""

    sources: Sources
    folder: str
    stand_ins: Sequence[StandIns] = ()


class Worker:
    def __init__(self, limits: Limits | None = None, launch: Launch = Spawned) -> None:
        self._limits, self._launch = limits or Limits(), launch
        self._process: Process | None = None
        self._preloaded: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self, preload: Collection[str] = ()) -> Process:
        """Have a process import `preload`, starting one if none is running. Returns at once."""
        if not (self._process and self._process.is_running()):
            self.close()
            self._process, self._preloaded = self._launch(SESSION, sorted(preload)), {*preload}
        elif missing := {*preload} - self._preloaded:
            self._process.tell("preload", names=sorted(missing))
            self._preloaded |= missing
        return self._process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def run(
        self, chapter: Chapter, exercise: Exercise, code: Code, inputs: Sequence[Inputs]
    ) -> list[Outcome]:
        """An outcome for each case, up to the first that ends the process."""
        process = self._prepare(chapter, exercise)
        outcomes: list[Outcome] = []
        try:
            stand_ins = [vars(group) for group in code.stand_ins]
            loaded = self._ask(
                process, "load", sources=code.sources, folder=code.folder, stand_ins=stand_ins
            )
            if not loaded.returned:
                return [loaded]
            for case, arguments in zip(exercise.cases, inputs, strict=True):
                counted = case.max_lines is not None
                outcomes.append(self._ask(process, "call", inputs=arguments, count_lines=counted))
        except Stopped as stop:
            outcomes.append(Outcome(stopped=str(stop)))
        return outcomes

    def _prepare(self, chapter: Chapter, exercise: Exercise) -> Process:
        def prepared() -> Process:
            process = self.start()
            process.ask("prepare", OUR_OWN_WORK, declaration=chapter.source, name=exercise.name)
            return process

        if self._process:
            with suppress(Stopped):  # earlier code may have spoiled the process: take a new one
                return prepared()
        try:
            return prepared()
        except Stopped as stop:
            raise CannotGrade(
                f"The process for checking {exercise.id} did not start ({stop}). "
                "Is Epipole fully installed in this Python?"
            ) from None

    def _ask(self, process: Process, method: str, **arguments: Any) -> Outcome:
        try:
            return Outcome.from_untrusted(process.ask(method, self._limits, **arguments))
        except plain.NotPlain:
            self.close()
            raise Stopped("your code disturbed the checker") from None
