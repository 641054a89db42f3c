"""`epipole export --into`, on each platform's gradebook."""

import csv
import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import lms
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MATERIALS, REFERENCES, epipole, grade, gradebook, submit

from autograder import files
from autograder.errors import UsageError
from autograder.instructor.collecting import tables
from autograder.instructor.collecting.command import collect
from autograder.instructor.course import Course
from autograder.instructor.export import export
from autograder.instructor.export.cells import number
from autograder.instructor.layout import Layout
from autograder.instructor.standings import Progress, Standing, Standings

CLASS = (1, 2, 3)
SCORES = {1: 8, 2: 0, 3: 3.33}  # of 8
SCALED = {1: "20.00", 2: "0.00", 3: "8.32"}
TITLE = "Homework 1: PS1"


class Week:
    """A course in which `collect` has run, and whose scores are whatever a test says."""

    def __init__(self, folder, platform=lms.canvas, senders=CLASS, roster=None, names=None):
        self.folder, self.course = folder, Course(folder / "course")
        self.course.root.mkdir()
        with gradebook(self.course.root) as book:
            book.add_assignment("ps1")
            book.add_notebook("problem1", "ps1")
        parts = (platform(n, {"problem1.ipynb": b"%d" % n}, names=names) for n in senders)
        files.write(folder / "download.zip", lms.zipped(lms.merged(*parts)))
        if roster:
            files.write(folder / "roster.csv", roster)
        with redirect_stdout(io.StringIO()):
            collect(
                self.course, "ps1", folder / "download.zip", roster and folder / "roster.csv", None
            )

    def standings(self, scores=SCORES, chapter=None):
        with gradebook(self.course.root) as book:
            students = {
                each.id: Standing(each.id, Progress.NOT_SUBMITTED) for each in book.students
            }
        for path in self.course.root.glob("submitted/*/ps1/problem1.ipynb"):
            score, standing = scores[int(path.read_bytes())], students[path.parts[-3]]
            is_status = isinstance(score, Progress)
            standing.status, standing.score = (
                (score, 5) if is_status else (Progress.COMPLETE, score)
            )
        return Standings(Layout(self.course), "ps1", chapter, 8, {}, list(students.values()))

    def export(self, download, status=0, standings=None, **options):
        """The filled gradebook, and what was printed."""
        files.write(into := self.folder / "in.csv", download)
        before, output = into.read_bytes(), self.folder / "out.csv"
        with redirect_stdout(printed := io.StringIO()):
            returned = export(standings or self.standings(), output, into, **options)
        assert (returned, into.read_bytes()) == (status, before), printed.getvalue()
        return output.read_bytes(), printed.getvalue()


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return Week(tmp_path_factory.mktemp("week"), roster=lms.roster(CLASS))


@pytest.mark.parametrize("roster", [None, lms.roster(CLASS)], ids=["no roster", "roster"])
@pytest.mark.parametrize("platform", lms.GRADEBOOKS)
def test_each_platform_gets_its_own_file_back_with_the_column_filled(tmp_path, platform, roster):
    build = lms.GRADEBOOKS[platform]
    filled, printed = Week(tmp_path, platform, roster=roster).export(build(CLASS, TITLE))
    assert filled == build(CLASS, TITLE, held=SCALED)
    assert f"read {platform.__name__}" in printed.lower()
    assert ("takes no upload" in printed) == (platform is lms.gradescope)


def test_a_graded_chapter_reaches_the_gradebook(course):
    submit(course, "student-01", "images", REFERENCES, answer=None)
    submit(course, "student-02", "images", REFERENCES)
    grade(course)
    roster = "Username,Assignment: Lab 1 (Real)\nstudent-01,{}\nstudent-02,-\n"
    files.write(course / "in.csv", roster.format("-"))
    options = ["--into", "in.csv", "-o", "out.csv", "--column", "lab 1", "--points", "100"]
    done = epipole("export", "images", *options, cwd=course, status=1)
    assert "student-02: not marked" in done.stdout
    chapter = MATERIALS.chapter("images")
    share = 100 * chapter.points / sum(chapter.cell_points.values())
    assert (course / "out.csv").read_text(encoding="utf-8") == roster.format(f"{share:.2f}")


@pytest.mark.parametrize("build", [lms.brightspace_gradebook, lms.gradescope_gradebook])
def test_a_total_below_the_class_is_no_student(week, build):
    total = b"Total,,15306,,,60.0\n"
    assert week.export(build(CLASS, TITLE) + total)[0] == build(CLASS, TITLE, held=SCALED) + total


def test_moodles_gradebook_needs_its_points(tmp_path):
    week, download = Week(tmp_path, lms.moodle), lms.moodle_gradebook(CLASS, TITLE)
    with pytest.raises(UsageError, match=r"does not state its points.*--points"):
        week.export(download)
    assert week.export(download, points=20)[0] == lms.moodle_gradebook(CLASS, TITLE, held=SCALED)


def test_moodles_numbers_are_those_of_this_assignment(tmp_path):
    twins = dict.fromkeys(CLASS, "Student One")
    week = Week(tmp_path, lms.moodle, roster=lms.moodle_worksheet(CLASS, names=twins), names=twins)
    with gradebook(week.course.root) as book:  # as collecting the next assignment leaves them
        for n in CLASS:
            book.update_or_create_student(lms.email(n), lms_user_id=str(6100 + n))
    blind = "Identifier,Grade,Maximum grade\n" + "Participant 510{},{},20\n" * 3
    filled, _ = week.export(blind.format(3, "", 1, "", 2, ""))
    assert filled.decode() == blind.format(3, SCALED[3], 1, SCALED[1], 2, SCALED[2])
    with pytest.raises(UsageError, match="own worksheet"):
        week.export(lms.moodle_worksheet(CLASS, names=twins, base=6100))


def test_one_platforms_numbers_are_not_taken_for_anothers(tmp_path):
    week = Week(tmp_path, lms.gradescope, roster=lms.roster(CLASS))
    crossed = lms.canvas_gradebook(CLASS, TITLE).replace(b",5101,", b",5103,", 1)
    crossed = crossed.replace(b",5103,0000003", b",5101,0000003")
    assert lms.grades_in(week.export(crossed)[0], TITLE) == SCALED


def test_namesakes_are_never_guessed(tmp_path):
    week, twins = Week(tmp_path, lms.brightspace), {4: "Student One"}
    filled, printed = week.export(lms.brightspace_gradebook([1, 2, 4, 5], TITLE, names=twins), 1)
    assert lms.grades_in(filled, TITLE) == {1: "", 2: "0.00", 4: "", 5: ""}
    assert "Row 4 (Student One): is one of several that match student-one-5101" in printed
    assert "Row 5 (Student No5): matches no student" in printed
    assert "学生-三-5103: has 8.32 of 20, but no row" in printed


def test_a_namesake_from_another_section_gets_nothing(week):
    download = lms.brightspace_gradebook([2, 3, 4], TITLE, names={4: "Student One"})
    assert lms.grades_in(week.export(download, 1)[0], TITLE)[4] == ""


@pytest.mark.parametrize("status", [each for each in Progress if each != Progress.COMPLETE])
def test_only_a_complete_grade_is_written(week, status):
    standings = week.standings({1: status, 2: status, 3: 4})
    standings.students[0].problems.append("The reason.")
    filled, printed = week.export(lms.canvas_gradebook(CLASS, TITLE, held={2: "7"}), 1, standings)
    assert lms.grades_in(filled, TITLE) == {1: "", 2: "7", 3: "10.00"}
    assert f"student-01: {status}. The reason." in printed
    assert f'student-02: {status}. Its cell keeps "7"' in printed


def test_what_a_cell_held_is_never_lost_in_silence(week):
    download = lms.canvas_gradebook(CLASS, TITLE, held={1: "20", 2: "EX", 3: "12.5"})
    filled, printed = week.export(download, 1)
    assert lms.grades_in(filled, TITLE) == {1: "20", 2: "EX", 3: "8.32"}
    assert "student-01" not in printed
    assert 'student-02: has 0, but its cell keeps "EX"' in printed
    assert 'student-03: 8.32 replaces "12.5"' in printed
    waiting = lms.blackboard_gradebook(CLASS, TITLE, held={1: "Needs Grading"}, as_xls=False)
    assert lms.grades_in(week.export(waiting)[0], TITLE) == SCALED


def test_what_moodle_would_skip_is_listed(week):
    download = lms.moodle_worksheet(CLASS, base=7000).replace(b",Yes,", b",No,", 1)
    filled, printed = week.export(download, 1, week.standings({1: 8, 2: 9, 3: 8}))
    assert lms.grades_in(filled, TITLE) == {1: "", 2: "22.50", 3: "20.00"}
    assert "cannot be changed" in printed
    assert "22.5 is over the column's 20" in printed


@pytest.mark.parametrize("name", ["=1+1", "+1+1", "-1+A1", "@SUM(1)", '\t=T("a,b")'])
def test_a_name_never_becomes_a_formula(week, name):
    def download(last_name, held=None):
        names = {1: f"Student {last_name}"}
        return lms.moodle_gradebook(CLASS, TITLE, names=names, held=held).replace(b"4.50", b"-1.5")

    filled, printed = week.export(download(name), points=20)
    assert filled == download(f"'{name}", SCALED)
    assert "Last name in row 2" in printed


def titled(*titles):
    header = ["Student", "ID", *(f"{title} ({at})" for at, title in enumerate(titles))]
    rows = [[lms.name(n), 5100 + n, *[""] * len(titles)] for n in CLASS]
    return lms.written([header, ["Points Possible", "", *[20] * len(titles)], *rows])


@pytest.mark.parametrize(
    ("titles", "column"),
    [
        (["PS 10", "ps01"], None),
        (["PS1 quiz", "PS1"], None),
        (["Lab 2", f"Week 3 - {MATERIALS.chapter('pca').title.upper()} (PS1)"], None),
        (["PS1", "Anything"], "anything"),
        (["PS1", "PS1"], "PS1 (1)"),
    ],
)
def test_the_column_is_found(week, titles, column):
    standings = week.standings(chapter=MATERIALS.chapter("pca"))
    filled, _ = week.export(titled(*titles), standings=standings, column=column)
    assert lms.rows_of(filled)[2][2:] == ["", "20.00"]


@pytest.mark.parametrize(
    ("download", "options", "cause"),
    [
        (titled("PS1 quiz", "Other"), {}, r'one of "PS1 quiz \(0\)"\.'),
        (titled("PS1.2"), {}, "--column"),
        (titled("Lab PS1", "Homework PS1"), {}, "Homework PS1.*Lab PS1"),
        (titled("PS1", "PS1"), {"column": "PS1"}, "several grade columns"),
        (titled("Homework 1"), {}, "--column"),
        (titled("PS1"), {"column": "ID"}, 'no grade column "ID"'),
        (titled("PS1"), {"points": 10}, "is out of 20"),
        (titled("PS1"), {"points": float("nan")}, "above 0"),
        (titled("PS1").replace(",20", ",0"), {}, "is out of 0"),
        (titled("PS1").replace(",20", ",1.000"), {}, r"unclear points \(1.000\)"),
        ("Username,PS1 [Total Pts: 20 Letter] |7\na,\n", {}, "shown as Letter"),
        ("Identifier,Grade,Scale\nParticipant 1,,Good\n", {}, "on a scale"),
        (lms.roster(CLASS), {}, "no grade column of Canvas"),
        (titled("PS1").replace("5101", "5.1E+03"), {}, "row 3.*saved as a number"),
        (titled("PS1").encode("cp1251", "replace"), {}, "CSV UTF-8"),
        (titled("PS1") + "\n" * tables.MAX_ROWS, {}, "over 50,000 rows"),
        (titled("PS1") + "," * tables.MAX_CELLS, {}, "over 2,000,000 cells"),
        (b" " * (tables.MAX_MB * 2**20 + 1), {}, "over 20 MB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_doubt_is_refused_and_nothing_is_written(week, download, options, cause):
    (week.folder / "out.csv").unlink(missing_ok=True)
    with pytest.raises(UsageError, match=cause):
        week.export(download, **options)
    assert not (week.folder / "out.csv").exists()


def test_the_download_is_never_overwritten(week):
    files.write(path := week.folder / "mine.csv", download := lms.canvas_gradebook(CLASS, TITLE))
    with pytest.raises(UsageError, match="never changed"):
        export(week.standings(), week.folder / "course/../mine.csv", path)
    with pytest.raises(UsageError, match="would be lost"):
        export(week.standings(), path, None)
    assert path.read_bytes() == download


@settings(max_examples=25)
@given(
    separator=st.sampled_from(",;\t"),
    mark=st.sampled_from(".,"),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    case=st.sampled_from([str, str.lower, str.upper]),
    title=st.sampled_from([[], [["sep=;"]], [["Grades, spring"], ["", ""]]]),
    ids=st.sampled_from(["{}", "{}.0", "{:,}", "00{}", "'{}", " {} "]),
)
def test_a_gradebook_comes_back_as_it_was_saved(
    week, separator, mark, end, quoting, encoding, case, title, ids
):
    def saved(grades):
        header = map(case, ["Student", "ID", "PS1 (7)"])
        rows = [
            ["Unknown, Name", ids.format(5100 + n), grades[n].replace(".", mark)] for n in CLASS
        ]
        rows = [*title, header, [case("Points Possible"), "", f"20{mark}00"], *rows, [""] * 3]
        text = lms.written(rows, delimiter=separator, lineterminator=end, quoting=quoting)
        return text.encode(encoding)

    assert week.export(saved(dict.fromkeys(CLASS, "")))[0] == saved(SCALED)


@settings(max_examples=60)
@given(rows=st.lists(st.lists(st.text('a ,;"\r\n=é', max_size=5), min_size=2, max_size=2)))
def test_cells_are_read_as_csv_wrote_them(rows):
    content = lms.written([["id", "name"], *rows], lineterminator="\r\n").encode()
    with tempfile.TemporaryDirectory() as scratch:
        files.write(path := Path(scratch, "table.csv"), content)
        table = tables.read_table(path, lambda row: row[0] == "id")
    assert [[row.text(0), row.text(1)] for row in table.body] == rows
    assert bytes(table) == content


def test_numbers_are_read_in_either_style():
    known = {"8,5": 8.5, "0.125": 0.125, "1,000.00": 1000, "1.000,5": 1000.5, "1 000": 1000}
    known |= {"1.25E+01": 12.5, "１２．５": 12.5}
    unknown = dict.fromkeys(["1,000", "12.500", "nan", "-", "1.2.3"])
    assert {text: number(text) for text in known | unknown} == known | unknown
