"""One .vmf file's blocks as entities, brushes and displacements, in the file's own place."""

import re
from dataclasses import dataclass, field

import numpy as np

from falldamage.errors import InputError
from falldamage.files.json_text import LineError
from falldamage.levels.guessing.facts import tidy
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.hammer import displacements
from falldamage.levels.readers.hammer.syntax import VmfBlock, parse_vmf
from falldamage.levels.readers.quake.entities import Brush, Entity, Output, Patch
from falldamage.levels.readers.quake.shapes import brush_triangles, planes_of

_BRACKETS = str.maketrans("()", "  ")
_BETWEEN_FIELDS = re.compile("[,\x1b]")  # newer games write an escape character, so that a field may hold a comma
_PLAYER_SIZE = np.array([32, 32, 72])


@dataclass(eq=False)
class VmfContents:
    entities: list[Entity] = field(default_factory=list)
    faces: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))
    """Three points for each face of each brush."""
    hidden: int = 0
    """How many objects are hidden in Hammer, which the game's compiler leaves out."""
    has_broken_displacements: bool = False
    is_cut_off: bool = False


def read_contents(text: str, progress: Progress) -> VmfContents:
    root = parse_vmf(text, stage(progress, 0, 0.6))
    if not root.named("world") and not root.named("entity"):
        raise InputError("This is not a Hammer map, or it is cut off: it has no world.")
    return _ContentsReader(text, stage(progress, 0.6, 1)).read(root)


class _ContentsReader:
    def __init__(self, text: str, progress: Progress) -> None:
        self._text, self._progress = text, progress
        self._contents = VmfContents()
        self._faces: list[list[float]] = []
        self._displaced: list[tuple[Entity, list[VmfBlock]]] = []
        """The sides of each brush that has a displacement."""

    def read(self, root: VmfBlock) -> VmfContents:
        contents = self._contents
        contents.hidden = len(root.named("hidden"))
        # Only Hammer saves its view, before the world. It then ends the file with its cameras and its cordon.
        blocks = {block.name for block in root.blocks}
        contents.is_cut_off = "viewsettings" in blocks and blocks.isdisjoint(("cameras", "cordon", "cordons"))
        contents.entities = [self._entity(block) for block in (*root.named("world"), *root.named("entity"))]
        contents.faces = np.reshape(self._faces, (-1, 3, 3))
        if self._displaced:
            self._add_displacements()
        return contents

    def _entity(self, block: VmfBlock) -> Entity:
        entity = Entity(block.values())
        self._contents.hidden += len(block.named("hidden"))
        for solid in block.named("solid"):
            self._progress(solid.at / len(self._text))
            sides = solid.named("side")
            if any(side.named("dispinfo") for side in sides):
                self._displaced.append((entity, sides))
                continue
            values = [side.values() for side in sides]
            entity.brushes.append(Brush(len(self._faces), list(map(_material, values))))
            self._faces += map(self._plane, sides, values)
            check_triangles(len(self._faces))
        for connections in block.named("connections"):
            entity.outputs += filter(None, (_output(*pair) for pair in connections.pairs()))
        ends = [end for key in ("point0", "point1") if (end := entity.numbers(key, 3))]
        if entity.classname == "func_useableladder" and ends:  # it has no brush, only the line that the feet follow
            body = shapes3d.box(_PLAYER_SIZE) + _PLAYER_SIZE * (0, 0, 0.5)
            entity.patches.append(
                Patch("tools/toolsinvisibleladder", shapes3d.convex_hull([body + end for end in ends]))
            )
        return entity

    def _plane(self, side: VmfBlock, values: dict[str, str]) -> list[float]:
        try:
            numbers = list(map(float, values["plane"].translate(_BRACKETS).split()))
            if len(numbers) != 9 or not sum(map(abs, numbers)) < 1e10:
                raise ValueError
        except (KeyError, ValueError):
            raise LineError("A side of a brush needs a plane with three points.", self._text, side.at) from None
        return numbers

    def _add_displacements(self) -> None:
        """Of a brush with displacements, only they exist. The brush is solved to find the corners of their faces."""
        planes = [self._plane(side, side.values()) for _, sides in self._displaced for side in sides]
        normal, distance = planes_of(np.reshape(planes, (-1, 3, 3)))
        sizes = np.array([len(sides) for _, sides in self._displaced])
        firsts = np.cumsum(sizes) - sizes
        solids = brush_triangles(normal, distance, firsts, sizes, stage(self._progress, 1, 1))
        ends = np.bincount(solids.brush, minlength=len(sizes)).cumsum()
        by_brush = np.split(solids.triangles[np.argsort(solids.brush, kind="stable")], ends[:-1])
        count = 0
        for (entity, sides), first, triangles in zip(self._displaced, firsts, by_brush, strict=True):
            self._progress(1)
            for face, side in enumerate(sides, first):
                for block in side.named("dispinfo")[:1]:
                    corners = displacements.face_corners(triangles.reshape(-1, 3), normal[face], distance[face])
                    if len(corners) != 4:
                        self._contents.has_broken_displacements = True
                        continue
                    entity.patches.append(self._displacement(block, _material(side.values()), corners, normal[face]))
                    check_triangles(count := count + len(entity.patches[-1].triangles))

    def _displacement(self, block: VmfBlock, material: str, corners: Floats, normal: Floats) -> Patch:
        try:
            with np.errstate(all="ignore"):  # what is not a number is refused once the level is whole
                triangles = displacements.displaced_triangles(block, corners, normal)
            return Patch(material, triangles, displacements.is_solid(block))
        except (KeyError, ValueError):
            cause = "A displacement is damaged: its numbers do not fit its power."
            raise LineError(cause, self._text, block.at) from None


def _output(event: str, value: str) -> Output | None:
    """Its fields are a target, an input, a parameter, a delay, and how often it fires."""
    target, action, parameter, _, times = [*_BETWEEN_FIELDS.split(value), "", "", "", ""][:5]
    return Output(target, action.lower(), event.lower(), parameter, times == "1") if action else None


def _material(side: dict[str, str]) -> str:
    return tidy(side.get("material", "none")).lower().replace("\\", "/")
