"""Which file has which GUID. Only the .meta file beside each asset says so, so all of them must be read once.

The index is kept between readings of a scene. Adding, moving or deleting a file changes the time of its folder, so a
later reading asks only for the time of each folder, and reads only the .meta files that are new.
"""

import os
import re
import threading
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.text import decode
from falldamage.levels.progress import Progress

_GUID = re.compile(r"guid: *['\"]?([0-9a-fA-F]{32})")
_HEAD_BYTES = 512
_COARSEST_CLOCK = 2 * 10**9  # nanoseconds, on a FAT drive
_MOST_FOLDERS = 100_000
_FARTHEST_PACKAGE_ROOT = 5
_PACKAGE_MARKS = (".git", "package.json", "LICENSE", "LICENSE.md", "LICENSE.txt")


class _Meta(NamedTuple):
    changed: int
    guid: str
    """Empty until it has been read."""


class _Folder(NamedTuple):
    changed: int | None
    """None if it must be listed again whatever its time."""
    folders: list[str]
    metas: dict[str, _Meta]


class AssetIndex:
    def __init__(self, tops: tuple[Path, ...]) -> None:
        self._tops = tops
        self._folders: dict[str, _Folder] = {}
        self._metas: dict[str, str] = {}
        self._lock = threading.Lock()

    def find(self, guid: str) -> Path | None:
        meta = self._metas.get(guid)
        return as_on_disk(Path(meta[: -len(".meta")])) if meta else None

    def refresh(self, progress: Progress) -> None:
        with self._lock:
            folders = self._list_folders(progress)
            if folders == self._folders:
                return
            listed = [(folder.metas, path) for folder in folders.values() for path in folder.metas]
            unread = [(metas, path) for metas, path in listed if not metas[path].guid]
            for done, (metas, path) in enumerate(unread):
                if done % 100 == 0:
                    progress(0.2 + 0.8 * done / len(unread))
                metas[path] = metas[path]._replace(guid=_read_guid(path))
            # A .meta file with no GUID may be half written, and finishing it will not change its folder's time.
            self._folders = {
                path: folder if all(meta.guid for meta in folder.metas.values()) else folder._replace(changed=None)
                for path, folder in folders.items()
            }
            self._metas = {metas[path].guid: path for metas, path in reversed(listed) if metas[path].guid}

    def _list_folders(self, progress: Progress) -> dict[str, _Folder]:
        folders: dict[str, _Folder] = {}
        seen = set()
        waiting = [str(top) for top in reversed(self._tops)]
        while waiting and len(folders) < _MOST_FOLDERS:
            progress(0.2 * len(folders) / (len(folders) + 1000))  # how many there are is not yet known
            path = waiting.pop()
            try:
                status = os.stat(path)  # noqa: PTH116 - pathlib would double the time
                identity = (status.st_dev, status.st_ino or path)
                if identity in seen:  # a link can lead in a circle
                    continue
                seen.add(identity)
                known = self._folders.get(path)
                is_same = known and known.changed == status.st_mtime_ns
                folders[path] = known if known and is_same else _list(path, status.st_mtime_ns, known)
            except OSError:
                continue
            waiting += reversed(folders[path].folders)
        return folders


def _list(path: str, changed: int, known: _Folder | None) -> _Folder:
    # A second change within one tick of the drive's clock would leave the time as it is.
    is_settled = abs(time.time_ns() - changed) > _COARSEST_CLOCK
    folder = _Folder(changed if is_settled else None, [], {})
    with os.scandir(path) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.name.startswith(".") or entry.name.endswith("~"):  # Unity does not import these
                continue
            if entry.is_dir():
                folder.folders.append(entry.path)
            elif entry.name.endswith(".meta") and entry.is_file():
                meta = _Meta(entry.stat().st_mtime_ns, "")
                before = known.metas.get(entry.path, meta) if known else meta
                folder.metas[entry.path] = before if before.changed == meta.changed else meta
    return folder


def _read_guid(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            found = _GUID.search(decode(file.read(_HEAD_BYTES)))
    except (OSError, InputError):
        return ""
    return found[1].lower() if found else ""


@lru_cache(maxsize=8)
def index_of(*tops: Path) -> AssetIndex:
    """The one index of these folders. Refresh it before use."""
    return AssetIndex(tops)


def project_folder(scene: Path) -> Path | None:
    """The folder that holds Assets. A project may have more folders of that name inside it."""
    above = [folder.parent for folder in scene.parents if folder.name.lower() in ("assets", "packages")]
    complete = [folder for folder in above if (folder / "ProjectSettings").is_dir()]
    return next(iter(complete or [folder for folder in reversed(above) if (folder / "Assets").is_dir()]), None)


def package_folders(scene: Path) -> tuple[Path, ...]:
    """For a scene outside any project: the top of the package that it came in, or nothing for a lone file."""
    if not any(scene.parent.glob("*.meta")):
        return ()
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises where there is none
    candidates = [folder for folder in scene.parents if folder != home and folder not in home.parents]
    for folder in candidates[:_FARTHEST_PACKAGE_ROOT]:
        if any((folder / mark).exists() for mark in _PACKAGE_MARKS):
            return (folder,)
    # Every folder of a package has a .meta file, except the top one.
    return next(((folder,) for folder in candidates if not Path(f"{folder}.meta").exists()), ())
