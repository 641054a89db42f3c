"""`epipole report`, as an instructor sees it in a browser."""

import json
import shutil
from contextlib import contextmanager

import pytest
from support import (
    REFERENCES,
    STUBS,
    epipole,
    gradebook,
    local_page,
    submit,
    with_mistake,
    write_lib,
)

from autograder import files
from autograder.errors import UsageError
from autograder.instructor.course import Course
from autograder.instructor.report.command import write_report
from autograder.instructor.standings import standings
from benchmarks.classes import ordinary_class
from benchmarks.similarity import SECOND_SOLUTIONS, disguised

pytestmark = pytest.mark.browser

MARKUP = "</pre><img src=x onerror=document.title=1>{{ 7*7 }}"
ODD_ID = "<i>student-04&amp;"
MISTAKEN, HINT = with_mistake("images.to_grey")


def own(sources, **replacements):
    """An independent solution, with some of its functions defined again."""
    added = "".join(f"\ndef {name}(X):\n    {body}\n" for name, body in replacements.items())
    return {"images": sources["images"] + added}


@pytest.fixture(scope="module")
def graded(released_course, tmp_path_factory):
    course = shutil.copytree(released_course, tmp_path_factory.mktemp("report") / "course")
    model = submit(course, "student-01", "images", MISTAKEN)
    others = {
        "student-02": {"images": disguised(MISTAKEN["images"])},
        "student-03": own(SECOND_SOLUTIONS, covariance=f"return X.T @ X + 1  # {MARKUP}"),
        ODD_ID: own(STUBS, covariance="return 1 + np.dot(X.T, X)"),
        "student-05": own(STUBS, covariance="return X.T @ X + 2"),
        "student-06": {"images": "def ("},
        "student-07": STUBS,
    }
    for student, sources in others.items():
        folder = shutil.copytree(model, course / "submitted" / student / "images")
        write_lib(folder, sources, "images")
    (course / "submitted" / "student-08" / "images").mkdir(parents=True)
    with gradebook(course) as book:
        book.add_student("student-03", first_name=MARKUP)
        book.add_student("student-09")
    epipole("grade", "images", "--jobs", 1, cwd=course, status=1)
    return course


@contextmanager
def opened(browser, path, **options):
    page, elsewhere = local_page(browser, **options)
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    yield page
    assert not elsewhere
    page.close()


def report(browser, course, name="images", **options):
    assert write_report(standings(Course(course), name), None) == 0
    return opened(browser, course / "private" / name / "report.html", **options)


def rows(page, section):
    return [" ".join(row.split()) for row in page.locator(f"#{section} .row").all_inner_texts()]


def test_the_page_says_what_to_reteach_and_whom_to_look_at(browser, graded):
    epipole("report", "images", cwd=graded, status=0)
    with opened(browser, graded / "private" / "images" / "report.html") as page:
        [mistake] = rows(page, "reteach")
        assert mistake.startswith("2 of 7") and mistake.endswith("student-01, student-02")
        assert HINT.replace("`", "")[1:] in mistake and "taught in" in mistake

        [group] = rows(page, "unnamed")
        assert all(word in group for word in ("covariance", "student-03", ODD_ID, "np.dot"))
        assert "student-05" not in group

        heights = page.locator("#scores .histogram").first.locator("span").all_inner_texts()
        assert heights[0] == "4" and sum(int(each or 0) for each in heights) == 7
        assert rows(page, "exercises")[0] == "to_uint8 42% pass"
        assert rows(page, "exercises")[1].startswith("to_grey 14% pass Most failed:")

        attention = {row.split()[-1]: row for row in reversed(rows(page, "attention"))}
        assert "SyntaxError" in attention["student-06"]
        assert "No exercise was started" in attention["student-07"]
        assert "Nothing was submitted" in attention["student-09"]
        assert any("no lib/images.py. student-08" in row for row in rows(page, "attention"))

        [similar] = page.locator("#similar .group").all_inner_texts()
        assert "2 students and the reference" in similar and "student-03" not in similar
        assert page.locator("#similar pre mark").count() > 10


def test_students_text_stays_text_and_fits_a_phone(browser, graded, tmp_path):
    found = standings(Course(graded), "images")
    found.students.sort(key=lambda each: each.student != "student-03")
    found.students[0].problems.append(f"`{MARKUP}` \ud800" + "W" * 9999)
    found.unplaced.append(MARKUP)
    write_report(found, tmp_path / "page.html")
    phone = {"viewport": {"width": 360, "height": 700}}
    with opened(browser, tmp_path / "page.html", **phone) as page:
        assert page.locator("img, script, bdi *").count() == 0
        assert page.inner_text("#unnamed pre").endswith(MARKUP)
        assert sum(MARKUP in row for row in rows(page, "attention")) >= 2
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dropped_and_given_exercises_are_left_out(browser, graded, tmp_path):
    course = shutil.copytree(graded, tmp_path / "course")
    (course / "course.toml").write_text("[images.points]\nto_grey = 0\n", encoding="utf-8")
    epipole("release", "images", "--give", "images", cwd=course, status=0)
    for student in {*(course / "submitted").iterdir()} - {course / "submitted" / "student-01"}:
        shutil.rmtree(student)
    epipole("grade", "images", cwd=course, status=0)
    with report(browser, course) as page:
        assert "to_grey" not in page.inner_text("body")
        assert len(rows(page, "exercises")) == 7
        assert page.locator("#similar .group").count() == 0
        assert "gave out their references: to_uint8" in page.inner_text("#similar")


def test_verdicts_of_an_earlier_epipole_and_of_stock_nbgrader(browser, graded, tmp_path):
    found = standings(Course(graded), "images")
    for standing in found.students:
        standing.results = [] if standing.student == "student-01" else standing.results
        for result in standing.results:
            result.signature = ""
    write_report(found, tmp_path / "page.html")
    with opened(browser, tmp_path / "page.html") as page:
        assert "Stock nbgrader graded 1 submission" in page.inner_text("#reteach")
        assert rows(page, "reteach")[0].startswith("1 of 6")
        assert rows(page, "exercises")[0] == "to_uint8 42% pass"
        assert "--force" in page.inner_text("#unnamed") and not rows(page, "unnamed")


def test_a_gradescope_group_is_not_its_own_match(browser, course, tmp_path):
    work = files.read_all(submit(course, "model", "images", REFERENCES | SECOND_SOLUTIONS))
    shutil.rmtree(course / "submitted" / "model")
    metadata = {
        "submission_1": {
            ":submitters": [{":email": f"student-0{n}@example.edu"} for n in (1, 2)],
            ":created_at": "2026-03-01 21:05:00 -0500",
        }
    }
    download = {f"submission_1/{name}": content for name, content in work.items()}
    download["submission_metadata.yml"] = json.dumps(metadata).encode()
    files.write_zip(tmp_path / "export.zip", download)
    epipole("collect", "images", tmp_path / "export.zip", cwd=course, status=0)
    epipole("grade", "images", cwd=course, status=0)
    with report(browser, course) as page:
        assert page.locator("#similar .group").count() == 0
        assert page.locator("#teams .who").inner_text().count("@example.edu") == 2


def test_a_class_with_nobody_gradable(browser, course):
    (course / "submitted" / "student-01" / "images").mkdir(parents=True)
    epipole("grade", "images", cwd=course, status=1)
    with report(browser, course) as page:
        assert "No submission has a score" in page.inner_text("#scores")
        assert "no lib/images.py" in page.inner_text("#attention")
    with pytest.raises(UsageError, match="no name for a page"):
        write_report(standings(Course(course), "images"), course / "gradebook.db")


def test_an_ordinary_assignment_has_scores_and_pass_rates(browser, tmp_path):
    ordinary_class(tmp_path / "course", 2)
    epipole("grade", "ps1", "--jobs", 1, cwd=tmp_path / "course")
    with report(browser, tmp_path / "course", "ps1") as page:
        assert "problem1: correct_squares 50% pass" in rows(page, "exercises")
        assert "of 2 students" in page.inner_text("#scores")
        assert page.locator("#similar, #reteach").count() == 0
