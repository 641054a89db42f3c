"""The glossary and the index, as Markdown, from `book/terms.yml` and the declarations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import yaml

from ..declare import Chapter
from ..materials import Materials
from .links import section_label

TERMS = "book/terms.yml"


@dataclass(frozen=True)
class Place:
    """A section that teaches a term, with the term's meaning there if the glossary gives one."""

    chapter: Chapter
    heading: str
    meaning: str | None

    def link(self, text: str) -> str:
        return f"{{ref}}`{text} <{section_label(self.chapter, self.heading)}>`"


def read_terms(materials: Materials) -> dict[str, list[Place]]:
    places = defaultdict(list)
    declared = yaml.safe_load((materials.root / TERMS).read_text(encoding="utf-8"))
    for name, sections in declared.items():
        chapter = materials.chapter(name)
        for heading, terms in sections.items():
            for term, meaning in terms.items():
                places[term].append(Place(chapter, heading, meaning))
    return places


def glossary(materials: Materials) -> str:
    entries = {}
    for term, places in read_terms(materials).items():
        meanings = [
            f"  {place.meaning} {place.link(f'Chapter {place.chapter.number}: {place.heading}')}"
            for place in places
            if place.meaning
        ]
        if meanings:
            entries[term] = f"{term}\n" + "\n\n".join(meanings) + "\n"
    return _by_letter(entries, "{glossary}")


def index(materials: Materials) -> str:
    links = {
        term: [place.link(f"{place.chapter.number}: {place.heading}") for place in places]
        for term, places in read_terms(materials).items()
    }
    for chapter in materials.chapters():
        for number, exercise in enumerate(chapter.exercises, 1):
            links.setdefault(f"`{exercise.name}`", []).append(f"Exercise {chapter.number}.{number}")
    entries = {name: f"- {name}, {'; '.join(places)}" for name, places in links.items()}
    return _by_letter(entries, "{container} book-index")


def _by_letter(entries: dict[str, str], directive: str) -> str:
    """The entries in the order of their names, under a bar that leads to each initial."""

    def key(name: str) -> str:
        return name.strip("`").replace("_", " ").upper()

    def lines() -> Iterator[str]:
        initials = sorted({key(name)[0] for name in entries})
        bar = " ".join(f"[{initial}](#{initial.lower()})" for initial in initials)
        yield f":::{{container}} letters\n{bar}\n:::"
        for initial, names in groupby(sorted(entries, key=key), lambda name: key(name)[0]):
            yield from (f"## {initial}", f":::{directive}", *map(entries.__getitem__, names), ":::")

    return "\n".join(lines())
