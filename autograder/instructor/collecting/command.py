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
from ..course_file import NAME
from ..lateness import Lateness
from ..layout import Layout
from ..times import in_utc, is_ambiguous, zone_named
from .archives import Found, Member, Refused, Unpacker, as_tree, open_download
from .arranging import Arranged, Expected, arrange
from .attempts import Attempt, History, senders
from .matching import Register
from .people import Person, as_id
from .platforms import MOODLE, Upload, add_times, recognise
from .report import Report, listed
from .roster import read_roster
from .unsettled import Docket, Matter, fingerprints

_BY_HAND = "For a late penalty, write the time in its timestamp.txt."


def collect(
    course: Course, name: str, archive: Path, roster: Path | None, timezone: str | None
) -> int:
    zone = zone_named(timezone) if timezone else course.settings.timezone
    enrolled = read_roster(roster) if roster else None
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
        add_times(download, enrolled.times if enrolled else {})
        sent: dict[Person, list[Upload]] = defaultdict(list)
        for upload in download.uploads:
            sent[upload.sender].append(upload)
        is_due = Lateness(course, gradebook, name, layout.config).due is not None
        docket = Docket(course, name)
        collector = _Collector(layout, expected, download.platform, zone, is_due, report, docket)

        register = Register(gradebook, layout.students(name), download.platform, report)
        register.enrol(enrolled.people if enrolled else [])
        earlier = senders(collector.kept).get(download.platform, {})
        students = register.identify([*sent], earlier)
        register.save()

        changed = sum(collector.take(students[each], sent[each]) for each in students)
        for sender, (problem, names) in register.doubts.items():
            for upload in sent[sender]:
                collector.hold(upload, problem, names)
        for stray in download.strays:
            report.problem(stray.name, problem := "nothing says whose this is.")
            contents = collector.set_aside(stray.name, [stray])
            docket.raised.append(Matter(stray.name, problem, contents=contents))
        docket.save()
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
    docket: Docket

    @property
    def kept(self) -> Path:
        return self.layout.course.attempts(self.expected.name)

    def take(self, student: str, uploads: list[Upload]) -> bool:
        """Keep a student's uploads, and say whether `submitted/` changed."""
        history = History(self.kept / student)
        had = history.latest if history.attempts else None
        taken, refused = {}, []
        for upload in uploads:
            self.docket.identified(student, self.platform, upload.sender.key)
            try:
                attempt, arranged = self._keep(history, upload)
                taken[attempt.number] = attempt, upload, replace(arranged, files={})
            except Refused as reason:
                which = f"the upload of {upload.stamp}" if upload.stamp else "the upload"
                self.report.problem(student, problem := f"{which} is refused: {reason}.")
                self.set_aside(student, upload.members)
                refused.append((problem[0].upper() + problem[1:], self._attempt(upload)))
        for problem, attempt in refused:
            if not any(map(attempt.is_before, history.attempts)):
                self.docket.raised.append(Matter(student, problem, attempt))
        if history.attempts and refused:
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
        changed = history.place(target, self.report)
        if history.is_in_doubt:
            message = f"Attempt {latest.number} is not placed, as submitted/ holds other work."
            self.docket.raised.append(Matter(student, message, latest))
        return changed

    def _keep(self, history: History, upload: Upload) -> tuple[Attempt, Arranged]:
        unpacker = Unpacker()
        found = unpacker.read(upload.members)
        given = {PurePosixPath(name).name for name in self.expected.released}
        arranged, raw = arrange(unpacker.unzip(found, given), self.expected), _as_sent(found)
        new = self._attempt(upload, files.digest(raw))
        attempt = history.add(new, raw, arranged.files)
        self.docket.taken(history.folder.name, attempt, fingerprints(raw) if attempt is new else ())
        return attempt, arranged

    def _attempt(self, upload: Upload, digest: str = "") -> Attempt:
        serial = max((each.serial for each in upload.members), default=0)
        # With its worksheet or without, Moodle's upload is the same attempt.
        time = upload.time.isoformat() if upload.time and self.platform != MOODLE else ""
        order, utc = f"{serial:020}" if serial else time, in_utc(upload.time, self.zone)
        sender, folder = upload.sender.key, upload.folder
        return Attempt(self.platform, sender, digest, order, utc, upload.late, folder=folder)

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
            fix = "Download the worksheet in English, and give it as it came."
            say, fix = (on_time, fix) if self.platform == MOODLE else (report.problem, _BY_HAND)
            say(student, f'"{upload.stamp}" is no time that can be read. {fix}')
        elif upload.time and not attempt.utc:
            fix = f'Set timezone = "Europe/London" in {NAME} or give --timezone, and collect again.'
            on_time(self.platform, f"its times have no zone, so none is recorded. {fix}")
        elif is_ambiguous(upload.time, self.zone):
            on_time(student, f"the clocks changed at {upload.stamp}; {attempt.utc} is recorded.")
        elif upload.late:
            on_time(student, f"Canvas marks it late but gives no time. {_BY_HAND}")
        elif self.is_due and not attempt.utc:
            if self.platform == MOODLE:
                fix = "Give this assignment's grading worksheet as --roster."
                report.note(MOODLE, f"a late policy needs the time of the work. {fix}")
            else:
                report.note("Times", f"{self.platform} gives none, so no late penalty applies.")

    def hold(self, upload: Upload, problem: str, candidates: set[str]) -> None:
        """Keep an upload whose sender is in doubt, and tell of it under each name it may bear."""
        label, attempt = upload.sender.label, self._attempt(upload)
        contents = self.set_aside(label, upload.members)
        self.docket.raised.append(Matter(label, problem, attempt, contents))
        for student in sorted(candidates):
            message = f"An upload that may be theirs is not placed: {label} {problem}"
            self.docket.raised.append(Matter(student, message, attempt))

    def set_aside(self, subject: str, members: list[Member]) -> list[str]:
        """Copy what has no place, if it is safe to read, and give its fingerprints."""
        try:
            raw = _as_sent(Unpacker().read(members))
        except Refused as reason:
            self.report.note(subject, f"left in the download: {reason}.")
            return []
        folder = self.kept.with_name("unplaced") / f"{as_id(subject):.40}-{files.digest(raw)[:8]}"
        files.write_all(folder, raw)
        self.report.note(subject, f"not placed; a copy is in {folder}")
        return fingerprints(raw)


def _as_sent(found: list[Found]) -> Files:
    """Canvas may hold two files of one name, which its serial numbers tell apart."""
    return as_tree((f"{f.serial}/{f.path}" if f.serial else str(f.path), f.content) for f in found)
