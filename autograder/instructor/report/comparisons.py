"""Choose which similar submissions the page shows, so that it stays small."""

from dataclasses import dataclass, field

from ..standings import Standing, Standings
from .class_code import ClassCode, Work
from .similarity import REFERENCE, Pair, enough_evidence, find_similar, members, size

MAX_PAIRS, MAX_PAIRS_A_GROUP, MAX_EXERCISES = 30, 5, 3  # that are shown side by side

Marked = list[tuple[str, bool]]


@dataclass
class SideBySide:
    """Attributes:
    first: With `second`, a student or a Gradescope group. Nobody, for the reference.
    exercises: All that match, the strongest first. `code` has the first few.
    """

    first: list[Standing]
    second: list[Standing]
    exercises: list[str]
    code: dict[str, tuple[Marked, Marked]]


@dataclass
class Group:
    """Each member matches at least one other, or the reference."""

    students: list[Standing]
    has_reference: bool
    links: int
    shown: list[SideBySide] = field(default_factory=list)


@dataclass
class Comparison:
    """Attributes:
    is_possible: Whether the exercises hold enough code for a copy of the reference to be listed.
    commonplace: Those who resemble another only in what much of the class writes.
    """

    groups: list[Group]
    is_possible: bool
    commonplace: list[Standing]
    unread: list[Standing]


def compare(standings: Standings, code: ClassCode) -> Comparison:
    submitted = [each for each in standings.students if each.student in code.work]
    team_of = {member.student: team for team in code.teams for member in team}
    teams = [team_of.get(each.student, [each]) for each in submitted]
    authors = [[], *(team for team, each in zip(teams, submitted, strict=True) if team[0] is each)]
    works = [code.reference, *(code.work[team[0].student] for team in authors[1:])]
    works = [{name: work[name] for name in work if name not in code.given} for work in works]
    reference, *students = map(code.starter.fingerprints, works)

    found = find_similar(reference, students)
    groups = [
        Group(
            [each for at in numbers for each in authors[at]], REFERENCE in numbers, len(numbers) - 1
        )
        for numbers in map(members, found.groups)
    ]
    # Every group's strongest pair comes before any group's second.
    turns = [
        (group, pairs[turn])
        for turn in range(MAX_PAIRS_A_GROUP)
        for group, pairs in zip(groups, found.groups, strict=True)
        if turn < len(pairs)
    ]
    for group, pair in turns[:MAX_PAIRS]:
        group.shown.append(_side_by_side(pair, authors, works))

    commonplace = [each for at in found.commonplace for each in authors[at]]
    unread = [each for each in submitted if not code.work[each.student]]
    return Comparison(groups, size(reference) >= enough_evidence(reference), commonplace, unread)


def _side_by_side(pair: Pair, authors: list[list[Standing]], works: list[Work]) -> SideBySide:
    names = sorted(pair.shared, key=lambda name: -len(pair.shared[name]))
    first, second = works[pair.first], works[pair.second]
    code = {
        name: (first[name].marked(pair.shared[name]), second[name].marked(pair.shared[name]))
        for name in names[:MAX_EXERCISES]
    }
    return SideBySide(authors[pair.first], authors[pair.second], names, code)
