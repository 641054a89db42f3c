"""Release a chapter: keep a private copy of it, then write what students get."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Grade, MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from .. import files
from ..checking.rules import exercises_called
from ..declare import Chapter
from ..errors import UsageError, unknown
from ..files import Files
from ..handout import STATE, Release, recorded_files, starter_files
from ..materials import Materials, installed
from ..sources import Sources
from ..stubs import exercise_ids, named_by
from . import course_file
from .course import Course
from .hidden_keys import hidden_keys, running_checks, store_hidden_keys
from .lateness import Lateness
from .layout import Layout
from .own_exercises import WithOwnExercises
from .source_notebook import shaped_notebook


def is_outdated(course: Course, name: str) -> bool:
    """Whether the installed chapter differs from the released one."""
    if name not in installed().chapter_ids():
        return False
    return files.read_all(course.materials(name).root) != installed().copy_of(name)


def release(
    course: Course, layout: Layout, name: str, asked: Sequence[str] | None, update: bool
) -> tuple[Path, list[str]]:
    """Write `source/`, `release/` and the zip. Returns the zip, and the references given out.

    Those are the course file's and `asked`, which by default is what it was last time.
    A second release changes no check, and keeps edits made in `source/`, unless `update` is set.
    """
    source = layout.folder("source", name)
    first = name not in course.released()
    if first and source.exists():
        raise UsageError(f"{source} is another assignment of that name. Rename it first.")
    if asked is None:
        manifest = Release(source / STATE / name).manifest
        asked = manifest.get("asked", manifest.get("given", []))
    if first or (update and is_outdated(course, name)):
        if not first:
            chapter, references = course.chapter(name), course.materials(name).references
            latest = shaped_notebook(installed().notebook(name), chapter, references)
            advice = "Release it without --update, or in a new course folder."
            _require_same_cells(layout, name, latest, advice)
        _take_installed(course, source, name)

    materials, chapter = course.materials(name), course.chapter(name)
    references, version = installed().references | materials.references, course.checks_version(name)
    _require_markers(chapter, materials.references, course.private / name)
    given = resolve_given([*asked, *course.settings.terms(name).give], references)
    with running_checks(course, name):
        if isinstance(materials, WithOwnExercises):
            materials.require_sound(chapter)
        recorded = recorded_files(
            materials, chapter, references, given, checks=version, asked=asked
        )
        starters = starter_files(materials, chapter)
    keys, path = hidden_keys(course, name), source / f"{name}.ipynb"
    notebook = shaped_notebook(
        path if path.exists() else materials.notebook(name), chapter, references
    )
    advice = f"Undo that in source/ or own/. To drop one, give it 0 points in {course_file.NAME}."
    _require_same_cells(layout, name, notebook, advice)

    shutil.rmtree(source / STATE, ignore_errors=True)
    (source / "lib" / f"{name}_extra.py").unlink(missing_ok=True)
    missing = {each: text for each, text in starters.items() if not (source / each).exists()}
    files.write_all(source, missing | recorded | {path.name: nbformat.writes(notebook).encode()})
    files.write(course.mark_scheme(name), _mark_scheme(materials, chapter))
    course_file.add_section(course.root, materials.chapter(name), materials.references)

    store_hidden_keys(course, name, keys)

    _flag_marks_of_other_points(layout, name, notebook)
    _generate_assignment(layout, name)
    folder = layout.folder("release", name)
    files.write_zip(folder.with_suffix(".zip"), files.read_all(folder))
    with layout.gradebook() as gradebook:
        Lateness(course, gradebook, name, layout.config)
    return folder.with_suffix(".zip"), given


def resolve_given(names: Sequence[str], references: Sources) -> list[str]:
    """The exercises that `names` stand for. Nothing is given out that they do not name."""
    known = exercise_ids(references)
    given: list[str] = []
    for name in names:
        matching = named_by(name, known)
        if not matching:
            chapters = dict.fromkeys(each.partition(".")[0] for each in known)
            raise unknown("chapter or exercise", name, known if "." in name else chapters)
        given += matching
    for exercise in given:
        for needed in sorted(exercises_called(references, exercise) - set(given)):
            raise UsageError(f"The reference of {exercise} calls {needed}. Give out {needed} too.")
    return list(dict.fromkeys(given))


def _take_installed(course: Course, source: Path, name: str) -> None:
    private = course.private / name
    if name in course.released():  # the old version, and any edits to it, are set aside
        aside = private / f"replaced-{len(list(private.glob('replaced-*'))) + 1}"
        aside.mkdir()
        shutil.move(private / "materials", aside / "materials")
        if source.exists():
            shutil.move(source, aside / "source")
    copy: Files = installed().copy_of(name)
    files.write_all(private / "incoming", copy)
    (private / "incoming").rename(private / "materials")


def _require_markers(chapter: Chapter, references: Sources, private: Path) -> None:
    """Without them, the stub would be the solution."""
    marked = exercise_ids(references)
    for exercise in [each for each in chapter.exercises if each.id not in marked]:
        path = "own/solutions.py" if exercise.extra else f"materials/solutions/{exercise.module}.py"
        raise UsageError(
            f"{private / path} must be valid Python that defines {exercise.name}, with its body "
            "between ### BEGIN SOLUTION and ### END SOLUTION."
        )


def _require_same_cells(layout: Layout, name: str, new: NotebookNode, advice: str) -> None:
    """nbgrader refuses to add or remove cells once there are marks: find that out first."""
    names = {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in new.cells} - {None}
    with layout.gradebook() as gradebook:
        try:
            notebook = gradebook.find_notebook(name, name)
        except MissingEntry:
            return
        differing = names ^ {cell.name for cell in notebook.source_cells}
        if notebook.submissions and differing:
            raise UsageError(
                f"{name} is already graded, so it cannot gain or lose exercises or questions "
                f"({max(differing).removeprefix('box-')}). {advice}"
            )


def _flag_marks_of_other_points(layout: Layout, name: str, new: NotebookNode) -> None:
    """A mark that was given out of other points is kept, and needs another look."""
    grading = [cell.metadata.get("nbgrader", {}) for cell in new.cells]
    points = {each.get("grade_id"): each.get("points") for each in grading}
    with layout.gradebook() as gradebook:
        try:
            notebook = gradebook.find_notebook(name, name)
        except MissingEntry:
            return
        cells = notebook.grade_cells + notebook.task_cells
        changed = [cell.id for cell in cells if cell.max_score != points.get(cell.name)]
        marked = Grade.cell_id.in_(changed) & Grade.manual_score.is_not(None)
        gradebook.db.query(Grade).filter(marked).update({"needs_manual_grade": True})
        gradebook.db.commit()


def _generate_assignment(layout: Layout, name: str) -> None:
    directory = CourseDirectory(config=layout.config, assignment_id=name)
    try:
        GenerateAssignment(coursedir=directory, config=layout.config, force=True).start()
    except NbGraderException:
        raise UsageError(
            f"nbgrader rejected {layout.folder('source', name)}, for the reason above. "
            "Undo your edit there, or delete that folder, and release again."
        ) from None


def _mark_scheme(materials: Materials, chapter: Chapter) -> str:
    answers = materials.answers(chapter.id)
    sections = [
        f"## Question {chapter.number}.{number} (`{question.cell}`, out of {question.points:g})\n\n"
        f"{question.text.strip()}\n\n### Model answer and marks\n\n{answers[question.name]}\n"
        for number, question in enumerate(chapter.questions, 1)
        if question.points
    ]
    return "\n".join([f"# Mark scheme: {chapter.title}\n", *sections])
