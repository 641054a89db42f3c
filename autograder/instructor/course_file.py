"""`course.toml`, in which an instructor shapes each assignment. We only ever append to it."""

import json
import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from .. import files
from ..declare import Chapter
from ..errors import UsageError, unknown
from ..sources import chapter_of
from .times import zone_named

NAME = "course.toml"
_HEAD = """\
# Your course's settings. To use a line, take the # from its start.
# After changing points or references, run `epipole release` again. Dates apply at once.

# The zone of the dates below, and of your learning platform's times.
# timezone = "Europe/London"

# Where your students read the book. Feedback links to its sections.
# book = "https://example.edu/epipole/"

# The late policy. An assignment may have its own, under a heading such as [pca.late].
[late]
# percent_per_day = 10  # of the score, for each day begun
# grace_minutes = 15    # work that is no later than this is on time
# max_days = 5          # later work scores 0
"""
_SECTION = """
# Chapter {chapter.number}: {chapter.title}
[{chapter.id}]
# due = "2027-02-01 23:59"
# written_questions = false  # for a class with no markers
# give = {needs}  # references to give out: exercises, or whole chapters

# With 0 points, an exercise or question does not count.
[{chapter.id}.points]
{points}

# A later date, or a number of days.
[{chapter.id}.extensions]
# "student-01" = 3
"""
_DAY = timedelta(days=1)
_MOST = 100_000  # of points, days or minutes


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 0
    grace_minutes: float = 0
    max_days: float = math.inf

    def penalty(self, score: float, late: timedelta) -> float:
        if late <= timedelta(minutes=self.grace_minutes):
            return 0
        days = math.ceil(late / _DAY)
        share = 1 if days > self.max_days else min(1, days * self.percent_per_day / 100)
        return round(score * share, 2)


@dataclass(frozen=True)
class Terms:
    """One assignment's settings. Times are in UTC with no zone, as in nbgrader's gradebook."""

    due: datetime | None = None
    late: LatePolicy | None = None
    extensions: Mapping[str, datetime | timedelta] = field(default_factory=dict)
    points: Mapping[str, float] = field(default_factory=dict)
    written_questions: bool = True
    give: list[str] = field(default_factory=list)

    def shape(self, chapter: Chapter) -> Chapter:
        """The chapter with this course's points."""
        questions = [question.cell for question in chapter.questions]
        names = [exercise.name for exercise in chapter.exercises] + questions
        for name in self.points.keys() - set(names):
            raise _wrong(f"[{chapter.id}.points]", unknown("exercise or question", name, names))
        left_out = {} if self.written_questions else dict.fromkeys(questions, 0)
        return chapter.worth({**self.points, **left_out})


@dataclass(frozen=True)
class CourseFile:
    timezone: ZoneInfo | None = None
    book: str = ""
    late: LatePolicy | None = None
    assignments: Mapping[str, Terms] = field(default_factory=dict)

    @classmethod
    def read(cls, root: Path) -> "CourseFile":
        stated = _parse(root / NAME)
        settings = ("timezone", "book", "late")
        sections = {key: stated.pop(key) for key in stated.keys() - set(settings)}
        for key in [key for key in sections if not isinstance(sections[key], dict)]:
            raise _wrong("its top", unknown("setting", key, settings))
        zone = None
        if "timezone" in stated:
            try:
                zone = zone_named(_of_kind(stated["timezone"], str, "timezone", "a zone's name"))
            except UsageError as error:
                raise _wrong("timezone", error) from None
        book = _of_kind(stated.get("book", ""), str, "book", "an address in quotes")
        if book and not book.startswith(("https://", "http://")):
            raise _wrong("book", "Give an address that starts with https://.")
        late = _late_policy(stated.get("late", {}), "late")
        terms = {name: _terms(name, each, zone, late) for name, each in sections.items()}
        return cls(zone, book.removesuffix("index.html").rstrip("/"), late, terms)

    def terms(self, assignment: str) -> Terms:
        return self.assignments.get(assignment, Terms(late=self.late))

    def require_known(self, assignments: Collection[str]) -> None:
        """A misspelt heading would otherwise switch its settings off in silence."""
        for name in self.assignments.keys() - set(assignments):
            raise _wrong(f"[{name}]", unknown("assignment", name, [*assignments, "late"]))


def start(root: Path) -> None:
    if not (root / NAME).exists():
        files.write(root / NAME, _HEAD)


def add_section(root: Path, chapter: Chapter, modules: Collection[str]) -> None:
    """Append all that can be set for the chapter, as comments, unless it has a section."""
    start(root)
    if chapter.id not in _parse(root / NAME):
        points = "\n".join(f"# {cell} = {worth:g}" for cell, worth in chapter.cell_points.items())
        needs = json.dumps(sorted(set(map(chapter_of, modules)) - {chapter.id}))
        section = _SECTION.format(chapter=chapter, points=points, needs=needs)
        files.write(root / NAME, (root / NAME).read_bytes() + section.encode())


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except UnicodeDecodeError:
        raise UsageError(f"{NAME} is not in UTF-8. Save it so.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = 'Dates and text go in straight quotes, as in due = "2027-02-01 23:59".'
        raise UsageError(f"{NAME} cannot be read: {error}. {advice}") from None


def _terms(
    name: str, stated: dict[str, Any], zone: ZoneInfo | None, late: LatePolicy | None
) -> Terms:
    _table(stated, name, Terms)
    give = stated.get("give", [])
    give = _of_kind([give] if isinstance(give, str) else give, list, f"{name}.give", "a list")
    return Terms(
        due=_moment(stated["due"], f"{name}.due", zone) if "due" in stated else None,
        late=_late_policy(stated.get("late", {}), f"{name}.late", late),
        extensions={
            student: _extension(value, f"{name}.extensions.{student}", zone)
            for student, value in _table(stated.get("extensions", {}), f"{name}.extensions").items()
        },
        points={
            cell: _number(value, f"{name}.points.{cell}")
            for cell, value in _table(stated.get("points", {}), f"{name}.points").items()
        },
        written_questions=_of_kind(
            stated.get("written_questions", True),
            bool,
            f"{name}.written_questions",
            "true or false",
        ),
        give=[_of_kind(each, str, f"{name}.give", "a name in quotes") for each in give],
    )


def _late_policy(stated: Any, where: str, general: LatePolicy | None = None) -> LatePolicy | None:
    table = _table(stated, where, LatePolicy)
    numbers = {key: _number(value, f"{where}.{key}") for key, value in table.items()}
    return LatePolicy(**vars(general or LatePolicy()) | numbers) if numbers else general


def _extension(value: Any, where: str, zone: ZoneInfo | None) -> datetime | timedelta:
    if isinstance(value, dict):
        raise _wrong(where, "A student's id with a dot in it goes in quotes.")
    if isinstance(value, int | float):
        return _number(value, where) * _DAY
    return _moment(value, where, zone)


def _moment(value: Any, where: str, zone: ZoneInfo | None) -> datetime:
    """A day alone means its end, and 23:59 its last second."""
    text = str(value).strip()
    try:
        if ":" in text:
            moment = datetime.fromisoformat(text)
        else:
            moment = datetime.combine(date.fromisoformat(text), time(23, 59))
        if moment.time() == time(23, 59):
            moment = moment.replace(second=59)
        if moment.tzinfo or zone:
            return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise _wrong(where, f'Write "{text}" as year-month-day: "2027-02-01 23:59".') from None
    raise _wrong(where, 'Which zone is that in? At the top, set timezone = "Europe/London".')


def _table(value: Any, where: str, kind: Any = None) -> dict[str, Any]:
    table = _of_kind(value, dict, where, f"a heading, [{where}]")
    known = [each.name for each in fields(kind)] if kind else list(table)
    for key in table.keys() - set(known):
        raise _wrong(f"[{where}]", unknown("setting", key, known))
    return table


def _number(value: Any, where: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= _MOST:
        raise _wrong(where, f"{value!r} should be a number from 0 to {_MOST:,}, with no quotes.")
    return value


def _of_kind(value: Any, kind: type, where: str, wanted: str) -> Any:
    if not isinstance(value, kind):
        raise _wrong(where, f"{value!r} should be {wanted}.")
    return value


def _wrong(where: str, reason: object) -> UsageError:
    return UsageError(f"{NAME}, at {where}: {reason}")
