"""A model as a tree of named nodes, whatever its format, and what its names say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self, TypeVar

import numpy as np

from falldamage.levels.guessing.facts import Clue, Facts, Nature, tidy
from falldamage.levels.guessing.keys import tells
from falldamage.levels.guessing.marks import guess_mark
from falldamage.levels.guessing.things import Thing, ThingBody
from falldamage.levels.level import Floats
from falldamage.levels.readers.scene_things import SceneWiring, scene_things
from falldamage.model.levels import Role

NOT_IMPORTED = re.compile(r"[-_](noimp|occonly)[\d\s._]*$|\$(noimp|occonly)", re.IGNORECASE)
"""Godot's import hints for a node that is not to be there, or is only an occluder."""
_MOST_PARENTS = 32


class ModelMesh(Protocol):
    index: int
    name: str

    @property
    def pieces(self) -> list[tuple[str, Floats]]:
        """The name of each material, and its triangles."""

    @property
    def triangles(self) -> Floats: ...


@dataclass(eq=False, kw_only=True)
class ModelNode:
    name: str
    """Empty if it has none."""
    transform: Floats
    """Relative to its parent, in the file's units."""
    mesh: ModelMesh | None = None
    children: list[Self] = field(default_factory=list)


Node = TypeVar("Node", bound=ModelNode)


def walk(roots: Sequence[Node]) -> Iterator[tuple[Node, Floats, tuple[str, ...]]]:
    """Each node in the file's order, with its transform in the world and the names of its nearest parents."""
    waiting: list[tuple[Node, Floats, tuple[str, ...]]] = [(root, np.eye(4), ()) for root in reversed(roots)]
    while waiting:
        node, parent_transform, parents = waiting.pop()
        transform = parent_transform @ node.transform
        yield node, transform, parents
        parents = (node.name, *parents)[:_MOST_PARENTS]
        waiting += [(child, transform, parents) for child in reversed(node.children)]


def mesh_facts(clues: Sequence[Clue], in_key: Sequence[str], noun: str) -> Facts:
    """`clues` go from the whole to the detail, such as node and material."""
    (named_by, name), *hints = [clue for clue in clues if tidy(clue.text)] or [Clue("name", "Unnamed")]
    label = " / ".join(filter(None, dict.fromkeys(map(tidy, in_key)))) or "Unnamed"
    stated = (Role.IGNORE, "its name tells Godot not to import it") if NOT_IMPORTED.search(name) else None
    return Facts(name, hints=hints, nature=Nature.MESH, label=label, named_by=named_by, stated=stated, noun=noun)


def named_pieces(node: ModelNode, mesh: ModelMesh) -> Iterator[tuple[Facts, Floats]]:
    """The triangles of each material.

    A part is named after its node. The mesh and the material are added where they suggest a role, and the material
    also where it tells the pieces of one mesh apart.
    """
    name, pieces = node.name or mesh.name or f"Mesh {mesh.index}", mesh.pieces
    for material, triangles in pieces:
        clues = [Clue("name", name), Clue("mesh", mesh.name), Clue("material", material)]
        in_key = [name, *filter(tells, (mesh.name, material)), *[material] * (len(pieces) > 1)]
        yield mesh_facts(clues, in_key, "node")._replace(node=node), triangles


def is_a_point(node: ModelNode) -> bool:
    """For a node with no mesh. A group called Start Area, or Spawn Points, is not itself a start."""
    return not any(child.mesh or guess_mark(Facts(child.name, nature=Nature.POINT)) for child in node.children)


def model_things(roots: Sequence[ModelNode], to_metres: Floats, bodies: Sequence[ThingBody]) -> list[Thing]:
    """A model has no references, so only names pair its doors and keys."""
    wiring = _ModelWiring({node: (to_metres @ transform, parents) for node, transform, parents in walk(roots)})
    return scene_things(list(wiring.placed), wiring, bodies)


@dataclass
class _ModelWiring(SceneWiring[ModelNode]):
    placed: dict[ModelNode, tuple[Floats, tuple[str, ...]]]

    def children(self, node: ModelNode) -> Iterable[ModelNode]:
        return node.children

    def names(self, node: ModelNode) -> Iterable[str]:
        return [node.name or (node.mesh.name if node.mesh else "")]

    def facts(self, node: ModelNode) -> Facts:
        return Facts("".join(self.names(node)), parents=self.placed[node][1], nature=Nature.MESH)

    def place(self, node: ModelNode) -> Floats | None:
        return self.placed[node][0][:3, 3]

    def is_hidden(self, node: ModelNode) -> bool:
        return any(map(NOT_IMPORTED.search, (node.name, *self.placed[node][1])))
