"""Above the level: which level, 3D or plan, and What Changed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from falldamage.model.fields import FieldSpec
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.entries import entry_titles
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.widgets.basics import STRETCH, boxed, button, icon_button, row, tip
from falldamage_editor.widgets.choice import Choice


class LevelToolbar(QWidget):
    depth_chosen = Signal(bool)
    """True for 3D, and False for the plan."""

    def __init__(self, state: LevelState, menu: QMenu) -> None:
        super().__init__()
        self.state, open_level = state, state.open_level
        self.picker = Choice(Binding(FieldSpec("Level", ""), lambda: open_level.key, state.show_entry), [])
        self._cache = Cache()
        self.picker.setMaximumWidth(280)
        self.views = {
            in_3d: button(name, partial(self.depth_chosen.emit, in_3d), help="V switches between 3D and the plan.")
            for in_3d, name in ((True, "3D"), (False, "Plan"))
        }
        self.what_changed = button(
            "What Changed",
            lambda: state.changes.set_enabled(self.what_changed.isChecked()),
            help="List only what an edit or a newer level file has changed.",
        )
        for toggle in (*self.views.values(), self.what_changed):
            toggle.setCheckable(True)
        toggles = row(*self.views.values(), spacing=2)
        line = row(self.picker, STRETCH, toggles, self.what_changed, icon_button("menu", "Level menu", menu))
        line.setStretchFactor(self.picker, 300)
        self._controls = boxed(line)
        self.setLayout(row(self._controls))

    def show_depth(self, in_3d: bool) -> None:
        for value, toggle in self.views.items():
            toggle.setChecked(value == in_3d)

    def refresh(self) -> None:
        open_level = self.state.open_level
        # The menu stays while the preset has any entry, since it brings back levels that are passed over.
        self._controls.setVisible(bool(open_level.path or self.state.level_list.saved))
        for widget in (self.picker, self.what_changed):
            widget.setVisible(bool(open_level.path))
        keys = self.state.level_list.checked
        if (key := open_level.key) and open_level.why_passed_over:
            keys = [*keys, key]
        self.picker.set_options(self._cache.get("titles", keys, lambda: list(entry_titles(keys).items())))
        self.picker.setToolTip(tip(open_level.path))
        self.picker.refresh()
        for toggle in self.views.values():
            toggle.setVisible(open_level.survey is not None and open_level.survey.level.is_3d)
        self.what_changed.setChecked(self.state.changes.enabled)
        self.what_changed.setEnabled(open_level.survey is not None)
