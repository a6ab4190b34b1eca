"""Which file has which `uid://`. Godot keeps a file's uid when it is moved, so a link's path may be out of date."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from falldamage.files.letter_case import as_on_disk
from falldamage.levels.progress import Progress
from falldamage.levels.readers.godot.binary_format import COMPRESSED, PLAIN, binary_uid

MODELS = (".glb", ".gltf", ".fbx", ".obj", ".blend", ".dae")
_RESOURCES = (".tscn", ".tres", ".scn", ".res", ".mesh", ".meshlib", ".shape")
_UID = re.compile(rb'(?:\[gd_[^\]\n]*?|^)\buid="(uid://\w+)"', re.MULTILINE)
_TEXT_HEADER, _BINARY_HEADER = 2**10, 2**18  # a compressed file begins with a table that grows with it
_MOST_ENTRIES = 500_000
is_file = os.path.isfile
"""Unlike `Path.is_file`, it is also false for a name that the system refuses, which a damaged link may hold."""


def settings_file(model: Path) -> Path:
    return as_on_disk(model.with_name(f"{model.name}.import"))


def uid_of(path: Path) -> str:
    """Nothing if the file has none, or cannot be read."""
    holder = path if path.suffix.lower() in _RESOURCES else settings_file(path)
    try:
        return _saved_uid(holder, holder.stat().st_mtime_ns) if holder.is_file() else ""
    except OSError:
        return ""


@lru_cache(maxsize=2**16)
def _saved_uid(path: Path, modified: int) -> str:
    """`modified` is there to make the cache forget a file that has changed."""
    with path.open("rb") as file:
        start = file.read(_TEXT_HEADER)
        if start.startswith((PLAIN, COMPRESSED)):
            return binary_uid(start + file.read(_BINARY_HEADER), path)
    found = _UID.search(start)
    return found[1].decode() if found else ""


@lru_cache(maxsize=8)
def _known_uids(folder: Path) -> dict[str, Path]:
    """What earlier searches of a folder found. It outlives one reading, so that a reload searches nothing."""
    return {}


class UidFinder:
    """Searches the project at most once for each reading, and only if a uid is not where it last was."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder = folder
        self._progress = progress
        self._searched = False

    def find(self, uid: str) -> Path | None:
        known = _known_uids(self._folder)
        if not self._searched and not (uid in known and uid_of(known[uid]) == uid):
            self._searched = True
            found = {uid_of(path): path for path in self._files()}
            known.clear()
            known.update(found)
        return known.get(uid)

    def _files(self) -> Iterator[Path]:
        entries = 0
        for folder, folders, names in os.walk(self._folder):
            self._progress(0)
            entries += len(folders) + len(names)
            if entries > _MOST_ENTRIES:
                return
            # Godot does not look in hidden folders, nor in those that hold a .gdignore.
            ignored = ".gdignore" in names
            folders[:] = [] if ignored else sorted(name for name in folders if not name.startswith("."))
            if not ignored:
                yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(_RESOURCES + MODELS))
