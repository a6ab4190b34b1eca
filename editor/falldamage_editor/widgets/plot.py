"""A pyqtgraph plot in the app's colours."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt

from falldamage.model.units import short
from falldamage_editor.theme import Colors, colors

pg.setConfigOptions(mouseRateLimit=0)  # the limit drops the last move of a quick drag


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.box = self.getPlotItem().getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=True, y=False)
        self.getPlotItem().hideButtons()
        self.getPlotItem().setContentsMargins(4, 0, 14, 4)
        for side in ("left", "bottom"):
            axis = self.getPlotItem().getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setCacheMode(axis.CacheMode.DeviceCoordinateCache)
            axis.setStyle(tickLength=0, tickTextOffset=5, maxTickLevel=1, maxTextLevel=1)
        # Fixed, since an axis that sizes itself does so a frame late, and a picture has only one frame.
        self.getPlotItem().getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 14)
        self._styled: tuple[Colors, str] | None = None

    def restyle(self, x_title: str, background: str) -> bool:
        """Follow the theme and the units. True when that changed anything."""
        if self._styled == (colors(), x_title):
            return False
        self._styled = (colors(), x_title)
        self.setBackground(background)
        for side in ("left", "bottom"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(pg.mkPen(background))
            axis.setTextPen(colors().muted)
        self.getPlotItem().getAxis("bottom").setLabel(html.escape(x_title), color=colors().muted)
        return True

    def mark_quarters(self, full: float) -> list[float]:
        levels = [full * quarter / 4 for quarter in range(5)]
        axis = self.getPlotItem().getAxis("left")
        axis.setTicks([[(level, short(level)) for level in levels]])
        axis.setWidth(max(self.fontMetrics().horizontalAdvance(short(level)) for level in levels) + 14)
        return levels

    def add(self, *items: object) -> None:
        for item in items:
            self.box.addItem(item, ignoreBounds=True)
