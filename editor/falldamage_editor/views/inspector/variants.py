"""The head of the Inspector once a variant exists: which one is being edited, and its name and modifiers."""

from PySide6.QtWidgets import QFrame, QMenu

from falldamage import Variant
from falldamage.editing.lists import with_variant, without_variant
from falldamage.model.fields import FieldSpec
from falldamage.model.varying import variant_index
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.inspector.card import WIDEST_LABEL
from falldamage_editor.widgets.basics import Note, boxed, column, icon_button, label, menu_text, row, tip
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.form import EntryForm
from falldamage_editor.widgets.name_choices import VariantChoice
from falldamage_editor.widgets.text_field import finish_typing

_SPEC = FieldSpec("Variant", "The class that you edit, and that the curve, the drop and the level show.")


class VariantBar(QFrame):
    """The chooser stays in view. `details` goes with the cards, and scrolls."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self._cache = workspace, Cache()
        self.setObjectName("variant")
        self.chooser = VariantChoice(workspace, Binding(_SPEC, lambda: workspace.variant, self._choose))
        self.chooser.setToolTip(tip(_SPEC.help))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(finish_typing)
        self.menu.addAction("New Variant", self.add)
        duplicate = self.menu.addAction("Duplicate Variant", lambda: self.add(workspace.preset.variants[self._index]))
        self._revert_all = self.menu.addAction("", self._revert)
        self._actions = [duplicate, self._revert_all, self.menu.addAction("Remove Variant", self._remove)]
        tools = (icon_button("add", "New Variant", self.add), icon_button("menu", "Variant menu", self.menu))
        self.setLayout(row(label("Variant"), self.chooser, *tools, margins=(12, 6, 6, 6), grow={self.chooser: 1}))

        self.form, self.note = EntryForm(workspace, Variant, ("name", "modifiers"), WIDEST_LABEL, True), Note()
        self.form.rows["modifiers"].label.setText("Always With")
        self.details = boxed(column(self.form, self.note, margins=(12, 7, 10, 8), spacing=5))

    @property
    def _index(self) -> int:
        """Past the end of the list while the base is chosen."""
        preset, variant = self.workspace.preset, self.workspace.variant
        return variant_index(preset, variant) if variant else len(preset.variants)

    def _choose(self, name: str | None) -> None:
        finish_typing()
        self.workspace.choose_variant(name)

    def add(self, like: Variant | None = None) -> None:
        finish_typing()
        with refusals_to(self.workspace.notice.emit):
            self.workspace.document.apply(with_variant(self.workspace.preset, like), "Add Variant")
            self.workspace.choose_variant(self.workspace.preset.variant_names[-1])
            self.workspace.reveal.emit(("variants", self._index, "name"))

    def reveal(self, name: object) -> None:
        self.form.rows[str(name) if name in self.form.rows else "modifiers"].field.setFocus()
        if name == "name":
            self.form.rows["name"].field.selectAll()

    def _revert(self) -> None:
        self.workspace.document.set(("variants", self._index, "overrides"), {}, "Revert All")

    def _remove(self) -> None:
        if variant := self.workspace.variant:
            self.workspace.apply_removal(without_variant(self.workspace.preset, variant), "variant", [variant])

    def refresh(self) -> None:
        preset, variant = self.workspace.preset, self.workspace.variant
        own = preset.variants[self._index].modifiers if variant else ()
        base = self.workspace.class_name(None)
        if not self._cache.is_new("bar", (base, variant, preset.variant_names, preset.modifier_names_of(variant), own)):
            return
        self.setVisible(bool(preset.variants))
        self.chooser.refresh()
        self._revert_all.setText(menu_text(f"Revert All to {base}"))
        self.note.say(f"What you change below is for this variant alone. The rest follows {base}.")
        for action in self._actions:
            action.setEnabled(variant is not None)
        self.form.choose(("variants", self._index))
        self.details.setVisible(variant is not None)
        self.form.rows["modifiers"].set_visible(bool(preset.modifier_names_of(variant) or own))
        self.form.refresh(preset.units)
