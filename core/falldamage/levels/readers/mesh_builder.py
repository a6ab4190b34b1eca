"""What the mesh readers share: named pieces become the parts, markers and triangles of a level."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from falldamage.errors import InputError
from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import MeshLevel, check_mesh
from falldamage.levels.progress import Progress, stage
from falldamage.levels.readers import roles
from falldamage.levels.readers.marker_list import MarkerList, box_around, standing_box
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

    def add_marker(self, name: str, point: Floats) -> None:
        """A node with no mesh. Its name may make it a start, a checkpoint or a goal."""
        if roles.is_start(name) or roles.is_later_spawn(name):
            self.markers.add_start(point, later=roles.is_later_spawn(name))
        elif roles.is_goal(name):
            self.markers.add_goal(point, roles.tidy(name))

    def add(
        self, triangles: Floats, names: Sequence[str], kind: str, inherited: Role | None = None, path: ArrayLike = ()
    ) -> None:
        """Add a mesh that is drawn, so that only its names say what it is.

        `names` go from the whole to the detail, such as node and material, and make the part's key. `path` is where
        an animation takes it, as offsets.
        """
        if not len(triangles):
            return
        part, self.has_drawn_meshes = mesh_part(names, kind, inherited), True
        name = part.key.partition(" / ")[0]
        with self.markers.of_part(part.key):
            if roles.is_only_a_start(name):
                self.markers.add_start(np.mean(box_around(triangles), axis=0))
            elif roles.is_only_a_goal(name) or (part.role is Role.IGNORE and roles.is_goal(name)):
                self.markers.add_goal(triangles, name)
        if part.role is Role.SOLID and (np.size(path) or roles.is_moving(name)):
            part = part._replace(role=Role.MOVING, assumed=False)
        if (part := self.add_part(part, triangles)).role is Role.MOVING:
            self.markers.add_travel(part.key, standing_box(triangles, up=1), path)

    def add_part(self, part: Part, triangles: Floats) -> Part:
        """Add triangles whose role is already known. Returns the part that they count under.

        A Cube in the group Water gets a row of its own if another Cube is solid.
        """
        self._count += len(triangles)
        check_triangles(self._count)
        if part.key in self._parts and self._parts[part.key][1].role is not part.role:
            part = roles.split_off(part, part.role.value, part.role)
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
            parts = [part._replace(role=Role.SOLID, assumed=True) for part in parts]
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


def mesh_part(names: Sequence[str], kind: str, inherited: Role | None) -> Part:
    names = [name for name in dict.fromkeys(map(roles.tidy, names)) if name] or ["Unnamed"]
    key = " / ".join(names)
    if roles.is_only_a_start(names[0]) or roles.is_left_out_on_import(names[0]):
        return Part(key, Role.IGNORE, 0, kind)
    guesses: list[Role | None] = [role for name in names if (role := roles.guess_role_of_mesh(name))] or [inherited]
    role = next((role for role in guesses if role is not Role.SOLID), Role.SOLID)
    if role in (None, Role.SOLID) and roles.is_door(names[0]):
        role = Role.IGNORE
    return Part(key, role or Role.SOLID, 0, kind, assumed=role is None)
