"""Shaping an assignment in `course.toml`, before and after the class has handed it in."""

import re
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from secrecy import leaks, unzipped
from support import (
    MATERIALS,
    REFERENCES,
    by,
    epipole,
    exported,
    grade,
    gradebook,
    mark,
    module,
    recorded,
    refusal,
    submit,
    with_body,
    write_lib,
)

from autograder import files
from autograder.errors import UsageError
from autograder.instructor.course_file import CourseFile, LatePolicy
from autograder.instructor.release import resolve_given
from autograder.sources import chapter_of

IMAGES = MATERIALS.chapter("images")
QUESTION = IMAGES.questions[0].cell
WORTH = IMAGES.cell_points


def settle(course, text):
    files.write(course / "course.toml", text)


def test_every_line_of_the_written_file_works_once_it_is_uncommented(course):
    text = (course / "course.toml").read_text(encoding="utf-8")
    settle(course, re.sub(r'^# (?=[\w"-]+ = )', "", text, flags=re.MULTILINE))
    terms = CourseFile.read(course).terms("pca")
    assert terms.due == datetime(2027, 2, 1, 23, 59, 59)
    assert terms.late == LatePolicy(10, 15, 5)
    assert (terms.give, terms.extensions) == (["images"], {"student-01": timedelta(3)})
    assert terms.points == MATERIALS.chapter("pca").cell_points


@pytest.mark.parametrize(
    ("due", "utc"),
    [
        ('"2027-07-01 17:00"', "2027-07-01 21:00"),
        ("2027-01-01T17:00:00", "2027-01-01 22:00"),
        ("2027-01-01", "2027-01-02 04:59:59"),
        ('"2027-01-01 17:00+01:00"', "2027-01-01 16:00"),
    ],
)
def test_dates_are_read_in_the_courses_zone(tmp_path, due, utc):
    settle(tmp_path, f'\ufefftimezone = "america/new_york"\r\n[pca]\r\ndue = {due}\r\n')
    assert CourseFile.read(tmp_path).terms("pca").due == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[pca]\ndue = "2027-02-01 12:00"', "Which zone"),
        ('timezone = "UTC"\n[pca]\ndue = "01/02/2027"', "year-month-day"),
        ('timezone = "UTC"\n[pca]\ndue = "2027-02-01 1700"', "year-month-day"),
        ('timezone = "America/Lima"\n[pca]\ndue = "9999-12-31"', "year-month-day"),
        ("[pca]\ndue = 1 February", "line 2"),
        ('time_zone = "UTC"', 'Did you mean "timezone"'),
        ('[late]\ntimezone = "UTC"', r"\[late\].*no setting"),
        ("[pca]\ngiven = []", 'Did you mean "give"'),
        ('[pca]\nwritten_questions = "no"', "true or false"),
        ("[pca.points]\nwhiten = -1", "pca.points.whiten"),
        ("[pca.points]\nwhiten = nan", "pca.points.whiten"),
        ('[late]\npercent_per_day = "10%"', "should be a number"),
        ("[pca.extensions]\nstudent.one = 2", "goes in quotes"),
        ('book = "javascript:x"', "https://"),
    ],
)
def test_a_slip_is_refused_by_name(tmp_path, text, said):
    settle(tmp_path, text)
    with pytest.raises(UsageError, match=said):
        CourseFile.read(tmp_path)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[image]\nwritten_questions = false", 'Did you mean "images"'),
        ("[images.points]\nequalise = 0", 'Did you mean "equalize"'),
        ("[images.points]\nequalize = 0", "Run `epipole release images`"),
        ('[images.extensions]\n"student-01" = 2', "has no due date"),
    ],
)
def test_grading_refuses_settings_that_would_not_apply(course, text, said):
    files.write(course / "submitted/student-01/images/lib/images.py", "")
    settle(course, text)
    assert said in refusal("grade", "images", cwd=course)


@given(st.floats(0, 100), st.floats(0, 100), st.lists(st.timedeltas(timedelta(0)), min_size=2))
def test_later_work_never_does_better_nor_falls_below_zero(score, percent, delays):
    policy = LatePolicy(percent, grace_minutes=10, max_days=3)
    penalties = [policy.penalty(score, delay) for delay in sorted(delays)]
    assert penalties == sorted(penalties)
    assert 0 <= penalties[0] <= penalties[-1] <= round(score, 2)


def test_late_policy_and_extensions_apply_in_both_graders_and_without_regrading(course):
    terms = """timezone = "America/New_York"
        [late]
        percent_per_day = 10
        grace_minutes = 15
        max_days = 3
        [images]
        due = "2027-02-01 17:00"
        written_questions = false
        [images.extensions]
        extended = "2027-02-03 17:00"
    """
    settle(course, terms)
    epipole("release", "images", cwd=course, status=0)
    times = {
        "grace": "01 22:10",
        "two-days": "02 22:01",
        "extended": "03 22:30",
        "gone": "05 00:00",
    }
    for student, time in times.items():
        folder = submit(course, student, "images", REFERENCES)
        files.write(folder / "timestamp.txt", f"2027-02-{time} UTC")
    (course / "submitted/grace/images/images.ipynb").unlink()  # nothing in it counts

    def shares(status=0):
        rows = exported(course, status).items()
        return {student: round(float(row["score"]) / IMAGES.points, 2) for student, row in rows}

    grade(course)
    assert shares() == {"grace": 1, "two-days": 0.8, "extended": 0.9, "gone": 0}
    settle(course, terms + "gone = 3\nnobody = 1")
    assert shares(status=None)["gone"] == 0.9
    assert '"nobody"' in epipole("grade", "images", cwd=course, status=1).stderr

    settle(course, terms.replace("extended =", "two-days ="))
    module("nbgrader", "autograde", "images", "--student=two-days", "--force", cwd=course, status=0)
    with gradebook(course) as book:
        assert book.find_submission("images", "two-days").score == IMAGES.points
    settle(course, "[images]\nwritten_questions = false")
    assert set(shares().values()) == {1}


def test_dropping_and_fixing_in_mid_term_keep_every_mark(course):
    submit(course, "student-01", "images", with_body("images.equalize", "return image"))
    grade(course)
    mark(course, "student-01", 1)
    marks = len(IMAGES.questions)
    others = IMAGES.points - WORTH["equalize"]

    def after(points):
        settle(course, f"[images.points]\n{points}")
        epipole("release", "images", cwd=course, status=0)
        grade(course)
        row = exported(course)["student-01"]
        return float(row["exercises"]), float(row["written"]), float(row["points"]), row["status"]

    whole = sum(WORTH.values())
    left = whole - WORTH["equalize"] - WORTH[QUESTION] + 10 - WORTH["covariance"]
    assert after(f"equalize = 0\ncovariance = 10\n{QUESTION} = 0") == (
        others - WORTH["covariance"] + 10,
        marks - 1,
        left,
        "complete",
    )
    # The instructor now accepts what the student did, and the question counts again.
    kept = course / "private/images/materials/solutions/images.py"
    files.write(kept, with_body("images.equalize", "return image")["images"])
    assert after("") == (IMAGES.points, marks, whole, "marks need review")


def test_work_that_changed_after_grading_is_not_exported_with_its_old_score(course):
    folder = submit(course, "student-01", "images", REFERENCES, answer=None)
    grade(course)
    write_lib(folder, with_body("images.equalize", "return image"), "images")
    row = exported(course, status=1)["student-01"]
    assert (row["score"], row["status"]) == ("", "not graded")
    module("nbgrader", "autograde", "images", "--force", cwd=course, status=0)
    assert 0 < float(exported(course, status=0)["student-01"]["score"]) < IMAGES.points


def test_students_see_the_courses_points_and_only_what_is_given_now(course, tmp_path):
    settle(course, '[pca]\ngive = ["images"]')
    epipole("release", "pca", cwd=course, status=0)
    assert len(leaks(unzipped(course / "release/pca.zip"))) > 1
    settle(course, "[pca]\nwritten_questions = false\n[pca.points]\nwhiten = 0\nproject = 7.5")
    epipole("release", "pca", cwd=course, status=0)
    found = leaks(unzipped(course / "release/pca.zip"))
    assert {what for _, what, _ in found} == {"images.covariance"}  # from `--give`

    (work := tmp_path / "work").mkdir()
    epipole("add", course / "release/pca.zip", cwd=work, status=0)
    notebook = (work / "pca.ipynb").read_text(encoding="utf-8")
    assert "`whiten`** (does not count)" in notebook
    assert "`project`** (7.5 points)" in notebook
    assert re.search(r"pca\.whiten +does not count", epipole("list", cwd=work, status=0).stdout)
    write_lib(work, with_body("pca.whiten", "raise NotImplementedError"), "images", "pca")
    rows = by("id", epipole("check", "pca", "--json", cwd=work, status=0))
    assert rows["pca.project"]["score"] == 7.5
    epipole("submit", "pca", cwd=work, status=0)


def test_pytest_does_not_fail_a_submission_for_a_dropped_exercise(course):
    settle(course, "[images.points]\nequalize = 0")
    epipole("release", "images", cwd=course, status=0)
    submit(course, "student-01", "images", REFERENCES)
    options = "--submission=submitted/student-01/images", "--submission-unconfined"
    left = IMAGES.points - WORTH["equalize"]
    assert f"Score: {left:g}/{left:g}" in module("pytest", *options, cwd=course, status=0).stdout


def own_files(course):
    """The guide's own example, as it is printed there."""
    guide = (MATERIALS.root / "book/assignments.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n# (private/\S+)\n(.*?)```", guide, re.DOTALL)
    assert len(blocks) == 3
    files.write_all(course, {name: text.encode() for name, text in blocks})
    return course / "private/images/own"


def test_an_instructors_own_exercise_is_released_checked_and_graded(course, tmp_path):
    own = own_files(course)
    epipole("release", "images", cwd=course, status=0)
    solved = (own / "solutions.py").read_text(encoding="utf-8")
    assert b"image.max()" not in b"".join(unzipped(course / "release/images.zip").values())
    wrong = solved.replace(" - image.min()", "", 1)
    for student, source in [("right", solved), ("wrong", wrong)]:
        submit(course, student, "images", REFERENCES | {"images_extra": source})
    rows = grade(course)
    assert [row["score"] for row in rows.values()] == [IMAGES.points + 2, IMAGES.points]
    assert "darkest pixel" in (course / "feedback/wrong/images/images.html").read_text("utf-8")
    ours = recorded(course, "images")
    module("nbgrader", "autograde", "images", "--student=right", "--force", cwd=course, status=0)
    assert recorded(course, "images") == ours

    (work := tmp_path / "work").mkdir()
    epipole("add", course / "release/images.zip", cwd=work, status=0)
    write_lib(work, {"images_extra": wrong})
    row = by("id", epipole("check", "stretch", "--json", cwd=work, status=1))["images.stretch"]
    assert "darkest pixel" in row["mistake"]

    own.rename(own.with_name("aside"))
    assert "cannot gain or lose" in refusal("release", "images", cwd=course)
    assert "no longer declared" in refusal("grade", "images", cwd=course)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("solutions.py", "SOLUTION", "ANSWER", "BEGIN SOLUTION"),
        ("solutions.py", "image.max()", "image.maks()", "AttributeError"),
        ("checks.py", '"stretch"', '"equalize"', "Rename it"),
        ("checks.py", "Exercise(", "Exercize(", "checks.py, line"),
    ],
)
def test_a_faulty_exercise_is_not_released(course, name, old, new, said):
    path = own_files(course) / name
    files.write(path, path.read_text(encoding="utf-8").replace(old, new))
    before = files.read_all(course / "release")
    assert said in refusal("release", "images", cwd=course)
    assert files.read_all(course / "release") == before


@pytest.mark.parametrize(("heading", "weeks"), [("Fourteen weeks", 14), ("Seven weeks", 7)])
def test_a_schedule_gives_out_all_that_it_skips_and_needs(heading, weeks):
    guide = (MATERIALS.root / "book/assignments.md").read_text(encoding="utf-8")
    table = guide.partition(f"### {heading}\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| \d+ \| `(\w+)` \|(.*)\|(.*)\|$", table, re.MULTILINE)
    assert len(rows) == weeks
    available = set()
    for name, lectures, give in rows:
        given = re.findall(r"\w+", give)
        resolve_given(given, REFERENCES)
        available |= {name, *given}
        assert set(map(chapter_of, MATERIALS.references_for(MATERIALS.chapter(name)))) <= available
        assert set(re.findall(r"\w+", lectures)) <= set(MATERIALS.chapter_ids())
