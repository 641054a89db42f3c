"""An instructor's folder: an ordinary nbgrader course, with `course.toml` and `private/` beside it.

private/course.json            format, and the secret from which hidden cases are drawn
private/CHAPTER/materials/     the declaration, references and mistakes, as released
private/CHAPTER/own/           the instructor's own exercises; see `own_exercises`
private/CHAPTER/mark-scheme.md model answers for the markers
private/CHAPTER/keys/          the hidden cases with their expected values; see `hidden_keys`
private/CHAPTER/results/, written/   what earlier runs did; see `ledger`
"""

import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from .. import files
from ..declare import Chapter
from ..errors import UsageError
from ..materials import Materials, installed
from ..stored import dump_record, read_record
from . import course_file
from .own_exercises import WithOwnExercises

CONFIG = "nbgrader_config.py"
_NEW_CONFIG = """\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "{course_id}"
"""
_OUR_CONFIG = """
# Makes stock nbgrader grade Epipole's chapters as `epipole grade` does.
from autograder.instructor.nbgrader_bridge import configure  # noqa: E402

configure(get_config(), __file__)  # noqa: F821
"""


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def create(cls, folder: Path) -> "Course":
        """Make a course, or add Epipole to an nbgrader course. Nothing there is replaced."""
        course = cls(folder.resolve())
        course.root.mkdir(parents=True, exist_ok=True)
        course.private.mkdir(mode=0o700, exist_ok=True)
        if not course.record.exists():
            files.write(course.record, dump_record(secret=secrets.token_hex(32)))
        config = course.root / CONFIG
        course_id = re.sub(r"[^A-Za-z0-9_-]", "-", course.root.name)
        new = _NEW_CONFIG.format(course_id=course_id).encode()
        text = config.read_bytes() if config.exists() else new
        if b"nbgrader_bridge" not in text:
            files.write(config, text + _OUR_CONFIG.encode())
        course_file.start(course.root)
        return course

    @classmethod
    def here(cls, or_nbgraders: bool = False) -> "Course":
        """The course around the working directory; if allowed, one that only nbgrader has used."""
        for root in (Path.cwd(), *Path.cwd().parents):
            is_nbgraders = (root / CONFIG).is_file() or (root / "gradebook.db").is_file()
            if cls(root).record.is_file() or (or_nbgraders and is_nbgraders):
                return cls(root)
        raise UsageError(
            f"{Path.cwd()} is not a course folder. Go to yours, or run `epipole init DIR`."
        )

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def record(self) -> Path:
        return self.private / "course.json"

    @property
    def secret(self) -> str:
        return read_record(self.record)["secret"]

    @cached_property
    def settings(self) -> course_file.CourseFile:
        return course_file.CourseFile.read(self.root)

    def released(self) -> list[str]:
        return sorted(path.parent.name for path in self.private.glob("*/materials"))

    def materials(self, chapter: str) -> Materials:
        """The chapter as it was released, whatever has been installed since."""
        if chapter not in self.released():
            installed().chapter(chapter)
            raise UsageError(f"{chapter} is not released here. Run `epipole release {chapter}`.")
        kept, own = self.private / chapter / "materials", self.private / chapter / "own"
        if any(own.glob("*.py")):
            return WithOwnExercises(kept, kept / "exercises", own)
        return Materials(kept, kept / "exercises")

    def chapter(self, name: str) -> Chapter:
        """The released chapter, with this course's points."""
        return self.settings.terms(name).shape(self.materials(name).chapter(name))

    def checks_version(self, chapter: str) -> str:
        """Changes when anything changes that could change a verdict."""
        kept = files.read_all(self.materials(chapter).root)
        kept |= files.read_all(self.private / chapter / "own")
        return files.digest({name: text for name, text in kept.items() if name.endswith(".py")})

    def grading_version(self, chapter: str) -> str:
        """Changes with the checks, and with the hidden cases."""
        return files.digest({self.checks_version(chapter): self.secret.encode()})

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keeps other commands from writing. The system frees it, however the process ends."""
        self.private.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.private / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another command in this course to finish.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def attempts(self, assignment: str) -> Path:
        return self.private / assignment / "attempts"

    def mark_scheme(self, chapter: str) -> Path:
        return self.private / chapter / "mark-scheme.md"
