"""What earlier runs did, so that a rerun does only what changed. It is safe to delete.

results/STUDENT.json   the verdicts and outputs of the code, and that code's fingerprint
written/STUDENT.json   the summary, and a stamp of all that its files were written from
last-run.json          whether the sandbox was on
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .. import files
from ..errors import UsageError
from ..stored import dump_record, read_record
from .jobs import Done


@dataclass
class Summary:
    """One student's line. `exercises` holds the score of each test that could be run."""

    student: str
    score: float | None
    exercises: dict[str, float] = field(default_factory=dict)
    unstarted: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @property
    def was_confined(self) -> bool:
        return self._record(self._folder / "last-run.json").get("confined", True)

    def keep_confined(self, confined: bool) -> None:
        if confined != self.was_confined:
            files.write(self._folder / "last-run.json", dump_record(confined=confined))

    def written_at(self, student: str) -> float:
        """When we last finished the student's files; 0 if we never did."""
        path = self._folder / "written" / f"{student}.json"
        return path.stat().st_mtime if path.exists() else 0

    def done(self, student: str, fingerprint: str | None = None) -> Done | None:
        record = self._read("results", student, fingerprint)
        return Done.from_record(record) if record else None

    def keep_done(self, student: str, fingerprint: str, done: Done) -> None:
        self._write("results", student, fingerprint, done.as_record())

    def summary(self, student: str, stamp: str) -> Summary | None:
        record = self._read("written", student, stamp)
        return Summary(**record["summary"]) if record else None

    def keep_summary(self, stamp: str, summary: Summary) -> None:
        self._write("written", summary.student, stamp, {"summary": asdict(summary)})

    def _read(self, kind: str, student: str, fingerprint: str | None) -> dict[str, Any]:
        record = self._record(self._folder / kind / f"{student}.json")
        return record if fingerprint in (None, record.get("fingerprint")) else {}

    def _record(self, path: Path) -> dict[str, Any]:
        with suppress(UsageError):  # a damaged record only means grading again
            return read_record(path)
        return {}

    def _write(self, kind: str, student: str, fingerprint: str, fields: dict[str, Any]) -> None:
        record = dump_record(fingerprint=fingerprint, **fields)
        files.write(self._folder / kind / f"{student}.json", record)
