"""`epipole feedback`: pack each finished page for the platform that the work came from."""

from collections import defaultdict
from pathlib import Path

from ... import files
from ...checking.text_report import printable
from ...files import Files
from ..collecting.attempts import History
from ..collecting.report import listed
from ..course_file import NAME
from ..receipts import RECEIPTS
from ..standings import Progress, Standing, Standings
from .packing import BULK, BY_STUDENT, Route

_DOUBT = "the attempts in {} do not tie one account to one student"


def return_feedback(standings: Standings) -> int:
    """Only a final page is packed: on most platforms, one that is sent cannot be taken back."""
    course, name = standings.layout.course, standings.name
    private, attempts = course.private / name, course.attempts(name)
    packed: dict[Route, dict[str, Files]] = defaultdict(dict)
    left_out: dict[str, list[str]] = defaultdict(list)
    with course.lock():
        histories = {s.student: History(attempts / s.student) for s in standings.students}
        doubtful = _of_doubtful_identity(histories)
        for standing in standings.students:
            student, history = standing.student, histories[standing.student]
            if standing.status != Progress.COMPLETE:
                left_out[_reason(standing)].append(student)
            elif student in doubtful:
                left_out[_DOUBT.format(attempts)].append(student)
            elif standing.by_nbgrader:  # whose own pages show hidden tests
                left_out[f"graded by nbgrader alone; run `epipole grade {name}`"].append(student)
            else:
                pages = _pages(standings, student)
                route = BULK.get(history.latest.platform if history.attempts else "", BY_STUDENT)
                if not (named := route.pack(history, pages)):
                    route, named = BY_STUDENT, BY_STUDENT.pack(history, pages)
                packed[route][student] = named
        for route in (*BULK.values(), BY_STUDENT):
            _archive(private, route).unlink(missing_ok=True)
        for route, students in packed.items():
            content = {path: data for named in students.values() for path, data in named.items()}
            files.write_zip(_archive(private, route), content)

    for route, students in packed.items():
        count = f"{len(students)} student{'s' * (len(students) != 1)}"
        print(f"Packed the feedback of {count} in {_archive(private, route)}\n  {route.advice}")
    _print_advice(standings, list(packed.get(BY_STUDENT, ())))
    if left_out:
        print("\nLeft out:" if packed else "Nothing is packed. Left out:")
    for reason, names in left_out.items():
        print(printable(f"  {listed(names, most=len(names))}: {reason}"))
    for matter in standings.unplaced:
        print(printable(f"Needs attention: {matter}"))
    return int(bool(left_out or standings.unplaced))


def _archive(private: Path, route: Route) -> Path:
    return private / f"feedback-{route.name.lower().replace(' ', '-')}.zip"


def _reason(standing: Standing) -> str:
    return ". ".join([standing.status, " ".join(standing.problems)]).rstrip(". ")


def _of_doubtful_identity(histories: dict[str, History]) -> set[str]:
    """Students who share an account on a platform, or have two: a wrong roster leaves that."""
    by_sender, by_student = defaultdict(set), defaultdict(set)
    for student, history in histories.items():
        for attempt in [each for each in history.attempts if each.platform in BULK]:
            by_sender[attempt.platform, attempt.sender].add(student)
            by_student[student, attempt.platform].add(attempt.sender)
    sharing = {student for each in by_sender.values() if len(each) > 1 for student in each}
    return sharing | {student for (student, _), senders in by_student.items() if len(senders) > 1}


def _pages(standings: Standings, student: str) -> Files:
    folder = standings.layout.folder("feedback", standings.name, student)
    pages = [folder / f"{notebook}.html" for notebook in standings.notebooks]
    return {f"{path.stem}-feedback.html": path.read_bytes() for path in pages if path.exists()}


def _print_advice(standings: Standings, unrouted: list[str]) -> None:
    layout, name = standings.layout, standings.name
    folders = [layout.folder("feedback", name, student) for student in unrouted]
    if any(all((folder / receipt).exists() for receipt in RECEIPTS) for folder in folders):
        print(f"  For work from nbgrader's exchange, run `nbgrader release_feedback {name}`.")
    if standings.chapter and not layout.course.settings.book:
        print(f"The pages name the book's sections. To link to them, set `book` in {NAME}.")
