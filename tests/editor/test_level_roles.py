"""The Roles table: reasons, copies, and setting several rows at once."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.level_support import finish, opened, panel, pixel_of
from levels.readers.godot.scenes import Scene, at, call
from support.ui import CTRL, LEFT, NO_KEYS, cell, choose, press, settle, texts

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier
SHARED = "props/crate.tscn"


@pytest.fixture
def path(tmp_path):
    """A floor, two shelves, and five crates of which one is named as a hazard."""
    crate = Scene("StaticBody2D")
    crate.add("Shape", "CollisionShape2D", shape=crate.resource("RectangleShape2D", size="Vector2(64, 64)"))
    crate.save(tmp_path / SHARED)
    scene = Scene("Node2D")
    scene.rectangle("Floor", (0, 48), (1400, 32))
    for number, name in enumerate(["Crate", "Crate2", "Box", "Cargo", "Lava"]):
        scene.add(name, instance=SHARED, position=call("Vector2", 128 * number, 0))
    scene.rectangle("<b>Shelf", (-200, -64))
    scene.rectangle("Sill", (-400, -64))
    return scene.save(tmp_path / "level.tscn")


@pytest.fixture
def table(window, path):
    opened(window, path)
    return panel(window, "Roles").table


def roles(table):
    return {
        name.strip(): role.removesuffix(" ▾")
        for name, role in zip(texts(table, "Name"), texts(table, "Role"), strict=True)
    }


def click_cell(table, name, title, keys=NO_KEYS):
    index = cell(table, list(roles(table)).index(name), title)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), LEFT, keys, table.visualRect(index).center())
    settle()


def pick(table, text):
    choose(table.indexWidget(table.currentIndex()), text)
    finish(table.window().level)


def entry(window):
    return window.workspace.preset.levels[0]


def test_copies_are_one_row_and_one_that_differs_stays_in_sight(table):
    names = list(roles(table))
    assert roles(table) == dict.fromkeys(["Floor", "crate.tscn", "<b>Shelf", "Sill"], "Solid") | {"↳ Lava": "Kill"}
    assert names.index("↳ Lava") == names.index("crate.tscn") + 1
    assert dict(zip(names, texts(table, "Copies"), strict=True))["crate.tscn"] == "5"


def test_copies_that_have_one_name_are_counted_too(window, tmp_path, path):
    scene = Scene("Node2D")
    for room in ("East", "West"):
        scene.add("Crate", parent=scene.add(room, "Node2D"), instance=SHARED)
    scene.add("Box", instance=SHARED)
    opened(window, scene.save(tmp_path / "rooms.tscn"))
    assert texts(panel(window, "Roles").table, "Copies") == ["3"]


def test_setting_that_row_sets_every_copy_in_one_step(window, table):
    steps = window.workspace.document.history.count()
    click_cell(table, "crate.tscn", "Role")
    pick(table, "One-way")
    assert (entry(window).roles, window.workspace.document.history.count()) == ({SHARED: "one-way"}, steps + 1)
    assert window.level.open_level.survey.roles.count("one-way") == 5
    assert "↳ Lava" not in roles(table) and roles(table)["crate.tscn"] == "One-way (yours)"
    press(window, Key.Key_Z, CTRL)
    finish(window.level)
    assert roles(table)["↳ Lava"] == "Kill"


def test_a_role_that_an_older_file_saved_for_one_copy_is_shown_and_can_be_changed(window, path, tmp_path):
    level = {"path": path.name, "roles": {"Box": "water", "Lava": "solid"}}
    preset = {"formatVersion": 2, "fallDamage": {}, "health": {}, "airMove": {}, "levels": [level]}
    (tmp_path / "old.json").write_text(json.dumps(preset))
    window.files.open(tmp_path / "old.json")
    finish(window.show_level())
    table = panel(window, "Roles").table
    assert [each for each in roles(table).items() if "↳" in each[0]] == [("↳ Box", "Water (yours)")]
    click_cell(table, "↳ Box", "Role")
    pick(table, "Solid")
    assert (entry(window).roles, len(roles(table))) == ({"Lava": "solid"}, 4)


def test_several_rows_are_set_at_once_by_mouse(window, table):
    steps = window.workspace.document.history.count()
    click_cell(table, "Sill", "Name")
    click_cell(table, "crate.tscn", "Name", CTRL)
    click_cell(table, "Sill", "Role")
    pick(table, "One-way")
    click_cell(table, "crate.tscn", "Surface")
    pick(table, "Hay (new)")
    assert entry(window).roles == {"Sill": "one-way", SHARED: "one-way"}
    assert entry(window).surfaces == {"Sill": "Hay", SHARED: "Hay"}
    assert window.workspace.document.history.count() == steps + 2
    click_cell(table, "Floor", "Role")  # a row outside the selection goes alone
    pick(table, "No Fall Damage")
    assert entry(window).roles == {"Sill": "one-way", SHARED: "one-way", "Floor": "no-fall-damage"}


def test_several_rows_are_set_at_once_by_keyboard(window, table):
    table.setFocus()
    press(window, Key.Key_End, CTRL)
    press(window, Key.Key_Up, SHIFT)
    press(window, Key.Key_Return)
    pick(table, "One-way")
    press(window, Key.Key_Right)
    press(window, Key.Key_Return)
    pick(table, "Hay (new)")
    assert entry(window).roles == {"<b>Shelf": "one-way", "Sill": "one-way"}
    assert entry(window).surfaces == {"<b>Shelf": "Hay", "Sill": "Hay"}


def test_the_reason_is_in_the_table_and_on_the_card_which_sets_one_copy(window, table):
    view = window.level
    why = texts(table, "Why")[list(roles(table)).index("↳ Lava")]
    assert "name" in why and "lava" in why.lower()
    click_cell(table, "↳ Lava", "Name")
    assert panel(window, "Roles").about.text().startswith(f"Lava: Kill, because {why}.")
    QTest.mouseClick(view.viewport, LEFT, pos=pixel_of(view, 8, -0.3))
    settle()
    card = view.stage.card
    assert card.title.text() == "Box" and card.text.textFormat() == Qt.TextFormat.PlainText
    assert "because" in card.text.text() and "crate.tscn" in card.text.text()
    choose(card.part_fields.rows["role"].field, "One-way")
    finish(view)
    assert (entry(window).roles, roles(table)["↳ Box"]) == ({"Box": "one-way"}, "One-way (yours)")
    assert "The guess was Solid" in card.text.text()


def test_where_nothing_collides_a_mesh_is_made_solid_under_roles(window, tmp_path):
    scene = Scene()
    scene.add("Ground", "MeshInstance3D", mesh=scene.resource("BoxMesh", size="Vector3(20, 1, 20)"))
    scene.add("Tower", "CSGBox3D", size="Vector3(4, 6, 4)", transform=at(0, 3.5, 0))
    view = opened(window, scene.save(tmp_path / "art.tscn"))
    assert window.bottom_tabs.current == "Roles"
    table = window.bottom_tabs.page("Roles").table
    assert texts(table, "Why") == ["it has no collision"] * 2
    table.setFocus()
    press(window, Key.Key_A, CTRL)
    click_cell(table, "Tower (no collision)", "Role")
    pick(table, "Solid")
    assert view.open_level.error == ""
    assert 6 in view.open_level.survey.ledges.fall_height.round(2)
