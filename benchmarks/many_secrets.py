"""Grade the references under many course secrets, and list each case that ever fails.

Exits with 1 if there is one.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial

from autograder.checking.key import make_key
from autograder.checking.verdict import check_exercise
from autograder.checking.worker import Code, Worker
from autograder.declare import Chapter, Exercise
from autograder.errors import CannotGrade, EpipoleError
from autograder.materials import Materials
from autograder.sources import Sources, read_sources, with_imports

from .common import MATERIALS
from .selection import chosen, exercise_parser, for_each_chapter

_worker = cache(Worker)  # one for each job, which it cannot outlive


def flaky_cases(
    chapter: Chapter,
    exercise: Exercise,
    secrets: int,
    second_solutions: Sources,
    materials: Materials = MATERIALS,
) -> list[str]:
    """A line for each way in which a correct solution fails, with the secrets that show it."""
    solutions = {"reference": materials.references}
    if second := second_solutions.get(exercise.module):
        solutions["second solution"] = materials.references | {exercise.module: second}
    codes = {
        label: Code(with_imports(sources, [exercise.module]), "lib")
        for label, sources in solutions.items()
    }
    failed = defaultdict(list)
    for secret in (f"secret-{number}" for number in range(secrets)):
        try:
            key = replace(make_key(materials, exercise, secret), mistakes=dict)
            for label, code in codes.items():
                for failure in check_exercise(chapter, exercise, key, code, _worker().run).failures:
                    failed[f'the {label} fails "{failure.case}": {failure.summary}'].append(secret)
        except CannotGrade as error:
            failed[str(error)].append(secret)
    return [
        f"{exercise.id}: {what} ({len(under)} of {secrets}: {', '.join(under[:3])})"
        for what, under in failed.items()
    ]


def main() -> int:
    parser = exercise_parser("many_secrets", __doc__)
    parser.add_argument("--secrets", type=int, default=200, metavar="N", help="default: 200")
    parser.add_argument("--second", action="store_true", help="grade the second solutions too")
    options = parser.parse_args()
    if options.secrets < 1:
        parser.error("--secrets must be 1 or more")
    second = read_sources(MATERIALS.root / "tests" / "second_solutions") if options.second else {}
    work = partial(flaky_cases, secrets=options.secrets, second_solutions=second)
    flaky = False
    for chapter, results in for_each_chapter(work, chosen(options.names), options.jobs):
        lines = [f"  {line}" for own in results for line in own]
        flaky |= bool(lines)
        verdict = "flaky" if lines else f"full marks under {options.secrets} secrets"
        print(f"{chapter}: {verdict}", *lines, sep="\n", flush=True)
    return int(flaky)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except EpipoleError as error:
        sys.exit(str(error))
