"""One component in the Inspector: a header that folds it, a menu, and its rows."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QColor, QDrag, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from falldamage import Preset
from falldamage.errors import Place
from falldamage.files.presets import dump_model, parse_component
from falldamage.model.components import COMPONENTS, REMOVABLE
from falldamage.model.edit import with_component
from falldamage.model.fields import Model, spec_of
from falldamage.model.moves import MOVES
from falldamage.model.varying import with_override_in_base, without_override
from falldamage.simulation.player import Player
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.inspector.character_field import MOTOR_MIME, CharacterField
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import (
    STRETCH,
    Foldout,
    Note,
    boxed,
    column,
    icon_button,
    label,
    menu_text,
    row,
    set_tone,
    tip,
)
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import Form, offer_override_menu
from falldamage_editor.widgets.optional_field import OptionalField
from falldamage_editor.widgets.table import Table
from falldamage_editor.widgets.text_field import finish_typing

WIDEST_LABEL = "Minimum Landing Speed"
"""Every form in the Inspector leaves room for it, so that their fields line up."""
_STARTING_VALUES: dict[Place, Callable[[Player], float]] = {
    ("air_move", "min_jump_height"): lambda player: player.flight.jump_height / 2,
    ("wall_jump", "count"): lambda _: 1,
    ("wall_climb", "height"): lambda _: 5,
    ("dash", "exit_speed"): lambda player: player.top_speed,
    ("glide", "speed"): lambda player: player.top_speed,
}
"""Where an arrow key or a drag sets out from, in a row that is empty."""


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


class ListTitle(QWidget):
    """The line above a component's list. All that a variant changes in the list is reverted from here."""

    def __init__(self, binding: DocumentBinding, *buttons: QWidget) -> None:
        super().__init__()
        self.binding, self.label = binding, label(binding.spec.label)
        self.label.setToolTip(tip(binding.spec.help))
        self.revert = icon_button("revert", f"Revert {binding.spec.label}", binding.revert)
        offer_override_menu(self.label, binding)
        self.setLayout(row(self.label, self.revert, STRETCH, *buttons))

    def refresh(self) -> None:
        set_tone(self.label, "override" if self.binding.overridden else "")
        self.revert.setVisible(self.binding.overridden)


class Card(QWidget):
    """Shows the component as the chosen variant sees it."""

    def __init__(self, workspace: Workspace, key: str) -> None:
        super().__init__()
        self.workspace, self.key = workspace, key
        self.model = COMPONENTS[key]
        self.title = spec_of(Preset, key).label
        self.forms: list[Form] = []
        self.list_titles: dict[str, ListTitle] = {}
        self.list_errors: dict[str, Note] = {}
        self.content = column(margins=(12, 7, 10, 10), spacing=5)
        is_motor = key == "character_motor"
        self._body = boxed(self.content)
        self._body.setParent(self)
        # The title does not wait for `fill`, since the window restores at its start whether the card is folded.
        self.foldout = (_MotorTitle if is_motor else Foldout)(self.title, self._body, key, not is_motor, "title")
        self.foldout.setParent(self)
        self._cache = Cache()
        self._overridden: list[QLabel] = []

    def fill(self) -> None:
        """Make the header and the rows. The Inspector asks once, when it first shows this card."""
        self.foldout.setToolTip(tip(self.model.__doc__ or ""))
        self.override_count = label(tone="override")
        header = QFrame()
        header.setObjectName("header")
        header.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        header.setLayout(row(self.foldout, self.override_count, self._menu_button(), margins=(6, 3, 6, 3)))
        self.setLayout(column(header, self._body, spacing=0))
        self.build()

    def build(self) -> None:
        """Make the rows."""
        self.content.addWidget(self.form(self.model.model_fields))

    def form(self, names: Iterable[str]) -> Form:
        form = Form(WIDEST_LABEL, revertible=True)
        for name in names:
            binding = self.binding(name)
            form.add(name, binding, field=self._own_field(binding))
        self.forms.append(form)
        return form

    def _own_field(self, binding: DocumentBinding) -> QWidget | None:
        """None where the form's usual field will do."""
        workspace = self.workspace
        if start := _STARTING_VALUES.get(binding.place):
            return OptionalField(binding, workspace.preset.units, lambda: start(Player.of(workspace.character)))
        return CharacterField(workspace, binding) if binding.place[-1] == "character" else None

    def binding(self, name: str) -> DocumentBinding:
        return DocumentBinding(self.workspace, self.model, (self.key, name))

    def add_list(self, name: str, noun: str, table: Table, add: QWidget, remove: Callable[[list[int]], None]) -> None:
        """A list's title and buttons, its table, and a line for what the table refuses."""
        buttons = {"Add": add, "Remove": table.remove_button(remove)}
        for verb, each in buttons.items():
            each.setAccessibleName(f"{verb} {noun}")
        self.list_titles[name] = ListTitle(self.binding(name), *buttons.values())
        self.list_errors[name] = error = Note("error")
        table.refused.connect(error.say)
        for widget in (self.list_titles[name], table, error):
            self.content.addWidget(widget)

    def inputs(self) -> tuple[object, ...]:
        """All that the card shows. It redraws only when this changes, since a drag redraws the window at every move."""
        workspace, seen = self.workspace, self.workspace.character
        own = (getattr(seen, self.key), getattr(workspace.preset, self.key), workspace.overrides.get(self.key))
        names = (workspace.variant, workspace.class_name(None), seen.character_motor.name)
        return (*own, *names, seen.units, seen.full_health, colors())

    def refresh(self) -> None:
        if self._cache.is_new("rows", self.inputs()):
            self.redraw()
            self._show_overrides()

    def redraw(self) -> None:
        for form in self.forms:
            form.refresh(self.workspace.preset.units)
        for title in self.list_titles.values():
            title.refresh()

    def _show_overrides(self) -> None:
        count = len(self.workspace.overrides.get(self.key, {}))
        is_added = getattr(self.workspace.preset, self.key) is None
        is_lacked = getattr(self.workspace.character, self.key) is None
        change = "removed" if is_lacked else "added" if is_added else f"{count} changed" if count else ""
        self.override_count.setText(change)
        for action in self._override_actions:
            action.setVisible(bool(change))
        for action in self._value_actions:
            action.setEnabled(not is_lacked)
        # Of the components that the base has, a variant can go without only a move.
        is_optional = is_added or self.key in MOVES or not self.workspace.variant
        self._remove.setEnabled(self.key in REMOVABLE and is_optional and not is_lacked)
        for verb, action in zip(("Revert", "Apply"), self._override_actions, strict=False):
            action.setText(menu_text(f"{verb} to {self.workspace.class_name(None)}"))
        labels = [each.label for form in self.forms for each in form.rows.values()]
        labels += [title.label for title in self.list_titles.values()]
        if (marked := [each for each in labels if each.property("tone") == "override"]) != self._overridden:
            self._overridden = marked
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A bar in the margin marks each overridden row, as in Unity."""
        with QPainter(self) as painter:
            for each in filter(QLabel.isVisible, self._overridden):
                painter.fillRect(1, each.mapTo(self, QPoint()).y(), 3, each.height(), QColor(colors().accent))

    def reveal(self, place: Place) -> None:
        """`place` begins inside the component."""
        self.foldout.setChecked(True)
        for form in self.forms:
            if place and place[0] in form.rows:
                for foldout in self.findChildren(Foldout):
                    if foldout.body.isAncestorOf(form):
                        foldout.setChecked(True)
                form.rows[str(place[0])].field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _menu_button(self) -> QToolButton:
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(finish_typing)
        self._override_actions = [
            self.menu.addAction("", partial(self._settle_overrides, without_override, "Revert")),
            self.menu.addAction("", partial(self._settle_overrides, with_override_in_base, "Apply")),
            self.menu.addSeparator(),
        ]
        self._value_actions = [
            self.menu.addAction("Reset", partial(self._replace, None, f"Reset {self.title}")),
            self.menu.addAction("Copy", self._copy),
            self.menu.addAction("Paste Values", self._paste),
        ]
        self.menu.addSeparator()
        self._remove = self.menu.addAction("Remove", partial(self.workspace.remove_component, self.key))
        return icon_button("menu", f"{self.title} menu", self.menu)

    def _settle_overrides(self, settle: Callable[[Preset, str, str], Preset], verb: str) -> None:
        if variant := self.workspace.variant:
            with dialogs.refusals_to(self.workspace.notice.emit):
                self.workspace.document.apply(settle(self.workspace.preset, variant, self.key), f"{verb} {self.title}")

    def _replace(self, component: Model | None, step: str) -> None:
        with dialogs.refusals_to(self.workspace.notice.emit):  # the new values may clash with a variant's own
            self.workspace.edit_character(lambda character: with_component(character, self.key, component), step)

    def _copy(self) -> None:
        QApplication.clipboard().setText(dump_model(getattr(self.workspace.character, self.key)))
        self.workspace.message.emit(f"Copied {self.title}.")

    def _paste(self) -> None:
        refusal = f"These are not {self.title} values, so nothing was pasted."
        with dialogs.refusals_to(partial(dialogs.tell, self, refusal)):
            component = parse_component(self.model, QApplication.clipboard().text(), "The clipboard")
            self._replace(component, f"Paste {self.title} Values")
