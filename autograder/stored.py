"""The small JSON records in releases, submissions, workspaces and course folders."""

import json
from pathlib import Path
from typing import Any

from .errors import UsageError

FORMAT = 1
SUBMISSION_RECORD = "submission.json"


def dump_record(**fields: Any) -> bytes:
    return json.dumps({"format": FORMAT, **fields}).encode() + b"\n"


def load_record(content: bytes, name: object) -> dict[str, Any]:
    try:
        record = json.loads(content)
        newer = record["format"] > FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UsageError(f"{name} is damaged. Restore it from a copy.") from None
    if newer:
        raise UsageError(f"{name} was written by a newer Epipole. Upgrade Epipole to open it.")
    return record


def read_record(path: Path) -> dict[str, Any]:
    """The record, or an empty one where none was written yet."""
    return load_record(path.read_bytes(), path) if path.exists() else {}
