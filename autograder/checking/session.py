"""What a check asks of the process in which a student's code runs."""

import io
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import cache
from importlib import import_module
from typing import Any

from ..declare import load_chapter
from . import plain
from .child import seed_global_generators
from .library import Library, StandIns
from .outcome import MAX_TEXT, Outcome, guarded, run_case
from .preloading import collector_paused, declared_imports, import_ahead


class _Excerpt(io.StringIO):
    """Keeps the start of what is printed, however much that is."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


class Session:
    """Answers the parent's requests: `prepare` an exercise, `load` its module, then `call` it."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self.load_chapter = cache(load_chapter)

    def preload(self, names: list[str]) -> None:
        import_ahead(names, freeze=True)

    def prepare(self, declaration: str, name: str) -> None:
        self._exercise = self.load_chapter(declaration).exercise(name)
        with collector_paused():
            for module in declared_imports(self._exercise):
                import_module(module)  # here, so that it is not on the student's clock

    def load(self, sources: dict[str, str], folder: str, stand_ins: list[Any]) -> dict[str, Any]:
        seed_global_generators()
        self._open.close()
        groups = [StandIns(**group) for group in stand_ins]
        library = Library(sources, folder, groups, graded=self._exercise.module)
        self._library = self._open.enter_context(library)

        def find() -> Outcome:
            getattr(library.module(self._exercise.module), self._exercise.name)
            return Outcome()

        return self._quietly(find)

    def call(self, inputs: dict[str, Any], count_lines: bool) -> dict[str, Any]:
        encoded = plain.encode(inputs)
        return self._quietly(lambda: run_case(self._library, self._exercise, encoded, count_lines))

    def _quietly(self, action: Callable[[], Outcome]) -> dict[str, Any]:
        printed = _Excerpt()
        with redirect_stdout(printed), redirect_stderr(printed):
            outcome = guarded(self._library, action)
        outcome.printed = "" if printed.closed else printed.getvalue()
        return vars(outcome)
