"""Runs the solver off the interface thread, and applies its answer."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, Preset
from falldamage.levels.progress import Cancelled, Progress
from falldamage_editor.state.worker import Work, Worker
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.analysis.solver import Solution
    from falldamage.analysis.solver.for_levels.conflicts import Culprit
    from falldamage.analysis.whole_game.game import JudgeGame


class _Answer(NamedTuple):
    settings: "Solution | None"
    """None after a conflict, which the rest is about."""
    text: str
    drop_rows: tuple[int, ...] = ()
    culprits: Sequence["Culprit"] = ()
    offer: "_Answer | None" = None


class Solving(QObject):
    """An answer holds only for the preset that was asked about, so any edit calls the search off.

    For drops it waits until the pins have been measured, and starts again if one of them moves. For levels it measures
    them itself.
    """

    changed = Signal()
    said = Signal(str, bool)
    """What came of it, and whether everything is now met."""
    clashed = Signal(tuple)
    """The rows of the drops that cannot hold together."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.offer: _Answer | None = None
        """A Damage Curve that meets what the line cannot."""
        self.culprits: Sequence[Culprit] = ()
        """The levels in the last conflict."""
        self.is_for_levels = False
        self.percent = 0
        """How far the search for levels has got."""
        self._edited = self._asked = workspace.preset
        """The document, and the same with its pins measured, as they were when the search began."""
        self._waiting = False
        self._worker = Worker(self, subject="rule")
        self._worker.found.connect(self._found)
        self._worker.finished.connect(self._finished)
        self._worker.progressed.connect(self._progressed)
        workspace.changed.connect(self._follow)
        workspace.coverage_changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return self._waiting or self._worker.busy

    def start(self) -> None:
        """For the named drops."""
        has_pins = any(drop.ledge for drop in self.workspace.preset.drops)
        work = partial(_for_drops, self.workspace.measured)
        self._begin(None if self.workspace.coverage.busy and has_pins else work, is_for_levels=False)

    def start_for_levels(self) -> None:
        if judge := self.workspace.judge_game:
            self._begin(partial(_for_levels, self.workspace.preset, judge), is_for_levels=True)

    def _begin(self, work: Work | None, is_for_levels: bool) -> None:
        """With no `work` yet, it waits for the pins."""
        self.stop()
        self._edited, self._asked = self.workspace.preset, self.workspace.measured
        self._waiting, self.is_for_levels, self.percent = work is None, is_for_levels, 0
        if work:
            self._worker.start(work)
        self.changed.emit()

    def stop(self) -> None:
        self._waiting, self.culprits = False, ()
        self._worker.cancel()
        self._set_offer(None)
        self.changed.emit()

    def _set_offer(self, offer: _Answer | None) -> None:
        if offer is not self.offer:
            self.offer = offer
            self.workspace.offered = offer.settings.applied_to(self._asked) if offer and offer.settings else None
            self.workspace.announce()

    def accept_offer(self) -> None:
        if self.offer:
            self._apply(self.offer, "Add Damage Curve")

    def _follow(self) -> None:
        workspace = self.workspace
        if not (self.busy or self.offer or self.culprits):
            return
        if workspace.preset is not self._edited:
            self.stop()
        elif self.is_for_levels or (self._waiting and workspace.coverage.busy):
            return
        elif self._waiting or workspace.measured != self._asked:
            (self.start if self.busy else self.stop)()

    def _progressed(self, share: float) -> None:
        if (percent := int(share * 100)) != self.percent:
            self.percent = percent
            self.changed.emit()

    def _found(self, answer: _Answer) -> None:
        self.stop()
        if answer.settings:
            self._apply(answer, "Solve for Levels" if self.is_for_levels else "Solve")
            return
        self.culprits = answer.culprits
        self._set_offer(answer.offer)
        self.clashed.emit(answer.drop_rows)
        self.said.emit(answer.text, False)
        self.changed.emit()

    def _finished(self, error: FallDamageError | None) -> None:
        self.changed.emit()
        if error:
            self.said.emit("The search was stopped." if isinstance(error, Cancelled) else str(error), False)

    def _apply(self, answer: _Answer, step: str) -> None:
        assert answer.settings
        self.workspace.document.apply(answer.settings.applied_to(self._edited), step)
        self.said.emit(answer.text, True)


# What follows runs on the worker's thread. The first window does without these modules.


def _for_drops(preset: Preset, _progress: Progress) -> Iterator[_Answer]:
    from falldamage.analysis import solver

    def answer(solution: "Solution") -> _Answer:
        if solution.met:
            return _Answer(solution, solver.explain_changes(preset, solution))
        offer = answer(solution.offer) if solution.offer else None
        return _Answer(None, solver.explain_conflict(preset, solution), solution.conflict_rows, offer=offer)

    yield answer(solver.solve(preset))


def _for_levels(preset: Preset, judge: "JudgeGame", progress: Progress) -> Iterator[_Answer]:
    from falldamage.analysis.solver.for_levels.conflicts import Conflict
    from falldamage.analysis.solver.for_levels.outcome import explain_outcome
    from falldamage.analysis.solver.for_levels.rounds import GameSolution, solve_levels

    def answer(solution: GameSolution) -> _Answer:
        if solution.met:
            return _Answer(solution.settings, explain_outcome(solution, preset.units))
        conflict, offer = Conflict(solution, preset.units), answer(solution.offer) if solution.offer else None
        return _Answer(None, conflict.message(), conflict.drop_rows, conflict.culprits(), offer)

    yield answer(solve_levels(preset, judge, progress=progress))
