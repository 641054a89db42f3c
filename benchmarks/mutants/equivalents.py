"""The lists of mutants that no check should catch: reading them, and writing entries for them."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from autograder.declare import Chapter
from autograder.errors import UsageError

from .trials import Fate, Trial

FOLDER = Path(__file__).parents[1] / "equivalent_mutants"
KINDS = ("same", "free")

Listed = dict[tuple[str, str], str]  # an exercise's name and a change, to the kind


def read_listed(chapter: Chapter, folder: Path = FOLDER) -> Listed:
    path = folder / f"{chapter.id}.toml"
    try:
        kinds = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path.name}: {error}.") from None
    names = {exercise.name for exercise in chapter.exercises}
    listed: Listed = {}
    for kind, groups in kinds.items():
        if kind not in KINDS or not isinstance(groups, list):
            raise UsageError(f"{path.name}: a group starts [[same]] or [[free]], unlike `{kind}`.")
        for group in groups:
            if not group.pop("reason", ""):
                raise UsageError(f"{path.name}: a [[{kind}]] group has no reason.")
            for name, changes in group.items():
                if name not in names or not isinstance(changes, list):
                    raise UsageError(f"{path.name}: `{name}` is not an exercise's list of changes.")
                for change in changes:
                    if (name, change) in listed:
                        raise UsageError(f"{path.name}: {name} lists this twice: {change}")
                    listed[name, change] = kind
    return listed


def errors(trials: Sequence[Trial], listed: Listed) -> Iterator[str]:
    """Entries of the tried exercises that match no survivor, and mutants that break a judge."""
    tried = {(trial.exercise, trial.change): trial for trial in trials}
    exercises = {trial.exercise for trial in trials}
    for name, change in listed:
        if name in exercises and (name, change) not in tried:
            yield f"{name}: listed, but there is no such mutant: {change}"
        elif name in exercises and not tried[name, change].survived:
            yield f"{name}: listed, but caught: {change}"
    for trial in trials:
        if Fate.BROKE_JUDGE in (trial.public, trial.hidden):
            yield f"{trial.exercise}: the judge raises an exception on: {trial.change}"


def unlisted_entries(trials: Sequence[Trial], listed: Listed) -> Iterator[str]:
    """Lines to paste into a group. A mutant that one key catches is no equivalent, so a comment."""
    unlisted = [trial for trial in trials if (trial.exercise, trial.change) not in listed]
    for name, group in groupby(unlisted, lambda trial: trial.exercise):
        own = list(group)
        if survivors := [trial.change for trial in own if trial.survived]:
            yield f"{name} = ["
            for change in survivors:
                quoted = json.dumps(change, ensure_ascii=False) if "'" in change else f"'{change}'"
                yield f"  {quoted},"
            yield "]"
        for trial in own:
            if trial.public.caught != trial.hidden.caught:
                key = "public" if trial.public.caught else "hidden"
                yield f"# {name}, caught by {key} cases only: {trial.change}"
