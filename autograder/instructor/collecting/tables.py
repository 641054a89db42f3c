"""A roster or a gradebook as a platform or a spreadsheet saved it, to read and to write back.

`csv` forgets how each cell was quoted and how each line ended, so cells are kept here as written.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...errors import UsageError

MAX_MB, MAX_ROWS, MAX_CELLS = 20, 50_000, 2_000_000
_SEPARATORS, _MAX_TITLE_ROWS, _MAX_HEAD_CHARACTERS = ",;\t|", 30, 200_000
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_QUOTED = r' *"((?:[^"]++|"")*+)"'
_BOM = "\ufeff"


@dataclass
class Row:
    """`cells` are as written, with their quotes. `number` is as a spreadsheet shows it."""

    number: int
    cells: list[str]
    separator: str
    end: str

    def text(self, at: int) -> str:
        cell = self.cells[at] if at < len(self.cells) else ""
        quoted = re.match(_QUOTED, cell) if '"' in cell else None
        return quoted[1].replace('""', '"') + cell[quoted.end() :] if quoted else cell

    def __getitem__(self, at: int) -> str:
        """The text, with its white space tidied."""
        return " ".join(self.text(at).split())

    def __iter__(self) -> Iterator[str]:
        return (self[at] for at in range(len(self.cells)))

    def __setitem__(self, at: int, text: str) -> None:
        self.cells += [""] * (at + 1 - len(self.cells))
        if self.cells[at].startswith('"') or re.search(f'[{self.separator}"\r\n]', text):
            text = '"' + text.replace('"', '""') + '"'
        self.cells[at] = text

    def __str__(self) -> str:
        return self.separator.join(self.cells) + self.end


@dataclass
class Table:
    path: Path
    encoding: str
    mark: str
    titles: list[Row]
    header: Row
    body: list[Row]

    def __bytes__(self) -> bytes:
        rows = [*self.titles, self.header, *self.body]
        return (self.mark + "".join(map(str, rows))).encode(self.encoding)

    def where(self, row: Row) -> str:
        return f"{self.path}, row {row.number}"


def read_table(path: Path, known_headings: Callable[[Row], int]) -> Table | None:
    """The header is the row with most known headings. Without one, there is no table."""
    encoding, whole = _decoded(path)
    text = whole.removeprefix(_BOM)
    heads = (
        row
        for separator in _SEPARATORS
        for row in islice(_rows(text[:_MAX_HEAD_CHARACTERS], separator), _MAX_TITLE_ROWS + 1)
    )
    header = max(heads, key=known_headings, default=None)
    if header is None or not known_headings(header):
        return None
    separator, start = header.separator, header.number
    if text.count(separator) > MAX_CELLS:
        raise UsageError(f"{path} has over {MAX_CELLS:,} cells. Leave out some columns.")
    rows = list(islice(_rows(text, separator), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise UsageError(f"{path} has over {MAX_ROWS:,} rows. Split it.")
    mark = _BOM * whole.startswith(_BOM)
    table = Table(path, encoding, mark, rows[: start - 1], rows[start - 1], rows[start:])
    for row in table.body:
        _check(row, len(table.header.cells), table.where(row))
    return table


def _decoded(path: Path) -> tuple[str, str]:
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    if path.stat().st_size > MAX_MB * 2**20:
        raise UsageError(f"{path} is over {MAX_MB} MB. Leave out some columns.")
    content = path.read_bytes()
    encoding = _UTF_16.get(content[:2], "utf-8")
    try:
        if "\0" not in (text := content.decode(encoding)):
            return encoding, text
    except UnicodeDecodeError:
        pass
    raise UsageError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.")


def _rows(text: str, separator: str) -> Iterator[Row]:
    cell = f"(?P<cell>(?:{_QUOTED})?[^{separator}\r\n]*+)(?P<end>[{separator}]|\r\n|\r|\n|\\Z)"
    cells, number = [], 1
    for match in re.finditer(cell, text):
        cells.append(match["cell"])
        if match["end"] != separator:
            if match["end"] or cells != [""]:
                yield Row(number, cells, separator, match["end"])
            cells, number = [], number + 1


def _check(row: Row, width: int, where: str) -> None:
    for cell in row.cells:
        if cell.lstrip(" ").startswith('"'):
            quoted = re.match(_QUOTED, cell)
            # A stray quotation mark takes in the rows up to the next one.
            if not quoted or (cell[quoted.end() :].strip() and re.search("[\r\n]", cell)):
                raise UsageError(f"{where} has a quotation mark that is never closed.")
    if any(row[at] for at in range(width, len(row.cells))):
        raise UsageError(f"{where} has more cells than the header. Put quotes around names.")
