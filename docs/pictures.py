"""Retakes the screenshots of the README and the Tuning page from the real window."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from falldamage import NamedDrop
from falldamage.files.library import shipped_paths
from falldamage.model.edit import changed
from falldamage_editor.launch import prepare
from falldamage_editor.widgets.basics import Foldout
from falldamage_editor.window import Window

app = QApplication([])
prepare(app)


def take(window: Window, name: str) -> None:
    for _ in range(10):
        app.processEvents()
    window.grab().save(str(Path(__file__).parent / "images" / f"{name}.png"))


with tempfile.TemporaryDirectory() as folder:
    window = Window(QSettings(str(Path(folder) / "editor.ini"), QSettings.Format.IniFormat))
    window.set_theme("dark")
    window.resize(1280, 720)
    window.show()
    take(window, "first-screen")

    window.resize(1440, 880)
    drops = (
        NamedDrop(name="Porch", height=3, expect="safe"),
        NamedDrop(name="Attic", height=6.5, expect="hurt", min_damage=10, max_damage=20),
        NamedDrop(name="Tower", height=18, expect="dead"),
    )
    window.workspace.document.replace(changed(window.workspace.preset, name="Canyon", drops=drops))
    window.bottom_tabs.open("Drops")
    window.compare_foldout.setChecked(True)
    for game in ("half-life", "hexen"):
        window.workspace.compare(game, True)
    take(window, "window")

    window.workspace.compared.clear()
    window.compare_foldout.setChecked(False)
    window.set_theme("light")
    window.files.load(shipped_paths()["survival-horror"])
    window.workspace.set_drop(height=10.5)
    window.bottom_tabs.open("Routes")
    window.bottom_tabs.page("Routes").steps.table.go_to(2)
    window.findChild(Foldout, "health_more").setChecked(True)
    take(window, "routes")
    window.shut_down()
