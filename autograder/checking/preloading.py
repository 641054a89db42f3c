"""Make slow imports, such as torch's, early and quickly."""

import atexit
import gc
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from ..declare import Exercise
from ..sources import Sources, slow_imports, with_imports


def declared_imports(exercise: Exercise) -> list[str]:
    return ["torch"] * exercise.torch + list(exercise.preload)


def imports_for(sources: Sources, exercises: Collection[Exercise]) -> set[str]:
    """The slow imports that running these exercises from `sources` will make."""
    modules = with_imports(sources, [exercise.module for exercise in exercises])
    return slow_imports(modules).union(*map(declared_imports, exercises))


@contextmanager
def collector_paused() -> Iterator[None]:
    """A third of torch's import is otherwise spent in looking for garbage that is not there."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def import_ahead(names: Iterable[str], *, freeze: bool = False) -> None:
    """Import those of `names` that can be imported.

    With `freeze`, the collector stops looking at what exists now, which also speeds up the exit.
    That is not for a notebook's kernel, where it would keep the student's old data alive.
    """
    with collector_paused():
        for name in sorted(set(names) - sys.modules.keys()):
            with suppress(ImportError):  # the code that needs it will say so
                import_module(name)
        if freeze:
            gc.freeze()
            atexit.register(_thaw_for_triton)


def _thaw_for_triton() -> None:
    """Triton, which torch's CUDA build brings, prints a page of "leaks" if it ends frozen."""
    if "triton" in sys.modules:
        gc.unfreeze()
