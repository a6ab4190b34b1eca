"""Which reader takes which file. Nothing heavy is imported until a level is read."""

import contextlib
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from falldamage.errors import InputError
from falldamage.files.text import read_bytes
from falldamage.levels.limits import MAX_BYTES
from falldamage.levels.progress import Progress, quietly

if TYPE_CHECKING:
    from falldamage.levels.level import Level

_TILED, _LDTK, _GLTF = "side.tiled", "side.ldtk", "meshes.gltf"
READERS = {
    ".tmx": _TILED,
    ".tmj": _TILED,
    ".ldtk": _LDTK,
    ".gltf": _GLTF,
    ".glb": _GLTF,
    ".obj": "meshes.obj",
    ".map": "quake.reader",
}
"""By suffix, the module whose `read(path, progress)` returns the Level."""

EXPORT_STEPS = {
    ".unity": "Only Unity can read a Unity scene. Install its glTFast package (com.unity.cloud.gltfast), select the "
    "level's objects and choose GameObject > Export glTF > glTF-Binary (.glb). For a ProBuilder blockout, choose "
    "Tools > ProBuilder > Export > Export Obj.",
    ".tscn": "Only Godot can read a Godot scene. Open it there and choose Scene > Export As > glTF 2.0 Scene.",
    ".fbx": "FBX files cannot be read. Export glTF or OBJ from the tool that made this one, or in Blender choose "
    "File > Import > FBX and then File > Export > glTF 2.0.",
    ".blend": "Only Blender can read a Blender file. Open it there and choose File > Export > glTF 2.0, with "
    "Data > Mesh > Apply Modifiers ticked.",
    ".umap": "Only Unreal can read an Unreal level. Open it there, choose File > Export All and pick glTF or OBJ.",
}

_SNIFFED_BYTES = 2**16
_JSON_MARKS = [
    (re.compile(rb'"(?:formatVersion|fallDamage)"\s*:'), None),
    (re.compile(rb'"LDtk Project JSON"|"(?:jsonVersion|worldLayout|layerInstances)"\s*:'), _LDTK),
    (re.compile(rb'"(?:tiledversion|tilewidth|nextobjectid|renderorder)"\s*:|"tilelayer"|"objectgroup"'), _TILED),
    (re.compile(rb'"(?:asset|accessors|bufferViews)"\s*:\s*[\[{]'), _GLTF),
]


def _reader_for(path: Path) -> str | None:
    if path.suffix.lower() != ".json":
        return READERS.get(path.suffix.lower())
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            # Tiled sorts its keys, so the telling ones may follow megabytes of tiles.
            ends = file.read(_SNIFFED_BYTES)
            file.seek(max(file.tell(), path.stat().st_size - _SNIFFED_BYTES))
            ends = (ends + file.read(_SNIFFED_BYTES)).replace(b"\0", b"")  # UTF-16 reads as ASCII without them
    except OSError:
        return None
    return next((reader for mark, reader in _JSON_MARKS if mark.search(ends)), None)


def is_level(path: Path) -> bool:
    """Also true for a scene that must be exported first, since `read_level` then says how."""
    return path.suffix.lower() in EXPORT_STEPS or _reader_for(path) is not None


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint that lacks it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        line = getattr(error, "line", None)
        raise InputError(f"{path}{f', line {line}' if line else ''}: {error}") from None


def read_level(path: Path | str, progress: Progress | None = None) -> "Level":
    """Read a level file, which is never written. Raises InputError."""
    path = Path(path)
    with naming(path):
        if steps := EXPORT_STEPS.get(path.suffix.lower()):
            raise InputError(f"{steps} Then open the exported file.")
        reader = _reader_for(path)
        if reader is None:
            read_bytes(path, MAX_BYTES)  # a missing file or a folder is the better thing to say
            raise InputError(f"This is not a level that can be read. Those are {', '.join(READERS)} and their .json.")
        level: Level = import_module(f"falldamage.levels.{reader}").read(path, progress or quietly)
    return level
