"""What `init` and `release` write, and what they must not."""

import json
import shutil

import pytest
from secrecy import leaks, unzipped
from support import MATERIALS, REFERENCES, by, edit_notebook, epipole, refusal, submit

from autograder import files
from autograder.stubs import apply_mistake


def handed_out(course):
    found = files.read_all(course / "release") | files.read_all(course / "source")
    for archive in [*course.glob("release/*.zip"), *course.glob("release/*.whl")]:
        found |= unzipped(archive)
    return found


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("whole")
    epipole("init", ".", cwd=root, status=0)
    epipole("release", *MATERIALS.chapter_ids(), cwd=root, status=0)
    return root


def test_by_default_no_release_and_no_student_wheel_holds_a_secret(whole_course):
    secret = json.loads((whole_course / "private/course.json").read_bytes())["secret"]
    assert any(name.endswith("autograder/cli.py") for name in handed_out(whole_course))
    assert leaks(handed_out(whole_course), secret) == []
    kinds = {kind for kind, *_ in leaks(files.read_all(whole_course / "private"), secret)}
    assert kinds == {"reference", "mistake", "answer", "secret", "hidden case"}  # it can find them


@pytest.mark.parametrize("chapter", MATERIALS.chapters(), ids=lambda chapter: chapter.id)
def test_every_chapter_goes_through_release_and_grade(whole_course, chapter):
    last = chapter.exercises[-1]
    wrong = apply_mistake(REFERENCES[last.module], MATERIALS.mistakes(chapter.id, last.name)[0])
    submit(whole_course, "right", chapter.id, REFERENCES)
    submit(whole_course, "wrong", chapter.id, REFERENCES | {last.module: wrong})
    rows = by("student", epipole("grade", chapter.id, "--json", cwd=whole_course, status=0))
    assert rows["right"]["score"] == chapter.points
    assert chapter.points - last.points <= rows["wrong"]["score"] < chapter.points


def test_give_hands_out_the_named_reference_and_no_other(released_course):
    found = leaks(unzipped(released_course / "release/pca.zip"))
    assert {(kind, what) for kind, what, _ in found} == {("reference", "images.covariance")}


def test_give_refuses_a_reference_that_cannot_run_alone(course):
    said = refusal("release", "pca", "--give", "images.correlation", cwd=course)
    assert "Give out images.covariance" in said


def test_each_course_has_its_own_secret_and_init_replaces_nothing(course, tmp_path):
    before = files.read_all(course)
    epipole("init", ".", cwd=course, status=0)
    assert files.read_all(course) == before
    files.write(tmp_path / "old/nbgrader_config.py", "c.CourseDirectory.course_id = 'mine'\n")
    epipole("init", "old", cwd=tmp_path, status=0)
    other = files.read_all(tmp_path / "old")
    assert other["nbgrader_config.py"].startswith(b"c.CourseDirectory.course_id = 'mine'\n")
    assert other["private/course.json"] != before["private/course.json"]


def test_an_upgrade_changes_a_live_assignment_only_on_request(course):
    # A released copy that differs from the installed chapter, as after an upgrade.
    kept = course / "private/images/materials/solutions/images.py"
    files.write(kept, REFERENCES["images"].replace("below[image]", "below[image] * 2"))
    edit_notebook(course / "source/images/images.ipynb", lambda cells: cells[0].update(source="Hi"))
    submit(course, "student-01", "images", REFERENCES)

    def score():
        rows = by("student", epipole("grade", "images", "--json", cwd=course, status=0))
        return rows["student-01"]["exercises"]["images.equalize"]

    assert "--update" in epipole("release", "images", cwd=course, status=0).stdout
    assert score() == 0
    assert b'"Hi"' in (course / "release/images/images.ipynb").read_bytes()
    epipole("release", "images", "--update", cwd=course, status=0)
    assert score() == 3
    assert b'"Hi"' in (course / "private/images/replaced-1/source/images.ipynb").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["release", "images", "pcb"], 'Did you mean "pca"?'),
        (["grade", "pca"], "epipole collect pca"),
        (["grade", "../pca"], "There is no assignment"),
        (["export", "pca", "-o", "out.csv"], "epipole grade pca"),
        (["demo", "."], "Name a new folder"),
    ],
)
def test_wrong_usage_gets_one_line_and_changes_nothing(released_course, arguments, advice):
    before = files.read_all(released_course)
    assert advice in refusal(*arguments, cwd=released_course)
    assert files.read_all(released_course) == before


def test_an_assignment_of_the_same_name_is_not_overwritten(course):
    shutil.rmtree(course / "private/pca")
    assert "epipole release pca" in refusal("grade", "pca", cwd=course)
    assert "Rename it" in refusal("release", "pca", cwd=course)
