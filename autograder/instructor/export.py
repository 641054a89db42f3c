"""A chapter's grades as CSV."""

import csv
import io
from pathlib import Path

from .. import files
from ..checking.text_report import printable
from .standings import Progress, Standings

_COLUMNS = ("student", "exercises", "written", "late_penalty", "score", "points", "status")


def as_csv(standings: Standings) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for standing in standings.students:
        row = vars(standing) | {"points": standings.points}
        writer.writerow(_cell(row[column]) for column in _COLUMNS)
    return text.getvalue().encode()


def export(standings: Standings, output: Path, into: Path | None) -> int:
    files.write(output, as_csv(standings))
    everyone = standings.students
    unfinished = [each for each in everyone if each.status != Progress.COMPLETE]
    for each in unfinished:
        print(printable(f"{each.student:<20} {each.status}"))
    done = len(everyone) - len(unfinished)
    print(f"Wrote {output}: {done} of {len(everyone)} grades are complete.")
    return int(bool(unfinished))


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):  # a spreadsheet would run these as formulas
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{value:g}"
