"""A command that does the same work on each chosen exercise, several at a time."""

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from typing import TypeVar

from autograder.checking.spawned import ONE_THREAD
from autograder.declare import Chapter, Exercise
from autograder.errors import UsageError, unknown
from autograder.stubs import exercise_ids, named_by

from .common import MATERIALS

T = TypeVar("T")

_chapter = cache(MATERIALS.chapter)


def exercise_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"python -m benchmarks.{module}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="CHAPTER|EXERCISE", help="default: all")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="exercises at once")
    return parser


def chosen(names: Sequence[str]) -> dict[str, list[str]]:
    """The ids of the exercises that the names stand for, by chapter."""
    known = exercise_ids(MATERIALS.references)
    by_chapter: dict[str, list[str]] = {}
    for name in names or [chapter.id for chapter in MATERIALS.chapters()]:
        if not (ids := named_by(name, known)):
            raise unknown("chapter or exercise", name, MATERIALS.chapter_ids() + known)
        chapter = name.partition(".")[0]
        by_chapter[chapter] = list(dict.fromkeys(by_chapter.get(chapter, []) + ids))
    return by_chapter


def for_each_chapter(
    work: Callable[[Chapter, Exercise], T], ids: dict[str, list[str]], jobs: int
) -> Iterator[tuple[str, list[T]]]:
    """Each chapter as it finishes, with what `work` gave for its exercises."""
    if jobs < 1:
        raise UsageError("`--jobs` must be 1 or more.")
    os.environ.update(ONE_THREAD)  # for the pool's processes, which import NumPy afresh
    pool = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        pending = {chapter: pool.map(partial(_do, work), ids[chapter]) for chapter in ids}
        for chapter, results in pending.items():
            yield chapter, list(results)
    finally:
        pool.shutdown(cancel_futures=True)


def _do(work: Callable[[Chapter, Exercise], T], exercise_id: str) -> T:
    chapter, _, name = exercise_id.partition(".")
    return work(_chapter(chapter), _chapter(chapter).exercise(name))
