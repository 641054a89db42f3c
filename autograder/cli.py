"""The `epipole` command. A command's code is imported only when it is run."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from .errors import CannotGrade, UsageError

NO_SANDBOX = "run students' code with all your own rights"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="epipole", description="Build computer vision yourself.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, handler: str, summary: str) -> Any:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(handler=handler)
        return subparser.add_argument

    as_json = {"dest": "as_json", "action": "store_true", "help": "print JSON"}

    option = command("start", "student.start", "make or update a self-learner's workspace")
    option("folder", metavar="DIR", type=Path)

    option = command("add", "student.add", "bring an instructor's release into the workspace")
    option("archive", metavar="ZIP", type=Path)

    option = command("list", "student.list_exercises", "list chapters and exercises")
    option("--json", **as_json)

    option = command("check", "student.check", "run the public checks on lib/")
    option("name", nargs="?", metavar="CHAPTER|EXERCISE", help="default: everything")
    option("--json", **as_json)
    option("--watch", action="store_true", help="check again after every save")
    option("--debug", action="store_true", help="run in this process, so breakpoint() works")

    option = command("solution", "student.solution", "show a reference or a model answer")
    option("name", metavar="EXERCISE", help="such as pca.whiten, or pca.q1 for a question")

    option = command("borrow", "student.borrow", "let references stand in for your own code")
    option("names", nargs="*", metavar="CHAPTER|EXERCISE", help="none: show what is borrowed")
    option("--return", dest="give_back", action="store_true", help="use your own code again")

    option = command("submit", "student.submit", "check a chapter and write the zip to upload")
    option("name", metavar="CHAPTER")

    option = command("init", "instructor.init", "make an instructor's course folder")
    option("folder", metavar="DIR", type=Path)

    option = command("release", "instructor.release", "write the zips that students add")
    option("names", nargs="+", metavar="CHAPTER")
    option(
        "--give",
        action="append",
        metavar="NAME",
        help="give out a chapter's or exercise's references",
    )
    option("--update", action="store_true", help="take the installed version of a released chapter")
    option("--gradescope", action="store_true", help="also write an autograder for Gradescope")

    option = command("collect", "instructor.collect", "bring an LMS download into submitted/")
    option("name", metavar="CHAPTER", help="or any nbgrader assignment")
    option("archive", metavar="ARCHIVE", type=Path, help="a zip or a folder")
    option("--roster", type=Path, metavar="CSV", help="the class list, or the LMS's gradebook")
    option("--timezone", metavar="ZONE", help="of the LMS's times, such as Europe/London")

    option = command("grade", "instructor.grade", "grade submitted/, with gradebook and feedback")
    option("name", metavar="CHAPTER", help="or any nbgrader assignment")
    option("--scheduler", metavar="ADDRESS", help="grade on the workers of this Dask scheduler")
    option("--no-sandbox", dest="confined", action="store_false", help=NO_SANDBOX)
    option("--jobs", type=_positive, metavar="N", help="submissions at once (default: cores)")
    option("--force", action="store_true", help="run unchanged submissions again")
    option("--json", **as_json)

    option = command("feedback", "instructor.feedback", "rewrite the feedback, and pack it")
    option("name", metavar="CHAPTER", help="or any nbgrader assignment")

    option = command("export", "instructor.export", "write the grades as CSV")
    option("name", metavar="CHAPTER", help="or any nbgrader assignment")
    option("--into", type=Path, metavar="GRADEBOOK.csv", help="the LMS's gradebook, to fill in")
    option("--column", metavar="TITLE", help="the gradebook's column, where that is not certain")
    option("--points", type=float, metavar="N", help="the column's, if the gradebook does not say")
    option("-o", "--output", type=Path, required=True, metavar="OUT.csv")

    option = command("report", "instructor.report", "write the class report")
    option("name", metavar="CHAPTER")
    option("-o", "--output", type=Path, metavar="OUT.html", help="default: in private/CHAPTER/")

    option = command("demo", "instructor.demo", "run the whole loop on a sample class")
    option("folder", nargs="?", metavar="DIR", type=Path, default=Path("demo"))
    return parser


def _run(argv: Sequence[str] | None) -> int:
    arguments = vars(_parser().parse_args(argv))
    side, handler = arguments.pop("handler").split(".")
    if not find_spec(f"{__package__}.{side}"):
        raise UsageError(f"`{handler}` is for instructors: install the whole `epipole` package.")
    if side == "instructor":
        import_module(".instructor.lean_nbgrader", __package__).skip_unused_imports()
    return getattr(import_module(f".{side}.commands", __package__), handler)(**arguments)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a redirected Windows console has no ✓
    try:
        return _run(argv)
    except (UsageError, CannotGrade, OSError) as error:
        print(f"epipole: {error}", file=sys.stderr)
        return 1 if isinstance(error, CannotGrade) else 2
    except KeyboardInterrupt:
        return 130
