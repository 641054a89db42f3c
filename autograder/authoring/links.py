"""Cross-references: "Chapter 3" or "Figure 3.2" in the book's prose becomes a link.

Each chapter registers a Sphinx label for itself and for its sections, boxes and figures, so a
mention of something that is not there is an undefined label, which fails the build.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, cast

from docutils import nodes
from sphinx import addnodes
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment

from ..declare import Chapter

_NUMBER = r"\d+(?:\.\d+)?\b"
_MENTION = re.compile(
    rf"\b(?P<kind>chapter|exercise|figure|question)(?P<plural>s)?\s+{_NUMBER}"
    rf"(?(plural)(?:(?:,?\s+(?:and|or|to)\s+|,\s+|[–-]){_NUMBER})*)",
    re.IGNORECASE,
)
# What marks a mention as part of a cited work: "its Figure 2", "(2022), Chapter 7", "Chapter 7 of".
_CITED_BEFORE = re.compile(
    r"(\b(its|their|his|her|whose|[a-z]+['’]s)|\b\d{4}\),?)\s+$", re.IGNORECASE
)
_CITED_AFTER = re.compile(r"\s+of\s(?!\s*(this|our|Chapter)\b)")
_NOT_PROSE = (
    nodes.literal, nodes.math, nodes.FixedTextElement, nodes.title, nodes.rubric,
    nodes.reference, addnodes.pending_xref, addnodes.download_reference,
)  # fmt: skip


class Mention(NamedTuple):
    """The span of a text that names something, such as "figure 3.2"."""

    start: int
    end: int
    kind: str
    number: str

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}"


def mentions(text: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(text):
        if _CITED_BEFORE.search(text, 0, match.start()) or _CITED_AFTER.match(text, match.end()):
            continue
        kind = match["kind"].lower()
        for number in re.compile(_NUMBER).finditer(text, *match.span()):
            if ("." in number[0]) != (kind == "chapter"):  # "Figure 2" is none of ours
                start = number.start() if match["plural"] else match.start()
                yield Mention(start, number.end(), kind, number[0])


def section_label(chapter: Chapter, heading: str) -> str:
    return nodes.fully_normalize_name(f"{chapter.id}: {heading}")


def register_targets(env: BuildEnvironment, doctree: nodes.document, chapter: Chapter) -> None:
    domain = cast(StandardDomain, env.get_domain("std"))

    def register(label: str, anchor: str) -> None:
        domain.note_hyperlink_target(label, env.docname, anchor)

    register(f"chapter {chapter.number}", "")
    for node in doctree.findall(nodes.Element):
        if isinstance(node, nodes.section) and node["names"]:  # a repeated heading has no name
            register(section_label(chapter, node["names"][0]), node["ids"][0])
        elif {"exercise", "question"} & set(node["classes"]):
            register(next(mentions(node.astext())).label, node["ids"][0])
        elif "figure-caption" in node["classes"]:
            label = next(mentions(node.astext())).label
            _picture_of(node)["ids"].append(nodes.make_id(label))
            register(label, nodes.make_id(label))


def _picture_of(caption: nodes.Element) -> nodes.Element:
    """The output above a caption. In a chapter that was not run, the caption itself."""
    above = caption.previous_sibling()
    if isinstance(above, nodes.container) and above.get("nb_element") == "cell_code":
        for output in above.findall(nodes.container):
            if output.get("nb_element") == "cell_code_output":
                return output
    return caption


def link_mentions(env: BuildEnvironment, doctree: nodes.document) -> list[Mention]:
    """Turn the page's mentions into links, and return them."""
    linked = []
    for parent in list(_prose(doctree)):
        children: list[nodes.Node] = []
        # The parser ends a text at each line's end, which may fall inside a mention.
        for is_text, run in groupby(parent.children, lambda node: isinstance(node, nodes.Text)):
            if not is_text:
                children += run
                continue
            text, done = "".join(map(str, run)), 0
            for mention in mentions(text):
                words = nodes.inline("", text[mention.start : mention.end])
                children += [nodes.Text(text[done : mention.start]), _link(env, mention, words)]
                done = mention.end
                linked.append(mention)
            children.append(nodes.Text(text[done:]))
        parent[:] = children
    return linked


def _link(env: BuildEnvironment, mention: Mention, words: nodes.inline) -> addnodes.pending_xref:
    link = addnodes.pending_xref(
        "", words, refdomain="std", reftype="ref", reftarget=mention.label,
        refdoc=env.docname, refexplicit=True, refwarn=True,
    )  # fmt: skip
    link.source = env.doc2path(env.docname)
    return link


def _prose(node: nodes.Element) -> Iterator[nodes.Element]:
    """The elements whose own text is prose that mentions something."""
    if isinstance(node, _NOT_PROSE) or _is_figure_number(node):
        return
    if isinstance(node, nodes.TextElement) and _MENTION.search(node.astext()):
        yield node
    for child in node.children:
        if isinstance(child, nodes.Element):
            yield from _prose(child)


def _is_figure_number(node: nodes.Element) -> bool:
    return isinstance(node, nodes.strong) and "figure-caption" in node.parent.parent["classes"]
