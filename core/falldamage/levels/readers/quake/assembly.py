"""Entities and their brushes become a level, with Z up."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.arrays import Ints
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.level import STOOD_ON, Floats, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.markers import Box
from falldamage.levels.mesh_level import MeshLevel, check_mesh
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.marker_list import MarkerList, box_around, some_names
from falldamage.levels.readers.platforms import decks
from falldamage.levels.readers.quake import classes
from falldamage.levels.readers.quake.entities import Entity, PlacedEntity, Targets
from falldamage.levels.readers.quake.entity_markers import drop_the_way_back, mark
from falldamage.levels.readers.quake.folders import Folders
from falldamage.levels.readers.quake.games import BrushGame
from falldamage.levels.readers.quake.gates.doors import door_parts
from falldamage.levels.readers.quake.gates.touch_boxes import Floors
from falldamage.levels.readers.quake.movers import is_a_cabin, path_of
from falldamage.levels.readers.quake.shapes import brush_triangles, planes_of
from falldamage.levels.readers.quake.textures import tells_too_little_for_a_key, texture_part
from falldamage.model.levels import Role, Up

_SOLID_MODEL_FLAG = 2


def assemble(
    builder: LevelBuilder, entities: list[Entity], faces: Floats, game: BrushGame, progress: Progress
) -> MeshLevel:
    """`faces` has three points for every face of every brush, clockwise from outside."""
    brushes = [brush for entity in entities for brush in entity.brushes]
    patches = [patch.triangles for entity in entities for patch in entity.patches]
    if not brushes and not patches:
        raise builder.unread.refusal("The level is empty: it has no brushes.")
    normal, distance = planes_of(faces)
    first = np.array([brush.first_face for brush in brushes], dtype=np.intp)
    sizes = np.array([len(brush.textures) for brush in brushes], dtype=np.intp)
    solids = brush_triangles(normal, distance, first, sizes, stage(progress, 0, 0.75))
    check_triangles(len(solids.triangles) + sum(map(len, patches)))
    triangles = np.concatenate([solids.triangles, *patches])
    check_mesh(triangles)

    # A piece is a brush or a patch. All the brushes are numbered first, then all the patches.
    piece = np.r_[solids.brush, len(brushes) + np.repeat(np.arange(len(patches)), list(map(len, patches))).astype(int)]
    counts = [len(entity.brushes) for entity in entities] + [len(entity.patches) for entity in entities]
    owner = np.repeat(np.tile(np.arange(len(entities)), 2), counts)[piece]
    by_owner = np.split(np.argsort(owner, kind="stable"), np.bincount(owner, minlength=len(entities)).cumsum()[:-1])

    meanings = _Meanings(entities, game, normal[:, 2].tolist(), builder.markers)
    for entity, own in zip(entities, by_owner, strict=True):
        progress(0.9)
        meanings.add(entity, None if classes.is_world(entity) or not len(own) else triangles[own])
    every = meanings.with_doors(triangles, piece, stage(progress, 0.9, 0.9))
    pieces_in, by_key = Counter(part.key for part in every), {part.key: part for part in every}
    parts = sorted(by_key.values(), key=lambda part: (part.role is Role.SOLID, part.kind, part.key))
    index = {part.key: at for at, part in enumerate(parts)}

    if broken := len(brushes) - len(np.unique(solids.brush)):
        builder.notes.append(f"Brushes that enclose nothing are left out: {broken} of {len(brushes)}.")
    _leave_out_other_files(entities, builder)
    if way_back := drop_the_way_back(builder.markers, game):
        builder.notes.append(
            f"The exit to {quote(way_back)} is nearest the start, so it is taken for the way back, not a goal."
        )
    return MeshLevel(
        **builder.fields(3, game.units_per_metre),
        parts=tuple(part._replace(count=pieces_in[part.key]) for part in parts),
        up=Up.Z,
        triangles=triangles,
        part=np.array([index[part.key] for part in every])[piece],
        shell=(piece < len(brushes)).astype(np.int8),
    )


class _BrushOrPatch(NamedTuple):
    entity: Entity
    part: Part
    is_solid: bool
    """By its texture alone."""


class _Meanings:
    """Gathers the part of each brush and patch, and the markers, one entity after another."""

    def __init__(self, entities: list[Entity], game: BrushGame, rises: list[float], markers: MarkerList) -> None:
        """`rises` is the upward share of each face's normal."""
        self._game, self._rises, self._folders = game, rises, Folders(entities)
        self._targets = Targets([entity for entity in entities if not classes.is_deathmatch_only(entity, game)])
        self._brushes: list[_BrushOrPatch] = []
        self._patches: list[_BrushOrPatch] = []
        self._placed: list[PlacedEntity] = []
        self._decks: list[tuple[PlacedEntity, Part, Box]] = []
        self.markers = markers

    def add(self, entity: Entity, triangles: Floats | None) -> None:
        """`triangles` is None for the world's own brushes, and for an entity that has no shape."""
        folder = self._folders.part(entity)
        box = None if triangles is None else np.array(box_around(triangles))
        by_class = None if box is None else classes.class_part(entity, box, self._game, self._targets)
        if folder and folder.role is Role.IGNORE:
            by_class = folder
        elif classes.is_deathmatch_only(entity, self._game):
            reason = "it is in no single-player skill"
            by_class = by_class and split_off(by_class, "deathmatch only", Role.IGNORE, reason)
        else:
            if mark(entity, box, self._game, self._targets, self.markers) and by_class:
                self.markers.parts.add(by_class.key)
            placed = PlacedEntity(entity)
            if by_class and triangles is not None:
                placed = self._moving(entity, by_class, triangles)
            self._placed.append(placed)
            by_class = placed.part
        for start, textures, contents in entity.brushes:
            rises = self._rises[start : start + len(textures)] or [0]
            names = tuple(textures or ["none"])
            by_texture = texture_part(names, top := names[rises.index(max(rises))], contents)
            is_solid = by_texture.role in STOOD_ON
            is_special = by_texture.key == top and by_texture.role is not Role.SOLID
            if by_class and is_special and tells_too_little_for_a_key(top):
                by_texture = split_off(by_class, by_texture.role.value, by_texture.role, by_texture.reason)
            self._brushes.append(_BrushOrPatch(entity, _deciding(by_class, by_texture, folder), is_solid))
        for texture, _, is_solid in entity.patches:
            part = _deciding(by_class, texture_part((texture,), texture, 0), folder)
            if not is_solid:
                part = split_off(part, "no collision", Role.IGNORE, "it is set to have no collision")
            self._patches.append(_BrushOrPatch(entity, part, is_solid))

    def with_doors(self, triangles: Floats, piece: Ints, progress: Progress) -> list[Part]:
        """The part of every piece, once all entities are added. `piece` has the number of each triangle's."""
        pieces, number = self._brushes + self._patches, {each.entity: at for at, each in enumerate(self._placed)}
        owner = np.array([number.get(each.entity, -1) if _carries_items(each) else -1 for each in pieces])[piece]
        floors = Floors(triangles[owner >= 0], owner[owner >= 0])
        own = door_parts(self._placed, floors, self._game, self.markers, progress)
        # A door's origin brush, or one of lava, is no part of what bars the way.
        is_leaf = [
            each.entity in own and each.is_solid and each.part == self._placed[number[each.entity]].part
            for each in pieces
        ]
        parts = [own[each.entity] if leaf else each.part for each, leaf in zip(pieces, is_leaf, strict=True)]
        keys = {part.key for part in parts}
        self.markers.gates = [gate for gate in self.markers.gates if gate.part in keys]
        self.markers.open_doors = [door for door in self.markers.open_doors if door.part in keys]
        for placed, part, box in self._decks:
            key = own[placed.entity].key if placed.entity in own and own[placed.entity].key in keys else part.key
            self.markers.add_travel(key, box, () if placed.path is None else placed.path)
        return parts

    def _moving(self, entity: Entity, part: Part, triangles: Floats) -> PlacedEntity:
        """Its part is changed if it carries the player."""
        is_door, box = entity.classname == "func_door", np.array(box_around(triangles))
        if part.role not in (Role.SOLID, Role.MOVING) and not is_door:
            return PlacedEntity(entity, box, part)
        path = path_of(entity, triangles, self._game, self._targets)
        if path is None and part.role is not Role.MOVING:
            if entity.classname == "func_movelinear":
                part = split_off(part, "door", Role.IGNORE, "it is a door, and doors count as open")
            return PlacedEntity(entity, box, self._unless_passable(entity, part))
        if is_door:
            part = split_off(part, "lift", Role.MOVING, "it is a door that is wide enough to ride on")
        elif part.role is not Role.MOVING:
            part = part._replace(role=Role.MOVING, assumed=False, reason=f"it is a {entity.classname} that travels")
        part = self._unless_passable(entity, part)
        placed = PlacedEntity(entity, box, part, path, is_a_cabin(triangles))
        self._decks += [(placed, part, deck) for deck in decks(triangles, up=2)]
        return placed

    def _unless_passable(self, entity: Entity, part: Part) -> Part:
        if part.role is Role.IGNORE or not classes.is_set_not_solid(entity, self._game):
            return part
        part = part._replace(former_keys=(part.key, *part.former_keys))
        return split_off(part, "not solid", Role.IGNORE, "it is set to be not solid")


def _carries_items(piece: _BrushOrPatch) -> bool:
    is_door = piece.entity.classname.startswith("func_door") or classes.is_wall_that_goes(piece.part)
    return piece.is_solid and (is_door or piece.part.role in (*STOOD_ON, Role.MOVING))


def _deciding(by_class: Part | None, by_texture: Part, folder: Part | None) -> Part:
    """The first of these that is anything but solid decides. Lava that rises and falls is still lava."""
    if by_class and by_class.role is Role.MOVING and by_texture.role in (Role.WATER, Role.KILL, Role.IGNORE):
        return by_texture
    is_absent_wall = by_class and by_class.role is Role.IGNORE and classes.is_solid_class(by_class.key.split(" (")[0])
    if is_absent_wall and by_texture.role is Role.IGNORE:
        return by_texture  # a wall that is sometimes absent stays under the texture that makes it no wall at all
    telling = (part for part in (by_class, by_texture, folder) if part and part.role is not Role.SOLID)
    part = next(telling, by_class or by_texture)
    return part if part.key else split_off(by_class or by_texture, part.role.value, part.role, part.reason)


def _leave_out_other_files(entities: list[Entity], builder: LevelBuilder) -> None:
    """The solid models and the external maps that entities place."""
    for entity in entities:
        if entity.classname == "misc_external_map" and entity.text("_external_map_classname") != "func_illusionary":
            name = _file_name(entity.text("_external_map"))
            builder.unread.add(name, "{} is left out. A misc_external_map is not read.")
    if models := [_file_name(entity.text("model")) for entity in entities if _is_model(entity)]:
        # A map has hundreds and none can be mended, so they share one sentence, which is accepted once.
        builder.unread.add("", "Solid props are left out, since their collision is in the game's models.")
        builder.notes.append(f"The solid props are {some_names(models)}.")


def _file_name(link: str) -> str:
    return link.replace("\\", "/").rpartition("/")[2]


def _is_model(entity: Entity) -> bool:
    """Whether it places a solid model from the game's own files."""
    if entity.brushes or entity.patches or not entity.text("model"):
        return False
    if entity.classname == "misc_model":
        return bool(entity.flags & _SOLID_MODEL_FLAG)
    return entity.classname.startswith(("prop_static", "prop_dynamic", "func_static")) and entity.text("solid") != "0"
