"""What users stored with a released Epipole still opens whole.

Each format-N.zip holds a course with `pca` released, a student graded and marked, and that
student's workspace, where `whiten` has its first known mistake and `images.covariance` is borrowed.
"""

import csv
import shutil
from pathlib import Path

import pytest
from support import by, epipole, module

ARCHIVES = sorted(Path(__file__).parent.glob("stored/format-*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_a_workspace_checks_and_its_notebook_runs(stored):
    rows = by("id", epipole("check", "--json", cwd=stored / "workspace", status=1))
    assert [name for name, row in rows.items() if row["status"] != "passed"] == ["pca.whiten"]
    assert rows["pca.whiten"]["mistake"].startswith("dividing by the eigenvalues")
    epipole("borrow", "pca.whiten", cwd=stored / "workspace", status=0)
    module("pytest", "--nbval-lax", "pca.ipynb", cwd=stored / "workspace", status=0)


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_a_course_grades_as_it_did_and_keeps_its_marks(stored, options):
    epipole("grade", "pca", *options, cwd=stored / "course", status=0)
    epipole("export", "pca", "-o", stored / "out.csv", cwd=stored / "course", status=0)
    (row,) = csv.DictReader((stored / "out.csv").read_text(encoding="utf-8").splitlines())
    assert (row["exercises"], row["written"], row["score"]) == ("21", "6", "27")


def test_a_collected_course_keeps_its_attempts_settings_and_own_exercise(tmp_path):
    """`images`, with `equalize` dropped and `stretch` added. One upload is late, one is refused."""
    shutil.unpack_archive(Path(__file__).parent / "stored/collected-1.zip", tmp_path)
    course = tmp_path / "course"
    rows = by("id", epipole("check", "--json", cwd=tmp_path / "workspace", status=0))
    assert ("images.stretch" in rows, "images.equalize" in rows) == (True, False)
    said = epipole("collect", "images", "../download.zip", cwd=course, status=1).stdout
    assert "0 new or changed" in said
    epipole("grade", "images", cwd=course, status=0)
    epipole("export", "images", "-o", "out.csv", cwd=course, status=1)
    table = csv.DictReader((course / "out.csv").read_text(encoding="utf-8").splitlines())
    assert [(row["score"], row["status"]) for row in table] == [
        ("17.1", "complete"),
        ("", "not graded"),
    ]
