"""The process in which students' code runs. It is sent inputs, and never an expected value."""

import os
import queue
import random
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import IO, Any, NoReturn

from numpy.random import seed as seed_numpy

from . import plain
from .preloading import import_ahead


def warm_session(module: str, preload: Sequence[str]) -> Any:
    """The module's `Session`, with slow imports made before any student's clock starts."""
    session = import_module(module).Session()
    import_ahead(preload, freeze=True)
    return session


def seed_global_generators() -> None:
    """So that code which draws from them gets one score, wherever and whenever it runs."""
    random.seed(0)
    seed_numpy(0)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)


def serve(session: Any, receive: Callable[[], bytes], replies: IO[bytes]) -> NoReturn:
    """Answer each request with the session's method of that name."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even if the grader ignores it
    while True:
        method, arguments = plain.decode(receive())
        plain.send(replies, plain.encode(getattr(session, method)(**arguments)))


def _listen(stream: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    """Runs in a thread, so that an endless loop cannot outlive the parent."""
    try:
        while True:
            requests.put(plain.receive(stream))
    finally:
        os._exit(0)


def main(module: str, *preload: str) -> None:
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # From here on, input() meets the end of a file and no output can be taken for a reply.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, sys.stdin.fileno())
    os.dup2(nowhere, sys.stdout.fileno())
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    session = warm_session(module, preload)
    plain.send(outgoing, plain.encode(os.getpid()))
    serve(session, requests.get, outgoing)


if __name__ == "__main__":
    main(*sys.argv[1:])
