"""Runs the solver off the interface thread, and applies its answer."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, Preset
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.analysis.solver import Solution


class Solving(QObject):
    """An answer holds only for the preset that was asked about, so any edit calls the search off.

    It waits until the pins have been measured, and starts again if one of them moves.
    """

    changed = Signal()
    said = Signal(str, bool)
    """What came of it, and whether every drop is now met."""
    clashed = Signal(tuple)
    """The rows of the drops that cannot hold together."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.offer: Solution | None = None
        """A Damage Curve that meets drops which the line cannot."""
        self._edited = self._asked = workspace.preset
        """The document, and the same with its pins measured, as they were when the search began."""
        self._waiting = False
        self._worker = Worker(self, subject="table of drops")
        self._worker.found.connect(self._found)
        self._worker.finished.connect(self._finished)
        workspace.changed.connect(self._follow)
        workspace.coverage_changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return self._waiting or self._worker.busy

    def start(self) -> None:
        from falldamage.analysis import solver  # the first window does without it

        def search(_progress: object, preset: Preset = self.workspace.measured) -> Iterator["Solution"]:
            yield solver.solve(preset)

        self._edited, self._asked = self.workspace.preset, self.workspace.measured
        self._waiting = self.workspace.coverage.busy and any(drop.ledge for drop in self._asked.drops)
        self._worker.cancel()
        self._set_offer(None)
        if not self._waiting:
            self._worker.start(search)
        self.changed.emit()

    def stop(self) -> None:
        self._waiting = False
        self._worker.cancel()
        self._set_offer(None)
        self.changed.emit()

    def _set_offer(self, offer: "Solution | None") -> None:
        if offer is not self.offer:
            self.offer, self.workspace.offered = offer, offer.applied_to(self._asked) if offer else None
            self.workspace.announce()

    def accept_offer(self) -> None:
        if self.offer:
            self._apply(self.offer, "Add Damage Curve")

    def _follow(self) -> None:
        workspace = self.workspace
        if not (self.busy or self.offer):
            return
        if workspace.preset is not self._edited:
            self.stop()
        elif self._waiting and workspace.coverage.busy:
            return
        elif self._waiting or workspace.measured != self._asked:
            (self.start if self.busy else self.stop)()

    def _found(self, solution: "Solution") -> None:
        from falldamage.analysis import solver

        self.stop()
        if solution.met:
            self._apply(solution, "Solve")
            return
        self._set_offer(solution.offer)
        self.clashed.emit(solution.conflict_rows)
        self.said.emit(solver.explain_conflict(self._asked, solution), False)
        self.changed.emit()

    def _finished(self, error: FallDamageError | None) -> None:
        self.changed.emit()
        if error:
            self.said.emit(str(error), False)

    def _apply(self, solution: "Solution", step: str) -> None:
        from falldamage.analysis import solver

        self.workspace.document.apply(solution.applied_to(self._edited), step)
        self.said.emit(solver.explain_changes(self._asked, solution), True)
