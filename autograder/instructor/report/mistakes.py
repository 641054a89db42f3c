"""What the class got wrong: known mistakes by name, and other wrong answers in groups."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ...checking.results import Result
from ..standings import Standing, Standings


@dataclass
class Fault:
    """Students who went wrong in one way, and the verdict on the first of them."""

    exercise: str
    result: Result
    students: list[Standing]


def exercise_name(result: Result) -> str:
    return result.id.partition(".")[2]


def counted_results(standing: Standing) -> list[Result]:
    return [result for result in standing.results if result.points]


def named_mistakes(standings: Standings) -> list[Fault]:
    return _grouped(
        [(s, result, result.mistake) for s, result in _failed(standings) if result.mistake]
    )


def shared_wrong_answers(standings: Standings) -> list[Fault]:
    """A forbidden call is not run, so it has no signature, and is grouped by its summary."""
    found = [
        (standing, result, result.signature or result.failures[0].summary)
        for standing, result in _unnamed(standings)
        if result.signature or result.failures[0].case is None
    ]
    return [fault for fault in _grouped(found) if len(fault.students) > 1]


def lacks_signatures(standings: Standings) -> bool:
    """Whether some verdicts were stored by an Epipole that recorded none."""
    return any(
        result.failures[0].case and not result.signature for _, result in _unnamed(standings)
    )


def nothing_ran(standing: Standing) -> bool:
    """Whether one fault, such as a syntax error, stopped every exercise before its first case."""
    firsts = [result.failures[0] for result in counted_results(standing) if result.failures]
    places = {(failure.case, failure.summary, failure.where) for failure in firsts}
    is_everywhere = len(firsts) == len(counted_results(standing)) > 1
    return is_everywhere and len(places) == 1 and firsts[0].case is None


def _failed(standings: Standings) -> Iterator[tuple[Standing, Result]]:
    for standing in standings.students:
        if not nothing_ran(standing):
            yield from ((standing, each) for each in counted_results(standing) if each.failures)


def _unnamed(standings: Standings) -> Iterator[tuple[Standing, Result]]:
    return ((standing, result) for standing, result in _failed(standings) if not result.mistake)


def _grouped(found: list[tuple[Standing, Result, str]]) -> list[Fault]:
    """The most common first, and then the most costly."""
    groups = defaultdict(list)
    for standing, result, kind in found:
        groups[exercise_name(result), kind].append((standing, result))
    faults = [
        Fault(exercise, rows[0][1], [standing for standing, _ in rows])
        for (exercise, _), rows in groups.items()
    ]
    return sorted(faults, key=lambda f: (-len(f.students), f.result.score - f.result.points))
