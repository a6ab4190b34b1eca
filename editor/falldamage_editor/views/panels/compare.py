"""Lay other curves over the designer's, and start from a classic game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from falldamage import InputError, Preset, load_preset
from falldamage.games.catalog import GAMES
from falldamage.model.edit import with_component
from falldamage.model.fields import spec_of
from falldamage.model.units import METRES, Units
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.workspace import LAST_SAVED, Workspace
from falldamage_editor.widgets.basics import LineLabel, boxed, button, column, menu_of, tip
from falldamage_editor.widgets.colors import colors, series_color
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View

_KEY = Qt.ItemDataRole.UserRole
_SCALE = replace(
    spec_of(Units, "per_metre"),
    label="Units a metre",
    help="No game defines a metre. This is the custom among its mappers, and you may change it.",
    default=None,
)


class _Tree(QTreeWidget):
    """A click anywhere on a row ticks it, and so does Enter, since Space is for the drop."""

    def _toggle(self, item: QTreeWidgetItem | None) -> None:
        if item and item.data(0, _KEY):
            ticked = item.checkState(0) == Qt.CheckState.Checked
            item.setCheckState(0, Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)
        elif item:
            item.setExpanded(not item.isExpanded())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        item = self.itemAt(point)
        if item and event.button() == Qt.MouseButton.LeftButton and point.x() >= self.visualItemRect(item).left():
            self._toggle(item)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)


class ComparePanel(View):
    """`presets` gives the name and file of each preset that can be ticked."""

    def __init__(self, workspace: Workspace, presets: Callable[[], list[tuple[str, Path]]]) -> None:
        super().__init__(workspace, "Compare with")
        self._presets = presets
        self.items: dict[str, QTreeWidgetItem] = {}
        self.tree = _Tree()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setAccessibleName("Curves to compare with")
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._item(self.tree, LAST_SAVED, "Last saved", "The settings as they were last saved or opened.")
        for family, games in groupby(GAMES.values(), lambda game: game.family):
            first, *variants = games
            parent = self._item(self.tree, first.id, family, f"{first.title}\n{first.about}")
            for game in variants:
                self._item(parent, game.id, game.variant, f"{game.title}\n{game.about}")
        self._group = QTreeWidgetItem(self.tree, ["Presets"])
        self.tree.itemChanged.connect(self._ticked)
        self.tree.currentItemChanged.connect(self._picked)
        self.game = ""
        self.title, self.form = LineLabel("muted"), Form()
        self.scale = self.form.add(
            "scale", Binding(_SCALE, self._scale, lambda value: workspace.set_scale(self.game, value))
        )
        fits = {
            "Whichever Is Closest": partial(self._start_from, None),
            "With Steps": partial(self._start_from, True),
            "Without Steps": partial(self._start_from, False),
            "Exactly, with a Damage Curve": partial(self._start_from, None, curve=True),
        }
        help = "Take the Fall Damage and Air Move settings closest to this game."
        self.start = button("Start from it", menu_of(self, fits), help=help)
        self.details = boxed(column(self.title, self.form, self.start, margins=(7, 4, 4, 2), spacing=4))
        self.setLayout(column(self.tree, self.details, spacing=2))

    def _item(self, parent: QTreeWidget | QTreeWidgetItem, key: str, text: str, about: str) -> QTreeWidgetItem:
        item = self.items[key] = QTreeWidgetItem(parent, [text])
        item.setData(0, _KEY, key)
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # the tree ticks it, for the whole row
        item.setCheckState(0, Qt.CheckState.Unchecked)
        item.setToolTip(0, tip(about))
        return item

    def _scale(self) -> float:
        return self.workspace.game_judge(self.game).scale

    def _show_details(self) -> None:
        self.details.setVisible(bool(self.game))
        if self.game:
            self.title.setText(GAMES[self.game].title)
            self.form.refresh(METRES)

    def refresh(self) -> None:
        self._show_details()
        self.items[LAST_SAVED].setHidden(self.workspace.document.last_saved is None)
        if self._cache.is_new("ticks", (dict(self.workspace.compared), self._presets(), colors())):
            self.tree.blockSignals(True)
            self._list_presets()
            for key, item in self.items.items():
                shown = self.workspace.compared.get(key)
                item.setCheckState(0, Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
                item.setForeground(0, QColor(series_color(shown.slot) if shown else colors().text))
            self.tree.blockSignals(False)

    def _list_presets(self) -> None:
        """A ticked preset stays listed after its file is gone, so that it can be unticked."""
        listed = {str(path): name for name, path in self._presets()}
        for key in [key for key, item in self.items.items() if item.parent() is self._group]:
            if key not in listed and key not in self.workspace.compared:
                self._group.removeChild(self.items.pop(key))
        for key, name in listed.items():
            if key not in self.items:
                self._item(self._group, key, name, name)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        key, shown = item.data(0, _KEY), item.checkState(0) == Qt.CheckState.Checked
        self.tree.setCurrentItem(item)
        try:
            self.workspace.compare(key, shown, load_preset(key) if shown and item.parent() is self._group else None)
        except InputError as error:
            item.setCheckState(0, Qt.CheckState.Unchecked)
            self.workspace.notice.emit(str(error))

    def _picked(self, item: QTreeWidgetItem | None) -> None:
        finish_typing()
        key = item.data(0, _KEY) if item else ""
        self.game = key if key in GAMES else ""
        self._show_details()

    def _start_from(self, steps: bool | None, curve: bool = False) -> None:
        from falldamage.analysis.fit import fit_game  # only this action needs it

        finish_typing()
        game = GAMES[self.game]

        def take(preset: Preset) -> Preset:
            """A Damage Curve that stayed would hide the fitted line."""
            for key in ("fall_damage", "air_move", "damage_curve"):
                if component := getattr(fit.preset, key):
                    preset = with_component(preset, key, component)
                elif getattr(preset, key) and key == "damage_curve":
                    preset = with_component(preset, key, fit.preset.fall_damage.as_curve())
            return preset

        with refusals_to(self.workspace.notice.emit):
            fit = fit_game(game, steps, self._scale(), self.workspace.preset.units, curve)
            self.workspace.edit_character(take, f"Start from {game.title}")
            self.workspace.compare(game.id, True)
            self.workspace.notice.emit(fit.note)
