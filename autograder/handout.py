"""What a student is given for one chapter, and how its recorded checks are read back.

CHAPTER.ipynb
lib/*.py                        stubs of the chapter and of what it imports
.epipole/CHAPTER/release.json   format, version of the checks, points, references given out
.epipole/CHAPTER/checks.py      the declaration, so that no upgrade changes a live assignment
.epipole/CHAPTER/public/*.key   recorded values of each exercise's public cases
.epipole/CHAPTER/given/*.py     references that the instructor chose to give out
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .checking.key import Key, make_key
from .checking.library import StandIns
from .checking.plain import NotPlain
from .declare import Chapter, Exercise, load_chapter
from .errors import UsageError
from .files import Files, as_files
from .materials import Materials
from .sources import Sources, chapter_of, read_sources, with_imports
from .stored import dump_record, read_record
from .stubs import LIB_INIT, make_stubs

STATE = ".epipole"
MANIFEST = "release.json"


def starter_files(materials: Materials, chapter: Chapter) -> Files:
    """The files that the student edits."""
    return {
        f"{chapter.id}.ipynb": materials.notebook(chapter.id).read_bytes(),
        "lib/__init__.py": LIB_INIT.encode(),
        **as_files("lib", make_stubs(materials.references_for(chapter))),
    }


def recorded_files(
    materials: Materials,
    chapter: Chapter,
    references: Sources,
    given: Sequence[str],
    **manifest: Any,
) -> Files:
    """All that checking needs where there are no references, and the `given` ones."""
    chapters = {exercise.partition(".")[0] for exercise in given}
    modules = [module for module in references if chapter_of(module) in chapters]
    files = {
        MANIFEST: dump_record(
            chapter=chapter.id, given=list(given), points=chapter.cell_points, **manifest
        ),
        "checks.py": chapter.source.encode(),
        **{f"public/{e.name}.key": make_key(materials, e).to_bytes() for e in chapter.exercises},
        **as_files("given", make_stubs(with_imports(references, modules), keep=given)),
    }
    return {f"{STATE}/{chapter.id}/{name}": content for name, content in files.items()}


@dataclass(frozen=True)
class Release:
    """The recorded checks of one chapter, in `.epipole/CHAPTER`."""

    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_record(self.folder / MANIFEST)

    def chapter(self) -> Chapter:
        return load_chapter(self._read("checks.py").decode()).worth(self.manifest.get("points", {}))

    def key(self, exercise: Exercise) -> Key:
        try:
            return Key.from_bytes(self._read(f"public/{exercise.name}.key"))
        except NotPlain:
            raise self._damaged() from None

    def given(self) -> StandIns:
        return StandIns(read_sources(self.folder / "given"), self.manifest["given"])

    def _read(self, name: str) -> bytes:
        if not (self.manifest and (self.folder / name).is_file()):
            raise self._damaged()
        return (self.folder / name).read_bytes()

    def _damaged(self) -> UsageError:
        return UsageError(f"{self.folder} is damaged. Bring it in again with `epipole add ZIP`.")
