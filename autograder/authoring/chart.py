"""Which chapters need the code of which: as a chart, and as a table."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import count

import yaml

from ..declare import Chapter
from ..materials import Materials
from ..sources import chapter_of, imports

# In pixels, on a phone. The titles stand on the right, and each line has a lane on the left.
_ROW, _LANE, _TITLES = 26, 12, 265
_COLOURS = 6  # as many as the style sheet has


def imported_modules(source: str) -> list[str]:
    """The modules of `lib` that some code imports."""
    return [full.split(".")[1] for _, full in imports(source) if full.startswith("lib.")]


def needs(materials: Materials, chapter: Chapter) -> list[Chapter]:
    """The other chapters whose functions this one's references call or import."""
    names = {need.partition(".")[0] for exercise in chapter.exercises for need in exercise.needs}
    for module in chapter.modules:
        names |= set(map(chapter_of, imported_modules(materials.references[module])))
    return sorted(map(materials.chapter, names - {chapter.id}), key=lambda other: other.number)


def _graph(materials: Materials) -> dict[int, set[int]]:
    return {
        chapter.number: {other.number for other in needs(materials, chapter)}
        for chapter in materials.chapters()
    }


def table(materials: Materials) -> str:
    def links(numbers: Iterable[int]) -> str:
        return ", ".join(f"{{ref}}`{number} <chapter {number}>`" for number in sorted(numbers))

    graph = _graph(materials)
    rows = ["| Chapter | Needs | Indirectly |", "|---|---|---|"]
    behind: dict[int, set[int]] = {}
    for chapter in materials.chapters():
        direct = graph[chapter.number]
        behind[chapter.number] = direct.union(*(behind[number] for number in direct))
        title = f"{{ref}}`{chapter.number}. {chapter.title} <chapter {chapter.number}>`"
        rows.append(f"| {title} | {links(direct)} | {links(behind[chapter.number] - direct)} |")
    return "\n".join(rows)


def chart(materials: Materials) -> str:
    """An SVG inside the page, so that it takes the theme's colours and its titles are links."""
    rows = list(_rows(materials))
    heights = {
        row.number: (place + 0.5) * _ROW
        for place, row in enumerate(rows)
        if isinstance(row, Chapter)
    }
    graph = _graph(materials)
    users = {number: [user for user in graph if number in graph[user]] for number in graph}
    lanes = _lanes({number: max(later) for number, later in users.items() if later})
    left = (max(lanes.values()) + 1) * _LANE + 6

    def across(number: int) -> float:
        return left - 2 - (lanes[number] + 0.7) * _LANE

    shapes = []
    for place, row in enumerate(rows):
        y = (place + 0.5) * _ROW
        if isinstance(row, str):
            shapes.append(f'<text class="part" x="{left}" y="{y}">{escape(row)}</text>')
            continue
        if marked := (graph[row.number] | {row.number}) & lanes.keys():
            shapes.append(f'<path class="guide" d="M{min(map(across, marked))} {y}H{left - 3}"/>')
        title = f'<text x="{left}" y="{y}">{row.number}. {escape(row.title)}</text>'
        shapes.append(f'<a href="../notebooks/{row.id}.html">{title}</a>')
    for number, lane in lanes.items():
        x, y = across(number), heights[number]
        dots = "".join(f'<circle cx="{x}" cy="{heights[user]}" r="4"/>' for user in users[number])
        shapes.append(
            f'<g class="line colour-{lane % _COLOURS}"><title>Chapter {number}</title>'
            f'<path d="M{x} {y}V{heights[max(users[number])]}"/>{dots}'
            f'<circle class="source" cx="{x}" cy="{y}" r="4.5"/></g>'
        )
    return (
        f'```{{raw}} html\n<svg class="chart" viewBox="0 0 {left + _TITLES} {len(rows) * _ROW}" '
        f'aria-label="Which chapters need which. The table below says the same.">'
        f"{''.join(shapes)}</svg>\n```"
    )


def _rows(materials: Materials) -> Iterator[str | Chapter]:
    """The parts' captions and their chapters, as the table of contents has them."""
    for part in yaml.safe_load((materials.root / "_toc.yml").read_text(encoding="utf-8"))["parts"]:
        if part.get("numbered"):
            yield part["caption"]
            for entry in part["chapters"]:
                yield materials.chapter(entry["file"].removeprefix("notebooks/"))


def _lanes(ends: dict[int, int]) -> dict[int, int]:
    """For each line, given by its first and last chapter, the first lane that is free."""
    lanes: dict[int, int] = {}
    for start in ends:
        taken = {lane for other, lane in lanes.items() if ends[other] >= start}
        lanes[start] = next(lane for lane in count() if lane not in taken)
    return lanes
