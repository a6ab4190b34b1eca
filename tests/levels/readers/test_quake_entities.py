"""What the entities and tool textures of a .map mean, game by game."""

import numpy as np
import pytest

from falldamage.levels.markers import Goal, Launch, Teleport, Travel
from falldamage.levels.readers.formats import read_level
from falldamage.model.levels import LevelSettings
from levels.blockouts import FLOOR, box, brush, entity, opened, roles
from support import shared

WORLD = entity("worldspawn", brush(FLOOR))
SLAB, SLAB_BOX = brush(box(0, 2, 0, 2, 3, 4)), ((0, 0, 96), (64, 64, 128))
PANEL = brush(box(0, 0.5, 0, 2, 0, 3))


def part_of(folder, text, world=WORLD):
    """The one part that is not the floor."""
    (part,) = (part for part in opened(folder, "a.map", world + text).parts if "stone" not in part.key)
    return part


@pytest.mark.parametrize(
    ("texture", "role"),
    [
        *[(f"common/{name}", "solid") for name in ("weapclip", "missileclip", "clip", "full_clip", "caulk", "slick")],
        *[(f"common/{name}", "ignore") for name in ("nodraw", "nodrawnonsolid", "skip", "botclip", "antiportal")],
        *[(f"textures/common/{name}", "solid") for name in ("nodrawsolid", "player_clip", "collision")],
        *[(f"textures/common/{name}", "ignore") for name in ("moveable_clip", "ik_clip", "shadow2", "trigonce")],
        *[(name, "ignore") for name in ("textures/editor/visportal", "sfx/xdensegreyfog", "sfx/beam_dusty2")],
        *[(name, "solid") for name in ("skip", "nodraw", "null", "ladder1", "base_wall/waterpipe")],
        ("common/cushion", "no-fall-damage"),
        ("textures/common/ladder", "ladder"),
        ("common/watercaulk", "water"),
        ("common/lavacaulk", "kill"),
    ],
)
def test_tool_textures_mean_what_their_games_say(tmp_path, texture, role):
    assert part_of(tmp_path, entity("func_group", brush(box(0, 1, 0, 1, 0, 1), texture))).role == role


@pytest.mark.parametrize(("shown", "role"), [("base/rock", "solid"), ("liquids/calm", "water"), ("sfx/fog", "ignore")])
@pytest.mark.parametrize("face", range(6))
def test_nodraw_only_hides_the_faces_of_a_brush_that_shows_one(tmp_path, shown, role, face):
    lines = brush(box(0, 1, 0, 1, 0, 1), "common/nodraw").split("\n")
    lines[1 + face] = lines[1 + face].replace("common/nodraw", shown)
    assert part_of(tmp_path, entity("func_group", "\n".join(lines))).role == role


@pytest.mark.parametrize(
    ("classname", "role", "assumed"),
    [
        ("SpikeBlock", "kill", False),
        ("WaterVolume", "water", False),
        ("FloatingDecoration", "ignore", False),
        ("MusicZone", "ignore", False),
        ("MovingBlock", "moving", False),
        ("func_ladder", "ladder", False),
        ("func_wall", "solid", False),
        ("CassetteBlock", "solid", True),
    ],
)
def test_the_words_of_a_class_count_and_an_unknown_one_is_only_assumed_solid(tmp_path, classname, role, assumed):
    part = part_of(tmp_path, entity(classname, SLAB))
    assert (part.key, part.role, part.assumed) == (classname.lower(), role, assumed)


@pytest.mark.parametrize(
    ("game", "properties", "role"),
    [
        ("Quake", {}, "ignore"),
        ("Quake 3", {}, "kill"),
        ("Quake 3", {"spawnflags": 16}, "ignore"),
        ("Quake 2", {"dmg": 999, "spawnflags": 1}, "ignore"),
        ("Half-Life", {"dmg": 999, "spawnflags": 1}, "kill"),
    ],
)
def test_a_hurt_trigger_follows_its_game(tmp_path, game, properties, role):
    assert part_of(tmp_path, entity("trigger_hurt", SLAB, **properties), f"// Game: {game}\n{WORLD}").role == role


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        (entity("worldspawn", SLAB, mapversion=220, wad="lq_liquids.wad;quake.wad"), 32),
        (entity("worldspawn", SLAB, wad="\\sierra\\valve\\HALFLIFE.WAD;my.wad"), 39.37),
        (WORLD + entity("monster_scientist", origin="0 0 0"), 39.37),
        ("// Game: Half-Life\n// Format: Valve\n" + WORLD, 39.37),
    ],
)
def test_only_a_map_that_is_plainly_half_lifes_has_its_scale(tmp_path, text, scale):
    level = opened(tmp_path, "a.map", text)
    assert level.units_per_metre == scale and ("Half-Life" in "".join(level.notes)) == (scale != 32)


def test_what_is_in_no_single_player_skill_is_absent(tmp_path):
    text = entity("func_wall", SLAB, spawnflags=1792) + entity("func_wall", PANEL, spawnflags=768)
    level = opened(tmp_path, "a.map", WORLD + text + entity("trigger_changelevel", SLAB, spawnflags=3840))
    assert roles(level)["func_wall (deathmatch only)"] == "ignore" and roles(level)["func_wall"] == "solid"
    assert level.goals == ()


def test_a_role_saved_for_a_whole_class_still_covers_the_rows_that_are_split_off(tmp_path):
    text = (
        entity("func_door", SLAB, angle=-1) + entity("func_door", PANEL, spawnflags=1792) + entity("trigger_hurt", SLAB)
    )
    level = opened(tmp_path, "a.map", WORLD + text)
    saved = LevelSettings(path="a.map", roles={"func_door": "solid", "trigger_hurt": "water"})
    assert level.roles(saved) == ["solid", "solid", "water", "solid"]


def test_a_wall_that_a_trigger_removes_is_open_and_such_a_floor_may_be_elsewhere(tmp_path):
    text = entity("func_wall", PANEL, targetname="x") + entity("func_wall", SLAB, targetname="y")
    text += entity("trigger_relay", killtarget="x") + entity("trigger_relay", killtarget="y")
    assert roles(opened(tmp_path, "a.map", WORLD + text)) == {"wall x": "ignore", "wall y": "moving", "stone": "solid"}


def test_play_begins_at_the_true_start_or_else_at_any_spawn(tmp_path):
    others = entity("info_player_deathmatch", origin="1 0 24") + entity("PlayerSpawn", origin="2 0 0", name="Tower")
    level = opened(tmp_path, "a.map", WORLD + others + entity("info_player_start", origin="3 0 24"))
    assert level.starts == ((3, 0, 0),) and level.other_spawns == ((1, 0, 0), (2, 0, 0))
    level = opened(tmp_path, "a.map", WORLD + others)
    assert level.starts == ((1, 0, 0), (2, 0, 0)) and level.other_spawns == ()


def corners(*places, loop=False):
    following = [*range(1, len(places)), 0 if loop else ""]
    return "".join(
        entity("path_corner", targetname=f"c{at}", target=f"c{then}", origin=place)
        for at, (place, then) in enumerate(zip(places, following, strict=True))
    )


@pytest.mark.parametrize(
    ("text", "offsets"),
    [
        (entity("func_plat", SLAB, height=80), [(0, 0, 0), (0, 0, -80)]),
        (entity("func_plat", SLAB), [(0, 0, 0), (0, 0, -24)]),
        (entity("func_door", SLAB, angle=-1, lip=-100), [(0, 0, 0), (0, 0, 132)]),
        (entity("func_door", SLAB, angle=90), [(0, 0, 0), (0, 56, 0)]),
        (entity("func_bobbing", SLAB, height=10, spawnflags=1), [(-10, 0, 0), (10, 0, 0)]),
        (entity("func_train", SLAB, target="c0") + corners("0 0 96", "9 0 96"), [(0, 0, 0), (9, 0, 0)]),
        (
            entity("func_train", SLAB, target="c0") + corners("0 0 0", "9 0 0", loop=True),
            [(0, 0, -96), (9, 0, -96), (0, 0, -96)],
        ),
        (entity("TrafficBlock", SLAB, target="c0") + corners("32 532 112"), [(0, 0, 0), (0, 500, 0)]),
    ],
)
def test_lifts_doors_and_trains_travel(tmp_path, text, offsets):
    level = opened(tmp_path, "a.map", WORLD + text)
    assert level.travels == (Travel(level.parts[0].key, SLAB_BOX, tuple(offsets)),) and level.parts[0].role == "moving"


@pytest.mark.parametrize("angle", [-1, 90])
def test_an_upright_door_is_simply_open(tmp_path, angle):
    assert part_of(tmp_path, entity("func_door", PANEL, angle=angle))[:2] == ("door at 8 32 48", "ignore")


def test_one_rides_a_cage_on_its_floor(tmp_path):
    pieces = [box(0, 2, 0, 2, 2, 3), box(0, 2, 0, 2, 3, 4), box(0, 0.1, 0, 2, 4, 7), box(0, 2, 0, 2, 7, 8)]
    level = opened(tmp_path, "a.map", WORLD + entity("func_plat", *map(brush, pieces)))
    assert level.travels[0].box == ((0, 0, 64), (64, 64, 128))


def test_exits_teleporters_and_pads_are_found(tmp_path):
    text = entity("trigger_changelevel", SLAB, map="e1m2") + entity("EndingArea", SLAB)
    text += entity("trigger_teleport", SLAB, target="c0") + corners("1 2 3")
    text += entity("trigger_push", SLAB, target="c0") + entity("trigger_push", SLAB, angle=-1, speed=60)
    level = opened(tmp_path, "a.map", WORLD + text)
    assert level.goals == (Goal(SLAB_BOX, "e1m2"), Goal(SLAB_BOX, "endingarea"))
    assert level.teleports == (Teleport(SLAB_BOX, (1, 2, 3), "trigger_teleport"),)
    assert level.launches == (
        Launch(SLAB_BOX, peak=(1, 2, 3), name="trigger_push"),
        Launch(SLAB_BOX, velocity=(0, 0, 600), name="trigger_push"),
    )


def test_a_real_map_has_one_start_and_one_exit_in_single_player():
    level = read_level(shared("levels/quake/lq_e1m1/lq_e1m1.map"))
    assert level.starts == ((968, 1456, 64),) and len(level.other_spawns) == 11
    assert [goal.name for goal in level.goals] == ["lq_e1m2"] and level.teleports == level.launches == ()
    (lift,) = (travel for travel in level.travels if travel.part == "func_plat")
    assert np.ptp(lift.offsets, axis=0).tolist() == [0, 0, 96]
