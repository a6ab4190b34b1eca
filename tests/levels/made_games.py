"""Games of many levels, made from a seed. Each level has its own start and goal, so a pattern is all that it needs."""

import random

from levels import blockouts, maps


def marked(picture):
    """A Tiled map. P is the start, and G is the goal."""
    markers = [
        {"name": name, "point": True, "x": row.index(mark) * 16 + 8, "y": y * 16 + 16}
        for y, row in enumerate(picture.split())
        for mark, name in (("P", "Player"), ("G", "Goal"))
        if mark in row
    ]
    return maps.tiled(maps.tile_layer(picture), maps.object_layer(*markers, name="Markers"))


def cliff_picture(height):
    """The only way to the goal is one fall of this many metres."""
    return "\n".join(
        ["." * 14] * 2 + ["P" + "." * 13] + ["####" + "." * 10] * (height - 1) + ["####.........G", "#" * 14]
    )


def cliff(height):
    return marked(cliff_picture(height))


def _floors(chance):
    """Storeys from the top down: the height of each, and where its hole is. The holes change sides."""
    tops = [2]
    for _ in range(chance.randint(3, 6)):
        tops.append(tops[-1] + chance.randint(3, 9))
    return [(top, 4 if nth % 2 else 48, chance.randint(12, 40)) for nth, top in enumerate(reversed(tops[1:]))]


def side_view_keep(chance):
    """60 m wide, with storeys that are crossed to and fro, a second hole in some, and crates to climb over."""
    floors = _floors(chance)
    height = floors[0][0] + 4
    rows = [["."] * 60 for _ in range(height)]
    for top, hole, other in [*floors, (2, 60, 60)]:
        rows[height - top] = ["." if hole <= x < hole + 4 else "#" for x in range(60)]
        if other < 60 and chance.random() < 0.5:
            rows[height - top][other : other + 2] = ".."
        for x in chance.sample(range(10, 44), 3):
            rows[height - top - 1][x] = "#" if rows[height - top][x] == "#" else "."
    rows[height - floors[0][0] - 1][1], rows[height - 3][57] = "P", "G"
    return marked("\n".join(map("".join, rows)))


def brush_keep(chance):
    """The same plan as a Quake map, 16 m deep, with walls around it."""
    floors = _floors(chance)
    roof = floors[0][0] + 4
    boxes = [(0, 60, 0, 16, 1, 2), (-1, 0, 0, 16, 1, roof), (60, 61, 0, 16, 1, roof)]
    boxes += [(-1, 61, -1, 0, 1, roof), (-1, 61, 16, 17, 1, roof)]
    for top, hole, other in floors:
        gap = 4 * (chance.random() < 0.5)
        boxes += [(0, hole, gap, 16, top - 0.5, top), (hole + 4, 60, gap, 16, top - 0.5, top)]
        boxes += [(other, other + 2, y, y + 2, top, top + 1) for y in (5, 11)]
    world = blockouts.entity("worldspawn", *(blockouts.brush(blockouts.box(*each)) for each in boxes))
    start = blockouts.entity("info_player_start", origin=f"48 256 {32 * floors[0][0] + 24}")
    return world + start + blockouts.entity("trigger_changelevel", blockouts.brush(blockouts.box(56, 58, 7, 9, 2, 4)))


def write_game(folder, count, seed=0):
    """Side views and brush maps in turns. A larger game begins with the levels of a smaller one."""
    chance = random.Random(seed)
    for nth in range(count):
        suffix, make = (".map", brush_keep) if nth % 2 else (".tmj", side_view_keep)
        maps.save(folder / f"keep-{nth + 1}{suffix}", make(chance))
    return (folder / "keep-*").as_posix()
