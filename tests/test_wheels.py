"""Both wheels, and a git URL, installed into new environments outside the checkout."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from secrecy import unzipped
from support import (
    MATERIALS,
    REFERENCES,
    STUBS,
    by,
    epipole,
    module,
    refusal,
    run,
    submit,
    with_body,
    write_lib,
)

from autograder import files

FIT = "normalization.fit_zscore"


def environment(folder, requirement):
    """A Python with only this of Epipole. To save gigabytes, it borrows our other packages."""
    builder = venv.EnvBuilder()
    builder.create(folder)
    context = builder.ensure_directories(folder)
    python = context.env_exe
    install = ["install", "--no-deps", "--no-build-isolation", requirement]
    ours, borrowed = Path(sysconfig.get_path("purelib")), folder / "borrowed"
    borrowed.mkdir()
    for path in ours.iterdir():
        if "epipole" not in path.name:
            (borrowed / path.name).symlink_to(path, path.is_dir())
    theirs = sysconfig.get_path("purelib", "venv", {"base": folder})
    files.write(Path(theirs, "borrowed.pth"), str(borrowed))
    module("pip", *install, python=python, cwd=folder, status=0)
    found = run(python, "-c", "import autograder; print(autograder.__file__)", cwd=folder, status=0)
    assert Path(found.stdout.strip()).is_relative_to(folder)
    return python


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a new repository."""
    root = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=MATERIALS.root, status=0)
    paths = [MATERIALS.root / name for name in listed.stdout.splitlines()]
    files.write_all(
        root, {str(p.relative_to(MATERIALS.root)): p.read_bytes() for p in paths if p.exists()}
    )
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *command, cwd=root, status=0)
    return root


@pytest.fixture(scope="module")
def wheel(repository):
    module("build", "--wheel", "--no-isolation", cwd=repository, status=0)
    return next(repository.glob("dist/*.whl"))


def test_the_wheel_is_small_and_shadows_no_students_folder(wheel):
    assert wheel.stat().st_size < 50 * 10**6
    top_level = {name.split("/")[1] for name in unzipped(wheel)}
    assert {name for name in top_level if name.isidentifier()} == {"autograder", "epipole"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_demo_and_start_work_once_installed(origin, wheel, repository, tmp_path):
    requirement = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    python = environment(tmp_path / "env", requirement)
    command = shutil.which("epipole", path=Path(python).parent)
    said = run(command, "demo", cwd=tmp_path, status=0).stdout
    assert "20 graded" in said
    assert "report.html" in said.rpartition("$ epipole")[2]
    assert len(list(tmp_path.glob("demo/feedback/*/normalization/normalization.html"))) == 20
    if sys.platform == "linux":  # the wheel puts the references among the readable libraries
        (reference,) = tmp_path.glob("env/lib/*/site-packages/epipole-course/solutions/pca.py")
        for student, body in [
            ("reader", f"open({str(reference)!r})"),
            ("user", "import PIL.Image"),
        ]:
            submit(tmp_path / "demo", student, "normalization", with_body(FIT, body))
        done = run(command, "grade", "normalization", "--json", cwd=tmp_path / "demo", status=0)
        scores = {student: row["exercises"][FIT] for student, row in by("student", done).items()}
        assert (scores["reader"], scores["user"]) == (0, scores["student-01"])
    run(command, "start", "work", cwd=tmp_path, status=0)
    run(command, "check", "images", cwd=tmp_path / "work", status=1)
    write_lib(tmp_path / "work", REFERENCES)
    run(command, "check", "images", cwd=tmp_path / "work", status=0)


def test_one_workspace_lasts_a_term_on_the_student_wheel_alone(course, tmp_path):
    python = environment(tmp_path / "env", next(course.glob("release/*.whl")))
    (work := tmp_path / "work").mkdir()
    student = {"python": python, "cwd": work}
    assert "epipole add" in refusal("check", **student)

    epipole("add", course / "release/images.zip", status=0, **student)  # and left undone
    epipole("add", course / "release/normalization.zip", status=0, **student)
    write_lib(work, REFERENCES, "normalization", "normalization_torch")
    epipole("check", "normalization", status=0, **student)
    done = files.read_all(work / "lib")
    epipole("add", course / "release/pca.zip", status=0, **student)
    assert files.read_all(work / "lib") == done | {"pca.py": STUBS["pca"].encode()}

    write_lib(work, REFERENCES, "pca")
    assert "Finish images.covariance" in epipole("check", "pca", status=1, **student).stdout
    assert "not given out" in refusal("borrow", "images.histogram", **student)
    epipole("borrow", "images.covariance", status=0, **student)
    rows = by("id", epipole("check", "--json", status=1, **student))
    assert {(name.split(".")[0], row["status"]) for name, row in rows.items()} == {
        ("images", "not started"),
        ("normalization", "passed"),
        ("pca", "passed"),
    }
    assert len(by("id", epipole("list", "--json", status=0, **student))) == 3
    module("pytest", "lib/pca.py", status=0, **student)
    kernel = {"JUPYTER_PATH": str(tmp_path / "env/share/jupyter")}
    module("ipykernel", "install", "--sys-prefix", status=0, **student)
    module("pytest", "--nbval-lax", "pca.ipynb", env=kernel, status=0, **student)
    for arguments in (["solution", "pca.whiten"], ["start", "new"], ["init", "new"]):
        refusal(*arguments, **student)

    epipole("submit", "pca", status=1, **student)  # the written questions are open
    shutil.unpack_archive(work / "pca-submission.zip", course / "submitted/student-01/pca")
    graded = by("student", epipole("grade", "pca", "--json", cwd=course))
    assert graded["student-01"]["score"] == graded["student-01"]["points"]
