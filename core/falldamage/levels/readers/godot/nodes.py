"""The nodes of a scene, and where each stands. Transforms are 4 by 4, in 2D too, where z is 0."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Clue, clues_from
from falldamage.levels.guessing.names import has
from falldamage.levels.level import Floats
from falldamage.levels.readers import scene_tree, shapes2d
from falldamage.levels.readers.godot.resources import Connection, Properties, ResourceLink
from falldamage.levels.readers.unread import Gap

IDENTITY: Floats = np.eye(4)
MARKERS = {"Spatial", "Marker", "MeshInstance", "Sprite", "AnimatedSprite"}
"""The kinds of node that may only mark a place."""
_GODOT_3_NAMES = {"KinematicBody": "CharacterBody", "Position": "Marker", "RayShape": "SeparationRayShape"}
_GODOT_3_NAMES |= {"PlaneShape": "WorldBoundaryShape", "LineShape": "WorldBoundaryShape", "CubeMesh": "BoxMesh"}
_PLACELESS = {"Node", "WorldEnvironment", "AnimationPlayer", "AnimationTree", "Timer", "Tween", "AudioStreamPlayer"}
_PLACELESS |= {"CanvasLayer", "ParallaxBackground", "Viewport", "SubViewport", "Window", "MultiplayerSpawner"}
"""These classes have no place in the world, so their children do not move with the nodes above."""
_PROCESS_DISABLED = 4


@lru_cache(maxsize=1024)
def kind_of(class_name: str) -> str:
    """One name for a class in 2D and 3D, and in Godot 3 and 4: Godot 4's, without 2D or 3D."""
    if class_name in ("Node2D", "Node3D", "Spatial"):
        return "Spatial"
    name = class_name.removesuffix("2D").removesuffix("3D") if class_name not in _PLACELESS else class_name
    return _GODOT_3_NAMES.get(name, name)


@dataclass(eq=False)
class SceneNode(Properties):
    """All instances of a scene share its nodes, so whoever changes one copies it first."""

    name: str = ""
    groups: tuple[str, ...] = ()
    children: dict[str, "SceneNode"] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    """The names of the scene files that this is an instance of, the nearest first."""
    source_file: str = ""
    """The nearest of those files, from the project's folder."""
    unique_id: int = 0
    is_stand_in: bool = False
    """It takes the place of a node whose file could not be read."""
    gaps: tuple[Gap, ...] = ()
    """What could not be read of the scene or model that this is an instance of."""
    connections: tuple[Connection, ...] = ()
    """Those of the scenes that it is the root of."""

    @property
    def kind(self) -> str:
        return kind_of(self.type)

    @property
    def axes(self) -> int:
        return 2 if self.type.endswith("2D") or self.type.startswith("TileMap") else 3

    @property
    def files(self) -> list[Clue]:
        """Its scenes and its script. They often say what a node is when its own name does not."""
        script = self.get("script")
        scripts = [PurePosixPath(script.path).stem] if isinstance(script, ResourceLink) else []
        return [*clues_from("scene", self.sources), *clues_from("script", scripts)]

    @property
    def settings(self) -> list[tuple[str, object]]:
        """What its script may export about other levels, or about what it spawns."""
        found = [(key, value) for key, value in self.values.items() if has(key, v.LEVELS, v.CREATURES)]
        return [(key, value.path if isinstance(value, ResourceLink) else value) for key, value in found]

    def family(self) -> Iterator["SceneNode"]:
        """Itself and all below it. A node that several instances share comes once for each."""
        return scene_tree.family([self], lambda node: node.children.values())

    def add(self, child: "SceneNode") -> None:
        key = child.name if child.name not in self.children else f"{child.name}@{len(self.children)}"
        self.children[key] = child


class SceneTree(NamedTuple):
    root: SceneNode
    size: int
    """Its nodes, counting each instance's."""


class PlacedNode:
    """One occurrence of a node in the level."""

    __slots__ = ("children", "is_disabled", "node", "parent", "transform")

    def __init__(self, node: SceneNode, parent: "PlacedNode | None", local: Floats | None = None) -> None:
        """`local` is for a scene that is painted as a tile, whose root is moved by it."""
        self.node, self.parent = node, parent
        self.children: dict[str, PlacedNode] = {}
        own = local_transform(node) if local is None else local @ local_transform(node)
        self.transform: Floats = own
        if parent and node.type not in _PLACELESS and not node.get("top_level"):
            self.transform = parent.transform if own is IDENTITY else parent.transform @ own
        # A disabled root only waits for its script to start the level.
        mode = node.get("process_mode", 0) if node.version > 3 else 0
        self.is_disabled: bool = parent is not None and (mode == _PROCESS_DISABLED if mode else parent.is_disabled)

    @property
    def origin(self) -> Floats:
        return self.transform[:3, 3]

    def ancestors(self) -> Iterator["PlacedNode"]:
        above = self.parent
        while above:
            yield above
            above = above.parent

    def family(self) -> Iterator["PlacedNode"]:
        """Itself and all below it, in the scene's order."""
        waiting = [self]
        while waiting:
            yield (placed := waiting.pop())
            waiting += reversed(placed.children.values())

    def find(self, node_path: object) -> "PlacedNode | None":
        """What a NodePath leads to from here. A property after the colon is ignored."""
        found: PlacedNode | None = self
        for name in str(node_path).partition(":")[0].split("/"):
            if found is None or name in ("", "."):
                continue
            if name.startswith("%"):  # a name that is unique in its scene
                owner = next(each for each in (found, *found.ancestors()) if each.node.sources or not each.parent)
                found = next((each for each in owner.family() if each.node.name == name[1:]), None)
            else:
                found = found.parent if name == ".." else found.children.get(name)
        return found


def matrix(saved: object) -> Floats:
    """A Transform3D is three rows and then the origin. A Transform2D is three columns."""
    numbers = np.asarray(saved, dtype=np.float64)
    transform = np.eye(4)
    if numbers.size == 6:
        transform[:2, [0, 1, 3]] = numbers.reshape(3, 2).T
    else:
        transform[:3, :3], transform[:3, 3] = numbers[:9].reshape(3, 3), numbers[9:].reshape(3)
    return transform


def saved_transform(transform: Floats) -> tuple[float, ...]:
    return (*transform[:3, :3].ravel().tolist(), *transform[:3, 3].tolist())


def turn(axis: int, angle: float) -> Floats:
    """The 3 by 3 rotation about X, Y or Z."""
    rotation = np.eye(3)
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rotation[[first, second], [first, second]] = np.cos(angle)
    rotation[second, first], rotation[first, second] = np.sin(angle), -np.sin(angle)
    return rotation


def from_euler(angles: Floats) -> Floats:
    return turn(1, angles[1]) @ turn(0, angles[0]) @ turn(2, angles[2])


def local_transform(node: SceneNode) -> Floats:
    """The editor saves a 3D node's `transform`, and a 2D node's position, rotation and scale. Godot reads either."""
    values = node.values
    if node.type in _PLACELESS:
        return IDENTITY
    transform = matrix(values["transform"]) if "transform" in values else IDENTITY
    position = node.get("position", node.get("translation"))
    corner = [node.get(f"offset_{side}", node.get(f"margin_{side}", 0)) for side in ("left", "top")]
    if position is None and any(corner):  # a Control, such as a ColorRect that stands for a platform
        position = corner
    rotation, scale = node.get("rotation"), node.get("scale")
    if "rotation_degrees" in values:
        rotation = np.radians(values["rotation_degrees"])
    if position is None and rotation is None and scale is None and "skew" not in values:
        return transform
    transform = transform.copy()
    if np.size(rotation) == 3 or np.size(scale) == 3:
        lengths = np.linalg.norm(transform[:3, :3], axis=0)
        basis = transform[:3, :3] / lengths if rotation is None else from_euler(rotation)
        transform[:3, :3] = basis * (lengths if scale is None else scale)
    elif rotation is not None or np.size(scale) == 2 or "skew" in values:
        flat = shapes2d.compose((0, 0), float(rotation or 0), scale or (1, 1), node.number("skew", 0))
        transform[:2, :2] = flat[:2, :2]
    if isinstance(position, tuple | list):
        transform[: len(position[:3]), 3] = position[:3]
    return transform
