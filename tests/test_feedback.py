"""The feedback page, its links into the book, and its way back to each student."""

import io
import json
import re
import shutil
import zipfile
from contextlib import chdir, suppress
from importlib import resources

import lms
import nbformat
import pytest
from docutils.core import publish_string
from jupyter_core.application import NoStart
from myst_parser.docutils_ import Parser
from nbgrader.apps import NbGraderApp
from secrecy import leaks
from support import (
    CHAPTERS,
    MATERIALS,
    REFERENCES,
    epipole,
    gradebook,
    local_page,
    mark,
    module,
    submit,
    with_body,
    with_mistake,
    write_lib,
)

from autograder import files
from autograder.instructor.book_links import sections_in

IMAGES = MATERIALS.chapter("images")
BOOK = "https://example.edu/book"
SCRIPT = "<script>document.title = 'ran'</script>"


def mark_all(course, *students, comment="Good."):
    for student in students:
        mark(course, student, 1, comment)


def nbgrader(*arguments, cwd):
    """Its real command line, in this process, as starting each takes seconds."""
    with chdir(cwd), suppress(NoStart):
        app = NbGraderApp.instance()
        try:
            app.initialize(list(arguments))
            app.start()
        finally:
            app.reset()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(course, route, assignment="images"):
    return unzipped((course / f"private/{assignment}/feedback-{route}.zip").read_bytes())


def owner(page):
    return re.search(r"Feedback for <b>(.*?)</b>", page.decode())[1]


def test_each_link_names_a_heading_as_the_book_spells_it():
    for chapter in CHAPTERS:
        path = MATERIALS.notebook(chapter.id)
        text = [
            cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"
        ]
        headings = "\n\n".join(re.findall(r"^#+ .*", "\n".join(text), re.MULTILINE))
        html = publish_string(headings, parser=Parser(), writer_name="html5").decode()
        sections = sections_in(path, BOOK)
        assert sections.keys() == chapter.cell_points.keys()
        for section in sections.values():
            page, anchor = section.url.split("#")
            title = section.title.rpartition(" › ")[2]
            assert page == f"{BOOK}/notebooks/{chapter.id}.html"
            assert re.search(rf'id="{anchor}">\s*<h\d>{re.escape(title)}<', html), section


@pytest.mark.browser
def test_the_page_says_what_was_lost_and_why(course, browser):
    (course / "course.toml").write_text(
        f'timezone = "UTC"\nbook = "{BOOK}/"\n[late]\npercent_per_day = 10\n'
        '[images]\ndue = "2026-03-01"\n[images.points]\nequalize = 0\n',
        encoding="utf-8",
    )
    epipole("release", "images", cwd=course, status=0)
    sources, hint = with_mistake("images.covariance", 1)
    sources = with_body("images.histogram", f"raise ValueError(str(locals()))  # {SCRIPT}", sources)
    folder = submit(course, "student-01", "images", sources)
    (folder / "timestamp.txt").write_bytes(b"2026-03-02 10:00 UTC")
    epipole("grade", "images", cwd=course, status=0)
    path = course / "feedback/student-01/images/images.html"
    page, elsewhere = local_page(browser, viewport={"width": 360, "height": 700})
    page.goto(path.as_uri())
    assert "Marking is not finished" in page.inner_text(".total")

    mark_all(course, "student-01", comment=SCRIPT)
    with gradebook(course) as book:
        book.find_grade("to_grey", "images", "images", "student-01").manual_score = 0.5
        book.db.commit()
    epipole("feedback", "images", cwd=course, status=0)
    page.reload()
    worth = IMAGES.cell_points
    points = sum(worth.values()) - worth["equalize"]
    lost = sum(worth[name] for name in ("equalize", "covariance", "histogram", "to_grey"))
    earned = IMAGES.points - lost + 0.5 + len(IMAGES.questions)
    assert f"{earned * 0.9:g} of {points:g} points" in page.inner_text(".total")
    assert f"lateness: {earned * 0.1:g}, from {earned:g}" in page.inner_text(".total")

    def row(label):
        return page.locator(".row").filter(has=page.locator("h3", has_text=label))

    assert hint.replace("`", "") in row("covariance").inner_text()
    assert IMAGES.exercise("covariance").cases[0].name in row("covariance").inner_text()
    link = row("covariance").locator("a").get_attribute("href")
    assert link == f"{BOOK}/notebooks/images.html#covariance"
    assert f"from {worth['to_grey']:g} to 0.5" in row("to_grey").inner_text()
    assert all(SCRIPT in row(label).inner_text() for label in ("histogram", "Question 1.1"))
    assert row("equalize").count() == page.locator("script").count() == 0
    assert "Not counted in this course: Exercise 1.8: equalize." in page.inner_text("body")
    assert "array(" not in page.content()
    assert leaks({"page": path.read_bytes()}) == elsewhere == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.fixture(scope="module")
def collected(released_course, tmp_path_factory):
    """A marked class that came through several platforms. Students 1 to 3 used Canvas."""
    course = shutil.copytree(released_course, tmp_path_factory.mktemp("returned") / "course")
    work = files.read_all(submit(course, "model", "images", REFERENCES))
    shutil.rmtree(course / "submitted/model")
    loose = {"images.py": work["lib/images.py"], "images.ipynb": work["images.ipynb"]}
    names = {4: "Student_5105_Four"}
    downloads = [
        lms.canvas(1, {"images-submission.zip": lms.zipped(work)}, day=2, late="_LATE")
        | lms.canvas(2, loose)
        | lms.canvas(3, {"images.py": loose["images.py"]}),
        lms.moodle(4, work, names=names) | lms.moodle(5, work),
        lms.merged(lms.brightspace(6, loose), lms.brightspace(6, work, day=2)),
        lms.blackboard(7, loose),
    ]
    (course / "roster.csv").write_text(lms.roster(range(1, 8), names, True), encoding="utf-8")
    for download in downloads:
        (course / "download.zip").write_bytes(lms.zipped(download))
        epipole("collect", "images", "download.zip", "--roster", "roster.csv", cwd=course)
    files.write_all(course / "submitted/student-03/images", work)  # the notebook came by email
    epipole("grade", "images", cwd=course, status=0)
    mark_all(course, *map(lms.login, range(1, 8)))
    return course


def test_each_platform_gives_each_page_to_its_student(collected):
    said = epipole("feedback", "images", cwd=collected, status=0).stdout
    assert said.count("set `book`") == 1

    # Canvas takes the first two numbers, and shows our file under the name of the student's.
    canvas = {
        tuple(filter(str.isdigit, name.split("_")))[:2]: content
        for name, content in packed(collected, "canvas").items()
    }
    assert owner(unzipped(canvas.pop(("5101", "9002")))["images-feedback.html"]) == "student-01"
    notebook = nbformat.reads(canvas.pop(("5102", "9001")).decode(), 4)
    nbformat.validate(notebook)
    assert owner(notebook.cells[0].outputs[0].data["text/html"].encode()) == "student-02"
    assert {ids: owner(page) for ids, page in canvas.items()} == {("5103", "9001"): "student-03"}

    moodle = {tuple(n.split("_")[1:4]): owner(p) for n, p in packed(collected, "moodle").items()}
    assert moodle == {(f"510{n}", "assignsubmission", "file"): lms.login(n) for n in (4, 5)}

    [(name, page)] = packed(collected, "brightspace").items()
    assert name in lms.brightspace(6, {"images-feedback.html": b""}, day=2)
    assert owner(page) == "student-06"

    [(name, page)] = packed(collected, "by-student").items()
    assert (name, owner(page)) == ("student-07/images-feedback.html", "student-07")


def test_no_page_is_packed_that_is_unfinished_stale_or_of_doubtful_owner(collected, tmp_path):
    course = shutil.copytree(collected, tmp_path / "course")
    epipole("feedback", "images", cwd=course, status=0)
    with gradebook(course) as book:
        book.find_grade(
            IMAGES.questions[0].cell, "images", "images", "student-01"
        ).manual_score = None
        book.db.commit()
    changed, _ = with_mistake("images.covariance")
    for student in ("student-02", "student-07"):
        write_lib(course / "submitted" / student / "images", changed, "images")
    module(
        "nbgrader", "autograde", "images", "--force", "--student=student-07", cwd=course, status=0
    )
    attempts = course / "private/images/attempts"
    shutil.copy(attempts / "student-04/attempts.json", attempts / "student-05")
    record = json.loads((attempts / "student-06/attempts.json").read_bytes())
    for attempt in record["attempts"]:
        del attempt["folder"]  # as an earlier Epipole wrote it
    (attempts / "student-06/attempts.json").write_text(json.dumps(record), encoding="utf-8")
    mark_all(course, "student-07")

    left_out = epipole("feedback", "images", cwd=course, status=1).stdout.partition("Left out")[2]
    for line in (
        "01: not marked",
        "02: not graded",
        "04, student-05: the",
        "07: graded by nbgrader",
    ):
        assert f"student-{line}" in left_out
    assert [*map(owner, packed(course, "canvas").values())] == ["student-03"]
    assert [*map(owner, packed(course, "by-student").values())] == ["student-06"]
    assert len(list(course.glob("private/images/*.zip"))) == 2


def test_an_ordinary_assignments_pages_go_back_through_nbgraders_exchange(tmp_path):
    course, home, exchange = tmp_path / "course", tmp_path / "home", tmp_path / "exchange"
    for folder in (home, exchange):
        folder.mkdir()
    example = resources.files("nbgrader") / "docs/source/user_guide/source/ps1"
    shutil.copytree(example, course / "source/ps1")
    (course / "nbgrader_config.py").write_bytes(b'c.CourseDirectory.course_id = "course"')

    def exchanging(command, *options, cwd):
        shared = [
            "--course=course",
            f"--Exchange.root={exchange}",
            f"--Exchange.cache={home}/cache",
        ]
        nbgrader(command, "ps1", *shared, *options, cwd=cwd)

    nbgrader("generate_assignment", "ps1", cwd=course)
    exchanging("release_assignment", cwd=course)
    shutil.copytree(course / "release/ps1", home / "ps1")
    exchanging("submit", cwd=home)
    exchanging("collect", cwd=course)
    [student] = [path.name for path in course.glob("submitted/*")]
    epipole("grade", "ps1", cwd=course, status=0)
    with gradebook(course) as book:
        for notebook in book.find_submission("ps1", student).notebooks:
            for given in notebook.grades:
                given.manual_score, given.needs_manual_grade = 0.5, False
        book.db.commit()
    assert "release_feedback ps1" in epipole("feedback", "ps1", cwd=course).stdout
    exchanging("release_feedback", cwd=course)
    exchanging("fetch_feedback", cwd=home)
    fetched = {path.stem: path.read_bytes() for path in home.glob("ps1/feedback/*/*.html")}
    assert fetched.keys() == {"problem1", "problem2"}
    assert packed(course, "by-student", "ps1") == {
        f"{student}/{name}-feedback.html": page for name, page in fetched.items()
    }
    assert b"<b>1 of 3 points</b>" in fetched["problem2"]
