"""The boxes that the designer draws, added to a level as parts. Nothing after this needs to know their origin."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from falldamage.errors import quote
from falldamage.levels import trapezoids
from falldamage.levels.guessing.roles import guess_region
from falldamage.levels.level import REGION, Covering, Floats, Frame, Level, Part
from falldamage.levels.mesh_level import MeshLevel
from falldamage.levels.side_level import SideLevel
from falldamage.levels.surfaces import find_surfaces
from falldamage.levels.triangles import UNIT_BOX
from falldamage.model.levels import LevelSettings, Region, Role

_THINNEST = 0.02  # metres
_FURTHEST = 1000  # metres from the level
_OVERHANG = 100  # metres; a kill plane may be drawn endless, and is cut off this far beyond the level
_ON_THE_RIM = 0.05  # metres by which a floor may lie above or below a box, and still count as in it


def region_box(region: Region, frame: Frame) -> Floats | None:
    """Its lowest and its highest corner in metres. None if its points do not fit this level.

    A flat one is made a thin slab, which keeps its top where it was drawn.
    """
    if not len(region.from_) == len(region.to) == (2 if frame.up is None else 3):
        return None
    box = np.sort(frame.to_metres([region.from_, region.to]), axis=0)
    box[0] = np.minimum(box[0], box[1] - _THINNEST)
    return box


def parts_with_regions(level: Level, settings: LevelSettings) -> tuple[Part, ...]:
    """The file's parts, and then one for each new name. What is named alike shares a part, as in a file."""
    own = (level.as_read or level).parts
    keys, boxes = {part.key for part in own}, Counter(region.name for region in settings.regions)
    return *own, *(guess_region(name).part(name, count, REGION) for name, count in boxes.items() if name not in keys)


def with_regions(level: Level, settings: LevelSettings, surface_modifiers: Sequence[str] = ()) -> Level:
    """The level with these regions, in place of any that it was given before."""
    level = level.as_read or level
    if not settings.regions:
        return level
    frame, parts = level.frame(settings), parts_with_regions(level, settings)
    index, bounds = {part.key: at for at, part in enumerate(parts)}, _bounds(level, frame)
    boxes, unread = [], []
    for region in settings.regions:
        box = region_box(region, frame)
        if box is None:
            unread.append(
                f"The region {quote(region.name)} is left out, because its corners need {level.axes} numbers."
            )
        elif (box[0] > bounds[1] + _FURTHEST).any() or (box[1] < bounds[0] - _FURTHEST).any():
            unread.append(
                f"The region {quote(region.name)} is left out, because it is over a kilometre from the level."
            )
        else:
            near = np.minimum(bounds[0], box[1]) - _OVERHANG, np.maximum(bounds[1], box[0]) + _OVERHANG
            boxes.append((index[region.name], np.clip(box, *near)))
    whole = replace(level, parts=parts, as_read=level, unread=(*level.unread, *dict.fromkeys(unread)))
    roles, modifiers, _ = find_surfaces(whole, settings, surface_modifiers)
    rim = np.outer([-_ON_THE_RIM, _ON_THE_RIM], np.eye(level.axes)[-1])
    coverings = [Covering(part, box + rim) for part, box in boxes if modifiers[part] and roles[part] is Role.IGNORE]
    return _with_boxes(replace(whole, coverings=tuple(coverings)), frame, boxes)


def notes_on_regions(level: Level, settings: LevelSettings, roles: Sequence[Role]) -> Iterator[str]:
    """For a level that has its regions."""
    names, covering = {region.name for region in settings.regions}, {each.part for each in level.coverings}
    names -= {gate.part for gate in settings.gates}
    for at, part in enumerate(level.parts if names else ()):
        if part.key in names and part.kind != REGION:
            yield f"The region {quote(part.key)} is named like a part of the level, so it counts as more of that part."
        elif (
            part.key in names and roles[at] is Role.IGNORE and at not in covering and not part.saved_in(settings.roles)
        ):
            yield f"The region {quote(part.key)} does nothing until it is given a role or a surface."


def _bounds(level: Level, frame: Frame) -> Floats:
    if isinstance(level, MeshLevel):
        corners = level.triangles.reshape(-1, 3)
        return np.sort(frame.to_metres([corners.min(axis=0), corners.max(axis=0)]), axis=0)
    assert isinstance(level, SideLevel)
    pieces = np.concatenate([trapezoids.NOTHING, *level.pieces])
    if not len(pieces):
        return np.zeros((2, 2))
    return trapezoids.extent(trapezoids.upside_down(pieces)) / frame.units_per_metre


def _with_boxes(level: Level, frame: Frame, boxes: list[tuple[int, Floats]]) -> Level:
    """Each box is in metres, and comes with its part."""
    if isinstance(level, MeshLevel):
        added = [frame.to_file(box.mean(axis=0) + UNIT_BOX * (box[1] - box[0])) for _, box in boxes]
        part = np.repeat(np.array([part for part, _ in boxes], dtype=level.part.dtype), len(UNIT_BOX))
        return replace(
            level,
            triangles=np.concatenate([level.triangles, *added]),
            part=np.concatenate([level.part, part]),
            shell=np.concatenate([level.shell, np.ones(len(part), dtype=np.int8)]),
        )
    assert isinstance(level, SideLevel)
    pieces = [*level.pieces, *[trapezoids.NOTHING] * (len(level.parts) - len(level.pieces))]
    for at, (low, high) in boxes:
        piece = trapezoids.upside_down(trapezoids.boxes(*low, *high - low)) * frame.units_per_metre
        pieces[at] = np.concatenate([pieces[at], piece])
    return replace(level, pieces=tuple(pieces))
