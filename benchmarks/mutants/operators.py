"""Make an exercise's mutants, with mutmut's operators and a few that array code needs."""

import ast
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import eq

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

_SOLUTION = re.compile(r"### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL)
_TOKEN = re.compile(r"\d[\d_.]*(?:e-?\d+)?|\w+|[-+*/<>=!&|%^]+|.")
_PAIRS = [
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("any", "all"),
    ("floor", "ceil"),
    ("sin", "cos"),
    ("sum", "mean"),
]
_COUNTERPARTS = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_REVERSED: dict[type, type[cst.BaseCompOp]] = {
    cst.LessThan: cst.GreaterThan,
    cst.LessThanEqual: cst.GreaterThanEqual,
    cst.GreaterThan: cst.LessThan,
    cst.GreaterThanEqual: cst.LessThanEqual,
}


@dataclass(frozen=True)
class Mutant:
    """An exercise's `definition` with one `change`, which reads as `x.sum(axis=«1 → 0»)`."""

    change: str
    definition: str


def mutants_of(definition: str) -> list[Mutant]:
    """Every distinct mutant of the solution regions that compiles, in the order of the text."""
    seen, mutants = {definition}, []
    repeats: Counter[str] = Counter()
    for start, end, new in sorted(_edits(definition)):
        mutated = definition[:start] + new + definition[end:]
        if mutated not in seen and _compiles(mutated):
            seen.add(mutated)
            change = _describe(definition, mutated)
            repeats[change] += 1
            number = f" #{repeats[change]}" if repeats[change] > 1 else ""
            mutants.append(Mutant(change + number, mutated))
    return mutants


def _edits(definition: str) -> Iterator[tuple[int, int, str]]:
    """(start, end, new text). Splicing text is far quicker than rebuilding the tree."""
    wrapper = MetadataWrapper(cst.parse_module(definition), unsafe_skip_copy=True)
    module = wrapper.module
    line_starts = [0, *accumulate(len(line) + 1 for line in definition.split("\n"))]
    places: dict[cst.CSTNode, CodeRange] = dict(
        wrapper.resolve(WhitespaceInclusivePositionProvider)
    )

    def span(node: cst.CSTNode) -> tuple[int, int]:
        start, end = places[node].start, places[node].end
        return line_starts[start.line - 1] + start.column, line_starts[end.line - 1] + end.column

    regions = [match.span() for match in _SOLUTION.finditer(definition)]
    annotations = [span(node) for node in places if isinstance(node, cst.Annotation)]
    first_bindings = _first_bindings(definition)
    for node in places:
        start, end = span(node)
        solution, annotation = (
            any(first <= start and end <= last for first, last in spans)
            for spans in (regions, annotations)
        )
        if solution and not annotation:
            for new in (*_from_mutmut(node), *_for_arrays(node)):
                yield start, end, module.code_for_node(new)
            is_statement = isinstance(node, cst.BaseSmallStatement)
            if is_statement and places[node].start.line not in first_bindings:
                yield start, end, "pass"


def _from_mutmut(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for kind, _, operator in mutation_operators:
        if isinstance(node, kind):
            yield from operator(node)


def _for_arrays(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """What mutmut lacks. It only raises a number, so `axis=1` would never become `axis=0`."""
    match node:
        case cst.Integer() if node.evaluated_value > 0:
            yield node.with_changes(value=str(node.evaluated_value - 1))
        case cst.Attribute(attr=cst.Name(value="T" | "mT")):
            yield node.value
        case cst.BinaryOperation(operator=cst.MatrixMultiply()):
            left = node.left.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
            is_product = isinstance(node.left, cst.BinaryOperation)
            yield node.with_changes(left=node.right, right=left if is_product else node.left)
        case cst.ComparisonTarget() if type(node.operator) in _REVERSED:
            yield node.with_changes(operator=_REVERSED[type(node.operator)]())
        case cst.Call(func=cst.Attribute(attr=name) | (cst.Name() as name)):
            if name.value in _COUNTERPARTS:
                yield node.with_deep_changes(name, value=_COUNTERPARTS[name.value])


def _first_bindings(definition: str) -> set[int]:
    """The lines that introduce a name. To drop one would only pad the figures with a NameError."""
    lines = defaultdict(list)
    for node in ast.walk(ast.parse(definition)):
        match node:
            case ast.arg():
                lines[node.arg].append(0)
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        lines[name.id].append(node.lineno)
    return {min(each) for each in lines.values()}


def _compiles(definition: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(definition, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True


def _describe(original: str, mutated: str) -> str:
    """The changed lines as one, without comments, and with the difference marked."""
    _, old_lines, new_lines, _ = _difference(original.split("\n"), mutated.split("\n"))
    old, new = (
        _TOKEN.findall(" ".join(line.partition("  # ")[0].strip() for line in lines).strip())
        for lines in (old_lines, new_lines)
    )
    before, removed, added, after = map("".join, _difference(old, new))
    return f"{before}«{removed} → {added}»{after}"


def _difference(old: list[str], new: list[str]) -> tuple[list[str], ...]:
    """The common start, the middle of each, and the common end."""
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - end, len(new) - end
    return old[:start], old[start:old_end], new[start:new_end], old[old_end:]


def _common_length(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
