"""The submissions that an instructor should look at, by reason."""

from collections import defaultdict

from ..standings import Progress, Standing, Standings
from .mistakes import counted_results, nothing_ran

_STATUSES = {
    Progress.NEEDS_REVIEW: "The work or its points changed after it was marked. Review the marks.",
    Progress.NOT_MARKED: "Written answers are waiting for a marker.",
    Progress.NOT_SUBMITTED: "Nothing was submitted.",
}


def needing_attention(standings: Standings) -> dict[str, list[Standing]]:
    """Problems with single submissions come before the routine reasons."""
    found = defaultdict(list)
    for standing in standings.students:
        for reason in dict.fromkeys(_reasons(standing)):
            found[reason].append(standing)
    order = {reason: place for place, reason in enumerate(_STATUSES.values(), 1)}
    return dict(sorted(found.items(), key=lambda row: order.get(row[0], 0)))


def count_problems(standings: Standings) -> int:
    """It is no problem that work is missing, or not marked yet."""
    routine = {_STATUSES[Progress.NOT_MARKED], _STATUSES[Progress.NOT_SUBMITTED]}
    troubled = [each for each in standings.students if set(_reasons(each)) - routine]
    return len(troubled) + len(standings.unplaced)


def _reasons(standing: Standing) -> list[str]:
    reasons, results = list(standing.problems), counted_results(standing)
    if standing.status in _STATUSES:
        reasons.append(_STATUSES[standing.status])
    elif standing.status != Progress.COMPLETE and not reasons:
        reasons.append(f"It is {standing.status}.")
    if nothing_ran(standing):
        reasons.append(
            f"The module did not load, so no exercise ran: {results[0].failures[0].summary}."
        )
    elif results and all(result.status == "not started" for result in results):
        reasons.append("No exercise was started. Was the right file handed in?")
    return reasons
