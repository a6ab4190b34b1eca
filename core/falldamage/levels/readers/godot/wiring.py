"""What the nodes of a Godot scene point at: by a NodePath that a script exports, or by a signal's connection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from falldamage.levels.guessing.facts import Facts, Properties
from falldamage.levels.level import Floats
from falldamage.levels.readers.godot.colliders import BODIES, describe
from falldamage.levels.readers.godot.nodes import MARKERS, PlacedNode
from falldamage.levels.readers.scene_things import SceneWiring


class GodotWiring(SceneWiring[PlacedNode]):
    def __init__(self, everything: list[PlacedNode]) -> None:
        self._everything = everything

    def children(self, node: PlacedNode) -> Iterable[PlacedNode]:
        return node.children.values()

    def names(self, node: PlacedNode) -> Iterable[str]:
        """The root is named after the level."""
        saved = node.node
        return (saved.name, *saved.groups, *(clue.text for clue in saved.files)) if node.parent else ()

    def facts(self, node: PlacedNode) -> Facts:
        return describe(node)

    def place(self, node: PlacedNode) -> Floats | None:
        is_on_screen = any(each.node.type in ("CanvasLayer", "Control") for each in node.ancestors() if each.parent)
        return node.origin if node.node.kind in MARKERS | BODIES and not is_on_screen else None

    def is_hidden(self, node: PlacedNode) -> bool:
        """An area has nothing to show, so it is often hidden only to tidy the editor."""
        has_a_look = any(not each.node.kind.startswith("Collision") for each in node.children.values())
        return node.is_disabled or (has_a_look and not node.node.get("visible", True))

    def settings(self, node: PlacedNode) -> Properties:
        return [(key, value) for key, value in _exported(node) if not _target(node, value)]

    def references(self, node: PlacedNode) -> Iterator[tuple[str, PlacedNode]]:
        targets = ((key, _target(node, value)) for key, value in _exported(node))
        for label, target in (*targets, *self._connections.get(node, ())):
            if target and target.parent:
                yield label, target.parent if target.node.kind == "AnimationPlayer" else target

    @cached_property
    def _connections(self) -> dict[PlacedNode | None, list[tuple[str, PlacedNode | None]]]:
        found = defaultdict(list)
        for root in self._everything:
            for each in root.node.connections:
                found[root.find(each.source)].append((each.method, root.find(each.target)))
        return found


def _exported(placed: PlacedNode) -> Iterator[tuple[str, object]]:
    """The plain values of its script, and its metadata."""
    values = placed.node.values
    for key, value in values.items():
        if "script" in values or key.startswith("metadata/"):
            items = value if isinstance(value, list) else [value]
            yield from ((key.removeprefix("metadata/"), each) for each in items if isinstance(each, str | int))


def _target(placed: PlacedNode, value: object) -> PlacedNode | None:
    """A node path is read as a text, so any text that leads to a node counts as one."""
    return placed.find(value) if value and isinstance(value, str) else None
