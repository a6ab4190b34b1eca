"""Remembers the window's size, splitters, foldouts and the games' scales between runs."""

import contextlib
from typing import TypeVar

from PySide6.QtCore import QByteArray, QMargins, QRect, QSettings, Qt
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from falldamage import InputError
from falldamage.games.catalog import GAMES
from falldamage.model.expression import parse_field
from falldamage.model.fields import spec_of
from falldamage.model.units import Units
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import Foldout
from falldamage_editor.widgets.tabs import Drawer

W = TypeVar("W", bound=QWidget)
_USUAL_FRAME = QMargins(1, 32, 1, 6)
"""Allowed for the title bar and the borders, until the window is shown and their true size is known."""


def fitted(inside: QRect, frame: QMargins, room: QRect) -> QRect:
    """The window's inner rectangle, shrunk and moved just enough for it and its frame to fit in `room`."""
    room = room.marginsRemoved(frame)
    size = inside.size().boundedTo(room.size())
    left = min(max(inside.left(), room.left()), room.left() + room.width() - size.width())
    top = min(max(inside.top(), room.top()), room.top() + room.height() - size.height())
    return QRect(left, top, size.width(), size.height())


def fit_to_screen(window: QWidget) -> None:
    """A saved size may come from a larger screen, or from this one at another scale."""
    if QApplication.platformName() == "offscreen" or window.isMaximized() or window.isFullScreen():
        return  # without a display, the screen's size is made up
    frame = window.windowHandle().frameMargins() if window.isVisible() else _USUAL_FRAME
    place = fitted(window.geometry(), frame, window.screen().availableGeometry())
    if not window.isVisible() and not window.testAttribute(Qt.WidgetAttribute.WA_Moved):
        window.resize(place.size())  # the system chooses where a new window goes
    elif place != window.geometry():
        window.setGeometry(place)


def restore_layout(settings: QSettings, window: QWidget, drawer: Drawer, workspace: Workspace) -> None:
    window.resize(1440, 880)
    if isinstance(geometry := settings.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    fit_to_screen(window)
    if (height := str(settings.value("bottomHeight", ""))).isdecimal():
        drawer.open_height = min(int(height), 4000)
    drawer.tabs.open(str(settings.value("bottomTab", "")))
    for splitter in _named(window, QSplitter):
        if isinstance(state := settings.value(f"splitters/{splitter.objectName()}"), QByteArray):
            splitter.restoreState(state)
    for foldout in _named(window, Foldout):
        foldout.setChecked(bool(settings.value(f"open/{foldout.objectName()}", foldout.isChecked(), bool)))
    for game in GAMES:
        with contextlib.suppress(InputError):  # none is saved, or the file was damaged
            if scale := parse_field(str(settings.value(f"scales/{game}", "")), spec_of(Units, "per_metre")):
                workspace.scales[game] = scale


def save_layout(settings: QSettings, window: QWidget, drawer: Drawer, workspace: Workspace) -> None:
    settings.setValue("geometry", window.saveGeometry())
    settings.setValue("bottomHeight", drawer.open_height)
    settings.setValue("bottomTab", drawer.tabs.current)
    for splitter in _named(window, QSplitter):
        settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
    for foldout in _named(window, Foldout):
        settings.setValue(f"open/{foldout.objectName()}", foldout.isChecked())
    for game, scale in workspace.scales.items():
        settings.setValue(f"scales/{game}", repr(scale))


def _named(window: QWidget, kind: type[W]) -> list[W]:
    return [widget for widget in window.findChildren(kind) if widget.objectName()]
