"""Pins: named drops that are measured again from their ledge whenever its level changes, shown or not."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, InputError, Problem
from falldamage.analysis.level_checks import measure_pins_in
from falldamage.analysis.pins import level_missing, pin_for, pin_lost, pinned_ledge, pins_in
from falldamage.export.positions import position_text
from falldamage.levels.ledges import Survey
from falldamage.levels.pricing import LedgeOutcome, price
from falldamage.levels.progress import Progress
from falldamage.levels.readers.formats import read_level
from falldamage.model.building import changed
from falldamage.model.drops import PinnedLedge
from falldamage.model.edit import with_value
from falldamage.simulation.judge import PresetJudge
from falldamage_editor.state.level.phases import Ready, SurveyRequest, Unreadable
from falldamage_editor.state.level.selection import Selection
from falldamage_editor.state.level.targets import LedgeTarget
from falldamage_editor.state.worker import Worker

NO_DROP = "This fall kills whatever its height, so there is no drop to pin."


class PinKeeper(QObject):
    files_changed = Signal()
    """`files` has another value."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.selection, self.workspace = selection, selection.workspace
        self.open_level = selection.pricing.open_level
        self.files: dict[str, tuple[Path, ...]] = {}
        """For each pinned level that was read in the background, the files whose change outdates its pins."""
        self._measured: dict[str, SurveyRequest] = {}
        self._open_survey: Survey | None = None
        self._lost: dict[str, set[PinnedLedge | None]] = {}
        self._unreadable: dict[str, FallDamageError] = {}
        self._working_on = ""
        self._to_show: PinnedLedge | None = None
        self.worker = Worker(self, held=lambda: self.workspace.in_gesture)
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)
        self.workspace.document.replaced.connect(self._forget)
        self.workspace.changed.connect(self._follow)
        self.open_level.changed.connect(self._follow)
        self._follow()

    def pin_selected(self) -> None:
        """The drop expects what it does today, so that a later change to the rule or to the level is flagged."""
        workspace, ledge, priced = self.workspace, self.selection.ledge, self.selection.pricing.priced
        if ledge is None or priced is None or (question := self.selection.assessing.question) is None:
            return
        if not self.selection.has_drop:
            workspace.message.emit(NO_DROP)
            return
        survey, settings = priced.survey, question.settings
        if (row := self.row_of(ledge)) is not None:
            workspace.message.emit(f"This ledge is already pinned, as “{workspace.preset.drops[row].name}”.")
            return
        place = priced.place(ledge) or survey.level.path.stem
        name = f"{place[:100]} at {position_text(survey, survey.ledges.middle(ledge))}"
        outcome = LedgeOutcome(price(survey, PresetJudge(question.character)).outcome[ledge]).outcome
        try:
            drop = changed(pin_for(survey, ledge, settings.path, name, settings), expect=outcome)
            pinned = with_value(workspace.preset, ("drops",), (*workspace.preset.drops, drop))
            self.open_level.edit_within(pinned, "Pin Drop")  # a pin needs its level in the document
            workspace.message.emit(f"Pinned under Drops as “{drop.name}”.")
        except InputError as error:
            workspace.message.emit(str(error))

    def in_open_level(self) -> list[int]:
        """Rows of the preset's drops."""
        return pins_in(self.workspace.preset, self.open_level.path)

    def ledges(self) -> dict[int, int]:
        """The ledge of each pin in the open level that has one, by its row."""
        survey, drops = self.open_level.survey, self.workspace.preset.drops
        found = {row: pinned_ledge(survey, drops[row]) for row in self.in_open_level()} if survey else {}
        return {row: ledge for row, ledge in found.items() if ledge is not None}

    def row_of(self, ledge: int) -> int | None:
        """The pin on this ledge, for the variant that is shown."""
        variant, drops = getattr(self.open_level.settings, "variant", None), self.workspace.preset.drops
        return next((row for row, its in self.ledges().items() if (its, drops[row].variant) == (ledge, variant)), None)

    def show(self, row: int) -> None:
        """Go to a pin's ledge, once its level is open."""
        if pin := self.workspace.preset.drops[row].ledge:
            self._to_show = pin
            self.open_level.switch_to(pin.level)
            self._follow()

    def file_changed(self, level: str) -> None:
        self._measured.pop(level, None)
        self._follow()

    def _follow(self) -> None:
        preset, phase = self.workspace.preset, self.open_level.phase
        if self.workspace.in_gesture:
            return
        if isinstance(phase, Ready) and phase.survey is not self._open_survey:
            new_file = self._open_survey is None or phase.survey.level is not self._open_survey.level
            self._open_survey = phase.survey
            self._measured.pop(phase.request.path, None)  # so that it is watched from here once another level is shown
            self._measure(phase.request.path, phase.survey, new_file)
        elif isinstance(phase, Unreadable):
            self._unreadable[phase.request.path] = phase.error
        pinned = {drop.ledge.level for drop in preset.drops if drop.ledge} - {self.open_level.path}
        for request in (SurveyRequest.of(preset, entry) for entry in preset.levels if entry.path in pinned):
            if self._measured.get(request.path) != request and not self.worker.busy:
                self._start(request)
        self._report()
        if self._to_show and isinstance(phase, Ready):
            self._go_to_pin(phase.survey)

    def _start(self, request: SurveyRequest) -> None:
        def work(progress: Progress) -> Iterator[Survey]:
            yield request.inputs.survey(read_level(request.path, progress), progress=progress)

        self._measured[request.path], self._working_on = request, request.path
        self._watch(self.files.get(request.path, (Path(request.path),)))
        self.worker.start(work)

    def _found(self, survey: Survey) -> None:
        self._watch(survey.level.files)
        self._measure(self._working_on, survey, new_file=True)

    def _finished(self, error: FallDamageError | None) -> None:
        if error:
            self._unreadable[self._working_on] = error
        self._follow()

    def _watch(self, files: tuple[Path, ...]) -> None:
        self.files[self._working_on] = files
        self.files_changed.emit()

    def _measure(self, level: str, survey: Survey, new_file: bool) -> None:
        document, before = self.workspace.document, self.workspace.preset
        after, lost = measure_pins_in(before, level, lambda _: survey)
        self._lost[level] = {before.drops[int(problem.place[1])].ledge for problem in lost}
        self._unreadable.pop(level, None)
        # After an undo the pins are as they were then, and an edit of ours would take away what can be redone.
        if after is not before and (new_file or not document.history.canRedo()):
            document.apply(after, "Measure Pins Again")
            moved = [(old, new) for old, new in zip(before.drops, after.drops, strict=True) if old != new]
            (old, new), length = moved[0], before.units.length
            change = f"was {length(old.height)} and is now {length(new.height)}"
            change = change if length(old.height) != length(new.height) else "was measured again"
            others = f", and {len(moved) - 1} more changed" if len(moved) > 1 else ""
            self.workspace.notice.emit(f"In {Path(level).name}, the pin “{new.name}” {change}{others}.")

    def _report(self) -> None:
        preset = self.workspace.preset
        problems: list[Problem] = []
        for row, drop in enumerate(preset.drops):
            if drop.ledge and drop.ledge.level in self._unreadable:
                problems.append(level_missing(preset, row, str(self._unreadable[drop.ledge.level])))
            elif drop.ledge and drop.ledge in self._lost.get(drop.ledge.level, ()):
                problems.append(pin_lost(preset, row, self.open_level.survey if row in self.in_open_level() else None))
        self.workspace.set_file_problems("levels", problems)

    def _go_to_pin(self, survey: Survey) -> None:
        pin, self._to_show = self._to_show, None
        drop = next((each for each in self.workspace.preset.drops if each.ledge == pin), None)
        if drop is None or pin is None or pin.level != self.open_level.path:
            return
        if (ledge := pinned_ledge(survey, drop)) is None:
            self.workspace.message.emit(f"There is no ledge any more where “{drop.name}” was pinned.")
            return
        if not survey.ledges.reachable[ledge]:
            self.selection.pricing.set_show_unreached(True)
        self.selection.go_to(LedgeTarget(ledge))

    def _forget(self) -> None:
        self.worker.cancel()
        self._measured, self._lost, self._unreadable, self.files = {}, {}, {}, {}
        self._open_survey = self._to_show = None
        self.files_changed.emit()
