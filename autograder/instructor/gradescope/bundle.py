"""Write the autograder's zip.

setup.sh, run_autograder                       what Gradescope runs
python-version, requirements.txt, torch.txt    the instructor's versions, so that scores agree
code/                                          Epipole itself, which is on no package index
chapter.json, keys/                            the checks, references and hidden cases
"""

import sys
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from ... import files
from ...files import Files
from ...sources import slow_imports
from ...stored import dump_record
from ..book_links import teaching_sections
from ..collecting.arranging import Expected
from ..grading import Grader
from ..layout import Layout
from ..student_wheel import package_files, requirements

RECORD, KEYS = "chapter.json", "keys"


def release_for_gradescope(layout: Layout, name: str, asked: bool) -> None:
    """A zip that was written before is written again, so that none lies about out of date."""
    course = layout.course
    path = course.private / name / "gradescope.zip"
    if not (asked or path.exists()):
        return
    with layout.writing() as gradebook:
        grader, expected = Grader.of(course, name), Expected.of(layout, gradebook, name)
        ungraded = gradebook.find_assignment(name).max_score - grader.chapter.points
        sections = teaching_sections(course, name)
        record = dump_record(
            declaration=grader.declaration,
            references=grader.references,
            points=grader.points,
            expected=asdict(expected),
            sections={cell: asdict(section) for cell, section in sections.items()},
        )
        keys = {f"{KEYS}/{exercise}": key for exercise, key in grader.keys.items()}
        _write(path, {RECORD: record} | keys | _environment(grader) | _code())
    print(f"  Upload {path} to Gradescope, and to nobody else: it holds the references.")
    print(f"  Set the autograder's points to {grader.chapter.points:g}. It applies no late policy.")
    if round(ungraded, 2):
        print(f"  It leaves out the {ungraded:g} points of written questions and added cells.")


def _write(path: Path, content: Files) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files.write_zip(draft := Path(scratch, path.name), content)
        with zipfile.ZipFile(draft, "a") as archive:
            for name in ("setup.sh", "run_autograder"):
                script = zipfile.ZipInfo(name)
                script.create_system, script.external_attr = 3, 0o100755 << 16  # Unix, executable
                archive.writestr(script, Path(__file__).with_name(name).read_text("utf-8"))
        files.write(path, draft.read_bytes())


def _code() -> Files:
    return {
        f"code/{name}": data
        for name, data in package_files().items()
        if name.endswith(".py") or name.startswith("autograder/templates/")
        if not name.startswith("autograder/exercises/")
    }


def _environment(grader: Grader) -> Files:
    """Every library that a student may import under `epipole grade`; torch only if it is taught."""
    pinned = dict(requirements())
    for name in pinned:
        with suppress(metadata.PackageNotFoundError):  # one for Linux alone, on a Mac
            pinned[name] = f"{name}=={metadata.version(name).partition('+')[0]}"
    torch = pinned.pop("torch")
    has_torch = any(name.startswith("torch") for name in slow_imports(grader.references))
    return {
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "requirements.txt": "".join(f"{each}\n" for each in pinned.values()).encode(),
        "torch.txt": f"{torch}\n".encode() * has_torch,
    }
