"""Work out which platform wrote a download, and whose each file is."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

import yaml
from dateutil import parser as dates

from ...errors import UsageError
from ...stored import SUBMISSION_RECORD
from .archives import Member, Refused, content_of, points_outside
from .people import Person

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
GRADESCOPE, PLAIN = "Gradescope", "a plain folder"
_METADATA, _RECEIPT, _MAX_RECEIPT_BYTES = "submission_metadata.yml", ".receipt.txt", 2**20


@dataclass
class Upload:
    """One attempt. `stamp` is its time as the platform wrote it, and `time` may have no zone."""

    sender: Person
    members: list[Member] = field(default_factory=list)
    stamp: str = ""
    time: datetime | None = None
    late: bool = False
    folder: str = ""


@dataclass
class Download:
    platform: str
    uploads: list[Upload]
    strays: list[Member]


Matches = list[tuple[re.Match[str], Member]]
Described = list[Upload]  # one for each match, with no members yet


def _canvas(matches: Matches) -> Described:
    late = {match["id"] for match, _ in matches if match["late"]}
    return [Upload(_numbered(match), late=match["id"] in late) for match, _ in matches]


def _moodle(matches: Matches) -> Described:
    return [Upload(_numbered(match)) for match, _ in matches]


def add_times(download: Download, worksheet: Mapping[str, str]) -> None:
    """Moodle's download has no times, but its worksheet has one for each participant."""
    for upload in download.uploads if download.platform == MOODLE else ():
        upload.stamp = worksheet.get(upload.sender.lms_id, "")
        # Not 01/03/2026, as a spreadsheet may have saved it: nothing says which is the month.
        day = r"\d{4}-\d\d-\d\d|(\d\d? [a-z]{3,}|[a-z]{3,} \d\d?),? \d{4}"
        is_clear = re.search(rf"({day})\D+\d\d?:\d\d", upload.stamp, re.IGNORECASE)
        upload.time = _time(upload.stamp) if is_clear else None


def _numbered(match: re.Match[str]) -> Person:
    return Person(lms_id=match["id"], last_name=match["name"])


def _blackboard(matches: Matches) -> Described:
    """The title and the username may both hold underscores; a receipt says where they part."""
    heads = [match["head"] for match, _ in matches]
    title = os.path.commonprefix(heads).rpartition("_")[0]  # noqa: RUF071 (these are not paths)
    names = {}
    for match, member in matches:
        if not match["file"] and not member.is_link and member.size < _MAX_RECEIPT_BYTES:
            with suppress(Refused):  # which is said when the upload is read
                text = content_of(member).decode(errors="replace")
                said = re.match(r"[^:\n]+: *(.*) \((.+)\)", text)
                if said and match["head"].endswith(f"_{said[2]}"):
                    title, names[said[2]] = match["head"].removesuffix(f"_{said[2]}"), said[1]
    uploads = []
    for match, _ in matches:
        login, stamp = match["head"].removeprefix(f"{title}_"), match["stamp"]
        sender = Person(lms_id=login, login=login, last_name=names.get(login, ""))
        uploads.append(Upload(sender, [], stamp, _time(stamp.replace("-", ""))))
    return uploads


def _brightspace(matches: Matches) -> Described:
    return [
        Upload(
            _numbered(m),
            stamp=m["stamp"],
            time=_time(f"{m['day']} {m['h']}:{m['m']} {m['half'] or ''}"),
            folder=m.string[: m.end("stamp")],
        )
        for m, _ in matches
    ]


def _time(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        # Left alone, dateutil takes an abbreviation that this machine uses for its own zone.
        return dates.parse(text, tzinfos=lambda _, offset: offset)
    return None


_NAMING: dict[str, tuple[str, Callable[[Matches], Described]]] = {
    MOODLE: (r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+(_?/|_)(?P<file>.+)", _moodle),
    BLACKBOARD: (
        r"(?P<head>[^/]+?)_attempt_(?P<stamp>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))",
        _blackboard,
    ),
    BRIGHTSPACE: (
        r"(?P<id>\d+)-\d+ - (?P<name>[^/]*?) - (?P<stamp>(?P<day>[^/-]+ \d{4}),? "
        r"(?P<h>\d\d?)[:_]?(?P<m>\d\d)\s?(?P<half>[AP]M)?( \(\d+\))?)(/| - )(?P<file>.+)",
        _brightspace,
    ),
    CANVAS: (
        r"(?P<name>[^/]*?)_?((?<![^_])(?P<late>LATE|late)_)?(?<![^_])"
        r"(?P<id>\d+)_(?P<serial>\d+)_(?P<file>.+)",
        _canvas,
    ),
}


def recognise(members: list[Member], assignment: str) -> Download:
    """Looks inside the folders that unpacking a download and zipping it again put around it."""
    outside = [each for each in members if points_outside(f"{_top(each)}/")]
    inner = [each for each in members if not points_outside(f"{_top(each)}/")]
    plain = inner
    while not (download := _gradescope(inner) or _by_names(inner)):
        if len({_top(each) for each in inner}) != 1 or any("/" not in m.name for m in inner):
            download = _plain(plain, assignment)
            break
        inner = [_within(each) for each in inner]
        tops = {_top(each) for each in inner}
        if len(tops) > 1 and not any(_is_work(top, assignment) for top in tops):
            plain = inner  # a class in a folder, rather than a class of one
    download.strays += outside
    return download


def _top(member: Member) -> str:
    return member.name.partition("/")[0]


def _within(member: Member) -> Member:
    return replace(member, name=member.name.partition("/")[2])


def _is_work(name: str, assignment: str) -> bool:
    """Whether a student would have given a file or folder this name."""
    own = rf"lib|.*\.(py|ipynb)|{re.escape(assignment)}(-submission.*|\.zip)?"
    return name == SUBMISSION_RECORD or bool(re.fullmatch(own, name, re.IGNORECASE))


def _by_names(members: list[Member]) -> Download | None:
    for platform, (pattern, describe) in _NAMING.items():
        tried = [(re.fullmatch(pattern, each.name, re.DOTALL), each) for each in members]
        matches = [(match, each) for match, each in tried if match]
        strays = [each for match, each in tried if not match]
        # One name may fit by chance, among the folders and zips of a plain download.
        rivals = {_top(each) for each in strays if re.search(r"/|\.(zip|ipynb)$", each.name)}
        if not matches or len({_top(each) for _, each in matches}) < len(rivals):
            continue
        uploads: dict[tuple[str, str], Upload] = {}
        for upload, (match, member) in zip(describe(matches), matches, strict=True):
            serial = int(match.groupdict().get("serial", 0))
            named = replace(member, name=match["file"] or _RECEIPT, serial=serial)
            uploads.setdefault((upload.sender.key, upload.stamp), upload).members.append(named)
        if platform == BRIGHTSPACE:
            strays = [each for each in strays if each.name != "index.html"]
        return Download(platform, list(uploads.values()), strays)
    return None


def _gradescope(members: list[Member]) -> Download | None:
    metadata = next((each for each in members if each.name == _METADATA and not each.is_link), None)
    if metadata is None:
        return None
    folders = defaultdict(list)
    for member in members:
        folders[_top(member)].append(member)
    uploads, owned = [], {_METADATA}
    try:
        # Everything as text, so that a student number keeps its zeros.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for folder, entry in yaml.load(content_of(metadata), loader).items():
            stamp = entry.get(":created_at", "")
            for each in entry.get(":submitters") or ():
                number, email, name = (each.get(key, "") for key in (":sid", ":email", ":name"))
                if not (key := number or email):
                    continue
                sender = Person(lms_id=key, email=email, number=number, last_name=name)
                uploads.append(
                    Upload(sender, [*map(_within, folders[folder])], stamp, _time(stamp))
                )
                owned.add(folder)
    except (Refused, yaml.YAMLError, AttributeError, TypeError):
        raise UsageError(f"{_METADATA} is damaged. Export the submissions again.") from None
    return Download(GRADESCOPE, uploads, [each for each in members if _top(each) not in owned])


def _plain(members: list[Member], assignment: str) -> Download:
    if {"lib", SUBMISSION_RECORD} & {_top(each) for each in members}:
        raise UsageError(
            "This is one student's work, and does not say whose. Put it in a folder as STUDENT.zip "
            "or STUDENT/, and collect that folder."
        )
    uploads: dict[str, Upload] = {}
    strays = []
    for member in members:
        top, is_folder = _top(member), "/" in member.name
        if _is_work(top, assignment) or not (is_folder or top.lower().endswith(".zip")):
            strays.append(member)
            continue
        login = top if is_folder else top[: -len(".zip")]
        upload = uploads.setdefault(login, Upload(Person(login=login)))
        upload.members.append(_within(member) if is_folder else member)
    return Download(PLAIN, list(uploads.values()), strays)
