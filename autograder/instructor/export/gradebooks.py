"""Work out which platform wrote a gradebook, and which of its columns hold grades."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import UsageError
from ..collecting.platforms import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE
from ..collecting.roster import Roster, is_canvas, is_points_row, plain, read_roster


@dataclass(frozen=True)
class Column:
    """Attributes:
    title: The assignment's. Empty where the whole file is about one assignment.
    points: As written, wherever they are. Empty if the file does not say.
    unfit: Why points cannot be uploaded in it.
    """

    at: int
    title: str
    points: frozenset[str] = frozenset()
    unfit: str = ""


@dataclass(frozen=True)
class Kind:
    platform: str
    label: str
    columns: Callable[[Roster], Iterator[Column]]
    use: str


@dataclass
class Sheet:
    kind: Kind
    roster: Roster
    columns: list[Column]

    def heading(self, column: Column) -> str:
        return self.roster.table.header[column.at]


def read_sheet(path: Path) -> Sheet:
    roster = read_roster(path)
    for kind in _KINDS:
        if columns := list(kind.columns(roster)):
            return Sheet(kind, roster, columns)
    raise UsageError(
        f"{path} has no grade column of Canvas, Moodle, Blackboard, Brightspace or Gradescope. "
        "Make the assignment there, and download the gradebook in English, with points."
    )


def _headed(roster: Roster, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    for at, heading in enumerate(roster.table.header):
        if match := re.fullmatch(pattern, heading, re.IGNORECASE):
            yield at, match


def _stated(*points: str | None) -> frozenset[str]:
    return frozenset(filter(None, points))


def _down(roster: Roster, at: int | None) -> frozenset[str]:
    return _stated(*(row[at] for row, _ in roster.rows if at is not None))


def _canvas(roster: Roster) -> Iterator[Column]:
    if is_canvas(roster.headings):
        rows = [row for row in roster.table.body if is_points_row(row, roster.columns)]
        for at, match in _headed(roster, r"(.+) \(\d+\)"):
            points = _stated(*(row[at] for row in rows))
            if not any(each.startswith("(") for each in points):  # "(read only)", for a total
                yield Column(at, match[1], points)


def _moodle_worksheet(roster: Roster) -> Iterator[Column]:
    headings = roster.headings
    if {"identifier", "grade"} <= headings.keys():
        unfit = "is graded on a scale" * ("scale" in headings)
        yield Column(headings["grade"], "", _down(roster, headings.get("maximumgrade")), unfit)


def _moodle_gradebook(roster: Roster) -> Iterator[Column]:
    for at, match in _headed(roster, r"(Assignment: )?(.+) \((Real|Percentage|Letter)\)"):
        is_total = not match[1] and match[2].lower().endswith(" total")
        if not is_total:
            yield Column(at, match[2], unfit="holds no points" * (match[3].lower() != "real"))


def _blackboard(roster: Roster) -> Iterator[Column]:
    stated = r"\[Total Pts: (?P<up_to>up to )?(?P<points>[\d.,]*) ?(?P<shown>[^\]]*)\]"
    for at, match in _headed(roster, rf"(?P<title>.+?)( {stated})? ?\|\d+"):
        if not match["up_to"]:  # a total
            is_score = (match["shown"] or "score").lower() == "score"
            unfit = "" if is_score else f"is shown as {match['shown']}, and not as Score"
            yield Column(at, match["title"], _stated(match["points"]), unfit)


def _brightspace(roster: Roster) -> Iterator[Column]:
    for at, match in _headed(roster, r"(.+) Points Grade(?: <(\S+)(?: MaxPoints:([\d.,]+))?.*>)?"):
        is_numeric = (match[2] or "numeric").lower() == "numeric"
        unfit = "" if is_numeric else f"is a {match[2]} item, and not a numeric one"
        yield Column(at, match[1], _stated(match[3]), unfit)


def _gradescope(roster: Roster) -> Iterator[Column]:
    headings, header = roster.headings, roster.table.header
    if {"totalscore", "maxpoints"} <= headings.keys():
        yield Column(headings["totalscore"], "", _down(roster, headings["maxpoints"]))
    for at, match in _headed(roster, "(.+) - Max Points"):
        is_beside = at > 0 and plain(header[at - 1]) == plain(match[1])
        if (score := at - 1 if is_beside else headings.get(plain(match[1]))) is not None:
            yield Column(score, match[1], _down(roster, at))


WORKSHEET = Kind(
    MOODLE,
    "Moodle's grading worksheet",
    _moodle_worksheet,
    "Upload it in the assignment's submissions, with Upload grading worksheet.",
)
_KINDS = [
    Kind(CANVAS, "Canvas's gradebook", _canvas, "Upload it under Grades > Import."),
    WORKSHEET,
    Kind(
        BLACKBOARD,
        "Blackboard's gradebook",
        _blackboard,
        "Upload it in the gradebook, or under Grade Center > Work Offline.",
    ),
    Kind(
        BRIGHTSPACE,
        "Brightspace's gradebook",
        _brightspace,
        "Upload it under Grades > Enter Grades > Import.",
    ),
    Kind(
        GRADESCOPE,
        "Gradescope's grades",
        _gradescope,
        "Gradescope takes no upload of grades. Keep it as your record, or give it to a tool that "
        "reads Gradescope's files. To show scores there, see `epipole release --gradescope`.",
    ),
    Kind(
        MOODLE,
        "Moodle's gradebook",
        _moodle_gradebook,
        "Upload it under Grades > Import > CSV file, and map only this column to its grade item.",
    ),
]
