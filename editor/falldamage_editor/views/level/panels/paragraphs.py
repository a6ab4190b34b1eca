"""Wrapped text for the narrow column beside the level."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from falldamage_editor.widgets.basics import column, label, unbroken

INSET = (7, 0, 5, 0)


def paragraph(tone: str = "") -> QLabel:
    text = label(tone=tone, wrap=True)
    text.setIndent(INSET[0])
    text.setMinimumWidth(1)  # a long name without spaces must not widen the column
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return text


class Paragraphs(QWidget):
    """Texts one under another, a little apart."""

    def __init__(self, tone: str = "", spacing: int = 6) -> None:
        super().__init__()
        self._tone, self._labels, self._column = tone, list[QLabel](), column(spacing=spacing)
        self._column.setContentsMargins(0, 0, 0, 5)
        self.setLayout(self._column)

    def text(self) -> str:
        return " ".join(each.text() for each in self._labels if not each.isHidden())

    def show_texts(self, texts: Sequence[str]) -> None:
        while len(self._labels) < len(texts):
            self._labels.append(paragraph(self._tone))
            self._column.addWidget(self._labels[-1])
        for number, each in enumerate(self._labels):
            each.setText(unbroken(texts[number]) if number < len(texts) else "")
            each.setVisible(number < len(texts))
