"""A level's terrain as SVG, in metres with y up: a side view as shapes, and a 3D level as a plan from above."""

import math
import struct
import zlib
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from falldamage.export.markup import Markup, element, joined, png_address
from falldamage.levels import trapezoids
from falldamage.levels.level import Floats
from falldamage.levels.results import ROLES, CrossSection, Plan
from falldamage.model.levels import Role

_COLOURS = {
    Role.SOLID: "8891a1",
    Role.ONE_WAY: "b79a6b",
    Role.NO_FALL_DAMAGE: "6dbd8e",
    Role.MOVING: "9a86d8",
    Role.LADDER: "c9a23c",
    Role.BOUNCE: "58c25a",
    Role.WATER: "4a9fe0",
    Role.KILL: "e0566a",
}
"""In the order of drawing. They must show on a light page and on a dark one, since a PNG cannot follow the theme."""
_SEEN_THROUGH = (Role.LADDER, Role.WATER, Role.KILL)
_MOST_PIECES = 8000  # more are drawn as pixels, which keeps the page small
_MOST_PIXELS = 720
_LOWEST, _HIGHEST, _SHADES = (0x4C, 0x56, 0x68), (0xDD, 0xE2, 0xEA), 24
_A_STEP = 0.6  # metres between neighbours, from which a plan draws a line


def side_terrain(pieces: Mapping[Role, Floats]) -> Markup:
    """`pieces` are trapezoids."""
    shown = {role: _stacked(pieces[role]) for role in _COLOURS if len(pieces.get(role, ()))}
    if sum(map(len, shown.values())) > _MOST_PIECES:
        return _as_pixels(shown)
    return joined(*(_shapes(role, rows) for role, rows in shown.items()))


def section_terrain(section: CrossSection) -> Markup:
    pieces = section.boxes[:, [0, 1, 2, 2, 3, 3]]
    return side_terrain({role: pieces[section.role == ROLES.index(role)] for role in _COLOURS})


def plan_terrain(plan: Plan, box: Floats) -> Markup:
    """The part of it within `box`. Higher is lighter."""
    first = np.maximum((box[0] - plan.origin) // plan.cell, 0).astype(int)
    last = np.ceil((box[1] - plan.origin) / plan.cell).astype(int)
    step = max(math.ceil(np.max(np.minimum(last, plan.height.shape[::-1]) - first) / _MOST_PIXELS), 1)
    part = np.s_[first[1] : max(last[1], 0) : step, first[0] : max(last[0], 0) : step]
    height, role = plan.height[part], plan.role[part]
    if not (is_there := ~np.isnan(height)).any():
        return Markup()
    # By rank, so that one tower does not leave every floor the same grey.
    heights = np.unique(height[is_there].round(1))
    shade = np.searchsorted(heights, height.round(1)) / max(len(heights) - 1, 1)
    pixels = 1 + len(_COLOURS) + np.clip(4 + shade * (_SHADES - 5), 0, _SHADES - 1).astype(np.uint8)
    for index, each in enumerate(_COLOURS, 1):
        if each is not Role.SOLID:
            pixels[role == ROLES.index(each)] = index
    for axis in (0, 1):
        rise = np.abs(np.diff(height, axis=axis, prepend=np.take(height, [0], axis)))
        pixels[rise > max(_A_STEP, 1.5 * step * plan.cell)] = 1 + len(_COLOURS)
    return _image(pixels * is_there, np.add(plan.origin, first * plan.cell), step * plan.cell)


def role_keys(roles: Collection[Role]) -> list[Markup]:
    """For a legend. Solid ground needs none."""
    named = (
        (role.replace("-", " ").capitalize(), colour)
        for role, colour in _COLOURS.items()
        if role in roles and role is not Role.SOLID
    )
    return [element("span", name, class_="key filled", style=f"color: #{colour}") for name, colour in named]


def path_text(points: Floats) -> str:
    """One line through the points, as an SVG path."""
    rounded = points.round(2) + 0.0
    kept = rounded[np.append(True, np.diff(rounded, axis=0).any(axis=1))]
    return "M" + " ".join(f"{x:.7g} {y:.7g}" for x, y in kept.tolist())


def rectangles_text(boxes: Floats) -> str:
    """The outline of each box, as an SVG path."""
    corners = (np.array([low, (high[0], low[1]), high, (low[0], high[1])]) for low, high in boxes)
    return "".join(f"{path_text(each)}Z" for each in corners)


def _stacked(pieces: Floats) -> Floats:
    """Those that stand exactly on each other become one."""
    rows = pieces.round(2)
    rows = rows[np.lexsort((rows[:, 2], rows[:, 1], rows[:, 0]))]
    goes_on = (rows[1:, :4] == rows[:-1][:, [0, 1, 4, 5]]).all(axis=1)
    return np.hstack([rows[np.append(True, ~goes_on), :4], rows[np.append(~goes_on, True), 4:]]) + 0.0


def _shapes(role: Role, pieces: Floats) -> Markup:
    def outline(left: float, right: float, low: float, low_right: float, high: float, high_right: float) -> str:
        if (low, high) == (low_right, high_right):
            return f"M{left:.7g} {low:.7g}H{right:.7g}V{high:.7g}H{left:.7g}Z"
        return f"M{left:.7g} {low:.7g} {right:.7g} {low_right:.7g}V{high_right:.7g}L{left:.7g} {high:.7g}Z"

    kind = "terrain volume" if role in _SEEN_THROUGH else "terrain"
    return element("path", d="".join(outline(*row) for row in pieces.tolist()), color=f"#{_COLOURS[role]}", class_=kind)


def _as_pixels(pieces: Mapping[Role, Floats]) -> Markup:
    low, high = trapezoids.extent(np.concatenate(list(pieces.values())))
    cell = max(float(np.max(high - low)) / (3 * _MOST_PIXELS), 0.05)
    columns, rows = np.ceil((high - low) / cell).astype(int) + 2
    pixels = np.zeros((rows, columns), np.uint8)
    for role, each in pieces.items():
        left, right = ((each[:, side] - low[0]) / cell for side in (0, 1))
        bottom, top = ((ends - low[1]) / cell for ends in (each[:, 2:].min(axis=1), each[:, 2:].max(axis=1)))
        left, bottom = left.round().astype(int), bottom.round().astype(int)
        right, top = np.maximum(right.round().astype(int), left + 1), np.maximum(top.round().astype(int), bottom + 1)
        # Each box adds to its four corners, and summing along both axes fills it.
        corners = np.zeros(pixels.shape, np.int32)
        for row, column, sign in ((bottom, left, 1), (bottom, right, -1), (top, left, -1), (top, right, 1)):
            np.add.at(corners, (row, column), sign)
        pixels[corners.cumsum(axis=0).cumsum(axis=1) > 0] = 1 + list(_COLOURS).index(role)
    return _image(pixels, low, cell)


def _image(pixels: NDArray[np.uint8], origin: Floats, cell: float) -> Markup:
    """Its first row is the lowest. A pixel is 0 for nothing, then each of the colours, and then the shades."""
    (rows, columns), (x, y) = pixels.shape, origin
    place = f"translate({x:.3f} {y:.3f}) scale({cell:.6g})"
    return element("image", href=png_address(_png(pixels)), width=columns, height=rows, transform=place)


def _png(pixels: NDArray[np.uint8]) -> bytes:
    """The core has no library for pictures, and one with a palette takes only a few lines."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    shades = np.linspace(_LOWEST, _HIGHEST, _SHADES).astype(np.uint8).tobytes()
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", *pixels.shape[::-1], 8, 3, 0, 0, 0),  # 8 bits a pixel, into the palette
        b"PLTE": bytes(3) + bytes.fromhex("".join(_COLOURS.values())) + shades,
        b"tRNS": bytes(1),  # the first colour is clear
        b"IDAT": zlib.compress(np.pad(pixels.astype(np.uint8), ((0, 0), (1, 0))).tobytes(), 9),  # 0: an unfiltered row
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(kind, data) for kind, data in chunks.items())
