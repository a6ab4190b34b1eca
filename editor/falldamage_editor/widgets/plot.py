"""A pyqtgraph plot in the app's colours."""

import html
from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from falldamage.model.units import round_step, short, tidy
from falldamage_editor.state.cache import Cache
from falldamage_editor.widgets.colors import colors

_MOST_HEARTS = 12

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
        scene, find_hovered = self.scene(), self.scene().sendHoverEvents
        # Nothing else can be hovered during a drag, and pyqtgraph's search for it is a twentieth of a frame.
        scene.sendHoverEvents = lambda *given, **named: None if scene.dragItem else find_hovered(*given, **named)
        self.on_key: Callable[[QKeyEvent], bool] = lambda _: False
        """Sees each key first, and says whether it took it."""
        self._cache = Cache()

    def restyle(self, x_title: str, background: str) -> bool:
        """Follow the theme and the units. True when that changed anything."""
        if not self._cache.is_new("style", (colors(), x_title)):
            return False
        self.setBackground(background)
        for side in ("left", "bottom"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(pg.mkPen(background))
            axis.setTextPen(colors().muted)
        self.getPlotItem().getAxis("bottom").setLabel(html.escape(x_title), color=colors().muted)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.on_key(event):
            super().keyPressEvent(event)

    def mark_health(self, full: float, top: float) -> list[float]:
        """Mark the left axis up to `top`, with full health among the marks. Returns them."""
        step = _health_step(full, top)
        multiples = (tidy(step * count) for count in range(int(top / step + 1e-9) + 1))
        levels = sorted([full, *(level for level in multiples if abs(level - full) > step * 0.3)])
        axis = self.getPlotItem().getAxis("left")
        axis.setTicks([[(level, short(level)) for level in levels]])
        axis.setWidth(max(self.fontMetrics().horizontalAdvance(short(level)) for level in levels) + 14)
        return levels

    def add(self, *items: object) -> None:
        for item in items:
            self.box.addItem(item, ignoreBounds=True)


def counts_hearts(full: float) -> bool:
    """Whether there is so little health that it is counted one by one."""
    return float(full).is_integer() and 1 < full <= _MOST_HEARTS


def _health_step(full: float, top: float) -> float:
    """More health than a few hearts goes by quarters, where those are whole."""
    if float(full).is_integer() and top <= _MOST_HEARTS:
        return 1
    return full / 4 if (full / 4).is_integer() and top <= 2 * full else round_step(top / 8)
