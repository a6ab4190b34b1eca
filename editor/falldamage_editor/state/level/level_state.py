"""Everything that a view of the level reads, under one signal."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import Problem
from falldamage.analysis.level_changes import same_finding
from falldamage.levels.ways.finding import Finding
from falldamage.model.playing import class_name, players_of
from falldamage_editor.state.level.assessing import Assessing
from falldamage_editor.state.level.changes import WhatChanged
from falldamage_editor.state.level.checking import LevelChecks
from falldamage_editor.state.level.entries import EntryKey, keys_of
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.pins import Pins
from falldamage_editor.state.level.placing import Placing
from falldamage_editor.state.level.pricing import LedgePricing
from falldamage_editor.state.level.selection import Selection
from falldamage_editor.state.level.targets import FindingTarget
from falldamage_editor.state.workspace import Workspace


class LevelState(QObject):
    """From the moment that it is made it follows the document, whether or not any view shows it."""

    changed = Signal()
    """A view redraws from this as well as from `Workspace.changed`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        # Qt calls slots in the order in which they were connected, so each part is up to date before the next reads it.
        self.open_level = OpenLevel(workspace, self)
        self.assessing = Assessing(self.open_level)
        self.changes = WhatChanged(self.assessing)
        self.pricing = LedgePricing(self.assessing, self.changes)
        self.placing = Placing(self.open_level)
        self.selection = Selection(self.pricing, self.placing)
        self.pins = Pins(self.selection)
        self.checks = LevelChecks(self.assessing)
        self.kind_filter: str | None = None
        """The one kind of finding that is listed, if not all."""
        self._to_show: Problem | None = None
        self.assessing.changed.connect(self._go_to_finding)
        self.open_level.changed.connect(self._share_level)
        workspace.document.replaced.connect(lambda: self.set_kind_filter(None))
        for part in (self.open_level, self.assessing, self.changes, self.pricing, self.placing, self.selection):
            part.changed.connect(self.changed)
        self._share_level()
        self._workers = [part.worker for part in (self.open_level, self.assessing, self.changes)]

    @property
    def busy(self) -> bool:
        return self.assessing.busy or self.checks.busy or any(worker.busy for worker in self._workers)

    @property
    def unfiltered_findings(self) -> Sequence[Finding]:
        """Worst first, and the accepted ones last. With What Changed on, only those that have changed."""
        assessment, changes = self.assessing.assessment, self.changes.changes
        return changes.different if changes else assessment.findings if assessment else ()

    @property
    def findings(self) -> list[Finding]:
        """A filter that would leave nothing is passed over."""
        found = self.unfiltered_findings
        kind = self.kind_filter if any(each.id == self.kind_filter and not each.accepted for each in found) else None
        return [each for each in found if kind in (None, each.id)]

    def set_kind_filter(self, kind: str | None) -> None:
        self.kind_filter = kind
        self.changed.emit()

    def show_entry(self, key: EntryKey) -> None:
        """Show one of the level entries. If the chosen class does not play it, the first that does is chosen."""
        workspace, preset = self.workspace, self.open_level.preset
        players = players_of(preset, preset.levels[keys_of(preset.levels).index(key)])
        if workspace.variant not in players and players[0] in (None, *preset.variant_names):
            workspace.choose_variant(players[0])
            name = class_name(preset, players[0])
            workspace.message.emit(f"That level is set up for {name}, so the Inspector shows it now.")
        self.open_level.switch_to(key)

    def show_problem(self, problem: Problem) -> None:
        """Show the entry that a problem is in, and then its finding, once the level has been assessed."""
        keys, row = keys_of(self.open_level.entries), int(problem.place[1])
        if row < len(keys):  # a problem stays listed for a moment after its level is removed
            self.show_entry(keys[row])
            self._to_show = problem
            self._go_to_finding()

    def _go_to_finding(self) -> None:
        problem, assessment = self._to_show, self.assessing.assessment
        if problem is None or assessment is None or not self.assessing.up_to_date:
            return
        self._to_show = None
        # A finding with no place of its own is known by its sentence.
        alike = [each for each in assessment.findings if problem.message.endswith(each.about)]
        if (
            problem.at
            and problem.place[1] == self.open_level.row
            and (found := same_finding(problem.id, problem.at, alike))
        ):
            self.selection.go_to(FindingTarget.of(found))

    def file_changed(self, path: str) -> None:
        """A level, or something that it uses, has changed on disk."""
        if self.open_level.shows(path):
            self.open_level.file_changed(path)
        else:
            self.checks.file_changed(path)

    def shut_down(self) -> None:
        self.checks.shut_down()
        for worker in self._workers:
            worker.shut_down()

    def _share_level(self) -> None:
        """Lets any length be typed in the open side view's pixels."""
        level, settings = self.open_level.level, self.open_level.settings
        in_pixels = level and settings and not level.is_3d and not level.mirrored
        self.workspace.pixels_per_metre = (
            level.frame(settings).units_per_metre if in_pixels and level and settings else None
        )
        self.workspace.level_file = Path(settings.path) if settings else None
