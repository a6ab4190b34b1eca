"""The project around a scene: its settings, and the files that the scene's links lead to."""

import contextlib
import os
import re
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from falldamage.errors import InputError
from falldamage.files.letter_case import as_on_disk
from falldamage.files.text import decode
from falldamage.levels.limits import linked_path
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.readers import obj, shapes3d
from falldamage.levels.readers.godot.binary_format import COMPRESSED, PLAIN, parse_binary
from falldamage.levels.readers.godot.resources import Properties, Resource, ResourceLink
from falldamage.levels.readers.godot.text_format import parse_settings, parse_text
from falldamage.levels.readers.godot.uids import UidFinder, is_file, settings_file, uid_of
from falldamage.levels.readers.scene_builder import SceneBuilder

PROJECT_FILE = "project.godot"
_IN_PROJECT, _BY_UID = "res://", "uid://"
_COMMENT_LINE = re.compile(r"^[ \t]*+(#|//).*", re.MULTILINE)
_CUT_OFF = (
    "{} is cut off or badly merged: it lists a shape, a scene or tiles that nothing in it uses. Restore it, or if "
    "nothing is missing, save it again in Godot."
)


class GodotProject:
    """Each file is read once, and only when it is needed. One that cannot be used goes to `builder.unread`."""

    def __init__(self, builder: SceneBuilder, progress: Progress) -> None:
        self.builder, self.progress = builder, progress
        self.scene_path = _tidy(builder.path)
        self._folders = list(self.scene_path.parents)
        self.root = next((folder for folder in self._folders if is_file(folder / PROJECT_FILE)), None)
        builder.unread.folder = self.root or self._folders[0]
        self.settings = self._settings(self.root / PROJECT_FILE) if self.root else {}
        self._finders: dict[Path, UidFinder] = {}
        self._places: dict[ResourceLink, Path | InputError] = {}
        self._scripts: dict[object, str] = {}
        self._resources: dict[Path, Resource | None] = {}

    def locate(self, link: ResourceLink) -> Path | None:
        """Where the file is, or should be. None if the link names no file, which is then unread."""
        if link not in self._places:
            try:
                self._places[link] = self._locate(link)
            except InputError as error:
                self._places[link] = error
        if isinstance(place := self._places[link], Path):
            return place
        self.builder.unread.add(self.builder.unread.name_of(link.owner), f"A link in {{}} is left out. {place}")
        return None

    def existing_file(self, link: object) -> Path | None:
        """For a file that the level can do without. It is looked for by its path alone, and never missed."""
        with contextlib.suppress(InputError):
            if isinstance(link, ResourceLink) and is_file(path := self._locate(link._replace(uid=""))):
                return path
        return None

    def _locate(self, link: ResourceLink) -> Path:
        """As in Godot, the uid counts first and the path second."""
        if link.path.startswith(_BY_UID):
            if found := self._with_uid(link.path, self.root or self._folders[0]):
                return found
            raise InputError(f"No file in the project has the id {link.path[:40]!a}.")
        name, searched = link.path.removeprefix(_IN_PROJECT), self.root or self._folders[0]
        is_in_project = link.path.startswith(_IN_PROJECT)
        path = _tidy(linked_path(searched / PROJECT_FILE if is_in_project else link.owner, name))
        if is_in_project and not self.root:
            searched, parts = self._guess_root(PurePosixPath(name.replace("\\", "/")).parts)
            path = _tidy(as_on_disk(searched.joinpath(*parts)))
        if link.uid and uid_of(path) != link.uid:
            return self._with_uid(link.uid, searched) or path
        return path

    def _guess_root(self, parts: tuple[str, ...]) -> tuple[Path, tuple[str, ...]]:
        """For a scene that was copied out of its project: the folder above it that holds the most of a link's path."""
        for dropped in range(len(parts)):
            for folder in self._folders:
                # A bare file name is too little to go by, outside the scene's own folder.
                telling = dropped == 0 or dropped < len(parts) - 1 or folder == self._folders[0]
                if telling and is_file(as_on_disk(folder.joinpath(*parts[dropped:]))):
                    return folder, parts[dropped:]
        return self._folders[0], parts

    def _with_uid(self, uid: str, folder: Path) -> Path | None:
        return self._finders.setdefault(folder, UidFinder(folder, self.progress)).find(uid)

    def resource(self, value: Any) -> Resource | None:
        """The resource that a property holds or links to. None if it has none, or its file cannot be used."""
        if not isinstance(value, ResourceLink):
            return value if isinstance(value, Resource) else None
        if (path := self.locate(value)) is None:
            return None
        read = self._obj_mesh if path.suffix.lower() == ".obj" else self.read
        return self.builder.unread.read_once(path, self._resources, read)

    def read(self, path: Path, progress: Progress = quietly) -> Resource:
        """Raises InputError."""
        self.progress(0)
        data = self.builder.budget.read(path)
        if data.startswith((PLAIN, COMPRESSED)):
            return parse_binary(data, path, self.builder.budget, progress)
        resource = parse_text(decode(data), path, progress)
        if resource.has_unused_collision:
            self.builder.unread.add(self.builder.unread.name_of(path), _CUT_OFF)
        return resource

    def script_text(self, script: object) -> str:
        """Without its comment lines. Nothing if it cannot be read, which is no gap, since no script is run."""
        if isinstance(script, ResourceLink) and script not in self._scripts:
            self._scripts[script] = ""
            with contextlib.suppress(InputError):
                self._scripts[script] = decode(self.builder.budget.read(self._locate(script._replace(uid=""))))
        text = script.get("script/source", "") if isinstance(script, Resource) else self._scripts.get(script, "")
        return _COMMENT_LINE.sub("", text)

    def import_settings(self, model: Path) -> dict[str, Any]:
        self.builder.budget.watch(settings_file(model))
        return self._settings(settings_file(model)) if is_file(settings_file(model)) else {}

    @property
    def saved_by(self) -> tuple[int, ...]:
        """The Godot that last opened the project, such as (4, 3). Godot 3 does not say."""
        found = re.search(r"(\d{1,3})\.(\d{1,3})", str(self.settings.get("application/config/features", "")))
        return tuple(map(int, found.groups())) if found else ()

    def layer_name(self, layers: int, axes: int) -> str:
        """What the project calls a physics layer. Nothing for a body that is on several."""
        if layers.bit_count() != 1:
            return ""
        return str(self.settings.get(f"layer_names/{axes}d_physics/layer_{layers.bit_length()}", ""))

    def _settings(self, path: Path) -> dict[str, Any]:
        with self.builder.unread.optional(path):
            return parse_settings(decode(self.builder.budget.read(path)))
        return {}

    def _obj_mesh(self, path: Path) -> Resource:
        groups = obj.read_groups(path, self.builder.unread, self.progress)
        settings = Properties("model", 4, self.import_settings(path))
        triangles = np.concatenate([shapes3d.NO_TRIANGLES, *groups.values()])
        triangles = triangles * settings.vector("params/scale_mesh", (1, 1, 1))
        triangles = triangles + settings.vector("params/offset_mesh", (0, 0, 0))
        return Resource("ImportedMesh", 4, {"triangles": lambda: triangles})


def _tidy(path: Path) -> Path:
    """One spelling for each file, so that a scene that includes itself is seen to."""
    return Path(os.path.normpath(path.absolute()))
