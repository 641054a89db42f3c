"""Decide whose each row of a gradebook is, as `collect` decides whose an upload is."""

from dataclasses import replace

from ...errors import UsageError
from ..collecting.attempts import senders
from ..collecting.matching import candidates, contested, is_named_by_us, known_people
from ..collecting.people import Person, folded
from ..collecting.platforms import BLACKBOARD, GRADESCOPE, PLAIN
from ..collecting.report import Report, listed
from ..collecting.tables import Row
from ..standings import Standings
from .gradebooks import WORKSHEET, Sheet

_FIX = "Collect again with a roster that has their username or email."


def rows_by_student(sheet: Sheet, standings: Standings, report: Report) -> dict[str, list[Row]]:
    """Rows that are nobody's, or may be another's, are reported and left out."""
    layout, own = standings.layout, sheet.kind.platform
    with layout.gradebook() as gradebook:
        people = known_people(gradebook, [each.student for each in standings.students])
    collected = senders(layout.course.attempts(standings.name))
    source = own if own in collected else next((p for p in collected if p != PLAIN), own)
    rows: dict[Person, list[Row]] = {}
    for row, person in sheet.roster.rows:
        rows.setdefault(replace(person, lms_id=_key(person, own, source)), []).append(row)
    keys = {person.lms_id for person in rows} - {""}
    earlier = collected.get(source, {}) if keys else {}
    if sheet.kind is WORKSHEET and earlier and keys.isdisjoint(earlier):
        raise UsageError(
            f"{sheet.roster.table.path} has none of the participants who sent {standings.name}. "
            "Download that assignment's own worksheet."
        )

    def refuse(person: Person, problem: str) -> None:
        label = person.name or person.id
        report.problem(f"Row {rows[person][0].number} ({label})", f"{problem} It gets no grade.")

    found, by_name = candidates(people, list(rows), earlier, source)
    # Where other rows hold the course's own ids, a row with another id is another person.
    has_our_ids = any(folded(name) in row.handles for row in found for name in found[row])
    chosen = {}
    for person, names in found.items():
        if person in by_name and has_our_ids:
            names = {name for name in names if is_named_by_us(people[name])}
        if len(names) == 1:
            (chosen[person],) = names
        elif names:
            refuse(person, f"could be any of {listed(names)}. {_FIX}")
        else:
            refuse(person, "matches no student of this course.")
    for person in contested(chosen):
        refuse(person, f"is one of several that match {chosen.pop(person)}. {_FIX}")
    if named := by_name & chosen.keys():
        report.note("Matched by name alone", listed(chosen[person] for person in named))
    return {student: rows[person] for person, student in chosen.items()}


def _key(person: Person, platform: str, source: str) -> str:
    """What the source of the submissions calls them. One platform's numbers are not another's."""
    if source == BLACKBOARD:
        return person.login
    if source == GRADESCOPE:
        return person.number or person.email
    return person.lms_id if source == platform else ""
