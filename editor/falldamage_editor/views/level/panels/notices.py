"""What the Level view says when it has no level, is working, or has met a problem."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.phases import OpeningAnother, Reading, Stopped, Unreadable
from falldamage_editor.views.level.palette import sized
from falldamage_editor.views.level.samples import SAMPLES
from falldamage_editor.widgets.basics import STRETCH, LineLabel, button, column, icon_button, label, row, tip

_NONE_LEFT = "The preset's levels are all passed over, or no file matches. See the level menu, at the top right."


class Welcome(QWidget):
    def __init__(
        self, choose: Callable[[], None], choose_folder: Callable[[], None], open_sample: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        title = label("Find out what is wrong with your level")
        title.setFont(sized(title.font(), 17))
        about = label(
            "Drop a level, or a folder of levels, on this window. They are only ever read.", "muted", wrap=True
        )
        formats = label("Godot · Unity · Tiled · LDtk · TrenchBroom · Hammer · glTF · FBX · OBJ", "muted", wrap=True)
        self.none_left = label(_NONE_LEFT, "warning", wrap=True)
        self.none_left.hide()
        for text in (title, about, formats, self.none_left):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            STRETCH,
            button("Open Level…", choose, "primary"),
            button("Add Folder of Levels…", choose_folder, help="Check every level in a folder, and tomorrow's too."),
            STRETCH,
            margins=(0, 8, 0, 0),
        )
        samples = row(
            STRETCH,
            *(button(f"{name} Sample", partial(open_sample, name), help=each.help) for name, each in SAMPLES.items()),
            STRETCH,
            margins=(0, 0, 0, 8),
        )
        self.setLayout(
            column(
                STRETCH,
                title,
                about,
                buttons,
                samples,
                formats,
                self.none_left,
                STRETCH,
                margins=(12, 0, 12, 20),
                spacing=8,
            )
        )


class ProgressRow(QWidget):
    def __init__(self, open_level: OpenLevel) -> None:
        super().__init__()
        self.open_level = open_level
        self._text = LineLabel("muted")
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(110, 8)
        cancel = button("Cancel", open_level.cancel)
        cancel.setStyleSheet("padding: 1px 10px")
        line = row(self._text, self._bar, cancel, margins=(12, 0, 10, 0), spacing=8)
        line.setStretchFactor(self._text, 1)
        self.setLayout(line)
        open_level.worker.progressed.connect(self._progressed)

    def _progressed(self, share: float) -> None:
        self._bar.setValue(round(share * 100))

    def refresh(self) -> None:
        phase = self.open_level.phase
        if isinstance(phase, Reading | OpeningAnother):
            self._text.setText(f"Reading {Path(phase.request.settings.path).name}…")
        else:
            self._text.setText("Finding ledges…")


class ProblemBanner(QFrame):
    def __init__(self, open_level: OpenLevel) -> None:
        super().__init__()
        self.open_level = open_level
        self.setObjectName("warning")
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._again = button("Try Again", open_level.reload)
        self._dismiss = icon_button("remove", "Dismiss", open_level.dismiss_error)
        line = row(label("⚠\ufe0e", "warning"), self.text, self._again, self._dismiss, margins=(8, 6, 6, 6))
        line.setStretchFactor(self.text, 1)
        self.setLayout(line)

    def refresh(self) -> bool:
        """Returns whether there is anything to say."""
        open_level, phase, failed = self.open_level, self.open_level.phase, self.open_level.failed_open
        message = open_level.error or (
            "Stopped before the level was fully analysed." if isinstance(phase, Stopped) else ""
        )
        if message:
            self.text.setText(_without_folders(message, failed.path if failed else open_level.path))
            self.text.setToolTip(tip(message))
            self._again.setVisible(failed is None and isinstance(phase, Unreadable | Stopped))
            self._dismiss.setVisible(bool(failed or (isinstance(phase, Unreadable) and phase.surveyed)))
        return bool(message)


def _without_folders(message: str, path: str) -> str:
    """A long path cannot wrap, and would push the cause out of sight."""
    folder = str(Path(path).parent / "_").removesuffix("_")
    return message.replace(folder, "") if len(folder) > 3 else message
