"""What can be done with a ledge, a start point, or the whole picture."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from falldamage import InputError, Outcome
from falldamage.export.ledges import ledges_csv
from falldamage.files.text import write_atomically
from falldamage.levels.ledges import SpaceSurvey
from falldamage.levels.pricing import Verdict, price
from falldamage.levels.side.shapes import Indices
from falldamage.levels.side.survey import SideSurvey
from falldamage.model.drops import Drop, NamedDrop
from falldamage.model.edit import build
from falldamage.model.levels import Move
from falldamage.model.units import short
from falldamage.simulation.judge import PresetJudge
from falldamage_editor import dialogs
from falldamage_editor.level import legend
from falldamage_editor.level.canvas import Canvas
from falldamage_editor.level.overlays import blank_image
from falldamage_editor.level.scene import Scene
from falldamage_editor.level.session import Session
from falldamage_editor.theme import colors
from falldamage_editor.widgets.pictures import png_bytes

MOVES = {Move.STEP: "Stepping off", Move.RUN: "Running off", Move.JUMP: "Jumping off"}
_EXPORT_RATIO = 2


def _fall(scene: Scene, ledge: int) -> dict[str, object]:
    depth = round(float(scene.ledges.water_depth[ledge]), 4)
    height = round(float(scene.ledges.fall_height[ledge]), 4)
    return {"height": height, "jump": False, "surface": scene.surface(ledge)} | (
        {"water_depth": depth} if depth else {}
    )


class Actions:
    def __init__(self, session: Session, canvas: Canvas) -> None:
        self.session, self.canvas, self.workspace = session, canvas, session.workspace
        self._sent: Drop | None = None

    def _chosen_drop(self) -> tuple[Scene, int] | None:
        scene, ledge = self.canvas.scene, self.canvas.chosen
        if scene is None or ledge is None:
            return None
        if scene.surface(ledge) is None:
            self.workspace.message.emit("This fall kills whatever its height, so there is no drop to tune.")
            return None
        return scene, ledge

    def send(self) -> None:
        """The fall height already counts any jump."""
        if chosen := self._chosen_drop():
            self.workspace.set_drop(**_fall(*chosen), air_jump_at=None, rescue_at=None)
            self._sent = self.workspace.drop

    def follow(self) -> None:
        """After a new survey the drop view keeps up with the chosen ledge, unless it has been given another drop."""
        scene, ledge = self.canvas.scene, self.canvas.chosen
        if self._sent is self.workspace.drop and scene and ledge is not None and scene.surface(ledge):
            self.send()

    def pin(self) -> None:
        """The drop expects what it does today, so that a later edit which changes that is flagged."""
        if not (chosen := self._chosen_drop()) or not (settings := self.session.settings):
            return
        (scene, ledge), preset = chosen, self.workspace.preset
        values, survey = _fall(scene, ledge), scene.survey
        if settings.move is Move.JUMP and preset.air_move:
            below = round(float(scene.ledges.fall_height[ledge]) - preset.air_move.jump_height, 4)
            values |= {"height": below, "jump": True} if below >= 0 else {}
        place = ", ".join(short(round(each, 1)) for each in survey.frame.to_file(scene.ledges.start[ledge]).tolist())
        outcome = Outcome(Verdict(price(survey, PresetJudge(preset)).outcome[ledge]).label)
        try:
            drop = build(NamedDrop, values | {"name": f"{survey.level.path.stem[:100]} at {place}", "expect": outcome})
            if drop not in preset.drops:
                self.workspace.document.set(("drops",), (*preset.drops, drop), "Pin Drop")
            self.workspace.message.emit(f"Pinned under Drops as “{drop.name}”.")
        except InputError as error:
            self.workspace.message.emit(str(error))

    def _starts(self) -> list[tuple[float, ...]]:
        level, settings = self.session.level, self.session.settings
        if level is None or settings is None:
            return []
        return [tuple(point) for point in level.frame(settings).to_file(level.start_points(settings)).round(3).tolist()]

    def _set_starts(self, starts: list[tuple[float, ...]], label: str) -> None:
        try:
            self.session.edit(label, starts=tuple(starts))
        except InputError as error:
            self.workspace.message.emit(str(error))

    def add_start(self, pixel: QPointF) -> None:
        if (picture := self.canvas.picture) is None:
            return
        survey, (x, y) = picture.survey, self.canvas.camera.metres(pixel)
        assert isinstance(survey, SpaceSurvey | SideSurvey)
        floor = survey.floor_at(x, y, picture.cut) if isinstance(survey, SpaceSurvey) else survey.floor_at(x, y)
        if floor is None:
            self.workspace.message.emit("There is no floor to stand on there.")
            return
        self.canvas.set_placing(False)
        self._set_starts([*self._starts(), tuple(survey.frame.to_file(floor).round(3).tolist())], "Add Start Point")

    def start_near(self, pixel: QPointF) -> int | None:
        """Which start point can be removed there. Without its last one, a level would go back to the file's."""
        level, settings = self.session.level, self.session.settings
        if level is None or settings is None or not len(points := level.start_points(settings)):
            return None
        distance = np.hypot(*(self.canvas.camera.pixels(points) - (pixel.x(), pixel.y() + 6)).T)
        return int(distance.argmin()) if distance.min() < 24 and (settings.starts or len(points) > 1) else None

    def remove_start(self, index: int) -> None:
        self._set_starts([start for at, start in enumerate(self._starts()) if at != index], "Remove Start Point")

    def _export(self, title: str, ending: str, data: bytes) -> None:
        level = Path(self.session.path)
        folder = self.workspace.document.path.parent if self.workspace.document.path else Path.home()
        if path := dialogs.pick_target(self.canvas, title, folder / f"{level.stem}{ending}"):
            try:
                write_atomically(path, data)
            except InputError as error:
                dialogs.tell(self.canvas, "The export failed.", str(error))
            else:
                self.workspace.message.emit(f"Exported {path.name}.")

    def export_list(self, order: Indices) -> None:
        if scene := self.canvas.scene:
            self._export("Export Ledges", "-ledges.csv", ledges_csv(scene.survey, scene.prices, order).encode())

    def export_picture(self) -> None:
        """As it is on screen, under a caption and over its legend."""
        canvas, settings, line = self.canvas, self.session.settings, legend.HEIGHT
        if canvas.scene is None or canvas.picture is None or settings is None:
            return
        camera = canvas.camera._replace(width=max(canvas.width(), 520))
        image = blank_image(camera.width, camera.height + 2 * line, _EXPORT_RATIO, colors().canvas)
        caption = f"{Path(settings.path).name} · {MOVES[settings.move]} · {self.workspace.judge.name}"
        with QPainter(image) as painter:
            painter.setFont(canvas.font())
            painter.setPen(QColor(colors().text))
            caption = painter.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideMiddle, camera.width - 20)
            painter.drawText(QRectF(10, 0, camera.width, line), Qt.AlignmentFlag.AlignVCenter, caption)
            legend.draw_legend(
                painter, QRectF(0, line + camera.height, camera.width, line), canvas.scene, _EXPORT_RATIO
            )
            painter.translate(0, line)
            painter.setClipRect(0, 0, camera.width, camera.height)
            canvas.picture.paint(painter, canvas.scene, camera, _EXPORT_RATIO, canvas.chosen, None)
        self._export("Export Picture", "-ledges.png", png_bytes(image))
