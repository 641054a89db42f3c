"""Give an upload's files the names and places that the graders expect. No byte is changed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbgrader.api import Gradebook

from ...errors import UsageError
from ...files import Files
from ...sources import MAX_MODULE_BYTES, chapter_of, with_imports
from ...stored import SUBMISSION_RECORD, load_record
from ..layout import Layout
from ..notebook_assignment import has_cells
from ..receipts import RECEIPTS
from .archives import Found, as_tree
from .people import folded
from .report import listed

# What Canvas, browsers and file managers add to a name that is in use.
_COPY_MARKS = re.compile(r"(-\d{1,3}| ?\(\d{1,3}\)| - copy| copy|-copy\d{1,3})$", re.IGNORECASE)


@dataclass(frozen=True)
class Expected:
    """What an assignment asks for.

    Attributes:
        notebooks: The nbgrader cells of each, by file name.
        modules: A chapter's. An ordinary assignment has none.
        released: The files that students were given.
        required: Those without which something cannot be graded.
    """

    name: str
    notebooks: dict[str, list[str]]
    modules: list[str]
    released: list[str]
    required: list[str]

    @classmethod
    def of(cls, layout: Layout, gradebook: Gradebook, name: str) -> "Expected":
        is_chapter = layout.is_chapter(gradebook, name)
        notebooks = {
            f"{each.name}.ipynb": [cell.name for cell in each.source_cells]
            for each in gradebook.find_assignment(name).notebooks
        }
        folder = layout.folder("release", name)
        released = [p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()]
        if not is_chapter:
            return cls(name, notebooks, [], released, list(notebooks))
        chapter = layout.course.chapter(name)
        required = [f"lib/{module}.py" for module in chapter.counted.modules]
        required += notebooks if chapter.questions else []
        return cls(name, notebooks, chapter.modules, released, required)


@dataclass
class Arranged:
    files: Files = field(default_factory=dict)
    unused: list[Found] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


Candidates = dict[str, list[Found]]  # for each place in `submitted/`


def arrange(found: Iterable[Found], expected: Expected) -> Arranged:
    visible = [each for each in found if not any(part[0] == "." for part in each.path.parts)]
    # A student's own timestamp.txt must not decide lateness.
    usable = [each for each in visible if folded(each.path.parts[-1]) not in RECEIPTS]
    arranged = Arranged()
    if expected.modules:
        candidates = _chapter(usable, expected, arranged.problems)
    else:
        candidates = _ordinary(usable, expected)
    chosen = {}
    for place, rivals in candidates.items():
        best, passed_over = _choose(place, rivals)
        if best:
            chosen[place] = best.content
        if passed_over:
            taken = f"{best} is taken" if best else "none is taken"
            arranged.problems.append(
                f"has differing copies of {place} ({listed(rivals)}); {taken}."
            )
    arranged.files = as_tree(chosen.items())
    placed = set(chosen.values())
    arranged.unused = [each for each in visible if each.content not in placed]
    if missing := [name for name in expected.required if name not in candidates]:
        arranged.problems.append(f"has no {' or '.join(missing)}.")
    return arranged


def _choose(place: str, rivals: list[Found]) -> tuple[Found | None, bool]:
    """The best copy, unless there is a tie; and whether one was passed over that may be newer."""
    wanted = PurePosixPath(place)

    def rank(each: Found) -> tuple[bool, bool, int]:
        return not each.path.match(place), each.path.name != wanted.name, len(each.zips)

    newest = max(each.serial for each in rivals)
    rivals = [each for each in rivals if each.serial == newest]
    best = min(rivals, key=rank)
    others = [each for each in rivals if each.content != best.content]
    return None if rank(best) in map(rank, others) else best, bool(others)


def _restored(path: PurePosixPath, names: Iterable[str]) -> str | None:
    """The one of `names` that the path was, before a change of case or copy marks."""
    spelt, stem = {folded(name): name for name in names}, path.stem
    while (key := folded(str(path.parent / f"{stem}{path.suffix}"))) not in spelt:
        stem, marks = _COPY_MARKS.subn("", stem)
        if not marks:
            return None
    return spelt[key]


def _notebooks(found: list[Found], expected: Expected) -> Candidates:
    """Each notebook by its name, or else by its cells."""
    named: dict[str | None, list[Found]] = defaultdict(list)
    for each in found:
        if each.path.suffix.lower() == ".ipynb":
            named[_restored(PurePosixPath(each.path.name), expected.notebooks)].append(each)
    candidates = {}
    for name, cells in expected.notebooks.items():
        renamed = (each for each in named[None] if has_cells(each.content, cells))
        if rivals := named[name] or list(renamed):
            candidates[name] = rivals
    return candidates


def _chapter(found: list[Found], expected: Expected, problems: list[str]) -> Candidates:
    """What `epipole submit` would have packed."""
    records = [each for each in found if each.path.name == SUBMISSION_RECORD]
    foreign = [each for each in records if _declared(each) not in (None, expected.name)]
    found = [each for each in found if not any(_is_packed(each, record) for record in foreign)]
    named = {*expected.released, *expected.required} - {"lib/__init__.py"}
    known = [name.removeprefix("lib/") for name in named if name.startswith("lib/")]
    modules = defaultdict(list)
    for each in found:
        # `epipole add` leaves corrected stubs in updates/.
        if each.path.suffix.lower() == ".py" and not each.path.match("updates/*/*"):
            name = _restored(PurePosixPath(each.path.name), known)
            stem = name.removesuffix(".py") if name else _COPY_MARKS.sub("", each.path.stem)
            modules[stem].append(each)
    best = {module: _choose(f"lib/{module}.py", rivals)[0] for module, rivals in modules.items()}
    sources = {
        module: each.content[:MAX_MODULE_BYTES].decode("utf-8-sig", "replace") if each else ""
        for module, each in best.items()
    }
    # All that was released, since a syntax error, which an instructor may mend, hides imports.
    needed = with_imports(sources, [name.removesuffix(".py") for name in known])
    candidates = {f"lib/{module}.py": modules[module] for module in sorted(needed)}
    candidates |= _notebooks(found, expected)
    own = [module for module in needed if chapter_of(module) == expected.name]
    if foreign and not own:
        problems.append(
            f"is a submission of {_declared(foreign[0])!s:.40}, not of {expected.name}."
        )
        return {SUBMISSION_RECORD: foreign[:1]}
    taken = [best[module] for module in own]
    if packed := [r for r in records if taken and all(t and _is_packed(t, r) for t in taken)]:
        candidates[SUBMISSION_RECORD] = packed[:1]
    return candidates


def _declared(record: Found) -> object:
    with suppress(UsageError):  # grading reports a damaged record
        return load_record(record.content, record).get("chapter")
    return None


def _is_packed(file: Found, record: Found) -> bool:
    together = (file.zips, file.serial) == (record.zips, record.serial)
    return together and file.path.parent in (record.path.parent, record.path.parent / "lib")


def _ordinary(found: list[Found], expected: Expected) -> Candidates:
    """Every file, as it lies beside the notebooks: they may import or open any of them."""
    candidates = defaultdict(list, _notebooks(found, expected))
    notebooks = {each for rivals in candidates.values() for each in rivals}
    roots = {each.path.parent for each in notebooks}
    for each in found:
        if each not in notebooks:
            root = next((parent for parent in each.path.parents if parent in roots), ".")
            path = each.path.relative_to(root)
            candidates[_place(path, expected, each.serial > 0)].append(each)
    return candidates


def _place(path: PurePosixPath, expected: Expected, may_be_numbered: bool) -> str:
    """Only Canvas adds `-1`. From elsewhere, `data-1.csv` is a file of the student's own."""
    if not may_be_numbered and re.search(r"-\d+$", path.stem):
        return str(path)
    return _restored(path, expected.released) or str(path)
