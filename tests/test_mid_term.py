"""What happens to a course between grading and the upload of its grades."""

import os
import shutil

import lms
import pytest
from support import (
    MATERIALS,
    REFERENCES,
    epipole,
    grade,
    gradebook,
    module,
    refusal,
    submit,
    with_body,
    write_lib,
)

from autograder import files
from autograder.errors import UsageError
from autograder.handout import Release
from autograder.instructor.collecting.command import collect
from autograder.instructor.course import Course
from autograder.instructor.export import export
from autograder.instructor.release_command import release
from autograder.instructor.standings import standings

IMAGES = MATERIALS.chapter("images")
FULL = IMAGES.points
LATE = 'timezone = "Europe/London"\n[late]\npercent_per_day = 10\n[images]\ndue = "2027-10-29"\n'
WRONG = with_body("images.equalize", "return image")


@pytest.fixture(scope="module")
def graded(released_course, tmp_path_factory):
    """One student, with full marks for the exercises and no written answer."""
    root = shutil.copytree(released_course, tmp_path_factory.mktemp("graded") / "course")
    submit(root, "student-01", "images", REFERENCES, answer=None)
    grade(root)
    return root


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def work(course):
    return course / "submitted/student-01/images"


def standing(course):
    found = standings(Course(course), "images").students[0]
    return found.status, found.score


def mark(course, scores):
    with gradebook(course) as book:
        for cell, score in scores.items():
            given = book.find_grade(cell, "images", "images", "student-01")
            given.manual_score, given.needs_manual_grade = score, False
        book.db.commit()


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("soon", ("time unknown", None)),
        ("2027-11-01 23:59:59.5 UTC", ("complete", FULL)),  # the clocks went back on the 31st
        ("2027-11-02 00:00:00 UTC", ("complete", round(FULL * 0.9, 2))),
    ],
)
def test_lateness_at_the_end_of_an_extension(course, time, expected):
    files.write(course / "course.toml", LATE + "[images.extensions]\nstudent-01 = 3")
    files.write(work(course) / "timestamp.txt", time)
    assert standing(course) == expected


def test_a_late_policy_waits_for_times_that_were_collected_without_a_zone(course):
    sent = lms.zipped(files.read_all(work(course)))
    shutil.rmtree(work(course))
    files.write(download := course / "in.zip", lms.zipped(lms.blackboard(1, {"work.zip": sent})))
    collect(Course(course), "images", download, None, None)
    assert standing(course) == ("complete", FULL)
    files.write(course / "course.toml", LATE.replace("2027", "2020"))
    assert standing(course) == ("time unknown", None)
    collect(Course(course), "images", download, None, None)
    assert standing(course) == ("complete", 0)


def test_a_new_upload_behind_a_time_written_by_hand_holds_the_grade_back(course):
    def upload(day):
        sent = {"work.zip": lms.zipped(handed_in)}
        files.write(course / "in.zip", lms.zipped(lms.canvas(1, sent, day=day)))
        collect(Course(course), "images", course / "in.zip", course / "roster.csv", None)

    handed_in = files.read_all(work(course))
    shutil.rmtree(work(course))
    files.write(course / "roster.csv", lms.roster([1], {}, True))
    upload(1)
    files.write(work(course) / "timestamp.txt", "2027-02-02 09:30 UTC")
    handed_in["images.ipynb"] += b"\n"
    upload(2)
    assert standing(course) == ("upload not placed", None)
    shutil.rmtree(work(course))
    upload(2)
    assert standing(course) == ("complete", FULL)


def test_a_copied_course_does_not_pass_off_an_old_score(course):
    assert standing(course) == ("complete", FULL)
    write_lib(work(course), WRONG, "images")
    os.utime(course / "autograded/student-01/images/images.ipynb", (4e9, 4e9))  # copied last
    assert standing(course) == ("not graded", None)


def test_what_nbgrader_graded_last_is_not_overwritten(course):
    # As where a cell needs what the sandbox refuses it.
    needs_file = f"open({str(course / 'course.toml')!r}).close()"
    write_lib(work(course), with_body("images.equalize", needs_file), "images")
    grade(course)
    module("nbgrader", "autograde", "images", "--force", cwd=course, status=0)
    assert standing(course) == ("complete", FULL)


def test_a_mark_over_its_points_is_held_back(course):
    question = IMAGES.questions[0]
    mark(course, {question.cell: question.points + 1})
    assert standing(course)[0] == "marks need review"
    mark(course, {question.cell: question.points})
    assert standing(course) == ("complete", FULL + question.points)


def test_a_broken_judge_is_named_and_its_exercise_can_be_dropped(course):
    path = course / "private/images/materials/exercises/images.py"
    broken = '\nobject.__setattr__(CHAPTER.exercise("histogram"), "judge", lambda *_: 1 / 0)\n'
    files.write(path, path.read_text(encoding="utf-8") + broken)
    # `equalize` calls it, and must not suffer from its being left undone.
    write_lib(work(course), with_body("images.histogram", "return None"), "images")
    grade(course, status=1)
    (found,) = standings(Course(course), "images").students
    assert (found.status, "judge of images.histogram" in found.problems[0]) == ("not graded", True)
    mark(course, {exercise.name: 1 for exercise in IMAGES.exercises})
    assert standing(course) == ("complete", len(IMAGES.exercises))

    mark(course, {exercise.name: None for exercise in IMAGES.exercises})
    files.write(course / "course.toml", "[images.points]\nhistogram = 0")
    epipole("release", "images", cwd=course, status=0)
    grade(course)
    assert standing(course) == ("complete", FULL - IMAGES.cell_points["histogram"])


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (
            lambda text: text.replace("np.cumsum(histogram(image))", "histogram(image).cumsum()"),
            "occurs 0 times",
        ),
        (lambda text: text.replace(" SOLUTION", ""), "BEGIN SOLUTION"),
    ],
)
def test_a_slip_in_fixing_a_reference_releases_nothing(course, edit, said):
    files.write(course / "private/images/materials/solutions/images.py", edit(REFERENCES["images"]))
    shutil.rmtree(course / "source/images/lib")
    before = files.read_all(course / "release")
    assert said in refusal("release", "images", cwd=course)
    assert files.read_all(course / "release") == before


def test_an_update_gives_out_what_was_given(course):
    path = course / "private/pca/materials/solutions/pca.py"
    files.write(path, path.read_bytes() + b"# An earlier version.\n")
    release(Course(course), ["pca"], update=True)
    assert Release(course / "release/pca/.epipole/pca").manifest["given"] == ["images.covariance"]


def test_export_spares_the_gradebook_and_tells_of_work_that_is_gone(course, capsys):
    shutil.rmtree(work(course))
    found, before = standings(Course(course), "images"), (course / "gradebook.db").read_bytes()
    with pytest.raises(UsageError, match="would be lost"):
        export(found, course / "gradebook.db")
    assert (course / "gradebook.db").read_bytes() == before
    assert export(found, course / "grades.csv") == 1
    assert "no longer in submitted/" in capsys.readouterr().out
