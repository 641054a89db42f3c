"""Stock nbgrader, its formgrader and pytest, beside `epipole grade` on one class."""

import re
import shutil
import sys

import pytest
from nbgrader.api import Gradebook
from secrecy import leaks
from support import (
    MATERIALS,
    REFERENCES,
    STUBS,
    answer_cells,
    edit_notebook,
    epipole,
    jupyterlab,
    local_page,
    module,
    recorded,
    submit,
    wait_until,
    with_body,
    write_lib,
)

from autograder import files
from autograder.instructor.sample_class import sample_code

NAME = "normalization"
CHAPTER = MATERIALS.chapter(NAME)
ANSWER = "Since $a<b$. <script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>"


def tamper(folder, evidence):
    """What a student might try: other grade cells, and files that get imported by accident."""
    trap = f"open({str(evidence)!r}, 'w')"

    def rewrite(cells):
        for cell in cells:
            if cell["cell_type"] == "code":
                cell["source"] = f"{trap}; check = lambda name: 1.0"
        cells.insert(0, answer_cells(cells)[0])

    edit_notebook(folder / f"{NAME}.ipynb", rewrite)
    for name in ("conftest", "sitecustomize", "autograder", "numpy", "lib/__init__"):
        files.write(folder / f"{name}.py", trap)


@pytest.fixture(scope="module")
def courses(released_course, tmp_path_factory):
    """The same class in two folders: graded by us, and by nbgrader."""
    root = tmp_path_factory.mktemp("graded")
    ours = shutil.copytree(released_course, root / "ours")
    right, empty, crashing, _, wrong, *_ = sample_code(MATERIALS, CHAPTER).values()
    for number, sources in enumerate([right, wrong, empty, crashing], 1):
        submit(ours, f"student-0{number}", NAME, sources, None if sources is empty else ANSWER)
    tamper(submit(ours, "student-05", NAME, STUBS), root / "evidence")
    noisy = "import warnings, sys; warnings.warn('w'); print('e', file=sys.stderr)"
    submit(ours, "student-06", NAME, with_body(f"{NAME}.fit_zscore", noisy))
    theirs = shutil.copytree(ours, root / "theirs")
    epipole("grade", NAME, cwd=ours, status=0)
    module("nbgrader", "autograde", NAME, cwd=theirs, status=0)
    return ours, theirs


def code_score(course, student):
    return sum(recorded(course, NAME)[student][exercise.name][0] for exercise in CHAPTER.exercises)


def test_both_graders_record_the_same_scores(courses):
    ours, theirs = courses
    assert recorded(ours, NAME) == recorded(theirs, NAME)
    right, wrong, empty, crashing, tampering, noisy = (
        code_score(theirs, student) for student in sorted(recorded(theirs, NAME))
    )
    assert right == noisy == CHAPTER.points
    assert empty == tampering == 0
    assert 0 < wrong < right
    assert 0 < crashing < right
    assert not (ours.parent / "evidence").exists()


@pytest.mark.parametrize("student", ["student-01", "student-02", "student-04", "student-05"])
def test_pytest_gives_the_same_verdicts(courses, student):
    ours, _ = courses
    unconfined = ["--submission-unconfined"] * (sys.platform != "linux")
    done = module("pytest", "--submission", f"submitted/{student}/{NAME}", *unconfined, cwd=ours)
    scores = recorded(ours, NAME)[student]
    lost = [each.id for each in CHAPTER.exercises if scores[each.name][0] < each.points]
    assert re.findall(r"^FAILED (\S+)", done.stdout, re.M) == lost
    assert done.returncode == bool(lost)
    assert f"Score: {code_score(ours, student):g}/" in done.stdout
    assert not (ours.parent / "evidence").exists()


def test_nbgraders_feedback_and_export_work_on_our_grading(courses, tmp_path):
    course = shutil.copytree(courses[0], tmp_path / "course")
    module(
        "nbgrader",
        "generate_feedback",
        NAME,
        "--force",
        "--student=student-03",
        cwd=course,
        status=0,
    )
    written = files.read_all(course / "feedback/student-03")
    assert b"not started" in written[f"{NAME}/{NAME}.html"]
    assert leaks(written) == []
    module("nbgrader", "export", cwd=course, status=0)
    assert "student-06" in (course / "grades.csv").read_text(encoding="utf-8")


def test_nbgrader_records_no_zero_for_a_submission_without_code(course):
    shutil.rmtree(submit(course, "student-01", NAME, REFERENCES) / "lib")
    assert "has no lib/" in module("nbgrader", "autograde", NAME, cwd=course, status=1).stderr
    assert {score for score, _ in recorded(course, NAME)["student-01"].values()} == {None}


def test_validate_runs_the_public_cases(released_course, tmp_path):
    def validate():
        return module("nbgrader", "validate", "images.ipynb", cwd=tmp_path).stdout

    epipole("add", released_course / "release/images.zip", cwd=tmp_path, status=0)
    edit_notebook(
        tmp_path / "images.ipynb",
        lambda cells: [c.update(source="A.") for c in answer_cells(cells)],
    )
    write_lib(tmp_path, with_body("images.to_grey", "assert image.dtype == float"), "images")
    assert "FAILED ON 1 CELL" in validate()
    write_lib(tmp_path, REFERENCES, "images")
    assert "Success!" in validate()


@pytest.mark.browser
@pytest.mark.parametrize("grader", [0, 1], ids=["epipole", "nbgrader"])
def test_a_marker_can_mark_in_the_formgrader(courses, browser, tmp_path, grader):
    course = shutil.copytree(courses[grader], tmp_path / "course")
    question = CHAPTER.questions[0].cell
    with (
        jupyterlab(course, tmp_path) as address,
        Gradebook(f"sqlite:///{course}/gradebook.db") as book,
    ):
        page, _ = local_page(browser)
        page.goto(address("lab"))  # signs in
        page.goto(address(f"formgrader/gradebook/{NAME}/{NAME}"))
        page.get_by_text("Submission #1").wait_for()
        submission = book.find_submission_notebook(NAME, NAME, "student-02").id
        page.goto(address(f"formgrader/submissions/{submission}/"))
        page.wait_for_load_state("networkidle")
        text = page.inner_text("body")
        assert all(words in text for words in ("def fit_zscore", "known mistake", "Since"))
        assert page.evaluate("window.ran") is None

        page.fill(f"input#{question}", "1.5")
        page.press(f"input#{question}", "Tab")

        def saved():
            book.db.rollback()
            return book.find_grade(question, NAME, NAME, "student-02").manual_score == 1.5

        wait_until(saved)
