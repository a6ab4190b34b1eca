"""The shape that a sprite collides with, from its image's import settings. The pixels are never read."""

import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.models import listed_ids
from falldamage.levels.readers.unity.records import AssetLink, vector, vectors

_MULTIPLE = 2
# Centre, then the rows from top left to bottom right. The next number means a pivot of the designer's own.
_PIVOTS = [(0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0)]
_PNG_HEADER = struct.Struct(">8s8xII")


class SpriteShape(NamedTuple):
    outlines: list[Floats]
    """In metres from the sprite's pivot. None at all if not even its size is known."""
    is_exact: bool
    """False for the sprite's rectangle, where Unity traces its pixels."""


def sprite_shape(link: AssetLink, assets: Assets) -> SpriteShape:
    image = assets.path(link.guid)
    settings = assets.import_settings(image) if image else {}
    if image is None or "spriteSheet" not in settings:
        return SpriteShape([], False)
    if int(settings.get("spriteMode", 1)) == _MULTIPLE:
        sprite = _sliced_sprite(settings, link.file_id)
        if sprite is None:
            return SpriteShape([], False)
        size: Floats | None = np.array([float(sprite["rect"]["width"]), float(sprite["rect"]["height"])])
    else:
        sprite = {"alignment": settings.get("alignment", 0), "pivot": settings.get("spritePivot", {})}
        sprite |= settings["spriteSheet"]
        size = _png_size(image, assets)
    # A physics shape is in pixels from the middle of the sprite.
    outlines = [vectors(outline, "xy") for outline in sprite.get("physicsShape") or ()]
    is_exact = bool(outlines)
    alignment = int(sprite.get("alignment", 0))
    pivot = np.array(_PIVOTS[alignment]) if alignment < len(_PIVOTS) else vector(sprite["pivot"], "xy")
    if size is None and is_exact and (pivot != 0.5).any():  # then only the image's size tells where the shape lies
        with assets.builder.unread.optional(image):
            assets.builder.budget.require(image)
    if size is not None:
        outlines = [outline + (0.5 - pivot) * size for outline in outlines or [shapes2d.rectangle(*size)]]
    return SpriteShape([outline / float(settings["spritePixelsToUnits"]) for outline in outlines], is_exact)


def _sliced_sprite(settings: Mapping[str, Any], file_id: int) -> Any:
    """Since Unity 2019 a sprite holds its ID. Before, a list gave the name for each."""
    sprites = settings["spriteSheet"].get("sprites") or ()
    if found := next((each for each in sprites if each.get("internalID") == str(file_id)), None):
        return found
    names = {name for (_, name), ids in listed_ids(settings).items() if file_id in ids}
    return next((each for each in sprites if each.get("name") in names), None)


def _png_size(image: Path, assets: Assets) -> Floats | None:
    assets.builder.budget.watch(image)
    try:
        if not image.is_file():
            return None
        with image.open("rb") as file:
            signature, width, height = _PNG_HEADER.unpack(file.read(_PNG_HEADER.size))
    except (OSError, struct.error):
        return None
    return np.array([width, height], dtype=np.float64) if signature == b"\x89PNG\r\n\x1a\n" else None
