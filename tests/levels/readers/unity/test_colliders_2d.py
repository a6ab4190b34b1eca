import struct

import pytest

from levels.blockouts import heights, roles, surveyed
from levels.readers.unity.projects import Scene, area, bounds, box_2d, link, turn, xyz

NONE, SPRITE, GRID = 0, 1, 2
SAME = {"e00": 1, "e11": 1, "e22": 1, "e33": 1}
SLOPE = [[xyz(-8, -8), xyz(8, -8), xyz(8, 8)]]


def square(low, high):
    return [xyz(low, low), xyz(high, low), xyz(high, high), xyz(low, high)]


def tilemap(tiles, sprite=None, matrix=SAME):
    """`tiles` are rows of x, y and collider type."""
    entries = [
        {
            "first": xyz(x, y, 0),
            "second": {"m_TileSpriteIndex": 0, "m_TileMatrixIndex": 0, "m_AllTileFlags": kind << 30 | 1},
        }
        for x, y, kind in tiles
    ]
    arrays = {"m_TileSpriteArray": [{"m_Data": sprite or link(0)}], "m_TileMatrixArray": [{"m_Data": matrix}]}
    return "Tilemap", {"m_Tiles": entries, **arrays, "m_TileAnchor": xyz(0.5, 0.5, 0)}


def add_tiles(scene, *components, cell=1, layout=0, collider=None, **pose):
    grid = ("Grid", {"m_CellSize": xyz(cell, cell, 0), "m_CellGap": xyz(0, 0, 0), "m_CellLayout": layout})
    scene.add("Ground", *components, ("TilemapCollider2D", collider or {}), parent=scene.add("Grid", grid, **pose))


def test_y_is_up_so_the_player_falls_from_the_higher_box(project, scene):
    scene.add("Floor", box_2d((30, 1)), at=(0, -0.5, 0))
    scene.add("Ledge", box_2d((4, 1), (0, -0.5)), at=(0, 6, 0))
    scene.add("Player", box_2d(), at=(0, 7, -3), m_TagString="Player")
    level = project.open(scene)
    assert (level.is_3d, level.units_per_metre, level.starts) == (False, 1, ((0, 7),))
    assert heights(surveyed(level)) == [6]


@pytest.mark.parametrize(
    ("collider", "expected"),
    [
        (box_2d((2, 1), (1, 0)), [0, -1.5, 4, 1.5]),
        (box_2d((2, 1), m_EdgeRadius=0.5), [-2.5, -2, 2.5, 2]),
        (("CircleCollider2D", {"m_Radius": 1, "m_Offset": xyz(1, 0)}), [-1, -3, 5, 3]),
        (("CapsuleCollider2D", {"m_Size": xyz(1, 2), "m_Direction": 0}), [-1, -3, 1, 3]),
        (("CapsuleCollider2D", {"m_Size": xyz(1, 2), "m_Direction": 1}), [-3, -3, 3, 3]),
        (("EdgeCollider2D", {"m_Points": [xyz(0, 0), xyz(1, 1), xyz(3, 1)]}), [0, 0, 6, 3]),
        (("PolygonCollider2D", {"m_Poly": {"m_Paths": [square(0, 1)]}}), [0, 0, 2, 3]),
    ],
)
def test_shapes_under_an_uneven_scale(project, scene, collider, expected):
    scene.add("Shape", collider, scale=(2, 3, 1))
    assert bounds(project.open(scene)) == expected


@pytest.mark.parametrize(
    ("rotation", "expected"), [(turn("z", 90), [-0.5, 0, 0.5, 4]), (turn("y", 180), [-4, -0.5, 0, 0.5])]
)
def test_turning_and_flipping(project, scene, rotation, expected):
    scene.add("Plank", box_2d((4, 1), (2, 0)), rotation=rotation)
    assert bounds(project.open(scene)) == expected


def test_a_path_inside_another_is_a_hole(project, scene):
    scene.add("Cave", ("PolygonCollider2D", {"m_Points": {"m_Paths": [square(0, 5), square(1, 4)]}}))
    assert area(project.open(scene)) == 25 - 9


def test_effectors(project, scene):
    one_way = ("PlatformEffector2D", {"m_UseOneWay": 1})
    scene.add("Shelf", box_2d(m_UsedByEffector=1), one_way)
    scene.add("Not ticked", box_2d(), one_way)
    scene.add("Slippery", box_2d(m_UsedByEffector=1), ("PlatformEffector2D", {"m_UseOneWay": 0}))
    scene.add("Tub", box_2d(m_UsedByEffector=1, m_IsTrigger=1), ("BuoyancyEffector2D", {}))
    assert list(roles(project.open(scene)).values()) == ["one-way", "solid", "solid", "water"]


def test_tiles_collide_by_their_type_and_are_placed_by_the_grid(project, scene):
    add_tiles(scene, tilemap([(-2, 1, GRID), (-1, 1, GRID), (9, 9, NONE), (8, 8, SPRITE)]), cell=0.5, at=(10, 0, 0))
    level = project.open(scene)
    assert (bounds(level, "Ground"), level.parts[0].count, level.notes) == ([9, 0.5, 10, 1], 2, ())
    assert bounds(level, "Ground (no collision)") == [14.5, 4.5, 15, 5]


@pytest.mark.parametrize(("matrix", "tall_side"), [(SAME, 1), (SAME | {"e00": -1}, 0)])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_tile_has_its_sprites_physics_shape(project, scene, matrix, tall_side, is_old):
    sprite = {"name": "Slope", "rect": {"width": 16, "height": 16}, "alignment": 0, "physicsShape": SLOPE}
    ids = {"fileIDToRecycleName": {21300002: "Slope"}} if is_old else {}
    sheet = {"sprites": [{"name": "Other"}, sprite if is_old else sprite | {"internalID": 21300002}]}
    guid = project.save(
        "Tiles.png", None, "TextureImporter", **ids, spriteMode=2, spritePixelsToUnits=16, spriteSheet=sheet
    )
    add_tiles(scene, tilemap([(3, 0, SPRITE)], link(21300002, guid), matrix))
    level = project.open(scene)
    assert (bounds(level), area(level), level.notes) == ([3, 0, 4, 1], 0.5, ())
    assert level.pieces[0][0, 2 + tall_side] == -1
    assert project.assets / "Tiles.png.meta" in level.files


def test_a_traced_sprite_is_its_rectangle_and_says_so(project, scene):
    png = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 32, 8)
    guid = project.save(
        "Plank.png", png, "TextureImporter", alignment=7, spritePixelsToUnits=16, spriteSheet={"physicsShape": []}
    )
    add_tiles(scene, tilemap([(0, 0, SPRITE)], link(21300000, guid)))
    level = project.open(scene)
    assert bounds(level) == [-0.5, 0.5, 1.5, 1]
    assert "Composite Collider 2D" in level.notes[0]


@pytest.mark.parametrize("merged", [{"m_UsedByComposite": 1}, {"m_CompositeOperation": 1}])
@pytest.mark.parametrize(("paths", "expected"), [([square(0, 1.5)], [5, 0, 6.5, 1.5]), ([], [5, 0, 7, 2])])
def test_a_composite_stands_in_for_its_tiles_if_it_has_an_outline(project, scene, merged, paths, expected):
    composite = ("CompositeCollider2D", {"m_UsedByEffector": 1, "m_CompositePaths": {"m_Paths": paths}})
    others = ("Rigidbody2D", {"m_BodyType": 1}), ("PlatformEffector2D", {"m_UseOneWay": 1})
    add_tiles(scene, tilemap([(0, 0, GRID)]), composite, *others, collider=merged, at=(5, 0, 0), scale=(2, 2, 1))
    level = project.open(scene)
    assert (bounds(level), list(roles(level).values())) == (expected, ["one-way"])


def test_an_isometric_tilemap_is_unread(project, scene):
    scene.add("Floor", box_2d())
    add_tiles(scene, tilemap([(0, 0, GRID)]), layout=2)
    assert "isometric" in project.open(scene).unread[0]


def test_tiles_painted_on_an_instance_of_an_empty_tilemap(project, scene):
    prefab = Scene()
    add_tiles(prefab, tilemap([]))
    changes = [("size", 2), ("data[1].first.x", 4), ("data[1].second.m_ColliderType", GRID)]
    changes.append(("data[0].second.m_AllTileFlags", GRID << 30))
    scene.instance(project.save("Room.prefab", prefab), [(202, f"m_Tiles.Array.{path}", new) for path, new in changes])
    level = project.open(scene)
    assert (bounds(level), area(level)) == ([0, 0, 5, 1], 2)
