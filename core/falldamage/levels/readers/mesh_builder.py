"""What the mesh readers share: named pieces become the parts, markers and triangles of a level."""

from pathlib import Path

import numpy as np

from falldamage.errors import InputError
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import MeshLevel, check_mesh
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers.marker_list import MarkerList, standing_box
from falldamage.levels.readers.unread import Unread
from falldamage.levels.triangles import find_shells
from falldamage.model.levels import Role, Up


class MeshLevelBuilder:
    def __init__(self) -> None:
        self.markers = MarkerList()
        self.has_drawn_meshes = False
        self._parts: dict[str, tuple[int, Part]] = {}
        self._pieces: list[tuple[int, Floats]] = []
        self._count = 0

    def add(self, facts: Facts, triangles: Floats) -> None:
        """Add a mesh that is drawn, so that only its names say what it is."""
        if not len(triangles):
            return
        part, self.has_drawn_meshes = self.add_part(mesh_part(facts), triangles), True
        self.markers.offer(facts, triangles, part=part.key)
        if part.role is Role.MOVING:
            self.markers.add_travel(part.key, standing_box(triangles, up=1), facts.path)

    def add_part(self, part: Part, triangles: Floats) -> Part:
        """Add triangles whose role is already known. Returns the part that they count under.

        A Cube in the group Water gets a row of its own if another Cube is solid.
        """
        self._count += len(triangles)
        check_triangles(self._count)
        if part.key in self._parts and self._parts[part.key][1].role is not part.role:
            part = split_off(part, part.role.value, part.role, part.reason)
        index, part = self._parts.setdefault(part.key, (len(self._parts), part._replace(count=0)))
        self._parts[part.key] = index, part._replace(count=part.count + len(triangles))
        self._pieces.append((index, triangles))
        return part

    def level(self, path: Path, unread: Unread, progress: Progress) -> MeshLevel:
        triangles = np.concatenate([np.empty((0, 3, 3)), *(piece for _, piece in self._pieces)])
        try:
            check_mesh(triangles)
        except InputError as error:
            raise unread.refusal(str(error)) from None
        part = np.repeat([index for index, _ in self._pieces], [len(piece) for _, piece in self._pieces])
        parts = [part for _, part in self._parts.values()]
        if all(part.role is Role.IGNORE for part in parts):  # a navigation mesh by itself was opened on purpose
            parts = [part._replace(role=Role.SOLID, assumed=True, reason="nothing else is solid") for part in parts]
        return MeshLevel(
            path=path,
            parts=tuple(parts),
            units_per_metre=1,
            up=Up.Y,
            **self.markers.fields(3, unread.sentences),
            files=tuple(unread.budget.files),
            triangles=triangles,
            part=part,
            shell=find_shells(triangles, part, stage(progress, 0.8, 1)),
        )


def mesh_part(facts: Facts) -> Part:
    guess = guess_role(facts)
    return Part(facts.label, guess.role, 0, facts.noun, guess.assumed, reason=guess.reason)
