"""Read one student's folder in `submitted/`. Only its modules and written answers are taken."""

from dataclasses import dataclass, field
from pathlib import Path

from ..answers import Answer, read_answers
from ..checking.worker import Code
from ..declare import Chapter
from ..errors import CannotGrade, UsageError
from ..sources import read_sources
from ..stored import SUBMISSION_RECORD, load_record


@dataclass
class Written:
    """A submission's written answers, and why some could not be found."""

    answers: dict[str, Answer] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def declared_chapter(folder: Path) -> str | None:
    """The chapter that `epipole submit` packed, if it packed this."""
    path = folder / SUBMISSION_RECORD
    try:
        return load_record(path.read_bytes(), path.name).get("chapter") if path.is_file() else None
    except UsageError as error:
        raise CannotGrade(str(error)) from None


def read_code(folder: Path, chapter: Chapter) -> Code:
    if declared_chapter(folder) not in (None, chapter.id):
        raise CannotGrade(f"This is a submission of another chapter, not of {chapter.id}.")
    lib = folder / "lib"
    try:
        sources = {} if lib.is_symlink() else read_sources(lib)
    except OSError as error:
        raise CannotGrade(f"lib/ cannot be read: {error.strerror}.") from None
    if missing := [
        f"lib/{module}.py" for module in chapter.counted.modules if module not in sources
    ]:
        raise CannotGrade(f"The submission has no {' or '.join(missing)}.")
    return Code(sources, str(lib))


def read_written(folder: Path, chapter: Chapter, has_other_answers: bool = False) -> Written:
    """A notebook in which nothing counts may be missing."""
    notebook, others = folder / f"{chapter.id}.ipynb", list(folder.glob("*.ipynb"))
    try:
        answers = read_answers(others[0] if len(others) == 1 else notebook)
    except (CannotGrade, OSError) as error:
        is_needed = has_other_answers or bool(chapter.counted.questions)
        return Written(problems=[f"The written answers were not read: {error}"] * is_needed)
    problems = [
        f"The notebook has lost the answer cell of question {chapter.number}.{number}."
        for number, question in enumerate(chapter.questions, 1)
        if question.points and question.cell not in answers
    ]
    return Written(answers, problems)
