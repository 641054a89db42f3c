"""The numbers behind the plots: how scores are spread, and how each exercise went."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from ..standings import Standings
from .mistakes import counted_results, exercise_name

BANDS = 10


@dataclass
class Distribution:
    """`counts` has a band for each tenth of the points. The last takes full marks and more."""

    title: str
    points: float
    counts: list[int]
    median: float
    mean: float


@dataclass
class PassRate:
    """Attributes:
    unstarted: Part of `none`, as far as there are verdicts.
    hardest: The case that most students failed, and how many did.
    """

    name: str
    points: float
    full: int
    part: int
    none: int
    unstarted: int
    hardest: tuple[str, int] | None

    @property
    def students(self) -> int:
        return self.full + self.part + self.none


def distributions(standings: Standings) -> list[Distribution]:
    """The automatic scores, and the final ones where some are known and they differ."""
    automatic = [s.exercises for s in standings.students if s.exercises is not None]
    final = [s.score for s in standings.students if s.score is not None]
    automatic_points = sum(standings.tests.values())
    kinds = [("Automatic scores", automatic, automatic_points)]
    if (final, standings.points) != (automatic, automatic_points):
        kinds.append(("Final scores", final, standings.points))
    return [
        _distribution(title, found, points) for title, found, points in kinds if found and points
    ]


def _distribution(title: str, scores: list[float], points: float) -> Distribution:
    bands = Counter(min(BANDS - 1, int(round(BANDS * max(0, s) / points, 6))) for s in scores)
    median, mean = (round(f(scores), 1) for f in (statistics.median, statistics.fmean))
    return Distribution(title, points, [bands[band] for band in range(BANDS)], median, mean)


def pass_rates(standings: Standings) -> list[PassRate]:
    """From the gradebook, which has every grader's scores and the markers' changes."""
    failed: dict[str, Counter[str]] = defaultdict(Counter)
    unstarted: Counter[str] = Counter()
    for standing in standings.students:
        for result in counted_results(standing):
            failed[exercise_name(result)].update(each.case for each in result.failures if each.case)
            unstarted[exercise_name(result)] += result.status == "not started"
    rates = []
    for (name, points), scores in _scores_by_test(standings).items():
        full, none = sum(s >= points for s in scores), sum(s <= 0 for s in scores)
        hardest = next(iter(failed[name].most_common(1)), None)
        part = len(scores) - full - none
        rates.append(PassRate(name, points, full, part, none, min(none, unstarted[name]), hardest))
    order = [each.name for each in standings.chapter.exercises] if standings.chapter else []
    return sorted(
        rates, key=lambda r: (order.index(r.name) if r.name in order else len(order), r.name)
    )


def _scores_by_test(standings: Standings) -> dict[tuple[str, float], list[float]]:
    scores = defaultdict(list)
    for standing in standings.students:
        for (notebook, cell), score in standing.tests.items():
            if points := standings.tests[notebook, cell]:
                name = f"{notebook}: {cell}" if standings.notebooks[1:] else cell
                scores[name, points].append(score)
    return scores
