"""Small levels built in code, whose drops are known. Points are (east, north, up) in metres."""

import base64
import json
import struct
from unittest.mock import patch

import numpy as np

from falldamage.levels.progress import quietly
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.levels import LevelSettings


def prism(outline, bottom, top):
    """The faces of a solid on an anticlockwise outline. `top` is one height, or one a corner."""
    low = [(x, y, bottom) for x, y in outline]
    high = [(x, y, z) for (x, y), z in zip(outline, np.broadcast_to(top, len(outline)).tolist(), strict=True)]
    return [high, low[::-1], *([low[at - 1], low[at], high[at], high[at - 1]] for at in range(len(low)))]


def box(west, east, south, north, bottom, top):
    return prism([(west, south), (east, south), (east, north), (west, north)], bottom, top)


def sheet(west, east, south, north, height):
    return box(west, east, south, north, height, height)[:1]


def turned(faces, degrees, shift=(0, 0, 0)):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [(np.array(face) @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]] + shift).tolist() for face in faces]


def hills(half, step, height):
    """A terrain that reaches `half` to each side, with `height(east, north)` at a corner every `step`."""
    places = np.arange(-half, half, step).tolist()
    squares = ([(x, y), (x + step, y), (x + step, y + step), (x, y + step)] for x in places for y in places)
    corners = ([(x, y, float(height(x, y))) for x, y in square] for square in squares)
    return [face for a, b, c, d in corners for face in ([a, b, c], [a, c, d])]


def rolling(east, north):
    """Hills up to 4 m high and deep, with slopes of up to 15°."""
    return 4 * np.sin(east / 17) * np.cos(north / 23)


def hut(door, wall=0.3):
    """10 m across, roofed and sunk deep into the ground, with a door of that width in the south wall."""
    sides = [(-5, wall - 5, -5, 5), (5 - wall, 5, -5, 5), (-5, 5, 5 - wall, 5)]
    front = [(-5, -door / 2, -5, wall - 5), (door / 2, 5, -5, wall - 5)]
    return [face for each in (*sides, *front) for face in box(*each, -10, 10)] + sheet(-5, 5, -5, 5, 10)


FLOOR = box(-20, 20, -20, 20, -1, 0)
QUAKE = {
    "motor": {"height": 1.75, "radius": 0.5, "step_height": 0.5625, "run_speed": 10},
    "air": {"gravity": 25, "jump_height": 1.37},
}
"""Quake's own body, at 32 units a metre."""


def obj_text(**objects):
    lines = []
    for name, faces in objects.items():
        lines.append(f"o {name}")
        for face in faces:
            lines += [f"v {east} {up} {-north}" for east, north, up in face]
            lines.append("f " + " ".join(str(at) for at in range(-len(face), 0)))
    return "\n".join(lines) + "\n"


def brush(faces, texture="stone", tail="0 0 0 1 1"):
    """A convex solid in Quake's words, at 32 units a metre."""
    planes = (" ".join(f"( {32 * x:g} {32 * y:g} {32 * z:g} )" for x, y, z in face[2::-1]) for face in faces)
    return "{\n" + "".join(f"{plane} {texture} {tail}\n" for plane in planes) + "}\n"


def entity(classname, *brushes, **properties):
    pairs = {"classname": classname, **properties}.items()
    return "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in pairs) + "".join(brushes) + "}\n"


class Document:
    """A glTF file in the making, with a unit cube on the origin as its mesh 0."""

    def __init__(self, *nodes):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": list(nodes)}
        quads = np.array(box(0, 1, 0, 1, 0, 1), dtype="<f4")
        corners = (np.arange(6)[:, None] * 4 + [0, 1, 2, 0, 2, 3]).astype("<u2").reshape(-1, 1)
        self.primitive = {"attributes": {"POSITION": self.add(quads.reshape(-1, 3))}, "indices": self.add(corners)}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def view(self, data):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def add(self, values, **extra):
        component = {"f": 5126, "u": 5123, "i": 5122}[values.dtype.kind]
        shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values.shape[1]]
        accessor = {"componentType": component, "type": shape, "count": len(values), **extra}
        self.json["accessors"].append({"bufferView": self.view(values.tobytes()), **accessor})
        return len(self.json["accessors"]) - 1

    def gltf(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data


def opened(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_level(folder / name)


def surveyed(level, motor=None, air=None, cell=0.25, progress=quietly, **settings):
    """A `cell` of 0.5 gives the grid that a vast level would get."""
    inputs = SurveyInputs(LevelSettings(path="level", **settings), CharacterMotor(**motor or {}), AirMove(**air or {}))
    with patch("falldamage.levels.surveying.passages.FINE_CELL", cell):
        return inputs.survey(level, progress)


def drops(found):
    """The ledges that have a bottom, which leaves out the rim of the floor."""
    return found.ledges.take(~np.isnan(found.ledges.fall_height))


def heights(found):
    return sorted(set(np.round(drops(found).fall_height, 4).tolist()))


def roles(level):
    return {part.key: part.role for part in level.parts}
