"""What `collect` could not place, kept in private/CHAPTER/unsettled.json until a later run does.

Without it, a student whose only upload was refused would seem to have sent nothing.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ... import files
from ...files import Files
from ...stored import dump_record, read_record
from ..course import Course
from .attempts import Attempt


@dataclass
class Matter:
    """Attributes:
    subject: A student's id, or else a sender's name and key, or a file's name.
    upload: The attempt that it would have been.
    contents: The fingerprints of files with no owner, by which they are known if they get one.
    """

    subject: str
    message: str
    upload: Attempt | None = None
    contents: list[str] = field(default_factory=list)


def unsettled(course: Course, name: str) -> dict[str, list[str]]:
    """The messages for each subject. Work that may be a student's is also under their id."""
    messages: dict[str, list[str]] = defaultdict(list)
    for matter in Docket(course, name).earlier:
        if matter.message not in messages[matter.subject]:
            messages[matter.subject].append(matter.message)
    return dict(messages)


def fingerprints(upload: Files) -> list[str]:
    shown = (content for name, content in upload.items() if not Path(name).name.startswith("."))
    return sorted({files.digest({"": content}) for content in shown})


class Docket:
    """One run's view of the record. Only newer work settles what the run itself raises."""

    def __init__(self, course: Course, name: str) -> None:
        self._path = course.private / name / "unsettled.json"
        self.earlier = [
            Matter(**each | {"upload": each["upload"] and Attempt(**each["upload"])})
            for each in read_record(self._path).get("matters", [])
        ]
        self.raised: list[Matter] = []
        self._taken: dict[str, list[Attempt]] = defaultdict(list)
        self._senders: dict[tuple[str, str], str] = {}
        self._contents: set[str] = set()

    def identified(self, student: str, platform: str, sender: str) -> None:
        self._senders[platform, sender] = student

    def taken(self, student: str, attempt: Attempt, new_contents: Iterable[str]) -> None:
        self._taken[student].append(attempt)
        self._contents.update(new_contents)

    def save(self) -> None:
        left = [each for each in self.earlier if not self._is_settled(each)]
        left += [each for each in self.raised if not self._is_superseded(each)]
        if matters := {(each.subject, each.message): asdict(each) for each in left}:
            files.write(self._path, dump_record(matters=[*matters.values()]))
        else:
            self._path.unlink(missing_ok=True)

    def _is_superseded(self, matter: Matter) -> bool:
        taken = self._taken.get(matter.subject, [])
        return matter.upload is not None and any(map(matter.upload.is_before, taken))

    def _is_settled(self, matter: Matter) -> bool:
        if matter.contents and self._contents.issuperset(matter.contents):
            return True
        if not (upload := matter.upload):
            return False
        if self._senders.get((upload.platform, upload.sender), matter.subject) != matter.subject:
            return True
        return any(not each.is_before(upload) for each in self._taken.get(matter.subject, ()))
