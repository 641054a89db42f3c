"""Import a package from source texts, with references standing in where asked.

Nothing here reads `sys.path` or a `.pyc`, so the code that runs is the text that was given.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Self

from ..sources import Sources, chapter_of


@lru_cache(maxsize=256)  # a release runs each of a chapter's mistakes twice
def _compiled(source: str, filename: str) -> CodeType:
    return compile(source, filename, "exec")


@dataclass(frozen=True)
class StandIns:
    """References that replace the student's versions of the exercises `ids`."""

    sources: Sources
    ids: Sequence[str]

    def names_in(self, module: str) -> list[str]:
        prefix = f"{chapter_of(module)}."
        return [each.removeprefix(prefix) for each in self.ids if each.startswith(prefix)]


@dataclass(eq=False)
class Library:
    """A finder and loader for one package. Imports go through it while it is open.

    Attributes:
        folder: Where tracebacks say that the files are.
        graded: The module under test. Any other that cannot be imported gives way to stand-ins.
    """

    sources: Sources
    folder: str
    stand_ins: Sequence[StandIns] = ()
    package: str = "lib"
    graded: str = ""
    _references: list["Library"] = field(default_factory=list, init=False)

    def __enter__(self) -> Self:
        self._forget()
        sys.meta_path.insert(0, self)
        self._references = [
            Library(group.sources, "<reference>", package=f"_stand_in_{index}").__enter__()
            for index, group in enumerate(self.stand_ins)
        ]
        return self

    def __exit__(self, *exception: object) -> None:
        for reference in self._references:
            reference.__exit__()
        sys.meta_path.remove(self)
        self._forget()

    def _forget(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == self.package]:
            del sys.modules[name]

    def module(self, name: str) -> ModuleType:
        return import_module(f"{self.package}.{name}")

    def module_of(self, filename: str | None) -> str | None:
        """The module that a traceback's file name stands for, if it is one of ours."""
        path = Path(filename or "")
        return path.stem if path.parent == Path(self.folder) else None

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != self.package:
            return None
        if name and name not in self.sources and not self._replacements(name):
            return None
        return ModuleSpec(fullname, self, is_package=not name)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.partition(".")[2]
        if not name:
            return
        module.__file__ = str(Path(self.folder, f"{name}.py"))
        replacements = self._replacements(name)
        namespace = vars(module)
        try:
            exec(_compiled(self.sources.get(name, ""), module.__file__), namespace)
        except (Exception, SystemExit):
            if name == self.graded or not replacements:
                raise
        # Before any other module can bind them with `from .x import f`.
        for function, reference in replacements.items():
            if own := namespace.get(function):
                namespace.update({key: reference for key in namespace if namespace[key] is own})
            namespace[function] = reference

    def _replacements(self, module: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for group, reference in zip(self.stand_ins, self._references, strict=True):
            if module in group.sources and (names := group.names_in(module)):
                solved = vars(reference.module(module))
                found |= {name: solved[name] for name in names if name in solved}
        return found
