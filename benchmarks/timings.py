"""Time each chapter's checks, release and grading, and mark what misses its goal. Linux only.

Usage: python -m benchmarks.timings [CHAPTER...] [--cpu]

Each figure is one run, in seconds. The columns are:

  check      `epipole check CHAPTER` from cold, on correct code, in a self-learner's workspace
  released   the same, in a workspace made from an instructor's release
  mistakes   as `check`, with a known mistake in every exercise
  pytest     as `check`, through pytest, without the plugins that only contributors have
  one        `epipole check EXERCISE` from cold, on a mistake in the last NumPy exercise
  notebook   the slowest exercise's first `check()` in a running notebook, on a mistake
  release    `epipole release CHAPTER`
  grade      one correct submission in the warm sandbox, on one core
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_client.manager import run_kernel

from autograder import files
from autograder.authoring.notebooks import SETUP
from autograder.checking.worker import Code
from autograder.declare import Chapter
from autograder.instructor.course import Course
from autograder.instructor.grading import Grader
from autograder.sources import Sources

from .common import (
    MATERIALS,
    Clock,
    cpu_clock,
    run,
    seconds,
    with_every_exercise_wrong,
    with_one_mistake,
)

COLUMNS = ("check", "released", "mistakes", "pytest", "one", "notebook", "release", "grade")
CONTRIBUTORS_PLUGINS = ("nbval", "hypothesispytest", "xdist", "xdist.looponfail")


def uses_torch(chapter: Chapter) -> bool:
    return any(exercise.torch for exercise in chapter.exercises)


def goals(chapter: Chapter) -> dict[str, float]:
    whole = dict.fromkeys(
        ("check", "released", "mistakes", "pytest"), 4 if uses_torch(chapter) else 2
    )
    return {**whole, "one": 1, "notebook": 1, "grade": 1}


@dataclass(frozen=True)
class Bench:
    """Times commands in `root`, which holds a self-learner's workspace and a course folder."""

    root: Path
    clock: Clock

    def command(self, folder: str, *command: str, status: int = 0) -> float:
        def action() -> None:
            if run(self.root / folder, *command) != status:
                raise RuntimeError(f"`{' '.join(command)}` did not end with status {status}")

        return seconds(action, clock=self.clock)

    def epipole(self, folder: str, *arguments: str, status: int = 0) -> float:
        return self.command(folder, "autograder", *arguments, status=status)

    def write(self, folder: str, sources: Sources) -> None:
        files.write_all(self.root / folder, files.as_files("lib", sources))

    def chapter(self, chapter: Chapter) -> dict[str, float]:
        return self.self_learner(chapter) | self.course(chapter)

    def self_learner(self, chapter: Chapter) -> dict[str, float]:
        self.write("work", MATERIALS.references)
        modules = [f"lib/{module}.py" for module in chapter.modules]
        without = [f"-pno:{plugin}" for plugin in CONTRIBUTORS_PLUGINS]
        times = {
            "check": self.epipole("work", "check", chapter.id),
            "pytest": self.command("work", "pytest", *without, *modules),
        }
        self.write("work", with_every_exercise_wrong(chapter))
        times["mistakes"] = self.epipole("work", "check", chapter.id, status=1)
        for last in [each for each in chapter.exercises if not each.torch][-1:]:
            self.write("work", with_one_mistake(chapter, chapter.exercises.index(last)))
            times["one"] = self.epipole("work", "check", last.id, status=1)
        return times | {"notebook": max(self.in_notebook(chapter))}

    def in_notebook(self, chapter: Chapter) -> Iterator[float]:
        kernel: Any
        with run_kernel(cwd=self.root / "work", stderr=subprocess.DEVNULL) as kernel:

            def execute(cell: str) -> None:
                reply = kernel.execute_interactive(cell, output_hook=lambda message: None)
                if reply["content"]["status"] != "ok":
                    raise RuntimeError(f"{cell} raised {reply['content']['evalue']}")

            execute(f"{SETUP}\nfrom lib import {', '.join(chapter.modules)}")
            wait_until_idle()  # a student reads before the first check
            for number, exercise in enumerate(chapter.exercises):
                self.write("work", with_one_mistake(chapter, number))
                yield seconds(partial(execute, f'check("{exercise.id}")'), clock=self.clock)

    def course(self, chapter: Chapter) -> dict[str, float]:
        times = {"release": self.epipole("course", "release", chapter.id)}
        course, right = Course(self.root / "course"), MATERIALS.references_for(chapter)
        (self.root / chapter.id).mkdir()
        self.epipole(chapter.id, "add", str(course.root / "release" / f"{chapter.id}.zip"))
        self.write(chapter.id, right)
        times["released"] = self.epipole(chapter.id, "check", chapter.id)

        grader = Grader.of(course, chapter.id)
        with one_core(), closing(grader.sandbox([course.root])) as sandbox:

            def grade(student: str) -> None:
                own = {module: f"{text}# {student}\n" for module, text in right.items()}
                results = grader.grade(Code(own, "lib"), sandbox.launch)
                if any(result.status != "passed" for result in results):
                    raise RuntimeError(f"The references of {chapter.id} lost points")

            grade("student-01")  # warms the sandbox
            return times | {"grade": seconds(partial(grade, "student-02"), clock=self.clock)}


def wait_until_idle() -> None:
    while seconds(partial(time.sleep, 0.3), clock=cpu_clock) > 0.025:
        pass


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def row(chapter: Chapter, times: dict[str, float]) -> str:
    def cell(column: str) -> str:
        if column not in times:
            return ""
        missed = times[column] >= goals(chapter).get(column, float("inf"))
        return f"**{times[column]:.2f}**" if missed else f"{times[column]:.2f}"

    name = f"`{chapter.id}`{' (torch)' if uses_torch(chapter) else ''}"
    return f"| {' | '.join([name, *map(cell, COLUMNS)])} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("chapters", nargs="*", metavar="CHAPTER", help="default: all")
    parser.add_argument(
        "--cpu", action="store_true", help="add up all processes' CPU time, for a busy machine"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.chapters) - set(MATERIALS.chapter_ids()):
        parser.error(f"there is no chapter {min(unknown)}")
    chapters = list(map(MATERIALS.chapter, arguments.chapters)) or MATERIALS.chapters()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), cpu_clock if arguments.cpu else time.perf_counter)
        bench.epipole(".", "init", "course")
        start, listing = bench.epipole(".", "start", "work"), bench.epipole("work", "list")
        print(f"`epipole start` takes {start:.2f} s, and `epipole list` {listing:.2f} s.\n")
        print(f"| Chapter | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
        for chapter in chapters:
            print(row(chapter, bench.chapter(chapter)), flush=True)
    print(
        "\nBold misses its goal: 2 s for a whole chapter (4 s with torch), "
        "and 1 s for one exercise or one submission."
    )


if __name__ == "__main__":
    main()
