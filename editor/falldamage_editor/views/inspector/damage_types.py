"""The Damage Types component: the fall's type, resistances and custom types."""

from collections.abc import Callable
from itertools import count

from falldamage import CustomType, Resistance
from falldamage.model.fields import Model, spec_of
from falldamage_editor.state.bindings import DocumentBinding
from falldamage_editor.views.inspector.card import Card
from falldamage_editor.widgets.basics import button
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.entries import Entries
from falldamage_editor.widgets.form import field_for
from falldamage_editor.widgets.number_field import NumberField, number_text
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import TextField

_FIRST_CUSTOM_ID = 1000  # well above the ids of the built-in types
_MOST_ROWS_SHOWN = 6
_WIDEST = {"multiplier": "0.125", "id": "10000"}


class DamageTypesCard(Card):
    def build(self) -> None:
        self.content.addWidget(self.form(["fall_type"]))
        self.resistances = self._list("resistances", "Resistance", Resistance, self._new_resistance)
        self.custom = self._list("custom", "Custom Type", CustomType, self._new_type)

    def _text(self, entry: Model, name: str) -> str:
        value = getattr(entry, name)
        if name in ("type", "parent"):
            return "None" if value is None else self.workspace.character.types.label(value)
        return number_text(value) if name == "multiplier" else str(value)

    def _list(self, key: str, noun: str, model: type[Model], make: Callable[[], Model]) -> Table:
        entries = Entries(self.workspace, (self.key, key), noun)

        def column(name: str) -> Column:
            def field(row: int) -> Choice | TextField:
                binding = DocumentBinding(self.workspace, model, (*entries.place, row, name))
                return (
                    NumberField(binding) if name == "id" else field_for(binding)
                )  # a new id is in no list to pick from

            title = spec_of(model, name).label
            return Column(title, lambda row: self._text(entries.items[row], name), _WIDEST.get(name, ""), editor=field)

        table = Table(f"{noun}s", [column(name) for name in model.model_fields])
        self.add_list(key, noun, table, button("Add", lambda: table.go_to(entries.add(make()))), entries.remove)
        return table

    def _new_resistance(self) -> Resistance:
        types = self.workspace.character.types
        taken = {resistance.type for resistance in types.resistances}
        free = (kind for kinds in ([types.fall_type], types.known(), count(106)) for kind in kinds if kind not in taken)
        return Resistance(type=next(free), multiplier=0.5)

    def _new_type(self) -> CustomType:
        known = set(self.workspace.character.types.known())
        return CustomType(id=next(kind for kind in count(_FIRST_CUSTOM_ID) if kind not in known), name="custom")

    def redraw(self) -> None:
        super().redraw()
        types = self.workspace.character.types
        for table, rows in ((self.resistances, len(types.resistances)), (self.custom, len(types.custom))):
            table.show_rows(rows)
            table.fit_rows(_MOST_ROWS_SHOWN)
