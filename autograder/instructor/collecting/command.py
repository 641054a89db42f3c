"""`epipole collect`: recognise the download, match its senders, and keep what each one sent."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from ... import files
from ...checking.text_report import printable
from ...errors import UsageError
from ...files import Files
from ..course import Course
from ..lateness import Lateness
from ..layout import Layout
from ..times import in_utc, is_ambiguous, zone_named
from .archives import Found, Member, Refused, Unpacker, as_tree, open_download
from .arranging import Arranged, Expected, arrange
from .attempts import Attempt, History, earlier_senders
from .matching import Register
from .people import Person, as_id
from .platforms import Upload, recognise
from .report import Report, listed
from .roster import read_roster


def collect(
    course: Course, name: str, archive: Path, roster: Path | None, timezone: str | None
) -> int:
    zone = zone_named(timezone) if timezone else course.settings.timezone
    enrolled = read_roster(roster) if roster else []
    layout, report = Layout(course), Report()
    if course.root.resolve().is_relative_to(archive.resolve()):
        raise UsageError(f"{archive} holds the course itself. Give the download's own folder.")
    with open_download(archive) as members, layout.writing() as gradebook:
        expected = Expected.of(layout, gradebook, name)
        download = recognise(members, name)
        if not download.uploads:
            raise UsageError(
                f"{archive} holds no submissions. Give a download from Canvas, Moodle, Blackboard, "
                "Brightspace or Gradescope, or a folder of STUDENT/ folders or STUDENT.zip files."
            )
        sent: dict[Person, list[Upload]] = defaultdict(list)
        for upload in download.uploads:
            sent[upload.sender].append(upload)
        is_due = Lateness(course, gradebook, name, layout.config).due is not None
        collector = _Collector(layout, expected, download.platform, zone, is_due, report)

        register = Register(gradebook, layout.students(name), download.platform, report)
        register.enrol(enrolled)
        students = register.identify([*sent], earlier_senders(collector.kept, download.platform))
        register.save()

        changed = sum(collector.take(students[each], sent[each]) for each in students)
        for sender in sent.keys() - students.keys():
            for upload in sent[sender]:
                collector.set_aside(sender.label, upload.members)
        for stray in download.strays:
            report.problem(stray.name, "nothing says whose this is.")
            collector.set_aside(stray.name, [stray])
        if absent := register.on_roster - {*layout.students(name), *students.values()}:
            report.note("Nothing collected from", listed(absent, most=len(absent)))

    print(f"Read {download.platform}: {len(students)} of {len(sent)} students matched.")
    print(printable(f"{changed} new or changed in {layout.folder('submitted', name, 'STUDENT')}"))
    print(printable(f"Attempts are kept in {collector.kept}"))
    report.show()
    print(f"\nNext: `epipole grade {name}`.")
    return int(bool(report.problems))


@dataclass
class _Collector:
    layout: Layout
    expected: Expected
    platform: str
    zone: ZoneInfo | None
    is_due: bool
    report: Report

    @property
    def kept(self) -> Path:
        return self.layout.course.private / self.expected.name / "attempts"

    def take(self, student: str, uploads: list[Upload]) -> bool:
        """Keep a student's uploads, and say whether `submitted/` changed."""
        history = History(self.kept / student)
        had = history.latest if history.attempts else None
        taken = {}
        for upload in uploads:
            try:
                attempt, arranged = self._keep(history, upload)
                taken[attempt.number] = attempt, upload, replace(arranged, files={})
            except Refused as reason:
                which = f"the upload of {upload.stamp}" if upload.stamp else "the upload"
                self.report.problem(student, f"{which} is refused: {reason}.")
                self.set_aside(student, upload.members)
        if history.attempts and len(taken) < len(uploads):
            self.report.note(student, f"attempt {history.latest.number} is the one that counts.")
        if not taken:
            return False
        latest = history.latest
        for other in [each for each, _, _ in taken.values()] + ([had] if had else []):
            if other is not latest and not other.is_before(latest):
                # Replacing an earlier download's attempt is what an instructor expects.
                say = self.report.note if other.number not in taken else self.report.problem
                order = f"nothing says whether attempt {other.number} or {latest.number} is newer"
                say(student, f"{order}; {latest.number} was collected last, and counts.")
        if latest.number in taken:
            self._describe(student, *taken[latest.number], len(history.attempts))
        target = self.layout.folder("submitted", self.expected.name, student)
        return history.place(target, self.report)

    def _keep(self, history: History, upload: Upload) -> tuple[Attempt, Arranged]:
        unpacker = Unpacker()
        found = unpacker.read(upload.members)
        given = {PurePosixPath(name).name for name in self.expected.released}
        arranged, raw = arrange(unpacker.unzip(found, given), self.expected), _as_sent(found)
        serial = max((each.serial for each in found), default=0)
        order = f"{serial:020}" if serial else upload.time.isoformat() if upload.time else ""
        utc = in_utc(upload.time, self.zone)
        new = Attempt(self.platform, upload.sender.key, files.digest(raw), order, utc, upload.late)
        return history.add(new, raw, arranged.files), arranged

    def _describe(
        self, student: str, attempt: Attempt, upload: Upload, arranged: Arranged, attempts: int
    ) -> None:
        report = self.report
        which = f"the latest of {attempts} attempts" if attempts > 1 else "the upload"
        for problem in arranged.problems:
            report.problem(student, f"{which} {problem}")
        if arranged.unused:
            report.note(student, f"kept, but not graded: {listed(arranged.unused)}.")
        on_time = report.problem if self.is_due else report.note  # only lateness is at stake
        if upload.stamp and not upload.time:
            report.problem(student, f'"{upload.stamp}" is no time that can be read.')
        elif upload.time and not attempt.utc:
            fix = "Collect again with your platform's, such as --timezone America/New_York."
            on_time(self.platform, f"its times have no zone, so none is recorded. {fix}")
        elif is_ambiguous(upload.time, self.zone):
            on_time(student, f"the clocks changed at {upload.stamp}; {attempt.utc} is recorded.")
        elif upload.late:
            on_time(student, "Canvas marks it late but gives no time, so no penalty applies here.")
        elif self.is_due and not attempt.utc:
            report.note("Times", f"{self.platform} gives none, so no late penalty applies here.")

    def set_aside(self, subject: str, members: list[Member]) -> None:
        """Copy what has no place, if it is safe to read."""
        try:
            raw = _as_sent(Unpacker().read(members))
        except Refused as reason:
            self.report.note(subject, f"left in the download: {reason}.")
            return
        folder = self.kept.with_name("unplaced") / f"{as_id(subject):.40}-{files.digest(raw)[:8]}"
        files.write_all(folder, raw)
        self.report.note(subject, f"not placed; a copy is in {folder}")


def _as_sent(found: list[Found]) -> Files:
    """Canvas may hold two files of one name, which its serial numbers tell apart."""
    return as_tree((f"{f.serial}/{f.path}" if f.serial else str(f.path), f.content) for f in found)
