"""Find calls that would do an exercise for the student, by reading their code.

This catches honest shortcuts, through any import alias or helper. It does not stop a student
who hides a name on purpose; markers see the code.
"""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..declare import Chapter, Exercise
from ..sources import Sources, chapter_of, definitions, imports, parse
from ..stubs import exercise_ids

ALWAYS_FORBIDDEN = ("sklearn", "skimage", "cv2", "torchvision", "autograder", "solutions")
# Far beyond honest code. They keep the reading of any module quick.
_MAX_HELPERS, _MAX_STARS, _MAX_DOTS = 100, 10, 8


@dataclass(frozen=True)
class Use:
    """A full name such as `numpy.cov`, or a method such as `.std`, and where it stands."""

    name: str
    module: str
    line: int

    @property
    def definition(self) -> tuple[str, str] | None:
        """The module and name, if it is something defined in `lib`."""
        package, *path = self.name.split(".")
        return (path[0], path[1]) if package == "lib" and len(path) > 1 else None

    @property
    def exercise(self) -> str:
        """The id that it would have, were it an exercise."""
        return f"{chapter_of(self.definition[0])}.{self.definition[1]}" if self.definition else ""


def broken_rule(chapter: Chapter, exercise: Exercise, sources: Sources) -> Use | None:
    """The first forbidden name that the exercise or its helpers use."""
    others = {other.id for other in chapter.exercises} | set(exercise.needs)
    for use in uses(sources, exercise.module, exercise.name, others):
        for rule in (*exercise.forbid, *ALWAYS_FORBIDDEN):
            if f"{use.name}.".startswith(f"{rule}."):
                return Use(rule, use.module, use.line)
    return None


def exercises_called(references: Sources, exercise: str) -> set[str]:
    """The other exercises that a reference calls, itself or through helpers."""
    known = exercise_ids(references)
    chapter, _, name = exercise.partition(".")
    modules = [module for module in references if chapter_of(module) == chapter]
    used = [use for module in modules for use in uses(references, module, name, known)]
    return {use.exercise for use in used} & set(known) - {exercise}


def uses(sources: Sources, module: str, name: str, exercises: Collection[str]) -> Iterator[Use]:
    """What a definition uses, following its helpers but not `exercises`, which answer alone."""
    pending, seen = [(module, name)], {(module, name)}
    while pending:
        module, name = pending.pop()
        for used, line in _names_used(sources.get(module, ""), module, name):
            yield (use := Use(used, module, line))
            helper = None if use.exercise in exercises else use.definition
            if helper and helper not in seen and len(seen) <= _MAX_HELPERS:
                seen.add(helper)
                pending.append(helper)


@lru_cache(maxsize=256)
def _names_used(source: str, module: str, name: str) -> list[tuple[str, int]]:
    top_level = _top_level(source)
    if name not in top_level:
        return []
    aliases, starred = _aliases(source, module)
    nodes = list(ast.walk(top_level[name]))
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    found = []
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and (path := _dotted(node)):
            root, *rest = path
            roots = [aliases[root]] if root in aliases else [f"{star}.{root}" for star in starred]
            if root not in local:
                found += [(".".join([full, *rest]), node.lineno) for full in roots]
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            found.append((f".{node.func.attr}", node.lineno))
    return found


@lru_cache(maxsize=64)
def _aliases(source: str, module: str) -> tuple[dict[str, str], list[str]]:
    """The full name of each global name, and the modules that are imported with a star."""
    imported = imports(source)
    aliases = {local: full for local, full in imported if "." not in local}
    aliases |= {local.split(".")[0]: local.split(".")[0] for local, _ in imported if "." in local}
    aliases |= {defined: f"lib.{module}.{defined}" for defined in _top_level(source)}
    starred = [full.removesuffix(".*") for local, full in imported if local == "*"]
    return aliases, starred[:_MAX_STARS]


@lru_cache(maxsize=64)
def _top_level(source: str) -> dict[str, ast.AST]:
    assigned: dict[str, ast.AST] = {
        target.id: node.value
        for node in parse(source).body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    return assigned | definitions(source)


def _dotted(node: ast.expr) -> list[str]:
    """["np", "linalg", "eigh"] for that chain of attributes; nothing for other expressions."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute) and len(attributes) < _MAX_DOTS:
        attributes.append(node.attr)
        node = node.value
    return [node.id, *reversed(attributes)] if isinstance(node, ast.Name) else []
