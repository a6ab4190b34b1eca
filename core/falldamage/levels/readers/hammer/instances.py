"""A func_instance places a whole other .vmf file, which may hold more of them."""

import math
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falldamage.errors import InputError
from falldamage.files.json_text import MAX_NESTING
from falldamage.files.text import decode
from falldamage.levels.level import Floats
from falldamage.levels.limits import PastLimitError, check_nodes, check_triangles, linked_path
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.hammer.contents import VmfContents, read_contents
from falldamage.levels.readers.quake.entities import Entity
from falldamage.levels.readers.quake.movers import direction
from falldamage.levels.readers.unread import Unread

_NAMES = ("targetname", "target", "launchtarget", "parentname")
_DIRECTIONS = ("movedir", "pushdir", "launchdirection")
_PREFIX, _POSTFIX = 0, 1
"""How an instance's name is joined to the names in it. With any other style they stay as they are."""
_Around = tuple[tuple[int, Entity], ...]
"""The func_instances that something is in, innermost first, each with its number in its own file."""


class VmfFile(NamedTuple):
    contents: VmfContents
    instances: list[tuple[Entity, "VmfFile"]]
    triangles: int
    entities: int
    """These two count each copy of each instance. The triangles are an estimate of two for a face."""


class VmfLoader:
    """Reads each file once, and refuses too many copies before any is made."""

    def __init__(self, unread: Unread) -> None:
        self._unread = unread
        self.loaded: dict[Path, VmfFile] = {}
        self._opening: list[Path] = []

    def load(self, path: Path, progress: Progress) -> VmfFile:
        same = path.resolve()
        if same in self._opening:
            raise InputError("It contains itself.")
        if len(self._opening) > MAX_NESTING:
            raise PastLimitError(f"Its instances are nested deeper than the limit of {MAX_NESTING}.")
        if same not in self.loaded:
            self._opening.append(same)
            try:
                self.loaded[same] = self._read(path, progress)
            finally:
                self._opening.pop()
        return self.loaded[same]

    def _read(self, path: Path, progress: Progress) -> VmfFile:
        contents = read_contents(decode(self._unread.budget.read(path)), progress)
        name = self._unread.name_of(path)
        if contents.is_cut_off:
            self._unread.add(name, "{} is cut off: it lacks the cameras that Hammer saves last. Save it again.")
        if contents.has_broken_displacements:
            self._unread.add(name, "A displacement in {} is left out, since its face does not have four corners.")
        instances = []
        for entity in contents.entities:
            if entity.classname == "func_instance" and (link := entity.text("file")):
                file = _find(path, link)
                if not self._unread.has_file(file):
                    with self._unread.optional(file):
                        instances.append((entity, self.load(file, stage(progress, 1, 1))))
        own = 2 * len(contents.faces) + sum(
            len(patch.triangles) for each in contents.entities for patch in each.patches
        )
        triangles = own + sum(file.triangles for _, file in instances)
        entities = len(contents.entities) + sum(file.entities for _, file in instances)
        check_triangles(triangles)
        check_nodes(entities)
        return VmfFile(contents, instances, triangles, entities)


def _find(owner: Path, link: str) -> Path:
    """Hammer looks beside the map, and then in the folder of all maps, which is one of those above it."""
    name = link if link.lower().endswith(".vmf") else f"{link}.vmf"
    beside = linked_path(owner, name)
    above = (linked_path(folder, name) for folder in owner.absolute().parents)
    return next(filter(os.path.exists, chain([beside], above)), beside)


def flattened(file: VmfFile, progress: Progress) -> tuple[list[Entity], Floats]:
    """The entities of a file and of all its instances, in the world, and the faces of their brushes."""
    entities: list[Entity] = []
    faces, count = [], 0
    for contents, transform, around in _copies(file, np.eye(4), ()):
        progress(len(entities) / file.entities)
        entities += [_placed(entity, transform, around, count) if around else entity for entity in contents.entities]
        faces.append(scene_tree.place(contents.faces, transform))
        count += len(contents.faces)
    return entities, np.concatenate(faces)


def _copies(file: VmfFile, transform: Floats, around: _Around) -> Iterator[tuple[VmfContents, Floats, _Around]]:
    """Each copy of each file with its transform in the world."""
    yield file.contents, transform, around
    for number, (instance, inner) in enumerate(file.instances, 1):
        yield from _copies(inner, transform @ _transform_of(instance), ((number, instance), *around))


def _transform_of(instance: Entity) -> Floats:
    """Source rolls about X, then pitches about Y, then yaws about Z."""
    from scipy.spatial.transform import Rotation

    pitch, yaw, roll = instance.numbers("angles", 3) or (0, 0, 0)
    turn = Rotation.from_euler("xyz", (roll, pitch, yaw), degrees=True).as_matrix().round(12)
    return scene_tree.transform_of(turn, instance.origin or 0)


def _placed(entity: Entity, transform: Floats, around: _Around, first_face: int) -> Entity:
    placed = Entity(
        dict(entity.properties),
        [brush._replace(first_face=brush.first_face + first_face) for brush in entity.brushes],
        [patch._replace(triangles=scene_tree.place(patch.triangles, transform)) for patch in entity.patches],
        entity.outputs,
    )
    for number, instance in around:
        _fill_in(placed, instance, number)
    if placed.origin:
        placed.properties["origin"] = " ".join(map(str, transform[:3, :3] @ placed.origin + transform[:3, 3]))
    for key in _DIRECTIONS:
        if placed.numbers(key, 3):
            x, y, z = transform[:3, :3] @ direction(placed, key)
            pitch, yaw = math.atan2(-z, math.hypot(x, y)), math.atan2(y, x)
            placed.properties[key] = f"{math.degrees(pitch)} {math.degrees(yaw) % 360} 0"
    return placed


def _fill_in(entity: Entity, instance: Entity, number: int) -> None:
    """Give an entity the values that its instance has for each $variable, and names that no other copy has."""
    variables = dict(
        value.partition(" ")[::2] for key, value in instance.properties.items() if key.startswith("replace")
    )
    entity.properties = {key: variables.get(value, value) for key, value in entity.properties.items()}
    own, style = instance.text("targetname") or f"AutoInstance{number}", instance.number("fixup_style", _PREFIX)

    def renamed(name: str) -> str:
        if not name or name[0] in "@!" or style not in (_PREFIX, _POSTFIX):
            return name
        return f"{own}-{name}" if style == _PREFIX else f"{name}-{own}"

    entity.properties |= {key: renamed(entity.text(key)) for key in _NAMES}
    entity.outputs = [
        output._replace(target=renamed(variables.get(output.target, output.target))) for output in entity.outputs
    ]
