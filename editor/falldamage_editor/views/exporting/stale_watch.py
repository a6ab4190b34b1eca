"""Lists the preset's exports that are out of date among the Problems, as `falldamage check` does."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from falldamage import Problem
from falldamage.model.building import changed
from falldamage.model.exports import RememberedExport
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.storage.watching import FileWatch
from falldamage_editor.views.exporting.pins import unmeasured_pins

_REST_MILLISECONDS = 300


class StaleWatch(QObject):
    """It looks again after an edit, and when an export's files change. That may read levels, so a worker does it."""

    def __init__(
        self, workspace: Workspace, follows_saves: Callable[[RememberedExport], bool], parent: QObject
    ) -> None:
        """`follows_saves` says whether a save on this computer writes an export unasked."""
        super().__init__(parent)
        self.workspace, self.document, self._follows_saves = workspace, workspace.document, follows_saves
        self._listed: tuple[RememberedExport, ...] = ()
        self._worker = Worker(self, held=lambda: workspace.in_gesture, subject="export")
        self._worker.found.connect(self._show)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._check)
        self._files = FileWatch(self)
        self._files.changed.connect(self.check_soon)
        self.document.changed.connect(self.check_soon)
        workspace.coverage_changed.connect(self._follow_pins)

    def check_soon(self) -> None:
        self._worker.cancel()
        if self._listed != self.document.preset.exports:  # the problems' places are rows of that list
            self._listed = self.document.preset.exports
            self._files.set_paths([])
            self._show([])
        if self._listed:
            self._rest.start()

    @property
    def _shows_pins(self) -> bool:
        from falldamage.export.formats import FORMATS

        formats = (FORMATS[each.format] for each in self._listed if each.format in FORMATS)
        return any(each.has_drops for each in formats) and any(drop.ledge for drop in self.document.preset.drops)

    def _follow_pins(self) -> None:
        if self._listed and self._shows_pins:
            self.check_soon()

    def stop(self) -> None:
        self._rest.stop()
        self._files.set_paths([])
        self._worker.shut_down()

    def _check(self) -> None:
        from falldamage.export.formats import FORMATS
        from falldamage.export.stale import stale_exports, why_stale

        if self.workspace.in_gesture or (self._shows_pins and self.workspace.coverage.busy):
            self._rest.start()
            return
        preset, saved, file = self.workspace.measured, self.document.last_saved, self.document.path
        unmeasured, is_edited = unmeasured_pins(self.workspace), self.document.edited
        following = [entry for entry in preset.exports if self._follows_saves(entry)]
        folders = [each for each in preset.exports if each.format in FORMATS and FORMATS[each.format].is_folder]
        configs = [Path(each.path, FORMATS[each.format].config_name) for each in folders]
        self._files.set_paths([*(Path(each.path) for each in preset.exports), *configs])

        def waits_for_the_next_save(problem: Problem) -> bool:
            entry = preset.exports[int(problem.place[1])]
            if not (saved and is_edited and entry in following):
                return False
            saved_rule = changed(saved, drops=preset.drops)  # with the pins as they are measured
            return not why_stale(saved_rule, entry, file, unmeasured)

        def work(_progress: object) -> Iterator[list[Problem]]:
            yield [
                problem for problem in stale_exports(preset, file, unmeasured) if not waits_for_the_next_save(problem)
            ]

        self._worker.start(work)

    def _show(self, problems: list[Problem]) -> None:
        self.workspace.set_file_problems("exports", problems)
