"""Grade an exercise's mutants with the real verdict, in a process that a runaway can take down."""

import gc
import os
import resource
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection

import psutil

from autograder.checking.child import seed_global_generators
from autograder.checking.key import PUBLIC, Key, make_key, run_trusted
from autograder.checking.process import Limits
from autograder.checking.rules import uses
from autograder.checking.verdict import check_exercise
from autograder.checking.worker import Code
from autograder.declare import Chapter, Exercise
from autograder.errors import CannotGrade
from autograder.sources import Sources, definition_text, definitions

from ..common import MATERIALS
from .operators import mutants_of

SECRET = "mutants"
PATIENCE = 25.0  # a runaway takes this many times the reference's time on a case
_SHORTEST_CASE = 0.01  # seconds: a quicker case is allowed as much as this one


class Fate(Enum):
    """What a key made of a mutant. The first case that it fails decides."""

    SURVIVED = auto()
    WRONG = auto()
    RAISED = auto()
    STOPPED = auto()
    BROKE_JUDGE = auto()

    @property
    def caught(self) -> bool:
        return self not in (Fate.SURVIVED, Fate.BROKE_JUDGE)


@dataclass(frozen=True)
class Trial:
    exercise: str
    change: str
    public: Fate
    hidden: Fate

    @property
    def survived(self) -> bool:
        return self.public is self.hidden is Fate.SURVIVED


@dataclass(frozen=True)
class _OneCase:
    """An exercise and its key, cut down to one case. To fail any case is to lose points."""

    exercise: Exercise
    key: Key
    cpu_seconds: float = 0  # no limit


def try_mutants(
    chapter: Chapter, exercise: Exercise, secret: str = SECRET, patience: float = PATIENCE
) -> list[Trial]:
    for module in ["torch"] * exercise.torch + list(exercise.preload):
        import_module(module)
    sources = _sources_needed(chapter, exercise)
    module = sources[exercise.module]
    reference = definition_text(module, exercise.name)

    def grade(definition: str, cases: Sequence[_OneCase]) -> Fate:
        mutated = sources | {exercise.module: module.replace(reference, definition)}
        fates = (_grade_case(chapter, case, mutated) for case in cases)
        return next((fate for fate in fates if fate is not Fate.SURVIVED), Fate.SURVIVED)

    def limited(case: _OneCase) -> _OneCase:
        started = time.process_time()
        grade(reference, [case])
        allowed = patience * max(time.process_time() - started, _SHORTEST_CASE)
        return replace(case, cpu_seconds=min(allowed, Limits().cpu_seconds))

    keys = [[*map(limited, _cases(exercise, each))] for each in (PUBLIC, secret)]
    mutants = mutants_of(reference)
    # The reference goes last, to show that neither the limits nor an earlier mutant fail good code.
    texts = [mutant.definition for mutant in mutants] + [reference]
    *fates, public, hidden = _forked([partial(grade, text, key) for text in texts for key in keys])
    if not public is hidden is Fate.SURVIVED:
        raise CannotGrade(f"The reference of {exercise.id} fails when graded as its mutants are.")
    rows = zip(mutants, fates[::2], fates[1::2], strict=True)
    return [Trial(exercise.name, mutant.change, *both) for mutant, *both in rows]


def _sources_needed(chapter: Chapter, exercise: Exercise) -> Sources:
    """Less the exercises that this one does not call, as each mutant's module is compiled anew."""
    sources = MATERIALS.references_for(chapter)
    used = {use.exercise for use in uses(sources, exercise.module, exercise.name, ())}
    module = original = sources[exercise.module]
    for other in chapter.exercises:
        if other.name in definitions(original) and other.id not in {exercise.id, *used}:
            module = module.replace(definition_text(original, other.name), f"def {other.name}(): 0")
    return sources | {exercise.module: module}


def _cases(exercise: Exercise, secret: str) -> list[_OneCase]:
    key = make_key(MATERIALS, exercise, secret)
    return [
        _OneCase(replace(exercise, cases=[case]), Key([inputs], [expected], dict, key.hidden))
        for case, inputs, expected in zip(exercise.cases, key.inputs, key.expected, strict=True)
    ]


def _grade_case(chapter: Chapter, case: _OneCase, sources: Sources) -> Fate:
    seed_global_generators()
    signal.setitimer(signal.ITIMER_PROF, case.cpu_seconds)  # its signal ends the process
    outcomes = run_trusted(sources, case.exercise, case.key.inputs)
    signal.setitimer(signal.ITIMER_PROF, 0)
    code = Code(sources, "lib")
    try:
        result = check_exercise(chapter, case.exercise, case.key, code, lambda *_: outcomes)
    except CannotGrade:
        return Fate.BROKE_JUDGE
    if result.status == "passed":
        return Fate.SURVIVED
    return Fate.RAISED if outcomes[0].error else Fate.WRONG


def _forked(tasks: Sequence[Callable[[], Fate]]) -> list[Fate]:
    """Each task's fate. One process does them all, and another takes over if a task ends it."""
    context = get_context("fork")
    fates: list[Fate] = []
    while len(fates) < len(tasks):
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(tasks[len(fates) :], sender))
        process.start()
        sender.close()
        fates += _received(receiver)
        process.join()
        if process.exitcode and process.exitcode > 0:  # not a signal, so the fault is ours
            raise CannotGrade("The process that grades mutants failed.")
        if len(fates) < len(tasks):
            fates.append(Fate.STOPPED)
    return fates


def _received(receiver: Connection) -> Iterator[Fate]:
    with receiver:
        try:
            while True:
                yield receiver.recv()
        except EOFError:
            return


def _work(tasks: Sequence[Callable[[], Fate]], sender: Connection) -> None:
    gc.freeze()  # else a collection of torch's objects would count towards a mutant's time
    memory = psutil.Process().memory_info().vms + Limits().memory_mb * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # LAPACK prints its complaints
    for task in tasks:
        sender.send(task())


def timed_trials(
    chapter: Chapter, exercise: Exercise, secret: str, patience: float
) -> tuple[list[Trial], float]:
    """The trials, and the CPU seconds that they took."""
    started = sum(os.times()[:4])
    return try_mutants(chapter, exercise, secret, patience), sum(os.times()[:4]) - started
