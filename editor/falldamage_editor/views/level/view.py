"""The Level tab: it places the picture, its key and its notices, and gives them their menu and keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QStackedWidget

from falldamage import MissingModuleError
from falldamage.files.library import is_sample_level
from falldamage.levels.readers.formats import EXPORT_STEPS, READERS
from falldamage.levels.results import NothingSolidError
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.phases import NeedsCorrecting
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level import commands, samples
from falldamage_editor.views.level.canvas import legend
from falldamage_editor.views.level.exports import LevelExports
from falldamage_editor.views.level.panels.gate_card import gate_actions, gate_contents
from falldamage_editor.views.level.panels.ledge_list import LedgesPanel
from falldamage_editor.views.level.panels.level_menus import RosterMenus
from falldamage_editor.views.level.panels.notices import ProblemBanner, ProgressRow, Welcome
from falldamage_editor.views.level.panels.roles import RolesPanel
from falldamage_editor.views.level.panels.setup import SetupPanel
from falldamage_editor.views.level.panels.sidebar import LevelSidebar
from falldamage_editor.views.level.panels.tool_row import TOOL_KEYS
from falldamage_editor.views.level.panels.toolbar import LevelToolbar
from falldamage_editor.views.level.stage import LevelStage
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import boxed, column, label, row, tip
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.keys import bind_key, with_key_names
from falldamage_editor.widgets.view import View


class LevelView(View):
    """The window places `toolbar` and `sidebar`, which lie outside the tab."""

    panel_needed = Signal(str)
    """Names the panel in which an error or a guess can be corrected."""

    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Level")
        self.state, self.open_level = state, state.open_level
        self.stage = LevelStage(state, self)
        self.viewport, self.menu = self.stage.viewport, QMenu(self)
        self.exports = LevelExports(state, self.stage)
        self.toolbar = LevelToolbar(state, self.menu)
        self.sidebar = LevelSidebar(state, self.exports.write_report, partial(self.panel_needed.emit, "Roles"))
        self.legend, self.no_3d = legend.Legend(), label(tone="muted", wrap=True)
        self.unreached = QCheckBox()
        self.unreached.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.unreached.setToolTip(
            tip("No way from a start leads to these. They are drawn dimmed, and indoors their rooms are shown.")
        )
        self.welcome = Welcome(self.choose_and_open, self.choose_folder, self.open_sample)
        self.working, self.problem = ProgressRow(self.open_level), ProblemBanner(self.open_level)
        self._cache = Cache()
        self._arrange()
        self._need_ledges = self._fill_menu()

        state.changed.connect(self._changed)
        self.stage.changed.connect(self._changed)
        self.toolbar.depth_chosen.connect(self.stage.set_3d)
        self.unreached.clicked.connect(state.pricing.set_show_unreached)
        self.viewport.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.viewport.customContextMenuRequested.connect(self._context_menu)

    def open_sample(self, name: str) -> None:
        samples.open_sample(self, self.state, name)

    def choose_and_open(self) -> None:
        kinds = " ".join(f"*{suffix}" for suffix in (*READERS, ".json", *EXPORT_STEPS))
        paths = dialogs.pick_files(self, "Open Level", self._folder, f"Levels ({kinds});;All files (*)")
        if len(paths) == 1:
            self.open_level.open(paths[0])
        elif paths:
            self._add(paths)

    def choose_folder(self) -> None:
        if folder := dialogs.pick_folder(self, "Add Folder of Levels", self._folder):
            self._add([folder])

    def _add(self, paths: list[Path]) -> None:
        with dialogs.refusals_to(partial(dialogs.tell, self, "These levels cannot be added.")):
            self.state.level_list.add(paths)

    @property
    def _folder(self) -> Path:
        """Where a file dialog starts."""
        beside = Path(self.open_level.path) if self.open_level.path else self.workspace.document.path
        return beside.parent if beside and not is_sample_level(beside) else Path.home()

    def frame(self) -> None:
        """The selected finding, ledge, way or gate, or else the whole level."""
        selection = self.state.selection
        if selection.finding or selection.way or selection.fall or selection.gate:
            self.stage.show_selection()
        else:
            self.viewport.frame()

    def play(self) -> None:
        self.stage.player.toggle()

    def make_panel(self, name: str) -> View:
        """One of the tabs under the level."""
        panels: dict[str, Callable[[LevelState], View]] = {
            "Ledges": LedgesPanel,
            "Roles": RolesPanel,
            "Setup": SetupPanel,
        }
        return panels[name](self.state)

    def take_focus(self) -> None:
        (self.viewport if self.viewport.isVisible() else self.welcome).setFocus()
        self.viewport.shows_focus = False

    def _arrange(self) -> None:
        # Progress takes the key's place, so that the picture holds still.
        self._key = boxed(row(self.legend, self.unreached, margins=(0, 0, 10, 0)))
        self._status = QStackedWidget()
        self._status.addWidget(self._key)
        self._status.addWidget(self.working)
        self._status.setFixedHeight(legend.HEIGHT + 4)
        self.no_3d.setContentsMargins(12, 2, 10, 2)
        self._notice = boxed(row(self.problem, margins=(12, 2, 10, 4)))
        layout = column(self._notice, self.no_3d, self.welcome, self.viewport, self._status, spacing=0)
        for widget in (self.welcome, self.viewport):
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)

    def _fill_menu(self) -> list[QAction]:
        """Returns the entries that need a surveyed level."""
        menu, stage, state = self.menu, self.stage, self.state
        menu.addAction("Open Level…", self.choose_and_open)
        menu.addAction("Add Folder of Levels…", self.choose_folder)
        for name in samples.SAMPLES:
            menu.addAction(f"Open {name} Sample", partial(self.open_sample, name))
        menu.addSeparator()
        self.roster_menus = RosterMenus(state, menu)
        menu.addSeparator()
        first = len(menu.actions())
        menu.addAction(with_key_names("Frame Everything\t{Home}"), self.viewport.frame)
        for text, key, action in (
            ("Next Finding", "PgDown", partial(self._step_finding, 1)),
            ("Previous Finding", "PgUp", partial(self._step_finding, -1)),
            ("Next Ledge", "]", lambda: state.selection.step_ledge(1, stage.band.band)),
            ("Previous Ledge", "[", lambda: state.selection.step_ledge(-1, stage.band.band)),
            ("Next Marker or Gate", "M", state.selection.step_marker),
        ):
            menu.addAction(f"{text}\t{with_key_names(f'{{{key}}}') if len(key) > 1 else key}", action)
            self._add_key(key, action)
        menu.addSeparator()
        menu.addAction("Report…", self.exports.write_report)
        menu.addAction("Export Picture as PNG…", self.exports.export_picture)
        menu.addAction("Export Ledges as CSV…", self.exports.export_ledges)
        for kind, key in TOOL_KEYS.items():
            self._add_key(key, partial(stage.tools.toggle, kind))
        self._add_key("P", state.pins.pin_selected)
        self._add_key("V", lambda: stage.set_3d(not stage.in_3d))
        self._add_key("Ctrl+C", partial(commands.copy_position, state))
        self._add_key("Escape", self._escape)
        return menu.actions()[first:]

    def _add_key(self, key: str, action: Callable[[], object]) -> None:
        for widget in (self, self.sidebar):
            bind_key(widget, key, action)

    def _step_finding(self, by: int) -> None:
        if findings := [each for each in self.state.findings if not each.accepted]:
            self.state.selection.step_finding(by, findings)
        else:
            self.state.selection.step_ledge(by, self.stage.band.band)

    def _escape(self) -> None:
        if self.stage.input.cancel_drag():
            return
        if self.state.placing.kind:
            self.state.placing.begin(None)
        elif self.stage.player.playing:
            self.stage.player.stop()
        else:
            self.state.selection.select(None)

    def _context_menu(self, at: QPoint) -> None:
        if self.viewport.content is None:
            return
        state, pixel, menu = self.state, QPointF(at), QMenu(self.viewport)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if target := self.viewport.target_at(pixel, parts=False):
            state.selection.select(target)
        if isinstance(target, MarkerTarget) and state.placing.can_remove(target):
            menu.addAction(f"Remove {target.kind.label}", partial(commands.remove_marker, state))
        if isinstance(target, GateTarget):
            for name in getattr(gate_contents(state), "buttons", ()):
                menu.addAction(name, gate_actions(state)[name][0])
        if target and state.selection.can_pin:
            menu.addAction("Pin as Named Drop\tP", state.pins.pin_selected)
        for kind in TOOL_KEYS:
            menu.addAction(f"Add {kind.label} Here", partial(self._add_marker, kind, pixel))
        menu.addSeparator()
        menu.addActions(self._need_ledges)
        menu.popup(self.viewport.mapToGlobal(at))

    def _add_marker(self, kind: MarkerKind, pixel: QPointF) -> None:
        self.state.placing.begin(kind)
        self.stage.input.place_at(pixel)

    def refresh(self) -> None:
        self.stage.refresh()
        self._ask_for_correction()
        self._show_controls()
        play = self.state.play
        self.legend.show_level(self.state.pricing.priced, play.shapes is not None and play.shows_places)

    def _ask_for_correction(self) -> None:
        """Once for each error."""
        phase = self.open_level.shown
        is_new = self._cache.is_new("phase", phase)
        if self.open_level.why_passed_over:
            return
        if is_new and isinstance(phase, NeedsCorrecting) and not isinstance(phase.error, MissingModuleError):
            self.panel_needed.emit("Roles" if isinstance(phase.error, NothingSolidError) else "Setup")

    def _show_controls(self) -> None:
        """Skipped when only the damage has changed, since that leaves all of these as they are."""
        open_level, state, stage = self.open_level, self.state, self.stage
        level = (
            state.level_list.files,
            state.level_list.checked,
            open_level.key,
            open_level.phase,
            open_level.failed_open,
        )
        now = (level, state.changes.enabled, state.pricing.show_unreached, stage.no_3d, colors())
        self.toolbar.show_depth(stage.in_3d)
        if not self._cache.is_new("controls", now):
            return
        survey, busy = open_level.survey, open_level.worker.busy
        had_focus = self.welcome.hasFocus() or self.viewport.hasFocus()
        self.toolbar.refresh()
        self._notice.setVisible(self.problem.refresh())
        self.no_3d.setText(stage.no_3d)
        self.no_3d.setVisible(bool(stage.no_3d and survey and survey.level.is_3d))
        self.toolbar.views[True].setEnabled(not stage.no_3d)
        for widget in (self.viewport, self._status):
            widget.setVisible(bool(open_level.path or busy))
        self.welcome.setVisible(not (open_level.path or busy))
        self.welcome.none_left.setVisible(bool(state.level_list.saved))
        if had_focus:
            self.take_focus()
        self.working.refresh()
        self._status.setCurrentWidget(self.working if busy else self._key)
        unreached = int(np.count_nonzero(~survey.ledges.reachable)) if survey else 0
        self.unreached.setText(f"Show {unreached:,} unreached")
        self.unreached.setVisible(unreached > 0)
        self.unreached.setChecked(state.pricing.show_unreached)
        for action in self._need_ledges:
            action.setEnabled(survey is not None)

    def showEvent(self, event: QShowEvent) -> None:
        self.state.assessing.follows_drags = True
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.assessing.follows_drags = False
        self.stage.player.stop()
