"""The session for students' code in a container, which may lack Landlock but gives us root.

It runs as `nobody`, so file modes keep it from the keys and the results. seccomp keeps it off the
network, over which it could otherwise send the hidden inputs.
"""

import os
import pwd
import resource
from contextlib import suppress
from pathlib import Path

import pyseccomp

from ...checking import session
from ..sandbox.quotas import MAX_DISK_MB
from ..sandbox.syscalls import allowed_calls


class Session(session.Session):
    def __init__(self) -> None:
        super().__init__()
        with suppress(OSError):  # if memory runs out, the kernel ends this and not the grader
            Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_DISK_MB * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        user, folder = pwd.getpwnam("nobody"), str(Path.cwd())
        os.environ |= {"HOME": folder, "TMPDIR": folder, "USER": user.pw_name}
        os.chown(folder, user.pw_uid, user.pw_gid)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
        Path(
            os.__file__
        ).read_bytes()  # if Python lies out of reach, the fault is not the student's
        calls = allowed_calls(processes=False)
        calls.set_attr(pyseccomp.Attr.CTL_TSYNC, 1)  # the thread that listens is running already
        calls.load()
