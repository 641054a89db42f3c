"""How alike independent solutions and disguised copies are: `python -m benchmarks.similarity`."""

import ast
import random
from pathlib import Path

from autograder.declare import Chapter
from autograder.instructor.report.own_code import Starter
from autograder.instructor.report.similarity import enough_evidence, matching, size
from autograder.sources import read_sources
from autograder.stubs import make_stubs

from .common import MATERIALS

SECOND_SOLUTIONS = read_sources(Path(__file__).parents[1] / "tests" / "second_solutions")
DISGUISES = {"renamed": 0, "edited": 0.25, "much edited": 0.5}


def disguised(source: str, seed: int = 0, edits: float = 0) -> str:
    """The code with other local names, another layout, and no comments.

    That share `edits` of its products and sums is turned round, and of its statements gets an idle
    one after it. Such code is for comparing, and may no longer be right.
    """
    rng, tree = random.Random(seed), ast.parse(source)
    nodes = list(ast.walk(tree))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in names:
            node.id = f"{node.id}_{seed}"
        elif isinstance(node, ast.arg) and node.arg in names:
            node.arg = f"{node.arg}_{seed}"
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            if rng.random() < edits:
                node.left, node.right = node.right, node.left
        elif isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            for place in range(len(node.body) - 1, 0, -1):
                if rng.random() < edits:
                    node.body[place:place] = ast.parse(f"idle = {rng.randrange(1000)}").body
    return ast.unparse(tree) + "\n"


def evidence(chapter: Chapter) -> dict[str, float]:
    """What each kind of submission shares with the reference. From 1 up, it is listed."""
    right = {module: MATERIALS.references[module] for module in chapter.modules}
    stubs = make_stubs(MATERIALS.references_for(chapter))
    starter = Starter(chapter.exercises, stubs, stubs.values())
    kinds = {"independent": SECOND_SOLUTIONS} | {
        kind: {module: disguised(text, edits=edits) for module, text in right.items()}
        for kind, edits in DISGUISES.items()
    }
    reference = starter.fingerprints(starter.excerpts(right))
    found = {kind: starter.fingerprints(starter.excerpts(code)) for kind, code in kinds.items()}
    enough = enough_evidence(reference)
    return {kind: size(matching(reference, each)) / enough for kind, each in found.items()}


def main() -> None:
    rows = {chapter.id: evidence(chapter) for chapter in MATERIALS.chapters()}
    for name, row in rows.items():
        print(f"{name:<14}", *(f"{kind} {found:.2f} " for kind, found in row.items()))
    for kind in ("independent", *DISGUISES):
        column = [row[kind] for row in rows.values()]
        listed = f"listed in {sum(found >= 1 for found in column)} of {len(rows)} chapters"
        print(f"{kind}: {min(column):.2f} to {max(column):.2f}; {listed}")


if __name__ == "__main__":
    main()
