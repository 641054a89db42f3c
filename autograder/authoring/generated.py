"""The committed files that derive from a chapter's references and declaration."""

import nbformat

from ..declare import Chapter
from ..files import Files, as_files
from ..materials import Materials
from ..stubs import LIB_INIT, make_stubs
from .notebooks import complete_notebook


def generated_files(materials: Materials, chapter: Chapter) -> Files:
    references = {module: materials.references[module] for module in chapter.modules}
    files = {"lib/__init__.py": LIB_INIT.encode(), **as_files("lib", make_stubs(references))}
    files[f"book/reference/{chapter.id}.md"] = _reference_page(chapter).encode()
    if (path := materials.notebook(chapter.id)).exists():
        notebook = complete_notebook(nbformat.read(path, 4), chapter, references)
        files[f"notebooks/{path.name}"] = nbformat.writes(notebook).encode() + b"\n"
    return files


def _reference_page(chapter: Chapter) -> str:
    sections = [
        f"{'##' if place else '#'} lib.{module}\n\n"
        f"```{{eval-rst}}\n.. automodule:: lib.{module}\n   :members:\n```\n"
        for place, module in enumerate(chapter.modules)
    ]
    return "\n".join(sections)
