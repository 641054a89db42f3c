"""Modules as text: reading a folder of them, and finding one's way in them without running them."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from .errors import CannotGrade

Sources = dict[str, str]  # a module's name to its text

MAX_MODULES = 200
MAX_MODULE_BYTES = 500_000
MAX_TOTAL_MB = 5


def read_sources(folder: Path) -> Sources:
    """Every importable module directly in `folder`. Links are not followed."""
    paths = [
        path
        for path in sorted(folder.glob("*.py"))
        if path.stem.isidentifier() and path.stem != "__init__"
        if path.is_file() and not path.is_symlink()
    ]
    if len(paths) > MAX_MODULES:
        raise CannotGrade(f"{folder.name}/ holds over {MAX_MODULES} modules.")
    for path in paths:
        if path.stat().st_size > MAX_MODULE_BYTES:
            raise CannotGrade(f"{folder.name}/{path.name} is over {MAX_MODULE_BYTES // 1000} kB.")
    if sum(path.stat().st_size for path in paths) > MAX_TOTAL_MB * 10**6:
        raise CannotGrade(f"{folder.name}/ holds over {MAX_TOTAL_MB} MB of modules.")
    return {path.stem: path.read_text(encoding="utf-8-sig", errors="replace") for path in paths}


def chapter_of(module: str) -> str:
    return module.removesuffix("_torch").removesuffix("_extra")


def modules_of(chapter: str) -> list[str]:
    """The modules in which a chapter may have exercises."""
    return [chapter, f"{chapter}_torch", f"{chapter}_extra"]


@lru_cache(maxsize=64)
def parse(source: str) -> ast.Module:
    """The syntax tree; an empty one for text that Python rejects, which running it will report."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(source)
    return ast.Module(body=[], type_ignores=[])


@lru_cache(maxsize=64)
def definitions(source: str) -> dict[str, ast.FunctionDef | ast.ClassDef]:
    """The top-level functions and classes, by name."""
    nodes = parse(source).body
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def definition_text(source: str, name: str) -> str:
    """A definition's lines, with the comments that close its body. Empty if there is none."""
    node = definitions(source).get(name)
    if node is None:
        return ""
    lines = source.split("\n")
    closing = takewhile(lambda line: line.startswith("    "), lines[node.end_lineno :])
    return "\n".join([*lines[node.lineno - 1 : node.end_lineno], *closing])


@lru_cache(maxsize=64)
def imports(source: str) -> list[tuple[str, str]]:
    """(local name, full name) for each import. Relative imports are spelt from `lib`."""
    found = []
    for node in _statements(parse(source)):
        if isinstance(node, ast.Import):
            found += [(alias.asname or alias.name, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = ".".join(filter(None, ["lib" if node.level else "", node.module]))
            found += [(each.asname or each.name, f"{origin}.{each.name}") for each in node.names]
    return found


def _statements(tree: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, less the expressions, which are most of a tree."""
    pending = [tree]
    for node in pending:
        yield node
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            pending += getattr(node, block, ())


def with_imports(sources: Sources, modules: Iterable[str]) -> Sources:
    """The given modules, and all of `sources` that they import, however indirectly."""
    found: Sources = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module in sources and module not in found:
            found[module] = sources[module]
            full_names = [full.split(".") for _, full in imports(sources[module])]
            pending += [parts[1] for parts in full_names if parts[0] == "lib" and parts[1:]]
    return dict(sorted(found.items()))


def slow_imports(sources: Sources) -> set[str]:
    """What the modules import of SciPy and torch, which a process may import ahead of them."""
    names = {full for source in sources.values() for _, full in imports(source)}
    return {name for name in names if name.partition(".")[0] in ("scipy", "torch")}
