"""The height at which a 3D level is cut open."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from falldamage.levels.ledges import SpaceSurvey
from falldamage_editor.level.scene import Scene
from falldamage_editor.widgets.basics import label, row, tip

_STEP = 0.25  # metres


class Slicer(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Height slice")
        self.setToolTip(tip("Whatever is higher than this is left out, so that you can see under roofs."))
        self._value = label(tone="muted")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("-888.88 m"))
        self.setLayout(row(label("Cut at", "muted"), self.slider, self._value, margins=(12, 0, 8, 0), spacing=8))
        self._scene: Scene | None = None
        self._touched = False
        self.slider.valueChanged.connect(self._moved)

    @property
    def cut(self) -> float | None:
        is_3d = self._scene is not None and self._scene.survey.level.is_3d
        return self.slider.value() * _STEP if is_3d and self.slider.value() < self.slider.maximum() else None

    def show_scene(self, scene: Scene | None) -> None:
        old, self._scene = self._scene.survey if self._scene else None, scene
        survey = scene.survey if scene else None
        if survey is not old:
            self.setVisible(isinstance(survey, SpaceSurvey))
        if scene is None or not isinstance(survey, SpaceSurvey):
            return
        if survey is not old:
            self._touched &= old is not None and (old.level.path, old.frame) == (survey.level.path, survey.frame)
            kept, (low, high) = self.cut, np.ceil(survey.bounds[:, -1] / _STEP).astype(int).tolist()
            height = kept if self._touched else _first_cut(survey, scene.body_height)
            self.slider.blockSignals(True)
            self.slider.setRange(low, high + 1)
            self.slider.setValue(high + 1 if height is None else round(height / _STEP))
            self.slider.blockSignals(False)
        self._value.setText("Top" if self.cut is None else scene.units.length(self.cut))

    def uncover(self, height: float) -> None:
        """Raise the cut, if it hides this height."""
        if self._scene and self.cut is not None and height > self.cut:
            self.slider.setValue(int((height + self._scene.body_height) / _STEP))

    def _moved(self) -> None:
        self._touched = True
        self.show_scene(self._scene)
        self.moved.emit()


def _first_cut(survey: SpaceSurvey, body_height: float) -> float | None:
    """Just over the highest ledge that play reaches, which takes the lid off an indoor level."""
    heights = np.r_[survey.ledges.start[survey.ledges.reachable, -1], survey.starts[:, -1]]
    return float(heights.max()) + body_height / 2 if len(survey.starts) else None
