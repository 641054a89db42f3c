"""Start students' code inside Gradescope's container, within what that container has."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from ...checking.process import OUR_OWN_WORK, Limits
from ...checking.spawned import Spawned
from ...checking.worker import Launch
from ...errors import CannotGrade
from ...sources import Sources, slow_imports

_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SPARE_MB = 32
_WAIT_SECONDS = 10  # at a minute each, ten cases would use up Gradescope's time for them all


def seal(home: Path) -> None:
    """Close the keys, the results and the reports of earlier submissions to every other user."""
    if os.geteuid():
        raise CannotGrade("It must start as root, to run the submission as another user.")
    home.chmod(0o700)
    with suppress(FileNotFoundError):  # building the image may leave a copy of our zip there
        (home.parent / "tmp" / "autograder.zip").chmod(0o600)


def launcher(references: Sources) -> Launch:
    """SciPy is imported off the student's clock. An exercise that needs torch imports that so."""
    libraries = sorted(name for name in slow_imports(references) if name.startswith("scipy"))

    def launch(_: str, preload: Sequence[str]) -> Spawned:
        return _Unprivileged(f"{__package__}.unprivileged", [*libraries, *preload])

    return launch


class _Unprivileged(Spawned):
    def ask(self, method: str, limits: Limits, *, gently: bool = False, **arguments: Any) -> Any:
        if limits is not OUR_OWN_WORK:
            limits = replace(limits, wall_seconds=_WAIT_SECONDS, memory_mb=_memory_mb(limits))
        return super().ask(method, limits, gently=gently, **arguments)


def _memory_mb(limits: Limits) -> int:
    """So that a greedy exercise costs that exercise, and does not end the container."""
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            free = int(Path(path).read_bytes()) - psutil.Process().memory_info().rss
            return min(limits.memory_mb, free // 2**20 - _SPARE_MB)
    return limits.memory_mb
