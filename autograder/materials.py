"""Where the course's declarations, references and notebooks lie."""

import re
import traceback
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .declare import Chapter, Mistake, evaluate
from .errors import UsageError, unknown
from .files import Files, as_files
from .sources import Sources, read_sources, with_imports

_PACKAGE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Materials:
    """The installed course, or the copy of one chapter that a course folder keeps.

    Attributes:
        root: Holds `solutions/` and `notebooks/`.
        exercises: Holds the declarations.
    """

    root: Path
    exercises: Path

    def copy_of(self, name: str) -> Files:
        """All that it takes to release and grade one chapter."""
        chapter = self.chapter(name)
        paths = [self.mistakes_file(name), self.answers_file(name), self.notebook(name)]
        return {
            f"exercises/{name}.py": chapter.source.encode(),
            **as_files("solutions", self.references_for(chapter)),
            **{path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths},
        }

    def chapter_ids(self) -> list[str]:
        return sorted(path.stem for path in self.exercises.glob("[a-z]*.py"))

    def chapters(self) -> list[Chapter]:
        return sorted(map(self.chapter, self.chapter_ids()), key=lambda chapter: chapter.number)

    def chapter(self, chapter: str) -> Chapter:
        if chapter not in self.chapter_ids():
            raise unknown("chapter", chapter, self.chapter_ids())
        path = self.exercises / f"{chapter}.py"
        return replace(read_declared(path, "CHAPTER"), source=path.read_text(encoding="utf-8-sig"))

    @cached_property
    def references(self) -> Sources:
        return read_sources(self.root / "solutions")

    def references_for(self, chapter: Chapter) -> Sources:
        """The chapter's modules, and those that they import."""
        return with_imports(self.references, chapter.modules)

    def mistakes_file(self, chapter: str) -> Path:
        return self.root / "solutions" / "mistakes" / f"{chapter}.py"

    def mistakes(self, chapter: str, exercise: str) -> list[Mistake]:
        declared = read_declared(self.mistakes_file(chapter), "MISTAKES")
        return [mistake for mistake in declared if mistake.exercise == exercise]

    def answers_file(self, chapter: str) -> Path:
        return self.root / "solutions" / "answers" / f"{chapter}.md"

    def answers(self, chapter: str) -> dict[str, str]:
        """The model answer and mark scheme of each written question, by its name."""
        text = self.answers_file(chapter).read_text(encoding="utf-8")
        _, *sections = re.split(r"^## (\S+)\n", text, flags=re.MULTILINE)
        return dict(zip(sections[::2], map(str.strip, sections[1::2]), strict=True))

    def notebook(self, chapter: str) -> Path:
        return self.root / "notebooks" / f"{chapter}.ipynb"


def read_declared(path: Path, name: str) -> Any:
    """The value that a file gives to `name`. Instructors edit these, so a fault is located."""
    try:
        return evaluate(path.read_text(encoding="utf-8-sig"), name)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {each.lineno}" for each in frames if each.filename == f"<{name}>"]
        raise UsageError(f"{path}{''.join(lines[-1:])} gives no {name}: {error!r}") from None


@cache
def find_installed() -> Materials | None:
    """The whole course, from its wheel or a clone. The student wheel has none."""
    in_wheel = _PACKAGE.parent / "epipole-course"
    root = in_wheel if in_wheel.is_dir() else _PACKAGE.parent
    materials = Materials(root, _PACKAGE / "exercises")
    return materials if materials.chapter_ids() else None


def installed() -> Materials:
    if materials := find_installed():
        return materials
    raise UsageError(
        "This is the student edition, which has no references. "
        "Bring in your instructor's release with `epipole add ZIP`."
    )
