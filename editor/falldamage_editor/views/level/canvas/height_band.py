"""Two handles that cut a band of height out of a 3D level. The strip between them is the key to the shading."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from falldamage.model.fields import Quantity
from falldamage.model.units import METRES, round_step
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.priced import WHOLE, HeightBand, PricedLevel, level_identity
from falldamage_editor.views.level.palette import clear_pixmap, hairline, height_colors, sized
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.colors import colors, tint

Key = Qt.Key
_STEP, _STOREY = 0.5, 3  # metres
_THINNEST_METRES = 0.5
_END_PIXELS = 12  # above and below the strip
_LOW, _HIGH = 0, 1


class BandSlider(QWidget):
    """A handle at the end of the strip cuts nothing."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Height band")
        self.setToolTip(
            tip(
                "Higher floors are lighter. Drag a handle to leave out what is above or below it, or double-click to "
                "show everything.\nKeys: Up and Down move a handle, Left and Right choose it, Home shows everything."
            )
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("−88.8 m") + 24)
        self.band = WHOLE
        self.dragging = False
        self._chosen = WHOLE
        """The designer's own band, which `make_room_for` departs from."""
        self._handle, self._cache = _HIGH, Cache()
        self._units, self._shaded, self._ends = METRES, (0.0, 1.0), (0.0, 1.0)

    def show_level(self, priced: PricedLevel) -> None:
        if self._cache.is_new("level", level_identity(priced.survey)):
            self.band = self._chosen = WHOLE
        if self._cache.is_new("scale", (priced.survey, priced.units)):
            self._units, self._shaded = priced.units, priced.surveyed.shaded_heights
            top = max(min(priced.survey.bounds[1, -1], self._shaded[1] + 6), self._shaded[1] + priced.body_height)
            self._ends = (self._shaded[0], float(top))
            self.update()

    def make_room_for(self, low: float, high: float, under: float | None = None) -> None:
        """Widen the designer's band to hold these heights, and cut it `under` a height. The next call starts afresh."""
        top = max(self._chosen.high, high + 0.25) if under is None else under
        self._set(HeightBand(min(self._chosen.low, low - 0.25), top))

    def restore(self) -> None:
        self._set(self._chosen)

    def _set(self, band: HeightBand) -> None:
        if band != self.band:
            self.band = band
            self.setAccessibleDescription(" to ".join(self._text(height) for height in self._heights()))
            self.update()
            self.moved.emit()

    def _move_handle(self, height: float) -> None:
        (low, high), (bottom, top) = self._heights(), self._ends
        if self._handle == _HIGH:
            self._chosen = self.band._replace(high=WHOLE.high if height >= top else max(height, low + _THINNEST_METRES))
        else:
            self._chosen = self.band._replace(
                low=WHOLE.low if height <= bottom else min(height, high - _THINNEST_METRES)
            )
        self.restore()

    def _heights(self) -> list[float]:
        """Where the handles are."""
        return list(np.clip(self.band, *self._ends).tolist())

    def _y(self, height: float) -> float:
        return float(np.interp(height, self._ends, (self.height() - _END_PIXELS, _END_PIXELS)))

    def _text(self, height: float) -> str:
        return self._units.show(round(height, 2), Quantity.LENGTH, 1).replace("-", "−")

    def paintEvent(self, event: QPaintEvent) -> None:
        """The level shows through, so this is called for every frame of an orbit."""
        is_active, ratio = self.hasFocus() or self.dragging, self.devicePixelRatioF()
        looks = (self.band, self._ends, self._shaded, self._units, self._handle, is_active, self.size(), ratio)
        with QPainter(self) as painter:
            picture = self._cache.get("slider", (looks, colors()), lambda: self._picture(is_active, ratio))
            painter.drawPixmap(0, 0, picture)

    def _picture(self, is_active: bool, ratio: float) -> QPixmap:
        picture = clear_pixmap(self.width(), self.height(), ratio)
        shades, x, (low, high) = colors(), self.width() - 13, self._heights()
        ramp = QLinearGradient(0, self._y(self._shaded[0]), 0, self._y(self._shaded[1]))
        ramp.setStops([(float(at), QColor(color)) for at, color in enumerate(height_colors())])
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(shades.canvas, 0.8))
            painter.drawRoundedRect(self.rect(), 6, 6)
            painter.fillRect(QRectF(x - 1, _END_PIXELS, 2, self.height() - 2 * _END_PIXELS), QColor(shades.border))
            painter.fillRect(QRectF(QPointF(x - 4, self._y(high)), QPointF(x + 4, self._y(low))), ramp)
            painter.setFont(sized(self.font(), 11))
            step = round_step(np.ptp(self._ends) * self._units.per_metre * 45 / self.height()) / self._units.per_metre
            for height in np.arange(np.ceil(self._ends[0] / step) * step, self._ends[1], step).tolist():
                if min(abs(self._y(height) - self._y(handle)) for handle in (low, high)) > 15:
                    self._label(painter, height, self._y(height), shades.muted)
            for handle, height in enumerate((low, high)):
                apart = max(7 - (self._y(low) - self._y(high)) / 2, 0) * (-1 if handle == _HIGH else 1)
                self._label(painter, height, self._y(height) + apart, shades.text)
                painter.setPen(hairline(shades.canvas, 1.5))
                active = handle == self._handle and is_active
                painter.setBrush(QColor(shades.accent if active else shades.text))
                painter.drawEllipse(QPointF(x, self._y(height)), 7 + active, 7 + active)
        return picture

    def _label(self, painter: QPainter, height: float, y: float, color: str) -> None:
        painter.setPen(QColor(color))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(QRectF(0, y - 8, self.width() - 25, 16), right, self._text(height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        low, high = (abs(self._y(height) - event.position().y()) for height in self._heights())
        self._handle, self.dragging = _LOW if low < high else _HIGH, True
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            self._move_handle(
                float(np.interp(event.position().y(), (_END_PIXELS, self.height() - _END_PIXELS), self._ends[::-1]))
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.dragging = False
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._chosen = WHOLE
        self.restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Key.Key_Up, Key.Key_Down):
            step = _STOREY if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
            self._move_handle(self._heights()[self._handle] + (step if event.key() == Key.Key_Up else -step))
        elif event.key() in (Key.Key_Left, Key.Key_Right):
            self._handle = 1 - self._handle
            self.update()
        elif event.key() == Key.Key_Home:
            self._chosen = WHOLE
            self.restore()
        else:
            super().keyPressEvent(event)
