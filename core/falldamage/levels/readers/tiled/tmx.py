"""Tiled's XML in the shape of its JSON, so that one reader serves both."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from falldamage.levels.limits import Budget, check_nesting
from falldamage.levels.readers.documents import JsonObject, read_document

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_tiled(path: Path, budget: Budget) -> JsonObject:
    """A map, a tileset or a template, in either format."""
    document = read_document(path, budget)
    if isinstance(document, JsonObject):
        return document
    return JsonObject(_converted(document, 0) | {"type": document.tag}, "the file")


def _converted(element: Element, depth: int) -> dict[str, Any]:
    check_nesting(depth)
    values: dict[str, Any] = {}
    for child in element:
        tag = child.tag
        if element.tag == "template" or tag == "tileoffset" or (element.tag, tag) == ("tile", "objectgroup"):
            values[tag] = _converted(child, depth + 1)
        elif tag in _LAYERS:
            values.setdefault("layers", []).append(_converted(child, depth + 1) | {"type": _LAYERS[tag]})
        elif tag in _LISTS:
            values.setdefault(_LISTS[tag], []).append(_converted(child, depth + 1))
        elif tag == "properties":
            values[tag] = [_property(each, depth + 1) for each in child]
        elif tag == "data":
            chunks = [chunk.attrib | _tiles(chunk, child) for chunk in child.findall("chunk")]
            values |= child.attrib | ({"chunks": chunks} if chunks else _tiles(child, child))
        elif tag in ("polygon", "polyline"):
            values[tag] = [dict(zip("xy", pair.split(","), strict=False)) for pair in child.get("points", "").split()]
        elif tag in ("ellipse", "capsule", "point", "text"):
            values[tag] = True
        elif tag == "image":
            values |= {f"image{key}": child.get(key) for key in ("width", "height")} | {"image": child.get("source")}
    return values | element.attrib


def _property(element: Element, depth: int) -> dict[str, Any]:
    """The members of a class and the items of a list are properties too."""
    check_nesting(depth)
    inner = [_property(each, depth + 1) for each in (*element.findall("properties/property"), *element.findall("item"))]
    return {"value": inner, **element.attrib} if inner else element.attrib


def _tiles(holder: Element, data: Element) -> dict[str, Any]:
    if data.get("encoding"):
        return {"data": holder.text or ""}
    return {"data": ",".join(tile.get("gid", "0") for tile in holder.findall("tile"))}
