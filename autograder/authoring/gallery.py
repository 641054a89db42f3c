"""The gallery of results, which `book/gallery.yml` declares: in the book, and in the README."""

import re
from dataclasses import dataclass

import yaml

from ..declare import Chapter
from ..materials import Materials

_COLUMNS = 4
_IN_README = re.compile(r"(?<=<!-- gallery -->\n).*(?=<!-- end of gallery -->)", re.DOTALL)


@dataclass(frozen=True)
class Picture:
    """Part of a chapter's figure. `book/gallery.yml` documents the fields."""

    chapter: Chapter
    title: str
    alt: str
    cell: str
    crop: tuple[float, float, float, float]
    frame: int = 0

    @property
    def path(self) -> str:
        return f"book/gallery/{self.chapter.id}.jpg"

    @property
    def caption(self) -> str:
        return f"{self.chapter.number}. {self.title}"


def pictures(materials: Materials) -> list[Picture]:
    declared = yaml.safe_load((materials.root / "book/gallery.yml").read_text(encoding="utf-8"))
    return [Picture(materials.chapter(name), **fields) for name, fields in declared.items()]


def _link(picture: Picture, root: str, chapter: str) -> str:
    return f"[![{picture.alt}]({root}{picture.path})<br>{picture.caption}]({chapter})"


def cards(materials: Materials) -> str:
    links = [
        _link(each, "/", f"/notebooks/{each.chapter.id}.ipynb") for each in pictures(materials)
    ]
    return ":::{container} gallery\n" + "\n\n".join(links) + "\n:::"


def readme(materials: Materials) -> str:
    """The README's text, with its gallery brought up to date."""
    links = [_link(each, "", f"notebooks/{each.chapter.id}.ipynb") for each in pictures(materials)]
    rows = [links[start : start + _COLUMNS] for start in range(0, len(links), _COLUMNS)]
    rows.insert(1, [":-:"] * _COLUMNS)
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    text = (materials.root / "README.md").read_text(encoding="utf-8")
    return _IN_README.sub(lambda _: f"\n{table}\n", text)
