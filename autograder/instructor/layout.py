"""A course as nbgrader sees it, through the course's own `nbgrader_config.py`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from traitlets.config.loader import Config, PyFileConfigLoader

from .. import files
from ..errors import UsageError, unknown
from ..handout import STATE
from ..materials import installed
from .course import CONFIG, Course


class Layout:
    """nbgrader's folders and database, wherever the instructor has configured them."""

    def __init__(self, course: Course, config: Config | None = None) -> None:
        self.course = course
        self.config = _load_config(course) if config is None else config
        self.directory = CourseDirectory(config=self.config)

    @property
    def config_version(self) -> str:
        return files.digest({str(path): path.read_bytes() for path in _config_files(self.course)})

    @property
    def private_folders(self) -> list[Path]:
        """Where the course's files lie."""
        steps = ("source", "submitted", "autograded", "feedback")
        return [self.course.root, Path(self.directory.root), *(self.folder(s, ".") for s in steps)]

    def folder(self, step: str, chapter: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, chapter))

    def create(self) -> None:
        for step in ("source", "release", "submitted", "autograded", "feedback"):
            self.folder(step, ".").mkdir(parents=True, exist_ok=True)
        self.gradebook().close()

    def students(self, chapter: str) -> list[str]:
        """Those who have a folder for the chapter in `submitted/`."""
        submitted = Path(self.directory.root, self.directory.submitted_directory)
        names = {path.name for path in submitted.glob("*") if path.is_dir()}
        names = names - set(self.directory.student_id_exclude.split(","))
        return sorted(name for name in names if self.folder("submitted", chapter, name).is_dir())

    def is_chapter(self, gradebook: Gradebook, name: str) -> bool:
        """Whether the name is a released chapter's, or an ordinary assignment's. Refuses others."""
        known = [assignment.name for assignment in gradebook.assignments]
        source = self.folder("source", name)
        if name in self.course.released():
            return True
        # A chapter whose private/ is lost must not be graded on the public cases in its notebook.
        if name in known and not (source / STATE / name).exists():
            return False
        if name in installed().chapter_ids():
            raise UsageError(f"{name} is not released here. Run `epipole release {name}`.")
        if source.is_dir():
            raise UsageError(f"{name} is not in the gradebook. Run `nbgrader generate_assignment`.")
        raise unknown("assignment", name, dict.fromkeys([*known, *installed().chapter_ids()]))

    def gradebook(self) -> Gradebook:
        return Gradebook(self.directory.db_url, self.directory.course_id)

    @contextmanager
    def writing(self) -> Iterator[Gradebook]:
        """The gradebook, while other commands wait, once the course file is seen to be sound."""
        try:
            with self.course.lock(), self.gradebook() as gradebook:
                names = [assignment.name for assignment in gradebook.assignments]
                names += [path.name for path in self.folder("source", ".").glob("*")]
                self.course.settings.require_known([*names, *installed().chapter_ids()])
                yield gradebook
        except OperationalError as error:
            raise UsageError(
                f"The gradebook cannot be written: {error.orig}. It is unharmed; put that right "
                "and try again."
            ) from None


def _config_files(course: Course) -> list[Path]:
    """As nbgrader reads them: each overrides those before it."""
    folders = [*map(Path, reversed(jupyter_config_path())), course.root]
    return [folder / CONFIG for folder in folders if (folder / CONFIG).is_file()]


def _load_config(course: Course) -> Config:
    config = Config({"CourseDirectory": {"root": str(course.root)}})
    for path in _config_files(course):
        try:
            config.merge(PyFileConfigLoader(CONFIG, str(path.parent)).load_config())
        except Exception as error:
            raise UsageError(f"{path} cannot be loaded: {error}") from None
    return config
