"""What can be known of a script without running it: its name, and the values that the Inspector shows."""

import re
from collections.abc import Iterator
from typing import Any

from falldamage.errors import InputError
from falldamage.levels.guessing.names import has
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.hierarchy import GameObject
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import AssetLink

_SHAPE_FIELDS = {"m_Faces", "_quads", "m_Extrude", "m_Shape", "m_Spline"}
"""The scripts of ProBuilder and Sprite Shape have one of these. Their points make a shape, not a path."""


def scripts_of(owner: GameObject) -> list[UnityObject]:
    return [each for each in owner.components if each.kind == "MonoBehaviour"]


def game_scripts(owner: GameObject) -> list[UnityObject]:
    """Without those that only hold a shape."""
    return [each for each in scripts_of(owner) if _SHAPE_FIELDS.isdisjoint(each.field_names())]


def script_names(owner: GameObject, assets: Assets) -> list[str]:
    """Unity 6 saves the name of the class. Otherwise it is the name of the script's file."""
    names = []
    for script in scripts_of(owner):
        name = re.split(r"[:.]", str(script.get("m_EditorClassIdentifier", "")))[-1]
        guid = AssetLink.of(script.get("m_Script")).guid
        if not name and guid and (path := assets.own_path(guid)) and path.suffix != ".dll":
            name = path.stem
        names.append(name)
    return [name for name in names if name]


def script_values(script: UnityObject, keywords: frozenset[str] | None = None) -> Iterator[tuple[str, Any]]:
    """The fields with one of these words in their name, or else all of them, and their values."""
    for key in script.field_names():
        name = key.removeprefix("m_")
        if keywords is None or has(name, keywords):
            try:
                yield name, script.get(key)
            except (InputError, ValueError, TypeError):  # a script can save anything, and none of it is geometry
                continue
