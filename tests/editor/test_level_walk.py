"""A seeded walk over levels, classes, play-tests and undo, on the real widgets. Most steps do not wait for the workers.

pytest-qt fails it on any exception in a slot or a paint. FALLDAMAGE_WALKS=200 runs that many seeds.
"""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QTableView

from editor.gate_editing_support import keep
from editor.level_play_support import down_the_shaft, down_the_step, on_the_cliff, out_of_the_pit
from editor.level_support import (
    CLIFF,
    case,
    cliff,
    finish,
    house,
    on_screen,
    panel,
    pixel_of,
    problems,
    save_game,
    wait_for,
    yard,
)
from editor.playtest_support import drop
from falldamage import load_preset
from falldamage.analysis.whole_game.checks import check_with_levels, measure_pins
from falldamage.levels.survey import SurveyInputs
from falldamage.model.playing import class_name, players_of, same_path
from falldamage.model.varying import as_played
from falldamage_editor.state.level.phases import Ready
from falldamage_editor.views.level.panels.place_list import PlaceList
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.number_field import ScrubLabel
from levels.maps import save
from support.ui import CTRL, LEFT, choose, click_item, drag, press, row_of, scrub, settle, trigger, type_into

Key = Qt.Key
STEPS = 70
KEYS = [Key.Key_PageDown] * 3 + [Key.Key_BracketRight, Key.Key_P] * 2
KEYS += [Key.Key_PageUp, Key.Key_M, Key.Key_V, Key.Key_Delete, Key.Key_Escape, Key.Key_Space, Key.Key_F]
KEYS += [Key.Key_K, Key.Key_T, Key.Key_Return]
BUTTONS = (
    *("Accept…", "Reopen", "Pin", "Play", "Use That Jump", "Send to Routes", "Move", "Remove", "Both Ways"),
    *("What Changed", "Compare from Now", "Cancel", "Try Again", "Dismiss", "Use the File's Starts"),
    *("Check All Levels", "Stop", "Show", "Show in level"),
    *("Played", "Predicted", "Falls", "Trails", "Next Fall", "Add as Link", "All Runs", "Latest"),
)
GATE_BUTTONS = (
    *("Make It a Gate", "Show Gate", "Add Key", "Open It", "Shut It Again", "Use the File's Guess", "Remove Gate"),
    *("Show Region", "Open the Gate", "Open the Guessed Gate", "Done", "Key", "Remove Key", "Use the File's Gates"),
)
TYPED = {
    ("air_move", "jump_height"): ["0.5", "1.2", "3.2"],
    ("fall_damage", "safe_height"): ["1", "4", "7"],
    ("fall_damage", "deadly_height"): ["8", "20"],
    ("character_motor", "name"): ["Scout", "Heavy", "<b>&"],
}


class Walker:
    def __init__(self, window, folder, seed):
        self.window, self.view, self.folder, self.chance = window, window.show_level(), folder, random.Random(seed)
        pit = window.workspace.document.path.with_name("pit.tmx")
        save_game(folder, 2, 12)
        self.bad = save(folder / "bad.tmx", "<map")
        self.tester = on_the_cliff()
        self.levels = [pit, yard(folder), cliff(folder), house(folder), keep(folder), self.bad]

    def any(self, kind, test=lambda widget: True):
        found = [
            each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled() and test(each)
        ]
        return self.chance.choice(found) if found else None

    def choose_in(self, combo):
        if combo and combo.isVisible():
            choose(combo, combo.itemText(self.chance.randrange(combo.count())))

    def trigger_in(self, menu):
        menu.aboutToShow.emit()
        if actions := [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]:
            self.chance.choice(actions).trigger()

    def choose_class(self):
        self.choose_in(self.window.inspector.variants.chooser)

    def change_classes(self):
        bar = self.window.inspector.variants
        if bar.details.isVisible() and self.chance.random() < 0.3:
            type_into(bar.form.rows["name"].field, self.chance.choice(["Heavy", "Scout", "R&D"]))
        else:
            self.trigger_in(bar.menu)

    def change_who_plays(self):
        if self.view.sidebar.played_by.isVisible():
            self.trigger_in(self.view.sidebar.played_by.menu())

    def pick_level(self):
        self.choose_in(self.view.toolbar.picker)

    def open_level(self):
        if self.chance.random() < 0.15:
            trigger(self.window.show_level().menu, "Open 2D Sample")
        else:
            self.window.files.open(self.chance.choice(self.levels))

    def add_folder(self):
        self.window.add_levels([self.folder / "levels"])

    def remove_level(self):
        trigger(self.view.menu, "Remove This Level")

    def change_a_file(self):
        rows = self.chance.choice([CLIFF, [*CLIFF[:11], *CLIFF[11:12] * 3, *CLIFF[11:]], None])
        cliff(self.folder, rows) if rows else save(self.folder / "cliff.tmj", "{")
        QTest.qWait(400)  # a change is noticed once the folder has been quiet for a moment

    def play_on(self):
        """A tester's recording of the cliff grows, and is dropped on the window."""
        self.tester.change(variant=self.chance.choice(["", "", "Heavy", "Scout"]))
        self.chance.choice([down_the_shaft, down_the_step, out_of_the_pit])(self.tester)
        drop(self.window, self.tester.save(self.folder / "run.jsonl"))
        if self.chance.random() < 0.5:
            self.window.files.open(self.folder / "cliff.tmj")

    def click_in_level(self):
        if self.view.viewport.isVisible():
            if self.chance.random() < 0.6:
                self.chance.choice(list(self.view.stage.tools.buttons.values())).click()
            self.click_anywhere()

    def click_anywhere(self):
        viewport = self.view.viewport
        at = QPoint(self.chance.randrange(viewport.width()), self.chance.randrange(viewport.height()))
        QTest.mouseClick(viewport, LEFT, pos=at)

    def add_gate_or_place(self):
        """A gate is sometimes left half made."""
        if self.view.viewport.isVisible():
            self.trigger_in(self.view.stage.tools.menu)
            for _ in range(self.chance.randint(1, 8)):
                self.click_anywhere()
            if self.chance.random() < 0.7:
                self.view.stage.tools.done.click()

    def change_a_gate(self):
        if (gates := self.view.sidebar.gates).count():
            gates.setCurrentRow(self.chance.randrange(gates.count()))
            settle()
        self.button(GATE_BUTTONS)

    def key(self):
        if self.view.viewport.isVisible():
            self.view.viewport.setFocus()
            press(self.window, self.chance.choice(KEYS))

    def button(self, names=BUTTONS + GATE_BUTTONS):
        if found := self.any(QAbstractButton, lambda each: (each.text() or each.accessibleName()) in names):
            found.click()

    def list_row(self):
        if places := self.any(PlaceList, PlaceList.count):
            places.setCurrentRow(self.chance.randrange(places.count()))

    def type(self):
        place, texts = self.chance.choice(list(TYPED.items()))
        type_into(row_of(self.window, *place).field, self.chance.choice(texts))

    def scrub(self):
        title = row_of(self.window, *self.chance.choice(list(TYPED)[:3])).label
        assert isinstance(title, ScrubLabel)
        scrub(title, self.chance.randint(-20, 20))

    def set_up(self):
        if self.view.isVisible():
            setup = panel(self.window, "Setup")
            self.choose_in(self.any(Choice, setup.isAncestorOf))

    def table(self):
        """Rows of Drops, All Levels, Ledges and Roles."""
        if table := self.any(QTableView, lambda each: each.model().rowCount()):
            cell = table.model().index(self.chance.randrange(table.model().rowCount()), 0)
            table.scrollTo(cell)
            QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(cell).center())

    def drag_a_flag(self):
        viewport, markers = self.view.viewport, list(self.view.state.placing.markers().values())
        if markers and viewport.isVisible() and viewport.content:
            start = pixel_of(self.view, *self.chance.choice(markers))
            if viewport.rect().contains(start):
                drag(viewport, start, start + QPoint(self.chance.randint(-90, 90), self.chance.randint(-40, 40)))

    def apply_a_preset(self):
        if self.window.presets.isVisible():
            click_item(self.window.presets, self.chance.choice(self.window.presets.listed)[0])

    def units(self):
        self.chance.choice(self.window.status.units_menu.actions()[:3]).trigger()

    def tab(self):
        tabs = self.window.bottom_tabs.buttons
        tabs = {name: each for name, each in tabs.items() if each.isVisible()}
        main = self.window.main_tabs.buttons["Curve" if self.chance.random() < 0.3 else "Level"]
        self.chance.choice([main, tabs["Problems"], self.chance.choice(list(tabs.values()))]).click()

    def history(self):
        key = self.chance.choice([Key.Key_Z, Key.Key_Z, Key.Key_Y])
        for _ in range(self.chance.randint(1, 3)):
            press(self.window, key, CTRL)

    def save(self):
        self.window.files.save()

    def step(self):
        moves = [self.choose_class, self.pick_level, self.open_level, self.click_in_level, self.tab, self.play_on] * 2
        moves += [self.add_gate_or_place, self.change_a_gate] * 2
        moves += [self.key, self.button, self.history] * 4
        moves += [self.change_classes, self.change_who_plays, self.change_who_plays, self.remove_level, self.save]
        moves += [self.list_row, self.type, self.type, self.scrub, self.set_up, self.change_a_file]
        moves += [self.table, self.table, self.drag_a_flag, self.apply_a_preset, self.units, self.add_folder]
        move = self.chance.choice(moves)
        print(move.__name__)  # pytest shows these when the walk fails
        move()
        settle()

    def rest(self):
        """The workers end, and touch neither the document nor its history. Only a file that will not open leaves it."""
        document, open_level = self.window.workspace.document, self.view.open_level
        before = (document.preset, document.history.count(), document.history.index())
        self.view.stage.player.stop()
        finish(self.view)
        if not open_level.failed_open:
            assert (document.preset, document.history.count(), document.history.index()) == before


def colors_in(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return len(np.unique(np.frombuffer(image.bits(), np.uint32)))


def assert_all_show_the_chosen_class(window):
    workspace, open_level = window.workspace, window.level.open_level
    preset, variant = workspace.preset, workspace.variant
    if preset.variants:
        assert window.inspector.variants.chooser.currentText() == class_name(preset, variant)
        if not window.status.text.toolTip():  # which a passing remark has
            assert window.status.text.text().startswith(f"{class_name(preset, variant)}: ")
    jump = as_played(preset, variant).air_move.jump_height
    shown = row_of(window, "air_move", "jump_height").field.text().rstrip("…")
    assert float(shown) == pytest.approx(jump * preset.units.per_metre, abs=0.001)
    if isinstance(open_level.phase, Ready):
        answered = window.level.state.assessing.answered
        assert (answered.settings.variant, answered.survey) == (variant, open_level.survey)
        assert open_level.inputs == SurveyInputs.of(preset, answered.settings)
        assert open_level.inputs.air.jump_height == jump
        entries = [each for each in preset.levels if same_path(each.path, open_level.path)]
        played = [each for each in entries if variant in players_of(preset, each)]
        if played and "/levels/" not in open_level.path:  # there, a pattern is laid under the entry
            assert open_level.entry in played or open_level.entry.variant not in (None, *preset.variant_names)


def assert_the_level_is_in_sight(view):
    open_level = view.open_level
    assert open_level.path or not view.state.level_list.checked
    if view.isVisible() and open_level.path:
        assert Path(open_level.path).name in view.toolbar.picker.currentText()
        assert open_level.survey or view.problem.isVisible()
    if view.isVisible() and open_level.survey:
        assert view.viewport.content.priced.survey is open_level.survey
        assert colors_in(on_screen(view)) > 20
        assert view.sidebar.answer.badge.isVisible() or view.sidebar.play_page.lists.isVisible()
        assert open_level.is_outdated <= (view.problem.isVisible() or "level-missing" in problems(view.window()))
        if "trap" in [each.id for each in view.state.findings if not each.accepted]:
            assert "No problems" not in panel(view.window(), "Problems").summary.text()


def assert_problems_are_those_of_the_command(window):
    workspace, preset = window.workspace, window.level.state.level_list.preset
    window.level.state.checks.check_all()
    wait_for(lambda: not window.level.state.busy)
    expected = [each for each in check_with_levels(preset, Path(), every_level=True).problems if each.id != "no-levels"]
    assert {(each.id, each.place, each.variants, each.at) for each in workspace.problems} == {
        (each.id, each.place, each.variants, each.at) for each in expected
    }
    assert workspace.measured.drops == measure_pins(preset)[0].drops
    assert (workspace.coverage.unchecked, bool(workspace.whole_game)) == (0, bool(workspace.preset.levels))


@pytest.mark.parametrize("seed", range(int(os.environ.get("FALLDAMAGE_WALKS", "2"))))
def test_no_walk_over_levels_breaks_the_window_and_undo_leads_back_to_the_start(
    window, asked, tmp_path, monkeypatch, seed
):
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    window.files.open(case(tmp_path, f"listed-twice/{['spin', 'twice', 'once'][seed % 3]}.json"))
    document = window.workspace.document
    first, walker = document.preset, Walker(window, tmp_path, seed)
    window.findChild(QAbstractButton, "character_motor").click()
    for _ in range(STEPS):
        walker.step()
        if walker.chance.random() < 0.4:
            walker.rest()
            assert_all_show_the_chosen_class(window)
            assert_the_level_is_in_sight(walker.view)
        assert asked.questions == []
    walker.rest()
    assert_problems_are_those_of_the_command(window)
    window.files.save()
    assert len(load_preset(document.path).levels) == len(document.preset.levels)
    last, steps = document.preset, document.history.index()
    for _ in range(steps):
        document.undo()
    walker.rest()
    assert document.preset == first
    assert_all_show_the_chosen_class(window)
    assert_the_level_is_in_sight(walker.view)
    for _ in range(steps):
        document.redo()
    walker.rest()
    assert document.preset == last
