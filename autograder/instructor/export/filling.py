"""Put complete grades in one column of a gradebook, and say what is left out."""

from dataclasses import dataclass
from functools import cached_property

from ..collecting.platforms import BRIGHTSPACE, CANVAS, MOODLE
from ..collecting.report import Report, listed
from ..collecting.roster import KEYS, plain
from ..collecting.tables import Row
from ..standings import Progress, Standing, Standings
from .cells import as_text, decimal_mark, is_harmless, number
from .gradebooks import Column, Sheet

_EXCUSED = {"ex", "excused", "exempt", "exempted", "na"}  # Canvas's N/A: not assigned to them
_NO_GRADE = {"", "needsgrading", "needsmarking", "inprogress"}
_OVER_FULL = {MOODLE: "Moodle will not take that", BRIGHTSPACE: "Brightspace may cap it"}


@dataclass
class Filler:
    sheet: Sheet
    column: Column
    points: float
    report: Report

    def fill(self, standings: Standings, rows: dict[str, list[Row]]) -> int:
        """How many students' grades the column now holds."""
        filled = []
        for standing in standings.students:
            own = rows.get(standing.student, [])
            if standing.status != Progress.COMPLETE or standing.score is None:
                self._leave(standing, own)
                continue
            grade = round(standing.score * self.points / standings.points, 2)
            if not own:
                self._say(standing, f"has {grade:g} of {self.points:g}, but no row to put it in.")
            elif [row for row in own if self._write(standing, grade, row)]:
                filled.append(standing)
            for problem in standing.problems:
                self.report.note(standing.student, problem)
        if self.sheet.kind.platform == CANVAS and any(each.late_penalty for each in filled):
            self.report.note(CANVAS, "late penalties are taken off already. Set none there too.")
        return len(filled)

    def _leave(self, standing: Standing, rows: list[Row]) -> None:
        """A cell may hold an excuse or a grade given by hand, which a blank would erase."""
        held = [text for row in rows if plain(text := row[self.column.at]) not in _NO_GRADE]
        kept = [f'Its cell keeps "{text:.40}"; check that it still stands.' for text in held]
        self._say(standing, " ".join([f"{standing.status}.", *standing.problems, *kept]))

    def _write(self, standing: Standing, grade: float, row: Row) -> bool:
        held, locked = row[self.column.at], self.sheet.roster.headings.get("gradecanbechanged")
        if number(held) == grade:
            return True
        if plain(held) in _EXCUSED:
            self._say(
                standing, f'has {grade:g}, but its cell keeps "{held}". Clear that to fill it.'
            )
            return False
        if locked is not None and plain(row[locked]) == "no":
            self._say(standing, f"has {grade:g}, but Moodle says that the grade cannot be changed.")
            return False
        if plain(held) not in _NO_GRADE:
            self._say(standing, f'{grade:g} replaces "{held:.40}". Check that before you upload.')
        if grade > self.points and (fate := _OVER_FULL.get(self.sheet.kind.platform)):
            self._say(standing, f"{grade:g} is over the column's {self.points:g}, and {fate}.")
        row[self.column.at] = f"{grade:.2f}".replace(".", self._decimal_mark)
        return True

    def _say(self, standing: Standing, problem: str) -> None:
        self.report.problem(standing.student, problem)

    @cached_property
    def _decimal_mark(self) -> str:
        columns = [self.column, *self.sheet.columns]
        return decimal_mark(
            row[each.at] for each in columns for row in self.sheet.roster.table.body
        )


def defuse(sheet: Sheet, report: Report) -> None:
    """The one change outside the column. Platforms match rows by key, so it seldom matters."""
    table = sheet.roster.table
    keys = {at for field, at in sheet.roster.columns.items() if field in KEYS}
    changed = []
    for row in table.body:
        for at in range(len(row.cells)):
            if not is_harmless(text := row.text(at)):
                row[at] = as_text(text)
                changed.append(f"{table.header[at]} in row {row.number}")
                if at in keys:
                    report.problem(
                        f"Row {row.number}",
                        f"its {table.header[at]} would run as a formula, and now starts with an "
                        f"apostrophe. {sheet.kind.platform} may not know it: check that grade.",
                    )
    if changed:
        report.note("Kept from running as a formula, by an apostrophe", listed(changed))
