"""`epipole grade` and `export` on a real course folder."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html_mistune
from secrecy import leaks
from support import (
    MATERIALS,
    REFERENCES,
    STUBS,
    answer_cells,
    edit_notebook,
    exported,
    grade,
    gradebook,
    mark,
    submit,
    with_body,
    with_mistake,
    write_lib,
)

from autograder import files
from autograder.instructor.marking_notebook import inert

IMAGES = MATERIALS.chapter("images")
FULL = {exercise.id: exercise.points for exercise in IMAGES.exercises}


def feedback(course, student):
    return (course / f"feedback/{student}/images/images.html").read_text(encoding="utf-8")


def test_one_bug_costs_points_once_and_is_named(course):
    sources, hint = with_mistake("images.covariance", 1)
    submit(course, "bug", "images", sources)
    submit(course, "crash", "images", with_body("images.histogram", "__import__('os').abort()"))
    # This student builds on an exercise that the reference does not call.
    own_way = with_body("images.covariance", "mean_and_std(X)")
    submit(course, "own-way", "images", with_body("images.mean_and_std", "1 / 0", own_way))
    rows = grade(course)
    assert rows["bug"]["exercises"] == FULL | {"images.covariance": 0}
    assert rows["crash"]["exercises"] == FULL | {"images.histogram": 0}
    assert rows["own-way"]["exercises"] == FULL | {"images.mean_and_std": 0}
    assert hint in feedback(course, "bug")
    assert "costs points only once" in feedback(course, "bug")


def test_an_earlier_chapter_left_undone_costs_nothing(course):
    submit(course, "undone", "pca", REFERENCES | {"images": STUBS["images"]})
    (submit(course, "absent", "pca", REFERENCES) / "lib/images.py").unlink()
    for row in grade(course, chapter="pca").values():
        assert row["score"] == row["points"]


def test_an_exercise_is_never_tried_with_its_own_or_a_later_reference(course):
    body = "import sys; return sys.modules['_stand_in_0.images'].{}(X)"
    for name in ("covariance", "correlation"):
        submit(course, name, "images", with_body("images.covariance", body.format(name)))
    assert [row["exercises"]["images.covariance"] for row in grade(course).values()] == [0, 0]


def test_partial_credit_and_feedback_without_secrets(course):
    submit(
        course, "student-01", "images", with_body("images.covariance", "assert X.dtype == float")
    )
    assert grade(course)["student-01"]["exercises"]["images.covariance"] == 2.5
    secret = json.loads((course / "private/course.json").read_bytes())["secret"]
    assert leaks(files.read_all(course / "feedback"), secret) == []


def test_a_long_chain_of_helpers_is_graded_and_markers_see_its_start(course):
    chain = "".join(f"def h{n}(): h{n + 1}()\n" for n in range(18_000))
    sources = with_body("images.covariance", "h0")
    submit(course, "student-01", "images", sources | {"images": sources["images"] + chain})
    assert grade(course)["student-01"]["score"] == IMAGES.points
    shown = (course / "autograded/student-01/images/images.ipynb").read_text(encoding="utf-8")
    assert ("def h5()" in shown, "def h500()" in shown) == (True, False)


def test_what_cannot_be_graded_gets_no_score_and_the_class_goes_on(course):
    folders = {
        name: submit(course, name, "images", REFERENCES)
        for name in ["fine", "no-lib", "huge", "newer", "bad-notebook", "lost-cell", "bad-time"]
    }
    shutil.rmtree(folders["no-lib"] / "lib")
    (folders["huge"] / "lib/images.py").write_bytes(b"#" * 500_001)
    (folders["newer"] / "submission.json").write_bytes(b'{"format": 99}')
    (folders["bad-notebook"] / "images.ipynb").write_bytes(b"{")
    (folders["bad-time"] / "timestamp.txt").write_bytes(b"soon")
    edit_notebook(folders["lost-cell"] / "images.ipynb", lambda c: c.remove(answer_cells(c)[0]))
    shutil.copytree(submit(course, "x", "pca", REFERENCES), course / "submitted/other/images")

    rows, table = grade(course, status=1), exported(course, status=1)
    assert [name for name, row in rows.items() if row["status"] == "graded"] == ["fine"]
    for name in ("no-lib", "huge", "newer", "other"):
        assert (rows[name]["score"], table[name]["exercises"]) == (None, "")
    for name in ("bad-notebook", "lost-cell", "bad-time"):
        assert (rows[name]["score"], table[name]["written"]) == (IMAGES.points, "")


def test_answers_survive_a_renamed_notebook_and_split_cells(course):
    folder = submit(course, "student-01", "images", REFERENCES, answer="First part.")
    picture = {"image.png": {"image/png": "AAAA"}}

    def split(cells):
        first = answer_cells(cells)[0]
        pasted = {"source": "![](attachment:image.png)", "attachments": picture}
        more = [first | {"source": "## Second part"}, first | {"metadata": {}} | pasted]
        cells[cells.index(first) + 1 : cells.index(first) + 1] = more

    edit_notebook(folder / "images.ipynb", split)
    (folder / "images.ipynb").rename(folder / "images (1).ipynb")
    grade(course)
    marked = json.loads((course / "autograded/student-01/images/images.ipynb").read_bytes())
    answer = answer_cells(marked["cells"])[0]
    assert "".join(answer["source"]) == "First part.\n\n## Second part\n\n![](attachment:image.png)"
    assert answer["attachments"] == picture


def test_marks_outlive_regrading_and_reach_feedback_and_export(course):
    folder = submit(course, "student-01", "images", REFERENCES)
    grade(course)
    assert exported(course, status=1)["student-01"]["score"] == ""
    mark(course, "student-01", 1, "<b>Good</b>")
    grade(course, "--force")
    assert "&lt;b&gt;Good" in feedback(course, "student-01")
    marks = len(IMAGES.questions)
    assert float(exported(course, status=0)["student-01"]["score"]) == IMAGES.points + marks

    write_lib(folder, STUBS, "images")
    edit_notebook(
        folder / "images.ipynb", lambda cells: answer_cells(cells)[0].update(source="New")
    )
    grade(course)
    row = exported(course, status=1)["student-01"]
    assert (float(row["score"]), row["status"]) == (marks, "marks need review")


def test_only_what_changed_runs_again_or_is_written_again(course):
    folders = [submit(course, student, "images", REFERENCES) for student in ("same", "edited")]

    def touched(*options):
        """Whose code a run executes, and whose feedback it writes."""
        patterns = ("private/images/results/*.json", "feedback/*/images/images.html")

        def times(pattern):
            return {path: path.stat().st_mtime_ns for path in course.glob(pattern)}

        before = [times(pattern) for pattern in patterns]
        assert [row["score"] for row in grade(course, *options).values()] == [IMAGES.points] * 2
        ran, wrote = (
            dict(times(p).items() - old.items()) for p, old in zip(patterns, before, strict=True)
        )
        return {path.stem for path in ran}, {path.parts[-3] for path in wrote}

    both = {"same", "edited"}
    assert touched() == (both, both)
    assert touched("--jobs", "1") == (set(), set())
    write_lib(folders[1], with_body("images.covariance", "pass"), "images")
    assert touched() == ({"edited"}, {"edited"})
    mark(course, "same", 1, "<b>Good</b>")
    assert touched() == (set(), {"same"})
    shutil.rmtree(course / "feedback/same")
    assert touched() == (set(), {"same"})
    files.write(course / "private/course.json", '{"format": 1, "secret": "new"}')
    assert touched() == (both, both)
    assert touched("--force") == (both, both)


def test_nbgraders_late_penalty_applies(course):
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with gradebook(course) as book:
        book.update_or_create_assignment("images", duedate="2027-01-10 12:00:00 UTC")
    for student, hour in [("early", "11:00:00 UTC"), ("late", "08:00:00 -0500")]:
        folder = submit(course, student, "images", REFERENCES, answer=None)
        files.write(folder / "timestamp.txt", f"2027-01-10 {hour}")
    grade(course)
    table = exported(course, status=0)
    assert (float(table["early"]["score"]), table["late"]["score"]) == (IMAGES.points, "0")


def test_export_keeps_names_as_text_and_lists_the_missing(course):
    for student in ("=1+1", "a, b", "学生"):
        submit(course, student, "images", STUBS, answer=None)
    with gradebook(course) as book:
        book.add_student("student-09")
    grade(course)
    scores = {student: row["score"] for student, row in exported(course, status=1).items()}
    assert scores == {"'=1+1": "0", "a, b": "0", "学生": "0", "student-09": ""}


PIECES = [
    "<",
    ">",
    "script",
    "img src=x",
    "[a]",
    "(",
    ")",
    ":",
    "javascript:x",
    "!",
    "`",
    "$",
    "\n",
]


@given(st.lists(st.sampled_from([*PIECES, "```mermaid\n", "\\", " "])).map("".join))
def test_an_answer_never_becomes_a_tag_or_a_link(answer):
    html = markdown2html_mistune(inert(answer))
    assert not any(tag in html for tag in ("<script", "<img", '<a href="javascript'))


@pytest.mark.parametrize("answer", ["For $a < b$, see `x[0]`.", "**Bold** and $x_{nd}$"])
def test_an_ordinary_answer_is_left_as_written(answer):
    assert inert(answer) == answer
