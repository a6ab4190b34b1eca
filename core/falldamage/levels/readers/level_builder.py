"""What all readers share: named pieces become the parts, markers and geometry of a level."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels import trapezoids
from falldamage.levels.errors import NoGroundError
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.guessing.things import Thing, ThingBody
from falldamage.levels.level import STOOD_ON, Facing, Floats, Part
from falldamage.levels.limits import Budget, check_triangles
from falldamage.levels.mesh_level import MeshLevel, check_mesh
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.facings import facing_of
from falldamage.levels.readers.gate_parts import add_gates
from falldamage.levels.readers.marker_list import MarkerList
from falldamage.levels.readers.part_list import PartList
from falldamage.levels.readers.platforms import standing_box
from falldamage.levels.readers.tile_things import TileThings
from falldamage.levels.readers.unread import Unread
from falldamage.levels.side_level import SideLevel
from falldamage.levels.triangles import find_shells
from falldamage.model.levels import Role, Up


class LevelBuilder:
    def __init__(self, path: Path) -> None:
        self.path, self.budget = path, Budget()
        self.unread = Unread(path, self.budget)
        self.markers = MarkerList()
        self.notes: list[str] = []
        self.in_2d, self.in_3d = PartList(trapezoids.check_pieces), PartList(check_triangles)
        self.bodies: list[ThingBody] = []
        self.things: list[Thing] = []
        """The doors, keys and switches, and what they point at. A reader gathers them from `bodies`."""
        self.tiles = TileThings()
        self.has_drawn_meshes = False
        self.mirrored = False
        """For Unity: left-handed in 3D, and y up in 2D."""
        self._facings: list[Facing] = []

    def face(self, part: Part, pieces: Floats, ups: ArrayLike) -> None:
        """Say which way is up for some triangles or trapezoids of a part, as in `facing_of`. It may be empty."""
        if np.size(ups) and (facing := facing_of(part.key, pieces, ups, y_up=self.mirrored or pieces.ndim == 3)):
            self._facings.append(facing)

    def add_drawn(self, facts: Facts, triangles: Floats, ups: ArrayLike = ()) -> None:
        """A mesh of a format in which what is drawn counts as solid, so that only its names say what it is."""
        if len(triangles):
            self.has_drawn_meshes = True
            part = self.in_3d.add(guess_role(facts).part(facts.label, len(triangles), facts.noun), triangles)
            self.face(part, triangles, ups)
            self.bodies.append(ThingBody(facts, part, self.in_3d.last_piece, triangles))
            self.markers.offer(facts, triangles, part=part.key)
            if part.role is Role.MOVING:
                self.markers.add_travel(part.key, standing_box(triangles, up=1), facts.path)

    def add_trapezoids(self, part: Part, pieces: Floats, copy_id: int = 0) -> Part:
        """They make up `part.count` tiles or objects."""
        return self.in_2d.add(part, trapezoids.joined(pieces) if len(pieces) > 1 else pieces, copy_id)

    def all_notes(self) -> list[str]:
        return list(dict.fromkeys([*self.notes, *self.unread.notes]))

    def fields(self, axes: int, units_per_metre: float) -> dict[str, Any]:
        """The arguments of `Level` that every format gives alike."""
        return self.markers.fields(axes, self.unread.sentences, units_per_metre) | {
            "path": self.path,
            "units_per_metre": units_per_metre,
            "facings": tuple(each for each in self._facings if each.ups.shape[1] == axes),
            "files": tuple(self.budget.files),
            "notes": tuple(self.all_notes()),
        }

    def mesh_level(self, progress: Progress, needs_a_solid: bool = True) -> MeshLevel:
        """In metres, with Y up. A navigation mesh by itself was opened on purpose, so it is made solid."""
        self.notes += add_gates(self.things, self.in_3d, self.markers, 3, 1)
        (triangles, part), parts = self.in_3d.triangles(), tuple(self.in_3d.parts.values())
        try:
            check_mesh(triangles)
        except NoGroundError as error:
            raise self.unread.refusal(str(error)) from None
        if needs_a_solid and all(each.role is Role.IGNORE for each in parts):
            reason = "nothing else is solid"
            parts = tuple(each._replace(role=Role.SOLID, assumed=True, reason=reason) for each in parts)
        shell = find_shells(triangles, part, stage(progress, 0.8, 1))
        return MeshLevel(**self.fields(3, 1), parts=parts, up=Up.Y, triangles=triangles, part=part, shell=shell)

    def side_level(self, units_per_metre: float, tile_size: float | None) -> SideLevel:
        """With no rooms."""
        self.notes += add_gates([*self.things, *self.tiles.things], self.in_2d, self.markers, 2, units_per_metre)
        parts = tuple(self.in_2d.parts.values())
        if self.unread.sentences and not any(part.role in (*STOOD_ON, Role.MOVING) for part in parts):
            raise self.unread.refusal("Nothing solid could be read.")
        pieces, fields = self.in_2d.trapezoids(), self.fields(2, units_per_metre)
        return SideLevel(**fields, parts=parts, tile_size=tile_size, pieces=pieces, rooms=np.empty((0, 4)))
