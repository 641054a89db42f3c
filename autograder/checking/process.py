"""A process that runs students' code: asking it something, within limits, and ending it."""

import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from . import plain

POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Limits:
    """What one import, case or cell may use.

    Neither clock runs while the code queues for a processor, so a busy machine does not time out
    a right answer: `wall_seconds` counts only the time that the code itself chooses to wait.
    """

    cpu_seconds: float = 5
    wall_seconds: float = 60
    memory_mb: int = 2048


OUR_OWN_WORK = Limits(cpu_seconds=120, wall_seconds=600)
_AFTER_INTERRUPT = 2  # seconds


class Stopped(Exception):
    """The process is of no more use. The text says why, to a student."""


class Process(ABC):
    """Answers requests with the methods of a session; see `child.serve`.

    Attributes:
        folder: Its empty working directory.
        interrupted: Why the last request was interrupted, if it was.
    """

    folder: Path
    interrupted = ""
    _unread_replies = 0
    _requests: IO[bytes]
    _replies: IO[bytes]
    _watched: psutil.Process

    @abstractmethod
    def is_running(self) -> bool: ...

    @abstractmethod
    def close(self) -> None:
        """End it, with all that it started, and delete its folder."""

    @abstractmethod
    def interrupt(self) -> None:
        """Raise KeyboardInterrupt in it."""

    def tell(self, method: str, **arguments: Any) -> None:
        """Send a short request for our own work, and wait for neither the work nor its reply."""
        self._unread_replies += 1
        with suppress(OSError):  # the next `ask` finds that it has ended
            plain.send(self._requests, plain.encode((method, arguments)))

    def ask(self, method: str, limits: Limits, *, gently: bool = False, **arguments: Any) -> Any:
        """The reply, which is not to be trusted. With `gently`, slow code is first interrupted."""
        while self._unread_replies:
            self._exchange(None, OUR_OWN_WORK)
            self._unread_replies -= 1
        return self._exchange(plain.encode((method, arguments)), limits, gently)

    def _exchange(self, message: bytes | None, limits: Limits, gently: bool = False) -> Any:
        replies = []

        def talk() -> None:  # in a thread, as Windows has no way to wait on a pipe with a limit
            with suppress(OSError, EOFError, ValueError):
                if message:
                    plain.send(self._requests, message)
                replies.append(plain.decode(plain.receive(self._replies)))

        talking = threading.Thread(target=talk, daemon=True)
        self.interrupted = ""
        try:
            talking.start()
            late = self._supervise(talking, limits)
            if late and gently:
                self.interrupted = late
                self.interrupt()
                grace = Limits(_AFTER_INTERRUPT, _AFTER_INTERRUPT, limits.memory_mb)
                late = self._supervise(talking, grace) and late
            if late or not replies:
                raise Stopped(late or self.interrupted or "Python crashed or exited")
        except BaseException:
            self.close()
            raise
        return replies[0]

    def _supervise(self, talking: threading.Thread, limits: Limits) -> str:
        """Wait for the reply. Says why if the time ran out, and raises at any other limit."""
        waited, polled, cpu_before = 0.0, time.monotonic(), None
        while True:
            talking.join(POLL_SECONDS)
            if not talking.is_alive():
                return ""
            cpu, memory, sleeping = self._usage()
            cpu_before = cpu if cpu_before is None else cpu_before
            previous, polled = polled, time.monotonic()
            waited += sleeping * (polled - previous)
            if memory > limits.memory_mb * 2**20:
                raise Stopped(f"it was stopped for using over {limits.memory_mb} MB of memory")
            if cpu - cpu_before > limits.cpu_seconds:
                return (
                    f"it was stopped after computing for {limits.cpu_seconds:g} s: "
                    "is there an endless loop?"
                )
            if waited > limits.wall_seconds:
                return f"it was stopped after waiting for {limits.wall_seconds:g} s"

    def _usage(self) -> tuple[float, int, bool]:
        """Seconds of computing, bytes of memory, and whether all of it is asleep."""
        cpu, memory, sleeping = 0.0, 0, True
        for member in self._family():
            with suppress(psutil.NoSuchProcess), member.oneshot():
                cpu += sum(member.cpu_times()[:4])  # its own, and that of its ended children
                memory += member.memory_info().rss
                sleeping &= not self._wants_a_processor(member)
        return cpu, memory, sleeping

    def _family(self) -> list[psutil.Process]:
        return [self._watched]

    @staticmethod
    def _wants_a_processor(member: psutil.Process) -> bool:
        # Windows and macOS call a sleeping process running too.
        return psutil.LINUX and member.status() == psutil.STATUS_RUNNING
