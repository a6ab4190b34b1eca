"""Using the Export dialog in a test."""

import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from falldamage_editor.views.exporting.dialog import ExportDialog
from support.ui import CTRL, LEFT, click, press, row_of, settle, type_into


def shown(window):
    return next((dialog for dialog in window.findChildren(ExportDialog) if dialog.isVisible()), None)


def open_dialog(window, format_id=None):
    press(window, Qt.Key.Key_E, CTRL)
    dialog = shown(window)
    if format_id:
        pick(dialog, format_id)
    return dialog


def pick(dialog, format_id):
    item = dialog.list.item([each.id for each in dialog.formats].index(format_id))
    QTest.mouseClick(dialog.list.viewport(), LEFT, pos=dialog.list.visualItemRect(item).center())
    settle()


def switch_on_save(dialog):
    QTest.keyClick(dialog.on_save, Qt.Key.Key_Space)


def export(window, format_id, place=None, on_save=False):
    dialog = open_dialog(window, format_id)
    if place:
        type_into(dialog.place, str(place), enter=False)
    if on_save:
        switch_on_save(dialog)
    click(dialog, "Export")


def repeat(window):
    press(window, Qt.Key.Key_E, CTRL | Qt.KeyboardModifier.ShiftModifier)


def save(window):
    press(window, Qt.Key.Key_S, CTRL)


def type_safe_height(window, text, enter=True):
    window.activateWindow()
    settle()
    type_into(row_of(window, "fall_damage", "safe_height").field, text, enter)


def safe_height(path):
    return json.loads(path.read_text())["safeHeight"]
