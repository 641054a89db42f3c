"""What many tests do: run commands, write a student's code, and hand it in."""

import csv
import json
import os
import socket
import subprocess
import sys
import textwrap
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from autograder import files
from autograder.instructor.sample_class import hand_in
from autograder.materials import installed
from autograder.sources import definition_text
from autograder.stubs import apply_mistake, make_stubs, without_markers

MATERIALS = installed()
REFERENCES = MATERIALS.references
STUBS = make_stubs(REFERENCES)
# The chapters that the per-chapter tests run over: all, or EPIPOLE_CHAPTERS=sift,panorama.
_CHOSEN = os.environ.get("EPIPOLE_CHAPTERS")
CHAPTERS = [*map(MATERIALS.chapter, _CHOSEN.split(","))] if _CHOSEN else MATERIALS.chapters()


def run(*command, cwd, status=None, env=None, encoding="utf-8"):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        capture_output=True,
        encoding=encoding,
        check=False,
    )
    assert status in (None, done.returncode), done.stdout[-3000:] + done.stderr[-3000:]
    return done


def module(name, *arguments, python=sys.executable, **options):
    return run(python, "-P", "-m", name, *arguments, **options)


def epipole(*arguments, **options):
    if arguments[:1] == ("grade",) and sys.platform != "linux":
        arguments += ("--no-sandbox",)
    return module("autograder", *arguments, **options)


def by(key, done):
    """A command's JSON rows, by one of their fields."""
    return {row[key]: row for row in json.loads(done.stdout)}


def grade(course, *options, chapter="images", status=0):
    return by("student", epipole("grade", chapter, "--json", *options, cwd=course, status=status))


def gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def exported(course, status=None):
    """Each student's row in the plain export of `images`."""
    epipole("export", "images", "-o", "out.csv", cwd=course, status=status)
    with (course / "out.csv").open(encoding="utf-8", newline="") as table:
        return {row["student"]: row for row in csv.DictReader(table)}


def mark(course, student, score, comment=None):
    """Mark every written question of `images`, as the formgrader would."""
    with gradebook(course) as book:
        for question in MATERIALS.chapter("images").questions:
            given = book.find_grade(question.cell, "images", "images", student)
            given.manual_score, given.needs_manual_grade = score, False
            book.find_comment(question.cell, "images", "images", student).manual_comment = comment
        book.db.commit()


def recorded(course, assignment):
    """Each student's automatic scores and calls for a marker, by cell."""
    with gradebook(course) as book:
        return {
            submission.student_id: {
                grade.name: (grade.auto_score, grade.needs_manual_grade)
                for notebook in submission.notebooks
                for grade in notebook.grades
            }
            for submission in book.assignment_submissions(assignment)
        }


def survivors(temporary):
    """The processes that a grader with this folder for temporary files has left behind."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(str(temporary)) or process.environ().get("TMPDIR") == str(
                temporary
            ):
                found.append(process)
    return found


def refusal(*arguments, **options):
    """The one line with which a command turns down wrong usage."""
    done = epipole(*arguments, status=2, **options)
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def with_body(exercise, body, sources=REFERENCES):
    """The sources, with statements put at the start of one exercise's solution."""
    name, function = exercise.split(".")
    solved = definition_text(sources[name], function)
    marker = "    ### BEGIN SOLUTION\n"
    changed = solved.replace(marker, marker + textwrap.indent(textwrap.dedent(body), "    ") + "\n")
    assert changed != solved
    return sources | {name: sources[name].replace(solved, changed)}


def with_mistake(exercise, index=0):
    """The references with one known mistake, and its hint."""
    name, function = exercise.split(".")
    mistake = MATERIALS.mistakes(name, function)[index]
    return REFERENCES | {name: apply_mistake(REFERENCES[name], mistake)}, mistake.hint


def write_lib(root, sources, *modules):
    chosen = {name: without_markers(sources[name]) for name in modules or sources}
    files.write_all(root, files.as_files("lib", chosen))


def submit(course, student, chapter, sources, answer="An answer."):
    folder = course / "submitted" / student / chapter
    hand_in(course / "release" / f"{chapter}.zip", sources, answer, folder)
    return folder


def edit_notebook(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook), encoding="utf-8")


def answer_cells(cells):
    return [cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution")]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@contextmanager
def jupyterlab(folder: Path, scratch: Path):
    """A real JupyterLab on this machine, serving `folder`. Yields a maker of its addresses."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def address(path):
        return f"http://127.0.0.1:{port}/{path}?token=test"

    def is_up():
        with suppress(OSError), urllib.request.urlopen(address("api/status"), timeout=5):
            return True
        return False

    options = [
        "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}",
        "--IdentityProvider.token=test", "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | {name: str(scratch / name) for name in names}
    with (scratch / "jupyterlab.log").open("wb") as log:
        command = [sys.executable, "-P", "-m", "jupyterlab", *options]
        server = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            wait_until(is_up, seconds=120)
            yield address
        finally:
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.Error):
                    process.kill()
            server.wait()


def local_page(browser, **options):
    """A page that can reach only this machine, and the list of what else it asked for."""
    page, elsewhere = browser.new_page(**options), []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(("file:", "http://127.0.0.1:")), refuse)
    page.set_default_timeout(90_000)
    return page, elsewhere
