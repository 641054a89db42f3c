"""What each learning platform gives an instructor: its download of submissions, and its gradebook.

Student `n` is `student-0n`, and has the number 5100 + n on every platform. `names` gives some of
them another name. An upload was made on `day` March 2026, at 21:05 in New York.
"""

import csv
import io
import json
import stat
import zipfile
from datetime import date

_NAMES = {1: "Student One", 2: "Студент Два", 3: "学生 三"}


def login(n):
    return f"student-{n:02}"


def email(n):
    return f"{login(n)}@example.edu"


def name(n, names=None):
    return (_NAMES | (names or {})).get(n, f"Student No{n}")


def _first_and_last(n, names):
    first, _, last = name(n, names).rpartition(" ")
    return first, last


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in content.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def link(path):
    info = zipfile.ZipInfo(path)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def within(folder, content):
    return {f"{folder}{path}": data for path, data in content.items()}


def merged(*parts):
    """One download from several students' parts."""
    whole = {}
    for part in parts:
        for path, data in part.items():
            whole[path] = whole.get(path, b"") + data
    return whole


def canvas(n, content, day=1, late="", names=None):
    first, last = _first_and_last(n, names)
    sender = "".join(filter(str.isalnum, f"{last}{first}".lower()))
    return within(f"{sender}{late}_{5100 + n}_90{day:02}_", content)


def moodle(n, content, day=1, end="_/", names=None, base=5100):
    """Each assignment numbers its participants from another `base`."""
    return within(f"{name(n, names)}_{base + n}_assignsubmission_file{end}", content)


def blackboard(n, content, day=1, names=None):
    head = f"Week_1_{login(n)}_attempt_2026-03-{day:02}-21-05-00"
    receipt = f"Name: {name(n, names)} ({login(n)})\nAssignment: Week_1\n"
    return within(f"{head}_", content) | {f"{head}.txt": receipt.encode()}


def brightspace(n, content, day=1, names=None):
    folder = f"{5100 + n}-77 - {name(n, names)} - Mar {day}, 2026 905 PM/"
    return within(folder, content) | {"index.html": b""}


def gradescope(n, content, day=1, names=None):
    quoted = json.dumps(name(n, names), ensure_ascii=False)
    entry = (
        f"submission_{n}:\n  :submitters:\n  - :name: {quoted}\n    :sid: '{5100 + n}'\n"
        f"    :email: {email(n)}\n  :created_at: 2026-03-{day:02} 21:05:00 -0500\n"
    )
    content = within(f"submission_{n}/", content) | {"submission_metadata.yml": entry.encode()}
    return within("assignment_7_export/", content)


def plain(n, content, day=1, names=None):
    return within(f"{login(n)}/", content)


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def roster(students, names=None, with_lms_ids=False):
    """An instructor's own list, as text."""
    rows = [[login(n), name(n, names), email(n), 5100 + n] for n in students]
    rows = [["id", "name", "email", "lms_user_id"], *rows]
    return written(row[: 3 + with_lms_ids] for row in rows)


# Each gradebook is bytes, and also serves as a roster. `held` is what its column holds already.


def canvas_gradebook(students, title, points=20, names=None, held=None):
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*header, "Quiz 1 (76)", f"{title} (77)", "Current Score"],
        [*[""] * 6, "Manual Posting", ""],
        ["    Points Possible", *[""] * 4, "5.00", f"{points:.2f}", "(read only)"],
    ]
    for n in students:
        person = ["{1}, {0}".format(*_first_and_last(n, names)), 5100 + n, f"{n:07}", login(n)]
        rows.append([*person, "Vision", "4.50", (held or {}).get(n, ""), "90.00"])
    rows.append(["Student, Test", 5999, "", "0a" * 20, "Vision", "", "", ""])
    return written(rows).encode()


def moodle_worksheet(students, title="", points=20, names=None, held=None, days=None, base=5100):
    """`days` holds the day of each student's upload. By default, all came on the first."""
    rows = [
        [
            "Identifier",
            "Full name",
            "Email address",
            "Status",
            "Grade",
            "Maximum Grade",
            "Grade can be changed",
            "Last modified (submission)",
            "Last modified (grade)",
            "Feedback comments",
        ]
    ]
    for n in students:
        day = 1 if days is None else days.get(n)
        time = f"{date(2026, 3, day):%A}, {day} March 2026, 9:05 PM" if day else "-"
        status = "Submitted for grading" if day else "No submission"
        person = [f"Participant {base + n}", name(n, names), email(n), status]
        rows.append([*person, (held or {}).get(n, ""), f"{points:.2f}", "Yes", time, "-", ""])
    return written(rows).encode("utf-8-sig")


def moodle_gradebook(students, title, points=20, names=None, held=None):
    """It does not state the points."""
    header = ["First name", "Last name", "ID number", "Institution", "Department", "Email address"]
    grades = ["Quiz: Quiz 1 (Real)", f"Assignment: {title} (Real)", "Course total (Real)"]
    rows = [[*header, *grades, "Last downloaded from this course"]]
    for n in students:
        person = [*_first_and_last(n, names), f"{n:07}", "", "", email(n)]
        rows.append([*person, "4.50", (held or {}).get(n, "-"), "4.50", 1772400000])
    return written(rows).encode()


def blackboard_gradebook(students, title, points=20, names=None, held=None, as_xls=True):
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    grades = ["Total [Total Pts: up to 25 Score] |75", f"{title} [Total Pts: {points:g} Score] |77"]
    rows = [[*header, *grades]]
    for n in students:
        person = [*reversed(_first_and_last(n, names)), login(n), f"{n:07}"]
        rows.append([*person, "2026-03-01 21:05:00", "Yes", "4.50", (held or {}).get(n, "")])
    text = "\ufeff" + written(rows, delimiter="\t" if as_xls else ",", quoting=csv.QUOTE_ALL)
    return text.encode("utf-16-le" if as_xls else "utf-8")


def brightspace_gradebook(students, title, points=20, names=None, held=None):
    grade = f"{title} Points Grade <Numeric MaxPoints:{points:g} Weight:10 Category:Labs>"
    header = ["OrgDefinedId", "Username", "Last Name", "First Name"]
    rows = [[*header, "Quiz 1 Points Grade <Numeric MaxPoints:5>", grade, "End-of-Line Indicator"]]
    for n in students:
        person = [f"#{n:07}", f"#{login(n)}", *reversed(_first_and_last(n, names))]
        rows.append([*person, "4.5", (held or {}).get(n, ""), "#"])
    return written(rows, lineterminator="\r\n").encode()


def gradescope_gradebook(students, title, points=20, names=None, held=None):
    parts = ("", " - Max Points", " - Submission Time", " - Lateness (H:M:S)")
    rows = [["First Name", "Last Name", "SID", "Email", *(title + part for part in parts)]]
    for n in students:
        person = [*_first_and_last(n, names), 5100 + n, email(n)]
        grade = [(held or {}).get(n, ""), f"{points:.1f}", "2026-03-01 21:05:00 -0500", "00:00:00"]
        rows.append([*person, *grade])
    return written(rows).encode()


GRADEBOOKS = {
    canvas: canvas_gradebook,
    moodle: moodle_worksheet,
    blackboard: blackboard_gradebook,
    brightspace: brightspace_gradebook,
    gradescope: gradescope_gradebook,
}


def rows_of(gradebook):
    """The cells of any gradebook above, as `csv` reads them."""
    is_xls = gradebook.startswith(b"\xff\xfe")
    text = gradebook.decode("utf-16" if is_xls else "utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter="\t" if is_xls else ","))


def grades_in(gradebook, title):
    """The assignment's cell for each student `n`."""
    header, *rows = rows_of(gradebook)
    at = next(at for at, heading in enumerate(header) if title in heading or heading == "Grade")
    found = ((cell.lstrip("#"), row[at]) for row in rows for cell in row)
    return {int(c[8:].partition("@")[0]): grade for c, grade in found if c.startswith("student-")}
