"""What a spreadsheet makes of a cell: a number in either decimal style, or a formula."""

import re
from collections.abc import Iterable

from ..collecting.people import folded

_PLAIN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?")
_GROUPED = re.compile(r"(?P<whole>[1-9]\d{0,2}(?P<by>[.,' ])\d{3})((?!(?P=by))[.,](?P<part>\d+))?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,000 may be one, or a thousand


def number(text: str) -> float | None:
    """None if it is no number, or could be two."""
    text = folded(text)
    if _EITHER.fullmatch(text):
        return None
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped['whole'].replace(grouped['by'], '')}.{grouped['part'] or 0}")
    return float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def decimal_mark(cells: Iterable[str]) -> str:
    """That of the first number to show one. Platforms take a point in any language."""
    marks = (re.search(r"([.,])\d+$", each) for each in cells if number(each) is not None)
    return next((mark[1] for mark in marks if mark), ".")


def as_text(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def is_harmless(text: str) -> bool:
    """A number with a sign is no formula, and nor is the dash that stands for no grade."""
    return as_text(text) == text or bool(re.fullmatch(r"\s*(-+|[+-][\d.,]+ ?%?)\s*", text))
