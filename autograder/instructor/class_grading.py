"""Grade a class. A pool runs the submissions; this process alone writes, a batch at a time.

The order of writing is verdicts, gradebook, files, stamp. Each step is atomic and may be repeated,
so the run after an interruption continues where that one stopped.
"""

import json
import shutil
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from .. import files
from ..checking.results import Result
from ..errors import CannotGrade
from .assignment import Assignment, Submission
from .gradebook import Entry, Scored, Scores
from .jobs import Done, Plan
from .lateness import Lateness
from .layout import Layout
from .ledger import Ledger, Summary
from .pools import Pool
from .receipts import RECEIPTS, read_receipts
from .scoring import add_outputs, changed_answers, read_scores

_READ_BATCH, _WRITE_BATCH, _WRITE_SECONDS = 200, 20, 1.0
_SIGNATURE = {"graded_by": "epipole"}  # in the metadata of each notebook that we write


@dataclass
class _Work:
    """`state` is that of the submitted files before they were read."""

    submission: Submission
    state: str
    fingerprint: str
    done: Done | None


class ClassGrader:
    """Make and run it while holding the course's lock. By default it is confined as last time."""

    def __init__(
        self,
        layout: Layout,
        gradebook: Gradebook,
        assignment: Assignment,
        confined: bool | None = None,
    ) -> None:
        self._layout, self._assignment, self._name = layout, assignment, assignment.name
        self._ledger = Ledger(layout.course.private / self._name)
        self._confined = confined = self._ledger.was_confined if confined is None else confined
        self.lateness = Lateness(layout.course, gradebook, self._name, layout.config)
        self.scores = Scores(gradebook, self._name, self.lateness, assignment.dropped)
        self._version = f"{assignment.version} {confined=}"
        book = layout.course.settings.book
        self._settings = f"{self._version} {layout.config_version} {self.lateness} {book}"
        self.tests = {".".join(cell): points for cell, points in self.scores.tests.items()}
        self.by_nbgrader: set[str] = set()  # whose scores `settle` left as nbgrader gave them

    def run(
        self, students: list[str], open_pool: Callable[[Plan], Pool], force: bool = False
    ) -> Iterator[Summary]:
        """Each student's summary, in the order of finishing."""
        self._ledger.keep_confined(self._confined)
        changed = []
        for some in _batches(students):
            entries = self.scores.entries(some)
            for student in some:
                state = self._state(student)
                summary = self._unchanged(student, state, entries.get(student))
                if summary and not force:
                    yield summary
                else:
                    changed.append((student, state))

        batch, written = [], time.monotonic()
        work = (self._prepare(student, state, force) for student, state in changed)
        with closing(self._graded(work, open_pool)) as graded:
            for finished in graded:
                batch += finished
                if len(batch) >= _WRITE_BATCH or time.monotonic() - written > _WRITE_SECONDS:
                    yield from self._write(batch)
                    batch, written = [], time.monotonic()
            yield from self._write(batch)

    def settle(self, students: list[str]) -> Iterator[tuple[Summary, Entry | None]]:
        """As `run`, but it runs no code. Work that has changed since grading has no entry."""
        for some in _batches(students):
            before = self.scores.entries(some)
            summaries, ready, outdated = [], [], set()
            for student in some:
                state = self._state(student)
                if summary := self._unchanged(student, state, before.get(student)):
                    summaries.append(summary)
                elif student in before and self._was_graded_by_nbgrader(student):
                    self.by_nbgrader.add(student)
                    summaries.append(Summary(student, None))
                elif (work := self._prepare(student, state, force=False)).done:
                    ready.append(work)
                else:
                    outdated.add(student)
                    advice = f"It is not graded as it is now. Run `epipole grade {self._name}`."
                    summaries.append(Summary(student, None, problems=[advice]))
            summaries += self._write(ready)
            entries = self.scores.entries([each for each in some if each not in outdated])
            self.scores.update_penalties(entries)
            yield from ((summary, entries.get(summary.student)) for summary in summaries)

    def results(self, student: str) -> list[Result]:
        """The verdicts of a student whom `settle` gave an entry."""
        done = None if student in self.by_nbgrader else self._ledger.done(student)
        return done.results if done else []

    def _unchanged(self, student: str, state: str, entry: Entry | None) -> Summary | None:
        return self._ledger.summary(student, self._stamp(student, state, entry))

    def _was_graded_by_nbgrader(self, student: str) -> bool:
        """Whether another grader came after us, and after the last change to work or checks."""
        folder = self._folder("submitted", student)
        causes = [
            folder,
            *self._assignment.inputs(folder),
            self._layout.folder("release", self._name),
        ]
        changed = max([path.lstat().st_mtime for path in causes if path.exists()])
        graded = list(self._folder("autograded", student).glob("*.ipynb"))
        oldest = min((path.stat().st_mtime for path in graded), default=0)
        if oldest <= max(changed, self._ledger.written_at(student)):
            return False
        # Times alone mislead once the course is copied, or the ledger deleted.
        signature = json.dumps(_SIGNATURE).strip("{}").encode()
        return not any(signature in path.read_bytes() for path in graded)

    def _prepare(self, student: str, state: str, force: bool) -> _Work:
        submission = self._assignment.prepare(student, self._folder("submitted", student))
        fingerprint = submission.job.digest(self._version)
        done = None if force else self._ledger.done(student, fingerprint)
        is_empty = not (submission.job.code or submission.job.cells)
        return _Work(submission, state, fingerprint, Done() if is_empty else done)

    def _graded(
        self, all_work: Iterator[_Work], open_pool: Callable[[Plan], Pool]
    ) -> Generator[list[_Work], None, None]:
        """Keeps a few jobs ahead of the pool, so memory does not grow with the class."""
        running: dict[Future[Done], _Work] = {}
        pool = None
        with ExitStack() as stack:
            for work in all_work:
                if work.done and not work.done.problem:  # a failure is tried again
                    yield [work]
                    continue
                if pool is None:
                    plan = self._assignment.plan(self._confined)
                    pool = stack.enter_context(closing(open_pool(plan)))
                running[pool.submit(work.submission.job)] = work
                while len(running) >= pool.size * 2 + _WRITE_BATCH // 2:
                    yield self._collect(running)
            while running:
                yield self._collect(running)

    def _collect(self, running: dict[Future[Done], _Work]) -> list[_Work]:
        finished = []
        for future in wait(running, _WRITE_SECONDS, FIRST_COMPLETED).done:
            finished.append(work := running.pop(future))
            try:
                work.done = future.result()
            except Exception as error:  # a worker was lost, for good
                work.done = Done(problem=f"The grader failed ({error!r:.200}). Grade again.")
            self._ledger.keep_done(work.submission.student, work.fingerprint, work.done)
        return finished

    def _write(self, batch: list[_Work]) -> Iterator[Summary]:
        scored = {work.submission.student: self._score(work) for work in batch}
        entries = self.scores.record(scored) if batch else {}
        for work in batch:
            assert work.done
            student = work.submission.student
            self._write_files(work.submission, work.done, entries[student])
            summary = self._summary(work.submission, work.done, scored[student])
            if not work.done.problem:
                stamp = self._stamp(student, work.state, entries[student])
                self._ledger.keep_summary(stamp, summary)
            yield summary

    def _score(self, work: _Work) -> Scored:
        submission, done, scored = work.submission, work.done, Scored(None)
        assert done
        submission.problems[:0] = [done.problem] if done.problem else []
        try:
            add_outputs(submission, done, self._confined)
            self._assignment.complete(submission, done)
            read_scores(submission, scored)
        except OSError:
            raise
        except Exception as error:  # of any kind: no student's notebook may stop the class
            submission.problems.append(f"The notebook could not be scored: {error!r:.200}")
            submission.notebooks, scored = {}, Scored(None)
        previous = self._folder("autograded", submission.student)
        scored.changed = changed_answers(submission, previous, self.scores.notebooks.values())
        submission.kept = {
            name: data for name, data in submission.kept.items() if name not in RECEIPTS
        }
        try:
            receipts, scored.timestamp = read_receipts(
                self._folder("submitted", submission.student)
            )
            submission.kept |= receipts
        except CannotGrade as problem:
            submission.problems.append(str(problem))
        return scored

    def _write_files(self, submission: Submission, done: Done, entry: Entry) -> None:
        notebooks = {
            f"{name}.ipynb": json.dumps(
                {**notebook, "metadata": {**notebook.metadata, **_SIGNATURE}}
            ).encode()
            for name, notebook in submission.notebooks.items()
        }
        autograded = self._folder("autograded", submission.student)
        for old in autograded.glob("*"):
            if old.is_dir() and not old.is_symlink():
                shutil.rmtree(old)
            elif old.name not in notebooks:
                old.unlink()
        unread = {f"{name}.ipynb" for name in entry.notebook_ids}
        others = {name: data for name, data in submission.kept.items() if name not in unread}
        files.write_all(autograded, others | notebooks)
        pages = self._assignment.feedback(submission, done, entry)
        feedback = {f"{name}.html": page.encode(errors="replace") for name, page in pages.items()}
        feedback |= {name: submission.kept[name] for name in RECEIPTS if name in submission.kept}
        files.write_all(self._folder("feedback", submission.student), feedback)

    def _summary(self, submission: Submission, done: Done, scored: Scored) -> Summary:
        found = {".".join(cell): scored.scores.get(cell) for cell in self.scores.tests}
        known = {name: score for name, score in found.items() if score is not None}
        score = round(float(sum(known.values())), 2) if len(known) == len(found) else None
        unstarted = [result.id for result in done.results if result.status == "not started"]
        return Summary(submission.student, score, known, unstarted, submission.problems)

    def _folder(self, step: str, student: str) -> Path:
        return self._layout.folder(step, self._name, student)

    def _state(self, student: str) -> str:
        """Changes with any submitted file, and reads none of them."""
        folder = self._folder("submitted", student)
        return _file_states(self._assignment.inputs(folder))

    def _stamp(self, student: str, state: str, entry: Entry | None) -> str:
        outputs = [
            self._folder(step, student) / f"{name}{suffix}"
            for name in (entry.notebook_ids if entry else ())
            for step, suffix in (("autograded", ".ipynb"), ("feedback", ".html"))
        ]
        return files.digest({"": f"{self._settings}{state}{entry}{_file_states(outputs)}".encode()})


def _batches(students: list[str]) -> Iterator[list[str]]:
    return (students[at : at + _READ_BATCH] for at in range(0, len(students), _READ_BATCH))


def _file_states(paths: list[Path]) -> str:
    states = []
    for path in paths:
        with suppress(OSError):
            found = path.lstat()
            states.append((str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    return files.digest({"": ascii(sorted(states)).encode()})
