"""What the mesh readers share: named pieces become the parts, start points and triangles of a level."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import check_triangles
from falldamage.levels.progress import Progress, stage
from falldamage.levels.roles import guess_role_of_body, is_only_a_start
from falldamage.levels.space.mesh import FARTHEST, MeshLevel, check_mesh, find_shells
from falldamage.model.levels import Role, Up

_LONGEST_NAME = 120
_MOST_STARTS = 1000


class Assembly:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._starts: list[tuple[float, ...]] = []
        self._parts: dict[str, tuple[int, Part]] = {}
        self._pieces: list[tuple[int, Floats]] = []
        self._count = 0

    def add_start(self, point: Floats) -> None:
        if np.all(np.abs(point) <= FARTHEST) and len(self._starts) < _MOST_STARTS:
            self._starts.append(tuple(point.tolist()))

    def add(self, triangles: Floats, names: Sequence[str], kind: str, inherited: Role | None = None) -> None:
        """`names` go from the whole to the detail, such as node and material, and make the part's key."""
        if not len(triangles):
            return
        self._count += len(triangles)
        check_triangles(self._count)
        names = [name for name in dict.fromkeys(map(_tidy, names)) if name] or ["Unnamed"]
        marker = any(map(is_only_a_start, names[:1]))
        if marker:
            low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
            self.add_start(low + (high - low) / 2)
        key = " / ".join(names)
        if key not in self._parts:
            guesses = [role for name in names if (role := guess_role_of_body(name))] or [inherited or Role.SOLID]
            role = Role.IGNORE if marker else next((role for role in guesses if role is not Role.SOLID), Role.SOLID)
            self._parts[key] = len(self._parts), Part(key, role, 0, kind)
        index, part = self._parts[key]
        self._parts[key] = index, part._replace(count=part.count + len(triangles))
        self._pieces.append((index, triangles))

    def level(self, path: Path, files: Sequence[Path], progress: Progress) -> MeshLevel:
        triangles = np.concatenate([np.empty((0, 3, 3)), *(piece for _, piece in self._pieces)])
        check_mesh(triangles)
        part = np.repeat([index for index, _ in self._pieces], [len(piece) for _, piece in self._pieces])
        parts = [part for _, part in self._parts.values()]
        if all(part.role is Role.IGNORE for part in parts):  # a navigation mesh by itself was opened on purpose
            parts = [part._replace(role=Role.SOLID) for part in parts]
        return MeshLevel(
            path=path,
            parts=tuple(parts),
            units_per_metre=1,
            up=Up.Y,
            starts=tuple(self._starts),
            files=tuple(files),
            notes=tuple(dict.fromkeys(self.notes)),
            triangles=triangles,
            part=part,
            shell=find_shells(triangles, part, stage(progress, 0.8, 1)),
        )


def _tidy(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME]).strip()
