"""What the readers of engine scenes share: bodies, markers and the player become a level, in 3D or in 2D.

All points are in the scene's own coordinates, as its editor shows them.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import InputError
from falldamage.levels import trapezoids
from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.guessing.keys import body_part
from falldamage.levels.guessing.marks import Mark, MarkGuess, Rank, sends_the_player
from falldamage.levels.guessing.things import RoomId, ThingBody
from falldamage.levels.level import Floats, Level, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.markers import Position, SceneCharacter
from falldamage.levels.mesh_level import MeshLevel, check_points
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.marker_list import box_around, some_names
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.part_list import PartList
from falldamage.levels.readers.platforms import decks
from falldamage.levels.readers.scene_art import SceneArt, with_art
from falldamage.model.levels import Role

_BOUNDARY_MARGIN = 10  # metres
_SENT_BY_SCRIPT = "Only a script knows where the player is sent by {}. Add a link for that."
_TOO_DETAILED = "Too detailed to list under Roles, and with no collision: {}. Give them collision to stand on them."


class SceneBuilder(LevelBuilder):
    def __init__(self, path: Path, mirrored: bool = False) -> None:
        super().__init__(path)
        self.mirrored = mirrored
        self.art = SceneArt()
        self.character: SceneCharacter | None = None
        self._bodies = {2: 0, 3: 0}
        """How much is solid, by the number of axes."""
        self._corners: dict[int, list[Position]] = {2: [], 3: []}
        """Of the box around each solid body, by the number of axes."""
        self._boundaries: list[tuple[Facts, Floats, Floats]] = []
        self._named_notes: dict[str, list[str]] = {}
        self._copy_of: dict[str, str] = {}
        """By the title of a body."""
        self._art_tiles = 0

    @property
    def is_empty(self) -> bool:
        return not any(self._bodies.values()) and not self.has_drawn_meshes

    def add(self, body: Facts, triangles: Floats, ups: ArrayLike = ()) -> None:
        """All of a 3D body's triangles, placed in the world. `cross(b - a, c - a)` points out of a solid."""
        if len(triangles):
            part = self.in_3d.add(body_part(body, len(triangles)), triangles, body.copy_id)
            self.face(part, triangles, ups)
            self.bodies.append(ThingBody(body, part, self.in_3d.last_piece, triangles))
            self._mark(body, part, triangles, 1)

    def add_2d(self, body: Facts, pieces: Floats, count: int = 1, ups: ArrayLike = ()) -> None:
        """All of a 2D body's trapezoids, placed in the world. They make up `count` tiles or shapes."""
        if len(pieces):
            check_points(pieces)
            y_down = trapezoids.upside_down(pieces) if self.mirrored else pieces
            part = self.add_trapezoids(body_part(body, count), y_down, body.copy_id)
            self.face(part, pieces, ups)
            corners, piece = trapezoids.extent(pieces), self.in_2d.last_piece
            if not (body.noun == "tile layer" and self.tiles.offer(body, part, piece, pieces, RoomId())):
                self.bodies.append(ThingBody(body, part, piece, corners))
            self._mark(body, part, corners, count)

    def add_boundary(self, body: Facts, point: ArrayLike, normal: ArrayLike) -> None:
        """An endless plane through `point`, or a line in 2D. It is cut off a little beyond the rest of the level."""
        self._boundaries.append((body, np.asarray(point, dtype=np.float64), np.asarray(normal, dtype=np.float64)))

    def add_player(self, point: ArrayLike, character: SceneCharacter | None = None) -> None:
        """The player itself, whose place outranks any marker. Its own colliders are not to be added."""
        self.markers.add(MarkGuess(Mark.START, Rank.PLAYER), point)
        self.character = self.character or character

    def note_about(self, thing: Facts | str, note: str) -> None:
        """One note for all the things that it is true of. Their names take the place of {} in it.

        A note is for a guess, or for what the engine leaves out too. What the game has and we lack goes to `unread`.
        """
        self._named_notes.setdefault(note, []).append(thing if isinstance(thing, str) else thing.title)
        if isinstance(thing, Facts) and thing.copy_of:
            self._copy_of.setdefault(thing.title, thing.copy_of)

    @contextlib.contextmanager
    def reading_art(self) -> Iterator[None]:
        """Art that is missing or damaged is passed over, since the level does not depend on it."""
        with self.unread.aside(), contextlib.suppress(InputError), refusing_misfits("The art"):
            yield

    def made_by_code(self, name: str) -> None:
        self.unread.add(name, "No script is run, so the collision that a script gives {} is left out.")

    def level(self, progress: Progress, units_per_metre: float = 1, tile_size: float | None = None) -> Level:
        """A side view if most of the collision is 2D. `units_per_metre` and `tile_size` are used only for that."""
        self._add_boundaries(units_per_metre)
        if self.is_empty and not (self.art.meshes or self._art_tiles):
            raise self._no_collision()
        if all(self._bodies.values()):
            fewer = 3 if self._bodies[2] > self._bodies[3] else 2
            self.notes.append(f"The scene has both 2D and 3D collision. The {fewer}D collision is left out.")
        in_2d, in_3d = (self._art_tiles, len(self.art.meshes)) if self.is_empty else (self._bodies[2], self._bodies[3])
        level = self.side_level(units_per_metre, tile_size) if in_2d > in_3d else self._mesh_level(progress)
        senders = tuple(self._named_notes.get(_SENT_BY_SCRIPT, ()))
        return replace(level, mirrored=self.mirrored, character=self.character, senders=senders)

    def _mesh_level(self, progress: Progress) -> MeshLevel:
        """Where nothing collides, the art is the level. Which of it is solid is then for the designer to say."""
        art = self.in_3d if self.is_empty else PartList(check_triangles)
        meshes = list(self.art.placed(self.in_3d.size, not self.is_empty))
        if self.is_empty and not meshes:
            raise self._no_collision()
        for body, triangles in meshes:
            art.add(body_part(body, len(triangles)), triangles, body.copy_id)
            self._copy_of.setdefault(body.title, body.copy_of)
        level = self.mesh_level(progress, needs_a_solid=not self.is_empty)
        if meshes and not self.is_empty:
            level = with_art(level, art, stage(progress, 1, 1))
        # Turning it into metres mirrors it, which would turn each solid inside out.
        return replace(level, triangles=level.triangles[:, ::-1]) if self.mirrored else level

    def _no_collision(self) -> InputError:
        return self.unread.refusal("The scene has no collision, so there is nothing to stand on.", *self.all_notes())

    def _mark(self, body: Facts, part: Part, points: Floats, count: int) -> None:
        """Record what a body means besides its geometry. `points` are its triangles, or its corners in 2D."""
        axes = points.shape[-1]
        self._copy_of.setdefault(body.title, body.copy_of)
        if body.nature is Nature.ART:
            self._art_tiles += count * (axes == 2)
            return
        if body.nature in (Nature.STATIC, Nature.MOVING):
            self._bodies[axes] += max(count, 1)
            self._corners[axes] += box_around(points)
        if part.role is Role.MOVING or body.falls:  # if what falls is a lift after all, its role can say so
            for box in decks(points, up=1) if axes == 3 else [points]:
                self.markers.add_travel(part.key, box, [offset[:axes] for offset in body.path])
            if not body.path:
                self.note_about(body.title, "The path of {} is not in the scene. Add a link for the ride.")
        if part.role is not Role.KILL:
            self.markers.offer(body, points, part=part.key)
        if sends_the_player(body) and part.role is not Role.BOUNCE:
            self.note_about(body.title, _SENT_BY_SCRIPT)

    def _add_boundaries(self, units_per_metre: float) -> None:
        """Each becomes a sheet, or in 2D a slab, that is wider than the solid bodies."""
        boxes = {axes: np.array(box_around(corners)) for axes, corners in self._corners.items() if corners}
        for body, point, normal in self._boundaries:
            check_points(np.r_[point, normal])
            if not normal.any():
                continue
            normal = normal / np.linalg.norm(normal)
            low, high = boxes.get(len(point), (point, point))
            middle = (low + high) / 2
            middle -= normal * (normal @ (middle - point))
            metre = units_per_metre if len(point) == 2 else 1
            # Two directions in the plane, or one along the line, each as long as the level is that way.
            across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()]) if len(point) == 3 else normal[::-1] * (1, -1)
            sides = np.array([across, np.cross(normal, across)] if len(point) == 3 else [across])
            sides /= np.linalg.norm(sides, axis=1, keepdims=True)
            sides *= (np.abs(sides) @ (high - low) / 2 + _BOUNDARY_MARGIN * metre)[:, None]
            if len(point) == 3:
                square = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ sides
                self.add(body, square[[[0, 1, 2], [0, 2, 3]]])
            else:
                top = np.array([middle - sides[0], middle + sides[0]])
                self.add_2d(body, shapes2d.filled([[*top, *(top[::-1] - normal * metre)]]))

    def _once(self, names: list[str]) -> list[str]:
        """The first of a prefab's copies stands for them all."""
        firsts: dict[str, str] = {}
        for name in names:
            firsts.setdefault(self._copy_of.get(name) or name, name)
        return list(firsts.values())

    def all_notes(self) -> list[str]:
        named = [note.replace("{}", some_names(self._once(names))) for note, names in self._named_notes.items()]
        named += [_TOO_DETAILED.format(some_names(self.art.too_detailed))] if self.art.too_detailed else []
        return [*super().all_notes(), *named]
