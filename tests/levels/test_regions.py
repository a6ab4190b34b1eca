"""The boxes that the designer draws are parts of the level, in a side view and in 3D alike."""

import json

import numpy as np
import pytest

from falldamage import InputError
from falldamage.levels import trapezoids
from falldamage.levels.regions import with_regions
from falldamage.levels.results import LandsOn
from falldamage.levels.triangles import clipped, normals
from falldamage.model.building import build, changed
from falldamage.model.levels import LevelSettings
from levels import blockouts, maps
from levels.readers.unity import projects
from levels.ways.building import corridor, play, side_view
from support import command, preset

both = pytest.mark.parametrize("make", [side_view, corridor])
TOWER = [("Ground", 0, 40, -1, 0), ("Ground", 18, 22, 0, 8)]
"""One fall of 8 m to the left, and one to the right."""
HAY = changed(preset(), landing_modifiers={"modifiers": [{"name": "Hay", "applies": "surface", "damage_factor": 0.2}]})


def region(make, name, left, right, bottom, top):
    if make is side_view:
        return {"name": name, "from": (16 * left, -16 * bottom), "to": (16 * right, -16 * top)}
    return {"name": name, "from": (left, bottom, 2), "to": (right, top, -2)}


def tower(make, folder, *regions, blocks=TOWER, **settings):
    return make(folder, blocks, (20, 8), (2, 0), HAY, regions=[region(make, *each) for each in regions], **settings)


def falls(found):
    """To the left and to the right of the tower: the height, what is landed on, and its modifier."""
    ledges = found.ledges
    off_the_top = [
        np.flatnonzero((abs(ledges.start[:, -1] - 8) < 0.01) & (ledges.outward[:, 0] * side > 0.9))[0]
        for side in (-1, 1)
    ]
    return [
        (round(ledges.fall_height[at], 2), LandsOn(ledges.surface[at]).key, found.modifier_of(ledges.landing_part[at]))
        for at in off_the_top
    ]


PLAIN = (8, "ground", "")


@both
@pytest.mark.parametrize(
    ("name", "roles", "left"),
    [
        ("Lava", {}, (6, "kill", "")),
        ("Water", {}, (6, "water", "")),
        ("Platform", {}, (6, "ground", "")),
        ("Thing", {"Thing": "solid"}, (6, "ground", "")),
        ("Thing", {}, PLAIN),
        ("Water Cave", {}, PLAIN),
        ("Lava", {"Lava": "ignore"}, PLAIN),
    ],
)
def test_a_region_takes_a_role_from_its_name_or_from_the_designer(make, tmp_path, name, roles, left):
    found = tower(make, tmp_path, (name, 10, 18, -1, 2), roles=roles).survey
    assert falls(found) == [left, PLAIN]
    assert any("does nothing" in note for note in found.notes) == (left == PLAIN and not roles)


@both
def test_regions_of_one_name_are_one_part_with_a_spring_each(make, tmp_path):
    found = tower(make, tmp_path, ("Updraft", 4, 6, 0, 3), ("Updraft", 30, 28, 3, 0), bounces={"Updraft": 9}).survey
    assert [(part.key, part.count) for part in found.level.parts if part.kind == "region"] == [("Updraft", 2)]
    assert sorted((*each.box[:, 0], *each.box[:, 2], each.height) for each in found.springs) == [
        (4, 6, 0, 3, 9),
        (28, 30, 0, 3, 9),
    ]


@both
@pytest.mark.parametrize("floor", ["Ground", "OneWay"])
@pytest.mark.parametrize(("name", "surfaces"), [("Hay Floor", {}), ("Thing", {"Thing": "Hay"})])
@pytest.mark.parametrize(("bottom", "top"), [(-0.5, 20), (0, 1), (0, 0)])
def test_a_surface_is_for_just_the_stretch_of_floor_in_the_box(make, tmp_path, floor, name, surfaces, bottom, top):
    blocks = [(floor, 0, 40, -1, 0), TOWER[1]]
    found = tower(make, tmp_path, (name, 10, 17.9, bottom, top), blocks=blocks, surfaces=surfaces).survey
    assert falls(found) == [(8, "ground", "Hay"), PLAIN]
    assert not any("does nothing" in note for note in found.notes)


@both
def test_a_surface_leaves_out_a_floor_under_the_box_and_outranks_a_floors_own(make, tmp_path):
    assert falls(tower(make, tmp_path, ("Hay", 10, 17.9, 1, 3)).survey) == [PLAIN, PLAIN]
    own = {"Ground": "Mud", "Ground0": "Mud"}
    assert falls(tower(make, tmp_path, ("Hay", 10, 17.9, 0, 3), surfaces=own).survey) == [
        (8, "ground", "Hay"),
        (8, "ground", "Mud"),
    ]


@both
def test_a_flat_region_is_a_floor_at_its_height(make, tmp_path):
    assert falls(tower(make, tmp_path, ("One Way", 10, 18, 5, 5)).survey) == [(3, "ground", ""), PLAIN]


@both
def test_a_region_named_like_a_part_is_more_of_it_and_a_note_says_so(make, tmp_path):
    name = "Ground" if make is side_view else "Ground0"
    found = tower(make, tmp_path, (name, 10, 18, 0, 2)).survey
    assert falls(found) == [(6, "ground", ""), PLAIN]
    assert [part.key for part in found.level.parts].count(name) == 1 and any(
        "named like" in each for each in found.notes
    )


@both
def test_an_endless_region_is_cut_off(make, tmp_path):
    assert falls(tower(make, tmp_path, ("Lava", -1e7, 1e7, -1e7, 1)).survey) == [(7, "kill", "")] * 2


@both
@pytest.mark.parametrize("corners", [((0, 0), (1, 1, 1)), "other", "far"])
def test_a_region_that_cannot_be_placed_leaves_the_level_unchecked(make, tmp_path, corners):
    other = corridor if make is side_view else side_view
    wrong = {"other": region(other, "Lava", 0, 1, 0, 1), "far": region(make, "Lava", 5000, 5001, 0, 1)}
    drawn = wrong.get(corners) or {"name": "Lava", "from": corners[0], "to": corners[1]}
    played = make(tmp_path, TOWER, (20, 8), (2, 0), regions=[drawn])
    assert played.result.verdict == "unchecked" and '"Lava" is left out' in played.finding("level-incomplete").message


@both
def test_a_region_keeps_its_place_in_the_level_when_the_scale_changes(make, tmp_path):
    played = tower(make, tmp_path, ("Updraft", 4, 6, 0, 3), bounce_height=5)
    halved = changed(played.settings, units_per_metre=2 * played.survey.frame.units_per_metre)
    again = play(played.survey.level, **{key: value for key, value in halved if key != "path"}).survey
    (spring,) = again.springs
    assert (spring.box[:, ::2].tolist(), spring.height) == ([[2, 0], [3, 1.5]], 5)
    assert with_regions(again.level, changed(halved, regions=())) is played.survey.level.as_read


@pytest.mark.parametrize("is_3d", [False, True])
def test_a_solid_region_in_unitys_coordinates(tmp_path, is_3d):
    scene = projects.Scene()
    scene.add("Ground", projects.box((40, 1, 40)) if is_3d else projects.box_2d((40, 1)), at=(0, -0.5, 0))
    drawn = {"name": "Wall", "from": (2, 0, 3)[: 2 + is_3d], "to": (6, 3, 7)[: 2 + is_3d]}
    found = play(maps.save(tmp_path / "a.unity", str(scene)), regions=[drawn]).survey
    off_it = found.ledges.take(found.ledges.fall_height > 0)
    assert np.allclose(off_it.fall_height, 3, atol=0.01)
    assert np.allclose(found.frame.to_file(off_it.start.min(axis=0)), (2, 3, 3)[: 2 + is_3d], atol=0.3)


def test_the_command_uses_the_presets_regions(tmp_path, capsys):
    path = maps.save(
        tmp_path / "a.obj", blockouts.obj_text(Floor=blockouts.FLOOR, Rock=blockouts.box(0, 4, 0, 4, 0, 5))
    )
    entry = {"path": "a.obj", "regions": [{"name": "Thing", "from": [-9, 0, -9], "to": [9, 1, 9]}]}
    saved = maps.save(tmp_path / "p.json", json.loads(HAY.model_dump_json()) | {"levels": [entry]})
    answer = command(capsys, "level", path, "--preset", saved, "--role", "Thing=water", "--json").json
    assert answer["roles"]["Thing"] == "water"
    assert (4, "water") in {(ledge["fallHeight"], ledge["surface"]) for ledge in answer["ledges"]}


def test_a_region_needs_a_name():
    with pytest.raises(InputError, match="needs a name"):
        build(LevelSettings, {"path": "a", "regions": [{"name": " ", "from_": (0, 0), "to": (1, 1)}]})


def test_clipping_keeps_exactly_what_is_in_the_box():
    """A slope that rises 1 in 2 along x is between the heights 1 and 2 from x = 2 to x = 4."""
    slope = np.array([[0, 0, 0], [10, 0, 5], [10, 10, 5], [0, 10, 0]], dtype=float)[[[0, 1, 2], [0, 2, 3]]]
    inside = clipped(slope, np.array([[3, 1, 1], [9, 8, 2]]))
    assert normals(inside.T)[2].sum() / 2 == pytest.approx((4 - 3) * (8 - 1))
    ramp = np.array([[0, 10, -1, -1, 0, 5]], dtype=float)
    assert np.allclose(trapezoids.topped_in(ramp, np.array([[3, 1], [9, 2]])), [[3, 4, -1, -1, 1.5, 2]])
