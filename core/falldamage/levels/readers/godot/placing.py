"""A scene's tree as the level has it: each instance and each scene tile by itself, at its place in the world."""

from collections import Counter

from falldamage.errors import InputError, quote
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_nodes, check_triangles
from falldamage.levels.readers.godot.instancing import DEEPEST_INSTANCE, SceneLibrary
from falldamage.levels.readers.godot.nodes import PlacedNode, SceneNode, SceneTree
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Resource
from falldamage.levels.readers.godot.shapes import shape_triangles
from falldamage.levels.readers.godot.tile_map import TileMapReader, is_new_tile_map
from falldamage.levels.readers.misfits import refusing_misfits

_DEEPEST_NODE = 1000
_MANY_NODES = 20_000
_TRIANGLES_OF_A_BOX = 12


def place_nodes(tree: SceneTree, library: SceneLibrary) -> list[PlacedNode]:
    """Parents come before their children, and the root is first."""
    tiles = _SceneTiles(library)
    tiles.count_nodes(tree, depth=0)
    if tree.size > _MANY_NODES:
        with library.project.builder.unread.aside():  # a shape that matters is asked for again
            _check_shapes(tree, library.project)
    everything: list[PlacedNode] = []
    # With each node go its parent, its key among its siblings, its transform as a tile, and its depth.
    waiting: list[tuple[SceneNode, PlacedNode | None, str, Floats | None, int]] = [(tree.root, None, "", None, 0)]
    while waiting:
        node, parent, key, as_tile, depth = waiting.pop()
        if len(everything) % 256 == 0:
            library.project.progress(0)
        if depth > _DEEPEST_NODE:
            raise InputError(f"The node {quote(node.name)} lies more than {_DEEPEST_NODE} nodes deep.")
        with refusing_misfits(f"The node {quote(node.name)}"):
            placed = PlacedNode(node, parent, as_tile)
        everything.append(placed)
        if parent:
            parent.children[key] = placed
        for root, transforms in tiles.painted.get(node, ()):
            for transform in transforms:
                waiting.append((root, placed, f"@{len(waiting)}", transform, depth + 1))
        waiting += [(child, placed, name, None, depth + 1) for name, child in reversed(node.children.items())]
    return everything


def _check_shapes(tree: SceneTree, project: GodotProject) -> None:
    """Placing a million nodes takes long, so copies that are sure to be too many triangles are refused first."""
    shapes: Counter[Resource] = Counter()
    total = 0
    for node, count in Counter(tree.root.family()).items():
        if node.type.startswith("CSG") and node.get("use_collision"):
            total += count * _TRIANGLES_OF_A_BOX
        elif (
            node.kind == "CollisionShape"
            and not node.get("disabled")
            and (shape := project.resource(node.get("shape")))
        ):
            shapes[shape] += count
    check_triangles(total + sum(count * len(shape_triangles(shape)) for shape, count in shapes.items() if count > 1))


class _SceneTiles:
    """Finds the scenes that are painted as tiles, and refuses too many nodes before any copy is made."""

    def __init__(self, library: SceneLibrary) -> None:
        self._library = library
        self._scenes: dict[object, SceneTree] = {}
        self._added: dict[SceneNode, int] = {}
        self.painted: dict[SceneNode, list[tuple[SceneNode, Floats]]] = {}
        """For each tile map: the root of each of its scenes, and the transforms of that scene's cells."""

    def count_nodes(self, tree: SceneTree, depth: int) -> int:
        size = tree.size
        for node in tree.root.family():
            if is_new_tile_map(node):
                if node not in self._added:
                    with refusing_misfits(f"The node {quote(node.name)}"):
                        self._added[node] = self._paint(node, depth)
                size += self._added[node]
                check_nodes(size)
        return size

    def _paint(self, tile_map: SceneNode, depth: int) -> int:
        """How many nodes its scene tiles add."""
        project, added = self._library.project, 0
        if depth > DEEPEST_INSTANCE:
            raise InputError(f"The scene includes itself, as a tile of {quote(tile_map.name)}.")
        for scene, transforms in TileMapReader(tile_map, project).scenes():
            if scene not in self._scenes:
                tree = self._library.instance(scene, project.scene_path)
                tree.root.name = tree.root.name or next(iter(tree.root.sources), "Tile")
                self._scenes[scene] = tree._replace(size=self.count_nodes(tree, depth + 1))
            self.painted.setdefault(tile_map, []).append((self._scenes[scene].root, transforms))
            added += self._scenes[scene].size * len(transforms)
        return added
