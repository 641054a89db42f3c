"""The book's Sphinx extension: turns the students' notebooks into chapters."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from epipole import pretrained, training

from .. import files
from ..declare import Chapter
from ..materials import Materials
from ..sources import imports, with_imports
from ..student.workspace import USE_REFERENCES
from . import chart, gallery, links, terms
from .notebooks import BOX, CAPTION

EXECUTE = "EPIPOLE_EXECUTE"  # chapters to execute, with commas between; by default, all
VIDEO = "EPIPOLE_VIDEO"
# What the line `% generated: NAME` stands for on a Markdown page, and what any of them may draw on.
_GENERATED = {
    "chart": chart.chart,
    "needs": chart.table,
    "gallery": gallery.cards,
    "glossary": terms.glossary,
    "index": terms.index,
}
_SOURCES = ("_toc.yml", "book/*.yml", "notebooks/*.ipynb", "solutions/*.py", "autograder/*/*.py")


def setup(app: Sphinx) -> dict[str, Any]:
    app.warningiserror = not app.keep_going  # `-W --keep-going` lists them all, then fails
    os.environ[USE_REFERENCES] = "1"  # for the kernels that the build starts
    app.add_config_value("epipole_settings", {}, "env")  # a change has every page read again
    app.add_config_value("epipole_executed", "", "env")
    app.connect("config-inited", _configure, priority=100)
    app.connect("source-read", _read_chapter)
    app.connect("source-read", _fill_in_page)
    app.connect("doctree-read", _link_page)
    app.connect("doctree-resolved", _link_to_full_size)
    app.connect("autodoc-process-docstring", _keep_bars)
    return {"parallel_read_safe": True}


def _materials(app: Sphinx) -> Materials:
    return Materials(Path(app.srcdir), Path(app.srcdir, "autograder", "exercises"))


def _is_executed(chapter: str) -> bool:
    return chapter in os.environ.get(EXECUTE, chapter).split(",")


def _configure(app: Sphinx, config: Any) -> None:
    settings = (training.SCALE, pretrained.FOLDER, VIDEO)  # these change what a notebook shows
    config.epipole_settings = {name: os.environ.get(name, "").encode() for name in settings}
    config.epipole_executed = repr(os.environ.get(EXECUTE))
    # The capstone's default video may not be published, so the book shows only one that is named.
    os.environ.setdefault(VIDEO, "your-video.mp4")
    paths = sorted(Path(app.srcdir).glob("book/bibliography/*.bib"))
    config.bibtex_bibfiles = [path.relative_to(app.srcdir).as_posix() for path in paths]


def _keep_bars(app: Sphinx, *described: Any) -> None:
    """In our docstrings |x| is an absolute value, and not reStructuredText's substitution."""
    lines = described[-1]
    for index, line in enumerate(lines):
        if not line.lstrip().startswith((">>>", "...")):
            lines[index] = re.sub(r"(`[^`]*`)|\|", lambda match: match[1] or r"\|", line)


def _fill_in_page(app: Sphinx, docname: str, source: list[str]) -> None:
    def generate(marker: re.Match[str]) -> str:
        for pattern in _SOURCES:
            for path in Path(app.srcdir).glob(pattern):
                app.env.note_dependency(str(path))
        return _GENERATED[marker[1]](_materials(app))

    source[0] = re.sub(r"^% generated: (\w+)$", generate, source[0], flags=re.MULTILINE)


def _link_page(app: Sphinx, doctree: nodes.document) -> None:
    materials = _materials(app)
    folder, _, name = app.env.docname.partition("/")
    if folder == "notebooks":
        links.register_targets(app.env, doctree, materials.chapter(name))
    mentioned = links.link_mentions(app.env, doctree)
    # A box or a figure may be renumbered, so its mentions must then be looked at again.
    numbers = {int(each.number.partition(".")[0]) for each in mentioned if each.kind != "chapter"}
    for number in numbers & _notebooks(materials).keys():
        app.env.note_dependency(str(_notebooks(materials)[number]))


@cache
def _notebooks(materials: Materials) -> dict[int, Path]:
    return {chapter.number: materials.notebook(chapter.id) for chapter in materials.chapters()}


def _link_to_full_size(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A phone shrinks a figure's labels past reading. Sphinx links any sized image to its file."""
    for image in doctree.findall(nodes.image):
        if not isinstance(image.parent.parent, nodes.reference):  # as in the gallery
            image.setdefault("width", "auto")


def _read_chapter(app: Sphinx, docname: str, source: list[str]) -> None:
    folder, _, name = docname.partition("/")
    if folder != "notebooks":
        return
    materials = _materials(app)
    chapter = materials.chapter(name)
    notebook = nbformat.reads(source[0], 4)
    inputs = execution_inputs(materials, chapter, notebook)
    for path in inputs:
        app.env.note_dependency(str(path))
    # The execution cache knows a notebook by its code cells and its kernelspec.
    contents = {path.relative_to(materials.root).as_posix(): path.read_bytes() for path in inputs}
    notebook.metadata.kernelspec["inputs"] = files.digest(contents | app.config.epipole_settings)
    if not _is_executed(name):
        notebook.metadata["mystnb"] = {"execution_mode": "off"}
    notebook.cells = _for_readers(notebook.cells, chapter, chart.needs(materials, chapter))
    source[0] = nbformat.writes(notebook)


def execution_inputs(materials: Materials, chapter: Chapter, notebook: NotebookNode) -> list[Path]:
    """The files, beside the notebook, whose change means that the chapter must run again."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    imported = {full for source in code for _, full in imports(source)}
    modules = [module for source in code for module in chart.imported_modules(source)]
    solutions = with_imports(materials.references, [*chapter.modules, *modules])
    others = {
        materials.root / "epipole" / "plots" / f"{other}.py"
        for other in materials.chapter_ids()
        if f"epipole.plots.{other}" not in imported
    }
    return [
        *(materials.root / "solutions" / f"{module}.py" for module in solutions),
        materials.exercises / f"{chapter.id}.py",
        *sorted(set(materials.root.glob("epipole/**/*.py")) - others),
        *sorted(
            materials.root.glob("epipole/**/*.safetensors")
            if "epipole.detection" in imported
            else []
        ),
    ]


def _for_readers(
    cells: list[NotebookNode], chapter: Chapter, needs: list[Chapter]
) -> list[NotebookNode]:
    shown = []
    for cell in cells:
        grading = cell.metadata.pop("nbgrader", {})
        if grading.get("solution"):
            continue
        if box := BOX.fullmatch(cell.source):
            cell.source = _admonition(box.groupdict(), grading["grade_id"], chapter)
        elif CAPTION.match(cell.source):
            caption, _, prose = cell.source.partition("\n\n")
            cell.source = f":::{{container}} figure-caption\n{caption}\n:::\n\n{prose}"
        elif grading.get("grade"):
            cell.metadata["tags"] = ["check"]
        if alt := cell.metadata.get("alt"):
            cell.metadata["mystnb"] = {"image": {"alt": alt, "align": "center"}}
        shown.append(cell)
    title, _, opening = shown[0].source.partition("\n")
    shown[0].source = opening
    return [new_markdown_cell(f"{title}\n\n{_header(chapter, needs)}", id="links"), *shown]


def _admonition(box: dict[str, str], cell_name: str, chapter: Chapter) -> str:
    name, body = cell_name.removeprefix("box-"), box["body"]
    kind = "question" if name.startswith("question-") else "exercise"
    if kind == "exercise":
        target = f"lib.{chapter.exercise(name).module}.{name}"
        body += f" {{py:obj}}`Read its contract <{target}>`."
    return (
        f"::::{{admonition}} {box['title']}{box['worth']}\n"
        f":class: {kind}\n:name: {chapter.id}-{name}\n\n{body}\n::::"
    )


def _header(chapter: Chapter, needs: list[Chapter]) -> str:
    stubs = [f"{{download}}`lib/{module}.py </lib/{module}.py>`" for module in chapter.modules]
    items = [
        f"{{download}}`{chapter.id}.ipynb </notebooks/{chapter.id}.ipynb>`",
        *stubs,
        f"{{doc}}`What each function must do </book/reference/{chapter.id}>`",
        "{doc}`How to work on it </book/students>`",
    ]
    text = " · ".join(items)
    if needs:
        chapters = ", ".join(f"Chapter {other.number} ({other.title})" for other in needs)
        text += f"\n\nNeeds your code from {chapters}."
    text = f":::{{container}} chapter-links\n{text}\n:::"
    if not _is_executed(chapter.id):
        text += (
            "\n\n:::{note}\nThis build did not run this chapter. `make book` runs them all.\n:::"
        )
    return text
