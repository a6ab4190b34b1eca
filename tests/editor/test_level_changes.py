"""A level that changes: What Changed, pins, and a scene that is saved in its engine."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QApplication

from editor.level_support import (
    CLIFF,
    click_at,
    cliff,
    edit,
    finish,
    kinds,
    opened,
    panel,
    wait_for,
    words,
    yard,
)
from falldamage_editor.views.curve.markers import drop_markers
from levels.maps import save
from support.entering import solve
from support.ui import choose, click, drop_onto, press, row_of, texts, type_into

Key = Qt.Key
LOWER_FLOOR = [*CLIFF[:11], *CLIFF[11:12] * 3, *CLIFF[11:]]
"""The goal is 15 m below the start."""


@pytest.fixture
def view(window, tmp_path):
    return opened(window, cliff(tmp_path))


def test_what_changed_tells_of_an_edit_and_filters_the_lists(window, view, asked, tmp_path):
    long_way = view.state.assessing.assessment.cheapest.length
    click(window, "What Changed")
    assert words(finish(view).sidebar.changes) == "Since the level was opened, nothing has changed."
    assert kinds(view) == []
    type_into(row_of(window, "fall_damage", "safe_height").field, "13")
    short_way = finish(view).state.assessing.assessment.cheapest.length
    assert words(view.sidebar.changes).startswith(
        f"Since the level was opened, the way to the goal was {long_way:.0f} tiles and is now {short_way:.0f} tiles; "
        "one shortcut is gone; "
    )
    assert set(texts(panel(window, "Ledges").table, "Before")) == {"Hurts"}
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    assert words(finish(view).sidebar.changes) == "Since the preset was saved, nothing has changed."


def test_what_changed_covers_a_reload_of_the_level_file(window, tmp_path):
    view = opened(window, cliff(tmp_path, [*CLIFF[:13], *CLIFF[-1:] * 4]))
    click(window, "What Changed")
    cliff(tmp_path)
    wait_for(lambda: kinds(view) == ["trap"])
    assert "one new trap" in words(finish(view).sidebar.changes)
    click(window, "Compare from Now")
    assert "nothing has changed" in words(finish(view).sidebar.changes)


def test_what_changed_compares_two_classes_only_when_asked_to(window, view, asked, tmp_path):
    edit(window, variants=[{"name": "Frog", "overrides": {"air_move": {"jump_height": 3.2}}}])
    click(window, "What Changed")
    click(window, "Compare from Now")
    choose(window.inspector.variants.chooser, "Frog")
    assert "one trap is gone" in words(finish(view).sidebar.changes)
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    for name in ("Frog", "Base"):
        choose(window.inspector.variants.chooser, name)
        assert words(finish(view).sidebar.changes) == "Since the preset was saved, nothing has changed."


STEPS = ".......... .......... ......##.. .P..####.. ##########"
"""Two steps of one tile each. Every ledge on them is a drop of at least that."""


def test_what_changed_tells_of_ledges_that_a_lower_jump_leaves_unreached(window, tmp_path):
    view = opened(window, yard(tmp_path, picture=STEPS))
    click(window, "What Changed")
    type_into(row_of(window, "air_move", "jump_height").field, "0.5")
    assert "three ledges are no longer reached" in words(finish(view).sidebar.changes)
    click(window, "Compare from Now")
    type_into(row_of(window, "air_move", "jump_height").field, "1.2")
    assert "three ledges are now reached" in words(finish(view).sidebar.changes)


def test_what_changed_tells_of_another_verdict(window, tmp_path):
    view = opened(window, yard(tmp_path))
    click(window, "What Changed")
    click(view, "+ Goal")
    click_at(view, 9.5, 4.5)  # on the block, 3 tiles above the floor
    window.workspace.document.set(("character_motor", "run_speed"), 1, "Slow Down")
    assert "has been checked, and cannot be finished" in words(finish(view).sidebar.changes)
    click(window, "Compare from Now")
    view.open_level.edit("Remove Goal", goals=())
    assert "can no longer be checked" in words(finish(view).sidebar.changes)


def test_what_changed_goes_off_when_another_preset_opens(window, view, asked, tmp_path):
    findings, asked.paths = kinds(view), [tmp_path / "game.json"]
    window.files.save()
    view.state.set_kind_filter("trap")
    click(window, "What Changed")
    window.files.open(shutil.copy(tmp_path / "game.json", tmp_path / "other.json"))
    assert (kinds(finish(view)), view.toolbar.what_changed.isChecked()) == (findings, False)


def pin_the_shaft(view):
    click_at(view, 3, 1)
    click(view, "Pin")
    return view.workspace.preset.drops[0]


def test_a_pin_is_measured_again_when_its_level_is_saved(window, view, tmp_path):
    pin = pin_the_shaft(view)
    press(window, Key.Key_P)
    assert (len(window.workspace.preset.drops), pin.height, pin.expect, pin.ledge.at) == (
        1,
        12,
        "hurt",
        pytest.approx((48, 16), abs=4),
    )
    cliff(tmp_path, LOWER_FLOOR)
    wait_for(lambda: window.workspace.measured.drops[0].height == 15)
    assert "was 12 m and is now 15 m" in words(window.notice.text)
    assert texts(panel(window, "Drops").table, "Height") == ["15 m"]
    assert (window.workspace.preset.drops, window.workspace.document.history.undoText()) == ((pin,), "Pin Drop")


def pin_problems(workspace):
    return [problem.id for problem in workspace.problems if problem.place[0] == "drops"]


def reopened_over_a_lower_floor(window, open_window, asked, tmp_path):
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    window.close()
    cliff(tmp_path, LOWER_FLOOR)

    window = open_window()
    window.files.open(tmp_path / "game.json")
    return window


def test_pins_follow_levels_that_are_not_shown(open_window, asked, tmp_path):
    window = open_window()
    opened(window, yard(tmp_path))
    pin_the_shaft(opened(window, cliff(tmp_path)))
    window = reopened_over_a_lower_floor(window, open_window, asked, tmp_path)
    workspace = window.workspace
    wait_for(lambda: workspace.measured.drops[0].height == 15)
    cliff(tmp_path, [row.replace("###..", "#####") for row in CLIFF])
    wait_for(lambda: pin_problems(workspace) == ["pin-lost"])
    (tmp_path / "cliff.tmj").unlink()
    wait_for(lambda: pin_problems(workspace) == ["level-missing"])
    cliff(tmp_path)
    wait_for(lambda: (workspace.measured.drops[0].height, pin_problems(workspace)) == (12, []))
    assert window.main_tabs.current == "Curve"

    workspace.show_pin.emit(0)
    view = finish(window.level)
    assert view.open_level.path.endswith("cliff.tmj") and view.isVisible()
    assert "falls 12 tiles" in words(view.stage.card.text)


def test_measuring_pins_again_never_takes_away_a_redo(window, view):
    pin_the_shaft(view)
    document = window.workspace.document
    view.open_level.edit("Leave by Jumping", move="jump")
    finish(view)
    steps = document.history.count()
    while document.preset.levels[0].move != "step":
        document.undo()
    document.redo()
    finish(view)
    assert document.history.count() == steps


SCENE = """[gd_scene format=3]
[sub_resource type="BoxShape3D" id="floor"]
size = Vector3(8, 1, 8)
[sub_resource type="CapsuleShape3D" id="body"]
radius = 0.4
height = 1.2
[ext_resource type="PackedScene" path="res://tower.tscn" id="1"]
[node name="Level" type="Node3D"]
[node name="Ground" type="StaticBody3D" parent="."]
[node name="Shape" type="CollisionShape3D" parent="Ground"]
shape = SubResource("floor")
[node name="Tower" parent="." instance=ExtResource("1")]
[node name="Player" type="CharacterBody3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 3, 1.2, 3)
[node name="Shape" type="CollisionShape3D" parent="Player"]
shape = SubResource("body")
"""
TOWER = """[gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(2, {}, 2)
[node name="Tower" type="StaticBody3D"]
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("1")
"""


def test_a_dropped_scene_offers_its_character_and_follows_what_it_uses(window, tmp_path):
    save(tmp_path / "project.godot", "config_version=5\n")
    save(tmp_path / "tower.tscn", TOWER.format(7))
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(save(tmp_path / "level.tscn", SCENE)))])
    drop_onto(window, dropped)
    view, document = finish(window.level), window.workspace.document
    assert view.isVisible() and len(view.open_level.survey.starts) == 1
    before = document.preset
    click(view.sidebar, "Set Up Character…")
    click(QApplication.activeModalWidget(), "Use These Numbers")
    assert (document.preset.character_motor.height, document.preset.character_motor.radius) == (1.2, 0.4)
    assert not finish(view).sidebar.answer.set_up.isVisible()
    document.undo()
    assert document.preset == before
    save(tmp_path / "tower.tscn", TOWER.format(21))
    wait_for(lambda: np.nanmax(view.open_level.survey.ledges.fall_height) == pytest.approx(10, abs=0.01))


def test_the_solver_waits_for_a_pin_to_be_measured_and_meets_it_as_it_is_now(open_window, asked, qtbot, tmp_path):
    """The pin is 12 m in the file and 15 m in the level, and should be safe."""
    window = open_window()
    pin_the_shaft(opened(window, cliff(tmp_path)))
    window.workspace.document.set(("drops", 0, "expect"), "safe", "Expect")
    window = reopened_over_a_lower_floor(window, open_window, asked, tmp_path)
    panel(window, "Drops")
    solve(window, qtbot)
    assert window.workspace.preset.fall_damage.safe_height >= 15
    wait_for(lambda: not window.workspace.coverage.busy)
    (marker,) = drop_markers(window.workspace)
    assert (marker.x, marker.y) == (15, 0)
