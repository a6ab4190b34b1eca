"""Questions and notices. All show their text as written."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QMessageBox, QWidget

from falldamage import InputError
from falldamage_editor.widgets.basics import column

TITLE = "Fall Damage Editor"


def ask(parent: QWidget | None, question: str, detail: str, answers: Sequence[str], report: str = "") -> str:
    """The first answer is the default. Escape gives the last, so that one must be harmless."""
    box = QMessageBox(parent)
    box.setWindowTitle(TITLE)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())  # the informative text would guess at HTML
    box.setDetailedText(report)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    chosen = next((answer for answer, each in zip(answers, buttons, strict=True) if each is box.clickedButton()), "")
    box.deleteLater()
    return chosen or answers[-1]


def tell(parent: QWidget | None, notice: str, detail: str = "", report: str = "") -> None:
    ask(parent, notice, detail, ["OK"], report)


@contextmanager
def refusals_to(say: Callable[[str], object]) -> Iterator[None]:
    """An edit or a file that is refused ends the block, and `say` is given the cause."""
    try:
        yield
    except InputError as error:
        say(str(error))


def confirm(parent: QWidget, title: str, content: QLayout) -> bool:
    """A small form with OK and Cancel. Read its widgets at once: they go when control returns to Qt."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(content, buttons, margins=(14, 14, 14, 14), spacing=10))
    dialog.setMinimumWidth(380)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def pick_file(parent: QWidget, title: str, folder: Path, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)
    return Path(name) if name else None


def pick_files(parent: QWidget, title: str, folder: Path, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, str(folder), kinds)[0]]


def pick_folder(parent: QWidget, title: str, folder: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(folder))
    return Path(name) if name else None


def pick_target(parent: QWidget, title: str, suggestion: Path) -> Path | None:
    """Where to write a file of the suggestion's kind."""
    suffix = suggestion.suffix
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"{suffix[1:].upper()} files (*{suffix})")
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    path = Path(name + suffix)  # the dialog asked about the bare name, not about this one
    if path.exists() and ask(parent, f"{path.name} already exists.", "", ["Replace", "Cancel"]) != "Replace":
        return None
    return path
