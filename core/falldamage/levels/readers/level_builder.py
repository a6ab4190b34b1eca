"""What all readers share: named pieces become the parts, markers and geometry of a level."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldamage.levels import trapezoids
from falldamage.levels.arrays import Ints
from falldamage.levels.errors import NoGroundError
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.level import STOOD_ON, Facing, Floats, Part
from falldamage.levels.limits import Budget, check_triangles
from falldamage.levels.mesh_level import MeshLevel, check_mesh
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.facings import facing_of
from falldamage.levels.readers.marker_list import MarkerList
from falldamage.levels.readers.platforms import standing_box
from falldamage.levels.readers.shapes3d import NO_TRIANGLES
from falldamage.levels.readers.unread import Unread
from falldamage.levels.side_level import SideLevel
from falldamage.levels.triangles import find_shells
from falldamage.model.levels import Role, Up


class PartList:
    """The rows of the roles table so far, and their triangles or trapezoids."""

    def __init__(self, check_size: Callable[[int], None]) -> None:
        self.parts: dict[str, Part] = {}
        self.pieces: list[tuple[str, Floats]] = []
        self.size, self._check_size = 0, check_size
        self._copy_ids: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, part: Part, piece: Floats, copy_id: int = 0) -> Part:
        """Returns the part with the key that it counts under. What is named alike shares a row.

        But a Cube in the group Water gets a row of its own if another Cube is solid. And a row is a prefab's only if
        all that is in it comes from that prefab.
        """
        self.size += len(piece)
        self._check_size(self.size)
        if self.parts.get(part.key, part).role is not part.role:
            part = split_off(part, part.role.value, part.role, part.reason)
        self._copy_ids[part.key].add(copy_id)
        row = self.parts.get(part.key) or part._replace(count=0)
        copy_of = row.copy_of if row.copy_of == part.copy_of else ""
        copies = len(self._copy_ids[part.key]) if copy_of else 0
        self.parts[part.key] = row._replace(count=row.count + part.count, copy_of=copy_of, copies=copies)
        self.pieces.append((part.key, piece))
        return part

    def triangles(self) -> tuple[Floats, Ints]:
        """All of them, and the number of each one's part."""
        numbers = {key: number for number, key in enumerate(self.parts)}
        part = np.repeat([numbers[key] for key, _ in self.pieces], [len(piece) for _, piece in self.pieces])
        return np.concatenate([NO_TRIANGLES, *(piece for _, piece in self.pieces)]), part


class LevelBuilder:
    def __init__(self, path: Path) -> None:
        self.path, self.budget = path, Budget()
        self.unread = Unread(path, self.budget)
        self.markers = MarkerList()
        self.notes: list[str] = []
        self.in_2d, self.in_3d = PartList(trapezoids.check_pieces), PartList(check_triangles)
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
        parts = tuple(self.in_2d.parts.values())
        if self.unread.sentences and not any(part.role in (*STOOD_ON, Role.MOVING) for part in parts):
            raise self.unread.refusal("Nothing solid could be read.")
        of_part = defaultdict(list)
        for key, piece in self.in_2d.pieces:
            of_part[key].append(piece)
        pieces, fields = tuple(map(np.concatenate, of_part.values())), self.fields(2, units_per_metre)
        return SideLevel(**fields, parts=parts, tile_size=tile_size, pieces=pieces, rooms=np.empty((0, 4)))
