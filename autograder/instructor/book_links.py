"""The section of the book that teaches each exercise and written question."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from .course import Course

_HEADING = re.compile(r"^(#{1,3}) +(.+?) *$", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Section:
    """A subsection's `title` begins with its section's. With no book's address, `url` is empty."""

    title: str
    url: str


def teaching_sections(course: Course, chapter_id: str) -> dict[str, Section]:
    """By the name of the cell. A cell that the instructor added is in no book, and has none."""
    return sections_in(course.materials(chapter_id).notebook(chapter_id), course.settings.book)


def sections_in(notebook: Path, book: str) -> dict[str, Section]:
    sections, anchors = {}, []
    titles: list[str] = []
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] != "markdown":
            continue
        for level, title in _HEADING.findall(_FENCED.sub("", "".join(cell["source"]))):
            titles[len(level) - 1 :] = [title]
            anchors.append(_anchor(title))
        kind, _, name = cell["metadata"].get("nbgrader", {}).get("grade_id", "").partition("-")
        if kind == "box" and titles:
            # Sphinx only numbers a repeated heading, so the exercise's own box stands in for it.
            is_repeated = anchors[-1] in anchors[:-1]
            anchor = _anchor(f"{notebook.stem}-{name}") if is_repeated else anchors[-1]
            url = book and f"{book}/notebooks/{notebook.stem}.html#{anchor}"
            sections[name] = Section(" › ".join(titles[1:] or titles), url)
    return sections


def _anchor(text: str) -> str:
    """As Sphinx spells it, which a course need not have installed."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain).lstrip("-0123456789").rstrip("-")
