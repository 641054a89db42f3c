"""The warm process, which imports the libraries once and forks a confined child on each request.

It is freshly started, and is never sent a reference, a secret or a submission, so a child
inherits none. It has one child at a time, and outlives the grader just long enough to end it.
"""

import ctypes
import gc
import json
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ...checking import plain
from ...checking.child import serve, warm_session
from ...checking.spawned import scratch_folder
from .confinement import Confinement

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_prctl = ctypes.CDLL(None).prctl


def _become_child(session: Any, confinement: Confinement, channel: int, scratch: Path) -> NoReturn:
    try:
        os.setsid()  # seccomp keeps all that it starts in this group
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        os.chdir(scratch / "work")
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        confinement.apply(scratch)
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere; our own faults showed
        with socket.socket(fileno=channel) as connection:
            serve(
                session,
                partial(plain.receive, connection.makefile("rb")),
                connection.makefile("wb"),
            )
    finally:
        os._exit(1)


def _end(child: int) -> None:
    os.kill(child, signal.SIGKILL)  # it may not have its own group yet
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def main(control: socket.socket, settings: dict[str, Any]) -> None:
    confinement = Confinement(list(map(Path, settings["hidden"])), settings["processes"])
    with scratch_folder() as home:
        os.environ["HOME"] = home
        session = warm_session(settings["session"], settings["preload"])
    if declaration := settings["declaration"]:
        session.load_chapter(declaration)
    os.dup2(os.open(os.devnull, os.O_RDWR), sys.stdin.fileno())
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans stay where they are counted
    gc.freeze()  # a child's collector would otherwise copy every page that it inherits
    while channels := socket.recv_fds(control, 1, 1)[1]:
        with suppress(RecursionError), scratch_folder() as scratch:
            Path(scratch, "work").mkdir()
            if not (child := os.fork()):
                control.close()
                _become_child(session, confinement, channels[0], Path(scratch))
            try:
                os.close(channels[0])
                control.send(json.dumps([child, f"{scratch}/work"]).encode())
                control.recv(1)  # the word to end it, or the grader's death
            finally:
                _end(child)


if __name__ == "__main__":
    with suppress(ConnectionError):
        main(socket.socket(fileno=int(sys.argv[1])), json.load(sys.stdin))
    os._exit(0)  # unloading torch takes a while, and nothing needs it
