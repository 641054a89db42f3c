"""Build `epipole-student` from the installed package: no reference, mistake or instructor's tool.

`python -m autograder.instructor.student_wheel DIR` writes it to DIR.
"""

import re
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import autograder
import epipole

from .. import files
from ..files import Files

INSTRUCTOR_TOOLS = {"copydetect", "nbgrader", "py-landlock", "pyseccomp", "sqlalchemy", "wheel"}
# Declarations reach students with each release, so that the wheel need not change with them.
_LEFT_OUT = ("autograder/instructor/", "autograder/authoring/", "autograder/exercises/")


def package_files() -> Files:
    return {
        f"{package.__name__}/{name}": data
        for package in (autograder, epipole)
        for name, data in files.read_all(Path(package.__path__[0])).items()
    }


def requirements() -> list[tuple[str, str]]:
    """The name and whole line of each library that Epipole needs, less the extras."""
    lines = [each for each in metadata.requires("epipole") or [] if "extra ==" not in each]
    return [(re.split(r"[^\w-]", line)[0], line) for line in lines]


def build(folder: Path) -> Path:
    """Write the wheel, unless this very one is there already."""
    content = {n: data for n, data in package_files().items() if not n.startswith(_LEFT_OUT)}
    # The content is part of the version, so that pip never takes a new wheel for the old.
    version = f"{metadata.version('epipole')}+s{files.digest(content)[:8]}"
    path = folder / f"epipole_student-{version}-py3-none-any.whl"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch, "stage")
            files.write_all(stage, content | _dist_info(version))
            pack = [sys.executable, "-P", "-m", "wheel", "pack", str(stage), "-d", scratch]
            subprocess.run(pack, check=True, capture_output=True)
            files.write(path, Path(scratch, path.name).read_bytes())
    for older in set(folder.glob("epipole_student-*.whl")) - {path}:
        older.unlink()
    return path


def _dist_info(version: str) -> Files:
    whole = metadata.distribution("epipole")
    fields = [
        "Metadata-Version: 2.4",
        "Name: epipole-student",
        f"Version: {version}",
        *(f"{key}: {whole.metadata[key]}" for key in ("Summary", "Requires-Python")),
        *(f"{key}: {whole.metadata[key]}" for key in ("License-Expression", "License-File")),
        *(
            f"Requires-Dist: {line}"
            for name, line in requirements()
            if name not in INSTRUCTOR_TOOLS
        ),
    ]
    texts = {
        "METADATA": "\n".join(fields) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        **{name: whole.read_text(name) or "" for name in ("entry_points.txt", "licenses/LICENSE")},
    }
    prefix = f"epipole_student-{version}.dist-info"
    return {f"{prefix}/{name}": text.encode() for name, text in texts.items()}


if __name__ == "__main__":
    print(build(Path(sys.argv[1])))
