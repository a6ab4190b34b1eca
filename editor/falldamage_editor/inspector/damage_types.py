"""The Damage Types component: the fall's type, resistances and custom types."""

from collections.abc import Callable
from itertools import count
from typing import Any

from falldamage import CustomType, Resistance
from falldamage.model.fields import Model
from falldamage_editor.bindings import DocumentBinding
from falldamage_editor.inspector.card import Card
from falldamage_editor.lists import Entries
from falldamage_editor.widgets.basics import STRETCH, button, label, row
from falldamage_editor.widgets.number_field import NumberField, number_text
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import TextField
from falldamage_editor.widgets.type_field import TypeField

_FIRST_CUSTOM_ID = 1000  # well clear of the community's ids
_MOST_ROWS_SHOWN = 6


class DamageTypesCard(Card):
    def build(self) -> None:
        self.content.addWidget(self.form(["fall_type"]))
        self.error = label(tone="error", wrap=True)
        self.resistances = self._list(
            Entries(self.workspace, (self.key, "resistances"), "Resistance"),
            Resistance,
            self._new_resistance,
            {"type": (TypeField, self._label, ""), "multiplier": (NumberField, number_text, "0.125")},
        )
        self.custom = self._list(
            Entries(self.workspace, (self.key, "custom"), "Custom Type"),
            CustomType,
            self._new_type,
            {"id": (NumberField, str, "10000"), "name": (TextField, str, ""), "parent": (TypeField, self._label, "")},
        )
        self.content.addWidget(self.error)
        self.error.hide()

    def _label(self, kind: int | None) -> str:
        return "None" if kind is None else self.workspace.preset.types.label(kind)

    def _list(
        self,
        entries: Entries,
        model: type[Model],
        make: Callable[[], Model],
        fields: dict[str, tuple[Callable[[DocumentBinding], TextField], Callable[[Any], str], str]],
    ) -> Table:
        def column(name: str) -> Column:
            field, text, fits = fields[name]
            return Column(
                str(model.model_fields[name].title),
                lambda row: text(getattr(entries.items[row], name)),
                fits,
                editor=lambda row: field(DocumentBinding(self.workspace, model, (*entries.place, row, name))),
            )

        table = Table(f"{entries.noun}s", [column(name) for name in fields])
        table.refused.connect(self._explain)
        add = button("Add", lambda: table.go_to(entries.add(make())))
        add.setAccessibleName(f"Add {entries.noun}")
        remove = table.remove_button(entries.remove)
        remove.setAccessibleName(f"Remove {entries.noun}")
        self.content.addLayout(row(label(f"{entries.noun}s"), STRETCH, add, remove, margins=(0, 4, 0, 0)))
        self.content.addWidget(table)
        return table

    def _new_resistance(self) -> Resistance:
        types = self.workspace.preset.types
        taken = {resistance.type for resistance in types.resistances}
        free = (kind for kinds in ([types.fall_type], types.known(), count(106)) for kind in kinds if kind not in taken)
        return Resistance(type=next(free), multiplier=0.5)

    def _new_type(self) -> CustomType:
        known = set(self.workspace.preset.types.known())
        return CustomType(id=next(kind for kind in count(_FIRST_CUSTOM_ID) if kind not in known), name="custom")

    def _explain(self, reason: str) -> None:
        self.error.setText(reason)
        self.error.setVisible(bool(reason))

    def redraw(self) -> None:
        super().redraw()
        types = self.workspace.preset.types
        for table, rows in ((self.resistances, len(types.resistances)), (self.custom, len(types.custom))):
            table.show_rows(rows)
            table.setVisible(rows > 0)
            lines = min(rows, _MOST_ROWS_SHOWN) * table.verticalHeader().defaultSectionSize()
            table.setFixedHeight(table.horizontalHeader().sizeHint().height() + lines + 2)
