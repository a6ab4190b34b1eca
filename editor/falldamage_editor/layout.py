"""Remembers the window's size, splitters, foldouts and the games' scales between runs."""

import contextlib
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from falldamage import InputError
from falldamage.games.catalog import GAMES
from falldamage.model.expression import parse_field
from falldamage.model.fields import spec_of
from falldamage.model.units import Units
from falldamage_editor.widgets.basics import Foldout

if TYPE_CHECKING:
    from falldamage_editor.window import Window

W = TypeVar("W", bound=QWidget)


def restore_layout(window: "Window") -> None:
    settings = window.settings
    window.resize(1440, 880)
    if isinstance(geometry := settings.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    elif QApplication.platformName() != "offscreen":
        window.resize(window.size().boundedTo(window.screen().availableSize()))
    if (height := str(settings.value("bottomHeight", ""))).isdecimal():
        window.drawer.open_height = min(int(height), 4000)
    window.bottom_tabs.open(str(settings.value("bottomTab", "")))
    for splitter in _named(window, QSplitter):
        if isinstance(state := settings.value(f"splitters/{splitter.objectName()}"), QByteArray):
            splitter.restoreState(state)
    for foldout in _named(window, Foldout):
        foldout.setChecked(bool(settings.value(f"open/{foldout.objectName()}", foldout.isChecked(), bool)))
    for game in GAMES:
        with contextlib.suppress(InputError):  # none is saved, or the file was damaged
            if scale := parse_field(str(settings.value(f"scales/{game}", "")), spec_of(Units, "per_metre")):
                window.workspace.scales[game] = scale


def save_layout(window: "Window") -> None:
    settings = window.settings
    settings.setValue("geometry", window.saveGeometry())
    settings.setValue("bottomHeight", window.drawer.open_height)
    settings.setValue("bottomTab", window.bottom_tabs.current)
    for splitter in _named(window, QSplitter):
        settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
    for foldout in _named(window, Foldout):
        settings.setValue(f"open/{foldout.objectName()}", foldout.isChecked())
    for game, scale in window.workspace.scales.items():
        settings.setValue(f"scales/{game}", repr(scale))


def _named(window: QWidget, kind: type[W]) -> list[W]:
    return [widget for widget in window.findChildren(kind) if widget.objectName()]
