"""The grader's side of the sandbox: start warm servers, and take confined processes from them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ...checking.process import POLL_SECONDS, Limits, Process, Stopped
from ...checking.spawned import environment
from ...checking.worker import SESSION
from ...errors import CannotGrade
from .quotas import MAX_DISK_MB, MAX_THREADS

_SETTINGS = {"USER": "student", "JOBLIB_MULTIPROCESSING": "0"}  # it would warn of no shared memory


def why_not_confinable() -> str:
    """What this system lacks; empty if it can confine a submission."""
    if sys.platform != "linux":
        return "it is not Linux"
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except (py_landlock.LandlockError, OSError):
        return "its kernel has no Landlock, which came with Linux 5.13"
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        return "it has no libseccomp; install the package libseccomp2"
    return ""


class Sandbox:
    """Launches confined processes, one at a time.

    Args:
        hidden: Folders that they must not read.
        declaration: The chapter whose checks they will run, to be loaded ahead with `libraries`.
    """

    def __init__(
        self, hidden: Collection[Path], declaration: str = "", libraries: Sequence[str] = ()
    ) -> None:
        self._hidden = [str(path) for path in (*hidden, Path.home())]
        self._declaration, self._libraries = declaration, libraries
        self._servers: dict[tuple[str, ...], _Server] = {}

    def launch(self, session: str, preload: Sequence[str]) -> Process:
        if shutil.disk_usage(tempfile.gettempdir()).free < MAX_DISK_MB * 2**20:
            raise CannotGrade(f"{tempfile.gettempdir()} has under {MAX_DISK_MB} MB free.")
        kind = (session, *preload)
        if kind not in self._servers or self._servers[kind].process.poll() is not None:
            self._servers[kind] = _Server(self._settings(session, preload))
        return _Forked(self._servers[kind])

    def _settings(self, session: str, preload: Sequence[str]) -> dict[str, Any]:
        checks = session == SESSION
        return {
            "session": session,
            "hidden": self._hidden,
            "preload": [*preload, *(self._libraries if checks else ())],
            "declaration": self._declaration if checks else "",
            "processes": not checks,  # notebooks run programs; exercises have no need to
        }

    def close(self) -> None:
        while self._servers:
            _, server = self._servers.popitem()
            server.control.close()
            server.process.wait()


class _Server:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.has_processes = settings["processes"]
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, tempfile.TemporaryFile() as given:
            given.write(json.dumps(settings).encode())
            given.seek(0)
            self.process = psutil.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.server", str(theirs.fileno())],
                stdin=given,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=environment() | _SETTINGS | {"TMPDIR": tempfile.gettempdir()},
                start_new_session=True,
            )


class _Forked(Process):
    def __init__(self, server: _Server) -> None:
        self._server, self._next_look = server, time.monotonic() + POLL_SECONDS
        self._connection, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(server.control, [b"+"], [theirs.fileno()])
            pid, folder = json.loads(server.control.recv(8192))
        except (OSError, ValueError):
            server.control.close()
            server.process.wait()
            raise CannotGrade("The sandbox did not start.") from None
        self.folder, self._watched, self._running = Path(folder), psutil.Process(pid), True
        self._requests = self._connection.makefile("wb")
        self._replies = self._connection.makefile("rb")

    def is_running(self) -> bool:
        return self._running

    def interrupt(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._watched.pid, signal.SIGINT)

    def close(self) -> None:
        if self._running:
            self._running = False
            with suppress(OSError):
                self._server.control.send(b"-")
            with suppress(OSError):
                self._connection.shutdown(socket.SHUT_RDWR)
                self._requests.close()
            self._replies.close()
            self._connection.close()

    def ask(self, method: str, limits: Limits, *, gently: bool = False, **arguments: Any) -> Any:
        try:
            reply = super().ask(method, limits, gently=gently, **arguments)
            if time.monotonic() > self._next_look:  # many quick replies must not escape it
                self._family()
        except Stopped:
            self.close()
            if self._server.process.poll() is not None:  # no fault of the student's
                raise CannotGrade("The sandbox was ended from outside.") from None
            raise
        return reply

    def _family(self) -> list[psutil.Process]:
        """Its processes, which must be within the quotas."""
        self._next_look = time.monotonic() + POLL_SECONDS
        family, threads, written = [self._watched], 0, 0
        if self._server.has_processes:
            with suppress(psutil.NoSuchProcess):
                family = self._server.process.children(recursive=True)
        for member in family:
            with suppress(psutil.Error):
                threads += member.num_threads()
                counters = member.io_counters()
                written += max(counters.write_chars, counters.write_bytes)
        if threads > MAX_THREADS:
            raise Stopped(f"it was stopped for starting over {MAX_THREADS} processes and threads")
        if written >= MAX_DISK_MB * 2**20:
            raise Stopped(f"it was stopped for writing over {MAX_DISK_MB} MB")
        return family
