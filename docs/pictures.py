"""Retakes the screenshots of Tuning and of the two guides to a rule, from the real window."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from falldamage import LandingModifiers, NamedDrop, Variant, load_preset, new_preset
from falldamage.editing.jump_figures import with_jump_figure
from falldamage.editing.lists import ready_modifiers
from falldamage.files.library import shipped_paths
from falldamage.files.pasted_drops import read_paste
from falldamage.model.building import changed
from falldamage_editor.app.launch import prepare
from falldamage_editor.app.window import Window
from falldamage_editor.views.panels.drops import DropsPanel
from falldamage_editor.views.routes.view import RoutesPanel
from falldamage_editor.widgets.basics import Foldout


def take(widget: QWidget, name: str) -> None:
    for _ in range(15):  # nested layouts settle one level at a time
        QTest.qWait(20)
    widget.grab().save(str(Path(__file__).parent / "images" / f"{name}.png"))


def fold(window: Window, key: str, is_open: bool) -> None:
    foldout = window.findChild(Foldout, key)
    assert foldout
    foldout.setChecked(is_open)


def first_screen(window: Window) -> None:
    window.resize(1280, 720)
    take(window, "first-screen")


def comparing(window: Window) -> None:
    drops = read_paste("Porch, 3, safe\nAttic, 6.5, hurts 10 to 20\nTower, 18, kills", new_preset()).drops
    window.workspace.document.replace(changed(new_preset("Canyon"), drops=drops))
    window.bottom_tabs.open("Drops")
    window.compare_foldout.setChecked(True)
    for game in ("half-life", "hexen"):
        window.workspace.compare(game, True)
    take(window, "window")


def routes(window: Window) -> None:
    window.set_theme("light")
    window.files.load(shipped_paths()["survival-horror"])
    window.workspace.set_drop(height=10.5)
    window.bottom_tabs.open("Routes")
    panel = window.bottom_tabs.page("Routes")
    assert isinstance(panel, RoutesPanel)
    panel.steps.table.go_to(2)
    fold(window, "health_more", True)
    take(window, "routes")


def platformer(window: Window) -> None:
    preset = load_preset(shipped_paths()["hearts-and-tiles"])
    for name, value in (("height", 3.2), ("time_to_peak", 0.4), ("time_to_land", 0.3), ("distance", 6)):
        preset = with_jump_figure(preset, name, value)
    window.workspace.document.replace(
        changed(preset, drops=(NamedDrop(name="Well", height=12, min_damage=2, max_damage=2),), routes=())
    )
    window.workspace.set_drop(height=9)
    window.workspace.select_point(1)
    take(window, "platformer")
    fold(window, "jump_more", True)
    take(window.inspector.cards["air_move"], "platformer-jump")


def classes(window: Window) -> None:
    workspace = window.workspace
    drops = read_paste(
        "Wall, 8, hurts 4 to 10\nRoof, 12, hurts 15 to 25\nCliff, 19.9, hurts 90 to 99", new_preset()
    ).drops
    workspace.document.replace(changed(new_preset("Action"), drops=drops))
    workspace.set_drop(height=16)
    window.bottom_tabs.open("Drops")
    panel = window.bottom_tabs.page("Drops")
    assert isinstance(panel, DropsPanel)
    panel.solve.click()
    while panel.solving.busy:
        QTest.qWait(20)
    take(window, "classes-solver")

    panel.offer.click()
    ready = {modifier.name: modifier for modifier in ready_modifiers(100)}
    modifiers = LandingModifiers(modifiers=(ready["Roll"], ready["Snow"], changed(ready["Feather Fall"], name="Boots")))
    scout = Variant(name="Scout", modifiers=("Boots",), overrides={"health": {"max_health": 70}})
    heavy = Variant(name="Heavy", overrides={"health": {"max_health": 140}, "fall_damage": {"safe_height": 3}})
    workspace.document.replace(changed(workspace.preset, landing_modifiers=modifiers, variants=(scout, heavy)))
    workspace.choose_variant("Scout")
    workspace.set_drop(height=18, modifiers=("Roll",))
    window.bottom_tabs.open("")
    fold(window, "damage_curve", False)
    take(window, "classes")


def in_a_new_window(scene: Callable[[Window], None]) -> None:
    if not QApplication.instance():  # not on import, since the levels' worker processes import the script too
        prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        window = Window(QSettings(str(Path(folder) / "editor.ini"), QSettings.Format.IniFormat))
        window.set_theme("dark")
        window.resize(1440, 880)
        window.show()
        scene(window)
        window.shut_down()
        window.hide()


if __name__ == "__main__":
    for each in (first_screen, comparing, routes, platformer, classes):
        in_a_new_window(each)
