"""Bring chapters into a workspace without ever overwriting work."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from .. import files
from ..errors import UsageError
from ..files import Files
from ..handout import MANIFEST, STATE, starter_files
from ..materials import installed
from ..sources import modules_of
from ..stored import load_record
from .workspace import Workspace

MAX_RELEASE_MB = 200
MAX_RELEASE_FILES = 2000


@dataclass
class Delivery:
    """What happened to each file. `beside` holds new versions of files that had been edited."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)


def start(workspace: Workspace) -> Delivery:
    materials = installed()
    offered: Files = {}
    for chapter in materials.chapters():
        if chapter.id not in workspace.releases():
            offered |= starter_files(materials, chapter)
    return _deliver(workspace, offered, keep=_module_files(workspace.releases()))


def add(workspace: Workspace, archive: Path) -> tuple[str, Delivery]:
    chapter, offered = _read_release(archive)
    prefix = f"{STATE}/{chapter}/"
    recorded = {name: offered.pop(name) for name in list(offered) if name.startswith(prefix)}
    # Stubs of other chapters come along only so that imports work.
    others = _module_files(workspace.releases().keys() - {chapter})
    delivery = _deliver(workspace, offered, keep=others)
    shutil.rmtree(workspace.root / prefix, ignore_errors=True)
    files.write_all(workspace.root, recorded)
    return chapter, delivery


def _module_files(chapters: Iterable[str]) -> set[str]:
    return {f"lib/{module}.py" for chapter in chapters for module in modules_of(chapter)}


def _deliver(workspace: Workspace, offered: Files, keep: set[str]) -> Delivery:
    """Write what is new. Existing files named in `keep` stay, even if they are unedited."""
    delivered, delivery = workspace.state()["delivered"], Delivery()
    for name, content in offered.items():
        path, version = workspace.root / name, files.digest({name: content})
        current = files.digest({name: path.read_bytes()}) if path.exists() else None
        if current is None:
            files.write(path, content)
            delivery.added.append(name)
        elif name in keep:
            continue
        elif version in (current, delivered.get(name)):
            pass
        elif current == delivered.get(name):
            files.write(path, content)
            delivery.updated.append(name)
        else:
            copy = f"updates/{version[:6]}/{name.removeprefix('lib/')}"
            if not (workspace.root / copy).exists():
                files.write(workspace.root / copy, content)
            delivery.beside.append(copy)
        delivered[name] = version
    workspace.save_state(delivered=delivered)
    return delivery


def _read_release(path: Path) -> tuple[str, Files]:
    """The chapter and files of a release: its zip, or the folder that a browser unpacked."""
    if not path.exists():
        raise UsageError(f"There is no file {path}. Give the zip that your instructor released.")
    found = _read_folder(path) if path.is_dir() else _read_zip(path)
    pattern = rf"(.*/)?{re.escape(STATE)}/(\w+)/{re.escape(MANIFEST)}"
    matches = [match for name in found if (match := re.fullmatch(pattern, name))]
    if len(matches) != 1:
        raise UsageError(f"{path} is not one Epipole release. Give the zip from your instructor.")
    manifest, top, chapter = matches[0][0], matches[0][1] or "", matches[0][2]
    load_record(found[manifest], path)
    return chapter, {
        name.removeprefix(top): content
        for name, content in found.items()
        if name.startswith(top) and not name.startswith("__MACOSX/")
        if name != f"{top}{STATE}/workspace.json"
    }


def _read_folder(path: Path) -> Files:
    return files.read_all(path) if any(path.glob(f"{STATE}/*/{MANIFEST}")) else {}


def _read_zip(path: Path) -> Files:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            size = sum(member.file_size for member in members)
            if len(members) > MAX_RELEASE_FILES or size > MAX_RELEASE_MB * 2**20:
                limits = f"{MAX_RELEASE_FILES} files or {MAX_RELEASE_MB} MB"
                raise UsageError(f"{path} is larger than a release may be ({limits}).")
            for name in archive.namelist():
                if ".." in PurePosixPath(name).parts or re.search(r"^/|//|[\\:]", name):
                    raise UsageError(f"{path} holds {name!r}, which points outside the workspace.")
            return {member.filename: archive.read(member) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UsageError(f"{path} is not a readable zip file. Download it again.") from None
