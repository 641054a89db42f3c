"""The class's code for one chapter, beside what the course handed out."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from ...declare import Chapter
from ...errors import CannotGrade
from ...handout import STATE, Release
from ...stubs import make_stubs, without_markers
from ..collecting.attempts import History
from ..collecting.platforms import GRADESCOPE
from ..layout import Layout
from ..standings import Progress, Standing, Standings
from ..submitted import read_code
from .own_code import Excerpt, Starter

Work = dict[str, Excerpt]  # by exercise


@dataclass
class ClassCode:
    """Attributes:
    work: By student; empty where no exercise can be read.
    given: The exercises whose references some release gave out.
    teams: Those who handed in as one Gradescope group, and still have the same code.
    """

    starter: Starter
    reference: Work
    work: dict[str, Work]
    given: list[str]
    teams: list[list[Standing]]

    @classmethod
    def read(cls, standings: Standings, chapter: Chapter) -> "ClassCode":
        layout, exercises = standings.layout, chapter.counted.exercises
        references = layout.course.materials(chapter.id).references
        releases = _releases(layout)
        given_ids = {each for release in releases for each in release.manifest.get("given", [])}
        given = [exercise.name for exercise in exercises if exercise.id in given_ids]
        handed_out = make_stubs(references, keep=given_ids).values()
        starter = Starter(exercises, make_stubs(references), handed_out)
        submitted = [s for s in standings.students if s.status != Progress.NOT_SUBMITTED]
        work: dict[str, Work] = {each.student: {} for each in submitted}
        for student in work:
            with suppress(CannotGrade):
                code = read_code(layout.folder("submitted", chapter.id, student), chapter)
                work[student] = starter.excerpts(code.sources)
        reference = starter.excerpts({m: without_markers(text) for m, text in references.items()})
        return cls(starter, reference, work, given, _teams(standings, submitted, work))


def _releases(layout: Layout) -> list[Release]:
    return [Release(layout.folder("release", c) / STATE / c) for c in layout.course.released()]


def _teams(
    standings: Standings, submitted: list[Standing], work: dict[str, Work]
) -> list[list[Standing]]:
    """`collect` gives each member of a group the same upload, at the same instant."""
    attempts = standings.layout.course.attempts(standings.name)
    senders = defaultdict(list)
    for standing in submitted:
        history = History(attempts / standing.student)
        if history.attempts and (last := history.latest).platform == GRADESCOPE and last.order:
            senders[last.digest, last.order, *work[standing.student].values()].append(standing)
    return [team for team in senders.values() if len(team) > 1]
