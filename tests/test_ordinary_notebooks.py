"""`epipole grade` on nbgrader's own quickstart course, and on cells added to a chapter."""

import json
import shutil
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from support import (
    MATERIALS,
    REFERENCES,
    edit_notebook,
    epipole,
    grade,
    gradebook,
    module,
    recorded,
    refusal,
    submit,
)

from autograder import files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is Linux's")

SQUARES = """
def squares(n):
    if n < 1:
        raise ValueError
    return [i * i for i in range(1, n + 1)]
"""


def graded(cell, name, points=None, solution=False):
    grading = {"grade": points is not None, "solution": solution, "locked": not solution}
    cell.metadata["nbgrader"] = grading | {"grade_id": name, "schema_version": 3, "task": False}
    cell.metadata["nbgrader"] |= {} if points is None else {"points": points}
    return cell


def cell_of(cells, name):
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)


def hand_in(course, student, squares=SQUARES, change=lambda cells: None):
    folder = shutil.copytree(course / "release/ps1", course / "submitted" / student / "ps1")

    def solve(cells):
        if squares:
            cell_of(cells, "squares")["source"] = squares
            cell_of(cells, "sum_of_squares")["source"] = (
                "def sum_of_squares(n): return sum(squares(n))"
            )
            cell_of(cells, "sum_of_squares_equation")["source"] = "<script>x</script> $a<b$"
        change(cells)

    edit_notebook(folder / "problem1.ipynb", solve)
    files.write(folder / "data.txt", "the student's")
    return folder


@pytest.fixture(scope="module")
def quickstart(tmp_path_factory):
    root = tmp_path_factory.mktemp("quickstart")
    module("nbgrader", "quickstart", "course", cwd=root, status=0)
    course = root / "course"
    notebook = nbformat.read(course / "source/ps1/problem1.ipynb", 4)
    position = notebook.cells.index(cell_of(notebook.cells, "squares_invalid_input")) + 1
    hidden = "### BEGIN HIDDEN TESTS\nassert squares(77)[-1] == 5929\n### END HIDDEN TESTS"
    surroundings = """%matplotlib inline
import asyncio, os, shutil, matplotlib.pyplot as plt
await asyncio.sleep(0)
shutil.copy("data.txt", "copy.txt")
!cat copy.txt > again.txt
assert open("again.txt").read() == "the instructor's"
assert os.environ["NBGRADER_EXECUTION"] == "autograde"
plt.plot([1, 2]);"""
    notebook.cells[position:position] = [
        graded(new_code_cell("len(squares(3)) / 4"), "partial", 2),
        graded(new_code_cell(hidden), "hidden", 1),
        graded(new_code_cell(surroundings), "surroundings", 1),
    ]
    for cell in notebook.cells:
        cell.pop("id", None)  # the quickstart's format is older than ids
    nbformat.write(notebook, course / "source/ps1/problem1.ipynb")
    files.write(course / "source/ps1/data.txt", "the instructor's")
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\nc.Execute.timeout = 8\n")
    module("nbgrader", "generate_assignment", "ps1", cwd=course, status=0)
    return course


@pytest.fixture
def ordinary(quickstart, tmp_path):
    return shutil.copytree(quickstart, tmp_path / "course")


def test_the_scores_are_nbgraders(ordinary, tmp_path):
    def cheat(cells):
        cell_of(cells, "correct_squares")["source"] = "pass"
        cell_of(cells, "hidden")["metadata"]["nbgrader"]["points"] = 99

    hand_in(ordinary, "right")
    hand_in(ordinary, "empty", squares="")
    hand_in(ordinary, "hard-coded", SQUARES.replace("n + 1", "min(n, 11) + 1"))
    hand_in(ordinary, "edited-tests", SQUARES.replace("i * i", "i"), cheat)
    hand_in(ordinary, "interrupted", f"{SQUARES}while True: pass")
    theirs = shutil.copytree(ordinary, tmp_path / "theirs")
    rows = grade(ordinary, chapter="ps1")
    module("nbgrader", "autograde", "ps1", cwd=theirs, status=0)
    assert recorded(ordinary, "ps1") == recorded(theirs, "ps1")
    assert {student: row["score"] for student, row in rows.items()} == {
        "right": 5.75,
        "empty": 1,
        "hard-coded": 4.75,
        "edited-tests": 3.25,
        "interrupted": 5.75,
    }

    page = (ordinary / "feedback/hard-coded/ps1/problem1.html").read_text(encoding="utf-8")
    assert "AssertionError" in page
    assert "5929" not in page
    marked = ordinary / "autograded/right/ps1/problem1.ipynb"
    nbformat.validate(nbformat.read(marked, 4))
    assert b"<script>" not in marked.read_bytes()
    assert b"image/png" in marked.read_bytes()
    module(
        "nbgrader", "generate_feedback", "ps1", "--force", "--student=right", cwd=ordinary, status=0
    )


def test_a_mark_is_reviewed_though_the_notebook_was_missing_in_between(ordinary):
    notebook, answer = hand_in(ordinary, "student-01") / "problem1.ipynb", "sum_of_squares_equation"
    grade(ordinary, chapter="ps1")
    with gradebook(ordinary) as book:
        given = book.find_grade(answer, "problem1", "ps1", "student-01")
        given.manual_score, given.needs_manual_grade = 1, False
        book.db.commit()
    aside = notebook.rename(ordinary / notebook.name)
    grade(ordinary, chapter="ps1", status=1)
    edit_notebook(aside.rename(notebook), lambda c: cell_of(c, answer).update(source="Another."))
    grade(ordinary, chapter="ps1")
    assert recorded(ordinary, "ps1")["student-01"][answer] == (None, True)


def test_what_makes_nbgrader_lose_work_costs_one_cell_or_nothing(ordinary):
    def on_77(statement):
        return SQUARES.replace(
            "    if n < 1:", f"    if n == 77:\n        {statement}\n    if n < 1:"
        )

    def delete_test(cells):
        cells.remove(cell_of(cells, "correct_squares"))

    def copy_answer(cells):
        answer = cell_of(cells, "squares")
        cells.insert(cells.index(answer), json.loads(json.dumps(answer)) | {"source": "draft = 1"})

    def skip_test(cells):
        cell_of(cells, "hidden")["metadata"]["tags"] = ["skip-execution"]

    one_cell = {
        "crash": on_77("__import__('os').abort()"),
        "memory": on_77("[bytearray(10**8) for _ in range(99)]"),
        "input": on_77("input()"),
        "flood": on_77("[print('x' * 999) for _ in range(10**5)]; 1 / 0"),
    }
    for student, squares in one_cell.items():
        hand_in(ordinary, student, squares)
    hand_in(ordinary, "skipped-test", on_77("1 / 0"), skip_test)
    hand_in(ordinary, "deleted-test", change=delete_test)
    hand_in(ordinary, "copied-answer", change=copy_answer)
    renamed = hand_in(ordinary, "renamed")
    (renamed / "problem1.ipynb").rename(renamed / "problem1 (1).ipynb")
    rows = grade(ordinary, chapter="ps1")
    full = rows["renamed"]["exercises"]
    assert sum(full.values()) == 5.75
    expected = dict.fromkeys([*one_cell, "skipped-test"], full | {"problem1.hidden": 0})
    assert {s: row["exercises"] for s, row in rows.items()} == dict.fromkeys(rows, full) | expected
    assert (ordinary / "autograded/flood/ps1/problem1.ipynb").stat().st_size < 200_000


def test_what_may_be_unjust_needs_attention_and_the_class_goes_on(ordinary):
    solutions = str(ordinary / "source/ps1/problem1.ipynb")
    hand_in(ordinary, "fine")
    hand_in(ordinary, "surrogate", f"{SQUARES}# \ud800")
    hand_in(ordinary, "refused", f"open({solutions!r})\n{SQUARES}")
    hand_in(
        ordinary,
        "warned",
        SQUARES.replace("    if n", "    __import__('warnings').warn(str(n))\n    if n"),
    )
    hand_in(ordinary, "too-much", SQUARES.replace("n + 1", "n + 99"))
    (hand_in(ordinary, "missing") / "problem1.ipynb").unlink()
    files.write(hand_in(ordinary, "damaged") / "problem1.ipynb", "{")
    (hand_in(ordinary, "linked") / "mine.txt").symlink_to(solutions)
    rows = grade(ordinary, chapter="ps1", status=1)
    said = {"refused": "PermissionError", "warned": "stderr", "too-much": "more than its points"}
    said |= {"missing": "is missing", "damaged": "not a readable", "fine": "", "linked": ""}
    said |= {"surrogate": "notebook"}
    for student, words in said.items():
        problems = " ".join(rows[student]["problems"])
        assert words in problems if words else not problems, student
    assert not (ordinary / "autograded/linked/ps1/mine.txt").exists()
    for student in ("missing", "damaged"):
        assert recorded(ordinary, "ps1")[student]["hidden"] == (None, True)

    with gradebook(ordinary) as book:
        book.find_grade("hidden", "problem1", "ps1", "warned").manual_score = 0.25
        book.db.commit()
    assert grade(ordinary, "--force", chapter="ps1", status=1) == rows
    assert "0.25 of 1" in (ordinary / "feedback/warned/ps1/problem1.html").read_text("utf-8")


def test_it_runs_unconfined_on_request_and_refuses_another_kernel(ordinary):
    hand_in(ordinary, "right", f"open({str(ordinary / 'gradebook.db')!r})\n{SQUARES}")
    assert grade(ordinary, "--no-sandbox", chapter="ps1")["right"]["score"] == 5.75
    assert 'Did you mean "ps1"' in refusal("grade", "ps2", cwd=ordinary)
    with gradebook(ordinary) as book:
        book.update_or_create_notebook("problem1", "ps1", kernelspec='{"name": "ir"}')
    assert "kernel, ir," in refusal("grade", "ps1", cwd=ordinary)


def test_an_instructors_cells_in_a_chapter_get_nbgraders_scores(course, tmp_path):
    notebook = nbformat.read(course / "source/images/images.ipynb", 4)
    answer = """def spread(X):
    ### BEGIN SOLUTION
    return images.covariance(X).trace()
    ### END SOLUTION"""
    test = "### BEGIN HIDDEN TESTS\nassert spread(np.eye(2)) == 0.5\n### END HIDDEN TESTS"
    notebook.cells[-1:-1] = [
        graded(new_code_cell("import numpy as np\nfrom lib import images"), "imports"),
        graded(new_code_cell(answer), "spread", solution=True),
        graded(new_code_cell(test), "test-spread", 2),
        graded(new_markdown_cell("Because."), "why", 1, solution=True),
    ]
    nbformat.write(notebook, course / "source/images/images.ipynb")
    epipole("release", "images", cwd=course, status=0)
    for student, source in [("right", answer), ("wrong", "def spread(X): return 1")]:
        folder = submit(course, student, "images", REFERENCES, answer=None)
        edit_notebook(
            folder / "images.ipynb", lambda c, s=source: cell_of(c, "spread").update(source=s)
        )
    theirs = shutil.copytree(course, tmp_path / "theirs")
    points = MATERIALS.chapter("images").points
    assert [row["score"] for row in grade(course).values()] == [points + 2, points]
    module("nbgrader", "autograde", "images", cwd=theirs, status=0)
    assert recorded(course, "images") == recorded(theirs, "images")
    assert recorded(course, "images")["right"]["why"] == (0, False)
    assert (
        "0.5"
        not in (course / "feedback/wrong/images/images.html")
        .read_text("utf-8")
        .partition("Further cells")[2]
    )
