"""The files that a scene uses, each read once. One that cannot be read is left out, and the rest of the level opens."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from falldamage.errors import InputError, quote
from falldamage.files.letter_case import as_on_disk
from falldamage.files.text import decode
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.readers import obj
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.levels.readers.unity import models
from falldamage.levels.readers.unity.asset_index import AssetIndex, index_of, package_folders, project_folder
from falldamage.levels.readers.unity.binary_file import is_binary, parse_binary
from falldamage.levels.readers.unity.records import AssetLink, Record, UnityFile
from falldamage.levels.readers.unity.text_file import lacks_objects, parse_import_settings, parse_records

_FORCE_TEXT = (
    "It is saved in binary. In Unity, choose Edit > Project Settings > Editor, and set Asset Serialization Mode to "
    "Force Text. Unity then saves the project again as text."
)
_UNREAD_MODELS = {".blend", ".max", ".ma", ".mb", ".c4d", ".dae", ".3ds", ".dxf", ".skp", ".spm", ".st", ".st9", ".vox"}


class Assets:
    def __init__(self, builder: SceneBuilder, fbx: FbxParser, indexing: Progress) -> None:
        self.builder = builder
        self._fbx, self._indexing = fbx, indexing
        scene = Path(os.path.abspath(builder.path))  # noqa: PTH100 - resolve() would follow a link out of the project
        self.project = project_folder(scene)
        builder.unread.folder = self.project or scene.parent
        tops = (self.project / "Assets", self.project / "Packages") if self.project else package_folders(scene)
        self._own = index_of(*tops)
        self._fetched_packages: AssetIndex | None = None
        self._paths: dict[str, Path | None] = {}
        self._first_users: dict[str, str] = {}
        self._checked: set[Path] = set()
        self._files: dict[Path, UnityFile | None] = {}
        self._import_settings: dict[Path, Mapping[str, Any]] = {}

    def index_project(self) -> None:
        """Call this before an asset is asked for."""
        self._own.refresh(self._indexing)

    def own_path(self, guid: str) -> Path | None:
        """An asset of the designer's own, as opposed to one in a package that Unity fetched."""
        if guid not in self._paths:
            self._paths[guid] = self._own.find(guid)
        return self._paths[guid]

    def path(self, guid: str) -> Path | None:
        """The fetched packages are large and seldom part of a level, so they are indexed only when needed."""
        if (found := self.own_path(guid)) or not self.project:
            return found
        if self._fetched_packages is None:
            self._fetched_packages = index_of(self.project / "Library" / "PackageCache")
            self._fetched_packages.refresh(self._indexing)
        return self._fetched_packages.find(guid)

    def file(self, guid: str, user: str) -> UnityFile | None:
        """`user` is the object that needs it, to be named if there is no such file."""
        if path := self.path(guid):
            return self.optional_file(path)
        advice = "" if self.project else " Open the scene from inside its Unity project."
        wording = f"A prefab, model or other file that {{}} uses is missing. Its GUID is {quote(guid)}.{advice}"
        self.builder.unread.add(self._first_users.setdefault(guid, user), wording)
        return None

    def is_model_without_colliders(self, guid: str) -> bool:
        path = self.path(guid)
        if path is None or path.suffix.lower() not in models.SUFFIXES | _UNREAD_MODELS:
            return False
        with self.builder.unread.optional(path), refusing_misfits("Its .meta file"):
            return not models.adds_colliders(self.import_settings(path))
        return False

    def record(self, link: AssetLink, kind: str, user: str) -> Record | None:
        """The record of this class that a link to another file means."""
        file = self.file(link.guid, user)
        if file is None:
            return None
        if (record := file.records.get(link.file_id)) and record.kind == kind:
            return record
        fitting = {record for record in file.records.values() if record.kind == kind}
        not_found = f"The {kind} of {{}} is not found in {quote(file.path.name)}."
        if len(fitting) != 1:
            self.builder.unread.add(user, f"{not_found} It is left out.")
            return None
        self.builder.note_about(user, f"{not_found} Its only one is used instead.")
        return fitting.pop()

    def check_whole(self, model: Path | None) -> None:
        """For a model that collides. The library that imports it takes an OBJ file that is cut off for a whole one."""
        if model and model.suffix.lower() == ".obj" and model not in self._checked:
            self._checked.add(model)
            with self.builder.unread.optional(model):
                obj.read_groups(model, self.builder.unread, quietly)

    def has_read(self, path: Path) -> bool:
        return path in self._files

    def optional_file(self, path: Path) -> UnityFile | None:
        return self.builder.unread.read_once(path, self._files, self._import)

    def read(self, path: Path) -> UnityFile:
        """A file in one of Unity's own formats. Raises InputError."""
        data = self.builder.budget.read(path)
        if is_binary(data):
            if path.suffix.lower() in (".unity", ".prefab"):
                raise InputError(f"{path}: {_FORCE_TEXT}")
            return parse_binary(path, data)
        text = decode(data)
        file = parse_records(path, text)
        if lacks_objects(file, text):
            unread = self.builder.unread
            unread.add(unread.name_of(path), "Objects are missing from {}, which is cut off or badly merged.")
        return file

    def import_settings(self, path: Path) -> Mapping[str, Any]:
        """What the Inspector shows for a model or an image."""
        if path not in self._import_settings:
            meta = as_on_disk(Path(f"{path}.meta"))
            self._import_settings[path] = parse_import_settings(meta, decode(self.builder.budget.read(meta)))
        return self._import_settings[path]

    @refusing_misfits("It")
    def _import(self, path: Path) -> UnityFile:
        suffix = path.suffix.lower()
        if suffix in _UNREAD_MODELS:
            self.builder.budget.require(path)
            raise InputError(f"A {suffix} model cannot be read. Export it as FBX, and use that in the scene.")
        if suffix in models.SUFFIXES:
            return models.import_model(path, self.import_settings(path), self.builder.budget, self._fbx)
        return self.read(path)
