"""The open level where a pattern or a room brings it, settings for all levels, and adding folders."""

import pytest
from PySide6.QtWidgets import QToolButton

from editor.level_support import (
    accept_with,
    click_at,
    click_row,
    finish,
    opened,
    panel,
    play_as,
    problems,
    titles,
    words,
    yard,
)
from editor.test_level_classes import offered, played_by
from editor.test_level_roles import click_cell, pick, roles
from falldamage import Variant, load_preset
from falldamage.files import level_files
from falldamage.model.level_entries import LevelKey
from falldamage_editor.state.level.targets import LedgeTarget, PartTarget
from levels.made_games import cliff, cliff_picture
from levels.maps import drawn, ldtk, save
from levels.whole_game.test_rooms import room
from support.ui import choose, click, preview, trigger, type_into


@pytest.fixture
def folder(tmp_path):
    """Each level forces one fall. By the first rule 3 m is free, 8 m costs 25 and 25 m kills."""
    for name, height in (("crypt", 8), ("well", 25), ("yard", 3)):
        save(tmp_path / "levels" / f"{name}.tmj", cliff(height))
    return tmp_path / "levels"


@pytest.fixture
def view(window, folder):
    return opened(window, folder)


@pytest.fixture
def world(window, tmp_path):
    rooms = [room("Yard", cliff_picture(3), 0), room("Crypt", cliff_picture(8), 20)]
    return opened(window, save(tmp_path / "world.ldtk", ldtk(*rooms)))


def saved(window):
    """Each entry without its folders."""
    entries = (entry.model_dump(exclude_defaults=True, mode="json") for entry in window.workspace.preset.levels)
    return [entry | {"path": entry["path"].rpartition("/")[2]} for entry in entries]


def go(view, title):
    choose(view.toolbar.picker, title)
    return finish(view)


def from_menu(view, *texts):
    view.menu.aboutToShow.emit()
    menu = view.menu
    for text in texts[:-1]:
        menu = next(action.menu() for action in menu.actions() if action.text() == text and action.isVisible())
    trigger(menu, texts[-1])
    return finish(view)


def set_role(window, name, role, scope=None):
    table = panel(window, "Roles").table
    if scope:
        choose(panel(window, "Roles").scope.rows["scope"].field, scope)
    click_cell(table, name, "Role")
    pick(table, role)


def standing(window, name):
    return next(each for each in window.workspace.whole_game.standings if name in (each.key.room or each.key.path))


def test_a_folder_is_added_as_one_step_and_only_once(window, asked, folder):
    view, document = window.show_level(), window.workspace.document
    for said in ("Added 3 files: levels/**/*.tmj.", "Those levels are in the preset already."):
        asked.paths = [folder]
        from_menu(view, "Add Folder of Levels…")
        assert (words(window.notice.text), saved(window), document.history.count()) == (said, [{"path": "*.tmj"}], 1)
    assert offered(view.toolbar.picker) == ["crypt.tmj", "well.tmj", "yard.tmj"]
    document.undo()
    assert finish(view).welcome.isVisible()


def test_the_welcome_page_refuses_a_folder_with_no_level_and_takes_several_files(window, asked, folder, tmp_path):
    view = window.show_level()
    (tmp_path / "empty").mkdir()
    asked.paths = [tmp_path / "empty"]
    click(view, "Add Folder of Levels…")
    assert "No level was found in empty" in asked.questions[0]
    assert window.workspace.document.history.count() == 0
    asked.paths = [folder / "well.tmj", folder / "yard.tmj"]
    click(view, "Open Level…")
    assert offered(finish(view).toolbar.picker) == ["well.tmj", "yard.tmj"]


def test_opening_a_match_adds_no_entry_even_if_the_file_is_new(window, view, folder):
    opened(window, save(folder / "new.tmj", cliff(4)))
    assert (view.toolbar.picker.currentText(), saved(window)) == ("new.tmj", [{"path": "*.tmj"}])


def test_an_edit_to_a_match_is_its_own_and_setup_says_where_the_rest_comes_from(
    window, view, monkeypatch, tmp_path, asked
):
    setup = panel(window, "Setup")
    assert words(setup.origin) == "This level's settings all come from levels/**/*.tmj."
    click_row(view, view.sidebar.findings, "Forced")
    accept_with(view, "It is a lesson.", monkeypatch)
    assert [set(entry) for entry in saved(window)] == [{"path"}, {"path", "accepted"}]
    assert words(setup.origin) == "This level has settings of its own, and takes the rest from levels/**/*.tmj."
    assert "forced-damage" not in problems(window)
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    assert [entry.path for entry in load_preset(tmp_path / "game.json").levels] == [
        "levels/**/*.tmj",
        "levels/crypt.tmj",
    ]
    click(view, "Reopen")
    assert saved(window) == [{"path": "*.tmj"}]


def test_a_match_is_removed_and_checked_again_and_then_the_whole_pattern_goes(window, view):
    from_menu(go(view, "well.tmj"), "Remove This Level")
    assert saved(window)[1:] == [{"path": "well.tmj", "passedOver": True}]
    assert (offered(view.toolbar.picker), view.toolbar.picker.currentText()) == (["crypt.tmj", "yard.tmj"], "yard.tmj")
    assert "no-way" not in problems(window)
    from_menu(view, "Check Again", "well.tmj (removed)")
    assert (saved(window)[1:], view.toolbar.picker.currentText(), "no-way" in problems(window)) == (
        [],
        "well.tmj",
        True,
    )
    from_menu(from_menu(view, "Remove This Level"), "Remove All Of", "levels/**/*.tmj (3 files)")
    assert (saved(window), view.welcome.isVisible()) == ([], True)


def test_the_menu_is_still_there_when_every_level_is_passed_over(window, world):
    from_menu(from_menu(world, "Remove This Level"), "Remove This Level")
    menu_button = next(each for each in world.toolbar.findChildren(QToolButton) if each.menu() is world.menu)
    assert (world.welcome.none_left.isVisible(), menu_button.isVisible()) == (True, True)
    from_menu(world, "Check Again", "Crypt in world.ldtk (removed)")
    assert offered(world.toolbar.picker) == ["Crypt in world.ldtk"]
    from_menu(world, "Remove All Of", "world.ldtk")
    assert (saved(window), world.welcome.none_left.isVisible(), menu_button.isVisible()) == ([], False, False)


def test_a_folder_with_no_level_that_is_opened_as_a_file_says_so(window, tmp_path):
    (tmp_path / "empty").mkdir()
    assert words(opened(window, tmp_path / "empty").problem.text).startswith("No level was found in empty.")


def test_a_prop_is_not_shown_first_but_can_be_looked_at_and_checked(window, folder):
    prop = save(folder / "barrel.tmj", drawn(".... .##. ####"))
    view = opened(window, folder)
    assert (view.toolbar.picker.currentText(), view.toolbar.picker.count()) == ("crypt.tmj", 3)
    assert "no larger than a prop" in words(opened(window, prop).sidebar.answer.passed_over)
    click(view.sidebar, "Check It")
    assert (saved(window)[1:], finish(view).sidebar.answer.passed_over.isVisible()) == ([{"path": "barrel.tmj"}], False)
    assert standing(window, "barrel").verdict == "unchecked"


def test_a_match_is_given_to_one_class(window, view):
    window.workspace.document.set(("variants",), (Variant(name="Heavy"),), "Add Variant")
    played_by(play_as(window, "Heavy"), "Let Only Heavy Play It")
    assert words(view.sidebar.players) == "Only Heavy plays this level."
    assert [each.variant for each in window.workspace.whole_game.standings if "crypt" in each.key.path] == ["Heavy"]
    played_by(view, "Let Every Class Play It")
    assert saved(window) == [{"path": "*.tmj"}]


def test_with_one_level_there_is_no_choice_of_where_a_role_holds(window, tmp_path):
    view = opened(window, yard(tmp_path))
    view.state.selection.select(PartTarget("Ground", (0, 0)))
    assert view.stage.card.part_fields.rows["role"].field.isVisible()
    assert not view.stage.card.part_fields.rows["scope"].field.isVisible()
    assert not panel(window, "Roles").scope.isVisible()


def test_a_role_for_all_is_one_step_and_reaches_a_later_level_that_lacks_the_part(window, view, tmp_path):
    document = window.workspace.document
    set_role(window, "Ground", "No Fall Damage")
    assert [standing(window, name).damage for name in ("crypt", "well")] == [0, None]
    steps = document.history.count()
    set_role(window, "Ground", "No Fall Damage", "All levels")
    assert [standing(window, name).damage for name in ("crypt", "well")] == [0, 0]
    assert (len(saved(window)), document.history.count()) == (1, steps + 1)
    assert roles(panel(window, "Roles").table)["Ground"] == "No Fall Damage (shared)"
    other = cliff(5)
    other["layers"][0]["name"] = "Floor"
    opened(window, save(tmp_path / "later.tmj", other))
    assert saved(window)[-1]["roles"] == {"Ground": "no-fall-damage"}
    assert not [note for note in view.open_level.notes if "is saved for" in note]


def test_a_surface_is_set_for_all_on_the_parts_card(window, view):
    view.state.selection.select(PartTarget("Ground", (0, 0)))
    rows = view.stage.card.part_fields.rows
    choose(rows["scope"].field, "All levels")
    choose(rows["surface"].field, "Snow (new)")
    assert saved(window) == [{"path": "*.tmj", "surfaces": {"Ground": "Snow"}, "forAll": ["surfaces/Ground"]}]


def test_the_scale_is_shared_from_setup(window, view):
    setup = panel(window, "Setup")
    assert not setup.share.isVisible()
    type_into(setup.measures.rows["scale"].field, "8")
    click(finish(view).window(), "Use This Scale for All Levels")
    finish(view)
    assert (len(saved(window)), standing(window, "yard").demands.forced.height) == (1, 6)


def test_each_room_is_a_level_with_its_own_answer_camera_and_markers(window, world):
    assert offered(world.toolbar.picker) == ["Yard in world.ldtk", "Crypt in world.ldtk"]
    assert world.state.assessing.assessment.cheapest.damage == 0
    world.state.selection.select(LedgeTarget(0))
    go(world, "Crypt in world.ldtk")
    assert (world.state.assessing.assessment.cheapest.damage, world.state.selection.target) == (25, None)
    assert world.viewport.camera.pixels([27, -5])[0] == pytest.approx(world.viewport.width() / 2, abs=30)
    click(world, "+ Goal")
    click_at(world, 22.5, 2.8)
    assert [(entry.get("room"), len(entry.get("goals", ()))) for entry in saved(window)] == [(None, 0), ("Crypt", 2)]
    assert finish(world).state.assessing.assessment.cheapest.damage == 0
    window.workspace.document.undo()
    assert (finish(world).toolbar.picker.currentText(), len(saved(window))) == ("Crypt in world.ldtk", 1)


def test_rooms_share_their_files_roles_unless_told_otherwise(window, world):
    name = next(name for name, role in roles(panel(window, "Roles").table).items() if role.startswith("Solid"))
    assert offered(panel(window, "Roles").scope.rows["scope"].field) == ["This room", "All rooms"]
    set_role(window, name, "No Fall Damage", "This room")
    assert standing(window, "Crypt").damage == 25
    set_role(window, name, "No Fall Damage", "All rooms")
    assert (standing(window, "Crypt").damage, len(saved(window))) == (0, 1)


def test_a_pin_leads_back_to_its_room_and_is_listed_only_there(window, world):
    go(world, "Crypt in world.ldtk").state.selection.select(LedgeTarget(0))
    click(world, "Pin")
    assert (len(titles(finish(world).sidebar.pins)), len(saved(window))) == (1, 1)
    assert titles(go(world, "Yard in world.ldtk").sidebar.pins) == []
    window.workspace.show_pin.emit(0)
    assert (finish(world).toolbar.picker.currentText(), world.state.selection.ledge) == ("Crypt in world.ldtk", 0)


def test_what_changed_compares_each_room_with_itself(window, world, asked, tmp_path):
    asked.paths = [tmp_path / "game.json"]
    window.files.save()
    click(world.toolbar, "What Changed")
    assert go(world, "Crypt in world.ldtk").state.findings == []
    window.workspace.document.set(("fall_damage", "safe_height"), 2, "Edit")
    assert [each.id for each in finish(world).state.findings] == ["forced-damage"]


def test_a_problem_opens_its_room_at_its_finding(window, world):
    problem = next(each for each in window.workspace.problems if each.id == "forced-damage")
    window.workspace.show_level_problem.emit(problem)
    assert finish(world).toolbar.picker.currentText() == "Crypt in world.ldtk"
    assert world.state.selection.finding.id == "forced-damage"


@pytest.mark.parametrize(
    ("name", "height", "end"),
    [("yard", 3, "It is free, as it should."), ("well", 25, "It kills, but should be free.")],
)
def test_a_demanded_fall_is_shown_although_it_is_no_finding(window, view, name, height, end):
    its = standing(window, name)
    window.workspace.show_level.emit(its.key, None, its.demands.forced)
    card, arc = finish(view).stage.card, view.viewport.content.annotations.fall.arc
    assert (view.toolbar.picker.currentText(), card.title.text()) == (f"{name}.tmj", "Forced fall")
    assert words(card.text).endswith(end)
    assert arc[0, 1] - arc[-1, 1] == pytest.approx(height)
    assert view.viewport.content.annotations.tags[0].text.startswith(f"{height} tiles")


def test_a_drag_neither_walks_the_disk_nor_lays_out_any_level_again(window, view, monkeypatch):
    levels, document = view.state.level_list.levels, window.workspace.document
    monkeypatch.setattr(level_files, "matches_of", lambda _: pytest.fail("The disk was walked."))
    for height in (4, 5, 6):
        preview(document, ("fall_damage", "safe_height"), height)
    document.apply(document.preset, "Drag")
    assert finish(view).state.level_list.levels is levels
    assert list(levels) == [LevelKey(path) for path in view.state.level_list.files.paths]
