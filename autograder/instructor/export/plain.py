"""A chapter's grades as CSV."""

import csv
import io

from ..standings import Standings
from .cells import as_text

_COLUMNS = ("student", "exercises", "written", "late_penalty", "score", "points", "status")


def as_csv(standings: Standings) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for standing in standings.students:
        row = vars(standing) | {"points": standings.points}
        writer.writerow(_cell(row[column]) for column in _COLUMNS)
    return text.getvalue().encode()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{value:g}"
