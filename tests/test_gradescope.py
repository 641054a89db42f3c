"""The autograder's zip, run in Gradescope's layout under a temporary root."""

import json
import os
import shutil
import socket
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import lms
import pytest
from secrecy import leaks
from support import MATERIALS, REFERENCES, epipole, grade, run, submit, with_body, with_mistake

from autograder import files

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs it as root, on Linux"
)


@pytest.fixture(scope="module")
def released(released_course, tmp_path_factory):
    course = shutil.copytree(released_course, tmp_path_factory.mktemp("gradescope") / "course")
    points = (
        "[images.points]\nequalize = 0\n[normalization.points]\nfit_minmax = 7\nfit_robust = 0\n"
    )
    (course / "course.toml").write_text(points, encoding="utf-8")
    said = epipole(
        "release", "images", "normalization", "--gradescope", cwd=course, status=0
    ).stdout
    assert "points of written questions" in said
    return course


@pytest.fixture(scope="module")
def image():
    """In place of `setup.sh`: this Python, copied to where another user can read it."""
    with tempfile.TemporaryDirectory() as folder:
        root, library = Path(folder), Path(sysconfig.get_path("stdlib"))
        root.chmod(0o755)
        python = root / "opt/epipole/python"
        unneeded = shutil.ignore_patterns("site-packages", "test", "config-*", "*.opt-?.pyc")
        shutil.copytree(library, python / "lib" / library.name, ignore=unneeded)
        (python / "lib" / library.name / "site-packages").symlink_to(sysconfig.get_path("purelib"))
        (python / "bin").mkdir()
        shutil.copy(sys.executable, python / "bin/python")
        yield root


def install(root, course, chapter):
    home, code = root / "autograder", root / "opt/epipole/code"
    for old in (home, code):
        shutil.rmtree(old, ignore_errors=True)
    files.write(
        root / "tmp/autograder.zip", (course / f"private/{chapter}/gradescope.zip").read_bytes()
    )
    with zipfile.ZipFile(root / "tmp/autograder.zip") as archive:
        archive.extractall(home / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(home / "source/run_autograder", home)).chmod(mode)
    shutil.copytree(home / "source/code", code)
    (home / "results").mkdir()
    return home


def autograde(home, upload, status=0):
    shutil.rmtree(home / "submission", ignore_errors=True)
    files.write_all(home / "submission", upload)
    done = run("./run_autograder", cwd=home, status=status)
    results = home / "results/results.json"
    return json.loads(results.read_bytes()) if results.exists() else done.stderr


def scores(report, chapter="images"):
    return {f"{chapter}.{test['name']}": test["score"] for test in report["tests"][1:]}


def test_a_messy_upload_gets_the_scores_of_epipole_grade(released, image):
    chapter = "normalization"  # which has an exercise in torch
    sources, hint = with_mistake("normalization.fit_zscore", 1)
    crashing = MATERIALS.chapter(chapter).exercises[3].id
    sources = with_body(crashing, "raise ValueError(str(locals()))", sources)
    work = files.read_all(submit(released, "student-01", chapter, sources))
    work[f"lib/{chapter.title()} (1).py"] = work.pop(f"lib/{chapter}.py")
    upload = {"my work.zip": lms.zipped(lms.within("week 1/", work)), "__MACOSX/._x": b"x"}

    home = install(image, released, chapter)
    report, ours = autograde(home, upload), grade(released, chapter=chapter)["student-01"]
    assert (report["score"], scores(report, chapter)) == (ours["score"], ours["exercises"])
    assert (
        0 < report["score"] < sum(t.get("max_score", 0) for t in report["tests"]) == ours["points"]
    )
    text = "\n".join(test["output"] for test in report["tests"])
    assert hint in text and "In the book, read" in text and "array(" not in text
    assert report["visibility"] == "after_published"
    assert (home / "source/torch.txt").read_bytes().startswith(b"torch==")
    secret = json.loads((released / "private/course.json").read_bytes())["secret"]
    readable = files.read_all(image / "opt/epipole/code") | {"results": text.encode()}
    assert leaks(readable, secret) == []


def test_a_submission_reaches_no_secret_no_results_and_no_network(released, image):
    home = install(image, released, "images")
    assert b"torch" not in b"".join(path.read_bytes() for path in home.glob("source/*.txt"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "to_uint8": f"open('{home}/source/keys/covariance', 'rb')",
            "to_grey": f"open('{image}/tmp/autograder.zip', 'rb')",
            "data_matrix": f"open('{home}/results/results.json', 'a')",
            "mean_and_std": f"import socket; socket.create_connection({server.getsockname()})",
            "covariance": "import os; os.kill(os.getppid(), 0)",
            "correlation": "import os; os.system('true') and 1 / 0",
        }
        # An exercise is right only once its attempt has succeeded, as the last one's should.
        sources = with_body("images.histogram", "import statistics; open('own', 'w')")
        for name, attempt in attempts.items():
            sources = with_body(f"images.{name}", attempt, sources)
        report = autograde(home, {"images.py": sources["images"].encode()})
    assert [name for name, score in scores(report).items() if score] == ["images.histogram"]
    assert sum("PermissionError" in test["output"] for test in report["tests"]) == 5


def test_the_wrong_upload_is_told_at_once_and_our_fault_gives_no_score(released, image):
    home = install(image, released, "images")
    [receipt] = autograde(home, {"pca.py": REFERENCES["pca"].encode()})["tests"]
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed")
    assert "has no lib/images.py" in receipt["output"]

    record = json.loads((home / "source/chapter.json").read_bytes())
    record["references"]["images"] += "\nimport a_library_that_is_missing\n"
    (home / "source/chapter.json").write_text(json.dumps(record), encoding="utf-8")
    said = autograde(home, {"images.py": record["references"]["images"].encode()}, status=1)
    assert "The references themselves fail" in said
