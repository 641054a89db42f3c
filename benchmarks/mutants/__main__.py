"""Change each reference in every small way, and count the mutants that the checks catch.

Needs Linux. Exits with 1 if the total is below a goal or there is an error.

  same, free  Survivors that are set aside, as equivalent_mutants/CHAPTER.toml lists them
  survivors   The other mutants that pass every case, public and hidden
  hidden      Of those not set aside, the share that lose points when graded (goal: 97%)
  public      Of those not set aside, the share that fail a public case (goal: 95%)
  raw         The two shares, with nothing set aside
  quiet       The two shares, without the mutants that first fail by raising or being stopped
  stopped     Mutants that ran out of time or ended their process

The lists are model-labelled. A `same` mutant gives the reference's result on every input that
the docstring allows. A `free` one differs only in a choice that the docstring leaves open.
A group has one reason, and names any of the chapter's exercises:

  [[same]]
  reason = "NumPy infers the size of any negative side."
  flatten = [
    'return images.reshape(len(images), -«1 → 2»)',
  ]
"""

import sys
from collections import Counter
from functools import partial

from autograder.errors import EpipoleError

from ..common import MATERIALS
from ..selection import chosen, exercise_parser, for_each_chapter
from . import table
from .equivalents import errors, read_listed, unlisted_entries
from .trials import PATIENCE, SECRET, timed_trials


def main() -> int:
    parser = exercise_parser("mutants", __doc__)
    option = parser.add_argument
    option("--survivors", action="store_true", help="print the unlisted ones, ready to paste")
    option("--secret", default=SECRET, help="draws the hidden cases")
    option(
        "--patience",
        type=float,
        default=PATIENCE,
        metavar="N",
        help="stop a case at N times the reference's time, taken as 10 ms or more "
        "(default: %(default)g; `inf` waits as long as the grader does)",
    )
    options = parser.parse_args()
    if not options.patience >= 1:
        parser.error("--patience must be 1 or more")
    ids = chosen(options.names)
    listed = {chapter: read_listed(MATERIALS.chapter(chapter)) for chapter in ids}
    work = partial(timed_trials, secret=options.secret, patience=options.patience)

    total: Counter[str] = Counter()
    cpu_seconds, problems = 0.0, []
    print(table.HEADING)
    for chapter, results in for_each_chapter(work, ids, options.jobs):
        trials = [trial for own, _ in results for trial in own]
        counts, spent = table.count(trials, listed[chapter]), sum(each for _, each in results)
        total.update(counts)
        cpu_seconds += spent
        problems += [f"error: {chapter}.{each}" for each in errors(trials, listed[chapter])]
        entries = unlisted_entries(trials, listed[chapter]) if options.survivors else ()
        print(table.row(chapter, counts, spent), *entries, sep="\n", flush=True)
    print(table.row("total", total, cpu_seconds), *problems, sep="\n")
    if not table.meets_goals(total):
        print(f"Below the goals: {table.HIDDEN_GOAL:.0%} hidden, {table.PUBLIC_GOAL:.0%} public.")
    return int(bool(problems) or not table.meets_goals(total))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except EpipoleError as error:
        sys.exit(str(error))
