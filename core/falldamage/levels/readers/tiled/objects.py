"""The objects of a Tiled map: their shapes, and the starts, goals, teleporters and movers among them."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.level import Floats, Part
from falldamage.levels.readers.documents import JsonObject
from falldamage.levels.readers.roles import words
from falldamage.levels.readers.side_builder import SideLevelBuilder
from falldamage.levels.readers.side_roles import RoleHint
from falldamage.levels.readers.tiled.tilesets import (
    Size,
    Templates,
    Tilesets,
    object_hint,
    object_outline,
    placed,
    properties,
)
from falldamage.model.levels import Role

_POINTS_AT = re.compile(r"(target|dest(ination)?|to|link|exit|path|line|route|track|end|(teleport|move)_?to)(_?id)?")
"""The names of properties that hold another object's number or name."""
_NAMES_THE_NEXT_LEVEL = re.compile(r"(next|target|to)_?(level|map|scene)|level")
_WAYS_BACK = {"main", "entrance", "entry", "start", "back", "previous"}


class TiledLayer(NamedTuple):
    node: JsonObject
    hint: RoleHint
    x: float
    y: float


class _PlacedObject(NamedTuple):
    name: str
    layer: RoleHint
    properties: dict[str, object]
    """The keys are in lower case."""
    points: Floats
    """In the map. A point object has just one."""
    is_line: bool
    part: Part | None


class TiledObjects:
    def __init__(self, builder: SideLevelBuilder, tilesets: Tilesets, templates: Templates, grid: Size) -> None:
        self._builder, self._tilesets, self._templates, self._grid = builder, tilesets, templates, grid
        self._template_tilesets: dict[Path, Tilesets] = {}
        self._objects: list[_PlacedObject] = []
        self._by_reference: dict[str, _PlacedObject] = {}

    def add(self, layer: TiledLayer, written: JsonObject) -> None:
        node = self._templates.applied(written, self._builder.path)
        own, name = object_hint(node), f"{node.text('type', 'class')} {node.text('name')}".strip()
        if gid := node.whole("gid", 0, -(2**31), 2**32 - 1):
            tile = self._tilesets_of(written).tile(gid)
            outlines, name = tile.as_object(gid, node), name or tile.hint.name
        else:
            outlines, name = [outline] if (outline := object_outline(node)) else [], name or layer.hint.name
        outlines = [placed(outline, node) for outline in outlines]
        corners = [each.points for each in outlines] or [np.array([node.number(axis, 0) for axis in "xy"])]
        points = np.vstack(corners) + np.array([layer.x, layer.y])
        is_marker = not outlines or {own.role, layer.hint.role} <= {None, Role.IGNORE}
        part = None
        if not (is_marker and self._builder.add_spawn(name, layer.hint, points)):
            for index, outline in enumerate(outlines):
                best = own if own.role or (own.name and not outline.hint.role) else outline.hint
                pieces = trapezoids.moved(outline.pieces, layer.x, layer.y)
                part = self._builder.add_object(layer.hint, best, "class", pieces, int(not index))
        values = {key.lower(): value for key, value in properties(node)}
        found = _PlacedObject(name or layer.hint.name, layer.hint, values, points, "polyline" in node, part)
        self._objects.append(found)
        for reference in (node.values.get("id"), node.text("name")):
            if reference and isinstance(reference, str | int):
                self._by_reference.setdefault(str(reference), found)

    def add_markers(self, map_height: float) -> None:
        """Once all objects are known, since one may point at a later one."""
        for each in self._objects:
            target, role = self._target_of(each), each.part and each.part.role
            if each.part and role is Role.MOVING and not each.is_line:
                with self._builder.markers.of_part(target.part.key if target and target.part else None):
                    self._builder.markers.add_travel(each.part.key, each.points, _path(each, target, map_height))
            elif role in (None, Role.IGNORE):
                with self._builder.markers.of_part(each.part.key if each.part else None):
                    if _leads_to_another_level(each, target):
                        self._builder.markers.add_goal(each.points, each.name)
                    else:
                        self._builder.add_exit(each.name, each.layer, each.points, target.points if target else None)

    def _tilesets_of(self, written: JsonObject) -> Tilesets:
        """A tile that only the template gives is numbered by the template's own tileset."""
        if "gid" in written:
            return self._tilesets
        path, template = self._templates.file(self._builder.path, written.text("template"))
        if path not in self._template_tilesets:
            entries = [template.child("tileset")] if "tileset" in template else []
            self._template_tilesets[path] = Tilesets(entries, path, self._builder.unread, self._grid, self._templates)
        return self._template_tilesets[path]

    def _target_of(self, source: _PlacedObject) -> _PlacedObject | None:
        references = (str(value) for key, value in source.properties.items() if _POINTS_AT.fullmatch(key))
        found = (self._by_reference.get(reference) for reference in references)
        return next((target for target in found if target is not None and target is not source), None)


def _leads_to_another_level(thing: _PlacedObject, target: _PlacedObject | None) -> bool:
    """As a door whose `level` is a name and not a number. So does melonJS's trigger whose `event` is "level", or
    whose `to` names nothing in this map.
    """
    if words(thing.name) & _WAYS_BACK:
        return False
    names = [value for key, value in thing.properties.items() if _NAMES_THE_NEXT_LEVEL.fullmatch(key)]
    if "trigger" in words(thing.name) and not target:
        names.append(thing.properties.get("to"))
    return thing.properties.get("event") == "level" or any(
        isinstance(name, str) and re.search("[a-zA-Z]", name) for name in names
    )


def _path(platform: _PlacedObject, target: _PlacedObject | None, map_height: float) -> Floats:
    """A platform's offsets: along the line that it points at, to the object that it points at, or between bounds."""
    low, high = platform.points.min(axis=0), platform.points.max(axis=0)
    middle = (low + high) / 2
    if target:
        stops = target.points if target.is_line else np.array([middle, target.points.mean(axis=0)])
        offsets: Floats = stops - middle
        return offsets
    # Arcade's bounds are for the platform's edges, and their heights count from the bottom of the map.
    bounds = JsonObject(platform.properties, f"the object {platform.name}")
    left, right = bounds.number("boundary_left", low[0]), bounds.number("boundary_right", high[0])
    top = map_height - bounds.number("boundary_top", map_height - low[1])
    bottom = map_height - bounds.number("boundary_bottom", map_height - high[1])
    return np.unique([(left - low[0], top - low[1]), (right - high[0], bottom - high[1])], axis=0)
