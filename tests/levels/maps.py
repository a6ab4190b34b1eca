"""Small side-view levels, drawn as text. One character is one tile of 16 pixels, and so one metre."""

import json
import math

from falldamage import AirMove, CharacterMotor
from falldamage.levels.readers.formats import read_level
from falldamage.levels.results import LandsOn
from falldamage.levels.survey import SurveyInputs
from falldamage.model.levels import LevelSettings

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
RAMP = {"x": 0, "y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": -16}, {"x": 16, "y": 0}]}
CLASSES = {"=": "OneWay", "~": "Water", "^": "Spikes", "h": "NoFallDamage", "H": "Ladder"}
GIDS = {"#": 1, "/": 2, "\\": 2 | FLIP_X} | {mark: 3 + index for index, mark in enumerate(CLASSES)}
TILESET = {
    "firstgid": 1,
    "name": "tiles",
    "tilewidth": 16,
    "tileheight": 16,
    "tiles": [
        {"id": 1, "objectgroup": {"objects": [RAMP]}},
        *({"id": GIDS[mark] - 1, "type": name} for mark, name in CLASSES.items()),
    ],
}


def tile_layer(picture, name="Ground", gids=GIDS):
    rows = picture.split()
    data = [gids.get(mark, 0) for row in rows for mark in row]
    return {"type": "tilelayer", "name": name, "width": len(rows[0]), "height": len(rows), "data": data}


def object_layer(*objects, name="Collision"):
    return {"type": "objectgroup", "name": name, "objects": list(objects)}


def box(x, y, width, height, **more):
    """In metres, with y down."""
    return {"x": x * 16, "y": y * 16, "width": width * 16, "height": height * 16} | more


def through(*points, kind="polygon", **more):
    return {"x": 0, "y": 0, kind: [{"x": x * 16, "y": y * 16} for x, y in points]} | more


def tiled(*layers, width=None, **more):
    size = {"width": width or layers[0].get("width", 40), "height": layers[0].get("height", 40)}
    grid = {"tilewidth": 16, "tileheight": 16, "orientation": "orthogonal"}
    return {"type": "map", "tilesets": [TILESET], "layers": list(layers)} | size | grid | more


def drawn(picture):
    """P is the start point."""
    starts = [
        {"name": "Player", "point": True, "x": row.index("P") * 16 + 8, "y": y * 16 + 16}
        for y, row in enumerate(picture.split())
        if "P" in row
    ]
    return tiled(tile_layer(picture), object_layer(*starts, name="Markers"))


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def surveyed(path, motor=None, air=None, **settings):
    entry = LevelSettings(path=str(path), **settings)
    return SurveyInputs(entry, CharacterMotor(**motor or {}), AirMove(**air or {})).survey(read_level(path))


def drops(found):
    """Sorted (x, y down, fall height or None), and then what it lands on unless that is ground."""
    ledges, rows = found.ledges, []
    for (x, y), fall, onto in zip(ledges.start.tolist(), ledges.fall_height.tolist(), ledges.surface, strict=True):
        place = (round(x, 3), round(-y, 3), None if math.isnan(fall) else round(fall, 3))
        rows.append(place if onto == LandsOn.GROUND else (*place, LandsOn(onto).key))
    return sorted(rows, key=lambda row: row[:2])


def roles(path):
    return {part.key: part.role.value for part in read_level(path).parts}


def ldtk_room(picture, x=0, y=0, entities=(), **more):
    """A digit is an IntGrid value. `x` and `y` are in tiles."""
    rows = picture.split()
    grid = {"__gridSize": 16, "__cWid": len(rows[0]), "__cHei": len(rows)}
    values = [int(mark) if mark.isdigit() else 0 for row in rows for mark in row]
    layers = [
        {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1, "intGridCsv": values} | grid,
        {"__identifier": "Entities", "__type": "Entities", "entityInstances": list(entities)} | grid,
    ]
    size = {"pxWid": len(rows[0]) * 16, "pxHei": len(rows) * 16}
    return {"identifier": "Room", "worldX": x * 16, "worldY": y * 16, "layerInstances": layers} | size | more


def ldtk(*rooms, **more):
    names = ["dirt", "water", "ladder", "platform", "lava"]
    values = [{"value": value, "identifier": name} for value, name in enumerate(names, 1)]
    definitions = {"layers": [{"uid": 1, "intGridValues": values}]}
    return {"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": definitions, "levels": list(rooms)} | more
