"""What the Level view says when it has no level, is working, or has met a problem."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from falldamage_editor.level.session import Session
from falldamage_editor.widgets.basics import STRETCH, LineLabel, button, column, icon_button, label, row, tip


class Welcome(QWidget):
    def __init__(self, choose: Callable[[], None], open_sample: Callable[[str], None]) -> None:
        super().__init__()
        title = label("See what every ledge in your level costs")
        font = title.font()
        font.setPixelSize(17)
        title.setFont(font)
        about = label("Drop a level file on this window. It is only ever read.", "muted", wrap=True)
        formats = label("Tiled · LDtk · glTF and GLB · OBJ · TrenchBroom .map", "muted", wrap=True)
        for text in (title, about, formats):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            STRETCH,
            button("Open Level…", choose, "primary"),
            button("2D Sample", partial(open_sample, "2d"), help="A small side-view level, made in Tiled's format."),
            button("3D Sample", partial(open_sample, "3d"), help="A small 3D level, in TrenchBroom's format."),
            STRETCH,
            margins=(0, 8, 0, 8),
        )
        self.setLayout(column(STRETCH, title, about, buttons, formats, STRETCH, margins=(12, 0, 12, 20), spacing=8))


class Working(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._text = LineLabel("muted")
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(110, 8)
        cancel = button("Cancel", session.cancel)
        cancel.setStyleSheet("padding: 1px 10px")
        self.setLayout(row(self._text, self._bar, cancel, margins=(12, 0, 10, 0), spacing=8))
        session.worker.progressed.connect(self._progressed)

    def _progressed(self, share: float) -> None:
        self._bar.setValue(round(share * 100))

    def refresh(self) -> None:
        reading = self.session.reading
        self._text.setText(f"Reading {Path(reading).name}…" if reading else "Finding ledges…")


class Problem(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setObjectName("warning")
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._again = button("Try Again", session.reload)
        self._dismiss = icon_button("remove", "Dismiss", session.dismiss)
        line = row(label("⚠\ufe0e", "warning"), self.text, self._again, self._dismiss, margins=(8, 6, 6, 6))
        line.setStretchFactor(self.text, 1)
        self.setLayout(line)

    def refresh(self) -> bool:
        """Whether there is anything to say."""
        session = self.session
        message = session.error or "Stopped before the level was fully analysed." * session.stopped
        if message:
            self.text.setText(_without_folders(message, session.tried))
            self.text.setToolTip(tip(message))
            needs_correcting = bool(session.error) and session.level is not None and session.survey is None
            self._again.setVisible(session.tried == session.path and not needs_correcting)
            self._dismiss.setVisible(bool(session.error) and (session.survey is not None or not session.path))
        return bool(message)


def _without_folders(message: str, path: str) -> str:
    """A long path cannot wrap, and would push the cause out of sight."""
    folder = str(Path(path).parent / "_").removesuffix("_")
    return message.replace(folder, "") if len(folder) > 3 else message
