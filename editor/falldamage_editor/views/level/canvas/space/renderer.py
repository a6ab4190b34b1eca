"""Draws one level's faces, ledges and strokes with OpenGL. Each is sent to the graphics card only when it changes."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QImage
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from falldamage.levels.level import Floats
from falldamage.model.fields import Quantity
from falldamage.model.units import round_step
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.priced import WHOLE
from falldamage_editor.state.level.surveyed import corners
from falldamage_editor.views.level.canvas.content import LevelContent
from falldamage_editor.views.level.canvas.gate_map import gate_bodies
from falldamage_editor.views.level.canvas.space import arrays, shaders
from falldamage_editor.views.level.canvas.space import device as opengl
from falldamage_editor.views.level.canvas.space.device import Device, Uniforms, Vertices
from falldamage_editor.views.level.canvas.space.orbit import Orbit
from falldamage_editor.views.level.canvas.space.shaders import Shader
from falldamage_editor.views.level.palette import height_colors
from falldamage_editor.widgets.colors import colors, mixed

_SUN = Orbit(yaw=56, pitch=47).axes
"""To the right, upward and forward, as the sun sees the level."""
_SHADOW_SIZE = 2048
_SAMPLES = 4
_HIDDEN_LEDGE, _HIDDEN_STROKE = 0.1, 0.4
"""How strongly each shows through a wall."""
_Marks = tuple[Shader, tuple[Vertices, ...], float]
"""What to draw them with, their arrays, and how strongly they show through a wall."""


def _rgb(color: str | QColor) -> list[float]:
    return arrays.rgba(color)[:3]


def _faces_key(content: LevelContent, camera: Orbit, ratio: float) -> tuple[object, ...]:
    priced = content.priced
    return priced.survey, priced.units, content.part, content.band, content.uncovered, camera, ratio, colors()


def _gate_marks(content: LevelContent, origin: Floats, fine: bool) -> list[_Marks]:
    """In a rough picture, a quiet gate is only its tinted faces."""
    if not (bodies := gate_bodies(content.annotations.gates, content.opened)):
        return []
    quiet, strong = ([body for body in bodies if bool(body.emphasis) is wanted] for wanted in (False, True))
    return [
        (shaders.UNLIT, (arrays.gate_faces(bodies, origin),), _HIDDEN_LEDGE),
        (shaders.RIBBONS, arrays.gate_lines(quiet if fine else [], origin), _HIDDEN_LEDGE),
        (shaders.RIBBONS, arrays.gate_lines(strong, origin), _HIDDEN_STROKE),
    ]


def _look(content: LevelContent, origin: Floats) -> Uniforms:
    """How the faces are coloured, from wherever they are seen."""
    per_metre, (low, high) = content.priced.units.scale(Quantity.LENGTH), height_colors()
    grid = round_step(0.8 * per_metre) / per_metre
    return {
        "sun": (-_SUN[2]).tolist(),
        "low_color": _rgb(low),
        "high_color": _rgb(high),
        "heights": [height - origin[2] for height in content.priced.surveyed.shaded_heights],
        "accent": _rgb(colors().accent),
        "chosen_part": [-1 if content.part is None else content.part],
        "grid": [grid],
        "grid_origin": (origin % grid).tolist(),
        "shadow_strength": [0],
    }


class _Frame(NamedTuple):
    """What every pass of one picture shares."""

    origin: Floats
    cut: tuple[str, ...]
    """The shaders' switch for the height band, if it cuts anything."""
    uniforms: Uniforms


class Renderer:
    def __init__(self, device: Device) -> None:
        self.device = device
        self._cache = Cache()

    def has_fine_faces(self, content: LevelContent, camera: Orbit, ratio: float) -> bool:
        """Whether a fine picture needs only its ledges and strokes drawn again, as after a damage edit."""
        return self._cache.holds("fine faces", _faces_key(content, camera, ratio))

    def render(self, content: LevelContent, camera: Orbit, ratio: float, fine: bool) -> QImage:
        """Without `fine` there are no shadows, no grid and no smooth edges, and nothing shows through a wall.

        Raises NoOpenGLError.
        """
        device, cache, survey = self.device, self._cache, content.priced.survey
        device.begin()
        # Everything is counted from the middle of the level, where the card's short numbers are exact enough.
        origin, across = cache.get("origin", survey, lambda: (survey.bounds.mean(axis=0), math.dist(*survey.bounds)))
        eye = (camera.eye - origin).tolist()
        far = (math.hypot(*eye) + across / 2) * 1.2 + camera.distance
        band = [min(max(height - origin[2], -1e9), 1e9) for height in content.band]
        matrix = camera.matrix(origin, far).ravel().tolist()
        frame = _Frame(origin, () if content.band == WHOLE else ("CUT",), {"band": band, "matrix": matrix})
        size = (round(camera.width * ratio), round(camera.height * ratio))
        target = cache.get("target", size, lambda: device.target(*size))

        def fine_faces() -> QOpenGLFramebufferObject:
            smooth, kept = cache.get(
                "fine targets", size, lambda: (device.target(*size, _SAMPLES), device.target(*size))
            )
            self._draw_faces(content, frame, smooth, fine=True)
            device.copy(smooth, kept)
            return kept

        if fine:
            device.copy(cache.get("fine faces", _faces_key(content, camera, ratio), fine_faces), target)
        else:
            self._draw_faces(content, frame, target, fine=False)
        screen = (camera.width / 2, camera.height / 2, camera.near)
        lens = {"eye": eye, "focal": [camera.focal], "screen": screen, "ratio": [ratio]}
        self._draw_marks(content, frame._replace(uniforms={**frame.uniforms, **lens}), fine)
        image = device.image(target)
        image.setDevicePixelRatio(ratio)
        return image

    def _draw_faces(self, content: LevelContent, frame: _Frame, target: QOpenGLFramebufferObject, fine: bool) -> None:
        device, gl, survey = self.device, self.device.gl, content.priced.survey
        key = (survey, content.uncovered, colors())
        faces = self._cache.get("faces", key, lambda: arrays.faces(content.priced, content.uncovered, frame.origin))
        look = self._cache.get("look", (key, content.priced.units, content.part), lambda: _look(content, frame.origin))
        # With the roofs off, the sun would only fill a building with the shadows of its walls.
        if fine and not (content.roofs_off and content.priced.scenery.indoor):
            shadows, sun = self._cache.get("shadows", (key, content.band), lambda: self._shadows(content, frame, faces))
            gl.glBindTexture(opengl.TEXTURE_2D, shadows.texture())
            look = {**look, **sun}
        device.clear(target, *_rgb(colors().canvas))
        device.cull(opengl.BACK)
        switches = (*frame.cut, "FINE") if fine else frame.cut
        device.draw(shaders.FACES, switches, {**frame.uniforms, **look}, faces.solids)
        if frame.cut:  # looking into a solid that is cut open, one sees the backs of its far faces
            device.cull(opengl.FRONT)
            gl.glEnable(opengl.POLYGON_OFFSET)
            gl.glPolygonOffset(-1, -2)
            cover = {**frame.uniforms, "cover": arrays.rgba(mixed(colors().canvas, height_colors()[0], 0.55))}
            device.draw(shaders.UNLIT, frame.cut, cover, faces.solids, count=faces.closed_vertices)
            gl.glDisable(opengl.POLYGON_OFFSET)
        device.begin_see_through()
        device.draw(shaders.UNLIT, frame.cut, {**frame.uniforms, "cover": (0, 0, 0, 0), "strength": [1]}, faces.volumes)

    def _draw_marks(self, content: LevelContent, frame: _Frame, fine: bool) -> None:
        priced, drawn, cache, origin = content.priced, content.annotations, self._cache, frame.origin
        uniforms = {**frame.uniforms, "cover": (0, 0, 0, 0), "halo_color": _rgb(colors().text)}
        self.device.begin_see_through()
        tints = cache.get("tints", drawn, lambda: arrays.tints(drawn, origin))
        listed = (priced.survey, priced.listed.tobytes())
        lines = cache.get("ledges", listed, lambda: arrays.ledge_lines(priced, origin))
        looks = (listed, priced.prices.outcome.tobytes(), priced.changed.tobytes(), content.ledge, colors())
        styles = cache.get("ledge styles", looks, lambda: arrays.ledge_styles(priced, content.ledge))
        strokes = cache.get("strokes", drawn, lambda: arrays.strokes(drawn, origin))
        gates = (drawn.gates, content.opened, colors())
        marks: list[_Marks] = [
            (shaders.UNLIT, (tints,), _HIDDEN_STROKE),
            *cache.get("fine gates" if fine else "gates", gates, lambda: _gate_marks(content, origin, fine)),
            (shaders.RIBBONS, (lines, styles), _HIDDEN_LEDGE),
            (shaders.RIBBONS, strokes, _HIDDEN_STROKE),
        ]
        for is_hidden in (True, False) if fine else (False,):
            self.device.gl.glDepthFunc(opengl.GREATER if is_hidden else opengl.LESS_OR_EQUAL)
            for shader, vertices, through_walls in marks:
                strength = through_walls if is_hidden else 1
                self.device.draw(shader, frame.cut, {**uniforms, "strength": [strength]}, *vertices)

    def _shadows(
        self, content: LevelContent, frame: _Frame, faces: arrays.FaceArrays
    ) -> tuple[QOpenGLFramebufferObject, Uniforms]:
        """The level as the sun sees it, and the uniforms with which to look a point up in that."""
        played = (content.priced.overview_points - frame.origin) @ _SUN.T
        depths = (corners(*content.priced.survey.bounds) - frame.origin) @ _SUN[2]
        low, high = played.min(axis=0), played.max(axis=0)
        low, high = low - (high - low) / 5 - 1, high + (high - low) / 5 + 1
        low[2], high[2] = max(depths.min(), low[2] - 200) - 1, min(depths.max(), high[2] + 200) + 1
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = _SUN * (2 / (high - low))[:, None], -(high + low) / (high - low)
        target = self._cache.get("shadow map", None, lambda: self.device.target(_SHADOW_SIZE, _SHADOW_SIZE))
        self.device.clear(target, 1, 1, 1)
        numbers = matrix.ravel().tolist()
        self.device.draw(shaders.DEPTH, frame.cut, {**frame.uniforms, "matrix": numbers}, faces.solids)
        texel = float((high - low)[:2].max()) / _SHADOW_SIZE
        return target, {
            "sun_matrix": numbers,
            "texel": [texel],
            "shadow_size": [_SHADOW_SIZE],
            "shadow_strength": [0.8],
        }
