"""The Routes panel: follow the character through a whole stretch of level."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from falldamage import MissingModuleError, RouteResult
from falldamage.analysis.route_text import describe_end, describe_least_start, last_checkpoint, route_title
from falldamage.errors import Place
from falldamage.model.fields import FieldSpec
from falldamage.model.routes import DropStep, Fate, Route
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.routes.plot import HealthPlot
from falldamage_editor.views.routes.steps import StepEditor
from falldamage_editor.widgets.basics import (
    STRETCH,
    LineLabel,
    boxed,
    button,
    column,
    icon_button,
    label,
    row,
    set_tone,
)
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.entries import Entries
from falldamage_editor.widgets.form import EntryForm
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.widgets.view import View


class RoutesPanel(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Routes")
        self.entries = Entries(workspace, ("routes",), "Route")
        self.index = 0
        self.picker = Choice(Binding(FieldSpec("Route", ""), lambda: self.index, self._pick), [])
        self.picker.setMinimumWidth(120)
        self.forms = {
            name: EntryForm(workspace, Route, [name]) for name in ("name", "variant", "start_health", "expect")
        }
        self.steps, self.plot = StepEditor(workspace), HealthPlot()
        self.steps.table.row_changed.connect(self._mark_step)
        self.plot.step_clicked.connect(self.steps.table.go_to)
        self.verdict, self.least = LineLabel(), LineLabel("muted")
        top = row(self.picker, self._menu_button(), spacing=8, grow={self.picker: 1})
        for form in self.forms.values():
            top.addWidget(form, 1, Qt.AlignmentFlag.AlignTop)
        outcome = column(self.verdict, self.least, self.plot, spacing=1)
        self.content = boxed(column(top, row(self.steps, outcome, spacing=12, grow={self.steps: 9, outcome: 5})))
        hint = "A route is a stretch of level: drops, fights, waits and pickups. See who gets through, and with what."
        start = row(button("+ Add route", self._add), STRETCH)
        self.empty = boxed(column(label(hint, "muted", wrap=True), start, STRETCH, margins=(4, 4, 0, 0)))
        self.setLayout(column(self.empty, self.content, margins=(10, 2, 10, 8)))
        workspace.reveal.connect(self._reveal)

    def _menu_button(self) -> QToolButton:
        self.menu = QMenu(self)
        self.menu.addAction("New Route", self._add)
        self.menu.addAction("Duplicate Route", lambda: self._pick(self.entries.add(self.entries.items[self.index])))
        self.menu.addAction("Remove Route", lambda: self.entries.remove([self.index]))
        return icon_button("menu", "Add, duplicate or remove a route", self.menu)

    def _add(self) -> None:
        route = Route(name=f"Route {len(self.entries.items) + 1}", steps=(DropStep(height=self.workspace.drop.height),))
        self._pick(self.entries.add(route))
        self.steps.table.go_to(0)

    def _pick(self, index: int) -> None:
        finish_typing()
        self.index = index
        self.refresh()

    def start_afresh(self) -> None:
        super().start_afresh()
        self.index = 0

    def refresh(self) -> None:
        preset = self.workspace.preset
        self.empty.setVisible(not preset.routes)
        self.content.setVisible(bool(preset.routes))
        if not preset.routes:
            return
        self.index = min(self.index, len(preset.routes) - 1)
        self.picker.set_options([(index, route_title(route, index)) for index, route in enumerate(preset.routes)])
        self.picker.refresh()
        for form in self.forms.values():
            form.choose(("routes", self.index))
            form.refresh(preset.units)
        route = preset.routes[self.index]
        self.forms["variant"].setVisible(bool(preset.variants or route.variant))
        result = self._judge(route)
        self.steps.show_route(self.index, result)
        self.plot.show_route(self.workspace.preset_judge(route.variant).preset.health, result)
        self._mark_step()

    def _judge(self, route: Route) -> RouteResult | None:
        try:
            result = self.workspace.route_results[self.index]
        except MissingModuleError as error:
            self._say(str(error), "hurt", "")
            return None
        passed = result.survived == (route.expect is Fate.SURVIVES)
        end = describe_end(result, self.workspace.preset_judge(route.variant).full_health)
        if not result.survived:
            checkpoint = last_checkpoint(route, result)
            end += f", back to {'the start' if checkpoint is None else f'step {checkpoint + 1}'}"
        self._say(f"{'✓' if passed else '✕'} {end}", "safe" if passed else "dead", describe_least_start(result))
        return result

    def _say(self, verdict: str, tone: str, least: str) -> None:
        self.verdict.setText(verdict)
        set_tone(self.verdict, tone)
        self.least.setText(least)

    def _mark_step(self) -> None:
        self.plot.selected = self.steps.table.row
        self.plot.update()

    def _reveal(self, place: Place) -> None:
        if place[0] == "routes":
            self._pick(int(place[1]))
