"""What the benchmarks share: running a command, timing it, and a student's mistakes."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.declare import Chapter
from autograder.materials import installed
from autograder.sources import Sources
from autograder.stubs import apply_mistake

MATERIALS = installed()

Clock = Callable[[], float]


def cpu_clock() -> float:
    """The seconds computed by this process and all that it started, whether or not they ended."""
    total, own = 0.0, psutil.Process()
    for member in (own, *own.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def seconds(
    action: Callable[[], object], repeats: int = 1, clock: Clock = time.perf_counter
) -> float:
    def once() -> float:
        started = clock()
        action()
        return clock() - started

    return statistics.median(once() for _ in range(repeats))


def run(folder: Path, *command: str) -> int:
    """Run a Python module as a command, and return its exit status."""
    done = subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True)
    if done.returncode > 1 or b"Traceback" in done.stderr:  # 1 is a failed check
        raise RuntimeError((done.stderr or done.stdout).decode())
    return done.returncode


def with_one_mistake(chapter: Chapter, number: int) -> Sources:
    exercise = chapter.exercises[number % len(chapter.exercises)]
    mistakes = MATERIALS.mistakes(chapter.id, exercise.name)
    mistake = mistakes[number // len(chapter.exercises) % len(mistakes)]
    sources = MATERIALS.references_for(chapter)
    return sources | {exercise.module: apply_mistake(sources[exercise.module], mistake)}


def with_every_exercise_wrong(chapter: Chapter) -> Sources:
    sources = MATERIALS.references_for(chapter)
    for exercise in chapter.exercises:
        mistake = MATERIALS.mistakes(chapter.id, exercise.name)[0]
        sources[exercise.module] = apply_mistake(sources[exercise.module], mistake)
    return sources
