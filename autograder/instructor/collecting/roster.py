"""Read a class list: nbgrader's, a platform's gradebook, or a spreadsheet of the instructor's."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import UsageError
from .people import Person, as_id, as_number, folded, numbered_id
from .tables import Row, Table, read_table

_HEADINGS = {
    "id": ("id", "student"),
    "lms_id": ("lmsuserid", "identifier"),
    "login": ("username", "sisloginid", "loginid", "login"),
    "email": ("email", "emailaddress"),
    "number": ("sid", "studentid", "sisuserid", "orgdefinedid", "idnumber", "studentnumber"),
    "first_name": ("firstname", "givenname"),
    "last_name": ("lastname", "surname", "familyname"),
    "name": ("name", "fullname", "studentname"),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}
_CANVAS_FIELDS = _FIELDS | {"student": "name", "id": "lms_id"}
KEYS = ("id", "login", "email", "number", "lms_id")  # the first that a row has names its folder
_SUMMARIES = {"total", "totals", "grandtotal", "average", "classaverage", "median"}


@dataclass
class Roster:
    """Attributes:
    columns: Where each field of a person lies.
    headings: Where each column lies, by its `plain` heading.
    """

    table: Table
    columns: dict[str, int]
    headings: dict[str, int]
    rows: list[tuple[Row, Person]]

    @property
    def people(self) -> list[Person]:
        return list({person.id: person for _, person in self.rows}.values())

    @property
    def times(self) -> dict[str, str]:
        """When each participant of Moodle's worksheet last changed their submission."""
        if (at := self.headings.get("lastmodifiedsubmission")) is None:
            return {}
        return {person.lms_id: row[at] for row, person in self.rows if row[at].strip("'-")}


def read_roster(path: Path) -> Roster:
    table = read_table(
        path, lambda row: len(found) if (found := _columns(row)).keys() & KEYS else 0
    )
    if not table:
        raise UsageError(f"{path} has no column headed id, username, email or student id. Add one.")
    roster = Roster(table, _columns(table.header), _headings(table.header), [])
    owners: dict[tuple[str, str], Person] = {}
    for row in table.body:
        where = table.where(row)
        cells = {field: row[at] for field, at in roster.columns.items() if row[at]}
        if _is_nobody(row, cells, roster):
            continue
        if len(row.cells) == 1 < len(table.header.cells):
            raise UsageError(f'{where} holds only "{row[0]:.40}". Complete it, or delete it.')
        person = _person(cells, where)
        for key in [("id", person.id.casefold()), ("platform id", person.lms_id)]:
            if key[1] and owners.setdefault(key, person) != person:
                raise UsageError(f'{where} repeats the {key[0]} "{key[1]}" of another student.')
        roster.rows.append((row, person))
    if not roster.rows:
        raise UsageError(f"{path} lists no students below its header.")
    return roster


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", folded(heading))


def is_canvas(headings: dict[str, int]) -> bool:
    return "id" in headings and not headings.keys().isdisjoint({"student", "sisloginid"})


def is_points_row(row: Row, columns: dict[str, int]) -> bool:
    """Canvas's, which lies among the students."""
    return plain(row[columns.get("name", columns.get("last_name", 0))]) == "pointspossible"


def _headings(row: Row) -> dict[str, int]:
    return {plain(each): at for at, each in reversed(list(enumerate(row)))}


def _columns(row: Row) -> dict[str, int]:
    headings = _headings(row)
    fields = _CANVAS_FIELDS if is_canvas(headings) else _FIELDS
    last_first = sorted(headings, key=headings.__getitem__, reverse=True)
    return {fields[each]: headings[each] for each in last_first if each in fields}


def _is_nobody(row: Row, cells: dict[str, str], roster: Roster) -> bool:
    header = roster.table.header
    if all(text == header[roster.columns[field]] for field, text in cells.items()):
        return True  # it is empty, or the header again
    words = [plain(text) for text in cells.values() if re.search(r"[^\W\d_]", text)]
    if len(words) == 1 and words[0] == plain(row[0]) in _SUMMARIES:
        return True  # a sum that someone added below the class
    # Canvas's Student View leaves a user behind, whose login is a hash.
    is_preview = is_canvas(roster.headings) and re.fullmatch("[0-9a-f]{40}", cells.get("login", ""))
    return bool(is_preview and "number" not in cells) or is_points_row(row, roster.columns)


def _person(cells: dict[str, str], where: str) -> Person:
    name = cells.pop("name", "")
    if "last_name" not in cells:
        last, _, first = name.partition(",")
        cells |= {"last_name": last.strip(), "first_name": first.strip()} if name else {}
    cells |= {key: _key(cells[key], where) for key in KEYS if key in cells}
    for key in cells.keys() & {"number", "lms_id"}:
        if not cells[key].isdecimal():  # it may have gained a separator of thousands
            cells[key] = as_number(cells[key]) or cells[key]
    if not (keys := [key for key in KEYS if cells.get(key)]):
        raise UsageError(f"{where} has no id, username or email. Give it one, or delete it.")
    if participant := re.fullmatch(r"\D+[ /]\D*(\d+)", cells.get("lms_id", "")):
        cells["lms_id"] = participant[1]  # Moodle's "Participant 123", in any language
        if keys == ["lms_id"]:  # next week's number will differ, and only the name will tell
            return Person(**cells, id=numbered_id(Person(**cells)))
    given = cells[keys[0]]
    if not as_id(given) or (keys[0] == "id" and as_id(given) != given):
        raise UsageError(
            f'{where}: "{given}" cannot name a folder. Use letters, digits and dashes.'
        )
    return Person(**cells | {"id": given if keys[0] == "id" else as_id(given.lower())})


def _key(text: str, where: str) -> str:
    """Without Brightspace's #, or what a spreadsheet adds to a number or to keep one as text."""
    text = re.sub(r"""^[#']|^="(.*)"$""", r"\1", text)
    if re.fullmatch(r"\d+([.,]\d+)?E\+\d+", text, re.IGNORECASE):
        raise UsageError(f'{where}: "{text}" was saved as a number. Format ids as text.')
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)
