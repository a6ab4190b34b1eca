"""The Inspector: the variant that is being edited, every component's card, and Add Component."""

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QWidget

from falldamage import Problem
from falldamage.errors import Place
from falldamage.model.components import COMPONENTS
from falldamage.model.moves import MOVES
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.inspector.adding import AddMenu
from falldamage_editor.views.inspector.card import WIDEST_LABEL, Card
from falldamage_editor.views.inspector.curve_card import CurveCard
from falldamage_editor.views.inspector.damage_types import DamageTypesCard
from falldamage_editor.views.inspector.fall_damage import FallDamageCard
from falldamage_editor.views.inspector.folded_cards import AirMoveCard, HealthCard
from falldamage_editor.views.inspector.modifiers_card import ModifiersCard
from falldamage_editor.views.inspector.move_card import MoveCard
from falldamage_editor.views.inspector.variants import VariantBar
from falldamage_editor.widgets.basics import STRETCH, button, column, finish_layouts, label, row, scrolling
from falldamage_editor.widgets.problem_list import ProblemList
from falldamage_editor.widgets.tab_order import put_first
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View

_CARDS: dict[str, type[Card]] = {
    "fall_damage": FallDamageCard,
    "damage_curve": CurveCard,
    "landing_modifiers": ModifiersCard,
    "health": HealthCard,
    "air_move": AirMoveCard,
    "damage_types": DamageTypesCard,
    **dict.fromkeys(MOVES, MoveCard),
}
_WITH_PROBLEMS = ("fall_damage", "damage_curve", "air_move", "sprint", "crouch")
"""A card's problems stand below its rows, where they push none of them away from the pointer."""


class Inspector(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Inspector")
        self.variants = VariantBar(workspace)
        self.cards = {key: _CARDS.get(key, Card)(workspace, key) for key in COMPONENTS}
        self.problems: dict[str, ProblemList] = {}
        self._built: set[str] = set()
        self._build_cards()  # before the window restores their foldouts
        menu = AddMenu(self, workspace, self._add, self.variants.add)
        self.add_button, self.add_actions = button("Add Component", menu), menu.add_actions
        self.add_button.setMinimumWidth(170)
        adding = row(STRETCH, self.add_button, STRETCH, margins=(0, 12, 0, 12))
        self._scroll = scrolling(column(self.variants.details, *self.cards.values(), adding, STRETCH, spacing=1))
        heading = row(label("INSPECTOR", "heading"), margins=(12, 12, 12, 9))
        self.setLayout(column(heading, self.variants, self._scroll, spacing=0))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance(WIDEST_LABEL) + 160)
        workspace.reveal.connect(self._reveal)

    @property
    def _present(self) -> list[str]:
        """The character's components, and the base's moves that it lacks."""
        seen, base = self.workspace.character, self.workspace.preset
        return [key for key in self.cards if getattr(seen, key) or getattr(base, key)]

    def _build_cards(self) -> None:
        """Only those that the character has. The rows of the others would be a third of the first window's widgets."""
        for key in self._present:
            if key not in self._built:
                self._built.add(key)
                self.cards[key].fill()
                if key in _WITH_PROBLEMS:
                    self.problems[key] = ProblemList(self.workspace, most=4)
                    self.cards[key].content.addWidget(self.problems[key])

    def _add(self, key: str) -> None:
        finish_typing()
        self.workspace.add_component(key)
        self.cards[key].foldout.setChecked(True)
        self._scroll_to(self.cards[key])

    def refresh(self) -> None:
        self._build_cards()
        if self._cache.is_new("tab order", len(self._built)):
            put_first([self.variants, self.variants.details, *self.cards.values(), self.add_button])
        present = self._present
        self.variants.refresh()
        absent = [key for key in self.cards if getattr(self.workspace.character, key) is None]
        if self._cache.is_new("absent", absent):
            for key, action in self.add_actions.items():
                action.setEnabled(key in absent)
        if self._cache.is_new("cards", (present, self.workspace.problems)):
            self._keep_still()
            self._show_cards_and_problems(present)
        for key in present:
            self.cards[key].refresh()

    def clear_errors(self) -> None:
        super().clear_errors()
        for card in self.cards.values():
            for error in card.list_errors.values():
                error.say("")

    def _show_cards_and_problems(self, present: list[str]) -> None:
        for key, card in self.cards.items():
            card.setVisible(key in present)
        # Drops, levels and exports have views of their own.
        problems = [
            each
            for each in self.workspace.problems
            if each.id != "drop-expectation" and each.place[0] not in ("levels", "exports")
        ]
        for key, shown in self.problems.items():
            shown.show_problems([problem for problem in problems if self._card_for(problem, present) == key])

    def _card_for(self, problem: Problem, present: list[str]) -> str:
        return next((key for key in _WITH_PROBLEMS if key in problem.place and key in present), "fall_damage")

    def _reveal(self, place: Place) -> None:
        match place:
            case ("variants", int(index), *inside):
                self.workspace.choose_variant(self.workspace.preset.variant_names[index])
                if inside[:1] == ["overrides"] and inside[1:]:
                    self._reveal(tuple(inside[1:]))
                else:
                    self.variants.reveal(inside[0] if inside else None)
                    self._scroll_to(self.variants.details)
            case (str(key), *inside) if key in self.cards:
                self.cards[key].reveal(tuple(inside))
                self._scroll_to((self.cards[key].focusWidget() if inside else None) or self.cards[key])

    def _keep_still(self) -> None:
        """A problem that comes or goes above what is in view must not move the rows under the pointer."""
        bar = self._scroll.verticalScrollBar()
        in_view = [card for card in self.cards.values() if card.isVisible() and card.geometry().bottom() > bar.value()]
        if not (bar.value() and in_view):
            return
        top_card, offset = in_view[0], bar.value() - in_view[0].y()

        def put_back() -> None:
            finish_layouts()
            bar.setValue(top_card.y() + offset)

        QTimer.singleShot(0, self, put_back)

    def _scroll_to(self, widget: QWidget) -> None:
        """As little as shows all of it, or else its top. It waits until what was just shown has been laid out."""

        def scroll() -> None:
            finish_layouts()
            top, bar = widget.mapTo(self._scroll.widget() or self, QPoint()).y(), self._scroll.verticalScrollBar()
            bar.setValue(min(max(bar.value(), top + widget.height() + 8 - self._scroll.viewport().height()), top))

        QTimer.singleShot(0, self, scroll)
