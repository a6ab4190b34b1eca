"""The Level tab: it places the picture, its controls and its panels, and keeps them in step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from falldamage import FallDamageError, MissingModuleError
from falldamage.files.library import data_path
from falldamage.levels.formats import EXPORT_STEPS, READERS
from falldamage.levels.ledges import NothingSolidError
from falldamage.levels.pricing import price
from falldamage.model.fields import FieldSpec
from falldamage_editor import dialogs
from falldamage_editor.bindings import Binding
from falldamage_editor.level import legend
from falldamage_editor.level.actions import MOVES, Actions
from falldamage_editor.level.baseline import Baseline
from falldamage_editor.level.canvas import Canvas
from falldamage_editor.level.ledge_list import LedgeList
from falldamage_editor.level.notices import Problem, Welcome, Working
from falldamage_editor.level.roles import RolesTable
from falldamage_editor.level.scene import Scene
from falldamage_editor.level.session import Session
from falldamage_editor.level.setup import LevelBinding, Setup
from falldamage_editor.level.slicer import Slicer
from falldamage_editor.widgets.basics import STRETCH, boxed, button, column, menu_button, row, tip
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.judge_choice import JudgeChoice
from falldamage_editor.widgets.view import View
from falldamage_editor.workspace import Workspace

SAMPLES = {"2d": "watchtower.tmx", "3d": "quarry.map"}
_PANELS = {
    "Ledges": "Every ledge, as a list that sorts.",
    "Roles": "What is solid, one-way, water or deadly.",
    "Setup": "Scale, up axis, steep faces and start points.",
}


class LevelView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Level")
        self.session = session = Session(workspace, self)
        self.baseline = Baseline(session)
        self.canvas, self.slicer, self.legend = Canvas(), Slicer(), legend.Legend()
        self.do = Actions(session, self.canvas)
        self.ledges, self.roles, self.setup = LedgeList(), RolesTable(session), Setup(session, self._place_start)
        self.welcome = Welcome(self.choose_and_open, self.open_sample)
        self.working, self.problem = Working(session), Problem(session)
        self._state: object = None
        self._arrange(self._top_bar(), self._bottom_bar())

        session.changed.connect(self._changed)
        session.changed.connect(self.do.follow)
        session.failed.connect(self._offer_cure)
        self.baseline.changed.connect(self._changed)
        self.canvas.picked.connect(self._picked)
        self.canvas.start_placed.connect(self.do.add_start)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._context_menu)
        self.ledges.picked.connect(self.canvas.choose)
        self.slicer.moved.connect(self._cut)
        QShortcut("P", self, self.do.pin, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    @property
    def busy(self) -> bool:
        return self.session.worker.busy or self.baseline.worker.busy

    @property
    def error(self) -> str:
        return self.session.error

    def open(self, path: Path) -> None:
        self.session.open(path)

    def open_sample(self, kind: str) -> None:
        self.open(data_path(f"resources/levels/{SAMPLES[kind]}"))

    def choose_and_open(self) -> None:
        beside = Path(self.session.path) if self.session.path else self.workspace.document.path
        folder = beside.parent if beside and beside.parent != data_path("resources/levels") else Path.home()
        kinds = " ".join(f"*{suffix}" for suffix in (*READERS, ".json", *EXPORT_STEPS))
        if path := dialogs.pick_file(self, "Open Level", folder, f"Levels ({kinds});;All files (*)"):
            self.open(path)

    def frame(self) -> None:
        self.canvas.frame()

    def shut_down(self) -> None:
        self.session.shut_down()
        self.baseline.worker.shut_down()

    def _top_bar(self) -> QWidget:
        session = self.session
        self.picker = Choice(Binding(FieldSpec("Level", ""), lambda: session.path, session.show), [])
        self.leaving = Choice(LevelBinding(session, "move"), list(MOVES.items()))
        self.leaving.setToolTip(tip(self.leaving.binding.spec.help))
        self.leaving.fit_contents()
        self.judge = JudgeChoice(self.workspace)
        self.judge.fit_contents()
        self.judge.setFixedWidth(self.fontMetrics().horizontalAdvance("Super Mario 64") + 36)
        self.menu = menu = QMenu(self)
        menu.addAction("Open Level…", self.choose_and_open)
        for kind in SAMPLES:
            menu.addAction(f"Open {kind.upper()} Sample", partial(self.open_sample, kind))
        menu.addAction("Remove This Level", session.remove)
        menu.addSeparator()
        self.hide_unreached = menu.addAction("Hide Unreached Ledges", self.refresh)
        self.hide_unreached.setCheckable(True)
        self.lift_roofs = menu.addAction("See Through Roofs", self._cut)
        self.lift_roofs.setCheckable(True)
        self.lift_roofs.setChecked(True)
        self._need_ledges = [
            menu.addAction("Frame\tF", self.frame),
            menu.addAction("Next Ledge\tPgDown", lambda: self.canvas.step(1)),
            menu.addAction("Previous Ledge\tPgUp", lambda: self.canvas.step(-1)),
            menu.addSeparator(),
            menu.addAction("Export Picture as PNG…", self.do.export_picture),
            menu.addAction("Export Ledges as CSV…", self._export_list),
        ]
        line = row(self.picker, self.leaving, self.judge, menu_button("Level menu", menu), margins=(12, 2, 8, 4))
        line.setStretchFactor(self.picker, 1)
        return boxed(line)

    def _bottom_bar(self) -> QWidget:
        self.toggles = {name: button(name, partial(self._toggle, name), help=help) for name, help in _PANELS.items()}
        self.what_changed = button(
            "What Changed", self.refresh, help="Ring the ledges that end otherwise than when saved."
        )
        for toggle in (*self.toggles.values(), self.what_changed):
            toggle.setCheckable(True)
        self.pin = button("Pin", self.do.pin, help="Keep the chosen ledge as a named drop (P).")
        return boxed(
            row(*self.toggles.values(), STRETCH, self.what_changed, self.pin, margins=(12, 2, 10, 6), spacing=4)
        )

    def _arrange(self, top: QWidget, bottom: QWidget) -> None:
        self.panels = QStackedWidget()
        for panel in (self.ledges, self.roles, self.setup):
            self.panels.addWidget(panel)
        self.panels.setMinimumHeight(80)
        self.panels.setAutoFillBackground(True)
        # Progress takes the legend's place, so that the picture holds still.
        self._status = QStackedWidget()
        self._status.addWidget(self.legend)
        self._status.addWidget(self.working)
        self._status.setFixedHeight(legend.HEIGHT)
        above = column(self.canvas, self.slicer, self._status, bottom, spacing=2)
        above.setStretchFactor(self.canvas, 1)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(boxed(above))
        self._splitter.addWidget(self.panels)
        self._top, self._bottom = top, bottom
        self._notice = boxed(row(self.problem, margins=(12, 2, 10, 4)))
        layout = column(top, self._notice, self.welcome, self._splitter, spacing=0)
        for widget in (self.welcome, self._splitter):
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)
        self.panels.hide()
        self.slicer.hide()

    def _toggle(self, name: str) -> None:
        self.open_panel(name if self.toggles[name].isChecked() else "")

    def open_panel(self, name: str) -> None:
        for each, toggle in self.toggles.items():
            toggle.setChecked(each == name)
        if name:
            self.panels.setCurrentIndex(list(_PANELS).index(name))
            if self.panels.isHidden():
                height = min(max(self.height() // 3, 135), 230)
                self.panels.show()
                self._splitter.setSizes([self._splitter.height() - height, height])
        self.panels.setVisible(bool(name))
        self._changed()

    def _offer_cure(self, error: FallDamageError) -> None:
        if not isinstance(error, MissingModuleError):
            self.open_panel("Roles" if isinstance(error, NothingSolidError) else "Setup")

    def refresh(self) -> None:
        self.session.sync()
        self._show_state()
        self.judge.refresh()
        scene = self._scene()
        self.slicer.show_scene(scene)
        self.canvas.show_scene(scene)
        self._cut()
        self.legend.show_scene(scene)
        chosen = self.canvas.chosen
        self.pin.setEnabled(scene is not None and chosen is not None and scene.surface(chosen) is not None)
        self.what_changed.setEnabled(scene is not None and self.workspace.document.saved is not None)
        if self.toggles["Ledges"].isChecked():
            self.ledges.show_scene(scene, chosen, self.workspace.in_gesture)
        elif self.toggles["Roles"].isChecked():
            self.roles.refresh()
        elif self.toggles["Setup"].isChecked():
            self.setup.refresh()

    def _cut(self) -> None:
        self.canvas.set_cut(self.slicer.cut, self.lift_roofs.isChecked())

    def _scene(self) -> Scene | None:
        if (survey := self.session.survey) is None:
            return None
        judge, preset = self.workspace.judge, self.workspace.preset
        return Scene(
            survey,
            price(survey, judge),
            self.baseline.outcomes(survey) if self.what_changed.isChecked() else None,
            survey.ledges.reachable | (not self.hide_unreached.isChecked()),
            preset.units,
            judge.full_health,
            preset.character_motor.height,
        )

    def _show_state(self) -> None:
        """Everything that a damage edit leaves alone."""
        session, busy = self.session, self.session.worker.busy
        state = (session.entries, session.path, session.level, session.survey, session.error, session.stopped)
        if self._state == (now := (*state, session.reading, busy)):
            return
        self._state = now
        self._top.setVisible(bool(session.path))
        self._notice.setVisible(self.problem.refresh())
        self.welcome.setVisible(not (session.path or busy))
        self._splitter.setVisible(bool(session.path or busy))
        self._bottom.setEnabled(session.level is not None)
        self.panels.setVisible(session.level is not None and any(each.isChecked() for each in self.toggles.values()))
        self.working.refresh()
        self._status.setCurrentWidget(self.working if busy else self.legend)
        self.picker.set_options(_titles([entry.path for entry in session.entries]))
        self.picker.setToolTip(tip(session.path))
        self.picker.refresh()
        self.leaving.refresh()
        self.lift_roofs.setVisible(session.level is not None and session.level.is_3d)
        for action in self._need_ledges:
            action.setEnabled(session.survey is not None)

    def _picked(self) -> None:
        if self.canvas.scene and self.canvas.chosen is not None:
            self.slicer.uncover(float(self.canvas.scene.ledges.start[self.canvas.chosen, -1]))
        self.do.send()
        self.refresh()

    def _place_start(self) -> None:
        self.canvas.set_placing(True)
        self.canvas.setFocus()
        self.workspace.message.emit("Click where play begins, or pan the cross there and press Enter. Escape cancels.")

    def _export_list(self) -> None:
        if self.canvas.scene:
            self.do.export_list(self.ledges.sorted_ledges(self.canvas.scene))

    def _context_menu(self, at: QPoint) -> None:
        if self.canvas.scene is None:
            return
        pixel, menu = QPointF(at), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.canvas.hovered is not None:
            self.canvas.choose(self.canvas.hovered)
        menu.addAction("Pin as Named Drop\tP", self.do.pin).setEnabled(self.pin.isEnabled())
        menu.addAction("Add Start Point Here", partial(self.do.add_start, pixel))
        if (start := self.do.start_near(pixel)) is not None:
            menu.addAction("Remove Start Point", partial(self.do.remove_start, start))
        menu.addSeparator()
        menu.addActions(self._need_ledges)
        menu.popup(self.canvas.mapToGlobal(at))


def _titles(paths: list[str]) -> list[tuple[object, str]]:
    """File names, with their folder where two are alike."""
    names = [Path(path).name for path in paths]
    return [
        (path, name if names.count(name) == 1 else f"{Path(path).parent.name}/{name}")
        for path, name in zip(paths, names, strict=True)
    ]
