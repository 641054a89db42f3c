"""`epipole collect`, on downloads named as each platform names them."""

import io
import json
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from datetime import datetime
from pathlib import Path

import lms
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lms import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    link,
    merged,
    moodle,
    plain,
    within,
    zipped,
)
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment, ExchangeSubmit
from nbgrader.utils import parse_utc
from support import REFERENCES, grade, gradebook
from traitlets.config import Config

from autograder import files
from autograder.cli import main
from autograder.instructor.collecting.archives import Member, Refused, Unpacker
from autograder.instructor.collecting.attempts import History
from autograder.instructor.collecting.roster import read_roster
from autograder.instructor.collecting.unsettled import unsettled
from autograder.instructor.course import Course
from autograder.instructor.layout import Layout
from autograder.instructor.release import release
from autograder.stubs import without_markers

CODE = without_markers(REFERENCES["images"]).encode()
NOTEBOOK = b'{"cells": [], "grade_id": "squares"}'
WORK = {"problem1.ipynb": NOTEBOOK, "helper.py": b"x = 1"}
NAMES = {n: lms.name(n) for n in (1, 2, 3)}
ROSTER = lms.roster(NAMES)
ZONE = ("--timezone", "America/New_York")


def collect(course, download, *options, name="ps1", roster=ROSTER, status=0):
    """What the command printed. `download` is a path, or the content of a zip."""
    if isinstance(download, dict):
        files.write(course.parent / "download.zip", zipped(download))
        download = course.parent / "download.zip"
    if roster:
        files.write(course.parent / "roster.csv", roster)
        options += ("--roster", str(course.parent / "roster.csv"))
    with chdir(course), redirect_stdout(printed := io.StringIO()), redirect_stderr(printed):
        assert main(["collect", name, str(download), *options]) == status, printed.getvalue()
    assert status != 2 or printed.getvalue().count("\n") == 1
    return printed.getvalue()


def submitted(course, n, name="ps1"):
    return files.read_all(course / f"submitted/student-0{n}" / name)


def kept(course):
    return set(files.read_all(course / "private/ps1").values())


def version(n):
    return {"problem1.ipynb": NOTEBOOK + b" " * n}


def set_due_date(course):
    with gradebook(course) as book:
        book.update_or_create_assignment("ps1", duedate="2026-03-01 12:00:00 UTC")


@pytest.fixture(scope="module")
def empty_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("ordinary")
    with gradebook(root) as book:
        book.add_assignment("ps1")
        book.add_notebook("problem1", "ps1")
        book.add_source_cell("squares", "problem1", "ps1", cell_type="code")
    files.write_all(root / "release/ps1", WORK)
    return root


@pytest.fixture
def ordinary(empty_course, tmp_path):
    """A course that only nbgrader has used."""
    return shutil.copytree(empty_course, tmp_path / "course")


@pytest.mark.parametrize("platform", [canvas, moodle, blackboard, brightspace, gradescope, plain])
def test_each_platform_is_recognised_matched_and_timed(ordinary, platform):
    clutter = {"__MACOSX/a/._problem1.ipynb": b"\0", "a/ps1/.ipynb_checkpoints/problem1.ipynb": b""}
    download = merged(
        platform(1, {"ps1.zip": zipped(within("a/ps1/", WORK) | clutter)}),
        platform(2, {"Problem1 (1).ipynb": NOTEBOOK, "helper.py": WORK["helper.py"]}),
        platform(
            3, {"mine.ipynb": NOTEBOOK, "HELPER.py": b"x = 1", "timestamp.txt": b"1999-01-01"}
        ),
        {"__MACOSX/._x": b"\0"},
    )
    assert platform.__name__ in collect(ordinary, download, *ZONE).lower()
    for n in NAMES:
        work = submitted(ordinary, n)
        if platform in (blackboard, brightspace, gradescope):
            assert parse_utc(work.pop("timestamp.txt").decode()) == datetime(2026, 3, 2, 2, 5)
        assert work == WORK  # with the .py file, which nbgrader's zip_collect drops
    with gradebook(ordinary) as book:
        student = book.find_student("student-02")
        lms_id = {plain: None, blackboard: "student-02"}.get(platform, "5102")
        assert (student.last_name, student.lms_user_id) == (NAMES[2], lms_id)

    before = files.read_all(ordinary / "submitted"), files.read_all(ordinary / "private")
    files.write_all(ordinary.parent / "unpacked/inside", download)
    assert "\n0 new" in collect(ordinary, ordinary.parent / "unpacked", roster=None)
    assert before == (files.read_all(ordinary / "submitted"), files.read_all(ordinary / "private"))


@pytest.mark.parametrize("end", ["/", "_"])
def test_moodles_other_forms(ordinary, end):
    collect(ordinary, moodle(1, WORK, end=end))
    assert submitted(ordinary, 1) == WORK


def through_the_exchange(layout, work):
    """nbgrader's `release_assignment`, `submit` and `collect`, as the user who runs this."""
    scratch = layout.course.root.parent
    (scratch / "exchange").mkdir()
    files.write_all(scratch / "home/images", work)
    config = Config({"CourseDirectory": {"assignment_id": "images"}})
    config.merge(layout.config)
    config.Exchange.root, config.Exchange.cache = str(scratch / "exchange"), str(scratch / "cache")
    config.Exchange.assignment_dir = str(scratch / "home")
    for step in (ExchangeReleaseAssignment, ExchangeSubmit, ExchangeCollect):
        directory = CourseDirectory(config=config)
        step(directory, Authenticator(config=config), config=config).start()


def test_a_messy_class_is_graded(tmp_path):
    layout = Layout(Course.create(course := tmp_path / "course"))
    release(layout.course, layout, "images", None, False)
    notebook = (course / "release/images/images.ipynb").read_bytes()
    work = {"lib/images.py": CODE, "images.ipynb": notebook}
    packed = work | {"submission.json": b'{"format": 1, "chapter": "images"}'}
    other = {"lib/images.py": b"", "submission.json": b'{"format": 1, "chapter": "pca"}'}
    folder = work | {"updates/a1b2c3/images.py": b"", "pca-submission.zip": zipped(other)}
    folder |= {f".venv/lib/{n}/images.py": b"" for n in range(2001)} | {"conftest.py": b"1/0"}
    environment = {link("a/b/env/bin/python"): b"python3", "a/b/env/pyvenv.cfg": b""}
    windows = b"\xef\xbb\xbf" + CODE.replace(b"\n", b"\r\n")
    uploads = [
        {"images-submission.zip": zipped(packed)},
        {"all.zip": zipped(within("a/b/", folder) | environment)},
        {"IMAGES (1).py": windows, "images-1.ipynb": notebook},
        {"images.ipynb": notebook},
        {"pca-submission.zip": zipped(other)},
        {"images.py": CODE, "images (1).py": b"", "images.ipynb": notebook, "photo.png": b"?"},
    ]
    download = merged(*(plain(n, each) for n, each in enumerate(uploads, 1)))
    if has_exchange := sys.platform != "win32":
        through_the_exchange(layout, work)
    printed = collect(course, download, name="images", roster=None, status=1)
    notes, problems = printed.split("Needs attention")
    assert "student-04: the upload has no lib/images.py" in problems
    assert "student-05: the upload is a submission of pca" in problems
    assert "student-06: the upload has differing copies of lib/images.py" in problems
    assert "photo.png" in notes
    assert not any(f"student-0{n}" in problems for n in (1, 2, 3))
    assert (submitted(course, 1, "images"), submitted(course, 2, "images")) == (packed, work)
    rows = grade(course, "--jobs", "1", status=1)
    assert [rows.pop(f"student-0{n}")["score"] for n in (4, 5)] == [None, None]
    assert [row["score"] / row["points"] for row in rows.values()] == [1] * (4 + has_exchange)


@pytest.mark.parametrize("platform", [canvas, blackboard, brightspace, gradescope])
def test_the_latest_attempt_counts_in_any_order_of_collecting(ordinary, platform):
    collect(ordinary, platform(1, version(2) | {"old.py": b"old"}, 2), *ZONE)
    collect(ordinary, platform(1, version(10), 10), *ZONE)
    collect(ordinary, platform(1, version(9), 9), *ZONE)
    assert submitted(ordinary, 1)["problem1.ipynb"] == version(10)["problem1.ipynb"]
    assert "old.py" not in submitted(ordinary, 1)
    assert kept(ordinary) >= {b"old", *(version(n)["problem1.ipynb"] for n in (2, 9, 10))}


def test_attempts_with_no_order_are_reported(ordinary):
    collect(ordinary, moodle(1, version(1)))
    assert "2 was collected last" in collect(ordinary, moodle(1, version(2)))
    assert "whether attempt 1 or 2" in collect(ordinary, moodle(1, version(1)), status=1)
    assert submitted(ordinary, 1) == version(2)


def test_copies_are_chosen_only_on_evidence(ordinary):
    copies = {"problem1 (1).ipynb": b"1", "problem1 (2).ipynb": b"2"}
    resent = canvas(1, version(1)) | canvas(1, {"problem1-1.ipynb": b"new"}, day=2)
    assert "none is taken" in collect(ordinary, resent | canvas(2, copies), status=1)
    assert (submitted(ordinary, 1), submitted(ordinary, 2)) == ({"problem1.ipynb": b"new"}, {})
    assert kept(ordinary) >= {b"1", b"2"}


def test_a_zone_is_never_guessed(ordinary):
    download = blackboard(1, WORK)
    assert "--timezone" in collect(ordinary, download)
    set_due_date(ordinary)
    assert "--timezone" in collect(ordinary, download, status=1)
    assert submitted(ordinary, 1) == WORK
    assert "time zone" in collect(ordinary, download, "--timezone", "EST", status=2)
    collect(ordinary, download, *ZONE)
    assert submitted(ordinary, 1)["timestamp.txt"] == b"2026-03-02 02:05:00.000000 UTC"
    twice = within("5102-77 - Студент Два - Nov 1, 2026 130 AM/", WORK)
    assert "clocks changed" in collect(ordinary, twice, *ZONE, status=1)
    assert "marks it late" in collect(ordinary, canvas(3, WORK, late="_LATE"), status=1)


def test_work_that_others_put_there_is_never_lost(ordinary):
    by_hand = version(5)
    older = version(6) | {
        "timestamp.txt": b"2026-03-01 10:00:00 UTC",
        "submission_secret.txt": b"s",
    }
    newer = version(7) | {"timestamp.txt": b"2026-03-01 22:00:00 -0500"}
    for n, content in enumerate([by_hand, older, newer], 1):
        files.write_all(ordinary / f"submitted/student-0{n}/ps1", content)
    download = merged(*(gradescope(n, WORK) for n in NAMES))
    assert "may be newer" in collect(ordinary, download, status=1)
    assert (submitted(ordinary, 1), submitted(ordinary, 3)) == (by_hand, newer)
    assert files.read_all(ordinary / "private/ps1/attempts/student-02/found-1") == older

    files.write(ordinary / "submitted/student-02/ps1/helper.py", "mended")
    shutil.rmtree(ordinary / "submitted/student-01")
    collect(ordinary, download)
    assert [submitted(ordinary, n)["helper.py"] for n in (1, 2)] == [b"x = 1", b"mended"]


def test_namesakes_are_never_guessed(ordinary):
    twin = within("Student One_5109_assignsubmission_file_/", version(9))
    download = moodle(1, version(1)) | twin | {"notes.txt": b"stray"}
    assert "several who match" in collect(ordinary, download, status=1)
    printed = collect(ordinary, download, roster=ROSTER + "student-09,Student One,\n", status=1)
    assert "could be any of student-01, student-09" in printed
    assert "notes.txt: nothing says whose" in printed
    assert not (ordinary / "submitted").exists()
    unplaced = set(files.read_all(ordinary / "private/ps1/unplaced").values())
    assert unplaced == {b"stray", *version(1).values(), *version(9).values()}
    senders = {"Student One (5101)", "Student One (5109)", "student-01", "student-09"}
    assert unsettled(Course(ordinary), "ps1").keys() == {*senders, "notes.txt"}

    worksheet = "Identifier,Full name,Email address\n" + "".join(
        f"Participant 510{n},Student One,{email}\n"
        for n, email in [(1, "student-01@example.edu"), (9, "student-09")]
    )
    collect(ordinary, moodle(1, version(1)) | twin, roster=worksheet)
    assert (submitted(ordinary, 1), submitted(ordinary, 9)) == (version(1), version(9))
    assert list(unsettled(Course(ordinary), "ps1")) == ["notes.txt"]
    collect(ordinary, plain(2, WORK | {"notes.txt": b"stray"}))
    assert unsettled(Course(ordinary), "ps1") == {}


def test_a_refusal_is_remembered_until_work_that_is_no_older_is_taken(ordinary):
    damaged = {"a.zip": b"no zip"}
    collect(ordinary, blackboard(1, damaged, 5), *ZONE, status=1)
    collect(ordinary, blackboard(1, WORK, 4) | blackboard(2, WORK), *ZONE)
    [(student, [message])] = unsettled(Course(ordinary), "ps1").items()
    assert (student, "is refused" in message) == ("student-01", True)
    collect(ordinary, blackboard(1, damaged, 5) | blackboard(1, WORK, 6), *ZONE, status=1)
    assert unsettled(Course(ordinary), "ps1") == {}


def test_moodles_worksheet_gives_the_times(ordinary):
    set_due_date(ordinary)
    download, worksheet = moodle(1, WORK), lms.moodle_worksheet(NAMES, days={1: 2})
    assert "worksheet as --roster" in collect(ordinary, download)
    assert "course.toml" in collect(ordinary, download, roster=worksheet, status=1)
    unclear = worksheet.replace(b"Monday, 2 March 2026, 9:05 PM", b"02/03/2026 21:05")
    assert "no time that can be read" in collect(ordinary, download, roster=unclear, status=1)
    assert submitted(ordinary, 1) == WORK
    files.write(ordinary / "course.toml", 'timezone = "America/New_York"')
    collect(ordinary, download, roster=worksheet)
    assert submitted(ordinary, 1)["timestamp.txt"] == b"2026-03-03 02:05:00.000000 UTC"
    assert not (ordinary / "private/ps1/attempts/student-01/2").exists()


def test_a_worksheet_of_names_alone_gives_the_same_students_each_week(ordinary):
    for base in (5100, 6100):
        worksheet = f"Identifier,Full name\nParticipant {base + 1},Student One\n"
        collect(ordinary, moodle(1, WORK, base=base), roster=worksheet)
    with gradebook(ordinary) as book:
        assert [each.id for each in book.students] == ["student-one-5101"]


def test_a_roster_whose_ids_lost_their_zeros_adds_nobody(ordinary):
    collect(ordinary, {"0071/problem1.ipynb": NOTEBOOK}, roster="id\n0071\n0072\n")
    collect(ordinary, {"0072/problem1.ipynb": NOTEBOOK}, roster="id\n71.0\n72\n")
    with gradebook(ordinary) as book:
        assert sorted(each.id for each in book.students) == ["0071", "0072"]


@pytest.mark.parametrize("saved", ['"5,101"', "5 101", "5.101", "5101.0", "'5101", '"=""5101"""'])
def test_an_id_that_was_saved_as_a_number_is_read(tmp_path, saved):
    files.write(tmp_path / "roster.csv", f"sid,name\n{saved},Student One\n")
    assert [each.id for each in read_roster(tmp_path / "roster.csv").people] == ["5101"]


def test_work_that_canvas_no_longer_marks_late_is_not_late(ordinary):
    for late in ("_LATE", ""):
        collect(ordinary, canvas(1, WORK, late=late))
        assert History(ordinary / "private/ps1/attempts/student-01").latest.late == bool(late)


def test_without_a_roster_students_keep_their_ids(ordinary):
    collect(ordinary, moodle(1, WORK) | moodle(2, WORK), roster=None)
    twin = within("Student One_5109_assignsubmission_file_/", version(9))
    assert "shares a name" in collect(ordinary, twin, roster=None, status=1)
    assert "is the roster's student-02" in collect(ordinary, moodle(2, WORK))
    folders = {path.name for path in (ordinary / "submitted").iterdir()}
    assert folders == {"student-one-5101", "student-one-5109", "студент-два-5102"}


def test_someone_off_the_roster_is_reported(ordinary):
    printed = collect(ordinary, plain(1, WORK) | {"student-08.zip": zipped(WORK)}, status=1)
    assert "student-08: matches nobody" in printed
    assert "Nothing collected from: student-02, student-03" in printed


def nested(depth):
    return {"a.zip": zipped(nested(depth - 1))} if depth else WORK


BAD_UPLOADS = {
    "points outside": lambda: {"a.zip": zipped({"../out.py": b""})},
    "outside its folder": lambda: {"..\\..\\out.py": b""},
    "is a link": lambda: {"a.zip": zipped({link("helper.py"): b"elsewhere"})},
    "2000 files": lambda: {"a.zip": zipped({str(n): b"" for n in range(2001)})},
    "nested over 3": lambda: nested(4),
    "100000 entries": lambda: {"a.zip": b"PK\x01\x02" * 100_001},
    "too long": lambda: {"x" * 300: b""},
    "a file and a folder": lambda: {"a": b"", "a/b": b""},
    "not a readable zip": lambda: {"a.zip": zipped(WORK)[:50]},
}


@pytest.mark.parametrize("cause", BAD_UPLOADS)
def test_a_bad_upload_is_refused_for_that_student_alone(ordinary, cause):
    download = moodle(1, BAD_UPLOADS[cause]()) | moodle(2, WORK)
    assert cause in collect(ordinary, download, status=1).split("Needs attention")[1]
    assert (submitted(ordinary, 1), submitted(ordinary, 2)) == ({}, WORK)
    assert not list(ordinary.parent.rglob("out.py"))


def test_size_is_refused_before_reading():
    with pytest.raises(Refused, match="200 MB"):
        Unpacker().read([Member("big", 201 * 2**20, False, lambda: pytest.fail("it was read"))])


def test_wrong_input_names_its_cause(ordinary, tmp_path):
    files.write(tmp_path / "text.zip", "no zip")
    for download, cause in [
        (tmp_path / "absent.zip", "no file or folder"),
        (tmp_path / "text.zip", "not a readable zip"),
        (tmp_path, "holds the course"),
        (WORK, "holds no submissions"),
        ({"lib/images.py": b""}, "one student's work"),
        ({"submission_metadata.yml": b"- ["}, "damaged"),
    ]:
        assert cause in collect(ordinary, download, status=2)
    assert 'mean "ps1"' in collect(ordinary, plain(1, WORK), name="ps2", status=2)
    assert "not released" in collect(ordinary, plain(1, WORK), name="images", status=2)
    for roster, cause in [
        (ROSTER.encode("cp1251", "replace"), "CSV UTF-8"),
        ("name\nStudent One\n", "no column"),
        (ROSTER + "STUDENT-01,Another,\n", "row 5 repeats"),
        (ROSTER + ",Another,\n", "row 5 has no id"),
        (ROSTER + "../up,Another,\n", "cannot name a folder"),
        (ROSTER.replace("Student One", '"Student One'), "never closed"),
        (ROSTER + "End\n", "row 5 holds only"),
        ("sid\n1.23E+08\n", "saved as a number"),
    ]:
        assert cause in collect(ordinary, plain(1, WORK), roster=roster, status=2)
    assert not (ordinary / "submitted").exists()


@pytest.mark.parametrize(
    ("platform", "roster"),
    [
        (canvas, 'Student,ID,SIS Login ID\n  Points Possible,,\n"Else, Named",5101,student-01\n'),
        (blackboard, '"Last Name","First Name","Username"\n"Else","Named","student-01"\n'),
        (brightspace, "OrgDefinedId,Username,Last Name,First Name\n#7,#student-01,One,Student\n"),
    ],
)
def test_a_platforms_gradebook_is_a_roster(ordinary, platform, roster):
    collect(ordinary, platform(1, WORK), roster=roster)
    assert submitted(ordinary, 1) == WORK


@settings(max_examples=40)
@given(
    separator=st.sampled_from(",;\t"),
    bom=st.sampled_from(["", "\ufeff"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    title=st.sampled_from(["", "Class list, spring\n\n", "Student\n"]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n", "\n,,\n"]),
)
def test_a_roster_reads_the_same_however_it_was_saved(separator, bom, case, title, end):
    header, *rows = ROSTER.splitlines()
    saved = bom + title + end.join([case(header), *rows]).replace(",", separator)
    with tempfile.TemporaryDirectory() as scratch:
        files.write_all(Path(scratch), {"clean": ROSTER.encode(), "saved": saved.encode()})
        assert (
            read_roster(Path(scratch, "saved")).people == read_roster(Path(scratch, "clean")).people
        )


@settings(max_examples=12)
@given(
    name=st.text(st.characters(codec="utf-8", exclude_characters="/\\\0:"), max_size=12),
    path=st.lists(st.sampled_from(["a", ".", "..", "", "é", "C:", "a\\", "a.zip"]), max_size=3),
)
def test_any_upload_is_kept_inside_the_course_or_refused(empty_course, name, path):
    with tempfile.TemporaryDirectory() as scratch:
        course = shutil.copytree(empty_course, Path(scratch, "course"))
        inside = "/".join([*path, "work.py"])
        download = {f"{name}x_1_assignsubmission_file_/{inside}": b"the work"}
        files.write(Path(scratch, "download.zip"), zipped(download))
        with chdir(course), redirect_stdout(printed := io.StringIO()):
            assert main(["collect", "ps1", "../download.zip"]) == 1  # it has no notebook
        homes = {p.relative_to(scratch).parts[:2] for p in Path(scratch).rglob("work.py")}
        assert homes <= {("course", "private"), ("course", "submitted")}
        assert b"the work" in kept(course) or "left in the download" in printed.getvalue()
        for record in course.glob("private/ps1/attempts/*/attempts.json"):
            assert json.loads(record.read_bytes())["format"] == 1
