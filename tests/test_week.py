"""An instructor's whole week on each platform, with a class of 30 that hands in what classes do."""

import io
import shutil
import zipfile

import lms
import pytest
from secrecy import leaks
from support import MATERIALS, REFERENCES, STUBS, by, epipole, gradebook, with_body, with_mistake

from autograder import files
from autograder.instructor.course import Course
from autograder.instructor.sample_class import hand_in
from autograder.instructor.standings import standings
from autograder.stubs import without_markers

IMAGES = MATERIALS.chapter("images")
WORTH = IMAGES.cell_points
TOTAL = sum(WORTH.values())
OUT_OF = 2 * TOTAL  # on the platform
TITLE = "Lab 1: images"
CLASS = range(1, 31)
SETTINGS = """
timezone = "America/New_York"
book = "https://example.edu/book/"
[late]
percent_per_day = 10
[images]
due = "2026-03-02 23:59"
[images.extensions]
student-12 = 2
"""
NAMES = {4: "=1+1 Student", 5: "Student O'Five-Müller", 13: "Student Twin", 14: "Student Twin"}
MISTAKEN, ODD = range(15, 22), (22, 23, 24)
NOTEBOOK_ONLY, WRONG_CHAPTER, ESCAPING, ABSENT, UNMARKED, EMPTY = 8, 9, 25, 26, 27, 28
THEN_DAMAGED = 29
LATE, EXTENDED, TWICE = 11, 12, 10
WRONG, HINT = with_mistake("images.equalize")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A course with the chapter released, and what a student who got it all right would send."""
    root = tmp_path_factory.mktemp("week")
    epipole("init", "course", cwd=root, status=0)
    files.write(root / "course/course.toml", SETTINGS)
    epipole("release", "images", cwd=root / "course", status=0)
    hand_in(root / "course/release/images.zip", REFERENCES, "An answer.", root / "work")
    return root / "course", files.read_all(root / "work")


def uploads(work):
    """(student, files, day of March) for each upload."""
    code, notebook = work["lib/images.py"], work["images.ipynb"]

    def sent(sources):
        own = {"lib/images.py": without_markers(sources["images"]).encode()}
        return {"images-submission.zip": lms.zipped(work | own)}

    clutter = {"__MACOSX/._images.py": b"\0", ".venv/pyvenv.cfg": b"", ".venv/lib/images.py": b"0"}
    clutter |= {".ipynb_checkpoints/images.ipynb": b"{}", "lib/__pycache__/images.pyc": b"\0"}
    special = {
        2: {"my folder.zip": lms.zipped(lms.within("week 1/vision/", work | clutter))},
        3: {"images.py": code, "images.ipynb": notebook},
        5: {"images (1).py": code, "Images.ipynb": notebook},
        6: {"IMAGES.py": b"\xef\xbb\xbf" + code.replace(b"\n", b"\r\n"), "images.ipynb": notebook},
        7: {"outer.zip": lms.zipped(sent(REFERENCES))},
        NOTEBOOK_ONLY: {"images.ipynb": notebook},
        WRONG_CHAPTER: {"pca-submission.zip": lms.zipped({"lib/pca.py": STUBS["pca"].encode()})},
        ESCAPING: {"work.zip": lms.zipped(work | {"../../outside.py": b""})},
        THEN_DAMAGED: {"work.zip": lms.zipped(work)[:500]},
        EMPTY: sent(STUBS),
        **dict.fromkeys(MISTAKEN, sent(WRONG)),
        **dict.fromkeys(ODD, sent(with_body("images.equalize", "return image * 0.123"))),
    }
    yield TWICE, sent(STUBS), 1
    yield THEN_DAMAGED, sent(STUBS), 1
    for n in set(CLASS) - {ABSENT}:
        yield n, special.get(n, sent(REFERENCES)), 4 if n in (LATE, EXTENDED) else 2


def download(platform, work, path, only=None):
    parts = [
        platform(n, content, day, names=NAMES, **late)
        for n, content, day in uploads(work)
        if only(n, day)
        for late in [{"late": "_LATE"} if platform is lms.canvas and n == LATE else {}]
    ]
    files.write(path, lms.zipped(lms.merged(*parts)))


def mark_answers(course):
    with gradebook(course) as book:
        for submission in book.assignment_submissions("images"):
            for grade in submission.notebooks[0].grades:
                is_written = grade.name.startswith("question-")
                if is_written and submission.student_id != lms.login(UNMARKED):
                    grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        cell = IMAGES.questions[0].cell
        book.find_comment(cell, "images", "images", "student-01").manual_comment = "Well <put>."
        book.db.commit()


def pages_in(archive):
    """Canvas gets each page in a file of the kind that the student sent."""
    with zipfile.ZipFile(archive) as opened:
        sent = {name: opened.read(name) for name in opened.namelist()}
    return [
        page
        for name, data in sent.items()
        for page in (pages_in(io.BytesIO(data)) if name.endswith(".zip") else [data.decode()])
    ]


@pytest.mark.parametrize("platform", lms.GRADEBOOKS, ids=lambda platform: platform.__name__)
def test_the_week(platform, prepared, tmp_path):
    course, work = shutil.copytree(prepared[0], tmp_path / "course"), prepared[1]
    days = {n: day for n, _, day in uploads(work)}
    extra = {"days": days} if platform is lms.moodle else {}
    blank = lms.GRADEBOOKS[platform](CLASS, TITLE, OUT_OF, NAMES, **extra)
    files.write(course / "gradebook.csv", blank)
    files.write(course / "roster.csv", lms.roster(CLASS, NAMES, with_lms_ids=True))
    roster = "roster.csv" if platform in (lms.brightspace, lms.gradescope) else "gradebook.csv"

    def command(name, *options, status=1):
        return epipole(name, "images", *options, cwd=course, status=status)

    download(platform, work, course / "early.zip", lambda _, day: day == 1)
    early = ("--roster", "roster.csv")
    command("collect", "early.zip", *early, status=0)
    download(platform, work, course / "all.zip", lambda _, day: day > 1)
    said = command("collect", "all.zip", "--roster", roster).stdout.partition("Needs attention")[2]
    assert all(lms.login(n) in said for n in (NOTEBOOK_ONLY, WRONG_CHAPTER, ESCAPING))
    assert not list(tmp_path.rglob("outside.py"))
    assert len(list(course.glob(f"private/images/attempts/{lms.login(TWICE)}/[0-9]"))) == 2

    graded = by("student", command("grade", "--json"))
    lost = {n: IMAGES.points - graded[lms.login(n)]["score"] for n in (*MISTAKEN, *ODD)}
    assert all(0 < points <= WORTH["equalize"] for points in lost.values())
    mark_answers(course)

    expected = {n: 2 * (TOTAL - lost.get(n, 0)) for n in CLASS}
    expected |= {LATE: 0.8 * OUT_OF, EMPTY: 2 * (TOTAL - IMAGES.points)}
    without = [NOTEBOOK_ONLY, WRONG_CHAPTER, ESCAPING, ABSENT, UNMARKED, THEN_DAMAGED]
    without += [LATE] * (platform is lms.canvas)  # which does not say how late
    said = command("export", "--into", "gradebook.csv", "-o", "filled.csv").stdout
    assert all(lms.login(n) in said for n in without)
    filled = (course / "filled.csv").read_bytes()
    grades = lms.grades_in(filled, TITLE)
    assert [n for n in CLASS if not grades[n]] == sorted(without)
    for n in set(CLASS) - set(without):
        assert float(grades[n]) == pytest.approx(expected[n], abs=0.011), n
    changed = {
        (column, new)
        for before, after in zip(lms.rows_of(blank), lms.rows_of(filled), strict=True)
        for column, (old, new) in enumerate(zip(before, after, strict=True))
        if new not in (old, f"'{old}")
    }
    assert len({column for column, _ in changed}) == 1

    command("feedback")
    (packed,) = course.glob("private/images/feedback-*.zip")
    pages = pages_in(packed)
    assert len(pages) == len(CLASS) - len(without)
    assert sum("Well &lt;put&gt;." in page for page in pages) == 1
    hinted = [page for page in pages if HINT[1:30] in page]
    assert len(hinted) == len(MISTAKEN)
    assert all("https://example.edu/book/notebooks/images.html#" in page for page in hinted)
    assert leaks({"pages": "".join(pages).encode()}, Course(course).secret) == []

    command("report", status=0)
    report = (course / "private/images/report.html").read_text(encoding="utf-8")
    assert HINT[1:30] in report
    assert "image * 0.123" in report
    penalties = {s.student: s.late_penalty for s in standings(Course(course), "images").students}
    assert penalties[lms.login(EXTENDED)] == 0
