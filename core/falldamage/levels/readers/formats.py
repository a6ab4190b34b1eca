"""Which reader takes which file. Nothing heavy is imported until a level is read."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.missing_libraries import missing_library
from falldamage.files.text import decode
from falldamage.levels.errors import naming
from falldamage.levels.limits import Budget
from falldamage.levels.progress import Progress, quietly

if TYPE_CHECKING:
    from falldamage.levels.level import Level

_TILED, _LDTK, _GLTF, _GODOT, _UNITY = "tiled.reader", "ldtk", "gltf.reader", "godot.reader", "unity.reader"
READERS = {
    ".tmx": _TILED,
    ".tmj": _TILED,
    ".ldtk": _LDTK,
    ".gltf": _GLTF,
    ".glb": _GLTF,
    ".obj": "obj",
    ".fbx": "fbx.reader",
    ".map": "quake.reader",
    ".vmf": "hammer.reader",
    ".tscn": _GODOT,
    ".scn": _GODOT,
    ".escn": _GODOT,
    ".unity": _UNITY,
    ".prefab": _UNITY,
}
"""By suffix, the module whose `read(path, progress)` returns the Level."""

EXPORT_STEPS = {
    ".blend": "Only Blender can read a Blender file. Open it there and choose File > Export > glTF 2.0, with "
    "Data > Mesh > Apply Modifiers ticked.",
    ".umap": "Only Unreal can read an Unreal level. Open it there, choose File > Export All and pick glTF or OBJ.",
}

_SNIFFED_BYTES = 2**16
_JSON_MARKS = [
    (re.compile(r'"(?:formatVersion|fallDamage)"\s*:'), None),
    (re.compile(r'"LDtk Project JSON"|"(?:jsonVersion|worldLayout|layerInstances)"\s*:'), _LDTK),
    (re.compile(r'"(?:tiledversion|tilewidth|nextobjectid|renderorder)"\s*:|"tilelayer"|"objectgroup"'), _TILED),
    (re.compile(r'"(?:asset|accessors|bufferViews)"\s*:\s*[\[{]'), _GLTF),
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
            text = decode(ends + file.read(_SNIFFED_BYTES))
    except (OSError, InputError):
        return None
    return next((reader for mark, reader in _JSON_MARKS if mark.search(text)), None)


def is_level(path: Path) -> bool:
    """Also true for a scene that must be exported first, since `read_level` then says how."""
    return path.suffix.lower() in EXPORT_STEPS or _reader_for(path) is not None


def read_level(path: Path | str, progress: Progress | None = None) -> "Level":
    """Read a level file, which is never written. Raises InputError."""
    path = as_on_disk(Path(path))
    with naming(path):
        if steps := EXPORT_STEPS.get(path.suffix.lower()):
            raise InputError(f"{steps} Then open the exported file.")
        reader = _reader_for(path)
        if reader is None:
            Budget().read(path)  # a missing file, a folder or a Git LFS pointer is the better thing to say
            raise InputError(f"This is not a level that can be read. Those are {', '.join(READERS)} and their .json.")
        try:
            level: Level = import_module(f"falldamage.levels.readers.{reader}").read(path, progress or quietly)
        except ImportError as error:
            raise missing_library(error) from None
    return level
