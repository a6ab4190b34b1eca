"""Levels and classes: one chooser, several entries for one file, and who plays what."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from editor.level_support import click_at, edit, finish, kinds, opened_case, play_as, problems, words
from falldamage import load_preset
from support.ui import choose, click, row_of, trigger, type_into


@pytest.fixture
def twice(window, tmp_path):
    """The pit is 3 m deep. The base jumps 3.5 m, and Heavy, which has an entry of its own, jumps 1 m."""
    return opened_case(window, tmp_path, "listed-twice/twice.json")


@pytest.fixture
def once(window, tmp_path):
    """As `twice`, with one entry that both share."""
    return opened_case(window, tmp_path, "listed-twice/once.json")


def add_start(view):
    click(view, "+ Start")
    click_at(view, 5, 3.8)
    return finish(view)


def played_by(view, text):
    menu = view.sidebar.played_by.menu()
    menu.aboutToShow.emit()
    trigger(menu, text)
    return finish(view)


def offered(combo):
    return [combo.itemText(row) for row in range(combo.count())]


@pytest.mark.parametrize(("name", "edited"), [("Base", 0), ("Heavy", 1)])
def test_an_edit_goes_to_the_chosen_classes_entry_and_the_other_is_kept(window, twice, name, edited):
    path = window.workspace.document.path
    before = load_preset(path).levels
    add_start(play_as(window, name))
    window.files.save()
    after = load_preset(path).levels
    assert after[1 - edited] == before[1 - edited]
    assert after[edited].model_dump(exclude={"starts"}) == before[edited].model_dump(exclude={"starts"})
    assert len(after[edited].starts) == 2


def test_two_entries_for_the_same_classes_are_picked_edited_and_removed_one_by_one(window, once):
    (entry,) = window.workspace.preset.levels
    edit(window, levels=(entry, entry))
    assert offered(once.toolbar.picker) == ["pit.tmx", "pit.tmx (2)"]
    choose(once.toolbar.picker, "pit.tmx (2)")
    add_start(finish(once))
    assert [len(each.starts) for each in window.workspace.preset.levels] == [0, 2]
    trigger(once.menu, "Remove This Level")
    assert (window.workspace.preset.levels, finish(once).toolbar.picker.currentText()) == ((entry,), "pit.tmx")


def test_a_pinned_level_with_two_entries_does_no_work_while_idle(window, tmp_path, surveyed):
    view = opened_case(window, tmp_path, "listed-twice/spin.json")
    # Once for each jump, and once more for the picture of the open one.
    assert sorted(surveyed) == sorted(["other.tmx"] * 2 + ["pit.tmx"] * 2 + [view.open_level.level.path.name])
    signals = []
    window.workspace.changed.connect(lambda: signals.append("changed"))
    window.workspace.coverage_changed.connect(lambda: signals.append("coverage"))
    QTest.qWait(500)
    assert (len(surveyed), signals, view.state.busy) == (5, [], False)


def test_the_one_chooser_moves_the_level_the_inspector_and_the_status_bar_and_edits_nothing(window, once):
    choosers = [each for each in window.findChildren(QComboBox) if each.isVisible() and "Heavy" in offered(each)]
    assert choosers == [window.inspector.variants.chooser]
    for name, jump, traps in (("Heavy", "1", 1), ("Base", "3.5", 0)):
        play_as(window, name)
        assert (row_of(window, "air_move", "jump_height").field.text(), kinds(once).count("trap")) == (jump, traps)
        assert window.status.text.text().startswith(f"{name}: ")
    assert window.workspace.document.history.count() == 0


def test_picking_a_classes_entry_chooses_that_class_and_the_other_way_round(window, twice):
    choose(twice.toolbar.picker, "pit.tmx for Heavy")
    assert window.inspector.variants.chooser.currentText() == "Heavy"
    assert words(finish(twice).sidebar.players) == "This setup of the level is for Heavy alone."
    assert play_as(window, "Base").toolbar.picker.currentText() == "pit.tmx"


def test_a_renamed_class_keeps_its_entry_on_show_and_a_removed_one_takes_it_along(window, twice):
    play_as(window, "Heavy")
    type_into(window.inspector.variants.form.rows["name"].field, "Tank")
    assert finish(twice).toolbar.picker.currentText() == "pit.tmx for Tank"
    trigger(window.inspector.variants.menu, "Remove Variant")
    assert offered(finish(twice).toolbar.picker) == ["pit.tmx"]
    assert "Levels" in words(window.notice.text)


def test_the_entry_of_a_variant_that_is_not_there_can_be_seen_and_removed(window, twice):
    edit(window, variants=())
    choose(twice.toolbar.picker, "pit.tmx for Heavy")
    assert words(finish(twice).sidebar.players).endswith("for Heavy, but the preset has no such variant.")
    trigger(twice.menu, "Remove This Level")
    assert [entry.variant for entry in window.workspace.preset.levels] == [None]


def test_the_base_goes_by_the_characters_name(window, tmp_path):
    view = opened_case(window, tmp_path, "heavy-dies.json")
    assert offered(window.inspector.variants.chooser) == ["Scout", "Heavy"]
    assert window.status.text.text().startswith("Scout: ")
    assert words(view.sidebar.players) == "Scout and Heavy share this level's setup."
    window.workspace.document.set(("character_motor", "name"), "Heavy", "")
    assert offered(window.inspector.variants.chooser) == ["Base", "Heavy"]


def test_a_class_that_does_not_play_a_level_is_shown_in_it_but_not_checked(window, once):
    assert "trap" in problems(window)
    played_by(once, "Heavy")
    assert (window.workspace.preset.levels[0].not_played_by, problems(window)) == (("Heavy",), [])
    assert words(play_as(window, "Heavy").sidebar.players).startswith("Heavy does not play this level.")
    assert "trap" in kinds(once)
    played_by(once, "Heavy")
    assert "trap" in problems(window)


def test_a_class_gets_a_setup_of_its_own_and_goes_back_to_the_shared_one(window, once):
    shared = window.workspace.preset.levels
    add_start(played_by(play_as(window, "Heavy"), "Give Heavy Its Own Setup"))
    assert [(each.variant, len(each.starts)) for each in window.workspace.preset.levels] == [(None, 0), ("Heavy", 2)]
    played_by(once, "Go Back to the Shared Setup")
    assert (window.workspace.preset.levels, window.workspace.variant) == (shared, "Heavy")


def test_a_level_is_given_to_one_class_and_then_to_all_again(window, once):
    played_by(play_as(window, "Heavy"), "Let Only Heavy Play It")
    assert words(once.sidebar.players) == "Only Heavy plays this level."
    assert words(play_as(window, "Base").sidebar.players).startswith("Base does not play this level.")
    played_by(once, "Let Every Class Play It")
    assert not window.workspace.document.edited


def test_with_one_class_nothing_is_said_about_who_plays(window, tmp_path):
    side = opened_case(window, tmp_path, "stale-pin/p.json").sidebar
    assert not (side.players.isVisible() or side.played_by.isVisible())
