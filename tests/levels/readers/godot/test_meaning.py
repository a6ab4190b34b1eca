"""What a scene's nodes mean: roles, the player, goals and moving platforms."""

import base64
import struct

import numpy as np
import pytest

from levels.readers.godot import rays
from levels.readers.godot.scenes import Scene, at, call, roles_of


@pytest.fixture
def space():
    scene = Scene()
    scene.box("Floor", (0, -1, 0), (40, 2, 40))
    return scene


@pytest.fixture
def side():
    scene = Scene("Node2D")
    scene.rectangle("Floor", (0, 16), (640, 32))
    return scene


def test_an_area_gets_its_role_from_its_name_group_script_scene_or_layer(space, tmp_path):
    (tmp_path / "project.godot").write_text('[layer_names]\n3d_physics/layer_3="Water"\n')
    trap = Scene("Area3D")
    trap.add("Shape", "CollisionShape3D", shape=trap.resource("BoxShape3D"))
    trap.save(tmp_path / "kill_zone.tscn")
    space.box("Lava", kind="Area3D")
    space.box("A", kind="Area3D", groups=["ladders"])
    space.box("B", kind="Area3D", script=space.link("death_plane.gd", "Script"))
    space.add("C", instance="kill_zone.tscn")
    space.box("D", kind="Area3D", collision_layer=4)
    space.box("Music", kind="Area3D")
    assert list(roles_of(space.read(tmp_path)).values()) == [
        "solid",
        "kill",
        "ladder",
        "kill",
        "kill",
        "water",
        "ignore",
    ]


def test_copies_of_a_pickup_share_one_row(space, tmp_path):
    coin = Scene("Area3D")
    coin.add("Shape", "CollisionShape3D", shape=coin.resource("BoxShape3D"))
    coin.save(tmp_path / "coin.tscn")
    for name in ("Coin", "Coin2", "Coin13"):
        space.add(name, instance="coin.tscn")
    assert roles_of(space.read(tmp_path)) == {"Floor": "solid", "Coin (area)": "ignore"}


def test_props_and_enemies_are_left_out_with_their_hit_boxes(space, tmp_path):
    space.box("Crate", kind="RigidBody3D")
    space.box("Statue", kind="RigidBody3D", freeze=True)
    space.box("KillZone", kind="Area3D", parent=space.box("Beetle", kind="CharacterBody3D"))
    expected = {"Floor": "solid", "Crate (loose)": "ignore", "Statue": "solid", "Beetle (loose)": "ignore"}
    assert roles_of(space.read(tmp_path)) == expected


def test_the_player_is_the_start_and_the_character(space, tmp_path):
    (tmp_path / "project.godot").write_text("[physics]\n3d/default_gravity=20.0\n")
    capsule = space.resource("CapsuleShape3D", radius=0.35, height=1.7)
    turned = at(1, 2, 3, [(0.6, 0, 0.8), (0, 1, 0), (-0.8, 0, 0.6)])
    space.body("Hero", capsule, "CharacterBody3D", transform=turned, floor_max_angle=0.872665)
    space.add("SpawnPoint", "Marker3D", transform=at(9, 0, 0))
    level = space.read(tmp_path)
    assert (level.starts, level.other_spawns) == (((1, 2, 3),), ((9, 0, 0),))
    assert level.character[:5] == (1.7, 0.35, None, 50, 20)
    assert list(roles_of(level)) == ["Floor"]


def test_a_name_outranks_a_shared_script(side, tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    script = side.link("player.gd", "Script")
    side.rectangle("Villager", (50, -10), kind="CharacterBody2D", script=script)
    side.rectangle("PlatformPlayer", (7, -20), kind="CharacterBody2D", script=script)
    level = side.read(tmp_path)
    assert (level.starts, level.character.name) == (((7, -20),), "PlatformPlayer")


def test_a_player_with_another_name_is_known_by_its_camera(side, tmp_path):
    side.rectangle("Slug", (50, -10), kind="CharacterBody2D")
    side.add("View", "Camera2D", side.rectangle("Knight", (7, -20), (16, 40), "CharacterBody2D"))
    level = side.read(tmp_path)
    assert (level.starts, level.character[:4]) == (((7, -20),), (40, 8, None, 45))
    assert (level.units_per_metre, level.tile_size) == (32, None)


def test_markers_are_starts_and_goals_but_not_in_a_menu_or_on_a_lift(side, tmp_path):
    spawns = side.add("SpawnPoints", "Node2D")
    side.add("Marker2D", "Marker2D", spawns, position="Vector2(5, -5)")
    side.add("Goal", "Sprite2D", position="Vector2(200, -5)")
    side.rectangle("LevelExit", (300, -16), (20, 32), "Area2D")
    side.add("Exit", "Sprite2D", side.add("Menu", "CanvasLayer"))
    side.add("Start", "Marker2D", side.add("Elevator", "Node2D"))
    level = side.read(tmp_path)
    assert level.starts == ((5, -5),)
    assert {goal.box for goal in level.goals} == {((200, -5), (200, -5)), ((290, -32), (310, 0))}


def test_a_wall_for_enemies_is_not_solid_for_the_player(side, tmp_path):
    side.rectangle("More", (900, 0))
    side.rectangle("Fence", (100, -16), collision_layer=8)
    side.rectangle("Player", (0, -16), kind="CharacterBody2D", collision_mask=3)
    level = side.read(tmp_path)
    assert roles_of(level)["Fence (area)"] == "ignore"
    assert '"Fence" is on no layer' in level.notes[0]


def test_a_mask_that_would_miss_the_ground_is_not_believed(side, tmp_path):
    side.rectangle("Player", (0, -16), kind="CharacterBody2D", collision_mask=2)
    assert roles_of(side.read(tmp_path)) == {"Floor": "solid"}


def test_one_way_collision_is_per_shape(side, tmp_path):
    ledge = side.rectangle("Ledge", (0, -100), holder={"one_way_collision": True})
    side.add("Post", "CollisionShape2D", ledge, shape=side.resource("RectangleShape2D"))
    assert roles_of(side.read(tmp_path)) == {"Floor": "solid", "Ledge (one-way)": "one-way", "Ledge": "solid"}


def test_tiles_get_roles_from_their_layer_and_their_custom_data(tmp_path):
    scene = Scene("Node2D")
    square = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"
    tiles = {f"{column}:0/0/physics_layer_0/polygon_0/points": square for column in range(3)}
    tiles |= {"1:0/0/custom_data_0": True, "2:0/0/physics_layer_0/polygon_0/one_way": True, "3:0/0": 0}
    atlas = scene.resource("TileSetAtlasSource", **tiles)
    tile_set = scene.resource("TileSet", custom_data_layer_0__name='"is_spike"', sources__0=atlas)
    for name, columns in {"Ground": [0, 0, 1, 2, 3], "Water": [3], "BackgroundWater": [3], "Flowers": [3]}.items():
        data = bytes(2) + b"".join(struct.pack("<6h", x, 0, 0, column, 0, 0) for x, column in enumerate(columns))
        painted = f'PackedByteArray("{base64.b64encode(data).decode()}")'
        scene.add(name, "TileMapLayer", tile_set=tile_set, tile_map_data=painted, scale="Vector2(3, 3)")
    level = scene.read(tmp_path)
    expected = {"Ground": "solid", "Ground / is_spike": "kill", "Ground (one-way)": "one-way", "Water (area)": "water"}
    expected |= {f"{name} (no collision)": "ignore" for name in ("Ground", "BackgroundWater", "Flowers")}
    assert roles_of(level) == expected
    assert level.units_per_metre == 48


def test_what_cannot_be_known_is_named(space, tmp_path):
    space.add("Hills", "StaticBody3D", script=space.link("hills.gd", "Script"))
    space.add("Ramp", "CSGBox3D")
    space.add("Island", "Terrain3D")
    level = space.read(tmp_path)
    (note,), (by_script, by_add_on) = level.notes, level.unread
    assert 'a script gives "Hills"' in by_script
    assert 'Use Collision is off for "Ramp"' in note
    assert '"Island" is terrain that only its add-on' in by_add_on


def test_a_csg_box_with_flipped_faces_is_a_room(tmp_path):
    scene = Scene()
    scene.add("Room", "CSGBox3D", use_collision=True, flip_faces=True, size="Vector3(10, 6, 10)")
    assert rays.floors(scene.read(tmp_path), [(1, 0, 2)]) == [-3]


def test_a_huge_height_map_is_thinned_with_a_note(tmp_path):
    scene = Scene()
    ramp = call("PackedFloat32Array", np.tile(np.arange(1025) / 4, 3))
    scene.body("Hills", scene.resource("HeightMapShape3D", map_width=1025, map_depth=3, map_data=ramp))
    scene.box("Rock")
    level = scene.read(tmp_path)
    assert (level.parts[0].count, rays.box(level)) == (2 * 512 * 2, [-512, -1, -1, 512, 256, 1])
    assert rays.floors(level, [(89, 999, 0.3)]) == pytest.approx([601 / 4])
    assert '"Hills" is read at no more than 513' in level.notes[0]


def animate(scene, parent, kind, path, keys, autoplay='"go"'):
    track = {"tracks/0/type": f'"{kind}"', "tracks/0/path": f'NodePath("{path}")', "tracks/0/keys": keys}
    library = scene.resource("AnimationLibrary", _data=f'{{&"go": {scene.resource("Animation", **track)}}}')
    scene.add("AnimationPlayer", "AnimationPlayer", parent, libraries=f'{{&"": {library}}}', autoplay=autoplay)


TIMES = '"times": PackedFloat32Array(0, 1, 2)'
RISES = {
    "value": ("Raft:position", f'{{{TIMES}, "values": [Vector3(0, 1, 0), Vector3(0, 4, 0), Vector3(0, 1, 0)]}}'),
    "value of one axis": ("Raft:position:y", f'{{{TIMES}, "values": [1.0, 2.0, 4.0]}}'),
    "bezier": ("Raft:position:y", f'{{{TIMES}, "points": PackedFloat32Array(1,0,0,0,0, 4,0,0,0,0, 4,0,0,0,0)}}'),
    "position_3d": ("Raft", "PackedFloat32Array(0, 1, 0, 1, 0, 2, 1, 0, 4, 0)"),
}


@pytest.mark.parametrize("kind", RISES)
def test_an_animation_gives_a_platform_its_path_in_the_world(space, tmp_path, kind):
    doubled = space.add("Group", "Node3D", transform=at(0, 0, 0, [(2, 0, 0), (0, 2, 0), (0, 0, 2)]))
    space.box("Raft", (0, 1, 0), kind="AnimatableBody3D", parent=doubled)
    animate(space, doubled, kind.split()[0], *RISES[kind])
    (travel,) = space.read(tmp_path).travels
    assert travel == ("Raft (moving)", ((-2, 0, -2), (2, 4, 2)), ((0, 0, 0), (0, 6, 0)))


def test_a_static_body_stays_if_its_animation_waits_for_a_script(space, tmp_path):
    space.box("Raft", (0, 1, 0))
    animate(space, ".", "value", *RISES["value"], autoplay='""')
    space.box("Shelf", kind="AnimatableBody3D")
    assert set(roles_of(space.read(tmp_path)).values()) == {"solid"}


def test_a_floor_that_only_bobs_stays_solid(space, tmp_path):
    space.box("Raft", (0, 1, 0))
    animate(space, ".", "position_3d", "Raft", "PackedFloat32Array(0, 1, 0, 1, 0, 2, 1, 0, 1.2, 0)")
    assert roles_of(space.read(tmp_path))["Raft"] == "solid"


def corner_path(scene, parent="."):
    points = "PackedVector2Array(0,0,0,0, 0,0,  0,0,0,0, 100,0,  0,0,0,0, 100,-50)"
    curve = scene.resource("Curve2D", _data=f'{{"points": {points}}}')
    return scene.add("Track", "Path2D", parent, curve=curve, position="Vector2(10, -60)")


@pytest.mark.parametrize("remote", [False, True])
def test_a_path_follower_carries_a_platform(side, tmp_path, remote):
    track = corner_path(side)
    follower = side.add("Follow", "PathFollow2D", track)
    side.rectangle("Raft", kind="AnimatableBody2D", parent=track if remote else follower)
    if remote:
        side.add("Remote", "RemoteTransform2D", follower, remote_path='NodePath("../../Raft")')
    level = side.read(tmp_path)
    assert (level.travels[0].offsets, level.notes) == (((0, 0), (100, 0), (100, -50)), ())


@pytest.mark.parametrize(
    ("clue", "offsets"),
    [("path", ((0, 0), (100, 0), (100, -50))), ("setting", ((0, 0), (0, -90))), ("marker", ((0, 0), (70, 0)))],
)
def test_the_path_of_a_scripted_platform_is_guessed_with_a_note(side, tmp_path, clue, offsets):
    settings = {"move_to": "Vector2(0, -90)"} if clue == "setting" else {}
    raft = side.rectangle("Raft", (5, -50), kind="AnimatableBody2D", script=side.link("a.gd", "Script"), **settings)
    if clue == "path":
        corner_path(side, raft)
    if clue == "marker":
        side.add("End", "Marker2D", raft, position="Vector2(70, 0)")
    level = side.read(tmp_path)
    assert (level.travels[0].offsets, level.goals) == (offsets, ())
    assert "path is guessed" in level.notes[0]
