"""OpenGL, reduced to what the picture needs: draw arrays with a shader, and hand the result over as an image.

Drawing off screen keeps the window itself an ordinary one. It does not flicker when the first 3D level opens, it works
the same without OpenGL, and a report can have pictures of any size.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QCoreApplication, QSize
from PySide6.QtGui import QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext, QOpenGLFunctions, QSurfaceFormat
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLFramebufferObjectFormat,
    QOpenGLShader,
    QOpenGLShaderProgram,
)

from falldamage_editor.state.cache import Cache
from falldamage_editor.views.level.canvas.space.shaders import FRAGMENT_START, Shader

# OpenGL's own constants, which Qt does not name in Python.
TRIANGLES, FLOAT, TEXTURE_2D, COLOR_AND_DEPTH, STENCIL = 0x0004, 0x1406, 0x0DE1, 0x4100, 0x0400
DEPTH_TEST, CULL_FACE, BLEND, POLYGON_OFFSET = 0x0B71, 0x0B44, 0x0BE2, 0x8037
FRONT, BACK, CLOCKWISE, GREATER, LESS_OR_EQUAL = 0x0404, 0x0405, 0x0900, 0x0204, 0x0203
SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA, NEAREST, RGBA, UNSIGNED_BYTE = 0x0302, 0x0303, 0x2600, 0x1908, 0x1401
_WHOLE_TARGET = COLOR_AND_DEPTH | STENCIL
"""The stencil is unused, but it shares its memory with the depths, so to leave it out of a copy is far slower."""

Uniforms = Mapping[str, Sequence[float]]
"""By name: one to four numbers, or the sixteen of a matrix."""


class NoOpenGLError(Exception):
    """Its text ends the sentence "The plan is shown, because …"."""


class Vertices:
    """Arrays on the graphics card, each named as the shaders name it, with one row a vertex."""

    def __init__(self, **arrays: ArrayLike) -> None:
        columns = {name: np.asarray(array, dtype=np.float32) for name, array in arrays.items()}
        table = np.column_stack(list(columns.values()))
        self.widths = {name: array.shape[1] if array.ndim > 1 else 1 for name, array in columns.items()}
        self.count = len(table)
        self.buffer = QOpenGLBuffer()
        self.buffer.create()
        self.buffer.bind()
        self.buffer.allocate(table.tobytes(), table.nbytes)


class Device:
    """One OpenGL context. Raises NoOpenGLError."""

    def __init__(self) -> None:
        # Their parent destroys them while Qt can still do so, and the context before the surface that it uses.
        self._context = QOpenGLContext(QCoreApplication.instance())
        self._surface = QOffscreenSurface(None, QCoreApplication.instance())
        self._context.setFormat(QSurfaceFormat())
        if not self._context.create():
            raise NoOpenGLError("this computer's graphics driver has no OpenGL")
        self._surface.setFormat(self._context.format())
        self._surface.create()
        self.begin()
        if not (QOpenGLShaderProgram.hasOpenGLShaderPrograms() and QOpenGLFramebufferObject.hasOpenGLFramebufferBlit()):
            raise NoOpenGLError("this computer's OpenGL is too old")
        self._program = cache(self._compile)

    def begin(self) -> QOpenGLFunctions:
        """Call this before anything else that touches OpenGL."""
        if not self._context.makeCurrent(self._surface):
            raise NoOpenGLError("the graphics driver has stopped drawing")
        self.gl = self._context.functions()
        return self.gl

    def target(self, width: int, height: int, samples: int = 0) -> QOpenGLFramebufferObject:
        """Something to draw on. More than one sample a pixel smooths the edges."""
        kind = QOpenGLFramebufferObjectFormat()
        kind.setAttachment(QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
        kind.setSamples(samples)
        target = QOpenGLFramebufferObject(QSize(width, height), kind)
        if not target.isValid():
            raise NoOpenGLError("the graphics card has no room for the picture")
        return target

    def clear(self, target: QOpenGLFramebufferObject, red: float, green: float, blue: float) -> None:
        """Begin a picture on `target`, with solid faces that are seen from both sides."""
        target.bind()
        self.gl.glViewport(0, 0, target.width(), target.height())
        self.gl.glEnable(DEPTH_TEST)
        self.gl.glDepthFunc(LESS_OR_EQUAL)
        self.gl.glDepthMask(True)
        self.gl.glDisable(BLEND)
        self.gl.glDisable(CULL_FACE)
        self.gl.glClearColor(blue, green, red, 1)  # blue first, as the shaders write it
        self.gl.glClear(_WHOLE_TARGET)

    def copy(self, source: QOpenGLFramebufferObject, target: QOpenGLFramebufferObject) -> None:
        """Begin a picture on `target` with the colours and the depths of another."""
        self.gl.glDepthMask(True)
        QOpenGLFramebufferObject.blitFramebuffer(target, source, _WHOLE_TARGET, NEAREST)
        target.bind()
        self.gl.glViewport(0, 0, target.width(), target.height())

    def cull(self, side: int) -> None:
        """From now on, leave out the FRONT or the BACK of each face."""
        self.gl.glEnable(CULL_FACE)
        self.gl.glFrontFace(CLOCKWISE)  # the picture is drawn top row first, which mirrors it
        self.gl.glCullFace(side)

    def begin_see_through(self) -> None:
        """From now on, faces are blended in, and hide nothing that is drawn later."""
        self.gl.glEnable(BLEND)
        self.gl.glBlendFuncSeparate(SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA, 0, 1)
        self.gl.glDepthFunc(LESS_OR_EQUAL)
        self.gl.glDepthMask(False)
        self.gl.glDisable(CULL_FACE)

    def draw(
        self, shader: Shader, switches: tuple[str, ...], uniforms: Uniforms, *arrays: Vertices, count: int | None = None
    ) -> None:
        """Draw triangles. Uniforms and arrays that the shader does not name are passed over."""
        if not (count := arrays[0].count if count is None else count):
            return
        (program, sent), enabled = self._program(shader, switches), []
        program.bind()
        for name, numbers in uniforms.items():
            if sent.is_new(name, numbers):
                self._set_uniform(program, program.uniformLocation(name), numbers)
        for vertices in arrays:
            vertices.buffer.bind()
            offset, stride = 0, sum(vertices.widths.values())
            for name, width in vertices.widths.items():
                if (location := program.attributeLocation(name)) >= 0:
                    program.enableAttributeArray(location)
                    program.setAttributeBuffer(location, FLOAT, offset * 4, width, stride * 4)
                    enabled.append(location)
                offset += width
        self.gl.glDrawArrays(TRIANGLES, 0, count)
        for location in enabled:
            program.disableAttributeArray(location)

    def image(self, target: QOpenGLFramebufferObject) -> QImage:
        """Of the target that was last drawn on. Qt's own `toImage` would reorder each pixel's bytes, which is slow."""
        image = QImage(target.size(), QImage.Format.Format_RGB32)
        pixels: Any = image.bits()  # PySide takes a buffer here, though its stubs ask for an address
        self.gl.glReadPixels(0, 0, target.width(), target.height(), RGBA, UNSIGNED_BYTE, pixels)
        return image

    def _set_uniform(self, program: QOpenGLShaderProgram, location: int, numbers: Sequence[float]) -> None:
        if len(numbers) == 16:
            program.setUniformValue(location, QMatrix4x4(*numbers))
        else:
            getattr(self.gl, f"glUniform{len(numbers)}f")(location, *numbers)

    def _compile(self, shader: Shader, switches: tuple[str, ...]) -> tuple[QOpenGLShaderProgram, Cache]:
        """The program, and the uniforms that it was last sent, which it keeps."""
        program, kind = QOpenGLShaderProgram(self._context), QOpenGLShader.ShaderTypeBit
        defines = "".join(f"#define {name}\n" for name in switches)
        program.addShaderFromSourceCode(kind.Vertex, defines + shader.vertex)
        program.addShaderFromSourceCode(kind.Fragment, FRAGMENT_START + defines + shader.fragment)
        if not (len(program.shaders()) == 2 and program.link()):
            raise NoOpenGLError("the graphics driver refuses the programs that draw in 3D")
        return program, Cache()


@cache
def shared_device() -> Device | NoOpenGLError:
    """The one device of all windows, or why there is none."""
    try:
        return Device()
    except NoOpenGLError as error:
        return error
