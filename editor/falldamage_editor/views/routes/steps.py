"""The steps of one route: a list to pick from, and the picked step's fields."""

from functools import partial

from PySide6.QtWidgets import QWidget

from falldamage import RouteResult, Surface
from falldamage.analysis.route_text import describe_state, describe_step
from falldamage.model.damage_types import BLUDGEONING, CRUSHING, PIERCING
from falldamage.model.routes import CheckpointStep, DropStep, ExplosionStep, HitStep, PickupStep, Step, WaitStep
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets.basics import STRETCH, button, column, icon_button, label, menu_of, row, scrolling
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.entries import Entries
from falldamage_editor.widgets.form import EntryForm
from falldamage_editor.widgets.keys import bind_key, with_key_names
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.text_field import finish_typing


def ready_made(full: float, drop_height: float) -> dict[str, Step]:
    """Amounts follow Max Health, so that each starts as a sensible share of it."""
    return {
        "Drop": DropStep(height=drop_height),
        "Wait": WaitStep(seconds=10),
        "Melee Hit": HitStep(amount=full / 5, damage_type=BLUDGEONING),
        "Projectile Hit": HitStep(amount=full / 10, damage_type=PIERCING),
        "Falling Object": HitStep(amount=full, damage_type=CRUSHING),
        "Other Hit": HitStep(amount=full / 4),
        "Explosion": ExplosionStep(amount=full * 4 / 5, radius=5, distance=2),
        "Pickup": PickupStep(amount=full / 4),
        "Checkpoint": CheckpointStep(),
    }


class StepEditor(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.route = 0
        self.result: RouteResult | None = None
        self.form: EntryForm | None = None
        self._cache = Cache()
        steps = Column("Step", lambda row: f"{row + 1}. {describe_step(workspace.preset, self.entries.items[row])}")
        self.table = Table("Steps", [steps, Column("Health", self._state, "40.5, stunned", self._state_color)])
        self.table.row_changed.connect(self._picked)
        self.add = button("Add step ", menu_of(self, {name: partial(self._add, name) for name in ready_made(100, 0)}))
        self.up = icon_button("up", with_key_names("Move up ({Alt+Up})"), partial(self._move, -1))
        self.down = icon_button("down", with_key_names("Move down ({Alt+Down})"), partial(self._move, 1))
        for keys, control in (("Alt+Up", self.up), ("Alt+Down", self.down)):
            bind_key(self.table, keys, control.click)
        self.hint = label(tone="muted", wrap=True)
        self._fields = column(self.hint, STRETCH, margins=(0, 2, 2, 0))
        fields = scrolling(self._fields)
        fields.setFixedWidth(self.fontMetrics().horizontalAdvance("Damage Type" + "No Fall Damage") + 42)
        tools = row(
            self.add, self.up, self.down, self.table.remove_button(lambda rows: self.entries.remove(rows)), STRETCH
        )
        self.setLayout(row(column(self.table, tools), fields, spacing=10))

    @property
    def entries(self) -> Entries:
        return Entries(self.workspace, ("routes", self.route, "steps"), "Step")

    def _variant(self) -> str | None:
        return self.workspace.preset.routes[self.route].variant

    def _state(self, row: int) -> str:
        if self.result is None or row >= len(self.result.steps):
            return "not reached" if self.result else ""
        return describe_state(self.result.steps[row], self.workspace.preset_judge(self._variant()).full_health)

    def _state_color(self, row: int) -> str:
        if self.result is None or row >= len(self.result.steps):
            return colors().muted
        step = self.result.steps[row]
        return colors().dead if step.health <= 0 else colors().hurt if step.damage > 0 else colors().text

    def show_route(self, route: int, result: RouteResult | None) -> None:
        self.route, self.result = route, result
        self.table.show_rows(len(self.entries.items))
        self._show_fields()

    def _picked(self) -> None:
        finish_typing()
        if self.route < len(self.workspace.preset.routes):  # the selection is also cleared when another preset opens
            self._show_fields()

    def _show_fields(self) -> None:
        steps, index = self.entries.items, self.table.row
        step = steps[index] if 0 <= index < len(steps) else None
        self.up.setEnabled(step is not None and index > 0)
        self.down.setEnabled(step is not None and index < len(steps) - 1)
        if self._cache.is_new("form", type(step)):
            self._build_form(step)
        if self.form:
            self.form.choose((*self.entries.place, index))
            if isinstance(step, DropStep):
                self.form.rows["water_depth"].set_visible(step.surface is Surface.WATER)
                offered = self.workspace.preset.modifier_names_of(self._variant())
                self.form.rows["modifiers"].set_visible(bool(offered or step.modifiers))
            self.form.refresh(self.workspace.preset.units)

    def _build_form(self, step: Step | None) -> None:
        if self.form:
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        self.hint.setVisible(step is None or isinstance(step, CheckpointStep))
        self.hint.setText("A dead character is offered the last checkpoint." if step else "Pick a step to change it.")
        if step is not None:
            names = [name for name in type(step).model_fields if name != "kind"]
            self.form = EntryForm(self.workspace, type(step), names, "Damage Type")
            self._fields.insertWidget(0, self.form)

    def _add(self, name: str) -> None:
        step = ready_made(self.workspace.preset.full_health, self.workspace.drop.height)[name]
        self.table.go_to(self.entries.add(step, at=self.table.row + 1 or None))

    def _move(self, by: int) -> None:
        self.table.go_to(self.entries.move(self.table.row, by))
