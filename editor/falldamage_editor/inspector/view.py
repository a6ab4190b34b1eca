"""The Inspector: every component's card, and Add Component."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from falldamage import Preset
from falldamage.errors import Place
from falldamage.model.edit import with_component
from falldamage.model.fields import spec_of
from falldamage.model.preset import COMPONENTS
from falldamage_editor.bindings import DocumentBinding
from falldamage_editor.inspector.card import Card
from falldamage_editor.inspector.character_field import CharacterField
from falldamage_editor.inspector.damage_types import DamageTypesCard
from falldamage_editor.widgets.basics import STRETCH, Foldout, button, column, label, row, scrolling
from falldamage_editor.widgets.problem_list import ProblemList
from falldamage_editor.widgets.view import View
from falldamage_editor.workspace import Workspace

_GROUPS = {"Gameplay": ("fall_damage", "health", "damage_types"), "Movement": ("air_move", "character_motor")}


class FallDamageCard(Card):
    def build(self) -> None:
        super().build()
        self.problems = ProblemList(self.workspace, most=4)
        self.content.addWidget(self.problems)

    def special_field(self, name: str, binding: DocumentBinding) -> QWidget | None:
        return CharacterField(self.workspace, binding) if name == "character" else None

    def refresh(self) -> None:
        super().refresh()
        for name in ("first_step", "second_step"):
            self.forms[0].rows[name].set_enabled(self.workspace.preset.fall_damage.steps)
        self.problems.show_problems(self.workspace.problems)


class HealthCard(Card):
    def build(self) -> None:
        first, *rest = self.model.model_fields
        self.content.addWidget(self.form([first]))
        more = self.form(rest)
        self.content.addWidget(Foldout("Recovery, stun and drowning", more, "health_more"))
        self.content.addWidget(more)


_CARDS: dict[str, type[Card]] = {"fall_damage": FallDamageCard, "health": HealthCard, "damage_types": DamageTypesCard}


class Inspector(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Inspector")
        self.cards = {key: _CARDS.get(key, Card)(workspace, key) for key in COMPONENTS}
        self.add_button = button("Add Component")
        self.add_button.setMinimumWidth(170)
        self.add_button.setMenu(self._add_menu())
        adding = row(STRETCH, self.add_button, STRETCH, margins=(0, 12, 0, 12))
        self._scroll = scrolling(column(*self.cards.values(), adding, STRETCH, spacing=1))
        heading = row(label("INSPECTOR", "heading"), margins=(12, 12, 12, 9))
        self.setLayout(column(heading, self._scroll, spacing=0))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Minimum Landing Speed") + 160)
        workspace.reveal.connect(self._reveal)

    def _add_menu(self) -> QMenu:
        menu = QMenu(self)
        modules = menu.addMenu("Character Modules")
        self.add_actions = {}
        for title, keys in _GROUPS.items():
            group = modules.addMenu(title)
            for key in keys:
                self.add_actions[key] = group.addAction(spec_of(Preset, key).label, partial(self._add, key))
        return menu

    def _add(self, key: str) -> None:
        self.workspace.document.apply(with_component(self.workspace.preset, key), f"Add {self.cards[key].title}")
        self.cards[key].foldout.setChecked(True)

    def refresh(self) -> None:
        for key, card in self.cards.items():
            present = getattr(self.workspace.preset, key) is not None
            self.add_actions[key].setEnabled(not present)
            card.setVisible(present)
            if present:
                card.refresh()

    def _reveal(self, place: Place) -> None:
        if card := self.cards.get(str(place[0])):
            card.reveal(place[-1])
            self._scroll.ensureWidgetVisible(card.focusWidget() or card)
