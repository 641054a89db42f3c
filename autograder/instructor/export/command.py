"""Write the file, and list all that it lacks."""

from contextlib import suppress
from pathlib import Path

from ... import files
from ...checking.text_report import printable
from ...errors import UsageError
from ..collecting.report import Report
from ..standings import Progress, Standings
from .columns import choose_column, column_points
from .filling import Filler, defuse
from .gradebooks import Sheet, read_sheet
from .owners import rows_by_student
from .plain import as_csv

_TABLES = ("", ".csv", ".tsv", ".txt", ".xls")


def export(
    standings: Standings,
    output: Path,
    into: Path | None = None,
    column: str | None = None,
    points: float | None = None,
) -> int:
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give -o a file's name.")
    if output.exists() and output.suffix.lower() not in _TABLES:
        raise UsageError(f"{output} would be lost. Give -o a name such as grades.csv.")
    if into:
        return _export_into(standings, output, read_sheet(into), column, points)
    if column is not None or points is not None:
        raise UsageError("--column and --points describe a gradebook. Give that with --into.")
    return _export_plain(standings, output)


def _export_plain(standings: Standings, output: Path) -> int:
    if sheet := _sheet_at(output):
        raise UsageError(
            f"{output} is {sheet.kind.label}, and would be lost. Give it with --into, and another "
            "name with -o."
        )
    files.write(output, as_csv(standings))
    everyone = standings.students
    unfinished = [each for each in everyone if each.status != Progress.COMPLETE]
    for each in everyone:
        if each.problems or each.status != Progress.COMPLETE:
            print(printable("  ".join([f"{each.student:<20} {each.status}", *each.problems])))
    for problem in standings.unplaced:
        print(printable(problem))
    done = len(everyone) - len(unfinished)
    print(f"Wrote {output}: {done} of {len(everyone)} grades are complete.")
    return int(bool(unfinished or standings.unplaced))


def _sheet_at(path: Path) -> Sheet | None:
    with suppress(UsageError):
        return read_sheet(path)
    return None


def _export_into(
    standings: Standings, output: Path, sheet: Sheet, wanted: str | None, given: float | None
) -> int:
    table, report = sheet.roster.table, Report(problems=list(standings.unplaced))
    if output.exists() and output.samefile(table.path):
        raise UsageError(
            f"{output} is your download, which is never changed. Give -o another name."
        )
    if standings.points <= 0:
        raise UsageError(f"{standings.name} is worth no points here, so it has no grades to scale.")
    names = [standings.name, *([standings.chapter.title] if standings.chapter else [])]
    column = choose_column(sheet, names, wanted)
    points = column_points(sheet, column, given)
    rows = rows_by_student(sheet, standings, report)
    filled = Filler(sheet, column, points, report).fill(standings, rows)
    defuse(sheet, report)
    files.write(output, bytes(table))

    if table.titles:
        report.note(str(output), "the rows above its header are kept. Delete them to upload it.")
    if table.path.suffix.lower() == ".xls" != output.suffix.lower():
        report.note(str(output), "it is in the form of your download. Name it .xls to upload it.")
    scale = f"{standings.points:g} points scaled to {points:g}"
    print(printable(f'Read {sheet.kind.label}: column "{sheet.heading(column)}", {scale}.'))
    print(f"Wrote {output}: {filled} of {len(standings.students)} students' grades are in it.")
    report.show()
    print(f"\n{sheet.kind.use}")
    return int(bool(report.problems))
