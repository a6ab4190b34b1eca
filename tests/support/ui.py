"""Using the real widgets as a person would."""

import warnings

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from falldamage.model.edit import with_value

LEFT, NO_KEYS, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


def settle():
    for _ in range(5):
        QApplication.processEvents()


def row_of(window, component, name):
    return next(form.rows[name] for form in window.inspector.cards[component].forms if name in form.rows)


def type_into(field, text, enter=True):
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)
    if enter:
        QTest.keyClick(field, Qt.Key.Key_Return)
    settle()


def choose(combo, text):
    index = combo.findText(text)
    assert index >= 0, f"{text} is not offered"
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(index, 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)
    settle()


def press(window, key, modifiers=NO_KEYS):
    window.activateWindow()
    settle()
    QTest.keyClick(QApplication.focusWidget() or window, key, modifiers)
    settle()


def click(parent, text):
    """The visible button with this text or accessible name."""
    found = [
        b for b in parent.findChildren(QAbstractButton) if b.isVisible() and text in (b.text(), b.accessibleName())
    ]
    assert found, f"no button {text}"
    QTest.mouseClick(found[0], LEFT)
    settle()


def click_item(view, text):
    item = view.findItems(text, Qt.MatchFlag.MatchExactly)[0]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(item).center())
    settle()


def trigger(menu, text):
    next(action for action in menu.actions() if action.text() == text).trigger()
    settle()


def move(widget, point, buttons=Qt.MouseButton.NoButton, modifiers=NO_KEYS):
    point = QPointF(point)
    kind = QEvent.Type.MouseMove
    QApplication.sendEvent(widget, QMouseEvent(kind, point, widget.mapToGlobal(point), Qt.NoButton, buttons, modifiers))


def drag(widget, start, end, modifiers=NO_KEYS, release=True):
    move(widget, start)
    QTest.mousePress(widget, LEFT, modifiers, start)
    for share in (0.25, 0.5, 0.75, 1):
        move(widget, QPointF(start) + QPointF(end - start) * share, LEFT, modifiers)
    if release:
        QTest.mouseRelease(widget, LEFT, modifiers, end)
    settle()


def scrub(label, pixels, **options):
    drag(label, QPoint(10, 5), QPoint(10 + pixels, 5), **options)


def plot_point(plot, x, y):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def cell(table, row, title):
    return table.model().index(row, [column.title for column in table.columns].index(title))


def edit_cell(table, row, title, text):
    index = cell(table, row, title)
    table.setFocus()
    table.setCurrentIndex(index)
    QTest.keyClick(table, Qt.Key.Key_F2)
    settle()
    editor = table.indexWidget(index)
    (choose if editor.inherits("QComboBox") else type_into)(editor, text)


def texts(table, title):
    return [cell(table, row, title).data() for row in range(table.model().rowCount())]


def drop_onto(widget, data):
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):  # older Qt has only this signature
        for event in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(widget, event(widget.rect().center(), Qt.CopyAction, data, LEFT, NO_KEYS))
    settle()


def preview(document, place, value):
    """One moment of a drag, without the pointer."""
    document.show_preview(with_value(document.before_gesture, place, value))
