"""Exporting the open document: from the dialog, again with one key, and on every save."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from falldamage import FallDamageError, InputError
from falldamage_editor import dialogs
from falldamage_editor.exporting.memory import Remembered, recall, store
from falldamage_editor.widgets.text_field import finish_typing
from falldamage_editor.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.export.formats import Format
    from falldamage_editor.files import Files


class Exporter(QObject):
    """The formats and the dialog are imported on first use, so that the first window does not wait for them."""

    def __init__(self, window: QWidget, workspace: Workspace, files: "Files", picture: Callable[[str], bytes]) -> None:
        super().__init__(window)
        self.window, self.workspace, self.files, self.picture = window, workspace, files, picture
        self._untitled: Remembered | None = None
        """Stands in for the settings until the document has a file."""
        workspace.document.replaced.connect(self._start_document)
        self._start_document()

    def _start_document(self) -> None:
        self._untitled = None if self.workspace.document.path else Remembered()

    @cached_property
    def formats(self) -> dict[str, "Format"]:
        from falldamage.export.formats import FORMATS, Format

        def picture(kind: str, description: str) -> Format:
            return Format(kind, f"Curve ({kind.upper()})", description, f"{{}}.{kind}", lambda _: self.picture(kind))

        return FORMATS | {
            "png": picture("png", "A picture for chat or slides"),
            "svg": picture("svg", "A picture that is sharp at any size"),
        }

    @property
    def remembered(self) -> Remembered:
        path = self.workspace.document.path
        return recall(self.files.settings, path) if path else self._untitled or Remembered()

    def _remember(self, remembered: Remembered) -> None:
        if path := self.workspace.document.path:
            store(self.files.settings, path, remembered)
        else:
            self._untitled = remembered

    def open_dialog(self) -> None:
        if finish_typing():
            from falldamage_editor.exporting.dialog import ExportDialog

            ExportDialog(self).open()

    def repeat(self) -> None:
        if finish_typing() and not self._again(self.remembered.last):
            self.open_dialog()

    def after_save(self) -> None:
        # Only a first save takes its export along: a variant made by Save As must not overwrite the original's.
        if self._untitled is not None and self.workspace.document.path:
            self._remember(self._untitled)
            self._untitled = None
        self._again(self.remembered.on_save, "Saved, and exported")

    def _again(self, format_id: str, done: str = "Exported") -> bool:
        """False when there is no such export to repeat."""
        destination = self.remembered.destinations.get(format_id)
        if not destination or format_id not in self.formats:
            return False
        if self._write(self.window, self.formats[format_id], Path(destination), first_time=False):
            self.workspace.message.emit(f"{done} {destination}")
        return True

    def export(self, parent: QWidget, format_: "Format", destination: Path, on_save: bool, confirmed: bool) -> bool:
        """Write and remember. `confirmed` says that a file dialog has already asked about replacing the file."""
        before = self.remembered
        known = confirmed or before.destinations.get(format_.id) == str(destination)
        if not self._write(parent, format_, destination, first_time=not known):
            return False
        self._remember(
            replace(before, last=format_.id, destinations=before.destinations | {format_.id: str(destination)})
        )
        self.set_on_save(format_, on_save)
        self.workspace.message.emit(f"Exported {destination}")
        return True

    def set_on_save(self, format_: "Format", on: bool) -> None:
        remembered = self.remembered
        if on != (remembered.on_save == format_.id):
            self._remember(replace(remembered, on_save=format_.id if on else ""))

    def _write(self, parent: QWidget, format_: "Format", destination: Path, first_time: bool) -> bool:
        from falldamage.export.writing import Export

        try:
            export = Export(format_, self.workspace.preset, destination)
            losses = export.losses(self.workspace.document.path, first_time)
            if not destination.parent.is_dir():  # a project that has moved must not be made anew
                raise InputError(f"The folder {destination.parent} does not exist.")
            answer = _ask_about(parent, losses, export.data_file not in losses) if losses else "Replace"
            if answer == "Cancel":
                self.workspace.message.emit("Nothing was exported.")
                return False
            export.write(keep=losses if answer == "Keep Mine" else ())
        except (FallDamageError, OSError) as error:
            dialogs.tell(parent, "Nothing was exported.", str(error))
            return False
        return True


def _ask_about(parent: QWidget, losses: dict[Path, str], only_scripts: bool) -> str:
    question = "Replace this file?" if len(losses) == 1 else "Replace these files?"
    detail, answers = "\n".join(losses.values()), ["Replace", "Cancel"]
    if only_scripts:
        detail += "\n\nKeep Mine leaves your changes alone, and still exports the new numbers."
        answers.insert(0, "Keep Mine")
    return dialogs.ask(parent, question, detail, answers)
