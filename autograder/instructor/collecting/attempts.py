"""Keep every attempt of a student, and put the latest in `submitted/`.

private/CHAPTER/attempts/STUDENT/attempts.json   who sent them, when, and which was placed
private/CHAPTER/attempts/STUDENT/N/upload/       the files as they came
private/CHAPTER/attempts/STUDENT/N/arranged/     the same, as the graders read them
private/CHAPTER/attempts/STUDENT/found-N/        what others had put in `submitted/`
"""

import shutil
import tempfile
from dataclasses import asdict, dataclass
from datetime import UTC
from itertools import count
from pathlib import Path

from ... import files
from ...errors import CannotGrade
from ...files import Files
from ...stored import dump_record, read_record
from ..receipts import RECEIPTS, TIMESTAMP, read_receipts
from ..times import in_utc
from .report import Report

_RECORD = "attempts.json"


@dataclass
class Attempt:
    """Attributes:
    sender: The platform's key for the student.
    order: Sorts the attempts from one platform, where it tells their order.
    folder: Its folder in Brightspace's download, by whose name feedback goes back.
    """

    platform: str
    sender: str
    digest: str
    order: str
    utc: str
    late: bool
    number: int = 0
    folder: str = ""

    def is_before(self, other: "Attempt") -> bool:
        """Whether that is known, and not merely likely."""
        if self.utc and other.utc:
            return self.utc < other.utc
        return self.platform == other.platform and "" < self.order < other.order


def senders(root: Path) -> dict[str, dict[str, str]]:
    """For each platform, the student whom each sender was taken for."""
    found: dict[str, dict[str, str]] = {}
    for record in sorted(root.glob(f"*/{_RECORD}")):
        for attempt in History(record.parent).attempts:
            found.setdefault(attempt.platform, {})[attempt.sender] = record.parent.name
    return found


class History:
    """One student's attempts. Each step may be repeated, so an interrupted run loses nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        record = read_record(folder / _RECORD)
        self.attempts = [Attempt(**each) for each in record.get("attempts", [])]
        self._placed: dict[str, object] = record.get("placed", {})
        self.is_in_doubt = False  # whether `place` left other work that may be the older

    def add(self, new: Attempt, upload: Files, arranged: Files) -> Attempt:
        """The attempt as it is kept. One that was collected before gains only its lateness."""
        same = (a for a in self.attempts if (a.digest, a.order) == (new.digest, new.order))
        if not (attempt := next(same, None)):
            attempt = new
            attempt.number = next(n for n in count(1) if not (self.folder / str(n)).exists())
            self.attempts.append(attempt)
        attempt.utc, attempt.late = new.utc or attempt.utc, new.late
        attempt.folder = new.folder
        if not (folder := self.folder / str(attempt.number)).exists():
            tree = {f"upload/{name}": data for name, data in upload.items()}
            _swap_in(folder, tree | {f"arranged/{name}": data for name, data in arranged.items()})
        self._save()
        return attempt

    @property
    def latest(self) -> Attempt:
        """Where the order is not known, the last to be collected."""
        standing = [a for a in self.attempts if not any(map(a.is_before, self.attempts))]
        return (standing or self.attempts)[-1]

    def place(self, target: Path, report: Report) -> bool:
        """Put the latest attempt at `target`, unless other work there may be newer."""
        attempt, student = self.latest, self.folder.name
        if not (kept := self.folder / str(attempt.number)).exists():
            report.problem(student, f"the latest attempt is gone from {kept}. Collect it again.")
            return False
        wanted = files.read_all(kept / "arranged")
        wanted |= {TIMESTAMP: attempt.utc.encode()} if attempt.utc else {}
        present = files.read_all(target)
        is_ours = not present or files.digest(present) == self._placed.get("digest")
        if not (is_ours or present == wanted or self._clear(target, present, wanted, report)):
            return False
        if changed := present != wanted or not target.exists():
            _swap_in(target, wanted)
        self._placed = {
            "number": attempt.number,
            "utc": attempt.utc,
            "digest": files.digest(wanted),
        }
        self._save()
        return changed

    def _clear(self, target: Path, present: Files, wanted: Files, report: Report) -> bool:
        """Move other work aside if it is older than the latest attempt, or else say why not."""
        attempt, student = self.latest, self.folder.name
        if (self._placed.get("number"), self._placed.get("utc")) == (attempt.number, attempt.utc):
            report.note(student, f"{target} was changed after collecting, and stays so.")
            return False
        try:
            time = in_utc(read_receipts(target)[1], UTC)
        except CannotGrade:
            time = ""
        is_same = _work(present) == _work(wanted)
        if attempt.utc and (is_same if not time else time < attempt.utc):
            aside = next(p for n in count(1) if not (p := self.folder / f"found-{n}").exists())
            shutil.move(target, aside)
            say = report.note if is_same else report.problem
            say(student, f"older work that collect had not put in {target} is now in {aside}.")
            return True
        if is_same:
            return False
        if time and attempt.utc:
            report.note(student, f"{target} holds work that is no older, and keeps it.")
        else:
            self.is_in_doubt = True
            report.problem(
                student,
                f"{target} holds other work, which may be newer, and keeps it. To grade attempt "
                f"{attempt.number} instead, move that folder away and collect again.",
            )
        return False

    def _save(self) -> None:
        record = dump_record(attempts=[*map(asdict, self.attempts)], placed=self._placed)
        files.write(self.folder / _RECORD, record)


def _work(tree: Files) -> Files:
    return {name: content for name, content in tree.items() if name not in RECEIPTS}


def _swap_in(folder: Path, tree: Files) -> None:
    """No reader ever finds half a folder, or one that mixes two attempts."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
        (new := Path(scratch, "new")).mkdir()
        files.write_all(new, tree)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)
