"""The Export dialog: choose a format, see what it writes and what it leaves out, and say where."""

import re
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from falldamage import FallDamageError
from falldamage.export.formats import PICTURES, Format
from falldamage.export.projects import engine_of, project_around, scripts_folder
from falldamage.files.level_files import level_files
from falldamage.files.presets import absolute_path, relative_path
from falldamage.files.text import exists
from falldamage.model.exports import RememberedExport
from falldamage.model.names import listed
from falldamage_editor.views.exporting.exporter import Exporter
from falldamage_editor.views.exporting.preview import Preview
from falldamage_editor.views.exporting.questions import typed_path
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import STRETCH, boxed, button, column, label, row, tip

_LONGEST_PATH = 4096


class ExportDialog(QDialog):
    def __init__(self, exporter: Exporter, wanted: RememberedExport | None = None) -> None:
        """It opens on `wanted`; or else on the engine of the open level; or else on the last export."""
        super().__init__(exporter.window)
        self.exporter, self.formats = exporter, list(exporter.formats.values())
        written = [each.export for each in exporter.memory.written]
        # Of each format, the last in this list is shown. So the preset's exports win over what else was written here.
        known = [
            *written,
            *exporter.workspace.preset.exports,
            *filter(None, [*map(exporter.entry_for, written), wanted]),
        ]
        self._typed = {each.format: str(Path(each.path)) for each in known}
        self._variants = {each.format: each.variant or "" for each in known}
        self._picked: set[Path] = set()

        self.list = self._format_list()
        self.preview = Preview()
        self.notes = label(wrap=True)
        self.notes_box = boxed(column(self.notes, margins=(10, 7, 10, 7)))
        self.notes_box.setObjectName("warning")
        self.place_label = label()
        self.place_label.setMinimumWidth(self.fontMetrics().horizontalAdvance("To folder") + 6)
        self.place = QLineEdit()
        self.place.setMaxLength(_LONGEST_PATH // 2)  # the rest is room for the folder that a relative path starts at
        self.place.setAccessibleName("Destination")
        self.variant = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.variant.setAccessibleName("Variant")
        self.variant.setMaximumWidth(360)
        self.variant.setToolTip(tip("One variant alone is exported as if it were the whole document."))
        variant_label = label("Variant")
        variant_label.setMinimumWidth(self.place_label.minimumWidth())
        self.variant_row = boxed(row(variant_label, self.variant, STRETCH))
        self.on_save = QCheckBox("Export on every save")
        self.on_save.setToolTip(tip("Each save of this document then repeats this export, for your teammates too."))
        self.remembered = label(tone="muted", wrap=True)
        self.forget = button("Forget", self._forget, help="Take this export out of the preset. Its files stay.")
        self.export_button = button("Export", self._export, "primary")
        self.export_button.setDefault(True)
        self._arrange()

        self.list.currentRowChanged.connect(self._show_format)
        self.place.textEdited.connect(self._place_edited)
        self.place.editingFinished.connect(self._show_export)
        self.variant.activated.connect(self._variant_chosen)
        self.on_save.clicked.connect(self._switch_on_save)
        exporter.workspace.changed.connect(self._show_export)
        exporter.workspace.document.replaced.connect(self.reject)
        engine = self._level and engine_of(self._level)
        choices = [wanted and wanted.format, engine, *(each.format for each in written[-1:] or known)]
        ids = list(exporter.formats)
        self.list.setCurrentRow(next((ids.index(choice) for choice in choices if choice in exporter.formats), 0))
        self.list.setFocus()

    def _format_list(self) -> QListWidget:
        result = QListWidget()
        result.setAccessibleName("Format")
        result.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for format_ in self.formats:
            entry, item = _entry(format_), QListWidgetItem(result)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{format_.label}: {format_.description}")
            result.setItemWidget(item, entry)
            item.setSizeHint(entry.sizeHint() + QSize(8, 8))  # the style sheet's padding
        result.setFixedWidth(result.sizeHintForColumn(0) + 14)
        return result

    def _arrange(self) -> None:
        formats = column(row(label("FORMAT", "heading"), margins=(11, 6, 0, 4)), self.list)
        place = row(self.place_label, self.place, button("Choose…", self._choose))
        buttons = row(self.on_save, STRETCH, self.forget, button("Close", self.reject), self.export_button)
        details = column(self.preview, self.notes_box, self.variant_row, place, self.remembered, buttons, spacing=10)
        details.setStretchFactor(self.preview, 1)
        self.setLayout(row(formats, details, margins=(8, 12, 14, 14), spacing=12))
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(1000, 600).boundedTo(self.screen().availableSize()))

    @cached_property
    def _level(self) -> Path | None:
        """The open level, or the one that the Level tab will open."""
        workspace = self.exporter.workspace
        return workspace.level_file or next(map(Path, level_files(workspace.preset.levels[:1]).paths), None)

    @property
    def format(self) -> Format:
        return self.formats[self.list.currentRow()]

    @property
    def destination(self) -> Path:
        return typed_path(self.place.text(), self.exporter.files.folder)

    @property
    def request(self) -> RememberedExport:
        path, variant = absolute_path(str(self.destination), None), self.variant.currentData() or None
        return RememberedExport(format=self.format.id, path=path, variant=variant, on_save=self.on_save.isChecked())

    def _suggestion(self) -> Path:
        """A variant's file has its name too, so that it does not take the place of the whole document's."""
        if self.format.is_folder:
            level, folder = self._level, self.exporter.files.folder
            projects = (project_around(each, self.format.id) for each in (level and level.parent, folder) if each)
            return scripts_folder(self.format, next(filter(None, projects), folder))
        variant = re.sub(r"\W+", "-", self._variants.get(self.format.id, "").lower()).strip("-")[:40]
        stem = "-".join(filter(None, (self.exporter.files.stem, variant)))
        return self.exporter.files.folder / self.format.suggestion.format(stem)

    def _variant_chosen(self) -> None:
        was_suggested = self.destination == self._suggestion()
        self._variants[self.format.id] = self.variant.currentData()
        self._set_place(str(self._suggestion()) if was_suggested else self.place.text())

    def _show_variants(self) -> None:
        names = [] if self.format.id in PICTURES else self.exporter.workspace.preset.variant_names
        self.variant.clear()
        self.variant.addItem("All of them", "")
        for name in names:
            self.variant.addItem(f"{name} alone", name)
        self.variant.setCurrentIndex(max(0, self.variant.findData(self._variants.get(self.format.id, ""))))
        self.variant_row.setVisible(bool(names))

    def _show_format(self) -> None:
        self.place_label.setText("To folder" if self.format.is_folder else "To file")
        self.on_save.setChecked(False)
        self._set_place(self._typed.get(self.format.id) or str(self._suggestion()))

    def _set_place(self, text: str) -> None:
        self.place.setText(text)
        self._place_edited(text)
        self._show_export()

    def _place_edited(self, text: str) -> None:
        self._typed[self.format.id] = text
        self.export_button.setEnabled(bool(text.strip()))
        if entry := self.exporter.entry_for(self.request):
            self.on_save.setChecked(entry.on_save)
        self._show_remembered()

    def _show_remembered(self) -> None:
        """List the preset's exports of this format, since typing another path does not forget them."""
        entries = [each for each in self.exporter.workspace.preset.exports if each.format == self.format.id]
        places = [relative_path(each.path, self.exporter.files.folder) for each in entries]
        self.remembered.setText(f"The preset remembers {listed(places)}." if places else "")
        self.remembered.setVisible(bool(places))
        self.forget.setVisible(self.exporter.entry_for(self.request) is not None)

    def _show_export(self) -> None:
        self._show_variants()
        self._show_remembered()
        try:
            export = self.exporter.prepare(self.request, for_preview=True)
            files, notes = export.files, self.format.notes(export.preset)
        except FallDamageError as error:
            files, notes = {}, [str(error)]
        self.preview.show_files(files, self.format.id in PICTURES)
        self.notes.setText("\n".join(f"• {note}" for note in notes))
        self.notes_box.setVisible(bool(notes))

    def _choose(self) -> None:
        current = self.destination if self.place.text().strip() else self._suggestion()
        if self.format.is_folder:
            title = f"Where in your {self.format.label} project?"
            nearest = next((folder for folder in current.parents if exists(folder)), current)
            picked = dialogs.pick_folder(self, title, nearest)
            chosen = picked and scripts_folder(self.format, picked)
        elif chosen := dialogs.pick_target(self, "Export", current if current.suffix else self._suggestion()):
            self._picked.add(chosen)
        if chosen:
            self._set_place(str(chosen))

    def _switch_on_save(self) -> None:
        """At once for an export that the preset remembers; otherwise with the Export button."""
        entry = self.exporter.entry_for(self.request)
        if entry and entry.variant == self.request.variant:
            self.exporter.remember(self.request)

    def _forget(self) -> None:
        self.exporter.forget(self.request)
        self.on_save.setChecked(False)

    def _export(self) -> None:
        if self.exporter.export(self, self.request, self.destination in self._picked):
            self.accept()


def _entry(format_: Format) -> QWidget:
    title = label(format_.label)
    title.setStyleSheet("font-weight: bold")
    entry = boxed(column(title, label(format_.description, "muted"), margins=(6, 4, 6, 4), spacing=2))
    entry.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return entry
