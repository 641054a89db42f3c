"""Choose the assignment's column and read its points, or refuse where that would be a guess."""

import re
from collections.abc import Iterable

from ...errors import UsageError
from ..collecting.people import folded
from ..collecting.report import listed
from .cells import number
from .gradebooks import Column, Sheet

# What an instructor puts around a name without meaning other work, as "quiz" or "resit" would.
_FILLERS = {
    "a", "assignment", "ch", "chapter", "coding", "coursework", "epipole", "ex", "exercise",
    "exercises", "homework", "hw", "lab", "notebook", "pa", "practical", "problem", "programming",
    "ps", "pset", "set", "sheet", "unit", "w", "week",
}  # fmt: skip
_MOST_LISTED = 30


def choose_column(sheet: Sheet, names: list[str], wanted: str | None) -> Column:
    """`names` are the assignment's, and `wanted` is the instructor's choice."""
    if wanted is None:
        likely = [c for c in sheet.columns if not c.title or _others(c, names) is not None]
        sure = [each for each in likely if _others(each, names) == ([], [])] or likely
        question = f"does not say which column is {names[0]}'s"
    else:
        named = [c for c in sheet.columns if _is(wanted, sheet.heading(c))]
        sure = likely = named or [c for c in sheet.columns if _is(wanted, c.title)]
        question = f'has {"several grade columns" if likely else "no grade column"} "{wanted}"'
    if len({each.title for each in sure}) == 1:  # Moodle may show one grade in several ways
        sure = [each for each in sure if not each.unfit] or sure
    path = sheet.roster.table.path
    if len(sure) != 1 or (wanted is None and not _is_certain(sure[0], names)):
        headings = listed((f'"{sheet.heading(c)}"' for c in likely or sheet.columns), _MOST_LISTED)
        raise UsageError(f"{path} {question}. Give --column with one of {headings}.")
    if sure[0].unfit:
        raise UsageError(
            f'"{sheet.heading(sure[0])}" in {path} {sure[0].unfit}. Set it to points in '
            f"{sheet.kind.platform}, and download it again."
        )
    return sure[0]


def column_points(sheet: Sheet, column: Column, given: float | None) -> float:
    where = f'"{sheet.heading(column)}" in {sheet.roster.table.path}'
    stated = {number(each) for each in column.points}
    if given is not None and not 0 < given < float("inf"):
        raise UsageError("--points must be a number above 0.")
    if len(stated) != 1 or (points := stated.pop()) is None:
        if given is None:
            says = f"has unclear points ({listed(column.points)})"
            says = says if column.points else "does not state its points"
            raise UsageError(f"{where} {says}. Give what it is out of, as in --points 100.")
        return given
    if points <= 0 or given not in (None, points):
        raise UsageError(
            f"{where} is out of {points:g}. Set its points in {sheet.kind.platform}, and download "
            f"it again{', or leave out --points' * (points > 0)}."
        )
    return points


def _is(wanted: str, text: str) -> bool:
    return folded(wanted).split() == folded(text).split()


def _words(text: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", folded(text).replace("&", " and "))
    return [each.lstrip("0").replace("ization", "isation") or "0" for each in words]


def _others(column: Column, names: Iterable[str]) -> tuple[list[str], list[str]] | None:
    """The words of a title before and after the longest name in it, if it holds one."""
    title = _words(column.title)
    for name in sorted(filter(None, map(_words, names)), key=len, reverse=True):
        for start in range(len(title)):
            if title[start : start + len(name)] == name:
                return title[:start], title[start + len(name) :]
    return None


def _is_certain(column: Column, names: list[str]) -> bool:
    """A number may count weeks or labs. Straight after the name, it may mean a second part."""
    before, after = _others(column, names) or ([], [])
    is_part = bool(after) and after[0].isdecimal()
    words = set(before + after) - _FILLERS - {word for name in names for word in _words(name)}
    return not is_part and all(word.isdecimal() for word in words)
