"""A student's folder: its `lib/`, the chapters that it can check, and what it has borrowed."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .. import files
from ..checking.key import Key, make_key
from ..checking.library import StandIns
from ..checking.preloading import import_ahead, imports_for
from ..checking.results import Result
from ..checking.rules import uses
from ..checking.verdict import Run, check_exercise
from ..checking.worker import Code, Worker
from ..declare import Chapter, Exercise
from ..errors import UsageError, unknown
from ..handout import MANIFEST, STATE, Release
from ..materials import find_installed, installed
from ..sources import chapter_of, read_sources, with_imports
from ..stored import dump_record, read_record
from ..stubs import exercise_ids

# Set by the book's build and by the notebooks' tests.
USE_REFERENCES = "EPIPOLE_USE_REFERENCES"

Selection = list[tuple[Chapter, Exercise]]


@dataclass(frozen=True)
class Workspace:
    """With `references`, the course's solutions take the place of `lib/`."""

    root: Path
    references: bool = False

    @classmethod
    def around(cls, folder: Path) -> "Workspace | None":
        """The workspace that holds `folder`. A clone of the course is one too."""
        materials = find_installed()
        modules = [f"lib/{chapter}.py" for chapter in materials.chapter_ids()] if materials else []
        for root in (folder, *folder.parents):
            if any((root / mark).exists() for mark in (STATE, *modules)):
                return cls(root)
        return None

    @classmethod
    def here(cls) -> "Workspace":
        if os.environ.get(USE_REFERENCES):
            return cls(installed().root, references=True)
        if workspace := cls.around(Path.cwd()):
            return workspace
        make = "`epipole start DIR`" if find_installed() else "`epipole add ZIP`"
        raise UsageError(f"{Path.cwd()} is not a workspace. Go to yours, or make one with {make}.")

    @property
    def lib(self) -> Path:
        return self.root / ("solutions" if self.references else "lib")

    def state(self) -> dict[str, Any]:
        return {"delivered": {}, "borrowed": []} | read_record(self.root / STATE / "workspace.json")

    def save_state(self, **changes: Any) -> None:
        files.write(self.root / STATE / "workspace.json", dump_record(**self.state() | changes))

    def notebook(self, chapter: str) -> Path:
        return self.root / f"{chapter}.ipynb"

    def releases(self) -> dict[str, Release]:
        manifests = sorted((self.root / STATE).glob(f"*/{MANIFEST}"))
        return {path.parent.name: Release(path.parent) for path in manifests}

    def chapter_ids(self) -> list[str]:
        """What an instructor released; for a self-learner, the installed chapters."""
        released, materials = list(self.releases()), find_installed()
        return released + [
            chapter
            for chapter in (materials.chapter_ids() if materials else [])
            if chapter not in released and (not released or self.notebook(chapter).exists())
        ]

    def chapter(self, chapter: str) -> Chapter:
        if chapter not in self.chapter_ids():
            raise unknown("chapter", chapter, self.chapter_ids())
        release = self.releases().get(chapter)
        return release.chapter() if release else _installed_chapter(chapter)

    def chapters(self) -> list[Chapter]:
        return sorted(map(self.chapter, self.chapter_ids()), key=lambda chapter: chapter.number)

    def select(self, name: str | None = None) -> Selection:
        """The exercises meant by a chapter, an exercise's id or its bare name; or all begun."""
        if name is None:
            present = [c for c in self.chapters() if (self.lib / f"{c.modules[0]}.py").exists()]
            return select(present or self.chapters())
        if name.endswith((".py", ".ipynb")):  # as a shell completes it
            name = chapter_of(Path(name).stem)
        chapter = name.partition(".")[0]
        known = chapter in self.chapter_ids()  # if so, spare loading the others
        return select([self.chapter(chapter)] if known else self.chapters(), name)

    def key(self, exercise: Exercise) -> Key:
        release = self.releases().get(exercise.chapter)
        return release.key(exercise) if release else _installed_key(exercise.chapter, exercise.name)

    def lenders(self) -> list[StandIns]:
        """The references that may be borrowed here."""
        groups = [release.given() for release in self.releases().values()]
        if materials := find_installed():
            groups.append(StandIns(materials.references, exercise_ids(materials.references)))
        return groups

    def code(self, without: str = "") -> Code:
        """`lib/` as it is now, with what is borrowed, except the exercise `without`."""
        borrowed = set(self.state()["borrowed"]) - {without}
        stand_ins = []
        for group in self.lenders() if borrowed else []:
            if ids := [each for each in group.ids if each in borrowed]:
                stand_ins.append(replace(group, ids=ids))
                borrowed -= set(ids)
        return Code(read_sources(self.lib), str(self.lib), stand_ins)

    def warm_up(self, selection: Selection, worker: Worker, *, freeze: bool = False) -> None:
        """Make the slow imports for the student's code and for the references, side by side."""
        exercises, released = [exercise for _, exercise in selection], self.releases()
        worker.start(imports_for(read_sources(self.lib), exercises))
        if unrecorded := [each for each in exercises if each.chapter not in released]:
            import_ahead(imports_for(installed().references, unrecorded), freeze=freeze)

    def check(self, selection: Selection, run: Run) -> Iterator[Result]:
        """Run the public cases."""
        passes: dict[str, bool] = {}  # so that what several exercises call is run once
        for chapter, exercise in selection:
            result = self._check_one(chapter, exercise, run)
            passes[exercise.id] = result.status == "passed"
            if result.status == "failed":
                result.notes += [
                    f"It calls {needed}, which does not pass yet. Start there."
                    for needed in self._failing_needs(exercise, run, passes)
                ]
            yield result

    def _check_one(self, chapter: Chapter, exercise: Exercise, run: Run) -> Result:
        code = self.code(without=exercise.id)
        result = check_exercise(chapter, exercise, self.key(exercise), code, run)
        lent = {module: "" for group in code.stand_ins for module in group.sources}
        reachable = set(map(chapter_of, with_imports(lent | code.sources, [exercise.module])))
        ids = [each for group in code.stand_ins for each in group.ids]
        borrowed = [each for each in ids if each.partition(".")[0] in reachable]
        if borrowed and result.status != "not started":
            result.notes.append(borrowed_notice(borrowed))
        return replace(result, folder="the references") if self.references else result

    def _failing_needs(
        self, exercise: Exercise, run: Run, passes: dict[str, bool]
    ) -> Iterator[str]:
        """The earlier exercises that the student's own code calls, and that fail."""
        used = uses(read_sources(self.lib), exercise.module, exercise.name, exercise.needs)
        for needed in sorted({use.exercise for use in used} & set(exercise.needs)):
            name, _, function = needed.partition(".")
            if name in self.chapter_ids() and needed not in self.state()["borrowed"]:
                chapter = self.chapter(name)
                for earlier in [each for each in chapter.exercises if each.name == function]:
                    if needed not in passes:
                        passes[needed] = self._check_one(chapter, earlier, run).status == "passed"
                    if not passes[needed]:
                        yield needed


@cache
def _installed_chapter(chapter: str) -> Chapter:
    return installed().chapter(chapter)


@cache  # a student checks one exercise many times over, and running its mistakes is the slow part
def _installed_key(chapter: str, name: str) -> Key:
    return make_key(installed(), _installed_chapter(chapter).exercise(name))


def select(chapters: Sequence[Chapter], name: str | None = None) -> Selection:
    everything = [(chapter, exercise) for chapter in chapters for exercise in chapter.exercises]
    if whole := [(c, e) for c, e in everything if name in (None, c.id, str(c.number))]:
        return [(c, e) for c, e in whole if e.points] or whole  # a course may drop exercises
    if name is None:
        return []
    if chosen := [(c, e) for c, e in everything if name == e.id]:
        return chosen
    if len(chosen := [(c, e) for c, e in everything if name == e.name]) == 1:
        return chosen
    if chosen or "." in name:
        raise unknown("exercise", name, [e.id for _, e in chosen or everything])
    raise unknown("chapter", name, [chapter.id for chapter in chapters])


def borrowed_notice(ids: Sequence[str]) -> str:
    return f"Borrowed references stand in for {', '.join(ids)}."
