"""Each node that takes part in physics, as its geometry in the world and the names that say what it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels import trapezoids
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Clue, Facts, Nature, clues_from, tidy
from falldamage.levels.guessing.names import has
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.readers import scene_tree, shapes2d, shapes3d
from falldamage.levels.readers.godot import shapes, solids
from falldamage.levels.readers.godot.csg import CsgBuilder, is_csg
from falldamage.levels.readers.godot.grid_map import grid_items
from falldamage.levels.readers.godot.nodes import PlacedNode
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Resource
from falldamage.levels.readers.godot.tile_map import TileMapReader, TileShape, faces_up, is_new_tile_map
from falldamage.levels.readers.godot.tile_map_3 import old_tile_shapes, old_tile_size
from falldamage.model.levels import Role

BODIES = {"StaticBody", "AnimatableBody", "CharacterBody", "RigidBody", "VehicleBody", "Area"}
_GRIDS = {"GridMap", "TileMap", "TileMapLayer"}
_PLUGIN_TERRAINS = {"Terrain", "VoxelTerrain", "VoxelLodTerrain", "hterrain"}
_ONLY_EDGES = 1
_REMOVED_WHEN_DISABLED = 0


class GodotCollider(NamedTuple):
    body: Facts
    axes: int
    layers: int
    mask: int
    """The layers that it looks for. In Godot 3 that too makes two bodies collide, so in Godot 4 it is 0 here."""
    geometry: Floats
    """Triangles in 3D, trapezoids in 2D. For an endless plane or line, a point on it and its normal."""
    shape_count: int = 1
    is_boundary: bool = False
    ups: ArrayLike = ()
    """See `LevelBuilder.face`."""


def has_collision(placed: PlacedNode) -> bool:
    return placed.node.kind in BODIES or placed.node.kind in _GRIDS or is_csg(placed)


def is_removed(placed: PlacedNode) -> bool:
    """A disabled body leaves the physics world, unless its Disable Mode keeps it. CSG, grids and tiles stay."""
    return (
        placed.is_disabled
        and placed.node.kind in BODIES
        and placed.node.get("disable_mode", 0) == _REMOVED_WHEN_DISABLED
    )


def describe(placed: PlacedNode) -> Facts:
    """The names on and around a node. The level's own root is named after the level, so it says nothing."""
    node = placed.node
    above = [each.node for each in placed.ancestors()][:-1]
    # Godot renames a node that has lost its parent to "Parent#Name".
    name = node.name.rpartition("#")[2] if node.name.endswith(f"#{node.type}") else node.name
    body = Facts(name, [each.name for each in above], node=placed)
    # A body that still has the name Godot gave it is known by the node that holds it.
    holders = [node, *above[:1]] if body.title != tidy(name) else [node]
    groups = clues_from("group", (group for each in holders for group in each.groups))
    body = body._replace(tags=groups)
    if placed.parent:
        files = [clue for each in holders for clue in each.files]
        body = body._replace(hints=files, properties=[setting for each in holders for setting in each.settings])
    inner_names: list[str] = []
    for each in (placed, *placed.ancestors())[:-1]:
        if each.node.source_file:
            return body.in_copy(each.node.source_file, inner_names, each)
        inner_names.append(name if each is placed else each.node.name)
    return body


def _sided(body: Facts, one_way: bool, is_upright: bool) -> Facts:
    body = body._replace(one_way=one_way)
    return body.passable("it is one-way, and does not face up") if one_way and not is_upright else body


class ColliderReader:
    def __init__(self, project: GodotProject) -> None:
        self._project, self._builder = project, project.builder
        self._csg = CsgBuilder(project)
        self._triangles: dict[Resource, Floats] = {}
        self._totals = {2: 0, 3: 0}
        self.tile_heights: Counter[float] = Counter()
        """How many solid tiles there are of each height in the world."""
        self.art_tile_heights: Counter[float] = Counter()

    def read(self, placed: PlacedNode, body: Facts) -> Iterator[GodotCollider]:
        node = placed.node
        layers, mask = int(node.number("collision_layer", 1)), int(node.number("collision_mask", 1))
        blank = GodotCollider(body, node.axes, layers, mask if node.version == 3 else 0, shapes3d.NO_TRIANGLES)
        blank = blank._replace(ups=placed.transform[:3, 1] if node.axes == 3 else -placed.transform[:2, 1])
        if node.kind in BODIES:
            found = self._body(placed, blank)
        elif node.kind == "GridMap":
            found = self._grid(placed, blank)
        else:
            found = self._csg_root(placed, blank) if is_csg(placed) else self._tiles(placed, blank)
        for collider in found:
            if len(collider.geometry):
                hints = [*collider.body.hints, Clue("layer", self._project.layer_name(collider.layers, collider.axes))]
                yield collider._replace(body=collider.body._replace(hints=hints))

    def report_plugin_terrain(self, placed: PlacedNode) -> None:
        node = placed.node
        if node.kind in _PLUGIN_TERRAINS or (
            "script" in node.values and _PLUGIN_TERRAINS & {file.text for file in node.files[-1:]}
        ):
            self._builder.unread.add(node.name, "{} is terrain that only its add-on can read, so it is left out.")

    def _counted(self, geometry: Floats, axes: int) -> Floats:
        self._totals[axes] += len(geometry)
        (trapezoids.check_pieces if axes == 2 else check_triangles)(self._totals[axes])
        return geometry

    def _body(self, placed: PlacedNode, blank: GodotCollider) -> Iterator[GodotCollider]:
        """A shape counts only as a direct child of its body."""
        holders = [
            each for each in placed.children.values() if each.node.kind in ("CollisionShape", "CollisionPolygon")
        ]
        pieces: defaultdict[tuple[bool, bool], list[Floats]] = defaultdict(list)
        for holder in holders:
            node = holder.node
            if node.get("disabled") or node.axes != blank.axes:
                continue
            shape = self._project.resource(node.get("shape"))
            if shape and (boundary := shapes.boundary(shape, holder.transform)):
                yield blank._replace(geometry=np.array(boundary), is_boundary=True)
            elif shape or node.kind == "CollisionPolygon":
                geometry = self._flat(holder, shape) if blank.axes == 2 else self._solid(holder, shape)
                one_way, down = bool(node.get("one_way_collision")), node.vector("one_way_collision_direction", (0, 1))
                is_upright = not one_way or faces_up(holder.transform, down)
                pieces[one_way, is_upright].append(self._counted(geometry, blank.axes))
        for sides, some in pieces.items():
            body = _sided(blank.body, *sides)
            yield blank._replace(body=body, geometry=np.concatenate(some), shape_count=len(some))
        is_empty = not any("shape" in each.node.values or "polygon" in each.node.values for each in holders)
        has_other_collision = any(map(has_collision, placed.children.values()))
        if is_empty and not has_other_collision and blank.body.nature in (Nature.STATIC, Nature.MOVING):
            # Nearly every level has a script at its top. It counts only where an empty holder waits for its shape.
            above = list(placed.ancestors()) if holders else list(placed.ancestors())[:-1][:1]
            if any("script" in each.node.values for each in (placed, *holders, *above)):
                self._builder.made_by_code(blank.body.title)
            else:
                self._builder.note_about(blank.body, "{} has no collision shape, so nothing stands on it.")

    def _solid(self, holder: PlacedNode, shape: Resource | None) -> Floats:
        if shape is None:
            half = holder.node.number("depth", 1) / 2
            return scene_tree.place(solids.extruded(holder.node.rows("polygon", 2), half, -half), holder.transform)
        if shape not in self._triangles:
            self._triangles[shape] = shapes.shape_triangles(shape)
            if holder.parent and shapes.is_thinned(shape):
                note = f"The height map of {{}} is read at no more than {shapes.MOST_HEIGHTS} heights a side."
                self._builder.note_about(describe(holder.parent).title, note)
        return scene_tree.place(self._triangles[shape], holder.transform)

    def _flat(self, holder: PlacedNode, shape: Resource | None) -> Floats:
        transform = holder.transform[shapes2d.IN_2D]
        if shape:
            return shapes.shape_trapezoids(shape, transform)
        if holder.node.get("build_mode") == _ONLY_EDGES:
            return shapes2d.chain(holder.node.rows("polygon", 2), transform, closed=True)
        return shapes2d.filled([holder.node.rows("polygon", 2)], transform)

    def _csg_root(self, placed: PlacedNode, blank: GodotCollider) -> Iterator[GodotCollider]:
        if is_csg(placed.parent):
            return
        if placed.node.get("use_collision"):
            triangles = scene_tree.place(self._csg.triangles(placed), placed.transform)
            yield blank._replace(geometry=self._counted(triangles, 3))
        elif not any(each.node.kind in BODIES for each in (*placed.ancestors(), *placed.children.values())):
            self._builder.note_about(blank.body, "Use Collision is off for {}, so nothing stands on it.")

    def _grid(self, placed: PlacedNode, blank: GodotCollider) -> Iterator[GodotCollider]:
        for name, in_cell, transforms, *_ in grid_items(placed, self._project):
            triangles = scene_tree.place(in_cell, transforms)
            if not len(triangles):
                self._builder.note_about(name, "The mesh library gives {} no collision shape, so nothing stands on it.")
            body = blank.body._replace(tags=[Clue("item", name), *blank.body.tags], noun="grid item").piece(name)
            yield blank._replace(body=body, geometry=self._counted(triangles, 3), ups=transforms[:, :3, 1])

    def _tiles(self, placed: PlacedNode, blank: GodotCollider) -> Iterator[GodotCollider]:
        is_new = is_new_tile_map(placed.node)
        if is_new:
            reader = TileMapReader(placed.node, self._project)
            size, found = reader.tile_size, reader.shapes(placed.transform[shapes2d.IN_2D])
        else:
            size, found = old_tile_size(placed.node), old_tile_shapes(placed, self._project)
        height = round(float(size[1] * np.linalg.norm(placed.transform[:2, 1])), 3)
        alike: defaultdict[tuple[object, ...], list[TileShape]] = defaultdict(list)
        for tiles in found:
            self._counted(tiles.pieces, 2)
            sides = tiles.one_way, not tiles.one_way or tiles.faces_up
            alike[tiles.layer_name, tiles.tile_names, tiles.physics_layers, sides].append(tiles)
        for some in alike.values():
            first, count = some[0], sum(each.cell_count for each in some)
            body = blank.body._replace(name=first.layer_name, noun="tile layer")
            layer = body.piece(first.layer_name if first.layer_name != placed.node.name else "")
            if is_new:
                body = layer._replace(tags=[*clues_from("tile", first.tile_names), *body.tags]).piece(*first.tile_names)
            else:  # Godot 3 names every tile, and a row for each would bury the table
                body = layer._replace(hints=[*clues_from("tile", first.tile_names), *body.hints])
            body = _sided(body, first.one_way, first.faces_up)
            if first.physics_layers is None:
                # Water and ladders are often painted with no collision, and a script looks them up.
                body = body._replace(nature=Nature.AREA)
                if guess_role(body).role is Role.IGNORE or has(body.title, v.BACKDROPS):
                    body = layer.as_art("tile layer")
                    self.art_tile_heights[height] += count
            else:
                self.tile_heights[height] += count
                if placed.node.get("collision_use_parent") and placed.parent and placed.parent.node.kind == "Area":
                    body = describe(placed.parent)._replace(nature=Nature.AREA)
            pieces = np.concatenate([each.pieces for each in some])
            ups = np.repeat([-each.turn[:2, 1] for each in some], [len(each.pieces) for each in some], axis=0)
            yield blank._replace(
                body=body, layers=first.physics_layers or 0, geometry=pieces, shape_count=count, ups=ups
            )
