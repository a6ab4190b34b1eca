"""Art: the meshes of an engine scene that have no collision. Each is listed, so that it can be made solid by hand.

Art is the bulk of a game, and most of it is never given a role. So beside collision, only a little of it is read.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from falldamage.levels.guessing.facts import Facts
from falldamage.levels.level import Floats
from falldamage.levels.limits import MAX_BYTES, MAX_TRIANGLES
from falldamage.levels.mesh_level import FARTHEST, MeshLevel
from falldamage.levels.progress import Progress
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.part_list import PartList
from falldamage.levels.triangles import find_shells

_BYTES_BESIDE_COLLISION = 4 * 2**20
_TRIANGLES_BESIDE_COLLISION = 150_000


class SceneArt:
    def __init__(self) -> None:
        self.meshes: list[tuple[Facts, Floats, Floats]] = []
        """Each with its triangles in its own space, and one or more transforms in the world."""
        self.too_detailed: list[str] = []
        """The names of what is not listed."""
        self._file_sizes: dict[Path, int] = {}

    def add(self, body: Facts, triangles: Floats, transforms: Floats) -> None:
        """Art that is damaged is passed over, since the level does not depend on it."""
        if len(triangles) and np.abs(triangles).max() * 3 * np.abs(transforms).max() < FARTHEST:
            self.meshes.append((body, triangles, transforms.reshape(-1, 4, 4)))

    def affords(self, file: Path, name: str, has_collision: bool) -> bool:
        """Whether to read a file for its art alone. `name` is that of an object that shows it."""
        if file not in self._file_sizes:
            size = file.stat().st_size if file.is_file() else 0
            if size + sum(self._file_sizes.values()) > (_BYTES_BESIDE_COLLISION if has_collision else MAX_BYTES // 2):
                self.too_detailed.append(name)
                return False
            self._file_sizes[file] = size
        return True

    def placed(self, other_triangles: int, has_collision: bool) -> Iterator[tuple[Facts, Floats]]:
        """In the world. If there is too much, the plainest meshes are kept: floors and walls, before foliage."""
        room = min(MAX_TRIANGLES - other_triangles, _TRIANGLES_BESIDE_COLLISION if has_collision else MAX_TRIANGLES)
        sizes: Counter[str] = Counter()
        for body, triangles, transforms in self.meshes:
            sizes[body.copy_of or body.title] += len(triangles) * len(transforms)
        kept = {row for row, size in reversed(sizes.most_common()) if (room := room - size) >= 0}
        for body, triangles, transforms in self.meshes:
            if (body.copy_of or body.title) in kept:
                yield body, scene_tree.place(triangles, transforms)
            else:
                self.too_detailed.append(body.title)


def with_art(level: MeshLevel, art: PartList, progress: Progress) -> MeshLevel:
    """The art's shells are found apart, so that it has no say in which of the level's solids are closed."""
    triangles, row = art.triangles()
    with np.errstate(invalid="ignore"):  # it may all be scaled down to a point
        shell = find_shells(triangles, row, progress)
    return replace(
        level,
        parts=(*level.parts, *art.parts.values()),
        triangles=np.concatenate([level.triangles, triangles]),
        part=np.concatenate([level.part, len(level.parts) + row]),
        shell=np.concatenate([level.shell, shell]),
    )
