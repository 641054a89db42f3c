"""`epipole release`: check what was asked for, release each chapter, and say what to hand out."""

from ..materials import installed
from . import release as releasing
from . import student_wheel
from .course import Course
from .gradescope.bundle import release_for_gradescope
from .layout import Layout


def release(
    course: Course,
    names: list[str],
    give: list[str] | None = None,
    update: bool = False,
    gradescope: bool = False,
) -> int:
    for name in set(names) - set(course.released()):  # refuse a slip before anything is written
        terms = course.settings.terms(name)
        releasing.resolve_given([*(give or []), *terms.give], installed().references)
        installed().chapter(name)
    layout = Layout(course)
    for name in names:
        with layout.writing():
            archive, given = releasing.release(course, layout, name, give, update)
        print(f"Released {name}: hand out {archive}")
        if given:
            print(f"  It gives out the references of {', '.join(given)}.")
        if releasing.is_outdated(course, name):
            print("  It keeps its own version, which is not the installed one: see `--update`.")
        release_for_gradescope(layout, name, gradescope)
    print(f"Students install {student_wheel.build(archive.parent)}")
    return 0
