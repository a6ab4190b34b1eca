"""One component in the Inspector: a header that folds it, a menu, and its rows."""

from collections.abc import Iterable

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy, QToolButton, QWidget

from falldamage import InputError, Preset
from falldamage.files.presets import dump_model, parse_component
from falldamage.model.edit import with_component
from falldamage.model.fields import spec_of
from falldamage.model.preset import COMPONENTS, REMOVABLE
from falldamage_editor import dialogs
from falldamage_editor.bindings import DocumentBinding
from falldamage_editor.inspector.character_field import MOTOR_MIME
from falldamage_editor.widgets.basics import Foldout, boxed, column, menu_button, row, tip
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.workspace import Workspace


class _MotorTitle(Foldout):
    """The Character Motor's title, which can be dragged onto the Character field."""

    _pressed = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed).manhattanLength()
        if self.isDown() and moved >= QApplication.startDragDistance():
            self.setDown(False)
            data, drag = QMimeData(), QDrag(self)
            data.setData(MOTOR_MIME, b"1")
            drag.setMimeData(data)
            drag.setPixmap(self.grab())
            drag.exec(Qt.DropAction.LinkAction | Qt.DropAction.CopyAction)


class Card(QWidget):
    def __init__(self, workspace: Workspace, key: str) -> None:
        super().__init__()
        self.workspace, self.key = workspace, key
        self.model = COMPONENTS[key]
        self.title = spec_of(Preset, key).label
        self.forms: list[Form] = []
        self.content = column(margins=(12, 7, 10, 10), spacing=5)
        body = boxed(self.content)
        is_motor = key == "character_motor"
        self.foldout = (_MotorTitle if is_motor else Foldout)(self.title, body, key, not is_motor, "title")
        self.foldout.setToolTip(tip(self.model.__doc__ or ""))
        header = QFrame()
        header.setObjectName("header")
        header.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        header.setLayout(row(self.foldout, self._menu_button(), margins=(6, 3, 6, 3)))
        self.setLayout(column(header, body, spacing=0))
        self._drawn: object = None
        self.build()

    def build(self) -> None:
        self.content.addWidget(self.form(self.model.model_fields))

    def form(self, names: Iterable[str]) -> Form:
        form = Form("Minimum Landing Speed", revertible=True)
        for name in names:
            binding = DocumentBinding(self.workspace, self.model, (self.key, name))
            form.add(name, binding, field=self.special_field(name, binding))
        self.forms.append(form)
        return form

    def special_field(self, name: str, binding: DocumentBinding) -> QWidget | None:
        return None

    def refresh(self) -> None:
        preset = self.workspace.preset
        shown = (getattr(preset, self.key), preset.units, preset.character_motor.name)
        if shown != self._drawn:
            self._drawn = shown
            self.redraw()

    def redraw(self) -> None:
        for form in self.forms:
            form.refresh(self.workspace.preset.units)

    def reveal(self, name: object) -> None:
        self.foldout.setChecked(True)
        for form in self.forms:
            if name in form.rows:
                form.rows[str(name)].field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _menu_button(self) -> QToolButton:
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(finish_typing)
        self.menu.addAction("Reset", self._reset)
        self.menu.addAction("Copy", self._copy)
        self.menu.addAction("Paste Values", self._paste)
        self.menu.addSeparator()
        self.menu.addAction("Remove", self._remove).setEnabled(self.key in REMOVABLE)
        return menu_button(f"{self.title} menu", self.menu)

    def _reset(self) -> None:
        self.workspace.document.apply(with_component(self.workspace.preset, self.key), f"Reset {self.title}")

    def _copy(self) -> None:
        QApplication.clipboard().setText(dump_model(getattr(self.workspace.preset, self.key)))
        self.workspace.message.emit(f"Copied {self.title}.")

    def _paste(self) -> None:
        try:
            component = parse_component(self.model, QApplication.clipboard().text(), "The clipboard")
        except InputError as error:
            dialogs.tell(self, f"These are not {self.title} values, so nothing was pasted.", str(error))
            return
        preset = with_component(self.workspace.preset, self.key, component)
        self.workspace.document.apply(preset, f"Paste {self.title} Values")

    def _remove(self) -> None:
        self.workspace.document.set((self.key,), None, f"Remove {self.title}")
