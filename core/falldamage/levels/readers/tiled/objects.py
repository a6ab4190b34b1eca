"""The objects of a Tiled map: their shapes, and the starts, goals, teleporters and movers among them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.guessing.facts import Clue, Facts, Nature
from falldamage.levels.guessing.keys import is_a_spawn, known_as, mentioned
from falldamage.levels.guessing.marks import links, next_level
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.guessing.things import Thing, ThingLink
from falldamage.levels.level import Floats
from falldamage.levels.readers.documents import JsonObject
from falldamage.levels.readers.side_builder import SideLevelBuilder
from falldamage.levels.readers.tiled.custom_values import custom_values
from falldamage.levels.readers.tiled.tilesets import (
    Outline,
    Size,
    Templates,
    Tilesets,
    object_facts,
    object_outline,
    placed,
)
from falldamage.model.levels import Role

_MOST_NAMESAKES = 100


class TiledLayer(NamedTuple):
    node: JsonObject
    facts: Facts
    x: float
    y: float


@dataclass(eq=False)
class _PlacedObject:
    facts: Facts
    outlines: list[Outline]
    points: Floats
    """In the map. A point object has just one."""
    is_line: bool
    thing: Thing
    references: list[tuple[str, str]]
    """The name of a property, and the ID of an object that it refers to."""


class TiledObjects:
    """All objects are placed before any is added, since one may point at a later one."""

    def __init__(self, builder: SideLevelBuilder, tilesets: Tilesets, templates: Templates, grid: Size) -> None:
        self._builder, self._tilesets, self._templates, self._grid = builder, tilesets, templates, grid
        self._template_tilesets: dict[Path, Tilesets] = {}
        self._by_layer: defaultdict[int, list[_PlacedObject]] = defaultdict(list)
        self._by_reference: defaultdict[str, list[_PlacedObject]] = defaultdict(list)
        self._by_id: dict[str, Thing] = {}

    def place(self, layer: TiledLayer, written: JsonObject) -> None:
        node = self._templates.applied(written, self._builder.path)
        own, outlines = object_facts(node), [outline] if (outline := object_outline(node)) else []
        name, *more = [each for each in (node.text("type", "class"), node.text("name")) if each] or [""]
        facts = Facts(name, hints=[Clue("name", each) for each in more], properties=own.properties)
        values, of_tile = custom_values(node), []
        if gid := node.whole("gid", 0, -(2**31), 2**32 - 1):
            tile = self._tilesets_of(written).tile(gid)
            outlines = tile.as_object(gid, node)
            of_tile = [each for each in tile.facts.properties if each[0] not in dict(own.properties)]
            if not name:
                facts = facts._replace(name=tile.facts.name, properties=[*own.properties, *tile.facts.properties])
        outlines = [placed(outline, node) for outline in outlines]
        for at, outline in enumerate(outlines):
            is_own = mentioned(own) or (own.label and not mentioned(outline.facts))
            best = known_as(own, outline.facts, "tile") if is_own else known_as(outline.facts, own, "name")
            outlines[at] = outline._replace(facts=best._replace(nature=Nature.OBJECT, layer=layer.facts, noun="class"))
        corners = [each.points for each in outlines] or [np.array([node.number(axis, 0) for axis in "xy"])]
        facts = facts._replace(nature=Nature.OBJECT, layer=layer.facts)
        if (facts.name or not gid) and is_a_spawn(facts.full_name, own, layer.facts):
            outlines = []
        points = np.vstack(corners) + np.array([layer.x, layer.y])
        settings = [(each.name, each.value) for each in values if not each.is_reference]
        thing = self._builder.add_thing(facts, points, [*settings, *of_tile])
        references = [(each.name, str(each.value)) for each in values if each.is_reference]
        found = _PlacedObject(facts, outlines, points, "polyline" in node, thing, references)
        self._by_id[str(node.values.get("id"))] = thing
        self._by_layer[id(layer)].append(found)
        for reference in (node.values.get("id"), node.text("name")):
            if reference and isinstance(reference, str | int):
                self._by_reference[str(reference)].append(found)

    def add(self, layer: TiledLayer, map_height: float, keep_going: Callable[[], None]) -> None:
        markers = self._builder.markers
        for each in self._by_layer[id(layer)]:
            keep_going()
            is_route, target, part = each in self._routes, self._target_of(each), None
            each.thing.references = [
                ThingLink(key, self._by_id[to]) for key, to in each.references if to in self._by_id
            ]
            each.thing.references += [ThingLink("target", target.thing)] if target else []
            for index, outline in enumerate(each.outlines):
                pieces = trapezoids.moved(outline.pieces, layer.x, layer.y)
                facts = outline.facts._replace(is_route=is_route, node=each.thing)
                part = self._builder.add(facts, pieces, int(not index), outline.up)
            if is_route:
                markers.parts.add(part.key if part else None)
            elif part and part.role is Role.MOVING and not each.is_line:
                markers.add_travel(part.key, each.points, _path(each, target, map_height))
            else:
                self._builder.mark(_with_level(each.facts, target), each.thing, part, [target.thing] if target else [])

    @cached_property
    def _routes(self) -> set[_PlacedObject]:
        """The lines and points that platforms travel along, or to."""
        links = ((each, self._target_of(each)) for some in self._by_layer.values() for each in some)
        return {
            target
            for each, target in links
            if target and (target.is_line or not target.outlines) and guess_role(each.facts).role is Role.MOVING
        }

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
        """A door to another level names an object of that level. A platform may have the same name as its line."""
        if (level := next_level(source.facts)) and level.text != self._builder.path.stem:
            return None
        for reference in links(source.facts):
            if found := [
                each for each in self._by_reference.get(reference, ())[:_MOST_NAMESAKES] if each is not source
            ]:
                return max(found, key=lambda each: each.is_line)
        return None


def _with_level(facts: Facts, target: _PlacedObject | None) -> Facts:
    """A trigger of melonJS leads to another level if its `event` is "level", or if its `to` names nothing here."""
    values = dict(facts.properties)
    if values.get("event") == "level" or ("trigger" in facts.full_name.lower() and "to" in values and not target):
        return facts._replace(properties=[*facts.properties, ("to level", values.get("to") or "next")])
    return facts


def _path(platform: _PlacedObject, target: _PlacedObject | None, map_height: float) -> Floats:
    """A platform's offsets: along the line that it points at, to the object that it points at, or between bounds."""
    low, high = platform.points.min(axis=0), platform.points.max(axis=0)
    middle = (low + high) / 2
    if target:
        stops = target.points if target.is_line else np.array([middle, target.points.mean(axis=0)])
        offsets: Floats = stops - middle
        return offsets
    # Arcade's bounds are for the platform's edges, and their heights count from the bottom of the map.
    bounds = JsonObject(
        {key.lower(): value for key, value in platform.facts.properties}, f"the object {platform.facts.full_name}"
    )
    left, right = bounds.number("boundary_left", low[0]), bounds.number("boundary_right", high[0])
    top = map_height - bounds.number("boundary_top", map_height - low[1])
    bottom = map_height - bounds.number("boundary_bottom", map_height - high[1])
    return np.unique([(left - low[0], top - low[1]), (right - high[0], bottom - high[1])], axis=0)
