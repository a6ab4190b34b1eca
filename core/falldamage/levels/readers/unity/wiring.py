"""What the objects of a Unity scene point at: by a field of a script, or by a call of a UnityEvent."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from falldamage.levels.guessing.facts import Facts, Properties
from falldamage.levels.level import Floats
from falldamage.levels.readers.scene_things import SceneWiring
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject, Hierarchy
from falldamage.levels.readers.unity.meaning import BodyDescriber
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import is_link, is_on
from falldamage.levels.readers.unity.scripts import game_scripts, script_names, script_values

_OF_EVERY_SCRIPT = {"GameObject", "Enabled", "Script", "Name", "ObjectHideFlags", "EditorHideFlags"}
_OF_EVERY_SCRIPT |= {"CorrespondingSourceObject", "PrefabInstance", "PrefabAsset", "EditorClassIdentifier"}
_OF_EVERY_SCRIPT |= {"PrefabParentObject", "PrefabInternal"}
_SWITCHING_ON = ("SetActive", "set_enabled")
_MOST_VALUES = 500


class UnityWiring(SceneWiring[GameObject]):
    def __init__(self, hierarchy: Hierarchy, describer: BodyDescriber, assets: Assets) -> None:
        self._hierarchy, self._describer, self._assets = hierarchy, describer, assets

    def children(self, node: GameObject) -> Iterable[GameObject]:
        return node.children

    def names(self, node: GameObject) -> Iterable[str]:
        return node.name, node.tag, node.prefab, *script_names(node, self._assets)

    def facts(self, node: GameObject) -> Facts:
        return self._describer.named(node)

    def place(self, node: GameObject) -> Floats | None:
        is_a_place = node.component("Transform") and not node.component("Light", "Camera", "Tilemap")
        return node.position if is_a_place else None

    def settings(self, node: GameObject) -> Properties:
        return [(label, value) for _, label, value in _values(node) if not is_link(value)]

    def references(self, node: GameObject) -> Iterator[tuple[str, GameObject]]:
        for script, label, value in _values(node):
            if is_link(value) and (target := self._linked(script, value)):
                yield label, target

    def _linked(self, script: UnityObject, link: Any) -> GameObject | None:
        try:
            return self._hierarchy.linked(script, link)
        except (ValueError, TypeError):  # a script can save anything, and none of it is geometry
            return None


def _values(owner: GameObject) -> Iterator[tuple[UnityObject, str, Any]]:
    """The texts, numbers and links in its scripts, each with the name of its field."""
    for script in game_scripts(owner):
        for name, value in script_values(script):
            if name not in _OF_EVERY_SCRIPT:
                yield from ((script, *each) for each in islice(_flattened(name, value), _MOST_VALUES))


def _flattened(label: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _flattened(label, item)
    elif isinstance(value, dict) and "m_MethodName" in value:
        method, arguments = value["m_MethodName"], value.get("m_Arguments")
        # A door that is in the scene is already switched on, so such a call can only shut it again.
        shuts = method in _SWITCHING_ON and isinstance(arguments, dict) and is_on(arguments.get("m_BoolArgument"))
        if method and not shuts and is_link(value.get("m_Target")):
            yield str(method), value["m_Target"]
    elif isinstance(value, dict) and not is_link(value):
        for key, item in value.items():
            yield from _flattened(f"{label}.{key}", item)
    elif isinstance(value, str | int | dict):
        yield label, value
